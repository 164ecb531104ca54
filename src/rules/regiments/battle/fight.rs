//! The d10 battle, which is house procedure: forming the two sides, and the order of the phases.

use super::declared::{BattleOrder, nation, unit};
use super::fire::{Host, Rank, Volley};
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
        let mut hosts = [
            self.form_attackers(turn, battle, &walls),
            self.form_defenders(turn, battle, &walls),
        ];
        let free_fire = Role::BOTH.map(|role| self.free_fire(turn, battle, role, &walls));
        let first_fire = free_fire.map(|why| why.is_some());

        let rounds = (1..=self.rules.rounds.whole()).map(Volley::Round);
        let mut ending = None;
        for volley in [Volley::Artillery, Volley::FreeFire(first_fire)]
            .into_iter()
            .chain(rounds)
        {
            self.exchange(turn, battle, &mut hosts, volley);
            let guns_are_lost =
                matches!(volley, Volley::Round(round) if round >= self.rules.guns_alone.whole());
            let shares = [
                hosts[0].broken_share(guns_are_lost),
                hosts[1].broken_share(guns_are_lost),
            ];
            if shares != [None, None] {
                ending = Some((volley.name(), shares));
                break;
            }
        }
        let winner = ending.as_ref().and_then(|(_, [attackers, defenders])| {
            match attackers.cmp(defenders) {
                std::cmp::Ordering::Less => Some(Role::Attacker),
                std::cmp::Ordering::Equal => None,
                std::cmp::Ordering::Greater => Some(Role::Defender),
            }
        });
        let hides = |role: Role| {
            turn.battle(battle)
                .side(role)
                .units
                .iter()
                .any(|&unit| turn.game.is_hidden(unit))
        };
        let told = if hosts.iter().any(|host| host.ranks.is_empty()) {
            vec![NO_FIGHTING.to_owned()]
        } else {
            let mut told = tell_opening(free_fire, &walls);
            told.push(tell_ending(ending, &hosts, hides));
            told
        };
        turn.battle_mut(battle).story.extend(told);
        let winner = turn.decide(battle, winner);
        for (role, host) in Role::BOTH.into_iter().zip(&hosts) {
            self.regroup(turn, battle, role, host, winner == Some(role.enemy()));
        }
    }

    fn form_attackers(&self, turn: &mut Turn, battle: BattleId, walls: &Walls) -> Host {
        let units = turn.battle(battle).side(Role::Attacker).units.clone();
        let river = if self.troops.has_engineers(&turn.game, &units) {
            &self.rules.river_with_engineers
        } else {
            &self.rules.river
        };
        let unsupplied = self.unsupplied_parties(turn, battle, Role::Attacker);
        let rank = |unit: UnitId| {
            let mut bonus = Figure::new("roll bonus");
            if turn.campaign().has_crossed_river(&turn.game, unit) {
                bonus.add(river);
            }
            let mut rank = self.form(turn, battle, Role::Attacker, unit, bonus, &unsupplied);
            let is_infantry = matches!(
                self.troops.of(&turn.game, unit).arm,
                Arm::Infantry | Arm::LightInfantry
            );
            rank.reaches_forts |= walls.are_breached && is_infantry;
            rank
        };
        let ranks = units.into_iter().map(rank).collect();
        self.host(turn, battle, Role::Attacker, ranks)
    }

    fn form_defenders(&self, turn: &mut Turn, battle: BattleId, walls: &Walls) -> Host {
        let unsupplied = self.unsupplied_parties(turn, battle, Role::Defender);
        let bonus = |shelter: &Shelter| {
            let mut bonus = Figure::new("roll bonus");
            let walls = walls.bonus(shelter);
            if !walls.lines().is_empty() {
                bonus.add(walls);
            }
            bonus
        };
        let form = |(unit, shelter): &(UnitId, Shelter)| {
            self.form(
                turn,
                battle,
                Role::Defender,
                *unit,
                bonus(shelter),
                &unsupplied,
            )
        };
        let mut ranks: Vec<Rank> = walls.rows.iter().map(form).collect();
        ranks.extend(self.form_militia(turn, battle, bonus(&Shelter::CITY)));
        self.host(turn, battle, Role::Defender, ranks)
    }

    fn form(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        unit: UnitId,
        mut bonus: Figure,
        unsupplied: &[NationId],
    ) -> Rank {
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
        let rank = self.rank(self.troops.of(game, unit), game.count(unit), game.men(unit));
        let combat = turn.work(combat, &about);
        let bonus = turn.work(bonus, &about);
        Rank {
            unit: Some(unit),
            combat,
            needs: self.roll_needed(combat, bonus),
            is_guns,
            reaches_forts: is_guns,
            ..rank
        }
    }

    fn form_militia(&self, turn: &mut Turn, battle: BattleId, bonus: Figure) -> Option<Rank> {
        let side = turn.about_side(battle, Role::Defender);
        let count = Some(self.free_militia(&turn.game, side.place, side.nation))
            .filter(|&count| count > 0)?;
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
        Some(Rank {
            combat,
            needs: self.roll_needed(combat, bonus),
            ..self.rank(troop, count, troop.men)
        })
    }

    fn rank(&self, troop: &Troop<Prowess>, count: i64, men: i64) -> Rank {
        let men_per_hit = self.rules.men_per_hit.whole().max(1);
        Rank {
            count,
            men,
            hits_to_shatter: ((men + men_per_hit - 1) / men_per_hit).max(1),
            is_engineers: troop.arm == Arm::Engineers,
            is_fortification: troop.class == Class::Fortification,
            ..Rank::default()
        }
    }

    /// The least roll that hits, or `None` for a unit that never rolls.
    fn roll_needed(&self, combat: Decimal, bonus: Decimal) -> Option<i64> {
        let needed = number::whole((self.rules.to_hit.number() - combat - bonus).ceil());
        (combat > Decimal::ZERO).then(|| needed.max(self.rules.always_misses.whole() + 1))
    }

    fn host(&self, turn: &mut Turn, battle: BattleId, role: Role, ranks: Vec<Rank>) -> Host {
        let break_point = Figure::of(
            "break point",
            Amount::of(&self.rules.break_point, "of its men shattered"),
        );
        Host::new(
            ranks,
            turn.work(break_point, &turn.about_side(battle, role)),
        )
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
        let is_cut_off = |&nation: &NationId| {
            battle
                .place
                .is_some_and(|place| turn.campaign().is_unsupplied(game, nation, place))
        };
        on_the_map
            .map(|party| party.nation)
            .filter(is_cut_off)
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
        let game = &turn.game;
        let fight = turn.battle(battle);
        let side = fight.side(role);
        let enemy = fight.side(role.enemy());
        let has_marched = |&unit: &UnitId| game.marks(unit).came_from.is_some();
        let is_entrenched = side.parties.iter().any(|party| {
            turn.remembered(BattleOrder::Defend)
                .any(|order| order.nation == party.nation && order.holds_at(game, &fight.site))
                && !party.units.iter().any(has_marched)
        });
        let has_militia = self.free_militia(game, fight.place, enemy.nation()) > 0;
        let why = match role {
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
        };

        why
    }
}

