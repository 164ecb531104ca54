//! From a GM's own battle tab to a first battle, by the manual's steps.

use crate::folder::{Folder, number, records, sections};

const REALMS: &str = "[Realms]
Realm,Gold,Morale
Avel,20,1.5
Brun,20,1
[Map]
Province,Owner,Neighbours,Walls
Ash,Avel,Birch,0
Birch,Brun,Cedar,20
Cedar,Brun,,0
[Armies]
Realm,Type,Count,Province
Avel,Spears,12,Ash
Avel,Knights,2,Ash
Brun,Spears,4,Birch
[Orders]
Nation,Order,Units,Place,Target
Avel,Attack,all,Birch,Brun
";

/// Adopts the realms with a battle tab. Gives the rows that are offered on `sheet`, as `Cell Put Take`.
fn offered(tab: &str, sheet: &str) -> Vec<String> {
    let folder = Folder::with_game(&format!("{REALMS}{tab}"));
    let told = folder.ok(&["adopt", "game.xlsx", "--out", "new.xlsx"]);
    assert!(told.contains("Are battles fought on your tab"), "{told}");
    assert_eq!(
        folder
            .table("new.xlsx", "Game")
            .texts("Setting=Rules", "Value"),
        ["custom"]
    );
    let rows = folder.table("new.xlsx", sheet);
    let [cells, puts, takes] = ["Cell", "Put", "Take"].map(|column| rows.texts("", column));
    let rows = cells.iter().zip(puts).zip(takes);
    rows.map(|((cell, put), take)| format!("{cell} {put}{take}"))
        .collect()
}

#[test]
fn adopt_offers_rows_for_a_column_of_attackers_and_one_of_defenders() {
    let tab = r#"[Combat]
,Attacker,Defender
Men,1000,800
Morale,1,1
Roll,3,4
Score,=B2*B3*(10+B4),=C2*C3*(10+C4)
Dead,=C5/100,=B5/100
Winner,"=IF(B5>C5,""attacker"",""defender"")""#;
    let expected = [
        "Combat!B2 attacker.men",
        "Combat!C2 defender.men",
        r#"Combat!B3 attacker.nation["Morale"]"#,
        r#"Combat!C3 defender.nation["Morale"]"#,
        "Combat!B4 roll(6)",
        "Combat!C4 roll(6)",
        "Combat!B7 winner",
        "Combat!B6 attacker losses",
        "Combat!C6 defender losses",
    ];
    assert_eq!(offered(tab, "Calculator"), expected);
}

#[test]
fn adopt_offers_rows_for_a_tab_in_sections_that_is_called_calculator() {
    let tab = r#"[Calculator]
Rate,0.1
ATTACKER
Spears,5
Skill,2
d20,7
DEFENDER
Spears,5
Walls,0
Victor,"=IF(B3+B4+B5>B7+B8,""Avel"",""Brun"")"
Attacker casualties,=B7*B1
Report,"=B9&"" won.""""#;
    let expected = [
        r#"Calculator!B3 attacker.units.having("Type", "Spears").count"#,
        "Calculator!B4 ",
        "Calculator!B5 roll(20)",
        r#"Calculator!B7 defender.units.having("Type", "Spears").count"#,
        r#"Calculator!B8 place["Walls"]"#,
        "Calculator!B9 winner",
        "Calculator!B10 attacker losses",
        "Calculator!B11 story",
    ];
    assert_eq!(offered(tab, "Other Calculator"), expected);
}

#[test]
fn a_new_game_has_the_columns_of_the_battle_that_it_borrows() {
    let folder = Folder::new();
    folder.ok(&["new", "custom", "game.xlsx", "--battles", "regiments"]);
    assert_eq!(
        folder
            .table("game.xlsx", "Game")
            .texts("Setting=Battles", "Value"),
        ["regiments"]
    );
    let types = folder.table("game.xlsx", "Unit Types");
    assert!(types.try_cells("", "Combat").is_ok() && types.try_cells("", "Strength").is_err());
    let refused = folder.run(&["new", "wargames", "other.xlsx", "--battles", "calculator"]);
    assert!(
        refused.status == 1 && refused.stderr.contains("fought by units"),
        "{}",
        refused.stderr
    );
}

#[test]
fn a_new_game_starts_with_a_small_calculator() {
    let folder = Folder::new();
    folder.ok(&["new", "custom", "game.xlsx", "--battles", "calculator"]);
    let takes = folder.table("game.xlsx", "Calculator").texts("", "Take");
    assert!(takes.contains(&"winner".into()), "{takes:?}");
}

#[test]
fn a_cell_of_losses_that_is_formatted_as_a_percentage_is_a_share_even_while_it_has_no_value() {
    let folder = Folder::new();
    let case = include_str!("../cases/calculator/the-gms-own-calculator-fights.case");
    let percent = rust_xlsxwriter::Format::new().set_num_format("0%");
    let mut book = rust_xlsxwriter::Workbook::new();
    for (name, lines) in sections(case) {
        let sheet = book.add_worksheet().set_name(name).unwrap();
        for (row, cells) in (0..).zip(records(&lines)) {
            for (column, text) in (0..).zip(cells) {
                match number(&text) {
                    Some(number) => sheet.write(row, column, number),
                    None if text.starts_with('=') => sheet.write_formula(row, column, &*text),
                    None => sheet.write(row, column, text),
                }
                .unwrap();
            }
        }
        if name == "Combat" {
            // With no units in the tab, this divides by 0.
            sheet
                .write_formula_with_format(6, 1, "=B3/C2", &percent)
                .unwrap();
        }
    }
    book.save(folder.path("game.xlsx")).unwrap();
    folder.ok(&["run", "game.xlsx"]);
    let battles = folder.table("game-turns/0001/results.xlsx", "Battles");
    assert_eq!(battles.texts("Nation=Avel", "Losses"), ["200"]);
}

#[test]
fn check_says_that_a_game_of_format_1_does_not_read_battles() {
    let folder = Folder::with_game(
        "[Game]\nSetting,Value\nRules,regiments\nBattles,calculator\n[Nations]\nNation\nAvel\n",
    );
    let told = folder.ok(&["check", "game.xlsx"]);
    assert!(told.contains("does not read Battles"), "{told}");
}
