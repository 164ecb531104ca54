//! What each type of unit is, and what a unit can do before and after it is ready.

use super::Regiments;
use super::declared::{Numbers, unit, unit_type};
use crate::game::{Field, Game, NationId, PlaceId, RowId, TypeId, UnitId};
use crate::schema::{Decimal, Problem, Problems, Source, name};
use crate::turn::Amount;

/// A unit type, with its blanks filled in.
#[derive(Debug, Clone)]
pub struct Troop {
    pub class: Class,
    pub arm: Arm,
    pub manpower: Option<Manpower>,
    pub men: i64,
    pub combat: Amount,
    pub speed: Amount,
    pub build: Amount,
    pub walls: Amount,
    pub capacity: i64,
    pub supplies: bool,
    trains_as: Option<TypeId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Professional,
    Militia,
    Garrison,
    Fortification,
    Logistics,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arm {
    Infantry,
    LightInfantry,
    Cavalry,
    Artillery,
    Engineers,
    Other,
}

/// The two limits on a nation's men.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Manpower {
    Regulars,
    Reserves,
}

impl Troop {
    pub fn is_depot(&self) -> bool {
        self.class == Class::Logistics && self.capacity > 0
    }

    pub fn is_base(&self) -> bool {
        self.class == Class::Logistics && self.supplies
    }
}

/// One for each of the game's types.
pub fn read(game: &Game, rules: &Numbers) -> Vec<Troop> {
    let mut troops: Vec<Troop> = game.all().map(|kind| troop(game, rules, kind)).collect();
    for index in 0..troops.len() {
        let men = troops[index].men;
        let is_mounted = troops[index].arm == Arm::Cavalry;
        let militia = game
            .all::<TypeId>()
            .map(|kind| (kind, &troops[kind.index()]));
        let of_its_arm = militia
            .filter(|(_, t)| t.class == Class::Militia && (t.arm == Arm::Cavalry) == is_mounted);
        let of_its_size = of_its_arm
            .min_by_key(|(_, troop)| troop.men.abs_diff(men))
            .map(|(kind, _)| kind);
        troops[index].trains_as = troops[index].trains_as.or(of_its_size);
    }
    troops
}

fn troop(game: &Game, rules: &Numbers, kind: TypeId) -> Troop {
    let class = match game.get(kind, unit_type::CLASS).as_str() {
        "militia" => Class::Militia,
        "garrison" => Class::Garrison,
        "fortification" => Class::Fortification,
        "logistics" => Class::Logistics,
        _ => Class::Professional,
    };
    let manpower = match (game.get(kind, unit_type::MANPOWER).as_str(), class) {
        ("none", _) | ("", Class::Logistics) => None,
        ("reserve", _) | ("", Class::Militia | Class::Garrison) => Some(Manpower::Reserves),
        _ => Some(Manpower::Regulars),
    };
    let source = |slot: usize| Source::from(game.address(kind.any(), slot));
    let amount = |field: Field<TypeId, Decimal>| {
        Amount::new(game.get(kind, field), game.name(kind)).with_source(source(field.slot))
    };
    let build = match game.get(kind, unit_type::BUILD) {
        Some(seasons) => {
            Amount::new(seasons, game.name(kind)).with_source(source(unit_type::BUILD.slot))
        }
        None if class == Class::Militia => Amount::new(0, "militia"),
        None => Amount::from(&rules.usual_build_time),
    };
    Troop {
        class,
        arm: arm(game, kind),
        manpower,
        men: game.get(kind, unit_type::MEN).unwrap_or_default(),
        combat: amount(unit_type::COMBAT),
        speed: amount(unit_type::MOVE),
        build,
        walls: amount(unit_type::WALLS),
        capacity: game.get(kind, unit_type::CAPACITY),
        supplies: game.get(kind, unit_type::SUPPLIES),
        trains_as: game.get(kind, unit_type::TRAINS_AS),
    }
}

fn arm(game: &Game, kind: TypeId) -> Arm {
    let stated = game.get(kind, unit_type::ARM);
    let words = name::key(if stated.is_empty() {
        game.name(kind)
    } else {
        &stated
    });
    let arms = [
        ("lightinfantry", Arm::LightInfantry),
        ("infantry", Arm::Infantry),
        ("cavalry", Arm::Cavalry),
        ("artillery", Arm::Artillery),
        ("engineer", Arm::Engineers),
    ];
    arms.into_iter()
        .find(|(word, _)| words.contains(word))
        .map_or(Arm::Other, |(_, arm)| arm)
}

pub fn is_ready(game: &Game, unit: UnitId) -> bool {
    game.get(unit, unit::READY)
        .is_none_or(|ready| ready <= game.turn())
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

impl Regiments {
    pub(super) fn troop(&self, game: &Game, unit: UnitId) -> &Troop {
        &self.troops[game.type_of(unit).unwrap_or_default().index()]
    }

    /// The type whose move and combat a unit has now: its own, or until it is ready a militia type.
    pub(super) fn acts_as(&self, game: &Game, unit: UnitId) -> &Troop {
        let troop = self.troop(game, unit);
        troop
            .trains_as
            .filter(|_| !is_ready(game, unit))
            .map_or(troop, |kind| &self.troops[kind.index()])
    }

    pub(super) fn fights(&self, game: &Game, unit: UnitId) -> bool {
        match self.troop(game, unit).class {
            Class::Logistics => false,
            Class::Professional => true,
            _ => is_ready(game, unit),
        }
    }

    pub(super) fn can_move(&self, game: &Game, unit: UnitId) -> bool {
        self.fights(game, unit) && self.troop(game, unit).class != Class::Fortification
    }

    /// Whether a unit is of an arm, and ready to serve as one.
    pub(super) fn is_ready_as(&self, game: &Game, unit: UnitId, arm: Arm) -> bool {
        self.troop(game, unit).arm == arm && is_ready(game, unit)
    }

    pub(super) fn has_engineers(&self, game: &Game, units: &[UnitId]) -> bool {
        units
            .iter()
            .any(|&unit| self.is_ready_as(game, unit, Arm::Engineers))
    }

    pub(super) fn check_troops(&self, game: &Game) -> Problems {
        let mut problems = vec![];
        for unit in game
            .all::<UnitId>()
            .filter(|&unit| game.is_blank(unit, unit::TYPE) && game.is_living(unit))
        {
            let problem =
                Problem::error("this unit has no Type").help("write one, such as Infantry Brigade");
            problems.push(game.point(problem, unit, unit::TYPE));
        }
        for (kind, troop) in game.all::<TypeId>().zip(&self.troops) {
            if game.is_blank(kind, unit_type::MEN) && troop.class != Class::Logistics {
                let problem = Problem::error(format!("the new type \"{}\" has no Men", game.name(kind)))
                    .help(
                        "write its men at full strength; or, to change a built-in type, check its spelling",
                    );
                problems.push(game.point(problem, kind, unit_type::MEN));
            }
        }
        if let Err(problem) = game.named::<TypeId>(self.rules.free_militia.text()) {
            problems.push(problem.at(&self.rules.free_militia.source));
        }
        problems
    }
}
