//! The d10 battle, which is house procedure: forming the two sides, and the order of the phases.

use super::declared::{BattleOrder, nation, unit};
use super::fire::{BattlePhase, FightingRow, FightingSide};
use super::fortune::tell_fortune;
use super::hits::as_percent;
use super::walls::{Shelter, Walls};
use super::{Prowess, RegimentsBattle};
use crate::game::{self, AnyField, NationId, RowId, TypeId, UnitId};
use crate::rules::regiments::troops::{Arm, Class, Troop};
use crate::schema::number::{self, show};
use crate::schema::{Decimal, Problem, Text, name};
use crate::turn::shared_orders::MOST_UNITS_THAT_ROLL;
use crate::turn::{About, Amount, BattleId, Figure, NO_FIGHTING, Role, Turn};

impl RegimentsBattle {
    /// Fights the phases until a side breaks, decides the winner and takes the losses.
    pub(super) fn fight_phases(&self, turn: &mut Turn, battle: BattleId) {
        if let Err(problem) = check_size(turn, battle) {
            return turn.obstruct(problem);
        }
        let fight = turn.battle(battle).clone();
        let walls = self.walls(turn, &fight);
        let mut sides = [
            self.form_attackers(turn, battle, &walls),
            self.form_defenders(turn, battle, &walls),
        ];
        let free_fire = Role::BOTH.map(|role| self.free_fire(turn, battle, role, &walls));
        let first_fire = free_fire.map(|why| why.is_some());

        let rounds = (1..=self.rules.rounds.whole()).map(BattlePhase::Round);
        let every_hit_counts = self.rules.every_hit_counts.is_on();
        let mut ending = None;
        for phase in [BattlePhase::Artillery, BattlePhase::FreeFire(first_fire)]
            .into_iter()
            .chain(rounds)
        {
            self.exchange(turn, battle, &mut sides, phase);
            let guns_are_lost = matches!(phase, BattlePhase::Round(round) if round >= self.rules.guns_alone.whole());
            let shares = [
                sides[0].broken_share(guns_are_lost, every_hit_counts),
                sides[1].broken_share(guns_are_lost, every_hit_counts),
            ];
            if shares != [None, None] {
                ending = Some((phase.name(), shares));
                break;
            }
        }
        // A side that did not break has `None`, which is less than any share.
        let winner = ending.as_ref().and_then(|(_, [attackers, defenders])| {
            match attackers.cmp(defenders) {
                std::cmp::Ordering::Less => Some(Role::Attacker),
                std::cmp::Ordering::Equal => None,
                std::cmp::Ordering::Greater => Some(Role::Defender),
            }
        });
        let has_hidden_units = Role::BOTH.map(|role| {
            let units = &turn.battle(battle).side(role).units;
            units.iter().any(|&unit| turn.game.is_hidden(unit))
        });
        let told = if sides.iter().any(|fighters| fighters.rows.is_empty()) {
            vec![NO_FIGHTING.to_owned()]
        } else {
            let mut told = tell_opening(free_fire, &walls);
            told.extend(tell_fortune(&sides));
            told.push(tell_ending(
                ending,
                &sides,
                has_hidden_units,
                every_hit_counts,
            ));
            told
        };
        turn.battle_mut(battle).story.extend(told);
        let winner = turn.decide(battle, winner);
        for (role, fighters) in Role::BOTH.into_iter().zip(&sides) {
            self.regroup(turn, battle, role, fighters, winner == Some(role.enemy()));
        }
    }

    fn form_attackers(&self, turn: &mut Turn, battle: BattleId, walls: &Walls) -> FightingSide {
        let units = turn.battle(battle).side(Role::Attacker).units.clone();
        let river = if self.troops.has_engineers(&turn.game, &units) {
            &self.rules.river_with_engineers
        } else {
            &self.rules.river
        };
        let unsupplied = self.unsupplied_parties(turn, battle, Role::Attacker);
        let mut rows = vec![];
        for unit in units {
            let mut bonus = Figure::new("roll bonus");
            if turn.campaign().has_crossed_river(&turn.game, unit) {
                bonus.add(river);
            }
            let mut row = self.form(turn, battle, Role::Attacker, unit, bonus, &unsupplied);
            let is_infantry = matches!(
                self.troops.of(&turn.game, unit).arm,
                Arm::Infantry | Arm::LightInfantry
            );
            row.reaches_forts |= walls.are_breached && is_infantry;
            rows.push(row);
        }
        self.fighting_side(turn, battle, Role::Attacker, rows)
    }

