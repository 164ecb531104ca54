//! A document in Discord's Markdown, cut into messages that it will take.

use super::{Document, DocumentBlock, Prose, TextTable, ZERO_WIDTH, broken_after, columns};
use crate::user_text::{clipped, length, one_line};

/// Discord takes 2,000 characters. The rest is room for the line that marks a cut, if it is pasted too.
const LONGEST_MESSAGE: usize = 1_940;
/// Escaping at most doubles a text, so a lead and a text of these lengths always fit one message.
const LONGEST_LEAD: usize = 200;
const LONGEST_TEXT: usize = 750;
/// A code block leaves this much room, for a heading or two in the same message.
const ROOM_FOR_HEADINGS: usize = 200;
/// The most room that is kept for the small print. No rule set's is as long.
const LONGEST_FOOTER: usize = 700;

/// How the line between two messages starts.
const CUT_HERE: &str = "--- cut here";

/// The messages of a post that [`Document::discord`] wrote.
pub fn cut_into_messages(post: &str) -> Vec<String> {
    let lines: Vec<&str> = post.trim_start_matches('\u{feff}').lines().collect();
    let pieces = lines.split(|line| line.starts_with(CUT_HERE));
    let messages = pieces.map(|lines| lines.join("\n").trim_matches('\n').to_owned());
    messages.filter(|text| !text.trim().is_empty()).collect()
}

impl Document {
    /// The messages, with a line between each and the next that says to cut there.
    pub fn discord(&self) -> String {
        let messages = self.discord_messages();
        let mut out = String::new();
        for (message, number) in messages.iter().zip(1..) {
            if number > 1 {
                out += &format!(
                    "\n{CUT_HERE}: message {number} of {} ---\n\n",
                    messages.len()
                );
            }
            out += message;
            out.push('\n');
        }
        out
    }

    /// The messages, each of a length that Discord takes.
    pub fn discord_messages(&self) -> Vec<String> {
        let chunks = chunks_with_footer(self);
        let mut messages = vec![];
        let mut message = String::new();
        let mut used = 0;
        for (index, chunk) in chunks.iter().enumerate() {
            if used > 0 && used + room_needed(&chunks[index..]) > LONGEST_MESSAGE {
                messages.push(message.trim_end().to_owned());
                message.clear();
                used = 0;
            }
            message += &chunk.text;
            message += if chunk.is_spaced { "\n\n" } else { "\n" };
            used += chunk.size();
        }
        messages.push(message.trim_end().to_owned());
        messages
    }
}

/// Lines that stay in one message.
struct Chunk {
    text: String,
    /// Whether it must be in the same message as the next.
    is_tied: bool,
    /// Whether an empty line follows it.
    is_spaced: bool,
}

impl Chunk {
    /// The most room that it takes in a message.
    fn size(&self) -> usize {
        length(&self.text) + 2
    }
}

/// The room for the first of these chunks, with those that are tied to it.
fn room_needed(chunks: &[Chunk]) -> usize {
    let tied = chunks.iter().take_while(|chunk| chunk.is_tied).count();
    chunks.iter().take(tied + 1).map(Chunk::size).sum()
}

/// A document in chunks. The small print at its end is tied to what comes before it, so that it is
/// never a message by itself.
fn chunks_with_footer(document: &Document) -> Vec<Chunk> {
    let blocks = document.blocks.iter().rev();
    let footer_blocks = blocks
        .take_while(|block| matches!(block, DocumentBlock::SmallPrint(_)))
        .count();
    let (content, footer) = document
        .blocks
        .split_at(document.blocks.len() - footer_blocks);
    let footer = Chunker::of(footer, 0).chunks;
    let footer_size: usize = footer.iter().map(Chunk::size).sum();
    let Chunker {
        mut chunks,
        last_heading,
    } = Chunker::of(content, footer_size.min(LONGEST_FOOTER));

    // The whole last section goes with the small print if it can, and else its last chunk.
    let section_size: usize = chunks[last_heading..].iter().map(Chunk::size).sum();
    let first_tied = if section_size + footer_size <= LONGEST_MESSAGE {
        last_heading
    } else {
        chunks.len().saturating_sub(1)
    };
    for chunk in &mut chunks[first_tied..] {
        chunk.is_tied = true;
    }
    chunks.extend(footer);
    chunks
}

/// Turns blocks into chunks. Wherever it takes `reserved`, the last chunk leaves that much of a message free.
#[derive(Default)]
struct Chunker {
    chunks: Vec<Chunk>,
    /// The index of the last heading's chunk.
    last_heading: usize,
}

impl Chunker {
    fn of(blocks: &[DocumentBlock], reserved: usize) -> Self {
        let mut chunker = Self::default();
        chunker.blocks(blocks, 2, reserved);
        chunker
    }

