//! Whose abilities reach what, in which order, and with which dice.

use super::*;
use crate::turn::{self, Detail, Dice};

fn maintenance(outcome: &Outcome) -> Vec<String> {
    outcome
        .record
        .bills
        .iter()
        .map(|bill| bill.each.normalize().to_string())
        .collect()
}

fn workings(outcome: &Outcome, figure: &str) -> Vec<String> {
    let of_figure = outcome
        .record
        .workings
        .iter()
        .filter(|working| working.figure.name == figure);
    of_figure.map(|working| working.figure.working()).collect()
}

#[test]
fn rows_apply_from_the_widest_holder_to_the_narrowest_and_one_offs_last() {
    let sheet = "[Abilities]\nAbility,Figure,Change,When,Who,Turn\n\
        Once,maintenance,x10,,all,1\nUnit,maintenance,+1,,Guards\nLeader,maintenance,x2,,Charles\n\
        Nation,maintenance,+3,value == 4,Sweden\nPlace,maintenance,x4,,Dresden\nGame,maintenance,set 1,,all,every\n\
        Later,maintenance,set 0,,all,2\nPast,maintenance,set 0,,Somebody gone,0";
    assert_eq!(maintenance(&play(&game(sheet, ""))), ["150", "70", "40"]);
}

#[test]
fn each_who_gets_its_own_row_and_the_rows_that_are_for_nobody_else() {
    let sheet = "[Abilities]\nAbility,Figure,Change,When,Who\nLevy,maintenance,+1,,Sweden\nLevy,maintenance,+2,,Saxony; Tatars\n\
        Levy,maintenance,x2,unit[\"Type\"] == \"Infantry Brigade\"";
    assert_eq!(maintenance(&play(&game(sheet, ""))), ["2.5", "1.5", "4.5"]);
}

#[test]
fn a_recruit_has_a_type_and_an_army_before_it_has_a_row() {
    let orders = "[Orders]\nNation,Order,Place,Target,Options\nSweden,Recruit,Riga,Militia Infantry Brigade,army: main\n\
        Sweden,Recruit,Riga,Militia Infantry Brigade\nSweden,Recruit,Riga,Militia Cavalry Brigade,army: Main";
    let script = "fn on_cost(me, figure) { if figure.unit[\"Arm\"] == \"infantry\" { figure.add(figure.unit.men / 1000, figure.unit.place); } }";
    let outcome = play(&held_by("Charles,Sweden,Main,", &game(orders, script)));
    let costs = workings(&outcome, "cost");
    assert_eq!(
        costs
            .iter()
            .map(|cost| cost.contains("2.5 Riga"))
            .collect::<Vec<_>>(),
        [true, false, false],
        "{costs:?}"
    );
}

#[test]
fn a_side_takes_a_leaders_ability_once_and_a_units_not_at_all() {
    let case = game(
        ATTACK,
        "fn on_break_point(me, figure) { figure.add(1, \"steady\"); }",
    )
    .replace(",Wing,", ",Main,");
    let steady = |case: &str| {
        workings(&play(case), "break point")
            .iter()
            .map(|sum| sum.matches("steady").count())
            .collect::<Vec<_>>()
    };
    assert_eq!(steady(&held_by("Charles,Sweden,Main,", &case)), [1, 0]);
    assert_eq!(steady(&held_by("3,Dresden,Main,", &case)), [0, 0]);
}

#[test]
fn each_unit_of_a_row_reaches_the_enemy() {
    let case = held_by(
        "Wing,",
        &game(
            ATTACK,
            "fn on_enemy_roll_bonus(me, figure) { figure.add(-1, \"lances\"); }",
        ),
    );
    let bonuses = workings(&play(&case), "roll bonus");
    assert_eq!(
        bonuses
            .iter()
            .map(|sum| sum.matches("lances").count())
            .collect::<Vec<_>>(),
        [0, 0, 3]
    );
}

