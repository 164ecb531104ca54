//! The map as a reader sees it.

use foldhash::HashSet;

use super::{ReportReader, View};
use crate::game::{NationId, PlaceId, RowId, Stored, nation, place};
use crate::report::map::{
    Colour, MapContent, MapForce, MapMove, MapNation, MapSiege, MoveKind, NationColours,
};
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
    /// The forces that the reader sees, by place and then nation.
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

    /// Whether [`View::forces`] gives this reader just what it gives the public.
    pub fn sees_only_public_forces(&self) -> bool {
        let mut stacks = self.facts.stacks.iter();
        let sees_hidden_units = stacks.any(|it| it.seen != it.all && self.knows_all_of(it.nation));
        !sees_hidden_units && self.record.appearances.is_empty()
    }

    /// The colour that the nation of this name has on the map.
    pub fn colour(&self, nation: &str) -> Colour {
        let mut nations = self.game.known_first().into_iter().enumerate();
        let found = nations.find(|&(_, known)| self.game.name(known) == nation);
        let given =
            found.and_then(|(_, nation)| Colour::named(&self.game.get(nation, nation::COLOUR)));
        NationColours::new(given, found.map_or(0, |(nth, _)| nth)).counter
    }

    /// Every place, in row order.
    pub fn place_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let game = self.game;
        game.all::<PlaceId>().map(|place| game.name(place))
    }

    /// The places that changed hands, each with its old and its new owner. Where hidden units can hold a
    /// place, only the GM is told of any.
    pub fn conquests(&self) -> Vec<(&'a str, Option<&'a str>, Option<&'a str>)> {
        if self.record.are_owners_secret && self.reader != ReportReader::Gm {
            return vec![];
        }
        let before = self.facts.played.before;
        let game = self.game;
        let mut conquests = vec![];
        for place in before.all::<PlaceId>() {
            let owners = [before, game].map(|game| game.get(place, place::OWNER));
            if owners[0] != owners[1] {
                let [was, now] = owners.map(|owner| owner.map(|nation| game.name(nation)));
                conquests.push((game.name(place), was, now));
            }
        }
        conquests
    }

    pub fn place_count(&self) -> usize {
        self.game.all::<PlaceId>().len()
    }

    /// Each nation that is seen at all, or with `only_near` in the places that the reader holds or stands in.
    /// The reader comes first.
    pub fn presences(&self, only_near: bool) -> Vec<Presence<'a>> {
        let mut presences = vec![];
        for nation in self.game.all::<NationId>() {
            presences.push(Presence {
                nation: self.game.name(nation),
                is_reader: Some(nation) == self.player(),
                holds: vec![],
                forces: vec![],
            });
        }
        let is_told = if only_near {
            self.near_places()
        } else {
            vec![true; self.place_count()]
        };
        for place in self.game.all::<PlaceId>() {
            if is_told[place.index()]
                && let Some(owner) = self.shown_owner(place)
            {
                presences[owner.index()].holds.push(self.game.name(place));
            }
        }
        for (place, nation, count) in self.seen_stacks() {
            if is_told[place.index()] {
                presences[nation.index()]
                    .forces
                    .push((self.game.name(place), count));
            }
        }
        presences.retain(|presence| !presence.holds.is_empty() || !presence.forces.is_empty());
        presences.sort_by_key(|presence| !presence.is_reader);
        presences
    }

    /// For each place, whether the reader holds it or stands in it.
    fn near_places(&self) -> Vec<bool> {
        let owners = self.game.all().map(|place| self.shown_owner(place));
        let mut is_near: Vec<bool> = owners.map(|owner| owner == self.player()).collect();
        for (place, nation, _) in self.seen_stacks() {
            is_near[place.index()] |= self.knows_all_of(nation);
        }
        is_near
    }

    /// What the reader's picture of the map shows. `nations` are all of them, the known ones first.
    pub fn map_content<'n>(&self, nations: &'n [MapNation]) -> MapContent<'n> {
        // The picture knows a nation by its position in `nations`.
        let mut positions = vec![0; nations.len()];
        for (position, nation) in self.game.known_first().into_iter().enumerate() {
            positions[nation.index()] = position;
        }
        let owners = self.game.all().map(|place| self.shown_owner(place));
        let forces = self.seen_stacks().map(|(place, nation, count)| MapForce {
            place: place.index(),
            nation: positions[nation.index()],
            count: count.unsigned_abs(),
        });
        let battles = self.record.battles.iter();
        let battlefields =
            battles.filter_map(|battle| battle.road.or(battle.place.map(|place| [place; 2])));
        MapContent {
            title: self.map_title(),
            nations,
            reader: self.player().map(|nation| positions[nation.index()]),
            owners: owners
                .map(|owner| Some(positions[owner?.index()]))
                .collect(),
            forces: forces.collect(),
            moves: self.seen_moves(&positions),
            sieges: self.seen_sieges(&positions),
            battles: battlefields.map(|ends| ends.map(RowId::index)).collect(),
        }
    }

    fn map_title(&self) -> String {
        let title = self.title();
        match self.reader {
            ReportReader::Gm => format!("{title} (for the GM only)"),
            ReportReader::Public => title,
            ReportReader::Nation(nation) => {
                format!("{title} (as {} sees it)", self.game.name(nation))
            }
        }
    }

    /// The marches that the reader saw. One that ended in its nation's attack is marked as that.
    fn seen_moves(&self, positions: &[usize]) -> Vec<MapMove> {
        let mut attacks = HashSet::default();
        for battle in &self.record.battles {
            for party in &battle.side(Role::Attacker).parties {
                attacks.insert((party.nation, battle.road.map(|[_, to]| to).or(battle.place)));
            }
        }
        let mut moves = vec![];
        for (step, &is_open) in &self.facts.steps {
            if !is_open && !self.knows_all_of(step.nation) {
                continue;
            }
            let kind = if step.is_retreat {
                MoveKind::Retreat
            } else if attacks.contains(&(step.nation, Some(step.to))) {
                MoveKind::Attack
            } else {
                MoveKind::March
            };
            moves.push(MapMove {
                from: step.from.index(),
                to: step.to.index(),
                nation: positions[step.nation.index()],
                kind,
            });
        }
        moves
    }

    /// The sieges in which the reader sees some of the besieger's units.
    fn seen_sieges(&self, positions: &[usize]) -> Vec<MapSiege> {
        let sieges = HashSet::from_iter(&self.record.sieges);
        let besiegers = self
            .seen_stacks()
            .filter(|&(place, nation, _)| sieges.contains(&(place, nation)));
        let sieges = besiegers.map(|(place, nation, _)| MapSiege {
            place: place.index(),
            besieger: positions[nation.index()],
        });
        sieges.collect()
    }

    /// Each place and nation where the reader sees any units, and how many.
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
        let shown_to = |reader| {
            self.record
                .shown_instead(place.any(), place::OWNER.slot, reader)
        };
        let shown = match self.reader {
            ReportReader::Gm => None,
            ReportReader::Public => shown_to(None),
            ReportReader::Nation(nation) => shown_to(Some(nation)),
        };
        shown.map_or_else(|| self.game.get(place, place::OWNER), NationId::from_value)
    }
}
