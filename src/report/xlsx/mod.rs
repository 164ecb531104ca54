//! A view as a workbook, and the parts from which the program's other workbooks are made.

pub mod style;
mod table;
mod tables;

use rust_xlsxwriter::XlsxError;
pub(crate) use table::cells;
pub use table::{Cell, Look, NewBook};

use super::view::{Reader, View};
use crate::schema::Problem;

/// The reader's `results.xlsx` or `report.xlsx`.
pub fn report(view: &View) -> Result<Vec<u8>, Problem> {
    write(view).map_err(|error| Problem::error(format!("a report could not be written: {error}")))
}

fn write(view: &View) -> Result<Vec<u8>, XlsxError> {
    let mut book = NewBook::new(&view.title())?;
    let has_nation = view.reader() != Reader::Public;
    if has_nation {
        tables::orders(&mut book, view)?;
    }
    tables::battles(&mut book, view)?;
    if view.sees_sums() {
        tables::workings(&mut book, view)?;
    }
    if has_nation {
        tables::roster(&mut book, view)?;
        tables::maintenance(&mut book, view)?;
        tables::treasury(&mut book, view)?;
    }
    tables::map(&mut book, view)?;
    if view.sees_sums() {
        tables::dice(&mut book, view)?;
    }
    tables::news(&mut book, view)?;
    if let Some(secrets) = view.secrets() {
        tables::edits(&mut book, secrets)?;
        tables::changes(&mut book, secrets)?;
        tables::ledger(&mut book, secrets)?;
        tables::attention(&mut book, secrets)?;
    }
    tables::about(&mut book, view)?;
    book.finish()
}

/// Says whom a report is for.
fn addressee(view: &View) -> String {
    match (view.nation(), view.reader()) {
        (Some(nation), _) => format!("Private report for {nation}"),
        (_, Reader::Gm) => "Results, for the GM only".into(),
        _ => "Public report".into(),
    }
}
