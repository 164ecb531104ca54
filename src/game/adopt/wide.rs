//! Finds the columns of troops on a roster that has a column for each unit type.

use super::formulas::Usage;
use super::survey::{SurveyedColumn, Tab};
use super::troops::Likelihood;
use super::{Adopter, words};
use crate::game::TableId;

/// A roster has no more columns of words than a nation, a place and an army.
const MOST_COLUMNS_OF_WORDS: usize = 3;

/// A column that could be mistaken for troops, and what is made of it.
pub struct JudgedColumn<'a> {
    pub column: &'a SurveyedColumn<'a>,
    pub verdict: ColumnVerdict,
    pub is_troops: bool,
}

/// Why a column is, or is not, taken for troops.
#[derive(Clone, Copy, PartialEq)]
pub enum ColumnVerdict {
    Named,
    /// A formula of the GM's adds it to troops.
    AddedIn,
    /// It only stands among troops, and holds numbers that could be troops too.
    Unknown,
    /// Its header or its values say that it is something else.
    Other,
    /// It is named as troops, but holds formulas, or numbers that count nothing.
    Unfit,
}

/// The columns of a tab that hold typed numbers of things.
struct CountColumns<'a> {
    all: Vec<&'a SurveyedColumn<'a>>,
    /// Those whose headers name troops.
    named: Vec<&'a SurveyedColumn<'a>>,
    /// Those that stand in a sum of troops. Named ones may too.
    added: Vec<&'a SurveyedColumn<'a>>,
}

impl CountColumns<'_> {
    fn troops(&self) -> impl Iterator<Item = &SurveyedColumn<'_>> {
        let all = self.all.iter().copied();
        all.filter(|it| self.named.contains(it) || self.added.contains(it))
    }

    fn are_ticks(&self) -> bool {
        self.all.iter().any(|column| column.spread.filled > 0)
            && self.all.iter().all(|column| column.spread.largest <= 1.0)
    }
}

impl<'a> Adopter<'a> {
    /// How likely a tab is to be a wide roster, and why. `None` if nothing suggests it.
    pub(super) fn judge_as_wide(&self, tab: &'a Tab<'a>) -> Option<(Likelihood, &'static str)> {
        let counts = self.count_columns(tab);
        let troops = counts.troops().count();
        let are_known = troops > 0 && counts.troops().all(|it| self.types.has(it.bare_title()));
        if counts.are_ticks() && !tab.is_military() && !are_known {
            let why = "Its numbers are all 0 or 1, like ticks in a list.";
            return (troops > 0).then_some((Likelihood::Unlikely, why));
        }
        if troops == 0 {
            return self.judge_without_names(tab, &counts);
        }
        if tab.words.has_any(&words::NOT_A_ROSTER) {
            let why = "It names troops, but its name suggests levels and not numbers of them.";
            return Some((Likelihood::Possible, why));
        }
        let has_values = counts.troops().any(|column| column.spread.filled > 0);
        let has_men = counts.troops().any(|column| column.spread.is_like_men());
        let is_mostly_troops = troops > 1 && troops * 2 > counts.all.len();
        let likelihood = if tab.is_military() || is_mostly_troops && (has_men || are_known) {
            Likelihood::Sure
        } else if has_men || troops > 1 && has_values {
            Likelihood::Likely
        } else {
            return Some((Likelihood::Possible, "Few of its columns look like troops."));
        };
        Some((
            likelihood,
            "It has columns of numbers that are headed, or added up, as troops.",
        ))
    }

    /// The same, for a tab on which no column is plainly troops.
    fn judge_without_names(
        &self,
        tab: &Tab,
        counts: &CountColumns,
    ) -> Option<(Likelihood, &'static str)> {
        let columns_of_words = tab.columns.iter().filter(|it| it.holds_words()).count();
        let has_roster_shape = !counts.all.is_empty() && columns_of_words <= MOST_COLUMNS_OF_WORDS;
        if tab.is_military() && has_roster_shape {
            Some((
                Likelihood::Likely,
                "Its name says so, but its headers do not.",
            ))
        } else if tab.columns.iter().any(|it| self.is_unfit_for_troops(it)) {
            Some((
                Likelihood::Possible,
                "Its numbers of troops are formulas, or are not whole.",
            ))
        } else if tab.columns.iter().any(|sum| adds_up_men(sum, &counts.all)) {
            Some((
                Likelihood::Possible,
                "It adds up large numbers, but no header names troops.",
            ))
        } else {
            None
        }
    }

