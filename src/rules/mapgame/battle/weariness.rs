//! Nations tire of a long war, and recover in peace.

use foldhash::HashSet;

use super::columns::country;
use super::declared::Numbers;
use crate::game::NationId;
use crate::turn::{Role, Turn};

impl Numbers {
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
