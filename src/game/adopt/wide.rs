//! Reads a roster that has a column for each unit type: which columns are troops, and what they count.

use super::Planner;
use super::formulas::Usage;
use super::guess::Guess;
use super::plan::SetupRow;
use super::survey::{ColumnId, Spread, SurveyedColumn, Tab};
use super::troops::Likelihood;
use super::types::{NewType, TypeSize};
use super::words::{self, Branch};
use crate::game::TableId;
use crate::game::load::without_note;

/// A column whose numbers never reach this could be things that are counted one by one.
const FEW: f64 = 100.0;

/// Why a column is, or is not, taken for troops.
#[derive(Clone, Copy, PartialEq)]
enum ColumnVerdict {
    Named,
    /// The GM's formula adds it to columns that are named as troops.
    AddedIn,
    /// It only stands among troops, and holds numbers that could be troops too.
    Unknown,
    /// Its header or its values say that it is something else.
    Other,
    /// It is named as troops, but holds formulas, or numbers that count nothing.
    Unfit,
}

impl<'a> Planner<'a> {
    /// How likely a tab is to be a wide roster, and why. `None` if nothing suggests it.
    pub(super) fn judge_as_wide(&self, tab: &'a Tab<'a>) -> Option<(Likelihood, &'static str)> {
        let named = self.named_as_troops(tab);
        let added = self.added_to_troops(tab, &named);
        let counts = || tab.columns.iter().filter(|it| self.may_count_troops(it));
        let are_flags = counts().any(|it| it.spread.filled > 0)
            && counts().all(|column| column.spread.largest <= 1.0);
        let are_built_in = named
            .iter()
            .all(|it| self.types.known_as(type_name(it)).is_some());
        if are_flags && !tab.is_military() && (named.is_empty() || !are_built_in) {
            let why = "Its numbers are all 0 or 1, like ticks in a list.";
            return (!named.is_empty()).then_some((Likelihood::Unlikely, why));
        }
        let has_values = named.iter().any(|column| column.spread.filled > 0);
        let has_men = named.iter().any(|column| column.spread.is_like_men());
        let is_mostly_troops = (named.len() + added.len()) * 2 > counts().count();
        let is_mostly_numbers = tab.columns.iter().filter(|it| it.holds_words()).count() <= 3;
        let why_named = "It has columns of numbers that are headed as troops.";
        Some(match named.len() {
            1.. if tab.is_military() => (Likelihood::Sure, why_named),
            2.. if is_mostly_troops => (Likelihood::Sure, why_named),
            2.. if has_values => (Likelihood::Likely, why_named),
            1 if has_men || !added.is_empty() => (Likelihood::Likely, why_named),
            1.. => (
                Likelihood::Possible,
                "Few of its columns are headed as troops.",
            ),
            0 if tab.is_military() && counts().next().is_some() && is_mostly_numbers => (
                Likelihood::Likely,
                "Its name says so, but its headers do not.",
            ),
            0 if tab
                .columns
                .iter()
                .any(|it| it.words.names_troops() && it.holds_numbers() && !self.is_copy(it)) =>
            {
                (
                    Likelihood::Possible,
                    "Its numbers of troops are formulas, or not whole.",
                )
            }
            0 if self.has_large_sum(tab) => (
                Likelihood::Possible,
                "It adds up large whole numbers, but no header names troops.",
            ),
            0 => return None,
        })
    }

    fn is_copy(&self, column: &SurveyedColumn) -> bool {
        let sources = self.survey.sources(column, Some(2));
        sources.iter().any(|source| source.tab != column.id.tab)
    }

    /// Whether a column's values, and its header, leave room for it to be troops.
    fn may_count_troops(&self, column: &SurveyedColumn) -> bool {
        let is_of_one_unit = self.slot_named_by(TableId::Units, column).is_some();
        column.could_count()
            // Columns headed by turns or years are a history.
&& column.title.contains(char::is_alphabetic) && !column.words.has_any(words::NOT_TROOPS)
            && !self.used.contains(&column.id)
            && !self.evidence.book.aliases.ignores(&column.title)
            && (!is_of_one_unit || column.words.names_troops() && !column.is_empty())
    }

    fn named_as_troops(&self, tab: &'a Tab<'a>) -> Vec<&'a SurveyedColumn<'a>> {
        let is_named = |column: &&SurveyedColumn| {
            let name = type_name(column);
            column.words.names_troops()
                || self.types.known_as(name).is_some()
                || column.words.count() > 1 && self.types.meant_by(name).is_some()
        };
        let counts = tab.columns.iter().filter(|it| self.may_count_troops(it));
        counts.filter(is_named).collect()
    }

