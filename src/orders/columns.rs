//! What each column of a submission holds.

use super::{FIELDS, stamp};
use crate::game::{Game, OwnTable, Value, order};
use crate::schema::{Column, name};
use crate::turn::options;

/// The meaning of a header.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ColumnRole {
    Turn,
    Nation,
    Key,
    /// When a form service took the response.
    Stamp,
    /// Yes for a standing order, where `Turn` must hold a number.
    Standing,
    /// Orders in the player's own words.
    Post,
    /// The index of one of [`FIELDS`].
    Field(usize),
    Option(&'static Column),
    /// Known, and of no use to the turn.
    Ignored,
    Unknown,
}

/// The columns of a table of orders. A response to a Google Form may hold several orders side by side.
#[derive(Debug, Default)]
pub struct SubmissionColumns {
    /// The role of each header.
    pub roles: Vec<ColumnRole>,
    /// For each order of a row, the indices of its headers.
    pub orders: Vec<Vec<usize>>,
}

impl SubmissionColumns {
    /// `None` if no column names an order or holds a post.
    pub fn of(game: &Game, table: &OwnTable) -> Option<Self> {
        let mut columns = Self::default();
        let mut numbers = vec![];
        for (index, header) in table.headers.iter().enumerate() {
            let (role, number) = read_header(game, header);
            columns.roles.push(role);
            if matches!(
                role,
                ColumnRole::Field(_) | ColumnRole::Option(_) | ColumnRole::Standing
            ) {
                let order = columns.order_for(role, number, &mut numbers);
                columns.orders[order].push(index);
            }
        }
        columns.find_services_columns(table);
        let has_orders = [ColumnRole::Field(0), ColumnRole::Post]
            .iter()
            .any(|role| columns.roles.contains(role));
        has_orders.then_some(columns)
    }

    /// Finds the columns that a form service puts before the questions. Their headers are in the GM's language,
    /// so they are known by what they hold.
    fn find_services_columns(&mut self, table: &OwnTable) {
        let first_question = self.roles.iter().position(is_question).unwrap_or(0);
        let times: Vec<usize> = (0..first_question)
            .filter(|&index| self.roles[index] != ColumnRole::Ignored)
            .filter(|&index| self.roles[index] == ColumnRole::Stamp || holds_times(table, index))
            .collect();
        let (stamp, fixed_count) = match *times {
            [] => return,
            // Microsoft Forms: ID, start time, completion time, email, name, and perhaps the time of an edit.
            [start, completion, ..] if completion == start + 1 => (completion, completion + 3),
            [stamp, ..] => (stamp, 0),
        };
        if !self.is_export() {
            self.roles[stamp] = ColumnRole::Stamp;
        }
        for index in 0..first_question {
            let is_fixed =
                index < fixed_count || times.contains(&index) || holds_emails(table, index);
            if is_fixed && self.roles[index] == ColumnRole::Unknown {
                self.roles[index] = ColumnRole::Ignored;
            }
        }
    }

    /// The first header that has a role.
    pub fn find(&self, role: ColumnRole) -> Option<usize> {
        self.roles.iter().position(|&known| known == role)
    }

    /// Whether they are those of an export, which gains a row with each response.
    pub fn is_export(&self) -> bool {
        self.roles.contains(&ColumnRole::Stamp)
    }

    /// The order that a column belongs to: the last with its number, unless that has such a column already.
    fn order_for(
        &mut self,
        role: ColumnRole,
        number: Option<u32>,
        numbers: &mut Vec<Option<u32>>,
    ) -> usize {
        let number = number.filter(|&number| number != 1);
        let last = numbers.iter().rposition(|&known| known == number);
        let lacks_it = |&order: &usize| {
            self.orders[order]
                .iter()
                .all(|&index| self.roles[index] != role)
        };
        last.filter(lacks_it).unwrap_or_else(|| {
            numbers.push(number);
            self.orders.push(vec![]);
            self.orders.len() - 1
        })
    }
}

/// A time that falls on midnight shows as a bare date, so most of a column's cells are enough.
fn holds_times(table: &OwnTable, index: usize) -> bool {
    mostly_holds(table, index, stamp::looks_like_one)
}

fn holds_emails(table: &OwnTable, index: usize) -> bool {
    mostly_holds(table, index, |text| {
        text.contains('@') && !text.contains(' ')
    })
}

/// Whether a column has anything in it, and at least half of that passes a test.
fn mostly_holds(table: &OwnTable, index: usize, test: impl Fn(&str) -> bool) -> bool {
    let cells = table.rows.iter().map(|row| &row.values[index]);
    let filled = cells.clone().filter(|cell| !cell.is_blank()).count();
    let passing = cells
        .filter(|cell| matches!(cell, Value::Text(text) if test(text)))
        .count();
    passing > 0 && 2 * passing >= filled
}

/// The role of `Place 2 (where to?)`, and the number of its order.
fn read_header(game: &Game, header: &str) -> (ColumnRole, Option<u32>) {
    let whole = role(game, header);
    if whole != ColumnRole::Unknown {
        return (whole, None);
    }
    let (bare, note) = header.split_once(['(', '[']).unwrap_or((header, ""));
    let digits = |text: &str| {
        text.split(|c: char| !c.is_ascii_digit())
            .find_map(|run| run.parse().ok())
    };
    let number = digits(bare).or_else(|| note.trim_matches([')', ']', ' ']).parse().ok());
    let words: String = bare
        .chars()
        .filter(|c| !c.is_ascii_digit() && !"#:?*.".contains(*c))
        .collect();
    let words = words.trim().to_lowercase();
    let words = ["your ", "which "]
        .iter()
        .find_map(|start| words.strip_prefix(start))
        .unwrap_or(&words);
    (role(game, words), number)
}

fn role(game: &Game, words: &str) -> ColumnRole {
    let key = name::key(game.unalias(words));
    let is_called = |column: &Column| column.names().any(|known| name::key(known) == key);
    let is_field = |slot: usize| is_called(&order::COLUMNS[slot]);
    match key.as_str() {
        "orderkey" | "key" | "password" => ColumnRole::Key,
        "timestamp" | "completiontime" => ColumnRole::Stamp,
        "standing" | "standingorder" | "everyturn" => ColumnRole::Standing,
        "turnnumber" => ColumnRole::Turn,
        "post" => ColumnRole::Post,
        "orders" => ColumnRole::Field(0),
        "ignore" | "result" | "email" | "emailaddress" | "username" => ColumnRole::Ignored,
        _ if is_field(order::TURN.slot) => ColumnRole::Turn,
        _ if is_field(order::NATION.slot) => ColumnRole::Nation,
        _ => match FIELDS.iter().position(|field| is_field(field.slot)) {
            Some(index) => ColumnRole::Field(index),
            None => options(game.declared)
                .find(|option| is_called(option))
                .map_or(ColumnRole::Unknown, ColumnRole::Option),
        },
    }
}

/// Whether a column answers one of the GM's questions.
fn is_question(role: &ColumnRole) -> bool {
    !matches!(
        role,
        ColumnRole::Unknown | ColumnRole::Ignored | ColumnRole::Stamp
    )
}
