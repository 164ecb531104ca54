//! `adopt` on small made-up workbooks, each of a kind that GMs keep.

use calamine::{Data, Reader};
use serde_json::Value;

use crate::folder::{Folder, rule_sets};

const ANSWER: &str = "Answer (pick another to correct it)";

/// A wide roster of men, money that is carried forward by formula, and an ore.
const REALMS: &str = "[Ledger]
Nation,Purse,Future purse
Avel,300,=B2+20
Brun,200,=B3+10
[Ores]
Nation,Tin,Gold
Avel,1,7
Brun,0,0
[Hosts]
Nation,Pikemen,Arbalests,Rams,Scouts,All men
Avel,2000,700,2,40,=B2+C2+D2
Brun,1500,0,0,0,=B3+C3+D3";

/// A workbook that has been adopted as `new.xlsx`, with what `--json` said.
struct Adopted {
    folder: Folder,
    told: Value,
}

impl Adopted {
    fn under(rules: &str, folder: Folder) -> Self {
        let adopt = ["adopt", "game.xlsx", "--out", "new.xlsx", "--json"];
        let told = folder.ok(&[&adopt[..], &["--rules", rules]].concat());
        Self {
            told: serde_json::from_str(&told).unwrap(),
            folder,
        }
    }

    fn fault(name: &str) -> Self {
        let path = format!("tests/faults/{name}.xlsx");
        Self::under("regiments", Folder::with_copy(&path))
    }

    fn workbook(text: &str) -> Self {
        Self::under("regiments", Folder::with_game(text))
    }

    /// One figure of the trial turn's first nation.
    fn first(&self, figure: &str) -> f64 {
        let found = self.told["nations"][0][figure].as_f64();
        found.unwrap_or_else(|| panic!("no {figure} in {:#}", self.told))
    }

