//! Finds the formulas that a turn would have to overwrite, which it never does.

use super::cell;
use super::loader::GameLoader;
use super::source::TableSheet;
use crate::game::{AnyRow, TableId, ability, adjustment, special_order};
use crate::schema::number::show;
use crate::schema::{Problem, Written, name};

/// How many further formulas a mistake names.
const MOST_NAMED: usize = 5;

impl<'a> GameLoader<'a> {
    /// A formula is never overwritten, so it is a mistake in a column that the turn may write.
    pub(super) fn check_formulas(&mut self, source: &TableSheet<'a>, slot: usize, column: u32) {
        let known = &self.game.table(source.table).slots()[slot];
        let is_written = known
            .declared
            .is_some_and(|field| matches!(field.written, Written::Yes | Written::IfPresent));
        let takes_next = source.next_from.iter().any(|next| next.slot == slot);
        if (is_written && source.table != TableId::Orders || takes_next)
            && !source.read_only.contains(&slot)
        {
            self.problems
                .extend(formula_mistake(source, &known.name, column));
        }
    }

    /// A `Change` of `=3` means `set 3` as text. But a spreadsheet makes it a formula whose value is 3, which adds.
    pub(super) fn warn_of_changes_with_equals(
        &mut self,
        source: &TableSheet<'a>,
        slot: usize,
        column: u32,
    ) {
        let changes = [
            (TableId::Adjustments, adjustment::CHANGE.slot),
            (TableId::Abilities, ability::CHANGE.slot),
            (TableId::SpecialOrders, special_order::CHANGE.slot),
        ];
        if !changes.contains(&(source.table, slot)) {
            return;
        }
        for &(row, _) in &source.rows {
            let cell = source.grid.cell(row, column);
            let formula = cell
                .and_then(|cell| cell.formula.as_deref())
                .unwrap_or("")
                .trim();
            // A range may be called Inf, which also parses.
            let is_number = formula.parse().is_ok_and(f64::is_finite);
            if is_number && !formula.starts_with('+') {
                let message = format!(
                    "={formula} is a formula, so it counts as {formula}, which adds to a number"
                );
                let help = format!(
                    "to set the number, write set {formula}; to add to it, write {formula}"
                );
                let at = source.grid.address(row.number, column);
                self.problems
                    .push(Problem::warning(message).help(help).at(at));
            }
        }
    }

    /// Notes a column's formulas, so that an order which would have to change one can be rejected.
    pub(super) fn note_formulas(&mut self, source: &TableSheet<'a>, slot: usize, column: u32) {
        if source.read_only.contains(&slot) {
            return;
        }
        let table = source.table;
        for &(row, index) in &source.rows {
            if source.grid.cell(row, column).is_some_and(cell::is_formula) {
                self.origins
                    .formulas
                    .insert((AnyRow { table, index }, slot));
            }
        }
    }
}

/// One mistake for all the formulas in a column that the turn may write.
pub fn formula_mistake(source: &TableSheet, field: &str, column: u32) -> Option<Problem> {
    let grid = &source.grid;
    let rows = source.rows.iter().map(|&(row, _)| row);
    let with_formula = rows.filter(|row| grid.cell(row, column).is_some_and(cell::is_formula));
    let mut addresses = with_formula.map(|row| grid.address(row.number, column));
    let first = addresses.next()?;
    let named: Vec<String> = addresses
        .by_ref()
        .take(MOST_NAMED)
        .map(|address| address.to_string())
        .collect();
    let also = match addresses.count() {
        _ if named.is_empty() => String::new(),
        0 => format!(", like {}", name::join(named, "and")),
        more => format!(", like {} and {} more", named.join(", "), show(more)),
    };
    let table = source.table.name();
    let sheet = &grid.sheet.name;
    let problem = Problem::error(format!(
        "the turn may have to change {field}, but this cell is a formula{also}"
    ));
    Some(problem.at(first).help(format!(
        "type the value in its place. To keep the formula, add a Layout row with Table {table}, \
         Sheet {sheet}, Field {field} and Read only yes"
    )))
}
