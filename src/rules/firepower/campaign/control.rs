//! Who controls each province, and what a faction forfeits with its headquarters.

use std::collections::BTreeMap;

use super::Firepower;
use super::declared::faction;
use crate::game::{Changed, Game, Moment, NationId, PlaceId, Stored, UnitId, nation, place, unit};
use crate::schema::Decimal;
use crate::schema::number::{percent_of, show};
use crate::turn::{Role, Turn};

/// The units of each faction in one province.
pub struct Forces(BTreeMap<NationId, UnitsThere>);

/// The units of one faction in one province.
#[derive(Clone, Copy, Default)]
pub struct UnitsThere {
    pub seen: i64,
    pub hidden: i64,
}

/// A province in which an order changed something: who held it before, and who attacked there.
#[derive(Clone, Copy)]
struct ChangedProvince {
    held_by: Option<NationId>,
    attacker: Option<NationId>,
}

/// Political capital that changes hands with a headquarters.
struct Forfeit {
    loser: NationId,
    winner: NationId,
    place: PlaceId,
    amount: Decimal,
    is_by_attack: bool,
}

impl Forces {
    pub fn at(game: &Game, place: PlaceId) -> Self {
        let mut forces: BTreeMap<NationId, UnitsThere> = BTreeMap::new();
        for &unit in game
            .rows_at(place)
            .iter()
            .filter(|&&unit| game.is_living(unit))
        {
            let force = forces.entry(game.nation_of(unit)).or_default();
            if game.is_hidden(unit) {
                force.hidden += game.count(unit);
            } else {
                force.seen += game.count(unit);
            }
        }
        Self(forces)
    }

    pub fn iter(&self) -> impl Iterator<Item = (NationId, UnitsThere)> {
        self.0.iter().map(|(&nation, &force)| (nation, force))
    }
}

impl Firepower {
    /// Does the work of one order, then works out control wherever it changed anything.
    pub(super) fn as_one_order<T>(&self, turn: &mut Turn, work: impl FnOnce(&mut Turn) -> T) -> T {
        if self.is_in_order.get() {
            return work(turn);
        }
        self.is_in_order.set(turn, true);
        let moment = turn.game.moment();
        let battles = turn.record.battles.len();
        let done = work(turn);
        self.is_in_order.set(turn, false);
        let mut forfeits = vec![];
        for (place, changed) in changed_provinces(turn, moment, battles) {
            if changed.attacker.is_some() {
                // Only who held it before the order settles a tie, not who led between its battles.
                turn.game.set(place, place::OWNER, changed.held_by);
            }
            self.update(turn, place);
            forfeits.extend(self.forfeits(&turn.game, place, changed));
        }
        forfeits.iter().for_each(|forfeit| forfeit.pay(turn));
        done
    }

    /// Works out control of every province. Nobody forfeits anything, since no order caused it.
    pub(super) fn update_control(&self, turn: &mut Turn) {
        turn.game.all().for_each(|place| self.update(turn, place));
    }

    /// As [`Self::update_control`], but an `Owner` that the GM or a script has written since the orders stands.
    pub(super) fn update_control_at_end(&self, turn: &mut Turn) {
        let since = self.rules_ended.get().unwrap_or(turn.game.moment());
        let decreed = owners_replaced(&turn.game, since);
        for place in turn.game.all::<PlaceId>() {
            if decreed.contains_key(&place) {
                self.seen_owners
                    .show(turn, place, None, turn.game.get(place, place::OWNER));
                self.update_shown(turn, place, &Forces::at(&turn.game, place));
            } else {
                self.update(turn, place);
            }
        }
    }

    fn update(&self, turn: &mut Turn, place: PlaceId) {
        let forces = self.hand_to_strongest(&mut turn.game, place);
        self.update_shown(turn, place, &forces);
    }

    /// Brings a province's `Owner` up to date, and gives the forces that decided it.
    pub(super) fn hand_to_strongest(&self, game: &mut Game, place: PlaceId) -> Forces {
        let forces = Forces::at(game, place);
        game.set(
            place,
            place::OWNER,
            self.controller(&forces, game.get(place, place::OWNER), |_| true),
        );
        forces
    }

    /// Who has control, counting the hidden units only of the factions that `knows` picks.
    pub(super) fn controller(
        &self,
        forces: &Forces,
        held_by: Option<NationId>,
        knows: impl Fn(NationId) -> bool,
    ) -> Option<NationId> {
        let mut strengths = vec![];
        for (nation, force) in forces.iter() {
            let do_hidden_count = self.rules.hidden_units_control.is_on() && knows(nation);
            let hidden = if do_hidden_count { force.hidden } else { 0 };
            strengths.push((nation, force.seen + hidden));
        }
        let most = strengths
            .iter()
            .map(|&(_, units)| units)
            .max()
            .filter(|&most| most > 0)?;
        strengths.retain(|&(_, units)| units == most);
        let leaders: Vec<NationId> = strengths.iter().map(|&(nation, _)| nation).collect();
        match leaders.as_slice() {
            &[leader] => Some(leader),
            tied => held_by
                .filter(|holder| self.rules.holder_keeps_a_tie.is_on() && tied.contains(holder)),
        }
    }

