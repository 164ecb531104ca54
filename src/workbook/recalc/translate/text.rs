//! Functions that join text or format a number as text.

use ironcalc_base::expressions::parser::Node;

use super::template::Bindings;
use super::term::{FormulaTerm, TermShape, ValueKind};
use super::{Invocation, Translator};

/// Stands for a line break inside IronCalc, whose wildcards match no real one. It is private to Unicode's users.
const LINE_BREAK: &str = "\u{E00A}";

/// The ways of writing a number's whole part that `TEXT` may have.
const WHOLE_PARTS: &[&str] = &["0", "00", "000", "0000", "#", "#,##0", "#,###"];
/// The parts of a date that `TEXT` may have.
const DATE_PARTS: &[&str] = &[
    "d", "dd", "ddd", "dddd", "m", "mm", "mmm", "mmmm", "yy", "yyyy",
];

/// A text as IronCalc is given it.
pub fn hide_line_breaks(text: &str) -> String {
    text.replace('\n', LINE_BREAK)
}

/// A text from IronCalc as it is stored.
pub fn restore_line_breaks(text: &str) -> String {
    text.replace(LINE_BREAK, "\n")
}

impl Translator<'_, '_> {
    /// `CHAR(code)`. The codes past 126 depend on the computer.
    pub(super) fn character(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 1)?;
        let code = self.value(&call.arguments[0], call.context)?;
        self.for_each(vec![code], |this, code| {
            let code = this.number(&code[0]);
            let template = r#"IF($1=10,"$2",IF(OR($1<32,$1>=127),GIVE_UP,CHAR(INT($1))))"#;
            let text = this.fill(template, &[&code, LINE_BREAK]);
            Some(FormulaTerm::one(text, ValueKind::Text))
        })
    }

    /// `CONCATENATE`
    pub(super) fn concatenate(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let mut joined = Node::StringKind(String::new());
        for at in 0..call.arguments.len() {
            if let Some(next) = call.given(at) {
                joined = Node::OpConcatenateKind {
                    left: Box::new(joined),
                    right: Box::new(next.clone()),
                };
            }
        }
        self.term(&joined, call.context)
    }

    /// `CONCAT(text, ...)`
    pub(super) fn concat(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 255)?;
        self.join(r#""""#, "TRUE", call.arguments, call)
    }

    /// `TEXTJOIN(separator, skips_empty, text, ...)`
    pub(super) fn text_join(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(3, 255)?;
        let separator = match call.given(0) {
            Some(node) => self.value(node, call.context)?,
            None => FormulaTerm::one(r#""""#, ValueKind::Text),
        };
        (separator.shape == TermShape::One).then_some(())?;
        let separator = self.for_text(separator)?;
        call.given(1)?;
        let skips_empty = if call.setting(1, 1.0)? == 0.0 {
            "FALSE"
        } else {
            "TRUE"
        };
        self.join(&separator.text, skips_empty, &call.arguments[2..], call)
    }

    /// IronCalc's own joining takes no arrays, keeps empty texts, and writes numbers with 17 digits.
    fn join(
        &mut self,
        separator: &str,
        skips_empty: &str,
        lists: &[Node],
        call: &Invocation,
    ) -> Option<FormulaTerm> {
        let mut bindings = Bindings::default();
        let separator = self.bind(&mut bindings, separator);
        let mut joined = r#""""#.to_owned();
        for node in lists {
            let list = self.term(node, call.context)?;
            self.met_cut_array |= list.is_cut && skips_empty == "FALSE";
            let is_worked_out = list.shape == TermShape::Array;
            let texts = self.for_each(vec![list], |this, value| {
                let text = this.for_text(value[0].clone())?.text;
                // A blank that has come through `IF` may be joined as a 0.
                let template = match is_worked_out {
                    true => r#"IF(ISBLANK($1),GIVE_UP,$2&"")"#,
                    false => r#"($2&"")"#,
                };
                let text = this.fill(template, &[&value[0].text, &text]);
                Some(FormulaTerm::one(text, ValueKind::Text))
            })?;
            let template = r#"REDUCE($1,$2,LAMBDA(my_all,my_next,
                IF(IF(my_next="",$4,FALSE),my_all,my_all&$3&my_next)))"#;
            joined = self.fill(template, &[&joined, &texts.text, &separator, skips_empty]);
        }
        let text = format!("MID({joined},LEN({separator})+1,99999)");
        Some(FormulaTerm::one(bindings.around(text), ValueKind::Text))
    }

    /// `TEXT(value, format)`. The format must be written out, and be an everyday one.
    pub(super) fn formatted(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        let [value, Node::StringKind(code)] = call.arguments else {
            return None;
        };
        let mut format = Node::StringKind(code.clone());
        let shown = if is_date_format(&code.to_lowercase()) {
            format = Node::StringKind(code.to_lowercase());
            "IF(OR($1<61,$1>2958465),GIVE_UP,TEXT(INT($1),$2))".to_owned()
        } else {
            // IronCalc would round a half the wrong way. Whether a number that rounds to 0 keeps its sign, or its
            // section of the format, is in doubt.
            let places = decimal_places(code)?;
            let rounded = format!("ROUND($1,{places})");
            let (is_doubtful, text) = if code.contains(';') {
                ("$1<>0", format!("TEXT({rounded}+0,$2)"))
            } else {
                // IronCalc would drop the sign of the least number that a format can show, such as -0.01.
                (
                    "$1<0",
                    format!(r#"IF($1<0,"-","")&TEXT(ABS({rounded}),$2)"#),
                )
            };
            format!("IF(OR(ABS($1)>=1E+12,AND({is_doubtful},{rounded}=0)),GIVE_UP,{text})")
        };
        let format = self.term(&format, call.context)?;
        let value = self.value(value, call.context)?;
        self.for_each(vec![value], |this, value| {
            let mut bindings = Bindings::default();
            let value = value[0].picked(this.bind(&mut bindings, &value[0].text));
            let number = this.number(&value);
            let number = this.bind(&mut bindings, &number);
            let shown = this.fill(&shown, &[&number, &format.text]);
            // A truth value, or text that is no number, comes back as it is.
            let template = r#"IF(OR(ISLOGICAL($1),ISERROR($2)),$1&"",$3)"#;
            let text = this.fill(template, &[&value.text, &number, &shown]);
            Some(FormulaTerm::one(bindings.around(text), ValueKind::Text))
        })
    }
}

