//! What writing back keeps, extends and moves.

use rust_xlsxwriter::{
    Chart, ChartType, ConditionalFormatCell, ConditionalFormatCellRule, DataValidation, Format,
    Note, Sparkline, Table, TableColumn, TableFunction, Url,
};

use super::*;

const ROSTER: &str = "Unit | Men\nGuards | 10\nHussars | 20";

fn changed_parts(old: &Book, new: &Book) -> Vec<String> {
    let old = parts(old.bytes().unwrap());
    parts(new.bytes().unwrap())
        .into_iter()
        .filter(|(name, bytes)| old.get(name) != Some(bytes))
        .map(|part| part.0)
        .collect()
}

#[test]
fn only_the_parts_that_an_edit_bears_on_change() {
    let old = fixture("decorated.xlsx");
    assert!(changed_parts(&old, &edited(&old, &[])).is_empty());
    assert_eq!(
        changed_parts(&old, &edited(&old, &[set("Game!B2", number(7))])),
        [FIRST_SHEET]
    );
}

#[test]
fn new_rows_join_the_table_its_dropdown_and_its_totals() {
    let old = fixture("decorated.xlsx");
    let new = edited(
        &old,
        &[
            append("Units!A1:F7", "U7 | France | Militia | 2 | Paris"),
            set("Nations!B2", number(2026.5)),
        ],
    );
    assert_has(
        &new,
        "xl/tables/table1.xml",
        &["Roster\" ref=\"A1:F8\"", "<autoFilter ref=\"A1:F8\""],
    );
    assert_has(
        &new,
        "xl/worksheets/sheet4.xml",
        &["sqref=\"C2:C8\"", "<dimension ref=\"A1:F8\""],
    );
    assert_has(
        &new,
        "xl/worksheets/sheet2.xml",
        &["<c r=\"B2\" s=\"1\"><v>2026.5</v>"],
    );
    assert_eq!(
        formula_in(&new, "Units!F8"),
        "Roster[[#This Row],[Count]]*2"
    );
    assert_eq!(value(&stored(&new), "Units!F8"), number(4));
    assert_has(
        &new,
        "xl/worksheets/sheet6.xml",
        &["<v>15</v>", "<v>2046.5</v>"],
    );
}

#[test]
fn new_rows_look_like_the_row_above_and_never_like_the_header() {
    let mut file = workbook(&[("S", ROSTER), ("Empty", "")]);
    let sheet = file.worksheet_from_index(0).unwrap();
    sheet
        .write_with_format(2, 1, 20, &Format::new().set_italic())
        .unwrap()
        .set_row_height(2, 30)
        .unwrap()
        .set_row_hidden(2)
        .unwrap();
    file.worksheet_from_index(1)
        .unwrap()
        .write_with_format(0, 0, "Unit", &Format::new().set_bold())
        .unwrap();
    let new = edited(
        &saved(file),
        &[append("S!A1:B3", "Pikes"), append("Empty!A1:A1", "5")],
    );
    assert_has(
        &new,
        FIRST_SHEET,
        &[
            "<row r=\"4\" ht=\"30\" customHeight=\"1\">",
            "<c r=\"B4\" s=\"1\"/>",
        ],
    );
    assert_has(&new, "xl/worksheets/sheet2.xml", &["<c r=\"A2\"><v>5</v>"]);
}

#[test]
fn blank_rows_are_taken_before_any_is_inserted() {
    let old = book(&[(
        "S",
        &format!("{ROSTER}\n | | | beside\nTotal | =SUM(B2:B3)\nTwice | =B5*2"),
    )]);
    let one = edited(&old, &[append("S!A1:B3", "Pikes | 5")]);
    assert_eq!(
        (formula_in(&one, "S!B5"), value(&one, "S!D4")),
        ("SUM(B2:B4)", text("beside"))
    );
    let three = stored(&edited(
        &old,
        &[append("S!A1:B3", "Pikes | 5\nBows | 6\nGuns | 7")],
    ));
    assert_eq!(
        (formula_in(&three, "S!B7"), formula_in(&three, "S!B8")),
        ("SUM(B2:B6)", "B7*2")
    );
    assert_eq!(
        (value(&three, "S!B8"), value(&three, "S!D4")),
        (number(96), text("beside"))
    );
}

