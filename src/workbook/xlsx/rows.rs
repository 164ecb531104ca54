//! Streams a worksheet's rows, so that a large sheet is never in memory as XML.

use std::io::Read;
use std::ops::Range;

use crate::schema::Problem;
use crate::workbook::formula::Reference;
use crate::workbook::guard;
use crate::workbook::package::LARGEST_PIECE;
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::xml::{self, Element};

/// How many bytes are read at a time.
const STEP: u64 = 1 << 18;

/// A worksheet's XML around its rows.
#[derive(Debug, Default)]
pub struct XmlAroundRows {
    /// All that comes before `<sheetData>`.
    pub head: String,
    /// All that comes after `</sheetData>`.
    pub tail: String,
    /// What goes before the names of its elements: nothing, or `x:` for example.
    pub prefix: String,
}

/// Calls `visit` with each row and its number.
pub fn each_row(
    part: &mut dyn Read,
    mut visit: impl FnMut(u32, Element) -> Result<(), Problem>,
) -> Result<XmlAroundRows, Problem> {
    let mut source = PartBuffer {
        part,
        bytes: Vec::new(),
    };
    let (head, tag) = source.take_head()?;
    let prefix = Element::empty(&tag).prefix().to_owned();
    let mut next = 0;
    let mut is_done = tag.ends_with("/>");
    while !is_done {
        let text = source.text()?;
        let end = end_of_rows(text, &prefix);
        let whole = end
            .as_ref()
            .map_or_else(|| whole_rows(text, &prefix), |end| end.start);
        for row in xml::children(&text[..whole]) {
            let row = row?;
            let number = row_number(&row, next)?;
            visit(number, row)?;
            next = number + 1;
        }
        is_done = end.is_some();
        source.bytes.drain(..end.map_or(whole, |end| end.end));
        if !is_done {
            source.demand()?;
        }
    }
    while source.read_more()? {}
    Ok(XmlAroundRows {
        head,
        tail: source.text()?.to_owned(),
        prefix,
    })
}

/// Where `</sheetData>` is, if all of it has been read.
fn end_of_rows(text: &str, prefix: &str) -> Option<Range<usize>> {
    let tag = format!("</{prefix}sheetData");
    // Most pieces of a sheet lack it, and `contains` is much quicker than `find` at saying so.
    if !text.contains(&tag) {
        return None;
    }
    let start = text.find(&tag)?;
    Some(start..start + text[start..].find('>')? + 1)
}

/// How much of the text is rows that have been read to their ends.
fn whole_rows(text: &str, prefix: &str) -> usize {
    let end_tag = format!("</{prefix}row>");
    match text.rfind(&end_tag) {
        Some(start) => start + end_tag.len(),
        // Blank rows have no end tag.
        None => text.rfind(&format!("<{prefix}row ")).unwrap_or(0),
    }
}

/// A row's number from 0. One that states none is where its first cell says, or else the `next`.
fn row_number(row: &Element, next: u32) -> Result<u32, Problem> {
    let number = match row.number("r") {
        Some(stated) => stated.checked_sub(1),
        None => row_of_first_cell(row).or(Some(next)),
    };
    let Some(number) = number.filter(|&number| number >= next) else {
        return Err(guard::damaged("its rows are out of order"));
    };
    if number > LAST_ROW {
        return Err(guard::too_large("it has more rows than a sheet can hold"));
    }
    Ok(number)
}

fn row_of_first_cell(row: &Element) -> Option<u32> {
    let first = child(row, "c")?;
    Some(Reference::parse(first.raw("r")?)?.area().top)
}

/// The cells of a row, each with its column.
pub fn cells<'a>(
    row: &Element<'a>,
) -> impl Iterator<Item = Result<(u32, Element<'a>), Problem>> + use<'a> {
    let mut next = 0;
    let cells =
        xml::children(row.inner).filter(|child| !matches!(child, Ok(child) if child.name != "c"));
    cells.map(move |cell| {
        let cell = cell?;
        let column = cell.raw("r").map_or(Some(next), |address| {
            Some(Reference::parse(address)?.area().left)
        });
        let column = column.filter(|&column| column <= LAST_COLUMN);
        let column =
            column.ok_or_else(|| guard::damaged("a cell is beyond the edge of its sheet"))?;
        next = column + 1;
        Ok((column, cell))
    })
}

/// The first element of this name in a cell or a row.
pub fn child<'a>(parent: &Element<'a>, name: &str) -> Option<Element<'a>> {
    xml::children(parent.inner)
        .flatten()
        .find(|child| child.name == name)
}

/// Whether there may be a formula in a row.
pub fn has_formula(row: &Element) -> bool {
    row.inner.contains("<f") || row.inner.contains(":f")
}

/// Where `<sheetData>` starts, and its text.
fn rows_tag(text: &str) -> Option<(usize, &str)> {
    text.match_indices("sheetData").find_map(|(at, _)| {
        let start = text[..at]
            .rfind(['<', ' ', '>'])
            .filter(|&start| text[start..].starts_with('<'))?;
        xml::start_tag(&text[start..])
            .filter(|tag| Element::empty(tag).name == "sheetData")
            .map(|tag| (start, tag))
    })
}

/// A part that is read a piece at a time, and the bytes of it that are not yet used.
struct PartBuffer<'a> {
    part: &'a mut dyn Read,
    bytes: Vec<u8>,
}

impl PartBuffer<'_> {
    /// Uses up all that comes before `<sheetData>`, and that tag, and gives the two.
    fn take_head(&mut self) -> Result<(String, String), Problem> {
        loop {
            let text = self.text()?;
            if let Some((start, tag)) = rows_tag(text) {
                let head = text[..start].to_owned();
                let tag = tag.to_owned();
                self.bytes.drain(..start + tag.len());
                return Ok((head, tag));
            }
            self.demand()?;
        }
    }

    /// What has been read and not used, but for a character that is cut in two.
    fn text(&self) -> Result<&str, Problem> {
        let whole = std::str::from_utf8(&self.bytes).or_else(|error| match error.error_len() {
            None => std::str::from_utf8(&self.bytes[..error.valid_up_to()]),
            Some(_) => Err(error),
        });
        whole.map_err(|_| guard::damaged("a sheet is not UTF-8"))
    }

    /// Reads the next piece, and tells whether there was one.
    fn read_more(&mut self) -> Result<bool, Problem> {
        if self.bytes.len() > LARGEST_PIECE {
            return Err(guard::too_large(
                "one row of a sheet, or its settings, take over 32 MB",
            ));
        }
        let step = STEP.max(self.bytes.len() as u64);
        Ok(self
            .part
            .take(step)
            .read_to_end(&mut self.bytes)
            .map_err(guard::damaged)?
            > 0)
    }

    /// Reads the next piece, which must be there.
    fn demand(&mut self) -> Result<(), Problem> {
        if self.read_more()? {
            Ok(())
        } else {
            Err(guard::damaged("a sheet has no end"))
        }
    }
}
