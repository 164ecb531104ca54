//! The battle of `firepower`: each unit destroys one enemy unit and is then destroyed.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::game::{self, NationId, PlaceId, UnitId, columns};
use crate::rules::part::{BattlePart, Declarations};
use crate::schema::number::{self, counted};
use crate::schema::{Columns, LossUnit, numbers};
use crate::turn::{Amount, BattleId, BattleRules, Clash, Ending, Figure, NO_FIGHTING, Role, Turn};

pub const PART: BattlePart = BattlePart {
    declares: Declarations {
        columns: Columns {
            nations: faction::COLUMNS,
            ..Columns::NONE
        },
        ..Declarations::NONE
    },
    attack_options: &[],
    has_bombardments: false,
    is_fought_by_units: true,
    losses_in: Some(LossUnit::Unit),
    public_workings: false,
    house_procedure: None,
    build: |game, _| Arc::new(FirepowerBattle::read(&game.rulebook)),
};

mod faction {
    use super::*;

    columns! { battle NationId, after game::nation::COLUMNS;
        HEADQUARTERS: Option<PlaceId> = crate::rules::firepower::HEADQUARTERS;
    }
}

numbers! {
    /// The battle, with one game's numbers.
    FirepowerBattle {
        rules: losses_per_pair, headquarters_saves;
        tables: ;
    }
}

impl BattleRules for FirepowerBattle {
    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending> {
        let battle = turn.open_battle(clash, defenders);
        if !turn.resolve_by_script(battle) {
            let story = opening(turn, battle);
            self.exchange_fire(turn, battle);
            let winner = stronger_side(turn, battle);
            turn.battle_mut(battle)
                .story
                .extend(story.into_iter().chain([ending(winner)]));
            turn.decide(battle, winner);
        }
        turn.leave_field(battle, &turn.steady_survivors(battle));
        turn.close_battle(battle);
        Ok(battle)
    }
}

impl FirepowerBattle {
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
