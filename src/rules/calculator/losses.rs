//! Makes one `losses` figure of what the calculator gives for a side, and shares it among the side's units.

use super::take::{LossKind, LossMeasure};
use crate::game::{Game, UnitId};
use crate::schema::{Address, Decimal, Text, number};
use crate::turn::{Amount, BattleId, Figure, Role, Turn};

/// What one cell says that some rows lose.
pub struct LossPart {
    units: Vec<UnitId>,
    /// In men, where a unit that has none counts as one.
    heads: Decimal,
    /// Whether the units go whole, and are not each thinned.
    takes_whole_units: bool,
    working: Figure,
}

impl LossPart {
    /// `side` is all the rows of the side, and `number` what `cell` gave.
    pub fn of(
        game: &Game,
        side: &[UnitId],
        kind: LossKind,
        number: Decimal,
        cell: &Address,
    ) -> Self {
        let mut units = side.to_vec();
        units.retain(|&unit| kind.unit_type.is_none() || game.type_of(unit) == kind.unit_type);
        let all = game.heads(&units);

        // The label is for players too. So it names no type, which may be a hidden unit's, and no word of the GM's tab.
        let given =
            |label: &str| Amount::new(number, Text::new(label)).with_source(Some(cell.clone()));
        let mut working = match kind.measure {
            LossMeasure::Men => Figure::of("losses", given("by the calculator")),
            LossMeasure::Units => {
                let heads = heads_of_first(game, &units, number::whole(number));
                let label = format!(
                    "in {}, by the calculator",
                    number::counted(number::whole(number), "unit")
                );
                Figure::of("losses", given(&label).map(|_| heads.into()))
            }
            LossMeasure::Share | LossMeasure::Percent => {
                let mut working = Figure::of("losses", Amount::new(all, "in the field"));
                working.times(given("by the calculator"));
                working
            }
        };
        // What one type cannot lose does not fall on the others.
        if kind.unit_type.is_some() {
            working.at_most(Amount::new(all, "of that type"));
        }
        // Those lines would count hidden units for the enemy.
        if side.iter().any(|&unit| game.is_hidden(unit)) {
            working = Figure::of(
                "losses",
                given("by the calculator").map(|_| working.value()),
            );
        }
        Self {
            units,
            heads: working.value(),
            takes_whole_units: kind.measure == LossMeasure::Units,
            working,
        }
    }
}

/// The men of the first so many units of some rows.
fn heads_of_first(game: &Game, units: &[UnitId], count: i64) -> i64 {
    let mut left = count;
    let mut heads = 0;
    for &unit in units {
        let taken = left.min(game.count(unit));
        heads += taken * game.men(unit).max(1);
        left -= taken;
    }
    heads
}

/// A side's losses in all, once abilities have had their say.
pub fn total(turn: &mut Turn, battle: BattleId, role: Role, parts: &[LossPart]) -> i64 {
    let mut workings = parts.iter().map(|part| part.working.clone());
    let mut losses = workings.next().unwrap_or_else(|| Figure::new("losses"));
    for working in workings {
        losses.add(working);
    }
    turn.work_losses(battle, role, losses)
}

/// Takes `total` from a side, with each part's rows bearing as much of it as the calculator gave them.
pub fn share(turn: &mut Turn, battle: BattleId, role: Role, parts: &[LossPart], total: i64) {
    let mut losses_left = total;
    let mut weight_left: Decimal = parts.iter().map(|part| part.heads).sum();
    for part in parts {
        let share = number::share(part.heads, weight_left).saturating_mul(losses_left.into());
        let mut due = number::whole(share).min(turn.game.heads(&part.units));
        weight_left -= part.heads;
        losses_left -= due;
        if !part.takes_whole_units {
            turn.share_losses(battle, role, &part.units, due);
            continue;
        }
        for &unit in &part.units {
            let each = turn.game.men(unit).max(1);
            let whole = turn.game.count(unit).min(due / each);
            let nation = turn.game.nation_of(unit);
            turn.game.end_units(unit, whole, "destroyed");
            turn.battle_mut(battle)
                .add_losses(role, nation, whole * each);
            due -= whole * each;
        }
        losses_left += due;
    }
    // An ability may have raised the total past what those rows could bear.
    let survivors = turn.survivors_of(battle, role);
    turn.share_losses(battle, role, &survivors, losses_left);
}
