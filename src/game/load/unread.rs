//! Warns of columns and tabs that no rule reads, though they look as if they were meant to be read.

use super::cell;
use super::grid::{Grid, Header};
use super::headers::{self, Fit, Vocabulary};
use super::loader::GameLoader;
use super::source::TableSheet;
use crate::game::{TableId, Value, declared_columns, order, read};
use crate::schema::{Column, Decimal, Kind, Problem, Written, name};
use crate::workbook::{Row, Sheet};

/// Headers that may mean `Count`, or may only number the rows.
const NUMBER_WORDS: [&str; 7] = ["#", "No", "Nr", "N", "№", "Num", "Number"];

/// Headers of what the GM writes for their own eyes.
const NOTE_WORDS: [&str; 5] = ["Note", "Notes", "Comment", "Comments", "Description"];

/// Words that people put around a column's name without changing what it holds: `Income per turn`.
#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "per", "a", "each", "every", "this", "of", "the", "in", "turn", "round", "day", "week", "month", "season", "year",
    "t", "mo", "yr", "daily", "weekly", "monthly", "seasonal", "yearly", "annual", "total", "current", "now", "net",
    "gross", "base", "starting", "unit", "units", "no", "nr", "num", "number", "level", "amount", "size", "name",
];

impl<'a> GameLoader<'a> {
    /// Warns of each column that is taken for the GM's own, but may be a field that its table lacks.
    pub(super) fn warn_of_unread_columns(&mut self, sources: &[TableSheet<'a>]) {
        for source in sources {
            let missing = self.missing_columns(source, sources);
            for header in &source.own_headers {
                if let Some(field) = self.field_meant(source, header, &missing) {
                    let warning = headers::unread_column(&source.grid, header, field);
                    self.problems.push(warning);
                } else if source.table == TableId::SpecialOrders {
                    self.problems.extend(self.unread_rule(source, header));
                }
            }
        }
    }

    /// Each column of Special Orders is a rule, so one that is not read leaves an order without a limit or a risk.
    fn unread_rule(&self, source: &TableSheet<'a>, header: &Header) -> Option<Problem> {
        let title = &header.title;
        let is_harmless = NOTE_WORDS.iter().any(|word| name::same(word, title))
            || self.book.aliases.ignores(title)
            || filled_values(source, header.column).is_empty();
        let warning = Problem::warning(format!("no special order reads the column \"{title}\""))
            .at(source.grid.header_address(header.column))
            .help(
                "call it Open to, Chance, News, Tell or Help if it is one of those. \
                If it is your own, call it Notes, or say in Aliases that it means ignore",
            );
        (!is_harmless).then_some(warning)
    }

    /// The fields that a sheet has no column for. Nations and Places may have theirs on another sheet.
    fn missing_columns(&self, source: &TableSheet, sources: &[TableSheet]) -> Vec<&'static Column> {
        let is_joined = matches!(source.table, TableId::Nations | TableId::Places);
        let mut missing = vec![];
        for (slot, field) in declared_columns(source.table, self.game.declared).enumerate() {
            let mut same_table = sources.iter().filter(|other| other.table == source.table);
            let is_elsewhere = is_joined && same_table.any(|other| other.column(slot).is_some());
            if source.column(slot).is_none() && !is_elsewhere {
                missing.push(field);
            }
        }
        missing
    }

    /// The name of the missing field that one of the GM's own headers may have been meant for.
    fn field_meant(
        &self,
        source: &TableSheet<'a>,
        header: &Header,
        missing: &[&'static Column],
    ) -> Option<&'static str> {
        let title = &header.title;
        if self.book.aliases.ignores(title) {
            return None;
        }
        let options = self.option_columns(source.table);
        let meaning = self.game.unalias(title);
        if options.iter().any(|option| option.is_called(meaning)) {
            return None;
        }
        if let Some(field) = headers::misspelt_field(title, missing.iter().copied()) {
            return Some(field);
        }

        // A looser likeness counts only if the cells bear it out.
        let values = filled_values(source, header.column);
        if values.is_empty() || numbers_the_rows(source, header, &values) {
            return None;
        }
        let likely = missing.iter().find(|field| {
            is_read(source.table, field)
                && may_mean(title, source.table, field)
                && self.could_hold(source.table, field, &values)
        });
        likely
            .map(|field| field.name)
            .or_else(|| headers::misspelt_field(title, options.into_iter()))
    }

