//! After a battle: losses, captured guns, falling back, and taking the place.

use foldhash::HashMap;

use super::Regiments;
use super::declared::place;
use super::fire::{Host, Rank};
use super::march::end_march;
use super::troops::{Arm, Class};
use crate::game::{NationId, PlaceId, UnitId};
use crate::schema::number::{self, counted};
use crate::schema::{Decimal, name};
use crate::turn::{Account, Amount, BattleId, Figure, Role, Turn};

impl Regiments {
    /// Shattered units regroup, less their losses.
    pub(super) fn regroup(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        host: &Host,
        is_routed: bool,
    ) {
        for rank in host.ranks.iter().filter(|rank| rank.shattered() > 0) {
            let Some(unit) = rank.unit else { continue };
            let men = self.losses(turn, battle, role, unit, rank, is_routed);
            let nation = turn.game.nation_of(unit);
            let shattered = rank.shattered();
            if men > 0 {
                turn.game.split(unit, shattered);
                turn.wound(unit, men);
            }
            turn.battle_mut(battle)
                .add_losses(role, nation, men * shattered);
        }
    }

    /// What each shattered unit of a row loses.
    fn losses(
        &self,
        turn: &mut Turn,
        battle: BattleId,
        role: Role,
        unit: UnitId,
        rank: &Rank,
        is_routed: bool,
    ) -> i64 {
        let mut losses = Figure::of("losses", Amount::new(rank.men, "men"));
        if is_routed && rank.is_fortification {
            losses.set(Amount::new(rank.men, "men of a fallen fortification"));
        } else {
            losses.percent(if is_routed {
                &self.rules.shattered_in_a_rout
            } else {
                &self.rules.shattered
            });
        }
        let fewest = number::percent_of(self.rules.remnant.number(), turn.game.full_strength(unit));
        let mut each = 0;
        turn.work_then(losses, &turn.about_unit(battle, role, unit), |losses| {
            losses
                .round()
                .at_least(0)
                .at_most(Amount::new(rank.men, "men"));
            let left = Decimal::from(rank.men) - losses.value();
            let is_spared = losses.is_changed_by_ability && losses.value().is_zero();
            if left < fewest && !is_spared {
                losses.add(Amount::of(&self.rules.remnant, "too few to regroup").map(|_| left));
            }
            each = number::whole(losses.value());
            losses.times(Amount::new(rank.shattered(), "units"));
        });
        each
    }

    /// The routed side, or in a draw the attacker, falls back, and the winner takes what it has won.
    pub(super) fn leave_the_field(&self, turn: &mut Turn, battle: BattleId, winner: Option<Role>) {
        let fight = turn.battle(battle);
        let attacker = fight.side(Role::Attacker).nation();
        let target = fight.side(Role::Defender).nation();
        let place = fight.place;
        let leaving = winner.map_or(Role::Attacker, Role::enemy);
        let mut units = turn.survivors_of(battle, leaving);
        if let Some(winner) = winner {
            let guns: Vec<UnitId> = units
                .extract_if(.., |&mut unit| {
                    self.is_ready_as(&turn.game, unit, Arm::Artillery)
                })
                .collect();
            self.capture_guns(turn, battle, winner, &guns);
        }
        let is_fortification =
            |&unit: &UnitId| self.troop(&turn.game, unit).class == Class::Fortification;
        let holds_out = units.iter().any(is_fortification);
        units.retain(|unit| !is_fortification(unit));
        self.fall_back(turn, battle, leaving, &units);
        if winner == Some(Role::Attacker) && holds_out {
            turn.battle_mut(battle)
                .story
                .push("A fortification still stands, so the place holds out.".into());
        } else if winner == Some(Role::Attacker) && self.take_place(turn, attacker, target, place) {
            // Of several nations that attack together, only the first gets the place.
            let taker = match turn.battle(battle).side(Role::Attacker).parties.len() {
                1 => "The attackers",
                _ => turn.game.name(attacker),
            };
            let told = format!("{taker} took the place.");
            turn.battle_mut(battle).story.push(told);
        }
    }

    fn capture_guns(&self, turn: &mut Turn, battle: BattleId, winner: Role, guns: &[UnitId]) {
        let captor = turn.battle(battle).side(winner).nation();
        let count = turn.game.count_all(guns);
        if count == 0 {
            return;
        }
        for &unit in guns {
            turn.capture(unit, captor);
            // Their march was their old owner's.
            turn.game.mark(unit, |marks| {
                (marks.came_from, marks.crossed_river) = (None, false)
            });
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

    /// One step back along this turn's march, else to the nation's nearest other place.
    fn fall_back(&self, turn: &mut Turn, battle: BattleId, role: Role, units: &[UnitId]) {
        let mut refuges: HashMap<NationId, Option<PlaceId>> = HashMap::default();
        let mut seen_going: Vec<PlaceId> = vec![];
        for &unit in units {
            let game = &turn.game;
            let nation = turn.game.nation_of(unit);
            let nearest = |here: PlaceId| {
                self.roads.nearest(here, |place| {
                    place != here && game.get(place, place::OWNER) == Some(nation)
                })
            };
            let refuge = game.marks(unit).came_from.or_else(|| {
                game.place_of(unit)
                    .and_then(|here| *refuges.entry(nation).or_insert_with(|| nearest(here)))
            });
            if let Some(refuge) = refuge {
                seen_going.extend(
                    (!game.is_hidden(unit) && !seen_going.contains(&refuge)).then_some(refuge),
                );
                turn.relocate(unit, refuge);
            }
            end_march(&mut turn.game, unit);
            turn.game.mark(unit, |marks| {
                (marks.fell_back, marks.came_from, marks.crossed_river) = (true, None, false);
                marks.was_driven_off |= refuge.is_some();
            });
        }
        if !seen_going.is_empty() {
            let places = name::join(
                seen_going.into_iter().map(|place| turn.game.name(place)),
                "and",
            );
            turn.battle_mut(battle)
                .story
                .push(format!("The {}s fell back to {places}.", role.name()));
        }
    }

    /// Gives a place that the target owns to the attacker, and says whether it did.
    pub(super) fn take_place(
        &self,
        turn: &mut Turn,
        attacker: NationId,
        target: NationId,
        place: Option<PlaceId>,
    ) -> bool {
        let game = &mut turn.game;
        let Some(place) = place.filter(|&place| game.get(place, place::OWNER) == Some(target))
        else {
            return false;
        };
        game.set(place, place::OWNER, Some(attacker));
        game.set(place, place::CONQUERED, true);
        let mut lost = game.units_of_at(target, place);
        lost.retain(|&unit| !self.fights(game, unit));
        let names = name::join(
            lost.iter()
                .map(|&unit| format!("{} ({})", game.name(unit), game.type_name(unit))),
            "and",
        );
        lost.iter()
            .for_each(|&unit| game.end_row(unit, "destroyed"));
        let site = game.name(place).to_owned();
        turn.news(format!(
            "{} has taken {site} from {}.",
            turn.game.name(attacker),
            turn.game.name(target)
        ));
        if !lost.is_empty() {
            turn.tell(target, format!("With {site} you have lost {names}."));
        }
        true
    }
}
