//! Works out what edits mean for a workbook, cell by cell, whatever its file looks like.

mod moves;
mod puts;
mod room;

use rayon::prelude::*;

pub use moves::{Growth, Moves, SheetMoves, Stretch};
pub use puts::{Put, StyleSource, Writes};
use room::RowsToAdd;

use super::google::GoogleFormula;
use super::outline::{Array, Outline, Spot, TableColumn};
use super::{
    Area, Cell, CellEdit, Content, NewColumn, NewRows, Row, Sheet, SheetDesign, SheetEdit,
};
use crate::schema::{Problem, Problems, name};

/// All that changes in a workbook. Sheets are counted with the added ones at the end.
pub struct BookChange {
    /// The sheets to add, still empty.
    pub added: Vec<Sheet>,
    /// How each of those looks.
    pub designs: Vec<SheetDesign>,
    pub moves: Moves,
    pub sheets: Vec<SheetChange>,
    /// The outline as it is afterwards.
    pub outline: Outline,
}

/// What changes in one sheet, besides its rows' moves.
#[derive(Debug, Default)]
pub struct SheetChange {
    /// In reading order, one for a cell at most.
    pub puts: Vec<Put>,
    /// The merged areas that come apart, as they were.
    pub unmerged: Vec<Area>,
    /// Each formula that a new row took from above, with the old row that it came from.
    pub copies: Vec<(Spot, u32)>,
}

/// All the edits to one sheet.
#[derive(Default)]
struct WantedEdits<'a> {
    cells: Vec<&'a CellEdit>,
    columns: Vec<&'a NewColumn>,
    additions: Vec<RowsToAdd<'a>>,
}

impl BookChange {
    /// Finds room for the new rows, and then plans each sheet's cells. It gives every edit that cannot be made.
    pub fn new(old: &[Sheet], outline: &Outline, edits: &[SheetEdit]) -> Result<Self, Problems> {
        let (added, wanted) = gather(old, edits);
        let sheets: Vec<&Sheet> = old.iter().chain(&added).collect();
        let rooms = sheets.iter().zip(&wanted).enumerate();
        let rooms = rooms.map(|(index, (sheet, wanted))| room::find(sheet, index, outline, wanted));
        let moves = Moves::new(
            rooms.collect::<Result<_, Problem>>()?,
            sheets.iter().map(|sheet| sheet.name.as_str()),
        );
        let members = outline.array_members();
        let planned = sheets
            .par_iter()
            .zip(&wanted)
            .enumerate()
            .map(|(index, (sheet, wanted))| {
                let is_new = index >= old.len();
                puts::SheetPlanner {
                    sheet,
                    index,
                    is_new,
                    outline,
                    members: &members,
                    moves: &moves,
                }
                .plan(wanted)
            });
        let (changes, problems): (Vec<SheetChange>, Vec<Problems>) = planned.unzip();
        let problems = problems.concat();
        if !problems.is_empty() {
            return Err(problems);
        }
        let outline = moved_outline(outline, &moves, &changes);
        let designs = added.iter().map(|sheet| design_of(sheet, edits)).collect();
        Ok(Self {
            added,
            designs,
            moves,
            sheets: changes,
            outline,
        })
    }

    /// Whether anything in a sheet's cells changes.
    pub fn touches(&self, sheet: usize) -> bool {
        !self.sheets[sheet].puts.is_empty() || !self.moves.sheets[sheet].inserts.is_empty()
    }

    /// A sheet's cells as they are afterwards.
    pub fn applied(&self, index: usize, old: &Sheet) -> Sheet {
        let moved = old.rows.iter().map(|row| Row {
            number: self.moves.sheets[index].row(row.number),
            ..row.clone()
        });
        let mut moved = moved.peekable();
        let mut sheet = Sheet {
            name: old.name.clone(),
            ..Sheet::default()
        };
        for put in &self.sheets[index].puts {
            // The rows are taken in order, so that a new one is always added at the end.
            while let Some(row) = moved.next_if(|row| row.number <= put.row) {
                sheet.rows.push(row);
            }
            let cell = Cell {
                column: put.column,
                content: put.content.clone(),
                formula: put.formula.clone(),
            };
            *sheet.cell_mut(put.row, put.column) = cell;
        }
        sheet.rows.extend(moved);
        sheet
    }

    /// Stores new values for formulas, at their new places. A later value for a cell overrules an earlier one.
    pub fn store(&mut self, values: impl IntoIterator<Item = (Spot, Content, Box<str>)>) {
        let mut more: Vec<Vec<Put>> = self.sheets.iter().map(|_| Vec::new()).collect();
        for (Spot { sheet, row, column }, content, formula) in values {
            match self.sheets[sheet].put_mut(row, column) {
                Some(put) => put.content = content,
                None => {
                    more[sheet].push(Put::formula(row, column, content, formula, Writes::Value))
                }
            }
        }
        for (sheet, more) in self.sheets.iter_mut().zip(more) {
            sheet.add(more);
        }
    }

    /// Takes the fallback from each formula of Google's that has lost its value. Excel or LibreOffice would
    /// store it as the value again.
    pub fn drop_googles_fallbacks(&mut self) {
        let members = self.outline.array_members();
        for (sheet, change) in self.sheets.iter_mut().enumerate() {
            for put in &mut change.puts {
                let spot = Spot {
                    sheet,
                    row: put.row,
                    column: put.column,
                };
                if put.content == Content::Stale
                    && !members.contains_key(&spot)
                    && let Some(google) = put.formula.as_deref().and_then(GoogleFormula::parse)
                {
                    put.formula = Some(google.without_fallback().into());
                    put.writes = Writes::Formula;
                }
            }
        }
    }
}

