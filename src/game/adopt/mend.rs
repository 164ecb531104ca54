//! Tries the planned game, and works round whatever is wrong with it, so that the copy can be played.
//! The GM's cells are never changed: what cannot be read is left out, and told as an error.

use super::guess::{Doubt, Guess};
use super::plan::{self, HOUSE_RULES, Plan, SetupRow};
use super::survey::Tab;
use super::{Evidence, GameCheck, game_on, words};
use crate::game::load::{cell, spare_sheet_name};
use crate::game::origin::Part;
use crate::game::{AnyRow, Game, TableId, declared_columns, guesses};
use crate::schema::{Address, Blank, Column, Kind, Problem, Written, column_letters, name};
use crate::workbook::Sheet;

/// One mistake may hide another, so the game is tried up to so many times.
const MOST_TRIALS: usize = 12;

/// Adds what a planned game still needs, and mends it until it passes its check.
pub(super) fn finish(evidence: &Evidence, plan: &mut Plan, check: GameCheck) {
    add_missing_sheets(evidence, plan);
    let mut sheets = plan.applied(evidence.book.sheets);
    for _ in 0..MOST_TRIALS {
        let mut mender = Mender {
            evidence,
            game: game_on(&sheets, evidence.declared),
            sheets: &sheets,
            plan,
            mended: vec![],
        };
        for problem in check(&sheets) {
            mender.mend(&problem);
        }
        if mender.mended.is_empty() {
            break;
        }
        sheets = plan.applied(evidence.book.sheets);
    }
    turn_off_limits(&game_on(&sheets, evidence.declared), plan);
}

/// Adds the sheets that a GM fills in, and keeps the run away from own sheets of the same names.
fn add_missing_sheets(evidence: &Evidence, plan: &mut Plan) {
    let game = game_on(&plan.applied(evidence.book.sheets), evidence.declared);
    let is_read = |sheet: &Sheet| game.origins.parts.iter().any(|it| it.sheet == sheet.name);
    for table in TableId::ALL
        .into_iter()
        .filter(|&it| it != TableId::Settings)
    {
        let mut called = evidence.book.called(table.name()).into_iter();
        let own = called.find(|sheet| !is_read(sheet) && !sheet.rows.is_empty());
        if let Some(sheet) = own.filter(|sheet| !plan.has(&SetupRow::ignore(&sheet.name))) {
            let question = format!("Is the sheet {} the game's table of that name?", sheet.name);
            let guess = Guess::yes_or_no(question, false)
                .sure_if(true)
                .why("It lacks that table's headers.")
                .told(&sheet.name, "", "Your own sheets, which no turn reads: {}.");
            plan.offer(guess, vec![vec![SetupRow::ignore(&sheet.name)], vec![]]);
        }
        let is_wanted = matches!(table, TableId::Orders | TableId::Adjustments);
        if is_wanted && game.origins.parts_of(table).next().is_none() {
            let columns = declared_columns(table, evidence.declared);
            plan.add_sheet(&evidence.sheet_for(table), columns.map(|it| it.name));
        }
    }
}

/// A limit that the workbook knows nothing of would reject the GM's first orders.
fn turn_off_limits(game: &Game, plan: &mut Plan) {
    for switch in game.limits_unknown_to_workbook() {
        let rule = SetupRow::new(HOUSE_RULES, "Rule", switch.rule);
        let guess = Guess::yes_or_no(format!("Does the game have the {}?", switch.rule), false)
            .sure_if(true)
            .why(format!(
                "Your workbook shows no sign of it, so {HOUSE_RULES} turns it off."
            ))
            .told(
                switch.rule.trim_end_matches(" limit"),
                "",
                "Limits turned off: {}.",
            );
        let rows = ["no", "yes"].map(|value| vec![rule.clone().with("Value", value)]);
        plan.offer(guess, rows.into());
    }
}

/// One trial of the planned game.
struct Mender<'a> {
    evidence: &'a Evidence<'a>,
    sheets: &'a [Sheet],
    game: Game,
    plan: &'a mut Plan,
    /// The sheet and the column of each thing that has been left out in this trial.
    mended: Vec<(crate::schema::Text, Option<u32>)>,
}

/// A cell that a problem points at, and what the game reads there.
struct Culprit<'a> {
    at: Address,
    problem: &'a Problem,
    part: Part,
    /// The field of its column, if a rule reads that.
    field: Option<&'static Column>,
    title: String,
    text: Option<&'a str>,
    is_formula: bool,
}

impl<'a> Mender<'a> {
    fn mend(&mut self, problem: &Problem) {
        let Some(culprit) = self.culprit(problem) else {
            return;
        };
        let column = (culprit.at.sheet.clone(), Some(culprit.at.column));
        let whole_sheet = (culprit.at.sheet.clone(), None);
        if self.mended.contains(&column) || self.mended.contains(&whole_sheet) {
            return;
        }
        let is_header = culprit.at.row == culprit.part.header_row;
        if !problem.is_error() {
            if is_header && culprit.field.is_none() {
                self.end_warning(&culprit);
            }
            return;
        }
        let is_mended = !is_header && (self.keep_formula(&culprit) || self.teach_name(&culprit));
        if !is_mended && !self.leave_out_column(&culprit) && !self.leave_out_row(&culprit) {
            self.leave_out_sheet(&culprit);
        }
    }

