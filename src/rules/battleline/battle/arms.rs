//! What a unit is made of: its gunners, and the rest.

use super::cells;
use super::declared::{Numbers, kind, troops};
use crate::game::{Game, TypeId, UnitId};
use crate::schema::{Entry, RuleColumn};
use crate::turn::seas;

/// The three branches of an army.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Branch {
    Infantry,
    Cavalry,
    Artillery,
}

/// The men of a unit who fight alike.
#[derive(Debug, Clone, Copy)]
pub struct Part<'r> {
    pub men: i64,
    /// `None` for the poorly armed: the men of an artillery unit who serve no gun.
    pub arm: Option<&'r Entry>,
    pub branch: Branch,
}

impl Branch {
    /// The branch of a row of the arms table.
    pub fn of(arm: &Entry) -> Self {
        match arm.cell(cells::KIND).text() {
            "cavalry" => Self::Cavalry,
            "light artillery" | "other artillery" => Self::Artillery,
            _ => Self::Infantry,
        }
    }
}

impl Part<'_> {
    /// Its column of the terrain table.
    pub fn kind(&self) -> RuleColumn {
        let stated = self.arm.map(|arm| arm.cell(cells::KIND).text());
        let kinds = [
            cells::LINE_INFANTRY,
            cells::LIGHT_INFANTRY,
            cells::CAVALRY,
            cells::LIGHT_ARTILLERY,
            cells::OTHER_ARTILLERY,
        ];
        kinds
            .into_iter()
            .find(|kind| Some(kind.title()) == stated)
            .unwrap_or(cells::OTHER_INFANTRY)
    }
}

impl Numbers {
    /// What a type fights as: its `Arm`, or else the arm of its own name. A ship's crew counts as infantry.
    pub fn arm_of(&self, game: &Game, unit_type: TypeId) -> Option<&Entry> {
        self.arms
            .get(&game.get(unit_type, kind::ARM))
            .or_else(|| self.arms.find(game.name(unit_type)))
            .or_else(|| {
                self.arms
                    .get("infantry")
                    .filter(|_| seas::is_ship_type(game, unit_type))
            })
    }

    fn arm_of_unit(&self, game: &Game, unit: UnitId) -> Option<&Entry> {
        self.arm_of(game, game.type_of(unit)?)
    }

    /// The branch of a whole unit, whatever guns are attached to it.
    pub fn branch_of(&self, game: &Game, unit: UnitId) -> Option<Branch> {
        self.arm_of_unit(game, unit).map(Branch::of)
    }

    pub fn is_in_square(&self, game: &Game, unit: UnitId) -> bool {
        game.get(unit, troops::SQUARE) && self.branch_of(game, unit) == Some(Branch::Infantry)
    }

    /// How many men of each unit of the row serve guns.
    pub fn gunners(&self, game: &Game, unit: UnitId) -> i64 {
        let Some(arm) = self.arm_of_unit(game, unit) else {
            return 0;
        };
        let men = game.men(unit);
        if Branch::of(arm) == Branch::Artillery && men < self.fewest_gunners.whole() {
            return 0;
        }
        let batteries = game
            .get(unit, troops::BATTERIES)
            .unwrap_or_else(|| arm.cell(cells::BATTERIES).whole());
        men.min(batteries.saturating_mul(self.gunners_per_battery.whole()))
    }

    /// A unit's gunners and then the rest, leaving out a part that has no men.
    pub fn parts(&self, game: &Game, unit: UnitId) -> impl Iterator<Item = Part<'_>> + use<'_> {
        let arm = self.arm_of_unit(game, unit);
        let gunners = self.gunners(game, unit);
        let guns = arm.map(|arm| self.arms.find(arm.cell(cells::GUNS).text()).unwrap_or(arm));
        let arm = arm.filter(|arm| Branch::of(arm) != Branch::Artillery);
        let parts = [
            Part {
                men: gunners,
                arm: guns,
                branch: Branch::Artillery,
            },
            Part {
                men: game.men(unit) - gunners,
                arm,
                branch: arm.map_or(Branch::Infantry, Branch::of),
            },
        ];
        parts.into_iter().filter(|part| part.men > 0)
    }
}
