//! What one reader sees of a turn, in the form that the map takes. A place or a nation is its index.

use super::colour::NationColours;
use super::text;
use crate::schema::Text;

/// What one reader sees this turn. The order of its forces, moves, sieges and battles does not matter.
#[derive(Debug, Clone, Default)]
pub struct MapContent<'a> {
    pub title: String,
    pub nations: &'a [MapNation],
    /// The player that this is for, who is shown only their own part of a very large map.
    pub reader: Option<usize>,
    /// Who is shown to hold each place.
    pub owners: Vec<Option<usize>>,
    pub forces: Vec<MapForce>,
    pub moves: Vec<MapMove>,
    pub sieges: Vec<MapSiege>,
    /// The two ends of the road that each battle was fought on. For one in a place, both are that place.
    pub battles: Vec<[usize; 2]>,
}

/// How a nation looks on the map.
#[derive(Debug, Clone)]
pub struct MapNation {
    pub name: Text,
    /// The letters on its counters.
    pub initials: String,
    pub colours: NationColours,
}

/// A nation's units in a place. Several for one nation and place are added up.
#[derive(Debug, Clone, Copy)]
pub struct MapForce {
    pub place: usize,
    pub nation: usize,
    pub count: u64,
}

/// A nation's way from one place to another.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapMove {
    pub from: usize,
    pub to: usize,
    pub nation: usize,
    pub kind: MoveKind,
}

/// Each has its own kind of arrow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MoveKind {
    March,
    Attack,
    Retreat,
}

/// A place that is under siege.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct MapSiege {
    pub place: usize,
    pub besieger: usize,
}

impl MapNation {
    /// Gives each nation its initials. The earlier ones have the first choice.
    pub fn all(nations: Vec<(Text, NationColours)>) -> Vec<Self> {
        let initials = text::initials(nations.iter().map(|(name, _)| name.as_str()));
        let nations = nations.into_iter().zip(initials);
        nations
            .map(|((name, colours), initials)| Self {
                name,
                initials,
                colours,
            })
            .collect()
    }
}