#[test]
fn rows_of_formulas_that_wait_for_data_are_taken() {
    let old = book(&[(
        "S",
        "Unit | Men | Pay\nGuards | 10 | =B2*2\n | | =B3*2\n | | =SUM(C2:C3)",
    )]);
    let new = edited(&old, &[append("S!A1:C2", "Pikes | 5\nBows | 6")]);
    assert_eq!(
        ["S!C3", "S!C4", "S!C5"].map(|at| formula_in(&new, at)),
        ["B3*2", "B4*2", "SUM(C2:C4)"]
    );
    assert_eq!(value(&new, "S!C5"), number(42));
}

#[test]
fn a_waiting_row_keeps_its_own_range() {
    let old = book(&[("S", "Men | Before\n1\n2 | =SUM(A$2:A2)\n | =SUM(A$2:A3)")]);
    let new = edited(&old, &[append("S!A1:B3", "3\n4")]);
    assert_eq!(
        ["S!B4", "S!B5"].map(|at| formula_in(&new, at)),
        ["SUM(A$2:A3)", "SUM(A$2:A4)"]
    );
}

#[test]
fn totals_grow_but_running_totals_and_subtotals_do_not() {
    let rows = "Men | So far | Share | Lost\n1\n2\n3\n4 | =SUM(A$2:A5) | =A5/SUM($A$2:$A$5) | =1+2";
    let old = book(&[
        ("My S", rows),
        (
            "T",
            "=SUM('My S'!A2:A5) | =SUM('My S'!A4:A5) | =SUM('My S'!A5:C5) | =SUM(A2:A5)",
        ),
    ]);
    let new = edited(&old, &[append("My S!A1:D5", "10")]);
    let formulas = |cells: [&str; 4]| cells.map(|at| formula_in(&new, at));
    assert_eq!(
        formulas(["My S!B5", "My S!B6", "My S!C6", "My S!D6"]),
        ["SUM(A$2:A5)", "SUM(A$2:A6)", "A6/SUM($A$2:$A$6)", ""]
    );
    assert_eq!(
        formulas(["T!A1", "T!B1", "T!C1", "T!D1"]),
        [
            "SUM('My S'!A2:A6)",
            "SUM('My S'!A4:A5)",
            "SUM('My S'!A5:C5)",
            "SUM(A2:A5)"
        ]
    );
    assert_eq!(value(&new, "My S!C5"), number(0.2));
}

