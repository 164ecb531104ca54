//! The short cuts over long ranges give what the engine gives the long way.

use proptest::prelude::*;

use crate::schema::Address;
use crate::testing;
use crate::workbook::{Book, Content};

const ROWS: usize = 12;
/// What the keys and the sought values are drawn from.
const KEYS: &[&str] = &[
    "",
    "0",
    "1",
    "2",
    "2.5",
    "-3",
    "Ash",
    "ASH",
    "ash",
    "Ash ",
    "A*",
    "?sh",
    "A~*",
    "Élan",
    "éLAN",
    ">1",
    "true",
    "=TRUE",
    r#"="2""#,
    r#"="""#,
    "=1+1",
    r#"="As"&"h""#,
    "=0.1*3*10-1",
    "=1-0.9+0.9",
    "=1/0",
    "=NA()",
];
const AMOUNTS: &[&str] = &[
    "",
    "7",
    "0.1",
    "0.2",
    "-0.3",
    "1e15",
    "-1e15",
    "many",
    r#"="4""#,
    "=TRUE",
    "=2*3",
    "=1/3",
    "=1/0",
    "=MOD(1,0.1)",
];
/// `#` is the formula's row, and `END` the last row of a range. None counts the blank rows.
const FORMULAS: &[&str] = &[
    "VLOOKUP(C#,Data!$A$1:$B$END,2,FALSE)",
    "VLOOKUP(C#,Data!$A$3:$B$END,1,0)",
    "VLOOKUP(C#,Data!$A$1:$B$END,3,FALSE)",
    "INDEX(Data!$B$2:$B$END,MATCH(C#,Data!$A$2:$A$END,0))",
    "MATCH(C#,Data!$A$1:$A$END,0)+MATCH(B#,Data!$A$4:$A$END,0)",
    r#"XLOOKUP(C#,Data!$A$1:$A$END,Data!$B$1:$B$END,"none")"#,
    "XMATCH(C#,Data!$A$1:$A$END,2)",
    "IF(ISBLANK(C#),0,XMATCH(C#,Data!$A$1:$A$END,0,-1))",
    "SUM(Data!$B$3:$B$END)",
    "SUMIF(Data!$A$1:$A$END,C#,Data!$B$1:$B$END)",
    r#"IF(C#="",0,COUNTIF(Data!$A$2:$A$END,C#))"#,
    r#"IF(C#="",0,COUNTIFS(Data!$A$1:$A$END,C#,Data!$B$1:$B$END,B#))"#,
];
/// These read a copy of the data that starts in row 301, from `TOP`, above it.
const RUNNING: &[&str] = &[
    "SUM(Low!$B$TOP:B#)",
    "SUMIF(Low!$A$TOP:A#,Low!A#,Low!$B$TOP:B#)",
    r#"IF(Low!A#="",0,COUNTIF(Low!$A$TOP:A#,Low!A#))"#,
];

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// A workbook whose ranges differ from another's only in how many blank rows they take in.
fn book(data: &[(&str, &str, &str)], spare_rows: usize) -> Book {
    let mut table = String::new();
    let mut formulas = String::new();
    for (row, (key, amount, sought)) in (1..).zip(data) {
        table += &format!("{},{},.\n", quoted(key), quoted(amount));
        formulas += &format!(".,{},{}", quoted(key), quoted(sought));
        for formula in FORMULAS {
            let formula = formula.replace("END", &(ROWS + spare_rows).to_string());
            formulas += &format!(
                ",{}",
                quoted(&format!("={}", formula.replace('#', &row.to_string())))
            );
        }
        for formula in RUNNING {
            let formula = formula.replace("TOP", &(301 - spare_rows).to_string());
            let formula = formula.replace('#', &(300 + row).to_string());
            formulas += &format!(",{}", quoted(&format!("={formula}")));
        }
        formulas += "\n";
    }
    let above = ",,.\n".repeat(300);
    testing::book(&format!(
        "[Data]\n{table}[Low]\n{above}{table}[Tab]\n{formulas}"
    ))
    .unwrap()
}

fn value(book: &Book, row: usize, column: usize) -> Option<&Content> {
    book.content(&Address {
        sheet: "Tab".into(),
        row: row as u32,
        column: column as u32,
    })
}

#[test]
fn spare_rows_change_no_value() {
    let key = || prop::sample::select(KEYS);
    // An error ends a tally, so most games have none.
    let rows = (4..=KEYS.len(), 5..=AMOUNTS.len()).prop_flat_map(move |(keys, amounts)| {
        let listed = prop::sample::select(&KEYS[..keys]);
        let amount = prop::sample::select(&AMOUNTS[..amounts]);
        prop::collection::vec((listed, amount, key()), ROWS)
    });
    testing::check(12, rows, |data| {
        let long_way = book(&data, 2);
        let short_cut = book(&data, 290);
        for row in 0..ROWS {
            for (column, formula) in (3..).zip(FORMULAS.iter().chain(RUNNING)) {
                let expected = value(&long_way, row, column);
                assert!(expected.is_some());
                assert_eq!(
                    value(&short_cut, row, column),
                    expected,
                    "{formula}, row {row}"
                );
            }
        }
    });
}

/// Each column reads the one before it, for more columns than there are rounds.
#[test]
fn a_chain_of_lookups_and_running_sums_is_worked_out() {
    let mut sheet = String::new();
    for row in 1..=210 {
        sheet += &format!("{row},=211-A{row}");
        for before in 'B'..='K' {
            sheet += &format!(",\"=VLOOKUP({before}{row},$A$1:$B$210,2,FALSE)\"");
        }
        sheet += &format!(",=SUM($L$1:L{row})\n");
    }
    let book = testing::book(&format!("[Tab]\n{sheet}")).unwrap();
    assert_eq!(value(&book, 4, 2), Some(&Content::Number(5.0)));
    assert_eq!(value(&book, 4, 11), Some(&Content::Number(206.0)));
    assert_eq!(value(&book, 209, 12), Some(&Content::Number(22_155.0)));
}
