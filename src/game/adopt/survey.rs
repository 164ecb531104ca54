//! Looks once at every tab of a workbook: where its table is, and how each column's values are spread.

use foldhash::{HashMap, HashSet};

use super::formulas::{self, Input, Usage};
use super::words::{self, TroopKind, Words};
use crate::game::Value;
use crate::game::load::{Grid, Vocabulary, cell, header_key, without_note};
use crate::schema::number::to_float;
use crate::schema::{Text, column_letters, name};
use crate::workbook::{Cell, Content, Row, Sheet};

/// The keys of some names.
pub type NameKeys = HashSet<Text>;

/// How many formulas deep one column is traced to another.
const DEEPEST_TRACE: usize = 5;

/// The tables of a workbook's own sheets.
pub struct BookSurvey<'a> {
    pub tabs: Vec<Tab<'a>>,
}

/// The table on one sheet.
pub struct Tab<'a> {
    /// Its place among the survey's tabs.
    pub index: usize,
    pub sheet: &'a Sheet,
    /// The words of the sheet's name.
    pub words: Words,
    pub header_row: u32,
    pub columns: Vec<SurveyedColumn<'a>>,
}

/// A tab's place in the survey, and a column's place in that tab.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ColumnId {
    pub tab: usize,
    pub index: usize,
}

/// What one column holds, in the rows that are no totals or notes.
pub struct SurveyedColumn<'a> {
    pub id: ColumnId,
    pub sheet: &'a str,
    /// Its column of the sheet, counting from 0.
    pub at: u32,
    pub title: Text,
    pub words: Words,
    /// Whether no other column of the tab has its header.
    has_own_title: bool,
    /// Its cells of words, each with its row.
    pub texts: Vec<(u32, &'a str)>,
    /// Each different text as it is first spelt, with its key and how often it stands there.
    pub names: Vec<(&'a str, Text, usize)>,
    /// Its numbers, each with its row.
    pub numbers: Vec<(u32, f64)>,
    pub spread: ValueSpread,
    /// Whether most of its cells are formulas.
    pub is_worked_out: bool,
    pub has_formulas: bool,
    /// One of those formulas, with its row.
    formula: Option<(u32, &'a str)>,
    /// The columns which that formula reads.
    pub inputs: Vec<Input>,
}

/// How a column's numbers are spread.
#[derive(Debug, Clone, Copy, Default)]
pub struct ValueSpread {
    /// How many are not 0.
    pub filled: usize,
    /// The middle one of those.
    pub median: f64,
    pub largest: f64,
    /// Whether all are whole and not below 0, and so could be numbers of things.
    pub is_whole: bool,
}

impl<'a> BookSurvey<'a> {
    /// `vocabularies` are the headers of the game's tables, by which a header row may be known.
    pub fn of(sheets: impl Iterator<Item = &'a Sheet>, vocabularies: &[Vocabulary]) -> Self {
        let grids = sheets.filter_map(|sheet| table_on(sheet, vocabularies));
        let mut tabs: Vec<Tab> = grids.enumerate().map(Tab::of).collect();
        let columns = tabs.iter().flat_map(|tab| &tab.columns);
        let read: Vec<(ColumnId, Vec<Input>)> = columns
            .filter_map(|column| {
                let (row, formula) = column.formula?;
                let inputs = formulas::inputs(formula, column.id.tab, row, &tabs);
                Some((column.id, inputs))
            })
            .collect();
        for (id, inputs) in read {
            tabs[id.tab].columns[id.index].inputs = inputs;
        }
        Self { tabs }
    }

    pub fn column(&self, id: ColumnId) -> &SurveyedColumn<'a> {
        &self.tabs[id.tab].columns[id.index]
    }

    pub fn columns(&self) -> impl Iterator<Item = &SurveyedColumn<'a>> {
        self.tabs.iter().flat_map(|tab| &tab.columns)
    }

    pub fn tab_of(&self, column: &SurveyedColumn) -> &Tab<'a> {
        &self.tabs[column.id.tab]
    }

    /// The column that a column only repeats, through any number of tabs, or else itself.
    pub fn original(&self, column: &SurveyedColumn) -> &SurveyedColumn<'a> {
        let mut original = self.column(column.id);
        for _ in 0..DEEPEST_TRACE {
            match original.inputs.as_slice() {
                [only] if only.usage == Usage::Repeated => original = self.column(only.column),
                _ => break,
            }
        }
        original
    }

    /// Every column from which a column is worked out, up to so many formulas deep.
    pub fn sources(&self, column: &SurveyedColumn, depth: Option<usize>) -> HashSet<ColumnId> {
        let mut found = HashSet::default();
        let mut newest = vec![column.id];
        for _ in 0..depth.unwrap_or(DEEPEST_TRACE) {
            let inputs = newest.iter().flat_map(|&id| &self.column(id).inputs);
            let columns = inputs.map(|input| input.column);
            newest = columns.filter(|&id| found.insert(id)).collect();
        }
        found
    }
}

