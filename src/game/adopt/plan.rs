//! The sheets and rows that adopting adds to a workbook, and the guesses that led to them.

use foldhash::HashMap;

use super::guess::Guess;
use super::survey::{SurveyedColumn, Tab};
use crate::game::guesses::{self, CellsByHeader, Correction};
use crate::game::{TableId, own_table};
use crate::schema::{Text, name};
use crate::workbook::{Content, NewColumn, NewRows, Sheet, SheetEdit};

pub const LAYOUT: &str = "Layout";
pub const ALIASES: &str = "Aliases";
pub const HOUSE_RULES: &str = "House Rules";

/// Answers by their questions.
pub type Answers = HashMap<String, String>;

#[derive(Clone, Default)]
pub struct AdoptionPlan {
    sheets: Vec<PlannedSheet>,
    pub guesses: Vec<Guess>,
    /// The answers to take in place of those that would be guessed.
    answers: Answers,
}

/// Rows for one sheet, which the workbook may have already.
#[derive(Clone)]
struct PlannedSheet {
    name: Text,
    headers: Vec<&'static str>,
    rows: Vec<CellsByHeader>,
    /// The place of each row, by its key.
    places: HashMap<Text, usize>,
    /// It holds nations or units. Turns write to those, so no answer can change them.
    is_state: bool,
}

/// A row for one of the sheets that say how to read the others.
#[derive(Clone)]
pub struct SetupRow {
    sheet: Text,
    cells: CellsByHeader,
}

impl SetupRow {
    /// What tells it from every other row of the plan.
    fn full_key(&self) -> (Text, Text) {
        (self.sheet.clone(), key(&self.cells))
    }

    pub fn new(sheet: &str, header: &str, text: &str) -> Self {
        let empty = Self {
            sheet: sheet.into(),
            cells: CellsByHeader::new(),
        };
        empty.with(header, text)
    }

    /// Fills one more cell.
    pub fn with(mut self, header: &str, text: &str) -> Self {
        if !text.is_empty() {
            self.cells.insert(header.into(), text.into());
        }
        self
    }

    /// The row of Layout that says that a table is on a tab.
    pub fn tab(table: TableId, tab: &Tab) -> Self {
        Self::listing(table, tab.name(), tab.header_row)
    }

    pub fn listing(table: TableId, sheet: &str, header_row: u32) -> Self {
        Self::new(LAYOUT, "Table", table.name())
            .with("Sheet", sheet)
            .with("Header row", &(header_row + 1).to_string())
    }

    /// The row of Layout that says where a field is.
    pub fn field(table: TableId, tab: &Tab, field: &str, column: &SurveyedColumn) -> Self {
        Self::tab(table, tab)
            .with("Field", field)
            .with("Column", &column.pointer())
    }

    pub fn read_only_if(self, is_read_only: bool) -> Self {
        self.with("Read only", if is_read_only { "yes" } else { "" })
    }

    pub fn alias(alias: &str, means: &str) -> Self {
        Self::new(ALIASES, "Alias", alias).with("Means", means)
    }

    pub fn ignore(name: &str) -> Self {
        Self::alias(name, "ignore")
    }
}

/// What tells a row from the others of its sheet.
fn key(cells: &CellsByHeader) -> Text {
    let headers = guesses::key_headers(cells).iter();
    let keys: Vec<Text> = headers
        .map(|&header| {
            cells
                .get(header)
                .map_or(Text::default(), |it| name::key(it))
        })
        .collect();
    keys.join("\n").into()
}

impl AdoptionPlan {
    /// The same plan, from here on with these answers to its questions.
    pub fn with_answers(&self, answers: Answers) -> Self {
        Self {
            answers,
            ..self.clone()
        }
    }

    /// Notes a guess, and gives the place of the answer to go on with. What its other answers change is
    /// found later, by planning again with each.
    pub fn ask(&mut self, guess: Guess) -> usize {
        let given = self.answers.get(&guess.question);
        let mut choices = guess.choices.iter();
        let picked = choices.position(|choice| Some(&choice.answer) == given);
        self.guesses.push(guess);
        picked.unwrap_or(0)
    }

    /// As [`AdoptionPlan::ask`], for a question that is answered yes or no.
    pub fn ask_whether(&mut self, guess: Guess) -> bool {
        let is_first_yes = guess.choices[0].answer == "yes";
        (self.ask(guess) == 0) == is_first_yes
    }

