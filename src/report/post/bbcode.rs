//! A post for a forum.

use super::{Block, Post, Table, ZERO_WIDTH};
use crate::report::text::one_line;

const BOLD: (&str, &str) = ("[b]", "[/b]");

impl Post {
    /// Only tags that nearly every forum has. They do not agree on sizes, so headings use none.
    pub fn bbcode(&self) -> String {
        let block = |(block, starts_list, ends_list): (&Block, bool, bool)| match block {
            Block::Heading(1, text) => {
                format!("[center][b][u]{}[/u][/b][/center]\n\n", escape(text))
            }
            Block::Heading(2, text) => format!("[b][u]{}[/u][/b]\n\n", escape(text)),
            Block::Heading(_, text) => format!("[b]{}[/b]\n", escape(text)),
            Block::Paragraph(line) => format!("{}\n\n", line.marked_up(BOLD, escape)),
            Block::Item(line) => {
                let (start, end) = (
                    if starts_list { "[list]\n" } else { "" },
                    if ends_list { "[/list]\n\n" } else { "" },
                );
                format!("{start}[*]{}\n{end}", line.marked_up(BOLD, escape))
            }
            Block::SmallPrint(text) => format!("[i]{}[/i]\n", escape(text)),
            Block::Table(table) => marked_up(table),
        };
        self.with_list_ends().map(block).collect()
    }
}

fn marked_up(table: &Table) -> String {
    let row = |cells: Vec<&String>, (open, close): (&str, &str)| {
        let cells: String = cells
            .iter()
            .map(|cell| format!("[td]{open}{}{close}[/td]", escape(cell)))
            .collect();
        format!("[tr]{cells}[/tr]\n")
    };
    let header = row(
        table.columns.iter().map(|(header, _)| header).collect(),
        BOLD,
    );
    let body: String = table
        .rows
        .iter()
        .map(|cells| row(cells.iter().collect(), ("", "")))
        .collect();
    let total: String = table
        .total
        .iter()
        .map(|cells| row(cells.iter().collect(), BOLD))
        .collect();
    format!("[table]\n{header}{body}{total}[/table]\n\n")
}

/// BBCode has no escape that all forums know, so whatever would start a tag, a mention or a link is broken up.
fn escape(text: &str) -> String {
    let text = one_line(text).replace("://", &format!(":{ZERO_WIDTH}//"));
    text.chars()
        .flat_map(|c| [Some(c), matches!(c, '[' | '@' | '<').then_some(ZERO_WIDTH)])
        .flatten()
        .collect()
}
