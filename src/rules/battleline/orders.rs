//! Moves, attacks, bombardments and the options of a defence.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::battle;
use super::declared::{ATTITUDE, CLIMBING, FLANKS_TURNED, LINE_LENGTH, Numbers};
use crate::game::{Game, NationId, OrderId, PlaceId, Stored, TypeId, UnitId, read, unit_type};
use crate::schema::number::counted;
use crate::schema::{Column, Decimal, Phase, Text, name};
use crate::turn::{BattleId, Clash, Ending, Order, Role, Turn, UnitPool, Verdict, shared_orders};

/// What a side's orders say of how it fights.
#[derive(Debug, Default)]
pub struct Plan {
    pub flanks_turned: i64,
    pub line_length: Decimal,
    /// Where two name one unit, the first counts.
    pub stances: Vec<Stance>,
}

/// The options that one row gives its own units.
#[derive(Debug)]
pub struct Stance {
    pub units: Vec<UnitId>,
    pub attitude: Text,
    pub is_climbing: bool,
}

/// An accepted order, and the rows that it brings to a battle.
type Contingent = (Order, Vec<UnitId>);

/// Plays the attacks, bombardments and special orders. Rows for one battle are played where the first stands.
pub fn play_fights(rules: &Numbers, turn: &mut Turn) {
    let mut firsts: HashMap<(Text, Text, Option<NationId>), OrderId> = HashMap::default();
    let mut groups: BTreeMap<OrderId, Vec<OrderId>> = BTreeMap::new();
    for row in turn.open_orders(Phase::Fight) {
        let order = turn.peek(row).ok().filter(|order| !order.is_special);
        let key = order.map(|order| {
            (
                order.name.clone(),
                turn.game.twins().key(&order.site),
                order.target(),
            )
        });
        groups
            .entry(key.map_or(row, |key| *firsts.entry(key).or_insert(row)))
            .or_default()
            .push(row);
    }
    while let Some((_, rows)) = groups.pop_first() {
        let mut accepted = vec![];
        let mut taken = HashSet::default();
        for (index, &row) in rows.iter().enumerate() {
            // A rejected row must not bring the battle forward, so the others wait for their own time.
            if index > 0 && accepted.is_empty() {
                groups.insert(row, rows[index..].to_vec());
                break;
            }
            let Some(order) = turn.admit(row) else {
                continue;
            };
            if order.is_special {
                let ending = turn.carry_out(&order);
                turn.close(row, ending);
                continue;
            }
            match turn.attempt(|turn| judge(rules, turn, &order, &taken)) {
                Ok(mut units) => {
                    units.retain(|&unit| taken.insert(unit));
                    accepted.push((order, units));
                }
                Err(ending) => turn.close(row, ending),
            }
        }
        give_battle(rules, turn, &accepted);
    }
}

/// The rows that an `Attack` or a `Bombard` sends, if it may. `taken` are in this battle already.
fn judge(
    rules: &Numbers,
    turn: &mut Turn,
    order: &Order,
    taken: &HashSet<UnitId>,
) -> Result<Vec<UnitId>, Ending> {
    let is_bombardment = order.name == "Bombard";
    let mut units = ordered_units(&turn.game, order);
    if order.units.is_empty() && order.from.is_none() {
        units = present(&turn.game, order.nation, order.place);
        if is_bombardment
            && units
                .iter()
                .all(|&unit| rules.gunners(&turn.game, unit) == 0)
        {
            units.extend(next_door(&turn.game, order));
        }
    }
    if units.is_empty() {
        return Err(nobody_there(turn, order));
    }
    let game = &turn.game;
    let mut pool = UnitPool::of_unspent(turn, order, &units, |unit| {
        game.marks(unit).attacked || taken.contains(&unit)
    });
    for &unit in &pool.units {
        require_reach(game, order, unit)?;
    }
    pool.units
        .retain(|&unit| !is_bombardment || rules.gunners(game, unit) > 0);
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
    Ok(units)
}

