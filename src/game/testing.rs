//! A small rule set, and workbooks written as text, for the tests of loading, saving and adopting.

use super::{AnyRow, Game, Loaded, TableId, edits, load};
use crate::schema::{Basis, Column, Columns, Declared, Kind, LossUnit, Problems, TableText};
use crate::workbook::{Book, Cell, Content, Row, Sheet};

pub static RULES: Declared = Declared {
    format: 1,
    older: None,
    always_reads: &["Allies"],
    name: "drill",
    battles: "drill",
    with_battles: |_, _| Ok(&RULES),
    about: "",
    first_steps: ["", ""],
    credit: "",
    house_procedure: None,
    columns: Columns {
        nations: &[
            Column::new("Population", Kind::PEOPLE, ""),
            Column::new("Armour", Kind::Whole(1, 6), ""),
        ],
        units: &[
            Column::new("Home", Kind::Place, "").written(),
            Column::new("Morale", Kind::Number(0, 100), "")
                .blank_is("50")
                .written(),
        ],
        places: &[Column::new("Terrain", Kind::Entry("terrain"), "")],
        ..Columns::NONE
    },
    verbs: &[],
    figures: &[],
    limits: &[],
    switches: &[],
    rules: "Rule,Value,Basis,Allowed,Meaning\n\
        desertion,10,text,0..100,The percent who desert.\n\
        pursuit,0.5,ruling,0..1,The share that is caught.\n\
        sieges,yes,text,,Whether there are sieges.\n\
        usual terrain,plains,text,one of terrain,The terrain of a place that names none.",
    tables: &[TableText {
        name: "terrain",
        meaning: "",
        basis: Basis::Text,
        csv: "Terrain,attacker cap [whole 0..]\nplains,10\nforest,5",
    }],
    unit_types: "Type,Men,Cost,Maintenance\nInfantry,1000,2,0.5\nCavalry,500,3,0.25\nFort,0,5,0.1",
    battle_columns: Columns::NONE,
    losses_in: Some(LossUnit::Man),
    public_workings: true,
};

/// Sheets from text. `[Name]` starts a sheet and `|` parts cells. `'5` is text, `25%` a percentage,
/// `@2026-01-31` a date, and `=A1→5` a formula with its value.
pub fn sheets(text: &str) -> Vec<Sheet> {
    let mut sheets: Vec<Sheet> = vec![];
    let mut number = 0;
    for line in text.lines().map(str::trim) {
        if let Some(name) = line
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'))
        {
            sheets.push(Sheet {
                name: name.into(),
                ..Sheet::default()
            });
            number = 0;
        } else if let Some(sheet) = sheets.last_mut() {
            let cells: Vec<Cell> = (0..)
                .zip(line.split('|'))
                .filter(|(_, text)| !text.is_empty())
                .map(cell)
                .collect();
            sheet
                .rows
                .extend((!cells.is_empty()).then_some(Row { number, cells }));
            number += 1;
        }
    }
    sheets
}

fn cell((column, text): (u32, &str)) -> Cell {
    let (formula, shown) = match text
        .strip_prefix('=')
        .and_then(|formula| formula.split_once('→'))
    {
        Some((formula, shown)) => (Some(formula.into()), shown),
        None => (None, text),
    };
    let percent = shown
        .strip_suffix('%')
        .and_then(|number| number.parse::<f64>().ok());
    let content = match (shown.parse(), percent, shown.strip_prefix('@')) {
        (Ok(number), ..) if f64::is_finite(number) => Content::Number(number),
        (_, Some(percent), _) => Content::Percent(percent / 100.0),
        (.., Some(date)) => Content::Date(date.parse().unwrap()),
        _ if shown == "stale" => Content::Stale,
        _ => Content::Text(shown.strip_prefix('\'').unwrap_or(shown).into()),
    };
    Cell {
        column,
        content,
        formula,
    }
}

/// The same, with a Game sheet if the text has none.
pub fn workbook(text: &str) -> Vec<Sheet> {
    let game = if text.contains("[Game]") {
        ""
    } else {
        "[Game]\nSetting|Value\nRules|drill\n"
    };
    sheets(&format!("{game}{}", text.trim_start()))
}

pub fn loaded(sheets: &[Sheet]) -> Loaded {
    load(sheets, &[&RULES]).unwrap_or_else(|problems| panic!("{problems:#?}"))
}

/// A game that loads with no mistake or warning.
pub fn clean(sheets: &[Sheet]) -> Game {
    let Loaded { game, problems } = loaded(sheets);
    assert_eq!(problems, []);
    game
}

/// Each problem as `error Units!C2`.
pub fn places(problems: &Problems) -> Vec<String> {
    let word = |is_error: bool| if is_error { "error" } else { "warning" };
    problems
        .iter()
        .map(|problem| {
            format!(
                "{} {}",
                word(problem.is_error()),
                problem.at.as_deref().unwrap_or("-")
            )
        })
        .collect()
}

/// Some columns of a table, as `France|20; Austria|15`.
pub fn columns(game: &Game, table: TableId, names: &str) -> String {
    let slot = |name: &str| {
        game.table(table)
            .find_slot(name)
            .unwrap_or_else(|| panic!("no column {name}"))
    };
    let row = |index: usize| {
        let cells = names
            .split('|')
            .map(|name| game.show(game.value(AnyRow { table, index }, slot(name))));
        cells.collect::<Vec<_>>().join("|")
    };
    (0..game.table(table).len())
        .map(row)
        .collect::<Vec<_>>()
        .join("; ")
}

/// The workbook after some changes to its game, and the notes on saving them.
pub fn after(sheets: &[Sheet], change: impl FnOnce(&mut Game)) -> (Vec<Sheet>, Problems) {
    let before = clean(sheets);
    let mut game = before.clone();
    change(&mut game);
    let saved = edits(sheets, &before, &game).unwrap();
    let bytes = Book::from_sheets(sheets.to_vec())
        .write(&saved.edits)
        .unwrap();
    (
        Book::from_bytes("game.xlsx", bytes).unwrap().sheets,
        saved.notes,
    )
}

/// A sheet's rows in the form that [`sheets`] reads, parted by `; `. A formula shows without its value.
pub fn shown(sheets: &[Sheet], name: &str) -> String {
    let sheet = sheets
        .iter()
        .find(|sheet| sheet.name == name)
        .unwrap_or_else(|| panic!("no sheet {name}"));
    let text = |cell: &Cell| match (&cell.formula, &cell.content) {
        (Some(formula), _) => format!("={formula}"),
        (_, Content::Number(number)) => number.to_string(),
        (_, Content::Percent(share)) => format!("{}%", share * 100.0),
        (_, Content::Text(text)) => text.to_string(),
        (_, other) => format!("{other:?}"),
    };
    let row = |row: &Row| {
        let width = row.cells.last().map_or(0, |cell| cell.column + 1);
        (0..width)
            .map(|column| row.cell(column).map(text).unwrap_or_default())
            .collect::<Vec<_>>()
            .join("|")
    };
    sheet.rows.iter().map(row).collect::<Vec<_>>().join("; ")
}
