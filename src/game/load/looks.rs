//! What a GM may mean by a cell's look, which the game does not guess at: struck-out rows and unticked boxes.

use std::collections::BTreeMap;

use crate::game::{AnyRow, Game, NationId, RowId, TableId, UnitId, nation, order, unit};
use crate::schema::{Address, Problem, Problems};
use crate::workbook::{Content, Sheet};

/// Warns of the orders, posts, adjustments and units that are struck through, and count all the same.
pub fn struck_rows(sheets: &[Sheet], game: &Game) -> Problems {
    let mut warnings = Problems::new();
    if sheets.iter().all(|sheet| sheet.struck.is_empty()) {
        return warnings;
    }
    for (table, what) in [
        (TableId::Orders, "order"),
        (TableId::Adjustments, "adjustment"),
        (TableId::Posts, "post"),
    ] {
        for row in (0..game.table(table).len()).map(|index| AnyRow { table, index }) {
            if super::pending::is_still_to_run(game, row)
                && let Some(at) = first_struck_cell(sheets, game, row)
            {
                let message =
                    format!("this {what} is struck through, and still counts as it is written");
                let help =
                    "to cancel it, delete what is struck through. To keep it, take the line off";
                warnings.push(Problem::warning(message).at(at).help(help));
            }
        }
    }
    warnings.extend(struck_units(sheets, game));
    warnings
}

/// GMs strike out the dead.
fn struck_units(sheets: &[Sheet], game: &Game) -> Problems {
    let mut warnings = Problems::new();
    for unit in game.all::<UnitId>().filter(|&unit| game.is_living(unit)) {
        if let Some(at) = first_struck_cell(sheets, game, unit.any()) {
            let warning =
                Problem::warning("this unit is struck through, and still counts as it is written");
            let help = "if it is gone, set its Count to 0. To keep it, take the line off";
            warnings.push(warning.at(at).help(help));
        }
    }
    // One cell of a wide roster may hold several rows.
    warnings.dedup();
    warnings
}

/// Only the cells that the rules read count, so a struck note of the GM's own does not.
fn first_struck_cell(sheets: &[Sheet], game: &Game, row: AnyRow) -> Option<Address> {
    let slots = game.table(row.table).slots().iter().enumerate();
    slots
        .filter(|(slot, known)| {
            known.declared.is_some() && (row.table, *slot) != (TableId::Orders, order::RESULT.slot)
        })
        .filter_map(|(slot, _)| game.address(row, slot))
        .find(|at| {
            sheet_of(sheets, at).is_some_and(|sheet| sheet.struck.contains(&(at.row, at.column)))
        })
}

/// Warns of a covert nation whose units all have unticked `Covert` boxes. A box cannot be blank, so each says
/// "no" where the GM may have meant "as its nation".
pub fn unticked_covert_boxes(sheets: &[Sheet], game: &Game) -> Problems {
    let mut first_unticked = BTreeMap::<NationId, Address>::new();
    let mut has_ticks = Vec::new();
    for unit in game.all::<UnitId>() {
        let Some(is_ticked) = game.get(unit, unit::COVERT) else {
            continue;
        };
        let nation = game.nation_of(unit);
        if is_ticked {
            has_ticks.push(nation);
        } else if game.get(nation, nation::COVERT)
            && game.is_living(unit)
            && let Some(at) = game.address(unit.any(), unit::COVERT.slot)
            && is_box(sheets, &at)
        {
            first_unticked.entry(nation).or_insert(at);
        }
    }
    let mut warnings = Problems::new();
    for (nation, at) in first_unticked {
        if !has_ticks.contains(&nation) {
            let message = format!(
                "{} is covert, but an unticked box means no, so every player is shown its units",
                game.name(nation)
            );
            let help = "to hide them, tick their boxes or remove the boxes, before any report is sent out. \
                        To show them, type \"no\"";
            warnings.push(Problem::warning(message).at(at).help(help));
        }
    }
    warnings
}

/// An unticked box is saved as the truth value FALSE, and in a CSV file as that word.
fn is_box(sheets: &[Sheet], at: &Address) -> bool {
    let cell = sheet_of(sheets, at).and_then(|sheet| sheet.cell(at.row, at.column));
    cell.is_some_and(|cell| match &cell.content {
        _ if cell.formula.is_some() => false,
        Content::Text(text) => text == "FALSE",
        content => *content == Content::Bool(false),
    })
}

fn sheet_of<'a>(sheets: &'a [Sheet], at: &Address) -> Option<&'a Sheet> {
    sheets.iter().find(|sheet| sheet.name == at.sheet)
}
