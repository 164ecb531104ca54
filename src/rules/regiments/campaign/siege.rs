//! Sieges: how they begin and last, what they deny the besieged, and how they end in surrender or relief.

use std::collections::BTreeMap;

use super::Regiments;
use super::declared::{CampaignOrder, place};
use super::troops::Class;
use crate::game::{Effect, Game, Holder, NationId, PlaceId, UnitId};
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, name};
use crate::turn::marches::MarchingGroup;
use crate::turn::presence::{Theatre, is_friendly_ground};
use crate::turn::retreat::DRIVEN_OFF;
use crate::turn::{Ending, Order, Turn, conquest, diplomacy};

/// A nation's siege of a place, from the turn in which it began.
const SIEGE: &str = "siege";

/// A place's effect while a siege shuts it in, from the first turn that ended so.
const BESIEGED: &str = "besieged";

impl Regiments {
    /// Where sieges bite, a `Siege` is an act of war against the place's owner.
    pub(super) fn go_to_war_for_a_siege(
        &self,
        turn: &mut Turn,
        order: &Order,
    ) -> Result<(), Ending> {
        let Some(place) = order.place.filter(|_| self.rules.sieges_bite.is_on()) else {
            return Ok(());
        };
        let game = &turn.game;
        let site = &order.site;
        let owner = match (game.get(place, place::OWNER), order.target()) {
            _ if game.is_sea(place) => return refuse("Place", format!("{site} is a sea")),
            (None, _) => {
                return refuse(
                    "Place",
                    format!("nobody owns {site}, so an Attack with no Target takes it"),
                );
            }
            (Some(owner), Some(target)) if owner == target => owner,
            (Some(owner), _) if game.are_at_war(order.nation, owner) => owner,
            // The place has changed hands since they set out, and they go on to it in peace.
            (Some(_), _) if order.is_under_way => return Ok(()),
            (Some(owner), _) if owner == order.nation => {
                return refuse("Place", format!("{site} is your own"));
            }
            (Some(owner), None) if !game.are_allies(order.nation, owner) => owner,
            (Some(owner), _) => {
                let owner = game.name(owner);
                return refuse(
                    "Target",
                    format!("{site} belongs to {owner}; to go to war with it, name it here"),
                );
            }
        };
        diplomacy::keep_peace(turn, order, owner)?;
        diplomacy::declare_war(turn, order.nation, owner);
        Ok(())
    }

    /// Begins a siege, or keeps the one that the nation has held since an earlier turn.
    pub(super) fn begin_siege(&self, turn: &mut Turn, nation: NationId, place: PlaceId) {
        let game = &mut turn.game;
        if !self.has_stayed(game, nation, place) {
            game.end_effects(Holder::Nation(nation), |effect| {
                effect.place == Some(place) && effect.is(SIEGE)
            });
        }
        if siege(game, nation, place).is_none() {
            game.add_effect(Effect {
                place: Some(place),
                ..Effect::new(SIEGE, Holder::Nation(nation), game.turn())
            });
        }
    }

    /// Whether a nation has besieged a place for long enough to open its works, and has stayed.
    pub(super) fn siege_is_ripe(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        siege(game, nation, place).is_some_and(|siege| {
            let turns = game.turn() - siege.from;
            turns >= self.rules.siege_time.whole()
                && (turns == 0 || self.has_stayed(game, nation, place))
        })
    }

    /// The nations whose sieges shut a place in, the one that came first at their head. There are none unless
    /// together they have enough men.
    pub(super) fn besiegers(&self, game: &Game, place: PlaceId) -> Vec<NationId> {
        let Some(owner) = game
            .get(place, place::OWNER)
            .filter(|_| self.rules.sieges_bite.is_on())
        else {
            return vec![];
        };
        let mut nations: Vec<NationId> = game.nations_at(place).collect();
        nations.retain(|&nation| {
            game.are_at_war(nation, owner) && siege(game, nation, place).is_some()
        });
        if nations.is_empty() {
            return nations;
        }
        let troops = self.troops_at(game, place);
        let men_of = |nation| game.men_in_all(&of_nation(game, &troops, nation));
        nations.retain(|&nation| men_of(nation) > 0);
        nations.sort_by_key(|&nation| {
            (
                siege(game, nation, place).map(|siege| siege.from),
                game.precedence(nation),
            )
        });
        let men: i64 = nations
            .iter()
            .map(|&nation| men_of(nation))
            .fold(0, i64::saturating_add);
        if Decimal::from(men) < self.men_to_besiege(game, place) {
            nations.clear();
        }
        nations
    }

    /// Whether a nation's troops at a place are among the besieged.
    pub(super) fn is_shut_in(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        self.rules.sieges_bite.is_on()
            && is_friendly_ground(game, place, nation)
            && self
                .besiegers(game, place)
                .iter()
                .any(|&besieger| besieger != nation)
    }

