//! The workbooks of the sweep: a small game, a sheet of seeded data, and a sheet of formulas.

use rust_xlsxwriter::{Formula, Workbook, Worksheet};

use super::grammar::{Picker, TestFormula};

/// How many rows of data there are, under the headers.
pub const ROWS: usize = 12;

/// The header of each column from A on, and what its cells are picked from. `'` marks text, and `_` a blank.
const COLUMNS: &[(&str, &str)] = &[
    (
        "Nation",
        "France,France,france,Austria,Austria,Prussia,Fr,New Spain,_",
    ),
    ("Men", "0,1,2,3,5,5,10,40,120,1500,-4,_,_"),
    ("Rate", "0.25,0.5,1,1.5,2,2.5,3,4,7.75,10,12,-0.5,-2"),
    (
        "Mixed",
        "0,1,2,5,2.5,-4,'5,'2,'10,destroyed,ok,France,=\"\",_,_",
    ),
    (
        "Anything",
        "0,1,2,5,7,'5,'1,ok,destroyed,TRUE,TRUE,FALSE,_,_",
    ),
    ("Faulty", "1,2,3,5,8,10,40,0,ok,_,_,=1/0,=NA()"),
    ("From", "0,1,2,2.5,5,10,10,40,100,105,120,1000"),
    ("Name", "Alba,bern,Cork,Fr,France,Hull,hull,Leeds,Rome,York"),
    (
        "Price",
        "2.675,1.005,0.1,0.2,0.3,1.1,4.35,8.345,1234.565,-2.5,-1.45,0.285,1999.995",
    ),
    ("Paid", "TRUE,TRUE,FALSE,_"),
    ("Day", "45291,45322,45351,45350.75,36585,43830,44255,46000"),
    ("Down to", "0,1,3,5,5,8,20,50,100,400"),
    (
        "Status",
        "ok,ok,destroyed,Destroyed,1st Army,a*b,two\nlines,_,_,_",
    ),
];
/// The columns that are sorted, rising or falling.
const RISING: [usize; 2] = [6, 7];
const FALLING: usize = 11;
const MIXED: usize = 3;
const ANYTHING: usize = 4;

/// A game whose turn takes the treasury from 20 to 30. Its formulas have no values yet.
pub fn game(seed: u64, formulas: &[TestFormula]) -> Vec<u8> {
    workbook(seed, "20", formulas.iter().map(|it| it.excel.as_str()))
}

/// The same after the turn, with the formulas that LibreOffice is asked.
pub fn for_libreoffice(seed: u64, formulas: &[TestFormula]) -> Vec<u8> {
    workbook(
        seed,
        "30",
        formulas.iter().map(|it| it.libreoffice.as_str()),
    )
}

fn workbook<'a>(seed: u64, treasury: &str, formulas: impl Iterator<Item = &'a str>) -> Vec<u8> {
    let mut book = Workbook::new();
    let settings = ["Setting", "Rules", "Seed", "Maps"];
    let values = ["Value", "regiments", "a-seed-that-is-long-enough", "none"];
    write_columns(new_sheet(&mut book, "Game"), &[settings, values]);
    let nations = [
        ["Nation", "France"],
        ["Treasury", treasury],
        ["Income", "10"],
    ];
    write_columns(new_sheet(&mut book, "Nations"), &nations);

    let columns = columns(seed);
    write_columns(new_sheet(&mut book, "Data"), &columns);
    // The same data lying on its side, for `HLOOKUP` and whole rows.
    let across: Vec<Vec<&str>> = (0..=ROWS)
        .map(|row| columns.iter().map(|column| column[row]).collect())
        .collect();
    write_columns(new_sheet(&mut book, "On its side"), &across);

    let sheet = new_sheet(&mut book, "Formulas");
    for (row, text) in (0..).zip(formulas) {
        match text.strip_prefix("array: ") {
            Some(text) => sheet.write_array_formula(row, 0, row, 0, Formula::new(text)),
            None => sheet.write_formula(row, 0, Formula::new(text)),
        }
        .unwrap();
    }
    book.save_to_buffer().unwrap()
}

/// The Data sheet's columns, each with its header first.
fn columns(seed: u64) -> Vec<Vec<&'static str>> {
    let mut picker = Picker::new(!seed);
    let mut columns = Vec::new();
    for (at, &(header, choices)) in COLUMNS.iter().enumerate() {
        let choices: Vec<&str> = choices.split(',').collect();
        let mut picks: Vec<usize> = (0..ROWS).map(|_| picker.below(choices.len())).collect();
        if RISING.contains(&at) || at == FALLING {
            picks.sort_unstable();
        }
        if at == FALLING {
            picks.reverse();
        }
        let cells = picks.into_iter().map(|pick| choices[pick]);
        columns.push([header].into_iter().chain(cells).collect::<Vec<_>>());
    }

    // Columns N to Q stand in for D and E where LibreOffice reads those otherwise than Excel. See the grammar.
    let truths_as_text: Vec<&str> = columns[ANYTHING].iter().map(truth_as_text).collect();
    let mixed_as_numbers = columns[MIXED].iter().map(text_as_number).collect();
    let both = truths_as_text.iter().map(text_as_number).collect();
    let text_marks = columns[MIXED].iter().map(mark_if_text).collect();
    columns.extend([truths_as_text, mixed_as_numbers, both, text_marks]);
    columns
}

fn truth_as_text(cell: &&'static str) -> &'static str {
    match *cell {
        "TRUE" => "'TRUE",
        "FALSE" => "'FALSE",
        other => other,
    }
}

fn text_as_number(cell: &&'static str) -> &'static str {
    let number = cell
        .strip_prefix('\'')
        .filter(|it| it.parse::<f64>().is_ok());
    number.unwrap_or(cell)
}

fn mark_if_text(cell: &&'static str) -> &'static str {
    let is_text = *cell != "_" && cell.parse::<f64>().is_err();
    if is_text { "1" } else { "_" }
}

fn new_sheet<'a>(book: &'a mut Workbook, name: &str) -> &'a mut Worksheet {
    let sheet = book.add_worksheet().set_name(name).unwrap();
    // LibreOffice works out only the formulas that have no stored value.
    sheet.set_formula_result_default("")
}

fn write_columns<'a>(sheet: &mut Worksheet, columns: &[impl AsRef<[&'a str]>]) {
    for (column, cells) in (0..).zip(columns) {
        for (row, &cell) in (0..).zip(cells.as_ref()) {
            match (cell, cell.parse::<f64>()) {
                ("_", _) => continue,
                ("TRUE" | "FALSE", _) => sheet.write(row, column, cell == "TRUE"),
                (_, Ok(number)) => sheet.write(row, column, number),
                _ if cell.starts_with('=') => sheet.write(row, column, Formula::new(cell)),
                _ => sheet.write(row, column, cell.trim_start_matches('\'')),
            }
            .unwrap();
        }
    }
}
