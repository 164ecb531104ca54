//! Finds the GM's unit types, and gives starting numbers to those that the rules do not have.

use std::rc::Rc;

use super::guess::Guess;
use super::nations::is_called;
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn, Tab};
use super::words::{self, Branch, Words};
use super::{Evidence, Planner};
use crate::game::guesses::CellsByHeader;
use crate::game::{TableId, declared_columns, unit, unit_type};
use crate::schema::{Text, name, records};

/// The column of Unit Types that marks a row's numbers as guesses.
const GUESSED: &str = "Guessed";
/// The men of a new type of soldiers.
const USUAL_MEN: f64 = 1000.0;
/// What so many men cost, and their upkeep, under rules that give no price to go by.
const USUAL_PRICES: [(&str, f64); 2] = [("Cost", 2.0), ("Maintenance", 0.2)];
/// The guns, tanks or ships that are together worth one unit of soldiers.
const PIECES_TO_A_UNIT: f64 = 6.0;
/// A GM's workbook knows nothing of training or of levels, so a new type takes none of these.
const NOT_COPIED: [&str; 3] = ["TL", "Trains as", "Becomes"];

/// How large one unit of a type is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TypeSize {
    /// A body of soldiers, whose number the roster may show.
    Men(Option<f64>),
    /// One gun, ship or fort.
    One,
}

/// A type that a roster names.
pub struct NewType<'n> {
    pub name: &'n str,
    pub branch: Option<Branch>,
    pub size: TypeSize,
}

/// A type that the rules or the GM's price list have.
#[derive(Clone)]
struct ListedType {
    name: Text,
    key: Text,
    words: Words,
    /// Its filled columns. Those of the GM's own types are known only to be filled.
    cells: CellsByHeader,
    is_built_in: bool,
}

/// The types that are known so far.
#[derive(Clone)]
pub struct KnownTypes {
    listed: Rc<Vec<ListedType>>,
    /// The types that a roster has named.
    seen: NameKeys,
    /// The sheet that gets a row for each new type.
    sheet: String,
    /// Ships are kept out of battles on land, if the game has any.
    pub has_land_forces: bool,
}

impl KnownTypes {
    pub fn of(evidence: &Evidence) -> Self {
        let mut records = records(evidence.declared.unit_types);
        let headers = records.next().unwrap_or_default();
        let listed = records.map(|record| {
            let filled = headers.iter().zip(&record).filter(|it| !it.1.is_empty());
            let cells = filled.map(|(header, text)| (header.into(), text.into()));
            ListedType::new(&record[0], cells.collect(), true)
        });
        Self {
            listed: Rc::new(listed.collect()),
            seen: NameKeys::default(),
            sheet: evidence.sheet_for(TableId::Types),
            has_land_forces: true,
        }
    }

    fn find(&self, typed: &str) -> Option<&ListedType> {
        let key = name::key(typed);
        let is_it = |known: &&ListedType| is_same_or_plural(&key, &known.key);
        self.listed.iter().rev().find(is_it)
    }

    /// The type that a word names as it stands, or in the plural.
    pub fn known_as(&self, typed: &str) -> Option<&str> {
        self.find(typed).map(|known| known.name.as_str())
    }

    /// The type for which an unknown word is a slip or an abbreviation.
    pub fn meant_by(&self, typed: &str) -> Option<&str> {
        let names: Vec<&str> = self.listed.iter().map(|it| it.name.as_str()).collect();
        words::meant_by(typed, &names).filter(|_| self.find(typed).is_none())
    }

    /// The built-in types of a branch, those most like a name first.
    fn models(&self, name: &str, branch: Option<Branch>) -> Vec<&ListedType> {
        let wanted = match branch {
            None => Branch::Foot,
            Some(Branch::Machines | Branch::Ships) => Branch::Horse,
            Some(branch) => branch,
        };
        let words = Words::of(name);
        let built_in = || self.listed.iter().filter(|it| it.is_built_in);
        let of_branch = |branch| built_in().filter(move |it| it.words.branch() == Some(branch));
        let mut models: Vec<&ListedType> = of_branch(wanted).collect();
        if models.is_empty() {
            models = of_branch(Branch::Foot).collect();
        }
        models.sort_by_key(|model| {
            let shared = model.words.shared_with(&words);
            (
                std::cmp::Reverse(shared),
                model.words.count(),
                model.name.len(),
            )
        });
        models
    }
}

impl ListedType {
    fn new(name: &str, cells: CellsByHeader, is_built_in: bool) -> Self {
        Self {
            name: name.into(),
            key: name::key(name),
            words: Words::of(name),
            cells,
            is_built_in,
        }
    }

    fn number(&self, header: &str) -> Option<f64> {
        self.cells.get(header)?.parse().ok()
    }
}

/// Whether the loader would find the type `known` by the word `typed`. Both are keys.
fn is_same_or_plural(typed: &str, known: &str) -> bool {
    let endings = [
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("men", "man"),
        ("", "s"),
    ];
    endings.iter().any(|(many, one)| {
        let stem = typed.strip_suffix(many);
        stem.is_some() && stem == known.strip_suffix(one)
    })
}

