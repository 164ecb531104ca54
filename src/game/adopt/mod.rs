//! Works out the sheets that make a game of a GM's existing workbook.
//!
//! The workbook is surveyed once. The [`Adopter`] then goes through its nations, places and troops, and
//! notes each thing that it guesses with the answers that might be right instead. Planning again with one
//! of those shows what picking it must change. Last, `mend` tries the game and works round its mistakes.

mod amounts;
mod calculator;
mod carry;
mod codes;
mod copies;
mod fields;
mod formulas;
mod guess;
mod mend;
mod money;
mod nations;
mod own_names;
mod parents;
mod places;
mod plan;
mod rows;
mod starting_numbers;
mod survey;
#[cfg(test)]
mod tests;
mod troops;
mod types;
mod wide;
mod wide_types;
mod words;

use std::cell::OnceCell;

pub use guess::{Guess, GuessKind, folded};

use super::load::{self, Vocabulary, Workbook, cell, header_key};
use super::{Game, TableId, declared_columns, guesses};
use crate::schema::{Address, Column, Declared, Problem, Problems, Rulebook, name};
use crate::workbook::{Row, Sheet, SheetEdit};
use codes::CodedRoster;
use plan::{AdoptionPlan, Answers, SetupRow};
use survey::{BookSurvey, ColumnId, NameKeys};
use types::KnownTypes;

/// How many other answers are planned out, at most. Those past it are not offered.
const MOST_REPLANS: usize = 300;

/// The tables that are looked for.
const SURVEYED_TABLES: [TableId; 4] = [
    TableId::Nations,
    TableId::Units,
    TableId::Places,
    TableId::Types,
];

/// The sheets that hold no nations, places or troops.
const BOOKKEEPING: [&str; 10] = [
    "Orders",
    "Leaders",
    "Effects",
    "Adjustments",
    "Routes",
    "Abilities",
    "Rolls",
    plan::LAYOUT,
    plan::ALIASES,
    plan::HOUSE_RULES,
];

/// What to add to a workbook, and what the GM should check.
#[derive(Debug)]
pub struct Adoption {
    pub edits: Vec<SheetEdit>,
    /// Errors first, then questions, then guesses.
    pub guesses: Vec<Guess>,
    /// The name of the sheet that lists them.
    pub guesses_sheet: String,
}

/// Finds all that is wrong with the game on some sheets, under its rule set.
pub type GameCheck<'a> = &'a dyn Fn(&[Sheet]) -> Problems;

/// All that is known before anything is guessed.
struct Evidence<'a> {
    book: &'a Workbook<'a>,
    declared: &'static Declared,
    survey: BookSurvey<'a>,
    /// The rosters that the survey sees with names in place of their type codes.
    coded: &'a [CodedRoster],
    /// One for each of [`SURVEYED_TABLES`].
    vocabularies: [Vocabulary<'a>; 4],
    /// Each tab's column of unit types, once it has been looked for.
    type_columns: Vec<OnceCell<Option<ColumnId>>>,
    /// The game that the workbook makes as it is, which may be an empty one.
    unaided: Game,
    /// The sheet of settings that the plan adds, unless the workbook has one.
    new_settings: Option<&'static str>,
}

/// One pass through a workbook, and what it has settled so far.
struct Adopter<'a> {
    evidence: &'a Evidence<'a>,
    survey: &'a BookSurvey<'a>,
    plan: AdoptionPlan,
    /// The columns that have been given a use.
    used: Vec<ColumnId>,
    types: KnownTypes,
    /// The places' names. A game with no map has none.
    places: NameKeys,
}

