//! What a workbook's formulas rest on besides its cells: names, tables and arrays.

use super::dates::Epoch;
use super::{Area, Sheet};
use crate::schema::{Problems, Text};

/// The sheets of a file, and what was found around them.
#[derive(Debug, Default)]
pub struct FileContents {
    pub sheets: Vec<Sheet>,
    pub outline: Outline,
    /// The formulas with no stored value to rely on. One that has none at all holds a zero for now, as a
    /// number, a percentage or a date, which is how its format is remembered.
    pub gaps: Vec<(Spot, Gap)>,
    pub warnings: Problems,
}

/// What is wrong with a formula's stored value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    Missing,
    /// It is what the program that wrote the file stores when it has no value.
    Placeholder,
    /// It is a zero that may be true, and stays if the formula cannot be worked out.
    Doubted,
}

/// The names, tables and arrays of a workbook. Sheets are known by their place among the book's sheets.
#[derive(Debug, Clone, Default)]
pub struct Outline {
    pub names: Vec<DefinedName>,
    pub tables: Vec<ExcelTable>,
    /// The array formulas, by their first cell.
    pub arrays: std::collections::BTreeMap<Spot, Array>,
    /// The formulas that were read with the format of a percentage, which an error or a missing value does not show.
    pub percent_formulas: std::collections::BTreeSet<Spot>,
    pub epoch: Epoch,
    /// Whether the spreadsheet program is set to work circular references out by going round them.
    pub iterates: bool,
}

/// A cell of the workbook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Spot {
    pub sheet: usize,
    pub row: u32,
    pub column: u32,
}

/// A name for a range or a formula.
#[derive(Debug, Clone)]
pub struct DefinedName {
    pub name: Text,
    /// The only sheet that knows the name, if it is not the whole workbook's.
    pub sheet: Option<usize>,
    pub formula: String,
}

/// A range that was formatted as a table.
#[derive(Debug, Clone)]
pub struct ExcelTable {
    pub name: Text,
    pub sheet: usize,
    /// With the header and the totals.
    pub area: Area,
    pub has_header: bool,
    pub has_totals: bool,
    pub columns: Vec<TableColumn>,
}

/// A column of a table.
#[derive(Debug, Clone)]
pub struct TableColumn {
    pub name: Text,
    /// What every row of a calculated column holds.
    pub formula: Option<String>,
}

/// A formula that fills an area. Every cell of the area is read with its text.
#[derive(Debug, Clone, Copy)]
pub struct Array {
    pub area: Area,
    /// Whether the area takes the size of the result.
    pub spills: bool,
}

impl ExcelTable {
    /// The rows between the header and the totals.
    pub fn data(&self) -> Area {
        let top = self.area.top + u32::from(self.has_header);
        Area {
            top,
            bottom: self
                .area
                .bottom
                .saturating_sub(u32::from(self.has_totals))
                .max(top),
            ..self.area
        }
    }
}

impl Outline {
    pub fn tables_on(&self, sheet: usize) -> impl Iterator<Item = &ExcelTable> {
        self.tables.iter().filter(move |table| table.sheet == sheet)
    }

    /// The cells that an array fills, other than its first, each with that first cell.
    pub fn array_members(&self) -> foldhash::HashMap<Spot, Spot> {
        let mut members = foldhash::HashMap::default();
        for (&first, array) in &self.arrays {
            for (row, column) in array.area.cells().skip(1) {
                members.insert(
                    Spot {
                        row,
                        column,
                        ..first
                    },
                    first,
                );
            }
        }
        members
    }
}
