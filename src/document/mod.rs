//! Text for people, kept apart from how it is shown.
//!
//! A post, a command's summary or an explanation is built as a [`Document`]. A renderer then marks it up:
//! `Display` for a terminal, [`Document::discord`], [`Document::bbcode`] and [`Document::wiki`] for posts,
//! and [`Document::html`] for a web page. All text in a document is plain, so each renderer escapes what its
//! markup would act on. Another markup is one more file here, with a match on [`DocumentBlock`].

mod bbcode;
mod columns;
mod discord;
pub mod html;
mod terminal;
#[cfg(test)]
mod tests;
mod wiki;

pub use discord::cut_into_messages;

/// Breaks up a mention or a tag without showing.
const ZERO_WIDTH: char = '\u{200b}';

/// A whole document, or what lies under one heading of it.
#[derive(Debug, Default)]
pub struct Document {
    blocks: Vec<DocumentBlock>,
}

/// One part of a document.
#[derive(Debug)]
enum DocumentBlock {
    Title(String),
    /// A heading and what lies under it.
    Section(String, Document),
    Paragraph(Prose),
    List(Vec<Prose>),
    Table(TextTable),
    /// A line that can be read by itself, and detail that a page may hide until it is asked for.
    Folded(Prose, Document),
    SmallPrint(String),
    /// Sets what follows apart, without a heading.
    Gap,
}

/// Running text, after a lead that stands out. Either may be empty.
#[derive(Debug)]
pub struct Prose {
    lead: String,
    text: String,
    tone: Option<Tone>,
}

/// How some prose bears on its reader. Only a web page shows it, so the words must say it too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Good,
    Mixed,
    Bad,
}

/// Rows of text in columns.
#[derive(Debug)]
pub struct TextTable {
    /// One for each column.
    pub aligns: Vec<Align>,
    pub header: Option<Vec<String>>,
    pub rows: Vec<Vec<String>>,
    /// A last row that stands out.
    pub total: Option<Vec<String>>,
}

/// The side of its column that a cell keeps to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

impl Document {
    pub fn titled(title: impl Into<String>) -> Self {
        let blocks = vec![DocumentBlock::Title(title.into())];
        Self { blocks }
    }

    /// A document that is only a list, such as the body of a section.
    pub fn of_list(items: impl IntoIterator<Item: Into<Prose>>) -> Self {
        let mut document = Self::default();
        document.list(items);
        document
    }

    /// A document that is only a table.
    pub fn of_table(table: TextTable) -> Self {
        let mut document = Self::default();
        document.table(table);
        document
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    /// Adds a heading over `body`, even if that is empty.
    pub fn section(&mut self, heading: impl Into<String>, body: Self) {
        self.blocks
            .push(DocumentBlock::Section(heading.into(), body));
    }

    /// Adds a heading over `body`, or nothing if that is empty.
    pub fn section_if_any(&mut self, heading: impl Into<String>, body: Self) {
        if !body.is_empty() {
            self.section(heading, body);
        }
    }

    pub fn paragraph(&mut self, prose: impl Into<Prose>) {
        self.blocks.push(DocumentBlock::Paragraph(prose.into()));
    }

    /// Adds a list, or nothing if there are no items.
    pub fn list(&mut self, items: impl IntoIterator<Item: Into<Prose>>) {
        let items: Vec<Prose> = items.into_iter().map(Into::into).collect();
        if !items.is_empty() {
            self.blocks.push(DocumentBlock::List(items));
        }
    }

    /// Adds a table, or nothing if it has not even a header.
    pub fn table(&mut self, table: TextTable) {
        if table.all_rows().next().is_some() {
            self.blocks.push(DocumentBlock::Table(table));
        }
    }

    /// Adds a line with its detail under it.
    pub fn folded(&mut self, summary: impl Into<Prose>, detail: Self) {
        if detail.is_empty() {
            self.paragraph(summary);
        } else {
            self.blocks
                .push(DocumentBlock::Folded(summary.into(), detail));
        }
    }

    pub fn small_print(&mut self, text: impl Into<String>) {
        self.blocks.push(DocumentBlock::SmallPrint(text.into()));
    }

    /// Sets what follows apart from what came before.
    pub fn gap(&mut self) {
        self.blocks.push(DocumentBlock::Gap);
    }
}

impl Prose {
    pub fn with_lead(lead: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            lead: lead.into(),
            text: text.into(),
            tone: None,
        }
    }

    /// Puts more words before the lead.
    pub fn led_by(self, words: &str) -> Self {
        let lead = format!("{words} {}", self.lead);
        Self { lead, ..self }
    }

    pub fn in_tone(self, tone: impl Into<Option<Tone>>) -> Self {
        let tone = tone.into();
        Self { tone, ..self }
    }

    /// The lead between a markup's marks for bold, then the text, both escaped.
    fn marked_up(&self, (bold, unbold): (&str, &str), escape: fn(&str) -> String) -> String {
        let lead = escape(self.lead.trim());
        let text = escape(self.text.trim());
        match (lead.is_empty(), text.is_empty()) {
            (true, _) => text,
            (false, true) => [bold, &lead, unbold].concat(),
            (false, false) => [bold, &lead, unbold, " ", &text].concat(),
        }
    }
}

impl<T: Into<String>> From<T> for Prose {
    fn from(text: T) -> Self {
        Self::with_lead("", text)
    }
}

impl TextTable {
    /// A table with no header, and no rows yet.
    pub fn new(aligns: &[Align]) -> Self {
        Self {
            aligns: aligns.to_vec(),
            header: None,
            rows: vec![],
            total: None,
        }
    }

    /// A table with a title over each column, and no rows yet.
    pub fn with_header(columns: &[(&str, Align)]) -> Self {
        let aligns: Vec<Align> = columns.iter().map(|&(_, align)| align).collect();
        let header = columns.iter().map(|&(title, _)| title.to_owned());
        Self {
            header: Some(header.collect()),
            ..Self::new(&aligns)
        }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = String>) {
        self.rows.push(cells.into_iter().collect());
    }

    /// The header, the rows and the total.
    fn all_rows(&self) -> impl Iterator<Item = &Vec<String>> {
        self.header.iter().chain(&self.rows).chain(&self.total)
    }
}

/// The text with an invisible character after each of `marks`.
fn broken_after(text: &str, marks: &[char]) -> String {
    let mut broken = String::with_capacity(text.len());
    for letter in text.chars() {
        broken.push(letter);
        if marks.contains(&letter) {
            broken.push(ZERO_WIDTH);
        }
    }
    broken
}
