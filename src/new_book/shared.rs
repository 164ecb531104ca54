//! A long table that many workbooks hold alike. It is packed once, and copied into each of them.

use std::sync::{Arc, OnceLock};

use rust_xlsxwriter::XlsxError;

use super::long::CopiedSheet;
use super::table::frame;
use super::{ColumnLook, NewBook, NewCell};

/// A table that is packed when the first workbook asks for it. It holds `None` if that is not worth copying.
#[derive(Default)]
pub struct SharedTable(OnceLock<Option<PackedTable>>);

struct PackedTable {
    /// A workbook of only this table.
    workbook: Arc<Vec<u8>>,
    rows: u32,
}

impl NewBook {
    /// As [`NewBook::table`]. Every workbook that is given this `shared` must have the same title, columns and rows.
    pub fn shared_table<'a, Rows: Iterator<Item: AsRef<[NewCell<'a>]>>>(
        &mut self,
        shared: &SharedTable,
        name: &str,
        columns: &[(&str, ColumnLook)],
        rows: impl Fn() -> Rows,
    ) -> Result<(), XlsxError> {
        // This must not use rayon: while it waited, its thread might take up another workbook that waits for it.
        let pack = || {
            let mut alone = NewBook::new(&self.title).ok()?;
            alone.table(name, columns, rows()).ok()?;
            PackedTable::of(alone)
        };
        let Some(packed) = shared.0.get_or_init(pack) else {
            return self.table(name, columns, rows());
        };
        self.copies.push(CopiedSheet {
            index: self.workbook.worksheets().len(),
            original: Arc::clone(&packed.workbook),
        });
        // The workbook's own part names the cells of each sheet's filter and printed header.
        frame(self.sheet(name, false)?, columns.len(), packed.rows)
    }
}

impl PackedTable {
    /// `None` unless the workbook is one long sheet.
    fn of(book: NewBook) -> Option<Self> {
        let [only] = book.long_sheets.as_slice() else {
            return None;
        };
        Some(Self {
            rows: only.rows,
            workbook: Arc::new(book.finish().ok()?),
        })
    }
}
