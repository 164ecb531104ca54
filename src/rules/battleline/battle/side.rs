//! The figure `side strength`, and what a side's units have in common: its guns, its fort and its enemy.

use super::arms::Branch;
use super::declared::{ground, troops};
use super::field::{Battlefield, Fighter, FightingPhase, for_comparing};
use super::strength::{Situation, Strength};
use crate::schema::{Decimal, Entry, number};
use crate::turn::{Amount, Figure, Role, Turn};

impl<'r> Battlefield<'r> {
    /// The sum of a side's strength, with the modifiers of the whole side.
    pub fn side_strength(&self, turn: &mut Turn, phase: FightingPhase, role: Role) -> Decimal {
        let rules = self.rules;
        let army = self.army(role);
        let situation = self.situation(turn, phase, role);
        let mut all = Decimal::ZERO;
        let mut cavalry = Decimal::ZERO;
        for fighter in &army.fighters {
            let strength = self.strength(turn, &situation, fighter);
            (all, cavalry) = (
                all.saturating_add(strength.all),
                cavalry.saturating_add(strength.cavalry),
            );
        }
        let mut side = Figure::of("side strength", Amount::new(all, "from its units"));
        if phase != FightingPhase::Bombardment {
            side.modify(Amount::new(army.plan.line_length, "line length"));
        }
        if phase == FightingPhase::Melee && army.flanks_turned > 0 {
            side.modify(if army.flanks_turned == 1 {
                &rules.one_flank_turned
            } else {
                &rules.both_flanks_turned
            });
        }
        let share = for_comparing(number::share(cavalry, all).saturating_mul(Decimal::ONE_HUNDRED));
        let is_mixed =
            (rules.mixed_order_from.number()..=rules.mixed_order_to.number()).contains(&share);
        if phase != FightingPhase::Bombardment && is_mixed {
            if self.is_fort_battle {
                let about = self.about(turn, phase, role);
                turn.remark(&about, || {
                    "its bonus for mixed order was cancelled by the fort".into()
                });
            } else {
                side.modify(&rules.mixed_order);
            }
        }
        self.work(turn, side, phase, role)
    }

    /// Whether any gunners of a side have a firing strength above 0, once abilities have had their say.
    pub fn guns_fire(&self, turn: &mut Turn, role: Role) -> bool {
        let situation = self.situation(turn, FightingPhase::Firing, role);
        self.army(role).fighters.iter().any(|fighter| {
            // The unit's own infantry depends on the answer, so this is a trial that leaves no working.
            let trial =
                |turn: &mut Turn| Err::<(), _>(self.strength(turn, &situation, fighter).gunners);
            self.rules.gunners(&turn.game, fighter.unit) > 0
                && turn
                    .attempt(trial)
                    .is_err_and(|gunners| gunners > Decimal::ZERO)
        })
    }

    fn situation(&self, turn: &mut Turn, phase: FightingPhase, role: Role) -> Situation<'r> {
        let fort = (phase == FightingPhase::Melee && role == Role::Defender)
            .then(|| self.manned_fort(turn))
            .flatten();
        let rules = self.rules;
        let game = &turn.game;
        let enemy = self.army(role.enemy());
        let all = enemy.men(game, |_| true);
        let cavalry = enemy.men(game, |unit| {
            rules.branch_of(game, unit) == Some(Branch::Cavalry)
        });
        Situation {
            rules,
            phase,
            role,
            place: self.place,
            is_fort_battle: self.is_fort_battle,
            fort,
            enemy_squares: number::share(
                enemy.men(game, |unit| rules.is_in_square(game, unit)),
                all,
            ),
            enemy_cavalry: number::share(cavalry, all),
            has_guns_firing: self.army(role).has_guns_firing,
            is_flanking: enemy.flanks_turned > 0,
        }
    }

    /// The fort's row of its table, if the defenders have men enough on its walls.
    fn manned_fort(&self, turn: &mut Turn) -> Option<&'r Entry> {
        let rules = self.rules;
        let game = &turn.game;
        let place = self.place.filter(|_| self.is_fort_battle)?;
        let fighters = &self.army(Role::Defender).fighters;
        let mut walls = Figure::new("men on the walls");
        for (branch, worth, label) in [
            (Branch::Infantry, &rules.infantry_on_walls, "infantry"),
            (Branch::Cavalry, &rules.cavalry_on_walls, "cavalry"),
            (Branch::Artillery, &rules.gunners_on_walls, "gunners"),
        ] {
            let men = fighters
                .iter()
                .map(|fighter| fighter.unit)
                .filter(|&unit| game.get(unit, troops::ON_WALLS))
                .flat_map(|unit| {
                    let parts = rules
                        .parts(game, unit)
                        .filter(move |part| part.branch == branch);
                    parts.map(move |part| part.men.saturating_mul(game.count(unit)))
                });
            let mut part = Figure::of(label, Amount::new(men.fold(0, i64::saturating_add), label));
            part.times(Amount::of(worth, "each"));
            walls.add(part);
        }
        let about = self.about(turn, FightingPhase::Melee, Role::Defender);
        let held = turn
            .work(walls, &about)
            .saturating_mul(rules.capacity_per_man.number());
        let is_manned = held >= turn.game.get(place, ground::FORT_CAPACITY);
        let line = if is_manned {
            "The fort's walls were manned."
        } else {
            "Too few were on the fort's walls."
        };
        self.tell(turn, line);
        if !is_manned {
            let capacity = number::show(turn.game.get(place, ground::FORT_CAPACITY));
            turn.remark(&about, || {
                let held = number::show(held);
                format!("the fort's bonus was cancelled by too few men on its walls: enough for a capacity of {held}, and it has {capacity}")
            });
        }
        rules
            .forts
            .get(&turn.game.get(place, ground::FORT).to_string())
            .filter(|_| is_manned)
    }

    /// The strength of a whole row.
    fn strength(&self, turn: &mut Turn, situation: &Situation, fighter: &Fighter) -> Strength {
        let about = turn
            .about_unit(self.id, situation.role, fighter.unit)
            .in_phase(situation.phase.name());
        let figure = situation.strength(&turn.game, fighter);
        let count = turn.game.count(fighter.unit);
        let mut strength = Strength::default();
        turn.work_then(figure, &about, |figure| {
            if self.rules.round_strength.is_on() {
                figure.round();
            }
            strength = Strength::read(figure.at_least(0).times(Amount::new(count, "units")));
        });
        strength
    }
}
