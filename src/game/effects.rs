//! Whatever lasts from turn to turn and has no column: a march, a siege, a booster, a wait.

use foldhash::HashMap;

use super::journal::JournalEntry;
use super::{EffectId, Game, LeaderId, NationId, PlaceId, RowId, UnitId, effect};
use crate::schema::{Decimal, Problem, Problems, Text, name};

/// Who has an effect or an ability, from the widest to the narrowest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Holder {
    #[default]
    Game,
    Place(PlaceId),
    Nation(NationId),
    Leader(LeaderId),
    Unit(UnitId),
}

/// A row of the Effects sheet.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Effect {
    pub name: Text,
    pub holder: Holder,
    /// The place and the other nation that it concerns.
    pub place: Option<PlaceId>,
    pub with: Option<NationId>,
    pub value: Option<Decimal>,
    pub detail: Text,
    /// The first and last turns in which it counts.
    pub from: i64,
    pub until: Option<i64>,
    /// Something ended it this turn.
    pub ended: bool,
}

impl Effect {
    /// An effect that counts from turn `from` until something ends it.
    pub fn new(name: impl Into<Text>, holder: Holder, from: i64) -> Self {
        Self {
            name: name.into(),
            holder,
            from,
            ..Self::default()
        }
    }

    pub fn is(&self, name: &str) -> bool {
        name::same(&self.name, name)
    }

    fn is_over(&self, turn: i64) -> bool {
        self.ended || self.until.is_some_and(|until| until < turn)
    }
}

/// The sheet's rows in their order, then this turn's new effects.
#[derive(Debug, Clone, Default)]
pub struct Effects {
    list: Vec<Effect>,
    by_holder: HashMap<Holder, Vec<usize>>,
}

impl Effects {
    fn push(&mut self, effect: Effect) -> usize {
        self.by_holder
            .entry(effect.holder)
            .or_default()
            .push(self.list.len());
        self.list.push(effect);
        self.list.len() - 1
    }

    fn indices(&self, holder: Holder) -> &[usize] {
        self.by_holder.get(&holder).map_or(&[], Vec::as_slice)
    }

    /// Puts an effect back as it was, or with `None` removes the newest.
    pub(super) fn restore(&mut self, index: usize, was: Option<Effect>) {
        if let Some(was) = was {
            self.list[index] = was;
        } else if let Some(newest) = self.list.pop() {
            self.by_holder.entry(newest.holder).or_default().pop();
        }
    }
}

impl Game {
    /// A holder's effects that count this turn, oldest first.
    pub fn effects_of(&self, holder: Holder) -> impl Iterator<Item = &Effect> {
        self.unended_effects(holder)
            .filter(|effect| effect.from <= self.turn())
    }

    /// The holder's first effect of this name that counts this turn.
    pub fn effect(&self, holder: Holder, name: &str) -> Option<&Effect> {
        self.effects_of(holder).find(|effect| effect.is(name))
    }

    /// Everybody's effects that count this turn, oldest first.
    pub fn effects(&self) -> impl Iterator<Item = &Effect> {
        let turn = self.turn();
        self.effects
            .list
            .iter()
            .filter(move |effect| !effect.is_over(turn) && effect.from <= turn)
    }

    /// Adds an effect, beside any others of its name.
    pub fn add_effect(&mut self, effect: Effect) {
        let index = self.effects.push(effect);
        self.journal.push(JournalEntry::Effect(index, None));
    }

    /// Adds an effect in place of the holder's others of its name.
    pub fn set_effect(&mut self, effect: Effect) {
        self.end_effects(effect.holder, |old| old.is(&effect.name));
        self.add_effect(effect);
    }

    /// Ends those of a holder's effects that `which` picks, even ones that have not begun.
    pub fn end_effects(&mut self, holder: Holder, which: impl Fn(&Effect) -> bool) {
        for index in self.effects.indices(holder).to_vec() {
            let effect = &self.effects.list[index];
            if !effect.is_over(self.turn()) && which(effect) {
                self.journal
                    .push(JournalEntry::Effect(index, Some(Box::new(effect.clone()))));
                self.effects.list[index].ended = true;
            }
        }
    }

    /// A holder's effects that count this turn or later.
    pub fn unended_effects(&self, holder: Holder) -> impl Iterator<Item = &Effect> {
        let effects = self
            .effects
            .indices(holder)
            .iter()
            .map(|&index| &self.effects.list[index]);
        effects.filter(|effect| !effect.is_over(self.turn()))
    }

    pub(super) fn copy_effects(&mut self, from: UnitId, to: UnitId) {
        for effect in self
            .unended_effects(Holder::Unit(from))
            .cloned()
            .collect::<Vec<_>>()
        {
            self.add_effect(Effect {
                holder: Holder::Unit(to),
                ..effect
            });
        }
    }

    pub(super) fn have_like_effects(&self, a: UnitId, b: UnitId) -> bool {
        self.effects_without_holder(a)
            .eq(self.effects_without_holder(b))
    }