    fn nations(&self) -> Vec<&str> {
        let nations = self.told["nations"].as_array().unwrap().iter();
        nations.map(|it| it["nation"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn assert_tells(&self, list: &str, text: &str) {
        let lines = self.told[list].as_array().unwrap();
        let is_told = lines.iter().any(|it| it.as_str().unwrap().contains(text));
        assert!(is_told, "no {text} among the {list} of {:#}", self.told);
    }

    #[track_caller]
    fn texts(&self, sheet: &str, tests: &str, column: &str) -> Vec<String> {
        self.folder.table("new.xlsx", sheet).texts(tests, column)
    }

    /// Types into some cells of the copy, as a GM would. Each is a sheet, a row, a column and a text.
    fn type_in(&self, edits: &[(&str, u32, u16, &str)]) {
        let mut old = calamine::open_workbook_auto(self.folder.path("new.xlsx")).unwrap();
        let mut new = rust_xlsxwriter::Workbook::new();
        for name in old.sheet_names() {
            let sheet = new.add_worksheet().set_name(&name).unwrap();
            let values = old.worksheet_range(&name).unwrap();
            for (row, column, value) in values.used_cells() {
                match value {
                    Data::Float(number) => sheet.write(row as u32, column as u16, *number),
                    other => sheet.write(row as u32, column as u16, other.to_string()),
                }
                .unwrap();
            }
            let formulas = old.worksheet_formula(&name).unwrap();
            let (top, left) = formulas.start().unwrap_or((0, 0));
            for (row, column, formula) in formulas.used_cells() {
                let column = (left as usize + column) as u16;
                sheet
                    .write_formula(top + row as u32, column, formula.as_str())
                    .unwrap();
            }
            for &(_, row, column, text) in edits.iter().filter(|edit| edit.0 == name) {
                sheet.write(row, column, text).unwrap();
            }
        }
        new.save(self.folder.path("new.xlsx")).unwrap();
    }

    /// Gives another answer to the question that holds some text.
    fn answer(&self, question: &str, answer: &str) {
        let questions = self.texts("Guesses", "", "Question");
        let found = questions.iter().position(|it| it.contains(question));
        let row = found.unwrap_or_else(|| panic!("no {question} in {questions:#?}"));
        self.type_in(&[("Guesses", row as u32 + 1, 2, answer)]);
    }

    /// Plays a turn with some orders, each a nation, an order, a target and a count.
    fn play(&self, orders: &[[&str; 4]]) {
        let mut edits = vec![];
        for (row, order) in (1..).zip(orders) {
            let cells = [1, 2, 6, 7].into_iter().zip(order);
            let filled = cells.filter(|(_, text)| !text.is_empty());
            edits.extend(filled.map(|(column, &text)| ("Orders", row, column, text)));
        }
        self.type_in(&edits);
        self.folder.ok(&["run", "new.xlsx"]);
    }
}

#[test]
fn the_treasury_is_what_is_carried_forward_and_not_an_ore() {
    let adopted = Adopted::fault("gold-mine-as-treasury");
    adopted.assert_tells("guesses", "Treasury is \"Budget\" on Ledger");
    assert_eq!(adopted.first("closing"), 322.5);
}

#[test]
fn columns_that_a_total_adds_in_are_troops() {
    let adopted = Adopted::fault("troops-dropped-from-roster");
    let types = adopted.texts("Unit Types", "", "Type");
    assert_eq!(
        types,
        [
            "Town Infantry",
            "Arbalesters",
            "Moor Cavalry",
            "Rams",
            "Field Cannons"
        ]
    );
    let men = adopted.texts("Unit Types", "", "Men");
    assert_eq!(men, ["1000", "1000", "1000", "1", "1"]);
}

#[test]
fn a_tab_of_ticks_is_no_roster() {
    let adopted = Adopted::fault("research-tab-as-roster");
    let listed = adopted.texts("Layout", "Table=Units", "Sheet");
    assert!(listed.iter().all(|sheet| sheet == "Hosts"), "{listed:?}");
    adopted.assert_tells("guesses", "No troops are on Discoveries");
}

#[test]
fn future_columns_are_paired_however_they_are_worded() {
    let adopted = Adopted::fault("future-columns-missed");
    adopted.play(&[]);
    let columns = ["Population", "Piety (%)", "Year in this realm", "Grain"];
    let values = columns.map(|column| adopted.texts("Realms", "Nation=Avel", column).remove(0));
    assert_eq!(values, ["90900", "41", "1405", "73"]);
}

#[test]
fn a_few_riders_are_men_and_a_ship_is_one() {
    let adopted = Adopted::fault("unit-sizes");
    let men = adopted.texts("Unit Types", "", "Men");
    assert_eq!(men, ["1000", "1000", "1000", "1", "1"]);
    assert_eq!(adopted.first("units"), 8.0);
}

#[test]
fn a_roster_alone_gives_the_nations() {
    let alone = Adopted::fault("roster-without-nations-tab");
    assert_eq!(alone.nations(), ["Avel", "Brun", "Corm"]);
    let with_corps = Adopted::fault("corps-taken-for-nations");
    assert_eq!(with_corps.nations(), ["Avel", "Brun"]);
    assert_eq!(with_corps.first("units"), 6.0);
}

#[test]
fn the_copy_passes_its_check_under_every_rule_set() {
    for rules in rule_sets() {
        let adopted = Adopted::under(&rules, Folder::with_game(REALMS));
        assert_eq!(adopted.told["problems"], Value::Array(vec![]), "{rules}");
        assert_eq!(adopted.first("closing"), 320.0, "{rules}");
        adopted.folder.ok(&["check", "new.xlsx"]);
    }
}

#[test]
fn the_copy_recruits_and_fights_at_once() {
    let adopted = Adopted::workbook(REALMS);
    adopted.play(&[
        ["Avel", "Recruit", "Arbalests", "500"],
        ["Avel", "Attack", "Brun", ""],
    ]);
    let results = adopted.texts("Orders", "", "Result");
    assert!(
        results.iter().all(|it| it.starts_with("done")),
        "{results:?}"
    );
    // Half of a unit that costs 1.6 is paid for, on top of the GM's own reckoning.
    assert_eq!(adopted.texts("Ledger", "Nation=Avel", "Purse"), ["319.2"]);
}

#[test]
fn troops_of_no_nation_are_asked_about() {
    let adopted = Adopted::workbook(&format!("{REALMS}\n,900,0,0,0,=B4+C4+D4"));
    adopted.assert_tells("questions", "Whose troops are at Hosts!A4?");
}

#[test]
fn an_answer_that_is_changed_takes_effect() {
    let adopted = Adopted::workbook(REALMS);
    adopted.assert_tells("questions", "\"Scouts\" on Hosts? Taken as no");
    adopted.answer("nation's Treasury", "\"Gold\" on Ores");
    adopted.answer("\"Scouts\" on Hosts", "a new type, counted one by one");
    adopted.play(&[
        ["Avel", "Pay", "Brun", "2"],
        ["Avel", "Recruit", "Scouts", "1"],
    ]);
    assert_eq!(adopted.texts("Hosts", "", "Scouts"), ["41", "0"]);
    assert_eq!(adopted.texts("Ledger", "", "Purse"), ["320", "210"]);
    assert_eq!(adopted.texts("Ores", "Nation=Brun", "Gold"), ["1.85"]);
    adopted.folder.ok(&["verify", "new.xlsx"]);
}

#[test]
fn an_answer_that_cannot_take_effect_is_a_mistake() {
    let adopted = Adopted::workbook(REALMS);
    let mistake = || {
        let ran = adopted.folder.run(&["check", "new.xlsx"]);
        assert_eq!(ran.status, 1, "{ran:?}");
        assert!(ran.stderr.contains("Guesses!C"), "{ran:?}");
        ran.stderr
    };
    adopted.answer("depot limit", "perhaps");
    assert!(mistake().contains("not one of the answers"));
    adopted.answer("depot limit", "no");

    adopted.answer("What does \"Rams\"", "a new type, counted in men");
    let rams = adopted.texts("Unit Types", "", "Type");
    let row = rams.iter().position(|it| it == "Rams").unwrap() as u32 + 1;
    adopted.type_in(&[("Unit Types", row, 1, "12")]);
    assert!(mistake().contains("has been changed to \"12\""));
}

#[test]
fn what_cannot_be_read_is_left_out_and_told_first() {
    let adopted = Adopted::workbook(
        "[Realms]\nNation,Treasury,Status\nAvel,5,at war\nBrun,lots,at peace\nCorm,7,at war
[Army]\nNation,Type,Count\nAvel,Cavalry Regiment,2\nBrunn,Fort,1\nDray,Fort,1",
    );
    adopted.assert_tells("errors", "Realms!B3");
    adopted.assert_tells("questions", "\"Status\" on Realms");
    adopted.assert_tells("questions", "\"Brunn\" mean Brun");
    assert_eq!(adopted.nations(), ["Avel", "Brun", "Corm", "Dray"]);
    adopted.type_in(&[("Realms", 2, 1, "9")]);
    adopted.answer("\"Treasury\" on Realms is left out", "yes, read it");
    adopted.play(&[]);
    assert_eq!(adopted.texts("Realms", "", "Treasury"), ["4.5", "8.9", "7"]);
}

#[test]
fn foot_and_horse_add_up_and_a_blank_nation_is_that_of_the_corps() {
    let adopted = Adopted::workbook(
        "[Roll]\nNation,Corps,Name,Unit type,Foot,Horse
Avel,North,1st,Line,800,0\n,South,2nd,Line,900,0\n,North,3rd,Hussars,0,500\n,North,Staff,Command,0,0
[Corps]\nNation,Name\nAvel,North\nBrun,South\nBrun,East",
    );
    assert_eq!(adopted.nations(), ["Avel", "Brun"]);
    assert_eq!(adopted.first("units"), 2.0);
    assert_eq!(adopted.told["problems"], Value::Array(vec![]));
    assert_eq!(
        adopted.texts("Layout", "Field=Men", "Column"),
        ["Foot + Horse"]
    );
}

#[test]
fn several_units_on_a_row_are_copied_less_their_losses() {
    let adopted = Adopted::workbook(
        "[Army]\n,,Armour\nCorps,Brigade,Unit,Start,Lost,Left,Unit,Start,Lost,Left
North,1st,T-1,20,=2+3,=(D3-E3)/D3,Gun 5,6,,=(H3-I3)/H3
North,2nd,T-1,10,,=(D4-E4)/D4,Gun 5,4,1,=(H4-I4)/H4",
    );
    assert_eq!(
        adopted.texts("Army units", "", "Count"),
        ["15", "6", "10", "3"]
    );
    assert_eq!(adopted.first("units"), 34.0);
    adopted.assert_tells("questions", "copied");
}

#[test]
fn a_number_that_cannot_be_copied_as_it_stands_is_asked_about() {
    let adopted = Adopted::workbook(
        "[Army]\nNation,Unit,Count,Unit,Count\nAvel,T-1,20,Gun 5,6\n,T-1,10,Gun 5,0.5\nBrun,T-1,8,Gun 5,some",
    );
    adopted.assert_tells("questions", "Army!E3 and Army!E4");
    adopted.assert_tells("questions", "that of the row above");
}

#[test]
fn types_that_are_numbers_are_named_from_their_list_or_asked_about() {
    let rolls = "[Corps]\nID,Nation,Name\n7,Avel,North\n8,Brun,South\n9,Brun,East
[Roster]\nCorps ID,Name,Type code,Drill,Foot,Horse
8,1st,2,3,800,0\n7,2nd,2,1,900,0\n8,3rd,3,2,0,500\n7,4th,4,2,0,300";
    let list = "[Kinds]\nCode,Name\n1,Gunners\n2,Line\n3,Hussars";
    for (workbook, types, question) in [
        (
            format!("{rolls}\n{list}"),
            ["Line", "Line", "Hussars", "Type 4"],
            "\"Name\" on Kinds",
        ),
        (
            rolls.to_owned(),
            ["Type 2", "Type 2", "Type 3", "Type 4"],
            "Nothing says",
        ),
    ] {
        let adopted = Adopted::workbook(&workbook);
        assert_eq!(adopted.texts("Roster units", "", "Type"), types);
        assert_eq!(
            adopted.texts("Roster units", "Nation=Brun", "Men"),
            ["800", "500"]
        );
        assert_eq!(adopted.first("units"), 2.0);
        adopted.assert_tells("questions", question);
    }
}

#[test]
fn a_large_game_is_told_on_one_screen_and_listed_in_full() {
    let types: Vec<String> = (1..=40).map(|it| format!("Infantry {it}")).collect();
    let mut text = format!("[Army]\nNation,Treasury,{}\n", types.join(","));
    for nation in 1..=60 {
        text += &format!("Land {nation},10{}\n", ",500".repeat(types.len()));
    }
    let folder = Folder::with_game(&text);
    let told = folder.ok(&[
        "adopt",
        "game.xlsx",
        "--rules",
        "regiments",
        "--out",
        "new.xlsx",
    ]);
    assert!(told.lines().count() <= 30, "{told}");
    assert!(told.lines().all(|line| line.len() <= 100), "{told}");
    assert!(told.find("Questions:") < told.find("Guesses:"), "{told}");
    let answers = folder.table("new.xlsx", "Guesses").texts("", ANSWER);
    let new_types = answers
        .iter()
        .filter(|it| *it == "a new type, counted in men");
    assert_eq!(new_types.count(), types.len());
}

#[test]
fn a_nation_that_has_two_rows_is_an_error_and_no_other_column_is_taken() {
    let adopted =
        Adopted::workbook("[Realms]\nCountry,Gold,Ruler\nAvel,3,Ana\nBrun,2,Bo\nAvel,1,Cy");
    adopted.assert_tells("errors", "Realms!A4");
    assert_eq!(adopted.nations(), ["Brun"]);
}
