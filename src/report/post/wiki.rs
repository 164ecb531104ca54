//! A post for a MediaWiki page.

use super::{Block, Post, Table};
use crate::user_text::one_line;

const BOLD: (&str, &str) = ("'''", "'''");

impl Post {
    pub fn wiki(&self) -> String {
        let block = |(block, _, ends_list): (&Block, bool, bool)| match block {
            // One equals sign is for the page's own title.
            Block::Heading(level, text) => {
                format!("{0} {1} {0}\n", "=".repeat(level + 1), escape(text))
            }
            Block::Paragraph(line) => format!("{}\n\n", line.marked_up(BOLD, escape)),
            Block::Item(line) => {
                format!(
                    "* {}\n{}",
                    line.marked_up(BOLD, escape),
                    if ends_list { "\n" } else { "" }
                )
            }
            Block::SmallPrint(text) => format!("<small>{}</small>\n\n", escape(text)),
            Block::Table(table) => marked_up(table),
        };
        self.with_list_ends().map(block).collect()
    }
}

fn marked_up(table: &Table) -> String {
    let row = |cells: Vec<&String>, mark: char| {
        let cell = |(cell, (_, is_number)): (&&String, &(String, bool))| {
            let style = if *is_number {
                "style=\"text-align:right\" | "
            } else {
                ""
            };
            format!("{style}{}", escape(cell))
        };
        let cells: Vec<String> = cells.iter().zip(&table.columns).map(cell).collect();
        format!("|-\n{mark} {}\n", cells.join(&format!(" {mark}{mark} ")))
    };
    let header = row(
        table.columns.iter().map(|(header, _)| header).collect(),
        '!',
    );
    let body: String = table
        .rows
        .iter()
        .map(|cells| row(cells.iter().collect(), '|'))
        .collect();
    let total: String = table
        .total
        .iter()
        .map(|cells| row(cells.iter().collect(), '!'))
        .collect();
    format!("{{| class=\"wikitable\"\n{header}{body}{total}|}}\n\n")
}

/// Writes whatever the wiki would act on as a character reference, and leaves the rest easy to edit.
fn escape(text: &str) -> String {
    let letters: Vec<char> = one_line(text).trim().chars().collect();
    let mut escaped = String::with_capacity(text.len());
    for (index, &c) in letters.iter().enumerate() {
        let next = letters.get(index + 1).copied();
        let is_markup = match c {
            '&' | '<' | '>' | '[' | ']' | '{' | '}' | '|' | '~' | '=' | '@' => true,
            '\'' => index == 0 || next.is_none_or(|next| next == c),
            '_' | '!' => index == 0 || next == Some(c),
            '-' => index == 0 && next == Some(c),
            '*' | '#' | ';' => index == 0,
            ':' => index == 0 || next.is_some_and(|next| next != ' '),
            _ => false,
        };
        if is_markup {
            escaped.push_str(&format!("&#{};", u32::from(c)))
        } else {
            escaped.push(c)
        }
    }
    escaped
}
