//! Works out the Layout and Aliases that make a game of a GM's existing workbook.

mod fields;
mod mend;
mod nations;
mod plan;
mod survey;
#[cfg(test)]
mod tests;
mod troops;
mod types;
mod words;

use super::load::{self, Workbook};
use super::{Game, TableId};
use crate::schema::{Declared, Problem, Problems, Rulebook, name};
use crate::workbook::{Sheet, SheetEdit};
use plan::Plan;
use survey::Names;

/// What to add to a workbook, and what the GM should check.
#[derive(Debug)]
pub struct Adoption {
    pub edits: Vec<SheetEdit>,
    /// What was guessed, a sentence each.
    pub guesses: Vec<String>,
    /// What could not be worked out.
    pub questions: Vec<String>,
}

/// Plans a game called `title` under the rules `declared`. It only ever adds sheets and rows, and leaves
/// alone the tables that a Layout sheet already lists. It fails where no nations can be found.
pub fn adopt(
    sheets: &[Sheet],
    declared: &'static Declared,
    title: &str,
) -> Result<Adoption, Problems> {
    let book = Workbook::new(sheets, &mut vec![]);
    let mut adopter = Adopter {
        book: &book,
        declared,
        plan: Plan::default(),
        new_types: vec![],
        counted_singly: Names::default(),
    };
    adopter.plan_settings(title)?;
    let nations = adopter.plan_nations()?;
    adopter.plan_places(&nations);
    adopter.plan_types();
    adopter.plan_units(&nations);
    adopter.plan_missing_sheets();
    adopter.mend();
    adopter.plan_new_types();
    let Adopter { plan, .. } = adopter;
    Ok(Adoption {
        edits: plan.edits(sheets),
        guesses: plan.guesses,
        questions: plan.questions,
    })
}

struct Adopter<'a> {
    book: &'a Workbook<'a>,
    declared: &'static Declared,
    plan: Plan,
    /// Words that can only be unit types which the rules do not have.
    new_types: Vec<String>,
    /// The types, such as ships, of which a roster of men has too few for them to be men.
    counted_singly: Names,
}

impl Adopter<'_> {
    /// The workbook's sheets as the plan so far would leave them, and the game that they make.
    fn trial(&self) -> (Vec<Sheet>, Game) {
        let sheets = self.plan.applied(self.book.sheets);
        let game = load::load(&sheets, &[self.declared]).map(|loaded| loaded.game);
        (
            sheets,
            game.unwrap_or_else(|_| Game::new(self.declared, Rulebook::built_in(self.declared))),
        )
    }

    /// Whether the GM's Layout, or the plan, already has a use for a sheet.
    fn is_used(&self, sheet: &Sheet) -> bool {
        self.book.is_listed(sheet) || self.plan.lists(sheet) || self.is_bookkeeping(sheet)
    }

    /// Whether a sheet is one of those that hold no nations, places or troops.
    fn is_bookkeeping(&self, sheet: &Sheet) -> bool {
        const NAMES: [&str; 9] = [
            "Orders",
            "Leaders",
            "Effects",
            "Adjustments",
            "Routes",
            "Layout",
            "Aliases",
            "House Rules",
            "Rolls",
        ];
        self.book.aliases.ignores_sheet(&sheet.name)
            || NAMES
                .iter()
                .flat_map(|name| self.book.called(name))
                .any(|known| known.name == sheet.name)
    }

    fn plan_settings(&mut self, title: &str) -> Result<(), Problem> {
        if let Ok(settings) = load::SettingsSheet::find(self.book) {
            let other_rules = |problem: Problem| Problem {
                message: format!("the workbook's Rules setting is not {}", self.declared.name),
                help: Some("give the same name to --rules, or change that cell".into()),
                ..problem
            };
            return settings
                .rule_set(&[self.declared])
                .map(drop)
                .map_err(other_rules);
        }
        let is_taken = !self.book.called(TableId::Settings.name()).is_empty();
        let sheet = if is_taken {
            "Game settings"
        } else {
            TableId::Settings.name()
        };
        let found = survey::turn_number(self.book.sheets);
        let turn = found
            .as_ref()
            .map_or("1".into(), |(turn, _)| turn.to_string());
        for (setting, value) in [
            ("Name", title),
            ("Rules", self.declared.name),
            ("Turn", &turn),
            ("Seed", ""),
        ] {
            self.plan
                .add_row(sheet, load::SETTING_COLUMNS, &[setting, value]);
        }
        let source = found.map_or(String::new(), |(_, at)| format!(", like {at}"));
        self.plan.questions.push(format!(
            "Which turn is to be run next? The new {sheet} sheet says {turn}{source}."
        ));
        Ok(())
    }

    /// Adds the sheets that a GM fills in, and keeps the run away from own sheets of the same names.
    fn plan_missing_sheets(&mut self) {
        let (_, game) = self.trial();
        for table in TableId::ALL
            .into_iter()
            .filter(|&table| table != TableId::Settings)
        {
            let is_read = |sheet: &Sheet| {
                game.origins
                    .parts
                    .iter()
                    .any(|part| part.sheet == sheet.name)
            };
            let own = self
                .book
                .called(table.name())
                .into_iter()
                .find(|sheet| !is_read(sheet));
            if let Some(sheet) = own.filter(|sheet| !sheet.rows.is_empty()) {
                self.plan.ignore(
                    &sheet.name,
                    format!(
                        "The sheet {} is your own, and not the game's table of that name.",
                        sheet.name
                    ),
                );
            }
            let is_wanted = matches!(
                table,
                TableId::Orders | TableId::Types | TableId::Adjustments
            );
            if is_wanted && game.origins.parts_of(table).next().is_none() {
                let columns =
                    super::declared_columns(table, self.declared).map(|column| column.name);
                self.plan.add_sheet(&self.sheet_for(table), columns);
            }
        }
        if self.book.called("House Rules").is_empty() {
            self.plan.add_sheet(
                "House Rules",
                load::HOUSE_RULE_COLUMNS.iter().map(|column| column.name),
            );
        }
    }

    /// The name for a new sheet of a table.
    fn sheet_for(&self, table: TableId) -> String {
        let is_taken =
            |sheet: &Sheet| name::same(&sheet.name, table.name()) && !sheet.rows.is_empty();
        if self.book.sheets.iter().any(is_taken) {
            load::spare_sheet_name(table)
        } else {
            table.name().into()
        }
    }
}
