//! Live formulas give what the same formulas give in a workbook that is read afresh.

use proptest::prelude::*;

use crate::schema::Address;
use crate::testing;
use crate::workbook::{Book, Content};

const INPUTS: usize = 4;
const FORMULAS: usize = 40;
/// Those of the inputs. Many of their sums and products land on, or a hair from, a half or a whole number.
const VALUES: &[&str] = &[
    "", "0", "1", "2", "3", "-3", "0.1", "0.2", "0.3", "0.5", "2.5", "-2.5", "1.005", "30", "1250",
    "hills", "Hills",
];
/// Each `_` is a cell or another such form.
const FORMS: &[&str] = &[
    "_+_",
    "(_-_)",
    "_*_",
    "_/_",
    "(_)^2",
    "(-_)",
    "(_)%",
    "IF(_>_,_,_)",
    "IF(_=_,_,_)",
    "IF(_<=_,_)",
    "IF(AND(_<>_,_),_,_)",
    "IF(OR(_>=_,NOT(_<_)),_,_)",
    "IFERROR(_,_)",
    "SUM(_,A1:A4)",
    "AVERAGE(_,A1:A4)",
    "MIN(_,_)",
    "MAX(_,A2:A4)",
    "ABS(_)",
    "SQRT(_)",
    "LN(_)",
    "POWER(_,_)",
    "MOD(_,_)",
    "INT(_)",
    "ROUND(_,0)",
    "ROUND(_,2)",
    "ROUNDUP(_,1)",
    "ROUNDDOWN(_,0)",
    "CHOOSE(1+(_>1),_,_)",
    "VLOOKUP(_,Table!A:B,2,FALSE)",
    "VLOOKUP(_,Table!A1:B4,2)",
    "HLOOKUP(_,Table!A2:B4,2,0)",
    "MATCH(_,A1:A4,0)",
    "MATCH(_,A1:A4)",
    "INDEX(A1:A4,_)",
    "INDEX(Table!A:B,_,2)",
    "SUMPRODUCT(A1:A2,A3:A4)",
    "LEN(_)",
    "TRUNC(_)",
    "IFS(_>_,_,TRUE,_)",
];

fn book(values: &[&str], formulas: &[String]) -> Book {
    let mut case = String::from("[Table]\n0,7\n0.3,2\n1,\n2.5,wood\nhills,1.5\n[Tab]\n");
    for (row, formula) in formulas.iter().enumerate() {
        let value = values.get(row).unwrap_or(&"");
        case += &format!(
            "{value},\"={formula}\",\"=IFERROR(B{},\"\"error\"\")\"\n",
            row + 1
        );
    }
    testing::book(&case).unwrap()
}

fn cell(row: usize, column: u32) -> Address {
    Address {
        sheet: "Tab".into(),
        row: row as u32,
        column,
    }
}

fn formula() -> impl Strategy<Value = String> {
    let cell = (1..=INPUTS).prop_map(|row| format!("A{row}"));
    cell.prop_recursive(2, 8, 5, |part| {
        let parts = prop::collection::vec(part, 6);
        (prop::sample::select(FORMS), parts).prop_map(|(form, parts)| {
            parts
                .iter()
                .fold(form.to_owned(), |text, part| text.replacen('_', part, 1))
        })
    })
}

#[test]
fn quick_arithmetic_agrees_with_the_engine() {
    let values = prop::collection::vec(prop::sample::select(VALUES), INPUTS);
    let games = (prop::collection::vec(formula(), FORMULAS), values);
    testing::check(20, games, |(mut formulas, values)| {
        // Only formulas that the engine vouches for, with these values and with plain ones, can be compared.
        let plain = ["4", "7", "5", "9"];
        for start in [&values[..], &plain] {
            let book = book(start, &formulas);
            for (row, formula) in formulas.iter_mut().enumerate() {
                if book.content(&cell(row, 1)) == Some(&Content::Stale) {
                    *formula = "A1".into();
                }
            }
        }
        let expected = book(&values, &formulas);
        let inputs: Vec<Address> = (0..INPUTS).map(|row| cell(row, 0)).collect();
        let outputs: Vec<Address> = (0..FORMULAS).map(|row| cell(row, 2)).collect();
        let live = book(&plain, &formulas)
            .live_formulas(&inputs, &outputs, &[])
            .unwrap();
        let given: Vec<Content> = inputs
            .iter()
            .map(|cell| expected.content(cell).cloned().unwrap_or_default())
            .collect();
        let results = live.work_out(&given, &[], false).unwrap();
        for ((output, result), formula) in outputs.iter().zip(&results.outputs).zip(&formulas) {
            assert_eq!(
                Some(result),
                expected.content(output),
                "={formula} of {values:?}"
            );
        }
    });
}
