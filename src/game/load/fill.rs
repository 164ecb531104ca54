//! Reads the cells of a table's rows, each as the kind of value that its column holds.

use foldhash::HashMap;

use super::grid::{Grid, Marks};
use super::source::Source;
use super::{Loader, cell};
use crate::game::origin::Shape;
use crate::game::read::{self, Numeral};
use crate::game::{AnyRow, PlaceId, RowId, TableId, TypeId, Value, nation, order};
use crate::schema::number::show;
use crate::schema::{Address, Blank, Column, Kind, Problem, Problems, Text, Written, name};
use crate::workbook::{Cell, Content, Row};

/// How many problems of one column or sheet are listed one by one.
const MOST_LISTED: usize = 100;

/// Reads the cells of one column.
pub struct Reader {
    /// `None` for a column of the GM's own.
    field: Option<&'static Column>,
    /// Its bad cells are kept as they are, and are no mistake in the game.
    is_lenient: bool,
    /// The decimal marks that the workbook shows.
    marks: Marks,
    /// What each text that names something has been read as.
    known: HashMap<Text, Result<Value, Option<Problem>>>,
    problems: Problems,
    mistakes: usize,
    has_warned: bool,
}

impl Reader {
    pub fn new(table: TableId, field: Option<&'static Column>, marks: Marks) -> Self {
        let is_lenient =
            field.is_none_or(|field| table == TableId::Orders || field.written == Written::IfPresent);
        Self {
            field,
            is_lenient,
            marks,
            known: HashMap::default(),
            problems: vec![],
            mistakes: 0,
            has_warned: false,
        }
    }

    pub fn finish(mut self, problems: &mut Problems) {
        if let Some(last) = self.problems.last().filter(|_| self.mistakes > MOST_LISTED) {
            let more =
                Problem::error("this column has more mistakes, which are listed once these are mended");
            self.problems.push(Problem { at: last.at.clone(), ..more });
        }
        problems.extend(self.problems);
    }

    fn warn_once(&mut self, warning: impl FnOnce() -> Problem) {
        if !std::mem::replace(&mut self.has_warned, true) {
            self.problems.push(warning());
        }
    }
}

impl<'a> Loader<'a> {
    /// Fills the rows that a source made, or found.
    pub(super) fn fill(&mut self, source: &Source<'a>, part: usize, marks: Marks) {
        let table = source.table;
        let is_named =
            matches!(table, TableId::Nations | TableId::Places | TableId::Types | TableId::Leaders);
        let columns = source.columns.iter().enumerate().filter_map(|(slot, column)| Some((slot, (*column)?)));
        let columns: Vec<(usize, u32)> = columns.filter(|&(slot, _)| slot > 0 || !is_named).collect();
        if let (Shape::Tab(nation), Some(slot)) = (&source.shape, self.game.table(table).find_slot("Nation"))
        {
            let value = if table == TableId::Orders {
                Value::text(self.game.name(*nation))
            } else {
                Value::Nation(*nation)
            };
            for &(_, index) in &source.rows {
                self.game.table_mut(table).row_mut(index)[slot] = value.clone();
            }
        }
        for &(slot, column) in columns.iter().chain(&source.twins) {
            self.fill_column(source, part, slot, column, marks);
            self.check_formulas(source, slot, column);
        }
        for &(slot, column) in &source.next_from {
            let mut reader = Reader::new(table, self.game.table(table).slots()[slot].declared, marks);
            for &(row, index) in &source.rows {
                let value = self.read_cell(&mut reader, &source.grid, row, column);
                if let (Value::Unusable(what), true) = (&value, reader.is_lenient) {
                    reader.problems.push(cell::unusable(what).at(source.grid.address(row.number, column)));
                }
                self.origins.next.push((AnyRow { table, index }, slot, value));
            }
            reader.finish(&mut self.problems);
        }
    }

    fn fill_column(&mut self, source: &Source<'a>, part: usize, slot: usize, column: u32, marks: Marks) {
        let (table, grid) = (source.table, &source.grid);
        let field = self.game.table(table).slots()[slot].declared;
        let mut reader = Reader::new(table, field, marks);
        let is_twin = source.column(slot) != Some(column);
        for &(row, index) in &source.rows {
            let mut value = self.read_cell(&mut reader, grid, row, column);
            let known = &self.game.table(table).row(index)[slot];
            let was_read = is_twin
                || self.origins.spots(AnyRow { table, index }).first().is_some_and(|spot| spot.part != part);
            let at = || grid.address(row.number, column);
            match field {
                Some(field) if value.is_blank() && known.is_blank() && field.blank == Blank::Required => {
                    let problem = Problem::error(format!("this row has no {}", field.name));
                    reader.problems.push(problem.at(at()).help(field.help));
                    value = Value::Unusable("nothing".into());
                }
                _ if value.is_blank() => continue,
                _ if !was_read || known.is_blank() => {}
                Some(field) if *known != value || field.written != Written::Never => {
                    reader.warn_once(|| two_sheets(field, self.game.name_of(AnyRow { table, index }), at()));
                }
                None if *known != value => {
                    value = Value::Unusable("one of two values, in columns of one name".into())
                }
                _ => {}
            }
            self.game.table_mut(table).row_mut(index)[slot] = value;
        }
        reader.finish(&mut self.problems);
    }

