//! Answers the usual `SUMIF` and `COUNTIF` over a long table from one pass for all of them. The engine would
//! read the whole table again for each nation.

use foldhash::{HashMap, HashSet};

use super::Grid;
use super::calls::Piece;
use super::expand::Expander;
use super::resolve::{Formula, clamp};
use crate::workbook::formula::{Token, tokens};
use crate::workbook::outline::Spot;
use crate::workbook::{Area, Content};

/// Over fewer rows than this, the engine is quick enough.
const LONG: u32 = 200;

/// One column of a sheet, between two rows.
type Column = (usize, Area);

/// What a call asks, apart from the names that it looks for.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Question {
    tested: Vec<Column>,
    /// `None` to count the rows.
    summed: Option<Column>,
}

/// The totals for every question that has been asked, by the names in lower case.
pub struct Tallies<'a> {
    grid: Grid<'a>,
    expander: Expander<'a>,
    /// The cells whose values are not known yet.
    open: HashSet<Spot>,
    totals: HashMap<Question, Option<HashMap<Vec<String>, f64>>>,
}

impl<'a> Tallies<'a> {
    pub fn new(grid: Grid<'a>, open: HashSet<Spot>) -> Self {
        Self {
            grid,
            expander: Expander::new(grid),
            open,
            totals: HashMap::default(),
        }
    }

    /// The formula with the answers in the place of its calls, if it has any that can be answered.
    pub fn shorten(&mut self, formula: &Formula) -> Option<Formula> {
        let text = formula
            .text
            .as_deref()
            .filter(|_| formula.cost >= LONG.into() && formula.array.is_none())?;
        let pieces: Vec<_> = tokens(text)
            .filter(|(piece, _)| !piece.trim().is_empty())
            .collect();
        let mut rest = pieces.as_slice();
        let mut text = String::new();
        let mut short = None::<Formula>;
        while let [(piece, _), after @ ..] = rest {
            let Some((question, total, after)) = self.answer(rest, formula.spot) else {
                text.push_str(piece);
                rest = after;
                continue;
            };
            let short = short.get_or_insert_with(|| formula.clone());
            for &(sheet, area) in question.tested.iter().chain(&question.summed) {
                let is_it = |it: &Column| {
                    (it.0, it.1.top, it.1.left, it.1.right)
                        == (sheet, area.top, area.left, area.right)
                };
                let found = short
                    .inputs
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| is_it(it) && it.1.bottom >= area.bottom);
                if let Some((at, _)) = found.min_by_key(|(_, it)| it.1.bottom) {
                    short.inputs.remove(at);
                }
                short.cost = short.cost.saturating_sub(clamp(area, formula.end).size());
            }
            text += &format!("({total})");
            rest = after;
        }
        short.map(|short| Formula {
            text: Some(text),
            ..short
        })
    }

    /// The question and the answer of the call that `pieces` start with, and the pieces after it.
    fn answer<'p, 't>(
        &mut self,
        pieces: &'p [Piece<'t>],
        spot: Spot,
    ) -> Option<(Question, f64, &'p [Piece<'t>])> {
        let [(function, Token::Function), _, rest @ ..] = pieces else {
            return None;
        };
        let (inside, after) = rest.split_at(rest.iter().position(|piece| piece.0 == ")")?);
        let alone = |argument: &'p [Piece<'t>]| argument.first().filter(|_| argument.len() == 1);
        let arguments: Vec<_> = inside
            .split(|piece| piece.0 == ",")
            .map(alone)
            .collect::<Option<_>>()?;
        let (summed, tests) = match (function.to_ascii_uppercase().as_str(), arguments.as_slice()) {
            ("SUMIF", [tests @ .., summed]) if tests.len() == 2 => {
                (Some(self.column(summed.1, spot)?), tests)
            }
            ("SUMIFS", [summed, tests @ ..]) => (Some(self.column(summed.1, spot)?), tests),
            ("COUNTIF", tests @ [_, _]) | ("COUNTIFS", tests) => (None, tests),
            _ => return None,
        };
        let test = |pair: &[&Piece]| {
            Some((
                self.column(pair[0].1, spot)?,
                self.name(**pair.get(1)?, spot)?,
            ))
        };
        let (tested, names): (Vec<Column>, Vec<String>) =
            tests.chunks(2).map(test).collect::<Option<_>>()?;
        let question = Question { tested, summed };
        if !self.totals.contains_key(&question) {
            self.totals.insert(question.clone(), self.count(&question));
        }
        let total = self
            .totals
            .get(&question)?
            .as_ref()?
            .get(&names)
            .copied()
            .unwrap_or(0.0);
        total.is_finite().then(|| (question, total, &after[1..]))
    }

    fn column(&self, token: Token, spot: Spot) -> Option<Column> {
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
                    .filter(|_| !self.open.contains(&at))?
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
    fn count(&self, question: &Question) -> Option<HashMap<Vec<String>, f64>> {
        let &(sheet, first) = question.tested.first()?;
        let columns = || question.tested.iter().chain(&question.summed);
        if columns().any(|column| {
            (column.0, column.1.top, column.1.bottom) != (sheet, first.top, first.bottom)
        }) {
            return None;
        }
        let mut totals = HashMap::<Vec<String>, f64>::default();
        for row in self.grid.sheets[sheet].rows_in(first.top, first.bottom) {
            let content = |column: &Column| {
                row.cell(column.1.left)
                    .map_or(&Content::Blank, |cell| &cell.content)
            };
            let is_open = |column: &Column| {
                self.open.contains(&Spot {
                    sheet,
                    row: row.number,
                    column: column.1.left,
                })
            };
            if columns().any(|column| {
                is_open(column)
                    || matches!(
                        content(column),
                        Content::Error(_) | Content::Stale | Content::Date(_)
                    )
            }) {
                return None;
            }
            let name = |column| {
                if let Content::Text(text) = content(column) {
                    Some(text.to_lowercase())
                } else {
                    None
                }
            };
            if let Some(names) = question.tested.iter().map(name).collect() {
                let amount = question.summed.map_or(Some(1.0), |column| {
                    self.grid.outline.epoch.number(content(&column))
                });
                *totals.entry(names).or_default() += amount.unwrap_or(0.0);
            }
        }
        Some(totals)
    }
}
