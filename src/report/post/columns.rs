//! A table as lines of fixed-width text, for markups that have no tables.

use super::Table;
use crate::user_text::one_line;

/// A cell of a table that is longer goes on over the next lines.
const WIDEST_CELL: usize = 44;

pub fn lined_up(table: &Table) -> Vec<String> {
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
    let lined_up = |row: &Vec<String>| row_lines(row, table, &widths);
    let total = table
        .total
        .iter()
        .flat_map(|total| std::iter::once(rule.clone()).chain(lined_up(total)));
    let lines = lined_up(&header)
        .into_iter()
        .chain([rule.clone()])
        .chain(table.rows.iter().flat_map(lined_up));
    lines.chain(total).collect()
}

fn row_lines(row: &[String], table: &Table, widths: &[usize]) -> Vec<String> {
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
            line.trim_end().to_owned()
        };
    (0..cells.iter().map(Vec::len).max().unwrap_or_default())
        .map(line)
        .collect()
}

/// At least one line, each of at most `width` characters, broken at spaces where there are any.
pub fn wrap(text: &str, width: usize) -> Vec<&str> {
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
