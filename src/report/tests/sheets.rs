use super::*;
use crate::turn::Die;

pub const GAME: &str = "\
[Game]
Setting,Value
Name,Narva
Rules,regiments
Seed,a seed that nobody could ever guess
Year,1700
Season,autumn
Maps,none
[Nations]
Nation,Treasury,Income,Status
Sweden,10,2,
Russia,5,1,
Poland,1,,npc
Denmark,,,
[Places]
Place,Owner,Neighbours
Reval,Sweden,Narva
Narva,Sweden,Pskov
Pskov,Russia,
[Units]
ID,Nation,Type,Count,Place
S1,Sweden,Infantry Brigade,4,Reval
S2,Sweden,Light Infantry Regiment,30,Reval
R1,Russia,Infantry Brigade,2,Narva
[Orders]
Nation,Order,Units,Place,Target,Count
Russia,Pay,,,Poland,1.5
Sweden,Attack,S1,Narva,Russia,
Sweden,Recruit,,Reval,Depot,
Sweden,Move,S2,Pskof,,
[Adjustments]
Who,Column,Change,Reason
Sweden,Treasury,+3,a subsidy
";

#[test]
fn each_reader_gets_its_files_and_the_maps_that_the_game_asks_for() {
    let plain = Reports::of(GAME);
    let public = [
        "public/post.bbcode",
        "public/post.md",
        "public/post.wiki",
        "public/report.html",
        "public/report.xlsx",
        "results.html",
        "results.xlsx",
    ];
    assert_eq!(plain.paths()[9..], public);
    assert!(plain.paths().iter().all(|path| !path.contains("Poland")));
    let pictures = |maps: &str| {
        let reports = Reports::of(&GAME.replace("Maps,none", maps));
        let is_picture =
            |path: &&str| path.starts_with("public/map") || path.starts_with("players/Sweden/map");
        assert!(
            reports
                .book("results.xlsx")
                .sheet_names()
                .contains(&"Full map".to_owned())
        );
        reports
            .paths()
            .into_iter()
            .filter(is_picture)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        pictures(""),
        "players/Sweden/map.png public/map.png public/map.svg"
    );
    assert_eq!(
        pictures("Maps,png"),
        "players/Sweden/map.png public/map.png"
    );
    assert_eq!(
        pictures("Maps,svg"),
        "players/Sweden/map.svg public/map.svg"
    );
    assert_eq!(
        plain.book("public/report.xlsx").sheet_names(),
        ["Summary", "Battles", "Map", "News", "About"]
    );
}

#[test]
fn the_gm_sees_the_sheets_rows_and_a_player_counts_its_own_orders() {
    let reports = Reports::of(GAME);
    let orders = |path: &str| reports.columns(path, "Orders", &["Row", "Order", "Status"]);
    assert_eq!(orders("results.xlsx")[3], "5 | Move | rejected");
    assert_eq!(
        orders("players/Sweden/report.xlsx"),
        [
            "1 | Attack | done",
            "2 | Recruit | done",
            "3 | Move | rejected"
        ]
    );
    assert!(
        reports
            .text("players/Sweden/post.md")
            .contains("- **Rejected:** Move S2 to Pskof. Place: ")
    );
}

#[test]
fn treasuries_add_up_and_the_ledger_says_why() {
    let reports = Reports::of(GAME);
    for row in reports
        .table("results.xlsx", "Treasury")
        .iter()
        .filter(|row| row["Nation"] != "Denmark")
    {
        let [opening, income, spent, maintenance, other, closing] =
            view::Treasury::SUMS.map(|sum| row[sum].parse::<f64>().unwrap());
        assert!(
            (opening + income - spent - maintenance + other - closing).abs() < 1e-9,
            "{row:?}"
        );
    }
    let ledger = reports.columns(
        "results.xlsx",
        "Ledger",
        &["Nation", "Column", "Amount", "For"],
    );
    assert_eq!(
        ledger[..3],
        [
            "Sweden | Spent | 2 | 1 × Depot",
            "Sweden | Other | 3 | a subsidy",
            "Russia | Other | -1.5 | paid to Poland"
        ]
    );
    assert_eq!(
        reports.columns("results.xlsx", "Changes", &["Who", "Why", "Source"]),
        ["Sweden | a subsidy | Adjustments!C2"]
    );
    assert!(
        !reports
            .text("players/Sweden/report.xlsx")
            .contains("a subsidy")
    );
}

