//! What a player may pick from in giving the next turn's orders.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{View, as_number};
use crate::game::{
    Game, NationId, OrderId, PlaceId, RowId, Settings, UnitId, nation, order, setting, unit,
    unit_type,
};
use crate::schema::number::counted;
use crate::schema::{Aim, Column, Decimal, Judged, Kind, Need, TRUST_PLAYERS, Text, Verb};
use crate::turn::{SPECIAL, conditions, option_columns, verbs};

/// A nation with more rows of units than this picks whole armies and places, or types the IDs in its post.
const MOST_ROWS: usize = 300;

/// All that one player needs in order to write a post. `web/turn.js` of the page describes its JSON.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OrderChoices<'a> {
    pub nation: &'a str,
    pub turn: i64,
    pub key: Text,
    #[serde(serialize_with = "as_number")]
    treasury: Option<Decimal>,
    counts_men: bool,
    pub verbs: Vec<VerbChoice<'a>>,
    forces: Vec<ForceChoice<'a>>,
    /// The neighbours of each place where the nation has units.
    neighbours: Vec<(&'a str, Vec<&'a str>)>,
    prices: Vec<ListPrice<'a>>,
    standing: Vec<StandingOrder>,
}

/// One kind of order.
#[derive(Serialize)]
pub struct VerbChoice<'a> {
    pub name: &'a str,
    pub help: &'a str,
    /// The columns of Orders that it reads.
    pub cells: Vec<InputChoice<'a>>,
    options: Vec<InputChoice<'a>>,
    /// Besides its recruits or its payment. `None` if only the turn can tell.
    #[serde(serialize_with = "as_number")]
    cost: Option<Decimal>,
}

/// A cell or an option of an order, and what it may hold.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InputChoice<'a> {
    pub name: &'static str,
    help: String,
    pub is_required: bool,
    #[serde(flatten)]
    holds: InputKind<'a>,
}

/// What a player picks or types.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum InputKind<'a> {
    Units,
    Place,
    Nation { words: Vec<&'a str> },
    Type,
    Word { words: Vec<&'a str> },
    Whole { least: i64, most: i64 },
    Number { least: i64, most: i64 },
    Flag,
    Text,
}

/// An army in one place, or a row of units.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ForceChoice<'a> {
    /// The `Units` cell that means just these units.
    units: String,
    name: Text,
    size: String,
    place: &'a str,
    is_in_army: bool,
}

/// A unit type that is for sale, before any rule or ability changes its cost.
#[derive(Serialize)]
struct ListPrice<'a> {
    name: &'a str,
    #[serde(serialize_with = "as_number")]
    cost: Option<Decimal>,
    #[serde(serialize_with = "as_number")]
    maintenance: Decimal,
    men: i64,
}

/// The cells of an order that is given every turn, by their columns' names.
type StandingOrder = BTreeMap<&'static str, Text>;

