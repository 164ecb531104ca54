//! How a place changes hands by force.

use super::presence::Theatre;
use super::{Battle, Ending, Order, Role, Turn, retreat};
use crate::game::{Game, NationId, PlaceId, UnitId, place};
use crate::schema::name;

/// The house rule by which an `Attack` needs no `Target`.
pub const UNOWNED_LAND: &str = "unowned land is taken";

/// The place of a battle, if the attacker has beaten its owner there. A bombardment wins no place.
pub fn place_won(game: &Game, battle: &Battle) -> Option<PlaceId> {
    let has_won = battle.winner == Some(Role::Attacker) && !battle.is_bombardment();
    let defender = battle.side(Role::Defender).nation();
    place_held_by(game, battle.place_at_stake(), defender).filter(|_| has_won)
}

/// The place, if the target of an attack on it is its owner. An attack on anybody else cannot take it.
pub fn place_held_by(game: &Game, place: Option<PlaceId>, target: NationId) -> Option<PlaceId> {
    place.filter(|&place| game.get(place, place::OWNER) == Some(target) && !game.is_sea(place))
}

/// Gives the place of a battle to the attacker, if it has won it. Of several, the first gets it.
pub fn take_place_won(game: &mut Game, battle: &Battle) -> Option<PlaceId> {
    let place = place_won(game, battle)?;
    game.set(
        place,
        place::OWNER,
        Some(battle.side(Role::Attacker).nation()),
    );
    Some(place)
}

/// Gives a place to a nation, and tells the world. What its old owner has there that cannot fight, such as a
/// depot, is lost with it, and its ships must put to sea.
pub fn take_place(turn: &mut Turn, taker: NationId, place: PlaceId) {
    let campaign = turn.campaign();
    let old_owner = turn.game.get(place, place::OWNER);
    turn.game.set(place, place::OWNER, Some(taker));
    campaign.after_conquest(turn, place);
    let site = turn.game.name(place).to_owned();
    let taken = format!("{} has taken {site}", turn.game.name(taker));
    let Some(loser) = old_owner else {
        return turn.news(format!("{taken}, which nobody owned."));
    };
    turn.news(format!("{taken} from {}.", turn.game.name(loser)));

    let game = &mut turn.game;
    let mut lost = game.units_of_at(loser, place);
    lost.retain(|&unit| !campaign.fights(game, unit));
    let mut names = vec![];
    for unit in lost {
        names.push(format!("{} ({})", game.name(unit), game.type_name(unit)));
        game.end_row(unit, "destroyed");
    }
    if !names.is_empty() {
        let names = name::join(names, "and");
        turn.tell(loser, format!("With {site} you have lost {names}."));
    }
    let ships = turn.present_at(Some(place), Theatre::Sea, |nation| nation == loser);
    let takers_ships = turn.present_at(Some(place), Theatre::Sea, |nation| nation == taker);
    retreat::drive_out(turn, &ships, &takers_ships);
}

/// Gives the place that an `Attack` with no `Target` is to take, or rejects the order.
pub fn claimed_place(turn: &Turn, order: &Order) -> Result<PlaceId, Ending> {
    let game = &turn.game;
    let site = &order.site;
    let why = match order
        .place
        .map(|place| (place, game.get(place, place::OWNER)))
    {
        None => "it is blank, and Attack needs it".to_owned(),
        Some((place, _)) if game.is_sea(place) => {
            format!("it is blank, and nobody can take {site}, which is a sea")
        }
        // A march that is under way goes on, whoever has got there first.
        Some((place, _)) if order.is_under_way || was_unowned(turn, place) => return Ok(place),
        Some((_, owner)) if owner == Some(order.nation) => {
            format!("it is blank, and {site} is your own")
        }
        Some(_) => format!("it is blank, and {site} has an owner; name the nation to attack"),
    };
    Err(Ending::rejected("Target", why))
}

/// Whether nobody owns a place, or nobody did until somebody came first in this turn.
pub fn was_unowned(turn: &Turn, place: PlaceId) -> bool {
    turn.game.is_blank(place, place::OWNER) || turn.claimed.entry(place).is_some()
}

/// Has troops take a place if nobody owns it, and says what came of that.
pub fn claim(turn: &mut Turn, nation: NationId, place: PlaceId, units: &[UnitId]) -> Ending {
    match turn.game.get(place, place::OWNER) {
        None if Theatre::of_attack(&turn.game, units) == Theatre::Sea => {
            Ending::partial("only troops can take a place")
        }
        None => {
            let (Ok(ending) | Err(ending)) = turn.attempt_order(|turn| {
                take_place(turn, nation, place);
                turn.claimed.clone().set_entry(turn, place, Some(nation));
                Ok(Ending::done("the place was taken"))
            });
            ending
        }
        Some(owner) if owner == nation => Ending::done("the place is yours"),
        Some(owner) => Ending::partial(format!("{} took the place first", turn.game.name(owner))),
    }
}