    fn form_defenders(&self, turn: &mut Turn, battle: BattleId, walls: &Walls) -> FightingSide {
        let unsupplied = self.unsupplied_parties(turn, battle, Role::Defender);
        let mut rows = vec![];
        for (unit, shelter) in &walls.rows {
            let bonus = roll_bonus_within(walls, shelter);
            let mut row = self.form(turn, battle, Role::Defender, *unit, bonus, &unsupplied);
            if row.is_fortification && !walls.are_breached {
                row.dice = self.rules.fortification_dice.whole();
                row.hits_to_shatter *= self.rules.fortification_hits.whole();
            }
            rows.push(row);
            if turn.is_explaining() {
                let about = turn.about_unit(battle, Role::Defender, *unit);
                for cancelled in walls.cancelled(shelter) {
                    turn.remark(&about, || cancelled);
                }
            }
        }
        let militias_bonus = roll_bonus_within(walls, &Shelter::CITY);
        rows.extend(self.form_militia(turn, battle, militias_bonus));
        self.fighting_side(turn, battle, Role::Defender, rows)
    }

    /// Works out the combat and roll bonus with which a row fights.
    fn form(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        unit: UnitId,
        mut bonus: Figure,
        unsupplied: &[NationId],
    ) -> FightingRow {
        let game = &turn.game;
        let about = turn.about_unit(battle, role, unit);
        if unsupplied.contains(&about.nation) {
            bonus.add(&self.rules.unsupplied);
        }
        let mut combat = Figure::of("combat", self.troops.acts_as(game, unit).own.combat.clone());
        if !game.is_blank(unit, unit::QUALITY) {
            let cell = game.address(unit.any(), unit::QUALITY.under(game.declared).slot);
            combat.add(Amount::new(game.get(unit, unit::QUALITY), "quality").with_source(cell));
        }
        let is_guns = self.troops.is_ready_as(game, unit, Arm::Artillery);
        let row = self.fighting_row(self.troops.of(game, unit), game.count(unit), game.men(unit));
        let combat = turn.work(combat, &about);
        let bonus = turn.work(bonus, &about);
        FightingRow {
            unit: Some(unit),
            combat,
            bonus,
            is_guns,
            reaches_forts: is_guns,
            ..row
        }
    }

    /// The brigades that a city adds to its defenders, if it has any.
    fn form_militia(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        bonus: Figure,
    ) -> Option<FightingRow> {
        let side = turn.about_side(battle, Role::Defender);
        let city = turn.battle(battle).place_at_stake();
        let count =
            Some(self.free_militia(&turn.game, city, side.nation)).filter(|&count| count > 0)?;
        let kind: TypeId = turn.game.find(self.rules.free_militia.text())?;
        let troop = self.troops.of_type(kind);
        let about = About {
            unit_type: Some(kind),
            ..side
        };
        // Abilities reach these figures by their usual names. The workings keep those for rows of Units.
        let combat = turn.work_then(
            Figure::of("combat", troop.own.combat.clone()),
            &about,
            |f| f.name = "free militia's combat",
        );
        let bonus = turn.work_then(bonus, &about, |figure| {
            figure.name = "free militia's roll bonus"
        });
        let told = format!(
            "The city turned out {} of militia.",
            number::counted(count, "brigade")
        );
        turn.battle_mut(battle).story.push(told);
        Some(FightingRow {
            combat,
            bonus,
            militia_type: Some(kind),
            ..self.fighting_row(troop, count, troop.men)
        })
    }

    fn fighting_row(&self, troop: &Troop<Prowess>, count: i64, men: i64) -> FightingRow {
        let men_per_hit = self.rules.men_per_hit.whole().max(1);
        FightingRow {
            count,
            men,
            dice: 1,
            hits_to_shatter: ((men + men_per_hit - 1) / men_per_hit).max(1),
            is_engineers: troop.arm == Arm::Engineers,
            is_fortification: troop.class == Class::Fortification,
            ..FightingRow::default()
        }
    }

    fn unsupplied_parties(&self, turn: &Turn, battle: BattleId, role: Role) -> Vec<NationId> {
        let game = &turn.game;
        let battle = turn.battle(battle);
        let on_the_map = battle.side(role).parties.iter().filter(|party| {
            party
                .units
                .iter()
                .any(|&unit| game.place_of(unit).is_some())
        });
        // Ships carry their own stores.
        let Some(place) = battle.place.filter(|_| !battle.is_naval) else {
            return vec![];
        };
        on_the_map
            .map(|party| party.nation)
            .filter(|&nation| turn.campaign().is_unsupplied(game, nation, place))
            .collect()
    }

