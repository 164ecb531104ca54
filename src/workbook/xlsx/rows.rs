//! Streams a worksheet's rows, so that a large sheet is never in memory as XML.

use std::io::Read;

use crate::schema::Problem;
use crate::workbook::formula::Reference;
use crate::workbook::guard;
use crate::workbook::package::LARGEST_PIECE;
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::xml::{self, Element};

const STEP: u64 = 1 << 18;

/// A worksheet's XML around its rows.
#[derive(Debug, Default)]
pub struct Around {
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
) -> Result<Around, Problem> {
    let mut source = Source {
        part,
        bytes: Vec::new(),
    };
    let (head, prefix, is_empty) = loop {
        if let Some((start, tag)) = rows_tag(source.text()?) {
            let found = (
                start + tag.len(),
                Element::empty(tag).prefix().to_owned(),
                tag.ends_with("/>"),
            );
            let head = source.text()?[..start].to_owned();
            source.bytes.drain(..found.0);
            break (head, found.1, found.2);
        }
        source.demand()?;
    };
    let row_end = format!("</{prefix}row>");
    let rows_end = format!("</{prefix}sheetData");
    let mut next = 0;
    let mut is_done = is_empty;
    while !is_done {
        let text = source.text()?;
        let end = text
            .contains(&rows_end)
            .then(|| text.find(&rows_end))
            .flatten();
        let end = end.and_then(|end| Some((end, end + text[end..].find('>')? + 1)));
        let (whole, used) = end.unwrap_or_else(|| {
            let last = text.rfind(&row_end).map(|at| at + row_end.len());
            let whole = last
                .or_else(|| text.rfind(&format!("<{prefix}row ")))
                .unwrap_or(0);
            (whole, whole)
        });
        for row in xml::children(&text[..whole]) {
            let row = row?;
            let number = row
                .number("r")
                .map_or(Some(next), |number| number.checked_sub(1));
            let number = number
                .filter(|&number| number >= next)
                .ok_or_else(|| guard::damaged("its rows are out of order"))?;
            if number > LAST_ROW {
                return Err(guard::too_large("it has more rows than a sheet can hold"));
            }
            visit(number, row)?;
            next = number + 1;
        }
        source.bytes.drain(..used);
        is_done = end.is_some();
        if !is_done {
            source.demand()?;
        }
    }
    while source.read_more()? {}
    Ok(Around {
        head,
        tail: source.text()?.to_owned(),
        prefix,
    })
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

/// A cell's element of this name.
pub fn child<'a>(cell: &Element<'a>, name: &str) -> Option<Element<'a>> {
    xml::children(cell.inner)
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

struct Source<'a> {
    part: &'a mut dyn Read,
    bytes: Vec<u8>,
}

impl Source<'_> {
    /// What has been read and not used, but for a character that is cut in two.
    fn text(&self) -> Result<&str, Problem> {
        let whole = std::str::from_utf8(&self.bytes).or_else(|error| match error.error_len() {
            None => std::str::from_utf8(&self.bytes[..error.valid_up_to()]),
            Some(_) => Err(error),
        });
        whole.map_err(|_| guard::damaged("a sheet is not UTF-8"))
    }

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

    fn demand(&mut self) -> Result<(), Problem> {
        if self.read_more()? {
            Ok(())
        } else {
            Err(guard::damaged("a sheet has no end"))
        }
    }
}
