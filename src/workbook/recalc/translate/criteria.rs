//! `SUMIFS`, `COUNTIFS` and the other functions that test cells against criteria.
//!
//! IronCalc tests only text against a criterion such as `"<>word"`, where Excel also takes every cell that is not
//! text. Those cells are the ones that meet `"<>*"`. So such a call is made once for each of the two, and the
//! results are put together.

use ironcalc_base::expressions::parser::Node;

use super::template::Bindings;
use super::term::{FormulaTerm, TermShape, ValueKind, are_alike_in_size};
use super::{Invocation, Translator};

/// Gives the one or two criteria that IronCalc needs for the criterion `$1`. Most have no sign or digit, and pass.
const CRITERIA: &str = r#"IF(IF(ISTEXT($1),OR(IFERROR(FIND({"<",">","=","~",0,1,2,3,4,5,6,7,8,9},$1),0)),FALSE),
    LET(my_sign,IF(OR(LEFT($1,2)={"<=",">=","<>"}),LEFT($1,2),IF(OR(LEFT($1)={"<",">","="}),LEFT($1),"")),
        my_rest,MID($1,LEN(my_sign)+1,999),
        my_is_order,OR(my_sign={"<",">","<=",">="}),
        IF(IFERROR(my_rest=(my_rest+0)&"",FALSE),$6,IF(my_rest="",$2,IF($3,$4,$5)))),
    $1)"#;
/// `"="` takes blanks alone, and IronCalc takes empty texts too.
const WITH_NOTHING: &str = r#"IF(my_sign="=",IF(COUNTIFS(@2,"",@2,"*"),GIVE_UP,$1),$1)"#;
/// Whether `"<>5"` leaves out a 5 that is stored as text is not documented.
const WITH_PLAIN_NUMBER: &str = r#"IF(my_sign="<>",IF(COUNTIFS(@2,my_rest,@2,"*"),GIVE_UP,$1),$1)"#;
/// For text, IronCalc has `<=` and `>=` the wrong way round.
const BY_ALPHABET: &str = r#"SWITCH(my_sign,"<=",">=",">=","<=",my_sign)&my_rest"#;
/// IronCalc reads only plain numbers, so `">25%"` is rewritten.
const WITH_NUMBER: &str =
    r#"IF(my_is_order,my_sign&$2,IF(REGEXTEST(my_rest,"^-?[0-9]+([.][0-9]+)?$"),$1,GIVE_UP))"#;
/// With a wildcard, a truth value or an error, IronCalc's `<>` is right as it is.
const WITH_WORD: &str = r##"IF(my_is_order,$2,
    IF(OR(IFERROR(FIND({"*","?"},my_rest),0),my_rest={"TRUE","FALSE"}),$1,
    IF(OR(ISNUMBER(FIND("~",my_rest)),REGEXTEST(my_rest,"^#.*[A-Za-z!]$")),
        IF(OR(EXACT(my_rest,{"#N/A","#DIV/0!","#VALUE!","#REF!"})),$1,GIVE_UP),
    IF(my_sign="<>",HSTACK($1,"<>*"),$1))))"##;
/// Every number meets this criterion, and nothing else does.
const ANY_NUMBER: &str = r#"">=-1E+308""#;

/// A range and the criterion that its cells must meet.
struct RangeTest {
    range: String,
    criterion: String,
    /// Whether `criterion` may give two criteria, which no cell meets both of.
    may_be_two: bool,
}

impl Translator<'_, '_> {
    /// `COUNTIF`, `COUNTIFS` and `COUNTBLANK`
    pub(super) fn count_if(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let mut arguments = call.arguments.to_vec();
        if call.name == "COUNTBLANK" {
            arguments.push(Node::StringKind(String::new()));
        }
        let (ranges, criteria) = self.ranges_and_criteria(&arguments, call)?;
        let first = ranges.first()?;
        let cut_off = match first.size {
            Some(size) => size.cells() - self.cut(size).cells(),
            None => 0,
        };
        self.met_cut_array |= first.is_cut && first.size.is_none();
        self.for_each(criteria, |this, criteria| {
            let mut bindings = Bindings::default();
            let mut tests = this.tests(&ranges, criteria, &mut bindings)?;
            let mut count = this.over_criteria("SUM", &tests, |tests| format!("COUNTIFS({tests})"));
            // The cells that were cut off are blank, as the last that was kept is. They count if that one does.
            if cut_off > 0 && criteria.iter().all(may_take_blanks) {
                for test in &mut tests {
                    let last_cell = "OFFSET($1,ROWS($1)-1,COLUMNS($1)-1,1,1)";
                    test.range = this.fill(last_cell, &[&test.range]);
                }
                let last = this.over_criteria("SUM", &tests, |tests| format!("COUNTIFS({tests})"));
                count = format!("({count}+{cut_off}*{last})");
            }
            let count = this.if_ranges_fit(&ranges, bindings.around(count))?;
            Some(FormulaTerm::one(count, ValueKind::Number))
        })
    }

