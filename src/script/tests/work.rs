//! What scripts cost in work, and that the quick ways give the answers of the slow ones.

use std::rc::Rc;

use super::*;
use crate::script::runner::Runner;
use crate::turn::{self, Detail, Dice};

/// The work of some statements that run for each of so many units, with a sheet of as many rows.
fn work(units: usize, statements: &str) -> u64 {
    let roster: String = (0..units)
        .map(|n| format!("U{n},Sweden,Infantry Brigade\n"))
        .collect();
    let riches: String = (0..units).map(|n| format!("U{n},{n}\n")).collect();
    let case = format!(
        "[Game]\nSetting,Value\nRules,regiments\n[Nations]\nNation,Abilities\nSweden,Test\n\
         [Units]\nID,Nation,Type\n{roster}[Riches]\nUnit,Loot\n{riches}[file scripts/test.rhai]\n\
         fn turn_start(me) {{ let riches = sheet(\"Riches\"); for unit in me.units {{ {statements} }} }}"
    );
    let loaded = testing::load(&case).unwrap();
    let state = loaded.abilities.new_state();
    let hooks = Rc::new(Runner::new(Rc::clone(&state)));
    let game = loaded.game.clone();
    turn::play(game, &loaded.rules, hooks, Dice::trial(0), Detail::Battles).unwrap();
    state.limits.work_done()
}

#[test]
fn a_lookup_or_a_headcount_for_each_unit_costs_in_proportion() {
    for statements in [
        "unit[\"Loot\"] = sheet(\"Riches\").lookup(\"Unit\", unit.id)[\"Loot\"];",
        "if riches.lookup(\"Unit\", unit) { having(riches, \"Loot\", 3); }",
        "lookup(sheet(\"Units\"), \"ID\", unit.id); damage(unit, 1);",
        "damage(unit, me.men / me.count / 100);",
    ] {
        assert!(
            work(200, statements) <= 11 * work(20, statements),
            "{statements}"
        );
    }
}

#[test]
fn a_sides_headcount_follows_its_losses() {
    let script = r#"fn after_battle(me, battle) {
        let side = battle.ours;
        for pass in 0..2 {
            news(side.men == side.units.men && side.count == side.units.count);
            damage(side.units[0], 1);
        }
        destroy(side.units[0]);
        news(side.men == side.units.men && side.count == side.units.count);
    }"#;
    let outcome = play(&game(ATTACK, script));
    assert_eq!(
        news(&outcome).iter().filter(|&&told| told == "yes").count(),
        3
    );
}

#[test]
fn going_through_a_list_counts_as_work() {
    for statements in [
        "me.units;",
        "me.units.contains(unit);",
        "riches.column(\"Loot\");",
    ] {
        assert!(
            work(200, statements) > 40 * work(20, statements),
            "{statements}"
        );
    }
}

#[test]
fn a_search_by_index_finds_just_what_a_search_of_the_list_does() {
    let sheet =
        "[Odd]\nName,Cell\na,0\nb,\nc,no\nd,yes\ne,Guards\nf,s1\ng,2.50\nh,SAX ONY\ni,Guards\n";
    let script = r#"fn turn_start(me) {
        let values = [(), me["Nothing"], 0, 2.5, "2.5", "no", "", true, false, "guards", me.units[0],
            nation("Saxony"), "Test", "Riga", 3, ["Guards"]];
        let compared = 0;
        for pass in 0..2 {
            for pair in [["Odd", "Cell"], ["Nations", "Abilities"], ["Nations", "Covert"], ["Units", "Count"],
                ["Units", "Place"], ["Units", "Men"]] {
                let list = sheet(pair[0]) + [];
                for value in values {
                    if sheet(pair[0]).having(pair[1], value) != list.having(pair[1], value)
                        || sheet(pair[0]).lookup(pair[1], value) != list.lookup(pair[1], value) {
                        throw `${pair}: ${value}`;
                    }
                    compared += 1;
                }
            }
            me["Covert"] = true;
            move_to(me.units[0], "Riga");
            raise(me, "Infantry Brigade", 3, "Riga");
        }
        news(compared);
    }"#;
    assert_eq!(news(&play(&game(sheet, script))), ["192"]);
}

#[test]
fn indexes_and_headcounts_forget_what_a_rejected_order_did() {
    let orders = "[Orders]\nNation,Order\nSweden,Test\n";
    let script = r#"fn tell_all(me) {
        let riga = place("Riga");
        news(`${sheet("Units").having("Place", riga).len} ${riga.count} ${me.men == me.units.men}`);
    }
    fn turn_start(me) { tell_all(me); }
    fn carry_out(me, order) { move_to(me, "Riga"); damage(me, 7); tell_all(me); order.reject("no"); }
    fn turn_end(me) { me["Prestige"] = 1; tell_all(me); move_to(take(me, 2), "Riga"); destroy(me, 1); tell_all(me); }"#;
    assert_eq!(
        news(&play(&game(orders, script))),
        ["0 0 yes", "0 0 yes", "2 1 yes"]
    );
}

#[test]
fn replace_gives_a_new_text_and_yields_to_a_function_of_the_script() {
    let table = [
        ("news(\"{a} and {a}\".replace(\"{a}\", 5));", "|5 and 5|"),
        ("news(replace(\"Aa\", \"a\", me[\"Nothing\"]));", "|A|"),
        ("news(replace(\"ab\", \"\", \"x\"));", "|ab|"),
        ("let replace = 2; news(replace);", "|2|"),
        (
            "news(replace(1, 2, 3)); } fn replace(a, b, c) { a + b + c",
            "|6|",
        ),
    ];
    all_have(&table, told);
    let warnings = |statements: &str| {
        let case = game(
            "",
            &format!("fn turn_start(me) {{\nlet text = \"{{me}}\";\n{statements}\n}}"),
        );
        format!(
            "|{}|",
            testing::told(&testing::load(&case).unwrap().warnings)
        )
    };
    let table = [
        (
            "text.replace(\"{me}\", me);",
            "test.rhai:3: replace gives a new text",
        ),
        (
            "replace(text, \"{me}\", me);",
            "test.rhai:3: replace gives a new text",
        ),
        ("news(replace(text, \"{me}\", me));", "||"),
        ("text = text.replace(\"{me}\", me);", "||"),
    ];
    all_have(&table, warnings);
}
