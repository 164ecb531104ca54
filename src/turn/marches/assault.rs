//! The fight for a place that an attack has reached, and what follows it on the map.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::rules::MarchRules;
use super::set_out::present;
use super::under_way::end_march;
use crate::game::{Game, NationId, PlaceId, UnitId, place, unit};
use crate::schema::name;
use crate::turn::presence::Theatre;
use crate::turn::retreat::{self, Nerve, Nerves, StepBack};
use crate::turn::{BattleId, Clash, Ending, Order, Role, Turn, conquest, diplomacy};

/// What came of some orders' attack.
pub struct Assault {
    pub battle: Option<BattleId>,
    /// Whether they won, or met nobody.
    pub has_prevailed: bool,
    outcome: Ending,
    place: Option<PlaceId>,
    target: NationId,
    old_owner: Option<NationId>,
}

impl Assault {
    /// Has the orders' rows fight `target` at the first order's `Place`, or at the place given.
    pub fn make(
        turn: &mut Turn,
        contingents: Vec<(Order, Vec<UnitId>)>,
        target: NationId,
        place: Option<PlaceId>,
        fight: impl FnOnce(&mut Turn, Clash) -> Option<BattleId>,
    ) -> Self {
        let first = &contingents[0].0;
        let mut units: Vec<UnitId> = contingents
            .iter()
            .flat_map(|(_, units)| units)
            .copied()
            .collect();
        turn.game.sort_units(&mut units);
        units.dedup();
        let mut clash = Clash::of(first, target, units);
        if let Some(place) = place {
            clash.place = Some(place);
            clash.site = turn.game.name(place).into();
        }
        // A march from an earlier turn has no row in Orders.
        clash.order.take_if(|_| first.is_under_way);
        let attackers: Vec<NationId> = contingents.iter().map(|(order, _)| order.nation).collect();
        clash.contingents = contingents;

        let old_owner = owner_of(&turn.game, place);
        let theatre = Theatre::of_attack(&turn.game, &clash.units);
        let unopposed = match turn
            .target_rows(place, target, &attackers, theatre)
            .as_slice()
        {
            [] => "nobody opposed them",
            _ => "only the routed were there",
        };
        let fought = turn.attempt_order(|turn| Ok(fight(turn, clash)));
        let (outcome, has_prevailed) = match fought {
            Ok(Some(battle)) => (
                turn.battle_rules().outcome(turn, battle),
                turn.battle(battle).winner == Some(Role::Attacker),
            ),
            Ok(None) => (Ending::done(unopposed), true),
            Err(_) => (
                Ending::partial("the battle could not be fought, and the GM has been told why"),
                false,
            ),
        };
        Self {
            battle: fought.ok().flatten(),
            has_prevailed,
            outcome,
            place,
            target,
            old_owner,
        }
    }

    /// How it went, and who has the place unless that is still the target.
    pub fn told_to(&self, game: &Game, nation: NationId) -> Ending {
        let mut ending = self.outcome.clone();
        let new_owner = owner_of(game, self.place);
        if let Some(owner) = new_owner.filter(|&owner| owner != self.target) {
            ending.reason += &match (owner == nation, new_owner == self.old_owner) {
                (true, true) => String::new(),
                (true, false) => ", and the place was taken".to_owned(),
                (false, true) => format!(", and {} keeps the place", game.name(owner)),
                (false, false) => format!(", and {} took the place", game.name(owner)),
            };
        }
        ending
    }
}