/// The table under the row that has most of the game's headers, or else under the first row of words.
fn table_on<'a>(sheet: &'a Sheet, vocabularies: &[Vocabulary]) -> Option<Grid<'a>> {
    /// What one header scores. One is too few to go by.
    const ONE_HEADER: usize = 3;
    let by_headers = Grid::find(sheet, |headers| {
        let scores = vocabularies.iter().map(|it| it.score(headers));
        scores.max().unwrap_or(0).saturating_sub(ONE_HEADER)
    });
    by_headers.or_else(|| Grid::guess(sheet))
}

impl<'a> Tab<'a> {
    fn of((index, grid): (usize, Grid<'a>)) -> Self {
        let rows: Vec<&Row> = grid.rows.iter().filter(|it| is_data(&grid, it)).collect();
        let mut places: Vec<u32> = grid.headers.iter().map(|header| header.column).collect();
        // The column of names often has no header.
        if let Some(&first) = places.first()
            && first > 0
        {
            places.insert(0, first - 1);
        }
        let mut uses: HashMap<Text, usize> = HashMap::default();
        for header in &grid.headers {
            *uses.entry(header_key(&header.title)).or_default() += 1;
        }
        let columns = places.into_iter().enumerate().map(|(place, at)| {
            let id = ColumnId {
                tab: index,
                index: place,
            };
            let has_own_title = uses.get(&header_key(grid.title(at))) == Some(&1);
            SurveyedColumn::of(id, &grid, &rows, at, has_own_title)
        });
        Self {
            index,
            sheet: grid.sheet,
            words: Words::of(&grid.sheet.name),
            header_row: grid.header_row,
            columns: columns.collect(),
        }
    }

    pub fn name(&self) -> &'a str {
        &self.sheet.name
    }

    pub fn is_military(&self) -> bool {
        self.words.has_any(&words::MILITARY) || self.words.branch().is_some()
    }

    /// Whether it probably records, plans or sums up what other tabs hold.
    pub fn is_record(&self) -> bool {
        self.words.has_any(&words::RECORD)
    }

    /// The branch of all its troops, if its name gives one.
    pub fn branch(&self) -> Option<TroopKind> {
        self.words.branch().filter(|&it| it != TroopKind::Foot)
    }

    /// The columns that start as this one does: with its header, and the same header after that.
    pub fn repeats_of(&self, column: &SurveyedColumn) -> impl Iterator<Item = &SurveyedColumn<'a>> {
        let headers = self.headers_from(column);
        self.columns
            .iter()
            .filter(move |it| self.headers_from(it) == headers)
    }

    fn headers_from(&self, column: &SurveyedColumn) -> [Option<&Text>; 2] {
        [0, 1].map(|step| Some(&self.columns.get(column.id.index + step)?.title))
    }

    /// The column that holds most of these names, if they are most of what it holds.
    pub fn column_of(&self, names: &NameKeys) -> Option<&SurveyedColumn<'a>> {
        let found = self.columns.iter().rev().filter_map(|column| {
            let known = column.count_of(names);
            (known > 0 && known * 2 >= column.texts.len()).then_some((known, column))
        });
        found.max_by_key(|&(known, _)| known).map(|it| it.1)
    }
}

/// Whether a row is neither a total, a note nor the header over again.
fn is_data(grid: &Grid, row: &Row) -> bool {
    let first_text = row.cells.iter().find_map(|it| Some((it, cell::text(it)?)));
    let is_label = first_text.is_some_and(|(first, text)| {
        let words = Words::of(text);
        let is_note = row.cells.len() == 1 && (words.count() >= 5 || text.contains(':'));
        let is_total = words.has_any(&words::TOTAL) || name::same(text, "sum");
        is_note || is_total || text == grid.title(first.column)
    });
    !is_label && !row.cells.iter().any(cell::sums_its_column)
}

