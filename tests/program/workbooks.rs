//! One game in the shapes that GMs keep: all that `tests/workbooks/README.md` says.

use std::io::Read;

use calamine::Reader;

use crate::folder::{Folder, project};

const GAMES: [&str; 6] = [
    "clean.xlsx",
    "loosely-typed.xlsx",
    "decorated.xlsx",
    "topic-tabs.xlsx",
    "tab-per-nation.xlsx",
    "csv-folder",
];

fn sample(name: &str) -> String {
    project("tests/workbooks")
        .join(name)
        .to_str()
        .unwrap()
        .to_owned()
}

/// A folder in which a sample's first turn has gone to `one`.
fn played(name: &str) -> Folder {
    let folder = Folder::new();
    folder.ok(&["run", &sample(name), "--out", "one"]);
    folder
}

fn treasuries(folder: &Folder, turn: &str, column: &str) -> Vec<String> {
    let table = folder.table(&format!("{turn}/results.xlsx"), "Treasury");
    ["France", "Austria", "Württemberg"]
        .map(|nation| table.texts(&format!("Nation={nation}"), column).concat())
        .into()
}

/// What a cell of the next turn's workbook shows, and its formula. Rows and columns count from 0.
fn cell(folder: &Folder, sheet: &str, row: u32, column: u32) -> (String, String) {
    let mut book = calamine::open_workbook_auto(folder.path("one/game.xlsx")).unwrap();
    let value = book
        .worksheet_range(sheet)
        .unwrap()
        .get_value((row, column))
        .map(ToString::to_string);
    let formula = book
        .worksheet_formula(sheet)
        .unwrap()
        .get_value((row, column))
        .cloned();
    (value.unwrap_or_default(), formula.unwrap_or_default())
}

/// Each part of an xlsx file, by its name.
fn parts(path: impl AsRef<std::path::Path>) -> std::collections::BTreeMap<String, String> {
    let mut zip = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let count = zip.len();
    let part = |index: usize| {
        let mut file = zip.by_index(index).unwrap();
        let mut text = String::new();
        file.read_to_string(&mut text).unwrap();
        (file.name().unwrap().to_string(), text)
    };
    (0..count).map(part).collect()
}

#[test]
fn every_shape_gives_the_same_two_turns() {
    for name in GAMES {
        let folder = played(name);
        assert_eq!(
            treasuries(&folder, "one", "Maintenance"),
            ["1.55", "1.25", "0.2"],
            "{name}"
        );
        assert_eq!(
            treasuries(&folder, "one", "Closing"),
            ["2022.45", "15.25", "8.8"],
            "{name}"
        );
        folder.ok(&["run", "one/game.xlsx", "--out", "two"]);
        assert_eq!(
            treasuries(&folder, "two", "Closing"),
            ["2026.9", "18", "10.1"],
            "{name}"
        );
    }
}

#[test]
fn treasuries_are_written_where_they_were_read() {
    let folder = played("loosely-typed.xlsx");
    assert_eq!(
        [4, 6, 7].map(|row| cell(&folder, "FACTIONS", row, 1).0),
        ["2022.45", "15.25", "8.8"]
    );
}

#[test]
fn a_decorated_workbook_keeps_it_all_and_takes_the_recruits_into_its_table() {
    let folder = played("decorated.xlsx");
    assert_eq!(
        [0, 1].map(|row| cell(&folder, "Dashboard", row, 1).0),
        ["15", "2046.5"]
    );
    assert_eq!(cell(&folder, "Units", 7, 5).0, "4");
    let (old, new) = (
        parts(sample("decorated.xlsx")),
        parts(folder.path("one/game.xlsx")),
    );
    let [old_text, new_text] =
        [&old, &new].map(|parts| parts.values().cloned().collect::<String>());
    for feature in [
        "<dataValidation ",
        "<comment ",
        "<dataBar",
        "<c:chart>",
        "<x14:sparkline>",
        "<definedName ",
        "SUMIF(",
    ] {
        assert!(old_text.contains(feature), "{feature}");
        assert_eq!(
            new_text.matches(feature).count(),
            old_text.matches(feature).count(),
            "{feature}"
        );
    }
    for name in old.keys().filter(|name| {
        ["chart", "comments", "theme"]
            .iter()
            .any(|kind| name.contains(kind))
    }) {
        assert_eq!(new.get(name), old.get(name), "{name}");
    }
    let range = |after: &str, attribute: &str| {
        new_text
            .split_once(after)
            .unwrap()
            .1
            .split_once(attribute)
            .unwrap()
            .1
            .split('"')
            .next()
            .unwrap()
            .to_owned()
    };
    assert!(range("<table ", " ref=\"").ends_with('8'));
    assert_eq!(range("<dataValidation ", "sqref=\""), "C2:C8");
}

