//! Adds to the mistakes about cells with no usable value why they have none, and advice that suits the cause.

use foldhash::HashMap;

use super::formula::Reference;
use super::outline::{Outline, Spot};
use super::recalc::Tracer;
use super::{Content, Sheet};
use crate::schema::{Problem, Problems, name};

/// What a message says that a [`Content::Stale`] cell holds.
pub const STALE_FORMULA: &str = "a formula whose value is out of date";

/// How many cells are traced. A long column's other cells keep their general advice.
const MOST_TRACED: usize = 400;

/// The mistakes with their causes. Those whose causes lie in one column are folded into the first.
pub fn with_causes(sheets: &[Sheet], outline: &Outline, problems: Problems) -> Problems {
    let cells: Vec<Option<Spot>> = problems
        .iter()
        .map(|problem| unusable_cell(sheets, problem))
        .collect();
    if cells.iter().all(Option::is_none) {
        return problems;
    }
    let all: Vec<&Sheet> = sheets.iter().collect();
    let tracer = Tracer::new(&all, outline);
    // Each problem that is kept, with the other cells that have its cause.
    let mut kept = Vec::<(Problem, Vec<String>)>::new();
    let mut first_by_column = HashMap::default();
    let mut traced = 0;
    for (mut problem, cell) in problems.into_iter().zip(cells) {
        traced += usize::from(cell.is_some());
        let cell = cell.filter(|_| traced <= MOST_TRACED);
        if let Some((cell, cause)) = cell.and_then(|cell| Some((cell, tracer.cause(cell)?))) {
            let column = (cause.spot.sheet, cause.spot.column, problem.is_error());
            let first = *first_by_column.entry(column).or_insert(kept.len());
            if let Some((_, others)) = kept.get_mut(first) {
                let address = sheets[cell.sheet].address(cell.row, cell.column);
                others.push(address.to_string());
                continue;
            }
            problem.message = format!("{}: {}", problem.message, cause.reason);
            problem.help = Some(cause.help);
        }
        kept.push((problem, Vec::new()));
    }
    kept.into_iter().map(with_other_cells).collect()
}

fn with_other_cells((mut problem, others): (Problem, Vec<String>)) -> Problem {
    if !others.is_empty() {
        problem.message += &format!(". The same goes for {}", name::join_some(others, 4));
    }
    problem
}

/// The cell that a mistake such as "the cell holds the error #N/A" or "Nations!C2 holds ..." is about.
fn unusable_cell(sheets: &[Sheet], problem: &Problem) -> Option<Spot> {
    let (subject, what) = problem.message.rsplit_once(" holds ")?;
    let spot = find(sheets, subject).or_else(|| find(sheets, problem.at.as_ref()?))?;
    let cell = sheets[spot.sheet].cell(spot.row, spot.column)?;
    let is_meant = match &cell.content {
        Content::Stale => what == STALE_FORMULA,
        Content::Error(error) => what.ends_with(&**error),
        _ => false,
    };
    is_meant.then_some(spot)
}

/// The cell at an address such as `Daily Stuff!C2`.
fn find(sheets: &[Sheet], address: &str) -> Option<Spot> {
    let (name, cell) = address.rsplit_once('!')?;
    let area = Reference::parse(cell)?.area();
    Some(Spot {
        sheet: sheets.iter().position(|sheet| sheet.name == name)?,
        row: area.top,
        column: area.left,
    })
}
