//! Sums, comparisons, lists and cells.

use super::*;

fn value(expression: &str) -> String {
    told(&format!(
        "let answer = {expression};\nnews(`=${{answer}}`);"
    ))
}

#[test]
fn arithmetic_is_a_spreadsheets() {
    let table = [
        ("7 / 2", "|=3.5|"),
        ("{ let n = 7; n /= 2; n }", "|=3.5|"),
        (
            "[round(2.5), round(-2.5), round(1.255, 2), round(1250, -2)]",
            "|=3, -3, 1.26 and 1300|",
        ),
        (
            "[0.1 + 0.2 == 0.3, 1 / 3 * 3 == 1, 2.0 == 2]",
            "|=yes, yes and yes|",
        ),
        (
            "[2 ** 3, 2 ** -1, 9 ** 0.5, sqrt(16), -7 % 3]",
            "|=8, 0.5, 3, 4 and 2|",
        ),
        (
            "[floor(2.7), ceiling(2.1), to_int(-2.7), abs(-2), min(3, 1, 2), max([1, 4]), sum([1, 2.5])]",
            "|=2, 3, -2, 2, 1, 4 and 3.5|",
        ),
        (
            "[[5, 6, 7][4 / 2], roll(1.0), 9223372036854775807 + 1]",
            "|=7, 1 and 9223372036854775808|",
        ),
        ("{ let n = 0; for i in 0..6 / 2 { n += i; } n }", "|=3|"),
        (
            "[with_commas(2500), to_number(\" 12 \") + 1, \"Turn \" + turn()]",
            "|=2,500, 13 and Turn 1|",
        ),
        ("2 ^ 3", "write **"),
        (
            "\"5\" == 5",
            "the text \"5\" cannot be compared with the number 5",
        ),
        ("me[\"Motto\"] > 5", "cannot be compared"),
        (
            "me[\"Motto\"] + 1",
            "+ needs a number, and was given the text \"Onward\"",
        ),
        ("me + 1", "say which of its numbers"),
        ("10 ** 100", "too large"),
        ("(-8) ** 0.5", "is no number"),
        ("5 % 0", "divides by 0"),
    ];
    all_have(&table, value);
}

#[test]
fn a_blank_counts_as_nothing() {
    let table = [
        (
            "[me[\"Kills\"] + 1, me[\"Kills\"] ?? 7, me[\"Kills\"] < 1]",
            "|=1, 7 and yes|",
        ),
        (
            "[me[\"Kills\"] == (), me[\"Kills\"] == 0, me[\"Kills\"] == \"\", 0 == (), is_blank(me[\"Kills\"])]",
            "|=yes, yes, yes, no and yes|",
        ),
        (
            "[nation(()).units.len(), leader(me[\"Heir\"])[\"Age\"] + 0]",
            "|=0 and 0|",
        ),
        (
            "{ let n = 0; for ally in me[\"Allies\"] { n += 1; } n }",
            "|=0|",
        ),
        (
            "if me[\"Kills\"] { 1 } else if me[\"Drilled\"] && me.units { 2 } else { 3 }",
            "|=2|",
        ),
        ("if me[\"Motto\"] { 1 }", "neither yes nor no"),
    ];
    all_have(&table, value);
}

#[test]
fn names_match_as_they_do_in_the_workbook() {
    let table = [
        (
            "[me == \"SWEDEN\", me[\"prestige\"], place(\"riga\").owner == me, place(\"Riga\")[\"Owner\"] == me]",
            "|=yes, 3, yes and yes|",
        ),
        (
            "[me.units[0] == \"S1\", me.units[0] == \"Guards\", \"charles\" in leaders(), \"Ann\" !in leaders()]",
            "|=yes, yes, yes and yes|",
        ),
        (
            "switch me.units[0].place { \"Dresden\" => 1, _ => 2 }",
            "|=1|",
        ),
        (
            "[me[\"Drilled\"] == true, me[\"Covert\"] == \"no\", me[\"Abilities\"] == \"test\"]",
            "|=yes, yes and yes|",
        ),
        (
            "[starts_with(me, \"swe\"), ends_with(me, \"den\"), to_upper(me), to_lower(me), trim(\" a \"), \"war\" in me[\"Motto\"]]",
            "|=yes, yes, SWEDEN, sweden, a and yes|",
        ),
    ];
    all_have(&table, value);
}

