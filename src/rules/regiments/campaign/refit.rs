//! The orders that change units which a nation already has: `Upgrade`, `Reinforce`, `Abandon`, `Assign`.

use super::Regiments;
use super::declared::{unit, unit_type};
use super::limits::{Draft, check_owner};
use super::recruit::make_ready;
use super::troops::{Arm, CampaignTroop, Class};
use crate::game::{Game, RowId, TypeId, UnitId, Value};
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, Text};
use crate::turn::{About, Ending, Order, Turn, Verdict, shared_orders};

/// The decimal places to which a share of a cost is rounded, since a third has no last one.
const COST_PLACES: u32 = 6;

impl Regiments {
    /// The first unit's row becomes the new unit, so that it keeps its ID, its name and the GM's own columns.
    pub(super) fn upgrade(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let kind: TypeId = order.needed_target()?;
        let units = turn.pick_whole_units(order, &order.units)?;
        let &first = units
            .first()
            .ok_or_else(|| Ending::lapsed("no unit is left"))?;
        self.check_upgrade(turn, order, &units, kind)?;

        let about = About {
            unit_type: Some(kind),
            ..About::unit(&turn.game, first)
        };
        let new = turn.price(kind).map(|price| turn.cost(price, &about))?;
        let old: Decimal = units
            .iter()
            .map(|&unit| worth(turn, unit, turn.game.men(unit)))
            .sum();
        let cost = (new - old).max(Decimal::ZERO);
        let name = turn.game.name(kind).to_owned();
        turn.spend(order, cost, &format!("the upgrade to {name}"))?;

        let game = &mut turn.game;
        let count = counted(game.count_all(&units), "unit");
        let id = game.name(first).to_owned();
        units[1..]
            .iter()
            .for_each(|&unit| game.end_row(unit, &format!("combined into {id}")));
        game.set(first, unit::TYPE, Some(kind));
        game.set(first, unit::COUNT, 1);
        game.set(first, unit::MEN, None);
        game.put(first.any(), unit::QUALITY.slot, Value::Blank);
        let ready = make_ready(
            game,
            first,
            if cost.is_zero() {
                0
            } else {
                self.rules.upgrade_time.whole()
            },
        );
        let cost = show(cost);
        let new = show(new);
        let old = show(old);
        Ok(Ending::done(format!(
            "{count} became {id}, {name}, for {cost} ({new} less their worth of {old}); {ready}"
        )))
    }

    fn check_upgrade(
        &self,
        turn: &mut Turn,
        order: &Order,
        units: &[UnitId],
        kind: TypeId,
    ) -> Result<(), Ending> {
        let game = &turn.game;
        let troop = self.troops.of_type(kind);
        let first = units[0];
        if !can_be_upgraded(troop) {
            return refuse_upgrade(format!(
                "units become professionals or militia, and {} is neither",
                game.name(kind)
            ));
        }
        for &unit in units {
            if !can_be_upgraded(self.troops.of(game, unit)) {
                return refuse_upgrade(format!(
                    "{} is neither professional nor militia",
                    game.name(unit)
                ));
            } else if !self.troops.is_ready(game, unit) {
                return refuse_upgrade(format!("{} is not ready yet", game.name(unit)));
            } else if game.place_of(unit) != game.place_of(first) {
                return refuse_upgrade(format!(
                    "{} and {} are not in one place",
                    game.name(first),
                    game.name(unit)
                ));
            }
        }
        self.check_not_besieged(game, order, game.place_of(first))?;
        self.check_tl(game, order, kind)?;
        if troop.arm == Arm::Engineers {
            let army = game.get(first, unit::ARMY);
            self.check_engineers(game, order, 1 - self.engineers_in(game, units))?;
            self.check_army(
                game,
                order,
                &army,
                1 - self.engineers_in(game, &in_army(game, units, &army)),
            )?;
        }
        // The old units' men leave the limits as the new unit's join them.
        let old = units
            .iter()
            .filter_map(|&unit| Draft::like(game, unit, -game.men_in_all(&[unit])));
        let new = Draft::like(game, first, troop.men).map(|draft| Draft { kind, ..draft });
        let drafts: Vec<Draft> = old.chain(new).collect();
        self.check_manpower(turn, order, &drafts)
    }

