//! Battles and their sides, and starting one.

use rhai::Dynamic;

use super::Run::{Change, Look};
use super::{Answer, Args, Function, Stop, Thing, What, value};
use crate::game::{Game, NationId, RowId, Value, read};
use crate::schema::{Phase, Problem, Text, name, number};
use crate::script::catalogue::Hook;
use crate::script::run::{Scene, side_of};
use crate::turn::{BattleId, Clash, Order, Role, Turn, verbs};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "battle.place",
        "Where it is fought.",
        Look(|scene, args| Ok(place(&scene.turn, battle_in(scene, args)?))),
    ),
    Function::new(
        "battle.order",
        "The order that brought it about, or a blank.",
        Look(order),
    ),
    Function::new(
        "battle.attacker",
        "The attacking side.",
        Look(|scene, args| side(scene, args, |_, _| Some(Role::Attacker))),
    ),
    Function::new(
        "battle.defender",
        "The defending side.",
        Look(|scene, args| side(scene, args, |_, _| Some(Role::Defender))),
    ),
    Function::new(
        "battle.ours",
        "The side of the ability's holder. Blank for a place or the game.",
        Look(|scene, args| side(scene, args, ours)),
    ),
    Function::new(
        "battle.theirs",
        "The other side.",
        Look(|scene, args| {
            side(scene, args, |scene, battle| {
                ours(scene, battle).map(Role::enemy)
            })
        }),
    ),
    Function::new(
        "battle.winner",
        "The side that won. Blank for a draw.",
        Look(|scene, args| side(scene, args, winner)),
    ),
    Function::new(
        "battle.loser",
        "The side that lost. Blank for a draw.",
        Look(|scene, args| {
            side(scene, args, |scene, battle| {
                winner(scene, battle).map(Role::enemy)
            })
        }),
    ),
    Function::new(
        "battle.winner = side",
        "In resolve_battle, says who wins: a side, a nation, or \"draw\".",
        Change(set_winner),
    ),
    Function::new(
        "battle.narrate(text)",
        "Adds a sentence to the account of the battle, which everybody reads.",
        Change(narrate),
    ),
    Function::new(
        "side.won",
        "Whether it won.",
        Look(|scene, args| result(scene, args, "won")),
    ),
    Function::new(
        "side.lost",
        "Whether it lost.",
        Look(|scene, args| result(scene, args, "lost")),
    ),
    Function::new(
        "side.nations",
        "All the nations that fight on it.",
        Look(nations),
    ),
    Function::new(
        "side.losses",
        "What it has lost: men, or units where the rules count those.",
        Look(losses),
    ),
    Function::new(
        "side.losses = number",
        "In a battle's hooks, raises its losses. They are shared among its units when the hook ends.",
        Change(set_losses),
    ),
    Function::new(
        "attack(who, target, place?)",
        "Starts a battle by the rules, between some units (or all of a nation's there) and a nation. Gives the battle, or a blank if there was nobody to fight.",
        Change(attack),
    ),
];

/// Where a battle is fought: a place, or in a game with no map a mere name.
pub fn place(turn: &Turn, battle: BattleId) -> Dynamic {
    let battle = turn.battle(battle);
    battle.place.map_or_else(
        || Thing::word(&battle.site),
        |place| Thing::at(&turn.game, place.any()).into(),
    )
}

fn battle_in(scene: &Scene, args: &Args) -> Answer<BattleId> {
    match args.what(scene, 0) {
        Some(What::Battle(battle)) => Ok(battle),
        _ => Err(args.wrong(0, "a battle")),
    }
}

fn side_in(scene: &Scene, args: &Args) -> Answer<(BattleId, Role)> {
    match args.what(scene, 0) {
        Some(What::Side(battle, role)) => Ok((battle, role)),
        _ => Err(args.wrong(0, "a side")),
    }
}

fn order(scene: &mut Scene, args: &Args) -> Answer {
    let battle = battle_in(scene, args)?;
    let order = scene.turn.battle(battle).order.as_ref();
    Ok(order.map_or_else(value::blank, |order| {
        Thing::new(What::Order(Some(battle)), order.name.clone()).into()
    }))
}

fn side(scene: &Scene, args: &Args, which: fn(&Scene, BattleId) -> Option<Role>) -> Answer {
    let battle = battle_in(scene, args)?;
    Ok(Thing::side(&scene.turn, battle, which(scene, battle)))
}

fn ours(scene: &Scene, battle: BattleId) -> Option<Role> {
    side_of(&scene.turn, battle, scene.call.holder)
}

fn winner(scene: &Scene, battle: BattleId) -> Option<Role> {
    scene.turn.battle(battle).winner
}

fn result(scene: &Scene, args: &Args, result: &str) -> Answer {
    let (battle, role) = side_in(scene, args)?;
    Ok((scene.turn.battle(battle).result(role) == result).into())
}

fn nations(scene: &mut Scene, args: &Args) -> Answer {
    let (battle, role) = side_in(scene, args)?;
    Ok(Thing::rows(
        &scene.turn.game,
        scene
            .turn
            .battle(battle)
            .side(role)
            .parties
            .iter()
            .map(|party| party.nation),
    ))
}

