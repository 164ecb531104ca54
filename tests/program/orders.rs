//! Players' submissions, and the forms that they are made on.

use crate::folder::Folder;
use crate::small_game::{GAME, RUN, assert_has, results, with_orders};

const HEADER: &str = "Turn,Nation,Order,Target,Count\n";
const FORM: &str = "game-turns/0001/players/Albion/orders.xlsx";

fn played(game: &Folder, turn: u32) -> Vec<String> {
    game.lines(
        &results(turn),
        "Orders",
        &["Nation", "Order", "Count", "Status"],
    )
}

fn waiting(game: &Folder) -> Vec<String> {
    game.files()
        .into_keys()
        .filter_map(|path| Some(path.strip_prefix("game-orders/")?.to_owned()))
        .collect()
}

fn news(game: &Folder, turn: u32, nation: &str) -> String {
    game.lines(
        &format!("game-turns/{turn:04}/players/{nation}/report.xlsx"),
        "News",
        &["Text"],
    )
    .join("\n")
}

fn with_keys() -> Folder {
    let game = with_orders("");
    game.type_in(
        "game.xlsx",
        "Nations",
        &[("F2", "teapot"), ("F3", "4711"), ("F4", "olive")],
    );
    game
}

#[test]
fn a_submission_joins_the_sheet_and_the_archive_and_runs_once() {
    let game = with_orders("");
    game.send(
        "all.csv",
        0,
        format!("{HEADER}1,Castile,Pay,Albion,2\n1,Albion,Pay,Castile,5\n"),
    );
    game.ok(RUN);
    assert_eq!(
        played(&game, 1),
        ["Castile|Pay|2|done", "Albion|Pay|5|done"]
    );
    assert_eq!(
        game.lines("game.xlsx", "Orders", &["Turn", "Nation", "Count"]),
        ["1|Castile|2", "1|Albion|5"]
    );
    assert_eq!(game.lines(&results(1), "Orders", &["Row"]), ["2", "3"]);
    assert!(
        waiting(&game).is_empty()
            && game
                .path("game-turns/0001/record/submissions/all.csv")
                .exists()
    );
    game.ok(RUN);
    assert!(played(&game, 2).is_empty());
}

#[test]
fn a_form_comes_back_with_its_standing_orders() {
    let game = with_orders("every,Albion,Pay,,,Castile,1\nevery,Castile,Pay,,,Borussia,7\n");
    game.ok(RUN);
    assert_eq!(
        game.lines(FORM, "Orders", &["Turn", "Nation", "Order", "Count"])[..2],
        ["every|Albion|Pay|1", "2|Albion||"]
    );
    game.send("orders.xlsx", 0, game.read(FORM));
    game.type_in(
        "game-orders/orders.xlsx",
        "Orders",
        &[("C3", "Disband"), ("D3", "A2")],
    );
    game.ok(RUN);
    assert_eq!(
        played(&game, 2),
        [
            "Castile|Pay|7|done",
            "Albion|Pay|1|done",
            "Albion|Disband||done"
        ]
    );
    assert_eq!(game.attention(2), "");
    game.ok(RUN);
    assert_eq!(
        played(&game, 3),
        ["Castile|Pay|7|done", "Albion|Pay|1|done"]
    );
}

#[test]
fn the_first_turns_forms_offer_the_ids_that_the_run_assigns() {
    let game = Folder::with_game(&GAME.replace("A2,", ","));
    assert_has(
        &game.ok(&["forms", "game.xlsx", "--out", "forms"]),
        "Wrote 3 order forms for turn 1",
    );
    assert_eq!(
        game.run(&["forms", "game.xlsx", "--out", "forms"]).status,
        1
    );
    game.send(
        "orders.xlsx",
        0,
        game.read("forms/players/Albion/orders.xlsx"),
    );
    game.ok(RUN);
    assert_eq!(played(&game, 1), ["Albion|Pass||done"]);
    let id = game
        .table("game.xlsx", "Units")
        .texts("Type=Cavalry Brigade", "ID")
        .concat();
    assert!(!id.is_empty() && game.mentions("forms/players/Albion/orders.xlsx", &id));
}

