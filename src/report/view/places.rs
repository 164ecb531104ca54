//! The map as a reader sees it.

use foldhash::HashSet;

use super::{Reader, View};
use crate::game::{NationId, PlaceId, RowId, place};
use crate::report::map::{MapContent, MapForce, MapMove};
use crate::schema::Text;
use crate::turn::Role;

/// A nation's units in a place, as many as the reader sees.
pub struct ForceRow<'a> {
    pub place: &'a str,
    pub nation: &'a str,
    pub count: i64,
    /// Who is shown to hold the place.
    pub owner: &'a str,
}

/// Where a nation is seen on the map.
pub struct Presence<'a> {
    pub nation: &'a str,
    pub is_reader: bool,
    pub holds: Vec<&'a str>,
    /// Places, and the units that it is seen to have in each.
    pub forces: Vec<(&'a str, i64)>,
}

impl<'a> View<'a> {
    /// By place, then nation.
    pub fn forces(&self) -> impl Iterator<Item = ForceRow<'a>> {
        self.seen_stacks().map(|(place, nation, count)| ForceRow {
            place: self.game.name(place),
            nation: self.game.name(nation),
            count,
            owner: self
                .shown_owner(place)
                .map_or("", |owner| self.game.name(owner)),
        })
    }

    pub fn place_count(&self) -> usize {
        self.game.all::<PlaceId>().len()
    }

    /// Each nation that is seen at all, or with `only_near` in the places that the reader holds or stands in.
    /// The reader comes first.
    pub fn presences(&self, only_near: bool) -> Vec<Presence<'a>> {
        let owners: Vec<Option<NationId>> = self
            .game
            .all()
            .map(|place| self.shown_owner(place))
            .collect();
        let mut is_told: Vec<bool> = owners
            .iter()
            .map(|&owner| !only_near || owner == self.player())
            .collect();
        for (place, ..) in self
            .seen_stacks()
            .filter(|&(_, nation, _)| self.knows_all_of(nation))
        {
            is_told[place.index()] = true;
        }
        let absent = |nation: NationId| {
            let is_reader = Some(nation) == self.player();
            Presence {
                nation: self.game.name(nation),
                is_reader,
                holds: vec![],
                forces: vec![],
            }
        };
        let mut presences: Vec<Presence> = self.game.all().map(absent).collect();
        for place in self
            .game
            .all::<PlaceId>()
            .filter(|place| is_told[place.index()])
        {
            if let Some(owner) = owners[place.index()] {
                presences[owner.index()].holds.push(self.game.name(place));
            }
        }
        for (place, nation, count) in self
            .seen_stacks()
            .filter(|(place, ..)| is_told[place.index()])
        {
            presences[nation.index()]
                .forces
                .push((self.game.name(place), count));
        }
        presences.retain(|presence| !presence.holds.is_empty() || !presence.forces.is_empty());
        presences.sort_by_key(|presence| !presence.is_reader);
        presences
    }

    /// What the reader's picture of the map shows. `nations` are the names of all of them, the known ones first.
    pub fn map_content<'n>(&self, nations: &'n [Text]) -> MapContent<'n> {
        let mut ranks = vec![0; nations.len()];
        (0..)
            .zip(self.game.known_first())
            .for_each(|(rank, nation)| ranks[nation.index()] = rank);
        let rank = |nation: NationId| ranks[nation.index()];
        let battles = &self.record.battles;
        let attacks = battles.iter().flat_map(|battle| {
            battle
                .side(Role::Attacker)
                .parties
                .iter()
                .map(|party| (party.nation, battle.place))
        });
        let attacks: HashSet<(NationId, Option<PlaceId>)> = attacks.collect();
        let steps = self
            .facts
            .steps
            .iter()
            .filter(|&(&(nation, ..), &is_open)| is_open || self.knows_all_of(nation));
        let moves = steps.map(|(&(nation, from, to), _)| {
            let attack = attacks.contains(&(nation, Some(to)));
            MapMove {
                from: from.index(),
                to: to.index(),
                nation: rank(nation),
                attack,
            }
        });
        let forces = self.seen_stacks().map(|(place, nation, count)| MapForce {
            place: place.index(),
            nation: rank(nation),
            count: count.unsigned_abs(),
        });
        MapContent {
            title: match self.reader {
                Reader::Gm => format!("{} (for the GM only)", self.title()),
                Reader::Public => self.title(),
                Reader::Nation(nation) => {
                    format!("{} (as {} sees it)", self.title(), self.game.name(nation))
                }
            },
            nations,
            reader: self.player().map(rank),
            owners: self
                .game
                .all()
                .map(|place| self.shown_owner(place).map(rank))
                .collect(),
            forces: forces.collect(),
            moves: moves.collect(),
            battles: battles
                .iter()
                .filter_map(|battle| battle.place)
                .map(RowId::index)
                .collect(),
        }
    }

    fn seen_stacks(&self) -> impl Iterator<Item = (PlaceId, NationId, i64)> {
        self.facts.stacks.iter().filter_map(|stack| {
            let count = if self.knows_all_of(stack.nation) {
                stack.all
            } else {
                stack.seen
            };
            (count > 0).then_some((stack.place, stack.nation, count))
        })
    }

    fn shown_owner(&self, place: PlaceId) -> Option<NationId> {
        let shown_to =
            |reader: Option<NationId>| self.record.shown_owners.get(&(place, reader)).copied();
        let shown = match self.reader {
            Reader::Gm => None,
            Reader::Public => shown_to(None),
            Reader::Nation(nation) => shown_to(Some(nation)).or_else(|| shown_to(None)),
        };
        shown.unwrap_or_else(|| self.game.get(place, place::OWNER))
    }
}
