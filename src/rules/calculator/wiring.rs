//! Joins the rows of the Calculator sheet to the cells of the GM's own tabs, and finds every mistake in that.

use foldhash::HashMap;

use super::take::{LossKind, LossMeasure, Take};
use crate::game::calculator::{self, CalculatorRow, TypedCell};
use crate::game::{Game, Settings, setting};
use crate::schema::{Address, Problem, Problems, Severity};
use crate::turn::Role;
use crate::workbook::{Book, Content, LiveFormulas};

/// A calculator that is ready to fight.
pub struct Wiring {
    /// One for each row that has a `Put`, in order.
    pub inputs: Vec<Address>,
    pub outputs: Vec<TakenCell>,
    pub formulas: LiveFormulas,
    /// What the GM's tab calls each cell that it has a word for.
    pub labels: HashMap<Address, String>,
}

/// A cell that is read after the formulas are worked out.
pub struct TakenCell {
    pub cell: Address,
    pub take: Take,
    /// The cell of the Calculator sheet that says so.
    typed_at: Address,
}

impl Wiring {
    /// `None` if there is a mistake, which is then among `problems`.
    pub fn read(game: &Game, book: &Book, problems: &mut Problems) -> Option<Self> {
        let Some((sheet, rows)) = calculator::read(game, &book.sheets) else {
            let problem = Problem::error("no Calculator sheet has the headers Cell, Put and Take").help(
                "add one, to say which cells of your tab are filled in and which are read. If your own tab is called Calculator, call the new one Other Calculator",
            );
            problems.push(game.point(problem, Settings, setting::BATTLES));
            return None;
        };
        let mut inputs: Vec<(Address, Address)> = vec![];
        let mut outputs: Vec<TakenCell> = vec![];
        for row in &rows {
            problems.extend(read_row(game, book, row, &mut inputs, &mut outputs).err());
        }
        if problems.is_empty() && outputs.iter().all(|output| output.take != Take::Winner) {
            let problem = Problem::error("no row of the calculator takes the winner");
            problems.push(
                problem
                    .at(&sheet)
                    .help("add one, with the Cell that says who won, and winner under Take"),
            );
        }
        if !problems.is_empty() {
            return None;
        }

        let (inputs, typed_at): (Vec<Address>, Vec<Address>) = inputs.into_iter().unzip();
        let cells: Vec<Address> = outputs.iter().map(|output| output.cell.clone()).collect();
        let formulas = book.live_formulas(&inputs, &cells, &game.sheets_read());
        let formulas = formulas
            .map_err(|mistakes| problems.extend(mistakes))
            .ok()?;
        let all = inputs.iter().chain(&cells).cloned().chain(formulas.cells());
        let wiring = Self {
            labels: all
                .filter_map(|cell| labelled(book, cell, &inputs))
                .collect(),
            inputs,
            outputs,
            formulas,
        };
        problems.extend(wiring.idle_inputs(&typed_at));
        problems.extend(wiring.sure_failure(book));
        problems.extend(
            wiring
                .sides_that_lose_nothing()
                .map(|warning| warning.at(&sheet)),
        );
        Some(wiring)
    }

    /// Warns of a cell that fails with the values now in the tab and with two sets of made-up numbers, and so
    /// probably in every battle. A turn with no battle would not show it.
    fn sure_failure(&self, book: &Book) -> Option<Problem> {
        let dice = self.formulas.dice.iter();
        let (lowest, highest): (Vec<i64>, Vec<i64>) = dice.copied().unzip();
        let failure = |inputs: Vec<Content>, rolls: &[i64]| {
            self.formulas.work_out(&inputs, rolls, false).err()
        };
        let stored = self.inputs.iter().map(|cell| match book.content(cell) {
            Some(&Content::Percent(share)) => Content::Number(share),
            Some(value @ (Content::Number(_) | Content::Text(_) | Content::Bool(_))) => {
                value.clone()
            }
            _ => Content::Blank,
        });
        let stored: Vec<Content> = stored.collect();
        // A name that the tab looks up stays as it is.
        let made_up = |step: f64| {
            let numbered = stored.iter().zip(0..).map(|(value, index)| match value {
                Content::Text(_) | Content::Bool(_) => value.clone(),
                _ => Content::Number(1.0 + step * f64::from(index)),
            });
            numbered.collect()
        };
        let problem = failure(stored.clone(), &highest)?;
        failure(made_up(0.0), &lowest)?;
        failure(made_up(1.0), &highest)?;
        // A blank input may stand for a name, and a lookup of a made-up number proves nothing.
        let may_lack_a_name = stored.contains(&Content::Blank) && problem.message.contains("#N/A");
        (!may_lack_a_name).then(|| Problem {
            severity: Severity::Warning,
            message: format!("a battle will probably stop the turn: {}", problem.message),
            ..problem
        })
    }

