//! The Game sheet: a setting on each row.

use super::cell;
use super::grid::{DecimalMarks, Grid};
use super::headers::{self, Vocabulary};
use super::loader::GameLoader;
use super::locate::{Workbook, other_names};
use super::reader::ColumnReader;
use super::unread;
use crate::game::origin::{PartShape, TablePart};
use crate::game::{RowId, Settings, TableId, Value, declared_columns, read, setting};
use crate::schema::format::{self, FORMAT};
use crate::schema::{Address, Column, Declared, Kind, Problem, Written, name, number};
use crate::workbook::{Row, Sheet};

/// The columns of the Game sheet.
pub const COLUMNS: &[Column] = &[
    Column::new("Setting", Kind::Text, "The setting's name.").also(&["Settings", "Key", "Option"]),
    Column::new("Value", Kind::Any, "What it is set to.").also(&["Values"]),
];

const NO_RULES: &str = "the game does not say which rules it is played by";

/// The Game sheet, found but not yet read.
pub struct SettingsSheet<'a> {
    grid: Grid<'a>,
    /// The columns of the settings' names, and of their values.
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
        if let Some(found) = sheets.iter().find_map(|sheet| Self::on(book, sheet)) {
            return Ok(found);
        }
        Err(match sheets.first() {
            Some(sheet) => Problem::error(NO_RULES)
                .at(&sheet.name)
                .help("add a row with Rules in its Setting column, and the rule set's name as its Value"),
            None => Problem::error("the workbook has no Game sheet, so it is not yet a game").help(
                "`turnsheet adopt` makes a game of a workbook of your own, and `turnsheet new` starts one",
            ),
        })
    }

    /// The settings on a sheet, if it has a row for `Rules`.
    fn on(book: &Workbook, sheet: &'a Sheet) -> Option<Self> {
        let vocabulary = Vocabulary::new(COLUMNS, &book.aliases);
        // One header alone scores 3, and the header row has both.
        let Some(grid) = Grid::find(sheet, |headers| vocabulary.score(headers).saturating_sub(3))
        else {
            return Self::without_headers(sheet);
        };
        let mut columns = [None; 2];
        vocabulary.claim(&grid, &mut columns, |_| false, &mut vec![]);
        let found = Self {
            grid,
            names: columns[0]?,
            values: columns[1]?,
        };
        found.row_of(setting::RULES.slot).is_some().then_some(found)
    }

    /// On a sheet with no headers, the names are in the column of `Rules`, and the values in the next filled one.
    fn without_headers(sheet: &'a Sheet) -> Option<Self> {
        let (row, names) = sheet.rows.iter().find_map(|row| {
            let mut cells = row.cells.iter();
            let rules = cells.find(|cell| {
                cell::text(cell).is_some_and(|text| names_setting(text, setting::RULES.slot))
            })?;
            Some((row, rules.column))
        })?;
        let next_filled = row.cells.iter().find(|cell| cell.column > names);
        let values = next_filled.map_or(names + 1, |cell| cell.column);
        let mut grid = Grid::under(sheet, sheet.rows.first()?.number);
        grid.rows = &sheet.rows;
        Some(Self {
            grid,
            names,
            values,
        })
    }

    /// The row of a shared setting.
    fn row_of(&self, slot: usize) -> Option<&'a Row> {
        self.grid.rows.iter().find(|row| {
            let title = self.grid.text(row, self.names);
            title.is_some_and(|title| {
                names_setting(headers::without_note(title).unwrap_or(title), slot)
            })
        })
    }

    /// The value of a shared setting as it was typed, and its cell.
    fn typed(&self, slot: usize) -> Option<(Value, Address)> {
        let row = self.row_of(slot)?;
        Some((
            self.grid.typed(row, self.values),
            self.grid.address(row.number, self.values),
        ))
    }

    /// The game's format. A cell that holds no number counts as 1 here, and is reported when it is read.
    fn format(&self) -> Result<i64, Problem> {
        let Some((value, at)) = self.typed(setting::FORMAT.slot) else {
            return Ok(1);
        };
        let format = read::number(&value).map_or(1, number::whole);
        if format > FORMAT {
            let problem = Problem::error(format!(
                "the game is in format {format}, and this program knows only up to {FORMAT}"
            ));
            return Err(problem.at(at).help("install a newer turnsheet"));
        }
        Ok(format)
    }

    /// The rule set that the game names, as it is in the game's format.
    pub fn rule_set(&self, rule_sets: &[&'static Declared]) -> Result<&'static Declared, Problem> {
        let own = self.campaign(rule_sets)?;
        let battles = self.typed(setting::BATTLES.slot);
        match battles.filter(|_| own.format >= setting::COLUMNS[setting::BATTLES.slot].since) {
            Some((Value::Text(typed), at)) => {
                let column = &setting::COLUMNS[setting::BATTLES.slot];
                (own.with_battles)(own, &typed)
                    .map_err(|problem| format::may_be_own(problem, column).at(at))
            }
            // Any other value is reported when the setting is read.
            _ => Ok(own),
        }
    }

    /// The rule set under `Rules`, whatever battle the game takes.
    fn campaign(&self, rule_sets: &[&'static Declared]) -> Result<&'static Declared, Problem> {
        let format = self.format()?;
        let names = rule_sets.iter().map(|declared| declared.name);
        let choices = format!("write {}", name::join(names.clone(), "or"));
        let no_row = (Value::Blank, self.grid.header_address(self.values));
        let (value, at) = self.typed(setting::RULES.slot).unwrap_or(no_row);
        let typed = match value {
            Value::Text(typed) => typed,
            Value::Unusable(what) => return Err(cell::unusable(&what).at(at)),
            _ => return Err(Problem::error(NO_RULES).help(choices).at(at)),
        };
        let key = headers::key(&typed);
        let found = rule_sets
            .iter()
            .find(|declared| headers::key(declared.name) == key);
        found
            .map(|declared| declared.in_format(format))
            .ok_or_else(|| {
                let help = name::did_you_mean(&typed, names).unwrap_or(choices);
                Problem::error(format!("no rule set is called \"{typed}\""))
                    .at(at)
                    .help(help)
            })
    }
}

/// Whether some text is a name of the shared setting in this slot.
fn names_setting(text: &str, slot: usize) -> bool {
    let mut names = setting::COLUMNS[slot].names();
    names.any(|name| headers::key(name) == headers::key(text))
}

impl<'a> GameLoader<'a> {
    /// Reads every row of the Game sheet. One that names no setting is the GM's own.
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
        self.warn_of_unread_settings(sheet, &named, &rows, &vocabulary);

        // A new setting goes under the last one, and above any notes.
        let last = named.iter().rfind(|(row, title)| {
            row.cell(sheet.values).is_some() || vocabulary.field(title).is_some()
        });
        self.origins.setting_rows = rows;
        self.origins.parts.push(TablePart {
            table,
            sheet: grid.sheet.name.clone(),
            header_row: grid.header_row,
            last_row: last.map_or(grid.header_row, |(row, _)| row.number),
            left: sheet.names,
            right: sheet.values,
            columns: vec![],
            read_only,
            merges: grid.merges.clone(),
            shape: PartShape::Settings,
        });
    }

    /// Warns of each row of the GM's own that looks like a setting which has no row. `rows` has the row of each slot.
    fn warn_of_unread_settings(
        &mut self,
        sheet: &SettingsSheet,
        named: &[(&Row, &str)],
        rows: &[Option<u32>],
        vocabulary: &Vocabulary,
    ) {
        let mut unset: Vec<&'static Column> = vec![];
        for (slot, &field) in vocabulary.fields.iter().enumerate() {
            // Pages changes no result, and a GM's own "Wages" is no slip for it.
            if rows.get(slot).is_none_or(Option::is_none) && slot != setting::PAGES.slot {
                unset.push(field);
            }
        }
        for &(row, title) in named {
            if vocabulary.field(title).is_some() || self.book.aliases.ignores(title) {
                continue;
            }
            let misspelt = vocabulary.near(title, unset.iter().copied());
            let likely = unset
                .iter()
                .find(|field| unread::may_mean(title, TableId::Settings, field));
            let Some(meant) = misspelt.or(likely.map(|field| field.name)) else {
                continue;
            };
            let warning = Problem::warning(format!(
                "the setting \"{title}\" is taken for one of your own, and no rule reads it"
            ));
            let help = format!(
                "did you mean \"{meant}\"? If it is your own, say in Aliases that it means ignore"
            );
            let at = sheet.grid.address(row.number, sheet.names);
            self.problems.push(warning.at(at).help(help));
        }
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
        let mut reader = ColumnReader::new(
            table,
            field,
            DecimalMarks {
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
