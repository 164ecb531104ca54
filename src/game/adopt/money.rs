//! Finds each nation's treasury and income.

use super::carry::CarriedPair;
use super::fields::TopicTabs;
use super::formulas::Usage;
use super::guess::Guess;
use super::plan::SetupRow;
use super::survey::SurveyedColumn;
use super::{Adopter, points, words};
use crate::game::nation;
use crate::schema::{Column, name};

/// The least score of a column that is taken for the treasury, and of one that is so beyond doubt.
const LIKELY_TREASURY: i32 = 5;
const SURE_TREASURY: i32 = 8;
/// By how much a sure column beats the next best.
const CLEAR_LEAD: i32 = 3;

type MaybeColumn<'a> = Option<&'a SurveyedColumn<'a>>;

impl<'a> Adopter<'a> {
    /// Asks for the treasury and the income, and gives the column of each.
    pub(super) fn plan_money(
        &mut self,
        topics: &TopicTabs<'a>,
        carried: &[CarriedPair<'a>],
    ) -> Vec<(&'static Column, MaybeColumn<'a>)> {
        let treasury = self.ask_for_treasury(topics, carried);
        let pair = treasury.and_then(|it| carried.iter().find(|pair| pair.present.id == it.id));
        let income = match pair {
            Some(pair) => self.tell_of_carried_income(topics, pair),
            None => self.ask_for_income(topics, treasury),
        };
        vec![
            (&nation::COLUMNS[nation::TREASURY.slot], treasury),
            (&nation::COLUMNS[nation::INCOME.slot], income),
        ]
    }

    fn ask_for_treasury(
        &mut self,
        topics: &TopicTabs<'a>,
        carried: &[CarriedPair<'a>],
    ) -> MaybeColumn<'a> {
        let named = self.columns_named_like(topics, &nation::COLUMNS[nation::TREASURY.slot]);
        let mut scored = vec![];
        for &column in &topics.columns {
            let rank = named.iter().find(|it| it.1.id == column.id).map(|it| it.0);
            let pair = carried.iter().find(|pair| pair.present.id == column.id);
            let is_copy = self.survey.original(column).id != column.id;
            if rank.is_some() || column.holds_numbers() && !is_copy {
                scored.push((self.score_as_treasury(topics, column, rank, pair), column));
            }
        }
        scored.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        let best = scored.first().map_or(0, |it| it.0);
        let leads = scored
            .get(1)
            .is_none_or(|second| best - second.0 >= CLEAR_LEAD);
        let is_clear = best >= SURE_TREASURY && leads;
        let mut columns: Vec<MaybeColumn> = scored.iter().map(|it| Some(it.1)).collect();
        if best < LIKELY_TREASURY {
            columns.insert(0, None);
        }
        let is_worked_out = columns[0].is_some_and(|column| column.is_worked_out);
        let why = match columns[0] {
            None => "No column looks like money in hand. With none, nobody's spending is limited.",
            Some(_) if is_worked_out => {
                "It holds formulas, so it is Read only: no turn changes it."
            }
            Some(_) => "Its header, its values and the formulas that read it fit best.",
        };
        self.ask_for_column(
            "nation",
            "Treasury",
            &columns,
            is_clear && !is_worked_out,
            why,
        )
    }

    /// `rank` is how well the header names the treasury, if it does, and `pair` the column's future.
    fn score_as_treasury(
        &self,
        topics: &TopicTabs,
        column: &SurveyedColumn,
        rank: Option<usize>,
        pair: Option<&CarriedPair>,
    ) -> i32 {
        let words = &column.words;
        let is_flow = words.has_any(&words::MONEY_FLOW) || words.has_any(&words::FUTURE);
        let by_header = match rank {
            Some(0 | 1) => 12,
            Some(_) => 5,
            None if words.has_any(&words::MONEY) && !is_flow => 3,
            None => -3,
        };
        let tab = self.survey.tab_of(column);
        let has_goods = tab.words.has_any(&words::GOODS)
            || tab.columns.iter().any(|it| it.words.has_any(&words::GOODS));
        let is_fed_by_money = pair.is_some_and(|pair| {
            let inputs = pair.future.inputs.iter();
            let mut inputs = inputs.map(|input| self.survey.column(input.column));
            inputs.any(|input| input.words.has_any(&words::MONEY_FLOW))
        });
        // Nearly every nation has some money, and only a few have any one ore.
        let is_sparse = column.spread.filled * 2 < column.numbers.len();
        let signs = [
            (!column.is_worked_out, 2),
            (topics.is_on_first(column), 1),
            (pair.is_some(), 3),
            (is_fed_by_money, 3),
            (is_sparse, -3),
            (has_goods && words.has_any(&words::PRECIOUS_METAL), -3),
        ];
        by_header + points(&signs)
    }

    /// A treasury that takes its own future needs no income. One that is headed so is still read.
    fn tell_of_carried_income(
        &mut self,
        topics: &TopicTabs<'a>,
        pair: &CarriedPair,
    ) -> MaybeColumn<'a> {
        let difference = format!("{} less {}", pair.future.label(), pair.present.label());
        let guess = Guess::new("What is each nation's income?".into(), [&difference])
            .why(
                "It follows from the treasury's future. Orders are paid on top, and upkeep is not.",
            )
            .stated(&difference, "Income is {}, with upkeep already taken off.");
        self.plan.ask(guess);
        let named = self.columns_named_like(topics, &nation::COLUMNS[nation::INCOME.slot]);
        let mut plain = named
            .into_iter()
            .filter(|&(rank, _)| rank == 0)
            .map(|(_, column)| column);
        plain.find(|column| topics.is_on_first(column))
    }

