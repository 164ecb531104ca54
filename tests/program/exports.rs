//! Responses as form services give them, and files that cannot be read.

use std::io::{Cursor, Write};

use crate::folder::{Folder, project};
use crate::small_game::{RUN, assert_has, with_orders};

const QUESTIONS: &str = "Nation,Turn,Order 1,Target 1,Count 1";

fn zipped(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(vec![]));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn sums_paid(game: &Folder) -> Vec<String> {
    game.lines("game.xlsx", "Orders", &["Count"])
}

fn post(game: &Folder, nation: &str) -> String {
    game.text(&format!("game-turns/0001/players/{nation}/post.md"))
}

#[test]
fn the_newer_response_counts_in_any_language_and_no_fixed_column_is_remarked_on() {
    // The newer stands first, as it does when it has been edited.
    for [headers, newer, older] in [
        [
            "Informazioni cronologiche,Indirizzo email",
            "2026/01/31 4:28:24 PM CET,a@example.org",
            "2026/01/31 3:28:24 PM CET,a@example.org",
        ],
        [
            "タイムスタンプ",
            "2026/01/31 1:05:18 午後 GMT+9",
            "2026/01/31 11:00:00 午前 GMT+9",
        ],
        [
            "Timestamp",
            "2026/11/01 1:10:00 AM PST",
            "2026/11/01 1:50:00 AM PDT",
        ],
        [
            "Отметка времени",
            "01.02.2026 15:00:00",
            "01.02.2026 9:00:00",
        ],
        [
            "ID,Start time,Completion time,Email,Name,Last modified time",
            "1,1/31/26 8:00,1/31/26 14:00,anonymous,Ann,",
            "2,1/31/26 9:00,1/31/26 10:00,anonymous,Ann,",
        ],
        [
            "Id,Hora de inicio,Hora de finalización,Correo electrónico,Nombre",
            "1,31/1/26 8:00,31/1/26 14:00,anonymous,Ana",
            "2,31/1/26 9:00,31/1/26 10:00,anonymous,Ana",
        ],
    ] {
        let game = with_orders("");
        let export = format!(
            "{headers},{QUESTIONS}\n{newer},Albion,1,Pay,Castile,7\n{older},Albion,1,Pay,Castile,5\n"
        );
        game.send("responses.csv", 0, export);
        game.ok(RUN);
        assert_eq!(sums_paid(&game), ["7"], "{headers}");
        assert_eq!(
            game.attention(1),
            "responses.csv, row 3|these orders of Albion were replaced by newer ones: responses.csv, row 2"
        );
    }
}

#[test]
fn a_players_own_column_of_times_does_not_make_an_export() {
    let game = with_orders("");
    let rows = "1,Pay,Castile,1,2026-01-31 10:00\n1,Pay,Castile,2,2026-01-31 10:05";
    game.send(
        "Albion.csv",
        0,
        format!("Turn,Order,Target,Count,Written\n{rows}"),
    );
    game.ok(RUN);
    assert_eq!(sums_paid(&game), ["1", "2"]);
}

#[test]
fn a_zipped_export_is_read_and_archived_as_it_came() {
    let game = with_orders("");
    let export =
        format!("Timestamp,{QUESTIONS}\n2026/01/31 9:00:00 PM GMT+1,Albion,1,Pay,Castile,7");
    let zip = zipped(&[
        ("__MACOSX/._responses.csv", b"x"),
        ("responses.csv", export.as_bytes()),
    ]);
    game.send("responses.csv.zip", 0, &zip);
    game.ok(RUN);
    assert_eq!(
        (sums_paid(&game), game.attention(1)),
        (vec!["7".into()], String::new())
    );
    assert_eq!(
        game.read("game-turns/0001/record/submissions/responses.csv.zip"),
        zip
    );
    game.ok(&["verify", "game.xlsx"]);
}

#[test]
fn a_player_is_told_why_their_file_was_not_read() {
    let game = with_orders("");
    game.send(
        "Albion.csv.zip",
        0,
        zipped(&[("big.csv", &vec![b'x'; 6 << 20])]),
    );
    game.send(
        "Albion/two.zip",
        0,
        zipped(&[("a.csv", b"Order\nPass"), ("b.csv", b"Order\nPass")]),
    );
    game.send("Borussia.xlsx", 0, "not a workbook");
    game.send("Castile.csv", 0, "Turn,Nation,Order\n1,Castle,Pass");
    game.ok(RUN);
    assert_has(&post(&game, "Albion"), "it is too large");
    assert_has(&post(&game, "Albion"), "and it holds 2");
    assert_has(
        &post(&game, "Borussia"),
        "No orders were read from your file",
    );
    assert_has(&post(&game, "Castile"), "their Nation is not yours");
    assert!(!post(&game, "Castile").contains("No orders were read"));
    assert!(game.mentions(
        "game-turns/0001/players/Borussia/report.xlsx",
        "Borussia.xlsx"
    ));
}

#[test]
fn a_nameless_file_that_cannot_be_read_is_told_to_those_who_were_not_heard_from() {
    let game = with_orders("1,Albion,Pass\n");
    game.send("secret plans.xlsx", 0, "not a workbook");
    game.send("Borussia.csv", 0, "Turn,Order\n1,Pass");
    game.ok(RUN);
    let is_told =
        ["Albion", "Borussia", "Castile"].map(|it| post(&game, it).contains("could not be read"));
    assert_eq!(is_told, [false, false, true]);
    assert!(!post(&game, "Castile").contains("secret plans"));
}

#[test]
fn the_times_of_a_workbook_from_microsoft_forms_are_date_cells() {
    let game = Folder::with_copy("tests/faults/microsoft-forms.xlsx");
    let export = project("tests/faults/microsoft-forms-orders/Orders(1-2).xlsx");
    game.send("Orders(1-2).xlsx", 0, std::fs::read(export).unwrap());
    game.ok(RUN);
    assert_eq!(sums_paid(&game), ["7"]);
    assert!(!game.attention(1).contains("was not read"));
}

#[test]
fn a_row_with_no_time_or_a_month_in_words_does_not_unmake_an_export() {
    for [first, second, paid] in [
        ["2026-01-31 16:00", "2026-01-31 09:00", "7"],
        ["31 ene 2026 9:00", "31 ene 2026 16:00", "5"],
    ] {
        let game = with_orders("");
        let rows = format!(
            "{first},Albion,1,Pay,Castile,7\n{second},Albion,1,Pay,Castile,5\n,Castile,1,Pay,Albion,2"
        );
        game.send(
            "responses.csv",
            0,
            format!("Marca temporal,{QUESTIONS}\n{rows}"),
        );
        game.ok(RUN);
        assert_eq!(sums_paid(&game), [paid, "2"]);
    }
}
