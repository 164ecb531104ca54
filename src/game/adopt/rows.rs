//! Reads a roster that has a row for each unit: its type, its numbers and its nation.

use super::Planner;
use super::copies::is_type_name;
use super::formulas::Usage;
use super::guess::Guess;
use super::nations::FoundNations;
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn, Tab};
use super::troops::{Owners, TroopTab};
use super::types::{NewType, TypeSize};
use super::words::{self, Branch, Words};
use crate::game::{TableId, unit};
use crate::schema::{Text, name};

/// How many of a column's different texts are enough to tell whether they are unit types.
const SAMPLED_NAMES: usize = 40;

/// The columns that give one unit of a row.
#[derive(Clone)]
pub struct UnitColumns<'a> {
    pub kind: Option<&'a SurveyedColumn<'a>>,
    pub count: Option<&'a SurveyedColumn<'a>>,
    /// The columns whose sum is its men.
    pub men: Vec<&'a SurveyedColumn<'a>>,
}

impl<'a> UnitColumns<'a> {
    pub fn amounts(&self) -> impl Iterator<Item = &'a SurveyedColumn<'a>> {
        self.count.iter().chain(&self.men).copied()
    }

    /// The row and the column of each number of troops that has no type beside it.
    pub fn untyped_cells(&self) -> impl Iterator<Item = (u32, u32)> {
        let mut cells = std::collections::BTreeMap::new();
        for amount in self.amounts() {
            for &(row, number) in &amount.numbers {
                let kind = self.kind.and_then(|kinds| kinds.text_in(row));
                if number > 0.0 && !kind.is_some_and(is_type_name) {
                    cells.entry(row).or_insert(amount.at);
                }
            }
        }
        cells.into_iter()
    }
}

/// A column that names each row's formation, and the one that lists the formations.
pub struct ParentLink<'a> {
    parent: &'a SurveyedColumn<'a>,
    formations: &'a SurveyedColumn<'a>,
    /// The nations of those formations.
    owners: &'a SurveyedColumn<'a>,
}

impl<'a> Planner<'a> {
    pub(super) fn has_unit_rows(&self, tab: &'a Tab<'a>) -> bool {
        let has_amount = [unit::COUNT.slot, unit::MEN.slot].into_iter().any(|slot| {
            self.headed(TableId::Units, tab, slot)
                .is_some_and(|it| it.holds_numbers())
        });
        let has_typed_columns = tab
            .columns
            .iter()
            .filter(|it| it.words.names_troops() && it.could_count());
        self.type_column(tab).is_some()
            || has_amount && tab.is_military() && has_typed_columns.count() < 2
    }

    /// The column whose cells most look like unit types.
    pub(super) fn type_column(&self, tab: &'a Tab<'a>) -> Option<&'a SurveyedColumn<'a>> {
        let cached = self.evidence.type_columns[tab.index].get_or_init(|| {
            let columns = tab.columns.iter().rev().filter(|it| it.holds_words());
            let scored = columns.filter_map(|it| Some((self.score_as_types(tab, it)?, it.id)));
            let (_, best) = scored.max_by_key(|&(score, _)| score)?;
            // Where a row has several units, the first stands for them all.
            let first = tab.twins_of(self.survey.column(best)).next();
            first.map(|column| column.id)
        });
        cached.map(|id| self.survey.column(id))
    }

    fn score_as_types(&self, tab: &'a Tab<'a>, column: &SurveyedColumn) -> Option<usize> {
        let sample = &column.names[..column.names.len().min(SAMPLED_NAMES)];
        let is_mostly = |test: &dyn Fn(&str) -> bool| {
            let passing = sample.iter().filter(|it| test(it.0)).map(|it| it.2);
            passing.sum::<usize>() * 2 > sample.iter().map(|it| it.2).sum()
        };
        let are_known = is_mostly(&|it| {
            self.types
                .known_as(it)
                .or(self.types.meant_by(it))
                .is_some()
        });
        let are_troops = are_known || is_mostly(&|text| Words::of(text).names_troops());
        let slot = self.slot_named_by(TableId::Units, column);
        let is_headed = slot == Some(unit::TYPE.slot);
        let is_worded = column.words.has_any(words::KIND) && slot.is_none();
        let next = tab.columns.get(column.id.index + 1);
        let has_number_beside = next.is_some_and(|next| next.holds_numbers());
        let is_of_units = tab.is_military() || column.words.has_any("unit troop");
        // A roster with a column for each type may name each row's army or garrison.
        let troop_columns = tab
            .columns
            .iter()
            .filter(|it| it.words.names_troops() && it.could_count());
        let is_wide = troop_columns.count() > 1 && !is_headed && !is_worded;
        let is_formation = slot == Some(unit::ARMY.slot) || column.words.has_any("force corps");
        let fits =
            are_troops && !is_wide && !is_formation || (is_headed || is_worded) && is_of_units;
        let signs = [
            (is_headed, 8),
            (are_known, 4),
            (is_worded, 3),
            (is_worded && has_number_beside, 2),
            (are_troops, 2),
            (!column.is_list(), 1),
        ];
        fits.then(|| signs.iter().filter(|it| it.0).map(|it| it.1).sum())
    }