#[test]
fn everything_follows_an_inserted_row() {
    let mut file = workbook(&[
        ("S", &format!("{ROSTER}\nTotal | =SUM(B2:B3)")),
        ("T", "=S!B4 | =\"S!B4\""),
    ]);
    let mut chart = Chart::new(ChartType::Bar);
    chart
        .add_series()
        .set_values("S!$B$2:$B$3")
        .set_name("S!$A$4");
    let rule = ConditionalFormatCell::new()
        .set_rule(ConditionalFormatCellRule::GreaterThan(Formula::new("$B$4")));
    let sheet = file.worksheet_from_index(0).unwrap();
    sheet
        .insert_chart(6, 0, &chart)
        .unwrap()
        .insert_note(3, 1, &Note::new("all"))
        .unwrap();
    sheet
        .merge_range(4, 0, 4, 1, "note", &Format::new())
        .unwrap()
        .write(5, 0, Url::new("internal:S!A4"))
        .unwrap();
    sheet
        .add_sparkline(3, 2, &Sparkline::new().set_range(("S", 1, 1, 2, 1)))
        .unwrap();
    sheet
        .add_conditional_format(1, 1, 2, 1, &rule)
        .unwrap()
        .autofilter(0, 0, 2, 1)
        .unwrap();
    sheet
        .set_print_area(0, 0, 4, 1)
        .unwrap()
        .set_page_breaks(&[5])
        .unwrap();
    let choices = DataValidation::new().allow_list_formula("S!$A$2:$A$3".into());
    file.worksheet_from_index(1)
        .unwrap()
        .add_data_validation(1, 0, 1, 0, &choices)
        .unwrap();
    file.define_name("Total", "=S!$B$4").unwrap();
    let new = edited(&saved(file), &[append("S!A1:B3", "Pikes | 5\nBows | 6")]);
    assert_has(
        &new,
        FIRST_SHEET,
        &[
            "<mergeCell ref=\"A7:B7\"",
            "<hyperlink ref=\"A8\" location=\"S!A6\"",
            "<brk id=\"7\"",
        ],
    );
    assert_has(
        &new,
        FIRST_SHEET,
        &[
            "<xm:f>S!B2:B5</xm:f><xm:sqref>C6<",
            "sqref=\"B2:B5\"",
            "<formula>$B$6<",
            "Filter ref=\"A1:B5\"",
        ],
    );
    assert_has(
        &new,
        "xl/worksheets/sheet2.xml",
        &["<f>S!B6</f><v>41</v>", "\"S!B4\"", "<formula1>S!$A$2:$A$5<"],
    );
    assert_has(
        &new,
        "xl/workbook.xml",
        &[">S!$B$6<", ">S!$A$1:$B$7<", ">S!$A$1:$B$5<"],
    );
    assert_has(
        &new,
        "xl/charts/chart1.xml",
        &["<c:f>S!$B$2:$B$5<", "<c:f>S!$A$6<"],
    );
    assert_has(
        &new,
        "xl/drawings/drawing1.xml",
        &["<xdr:row>8<", "<xdr:row>22<"],
    );
    assert_has(&new, "xl/comments1.xml", &["ref=\"B6\""]);
    assert_has(
        &new,
        "xl/drawings/vmlDrawing1.vml",
        &["<x:Row>5<", "<x:Anchor>2, 15, 4, "],
    );
}

#[test]
fn a_pivot_tables_source_grows_and_the_calculation_chain_goes() {
    let old = book(&[("S", &format!("{ROSTER}\nTotal | =SUM(B2:B3)"))]);
    let cache = "xl/pivotCache/pivotCacheDefinition1.xml";
    let chain = "xl/calcChain.xml";
    let types = format!(
        "<Override PartName=\"/{cache}\" ContentType=\"x.pivotCacheDefinition+xml\"/>\
         <Override PartName=\"/{chain}\" ContentType=\"x\"/></Types>"
    );
    let link =
        "<Relationship Id=\"c\" Type=\"x/calcChain\" Target=\"calcChain.xml\"/></Relationships>";
    let old = open(altered(&old, "[Content_Types].xml", |xml| {
        xml.replace("</Types>", &types)
    }));
    let old = open(altered(&old, "xl/_rels/workbook.xml.rels", |xml| {
        xml.replace("</Relationships>", link)
    }));
    let old = open(altered(&old, cache, |_| {
        "<p><worksheetSource ref=\"A1:B3\" sheet=\"S\"/></p>".into()
    }));
    let old = open(altered(&old, chain, |_| {
        "<calcChain><c r=\"B4\" i=\"1\"/></calcChain>".into()
    }));
    assert_has(&edited(&old, &[set("S!B2", number(1))]), chain, &["B4"]);
    let new = edited(&old, &[append("S!A1:B3", "Pikes | 5")]);
    assert_has(&new, cache, &["ref=\"A1:B4\""]);
    let mentions_it = |(name, bytes): (String, Vec<u8>)| {
        (name + &*String::from_utf8_lossy(&bytes)).contains("calcChain")
    };
    assert!(!parts(new.bytes().unwrap()).into_iter().any(mentions_it));
}