#[test]
fn an_emptied_form_passes_and_ends_the_standing_orders() {
    let game = with_orders("every,Albion,Pay,,,Castile,1\n");
    game.ok(RUN);
    game.send("orders.xlsx", 0, game.read(FORM));
    game.type_in(
        "game-orders/orders.xlsx",
        "Orders",
        &[("C2", ""), ("G2", ""), ("H2", "")],
    );
    game.ok(RUN);
    assert_eq!(played(&game, 2), ["Albion|Pass||done"]);
    game.ok(RUN);
    assert!(played(&game, 3).is_empty() && game.attention(3).is_empty());
}

#[test]
fn a_form_shows_only_what_its_player_knows() {
    let game = with_keys();
    game.ok(RUN);
    for known in [
        "Redcoats",
        "A2",
        "Refuge",
        "Attack",
        "Cavalry Brigade",
        "Castile",
        "teapot",
    ] {
        assert!(game.mentions(FORM, known), "{known}");
    }
    for secret in ["Guards", "B1", "olive", "4711", "secret-seed"] {
        assert!(!game.mentions(FORM, secret), "{secret}");
    }
    assert!(!game.path("game-turns/0001/players/Rebels").exists());
}

#[test]
fn the_newest_submission_replaces_the_others_whatever_their_names() {
    for (minutes, count) in [([5, 9], 2), ([9, 5], 1), ([5, 5], 2)] {
        let game = with_orders("");
        game.send(
            "Albion.csv",
            minutes[0],
            format!("{HEADER}1,,Pay,Castile,1\n"),
        );
        game.send(
            "Albion (2).csv",
            minutes[1],
            format!("{HEADER}1,,Pay,Castile,2\n"),
        );
        game.ok(RUN);
        assert_eq!(played(&game, 1), [format!("Albion|Pay|{count}|done")]);
        assert_has(&game.attention(1), "were replaced by newer ones");
        game.ok(&["verify", "game.xlsx"]);
    }
}

#[test]
fn only_the_right_key_orders_and_no_key_gets_out() {
    let game = with_keys();
    let header = "Turn,Nation,Order key,Order,Target,Count\n";
    game.send(
        "a.csv",
        0,
        format!("{header}1,Albion,teapot,Pay,Castile,1\n1,Albion,,Pay,Castile,2\n"),
    );
    game.send(
        "b.csv",
        1,
        format!("{header}1,Borussia,4711,Pass\n1,Castile,,Pay,Borussia,50\n"),
    );
    game.send(
        "c.csv",
        2,
        format!("{header}1,Albion,olive,Pay,Castile,50\n1,Rebels,,Pay,Castile,5\n"),
    );
    game.ok(RUN);
    assert_eq!(
        played(&game, 1),
        [
            "Albion|Pay|1|done",
            "Albion|Pay|2|done",
            "Borussia|Pass||done"
        ]
    );
    assert_has(
        &game.attention(1),
        "b.csv, row 3|orders for Castile were refused: they have no order key",
    );
    assert_has(
        &game.attention(1),
        "c.csv, row 2|orders for Albion were refused: their order key is wrong",
    );
    assert_has(&game.attention(1), "orders for Rebels were refused");
    assert_has(&news(&game, 1, "Castile"), "refused");
    assert_eq!(news(&game, 1, "Albion"), "");
    let files = game
        .files()
        .into_keys()
        .filter(|path| path.contains("/players/") || path.contains("/public/"));
    assert_eq!(
        files
            .filter(|path| game.mentions(path, "teapot"))
            .collect::<Vec<_>>(),
        [FORM, "game-turns/0001/players/Albion/report.html"]
    );
    assert!(!format!("{:?}", game.table("game.xlsx", "Orders").rows).contains("teapot"));
}