    pub(super) fn reinforce(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let mut units = turn.pick_whole_units(order, &order.units)?;
        let game = &turn.game;
        for &unit in &units {
            check_owner(game, order, game.place_of(unit))?;
            self.check_not_besieged(game, order, game.place_of(unit))?;
        }
        units.retain(|&unit| missing(game, unit) > 0);
        let drafts: Vec<Draft> = units
            .iter()
            .filter_map(|&unit| Draft::like(game, unit, missing(game, unit) * game.count(unit)))
            .collect();
        if drafts.is_empty() {
            return Err(Ending::done(
                "they are at full strength already, so it cost nothing",
            ));
        }
        self.check_manpower(turn, order, &drafts)?;
        let men = counted(
            drafts
                .iter()
                .fold(0, |men, draft| draft.men.saturating_add(men)),
            "man",
        );
        let cost: Decimal = units
            .iter()
            .map(|&unit| worth(turn, unit, missing(&turn.game, unit)))
            .sum();
        turn.spend(order, cost, &format!("{men} as reinforcements"))?;
        units
            .iter()
            .for_each(|&unit| turn.game.set(unit, unit::MEN, None));
        Ok(Ending::done(format!("{men} joined, for {}", show(cost))))
    }

    pub(super) fn abandon(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let units = turn.pick_whole_units(order, &order.units)?;
        let game = &mut turn.game;
        let mut told = vec![];
        for unit in units {
            let becomes = game
                .type_of(unit)
                .and_then(|kind| game.get(kind, unit_type::BECOMES));
            let Some(kind) =
                becomes.filter(|_| self.troops.of(game, unit).class == Class::Fortification)
            else {
                return Err(Ending::rejected(
                    "abandon",
                    format!("{} is not a fortress or a fort", game.name(unit)),
                ));
            };
            game.set(unit, unit::MEN, Some(game.men(unit)));
            game.set(unit, unit::TYPE, Some(kind));
            told.push(format!("{} is now {}", game.name(unit), game.name(kind)));
        }
        Ok(Ending::done(told.join("; ")))
    }

    pub(super) fn assign(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let army: Text = order.target().unwrap_or_default();
        let units = turn.pick_units(order, &order.units)?;
        let game = &turn.game;
        let joining = self.engineers_in(game, &units)
            - self.engineers_in(game, &in_army(game, &units, &army));
        self.check_army(game, order, &army, joining)?;
        Ok(shared_orders::put_in_army(&mut turn.game, &units, &army))
    }
}

fn can_be_upgraded(troop: &CampaignTroop) -> bool {
    matches!(troop.class, Class::Professional | Class::Militia)
}

fn refuse_upgrade(why: String) -> Result<(), Ending> {
    Err(Ending::rejected("upgrade", why))
}

/// The share of a row's cost that `men` in each of its units stand for.
fn worth(turn: &mut Turn, unit: UnitId, men: i64) -> Decimal {
    let Some(Ok(price)) = turn.game.type_of(unit).map(|kind| turn.price(kind)) else {
        return Decimal::ZERO;
    };
    let each = turn.cost(price, &About::unit(&turn.game, unit));
    let in_all = each.saturating_mul((men * turn.game.count(unit)).into());
    number::round(
        number::share(in_all, turn.game.full_strength(unit)),
        COST_PLACES,
    )
    .min(number::LARGEST.into())
}

/// The men that each unit of a row is short of its full strength.
fn missing(game: &Game, unit: UnitId) -> i64 {
    game.full_strength(unit) - game.men(unit)
}

fn in_army(game: &Game, units: &[UnitId], army: &str) -> Vec<UnitId> {
    units
        .iter()
        .copied()
        .filter(|&unit| game.same_name(&game.get(unit, unit::ARMY), army))
        .collect()
}
