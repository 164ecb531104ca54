//! What the campaign knows of each type of unit: how it is raised, and how it marches.

use super::declared::{CampaignOrder, Numbers, unit, unit_type};
use crate::game::{Game, NationId, PlaceId, RowId, TypeId, UnitId};
use crate::rules::regiments::troops::{self, TroopColumns, Troops};
pub use crate::rules::regiments::troops::{Arm, Class};
use crate::turn::{Amount, Order};

/// A unit type as the campaign sees it.
pub type CampaignTroop = troops::Troop<Service>;

/// How a type is raised and how it marches.
pub struct Service {
    pub manpower: Option<Manpower>,
    pub speed: Amount,
    pub build: Amount,
    pub supplies: bool,
}

/// The two limits on a nation's men.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manpower {
    Regulars,
    Reserves,
}

impl CampaignTroop {
    pub fn is_depot(&self) -> bool {
        self.class == Class::Logistics && self.capacity > 0
    }

    pub fn is_base(&self) -> bool {
        self.class == Class::Logistics && self.own.supplies
    }
}

pub fn read(game: &Game, rules: &Numbers) -> Troops<Service> {
    let columns = TroopColumns {
        class: unit_type::CLASS,
        arm: unit_type::ARM,
        capacity: unit_type::CAPACITY,
        trains_as: unit_type::TRAINS_AS,
        ready: unit::READY,
    };
    Troops::read(game, &columns, |kind, class| {
        service(game, rules, kind, class)
    })
}

fn service(game: &Game, rules: &Numbers, kind: TypeId, class: Class) -> Service {
    let manpower = match (game.get(kind, unit_type::MANPOWER).as_str(), class) {
        ("none", _) | ("", Class::Logistics) => None,
        ("reserve", _) | ("", Class::Militia | Class::Garrison) => Some(Manpower::Reserves),
        _ => Some(Manpower::Regulars),
    };
    let build = match game.get(kind, unit_type::BUILD) {
        Some(seasons) => {
            let cell = game.address(kind.any(), unit_type::BUILD.slot);
            Amount::new(seasons, game.name(kind)).with_source(cell)
        }
        None if class == Class::Militia => Amount::new(0, "militia"),
        None => Amount::from(&rules.usual_build_time),
    };
    Service {
        manpower,
        speed: troops::amount(game, kind, unit_type::MOVE),
        build,
        supplies: game.get(kind, unit_type::SUPPLIES),
    }
}

/// A nation's living rows at a place. One that has no place is wherever it is needed.
pub fn present(game: &Game, nation: NationId, place: Option<PlaceId>) -> Vec<UnitId> {
    let mut units = game.units_of_at(nation, None);
    if place.is_some() {
        units.extend(game.units_of_at(nation, place));
        game.sort_units(&mut units);
    }
    units
}

/// The rows that a marching order means: those in `Units`, or else those at `From`, or else those at its
/// own `Place`.
pub fn ordered_units(game: &Game, order: &Order) -> Vec<UnitId> {
    if !order.units.is_empty() {
        return order.units_now(game);
    }
    let mut units = match order.from {
        None if order.is(CampaignOrder::Move) => vec![],
        None => present(game, order.nation, order.place),
        from => game.units_of_at(order.nation, from),
    };
    prefer_unmoved(game, &mut units);
    units
}

/// Leaves out those that have marched, unless all have.
fn prefer_unmoved(game: &Game, units: &mut Vec<UnitId>) {
    if units.iter().any(|&unit| !game.marks(unit).moved) {
        units.retain(|&unit| !game.marks(unit).moved);
    }
}
