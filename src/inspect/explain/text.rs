//! An explanation in words.

use std::fmt;

use super::sums::{Origin, Rolls, Step, Sum};
use super::{Explanation, Section};
use crate::inspect::page::{Align, Page};
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, name};
use crate::turn::Op;

/// The units that one figure names, and the rolls on one line.
const MOST_NAMED: usize = 6;
const ROLLS_IN_A_LINE: usize = 20;

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut page = Page(f);
        page.line(0, &self.title)?;
        match self.reader.as_str() {
            _ if self.is_for_gm => page.line(
                0,
                "For the GM only. To send it to a player, add: --as NATION",
            ),
            "public" => page.line(0, "As everybody may see it."),
            nation => page.line(0, format!("As {nation} may see it.")),
        }?;
        self.cautions
            .iter()
            .try_for_each(|caution| page.line(0, caution))?;
        for topic in &self.topics {
            page.heading(0, &topic.heading)?;
            topic.facts.iter().try_for_each(|fact| page.line(1, fact))?;
            topic
                .sections
                .iter()
                .try_for_each(|section| section.write(&mut page))?;
        }
        let mut sections = self.topics.iter().flat_map(|topic| &topic.sections);
        if sections.any(|section| !section.figures.is_empty()) {
            let others = if self.is_for_gm {
                ""
            } else {
                "from the GM's workbook, "
            };
            page.heading(
                0,
                "Read each sum from the top down. A number's source is in [brackets].",
            )?;
            page.line(
                0,
                format!("One with no source is {others}a count in the game, or an earlier sum."),
            )?;
        }
        self.house_procedure
            .into_iter()
            .try_for_each(|remark| page.line(0, remark))
    }
}

impl Section {
    fn write(&self, page: &mut Page) -> fmt::Result {
        page.heading(0, &self.heading)?;
        self.facts.iter().try_for_each(|fact| page.line(1, fact))?;
        page.table(
            1,
            [Align::Left; 2],
            &self.dice.iter().flat_map(Rolls::rows).collect::<Vec<_>>(),
        )?;
        self.figures.iter().try_for_each(|sum| sum.write(page))
    }
}

impl Rolls {
    fn rows(&self) -> impl Iterator<Item = [String; 2]> {
        self.results.chunks(ROLLS_IN_A_LINE).map(|results| {
            let results: Vec<String> = results.iter().map(i64::to_string).collect();
            let set_by = self
                .set_by
                .map_or(String::new(), |how| format!(", set by the GM's {how}"));
            [
                self.label.clone(),
                format!("rolled {} ({}{set_by})", results.join(", "), self.die),
            ]
        })
    }
}

impl Sum {
    fn write(&self, page: &mut Page) -> fmt::Result {
        let (named, others) = self.units.split_at(self.units.len().min(MOST_NAMED));
        let others = (!others.is_empty()).then(|| counted(others.len() as i64, "other row"));
        let units = name::join(named.iter().chain(&others), "and");
        let comma = if units.is_empty() { "" } else { ", " };
        let phase = if self.phase.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.phase)
        };
        let result = format!(
            "{}{comma}{units}: {}{phase} = {}",
            self.nation,
            self.figure,
            exact(self.value)
        );
        if let [
            Step {
                op: Op::Add,
                label,
                source,
                lines,
                ..
            },
        ] = self.lines.as_slice()
            && lines.is_empty()
        {
            let source = source
                .as_ref()
                .map_or(String::new(), |source| format!("  [{source}]"));
            return page.line(1, format!("{result} {label}{source}"));
        }
        page.line(1, result)?;
        let mut rows = vec![];
        add_rows(&self.lines, 0, &mut rows);
        page.table(3, [Align::Left; 3], &rows)
    }
}

/// For each line what it does, the figure so far, and its source. The lines of a part stand under it.
fn add_rows(lines: &[Step], depth: usize, rows: &mut Vec<[String; 3]>) {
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
        let source = line
            .source
            .as_ref()
            .map_or(String::new(), |source| format!("[{source}]"));
        rows.push([
            format!("{}{what} {}", "    ".repeat(depth), line.label),
            total,
            source,
        ]);
        add_rows(&line.lines, depth + 1, rows);
    }
}

/// To four places, or to more where that would show a small number as 0.
fn exact(number: Decimal) -> String {
    if number.abs() < Decimal::new(1, 2) {
        number::round(number, 10).normalize().to_string()
    } else {
        show(number)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.kind, self.at).trim_end())
    }
}
