//! Turns one sheet's edits into the cells to write.

use foldhash::{HashMap, HashSet};

use super::{Growth, Moves, RowsToAdd, SheetChange, SheetMoves, WantedEdits};
use crate::schema::{Problem, Problems, name};
use crate::workbook::guard::LONGEST_TEXT;
use crate::workbook::outline::{Outline, Spot};
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::{Area, CellEdit, Content, NewColumn, Row, Sheet, dates, formula, google};

/// A cell to write: what it holds after the change, at its new place.
#[derive(Debug, Clone)]
pub struct Put {
    pub row: u32,
    pub column: u32,
    pub content: Content,
    pub formula: Option<Box<str>>,
    pub writes: Writes,
    pub look: StyleSource,
}

/// How much of a cell is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Writes {
    /// Only the value. Any formula stays as the file has it.
    Value,
    /// The value and the formula.
    Formula,
}

/// Where a cell's format comes from, unless it is in a new row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StyleSource {
    Own,
    /// The cell to its left.
    Left,
    /// The header of a new sheet.
    Bold,
}

impl Put {
    fn value(row: u32, column: u32, content: Content) -> Self {
        Self {
            row,
            column,
            content,
            formula: None,
            writes: Writes::Value,
            look: StyleSource::Own,
        }
    }

    pub fn formula(
        row: u32,
        column: u32,
        content: Content,
        formula: Box<str>,
        writes: Writes,
    ) -> Self {
        Self {
            formula: Some(formula),
            writes,
            ..Self::value(row, column, content)
        }
    }
}

/// Plans the change to one sheet.
pub struct SheetPlanner<'a> {
    pub sheet: &'a Sheet,
    pub index: usize,
    pub is_new: bool,
    pub outline: &'a Outline,
    /// The first cell of the array that each of its other cells belongs to.
    pub members: &'a HashMap<Spot, Spot>,
    pub moves: &'a Moves,
}

