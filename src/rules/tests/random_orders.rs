//! Whatever the players order, the turn is played and saved, and an order that is rejected changes nothing.

use std::fmt::Write;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::game::{
    Game, NationId, OrderId, PlaceId, RowId, TableId, TypeId, Value, nation, order, unit,
};
use crate::loaded_game::LoadedGame;
use crate::rules::ALL;
use crate::schema::{Aim, Column, Kind, Need, Verb};
use crate::testing;
use crate::turn::{Detail, Dice, Outcome, Status, verbs};

const GAMES: u64 = 4;
const TURNS: usize = 3;
const ORDERS_IN_A_TURN: usize = 60;
const NUMBERS: &[&str] = &[
    "1",
    "1",
    "1",
    "2",
    "2",
    "3",
    "0",
    "-1",
    "0.5",
    "2500",
    "60000",
    "120000",
    "1000000",
    "1000000000000",
    "1000000000000000000",
    "1e30",
    "many",
];

#[test]
fn no_order_stops_the_turn_and_a_rejected_one_changes_nothing() {
    let games: Vec<_> = ALL
        .iter()
        .flat_map(|rules| (0..GAMES).map(move |seed| (rules, seed)))
        .collect();
    games.into_par_iter().for_each(|(rules, seed)| {
        let which = format!("{}, game {seed}", rules.declared.name);
        let source = if seed % 2 == 1 {
            with_formulas(rules.sample)
        } else {
            rules.sample.to_owned()
        };
        let mut loaded = must(&which, testing::load(&source));
        let mut players = Players(ChaCha8Rng::seed_from_u64(seed));
        for _ in 0..TURNS {
            let mut game = loaded.game.clone();
            // With no treasury, nothing but the rules limits what the first nation orders.
            game.set(NationId::at(0), nation::TREASURY, None);
            for _ in 0..ORDERS_IN_A_TURN {
                players.add_order(&mut game);
            }
            let outcome = must(&which, play(&loaded, &game));
            pass_in_place_of_rejected(&mut game, &outcome);
            let without = must(&which, play(&loaded, &game));
            for (with, without) in all_that_happened(&outcome)
                .lines()
                .zip(all_that_happened(&without).lines())
            {
                assert_eq!(with, without, "{which}, turn {}", game.turn());
            }
            loaded = must(&which, testing::next(&loaded, &outcome));
        }
    });
}

fn must<T>(which: &str, result: Result<T, crate::schema::Problems>) -> T {
    result.unwrap_or_else(|problems| panic!("{which}: {}", testing::told(&problems)))
}

fn play(loaded: &LoadedGame, game: &Game) -> Result<Outcome, crate::schema::Problems> {
    loaded.play(
        game.clone(),
        Dice::seeded("any", game.turn()),
        Detail::Reports,
    )
}

