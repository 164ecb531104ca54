//! The Layout sheet, which says where a table really is.

use super::grid::Grid;
use super::headers;
use super::locate::{Record, Workbook, other_names};
use crate::game::sum::SumTerm;
use crate::game::{TableId, read};
use crate::schema::{Address, Column, Kind, Problem, Problems, Text, column_letters, name, number};
use crate::workbook::Sheet;

const SHEET: &str = "Layout";

/// The columns of the Layout sheet.
pub const COLUMNS: &[Column] = &[
    Column::new(
        "Table",
        Kind::Text,
        "The table that the row is about: Nations, Units, Places and so on.",
    )
    .required(),
    Column::new(
        "Sheet",
        Kind::Text,
        "The tab that holds the table, or part of it.",
    )
    .also(&["Tab"])
    .required(),
    Column::new(
        "Field",
        Kind::Text,
        "A column of the table, or one of your own. Fields that are not listed are found by their headers.",
    ),
    Column::new(
        "Column",
        Kind::Text,
        "Where that field is on the tab: its header's text, or a column letter. A number may be a sum: Foot + Horse.",
    ),
    Column::new(
        "Header row",
        Kind::Whole(1, 1_048_576),
        "The number of the tab's header row. Blank: it is looked for.",
    ),
    Column::new(
        "Read only",
        Kind::Flag,
        "Yes if you keep this field yourself. The run never writes it, and says what it would have been.",
    ),
    Column::new(
        "Next from",
        Kind::Text,
        "At the turn's end the field takes the value that this column had at its start.",
    ),
    Column::new(
        "Cells are",
        Kind::Choice(&["units", "men"]),
        "What the cells count, in a roster with a column for each unit type.",
    ),
    Column::new(
        "Keep changes",
        Kind::Flag,
        "Yes to add what the turn did to the field on top of its Next from.",
    ),
    Column::new(
        "Nation",
        Kind::Nation,
        "The nation of every row on this tab that names none.",
    ),
    Column::new(
        "Blank nation",
        Kind::Choice(&["row above", "parent"]),
        "Where a row with a blank nation gets one: from the row above, or from the row that its Parent field names.",
    ),
];
const TABLE: usize = 0;
const TAB: usize = 1;
const FIELD: usize = 2;
const COLUMN: usize = 3;
const HEADER_ROW: usize = 4;
const READ_ONLY: usize = 5;
const NEXT_FROM: usize = 6;
const CELLS_ARE: usize = 7;
const KEEP_CHANGES: usize = 8;
const NATION: usize = 9;
const BLANK_NATION: usize = 10;

/// All that Layout says of one table on one sheet.
pub struct Listing<'a> {
    pub table: TableId,
    pub sheet: &'a Sheet,
    pub header_row: Option<u32>,
    /// Whether the cells of a wide roster count men, if that is said.
    pub counts_men: Option<bool>,
    /// A row with no field said `Read only`.
    pub is_read_only: bool,
    /// Where a row that names no nation gets one, and the cell of Layout that says so.
    pub missing_nation: Option<(MissingNation, Address)>,
    pub fields: Vec<Listed>,
}

/// Where a row that names no nation gets one.
#[derive(Clone, PartialEq)]
pub enum MissingNation {
    /// The whole tab is this nation's.
    Fixed(Text),
    RowAbove,
    Parent,
}

/// Where one field is.
pub struct Listed {
    pub field: Text,
    pub column: Option<Pointer>,
    pub is_read_only: bool,
    pub next_from: Option<Pointer>,
    pub keeps_changes: bool,
    pub at: Address,
}

/// A header's text or a column's letters, and the cell of Layout that gives it.
#[derive(Clone)]
pub struct Pointer {
    pub text: Text,
    pub at: Address,
}

pub fn read<'a>(book: &Workbook<'a>, problems: &mut Problems) -> Vec<Listing<'a>> {
    let mut listings = vec![];
    for record in book.records(&[SHEET], COLUMNS, problems) {
        problems.extend(add(&mut listings, book, &record).err());
    }
    listings
}

