//! Players' posts, from where they arrive to what the GM and the players are told.

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::small_game::{GAME, RUN, assert_has, results, with_orders};

fn played(game: &Folder, turn: u32) -> Vec<String> {
    game.lines(&results(turn), "Orders", &["Nation", "Order", "Count"])
}

fn check(game: &Folder) -> Value {
    serde_json::from_str(&game.ok(&["check", "game.xlsx", "--json"])).unwrap()
}

#[test]
fn a_post_is_a_submission_and_what_it_leaves_open_is_told() {
    let game = with_orders("every,Castile,Pay,,,Albion,1\n");
    game.type_in("game.xlsx", "Nations", &[("F2", "teapot"), ("F3", "4711")]);
    game.send(
        "Albion.csv",
        0,
        "Turn,Order,Target,Count,Key\n1,Pay,Castile,9,teapot\n",
    );
    game.send(
        "Albion/a.md",
        1,
        "**Key:** ||teapot||\n- Pay Castile 5\n- maybe Redcoats to Town",
    );
    game.send(
        "Albion/b.txt",
        2,
        "Key: teapot\nGM, is teapot still my key?",
    );
    game.send("Borussia.txt", 0, "Key: 4712\nPay Castile 2");
    game.send("Castile.txt", 0, "Tercios hold. What a week.");
    game.send("notes.txt", 0, "Pay Castile 7");

    let checked = check(&game);
    let read = json!({"nation": "Albion", "text": "Pay Castile 5", "order": "Pay 5 to Castile",
        "cells": {"Order": "Pay", "Target": "Castile", "Count": "5"}});
    assert_eq!(checked["read"], json!([read]));
    assert_eq!(checked["unread"][0]["text"], "GM, is (key) still my key?");
    assert_eq!(checked["unread"][1]["suggestion"], "Move Redcoats to Town");
    assert_eq!(checked["silent"], json!(["Borussia", "Castile"]));

    game.ok(RUN);
    assert_eq!(played(&game, 1), ["Castile|Pay|1", "Albion|Pay|5"]);
    assert_has(
        &game.attention(1),
        "Albion - a.md|Albion posted \"maybe Redcoats to Town\"",
    );
    assert_has(&game.attention(1), "their order key is wrong");
    assert!(game.mentions(
        "game-turns/0001/players/Albion/report.xlsx",
        "maybe Redcoats"
    ));
    assert!(!game.mentions(
        "game-turns/0001/players/Castile/report.xlsx",
        "maybe Redcoats"
    ));
    assert!(!game.mentions(&results(1), "teapot"));
    assert!(
        game.path("game-orders/notes.txt").exists()
            && !game.path("game-orders/Castile.txt").exists()
    );

    game.ok(&["verify", "game.xlsx"]);
    game.ok(&["undo", "game.xlsx"]);
    assert_eq!(check(&game)["read"], checked["read"]);
}

#[test]
fn the_gm_accepts_and_corrects_a_likely_reading_in_the_workbook() {
    let game = with_orders("");
    game.send(
        "Albion.txt",
        0,
        "Pay Castile 1\nmaybe pay Borussia 5\nRedcoats to Town?",
    );
    assert_has(
        &game.ok(&["offer", "game.xlsx"]),
        "Row 2: Albion, Pay 5 to Borussia",
    );
    assert_has(&game.ok(&["offer", "game.xlsx"]), "Nothing was changed");
    assert_eq!(
        game.lines("game.xlsx", "Orders", &["Turn", "Order"]),
        ["1?|Pay", "1?|Move"]
    );

    game.type_in("game.xlsx", "Orders", &[("A2", "1"), ("G2", "4")]);
    let checked = check(&game);
    assert_eq!(checked["read"][1]["order"], "Pay 4 to Borussia");
    assert_eq!(checked["unread"].as_array().unwrap().len(), 1);
    assert_eq!(
        (&checked["doubtful"], &checked["problems"]),
        (&json!([]), &json!([]))
    );
    game.ok(RUN);
    assert_eq!(played(&game, 1), ["Albion|Pay|4", "Albion|Pay|1"]);
    assert_eq!(check(&game)["orders"], 0);
}

#[test]
fn a_form_may_ask_for_a_post() {
    let game = with_orders("");
    let export = "Timestamp,Nation,Turn,Post\n\
        2026-01-30 10:00:00,Albion,1,\"pay castile 2\nbuy a depot at camp\"\n\
        2026-01-30 11:00:00,Albion,1,when is the deadline?\n\
        2026-01-30 12:00:00,Castile,,\"Turn: 1\nnothing this turn\"\n";
    game.send("responses.csv", 0, export);
    game.ok(RUN);
    assert_eq!(
        played(&game, 1),
        ["Albion|Pay|2", "Albion|Recruit|1", "Castile|Pass|"]
    );
    game.send("responses.csv", 1, export);
    let checked = check(&game);
    assert_eq!(
        [&checked["read"], &checked["unread"], &checked["problems"]],
        [&json!([]); 3]
    );
}

#[test]
fn a_pasted_post_counts_once_and_only_at_format_2() {
    let posts = "[Posts]\nNation,Post\nAlbion,Pay Castile 2\n,Pay Borussia 3\nCastile,Turn: 2\n,Pay Albion 4\n";
    assert_eq!(check(&with_orders(posts))["read"], json!([]));

    let game = Folder::with_game(&format!(
        "{}{posts}",
        GAME.replace("Turn,1\n", "Turn,1\nFormat,2\n")
    ));
    game.ok(RUN);
    assert_eq!(played(&game, 1), ["Albion|Pay|2", "Albion|Pay|3"]);
    game.ok(RUN);
    assert_eq!(played(&game, 2), ["Castile|Pay|4"]);
    game.type_in("game.xlsx", "Posts", &[("B5", "Pay Albion 1")]);
    game.type_in("game.xlsx", "Posts", &[("B4", "Orders:")]);
    assert_eq!(check(&game)["read"][0]["order"], "Pay 1 to Albion");
}

