//! Properties of any game of regiments, tried on generated ones.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::game::{Game, NationId, RowId, TableId, UnitId, nation, unit};
use crate::report::{self, Played};
use crate::schema::Decimal;
use crate::testing;
use crate::turn::{Account, Outcome, Role, Status};

const NATIONS: [&str; 3] = ["Albion", "Borussia", "Carinthia"];
const PLACES: [&str; 5] = ["London", "Berlin", "Vienna", "Heath", "Ford"];
const ARMIES: [&str; 2] = ["North", "South"];
const TYPES: [&str; 10] = [
    "Infantry Brigade",
    "Infantry Brigade",
    "Cavalry Regiment",
    "Light Infantry Regiment",
    "Artillery Company",
    "Engineer Brigade",
    "Militia Infantry Brigade",
    "Militia Cavalry Regiment",
    "Fort",
    "Depot",
];

#[derive(Debug, Clone)]
struct Plan {
    seed: u32,
    /// Each row's cells but its Count, and that.
    units: Vec<(String, usize)>,
    orders: Vec<String>,
}

fn plans(verbs: &'static [&'static str]) -> impl Strategy<Value = Plan> {
    let unit = (
        select(&NATIONS[..]),
        select(&TYPES[..]),
        select(&PLACES[..]),
        select(&ARMIES[..]),
        select(&["", "", "180"][..]),
        1..4_usize,
    )
        .prop_map(|(nation, kind, place, army, men, count)| {
            (
                format!(
                    "{nation},{kind},{place},{army},{}",
                    if kind == "Depot" { "" } else { men }
                ),
                count,
            )
        });
    let order = (
        select(&NATIONS[..]),
        select(verbs),
        select(&ARMIES[..]),
        select(&PLACES[..]),
        select(&NATIONS[..]),
        select(&TYPES[..]),
        1..4,
    )
        .prop_map(
            |(nation, verb, army, place, target, kind, count)| match verb {
                "Recruit" => format!("{nation},Recruit,,{place},{kind},{count}"),
                "Upgrade" => format!("{nation},Upgrade,{army},,{kind},{count}"),
                "Pay" => format!("{nation},Pay,,,{target},{count}.5"),
                "Move" | "Reinforce" | "Disband" | "Abandon" => {
                    format!("{nation},{verb},{army},{place},,")
                }
                _ => format!("{nation},{verb},{army},{place},{target},"),
            },
        );
    (any::<u32>(), vec(unit, 8..30), vec(order, 1..12)).prop_map(|(seed, units, orders)| Plan {
        seed,
        units,
        orders,
    })
}

const EVERY_VERB: &[&str] = &[
    "Attack",
    "Attack",
    "Attack",
    "Move",
    "Siege",
    "Recruit",
    "Upgrade",
    "Reinforce",
    "Disband",
    "Abandon",
    "Pay",
    "Cede",
    "Ally",
    "Peace",
];

impl Plan {
    fn case(&self) -> String {
        let units: String = self
            .units
            .iter()
            .map(|(cells, count)| format!("{cells},{count}\n"))
            .collect();
        format!(
            "[Game]\nSetting,Value\nRules,regiments\nSeed,s{}\nMaps,svg\n\
             [Nations]\nNation,Treasury,Income,Population\nAlbion,12,3.3,900000\nBorussia,6,1,\nCarinthia,0.5,0,400000\n\
             [Places]\nPlace,Owner,City\nLondon,Albion,capital\nBerlin,Borussia,other\nVienna,Carinthia,large\nHeath,Borussia,\nFord,,\n\
             [Routes]\nFrom,To,Miles,River\nLondon,Heath,90,\nHeath,Berlin,40,\nHeath,Ford,120,yes\nFord,Vienna,300,\nLondon,Ford,150,\n\
             [Units]\nNation,Type,Place,Army,Men,Count\n{units}[Orders]\nNation,Order,Units,Place,Target,Count\n{}",
            self.seed,
            self.orders.join("\n")
        )
    }

    fn play(&self) -> Outcome {
        testing::play(&self.case(), 1).remove(0)
    }
}