#[test]
fn a_table_keeps_its_totals_row_last_and_takes_a_new_column() {
    let mut file = workbook(&[("S", ROSTER)]);
    let columns = [
        TableColumn::new().set_header("Unit"),
        TableColumn::new()
            .set_header("Men")
            .set_total_function(TableFunction::Sum),
    ];
    let table = Table::new().set_columns(&columns).set_total_row(true);
    file.worksheet_from_index(0)
        .unwrap()
        .add_table(0, 0, 3, 1, &table)
        .unwrap();
    let old = saved(file);
    let new = edited(
        &old,
        &[
            append("S!A1:B3", "Pikes | 5 | x"),
            add_column("S!C1", "R&R"),
        ],
    );
    let table = [
        "ref=\"A1:C5\"",
        "<autoFilter ref=\"A1:C4\"",
        "<tableColumns count=\"3\"",
        "id=\"3\" name=\"R&amp;R\"",
    ];
    assert_has(&new, "xl/tables/table1.xml", &table);
    assert_eq!(
        (value(&stored(&new), "S!B5"), value(&new, "S!C1")),
        (number(35), text("R&R"))
    );
    assert!(
        old.write(&[set("S!B1", text("Troops"))]).unwrap_err()[0]
            .message
            .contains("header of the table")
    );
}

#[test]
fn an_empty_table_fills_its_calculated_column() {
    let mut file = workbook(&[("S", "")]);
    let columns = [
        TableColumn::new().set_header("Men"),
        TableColumn::new().set_header("Pay").set_formula("[@Men]*2"),
    ];
    file.worksheet_from_index(0)
        .unwrap()
        .add_table(0, 0, 1, 1, &Table::new().set_columns(&columns))
        .unwrap();
    let new = stored(&edited(&saved(file), &[append("S!A1:B1", "5\n6")]));
    assert_has(&new, "xl/tables/table1.xml", &["ref=\"A1:B3\""]);
    assert_eq!(
        [value(&new, "S!B2"), value(&new, "S!B3")],
        [number(10), number(12)]
    );
}

#[test]
fn a_plain_sum_gets_the_change_and_any_other_formula_is_refused() {
    let old = book(&[("S", "=2500-120 | =0.1+0.2 | =3-2 | =A1*2")]);
    let new = edited(
        &old,
        &[
            set("S!A1", number(2382.45)),
            set("S!B1", number(0.1)),
            set("S!C1", number(1)),
        ],
    );
    assert_eq!(
        ["S!A1", "S!B1", "S!C1"].map(|at| formula_in(&new, at)),
        ["2500-120+2.45", "0.1+0.2-0.2", "3-2"]
    );
    assert_eq!(value(&stored(&new), "S!D1"), number(4764.9));
    let problems = old
        .write(&[set("S!D1", number(1)), set("S!A1", text("none"))])
        .unwrap_err();
    assert_eq!(
        problems
            .iter()
            .map(|it| it.at.as_deref().unwrap())
            .collect::<Vec<_>>(),
        ["S!D1", "S!A1"]
    );
}

#[test]
fn plain_sums_are_told_from_other_formulas() {
    for sum in ["5", "=1+2+15", "-3 + .5 - -2", "+1"] {
        assert!(formula::is_plain_sum(sum), "{sum}");
    }
    for other in [
        "", "1+", "2*3", "A1+2", "1 2", "1E5", "(1+2)*3", "1.2.3", "5%",
    ] {
        assert!(!formula::is_plain_sum(other), "{other}");
    }
}

