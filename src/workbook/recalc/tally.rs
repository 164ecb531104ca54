//! Answers the usual `SUM`, `SUMIF` and `COUNTIF` over a long table from one pass for all of them, running totals
//! too. The engine would read the table again for each. The rows are added in the engine's order, from the top.

use foldhash::HashMap;

use super::calls::{Piece, pieces_of};
use super::expand::Expander;
use super::known::{KnownCells, LONG_RANGE, SearchKey};
use super::resolve::{ResolvedFormula, clamp};
use crate::workbook::formula::Token;
use crate::workbook::outline::Spot;
use crate::workbook::{Area, Content, Row};

/// From how many different rows on the same columns are tallied. Each tally takes memory.
const MOST_TOPS: usize = 8;
/// A `SUM` nearer to 0 than this may be only the noise of its terms, which its translation looks into.
const NEAR_ZERO: f64 = 1e-6;

/// One column of a sheet, between two rows.
type TalliedRange = (usize, Area);

/// The columns that a call reads.
#[derive(Clone, PartialEq, Eq, Hash)]
struct TalliedColumns {
    sheet: usize,
    tested: Vec<u32>,
    /// `None` to count the rows.
    summed: Option<u32>,
}

/// What a call asks.
struct TallyQuestion {
    tested: Vec<TalliedRange>,
    /// What each tested range must hold.
    keys: Vec<SearchKey>,
    summed: Option<TalliedRange>,
}

impl TallyQuestion {
    fn ranges(&self) -> impl Iterator<Item = &TalliedRange> {
        self.tested.iter().chain(&self.summed)
    }
}

/// The tallies that have been begun, by their columns and then their top row.
pub struct Tallies<'a> {
    known: &'a KnownCells<'a>,
    expander: Expander<'a>,
    begun: HashMap<TalliedColumns, HashMap<u32, Tally>>,
}

impl<'a> Tallies<'a> {
    pub fn new(known: &'a KnownCells<'a>) -> Self {
        Self {
            known,
            expander: Expander::new(known.grid),
            begun: HashMap::default(),
        }
    }

    /// The formula with the answers in the place of its calls, if it has any that can be answered.
    pub fn shorten(&mut self, formula: &ResolvedFormula) -> Option<ResolvedFormula> {
        if formula.cost < LONG_RANGE.into() || formula.array.is_some() {
            return None;
        }
        let pieces = pieces_of(formula.text.as_deref()?);
        let mut rest = pieces.as_slice();
        let mut text = String::new();
        let mut answered = Vec::new();
        while let [(piece, _), after_piece @ ..] = rest {
            if let Some((question, after_call)) = self.question(rest, formula.spot)
                && let Some(total) = self.answer(&question)
            {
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
        for &range in answered.iter().flat_map(TallyQuestion::ranges) {
            forget_input(&mut short, range);
        }
        Some(short)
    }

    /// The question of the call that `pieces` start with, and the pieces after it.
    fn question<'p, 't>(
        &self,
        pieces: &'p [Piece<'t>],
        spot: Spot,
    ) -> Option<(TallyQuestion, &'p [Piece<'t>])> {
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
            ("SUM", [summed]) => (Some(self.range(summed.1, spot)?), [].as_slice()),
            ("SUMIF", [tests @ .., summed]) if tests.len() == 2 => {
                (Some(self.range(summed.1, spot)?), tests)
            }
            ("SUMIFS", [summed, tests @ ..]) if !tests.is_empty() => {
                (Some(self.range(summed.1, spot)?), tests)
            }
            ("COUNTIF", tests @ [_, _]) | ("COUNTIFS", tests) => (None, tests),
            _ => return None,
        };
        let mut question = TallyQuestion {
            tested: Vec::new(),
            keys: Vec::new(),
            summed,
        };
        for pair in tests.chunks(2) {
            let &[&(_, range), &criterion] = pair else {
                return None;
            };
            question.tested.push(self.range(range, spot)?);
            question.keys.push(self.key(criterion, spot)?);
        }
        Some((question, &after[1..]))
    }

    fn range(&self, token: Token, spot: Spot) -> Option<TalliedRange> {
        let Token::Reference(cells) = token else {
            return None;
        };
        let area = cells.area();
        // No two copies of `B2:B$900` have the same top, so they could share no tally.
        let shrinks = matches!(cells.rows, Some([top, bottom]) if !top.fixed && bottom.fixed);
        if area.width() > 1 || area.height() < LONG_RANGE || shrinks {
            return None;
        }
        Some((self.expander.sheet(cells.prefix, spot)?, area))
    }

    /// What a test looks for, if it is a plain name or a whole number: no comparison, pattern or truth value.
    fn key(&self, (piece, token): Piece, spot: Spot) -> Option<SearchKey> {
        let key = match token {
            Token::Text => {
                let text = piece.strip_prefix('"')?.strip_suffix('"')?;
                let text = Content::Text(text.replace("\"\"", "\"").into());
                self.known.sought_key(&text)?
            }
            Token::Reference(cell) if !cell.is_range => {
                let sheet = self.expander.sheet(cell.prefix, spot)?;
                let value = self.known.first_value(sheet, cell.area())?;
                self.known.sought_key(value)?
            }
            _ => return None,
        };
        let is_plain = match &key {
            SearchKey::Text(name) => {
                name.starts_with(char::is_alphabetic) && name != "true" && name != "false"
            }
            SearchKey::Whole(_) => true,
        };
        is_plain.then_some(key)
    }

    /// `None` if a cell that bears on the answer is not known yet, or has no plain value.
    fn answer(&mut self, question: &TallyQuestion) -> Option<f64> {
        let &(sheet, first) = question.ranges().next()?;
        let can_be_tallied = question.ranges().all(|&(other_sheet, other)| {
            let is_aligned = other.top == first.top && other.bottom == first.bottom;
            other_sheet == sheet && is_aligned && self.known.knows_column(sheet, other)
        });
        if !can_be_tallied {
            return None;
        }

        let columns = TalliedColumns {
            sheet,
            tested: question.tested.iter().map(|(_, area)| area.left).collect(),
            summed: question.summed.map(|(_, area)| area.left),
        };
        let by_top = self.begun.entry(columns.clone()).or_default();
        if by_top.len() == MOST_TOPS && !by_top.contains_key(&first.top) {
            return None;
        }
        let tally = by_top.entry(first.top).or_default();
        tally.extend(self.known, &columns, first)?;
        let total = tally.total(&question.keys, first.bottom)?;
        let may_be_noise = question.tested.is_empty() && total != 0.0 && total.abs() < NEAR_ZERO;
        (total.is_finite() && !may_be_noise).then_some(total)
    }
}

