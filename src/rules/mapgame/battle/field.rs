//! All that bears on one battle's scores, and the conditions that its lines ask about.

use super::columns::{country, land};
use super::declared::Numbers;
use super::facts::ScoringFacts;
use super::verbs::{ALL_TANKS, BLITZ, BOMBED, GUERRILLA, KNOWLEDGE, LANDING, SCOUTS};
use super::{cells, last_turn};
use crate::game::{Game, NationId, PlaceId, place};
use crate::schema::number::{percent_of, show};
use crate::schema::{Decimal, Text, name};
use crate::turn::{Order, Role};

/// Where a battle is fought, and by whom.
#[derive(Clone, Copy)]
pub struct ScoredField<'a> {
    pub rules: &'a Numbers,
    pub game: &'a Game,
    pub facts: &'a ScoringFacts,
    pub place: Option<PlaceId>,
    pub site: &'a str,
    /// The two were not at war before this turn.
    pub opens_the_war: bool,
    /// The attacker's order and the defender's. A side that gave none has an empty one.
    pub plans: [&'a Order; 2],
}

impl ScoredField<'_> {
    pub fn plan(&self, role: Role) -> &Order {
        self.plans[role as usize]
    }

    pub fn nation(&self, role: Role) -> NationId {
        self.plan(role).nation
    }

    /// The troops that a side has sent, scouts included.
    pub fn sent(&self, role: Role) -> Decimal {
        self.plan(role)
            .count
            .unwrap_or_else(|| self.facts.nation(self.nation(role), country::TROOPS))
    }

    pub fn fighting(&self, role: Role) -> Decimal {
        let scouts = if self.plan(role).has(SCOUTS.name) {
            self.rules.scouts_percent.number()
        } else {
            Decimal::ZERO
        };
        percent_of(Decimal::ONE_HUNDRED - scouts, self.sent(role))
    }

    /// Whether the attacker must come by sea.
    pub fn is_seaborne(&self) -> bool {
        let terrain = self
            .rules
            .terrain
            .get(&self.facts.place(self.place, land::TERRAIN));
        self.plan(Role::Attacker).has(LANDING.name)
            || terrain.is_some_and(|terrain| terrain.cell(cells::ISLAND).is_on())
    }

    pub fn is_beachhead(&self) -> bool {
        self.is_seaborne()
            && !last_turn::attacked_last_turn(
                self.game,
                self.nation(Role::Attacker),
                self.place,
                self.site,
            )
    }

    pub fn is_blitz(&self) -> bool {
        let attack = self.plan(Role::Attacker);
        let attacker = attack.nation;
        let is_armoured =
            attack.has(ALL_TANKS.name) && self.facts.nation(attacker, country::AIR) > Decimal::ZERO;
        attack.has(BLITZ.name) && (self.opens_the_war || is_armoured)
    }

    pub fn is_heavily_bombed(&self) -> bool {
        let months: Option<Decimal> = self.plan(Role::Attacker).option(BOMBED.name);
        months.is_some_and(|months| months >= self.rules.months_of_bombing.number())
    }

    /// The row of the knowledge table that holds for a side.
    pub fn knowledge(&self, role: Role) -> Text {
        let facts = self.facts;
        let nation = self.nation(role);
        if let Some(claimed) = self.plan(role).option(KNOWLEDGE.name) {
            return claimed;
        }
        let ours = facts.nation(nation, country::CONTINENT);
        let theirs = facts.place(self.place, land::CONTINENT);
        Text::new_static(if facts.place(self.place, place::OWNER) == Some(nation) {
            "home"
        } else if self
            .place
            .is_some_and(|place| facts.is_adjacent(self.game, nation, place))
        {
            "adjacent"
        } else if facts.place(self.place, land::POLAR) && !facts.nation(nation, country::POLAR) {
            "polar"
        } else if ours.is_empty() || theirs.is_empty() || name::same(&ours, &theirs) {
            "continent"
        } else {
            "distant"
        })
    }

    /// Why each line that the attacker claimed and did not get was left out.
    pub fn failed_claims(&self) -> Vec<String> {
        let attack = self.plan(Role::Attacker);
        let blitz = (attack.has(BLITZ.name) && !self.is_blitz()).then(|| {
            "blitz needs the first turn of a war, or \"all tanks\" and aircraft".to_owned()
        });
        let bombed = (attack.has(BOMBED.name) && !self.is_heavily_bombed()).then(|| {
            format!(
                "heavy bombing needs {} months",
                show(self.rules.months_of_bombing.number())
            )
        });
        [blitz, bombed, failed_guerrilla(self.facts, attack)]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// Why a side's claim to fight as guerrillas fails, if it makes one that does.
pub fn failed_guerrilla(facts: &ScoringFacts, plan: &Order) -> Option<String> {
    let is_unarmoured = [country::AIR, country::TANKS]
        .into_iter()
        .all(|arm| facts.nation(plan.nation, arm).is_zero())
        && facts.nation(plan.nation, country::ARMOUR).is_empty();
    (plan.has(GUERRILLA.name) && !is_unarmoured)
        .then(|| "guerrillas can have no aircraft, tanks or armour".into())
}