    /// Rejects an order that would bring men into a besieged place.
    pub(super) fn check_not_besieged(
        &self,
        game: &Game,
        order: &Order,
        place: Option<PlaceId>,
    ) -> Result<(), Ending> {
        let Some(place) = place.filter(|&place| self.is_shut_in(game, order.nation, place)) else {
            return Ok(());
        };
        order.require("siege", false, || {
            format!(
                "{} is besieged, and no men can be brought in",
                game.name(place)
            )
        })
    }

    /// Rejects any march but an `Attack` out of a besieged place.
    pub(super) fn check_sortie(
        &self,
        turn: &Turn,
        order: &Order,
        group: &MarchingGroup,
    ) -> Result<(), Ending> {
        let game = &turn.game;
        let is_inside = group.starts >= Decimal::ZERO
            && Theatre::of_attack(game, &group.units) == Theatre::Land;
        let slips_out = is_inside && !group.legs.is_empty() && !order.is(CampaignOrder::Attack);
        order.require(
            "siege",
            !(slips_out && self.is_shut_in(game, order.nation, group.from)),
            || {
                format!(
                    "{} is besieged, so troops leave it only by an Attack",
                    game.name(group.from)
                )
            },
        )
    }

    /// At a turn's end, lifts the sieges whose besiegers have gone or have won, and starves the places that are
    /// still shut in.
    pub(super) fn keep_sieges(&self, turn: &mut Turn) {
        let mut sieges: Vec<Effect> = turn
            .game
            .effects()
            .filter(|effect| effect.is(SIEGE))
            .cloned()
            .collect();
        sieges.retain(|siege| {
            let lasts = self.lasts(&turn.game, siege);
            if !lasts {
                turn.game
                    .end_effects(siege.holder, |effect| effect == siege);
            }
            lasts
        });
        let mut places: BTreeMap<PlaceId, Vec<NationId>> = BTreeMap::new();
        for effect in turn.game.effects().filter(|effect| effect.is(BESIEGED)) {
            places.extend(effect.place.map(|place| (place, vec![])));
        }
        for siege in sieges {
            if let (Holder::Nation(nation), Some(place)) = (siege.holder, siege.place) {
                places.entry(place).or_default().push(nation);
            }
        }
        for (place, nations) in places {
            if self.rules.sieges_bite.is_on() {
                self.press(turn, place, &nations);
            } else {
                turn.record
                    .sieges
                    .extend(nations.into_iter().map(|nation| (place, nation)));
            }
        }
    }

    fn lasts(&self, game: &Game, effect: &Effect) -> bool {
        let (Holder::Nation(nation), Some(place)) = (effect.holder, effect.place) else {
            return true;
        };
        let owner = game.get(place, place::OWNER);
        if self.rules.sieges_bite.is_on() {
            let has_troops = !of_nation(game, &self.troops_at(game, place), nation).is_empty();
            return has_troops && owner.is_some_and(|owner| game.are_at_war(nation, owner));
        }
        let is_new = effect.from == game.turn() && !game.units_of_at(nation, place).is_empty();
        (is_new || self.has_stayed(game, nation, place)) && owner != Some(nation)
    }

    /// Has a place that `nations` sit before go hungry for another turn, or surrender, or be free again.
    fn press(&self, turn: &mut Turn, place: PlaceId, nations: &[NationId]) {
        let game = &mut turn.game;
        let holder = Holder::Place(place);
        let site = game.name(place).to_owned();
        let besiegers = self.besiegers(game, place);
        let earlier = game.effect(holder, BESIEGED).cloned();
        let owner = game.get(place, place::OWNER);
        // A siege of a place that has changed hands is another siege.
        let since = earlier
            .as_ref()
            .filter(|effect| effect.with == owner)
            .map(|effect| effect.from);
        if since.is_none() || besiegers.is_empty() {
            game.end_effects(holder, |effect| effect.is(BESIEGED));
        }
        let Some((&first, owner)) = besiegers.first().zip(owner) else {
            let why = self.why_too_few(game, place);
            if since.is_some() {
                turn.news(format!("The siege of {site} has been lifted."));
            }
            for &nation in nations {
                turn.tell(
                    nation,
                    format!("Your siege of {site} does not shut it in: {why}."),
                );
            }
            return;
        };
        if since.is_none() {
            game.add_effect(Effect {
                place: Some(place),
                with: Some(owner),
                ..Effect::new(BESIEGED, holder, game.turn())
            });
        }
        let falls = since.unwrap_or(game.turn()) + self.turns_it_holds(game, place);
        if game.turn() >= falls {
            return self.surrender(turn, place, first, &besiegers);
        }
        turn.record
            .sieges
            .extend(besiegers.iter().map(|&nation| (place, nation)));
        turn.news(self.tell_of_siege(&turn.game, place, &besiegers));
        let outlook =
            format!("Unless the siege is lifted, {site} surrenders at the end of turn {falls}.");
        for nation in besiegers.into_iter().chain([owner]) {
            turn.tell(nation, outlook.clone());
        }
    }

