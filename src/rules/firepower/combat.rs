//! One battle: each unit destroys one enemy unit and is then destroyed.

use std::cmp::Ordering;

use super::command::Province;
use super::declared::{Firepower, faction};
use crate::game::{Effect, Game, Holder, NationId, UnitId};
use crate::schema::number::{self, counted};
use crate::turn::{Amount, BattleId, Clash, Figure, NO_FIGHTING, Role, Turn};

/// The effect of a covert row that stays in view after the turn of its attack.
const REVEALED: &str = "revealed";

impl Firepower {
    /// Fights a battle, unless one side has nobody there.
    pub(super) fn fight(&self, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
        clash.units.retain(|&unit| turn.game.is_living(unit));
        let defenders = self.defenders(&turn.game, clash.target, clash.place);
        if clash.units.is_empty() || defenders.is_empty() || clash.nation == clash.target {
            return None;
        }
        self.reveal(&mut turn.game, &clash);
        let battle = turn.open_battle(clash, defenders);
        if turn.resolve_by_script(battle).is_none() {
            let story = opening(turn, battle);
            self.exchange_fire(turn, battle);
            let winner = stronger_side(turn, battle);
            turn.battle_mut(battle)
                .story
                .extend(story.into_iter().chain([ending(winner)]));
            turn.decide(battle, winner);
        }
        if let Some(place) = turn.battle(battle).place {
            self.hand_to_strongest(&mut turn.game, place);
        }
        turn.close_battle(battle);
        Some(battle)
    }

    /// The rows that an attack on a faction would meet, in the order in which they die.
    pub(super) fn defenders(
        &self,
        game: &Game,
        target: NationId,
        province: Province,
    ) -> Vec<UnitId> {
        let mut units = self.ranks(game, target, province);
        units.retain(|&unit| self.hidden_units_defend.is_on() || !game.is_hidden(unit));
        units
    }

    fn reveal(&self, game: &mut Game, clash: &Clash) {
        let mut units = clash.units.clone();
        if self.attack_reveals_all.is_on() {
            units.extend(game.units_of_at(clash.nation, clash.place));
        }
        units.retain(|&unit| game.is_covert(unit));
        let now = game.turn();
        let later_turns = self.turns_revealed.whole() - 1;
        for unit in units {
            game.reveal(unit);
            if later_turns > 0 {
                let until = Some(now + later_turns);
                game.set_effect(Effect {
                    until,
                    ..Effect::new(REVEALED, Holder::Unit(unit), now)
                });
            }
        }
    }

    fn exchange_fire(&self, turn: &mut Turn, battle: BattleId) {
        let strengths =
            Role::BOTH.map(|role| turn.game.count_all(&turn.battle(battle).side(role).units));
        let is_at_headquarters = is_at_headquarters(turn, battle);
        let losses = Role::BOTH.map(|role| {
            let mut losses = Figure::of("losses", Amount::new(strengths[0], "attacking"));
            at_most(&mut losses, strengths[1], "defending");
            losses.times(Amount::of(&self.losses_per_pair, "for each pair"));
            if role == Role::Defender && is_at_headquarters {
                losses.subtract(Amount::of(&self.headquarters_saves, "headquarters"));
            }
            number::whole(
                turn.work_then(losses, &turn.about_side(battle, role), |losses| {
                    at_most(
                        losses.round().at_least(0),
                        strengths[role as usize],
                        "in the battle",
                    );
                }),
            )
        });
        for role in Role::BOTH {
            turn.spread_losses(battle, role, losses[role as usize]);
        }
    }
}

/// Shows again the rows that an earlier turn's attack revealed for longer than that turn.
pub fn keep_revealed(game: &mut Game) {
    let holders: Vec<Holder> = game
        .effects()
        .filter(|effect| effect.is(REVEALED))
        .map(|effect| effect.holder)
        .collect();
    for holder in holders {
        if let Holder::Unit(unit) = holder {
            game.reveal(unit);
        }
    }
}

/// A bound that does not bite gets no line, since its number may count hidden units.
fn at_most(figure: &mut Figure, bound: i64, label: &'static str) {
    if figure.value() > bound.into() {
        figure.at_most(Amount::new(bound, label));
    }
}

fn is_at_headquarters(turn: &Turn, battle: BattleId) -> bool {
    let battle = turn.battle(battle);
    let headquarters = turn
        .game
        .get(battle.side(Role::Defender).nation(), faction::HEADQUARTERS);
    headquarters.is_some() && headquarters == battle.place
}

/// The side that is left with more units in the province.
fn stronger_side(turn: &Turn, battle: BattleId) -> Option<Role> {
    let game = &turn.game;
    let battle = turn.battle(battle);
    let [attackers, defenders] = Role::BOTH
        .map(|role| game.count_all(&game.units_of_at(battle.side(role).nation(), battle.place)));
    match attackers.cmp(&defenders) {
        Ordering::Greater => Some(Role::Attacker),
        Ordering::Less => Some(Role::Defender),
        Ordering::Equal => None,
    }
}

/// How a battle begins, with no word of what a hidden unit could change.
fn opening(turn: &Turn, battle: BattleId) -> Vec<String> {
    let game = &turn.game;
    let fight = turn.battle(battle);
    if fight.has_empty_side() {
        return vec![NO_FIGHTING.into()];
    }
    let [attackers, defenders] = Role::BOTH.map(|role| &fight.side(role).units);
    let struck = if attackers.iter().all(|&unit| game.is_covert(unit)) {
        "broke cover and struck"
    } else {
        "went in"
    };
    let mut story = vec![format!(
        "The attackers {struck} with {}.",
        counted(game.count_all(attackers), "unit")
    )];
    if defenders.iter().all(|&unit| game.is_hidden(unit)) {
        story.push("They met forces that nobody had seen.".into());
    } else if is_at_headquarters(turn, battle) {
        story.push("The defenders fought from their headquarters.".into());
    }
    story
}

/// Why the winner is the winner, whatever the losses.
fn ending(stronger: Option<Role>) -> String {
    match stronger {
        Some(side) => format!(
            "When it was over, the {}s had more units there.",
            side.name()
        ),
        None => "When it was over, neither side had more units there.".into(),
    }
}
