//! Spells a formula out in plain references: no defined names, tables, spills or runs of sheets.

use foldhash::HashMap;

use super::BookCells;
use crate::workbook::Area;
use crate::workbook::formula::{Reference, Token, quoted_sheet, tokens};
use crate::workbook::guard::LONGEST_FORMULA;
use crate::workbook::outline::{ExcelTable, Spot};
use crate::workbook::sheet::{LAST_COLUMN, LAST_ROW};

/// How many names deep a name may be defined.
const DEEPEST: u32 = 12;

/// Finds sheets, names and tables as formulas do, in any case.
pub struct Expander<'a> {
    grid: BookCells<'a>,
    sheets: HashMap<String, usize>,
    names: HashMap<(Option<usize>, String), &'a str>,
    tables: HashMap<String, &'a ExcelTable>,
}

impl<'a> Expander<'a> {
    pub fn new(grid: BookCells<'a>) -> Self {
        let names = grid
            .outline
            .names
            .iter()
            .map(|it| ((it.sheet, it.name.to_lowercase()), it.formula.as_str()));
        Self {
            grid,
            sheets: grid
                .sheets
                .iter()
                .enumerate()
                .map(|(index, sheet)| (sheet.name.to_lowercase(), index))
                .collect(),
            names: names.collect(),
            tables: grid
                .outline
                .tables
                .iter()
                .map(|table| (table.name.to_lowercase(), table))
                .collect(),
        }
    }

    /// The sheet that a prefix names in a formula at `spot`. `None` for one in another workbook.
    pub fn sheet(&self, prefix: &str, spot: Spot) -> Option<usize> {
        Reference::sheet_of(prefix).map_or(Some(spot.sheet), |name| {
            self.sheets.get(&name.to_lowercase()).copied()
        })
    }

    /// The formula at `spot`, spelt out. What cannot be is left as it was.
    pub fn expand(&self, formula: &str, spot: Spot) -> String {
        let mut out = String::with_capacity(formula.len());
        self.write(formula, spot, 0, &mut out);
        out
    }

    /// Adds a formula to `out`, spelt out. It is the meaning of a name if `depth` is over 0.
    fn write(&self, formula: &str, spot: Spot, depth: u32, out: &mut String) {
        let mut in_spill = false;
        let mut reference_start = None;
        for (text, token) in tokens(formula) {
            // The engine reads `Units!B2:INDEX(...)` only with brackets around the first cell.
            if let (":", Some(start)) = (text, reference_start) {
                out.insert(start, '(');
                out.push(')');
            }
            reference_start = matches!(token, Token::Reference(_)).then_some(out.len());
            let plain = match token {
                Token::Function if text == "_xlfn.ANCHORARRAY" => {
                    in_spill = true;
                    continue;
                }
                Token::Reference(cell) if std::mem::take(&mut in_spill) => {
                    self.spill(cell, spot).or(Some("#NAME?".into()))
                }
                Token::Reference(cells) if depth > 0 && !is_fixed(&cells) => {
                    Some(relative(cells, spot).to_string())
                }
                Token::Reference(cells) => self.run_of_sheets(cells),
                Token::Table { name, part } => self.table(name, part, spot),
                Token::Name { prefix, name } => match self.name(prefix, name, spot) {
                    Some(meaning) if depth < DEEPEST && out.len() < 4 * LONGEST_FORMULA => {
                        let is_single = tokens(meaning).nth(1).is_none();
                        out.push_str(if is_single { "" } else { "(" });
                        self.write(meaning, spot, depth + 1, out);
                        Some(if is_single { "" } else { ")" }.to_owned())
                    }
                    _ => self.table(name, "[]", spot),
                },
                _ => None,
            };
            out.push_str(plain.as_deref().unwrap_or(text));
        }
    }

