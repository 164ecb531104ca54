//! What a worksheet holds besides its values: formulas, merges, and the XML around its rows.

use std::collections::BTreeSet;
use std::io::Read;

use foldhash::HashMap;

use super::rows::{self, Around};
use super::strikes::Strikes;
use crate::schema::Problem;
use crate::workbook::Area;
use crate::workbook::formula::{self, Reference};
use crate::workbook::guard::{self, Limits};
use crate::workbook::outline::Array;
use crate::workbook::xml::{self, Element};

/// What is found in one pass over a sheet.
#[derive(Debug, Default)]
pub struct Survey {
    pub formulas: Vec<Found>,
    pub merged: Vec<Area>,
    pub struck: BTreeSet<(u32, u32)>,
    pub frame: Frame,
}

/// What the writer must know of a sheet's XML.
#[derive(Debug, Default)]
pub struct Frame {
    pub around: Around,
    /// The row, column and group of each cell that shares its formula's text with others.
    pub shared: Vec<(u32, u32, u32)>,
    /// Whether it has formulas that are read as plain values.
    pub has_truth_values: bool,
}

/// A formula of the sheet.
#[derive(Debug)]
pub struct Found {
    pub row: u32,
    pub column: u32,
    pub text: Box<str>,
    pub style: u32,
    pub array: Option<Array>,
    /// Whether an earlier run left it to Excel.
    pub is_left: bool,
}

pub fn survey(part: &mut dyn Read, strikes: &Strikes, limits: &Limits) -> Result<Survey, Problem> {
    let mut survey = Survey::default();
    let mut firsts = HashMap::<u32, usize>::default();
    survey.frame.around = rows::each_row(part, |number, row| {
        let may_be_struck = strikes.may_be_in(&row);
        if !may_be_struck && !rows::has_formula(&row) {
            return Ok(());
        }
        for cell in rows::cells(&row) {
            let (column, cell) = cell?;
            if may_be_struck && strikes.is_struck(&cell) {
                survey.struck.insert((number, column));
            }
            if let Some(formula) = rows::child(&cell, "f") {
                survey.add((number, column), &cell, &formula, &mut firsts, limits)?;
            }
        }
        Ok(())
    })?;
    let merges = xml::elements(&survey.frame.around.tail)?
        .into_iter()
        .filter(|element| element.name == "mergeCell");
    survey.merged = merges
        .filter_map(|merge| Some(Reference::parse(merge.raw("ref")?)?.area()))
        .collect();
    Ok(survey)
}

impl Survey {
    fn add(
        &mut self,
        (row, column): (u32, u32),
        cell: &Element,
        formula: &Element,
        firsts: &mut HashMap<u32, usize>,
        limits: &Limits,
    ) -> Result<(), Problem> {
        let kind = formula.raw("t");
        let mut text: Box<str> = formula.text().trim_start_matches('=').into();
        if let Some(group) = formula.number("si").filter(|_| kind == Some("shared")) {
            self.frame.shared.push((row, column, group));
            if text.is_empty() {
                let first = firsts.get(&group).map(|&first| &self.formulas[first]);
                let first =
                    first.ok_or_else(|| guard::damaged("a copied formula has lost its text"))?;
                let by = |to: u32, from: u32| i64::from(to) - i64::from(from);
                text = formula::copied(&first.text, by(row, first.row), by(column, first.column))
                    .into();
            } else {
                firsts.insert(group, self.formulas.len());
            }
        }
        if kind == Some("dataTable") {
            text = format!(
                "TABLE({},{})",
                formula.raw("r1").unwrap_or(""),
                formula.raw("r2").unwrap_or("")
            )
            .into();
        }
        let is_truth_value = kind.is_none_or(|kind| kind == "normal")
            && cell.raw("t") == Some("b")
            && formula::truth_value(&text).is_some()
            && rows::child(cell, "v").is_some_and(|value| !value.inner.is_empty());
        self.frame.has_truth_values |= is_truth_value;
        if text.is_empty() || is_truth_value {
            return Ok(());
        }
        let array = matches!(kind, Some("array" | "dataTable")).then(|| {
            let area = formula
                .raw("ref")
                .and_then(Reference::parse)
                .map(|cells| cells.area());
            let area = area.filter(|area| (area.top, area.left) == (row, column));
            Array {
                area: area.unwrap_or(Area::cell(row, column)),
                spills: cell.raw("cm").is_some(),
            }
        });
        limits.spend_formulas(array.map_or(1, |array| array.area.size()), &text)?;
        let is_left = formula.is_set("ca") && rows::child(cell, "v").is_none();
        self.formulas.push(Found {
            row,
            column,
            text,
            style: cell.number("s").unwrap_or(0),
            array,
            is_left,
        });
        Ok(())
    }
}