#[test]
fn recruits_join_a_running_sum_in_a_wide_roster() {
    let folder = played("topic-tabs.xlsx");
    assert_eq!(cell(&folder, "Armies", 1, 6), ("3".into(), "3-2+2".into()));
    assert_eq!(cell(&folder, "Armies", 1, 7).0, "5");
    assert!(folder.try_table("one/game.xlsx", "Units").is_err());
}

#[test]
fn recruits_join_their_nations_tab() {
    let folder = played("tab-per-nation.xlsx");
    assert_eq!(
        [1, 2].map(|column| cell(&folder, "France", 5, column).0),
        ["Militia Infantry Brigade", "2"]
    );
}

#[test]
fn a_cell_that_cannot_be_trusted_stops_the_turn() {
    for (name, cell) in [
        ("error-value", "Nations!C3"),
        ("treasury-formula", "Nations!B3"),
        ("two-treasuries", "Nations!D1"),
    ] {
        let folder = Folder::new();
        let ran = folder.run(&[
            "run",
            &sample(&format!("refused-{name}.xlsx")),
            "--out",
            "one",
        ]);
        assert_eq!(
            (ran.status, ran.stderr.matches("error: ").count()),
            (1, 1),
            "{ran:?}"
        );
        assert!(ran.stderr.contains(cell), "{ran:?}");
        assert!(folder.files().is_empty());
    }
}

#[test]
fn a_unit_that_marches_or_trains_is_still_counted_from_a_wide_roster() {
    let folder = Folder::with_game(
        "[Game]\nSetting,Value\nRules,regiments\n[Nations]\nNation,Treasury\nFrance,20
[Places]\nPlace,Owner,Neighbours\nParis,France,Lille\nLille,France
[Armies]\nNation,Place,Infantry Brigade,Depot\nFrance,Paris,3,1
[Orders]\nNation,Order,Units,Place,Target,Count
France,Move,Infantry Brigade at Paris,Lille,,2\nFrance,Recruit,,Paris,Infantry Brigade",
    );
    let brigades = || {
        folder
            .table("game.xlsx", "Armies")
            .texts("", "Infantry Brigade")
    };
    folder.ok(&["run", "game.xlsx"]);
    assert_eq!(brigades(), ["1", "2"]);
    assert_eq!(
        folder
            .table("game.xlsx", "Other Units")
            .texts("Count=1", "Ready"),
        ["3"]
    );
    folder.ok(&["run", "game.xlsx"]);
    assert_eq!(brigades(), ["2", "2"]);
    assert_eq!(
        folder.table("game.xlsx", "Other Units").texts("", "Count"),
        ["0"]
    );
}

#[test]
fn adopt_writes_a_copy_that_runs_and_shows_a_trial_turn() {
    let folder = Folder::with_game(
        "[Economy]\nCountry,Gold,Taxes\nFrance,20,6\nTemplate,0,0\n[Army]\nCountry,Inf Bde,Forts\nFrance,2,1",
    );
    let old = folder.files();
    let adopt = [
        "adopt",
        "game.xlsx",
        "--rules",
        "regiments",
        "--out",
        "new.xlsx",
    ];
    let told = folder.ok(&adopt);
    assert!(
        told.contains("Treasury is \"Gold\" on Economy.")
            && told.contains("\"Inf Bde\" means Infantry Brigade."),
        "{told}"
    );
    assert_eq!(
        crate::folder::plain(told.lines().last().unwrap()),
        "france 3 20 6 0.6 0 25.4"
    );
    assert_eq!(folder.files()["game.xlsx"], old["game.xlsx"]);
    folder.ok(&["run", "new.xlsx"]);
    assert_eq!(
        folder.run(&adopt).status,
        1,
        "the game that has been played is not replaced"
    );
    assert_eq!(
        folder.table("new.xlsx", "Economy").texts("", "Gold"),
        ["25.4", "0"]
    );
}
