//! The battles that a reader is told of, and what stays hidden in each.

use std::cell::OnceCell;

use serde::Serialize;

use super::facts::{FiguresAndRolls, was_covert};
use super::figures::IdAliases;
use super::{ReportReader, View};
use crate::game::{NationId, RowId, UnitId};
use crate::schema::number::counted;
use crate::schema::{Text, name};
use crate::turn::{Battle, BattleId, Calculation, Role};

/// What a party is called when all of its units are hidden.
pub(super) const UNKNOWN: &str = "unknown forces";

/// A battle, as the reader is told it.
#[derive(Debug, Clone, Serialize)]
pub struct BattleReport {
    /// Each reader's battles count from 1.
    pub number: usize,
    pub place: Text,
    /// The attackers, then the defenders.
    pub parties: Vec<PartyReport>,
    /// What `losses` counts: `man` or `unit`.
    pub losses_in: &'static str,
    pub story: Vec<String>,
}

/// One nation in a battle, or all the hidden ones of a side.
#[derive(Debug, Clone, Serialize)]
pub struct PartyReport {
    pub nation: Text,
    /// `attacker` or `defender`.
    pub side: &'static str,
    pub losses: i64,
    /// `won`, `lost` or `draw`.
    pub result: &'static str,
}

/// How much of a battle the reader can see.
pub(super) struct SeenBattle<'a> {
    /// The reader's own number for it.
    pub number: usize,
    pub battle: &'a Battle,
    pub sums: &'a FiguresAndRolls<'a>,
    /// The rows that the reader cannot see, in order.
    pub hidden: Vec<UnitId>,
    /// Whether each side has any hidden rows.
    pub side_hides: [bool; 2],
    /// The nations all of whose units in it are hidden.
    pub unknown: Vec<NationId>,
    pub aliases: OnceCell<IdAliases>,
}

impl<'a> View<'a> {
    /// A player's own battles, and for anybody else all of them, in the order in which they were fought.
    pub fn battles(&self) -> impl Iterator<Item = BattleReport> {
        self.sights.iter().map(|sight| BattleReport {
            number: sight.number,
            place: sight.battle.site.clone(),
            parties: Role::BOTH
                .into_iter()
                .flat_map(|role| self.parties(sight, role))
                .collect(),
            losses_in: self.facts.played.before.losses_in().word(),
            story: sight.battle.story.clone(),
        })
    }

