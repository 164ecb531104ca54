//! The functions that may give a stored value. `tests/formulas` compares every one with LibreOffice.

use ironcalc_base::expressions::parser::Node;

use super::term::{FormulaTerm, TermShape, ValueKind};
use super::{Invocation, Translator};
use Parameter::{Anything, Day, Number, StrictNumber, Text, Truth};

/// Every function that is worked out here. A new one needs lines in `tests/formulas/grammar.txt`.
pub const VOUCHED_FOR: &[VouchedFunction] = &[
    // Arithmetic
    number("ABS", &[Number]),
    number("ACOS", &[Number]),
    number("ASIN", &[Number]),
    number("ATAN", &[Number]),
    number("ATAN2", &[Number, Number]),
    number("CEILING", &[Number, Number]).or(&["1"]),
    number("CEILING.MATH", &[Number, Number]).or(&["1"]),
    number("COMBIN", &[StrictNumber, StrictNumber]),
    number("COS", &[Number]),
    number("DEGREES", &[Number]),
    number("EVEN", &[Number]),
    number("EXP", &[Number]),
    number("FACT", &[Number]),
    number("FLOOR", &[Number, Number]).or(&["1"]),
    number("FLOOR.MATH", &[Number, Number]).or(&["1"]),
    number("FV", &[Number; 5]).or(&["0", "0"]),
    number("INT", &[Number]).by("INT(ROUND($1,400))"),
    number("LN", &[Number]),
    number("LOG", &[Number, Number]).or(&["10"]).by(LOG),
    number("LOG10", &[Number]),
    number("MOD", &[Number, Number]).by(MOD),
    number("MROUND", &[StrictNumber, StrictNumber]).by(MROUND),
    number("NORM.DIST", &[Number, Number, Number, Truth]),
    number("NORMDIST", &[Number, Number, Number, Truth]),
    number("NORMSDIST", &[Number]),
    number("ODD", &[Number]),
    number("PI", &[]),
    number("PMT", &[Number; 5]).or(&["0", "0"]),
    number("POWER", &[Number, Number]),
    number("PV", &[Number; 5]).or(&["0", "0"]),
    number("QUOTIENT", &[StrictNumber, StrictNumber]).by(QUOTIENT),
    number("RADIANS", &[Number]),
    number("ROUND", &[Number, Number]).or(&["0"]),
    number("ROUNDDOWN", &[Number, Number]).or(&["0"]),
    number("ROUNDUP", &[Number, Number]).or(&["0"]),
    number("SIGN", &[Number]),
    number("SIN", &[Number]),
    number("SQRT", &[Number]),
    number("TAN", &[Number]),
    number("TANH", &[Number]),
    number("TRUNC", &[Number, Number]).or(&["0"]),
    // Lists of numbers
    special("AVERAGE", |it, call| it.statistic(call)),
    special("COUNT", |it, call| it.count(call)),
    special("COUNTA", |it, call| it.count(call)),
    special("LARGE", |it, call| it.nth(call)),
    special("MAX", |it, call| it.statistic(call)),
    special("MEDIAN", |it, call| it.statistic(call)),
    special("MIN", |it, call| it.statistic(call)),
    special("PERCENTILE", |it, call| it.nth(call)),
    special("PRODUCT", |it, call| it.statistic(call)),
    special("RANK", |it, call| it.rank(call)),
    special("RANK.EQ", |it, call| it.rank(call)),
    special("SMALL", |it, call| it.nth(call)),
    special("STDEV", |it, call| it.statistic(call)),
    special("STDEV.P", |it, call| it.statistic(call)),
    special("STDEV.S", |it, call| it.statistic(call)),
    special("STDEVP", |it, call| it.statistic(call)),
    special("SUBTOTAL", |it, call| it.subtotal(call)),
    special("SUM", |it, call| it.sum(call)),
    special("SUMPRODUCT", |it, call| it.sum_of_products(call)),
    special("SUMSQ", |it, call| it.statistic(call)),
    special("VAR", |it, call| it.statistic(call)),
    // Criteria
    special("AVERAGEIF", |it, call| it.total_if(call)),
    special("AVERAGEIFS", |it, call| it.total_ifs(call)),
    special("COUNTBLANK", |it, call| it.count_if(call)),
    special("COUNTIF", |it, call| it.count_if(call)),
    special("COUNTIFS", |it, call| it.count_if(call)),
    special("MAXIFS", |it, call| it.total_ifs(call)),
    special("MINIFS", |it, call| it.total_ifs(call)),
    special("SUMIF", |it, call| it.total_if(call)),
    special("SUMIFS", |it, call| it.total_ifs(call)),
    // Choices and tests
    special("AND", |it, call| it.all_or_any(call)),
    special("CHOOSE", |it, call| it.choose(call)),
    truth("FALSE", &[]),
    special("IF", |it, call| it.if_then(call)),
    special("IFERROR", |it, call| it.if_error(call)),
    special("IFNA", |it, call| it.if_error(call)),
    special("IFS", |it, call| it.first_true(call)),
    truth("ISBLANK", &[Anything]),
    truth("ISERR", &[Anything]),
    truth("ISERROR", &[Anything]),
    truth("ISEVEN", &[StrictNumber]),
    truth("ISLOGICAL", &[Anything]),
    truth("ISNA", &[Anything]),
    truth("ISNONTEXT", &[Anything]),
    truth("ISNUMBER", &[Anything]),
    truth("ISODD", &[StrictNumber]),
    truth("ISTEXT", &[Anything]),
    special("LET", |it, call| it.with_names(call)),
    number("N", &[Anything]),
    number("NA", &[]),
    truth("NOT", &[Truth]),
    special("OR", |it, call| it.all_or_any(call)),
    special("SWITCH", |it, call| it.switch(call)),
    truth("TRUE", &[]),
    special("XOR", |it, call| it.all_or_any(call)),
    // Lookups and references
    text("ADDRESS", &[Number, Number, Number]).or(&["1"]),
    special("COLUMN", |it, call| it.row_or_column(call)),
    special("COLUMNS", |it, call| it.height_or_width(call)),
    special("HLOOKUP", |it, call| it.table_lookup(call)),
    special("INDEX", |it, call| it.index(call)),
    special("INDIRECT", |it, call| it.indirect(call)),
    special("LOOKUP", |it, call| it.lookup(call)),
    special("MATCH", |it, call| it.position_of(call)),
    special("OFFSET", |it, call| it.offset(call)),
    special("ROW", |it, call| it.row_or_column(call)),
    special("ROWS", |it, call| it.height_or_width(call)),
    special("VLOOKUP", |it, call| it.table_lookup(call)),
    special("XLOOKUP", |it, call| it.modern_lookup(call)),
    special("XMATCH", |it, call| it.modern_position_of(call)),
    // Arrays
    special("FILTER", |it, call| it.filter(call)),
    special("SORT", |it, call| it.sort(call)),
    special("TRANSPOSE", |it, call| it.transpose(call)),
    special("UNIQUE", |it, call| it.unique(call)),
    // Text
    special("CHAR", |it, call| it.character(call)),
    special("CONCAT", |it, call| it.concat(call)),
    special("CONCATENATE", |it, call| it.concatenate(call)),
    truth("EXACT", &[Text, Text]),
    number("FIND", &[Text, Text, Number]).or(&["1"]).by(FIND),
    text("HYPERLINK", &[Text, Text]).by(HYPERLINK),
    text("LEFT", &[Text, Number]).or(&["1"]),
    number("LEN", &[Text]),
    text("LOWER", &[Text]),
    text("MID", &[Text, Number, Number]),
    text("PROPER", &[Text]),
    text("REPLACE", &[Text, Number, Number, Text]),
    text("REPT", &[Text, Number]),
    text("RIGHT", &[Text, Number]).or(&["1"]),
    text("ROMAN", &[Number]).by("ROMAN(TRUNC($1))"),
    number("SEARCH", &[Text, Text, Number])
        .or(&["1"])
        .by(SEARCH),
    text("SUBSTITUTE", &[Text, Text, Text, Number]).or(&[LEFT_OFF]),
    special("TEXT", |it, call| it.formatted(call)),
    special("TEXTJOIN", |it, call| it.text_join(call)),
    text("TRIM", &[Text]),
    text("UPPER", &[Text]),
    number("VALUE", &[StrictNumber]).by("$1"),
    // Dates
    number("DATE", &[Number, Number, Number]).by(DATE),
    number("DAY", &[Day]),
    number("DAYS", &[Day, Day]),
    number("EDATE", &[Day, StrictNumber]),
    number("EOMONTH", &[Day, StrictNumber]),
    number("MONTH", &[Day]),
    number("WEEKDAY", &[Day, Number]).or(&["1"]),
    number("YEAR", &[Day]),
];

