//! Which rows under a header are data, and which are totals, headings, notes or blanks.

use super::grid::Grid;
use super::listing::MissingNation;
use super::loader::GameLoader;
use super::source::{Lineage, TableSheet};
use super::{cell, headers};
use crate::game::origin::PartShape;
use crate::game::{TableId, Value, order, unit};
use crate::schema::number::show;
use crate::schema::{Address, Blank, Kind, Problem, name};
use crate::workbook::{Cell, Row};

/// The alias that ends the warning about rows with no name, on every sheet.
const SPARE_ROWS: &str = "Spare rows";

/// What a row of a table is.
enum RowKind {
    Data,
    /// It stands among the data, but the game leaves it out.
    Ignored,
    /// It has figures, but not the name that a row cannot do without, whose cell this is.
    Nameless(Address),
    /// A blank row, a heading, a total or a note.
    Other(Option<Problem>),
}

/// Sorts the rows of one sheet into their kinds.
struct RowSorter<'s, 'a> {
    loader: &'s GameLoader<'a>,
    source: &'s TableSheet<'a>,
    /// The columns that the rules read.
    read: Vec<u32>,
    /// The column that a row cannot do without, and its field's name.
    key: Option<(u32, &'static str)>,
    /// The columns in which a name that Aliases ignores skips the row.
    names: Vec<u32>,
    /// Most rows fill more than one cell.
    is_dense: bool,
}

impl<'a> GameLoader<'a> {
    /// The rows of data, with a warning for each doubtful row that is left out.
    pub(super) fn data_rows(&mut self, source: &mut TableSheet<'a>) -> Vec<&'a Row> {
        let sorter = RowSorter::new(self, source);
        let mut rows = vec![];
        let mut warnings = vec![];
        let mut nameless = vec![];
        // The one warning for the nameless rows stands where the first of them does.
        let mut before_nameless = None;
        let mut last_row = source.grid.header_row;
        // The last row that was not blank.
        let mut above = source.grid.header_row;
        for row in source.grid.rows {
            match sorter.line(row, row.number > above + 1) {
                RowKind::Data => rows.push(row),
                // New rows go above a template row at the foot, where the GM's ranges end.
                RowKind::Ignored if !rows.is_empty() => {
                    above = row.number;
                    continue;
                }
                RowKind::Ignored => {}
                RowKind::Nameless(at) => {
                    before_nameless.get_or_insert(warnings.len());
                    nameless.push(at);
                }
                RowKind::Other(warning) => {
                    warnings.extend(warning);
                    if !row.cells.iter().all(cell::is_void) {
                        above = row.number;
                    }
                    continue;
                }
            }
            last_row = row.number;
            above = row.number;
        }
        if let Some((position, warning)) = before_nameless.zip(sorter.nameless_warning(&nameless)) {
            warnings.insert(position, warning);
        }
        let merged_down = sorter
            .read
            .iter()
            .filter_map(|&column| source.grid.merges.around(last_row, column));
        source.last_row = merged_down.map(|area| area.bottom).fold(last_row, u32::max);
        self.report(warnings);
        rows
    }
}

impl<'s, 'a> RowSorter<'s, 'a> {
    fn new(loader: &'s GameLoader<'a>, source: &'s TableSheet<'a>) -> Self {
        let mut read = vec![];
        let mut key = None;
        let mut names = vec![];
        let slots = loader.game.table(source.table).slots();
        for (slot, column) in source.placed_slots() {
            let Some(field) = slots[slot].declared else {
                continue;
            };
            read.extend(source.columns_of(slot));
            let is_required = field.blank == Blank::Required;
            let is_given_by_tab = source.nation.is_some() && field.kind == Kind::Nation;
            if key.is_none() && is_required && !is_given_by_tab {
                key = Some((column, field.name));
            }
            if is_required || holds_a_name(source.table, slot) {
                names.push(column);
            }
        }
        if let PartShape::Wide(roster) = &source.shape {
            read.extend(roster.types.iter().map(|&(_, column)| column));
        }
        let sample = source.grid.rows.iter().take(200);
        let with_several = sample.clone().filter(|row| filled(row).count() > 1);
        let is_dense = with_several.count() * 2 > sample.count();
        Self {
            loader,
            source,
            read,
            key,
            names,
            is_dense,
        }
    }

