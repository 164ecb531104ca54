//! Array formulas that fill a column of a growing table.

use super::*;

/// A table of two rows over `foot`, whose second column is an array down to `last_row`, counted from 0.
fn table(last_row: u32, foot: &str) -> Book {
    let mut file = workbook(&[
        ("U", &format!("Men | Twice\n1\n2\n{foot}")),
        ("S", "=SUM(U!B:B)"),
    ]);
    let formula = format!("=A2:A{}*2", last_row + 1);
    let sheet = file.worksheet_from_index(0).unwrap();
    sheet
        .write_array_formula(1, 1, last_row, 1, &*formula)
        .unwrap();
    edited(&saved(file), &[])
}

#[test]
fn new_rows_take_the_spare_rows_of_an_array_and_it_grows_when_they_run_out() {
    for (last_row, foot, range) in [
        (9, "", "B2:B10"),
        (3, "", "B2:B5"),
        (2, "", "B2:B5"),
        (2, "note", "B2:B5"),
    ] {
        let new = edited(&table(last_row, foot), &[append("U!A1:B3", "3\n4")]);
        assert_eq!(value(&stored(&new), "U!B5"), number(8), "{last_row} {foot}");
        assert_eq!(value(&stored(&new), "S!A1"), number(20));
        assert_has(&new, FIRST_SHEET, &[&format!("ref=\"{range}\"")]);
    }
}

#[test]
fn a_row_that_is_put_inside_an_array_gets_its_value() {
    let new = edited(&table(2, ""), &[append("U!A1:B2", "5")]);
    assert_eq!(value(&stored(&new), "U!B3"), number(10));
    assert_eq!(value(&stored(&new), "S!A1"), number(16));
}
