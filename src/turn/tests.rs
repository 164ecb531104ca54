//! The shared turn, played under regiments.

use super::{Audience, Outcome, Role, Status};
use crate::game::{OrderId, RowId, order};
use crate::testing::{self, cell};

const GAME: &str = "[Game]\nSetting,Value\nRules,regiments\nSeed,pinned\n\
    [Nations]\nNation,Treasury,Income,Prestige\nAlbion,10,2,3\nBorussia,10,2,\n\
    [Places]\nPlace,Owner,Neighbours\nYork,Albion,Heath\nHeath,Borussia,Halle\nHalle,Borussia,\n\
    [Units]\nID,Nation,Type,Count,Place,Army\nA1,Albion,Infantry Brigade,3,York,North\nB1,Borussia,Infantry Brigade,3,Heath,\n";
const ORDERS: &str = "[Orders]\nTurn,Nation,Order,Units,Place,Target,Count,Options\n";
const ATTACK: &str = ",Albion,Attack,A1,Heath,Borussia\n";
const ADJUSTMENTS: &str = "[Adjustments]\nTurn,Who,Column,Change,Reason,Tell\n";

fn play(more: &str) -> Outcome {
    testing::play(&format!("{GAME}{more}"), 1).remove(0)
}

fn mistakes(more: &str) -> String {
    testing::told(&testing::try_play(&format!("{GAME}{more}"), 1).unwrap_err())
}

fn endings(outcome: &Outcome) -> Vec<String> {
    outcome
        .record
        .orders
        .iter()
        .map(|order| order.ending.to_string())
        .collect()
}

/// The values come from an implementation of SHA-256 and ChaCha8 that shares no code with the program's.
#[test]
fn a_seed_gives_the_same_dice_in_every_release() {
    let record = play(&format!("{ORDERS}{ATTACK}")).record;
    assert_eq!(
        record.keys.key,
        "8402df16ca37469daec4f46d98322fe9feb56376b9f782e4bb6ed2025dbe2d74"
    );
    assert_eq!(
        record.keys.next_hash,
        "30cef47835b1b14300631812a3813122cfa842974acfd968edbf12d95406d823"
    );
    assert_eq!(
        record
            .rolls
            .iter()
            .take(6)
            .map(|roll| roll.result)
            .collect::<Vec<_>>(),
        [7, 7, 4, 8, 5, 9]
    );
}

#[test]
fn a_thrown_roll_replaces_its_own_and_no_other() {
    let usual = play(&format!("{ORDERS}{ATTACK}")).record.rolls;
    let thrown = usual[1].result % 10 + 1;
    let rolls = |result: i64| {
        format!(
            "{ORDERS}{ATTACK}[Rolls]\nTurn,Roll,Result\n1,\"Albion attacks Borussia at Heath: round 1, A1 (2)\",{result}\n1,nothing,1"
        )
    };
    let record = play(&rolls(thrown)).record;
    assert_eq!(
        (record.rolls[1].result, record.rolls[1].is_thrown),
        (thrown, true)
    );
    assert_eq!(
        (&record.rolls[0], &record.rolls[2..6]),
        (&usual[0], &usual[2..6])
    );
    assert!(testing::told(&record.attention).contains("Rolls!B3: this row replaced no roll"));
    assert!(mistakes(&rolls(11)).contains("Rolls!C2"));
}

#[test]
fn a_mistake_in_an_orders_own_row_rejects_only_that_order() {
    let rows = [
        (
            ",Albon,Pass",
            "Nation: no nation is called \"Albon\"; did you mean \"Albion\"?",
        ),
        (
            ",Albion,Atack,A1,Heath,Borussia",
            "did you mean \"Attack\"?",
        ),
        (",Albion,Move,Nort,Heath", "did you mean \"North\"?"),
        (
            ",Albion,Move,B1,Heath",
            "Albion has no unit or army called \"B1\"",
        ),
        (
            ",Albion,Move,A1,Heath,,,seperately",
            "did you mean \"separately\"?",
        ),
        (",Albion,Recruit,,York,Fort,lots", "Count: \"lots\""),
        (",Albion,Pay,,,Albion,1", "must name another nation"),
        (
            ",Albion,Pay,,,Borussia,10.5",
            "Money: the payment would cost 10.5, and the treasury holds 10",
        ),
        (",Albion,Cede,,Halle,Borussia", "Albion does not own Halle"),
        ("soon,Albion,Pass", "Turn: "),
    ];
    let outcome = play(&format!(
        "{ORDERS}{}\n,Borussia,Pass",
        rows.map(|(row, _)| row).join("\n")
    ));
    for (ending, (_, reason)) in endings(&outcome).iter().zip(rows) {
        assert!(
            ending.starts_with("rejected: ") && ending.contains(reason),
            "{ending}"
        );
    }
    assert_eq!(endings(&outcome)[rows.len()], "done");
}