    /// Whether a column is named as troops and is no count of them, nor a view of another tab's.
    fn is_unfit_for_troops(&self, column: &SurveyedColumn) -> bool {
        let mut sources = self.survey.sources(column, Some(2)).into_iter();
        column.words.names_troops()
            && column.holds_numbers()
            && sources.all(|source| source.tab == column.id.tab)
    }

    fn count_columns(&self, tab: &'a Tab<'a>) -> CountColumns<'a> {
        let mut all: Vec<&SurveyedColumn> = tab.columns.iter().collect();
        all.retain(|column| self.may_count_troops(column));
        let mut named = all.clone();
        named.retain(|column| self.is_named_as_troops(column));
        let mut added = vec![];
        for sum in self.survey.columns().filter(|it| it.inputs.len() > 1) {
            let mut terms = all.clone();
            terms.retain(|column| sum.adds(column));
            let has_troops = terms.iter().any(|term| named.contains(term));
            if has_troops || terms.len() > 1 && sum.words.names_sum_of_troops() {
                added.extend(terms);
            }
        }
        CountColumns { all, named, added }
    }

    /// Whether a column's values, and its header, leave room for it to be troops.
    fn may_count_troops(&self, column: &SurveyedColumn) -> bool {
        // Columns that are headed by turns or years are a history.
        let has_word = column.title.contains(char::is_alphabetic);
        column.could_count()
            && has_word
            && !column.words.has_any(&words::NOT_TROOPS)
            && self.is_free(column)
    }

    /// Whether a column has no other use. One headed Army or Soldiers may still count troops.
    fn is_free(&self, column: &SurveyedColumn) -> bool {
        let is_field = self.slot_named_by(TableId::Units, column).is_some();
        !self.used.contains(&column.id)
            && !self.evidence.book.aliases.ignores(&column.title)
            && (!is_field || column.words.names_troops() && column.holds_numbers())
    }

    fn is_named_as_troops(&self, column: &SurveyedColumn) -> bool {
        let name = column.bare_title();
        // One short word is too easily taken for an abbreviation.
        let is_abbreviation = column.words.count() > 1 && self.types.recognises(name);
        column.words.names_troops() || self.types.has(name) || is_abbreviation
    }

    /// Each column of a roster that could be mistaken for troops.
    pub(super) fn judge_columns(&self, tab: &'a Tab<'a>) -> Vec<JudgedColumn<'a>> {
        let counts = self.count_columns(tab);
        let has_troops = counts.troops().next().is_some();
        let is_shared = self.is_listed_for_other_table(tab);
        let mut judged = vec![];
        for column in &tab.columns {
            let Some(verdict) = self.verdict_on(column, &counts, is_shared) else {
                continue;
            };
            let is_troops = match verdict {
                ColumnVerdict::Named | ColumnVerdict::AddedIn => true,
                ColumnVerdict::Unknown if !has_troops => true,
                ColumnVerdict::Unknown if is_shared => false,
                // A GM who adds up the troops has shown which they are. With no such sum, any may be.
                ColumnVerdict::Unknown => column.words.names_people() || counts.added.is_empty(),
                ColumnVerdict::Unfit => !has_troops && column.spread.is_whole,
                ColumnVerdict::Other => false,
            };
            judged.push(JudgedColumn {
                column,
                verdict,
                is_troops,
            });
        }
        judged
    }

    /// `is_shared` says that the tab has the nations' or the places' figures too.
    fn verdict_on(
        &self,
        column: &SurveyedColumn,
        counts: &CountColumns,
        is_shared: bool,
    ) -> Option<ColumnVerdict> {
        let is_sum = column.inputs.len() > 1 && !counts.named.is_empty();
        if counts.named.contains(&column) {
            Some(ColumnVerdict::Named)
        } else if counts.added.contains(&column) {
            Some(ColumnVerdict::AddedIn)
        } else if !column.holds_numbers() || column.title.is_empty() || !self.is_free(column) {
            None
        } else if column.words.names_troops() && !is_sum {
            Some(ColumnVerdict::Unfit)
        } else if counts.all.contains(&column) {
            Some(ColumnVerdict::Unknown)
        } else {
            (!column.is_worked_out && !is_shared).then_some(ColumnVerdict::Other)
        }
    }
}

/// Whether a formula adds up several of some columns, whose numbers could be men.
fn adds_up_men(sum: &SurveyedColumn, columns: &[&SurveyedColumn]) -> bool {
    let is_sum = sum.inputs_that_are(Usage::Added).next().is_some();
    let terms = columns.iter().filter(|it| is_sum && sum.adds(it));
    terms.filter(|column| column.spread.is_like_men()).count() > 1
}