/// The running totals of some columns, from one top row as far down as has been asked.
#[derive(Default)]
struct Tally {
    /// For each set of keys, the rows that have them, each with the total so far.
    totals: HashMap<Vec<SearchKey>, Vec<(u32, f64)>>,
    /// The row after the last that is counted.
    next_row: u32,
    /// Whether a tested cell has a number stored as text, which a test for that number takes too.
    has_number_as_text: bool,
}

impl Tally {
    /// Counts those of an area's rows that are not counted yet. `None` if one has no plain value.
    fn extend(&mut self, known: &KnownCells, columns: &TalliedColumns, area: Area) -> Option<()> {
        let sheet = known.grid.sheets[columns.sheet];
        for row in sheet.rows_in(self.next_row.max(area.top), area.bottom) {
            self.count(known, columns, row)?;
            self.next_row = row.number + 1;
        }
        Some(())
    }

    fn count<'a>(
        &mut self,
        known: &KnownCells<'a>,
        columns: &TalliedColumns,
        row: &'a Row,
    ) -> Option<()> {
        // Text and blanks add nothing to a sum.
        let amount = match columns.summed {
            Some(column) => {
                let value = plain(known.value_in(columns.sheet, row, column))?;
                known.grid.outline.epoch.number(value).unwrap_or(0.0)
            }
            None => 1.0,
        };
        let mut keys = Vec::new();
        for &column in &columns.tested {
            let value = plain(known.value_in(columns.sheet, row, column))?;
            if let Content::Text(text) = value {
                self.has_number_as_text |= text.trim().parse().is_ok_and(f64::is_finite);
            }
            keys.extend(known.key_of(value));
        }
        if keys.len() == columns.tested.len() {
            let totals = self.totals.entry(keys).or_default();
            let so_far = totals.last().map_or(0.0, |&(_, total)| total);
            totals.push((row.number, so_far + amount));
        }
        Some(())
    }

    /// The total of the rows that have these keys, down to `bottom`.
    fn total(&self, keys: &[SearchKey], bottom: u32) -> Option<f64> {
        let seeks_a_number = keys.iter().any(|key| matches!(key, SearchKey::Whole(_)));
        if seeks_a_number && self.has_number_as_text {
            return None;
        }
        let totals = self.totals.get(keys).map_or([].as_slice(), Vec::as_slice);
        let counted = &totals[..totals.partition_point(|&(row, _)| row <= bottom)];
        Some(counted.last().map_or(0.0, |&(_, total)| total))
    }
}

/// A value, unless it is an error, out of date, or a date.
fn plain(value: &Content) -> Option<&Content> {
    let is_unusual = matches!(value, Content::Error(_) | Content::Stale | Content::Date(_));
    (!is_unusual).then_some(value)
}

/// Takes an answered column out of a formula's inputs, so that the engine is not given its cells.
fn forget_input(formula: &mut ResolvedFormula, (sheet, area): TalliedRange) {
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