    /// What the factions whose headquarters are in a province forfeit, if an order has changed its control.
    fn forfeits(&self, game: &Game, place: PlaceId, changed: ChangedProvince) -> Vec<Forfeit> {
        if game.get(place, place::OWNER) == changed.held_by {
            return vec![];
        }
        game.all::<NationId>()
            .filter(|&nation| game.get(nation, faction::HEADQUARTERS) == Some(place))
            .filter_map(|loser| self.forfeit(game, place, changed, loser))
            .collect()
    }

    fn forfeit(
        &self,
        game: &Game,
        place: PlaceId,
        changed: ChangedProvince,
        loser: NationId,
    ) -> Option<Forfeit> {
        let had_it = changed.held_by == Some(loser);
        let attacker = changed
            .attacker
            .filter(|&attacker| had_it && attacker != loser);
        // With no attack, the new controller gains, unless it took the province from a third faction.
        let controller = game.get(place, place::OWNER).filter(|&controller| {
            self.rules.forfeit_without_attack.is_on()
                && controller != loser
                && (had_it || changed.held_by.is_none())
        });
        let winner = attacker.or(controller)?;
        let capital = game.get(loser, faction::POLITICAL_CAPITAL);
        let amount = percent_of(self.rules.forfeit_percent.number(), capital);
        (amount > Decimal::ZERO).then_some(Forfeit {
            loser,
            winner,
            place,
            amount,
            is_by_attack: attacker.is_some(),
        })
    }
}

impl Forfeit {
    fn pay(&self, turn: &mut Turn) {
        let game = &mut turn.game;
        for (nation, change) in [(self.loser, -self.amount), (self.winner, self.amount)] {
            let capital = game
                .get(nation, faction::POLITICAL_CAPITAL)
                .saturating_add(change);
            game.set(nation, faction::POLITICAL_CAPITAL, capital.normalize());
        }
        let place = game.name(self.place);
        let amount = show(self.amount);
        let winner = name_if(
            game,
            self.winner,
            self.is_by_attack || is_seen(game, self.winner, self.place),
        );
        let loser = name_if(game, self.loser, !game.get(self.loser, nation::COVERT));
        let lost = format!(
            "Your headquarters in {place} has fallen. You forfeit {amount} political capital to {winner}."
        );
        let won = format!(
            "The headquarters of {loser} in {place} has fallen. You gain {amount} political capital."
        );
        turn.tell(self.loser, lost);
        turn.tell(self.winner, won);
    }
}

/// Whether other factions see any of a faction's units in a province.
pub fn is_seen(game: &Game, nation: NationId, place: PlaceId) -> bool {
    game.units_of_at(nation, place)
        .iter()
        .any(|&unit| !game.is_hidden(unit))
}

/// What a notice calls a faction.
pub fn name_if(game: &Game, nation: NationId, is_known: bool) -> &str {
    if is_known {
        game.name(nation)
    } else {
        "unknown forces"
    }
}

/// The provinces whose units or `Owner` have changed since a moment, or that have seen a later battle.
fn changed_provinces(
    turn: &Turn,
    since: Moment,
    battles: usize,
) -> BTreeMap<PlaceId, ChangedProvince> {
    let game = &turn.game;
    let replaced = owners_replaced(game, since);
    let mut places: Vec<PlaceId> = replaced.keys().copied().collect();
    for change in game.changes_since(since) {
        let (row, place_left) = match change {
            Changed::Cell { row, slot, was } if slot == unit::PLACE.slot => {
                (row, PlaceId::from_value(&was))
            }
            Changed::Cell { row, .. } | Changed::Row(row) => (row, None),
        };
        if let Some(unit) = row.to::<UnitId>() {
            places.extend(game.place_of(unit));
            places.extend(place_left);
        }
    }
    let mut first_attackers = BTreeMap::new();
    for battle in turn.record.battles.iter().skip(battles) {
        if let Some(place) = battle.place {
            places.push(place);
            first_attackers
                .entry(place)
                .or_insert(battle.side(Role::Attacker).nation());
        }
    }

    let mut provinces = BTreeMap::new();
    for place in places {
        let held_by = match replaced.get(&place) {
            Some(&owner_before) => owner_before,
            None => game.get(place, place::OWNER),
        };
        let attacker = first_attackers.get(&place).copied();
        provinces.insert(place, ChangedProvince { held_by, attacker });
    }
    provinces
}

/// Each province whose `Owner` has been written since a moment, and who had it then.
fn owners_replaced(game: &Game, since: Moment) -> BTreeMap<PlaceId, Option<NationId>> {
    let mut owners = BTreeMap::new();
    for change in game.changes_since(since) {
        if let Changed::Cell { row, slot, was } = change
            && let Some(place) = row.to::<PlaceId>().filter(|_| slot == place::OWNER.slot)
        {
            owners.entry(place).or_insert(NationId::from_value(&was));
        }
    }
    owners
}
