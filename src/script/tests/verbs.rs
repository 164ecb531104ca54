//! What scripts do to the game.

use super::*;
use crate::turn::{Account, Role};

#[test]
fn verbs_act_at_once_and_keep_the_game_consistent() {
    let table = [
        (
            "let new_unit = raise(me, \"Fort\", 2, \"Riga\"); news(`${new_unit} ${place(\"Riga\").count}`);",
            "|SWE#1 2|",
        ),
        (
            "move_to(take(me.units, 2), \"Riga\"); news(me.units_at(\"Riga\").count);",
            "|2|",
        ),
        (
            "news(damage(me.units, 100.4)); news(damage(me.units[0], 9999)); news(me.count);",
            "|400|2400|3|",
        ),
        (
            "news(destroy(me.units, 2)); news(disband(me)); news(me.count);",
            "|2|2|0|",
        ),
        (
            "let unit = me.units[0]; unit[\"Men\"] *= 0.3333; news(unit[\"Men\"]); unit[\"Men\"] -= 5000; news(unit[\"Status\"]);",
            "|833|destroyed|",
        ),
        (
            "let unit = me.units[0]; unit[\"Nation\"] = nation(\"Saxony\"); news(nation(\"Saxony\").count);",
            "|2|",
        ),
        (
            "me[\"Allies\"] += \"Tatars\"; me[\"Allies\"] += \"Saxony\"; me[\"Allies\"] -= \"tatars\"; news(me[\"Allies\"]);",
            "|Saxony|",
        ),
        (
            "pay(me, \"Tatars\", 4); nation(\"Tatars\")[\"Treasury\"] += 1; news(`${me[\"Treasury\"]}${nation(\"Tatars\")[\"Treasury\"]}`);",
            "|16|",
        ),
    ];
    all_have(&table, told);
}

#[test]
fn treasuries_add_up_and_each_change_has_its_line() {
    let outcome = start("me[\"Treasury\"] *= 2;\nspend(me, 0.5);\nset_effect(me, \"feast\", 1);\nme[\"Covert\"] = true;\nreveal(me.units[0]);").unwrap();
    let other = outcome
        .record
        .ledger
        .iter()
        .filter(|booking| booking.account == Account::Other);
    assert_eq!(
        other
            .map(|booking| booking.amount.to_string())
            .collect::<Vec<_>>(),
        ["20", "-0.5"]
    );
    let changes = outcome
        .record
        .changes
        .iter()
        .map(|change| format!("{} {} {}", change.source, change.column, change.now));
    let wanted = [
        "2 Treasury 40",
        "3 Treasury 39.5",
        "4 feast until turn 2",
        "5 Covert yes",
        "6 Covert revealed",
    ];
    assert_eq!(
        changes.collect::<Vec<_>>(),
        wanted.map(|change| format!("test.rhai:{change}"))
    );
}

#[test]
fn effects_and_new_settings_outlast_the_turn_in_the_workbook() {
    let script = "fn turn_start(me) {\n\
        if turn() == 1 { set_effect(me, \"feast\", 1, 2.5); set_effect(game(), \"comet\"); set_effect(me.units[0], \"lost\", 5, \"in fog\"); }\n\
        if turn() == 3 { end_effect(game(), \"comet\"); }\n game()[\"Omens\"] += 1;\n\
        news(`${effect(me, \"feast\")}/${has_effect(game(), \"comet\")}/${effect(me.units[0], \"lost\")}/${game()[\"Omens\"]}`);\n}";
    let turns = testing::play(&game("", script), 3);
    assert_eq!(
        turns.iter().map(|turn| news(turn)[0]).collect::<Vec<_>>(),
        ["2.5/yes/in fog/1", "2.5/yes/in fog/2", "/no/in fog/3"]
    );
}

#[test]
fn a_script_fights_a_battle_in_place_of_the_rules() {
    let script = "fn before_battle(me, battle) { damage(battle.theirs, 100); }\n\
        fn resolve_battle(me, battle) { battle.attacker.losses += 1000; battle.defender.losses += 200; battle.winner = \"Saxony\"; }\n\
        fn after_battle(me, battle) { battle.winner.nation[\"Prestige\"] += 1; news(`${battle.loser == me} ${battle.order} ${battle.ours.men} ${battles().len()}`); }";
    let outcome = play(&game(ATTACK, script));
    let battle = &outcome.record.battles[0];
    assert_eq!(
        (
            Role::BOTH.map(|role| battle.side(role).losses()),
            battle.winner
        ),
        ([1000, 300], Some(Role::Defender))
    );
    assert!(
        news(&outcome).contains(&"yes Attack 9000 1") && outcome.record.rolls.is_empty(),
        "{:?}",
        news(&outcome)
    );
    assert_eq!(
        [
            testing::cell(&outcome.game, "X1", "Men"),
            testing::cell(&outcome.game, "Saxony", "Prestige")
        ],
        ["2200", "2"]
    );
}

#[test]
fn a_hook_that_decides_nothing_leaves_the_battle_to_the_rules() {
    let declined = play(&game(
        ATTACK,
        "fn resolve_battle(me, battle) { if battle.place == \"Riga\" { battle.winner = \"draw\"; } }",
    ));
    assert_eq!(
        declined.record.battles,
        play(&game(ATTACK, "")).record.battles
    );
    let late = try_play(&game(
        ATTACK,
        "fn after_battle(me, battle) { battle.winner = battle.loser ?? battle.attacker; }",
    ));
    assert!(late.unwrap_err().contains("decide it in resolve_battle"));
}

#[test]
fn a_script_starts_and_resolves_battles_in_every_rule_set() {
    for rules in crate::rules::ALL.iter() {
        let name = rules.declared.name;
        let (terrain, unit_type) = match name {
            "regiments" => ("", "Infantry Brigade"),
            "battleline" => ("clear", "infantry"),
            _ => ("plains", ""),
        };
        let case = format!(
            "[Game]\nSetting,Value\nRules,{name}\n[Nations]\nNation,Troops,Abilities\nAlbion,900,Raid\nGaul,900\n[Places]\nPlace,Owner,Terrain\nCalais,Gaul,{terrain}\n\
             [Units]\nNation,Type,Count,Men,Place\nAlbion,{unit_type},3,500,Calais\nGaul,{unit_type},3,500,Calais\n[Orders]\nNation,Order,Place,Target\nAlbion,Raid,Calais,Gaul\n\
             [file scripts/raid.rhai]\nfn carry_out(me, order) {{ let battle = attack(me, order.target, order.place); order.done(`${{battle.winner.nation}} ${{battle.defender.losses}}`); }}\n\
             fn resolve_battle(me, battle) {{ battle.theirs.losses = 2; battle.winner = me; }}"
        );
        assert_eq!(
            play(&case).record.orders[0].ending.to_string(),
            "done: Albion 2",
            "{name}"
        );
    }
}

#[test]
fn a_total_counts_every_unit_of_a_row() {
    let table = [
        ("news(total(me, \"Men\") == me.men);", "|yes|"),
        (
            "for unit in me.units { unit[\"Pay\"] = 2; } news(total(me, \"Pay\"));",
            "|8|",
        ),
        (
            "me.units[1][\"Pay\"] = 2; news(me.total(\"Pay\", \"Pay\"));",
            "|12|",
        ),
        ("total(me, \"Pya\");", "a column of Units or Unit Types"),
        (
            "total(me, \"Army\");",
            "the Army of S1 is the text \"Main\"",
        ),
    ];
    all_have(&table, told);
}
