//! Who controls each province, and what a faction forfeits with its headquarters.

use std::collections::BTreeMap;

use super::Firepower;
use super::declared::faction;
use crate::game::{Changed, Game, Moment, NationId, PlaceId, Stored, UnitId, nation, place, unit};
use crate::schema::Decimal;
use crate::schema::number::{percent_of, show};
use crate::turn::{Role, Turn};

/// The units of each faction in one province.
pub struct Forces(BTreeMap<NationId, Force>);

/// The units of one faction in one province.
#[derive(Clone, Copy, Default)]
pub struct Force {
    pub seen: i64,
    pub hidden: i64,
}

/// What an order did in one province.
#[derive(Clone, Copy)]
struct Stir {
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
        let mut forces: BTreeMap<NationId, Force> = BTreeMap::new();
        for &unit in game
            .rows_at(place)
            .iter()
            .filter(|&&unit| game.is_living(unit))
        {
            let force = forces.entry(game.nation_of(unit)).or_default();
            *(if game.is_hidden(unit) {
                &mut force.hidden
            } else {
                &mut force.seen
            }) += game.count(unit);
        }
        Self(forces)
    }

    pub fn iter(&self) -> impl Iterator<Item = (NationId, Force)> {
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
        for (place, stir) in stirs(turn, moment, battles) {
            if stir.attacker.is_some() {
                // Only who held it before the order settles a tie, not who led between its battles.
                turn.game.set(place, place::OWNER, stir.held_by);
            }
            self.update(turn, place);
            forfeits.extend(self.forfeits(&turn.game, place, stir));
        }
        forfeits.iter().for_each(|forfeit| forfeit.pay(turn));
        done
    }

    /// Works out control of every province. That is no order, so nobody forfeits anything.
    pub(super) fn survey(&self, turn: &mut Turn) {
        turn.game.all().for_each(|place| self.update(turn, place));
    }

    /// As [`Self::survey`], but an `Owner` that the GM or a script has written since the orders stands.
    pub(super) fn last_survey(&self, turn: &mut Turn) {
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
        let strength = |nation: NationId, force: Force| {
            force.seen
                + if self.rules.hidden_units_control.is_on() && knows(nation) {
                    force.hidden
                } else {
                    0
                }
        };
        let most = forces
            .iter()
            .map(|(nation, force)| strength(nation, force))
            .max()
            .filter(|&most| most > 0)?;
        let leaders = forces
            .iter()
            .filter(|&(nation, force)| strength(nation, force) == most);
        match leaders
            .map(|(nation, _)| nation)
            .collect::<Vec<_>>()
            .as_slice()
        {
            &[leader] => Some(leader),
            tied => held_by
                .filter(|holder| self.rules.holder_keeps_a_tie.is_on() && tied.contains(holder)),
        }
    }

    fn forfeits(
        &self,
        game: &Game,
        place: PlaceId,
        Stir { held_by, attacker }: Stir,
    ) -> Vec<Forfeit> {
        let controller = game.get(place, place::OWNER);
        if controller == held_by {
            return vec![];
        }
        let forfeit = |loser: NationId| {
            let had_it = held_by == Some(loser);
            let by_attack = attacker.filter(|&attacker| had_it && attacker != loser);
            let otherwise = controller.filter(|&controller| {
                self.rules.forfeit_without_attack.is_on()
                    && controller != loser
                    && (had_it || held_by.is_none())
            });
            let amount = percent_of(
                self.rules.forfeit_percent.number(),
                game.get(loser, faction::POLITICAL_CAPITAL),
            );
            let winner = by_attack.or(otherwise)?;
            let is_by_attack = by_attack.is_some();
            (amount > Decimal::ZERO).then_some(Forfeit {
                loser,
                winner,
                place,
                amount,
                is_by_attack,
            })
        };
        let is_based_here =
            |&nation: &NationId| game.get(nation, faction::HEADQUARTERS) == Some(place);
        game.all()
            .filter(is_based_here)
            .filter_map(forfeit)
            .collect()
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
fn stirs(turn: &Turn, since: Moment, battles: usize) -> BTreeMap<PlaceId, Stir> {
    let game = &turn.game;
    let replaced = owners_replaced(game, since);
    let quiet = |place: PlaceId| {
        let held_by = replaced
            .get(&place)
            .copied()
            .unwrap_or_else(|| game.get(place, place::OWNER));
        Stir {
            held_by,
            attacker: None,
        }
    };
    let of_units = game.changes_since(since).filter_map(|change| {
        let (row, left) = match change {
            Changed::Cell { row, slot, was } if slot == unit::PLACE.slot => {
                (row, PlaceId::from_value(&was))
            }
            Changed::Cell { row, .. } | Changed::Row(row) => (row, None),
        };
        Some([game.place_of(row.to::<UnitId>()?), left])
    });
    let places = of_units.flatten().flatten().chain(replaced.keys().copied());
    let mut stirs: BTreeMap<PlaceId, Stir> = places.map(|place| (place, quiet(place))).collect();
    for battle in turn.record.battles.iter().skip(battles) {
        if let Some(place) = battle.place {
            let stir = stirs.entry(place).or_insert_with(|| quiet(place));
            stir.attacker
                .get_or_insert(battle.side(Role::Attacker).nation());
        }
    }
    stirs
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
