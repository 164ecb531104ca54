//! Finds the columns that say how large each unit is, on a roster that has a row for each.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fields::NO_COLUMN;
use super::formulas::Usage;
use super::guess::Guess;
use super::survey::{SurveyedColumn, Tab};
use super::{Adopter, words};
use crate::game::{TableId, unit};

/// How many columns are offered besides those that were guessed.
const MOST_OTHERS: usize = 6;

/// The columns whose sum is one amount. There are none if the roster does not give it.
type AddedColumns<'a> = Vec<&'a SurveyedColumn<'a>>;

/// The columns that give one unit of a row.
#[derive(Clone)]
pub struct UnitColumns<'a> {
    pub kind: Option<&'a SurveyedColumn<'a>>,
    pub count: Option<&'a SurveyedColumn<'a>>,
    pub men: AddedColumns<'a>,
}

impl<'a> UnitColumns<'a> {
    pub fn amounts(&self) -> impl Iterator<Item = &'a SurveyedColumn<'a>> {
        self.count.iter().chain(&self.men).copied()
    }

    /// The row and the column of each number of troops that has no type beside it.
    pub fn untyped_cells(&self) -> impl Iterator<Item = (u32, u32)> {
        let mut cells = BTreeMap::new();
        for amount in self.amounts() {
            for &(row, number) in &amount.numbers {
                let kind = self.kind.and_then(|kinds| kinds.text_in(row));
                if number > 0.0 && !kind.is_some_and(words::is_type_name) {
                    cells.entry(row).or_insert(amount.at);
                }
            }
        }
        cells.into_iter()
    }
}