    /// A unit's effects in a form that can be compared with another's.
    fn effects_without_holder(&self, unit: UnitId) -> impl Iterator<Item = Effect> {
        let effects = self.unended_effects(Holder::Unit(unit));
        effects.map(|effect| Effect {
            holder: Holder::Game,
            ..effect.clone()
        })
    }

    /// Takes the effects from the rows of their sheet, once every other table is loaded.
    pub(super) fn read_effects(&mut self) -> Problems {
        let mut problems = vec![];
        self.effects = Effects::default();
        for row in self.all::<EffectId>() {
            let mut effect = Effect {
                place: self.get(row, effect::PLACE),
                with: self.get(row, effect::WITH),
                value: self.get(row, effect::VALUE),
                detail: self.get(row, effect::DETAIL),
                until: self.get(row, effect::UNTIL),
                ..Effect::new(
                    self.get(row, effect::NAME),
                    Holder::Game,
                    self.get(row, effect::FROM),
                )
            };
            match self.holder_in(row) {
                Ok(holder) => effect.holder = holder,
                // The GM may since have deleted the row of whoever had an effect that is over.
                Err(_) if effect.is_over(self.turn()) => {}
                Err(problem) => problems.push(problem),
            }
            self.effects.push(effect);
        }
        problems
    }

    /// Who has the effect in a row of the sheet: its unit, or else its leader, nation or place, or else the game.
    fn holder_in(&self, row: EffectId) -> Result<Holder, Problem> {
        if !self.get(row, effect::UNIT).is_empty() {
            return self.unit_in(row).map(Holder::Unit);
        }
        let leader = self.get(row, effect::LEADER);
        if !leader.is_empty() {
            let found = self.named(&leader).map(Holder::Leader);
            return found.map_err(|problem| self.point(problem, row, effect::LEADER));
        }
        let nation = self.get(row, effect::NATION).map(Holder::Nation);
        let place = self.get(row, effect::PLACE).map(Holder::Place);
        Ok(nation.or(place).unwrap_or(Holder::Game))
    }

    fn unit_in(&self, row: EffectId) -> Result<UnitId, Problem> {
        let id = self.get(row, effect::UNIT);
        let nation = self.get(row, effect::NATION);
        let mut owners = self
            .all::<NationId>()
            .filter(|&owner| nation.is_none_or(|nation| nation == owner));
        if let Some(unit) = owners.find_map(|owner| self.unit_with_id(owner, &id)) {
            return Ok(unit);
        }
        let whose = nation.map_or(String::new(), |nation| format!(" of {}", self.name(nation)));
        let problem = Problem::error(format!("no unit{whose} has the ID \"{id}\""));
        let help = "correct the ID, or clear this row if the unit is gone";
        Err(self.point(problem.help(help), row, effect::UNIT))
    }

    /// Puts the effects back in the rows of their sheet, at the turn's end. A new one takes the row of one
    /// of the same name and holder that is over, so the sheet grows with the game and not with its turns.
    pub fn write_effects(&mut self) {
        let turn = self.turn();
        let rows = self.all::<EffectId>().len();
        let list = self.effects.list.clone();
        let mut is_free: Vec<bool> = list[..rows]
            .iter()
            .map(|effect| effect.is_over(turn + 1))
            .collect();
        for (index, effect) in list.iter().enumerate() {
            if index < rows && effect.ended {
                self.set(EffectId::at(index), effect::UNTIL, Some(turn));
            } else if index < rows && !is_free[index] {
                // Its unit may have a new ID.
                self.write_holder(EffectId::at(index), effect.holder);
            } else if !effect.is_over(turn + 1) {
                let mut holders_own = self.effects.indices(effect.holder).iter().copied();
                let free = holders_own
                    .find(|&old| is_free.get(old) == Some(&true) && list[old].is(&effect.name));
                let row = match free {
                    Some(old) => {
                        is_free[old] = false;
                        EffectId::at(old)
                    }
                    None => self.add_row([]),
                };
                self.write_effect(row, effect);
            }
        }
    }

    fn write_effect(&mut self, row: EffectId, effect: &Effect) {
        self.set(row, effect::NAME, effect.name.clone());
        self.set(row, effect::PLACE, effect.place);
        self.set(row, effect::WITH, effect.with);
        self.set(row, effect::VALUE, effect.value);
        self.set(row, effect::DETAIL, effect.detail.clone());
        self.set(row, effect::FROM, effect.from);
        self.set(row, effect::UNTIL, effect.until);
        self.write_holder(row, effect.holder);
    }

    fn write_holder(&mut self, row: EffectId, holder: Holder) {
        match holder {
            Holder::Game => {}
            Holder::Place(place) => self.set(row, effect::PLACE, Some(place)),
            Holder::Nation(nation) => self.set(row, effect::NATION, Some(nation)),
            Holder::Leader(leader) => {
                self.set(row, effect::NATION, Some(self.nation_of_leader(leader)));
                self.set(row, effect::LEADER, self.name(leader).into());
            }
            Holder::Unit(unit) => {
                self.set(row, effect::NATION, Some(self.nation_of(unit)));
                self.set(row, effect::UNIT, self.name(unit).into());
            }
        }
    }
}