#[test]
fn a_form_or_a_players_folder_orders_for_no_other_nation() {
    let game = with_orders("");
    game.ok(RUN);
    game.send("orders.xlsx", 0, game.read(FORM));
    let typed = [
        ("C2", "Pass"),
        ("B3", "Borussia"),
        ("C3", "Disband"),
        ("D3", "B1"),
    ];
    game.type_in("game-orders/orders.xlsx", "Orders", &typed);
    game.send(
        "Castile/x.csv",
        0,
        format!("{HEADER}2,,Pass\n2,Borussia,Pay,Castile,9\n"),
    );
    for _ in 0..2 {
        game.ok(RUN);
        assert_eq!(
            played(&game, 2),
            ["Albion|Pass||done", "Castile|Pass||done"]
        );
        assert_has(
            &game.attention(2),
            "orders for Borussia were refused: this file is Albion's",
        );
        assert_has(
            &game.attention(2),
            "orders for Borussia were refused: this file is Castile's",
        );
        game.ok(&["undo", "game.xlsx"]);
    }
}

#[test]
fn a_late_form_is_reported_and_an_early_one_waits() {
    let game = with_orders("every,Albion,Pay,,,Castile,1\n");
    game.ok(RUN);
    game.ok(RUN);
    game.send("orders.xlsx", 0, game.read(FORM));
    game.send(
        "early.csv",
        0,
        format!("{HEADER}3,Castile,Pass\n4,Castile,Pay,Albion,4\n"),
    );
    game.ok(RUN);
    assert_eq!(
        played(&game, 3),
        ["Albion|Pay|1|done", "Castile|Pass||done"]
    );
    assert_has(
        &game.attention(3),
        "Albion's orders for turn 2 came too late",
    );
    assert_has(&news(&game, 3, "Albion"), "came too late");
    assert_eq!(waiting(&game), ["early.csv"]);
    game.ok(RUN);
    assert_eq!(
        played(&game, 4),
        ["Albion|Pay|1|done", "Castile|Pay|4|done"]
    );
    assert!(waiting(&game).is_empty() && game.attention(4).is_empty());
}

#[test]
fn a_growing_export_gives_each_turn_its_newest_responses() {
    let game = with_orders("");
    let mut export = String::from(
        "Timestamp,Email Address,Your nation,Turn,Order 1,Target 1,Count 1,Order 2,Target 2,Count 2\n\
         2026/01/02 9:00:00 PM GMT+1,a@example.org,Albion,1,Pay,Castile,1,Pay,Borussia,2\n\
         2026/01/02 10:00:00 AM GMT+1,a@example.org,Albion,1,Pay,Castile,3,,,\n",
    );
    let run = |export: &str| {
        game.write("responses.csv", export);
        game.ok(&["run", "game.xlsx", "--orders", "responses.csv"]);
    };
    run(&export);
    assert_eq!(played(&game, 1), ["Albion|Pay|1|done", "Albion|Pay|2|done"]);
    export += "2026/01/03 9:00:00 AM GMT+1,b@example.org,Borussia,1,Pay,Castile,4,,,\n\
               2026/01/03 9:30:00 AM GMT+1,c@example.org,Castile,2,,,,Pay,Albion,5\n";
    run(&export);
    assert_eq!(played(&game, 2), ["Castile|Pay|5|done"]);
    assert_eq!(
        game.attention(2),
        "responses.csv, row 4|Borussia's orders for turn 1 came too late, and were not run"
    );
    run(&export);
    assert!(played(&game, 3).is_empty() && game.attention(3).is_empty());
}

#[test]
fn an_export_that_names_no_turn_is_refused() {
    let game = with_orders("");
    game.send(
        "responses.csv",
        0,
        "Timestamp,Nation,Order\n1/2/2026 10:00:00,Albion,Pass\n",
    );
    game.ok(RUN);
    assert!(played(&game, 1).is_empty());
    assert_has(
        &game.attention(1),
        "they do not say which turn they are for",
    );
}

