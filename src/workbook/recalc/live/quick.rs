//! Plain arithmetic and lookups, worked out far faster than by the engine, since `odds` fights a battle thousands
//! of times. Whatever is not plain is given up, and so left to the engine.

use std::cmp::Ordering;

use ironcalc_base::expressions::parser::Node;
use ironcalc_base::expressions::token::{OpCompare, OpProduct, OpSum, OpUnary};

use super::arithmetic::{
    add, exact_position, order, power, remainder, round, sorted_position, sum,
};
use super::cells::{CellTable, CellValues};
use crate::workbook::Content;
use crate::workbook::formula::truth_value;
use crate::workbook::outline::Spot;
use crate::workbook::recalc::translate::{cells_named, function_name};

/// A formula, or a part of one.
pub enum QuickFormula {
    Fixed(Content),
    /// A place among the [`CellValues`].
    Cell(usize),
    Range(CellTable),
    Call(Operation, Vec<QuickFormula>),
}

/// An operator or a function.
#[derive(Clone, Copy)]
pub enum Operation {
    OfOne(fn(f64) -> Option<f64>),
    OfTwo(fn(f64, f64) -> Option<f64>),
    OfList(fn(&[f64]) -> Option<f64>),
    /// `ROUND` and its like, with how each makes a number whole, and the fraction at which that jumps.
    Round(fn(f64) -> f64, f64),
    Compare(fn(Ordering) -> bool),
    If,
    /// `IFS`.
    FirstTrue,
    /// An error is never worked out here, so only the first argument matters.
    IfError,
    Logic(fn(&[bool]) -> bool),
    Choose,
    /// `VLOOKUP`, or if it goes across, `HLOOKUP`.
    Lookup {
        goes_across: bool,
    },
    Match,
    Index,
    SumProduct,
}

impl QuickFormula {
    /// The formula at `spot`, unless it has anything that only the engine knows.
    pub fn of(node: &Node, spot: Spot, cells: &mut CellValues) -> Option<Self> {
        let (operation, arguments): (Operation, Vec<&Node>) = match node {
            Node::NumberKind(number) => return Some(Self::Fixed(Content::Number(*number))),
            Node::BooleanKind(truth) => return Some(Self::Fixed(Content::Bool(*truth))),
            // The engine keeps a quotation mark within a text doubled.
            Node::StringKind(text) if !text.contains('"') => {
                return Some(Self::Fixed(Content::Text(text.into())));
            }
            Node::ReferenceKind { .. } => {
                let (sheet, area) = cells_named(node, spot)?;
                let cell = Spot {
                    sheet,
                    row: area.top,
                    column: area.left,
                };
                return Some(Self::Cell(cells.place_of(cell)));
            }
            Node::RangeKind { .. } => {
                let (sheet, area) = cells_named(node, spot)?;
                return cells.table(sheet, area).map(Self::Range);
            }
            Node::FunctionKind { args, .. } if args.is_empty() => {
                return truth_value(&function_name(node)?)
                    .map(|truth| Self::Fixed(Content::Bool(truth)));
            }
            Node::ErrorKind(_) => return Some(Self::Fixed(Content::Stale)),
            Node::OpSumKind {
                kind: OpSum::Add,
                left,
                right,
            } => (Operation::OfTwo(add), vec![left, right]),
            Node::OpSumKind { left, right, .. } => {
                (Operation::OfTwo(|a, b| add(a, -b)), vec![left, right])
            }
            Node::OpProductKind {
                kind: OpProduct::Times,
                left,
                right,
            } => (Operation::OfTwo(|a, b| Some(a * b)), vec![left, right]),
            Node::OpProductKind { left, right, .. } => {
                (Operation::OfTwo(|a, b| Some(a / b)), vec![left, right])
            }
            Node::OpPowerKind { left, right } => (Operation::OfTwo(power), vec![left, right]),
            Node::UnaryKind {
                kind: OpUnary::Minus,
                right,
            } => (Operation::OfOne(|a| Some(-a)), vec![right]),
            Node::UnaryKind { right, .. } => (Operation::OfOne(|a| Some(a / 100.0)), vec![right]),
            Node::CompareKind { kind, left, right } => (comparison(kind), vec![left, right]),
            Node::FunctionKind { args, .. } => (
                function(&function_name(node)?, args.len())?,
                args.iter().collect(),
            ),
            _ => return None,
        };
        let arguments = arguments
            .into_iter()
            .map(|node| Self::of(node, spot, cells));
        let arguments: Vec<Self> = arguments.collect::<Option<_>>()?;

        // What never changes, such as the sum of a long column, is worked out once.
        let is_settled = arguments.iter().all(|argument| argument.is_settled(cells));
        let call = Self::Call(operation, arguments);
        let value = is_settled.then(|| call.result(&cells.values)).flatten();
        Some(value.map_or(call, Self::Fixed))
    }