#[test]
fn a_receipt_is_the_same_whatever_the_others_do() {
    let receipt = |orders: &str, other_post: &str| {
        let game = with_orders(orders);
        game.send(
            "Albion.txt",
            0,
            "Pay Castile 45\n2 forts at Camp\nPay Borussia 3\nRedcoats attack Town\nhire a spy",
        );
        game.send("Castile.txt", 0, other_post);
        [&[][..], &["--json"]]
            .map(|flags| game.ok(&[&["check", "game.xlsx", "--as", "albion"], flags].concat()))
    };
    let [text, json] = receipt("", "Pass");
    assert_has(&text, "\"2 forts at Camp\"  =>  Recruit 2 Fort at Camp");
    assert_has(&text, "Your orders cost 49, of the 50 in your treasury.");
    assert_has(&text, "Pay 3 to Borussia. Money: the payment would cost 3");
    assert_has(&text, "hire a spy");
    let others = "1,Borussia,Pay,,,Albion,20\n1,Borussia,Attack,Guards,Camp,Albion\n1,Borussia,Note,,,secret\n";
    assert_eq!(
        [text, json],
        receipt(others, "Pay Albion 9\nmaybe attack Port")
    );
}

/// Albion's receipt, as text and as JSON, with some text added to the game. Its Census tells how many units are at Camp
/// after the marches and who has a plot, and whoever holds Theft takes most of its money.
fn receipt_with((after, added): (&str, &str)) -> [String; 2] {
    let case = "[Game]\nSetting,Value\nRules,regiments\nFormat,2\nSeed,a-long-secret-seed\n\
        [Nations]\nNation,Treasury,At war with,Abilities\nAlbion,50,Gaul,Census\nGaul,50,Albion,\n\
        [Places]\nPlace,Owner,Neighbours,Abilities\nYork,Albion,Camp,\nCamp,Albion,Town,\nTown,Gaul,Camp,\n\
        [Units]\nID,Nation,Type,Place,Covert,Abilities\nA1,Albion,Infantry Brigade,York,,\nG1,Gaul,Infantry Brigade,Town,,\n\
        [Leaders]\nLeader,Nation,Abilities\nBrennus,Gaul,\n\
        [Abilities]\nAbility,Who\n\
        [Effects]\nEffect,Nation,Unit,Place,Value,Detail\n";
    assert_has(case, after);
    let game = Folder::with_game(&case.replace(after, &format!("{after}{added}")));
    let census = r#"fn carry_out(me, order) { let plots = [has_effect(nation("Gaul"), "plot"), has_effect(nation("Albion"), "plot"), has_effect(place("Town"), "plot")];
        order.reject(`${place("Camp").count} at Camp, ${plots}`);
    }"#;
    let theft = r#"fn turn_start(me) { let albion = nation("Albion"); albion["Treasury"] = 9; }"#;
    game.write("scripts/census.rhai", census);
    game.write("scripts/theft.rhai", theft);
    game.send("Albion.txt", 0, "Pay Gaul 20\nA1 attacks Camp\nCensus");
    [&[][..], &["--json"]]
        .map(|flags| game.ok(&[&["check", "game.xlsx", "--as", "Albion"], flags].concat()))
}

#[test]
fn a_receipt_is_the_same_whatever_the_others_hide() {
    let plain = receipt_with(("[Game]", ""));
    let secrets = [
        ("Town,,\n", "G2,Gaul,Infantry Brigade,Camp,yes,\n"),
        ("Value,Detail\n", "marching,Gaul,G1,Camp,500,Move\n"),
        ("Gaul,50,Albion,", "Theft"),
        ("Town,,", "Theft"),
        ("Brennus,Gaul,", "Theft"),
        ("Ability,Who\n", "Theft,Gaul\n"),
        ("Ability,Who\n", "Theft,G1\n"),
        ("Ability,Who\n", "Theft,Town\n"),
        ("Town,Gaul,Camp,", "Theft"),
        ("Value,Detail\n", "plot,Gaul,,,,\n"),
        ("Value,Detail\n", "plot,,,Town,,\n"),
        ("Ability,Who\n", "Theft,Brennus\n"),
    ];
    for secret in secrets {
        assert_eq!(receipt_with(secret), plain, "{secret:?}");
    }
    // Their like does show, where the player may know of it.
    let known = [
        ("Town,,\n", "G2,Gaul,Infantry Brigade,Camp,no,\n"),
        ("Value,Detail\n", "marching,Albion,A1,Camp,500,Move\n"),
        ("Ability,Who\n", "Theft,Albion\n"),
        ("York,Albion,Camp,", "Theft"),
        ("Value,Detail\n", "plot,Albion,,,,\n"),
    ];
    for fact in known {
        assert_ne!(receipt_with(fact), plain, "{fact:?}");
    }
}

#[test]
fn a_players_page_tells_a_line_that_was_not_carried_out_with_its_orders() {
    let game = Folder::with_game(GAME);
    game.send("Albion.txt", 0, "Pay Castile 5\nmaybe Redcoats to Town");
    game.ok(RUN);
    let page = game.text("game-turns/0001/players/Albion/report.html");
    let (_, rest) = page.split_once("<h3>Your orders</h3>").unwrap();
    let (orders, _) = rest.split_once("</section>").unwrap();
    assert_has(orders, "maybe Redcoats to Town");
}
