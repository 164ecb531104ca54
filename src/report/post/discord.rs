//! A post in Discord's Markdown, cut into messages that it will take.

use super::{Block, Line, Post, Table, ZERO_WIDTH};
use crate::report::text::{clipped, length, one_line};

/// Discord takes 2,000 characters. The rest is room for the line that marks a cut, if it is pasted too.
const LONGEST_MESSAGE: usize = 1_940;
/// Escaping at most doubles a text, so a lead and a text of these lengths always fit one message.
const LONGEST_LEAD: usize = 200;
const LONGEST_TEXT: usize = 750;
/// A cell of a table that is longer goes on over the next lines.
const WIDEST_CELL: usize = 44;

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
        let chunks: Vec<Chunk> = self
            .with_list_ends()
            .flat_map(|(block, _, ends)| chunks(block, ends))
            .collect();
        let mut messages = vec![];
        let mut message = String::new();
        let mut used = 0;
        for (index, chunk) in chunks.iter().enumerate() {
            let tied = chunks[index..]
                .iter()
                .take_while(|chunk| chunk.is_tied)
                .count();
            let needed: usize = chunks[index..]
                .iter()
                .take(tied + 1)
                .map(|chunk| length(&chunk.text) + 2)
                .sum();
            if used > 0 && used + needed > LONGEST_MESSAGE {
                messages.push(std::mem::take(&mut message));
                used = 0;
            }
            message.extend([
                chunk.text.as_str(),
                if chunk.is_spaced { "\n\n" } else { "\n" },
            ]);
            used += length(&chunk.text) + 2;
        }
        messages.push(message);
        messages
            .iter()
            .map(|message| message.trim_end().to_owned())
            .collect()
    }
}

fn chunks(block: &Block, ends_list: bool) -> Vec<Chunk> {
    let (texts, is_spaced) = match block {
        Block::Heading(level, text) => (
            vec![format!(
                "{} {}",
                "#".repeat(*level),
                escape(&clipped(text, LONGEST_LEAD))
            )],
            false,
        ),
        Block::Paragraph(line) => (lines(line, "", ""), true),
        Block::Item(line) => (lines(line, "- ", "  "), ends_list),
        Block::SmallPrint(text) => (lines(&Line::new("", text), "-# ", "-# "), false),
        Block::Table(table) => (code_blocks(table), true),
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
fn lines(line: &Line, first: &str, others: &str) -> Vec<String> {
    let lead = clipped(&line.lead, LONGEST_LEAD);
    let part = |(index, text): (usize, &str)| match index {
        0 => format!(
            "{first}{}",
            Line::new(&*lead, text).marked_up(("**", "**"), escape)
        ),
        _ => format!("{others}{}", escape(text)),
    };
    wrap(&one_line(&line.text), LONGEST_TEXT)
        .into_iter()
        .enumerate()
        .map(part)
        .collect()
}

/// Discord has no tables, so the columns are lined up in a fixed-width font.
fn code_blocks(table: &Table) -> Vec<String> {
    let header: Vec<String> = table
        .columns
        .iter()
        .map(|(header, _)| header.clone())
        .collect();
    let rows = || {
        std::iter::once(&header)
            .chain(&table.rows)
            .chain(&table.total)
    };
    let width = |column: usize| {
        rows()
            .filter_map(|row| row.get(column))
            .map(|cell| cell.chars().count())
            .max()
    };
    let widths: Vec<usize> = (0..header.len())
        .map(|column| width(column).unwrap_or(1).clamp(1, WIDEST_CELL))
        .collect();
    let rule = "-".repeat(
        widths
            .iter()
            .map(|width| width + 2)
            .sum::<usize>()
            .saturating_sub(2),
    );
    let lined_up = |row: &Vec<String>| lined_up(row, table, &widths);
    let total = table
        .total
        .iter()
        .flat_map(|total| std::iter::once(rule.clone()).chain(lined_up(total)));
    let lines = lined_up(&header)
        .into_iter()
        .chain([rule.clone()])
        .chain(table.rows.iter().flat_map(lined_up));
    let mut blocks: Vec<String> = vec![];
    for line in lines.chain(total) {
        // A heading or two must fit in the same message.
        match blocks
            .last_mut()
            .filter(|block| length(block) + length(&line) < LONGEST_MESSAGE - 200)
        {
            Some(block) => block.extend(["\n", &line]),
            None => blocks.push(line),
        }
    }
    blocks
        .iter()
        .map(|block| format!("```\n{block}\n```"))
        .collect()
}

fn lined_up(row: &[String], table: &Table, widths: &[usize]) -> Vec<String> {
    let cells: Vec<_> = row.iter().map(|cell| one_line(cell)).collect();
    let cells: Vec<Vec<&str>> = cells.iter().map(|cell| wrap(cell, WIDEST_CELL)).collect();
    let line =
        |index: usize| {
            let padded = cells.iter().zip(widths).zip(&table.columns).map(
                |((cell, &width), (_, is_number))| {
                    let text = cell.get(index).copied().unwrap_or_default();
                    if *is_number {
                        format!("{text:>width$}")
                    } else {
                        format!("{text:width$}")
                    }
                },
            );
            let line = padded.collect::<Vec<_>>().join("  ");
            // Nothing can be escaped in a code block.
            line.trim_end()
                .chars()
                .flat_map(|c| [Some(c), matches!(c, '`' | '@').then_some(ZERO_WIDTH)])
                .flatten()
                .collect()
        };
    (0..cells.iter().map(Vec::len).max().unwrap_or_default())
        .map(line)
        .collect()
}

/// At least one line, each of at most `width` characters, broken at spaces where there are any.
fn wrap(text: &str, width: usize) -> Vec<&str> {
    let mut lines = vec![];
    let mut rest = text.trim();
    while let Some((end, _)) = rest.char_indices().nth(width) {
        let (line, more) = rest.split_at(rest[..end].rfind(' ').unwrap_or(end));
        lines.push(line);
        rest = more.trim_start();
    }
    lines.push(rest);
    lines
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
