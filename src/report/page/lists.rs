//! Keeps a page light in a very large game: its lists stop short, and point to the workbook.

use crate::document::{Document, Prose};
use crate::report::view::{ReportReader, View};
use crate::schema::number::show;

/// The items of one list.
pub const MOST_ITEMS: usize = 200;

/// A list of the first items. `sheet` has all of them.
pub fn short_list(view: &View, sheet: &str, items: impl IntoIterator<Item = Prose>) -> Document {
    let mut items = items.into_iter();
    let mut list = Document::of_list(items.by_ref().take(MOST_ITEMS));
    point_to_the_rest(&mut list, view, items.count(), sheet);
    list
}

/// Says which sheet has what was left out, if anything was.
pub fn point_to_the_rest(document: &mut Document, view: &View, left_out: usize, sheet: &str) {
    let file = match view.reader() {
        ReportReader::Gm => "results.xlsx",
        _ => "report.xlsx",
    };
    if left_out > 0 {
        let more = show(left_out);
        document.small_print(format!("The {sheet} sheet of {file} has {more} more."));
    }
}
