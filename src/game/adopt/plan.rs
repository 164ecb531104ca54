//! The sheets and rows that adopting adds to a workbook.

use super::survey::Names;
use crate::game::load::{ALIAS_COLUMNS, Grid, LAYOUT_COLUMNS, SETTING_COLUMNS, header_key};
use crate::game::{TableId, own_table};
use crate::schema::{Column, Text, column_letters, name};
use crate::workbook::{Content, NewColumn, NewRows, Sheet, SheetEdit};

#[derive(Default)]
pub struct Plan {
    additions: Vec<Addition>,
    layout: Vec<LayoutRow>,
    /// The keys of the unknown words that have been looked at.
    seen: Names,
    pub guesses: Vec<String>,
    pub questions: Vec<String>,
}

/// Rows for one sheet, which the workbook may have already.
#[derive(Clone)]
struct Addition {
    sheet: Text,
    titles: Vec<&'static str>,
    rows: Vec<Vec<Text>>,
}

/// A row of the Layout sheet.
#[derive(Clone)]
pub struct LayoutRow {
    pub table: TableId,
    pub sheet: Text,
    pub header_row: u32,
    pub field: Text,
    pub column: Text,
    pub is_read_only: bool,
    pub next_from: Text,
    pub cells_are: &'static str,
}

impl LayoutRow {
    /// Says only that a table is on this sheet.
    pub fn new(table: TableId, grid: &Grid) -> Self {
        Self {
            table,
            sheet: grid.sheet.name.clone(),
            header_row: grid.header_row,
            field: Text::default(),
            column: Text::default(),
            is_read_only: false,
            next_from: Text::default(),
            cells_are: "",
        }
    }

    pub fn field(table: TableId, grid: &Grid, field: &str, column: u32) -> Self {
        Self {
            field: field.into(),
            column: pointer(grid, column),
            ..Self::new(table, grid)
        }
    }

    fn cells(&self) -> Vec<Text> {
        let header_row = (self.header_row + 1).to_string();
        let read_only = if self.is_read_only { "yes" } else { "" };
        let cells = [
            self.table.name(),
            &self.sheet,
            &self.field,
            &self.column,
            &header_row,
            read_only,
            &self.next_from,
            self.cells_are,
        ];
        cells.map(Text::from).into()
    }
}

/// What Layout should call a column: its header, which stays right when columns are inserted, or else
/// its letters.
pub fn pointer(grid: &Grid, column: u32) -> Text {
    let key = header_key(grid.title(column));
    let is_unique = grid
        .headers
        .iter()
        .filter(|header| header_key(&header.title) == key)
        .count()
        == 1;
    if is_unique && !key.is_empty() {
        grid.title(column).into()
    } else {
        column_letters(column).into()
    }
}

impl Plan {
    /// Adds a row to Layout, or puts it in the place of the one for the same field.
    pub fn list(&mut self, row: LayoutRow) {
        let is_same = |known: &&mut LayoutRow| {
            (known.table, &known.sheet) == (row.table, &row.sheet)
                && (known.field == row.field || known.field.is_empty())
        };
        match self.layout.iter_mut().find(is_same) {
            Some(known) => {
                *known = LayoutRow {
                    cells_are: known.cells_are.max(row.cells_are),
                    ..row
                }
            }
            None => self.layout.push(row),
        }
    }

    pub fn lists(&self, sheet: &Sheet) -> bool {
        self.layout.iter().any(|row| row.sheet == sheet.name)
    }

    pub fn lists_as(&self, sheet: &Sheet, table: TableId) -> bool {
        self.layout
            .iter()
            .any(|row| row.sheet == sheet.name && row.table == table)
    }

    /// Says what the cells of a listed roster count.
    pub fn count_in(&mut self, sheet: &Sheet, cells_are: &'static str) {
        if let Some(row) = self
            .layout
            .iter_mut()
            .find(|row| row.sheet == sheet.name && row.table == TableId::Units)
        {
            row.cells_are = cells_are;
        }
    }

    /// Adds a setting, if the plan adds the sheet of settings.
    pub fn set(&mut self, setting: &str, value: &str) -> bool {
        let settings = self
            .additions
            .iter_mut()
            .find(|addition| addition.titles.first() == Some(&SETTING_COLUMNS[0].name));
        settings
            .map(|settings| settings.rows.push(vec![setting.into(), value.into()]))
            .is_some()
    }

    /// Whether this is the first time that an unknown word is asked about.
    pub fn is_new_word(&mut self, word: &str) -> bool {
        self.seen.insert(name::key(word))
    }

    /// Takes back the row for a field, so that its column is the GM's own again.
    pub fn unlist(&mut self, table: TableId, sheet: &str, field: &str) {
        self.layout.retain(|row| {
            (row.table, row.sheet.as_str(), row.field.as_str()) != (table, sheet, field)
        });
    }

    pub fn alias(&mut self, alias: &str, means: &str, why: String) {
        let aliases = self
            .additions
            .iter()
            .filter(|addition| addition.sheet == "Aliases");
        if !aliases
            .flat_map(|addition| &addition.rows)
            .any(|row| name::same(&row[0], alias))
        {
            self.add_row("Aliases", ALIAS_COLUMNS, &[alias, means]);
            self.guesses.push(why);
        }
    }

