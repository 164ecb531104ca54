//! The figure `strength`: what one unit is worth in one phase.

use rust_decimal::prelude::FromPrimitive;
use smol_str::format_smolstr;

use super::arms::{Branch, Part};
use super::cells;
use super::declared::{Numbers, ground, troops};
use super::field::{Fighter, FightingPhase};
use crate::game::{Game, PlaceId, UnitId};
use crate::schema::{Decimal, Entry, Rule, RuleColumn, number};
use crate::turn::{Amount, Figure, Role};

/// What the strength of every unit of a side depends on, in one phase.
pub struct Situation<'r> {
    pub rules: &'r Numbers,
    pub phase: FightingPhase,
    pub role: Role,
    pub place: Option<PlaceId>,
    pub is_fort_battle: bool,
    /// The fort's row of its table, if it helps this side now.
    pub fort: Option<&'r Entry>,
    /// The shares of the enemy's men that are in square, and that are cavalry.
    pub enemy_squares: Decimal,
    pub enemy_cavalry: Decimal,
    pub has_guns_firing: bool,
    /// The enemy has a flank turned.
    pub is_flanking: bool,
}

/// A unit's strength, and how much of it each branch gives.
#[derive(Debug, Clone, Copy, Default)]
pub struct Strength {
    pub all: Decimal,
    pub cavalry: Decimal,
    pub gunners: Decimal,
}

impl Strength {
    /// Reads a figure of [`Situation::strength`] as abilities have left it. What they did to the whole is
    /// shared among its parts.
    pub fn read(figure: &Figure) -> Self {
        Self {
            all: figure.value(),
            cavalry: strength_from(Branch::Cavalry, figure),
            gunners: strength_from(Branch::Artillery, figure),
        }
    }
}

/// How much of a unit's strength one branch gives.
fn strength_from(branch: Branch, strength: &Figure) -> Decimal {
    let parts: Vec<&Figure> = strength
        .lines()
        .iter()
        .filter_map(|line| line.part.as_deref())
        .collect();
    let Some(part) = parts.iter().find(|part| part.name == part_name(branch)) else {
        return Decimal::ZERO;
    };
    if parts.len() == 1 {
        return strength.value();
    }
    let sum = parts
        .iter()
        .fold(Decimal::ZERO, |sum, part| sum.saturating_add(part.value()));
    strength
        .value()
        .saturating_mul(number::share(part.value(), sum))
}

/// An arm's factor for a special case, if that case holds and the arm has such a factor.
fn special_factor(arm: &Entry, column: RuleColumn, holds: bool) -> Option<&Rule> {
    Some(arm.cell(column)).filter(|cell| holds && !cell.is_blank())
}

fn part_name(branch: Branch) -> &'static str {
    match branch {
        Branch::Infantry => "infantry",
        Branch::Cavalry => "cavalry",
        Branch::Artillery => "artillery",
    }
}

impl<'r> Situation<'r> {
    /// The strength of each unit of a row: that of its gunners plus that of the rest.
    pub fn strength(&self, game: &Game, fighter: &Fighter) -> Figure {
        let mut strength = Figure::new("strength");
        for part in self.rules.parts(game, fighter.unit) {
            let terrain = self.terrain(game, fighter.unit);
            let noun = if part.branch == Branch::Artillery {
                "gunners"
            } else {
                "men"
            };
            let mut figure = Figure::of(part_name(part.branch), Amount::new(part.men, noun));
            figure.times(self.arm(&part, terrain));
            let base_lines = figure.lines().len();
            self.condition(&mut figure, game, fighter.unit);
            self.posture(&mut figure, game, fighter, &part);
            self.ground(&mut figure, game, fighter.unit, &part, terrain);
            self.fire(&mut figure, game, fighter.unit, &part);
            let multiply = self.rules.modifiers_multiply.is_on();
            strength.add(if multiply {
                figure
            } else {
                with_modifiers_added(&figure, base_lines)
            });
        }
        strength
    }

