//! What the rows of the Special Orders sheet name in the game: their orders, nations and columns.

use crate::game::{Field, Game, NationId, SpecialOrderId, TableId, Value, read, special_order};
use crate::schema::name::NameIndex;
use crate::schema::{Kind, Problem, Text, name};

/// The sheet's rows, order by order.
pub fn rows_by_name(game: &Game) -> Vec<Vec<SpecialOrderId>> {
    let mut orders: Vec<Vec<SpecialOrderId>> = vec![];
    let mut positions = NameIndex::default();
    for row in game
        .all()
        .filter(|&row| !game.is_blank(row, special_order::NAME))
    {
        let name = game.get(row, special_order::NAME);
        match positions.get(&name).or_else(|| positions.only_alike(&name)) {
            Some(&position) => Vec::push(&mut orders[position], row),
            None => {
                positions.insert(&name, orders.len());
                orders.push(vec![row]);
            }
        }
    }
    orders
}

pub fn does_something(game: &Game, row: SpecialOrderId) -> bool {
    !game.is_blank(row, special_order::COLUMN)
        || !game.is_blank(row, special_order::NEWS)
        || !typed(game, row, special_order::CHANGE).is_empty()
}

/// A cell as text, in which a dash is a blank.
pub fn typed(game: &Game, row: SpecialOrderId, field: Field<SpecialOrderId, Value>) -> Text {
    let cell = game.get(row, field);
    game.show(&read::value(game, &cell, Kind::Text).unwrap_or(cell))
}

/// The nations that an `Open to` gives the order to. Those that hold its script have it already.
pub fn nations_in(game: &Game, typed: &str, has_script: bool) -> Result<Vec<NationId>, Problem> {
    match name::key(typed).as_str() {
        "" | "all" | "everyone" | "everybody" => Ok(game.all().collect()),
        "holders" if has_script => Ok(vec![]),
        _ => {
            let is_nation = |name: &str| game.find::<NationId>(name).is_some();
            let names = name::split_names(typed, &is_nation).into_iter();
            names.map(|name| game.named(name)).collect()
        }
    }
}

/// The slot of the column that a row changes. It must be there already, so that a slip makes no new one.
pub fn column_in(game: &Game, table: TableId, typed: &str) -> Result<usize, Problem> {
    let columns = game.table(table);
    match columns.find_slot(game.unalias(typed)) {
        _ if typed.is_empty() => {
            Err(Problem::error("Column is blank").help("name the column that Change is for"))
        }
        Some(0) => Err(
            Problem::error(format!("no order can change {typed}, which names the row"))
                .help("name another column"),
        ),
        Some(slot) => Ok(slot),
        None => {
            let names = columns.slots().iter().map(|slot| slot.name.as_str());
            let help = name::did_you_mean(typed, names).unwrap_or_else(|| {
                "add it to that sheet, or see that Who is right: a target is a nation".into()
            });
            Err(
                Problem::error(format!("{} has no column called \"{typed}\"", table.name()))
                    .help(help),
            )
        }
    }
}

/// What a column holds. One of the GM's own holds numbers if it has some and nothing else, so that a slip in a number
/// is not written in as text.
pub fn kind_of_column(game: &Game, table: TableId, slot: usize) -> Kind {
    let rows = game.table(table);
    let cells = (0..rows.len()).map(|index| rows.value(index, slot));
    let mut filled = cells.filter(|cell| !cell.is_blank()).peekable();
    let has_only_numbers =
        filled.peek().is_some() && filled.all(|cell| matches!(cell, Value::Number(_)));
    match rows.slots()[slot].kind() {
        Kind::Any if has_only_numbers => Kind::NUMBER,
        kind => kind,
    }
}
