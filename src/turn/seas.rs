//! Seas and ships: what may go where, and how many men the ships can carry.

use super::{Ending, Order, Turn, Verdict};
use crate::game::{
    Game, NationId, PlaceId, RowId, Stored, TableId, TypeId, UnitId, Value, unit, unit_type,
};
use crate::schema::number::{counted, show};
use crate::schema::{Column, Kind, Problem, Problems};

/// The `Class` of a unit type that is a ship.
const SHIP: &str = "ship";

/// The house rule that games with no fleets turn off.
pub const TROOPS_NEED_SHIPS: &str = "troops need ships";

/// A column of Unit Types, for a campaign that has ships and no other classes.
pub const CLASS: Column = Column::new(
    "Class",
    Kind::Text,
    "Write ship for a type that keeps to seas and coasts, and fights only ships. Any other is troops.",
)
.since(2);

/// A column of Unit Types, for every campaign that has ships.
pub const CARRIES: Column =
    Column::new("Carries", Kind::MEN, "The men that one ship has room for.").since(2);

pub fn is_ship(game: &Game, unit: UnitId) -> bool {
    game.type_of(unit)
        .is_some_and(|kind| is_ship_type(game, kind))
}

pub fn is_ship_type(game: &Game, kind: TypeId) -> bool {
    matches!(type_cell(game, kind, &CLASS), Some(Value::Text(class)) if class.eq_ignore_ascii_case(SHIP))
}

/// Whether a row is troops that are being carried.
pub fn is_aboard(game: &Game, unit: UnitId) -> bool {
    let is_at_sea = game.place_of(unit).is_some_and(|place| game.is_sea(place));
    (is_at_sea || game.marks(unit).aboard) && !is_ship(game, unit)
}

/// Whether ships can be at a place: it is a sea, or has a road by sea.
pub fn is_open_to_ships(game: &Game, place: PlaceId) -> bool {
    game.is_sea(place) || game.roads(place).iter().any(|road| road.sea)
}

/// Whether two places are neighbours only by sea.
pub fn lies_between(game: &Game, a: PlaceId, b: PlaceId) -> bool {
    game.are_neighbours(a, b) && game.roads(a).iter().all(|road| road.to != b || road.sea)
}

/// The ships among some rows, and then the troops.
pub fn ships_and_troops(game: &Game, units: &[UnitId]) -> (Vec<UnitId>, Vec<UnitId>) {
    units.iter().partition(|&&unit| is_ship(game, unit))
}

/// The men that the ships among some rows have room for.
pub fn room(game: &Game, units: &[UnitId]) -> i64 {
    let mut room: i64 = 0;
    for &unit in units.iter().filter(|&&unit| is_ship(game, unit)) {
        let each = game.type_of(unit).map_or(0, |kind| carries(game, kind));
        room = room.saturating_add(each.saturating_mul(game.count(unit)));
    }
    room
}

/// The men among some rows for whom the ships among them have no room.
pub fn men_without_room(game: &Game, units: &[UnitId]) -> i64 {
    let (ships, troops) = ships_and_troops(game, units);
    let men = (game.men_in_all(&troops) - room(game, &ships)).max(0);
    if men > 0 && game.follows(TROOPS_NEED_SHIPS) {
        men
    } else {
        0
    }
}

/// Rejects a crossing by these rows, unless the ships among them have room for the rest.
pub fn require_room(game: &Game, units: &[UnitId]) -> Result<(), Ending> {
    if men_without_room(game, units) == 0 {
        return Ok(());
    }
    let (ships, troops) = ships_and_troops(game, units);
    let men = counted(game.men_in_all(&troops), "man");
    let why = if ships.is_empty() {
        format!("the way is by sea, so the order must also name ships with room for {men}")
    } else {
        let room = show(room(game, &ships));
        format!("the way is by sea, and these ships have room for {room} of the {men}")
    };
    Err(Ending::rejected("ships", why))
}

/// Rejects a step to a neighbouring place that some of these rows cannot take: ships overland, or troops by sea
/// with too few ships from their own place.
pub fn require_passage(
    game: &Game,
    order: &Order,
    units: &[UnitId],
    to: PlaceId,
) -> Result<(), Ending> {
    let mut starts: Vec<PlaceId> = units
        .iter()
        .filter_map(|&unit| game.place_of(unit))
        .collect();
    starts.retain(|&from| from != to);
    starts.dedup();
    for from in starts {
        let mut group = units.to_vec();
        group.retain(|&unit| game.place_of(unit) == Some(from));
        let mut roads = game.roads(from).iter();
        let is_by_land_only =
            game.are_neighbours(from, to) && !roads.any(|road| road.to == to && road.sea);
        if group.iter().any(|&unit| is_ship(game, unit)) {
            require_coast(game, to)?;
            if is_by_land_only {
                let why = format!(
                    "no way by sea leads from {} to {}",
                    game.name(from),
                    order.site
                );
                return Err(Ending::rejected("ships", why));
            }
            require_none_stranded(game, order.nation, &group)?;
        }
        if game.is_sea(to) || lies_between(game, from, to) {
            require_room(game, &group)?;
        }
    }
    Ok(())
}

