//! The Special Orders sheet, where a case cannot say it: in every rule set, in forms, and with mistakes in it.

use super::*;
use crate::rules;

const HEADERS: &str = "Order,Cost,Turns,When,Who,Column,Change,Chance,News,Open to,Help";

fn game_with(rows: &str, orders: &str) -> String {
    let sheets = format!(
        "[Special Orders]\n{HEADERS}\n{rows}\n[Orders]\nNation,Order,Units,Place,Target,Count,Options\n{orders}\n"
    );
    game(&sheets, "").replace("Seed,tests", "Seed,tests\nFormat,2\nDice,highest")
}

#[test]
fn an_order_is_paid_for_and_takes_effect_in_every_rule_set() {
    for rules in rules::ALL.iter() {
        let case = format!(
            "[Game]\nSetting,Value\nFormat,2\nRules,{}\n[Nations]\nNation,Treasury\nAvel,20\n\
             [Places]\nPlace,Owner,Farms\nAsh,Avel,\n[Special Orders]\n{HEADERS}\nFarm,5,2,,place,Farms,+1\n\
             [Orders]\nNation,Order,Place\nAvel,Farm,Ash\n",
            rules.declared.name
        );
        let turns = testing::play_in_memory(&case, 3).unwrap();
        let farms = turns
            .iter()
            .map(|turn| testing::cell(&turn.game, "Ash", "Farms"));
        assert_eq!(
            Vec::from_iter(farms),
            ["", "1", "1"],
            "{}",
            rules.declared.name
        );
        assert_eq!(testing::cell(&turns[0].game, "Avel", "Treasury"), "15");
    }
}

#[test]
fn a_mistake_in_a_row_is_pointed_at_by_its_cell() {
    let table = [
        ("Move,1", "A2: Move is an order of the rules already"),
        ("Feast,five", "B2: nothing here is called five"),
        ("Feast,-1", "B2: a cost cannot be below 0"),
        (
            "Feast,1\nFeast,2",
            "B3: an order has one Cost, and an earlier row of this one says 1",
        ),
        ("Feast,1,2\nFeast,,3", "C3: an order has one Turns"),
        ("Feast,1,,place.owner = nation", "Special Orders!D2"),
        (
            "Feast,1,,order.from == place",
            "D2: a row can read only an order's",
        ),
        (
            "Feast,1\nFeast,,,turn() > 2",
            "A3: this row has no Change or News",
        ),
        ("Feast,1,,,,,,50", "A2: this row has no Change or News"),
        ("Feast,1,,,army,Men,1", "Special Orders!E2"),
        (
            "Feast,1,,,,Prestig,1",
            "F2: Nations has no column called \"Prestig\"",
        ),
        ("Feast,1,,,,,1", "F2: Column is blank"),
        (
            "Feast,1,,,,Nation,Gotland",
            "F2: no order can change Nation",
        ),
        ("Feast,1,,,,Prestige,", "G2: Change is blank"),
        ("Feast,1,,,,Prestige,+10%", "G2: \"+10%\" is not a change"),
        (
            "Feast,1,,,,Prestige,+cont",
            "G2: nothing here is called cont",
        ),
        ("Feast,1,,,place,Owner,Swedn", "Special Orders!G2"),
        (
            "Feast,1,,,,Abilities,Tset",
            "G2: no ability is called \"Tset\"",
        ),
        ("Feast,1,,,,Prestige,1,150", "H2: \"150\" is not a chance"),
        (
            "Feast,1,,,,Prestige,1,1",
            "H2: this chance is taken for 100%",
        ),
        (
            "Feast,1,,,,,,,A feast in {town}.",
            "I2: nothing can be filled in for {town}",
        ),
        ("Feast,1,,,,,,,,Swedn", "Special Orders!J2"),
        (
            "Feast,1,,,,Infantry Brigade,1",
            "E2: a row that raises units needs place",
        ),
        (
            "Feast,1,,,place,Infantry Brigade,-1",
            "G2: a row can only add units",
        ),
        (
            "Feast,1,,,,Prestige,=+count",
            "G2: the cell holds a formula",
        ),
        ("Feast,1,,,,Prestige,two", "G2: nothing here is called two"),
        ("Feast,1\n,,,,,Prestige,1", "Special Orders!A3"),
        ("Feast", "A2: Feast does nothing"),
    ];
    all_have(&table, |rows| {
        testing::told(
            &testing::load(&game_with(rows, ""))
                .map_or_else(|mistakes| mistakes, |loaded| loaded.warnings),
        )
    });
}

