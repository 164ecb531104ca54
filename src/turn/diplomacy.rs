//! War, peace and alliances, for any campaign.

use super::{Ending, Order, Turn, Verdict};
use crate::game::{Changed, Effect, Field, Game, Holder, NationId, OrderId, RowId, Value};
use crate::schema::OrderKind;

/// The effect that holds two nations' standing attacks on each other back, until one attacks afresh.
const PEACE: &str = "peace";

/// A column of Nations that lists other nations.
type NationList = Field<NationId, Vec<NationId>>;

/// Where a workbook keeps its wars and alliances. Either nation's entry counts for both.
#[derive(Clone, Copy)]
pub enum Relations {
    /// In two columns of Nations, which the GM may fill in.
    InColumns {
        allies: NationList,
        at_war_with: NationList,
    },
    /// As an effect of one of the two nations. Its `With` is the other, and its `From` the first turn.
    InEffects,
}

/// What two nations may be to each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bond {
    War,
    Alliance,
}

/// What two nations agree to, if both order it in one turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Treaty {
    Peace,
    Alliance,
}

impl Bond {
    /// The name of the effect that records it.
    fn effect(self) -> &'static str {
        match self {
            Self::War => "at war",
            Self::Alliance => "allied",
        }
    }
}

impl Relations {
    pub fn are_allies(self, game: &Game, a: NationId, b: NationId) -> bool {
        self.holds(game, Bond::Alliance, a, b)
    }

    pub fn are_at_war(self, game: &Game, a: NationId, b: NationId) -> bool {
        self.holds(game, Bond::War, a, b)
    }

    fn holds(self, game: &Game, bond: Bond, a: NationId, b: NationId) -> bool {
        a != b
            && match self.column(bond) {
                Some(column) => {
                    lists(game.value(a.any(), column.slot), b)
                        || lists(game.value(b.any(), column.slot), a)
                }
                None => effects_between(game, bond.effect(), a, b).next().is_some(),
            }
    }

    /// Records a bond, which nation `a` has brought about.
    pub fn begin(self, game: &mut Game, bond: Bond, a: NationId, b: NationId) {
        let Some(column) = self.column(bond) else {
            if !self.holds(game, bond, a, b) {
                add_effect_between(game, bond.effect(), a, b);
            }
            return;
        };
        for (one, other) in [(a, b), (b, a)] {
            let mut listed = game.get(one, column);
            if !listed.contains(&other) {
                listed.push(other);
                game.set(one, column, listed);
            }
        }
    }

    /// Ends a bond, if there is one.
    pub fn end(self, game: &mut Game, bond: Bond, a: NationId, b: NationId) {
        let Some(column) = self.column(bond) else {
            return end_effects_between(game, bond.effect(), a, b);
        };
        if self.holds(game, bond, a, b) {
            for (one, other) in [(a, b), (b, a)] {
                let mut listed = game.get(one, column);
                listed.retain(|&nation| nation != other);
                game.set(one, column, listed);
            }
        }
    }

    fn column(self, bond: Bond) -> Option<NationList> {
        match (self, bond) {
            (Self::InColumns { allies, .. }, Bond::Alliance) => Some(allies),
            (Self::InColumns { at_war_with, .. }, Bond::War) => Some(at_war_with),
            (Self::InEffects, _) => None,
        }
    }
}

impl Turn {
    /// Whether two nations were at war before this turn.
    pub fn is_old_war(&self, a: NationId, b: NationId) -> bool {
        match self.rules.campaign.relations().column(Bond::War) {
            Some(column) => {
                lists(&self.opening_list(a, column), b) || lists(&self.opening_list(b, column), a)
            }
            None => effects_between(&self.game, Bond::War.effect(), a, b)
                .any(|war| war.from < self.number()),
        }
    }

    /// A nation's list as the turn found it.
    fn opening_list(&self, nation: NationId, column: NationList) -> Value {
        for change in self.game.changes_since(self.began) {
            if let Changed::Cell { row, slot, was } = change
                && row == nation.any()
                && slot == column.slot
            {
                return was;
            }
        }
        self.game.value(nation.any(), column.slot).clone()
    }
}

