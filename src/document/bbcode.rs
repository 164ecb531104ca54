//! A document in BBCode, for a forum. It uses only tags that phpBB has as it is installed.

use super::{Document, DocumentBlock, Prose, TextTable, ZERO_WIDTH, broken_after, columns};
use crate::user_text::one_line;

impl Document {
    pub fn bbcode(&self) -> String {
        marked_up(self, false)
    }
}

fn marked_up(document: &Document, is_in_section: bool) -> String {
    let mut out = String::new();
    for block in &document.blocks {
        out += &match block {
            DocumentBlock::Title(title) => main_heading(title),
            DocumentBlock::Section(heading, body) if is_in_section => {
                format!("[b]{}[/b]\n{}", escape(heading), marked_up(body, true))
            }
            DocumentBlock::Section(heading, body) => {
                main_heading(heading) + &*marked_up(body, true)
            }
            DocumentBlock::Paragraph(text) => format!("{}\n\n", prose(text)),
            DocumentBlock::List(items) => list(items),
            DocumentBlock::Table(table) => code_block(table),
            // phpBB cannot hide text, so the detail is only set in.
            DocumentBlock::Folded(summary, detail) => {
                let detail = marked_up(detail, true);
                format!(
                    "{}\n[quote]{}[/quote]\n\n",
                    prose(summary),
                    detail.trim_end()
                )
            }
            DocumentBlock::SmallPrint(text) => format!("[i]{}[/i]\n", escape(text)),
            DocumentBlock::Gap => "\n".to_owned(),
        };
    }
    out
}

/// Forums do not agree on what a `[size]` means, so headings have none.
fn main_heading(text: &str) -> String {
    format!("[b][u]{}[/u][/b]\n\n", escape(text))
}

fn prose(prose: &Prose) -> String {
    prose.marked_up(("[b]", "[/b]"), escape)
}

fn list(items: &[Prose]) -> String {
    let items: Vec<String> = items.iter().map(prose).collect();
    format!("[list]\n[*]{}\n[/list]\n\n", items.join("\n[*]"))
}

/// phpBB has no tables, so the columns are lined up in a fixed-width font.
fn code_block(table: &TextTable) -> String {
    // Only a closing tag is acted on in there, but on some forums a mention is too.
    let lines = broken_after(&columns::ruled(table).join("\n"), &['[', '@', '<']);
    format!("[code]{lines}[/code]\n\n")
}

/// BBCode has no escape, so whatever would start a tag, a mention, a link or a smiley is broken up.
fn escape(text: &str) -> String {
    let text = one_line(text);
    let mut escaped = String::with_capacity(text.len());
    for (index, letter) in text.char_indices() {
        escaped.push(letter);
        let before = &text[..index];
        let after = &text[index + letter.len_utf8()..];
        let is_joined = after.starts_with(|next: char| !next.is_whitespace());
        let is_time = before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
        let is_markup = match letter {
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
