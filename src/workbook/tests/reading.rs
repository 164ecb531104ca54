//! The formats that are read, and what their conversion keeps.

use jiff::civil::date;

use super::*;

fn csv(text: &str) -> Book {
    Book::from_bytes("in/S.csv", text.into()).unwrap()
}

fn saved_by_libreoffice() -> [Book; 2] {
    let files: [(_, &[u8]); 2] = [
        ("a.xls", include_bytes!("saved-by-libreoffice.xls")),
        ("a.ods", include_bytes!("saved-by-libreoffice.ods")),
    ];
    files.map(|(name, bytes)| Book::from_bytes(name, bytes.to_vec()).unwrap())
}

#[test]
fn xls_and_ods_keep_their_values_merges_and_formulas() {
    for old in saved_by_libreoffice() {
        assert!(!old.is_patchable());
        let new = stored(&edited(
            &old,
            &[set("Rates!A1", number(3)), set("My Units!B3", number(20))],
        ));
        for book in [&old, &new] {
            let row = ["A2", "B2", "C2", "D2", "E2", "A3", "F3"]
                .map(|at| value(book, &format!("My Units!{at}")));
            let noon = Content::Date(date(2026, 5, 1).at(12, 0, 0, 0));
            let name = text("Württemberg  Guards");
            let share = Content::Percent(0.25);
            assert_eq!(
                row,
                [
                    name,
                    number(2500),
                    share,
                    noon,
                    Content::Bool(true),
                    text("two\nlines"),
                    text("")
                ]
            );
            assert_eq!(
                book.sheets[0].merged,
                [Area {
                    top: 5,
                    left: 0,
                    bottom: 6,
                    right: 1
                }]
            );
            assert_eq!(formula_in(book, "My Units!E2"), "");
        }
        assert_eq!(formula_in(&new, "My Units!B3"), "1+2+15+2");
        assert_eq!(
            ["My Units!F2", "My Units!F4", "Rates!C1"].map(|at| value(&new, at)),
            [7500, 6, 2520].map(number)
        );
    }
}

#[test]
fn a_formula_that_is_lost_from_an_xls_file_is_reported() {
    let [xls, ods] = saved_by_libreoffice();
    assert_eq!(
        xls.warnings
            .iter()
            .map(|it| it.at.as_deref())
            .collect::<Vec<_>>(),
        [Some("Rates!D1")]
    );
    assert_eq!(
        (value(&xls, "Rates!D1"), formula_in(&xls, "Rates!D1")),
        (text("10x"), "")
    );
    assert_eq!(
        (ods.warnings.len(), formula_in(&ods, "Rates!D1")),
        (0, "SUMPRODUCT({1,2;3,4})&\"x\"")
    );
}

#[test]
fn names_that_libreoffice_stores_as_zero_are_worked_out() {
    let book = Book::from_bytes("a.xls", include_bytes!("topic-tabs.xls").to_vec()).unwrap();
    assert_eq!(
        [value(&book, "Economy!A4"), value(&book, "Economy!A5")],
        [text("France"), number(0)]
    );
}

#[test]
fn a_typed_truth_value_is_no_formula() {
    let old = with_rows("<row><c t=\"b\"><f aca=\"false\">TRUE()</f><v>1</v></c></row>");
    assert_eq!(
        cell(&edited(&old, &[set("S!A1", text("no"))]), "S!A1"),
        Some(&Cell {
            column: 0,
            content: text("no"),
            formula: None
        })
    );
}

#[test]
fn dates_count_from_1904_where_the_workbook_says_so() {
    let old = open(altered(&book(&[("S", "")]), "xl/workbook.xml", |xml| {
        xml.replace("<workbookPr", "<workbookPr date1904=\"1\"")
    }));
    let [day, early] = [date(1904, 1, 3), date(1701, 5, 1)].map(|day| Content::Date(day.into()));
    let new = edited(&old, &[set("S!A1", day.clone()), set("S!B1", early)]);
    assert_has(&new, FIRST_SHEET, &["<v>2</v>"]);
    assert_eq!(
        [value(&new, "S!A1"), value(&new, "S!B1")],
        [day, text("1701-05-01")]
    );
}

