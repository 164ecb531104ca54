//! Copies the units of a roster that cannot be played where it is, such as one with several units on a
//! row, or with no types. Each unit gets a row of its own on a new sheet.

use super::Adopter;
use super::amounts::UnitColumns;
use super::guess::Guess;
use super::plan::SetupRow;
use super::survey::{SurveyedColumn, Tab};
use super::troops::{Owners, TroopTab};
use super::types::{NewType, TypeSize};
use super::words::is_type_name;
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
/// The type of the units whose rows give none.
const PLAIN_TYPE: &str = "Troops";

/// One unit of the GM's roster.
struct FoundUnit<'a, 'b> {
    row: u32,
    columns: &'b UnitColumns<'a>,
    /// The column of the cell that shows it to be there.
    source: u32,
    kind: &'a str,
}

impl<'a> Adopter<'a> {
    /// Copies a roster's units if it cannot be played where it is, and says whether it did.
    pub(super) fn plan_copy(&mut self, roster: &TroopTab<'a>, first: &UnitColumns<'a>) -> bool {
        let tab = roster.tab;
        let blocks = blocks_like(first, tab);
        let Some(reason) = self.reason_to_copy(roster, &blocks) else {
            return false;
        };
        let room = LONGEST_SHEET_NAME - SHEET_ENDING.len();
        let sheet = tab.name().chars().take(room).collect::<String>() + SHEET_ENDING;
        let question = format!("How are the units on {} played?", tab.name());
        let answers = [
            format!("copied to {sheet}"),
            "in place, as far as can be".into(),
        ];
        let guess = Guess::new(question, answers)
            .why(format!(
                "No turn can play {} as it is, since {reason}.",
                tab.name()
            ))
            .asked(
                tab.name(),
                "May turns leave {} alone? Their units are copied to new sheets, to be played.",
            );
        if self.plan.ask(guess) != 0 {
            return false;
        }

        self.plan.add_sheet(&sheet, HEADERS);
        self.plan.put(SetupRow::listing(TableId::Units, &sheet, 0));
        let mut units: Vec<FoundUnit> = blocks.iter().flat_map(units_in).collect();
        units.sort_by_key(|unit| unit.row);
        self.copy_units(roster, &units, &sheet);
        for block in &blocks {
            self.plan_types_in(tab, block);
        }
        if units.iter().any(|unit| unit.kind == PLAIN_TYPE) {
            self.offer_type(&NewType {
                name: PLAIN_TYPE,
                branch: None,
                size: TypeSize::Men(None),
            });
        }
        self.keep_tab_out(TableId::Units, tab);
        true
    }

    fn reason_to_copy(&self, roster: &TroopTab, blocks: &[UnitColumns]) -> Option<String> {
        // Only the loader can follow a row to its formation.
        if matches!(roster.owners, Some(Owners::Parent)) {
            return None;
        }
        let first = &blocks[0];
        let needs_types = !self.evidence.declared.unit_types.is_empty();
        let untyped = first.untyped_cells().next().filter(|_| needs_types);
        if blocks.len() > 1 {
            Some("it has several units on a row".into())
        } else if let Some(amount) = first
            .amounts()
            .find(|it| it.has_formulas && it.inputs.is_empty())
        {
            Some(format!(
                "some of its numbers under {} are formulas",
                amount.label()
            ))
        } else {
            untyped.map(|(row, _)| format!("row {} has no unit type", row + 1))
        }
    }

    fn copy_units(&mut self, roster: &TroopTab<'a>, units: &[FoundUnit<'a, '_>], sheet: &str) {
        let tab = roster.tab;
        let places = self.headed(TableId::Units, tab, unit::PLACE.slot);
        let first_column = units.iter().map(|unit| unit.source).min().unwrap_or(0);
        let labels = self.label_columns(roster, first_column);
        let names = labels.last().copied();
        let armies = labels.first().copied().filter(|_| labels.len() > 1);
        for unit in units {
            let texts = [
                nation_in(roster, unit.row),
                text_in(armies, unit.row),
                text_in(names, unit.row),
                unit.kind,
                &self.left_of(unit.columns.count.as_slice(), unit.row),
                &self.left_of(&unit.columns.men, unit.row),
                text_in(places.filter(|_| !self.places.is_empty()), unit.row),
                &tab.sheet.address(unit.row, unit.source).to_string(),
            ];
            self.plan.add_state(sheet, &HEADERS, &texts);
        }
    }

    /// The columns of words that stand before the units, from the largest formation to the smallest.
    fn label_columns(&self, roster: &TroopTab<'a>, end: u32) -> Vec<&'a SurveyedColumn<'a>> {
        let before = roster.tab.columns.iter().take_while(|column| {
            column.at < end && self.slot_named_by(TableId::Units, column) != Some(unit::PLACE.slot)
        });
        let labels = before.filter(|it| it.holds_words() && !roster.names_owners_in(it));
        labels.collect()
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
        return vec![first.clone()];
    };
    let mut blocks = vec![];
    for start in tab.repeats_of(kind).filter(|it| it.at >= kind.at) {
        let shift = start.id.index - kind.id.index;
        let men = first.men.iter().filter_map(|it| shifted(tab, it, shift));
        blocks.push(UnitColumns {
            kind: Some(start),
            count: first.count.and_then(|it| shifted(tab, it, shift)),
            men: men.collect(),
        });
    }
    blocks
}

/// The column so many places to the right of another, if it has the same header.
fn shifted<'a>(
    tab: &'a Tab<'a>,
    column: &SurveyedColumn,
    shift: usize,
) -> Option<&'a SurveyedColumn<'a>> {
    let other = tab.columns.get(column.id.index + shift);
    other.filter(|other| other.title == column.title)
}

fn units_in<'a, 'b>(columns: &'b UnitColumns<'a>) -> Vec<FoundUnit<'a, 'b>> {
    let mut cells = vec![];
    if let Some(kinds) = columns.kind {
        let named = kinds.texts.iter().filter(|it| is_type_name(it.1));
        cells.extend(named.map(|&(row, kind)| (row, kinds.at, kind)));
    }
    let untyped = columns.untyped_cells();
    cells.extend(untyped.map(|(row, source)| (row, source, PLAIN_TYPE)));
    let units = cells.into_iter().map(|(row, source, kind)| FoundUnit {
        row,
        columns,
        source,
        kind,
    });
    units.collect()
}

fn text_in<'a>(column: Option<&SurveyedColumn<'a>>, row: u32) -> &'a str {
    column.and_then(|column| column.text_in(row)).unwrap_or("")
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