    /// The cells of a row that the rules read.
    fn cells_read(&self, row: &'a Row) -> impl Iterator<Item = &'a Cell> {
        self.read.iter().filter_map(move |&column| row.cell(column))
    }

    fn is_blank(&self, row: &'a Row, column: u32) -> bool {
        self.grid().cell(row, column).is_none_or(cell::is_void)
    }

    fn grid(&self) -> &Grid<'a> {
        &self.source.grid
    }

    fn line(&self, row: &'a Row, is_after_gap: bool) -> RowKind {
        let grid = self.grid();
        if self.cells_read(row).all(cell::shows_nothing) && !self.is_named_zero(row)
            || self.repeats_header(row)
        {
            return RowKind::Other(None);
        }
        match self.source.lineages.get(&row.number) {
            Some(Lineage::NoUnit) => return RowKind::Other(None),
            Some(Lineage::LeftOut) => return RowKind::Ignored,
            Some(Lineage::Inherits { .. }) | None => {}
        }
        if let Some(line) = self
            .as_total(row)
            .or_else(|| self.as_note(row, is_after_gap))
        {
            return line;
        }
        let mut names = self
            .names
            .iter()
            .filter_map(|&column| grid.text(row, column));
        if names.any(|name| self.loader.book.aliases.ignores(name)) {
            return RowKind::Ignored;
        }
        let missing = match self.key {
            Some((column, "Nation")) if self.is_blank(row, column) && self.inherits(row) => None,
            Some((column, _)) => Some(column).filter(|&column| self.is_blank(row, column)),
            None if self.is_unused_order(row) => return RowKind::Other(None),
            // A tab whose rows take their nation from their parents may have no Nation column.
            None if self.source.inherits(&MissingNation::Parent)
                && self.source.nation_for(row).is_none() =>
            {
                self.read.first().copied()
            }
            None => None,
        };
        match missing {
            None => RowKind::Data,
            Some(column) if self.cells_read(row).any(cell::is_entered) => {
                RowKind::Nameless(grid.address(row.number, column))
            }
            Some(_) => RowKind::Other(None),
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

    /// Whether a row that shows nothing but zeros is a place called 0.
    fn is_named_zero(&self, row: &Row) -> bool {
        let name = self.key.and_then(|(column, _)| row.cell(column));
        self.source.table == TableId::Places
            && name.is_some_and(|cell| !cell::is_void(cell) && !cell::is_formula(cell))
    }

    /// Whether a row is ready for an order, with only its turn and nation filled in.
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
        shown.all(|(column, cell)| {
            let is_title =
                cell::text(cell).is_some_and(|text| text.eq_ignore_ascii_case(grid.title(column)));
            is_title || cell::is_void(cell)
        })
    }

    /// The kind of a row that is a total, by its label or by its formulas. `None` if it is no total.
    fn as_total(&self, row: &'a Row) -> Option<RowKind> {
        let grid = self.grid();
        let key = self
            .key
            .and_then(|(column, _)| grid.cell(row, column))
            .filter(|cell| !cell::is_void(cell));
        let key_text = key.and_then(cell::text);
        let has_sum = self.cells_read(row).any(cell::sums_its_column);
        let is_typeless = self.is_typeless_unit(row);
        // Most rows have an ordinary name and no sum, and need no closer look.
        if !has_sum && !is_typeless && key_text.is_some_and(|text| !mentions_total(text)) {
            return None;
        }
        let labels = self.total_labels(row);
        if !has_sum && labels.is_empty() {
            return None;
        }

        let is_heir = self.inherits(row) && !is_typeless && !has_sum;
        // An order has no key, and its text may well mention a total.
        let is_order = self.key.is_none()
            && self.source.table == TableId::Orders
            && !self.is_unused_order(row)
            && !has_sum;
        let lacks_key = key.is_none() && !is_heir && !is_order;
        let is_called_total = key_text
            .is_some_and(|text| is_total(text) || self.is_dense && is_phrase_for_total(text));
        let is_labelled = labels.iter().any(|label| is_total(label))
            && (key.is_none() || is_typeless)
            || labels.iter().any(|label| is_phrase_for_total(label)) && is_typeless
            || !labels.is_empty() && (has_sum || lacks_key && self.key.is_some());
        if is_called_total || is_labelled || has_sum && lacks_key {
            return Some(RowKind::Other(None));
        }

        // It has a name like any other row's, so the GM is told.
        let (column, _) = self.key.filter(|_| has_sum)?;
        let warning = Problem::warning(
            "this row adds up its own column, so it is taken for a total and passed over",
        );
        let warning = warning.at(grid.address(row.number, column));
        Some(RowKind::Other(Some(
            warning.help("call it Total to end this warning"),
        )))
    }

    /// Whether a row of a list of units has nothing, or the word Total, for its type.
    fn is_typeless_unit(&self, row: &'a Row) -> bool {
        let column = self.source.column(unit::TYPE.slot);
        let Some(column) = column.filter(|_| self.source.table == TableId::Units) else {
            return false;
        };
        let kind = self.grid().text(row, column);
        kind.is_none_or(|text| mentions_total(text) && is_total(text))
    }

    /// Those of a row's names, and its first text, that mention a total.
    fn total_labels(&self, row: &'a Row) -> Vec<&'a str> {
        let names = self
            .names
            .iter()
            .filter_map(|&column| cell::text(row.cell(column)?));
        let first_text = row.cells.iter().find_map(cell::text);
        names
            .chain(first_text)
            .filter(|text| mentions_total(text))
            .collect()
    }

    /// The kind of a row whose one cell of text is a heading or a note. `None` if it is neither.
    fn as_note(&self, row: &'a Row, is_after_gap: bool) -> Option<RowKind> {
        let grid = self.grid();
        let mut cells = filled(row);
        let (Some(only), None) = (cells.next(), cells.next()) else {
            return None;
        };
        let Value::Text(text) = &cell::typed(only) else {
            return None;
        };
        if self.is_merged_across(row, only.column) {
            return Some(RowKind::Other(None));
        }
        // Cells that are merged down from the rows above make it a row of data.
        let mut others = self.read.iter().filter(|&&column| column != only.column);
        if others.any(|&column| !self.is_blank(row, column))
            || !self.reads_as_note(text, only.column, is_after_gap)
        {
            return None;
        }
        if self.loader.book.aliases.ignores(text) {
            return Some(RowKind::Other(None));
        }
        let warning = Problem::warning(format!(
            "\"{text}\" stands alone in its row, so it is taken for a note and passed over"
        ));
        Some(RowKind::Other(Some(warning.at(grid.address(row.number, only.column)).help(
        "if it is no note, fill in another cell of its row. An Aliases row that says it means \
         ignore ends this warning",
    ))))
    }

    /// Whether a cell is merged across other columns of the table, as a heading is.
    fn is_merged_across(&self, row: &Row, column: u32) -> bool {
        let Some(area) = self.grid().merges.around(row.number, column) else {
            return false;
        };
        self.read
            .iter()
            .any(|&other| other != area.left && area.contains(row.number, other))
    }

    /// Whether text that stands alone in a column is more likely a note than a row with only one cell filled.
    fn reads_as_note(&self, text: &str, column: u32, is_after_gap: bool) -> bool {
        let is_remark = text.starts_with(['*', '('])
            || text.starts_with("# ")
            || text.starts_with("//")
            || text.contains(": ")
            || text.ends_with(':');
        let fewest_words = if is_after_gap { 4 } else { 7 };
        let is_sentence = text.split_whitespace().count() >= fewest_words;
        match self.source.table {
            TableId::Nations | TableId::Places | TableId::Types => {
                let is_name = self.key.is_some_and(|(key, _)| key == column);
                is_name && (is_remark || is_sentence && self.is_dense)
            }
            TableId::Units => {
                let lacks_type = self
                    .source
                    .column(unit::TYPE.slot)
                    .is_some_and(|types| types != column);
                is_remark || is_sentence || lacks_type && self.is_dense
            }
            _ => is_remark || is_sentence,
        }
    }
}

/// Whether a slot that may be blank holds a name, which Aliases may ignore.
fn holds_a_name(table: TableId, slot: usize) -> bool {
    match table {
        TableId::Units => [
            unit::ID.slot,
            unit::NAME.slot,
            unit::TYPE.slot,
            unit::PLACE.slot,
        ]
        .contains(&slot),
        TableId::Orders => slot == order::NATION.slot,
        _ => false,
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

/// Whether a name is one like `Total for Europe` or `World total`.
fn is_phrase_for_total(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    match words.as_slice() {
        [first, second, ..]
            if is_the_word_total(first) && second.starts_with(char::is_lowercase) =>
        {
            true
        }
        [.., last] => is_the_word_total(last),
        [] => false,
    }
}

fn mentions_total(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic());
    words.any(|word| TOTALS.iter().any(|total| word.eq_ignore_ascii_case(total))) || text == "Σ"
}

/// `Total` and `Subtotal`, but not `Sum` or `Average`, which may be part of a name.
fn is_the_word_total(word: &str) -> bool {
    word.to_ascii_lowercase().contains("total") && is_total(word)
}
