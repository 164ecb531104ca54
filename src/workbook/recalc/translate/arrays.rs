//! Work on arrays: array formulas, functions of one value that are given many, and `FILTER` and its like.

use ironcalc_base::expressions::parser::Node;

use super::template::Bindings;
use super::term::{FormulaTerm, Size, TermShape, ValueKind, are_alike_in_size};
use super::{Context, Invocation, Translator};
use crate::workbook::outline::Array;

/// Going through an array value by value costs as much as reading this many cells for each.
const COST_OF_A_STEP: u64 = 40;

impl Translator<'_, '_> {
    pub(super) fn array_formula(&mut self, node: &Node, array: Array) -> Option<String> {
        let result = self.term(node, Context::Arrays)?;
        if result.shape == TermShape::One {
            return Some(result.text);
        }
        let mut text = result.text;
        if result.is_cut && (array.spills || result.size.is_none()) {
            let longer = self.with_second_cut(|this| this.term(node, Context::Arrays))?;
            let template = "IF(IFERROR(ROWS($1)*COLUMNS($1)=ROWS($2)*COLUMNS($2),TRUE),$1,GIVE_UP)";
            text = self.fill(template, &[&text, &longer.text]);
        }
        if array.spills {
            return Some(text);
        }
        // Excel repeats or pads a result that is too small for its cells, and IronCalc does neither.
        let height = array.area.height().to_string();
        let width = array.area.width().to_string();
        let template = "IF(IFERROR(OR(ROWS($1)<$2,COLUMNS($1)<$3),FALSE),GIVE_UP,$1)";
        Some(self.fill(template, &[&text, &height, &width]))
    }

    /// Translates work on single values. Where some of `terms` are many, it is done for each of their values.
    pub(super) fn for_each(
        &mut self,
        terms: Vec<FormulaTerm>,
        work: impl FnOnce(&mut Self, &[FormulaTerm]) -> Option<FormulaTerm>,
    ) -> Option<FormulaTerm> {
        let arrays: Vec<&FormulaTerm> = terms
            .iter()
            .filter(|it| it.shape != TermShape::One)
            .collect();
        let Some(&first) = arrays.first() else {
            return work(self, &terms);
        };
        if !are_alike_in_size(arrays.iter().copied()) {
            return None;
        }

        // Each array's value gets a name, and a single value is worked out once for all of them.
        let mut bindings = Bindings::default();
        let mut values = Vec::new();
        let mut lists = Vec::new();
        let mut names = Vec::new();
        for term in &terms {
            let bound = self.bind(&mut bindings, &term.text);
            if term.shape == TermShape::One {
                values.push(term.picked(bound));
            } else {
                let name = self.new_name();
                values.push(term.picked(name.clone()));
                lists.push(bound);
                names.push(name);
            }
        }

        let cost_before = std::mem::take(&mut self.cost);
        let step = work(self, &values).filter(|step| step.shape == TermShape::One)?;
        let cost = (self.cost.saturating_add(COST_OF_A_STEP)).saturating_mul(self.cells_in(first));
        self.cost = cost_before.saturating_add(cost);

        let mut text = format!(
            "MAP({},LAMBDA({},{}))",
            lists.join(","),
            names.join(","),
            step.text
        );
        if arrays.iter().any(|array| array.size.is_none()) {
            text = self.if_alike_in_size(&lists, text);
            text = self.if_short(&lists[0], &text);
        }
        Some(FormulaTerm {
            shape: TermShape::Array,
            size: first.size,
            is_cut: arrays.iter().any(|array| array.is_cut),
            ..step.with_values(bindings.around(text))
        })
    }

    /// Gives up unless the ranges or arrays turn out to be of one size.
    pub(super) fn if_alike_in_size(&mut self, lists: &[impl AsRef<str>], then: String) -> String {
        let template =
            "IF(IFERROR(AND(ROWS($1)=ROWS($2),COLUMNS($1)=COLUMNS($2)),TRUE),$3,GIVE_UP)";
        lists.windows(2).fold(then, |then, pair| {
            self.fill(template, &[pair[0].as_ref(), pair[1].as_ref(), &then])
        })
    }