    /// Why a side has free fire, if it does.
    fn free_fire(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        walls: &Walls,
    ) -> Option<&'static str> {
        let is_entrenched = role == Role::Defender && is_entrenched(turn, battle);
        let game = &turn.game;
        let fight = turn.battle(battle);
        let side = fight.side(role);
        let enemy = fight.side(role.enemy());
        let has_militia = self.free_militia(game, fight.place_at_stake(), enemy.nation()) > 0;
        match role {
            _ if game.get(side.nation(), nation::TL) > game.get(enemy.nation(), nation::TL) => {
                Some("with their better arms")
            }
            Role::Defender if is_entrenched => Some("from their entrenchments"),
            Role::Attacker
                if self.troops.has_engineers(game, &side.units) && walls.are_any(has_militia) =>
            {
                Some("from their engineers' trenches")
            }
            _ => None,
        }
    }
}

/// Whether any of the defending nations has dug in on the field, and none of its units has marched there.
fn is_entrenched(turn: &mut Turn, battle: BattleId) -> bool {
    let game = &turn.game;
    let fight = turn.battle(battle);
    let mut too_late = vec![];
    for party in &fight.side(Role::Defender).parties {
        let has_dug_in = turn
            .remembered(BattleOrder::Defend)
            .any(|order| order.nation == party.nation && order.holds_at(game, &fight.site));
        let mut units = party.units.iter();
        let has_marched = units.any(|&unit| game.marks(unit).came_from.is_some());
        match (has_dug_in, has_marched) {
            (true, false) => return true,
            (true, true) => too_late.push(party.nation),
            (false, _) => {}
        }
    }
    for nation in too_late {
        let about = About {
            nation,
            ..turn.about_side(battle, Role::Defender)
        };
        turn.remark(&about, || {
            "the free fire of its entrenchments was cancelled by its march there in this turn"
                .into()
        });
    }
    false
}

/// A defender's roll bonus, as far as it comes from walls.
fn roll_bonus_within(walls: &Walls, shelter: &Shelter) -> Figure {
    let mut bonus = Figure::new("roll bonus");
    let from_walls = walls.bonus(shelter);
    if !from_walls.lines().is_empty() {
        bonus.add(from_walls);
    }
    bonus
}

/// Refuses a battle with too many units to roll for, and points at its largest row.
fn check_size(turn: &Turn, battle: BattleId) -> Result<(), Problem> {
    let game = &turn.game;
    let units = Role::BOTH
        .map(|role| turn.battle(battle).side(role).units.as_slice())
        .concat();
    let count: i64 = units.iter().map(|&unit| game.count(unit)).sum();
    let largest = units.into_iter().max_by_key(|&unit| game.count(unit));
    let Some(largest) = largest.filter(|_| count > MOST_UNITS_THAT_ROLL) else {
        return Ok(());
    };
    let problem = Problem::error(format!(
        "a battle has {} units, and may have {}",
        show(count),
        show(MOST_UNITS_THAT_ROLL)
    ))
    .help("Count is a number of units; if this is a number of men, it belongs in Men");
    Err(game.point(problem, largest, game::unit::COUNT))
}

/// The advantages with which the sides began.
fn tell_opening(free_fire: [Option<&str>; 2], walls: &Walls) -> Vec<String> {
    let mut told = vec![];
    for (role, why) in Role::BOTH.into_iter().zip(free_fire) {
        told.extend(why.map(|why| format!("The {}s had free fire, {why}.", role.name())));
    }
    if walls.are_breached {
        told.push("The siege had opened the works to the infantry.".into());
    }
    told
}

/// Tells in a sentence which side broke, and when. Its share of men shattered is left out if it has hidden
/// units, since that would give their number away.
fn tell_ending(
    ending: Option<(Text, [Option<Decimal>; 2])>,
    sides: &[FightingSide; 2],
    has_hidden_units: [bool; 2],
    every_hit_counts: bool,
) -> String {
    let Some((phase, shares)) = ending else {
        return "Neither side broke.".into();
    };
    let broke = Role::BOTH
        .into_iter()
        .zip(shares)
        .filter_map(|(role, share)| {
            let percent = as_percent(share?);
            let share = if has_hidden_units[role as usize] {
                String::new()
            } else if sides[role as usize].rows.iter().all(|row| row.is_guns) {
                ", with no troops to guard their guns".to_owned()
            } else if every_hit_counts {
                format!(", with {percent}% of their men out of the fight")
            } else {
                format!(", with {percent}% of their men shattered")
            };
            Some(format!("the {}s broke{share}", role.name()))
        });
    let phase = if phase.starts_with("round") {
        phase.to_string()
    } else {
        format!("the {phase} phase")
    };
    format!("In {phase} {}.", name::join(broke, "and"))
}
