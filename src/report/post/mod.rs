//! A view as a post: written once as blocks of plain text, then marked up for Discord, a forum or a wiki.

mod bbcode;
mod columns;
mod compose;
mod discord;
mod forces;
mod sums;
mod wiki;

/// Breaks up a mention or a tag without showing.
const ZERO_WIDTH: char = '\u{200b}';

/// A reader's post. All of its text is plain, and each markup escapes it.
#[derive(Debug, Default)]
pub struct Post {
    blocks: Vec<Block>,
}

#[derive(Debug)]
enum Block {
    /// Level 1 is the title.
    Heading(usize, String),
    Paragraph(Line),
    /// An item of a list.
    Item(Line),
    SmallPrint(String),
    Table(Table),
}

/// Text after a lead in bold. Either may be empty.
#[derive(Debug)]
struct Line {
    lead: String,
    text: String,
}

#[derive(Debug)]
struct Table {
    /// Each header, and whether its column holds numbers.
    columns: Vec<(String, bool)>,
    rows: Vec<Vec<String>>,
    /// A last row that stands out.
    total: Option<Vec<String>>,
}

impl Line {
    fn new(lead: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            lead: lead.into(),
            text: text.into(),
        }
    }

    fn marked_up(&self, (bold, unbold): (&str, &str), escape: fn(&str) -> String) -> String {
        match (escape(self.lead.trim()), escape(self.text.trim())) {
            (lead, text) if lead.is_empty() => text,
            (lead, text) if text.is_empty() => format!("{bold}{lead}{unbold}"),
            (lead, text) => format!("{bold}{lead}{unbold} {text}"),
        }
    }
}

impl Table {
    fn new(columns: &[(&str, bool)]) -> Self {
        let columns = columns
            .iter()
            .map(|&(header, is_number)| (header.to_owned(), is_number))
            .collect();
        Self {
            columns,
            rows: vec![],
            total: None,
        }
    }
}

impl Post {
    /// Each block, with whether it starts a list and whether it ends one.
    fn with_list_ends(&self) -> impl Iterator<Item = (&Block, bool, bool)> {
        let is_item = |index: usize| matches!(self.blocks.get(index), Some(Block::Item(_)));
        self.blocks.iter().enumerate().map(move |(index, block)| {
            (
                block,
                is_item(index) && !is_item(index.wrapping_sub(1)),
                is_item(index) && !is_item(index + 1),
            )
        })
    }
}

/// The text with an invisible character after each of `marks`.
fn broken_after(text: &str, marks: &[char]) -> String {
    let mut broken = String::with_capacity(text.len());
    for c in text.chars() {
        broken.push(c);
        if marks.contains(&c) {
            broken.push(ZERO_WIDTH);
        }
    }
    broken
}

#[cfg(test)]
mod tests;
