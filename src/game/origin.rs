//! Where in the workbook each cell of the game was read.

use super::AnyRow;
use crate::schema::Address;

/// Filled by the loader.
#[derive(Debug, Default)]
pub struct Origins {}

impl Origins {
    pub fn address(&self, _row: AnyRow, _slot: usize) -> Option<Address> {
        None
    }
}