impl<'a> Planner<'a> {
    /// Lists the GM's own table of unit types: names, with a cost or an upkeep, that belong to no nation.
    pub(super) fn plan_price_list(&mut self) {
        let table = TableId::Types;
        let columns = declared_columns(table, self.evidence.declared).map(|column| column.name);
        self.plan
            .add_sheet(&self.types.sheet, columns.chain([GUESSED]));
        let mut tabs = self.survey.tabs.iter();
        let Some(names) = tabs.find_map(|tab| self.priced_names(tab)) else {
            return;
        };
        let tab = self.survey.tab_of(names);
        let question = format!("Does {} list the unit types and their costs?", tab.name());
        let guess = Guess::yes_or_no(question, true)
            .sure_if(true)
            .why("It has names of troops with a cost or an upkeep, and no nation.")
            .told(tab.name(), "", "The unit types and their costs are on {}.");
        if !self.plan.ask_whether(guess) {
            return self.keep_tab_out(table, tab);
        }
        self.plan.put(SetupRow::field(table, tab, "Type", names));
        let fields: Vec<_> = declared_columns(table, self.evidence.declared).collect();
        for &(row, text) in &names.texts {
            let built_in = self.types.find(text).map(|known| known.cells.clone());
            let mut cells = built_in.unwrap_or_else(CellsByHeader::new);
            for column in &tab.columns {
                let is_filled = column.number_in(row).is_some() || column.text_in(row).is_some();
                if let Some(slot) = self.slot_named_by(table, column).filter(|_| is_filled) {
                    cells.insert(fields[slot].name.into(), Text::default());
                }
            }
            Rc::make_mut(&mut self.types.listed).push(ListedType::new(text, cells, false));
        }
    }

    /// The column of types on a tab that is a price list.
    fn priced_names(&self, tab: &'a Tab<'a>) -> Option<&'a SurveyedColumn<'a>> {
        let table = TableId::Types;
        let names = self.headed(table, tab, 0).filter(|names| names.is_list())?;
        let prices = [unit_type::COST.slot, unit_type::MAINTENANCE.slot];
        let is_priced = prices
            .iter()
            .any(|&it| self.headed(table, tab, it).is_some());
        let is_owned = [unit::NATION.slot, unit::COUNT.slot, unit::PLACE.slot]
            .iter()
            .any(|&slot| self.headed(TableId::Units, tab, slot).is_some());
        let are_troops =
            tab.is_military() || names.names.iter().any(|it| Words::of(it.0).names_troops());
        let key = name::key(tab.name());
        let is_nation = self
            .survey
            .columns()
            .any(|it| it.names.iter().any(|name| name.1 == key));
        (is_called(tab, table) || is_priced && are_troops && !is_owned && !is_nation)
            .then_some(names)
    }

    /// Asks about a type that a row names, the first time that it is met.
    pub(super) fn offer_type(&mut self, new: &NewType) {
        let is_taught = self.evidence.book.aliases.meaning(new.name).is_some();
        if is_taught || self.types.seen.contains(&name::key(new.name)) {
            return;
        }
        let answers = self.type_answers(new, false);
        self.note_type(new.name);
        if self.types.find(new.name).is_some() {
            return answers
                .into_iter()
                .take(1)
                .flat_map(|it| it.1)
                .for_each(|row| self.plan.put(row));
        }
        let label = format!("\"{}\"", new.name);
        let guess = Guess::new(
            format!("What is the unit type {label}?"),
            answers.iter().map(|it| &it.0),
        );
        let guess = match self.types.meant_by(new.name) {
            Some(known) => guess
                .sure_if(true)
                .why("The names are nearly the same.")
                .told("", "", &format!("{label} means {known}.")),
            None => guess
                .sure_if(true)
                .why("The rules have no type of that name.")
                .told(&label, "", "Types of your own: {}."),
        };
        self.plan
            .offer(guess, answers.into_iter().map(|it| it.1).collect());
    }

    /// Notes that a roster has a type, and asks for its numbers if they are guessed.
    pub(super) fn note_type(&mut self, name: &str) {
        let is_first = self.types.seen.insert(name::key(name));
        let has_numbers = self
            .types
            .find(name)
            .is_some_and(|known| self.has_numbers(known));
        if is_first && !has_numbers && self.types.meant_by(name).is_none() {
            let sheet = &self.types.sheet;
            let question = format!("Are the numbers of \"{name}\" right?");
            let guess = Guess::new(question, [format!("those on {sheet}")])
                .why(format!(
                    "Its size, cost and strength are guesses. Change them on {sheet}."
                ))
                .told(
                    &format!("\"{name}\""),
                    &format!("Are the guessed numbers on {sheet} right for {{}}?"),
                    "",
                );
            self.plan.ask(guess);
        }
    }

