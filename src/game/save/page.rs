//! Gathers the edits to one sheet.

use foldhash::HashSet;

use super::totals::RowBlock;
use crate::game::load::cell;
use crate::game::origin::TablePart;
use crate::schema::{Text, name};
use crate::workbook::{CellEdit, Content, NewColumn, NewRows, Sheet, SheetEdit};

/// A sheet, and the edits that it is to get.
pub struct EditedSheet<'a> {
    /// `None` for a sheet that is to be added.
    pub sheet: Option<&'a Sheet>,
    edit: SheetEdit,
    /// The part to which each of the edit's groups of new rows belongs.
    row_parts: Vec<usize>,
    /// The columns that hold anything, once that has been asked.
    used: Option<HashSet<u32>>,
}

impl<'a> EditedSheet<'a> {
    pub fn new(name: Text, sheet: Option<&'a Sheet>) -> Self {
        let edit = SheetEdit {
            sheet: name,
            ..SheetEdit::default()
        };
        Self {
            sheet,
            edit,
            row_parts: vec![],
            used: None,
        }
    }

    pub fn name(&self) -> &Text {
        &self.edit.sheet
    }

    pub fn set(&mut self, row: u32, column: u32, content: Content) {
        self.edit.cells.push(CellEdit {
            row,
            column,
            content,
        });
    }

    /// Puts a header in the first empty column to the right of a part.
    pub fn add_column(&mut self, part: &TablePart, mut title: Text) -> u32 {
        let sheet = self.sheet;
        let used = self.used.get_or_insert_with(|| {
            let rows = sheet
                .into_iter()
                .flat_map(|sheet| &sheet.rows)
                .filter(|row| row.number >= part.header_row);
            rows.flat_map(|row| &row.cells)
                .map(|cell| cell.column)
                .collect()
        });
        let start = if part.columns.is_empty() {
            0
        } else {
            part.right + 1
        };
        let mut unused = (start..).filter(|column| !used.contains(column));
        let free = unused.find(|&column| part.merges.around(part.header_row, column).is_none());
        let column = free.unwrap_or(start);
        used.insert(column);
        // The GM may have kept a column of this name as their own. A note in brackets tells the two apart.
        let headers =
            sheet.and_then(|sheet| sheet.rows.iter().find(|row| row.number == part.header_row));
        let mut titles = headers
            .iter()
            .flat_map(|row| &row.cells)
            .filter_map(cell::text);
        if titles.any(|own| name::same(own, &title)) {
            title = format!("{title} (turnsheet)").into();
        }
        self.edit.columns.push(NewColumn {
            header_row: part.header_row,
            column,
            title,
        });
        column
    }

    /// Adds a row to the part with this index, and returns its place among that part's new rows.
    pub fn add_row(&mut self, index: usize, part: &TablePart, cells: Vec<(u32, Content)>) -> usize {
        self.add_row_to_block(index, part, RowBlock::whole(part), cells)
    }

    /// Adds a row to one block of a part's rows, and returns its place among that block's new rows.
    pub fn add_row_to_block(
        &mut self,
        index: usize,
        part: &TablePart,
        block: RowBlock,
        cells: Vec<(u32, Content)>,
    ) -> usize {
        let mut groups = self.row_parts.iter().zip(&self.edit.rows);
        let group = groups
            .position(|(&known, group)| known == index && group.after == block.last_row)
            .unwrap_or_else(|| {
                let left = part.left.min(part.right);
                let right = part.left.max(part.right);
                self.edit.rows.push(NewRows {
                    header_row: part.header_row,
                    after: block.last_row,
                    block_top: block.top,
                    left,
                    right,
                    rows: vec![],
                });
                self.row_parts.push(index);
                self.row_parts.len() - 1
            });
        let group = &mut self.edit.rows[group];
        // A subtotal does not grow over the rows of a nation that has none.
        group.block_top = group.block_top.min(block.top);
        group.rows.push(cells);
        group.rows.len() - 1
    }

    /// The number of the next row that is added to a block.
    pub fn next_row(&self, index: usize, block: RowBlock) -> u32 {
        let mut groups = self.row_parts.iter().zip(&self.edit.rows);
        let group = groups.find(|&(&known, group)| known == index && group.after == block.last_row);
        let added = group.map_or(0, |(_, group)| group.rows.len() as u32);
        self.row_afterwards(block.last_row) + added + 1
    }

    /// Where a row of the sheet will be, once the new rows above it have pushed it down.
    pub fn row_afterwards(&self, row: u32) -> u32 {
        let old_rows = self.sheet.map_or(&[][..], |sheet| &sheet.rows);
        let mut pushed = 0;
        for group in self.edit.rows.iter().filter(|group| group.after < row) {
            let below = &old_rows[old_rows.partition_point(|old| old.number <= group.after)..];
            let in_the_way = below
                .iter()
                .find(|old| old.cells.iter().any(|cell| cell.formula.is_none()))
                .map_or(row, |old| old.number.min(row));
            pushed += (group.rows.len() as u32).saturating_sub(in_the_way - group.after - 1);
        }
        row + pushed
    }

    /// Adds a cell to a row that [`EditedSheet::add_row`] has added.
    pub fn add_to_row(&mut self, part: usize, row: usize, cell: (u32, Content)) {
        if let Some(group) = self.row_parts.iter().position(|&known| known == part) {
            self.edit.rows[group].rows[row].push(cell);
        }
    }

    /// The edits, unless there are none.
    pub fn finish(mut self) -> Option<SheetEdit> {
        for group in &mut self.edit.rows {
            let added = self
                .edit
                .columns
                .iter()
                .filter(|column| column.header_row == group.header_row);
            group.right = added
                .map(|column| column.column)
                .fold(group.right, u32::max);
            group
                .rows
                .iter_mut()
                .for_each(|cells| cells.sort_by_key(|&(column, _)| column));
        }
        let SheetEdit {
            cells,
            columns,
            rows,
            ..
        } = &self.edit;
        (!(cells.is_empty() && columns.is_empty() && rows.is_empty())).then_some(self.edit)
    }
}