#[test]
fn shared_formulas_are_read_apart_and_survive_an_inserted_row() {
    let old = with_rows(
        "<row r=\"1\"><c r=\"A1\"><v>1</v></c><c r=\"B1\"><f t=\"shared\" ref=\"B1:B3\" si=\"0\">A1*LOG10(100)</f><v>2</v></c></row>\
         <row r=\"2\"><c r=\"A2\"><v>2</v></c><c r=\"B2\"><f t=\"shared\" si=\"0\"/><v>4</v></c></row>\
         <row r=\"3\"><c r=\"A3\"><v>3</v></c><c r=\"B3\"><f t=\"shared\" si=\"0\"/><v>6</v></c></row>",
    );
    assert_has(
        &edited(&old, &[set("S!A2", number(5))]),
        FIRST_SHEET,
        &["<f t=\"shared\" si=\"0\"></f><v>10</v>"],
    );
    let new = edited(&old, &[append("S!A1:B2", "7")]);
    assert_eq!(
        ["S!B2", "S!B3", "S!B4"].map(|at| formula_in(&new, at)),
        ["A2*LOG10(100)", "A3*LOG10(100)", "A4*LOG10(100)"]
    );
    assert!(!part(&new, FIRST_SHEET).contains("shared"));
}

#[test]
fn a_copy_moves_references_and_nothing_that_looks_like_one() {
    let old = "'Q1 X'!A1+Q1!$B2+T[HP1]+\"A1\"&LOG10(A:A)+SUM(1:$2)+#REF!+1E5+Jan:Mar!C$3+[1]S!A1+TAX2024x";
    let new = "'Q1 X'!B2+Q1!$B3+T[HP1]+\"A1\"&LOG10(B:B)+SUM(2:$2)+#REF!+1E5+Jan:Mar!D$3+[1]S!B2+TAX2024x";
    assert_eq!(formula::copied(old, 1, 1), new);
    assert_eq!(formula::copied("A1+B2", -1, 0), "#REF!+B1");
}

#[test]
fn array_formulas_move_grow_and_are_copied_as_arrays() {
    let mut file = workbook(&[("S", &format!("{ROSTER}\nTotal"))]);
    let sheet = file.worksheet_from_index(0).unwrap();
    sheet
        .write_array_formula(2, 2, 2, 2, "=SUM(B3*{1,2})")
        .unwrap();
    sheet
        .write_array_formula(3, 1, 3, 2, "=SUM(B2:B3)*{1,2}")
        .unwrap();
    let new = edited(&saved(file), &[append("S!A1:C3", "Pikes | 5")]);
    assert_has(
        &new,
        FIRST_SHEET,
        &[
            "<f t=\"array\" ref=\"C4\">SUM(B4*{1,2})</f><v>15<",
            "ref=\"B5:C5\">SUM(B2:B4)*",
            "<c r=\"C5\"><v>70<",
        ],
    );
    assert!(new.write(&[set("S!C5", number(1))]).is_err());
}

#[test]
fn a_merged_cell_comes_apart_when_one_of_its_rows_changes() {
    let mut file = workbook(&[("S", "")]);
    file.worksheet_from_index(0)
        .unwrap()
        .merge_range(0, 0, 2, 0, "Paris", &Format::new())
        .unwrap();
    let new = edited(&saved(file), &[set("S!A1", text("Lille"))]);
    assert_eq!(
        ["S!A1", "S!A2", "S!A3"].map(|at| value(&new, at)),
        ["Lille", "Paris", "Paris"].map(text)
    );
    assert!(!part(&new, FIRST_SHEET).contains("merge"));
}

#[test]
fn a_dropdown_stops_short_of_another() {
    let mut file = workbook(&[("S", ROSTER)]);
    let choices = DataValidation::new().allow_list_strings(&["a"]).unwrap();
    let sheet = file.worksheet_from_index(0).unwrap();
    sheet
        .add_data_validation(1, 0, 2, 0, &choices)
        .unwrap()
        .add_data_validation(4, 0, 9, 0, &choices)
        .unwrap();
    let new = edited(&saved(file), &[append("S!A1:B3", "a\na\na")]);
    assert_has(&new, FIRST_SHEET, &["sqref=\"A2:A4\"", "sqref=\"A5:A10\""]);
}

#[test]
fn two_tables_on_one_sheet_both_grow() {
    let old = book(&[("S", "A | | B\n1 | | 5\n=SUM(A2:A2) | | 6\n | | =SUM(C2:C3)")]);
    let new = edited(&old, &[append("S!C1:C3", "7"), append("S!A1:A2", "2\n3")]);
    assert_eq!(
        ["S!A5", "S!C6", "S!C7"].map(|at| value(&new, at)),
        [number(6), number(7), number(18)]
    );
}

