//! Finds the cells whose text is struck through, by their font or by that of some of their words.

use std::io::{BufReader, Read};

use foldhash::HashSet;
use quick_xml::events::{BytesStart, Event};

use super::Parts;
use super::rows;
use super::styles::Styles;
use crate::schema::Problem;
use crate::workbook::guard;
use crate::workbook::package::Package;
use crate::workbook::xml::{self, Element};

/// What tells a workbook's struck cells from the others.
pub struct Strikes<'a> {
    styles: &'a Styles,
    /// The places, in the workbook's list of texts, of those that have struck words.
    texts: HashSet<u32>,
}

impl<'a> Strikes<'a> {
    pub fn read(package: &Package, parts: &'a Parts) -> Result<Self, Problem> {
        let texts = match parts.link("sharedStrings") {
            Some(link) => package.stream(&link.path, struck_texts)?,
            None => HashSet::default(),
        };
        Ok(Self {
            styles: &parts.styles,
            texts,
        })
    }

    /// Whether a row's cells are worth a look. In most workbooks none are.
    pub fn may_be_in(&self, row: &Element) -> bool {
        self.styles.has_strikes() || !self.texts.is_empty() || row.inner.contains("strike")
    }

    pub fn is_struck(&self, cell: &Element) -> bool {
        if cell.inner.is_empty() {
            return false;
        }
        let has_struck_words = if cell.raw("t") == Some("s") {
            let place = rows::child(cell, "v").and_then(|value| value.inner.trim().parse().ok());
            place.is_some_and(|place| self.texts.contains(&place))
        } else {
            cell.inner.contains("strike")
                && xml::elements(cell.inner).is_ok_and(|inner| inner.iter().any(is_strike))
        };
        has_struck_words || self.styles.is_struck(cell.number("s").unwrap_or(0))
    }
}

/// Whether an element of a font turns striking on. LibreOffice also writes one that turns it off.
pub fn is_strike(element: &Element) -> bool {
    element.name == "strike" && (element.raw("val").is_none() || element.is_set("val"))
}

fn struck_texts(part: &mut dyn Read) -> Result<HashSet<u32>, Problem> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
    let mut buffer = Vec::new();
    let mut struck = HashSet::default();
    let mut texts_seen = 0_u32;
    loop {
        buffer.clear();
        match reader
            .read_event_into(&mut buffer)
            .map_err(guard::damaged)?
        {
            Event::Start(start) | Event::Empty(start) => match start.local_name().as_ref() {
                "si" => texts_seen += 1,
                "strike" if turns_striking_on(&start) => struck.extend(texts_seen.checked_sub(1)),
                _ => {}
            },
            Event::Eof => return Ok(struck),
            _ => {}
        }
    }
}

fn turns_striking_on(start: &BytesStart) -> bool {
    is_strike(&Element::empty(&xml::tag_text(start)))
}