    fn terrain(&self, game: &Game, unit: UnitId) -> Option<&'r Entry> {
        let rules = self.rules;
        let place = game
            .place_of(unit)
            .filter(|_| rules.bombard_from_own_terrain.is_on())
            .or(self.place);
        match place {
            Some(place) => rules.terrain.get(&game.get(place, ground::TERRAIN)),
            None => rules.terrain.find(rules.usual_terrain.text()),
        }
    }

    /// What each man of a part counts for.
    fn arm(&self, part: &Part, terrain: Option<&Entry>) -> Amount {
        let Some(arm) = part.arm else {
            return Amount::from(&self.rules.poorly_armed);
        };
        let is_city = terrain.is_some_and(|terrain| terrain.cell(cells::IS_A_CITY).is_on());
        let usual = special_factor(
            arm,
            cells::BOMBARDING,
            self.phase == FightingPhase::Bombardment,
        )
        .or_else(|| special_factor(arm, cells::IN_A_CITY, is_city))
        .unwrap_or(arm.cell(cells::FACTOR));
        if let Some(in_fort) = special_factor(arm, cells::IN_A_FORT, self.is_fort_battle) {
            return Amount::of(in_fort, format_smolstr!("{} at a fort", arm.name));
        }
        match special_factor(arm, cells::AGAINST_SQUARES, !self.enemy_squares.is_zero()) {
            Some(against) => Amount::of(against, format_smolstr!("{} against squares", arm.name))
                .map(|against| usual.number() + self.enemy_squares * (against - usual.number())),
            None => usual.into(),
        }
    }

    /// The state that the whole unit is in.
    fn condition(&self, figure: &mut Figure, game: &Game, unit: UnitId) {
        let rules = self.rules;
        if let Some(quality) = rules.quality.get(&game.get(unit, troops::QUALITY)) {
            figure.modify(quality.cell(cells::STRENGTH));
        }
        let learned = number::share(
            root(game.get(unit, troops::EXPERIENCE)),
            rules.experience_divisor.number(),
        );
        figure.times(Amount::of(&rules.experience_base, "experience").map(|base| base + learned));
        let spirit = game.get(unit, troops::MORALE) - rules.steady_morale.number();
        let bonus = Amount::of(&rules.morale_divisor, "morale")
            .map(|divisor| number::share(spirit, divisor).max(-Decimal::ONE_HUNDRED));
        figure.modify(bonus);
        let fatigue = game.get(unit, troops::FATIGUE);
        if fatigue > rules.fatigue_limit.number() {
            figure.times(
                Amount::of(&rules.fatigue_limit, "fatigue")
                    .map(|limit| number::share(limit, fatigue)),
            );
        }
        if let Some(contact) = rules
            .communications
            .get(&game.get(unit, troops::COMMUNICATIONS))
        {
            figure.modify(Amount::of(contact.cell(cells::STRENGTH), "communications"));
        }
    }

    /// How and where in the line it was told to fight.
    fn posture(&self, figure: &mut Figure, game: &Game, fighter: &Fighter, part: &Part) {
        let rules = self.rules;
        if let Some(attitude) = fighter.attitude {
            let light = attitude.cell(cells::LIGHT_INFANTRY);
            let is_light = part.kind() == cells::LIGHT_INFANTRY && !light.is_blank();
            figure.modify(if is_light {
                light
            } else {
                attitude.cell(cells::STRENGTH)
            });
        }
        if fighter.is_climbing {
            figure.modify(&rules.climbing);
        }
        if self.is_flanking {
            figure.modify(&rules.flanking);
        }
        let line = rules.lines.get(&game.get(fighter.unit, troops::LINE));
        if let Some(cell) = line
            .zip(line_column(part.branch, self.phase))
            .map(|(line, at)| line.cell(at))
        {
            figure.modify(Amount::of(cell, format_smolstr!("{} line", cell.label)));
        }
        if self.phase == FightingPhase::Melee
            && part.branch == Branch::Infantry
            && rules.is_in_square(game, fighter.unit)
        {
            figure.modify(Amount::from(&rules.square).each(self.enemy_cavalry));
        }
    }

    /// The ground that it stands on, and having just got there.
    fn ground(
        &self,
        figure: &mut Figure,
        game: &Game,
        unit: UnitId,
        part: &Part,
        terrain: Option<&Entry>,
    ) {
        let rules = self.rules;
        if let Some(terrain) = terrain {
            figure.modify(terrain.cell(part.kind()));
        }
        if game.marks(unit).has_marched() {
            if let Some(arm) = part.arm {
                figure.modify(Amount::of(arm.cell(cells::MOVED), "moved"));
            }
            if let Some(terrain) = terrain {
                figure.modify(Amount::of(
                    terrain.cell(cells::MOVED),
                    format_smolstr!("moved in {}", terrain.name),
                ));
            }
        }
        if self.role == Role::Defender && self.phase != FightingPhase::Bombardment {
            let rating = self.place.map_or(rules.usual_defence.whole(), |at| {
                game.get(at, ground::DEFENCE)
            });
            if let Some(defence) = rules.defence.get(&format_smolstr!("{rating}")) {
                figure.modify(Amount::of(defence.cell(cells::STRENGTH), "defence"));
            }
        }
        if let Some(fort) = self.fort {
            figure.modify(Amount::of(fort.cell(cells::STRENGTH), "fort"));
        }
    }

    /// Its own fire, and that of its side's guns.
    fn fire(&self, figure: &mut Figure, game: &Game, unit: UnitId, part: &Part) {
        let rules = self.rules;
        let is_gunners = part.branch == Branch::Artillery;
        if let Some(rule) = self
            .lack_of_ammunition(part)
            .filter(|_| !game.get(unit, troops::AMMUNITION))
        {
            figure.modify(Amount::of(rule, "no ammunition"));
        }
        if !is_gunners && self.has_guns_firing {
            figure.modify(&rules.friendly_artillery);
        }
        if is_gunners && self.phase != FightingPhase::Melee {
            figure.modify(Amount::from(&rules.firing_on_squares).each(self.enemy_squares));
        }
        if self.phase == FightingPhase::Bombardment {
            match (is_gunners, self.role) {
                (false, _) => figure.times(Amount::new(0, "not gunners")),
                (true, Role::Attacker) => figure.modify(&rules.bombardment),
                (true, Role::Defender) => {
                    figure.modify(&rules.bombardment).modify(&rules.return_fire)
                }
            };
        }
    }

    fn lack_of_ammunition(&self, part: &Part) -> Option<&'r Rule> {
        match (self.phase, part.branch) {
            (FightingPhase::Melee, Branch::Infantry) => {
                Some(&self.rules.infantry_without_ammunition)
            }
            (FightingPhase::Melee, Branch::Artillery) => {
                Some(&self.rules.gunners_without_ammunition)
            }
            (FightingPhase::Melee, Branch::Cavalry) => None,
            _ => Some(&self.rules.firing_without_ammunition),
        }
    }
}

