//! Rewrites one of Excel's formulas as a formula to which IronCalc gives Excel's value.
//!
//! IronCalc does all the working out. Where one of its functions differs from Excel's, the call is replaced by a
//! small formula of functions that do not. Whatever is not in [`functions::VOUCHED_FOR`] translates to `None`, and is
//! left to the spreadsheet. So is a formula that meets data on which Excel's value is in doubt: see [`template`].

mod arrays;
mod choices;
mod conversions;
mod criteria;
mod functions;
mod lookups;
mod operators;
mod references;
mod template;
mod term;
mod text;
mod totals;

use ironcalc_base::expressions::parser::stringify::to_rc_format;
use ironcalc_base::expressions::parser::{ArrayNode, Node};

pub use conversions::OddTexts;
pub use references::cells_named;
pub use text::{hide_line_breaks, restore_line_breaks};

use super::calls::bare;
use super::positions::Positions;
use super::resolve::ResolvedFormula;
use term::{FormulaTerm, TermShape, ValueKind};

/// How long a translation may grow, in bytes.
const LONGEST_TRANSLATION: usize = 400_000;

/// Whether some form of a function is worked out here. `SINGLE` is how a file spells the `@` operator.
pub fn is_vouched_for(function: &str) -> bool {
    let name = function.to_ascii_uppercase();
    name == "SINGLE" || functions::find(&name).is_some()
}

/// A formula as IronCalc takes it.
pub struct Translation {
    /// In the R1C1 style, so that the copies of one formula read alike.
    pub text: String,
    /// About how many cells it reads, counting each as often as it is read.
    pub cost: u64,
}

/// Translates a parsed formula. `None` if it has a function or a form that no test vouches for.
pub fn translate(
    formula: &ResolvedFormula,
    parsed: &Node,
    odd_texts: &OddTexts,
    positions: Option<&mut Positions>,
) -> Option<Translation> {
    let mut translator = Translator {
        formula,
        odd_texts,
        positions,
        variables: Vec::new(),
        names_given: 0,
        cost: 0,
        unread: 0,
        lookups_met: 0,
        met_cut_array: false,
        is_second_cut: false,
    };
    let text = match formula.array {
        None => translator.ordinary_formula(parsed)?,
        Some(array) => translator.array_formula(parsed, array)?,
    };
    let cost = translator
        .cost
        .max(formula.cost.saturating_sub(translator.unread));
    Some(Translation { text, cost })
}

/// The state of one formula's translation.
struct Translator<'a, 'b> {
    formula: &'a ResolvedFormula,
    odd_texts: &'a OddTexts,
    /// `None` if the cells' values will change after the translation.
    positions: Option<&'a mut Positions<'b>>,
    /// What the names of the enclosing `LET` calls stand for, the innermost last.
    variables: Vec<(String, FormulaTerm)>,
    /// How many names the translation has made up for itself.
    names_given: u32,
    cost: u64,
    /// How many of the cells that the formula names the engine will not read.
    unread: u64,
    lookups_met: u32,
    /// Whether the current call works on an array that was made from a cut range.
    met_cut_array: bool,
    /// Whether whole columns are being cut further down, to see if the place of the cut matters.
    is_second_cut: bool,
}

/// What Excel does with a range that stands where one value is wanted.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    /// It takes the cell in the formula's own row or column.
    Single,
    /// It goes through every cell, as in an array formula or inside `SUMPRODUCT`.
    Arrays,
    /// Spreadsheet programs differ.
    Disputed,
}

/// A call of a function, as the GM wrote it.
struct Invocation<'a> {
    name: &'a str,
    arguments: &'a [Node],
    context: Context,
}

impl Invocation<'_> {
    /// An argument that is neither left off nor left empty.
    fn given(&self, at: usize) -> Option<&Node> {
        let argument = self.arguments.get(at)?;
        (*argument != Node::EmptyArgKind).then_some(argument)
    }

    /// `None` unless the call has from `fewest` to `most` arguments.
    fn takes(&self, fewest: usize, most: usize) -> Option<()> {
        (fewest..=most)
            .contains(&self.arguments.len())
            .then_some(())
    }

    /// An argument that picks a way of working, such as `VLOOKUP`'s last. It must be written out.
    fn setting(&self, at: usize, default: f64) -> Option<f64> {
        self.arguments.get(at).map_or(Some(default), written_number)
    }
}

impl Translator<'_, '_> {
    fn ordinary_formula(&mut self, node: &Node) -> Option<String> {
        let result = match node {
            Node::OpSumKind { kind, left, right } => self.last_sum(kind, left, right)?,
            _ => self.value(node, Context::Single)?,
        };
        Some(match result.shape {
            TermShape::One => result.text,
            _ => self.fill("IF(ROWS($1)*COLUMNS($1)=1,@($1),GIVE_UP)", &[&result.text]),
        })
    }

