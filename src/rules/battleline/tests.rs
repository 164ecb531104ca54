use super::DEFINITION;
use crate::game::{PlaceId, UnitId, unit};
use crate::testing;
use crate::turn::{Audience, Outcome, Status};

const GAME: &str = "[Game]\nSetting,Value\nRules,battleline\nSeed,rio grande\nDice,highest\n\
    [Nations]\nNation\nUSA\nMexico\n\
    [Places]\nPlace,Neighbours,Terrain\nPuebla,Jalapa; Cholula,hills\nJalapa,,\nCholula,,\n";

fn play(more: &str) -> Outcome {
    testing::play(&format!("{GAME}{more}"), 1).remove(0)
}

fn working(outcome: &Outcome, id: &str, figure: &str, phase: &str) -> String {
    let found = outcome.record.workings.iter().find(|working| {
        let is_its = working
            .about
            .unit
            .is_some_and(|unit| outcome.game.name(unit) == id);
        is_its && working.figure.name == figure && working.about.phase == phase
    });
    found.unwrap().figure.working()
}

fn statuses(outcome: &Outcome) -> Vec<Status> {
    outcome
        .record
        .orders
        .iter()
        .map(|order| order.ending.status)
        .collect()
}

#[test]
fn a_working_reads_like_the_sum_on_paper() {
    let outcome = play(
        "[Units]\nID,Nation,Type,Men,Place,Quality,Batteries\nU1,USA,dragoons,600,Puebla,very good,\n\
         M1,Mexico,infantry,600,Puebla,,1\n\
         [House Rules]\nRule,Value\nfiring toll,0\n\
         [Orders]\nNation,Order,Place,Target\nUSA,Attack,Puebla,Mexico",
    );
    assert_eq!(
        working(&outcome, "U1", "strength", "melee"),
        "600 men × 2.5 dragoons × 1.2 very good × 0.67 hills"
    );
    assert_eq!(
        working(&outcome, "M1", "strength", "firing"),
        "100 gunners × 9 medium artillery × 1.25 hills + 500 men × 1.1 friendly artillery"
    );
}

#[test]
fn strengths_that_are_equal_on_paper_tie() {
    // 1500 × 6/9 is 1000, though no decimal holds two thirds.
    let outcome = play(
        "[Units]\nID,Nation,Type,Men,Place,Fatigue\nU1,USA,infantry,1500,Puebla,9\nM1,Mexico,infantry,1000,Puebla,\n\
         [House Rules]\nRule,Value\nfiring toll,0\ntie goes to,nobody\n\
         [Orders]\nNation,Order,Place,Target\nUSA,Attack,Puebla,Mexico",
    );
    assert_eq!(outcome.record.battles[0].winner, None);
    assert_eq!(outcome.record.moves, []);
}

#[test]
fn an_attack_by_those_who_were_driven_off_lapses_and_one_by_nobody_is_rejected() {
    let outcome = play(
        "[Units]\nID,Nation,Type,Men,Place\nU1,USA,infantry,2000,Puebla\nM1,Mexico,infantry,1000,Puebla\n\
         [Orders]\nNation,Order,Place,Target\nUSA,Attack,Puebla,Mexico\nMexico,Attack,Puebla,USA\n\
         Mexico,Attack,Jalapa,USA",
    );
    assert_eq!(
        statuses(&outcome),
        [Status::Done, Status::Lapsed, Status::Rejected]
    );
}

#[test]
fn a_rejected_move_leaves_all_of_its_units_where_they_were() {
    let outcome = play(
        "[Units]\nID,Nation,Type,Men,Place\nU1,USA,infantry,900,Puebla\nU2,USA,infantry,900,Cholula\n\
         [Orders]\nNation,Order,Units,Place\nUSA,Move,U1; U2,Jalapa",
    );
    let game = &outcome.game;
    let places: Vec<&str> = game
        .all::<UnitId>()
        .map(|row| game.name(game.place_of(row).unwrap()))
        .collect();
    assert_eq!(
        (statuses(&outcome), places),
        (vec![Status::Rejected], vec!["Puebla", "Cholula"])
    );
}

#[test]
fn two_orders_with_a_count_share_one_row() {
    let outcome = play(
        "[Units]\nID,Nation,Type,Count,Men,Place\nU1,USA,infantry,3,900,Puebla\n\
         [Orders]\nNation,Order,Units,Place,Count\nUSA,Move,U1,Jalapa,2\nUSA,Move,U1,Cholula,1\nUSA,Move,U1,Puebla,1",
    );
    let at = |place: &str| {
        outcome
            .game
            .count_all(&outcome.game.units_at(outcome.game.find::<PlaceId>(place)))
    };
    assert_eq!(
        statuses(&outcome),
        [Status::Done, Status::Done, Status::Rejected]
    );
    assert_eq!(["Jalapa", "Cholula"].map(at), [2, 1]);
}

#[test]
fn only_its_own_nation_hears_where_a_covert_unit_fell_back() {
    let outcome = play(
        "[Units]\nID,Nation,Type,Men,Place,Covert\nU1,USA,infantry,2000,Puebla,\nM1,Mexico,infantry,1000,Puebla,yes\n\
         [Orders]\nNation,Order,Place,Target\nUSA,Attack,Puebla,Mexico",
    );
    assert!(!outcome.record.battles[0].story.concat().contains("Cholula"));
    let news: Vec<_> = outcome
        .record
        .news
        .iter()
        .map(|news| (news.to, news.text.as_str()))
        .collect();
    let mexico = outcome.game.find("Mexico").unwrap();
    assert_eq!(
        news,
        [(
            Audience::Nation(mexico),
            "At Puebla, M1 fell back to Cholula."
        )]
    );
}

#[test]
fn the_sample_runs_twenty_turns() {
    let outcomes = testing::play(DEFINITION.sample, 20);
    assert!(
        outcomes[..3]
            .iter()
            .all(|outcome| !outcome.record.battles.is_empty())
    );
    assert!(
        outcomes
            .iter()
            .all(|outcome| outcome.record.attention.is_empty())
    );
    let game = &outcomes[19].game;
    assert!(
        game.all::<UnitId>()
            .all(|row| !game.is_living(row) || !game.is_blank(row, unit::PLACE))
    );
}