/// The default of an argument that IronCalc is not to be given at all.
const LEFT_OFF: &str = "";

/// `LOG10` is exact for powers of ten.
const LOG: &str = "IF($2=10,LOG10($1),LOG($1,$2))";
/// Where binary fractions decide between no remainder and a whole divisor, spreadsheet programs differ.
const MOD: &str =
    "IF(AND($1/$2=ROUND($1/$2,0),OR(MOD($1*1024,1),MOD($2*1024,1))),GIVE_UP,MOD($1,$2))";
const QUOTIENT: &str = "IF(TRUNC($1/$2)=QUOTIENT($1,$2),QUOTIENT($1,$2),GIVE_UP)";
/// Excel's manual leaves a half undefined where the multiple is a decimal.
const MROUND: &str =
    "IF(IF($2=0,FALSE,AND(MOD($2*1024,1),ROUND($1/$2,0)-$1/$2=0.5)),GIVE_UP,MROUND($1,$2))";
/// A link shows its label. One that is not text would keep its own kind.
const HYPERLINK: &str = "IF(ISERROR($1),$1,IF(ISTEXT($2),$2,GIVE_UP))";
const FIND: &str = r#"IF(AND($1="",$3>LEN($2)),GIVE_UP,FIND($1,$2,$3))"#;
const SEARCH: &str = r#"IF(AND(SUBSTITUTE($1,"*","")="",$3>LEN($2)),GIVE_UP,SEARCH($1,$2,$3))"#;
/// Excel adds 1900 to an earlier year.
const DATE: &str = "LET(my_day,DATE(TRUNC($1)+IF(AND($1>=0,$1<1900),1900,0),TRUNC($2),TRUNC($3)),
    IF(my_day<61,GIVE_UP,my_day))";

