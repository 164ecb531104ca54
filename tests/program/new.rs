//! `turnsheet new` and `turnsheet rules`, and the samples.

use crate::folder::{Folder, rule_sets};

#[test]
fn the_regiments_sample_runs_twenty_turns_in_place() {
    let folder = Folder::with_copy("sheets/regiments.xlsx");
    for _ in 0..20 {
        folder.ok(&["run", "game.xlsx"]);
    }
    let settings = folder.table("game.xlsx", "Game");
    assert_eq!(
        ["Turn", "Year"].map(|name| settings.texts(&format!("Setting={name}"), "Value")),
        [["21"], ["1706"]]
    );
    let closing = folder
        .table("game-turns/0020/results.xlsx", "Treasury")
        .texts("Nation=Sweden", "Closing");
    assert_eq!(
        folder
            .table("game.xlsx", "Overview")
            .texts("Power=Sweden", "Treasury"),
        closing
    );
}

#[test]
fn each_example_runs_into_a_folder_and_is_left_untouched() {
    for rules in &rule_sets() {
        let folder = Folder::new();
        folder.ok(&["new", rules, "game", "--example"]);
        let before = folder.files();
        assert!(
            folder
                .ok(&["run", "game.xlsx", "--out", "out"])
                .contains("results.xlsx")
        );
        assert_eq!(folder.files()["game.xlsx"], before["game.xlsx"]);
        assert_eq!(
            folder
                .table("out/game.xlsx", "Game")
                .texts("Setting=Turn", "Value"),
            ["2"],
            "{rules}"
        );
        assert!(
            !folder.table("out/results.xlsx", "Battles").rows.is_empty(),
            "{rules}"
        );
    }
}

#[test]
fn a_blank_game_asks_only_for_its_nations_and_is_never_written_over() {
    for rules in &rule_sets() {
        let folder = Folder::new();
        folder.ok(&["new", rules, "game.xlsx"]);
        let ran = folder.run(&["run", "game.xlsx"]);
        assert!(
            ran.status == 1
                && ran.stderr.contains("Nations")
                && ran.stderr.matches("error:").count() == 1,
            "{ran:?}"
        );
        let before = folder.files();
        assert_eq!(
            folder.run(&["new", rules, "game.xlsx", "--example"]).status,
            1
        );
        assert_eq!(folder.files(), before);
    }
    assert_eq!(Folder::new().run(&["new", "chess", "game.xlsx"]).status, 2);
}

#[test]
fn every_listed_rule_can_be_pasted_into_house_rules() {
    for rules in &rule_sets() {
        let folder = Folder::new();
        let listed: serde_json::Value =
            serde_json::from_str(&folder.ok(&["rules", rules, "--out", "numbers.xlsx", "--json"]))
                .unwrap();
        let sheet = folder.table("numbers.xlsx", "House Rules");
        assert_eq!(sheet.rows.len(), listed["rules"].as_array().unwrap().len());
        assert!(
            sheet
                .texts("", "Basis")
                .iter()
                .all(|basis| ["rule text", "ruling", "house procedure"].contains(&basis.as_str()))
        );
        let rows: String = sheet
            .rows
            .iter()
            .map(|row| format!("\"{}\",\"{}\"\n", row[0], row[1]))
            .collect();
        let game = format!(
            "[Game]\nSetting,Value\nRules,{rules}\nFormat,2\n[Nations]\nNation\nAlbion\n[House Rules]\nRule,Value\n{rows}"
        );
        Folder::with_game(&game).ok(&["run", "game.xlsx"]);
        let misspelt = Folder::with_game(&game.replacen("Rule,Value\n\"", "Rule,Value\n\"x", 1))
            .run(&["run", "game.xlsx"]);
        assert!(
            misspelt.status == 1
                && misspelt.stderr.contains("House Rules!A2")
                && misspelt.stderr.contains("did you mean")
        );
    }
}
