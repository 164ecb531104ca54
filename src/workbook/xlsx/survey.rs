//! What a worksheet holds besides its values: formulas, merges, and the XML around its rows.

use std::collections::BTreeSet;
use std::io::Read;

use foldhash::HashMap;

use super::rows::{self, XmlAroundRows};
use super::strikes::Strikes;
use crate::schema::Problem;
use crate::workbook::Area;
use crate::workbook::formula::{self, Reference};
use crate::workbook::guard::{self, Limits};
use crate::workbook::outline::Array;
use crate::workbook::xml::{self, Element};

/// What is found in one pass over a sheet.
#[derive(Debug, Default)]
pub struct SheetSurvey {
    pub formulas: Vec<SurveyedFormula>,
    pub merged: Vec<Area>,
    pub struck: BTreeSet<(u32, u32)>,
    pub xml: SheetXml,
}

/// What the writer must know of a sheet's XML.
#[derive(Debug, Default)]
pub struct SheetXml {
    pub around: XmlAroundRows,
    /// The row, column and group of each cell that shares its formula's text with others.
    pub shared: Vec<(u32, u32, u32)>,
    /// Whether it has formulas that are read as plain values.
    pub has_truth_values: bool,
}

/// A formula of the sheet.
#[derive(Debug)]
pub struct SurveyedFormula {
    pub row: u32,
    pub column: u32,
    pub text: Box<str>,
    pub style: u32,
    pub array: Option<Array>,
    /// Whether an earlier run left it to Excel.
    pub is_left_to_excel: bool,
}

/// Reads a worksheet's part for all but its values.
pub fn survey(
    part: &mut dyn Read,
    strikes: &Strikes,
    limits: &Limits,
) -> Result<SheetSurvey, Problem> {
    let mut survey = SheetSurvey::default();
    let mut firsts = HashMap::<u32, usize>::default();
    survey.xml.around = rows::each_row(part, |number, row| {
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
    let merges = xml::elements(&survey.xml.around.tail)?
        .into_iter()
        .filter(|element| element.name == "mergeCell");
    survey.merged = merges
        .filter_map(|merge| Some(Reference::parse(merge.raw("ref")?)?.area()))
        .collect();
    Ok(survey)
}

impl SheetSurvey {
    /// Notes the formula of one cell. `firsts` has the place in the list of each group's first formula.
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
        // Of a formula that was filled down or across, only the first cell holds the text.
        if let Some(group) = formula.number("si").filter(|_| kind == Some("shared")) {
            self.xml.shared.push((row, column, group));
            if text.is_empty() {
                let first = firsts.get(&group).map(|&first| &self.formulas[first]);
                let first =
                    first.ok_or_else(|| guard::damaged("a copied formula has lost its text"))?;
                text = first.copied_to(row, column);
            } else {
                firsts.insert(group, self.formulas.len());
            }
        }
        if kind == Some("dataTable") {
            let [first, second] = ["r1", "r2"].map(|input| formula.raw(input).unwrap_or(""));
            text = format!("TABLE({first},{second})").into();
        }
        let is_truth_value = kind.is_none_or(|kind| kind == "normal")
            && cell.raw("t") == Some("b")
            && formula::truth_value(&text).is_some()
            && rows::child(cell, "v").is_some_and(|value| !value.inner.is_empty());
        self.xml.has_truth_values |= is_truth_value;
        if text.is_empty() || is_truth_value {
            return Ok(());
        }
        let array = matches!(kind, Some("array" | "dataTable"))
            .then(|| array_at(row, column, cell, formula));
        limits.spend_formulas(array.map_or(1, |array| array.area.size()), &text)?;
        let is_left_to_excel = formula.is_set("ca") && rows::child(cell, "v").is_none();
        self.formulas.push(SurveyedFormula {
            row,
            column,
            text,
            style: cell.number("s").unwrap_or(0),
            array,
            is_left_to_excel,
        });
        Ok(())
    }
}

impl SurveyedFormula {
    /// The cells that it fills.
    pub fn area(&self) -> Area {
        self.array
            .map_or(Area::cell(self.row, self.column), |array| array.area)
    }

    fn copied_to(&self, row: u32, column: u32) -> Box<str> {
        let rows_down = i64::from(row) - i64::from(self.row);
        let columns_right = i64::from(column) - i64::from(self.column);
        formula::copied(&self.text, rows_down, columns_right).into()
    }
}

/// The array that starts in a cell. A range that starts anywhere else is not believed.
fn array_at(row: u32, column: u32, cell: &Element, formula: &Element) -> Array {
    let stated = formula
        .raw("ref")
        .and_then(Reference::parse)
        .map(|cells| cells.area());
    let area = stated.filter(|area| (area.top, area.left) == (row, column));
    Array {
        area: area.unwrap_or(Area::cell(row, column)),
        spills: cell.raw("cm").is_some(),
    }
}