    /// Notes a guess on which nothing else depends, with the rows that each answer needs.
    pub fn offer(&mut self, mut guess: Guess, rows: Vec<Vec<SetupRow>>) {
        for (choice, wanted) in guess.choices.iter_mut().zip(&rows).skip(1) {
            choice.corrections = Some(corrections(&rows[0], wanted));
        }
        for row in rows.into_iter().take(1).flatten() {
            self.put(row);
        }
        self.guesses.push(guess);
    }

    /// Adds a sheet with these headers, unless it is planned already.
    pub fn add_sheet(&mut self, name: &str, headers: impl IntoIterator<Item = &'static str>) {
        if self.sheet_mut(name).is_none() {
            self.sheets.push(PlannedSheet {
                name: name.into(),
                headers: headers.into_iter().collect(),
                rows: vec![],
                places: HashMap::default(),
                is_state: false,
            });
        }
    }

    /// Adds a nation, a place or a unit. Its cells stand under `headers`.
    pub fn add_state(&mut self, sheet: &str, headers: &[&'static str], texts: &[&str]) {
        self.add_sheet(sheet, headers.iter().copied());
        let cells = headers.iter().zip(texts).filter(|it| !it.1.is_empty());
        let cells = cells.map(|(&header, &text)| (header.into(), text.into()));
        if let Some(sheet) = self.sheet_mut(sheet) {
            sheet.is_state = true;
            sheet.rows.push(cells.collect());
        }
    }

    /// Adds a row to a planned sheet, or adds its cells to the row that has the same key.
    pub fn put(&mut self, row: SetupRow) {
        let Some(sheet) = self.sheet_mut(&row.sheet) else {
            return;
        };
        let end = sheet.rows.len();
        let place = *sheet.places.entry(key(&row.cells)).or_insert(end);
        match sheet.rows.get_mut(place) {
            Some(known) => known.extend(row.cells),
            None => sheet.rows.push(row.cells),
        }
    }

    /// Whether the plan has a row with the same key as this one.
    pub fn has(&self, row: &SetupRow) -> bool {
        let sheet = self.sheets.iter().find(|sheet| sheet.name == row.sheet);
        sheet.is_some_and(|sheet| sheet.places.contains_key(&key(&row.cells)))
    }

    /// Takes back the rows of Layout for a table on a sheet: those of one field, or else all.
    pub fn unlist(&mut self, table: TableId, sheet: &str, field: Option<&str>) {
        let Some(layout) = self.sheet_mut(LAYOUT) else {
            return;
        };
        layout.rows.retain(|cells| {
            let is_of_tab = cells["Table"] == table.name() && cells["Sheet"] == sheet;
            let listed = cells.get("Field").map(Text::as_str);
            !is_of_tab || field.is_some() && listed != field
        });
        layout.places = layout.rows.iter().map(key).zip(0..).collect();
    }

    /// Whether Layout lists a sheet for a table.
    pub fn lists(&self, table: TableId, sheet: &str) -> bool {
        let layout = self.sheets.iter().filter(|sheet| sheet.name == LAYOUT);
        let mut rows = layout.flat_map(|layout| &layout.rows);
        rows.any(|cells| cells["Table"] == table.name() && cells["Sheet"] == sheet)
    }

    fn sheet_mut(&mut self, name: &str) -> Option<&mut PlannedSheet> {
        self.sheets.iter_mut().find(|sheet| sheet.name == name)
    }

    /// What would turn this plan into another. `None` if the other needs nations or units that this
    /// one does not add.
    pub fn corrections_to(&self, other: &Self) -> Option<Vec<Correction>> {
        for wanted in other.sheets.iter().filter(|sheet| sheet.is_state) {
            let mut sheets = self.sheets.iter();
            sheets.find(|sheet| sheet.name == wanted.name && sheet.rows == wanted.rows)?;
        }
        Some(corrections(&self.setup_rows(), &other.setup_rows()))
    }

    pub fn setup_rows(&self) -> Vec<SetupRow> {
        let sheets = self.sheets.iter().filter(|sheet| !sheet.is_state);
        let rows = sheets.flat_map(|sheet| {
            sheet.rows.iter().map(|cells| SetupRow {
                sheet: sheet.name.clone(),
                cells: cells.clone(),
            })
        });
        rows.collect()
    }

    /// What the plan does to a workbook that has these sheets.
    pub fn edits(&self, sheets: &[Sheet]) -> Vec<SheetEdit> {
        let edits = self.sheets.iter().map(|planned| planned.edit(sheets));
        edits
            .filter(|edit| !edit.columns.is_empty() || !edit.rows[0].rows.is_empty())
            .collect()
    }

    /// The sheets as the plan would leave them.
    pub fn applied(&self, sheets: &[Sheet]) -> Vec<Sheet> {
        let mut applied = sheets.to_vec();
        for edit in self.edits(sheets) {
            if !applied.iter().any(|sheet| sheet.name == edit.sheet) {
                applied.push(Sheet {
                    name: edit.sheet.clone(),
                    ..Sheet::default()
                });
            }
            if let Some(sheet) = applied.iter_mut().find(|sheet| sheet.name == edit.sheet) {
                apply(edit, sheet);
            }
        }
        applied
    }
}

/// What turns one list of rows into another.
pub fn corrections(old: &[SetupRow], new: &[SetupRow]) -> Vec<Correction> {
    let mut unmatched: HashMap<_, &SetupRow> = old.iter().map(|it| (it.full_key(), it)).collect();
    let mut corrections = vec![];
    for row in new {
        let was = unmatched.remove(&row.full_key());
        if was.is_none_or(|was| was.cells != row.cells) {
            corrections.push(Correction {
                sheet: row.sheet.clone(),
                was: was.map_or_else(CellsByHeader::new, |was| was.cells.clone()),
                now: row.cells.clone(),
            });
        }
    }
    let gone = old
        .iter()
        .filter(|it| unmatched.contains_key(&it.full_key()));
    corrections.extend(gone.map(|row| Correction {
        sheet: row.sheet.clone(),
        was: row.cells.clone(),
        now: CellsByHeader::new(),
    }));
    corrections
}

fn apply(edit: SheetEdit, sheet: &mut Sheet) {
    for new in edit.columns {
        sheet.cell_mut(new.header_row, new.column).content = Content::Text(new.title);
    }
    for new in edit.rows {
        for (row, cells) in (new.after + 1..).zip(new.rows) {
            for (column, content) in cells {
                sheet.cell_mut(row, column).content = content;
            }
        }
    }
}

impl PlannedSheet {
    /// Adds its rows under those that the workbook's sheet of its name has, with any column that they need.
    fn edit(&self, sheets: &[Sheet]) -> SheetEdit {
        let sheet = sheets.iter().find(|it| name::same(&it.name, &self.name));
        let table = own_table(sheets, &self.name).filter(|table| !table.headers.is_empty());
        let header_row = table.as_ref().map_or(0, |table| table.header_row);
        let last_row = table.as_ref().and_then(|table| table.rows.last());
        let old_rows = sheet.iter().flat_map(|sheet| &sheet.rows);
        let last_cells = old_rows.filter_map(|row| row.cells.last());
        let mut free = last_cells.map(|cell| cell.column + 1).max().unwrap_or(0);

        let mut new_columns = vec![];
        let mut rows = vec![vec![]; self.rows.len()];
        for &header in &self.headers {
            let is_used = self.rows.iter().any(|cells| cells.contains_key(header));
            let known = table.as_ref().and_then(|table| {
                let index = table.headers.iter().position(|it| name::same(it, header))?;
                Some(table.columns[index])
            });
            if table.is_some() && !is_used {
                continue;
            }
            let column = known.unwrap_or(free);
            if known.is_none() {
                free += 1;
                new_columns.push(NewColumn {
                    header_row,
                    column,
                    title: header.into(),
                });
            }
            for (row, cells) in rows.iter_mut().zip(&self.rows) {
                row.extend(cells.get(header).map(|it| (column, guesses::content(it))));
            }
        }
        SheetEdit {
            sheet: sheet.map_or(&self.name, |sheet| &sheet.name).clone(),
            columns: new_columns,
            rows: vec![NewRows {
                header_row,
                after: last_row.map_or(header_row, |row| row.number),
                block_top: None,
                left: 0,
                right: free.saturating_sub(1),
                rows,
            }],
            ..SheetEdit::default()
        }
    }
}
