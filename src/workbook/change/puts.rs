//! Turns one sheet's edits into the cells to write.

use foldhash::{HashMap, HashSet};

use super::{Addition, Growth, Moves, SheetChange, SheetMoves, Wishes};
use crate::schema::{Problem, Problems, name};
use crate::workbook::guard::LONGEST_TEXT;
use crate::workbook::outline::{Outline, Spot};
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};
use crate::workbook::{Area, CellEdit, Content, NewColumn, Sheet, dates, formula, google};

/// A cell as it is afterwards, at its new place.
#[derive(Debug, Clone)]
pub struct Put {
    pub row: u32,
    pub column: u32,
    pub content: Content,
    pub formula: Option<Box<str>>,
    pub writes: Writes,
    pub look: Look,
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
pub enum Look {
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
            look: Look::Own,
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
pub struct Planner<'a> {
    pub sheet: &'a Sheet,
    pub index: usize,
    pub is_new: bool,
    pub outline: &'a Outline,
    pub members: &'a HashMap<Spot, Spot>,
    pub moves: &'a Moves,
}

impl Planner<'_> {
    pub(super) fn plan(&self, wishes: &Wishes) -> (SheetChange, Problems) {
        let mut change = SheetChange::default();
        let mut puts = self.moved_formulas();
        let mut problems = Problems::new();
        change.unmerged = self.unmerge(&wishes.cells, &mut puts);
        let cells = wishes.cells.iter().map(|edit| self.set(edit));
        for planned in cells.chain(wishes.columns.iter().map(|new| self.header(new, wishes))) {
            match planned {
                Ok(put) => puts.push(put),
                Err(problem) => problems.push(problem),
            }
        }
        for (addition, growth) in wishes.additions.iter().zip(&self.own().growths) {
            self.add_rows(addition, growth, &mut puts, &mut change.copies);
        }
        self.fill_arrays(&mut puts);
        if self.is_new {
            let header = wishes
                .columns
                .first()
                .map(|new| new.header_row)
                .or(puts.iter().map(|put| put.row).min());
            puts.iter_mut()
                .filter(|put| Some(put.row) == header)
                .for_each(|put| put.look = Look::Bold);
        }
        problems.extend(puts.iter_mut().filter_map(|put| self.fit(put).err()));
        change.add(puts);
        (change, problems)
    }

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
        let formulas = self
            .moves
            .grows()
            .then(|| self.sheet.formulas())
            .into_iter()
            .flatten();
        let moved = formulas.filter_map(|(row, cell, old)| {
            let first = self.members.get(&self.spot(row, cell.column));
            let at = first.map_or((row, cell.column), |first| (first.row, first.column));
            let new = self.moves.formula(old, Some(self.index), Some(at));
            let writes = if first.is_some() {
                Writes::Value
            } else {
                Writes::Formula
            };
            (new != old).then(|| {
                Put::formula(
                    self.own().row(row),
                    cell.column,
                    cell.content.clone(),
                    new.into(),
                    writes,
                )
            })
        });
        moved.collect()
    }

    /// A merged cell speaks for all its rows, so one row can only differ once each has a cell of its own.
    fn unmerge(&self, edits: &[&CellEdit], puts: &mut Vec<Put>) -> Vec<Area> {
        if self.sheet.merged.is_empty() {
            return Vec::new();
        }
        let mut edited: Vec<_> = edits.iter().map(|edit| (edit.column, edit.row)).collect();
        edited.sort_unstable();
        let is_split = |area: &&Area| {
            let from = (area.left + u32::from(area.height() == 1), area.top);
            let rest = edited[edited.partition_point(|&at| at < from)..].iter();
            let mut near = rest.take_while(|&&at| at <= (area.right, area.bottom));
            near.any(|&(column, row)| area.contains(row, column))
        };
        let split: Vec<Area> = self.sheet.merged.iter().filter(is_split).copied().collect();
        for area in &split {
            let Some(first) = self.sheet.cell(area.top, area.left) else {
                continue;
            };
            let rows = (area.top + 1..=area.bottom).map(|row| self.own().row(row));
            puts.extend(rows.map(|row| Put::value(row, area.left, first.content.clone())));
        }
        split
    }

    fn set(&self, edit: &CellEdit) -> Result<Put, Problem> {
        let CellEdit {
            row,
            column,
            ref content,
        } = *edit;
        let refuse = |message: String| Problem::error(message).at(self.sheet.address(row, column));
        if row > LAST_ROW || column > LAST_COLUMN {
            return Err(refuse("this cell is beyond the edge of the sheet".into()));
        }
        let mut tables = self.outline.tables_on(self.index);
        if let Some(table) =
            tables.find(|it| it.has_header && it.area.top == row && it.area.contains(row, column))
        {
            return Err(refuse(format!(
                "this cell must change, but it is a header of the table {}",
                table.name
            )));
        }
        let put = Put::value(self.own().row(row), column, content.clone());
        let Some(old) = self
            .sheet
            .cell(row, column)
            .and_then(|cell| cell.formula.as_deref())
        else {
            return Ok(put);
        };
        let total = if *content == Content::Blank {
            Some(0.0)
        } else {
            self.outline.epoch.number(content)
        };
        let spot = self.spot(row, column);
        let is_array = self.members.contains_key(&spot) || self.outline.arrays.contains_key(&spot);
        let total = total.filter(|total| total.is_finite() && !is_array);
        let Some((total, sum)) =
            total.and_then(|total| Some((total, formula::sum_reaching(old, total)?)))
        else {
            return Err(refuse(format!(
                "this cell must change, but it holds the formula ={old}"
            ))
            .help("type its value in its place: a formula is never overwritten"));
        };
        let content = if *content == Content::Blank {
            Content::Number(total)
        } else {
            put.content
        };
        Ok(Put::formula(
            put.row,
            column,
            content,
            sum.into(),
            Writes::Formula,
        ))
    }

    fn header(&self, new: &NewColumn, wishes: &Wishes) -> Result<Put, Problem> {
        let (row, column) = (new.header_row, new.column);
        let refuse = |why: &str| {
            Problem::error(format!(
                "the column \"{}\" must be added here, but {why}",
                new.title
            ))
            .at(self.sheet.address(row, column))
            .help("add the column yourself, wherever it suits you")
        };
        let is_text =
            |content: &Content| !matches!(content, Content::Text(text) if text.trim().is_empty());
        let is_taken = self
            .sheet
            .cell(row, column)
            .is_some_and(|cell| cell.formula.is_some() || is_text(&cell.content));
        if is_taken
            || wishes
                .columns
                .iter()
                .filter(|it| (it.header_row, it.column) == (row, column))
                .count()
                > 1
        {
            return Err(refuse("the cell is in use"));
        }
        for table in self
            .outline
            .tables_on(self.index)
            .filter(|table| table.area.top == row)
        {
            let grown = self.own().area(table.area, super::Stretch::Table);
            if grown.contains(grown.top, column)
                && table
                    .columns
                    .iter()
                    .any(|it| name::same(&it.name, &new.title))
            {
                return Err(refuse(&format!(
                    "the table {} has one of that name",
                    table.name
                )));
            }
        }
        Ok(Put {
            look: Look::Left,
            ..self.set(&CellEdit {
                row,
                column,
                content: Content::Text(new.title.clone()),
            })?
        })
    }

    fn add_rows(
        &self,
        addition: &Addition,
        growth: &Growth,
        puts: &mut Vec<Put>,
        copies: &mut Vec<(Spot, u32)>,
    ) {
        let fills = self.fills(addition, growth);
        let old_rows = self.sheet.rows_in(addition.after + 1, growth.rows.bottom);
        let mut old_rows = old_rows
            .iter()
            .map(|row| (self.own().row(row.number), row))
            .peekable();
        for (row, values) in (growth.rows.top..).zip(&addition.rows) {
            let old = old_rows
                .next_if(|&(number, _)| number == row)
                .map(|(_, old)| old);
            let waits = |column| {
                old.and_then(|old| old.cell(column))
                    .is_some_and(|cell| cell.formula.is_some())
            };
            let given = values.iter().filter(|(column, _)| !waits(*column));
            puts.extend(given.map(|(column, content)| Put::value(row, *column, content.clone())));
            for fill in fills
                .iter()
                .filter(|it| !waits(it.column) && values.iter().all(|value| value.0 != it.column))
            {
                let rows_down = i64::from(row) - i64::from(fill.row);
                let text = google::change_formula(&fill.formula, |text| {
                    formula::copied(text, rows_down, 0)
                });
                puts.push(Put::formula(
                    row,
                    fill.column,
                    fill.content.clone(),
                    text.into(),
                    Writes::Formula,
                ));
                copies.push((self.spot(row, fill.column), addition.after));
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

    /// The formulas that new rows take: those of the row above, or else the table's calculated columns.
    fn fills(&self, addition: &Addition, growth: &Growth) -> Vec<Fill> {
        let above = self
            .sheet
            .row(addition.after)
            .filter(|_| addition.after > addition.header_row);
        let fill = |column| {
            let cell = above.and_then(|row| row.cell(column));
            let spot = self.spot(addition.after, column);
            if self.members.contains_key(&spot)
                || self
                    .outline
                    .arrays
                    .get(&spot)
                    .is_some_and(|it| it.area.size() > 1)
                || cell
                    .and_then(|cell| cell.formula.as_deref())
                    .is_some_and(google::fills_its_column)
            {
                return None;
            }
            let own = cell
                .and_then(|cell| cell.formula.as_deref())
                .filter(|text| !formula::is_plain_sum(text));
            let (row, text) = own.map(|text| (addition.after, text)).or_else(|| {
                let table = self
                    .outline
                    .tables_on(self.index)
                    .find(|it| it.area.contains(addition.after, column))?;
                let text = table
                    .columns
                    .get((column - table.area.left) as usize)?
                    .formula
                    .as_deref()?;
                Some((table.data().top, text))
            })?;
            let formula = self
                .moves
                .formula(text, Some(self.index), Some((row, column)))
                .into_owned();
            let content = cell.map_or(Content::Blank, |cell| cell.content.clone());
            Some(Fill {
                row: self.own().row(row),
                column,
                formula,
                content,
            })
        };
        (growth.rows.left..=growth.rows.right)
            .filter_map(fill)
            .collect()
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
struct Fill {
    row: u32,
    column: u32,
    formula: String,
    /// Shows what kind of number the column holds.
    content: Content,
}
