//! Battles and their sides, and starting one.

use rhai::Dynamic;

use super::args::Args;
use super::function::Action::{Changes, Reads};
use super::function::Function;
use crate::game::{Game, RowId, Value, read};
use crate::schema::{Phase, Problem, Text, name, number};
use crate::script::context::HookContext;
use crate::script::hook::Hook;
use crate::script::reach::side_of;
use crate::script::stop::{Answer, Stop};
use crate::script::value::{self, Handle, Referent};
use crate::turn::{BattleId, Clash, Ending, Order, Role, Turn, verbs};

pub const FUNCTIONS: &[Function] = &[
    Function::new(
        "battle.place",
        "Where it is fought.",
        Reads(|context, args| Ok(place(&context.turn, battle_in(context, args)?))),
    ),
    Function::new(
        "battle.order",
        "The order that brought it about, or a blank.",
        Reads(order),
    ),
    Function::new(
        "battle.attacker",
        "The attacking side.",
        Reads(|context, args| side(context, args, |_, _| Some(Role::Attacker))),
    ),
    Function::new(
        "battle.defender",
        "The defending side.",
        Reads(|context, args| side(context, args, |_, _| Some(Role::Defender))),
    ),
    Function::new(
        "battle.ours",
        "The side of the ability's holder. Blank for a place or the game.",
        Reads(|context, args| side(context, args, ours)),
    ),
    Function::new(
        "battle.theirs",
        "The other side.",
        Reads(|context, args| {
            side(context, args, |context, battle| {
                ours(context, battle).map(Role::enemy)
            })
        }),
    ),
    Function::new(
        "battle.winner",
        "The side that won. Blank for a draw.",
        Reads(|context, args| side(context, args, winner)),
    ),
    Function::new(
        "battle.loser",
        "The side that lost. Blank for a draw.",
        Reads(|context, args| {
            side(context, args, |context, battle| {
                winner(context, battle).map(Role::enemy)
            })
        }),
    ),
    Function::new(
        "battle.winner = side",
        "In resolve_battle, says who wins: a side, a nation, or \"draw\".",
        Changes(set_winner),
    ),
    Function::new(
        "battle.narrate(text)",
        "Adds a sentence to the account of the battle, which everybody reads.",
        Changes(narrate),
    ),
    Function::new(
        "side.won",
        "Whether it won.",
        Reads(|context, args| result(context, args, "won")),
    ),
    Function::new(
        "side.lost",
        "Whether it lost.",
        Reads(|context, args| result(context, args, "lost")),
    ),
    Function::new(
        "side.nations",
        "All the nations that fight on it.",
        Reads(nations),
    ),
    Function::new(
        "side.losses",
        "What it has lost: men, or units where the rules count those.",
        Reads(losses),
    ),
    Function::new(
        "side.losses = number",
        "In a battle's hooks, raises its losses. They are shared among its units when the hook ends.",
        Changes(set_losses),
    ),
    Function::new(
        "attack(who, target, place?)",
        "Starts a battle by the rules, between some units (or all of a nation's there) and a nation. Gives the battle, or a blank if there was nobody to fight.",
        Changes(attack),
    ),
];

/// Where a battle is fought: a place, or in a game with no map a mere name.
pub fn place(turn: &Turn, battle: BattleId) -> Dynamic {
    let battle = turn.battle(battle);
    battle.place.map_or_else(
        || Handle::bare_name(&battle.site),
        |place| Handle::at(&turn.game, place.any()).into(),
    )
}

fn battle_in(context: &HookContext, args: &Args) -> Answer<BattleId> {
    match args.referent(context, 0) {
        Some(Referent::Battle(battle)) => Ok(battle),
        _ => Err(args.wrong(0, "a battle")),
    }
}

fn side_in(context: &HookContext, args: &Args) -> Answer<(BattleId, Role)> {
    match args.referent(context, 0) {
        Some(Referent::Side(battle, role)) => Ok((battle, role)),
        _ => Err(args.wrong(0, "a side")),
    }
}

fn order(context: &mut HookContext, args: &Args) -> Answer {
    let battle = battle_in(context, args)?;
    let order = context.turn.battle(battle).order.as_ref();
    Ok(order.map_or_else(value::blank, |order| {
        Handle::new(Referent::Order(Some(battle)), order.name.clone()).into()
    }))
}

fn side(
    context: &HookContext,
    args: &Args,
    which: fn(&HookContext, BattleId) -> Option<Role>,
) -> Answer {
    let battle = battle_in(context, args)?;
    Ok(Handle::side(&context.turn, battle, which(context, battle)))
}

fn ours(context: &HookContext, battle: BattleId) -> Option<Role> {
    side_of(&context.turn, battle, context.call.holder)
}

fn winner(context: &HookContext, battle: BattleId) -> Option<Role> {
    context.turn.battle(battle).winner
}

fn result(context: &HookContext, args: &Args, result: &str) -> Answer {
    let (battle, role) = side_in(context, args)?;
    Ok((context.turn.battle(battle).result(role) == result).into())
}

fn nations(context: &mut HookContext, args: &Args) -> Answer {
    let (battle, role) = side_in(context, args)?;
    let parties = &context.turn.battle(battle).side(role).parties;
    let nations = parties.iter().map(|party| party.nation);
    Ok(Handle::rows(&context.turn.game, nations))
}

