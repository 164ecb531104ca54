//! Tries the planned game, and works round whatever is wrong with it, so that the copy can be played.
//! The GM's cells are never changed: what cannot be read is left out, and the GM is told.

use super::guess::{Guess, GuessKind};
use super::plan::{self, AdoptionPlan, HOUSE_RULES, SetupRow};
use super::{Evidence, GameCheck, game_on, words};
use crate::game::load::{cell, spare_sheet_name, without_note};
use crate::game::origin::TablePart;
use crate::game::{AnyRow, Game, TableId, declared_columns, guesses};
use crate::schema::{Address, Blank, Column, Kind, Problem, Text, Written, column_letters, name};
use crate::workbook::Sheet;

/// One mistake may hide another, so the game is tried up to so many times.
const MOST_TRIALS: usize = 30;
/// The fields that no GM means anything else by, so that a cell which cannot be read is a mistake.
const VITAL_FIELDS: [&str; 4] = ["Treasury", "Income", "Count", "Men"];
const NOT_READ: &str = "Should the rules read {}? Taken as no.";

/// Adds what a planned game still needs, and mends it until it passes its check.
pub(super) fn finish(evidence: &Evidence, plan: &mut AdoptionPlan, check: GameCheck) {
    add_missing_sheets(evidence, plan);
    let mut sheets = plan.applied(evidence.book.sheets);
    let mut game = game_on(&sheets, evidence.declared);
    for _ in 0..MOST_TRIALS {
        let mut mender = Mender {
            evidence,
            game: &game,
            plan,
            mended: vec![],
        };
        for problem in check(&sheets) {
            if let Some(culprit) = Culprit::of(&problem, &sheets, &game) {
                mender.mend(&culprit);
            }
        }
        if mender.mended.is_empty() {
            break;
        }
        sheets = plan.applied(evidence.book.sheets);
        game = game_on(&sheets, evidence.declared);
    }
    turn_off_limits(&game, plan);
}

/// Adds the sheets that a GM fills in, and keeps the run away from own sheets of the same names.
fn add_missing_sheets(evidence: &Evidence, plan: &mut AdoptionPlan) {
    let game = game_on(&plan.applied(evidence.book.sheets), evidence.declared);
    let tables = TableId::ALL.into_iter();
    for table in tables.filter(|&table| table != TableId::Settings) {
        for sheet in evidence.book.called(table.name()) {
            let is_read = game.origins.parts.iter().any(|it| it.sheet == sheet.name);
            let ignored = SetupRow::ignore(&sheet.name);
            if is_read || sheet.rows.is_empty() || plan.has(&ignored) {
                continue;
            }
            let question = format!("Is the sheet {} the game's table of that name?", sheet.name);
            let guess = Guess::yes_or_no(question, false)
                .why("It lacks that table's headers.")
                .stated(&sheet.name, "Your own sheets, which no turn reads: {}.");
            plan.offer(guess, vec![vec![ignored], vec![]]);
        }
        let is_wanted = matches!(table, TableId::Orders | TableId::Adjustments);
        if is_wanted && game.origins.parts_of(table).next().is_none() {
            let columns = declared_columns(table, evidence.declared);
            plan.add_sheet(&evidence.sheet_for(table), columns.map(|it| it.name));
        }
    }
}

/// A limit that the workbook knows nothing of would reject the GM's first orders.
fn turn_off_limits(game: &Game, plan: &mut AdoptionPlan) {
    for switch in game.limits_unknown_to_workbook() {
        let subject = switch.rule.trim_end_matches(" limit");
        let guess = Guess::yes_or_no(format!("Does the game have the {}?", switch.rule), false)
            .why(format!(
                "Your workbook shows no sign of it, so {HOUSE_RULES} turns it off."
            ))
            .stated(subject, "Limits turned off: {}.");
        let rule = SetupRow::new(HOUSE_RULES, "Rule", switch.rule);
        let rows = ["no", "yes"].map(|value| vec![rule.clone().with("Value", value)]);
        plan.offer(guess, rows.into());
    }
}

