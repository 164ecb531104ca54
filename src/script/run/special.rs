//! Who may give a special order. No answer here says anything of what another nation holds.

use super::reach::{self, Calling, Reach};
use crate::game::{Game, NationId};
use crate::schema::{Problem, Text, name};
use crate::script::catalogue::{Catalogue, Hook};
use crate::turn::{Ending, Order, verbs};

/// The special orders that a nation holds, itself or through a leader or a unit.
pub fn open_to(catalogue: &Catalogue, game: &Game, nation: NationId) -> Vec<Text> {
    let callings = Reach::new(catalogue, game, Hook::CarryOut).of_nation(nation);
    let name = |calling: &Calling| {
        catalogue.abilities[catalogue.scripts[calling.script].ability]
            .name
            .clone()
    };
    let mut names: Vec<Text> = callings.iter().map(name).collect();
    names.sort();
    names.dedup();
    names
}

/// Rejects an order that is not open to its nation, or that has an option which nothing would read.
pub fn judge(catalogue: &Catalogue, game: &Game, order: &Order) -> Result<(), Ending> {
    let bearer = reach::bearer(catalogue, game, order, Hook::CarryOut)
        .ok_or_else(|| not_open(catalogue, game, order))?;
    let Some(own) = &catalogue.scripts[bearer.script].options else {
        return Ok(());
    };
    let is_read = |typed: &str| {
        let is_it = |known: &str| name::same(known, game.unalias(typed));
        let mut built_in = verbs(game.declared)
            .flat_map(|verb| verb.options)
            .flat_map(|option| option.names());
        catalogue.options.iter().any(|known| is_it(known)) || built_in.any(is_it)
    };
    let Some((typed, _)) = order.options.iter().find(|(typed, _)| !is_read(typed)) else {
        return Ok(());
    };
    let listed = || (!own.is_empty()).then(|| format!("it has {}", name::join(own, "and")));
    let help = name::did_you_mean(typed, own.iter().map(Text::as_str)).or_else(listed);
    let problem = Problem::error(format!("{} has no option \"{typed}\"", order.name));
    Err(Ending::misread("Options", Problem { help, ..problem }))
}

fn not_open(catalogue: &Catalogue, game: &Game, order: &Order) -> Ending {
    if open_to(catalogue, game, order.nation).contains(&order.name) {
        return Ending::rejected(
            "Units",
            format!("{} needs a unit that has that ability", order.name),
        );
    }
    Ending::rejected(
        "Order",
        format!(
            "{} does not have the ability {}",
            game.name(order.nation),
            order.name
        ),
    )
}