#[test]
fn a_new_sheet_has_a_bold_frozen_header_and_formats_are_added_once() {
    let log = |name: &str| {
        [
            add_column(&format!("{name}!A1"), "What happened this turn"),
            append(&format!("{name}!A1:A1"), "=1+1"),
        ]
    };
    let old = book(&[("S", ROSTER)]);
    let new = edited(&old, &log("Log & more"));
    assert_has(
        &new,
        "xl/worksheets/sheet2.xml",
        &["ySplit=\"1\"", "width=\"26\"", "<c r=\"A1\" s=\"1\""],
    );
    assert_has(&new, "xl/styles.xml", &["<fonts count=\"2\"", "<font><b/>"]);
    assert_eq!(
        cell(&new, "Log & more!A2"),
        Some(&Cell {
            column: 0,
            content: text("=1+1"),
            formula: None
        })
    );
    assert_eq!(
        part(&edited(&new, &log("Other")), "xl/styles.xml"),
        part(&new, "xl/styles.xml")
    );
    assert!(
        old.write(&log("a/b")).unwrap_err()[0]
            .message
            .contains("cannot be called")
    );
}

#[test]
fn what_does_not_fit_a_sheet_is_refused() {
    let old = with_rows(
        "<row r=\"1\"><c r=\"A1\"><v>1</v></c></row><row r=\"2\"><c><v>2</v></c></row><row r=\"1048576\"><c><v>3</v></c></row>",
    );
    assert!(
        old.write(&[append("S!A1:A1", "5")]).unwrap_err()[0]
            .message
            .contains("no room")
    );
    assert!(
        old.write(&[set("S!A1", text(&"x".repeat(40_000)))])
            .unwrap_err()[0]
            .message
            .contains("32,767")
    );
    assert_eq!(
        value(&edited(&old, &[append("S!A1:A2", "5")]), "S!A3"),
        number(5)
    );
}

#[test]
fn a_sum_with_brackets_is_a_plain_sum() {
    for (sum, longer) in [
        ("(8) + (2)", "(8) + (2)+2"),
        ("20-(4+(7-1))", "20-(4+(7-1))+2"),
    ] {
        let new = edited(
            &book(&[("S", &format!("={sum}"))]),
            &[set("S!A1", number(12))],
        );
        assert_eq!(formula_in(&new, "S!A1"), longer);
    }
    for other in ["(8)(2)", "(8", "8)", "()", "(8+2)*2", "(8+)2"] {
        assert!(!formula::is_plain_sum(other), "{other}");
    }
}

#[test]
fn an_empty_table_is_no_longer_marked_as_one_once_it_has_a_row() {
    let mut file = workbook(&[("S", "Unit | Men")]);
    let sheet = file.worksheet_from_index(0).unwrap();
    sheet.add_table(0, 0, 1, 1, &Table::new()).unwrap();
    let table = "xl/tables/table1.xml";
    let old = open(altered(&saved(file), table, |xml| {
        xml.replace(" totalsRowShown", " insertRow=\"1\" totalsRowShown")
    }));
    assert_has(&old, table, &["insertRow"]);
    let new = edited(&old, &[append("S!A1:B1", "Pikes | 3")]);
    assert!(!part(&new, table).contains("insertRow"));
}

#[test]
fn a_row_that_states_no_number_is_where_its_cells_say() {
    let old = with_rows(
        r#"<row><c r="A1"><v>1</v></c></row><row><c r="A3"><v>3</v></c></row>
           <row><c r="A4"><v>4</v></c><c r="B4"><v>40</v></c></row>"#,
    );
    let new = edited(&old, &[set("S!B3", number(30))]);
    let values = ["A3", "B3", "A4", "B4"].map(|cell| value(&new, &format!("S!{cell}")));
    assert_eq!(values, [3, 30, 4, 40].map(number));
}
