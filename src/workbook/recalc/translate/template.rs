//! Templates: the small formulas that stand in for IronCalc's functions.
//!
//! In a template, `$1` is the value of the first part, and `@1` is that part as a range if it is one. Names that
//! a template defines for itself start with `my_`.
//!
//! `GIVE_UP` leaves the whole formula to the spreadsheet, if it is reached. It stands for the formula's own cell.
//! IronCalc marks a cell that reads itself as circular, and no `IFERROR` around the reading can hide that.

use super::Translator;

const OWN_CELL: &str = "R[0]C[0]";

/// Parts of a formula that are worked out once, and then used by name.
#[derive(Clone, Default)]
pub struct Bindings {
    /// Names and texts, each followed by a comma, as `LET` takes them.
    list: String,
}

impl Bindings {
    /// The formula `body`, with these names defined for it.
    pub fn around(self, body: String) -> String {
        if self.list.is_empty() {
            return body;
        }
        format!("LET({}{body})", self.list)
    }
}

impl Translator<'_, '_> {
    /// A name that is used nowhere else in the formula.
    pub(super) fn new_name(&mut self) -> String {
        self.names_given += 1;
        format!("part_{}", self.names_given)
    }

    /// What to write for `text` so that it is worked out only once. A plain value or reference needs no name.
    pub(super) fn bind(&mut self, bindings: &mut Bindings, text: &str) -> String {
        if !text.contains('(') {
            return text.to_owned();
        }
        let name = self.new_name();
        bindings.list += &format!("{name},{text},");
        name
    }

    /// Puts the parts into a template.
    pub(super) fn fill(&mut self, template: &str, parts: &[&str]) -> String {
        let template = template.replace("GIVE_UP", OWN_CELL);
        let (slots, ending) = slots(&template);
        let mut bindings = Bindings::default();
        let mut written = Vec::new();
        for (at, &part) in parts.iter().enumerate() {
            let uses = slots.iter().filter(|slot| slot.part == at).count();
            written.push(match uses {
                0 | 1 => part.to_owned(),
                _ => self.bind(&mut bindings, part),
            });
        }
        let mut body = String::new();
        for slot in slots {
            let text = &written[slot.part];
            body += slot.before;
            // IronCalc reads a name for a range of one cell as that cell's value.
            if slot.keeps_range && text != parts[slot.part] {
                body += &format!("IF(ISREF({text}),OFFSET({text},0,0),{text})");
            } else {
                body += text;
            }
        }
        bindings.around(body + ending)
    }
}

/// A place in a template where a part goes.
struct TemplateSlot<'a> {
    /// The template's text since the last slot.
    before: &'a str,
    /// Which part, from 0.
    part: usize,
    keeps_range: bool,
}

/// The slots of a template, and the text after the last.
fn slots(template: &str) -> (Vec<TemplateSlot<'_>>, &str) {
    let mut slots = Vec::new();
    let mut done = 0;
    for (at, mark) in template.match_indices(['$', '@']) {
        let after = &template[at + 1..];
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        if let Ok(number) = after[..digits].parse::<usize>() {
            slots.push(TemplateSlot {
                before: &template[done..at],
                part: number - 1,
                keeps_range: mark == "@",
            });
            done = at + 1 + digits;
        }
    }
    (slots, &template[done..])
}