    /// The men that a siege needs would give away the strength of a hidden garrison.
    fn why_too_few(&self, game: &Game, place: PlaceId) -> String {
        let mut garrison = self.garrison(game, place).into_iter();
        if garrison.any(|unit| game.is_hidden(unit)) {
            return "that takes more men".to_owned();
        }
        format!(
            "that takes {} men",
            show(self.men_to_besiege(game, place).ceil())
        )
    }

    /// The public is told only of the besiegers whose troops it can see.
    fn tell_of_siege(&self, game: &Game, place: PlaceId, besiegers: &[NationId]) -> String {
        let mut troops = self.troops_at(game, place);
        troops.retain(|&unit| !game.is_hidden(unit));
        let seen = besiegers
            .iter()
            .filter(|&&nation| !of_nation(game, &troops, nation).is_empty());
        match name::join(seen.map(|&nation| game.name(nation)), "and").as_str() {
            "" => format!("{} is under siege.", game.name(place)),
            names => format!("{} is under siege by {names}.", game.name(place)),
        }
    }

    fn surrender(&self, turn: &mut Turn, place: PlaceId, taker: NationId, besiegers: &[NationId]) {
        let site = turn.game.name(place).to_owned();
        turn.news(format!("{site} has been starved into surrender."));
        let mut lost: BTreeMap<NationId, Vec<String>> = BTreeMap::new();
        for unit in self.garrison(&turn.game, place) {
            let game = &mut turn.game;
            let told = format!(
                "{} ({})",
                game.name(unit),
                counted(game.men_in_all(&[unit]), "man")
            );
            lost.entry(game.nation_of(unit)).or_default().push(told);
            game.end_row(unit, "surrendered");
        }
        for (nation, units) in lost {
            turn.tell(
                nation,
                format!("At {site}, {} surrendered.", name::join(units, "and")),
            );
        }
        turn.game
            .end_effects(Holder::Place(place), |effect| effect.is(BESIEGED));
        for &nation in besiegers {
            turn.game.end_effects(Holder::Nation(nation), |effect| {
                effect.place == Some(place) && effect.is(SIEGE)
            });
        }
        conquest::take_place(turn, taker, place);
    }

    /// The turns that a place holds out after the one in which it was shut in.
    fn turns_it_holds(&self, game: &Game, place: PlaceId) -> i64 {
        let mut garrison = self.garrison(game, place).into_iter();
        if garrison.any(|unit| self.troops.of(game, unit).class == Class::Fortification) {
            self.rules.turns_to_starve_a_fort.whole()
        } else {
            self.rules.turns_to_starve.whole()
        }
    }

    fn men_to_besiege(&self, game: &Game, place: PlaceId) -> Decimal {
        let men = game.men_in_all(&self.garrison(game, place));
        number::percent_of(self.rules.besiegers_needed.number(), men)
    }

    /// The troops of a place's owner and its allies that are in it.
    fn garrison(&self, game: &Game, place: PlaceId) -> Vec<UnitId> {
        let mut troops = self.troops_at(game, place);
        troops.retain(|&unit| is_friendly_ground(game, place, game.nation_of(unit)));
        troops
    }

    fn troops_at(&self, game: &Game, place: PlaceId) -> Vec<UnitId> {
        let mut units = game.units_at(place);
        units.retain(|&unit| self.is_in_the_field(game, unit));
        units
    }

    /// Whether a row is fighting troops that have not marched off.
    fn is_in_the_field(&self, game: &Game, unit: UnitId) -> bool {
        self.troops.fights(game, unit)
            && game.road_of(unit).is_none()
            && Theatre::of(game, unit) == Some(Theatre::Land)
    }

    /// Whether any of a nation's troops at a place have been there since the turn began.
    fn has_stayed(&self, game: &Game, nation: NationId, place: PlaceId) -> bool {
        game.units_of_at(nation, place).into_iter().any(|unit| {
            let marks = game.marks(unit);
            self.is_in_the_field(game, unit) && marks.came_from.is_none() && !marks.has(DRIVEN_OFF)
        })
    }
}

fn siege(game: &Game, nation: NationId, place: PlaceId) -> Option<&Effect> {
    game.effects_of(Holder::Nation(nation))
        .find(|effect| effect.place == Some(place) && effect.is(SIEGE))
}

fn of_nation(game: &Game, units: &[UnitId], nation: NationId) -> Vec<UnitId> {
    let own = units.iter().filter(|&&unit| game.nation_of(unit) == nation);
    own.copied().collect()
}

fn refuse(column: &str, why: String) -> Result<(), Ending> {
    Err(Ending::rejected(column, why))
}
