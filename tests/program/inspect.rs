//! `check`, `odds` and `explain`.

use serde_json::{Value, json};

use crate::folder::{Folder, rule_sets};

pub const GAME: &str = "[Game]\nSetting,Value\nName,Channel\nRules,regiments\nSeed,a seed that is long enough\n\
    [Nations]\nNation,Treasury\nAlbion,10\nGaul,777\n\
    [Places]\nPlace,Owner,Neighbours\nDover,Albion,Calais\nCalais,Gaul,\n\
    [Units]\nID,Nation,Type,Count,Place\nA1,Albion,Cavalry Regiment,4,Dover\nG1,Gaul,Cavalry Regiment,3,Calais\n\
    [Orders]\nNation,Order,Units,Place,Target\nAlbion,Attack,A1,Calais,Gaul\nAlbion,Move,A1,Dovr,\n";

fn document(folder: &Folder, args: &[&str]) -> Value {
    serde_json::from_str(&folder.ok(&[args, &["--json"]].concat())).unwrap()
}

#[test]
fn check_lists_what_would_be_rejected_and_writes_nothing() {
    let folder = Folder::with_game(GAME);
    let before = folder.files();
    let text = folder.ok(&["check", "game.xlsx"]);
    assert!(
        ["Orders!D3", "did you mean \"Dover\"?", "from Gaul"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    let check = document(&folder, &["check", "game.xlsx"]);
    assert_eq!(
        (&check["rejected"][0]["row"], &check["silent"]),
        (&json!(3), &json!(["Gaul"]))
    );
    assert_eq!(check["bills"][0]["maintenance"], 1.0);
    assert_eq!(
        (
            folder.files(),
            std::fs::read_dir(folder.path("")).unwrap().count()
        ),
        (before, 1)
    );
}

#[test]
fn a_mistake_is_status_1_with_its_cell() {
    let folder = Folder::with_game(&GAME.replace("Regiment,3", "Regiment,lots"));
    for command in ["check", "odds"] {
        let ran = folder.run(&[command, "game.xlsx", "--quiet"]);
        assert!(
            ran.status == 1 && ran.stderr.contains("Units!D3"),
            "{ran:?}"
        );
    }
}

#[test]
fn check_warns_of_what_could_not_be_written_back_even_if_only_with_some_dice() {
    // Guns change hands when their side is routed.
    let case = GAME.replace(
        "[Orders]",
        "G2,=Nations!A3,Artillery Company,1,Calais\n[Orders]",
    );
    for (attackers, is_by_dice) in [("40", false), ("2", true)] {
        let folder =
            Folder::with_game(&case.replace("Regiment,4", &format!("Regiment,{attackers}")));
        let check = document(&folder, &["check", "game.xlsx"]);
        let warnings = check["problems"].as_array().unwrap();
        let warning = warnings
            .iter()
            .find(|warning| warning.to_string().contains("B4"));
        assert_eq!(warning.unwrap()["depends_on_dice"], is_by_dice, "{check}");
    }
}

#[test]
fn check_finds_a_mistake_that_comes_up_only_with_some_dice() {
    let case = GAME.replace(
        "Treasury\nAlbion,10\nGaul,777",
        "Treasury,Abilities\nAlbion,10,Risky\nGaul,777,",
    );
    let folder = Folder::with_game(&case);
    folder.write(
        "scripts/risky.rhai",
        "fn turn_end(me) { if chance(3, \"luck\") { print(1 / 0); } }",
    );
    let ran = folder.run(&["check", "game.xlsx"]);
    assert_eq!(ran.status, 1, "{ran:?}");
    assert!(ran.stderr.contains("risky.rhai:1"), "{ran:?}");
    assert!(ran.stderr.contains("only with some dice"), "{ran:?}");
}

#[test]
fn check_sees_the_orders_that_players_have_sent_in() {
    let folder = Folder::with_game(GAME);
    folder.write(
        "sent/gaul.csv",
        "Turn,Nation,Order,Units,Place\n1,Gaul,Move,G1,Pariss\n",
    );
    let check = document(&folder, &["check", "game.xlsx", "--orders", "sent"]);
    assert_eq!(
        json!([check["silent"], check["rejected"][1]["nation"]]),
        json!([[], "Gaul"])
    );
}

#[test]
fn explain_tells_of_the_last_turn_or_an_earlier_one_with_the_dice_that_were_rolled() {
    let folder = Folder::with_game(GAME);
    assert_eq!(folder.run(&["explain", "game.xlsx", "Calais"]).status, 1);
    folder.ok(&["run", "game.xlsx"]);
    folder.ok(&["run", "game.xlsx"]);
    let before = folder.files();
    assert!(
        folder
            .run(&["explain", "game.xlsx", "battle", "1"])
            .stderr
            .contains("turn 2 had no battle 1")
    );
    let battle = document(&folder, &["explain", "game.xlsx", "Calais", "--turn", "1"]);
    let listed = |value: &Value| value.as_array().unwrap().clone();
    let dice = listed(&battle["topics"][0]["sections"])
        .into_iter()
        .flat_map(|section| listed(&section["dice"]));
    let results: Vec<String> = dice
        .flat_map(|rolls| listed(&rolls["results"]))
        .map(|roll| roll.to_string())
        .collect();
    assert_eq!(
        results,
        folder
            .table("game-turns/0001/results.xlsx", "Dice")
            .texts("", "Result")
    );
    assert!(
        folder
            .ok(&["explain", "game.xlsx", "Gaul", "--turn", "1"])
            .contains("777")
    );
    assert!(
        !folder
            .ok(&[
                "explain",
                "game.xlsx",
                "Gaul",
                "--turn",
                "1",
                "--as",
                "Albion"
            ])
            .contains("777")
    );
    assert_eq!(folder.files(), before);
}

#[test]
fn a_mistake_in_the_archive_is_kept_from_a_player() {
    let folder = Folder::with_game(GAME);
    let spoilt = Folder::with_game(&GAME.replace("777", "a secret hoard"));
    folder.ok(&["run", "game.xlsx"]);
    folder.write("game-turns/0001/before.xlsx", &spoilt.files()["game.xlsx"]);
    let ran = folder.run(&["explain", "game.xlsx", "Calais", "--as", "Albion"]);
    assert!(
        ran.status == 1 && !ran.stderr.contains("hoard") && !ran.stderr.contains("Nations"),
        "{ran:?}"
    );
}

#[test]
fn check_warns_of_a_workbook_that_is_open() {
    let folder = Folder::with_game(GAME);
    folder.write("~$game.xlsx", "");
    assert!(
        folder
            .ok(&["check", "game.xlsx"])
            .contains("only what has been saved")
    );
}

#[test]
fn odds_depend_on_neither_the_seed_nor_the_threads() {
    let odds = |case: &str, threads: &str| {
        let folder = Folder::with_game(case);
        let mut command = folder.command(&["odds", "game.xlsx", "--runs", "500", "--json"]);
        let output = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(output.stderr.is_empty());
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let found = odds(GAME, "1");
    assert_eq!(found, odds(&GAME.replace("a seed", "another seed"), "4"));
    let battle = &found["battles"][0];
    let named = json!([
        found["runs"],
        battle["place"],
        battle["attacker"],
        battle["defender"]
    ]);
    assert_eq!(named, json!([500, "Calais", "Albion", "Gaul"]));
    let shares =
        ["attacker_wins", "draw", "defender_wins"].map(|share| battle[share].as_f64().unwrap());
    assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-9 && shares[0] > shares[2]);
    assert!(battle["defender_losses"].as_f64() > battle["attacker_losses"].as_f64());
}

#[test]
fn odds_go_to_a_workbook_with_charts_and_never_over_the_game() {
    let folder = Folder::with_game(GAME);
    let call = ["odds", "game.xlsx", "--runs", "200", "--out", "odds.xlsx"];
    folder.ok(&call);
    let odds = document(&folder, &call);
    let written = folder
        .table("odds.xlsx", "Odds")
        .texts("Place=Calais", "Attacker wins");
    assert_eq!(written, [odds["battles"][0]["attacker_wins"].to_string()]);
    let book =
        zip::ZipArchive::new(std::fs::File::open(folder.path("odds.xlsx")).unwrap()).unwrap();
    assert!(book.index_for_name("xl/charts/chart2.xml").is_some());

    let before = folder.files();
    assert_eq!(
        folder
            .run(&["odds", "game.xlsx", "--out", "game.xlsx"])
            .status,
        1
    );
    assert_eq!(folder.files(), before);
}

#[test]
fn every_sample_is_checked_and_gets_odds() {
    for rules in rule_sets() {
        let folder = Folder::with_copy(&format!("sheets/{rules}.xlsx"));
        let check = document(&folder, &["check", "game.xlsx"]);
        let odds = document(
            &folder,
            &["odds", "game.xlsx", "--runs", &check["trials"].to_string()],
        );
        assert_eq!(
            check["battles"],
            odds["battles"].as_array().unwrap().len(),
            "{rules}"
        );
    }
}