    /// A cell's value. A mistake is noted in the reader, and gives [`Value::Unusable`].
    pub(super) fn read_cell(
        &mut self,
        reader: &mut Reader,
        grid: &Grid<'a>,
        row: &'a Row,
        column: u32,
    ) -> Value {
        let Some(cell) = grid.cell(row, column) else { return Value::Blank };
        let marks = reader.marks;
        let marks = || if grid.marks() == Marks::default() { marks } else { grid.marks() };
        let Some(field) = reader.field else { return cell::own(cell, || marks().decimal_comma()) };
        let at = || grid.address(row.number, column);
        if reader.mistakes > MOST_LISTED {
            return Value::Unusable("a value that was not read".into());
        }
        let read = settle_number(reader, field, cell, marks, at)
            .map_err(Some)
            .and_then(|typed| self.read_typed(reader, field, typed, at));
        read.unwrap_or_else(|problem| {
            let value = match cell::typed(cell) {
                Value::Unusable(what) => Value::Unusable(what),
                typed => {
                    Value::Unusable(format!("\"{}\", which cannot be read", self.game.show(&typed)).into())
                }
            };
            if !reader.is_lenient {
                reader.mistakes += 1;
                reader.problems.extend(problem.map(|problem| problem.at(at())));
            }
            value
        })
    }

    /// An error with no problem is one that an earlier mistake has caused.
    fn read_typed(
        &mut self,
        reader: &mut Reader,
        field: &'static Column,
        typed: Value,
        at: impl Fn() -> Address,
    ) -> Result<Value, Option<Problem>> {
        let named_table = match field.kind {
            Kind::Nation | Kind::Nations => Some(TableId::Nations),
            Kind::Place | Kind::Places => Some(TableId::Places),
            Kind::Type => Some(TableId::Types),
            _ => None,
        };
        match &typed {
            Value::Blank => return Ok(typed),
            Value::Unusable(what) => return Err(Some(cell::unusable(what))),
            Value::Text(text) if field.kind == Kind::Text && !read::is_dash(text) => return Ok(typed),
            _ if named_table == Some(TableId::Places) && !self.game.has_map() => {
                if !self.broken.contains(&TableId::Places) {
                    reader.warn_once(|| no_map(field).at(at()));
                }
                return Ok(Value::Blank);
            }
            _ if named_table.is_none() && !matches!(field.kind, Kind::Choice(_) | Kind::Entry(_)) => {
                return read::value(&self.game, &typed, field.kind).map_err(Some);
            }
            _ => {}
        }
        let text = self.game.show(&typed);
        let read = || {
            let is_broken = named_table.is_some_and(|table| self.broken.contains(&table));
            self.read_name(&text, field).map_err(|problem| Some(problem).filter(|_| !is_broken))
        };
        reader.known.entry(text.clone()).or_insert_with(read).clone()
    }

    fn read_name(&mut self, text: &str, field: &Column) -> Result<Value, Problem> {
        let is_ignored = |name: &str| self.book.aliases.ignores(name);
        let kept: Vec<&str> = name::split_list(text).filter(|name| !is_ignored(name)).collect();
        let text = if kept.len() < name::split_list(text).count() { &kept.join(";") } else { text };
        read::value(&self.game, &Value::text(text), field.kind).or_else(|problem| {
            let is_nobody = ["none", "nobody", "n/a"].iter().any(|word| name::same(word, text));
            let hint = problem.help.as_deref().map_or(String::new(), |hint| format!("{hint} "));
            match field.kind {
                _ if is_nobody && field.blank == Blank::Nothing => Ok(Value::Blank),
                Kind::Type if self.takes_any_type => {
                    let row = self.game.push_row(TableId::Types, [Value::text(self.game.unalias(text))]);
                    Ok(Value::Type(TypeId::at(row.index)))
                }
                Kind::Type => Err(problem.help(format!("{hint}A new type goes in the Unit Types sheet, and a word of your own for a known one in Aliases"))),
                Kind::Place | Kind::Places if hint.is_empty() => Err(problem.help(format!("give it a row in the {} sheet", PlaceId::TABLE.name()))),
                Kind::Nation | Kind::Nations if hint.is_empty() => Err(problem.help("give it a row in the Nations sheet, or say in Aliases what it means")),
                _ => Err(problem),
            }
        })
    }

