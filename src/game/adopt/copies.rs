//! Copies the units of a roster that no turn could write back to: one with several units on a row, or
//! one that keeps a starting number and its losses. Each gets a row of its own on a new sheet.

use super::Planner;
use super::guess::Guess;
use super::plan::SetupRow;
use super::rows::UnitColumns;
use super::survey::{SurveyedColumn, Tab};
use super::troops::{Owners, TroopTab};
use crate::game::{TableId, unit};

const HEADERS: [&str; 8] = [
    "Nation",
    "Army",
    "Name",
    "Type",
    "Count",
    "Men",
    "Place",
    "Copied from",
];

/// The most characters that a sheet's name may have.
const LONGEST_SHEET_NAME: usize = 31;
const SHEET_ENDING: &str = " units";

impl<'a> Planner<'a> {
    /// Copies a roster's units if it cannot be played where it is, and says whether it did.
    pub(super) fn plan_copy(&mut self, roster: &TroopTab<'a>, first: &UnitColumns<'a>) -> bool {
        let tab = roster.tab;
        let blocks = blocks_like(first, tab);
        let mut amounts = first.count.iter().chain(&first.men);
        let losses = amounts.find_map(|amount| self.losses_from(amount));
        let is_by_parent = matches!(roster.owners, Some(Owners::Parent));
        let reason = match losses {
            _ if first.kind.is_none() || is_by_parent => return false,
            _ if blocks.len() > 1 => "it has several units on a row".to_owned(),
            Some(losses) => format!("it keeps its losses apart, in {}", losses.label()),
            None => return false,
        };
        let start = tab
            .name()
            .chars()
            .take(LONGEST_SHEET_NAME - SHEET_ENDING.len());
        let sheet = start.collect::<String>() + SHEET_ENDING;
        let answers = [
            format!("copied to {sheet}"),
            "in place: one unit a row, losses not taken off".into(),
        ];
        let guess = Guess::new(
            format!("How are the units on {} played?", tab.name()),
            answers,
        )
        .why(format!(
            "No turn can write to {}, since {reason}.",
            tab.name()
        ))
        .told(
            tab.name(),
            "May turns leave {} alone? Their units, less losses, are copied to new sheets.",
            "",
        );
        if self.plan.ask(guess) != 0 {
            return false;
        }
        self.plan.add_sheet(&sheet, HEADERS);
        self.plan.put(SetupRow::listing(TableId::Units, &sheet, 0));
        self.copy_units(roster, &blocks, &sheet);
        for block in &blocks {
            self.plan_types_in(tab, block);
        }
        self.keep_tab_out(TableId::Units, tab);
        true
    }

    fn copy_units(&mut self, roster: &TroopTab<'a>, blocks: &[UnitColumns<'a>], sheet: &str) {
        let tab = roster.tab;
        let place = self.headed(TableId::Units, tab, unit::PLACE.slot);
        let labels = self.label_columns(roster, blocks);
        let mut units: Vec<(u32, &UnitColumns, &SurveyedColumn, &str)> = vec![];
        for block in blocks {
            for kinds in block.kind.iter() {
                let named = kinds
                    .texts
                    .iter()
                    .filter(|it| it.1.contains(char::is_alphanumeric));
                units.extend(named.map(|&(row, kind)| (row, block, *kinds, kind)));
            }
        }
        units.sort_by_key(|unit| unit.0);
        for (row, block, kinds, kind) in units {
            let label = |column: Option<&&'a SurveyedColumn<'a>>| {
                column.and_then(|it| it.text_in(row)).unwrap_or("")
            };
            let count = self.left_of(block.count.as_slice(), row);
            let men = self.left_of(&block.men, row);
            let army = label(labels.first().filter(|_| labels.len() > 1));
            let source = tab.sheet.address(row, kinds.at).to_string();
            let texts = [
                nation_in(roster, row),
                army,
                label(labels.last()),
                kind,
                &count,
                &men,
                label(place.as_ref()),
                &source,
            ];
            self.plan.add_state(sheet, &HEADERS, &texts);
        }
    }

    /// The columns of words that stand before the units, from the largest formation to the smallest.
    fn label_columns(
        &self,
        roster: &TroopTab<'a>,
        blocks: &[UnitColumns],
    ) -> Vec<&'a SurveyedColumn<'a>> {
        let first_kind = blocks[0].kind.map_or(0, |kinds| kinds.id.index);
        let before = roster.tab.columns[..first_kind].iter();
        let is_place =
            |it: &SurveyedColumn| self.slot_named_by(TableId::Units, it) == Some(unit::PLACE.slot);
        let is_owner = |it: &SurveyedColumn| matches!(roster.owners, Some(Owners::Column(owners)) if owners.id == it.id);
        let labels = before.take_while(|it| !is_place(it));
        labels
            .filter(|it| it.holds_words() && !is_owner(it))
            .collect()
    }

    /// The sum of some amounts in a row, less their losses. It is blank if they all are.
    fn left_of(&self, amounts: &[&SurveyedColumn], row: u32) -> String {
        let left = amounts.iter().filter_map(|amount| {
            let lost = self.losses_from(amount).and_then(|it| it.number_in(row));
            Some(amount.number_in(row)? - lost.unwrap_or(0.0))
        });
        let sum = left.reduce(|sum, more| sum + more);
        sum.map_or(String::new(), |sum| sum.max(0.0).round().to_string())
    }
}

/// The columns of each unit of a row. The others repeat the headers of the first.
fn blocks_like<'a>(first: &UnitColumns<'a>, tab: &'a Tab<'a>) -> Vec<UnitColumns<'a>> {
    let Some(kind) = first.kind else {
        return vec![];
    };
    let starts = tab.columns[kind.id.index..]
        .iter()
        .filter(|it| it.title == kind.title);
    let blocks = starts.map(|start| {
        let shift = start.id.index - kind.id.index;
        let twin = |column: &'a SurveyedColumn<'a>| {
            tab.columns
                .get(column.id.index + shift)
                .filter(|it| it.title == column.title)
        };
        UnitColumns {
            kind: Some(start),
            count: first.count.and_then(twin),
            men: first.men.iter().copied().filter_map(twin).collect(),
        }
    });
    blocks.collect()
}

/// The nation of a row, or else of the nearest row above that names one.
fn nation_in<'a>(roster: &TroopTab<'a>, row: u32) -> &'a str {
    match roster.owners {
        Some(Owners::Fixed(nation)) => nation,
        Some(Owners::Column(column)) => {
            let so_far = &column.texts[..column.texts.partition_point(|it| it.0 <= row)];
            so_far.last().map_or("", |it| it.1)
        }
        _ => roster.tab.name(),
    }
}