#[test]
fn options_may_have_columns_of_their_own() {
    let game = with_orders("");
    game.send(
        "Albion.csv",
        0,
        "Turn;Order;Target;Place;Army;Plce\n1;Recruit;Militia Infantry Regiment;Camp;Levy;x\n",
    );
    game.ok(RUN);
    assert_eq!(
        game.lines("game.xlsx", "Orders", &["Options"]),
        ["army: Levy"]
    );
    assert_has(&game.attention(1), "the column \"Plce\" was not read");
}

#[test]
fn no_bad_file_stops_the_turn() {
    let game = with_orders("");
    game.ok(RUN);
    let form = game.read(FORM);
    game.send("cut.xlsx", 0, &form[..form.len() / 2]);
    game.send("empty.csv", 0, "");
    game.send(
        "noise.csv",
        0,
        (0..5000_u32)
            .map(|n| (n * n % 251) as u8)
            .collect::<Vec<_>>(),
    );
    game.send(
        "report.xlsx",
        0,
        game.read("game-turns/0001/players/Albion/report.xlsx"),
    );
    game.send("huge.csv", 0, vec![b'x'; 6 << 20]);
    game.send(
        "vast.csv",
        0,
        "Order".to_owned() + &",x".repeat(900) + &"\nPass".repeat(100_000),
    );
    game.send("photo.png", 0, "picture");
    game.send(
        "flood.csv",
        0,
        HEADER.to_owned() + &"2,Borussia,Pass\n".repeat(5001),
    );
    game.send("nobody.csv", 0, format!("{HEADER}2,Albian,Pass\n"));
    game.send(
        "long.csv",
        0,
        format!(
            "{HEADER}2,Castile,Note,{}\nsoon,Castile,Pass\n2,Castile,Pay,Albion,1",
            "x".repeat(20_000)
        ),
    );
    game.send("~$orders.xlsx", 0, "Excel's own");
    game.ok(RUN);
    assert_eq!(played(&game, 2), ["Castile|Pay|1|done"]);
    for file in [
        "cut", "empty", "noise", "report", "huge", "vast", "photo", "flood", "nobody", "long",
    ] {
        assert_has(&game.attention(2), &format!("{file}."));
    }
    assert_eq!(waiting(&game), ["huge.csv", "photo.png", "~$orders.xlsx"]);
}

#[test]
fn a_player_whose_only_order_is_refused_has_not_passed() {
    let game = with_orders("");
    game.send(
        "Castile.csv",
        0,
        format!("{HEADER}1,Castile,Note,{}", "x".repeat(20_000)),
    );
    game.ok(RUN);
    assert_eq!(played(&game, 1), ["Castile|Note||done"]);
    assert_has(
        &game.attention(1),
        "No order that was sent for this turn could be run",
    );
}

#[test]
fn a_players_formula_is_neither_run_nor_copied() {
    let game = with_orders("");
    game.ok(RUN);
    game.send("orders.xlsx", 0, game.read(FORM));
    game.type_in(
        "game-orders/orders.xlsx",
        "Orders",
        &[("C2", "Note"), ("G2", "=Game!B5")],
    );
    game.send(
        "Castile.csv",
        0,
        format!("{HEADER}2,Castile,Note,=Game!B5\n"),
    );
    game.ok(RUN);
    assert_eq!(
        game.lines("game.xlsx", "Orders", &["Order", "Target"]),
        [
            "Note|No order that was sent for this turn could be run",
            "Note|=Game!B5"
        ]
    );
    assert_has(&game.attention(2), "an order of Albion was not run");
}

#[test]
fn a_run_to_a_folder_leaves_the_submissions_and_no_run_takes_the_game_for_one() {
    let game = Folder::with_game(GAME);
    game.send("Albion.csv", 0, format!("{HEADER}1,,Pass\n"));
    game.ok(&["run", "game.xlsx", "--out", "trial"]);
    assert_eq!(
        game.lines("trial/game.xlsx", "Orders", &["Order"]),
        ["Pass"]
    );
    let files = game.files();
    for orders in [".", "game.xlsx", "nowhere"] {
        assert_eq!(
            game.run(&["run", "game.xlsx", "--orders", orders]).status,
            1,
            "{orders}"
        );
    }
    assert!(game.files() == files && waiting(&game) == ["Albion.csv"]);
}

