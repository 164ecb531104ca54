//! Reads a roster that has a row for each unit, and finds the column of their types.

use foldhash::HashMap;

use super::amounts::UnitColumns;
use super::guess::Guess;
use super::nations::FoundNations;
use super::plan::SetupRow;
use super::survey::{SurveyedColumn, Tab};
use super::troops::TroopTab;
use super::types::{NewType, TypeSize};
use super::words::{self, TroopKind, Words};
use super::{Adopter, points};
use crate::game::{TableId, unit};
use crate::schema::{Text, name};

/// How many of a column's different texts are enough to tell whether they are unit types.
const SAMPLED_NAMES: usize = 40;

impl<'a> Adopter<'a> {
    pub(super) fn plan_unit_rows(&mut self, roster: &TroopTab<'a>, nations: &FoundNations) {
        let tab = roster.tab;
        let kind = self.ask_for_type_column(tab);
        let columns = self.ask_for_amounts(tab, kind);
        if self.plan_copy(roster, &columns, nations) {
            return;
        }
        self.list_roster(roster);
        if let Some(kind) = kind {
            self.list_unit_field(unit::TYPE.slot, kind);
        }
        self.list_amount(tab, unit::COUNT.slot, columns.count.as_slice());
        self.list_amount(tab, unit::MEN.slot, &columns.men);
        self.plan_blank_nations(roster, kind, nations);
        self.plan_types_in(tab, &columns);
    }

    pub(super) fn has_unit_rows(&self, tab: &'a Tab<'a>) -> bool {
        let slots = [unit::COUNT.slot, unit::MEN.slot].into_iter();
        let mut amounts = slots.filter_map(|slot| self.headed(TableId::Units, tab, slot));
        let has_amount = amounts.any(|column| column.holds_numbers());
        self.type_column(tab).is_some() || has_amount && tab.is_military() && !looks_wide(tab)
    }

    /// The column whose cells most look like unit types.
    pub(super) fn type_column(&self, tab: &'a Tab<'a>) -> Option<&'a SurveyedColumn<'a>> {
        let found = self.evidence.type_columns[tab.index].get_or_init(|| {
            let columns = tab.columns.iter().rev().filter(|it| it.holds_words());
            let scored = columns.filter_map(|it| Some((self.score_as_types(tab, it)?, it)));
            let (_, best) = scored.max_by_key(|&(score, _)| score)?;
            // Where a row has several units, the first stands for them all.
            tab.repeats_of(best).next().map(|column| column.id)
        });
        found.map(|id| self.survey.column(id))
    }

    fn score_as_types(&self, tab: &Tab, column: &SurveyedColumn) -> Option<i32> {
        let are_known = is_mostly(column, |text| self.types.recognises(text));
        let are_troops = are_known || is_mostly(column, |text| Words::of(text).names_troops());
        let slot = self.slot_named_by(TableId::Units, column);
        let is_headed = slot == Some(unit::TYPE.slot);
        let is_worded = column.words.has_any(&words::KIND) && slot.is_none();
        let has_header = is_headed || is_worded;
        let is_of_units = tab.is_military() || column.words.has_any(&words::UNIT);
        // Armies and garrisons have the names of troops too.
        let is_formation = slot == Some(unit::ARMY.slot)
            || column.words.has_any(&words::FORMATION)
            || looks_wide(tab) && !has_header;
        if !(are_troops && !is_formation || has_header && is_of_units) {
            return None;
        }
        let next = tab.columns.get(column.id.index + 1);
        let has_number_beside = next.is_some_and(|next| next.holds_numbers());
        Some(points(&[
            (is_headed, 8),
            (are_known, 4),
            (is_worded, 3),
            (is_worded && has_number_beside, 2),
            (are_troops, 2),
            (!column.is_list(), 1),
        ]))
    }

