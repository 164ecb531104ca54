//! Answers the usual `SUMIF` and `COUNTIF` over a long table from one pass for all of them. The engine would
//! read the whole table again for each nation.

use foldhash::{HashMap, HashSet};

use super::BookCells;
use super::calls::{Piece, pieces_of};
use super::expand::Expander;
use super::resolve::{ResolvedFormula, clamp};
use crate::workbook::formula::Token;
use crate::workbook::outline::Spot;
use crate::workbook::{Area, Content, Row};

/// Over fewer rows than this, the engine is quick enough.
const LONG: u32 = 200;

/// One column of a sheet, between two rows.
type TalliedColumn = (usize, Area);

/// What a call asks, apart from the names that it looks for.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TallyQuestion {
    tested: Vec<TalliedColumn>,
    /// `None` to count the rows.
    summed: Option<TalliedColumn>,
}

impl TallyQuestion {
    fn columns(&self) -> impl Iterator<Item = &TalliedColumn> {
        self.tested.iter().chain(&self.summed)
    }
}

/// The totals for every question that has been asked, by the names in lower case.
pub struct Tallies<'a> {
    grid: BookCells<'a>,
    expander: Expander<'a>,
    /// The cells whose values are not known yet.
    pending: HashSet<Spot>,
    totals: HashMap<TallyQuestion, Option<HashMap<Vec<String>, f64>>>,
}

impl<'a> Tallies<'a> {
    pub fn new(grid: BookCells<'a>, pending: HashSet<Spot>) -> Self {
        Self {
            grid,
            expander: Expander::new(grid),
            pending,
            totals: HashMap::default(),
        }
    }

    /// The formula with the answers in the place of its calls, if it has any that can be answered.
    pub fn shorten(&mut self, formula: &ResolvedFormula) -> Option<ResolvedFormula> {
        if formula.cost < LONG.into() || formula.array.is_some() {
            return None;
        }
        let pieces = pieces_of(formula.text.as_deref()?);
        let mut rest = pieces.as_slice();
        let mut text = String::new();
        let mut answered = Vec::new();
        while let [(piece, _), after_piece @ ..] = rest {
            if let Some((question, total, after_call)) = self.answer(rest, formula.spot) {
                text += &format!("({total})");
                answered.push(question);
                rest = after_call;
            } else {
                text += piece;
                rest = after_piece;
            }
        }
        if answered.is_empty() {
            return None;
        }
        let mut short = formula.clone();
        short.text = Some(text);
        for &column in answered.iter().flat_map(TallyQuestion::columns) {
            forget_input(&mut short, column);
        }
        Some(short)
    }

