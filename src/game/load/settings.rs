//! The Game sheet: a setting on each row.

use super::grid::{Grid, Marks};
use super::headers::{self, Vocabulary};
use super::locate::{Workbook, other_names};
use super::reader::Reader;
use super::unread;
use super::{FORMAT, Loader, cell};
use crate::game::origin::{Part, Shape};
use crate::game::{RowId, Settings, TableId, Value, declared_columns, read, setting};
use crate::schema::{Column, Declared, Kind, Problem, Written, name};
use crate::workbook::{Row, Sheet};

/// The columns of the Game sheet.
pub const COLUMNS: &[Column] = &[
    Column::new("Setting", Kind::Text, "The setting's name.").also(&["Settings", "Key", "Option"]),
    Column::new("Value", Kind::Any, "What it is set to.").also(&["Values"]),
];

pub struct SettingsSheet<'a> {
    grid: Grid<'a>,
    names: u32,
    values: u32,
}

impl<'a> SettingsSheet<'a> {
    pub fn find(book: &Workbook<'a>) -> Result<Self, Problem> {
        let table = TableId::Settings;
        let names = [table.name()]
            .into_iter()
            .chain(other_names(table).iter().copied());
        let listed = book.listings(table).map(|listing| listing.sheet);
        let sheets: Vec<&Sheet> = listed
            .chain(names.flat_map(|name| book.unlisted(name)))
            .collect();
        sheets.iter().find_map(|sheet| Self::on(book, sheet)).ok_or_else(|| match sheets.first() {
            Some(sheet) => Problem::error("the game does not say which rules it is played by")
                .at(&sheet.name)
                .help("add a row with Rules in its Setting column, and the rule set's name as its Value"),
            None => Problem::error("the workbook has no Game sheet, so it is not yet a game").help(
                "`turnsheet adopt` makes a game of a workbook of your own, and `turnsheet new` starts one",
            ),
        })
    }

    /// The sheet is known by its row for `Rules`, so it can do without headers.
    fn on(book: &Workbook, sheet: &'a Sheet) -> Option<Self> {
        let vocabulary = Vocabulary::new(COLUMNS, &book.aliases);
        let is_rules = |text: &str| {
            setting::COLUMNS[setting::RULES.slot]
                .names()
                .any(|name| headers::key(name) == headers::key(text))
        };
        let mut cells = sheet
            .rows
            .iter()
            .flat_map(|row| row.cells.iter().map(move |cell| (row, cell)));
        let headed = Grid::find(sheet, |headers| vocabulary.score(headers).saturating_sub(3));
        let mut columns = [None; 2];
        if let Some(grid) = headed {
            vocabulary.claim(&grid, &mut columns, |_| false, &mut vec![]);
            let found = Self {
                grid,
                names: columns[0]?,
                values: columns[1]?,
            };
            return found.row_of(setting::RULES.slot).is_some().then_some(found);
        }
        let (row, name) = cells.find(|(_, cell)| cell::text(cell).is_some_and(is_rules))?;
        let values = row
            .cells
            .iter()
            .find(|cell| cell.column > name.column)
            .map_or(name.column + 1, |cell| cell.column);
        let mut grid = Grid::under(sheet, sheet.rows.first()?.number);
        grid.rows = &sheet.rows;
        Some(Self {
            grid,
            names: name.column,
            values,
        })
    }