/// Fights for a place, or takes it if nobody defends it. The routed who are there give way to the winner.
pub fn storm(turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
    let game = &turn.game;
    let theatre = Theatre::of_attack(game, &clash.units);
    clash
        .units
        .retain(|&unit| Theatre::of(game, unit) == Some(theatre));
    let Clash {
        nation,
        target,
        place,
        ..
    } = clash;
    let units = clash.units.clone();
    let mut attackers: Vec<NationId> = units.iter().map(|&unit| game.nation_of(unit)).collect();
    attackers.dedup();

    let mut defenders = turn.target_rows(place, target, &attackers, theatre);
    let routed: Vec<UnitId> = defenders
        .extract_if(.., |&mut unit| game.marks(unit).routed)
        .collect();
    if defenders.is_empty() && !has_militia(turn, place, target, theatre) {
        let is_clear = retreat::drive_off_the_routed(turn, &routed, &units);
        let prize = conquest::place_held_by(&turn.game, place, target);
        if let Some(place) = prize.filter(|_| is_clear && theatre == Theatre::Land) {
            conquest::take_place(turn, nation, place);
        }
        return None;
    }
    let battle = turn.battle_rules().fight(turn, clash, defenders).ok()?;
    let left = turn.target_rows(place, target, &attackers, theatre);
    if turn.battle(battle).winner == Some(Role::Attacker) && turn.steady(left.clone()).is_empty() {
        retreat::drive_out(turn, &left, &units);
    }
    Some(battle)
}

/// Brings about a battle that a script starts, for [`CampaignRules`](crate::turn::CampaignRules).
pub fn attack_by_script(turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
    if clash.units.is_empty() {
        clash.units = present(&turn.game, clash.nation, clash.place);
    }
    let campaign = turn.campaign();
    let game = &turn.game;
    clash
        .units
        .retain(|&unit| campaign.can_move(game, unit) && Theatre::of(game, unit).is_some());
    if clash.units.is_empty() {
        return None;
    }
    diplomacy::declare_war(turn, clash.nation, clash.target);
    storm(turn, clash)
}

/// Whether a nation would fight for a place though it had no unit there.
pub fn has_militia(
    turn: &Turn,
    place: Option<PlaceId>,
    target: NationId,
    theatre: Theatre,
) -> bool {
    theatre == Theatre::Land
        && turn
            .battle_rules()
            .is_defended_without_units(&turn.game, place, target)
}

/// The nations that would fight for `target` at a place, with units or with a city's militia.
pub fn defending_nations(
    turn: &Turn,
    place: Option<PlaceId>,
    target: NationId,
    attackers: &[NationId],
    theatre: Theatre,
) -> BTreeSet<NationId> {
    let game = &turn.game;
    let units = turn.steady(turn.target_rows(place, target, attackers, theatre));
    let mut nations: BTreeSet<NationId> = units.iter().map(|&unit| game.nation_of(unit)).collect();
    if owner_of(game, place) == Some(target) && has_militia(turn, place, target, theatre) {
        nations.insert(target);
    }
    nations
}

/// Whether one attack, by a nation on its target, belongs in the battle that the first of `attackers` is to fight.
/// It must be against the same defenders, and by no enemy of the others.
pub fn is_one_battle(
    turn: &Turn,
    place: Option<PlaceId>,
    (attackers, first_target): (&[NationId], NationId),
    (nation, target): (NationId, NationId),
    theatre: Theatre,
) -> bool {
    let is_an_enemy = |&other: &NationId| other == target || turn.game.are_at_war(nation, other);
    if nation == first_target || attackers.iter().any(is_an_enemy) {
        return false;
    }
    if target == first_target {
        return true;
    }
    // Attacks on two allies are one battle, if each would meet just the same nations.
    let both = [attackers[0], nation];
    let defenders = defending_nations(turn, place, target, &both, theatre);
    !defenders.is_empty()
        && defenders == defending_nations(turn, place, first_target, &both, theatre)
}