    /// The question and the answer of the call that `pieces` start with, and the pieces after it.
    fn answer<'p, 't>(
        &mut self,
        pieces: &'p [Piece<'t>],
        spot: Spot,
    ) -> Option<(TallyQuestion, f64, &'p [Piece<'t>])> {
        let [(function, Token::Function), _, rest @ ..] = pieces else {
            return None;
        };
        let (inside, after) = rest.split_at(rest.iter().position(|piece| piece.0 == ")")?);
        let mut arguments = Vec::new();
        for argument in inside.split(|piece| piece.0 == ",") {
            let [only_piece] = argument else {
                return None;
            };
            arguments.push(only_piece);
        }
        let (summed, tests) = match (function.to_ascii_uppercase().as_str(), arguments.as_slice()) {
            ("SUMIF", [tests @ .., summed]) if tests.len() == 2 => {
                (Some(self.column(summed.1, spot)?), tests)
            }
            ("SUMIFS", [summed, tests @ ..]) => (Some(self.column(summed.1, spot)?), tests),
            ("COUNTIF", tests @ [_, _]) | ("COUNTIFS", tests) => (None, tests),
            _ => return None,
        };
        let mut tested = Vec::new();
        let mut names = Vec::new();
        for pair in tests.chunks(2) {
            let &[&(_, range), &criterion] = pair else {
                return None;
            };
            tested.push(self.column(range, spot)?);
            names.push(self.name(criterion, spot)?);
        }
        let question = TallyQuestion { tested, summed };
        if !self.totals.contains_key(&question) {
            self.totals.insert(question.clone(), self.count(&question));
        }
        let totals = self.totals.get(&question)?.as_ref()?;
        // A name that no row has totals 0.
        let total = totals.get(&names).copied().unwrap_or(0.0);
        total.is_finite().then(|| (question, total, &after[1..]))
    }

    fn column(&self, token: Token, spot: Spot) -> Option<TalliedColumn> {
        let Token::Reference(cells) = token else {
            return None;
        };
        let area = Some(cells.area()).filter(|area| area.width() == 1 && area.height() >= LONG)?;
        Some((self.expander.sheet(cells.prefix, spot)?, area))
    }

    /// What a test looks for, if it is a plain name: no comparison, pattern, number or truth value.
    fn name(&self, (piece, token): Piece, spot: Spot) -> Option<String> {
        let name = match token {
            Token::Text => piece
                .strip_prefix('"')?
                .strip_suffix('"')?
                .replace("\"\"", "\""),
            Token::Reference(cell) if !cell.is_range => {
                let Area {
                    top: row,
                    left: column,
                    ..
                } = cell.area();
                let at = Spot {
                    sheet: self.expander.sheet(cell.prefix, spot)?,
                    row,
                    column,
                };
                let Content::Text(text) = &self
                    .grid
                    .cell(at)
                    .filter(|_| !self.pending.contains(&at))?
                    .content
                else {
                    return None;
                };
                text.to_string()
            }
            _ => return None,
        };
        let name = name.to_lowercase();
        let is_plain = name.starts_with(char::is_alphabetic) && !name.contains(['*', '?', '~']);
        (is_plain && name != "true" && name != "false").then_some(name)
    }

    /// The totals by names. `None` if a cell that bears on them has no plain value.
    fn count(&self, question: &TallyQuestion) -> Option<HashMap<Vec<String>, f64>> {
        let &(sheet, first) = question.tested.first()?;
        let is_aligned = question.columns().all(|&(other_sheet, other)| {
            other_sheet == sheet && other.top == first.top && other.bottom == first.bottom
        });
        if !is_aligned {
            return None;
        }
        let mut totals = HashMap::<Vec<String>, f64>::default();
        for row in self.grid.sheets[sheet].rows_in(first.top, first.bottom) {
            if !question
                .columns()
                .all(|&column| self.has_plain_value(row, column))
            {
                return None;
            }
            let names = question.tested.iter().map(|&column| name_in(row, column));
            let Some(names) = names.collect() else {
                continue;
            };
            // Text and blanks add nothing to a sum.
            let amount = match question.summed {
                Some(column) => self.grid.outline.epoch.number(content_in(row, column)),
                None => Some(1.0),
            };
            *totals.entry(names).or_default() += amount.unwrap_or(0.0);
        }
        Some(totals)
    }

    /// Whether a row's cell in a column is known, and is neither an error nor a date.
    fn has_plain_value(&self, row: &Row, column: TalliedColumn) -> bool {
        let (sheet, area) = column;
        let spot = Spot {
            sheet,
            row: row.number,
            column: area.left,
        };
        let is_unusual = matches!(
            content_in(row, column),
            Content::Error(_) | Content::Stale | Content::Date(_)
        );
        !is_unusual && !self.pending.contains(&spot)
    }
}

fn content_in(row: &Row, (_, area): TalliedColumn) -> &Content {
    row.cell(area.left)
        .map_or(&Content::Blank, |cell| &cell.content)
}

/// A row's text in a column, in lower case.
fn name_in(row: &Row, column: TalliedColumn) -> Option<String> {
    match content_in(row, column) {
        Content::Text(text) => Some(text.to_lowercase()),
        _ => None,
    }
}

/// Takes an answered column out of a formula's inputs, so that the engine is not given its cells.
fn forget_input(formula: &mut ResolvedFormula, (sheet, area): TalliedColumn) {
    let covering = formula
        .inputs
        .iter()
        .enumerate()
        .filter(|&(_, &(other_sheet, other))| {
            let same_corner = other.top == area.top && other.left == area.left;
            other_sheet == sheet
                && same_corner
                && other.right == area.right
                && other.bottom >= area.bottom
        });
    if let Some((at, _)) = covering.min_by_key(|(_, (_, other))| other.bottom) {
        formula.inputs.remove(at);
    }
    formula.cost = formula.cost.saturating_sub(clamp(area, formula.end).size());
}