impl SheetChange {
    /// What is written at a row and column of the new sheet, if anything.
    pub fn put(&self, row: u32, column: u32) -> Option<&Put> {
        self.place(row, column).map(|at| &self.puts[at])
    }

    pub fn put_mut(&mut self, row: u32, column: u32) -> Option<&mut Put> {
        self.place(row, column).map(|at| &mut self.puts[at])
    }

    fn place(&self, row: u32, column: u32) -> Option<usize> {
        self.puts
            .binary_search_by_key(&(row, column), |put| (put.row, put.column))
            .ok()
    }

    /// Adds puts in any order. The last one for a cell wins.
    pub fn add(&mut self, mut more: Vec<Put>) {
        if more.is_empty() {
            return;
        }
        if self.puts.is_empty() {
            std::mem::swap(&mut self.puts, &mut more);
        }
        self.puts.append(&mut more);
        self.puts.sort_by_key(|put| (put.row, put.column));
        self.puts.dedup_by(|later, earlier| {
            let is_same = (later.row, later.column) == (earlier.row, earlier.column);
            if is_same {
                std::mem::swap(later, earlier);
            }
            is_same
        });
    }
}

/// The place of a sheet, by its exact name or else by any spelling of it.
pub fn find_sheet<'a>(
    mut sheets: impl Iterator<Item = &'a Sheet> + Clone,
    wanted: &str,
) -> Option<usize> {
    let exact = sheets.clone().position(|sheet| sheet.name == wanted);
    exact.or_else(|| sheets.position(|sheet| name::same(&sheet.name, wanted)))
}

/// The design that the first edit of an added sheet gives it.
fn design_of(sheet: &Sheet, edits: &[SheetEdit]) -> SheetDesign {
    let edit = edits.iter().find(|edit| edit.sheet == sheet.name);
    edit.map_or_else(SheetDesign::default, |edit| edit.design.clone())
}

/// The sheets to add, and the edits sorted by sheet.
fn gather<'a>(old: &[Sheet], edits: &'a [SheetEdit]) -> (Vec<Sheet>, Vec<WantedEdits<'a>>) {
    let mut added = Vec::new();
    let mut all: Vec<WantedEdits> = old.iter().map(|_| WantedEdits::default()).collect();
    for edit in edits {
        let index = find_sheet(old.iter().chain(&added), &edit.sheet).unwrap_or(all.len());
        if index == all.len() {
            added.push(Sheet {
                name: edit.sheet.clone(),
                ..Sheet::default()
            });
            all.push(WantedEdits::default());
        }
        let wanted = &mut all[index];
        wanted.cells.extend(&edit.cells);
        wanted.columns.extend(&edit.columns);
        for new in edit.rows.iter().filter(|new| !new.rows.is_empty()) {
            wanted.add_rows(new);
        }
    }
    (added, all)
}

impl<'a> WantedEdits<'a> {
    /// Takes in new rows, which follow any others that go under the same row of the same table.
    fn add_rows(&mut self, new: &'a NewRows) {
        let mut left = new.left.min(new.right);
        let mut right = new.left.max(new.right);
        for &(column, _) in new.rows.iter().flatten() {
            left = left.min(column);
            right = right.max(column);
        }
        let rows = new.rows.iter().map(Vec::as_slice);
        let mut additions = self.additions.iter_mut();
        match additions.find(|it| it.after == new.after && it.left <= right && left <= it.right) {
            Some(same) => {
                same.left = same.left.min(left);
                same.right = same.right.max(right);
                same.rows.extend(rows);
            }
            None => self.additions.push(RowsToAdd {
                header_row: new.header_row,
                after: new.after,
                block_top: new.block_top,
                left,
                right,
                rows: rows.collect(),
            }),
        }
    }
}

/// The names, tables and arrays as they are afterwards.
fn moved_outline(old: &Outline, moves: &Moves, changes: &[SheetChange]) -> Outline {
    let mut outline = old.clone();
    for name in &mut outline.names {
        name.formula = moves.formula(&name.formula, None, None).into_owned();
    }
    for table in &mut outline.tables {
        let moves = &moves.sheets[table.sheet];
        let old_right = table.area.right;
        table.area = moves.area(table.area, Stretch::Table);
        let joined = old_right + 1..=table.area.right;
        for new in &moves.columns {
            if new.header_row == table.area.top && joined.contains(&new.column) {
                table.columns.push(TableColumn {
                    name: new.title.clone(),
                    formula: None,
                });
            }
        }
    }
    outline.arrays.clear();
    for (&first, &array) in &old.arrays {
        let area = moves.sheets[first.sheet].array(array.area);
        outline
            .arrays
            .insert(moves.spot(first), Array { area, ..array });
    }
    // A new row's copy of an array formula of one cell is one too.
    for &(spot, row) in changes.iter().flat_map(|change| &change.copies) {
        if let Some(&array) = old.arrays.get(&Spot { row, ..spot }) {
            let area = Area::cell(spot.row, spot.column);
            outline.arrays.insert(spot, Array { area, ..array });
        }
    }
    outline
}