    /// What a cell with this formula shows, unless the engine must say.
    pub fn result(&self, values: &[Content]) -> Option<Content> {
        self.value(values).filter(|value| *value != Content::Blank)
    }

    fn is_settled(&self, cells: &CellValues) -> bool {
        match self {
            Self::Fixed(_) => true,
            Self::Cell(place) => !cells.changes(*place),
            Self::Range(table) => table.places.iter().all(|&place| !cells.changes(place)),
            Self::Call(..) => false,
        }
    }

    fn value(&self, values: &[Content]) -> Option<Content> {
        let value = match self {
            Self::Fixed(value) => value.clone(),
            Self::Cell(place) => values[*place].clone(),
            Self::Range(_) => return None,
            Self::Call(operation, arguments) => operation.apply(arguments, values)?,
        };
        match value {
            Content::Number(number) => number.is_finite().then_some(Content::Number(number + 0.0)),
            Content::Text(_) | Content::Bool(_) | Content::Blank => Some(value),
            _ => None,
        }
    }

    fn number(&self, values: &[Content]) -> Option<f64> {
        match self.value(values)? {
            Content::Number(number) => Some(number),
            Content::Bool(truth) => Some(truth.into()),
            Content::Blank => Some(0.0),
            _ => None,
        }
    }

    fn truth(&self, values: &[Content]) -> Option<bool> {
        match self.value(values)? {
            Content::Number(number) => Some(number != 0.0),
            Content::Bool(truth) => Some(truth),
            _ => None,
        }
    }

    /// A whole number from 1, as an index from 0.
    fn position(&self, values: &[Content]) -> Option<usize> {
        match self.value(values)? {
            Content::Number(number) if number.fract() == 0.0 && number < 1e9 => {
                (number as usize).checked_sub(1)
            }
            _ => None,
        }
    }

    fn table(&self) -> Option<&CellTable> {
        match self {
            Self::Range(table) => Some(table),
            _ => None,
        }
    }

    /// Adds the numbers that `SUM` and its like find in it. In cells, they pass over all else but an error.
    fn gather(&self, values: &[Content], numbers: &mut Vec<f64>) -> Option<()> {
        let places = match self {
            Self::Cell(place) => std::slice::from_ref(place),
            Self::Range(table) => &table.places,
            _ => {
                let Content::Number(number) = self.value(values)? else {
                    return None;
                };
                numbers.push(number);
                return Some(());
            }
        };
        for &place in places {
            match values[place] {
                Content::Number(number) => numbers.push(number),
                Content::Text(_) | Content::Bool(_) | Content::Blank => {}
                _ => return None,
            }
        }
        Some(())
    }
}

impl Operation {
    fn apply(self, arguments: &[QuickFormula], values: &[Content]) -> Option<Content> {
        let number = |index: usize| arguments[index].number(values);
        Some(match self {
            Self::OfOne(work) => Content::Number(work(number(0)?)?),
            Self::OfTwo(work) => Content::Number(work(number(0)?, number(1)?)?),
            Self::OfList(work) => {
                let mut numbers = vec![];
                for argument in arguments {
                    argument.gather(values, &mut numbers)?;
                }
                Content::Number(work(&numbers)?)
            }
            Self::Round(to_whole, jump) => {
                let places = if arguments.len() > 1 { number(1)? } else { 0.0 };
                Content::Number(round(number(0)?, places, to_whole, jump)?)
            }
            Self::Compare(holds) => {
                let order = order(&arguments[0].value(values)?, &arguments[1].value(values)?)?;
                Content::Bool(holds(order))
            }
            Self::If => {
                let branch = if arguments[0].truth(values)? { 1 } else { 2 };
                arguments.get(branch)?.result(values)?
            }
            Self::FirstTrue => first_true(arguments, values)?,
            Self::Choose => arguments
                .get(arguments[0].position(values)? + 1)?
                .result(values)?,
            Self::Lookup { goes_across } => {
                let table = arguments[1].table()?;
                let is_sorted = arguments.get(3).map_or(Some(true), |it| it.truth(values))?;
                let found = find(
                    &arguments[0].result(values)?,
                    table.first_line(goes_across, values),
                    is_sorted,
                )?;
                let taken = arguments[2].position(values)?;
                let (row, column) = if goes_across {
                    (taken, found)
                } else {
                    (found, taken)
                };
                table.filled(row, column, values)?
            }
            Self::Match => {
                let list = arguments[1].table().filter(|table| table.is_line())?;
                let way = arguments.get(2).map_or(Some(1.0), |it| it.number(values));
                let is_sorted = way.filter(|&way| way == 0.0 || way == 1.0)? == 1.0;
                let list = list.first_line(list.size.1 > 1, values);
                Content::Number(find(&arguments[0].result(values)?, list, is_sorted)? as f64 + 1.0)
            }
            Self::Index => {
                let table = arguments[0].table()?;
                let first = arguments[1].position(values)?;
                match arguments.get(2) {
                    Some(column) => table.filled(first, column.position(values)?, values)?,
                    None if table.size.1 == 1 => table.filled(first, 0, values)?,
                    None => table.is_line().then(|| table.filled(0, first, values))??,
                }
            }
            Self::SumProduct => Content::Number(sum_of_products(
                arguments[0].table()?,
                arguments[1].table()?,
                values,
            )?),
            Self::IfError => arguments[0].result(values)?,
            Self::Logic(holds) => {
                let truths = arguments.iter().map(|argument| argument.truth(values));
                Content::Bool(holds(&truths.collect::<Option<Vec<bool>>>()?))
            }
        })
    }
}

