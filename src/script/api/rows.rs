//! What units, leaders, nations and places have besides their columns.

use rhai::Dynamic;

use super::args::Args;
use super::cells;
use super::function::Action::{Pure, Reads};
use super::function::Function;
use super::operators::number_or_blank;
use crate::game::{
    Game, Headcount, Holder, LeaderId, NationId, PlaceId, RowId, TableId, TypeId, UnitId, leader,
    place,
};
use crate::schema::{Decimal, Problem};
use crate::script::context::{HookContext, work};
use crate::script::holders::holder_at;
use crate::script::stop::Answer;
use crate::script::value::{self, Handle, Referent};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "any.name",
        "Its name. A unit with no name gives its ID.",
        Pure(|args| Ok(value::of_text(&args.text(0)?))),
    ),
    Function::new(
        "any.kind",
        "What it is: \"unit\", \"leader\", \"nation\", \"place\", \"game\", \"number\" and so on.",
        Pure(|args| Ok(value::kind(args.at(0)).into())),
    ),
    Function::new(
        "unit/leader/nation/place/side/order/figure.nation",
        "Whose it is. A nation gives itself, and a place its owner.",
        Reads(nation),
    ),
    Function::new(
        "leader/nation/place/side/game/unit.units",
        "Its living units, a row at a time. A leader's are those of his army, or with none his nation's.",
        Reads(|context, args| Ok(Handle::rows(&context.turn.game, args.units(context, 0)?))),
    ),
    Function::new(
        "units_at(who, place)",
        "Those of a nation's, a leader's or a list's units that are at a place.",
        Reads(units_at),
    ),
    Function::new(
        "unit/leader/nation/place/side/list.count",
        "How many units it holds, adding up each row's Count.",
        Reads(count),
    ),
    Function::new(
        "unit/leader/nation/place/side/list.men",
        "How many men it holds in all.",
        Reads(men),
    ),
    Function::new(
        "total(units, column, times?)",
        "A column added up over some units, counting every unit of a row. With a second column, such as Men, each is multiplied by that.",
        Reads(total),
    ),
    Function::new(
        "unit/leader/place.place",
        "Where it is. A leader is with the first unit of his army.",
        Reads(place),
    ),
    Function::new(
        "unit/leader.army",
        "The name of its army.",
        Reads(|context, args| cell(context, args, "Army")),
    ),
    Function::new(
        "unit.id",
        "Its ID.",
        Reads(|context, args| cell(context, args, "ID")),
    ),
    Function::new("unit.type", "Its row of Unit Types.", Reads(unit_type)),
    Function::new(
        "unit/leader.is_active",
        "Whether a unit is living, or a leader's Status is blank.",
        Reads(is_active),
    ),
    Function::new("nation.leaders", "Its active leaders.", Reads(leaders)),
    Function::new("nation.places", "The places that it owns.", Reads(places)),
    Function::new(
        "nation.enemies",
        "The nations that it is at war with.",
        Reads(|context, args| related(context, args, Game::are_at_war)),
    ),
    Function::new(
        "nation.allies",
        "Its allies.",
        Reads(|context, args| related(context, args, Game::are_allies)),
    ),
    Function::new("place.owner", "The nation that holds it.", Reads(nation)),
    Function::new(
        "place.nations",
        "The nations that have units there, covert ones too.",
        Reads(nations_at),
    ),
    Function::new(
        "place.neighbours",
        "The places next to it.",
        Reads(neighbours),
    ),
];

fn cell(context: &HookContext, args: &Args, column: &str) -> Answer {
    cells::read(
        context,
        args.referent(context, 0).unwrap_or(Referent::BareName),
        column,
    )
}

fn nation(context: &mut HookContext, args: &Args) -> Answer {
    Ok(Handle::row::<NationId>(
        &context.turn.game,
        args.referent(context, 0)
            .and_then(|referent| context.nation_of(referent)),
    ))
}

fn units_at(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let place = args.place(context, 1)?;
    if matches!(value::kind(args.at(0)), "nation" | "text" | "name") {
        return Ok(Handle::rows(
            game,
            game.units_of_at(args.nation(context, 0)?, place),
        ));
    }
    Ok(Handle::rows(
        game,
        args.units(context, 0)?
            .into_iter()
            .filter(|&unit| game.place_of(unit) == place),
    ))
}

/// The headcount of the argument, if one is kept for it.
fn headcount(context: &HookContext, args: &Args) -> Option<Headcount> {
    let game = &context.turn.game;
    let holder = match args.referent(context, 0)? {
        Referent::Row(row) => holder_at(row)?,
        Referent::Side(battle, role) => {
            let mut sides = context.shared.side_counts.borrow_mut();
            let (headcount, rows_read) = sides.of(&context.turn, battle, role);
            args.limits.add_work_for(rows_read, work::LOOK);
            return Some(headcount);
        }
        _ => return None,
    };
    let Holder::Leader(who) = holder else {
        return game.headcount(holder);
    };
    let nation = game.nation_of_leader(who);
    match game.get(who, leader::ARMY).as_str() {
        "" => game.headcount(Holder::Nation(nation)),
        army => game.army_headcount(nation, army),
    }
}

