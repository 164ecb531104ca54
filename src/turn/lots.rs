//! Which nation goes first where two could: the dice say, and then their names, but never their rows.

use std::cmp::Reverse;

use super::dice::Owner;
use super::{Die, Turn};
use crate::game::{Effect, Holder, NationId, UnitId};
use crate::schema::{LOTS, name};

/// So many that names seldom have to decide.
const SIDES: i64 = 1000;

/// A nation's note of a row that it got from another, with the row's ID and its first owner.
const TAKEN_OVER: &str = "taken over";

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
        self.place_rows_taken_over();
    }

    /// A row that has changed hands still stands among its first owner's in the sheet. It goes by that nation's
    /// lot, or else the order of the nations would decide whether it comes before its new owner's rows.
    fn place_rows_taken_over(&mut self) {
        let notes = self.game.effects().filter(|effect| effect.is(TAKEN_OVER));
        let notes: Vec<Effect> = notes.cloned().collect();
        for note in notes {
            let Holder::Nation(owner) = note.holder else {
                continue;
            };
            let unit = self.game.unit_with_id(owner, &note.detail);
            match unit
                .filter(|&unit| self.game.is_living(unit))
                .zip(note.with)
            {
                Some((unit, first_owner)) => self.game.sort_among(unit, first_owner),
                None => self.game.end_effects(note.holder, |effect| *effect == note),
            }
        }
    }

    /// Gives a row to another nation, which notes whose it first was.
    pub(super) fn hand_over(&mut self, unit: UnitId, to: NationId) {
        let game = &mut self.game;
        let owner = game.nation_of(unit);
        let first_owner = game
            .effects_of(Holder::Nation(owner))
            .find(|note| note.is(TAKEN_OVER) && note.detail == game.name(unit))
            .and_then(|note| note.with)
            .unwrap_or(owner);
        game.hand_over(unit, to);
        if game.follows(LOTS) && first_owner != to {
            let note = Effect {
                with: Some(first_owner),
                detail: game.name(unit).into(),
                ..Effect::new(TAKEN_OVER, Holder::Nation(to), game.turn())
            };
            game.add_effect(note);
        }
    }

    fn draw_lot(&mut self, nation: NationId) -> i64 {
        let name = format!("{}, precedence", self.game.name(nation));
        let stream = self.stream(name, Owner::Nation(nation));
        self.roll(stream, Die::sides(SIDES), "highest goes first")
    }
}
