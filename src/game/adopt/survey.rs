//! What the columns of an unknown sheet hold.

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::game::Value;
use crate::game::load::{Grid, cell, header_key};
use crate::schema::{Address, Decimal, Text, name};
use crate::workbook::{Cell, Row, Sheet};

/// The keys of some names.
pub type Names = HashSet<Text>;

/// How many rows of a sheet are enough to tell what it is.
const SAMPLE: usize = 2000;

/// A column in which some known names stand.
pub struct Found<'a> {
    /// The table, under the headers that stand above the first of those names.
    pub grid: Grid<'a>,
    pub column: u32,
    /// How many cells hold one of the names, and how many different ones there are.
    pub cells: usize,
    pub different: usize,
}

/// The column of a sheet that holds most of these names, if they are most of what it holds.
pub fn column_of<'a>(sheet: &'a Sheet, names: &Names) -> Option<Found<'a>> {
    let mut columns: BTreeMap<u32, Vec<(u32, Text)>> = BTreeMap::new();
    for row in sheet.rows.iter().take(SAMPLE) {
        for (column, text) in row
            .cells
            .iter()
            .filter_map(|cell| Some((cell.column, cell::text(cell)?)))
        {
            columns
                .entry(column)
                .or_default()
                .push((row.number, name::key(text)));
        }
    }
    let tallies = columns.iter().filter_map(|(&column, texts)| {
        let first = texts.iter().position(|(_, text)| names.contains(text))?;
        let known: Vec<&Text> = texts
            .iter()
            .map(|(_, text)| text)
            .filter(|text| names.contains(*text))
            .collect();
        let different = known.iter().collect::<HashSet<_>>().len();
        (known.len() * 2 >= texts.len() - first).then_some((
            known.len(),
            different,
            column,
            texts[first].0,
        ))
    });
    let (cells, different, column, first_row) = tallies.rev().max_by_key(|&(cells, ..)| cells)?;
    Some(Found {
        grid: grid_above(sheet, first_row)?,
        column,
        cells,
        different,
    })
}

/// The table whose headers are the row of most words, among the few above its first row of data.
fn grid_above(sheet: &Sheet, first_row: u32) -> Option<Grid<'_>> {
    let above = &sheet.rows[..sheet.rows.partition_point(|row| row.number < first_row)];
    let words = |row: &&Row| {
        row.cells
            .iter()
            .filter(|cell| cell::text(cell).is_some() && number(cell).is_none())
            .count()
    };
    let header = above[above.len().saturating_sub(6)..]
        .iter()
        .max_by_key(words)?;
    Some(Grid::under(sheet, header.number))
}

/// The number beside a cell that says `Turn` or `Current turn`, and where it is.
pub fn turn_number(sheets: &[Sheet]) -> Option<(Decimal, Address)> {
    let in_row = |sheet: &Sheet, row: &Row| {
        let is_label = |text: &str| ["turn", "currentturn"].contains(&header_key(text).as_str());
        let pair = row
            .cells
            .windows(2)
            .find(|pair| cell::text(&pair[0]).is_some_and(is_label))?;
        let turn = number(&pair[1]).filter(|turn| {
            turn.is_integer() && (Decimal::ONE..Decimal::ONE_THOUSAND).contains(turn)
        })?;
        // A row of turns heads a history.
        (row.cells.iter().filter_map(number).count() == 1)
            .then(|| (turn, sheet.address(row.number, pair[1].column)))
    };
    sheets.iter().find_map(|sheet| {
        sheet
            .rows
            .iter()
            .take(SAMPLE)
            .find_map(|row| in_row(sheet, row))
    })
}

/// The filled cells of a column.
pub fn cells<'a>(grid: &Grid<'a>, column: u32) -> impl Iterator<Item = &'a Cell> + use<'a> {
    grid.rows
        .iter()
        .take(SAMPLE)
        .filter_map(move |row| row.cell(column))
        .filter(|cell| !cell::is_void(cell))
}

/// The words in a column.
pub fn texts<'a>(grid: &Grid<'a>, column: u32) -> impl Iterator<Item = &'a str> + use<'a> {
    cells(grid, column)
        .filter(|cell| number(cell).is_none())
        .filter_map(cell::text)
}

pub fn number(cell: &Cell) -> Option<Decimal> {
    if let Value::Number(number) = cell::own(cell, || Some(false)) {
        Some(number)
    } else {
        None
    }
}

/// Whether `test` holds for more than half of a column's filled cells.
pub fn mostly(grid: &Grid, column: u32, test: impl Fn(&Cell) -> bool) -> bool {
    cells(grid, column).filter(|cell| test(cell)).count() * 2 > cells(grid, column).count()
}

pub fn holds_numbers(grid: &Grid, column: u32) -> bool {
    mostly(grid, column, |cell| number(cell).is_some())
}

pub fn holds_formulas(grid: &Grid, column: u32) -> bool {
    let all = || grid.rows.iter().filter_map(|row| row.cell(column));
    all().filter(|cell| cell::is_formula(cell)).count() * 2 > all().count()
}

/// Whether a column holds words, nearly all of them different.
pub fn holds_names(grid: &Grid, column: u32) -> bool {
    let all = texts(grid, column).count();
    let different = texts(grid, column).map(name::key).collect::<Names>().len();
    all > 0 && different * 10 >= all * 9 && !holds_numbers(grid, column)
}