/// A function, and how a call of it is translated.
pub struct VouchedFunction {
    name: &'static str,
    way: TranslatedBy,
    /// What its last arguments are when they are left off.
    defaults: &'static [&'static str],
    /// The template that stands in for IronCalc's own function, if that needs correcting.
    template: Option<&'static str>,
}

enum TranslatedBy {
    /// It takes single values and gives one of this kind.
    Signature(&'static [Parameter], ValueKind),
    Code(fn(&mut Translator, &Invocation) -> Option<FormulaTerm>),
}

/// What a function wants for an argument.
#[derive(Clone, Copy)]
enum Parameter {
    Number,
    /// A number, for which a truth value will not do.
    StrictNumber,
    /// A date from March 1900 on. Spreadsheet programs count the days before that differently.
    Day,
    Text,
    Truth,
    Anything,
}

pub fn find(name: &str) -> Option<&'static VouchedFunction> {
    VOUCHED_FOR.iter().find(|function| function.name == name)
}

const fn number(name: &'static str, parameters: &'static [Parameter]) -> VouchedFunction {
    VouchedFunction::new(name, TranslatedBy::Signature(parameters, ValueKind::Number))
}

const fn text(name: &'static str, parameters: &'static [Parameter]) -> VouchedFunction {
    VouchedFunction::new(name, TranslatedBy::Signature(parameters, ValueKind::Text))
}