fn is_date_format(code: &str) -> bool {
    let mut parts = code
        .split(['-', '/', '.', ' ', ','])
        .filter(|it| !it.is_empty());
    code.starts_with(['d', 'm', 'y']) && parts.all(|part| DATE_PARTS.contains(&part))
}

/// To how many decimals a number format rounds. `None` unless it is an everyday one, alike in all its sections.
fn decimal_places(code: &str) -> Option<i32> {
    // The code is as the formula spells it, so the quotation marks around its own words are doubled.
    let unquoted: String = code.split(r#""""#).step_by(2).collect();
    let sections: Vec<&str> = unquoted.split(';').collect();
    let places: Vec<i32> = sections
        .iter()
        .map(|it| section_places(it))
        .collect::<Option<_>>()?;
    let is_alike = places.iter().all(|&other| other == places[0]);
    (is_alike && places.len() <= 3).then_some(places[0])
}

fn section_places(section: &str) -> Option<i32> {
    let number = section.trim_matches(['$', '+', '-', '(', ')', ' ']);
    // A percent sign moves the point two places one way, and each comma at the end three the other way.
    let (digits, shift) = match number.strip_suffix('%') {
        Some(digits) => (digits, 2),
        None => {
            let digits = number.trim_end_matches(',');
            (digits, -3 * (number.len() - digits.len()) as i32)
        }
    };
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let is_everyday = WHOLE_PARTS.contains(&whole)
        && decimals
            .trim_start_matches('0')
            .bytes()
            .all(|digit| digit == b'#')
        && !decimals.starts_with('#')
        && !digits.ends_with('.');
    is_everyday.then_some(decimals.len() as i32 + shift)
}