    pub fn ignore(&mut self, name: &str, why: String) {
        self.alias(name, "ignore", why);
    }

    /// Adds a row whose cells stand under the first of `columns`.
    pub fn add_row(&mut self, sheet: &str, columns: &[Column], cells: &[&str]) {
        let index = self.add_sheet(sheet, columns.iter().map(|column| column.name));
        self.additions[index]
            .rows
            .push(cells.iter().copied().map(Text::from).collect());
    }

    pub fn add_sheet(&mut self, sheet: &str, titles: impl Iterator<Item = &'static str>) -> usize {
        self.additions
            .iter()
            .position(|addition| addition.sheet == sheet)
            .unwrap_or_else(|| {
                self.additions.push(Addition {
                    sheet: sheet.into(),
                    titles: titles.collect(),
                    rows: vec![],
                });
                self.additions.len() - 1
            })
    }

    pub fn edits(&self, sheets: &[Sheet]) -> Vec<SheetEdit> {
        let titles = LAYOUT_COLUMNS.iter().map(|column| column.name).collect();
        let mut rows = self.layout.clone();
        rows.sort_by_key(|row| row.table);
        let layout = Addition {
            sheet: "Layout".into(),
            titles,
            rows: rows.iter().map(LayoutRow::cells).collect(),
        };
        self.additions
            .iter()
            .chain(
                [&layout]
                    .into_iter()
                    .filter(|layout| !layout.rows.is_empty()),
            )
            .map(|addition| addition.edit(sheets))
            .collect()
    }

    /// The sheets as the edits would leave them.
    pub fn applied(&self, sheets: &[Sheet]) -> Vec<Sheet> {
        let mut applied = sheets.to_vec();
        for edit in self.edits(sheets) {
            let index = applied
                .iter()
                .position(|sheet| sheet.name == edit.sheet)
                .unwrap_or_else(|| {
                    applied.push(Sheet {
                        name: edit.sheet.clone(),
                        ..Sheet::default()
                    });
                    applied.len() - 1
                });
            for new in edit.columns {
                applied[index].cell_mut(new.header_row, new.column).content =
                    Content::Text(new.title);
            }
            for (row, cells) in edit
                .rows
                .into_iter()
                .flat_map(|new| (new.after + 1..).zip(new.rows))
            {
                for (column, content) in cells {
                    applied[index].cell_mut(row, column).content = content;
                }
            }
        }
        applied
    }
}

impl Addition {
    fn edit(&self, sheets: &[Sheet]) -> SheetEdit {
        let table = own_table(sheets, &self.sheet).filter(|table| !table.headers.is_empty());
        let header_row = table.as_ref().map_or(0, |table| table.header_row);
        let after = table
            .as_ref()
            .and_then(|table| table.rows.last())
            .map_or(header_row, |row| row.number);
        let sheet = sheets
            .iter()
            .find(|sheet| name::same(&sheet.name, &self.sheet));
        let mut edit = SheetEdit {
            sheet: sheet.map_or(&self.sheet, |sheet| &sheet.name).clone(),
            ..SheetEdit::default()
        };
        let last_columns = sheet
            .into_iter()
            .flat_map(|sheet| &sheet.rows)
            .filter_map(|row| row.cells.last());
        let mut free = last_columns
            .map(|cell| cell.column + 1)
            .max()
            .unwrap_or_default();
        let mut rows = vec![vec![]; self.rows.len()];
        for (index, &title) in self.titles.iter().enumerate() {
            let cells = || {
                self.rows
                    .iter()
                    .map(|row| row.get(index).filter(|text| !text.is_empty()))
            };
            let known = table.as_ref().and_then(|table| {
                Some(
                    table.columns[table
                        .headers
                        .iter()
                        .position(|header| name::same(header, title))?],
                )
            });
            if known.is_none() && table.is_some() && cells().all(|cell| cell.is_none()) {
                continue;
            }
            let column = known.unwrap_or_else(|| {
                edit.columns.push(NewColumn {
                    header_row,
                    column: free,
                    title: title.into(),
                });
                free += 1;
                free - 1
            });
            for (row, text) in rows.iter_mut().zip(cells()) {
                row.extend(text.map(|text| (column, content(text))));
            }
        }
        edit.rows.push(NewRows {
            header_row,
            after,
            left: 0,
            right: free.saturating_sub(1),
            rows,
        });
        edit
    }
}

fn content(text: &Text) -> Content {
    let number = text
        .parse::<u32>()
        .ok()
        .filter(|number| number.to_string() == *text);
    number.map_or_else(
        || Content::Text(text.clone()),
        |number| Content::Number(number.into()),
    )
}

/// `"Budget" on Economy`
pub fn describe(grid: &Grid, column: u32) -> String {
    match grid.title(column) {
        "" => format!("column {} of {}", column_letters(column), grid.sheet.name),
        title => format!("\"{}\" on {}", title.replace('\n', " "), grid.sheet.name),
    }
}
