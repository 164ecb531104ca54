//! Moves, attacks and bombardments.

use std::borrow::Cow;
use std::cell::RefCell;

use foldhash::HashSet;

use super::declared::{CampaignOrder, Numbers};
use super::engage::{claim, engage, go_to_war, is_away, present, step};
use super::oncoming::{clear_the_road, for_rows, going_on, oncoming};
use crate::game::{Game, NationId, UnitId};
use crate::rules::battleline::reach::require_reach;
use crate::schema::number::counted;
use crate::turn::attacks::Muster;
use crate::turn::{
    Clash, Ending, Order, PoolSize, Role, Turn, UnitPool, Verdict, conquest, diplomacy, retreat,
    seas, shared_orders,
};

/// An accepted order, and the rows that it brings to a battle.
type Contingent = (Order, Vec<UnitId>);

/// A turn's attacks and bombardments.
pub struct BattlelineAttacks<'r> {
    rules: &'r Numbers,
    /// The rows of the battle that is being gathered.
    taken: RefCell<HashSet<UnitId>>,
}

impl<'r> BattlelineAttacks<'r> {
    pub fn new(rules: &'r Numbers) -> Self {
        Self {
            rules,
            taken: RefCell::default(),
        }
    }
}

impl Muster for BattlelineAttacks<'_> {
    type Attack = Contingent;

    fn set_out(&self, turn: &mut Turn, order: Order) -> Option<Contingent> {
        let mut taken = self.taken.borrow_mut();
        match turn.attempt(|turn| judge(self.rules, turn, &order, &taken)) {
            Ok(mut units) => {
                units.retain(|unit| !taken.contains(unit));
                taken.extend(&units);
                Some((order, units))
            }
            Err(ending) => {
                turn.close(order.row, ending);
                None
            }
        }
    }

    /// Rows with the same order, place and target are one battle, whoever gives them.
    fn joins(&self, _turn: &Turn, gathered: &[Contingent], order: &Order) -> bool {
        let (first, _) = &gathered[0];
        order.kind::<CampaignOrder>() == first.kind()
            && order.target == first.target
            && !first.target.is_blank()
    }

    fn give_battle(&self, turn: &mut Turn, forces: Vec<Contingent>) {
        self.taken.take();
        let forces = past_the_oncoming(self.rules, turn, forces);
        give_battle(self.rules, turn, &forces);
    }
}

/// Has attacks fight any enemy who has moved up their road. Closes those that are beaten, and gives the others.
fn past_the_oncoming(rules: &Numbers, turn: &mut Turn, forces: Vec<Contingent>) -> Vec<Contingent> {
    let is_met = |(order, units): &Contingent| {
        let goal = order.place.filter(|_| order.is(CampaignOrder::Attack));
        goal.is_some_and(|to| {
            units
                .iter()
                .any(|&unit| !oncoming(rules, turn, unit, to).is_empty())
        })
    };
    if !forces.iter().any(is_met) {
        return forces;
    }
    let sent: Vec<Order> = forces
        .iter()
        .map(|(order, units)| for_rows(turn, order, units.clone()))
        .collect();
    for order in &sent {
        clear_the_road(rules, turn, order);
    }
    let mut left = vec![];
    for ((order, _), sent) in forces.into_iter().zip(sent) {
        match going_on(turn, &sent) {
            Ok(units) => left.push((order, units)),
            Err(ending) => turn.close(order.row, ending),
        }
    }
    left
}