#[test]
fn an_order_runs_once_unless_it_stands_and_a_late_one_gets_a_warning() {
    let orders = ",Albion,Pay,,,Borussia,1\nevery,Albion,Pay,,,Borussia,0.5\n2,Borussia,Pass\n0,Borussia,Pass";
    let turns = testing::play(&format!("{GAME}{ORDERS}{orders}"), 2);
    let rows = |turn: &Outcome| {
        turn.record
            .orders
            .iter()
            .map(|order| order.row.index())
            .collect::<Vec<_>>()
    };
    assert_eq!((rows(&turns[0]), rows(&turns[1])), (vec![0, 1], vec![1, 2]));
    let game = &turns[1].game;
    assert_eq!(game.show(&game.get(OrderId::at(0), order::TURN)), "1");
    assert_eq!(cell(game, "Borussia", "Treasury"), "14.5");
    assert!(
        testing::told(&turns[0].record.attention)
            .contains("Orders!A5: this order for turn 0 came too late")
    );
    assert_eq!(
        turns[1]
            .record
            .silent
            .iter()
            .map(|&nation| game.name(nation))
            .collect::<Vec<_>>(),
        ["Albion"]
    );
}

#[test]
fn part_of_a_row_gets_a_new_row_and_joins_one_just_like_it() {
    let orders = "1,Albion,Move,A1,Heath,,1\n2,Albion,Move,A1,York\n2,Albion,Assign,ALB#1,,South,1\n2,Albion,Assign,South,,North";
    let turns = testing::play(&format!("{GAME}{ORDERS}{orders}"), 2);
    let game = &turns[0].game;
    assert_eq!(
        [
            cell(game, "A1", "Place"),
            cell(game, "ALB#1", "Place"),
            cell(game, "ALB#1", "Count")
        ],
        ["Heath", "York", "2"]
    );
    let game = &turns[1].game;
    assert_eq!(
        (
            game.units_of(game.find("Albion").unwrap()).len(),
            cell(game, "ALB#1", "Count").as_str()
        ),
        (2, "2")
    );
}

#[test]
fn net_income_is_shown_with_maintenance_added_back_and_charged_once() {
    let outcome = testing::play(&GAME.replace("Seed,pinned", "Income is net,yes"), 1).remove(0);
    assert_eq!(cell(&outcome.game, "Albion", "Treasury"), "12");
    assert_eq!(
        outcome.record.ledger[0].amount.normalize().to_string(),
        "2.75"
    );
}

#[test]
fn adjustments_have_the_last_word() {
    let rows = "1,Albion,Treasury,-4,a fine,all\n,Albion,Prestige,x2,,Albion\n1,North,Men,-500,fever,\n1,Halle,Owner,Albion\n\
        1,B1,Count,set 0\n2,Albion,Treasury,+100";
    let outcome = play(&format!("{ADJUSTMENTS}{rows}"));
    let cells = [
        ("Albion", "Treasury"),
        ("Albion", "Prestige"),
        ("A1", "Men"),
        ("Halle", "Owner"),
        ("B1", "Status"),
    ];
    assert_eq!(
        cells.map(|(who, column)| cell(&outcome.game, who, column)),
        ["7.25", "6", "2000", "Albion", "destroyed"]
    );
    let public: Vec<_> = outcome
        .record
        .news
        .iter()
        .filter(|news| news.to == Audience::All)
        .map(|news| &news.text)
        .collect();
    assert_eq!(
        public,
        ["By the GM's decision, the Treasury of Albion falls by 4 (a fine)."]
    );
}

#[test]
fn an_adjustment_decides_a_battle_and_all_that_follows_from_it() {
    for (change, winner, owner) in [
        ("Albion", Some(Role::Attacker), "Albion"),
        ("defender", Some(Role::Defender), "Borussia"),
        ("draw", None, "Borussia"),
    ] {
        let outcome = play(&format!(
            "{ORDERS}{ATTACK}{ADJUSTMENTS}1,Heath,Winner,{change}"
        ));
        assert_eq!(
            (
                outcome.record.battles[0].winner,
                cell(&outcome.game, "Heath", "Owner").as_str()
            ),
            (winner, owner)
        );
        assert_eq!(outcome.record.orders[0].ending.status, Status::Done);
    }
}

#[test]
fn every_bad_adjustment_is_listed_with_its_cell() {
    let told = mistakes(&format!(
        "{ADJUSTMENTS}1,Albon,Treasury,1\n1,Albion,Tresury,1\n1,Albion,Treasury,lots\n1,Albion,Treasury,1,,Borusia"
    ));
    for cell in [
        "Adjustments!B2",
        "Adjustments!C3",
        "Adjustments!D4",
        "Adjustments!F5",
    ] {
        assert!(told.contains(cell), "{told}");
    }
}

#[test]
fn a_cell_that_its_order_does_not_read_is_pointed_out() {
    let orders = ",Albion,Pay,-,York,Borussia,1\n,Albion,Pass,,,,3\n,Albion,Cede,A1,York,Borussia\n\
        ,Albion,Cede,,York,Borussia,2\n,Borussia,Pay,,,Albion,1\n";
    let warnings = play(&format!("{ORDERS}{orders}")).record.attention;
    let cells: Vec<_> = warnings.iter().flat_map(|warning| &warning.at).collect();
    assert_eq!(cells, ["Orders!E2", "Orders!G3", "Orders!E4", "Orders!G5"]);
}
