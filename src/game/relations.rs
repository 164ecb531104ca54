//! Where a workbook keeps its wars and alliances: in two columns of Nations, either nation's entry counting for
//! both. A game that has no such columns keeps them as effects, and those still count once it has moved on.

use super::{Effect, Field, Game, Holder, NationId, RowId, TableId, Value, nation};

/// What two nations may be to each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bond {
    War,
    Alliance,
}

impl Bond {
    /// The name of the effect that records it.
    pub fn effect(self) -> &'static str {
        match self {
            Self::War => "at war",
            Self::Alliance => "allied",
        }
    }

    fn column(self) -> Field<NationId, Vec<NationId>> {
        match self {
            Self::War => nation::AT_WAR_WITH,
            Self::Alliance => nation::ALLIES,
        }
    }
}

impl Game {
    pub fn are_allies(&self, a: NationId, b: NationId) -> bool {
        self.has_bond(Bond::Alliance, a, b)
    }

    pub fn are_at_war(&self, a: NationId, b: NationId) -> bool {
        self.has_bond(Bond::War, a, b)
    }

    fn has_bond(&self, bond: Bond, a: NationId, b: NationId) -> bool {
        a != b
            && (self.lists(bond, a, b)
                || self.lists(bond, b, a)
                || self.bond_effect(bond, a, b).is_some())
    }

    fn lists(&self, bond: Bond, nation: NationId, other: NationId) -> bool {
        let listed = self.value(nation.any(), bond.column().slot);
        listed.items().contains(&Value::Nation(other))
    }

    /// The effect that records a bond, under rules whose older games have no columns for it.
    pub fn bond_effect(&self, bond: Bond, a: NationId, b: NationId) -> Option<&Effect> {
        if self.declared.always_reads.is_empty() {
            self.effect_between(bond.effect(), a, b)
        } else {
            None
        }
    }

    /// Records a bond, which nation `a` has brought about.
    pub fn begin_bond(&mut self, bond: Bond, a: NationId, b: NationId) {
        let column = bond.column();
        if self.table(TableId::Nations).slots()[column.slot]
            .name
            .is_empty()
        {
            if !self.has_bond(bond, a, b) {
                self.add_effect_between(bond.effect(), a, b, None);
            }
            return;
        }
        for (one, other) in [(a, b), (b, a)] {
            let mut listed = self.get(one, column);
            if !listed.contains(&other) {
                listed.push(other);
                self.set(one, column, listed);
            }
        }
    }

    /// Ends a bond, if there is one.
    pub fn end_bond(&mut self, bond: Bond, a: NationId, b: NationId) {
        if self.bond_effect(bond, a, b).is_some() {
            self.end_effects_between(bond.effect(), a, b);
        }
        for (one, other) in [(a, b), (b, a)] {
            if self.lists(bond, one, other) {
                let mut listed = self.get(one, bond.column());
                listed.retain(|&nation| nation != other);
                self.set(one, bond.column(), listed);
            }
        }
    }

    /// The effect of this name that one nation has with another.
    pub fn effect_with(&self, name: &str, holder: NationId, with: NationId) -> Option<&Effect> {
        let mut effects = self.effects_of(Holder::Nation(holder));
        effects.find(|effect| effect.with == Some(with) && effect.is(name))
    }

    /// The effect of this name that either nation has with the other.
    pub fn effect_between(&self, name: &str, a: NationId, b: NationId) -> Option<&Effect> {
        self.effect_with(name, a, b)
            .or_else(|| self.effect_with(name, b, a))
    }

    /// Gives a nation an effect with another, from this turn and perhaps `until` a last one.
    pub fn add_effect_between(
        &mut self,
        name: &str,
        holder: NationId,
        with: NationId,
        until: Option<i64>,
    ) {
        self.add_effect(Effect {
            with: Some(with),
            until,
            ..Effect::new(name, Holder::Nation(holder), self.turn())
        });
    }

    pub fn end_effects_between(&mut self, name: &str, a: NationId, b: NationId) {
        for (one, other) in [(a, b), (b, a)] {
            self.end_effects(Holder::Nation(one), |effect| {
                effect.with == Some(other) && effect.is(name)
            });
        }
    }
}
