//! A controller's free order, in answer to an attack or special order in its province.

use std::collections::BTreeMap;

use super::Firepower;
use super::command::{JoinedOrder, Province, in_province};
use super::control::{is_seen, name_if};
use crate::game::{Effect, Game, Holder, NationId, PlaceId, place};
use crate::schema::number::counted;
use crate::turn::{Ending, Role, Turn};

/// The effect of a faction that was provoked in a province, by the faction in `With`, and had filed nothing.
const MAY_INTERVENE: &str = "may intervene";

/// The interventions that were filed in advance for this turn.
pub struct Interventions<'a> {
    campaign: &'a Firepower,
    /// `None` once it has been carried out.
    filed: BTreeMap<(NationId, Province), Option<JoinedOrder>>,
}

/// A faction's right to answer now what was done in an earlier turn.
pub fn right(game: &Game, nation: NationId, province: Province) -> Option<&Effect> {
    game.effects_of(Holder::Nation(nation))
        .find(|effect| is_right(effect, province))
}

fn is_right(effect: &Effect, province: Province) -> bool {
    effect.place == province && effect.is(MAY_INTERVENE)
}

impl<'a> Interventions<'a> {
    /// Carries out those that answer an earlier turn, and keeps the rest until they are provoked.
    pub fn open(campaign: &'a Firepower, turn: &mut Turn, commands: Vec<JoinedOrder>) -> Self {
        let mut filed = BTreeMap::new();
        for mut command in commands {
            let nation = command.nation;
            let province = command.province;
            let Some(right) = right(&turn.game, nation, province) else {
                filed.insert((nation, province), Some(command));
                continue;
            };
            if let Some(provoker) = right.with {
                command.aim_at(&turn.game, provoker);
            }
            turn.game
                .end_effects(Holder::Nation(nation), |effect| is_right(effect, province));
            campaign.execute(turn, &command);
        }
        Self { campaign, filed }
    }

    /// Carries out an order, and then whatever it provokes.
    pub fn watch(&mut self, turn: &mut Turn, command: &JoinedOrder) {
        let controller = command
            .province
            .and_then(|place| turn.game.get(place, place::OWNER));
        let battles = turn.record.battles.len();
        let provokes = self.campaign.execute(turn, command) && !command.is_move;
        if let (Some(controller), Some(place)) = (controller, command.province)
            && provokes
            && controller != command.nation
        {
            let mut fought = turn.record.battles.iter().skip(battles);
            let has_attacked =
                fought.any(|battle| battle.side(Role::Attacker).nation() == command.nation);
            let is_known = has_attacked || is_seen(&turn.game, command.nation, place);
            let name = turn.game.name(place);
            let provoker = name_if(&turn.game, command.nation, is_known);
            let what = if has_attacked {
                "an attack"
            } else {
                "a special order"
            };
            let notice =
                format!("While you controlled {name}, there was {what} there by {provoker}.");
            self.answer(turn, controller, place, command.nation, &notice);
        }
    }

    fn answer(
        &mut self,
        turn: &mut Turn,
        controller: NationId,
        place: PlaceId,
        provoker: NationId,
        notice: &str,
    ) {
        match self
            .filed
            .get_mut(&(controller, Some(place)))
            .map(Option::take)
        {
            Some(Some(mut command)) => {
                turn.tell(
                    controller,
                    format!("{notice} That set off the intervention that you had filed."),
                );
                command.aim_at(&turn.game, provoker);
                self.campaign.execute(turn, &command);
            }
            Some(None) => turn.tell(
                controller,
                format!("{notice} Your intervention there was already spent."),
            ),
            None => {
                let offer = self.grant_right(&mut turn.game, controller, place, provoker);
                turn.tell(controller, format!("{notice}{offer}"));
            }
        }
    }

    /// Lets a faction intervene later, against its first provoker of this turn, and says so.
    fn grant_right(
        &self,
        game: &mut Game,
        controller: NationId,
        place: PlaceId,
        provoker: NationId,
    ) -> String {
        let holder = Holder::Nation(controller);
        let now = game.turn();
        let turns = self.campaign.rules.turns_to_intervene.whole();
        let is_granted = game
            .unended_effects(holder)
            .any(|effect| effect.from > now && is_right(effect, Some(place)));
        if turns == 0 || is_granted {
            return String::new();
        }
        let right = Effect::new(MAY_INTERVENE, holder, now + 1);
        game.add_effect(Effect {
            place: Some(place),
            with: Some(provoker),
            until: Some(now + turns),
            ..right
        });
        let when = if turns == 1 {
            "Next turn".into()
        } else {
            format!("Within {}", counted(turns, "turn"))
        };
        format!(
            " {when} you may give one free order to your units there, with the option \"intervention\"."
        )
    }

    /// Closes those that nothing provoked.
    pub fn lapse(self, turn: &mut Turn) {
        for command in self.filed.into_values().flatten() {
            let why = format!(
                "nothing provoked you to intervene{}",
                in_province(&turn.game, command.province)
            );
            command
                .rows
                .iter()
                .for_each(|order| turn.close(order.row, Ending::lapsed(&why)));
        }
    }
}
