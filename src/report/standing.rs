//! How the nations stand after a turn, kept from turn to turn for the charts.

use serde::{Deserialize, Serialize};

use crate::game::{Game, NationId, RowId, UnitId, nation};
use crate::schema::{Decimal, Text, number};
use crate::turn::Outcome;

/// One nation after one turn.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub turn: i64,
    pub nation: Text,
    /// `None` if it keeps none.
    pub treasury: Option<f64>,
    pub units: i64,
    pub men: i64,
    pub maintenance: f64,
    /// Its player gave no order. Older records do not say.
    #[serde(default)]
    pub is_silent: bool,
}

/// Every nation after this turn, in row order.
pub fn standings(Outcome { game, record }: &Outcome) -> Vec<Standing> {
    let mut paid = vec![Decimal::ZERO; game.all::<NationId>().len()];
    for bill in &record.bills {
        let paid = &mut paid[bill.nation.index()];
        *paid = paid.saturating_add(bill.each.saturating_mul(bill.count.into()));
    }
    let mut standings = standings_in(game, record.turn, paid);
    for nation in &record.silent {
        standings[nation.index()].is_silent = true;
    }
    standings
}

/// Every nation as a game has it after a turn, in row order. `paid` has each one's maintenance.
pub(super) fn standings_in(
    game: &Game,
    turn: i64,
    paid: impl IntoIterator<Item = Decimal>,
) -> Vec<Standing> {
    let mut standings = vec![];
    for (nation, paid) in game.all::<NationId>().zip(paid) {
        standings.push(Standing {
            turn,
            nation: game.name(nation).into(),
            treasury: game.get(nation, nation::TREASURY).map(number::to_float),
            units: 0,
            men: 0,
            maintenance: number::to_float(paid),
            is_silent: false,
        });
    }
    for unit in game.all::<UnitId>() {
        let standing = &mut standings[game.nation_of(unit).index()];
        standing.units += game.count(unit);
        standing.men = standing.men.saturating_add(game.men_in_all(&[unit]));
    }
    standings
}