#[test]
fn a_row_plays_as_its_units_side_by_side() {
    let second_is_hurt = "fn turn_end(me) { earn(me, 1); game()[\"Calls\"] += 1; if game()[\"Calls\"] == 2 { damage(me, 100); news(me.men); } }";
    let outcome = play(&held_by("Wing,", &game("", second_is_hurt)));
    let game_now = &outcome.game;
    let cavalry = game_now.army(game_now.find("Sweden").unwrap(), "Wing");
    assert_eq!(
        cavalry
            .iter()
            .map(|&row| (game_now.count(row), game_now.men(row)))
            .collect::<Vec<_>>(),
        [(2, 2500), (1, 2400)]
    );
    assert_eq!(
        (
            testing::cell(game_now, "Sweden", "Treasury").as_str(),
            news(&outcome)[0]
        ),
        ("26.25", "2400")
    );

    let grows = play(&held_by(
        "Wing,",
        &game("", "fn turn_end(me) { me[\"Count\"] += 1; }"),
    ));
    assert_eq!(testing::cell(&grows.game, "S2", "Count"), "4");
}

#[test]
fn an_ability_counts_from_when_it_is_granted_until_it_is_revoked() {
    let sheets = "[Abilities]\nAbility,Figure,Change\nFree,maintenance,set 0";
    let script = "fn turn_start(me) { add_leader(\"Stenbock\", me, \"Wing\", \"Free\"); grant(nation(\"Saxony\"), \"Free\"); revoke(me, \"Test\"); news(has_ability(me, \"Test\")); }\n\
        fn on_maintenance(me, figure) { figure.set(9); }\nfn turn_end(me) { news(\"still held\"); }";
    let outcome = play(&game(sheets, script));
    assert_eq!(
        (maintenance(&outcome), news(&outcome)),
        (vec!["0.25".into(), "0".into(), "0".into()], vec!["no"])
    );
}

#[test]
fn a_leader_who_falls_to_one_script_is_not_called_for_the_next() {
    let case = game(
        "[file scripts/boast.rhai]\nfn turn_start(me) { news(me.name); }",
        "fn turn_start(me) { me.leaders[0][\"Status\"] = \"dead\"; }",
    );
    assert_eq!(
        news(&play(
            &case
                .replace("Sweden,Main,\n", "Sweden,Main,Boast\n")
                .replace("Seed,", "Abilities,Boast\nSeed,")
        )),
        ["North"]
    );
}

#[test]
fn a_scripts_dice_depend_on_no_row_and_no_other_holder() {
    let case = game(
        ATTACK,
        "fn after_battle(me, battle) { news(`${me} ${roll(1000000)}`); }",
    );
    let others = case
        .replace("Sweden,20", "Denmark,,,Test\nSweden,20")
        .replace("Saxony,10,2,", "Saxony,10,2,Test");
    let alone = play(&case);
    let with_others = play(&others);
    let own = *news(&alone)
        .iter()
        .find(|text| text.starts_with("Sweden ") && !text.contains("war"))
        .unwrap();
    assert!(news(&with_others).contains(&own));
    let is_battles = |roll: &&turn::dice::Roll| roll.stream == alone.record.battles[0].stream;
    let without = play(&game(ATTACK, ""));
    assert!(
        alone
            .record
            .rolls
            .iter()
            .filter(is_battles)
            .map(|roll| roll.result)
            .eq(without.record.rolls.iter().map(|roll| roll.result))
    );
}

#[test]
fn hooks_keep_nothing_from_one_turn_to_the_next() {
    let script = "fn turn_start(me) { if chance(50) { add_leader(\"Heir\", me, \"Wing\", \"Warrior King\"); } }\n\
        fn on_enemy_roll_bonus(me, figure) { figure.add(-me.leaders.len()); }";
    let loaded = testing::load(&game(ATTACK, script)).unwrap();
    let kept = loaded.abilities.hooks();
    for trial in 0..8 {
        let play = |hooks| {
            turn::play(
                loaded.game.clone(),
                &loaded.rules,
                hooks,
                Dice::trial(trial),
                Detail::Reports,
            )
            .unwrap()
        };
        assert_eq!(
            play(kept.clone()).record.workings,
            play(loaded.abilities.hooks()).record.workings
        );
    }
}