/// Fights the battle of these rows, and closes them.
fn give_battle(rules: &Numbers, turn: &mut Turn, contingents: &[Contingent]) {
    let Some((first, _)) = contingents.first() else {
        return;
    };
    let target: NationId = first.target().unwrap_or_default();
    let units = contingents
        .iter()
        .flat_map(|(_, units)| units)
        .copied()
        .collect();
    let plan = Plan::of(
        &turn.game,
        contingents
            .iter()
            .map(|(order, units)| (order, units.as_slice())),
    );
    let fought = engage(
        rules,
        turn,
        Clash::of(first, target, units),
        plan,
        first.name == "Bombard",
    );
    let at = if first.site.is_empty() {
        String::new()
    } else {
        format!(" at {}", first.site)
    };
    for (order, _) in contingents {
        let ending = match fought.map(|battle| turn.battle(battle)) {
            None => Ending::lapsed(format!(
                "no unit of {} was found{at}",
                turn.game.name(target)
            )),
            Some(battle) if order.name == "Bombard" => {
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

/// An attack that a script starts. No limit holds, and a special order may give the usual options.
pub fn attack_by_script(rules: &Numbers, turn: &mut Turn, mut clash: Clash) -> Option<BattleId> {
    if clash.units.is_empty() {
        clash.units = present(&turn.game, clash.nation, clash.place);
    }
    clash
        .units
        .retain(|&unit| turn.game.is_living(unit) && turn.game.nation_of(unit) != clash.target);
    let plan = Plan::of(
        &turn.game,
        clash
            .order
            .iter()
            .map(|order| (order, clash.units.as_slice())),
    );
    engage(rules, turn, clash, plan, false)
}

fn engage(
    rules: &Numbers,
    turn: &mut Turn,
    clash: Clash,
    plan: Plan,
    is_bombardment: bool,
) -> Option<BattleId> {
    let defenders = present(&turn.game, clash.target, clash.place);
    if defenders.is_empty() || clash.units.is_empty() {
        return None;
    }
    for &unit in &clash.units {
        turn.game.mark(unit, |marks| marks.attacked = true);
        if let Some(to) = clash
            .place
            .filter(|_| !is_bombardment && is_away(&turn.game, unit, clash.place))
        {
            step(turn, unit, to);
        }
    }
    let orders = turn
        .remembered("Defend")
        .filter(|order| order.nation == clash.target && order.holds_at(&turn.game, &clash.site));
    let rows = orders.map(|order| {
        (
            order,
            if order.units.is_empty() {
                &defenders[..]
            } else {
                &order.units
            },
        )
    });
    let defence = Plan::of(&turn.game, rows);
    Some(battle::fight(
        rules,
        turn,
        clash,
        defenders,
        [plan, defence],
        is_bombardment,
    ))
}

impl Plan {
    /// The first row gives the options of the whole side.
    fn of<'a>(game: &Game, rows: impl Iterator<Item = (&'a Order, &'a [UnitId])>) -> Self {
        let mut plan = Self::default();
        for (order, units) in rows {
            if plan.stances.is_empty() {
                plan.flanks_turned = option(game, order, &FLANKS_TURNED);
                plan.line_length = option(game, order, &LINE_LENGTH);
            }
            let attitude = option(game, order, &ATTITUDE);
            let is_climbing = option(game, order, &CLIMBING);
            plan.stances.push(Stance {
                units: units.to_vec(),
                attitude,
                is_climbing,
            });
        }
        plan
    }
}

/// An option's value, also from a special order, whose options are as they were typed.
fn option<T: Stored>(game: &Game, order: &Order, option: &Column) -> T {
    let typed = order
        .options
        .iter()
        .find(|(given, _)| name::same(given, option.name));
    let value = typed.and_then(|(_, typed)| read::value(game, typed, option.kind).ok());
    value.as_ref().and_then(T::from_value).unwrap_or_default()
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
    let pool = UnitPool::of_unspent(turn, order, &units, |unit| turn.game.marks(unit).moved);
    let units = pool.take_units(&mut turn.game)?;
    for &unit in &units {
        require_unmoved(rules, &turn.game, order, unit)?;
        if turn.game.place_of(unit) == Some(to) {
            return Err(Ending::rejected(
                "Place",
                format!("{} is at {} already", turn.game.name(unit), order.site),
            ));
        }
        require_reach(&turn.game, order, unit)?;
        step(turn, unit, to);
    }
    Ok(Ending::done(format!(
        "{} moved to {}",
        counted(turn.game.count_all(&units), "unit"),
        order.site
    )))
}

pub fn defend(turn: &mut Turn, order: &Order) -> Verdict {
    order
        .units
        .iter()
        .try_for_each(|&unit| require_reach(&turn.game, order, unit))?;
    turn.remember(order);
    let at = if order.site.is_empty() {
        String::new()
    } else {
        format!(" at {}", order.site)
    };
    Ok(Ending::done(format!(
        "it holds for any attack{at} this turn"
    )))
}

/// The shared order, for units that the next turn can play.
pub fn recruit(rules: &Numbers, turn: &mut Turn, order: &Order) -> Verdict {
    let game = &turn.game;
    let kind = order.target::<TypeId>().unwrap_or_default();
    turn.price(kind)?;
    if game.get(kind, unit_type::MEN).unwrap_or_default() == 0 || rules.arm_of(game, kind).is_none()
    {
        let why = format!(
            "the GM must give {} its Men and its Arm before it can be raised",
            game.name(kind)
        );
        return Err(Ending::rejected("Target", why));
    }
    let is_placed = |&unit: &UnitId| game.place_of(unit).is_some();
    let own = game.rows_of(order.nation);
    if order.place.is_none() && !own.is_empty() && own.iter().all(is_placed) {
        return Err(Ending::rejected(
            "Place",
            "it is blank, and the new units must stand somewhere",
        ));
    }
    shared_orders::Recruits::of(game, order).check_number(game)?;
    shared_orders::carry_out(turn, order)
}

/// The rows that `Units` names, or all at `From`. With both, those of them that are there.
fn ordered_units(game: &Game, order: &Order) -> Vec<UnitId> {
    match order.from {
        Some(from) if order.units.is_empty() => game.units_of_at(order.nation, from),
        Some(from) => order
            .units
            .iter()
            .copied()
            .filter(|&unit| game.place_of(unit) == Some(from))
            .collect(),
        None => order.units.clone(),
    }
}

/// A nation's rows at a place, with those that have no place and so fight anywhere.
fn present(game: &Game, nation: NationId, place: Option<PlaceId>) -> Vec<UnitId> {
    let Some(place) = place else {
        return game.units_of(nation);
    };
    let mut units = [
        game.units_of_at(nation, place),
        game.units_of_at(nation, None),
    ]
    .concat();
    game.sort_units(&mut units);
    units
}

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

fn is_away(game: &Game, unit: UnitId, place: Option<PlaceId>) -> bool {
    game.place_of(unit)
        .zip(place)
        .is_some_and(|(here, there)| here != there)
}

fn require_reach(game: &Game, order: &Order, unit: UnitId) -> Result<(), Ending> {
    let Some((here, there)) = game.place_of(unit).zip(order.place) else {
        return Ok(());
    };
    order.require(
        "adjacency",
        here == there || game.are_neighbours(here, there),
        || {
            format!(
                "{} is at {}, which is not next to {}",
                game.name(unit),
                game.name(here),
                order.site
            )
        },
    )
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

fn step(turn: &mut Turn, unit: UnitId, to: PlaceId) {
    let from = turn.game.place_of(unit);
    turn.relocate(unit, to);
    turn.game
        .mark(unit, |marks| (marks.moved, marks.came_from) = (true, from));
}