impl<'a> Adopter<'a> {
    /// Asks for each unit's Men and Count. `kind` is the column of its type.
    pub(super) fn ask_for_amounts(
        &mut self,
        tab: &'a Tab<'a>,
        kind: Option<&'a SurveyedColumn<'a>>,
    ) -> UnitColumns<'a> {
        let columns = tab.columns.iter();
        let mut amounts: Vec<&SurveyedColumn> = columns
            .filter(|it| self.could_be_amount(it) && is_of_first_unit(it, kind, tab))
            .collect();
        let men = self.ask_for_men(tab, &amounts);
        amounts.retain(|amount| !men.contains(amount));
        let count = self.ask_for_count(tab, kind, &amounts, !men.is_empty());
        UnitColumns { kind, count, men }
    }

    fn could_be_amount(&self, column: &SurveyedColumn) -> bool {
        match self.slot_named_by(TableId::Units, column) {
            Some(slot) => slot == unit::COUNT.slot || slot == unit::MEN.slot,
            None if column.words.has_any(&words::NOT_AN_AMOUNT) => false,
            None => column.holds_numbers() && column.spread.is_whole,
        }
    }

    fn is_headed_as(&self, slot: usize, column: &SurveyedColumn) -> bool {
        self.slot_named_by(TableId::Units, column) == Some(slot)
    }

    fn ask_for_men(&mut self, tab: &Tab, amounts: &[&'a SurveyedColumn<'a>]) -> AddedColumns<'a> {
        let sum = self.likeliest_men(amounts);
        let is_sure = match sum.as_slice() {
            [] => !amounts.iter().any(|column| column.spread.is_like_men()),
            [only] => self.is_headed_as(unit::MEN.slot, only) || only.words.has_any(&words::MEN),
            _ => false,
        };
        self.ask_for_sum(tab, "Men", sum, amounts, is_sure)
    }

    fn likeliest_men(&self, amounts: &[&'a SurveyedColumn<'a>]) -> AddedColumns<'a> {
        let mut likely = amounts.to_vec();
        likely.retain(|it| self.is_headed_as(unit::MEN.slot, it) || seems_to_be_men(it));
        likely.sort_by_key(|column| {
            Reverse((
                self.is_headed_as(unit::MEN.slot, column),
                !column.is_worked_out,
                column.words.has_any(&words::MEN),
                column.spread.filled,
            ))
        });
        let Some((&best, others)) = likely.split_first() else {
            return vec![];
        };
        // Foot, horse and guns may have a column each: one is empty where another is filled.
        let arms = amounts
            .iter()
            .filter(|it| it.words.count() == 1 && it.words.names_troops());
        let mut sum = vec![best];
        for &column in others.iter().chain(arms) {
            if column.could_count() && fills_gaps_of(column, &sum) {
                sum.push(column);
            }
        }
        sum
    }

    fn ask_for_count(
        &mut self,
        tab: &Tab,
        kind: Option<&SurveyedColumn>,
        amounts: &[&'a SurveyedColumn<'a>],
        has_men: bool,
    ) -> Option<&'a SurveyedColumn<'a>> {
        let headed = amounts
            .iter()
            .find(|it| self.is_headed_as(unit::COUNT.slot, it));
        let worded = amounts.iter().find(|it| it.words.has_any(&words::COUNT));
        // With no men, the size of a unit is the typed number that follows its type.
        let placed = amounts.iter().find(|column| {
            let is_beside = kind.is_some_and(|kind| kind.id.index + 1 == column.id.index);
            let is_size = is_beside && !column.words.has_any(&words::NOT_TROOPS);
            !has_men && !column.is_worked_out && (is_size || column.words.has_any(&words::MEN))
        });
        let named = headed.or(worded);
        let best = named.or(placed).copied();
        let is_sure = named.is_some() || best.is_none() && has_men;
        let mut sum = self.ask_for_sum(tab, "Count", Vec::from_iter(best), amounts, is_sure);
        sum.pop()
    }

    /// Asks which columns add up to a unit's Men or Count, if the tab has any that could.
    fn ask_for_sum(
        &mut self,
        tab: &Tab,
        field: &str,
        guessed: AddedColumns<'a>,
        amounts: &[&'a SurveyedColumn<'a>],
        is_sure: bool,
    ) -> AddedColumns<'a> {
        if amounts.is_empty() {
            return guessed;
        }
        let lengths = (0..=guessed.len()).rev();
        let mut choices: Vec<AddedColumns> = lengths.map(|it| guessed[..it].to_vec()).collect();
        let others = amounts.iter().filter(|&it| guessed.first() != Some(it));
        choices.extend(others.take(MOST_OTHERS).map(|&column| vec![column]));

        let answers: Vec<String> = choices.iter().map(|sum| self.sum_label(sum)).collect();
        let question = format!("Which column of {} is each unit's {field}?", tab.name());
        let guess = Guess::new(question, &answers).sure_if(is_sure);
        let guess = if guessed.is_empty() {
            let asked = format!("Which column is each unit's {field} on {{}}? None was found.");
            let stated = format!("No column of {{}} is a unit's {field}.");
            let guess = guess.why(format!(
                "None looks like it, so each row has a blank {field}."
            ));
            guess.asked_or_stated(tab.name(), &asked, &stated)
        } else {
            let columns = format!("{} on {}", answers[0], tab.name());
            let asked = format!("Is each unit's {field} {{}}?");
            let stated = format!("A unit's {field} is {{}}.");
            let guess = guess.why("Its header, its place and the size of its numbers fit best.");
            guess.asked_or_stated(&columns, &asked, &stated)
        };
        choices.swap_remove(self.plan.ask(guess))
    }

    /// Gives a unit's Men or Count its columns in Layout.
    pub(super) fn list_amount(&mut self, tab: &Tab, slot: usize, sum: &[&SurveyedColumn]) {
        let field = &unit::COLUMNS[slot];
        let Some(first) = sum.first() else {
            for column in &tab.columns {
                self.keep_own_if_named(TableId::Units, field.name, column);
            }
            return;
        };
        let pointer = self.written_out(sum, |column| column.pointer().into());
        let row = self.field_row(TableId::Units, field, first);
        self.plan.put(row.with("Column", &pointer));
        self.used.extend(sum.iter().map(|column| column.id));
    }

    /// `"Foot" + "Horse"`, `"Raised" - "Lost"` or `none`.
    fn sum_label(&self, sum: &[&SurveyedColumn]) -> String {
        if sum.is_empty() {
            return NO_COLUMN.into();
        }
        self.written_out(sum, |column| column.label())
    }

    /// Some columns added up, each less its losses.
    fn written_out(&self, sum: &[&SurveyedColumn], call: fn(&SurveyedColumn) -> String) -> String {
        let terms = sum.iter().map(|column| match self.losses_from(column) {
            Some(losses) => format!("{} - {}", call(column), call(losses)),
            None => call(column),
        });
        terms.collect::<Vec<_>>().join(" + ")
    }

    /// The typed column of losses that a formula of the GM's takes off an amount.
    pub(super) fn losses_from(&self, amount: &SurveyedColumn) -> Option<&'a SurveyedColumn<'a>> {
        let columns = self.survey.tab_of(amount).columns.iter();
        let formulas =
            columns.filter(|it| it.inputs.first().is_some_and(|it| it.column == amount.id));
        let taken_off = formulas.flat_map(|formula| formula.inputs_that_are(Usage::Subtracted));
        taken_off.map(|id| self.survey.column(id)).find(|column| {
            let is_typed = column.inputs.is_empty();
            // What is taken off a full strength may be the present one.
            let is_always_filled = column.spread.filled == amount.spread.filled;
            let is_strength = (is_always_filled || column.words.has_any(&words::MEN))
                && !column.words.has_any(&words::LOSSES);
            is_typed && !is_strength && column.id.tab == amount.id.tab && *column != amount
        })
    }
}

/// Large numbers alone are not enough: they may be ranges or weights.
fn seems_to_be_men(column: &SurveyedColumn) -> bool {
    let words = &column.words;
    let is_worded =
        words.has_any(&words::MEN) || words.has_any(&words::COUNT) || words.names_troops();
    is_worded && column.spread.is_like_men()
}

/// Whether a column belongs to the first unit of a row, where a row may have several.
fn is_of_first_unit(column: &SurveyedColumn, kind: Option<&SurveyedColumn>, tab: &Tab) -> bool {
    let Some(kind) = kind else {
        return true;
    };
    let second = tab.repeats_of(kind).find(|it| it.at > kind.at);
    second.is_none_or(|second| (kind.at..second.at).contains(&column.at))
}

/// Whether most of a column's numbers stand in rows where some others have none.
fn fills_gaps_of(column: &SurveyedColumn, others: &[&SurveyedColumn]) -> bool {
    let filled = column.numbers.iter().filter(|&&(_, number)| number != 0.0);
    let in_gaps = filled.filter(|&&(row, _)| {
        let mut numbers = others.iter().filter_map(|other| other.number_in(row));
        numbers.all(|number| number == 0.0)
    });
    in_gaps.count() * 2 > column.spread.filled
}
