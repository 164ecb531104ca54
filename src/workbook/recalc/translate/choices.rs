//! Functions that choose between their arguments, and `LET`.

use ironcalc_base::expressions::parser::Node;

use super::arrays::value_by_value;
use super::template::Bindings;
use super::term::{FormulaTerm, TermShape, ValueKind, are_alike_in_size, common_kind};
use super::{Context, Invocation, Translator};

impl Translator<'_, '_> {
    /// `IF(test, then, otherwise)`
    pub(super) fn if_then(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 3)?;
        let test = self.value(&call.arguments[0], call.context)?;
        let then = self.branch(&call.arguments[1], call.context)?;
        let otherwise = match call.arguments.get(2) {
            Some(node) => self.branch(node, call.context)?,
            None => FormulaTerm::one("FALSE", ValueKind::Truth),
        };
        choice("IF", &test, &[then, otherwise])
    }

    /// `IFS(test, then, ...)`
    pub(super) fn first_true(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let mut result = FormulaTerm::one("NA()", ValueKind::Number);
        for pair in call.arguments.chunks(2).rev() {
            let test = self.value(&pair[0], call.context)?;
            let then = self.value(pair.get(1)?, call.context)?;
            result = choice("IF", &test, &[then, result])?;
        }
        Some(result)
    }

    /// `SWITCH(value, case, then, ..., otherwise)`
    pub(super) fn switch(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(3, 254)?;
        let mut bindings = Bindings::default();
        let mut value = self.value(&call.arguments[0], call.context)?;
        value.text = self.bind(&mut bindings, &value.text);
        let pairs = call.arguments[1..].chunks_exact(2);
        let mut result = match pairs.remainder() {
            [otherwise] => self.value(otherwise, call.context)?,
            _ => FormulaTerm::one("NA()", ValueKind::Number),
        };
        for pair in pairs.rev() {
            let case = self.value(&pair[0], call.context)?;
            let is_equal = format!("({}={})", value.text, case.text);
            let test = value_by_value(is_equal, ValueKind::Truth, &[&value, &case])?;
            let then = self.value(&pair[1], call.context)?;
            result = choice("IF", &test, &[then, result])?;
        }
        let text = bindings.around(result.text.clone());
        Some(result.with_values(text))
    }

    /// `CHOOSE(number, first, second, ...)`
    pub(super) fn choose(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 255)?;
        let number = self.value(&call.arguments[0], call.context)?;
        let number = self.for_arithmetic(number)?;
        let mut branches = Vec::new();
        for node in &call.arguments[1..] {
            branches.push(self.branch(node, call.context)?);
        }
        let has_many = branches.iter().any(|branch| branch.shape != TermShape::One);
        if number.shape != TermShape::One && has_many {
            return None;
        }
        let mut result = choice("CHOOSE", &number, &branches)?;
        // IronCalc gives the chosen cell, and not its value.
        if result.shape == TermShape::One {
            result.text = format!("@({})", result.text);
        }
        Some(result)
    }

    /// `IFERROR(value, otherwise)` and `IFNA`
    pub(super) fn if_error(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 2)?;
        let value = self.value(&call.arguments[0], call.context)?;
        let otherwise = match call.given(1) {
            Some(node) => self.value(node, call.context)?,
            None => FormulaTerm::one("0", ValueKind::Number),
        };
        if value.shape == TermShape::One && otherwise.shape != TermShape::One {
            return None;
        }
        let text = format!("{}({},{})", call.name, value.text, otherwise.text);
        let both = [value, otherwise];
        Some(FormulaTerm {
            may_be_odd_text: both.iter().any(|term| term.may_be_odd_text),
            ..value_by_value(text, common_kind(&both), &[&both[0], &both[1]])?
        })
    }

    /// `AND`, `OR` and `XOR`
    pub(super) fn all_or_any(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 255)?;
        let mut tests = Vec::new();
        for node in call.arguments {
            let test = self.term(node, call.context)?;
            let is_loose = test.shape == TermShape::One && test.reference.is_none();
            tests.push(match test.kind {
                ValueKind::Text | ValueKind::Any if is_loose => {
                    self.fill("IF(OR(ISTEXT($1),ISBLANK($1)),GIVE_UP,$1)", &[&test.text])
                }
                _ => test.range_or_values().to_owned(),
            });
        }
        // IronCalc's `AND` and `OR` stop at the answer, and so miss a later error. Its `XOR` reads on.
        let slots: Vec<String> = (1..=tests.len()).map(|at| format!("@{at}")).collect();
        let slots = slots.join(",");
        let template = format!("IF(XOR({slots})+1,{}({slots}))", call.name);
        let tests: Vec<&str> = tests.iter().map(String::as_str).collect();
        Some(FormulaTerm::one(
            self.fill(&template, &tests),
            ValueKind::Truth,
        ))
    }

    /// `LET(name, value, ..., result)`. Each name is replaced by what it stands for.
    pub(super) fn with_names(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let (result, pairs) = call.arguments.split_last()?;
        let outer_count = self.variables.len();
        for pair in pairs.chunks(2) {
            let [Node::NamedVariableKind { name, .. }, value] = pair else {
                return None;
            };
            let value = self.term(value, Context::Arrays)?;
            self.variables.push((name.clone(), value));
        }
        let result = self.term(result, Context::Arrays);
        self.variables.truncate(outer_count);
        result
    }

    /// What a name of `LET`'s stands for.
    pub(super) fn variable(&self, name: &str) -> Option<FormulaTerm> {
        let mut variables = self.variables.iter();
        let (_, value) = variables.rfind(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(value.clone())
    }

    fn branch(&mut self, node: &Node, context: Context) -> Option<FormulaTerm> {
        match node {
            Node::EmptyArgKind => Some(FormulaTerm::one("0", ValueKind::Number)),
            _ => self.term(node, context),
        }
    }
}

