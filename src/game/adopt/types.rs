//! Finds the GM's own list of unit types, and says what each type on a roster is.

use std::cmp::Reverse;

use super::guess::Guess;
use super::nations::is_called;
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn, Tab};
use super::words::{self, TroopKind, Words};
use super::{Adopter, Evidence, starting_numbers};
use crate::game::guesses::CellsByHeader;
use crate::game::{TableId, declared_columns, unit, unit_type};
use crate::schema::{Column, Text, name, records};

/// The column of Unit Types that marks a row's numbers as guesses.
const GUESSED: &str = "Guessed";
/// How many built-in types are offered for a new word.
const MOST_MODELS: usize = 3;

/// An answer, and the rows that it needs.
type AnswerRows = (String, Vec<SetupRow>);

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
    pub branch: Option<TroopKind>,
    pub size: TypeSize,
}

/// A type that the rules or the GM's price list have.
pub struct ListedType {
    name: Text,
    key: Text,
    words: Words,
    /// Its filled columns. Those of the GM's own types are known only to be filled.
    pub cells: CellsByHeader,
    is_built_in: bool,
}

/// The types that are known so far.
pub struct KnownTypes {
    listed: Vec<ListedType>,
    /// The columns of Unit Types.
    fields: Vec<&'static Column>,
    /// The keys of the types that a roster has named.
    seen: NameKeys,
    /// Those of them whose numbers are guessed.
    guessed: Vec<String>,
    /// The sheet that gets a row for each of those.
    sheet: String,
    pub has_land_forces: bool,
}

impl KnownTypes {
    pub fn of(evidence: &Evidence) -> Self {
        let records: Vec<_> = records(evidence.declared.unit_types).collect();
        let listed = records.iter().skip(1).map(|record| {
            let filled = records[0].iter().zip(record).filter(|it| !it.1.is_empty());
            let cells = filled.map(|(header, text)| (header.into(), text.into()));
            ListedType::new(&record[0], cells.collect(), true)
        });
        Self {
            listed: listed.collect(),
            fields: declared_columns(TableId::Types, evidence.declared).collect(),
            seen: NameKeys::default(),
            guessed: vec![],
            sheet: evidence.sheet_for(TableId::Types),
            has_land_forces: true,
        }
    }

    /// The type that a word names as it stands, or in the plural. The GM's row comes before a built-in.
    fn find(&self, typed: &str) -> Option<&ListedType> {
        let key = name::key(typed);
        let mut listed = self.listed.iter().rev();
        listed.find(|known| is_same_or_plural(&key, &known.key))
    }

    pub fn has(&self, typed: &str) -> bool {
        self.find(typed).is_some()
    }

    /// The type for which an unknown word is a slip or an abbreviation.
    pub fn meant_by(&self, typed: &str) -> Option<&str> {
        let names: Vec<&str> = self.listed.iter().map(|it| it.name.as_str()).collect();
        words::meant_by(typed, &names).filter(|_| !self.has(typed))
    }

    /// Whether a word names a type, exactly or nearly.
    pub fn recognises(&self, typed: &str) -> bool {
        self.has(typed) || self.meant_by(typed).is_some()
    }

    /// Notes that a roster has a type.
    pub fn note(&mut self, typed: &str) {
        let known = self.find(self.meant_by(typed).unwrap_or(typed));
        let has_numbers = known.is_some_and(|known| self.has_numbers(known));
        if self.seen.insert(name::key(typed)) && !has_numbers {
            self.guessed.push(format!("\"{typed}\""));
        }
    }

    /// Whether a type has all that it needs to be recruited and to fight.
    fn has_numbers(&self, known: &ListedType) -> bool {
        let fields = self.fields.iter().map(|field| field.name);
        let mut needed = fields.filter(|name| matches!(*name, "Men" | "Cost" | "Combat"));
        needed.all(|name| known.cells.contains_key(name))
    }

