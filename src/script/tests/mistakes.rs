//! What the GM is told of a faulty script or row.

use super::*;

/// The mistakes and warnings that come before any turn is played.
pub(super) fn at_load(case: &str) -> String {
    testing::told(&testing::load(case).map_or_else(|problems| problems, |loaded| loaded.warnings))
}

#[test]
fn slips_are_found_in_lines_that_never_run() {
    let table = [
        (
            "let men = 1; news(mne);",
            "test.rhai:3: nothing here is called mne\n     | let men = 1; news(mne);\n  help: did you mean men?",
        ),
        ("if me[\"Motto\"] == Onward { }", "text goes in quotes"),
        ("news(turn);", "write turn()"),
        ("nwes(\"a\");", "did you mean news?"),
        ("roll();", "roll(sides, why): Rolls a die"),
        ("helper(1, 2);", "write helper(a)"),
        ("news(me.naem);", "did you mean .name?"),
        ("news(me.Prestige);", "[\"Prestige\"]"),
        ("news(me.name());", "write just .name"),
        ("figure.ad(1);", "a figure has no .ad()"),
        ("news(figure.winner);", "a figure has no .winner"),
        ("figure.value = 3;", "figure.set"),
        ("LIMIT = 3;", "constant LIMIT cannot be changed"),
        ("news(global::LIMIT);", "write just LIMIT"),
        ("nation(\"Saxny\");", "did you mean \"Saxony\"?"),
        (
            "raise(me, \"Infantry Brigde\");",
            "did you mean \"Infantry Brigade\"?",
        ),
        ("sheet(\"Whether\");", "no sheet called"),
        ("grant(me, \"Warior King\");", "warrior_king.rhai"),
        (
            "figure.battle.order.waive(\"depo\");",
            "did you mean \"depot\"?",
        ),
        (
            "news(me[\"Prestge\"]);",
            "warning: test.rhai:3: no sheet has a column \"Prestge\"",
        ),
        (
            "if figure.place[\"City\"] == \"captial\" { }",
            "did you mean \"capital\"?",
        ),
        ("news(\"a\")\nnews(\"b\");", "test.rhai:3: a ; is missing"),
        ("if turn() = 3 { }", "write =="),
        ("if turn() <> 3 { }", "write !="),
        ("if true and false { }", "write &&"),
        ("news(“a”);", "curly"),
        ("news('abc');", "double quotes"),
        ("news(\"a\" & \"b\");", "write + to join"),
        ("chance(5%);", "% sign"),
        ("news(\"a);", "no closing quote"),
        ("let new = 1;", "pick another"),
    ];
    let script = |line: &str| {
        format!(
            "const LIMIT = 1; fn helper(a) {{ helper(a) }}\nfn on_cost(me, figure) {{\n{line}\n}}"
        )
    };
    all_have(&table, |line| at_load(&game("", &script(line))));
}

#[test]
fn a_function_that_would_never_run_is_a_mistake() {
    let table = [
        (
            "fn on_rol_bonus(me, figure) { }",
            "did you mean on_roll_bonus?",
        ),
        ("fn on_turn_end(me) { }", "did you mean turn_end?"),
        (
            "fn maintenance(me, figure) { }",
            "did you mean on_maintenance?",
        ),
        (
            "fn on_cap(me, figure) { }",
            "the figures of regiments have on_cost",
        ),
        ("fn every_night(me) { }", "the hooks are turn_start"),
        (
            "\nfn after_battle(me) { }",
            "test.rhai:2: after_battle has the wrong names",
        ),
        ("fn spare(a) { }", "warning: test.rhai:1: nothing calls"),
        ("news(\"a\");", "outside every hook"),
        ("let kills = 0;", "write const"),
        ("const DIE = roll(6);", "a constant cannot use roll"),
        ("fn turn_end(me) {\n  news(\"a\");\n", "a } is missing"),
    ];
    all_have(&table, |script| at_load(&game("", script)));
}

#[test]
fn every_mistake_is_listed_at_once() {
    let told = at_load(&game(
        "[Abilities]\nAbility,Figure,Change\nLean,upkep,+1",
        "fn turn_edn(me) { nwes(mee); }",
    ));
    assert_eq!(told.matches("error: ").count(), 4, "{told}");
}

