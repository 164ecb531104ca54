//! Reads the cells of a column, each as the kind of value that the column holds.

use foldhash::HashMap;

use super::grid::{Grid, Marks};
use super::{Loader, cell};
use crate::game::read::{self, Numeral};
use crate::game::{RowId, TableId, TypeId, Value, order};
use crate::schema::{Address, Blank, Column, Kind, Problem, Problems, Text, Written, name};
use crate::workbook::{Cell, Content, Row};

/// How many problems of one column or sheet are listed one by one.
pub const MOST_LISTED: usize = 100;

/// Reads the cells of one column.
pub struct Reader {
    /// `None` for a column of the GM's own.
    field: Option<&'static Column>,
    /// Its bad cells are kept as they are, and are no mistake in the game.
    pub is_lenient: bool,
    /// The decimal marks that the workbook shows.
    marks: Marks,
    /// What each text that names something has been read as.
    known: HashMap<Text, Result<Value, Option<Problem>>>,
    pub problems: Problems,
    mistakes: usize,
    has_told: bool,
}

impl Reader {
    pub fn new(table: TableId, field: Option<&'static Column>, marks: Marks) -> Self {
        let is_lenient = field
            .is_none_or(|field| table == TableId::Orders || field.written == Written::IfPresent);
        Self {
            field,
            is_lenient,
            marks,
            known: HashMap::default(),
            problems: vec![],
            mistakes: 0,
            has_told: false,
        }
    }

    pub fn finish(mut self, problems: &mut Problems) {
        if let Some(last) = self.problems.last().filter(|_| self.mistakes > MOST_LISTED) {
            let more = Problem::error(
                "this column has more mistakes, which are listed once these are mended",
            );
            self.problems.push(Problem {
                at: last.at.clone(),
                ..more
            });
        }
        problems.extend(self.problems);
    }

    /// Notes a problem that would be the same all down the column.
    pub fn tell_once(&mut self, problem: impl FnOnce() -> Problem) {
        if !std::mem::replace(&mut self.has_told, true) {
            self.problems.push(problem());
        }
    }
}

impl<'a> Loader<'a> {
    /// A cell's value. A mistake is noted in the reader, and gives [`Value::Unusable`].
    pub(super) fn read_cell(
        &mut self,
        reader: &mut Reader,
        grid: &Grid<'a>,
        row: &'a Row,
        column: u32,
    ) -> Value {
        let Some(cell) = grid.cell(row, column) else {
            return Value::Blank;
        };
        let marks = reader.marks;
        let marks = || {
            if grid.marks() == Marks::default() {
                marks
            } else {
                grid.marks()
            }
        };
        let Some(field) = reader.field else {
            return cell::own(cell, || marks().decimal_comma());
        };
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
                typed => Value::Unusable(
                    format!("\"{}\", which cannot be read", self.game.show(&typed)).into(),
                ),
            };
            if !reader.is_lenient {
                reader.mistakes += 1;
                reader
                    .problems
                    .extend(problem.map(|problem| problem.at(at())));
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
            // A blank Turn is filled in, so that its row runs only once.
            Value::Text(text) if field.name == "Turn" && read::is_dash(text) => {
                return Ok(Value::Blank);
            }
            _ if field.kind == Kind::TURN && ["Turn", "From", "Until"].contains(&field.name) => {
                return read::turn(&self.game, &typed).map_err(Some);
            }
            Value::Text(text) if field.kind == Kind::Text && !read::is_dash(text) => {
                return Ok(typed);
            }
            _ if named_table == Some(TableId::Places) && !self.game.has_map() => {
                if !self.broken.contains(&TableId::Places) {
                    reader.tell_once(|| no_map(field).at(at()));
                }
                return Ok(Value::Blank);
            }
            _ if named_table.is_none()
                && !matches!(field.kind, Kind::Choice(_) | Kind::Entry(_)) =>
            {
                return read::value(&self.game, &typed, field.kind).map_err(Some);
            }
            _ => {}
        }
        let text = self.game.show(&typed);
        let read = || {
            let is_broken = named_table.is_some_and(|table| self.broken.contains(&table));
            self.read_name(&text, field)
                .map_err(|problem| Some(problem).filter(|_| !is_broken))
        };
        reader
            .known
            .entry(text.clone())
            .or_insert_with(read)
            .clone()
    }

    fn read_name(&mut self, text: &str, field: &Column) -> Result<Value, Problem> {
        let is_ignored = |name: &str| self.book.aliases.ignores(name);
        let is_known = |name: &str| {
            is_ignored(name) || read::value(&self.game, &Value::text(name), field.kind).is_ok()
        };
        let without_ignored = name::split_list(text).any(is_ignored).then(|| {
            let mut names = name::split_names(text, &is_known);
            names.retain(|name| !is_ignored(name));
            names.join(";")
        });
        let text = without_ignored.as_deref().unwrap_or(text);
        read::value(&self.game, &Value::text(text), field.kind).or_else(|problem| {
            let is_nobody = ["none", "nobody", "n/a"]
                .iter()
                .any(|word| name::same(word, text));
            match field.kind {
                _ if is_nobody && field.blank == Blank::Nothing => Ok(Value::Blank),
                Kind::Type if self.takes_any_type => {
                    let row = self
                        .game
                        .push_row(TableId::Types, [Value::text(self.game.unalias(text))]);
                    Ok(Value::Type(TypeId::at(row.index)))
                }
                kind => Err(with_remedy(problem, kind)),
            }
        })
    }
}

