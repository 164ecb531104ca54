//! Reads the cells of a column, each as the kind of value that the column holds.

use foldhash::HashMap;

use super::cell;
use super::grid::{DecimalMarks, Grid};
use super::loader::{GameLoader, MOST_LISTED};
use crate::game::read::{self, Numeral};
use crate::game::{PlaceId, RowId, TableId, TypeId, Value, order};
use crate::schema::format::may_be_own;
use crate::schema::{Address, Blank, Column, Kind, Problem, Problems, Text, Written, name};
use crate::workbook::{Cell, Content, Row};

/// Reads the cells of one column.
pub struct ColumnReader {
    /// `None` for a column of the GM's own.
    field: Option<&'static Column>,
    /// Its bad cells are kept as they are, and are no mistake in the game.
    pub is_lenient: bool,
    /// A spreadsheet makes a formula of `=3`, which in this column sets a cell where `3` would add to it.
    keeps_equals_sign: bool,
    /// The decimal marks that the workbook shows.
    marks: DecimalMarks,
    /// What each text that names something has been read as.
    known: HashMap<Text, Result<Value, Misread>>,
    pub problems: Problems,
    mistakes: usize,
    /// [`ColumnReader::tell_once`] has noted its problem.
    has_told: bool,
}

/// Where a cell is. Its address is worked out only if there is a problem.
#[derive(Clone, Copy)]
struct CellPlace<'g, 'a> {
    grid: &'g Grid<'a>,
    row: u32,
    column: u32,
}

impl CellPlace<'_, '_> {
    fn address(self) -> Address {
        self.grid.address(self.row, self.column)
    }
}

/// Why a cell has no value.
#[derive(Clone)]
enum Misread {
    Mistake(Problem),
    /// It names a row of a table that could not be read, which has been reported already.
    AfterEarlierMistake,
}

impl ColumnReader {
    pub fn new(table: TableId, field: Option<&'static Column>, marks: DecimalMarks) -> Self {
        let is_lenient = field
            .is_none_or(|field| table == TableId::Orders || field.written == Written::IfPresent);
        Self {
            field,
            is_lenient,
            keeps_equals_sign: table == TableId::SpecialOrders
                && field.is_some_and(|field| field.name == "Change"),
            marks,
            known: HashMap::default(),
            problems: vec![],
            mistakes: 0,
            has_told: false,
        }
    }

    /// Hands over the column's problems.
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

    /// The decimal marks that a sheet shows, or else those of the workbook.
    fn marks_for(&self, grid: &Grid) -> DecimalMarks {
        if grid.marks() == DecimalMarks::default() {
            self.marks
        } else {
            grid.marks()
        }
    }

    /// Notes a problem that would be the same all down the column.
    pub fn tell_once(&mut self, problem: impl FnOnce() -> Problem) {
        if !std::mem::replace(&mut self.has_told, true) {
            self.problems.push(problem());
        }
    }
}

impl<'a> GameLoader<'a> {
    /// A cell's value. A mistake is noted in the reader, and gives [`Value::Unusable`].
    pub(super) fn read_cell(
        &mut self,
        reader: &mut ColumnReader,
        grid: &Grid<'a>,
        row: &'a Row,
        column: u32,
    ) -> Value {
        let Some(cell) = grid.cell(row, column) else {
            return Value::Blank;
        };
        let Some(field) = reader.field else {
            return cell::own(cell, || reader.marks_for(grid).decimal_comma());
        };
        if reader.mistakes > MOST_LISTED {
            return Value::Unusable("a value that was not read".into());
        }
        let place = CellPlace {
            grid,
            row: row.number,
            column,
        };
        let typed = settle_number(reader, field, cell, place).map_err(Misread::Mistake);
        let misread = match typed.and_then(|typed| self.read_typed(reader, field, typed, place)) {
            Ok(value) => return value,
            Err(misread) => misread,
        };
        if !reader.is_lenient {
            reader.mistakes += 1;
            if let Misread::Mistake(mut problem) = misread {
                if self.game.declared.is_added(field) {
                    problem = may_be_own(problem, field);
                }
                reader.problems.push(problem.at(place.address()));
            }
        }
        match cell::typed(cell) {
            Value::Unusable(what) => Value::Unusable(what),
            typed => Value::Unusable(
                format!("\"{}\", which cannot be read", self.game.show(&typed)).into(),
            ),
        }
    }