const fn truth(name: &'static str, parameters: &'static [Parameter]) -> VouchedFunction {
    VouchedFunction::new(name, TranslatedBy::Signature(parameters, ValueKind::Truth))
}

const fn special(
    name: &'static str,
    code: fn(&mut Translator, &Invocation) -> Option<FormulaTerm>,
) -> VouchedFunction {
    VouchedFunction::new(name, TranslatedBy::Code(code))
}

impl VouchedFunction {
    const fn new(name: &'static str, way: TranslatedBy) -> Self {
        Self {
            name,
            way,
            defaults: &[],
            template: None,
        }
    }

    /// Gives its last arguments defaults.
    const fn or(mut self, defaults: &'static [&'static str]) -> Self {
        self.defaults = defaults;
        self
    }

    /// Has a template stand in for IronCalc's function.
    const fn by(mut self, template: &'static str) -> Self {
        self.template = Some(template);
        self
    }

    pub(super) fn translate(
        &self,
        translator: &mut Translator,
        call: &Invocation,
    ) -> Option<FormulaTerm> {
        let (parameters, kind) = match self.way {
            TranslatedBy::Code(code) => return code(translator, call),
            TranslatedBy::Signature(parameters, kind) => (parameters, kind),
        };
        let required = parameters.len() - self.defaults.len();
        call.takes(required, parameters.len())?;
        let mut values = Vec::new();
        for (node, parameter) in call.arguments.iter().zip(parameters) {
            values.push(match (node, parameter) {
                (Node::EmptyArgKind, Number) if self.defaults == ["0"] => {
                    FormulaTerm::one("0", ValueKind::Number)
                }
                (Node::EmptyArgKind, Text) => FormulaTerm::one(r#""""#, ValueKind::Text),
                _ => translator.value(node, call.context)?,
            });
        }
        // Excel's `N` looks only at the first cell of a range.
        if self.name == "N" && values[0].shape != TermShape::One {
            return None;
        }
        translator.for_each(values, |translator, values| {
            let mut arguments = Vec::new();
            for (value, parameter) in values.iter().zip(parameters) {
                arguments.push(parameter.convert(translator, value)?);
            }
            let mut arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
            let defaults = &self.defaults[values.len() - required..];
            arguments.extend(defaults.iter().filter(|&&default| default != LEFT_OFF));
            let text = match self.template {
                Some(template) => translator.fill(template, &arguments),
                None => format!("{}({})", self.name, arguments.join(",")),
            };
            Some(FormulaTerm::one(text, kind))
        })
    }
}

impl Parameter {
    fn convert(self, translator: &mut Translator, value: &FormulaTerm) -> Option<String> {
        Some(match self {
            StrictNumber if value.kind != ValueKind::Number => {
                let checked = translator.fill("IF(ISLOGICAL($1),#VALUE!,$1)", &[&value.text]);
                translator.number(&value.picked(checked))
            }
            Number | StrictNumber => translator.number(value),
            Day => {
                let day = translator.number(value);
                translator.fill("IF($1<61,GIVE_UP,INT($1))", &[&day])
            }
            Text => translator.for_text(value.clone())?.text,
            Truth | Anything => value.text.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::VOUCHED_FOR;

    /// The sweep, in turn, fails unless each function that the manual lists is worked out in some formula.
    #[test]
    fn the_manual_lists_exactly_the_functions_that_are_vouched_for() {
        let manual = include_str!("../../../../docs/formulas.md");
        let (_, list) = manual.split_once("## Functions").unwrap();
        let rows = list.lines().take_while(|line| !line.starts_with("## "));
        let rows = rows.filter(|line| line.starts_with('|'));
        let listed: Vec<&str> = rows
            .flat_map(|row| row.split('`').skip(1).step_by(2))
            .collect();
        let vouched: Vec<&str> = VOUCHED_FOR.iter().map(|function| function.name).collect();
        assert_eq!(listed, vouched);
    }
}