    /// The row of a shared setting.
    fn row_of(&self, slot: usize) -> Option<&'a Row> {
        let is_it = |text: &str| {
            setting::COLUMNS[slot].names().any(|name| {
                headers::key(name) == headers::key(headers::without_note(text).unwrap_or(text))
            })
        };
        self.grid
            .rows
            .iter()
            .find(|row| self.grid.text(row, self.names).is_some_and(is_it))
    }

    /// The rule set that the game names, if this program can read a game of its format.
    pub fn rule_set(&self, rule_sets: &[&'static Declared]) -> Result<&'static Declared, Problem> {
        let typed = |slot: usize| {
            let row = self.row_of(slot)?;
            let value = self
                .grid
                .cell(row, self.values)
                .map(cell::typed)
                .unwrap_or_default();
            Some((value, self.grid.address(row.number, self.values)))
        };
        if let Some((value, at)) = typed(setting::FORMAT.slot)
            && let Some(format) = read::number(&value)
                .ok()
                .filter(|format| *format > FORMAT.into())
        {
            let problem = Problem::error(format!(
                "the game is in format {format}, and this program knows only up to {FORMAT}"
            ));
            return Err(problem.at(at).help("install a newer turnsheet"));
        }
        let names = || rule_sets.iter().map(|declared| declared.name);
        let choices = format!("write {}", name::join(names(), "or"));
        let problem = match typed(setting::RULES.slot) {
            Some((Value::Text(text), at)) => {
                match rule_sets
                    .iter()
                    .find(|declared| headers::key(declared.name) == headers::key(&text))
                {
                    Some(declared) => return Ok(declared),
                    None => Problem::error(format!("no rule set is called \"{text}\""))
                        .at(at)
                        .help(name::did_you_mean(&text, names()).unwrap_or(choices)),
                }
            }
            Some((Value::Unusable(what), at)) => cell::unusable(&what).at(at),
            other => {
                let problem = Problem::error("the game does not say which rules it is played by")
                    .help(choices);
                problem.at(other.map_or(self.grid.header_address(self.values), |(_, at)| at))
            }
        };
        Err(problem)
    }
}

impl<'a> Loader<'a> {
    pub(super) fn read_settings(&mut self, sheet: &SettingsSheet<'a>) {
        let grid = &sheet.grid;
        let table = TableId::Settings;
        let vocabulary = Vocabulary::new(
            declared_columns(table, self.game.declared),
            &self.book.aliases,
        );
        let listed = self
            .book
            .listings(table)
            .flat_map(|listing| &listing.fields)
            .filter(|field| field.is_read_only);
        let read_only: Vec<usize> = listed
            .filter_map(|field| Some(vocabulary.field(&field.field)?.0))
            .collect();
        let named: Vec<(&Row, &str)> = grid
            .rows
            .iter()
            .filter_map(|row| Some((row, grid.text(row, sheet.names)?)))
            .collect();
        let mut rows: Vec<Option<u32>> = vec![];
        for &(row, title) in &named {
            let slot = vocabulary
                .field(title)
                .map_or_else(|| self.game.slot_or_new(table, title), |(slot, _)| slot);
            let field = vocabulary.fields.get(slot).copied();
            rows.resize(rows.len().max(slot + 1), None);
            match rows[slot] {
                Some(first) if field.is_some() => self.problems.push(
                    Problem::error(format!(
                        "{title} is already set, at {}",
                        grid.address(first, sheet.values)
                    ))
                    .at(grid.address(row.number, sheet.names))
                    .help("keep one of the two rows"),
                ),
                Some(_) => {}
                None => {
                    rows[slot] = Some(row.number);
                    self.read_setting(sheet, row, slot, read_only.contains(&slot));
                }
            }
        }
        let unset = || {
            vocabulary
                .fields
                .iter()
                .enumerate()
                .filter(|&(slot, _)| rows.get(slot).is_none_or(Option::is_none))
        };
        for &(row, title) in named
            .iter()
            .filter(|(_, title)| vocabulary.field(title).is_none())
        {
            let likely = unset()
                .find(|(_, field)| unread::may_mean(title, table, field))
                .filter(|_| !self.book.aliases.ignores(title));
            let near = vocabulary.near(title, unset().map(|(_, field)| *field));
            if let Some(near) = near.or(likely.map(|(_, field)| field.name)) {
                let warning = Problem::warning(format!(
                    "the setting \"{title}\" is taken for one of your own, and no rule reads it"
                ));
                self.problems.push(
                    warning
                        .at(grid.address(row.number, sheet.names))
                        .help(format!(
                            "did you mean \"{near}\"? If it is your own, say in Aliases that it means ignore"
                        )),
                );
            }
        }
        let has_value = |row: &Row| row.cell(sheet.values).is_some();
        let last = named
            .iter()
            .rfind(|(row, title)| has_value(row) || vocabulary.field(title).is_some());
        self.origins.setting_rows = rows;
        self.origins.parts.push(Part {
            table,
            sheet: grid.sheet.name.clone(),
            header_row: grid.header_row,
            last_row: last.map_or(grid.header_row, |(row, _)| row.number),
            left: sheet.names,
            right: sheet.values,
            columns: vec![],
            read_only,
            merges: grid.merges.clone(),
            shape: Shape::Settings,
        });
    }

    fn read_setting(
        &mut self,
        sheet: &SettingsSheet<'a>,
        row: &'a Row,
        slot: usize,
        is_read_only: bool,
    ) {
        let grid = &sheet.grid;
        let table = TableId::Settings;
        let field = self.game.table(table).slots()[slot].declared;
        let mut reader = Reader::new(
            table,
            field,
            Marks {
                point: false,
                comma: self.origins.decimal_comma,
            },
        );
        let value = self.read_cell(&mut reader, grid, row, sheet.values);
        self.game.table_mut(table).row_mut(Settings.index())[slot] = value;
        reader.finish(&mut self.problems);
        let is_formula = grid.cell(row, sheet.values).is_some_and(cell::is_formula);
        if let Some(field) =
            field.filter(|field| field.written == Written::Yes && is_formula && !is_read_only)
        {
            let problem = Problem::error(format!(
                "the turn must change {}, but this cell is a formula",
                field.name
            ));
            self.problems.push(
                problem
                    .at(grid.address(row.number, sheet.values))
                    .help("type the value in its place"),
            );
        }
    }
}
