use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const NATIONS: [&str; 4] = ["Aegis", "Boreal", "Cult", "Dusk"];
const THEATRE: [&str; 3] = ["Anbar", "Babil", "Diyala"];

/// A war in three places, from `war`, and from `secrets` all that Cult keeps to itself in two others.
///
/// Cult is covert, and Dusk partly so. No unit has an ID, and the secret rows stand first, so that they shift
/// every assigned ID and every row number.
fn game(rules: &str, war: u64, secrets: u64) -> String {
    let mut war = ChaCha8Rng::seed_from_u64(war);
    let mut secret = ChaCha8Rng::seed_from_u64(secrets);
    let kind = if rules == "regiments" {
        "Infantry Brigade"
    } else {
        ""
    };
    let mut units = String::new();
    let mut orders = String::new();
    for _ in 0..secret.random_range(1..6) {
        units += &format!("Cult,{kind},Far,{},Sleepers,\n", secret.random_range(1..9));
    }
    for _ in 0..secret.random_range(0..4) {
        let choices = [
            "Move,Sleepers,Far,Farther,,",
            "Move,Sleeprs,Far,Farther,,",
            "Note,,,,a plot,",
            "Fly,,,,,",
        ];
        orders += &format!("Cult,{}\n", choices[secret.random_range(0..choices.len())]);
    }
    units += &format!("Aegis,{kind},Far,1,,\nBoreal,{kind},Farther,2,,\n");
    for (nation, place) in NATIONS
        .iter()
        .flat_map(|nation| THEATRE.map(|place| (nation, place)))
    {
        for _ in 0..war.random_range(1..3) {
            let covert = if *nation == "Dusk" && war.random_bool(0.5) {
                "yes"
            } else {
                ""
            };
            units += &format!(
                "{nation},{kind},{place},{},{place} army,{covert}\n",
                war.random_range(1..4)
            );
        }
    }
    for (index, nation) in NATIONS.iter().enumerate() {
        let place = THEATRE[war.random_range(0..3)];
        let target = NATIONS[(index + war.random_range(1..4)) % 4];
        orders += &format!(
            "{nation},Attack,{place} army,,{place},{target},\n{nation},Disband,Sleeper,,,,\n"
        );
    }
    let money = secret.random_range(100..9_000);
    let key = secret.random::<u32>();
    format!(
        "[Game]\nSetting,Value\nRules,{rules}\nSeed,a seed that nobody could ever guess\nMaps,svg\n\
         [Nations]\nNation,Covert,Treasury,Order key,Notes,{limit}\n\
         Aegis,,50,,,\nBoreal,,50,,{key},\nCult,yes,{money},{key},,9\nDusk,,50,,,\n\
         [Places]\nPlace,Neighbours\nAnbar,Babil; Diyala\nBabil,Diyala\nDiyala,\nFar,Farther\nFarther,\n\
         [Units]\nNation,Type,Place,Count,Army,Covert\n{units}\
         [Orders]\nNation,Order,Units,From,Place,Target,Count\n{orders}\
         [Adjustments]\nWho,Column,Change,Reason\nCult,Treasury,+{money},secret {key}\n",
        limit = if rules == "firepower" {
            "Orders per turn"
        } else {
            "Rank"
        },
    )
}

fn assert_same_but_for_cult(one: &Reports, other: &Reports, which: &str) {
    assert_eq!(one.paths(), other.paths());
    assert!(one.paths().contains(&"players/Aegis/report.html"));
    for (path, bytes) in &one.0 {
        let may_know = path.starts_with("results.") || path.starts_with("players/Cult/");
        assert!(
            may_know || *bytes == other.0[path],
            "{path} gives a secret away in {which}"
        );
    }
    assert_ne!(
        one.0["players/Cult/report.xlsx"], other.0["players/Cult/report.xlsx"],
        "{which}"
    );
}

