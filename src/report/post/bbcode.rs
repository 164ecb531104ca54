//! A post for a forum.

use super::columns::lined_up;
use super::{Block, Post, Table, ZERO_WIDTH, broken_after};
use crate::user_text::one_line;

const BOLD: (&str, &str) = ("[b]", "[/b]");

impl Post {
    /// Only tags that phpBB has as it is installed. Forums do not agree on sizes, so headings use none.
    pub fn bbcode(&self) -> String {
        let block = |(block, starts_list, ends_list): (&Block, bool, bool)| match block {
            Block::Heading(1 | 2, text) => format!("[b][u]{}[/u][/b]\n\n", escape(text)),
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
            Block::Table(table) => code_block(table),
        };
        self.with_list_ends().map(block).collect()
    }
}

/// phpBB has no tables, so the columns are lined up in a fixed-width font.
fn code_block(table: &Table) -> String {
    // Only a closing tag is acted on in there, but on some forums a mention is too.
    let lines = broken_after(&lined_up(table).join("\n"), &['[', '@', '<']);
    format!("[code]{lines}[/code]\n\n")
}

/// BBCode has no escape, so whatever would start a tag, a mention, a link or a smiley is broken up.
fn escape(text: &str) -> String {
    let text = one_line(text);
    let mut escaped = String::with_capacity(text.len());
    for (index, c) in text.char_indices() {
        escaped.push(c);
        let before = &text[..index];
        let after = &text[index + c.len_utf8()..];
        let is_joined = after.starts_with(|next: char| !next.is_whitespace());
        let is_time = before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        let is_markup = match c {
            '[' | '@' | '<' => true,
            ':' | ';' => is_joined && !is_time,
            '8' => after.starts_with("-)"),
            'w' | 'W' => after
                .get(..3)
                .is_some_and(|rest| rest.eq_ignore_ascii_case("ww.")),
            _ => false,
        };
        if is_markup {
            escaped.push(ZERO_WIDTH);
        }
    }
    escaped
}