    pub(super) fn plan_unit_rows(&mut self, roster: &TroopTab<'a>, nations: &FoundNations) {
        let tab = roster.tab;
        let kind = self.ask_for_type_column(tab);
        let men = self.ask_for_men(tab, kind);
        let count = self.ask_for_count(tab, kind, &men);
        let columns = UnitColumns { kind, count, men };
        if self.plan_copy(roster, &columns) {
            return;
        }
        self.list_roster(roster);
        let table = TableId::Units;
        for (slot, column) in [(unit::TYPE.slot, kind), (unit::COUNT.slot, count)] {
            if let Some(column) = column {
                self.list_unit_field(slot, column);
            }
        }
        if let Some(first) = columns.men.first() {
            let pointers: Vec<Text> = columns.men.iter().map(|it| it.pointer()).collect();
            let row = self.field_row(table, &unit::COLUMNS[unit::MEN.slot], first);
            self.plan.put(row.with("Column", &pointers.join(" + ")));
            self.used.extend(columns.men.iter().map(|column| column.id));
        }
        for (field, is_missing) in [("Count", count.is_none()), ("Men", columns.men.is_empty())] {
            for column in tab.columns.iter().filter(|_| is_missing) {
                self.keep_own_if_named(table, field, column);
            }
        }
        self.plan_blank_nations(roster, &columns, nations);
        self.plan_types_in(tab, &columns);
    }

    fn ask_for_type_column(&mut self, tab: &'a Tab<'a>) -> Option<&'a SurveyedColumn<'a>> {
        let best = self.type_column(tab)?;
        let others = tab.columns.iter().filter(|column| {
            column.id != best.id
                && column.holds_words()
                && column.title != best.title
                && !column.is_list()
        });
        let columns: Vec<_> = [best].into_iter().chain(others.take(4)).collect();
        let question = format!("Which column of {} is each unit's Type?", tab.name());
        let guess = Guess::new(question, columns.iter().map(|column| column.label()))
            .sure_if(self.slot_named_by(TableId::Units, best) == Some(unit::TYPE.slot))
            .why("Its header or its words are those of unit types.")
            .told(
                &best.describe(),
                "Is each unit's Type {}?",
                "A unit's Type is {}.",
            );
        Some(columns[self.plan.ask(guess)])
    }

    /// The columns of numbers on a tab that could say how large a unit is.
    fn amounts(&self, tab: &'a Tab<'a>) -> Vec<&'a SurveyedColumn<'a>> {
        let is_amount = |column: &&SurveyedColumn| {
            let slot = self.slot_named_by(TableId::Units, column);
            let is_size = slot == Some(unit::COUNT.slot) || slot == Some(unit::MEN.slot);
            let is_free = slot.is_none() && !column.words.has_any(words::NOT_AN_AMOUNT);
            is_size || is_free && column.holds_numbers() && column.spread.is_whole
        };
        tab.columns.iter().filter(is_amount).collect()
    }

