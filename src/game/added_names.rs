//! The names that format 2 adds, where a workbook has them.

use super::{Game, TableId};
use crate::schema::{Address, Column};

/// A column or a setting that a game reads only because it is in format 2.
pub struct AddedName {
    pub table: TableId,
    pub column: &'static Column,
    /// The column's header, or the cell of the setting's name.
    pub at: Address,
}

impl Game {
    /// Each column and setting of the workbook that format 1 would leave to the GM.
    pub fn added_names(&self) -> Vec<AddedName> {
        let mut found = vec![];
        for part in &self.origins.parts {
            for (slot, known) in self.table(part.table).slots().iter().enumerate() {
                let Some(column) = known.declared.filter(|it| self.declared.is_added(it)) else {
                    continue;
                };
                let at = if part.table == TableId::Settings {
                    let row = self.origins.setting_rows.get(slot).copied().flatten();
                    row.map(|row| part.address(row, part.left))
                } else {
                    part.column(slot)
                        .map(|it| part.address(part.header_row, it))
                };
                found.extend(at.map(|at| AddedName {
                    table: part.table,
                    column,
                    at,
                }));
            }
        }
        found
    }
}