    /// Gives up on a whole column from `INDIRECT` or `OFFSET`, which is not cut and would take seconds.
    pub(super) fn if_short(&mut self, list: &str, then: &str) -> String {
        self.fill("IF(IFERROR(ROWS($1),1)>500000,GIVE_UP,$2)", &[list, then])
    }

    /// `FILTER(values, tests, if_none)`
    pub(super) fn filter(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 3)?;
        let values = self.term(&call.arguments[0], Context::Arrays)?;
        let tests = self.term(&call.arguments[1], Context::Arrays)?;
        if let (Some(all), Some(tested)) = (values.size, tests.size) {
            let fits = (tested.width == 1 && tested.height == all.height)
                || (tested.height == 1 && tested.width == all.width && all.height != all.width);
            fits.then_some(())?;
        }
        let mut arguments = format!("{},{}", values.range_or_values(), tests.text);
        if let Some(if_none) = call.arguments.get(2) {
            let if_none = self.value(if_none, Context::Arrays)?;
            (if_none.shape == TermShape::One).then_some(())?;
            arguments += &format!(",{}", if_none.text);
        }
        Some(FormulaTerm {
            shape: TermShape::Array,
            size: None,
            is_cut: values.is_cut || tests.is_cut,
            may_be_odd_text: values.may_be_odd_text,
            ..FormulaTerm::one(format!("FILTER({arguments})"), ValueKind::Any)
        })
    }

    /// `UNIQUE(values)`
    pub(super) fn unique(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 1)?;
        let values = self.many(&call.arguments[0])?;
        let text = format!("UNIQUE({})", values.text);
        Some(FormulaTerm {
            size: None,
            ..values.with_values(text)
        })
    }

    /// `SORT(values, column, order)`
    pub(super) fn sort(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 3)?;
        let values = self.many(&call.arguments[0])?;
        let column = call.setting(1, 1.0)?.max(1.0);
        let order = call.setting(2, 1.0).filter(|order| order.abs() == 1.0)?;
        let mut bindings = Bindings::default();
        let list = self.bind(&mut bindings, &values.text);
        let keys = format!("CHOOSECOLS({list},{column})");
        let sorted = self.if_all_sortable(&keys, &format!("SORT({list},{column},{order})"));
        Some(values.with_values(bindings.around(sorted)))
    }

    /// `TRANSPOSE(values)`
    pub(super) fn transpose(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 1)?;
        let values = self.many(&call.arguments[0])?;
        (call.context == Context::Arrays && !values.is_cut).then_some(())?;
        let text = format!("TRANSPOSE({})", values.text);
        let size = values.size.map(|size| Size {
            height: size.width,
            width: size.height,
        });
        Some(FormulaTerm {
            size,
            ..values.with_values(text)
        })
    }

    /// Translates an argument that must be a range or an array.
    fn many(&mut self, node: &Node) -> Option<FormulaTerm> {
        let term = self.term(node, Context::Arrays)?;
        (term.shape != TermShape::One).then_some(term)
    }
}

/// A term for work that IronCalc itself does on each value of `operands`, repeating a single row or column.
pub fn value_by_value(
    text: String,
    kind: ValueKind,
    operands: &[&FormulaTerm],
) -> Option<FormulaTerm> {
    // A whole column from `INDIRECT` or `OFFSET` is not cut, so it would not fit one that is.
    let may_be_whole = |term: &&FormulaTerm| term.size.is_none() && !term.is_cut;
    if operands.iter().any(|term| term.is_cut) && operands.iter().any(may_be_whole) {
        return None;
    }
    let mut result = FormulaTerm::one(text, kind);
    for operand in operands.iter().filter(|it| it.shape != TermShape::One) {
        result.shape = TermShape::Array;
        result.is_cut |= operand.is_cut;
        result.size = match (result.size, operand.size) {
            (Some(first), Some(second)) => Some(Size {
                height: common_length(first.height, second.height)?,
                width: common_length(first.width, second.width)?,
            }),
            _ => None,
        };
    }
    Some(result)
}

fn common_length(first: u32, second: u32) -> Option<u32> {
    (first == second || first == 1 || second == 1).then_some(first.max(second))
}
