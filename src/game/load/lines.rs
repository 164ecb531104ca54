//! Which rows under a header are data, and which are totals, headings, notes or blanks.

use super::grid::Grid;
use super::layout::MissingNation;
use super::source::{Lineage, Source};
use super::{Loader, cell, headers};
use crate::game::origin::Shape;
use crate::game::{TableId, Value, order, unit};
use crate::schema::number::show;
use crate::schema::{Address, Blank, Kind, Problem, name};
use crate::workbook::{Cell, Row};

/// The alias that ends the warning about rows with no name, on every sheet.
const SPARE_ROWS: &str = "Spare rows";

/// What a row of a table is.
enum Line {
    Data,
    /// It stands among the data, but the game leaves it out.
    Ignored,
    /// It has figures, but not the name that a row cannot do without, whose cell this is.
    Nameless(Address),
    /// A blank row, a heading, a total or a note.
    Other(Option<Problem>),
}

/// The columns by which a table's rows are judged.
struct Judge<'s, 'a> {
    loader: &'s Loader<'a>,
    source: &'s Source<'a>,
    /// The columns that the rules read.
    read: Vec<u32>,
    /// The column that a row cannot do without, and its field's name.
    key: Option<(u32, &'static str)>,
    /// The columns in which a name that Aliases ignores skips the row.
    names: Vec<u32>,
    /// Most rows fill more than one cell.
    is_dense: bool,
}

impl<'a> Loader<'a> {
    /// The rows of data, with a warning for each doubtful row that is left out.
    pub(super) fn data_rows(&mut self, source: &mut Source<'a>) -> Vec<&'a Row> {
        let judge = Judge::new(self, source);
        let mut rows = vec![];
        let mut warnings = vec![];
        let mut nameless = vec![];
        let mut last_row = source.grid.header_row;
        let mut above = source.grid.header_row;
        for row in source.grid.rows {
            match judge.line(row, row.number > above + 1) {
                Line::Data => rows.push(row),
                // New rows go above a template row at the foot, where the GM's ranges end.
                Line::Ignored if !rows.is_empty() => {
                    above = row.number;
                    continue;
                }
                Line::Ignored => {}
                Line::Nameless(at) => nameless.push(at),
                Line::Other(warning) => {
                    warnings.extend(warning);
                    above = if row.cells.iter().all(cell::is_void) {
                        above
                    } else {
                        row.number
                    };
                    continue;
                }
            }
            (last_row, above) = (row.number, row.number);
        }
        warnings.extend(judge.nameless_warning(&nameless));
        let merged_down = judge
            .read
            .iter()
            .filter_map(|&column| source.grid.merges.around(last_row, column));
        source.last_row = merged_down.map(|area| area.bottom).fold(last_row, u32::max);
        self.report(warnings);
        rows
    }
}

impl<'s, 'a> Judge<'s, 'a> {
    fn new(loader: &'s Loader<'a>, source: &'s Source<'a>) -> Self {
        let slots = loader.game.table(source.table).slots().iter().enumerate();
        let fields: Vec<_> = slots
            .filter_map(|(slot, known)| Some((slot, known.declared?, source.column(slot)?)))
            .collect();
        let mut read: Vec<u32> = fields
            .iter()
            .flat_map(|&(slot, ..)| source.columns_of(slot))
            .collect();
        if let Shape::Wide(roster) = &source.shape {
            read.extend(roster.types.iter().map(|&(_, column)| column));
        }
        let is_tab = source.nation.is_some();
        let is_key = |field: &crate::schema::Column| {
            field.blank == Blank::Required && !(is_tab && field.kind == Kind::Nation)
        };
        let key = fields
            .iter()
            .find(|(_, field, _)| is_key(field))
            .map(|&(_, field, column)| (column, field.name));
        let is_name = |slot: usize| match source.table {
            TableId::Units => [
                unit::ID.slot,
                unit::NAME.slot,
                unit::TYPE.slot,
                unit::PLACE.slot,
            ]
            .contains(&slot),
            TableId::Orders => slot == order::NATION.slot,
            _ => false,
        };
        let names = fields
            .iter()
            .filter(|&&(slot, field, _)| field.blank == Blank::Required || is_name(slot));
        let sample = || source.grid.rows.iter().take(200);
        let is_dense =
            sample().filter(|row| filled(row).count() > 1).count() * 2 > sample().count();
        Self {
            loader,
            source,
            read,
            key,
            names: names.map(|&(.., column)| column).collect(),
            is_dense,
        }
    }

    fn grid(&self) -> &Grid<'a> {
        &self.source.grid
    }