/// A cell that a problem points at, and what the game reads there.
struct Culprit<'a> {
    at: Address,
    problem: &'a Problem,
    part: &'a TablePart,
    /// The field of its column, if a rule reads that.
    field: Option<&'static Column>,
    title: String,
    text: Option<&'a str>,
    is_formula: bool,
}

impl<'a> Culprit<'a> {
    fn of(problem: &'a Problem, sheets: &'a [Sheet], game: &'a Game) -> Option<Self> {
        let at = guesses::cell_of(problem, sheets)?;
        let sheet = sheets.iter().find(|sheet| sheet.name == at.sheet)?;
        let parts = game.origins.parts.iter().filter(|it| it.sheet == at.sheet);
        // A sheet may hold nations and a roster. The table that has a field in the column is the one.
        let part = parts.max_by_key(|part| field_in(game, part, at.column).is_some())?;
        let title = sheet.cell(part.header_row, at.column).and_then(cell::text);
        let cell = sheet.cell(at.row, at.column);
        Some(Self {
            problem,
            part,
            field: field_in(game, part, at.column),
            title: title.map_or_else(|| column_letters(at.column), str::to_owned),
            text: cell.and_then(cell::text),
            is_formula: cell.is_some_and(cell::is_formula),
            at,
        })
    }

    fn is_header(&self) -> bool {
        self.at.row == self.part.header_row
    }

    /// `"Budget" on Economy`
    fn column_name(&self) -> String {
        format!("\"{}\" on {}", self.title, self.at.sheet)
    }

    fn column(&self) -> Mended {
        Mended::Column(self.at.sheet.clone(), self.at.column)
    }

    /// The error that tells of something left out for this cell. Its other answer takes it in again.
    fn left_out(&self, what: &str) -> Guess {
        let mistake = format!("{}: {}.", self.at, self.problem.message);
        let question = format!("{what} is left out. Is it mended?");
        let line = format!("{what} is left out. {mistake}");
        let guess = Guess::new(question, ["not yet", "yes, read it"]);
        let mut guess = guess.why(mistake).asked(&line, "{}");
        guess.kind = GuessKind::Error;
        guess
    }
}

fn field_in(game: &Game, part: &TablePart, column: u32) -> Option<&'static Column> {
    let slot = part.columns.iter().position(|&it| it == Some(column))?;
    game.table(part.table).slots().get(slot)?.declared
}

/// Something that a trial has dealt with, so that its other problems need nothing more.
#[derive(PartialEq)]
enum Mended {
    Sheet(Text),
    Column(Text, u32),
    Name(Text),
}

/// One trial of the planned game.
struct Mender<'a> {
    evidence: &'a Evidence<'a>,
    game: &'a Game,
    plan: &'a mut AdoptionPlan,
    mended: Vec<Mended>,
}

