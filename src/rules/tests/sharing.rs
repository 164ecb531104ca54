//! In every rule set, orders that share a row of units each get their own, and none stops the turn.

use crate::game::{Game, unit};
use crate::rules::{ALL, BuiltIn};
use crate::testing;
use crate::turn::{Outcome, Status, verbs};

/// Plays Albion's orders, given from their `Order` on, for its row A1 of five units at York.
fn play(rules: &BuiltIn, nation_cell: &str, orders: &[&str]) -> Outcome {
    let name = rules.declared.name;
    let orders: String = orders
        .iter()
        .map(|order| format!("Albion,{order}\n"))
        .collect();
    let case = format!(
        "[Game]\nSetting,Value\nRules,{name}\n[Nations]\nNation,Treasury\nAlbion,\nBorussia,0\nCastile,0\n\
         [Places]\nPlace,Owner,Neighbours\nYork,Albion,Hull; Leeds\nHull,Albion,\nLeeds,Albion,\n\
         [Unit Types]\nType,Men,Move,Arm\nGuards,100,10,infantry\n\
         [Units]\nID,Nation,Type,Count,Place\nA1,{nation_cell},Guards,5,York\n\
         [Orders]\nNation,Order,Units,Place,Target,Count\n{orders}"
    );
    testing::play(&case, 2).remove(0)
}

/// Each living row as its count, nation, army and place.
fn rows(game: &Game) -> Vec<String> {
    let mut rows = vec![];
    for row in game.all().filter(|&row| game.is_living(row)) {
        let nation = game.name(game.nation_of(row));
        let army = game.get(row, unit::ARMY);
        let place = game.name(game.place_of(row).unwrap());
        rows.push(format!("{} {nation} {army}@{place}", game.count(row)));
    }
    rows.sort();
    rows
}

#[test]
fn orders_that_share_a_row_each_get_their_own_units() {
    let north = "Assign,A1,,North,2";
    let cases: &[(&[&str], &[&str])] = &[
        (
            &[north, "Assign,A1,,South,2"],
            &[
                "1 Albion @York",
                "2 Albion North@York",
                "2 Albion South@York",
            ],
        ),
        (
            &[north, "Assign,A1,,South"],
            &["2 Albion North@York", "3 Albion South@York"],
        ),
        (
            &[north, "Assign,A1,,South,4"],
            &["2 Albion North@York", "3 Albion @York"],
        ),
        (
            &["Assign,A1,,North,5", "Assign,A1,,South,1"],
            &["5 Albion North@York"],
        ),
        (
            &[north, "Assign,North,,South,1"],
            &[
                "1 Albion North@York",
                "1 Albion South@York",
                "3 Albion @York",
            ],
        ),
        (
            &[north, "Disband,A1,,,2"],
            &["1 Albion @York", "2 Albion North@York"],
        ),
        (
            &[north, "Cede,A1,,Castile,3"],
            &["2 Albion North@York", "3 Castile @York"],
        ),
        (
            &[
                "Cede,A1,,Borussia,2",
                "Cede,A1,,Castile,2",
                "Assign,A1,,North",
            ],
            &["1 Albion North@York", "2 Borussia @York", "2 Castile @York"],
        ),
        (
            &["Move,A1,Hull,,2", "Move,A1,Leeds,,2"],
            &["1 Albion @York", "2 Albion @Hull", "2 Albion @Leeds"],
        ),
        (
            &["Move,A1,Hull,,2", "Move,A1,Leeds"],
            &["2 Albion @Hull", "3 Albion @Leeds"],
        ),
        (
            &[north, "Move,A1,Hull,,3"],
            &["2 Albion North@York", "3 Albion @Hull"],
        ),
        (
            &["Cede,A1,,Castile,2", "Move,A1,Hull,,2"],
            &["1 Albion @York", "2 Albion @Hull", "2 Castile @York"],
        ),
    ];
    for rules in ALL.iter() {
        let can_move = verbs(rules.declared).any(|verb| verb.name == "Move");
        for &(orders, expected) in cases {
            if can_move || !orders.iter().any(|order| order.starts_with("Move")) {
                let outcome = play(rules, "Albion", orders);
                assert_eq!(
                    rows(&outcome.game),
                    expected,
                    "{}: {orders:?}",
                    rules.declared.name
                );
            }
        }
    }
}

#[test]
fn an_order_that_the_workbook_cannot_take_is_rejected_and_the_gm_is_shown_the_cell() {
    for rules in ALL.iter() {
        let orders = ["Cede,A1,,Castile", "Pay,,,Castile,1000000000000000000"];
        let record = play(rules, r#""=""Albion""""#, &orders).record;
        for closed in &record.orders {
            assert_eq!(closed.ending.status, Status::Rejected);
        }
        let told = testing::told(&record.attention);
        assert!(
            told.contains("Units!B2") && told.contains("Nations!B4"),
            "{told}"
        );
    }
}

#[test]
fn the_longest_text_that_a_cell_holds_does_not_stop_the_turn() {
    let long = "é".repeat(32_767);
    let orders = [
        format!("Assign,{long},,North"),
        format!("Assign,A1,,{long}"),
    ];
    let record = play(&ALL[0], "Albion", &[&orders[0], &orders[1]]).record;
    assert_eq!(record.orders[0].ending.status, Status::Rejected);
}