#[test]
fn a_mistake_that_would_show_in_a_later_turn_shows_when_the_order_is_given() {
    let fault = try_play(&game_with("Feast,1,3,,,Motto,+1", "Sweden,Feast")).unwrap_err();
    assert!(
        fault.contains("Special Orders!G2") && fault.contains("Onward"),
        "{fault}"
    );
}

#[test]
fn a_players_slip_rejects_the_order_and_costs_nothing() {
    let rows = "Feast,5,,,,Prestige,1,,,Sweden\nFarm,1,,place.owner == nation,,Prestige,1,,,,It must be yours.\n\
        Mock,1,,,target,Prestige,-1\nDrill,units.count,,,units,Men,+1\nBuy,2 * count,,,,Prestige,+count";
    let table = [
        ("Saxony,Feast", "Order: Feast is not open to Saxony"),
        ("Sweden,Feast,,,,3", "Count: Feast takes none"),
        (
            "Sweden,Feast,,,,,lavish",
            "Options: Feast has no option \"lavish\"",
        ),
        ("Sweden,Faest", "did you mean \"Feast\"?"),
        ("Sweden,Farm", "Place: it is blank, and Farm needs it"),
        (
            "Sweden,Farm,,Dresden",
            "When: the conditions for Farm are not met. It must be yours",
        ),
        ("Sweden,Mock,,,Saxny", "did you mean \"Saxony\"?"),
        ("Sweden,Mock,,,Sweden", "must name another nation"),
        ("Sweden,Drill", "Units: it is blank"),
        ("Sweden,Drill,X1", "no unit or army called \"X1\""),
        ("Sweden,Drill,S2,,,4", "rejected: Count"),
        (
            "Sweden,Buy,,,,11",
            "Money: Buy would cost 22, and the treasury holds 20",
        ),
        ("Sweden,Buy,,,,-1", "rejected: Count"),
    ];
    all_have(&table, |order| {
        let outcome = play(&game_with(rows, order));
        let spent = outcome
            .record
            .ledger
            .iter()
            .any(|booking| booking.account == crate::turn::Account::Spent);
        assert!(
            !spent
                && outcome
                    .game
                    .effects()
                    .all(|effect| !effect.name.starts_with("order")),
            "{order}"
        );
        outcome.record.orders[0].ending.to_string()
    });
}

#[test]
fn a_chance_is_a_percent_however_it_is_typed() {
    let table = [
        ("100", "4"),
        ("100%", "4"),
        ("1", "4"),
        ("99", "3"),
        ("0.99", "3"),
        ("1%", "3"),
        ("0", "3"),
    ];
    all_have(&table, |chance| {
        let outcome = play(&game_with(
            &format!("Feast,,,,,Prestige,1,{chance}"),
            "Sweden,Feast",
        ));
        testing::cell(&outcome.game, "Sweden", "Prestige")
    });
}

#[test]
fn a_form_offers_a_nation_only_its_own_orders_and_keeps_their_conditions_secret() {
    let rows =
        "Farm,5,2,place.owner == nation,,Prestige,1,,,,In a place of yours.\nFeast,1,,,,,,,,Saxony";
    let open = play(&game_with(rows, "")).record.special_orders;
    let [farm] = open[0].as_slice() else {
        panic!("{open:?}")
    };
    assert_eq!(
        farm.help,
        "In a place of yours. It costs 5. It takes 2 turns."
    );
    assert_eq!(farm.verb.unwrap().place, crate::schema::Need::Required);
    assert_eq!(open[1].len(), 2);
}