    fn ask_for_men(
        &mut self,
        tab: &'a Tab<'a>,
        kind: Option<&SurveyedColumn>,
    ) -> Vec<&'a SurveyedColumn<'a>> {
        let mut amounts = self.amounts(tab);
        amounts.retain(|it| is_in_block_of(kind, it, tab));
        let is_headed =
            |it: &SurveyedColumn| self.slot_named_by(TableId::Units, it) == Some(unit::MEN.slot);
        let mut likely = amounts.clone();
        likely.retain(|it| is_headed(it) || it.spread.is_like_men());
        likely.sort_by_key(|column| {
            let is_worded = column.words.has_any(words::MEN);
            let signs = (
                is_headed(column),
                !column.is_worked_out,
                is_worded,
                column.spread.filled,
            );
            std::cmp::Reverse(signs)
        });
        let mut sum: Vec<_> = likely.iter().copied().take(1).collect();
        // Foot and horse may have a column each: one is empty where the other is filled.
        let mut partners: Vec<_> = likely.iter().copied().skip(1).collect();
        partners.extend(
            amounts
                .iter()
                .filter(|it| it.words.count() == 1 && it.words.names_troops()),
        );
        for column in partners.into_iter().filter(|it| it.could_count()) {
            if !sum.is_empty() && fills_gaps_of(column, &sum) {
                sum.push(column);
            }
        }
        let is_sure =
            matches!(sum.as_slice(), [only] if is_headed(only) || only.words.has_any(words::MEN));
        let mut choices = vec![sum.clone()];
        choices.extend((1..sum.len()).rev().map(|length| sum[..length].to_vec()));
        let others = amounts
            .iter()
            .filter(|it| sum.first().is_none_or(|first| first.id != it.id));
        choices.extend(others.take(6).map(|&column| vec![column]));
        if !sum.is_empty() {
            choices.push(vec![]);
        }
        self.ask_for_amount(tab, "Men", choices, is_sure || sum.is_empty())
    }

    fn ask_for_count(
        &mut self,
        tab: &'a Tab<'a>,
        kind: Option<&SurveyedColumn>,
        men: &[&SurveyedColumn],
    ) -> Option<&'a SurveyedColumn<'a>> {
        let mut amounts = self.amounts(tab);
        amounts.retain(|it| is_in_block_of(kind, it, tab) && men.iter().all(|men| men.id != it.id));
        let headed = amounts
            .iter()
            .find(|it| self.slot_named_by(TableId::Units, it) == Some(unit::COUNT.slot));
        let worded = amounts
            .iter()
            .find(|it| it.words.has_any(words::COUNT) && !it.is_list());
        let beside = amounts.iter().find(|column| {
            let is_beside = kind.is_some_and(|kind| kind.id.index + 1 == column.id.index);
            let is_other = column.words.has_any(words::NOT_TROOPS);
            men.is_empty()
                && !column.is_worked_out
                && (is_beside && !is_other || column.words.has_any(words::MEN))
        });
        let best = headed.or(worded).or(beside).copied();
        let mut choices = vec![Vec::from_iter(best)];
        let others = amounts
            .iter()
            .filter(|it| best.is_none_or(|best| best.id != it.id));
        choices.extend(others.take(6).map(|&column| vec![column]));
        if best.is_some() {
            choices.push(vec![]);
        }
        let is_sure = headed.or(worded).is_some() || best.is_none() && !men.is_empty();
        self.ask_for_amount(tab, "Count", choices, is_sure).pop()
    }

    /// Asks which columns add up to a unit's Men or Count, if the tab has any that could.
    fn ask_for_amount(
        &mut self,
        tab: &Tab,
        field: &str,
        mut choices: Vec<Vec<&'a SurveyedColumn<'a>>>,
        is_sure: bool,
    ) -> Vec<&'a SurveyedColumn<'a>> {
        if choices.len() == 1 {
            return choices.remove(0);
        }
        let answers: Vec<String> = choices.iter().map(|sum| sum_label(sum)).collect();
        let question = format!("Which column of {} is each unit's {field}?", tab.name());
        let guess = Guess::new(question, &answers).sure_if(is_sure);
        let guess = if choices[0].is_empty() {
            guess
                .why(format!(
                    "None looks like it, so each row has a blank {field}."
                ))
                .told(
                    tab.name(),
                    &format!("Which column is each unit's {field} on {{}}? None was found."),
                    &format!("No column of {{}} is a unit's {field}."),
                )
        } else {
            guess
                .why("Its header, its place and the size of its numbers fit best.")
                .told(
                    &format!("{} on {}", answers[0], tab.name()),
                    &format!("Is each unit's {field} {{}}?"),
                    &format!("A unit's {field} is {{}}."),
                )
        };
        choices.swap_remove(self.plan.ask(guess))
    }