    /// A value that nothing reads is most often put one cell off.
    fn idle_inputs(&self, typed_at: &[Address]) -> Problems {
        let mut warnings = vec![];
        for (cell, at) in self.inputs.iter().zip(typed_at) {
            if !self.formulas.reads(cell) {
                let warning =
                    Problem::warning(format!("nothing that the battle takes depends on {cell}"));
                warnings.push(
                    warning
                        .at(at)
                        .help("see that this is the cell which your formulas read"),
                );
            }
        }
        warnings
    }

    fn sides_that_lose_nothing(&self) -> impl Iterator<Item = Problem> {
        let spared = Role::BOTH
            .into_iter()
            .filter(|&role| self.losses_of(role).next().is_none());
        spared.map(|role| {
            let role = role.name();
            Problem::warning(format!(
                "no row of the calculator takes the {role}'s losses, so it will have none"
            ))
            .help(format!("add one with {role} losses under Take"))
        })
    }

    /// The outputs that give a side's losses, each with its index.
    pub fn losses_of(&self, role: Role) -> impl Iterator<Item = (usize, LossKind)> {
        let takes = self.outputs.iter().map(|output| output.take).enumerate();
        takes.filter_map(move |(index, take)| match take {
            Take::Losses(kind) if kind.role == role => Some((index, kind)),
            _ => None,
        })
    }
}

/// Adds a row to the inputs, each of which comes with the cell that names it, or to the outputs.
fn read_row(
    game: &Game,
    book: &Book,
    row: &CalculatorRow,
    inputs: &mut Vec<(Address, Address)>,
    outputs: &mut Vec<TakenCell>,
) -> Result<(), Problem> {
    let cell = book
        .cell_called(&row.cell.text)
        .map_err(|problem| problem.at(&row.cell.at))?;
    if row.put.is_some() {
        if let Some((_, first)) = inputs.iter().find(|(known, _)| *known == cell) {
            let problem = Problem::error(format!(
                "{cell} is already filled in, by the row of {first}"
            ));
            return Err(problem.at(&row.cell.at).help("keep one of the two rows"));
        }
        inputs.push((cell.clone(), row.cell.at.clone()));
    }
    let Some(typed) = &row.take else {
        return Ok(());
    };
    if book.content(&cell).is_none() && row.put.is_none() {
        let problem = Problem::error(format!(
            "{cell} is empty, so there is nothing to take from it"
        ));
        return Err(problem
            .at(&row.cell.at)
            .help("name the cell that has the formula"));
    }
    let take = take_in(game, typed, book.shows_percent(&cell))?;
    if let Some(first) = outputs.iter().find(|output| overlap(output.take, take)) {
        let problem = Problem::error(format!(
            "{} takes this already, or a part of it",
            first.typed_at
        ));
        return Err(problem.at(&typed.at).help(
            "take the winner once, and a side's losses either all together or type by type",
        ));
    }
    outputs.push(TakenCell {
        cell,
        take,
        typed_at: typed.at.clone(),
    });
    Ok(())
}

/// A cell that shows a percentage holds a share, whatever its `Take` calls it.
fn take_in(game: &Game, typed: &TypedCell, shows_percent: bool) -> Result<Take, Problem> {
    Ok(
        match Take::read(game, &typed.text).map_err(|problem| problem.at(&typed.at))? {
            Take::Losses(kind) if shows_percent => Take::Losses(LossKind {
                measure: LossMeasure::Share,
                ..kind
            }),
            take => take,
        },
    )
}

/// Whether two rows would decide the same thing twice.
fn overlap(a: Take, b: Take) -> bool {
    match (a, b) {
        (Take::Losses(a), Take::Losses(b)) => {
            a.role == b.role && a.unit_type.zip(b.unit_type).is_none_or(|(a, b)| a == b)
        }
        _ => a == Take::Winner && b == Take::Winner,
    }
}

fn labelled(book: &Book, cell: Address, inputs: &[Address]) -> Option<(Address, String)> {
    let sheet = book.sheet(&cell.sheet)?;
    let is_input = |row, column| inputs.contains(&sheet.address(row, column));
    let label = sheet.label_of(cell.row, cell.column, is_input).in_words();
    (!label.is_empty()).then_some((cell, label))
}
