//! Who may give a special order. No answer here says anything of what another nation holds.

use super::catalogue::Catalogue;
use super::hook::Hook;
use super::reach::{HolderSearch, order_holder};
use crate::game::{Game, NationId, Value, read};
use crate::schema::{Kind, Problem, Text, name};
use crate::turn::{Ending, Order, verbs};

/// The special orders that a nation holds, itself or through a leader or a unit.
pub fn open_to(catalogue: &Catalogue, game: &Game, nation: NationId) -> Vec<Text> {
    let calls = HolderSearch::new(catalogue, game, Hook::CarryOut).of_nation(nation);
    let abilities = calls.iter().map(|call| catalogue.ability_of(call.script));
    let mut names: Vec<Text> = abilities.map(|ability| ability.name.clone()).collect();
    names.sort();
    names.dedup();
    names
}

/// Rejects an order that is not open to its nation, or that has an option which nothing would read.
pub fn judge(catalogue: &Catalogue, game: &Game, order: &Order) -> Result<(), Ending> {
    let call = order_holder(catalogue, game, order, Hook::CarryOut)
        .ok_or_else(|| not_open(catalogue, game, order))?;
    let Some(own) = &catalogue.scripts[call.script].options else {
        return Ok(());
    };
    let mut options = order.options.iter();
    let unheeded = options.find(|(typed, value)| !is_heeded(catalogue, game, order, typed, value));
    let Some((typed, _)) = unheeded else {
        return Ok(());
    };
    let mut problem = Problem::error(format!("{} has no option \"{typed}\"", order.name));
    problem.help = name::did_you_mean(typed, own.iter().map(Text::as_str));
    if problem.help.is_none() && !own.is_empty() {
        problem = problem.help(format!("it has {}", name::join(own, "and")));
    }
    Err(Ending::misread("Options", problem))
}

/// Whether an option of a special order is one that something reads, or that asks for nothing.
fn is_heeded(
    catalogue: &Catalogue,
    game: &Game,
    order: &Order,
    typed: &str,
    value: &Value,
) -> bool {
    let meant = game.unalias(typed);
    if catalogue
        .options
        .iter()
        .any(|known| name::same(known, meant))
    {
        return true;
    }
    // A script may pass an option of the rules on to a battle, and a column of "no" serves every order.
    let has_script = catalogue
        .sheet_order(&order.name)
        .is_none_or(|rows| rows.has_script);
    let is_off = read::value(game, value, Kind::Flag) == Ok(Value::Flag(false));
    let mut built_in = verbs(game.declared).flat_map(|verb| verb.options);
    (has_script || is_off) && built_in.any(|option| option.is_called(meant))
}

/// Says why a special order is not open to the nation that gave it.
fn not_open(catalogue: &Catalogue, game: &Game, order: &Order) -> Ending {
    if open_to(catalogue, game, order.nation).contains(&order.name) {
        return Ending::rejected(
            "Units",
            format!("{} needs a unit that has that ability", order.name),
        );
    }
    let nation = game.name(order.nation);
    let why = match catalogue.sheet_order(&order.name) {
        Some(_) => format!("{} is not open to {nation}", order.name),
        None => format!("{nation} does not have the ability {}", order.name),
    };
    Ending::rejected("Order", why)
}
