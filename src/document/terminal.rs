//! A document as plain text for a terminal: headings at the margin, and all else indented under them.

use std::fmt;

use super::{Document, DocumentBlock, Prose, columns};
use crate::user_text::one_line;

const INDENT: &str = "  ";

/// Every line ends in a line break. Whatever a user typed stays on the line that it is put on.
impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut screen = Screen::default();
        screen.write(self, 0);
        f.write_str(&screen.text)
    }
}

/// The text so far.
#[derive(Default)]
struct Screen {
    text: String,
}

impl Screen {
    /// Writes a document that is indented by `depth` steps.
    fn write(&mut self, document: &Document, depth: usize) {
        for block in &document.blocks {
            match block {
                DocumentBlock::Title(text) | DocumentBlock::SmallPrint(text) => {
                    self.line(depth, text)
                }
                DocumentBlock::Section(heading, body) => {
                    self.blank_line();
                    self.line(0, heading);
                    self.write(body, 1);
                }
                DocumentBlock::Paragraph(prose) => self.prose(depth, prose),
                // Lists and tables have no marks here, so they are indented even under no heading.
                DocumentBlock::List(items) => {
                    for item in items {
                        self.prose(depth.max(1), item);
                    }
                }
                DocumentBlock::Table(table) => {
                    for line in columns::plain(table) {
                        self.line(depth.max(1), &line);
                    }
                }
                DocumentBlock::Folded(summary, detail) => {
                    self.prose(depth, summary);
                    self.write(detail, depth + 2);
                }
                DocumentBlock::Gap => self.blank_line(),
            }
        }
    }

    fn prose(&mut self, depth: usize, Prose { lead, text, .. }: &Prose) {
        let space = if lead.is_empty() { "" } else { " " };
        self.line(depth, &format!("{lead}{space}{text}"));
    }

    fn line(&mut self, depth: usize, text: &str) {
        self.text += &INDENT.repeat(depth);
        self.text += one_line(text).trim_end();
        self.text.push('\n');
    }

    /// The text never starts with one.
    fn blank_line(&mut self) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
    }
}
