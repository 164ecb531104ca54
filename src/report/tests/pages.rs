//! What the web pages say, and what they hand to their script. `tests/browser` drives the script itself.

use serde_json::{Value, json};

use super::sheets::GAME;
use super::*;

const SWEDEN: &str = "players/Sweden/report.html";
const DATA: &str = "<script type=application/json id=data>";

/// All that a page shows with scripts off.
fn shown(reports: &Reports, path: &str) -> String {
    let page = reports.text(path);
    let (_, body) = page.split_once("<body>").unwrap();
    body.split_once(DATA).unwrap().0.to_owned()
}

fn script_data(reports: &Reports, path: &str) -> Value {
    let page = reports.text(path);
    let (_, rest) = page.split_once(DATA).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn assert_in_order(text: &str, phrases: &[&str]) {
    let mut rest = text;
    for phrase in phrases {
        let found = rest.split_once(phrase);
        rest = found
            .unwrap_or_else(|| panic!("\"{phrase}\" is not next in {text}"))
            .1;
    }
}

#[test]
fn a_players_page_opens_on_the_deadline_what_happened_and_what_went_wrong() {
    let reports = Reports::of(&GAME.replace("Maps,none", "Maps,svg\nDue,2999-01-31 21:00"));
    let phrases = [
        "Orders for turn 2 are due by Thursday 2999-01-31 21:00",
        "Battle of Narva:",
        "<li class=bad><b>Rejected:</b> Move S2 to Pskof",
        "<svg id='picture'",
        "<summary>The working",
        "S2: 30 × Light Infantry Regiment",
        "In hand now",
        "Over the turns",
        "Orders for turn 2</h2>",
    ];
    assert_in_order(&shown(&reports, SWEDEN), &phrases);
    let for_gm = [
        "Needs your attention",
        "none came from Denmark",
        "Sweden, row 5. Rejected:",
    ];
    assert_in_order(&shown(&reports, "results.html"), &for_gm);
    assert!(!shown(&reports, "public/report.html").contains("In hand"));
    assert_eq!(
        script_data(&reports, "public/report.html")["choices"],
        Value::Null
    );
}

#[test]
fn the_setting_pages_turns_them_off_and_a_gms_own_value_there_does_no_harm() {
    for (setting, pages) in [
        ("Pages,None", 0),
        ("Pages,no", 0),
        ("Pages,12", 5),
        ("Wages,3", 5),
    ] {
        let reports = Reports::of(&GAME.replace("Maps,none", &format!("Maps,none\n{setting}")));
        let written = reports
            .paths()
            .into_iter()
            .filter(|path| path.ends_with(".html"));
        assert_eq!(written.count(), pages, "{setting}");
        assert!(!reports.text("results.xlsx").contains("Pages"), "{setting}");
    }
}

#[test]
fn a_players_chart_has_its_own_past_and_no_other_nations() {
    let reports = with_played(GAME, |played| {
        let earlier = standings(played.outcome).into_iter().zip([777.0, 888.0]);
        let history = Vec::from_iter(earlier.map(|(now, money)| Standing {
            turn: 0,
            treasury: Some(money),
            ..now
        }));
        Reports::written(&Played {
            history: &history,
            ..played
        })
    });
    let page = shown(&reports, SWEDEN);
    assert!(page.contains("<td>Turn 0</td><td class=right>777</td>") && !page.contains(">888<"));
}

#[test]
fn an_army_is_ordered_by_its_name_only_where_that_means_just_its_units_in_one_place() {
    let reports = Reports::of(
        "[Game]\nSetting,Value\nRules,firepower\nSeed,pages\nMaps,none\n[Nations]\nNation,Order key\nSweden,tre kronor\n\
         [Places]\nPlace\nReval\nNarva\n[Units]\nID,Nation,Place,Army,Name\nS1,Sweden,Reval,Split\nS2,Sweden,Narva,Split\n\
         S3,Sweden,Narva,Split\nS4,Sweden,Narva,Whole\nS5,Sweden,Narva,Guards\nS6,Sweden,Narva,Whole,Guards\n\
         [Orders]\nTurn,Nation,Order,Target\nevery,Sweden,Note,hello",
    );
    let choices = &script_data(&reports, SWEDEN)["choices"];
    let forces = choices["forces"].as_array().unwrap().iter();
    let armies = forces.filter(|force| force["isInArmy"] == false);
    let cells = Vec::from_iter(armies.map(|army| json!([army["name"], army["units"]])));
    let expected = json!([
        ["Split", "S1"],
        ["Guards", "S5"],
        ["Split", "S2; S3"],
        ["Whole", "Whole"]
    ]);
    assert_eq!(json!(cells), expected);
    assert_eq!(choices["key"], "tre kronor");
    assert_eq!(choices["standing"][0]["Target"], "hello");
}

#[test]
fn a_long_roster_stops_short_and_says_where_the_rest_is() {
    let units = "Sweden\n".repeat(503);
    let reports = Reports::of(&format!(
        "[Game]\nSetting,Value\nRules,firepower\nSeed,pages\n[Nations]\nNation\nSweden\n[Units]\nNation\n{units}"
    ));
    assert!(shown(&reports, SWEDEN).contains("The Roster sheet of report.xlsx has 3 more."));
}