/// The routed side, or in a draw the attacker, falls back, and the winner takes what it has won. It is for
/// [`CampaignRules::after_battle`](crate::turn::CampaignRules::after_battle).
pub fn leave_the_field(
    turn: &mut Turn,
    rules: &dyn MarchRules,
    battle: BattleId,
    survivors: &Nerves,
) {
    bring_in_prizes(turn, battle);
    retreat::note_the_routed(turn, battle, survivors);
    if retreat::keeps_clear_of_the_enemy(&turn.game, turn.battle(battle)) {
        StepBack::OF_ALL_THE_BEATEN.carry_out(turn, battle, survivors);
    } else {
        for role in Role::BOTH {
            go_back_or_home(turn, rules, battle, role, &survivors[role as usize]);
        }
    }
    for &(unit, _) in survivors.iter().flatten() {
        if turn.game.marks(unit).fell_back {
            end_march(&mut turn.game, unit);
        }
    }

    let fight = turn.battle(battle);
    let attackers = fight.side(Role::Attacker);
    let campaign = turn.campaign();
    let game = &turn.game;
    let mut defenders = survivors[Role::Defender as usize].iter();
    let holds_out =
        defenders.any(|&(unit, _)| game.is_living(unit) && !campaign.can_move(game, unit));
    let told = if fight.winner == Some(Role::Attacker) && holds_out {
        "A fortification still stands, so the place holds out.".to_owned()
    } else if let Some(place) = conquest::place_won(game, fight) {
        // Of several nations that attack together, only the first gets the place.
        let taker = attackers.nation();
        let name = match attackers.parties.len() {
            1 => "The attackers".to_owned(),
            _ => game.name(taker).to_owned(),
        };
        conquest::take_place(turn, taker, place);
        format!("{name} took the place.")
    } else {
        return;
    };
    turn.battle_mut(battle).story.push(told);
}

/// Puts the rows that were captured on a road with their captors, and not in the place that their army left.
fn bring_in_prizes(turn: &mut Turn, battle: BattleId) {
    let fight = turn.battle(battle);
    let Some(winner) = fight.winner else { return };
    let captors = fight.side(winner);
    let Some([from, to]) = captors
        .units
        .first()
        .and_then(|&unit| turn.game.road_of(unit))
    else {
        return;
    };
    let mut prizes = turn.survivors_of(battle, winner.enemy());
    prizes.retain(|&unit| turn.game.nation_of(unit) == captors.nation());
    for unit in prizes {
        turn.game.set(unit, unit::PLACE, Some(from));
        turn.game.mark(unit, |marks| {
            marks.came_from = Some(from);
            marks.on_road_to = Some(to);
        });
    }
}

/// Takes those of a side that must leave one step back along this turn's march, or else to their nation's nearest
/// other place, however far that is.
fn go_back_or_home(
    turn: &mut Turn,
    rules: &dyn MarchRules,
    battle: BattleId,
    role: Role,
    survivors: &[(UnitId, Nerve)],
) {
    let campaign = turn.campaign();
    let is_beaten = role
        == turn
            .battle(battle)
            .winner
            .map_or(Role::Attacker, Role::enemy);
    let mut refuges: HashMap<NationId, Option<PlaceId>> = HashMap::default();
    let mut seen_going: Vec<PlaceId> = vec![];
    for &(unit, nerve) in survivors {
        let game = &turn.game;
        let must_leave = is_beaten || nerve != Nerve::Stands;
        if !must_leave || !game.is_living(unit) || !campaign.can_move(game, unit) {
            continue;
        }
        let nation = game.nation_of(unit);
        let mut refuge = retreat::way_back(game, unit, turn.battle(battle));
        if refuge.is_none()
            && let Some(here) = game.place_of(unit)
        {
            let is_home = |place| place != here && game.get(place, place::OWNER) == Some(nation);
            refuge = *refuges
                .entry(nation)
                .or_insert_with(|| rules.roads().nearest(here, is_home));
        }
        // The story is public, so it names only where open units went.
        if let Some(refuge) = refuge
            && !game.is_hidden(unit)
            && !seen_going.contains(&refuge)
        {
            seen_going.push(refuge);
        }
        retreat::fall_back(turn, unit, refuge);
        turn.game.mark(unit, |marks| marks.came_from = None);
    }
    if !seen_going.is_empty() {
        let places = seen_going.into_iter().map(|place| turn.game.name(place));
        let told = format!(
            "The {}s fell back to {}.",
            role.name(),
            name::join(places, "and")
        );
        turn.battle_mut(battle).story.push(told);
    }
}

fn owner_of(game: &Game, place: Option<PlaceId>) -> Option<NationId> {
    game.get(place?, place::OWNER)
}
