//! Which formulas are worked out again, and which are left to Excel.

use rust_xlsxwriter::Table;

use super::*;

const STALE: Content = Content::Stale;

fn values<const N: usize>(book: &Book, cells: [&str; N]) -> [Content; N] {
    cells.map(|at| value(book, &format!("S!{at}")))
}

#[test]
fn placeholders_and_missing_values_are_worked_out_and_then_stored() {
    let placeholders = book(&[("S", "2 | =A1*3 | =B1&\"x\" | =A1>1 | =1/0 | =NOSUCH(1)")]);
    let missing = open(altered(&placeholders, FIRST_SHEET, |xml| {
        xml.replace("<v>0</v>", "<v/>")
    }));
    let expected = [
        number(6),
        text("6x"),
        Content::Bool(true),
        Content::Error("#DIV/0!".into()),
        STALE,
    ];
    for book in [&placeholders, &missing] {
        assert_eq!(values(book, ["B1", "C1", "D1", "E1", "F1"]), expected);
        assert_eq!(
            values(&stored(&edited(book, &[])), ["B1", "C1", "D1", "E1", "F1"]),
            expected
        );
    }
    assert_eq!(values(&stored(&missing), ["B1"]), [STALE]);
}

#[test]
fn a_true_zero_leaves_its_sheet_untouched() {
    let old = book(&[("S", "0 | =A1*3")]);
    assert_eq!(
        part(&edited(&old, &[]), FIRST_SHEET),
        part(&old, FIRST_SHEET)
    );
}

#[test]
fn income_follows_places_night_after_night() {
    let mut game = fixture("decorated.xlsx");
    let total = |game: &Book| ["C2", "C3"].map(|at| value(&stored(game), &format!("Nations!{at}")));
    game = edited(
        &game,
        &[
            set("Places!B2", text("Austria")),
            set("Places!B3", text("Austria")),
        ],
    );
    assert_eq!(total(&game), [number(0), number(10)]);
    game = edited(&game, &[append("Places!A1:C5", "Lyon | France | 2.5")]);
    assert_eq!(total(&game), [number(2.5), number(10)]);
}

#[test]
fn an_unknown_function_keeps_its_value_until_its_inputs_change() {
    let old = book(&[(
        "S",
        "1 | 1 | =IFERROR(NOSUCH(A1),7) -> 7 | =IFERROR(C1+B1,0) -> 8 | =B1*2 -> 2",
    )]);
    assert_eq!(
        values(&edited(&old, &[set("S!B1", number(5))]), ["C1", "D1", "E1"]),
        [number(7), number(12), number(10)]
    );
    let new = edited(&old, &[set("S!A1", number(5))]);
    assert_eq!(values(&new, ["C1", "D1", "E1"]), [STALE, STALE, number(2)]);
    assert_eq!(formula_in(&new, "S!C1"), "IFERROR(NOSUCH(A1),7)");
}

#[test]
fn a_value_that_is_not_reproduced_stays_with_excel_on_later_nights_too() {
    let old = with_rows(
        "<row><c><v>1</v></c><c><f>A1*2</f><v>99</v></c><c><f>B1+1</f><v>100</v></c></row>",
    );
    let old = open(altered(&old, "xl/workbook.xml", |xml| {
        xml.replace(" fullCalcOnLoad=\"1\"", "")
    }));
    let first = edited(&old, &[set("S!A1", number(5))]);
    assert_eq!(values(&first, ["B1", "C1"]), [STALE, STALE]);
    assert_has(&first, "xl/workbook.xml", &["fullCalcOnLoad=\"1\""]);
    assert_eq!(
        values(&edited(&first, &[set("S!A1", number(6))]), ["B1", "C1"]),
        [STALE, STALE]
    );
}

#[test]
fn the_clock_and_the_dice_keep_their_values() {
    let old = book(&[(
        "S",
        "1 | =RANDBETWEEN(1,6)+A1 -> 4 | =TODAY() -> 46000 | =B1+C1+A1 -> 46005",
    )]);
    assert_eq!(
        values(&edited(&old, &[set("S!A1", number(2))]), ["B1", "C1", "D1"]),
        [number(4), number(46000), number(46006)]
    );
}