fn check_size(turn: &Turn, battle: BattleId) -> Result<(), Problem> {
    let game = &turn.game;
    let units = || {
        Role::BOTH
            .into_iter()
            .flat_map(|role| &turn.battle(battle).side(role).units)
            .copied()
    };
    let count: i64 = units().map(|unit| game.count(unit)).sum();
    let Some(largest) = units()
        .max_by_key(|&unit| game.count(unit))
        .filter(|_| count > MOST_UNITS_THAT_ROLL)
    else {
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

/// The phase in which a side broke, and each side's share shattered if it did, in a sentence. The share of a side
/// that `hides` units would give their number away.
fn tell_ending(
    ending: Option<(Text, [Option<Decimal>; 2])>,
    hosts: &[Host; 2],
    hides: impl Fn(Role) -> bool,
) -> String {
    let Some((phase, shares)) = ending else {
        return "Neither side broke.".into();
    };
    let broke = Role::BOTH
        .into_iter()
        .zip(shares)
        .filter_map(|(role, share)| {
            let percent = number::round(share? * Decimal::ONE_HUNDRED, 1).normalize();
            let share = if hides(role) {
                String::new()
            } else if hosts[role as usize].ranks.iter().all(|rank| rank.is_guns) {
                ", with no troops to guard their guns".to_owned()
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
