//! Says what the cells of a wide roster count, and which type each of its columns is.

use super::Adopter;
use super::guess::Guess;
use super::plan::SetupRow;
use super::survey::{SurveyedColumn, Tab, ValueSpread};
use super::types::{NewType, TypeSize};
use super::wide::{ColumnVerdict, JudgedColumn};
use super::words::TroopKind;
use crate::game::TableId;

/// A column whose numbers never reach this could be things that are counted one by one.
const FEW: f64 = 100.0;
/// A usual cell of this size could be a few men or many units.
const DOUBTFUL_CELLS: std::ops::Range<f64> = 30.0..200.0;

impl<'a> Adopter<'a> {
    /// Plans the columns of a listed roster, and says whether its cells count men.
    pub(super) fn plan_wide_roster(&mut self, tab: &'a Tab<'a>) -> bool {
        let columns = self.judge_columns(tab);
        let counts_men = self.ask_whether_men(tab, &columns);
        let cells_are = if counts_men { "men" } else { "units" };
        self.plan
            .put(SetupRow::tab(TableId::Units, tab).with("Cells are", cells_are));

        let mut neighbours_size = TypeSize::Men(None);
        for judged in &columns {
            let size = size_of(tab, judged.column, counts_men).unwrap_or(neighbours_size);
            if judged.is_troops {
                neighbours_size = size;
            }
            self.offer_column(judged, size, counts_men);
        }
        counts_men
    }

    fn ask_whether_men(&mut self, tab: &Tab, columns: &[JudgedColumn]) -> bool {
        let troops = columns.iter().filter(|it| it.is_troops).map(|it| it.column);
        let soldiers = troops.filter(|column| could_be_soldiers(tab, column));
        let spread = ValueSpread::of(soldiers.flat_map(|it| &it.numbers).map(|it| it.1));
        let mut answers = ["units", "men"];
        if spread.is_like_men() {
            answers.reverse();
        }
        let why = match spread.filled {
            0 => "It has no soldiers, or none yet.".to_owned(),
            _ => format!("A usual cell of soldiers holds {}.", spread.median),
        };
        let question = format!("What do the cells of {} count?", tab.name());
        let asked = format!("Do the cells of {{}} count {}? Taken as yes.", answers[0]);
        let stated = format!("The cells of {{}} count {}.", answers[0]);
        let guess = Guess::new(question, answers)
            .sure_if(!DOUBTFUL_CELLS.contains(&spread.median))
            .why(why)
            .asked_or_stated(tab.name(), &asked, &stated);
        answers[self.plan.ask(guess)] == "men"
    }

    /// Asks whether one column holds troops, and of which type and size.
    fn offer_column(&mut self, judged: &JudgedColumn, size: TypeSize, counts_men: bool) {
        let column = judged.column;
        let tab = self.survey.tab_of(column);
        // A header such as Soldiers is also a column of Units, so its type needs another name.
        let is_field = self.slot_named_by(TableId::Units, column).is_some();
        let mut name = column.bare_title().to_owned();
        if is_field {
            name += " units";
        }
        let new_type = NewType {
            name: &name,
            branch: branch_of(tab, column),
            size,
        };
        let mut answers = self.type_answers(&new_type, counts_men);
        if is_field || column.is_worked_out {
            let listing = SetupRow::field(TableId::Units, tab, &name, column);
            for (_, rows) in &mut answers {
                rows.push(listing.clone().read_only_if(column.is_worked_out));
            }
        }
        let left_out = ("no troops".into(), vec![SetupRow::ignore(&column.title)]);
        if judged.is_troops {
            answers.push(left_out);
            self.types.note(&name);
        } else {
            answers.insert(0, left_out);
        }

        let question = format!("What does {} hold?", column.describe());
        let guess = Guess::new(question, answers.iter().map(|(answer, _)| answer));
        let is_single = counts_men && size == TypeSize::One;
        let guess = explained(guess, judged, self.types.meant_by(&name), is_single);
        self.plan
            .offer(guess, answers.into_iter().map(|(_, rows)| rows).collect());
    }
}

/// Gives a column's guess its reason and its line. `meant` is the type that its header is short for.
fn explained(guess: Guess, judged: &JudgedColumn, meant: Option<&str>, is_single: bool) -> Guess {
    let column = judged.column;
    let why = match judged.verdict {
        ColumnVerdict::Named => "Its header names troops.",
        ColumnVerdict::AddedIn => "Your formulas add it up with other troops.",
        ColumnVerdict::Unknown if judged.is_troops => "It has whole numbers, and is among troops.",
        ColumnVerdict::Unknown => "It has whole numbers, but no sum of troops takes it in.",
        ColumnVerdict::Other => "Its header or its values are not those of troops.",
        ColumnVerdict::Unfit if column.is_worked_out => "It holds formulas, which no turn changes.",
        ColumnVerdict::Unfit => "Its header names troops, but not all its numbers are whole.",
    };
    let is_sure = match judged.verdict {
        ColumnVerdict::Named | ColumnVerdict::AddedIn => true,
        ColumnVerdict::Unknown | ColumnVerdict::Unfit => false,
        // Whole numbers in the hundreds could be men, whatever their header.
        ColumnVerdict::Other => !(column.spread.is_whole && column.spread.is_like_men()),
    };
    let answer = if judged.is_troops { "yes" } else { "no" };
    let asked = format!(
        "Are there troops under {{}} on {}? Taken as {answer}.",
        column.sheet
    );
    let stated = match meant {
        _ if !judged.is_troops => format!("Your own columns on {}: {{}}.", column.sheet),
        Some(known) => format!("{{}} means {known}."),
        None if is_single => "Troops, counted one by one: {}.".into(),
        None => "Troops: {}.".into(),
    };
    guess
        .sure_if(is_sure)
        .why(why)
        .asked_or_stated(&column.label(), &asked, &stated)
}

fn branch_of(tab: &Tab, column: &SurveyedColumn) -> Option<TroopKind> {
    column.words.branch().or(tab.branch())
}

/// Guns, forts and ships are few even where the other cells count men.
fn could_be_soldiers(tab: &Tab, column: &SurveyedColumn) -> bool {
    match branch_of(tab, column) {
        Some(TroopKind::Forts | TroopKind::Ships | TroopKind::Machines) => false,
        Some(TroopKind::Guns) => column.spread.is_like_men(),
        _ => true,
    }
}

/// How large one unit of a column's type is. `None` where only its neighbours can tell.
fn size_of(tab: &Tab, column: &SurveyedColumn, counts_men: bool) -> Option<TypeSize> {
    let is_few = column.spread.largest < FEW;
    Some(match branch_of(tab, column) {
        Some(TroopKind::Ships | TroopKind::Machines) => TypeSize::One,
        _ if !counts_men => TypeSize::Men(None),
        Some(TroopKind::Guns | TroopKind::Forts) if is_few => TypeSize::One,
        // 90 riders are 90 men, however many the other columns hold.
        Some(_) => TypeSize::Men(None),
        None if column.words.names_people() => TypeSize::Men(None),
        None if column.spread.filled == 0 => return None,
        // Nobody lists a handful of men, but 40 or 90 may be a bodyguard.
        None if column.spread.median < DOUBTFUL_CELLS.start => TypeSize::One,
        None => TypeSize::Men(None),
    })
}
