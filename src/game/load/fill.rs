//! Fills a table's rows from its sheets, column by column.

use super::grid::Marks;
use super::reader::{MOST_LISTED, Reader};
use super::source::{NextFrom, Source};
use super::{Loader, cell};
use crate::game::next::NextValue;
use crate::game::origin::Spot;
use crate::game::{AnyRow, TableId, Value, order};
use crate::schema::number::show;
use crate::schema::{Address, Blank, Column, Problem, Problems, Written, name};
use crate::workbook::Row;

/// So many rows stay in the processor's cache from one column to the next.
const ROWS_AT_ONCE: usize = 128;

impl<'a> Loader<'a> {
    /// Fills the rows that a source made, or found.
    pub(super) fn fill(&mut self, source: &Source<'a>, part: usize, marks: Marks) {
        let table = source.table;
        let is_named = matches!(
            table,
            TableId::Nations | TableId::Places | TableId::Types | TableId::Leaders
        );
        let columns = source
            .columns
            .iter()
            .enumerate()
            .filter_map(|(slot, column)| Some((slot, (*column)?)));
        let columns: Vec<(usize, u32)> = columns
            .filter(|&(slot, _)| (slot > 0 || !is_named) && source.sum(slot).is_none())
            .collect();
        self.fill_missing_nations(source);
        let slots = self.game.table(table).slots();
        let reader = |&(slot, column): &(usize, u32)| {
            (
                slot,
                column,
                Reader::new(table, slots[slot].declared, marks),
            )
        };
        let mut readers: Vec<_> = columns.iter().chain(&source.twins).map(reader).collect();
        let mut has_formulas = !source.grid.sheet.merged.is_empty();
        for rows in source.rows.chunks(ROWS_AT_ONCE) {
            readers
                .iter_mut()
                .for_each(|column| self.fill_column(source, part, rows, column));
            has_formulas |= rows
                .iter()
                .any(|(row, _)| row.cells.iter().any(cell::is_formula));
        }
        for (slot, column, reader) in readers {
            reader.finish(&mut self.problems);
            if has_formulas {
                self.check_formulas(source, slot, column);
                self.note_formulas(source, slot, column);
            }
        }
        for (slot, terms) in &source.sums {
            self.fill_sum(source, part, *slot, terms, marks);
        }
        for next_from in &source.next_from {
            self.read_next_values(source, part, next_from, marks);
        }
    }

    /// Gives each row the nation of its tab or its lineage. A row's own Nation cell is read over it.
    fn fill_missing_nations(&mut self, source: &Source<'a>) {
        let Some(slot) = source.nation_slot else {
            return;
        };
        for &(row, index) in &source.rows {
            let value = match source.nation_for(row) {
                None => continue,
                // An order's cells are kept as typed.
                Some(nation) if source.table == TableId::Orders => {
                    Value::text(self.game.name(nation))
                }
                Some(nation) => Value::Nation(nation),
            };
            self.game.table_mut(source.table).row_mut(index)[slot] = value;
        }
    }

    /// Notes what a `Next from` column gives each row.
    fn read_next_values(
        &mut self,
        source: &Source<'a>,
        part: usize,
        next_from: &NextFrom,
        marks: Marks,
    ) {
        let table = source.table;
        let slot = next_from.slot;
        let mut reader = Reader::new(table, self.game.table(table).slots()[slot].declared, marks);
        for &(row, index) in &source.rows {
            let value = self.read_cell(&mut reader, &source.grid, row, next_from.column);
            let from = source.grid.address(row.number, next_from.column);
            if let (Value::Unusable(what), true) = (&value, reader.is_lenient) {
                reader.problems.push(cell::unusable(what).at(&from));
            }
            let next = NextValue {
                spot: Spot {
                    part,
                    row: row.number,
                    cell: None,
                },
                value,
                from,
                opening: Value::Blank,
                keeps_changes: next_from.keeps_changes,
            };
            let cell = (AnyRow { table, index }, slot);
            self.origins.next.entry(cell).or_default().push(next);
        }
        reader.finish(&mut self.problems);
    }

    /// Notes what each cell with a `Next from` holds at the turn's start, once every sheet is read.
    pub(super) fn note_opening_values(&mut self) {
        for (&(row, slot), values) in &mut self.origins.next {
            for next in values {
                next.opening = self.game.table(row.table).row(row.index)[slot].clone();
            }
        }
    }

