//! What a form's dropdowns offer. It is only what that player may know.

use foldhash::HashSet;

use crate::game::{Game, NationId, PlaceId, unit};
use crate::schema::{Aim, Kind, Need, Text};
use crate::turn::{SpecialOrder, options, verbs};

/// More than anybody scrolls through. The rest can be typed.
const LONGEST: usize = 2_000;

/// The words of each dropdown in one player's form.
pub struct FormLists<'a> {
    turns: Vec<Text>,
    orders: Vec<Text>,
    units: Vec<Text>,
    /// Where the player has units.
    held: Vec<Text>,
    places: &'a [Text],
    targets: Vec<Text>,
    options: Vec<Text>,
}

impl<'a> FormLists<'a> {
    pub fn of(
        game: &Game,
        player: NationId,
        special_orders: &[SpecialOrder],
        places: &'a [Text],
    ) -> Self {
        let own = game.units_of(player);
        let of_units = |field| own.iter().map(move |&unit| game.get(unit, field));
        let options = options(game.declared).flat_map(|option| match option.kind {
            Kind::Flag => vec![option.name.into()],
            Kind::Choice(words) => words
                .iter()
                .map(|word| format!("{}: {word}", option.name).into())
                .collect(),
            Kind::Entry(table) => entries(game, table)
                .map(|word| format!("{}: {word}", option.name).into())
                .collect(),
            _ => vec![format!("{}: ", option.name).into()],
        });
        Self {
            turns: vec![game.turn().to_string().into(), "every".into()],
            orders: without_repeats(
                verbs(game.declared)
                    .map(|verb| verb.name.into())
                    .chain(special_orders.iter().map(|order| order.name.clone())),
            ),
            units: without_repeats(
                of_units(unit::ARMY)
                    .chain(of_units(unit::NAME))
                    .chain(of_units(unit::ID)),
            ),
            held: sorted(
                own.iter()
                    .filter_map(|&unit| Some(game.name(game.place_of(unit)?).into())),
            ),
            places,
            targets: without_repeats(targets(game, player).chain(of_units(unit::ARMY))),
            options: without_repeats(options),
        }
    }

    /// One for each column of the form.
    pub fn by_column(&self) -> [&[Text]; 9] {
        let Self {
            turns,
            orders,
            units,
            held,
            places,
            targets,
            options,
        } = self;
        [
            turns,
            &[],
            orders,
            units,
            held,
            places,
            targets,
            &[],
            options,
        ]
    }
}

/// Every player has the same list of places.
pub fn places(game: &Game) -> Vec<Text> {
    sorted(game.all::<PlaceId>().map(|place| game.name(place).into()))
}

/// The nations, unit types and rows of rule tables that an order may aim at.
fn targets(game: &Game, player: NationId) -> impl Iterator<Item = Text> {
    let is_known = move |&other: &NationId| other != player && game.is_known(other);
    let types = game.types_for_sale();
    let tables = verbs(game.declared).filter_map(|verb| match verb.aim {
        Aim::Entry(table) if verb.target != Need::Unused => Some(table),
        _ => None,
    });
    let names = game
        .all()
        .filter(is_known)
        .map(|other| game.name(other))
        .chain(types.map(|kind| game.name(kind)));
    names
        .chain(tables.flat_map(|table| entries(game, table)))
        .map(Text::from)
}

fn entries<'a>(game: &'a Game, table: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    game.rulebook
        .table(table)
        .into_iter()
        .flat_map(|table| table.names())
}

fn sorted(words: impl Iterator<Item = Text>) -> Vec<Text> {
    let mut words = without_repeats(words);
    words.sort_by_cached_key(|word| crate::schema::name::key(word));
    words
}

/// Each word once.
fn without_repeats(words: impl Iterator<Item = Text>) -> Vec<Text> {
    let mut seen = HashSet::default();
    words
        .filter(|word| !word.is_empty() && seen.insert(word.clone()))
        .take(LONGEST)
        .collect()
}
