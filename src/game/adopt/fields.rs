//! Finds the figures of the nations or the places, on whichever tabs they are.

use super::Adopter;
use super::guess::Guess;
use super::nations::is_called;
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn, Tab};
use crate::game::load::{header_key, is_slip, likely_words};
use crate::game::{TableId, declared_columns};
use crate::schema::{Column, Kind, Text, Written};

/// The answer that gives a field no column.
pub const NO_COLUMN: &str = "none";

/// The tabs that have a row for each nation, or for each place.
pub struct TopicTabs<'a> {
    pub table: TableId,
    /// Each tab's column of names. The first is the list of them all.
    names: Vec<&'a SurveyedColumn<'a>>,
    /// The other columns of all those tabs.
    pub columns: Vec<&'a SurveyedColumn<'a>>,
}

impl TopicTabs<'_> {
    pub fn is_on_first(&self, column: &SurveyedColumn) -> bool {
        column.id.tab == self.names[0].id.tab
    }
}

impl<'a> Adopter<'a> {
    /// Lists a table's first tab, and the other tabs of the same names that give it a field.
    pub(super) fn plan_figures(&mut self, table: TableId, list: &'a SurveyedColumn<'a>) {
        let topics = self.topic_tabs(table, list);
        self.list_names(&topics, list);
        let mut carried = self.plan_carried(&topics);
        let mut chosen = vec![];
        if table == TableId::Nations {
            chosen = self.plan_money(&topics, &carried);
        }
        for field in declared_columns(table, self.evidence.declared).skip(1) {
            let is_guessed = !field.is_absent() && !self.evidence.declared.is_added(field);
            if is_guessed && !chosen.iter().any(|(known, _)| known.name == field.name) {
                chosen.push((field, self.ask_for_field(&topics, field)));
            }
        }

        for &(field, column) in &chosen {
            let Some(column) = column else {
                continue;
            };
            self.list_names(&topics, column);
            let mut row = self.field_row(table, field, column);
            if let Some(pair) = carried
                .extract_if(.., |it| it.present.id == column.id)
                .next()
            {
                row = pair.carrying(row);
            }
            self.plan.put(row);
        }
        for pair in carried {
            self.list_names(&topics, pair.present);
            let row = self.own_field_row(table, pair.present);
            self.plan.put(pair.carrying(row));
        }
        // A header that has a field's name would be read as that field, whatever the answer was.
        for (field, _) in chosen.iter().filter(|(_, column)| column.is_none()) {
            for &column in &topics.columns {
                if self.plan.lists(table, column.sheet) {
                    self.keep_own_if_named(table, field.name, column);
                }
            }
        }
    }