/// The rows that an `Attack` or a `Bombard` sends, if it may. `taken` are in this battle already.
fn judge(
    rules: &Numbers,
    turn: &mut Turn,
    order: &Order,
    taken: &HashSet<UnitId>,
) -> Result<Vec<UnitId>, Ending> {
    let is_bombardment = order.is(CampaignOrder::Bombard);
    let battle_rules = turn.battle_rules();
    if let Some(target) = order.target() {
        diplomacy::keep_peace(turn, order, target)?;
        battle_rules.check_attack(turn, order, target)?;
        go_to_war(rules, turn, order.nation, target);
    } else {
        conquest::claimed_place(turn, order)?;
    }
    let mut units = ordered_units(&turn.game, order).into_owned();
    if order.units.is_empty() && order.from.is_none() {
        units = present(&turn.game, order.nation, order.place);
        if is_bombardment
            && units
                .iter()
                .all(|&unit| !battle_rules.can_bombard(&turn.game, unit))
        {
            units.extend(next_door(&turn.game, order));
        }
    }
    if units.is_empty() {
        return Err(nobody_there(turn, order));
    }
    let units = turn.steady(units);
    if units.is_empty() {
        return Err(Ending::lapsed("its units had been routed"));
    }
    let game = &turn.game;
    // Any unit that is out of reach rejects the order, even if the Count would leave it behind.
    let size = if is_bombardment
        || units
            .iter()
            .any(|&unit| require_reach(game, order, unit).is_err())
    {
        PoolSize::Whole
    } else {
        PoolSize::ForMen
    };
    let mut pool = UnitPool::of_unspent(
        turn,
        order,
        &units,
        size,
        |_| true,
        |unit| game.marks(unit).attacked || taken.contains(&unit),
    );
    for &unit in &pool.units {
        require_reach(game, order, unit)?;
    }
    pool.units
        .retain(|&unit| !is_bombardment || battle_rules.can_bombard(game, unit));
    if pool.units.is_empty() {
        return Err(Ending::rejected(
            "gunners",
            "only gunners bombard, and none of these units has any",
        ));
    }
    let game = &mut turn.game;
    let units = pool.take_men(game)?;
    for &unit in &units {
        let is_free = !game.marks(unit).attacked && !taken.contains(&unit);
        order.require(
            "one attack",
            is_free || !rules.one_attack_a_turn.is_on(),
            || {
                format!(
                    "{} has already attacked or bombarded this turn",
                    game.name(unit)
                )
            },
        )?;
        if !is_bombardment && is_away(game, unit, order.place) {
            require_unmoved(rules, game, order, unit)?;
        }
    }
    if let Some(to) = order.place.filter(|_| !is_bombardment) {
        seas::require_passage(game, order, &units, to)?;
    }
    Ok(units)
}

/// Fights the battle of these rows, and closes them.
fn give_battle(rules: &Numbers, turn: &mut Turn, contingents: &[Contingent]) {
    let Some((first, _)) = contingents.first() else {
        return;
    };
    let Some(target) = first.target::<NationId>() else {
        let ending = claim(rules, turn, first, &contingents[0].1);
        return turn.close(first.row, ending);
    };
    let units = contingents
        .iter()
        .flat_map(|(_, units)| units)
        .copied()
        .collect();
    let clash = Clash {
        contingents: contingents.to_vec(),
        ..Clash::of(first, target, units)
    };
    let held = conquest::place_held_by(&turn.game, first.place, target);
    let fought = engage(rules, turn, clash);
    let has_fallen = held != conquest::place_held_by(&turn.game, first.place, target);
    let at = if first.site.is_empty() {
        String::new()
    } else {
        format!(" at {}", first.site)
    };
    for (order, units) in contingents {
        let ending = match fought.map(|battle| turn.battle(battle)) {
            None if has_fallen => {
                Ending::done(format!("nobody opposed them, and {} was taken", first.site))
            }
            None if has_moved_in(&turn.game, units) => {
                Ending::done(format!("only the routed were found{at}"))
            }
            None => Ending::lapsed(format!(
                "no unit of {} was found{at}",
                turn.game.name(target)
            )),
            Some(battle) if order.is(CampaignOrder::Bombard) => {
                let lost = counted(battle.side(Role::Defender).losses(), "man");
                Ending::done(format!("the bombardment{at} cost the enemy {lost}"))
            }
            Some(battle) if battle.winner.is_none() => {
                Ending::done(format!("the battle{at} was a draw"))
            }
            Some(battle) => Ending::done(format!(
                "the battle{at} was {}",
                battle.result(Role::Attacker)
            )),
        };
        turn.close(order.row, ending);
    }
}

fn has_moved_in(game: &Game, units: &[UnitId]) -> bool {
    game.follows(retreat::ROUTED_STAY_OUT) && units.iter().any(|&unit| game.marks(unit).attacked)
}

