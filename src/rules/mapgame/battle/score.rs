//! The figure `score`: every line of the algorithm, under the headings and in the order of its text.

use super::columns::{calendar, country, land};
use super::declared::{Numbers, SCORE};
use super::field::{ScoredField, failed_guerrilla};
use super::verbs::{
    CAPITAL_HIT, CHEMICAL, FRESH, GUERRILLA, KIND, LEADER, MOTIVE, NUKE_CLASS, NUKES, SCOUTS,
    STAKES, SURROUNDS,
};
use super::{cells, last_turn};
use crate::game::{AnyField, NationId, PlaceId, Settings, Stored, nation, place};
use crate::schema::{Decimal, Rule, RuleColumn, RuleTable, Text, name, number};
use crate::turn::{Amount, Figure, Order, Role};

/// One side's score before abilities. `helpers` are the `Support` orders that count for it.
pub fn score(field: ScoredField, role: Role, helpers: &[Order]) -> Figure {
    let mut sum = ScoreSum {
        field,
        rules: field.rules,
        role,
        score: Figure::new(SCORE),
    };
    sum.forts_aircraft_and_tanks();
    sum.technology();
    sum.weapons_of_mass_destruction();
    sum.production();
    sum.numbers(helpers);
    sum.motive();
    sum.land();
    sum.psychology();
    sum.tactics();
    sum.populace();
    sum.technicalities();
    sum.score
}

/// A score that is being added up.
struct ScoreSum<'a> {
    field: ScoredField<'a>,
    rules: &'a Numbers,
    role: Role,
    score: Figure,
}

