use super::between;
use crate::workbook::{Book, Content, Sheet};

const UNITS: [&str; 5] = [
    "ID,Nation,Men,Pay",
    "F1,France,600,=C2*2",
    "F2,France,500,=C3*2",
    "P1,Prussia,600,=C4*2",
    "P2,Prussia,400,=C5*2",
];

fn sheet(lines: &[&str]) -> Sheet {
    let mut sheet = Book::from_bytes("Units.csv", lines.join("\n").into())
        .unwrap()
        .sheets
        .remove(0);
    for cell in sheet.rows.iter_mut().flat_map(|row| &mut row.cells) {
        if let Content::Text(text) = &cell.content {
            cell.formula = text.strip_prefix('=').map(Box::from);
        }
    }
    sheet
}

fn edits(old: &[&str], new: &[&str]) -> Vec<String> {
    let edits = between(&[sheet(old)], &[sheet(new)]);
    edits
        .iter()
        .map(|edit| format!("{} {}: {} > {}", edit.row, edit.column, edit.was, edit.now))
        .collect()
}

#[test]
fn a_changed_cell_is_found_after_sorting() {
    let sorted = [
        UNITS[0],
        "P2,Prussia,400,=C2*2",
        "F2,France,550,=C3*2",
        "F1,France,600,=C4*2",
        "P1,Prussia,600,=C5*3",
    ];
    assert_eq!(
        edits(&UNITS, &sorted),
        ["3 Men: 500 > 550", "5 Pay: =C4*2 > =C5*3"]
    );
}

#[test]
fn an_inserted_or_deleted_row_is_only_its_own_cells() {
    let new = [
        UNITS[0],
        "S1,Saxony",
        "F1,France,600,=C3*2",
        "F2,France,500,=C4*2",
        "P2,Prussia,400,=C5*2",
    ];
    let gone = [
        "4 ID: P1 > ",
        "4 Nation: Prussia > ",
        "4 Men: 600 > ",
        "4 Pay: =C4*2 > ",
    ];
    assert_eq!(
        edits(&UNITS, &new),
        [&["2 ID:  > S1", "2 Nation:  > Saxony"][..], &gone].concat()
    );
}

#[test]
fn an_inserted_column_is_only_its_own_cells() {
    let (old, new) = (
        ["ID,Men", "F1,600", "F2,500"],
        ["ID,Notes,Men", "F1,,600", "F2,tired,500"],
    );
    assert_eq!(
        edits(&old, &new),
        ["1 Notes:  > Notes", "3 Notes:  > tired"]
    );
}

#[test]
fn a_renamed_row_or_header_is_one_edit() {
    let (old, new) = (
        ["ID,Men,Place", "F1,600,Metz"],
        ["ID,Troops,Place", "G1,600,Metz"],
    );
    assert_eq!(
        edits(&old, &new),
        ["1 Troops: Men > Troops", "2 ID: F1 > G1"]
    );
}

#[test]
fn rows_with_no_name_are_known_by_their_place() {
    let old = ["Turn,Count,Cost", "1,5,50", "1,6,60", "2,7,70"];
    let new = ["Turn,Count,Cost", "1,5,50", "9,9,9", "1,8,60", "2,7,70"];
    let added = ["3 Turn:  > 9", "3 Count:  > 9", "3 Cost:  > 9"];
    assert_eq!(
        edits(&old, &new),
        [&added[..], &["4 Count: 6 > 8"]].concat()
    );
}