    /// The typed column of losses that a formula of the GM's takes off an amount.
    pub(super) fn losses_from(&self, amount: &SurveyedColumn) -> Option<&'a SurveyedColumn<'a>> {
        let formulas = self.survey.tab_of(amount).columns.iter();
        let formulas = formulas.filter(|it| {
            it.inputs
                .first()
                .is_some_and(|first| first.column == amount.id)
        });
        let taken_off = formulas.flat_map(|formula| formula.inputs_that_are(Usage::Subtracted));
        let mut taken_off = taken_off.map(|id| self.survey.column(id));
        taken_off
            .find(|it| it.id.tab == amount.id.tab && it.id != amount.id && it.inputs.is_empty())
    }

    /// Asks whose the units are whose rows name no nation.
    fn plan_blank_nations(
        &mut self,
        roster: &TroopTab<'a>,
        columns: &UnitColumns<'a>,
        nations: &FoundNations,
    ) {
        let tab = roster.tab;
        let owners = match roster.owners {
            Some(Owners::Column(column)) => Some(column),
            Some(Owners::Parent) => None,
            _ => return,
        };
        let blanks = unowned_rows(columns.kind, owners).count();
        if owners.is_some() && blanks == 0 {
            return;
        }
        let table = TableId::Units;
        let listing = SetupRow::tab(table, tab);
        let mut answers = vec![];
        if let Some(link) = self.parent_column(tab, owners, nations) {
            let other = self.survey.tab_of(link.formations);
            let key = if link.formations.holds_words() && !link.formations.words.has_any("id") {
                "Name"
            } else {
                "ID"
            };
            let rows = vec![
                listing.clone().with("Blank nation", "parent"),
                SetupRow::field(table, tab, "Parent", link.parent),
                SetupRow::field(table, other, key, link.formations),
                SetupRow::field(table, other, "Nation", link.owners),
            ];
            answers.push((
                format!("that of the formation in {}", link.parent.label()),
                rows,
            ));
        }
        let has_link = !answers.is_empty();
        if owners.is_some() {
            let above = listing.clone().with("Blank nation", "row above");
            answers.push(("that of the row above".into(), vec![above]));
            answers.push(("none: they are left out".into(), vec![listing]));
        }
        let Some((first, _)) = answers.first() else {
            return;
        };
        let question = format!(
            "Which nation has a unit on {} whose row names none?",
            tab.name()
        );
        let line = format!("Is the nation of a row on {{}} that names none {first}?");
        let guess = Guess::new(question, answers.iter().map(|it| &it.0))
            .why(if has_link {
                "That column names rows which have a nation."
            } else {
                "Only some rows name a nation."
            })
            .told(tab.name(), &line, "");
        self.plan
            .offer(guess, answers.into_iter().map(|it| it.1).collect());
    }