    /// The built-in types of a new type's branch, those most like it first.
    fn models(&self, new: &NewType) -> Vec<&ListedType> {
        let mut models = self.built_in(match new.branch {
            None => TroopKind::Foot,
            Some(TroopKind::Machines | TroopKind::Ships) => TroopKind::Horse,
            Some(branch) => branch,
        });
        if models.is_empty() {
            models = self.built_in(TroopKind::Foot);
        }
        let words = Words::of(new.name);
        models.sort_by_key(|model| {
            let shared = model.words.shared_with(&words);
            (Reverse(shared), model.words.count(), model.name.len())
        });
        models
    }

    fn built_in(&self, branch: TroopKind) -> Vec<&ListedType> {
        let built_in = self.listed.iter().filter(|known| known.is_built_in);
        built_in
            .filter(|it| it.words.branch() == Some(branch))
            .collect()
    }

    /// A type's row of starting numbers, for the columns that are not `given` already.
    fn guessed_row(&self, new: &NewType, given: &CellsByHeader) -> SetupRow {
        let model = self.models(new).first().copied();
        let note = match model {
            Some(model) if model.name != new.name && model.words.branch() == new.branch => {
                format!("yes, from {}", model.name)
            }
            _ => "yes".into(),
        };
        let mut row = SetupRow::new(&self.sheet, "Type", new.name).with(GUESSED, &note);
        let mut numbers = starting_numbers::guess(new, model, self.has_land_forces);
        let others = starting_numbers::with_no_model(new)
            .into_iter()
            .filter(|_| model.is_none());
        numbers.extend(
            others.filter(|(header, _)| self.fields.iter().any(|field| field.name == header)),
        );
        for (header, text) in numbers {
            if !given.contains_key(&header) {
                row = row.with(&header, &text);
            }
        }
        row
    }