/// Carries out an offer of a treaty, which is an order of this `kind`. It lapses, unless the other nation has
/// ordered the same or goes on to.
pub fn offer(turn: &mut Turn, order: &Order, kind: impl OrderKind, treaty: Treaty) -> Verdict {
    let nation = order.nation;
    let target: NationId = order.needed_target()?;
    turn.remember(order);
    let answered: Vec<OrderId> = turn
        .remembered(kind)
        .filter(|offer| offer.nation == target && offer.target() == Some(nation))
        .map(|offer| offer.row)
        .collect();
    if answered.is_empty() {
        let why = format!(
            "{} did not order {} too",
            turn.game.name(target),
            order.name
        );
        return Ok(Ending::lapsed(why));
    }

    // An alliance is a peace too.
    let relations = turn.campaign().relations();
    let game = &mut turn.game;
    relations.end(game, Bond::War, nation, target);
    end_effects_between(game, PEACE, nation, target);
    add_effect_between(game, PEACE, target, nation);
    let made = match treaty {
        Treaty::Peace => "have made peace",
        Treaty::Alliance => {
            relations.begin(game, Bond::Alliance, target, nation);
            "are now allies"
        }
    };

    let told = format!("{} and {} {made}", game.name(target), game.name(nation));
    turn.news(format!("{told}."));
    for row in answered {
        turn.close(row, Ending::done(&told));
    }
    Ok(Ending::done(told))
}

/// Makes an attack lapse if the two made peace this turn, or since an old order was given.
pub fn keep_peace(turn: &Turn, order: &Order, target: NationId) -> Result<(), Ending> {
    let game = &turn.game;
    let Some(peace) = effects_between(game, PEACE, order.nation, target).next() else {
        return Ok(());
    };
    let name = game.name(target);
    if turn
        .campaign()
        .relations()
        .are_at_war(game, order.nation, target)
    {
        Ok(())
    } else if peace.from == game.turn() {
        Err(Ending::lapsed(format!("peace was made with {name}")))
    } else if order.is_standing {
        Err(Ending::lapsed(format!(
            "there is peace with {name}, which only an Attack for one turn can break"
        )))
    } else {
        Ok(())
    }
}

/// Puts two nations at war, which ends their alliance, and tells them both.
pub fn declare_war(turn: &mut Turn, nation: NationId, target: NationId) {
    let relations = turn.campaign().relations();
    let game = &mut turn.game;
    end_effects_between(game, PEACE, nation, target);
    relations.end(game, Bond::Alliance, nation, target);
    if relations.are_at_war(game, nation, target) {
        return;
    }
    relations.begin(game, Bond::War, nation, target);
    // The public is not told, since that would put a name to the "unknown forces" of a battle.
    let told = format!(
        "{} is now at war with {}.",
        game.name(nation),
        game.name(target)
    );
    turn.tell(nation, told.clone());
    turn.tell(target, told);
}

fn lists(list: &Value, nation: NationId) -> bool {
    list.items().contains(&Value::Nation(nation))
}

/// The effects of this name that either nation has with the other.
fn effects_between<'g>(
    game: &'g Game,
    name: &'g str,
    a: NationId,
    b: NationId,
) -> impl Iterator<Item = &'g Effect> {
    [(a, b), (b, a)].into_iter().flat_map(move |(one, other)| {
        game.effects_of(Holder::Nation(one))
            .filter(move |effect| effect.with == Some(other) && effect.is(name))
    })
}

fn add_effect_between(game: &mut Game, name: &str, holder: NationId, with: NationId) {
    game.add_effect(Effect {
        with: Some(with),
        ..Effect::new(name, Holder::Nation(holder), game.turn())
    });
}

fn end_effects_between(game: &mut Game, name: &str, a: NationId, b: NationId) {
    for (one, other) in [(a, b), (b, a)] {
        game.end_effects(Holder::Nation(one), |effect| {
            effect.with == Some(other) && effect.is(name)
        });
    }
}