/// A call of `IF` or `CHOOSE`. With a single `selector`, the chosen branch stays a reference if it is one.
fn choice(function: &str, selector: &FormulaTerm, branches: &[FormulaTerm]) -> Option<FormulaTerm> {
    let opening = format!("{function}({}", selector.text);
    let mut result = FormulaTerm::one(
        call_with(&opening, branches, |branch| &branch.text),
        common_kind(branches),
    );
    if selector.shape != TermShape::One {
        let operands: Vec<&FormulaTerm> = branches.iter().chain([selector]).collect();
        result = value_by_value(result.text, result.kind, &operands)?;
    } else if branches
        .iter()
        .any(|branch| branch.shape == TermShape::Array)
    {
        result.shape = TermShape::Array;
    } else if branches.iter().any(|branch| branch.reference.is_some()) {
        result.reference = Some(call_with(&opening, branches, |it| {
            it.reference.as_ref().unwrap_or(&it.text)
        }));
        if branches
            .iter()
            .any(|branch| branch.shape == TermShape::Range)
        {
            result.shape = TermShape::Range;
            result.text = call_with(&opening, branches, FormulaTerm::range_or_values);
        }
    }
    if selector.shape == TermShape::One {
        let is_size_known = branches.iter().all(|it| it.size.is_some());
        result.size = branches[0]
            .size
            .filter(|_| is_size_known && are_alike_in_size(branches));
        result.is_cut = branches.iter().any(|branch| branch.is_cut);
    }
    result.may_be_odd_text = branches.iter().any(|branch| branch.may_be_odd_text);
    Some(result)
}

/// Ends a call with one `form` of each of its branches.
fn call_with(opening: &str, branches: &[FormulaTerm], form: fn(&FormulaTerm) -> &str) -> String {
    let branches: Vec<&str> = branches.iter().map(form).collect();
    format!("{opening},{})", branches.join(","))
}
