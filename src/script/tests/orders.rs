//! Special orders, and hooks on ordinary ones.

use super::*;

const HEADER: &str = "[Orders]\nNation,Order,Units,From,Place,Target,Count,Options\n";

fn endings(case: &str) -> String {
    let told = |outcome: Outcome| {
        outcome
            .record
            .orders
            .iter()
            .map(|order| format!("{}\n", order.ending))
            .collect()
    };
    try_play(case).map_or_else(|fault| fault, told)
}

#[test]
fn a_players_slip_rejects_the_order_and_stops_nothing() {
    let table = [
        (
            ",,,Saxny => news(order.target[\"Treasury\"]);",
            "rejected: Target: no nation is called \"Saxny\"; did you mean \"Saxony\"?",
        ),
        (
            ",,,Saxny => destroy(order.target.units);",
            "rejected: Target: no nation is called",
        ),
        (
            " => tell(order.target, \"a\");",
            "rejected: Target: it is blank, and Test needs it",
        ),
        (
            ",,,Riag => move_to(me.units, place(order.target));",
            "did you mean \"Riga\"?",
        ),
        (
            ",,,Charle => leader(order.target);",
            "rejected: Target: no leader is called \"Charle\"\n",
        ),
        (
            ",,,Dragons => raise(me, order.target);",
            "rejected: Target: no unit type",
        ),
        (
            ",,Dresden,Sweden => attack(me, order.target, order.place);",
            "rejected: Target: Sweden cannot attack itself",
        ),
        (
            " => news(order.place.name);",
            "rejected: Place: it is blank",
        ),
        (
            " => order.place[\"Ruins\"] = 1;",
            "rejected: Place: it is blank",
        ),
        (
            " => earn(me, 2 * order.count);",
            "rejected: Count: it is blank",
        ),
        (
            ",,,,0 => earn(me, 10 / order.count);",
            "rejected: Count: that number leads to a division by 0",
        ),
        (
            ",,,,1000000000 => for n in 0..order.count * 2 { }",
            "rejected: Count: \"2000000000\" is not a number from",
        ),
        (
            ",,,,1000000000 => raise(me, \"Fort\", order.count);",
            "rejected: Count",
        ),
        (
            ",,,,1000000000000000000 => me[\"Prestige\"] += order.count * order.count;",
            "rejected: Count",
        ),
        (" => destroy(order.units);", "rejected: Units: it is blank"),
        (" => news(order.units[0]);", "rejected: Units: it is blank"),
        (
            ",,,,,bribe: lots => spend(me, order.option(\"bribe\"));",
            "rejected: Options: for bribe, \"lots\" is not a number",
        ),
        (
            ",,,,,bribe: -5 => spend(me, order.option(\"bribe\"));",
            "rejected: Options: for bribe",
        ),
        (
            ",,,,,bribe: lots => if order.option(\"bribe\") > 3 { }",
            "rejected: Options: for bribe",
        ),
        (
            " => spend(me, order.option(\"bribe\"));",
            "rejected: Options: Test needs \"bribe: \" and then a value",
        ),
        (
            ",,,,,brbe: 5 => order.option(\"bribe\");",
            "did you mean \"bribe\"?",
        ),
        (
            ",,,,,bribe: 50 => spend(me, order.option(\"bribe\"));",
            "the treasury holds 20",
        ),
        (
            ",,,,,Fast => if order.option(\"fast\") && !order.option(\"quiet\") { order.partial(order.count ?? 1); }",
            "partial: 1",
        ),
        (
            ",,,,2 => raise(me, me[\"Motto\"], order.count);",
            "error: test.rhai:1: no unit type is called \"Onward\"",
        ),
    ];
    all_have(&table, |row| {
        let (cells, statements) = row.split_once(" => ").unwrap();
        endings(&game(
            &format!("{HEADER}Sweden,Test,{cells}"),
            &format!("fn carry_out(me, order) {{ {statements} }}"),
        ))
    });
}

#[test]
fn a_rejected_order_changes_nothing() {
    let work = "me[\"Treasury\"] += 5; add_leader(\"Heir\", me); destroy(me.units); news(roll(6)); order.reject(\"no\"); 1 / 0;";
    for (hook, order) in [("carry_out", "Test"), ("on_order", "Pass")] {
        let outcome = play(&game(
            &format!("{HEADER}Sweden,{order}"),
            &format!("fn {hook}(me, order) {{ {work} }}"),
        ));
        assert_eq!(
            outcome.record.orders[0].ending.to_string(),
            "rejected: Test: no"
        );
        assert!(
            outcome.record.changes.is_empty()
                && news(&outcome).is_empty()
                && outcome.record.rolls.is_empty()
        );
        assert_eq!(testing::cell(&outcome.game, "Sweden", "Treasury"), "23.25");
        assert_eq!(
            outcome
                .game
                .leaders_of(outcome.game.find("Sweden").unwrap())
                .len(),
            1
        );
    }
}

#[test]
fn a_special_order_is_open_through_a_leader_or_an_ordered_unit() {
    let case = game(
        &format!("{HEADER}Sweden,Test,S1\nSweden,Test,S2\nSaxony,Test"),
        "fn carry_out(me, order) { order.done(me); }",
    );
    let refusal = "rejected: Order: Saxony does not have the ability Test\n";
    assert_eq!(
        endings(&held_by("Charles,Sweden,Main,", &case)),
        format!("done: Charles\ndone: Charles\n{refusal}")
    );
    assert_eq!(
        endings(&held_by("Wing,", &case)),
        format!("rejected: Units: Test needs a unit that has that ability\ndone: S2\n{refusal}")
    );
    assert!(endings(&case.replace("5,Test,", "5,,")).ends_with(refusal));
    let open = play(&case).record.special_orders;
    assert_eq!(Vec::from_iter(open.iter().map(Vec::len)), [1, 0, 0]);
    assert_eq!(open[0][0].name, "Test");
}

#[test]
fn on_order_sees_the_orders_in_reach_whatever_they_leave_blank() {
    let orders = format!(
        "{HEADER}Sweden,Pass\nSweden,Assign,S1,,,Vanguard\nSweden,Move,S2,,Riga\nSweden,Mvoe\nSaxony,Pass"
    );
    let case = game(
        &orders,
        "fn on_order(me, order) { news(`${order}${order.target[\"Motto\"]}${order.place.owner.count}`); }",
    );
    assert_eq!(news(&play(&case)), ["Pass", "Assign", "Move4"]);
    assert_eq!(
        news(&play(&held_by("Charles,Sweden,Main,", &case))),
        ["Assign"]
    );
    assert_eq!(
        news(&play(&held_by(
            "Riga,Sweden,Dresden,",
            &case.replace("Sweden,Dresden\n", "Sweden,Dresden,\n")
        ))),
        ["Move4"]
    );
}

#[test]
fn a_surprise_attack_saves_a_unit_whoever_holds_it() {
    let case = "[Game]\nSetting,Value\nRules,firepower\n[Nations]\nNation,Covert\nCult,yes\nArmy\n[Places]\nPlace\nNorth\n\
        [Units]\nID,Nation,Place,Count,Abilities\nC1,Cult,North,3,Surprise Attack\nA1,Army,North,5\n\
        [Orders]\nNation,Order,Units,Place,Target,Count\nCult,Surprise Attack,C1,North,Army,4";
    assert_eq!(
        endings(case),
        "partial: only 3 struck from hiding, destroyed 3 and lost 2\n"
    );
}