    /// What was typed, as the kind of value that its field holds.
    fn read_typed(
        &mut self,
        reader: &mut ColumnReader,
        field: &'static Column,
        typed: Value,
        place: CellPlace,
    ) -> Result<Value, Misread> {
        let named_table = match field.kind {
            Kind::Nation | Kind::Nations => Some(TableId::Nations),
            Kind::Place | Kind::Places => Some(TableId::Places),
            Kind::Type => Some(TableId::Types),
            _ => None,
        };
        match &typed {
            Value::Blank => return Ok(typed),
            Value::Unusable(what) => return Err(Misread::Mistake(cell::unusable(what))),
            // A blank Turn is filled in, so that its row runs only once.
            Value::Text(text) if field.name == "Turn" && read::is_dash(text) => {
                return Ok(Value::Blank);
            }
            _ if field.kind == Kind::TURN && ["Turn", "From", "Until"].contains(&field.name) => {
                return read::turn(&self.game, &typed).map_err(Misread::Mistake);
            }
            Value::Text(text) if field.kind == Kind::Text && !read::is_dash(text) => {
                return Ok(typed);
            }
            _ if named_table == Some(TableId::Places) && !self.game.has_map() => {
                if !self.broken.contains(&TableId::Places) {
                    reader.tell_once(|| no_map(field).at(place.address()));
                }
                return Ok(Value::Blank);
            }
            _ if named_table.is_none()
                && !matches!(field.kind, Kind::Choice(_) | Kind::Entry(_)) =>
            {
                return read::value(&self.game, &typed, field.kind).map_err(Misread::Mistake);
            }
            _ => {}
        }
        // Names repeat all down a column, so each is looked up once.
        let text = self.game.show(&typed);
        if let Some(known) = reader.known.get(&text) {
            return known.clone();
        }
        let is_broken = named_table.is_some_and(|table| self.broken.contains(&table));
        let read = match self.read_name(&text, field) {
            Ok(value) => Ok(value),
            Err(_) if is_broken => Err(Misread::AfterEarlierMistake),
            Err(problem) => Err(Misread::Mistake(problem)),
        };
        reader.known.insert(text, read.clone());
        read
    }

    /// A list of names less those that Aliases ignore, if it has any such.
    fn without_ignored(&self, text: &str, kind: Kind) -> Option<String> {
        let aliases = &self.book.aliases;
        if !name::split_list(text).any(|name| aliases.ignores(name)) {
            return None;
        }
        let mut names = name::split_names(text, &|name: &str| {
            aliases.ignores(name) || read::value(&self.game, &Value::text(name), kind).is_ok()
        });
        names.retain(|name| !aliases.ignores(name));
        Some(names.join(";"))
    }

    /// A list of places, with the name of each that it calls by its `Shape`.
    fn with_names_for_shapes(&self, list: &str) -> String {
        let place = |name: &str| {
            let by_shape = || self.places_by_shape.get(name).copied().map(PlaceId::at);
            self.game.find(name).or_else(by_shape)
        };
        let items = name::split_names(list, &|name| place(name).is_some());
        let names = items
            .into_iter()
            .map(|item| place(item).map_or(item, |place| self.game.name(place)));
        Vec::from_iter(names).join(";")
    }

    /// Reads a name or a list of names.
    fn read_name(&mut self, text: &str, field: &Column) -> Result<Value, Problem> {
        let without_ignored = self.without_ignored(text, field.kind);
        let text = without_ignored.as_deref().unwrap_or(text);
        let mut read = read::value(&self.game, &Value::text(text), field.kind);
        if read.is_err() && field.kind == Kind::Places {
            read = read::value(
                &self.game,
                &Value::text(self.with_names_for_shapes(text)),
                field.kind,
            );
        }
        read.or_else(|problem| {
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
    reader: &mut ColumnReader,
    field: &Column,
    cell: &Cell,
    place: CellPlace,
) -> Result<Value, Problem> {
    if let Some(formula) = cell.formula.as_deref().filter(|_| reader.keeps_equals_sign)
        && formula.chars().all(|c| c.is_ascii_digit() || c == '.')
    {
        return Ok(Value::text(format!("={formula}")));
    }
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
        let warning = dash_warning(field).map(|warning| warning.at(place.address()));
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
    let marks = reader.marks_for(place.grid);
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
        reader.problems.push(warning.at(place.address()).help(help));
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
