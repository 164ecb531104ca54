//! Reads every table, in two passes. The first makes the rows, and the second fills them, so that any cell may
//! name any row.

use super::grid::DecimalMarks;
use super::loader::GameLoader;
use super::source::TableSheet;
use crate::game::origin::{Origins, PartShape};
use crate::game::{TableId, Value, read};
use crate::schema::Problem;

/// The tables whose rows have names, in the order in which they are read.
const NAMED: [TableId; 4] = [
    TableId::Nations,
    TableId::Places,
    TableId::Types,
    TableId::Leaders,
];

impl<'a> GameLoader<'a> {
    /// Reads every table but the settings. It fails if the game has no nation.
    pub(super) fn read_tables(&mut self) -> Result<(), Problem> {
        let built_in = self.name_built_in_types();
        let mut sources = vec![];
        for table in NAMED.into_iter().chain(unnamed_tables()) {
            for (nth, mut source) in self.sources(table).into_iter().enumerate() {
                self.make_rows(&mut source, sources.len(), nth == 0);
                sources.push(source);
            }
            if self.game.table(TableId::Nations).is_empty() {
                return Err(no_nations(&sources));
            }
        }
        self.warn_of_unread_columns(&sources);

        let marks = sources
            .iter()
            .fold(DecimalMarks::default(), |marks, source| {
                marks.and(source.grid.marks())
            });
        self.origins.decimal_comma = marks.decimal_comma() == Some(true);
        self.game.origins = Origins::with_decimal_comma(self.origins.decimal_comma).into();
        self.fill_built_in_types(&built_in);
        self.takes_any_type = self.game.table(TableId::Types).is_empty();
        // A wide roster needs the men of each type, and comes after Unit Types in this list.
        for (part, source) in sources.iter_mut().enumerate() {
            match source.shape {
                PartShape::Wide(_) => self.read_roster(source, part, marks),
                _ => self.fill(source, part, marks),
            }
        }

        self.note_heirs(&sources);
        self.name_fields_by_headers(&sources);
        self.origins.parts = sources.into_iter().map(TableSheet::into_part).collect();
        self.game.name_rostered_units(&self.origins);
        self.check_units();
        self.warn_of_units_with_no_men();
        self.note_opening_values();
        Ok(())
    }

    /// Adds a row for each built-in type, and returns the records of their CSV, the header first.
    fn name_built_in_types(&mut self) -> Vec<csv::StringRecord> {
        let records: Vec<_> = crate::schema::records(self.game.declared.unit_types).collect();
        for record in records.iter().skip(1) {
            self.game.push_row(
                TableId::Types,
                [Value::text(record.get(0).unwrap_or_default())],
            );
        }
        records
    }

    fn fill_built_in_types(&mut self, records: &[csv::StringRecord]) {
        let Some((header, records)) = records.split_first() else {
            return;
        };
        for (position, title) in header.iter().enumerate().skip(1) {
            let slot = self.game.slot_or_new(TableId::Types, title);
            let kind = self.game.table(TableId::Types).slots()[slot].kind();
            for (index, record) in records.iter().enumerate() {
                let text = record.get(position).unwrap_or_default();
                let typed = text
                    .parse()
                    .map_or_else(|_| Value::text(text), Value::Number);
                let value = read::value(&self.game, &typed, kind);
                debug_assert!(
                    value.is_ok(),
                    "the built-in {title} \"{text}\" cannot be read"
                );
                self.game.table_mut(TableId::Types).row_mut(index)[slot] =
                    value.unwrap_or(Value::Blank);
            }
        }
    }
}

fn unnamed_tables() -> impl Iterator<Item = TableId> {
    TableId::ALL
        .into_iter()
        .filter(|table| !NAMED.contains(table) && *table != TableId::Settings)
}

fn no_nations(sources: &[TableSheet]) -> Problem {
    match sources.first() {
        Some(source) => Problem::error("the game has no nation")
            .at(source
                .grid
                .address(source.grid.header_row + 1, source.column(0).unwrap_or(0)))
            .help("write each nation's name on a row of its own"),
        None => Problem::error("the workbook has no Nations sheet").help(
            "add one with a Nation column, or let `turnsheet adopt` find where your nations are",
        ),
    }
}
