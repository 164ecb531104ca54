//! Arithmetic, comparison and joining.

use ironcalc_base::expressions::parser::Node;
use ironcalc_base::expressions::token::{OpCompare, OpSum, OpUnary};

use super::arrays::value_by_value;
use super::template::Bindings;
use super::term::{FormulaTerm, TermShape, ValueKind};
use super::{Context, Translator};

/// A sum that is smaller than this share of one of its terms is only the noise of binary fractions.
pub const NOISE: &str = "1.8E-15";

impl Translator<'_, '_> {
    /// Translates an operator with its operands. `None` for any other node.
    pub(super) fn operation(&mut self, node: &Node, context: Context) -> Option<FormulaTerm> {
        match node {
            Node::OpSumKind { kind, left, right } => {
                self.arithmetic(left, &kind.to_string(), right, context)
            }
            Node::OpProductKind { kind, left, right } => {
                self.arithmetic(left, &kind.to_string(), right, context)
            }
            Node::OpPowerKind { left, right } => self.arithmetic(left, "^", right, context),
            Node::UnaryKind { kind, right } => {
                let operand = self.operand(right, context)?;
                let text = match kind {
                    OpUnary::Minus => format!("(-{})", operand.text),
                    OpUnary::Percentage => format!("({}/100)", operand.text),
                };
                value_by_value(text, ValueKind::Number, &[&operand])
            }
            Node::OpConcatenateKind { left, right } => {
                let left = self.value(left, context)?;
                let left = self.for_text(left)?;
                let right = self.value(right, context)?;
                let right = self.for_text(right)?;
                between(&left, "&", &right, ValueKind::Text)
            }
            Node::CompareKind { kind, left, right } => {
                let left = self.value(left, context)?;
                let right = self.value(right, context)?;
                self.comparison(left, kind, right)
            }
            _ => None,
        }
    }

    /// A formula's last step, if it adds or takes away. There, Excel makes `0.3-0.1-0.2` exactly 0.
    pub(super) fn last_sum(
        &mut self,
        sign: &OpSum,
        left: &Node,
        right: &Node,
    ) -> Option<FormulaTerm> {
        let left = self.operand(left, Context::Single)?;
        let right = self.operand(right, Context::Single)?;
        let mut sum = between(&left, &sign.to_string(), &right, ValueKind::Number)?;
        if sum.shape == TermShape::One {
            let template = format!("IF(ABS($1{sign}$2)<ABS($1)*{NOISE},0,$1{sign}$2)");
            sum.text = self.fill(&template, &[&left.text, &right.text]);
        }
        Some(sum)
    }

    fn operand(&mut self, node: &Node, context: Context) -> Option<FormulaTerm> {
        let value = self.value(node, context)?;
        self.for_arithmetic(value)
    }

    fn arithmetic(
        &mut self,
        left: &Node,
        sign: &str,
        right: &Node,
        context: Context,
    ) -> Option<FormulaTerm> {
        let left = self.operand(left, context)?;
        let right = self.operand(right, context)?;
        between(&left, sign, &right, ValueKind::Number)
    }

    fn comparison(
        &mut self,
        left: FormulaTerm,
        operator: &OpCompare,
        right: FormulaTerm,
    ) -> Option<FormulaTerm> {
        let sign = operator.to_string();
        let is_by_order = !matches!(operator, OpCompare::Equal | OpCompare::NonEqual);
        let may_be_text =
            |term: &FormulaTerm| matches!(term.kind, ValueKind::Text | ValueKind::Any);
        if !(is_by_order && may_be_text(&left) && may_be_text(&right)) {
            return between(&left, &sign, &right, ValueKind::Truth);
        }

        // Both sides may be text, whose order is sure only for plain letters and digits.
        let mut bindings = Bindings::default();
        let mut sides = [left, right];
        for side in &mut sides {
            side.text = self.bind(&mut bindings, &side.text);
        }
        let [left, right] = &sides;
        let mut result = between(left, &sign, right, ValueKind::Truth)?;
        let mut checked = result.text.clone();
        for side in &sides {
            checked = match side.shape {
                TermShape::One => self.if_sortable(&side.text, &checked),
                _ => self.if_all_sortable(&side.text, &checked),
            };
        }
        for side in sides.iter().filter(|side| side.shape == TermShape::One) {
            checked = format!("IF(ISTEXT({}),{checked},{})", side.text, result.text);
        }
        result.text = bindings.around(checked);
        Some(result)
    }
}

fn between(
    left: &FormulaTerm,
    sign: &str,
    right: &FormulaTerm,
    kind: ValueKind,
) -> Option<FormulaTerm> {
    let text = format!("({}{sign}{})", left.text, right.text);
    value_by_value(text, kind, &[left, right])
}