    /// Translates any part of a formula. A range stays a range.
    fn term(&mut self, node: &Node, context: Context) -> Option<FormulaTerm> {
        let term = match node {
            Node::NumberKind(number) => FormulaTerm::one(number.to_string(), ValueKind::Number),
            Node::BooleanKind(_) => FormulaTerm::one(to_rc_format(node), ValueKind::Truth),
            Node::StringKind(_) => {
                FormulaTerm::one(hide_line_breaks(&to_rc_format(node)), ValueKind::Text)
            }
            Node::ErrorKind(_) => FormulaTerm::one(to_rc_format(node), ValueKind::Number),
            Node::ArrayKind(rows) => written_array(node, rows)?,
            Node::ReferenceKind { .. } | Node::RangeKind { .. } => self.reference(node)?,
            Node::OpRangeKind { left, right } => self.range_between(left, right, context)?,
            Node::ImplicitIntersection { child, .. } => self.single(child)?,
            Node::NamedVariableKind { name, .. } => self.variable(name)?,
            Node::FunctionKind { args, .. } => self.call(&Invocation {
                name: &function_name(node)?,
                arguments: args,
                context,
            })?,
            _ => self.operation(node, context)?,
        };
        if term.shape == TermShape::Array {
            self.met_cut_array |= term.is_cut;
            // An array is held in memory whole, and a column times a row makes a large one.
            self.cost = self.cost.max(4 * self.cells_in(&term));
        }
        (term.text.len() <= LONGEST_TRANSLATION).then_some(term)
    }

    /// Translates a part that stands where one value is wanted. It gives many only in work on arrays.
    fn value(&mut self, node: &Node, context: Context) -> Option<FormulaTerm> {
        let term = self.term(node, context)?;
        match (term.shape, context) {
            (TermShape::Range, Context::Single) => term.in_own_row(),
            (TermShape::Range, Context::Disputed) => None,
            _ => Some(term),
        }
    }

    /// Translates Excel's `@` operator.
    fn single(&mut self, node: &Node) -> Option<FormulaTerm> {
        let term = self.term(node, Context::Arrays)?;
        match term.shape {
            TermShape::One => Some(term),
            TermShape::Range => term.in_own_row(),
            TermShape::Array => None,
        }
    }

    fn call(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let function = functions::find(call.name)?;
        let outer = std::mem::take(&mut self.met_cut_array);
        let mut result = function.translate(self, call)?;
        // The blank rows that were cut off may count, as in `SUMPRODUCT(--(A:A=""))`.
        if self.met_cut_array && !result.is_cut && !self.is_second_cut {
            let longer = self.with_second_cut(|this| function.translate(this, call))?;
            result = self.agreed(result, &longer.text);
        }
        self.met_cut_array = outer;
        Some(result)
    }

    fn with_second_cut(
        &mut self,
        work: impl FnOnce(&mut Self) -> Option<FormulaTerm>,
    ) -> Option<FormulaTerm> {
        self.is_second_cut = true;
        let result = work(self);
        self.is_second_cut = false;
        result
    }

    /// A term's value, provided that another reading of the formula gives the same.
    fn agreed(&mut self, term: FormulaTerm, other: &str) -> FormulaTerm {
        let template = r##"IF(AND(IFERROR($1,"#")=IFERROR($2,"#")),$1,GIVE_UP)"##;
        let text = self.fill(template, &[&term.text, other]);
        term.with_values(text)
    }
}

/// The name of the function that a node calls, in capitals.
pub fn function_name(node: &Node) -> Option<String> {
    let Node::FunctionKind { kind, .. } = node else {
        return None;
    };
    let empty_call = to_rc_format(&Node::FunctionKind {
        kind: kind.clone(),
        args: Vec::new(),
    });
    Some(bare(empty_call.strip_suffix("()")?).to_owned())
}

/// The number that a node spells out. A truth value is 1 or 0, and an empty argument 0.
fn written_number(node: &Node) -> Option<f64> {
    match node {
        Node::NumberKind(number) => Some(*number),
        Node::BooleanKind(truth) => Some(f64::from(*truth)),
        Node::EmptyArgKind => Some(0.0),
        Node::UnaryKind { .. } => to_rc_format(node).parse().ok(),
        _ => match function_name(node)?.as_str() {
            "TRUE" => Some(1.0),
            "FALSE" => Some(0.0),
            _ => None,
        },
    }
}

/// Translates an array such as `{1,2;3,4}`.
fn written_array(node: &Node, rows: &[Vec<ArrayNode>]) -> Option<FormulaTerm> {
    let is_numbers = rows
        .iter()
        .flatten()
        .all(|item| matches!(item, ArrayNode::Number(_)));
    let kind = if is_numbers {
        ValueKind::Number
    } else {
        ValueKind::Any
    };
    Some(FormulaTerm {
        shape: TermShape::Array,
        size: Some(term::Size {
            height: rows.len() as u32,
            width: rows.first()?.len() as u32,
        }),
        may_be_odd_text: !is_numbers,
        ..FormulaTerm::one(hide_line_breaks(&to_rc_format(node)), kind)
    })
}