    /// Whether a type has all that it needs to be recruited and to fight.
    fn has_numbers(&self, known: &ListedType) -> bool {
        let mut columns = declared_columns(TableId::Types, self.evidence.declared);
        let needs_combat = columns.any(|column| column.name == "Combat");
        let has = |header: &str| known.cells.contains_key(header);
        has("Men") && has("Cost") && (has("Combat") || !needs_combat)
    }

    /// What a word on a roster may stand for, the likeliest first, each with the rows that it needs.
    pub(super) fn type_answers(
        &self,
        new: &NewType,
        counts_men: bool,
    ) -> Vec<(String, Vec<SetupRow>)> {
        if let Some(known) = self.types.find(new.name) {
            return vec![(
                format!("the type {}", known.name),
                self.missing_numbers(known, new),
            )];
        }
        let other_size = match new.size {
            TypeSize::One => TypeSize::Men(None),
            TypeSize::Men(_) => TypeSize::One,
        };
        let mut answers = vec![];
        for size in [new.size, other_size] {
            let answer = match (size, counts_men) {
                (TypeSize::One, _) => "a new type, counted one by one",
                (_, true) => "a new type, counted in men",
                (_, false) => "a new type, of many men each",
            };
            let row = self.guessed_row(&NewType { size, ..*new }, &CellsByHeader::new());
            answers.push((answer.to_owned(), vec![row]));
        }
        let meant = self
            .types
            .meant_by(new.name)
            .and_then(|it| self.types.find(it));
        let models = self.types.models(new.name, new.branch).into_iter().take(3);
        let others = models.filter(|model| meant.is_none_or(|meant| meant.name != model.name));
        for known in meant.into_iter().chain(others) {
            let mut rows = self.missing_numbers(known, new);
            rows.push(SetupRow::alias(new.name, &known.name));
            let is_meant = meant.is_some_and(|meant| meant.name == known.name);
            let place = if is_meant { 0 } else { answers.len() };
            answers.insert(place, (format!("the type {}", known.name), rows));
        }
        answers
    }

    /// The row that gives a known type the numbers that it lacks, if it lacks any.
    fn missing_numbers(&self, known: &ListedType, new: &NewType) -> Vec<SetupRow> {
        if self.has_numbers(known) {
            return vec![];
        }
        let named = NewType {
            name: &known.name,
            ..*new
        };
        vec![self.guessed_row(&named, &known.cells)]
    }

    /// A type's row of starting numbers, scaled from the built-in type that is most like it. `given` are
    /// the columns that it has already.
    fn guessed_row(&self, new: &NewType, given: &CellsByHeader) -> SetupRow {
        let models = self.types.models(new.name, new.branch);
        let model = models.first();
        let number = |header| model.and_then(|model| model.number(header));
        let model_men = number("Men").unwrap_or(USUAL_MEN);
        let is_works = matches!(new.branch, Some(Branch::Guns | Branch::Forts));
        let men = match new.size {
            TypeSize::One => 1.0,
            TypeSize::Men(Some(men)) => men,
            TypeSize::Men(None) if is_works => model_men,
            TypeSize::Men(None) => USUAL_MEN,
        };
        let share = match (new.size, new.branch) {
            (TypeSize::One, Some(Branch::Forts | Branch::Ships)) => 1.0,
            (TypeSize::One, _) => 1.0 / PIECES_TO_A_UNIT,
            (_, Some(Branch::Guns)) if men < 50.0 => 1.0,
            _ => men / model_men,
        };

        let mut cells = model.map_or_else(CellsByHeader::new, |model| model.cells.clone());
        cells.retain(|header, _| !NOT_COPIED.contains(&header.as_str()));
        cells.insert("Men".into(), men.to_string().into());
        for (header, usual) in USUAL_PRICES {
            let price = (number(header).unwrap_or(usual) * share * 100.0).round() / 100.0;
            cells.insert(header.into(), price.max(0.01).to_string().into());
        }
        if let Some(combat) = number("Combat") {
            let combat = (combat * share.min(1.0)).round().max(1.0);
            cells.insert("Combat".into(), combat.to_string().into());
        }
        // A unit in training would have to stand apart from the GM's roster.
        replace(&mut cells, "Build", "0");
        if new.branch == Some(Branch::Ships) && self.types.has_land_forces {
            for (header, text) in [
                ("Class", "logistics"),
                ("Combat", "0"),
                ("Manpower", "none"),
            ] {
                replace(&mut cells, header, text);
            }
            if cells.contains_key("Class") {
                replace(&mut cells, "Arm", "other");
            }
        }
        cells.retain(|header, _| header != "Type" && !given.contains_key(header));

        let note = match model {
            Some(model) if model.name != new.name && model.words.branch() == new.branch => {
                format!("yes, from {}", model.name)
            }
            _ => "yes".into(),
        };
        let row = SetupRow::new(&self.types.sheet, "Type", new.name).with(GUESSED, &note);
        cells
            .iter()
            .fold(row, |row, (header, text)| row.with(header, text))
    }
}

/// Changes a cell, under rules whose types have that column.
fn replace(cells: &mut CellsByHeader, header: &str, text: &str) {
    if let Some(cell) = cells.get_mut(header) {
        *cell = text.into();
    }
}