impl SheetPlanner<'_> {
    pub(super) fn plan(&self, wanted: &WantedEdits) -> (SheetChange, Problems) {
        let mut change = SheetChange::default();
        let mut puts = self.moved_formulas();
        let mut problems = Problems::new();
        change.unmerged = self.unmerge(&wanted.cells, &mut puts);
        let cells = wanted.cells.iter().map(|edit| self.set(edit));
        for planned in cells.chain(wanted.columns.iter().map(|new| self.header(new, wanted))) {
            match planned {
                Ok(put) => puts.push(put),
                Err(problem) => problems.push(problem),
            }
        }
        for (addition, growth) in wanted.additions.iter().zip(&self.own().growths) {
            self.add_rows(addition, growth, &mut puts, &mut change.copies);
        }
        self.fill_arrays(&mut puts);
        if self.is_new {
            let header = wanted
                .columns
                .first()
                .map(|new| new.header_row)
                .or(puts.iter().map(|put| put.row).min());
            for put in puts.iter_mut().filter(|put| Some(put.row) == header) {
                put.look = StyleSource::Bold;
            }
        }
        problems.extend(puts.iter_mut().filter_map(|put| self.fit(put).err()));
        change.add(puts);
        (change, problems)
    }

    /// This sheet's moves.
    fn own(&self) -> &SheetMoves {
        &self.moves.sheets[self.index]
    }

    fn spot(&self, row: u32, column: u32) -> Spot {
        Spot {
            sheet: self.index,
            row,
            column,
        }
    }

    /// The formulas whose references follow the new rows.
    fn moved_formulas(&self) -> Vec<Put> {
        let mut puts = Vec::new();
        if !self.moves.grows() {
            return puts;
        }
        for (row, cell, old) in self.sheet.formulas() {
            // Only the first cell of an array has the text in the file.
            let (at, writes) = match self.members.get(&self.spot(row, cell.column)) {
                Some(first) => ((first.row, first.column), Writes::Value),
                None => ((row, cell.column), Writes::Formula),
            };
            let new = self.moves.formula(old, Some(self.index), Some(at));
            if new != old {
                let row = self.own().row(row);
                puts.push(Put::formula(
                    row,
                    cell.column,
                    cell.content.clone(),
                    new.into(),
                    writes,
                ));
            }
        }
        puts
    }

    /// A merged cell speaks for all its rows, so one row can only differ once each has a cell of its own.
    fn unmerge(&self, edits: &[&CellEdit], puts: &mut Vec<Put>) -> Vec<Area> {
        if self.sheet.merged.is_empty() {
            return Vec::new();
        }
        let mut edited: Vec<_> = edits.iter().map(|edit| (edit.column, edit.row)).collect();
        edited.sort_unstable();
        let merged = self.sheet.merged.iter().copied();
        let split: Vec<Area> = merged.filter(|&area| is_split(area, &edited)).collect();
        for area in &split {
            let Some(first) = self.sheet.cell(area.top, area.left) else {
                continue;
            };
            let rows = (area.top + 1..=area.bottom).map(|row| self.own().row(row));
            puts.extend(rows.map(|row| Put::value(row, area.left, first.content.clone())));
        }
        split
    }

    /// A new value for a cell, which a plain sum takes as one more term and any other formula refuses.
    fn set(&self, edit: &CellEdit) -> Result<Put, Problem> {
        let CellEdit {
            row,
            column,
            ref content,
        } = *edit;
        if row > LAST_ROW || column > LAST_COLUMN {
            return Err(self.refusal(edit, "this cell is beyond the edge of the sheet"));
        }
        let mut tables = self.outline.tables_on(self.index);
        if let Some(table) =
            tables.find(|it| it.has_header && it.area.top == row && it.area.contains(row, column))
        {
            let message = format!(
                "this cell must change, but it is a header of the table {}",
                table.name
            );
            return Err(self.refusal(edit, &message));
        }
        let new_row = self.own().row(row);
        let Some(old) = self.formula_at(row, column) else {
            return Ok(Put::value(new_row, column, content.clone()));
        };
        // A sum cannot be blank, so it comes to 0.
        let content = match content {
            Content::Blank => Content::Number(0.0),
            content => content.clone(),
        };
        let spot = self.spot(row, column);
        let is_array = self.members.contains_key(&spot) || self.outline.arrays.contains_key(&spot);
        let total = self
            .outline
            .epoch
            .number(&content)
            .filter(|total| total.is_finite() && !is_array);
        let Some(sum) = total.and_then(|total| formula::sum_reaching(old, total)) else {
            let message = format!("this cell must change, but it holds the formula ={old}");
            let help = "type its value in its place: a formula is never overwritten";
            return Err(self.refusal(edit, &message).help(help));
        };
        Ok(Put::formula(
            new_row,
            column,
            content,
            sum.into(),
            Writes::Formula,
        ))
    }

    fn refusal(&self, edit: &CellEdit, message: &str) -> Problem {
        Problem::error(message).at(self.sheet.address(edit.row, edit.column))
    }

    fn formula_at(&self, row: u32, column: u32) -> Option<&str> {
        self.sheet.cell(row, column)?.formula.as_deref()
    }

    /// The header of a new column.
    fn header(&self, new: &NewColumn, wanted: &WantedEdits) -> Result<Put, Problem> {
        let edit = CellEdit {
            row: new.header_row,
            column: new.column,
            content: Content::Text(new.title.clone()),
        };
        if let Some(why) = self.header_obstacle(new, wanted) {
            let message = format!("the column \"{}\" must be added here, but {why}", new.title);
            let help = "add the column yourself, wherever it suits you";
            return Err(self.refusal(&edit, &message).help(help));
        }
        Ok(Put {
            look: StyleSource::Left,
            ..self.set(&edit)?
        })
    }

    /// Why a new column cannot have its header, if it cannot.
    fn header_obstacle(&self, new: &NewColumn, wanted: &WantedEdits) -> Option<String> {
        let is_filled = self
            .sheet
            .cell(new.header_row, new.column)
            .is_some_and(|cell| !cell.is_only_spaces());
        let claims = wanted
            .columns
            .iter()
            .filter(|it| it.header_row == new.header_row && it.column == new.column);
        if is_filled || claims.count() > 1 {
            return Some("the cell is in use".to_owned());
        }
        let tables = self.outline.tables_on(self.index);
        for table in tables.filter(|table| table.area.top == new.header_row) {
            let grown = self.own().area(table.area, super::Stretch::Table);
            let has_the_name = table
                .columns
                .iter()
                .any(|it| name::same(&it.name, &new.title));
            if has_the_name && grown.contains(grown.top, new.column) {
                return Some(format!("the table {} has one of that name", table.name));
            }
        }
        None
    }

    /// Writes a table's new rows: their values, and the formulas that they copy from above.
    fn add_rows(
        &self,
        addition: &RowsToAdd,
        growth: &Growth,
        puts: &mut Vec<Put>,
        copies: &mut Vec<(Spot, u32)>,
    ) {
        let columns = growth.rows.left..=growth.rows.right;
        let fills: Vec<CopiedFormula> = columns
            .filter_map(|column| self.fill(addition, column))
            .collect();
        let old_rows = self.sheet.rows_in(addition.after + 1, growth.rows.bottom);
        let mut old_rows = old_rows.iter().peekable();
        for (row, values) in (growth.rows.top..).zip(&addition.rows) {
            // A row that was there already keeps the formulas that were filled down to wait in it.
            let old = old_rows.next_if(|old| self.own().row(old.number) == row);
            for (column, content) in *values {
                if !has_formula(old, *column) {
                    puts.push(Put::value(row, *column, content.clone()));
                }
            }
            for fill in &fills {
                let is_given = values.iter().any(|(column, _)| *column == fill.column);
                if !is_given && !has_formula(old, fill.column) {
                    puts.push(fill.copied_to(row));
                    copies.push((self.spot(row, fill.column), addition.after));
                }
            }
        }
    }

    /// Gives the array formulas that grow their new cells, whose values are worked out later.
    fn fill_arrays(&self, puts: &mut Vec<Put>) {
        for &old in &self.own().array_columns {
            let new = self.own().array(old);
            let first = self.sheet.cell(old.top, old.left);
            let Some((first, text)) = first.and_then(|it| Some((it, it.formula.as_deref()?)))
            else {
                continue;
            };
            if new.height() == old.height() {
                continue;
            }
            let at = Some((old.top, old.left));
            let text: Box<str> = self.moves.formula(text, Some(self.index), at).into();
            // The first cell holds the array's range, so it is written again.
            let content = first.content.clone();
            puts.push(Put::formula(
                new.top,
                new.left,
                content,
                text.clone(),
                Writes::Formula,
            ));
            let old_rows: HashSet<u32> = (old.top..=old.bottom)
                .map(|row| self.own().row(row))
                .collect();
            for (row, column) in new.cells().filter(|(row, _)| !old_rows.contains(row)) {
                puts.push(Put::formula(
                    row,
                    column,
                    Content::Blank,
                    text.clone(),
                    Writes::Value,
                ));
            }
        }
    }

    /// The formula that new rows take in a column: that of the row above, or else the table's calculated one.
    fn fill(&self, addition: &RowsToAdd, column: u32) -> Option<CopiedFormula> {
        let has_data = addition.after > addition.header_row;
        let above = self.sheet.cell(addition.after, column).filter(|_| has_data);
        let own = above.and_then(|cell| cell.formula.as_deref());
        let spot = self.spot(addition.after, column);
        let starts_array = self
            .outline
            .arrays
            .get(&spot)
            .is_some_and(|it| it.area.size() > 1);
        if starts_array
            || self.members.contains_key(&spot)
            || own.is_some_and(google::fills_its_column)
        {
            return None;
        }
        let (row, text) = match own {
            Some(text) if !formula::is_plain_sum(text) => (addition.after, text),
            _ => self.calculated_column(addition.after, column)?,
        };
        let formula = self
            .moves
            .formula(text, Some(self.index), Some((row, column)));
        Some(CopiedFormula {
            row: self.own().row(row),
            column,
            formula: formula.into_owned(),
            content: above.map_or(Content::Blank, |cell| cell.content.clone()),
        })
    }

    /// The formula that the table around a cell gives its column, and the row that it is written for.
    fn calculated_column(&self, row: u32, column: u32) -> Option<(u32, &str)> {
        let mut tables = self.outline.tables_on(self.index);
        let table = tables.find(|table| table.area.contains(row, column))?;
        let column = table.columns.get((column - table.area.left) as usize)?;
        Some((table.data().top, column.formula.as_deref()?))
    }

    /// Makes a value one that a cell can hold.
    fn fit(&self, put: &mut Put) -> Result<(), Problem> {
        match &put.content {
            _ if put.formula.is_some() => {}
            Content::Text(text) if text.is_empty() => put.content = Content::Blank,
            Content::Text(text)
                if text.len() > LONGEST_TEXT && text.encode_utf16().count() > LONGEST_TEXT =>
            {
                return Err(Problem::error(
                    "the text for this cell is longer than the 32,767 characters that a cell holds",
                )
                .at(self.sheet.address(put.row, put.column)));
            }
            &Content::Date(date) if self.outline.epoch.days(date) < 0.0 => {
                put.content = Content::Text(dates::spell(date).into())
            }
            Content::Number(number) | Content::Percent(number) if !number.is_finite() => {
                put.content = Content::Error("#NUM!".into());
            }
            _ => {}
        }
        Ok(())
    }
}

/// A formula that new rows take, as it reads in `row`.
struct CopiedFormula {
    row: u32,
    column: u32,
    formula: String,
    /// Shows what kind of number the column holds.
    content: Content,
}

impl CopiedFormula {
    fn copied_to(&self, row: u32) -> Put {
        let rows_down = i64::from(row) - i64::from(self.row);
        let text =
            google::change_formula(&self.formula, |text| formula::copied(text, rows_down, 0));
        Put::formula(
            row,
            self.column,
            self.content.clone(),
            text.into(),
            Writes::Formula,
        )
    }
}

fn has_formula(row: Option<&Row>, column: u32) -> bool {
    let cell = row.and_then(|row| row.cell(column));
    cell.is_some_and(|cell| cell.formula.is_some())
}

/// Whether an edit parts a merged area. `edited` has the column and row of each edit, in order. An area of one row
/// stays whole when its first cell changes.
fn is_split(area: Area, edited: &[(u32, u32)]) -> bool {
    let from = (area.left + u32::from(area.height() == 1), area.top);
    let rest = edited[edited.partition_point(|&at| at < from)..].iter();
    let mut near = rest.take_while(|&&at| at <= (area.right, area.bottom));
    near.any(|&(column, row)| area.contains(row, column))
}
