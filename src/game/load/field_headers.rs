//! Lets Adjustments and scripts call a field by the GM's own header, such as Purse for Treasury.

use super::loader::GameLoader;
use super::source::TableSheet;
use crate::game::TableId;
use crate::schema::{Text, name};

impl<'a> GameLoader<'a> {
    /// Makes the header of each field's column another name for that field.
    pub(super) fn name_fields_by_headers(&mut self, sources: &[TableSheet<'a>]) {
        for table in [
            TableId::Nations,
            TableId::Units,
            TableId::Places,
            TableId::Leaders,
        ] {
            let tabs: Vec<&TableSheet> = sources
                .iter()
                .filter(|source| source.table == table)
                .collect();
            let headers = self.headers_of_fields(table, &tabs);
            for (title, slot) in &headers {
                let mut rivals = headers.iter().filter(|(_, other)| other != slot);
                if rivals.any(|(other, _)| name::same(other, title)) {
                    continue;
                }
                let namesake = self.game.table(table).find_slot(title);
                let yields =
                    |own| self.is_added(table, own) || self.mirrors(table, &tabs, own, *slot);
                if namesake.is_none_or(yields) {
                    self.game.table_mut(table).add_header(title, *slot);
                }
            }
        }
    }

    /// Each header that is not the name of the field under it, with that field's slot.
    fn headers_of_fields(&self, table: TableId, tabs: &[&TableSheet]) -> Vec<(Text, usize)> {
        let mut headers = vec![];
        for source in tabs {
            for (slot, field) in self.game.table(table).slots().iter().enumerate() {
                let &[column] = source.columns_of(slot).as_slice() else {
                    continue;
                };
                let title = source.grid.title(column);
                if !title.is_empty() && !name::same(title, &field.name) {
                    headers.push((title.into(), slot));
                }
            }
        }
        headers
    }

    /// Whether a field came with format 2. A header that the GM had before then goes on meaning their column.
    fn is_added(&self, table: TableId, slot: usize) -> bool {
        let field = self.game.table(table).slots()[slot].declared;
        field.is_some_and(|field| self.game.declared.is_added(field))
    }

    /// Whether a column of the GM's own only repeats a field by formula.
    fn mirrors(&self, table: TableId, tabs: &[&TableSheet], own: usize, field: usize) -> bool {
        let rows = self.game.table(table);
        if rows.slots()[own].declared.is_some() || tabs.iter().any(|tab| tab.has_typed_column(own))
        {
            return false;
        }
        (0..rows.len()).all(|index| {
            let row = rows.row(index);
            row[own].is_blank() || row[field].is_blank() || row[own] == row[field]
        })
    }
}