/// Plans a game called `title` under the rules `declared`. It only ever adds sheets and rows, and leaves
/// alone the tables that a Layout sheet already lists. It fails where it finds no nations and no troops.
pub fn adopt(
    sheets: &[Sheet],
    declared: &'static Declared,
    title: &str,
    check: GameCheck,
) -> Result<Adoption, Problems> {
    let mut book = load::open_workbook(sheets, &mut vec![]);
    let new_settings = new_settings_sheet(&book, declared)?;
    // A workbook that is a game already keeps its format.
    let settings = load::SettingsSheet::find(&book);
    let own_rules = settings.and_then(|settings| settings.rule_set(&[declared]));
    let declared = own_rules.unwrap_or(declared);
    book.format = declared.format;
    let start = starting_plan(sheets, declared, title, new_settings);
    let vocabularies = SURVEYED_TABLES.map(|table| vocabulary(&book, declared, table));
    let own_sheets = sheets.iter().filter(|sheet| is_own(&book, sheet));
    let battle_tab = calculator::BattleTab::find(own_sheets.clone());
    // Its columns of attackers and defenders would pass for nations and their troops.
    let own_sheets = own_sheets.filter(|sheet| {
        battle_tab
            .as_ref()
            .is_none_or(|tab| tab.sheet.name != sheet.name)
    });
    let as_typed = BookSurvey::of(own_sheets.clone(), &vocabularies);
    let coded = codes::coded_rosters(&as_typed);
    let survey = if coded.is_empty() {
        as_typed
    } else {
        let spelt_out = own_sheets.map(|sheet| {
            let mut rosters = coded.iter().map(|roster| &roster.spelt_out);
            rosters.find(|it| it.name == sheet.name).unwrap_or(sheet)
        });
        BookSurvey::of(spelt_out, &vocabularies)
    };
    let evidence = Evidence {
        book: &book,
        declared,
        type_columns: vec![OnceCell::new(); survey.tabs.len()],
        survey,
        coded: &coded,
        vocabularies,
        unaided: game_on(&start.applied(sheets), declared),
        new_settings,
    };

    let mut plan = evidence.plan(start.clone())?;
    evidence.plan_other_answers(&start, &mut plan);
    own_names::keep(&evidence, &mut plan);
    mend::finish(&evidence, &mut plan, check);
    if let Some(tab) = battle_tab {
        tab.offer(&evidence, &mut plan);
    }

    plan.guesses.sort_by_key(|guess| guess.kind);
    let mut edits = plan.edits(sheets);
    let [usual, spare] = guesses::SHEET_NAMES;
    let is_taken = sheets.iter().any(|sheet| name::same(&sheet.name, usual));
    let guesses_sheet = match guesses::sheet(sheets) {
        Some(sheet) => {
            // A workbook that has been adopted before has its empty sheets already.
            edits.retain(|edit| edit.rows.iter().any(|new| !new.rows.is_empty()));
            sheet.name.as_str()
        }
        None => {
            let name = if is_taken { spare } else { usual };
            edits.insert(0, guess::sheet(name, &plan.guesses));
            name
        }
    };
    Ok(Adoption {
        edits,
        guesses: plan.guesses,
        guesses_sheet: guesses_sheet.into(),
    })
}

impl<'a> Evidence<'a> {
    /// Adds the game's tables to a plan.
    fn plan(&'a self, start: AdoptionPlan) -> Result<AdoptionPlan, Problem> {
        let mut adopter = Adopter {
            evidence: self,
            survey: &self.survey,
            plan: start,
            used: vec![],
            types: KnownTypes::of(self),
            places: NameKeys::default(),
        };
        adopter.plan_price_list();
        let nations = adopter.plan_nations()?;
        adopter.places = adopter.plan_places(&nations);
        adopter.plan_troops(&nations);
        adopter.ask_for_numbers();
        Ok(adopter.plan)
    }

    /// Finds what each answer that was not guessed would change, with every other answer as it is.
    fn plan_other_answers(&'a self, start: &AdoptionPlan, plan: &mut AdoptionPlan) {
        let mut guesses = std::mem::take(&mut plan.guesses);
        let guessed: Answers = guesses
            .iter()
            .map(|guess| (guess.question.clone(), guess.choices[0].answer.clone()))
            .collect();
        let mut replans_left = MOST_REPLANS;
        for guess in &mut guesses {
            let unplanned = guess.choices[1..].iter_mut();
            let unplanned = unplanned.filter(|choice| choice.corrections.is_none());
            for choice in unplanned.take(replans_left) {
                replans_left -= 1;
                let mut answers = guessed.clone();
                answers.insert(guess.question.clone(), choice.answer.clone());
                let other = self.plan(start.with_answers(answers)).ok();
                choice.corrections = other.and_then(|other| plan.corrections_to(&other));
            }
        }
        plan.guesses = guesses;
    }

    /// The headers by which the loader knows a table's fields.
    fn vocabulary(&self, table: TableId) -> Option<&Vocabulary<'a>> {
        let index = SURVEYED_TABLES.iter().position(|&known| known == table)?;
        self.vocabularies.get(index)
    }

    /// Whether the GM's own Layout says where a table is.
    fn is_listed(&self, table: TableId) -> bool {
        self.book.listings(table).next().is_some()
    }

    /// The name for a new sheet of a table.
    fn sheet_for(&self, table: TableId) -> String {
        let mut called = self.book.sheets.iter();
        if called.any(|sheet| name::same(&sheet.name, table.name()) && !sheet.rows.is_empty()) {
            load::spare_sheet_name(table)
        } else {
            table.name().into()
        }
    }
}

fn vocabulary<'a>(book: &'a Workbook, declared: &Declared, table: TableId) -> Vocabulary<'a> {
    Vocabulary::of_table(table, declared_columns(table, declared), &book.aliases)
}

