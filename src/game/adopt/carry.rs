//! Finds the GM's paste-values step: a typed column, and a formula for what it will be next turn.

use super::fields::TopicTabs;
use super::guess::Guess;
use super::plan::SetupRow;
use super::survey::SurveyedColumn;
use super::{Adopter, points, words};
use crate::schema::name;

/// A column that takes the value of another at each turn's end.
pub struct CarriedPair<'a> {
    pub present: &'a SurveyedColumn<'a>,
    pub future: &'a SurveyedColumn<'a>,
}

impl CarriedPair<'_> {
    /// Adds the step to the present column's row of Layout. What the turn spends or changes is kept.
    pub fn carrying(&self, row: SetupRow) -> SetupRow {
        row.with("Next from", &self.future.pointer())
            .with("Keep changes", "yes")
    }
}

/// What shows that one column is the future of another.
struct PairSigns {
    /// The headers are the same, but for words of time.
    has_same_subject: bool,
    /// The future's header is the present's, cut short or with words left out.
    has_like_subject: bool,
    is_worked_out_from_it: bool,
    is_beside_it: bool,
    has_like_values: bool,
}

impl PairSigns {
    fn score(&self) -> i32 {
        let signs = [
            (self.has_same_subject, 1),
            (self.has_like_subject, 3),
            (self.is_worked_out_from_it, 2),
            (self.is_beside_it, 1),
            (self.has_like_values, 1),
        ];
        points(&signs)
    }

    fn is_likely(&self) -> bool {
        self.score() >= 4
    }

    fn is_sure(&self) -> bool {
        self.has_like_subject && self.is_worked_out_from_it && self.has_like_values
    }

    fn in_words(&self) -> String {
        let signs = [
            (self.has_like_subject, "the headers are alike"),
            (self.is_worked_out_from_it, "one reads the other"),
            (self.is_beside_it, "they are side by side"),
            (self.has_like_values, "their values are close"),
        ];
        let shown = signs.iter().filter(|it| it.0).map(|it| it.1);
        name::join(shown, "and")
    }
}

impl<'a> Adopter<'a> {
    /// Asks, of each formula that may work out a future, which typed column takes its value.
    pub(super) fn plan_carried(&mut self, topics: &TopicTabs<'a>) -> Vec<CarriedPair<'a>> {
        let futures = topics.columns.iter().copied();
        let futures = futures.filter(|it| it.is_worked_out && self.may_be_future(it));
        let mut candidates: Vec<_> = futures
            .map(|future| (future, self.presents_of(future)))
            .collect();
        // The best pairs choose first, so that a doubtful one cannot take their column.
        candidates.sort_by_key(|(_, presents)| {
            std::cmp::Reverse(presents.first().map(|(signs, _)| signs.score()))
        });
        let mut pairs: Vec<CarriedPair> = vec![];
        for (future, mut presents) in candidates {
            presents.retain(|(_, column)| pairs.iter().all(|it| it.present.id != column.id));
            let is_likely = presents.first().is_some_and(|(signs, _)| signs.is_likely());
            if !is_likely && self.is_a_step_towards(future, &pairs) {
                continue;
            }
            if let Some(present) = self.ask_for_present(future, &presents) {
                pairs.push(CarriedPair { present, future });
            }
        }
        pairs
    }

    /// Whether a formula's header speaks of the future, or it stands as a future does: beside a column
    /// whose header it extends, adding to that column, and read by no other formula.
    fn may_be_future(&self, formula: &SurveyedColumn) -> bool {
        if formula.words.has_any(&words::FUTURE) {
            return true;
        }
        let before = &self.survey.tab_of(formula).columns[..formula.id.index];
        let continues = before.last().is_some_and(|it| {
            !it.is_worked_out && formula.adds(it) && it.words.subject().is_within(&formula.words)
        });
        let mut inputs = self.survey.columns().flat_map(|column| &column.inputs);
        continues && !inputs.any(|input| input.column == formula.id)
    }

    /// The typed columns of a future column's tab, those most likely to be its present first.
    fn presents_of(&self, future: &SurveyedColumn) -> Vec<(PairSigns, &'a SurveyedColumn<'a>)> {
        let sources = self.survey.sources(future, None);
        let subject = future.words.subject();
        // With no word for the future, only money is carried unasked: "Gold total" may be just a total.
        let is_worded = future.words.has_any(&words::FUTURE) || future.words.has_any(&words::MONEY);
        let mut presents = vec![];
        for column in &self.survey.tab_of(future).columns {
            if column.is_worked_out || column.holds_words() != future.holds_words() {
                continue;
            }
            let other = column.words.subject();
            let signs = PairSigns {
                has_same_subject: subject == other,
                has_like_subject: subject.is_within(&other) || subject.is_within(&column.words),
                is_worked_out_from_it: sources.contains(&column.id),
                is_beside_it: column.id.index + 1 == future.id.index,
                has_like_values: is_worded && are_close(column.spread.median, future.spread.median),
            };
            if signs.score() >= 2 {
                presents.push((signs, column));
            }
        }
        presents.sort_by_key(|(signs, _)| std::cmp::Reverse(signs.score()));
        presents.truncate(3);
        presents
    }

    /// Whether a column only feeds or repeats a future that is carried already.
    fn is_a_step_towards(&self, future: &SurveyedColumn, pairs: &[CarriedPair]) -> bool {
        let original = self.survey.original(future);
        pairs.iter().any(|pair| {
            original.id == self.survey.original(pair.future).id
                || future.words.subject() == pair.future.words.subject()
        })
    }

    fn ask_for_present(
        &mut self,
        future: &SurveyedColumn,
        presents: &[(PairSigns, &'a SurveyedColumn<'a>)],
    ) -> Option<&'a SurveyedColumn<'a>> {
        let best = presents.first().filter(|(signs, _)| signs.is_likely());
        let mut columns: Vec<_> = presents.iter().map(|&(_, column)| Some(column)).collect();
        columns.insert(if best.is_some() { columns.len() } else { 0 }, None);
        let answers = (columns.iter()).map(|it| it.map_or("none".into(), |it| it.label()));
        let question = format!("Which column takes the value of {}?", future.describe());
        let guess = Guess::new(question, answers);
        let guess = match best {
            Some((signs, present)) => guess
                .sure_if(signs.is_sure())
                .why(format!("Each turn, since {}.", signs.in_words()))
                .asked_or_stated(
                    &present.label(),
                    &format!(
                        "Should {{}} take the value of {} each turn?",
                        future.describe()
                    ),
                    &format!("Carried forward each turn on {}: {{}}.", future.sheet),
                ),
            None => guess
                .why("No typed column on its tab is like it. Only one on the same tab can take it.")
                .asked(
                    &future.describe(),
                    "Is {} pasted anywhere each turn? Taken as no.",
                ),
        };
        columns[self.plan.ask(guess)]
    }
}

/// Whether neither number is more than twice the other, or one of them says nothing.
fn are_close(first: f64, second: f64) -> bool {
    first == 0.0 || second == 0.0 || (0.5..=2.0).contains(&(first / second))
}