    fn culprit<'p>(&self, problem: &'p Problem) -> Option<Culprit<'p>>
    where
        'a: 'p,
    {
        let at = guesses::cell_of(problem, self.sheets)?;
        let sheet = self.sheets.iter().find(|sheet| sheet.name == at.sheet)?;
        let parts = || {
            self.game
                .origins
                .parts
                .iter()
                .filter(|it| it.sheet == at.sheet)
        };
        let field_in = |part: &Part| {
            let slot = part.columns.iter().position(|&it| it == Some(at.column))?;
            self.game.table(part.table).slots().get(slot)?.declared
        };
        let part = parts()
            .find(|part| field_in(part).is_some())
            .or(parts().next_back())?;
        let title = sheet.cell(part.header_row, at.column).and_then(cell::text);
        let cell = sheet.cell(at.row, at.column);
        Some(Culprit {
            problem,
            field: field_in(part),
            part: part.clone(),
            title: title.map_or_else(|| column_letters(at.column), str::to_owned),
            text: cell.and_then(cell::text),
            is_formula: cell.is_some_and(cell::is_formula),
            at,
        })
    }

    fn tab(&self, culprit: &Culprit) -> Option<&'a Tab<'a>> {
        let mut tabs = self.evidence.survey.tabs.iter();
        tabs.find(|tab| tab.name() == culprit.at.sheet)
    }

    /// The row of Layout that gives a field the culprit's column.
    fn listing(&self, culprit: &Culprit, field: &str) -> SetupRow {
        let Part {
            table,
            sheet,
            header_row,
            ..
        } = &culprit.part;
        let columns = self.tab(culprit).map_or(&[][..], |tab| &tab.columns);
        let surveyed = columns.iter().find(|it| it.at == culprit.at.column);
        let pointer = surveyed.map_or_else(
            || column_letters(culprit.at.column).into(),
            |it| it.pointer(),
        );
        SetupRow::listing(*table, sheet, *header_row)
            .with("Field", field)
            .with("Column", &pointer)
    }

    /// Makes a change to the plan, and notes a guess whose other answer takes it back.
    fn change(
        &mut self,
        mut guess: Guess,
        mended: Option<u32>,
        sheet: &str,
        change: impl FnOnce(&mut Plan),
    ) -> bool {
        let before = self.plan.setup_rows();
        change(self.plan);
        let undoing = plan::corrections(&self.plan.setup_rows(), &before);
        if undoing.is_empty() {
            return false;
        }
        guess.choices[1].corrections = Some(undoing);
        self.plan.guesses.push(guess);
        self.mended.push((sheet.into(), mended));
        true
    }

    /// A header that is only like a field's name would be warned of every night.
    fn end_warning(&mut self, culprit: &Culprit) {
        if !culprit
            .problem
            .help
            .as_ref()
            .is_some_and(|help| help.contains("ignore"))
        {
            return;
        }
        let label = format!("\"{}\" on {}", culprit.title, culprit.at.sheet);
        let guess = Guess::yes_or_no(format!("Is {label} a column of your own?"), true)
            .why("Its header is like one that the rules read. Aliases can say which it means.")
            .told(&label, "Should the rules read {}? Taken as no.", "");
        let row = SetupRow::ignore(&culprit.title);
        self.change(guess, Some(culprit.at.column), &culprit.at.sheet, |plan| {
            plan.put(row)
        });
    }

    /// Marks a column that the turn writes as read only, since it has a formula.
    fn keep_formula(&mut self, culprit: &Culprit) -> bool {
        let field = match culprit.field {
            Some(field) if field.written != Written::Never => field.name,
            None => crate::game::load::without_note(&culprit.title).unwrap_or(&culprit.title),
            _ => return false,
        };
        if !culprit.is_formula || !culprit.problem.message.contains("is a formula") {
            return false;
        }
        let label = format!("\"{}\" on {}", culprit.title, culprit.at.sheet);
        let guess = Guess::yes_or_no(format!("Is {label} Read only?"), true)
            .why(format!(
                "{} is a formula. Type its value, then answer no, and turns will write it.",
                culprit.at
            ))
            .told(
                &label,
                "Must no turn change {}? Taken as yes, for the formulas there.",
                "",
            );
        let row = self.listing(culprit, field).with("Read only", "yes");
        self.change(guess, Some(culprit.at.column), &culprit.at.sheet, |plan| {
            plan.put(row)
        })
    }

    /// Makes an unknown nation or place an alias of a known one, or else adds it.
    fn teach_name(&mut self, culprit: &Culprit) -> bool {
        let (table, header) = match culprit.field.map(|field| (field.kind, field.name)) {
            Some((Kind::Nation, _) | (Kind::Text, "Nation")) => (TableId::Nations, "Nation"),
            Some((Kind::Place, _) | (Kind::Text, "Place")) => (TableId::Places, "Place"),
            _ => return false,
        };
        let Some(typed) = culprit.text.filter(|it| {
            self.game
                .rows_called(it)
                .iter()
                .all(|row| row.table != table)
        }) else {
            return false;
        };
        let rows = (0..self.game.table(table).len()).map(|index| AnyRow { table, index });
        let names: Vec<&str> = rows.map(|row| self.game.name_of(row)).collect();
        let meant = words::meant_by(typed, &names)
            .or(name::nearest(typed, names).filter(|_| culprit.part.table == table));
        let question = format!("What is the {} \"{typed}\"?", header.to_lowercase());
        if self
            .plan
            .guesses
            .iter()
            .any(|guess| guess.question == question)
        {
            return self.mended.contains(&(typed.into(), None));
        }
        let why = format!(
            "{} names it, and the list of {} does not.",
            culprit.at,
            table.name()
        );
        let ignored = vec![SetupRow::ignore(typed)];
        match meant {
            Some(known) => {
                let guess = Guess::new(question, [known, "its rows are skipped"])
                    .why(why)
                    .told(
                        &format!("\"{typed}\" for {known}"),
                        "Is {} a slip? Taken as yes.",
                        "",
                    );
                self.plan
                    .offer(guess, vec![vec![SetupRow::alias(typed, known)], ignored]);
            }
            None => {
                let sheet = spare_sheet_name(table);
                self.plan.add_state(&sheet, &[header], &[typed]);
                let line = format!(
                    "Should {{}} be among the {}? Added on {sheet}.",
                    table.name().to_lowercase()
                );
                let guess = Guess::new(
                    question,
                    [
                        format!("one more, on {sheet}"),
                        "its rows are skipped".into(),
                    ],
                )
                .why(why)
                .told(&format!("\"{typed}\""), &line, "");
                self.plan.offer(guess, vec![vec![], ignored]);
            }
        }
        self.mended.push((typed.into(), None));
        true
    }

    /// Makes a column the GM's own, unless its table cannot do without it.
    fn leave_out_column(&mut self, culprit: &Culprit) -> bool {
        if culprit
            .field
            .is_some_and(|field| field.blank == Blank::Required || field.kind == Kind::Type)
        {
            return false;
        }
        let label = format!("\"{}\" on {}", culprit.title, culprit.at.sheet);
        let mut guess = left_out(culprit, &label);
        // Any GM may have a Status or a Quality that means something else.
        let is_vital = culprit
            .field
            .is_none_or(|field| matches!(field.name, "Treasury" | "Income" | "Count" | "Men"));
        let is_header = culprit.at.row == culprit.part.header_row;
        if !is_vital || is_header && culprit.part.roster().is_none() {
            guess.doubt = Doubt::Question;
            guess = guess.told(&label, "Should the rules read {}? Taken as no.", "");
        }
        // The guess that gave the column its field no longer holds.
        self.plan
            .guesses
            .retain(|it| it.doubt != Doubt::Guess || it.choices[0].answer != label);
        let own = self.listing(culprit, &format!("My {}", culprit.title.to_lowercase()));
        let is_troops = culprit.field.is_none() && culprit.part.roster().is_some();
        let ignored = SetupRow::ignore(&culprit.title);
        let Part { table, sheet, .. } = &culprit.part;
        self.change(guess, Some(culprit.at.column), sheet, |plan| {
            let field = culprit
                .field
                .map_or(culprit.title.as_str(), |field| field.name);
            plan.unlist(*table, sheet, Some(field));
            plan.put(if is_troops { ignored } else { own });
        })
    }

    /// Skips the rows of a name that cannot be played, such as one that two rows have.
    fn leave_out_row(&mut self, culprit: &Culprit) -> bool {
        // A mistake in one unit is no reason to skip its whole nation.
        let names_its_row = culprit.at.row != culprit.part.header_row
            && culprit
                .field
                .is_some_and(|field| field.kind != Kind::Nation);
        let Some(text) = culprit.text.filter(|_| names_its_row) else {
            return false;
        };
        if self.mended.contains(&(text.into(), None)) {
            return true;
        }
        let guess = left_out(culprit, &format!("Each row of \"{text}\""));
        self.change(guess, None, text, |plan| plan.put(SetupRow::ignore(text)))
    }

    fn leave_out_sheet(&mut self, culprit: &Culprit) {
        let Part { table, sheet, .. } = &culprit.part;
        let is_only_list =
            *table == TableId::Nations && self.game.origins.parts_of(*table).count() == 1;
        if !is_only_list {
            self.change(left_out(culprit, sheet), None, sheet, |plan| {
                plan.unlist(*table, sheet, None);
                plan.put(SetupRow::ignore(sheet));
            });
        }
    }
}

/// The error that tells of something left out. Its other answer takes it in again.
fn left_out(culprit: &Culprit, what: &str) -> Guess {
    let mistake = format!("{}: {}.", culprit.at, culprit.problem.message);
    let mut guess = Guess::new(
        format!("{what} is left out. Is it mended?"),
        ["not yet", "yes, read it"],
    );
    guess.doubt = Doubt::Error;
    guess
        .why(&mistake)
        .told("", &format!("{what} is left out. {mistake}"), "")
}