    /// The options that may have columns of their own in a table.
    fn option_columns(&self, table: TableId) -> Vec<&'static Column> {
        if table != TableId::Orders {
            return vec![];
        }
        let verbs = self.game.declared.verbs.iter();
        verbs.flat_map(|verb| verb.options).collect()
    }

    /// Whether any of these values would do in a field.
    fn could_hold(&self, table: TableId, field: &Column, values: &[Value]) -> bool {
        let kind = match (field.kind, field.name) {
            (Kind::Number(..) | Kind::Whole(..), _) | (Kind::Any, "Count" | "Turn") => Kind::NUMBER,
            (_, "From" | "Place") if table == TableId::Orders && self.game.has_map() => Kind::Place,
            (Kind::Text, _) => return values.iter().any(|value| read::number(value).is_err()),
            (kind, _) => kind,
        };
        values
            .iter()
            .any(|value| read::value(&self.game, value, kind).is_ok())
    }

    /// Warns of each tab that is not read, and has the columns of Orders and an order still to be run.
    pub(super) fn warn_of_unread_orders(&mut self) {
        let book = self.book;
        let vocabulary = Vocabulary::of_table(TableId::Orders, order::COLUMNS, &book.aliases);
        for sheet in book.sheets {
            if self.is_accounted_for(sheet) {
                continue;
            }
            let Some(grid) = Grid::find(sheet, |headers| vocabulary.score(headers)) else {
                continue;
            };
            let mut columns = vec![None; order::COLUMNS.len()];
            vocabulary.claim(&grid, &mut columns, |_| false, &mut vec![]);
            let mut rows = grid.rows.iter();
            if has_order_columns(&grid, &columns, &vocabulary)
                && rows.any(|row| self.is_waiting_order(&grid, &columns, row))
            {
                self.problems.push(unread_orders(sheet));
            }
        }
    }

    /// Whether a sheet is read, is to be ignored, or has had a warning already.
    fn is_accounted_for(&self, sheet: &Sheet) -> bool {
        let mut parts = self.origins.parts.iter();
        let mut problems = self.problems.iter();
        parts.any(|part| part.sheet == sheet.name)
            || self.book.is_listed(sheet)
            || self.book.aliases.ignores_sheet(&sheet.name)
            || problems.any(|problem| problem.at.as_deref() == Some(&sheet.name))
    }

    /// Whether a row holds an order that has no result, and is not for a turn that is past.
    fn is_waiting_order(&self, grid: &Grid<'a>, columns: &[Option<u32>], row: &'a Row) -> bool {
        let typed =
            columns[order::TURN.slot].map_or(Value::Blank, |column| grid.typed(row, column));
        let turn = read::turn(&self.game, &typed);
        let is_past = matches!(turn, Ok(Value::Number(turn)) if turn < self.game.turn().into());
        let has_order = is_filled(grid, row, columns[order::ORDER.slot]);
        let has_result = is_filled(grid, row, columns[order::RESULT.slot]);
        has_order && !has_result && !is_past
    }
}

fn is_filled<'a>(grid: &Grid<'a>, row: &'a Row, column: Option<u32>) -> bool {
    let found = column.and_then(|column| grid.cell(row, column));
    found.is_some_and(|found| !cell::shows_nothing(found))
}

/// Whether a table has a column of orders, and two more of the columns of Orders.
fn has_order_columns(grid: &Grid, columns: &[Option<u32>], vocabulary: &Vocabulary) -> bool {
    let Some(order_column) = columns[order::ORDER.slot] else {
        return false;
    };
    let details = columns[order::NATION.slot..order::RESULT.slot].iter();
    let others = details.flatten().count() - 1;
    // "Turn, Nation, Order" is a table of orders, but "Turn, Nation, Action" is often a chronicle.
    let fit = vocabulary.field(grid.title(order_column));
    let is_plainly_orders = !matches!(fit, Some((_, Fit::OtherName)));
    let counts_turn = is_plainly_orders && columns[order::TURN.slot].is_some();
    others + usize::from(counts_turn) >= 2
}