/// The cell as typed, with a number that has two readings settled by what its sheet shows.
fn settle_number(
    reader: &mut Reader,
    field: &Column,
    cell: &Cell,
    marks: impl Fn() -> Marks,
    at: impl Fn() -> Address,
) -> Result<Value, Problem> {
    let is_count = field.kind == Kind::Any && field.name == order::COLUMNS[order::COUNT.slot].name;
    let is_number = is_count || matches!(field.kind, Kind::Number(..) | Kind::Whole(..));
    let typed = match &cell.content {
        Content::Date(date) if field.kind == Kind::Date => Value::text(date.to_string()),
        _ if !is_number && cell::is_void(cell) => Value::Blank,
        _ => cell::typed(cell),
    };
    let (Value::Text(text), true) = (&typed, is_number) else {
        return Ok(typed);
    };
    if read::is_dash(text) {
        let warning = dash_warning(field).map(|warning| warning.at(at()));
        reader.problems.extend(warning);
        return Ok(Value::Blank);
    }
    let Some(numeral) =
        Numeral::parse(text).filter(|numeral| numeral.has_two_readings() && !numeral.is_percent)
    else {
        return Ok(typed);
    };
    let point = numeral.read(false);
    let comma = numeral.read(true);
    let marks = marks();
    let is_whole = matches!(field.kind, Kind::Whole(..));
    let has_comma = text.contains(',');
    let help = "write it with no separator between the thousands, or with a fourth decimal";
    let (number, other, is_sure) = match marks.decimal_comma() {
        _ if is_whole && point.is_integer() && !comma.is_integer() => (point, comma, true),
        Some(true) => (comma, point, !has_comma),
        Some(false) if marks.point => (point, comma, true),
        // Nobody means 2 by "2.000" in a column of whole numbers.
        Some(false) if has_comma || !is_whole => (point, comma, false),
        _ => {
            return Err(
                Problem::error(format!("\"{text}\" could be {point} or {comma}")).help(help),
            );
        }
    };
    if !is_sure {
        let warning = Problem::warning(format!(
            "\"{text}\" is read as {number}, and not as {other}"
        ));
        reader.problems.push(warning.at(at()).help(help));
    }
    Ok(Value::Number(number))
}

/// Accountants write a dash for 0. In two columns a blank is far from that.
fn dash_warning(field: &Column) -> Option<Problem> {
    let meaning = match (field.name, field.blank) {
        ("Treasury", _) => "this nation's money has no limit",
        ("Count", Blank::Is("1")) => "this row holds 1 unit",
        _ => return None,
    };
    let warning = Problem::warning(format!("a dash is read as a blank, so {meaning}"));
    Some(warning.help("write 0 if you mean that, or else clear the cell"))
}

/// Adds what the GM can do about a name that is not known.
fn with_remedy(problem: Problem, kind: Kind) -> Problem {
    let help = match (kind, &problem.help) {
        (Kind::Type, Some(hint)) => format!("{hint} A new type goes in the Unit Types sheet"),
        (Kind::Type, None) => {
            "give it a row in the Unit Types sheet, or say in Aliases which type it means".into()
        }
        (Kind::Place | Kind::Places, None) => "give it a row in the Places sheet".into(),
        (Kind::Nation | Kind::Nations, None) => {
            "give it a row in the Nations sheet, or say in Aliases what it means".into()
        }
        _ => return problem,
    };
    problem.help(help)
}

fn no_map(field: &Column) -> Problem {
    Problem::warning(format!(
        "the game has no places, so the column {} is not read",
        field.name
    ))
    .help("for a game with a map, list its places in a Places sheet")
}