fn first_true(arguments: &[QuickFormula], values: &[Content]) -> Option<Content> {
    for pair in arguments.chunks_exact(2) {
        if pair[0].truth(values)? {
            return pair[1].result(values);
        }
    }
    None
}

fn find<'a>(
    wanted: &Content,
    list: impl Iterator<Item = &'a Content>,
    is_sorted: bool,
) -> Option<usize> {
    if is_sorted {
        sorted_position(wanted, list)
    } else {
        exact_position(wanted, list)
    }
}

fn sum_of_products(a: &CellTable, b: &CellTable, values: &[Content]) -> Option<f64> {
    (a.size == b.size).then_some(())?;
    let mut products = vec![];
    for (&a, &b) in a.places.iter().zip(&b.places) {
        match (&values[a], &values[b]) {
            (Content::Number(a), Content::Number(b)) => products.push(a * b),
            (Content::Number(_) | Content::Blank, Content::Number(_) | Content::Blank) => {}
            _ => return None,
        }
    }
    sum(&products)
}

fn function(name: &str, arguments: usize) -> Option<Operation> {
    Some(match (name, arguments) {
        ("IF", 2 | 3) => Operation::If,
        ("IFS", 2..) if arguments.is_multiple_of(2) => Operation::FirstTrue,
        ("IFERROR", 2) => Operation::IfError,
        ("CHOOSE", 2..) => Operation::Choose,
        ("VLOOKUP" | "HLOOKUP", 3 | 4) => Operation::Lookup {
            goes_across: name == "HLOOKUP",
        },
        ("MATCH", 2 | 3) => Operation::Match,
        ("INDEX", 2 | 3) => Operation::Index,
        ("SUMPRODUCT", 2) => Operation::SumProduct,
        ("AND", 1..) => Operation::Logic(|truths| !truths.contains(&false)),
        ("OR", 1..) => Operation::Logic(|truths| truths.contains(&true)),
        ("NOT", 1) => Operation::Logic(|truths| !truths[0]),
        ("SUM", 1..) => Operation::OfList(sum),
        ("AVERAGE", 1..) => Operation::OfList(|list| Some(sum(list)? / list.len() as f64)),
        ("MIN", 1..) => Operation::OfList(|list| list.iter().copied().reduce(f64::min)),
        ("MAX", 1..) => Operation::OfList(|list| list.iter().copied().reduce(f64::max)),
        ("ABS", 1) => Operation::OfOne(|a| Some(a.abs())),
        ("SQRT", 1) => Operation::OfOne(|a| Some(a.sqrt())),
        ("EXP", 1) => Operation::OfOne(|a| Some(a.exp())),
        ("LN", 1) => Operation::OfOne(|a| Some(a.ln())),
        ("POWER", 2) => Operation::OfTwo(power),
        ("MOD", 2) => Operation::OfTwo(remainder),
        ("INT", 1) => Operation::Round(f64::floor, 0.0),
        ("ROUND", 1 | 2) => Operation::Round(f64::round, 0.5),
        ("ROUNDDOWN" | "TRUNC", 1 | 2) => Operation::Round(f64::trunc, 0.0),
        ("ROUNDUP", 1 | 2) => Operation::Round(|a| a.abs().ceil().copysign(a), 0.0),
        _ => return None,
    })
}

fn comparison(kind: &OpCompare) -> Operation {
    Operation::Compare(match kind {
        OpCompare::LessThan => Ordering::is_lt,
        OpCompare::GreaterThan => Ordering::is_gt,
        OpCompare::Equal => Ordering::is_eq,
        OpCompare::LessOrEqualThan => Ordering::is_le,
        OpCompare::GreaterOrEqualThan => Ordering::is_ge,
        OpCompare::NonEqual => Ordering::is_ne,
    })
}