fn line_column(branch: Branch, phase: FightingPhase) -> Option<RuleColumn> {
    match (branch, phase) {
        (_, FightingPhase::Bombardment) => None,
        (Branch::Infantry, FightingPhase::Firing) => Some(cells::INFANTRY_FIRING),
        (Branch::Cavalry, FightingPhase::Firing) => Some(cells::CAVALRY_FIRING),
        (Branch::Artillery, FightingPhase::Firing) => Some(cells::ARTILLERY_FIRING),
        (Branch::Infantry, FightingPhase::Melee) => Some(cells::INFANTRY_MELEE),
        (Branch::Cavalry, FightingPhase::Melee) => Some(cells::CAVALRY_MELEE),
        (Branch::Artillery, FightingPhase::Melee) => Some(cells::ARTILLERY_MELEE),
    }
}

/// A part's strength with the house rule `modifiers multiply` off: the factors after the first `base_lines`
/// are added up as percentages. A factor of 0 still stops the part from firing.
fn with_modifiers_added(part: &Figure, base_lines: usize) -> Figure {
    let mut modifiers = Figure::of("modifiers", 1);
    let mut figure = Figure::new(part.name);
    for (index, line) in part.lines().iter().enumerate() {
        let amount = Amount::new(line.number, line.label.clone()).with_source(line.source.clone());
        if index < base_lines || line.number.is_zero() {
            figure.apply(line.op, amount);
        } else {
            modifiers.add(amount.map(|factor| factor - Decimal::ONE));
        }
    }
    modifiers.at_least(0);
    figure.times(modifiers);
    figure
}

/// A float's square root is the same on every machine, and exact for a square.
fn root(number: Decimal) -> Decimal {
    Decimal::from_f64(number::to_float(number).sqrt()).unwrap_or_default()
}
