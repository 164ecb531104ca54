//! The Calculator sheet, which says what goes into the GM's own battle tab and what is read from it.

use super::grid::Grid;
use super::headers::Vocabulary;
use super::locate::Workbook;
use super::{alias_sheet, cell};
use crate::game::{Game, Value};
use crate::schema::{Address, Column, Kind, Text};
use crate::workbook::{Row, Sheet};

/// The value of the `Battles` setting under which the sheet is read.
pub const BATTLES: &str = "calculator";
/// The sheet's name, and the one that it takes where the GM has a tab of that name.
pub const SHEET_NAMES: [&str; 2] = ["Calculator", "Other Calculator"];

/// The columns of the Calculator sheet.
pub const COLUMNS: &[Column] = &[
    Column::new("Cell", Kind::Text, "A cell of your own tab, such as Combat!B2, or its defined name. Type =Combat!B2 to have it follow the cell when that moves.").required(),
    Column::new("Put", Kind::Any, "What goes into that cell for each battle, such as attacker.men, place[\"Walls\"] or roll(6)."),
    Column::new("Take", Kind::Text, "What that cell gives: winner, attacker losses, defender losses, attacker share, defender share or story. For one unit type: attacker losses of Spears."),
];

/// What the dropdown of `Take` offers.
pub const USUAL_TAKES: [&str; 6] = [
    "winner",
    "attacker losses",
    "defender losses",
    "attacker share",
    "defender share",
    "story",
];

/// A row of the sheet that has a `Put` or a `Take`.
pub struct CalculatorRow {
    pub cell: TypedCell,
    pub put: Option<TypedCell>,
    pub take: Option<TypedCell>,
}

/// What the GM typed, and where.
pub struct TypedCell {
    pub at: Address,
    /// A formula is given as it is written, with its `=`.
    pub text: Text,
}

/// The sheet's name and its rows. A tab of its name that lacks its headers is the GM's own.
pub fn read(game: &Game, sheets: &[Sheet]) -> Option<(Text, Vec<CalculatorRow>)> {
    let mut book = Workbook::of(sheets);
    book.format = game.format();
    book.aliases = alias_sheet::read(&book, &mut vec![]);
    let vocabulary = Vocabulary::new(COLUMNS, &book.aliases);
    let mut named = SHEET_NAMES.iter().flat_map(|name| book.called(name));
    named.find_map(|sheet| Some((sheet.name.clone(), rows_on(sheet, &vocabulary)?)))
}

fn rows_on(sheet: &Sheet, vocabulary: &Vocabulary) -> Option<Vec<CalculatorRow>> {
    let grid = Grid::find(sheet, |headers| vocabulary.score(headers))?;
    let mut columns = [None; 3];
    vocabulary.claim(&grid, &mut columns, |_| false, &mut vec![]);
    let [cell, put, take] = [columns[0]?, columns[1]?, columns[2]?];
    let mut rows = vec![];
    for row in grid.rows {
        let [cell, put, take] = [cell, put, take].map(|column| typed(&grid, row, column));
        let [put, take] = [put, take].map(|typed| Some(typed).filter(|it| !it.text.is_empty()));
        if put.is_some() || take.is_some() {
            rows.push(CalculatorRow { cell, put, take });
        }
    }
    Some(rows)
}

fn typed<'a>(grid: &Grid<'a>, row: &'a Row, column: u32) -> TypedCell {
    let formula = grid.cell(row, column).filter(|it| cell::is_formula(it));
    let text = match (
        formula.and_then(|it| it.formula.as_deref()),
        grid.typed(row, column),
    ) {
        (Some(formula), _) => format!("={formula}").into(),
        (None, Value::Text(text)) => text,
        (None, Value::Number(number)) => number.to_string().into(),
        (None, Value::Flag(on)) => on.to_string().into(),
        (None, Value::Unusable(what)) => Text::new(what),
        (None, _) => Text::default(),
    };
    TypedCell {
        at: grid.address(row.number, column),
        text,
    }
}
