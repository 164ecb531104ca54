//! One battle: both sides are scored, and the bigger total wins.

use std::cmp::Ordering;

use super::columns::country;
use super::field::{ScoredField, failed_guerrilla};
use super::score::score;
use super::{MapgameBattle, Scored, orders};
use crate::rules::mapgame::NO_BATTLE_YET;
use crate::schema::Decimal;
use crate::schema::number::{self, show};
use crate::turn::{Amount, BattleId, Figure, Order, Role, Turn};

impl MapgameBattle {
    /// Scores both sides, with the attacker's plan, decides the battle and takes its losses.
    pub(super) fn score_both(&self, turn: &mut Turn, battle: BattleId, attack: &Order) {
        let fight = turn.battle(battle);
        let [attacker, defender] = Role::BOTH.map(|role| fight.side(role).nation());
        let no_plan = Order::blank(defender);
        let defence = orders::defence(turn, defender, &fight.site).unwrap_or(&no_plan);
        let mut helpers: [Vec<Order>; 2] = [(attacker, defender), (defender, attacker)]
            .map(|(us, them)| orders::helpers(turn, us, them).cloned().collect());
        if self.rules.allies_help.is_on() {
            let allies = orders::allies_in_defence(turn, defender, attacker);
            helpers[Role::Defender as usize].extend(allies);
        }
        let facts = self.facts();
        let field = ScoredField {
            rules: &self.rules,
            game: &turn.game,
            facts: &facts,
            place: fight.place,
            site: &fight.site,
            opens_the_war: !turn.is_old_war(attacker, defender)
                || turn
                    .game
                    .effect_between(NO_BATTLE_YET, attacker, defender)
                    .is_some(),
            plans: [attack, defence],
        };
        let failed_claims = field.failed_claims();
        let scores = Role::BOTH.map(|role| score(field, role, &helpers[role as usize]));
        let troops = Role::BOTH.map(|role| field.fighting(role));

        let defenders_claim = failed_guerrilla(field.facts, defence);
        for (role, claims) in [
            (Role::Attacker, failed_claims.as_slice()),
            (Role::Defender, defenders_claim.as_slice()),
        ] {
            for why in claims {
                let about = turn.about_side(battle, role);
                turn.private_remark(&about, || {
                    format!("a bonus that it claimed was cancelled, since {why}")
                });
            }
        }

        let scores = compare(turn, battle, scores);
        self.scored.set_entry(
            turn,
            battle,
            Some(Scored {
                scores,
                failed_claims,
            }),
        );
        for role in Role::BOTH {
            self.suffer(turn, battle, role, troops[role as usize]);
        }
    }

    fn suffer(&self, turn: &mut Turn, battle: BattleId, role: Role, troops: Decimal) {
        let has_lost = turn.battle(battle).winner == Some(role.enemy());
        let percent = if has_lost {
            &self.rules.loser_losses_percent
        } else {
            &self.rules.winner_losses_percent
        };
        let mut losses = Figure::new("losses");
        if !percent.number().is_zero() {
            losses
                .add(Amount::new(troops, "troops"))
                .percent(Amount::of(percent, turn.battle(battle).result(role)));
        }
        let losses = turn.work_then(losses, &turn.about_side(battle, role), |losses| {
            losses.round().at_least(0);
        });
        // As the rules stand nobody loses men, and two sums of nothing would only clutter every battle.
        turn.record
            .workings
            .pop_if(|working| working.figure.name == "losses" && working.figure.steps().is_empty());
        lose_troops(turn, battle, role, number::whole(losses));
    }
}

/// Takes men from a side's `Troops`.
pub fn lose_troops(turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
    let nation = turn.battle(battle).side(role).nation();
    let troops = turn.game.get(nation, country::TROOPS);
    let lost = Decimal::from(losses).min(troops.floor());
    if lost > Decimal::ZERO {
        turn.game.set(nation, country::TROOPS, troops - lost);
        turn.battle_mut(battle)
            .add_losses(role, nation, number::whole(lost));
    }
}

/// Lets abilities change both scores, and decides the battle by them. Gives them, unless the GM has overruled them.
fn compare(
    turn: &mut Turn,
    battle: BattleId,
    [attack, defence]: [Figure; 2],
) -> Option<[Decimal; 2]> {
    let scores = [(attack, Role::Attacker), (defence, Role::Defender)]
        .map(|(score, role)| turn.work(score, &turn.about_side(battle, role)));
    let winner = match scores[0].cmp(&scores[1]) {
        Ordering::Greater => Some(Role::Attacker),
        Ordering::Less => Some(Role::Defender),
        Ordering::Equal => None,
    };
    let [attackers, defenders] = scores.map(show);
    turn.battle_mut(battle).story.push(match winner {
        Some(_) => format!("The attackers scored {attackers} and the defenders {defenders}."),
        None => format!("Both sides scored {attackers}."),
    });
    (turn.decide(battle, winner) == winner).then_some(scores)
}