fn unread_orders(sheet: &Sheet) -> Problem {
    Problem::warning(format!(
        "the sheet \"{}\" has the columns of Orders, but its orders are not run",
        sheet.name
    ))
    .at(&sheet.name)
    .help(
        "to run them, move them to the sheet Orders, or say in Aliases that this sheet means Orders. \
         If it is your own, say there that it means ignore",
    )
}

/// Whether the rules read a field. Some they only write.
fn is_read(table: TableId, field: &Column) -> bool {
    field.written != Written::IfPresent && (table, field.name) != (TableId::Orders, "Result")
}

/// What a column holds in the rows of data, blanks and dashes aside.
fn filled_values(source: &TableSheet, column: u32) -> Vec<Value> {
    let rows = source.rows.iter();
    rows.filter_map(|&(row, _)| source.grid.cell(row, column))
        .filter(|found| !cell::is_void(found) && !cell::text(found).is_some_and(read::is_dash))
        .map(cell::typed)
        .collect()
}

/// Whether a column such as `#` only numbers the rows: 1, 2, 3.
fn numbers_the_rows(source: &TableSheet, header: &Header, values: &[Value]) -> bool {
    let title = headers::key(&header.title);
    let is_number_word = NUMBER_WORDS.iter().any(|word| headers::key(word) == title);
    let counts_up = (1..)
        .zip(values)
        .all(|(nth, value)| read::number(value) == Ok(Decimal::from(nth)));
    // In the middle of a table, a 1 or a 1 and a 2 are as likely to be counts.
    let is_first = source.grid.headers.first() == Some(header);
    is_number_word && counts_up && (is_first || values.len() > 3)
}

/// Whether a header may be another word for a field, or one of its words with a qualifier.
pub fn may_mean(title: &str, table: TableId, field: &Column) -> bool {
    let title = headers::without_note(title).unwrap_or(title);
    let other_words = other_words(table, field.name);
    let key = headers::key(title);
    if other_words.iter().any(|word| headers::key(word) == key) {
        return true;
    }
    // A short word is in too many other headers: "Turn no" is no Count, and "Net X" no X.
    let mut names = field
        .names()
        .chain(other_words)
        .filter(|word| word.len() > 2 && !NUMBER_WORDS.contains(word));
    names.any(|known| is_qualified(title, known))
}

/// Whether a header is a name with nothing but qualifiers around it.
fn is_qualified(title: &str, name: &str) -> bool {
    let title = words(title);
    let name = words(name);
    let Some(start) = title.windows(name.len()).position(|run| run == name) else {
        return false;
    };
    let mut rest = title[..start].iter().chain(&title[start + name.len()..]);
    rest.all(|word| QUALIFIERS.contains(&word.as_str()))
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(|word| name::key(word).to_string())
        .collect()
}

/// Headers that may mean a field, though they are none of its names.
fn other_words(table: TableId, field: &str) -> Vec<&'static str> {
    let in_table: &[&str] = match (table, field) {
        (TableId::Units, "Count") => &["How many", "Qnty", "Cnt"],
        (TableId::Units, "Type") => &["Unit", "Kind", "Class", "Troop type"],
        (TableId::Units, "Place") => &["Where", "Position", "Region", "City", "Stationed at"],
        (TableId::Nations, "Income") => &["Earnings"],
        (TableId::Places, "Neighbours") => &["Connections", "Connects to", "Links", "Next to"],
        (TableId::Types, "Cost") => &["Build cost", "Recruit cost", "Recruitment cost"],
        (TableId::Types, "Maintenance") => &["Maint", "Running cost", "Cost per turn", "Cost/turn"],
        (TableId::Orders, "Count") => &["How many", "How much", "Sum", "Money", "Gold", "Men"],
        (TableId::Orders, "Units") => &["Troops", "Forces", "Force", "Unit ID", "Unit IDs"],
        (TableId::Orders, "From") => &["Origin", "Start", "From place", "Move from"],
        (TableId::Orders, "Place") => &["Where", "At", "Region", "Territory", "City", "Move to"],
        (TableId::Orders, "Target") => &["Against", "Enemy", "Recipient", "Type", "Unit type"],
        (TableId::Orders, "Options") => &["Modifiers"],
        (_, "Turn") => &["Round", "For turn"],
        _ => &[],
    };
    let for_count: &[&str] = if field == "Count" { &NUMBER_WORDS } else { &[] };
    [headers::likely_words(field), in_table, for_count].concat()
}
