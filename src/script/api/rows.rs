//! What units, leaders, nations and places have besides their columns.

use super::Run::{Look, Plain};
use super::{Answer, Args, Function, Thing, What, cells, value};
use crate::game::{LeaderId, NationId, PlaceId, TypeId, UnitId, place};
use crate::script::run::Scene;

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "any.name",
        "Its name. A unit with no name gives its ID.",
        Plain(|args| Ok(value::of_text(&args.text(0)?))),
    ),
    Function::new(
        "any.kind",
        "What it is: \"unit\", \"leader\", \"nation\", \"place\", \"game\", \"number\" and so on.",
        Plain(|args| Ok(value::kind(args.at(0)).into())),
    ),
    Function::new(
        "unit/leader/nation/place/side/order/figure.nation",
        "Whose it is. A nation gives itself, and a place its owner.",
        Look(nation),
    ),
    Function::new(
        "leader/nation/place/side/game/unit.units",
        "Its living units, a row at a time. A leader's are those of his army, or with none his nation's.",
        Look(|scene, args| Ok(Thing::rows(&scene.turn.game, args.units(scene, 0)?))),
    ),
    Function::new(
        "units_at(who, place)",
        "Those of a nation's, a leader's or a list's units that are at a place.",
        Look(units_at),
    ),
    Function::new(
        "unit/leader/nation/place/side/list.count",
        "How many units it holds, adding up each row's Count.",
        Look(|scene, args| Ok(scene.turn.game.count_all(&args.units(scene, 0)?).into())),
    ),
    Function::new(
        "unit/leader/nation/place/side/list.men",
        "How many men it holds in all.",
        Look(men),
    ),
    Function::new(
        "unit/leader/place.place",
        "Where it is. A leader is with the first unit of his army.",
        Look(place),
    ),
    Function::new(
        "unit/leader.army",
        "The name of its army.",
        Look(|scene, args| cell(scene, args, "Army")),
    ),
    Function::new(
        "unit.id",
        "Its ID.",
        Look(|scene, args| cell(scene, args, "ID")),
    ),
    Function::new("unit.type", "Its row of Unit Types.", Look(unit_type)),
    Function::new(
        "unit/leader.is_active",
        "Whether a unit is living, or a leader's Status is blank.",
        Look(is_active),
    ),
    Function::new("nation.leaders", "Its active leaders.", Look(leaders)),
    Function::new("nation.places", "The places that it owns.", Look(places)),
    Function::new("place.owner", "The nation that holds it.", Look(nation)),
    Function::new(
        "place.nations",
        "The nations that have units there, covert ones too.",
        Look(nations_at),
    ),
    Function::new(
        "place.neighbours",
        "The places next to it.",
        Look(neighbours),
    ),
];

fn cell(scene: &Scene, args: &Args, column: &str) -> Answer {
    cells::read(scene, args.what(scene, 0).unwrap_or(What::Word), column)
}

fn nation(scene: &mut Scene, args: &Args) -> Answer {
    Ok(Thing::row::<NationId>(
        &scene.turn.game,
        args.what(scene, 0).and_then(|what| scene.nation_of(what)),
    ))
}

fn units_at(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let place = args.place(scene, 1)?;
    if matches!(value::kind(args.at(0)), "nation" | "text" | "name") {
        return Ok(Thing::rows(
            game,
            game.units_of_at(args.nation(scene, 0)?, place),
        ));
    }
    Ok(Thing::rows(
        game,
        args.units(scene, 0)?
            .into_iter()
            .filter(|&unit| game.place_of(unit) == place),
    ))
}

fn men(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let units = args.units(scene, 0)?;
    let is_one =
        scene.call.single.is_some() && value::thing_in(args.at(0)).is_some_and(|thing| thing.is_me);
    match (args.what(scene, 0), units.first()) {
        (Some(What::Recruit), _) => cell(scene, args, "Men"),
        (_, Some(&unit)) if is_one => Ok(game.men(unit).into()),
        _ => Ok(game.men_in_all(&units).into()),
    }
}

fn place(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let place = match (args.what(scene, 0), value::kind(args.at(0))) {
        (Some(What::Row(row)), "unit") => row.to().and_then(|unit| game.place_of(unit)),
        (Some(What::Row(row)), "place") => row.to(),
        (Some(What::Recruit), _) => scene.occasion.about.place,
        _ => args
            .units(scene, 0)?
            .first()
            .and_then(|&unit| game.place_of(unit)),
    };
    Ok(Thing::row::<PlaceId>(game, place))
}

fn unit_type(scene: &mut Scene, args: &Args) -> Answer {
    let unit_type = match args.what(scene, 0) {
        Some(What::Row(row)) => row.to().and_then(|unit| scene.turn.game.type_of(unit)),
        _ => scene.occasion.about.unit_type,
    };
    Ok(Thing::row::<TypeId>(&scene.turn.game, unit_type))
}

fn is_active(scene: &mut Scene, args: &Args) -> Answer {
    let (game, Some(What::Row(row))) = (&scene.turn.game, args.what(scene, 0)) else {
        return Ok(true.into());
    };
    let is_living = row.to::<UnitId>().is_some_and(|unit| game.is_living(unit));
    Ok((is_living
        || row
            .to::<LeaderId>()
            .is_some_and(|leader| game.is_active(leader)))
    .into())
}

fn leaders(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let leaders = game.leaders_of(args.nation(scene, 0)?).iter().copied();
    Ok(Thing::rows(
        game,
        leaders.filter(|&leader| game.is_active(leader)),
    ))
}

fn places(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let nation = args.nation(scene, 0)?;
    Ok(Thing::rows(
        game,
        game.all::<PlaceId>()
            .filter(|&place| game.get(place, place::OWNER) == Some(nation)),
    ))
}

fn nations_at(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let mut nations: Vec<NationId> = args
        .units(scene, 0)?
        .into_iter()
        .map(|unit| game.nation_of(unit))
        .collect();
    nations.sort();
    nations.dedup();
    Ok(Thing::rows(game, nations))
}

fn neighbours(scene: &mut Scene, args: &Args) -> Answer {
    let game = &scene.turn.game;
    let mut places: Vec<PlaceId> = game
        .roads(args.row(scene, 0, "a place")?)
        .iter()
        .map(|road| road.to)
        .collect();
    places.dedup();
    Ok(Thing::rows(game, places))
}