#[test]
fn a_lookup_does_not_rest_on_the_columns_that_it_passes_over() {
    let old = book(&[(
        "S",
        "France | =NOSUCH(C1) -> 1 | 5 | =VLOOKUP(\"France\",A:C,3,FALSE) -> 5",
    )]);
    assert_eq!(
        values(&edited(&old, &[set("S!C1", number(6))]), ["B1", "D1"]),
        [STALE, number(6)]
    );
}

#[test]
fn references_that_are_worked_out_are_followed() {
    let row = "1 | =NOSUCH(A1) -> 3 | =INDIRECT(\"A\"&1) -> 1 | =IFERROR(INDIRECT(\"B1\"),0) -> 3 | =SUM(OFFSET(A2,-1,0)) -> 1";
    let new = edited(&book(&[("S", row)]), &[set("S!A1", number(2))]);
    assert_eq!(
        values(&new, ["C1", "D1", "E1"]),
        [number(2), STALE, number(2)]
    );
}

#[test]
fn names_tables_and_runs_of_sheets_are_understood() {
    let formulas = "=SUM(Roster[Men])*Rate | =ROWS(Roster) | =SUM(A:B!B2) | =Twice | =Roster[[#Headers],[Men]] | \
                    =SUM(Roster[[Unit]:[Men]]) | =SUMPRODUCT(ABS(Men))\n=Men | =SUBTOTAL(9,A2) | =SUBTOTAL(9,A2:B2,B!B2)";
    let mut file = workbook(&[
        ("S", formulas),
        ("A", "Unit | Men\nGuards | 10\nHussars | -20"),
        ("B", "\n | 1"),
    ]);
    file.worksheet_from_index(1)
        .unwrap()
        .add_table(0, 0, 2, 1, &Table::new().set_name("Roster"))
        .unwrap();
    for (name, meaning) in [
        ("Rate", "=0.5"),
        ("S!Twice", "=Rate+Rate"),
        ("Men", "=A!$B$2:$B$3"),
    ] {
        file.define_name(name, meaning).unwrap();
    }
    let old = edited(&saved(file), &[]);
    let new = edited(
        &old,
        &[append("A!A1:B3", "Pikes | 30"), set("B!B2", number(2))],
    );
    assert_eq!(
        values(&new, ["A1", "B1", "C1", "D1", "F1", "G1", "A2", "C2"]),
        [10, 3, 12, 1, 20, 60, 10, 12].map(number)
    );
    assert_eq!(values(&new, ["E1"]), [text("Men")]);
}

#[test]
fn a_spill_is_worked_out_while_it_keeps_its_size() {
    let mut file = workbook(&[("S", "a | | =COUNTA(ANCHORARRAY(B1))\nb\na")]);
    file.worksheet_from_index(0)
        .unwrap()
        .write_dynamic_array_formula(0, 1, 1, 1, "=UNIQUE(A1:A3)")
        .unwrap();
    let old = edited(&saved(file), &[]);
    assert_eq!(
        values(&edited(&old, &[set("S!A2", text("c"))]), ["B1", "B2", "C1"]),
        [text("a"), text("c"), number(2)]
    );
    assert_eq!(
        values(&edited(&old, &[set("S!A3", text("c"))]), ["B1", "B2", "C1"]),
        [STALE, STALE, STALE]
    );
}

#[test]
fn googles_own_functions_go_stale_only_when_what_they_read_changes() {
    let old = book(&[(
        "S",
        "1 | 1 | =IFERROR(__xludf.DUMMYFUNCTION(\"QUERY(A1:A,\"\"select *\"\")\"),1) -> 1",
    )]);
    assert_eq!(
        values(&edited(&old, &[set("S!B1", number(2))]), ["C1"]),
        [number(1)]
    );
    assert_eq!(
        values(&edited(&old, &[set("S!A9", number(2))]), ["C1"]),
        [STALE]
    );
}

#[test]
fn a_formula_that_only_moves_keeps_its_value_unless_it_tells_its_row() {
    let old = book(&[(
        "S",
        "Men\n1\n=NOSUCH(A2) -> 5 | =ROW() -> 3 | =MATCH(5,A:A,0) -> 3",
    )]);
    let new = edited(&old, &[append("S!A1:A2", "2")]);
    assert_eq!(values(&new, ["B4"]), [number(4)]);
    assert_eq!(values(&new, ["A4"]), [number(5)]);
    assert_eq!(values(&new, ["C4"]), [number(4)]);
}