/// Rejects an order for these rows to leave, if that would leave troops at sea with no room.
pub fn require_none_stranded(
    game: &Game,
    nation: NationId,
    leaving: &[UnitId],
) -> Result<(), Ending> {
    let ships = leaving.iter().filter(|&&unit| is_ship(game, unit));
    let mut seas: Vec<PlaceId> = ships.filter_map(|&ship| game.place_of(ship)).collect();
    seas.dedup();
    for sea in seas.into_iter().filter(|&place| game.is_sea(place)) {
        let mut left = game.units_of_at(nation, sea);
        left.retain(|unit| !leaving.contains(unit) && !game.marks(*unit).moved);
        require_afloat(game, &left, sea)?;
    }
    Ok(())
}

/// Carries out an order such as `Disband`, and rejects it if that leaves more men at sea with no room.
pub fn keep_afloat(
    turn: &mut Turn,
    order: &Order,
    carry_out: impl FnOnce(&mut Turn) -> Verdict,
) -> Verdict {
    let game = &turn.game;
    // A sea where the order has no units makes no difference, so the shorter list will do.
    let mut seas: Vec<PlaceId> = if order.units.len() > game.table(TableId::Places).len() {
        game.all().collect()
    } else {
        let places = order.units.iter().filter_map(|&unit| game.place_of(unit));
        places.chain(order.place).collect()
    };
    seas.retain(|&place| game.is_sea(place));
    seas.sort_unstable();
    seas.dedup();
    let before = stranded_men(game, order, &seas);
    let ending = carry_out(turn)?;
    let more = stranded_men(&turn.game, order, &seas) - before;
    if more <= 0 {
        return Ok(ending);
    }
    let why = format!(
        "it would leave {} at sea with no ship",
        counted(more, "man")
    );
    Err(Ending::rejected("ships", why))
}

/// The men in some seas who have no ship under them, of an order's nation and of its target.
fn stranded_men(game: &Game, order: &Order, seas: &[PlaceId]) -> i64 {
    let mut men: i64 = 0;
    for &sea in seas {
        for nation in std::iter::once(order.nation).chain(order.target()) {
            men = men.saturating_add(men_without_room(game, &game.units_of_at(nation, sea)));
        }
    }
    men
}

/// Rejects a `Recruit` of ships inland.
pub fn check_shipyard(game: &Game, order: &Order) -> Result<(), Ending> {
    match order.target().zip(order.place) {
        Some((kind, place)) if is_ship_type(game, kind) => require_coast(game, place),
        _ => Ok(()),
    }
}

fn require_afloat(game: &Game, units: &[UnitId], sea: PlaceId) -> Result<(), Ending> {
    let men = men_without_room(game, units);
    if men == 0 {
        return Ok(());
    }
    let men = counted(men, "man");
    let sea = game.name(sea);
    let why = format!("they have {men} aboard at {sea}, so the order must name those troops too");
    Err(Ending::rejected("ships", why))
}

/// Rejects an order for ships to be at a place that they cannot reach.
pub fn require_coast(game: &Game, place: PlaceId) -> Result<(), Ending> {
    if is_open_to_ships(game, place) {
        return Ok(());
    }
    let why = format!(
        "they keep to seas and coasts, and {} is inland",
        game.name(place)
    );
    Err(Ending::rejected("ships", why))
}

/// Warns of types that carry and are no ships, of ships that stand inland, and of troops at sea with no room.
pub fn check(game: &Game) -> Problems {
    let mut problems = vec![];
    for kind in game
        .all::<TypeId>()
        .filter(|&kind| carries(game, kind) > 0 && !is_ship_type(game, kind))
    {
        let problem = Problem::warning(format!(
            "{} is not a ship, so it carries nobody",
            game.name(kind)
        ));
        problems.push(game.point(
            problem.help("write ship in its Class column"),
            kind,
            unit_type::NAME,
        ));
    }
    let mut checked: Vec<(NationId, PlaceId)> = vec![];
    for row in game.all::<UnitId>() {
        let Some(place) = game.place_of(row).filter(|_| game.is_living(row)) else {
            continue;
        };
        let name = game.name(place);
        let stack = (game.nation_of(row), place);
        let problem = if is_ship(game, row) {
            if is_open_to_ships(game, place) {
                continue;
            }
            Problem::warning(format!("this ship is at {name}, which is inland, so it cannot sail"))
                .help("put it at a sea or a coast, or write yes in the Sea column of a neighbouring place or route")
        } else if game.is_sea(place) && !checked.contains(&stack) {
            checked.push(stack);
            let men = men_without_room(game, &game.units_of_at(stack.0, place));
            if men == 0 {
                continue;
            }
            Problem::warning(format!("{name} is a sea, and has {} with no ship", counted(men, "man")))
                .help(format!("put them on land, or give them ships, or set the house rule \"{TROOPS_NEED_SHIPS}\" to no"))
        } else {
            continue;
        };
        problems.push(game.point(problem, row, unit::PLACE));
    }
    problems
}

fn carries(game: &Game, kind: TypeId) -> i64 {
    let cell = type_cell(game, kind, &CARRIES);
    cell.and_then(i64::from_value).unwrap_or(0)
}

/// A cell of a type, in a column that the campaign may or may not have.
fn type_cell<'g>(game: &'g Game, kind: TypeId, column: &Column) -> Option<&'g Value> {
    let mut columns = game.declared.columns.types.iter();
    let position = columns.position(|own| own.name == column.name)?;
    let slot = unit_type::COLUMNS.len() + position;
    Some(game.value(kind.any(), slot))
}