fn add<'a>(
    listings: &mut Vec<Listing<'a>>,
    book: &Workbook<'a>,
    record: &Record,
) -> Result<(), Problem> {
    let at = |field: usize| move |problem: Problem| problem.at(record.address(field));
    let table = table_called(&record.text(TABLE)).map_err(at(TABLE))?;
    let sheet = sheet_called(book, &record.text(TAB)).map_err(at(TAB))?;
    let known = listings
        .iter()
        .position(|listing| listing.table == table && listing.sheet.name == sheet.name);
    let index = known.unwrap_or_else(|| {
        listings.push(Listing {
            table,
            sheet,
            header_row: None,
            counts_men: None,
            is_read_only: false,
            missing_nation: None,
            fields: vec![],
        });
        listings.len() - 1
    });
    let listing = &mut listings[index];
    if let Some(row) = header_row(record, listing.header_row).map_err(at(HEADER_ROW))? {
        listing.header_row = Some(row);
    }
    listing.counts_men = counts_men(&record.text(CELLS_ARE))
        .map_err(at(CELLS_ARE))?
        .or(listing.counts_men);
    read_missing_nation(listing, record)?;
    let is_read_only = is_yes(record, READ_ONLY)?;
    let keeps_changes = is_yes(record, KEEP_CHANGES)?;
    let pointer = |field: usize| {
        Some(Pointer {
            text: record.text(field),
            at: record.address(field),
        })
        .filter(|pointer| !pointer.text.is_empty())
    };
    let field = record.text(FIELD);
    let column = pointer(COLUMN);
    let next_from = pointer(NEXT_FROM);
    if keeps_changes && next_from.is_none() {
        let problem = Problem::error("this row keeps changes, but has no Next from");
        return Err(at(KEEP_CHANGES)(
            problem.help("name the column of next values, or clear this cell"),
        ));
    }
    if !field.is_empty() {
        listing.fields.push(Listed {
            field,
            column,
            is_read_only,
            next_from,
            keeps_changes,
            at: record.address(FIELD),
        });
    } else if column.is_some() || next_from.is_some() {
        let problem = Problem::error("this row names a column, but no field");
        return Err(at(FIELD)(
            problem.help("write which field that column holds, such as Treasury"),
        ));
    } else {
        listing.is_read_only |= is_read_only;
    }
    Ok(())
}

fn is_yes(record: &Record, field: usize) -> Result<bool, Problem> {
    if record.value(field).is_blank() {
        return Ok(false);
    }
    read::flag(&record.text(field)).map_err(|problem| problem.at(record.address(field)))
}

/// Reads a row's `Nation` and `Blank nation`, of which a tab may have one.
fn read_missing_nation(listing: &mut Listing, record: &Record) -> Result<(), Problem> {
    for field in [NATION, BLANK_NATION] {
        let typed = record.text(field);
        if typed.is_empty() {
            continue;
        }
        let at = record.address(field);
        let way = if field == NATION {
            MissingNation::Fixed(typed)
        } else {
            blank_nation(&typed).map_err(|problem| problem.at(&at))?
        };
        let tables: &[TableId] = match way {
            MissingNation::Fixed(_) => &[TableId::Units, TableId::Leaders, TableId::Orders],
            MissingNation::RowAbove => &[TableId::Units, TableId::Leaders],
            MissingNation::Parent => &[TableId::Units],
        };
        if !tables.contains(&listing.table) {
            let tables = name::join(tables.iter().map(|table| table.name()), "or");
            let problem = Problem::error(format!("this can be said only of a tab of {tables}"));
            return Err(problem.at(at).help("clear this cell"));
        }
        if let Some((known, first)) = &listing.missing_nation
            && *known != way
        {
            let problem = Problem::error(format!(
                "{first} already says whose the rows of this tab are"
            ));
            return Err(problem.at(at).help("keep one of the two cells"));
        }
        listing.missing_nation = Some((way, at));
    }
    Ok(())
}

fn blank_nation(typed: &str) -> Result<MissingNation, Problem> {
    let is_one_of = |words: [&str; 3]| words.iter().any(|word| name::same(word, typed));
    if is_one_of(["row above", "above", "the row above"]) {
        Ok(MissingNation::RowAbove)
    } else if is_one_of(["parent", "parent formation", "formation"]) {
        Ok(MissingNation::Parent)
    } else {
        let problem = Problem::error(format!("a blank nation cannot come from \"{typed}\""));
        Err(problem.help("write row above or parent"))
    }
}

fn table_called(typed: &str) -> Result<TableId, Problem> {
    let is_it = |table: &TableId| {
        other_names(*table)
            .iter()
            .chain([&table.name()])
            .any(|name| name::same(name, typed))
    };
    TableId::ALL.into_iter().find(is_it).ok_or_else(|| {
        let names = TableId::ALL.map(TableId::name);
        let hint = name::did_you_mean(typed, names)
            .unwrap_or_else(|| format!("write {}", name::join(names, "or")));
        Problem::error(format!("no table is called \"{typed}\"")).help(hint)
    })
}

fn sheet_called<'a>(book: &Workbook<'a>, typed: &str) -> Result<&'a Sheet, Problem> {
    let exact = book.sheets.iter().find(|sheet| sheet.name == typed);
    let alike = || {
        book.sheets
            .iter()
            .find(|sheet| name::same(&sheet.name, typed))
    };
    exact
        .or_else(alike)
        .or_else(|| book.called(typed).first().copied())
        .ok_or_else(|| {
            let hint =
                name::did_you_mean(typed, book.sheets.iter().map(|sheet| sheet.name.as_str()));
            Problem::error(format!("no sheet is called \"{typed}\""))
                .help(hint.unwrap_or("write the name on its tab".into()))
        })
}