/// Whether a sheet is one of the GM's own, for which neither Layout nor the program has a use yet.
fn is_own(book: &Workbook, sheet: &Sheet) -> bool {
    let mut bookkeeping = BOOKKEEPING.iter().flat_map(|name| book.called(name));
    !book.aliases.ignores_sheet(&sheet.name)
        && !book.is_listed(sheet)
        && !bookkeeping.any(|known| known.name == sheet.name)
        && guesses::sheet(std::slice::from_ref(sheet)).is_none()
}

/// The game on some sheets, whatever its mistakes, or else an empty one.
fn game_on(sheets: &[Sheet], declared: &'static Declared) -> Game {
    match load::load(sheets, &[declared]) {
        Ok(loaded) => loaded.game,
        Err(_) => Game::new(declared, Rulebook::built_in(declared)),
    }
}

/// The name for the sheet of settings, unless the workbook has one.
fn new_settings_sheet(
    book: &Workbook,
    declared: &'static Declared,
) -> Result<Option<&'static str>, Problem> {
    let Ok(settings) = load::SettingsSheet::find(book) else {
        let usual = TableId::Settings.name();
        let is_free = book.called(usual).is_empty();
        return Ok(Some(if is_free { usual } else { "Game settings" }));
    };
    match settings.rule_set(&[declared]) {
        Ok(_) => Ok(None),
        Err(problem) => Err(Problem {
            message: format!("the workbook's Rules setting is not {}", declared.name),
            help: Some("give the same name to --rules, or change that cell".into()),
            ..problem
        }),
    }
}

/// The settings, and the sheets that say how to read the others.
fn starting_plan(
    sheets: &[Sheet],
    declared: &Declared,
    title: &str,
    new_settings: Option<&str>,
) -> AdoptionPlan {
    let mut plan = AdoptionPlan::default();
    if let Some(sheet) = new_settings {
        plan.add_sheet(sheet, headers(load::SETTING_COLUMNS));
        let found = turn_number(sheets);
        let turn = found.as_ref().map_or(1.0, |(turn, _)| *turn).to_string();
        for (setting, value) in [
            ("Name", title),
            ("Rules", declared.name),
            ("Turn", &turn),
            ("Seed", ""),
            ("Format", &declared.format.to_string()),
        ] {
            plan.put(SetupRow::new(sheet, "Setting", setting).with("Value", value));
        }
        let source = found.map_or(String::new(), |(_, at)| format!(", like {at}"));
        let question = "Which turn is to be run next?";
        let line = format!("{question} The new {sheet} sheet says {turn}{source}.");
        let guess = Guess::new(question.into(), [format!("the Turn on {sheet}")])
            .why(format!(
                "It starts at {turn}{source}. Change it on {sheet}."
            ))
            .asked(&line, "{}");
        plan.guesses.push(guess);
    }
    plan.add_sheet(plan::LAYOUT, headers(load::LAYOUT_COLUMNS));
    plan.add_sheet(plan::ALIASES, headers(load::ALIAS_COLUMNS));
    plan.add_sheet(plan::HOUSE_RULES, headers(load::HOUSE_RULE_COLUMNS));
    plan
}

/// The points of those signs that show.
fn points(signs: &[(bool, i32)]) -> i32 {
    let shown = signs.iter().filter(|(shows, _)| *shows);
    shown.map(|(_, points)| points).sum()
}

fn headers(columns: &'static [Column]) -> impl Iterator<Item = &'static str> {
    columns.iter().map(|column| column.name)
}

/// The number beside a cell that says `Turn` or `Current turn`, and where it is.
fn turn_number(sheets: &[Sheet]) -> Option<(f64, Address)> {
    sheets.iter().find_map(|sheet| {
        let mut rows = sheet.rows.iter().take(2000);
        rows.find_map(|row| turn_in(sheet, row))
    })
}

fn turn_in(sheet: &Sheet, row: &Row) -> Option<(f64, Address)> {
    let mut pairs = row.cells.windows(2);
    let pair = pairs.find(|pair| cell::text(&pair[0]).is_some_and(is_turn_label))?;
    let turn = survey::number(&pair[1])?;
    // A row of several turns heads a history.
    let is_alone = row.cells.iter().filter_map(survey::number).count() == 1;
    let is_turn = turn.fract() == 0.0 && (1.0..1000.0).contains(&turn);
    (is_alone && is_turn).then(|| (turn, sheet.address(row.number, pair[1].column)))
}

fn is_turn_label(text: &str) -> bool {
    ["turn", "currentturn"].contains(&header_key(text).as_str())
}
