//! `SUM`, `MAX` and the other functions of lists of numbers.

use ironcalc_base::expressions::parser::Node;

use super::operators::NOISE;
use super::template::Bindings;
use super::term::{FormulaTerm, TermShape, ValueKind, are_alike_in_size};
use super::{Context, Invocation, Translator};

/// An array with empty texts for its truth values, which some of IronCalc's functions would count as numbers.
const WITHOUT_TRUTHS: &str = r#"IF(IFERROR(($1>=FALSE)*($1<>""),0),"",$1)"#;
/// An array with zeros for its blanks.
const WITHOUT_BLANKS: &str = r#"IF(IFERROR(($1="")*($1=0),0),0,$1)"#;

/// An argument that holds numbers. A blank that has come through `IF` or a lookup may count as 0 or not at all,
/// so the function is worked out both ways, and given up if they differ.
struct NumberList {
    skipping_blanks: String,
    counting_blanks: String,
    is_array: bool,
}

impl NumberList {
    /// A list in which blanks raise no doubt.
    fn sure(text: String, is_array: bool) -> Self {
        Self {
            skipping_blanks: text.clone(),
            counting_blanks: text,
            is_array,
        }
    }
}

impl Translator<'_, '_> {
    /// `SUM`
    pub(super) fn sum(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let mut bindings = Bindings::default();
        let lists = self.number_lists(call, &mut bindings)?;
        let lists: Vec<&str> = lists.iter().map(|it| it.skipping_blanks.as_str()).collect();
        let lists = lists.join(",");
        // Excel makes a sum exactly 0 if only noise is left of its terms.
        let sum = format!(
            "LET(my_sum,SUM({lists}),IF(IF(my_sum,ABS(my_sum)<1E-6,FALSE),
                IF(ABS(my_sum)/MAX(MAX({lists}),-MIN({lists}))/{NOISE}<1,0,my_sum),my_sum))"
        );
        Some(FormulaTerm::one(bindings.around(sum), ValueKind::Number))
    }

    /// `MAX`, `AVERAGE` and the like
    pub(super) fn statistic(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let mut bindings = Bindings::default();
        let lists = self.number_lists(call, &mut bindings)?;
        if call.name == "PRODUCT" && lists.iter().any(|list| list.is_array) {
            return None;
        }
        let result = self.both_ways(&lists, |texts| {
            format!("{}({})", call.name, texts.join(","))
        });
        Some(FormulaTerm::one(bindings.around(result), ValueKind::Number))
    }

    /// `COUNT` and `COUNTA`
    pub(super) fn count(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let mut bindings = Bindings::default();
        let lists = self.number_lists(call, &mut bindings)?;
        let result = self.both_ways(&lists, |texts| {
            let counts = texts.iter().zip(&lists).map(|(text, list)| {
                // IronCalc's `COUNT` passes over an array. Only a number is less than any text.
                match call.name {
                    "COUNT" if list.is_array => format!(r#"SUM(IFERROR(({text}<"")*1,0))"#),
                    name => format!("{name}({text})"),
                }
            });
            format!("({})", counts.collect::<Vec<_>>().join("+"))
        });
        Some(FormulaTerm::one(bindings.around(result), ValueKind::Number))
    }

    /// `LARGE(list, place)`, `SMALL` and `PERCENTILE`
    pub(super) fn nth(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 2)?;
        let mut bindings = Bindings::default();
        let values = self.term(&call.arguments[0], call.context)?;
        (values.shape != TermShape::One || values.reference.is_some()).then_some(())?;
        let list = [self.number_list(&values, call.name, &mut bindings)];
        let place = self.value(&call.arguments[1], call.context)?;
        let mut result = self.for_each(vec![place], |this, place| {
            this.cost += this.cells_in(&values);
            let mut place = this.number(&place[0]);
            if call.name != "PERCENTILE" {
                place = this.fill("IF($1=INT($1),$1,GIVE_UP)", &[&place]);
            }
            // `MAX` gives an array's own error, where these would give `#VALUE!`.
            let nth = this.both_ways(&list, |texts| {
                format!(
                    "IF(ISERROR(MAX({0})),MAX({0}),{1}({0},{place}))",
                    texts[0], call.name
                )
            });
            Some(FormulaTerm::one(nth, ValueKind::Number))
        })?;
        result.text = bindings.around(result.text);
        Some(result)
    }

    /// `RANK(number, list, is_rising)`
    pub(super) fn rank(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 3)?;
        let number = self.value(&call.arguments[0], call.context)?;
        let list = self.term(&call.arguments[1], call.context)?;
        let order = call.setting(2, 0.0)?.to_string();
        self.for_each(vec![number], |this, number| {
            this.cost += this.cells_in(&list);
            let template = "IF(OR(ISLOGICAL($1),ISERROR(MAX(@2))),GIVE_UP,RANK.EQ($4,@2,$3))";
            let sought = this.number(&number[0]);
            let rank = this.fill(template, &[&number[0].text, list.range()?, &order, &sought]);
            Some(FormulaTerm::one(rank, ValueKind::Number))
        })
    }

    /// `SUMPRODUCT`
    pub(super) fn sum_of_products(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 255)?;
        let mut factors = Vec::new();
        for node in call.arguments {
            factors.push(self.term(node, Context::Arrays)?);
        }
        are_alike_in_size(&factors).then_some(())?;
        let mut bindings = Bindings::default();
        let mut texts = Vec::new();
        for factor in &factors {
            texts.push(self.bind(&mut bindings, &factor.text));
        }
        let mut sum = format!("SUMPRODUCT({})", texts.join(","));
        if factors.iter().any(|factor| factor.size.is_none()) {
            sum = self.if_alike_in_size(&texts, sum);
        }
        Some(FormulaTerm::one(bindings.around(sum), ValueKind::Number))
    }

    /// `SUBTOTAL(function, range, ...)`. It stays a bare call, for IronCalc's grand totals pass over only those.
    pub(super) fn subtotal(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 255)?;
        let function = call.setting(0, 0.0)?;
        matches!(function % 100.0, 1.0 | 2.0 | 3.0 | 4.0 | 5.0 | 9.0).then_some(())?;
        let mut ranges = Vec::new();
        for node in &call.arguments[1..] {
            ranges.push(self.term(node, call.context)?.range()?.to_owned());
        }
        let text = format!("SUBTOTAL({function},{})", ranges.join(","));
        Some(FormulaTerm::one(text, ValueKind::Number))
    }

    fn number_lists(
        &mut self,
        call: &Invocation,
        bindings: &mut Bindings,
    ) -> Option<Vec<NumberList>> {
        call.takes(1, 255)?;
        let mut lists = Vec::new();
        for node in call.arguments {
            let term = match node {
                Node::EmptyArgKind => FormulaTerm::one("0", ValueKind::Number),
                _ => self.term(node, call.context)?,
            };
            lists.push(self.number_list(&term, call.name, bindings));
        }
        Some(lists)
    }

    fn number_list(
        &mut self,
        term: &FormulaTerm,
        function: &str,
        bindings: &mut Bindings,
    ) -> NumberList {
        let is_array = term.shape == TermShape::Array;
        if let Some(range) = term.range() {
            return NumberList::sure(range.to_owned(), is_array);
        }
        let is_counted = function.starts_with("COUNT");
        let text = match term.kind {
            ValueKind::Text | ValueKind::Truth if !is_array && !is_counted => self.number(term),
            // Whether text from a lookup is converted, passed over or an error is in doubt.
            ValueKind::Any if !is_array && function != "COUNTA" => {
                self.fill("IF(OR(ISTEXT($1),ISLOGICAL($1)),GIVE_UP,$1)", &[&term.text])
            }
            ValueKind::Any | ValueKind::Truth if is_array && function != "SUM" => {
                self.fill(WITHOUT_TRUTHS, &[&term.text])
            }
            _ => term.text.clone(),
        };
        let name = self.bind(bindings, &text);
        if term.kind != ValueKind::Any {
            return NumberList::sure(name, is_array);
        }
        NumberList {
            counting_blanks: self.fill(WITHOUT_BLANKS, &[&name]),
            skipping_blanks: match is_array || is_counted {
                true => name,
                false => format!(r#"IF(ISBLANK({name}),{{""}},{name})"#),
            },
            is_array,
        }
    }

    /// The result of `call` on the lists, if it does not depend on how blanks count.
    fn both_ways(&mut self, lists: &[NumberList], call: impl Fn(&[&str]) -> String) -> String {
        let skipping: Vec<&str> = lists.iter().map(|it| it.skipping_blanks.as_str()).collect();
        let counting: Vec<&str> = lists.iter().map(|it| it.counting_blanks.as_str()).collect();
        let result = FormulaTerm::one(call(&skipping), ValueKind::Number);
        if skipping == counting {
            return result.text;
        }
        self.agreed(result, &call(&counting)).text
    }
}
