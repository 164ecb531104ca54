//! Militia serves far from home only for so long, and may desert.

use foldhash::HashMap;

use super::declared::{SEASONS, place, unit};
use super::troops::Class;
use super::{Regiments, season};
use crate::game::{Effect, Game, Holder, PlaceId, UnitId};
use crate::schema::Text;
use crate::schema::number::{self, counted, show};
use crate::turn::dice::Owner;
use crate::turn::marches::end_march;
use crate::turn::{Die, Ending, Order, Turn};

// The effects that a row of militia may have.
/// Its value is how many turns in a row the unit has ended far from home.
const MOBILE: &str = "mobile seasons";
const KEPT_HOME: &str = "stays near home";
const MAY_DESERT: &str = "rolls to desert";
const HAS_ROLLED: &str = "has rolled to desert";

impl Regiments {
    /// At a turn's start, militia that has served its seasons goes home, and militia far afield rolls.
    pub(super) fn send_militia_home(&self, turn: &mut Turn) {
        let mut units = vec![];
        for effect in turn.game.effects() {
            if let Holder::Unit(unit) = effect.holder
                && (effect.is(MOBILE) || effect.is(MAY_DESERT))
            {
                units.push(unit);
            }
        }
        units.sort();
        units.dedup();
        for unit in units {
            let Some((_, home)) = self.away_from_home(&turn.game, unit) else {
                continue;
            };
            if mobile_seasons(&turn.game, unit) >= self.rules.militia_seasons.whole() {
                turn.game
                    .end_effects(Holder::Unit(unit), |effect| effect.is(MOBILE));
                go_home(
                    turn,
                    unit,
                    home,
                    "has served its seasons in the field, and has gone home to",
                );
            } else if turn.game.effect(Holder::Unit(unit), MAY_DESERT).is_some() {
                self.roll_to_desert(turn, unit, home);
            }
        }
    }

    fn roll_to_desert(&self, turn: &mut Turn, unit: UnitId, home: PlaceId) {
        let nation = turn.game.nation_of(unit);
        let stream = turn.stream(
            format!("{}, militia", turn.game.name(nation)),
            Owner::Nation(nation),
        );
        let die = Die::sides(self.rules.desertion_die.whole());
        let what = Text::new_static("desertion");
        let rolls =
            (1..=turn.game.count(unit)).map(|nth| turn.roll_for(stream, die, &what, unit, nth));
        let deserters = rolls
            .filter(|&roll| roll <= self.rules.desertion_roll.whole())
            .count();
        let least = self.rules.desertion_roll.whole() + 1;
        turn.note_need(turn.game.count(unit), || {
            format!("needed {least} or more to stay")
        });
        turn.game
            .add_effect(Effect::new(HAS_ROLLED, Holder::Unit(unit), turn.number()));
        for deserter in turn.game.take(&[unit], deserters as i64) {
            go_home(turn, deserter, home, "has deserted, and stands again at");
        }
    }

    /// At a turn's end, notes who has served a mobile season and who must roll.
    pub(super) fn count_militia_service(&self, turn: &mut Turn) {
        let game = &mut turn.game;
        let next = turn.record.turn + 1;
        // Searching the roads is slow, so each pair of places is measured once.
        let mut ranges: HashMap<(PlaceId, PlaceId), (bool, bool)> = HashMap::default();
        for unit in game.all::<UnitId>() {
            let holder = Holder::Unit(unit);
            let Some((place, home)) = self.away_from_home(game, unit) else {
                game.end_effects(holder, |effect| effect.is(HAS_ROLLED));
                continue;
            };
            let (is_mobile, is_far) = *ranges.entry((place, home)).or_insert_with(|| {
                let range = self.rules.militia_range.number();
                let region = self.rules.militia_region.number();
                (
                    !self.roads.is_within(home, place, range),
                    !self.roads.is_within(home, place, region),
                )
            });
            let seasons = mobile_seasons(game, unit) + 1;
            if is_mobile {
                game.add_effect(Effect {
                    value: Some(seasons.into()),
                    ..for_one_turn(MOBILE, holder, next)
                });
            }
            if is_mobile && seasons >= self.rules.militia_seasons.whole() {
                let last_turn_of_year = game.turn() + (SEASONS.len() - 1 - season(game)) as i64;
                game.add_effect(Effect {
                    until: Some(last_turn_of_year),
                    ..for_one_turn(KEPT_HOME, holder, next)
                });
            }
            let is_abroad = game
                .get(place, place::OWNER)
                .is_some_and(|owner| owner != game.nation_of(unit));
            if (is_far || is_abroad) && game.effect(holder, HAS_ROLLED).is_none() {
                game.add_effect(for_one_turn(MAY_DESERT, holder, next));
            }
        }
    }

    /// Rejects an order that would take militia too far in a year in which it has served its seasons.
    pub(super) fn check_militia(
        &self,
        game: &Game,
        order: &Order,
        units: &[UnitId],
        goal: PlaceId,
    ) -> Result<(), Ending> {
        let range = self.rules.militia_range.number();
        for &unit in units
            .iter()
            .filter(|&&unit| self.troops.of(game, unit).class == Class::Militia)
        {
            let home = game
                .effect(Holder::Unit(unit), KEPT_HOME)
                .and(game.get(unit, unit::HOME));
            let Some(home) = home.filter(|&home| !self.roads.is_within(home, goal, range)) else {
                continue;
            };
            order.require("militia", false, || {
                format!(
                    "{} has served its seasons, and stays within {} miles of {} until the new year",
                    game.name(unit),
                    show(range),
                    game.name(home),
                )
            })?;
        }
        Ok(())
    }

    /// The place and the home of living militia that is not at home, in a game where that matters.
    fn away_from_home(&self, game: &Game, unit: UnitId) -> Option<(PlaceId, PlaceId)> {
        if !self.rules.militia_limit.is_on() {
            return None;
        }
        let place = game.place_of(unit)?;
        let home = game.get(unit, unit::HOME)?;
        (place != home
            && game.is_living(unit)
            && self.troops.of(game, unit).class == Class::Militia)
            .then_some((place, home))
    }
}

fn for_one_turn(name: &'static str, holder: Holder, turn: i64) -> Effect {
    Effect {
        until: Some(turn),
        ..Effect::new(name, holder, turn)
    }
}

fn mobile_seasons(game: &Game, unit: UnitId) -> i64 {
    game.effect(Holder::Unit(unit), MOBILE)
        .and_then(|effect| effect.value)
        .map_or(0, number::whole)
}

fn go_home(turn: &mut Turn, unit: UnitId, home: PlaceId, what: &str) {
    turn.relocate(unit, home);
    end_march(&mut turn.game, unit);
    turn.game
        .end_effects(Holder::Unit(unit), |effect| effect.is(HAS_ROLLED));
    let game = &turn.game;
    let told = format!(
        "Militia {} ({}) {what} {}.",
        game.name(unit),
        counted(game.count(unit), "unit"),
        game.name(home)
    );
    turn.tell(game.nation_of(unit), told);
}