impl Mender<'_> {
    /// Does the least that ends a problem.
    fn mend(&mut self, culprit: &Culprit) {
        let mut causes = vec![Mended::Sheet(culprit.at.sheet.clone()), culprit.column()];
        causes.extend(culprit.text.map(|text| Mended::Name(text.into())));
        if causes.iter().any(|cause| self.mended.contains(cause)) {
            return;
        }
        if !culprit.problem.is_error() {
            self.ask_whose_troops(culprit);
            return self.end_warning(culprit);
        }
        let is_mended = self.keep_formula(culprit)
            || self.teach_name(culprit)
            || self.leave_out_column(culprit)
            || self.leave_out_rows(culprit);
        if !is_mended {
            self.leave_out_sheet(culprit);
        }
    }

    /// The row of Layout that gives a field the culprit's column.
    fn listing(&self, culprit: &Culprit, field: &str) -> SetupRow {
        let Address { sheet, column, .. } = &culprit.at;
        let mut columns = self.evidence.survey.columns();
        let pointer = match columns.find(|it| it.sheet == sheet && it.at == *column) {
            Some(surveyed) => surveyed.pointer(),
            None => column_letters(*column).into(),
        };
        SetupRow::listing(culprit.part.table, sheet, culprit.part.header_row)
            .with("Field", field)
            .with("Column", &pointer)
    }

    /// Changes the plan, and notes a guess whose other answer takes that back. It fails if nothing changed.
    fn change(
        &mut self,
        mut guess: Guess,
        mended: Mended,
        change: impl FnOnce(&mut AdoptionPlan),
    ) -> bool {
        let before = self.plan.setup_rows();
        change(self.plan);
        let undoing = plan::corrections(&self.plan.setup_rows(), &before);
        if undoing.is_empty() {
            return false;
        }
        guess.choices[1].corrections = Some(undoing);
        self.plan.guesses.push(guess);
        self.mended.push(mended);
        true
    }

    /// Troops whose rows name no nation are passed over, which must not go unseen among the warnings.
    fn ask_whose_troops(&mut self, culprit: &Culprit) {
        let is_nameless = culprit.problem.message.contains("no Nation, so");
        let question = format!("Whose troops are at {}?", culprit.at);
        let is_asked = self.plan.guesses.iter().any(|it| it.question == question);
        if !is_nameless || culprit.part.table != TableId::Units || is_asked {
            return;
        }
        let guess = Guess::new(question, ["nobody's, so they are left out"])
            .why(format!(
                "To play them, fill in the Nation: {}.",
                culprit.problem.message
            ))
            .asked(
                &culprit.at.to_string(),
                "Whose troops are at {}? No nation is named, so they are left out.",
            );
        self.plan.guesses.push(guess);
    }

    /// A header that is only like a field's name would be warned of every night.
    fn end_warning(&mut self, culprit: &Culprit) {
        let help = culprit.problem.help.as_deref();
        let can_be_ignored = help.is_some_and(|help| help.contains("ignore"));
        if !can_be_ignored || !culprit.is_header() || culprit.field.is_some() {
            return;
        }
        let column = culprit.column_name();
        let guess = Guess::yes_or_no(format!("Is {column} a column of your own?"), true)
            .why("The rules could read it. If they should, say on Aliases what it means.")
            .asked(&column, NOT_READ);
        let row = SetupRow::ignore(&culprit.title);
        self.change(guess, culprit.column(), |plan| plan.put(row));
    }

    /// Marks a column that the turn writes as read only, since it has a formula.
    fn keep_formula(&mut self, culprit: &Culprit) -> bool {
        let field = match culprit.field {
            Some(field) if field.written == Written::Never => return false,
            Some(field) => field.name,
            None => without_note(&culprit.title).unwrap_or(&culprit.title),
        };
        if !culprit.is_formula || !culprit.problem.message.contains("is a formula") {
            return false;
        }
        let column = culprit.column_name();
        let why = format!(
            "{} is a formula. Type its value, then answer no.",
            culprit.at
        );
        let guess = Guess::yes_or_no(format!("Is {column} Read only?"), true)
            .why(why)
            .asked(
                &column,
                "Must no turn change {}? Taken as yes, for the formulas there.",
            );
        let row = self.listing(culprit, field).read_only_if(true);
        self.change(guess, culprit.column(), |plan| plan.put(row))
    }

    /// Makes an unknown nation or place an alias of a known one, or else adds it.
    fn teach_name(&mut self, culprit: &Culprit) -> bool {
        let (table, header) = match culprit.field.map(|field| (field.kind, field.name)) {
            Some((Kind::Nation, _) | (Kind::Text, "Nation")) => (TableId::Nations, "Nation"),
            Some((Kind::Place, _) | (Kind::Text, "Place")) => (TableId::Places, "Place"),
            _ => return false,
        };
        let Some(typed) = culprit.text.filter(|_| !culprit.is_header()) else {
            return false;
        };
        let rows = (0..self.game.table(table).len()).map(|index| AnyRow { table, index });
        let names: Vec<&str> = rows.map(|row| self.game.name_of(row)).collect();
        let question = format!("What is the {} \"{typed}\"?", header.to_lowercase());
        let is_known = names.iter().any(|known| name::same(known, typed));
        if is_known || self.plan.guesses.iter().any(|it| it.question == question) {
            return false;
        }

        // On a second tab of the same table, the loader stops for any name that is near a known one.
        let near = name::nearest(typed, names.iter().copied());
        let near = near.filter(|_| culprit.part.table == table);
        let (answer, rows, line) = match words::meant_by(typed, &names).or(near) {
            Some(known) => {
                let line = format!("Does {{}} mean {known}? Taken as yes.");
                (known.to_owned(), vec![SetupRow::alias(typed, known)], line)
            }
            None => {
                let sheet = spare_sheet_name(table);
                self.plan.add_state(&sheet, &[header], &[typed]);
                let line = format!("Should {{}} be in the game? Added on {sheet}.");
                (format!("one more, on {sheet}"), vec![], line)
            }
        };
        let guess = Guess::new(question, [answer.as_str(), "its rows are skipped"])
            .why(format!(
                "{} names it, and the list of {} does not.",
                culprit.at,
                table.name()
            ))
            .asked(&format!("\"{typed}\""), &line);
        self.plan
            .offer(guess, vec![rows, vec![SetupRow::ignore(typed)]]);
        self.mended.push(Mended::Name(typed.into()));
        true
    }

    /// Makes a column the GM's own, unless its table cannot do without it.
    fn leave_out_column(&mut self, culprit: &Culprit) -> bool {
        let field = culprit.field;
        if field.is_some_and(|it| it.blank == Blank::Required || it.kind == Kind::Type) {
            return false;
        }
        let column = culprit.column_name();
        let is_troops = field.is_none() && culprit.part.roster().is_some();
        let is_vital = field.is_none_or(|field| VITAL_FIELDS.contains(&field.name));
        let mut guess = culprit.left_out(&column);
        // Any GM may have a Status or a Quality that means something else.
        if !is_troops && (!is_vital || culprit.is_header()) {
            guess = guess.asked(&column, NOT_READ);
        }
        let row = if is_troops {
            SetupRow::ignore(&culprit.title)
        } else {
            self.listing(culprit, &format!("My {}", culprit.title.to_lowercase()))
        };
        // The guess that gave the column its field no longer holds.
        self.plan
            .guesses
            .retain(|it| it.choices[0].answer != column);
        self.change(guess, culprit.column(), |plan| {
            let listed = field.map_or(culprit.title.as_str(), |field| field.name);
            plan.unlist(culprit.part.table, &culprit.at.sheet, Some(listed));
            plan.put(row);
        })
    }

    /// Skips the rows of a name that cannot be played, such as one that two rows have.
    fn leave_out_rows(&mut self, culprit: &Culprit) -> bool {
        // A mistake in one unit is no reason to skip its whole nation.
        let names_its_row = culprit.field.is_some_and(|it| it.kind != Kind::Nation);
        let Some(text) = culprit
            .text
            .filter(|_| names_its_row && !culprit.is_header())
        else {
            return false;
        };
        let guess = culprit.left_out(&format!("Each row of \"{text}\""));
        let row = SetupRow::ignore(text);
        self.change(guess, Mended::Name(text.into()), |plan| plan.put(row))
    }

    fn leave_out_sheet(&mut self, culprit: &Culprit) {
        let TablePart { table, sheet, .. } = culprit.part;
        let mut lists_of_nations = self.game.origins.parts_of(TableId::Nations);
        let first = lists_of_nations.next().map(|(_, part)| &part.sheet);
        // With no nations there is no game.
        if *table == TableId::Nations && first == Some(sheet) {
            return;
        }
        self.change(
            culprit.left_out(sheet),
            Mended::Sheet(sheet.clone()),
            |plan| {
                plan.unlist(*table, sheet, None);
                plan.put(SetupRow::ignore(sheet));
            },
        );
    }
}
