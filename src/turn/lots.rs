//! Which nation goes first where two could: the dice say, and then their names, but never their rows.

use std::cmp::Reverse;

use super::dice::Owner;
use super::{Die, Turn};
use crate::game::NationId;
use crate::schema::{LOTS, name};

/// So many that names seldom have to decide.
const SIDES: i64 = 1000;

impl Turn {
    /// Has each nation roll for its precedence in this turn, unless the game goes by rows.
    pub(super) fn draw_lots(&mut self) {
        if !self.game.follows(LOTS) {
            return;
        }
        let mut nations: Vec<NationId> = self.game.all().collect();
        nations.sort_by_cached_key(|&nation| name::alphabetical(self.game.name(nation)));
        if nations.len() > 1 {
            let mut lots = vec![];
            for nation in nations {
                lots.push((self.draw_lot(nation), nation));
            }
            lots.sort_by_key(|&(lot, _)| Reverse(lot));
            nations = lots.into_iter().map(|(_, nation)| nation).collect();
        }
        self.game.set_precedence(&nations);
    }

    fn draw_lot(&mut self, nation: NationId) -> i64 {
        let name = format!("{}, precedence", self.game.name(nation));
        let stream = self.stream(name, Owner::Nation(nation));
        self.roll(stream, Die::sides(SIDES), "highest goes first")
    }
}