    fn line(&self, row: &'a Row, is_after_gap: bool) -> Line {
        let grid = self.grid();
        let own_cells = || self.read.iter().filter_map(|&column| row.cell(column));
        if own_cells().all(cell::shows_nothing) && !self.is_named_zero(row)
            || self.repeats_header(row)
        {
            return Line::Other(None);
        }
        match self.source.lineages.get(&row.number) {
            Some(Lineage::NoUnit) => return Line::Other(None),
            Some(Lineage::LeftOut) => return Line::Ignored,
            Some(Lineage::Inherits { .. }) | None => {}
        }
        if let Some(line) = self
            .as_total(row)
            .or_else(|| self.as_note(row, is_after_gap))
        {
            return line;
        }
        let is_ignored = |column: &u32| {
            grid.text(row, *column)
                .is_some_and(|text| self.loader.book.aliases.ignores(text))
        };
        if self.names.iter().any(is_ignored) {
            return Line::Ignored;
        }
        let is_void = |column: u32| grid.cell(row, column).is_none_or(cell::is_void);
        let missing = match self.key {
            Some((column, "Nation")) if is_void(column) && self.inherits(row) => None,
            Some((column, _)) => Some(column).filter(|&column| is_void(column)),
            None if self.is_unused_order(row) => return Line::Other(None),
            // A tab whose rows take their nation from their parents may have no Nation column.
            None if self.source.inherits(&MissingNation::Parent)
                && self.source.nation_for(row).is_none() =>
            {
                self.read.first().copied()
            }
            None => None,
        };
        match missing {
            None => Line::Data,
            Some(column) if own_cells().any(cell::is_entered) => {
                Line::Nameless(grid.address(row.number, column))
            }
            Some(_) => Line::Other(None),
        }
    }

    /// Whether a row takes its nation from another row.
    fn inherits(&self, row: &Row) -> bool {
        matches!(
            self.source.lineages.get(&row.number),
            Some(Lineage::Inherits { .. })
        )
    }

    /// One warning for all the rows that are passed over for want of a name, unless Aliases say that they are spare.
    fn nameless_warning(&self, cells: &[Address]) -> Option<Problem> {
        let first = cells.first()?;
        let alias = format!("{SPARE_ROWS} of {}", first.sheet);
        let aliases = &self.loader.book.aliases;
        if aliases.ignores(&alias) || aliases.ignores(SPARE_ROWS) {
            return None;
        }
        let field = self.key.map_or("Nation", |(_, field)| field);
        let (message, remedy) = match cells {
            [_, .., last] => (
                format!(
                    "{} rows from here down to row {} have no {field}, so they are passed over",
                    show(cells.len()),
                    last.row + 1
                ),
                format!("fill in each {field}, or clear the rows"),
            ),
            _ => (
                format!("this row has no {field}, so it is passed over"),
                format!("fill in its {field}, or clear the row"),
            ),
        };
        Some(Problem::warning(message).at(first).help(format!(
            "{remedy}. To keep spare rows, say in Aliases that \"{alias}\" means ignore"
        )))
    }

    /// A place may be called 0.
    fn is_named_zero(&self, row: &Row) -> bool {
        let name = self.key.and_then(|(column, _)| row.cell(column));
        self.source.table == TableId::Places
            && name.is_some_and(|cell| !cell::is_void(cell) && !cell::is_formula(cell))
    }

    /// A row that is ready for an order, with only its turn and nation filled in.
    fn is_unused_order(&self, row: &'a Row) -> bool {
        let columns =
            (order::ORDER.slot..order::RESULT.slot).filter_map(|slot| self.source.column(slot));
        self.source.table == TableId::Orders
            && columns
                .filter_map(|column| self.grid().cell(row, column))
                .all(cell::shows_nothing)
    }

    fn repeats_header(&self, row: &'a Row) -> bool {
        let grid = self.grid();
        let mut shown = self
            .read
            .iter()
            .filter_map(|&column| Some((column, grid.cell(row, column)?)));
        let is_title = |(column, cell): (u32, &Cell)| {
            cell::is_void(cell)
                || cell::text(cell)
                    .is_some_and(|text| text.eq_ignore_ascii_case(grid.title(column)))
        };
        shown.all(is_title)
    }