#[test]
fn totals_over_a_long_table_are_those_of_the_engine() {
    let units: String = (0..300)
        .map(|row| {
            format!(
                "{} | {} | {row}\n",
                ["France", "AUSTRIA", "Fr"][row % 3],
                ["a", "b"][row % 2]
            )
        })
        .collect();
    let calls = [
        "SUMIF(U!A:A,X,U!C:C)",
        "-COUNTIF(U!A1:A300,X)^2",
        "SUMIFS(U!C:C,U!A:A,X,U!B:B,\"b\")",
        "COUNTIFS(U!A:A,X,U!B:B,\"a\")",
    ];
    // Joining an empty text to the name takes the call past the shortcut.
    let row = |name: &str, test: &str| {
        calls.iter().fold(name.to_owned(), |row, call| {
            format!("{row} | ={}", call.replace('X', test))
        })
    };
    for name in ["Austria", "Fr*", "Spain", "<>Fr"] {
        let old = book(&[
            (
                "S",
                &format!("{}\n{}", row(name, "A1"), row(name, "A1&\"\"")),
            ),
            ("U", &units),
        ]);
        let new = edited(
            &old,
            &[set("U!A1", text("Austria")), set("U!C2", number(-0.5))],
        );
        assert_eq!(
            values(&new, ["B1", "C1", "D1", "E1"]),
            values(&new, ["B2", "C2", "D2", "E2"]),
            "{name}"
        );
        assert!(name != "Austria" || values(&new, ["B1", "E1"]) == [number(14948.5), number(51)]);
    }
}

#[test]
fn long_chains_deep_formulas_and_cycles_do_no_harm() {
    let chain: String = (2..5000).map(|next| format!("=A{next}+1\n")).collect();
    let deep = format!(
        "={}1{} | =1{}",
        "(".repeat(2000),
        ")".repeat(2000),
        "+A4999".repeat(1300)
    );
    let old = book(&[(
        "S",
        &format!("{chain}0\n{deep} | =D5000+1 | =C5000+A4999 | =IFERROR(D5000,1)"),
    )]);
    let new = edited(&old, &[set("S!A4999", number(2))]);
    assert_eq!(
        values(&new, ["A1", "B5000", "C5000", "E5000"]),
        [number(5000), number(2601), STALE, STALE]
    );
}

#[test]
fn a_result_keeps_the_kind_of_its_format() {
    let mut file = workbook(&[("S", "46000")]);
    let sheet = file.worksheet_from_index(0).unwrap();
    for (column, code) in [(1, "d mmm yyyy"), (2, "0.0%"), (3, "0 \"days\"")] {
        sheet
            .write_formula_with_format(
                0,
                column,
                "=A1+1",
                &rust_xlsxwriter::Format::new().set_num_format(code),
            )
            .unwrap();
    }
    let day = Content::Date(jiff::civil::date(2025, 12, 10).into());
    assert_eq!(
        values(&saved(file), ["B1", "C1", "D1"]),
        [day, Content::Percent(46001.0), number(46001)]
    );
}

#[test]
fn a_formula_that_is_given_up_takes_those_that_read_it_along() {
    let row = "3 May | =IFERROR(A1+1,0) | =IFERROR(B1,5) | =LEN(A1)";
    assert_eq!(
        values(&book(&[("S", row)]), ["B1", "C1", "D1"]),
        [STALE, STALE, number(5)]
    );
}

#[test]
fn a_short_sum_range_follows_the_cells_that_it_is_stretched_over() {
    let old = book(&[("S", "a | 1 | =SUMIF(A1:A3,\"a\",B1:B2)\nb | 2\na | 4")]);
    let new = edited(&old, &[set("S!B3", number(8))]);
    assert_eq!(values(&new, ["C1"]), [number(9)]);
}

#[test]
fn a_number_in_text_has_excels_digits() {
    let old = book(&[("S", "334 | =\"Has \"&A1*1.1&\". A third: \"&A1/3")]);
    assert_eq!(
        values(&old, ["B1"]),
        [text("Has 367.4. A third: 111.333333333333")]
    );
}

#[test]
fn a_formula_that_would_fill_the_memory_is_left_to_excel() {
    let old = book(&[("S", "=SUMPRODUCT(Z1:Z60000*AA1:XFC1) | =1+1")]);
    assert_eq!(values(&old, ["A1", "B1"]), [STALE, number(2)]);
}