#[test]
fn a_secret_that_nobody_witnessed_changes_no_byte_of_anybody_elses_files() {
    for rules in ["firepower", "regiments"] {
        let mut unknown_parties = 0;
        for war in 0..12 {
            let maps = if war == 0 { "Maps,both" } else { "Maps,svg" };
            let [one, other] = [100, 200]
                .map(|n| Reports::of(&game(rules, war, n + war).replace("Maps,svg", maps)));
            assert_same_but_for_cult(&one, &other, &format!("{rules} {war}"));
            unknown_parties += one
                .text("public/report.xlsx")
                .matches("unknown forces")
                .count();
        }
        assert!(
            unknown_parties > 0,
            "no game of {rules} had a battle against hidden units"
        );
    }
}

#[test]
fn what_the_gm_alone_is_told_changes_no_other_file() {
    with_played(&game("regiments", 1, 1), |played| {
        let edits = [Edit {
            sheet: "Units".into(),
            row: 2,
            column: "Count".into(),
            was: "1".into(),
            now: "2".into(),
        }];
        let history: Vec<Standing> = standings(played.outcome)
            .into_iter()
            .filter(|standing| standing.nation == "Cult")
            .map(|standing| Standing {
                turn: 0,
                ..standing
            })
            .collect();
        let warnings = [Problem::warning("a doubt").at("Units!A2")];
        let plain = Reports::written(&played);
        let told = Played {
            edits: &edits,
            history: &history,
            warnings: &warnings,
            order_rows: &|_| Some(77),
            ..played
        };
        let told = Reports::written(&told);
        let changed: Vec<&str> = plain
            .paths()
            .into_iter()
            .filter(|&path| plain.0[path] != told.0[path])
            .collect();
        // A nation's own past is in its charts.
        assert_eq!(
            changed,
            ["players/Cult/report.html", "results.html", "results.xlsx"]
        );
    });
}

/// Aegis attacks Cult at Anbar with the rows of its own that `units` gives.
fn ambush(rules: &str, units: &str) -> Reports {
    Reports::of(&format!(
        "[Game]\nSetting,Value\nRules,{rules}\nSeed,a seed that nobody could ever guess\nMaps,svg\n\
         [Nations]\nNation\nAegis\nCult\nBoreal\n[Places]\nPlace,Neighbours\nAnbar,Babil\nBabil,\n\
         [Units]\nID,Name,Nation,Type,Place,Count,Covert\n{units}\n\
         [Orders]\nNation,Order,Units,Place,Target\nAegis,Attack,A1,Anbar,Cult\n"
    ))
}

#[test]
fn hidden_units_that_only_stood_behind_open_ones_leave_no_trace() {
    let open = "A1,,Aegis,,Anbar,1,\nC1,,Cult,,Anbar,3,";
    let [bare, backed] =
        [open, &format!("{open}\nC2,,Cult,,Anbar,5,yes")].map(|units| ambush("firepower", units));
    assert_same_but_for_cult(&bare, &backed, "a battle that the open units win alone");
}

#[test]
fn a_party_of_hidden_units_is_unknown_forces_to_all_but_itself_and_the_gm() {
    let reports = ambush(
        "regiments",
        "A1,,Aegis,Infantry Brigade,Anbar,2,\nC1,Shades,Cult,Cavalry Brigade,Anbar,2,yes",
    );
    let parties = |path: &str| reports.columns(path, "Battles", &["Nation"]);
    assert_eq!(parties("results.xlsx"), ["Aegis", "Cult"]);
    assert_eq!(parties("players/Cult/report.xlsx"), ["Aegis", "Cult"]);
    assert_eq!(
        parties("players/Aegis/report.xlsx"),
        ["Aegis", "unknown forces"]
    );
    assert_eq!(parties("public/report.xlsx"), ["Aegis", "unknown forces"]);
    assert!(parties("players/Boreal/report.xlsx").is_empty());
    for sheet in ["Workings", "Dice"] {
        let rows = reports.table("players/Aegis/report.xlsx", sheet);
        assert!(
            !rows.is_empty() && !format!("{rows:?}").contains("Cult"),
            "{rows:?}"
        );
    }
    assert!(
        reports
            .text("public/post.wiki")
            .contains("Aegis attacked unknown forces")
    );
}