    /// The answer that a word stands for a known type, with any numbers that the type lacks.
    fn answer_that_it_is(&self, known: &ListedType, new: &NewType) -> AnswerRows {
        let mut rows = vec![];
        if !self.has_numbers(known) {
            let name = &known.name;
            rows.push(self.guessed_row(&NewType { name, ..*new }, &known.cells));
        }
        if !self.has(new.name) {
            rows.push(SetupRow::alias(new.name, &known.name));
        }
        (format!("the type {}", known.name), rows)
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

impl<'a> Adopter<'a> {
    /// Lists the GM's own table of unit types: names, with a cost or an upkeep, that belong to no nation.
    pub(super) fn plan_price_list(&mut self) {
        let table = TableId::Types;
        let headers = self.types.fields.iter().map(|field| field.name);
        self.plan
            .add_sheet(&self.types.sheet, headers.chain([GUESSED]));
        let mut tabs = self.survey.tabs.iter();
        let Some(names) = tabs.find_map(|tab| self.priced_names(tab)) else {
            return;
        };
        let tab = self.survey.tab_of(names);
        let question = format!("Does {} list the unit types and their costs?", tab.name());
        let guess = Guess::yes_or_no(question, true)
            .why("It has names of troops with a cost or an upkeep, and no nation.")
            .stated(tab.name(), "The unit types and their costs are on {}.");
        if !self.plan.ask_whether(guess) {
            return self.keep_tab_out(table, tab);
        }
        self.plan.put(SetupRow::field(table, tab, "Type", names));
        for &(row, name) in &names.texts {
            let built_in = self.types.find(name);
            let mut cells = built_in.map_or_else(CellsByHeader::new, |it| it.cells.clone());
            for column in &tab.columns {
                let is_filled = column.number_in(row).is_some() || column.text_in(row).is_some();
                if let Some(slot) = self.slot_named_by(table, column).filter(|_| is_filled) {
                    cells.insert(self.types.fields[slot].name.into(), Text::default());
                }
            }
            self.types.listed.push(ListedType::new(name, cells, false));
        }
    }

    /// The column of types on a tab that is a price list.
    fn priced_names(&self, tab: &'a Tab<'a>) -> Option<&'a SurveyedColumn<'a>> {
        let table = TableId::Types;
        let names = self.headed(table, tab, 0).filter(|names| names.is_list())?;
        let prices = [unit_type::COST.slot, unit_type::MAINTENANCE.slot];
        let is_priced = self.has_any_field(table, tab, &prices);
        let holdings = [unit::NATION.slot, unit::COUNT.slot, unit::PLACE.slot];
        let is_roster = self.has_any_field(TableId::Units, tab, &holdings);
        let mut listed = names.names.iter().map(|it| Words::of(it.0));
        let are_troops = tab.is_military() || listed.any(|words| words.names_troops());
        // A tab that has a name from some list is a nation's own.
        let key = name::key(tab.name());
        let mut all_names = self.survey.columns().flat_map(|column| &column.names);
        let is_nations_tab = all_names.any(|(_, known, _)| *known == key);
        let is_price_list = is_priced && are_troops && !is_roster && !is_nations_tab;
        (is_called(tab, table) || is_price_list).then_some(names)
    }

    fn has_any_field(&self, table: TableId, tab: &'a Tab<'a>, slots: &[usize]) -> bool {
        slots
            .iter()
            .any(|&slot| self.headed(table, tab, slot).is_some())
    }

    /// Asks about a type that a row names, the first time that it is met.
    pub(super) fn offer_type(&mut self, new: &NewType) {
        let aliases = &self.evidence.book.aliases;
        let is_taught = aliases.meaning(new.name).is_some() || aliases.ignores(new.name);
        if is_taught || self.types.seen.contains(&name::key(new.name)) {
            return;
        }
        self.types.note(new.name);
        let (answers, rows): (Vec<_>, Vec<_>) = self.type_answers(new, false).into_iter().unzip();
        if self.types.has(new.name) {
            return rows
                .into_iter()
                .flatten()
                .for_each(|row| self.plan.put(row));
        }
        let label = format!("\"{}\"", new.name);
        let guess = Guess::new(format!("What is the unit type {label}?"), answers);
        let guess = match self.types.meant_by(new.name) {
            Some(known) => guess
                .why("The names are nearly the same.")
                .stated(&label, &format!("{{}} means {known}.")),
            None => guess
                .why("The rules have no type of that name.")
                .stated(&label, "Types of your own: {}."),
        };
        self.plan.offer(guess, rows);
    }

    /// What a word on a roster may stand for, the likeliest first.
    pub(super) fn type_answers(&self, new: &NewType, counts_men: bool) -> Vec<AnswerRows> {
        let types = &self.types;
        if let Some(known) = types.find(new.name) {
            return vec![types.answer_that_it_is(known, new)];
        }
        let meant = types.meant_by(new.name).and_then(|name| types.find(name));
        let mut answers = Vec::from_iter(meant.map(|known| types.answer_that_it_is(known, new)));
        let other_size = match new.size {
            TypeSize::One => TypeSize::Men(None),
            TypeSize::Men(_) => TypeSize::One,
        };
        for size in [new.size, other_size] {
            let answer = match (size, counts_men) {
                (TypeSize::One, _) => "a new type, counted one by one",
                (_, true) => "a new type, counted in men",
                (_, false) => "a new type, of many men each",
            };
            let row = types.guessed_row(&NewType { size, ..*new }, &CellsByHeader::new());
            answers.push((answer.to_owned(), vec![row]));
        }
        for model in types.models(new).into_iter().take(MOST_MODELS) {
            if meant.is_none_or(|meant| meant.name != model.name) {
                answers.push(types.answer_that_it_is(model, new));
            }
        }
        answers
    }

    /// Asks the GM to look over the starting numbers, if any type was given them.
    pub(super) fn ask_for_numbers(&mut self) {
        let KnownTypes { sheet, guessed, .. } = &self.types;
        if guessed.is_empty() {
            return;
        }
        let question = "Are the new types' sizes, costs and strengths right?".into();
        let line = format!("Are the guessed numbers on {sheet} right for {{}}?");
        let guess = Guess::new(question, [format!("those on {sheet}")])
            .why(format!(
                "They are only guesses. Change them in the rows marked {GUESSED} on {sheet}."
            ))
            .asked_of_all(guessed.clone(), &line);
        self.plan.ask(guess);
    }
}