fn as_value(total: i128) -> Dynamic {
    i64::try_from(total).unwrap_or(i64::MAX).into()
}

fn count(context: &mut HookContext, args: &Args) -> Answer {
    Ok(match headcount(context, args) {
        Some(headcount) => as_value(headcount.units),
        None => context.turn.game.count_all(&args.units(context, 0)?).into(),
    })
}

fn men(context: &mut HookContext, args: &Args) -> Answer {
    if let Some(headcount) = headcount(context, args) {
        return Ok(as_value(headcount.men));
    }
    let game = &context.turn.game;
    let units = args.units(context, 0)?;
    let is_one = context.call.unit_in_row.is_some()
        && value::handle_in(args.at(0)).is_some_and(|handle| handle.is_me);
    match (args.referent(context, 0), units.first()) {
        (Some(Referent::RowlessUnit), _) => cell(context, args, "Men"),
        (_, Some(&unit)) if is_one => Ok(game.men(unit).into()),
        _ => Ok(game.men_in_all(&units).into()),
    }
}

fn total(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let mut columns = vec![];
    for index in 1..args.values.len() {
        let column = args.name(index)?;
        let tables = [TableId::Units, TableId::Types];
        if tables
            .iter()
            .all(|&table| cells::slot(context, table, &column).is_none())
        {
            return Err(args.wrong(index, "a column of Units or Unit Types"));
        }
        columns.push(column);
    }
    let mut total = Decimal::ZERO;
    for unit in args.units(context, 0)? {
        let mut product = Decimal::from(game.count(unit));
        for column in &columns {
            let cell = cells::read(context, Referent::Row(unit.any()), column)?;
            let number = number_or_blank(&cell).ok_or_else(|| {
                Problem::error(format!(
                    "the {column} of {} is {}",
                    game.name(unit),
                    value::describe(&cell)
                ))
                .help("type a number there")
            })?;
            product = product.saturating_mul(number);
        }
        total = total.saturating_add(product);
    }
    Ok(value::of_number(total))
}

fn place(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let place = match (args.referent(context, 0), value::kind(args.at(0))) {
        (Some(Referent::Row(row)), "unit") => row.to().and_then(|unit| game.place_of(unit)),
        (Some(Referent::Row(row)), "place") => row.to(),
        (Some(Referent::RowlessUnit), _) => context.event.of_figure(|about| about.place),
        _ => args
            .units(context, 0)?
            .first()
            .and_then(|&unit| game.place_of(unit)),
    };
    Ok(Handle::row::<PlaceId>(game, place))
}

fn unit_type(context: &mut HookContext, args: &Args) -> Answer {
    let unit_type = match args.referent(context, 0) {
        Some(Referent::Row(row)) => row.to().and_then(|unit| context.turn.game.type_of(unit)),
        _ => context.event.of_figure(|about| about.unit_type),
    };
    Ok(Handle::row::<TypeId>(&context.turn.game, unit_type))
}

fn is_active(context: &mut HookContext, args: &Args) -> Answer {
    let (game, Some(Referent::Row(row))) = (&context.turn.game, args.referent(context, 0)) else {
        return Ok(true.into());
    };
    let is_living = row.to::<UnitId>().is_some_and(|unit| game.is_living(unit));
    Ok((is_living
        || row
            .to::<LeaderId>()
            .is_some_and(|leader| game.is_active(leader)))
    .into())
}

fn leaders(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let leaders = game.leaders_of(args.nation(context, 0)?).iter().copied();
    Ok(Handle::rows(
        game,
        leaders.filter(|&leader| game.is_active(leader)),
    ))
}

fn places(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let nation = args.nation(context, 0)?;
    Ok(Handle::rows(
        game,
        game.all::<PlaceId>()
            .filter(|&place| game.get(place, place::OWNER) == Some(nation)),
    ))
}

fn related(
    context: &HookContext,
    args: &Args,
    are_related: fn(&Game, NationId, NationId) -> bool,
) -> Answer {
    let game = &context.turn.game;
    let nation = args.nation(context, 0)?;
    let others = game
        .all()
        .filter(|&other| other != nation && are_related(game, nation, other));
    Ok(Handle::rows::<NationId>(game, others))
}

fn nations_at(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let mut nations: Vec<NationId> = args
        .units(context, 0)?
        .into_iter()
        .map(|unit| game.nation_of(unit))
        .collect();
    nations.sort();
    nations.dedup();
    Ok(Handle::rows(game, nations))
}

fn neighbours(context: &mut HookContext, args: &Args) -> Answer {
    let game = &context.turn.game;
    let mut places: Vec<PlaceId> = game
        .roads(args.row(context, 0, "a place")?)
        .iter()
        .map(|road| road.to)
        .collect();
    places.dedup();
    Ok(Handle::rows(game, places))
}
