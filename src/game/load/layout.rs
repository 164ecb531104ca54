//! Reads the Layout sheet, which says where a table really is.

use super::listing::{ListedField, MissingNation, Pointer, TabListing};
use super::locate::{Workbook, other_names};
use super::records::{self, SheetRecord};
use crate::game::{TableId, read};
use crate::schema::{Column, Kind, Problem, Problems, name, number};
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

pub fn read<'a>(book: &Workbook<'a>, problems: &mut Problems) -> Vec<TabListing<'a>> {
    let mut listings = vec![];
    for record in records::read(book, &[SHEET], COLUMNS, problems) {
        problems.extend(add(&mut listings, book, &record).err());
    }
    listings
}

/// Adds what one row of Layout says to the listing of its table and sheet.
fn add<'a>(
    listings: &mut Vec<TabListing<'a>>,
    book: &Workbook<'a>,
    record: &SheetRecord,
) -> Result<(), Problem> {
    let table =
        table_called(&record.text(TABLE)).map_err(|problem| problem.at(record.address(TABLE)))?;
    let sheet =
        sheet_called(book, &record.text(TAB)).map_err(|problem| problem.at(record.address(TAB)))?;
    let known = listings
        .iter()
        .position(|listing| listing.table == table && listing.sheet.name == sheet.name);
    let index = known.unwrap_or(listings.len());
    if known.is_none() {
        listings.push(TabListing::new(table, sheet));
    }
    let listing = &mut listings[index];

    let row = header_row(record, listing.header_row)
        .map_err(|problem| problem.at(record.address(HEADER_ROW)))?;
    listing.header_row = row.or(listing.header_row);
    let men = counts_men(&record.text(CELLS_ARE))
        .map_err(|problem| problem.at(record.address(CELLS_ARE)))?;
    listing.counts_men = men.or(listing.counts_men);
    read_missing_nation(listing, record)?;
    read_field(listing, record)
}

/// Reads the cells of a row that are about one field.
fn read_field(listing: &mut TabListing, record: &SheetRecord) -> Result<(), Problem> {
    let listed = ListedField {
        field: record.text(FIELD),
        column: pointer(record, COLUMN),
        is_read_only: is_yes(record, READ_ONLY)?,
        next_from: pointer(record, NEXT_FROM),
        keeps_changes: is_yes(record, KEEP_CHANGES)?,
        at: record.address(FIELD),
    };
    if listed.keeps_changes && listed.next_from.is_none() {
        let problem = Problem::error("this row keeps changes, but has no Next from");
        let help = "name the column of next values, or clear this cell";
        return Err(problem.at(record.address(KEEP_CHANGES)).help(help));
    }
    if !listed.field.is_empty() {
        listing.fields.push(listed);
    } else if listed.column.is_some() || listed.next_from.is_some() {
        let problem = Problem::error("this row names a column, but no field");
        let help = "write which field that column holds, such as Treasury";
        return Err(problem.at(listed.at).help(help));
    } else {
        listing.is_read_only |= listed.is_read_only;
    }
    Ok(())
}

fn pointer(record: &SheetRecord, field: usize) -> Option<Pointer> {
    let text = record.text(field);
    let at = record.address(field);
    (!text.is_empty()).then_some(Pointer { text, at })
}

fn is_yes(record: &SheetRecord, field: usize) -> Result<bool, Problem> {
    if record.value(field).is_blank() {
        return Ok(false);
    }
    read::flag(&record.text(field)).map_err(|problem| problem.at(record.address(field)))
}

/// Reads a row's `Nation` and `Blank nation`, of which a tab may have one.
fn read_missing_nation(listing: &mut TabListing, record: &SheetRecord) -> Result<(), Problem> {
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
    if is_one_of(&["row above", "above", "the row above"], typed) {
        Ok(MissingNation::RowAbove)
    } else if is_one_of(&["parent", "parent formation", "formation"], typed) {
        Ok(MissingNation::Parent)
    } else {
        let problem = Problem::error(format!("a blank nation cannot come from \"{typed}\""));
        Err(problem.help("write row above or parent"))
    }
}

fn table_called(typed: &str) -> Result<TableId, Problem> {
    for table in TableId::ALL {
        if name::same(table.name(), typed) || is_one_of(other_names(table), typed) {
            return Ok(table);
        }
    }
    let names = TableId::ALL.map(TableId::name);
    let hint = name::did_you_mean(typed, names);
    let help = hint.unwrap_or_else(|| format!("write {}", name::join(names, "or")));
    Err(Problem::error(format!("no table is called \"{typed}\"")).help(help))
}

fn is_one_of(words: &[&str], typed: &str) -> bool {
    words.iter().any(|word| name::same(word, typed))
}

fn sheet_called<'a>(book: &Workbook<'a>, typed: &str) -> Result<&'a Sheet, Problem> {
    let exact = book.sheets.iter().find(|sheet| sheet.name == typed);
    let alike = book
        .sheets
        .iter()
        .find(|sheet| name::same(&sheet.name, typed));
    if let Some(sheet) = exact
        .or(alike)
        .or_else(|| book.called(typed).first().copied())
    {
        return Ok(sheet);
    }
    let names = book.sheets.iter().map(|sheet| sheet.name.as_str());
    let help = name::did_you_mean(typed, names).unwrap_or("write the name on its tab".into());
    Err(Problem::error(format!("no sheet is called \"{typed}\"")).help(help))
}

/// A row's `Header row`, counting from 0. It must agree with the one that is `known` from an earlier row.
fn header_row(record: &SheetRecord, known: Option<u32>) -> Result<Option<u32>, Problem> {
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