/// What a turn leaves, whatever rows and IDs the units have.
fn state(Outcome { game, record }: &Outcome) -> String {
    let mut forces: BTreeMap<String, i64> = BTreeMap::new();
    for unit in game.all::<UnitId>().filter(|&unit| game.is_living(unit)) {
        let cells = game
            .table(TableId::Units)
            .row(unit.index())
            .iter()
            .enumerate();
        let cells = cells.filter(|(slot, _)| ![unit::ID.slot, unit::COUNT.slot].contains(slot));
        *forces
            .entry(
                cells
                    .map(|(_, cell)| format!("{},", game.show(cell)))
                    .collect(),
            )
            .or_default() += game.count(unit);
    }
    let rows = |table: TableId| {
        (0..game.table(table).len()).flat_map(move |index| game.table(table).row(index))
    };
    let cells: Vec<_> = rows(TableId::Nations)
        .chain(rows(TableId::Places))
        .map(|cell| game.show(cell))
        .collect();
    let battles = record.battles.iter().map(|battle| {
        (
            battle.winner,
            Role::BOTH.map(|role| battle.side(role).losses()),
        )
    });
    format!("{forces:#?}\n{cells:?}\n{:?}", battles.collect::<Vec<_>>())
}

fn men(game: &Game, units: impl Iterator<Item = UnitId>) -> i64 {
    game.men_in_all(&units.collect::<Vec<_>>())
}

#[test]
fn no_man_is_made_or_lost_but_in_a_battle() {
    testing::check(
        200,
        plans(&[
            "Attack", "Attack", "Move", "Siege", "Cede", "Abandon", "Ally",
        ]),
        |plan| {
            let (before, Outcome { game, record }) =
                (testing::load(&plan.case()).unwrap().game, plan.play());
            let losses: i64 = record
                .battles
                .iter()
                .flat_map(|battle| Role::BOTH.map(|role| battle.side(role).losses()))
                .sum();
            assert_eq!(men(&before, before.all()), men(&game, game.all()) + losses);
        },
    );
}

#[test]
fn every_treasury_adds_up_and_payments_cancel() {
    testing::check(200, plans(EVERY_VERB), |plan| {
        let Outcome { game, record } = plan.play();
        let booked = |nation: Option<NationId>, account: Option<Account>| -> Decimal {
            let ledger = record
                .ledger
                .iter()
                .filter(|line| nation.is_none_or(|nation| line.nation == nation));
            ledger
                .filter(|line| account.is_none_or(|account| line.account == account))
                .map(|line| line.amount)
                .sum()
        };
        for nation in game.all::<NationId>() {
            let opening = record.opening[nation.index()].unwrap();
            assert_eq!(
                game.get(nation, nation::TREASURY),
                Some(opening + booked(Some(nation), None))
            );
            let each = |unit: UnitId| {
                game.get(
                    game.type_of(unit).unwrap(),
                    crate::game::unit_type::MAINTENANCE,
                )
            };
            let bill: Decimal = game
                .units_of(nation)
                .into_iter()
                .map(|unit| each(unit) * Decimal::from(game.count(unit)))
                .sum();
            assert_eq!(booked(Some(nation), Some(Account::Maintenance)), -bill);
        }
        assert_eq!(booked(None, Some(Account::Other)), Decimal::ZERO);
    });
}

#[test]
fn a_rejected_order_changes_nothing() {
    testing::check(200, plans(EVERY_VERB), |plan| {
        let outcome = plan.play();
        let accepted = outcome
            .record
            .orders
            .iter()
            .filter(|order| order.ending.status != Status::Rejected);
        let orders = accepted
            .map(|order| plan.orders[order.row.index()].clone())
            .collect();
        assert_eq!(state(&Plan { orders, ..plan }.play()), state(&outcome));
    });
}

#[test]
fn a_row_of_several_units_plays_as_several_rows() {
    testing::check(300, plans(EVERY_VERB), |plan| {
        let units = plan
            .units
            .iter()
            .flat_map(|(cells, count)| vec![(cells.clone(), 1); *count])
            .collect();
        assert_eq!(
            state(
                &Plan {
                    units,
                    ..plan.clone()
                }
                .play()
            ),
            state(&plan.play())
        );
    });
}

#[test]
fn the_same_seed_gives_the_same_files() {
    testing::check(8, plans(EVERY_VERB), |plan| {
        let files = || {
            let loaded = testing::load(&plan.case()).unwrap();
            let before = &loaded.game;
            let outcome = &plan.play();
            let played = Played::bare(before, outcome, &|_| None);
            let saved = crate::game::edits(&loaded.book.sheets, before, &outcome.game).unwrap();
            (
                report::files(&played).unwrap(),
                loaded.book.write(&saved.edits).unwrap(),
            )
        };
        assert!(files() == files());
    });
}
