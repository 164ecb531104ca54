//! How the nations stand after a turn, kept from turn to turn for the charts.

use serde::{Deserialize, Serialize};

use crate::game::{NationId, RowId, UnitId, nation};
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
}

/// Every nation after this turn, in row order.
pub fn standings(Outcome { game, record }: &Outcome) -> Vec<Standing> {
    let mut totals = vec![(0_i64, 0_i64, Decimal::ZERO); game.all::<NationId>().len()];
    for unit in game.all::<UnitId>() {
        let (units, men, _) = &mut totals[game.nation_of(unit).index()];
        *units += game.count(unit);
        *men = men.saturating_add(game.men_in_all(&[unit]));
    }
    for bill in &record.bills {
        let (_, _, paid) = &mut totals[bill.nation.index()];
        *paid = paid.saturating_add(bill.each.saturating_mul(bill.count.into()));
    }
    let standing = |(nation, (units, men, paid)): (NationId, (i64, i64, Decimal))| Standing {
        turn: record.turn,
        nation: game.name(nation).into(),
        treasury: game.get(nation, nation::TREASURY).map(number::to_float),
        units,
        men,
        maintenance: number::to_float(paid),
    };
    game.all().zip(totals).map(standing).collect()
}