    /// `level` is that of the sections among these blocks. The title's is 1.
    fn blocks(&mut self, blocks: &[DocumentBlock], level: usize, reserved: usize) {
        for (block, position) in blocks.iter().zip(1..) {
            let reserved = if position == blocks.len() {
                reserved
            } else {
                0
            };
            match block {
                DocumentBlock::Title(title) => self.heading(title, 1),
                DocumentBlock::Section(heading, body) => {
                    self.heading(heading, level);
                    self.blocks(&body.blocks, level + 1, reserved);
                }
                DocumentBlock::Paragraph(prose) => {
                    self.add(lines(prose, "", "", reserved), false);
                    self.space();
                }
                DocumentBlock::List(items) => self.list(items, reserved),
                DocumentBlock::Table(table) => {
                    self.add(code_blocks(table, reserved), false);
                    self.space();
                }
                // Discord can only black text out, which is no way to fold it.
                DocumentBlock::Folded(summary, detail) => {
                    self.add(lines(summary, "", "", 0), false);
                    self.blocks(&detail.blocks, level, reserved);
                }
                DocumentBlock::SmallPrint(text) => {
                    self.add(lines(&text.into(), "-# ", "-# ", reserved), true)
                }
                DocumentBlock::Gap => self.space(),
            }
        }
    }

    fn heading(&mut self, text: &str, level: usize) {
        // Discord has three levels of heading.
        let marks = "#".repeat(level.min(3));
        let text = escape(&clipped(text, LONGEST_LEAD));
        self.last_heading = self.chunks.len();
        self.add(vec![format!("{marks} {text}")], true);
    }

    fn list(&mut self, items: &[Prose], reserved: usize) {
        for (item, position) in items.iter().zip(1..) {
            let reserved = if position == items.len() { reserved } else { 0 };
            self.add(lines(item, "- ", "  ", reserved), false);
        }
        self.space();
    }

    fn add(&mut self, texts: Vec<String>, is_tied: bool) {
        for text in texts {
            self.chunks.push(Chunk {
                text,
                is_tied,
                is_spaced: false,
            });
        }
    }

    /// Puts an empty line after the last chunk.
    fn space(&mut self) {
        if let Some(last) = self.chunks.last_mut() {
            last.is_spaced = true;
        }
    }
}

/// Prose in lines that each fit a message. The first starts with `first`, and the rest with `others`.
fn lines(prose: &Prose, first: &str, others: &str, reserved: usize) -> Vec<String> {
    let lead = clipped(&prose.lead, LONGEST_LEAD);
    let text = one_line(&prose.text);
    let mut lines = vec![];
    for piece in columns::wrap(&text, LONGEST_TEXT - reserved / 2) {
        if lines.is_empty() {
            let start = Prose::with_lead(&*lead, piece).marked_up(("**", "**"), escape);
            lines.push(format!("{first}{start}"));
        } else {
            lines.push(format!("{others}{}", escape(piece)));
        }
    }
    lines
}

/// Discord has no tables, so the columns are lined up in a fixed-width font.
fn code_blocks(table: &TextTable, reserved: usize) -> Vec<String> {
    let longest = LONGEST_MESSAGE - ROOM_FOR_HEADINGS - reserved;
    let mut blocks: Vec<String> = vec![];
    for line in columns::ruled(table) {
        // Nothing can be escaped in a code block.
        let line = broken_after(&line, &['`', '@']);
        match blocks.last_mut() {
            Some(block) if length(block) + length(&line) < longest => block.extend(["\n", &line]),
            _ => blocks.push(line),
        }
    }
    blocks
        .iter()
        .map(|block| format!("```\n{block}\n```"))
        .collect()
}

/// Puts a backslash before whatever Markdown would act on.
fn escape(text: &str) -> String {
    let text = one_line(text);
    let mut escaped = String::with_capacity(text.len() + 8);
    let mut letters = text.trim().chars().peekable();
    let mut is_number_so_far = true;
    while let Some(letter) = letters.next() {
        let is_joined = letters.peek().is_some_and(|next| !next.is_whitespace());
        let is_markup = match letter {
            '\\' | '*' | '_' | '~' | '`' | '|' | '[' | ']' | '<' | '>' => true,
            '#' | '-' | '+' | '=' => escaped.is_empty(),
            '.' | ')' => is_number_so_far && !is_joined,
            ':' | '&' => is_joined,
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(letter);
        // A backslash does not stop a mention, so that is broken up.
        if letter == '@' {
            escaped.push(ZERO_WIDTH);
        }
        is_number_so_far &= letter.is_ascii_digit();
    }
    escaped
}