    /// `SUMIF(tested, criterion, summed)` and `AVERAGEIF`
    pub(super) fn total_if(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 3)?;
        let (ranges, criteria) = self.ranges_and_criteria(&call.arguments[..2], call)?;
        let tested = &ranges[0];
        let Some(node) = call.arguments.get(2) else {
            return self.total_where(call.name, tested.clone(), ranges, criteria);
        };
        let mut summed = self.term(node, call.context)?;
        // Excel takes as many cells from the summed range's corner as it tests. `resolve` knows of that, and has
        // them read, only where the range is written out.
        let is_written = matches!(node, Node::ReferenceKind { .. } | Node::RangeKind { .. });
        if (summed.size != tested.size || tested.size.is_none())
            && (is_written || self.formula.has_hidden_inputs)
        {
            let template = "OFFSET($1,0,0,ROWS($2),COLUMNS($2))";
            summed = FormulaTerm {
                text: self.fill(template, &[summed.range()?, tested.range()?]),
                shape: TermShape::Range,
                ..tested.clone()
            };
        }
        self.total_where(call.name, summed, ranges, criteria)
    }

    /// `SUMIFS(summed, tested, criterion, ...)`, `AVERAGEIFS`, `MAXIFS` and `MINIFS`
    pub(super) fn total_ifs(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(3, 255)?;
        let summed = self.term(&call.arguments[0], call.context)?;
        let (ranges, criteria) = self.ranges_and_criteria(&call.arguments[1..], call)?;
        self.total_where(call.name, summed, ranges, criteria)
    }

    fn total_where(
        &mut self,
        name: &str,
        summed: FormulaTerm,
        mut ranges: Vec<FormulaTerm>,
        criteria: Vec<FormulaTerm>,
    ) -> Option<FormulaTerm> {
        let values = summed.range()?.to_owned();
        ranges.push(summed);
        are_alike_in_size(&ranges).then_some(())?;
        let function = name.trim_end_matches('S').trim_end_matches("IF");
        self.for_each(criteria, |this, criteria| {
            let mut bindings = Bindings::default();
            let tests = this.tests(&ranges, criteria, &mut bindings)?;
            let total = this.total_of_parts(function, &values, &tests);
            let total = this.if_ranges_fit(&ranges, bindings.around(total))?;
            Some(FormulaTerm::one(total, ValueKind::Number))
        })
    }

    /// The `SUM`, `AVERAGE`, `MAX` or `MIN` of the values that pass the tests.
    fn total_of_parts(&mut self, function: &str, values: &str, tests: &[RangeTest]) -> String {
        let total = |tests: &str| format!("{function}IFS({values},{tests})");
        let count = |tests: &str| format!("COUNTIFS({tests},{values},{ANY_NUMBER})");
        if function == "SUM" || !tests.iter().any(|test| test.may_be_two) {
            return self.over_criteria("SUM", tests, total);
        }
        if function == "AVERAGE" {
            let sum = self.over_criteria("SUM", tests, |tests| format!("SUMIFS({values},{tests})"));
            return format!("({sum}/{})", self.over_criteria("SUM", tests, count));
        }
        // A part with no numbers gives 0, which must not beat the other part's numbers.
        let worst = if function == "MAX" {
            "-1E+308"
        } else {
            "1E+308"
        };
        let best = self.over_criteria(function, tests, |tests| {
            let total = total(tests);
            let count = count(tests);
            format!("LET(my_best,{total},IF(my_best,my_best,IF({count},0,{worst})))")
        });
        self.fill("IF($1=$2,0,$1)", &[&best, worst])
    }

    /// Makes a call for each way of picking from the tests' criteria, and puts the results together with `combine`.
    fn over_criteria(
        &mut self,
        combine: &str,
        tests: &[RangeTest],
        call: impl FnOnce(&str) -> String,
    ) -> String {
        let mut arguments = Vec::new();
        let mut loops = Vec::new();
        for test in tests {
            let mut criterion = test.criterion.clone();
            if test.may_be_two {
                criterion = self.new_name();
                loops.push((&test.criterion, criterion.clone()));
            }
            arguments.push(format!("{},{criterion}", test.range));
        }
        let mut text = call(&arguments.join(","));
        for (criteria, name) in loops {
            text = format!("{combine}(MAP({criteria},LAMBDA({name},{text})))");
        }
        text
    }

    /// Translates arguments that are a range and a criterion by turns.
    fn ranges_and_criteria(
        &mut self,
        arguments: &[Node],
        call: &Invocation,
    ) -> Option<(Vec<FormulaTerm>, Vec<FormulaTerm>)> {
        let mut ranges = Vec::new();
        let mut criteria = Vec::new();
        for pair in arguments.chunks(2) {
            ranges.push(self.term(&pair[0], call.context)?);
            criteria.push(self.value(pair.get(1)?, call.context)?);
        }
        are_alike_in_size(&ranges).then_some((ranges, criteria))
    }

    /// Gives up unless the ranges are of one size. IronCalc does not check that.
    fn if_ranges_fit(&mut self, ranges: &[FormulaTerm], then: String) -> Option<String> {
        if ranges.iter().all(|range| range.size.is_some()) {
            return Some(then);
        }
        let texts: Vec<&str> = ranges
            .iter()
            .map(FormulaTerm::range)
            .collect::<Option<_>>()?;
        Some(self.if_alike_in_size(&texts, then))
    }

    fn tests(
        &mut self,
        ranges: &[FormulaTerm],
        criteria: &[FormulaTerm],
        bindings: &mut Bindings,
    ) -> Option<Vec<RangeTest>> {
        let mut tests = Vec::new();
        for (range, criterion) in ranges.iter().zip(criteria) {
            self.cost += self.cells_in(range);
            let range = range.range()?.to_owned();
            let value = self.bind(bindings, &criterion.text);
            if is_plain(criterion) {
                tests.push(RangeTest {
                    range,
                    criterion: value,
                    may_be_two: false,
                });
                continue;
            }
            let criteria = self.corrected_criteria(&value, &range);
            tests.push(RangeTest {
                range,
                criterion: self.bind(bindings, &criteria),
                may_be_two: true,
            });
        }
        Some(tests)
    }

    /// The one or two criteria that IronCalc needs for a criterion whose value is not yet known.
    fn corrected_criteria(&mut self, criterion: &str, range: &str) -> String {
        let with_nothing = self.fill(WITH_NOTHING, &[criterion, range]);
        let with_plain_number = self.fill(WITH_PLAIN_NUMBER, &[criterion, range]);
        let is_number = self.is_number_like("my_rest");
        let number = self.number_in_text("my_rest");
        let with_number = self.fill(WITH_NUMBER, &[criterion, &number]);
        let by_alphabet = self.if_all_sortable(range, BY_ALPHABET);
        let by_alphabet = self.if_sortable("my_rest", &by_alphabet);
        let with_word = self.fill(WITH_WORD, &[criterion, &by_alphabet]);
        let parts = [
            criterion,
            &with_nothing,
            &is_number,
            &with_number,
            &with_word,
            &with_plain_number,
        ];
        self.fill(CRITERIA, &parts)
    }
}

/// The text of a criterion that is written out in quotation marks.
fn written_text(criterion: &FormulaTerm) -> Option<&str> {
    criterion.text.strip_prefix('"')?.strip_suffix('"')
}

/// Whether IronCalc surely reads a criterion as Excel does: a number, a plain word, or a comparison with a number.
fn is_plain(criterion: &FormulaTerm) -> bool {
    let Some(text) = written_text(criterion) else {
        return matches!(criterion.kind, ValueKind::Number | ValueKind::Truth);
    };
    let is_special = |sign: char| sign.is_ascii_digit() || "<>=~".contains(sign);
    let rest = ["<=", ">=", "<", ">", "="]
        .iter()
        .find_map(|sign| text.strip_prefix(sign));
    !text.contains(is_special) || rest.unwrap_or(text).parse().is_ok_and(f64::is_finite)
}

/// Whether a blank cell may meet a criterion.
fn may_take_blanks(criterion: &FormulaTerm) -> bool {
    match written_text(criterion) {
        Some(text) => matches!(text, "" | "=") || text.starts_with("<>"),
        None => matches!(criterion.kind, ValueKind::Text | ValueKind::Any),
    }
}
