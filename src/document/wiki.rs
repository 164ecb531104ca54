//! A document as a MediaWiki page.

use super::{Align, Document, DocumentBlock, Prose, TextTable};
use crate::user_text::one_line;

/// One equals sign is for the name of the wiki's own page.
const TITLE_LEVEL: usize = 2;

impl Document {
    pub fn wiki(&self) -> String {
        marked_up(self, TITLE_LEVEL + 1)
    }
}

/// `level` is that of the document's sections.
fn marked_up(document: &Document, level: usize) -> String {
    let mut out = String::new();
    for block in &document.blocks {
        out += &match block {
            DocumentBlock::Title(title) => heading(title, TITLE_LEVEL),
            DocumentBlock::Section(text, body) => {
                heading(text, level) + &*marked_up(body, level + 1)
            }
            DocumentBlock::Paragraph(text) => format!("{}\n\n", prose(text)),
            DocumentBlock::List(items) => {
                let items: Vec<String> = items.iter().map(prose).collect();
                format!("* {}\n\n", items.join("\n* "))
            }
            DocumentBlock::Table(table) => wikitable(table),
            DocumentBlock::Folded(summary, detail) => format!(
                "{}\n<div class=\"mw-collapsible mw-collapsed\">\n{}</div>\n\n",
                prose(summary),
                marked_up(detail, level)
            ),
            DocumentBlock::SmallPrint(text) => format!("<small>{}</small>\n\n", escape(text)),
            DocumentBlock::Gap => "\n".to_owned(),
        };
    }
    out
}

fn heading(text: &str, level: usize) -> String {
    let marks = "=".repeat(level);
    format!("{marks} {} {marks}\n", escape(text))
}

fn prose(prose: &Prose) -> String {
    prose.marked_up(("'''", "'''"), escape)
}

fn wikitable(table: &TextTable) -> String {
    let mut out = String::from("{| class=\"wikitable\"\n");
    if let Some(header) = &table.header {
        out += &row(header, &table.aligns, '!');
    }
    for cells in &table.rows {
        out += &row(cells, &table.aligns, '|');
    }
    if let Some(total) = &table.total {
        out += &row(total, &table.aligns, '!');
    }
    out + "|}\n\n"
}

/// `mark` is `|` for plain cells, and `!` for those that stand out.
fn row(cells: &[String], aligns: &[Align], mark: char) -> String {
    let mut styled = vec![];
    for (cell, align) in cells.iter().zip(aligns) {
        styled.push(match align {
            Align::Left => escape(cell),
            Align::Right => format!("style=\"text-align:right\" | {}", escape(cell)),
        });
    }
    format!("|-\n{mark} {}\n", styled.join(&format!(" {mark}{mark} ")))
}

/// Writes whatever the wiki would act on as a character reference, and leaves the rest easy to edit.
fn escape(text: &str) -> String {
    let letters: Vec<char> = one_line(text).trim().chars().collect();
    let mut escaped = String::with_capacity(text.len());
    for (index, &letter) in letters.iter().enumerate() {
        let next = letters.get(index + 1).copied();
        let is_markup = match letter {
            '&' | '<' | '>' | '[' | ']' | '{' | '}' | '|' | '~' | '=' | '@' => true,
            '\'' => index == 0 || next.is_none_or(|next| next == letter),
            '_' | '!' => index == 0 || next == Some(letter),
            '-' => index == 0 && next == Some(letter),
            '*' | '#' | ';' => index == 0,
            ':' => index == 0 || next.is_some_and(|next| next != ' '),
            _ => false,
        };
        if is_markup {
            escaped.push_str(&format!("&#{};", u32::from(letter)))
        } else {
            escaped.push(letter)
        }
    }
    escaped
}
