//! A reference to cells, such as `Units!$C$2:C14`.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::schema::write_column_letters;
use crate::workbook::Area;
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};

/// A cell, a range, whole columns or whole rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reference<'a> {
    /// What is written before the cells, up to and with the `!`.
    pub prefix: &'a str,
    /// The top and bottom, or `None` for whole columns.
    pub rows: Option<[Edge; 2]>,
    /// The left and right, or `None` for whole rows.
    pub columns: Option<[Edge; 2]>,
    /// Whether it is written with a colon.
    pub is_range: bool,
}

/// A row or a column of a reference.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edge {
    pub at: u32,
    /// Whether it has a `$`.
    pub fixed: bool,
}

impl<'a> Reference<'a> {
    /// Reads one corner or two, such as `B2`, `B2:$D$7`, `B:D` or `2:7`.
    pub fn parse(cells: &str) -> Option<Self> {
        let (first, second) = cells
            .split_once(':')
            .map_or((cells, None), |(first, last)| (first, Some(last)));
        Self::between(first, second)
    }

    pub(super) fn between(first: &str, second: Option<&str>) -> Option<Self> {
        let start = corner(first)?;
        let end = second.map_or(Some(start), corner)?;
        // Only a range may leave out its rows or its columns, and then at both its corners.
        let is_whole = start.0.is_none() || start.1.is_none();
        let are_alike =
            start.0.is_some() == end.0.is_some() && start.1.is_some() == end.1.is_some();
        if !are_alike || (is_whole && second.is_none()) {
            return None;
        }
        let rows = start.0.zip(end.0).map(in_order);
        let columns = start.1.zip(end.1).map(in_order);
        Some(Self {
            prefix: "",
            rows,
            columns,
            is_range: second.is_some(),
        })
    }

    /// A reference to an area, with no `$`.
    pub fn to(area: Area) -> Self {
        let rows = Some([area.top, area.bottom].map(Edge::relative));
        let columns = Some([area.left, area.right].map(Edge::relative));
        Self {
            prefix: "",
            rows,
            columns,
            is_range: area.size() > 1,
        }
    }

    pub fn area(&self) -> Area {
        let [top, bottom] = places(self.rows, LAST_ROW);
        let [left, right] = places(self.columns, LAST_COLUMN);
        Area {
            top,
            left,
            bottom,
            right,
        }
    }

    /// The same way of writing, for other cells.
    pub fn with_area(self, area: Area) -> Self {
        let rows = self
            .rows
            .map(|edges| placed_at(edges, area.top, area.bottom));
        let columns = self
            .columns
            .map(|edges| placed_at(edges, area.left, area.right));
        Self {
            rows,
            columns,
            is_range: self.is_range || area.size() > 1,
            ..self
        }
    }

    /// What it becomes in a copy of its formula. `None` if that is off the sheet.
    pub fn copied(self, rows: i64, columns: i64) -> Option<Self> {
        let mut copy = self;
        if let Some(edges) = &mut copy.rows {
            *edges = shifted(*edges, rows, LAST_ROW)?;
        }
        if let Some(edges) = &mut copy.columns {
            *edges = shifted(*edges, columns, LAST_COLUMN)?;
        }
        Some(copy)
    }

    /// The sheet that it names, if any. A run of sheets is `First:Last`.
    pub fn sheet(&self) -> Option<Cow<'a, str>> {
        Self::sheet_of(self.prefix)
    }

    /// The sheet that a prefix such as `'My tab'!` names.
    pub fn sheet_of(prefix: &'a str) -> Option<Cow<'a, str>> {
        let name = prefix.strip_suffix('!')?;
        Some(
            match name
                .strip_prefix('\'')
                .and_then(|name| name.strip_suffix('\''))
            {
                Some(name) if name.contains('\'') => name.replace("''", "'").into(),
                quoted => quoted.unwrap_or(name).into(),
            },
        )
    }
}

impl Edge {
    /// A row or a column with no `$`.
    fn relative(at: u32) -> Self {
        Self { at, fixed: false }
    }
}

fn in_order((a, b): (Edge, Edge)) -> [Edge; 2] {
    if a.at <= b.at { [a, b] } else { [b, a] }
}

/// Where two edges are. With none, a reference runs from 0 to `last`.
fn places(edges: Option<[Edge; 2]>, last: u32) -> [u32; 2] {
    edges.map_or([0, last], |edges| edges.map(|edge| edge.at))
}

/// Two edges at other places, each keeping its `$`.
fn placed_at([a, b]: [Edge; 2], first: u32, last: u32) -> [Edge; 2] {
    [Edge { at: first, ..a }, Edge { at: last, ..b }]
}

/// Two edges, with those that have no `$` moved. `None` if one would be before 0 or past `last`.
fn shifted(mut edges: [Edge; 2], by: i64, last: u32) -> Option<[Edge; 2]> {
    for edge in edges.iter_mut().filter(|edge| !edge.fixed) {
        let at = u32::try_from(i64::from(edge.at) + by).ok()?;
        edge.at = (at <= last).then_some(at)?;
    }
    Some(in_order(edges.into()))
}

/// The row and the column of `$B2`, `B` or `2`.
fn corner(text: &str) -> Option<(Option<Edge>, Option<Edge>)> {
    let bytes = text.as_bytes();
    let dollar = usize::from(*bytes.first()? == b'$');
    let letters = bytes[dollar..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    let (column, row) = match letters {
        0 => (None, text),
        1..=3 => {
            let value =
                |sum, letter: &u8| sum * 26 + u32::from(letter.to_ascii_uppercase() - b'A') + 1;
            let at = bytes[dollar..dollar + letters].iter().fold(0, value) - 1;
            (
                Some((at <= LAST_COLUMN).then_some(Edge {
                    at,
                    fixed: dollar == 1,
                })?),
                &text[dollar + letters..],
            )
        }
        _ => return None,
    };
    if row.is_empty() {
        return Some((None, column));
    }
    let digits = row.strip_prefix('$').unwrap_or(row);
    let at = digits
        .parse::<u32>()
        .ok()?
        .checked_sub(1)
        .filter(|&at| at <= LAST_ROW)?;
    Some((
        Some(Edge {
            at,
            fixed: digits.len() < row.len(),
        }),
        column,
    ))
}

impl fmt::Display for Reference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.prefix)?;
        for end in 0..=usize::from(self.is_range) {
            f.write_str(if end == 1 { ":" } else { "" })?;
            if let Some(columns) = self.columns {
                f.write_str(if columns[end].fixed { "$" } else { "" })?;
                write_column_letters(f, columns[end].at)?;
            }
            if let Some(rows) = self.rows {
                write!(
                    f,
                    "{}{}",
                    if rows[end].fixed { "$" } else { "" },
                    rows[end].at + 1
                )?;
            }
        }
        Ok(())
    }
}

/// Writes a cell's address, such as `C14`.
pub fn write_cell(out: &mut String, row: u32, column: u32) {
    let _ = write_column_letters(out, column).and_then(|()| write!(out, "{}", row + 1));
}

/// The prefix that names a sheet in a formula.
pub fn quoted_sheet(name: &str) -> String {
    format!("'{}'!", name.replace('\'', "''"))
}