    /// The column that names, in each row with no nation, another row on some tab.
    pub(super) fn parent_column(
        &self,
        tab: &'a Tab<'a>,
        owners: Option<&SurveyedColumn>,
        nations: &FoundNations,
    ) -> Option<ParentLink<'a>> {
        let rows: Vec<u32> = unowned_rows(self.type_column(tab), owners)
            .take(200)
            .collect();
        if rows.is_empty() {
            return None;
        }
        for other in &self.survey.tabs {
            let Some(owners) = other
                .column_of(&nations.keys)
                .filter(|_| !self.plan.lists(TableId::Nations, other.name()))
            else {
                continue;
            };
            for formations in other.columns.iter().filter(|it| it.id != owners.id) {
                let is_id = formations.words.has_any("id");
                if !is_id
                    && self.slot_named_by(TableId::Units, formations) != Some(unit::NAME.slot)
                    && !formations.is_list()
                {
                    continue;
                }
                let texts = formations.keys().into_iter();
                let ids = formations
                    .numbers
                    .iter()
                    .filter(|_| is_id)
                    .map(|it| it.1.to_string().into());
                let keys: NameKeys = texts.chain(ids).collect();
                if is_id && keys.len() < formations.numbers.len() {
                    continue;
                }
                let names_one = |parent: &&SurveyedColumn| {
                    let is_link =
                        parent.holds_words() || parent.words.has_any("parent id superior");
                    let mut named = rows.iter().map(|&row| key_in(parent, row));
                    parent.id != formations.id
                        && is_link
                        && parent.title != formations.title
                        && named.all(|key| key.is_some_and(|key| keys.contains(&key)))
                };
                if let Some(parent) = tab.columns.iter().find(names_one) {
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

    /// Asks whether a type whose rows all have 0 men only heads a formation, and says whether it does.
    fn skip_heading_rows(&mut self, tab: &Tab, kind: &str) -> bool {
        let question = format!("Are the \"{kind}\" rows of {} units?", tab.name());
        let guess = Guess::yes_or_no(question, false)
            .why("None of them has any men, so they are taken to head formations, and are skipped.")
            .told(
                &format!("\"{kind}\""),
                "Are the {} rows units? They have no men, so are skipped.",
                "",
            );
        let is_skipped = !self.plan.ask_whether(guess);
        if is_skipped {
            self.plan.put(SetupRow::ignore(kind));
        }
        is_skipped
    }

    /// Asks about each type that a roster names.
    pub(super) fn plan_types_in(&mut self, tab: &Tab, columns: &UnitColumns) {
        let Some(kinds) = columns.kind else {
            return;
        };
        // The largest unit of a type is taken to be at full strength.
        let mut largest: foldhash::HashMap<Text, f64> = foldhash::HashMap::default();
        for &(row, text) in kinds.texts.iter().filter(|_| !columns.men.is_empty()) {
            let numbers = columns.men.iter().filter_map(|it| it.number_in(row));
            // A blank is a unit at full strength.
            let Some(men) = numbers.reduce(|sum, more| sum + more) else {
                continue;
            };
            let known = largest.entry(name::key(text)).or_default();
            *known = known.max(men);
        }
        for (text, key, _) in kinds.names.iter().filter(|it| is_type_name(it.0)) {
            if largest.get(key) == Some(&0.0)
                && columns.count.is_none()
                && self.skip_heading_rows(tab, text)
            {
                continue;
            }
            let branch = Words::of(text).branch().or(tab.branch());
            // Models such as T-72 are counted one by one.
            let is_model =
                branch.is_none() && columns.count.is_some() && text.contains(char::is_numeric);
            let branch = if is_model {
                Some(Branch::Machines)
            } else {
                branch
            };
            let size = match (largest.get(key), branch) {
                (Some(&men), _) if men >= 1.0 => TypeSize::Men(Some(men.round())),
                (_, Some(Branch::Ships | Branch::Machines)) => TypeSize::One,
                _ => TypeSize::Men(None),
            };
            self.offer_type(&NewType {
                name: text,
                branch,
                size,
            });
        }
    }
}

/// The rows that have a type and no nation.
fn unowned_rows<'c>(
    kinds: Option<&'c SurveyedColumn>,
    owners: Option<&'c SurveyedColumn>,
) -> impl Iterator<Item = u32> + 'c {
    let rows = kinds
        .into_iter()
        .flat_map(|kinds| &kinds.texts)
        .map(|it| it.0);
    rows.filter(move |&row| owners.is_none_or(|owners| owners.text_in(row).is_none()))
}

fn key_in(column: &SurveyedColumn, row: u32) -> Option<Text> {
    let number = column
        .number_in(row)
        .map(|number| number.to_string().into());
    column.text_in(row).map(name::key).or(number)
}

/// Whether a column belongs to the first unit of a row, where a row may have several.
fn is_in_block_of(kind: Option<&SurveyedColumn>, column: &SurveyedColumn, tab: &Tab) -> bool {
    let Some(kind) = kind else {
        return true;
    };
    let next_block = tab.twins_of(kind).find(|twin| twin.at > kind.at);
    next_block.is_none_or(|next| (kind.id.index..next.id.index).contains(&column.id.index))
}

/// Whether most of a column's numbers stand in rows where some others have none.
fn fills_gaps_of(column: &SurveyedColumn, others: &[&SurveyedColumn]) -> bool {
    let is_gap = |row| {
        others
            .iter()
            .all(|it| it.number_in(row).is_none_or(|it| it == 0.0))
    };
    let filled = column.numbers.iter().filter(|it| it.1 != 0.0);
    filled.filter(|it| is_gap(it.0)).count() * 2 > column.spread.filled
}

/// `"Foot" + "Horse"`, or `none`.
fn sum_label(columns: &[&SurveyedColumn]) -> String {
    let labels: Vec<String> = columns.iter().map(|column| column.label()).collect();
    if labels.is_empty() {
        super::fields::NO_COLUMN.into()
    } else {
        labels.join(" + ")
    }
}