impl ScoreSum<'_> {
    fn forts_aircraft_and_tanks(&mut self) {
        let rules = self.rules;
        let defends = self.role == Role::Defender;
        self.add_if(defends && self.here(land::FORTIFIED), &rules.fortified);
        self.add_if(
            defends && self.here(place::OWNER) == Some(self.nation()),
            &rules.defending_the_homeland,
        );
        self.add_if(
            self.ours(country::CAVALRY) >= rules.cavalry_needed.number(),
            &rules.cavalry,
        );
        self.add_if(
            self.ours(country::TANKS) >= rules.tanks_needed.number(),
            &rules.tanks,
        );
        self.add_row(
            "armour",
            &rules.armour,
            &self.ours(country::ARMOUR),
            cells::POINTS,
        );
        self.add_if(self.is_greater(country::AIR), &rules.air_support);
    }

    fn technology(&mut self) {
        self.add_each(self.ours(country::TECH), &self.rules.technology);
        self.add_if(
            self.is_greater(country::TECH),
            &self.rules.better_technology,
        );
    }

    fn weapons_of_mass_destruction(&mut self) {
        for line in nuclear(self.rules, self.field.plan(self.role), "nuclear") {
            self.score.add(line);
        }
        for line in nuclear(
            self.rules,
            self.field.plan(self.role.enemy()),
            "enemy nuclear",
        ) {
            self.score.subtract(line);
        }
        self.add_if(self.claims(self.role, CHEMICAL.name), &self.rules.chemical);
        self.add_if(
            self.claims(self.role.enemy(), CHEMICAL.name),
            &self.rules.enemy_chemical,
        );
    }

    fn production(&mut self) {
        self.add_each(self.ours(country::ECONOMY), &self.rules.economy);
        self.add_if(
            self.is_greater(country::INDUSTRY),
            &self.rules.greater_industry,
        );
        self.add_if(
            self.is_greater(country::AGRICULTURE),
            &self.rules.greater_agriculture,
        );
    }

    fn numbers(&mut self, helpers: &[Order]) {
        let rules = self.rules;
        self.add_each(self.ours(country::POWER), &rules.military_category);
        helpers.iter().for_each(|support| self.helper(support));
        self.add_if(
            self.is_greater(country::POPULATION),
            &rules.greater_population,
        );
        self.add_if(
            self.is_greater(country::TROOPS),
            &rules.greater_armed_forces,
        );
        self.add_each(
            full_steps(self.ours(country::TROOPS), &rules.armed_strength_step),
            &rules.armed_strength,
        );
        self.add_each(
            full_steps(self.ours(country::POPULATION), &rules.labour_force_step),
            &rules.labour_force,
        );
        let sanctions = rules.sanctions.get(&self.ours(country::SANCTIONS));
        let is_cut_off = self.ours(country::BLOCKADED)
            || sanctions.is_some_and(|by| by.cell(cells::BY_A_SUPERPOWER).is_on());
        self.add_if(
            is_cut_off && rules.overlapping_lines_apply.is_on(),
            &rules.blockade_or_superpower_sanctions,
        );
    }

    fn helper(&mut self, support: &Order) {
        let game = self.field.game;
        let rules = self.rules;
        let kind: Option<Text> = support.option(KIND.name);
        if let Some(kind) = rules
            .support
            .find(kind.as_deref().unwrap_or(rules.usual_support.text()))
        {
            let who = if game.get(support.nation, nation::COVERT) {
                "unknown forces"
            } else {
                game.name(support.nation)
            };
            self.score.add(Amount::of(
                kind.cell(cells::POINTS),
                format!("helpers: {} from {who}", kind.name),
            ));
        }
    }

    fn motive(&mut self) {
        match self.field.plan(Role::Attacker).option::<Text>(MOTIVE.name) {
            Some(motive) if self.role == Role::Attacker => {
                self.add_row("motive", &self.rules.motive, &motive, cells::ATTACKER)
            }
            Some(motive) => {
                self.add_row("enemy motive", &self.rules.motive, &motive, cells::DEFENDER)
            }
            None => self.add_if(self.role == Role::Attacker, &self.rules.no_motive),
        }
    }

    fn land(&mut self) {
        let rules = self.rules;
        self.add_row(
            "terrain",
            &rules.terrain,
            &self.here(land::TERRAIN),
            [cells::ATTACKER, cells::DEFENDER][self.role as usize],
        );
        self.add_row(
            "knowledge of the land",
            &rules.knowledge,
            &self.field.knowledge(self.role),
            cells::POINTS,
        );
        if self.here(land::EXTREME_CLIMATE) {
            self.add_by_side(
                "extreme climate",
                &rules.extreme_climate_attacker,
                &rules.extreme_climate_defender,
            );
        }
        if self.here(land::CITY_POPULATION) > rules.urban_population.number() {
            self.add_by_side("urban", &rules.urban_attacker, &rules.urban_defender);
        }
        if self.field.is_beachhead() {
            self.add_by_side(
                "beachhead",
                &rules.beachhead_attacker,
                &rules.beachhead_defender,
            );
        }
    }

    fn psychology(&mut self) {
        let rules = self.rules;
        let field = self.field;
        let us = self.role;
        let them = self.role.enemy();
        let stakes: Text = field.plan(us).option(STAKES.name).unwrap_or_default();
        self.add_row("stakes", &rules.stakes, &stakes, cells::POINTS);
        let has_fought_long =
            self.ours(country::TURNS_AT_WAR) >= rules.turns_before_weariness.whole();
        self.add_if(
            self.ours(country::WEARY) || has_fought_long,
            &rules.war_weariness,
        );
        self.add_if(self.claims(us, FRESH.name), &rules.fresh);
        self.add_if(
            field.fighting(us) > field.fighting(them),
            &rules.facing_a_smaller_army,
        );
        self.add_if(
            field.fighting(us) < field.fighting(them),
            &rules.facing_a_larger_army,
        );
        self.add_if(self.claims(us, SURROUNDS.name), &rules.surrounding);
        self.add_if(self.claims(them, SURROUNDS.name), &rules.surrounded);
        self.add_if(
            last_turn::was_beaten_last_turn(field.game, field.nation(us), field.nation(them)),
            &rules.beaten_last_turn,
        );
    }

    fn tactics(&mut self) {
        let rules = self.rules;
        let field = self.field;
        if (self.here(land::COASTAL) || field.is_seaborne()) && self.is_greater(country::NAVY) {
            self.add_by_side(
                "control of the seas",
                &rules.control_of_the_seas_attacker,
                &rules.control_of_the_seas_defender,
            );
        }
        self.add_if(self.claims(self.role, LEADER.name), &rules.leader);
        if field.is_blitz() {
            self.add_by_side("blitz", &rules.blitz_attacker, &rules.blitz_defender);
        }
        if field.is_heavily_bombed() {
            self.add_by_side(
                "heavily bombed",
                &rules.heavily_bombed_attacker,
                &rules.heavily_bombed_defender,
            );
        }
        if self.claims(Role::Attacker, SCOUTS.name) {
            self.add_by_side("scouts", &rules.scouts_attacker, &rules.scouts_defender);
        }
        let may_hide = failed_guerrilla(field.facts, field.plan(self.role)).is_none();
        self.add_if(
            self.claims(self.role, GUERRILLA.name) && may_hide,
            &rules.guerrilla,
        );
    }

    fn populace(&mut self) {
        let rules = self.rules;
        let mood = if self.ours(country::GOVERNMENT_SUPPORTED) {
            cells::SUPPORTED
        } else {
            cells::UNSUPPORTED
        };
        self.add_row(
            &format!("government {}", mood.title()),
            &rules.government,
            &self.ours(country::GOVERNMENT),
            mood,
        );
        self.add_if(!self.ours(country::WAR_SUPPORTED), &rules.war_unsupported);
        let ours = self.ours(country::CIVILISATION);
        let theirs = self.theirs(country::CIVILISATION);
        let are_unrelated = !ours.is_empty() && !theirs.is_empty() && !name::same(&ours, &theirs);
        let is_early = self
            .year()
            .is_some_and(|year| year < rules.unrelated_civilisation_before.number());
        self.add_if(
            self.role == Role::Attacker && are_unrelated && is_early,
            &rules.unrelated_civilisation,
        );
    }

    fn technicalities(&mut self) {
        let rules = self.rules;
        self.add_if(self.ours(country::BLOCKADED), &rules.blockade);
        self.add_row(
            "sanctions",
            &rules.sanctions,
            &self.ours(country::SANCTIONS),
            cells::POINTS,
        );
        let age = self
            .year()
            .zip(self.ours(country::INFRASTRUCTURE_YEAR))
            .map(|(year, built)| year.saturating_sub(built.into()));
        self.add_if(
            age.is_some_and(|age| age > rules.old_infrastructure_years.number()),
            &rules.old_infrastructure,
        );
        let is_modern = self
            .year()
            .is_some_and(|year| year > rules.assault_ships_after.number());
        let needs_ships = self.role == Role::Attacker && is_modern && self.field.is_seaborne();
        self.add_if(
            needs_ships && !self.ours(country::ASSAULT_SHIPS),
            &rules.no_assault_ships,
        );
    }

    fn add_if(&mut self, holds: bool, rule: &Rule) {
        if holds {
            self.score.add(rule);
        }
    }

    fn add_each(&mut self, count: Decimal, rule: &Rule) {
        if !count.is_zero() {
            self.score.add(Amount::from(rule).each(count));
        }
    }

    fn add_by_side(&mut self, line: &'static str, attacker: &Rule, defender: &Rule) {
        self.score
            .add(Amount::of([attacker, defender][self.role as usize], line));
    }

    /// Adds a cell of a table, as `terrain: forest`. A blank `row` adds nothing.
    fn add_row(&mut self, line: &str, table: &RuleTable, row: &str, column: RuleColumn) {
        if let Some(entry) = table.get(row) {
            self.score
                .add(Amount::of(entry.cell(column), format!("{line}: {row}")));
        }
    }

    fn nation(&self) -> NationId {
        self.field.nation(self.role)
    }

    fn ours<T: Stored + Default>(&self, fact: impl AnyField<NationId, T>) -> T {
        self.field.facts.nation(self.nation(), fact)
    }

    fn theirs<T: Stored + Default>(&self, fact: impl AnyField<NationId, T>) -> T {
        self.field
            .facts
            .nation(self.field.nation(self.role.enemy()), fact)
    }

    fn is_greater(&self, fact: impl AnyField<NationId, Decimal>) -> bool {
        self.ours(fact) > self.theirs(fact)
    }

    fn here<T: Stored + Default>(&self, fact: impl AnyField<PlaceId, T>) -> T {
        self.field.facts.place(self.field.place, fact)
    }

    fn claims(&self, role: Role, option: &str) -> bool {
        self.field.plan(role).has(option)
    }

    fn year(&self) -> Option<Decimal> {
        self.field.game.get(Settings, calendar::YEAR)
    }
}

/// What a side's nuclear weapons gain it, and cost its enemy.
fn nuclear(rules: &Numbers, plan: &Order, line: &str) -> Vec<Amount> {
    let nukes: i64 = plan.option(NUKES.name).unwrap_or_default();
    let class = plan
        .option::<Text>(NUKE_CLASS.name)
        .and_then(|class| rules.nuke_class.get(&class));
    let Some(class) = class.filter(|_| nukes > 0) else {
        return vec![];
    };
    let mut lines = vec![
        Amount::of(class.cell(cells::POINTS), format!("{line}: {}", class.name)),
        Amount::of(&rules.each_nuke, format!("{line}: weapons used")).each(nukes),
    ];
    if plan.has(CAPITAL_HIT.name) {
        lines.push(Amount::of(
            &rules.capital_hit,
            format!("{line}: capital hit"),
        ));
    }
    lines
}

/// How many times a rule's step goes into a number, such as 10,000 into the troops.
fn full_steps(all: Decimal, step: &Rule) -> Decimal {
    number::share(all, step.number()).floor()
}