    fn fill_column(
        &mut self,
        source: &Source<'a>,
        part: usize,
        rows: &[(&'a Row, usize)],
        (slot, column, reader): &mut (usize, u32, Reader),
    ) {
        let table = source.table;
        let grid = &source.grid;
        let slot = *slot;
        let column = *column;
        let field = self.game.table(table).slots()[slot].declared;
        let is_twin = source.column(slot) != Some(column);
        for &(row, index) in rows {
            let told = reader.problems.len();
            let mut value = self.read_cell(reader, grid, row, column);
            // A doubt about an order that has been played is of no more use.
            if table == TableId::Orders
                && source
                    .column(order::RESULT.slot)
                    .is_some_and(|result| row.cell(result).is_some())
            {
                reader.problems.truncate(told);
            }
            let known = &self.game.table(table).row(index)[slot];
            let was_read = is_twin
                || self
                    .origins
                    .spots(AnyRow { table, index })
                    .first()
                    .is_some_and(|spot| spot.part != part);
            let at = || grid.address(row.number, column);
            match field {
                Some(field)
                    if value.is_blank() && known.is_blank() && field.blank == Blank::Required =>
                {
                    let problem = Problem::error(format!("this row has no {}", field.name));
                    reader.problems.push(problem.at(at()).help(field.help));
                    value = Value::Unusable("nothing".into());
                }
                _ if value.is_blank() => continue,
                _ if !was_read || known.is_blank() => {}
                Some(field) if *known != value || field.written != Written::Never => {
                    reader.tell_once(|| {
                        two_sheets(field, self.game.name_of(AnyRow { table, index }), at())
                    });
                }
                None if *known != value => {
                    value = Value::Unusable("one of two values, in columns of one name".into())
                }
                _ => {}
            }
            self.game.table_mut(table).row_mut(index)[slot] = value;
        }
    }

    /// A formula is never overwritten, so it is a mistake in a column that the turn may write.
    pub(super) fn check_formulas(&mut self, source: &Source<'a>, slot: usize, column: u32) {
        let known = &self.game.table(source.table).slots()[slot];
        let is_written = known
            .declared
            .is_some_and(|field| matches!(field.written, Written::Yes | Written::IfPresent));
        let takes_next = source.next_from.iter().any(|next| next.slot == slot);
        if (is_written && source.table != TableId::Orders || takes_next)
            && !source.read_only.contains(&slot)
        {
            let cells = source.rows.iter().map(|&(row, _)| (row, column));
            self.problems
                .extend(formula_mistake(source, &known.name, cells));
        }
    }

    /// Notes a column's formulas, so that an order which would have to change one can be rejected.
    fn note_formulas(&mut self, source: &Source<'a>, slot: usize, column: u32) {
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

    /// Adds problems to the list, up to the number that anybody would read.
    pub(super) fn report(&mut self, mut problems: Problems) {
        if problems.len() > MOST_LISTED + 1 {
            let rest = problems.split_off(MOST_LISTED);
            let worst = rest
                .iter()
                .find(|problem| problem.is_error())
                .unwrap_or(&rest[0]);
            let message = format!(
                "{}; and {} more problems follow",
                worst.message,
                show(rest.len() - 1)
            );
            problems.push(Problem {
                message,
                ..worst.clone()
            });
        }
        self.problems.extend(problems);
    }
}

/// One mistake for all the formulas among some cells that the turn may write.
pub fn formula_mistake<'a>(
    source: &Source<'a>,
    field: &str,
    cells: impl Iterator<Item = (&'a Row, u32)>,
) -> Option<Problem> {
    let grid = &source.grid;
    let formulas =
        cells.filter(|&(row, column)| grid.cell(row, column).is_some_and(cell::is_formula));
    let mut addresses = formulas.map(|(row, column)| grid.address(row.number, column));
    let first = addresses.next()?;
    let others: Vec<String> = addresses
        .by_ref()
        .take(5)
        .map(|address| address.to_string())
        .collect();
    let also = match (others.is_empty(), addresses.count()) {
        (true, _) => String::new(),
        (false, 0) => format!(", like {}", name::join(others, "and")),
        (false, more) => format!(", like {} and {} more", others.join(", "), show(more)),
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

fn two_sheets(field: &Column, name: &str, at: Address) -> Problem {
    Problem::error(format!(
        "another sheet gives the {} of {name} too",
        field.name
    ))
    .at(at)
    .help(format!(
        "say in Layout which column is {}: give its Field and its Column",
        field.name
    ))
}
