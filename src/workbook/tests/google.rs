//! The formulas that Google Sheets exports as text inside a dummy function.

use super::*;

const STALE: Content = Content::Stale;

/// A cell as Google exports it, for [`fill`].
fn google(formula: &str, value: i32) -> String {
    let quoted = formula.replace('"', "\"\"");
    format!("=IFERROR(__xludf.DUMMYFUNCTION(\"{quoted}\"),{value}) -> {value}")
}

fn placeholder(value: i32) -> String {
    google("\"COMPUTED_VALUE\"", value)
}

fn as_written(book: &Book, address: &str) -> String {
    crate::workbook::google::as_written(formula_in(book, address)).into_owned()
}

#[test]
fn a_whole_result_goes_out_of_date_with_its_first_cell_and_its_neighbour_does_not() {
    let first = google("QUERY(P!A1:A,\"select *\")", 1);
    let beside = google("SORT(P!B1:B)", 5);
    let rest = placeholder(2);
    let sums = format!("{first} | {rest} | {beside}\n | {rest} | {rest}\n{rest}");
    let old = book(&[
        ("S", &sums),
        ("P", "1 | 5"),
        ("T", "=S!B2 -> 2 | =S!C2 -> 2"),
    ]);
    let new = edited(&old, &[set("P!A1", number(3))]);
    for lost in ["S!A1", "S!B1", "S!B2", "S!A3", "T!A1"] {
        assert_eq!(value(&new, lost), STALE, "{lost}");
    }
    for kept in ["S!C2", "T!B1"] {
        assert_eq!(value(&new, kept), number(2), "{kept}");
    }
}

#[test]
fn a_fallback_that_another_program_stores_is_not_believed() {
    let cells = format!("1 | {} | =IFERROR(B1*2,0) -> 6", google("SORT(A1:A)", 3));
    let new = edited(&book(&[("S", &cells)]), &[set("S!A1", number(2))]);
    assert_eq!(as_written(&new, "S!B1"), "SORT(A1:A)");
    let kept = formula_in(&new, "S!B1").to_lowercase();
    let kept = kept.replace("#out of date", "#OUT OF DATE");
    let saved_again = book(&[("S", &format!("2 | ={kept} -> x | =IFERROR(B1*2,0) -> 0"))]);
    assert_eq!(value(&saved_again, "S!B1"), STALE);
    assert_eq!(value(&saved_again, "S!C1"), STALE);
}

#[test]
fn quoted_references_follow_new_rows() {
    let units = format!("Men | Kind\n1 | {}\nnote", google("SORT(A2)", 1));
    let long = format!("LEN(\"{}\")+SUM(SORT(U!A2:A2))+U!A3", "x".repeat(235));
    let split = google(&long, 1).replace("U!A3", "U!\"&\"A3");
    let old = book(&[("U", &units), ("S", &split)]);
    let new = edited(&old, &[append("U!A1:B2", "2")]);
    assert_eq!(as_written(&new, "U!B3"), "SORT(A3)");
    assert_eq!(value(&new, "U!B3"), STALE);
    assert_eq!(value(&new, "U!B2"), number(1));
    assert!(as_written(&new, "S!A1").ends_with("SUM(SORT(U!A2:A3))+U!A4"));
    assert!(formula_in(&new, "S!A1").contains("\"&\""));
}

#[test]
fn a_new_row_copies_no_part_of_a_result() {
    let first = google("ARRAYFORMULA(LEN(A2:A))", 1);
    let one_row = format!("Men | Kind\n1 | {first}");
    let two_rows = format!("{one_row}\n2 | {}", placeholder(1));
    for (rows, table, added) in [(one_row, "U!A1:B2", "U!B3"), (two_rows, "U!A1:B3", "U!B4")] {
        let new = edited(&book(&[("U", &rows)]), &[append(table, "30")]);
        assert_eq!(cell(&new, added), None);
        assert_eq!(value(&new, "U!B2"), STALE);
    }
}

#[test]
fn a_named_function_goes_out_of_date_with_the_cells_that_it_reads() {
    let mut file = workbook(&[("S", &google("SORT(TAXES(2))", 6)), ("P", "3")]);
    file.define_name("TAXES", "=LAMBDA(rate,P!$A$1*rate)")
        .unwrap();
    let new = edited(&saved(file), &[set("P!A1", number(4))]);
    assert_eq!(value(&new, "S!A1"), STALE);
}