#[test]
fn a_file_that_waits_runs_each_of_its_rows_once() {
    let game = with_orders("");
    game.send(
        "all.csv",
        0,
        format!("{HEADER},Albion,Pay,Castile,2\nevery,Borussia,Pay,Castile,3\n3,Castile,Pass\n"),
    );
    game.ok(RUN);
    game.send("Borussia.csv", 1, format!("{HEADER}2,Borussia,Pass\n"));
    game.ok(RUN);
    game.ok(RUN);
    assert_eq!(
        played(&game, 1),
        [
            "Albion|Pay|2|done",
            "Borussia|Pay|3|done",
            "Borussia|Pass||done"
        ]
    );
    assert_eq!(
        [played(&game, 2), played(&game, 3)],
        [["Borussia|Pass||done"], ["Castile|Pass||done"]]
    );
    assert!(
        waiting(&game).is_empty() && !(game.attention(2) + &game.attention(3)).contains("too late")
    );
}

#[test]
fn a_newer_file_replaces_the_orders_for_later_turns_too() {
    let game = with_orders("");
    game.send(
        "a.csv",
        0,
        format!("{HEADER}1,Albion,Pass\n2,Albion,Pay,Castile,5\n"),
    );
    game.send("b.csv", 1, format!("{HEADER}1,Albion,Pass\n"));
    game.ok(RUN);
    assert!(waiting(&game).is_empty() && !game.attention(1).contains("early"));
}

#[test]
fn each_row_of_an_export_needs_its_key_and_an_empty_one_is_a_pass() {
    let game = with_keys();
    let export = "Zeitstempel,Turn,Nation,Order key,Order,Target,Count\n\
        2026-01-31 10:00,1,Albion,teapot,Pay,Castile,5\n2026-01-31 10:00,1,Albion,,Pay,Castile,9\n\
        2026-01-31 10:01,1,Castile,olive,Pay,Albion,7\n2026-01-31 10:02,1,Castile,olive,,,\n\
        2026-01-31 10:03,one,Borussia,4711,Pass,,\n";
    for _ in 0..3 {
        game.send("responses.csv", 0, export);
        game.ok(RUN);
    }
    assert_eq!(
        played(&game, 1),
        ["Albion|Pay|5|done", "Castile|Pass||done"]
    );
    assert_has(&game.attention(1), "they do not say which turn");
    assert_eq!([game.attention(2), game.attention(3)], ["", ""]);
}

#[test]
fn a_folder_orders_only_for_its_nation_whatever_is_in_the_names() {
    let game = Folder::with_game(&GAME.replace("Rebels,5,0,2.5,npc,", "Albion - North,5\nA/B,5"));
    game.send(
        "Albion/North.csv",
        0,
        format!("{HEADER}1,Albion - North,Pay,Albion,1\n"),
    );
    game.send(
        "A_B/orders.csv",
        0,
        format!("{HEADER}1,Castile,Pay,A/B,1\n1,A/B,Pass\n"),
    );
    game.ok(RUN);
    assert_eq!(played(&game, 1), ["A/B|Pass||done"]);
}

#[test]
fn a_standing_order_can_be_replaced_in_turn_0() {
    let game = Folder::with_game(&format!(
        "{}every,Albion,Pay,,,Castile,3\n",
        GAME.replace("Turn,1", "Turn,0")
    ));
    game.send("Albion.csv", 0, format!("{HEADER}0,Albion,Pass\n"));
    game.ok(RUN);
    game.ok(RUN);
    assert_eq!(
        (played(&game, 0), played(&game, 1)),
        (vec!["Albion|Pass||done".into()], vec![])
    );
}