#[test]
fn the_roster_says_what_became_of_each_row() {
    let roster = Reports::of(&GAME.replace("Maps,none", "Maps,none\nDice,lowest"));
    let roster = roster.columns(
        "players/Sweden/report.xlsx",
        "Roster",
        &["ID", "Maintenance", "Change"],
    );
    assert_eq!(roster[1..], ["S2 | 3 | ", "SWE#1 | 0 | new"]);
    let moved = Reports::of(
        &GAME
            .replace("Pskof", "Narva")
            .replace("Sweden,Attack,S1,Narva,Russia,\n", ""),
    );
    assert_eq!(
        moved.columns("results.xlsx", "Roster", &["Change"])[1],
        "came from Reval"
    );
}

#[test]
fn a_player_can_check_every_roll_of_its_battle_against_the_published_key() {
    let reports = Reports::of(GAME);
    let about = reports.table("public/report.xlsx", "About");
    let hex = &about.iter().find(|row| row["Item"] == "Dice key").unwrap()["Value"];
    let key = std::array::from_fn(|index| u8::from_str_radix(&hex[index * 2..][..2], 16).unwrap());
    let rolls = reports.table("players/Russia/report.xlsx", "Dice");
    assert!(rolls.len() > 5 && reports.text("public/post.md").contains(hex));
    for roll in rolls {
        let result =
            Die::sides(10).result(&key, &roll["Stream"], roll["Position"].parse().unwrap());
        assert_eq!(
            (roll["Die"].as_str(), result.to_string()),
            ("d10", roll["Result"].clone())
        );
    }
}

#[test]
fn every_report_has_the_date_the_house_procedure_and_word_of_a_rerun() {
    let reports = with_played(GAME, |played| {
        Reports::written(&Played {
            is_rerun: true,
            ..played
        })
    });
    for path in reports.paths() {
        for words in [
            "Narva: Turn 1, autumn 1700",
            "house procedure",
            "ran it again",
            "Ground Units",
        ] {
            assert!(
                reports.text(path).contains(words),
                "{path} does not say {words}"
            );
        }
    }
}

#[test]
fn the_files_are_the_same_with_any_number_of_threads() {
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| Reports::of(&GAME.replace("Maps,none", "")).0)
    };
    assert!(on(1) == on(4));
}

#[test]
fn the_charts_draw_on_every_turn_so_far() {
    let reports = with_played(GAME, |played| {
        let earlier = |standing: Standing| Standing {
            turn: 0,
            treasury: Some(7.5),
            ..standing
        };
        let history: Vec<Standing> = standings(played.outcome).into_iter().map(earlier).collect();
        Reports::written(&Played {
            history: &history,
            ..played
        })
    });
    let history = reports.columns(
        "results.xlsx",
        "History",
        &["Measure", "Nation", "Turn 0", "Turn 1"],
    );
    assert!(
        history.contains(&"Treasury | Poland | 7.5 | 2.5".to_owned()),
        "{history:?}"
    );
    let parts = zip::ZipArchive::new(Cursor::new(&reports.0["results.xlsx"])).unwrap();
    assert!(parts.index_for_name("xl/charts/chart3.xml").is_some());
}

#[test]
fn the_summary_is_a_short_text_and_json_with_numbers() {
    let summary = with_played(GAME, |played| Summary::of(&played));
    let text = summary.to_string();
    for line in [
        "Narva: Sweden attacked Russia",
        "4 orders: 3 done, 1 rejected",
        "row 5, Sweden",
        "from Denmark",
    ] {
        assert!(text.contains(line), "{line} is not in {text}");
    }
    let json = serde_json::to_value(&summary).unwrap();
    assert_eq!(
        (
            &json["orders"]["rejected"],
            &json["treasuries"][2]["closing"]
        ),
        (&1.into(), &2.5.into())
    );
}

#[test]
fn only_the_gm_is_told_the_cell_behind_a_line() {
    let reports = Reports::of(&format!(
        "{GAME}[House Rules]\nRule,Value\nshattered,30\nshattered in a rout,30\n"
    ));
    let sources = reports.columns("results.xlsx", "Workings", &["Sources"]);
    assert!(
        sources
            .iter()
            .any(|source| source.contains("House Rules!B")),
        "{sources:?}"
    );
    assert!(
        !reports
            .text("players/Russia/report.xlsx")
            .contains("House Rules")
    );
}
