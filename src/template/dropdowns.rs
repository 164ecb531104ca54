//! The dropdowns of a new workbook, and the hidden sheet that holds their words.

use rust_xlsxwriter::{DataValidation, DataValidationErrorStyle, Formula, Worksheet, XlsxError};

use super::describe;
use super::sheet::{HOUSE_RULES, TemplateSheet};
use crate::game::{TableId, calculator, declared_columns};
use crate::new_book::NewBook;
use crate::schema::{Column, Declared, Kind, Rulebook, column_letters};
use crate::turn::{figures, verbs};

const SHEET: &str = "Dropdowns";
/// How far down a sheet its dropdowns reach, and how many of its names another's dropdown shows.
const ROWS: u32 = 2000;
const NAMES: u32 = 500;
/// How many rows of Special Orders the dropdown of orders follows.
const SPECIAL_ORDERS: u32 = 30;

/// Where the words of each dropdown are.
pub struct Dropdowns {
    /// The columns of the hidden sheet.
    lists: Vec<Vec<String>>,
    dropdowns: Vec<DropdownCells>,
}

struct DropdownCells {
    page: String,
    rows: (u32, u32),
    column: u16,
    range: String,
}

/// What a dropdown offers.
enum DropdownWords {
    Words(Vec<String>),
    /// The names that the GM has typed in a table.
    Names(TableId),
}

impl Dropdowns {
    pub fn new(rules: &Declared, rulebook: &Rulebook, pages: &[TemplateSheet]) -> Self {
        let mut all = Self {
            lists: vec![],
            dropdowns: vec![],
        };
        for page in pages {
            for (rows, column, declared) in declared_cells(rules, page) {
                if let Some(words) = offer(rules, rulebook, page, declared)
                    && let Some(range) = all.range(words, pages)
                {
                    all.dropdowns.push(DropdownCells {
                        page: page.name.clone(),
                        rows,
                        column,
                        range,
                    });
                }
            }
        }
        all
    }

    /// Gives a sheet its dropdowns. They only warn of other words, since the program takes more than they list:
    /// aliases, scripts' orders and new rows.
    pub fn add_dropdowns(
        &self,
        sheet: &mut Worksheet,
        page: &TemplateSheet,
    ) -> Result<(), XlsxError> {
        for DropdownCells {
            rows,
            column,
            range,
            ..
        } in self
            .dropdowns
            .iter()
            .filter(|dropdown| dropdown.page == page.name)
        {
            let dropdown = DataValidation::new()
                .allow_list_formula(Formula::new(range))
                .set_error_style(DataValidationErrorStyle::Warning)
                .set_error_message("That is not on the list. Keep it all the same?")?;
            sheet.add_data_validation(rows.0, *column, rows.1, *column, &dropdown)?;
        }
        Ok(())
    }

    pub fn write(&self, book: &mut NewBook) -> Result<(), XlsxError> {
        let sheet = book.sheet(SHEET, true)?.set_hidden(true);
        for (column, words) in (0..).zip(&self.lists) {
            for (row, word) in (0..).zip(words) {
                match word.starts_with('=') {
                    true => sheet.write_formula(row, column, word.as_str())?,
                    false => sheet.write_string(row, column, word)?,
                };
            }
        }
        Ok(())
    }

    /// The cells that hold a dropdown's words, as a formula. Words of its own are added to the hidden sheet.
    fn range(&mut self, offer: DropdownWords, pages: &[TemplateSheet]) -> Option<String> {
        let (sheet, column, first, last) = match offer {
            DropdownWords::Words(words) => {
                let length = words.len() as u32;
                let known = self.lists.iter().position(|known| *known == words);
                let column = known.unwrap_or(self.lists.len());
                self.lists.extend(known.is_none().then_some(words));
                (SHEET, column, 1, length)
            }
            DropdownWords::Names(table) => {
                let page = pages.iter().find(|page| page.table == Some(table))?;
                let names_a_row = |(title, _): &(String, _)| {
                    ["Nation", "Place", "Type"].contains(&title.as_str())
                };
                (
                    table.name(),
                    page.columns.iter().position(names_a_row)?,
                    2,
                    NAMES,
                )
            }
        };
        let letters = column_letters(column as u32);
        Some(format!("='{sheet}'!${letters}${first}:${letters}${last}"))
    }
}

/// The cells of a sheet that have a declaration: their first and last rows, their column, and the declaration.
fn declared_cells(
    rules: &Declared,
    page: &TemplateSheet,
) -> Vec<((u32, u32), u16, &'static Column)> {
    let mut cells = vec![];
    if page.table == Some(TableId::Settings) {
        // Each setting has a row, with its value in the second column.
        for (index, row) in (1..).zip(&page.rows) {
            let setting = declared_columns(TableId::Settings, rules).find(|it| it.name == row[0]);
            cells.extend(setting.map(|setting| ((index, index), 1, setting)));
        }
    } else {
        for (index, (_, declared)) in (0..).zip(&page.columns) {
            cells.extend(declared.map(|declared| ((1, ROWS), index, declared)));
        }
    }
    cells
}

/// A formula for the name in a row of Special Orders, unless a row above has it. It outlives deleted rows.
fn special_order_in(row: u32) -> String {
    let names = format!("'{}'!$A:$A", TableId::SpecialOrders.name());
    let name = format!("INDEX({names},{row})");
    format!(r#"=IFERROR(IF(MATCH({name},{names},0)={row},{name},""),"")"#)
}

/// What the dropdown of a column offers, if it has one.
fn offer(
    rules: &Declared,
    rulebook: &Rulebook,
    page: &TemplateSheet,
    column: &Column,
) -> Option<DropdownWords> {
    let words = |words: &mut dyn Iterator<Item = &str>| {
        Some(DropdownWords::Words(words.map(String::from).collect()))
    };
    match (page.table, column.name, column.kind) {
        (Some(TableId::Orders), "Order", _) => {
            let built_in = verbs(rules).map(|verb| verb.name.to_owned());
            let special = (2..2 + SPECIAL_ORDERS).map(special_order_in);
            Some(DropdownWords::Words(built_in.chain(special).collect()))
        }
        (Some(TableId::Abilities), "Figure", _) => {
            words(&mut figures(rules).map(|figure| figure.name))
        }
        (None, "Take", _) => words(&mut calculator::USUAL_TAKES.into_iter()),
        (None, "Rule", _) if page.name == HOUSE_RULES => {
            words(&mut rulebook.all().map(|rule| rule.name.as_str()))
        }
        (Some(TableId::Orders), "Nation", _) | (_, _, Kind::Nation) => {
            Some(DropdownWords::Names(TableId::Nations))
        }
        (Some(TableId::Orders), "From" | "Place", _) | (_, _, Kind::Place) => {
            Some(DropdownWords::Names(TableId::Places))
        }
        (_, _, Kind::Type) => Some(DropdownWords::Names(TableId::Types)),
        (_, _, Kind::Entries(_)) => None,
        (_, _, kind) => describe::choices(kind, rulebook).map(DropdownWords::Words),
    }
}