    fn ask_for_income(
        &mut self,
        topics: &TopicTabs<'a>,
        treasury: MaybeColumn<'a>,
    ) -> MaybeColumn<'a> {
        let named = self.columns_named_like(topics, &nation::COLUMNS[nation::INCOME.slot]);
        let added = treasury.and_then(|treasury| self.added_to(treasury, topics));
        let figures = topics
            .columns
            .iter()
            .copied()
            .filter(|it| it.holds_numbers());
        let worded = figures
            .clone()
            .filter(|column| column.words.has_any(&words::INCOME));
        let mut columns: Vec<MaybeColumn> = vec![];
        let likely = added.into_iter().chain(named.iter().map(|it| it.1));
        add_new(&mut columns, likely.chain(worded));
        let is_sure = added.is_some() || columns.len() == 1 && !named.is_empty();
        if columns.is_empty() {
            columns.push(None);
        }
        add_new(&mut columns, figures.clone().filter(|it| it.is_worked_out));
        add_new(&mut columns, figures);
        columns.retain(|it| it.is_none() || it.map(|it| it.id) != treasury.map(|it| it.id));
        let why = match columns.first()? {
            None => "No column looks like it. With none, no money comes in.",
            Some(_) if added.is_some() => "Your formula for the treasury's future adds it.",
            Some(_) => "Its header says so.",
        };
        let income = self.ask_for_column("nation", "Income", &columns, is_sure, why)?;
        let is_whole_change = added.is_some_and(|added| added.id == income.id);
        self.ask_whether_net(income, topics, is_whole_change);
        Some(income)
    }

    /// The one column that a formula for the treasury's future adds to it, on whichever tab.
    fn added_to(&self, treasury: &SurveyedColumn, topics: &TopicTabs<'a>) -> MaybeColumn<'a> {
        let futures = topics.columns.iter();
        let mut futures = futures.filter(|column| column.words.has_any(&words::FUTURE));
        futures.find_map(|future| {
            let terms = future.inputs_that_are(Usage::Added);
            let terms = terms.map(|id| self.survey.original(self.survey.column(id)));
            let (own, others): (Vec<_>, Vec<_>) = terms.partition(|it| it.id == treasury.id);
            let is_plain = future.inputs.len() == 2 && own.len() == 1 && others.len() == 1;
            let mut columns = topics.columns.iter().copied();
            columns.find(|column| is_plain && column.id == others[0].id)
        })
    }

    /// An income from which the GM has taken upkeep would otherwise be charged it twice.
    fn ask_whether_net(&mut self, income: &SurveyedColumn, topics: &TopicTabs, is_whole: bool) {
        let sources = self.survey.sources(income, Some(3));
        let reads_upkeep = sources.iter().any(|&id| is_upkeep(self.survey.column(id)));
        let is_net = reads_upkeep || is_whole || income.words.has_any(&words::NET);
        let subtracts = income.inputs_that_are(Usage::Subtracted).next().is_some();
        let has_upkeep = topics.columns.iter().any(|column| is_upkeep(column));
        let question = format!("Is upkeep already taken off {}?", income.describe());
        let (why, stated) = match (reads_upkeep || is_whole, is_net) {
            (true, _) => ("Your formulas show it.", "Upkeep is already taken off {}."),
            (_, true) => ("Its header says so.", ""),
            _ => (
                "Nothing shows it, so the turn charges each unit's Maintenance.",
                "Upkeep is charged on top of {}.",
            ),
        };
        let answer = if is_net { "yes" } else { "no" };
        let guess = Guess::yes_or_no(question, is_net)
            .sure_if(reads_upkeep || is_whole || !(is_net || subtracts || has_upkeep))
            .why(why)
            .asked_or_stated(
                &income.describe(),
                &format!("Is upkeep already taken off {{}}? Taken as {answer}."),
                stated,
            );
        self.offer_setting(guess, &["Income is net"]);
    }

    /// Notes a yes-or-no question whose answer is the value of some settings.
    pub(super) fn offer_setting(&mut self, mut guess: Guess, settings: &[&str]) {
        let Some(sheet) = self.evidence.new_settings else {
            let listed = name::join(settings, "and");
            let question = std::mem::take(&mut guess.question);
            let line = format!("{question} If so, set {listed} to yes.");
            let unset = Guess::new(question, ["as your settings say"]);
            self.plan.ask(unset.why(&line).asked(&line, "{}"));
            return;
        };
        let rows = guess.choices.iter().map(|choice| {
            let rows = settings
                .iter()
                .map(|it| SetupRow::new(sheet, "Setting", it));
            rows.map(|row| row.with("Value", &choice.answer)).collect()
        });
        let rows = rows.collect();
        self.plan.offer(guess, rows);
    }
}

fn is_upkeep(column: &SurveyedColumn) -> bool {
    column.words.has_any(&words::UPKEEP)
}

/// Adds those of some columns that are not among the choices yet.
fn add_new<'a>(
    choices: &mut Vec<MaybeColumn<'a>>,
    columns: impl Iterator<Item = &'a SurveyedColumn<'a>>,
) {
    for column in columns {
        if !choices.iter().flatten().any(|known| known.id == column.id) {
            choices.push(Some(column));
        }
    }
}
