//! A post in Discord's Markdown, cut into messages that it will take.

use super::columns::{lined_up, wrap};
use super::{Block, Line, Post, Table, ZERO_WIDTH, broken_after};
use crate::user_text::{clipped, length, one_line};

/// Discord takes 2,000 characters. The rest is room for the line that marks a cut, if it is pasted too.
const LONGEST_MESSAGE: usize = 1_940;
/// Escaping at most doubles a text, so a lead and a text of these lengths always fit one message.
const LONGEST_LEAD: usize = 200;
const LONGEST_TEXT: usize = 750;
/// The most room that is kept for the small print. No rule set's is as long.
const LONGEST_FOOTER: usize = 700;

/// Lines that stay in one message.
struct Chunk {
    text: String,
    /// Whether it must be in the same message as the next.
    is_tied: bool,
    /// Whether an empty line follows it.
    is_spaced: bool,
}

impl Post {
    /// The messages, with a line between each and the next that says to cut there.
    pub fn discord(&self) -> String {
        let messages = self.messages();
        let marked = messages
            .iter()
            .zip(1..)
            .map(|(message, number)| match number {
                1 => format!("{message}\n"),
                _ => format!(
                    "\n--- cut here: message {number} of {} ---\n\n{message}\n",
                    messages.len()
                ),
            });
        marked.collect()
    }

    pub(super) fn messages(&self) -> Vec<String> {
        let chunks = self.chunks();
        let mut messages = vec![];
        let mut message = String::new();
        let mut used = 0;
        for (index, chunk) in chunks.iter().enumerate() {
            let tied = chunks[index..]
                .iter()
                .take_while(|chunk| chunk.is_tied)
                .count();
            let needed: usize = chunks[index..].iter().take(tied + 1).map(Chunk::size).sum();
            if used > 0 && used + needed > LONGEST_MESSAGE {
                messages.push(std::mem::take(&mut message));
                used = 0;
            }
            message.extend([
                chunk.text.as_str(),
                if chunk.is_spaced { "\n\n" } else { "\n" },
            ]);
            used += chunk.size();
        }
        messages.push(message);
        messages
            .iter()
            .map(|message| message.trim_end().to_owned())
            .collect()
    }

    /// The post in pieces. The small print at its end is tied to what comes before it, so that it is
    /// never a message by itself.
    fn chunks(&self) -> Vec<Chunk> {
        let is_content = |block: &Block| !matches!(block, Block::SmallPrint(_));
        let content_blocks = self
            .blocks
            .iter()
            .rposition(is_content)
            .map_or(0, |last| last + 1);
        let mut footer = vec![];
        for block in &self.blocks[content_blocks..] {
            footer.extend(chunks(block, false, 0));
        }
        let footer_size: usize = footer.iter().map(Chunk::size).sum();

        let mut content = vec![];
        let mut last_section = 0;
        for (index, (block, _, ends_list)) in self.with_list_ends().take(content_blocks).enumerate()
        {
            if matches!(block, Block::Heading(..)) {
                last_section = content.len();
            }
            let is_last = index + 1 == content_blocks;
            let reserved = if is_last {
                footer_size.min(LONGEST_FOOTER)
            } else {
                0
            };
            content.extend(chunks(block, ends_list, reserved));
        }

        // The whole last section goes with the small print if it can, and else its last piece.
        let section_size: usize = content[last_section..].iter().map(Chunk::size).sum();
        let first_tied = if section_size + footer_size <= LONGEST_MESSAGE {
            last_section
        } else {
            content.len().saturating_sub(1)
        };
        for chunk in &mut content[first_tied..] {
            chunk.is_tied = true;
        }
        content.extend(footer);
        content
    }
}

impl Chunk {
    /// The most room that it takes in a message.
    fn size(&self) -> usize {
        length(&self.text) + 2
    }
}

/// The pieces of a block. Each leaves `reserved` characters of a message free.
fn chunks(block: &Block, ends_list: bool, reserved: usize) -> Vec<Chunk> {
    let (texts, is_spaced) = match block {
        Block::Heading(level, text) => (
            vec![format!(
                "{} {}",
                "#".repeat(*level),
                escape(&clipped(text, LONGEST_LEAD))
            )],
            false,
        ),
        Block::Paragraph(line) => (lines(line, "", "", reserved), true),
        Block::Item(line) => (lines(line, "- ", "  ", reserved), ends_list),
        Block::SmallPrint(text) => (lines(&Line::new("", text), "-# ", "-# ", reserved), false),
        Block::Table(table) => (code_blocks(table, reserved), true),
    };
    let last = texts.len();
    let is_tied = matches!(block, Block::Heading(..) | Block::SmallPrint(_));
    let chunk = |(text, number)| Chunk {
        text,
        is_tied,
        is_spaced: is_spaced && number == last,
    };
    texts.into_iter().zip(1..).map(chunk).collect()
}

/// A line that is too long for one message is broken, so that it can go on in the next.
fn lines(line: &Line, first: &str, others: &str, reserved: usize) -> Vec<String> {
    let lead = clipped(&line.lead, LONGEST_LEAD);
    let part = |(index, text): (usize, &str)| match index {
        0 => format!(
            "{first}{}",
            Line::new(&*lead, text).marked_up(("**", "**"), escape)
        ),
        _ => format!("{others}{}", escape(text)),
    };
    wrap(&one_line(&line.text), LONGEST_TEXT - reserved / 2)
        .into_iter()
        .enumerate()
        .map(part)
        .collect()
}

/// Discord has no tables, so the columns are lined up in a fixed-width font.
fn code_blocks(table: &Table, reserved: usize) -> Vec<String> {
    // A heading or two must fit in the same message.
    let longest = LONGEST_MESSAGE - 200 - reserved;
    let mut blocks: Vec<String> = vec![];
    for line in lined_up(table) {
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

/// A backslash does not stop a mention, so that is broken up.
fn escape(text: &str) -> String {
    let text = one_line(text);
    let mut escaped = String::with_capacity(text.len() + 8);
    let mut letters = text.trim().chars().peekable();
    let mut is_number_so_far = true;
    while let Some(c) = letters.next() {
        let is_joined = letters.peek().is_some_and(|next| !next.is_whitespace());
        let is_markup = match c {
            '\\' | '*' | '_' | '~' | '`' | '|' | '[' | ']' | '<' | '>' => true,
            '#' | '-' | '+' | '=' => escaped.is_empty(),
            '.' | ')' => is_number_so_far && !is_joined,
            ':' | '&' => is_joined,
            _ => false,
        };
        escaped.extend(
            [
                is_markup.then_some('\\'),
                Some(c),
                (c == '@').then_some(ZERO_WIDTH),
            ]
            .into_iter()
            .flatten(),
        );
        is_number_so_far &= c.is_ascii_digit();
    }
    escaped
}