    fn ask_for_type_column(&mut self, tab: &'a Tab<'a>) -> Option<&'a SurveyedColumn<'a>> {
        let best = self.type_column(tab)?;
        let others = tab.columns.iter().filter(|column| {
            let names_something_else = self.slot_named_by(TableId::Units, column).is_some();
            let has_few_words = column.holds_words() && !column.is_list();
            has_few_words && !names_something_else && column.title != best.title
        });
        let mut columns = vec![best];
        columns.extend(others.take(4));
        let question = format!("Which column of {} is each unit's Type?", tab.name());
        let guess = Guess::new(question, columns.iter().map(|column| column.label()))
            .sure_if(self.slot_named_by(TableId::Units, best) == Some(unit::TYPE.slot))
            .why("Its header or its words are those of unit types.")
            .asked_or_stated(
                &best.describe(),
                "Is each unit's Type {}?",
                "A unit's Type is {}.",
            );
        Some(columns[self.plan.ask(guess)])
    }

    /// Asks about each type that a roster names.
    pub(super) fn plan_types_in(&mut self, tab: &Tab, columns: &UnitColumns) {
        let Some(kinds) = columns.kind else {
            return;
        };
        let most_men = most_men_by_type(kinds, &columns.men);
        let is_counted = columns.count.is_some();
        for (name, key, _) in kinds.names.iter().filter(|it| words::is_type_name(it.0)) {
            let men = most_men.get(key).copied();
            if men == Some(0.0) && !is_counted && self.skip_heading_rows(tab, name) {
                continue;
            }
            // Models such as T-72 are counted one by one.
            let is_model = is_counted && name.contains(char::is_numeric);
            let branch = Words::of(name).branch().or(tab.branch());
            let branch = branch.or(is_model.then_some(TroopKind::Machines));
            let size = match (men, branch) {
                (Some(men), _) if men >= 1.0 => TypeSize::Men(Some(men.round())),
                (_, Some(TroopKind::Ships | TroopKind::Machines)) => TypeSize::One,
                _ => TypeSize::Men(None),
            };
            self.offer_type(&NewType { name, branch, size });
        }
    }

    /// Asks whether a type whose rows all have 0 men only heads a formation, and says whether it does.
    fn skip_heading_rows(&mut self, tab: &Tab, kind: &str) -> bool {
        let label = format!("\"{kind}\"");
        let question = format!("Are the {label} rows of {} units?", tab.name());
        let guess = Guess::yes_or_no(question, false)
            .why("None of them has any men, so they are taken to head formations, and are skipped.")
            .asked(
                &label,
                "Are the {} rows units? They have no men, so are skipped.",
            );
        let is_skipped = !self.plan.ask_whether(guess);
        if is_skipped {
            self.plan.put(SetupRow::ignore(kind));
        }
        is_skipped
    }
}

/// Whether a tab seems to have a column for each unit type.
fn looks_wide(tab: &Tab) -> bool {
    let counts = tab.columns.iter().filter(|column| column.could_count());
    counts.filter(|column| column.words.names_troops()).count() > 1
}

/// Whether most of a column's words pass a test.
fn is_mostly(column: &SurveyedColumn, test: impl Fn(&str) -> bool) -> bool {
    let mut all = 0;
    let mut passing = 0;
    for &(text, _, count) in column.names.iter().take(SAMPLED_NAMES) {
        all += count;
        if test(text) {
            passing += count;
        }
    }
    passing * 2 > all
}

/// The men of each type's largest unit, which is taken to be at full strength.
fn most_men_by_type(kinds: &SurveyedColumn, men: &[&SurveyedColumn]) -> HashMap<Text, f64> {
    let mut most: HashMap<Text, f64> = HashMap::default();
    for &(row, kind) in &kinds.texts {
        let numbers = men.iter().filter_map(|column| column.number_in(row));
        if let Some(sum) = numbers.reduce(|sum, more| sum + more) {
            let known = most.entry(name::key(kind)).or_default();
            *known = known.max(sum);
        }
    }
    most
}