    /// The other typed columns that a formula adds to some troops.
    fn added_to_troops(&self, tab: &Tab, troops: &[&SurveyedColumn]) -> Vec<ColumnId> {
        let is_troops = |id: &ColumnId| troops.iter().any(|column| column.id == *id);
        let mut added = vec![];
        for sum in self.survey.columns() {
            let terms = sum.inputs_that_are(Usage::Added);
            let terms: Vec<ColumnId> = terms.filter(|id| id.tab == tab.index).collect();
            if !terms.iter().any(is_troops) {
                continue;
            }
            for id in terms {
                if !is_troops(&id)
                    && !added.contains(&id)
                    && self.may_count_troops(self.survey.column(id))
                {
                    added.push(id);
                }
            }
        }
        added
    }

    /// Whether a formula of a tab adds up several of its columns that could be men.
    fn has_large_sum(&self, tab: &Tab) -> bool {
        tab.columns.iter().any(|sum| {
            let terms = sum
                .inputs_that_are(Usage::Added)
                .map(|id| self.survey.column(id));
            let terms = terms.filter(|it| it.id.tab == tab.index && self.may_count_troops(it));
            terms.filter(|column| column.spread.is_like_men()).count() > 1
        })
    }

    /// Plans the columns of a listed roster, and says whether its cells count men.
    pub(super) fn plan_wide_roster(&mut self, tab: &'a Tab<'a>) -> bool {
        let verdicts = self.verdicts_on(tab);
        let troops = verdicts.iter().filter(|it| it.2).map(|it| it.0);
        let counts_men = self.ask_whether_men(tab, &troops.collect::<Vec<_>>());
        let cells_are = if counts_men { "men" } else { "units" };
        let listing = SetupRow::tab(TableId::Units, tab).with("Cells are", cells_are);
        self.plan.put(listing);

        let mut last_size = TypeSize::Men(None);
        for (column, verdict, is_taken) in verdicts {
            let size = size_of(tab, column, counts_men).unwrap_or(last_size);
            if is_taken {
                last_size = size;
            }
            self.offer_column(column, verdict, is_taken, size, counts_men);
        }
        counts_men
    }

    /// Each column that could be mistaken for troops, with whether it is taken for them.
    fn verdicts_on(&self, tab: &'a Tab<'a>) -> Vec<(&'a SurveyedColumn<'a>, ColumnVerdict, bool)> {
        let named = self.named_as_troops(tab);
        let added = self.added_to_troops(tab, &named);
        let is_shared = [TableId::Nations, TableId::Places]
            .iter()
            .any(|&it| self.plan.lists(it, tab.name()));
        // A GM who adds up the troops has shown which they are. With no such sum, all may be.
        let has_sum = tab.columns.iter().any(|sum| {
            let mut terms = sum.inputs_that_are(Usage::Added);
            terms.any(|id| named.iter().any(|column| column.id == id))
        });
        let mut verdicts = vec![];
        for column in &tab.columns {
            let is_free = !column.holds_words()
                && !column.title.is_empty()
                && !self.used.contains(&column.id);
            let is_field = self.slot_named_by(TableId::Units, column).is_some();
            let verdict = if named.iter().any(|it| it.id == column.id) {
                ColumnVerdict::Named
            } else if added.contains(&column.id) {
                ColumnVerdict::AddedIn
            } else if !is_free || is_field || self.evidence.book.aliases.ignores(&column.title) {
                continue;
            } else if column.words.names_troops()
                && column.holds_numbers()
                && (column.inputs.len() < 2 || named.is_empty())
            {
                ColumnVerdict::Unfit
            } else if column.is_worked_out || column.is_empty() {
                continue;
            } else if self.may_count_troops(column) {
                ColumnVerdict::Unknown
            } else if is_shared {
                continue;
            } else {
                ColumnVerdict::Other
            };
            let is_taken = match verdict {
                ColumnVerdict::Named | ColumnVerdict::AddedIn => true,
                ColumnVerdict::Unknown => {
                    let is_like_troops =
                        column.words.names_people() || tab.is_military() && !has_sum;
                    named.is_empty() || is_like_troops && !is_shared
                }
                ColumnVerdict::Unfit => named.is_empty() && column.spread.is_whole,
                ColumnVerdict::Other => false,
            };
            verdicts.push((column, verdict, is_taken));
        }
        verdicts
    }

    fn ask_whether_men(&mut self, tab: &Tab, troops: &[&SurveyedColumn]) -> bool {
        // Guns, forts and ships are few even where the other cells count men.
        let soldiers = troops.iter().filter(|column| {
            !is_equipment(tab, column)
                || column.spread.is_like_men() && branch_of(tab, column) == Some(Branch::Guns)
        });
        let spread = Spread::of(soldiers.flat_map(|it| &it.numbers).map(|it| it.1));
        let is_men = spread.is_like_men();
        let is_clear = !(30.0..200.0).contains(&spread.median);
        let answers = if is_men {
            ["men", "units"]
        } else {
            ["units", "men"]
        };
        let why = match spread.filled {
            0 => "It has no soldiers, or none yet.".to_owned(),
            _ => format!("A usual cell of soldiers holds {}.", spread.median),
        };
        let guess = Guess::new(
            format!("What do the cells of {} count?", tab.name()),
            answers,
        )
        .sure_if(is_clear)
        .why(why)
        .told(
            tab.name(),
            &format!("Do the cells of {{}} count {}? Taken as yes.", answers[0]),
            &format!("The cells of {{}} count {}.", answers[0]),
        );
        answers[self.plan.ask(guess)] == "men"
    }