#[test]
fn the_hidden_part_of_a_party_shows_in_no_working_and_no_roll() {
    let units = "A1,,Aegis,Infantry Brigade,Anbar,4,\n,Shades,Cult,Cavalry Brigade,Anbar,2,yes\n,,Cult,Infantry Brigade,Anbar,2,";
    let reports = ambush("regiments", units);
    let gm = reports.text("results.xlsx");
    let aegis = reports.text("players/Aegis/report.xlsx");
    for secret in ["Shades", "Cavalry", "CUL#", "nobody could ever guess"] {
        assert!(!aegis.contains(secret), "{secret}");
    }
    assert!(gm.contains("Shades") && gm.contains("CUL#2"));
    let subjects = reports.columns(
        "players/Aegis/report.xlsx",
        "Workings",
        &["Subject", "Unit"],
    );
    assert!(
        subjects.contains(&"unit 1 | Infantry Brigade".to_owned()),
        "{subjects:?}"
    );
    let positions = reports.columns("players/Aegis/report.xlsx", "Dice", &["Position"]);
    assert!(!positions.is_empty() && positions.iter().all(String::is_empty));
}

#[test]
fn a_row_that_changes_hands_does_not_bring_its_old_nations_count_of_rows() {
    let gift = |sleepers: usize| {
        Reports::of(&format!(
            "[Game]\nSetting,Value\nRules,firepower\nSeed,a seed that nobody could ever guess\n\
             [Nations]\nNation,Covert\nAegis,\nCult,yes\n[Units]\nNation,Name\n{}Cult,Gift\n\
             [Orders]\nNation,Order,Units,Target\nCult,Cede,Gift,Aegis\n",
            "Cult,Sleeper\n".repeat(sleepers)
        ))
    };
    assert_same_but_for_cult(&gift(1), &gift(4), "a gift");
    assert_eq!(
        gift(1).columns("players/Aegis/report.xlsx", "Roster", &["ID", "Change"]),
        ["AEG#1 | changed hands"]
    );
}

#[test]
fn a_secret_nation_or_type_shows_in_no_hint_colour_or_id() {
    let game = |above: &str, types: &str| {
        format!(
            "[Game]\nSetting,Value\nRules,regiments\nSeed,secrecy\nMaps,svg\n[Nations]\nNation,Status,Covert\n{above}Austria\nBavaria\n\
             [Unit Types]\nType,Men,Class\n{types}[Places]\nPlace,Owner\nVienna,Austria\n[Units]\nNation,Type,Place\nAustria,Fort,Vienna\n\
             [Orders]\nNation,Order,Target,Count,Place\nAustria,Pay,Auspexx,1\nAustria,Recruit,Deathra,1,Vienna"
        )
    };
    let open_files = |case: &str| {
        Vec::from_iter(
            Reports::of(case)
                .0
                .into_iter()
                .filter(|(path, _)| path.contains('/')),
        )
    };
    assert!(
        open_files(&game("", "")) == open_files(&game("Auspex,npc,yes\n", "Deathray,10,militia\n"))
    );
}

#[test]
fn the_story_of_a_battle_does_not_count_its_hidden_units() {
    let case = "[Game]\nSetting,Value\nRules,regiments\nSeed,secrecy\nDice,highest\n[Nations]\nNation\nA\nB\n[Units]\n\
        Nation,Type,Count,Covert\nA,Infantry Brigade,20\nB,Infantry Brigade,1\nB,Infantry Brigade,6,yes\n[Orders]\nNation,Order,Target\nA,Attack,B";
    let story = |case: &str| {
        testing::play_in_memory(case, 1).unwrap()[0].record.battles[0]
            .story
            .join(" ")
    };
    assert!(!story(case).contains('%') && story(&case.replace(",yes", "")).contains('%'));
}
