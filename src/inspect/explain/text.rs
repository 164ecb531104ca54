//! An explanation in words.

use std::fmt;

use super::sums::{ExplainedFigure, ExplainedLine, NumberSource, Rolls};
use super::{Explanation, Section};
use crate::document::{Align, Document, TextTable};
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, name};
use crate::turn::Op;

/// The most units that one figure names.
const MOST_NAMED: usize = 6;
const ROLLS_IN_A_LINE: usize = 20;

impl Explanation {
    pub fn document(&self) -> Document {
        let mut document = Document::titled(&self.title);
        document.paragraph(self.addressee());
        for caution in &self.cautions {
            document.paragraph(caution);
        }
        for topic in &self.topics {
            let mut body = Document::of_list(&topic.facts);
            for section in &topic.sections {
                body.section(&section.heading, section.body());
            }
            document.section(&topic.heading, body);
        }
        let mut sections = self.topics.iter().flat_map(|topic| &topic.sections);
        if sections.any(|section| !section.figures.is_empty()) {
            self.add_how_to_read(&mut document);
        }
        if let Some(remark) = self.house_procedure {
            document.small_print(remark);
        }
        document
    }

    fn addressee(&self) -> String {
        match self.reader.as_str() {
            _ if self.is_for_gm => {
                "For the GM only. To send it to a player, add: --as NATION".into()
            }
            "public" => "As everybody may see it.".into(),
            nation => format!("As {nation} may see it."),
        }
    }

    fn add_how_to_read(&self, document: &mut Document) {
        // Only the GM is shown which cell a number came from.
        let workbook = if self.is_for_gm {
            ""
        } else {
            "from the GM's workbook, "
        };
        document.gap();
        document
            .small_print("Read each sum from the top down. A number's source is in [brackets].");
        document.small_print(format!(
            "One with no source is {workbook}a count in the game, or an earlier sum."
        ));
    }
}

impl Section {
    fn body(&self) -> Document {
        let mut body = Document::of_list(&self.facts);
        body.table(dice_table(&self.dice));
        for sum in &self.figures {
            sum.add_to(&mut body);
        }
        for remark in &self.remarks {
            body.paragraph(remark);
        }
        body
    }
}

fn dice_table(dice: &[Rolls]) -> TextTable {
    let mut table = TextTable::new(&[Align::Left; 2]);
    for rolls in dice {
        let die = match rolls.set_by {
            Some(how) => format!("{}, set by the GM's {how}", rolls.die),
            None => rolls.die.clone(),
        };
        let need = match rolls.need.as_str() {
            "" => String::new(),
            need => format!("; {need}"),
        };
        for results in rolls.results.chunks(ROLLS_IN_A_LINE) {
            let results: Vec<String> = results.iter().map(i64::to_string).collect();
            table.row([
                rolls.label.clone(),
                format!("rolled {} ({die}){need}", results.join(", ")),
            ]);
        }
    }
    table
}

impl ExplainedFigure {
    /// Adds the figure's result, with its working under it.
    fn add_to(&self, document: &mut Document) {
        let mut result = self.result();
        match self.lines.as_slice() {
            // A figure that is only one number needs no table.
            [only] if only.op == Op::Add && only.lines.is_empty() => {
                result += &format!(" {}", only.label);
                if let Some(source) = &only.source {
                    result += &format!("  [{source}]");
                }
                document.paragraph(result);
            }
            lines => {
                let mut working = TextTable::new(&[Align::Left; 3]);
                add_rows(&mut working, lines, 0);
                document.folded(result, Document::of_table(working));
            }
        }
    }

    /// `Sweden, S1 and S2: combat (melee) = 4`.
    fn result(&self) -> String {
        let mut result = self.nation.to_string();
        if !self.units.is_empty() {
            let (named, others) = self.units.split_at(self.units.len().min(MOST_NAMED));
            let others = (!others.is_empty()).then(|| counted(others.len() as i64, "other row"));
            result += &format!(", {}", name::join(named.iter().chain(&others), "and"));
        }
        result += &format!(": {}", self.figure);
        if !self.phase.is_empty() {
            result += &format!(" ({})", self.phase);
        }
        format!("{result} = {}", exact(self.value))
    }
}

/// For each line what it does, the figure so far, and its source. The lines of a part stand under it.
fn add_rows(table: &mut TextTable, lines: &[ExplainedLine], depth: usize) {
    for (index, line) in lines.iter().enumerate() {
        let number = exact(line.number);
        let is_base = index == 0 && line.op == Op::Add;
        let what = match line.op {
            Op::Add if line.number < Decimal::ZERO => format!("- {}", exact(-line.number)),
            Op::Add if is_base => format!("  {number}"),
            op => op.describe(&number),
        };
        let total = if is_base || depth > 0 {
            String::new()
        } else {
            format!("= {}", exact(line.total))
        };
        let source = match &line.source {
            Some(source) => format!("[{source}]"),
            None => String::new(),
        };
        let indent = "    ".repeat(depth);
        table.row([format!("{indent}{what} {}", line.label), total, source]);
        add_rows(table, &line.lines, depth + 1);
    }
}

/// A number to four places, or to more where that would show a small one as 0.
fn exact(number: Decimal) -> String {
    if number.abs() < Decimal::new(1, 2) {
        number::round(number, 10).normalize().to_string()
    } else {
        show(number)
    }
}

impl fmt::Display for NumberSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.kind, self.at).trim_end())
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}
