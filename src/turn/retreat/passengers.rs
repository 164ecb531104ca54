//! What a battle between ships means for the troops aboard them.

use crate::game::{Game, NationId, PlaceId, UnitId};
use crate::schema::LossUnit;
use crate::schema::number::counted;
use crate::turn::{BattleId, Role, Turn, seas};

/// A row's place, and the road that it is on.
type Whereabouts = (Option<PlaceId>, Option<[PlaceId; 2]>);

/// A nation's ships that have fought, and the troops that they still carry.
pub struct LadenFleet {
    nation: NationId,
    whereabouts: Whereabouts,
    ships: Vec<UnitId>,
    troops: Vec<UnitId>,
    /// How many rows of units there were.
    rows: usize,
}

/// Drowns the men for whom the ships that are left have no room. Gives the fleets that still carry troops.
pub fn sink_with_their_ships(turn: &mut Turn, battle: BattleId) -> Vec<LadenFleet> {
    let mut fleets = vec![];
    if !turn.battle(battle).is_naval {
        return fleets;
    }
    for role in Role::BOTH {
        let ships = turn.battle(battle).side(role).units.clone();
        for fleet in laden_fleets(&turn.game, &ships) {
            fleet.drown(turn, battle, role);
        }
        fleets.extend(laden_fleets(&turn.game, &ships));
    }
    fleets
}

/// The fleets to which the ships among some rows belong, or belonged, if they have troops aboard.
pub fn laden_fleets(game: &Game, units: &[UnitId]) -> Vec<LadenFleet> {
    let mut seen = vec![];
    let mut fleets = vec![];
    for &ship in units.iter().filter(|&&unit| seas::is_ship(game, unit)) {
        let nation = game.nation_of(ship);
        let here = whereabouts(game, ship);
        if !seen.contains(&(nation, here)) {
            seen.push((nation, here));
            fleets.push(LadenFleet::at(game, nation, here));
        }
    }
    fleets.retain(|fleet| !fleet.troops.is_empty());
    fleets
}

impl LadenFleet {
    fn at(game: &Game, nation: NationId, here: Whereabouts) -> Self {
        let mut units = game.units_of_at(nation, here.0);
        units.retain(|&unit| whereabouts(game, unit) == here);
        let (ships, mut troops) = seas::ships_and_troops(game, &units);
        troops.retain(|&unit| seas::is_aboard(game, unit));
        Self {
            nation,
            whereabouts: here,
            ships,
            troops,
            rows: game.unit_rows(),
        }
    }

    fn drown(&self, turn: &mut Turn, battle: BattleId, role: Role) {
        let game = &mut turn.game;
        let men = seas::men_without_room(game, &[&self.ships[..], &self.troops].concat());
        if men == 0 {
            return;
        }
        let units_before = game.count_all(&self.troops);
        let are_seen = self.troops.iter().any(|&unit| !game.is_hidden(unit));
        game.end_men(&self.troops, men, "drowned");
        let losses = match game.losses_in() {
            LossUnit::Man => men,
            LossUnit::Unit => {
                units_before - game.count_all(&game.survivors_since(&self.troops, self.rows))
            }
        };
        let fight = turn.battle_mut(battle);
        fight.add_losses(role, self.nation, losses);
        if are_seen {
            let told = format!("Troops went down with the ships of the {}s.", role.name());
            fight.story.push(told);
        }
        let notice = format!(
            "At {}, {} drowned with your ships.",
            fight.site,
            counted(men, "man")
        );
        turn.tell(self.nation, notice);
    }

    /// Has the troops share the fate of their ships, once those have left the field.
    pub fn follow_the_ships(&self, turn: &mut Turn) {
        let game = &turn.game;
        let troops = game.survivors_since(&self.troops, self.rows);
        let mut staying = game.survivors_since(&self.ships, self.rows);
        let gone: Vec<UnitId> = staying
            .extract_if(.., |&mut ship| whereabouts(game, ship) != self.whereabouts)
            .collect();
        if seas::men_without_room(game, &[staying, troops.clone()].concat()) == 0 {
            return;
        }
        let Some(&ship) = gone.first() else {
            let men = counted(game.men_in_all(&troops), "man");
            turn.tell(self.nation, format!("{men} surrendered with your ships."));
            for unit in troops {
                turn.game.end_row(unit, "surrendered");
            }
            return;
        };
        let refuge = game.place_of(ship);
        let is_routed = game.marks(ship).routed;
        for unit in troops {
            turn.withdraw_to(unit, refuge);
            turn.game.mark(unit, |marks| marks.routed = is_routed);
        }
    }
}

fn whereabouts(game: &Game, unit: UnitId) -> Whereabouts {
    (game.place_of(unit), game.road_of(unit))
}
