//! Lines that run, but cannot do what was meant.

use super::mistakes::at_load;
use super::*;
use crate::script::library::ScriptFile;

/// The warnings for a line in `on_order`, which is the script's third.
fn warnings(line: &str) -> String {
    let top = "const RISK = 0.1; const FOES = [\"Saxony\", \"Tartars\"];";
    let script =
        format!("{top}\nfn on_order(me, it) {{ let battle = battles().first();\n{line}\n}}");
    let told = at_load(&game("", &script));
    assert!(!told.contains("error: "), "{told}");
    told
}

#[test]
fn a_slip_gets_a_warning_at_its_line() {
    let table = [
        ("chance(0.25);", "write chance(25) for 25%"),
        ("chance(1 / 6);", "write chance(17)"),
        ("RISK.chance();", "write chance(10)"),
        ("chance(if me { 50 } else { 0.5 });", "write chance(50)"),
        ("if roll(100) < 0.25 { }", "a roll is a whole number"),
        (r#"if battle.ours == "defence" { }"#, "\"defender\"?"),
        (r#"if "attackers" != battle.ours.name { }"#, "\"attacker\"?"),
        (r#"if battle.winner == "draw" { }"#, "!battle.winner"),
        (r#"if battle.loser == "Saxny" { }"#, "\"Saxony\"?"),
        (r#"if it == "Atack" { }"#, "did you mean \"Attack\"?"),
        (r#"if it.name == "March" { }"#, "as the run does: \"Move\""),
        (r#"if it !in ["Move", "Seige"] { }"#, "\"Siege\"?"),
        (
            r#"switch it { "Move" | "Atack" => 1, _ => 2 }"#,
            "\"Atack\"",
        ),
        (r#"switch it { "move" => 1 }"#, "as the run does: \"Move\""),
        (r#"if it.target == "Saxonny" { }"#, "\"Saxony\"?"),
        (r#"let who = it.nation; if who in FOES { }"#, "\"Tatars\"?"),
        (
            r#"for at in me.places { if at == "Rigga" { } }"#,
            "\"Riga\"?",
        ),
        (r#"if "Sueden" in battle.ours.nations { }"#, "\"Sweden\"?"),
        (r#"if me.units[0].type == "Infantry" { }"#, "no unit type"),
        (r#"if me["Nation"] == "Sueden" { }"#, "\"Sweden\"?"),
        (r#"if me.kind == "natoin" { }"#, "\"nation\"?"),
        (r#"if "fall" == game()["Season"] { }"#, "\"autumn\""),
        (r#"places().having("City", "captial");"#, "\"capital\"?"),
        (r#"rule("no such thing");"#, "no house rule"),
        (r#"news("${me.name} wins");"#, "only between ` quotes"),
        (r#"news(`{me} wins`);"#, "write ${me}"),
    ];
    all_have(&table, |line| {
        let told = warnings(line);
        assert_eq!(
            told.matches("warning: test.rhai:3: ").count(),
            1,
            "{line}\n{told}"
        );
        told
    });
}

#[test]
fn a_line_that_can_work_gets_no_warning() {
    for line in [
        "chance(25); chance(0); chance(100 * RISK); chance(me[\"Prestige\"]);",
        "let risk = 0.5; risk *= 100; chance(risk);",
        r#"if battle.ours == "DEFENDER" || battle.winner == "saxony" || it.place == "" { }"#,
        r#"if it == "move" || it == "Surprise Attack" || it.target == "Main" { }"#,
        r#"switch it { "Move" => news("Atack"), _ => news("none") }"#,
        r#"let plan = #{ side: "left" }; if plan.side == "left" { }"#,
        r#"let who = it.nation; who = me["Motto"]; if who == "Onward" { }"#,
        r#"news(`${me.name} pays $5 {at once}`);"#,
    ] {
        assert_eq!(warnings(line), "", "{line}");
    }
}

#[test]
fn a_slip_in_the_abilities_sheet_is_pointed_at_by_its_cell() {
    let table = [
        (r#"hits,+1,side == "defence""#, "D2: no side is ever"),
        (r#"hits,+1,phase != "artilery""#, "D2: no phase is ever"),
        (r#"hits,+1,nation == "Swedn""#, "D2: no nation is ever"),
        ("hits,+1,chance(0.5)", "D2: chance takes a percent"),
        (
            r#"hits,+1,chance(nation["Income"] / 10) && phase == "round 3""#,
            "||",
        ),
    ];
    all_have(&table, |row| {
        let sheet = format!("[Abilities]\nAbility,Figure,Change,When\nTest,{row}");
        format!("|{}|", at_load(&game(&sheet, "")))
    });
}

#[test]
fn a_chance_from_a_column_of_fractions_gets_a_warning() {
    let script = "fn turn_end(me) { chance(me[\"Prestige\"]); }";
    let told = at_load(&game("", script).replace("Test,3,", "Test,0.25,"));
    assert!(told.contains("Prestige holds 0.25"), "{told}");
}

#[test]
fn an_edited_copy_of_a_shipped_script_gets_no_warning_in_its_own_rules() {
    for file in ScriptFile::shipped() {
        let mut samples = crate::rules::ALL.iter().map(|rules| rules.sample);
        let sample = samples.find(|sample| sample.contains(file.ability().as_str()));
        let copy = format!("[file scripts/{}]\n{}\n// mine", file.name, file.source);
        let told = at_load(&format!("{}\n{copy}", sample.unwrap()));
        assert!(!told.contains(".rhai"), "{told}");
    }
}
