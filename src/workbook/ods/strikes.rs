//! The styles of an OpenDocument spreadsheet that strike text through.

use std::ops::Range;

use foldhash::HashSet;

use super::count;
use crate::workbook::xml::Element;

const DEFAULT_STYLE: &str = "table:default-cell-style-name";

/// Learns the struck styles, and the rows and columns that have them, as the document is read.
#[derive(Default)]
pub struct StruckStyles {
    names: HashSet<String>,
    /// The style that is being defined.
    last_name: String,
    /// The runs of the sheet's columns whose cells are struck unless they have a style of their own.
    columns: Vec<Range<u32>>,
    next_column: u32,
    /// The same for the row, if it says.
    row: Option<bool>,
}

impl StruckStyles {
    /// Takes note of an element that has just started.
    pub fn note(&mut self, element: &Element) {
        match element.name {
            "style" => self.last_name = element.raw("style:name").unwrap_or("").to_owned(),
            "text-properties" => {
                let line = element.raw("style:text-line-through-style");
                if line.is_some_and(|line| line != "none") {
                    self.names.insert(self.last_name.clone());
                }
            }
            "table" => {
                self.columns.clear();
                self.next_column = 0;
            }
            "table-column" => {
                let first = self.next_column;
                self.next_column =
                    first.saturating_add(count(element, "table:number-columns-repeated"));
                if self.names_struck_style(element, DEFAULT_STYLE) == Some(true) {
                    self.columns.push(first..self.next_column);
                }
            }
            "table-row" => self.row = self.names_struck_style(element, DEFAULT_STYLE),
            _ => {}
        }
    }

    pub fn strikes_cell(&self, cell: &Element, column: u32) -> bool {
        let said = self
            .names_struck_style(cell, "table:style-name")
            .or(self.row);
        said.unwrap_or_else(|| {
            let next = self.columns.partition_point(|run| run.end <= column);
            self.columns
                .get(next)
                .is_some_and(|run| run.contains(&column))
        })
    }

    pub fn strikes_words(&self, span: &Element) -> bool {
        self.names_struck_style(span, "text:style-name") == Some(true)
    }

    /// `None` if the element lacks the attribute.
    fn names_struck_style(&self, element: &Element, attribute: &str) -> Option<bool> {
        Some(self.names.contains(element.raw(attribute)?))
    }
}
