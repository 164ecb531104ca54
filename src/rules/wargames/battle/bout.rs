//! A match: a day and a night, the winner, and the refill.

use std::cmp::Ordering;

use super::declared::{Numbers, TERRAIN, ground};
use super::figures::Team;
use super::{boosters, manpower};
use crate::game::{Game, NationId, UnitId};
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, Entry, Source, name};
use crate::turn::{About, Amount, BattleId, Clash, Die, Ending, Figure, Order, Role, Turn};

/// A match while it is fought.
struct Match<'r> {
    rules: &'r Numbers,
    id: BattleId,
    nations: [NationId; 2],
    terrain: Option<&'r Entry>,
    /// The men that each side fielded at the start.
    fielded: [i64; 2],
}

/// What a side brings to one part of a match.
struct Effort {
    men: i64,
    /// The enemy's rate of losses in percent, before any points are added.
    roll: Decimal,
    /// The points that it adds to the enemy's rate of losses.
    dealt: Decimal,
    /// The points that it adds to its own.
    taken: Decimal,
}

/// The terrain of a clash: its order's option, else its place's, else in a game with no map its site's name.
pub fn terrain<'r>(rules: &'r Numbers, game: &Game, clash: &Clash) -> Option<&'r Entry> {
    let mut options = clash.order.iter().flat_map(|order| &order.options);
    let ordered = options
        .find(|(option, _)| name::same(option, TERRAIN.name))
        .map(|(_, value)| game.show(value));
    let terrain = match (ordered, clash.place) {
        (Some(ordered), _) => ordered,
        (None, Some(place)) => game.get(place, ground::TERRAIN),
        // With no place, the match goes by the name of its terrain.
        (None, None) => clash.site.clone(),
    };
    rules.terrain.find(&terrain)
}

/// Fights a match, unless a side has no men in the field. The attacker may send fewer than it has.
pub fn fight(
    rules: &Numbers,
    turn: &mut Turn,
    mut clash: Clash,
    defenders: Vec<UnitId>,
) -> Result<BattleId, Ending> {
    let nations = [clash.nation, clash.target];
    if let Some(&nation) = nations
        .iter()
        .find(|&&nation| manpower::fielded(&turn.game, nation) == 0)
    {
        let who = turn.game.name(nation);
        return Err(Ending::lapsed(format!("{who} has no men in the field")));
    }
    // A special order's Count is its script's to read.
    let attack = clash.order.as_ref().filter(|order| !order.is_special);
    let sent = attack.and_then(Order::whole_count);
    let terrain = terrain(rules, &turn.game, &clash);
    if let Some(terrain) = terrain.filter(|_| clash.site.is_empty()) {
        clash.site = terrain.name.clone();
    }
    let id = turn.open_battle(clash, defenders);
    // Men whom a script took before the battle were fielded too.
    let mut fielded = Role::BOTH.map(|role| {
        let side = turn.battle(id).side(role);
        manpower::fielded(&turn.game, side.nation()).saturating_add(side.losses())
    });
    fielded[0] = fielded[0].min(sent.unwrap_or(i64::MAX));
    let bout = Match {
        rules,
        id,
        nations,
        terrain,
        fielded,
    };
    if turn.resolve_by_script(id) {
        boosters::take_during_battle(rules, turn, id);
    } else {
        bout.part(turn, false);
        boosters::take_during_battle(rules, turn, id);
        bout.part(turn, true);
        bout.decide(turn);
    }
    if let Some(winner) = turn.battle(id).winner {
        boosters::reward_victory(rules, turn, nations[winner as usize]);
    }
    if rules.refill_after_a_match.is_on() {
        nations
            .into_iter()
            .for_each(|nation| manpower::refill(rules, turn, nation));
    }
    turn.leave_field(id, &turn.steady_survivors(id));
    turn.close_battle(id);
    Ok(id)
}

