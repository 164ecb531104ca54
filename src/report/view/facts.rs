//! The record of a turn, sorted once by nation and by battle so that no reader has to search all of it.

use std::collections::BTreeMap;
use std::iter::repeat;

use super::{ReportReader, View};
use crate::game::{Game, NationId, OrderId, PlaceId, RowId, UnitId, nation, unit};
use crate::report::standing::standings_in;
use crate::report::{Played, Standing, standings};
use crate::schema::Decimal;
use crate::turn::dice::{Owner, Roll};
use crate::turn::{BattleId, Bill, Booking, Closed, Remark, Role, When, Working, rows_for};

/// All that happened in a turn, ready to be cut down for each reader.
pub struct TurnFacts<'a> {
    pub(super) played: &'a Played<'a>,
    pub(super) nations: Vec<NationFacts<'a>>,
    pub(super) battles: Vec<FiguresAndRolls<'a>>,
    /// The rolls that belong to no battle or nation.
    pub(super) gm_rolls: Vec<&'a Roll>,
    /// By place, then nation.
    pub(super) stacks: Vec<Stack>,
    /// Each nation's steps from one place to another, and whether any open unit took them.
    pub(super) steps: BTreeMap<MapStep, bool>,
    /// How each nation stands after the turn, and how it stood at its start but for maintenance.
    pub(super) standings: Vec<Standing>,
    pub(super) first_standings: Vec<Standing>,
}

/// The part of the record that concerns one nation.
#[derive(Default)]
pub(super) struct NationFacts<'a> {
    pub orders: Vec<&'a Closed>,
    pub battles: Vec<BattleId>,
    /// Its figures and rolls outside battles.
    pub sums: FiguresAndRolls<'a>,
    pub ledger: Vec<&'a Booking>,
    pub bills: Vec<&'a Bill>,
    /// Its rows after the turn, living or not, with the parts of a split row side by side.
    pub units: Vec<UnitId>,
    /// The rows of Orders that it gives in every turn to come.
    pub standing_orders: Vec<OrderId>,
}

/// The figures and rolls of one battle, or of one nation outside battles.
#[derive(Default)]
pub(super) struct FiguresAndRolls<'a> {
    pub workings: Vec<&'a Working>,
    pub rolls: Vec<&'a Roll>,
    pub remarks: Vec<&'a Remark>,
}

/// A nation's way from one place to another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MapStep {
    pub nation: NationId,
    pub from: PlaceId,
    pub to: PlaceId,
    pub is_retreat: bool,
}

/// A nation's units in a place.
pub(super) struct Stack {
    pub place: PlaceId,
    pub nation: NationId,
    pub all: i64,
    /// Those that are open or revealed.
    pub seen: i64,
}

impl<'a> TurnFacts<'a> {
    pub fn of(played: &'a Played<'a>) -> Self {
        let game = &played.outcome.game;
        let record = &played.outcome.record;
        let mut facts = Self {
            played,
            nations: game
                .all::<NationId>()
                .map(|_| NationFacts::default())
                .collect(),
            battles: record
                .battles
                .iter()
                .map(|_| FiguresAndRolls::default())
                .collect(),
            gm_rolls: vec![],
            stacks: stacks(game),
            steps: BTreeMap::new(),
            standings: standings(played.outcome),
            first_standings: standings_in(played.before, record.turn - 1, repeat(Decimal::ZERO)),
        };
        facts.sort_by_nation();
        facts.sort_sums();
        for step in &record.moves {
            // An attack shows where covert units stand, and not the way that they came.
            let is_open = !was_covert(game, step.unit, step.nation);
            let step = MapStep {
                nation: step.nation,
                from: step.from,
                to: step.to,
                is_retreat: step.is_retreat,
            };
            *facts.steps.entry(step).or_default() |= is_open;
        }
        facts
    }

    /// What `reader` may know.
    pub fn view(&'a self, reader: ReportReader) -> View<'a> {
        let game = &self.played.outcome.game;
        let record = &self.played.outcome.record;
        let mut view = View {
            facts: self,
            game,
            record,
            reader,
            sights: vec![],
        };
        view.sights = view.survey_battles();
        view
    }

    /// Sorts the orders, battles, money and units by nation.
    fn sort_by_nation(&mut self) {
        let game = &self.played.outcome.game;
        let record = &self.played.outcome.record;
        let nations = &mut self.nations;
        for order in &record.orders {
            if let Some(nation) = order.nation {
                nations[nation.index()].orders.push(order);
            }
        }
        for (index, battle) in record.battles.iter().enumerate() {
            for role in Role::BOTH {
                for party in &battle.side(role).parties {
                    nations[party.nation.index()].battles.push(BattleId(index));
                }
            }
        }
        for booking in &record.ledger {
            nations[booking.nation.index()].ledger.push(booking);
        }
        for bill in &record.bills {
            nations[bill.nation.index()].bills.push(bill);
        }
        for unit in game.all() {
            nations[game.nation_of(unit).index()].units.push(unit);
        }
        for (row, nation) in rows_for(game, |when| when == When::Every) {
            nations[nation.index()].standing_orders.push(row);
        }
        for nation in nations {
            nation.battles.dedup();
            game.sort_units(&mut nation.units);
        }
    }

    /// Sorts the figures and rolls by battle, and those outside battles by nation.
    fn sort_sums(&mut self) {
        let record = &self.played.outcome.record;
        for working in &record.workings {
            let sums = match working.about.battle {
                Some((battle, _)) => &mut self.battles[battle.0],
                None => &mut self.nations[working.about.nation.index()].sums,
            };
            sums.workings.push(working);
        }
        for remark in &record.remarks {
            if let Some((battle, _)) = remark.about.battle {
                self.battles[battle.0].remarks.push(remark);
            }
        }
        for roll in &record.rolls {
            match record.streams[roll.stream.0].owner {
                Owner::Battle(battle) => self.battles[battle.0].rolls.push(roll),
                Owner::Nation(nation) => self.nations[nation.index()].sums.rolls.push(roll),
                Owner::Gm => self.gm_rolls.push(roll),
            }
        }
    }
}

/// Whether a row was covert while `owner` had it. It may have changed hands since.
pub(super) fn was_covert(game: &Game, unit: UnitId, owner: NationId) -> bool {
    game.get(unit, unit::COVERT)
        .unwrap_or_else(|| game.get(owner, nation::COVERT))
}

/// Each nation's units in each place, by place and then nation.
fn stacks(game: &Game) -> Vec<Stack> {
    let mut stacks = vec![];
    for unit in game.all::<UnitId>() {
        let all = game.count(unit);
        if let Some(place) = game.place_of(unit)
            && all > 0
        {
            let seen = if game.is_hidden(unit) { 0 } else { all };
            let nation = game.nation_of(unit);
            stacks.push(Stack {
                place,
                nation,
                all,
                seen,
            });
        }
    }
    // So far each row has a stack of its own. Those of one nation in one place are added up.
    stacks.sort_unstable_by_key(|stack| (stack.place, stack.nation));
    stacks.dedup_by(|next, kept| {
        let is_same = (next.place, next.nation) == (kept.place, kept.nation);
        if is_same {
            kept.all += next.all;
            kept.seen += next.seen;
        }
        is_same
    });
    stacks
}
