//! What a rule set's folder defines: a campaign and a battle, each with its own declarations.

use std::sync::Arc;

use crate::game::Game;
use crate::schema::{Column, Columns, LossUnit, Switch, TableText, Term, Verb};
use crate::turn::{BattleRules, CampaignRules};
use crate::workbook::Book;

/// One rule set, as its folder defines it.
pub struct Definition {
    /// The value of the `Rules` setting.
    pub name: &'static str,
    /// One sentence on what kind of game it is.
    pub about: &'static str,
    /// For a blank game's first sheet: how to type in the forces, and a first order.
    pub first_steps: [&'static str; 2],
    /// The game that it comes from.
    pub credit: &'static str,
    /// The first format that has it. A game that names an older one is played in this.
    pub oldest_format: i64,
    /// Its numbers and rulings: CSV of `Rule,Value,Basis,Allowed,Meaning,Part`, one to a line. `Part` says who
    /// reads the rule: `campaign`, `battle` or `both`.
    pub rules: &'static str,
    /// The source of its sample game: sheets of CSV, each under its `[Name]`.
    pub sample: &'static str,
    pub campaign: CampaignPart,
    pub battle: BattlePart,
}

/// A battle that the `Battles` setting may name, with what it needs of its rule set.
#[derive(Clone, Copy)]
pub struct Lender {
    pub name: &'static str,
    pub credit: &'static str,
    /// As [`Definition::rules`].
    pub rules: &'static str,
    pub battle: &'static BattlePart,
}

impl Definition {
    pub fn as_lender(&'static self) -> Lender {
        Lender {
            name: self.name,
            credit: self.credit,
            rules: self.rules,
            battle: &self.battle,
        }
    }
}

/// The part of a rule set that raises, pays and moves.
pub struct CampaignPart {
    pub declares: Declarations,
    pub forces: CampaignForces,
    pub build: fn(&Game) -> Arc<dyn CampaignRules>,
}

/// What a campaign makes of units, which decides the battles that suit it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CampaignForces {
    /// Its attacks need send no units.
    Nations,
    /// Its attacks send units, and the winner gets the place.
    Units,
    /// Its attacks send units, and nothing comes of a battle but the units that it takes.
    UnitsAlone,
}

/// The part of a rule set that fights.
pub struct BattlePart {
    pub declares: Declarations,
    /// The options that it adds to the campaign's `Attack` and `Bombard`.
    pub attack_options: &'static [Column],
    /// Whether it can fight a bombardment. If not, a campaign's `Bombard` order is left out.
    pub has_bombardments: bool,
    /// Whether units do the fighting. If not, whole nations do, with their columns in Nations.
    pub is_fought_by_units: bool,
    /// `None` is men, or units in a game whose units have no men.
    pub losses_in: Option<LossUnit>,
    /// Whether everybody may see a battle's sums, by the game's custom.
    pub public_workings: bool,
    /// What every report says of the part that the game's text does not give, if there is one.
    pub house_procedure: Option<&'static str>,
    pub build: fn(&Game, &Book) -> Arc<dyn BattleRules>,
}

/// What either part adds to a game. Both may declare the same column, figure, limit or table.
pub struct Declarations {
    pub columns: Columns,
    /// The shared columns of wars and alliances, if a campaign has them in format 1 too.
    pub always_reads: &'static [&'static str],
    /// One with the name of a shared order takes that order's place.
    pub verbs: &'static [Verb],
    pub figures: &'static [Term],
    /// The limits that a script may waive.
    pub limits: &'static [Term],
    /// The house rules that turn a limit off.
    pub switches: &'static [Switch],
    pub tables: &'static [TableText],
    /// Built-in unit types: CSV with the headers of the Unit Types sheet.
    pub unit_types: &'static str,
}

impl Declarations {
    pub const NONE: Self = Self {
        columns: Columns::NONE,
        always_reads: &[],
        verbs: &[],
        figures: &[],
        limits: &[],
        switches: &[],
        tables: &[],
        unit_types: "",
    };
}