    fn topic_tabs(&self, table: TableId, list: &'a SurveyedColumn<'a>) -> TopicTabs<'a> {
        let keys = list.keys();
        let others = self.survey.tabs.iter().filter(|tab| {
            tab.index != list.id.tab
                && !tab.is_record()
                && !self.plan.lists(TableId::Nations, tab.name())
                && self.type_column(tab).is_none()
        });
        let found = others.filter_map(|tab| tab.column_of(&keys));
        let mut names = vec![list];
        names.extend(found.filter(|column| has_row_for_each(column, &keys)));
        let columns = names.iter().flat_map(|names| {
            let all = self.survey.tab_of(names).columns.iter();
            all.filter(|column| column.id != names.id)
        });
        TopicTabs {
            table,
            columns: columns.collect(),
            names,
        }
    }

    /// Lists the tab that a column is on, by its column of names.
    fn list_names(&mut self, topics: &TopicTabs, column: &SurveyedColumn) {
        let table = topics.table;
        let names = topics.names.iter().find(|it| it.id.tab == column.id.tab);
        let field = declared_columns(table, self.evidence.declared).next();
        if let (Some(names), Some(field)) = (names, field) {
            let row = SetupRow::field(table, self.survey.tab_of(names), field.name, names);
            self.plan.put(row);
        }
        self.used.push(column.id);
    }

    /// The row of Layout for a field. The turn never writes over formulas, so they are read only.
    pub(super) fn field_row(
        &self,
        table: TableId,
        field: &Column,
        column: &SurveyedColumn,
    ) -> SetupRow {
        let row = SetupRow::field(table, self.survey.tab_of(column), field.name, column);
        let is_written = matches!(field.written, Written::Yes | Written::IfPresent);
        row.read_only_if(is_written && column.is_worked_out)
    }

    /// The row of Layout that makes a column the GM's own, under a name that no rule reads.
    fn own_field_row(&self, table: TableId, column: &SurveyedColumn) -> SetupRow {
        let field = match self.slot_named_by(table, column) {
            Some(_) => format!("My {}", column.title.to_lowercase()),
            None if column.pointer() != column.title => {
                format!("{} {}", column.title, column.pointer())
            }
            None => column.title.to_string(),
        };
        SetupRow::field(table, self.survey.tab_of(column), &field, column)
    }

    pub(super) fn keep_own_if_named(
        &mut self,
        table: TableId,
        field: &str,
        column: &SurveyedColumn,
    ) {
        let slot = self.slot_named_by(table, column);
        let named = slot.and_then(|it| declared_columns(table, self.evidence.declared).nth(it));
        if named.is_some_and(|named| named.name == field) && !self.used.contains(&column.id) {
            self.plan.put(self.own_field_row(table, column));
        }
    }

    /// Keeps the loader from taking a tab for a table by its name.
    pub(super) fn keep_tab_out(&mut self, table: TableId, tab: &Tab) {
        if is_called(tab, table) {
            self.plan.put(SetupRow::ignore(tab.name()));
        }
    }

    /// The slot of the field that the loader would take a column for, by its header.
    pub(super) fn slot_named_by(&self, table: TableId, column: &SurveyedColumn) -> Option<usize> {
        let (slot, _) = self.evidence.vocabulary(table)?.field(&column.title)?;
        Some(slot)
    }

    /// The first column of a tab that the loader would take for a field.
    pub(super) fn headed(
        &self,
        table: TableId,
        tab: &'a Tab<'a>,
        slot: usize,
    ) -> Option<&'a SurveyedColumn<'a>> {
        let mut columns = tab.columns.iter();
        columns.find(|column| self.slot_named_by(table, column) == Some(slot))
    }

    /// The columns whose headers may name a field, the likeliest first, each with its rank.
    pub(super) fn columns_named_like(
        &self,
        topics: &TopicTabs<'a>,
        field: &Column,
    ) -> Vec<(usize, &'a SurveyedColumn<'a>)> {
        let is_number = matches!(field.kind, Kind::Number(..) | Kind::Whole(..));
        let names = FieldNames::of(field);
        let mut found = vec![];
        for &column in &topics.columns {
            let Some(rank) = names.rank(column) else {
                continue;
            };
            let is_first = topics.is_on_first(column);
            let is_of_places = topics.table == TableId::Places && !column.is_empty();
            let fits =
                is_number && column.holds_numbers() || rank == 0 && (is_first || is_of_places);
            // The bill is only ever written, so the GM's own reckoning of it is of no use to the turn.
            let is_wanted = field.written != Written::IfPresent || is_first;
            let original = self.survey.original(column);
            let is_among = topics.columns.iter().any(|it| it.id == original.id);
            if fits && is_wanted {
                found.push((rank, if is_among { original } else { column }));
            }
        }
        found.sort_by_key(|&(rank, column)| (rank, column.is_worked_out));
        let mut seen = vec![];
        found.retain(|(_, column)| {
            let is_new = !seen.contains(&column.id);
            seen.push(column.id);
            is_new
        });
        found
    }

    fn ask_for_field(
        &mut self,
        topics: &TopicTabs<'a>,
        field: &Column,
    ) -> Option<&'a SurveyedColumn<'a>> {
        let found = self.columns_named_like(topics, field);
        let &(rank, best) = found.first()?;
        let rival = found.get(1).map(|&(rank, _)| rank);
        let is_sure = rival.is_none_or(|rival| rival > rank) && (rank == 0 || rival.is_none());
        let columns: Vec<_> = found.iter().map(|&(_, column)| Some(column)).collect();
        let why = match field.written {
            Written::IfPresent if !best.is_worked_out => {
                "Its header says so. Each turn writes over it."
            }
            _ => "Its header says so.",
        };
        let whose = match topics.table {
            TableId::Nations => "nation",
            _ => "place",
        };
        self.ask_for_column(whose, field.name, &columns, is_sure, why)
    }

    /// Asks which of some columns is a field. The first is guessed, and having none is offered too.
    pub(super) fn ask_for_column(
        &mut self,
        whose: &str,
        field: &str,
        columns: &[Option<&'a SurveyedColumn<'a>>],
        is_sure: bool,
        why: &str,
    ) -> Option<&'a SurveyedColumn<'a>> {
        let mut columns = columns[..columns.len().min(MOST_COLUMNS)].to_vec();
        if columns.iter().all(Option::is_some) {
            columns.push(None);
        }
        let answers = (columns.iter()).map(|it| it.map_or(NO_COLUMN.into(), |it| it.describe()));
        let question = format!("Which column is each {whose}'s {field}?");
        let guess = Guess::new(question.clone(), answers).why(why);
        let guess = match columns[0] {
            Some(column) => guess.sure_if(is_sure).asked_or_stated(
                &column.describe(),
                &format!("Is {field} {{}}?"),
                &format!("{field} is {{}}."),
            ),
            None => guess.asked(
                field,
                &format!("Which column is each {whose}'s {{}}? None was found."),
            ),
        };
        columns[self.plan.ask(guess)]
    }
}

/// Whether a column has at least half of some names, and none of them twice.
fn has_row_for_each(column: &SurveyedColumn, names: &NameKeys) -> bool {
    let known = column
        .names
        .iter()
        .filter(|(_, key, _)| names.contains(key));
    let different = known.count();
    different == column.count_of(names) && different * 2 >= names.len()
}

/// How many columns one question offers.
const MOST_COLUMNS: usize = 16;

/// The headers that may mean a field.
struct FieldNames<'f> {
    field: &'f Column,
    /// The key of each, with its rank.
    keys: Vec<(Text, usize)>,
}

impl<'f> FieldNames<'f> {
    fn of(field: &'f Column) -> Self {
        let own = field.names().map(|name| (header_key(name), 0));
        let likely = likely_words(field.name).iter().map(|it| header_key(it));
        Self {
            field,
            keys: own.chain(likely.zip(2..)).collect(),
        }
    }

    /// How well a column's header names the field: 0 for its own name, 1 for a slip, and more for a
    /// word that only may mean it.
    fn rank(&self, column: &SurveyedColumn) -> Option<usize> {
        let key = header_key(column.bare_title());
        let key = key.strip_prefix("current").unwrap_or(&key);
        let known = self.keys.iter().find(|(known, _)| known == key);
        let name = self.field.name;
        let is_slip = name.len() > 5 && key.len().abs_diff(name.len()) <= 2 && is_slip(key, name);
        known.map(|&(_, rank)| rank).or(is_slip.then_some(1))
    }
}