fn header_row(record: &Record, known: Option<u32>) -> Result<Option<u32>, Problem> {
    if record.value(HEADER_ROW).is_blank() {
        return Ok(None);
    }
    let typed = read::number(record.value(HEADER_ROW))?;
    let row = u32::try_from(number::whole(typed) - 1)
        .ok()
        .filter(|&row| typed.is_integer() && row < 1 << 20);
    match (row, known) {
        (None, _) => Err(
            Problem::error(format!("{typed} is not the number of a row")).help("rows count from 1"),
        ),
        (Some(row), Some(known)) if row != known => Err(Problem::error(format!(
            "a row above says that this sheet's headers are in row {}",
            known + 1
        ))
        .help("give one header row for each table on a sheet")),
        _ => Ok(row),
    }
}

fn counts_men(typed: &str) -> Result<Option<bool>, Problem> {
    match name::key(typed).as_str() {
        "" => Ok(None),
        "men" | "soldiers" => Ok(Some(true)),
        "units" => Ok(Some(false)),
        _ => Err(Problem::error(format!("cells cannot be \"{typed}\"")).help("write units or men")),
    }
}

impl Pointer {
    /// Whether it names this header.
    pub fn names(&self, title: &str) -> bool {
        headers::key(title) == headers::key(&self.text)
    }

    /// The columns that it adds up, as in `Foot + Horse` or `Issued - Lost`. Mostly there is only one.
    pub fn terms(&self, grid: &Grid) -> Result<Vec<SumTerm>, Problem> {
        let whole = self.column(grid);
        let pieces = self.pieces();
        if whole.is_ok() || pieces.len() < 2 {
            return Ok(vec![SumTerm {
                column: whole?,
                is_taken_off: false,
            }]);
        }
        let mut terms: Vec<SumTerm> = vec![];
        for (piece, is_taken_off) in pieces {
            let column = piece.column(grid)?;
            if terms.iter().any(|term| term.column == column) {
                let problem = Problem::error(format!("\"{}\" is in this sum twice", piece.text));
                return Err(problem.at(&self.at).help("name each column once"));
            }
            terms.push(SumTerm {
                column,
                is_taken_off,
            });
        }
        Ok(terms)
    }

    /// What stands between the signs of a sum, and whether each is taken off. A minus needs spaces around it.
    pub fn pieces(&self) -> Vec<(Self, bool)> {
        let mut pieces = vec![];
        for added in self.text.split('+') {
            for (nth, text) in added.split(" - ").enumerate() {
                let piece = Self {
                    text: text.trim().into(),
                    at: self.at.clone(),
                };
                pieces.push((piece, nth > 0));
            }
        }
        pieces
    }

    /// The column with this header, or else with these letters.
    pub fn column(&self, grid: &Grid) -> Result<u32, Problem> {
        let with = |test: &dyn Fn(&str) -> bool| -> Vec<u32> {
            grid.headers
                .iter()
                .filter(|header| test(&header.title))
                .map(|header| header.column)
                .collect()
        };
        let mut found = with(&|title| self.names(title));
        if found.is_empty() {
            found =
                with(&|title| headers::without_note(title).is_some_and(|bare| self.names(bare)));
        }
        let problem = match (found.as_slice(), self.by_letters(grid)) {
            (&[column], _) | (&[], Some(column)) => return Ok(column),
            ([], None) => {
                let hint = name::did_you_mean(
                    &self.text,
                    grid.headers.iter().map(|header| header.title.as_str()),
                );
                let sheet = &grid.sheet.name;
                let row = grid.header_row + 1;
                Problem::error(format!(
                    "row {row} of {sheet} has no header \"{}\"",
                    self.text
                ))
                .help(hint.unwrap_or(
                    "write a header's text or a column letter, and check Header row".into(),
                ))
            }
            (several, _) => {
                let letters: Vec<String> = several
                    .iter()
                    .map(|&column| column_letters(column))
                    .collect();
                Problem::error(format!(
                    "{} has more than one column called \"{}\"",
                    grid.sheet.name, self.text
                ))
                .help(format!(
                    "write the letter of the right one: {}",
                    name::join(letters, "or")
                ))
            }
        };
        Err(problem.at(&self.at))
    }

    /// A short word that is no header would make a column far to the right, so it must be in use.
    fn by_letters(&self, grid: &Grid) -> Option<u32> {
        let letters = self.text.to_ascii_uppercase();
        if letters.len() > 3 || !letters.bytes().all(|letter| letter.is_ascii_uppercase()) {
            return None;
        }
        let column = letters
            .bytes()
            .fold(0, |column, letter| {
                column * 26 + u32::from(letter - b'A') + 1
            })
            .checked_sub(1)?;
        let last = grid
            .sheet
            .rows
            .iter()
            .filter_map(|row| row.cells.last())
            .map(|cell| cell.column)
            .max()?;
        (column <= last.max(25)).then_some(column)
    }
}
