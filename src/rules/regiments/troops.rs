//! What each type of unit is, and what a unit can do before and after it is ready.

use crate::game::{Field, Game, RowId, TypeId, UnitId, unit, unit_type};
use crate::schema::{Decimal, Problem, Problems, Text, name};
use crate::turn::Amount;

/// All the game's unit types. `Own` is what only the campaign, or only the battle, knows of each.
pub struct Troops<Own> {
    types: Vec<Troop<Own>>,
    class: Field<TypeId, Text>,
    ready: Field<UnitId, Option<i64>>,
}

/// A unit type, with its blanks filled in.
#[derive(Debug, Clone)]
pub struct Troop<Own> {
    pub class: Class,
    pub arm: Arm,
    pub men: i64,
    pub capacity: i64,
    pub own: Own,
    trains_as: Option<TypeId>,
}

/// Where a game has the columns that both parts read.
pub struct TroopColumns {
    pub class: Field<TypeId, Text>,
    pub arm: Field<TypeId, Text>,
    pub capacity: Field<TypeId, i64>,
    pub trains_as: Field<TypeId, Option<TypeId>>,
    pub ready: Field<UnitId, Option<i64>>,
}

/// Which rules a type follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Professional,
    Militia,
    Garrison,
    Fortification,
    Logistics,
    Ship,
}

/// What a type fights as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arm {
    Infantry,
    LightInfantry,
    Cavalry,
    Artillery,
    Engineers,
    Other,
}

impl<Own> Troops<Own> {
    pub fn read(
        game: &Game,
        columns: &TroopColumns,
        read_own: impl Fn(TypeId, Class) -> Own,
    ) -> Self {
        let mut types = vec![];
        for kind in game.all::<TypeId>() {
            let class = class(&game.get(kind, columns.class));
            types.push(Troop {
                class,
                arm: arm(game, kind, &game.get(kind, columns.arm)),
                men: game.get(kind, unit_type::MEN).unwrap_or(0),
                capacity: game.get(kind, columns.capacity),
                own: read_own(kind, class),
                trains_as: game.get(kind, columns.trains_as),
            });
        }
        for index in 0..types.len() {
            types[index].trains_as = types[index]
                .trains_as
                .or(militia_like(&types[index], &types));
        }
        Self {
            types,
            class: columns.class,
            ready: columns.ready,
        }
    }

    pub fn of_type(&self, kind: TypeId) -> &Troop<Own> {
        &self.types[kind.index()]
    }

    pub fn of(&self, game: &Game, unit: UnitId) -> &Troop<Own> {
        match game.type_of(unit) {
            Some(kind) => self.of_type(kind),
            // A living row with no type is a mistake that stops the game. One that is gone has no units or
            // men to count, so any type may stand in for it.
            None => &self.types[0],
        }
    }

    /// The type whose move and combat a unit has now: its own, or until it is ready a militia type.
    pub fn acts_as(&self, game: &Game, unit: UnitId) -> &Troop<Own> {
        let troop = self.of(game, unit);
        match troop.trains_as {
            Some(kind) if !self.is_ready(game, unit) => self.of_type(kind),
            _ => troop,
        }
    }

    pub fn is_ready(&self, game: &Game, unit: UnitId) -> bool {
        game.get(unit, self.ready)
            .is_none_or(|ready| ready <= game.turn())
    }

    pub fn fights(&self, game: &Game, unit: UnitId) -> bool {
        match self.of(game, unit).class {
            Class::Logistics => false,
            Class::Professional => true,
            _ => self.is_ready(game, unit),
        }
    }

    pub fn can_move(&self, game: &Game, unit: UnitId) -> bool {
        self.fights(game, unit) && self.of(game, unit).class != Class::Fortification
    }

    /// Whether a unit is of an arm, and ready to serve as one.
    pub fn is_ready_as(&self, game: &Game, unit: UnitId, arm: Arm) -> bool {
        self.of(game, unit).arm == arm && self.is_ready(game, unit)
    }

    pub fn has_engineers(&self, game: &Game, units: &[UnitId]) -> bool {
        units
            .iter()
            .any(|&unit| self.is_ready_as(game, unit, Arm::Engineers))
    }

    /// Every living unit needs a type, and every type that fights needs men.
    pub fn check(&self, game: &Game) -> Problems {
        let mut problems = vec![];
        for unit in game
            .all::<UnitId>()
            .filter(|&unit| game.is_blank(unit, unit::TYPE) && game.is_living(unit))
        {
            let problem =
                Problem::error("this unit has no Type").help("write one, such as Infantry Brigade");
            problems.push(game.point(problem, unit, unit::TYPE));
        }
        for (kind, troop) in game.all::<TypeId>().zip(&self.types) {
            if troop.class == Class::Ship && game.format() < 2 {
                let problem = Problem::error("this game has no ships")
                    .help("to have them, set Format to 2 on the Game sheet");
                problems.push(game.point(problem, kind, self.class));
            }
            if game.is_blank(kind, unit_type::MEN) && troop.class != Class::Logistics {
                let problem = Problem::error(format!("the new type \"{}\" has no Men", game.name(kind)))
                    .help(
                        "write its men at full strength; or, to change a built-in type, check its spelling",
                    );
                problems.push(game.point(problem, kind, unit_type::MEN));
            }
        }
        problems
    }
}

/// A type's number as a line of a figure, with the cell that it is from.
pub fn amount(game: &Game, kind: TypeId, field: Field<TypeId, Decimal>) -> Amount {
    let cell = game.address(kind.any(), field.slot);
    Amount::new(game.get(kind, field), game.name(kind)).with_source(cell)
}

/// The militia type that is nearest in size, of those that are mounted if this one is.
fn militia_like<Own>(troop: &Troop<Own>, types: &[Troop<Own>]) -> Option<TypeId> {
    let is_mounted = troop.arm == Arm::Cavalry;
    let (index, _) = types
        .iter()
        .enumerate()
        .filter(|(_, other)| {
            other.class == Class::Militia && (other.arm == Arm::Cavalry) == is_mounted
        })
        .min_by_key(|(_, other)| other.men.abs_diff(troop.men))?;
    Some(TypeId::at(index))
}

fn class(stated: &str) -> Class {
    match stated {
        "militia" => Class::Militia,
        "garrison" => Class::Garrison,
        "fortification" => Class::Fortification,
        "logistics" => Class::Logistics,
        "ship" => Class::Ship,
        _ => Class::Professional,
    }
}

/// The arm that is stated, or else the one in the type's name.
fn arm(game: &Game, kind: TypeId, stated: &str) -> Arm {
    let words = name::key(if stated.is_empty() {
        game.name(kind)
    } else {
        stated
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