impl Match<'_> {
    /// The day or the night. Both sides' losses fall at once.
    fn part(&self, turn: &mut Turn, is_night: bool) {
        let phase = if is_night { "night" } else { "day" };
        let abouts = Role::BOTH.map(|role| turn.about_side(self.id, role).in_phase(phase));
        let efforts =
            Role::BOTH.map(|role| self.effort(turn, role, is_night, &abouts[role as usize]));
        let losses = Role::BOTH.map(|role| {
            let own = &efforts[role as usize];
            let enemy = &efforts[role.enemy() as usize];
            number::whole(turn.work_then(
                self.losses(own, enemy),
                &abouts[role as usize],
                |losses| {
                    losses
                        .round()
                        .at_least(0)
                        .at_most(Amount::new(own.men, "men"));
                },
            ))
        });
        for role in Role::BOTH {
            manpower::lose(self.rules, turn, self.id, role, losses[role as usize]);
        }
        let attackers = counted(losses[0], "man");
        let defenders = show(losses[1]);
        let line =
            format!("By {phase} the attackers lost {attackers}, and the defenders {defenders}.");
        turn.battle_mut(self.id).story.push(line);
    }

    fn effort(&self, turn: &mut Turn, role: Role, is_night: bool, about: &About) -> Effort {
        let rules = self.rules;
        let nation = about.nation;
        let enemy = self.nations[role.enemy() as usize];
        let team = Team {
            rules,
            nation,
            enemy,
            role,
            terrain: self.terrain,
            is_night,
        };
        let share_lost = match rules.counts_the_war() {
            true => manpower::share_lost_in_the_war(&turn.game, nation),
            false => self.share_lost(turn, role),
        };
        let morale = turn.work_then(team.morale(&turn.game, share_lost), about, |morale| {
            morale
                .at_least(Amount::of(&rules.lowest_morale, ""))
                .at_most(Amount::of(&rules.highest_morale, ""));
        });
        let cap = turn.work_then(team.cap(&turn.game), about, |cap| {
            cap.at_least(Amount::of(&rules.lowest_cap, ""));
        });
        Effort {
            men: (self.fielded[role as usize] - self.lost(turn, role)).max(0),
            roll: self.roll(
                turn,
                cap,
                format!("{}'s roll, {}", role.name(), about.phase),
            ),
            dealt: turn.work(team.dealt(&turn.game, morale), about),
            taken: turn.work(team.taken(&turn.game, morale), about),
        }
    }

    /// The die counts in steps, so that with steps of 0.01 a result of 1250 is 12.5 points.
    fn roll(&self, turn: &mut Turn, cap: Decimal, what: String) -> Decimal {
        let step = self.rules.roll_step.number();
        let steps =
            |points: Decimal| number::whole(number::round(number::share(points, step), 12).floor());
        let die = Die::between(steps(self.rules.lowest_roll.number().min(cap)), steps(cap));
        step.saturating_mul(turn.roll(turn.battle(self.id).stream, die, what).into())
    }

    fn losses(&self, own: &Effort, enemy: &Effort) -> Figure {
        let mut rate = Figure::of(
            "rate",
            Amount::new(enemy.roll, "enemy roll").with_source(Source::Dice),
        );
        rate.add(Amount::new(enemy.dealt, "dealt"))
            .add(Amount::new(own.taken, "taken"))
            .at_least(0);
        let men = match self.rules.roll_is_a_share_of.text() {
            "the enemy" if enemy.men > 0 => Amount::new(own.men, "own men"),
            _ => Amount::new(enemy.men, "enemy men"),
        };
        let mut losses = Figure::of("losses", men);
        losses.times(rate).divide(100);
        losses
    }

    fn decide(&self, turn: &mut Turn) {
        let shares = Role::BOTH.map(|role| self.share_lost(turn, role));
        let [attackers, defenders] =
            shares.map(|share| show(number::round(share * Decimal::ONE_HUNDRED, 2)));
        let line = format!(
            "In all the attackers lost {attackers}% of their men, and the defenders {defenders}%."
        );
        turn.battle_mut(self.id).story.push(line);
        let ordering = match self.rules.winner_lost.text() {
            "fewer men" => self
                .lost(turn, Role::Attacker)
                .cmp(&self.lost(turn, Role::Defender)),
            _ => shares[0].cmp(&shares[1]),
        };
        let winner = match ordering {
            Ordering::Less => Some(Role::Attacker),
            Ordering::Greater => Some(Role::Defender),
            Ordering::Equal => None,
        };
        turn.decide(self.id, winner);
    }

    fn lost(&self, turn: &Turn, role: Role) -> i64 {
        turn.battle(self.id).side(role).losses()
    }

    fn share_lost(&self, turn: &Turn, role: Role) -> Decimal {
        number::share(self.lost(turn, role), self.fielded[role as usize]).min(Decimal::ONE)
    }
}
