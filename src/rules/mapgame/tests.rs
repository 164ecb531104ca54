use crate::testing::{play, told, try_play};

fn game(nations: &str, orders: &str) -> String {
    format!(
        "[Game]\nSetting,Value\nRules,mapgame\nSeed,case
[Nations]\nNation,Tech,Government,Covert\n{nations}
[Places]\nPlace,Owner,Terrain,Fortified\nArden,Borduria,forest,yes
[Orders]\nNation,Order,Place,Target,Options\n{orders}"
    )
}

#[test]
fn each_line_of_a_score_says_what_it_is_for() {
    let nations = "Albion,WW1,democratic\nBorduria,II\nCarpania\nDalmark,,,yes";
    let orders = "Albion,Attack,Arden,,motive: religious; nukes: 2; nuke class: mini
Carpania,Support,,Albion\nDalmark,Support,,Borduria,kind: rebel";
    let outcome = play(&game(nations, orders), 1).remove(0);
    let workings: Vec<String> = outcome
        .record
        .workings
        .iter()
        .map(|working| working.figure.working())
        .collect();
    let attacker = "7 technology + 3 better technology + 2 nuclear: mini + 2 nuclear: weapons used \
        + 2 helpers: military from Carpania + 5 motive: religious - 1 terrain: forest \
        - 1 knowledge of the land: continent + 4 government supported: democratic";
    let defender = "10 fortified + 1 defending the homeland + 2 technology - 2 enemy nuclear: mini \
        - 2 enemy nuclear: weapons used + 1 helpers: rebel from unknown forces - 0.5 enemy motive: religious \
        + 2 terrain: forest + 10 knowledge of the land: home";
    assert_eq!(workings, [attacker, defender]);
    let story = [
        "The attackers scored 23 and the defenders 21.5.",
        "The attackers took Arden.",
    ];
    assert_eq!(outcome.record.battles[0].story, story);
}

#[test]
fn a_wrong_level_is_told_what_would_be_right() {
    let problems = told(&try_play(&game("Albion,Napoleonik\nBorduria,13", ""), 1).unwrap_err());
    assert!(
        problems.contains("did you mean \"Napoleonic\"?"),
        "{problems}"
    );
    assert!(
        problems.contains("write a number from 0 to 12, or tribal, Roman"),
        "{problems}"
    );
}
