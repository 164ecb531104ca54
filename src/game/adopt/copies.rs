//! Copies the units of a roster that cannot be played where it is, such as one with several units on a
//! row, or with codes or nothing for their types. Each unit gets a row of its own on a new sheet.

use super::Adopter;
use super::amounts::UnitColumns;
use super::codes::CodedRoster;
use super::guess::Guess;
use super::nations::FoundNations;
use super::parents::{ParentLink, blank_nation_question};
use super::plan::SetupRow;
use super::survey::{SurveyedColumn, Tab};
use super::troops::{Owners, TroopTab};
use super::types::{NewType, TypeSize};
use super::words::is_type_name;
use crate::game::{TableId, unit};
use crate::schema::name;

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
/// How many cells one question names.
const MOST_NAMED: usize = 50;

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
    pub(super) fn plan_copy(
        &mut self,
        roster: &TroopTab<'a>,
        first: &UnitColumns<'a>,
        nations: &FoundNations,
    ) -> bool {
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
        let link = self.ask_for_blank_nations(roster, &units, nations, &sheet);
        self.copy_units(roster, &units, link.as_ref(), &sheet);
        self.ask_about_codes(tab, first, &sheet);
        self.ask_about_inexact_numbers(tab, &units, &sheet);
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
        let first = &blocks[0];
        if self.codes_in(roster.tab, first).is_some() {
            return Some("its unit types are numbers".into());
        }
        // Its rows with no type are formations.
        if matches!(roster.owners, Some(Owners::Parent)) {
            return None;
        }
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

    fn codes_in(&self, tab: &Tab, columns: &UnitColumns) -> Option<&'a CodedRoster> {
        let kinds = columns.kind?;
        let mut rosters = self.evidence.coded.iter();
        rosters.find(|it| it.spelt_out.name == tab.name() && it.column == kinds.at)
    }

    fn ask_about_codes(&mut self, tab: &Tab, columns: &UnitColumns, sheet: &str) {
        let Some(coded) = self.codes_in(tab, columns) else {
            return;
        };
        let line = match &coded.names_from {
            Some(names) => format!("Do the type numbers on {{}} stand for {names}?"),
            None => "What do the type numbers on {} stand for? Nothing says, so each is a type of its own.".into(),
        };
        let question = format!("What do the type numbers on {} stand for?", tab.name());
        let guess = Guess::new(question, [format!("the types on {sheet}")])
            .why(format!("If one is wrong, change its Type on {sheet}."))
            .asked(tab.name(), &line);
        self.plan.ask(guess);
    }

    /// Asks about the copied rows that name no nation, and gives the way to their formations if there is one.
    fn ask_for_blank_nations(
        &mut self,
        roster: &TroopTab<'a>,
        units: &[FoundUnit],
        nations: &FoundNations,
        sheet: &str,
    ) -> Option<ParentLink<'a>> {
        let owners = roster.owners_column();
        let has_blanks = units.iter().any(|it| text_in(owners, it.row).is_empty());
        if !roster.may_lack_nations() || !has_blanks {
            return None;
        }
        let link = self.parent_link(roster.tab, owners, nations);
        let guessed = link
            .as_ref()
            .map_or("that of the row above".into(), ParentLink::in_words);
        let why = format!("If not, change its Nation on {sheet}.");
        self.plan
            .ask(blank_nation_question(roster.tab, &guessed, []).why(why));
        link
    }

    /// Asks about the numbers that could not be copied as they stand.
    fn ask_about_inexact_numbers(&mut self, tab: &Tab, units: &[FoundUnit<'a, '_>], sheet: &str) {
        let mut cells = vec![];
        for unit in units {
            let inexact = unit
                .columns
                .amounts()
                .filter(|it| !self.is_exact(it, unit.row));
            cells.extend(inexact.map(|it| tab.sheet.address(unit.row, it.at).to_string()));
        }
        if cells.is_empty() {
            return;
        }
        let question = format!(
            "How many troops are at {}?",
            name::join_some(&cells, MOST_NAMED)
        );
        let guess = Guess::new(question, [format!("those on {sheet}")])
            .why(format!(
                "A fraction is rounded, less than none is 0, and words are left blank. Change them on {sheet}."
            ))
            .asked_of_all(cells, "How many troops are left at {}? It is no whole number, so see the copy.");
        self.plan.ask(guess);
    }

    /// Whether an amount, less its losses, is blank or a whole number of troops.
    fn is_exact(&self, amount: &SurveyedColumn, row: u32) -> bool {
        let losses = self.losses_from(amount);
        let has_words = amount.text_in(row).is_some() || !text_in(losses, row).is_empty();
        let lost = losses.and_then(|it| it.number_in(row)).unwrap_or(0.0);
        let left = amount.number_in(row).unwrap_or(0.0) - lost;
        !has_words && left >= 0.0 && left.fract() == 0.0
    }

    fn copy_units(
        &mut self,
        roster: &TroopTab<'a>,
        units: &[FoundUnit<'a, '_>],
        link: Option<&ParentLink<'a>>,
        sheet: &str,
    ) {
        let tab = roster.tab;
        let places = self.headed(TableId::Units, tab, unit::PLACE.slot);
        let first_column = units.iter().map(|unit| unit.source).min().unwrap_or(0);
        let labels = self.label_columns(roster, first_column);
        let headed_names = self.headed(TableId::Units, tab, unit::NAME.slot);
        let names = headed_names
            .filter(|it| labels.contains(it))
            .or(labels.last().copied());
        let armies = labels.first().copied().filter(|&it| Some(it) != names);
        for unit in units {
            let texts = [
                nation_in(roster, link, unit.row),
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

/// The nation of a row, or else of its formation. With no `link` to those, it is the nearest one above.
fn nation_in<'a>(roster: &TroopTab<'a>, link: Option<&ParentLink<'a>>, row: u32) -> &'a str {
    if let Some(link) = link {
        let own = roster.owners_column().and_then(|it| it.text_in(row));
        return own.or_else(|| link.nation_of(row)).unwrap_or("");
    }
    match roster.owners {
        Some(Owners::Fixed(nation)) => nation,
        Some(Owners::Column(column)) => {
            let so_far = &column.texts[..column.texts.partition_point(|it| it.0 <= row)];
            so_far.last().map_or("", |it| it.1)
        }
        _ => roster.tab.name(),
    }
}