    fn as_total(&self, row: &'a Row) -> Option<Line> {
        let grid = self.grid();
        let key = self
            .key
            .and_then(|(column, _)| grid.cell(row, column))
            .filter(|cell| !cell::is_void(cell));
        let key_text = key.and_then(cell::text);
        let sums = self
            .read
            .iter()
            .filter_map(|&column| row.cell(column))
            .any(cell::sums_its_column);
        let type_column = self
            .source
            .column(unit::TYPE.slot)
            .filter(|_| self.source.table == TableId::Units);
        let is_typeless = type_column.is_some_and(|column| {
            grid.text(row, column)
                .is_none_or(|text| mentions_total(text) && is_total(text))
        });
        if !sums && !is_typeless && key_text.is_some_and(|text| !mentions_total(text)) {
            return None;
        }
        let first = row.cells.iter().find_map(cell::text);
        let named = || {
            self.names
                .iter()
                .filter_map(|&column| cell::text(row.cell(column)?))
                .chain(first)
        };
        let labels = || named().filter(|text| mentions_total(text));
        if !sums && labels().next().is_none() {
            return None;
        }
        let is_heir = self.inherits(row) && !is_typeless && !sums;
        let lacks_key = key.is_none()
            && !is_heir
            && (self.key.is_some()
                || self.source.table != TableId::Orders
                || self.is_unused_order(row)
                || sums);
        let is_labelled = key_text
            .is_some_and(|text| is_total(text) || self.is_dense && starts_as_total(text))
            || labels().any(is_total) && (key.is_none() || is_typeless)
            || labels().any(starts_as_total) && is_typeless
            || labels().next().is_some() && (sums || lacks_key && self.key.is_some());
        if is_labelled || sums && lacks_key {
            return Some(Line::Other(None));
        }
        let (column, _) = self.key.filter(|_| sums)?;
        let warning = Problem::warning(
            "this row adds up its own column, so it is taken for a total and passed over",
        );
        Some(Line::Other(Some(
            warning
                .at(grid.address(row.number, column))
                .help("call it Total to end this warning"),
        )))
    }

    /// A row with one cell of text, in a table whose rows have several.
    fn as_note(&self, row: &'a Row, is_after_gap: bool) -> Option<Line> {
        let grid = self.grid();
        let mut cells = filled(row);
        let (Some(only), None) = (cells.next(), cells.next()) else {
            return None;
        };
        let Value::Text(text) = &cell::typed(only) else {
            return None;
        };
        if grid
            .merges
            .around(row.number, only.column)
            .is_some_and(|area| {
                self.read
                    .iter()
                    .any(|&column| column != area.left && area.contains(row.number, column))
            })
        {
            return Some(Line::Other(None));
        }
        let inherits = self.read.iter().any(|&column| {
            column != only.column
                && grid
                    .cell(row, column)
                    .is_some_and(|cell| !cell::is_void(cell))
        });
        let is_remark = text.starts_with(['*', '('])
            || text.starts_with("# ")
            || text.starts_with("//")
            || text.contains(": ")
            || text.ends_with(':');
        let is_sentence = text.split_whitespace().count() >= if is_after_gap { 4 } else { 7 };
        let names_a_row = matches!(
            self.source.table,
            TableId::Nations | TableId::Places | TableId::Types
        );
        let is_name = self.key.is_some_and(|(column, _)| column == only.column);
        let is_note = match self.source.table {
            _ if inherits => false,
            _ if names_a_row => is_name && (is_remark || is_sentence && self.is_dense),
            TableId::Orders => is_remark || is_sentence,
            TableId::Units => {
                let is_type = self.source.column(unit::TYPE.slot) == Some(only.column);
                is_remark
                    || is_sentence
                    || !is_type && self.source.column(unit::TYPE.slot).is_some() && self.is_dense
            }
            _ => is_remark || is_sentence,
        };
        let warning = Problem::warning(format!(
            "\"{text}\" stands alone in its row, so it is taken for a note and passed over"
        ));
        let warning = warning.at(grid.address(row.number, only.column)).help(
            "if it is no note, fill in another cell of its row. An Aliases row that says it means \
             ignore ends this warning",
        );
        is_note
            .then(|| Line::Other(Some(warning).filter(|_| !self.loader.book.aliases.ignores(text))))
    }
}

fn filled(row: &Row) -> impl Iterator<Item = &Cell> {
    row.cells.iter().filter(|cell| !cell::is_void(cell))
}

const TOTALS: [&str; 8] = [
    "total",
    "totals",
    "subtotal",
    "subtotals",
    "grandtotal",
    "sum",
    "average",
    "σ",
];

fn is_total(text: &str) -> bool {
    let key = headers::key(headers::without_note(text).unwrap_or(text));
    TOTALS.iter().any(|word| name::key(word) == key)
}

/// `Total for Europe`, `World total`.
fn starts_as_total(text: &str) -> bool {
    let is_word = |word: &str| word.to_ascii_lowercase().contains("total") && is_total(word);
    let words: Vec<&str> = text.split_whitespace().collect();
    match words.as_slice() {
        [first, second, ..] if is_word(first) && second.starts_with(char::is_lowercase) => true,
        [.., last] => is_word(last),
        [] => false,
    }
}

fn mentions_total(text: &str) -> bool {
    let is_word = |word: &str| TOTALS.iter().any(|total| word.eq_ignore_ascii_case(total));
    text.split(|c: char| !c.is_alphabetic()).any(is_word) || text == "Σ"
}