#[test]
fn rows_and_lists_can_be_searched() {
    let table = [
        (
            "[me.count, me.men, me.units.len, units().count, leader(\"Charles\").men, me.units[1].men]",
            "|=4, 10000, 2, 5, 2500 and 7500|",
        ),
        (
            "[me.leaders[0].place, me.leaders[0].army, me.places[0].neighbours[0], me.units[0].id, me.units[1].type]",
            "|=Dresden, Main, Dresden, S1 and Cavalry Brigade|",
        ),
        (
            "[place(\"Dresden\").nations.join(\"+\"), me.units_at(\"Riga\").is_empty(), units_called(me, \"Wing\").first().is_active]",
            "|=Sweden+Saxony, yes and yes|",
        ),
        (
            "[units().having(\"Arm\", \"cavalry\").count, nations().sorted_by(\"Treasury\").last(), nations().column(\"Prestige\").sum()]",
            "|=3, Sweden and 4|",
        ),
        (
            "[game(), game()[\"Season\"], rule(\"break point\"), sheet(\"Unit Types\").lookup(\"Type\", \"Fortress\")[\"Cost\"], places().len()]",
            "|=North, spring, 0.5, 4 and 2|",
        ),
        (
            "{ let m = #{ b: 2, a: 1 }; m.a += 1; [m.keys().join(\"\"), m.a, m[\"b\"], \"a\" in m, 3 in 1..5] }",
            "|=ab, 2, 2, yes and yes|",
        ),
        (
            "{ let l = split(\"b; 1, a\"); l.push(2); l.sort(); [l.pop(), l.index_of(\"A\"), l[0]] }",
            "|=b, 2 and 2|",
        ),
    ];
    all_have(&table, value);
}

#[test]
fn a_change_through_any_handle_is_kept() {
    let script = "const GAIN = 2 * 2;\nfn reward(nation) { nation[\"Prestige\"] += GAIN; }\n\
        fn turn_start(me) {\n reward(me);\n me.units[0].nation[\"Prestige\"] += 1;\n nation(\"Saxony\")[\"Prestige\"] += 10;\n\
        me.units[0].place[\"Ruins\"] = true;\n game()[\"Weather\"] = \"rain\";\n me.units[1][\"Count\"] = 0;\n}";
    let turns = testing::play(
        &game(
            "",
            &format!("{script}\nfn turn_end(me) {{ news(game()[\"Weather\"]); }}"),
        ),
        1,
    );
    let cell = |who, column| testing::cell(&turns[0].game, who, column);
    assert_eq!(
        [
            cell("Sweden", "Prestige"),
            cell("Saxony", "Prestige"),
            cell("Dresden", "Ruins")
        ],
        ["8", "11", "yes"]
    );
    assert_eq!(
        (cell("S2", "Status").as_str(), news(&turns[0])),
        ("destroyed", vec!["rain"])
    );
    let lines: Vec<String> = turns[0]
        .record
        .changes
        .iter()
        .take(3)
        .map(|change| change.source.to_string())
        .collect();
    assert_eq!(lines, ["test.rhai:2", "test.rhai:5", "test.rhai:6"]);
}

#[test]
fn the_gms_own_sheets_are_read_and_a_cell_with_an_error_is_named() {
    let sheets = "[Weather]\nTurn,Sky,Wind\n1,rain,=1/0\n2,sun,3";
    let run = |line: &str| {
        let outcome = try_play(&game(
            sheets,
            &format!(
                "fn turn_start(me) {{ let today = sheet(\"weather\").lookup(\"Turn\", turn()); {line} }}"
            ),
        ));
        outcome.map_or_else(|fault| fault, |outcome| news(&outcome).concat())
    };
    let table = [
        ("news(today[\"Sky\"]);", "rain"),
        ("news(today[\"Skye\"]);", "did you mean \"Sky\"?"),
        ("news(`${today[\"Wind\"]}`);", "Weather!C2 holds"),
        ("today[\"Sky\"] = 1;", "can be read, but not changed"),
    ];
    all_have(&table, run);
    let broken = game("", "fn turn_start(me) { me[\"Motto\"] += 1; }").replace("Onward", "=1/0");
    assert!(try_play(&broken).unwrap_err().contains("Nations!F2 holds"));
}
