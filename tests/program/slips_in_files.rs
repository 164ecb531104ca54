//! What only a file's form shows: CSV rows with too many cells, struck-out orders and unticked boxes.

use rust_xlsxwriter::{Format, Workbook};

use crate::folder::Folder;

const GAME: &str = "[Game]\nSetting,Value\nRules,regiments\nMaps,none
[Nations]\nNation,Treasury\nAlbion,2000\nBorussia,0";
const STRUCK: &str = "is struck through, and still counts";

/// All that a command prints, with single spaces.
fn told(folder: &Folder, args: &[&str], status: i32) -> String {
    let ran = folder.run(args);
    assert_eq!(ran.status, status, "{ran:?}");
    let both = format!("{} {}", ran.stdout, ran.stderr);
    both.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn borussia(folder: &Folder, game: &str) -> String {
    let nations = folder.table(game, "Nations");
    nations.texts("Nation=Borussia", "Treasury").concat()
}

fn csv_game(sheet: &str, text: &str) -> Folder {
    let folder = Folder::new();
    folder.write("game/Game.csv", "Setting,Value\nRules,regiments\nMaps,none");
    folder.write(
        "game/Nations.csv",
        "Nation,Treasury\nAlbion,2000\nBorussia,0",
    );
    folder.write(&format!("game/{sheet}.csv"), text);
    folder
}

#[test]
fn a_players_row_with_a_cut_number_is_not_run_and_the_others_are() {
    for (header, cut, whole) in [
        ("", "1,500", "7"),
        (",Options", "1,500,", "7,"),
        (",Notes", "1,500", "7,for the horses"),
        (",,", "1,500", "7,,note"),
        (",", "1,500", "7,"),
    ] {
        let folder = Folder::with_game(GAME);
        let pay = "1,Albion,Pay,Borussia";
        let file = format!("Turn,Nation,Order,Target,Count{header}\n{pay},{cut}\n{pay},{whole}\n");
        folder.write("game-orders/Albion.csv", file);
        let night = told(&folder, &["run", "game.xlsx"], 0);
        assert!(night.contains("\"1,500\" is cut into two cells"), "{night}");
        assert_eq!(borussia(&folder, "game.xlsx"), "7", "{header}");
    }
}

#[test]
fn a_cut_row_of_a_games_folder_is_rejected_refused_or_named() {
    let run = ["run", "game", "--out", "one"];
    let orders = csv_game(
        "Orders",
        "Nation,Order,Target,Count\nAlbion,Pay,Borussia,1,500",
    );
    assert!(told(&orders, &run, 0).contains("Orders!D2"));
    assert_eq!(borussia(&orders, "one/game.xlsx"), "0");

    let nations = csv_game("Nations", "Nation,Treasury,Income\nAlbion,2,000,5");
    assert!(told(&nations, &run, 1).contains("Nations!B2: \"2,000\" is cut"));

    let list = csv_game("Places", "Place\nYork\nTrent; Upper\nKent");
    assert!(told(&list, &run, 0).contains("\"Trent;Upper\" is cut"));
    let quoted = csv_game("Places", "Place\nYork\n\"Trent; Upper\"\nKent");
    assert!(!told(&quoted, &run, 0).contains("is cut"));
}

#[test]
fn a_struck_order_is_named_until_it_has_run() {
    let folder = Folder::with_copy("tests/faults/struck-out-order.xlsx");
    let night = told(&folder, &["run", "game.xlsx"], 0);
    assert!(
        night.contains("Orders!A2") && night.contains(STRUCK),
        "{night}"
    );
    // A row that is added under it does not take the line from it.
    folder.write(
        "game-orders/Albion.csv",
        "Turn,Nation,Order\nevery,Albion,Pass",
    );
    for _ in 0..2 {
        assert!(!told(&folder, &["run", "game.xlsx"], 0).contains(STRUCK));
    }
}

#[test]
fn a_struck_word_in_a_players_file_is_named() {
    let mut file = Workbook::new();
    let sheet = file.add_worksheet();
    let rows = [
        ["Turn", "Order", "Count", "Target"],
        ["1", "Pay", "7", ""],
        ["1", "Pay", "2", "Borussia"],
    ];
    sheet.write_row_matrix(0, 0, rows).unwrap();
    let struck = Format::new().set_font_strikethrough();
    let words = [(&Format::new(), "Bor"), (&struck, "ussia")];
    sheet.write_rich_string(1, 3, &words).unwrap();
    let folder = Folder::with_game(GAME);
    folder.write("game-orders/Albion.xlsx", file.save_to_buffer().unwrap());
    let night = told(&folder, &["run", "game.xlsx"], 0);
    assert_eq!(night.matches(STRUCK).count(), 1, "{night}");
    assert!(night.contains("Albion.xlsx, row 2"), "{night}");
}

#[test]
fn a_struck_unit_is_named_while_it_lives() {
    let mut file = Workbook::new();
    let game = file.add_worksheet().set_name("Game").unwrap();
    game.write_row_matrix(0, 0, [["Rules", "regiments"], ["Maps", "none"]])
        .unwrap();
    let nations = file.add_worksheet().set_name("Nations").unwrap();
    nations.write_column(0, 0, ["Nation", "Albion"]).unwrap();
    let units = file.add_worksheet().set_name("Units").unwrap();
    units.write_row(0, 0, ["Nation", "Type", "Count"]).unwrap();
    let struck = Format::new().set_font_strikethrough();
    for (row, count) in [(1, "0"), (2, "2")] {
        let cells = ["Albion", "Infantry Brigade", count];
        units.write_row_with_format(row, 0, cells, &struck).unwrap();
    }
    let folder = Folder::new();
    folder.write("game.xlsx", file.save_to_buffer().unwrap());
    let night = told(&folder, &["run", "game.xlsx"], 0);
    assert_eq!(night.matches(STRUCK).count(), 1, "{night}");
    assert!(night.contains("Units!A3: this unit"), "{night}");
}

#[test]
fn unticked_boxes_that_would_show_a_covert_nation_are_named() {
    let folder = Folder::with_copy("tests/faults/google-checkboxes.xlsx");
    for command in ["check", "run"] {
        let night = told(&folder, &[command, "game.xlsx"], 0);
        assert!(
            night.contains("Units!F2") && night.contains("France is covert"),
            "{night}"
        );
    }
}