    /// What a defined name stands for.
    pub fn name(&self, prefix: &str, name: &str, spot: Spot) -> Option<&'a str> {
        let sheet = if prefix == "[0]!" {
            spot.sheet
        } else {
            self.sheet(prefix, spot)?
        };
        let local = (Some(sheet), name.to_lowercase());
        self.names
            .get(&local)
            .or_else(|| self.names.get(&(None, local.1)))
            .copied()
            .filter(|text| !text.is_empty())
    }

    /// The cells that the array starting at `first` fills, which Excel writes as `B2#`.
    fn spill(&self, first: Reference, spot: Spot) -> Option<String> {
        let Area {
            top: row,
            left: column,
            ..
        } = first.area();
        let array = self.grid.outline.arrays.get(&Spot {
            sheet: self.sheet(first.prefix, spot)?,
            row,
            column,
        })?;
        Some(first.with_area(array.area).to_string())
    }

    /// `First:Last!B2` as a list of that cell in each sheet, which is what `SUM` makes of it.
    fn run_of_sheets(&self, cells: Reference) -> Option<String> {
        let run = cells
            .prefix
            .contains(':')
            .then(|| cells.sheet())??
            .to_lowercase();
        let (first, last) = run.split_once(':')?;
        let sheets = self
            .grid
            .sheets
            .get(*self.sheets.get(first)?..=*self.sheets.get(last)?)?;
        let each = sheets.iter().map(|sheet| {
            Reference {
                prefix: &quoted_sheet(&sheet.name),
                ..cells
            }
            .to_string()
        });
        Some(each.collect::<Vec<_>>().join(","))
    }

    /// `Roster[[#This Row],[Count]]` as the cells that it means at `spot`.
    fn table(&self, name: &str, part: &str, spot: Spot) -> Option<String> {
        let table = match name {
            "" => self
                .grid
                .outline
                .tables_on(spot.sheet)
                .find(|table| table.area.contains(spot.row, spot.column))?,
            name => self.tables.get(&name.to_lowercase())?,
        };
        let mut rows = None::<Area>;
        let mut columns = None::<Area>;
        for (is_special, item) in items(part) {
            let item = item.to_lowercase();
            // Several items make the smallest area that holds them all.
            let (found, area) = match is_special {
                true => (&mut rows, table_rows(table, &item, spot)?),
                false => (&mut columns, table_column(table, &item)?),
            };
            *found = Some(found.map_or(area, |found| found.with(area)));
        }
        let Area { left, right, .. } = columns.unwrap_or(table.area);
        let cells = Reference::to(Area {
            left,
            right,
            ..rows.unwrap_or(table.data())
        });
        let prefix = if table.sheet == spot.sheet {
            String::new()
        } else {
            quoted_sheet(&self.grid.sheets[table.sheet].name)
        };
        Some(
            Reference {
                prefix: &prefix,
                ..cells
            }
            .to_string(),
        )
    }
}

/// The rows of a table that an item such as `#totals` means, in a formula at `spot`.
fn table_rows(table: &ExcelTable, item: &str, spot: Spot) -> Option<Area> {
    let row = match item {
        "#all" => return Some(table.area),
        "#data" => return Some(table.data()),
        "#headers" if table.has_header => table.area.top,
        "#totals" if table.has_totals => table.area.bottom,
        "#this row" if (table.data().top..=table.data().bottom).contains(&spot.row) => spot.row,
        _ => return None,
    };
    Some(Area {
        top: row,
        bottom: row,
        ..table.area
    })
}

/// A cell in the table's column of this title, which is in lower case.
fn table_column(table: &ExcelTable, title: &str) -> Option<Area> {
    let mut columns = table.columns.iter();
    let at = columns.position(|column| column.name.to_lowercase().trim() == title.trim())?;
    Some(Area::cell(0, table.area.left + at as u32))
}

/// The innermost items of a table reference's brackets, each with whether it is one like `#All`.
fn items(part: &str) -> Vec<(bool, String)> {
    let mut items = Vec::new();
    let mut item = None::<(bool, String)>;
    let mut letters = part.chars();
    while let Some(letter) = letters.next() {
        match (letter, &mut item) {
            ('[', _) => item = Some((letters.as_str().starts_with('#'), String::new())),
            (']', _) => items.extend(item.take().filter(|item| !item.1.is_empty())),
            ('@', Some((_, text))) if text.is_empty() => items.push((true, "#This Row".to_owned())),
            ('\'', Some((_, text))) => text.extend(letters.next()),
            (letter, Some((_, text))) => text.push(letter),
            (',' | ':' | ' ', None) => {}
            (letter, None) => item = Some((false, letter.into())),
        }
    }
    items
}

/// Whether every row and column of a reference has a `$`.
fn is_fixed(cells: &Reference) -> bool {
    cells
        .rows
        .iter()
        .chain(&cells.columns)
        .flatten()
        .all(|edge| edge.fixed)
}

/// A name's reference with no `$` is written as if used in A1, and wraps round the edges of the sheet.
fn relative(mut cells: Reference, spot: Spot) -> Reference {
    for (edges, by, last) in [
        (&mut cells.rows, spot.row, LAST_ROW),
        (&mut cells.columns, spot.column, LAST_COLUMN),
    ] {
        for edge in edges.iter_mut().flatten().filter(|edge| !edge.fixed) {
            edge.at = (edge.at + by) % (last + 1);
        }
    }
    cells
}