impl<'a> View<'a> {
    /// `None` for anybody but a player.
    pub fn order_choices(&self) -> Option<OrderChoices<'a>> {
        let game = self.game;
        let player = self.player()?;
        let option_columns = option_columns(game);
        let standing = self.facts.nations[player.index()].standing_orders.iter();
        Some(OrderChoices {
            nation: game.name(player),
            turn: game.turn(),
            key: game.get(player, nation::ORDER_KEY),
            treasury: game.get(player, nation::TREASURY),
            counts_men: game.get(Settings, setting::ORDERS_COUNT_MEN),
            verbs: self.verb_choices(player),
            forces: force_choices(game, player),
            neighbours: neighbours(game, player),
            prices: list_prices(game),
            standing: standing
                .map(|&row| self.standing_order(row, &option_columns))
                .collect(),
        })
    }

    /// The rule set's orders, then the special ones that are open to the player.
    fn verb_choices(&self, player: NationId) -> Vec<VerbChoice<'a>> {
        let game = self.game;
        let mut choices: Vec<VerbChoice> = verbs(game.declared)
            .map(|verb| VerbChoice::of(game, player, verb))
            .collect();
        for order in self
            .record
            .special_orders
            .get(player.index())
            .into_iter()
            .flatten()
        {
            let mut special = VerbChoice::of(game, player, &order.verb.unwrap_or(SPECIAL));
            special.name = &order.name;
            special.help = &order.help;
            special.cost = order.cost;
            // No declaration says which options a script reads.
            if order.has_script {
                special.cells.push(InputChoice::cell(
                    "Options",
                    Need::Optional,
                    InputKind::Text,
                ));
            }
            choices.push(special);
        }
        choices
    }

    fn standing_order(&self, row: OrderId, option_columns: &[(usize, &str)]) -> StandingOrder {
        let mut cells = StandingOrder::from([("Turn", "every".into())]);
        for slot in order::ORDER.slot..order::OPTIONS.slot {
            cells.insert(order::COLUMNS[slot].name, self.typed(row, slot));
        }
        cells.insert("Options", self.options(row, option_columns));
        cells
    }
}

impl<'a> VerbChoice<'a> {
    fn of(game: &'a Game, player: NationId, verb: &Verb) -> Self {
        let target = match verb.aim {
            Aim::Nation => Kind::Nation,
            Aim::Type => Kind::Type,
            Aim::Entry(table) => Kind::Entry(table),
            Aim::Text => Kind::Text,
        };
        let mut needs = vec![("Units", verb.units, InputKind::Units)];
        if game.has_map() {
            needs.push(("From", verb.from, InputKind::Place));
            needs.push(("Place", verb.place, InputKind::Place));
        }
        needs.push(("Target", verb.target, InputKind::of(game, player, target)));
        needs.push((
            "Count",
            verb.count,
            InputKind::of(game, player, verb.count_kind),
        ));

        let used = needs
            .into_iter()
            .filter(|(_, need, _)| *need != Need::Unused);
        let options = verb
            .options
            .iter()
            .chain(conditions::options(game.declared));
        let options = options.filter(|option| !option.name.is_empty());
        Self {
            name: verb.name,
            help: verb.help,
            cost: (!verb.has_own_cost).then_some(Decimal::ZERO),
            cells: used
                .map(|(name, need, holds)| InputChoice::cell(name, need, holds))
                .collect(),
            options: options
                .map(|option| InputChoice::option(game, player, option))
                .collect(),
        }
    }
}

impl<'a> InputChoice<'a> {
    fn cell(name: &'static str, need: Need, holds: InputKind<'a>) -> Self {
        Self {
            name,
            help: String::new(),
            is_required: need == Need::Required,
            holds,
        }
    }

    fn option(game: &'a Game, player: NationId, option: &Column) -> Self {
        let needs_leave =
            option.judged != Judged::Never && !game.rulebook.rule(TRUST_PLAYERS).is_on();
        Self {
            name: option.name,
            help: if needs_leave {
                option.explained()
            } else {
                option.help.into()
            },
            is_required: false,
            holds: InputKind::of(game, player, option.kind),
        }
    }
}

impl<'a> InputKind<'a> {
    fn of(game: &'a Game, player: NationId, kind: Kind) -> Self {
        match kind {
            Kind::Flag => Self::Flag,
            Kind::Place | Kind::Places => Self::Place,
            Kind::Type => Self::Type,
            Kind::Whole(least, most) => Self::Whole { least, most },
            Kind::Number(least, most) => Self::Number { least, most },
            Kind::Choice(words) => Self::Word {
                words: words.to_vec(),
            },
            Kind::Entry(table) | Kind::Entries(table) | Kind::Level(table) => {
                let table = game.rulebook.table(table);
                let words = table.into_iter().flat_map(|table| table.names()).collect();
                Self::Word { words }
            }
            Kind::Nation | Kind::Nations => {
                let others = game
                    .all()
                    .filter(|&other| other != player && game.is_known(other));
                let words = others.map(|other| game.name(other)).collect();
                Self::Nation { words }
            }
            Kind::Text | Kind::List | Kind::Date | Kind::Any => Self::Text,
        }
    }
}