    /// A formula is never overwritten, so it is a mistake in a column that the turn may write.
    fn check_formulas(&mut self, source: &Source<'a>, slot: usize, column: u32) {
        let known = &self.game.table(source.table).slots()[slot];
        let is_written =
            known.declared.is_some_and(|field| matches!(field.written, Written::Yes | Written::IfPresent));
        let takes_next = source.next_from.iter().any(|&(next, _)| next == slot);
        if (is_written && source.table != TableId::Orders || takes_next) && !source.read_only.contains(&slot)
        {
            let cells = source.rows.iter().map(|&(row, _)| (row, column));
            self.problems.extend(formula_mistake(source, &known.name, cells));
        }
    }

    /// Adds problems to the list, up to the number that anybody would read.
    pub(super) fn report(&mut self, mut problems: Problems) {
        if problems.len() > MOST_LISTED + 1 {
            let rest = problems.split_off(MOST_LISTED);
            let worst = rest.iter().find(|problem| problem.is_error()).unwrap_or(&rest[0]);
            let message = format!("{}; and {} more problems follow", worst.message, show(rest.len() - 1));
            problems.push(Problem { message, ..worst.clone() });
        }
        self.problems.extend(problems);
    }
}

/// One mistake for all the formulas among some cells that the turn may write.
pub fn formula_mistake<'a>(
    source: &Source<'a>,
    field: &str,
    cells: impl Iterator<Item = (&'a Row, u32)>,
) -> Option<Problem> {
    let grid = &source.grid;
    let formulas = cells.filter(|&(row, column)| grid.cell(row, column).is_some_and(cell::is_formula));
    let mut addresses = formulas.map(|(row, column)| grid.address(row.number, column));
    let first = addresses.next()?;
    let others: Vec<String> = addresses.by_ref().take(5).map(|address| address.to_string()).collect();
    let also = match (others.is_empty(), addresses.count()) {
        (true, _) => String::new(),
        (false, 0) => format!(", as is {}", name::join(others, "and")),
        (false, more) => format!(", as are {} and {} more", others.join(", "), show(more)),
    };
    let (table, sheet) = (source.table.name(), &grid.sheet.name);
    let problem =
        Problem::error(format!("the turn may have to change {field}, but this cell is a formula{also}"));
    Some(problem.at(first).help(format!(
        "type the value in its place. To keep the formula, add a Layout row with Table {table}, Sheet {sheet}, Field {field} and Read only yes"
    )))
}

/// The cell as typed, with a number that has two readings settled by what its sheet shows.
fn settle_number(
    reader: &mut Reader,
    field: &Column,
    cell: &Cell,
    marks: impl Fn() -> Marks,
    at: impl Fn() -> Address,
) -> Result<Value, Problem> {
    let is_count = *field == order::COLUMNS[order::COUNT.slot];
    let is_number = matches!(field.kind, Kind::Number(..) | Kind::Whole(..));
    let typed = match &cell.content {
        Content::Date(date) if field.kind == Kind::Date => Value::text(date.to_string()),
        _ if !is_number && !is_count && cell::is_void(cell) => Value::Blank,
        _ => cell::typed(cell),
    };
    let (Value::Text(text), true) = (&typed, is_number || is_count) else { return Ok(typed) };
    if read::is_dash(text)
        && (is_count || *field == nation::COLUMNS[nation::INCOME.slot] || field.blank == Blank::Is("0"))
    {
        return Ok(Value::Blank);
    }
    let Some(numeral) =
        Numeral::parse(text).filter(|numeral| numeral.has_two_readings() && !numeral.is_percent)
    else {
        return Ok(typed);
    };
    let (point, comma) = (numeral.read(false), numeral.read(true));
    let marks = marks();
    let is_whole = matches!(field.kind, Kind::Whole(..));
    if is_whole && point.is_integer() != comma.is_integer() && (point.is_integer() || marks.comma) {
        return Ok(Value::Number(if point.is_integer() { point } else { comma }));
    }
    let help = "type it as a number with no separator between the thousands, or with two or four decimals";
    match marks.decimal_comma() {
        Some(true) => Ok(Value::Number(comma)),
        Some(false) if marks.point => Ok(Value::Number(point)),
        // Nobody means 2 by "2.000" in a column of whole numbers.
        Some(false) if !(is_whole && text.contains('.')) => {
            reader.problems.push(
                Problem::warning(format!("\"{text}\" is read as {point}, and not as {comma}"))
                    .at(at())
                    .help(help),
            );
            Ok(Value::Number(point))
        }
        _ => Err(Problem::error(format!("\"{text}\" could be {point} or {comma}")).help(help)),
    }
}

fn two_sheets(field: &Column, name: &str, at: Address) -> Problem {
    Problem::error(format!("another sheet gives the {} of {name} too", field.name))
        .at(at)
        .help(format!("say in Layout which column is {}: give its Field and its Column", field.name))
}

fn no_map(field: &Column) -> Problem {
    Problem::warning(format!("the game has no places, so the column {} is not read", field.name))
        .help("for a game with a map, list its places in a Places sheet")
}