    /// What the GM's own tab made of the battle of this number. Nobody else may see it.
    pub fn calculation(&self, number: usize) -> Option<&'a Calculation> {
        let sight = self.sights.get(number.wrapping_sub(1))?;
        let calculation = sight.battle.calculation.as_deref();
        calculation.filter(|_| self.reader == ReportReader::Gm)
    }

    /// The numbers of the battles in which the reader saw any row that `is_wanted` picks.
    pub fn battles_of(&self, is_wanted: impl Fn(UnitId) -> bool) -> Vec<usize> {
        let mut numbers = vec![];
        for sight in &self.sights {
            if sight
                .units()
                .any(|unit| is_wanted(unit) && !sight.hides(unit))
            {
                numbers.push(sight.number);
            }
        }
        numbers
    }

    /// The nations of a side. Those whose units are all hidden come last, as one.
    fn parties(&self, sight: &SeenBattle, role: Role) -> Vec<PartyReport> {
        let mut losses: Vec<(&str, i64)> = vec![];
        let mut unknown_losses = vec![];
        for party in &sight.battle.side(role).parties {
            if sight.unknown.contains(&party.nation) {
                unknown_losses.push(party.losses);
            } else {
                losses.push((self.game.name(party.nation), party.losses));
            }
        }
        if let Some(sum) = unknown_losses.into_iter().reduce(i64::saturating_add) {
            losses.push((UNKNOWN, sum));
        }
        let reports = losses.into_iter().map(|(nation, losses)| PartyReport {
            nation: nation.into(),
            side: role.name(),
            losses,
            result: sight.battle.result(role),
        });
        reports.collect()
    }

    /// How much the reader sees of each battle that it is told of.
    pub(super) fn survey_battles(&self) -> Vec<SeenBattle<'a>> {
        let battles = match self.reader {
            ReportReader::Nation(nation) => self.facts.nations[nation.index()].battles.clone(),
            _ => (0..self.record.battles.len()).map(BattleId).collect(),
        };
        let numbered = battles.into_iter().zip(1..);
        numbered
            .map(|(battle, number)| self.sight(battle, number))
            .collect()
    }

    fn sight(&self, id: BattleId, number: usize) -> SeenBattle<'a> {
        let battle = &self.record.battles[id.0];
        let mut hidden = vec![];
        let mut side_hides = [false; 2];
        let mut unknown = vec![];
        for role in Role::BOTH {
            for party in &battle.side(role).parties {
                let unseen: Vec<UnitId> = party
                    .units
                    .iter()
                    .copied()
                    .filter(|&unit| !self.sees(unit, party.nation))
                    .collect();
                if !unseen.is_empty() && unseen.len() == party.units.len() {
                    unknown.push(party.nation);
                }
                side_hides[role as usize] |= !unseen.is_empty();
                hidden.extend(unseen.into_iter().flat_map(|unit| self.game.parts(unit)));
            }
        }
        hidden.sort_unstable();
        let sums = &self.facts.battles[id.0];
        SeenBattle {
            number,
            battle,
            sums,
            hidden,
            side_hides,
            unknown,
            aliases: OnceCell::new(),
        }
    }

    /// Whether the reader could see a row while `owner` had it.
    pub(super) fn sees(&self, unit: UnitId, owner: NationId) -> bool {
        self.knows_all_of(owner)
            || self.game.marks(unit).revealed
            || !was_covert(self.game, unit, owner)
    }
}

impl SeenBattle<'_> {
    /// The rows of both sides, hidden or not.
    pub fn units(&self) -> impl Iterator<Item = UnitId> {
        let sides = Role::BOTH.map(|role| self.battle.side(role));
        sides.into_iter().flat_map(|side| &side.units).copied()
    }

    pub fn hides(&self, unit: UnitId) -> bool {
        self.hidden.binary_search(&unit).is_ok()
    }
}

impl BattleReport {
    /// `Battle of Narva`, or its number where the game names no field.
    pub fn name(&self) -> String {
        if self.place.is_empty() {
            format!("Battle {}", self.number)
        } else {
            format!("Battle of {}", self.place)
        }
    }

    /// `Sweden attacked Russia and won`.
    pub fn outcome(&self) -> String {
        let [attackers, defenders] = Role::BOTH.map(|role| self.nations_of(role));
        let ending = match self.parties.first().map(|party| party.result) {
            Some("won") => "and won",
            Some("lost") => "and lost",
            _ => "and neither side won",
        };
        format!("{attackers} attacked {defenders}, {ending}")
    }

    /// The outcome and any losses, in sentences.
    pub fn in_brief(&self) -> String {
        match self.losses() {
            Some(losses) => format!("{}. Losses: {losses}.", self.outcome()),
            None => format!("{}.", self.outcome()),
        }
    }

    fn nations_of(&self, role: Role) -> String {
        let parties = self
            .parties
            .iter()
            .filter(|party| party.side == role.name());
        name::join(parties.map(|party| &party.nation), "and")
    }

    /// `Sweden 600 men; Russia 9,000 men`, unless nobody lost anything.
    pub fn losses(&self) -> Option<String> {
        if self.parties.iter().all(|party| party.losses == 0) {
            return None;
        }
        let mut told = vec![];
        for party in &self.parties {
            told.push(match party.losses {
                0 => format!("{} none", party.nation),
                losses => format!("{} {}", party.nation, counted(losses, self.losses_in)),
            });
        }
        Some(told.join("; "))
    }
}
