//! One battle: both sides are scored, and the bigger total wins.

use std::cmp::Ordering;

use super::columns::country;
use super::declared::Mapgame;
use super::facts::Facts;
use super::field::Field;
use super::score::score;
use super::{Memory, orders, wars};
use crate::schema::Decimal;
use crate::schema::number::{self, show};
use crate::turn::{Amount, BattleId, Clash, Figure, Order, Role, Turn};

impl Mapgame {
    /// Fights a battle by the attacker's plan. Also says why any line that it claimed was left out.
    pub(super) fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        attack: &Order,
    ) -> (BattleId, Vec<String>) {
        let place = clash.place;
        let site = clash.site.clone();
        let attacker = clash.nation;
        let defender = clash.target;
        // Units score nothing, and are there only for their abilities. So hidden ones stay out of it.
        let mut garrison = turn.game.units_of_at(defender, place);
        garrison.retain(|&unit| !turn.game.is_hidden(unit));
        let battle = turn.open_battle(clash, garrison);
        turn.scratch::<Memory>().scores.remove(&battle);
        let mut failed_claims = vec![];
        if turn.resolve_by_script(battle).is_none() {
            let facts = Facts::of(turn);

            let defence = orders::defence(turn, defender, &site)
                .cloned()
                .unwrap_or(Order {
                    nation: defender,
                    ..Order::default()
                });
            let helpers: [Vec<Order>; 2] = [(attacker, defender), (defender, attacker)]
                .map(|(us, them)| orders::helpers(turn, us, them).cloned().collect());
            let field = Field {
                rules: self,
                game: &turn.game,
                facts: &facts,
                place,
                site: &site,
                plans: [attack, &defence],
            };
            failed_claims = field.failed_claims();
            let scores = Role::BOTH.map(|role| score(field, role, &helpers[role as usize]));
            let troops = Role::BOTH.map(|role| field.fighting(role));
            compare(turn, battle, scores);
            Role::BOTH
                .into_iter()
                .for_each(|role| self.suffer(turn, battle, role, troops[role as usize]));
        }
        wars::note(&mut turn.game, &turn.record.battles[battle.0]);
        if turn.scratch::<Memory>().is_settled || !self.scored_from_the_start.is_on() {
            self.take_places(turn, battle.0..battle.0 + 1);
        }
        turn.close_battle(battle);
        if !self.scored_from_the_start.is_on() {
            Facts::take(turn);
        }
        (battle, failed_claims)
    }

    fn suffer(&self, turn: &mut Turn, battle: BattleId, role: Role, troops: Decimal) {
        let has_lost = turn.battle(battle).winner == Some(role.enemy());
        let percent = if has_lost {
            &self.loser_losses_percent
        } else {
            &self.winner_losses_percent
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

/// Lets abilities change both scores, and decides the battle by them.
fn compare(turn: &mut Turn, battle: BattleId, [attack, defence]: [Figure; 2]) {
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
    if turn.decide(battle, winner) == winner {
        turn.scratch::<Memory>().scores.insert(battle, scores);
    }
}
