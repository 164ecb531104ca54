//! What a battle costs: the men of the units that were hit, and the loser's guns.

use super::RegimentsBattle;
use super::fire::{FightingRow, FightingSide};
use crate::game::{UnitId, unit};
use crate::rules::regiments::troops::Arm;
use crate::schema::number::{self, counted};
use crate::schema::{Decimal, Rule, Text};
use crate::turn::retreat::Nerves;
use crate::turn::{Account, Amount, BattleId, Figure, Role, Turn, seas};

impl RegimentsBattle {
    /// Shattered units regroup, less their losses. A unit with fewer hits loses its share.
    pub(super) fn regroup(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        fighters: &FightingSide,
        is_routed: bool,
    ) {
        for row in fighters.rows.iter().filter(|row| row.hits_taken > 0) {
            let Some(unit) = row.unit else { continue };
            let nation = turn.game.nation_of(unit);
            let shattered = row.shattered();
            let mut men_each = 0;
            if shattered > 0 {
                men_each = self.losses(turn, battle, role, unit, row, is_routed);
            }
            let mut odd_men = 0;
            if row.odd_hits() > 0 && self.rules.every_hit_counts.is_on() {
                odd_men = self.losses_short_of_shattering(turn, battle, role, row, is_routed);
            }

            // The shattered units come first in their row, and then the one that was only hit.
            if odd_men > 0 {
                let unshattered = turn.game.split(unit, shattered).unwrap_or(unit);
                turn.game.split(unshattered, 1);
                turn.wound(unshattered, odd_men);
            }
            if men_each > 0 {
                turn.game.split(unit, shattered);
                turn.wound(unit, men_each);
            }
            turn.battle_mut(battle)
                .add_losses(role, nation, men_each * shattered + odd_men);
        }
    }

    /// What the one unit of a row loses that was hit, and not shattered.
    fn losses_short_of_shattering(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        row: &FightingRow,
        is_routed: bool,
    ) -> i64 {
        let mut losses = Figure::of("losses", Amount::new(row.men, "men"));
        losses.percent(self.loss_rate(is_routed));
        losses.times(Amount::new(row.odd_hits(), "hits taken"));
        losses.divide(Amount::new(row.hits_to_shatter, "hits that shatter it"));
        let about = row.about(turn, battle, role);
        number::whole(turn.work_then(losses, &about, |losses| {
            losses
                .round()
                .at_least(0)
                .at_most(Amount::new(row.men, "men"));
        }))
    }

    /// The percentage of its men that a shattered unit loses.
    fn loss_rate(&self, is_routed: bool) -> &Rule {
        if is_routed {
            &self.rules.shattered_in_a_rout
        } else {
            &self.rules.shattered
        }
    }

    /// What each shattered unit of a row loses.
    fn losses(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        unit: UnitId,
        row: &FightingRow,
        is_routed: bool,
    ) -> i64 {
        let mut losses = Figure::of("losses", Amount::new(row.men, "men"));
        if is_routed && row.is_fortification {
            losses.set(Amount::new(row.men, "men of a fallen fortification"));
        } else if is_routed
            && seas::is_ship(&turn.game, unit)
            && self.rules.shattered_ships_sink.is_on()
        {
            losses.set(
                Amount::of(&self.rules.shattered_ships_sink, "men of a sunken ship")
                    .map(|_| row.men.into()),
            );
        } else {
            losses.percent(self.loss_rate(is_routed));
        }
        let fewest = number::percent_of(self.rules.remnant.number(), turn.game.full_strength(unit));
        let mut each = 0;
        turn.work_then(losses, &turn.about_unit(battle, role, unit), |losses| {
            losses
                .round()
                .at_least(0)
                .at_most(Amount::new(row.men, "men"));
            let left = Decimal::from(row.men) - losses.value();
            let is_spared = losses.is_changed_by_ability && losses.value().is_zero();
            // A unit left with too few men is destroyed, unless an ability has spared it all losses.
            if left < fewest && !is_spared {
                losses.add(Amount::of(&self.rules.remnant, "too few to regroup").map(|_| left));
            }
            each = number::whole(losses.value());
            losses.times(Amount::new(row.shattered(), "units"));
        });
        each
    }

    /// Gives the loser's ready artillery to the winner, and takes it out of the survivors.
    pub(super) fn take_guns(&self, turn: &mut Turn, battle: BattleId, survivors: &mut Nerves) {
        let Some(winner) = turn.battle(battle).winner else {
            return;
        };
        let guns: Vec<UnitId> = survivors[winner.enemy() as usize]
            .extract_if(.., |&mut (unit, _)| {
                self.troops.is_ready_as(&turn.game, unit, Arm::Artillery)
            })
            .map(|(unit, _)| unit)
            .collect();
        self.capture_guns(turn, battle, winner, &guns);
    }

    /// The first army that the captor has in a battle, if captured guns join it.
    fn army_for_guns(&self, turn: &Turn, battle: BattleId, winner: Role) -> Option<Text> {
        let captors = &turn.battle(battle).side(winner).parties.first()?.units;
        let mut armies = captors.iter().map(|&unit| turn.game.get(unit, unit::ARMY));
        let army = armies.find(|army| !army.is_empty());
        army.filter(|_| self.rules.guns_join_their_captors.is_on())
    }

    fn capture_guns(&self, turn: &mut Turn, battle: BattleId, winner: Role, guns: &[UnitId]) {
        let captor = turn.battle(battle).side(winner).nation();
        let count = turn.game.count_all(guns);
        if count == 0 {
            return;
        }
        let army = self.army_for_guns(turn, battle, winner);
        for &unit in guns {
            turn.capture(unit, captor);
            if let Some(army) = &army {
                turn.game.set(unit, unit::ARMY, army.clone());
            }
            // Their march was their old owner's.
            turn.game.mark(unit, |marks| marks.came_from = None);
        }
        if let Some(army) = army {
            turn.tell(
                captor,
                format!("The captured guns have joined {army}, which keeps to their pace."),
            );
        }
        let cost = self.rules.new_gun_crews.number() * Decimal::from(count);
        turn.book(
            captor,
            Account::Spent,
            -cost,
            format!("new crews for {} of guns", counted(count, "captured unit")),
        );
        let told = format!(
            "The {}s captured {} of artillery.",
            winner.name(),
            counted(count, "unit")
        );
        turn.battle_mut(battle).story.push(told);
    }
}
