//! What follows from a turn's battles: places change hands, and nations tire or rest.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::HashSet;

use super::Memory;
use super::columns::country;
use super::declared::Mapgame;
use crate::game::{NationId, PlaceId, place};
use crate::schema::Decimal;
use crate::schema::number::show;
use crate::turn::{BattleId, Role, Turn};

impl Mapgame {
    /// Gives each place to the attacker that beat its owner by the widest margin in these battles.
    pub(super) fn take_places(&self, turn: &mut Turn, battles: Range<usize>) {
        let mut claims: BTreeMap<PlaceId, Vec<(BattleId, Decimal)>> = BTreeMap::new();
        for battle in battles.map(BattleId) {
            if let Some((place, margin)) = self.claim(turn, battle) {
                claims.entry(place).or_default().push((battle, margin));
            }
        }
        for (place, claims) in claims {
            // Of equal margins `max_by_key` gives the last, and the first row must win.
            let Some(&(best, _)) = claims.iter().rev().max_by_key(|&&(_, margin)| margin) else {
                continue;
            };
            turn.game.set(
                place,
                place::OWNER,
                Some(turn.battle(best).side(Role::Attacker).nation()),
            );
            for (battle, _) in claims {
                let fight = turn.battle_mut(battle);
                fight.story.push(if battle == best {
                    format!("The attackers took {}.", fight.site)
                } else {
                    format!("{} fell to another attacker.", fight.site)
                });
            }
        }
    }

    /// The place that a battle's attacker may take, and by what margin. A win that the GM or a script
    /// decided counts as just wide enough.
    fn claim(&self, turn: &mut Turn, battle: BattleId) -> Option<(PlaceId, Decimal)> {
        let fight = turn.battle(battle);
        let least = self.least_margin.number();
        let place = fight
            .place
            .filter(|_| self.winner_takes_the_place.is_on())?;
        let has_beaten_owner = fight.winner == Some(Role::Attacker)
            && turn.game.get(place, place::OWNER) == Some(fight.side(Role::Defender).nation());
        let scores = turn.scratch::<Memory>().scores.get(&battle);
        let margin = scores.map_or(least, |&[attack, defence]| attack.saturating_sub(defence));
        if has_beaten_owner && margin < least {
            let too_close = format!("It takes a margin of {} to win the place.", show(least));
            turn.battle_mut(battle).story.push(too_close);
        }
        (has_beaten_owner && margin >= least).then_some((place, margin))
    }

    /// Counts the turn as one of war or of peace for every nation.
    pub(super) fn count_turns_at_war(&self, turn: &mut Turn) {
        let sides = turn
            .record
            .battles
            .iter()
            .flat_map(|battle| Role::BOTH.map(|role| battle.side(role).nation()));
        let fighters: HashSet<NationId> = sides.collect();
        for nation in turn.game.all::<NationId>() {
            let game = &mut turn.game;
            let has_fought = fighters.contains(&nation);
            let was_weary = game.get(nation, country::WEARY);
            let [running, broken] = if has_fought {
                [country::TURNS_AT_WAR, country::TURNS_AT_PEACE]
            } else {
                [country::TURNS_AT_PEACE, country::TURNS_AT_WAR]
            };
            let turns = game.get(nation, running) + 1;
            game.set(nation, running, turns);
            game.set(nation, broken, 0);
            if has_fought && !was_weary && turns > self.turns_before_weariness.whole() {
                game.set(nation, country::WEARY, true);
                turn.tell(
                    nation,
                    "Your people are weary of war, and will be until they have had peace.",
                );
            } else if !has_fought && was_weary && turns >= self.turns_to_recover.whole() {
                game.set(nation, country::WEARY, false);
                turn.tell(nation, "Your people have recovered from the war.");
            }
        }
    }
}