fn set_winner(scene: &mut Scene, args: &Args) -> Answer {
    let battle = battle_in(scene, args)?;
    let is_draw = args.at(1).is_unit() || name::same(&args.text(1)?, "draw");
    let is_meant = |&role: &Role| {
        let parties = &scene.turn.battle(battle).side(role).parties;
        let has = |nation: NationId| parties.iter().any(|party| party.nation == nation);
        match args.what(scene, 1) {
            Some(What::Side(_, meant)) => meant == role,
            _ => {
                name::same(&value::show(args.at(1)), role.name())
                    || args.nation(scene, 1).is_ok_and(has)
            }
        }
    };
    let winner = Role::BOTH.into_iter().find(is_meant);
    if winner.is_none() && !is_draw {
        return Err(args.wrong(1, "one of the battle's two sides"));
    }
    if scene.call.hook == Hook::ResolveBattle && scene.occasion.battle == Some(battle) {
        scene.turn.battle_mut(battle).winner = winner;
        scene.occasion.is_resolved = true;
    } else if winner != scene.turn.battle(battle).winner {
        // Rhai also writes the winner back, unchanged, after a line like battle.winner.nation["Wins"] += 1.
        return Err(Problem::error("the winner cannot be changed here")
            .help("decide it in resolve_battle, or tip the odds in a figure's hook")
            .into());
    }
    Ok(Dynamic::UNIT)
}

fn narrate(scene: &mut Scene, args: &Args) -> Answer {
    let battle = battle_in(scene, args)?;
    let text = args.text(1)?;
    scene.shared.watch.charge(text.len() / 100)?;
    scene.turn.battle_mut(battle).story.push(text.into());
    Ok(Dynamic::UNIT)
}

fn losses(scene: &mut Scene, args: &Args) -> Answer {
    let (battle, role) = side_in(scene, args)?;
    let owed = if scene.occasion.battle == Some(battle) {
        scene.occasion.owed[role as usize]
    } else {
        0
    };
    Ok(scene
        .turn
        .battle(battle)
        .side(role)
        .losses()
        .saturating_add(owed)
        .into())
}

fn set_losses(scene: &mut Scene, args: &Args) -> Answer {
    let (battle, role) = side_in(scene, args)?;
    let wanted = number::whole(args.number(1)?).max(0);
    let taken = scene.turn.battle(battle).side(role).losses();
    if scene.occasion.battle != Some(battle) || wanted < taken {
        return Err(
            Problem::error("losses that have been taken cannot be changed")
                .help("change them as they are worked out, in on_losses or on_enemy_losses")
                .into(),
        );
    }
    scene.occasion.owed[role as usize] = wanted - taken;
    scene.occasion.losses_line = scene.call.line;
    scene.occasion.is_resolved = true;
    Ok(Dynamic::UNIT)
}

fn attack(scene: &mut Scene, args: &Args) -> Answer {
    let Some(clash) = clash(scene, args)? else {
        return Ok(value::blank());
    };
    let nation = clash.nation;
    let target = Text::from(scene.turn.game.name(clash.target));
    scene.shared.watch.charge(200 + 5 * clash.units.len())?;
    let battle = scene
        .turn
        .campaign()
        .attack_by_script(&mut scene.turn, clash);
    // What follows is the work of the rules, and of other hooks that have listed theirs.
    scene.call.noted = Some(scene.turn.game.moment());
    if scene.turn.has_failed() {
        return Err(Stop::Failed);
    }
    let Some(battle) = battle else {
        return Ok(value::blank());
    };
    scene.note(nation.any(), "attacks", Text::default(), target);
    Ok(Thing::battle(&scene.turn, battle))
}

/// `None` if no attacker is left.
fn clash(scene: &Scene, args: &Args) -> Answer<Option<Clash>> {
    let game = &scene.turn.game;
    let target = args.nation(scene, 1)?;
    let given = args.place(scene, 2)?;
    let (nation, units) = if matches!(value::kind(args.at(0)), "nation" | "text" | "name") {
        let nation = args.nation(scene, 0)?;
        (nation, game.units_of_at(nation, given))
    } else {
        let units = args.units(scene, 0)?;
        let Some(&first) = units.first() else {
            return Ok(None);
        };
        (game.nation_of(first), units)
    };
    if nation == target || units.iter().any(|&unit| game.nation_of(unit) == target) {
        return Err(args.blame(
            1,
            Problem::error(format!("{} cannot attack itself", game.name(target))),
        ));
    }
    let place = given.or_else(|| units.first().and_then(|&unit| game.place_of(unit)));
    let site = match place {
        Some(place) => game.name(place).into(),
        None => args.given(2).map(value::show).unwrap_or_default(),
    };
    let special = scene
        .occasion
        .order
        .as_ref()
        .filter(|_| scene.call.hook == Hook::CarryOut);
    let order = special.map(|order| as_attack(game, order)).transpose()?;
    Ok(Some(Clash {
        nation,
        target,
        place,
        site,
        units,
        order,
        contingents: vec![],
    }))
}

/// A special order with those of its options that an attack has read as an attack would read them.
fn as_attack(game: &Game, special: &Order) -> Answer<Order> {
    let mut order = special.clone();
    for (typed, value) in &mut order.options {
        let mut known = verbs(game.declared)
            .filter(|verb| verb.phase == Phase::Fight)
            .flat_map(|verb| verb.options);
        if let Some(option) =
            known.find(|option| option.names().any(|known| name::same(known, typed)))
        {
            let read = read::value(game, value, option.kind);
            *value = read
                .map_err(|problem| Stop::Ends(crate::turn::Ending::misread("Options", problem)))?;
            *typed = Text::new_static(option.name);
        }
    }
    order
        .options
        .retain(|(_, value)| *value != Value::Flag(false));
    Ok(order)
}
