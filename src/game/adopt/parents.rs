//! Finds the nation of the units whose rows name none: that of their formation, or of the row above.

use super::guess::Guess;
use super::nations::FoundNations;
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn, Tab};
use super::troops::TroopTab;
use super::{Adopter, words};
use crate::game::{TableId, unit};
use crate::schema::{Text, name};

/// How many rows are enough to tell that a column names formations.
const SAMPLED_ROWS: usize = 200;
/// How many formations may stand above a unit. More are taken for a loop.
const DEEPEST_FORMATION: usize = 12;

/// How the rows of a roster lead to their formations.
pub struct ParentLink<'a> {
    /// The roster's column that names each row's formation.
    parent: &'a SurveyedColumn<'a>,
    /// The column that lists the formations, by name or by ID.
    formations: &'a SurveyedColumn<'a>,
    /// The nations of those formations.
    owners: &'a SurveyedColumn<'a>,
}

impl<'a> ParentLink<'a> {
    /// The nation of a row's formation, or of the nearest formation above that to have one.
    pub fn nation_of(&self, row: u32) -> Option<&'a str> {
        let is_on_one_tab = self.parent.id.tab == self.formations.id.tab;
        let mut row = row;
        for _ in 0..DEEPEST_FORMATION {
            let key = key_in(self.parent, row)?;
            let named = self.formations.texts.iter().map(|it| it.0);
            let mut rows = named.chain(self.formations.numbers.iter().map(|it| it.0));
            row = rows.find(|&it| key_in(self.formations, it).as_ref() == Some(&key))?;
            let nation = self.owners.text_in(row);
            if nation.is_some() || !is_on_one_tab {
                return nation;
            }
        }
        None
    }

    /// Where a blank nation comes from, as an answer.
    pub fn in_words(&self) -> String {
        format!("that of its formation, {}", self.parent.label())
    }
}

impl<'a> Adopter<'a> {
    /// Asks whose the units are whose rows name no nation. `kind` is the column of their types.
    pub(super) fn plan_blank_nations(
        &mut self,
        roster: &TroopTab<'a>,
        kind: Option<&SurveyedColumn>,
        nations: &FoundNations,
    ) {
        let tab = roster.tab;
        if !roster.may_lack_nations() {
            return;
        }
        let owners = roster.owners_column();
        let blanks = unowned_rows(kind, owners).len();
        if blanks == 0 {
            return;
        }
        let listing = SetupRow::tab(TableId::Units, tab);
        let mut answers = vec![];
        if let Some(link) = self.parent_link(tab, owners, nations) {
            answers.push((link.in_words(), self.rows_for(&link)));
        }
        if owners.is_some() {
            let above = listing.clone().with("Blank nation", "row above");
            answers.push(("that of the row above".into(), vec![above]));
            answers.push(("none: it is left out".into(), vec![listing]));
        }
        let Some((guessed, _)) = answers.first() else {
            return;
        };
        let others = answers[1..].iter().map(|(answer, _)| answer);
        let guess = blank_nation_question(tab, guessed, others)
            .why(format!("{blanks} rows have a unit type and no nation."));
        self.plan
            .offer(guess, answers.into_iter().map(|(_, rows)| rows).collect());
    }

    /// The rows of Layout that follow a link.
    fn rows_for(&self, link: &ParentLink) -> Vec<SetupRow> {
        let table = TableId::Units;
        let roster = self.survey.tab_of(link.parent);
        let list = self.survey.tab_of(link.formations);
        let key = if is_ids(link.formations) {
            "ID"
        } else {
            "Name"
        };
        vec![
            SetupRow::tab(table, roster).with("Blank nation", "parent"),
            SetupRow::field(table, roster, "Parent", link.parent),
            SetupRow::field(table, list, key, link.formations),
            SetupRow::field(table, list, "Nation", link.owners),
        ]
    }

    /// The column that names another row, on any tab, in each row of a roster that has no nation.
    pub(super) fn parent_link(
        &self,
        roster: &'a Tab<'a>,
        owners: Option<&SurveyedColumn>,
        nations: &FoundNations,
    ) -> Option<ParentLink<'a>> {
        let mut rows = unowned_rows(self.type_column(roster), owners);
        rows.truncate(SAMPLED_ROWS);
        let tabs = self.survey.tabs.iter().filter(|_| !rows.is_empty());
        for list in tabs.filter(|it| !self.plan.lists(TableId::Nations, it.name())) {
            let Some(owners) = list.column_of(&nations.keys) else {
                continue;
            };
            for formations in list.columns.iter().filter(|&column| column != owners) {
                let Some(keys) = self.formation_keys(formations) else {
                    continue;
                };
                let mut others = roster
                    .columns
                    .iter()
                    .filter(|it| it.title != formations.title);
                if let Some(parent) = others.find(|it| names_one_in_each(it, &rows, &keys)) {
                    return Some(ParentLink {
                        parent,
                        formations,
                        owners,
                    });
                }
            }
        }
        None
    }

    /// The names or the IDs in a column, if it could list formations.
    fn formation_keys(&self, column: &SurveyedColumn) -> Option<NameKeys> {
        let mut keys = column.keys();
        if is_ids(column) {
            keys.extend(column.numbers.iter().map(|it| Text::from(it.1.to_string())));
            let are_different = keys.len() == column.numbers.len() + column.texts.len();
            return are_different.then_some(keys);
        }
        let is_headed = self.slot_named_by(TableId::Units, column) == Some(unit::NAME.slot);
        (is_headed || column.is_list()).then_some(keys)
    }
}

/// Asks whose the units are whose rows name no nation.
pub fn blank_nation_question<'t>(
    tab: &Tab,
    guessed: &'t String,
    others: impl IntoIterator<Item = &'t String>,
) -> Guess {
    let question = format!("Whose is a unit on {} that names no nation?", tab.name());
    let line = format!("Where a row of {{}} names no nation, is it {guessed}?");
    Guess::new(question, [guessed].into_iter().chain(others)).asked(tab.name(), &line)
}

fn is_ids(column: &SurveyedColumn) -> bool {
    column.words.has_any(&words::ID)
}

/// Whether a column holds one of `keys` in each of `rows`.
fn names_one_in_each(column: &SurveyedColumn, rows: &[u32], keys: &NameKeys) -> bool {
    // Any column of small numbers would match some IDs.
    let may_be_link = column.holds_words() || column.words.has_any(&words::LINK);
    let mut named = rows.iter().map(|&row| key_in(column, row));
    may_be_link && named.all(|key| key.is_some_and(|key| keys.contains(&key)))
}

fn key_in(column: &SurveyedColumn, row: u32) -> Option<Text> {
    let number = column.number_in(row).map(|it| it.to_string().into());
    column.text_in(row).map(name::key).or(number)
}

/// The rows that have a type and no nation.
fn unowned_rows(kinds: Option<&SurveyedColumn>, owners: Option<&SurveyedColumn>) -> Vec<u32> {
    let cells = kinds.into_iter().flat_map(|kinds| &kinds.texts);
    let rows = cells.map(|&(row, _)| row);
    rows.filter(|&row| owners.is_none_or(|owners| owners.text_in(row).is_none()))
        .collect()
}