/// By place: each army, followed by its rows, and then the rows that are in none.
fn force_choices(game: &Game, player: NationId) -> Vec<ForceChoice<'_>> {
    let mut own = game.units_of(player);
    own.retain(|&unit| !game.name(unit).is_empty());
    let mut armies: BTreeMap<(Option<PlaceId>, bool, Text), Vec<UnitId>> = BTreeMap::new();
    for &unit in &own {
        let army = game.get(unit, unit::ARMY);
        let station = (game.place_of(unit), army.is_empty(), army);
        armies.entry(station).or_default().push(unit);
    }
    let mut choices = vec![];
    for ((place, has_no_army, army), rows) in armies {
        let place = place.map_or("", |place| game.name(place));
        if !has_no_army {
            choices.push(ForceChoice {
                units: army_cell(game, player, &army, &rows),
                name: army,
                size: counted(game.count_all(&rows), "unit"),
                place,
                is_in_army: false,
            });
        }
        if own.len() <= MOST_ROWS {
            choices.extend(row_choices(game, &rows, place));
        }
    }
    choices
}

/// An army's name if that means these rows and no others, and else their IDs.
fn army_cell(game: &Game, player: NationId, army: &str, rows: &[UnitId]) -> String {
    let mut called = game.units_called(player, army);
    called.retain(|&unit| game.is_living(unit));
    if called.len() == rows.len() && called.iter().all(|unit| rows.contains(unit)) {
        return army.into();
    }
    let ids: Vec<&str> = rows.iter().map(|&row| game.name(row)).collect();
    ids.join("; ")
}

/// One for each ID. Rows that go into one cell of a wide roster share theirs.
fn row_choices<'a>(game: &Game, rows: &[UnitId], place: &'a str) -> Vec<ForceChoice<'a>> {
    let mut choices: Vec<ForceChoice> = vec![];
    for &row in rows {
        let id = game.name(row);
        if choices.iter().all(|earlier| earlier.units != id) {
            let sharing = rows.iter().filter(|&&other| game.name(other) == id);
            let count = sharing.map(|&other| game.count(other)).sum();
            choices.push(row_choice(game, row, count, place));
        }
    }
    choices
}

fn row_choice<'a>(game: &Game, row: UnitId, count: i64, place: &'a str) -> ForceChoice<'a> {
    let own_name = game.get(row, unit::NAME);
    let id = game.name(row);
    let size = match (count, game.type_name(row)) {
        (count, "") => counted(count, "unit"),
        (1, unit_type) => unit_type.into(),
        (count, unit_type) => format!("{count} × {unit_type}"),
    };
    ForceChoice {
        units: id.into(),
        name: format!("{id} {own_name}").trim_end().into(),
        size,
        place,
        is_in_army: !game.get(row, unit::ARMY).is_empty(),
    }
}

fn neighbours(game: &Game, player: NationId) -> Vec<(&str, Vec<&str>)> {
    let own = game.units_of(player).into_iter();
    let places: BTreeSet<PlaceId> = own.filter_map(|unit| game.place_of(unit)).collect();
    let mut neighbours = vec![];
    for place in places {
        let roads = game.roads(place).iter();
        neighbours.push((
            game.name(place),
            roads.map(|road| game.name(road.to)).collect(),
        ));
    }
    neighbours
}

fn list_prices(game: &Game) -> Vec<ListPrice<'_>> {
    let prices = game.types_for_sale().map(|kind| ListPrice {
        name: game.name(kind),
        cost: game.get(kind, unit_type::COST),
        maintenance: game.get(kind, unit_type::MAINTENANCE),
        men: game.get(kind, unit_type::MEN).unwrap_or(0),
    });
    prices.collect()
}