/// A sample in which the Nation and the Type of every other unit are formulas.
fn with_formulas(sample: &str) -> String {
    let mut source = String::new();
    for (sheet, lines) in crate::template::source::sections(sample) {
        writeln!(source, "[{sheet}]").unwrap();
        let headers: Vec<&str> = lines[0].split(',').collect();
        for (index, line) in lines.iter().enumerate() {
            let mut cells: Vec<String> = line.split(',').map(String::from).collect();
            for (cell, header) in cells.iter_mut().zip(&headers) {
                if sheet == "Units"
                    && index % 2 == 1
                    && !cell.is_empty()
                    && ["Nation", "Type"].contains(header)
                {
                    *cell = format!(r#""=""{cell}""""#);
                }
            }
            writeln!(source, "{}", cells.join(",")).unwrap();
        }
    }
    source
}

fn pass_in_place_of_rejected(game: &mut Game, outcome: &Outcome) {
    for closed in &outcome.record.orders {
        if closed.ending.status == Status::Rejected {
            for slot in order::UNITS.slot..game.table(TableId::Orders).slots().len() {
                game.put(closed.row.any(), slot, Value::Blank);
            }
            game.set(closed.row, order::ORDER, Value::text("Pass"));
        }
    }
}

/// The game after a turn, and its battles, rolls, money, news and the endings of its other orders.
fn all_that_happened(outcome: &Outcome) -> String {
    let Outcome { game, record } = outcome;
    let mut text = String::new();
    for closed in &record.orders {
        if closed.name != "Pass" && closed.ending.status != Status::Rejected {
            writeln!(text, "{closed:?}").unwrap();
        }
    }
    for battle in &record.battles {
        writeln!(
            text,
            "{} {:?} {:?}",
            battle.site, battle.winner, battle.story
        )
        .unwrap();
    }
    for table in [
        TableId::Nations,
        TableId::Units,
        TableId::Places,
        TableId::Effects,
    ] {
        for index in 0..game.table(table).len() {
            writeln!(text, "{:?}", game.table(table).row(index)).unwrap();
        }
    }
    writeln!(
        text,
        "{:?}\n{:?}\n{:?}\nend",
        record.news, record.ledger, record.rolls
    )
    .unwrap();
    text
}

/// Gives orders that look right, and often are.
struct Players(ChaCha8Rng);

impl Players {
    fn add_order(&mut self, game: &mut Game) {
        let nation = self.any_of(game.all::<NationId>().take(4)).unwrap();
        let mut choices: Vec<Verb> = verbs(game.declared)
            .flat_map(|&verb| [verb, verb])
            .collect();
        choices.extend(SPECIAL_ORDERS.iter().map(|&name| special(name)));
        let verb = self.any_of(choices).unwrap();
        let unit = self.any_of(game.units_of(nation));
        let here = unit.and_then(|unit| game.place_of(unit));
        let next_door =
            here.and_then(|here| self.any_of(game.roads(here).iter().map(|road| road.to)));
        let anywhere = self.any_of(game.all::<PlaceId>());
        let place = self.any_of([here, next_door, next_door, anywhere].into_iter().flatten());
        let word = self.any_of([unit::ID, unit::ID, unit::ARMY]).unwrap();

        let mut cells = vec![Value::Blank; order::COLUMNS.len()];
        cells[order::NATION.slot] = Value::text(game.name(nation));
        cells[order::ORDER.slot] = Value::text(verb.name);
        for (field, need, text) in [
            (
                order::UNITS,
                verb.units,
                unit.map(|unit| game.get(unit, word).to_string()),
            ),
            (
                order::FROM,
                verb.from,
                here.map(|here| game.name(here).into()),
            ),
            (
                order::PLACE,
                verb.place,
                place.map(|place| game.name(place).into()),
            ),
            (
                order::TARGET,
                verb.target,
                self.target(game, verb.aim, place),
            ),
            (order::COUNT, verb.count, self.number()),
            (
                order::OPTIONS,
                Need::Optional,
                self.option(game, verb.options),
            ),
        ] {
            let is_given = need == Need::Required
                || need == Need::Optional && !self.0.next_u32().is_multiple_of(3);
            if let Some(text) = text.filter(|_| is_given) {
                cells[field.slot] = Value::text(text);
            }
        }
        game.add_row::<OrderId>(cells);
    }

    fn target(&mut self, game: &Game, aim: Aim, place: Option<PlaceId>) -> Option<String> {
        let there = self
            .any_of(game.units_at(place))
            .map(|unit| game.nation_of(unit));
        let anybody = self.any_of(game.all::<NationId>());
        let nation = self.any_of(there.into_iter().chain(anybody))?;
        Some(match aim {
            Aim::Nation | Aim::Text => game.name(nation).into(),
            Aim::Type => game.name(self.any_of(game.all::<TypeId>())?).into(),
            Aim::Entry(table) => self.any_of(game.rulebook.table(table)?.names())?.into(),
        })
    }

    fn option(&mut self, game: &Game, options: &[Column]) -> Option<String> {
        let option = self.any_of(options)?;
        let value: String = match option.kind {
            Kind::Flag => "yes".into(),
            Kind::Choice(words) => self.any_of(words.iter().copied())?.into(),
            Kind::Entry(table) => self.any_of(game.rulebook.table(table)?.names())?.into(),
            _ => self.number()?,
        };
        Some(format!("{}: {value}", option.name))
    }

    fn number(&mut self) -> Option<String> {
        self.any_of(NUMBERS).map(|number| number.to_string())
    }

    fn any_of<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let mut choices: Vec<T> = choices.into_iter().collect();
        let index = (self.0.next_u32() as usize).checked_rem(choices.len())?;
        Some(choices.swap_remove(index))
    }
}

/// The shipped special orders, which some nations of the samples may give.
const SPECIAL_ORDERS: &[&str] = &[
    "Carpet Bombing",
    "Perform Ritual",
    "Scorched Earth",
    "Surprise Attack",
];

fn special(name: &'static str) -> Verb {
    Verb::new(name, crate::schema::Phase::Fight, "")
        .units(Need::Optional)
        .place(Need::Optional)
        .target(Need::Optional, Aim::Nation)
        .count(Need::Optional)
}