#[test]
fn macros_are_noticed_and_kept() {
    let plain = book(&[("S", "1")]);
    let old = open(altered(&plain, "xl/vbaProject.bin", |_| "code".into()));
    let link =
        "<Relationship Id=\"v\" Type=\"x/vbaProject\" Target=\"vbaProject.bin\"/></Relationships>";
    let old = open(altered(&old, "xl/_rels/workbook.xml.rels", |xml| {
        xml.replace("</Relationships>", link)
    }));
    assert!(old.has_macros() && !plain.has_macros());
    assert_eq!(
        part(
            &edited(&old, &[set("S!A1", number(2))]),
            "xl/vbaProject.bin"
        ),
        "code"
    );
}

#[test]
fn every_csv_dialect_gives_the_same_cells() {
    let expected = csv("Roster\n\nName,Note\n\"Guards; 1st\",\"a,b\nc\"\nEnd,x")
        .sheets
        .remove(0)
        .rows;
    assert_eq!(
        expected
            .iter()
            .map(|row| (row.number, row.cells.len()))
            .collect::<Vec<_>>(),
        [(0, 1), (2, 2), (3, 2), (4, 2)]
    );
    for file in [
        "Roster;\r\n;\r\nName;Note\r\n\"Guards; 1st\";\"a,b\nc\"\r\nEnd;x\r\n\r\n",
        "\u{feff}Roster\r\rName\tNote\rGuards; 1st\t\"a,b\nc\"\rEnd\tx\r",
        "Roster\0\n\nName,Note\n \"Guards; 1st\",  \"a,b\nc\"\nEnd,x",
        "sep=|\r\nRoster\r\n\r\nName|Note\r\nGuards; 1st|\"a,b\nc\"\r\nEnd|x\u{1a}",
    ] {
        assert_eq!(csv(file).sheets[0].rows, expected, "{file:?}");
    }
}

#[test]
fn quotation_marks_inside_a_cell_are_kept() {
    let book = csv("the \"Greys\",\"a, \"\"b\"\", c\",d");
    assert_eq!(
        ["S!A1", "S!B1", "S!C1"].map(|at| value(&book, at)),
        ["the \"Greys\"", "a, \"b\", c", "d"].map(text)
    );
}

#[test]
fn the_decimal_mark_comes_from_the_numbers_before_the_separator() {
    for (file, expected) in [
        ("a;b\n1;2,500", Some(true)),
        ("a;b\n0.5;2,500", Some(false)),
        ("a;b\n0.5;0,5", None),
        ("a,b\n1,\"2,500\"", Some(false)),
        ("a,b\n\"1,2\",\"2,500\"", None),
        ("a\tb\n1.234,5\t2", Some(true)),
        ("a\tb\n25.12.2026\t2,500", None),
    ] {
        assert_eq!(csv(file).sheets[0].decimal_comma, expected, "{file:?}");
    }
}

#[test]
fn a_folder_shares_its_decimal_mark_and_passes_over_other_files() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("B.CSV", "a;b\n1.125;1"),
        ("A.csv", "a;b\n0.5;1"),
        ("._A.csv", "\0"),
        ("notes.txt", "x"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let book = Book::open(folder.path()).unwrap();
    let sheets: Vec<_> = book
        .sheets
        .iter()
        .map(|sheet| (sheet.name.as_str(), sheet.decimal_comma))
        .collect();
    assert_eq!(
        (sheets, book.bytes()),
        (vec![("A", Some(false)), ("B", Some(false))], None)
    );
    assert_eq!(
        value(&fixture("csv-folder"), "nations!A4"),
        text("Württemberg")
    );
}

#[test]
fn only_plain_numbers_become_numbers_in_the_new_workbook() {
    let new = edited(
        &csv("-1,5;2.500;25%;1.250 €;007;1e5;=1+1;1234567890123456789;1.2.3"),
        &[],
    );
    let row: Vec<_> = new.sheets[0].rows[0]
        .cells
        .iter()
        .map(|cell| cell.content.clone())
        .collect();
    assert_eq!(
        row[..4],
        [
            number(-1.5),
            number(2500),
            Content::Percent(0.25),
            number(1250)
        ]
    );
    assert_eq!(
        row[4..],
        ["007", "1e5", "=1+1", "1234567890123456789", "1.2.3"].map(text)
    );
    assert_eq!(new.sheets[0].formulas().count(), 0);
}
