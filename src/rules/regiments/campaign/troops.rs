//! What the campaign knows of each type of unit: how it is raised, and how it marches.

use super::declared::{Numbers, unit, unit_type};
use crate::game::{Game, RowId, TypeId};
use crate::rules::regiments::troops::{self, TroopColumns, Troops};
pub use crate::rules::regiments::troops::{Arm, Class};
use crate::turn::Amount;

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