fn set_winner(context: &mut HookContext, args: &Args) -> Answer {
    let battle = battle_in(context, args)?;
    let is_draw = args.at(1).is_unit() || name::same(&args.text(1)?, "draw");
    let mut roles = Role::BOTH.into_iter();
    let winner = roles.find(|&role| names_side(context, args, battle, role));
    if winner.is_none() && !is_draw {
        return Err(args.wrong(1, "one of the battle's two sides"));
    }
    if context.call.hook == Hook::ResolveBattle && context.event.battle == Some(battle) {
        context.turn.battle_mut(battle).winner = winner;
        context.event.is_resolved = true;
    } else if winner != context.turn.battle(battle).winner {
        // Rhai also writes the winner back, unchanged, after a line like battle.winner.nation["Wins"] += 1.
        return Err(Problem::error("the winner cannot be changed here")
            .help("decide it in resolve_battle, or tip the odds in a figure's hook")
            .into());
    }
    Ok(Dynamic::UNIT)
}

/// Whether the value that is assigned means this side: as a side, as "attacker" or "defender", or as a nation on it.
fn names_side(context: &HookContext, args: &Args, battle: BattleId, role: Role) -> bool {
    if let Some(Referent::Side(_, meant)) = args.referent(context, 1) {
        return meant == role;
    }
    if name::same(&value::show(args.at(1)), role.name()) {
        return true;
    }
    let mut parties = context.turn.battle(battle).side(role).parties.iter();
    args.nation(context, 1)
        .is_ok_and(|nation| parties.any(|party| party.nation == nation))
}

fn narrate(context: &mut HookContext, args: &Args) -> Answer {
    let battle = battle_in(context, args)?;
    let text = args.text(1)?;
    context.shared.limits.charge(text.len() / 100)?;
    context.turn.battle_mut(battle).story.push(text.into());
    Ok(Dynamic::UNIT)
}

/// A side's losses, with those that this hook has set and that are still to be taken.
fn losses(context: &mut HookContext, args: &Args) -> Answer {
    let (battle, role) = side_in(context, args)?;
    let mut losses = context.turn.battle(battle).side(role).losses();
    if context.event.battle == Some(battle) {
        losses = losses.saturating_add(context.event.losses_due[role as usize]);
    }
    Ok(losses.into())
}

fn set_losses(context: &mut HookContext, args: &Args) -> Answer {
    let (battle, role) = side_in(context, args)?;
    let wanted = number::whole(args.number(1)?).max(0);
    let taken = context.turn.battle(battle).side(role).losses();
    if context.event.battle != Some(battle) || wanted < taken {
        return Err(
            Problem::error("losses that have been taken cannot be changed")
                .help("change them as they are worked out, in on_losses or on_enemy_losses")
                .into(),
        );
    }
    context.event.losses_due[role as usize] = wanted - taken;
    context.event.losses_line = context.call.line;
    context.event.is_resolved = true;
    Ok(Dynamic::UNIT)
}

fn attack(context: &mut HookContext, args: &Args) -> Answer {
    let Some(clash) = clash(context, args)? else {
        return Ok(value::blank());
    };
    let nation = clash.nation;
    let target = Text::from(context.turn.game.name(clash.target));
    context.shared.limits.charge(200 + 5 * clash.units.len())?;
    let battle = context
        .turn
        .campaign()
        .attack_by_script(&mut context.turn, clash);
    // What follows is the work of the rules, and of other hooks that have listed theirs.
    context.call.noted = Some(context.turn.game.moment());
    if context.turn.has_failed() {
        return Err(Stop::Failed);
    }
    let Some(battle) = battle else {
        return Ok(value::blank());
    };
    context.note(nation.any(), "attacks", Text::default(), target);
    Ok(Handle::battle(&context.turn, battle))
}

/// Who attacks whom and where, from the arguments of `attack`. `None` if no attacker is left.
fn clash(context: &HookContext, args: &Args) -> Answer<Option<Clash>> {
    let game = &context.turn.game;
    let target = args.nation(context, 1)?;
    let given = args.place(context, 2)?;
    let (nation, units) = if matches!(value::kind(args.at(0)), "nation" | "text" | "name") {
        let nation = args.nation(context, 0)?;
        (nation, game.units_of_at(nation, given))
    } else {
        let units = args.units(context, 0)?;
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
    let special = context.special_order();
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

/// A special order as the rules of battle need it: any option that an attack has is read as an attack would read
/// it.
fn as_attack(game: &Game, special: &Order) -> Answer<Order> {
    let mut order = special.clone();
    for (typed, value) in &mut order.options {
        let mut known = verbs(game.declared)
            .filter(|verb| verb.phase == Phase::Fight)
            .flat_map(|verb| verb.options);
        if let Some(option) = known.find(|option| option.is_called(typed)) {
            let read = read::value(game, value, option.kind);
            *value = read.map_err(|problem| Stop::Ends(Ending::misread("Options", problem)))?;
            *typed = Text::new_static(option.name);
        }
    }
    order
        .options
        .retain(|(_, value)| *value != Value::Flag(false));
    Ok(order)
}