pub fn march(rules: &Numbers, turn: &mut Turn, order: &Order) -> Verdict {
    let Some(to) = order.place else {
        return Err(Ending::lapsed("with no map, nobody needs to move"));
    };
    if order.units.is_empty() && order.from.is_none() {
        return Err(Ending::rejected(
            "Units",
            "Move needs Units, or a From to take them all from",
        ));
    }
    let units = ordered_units(&turn.game, order);
    if units.is_empty() {
        return Err(nobody_there(turn, order));
    }
    let has_moved = |unit| turn.game.marks(unit).moved;
    let pool = UnitPool::of_unspent(turn, order, &units, PoolSize::ForUnits, |_| true, has_moved);
    let units = pool.take_units(&mut turn.game)?;
    seas::require_passage(&turn.game, order, &units, to)?;
    // An order that is given twice is rejected at its first row, before the road is searched for each.
    if let Some(&first) = units.first() {
        require_unmoved(rules, &turn.game, order, first)?;
    }
    // The units of one place stay together, so that no ships leave without their troops.
    let mut met = units.clone();
    met.retain(|&unit| !oncoming(rules, turn, unit, to).is_empty());
    let barred: HashSet<_> = met.iter().map(|&unit| turn.game.place_of(unit)).collect();
    let mut held_up = vec![];
    for &unit in &units {
        require_unmoved(rules, &turn.game, order, unit)?;
        if turn.game.place_of(unit) == Some(to) {
            return Err(Ending::rejected(
                "Place",
                format!("{} is at {} already", turn.game.name(unit), order.site),
            ));
        }
        require_reach(&turn.game, order, unit)?;
        if barred.contains(&turn.game.place_of(unit)) {
            turn.game.mark(unit, |marks| marks.moved = true);
            held_up.push(unit);
        } else {
            step(turn, unit, to);
        }
    }
    if !held_up.is_empty() {
        turn.remember(&for_rows(turn, order, held_up));
    }
    Ok(Ending::done(format!(
        "{} moved to {}",
        counted(turn.game.count_all(&units), "unit"),
        order.site
    )))
}

/// The shared `Recruit`, which needs a `Place` if all the nation's units have one.
pub fn recruit(turn: &mut Turn, order: &Order) -> Verdict {
    let game = &turn.game;
    let own = game.rows_of(order.nation);
    let are_all_placed = own.iter().all(|&unit| game.place_of(unit).is_some());
    if order.place.is_none() && !own.is_empty() && are_all_placed {
        return Err(Ending::rejected(
            "Place",
            "it is blank, and the new units must stand somewhere",
        ));
    }
    seas::check_shipyard(game, order)?;
    shared_orders::Recruits::of(game, order)?.check_number(game)?;
    shared_orders::carry_out(turn, order)
}

/// The rows that `Units` names, or all at `From`. With both, those of them that are there.
fn ordered_units<'a>(game: &Game, order: &'a Order) -> Cow<'a, [UnitId]> {
    match order.from {
        Some(from) if order.units.is_empty() => game.units_of_at(order.nation, from).into(),
        Some(from) => order
            .units
            .iter()
            .copied()
            .filter(|&unit| game.place_of(unit) == Some(from))
            .collect(),
        None => order.units.as_slice().into(),
    }
}

/// The ordering nation's rows in the neighbours of the order's place.
fn next_door(game: &Game, order: &Order) -> Vec<UnitId> {
    let roads = order.place.map_or(&[][..], |place| game.roads(place));
    let mut units: Vec<UnitId> = roads
        .iter()
        .flat_map(|road| game.units_of_at(order.nation, road.to))
        .collect();
    game.sort_units(&mut units);
    units.dedup();
    units
}

/// How an order that finds no units ends: it lapses after a battle there, and is otherwise a mistake.
fn nobody_there(turn: &Turn, order: &Order) -> Ending {
    let place = order.from.or(order.place);
    let has_fought = turn.record.battles.iter().any(|battle| {
        battle.place == place
            && Role::BOTH
                .iter()
                .any(|&role| battle.side(role).nation() == order.nation)
    });
    let at = place.map_or(String::new(), |place| {
        format!(" at {}", turn.game.name(place))
    });
    let nation = turn.game.name(order.nation);
    match (has_fought, order.units.is_empty()) {
        (true, _) => Ending::lapsed(format!("an earlier battle left nobody{at} to carry it out")),
        (false, true) => Ending::rejected(
            "Units",
            format!("{nation} has none{at}; name the units to send"),
        ),
        (false, false) => Ending::rejected("From", format!("none of these units is{at}")),
    }
}

fn require_unmoved(
    rules: &Numbers,
    game: &Game,
    order: &Order,
    unit: UnitId,
) -> Result<(), Ending> {
    order.require(
        "one move",
        !game.marks(unit).moved || !rules.one_move_a_turn.is_on(),
        || format!("{} has already moved this turn", game.name(unit)),
    )
}