impl<'a> SurveyedColumn<'a> {
    fn of(id: ColumnId, grid: &Grid<'a>, rows: &[&'a Row], at: u32, has_own_title: bool) -> Self {
        let cells: Vec<(u32, &Cell)> = rows
            .iter()
            .filter_map(|row| Some((row.number, grid.cell(row, at)?)))
            .collect();
        let mut texts = vec![];
        let mut numbers = vec![];
        let mut formulas = vec![];
        for &(row, cell) in &cells {
            if let Some(formula) = cell.formula.as_deref().filter(|_| cell::is_formula(cell)) {
                formulas.push((row, formula));
            }
            match (number(cell), cell::text(cell)) {
                _ if cell::is_void(cell) => {}
                (Some(number), _) => numbers.push((row, number)),
                (None, Some(text)) if !cell::shows_nothing(cell) => texts.push((row, text)),
                _ => {}
            }
        }
        let is_worked_out = formulas.len() * 2 > cells.len();
        let mut contents = cells.iter().map(|(_, cell)| &cell.content);
        let mut spread = ValueSpread::of(numbers.iter().map(|&(_, number)| number));
        spread.is_whole &= !contents.any(|content| matches!(content, Content::Percent(_)));
        Self {
            id,
            sheet: &grid.sheet.name,
            at,
            title: grid.title(at).into(),
            words: Words::of(grid.title(at)),
            has_own_title,
            names: different(&texts),
            texts,
            numbers,
            spread,
            is_worked_out,
            has_formulas: !formulas.is_empty(),
            // The first row is often a template, and the last ones spare.
            formula: formulas
                .get(formulas.len() / 3)
                .copied()
                .filter(|_| is_worked_out),
            inputs: vec![],
        }
    }

    /// What Layout should call it: its header, which stays right when columns are inserted, or else
    /// its letters.
    pub fn pointer(&self) -> Text {
        if self.has_own_title && !header_key(&self.title).is_empty() {
            self.title.clone()
        } else {
            column_letters(self.at).into()
        }
    }

    /// `"Budget"`, or `column H` where the header does not tell it from others.
    pub fn label(&self) -> String {
        if self.has_own_title {
            format!("\"{}\"", self.title.replace('\n', " "))
        } else {
            format!("column {}", column_letters(self.at))
        }
    }

    /// Its header without a note: `Infantry`, from `Infantry (men)`.
    pub fn bare_title(&self) -> &str {
        without_note(&self.title).unwrap_or(&self.title)
    }

    /// `"Budget" on Economy`
    pub fn describe(&self) -> String {
        format!("{} on {}", self.label(), self.sheet)
    }

    pub fn holds_numbers(&self) -> bool {
        self.numbers.len() > self.texts.len()
    }

    pub fn holds_words(&self) -> bool {
        self.texts.len() > self.numbers.len()
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty() && self.numbers.is_empty()
    }

    /// Whether it holds words, nearly all of them different.
    pub fn is_list(&self) -> bool {
        self.holds_words() && self.names.len() * 10 >= self.texts.len() * 9
    }

    /// Whether it holds typed numbers that could count things, or nothing yet.
    pub fn could_count(&self) -> bool {
        !self.is_worked_out && !self.holds_words() && self.spread.is_whole
    }

    pub fn keys(&self) -> NameKeys {
        self.names.iter().map(|(_, key, _)| key.clone()).collect()
    }

    /// How many of its cells hold one of these names.
    pub fn count_of(&self, names: &NameKeys) -> usize {
        let known = self.names.iter().filter(|(_, key, _)| names.contains(key));
        known.map(|&(.., count)| count).sum()
    }

    pub fn text_in(&self, row: u32) -> Option<&'a str> {
        let found = self.texts.binary_search_by_key(&row, |it| it.0);
        found.ok().map(|index| self.texts[index].1)
    }

    pub fn number_in(&self, row: u32) -> Option<f64> {
        let found = self.numbers.binary_search_by_key(&row, |it| it.0);
        found.ok().map(|index| self.numbers[index].1)
    }

    /// Whether its formula has another column as a term of a sum.
    pub fn adds(&self, other: &SurveyedColumn) -> bool {
        self.inputs_that_are(Usage::Added).any(|id| id == other.id)
    }

    /// The columns that its formula uses in one way.
    pub fn inputs_that_are(&self, usage: Usage) -> impl Iterator<Item = ColumnId> {
        let inputs = self.inputs.iter().filter(move |input| input.usage == usage);
        inputs.map(|input| input.column)
    }
}

impl PartialEq for SurveyedColumn<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl ValueSpread {
    pub fn of(numbers: impl Iterator<Item = f64>) -> Self {
        let mut filled: Vec<f64> = numbers.filter(|&number| number != 0.0).collect();
        filled.sort_by(f64::total_cmp);
        Self {
            filled: filled.len(),
            median: filled.get(filled.len() / 2).copied().unwrap_or(0.0),
            largest: filled.last().copied().unwrap_or(0.0),
            is_whole: filled.iter().all(|it| *it > 0.0 && it.fract() == 0.0),
        }
    }

    /// Nobody has hundreds of units in most cells.
    pub fn is_like_men(&self) -> bool {
        self.median >= 100.0
    }
}

fn different<'a>(texts: &[(u32, &'a str)]) -> Vec<(&'a str, Text, usize)> {
    let mut names: Vec<(&str, Text, usize)> = vec![];
    let mut places: HashMap<Text, usize> = HashMap::default();
    for &(_, text) in texts {
        let key = name::key(text);
        let place = *places.entry(key.clone()).or_insert(names.len());
        if place == names.len() {
            names.push((text, key, 0));
        }
        names[place].2 += 1;
    }
    names
}

/// A cell's number. A ticked box is 1.
pub fn number(cell: &Cell) -> Option<f64> {
    match cell::own(cell, || Some(false)) {
        Value::Number(number) => Some(to_float(number)),
        Value::Flag(is_ticked) if !cell::is_formula(cell) => Some(f64::from(u8::from(is_ticked))),
        _ => None,
    }
}