#[test]
fn a_row_of_the_sheet_is_pointed_at_by_its_cell() {
    let table = [
        (
            "maintenence,+1",
            "Abilities!B2: regiments has no figure called \"maintenence\"\n  help: did you mean \"maintenance\"?",
        ),
        ("income", "Abilities!C2: Change has no number"),
        ("income,+10 %", "x1.1"),
        (
            "income,x natoin[\"Prestige\"]",
            "Abilities!C2: nothing here is called natoin",
        ),
        ("income,+1,side = \"attacker\"", "Abilities!D2: one = gives"),
        ("income,+1,true) { } if (true", "Abilities!D2"),
        (
            "income,+1,,Saxny",
            "Abilities!E2: no nation, unit, leader or place",
        ),
        ("income,+1,,Main", "could mean more than one"),
        ("income,+1,,all,soon", "Abilities!F2"),
        ("income,+1,,,1", "warning: Abilities!C2: nobody holds Row"),
    ];
    let sheet = |row: &str| format!("[Abilities]\nAbility,Figure,Change,When,Who,Turn\nRow,{row}");
    all_have(&table, |row| at_load(&game(&sheet(row), "")));
    let fault = try_play(&game(&sheet("income,+1,nation[\"Motto\"] > 1,Sweden"), "")).unwrap_err();
    assert!(
        fault.starts_with("error: Abilities!D2: the text \"Onward\" cannot be compared"),
        "{fault}"
    );
}

#[test]
fn a_draft_that_nobody_holds_stops_nothing_until_it_is_granted() {
    let case = |script: &str| {
        game(
            "[file scripts/draft.rhai]\nfn turn_end(me) { nwes(1); }",
            script,
        )
    };
    assert!(at_load(&case("")).starts_with("warning: draft.rhai:1"));
    assert!(
        at_load(&case("fn turn_end(me) { grant(me, \"Draft\"); }"))
            .starts_with("error: draft.rhai:1")
    );
    let fault = try_play(&case("fn turn_end(me) { me[\"Abilities\"] += \"Draft\"; }")).unwrap_err();
    assert!(
        fault.contains("Draft cannot be given, for a mistake at draft.rhai:1"),
        "{fault}"
    );
}

#[test]
fn a_fault_in_play_names_the_line_and_the_holder() {
    let table = [
        (
            "\nme[\"Treasury\"] = \"lots\";",
            "test.rhai:3: for Treasury, \"lots\" is not a number (Test, held by Sweden, at turn start)",
        ),
        (
            "me[\"Nation\"] = \"Svea\";",
            "cannot be changed during a turn",
        ),
        ("me[\"Abilities\"] = \"Nothing\";", "no ability is called"),
        ("news(me.army);", "a nation has no .army"),
        ("news(me.units[0][\"Place\"].owner);", "turn it into a row"),
        ("news(me.units[7]);", "item 7 of a list of 2"),
        ("news(me.units_at(\"Riga\")[0]);", "item 0 of a list of 0"),
        ("for unit in me { }", "for needs a list"),
        ("roll(0);", "roll needs a number from 1"),
        (
            "let nobody = nation(()); nobody[\"Prestige\"] = 1;",
            "there is no row here",
        ),
        ("add_leader(\"Charles\", me);", "already"),
        ("throw \"no heir\";", "test.rhai:2: no heir"),
    ];
    all_have(&table, told);
    let in_figure = try_play(&game(
        "",
        "fn on_income(me, figure) { me[\"Prestige\"] = 1; }",
    ))
    .unwrap_err();
    assert!(
        in_figure.contains("may change only its figure"),
        "{in_figure}"
    );
}

#[test]
fn the_guide_quotes_real_messages() {
    let guide = include_str!("../../../docs/scripting.md").replace('\r', "");
    for script in [
        "fn on_incme(me, figure) {\n}",
        "fn on_income(me, figure) {\nfigure.add(100 / me[\"Parishes\"]);\n}",
    ] {
        let fault = try_play(
            &game("", script)
                .replace("Test", "Tithe")
                .replace("test.rhai", "tithe.rhai"),
        )
        .unwrap_err();
        assert!(guide.contains(&fault), "{fault}");
    }
}

#[test]
fn every_shipped_script_is_in_a_sample_and_only_warns_in_other_rules() {
    for shipped in crate::script::listing::shipped() {
        assert!(
            crate::rules::ALL
                .iter()
                .any(|rules| rules.sample.contains(shipped.name.as_str())),
            "{}",
            shipped.name
        );
        assert!(
            include_str!("../../../docs/scripting.md").contains(&format!("| {} |", shipped.name))
        );
    }
    let case =
        "[Game]\nSetting,Value\nRules,firepower\n[Nations]\nNation,Abilities\nCult,Warrior King";
    assert!(
        at_load(case)
            .starts_with("warning: warrior_king.rhai:9: firepower has no figure \"roll bonus\"")
    );
}
