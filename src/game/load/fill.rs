//! Fills a table's rows from its sheets, column by column.

use super::cell;
use super::grid::DecimalMarks;
use super::loader::GameLoader;
use super::reader::ColumnReader;
use super::source::{NextFrom, TableSheet};
use crate::game::next::NextValue;
use crate::game::origin::SheetSpot;
use crate::game::{AnyRow, TableId, Value, order, place};
use crate::schema::{Address, Blank, Column, Problem, Written};
use crate::workbook::Row;

/// So many rows stay in the processor's cache from one column to the next.
const ROWS_AT_ONCE: usize = 128;

/// A column of a sheet that is being read into a slot.
struct OpenColumn {
    slot: usize,
    column: u32,
    reader: ColumnReader,
}

impl<'a> GameLoader<'a> {
    /// Fills the rows that a source made, or found.
    pub(super) fn fill(&mut self, source: &TableSheet<'a>, part: usize, marks: DecimalMarks) {
        self.fill_missing_nations(source);
        self.note_shapes(source);
        let mut columns = self.open_columns(source, marks);
        // A merged cell may bring a formula from another row.
        let mut has_formulas = !source.grid.sheet.merged.is_empty();
        for rows in source.rows.chunks(ROWS_AT_ONCE) {
            for column in &mut columns {
                self.fill_column(source, part, rows, column);
            }
            has_formulas |= rows
                .iter()
                .any(|(row, _)| row.cells.iter().any(cell::is_formula));
        }
        for OpenColumn {
            slot,
            column,
            reader,
        } in columns
        {
            reader.finish(&mut self.problems);
            self.warn_of_changes_with_equals(source, slot, column);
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

    /// The columns that are read one to a slot. A row's name has been read already, and sums are read apart.
    fn open_columns(&self, source: &TableSheet, marks: DecimalMarks) -> Vec<OpenColumn> {
        let table = source.table;
        let plain = source.placed_slots().filter(|&(slot, _)| {
            let is_name = slot == 0 && table.has_named_rows();
            !is_name && source.sum(slot).is_none()
        });
        let mut columns = vec![];
        for (slot, column) in plain.chain(source.twins.iter().copied()) {
            let reader =
                ColumnReader::new(table, self.game.table(table).slots()[slot].declared, marks);
            columns.push(OpenColumn {
                slot,
                column,
                reader,
            });
        }
        columns
    }

    /// Notes the first name in each place's `Shape` cell, unless two places have it.
    fn note_shapes(&mut self, source: &TableSheet<'a>) {
        let Some(column) = source
            .column(place::SHAPE.slot)
            .filter(|_| source.table == TableId::Places)
        else {
            return;
        };
        let mut shared = vec![];
        for &(row, index) in &source.rows {
            let cell = self.game.show(&source.grid.typed(row, column));
            let name = cell.split(';').next().unwrap_or("");
            shared.extend(
                self.places_by_shape
                    .spelt(name)
                    .map(|&first| (name.to_owned(), first)),
            );
            self.places_by_shape.insert(name, index);
        }
        for (name, first) in shared {
            self.places_by_shape.remove(&name, &first);
        }
    }

    /// Gives each row the nation of its tab or its lineage. A row's own Nation cell is read over it.
    fn fill_missing_nations(&mut self, source: &TableSheet<'a>) {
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
        source: &TableSheet<'a>,
        part: usize,
        next_from: &NextFrom,
        marks: DecimalMarks,
    ) {
        let table = source.table;
        let slot = next_from.slot;
        let mut reader =
            ColumnReader::new(table, self.game.table(table).slots()[slot].declared, marks);
        for &(row, index) in &source.rows {
            let value = self.read_cell(&mut reader, &source.grid, row, next_from.column);
            let from = source.grid.address(row.number, next_from.column);
            if let (Value::Unusable(what), true) = (&value, reader.is_lenient) {
                reader.problems.push(cell::unusable(what).at(&from));
            }
            let next = NextValue {
                spot: SheetSpot {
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

    /// Reads one column of some rows.
    fn fill_column(
        &mut self,
        source: &TableSheet<'a>,
        part: usize,
        rows: &[(&'a Row, usize)],
        open: &mut OpenColumn,
    ) {
        let table = source.table;
        let slot = open.slot;
        let column = open.column;
        let reader = &mut open.reader;
        let field = self.game.table(table).slots()[slot].declared;
        let is_twin = source.column(slot) != Some(column);
        for &(row, index) in rows {
            let problems_before = reader.problems.len();
            let mut value = self.read_cell(reader, &source.grid, row, column);
            // A doubt about an order that has been played is of no more use.
            if is_played_order(source, row) {
                reader.problems.truncate(problems_before);
            }

            let game_row = AnyRow { table, index };
            let known = &self.game.table(table).row(index)[slot];
            let first_spot = self.origins.spots(game_row).first();
            let is_second_column = is_twin || first_spot.is_some_and(|spot| spot.part != part);
            match field {
                Some(field)
                    if value.is_blank() && known.is_blank() && field.blank == Blank::Required =>
                {
                    let problem = Problem::error(format!("this row has no {}", field.name));
                    let at = source.grid.address(row.number, column);
                    reader.problems.push(problem.at(at).help(field.help));
                    value = Value::Unusable("nothing".into());
                }
                _ if value.is_blank() => continue,
                _ if !is_second_column || known.is_blank() => {}
                // Two sheets may give one field only if they agree, and the turn never writes it.
                Some(field) if *known != value || field.written != Written::Never => {
                    let at = source.grid.address(row.number, column);
                    reader.tell_once(|| two_sheets(field, self.game.name_of(game_row), at));
                }
                None if *known != value => {
                    value = Value::Unusable("one of two values, in columns of one name".into());
                }
                _ => {}
            }
            self.game.table_mut(table).row_mut(index)[slot] = value;
        }
    }
}

fn is_played_order(source: &TableSheet, row: &Row) -> bool {
    source.table == TableId::Orders
        && source
            .column(order::RESULT.slot)
            .is_some_and(|result| row.cell(result).is_some())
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
