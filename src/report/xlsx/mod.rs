//! A view as a workbook.

mod charts;
mod summary;
mod tables;

use rust_xlsxwriter::{Image, XlsxError};

use super::history::History;
use super::view::{ReportReader, View};
use crate::new_book::{NewBook, SharedTable};
use crate::schema::Problem;

/// Whether a sheet could be written.
type XlsxResult = Result<(), XlsxError>;

/// The reader's `results.xlsx` or `report.xlsx`, with a sheet for the PNG of its map if one is given.
/// All the readers of a turn are given the same `public_forces`.
pub fn report(
    view: &View,
    map: Option<&[u8]>,
    public_forces: &SharedTable,
) -> Result<Vec<u8>, Problem> {
    write(view, map, public_forces)
        .map_err(|error| Problem::error(format!("a report could not be written: {error}")))
}

fn write(
    view: &View,
    map: Option<&[u8]>,
    public_forces: &SharedTable,
) -> Result<Vec<u8>, XlsxError> {
    let mut book = NewBook::new(&view.title())?;
    // Only the GM gets charts.
    let history = match view.reader() {
        ReportReader::Gm => History::of(view),
        _ => History::default(),
    };
    summary::write(
        book.sheet("Summary", !history.is_empty())?,
        view,
        history.charts(),
    )?;
    let has_nation = view.reader() != ReportReader::Public;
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
    tables::map(&mut book, view, public_forces)?;
    if let Some(png) = map {
        picture(&mut book, png)?;
    }
    if view.sees_sums() {
        tables::dice(&mut book, view)?;
    }
    tables::news(&mut book, view)?;
    if let Some(secrets) = view.secrets() {
        tables::edits(&mut book, secrets)?;
        tables::changes(&mut book, secrets)?;
        tables::ledger(&mut book, secrets)?;
        tables::attention(&mut book, secrets)?;
        tables::missed_turns(&mut book, secrets)?;
        history.write(&mut book)?;
    }
    tables::about(&mut book, view)?;
    book.finish()
}

/// Adds the sheet with the GM's map.
fn picture(book: &mut NewBook, png: &[u8]) -> XlsxResult {
    let image = Image::new_from_buffer(png)?.set_alt_text("The map, with every unit");
    let sheet = book.sheet("Full map", image.width() > image.height())?;
    sheet
        .set_screen_gridlines(false)
        .set_print_fit_to_pages(1, 1);
    sheet.insert_image(0, 0, &image)?;
    Ok(())
}