    /// Asks whether one column holds troops, and of which type and size.
    fn offer_column(
        &mut self,
        column: &SurveyedColumn,
        verdict: ColumnVerdict,
        is_taken: bool,
        size: TypeSize,
        counts_men: bool,
    ) {
        let tab = self.survey.tab_of(column);
        let title = type_name(column);
        // A header such as Soldiers is also a column of Units, so its type needs another name.
        let is_field = self.slot_named_by(TableId::Units, column).is_some();
        let name = if is_field {
            format!("{title} troops")
        } else {
            title.into()
        };
        let new_type = NewType {
            name: &name,
            branch: branch_of(tab, column),
            size,
        };
        let mut answers = self.type_answers(&new_type, counts_men);
        for (_, rows) in &mut answers {
            if is_field || column.is_worked_out {
                let read_only = if column.is_worked_out { "yes" } else { "" };
                rows.push(
                    SetupRow::field(TableId::Units, tab, &name, column)
                        .with("Read only", read_only),
                );
            }
        }
        let is_slip = self.types.meant_by(&name).is_some();
        let left_out = (
            "no troops".to_owned(),
            vec![SetupRow::ignore(&column.title)],
        );
        answers.insert(if is_taken { answers.len() } else { 0 }, left_out);
        if !is_taken {
            answers.truncate(3);
        }

        let why = match verdict {
            ColumnVerdict::Named => "Its header names troops.",
            ColumnVerdict::AddedIn => "Your formulas add it to other troops.",
            ColumnVerdict::Unknown if is_taken => {
                "It holds whole numbers, and stands among troops."
            }
            ColumnVerdict::Unknown => "It holds whole numbers, but no sum of troops takes it in.",
            ColumnVerdict::Other => "Its header or its values are not those of troops.",
            ColumnVerdict::Unfit if column.is_worked_out => {
                "It holds formulas, which no turn changes."
            }
            ColumnVerdict::Unfit => "Its header names troops, but not all its numbers are whole.",
        };
        let is_sure = !matches!(verdict, ColumnVerdict::Unknown | ColumnVerdict::Unfit);
        let question = format!("What does {} hold?", column.describe());
        let guess = Guess::new(question, answers.iter().map(|it| &it.0))
            .sure_if(is_sure)
            .why(why);
        let label = column.label();
        let sheet = tab.name();
        let guess = match self.types.meant_by(&name) {
            Some(known) if is_taken && is_slip => {
                let line = format!("{label} means {known}.");
                guess.told("", &line, &line)
            }
            _ if !is_taken => guess.told(
                &label,
                &format!("Are there troops under {{}} on {sheet}? Taken as no."),
                &format!("Your own columns on {sheet}: {{}}."),
            ),
            _ => guess.told(
                &label,
                &format!("Are there troops under {{}} on {sheet}? Taken as yes."),
                match size {
                    TypeSize::One if counts_men => "Troops, counted one by one: {}.",
                    _ => "Troops: {}.",
                },
            ),
        };
        if is_taken {
            self.note_type(&name);
        }
        self.plan
            .offer(guess, answers.into_iter().map(|it| it.1).collect());
    }
}

/// A header without its note: `Infantry`, from `Infantry (men)`.
fn type_name<'c>(column: &'c SurveyedColumn) -> &'c str {
    without_note(&column.title).unwrap_or(&column.title)
}

fn branch_of(tab: &Tab, column: &SurveyedColumn) -> Option<Branch> {
    column.words.branch().or(tab.branch())
}

fn is_equipment(tab: &Tab, column: &SurveyedColumn) -> bool {
    let equipment = [Branch::Guns, Branch::Forts, Branch::Ships, Branch::Machines];
    branch_of(tab, column).is_some_and(|branch| equipment.contains(&branch))
}

/// How large one unit of a column's type is. `None` where only its neighbours can tell.
fn size_of(tab: &Tab, column: &SurveyedColumn, counts_men: bool) -> Option<TypeSize> {
    let branch = branch_of(tab, column);
    let is_few = column.spread.largest < FEW;
    Some(match branch {
        Some(Branch::Ships | Branch::Machines) => TypeSize::One,
        _ if !counts_men => TypeSize::Men(None),
        Some(Branch::Guns | Branch::Forts) if is_few => TypeSize::One,
        // 90 riders are 90 men, however many the other columns hold.
        Some(_) => TypeSize::Men(None),
        None if column.words.names_people() => TypeSize::Men(None),
        None if column.spread.filled == 0 => return None,
        None if is_few => TypeSize::One,
        None => TypeSize::Men(None),
    })
}
