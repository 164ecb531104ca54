//! Games that each have very many of one thing, to show that no cost grows as the square of their number.

use std::fs;
use std::path::Path;

use crate::games::{SEED, Sheet, save, table};

/// How many places lie along each side of a map that does not grow.
const MAP_SIDE: usize = 20;
const SCRIPT: &str = r#"fn turn_start(me) {
    for unit in me.units { unit["Extra"] = sheet("Roll").lookup("Unit", unit.id)["Pay"] + me.men; }
}"#;

/// What a game has many of.
#[derive(Clone, Copy)]
pub enum Crowd {
    MisspeltNames,
    ScriptLookups,
    /// A formula in each row of Units, in which `#` is the row's number.
    Formula(&'static str),
    /// One order for each row of one army, in a format.
    OrdersOnAnArmy(u32),
    /// One order, given once for each row of the army that it names, in a format.
    RepeatedOrder(&'static str, u32),
    /// Marches across a map of one size, in a format.
    LongMarches(u32),
    /// Marches across a map that has a place for each.
    MarchesAndPlaces,
}

/// Each crowd, with its name and its smaller size.
pub const CROWDS: &[(&str, Crowd, usize)] = &[
    ("misspelt names", Crowd::MisspeltNames, 2000),
    (
        "lookups and headcounts in a script",
        Crowd::ScriptLookups,
        2000,
    ),
    (
        "rows with a whole-column `VLOOKUP`",
        Crowd::Formula("=VLOOKUP(A#,Roll!A:B,2,FALSE)*D#"),
        2000,
    ),
    (
        "rows with `INDEX` and `MATCH`",
        Crowd::Formula("=INDEX(Roll!B:B,MATCH(A#,Roll!A:A,0))*D#"),
        2000,
    ),
    (
        "rows with a running `SUM`",
        Crowd::Formula("=SUM($D$2:D#)"),
        2000,
    ),
    (
        "rows with a `SUMIF`",
        Crowd::Formula("=SUMIF(A:A,A#,D:D)"),
        2000,
    ),
    (
        "orders on one army, format 1",
        Crowd::OrdersOnAnArmy(1),
        2000,
    ),
    (
        "orders on one army, format 2",
        Crowd::OrdersOnAnArmy(2),
        2000,
    ),
    (
        "orders that count units off one army, format 1",
        Crowd::RepeatedOrder("Move|Main|Town 1|1", 1),
        2000,
    ),
    (
        "orders that count units off one army, format 2",
        Crowd::RepeatedOrder("Move|Main|Town 1|1", 2),
        2000,
    ),
    (
        "orders that disband a unit of one army",
        Crowd::RepeatedOrder("Disband|Main||1", 2),
        2000,
    ),
    (
        "orders that move the same whole army",
        Crowd::RepeatedOrder("Move|Main|Town 1", 2),
        2000,
    ),
    ("long marches, format 1", Crowd::LongMarches(1), 2000),
    ("long marches, format 2", Crowd::LongMarches(2), 2000),
    (
        "long marches, on a map of as many places",
        Crowd::MarchesAndPlaces,
        400,
    ),
];

impl Crowd {
    /// Writes a game of one nation, with so many rows of units.
    pub fn write(self, size: usize, path: &Path) {
        let mut sheets = vec![
            self.settings(),
            self.nations(),
            places(self.map_side(size)),
            self.units(size),
            self.orders(size),
        ];
        if matches!(self, Self::ScriptLookups | Self::Formula(_)) {
            let rows = (0..size).rev().map(|at| format!("U{at}|{}", at % 7));
            sheets.push(table("Roll", "Unit|Pay", rows));
        }
        if let Self::ScriptLookups = self {
            let scripts = path.with_file_name("scripts");
            fs::create_dir(&scripts).unwrap();
            fs::write(scripts.join("muster.rhai"), SCRIPT).unwrap();
        }
        save(&sheets, path);
    }

    fn map_side(self, size: usize) -> usize {
        match self {
            Self::MarchesAndPlaces => size.isqrt(),
            _ => MAP_SIDE,
        }
    }

    fn settings(self) -> Sheet {
        let format = match self {
            Self::OrdersOnAnArmy(format)
            | Self::RepeatedOrder(_, format)
            | Self::LongMarches(format) => format,
            _ => 2,
        };
        let rows = format!("Rules|regiments\nFormat|{format}\nSeed|{SEED}\nMaps|none\nPages|none");
        table("Game", "Setting|Value", rows.lines().map(String::from))
    }

    fn nations(self) -> Sheet {
        let ability = if let Self::ScriptLookups = self {
            "Muster"
        } else {
            ""
        };
        let row = format!("Albion|1000000|1000000|{ability}");
        table(
            "Nations",
            "Nation|Treasury|Orders per turn|Abilities",
            [row].into_iter(),
        )
    }

    fn units(self, size: usize) -> Sheet {
        let rows = (0..size).map(|at| {
            let rest = match self {
                Self::LongMarches(_) | Self::MarchesAndPlaces => {
                    format!("Town {}|Army {at}", at % self.map_side(size).pow(2))
                }
                Self::Formula(text) => {
                    format!("Town 0|Main|{}", text.replace('#', &(at + 2).to_string()))
                }
                _ => "Town 0|Main".to_owned(),
            };
            format!("U{at}|Albion|Infantry Brigade|1|2000|{rest}")
        });
        table("Units", "ID|Nation|Type|Count|Men|Place|Army|Extra", rows)
    }

    fn orders(self, size: usize) -> Sheet {
        let side = self.map_side(size);
        let places = side.pow(2);
        let rows = (0..size).filter_map(|at| match self {
            Self::MisspeltNames => Some(format!("Move|Ux{at}q|Town 1")),
            Self::OrdersOnAnArmy(_) => Some(format!("Move|U{at}|Town 1")),
            Self::RepeatedOrder(order, _) => Some(order.to_owned()),
            Self::LongMarches(_) | Self::MarchesAndPlaces => {
                let far_away = (at + places / 2 + side / 2) % places;
                Some(format!("Move|Army {at}|Town {far_away}"))
            }
            // It changes a cell that the running totals read.
            Self::ScriptLookups | Self::Formula(_) => (at == 0).then(|| "Disband|U0".to_owned()),
        });
        let rows = rows.map(|order| format!("1|Albion|{order}"));
        table("Orders", "Turn|Nation|Order|Units|Place|Count", rows)
    }
}

/// A square grid.
fn places(side: usize) -> Sheet {
    let rows = (0..side.pow(2)).map(|at| {
        let left = (at % side > 0).then(|| at - 1);
        let neighbours = [left, at.checked_sub(side)].into_iter().flatten();
        let neighbours: Vec<String> = neighbours.map(|next| format!("Town {next}")).collect();
        format!("Town {at}|Albion|{}", neighbours.join("; "))
    });
    table("Places", "Place|Owner|Neighbours", rows)
}
