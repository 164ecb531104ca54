use super::DEFINITION;
use crate::game::{EffectId, Holder};
use crate::testing;

const GAME: &str = "[Game]\nSetting,Value\nRules,wargames\nSeed,case\nDice,highest\n\
    [Nations]\nNation,Weapons,Night vision,Doctrine\nAmestris,VI,V,blitzkrieg\nBorduria,,II,\n";
const ORDERS: &str =
    "[Orders]\nTurn,Nation,Order,Target,Options\nevery,Amestris,Attack,Borduria,terrain: snow\n";

#[test]
fn a_working_names_each_line_of_the_cap() {
    let outcome = testing::play(&format!("{GAME}{ORDERS}"), 1).remove(0);
    let mut workings = outcome.record.workings.iter();
    let cap = workings
        .find(|working| working.figure.name == "cap" && working.about.phase == "night")
        .unwrap();
    assert_eq!(
        cap.figure.working(),
        "40 weapons - 2 snow + 4 blitzkrieg - 4 night - 5 weapons at night + 9 night vision \
         + 2 night vision of the enemy"
    );
}

#[test]
fn a_booster_and_its_wait_are_legible_effects_whose_rows_are_used_again() {
    let boost = "every,Borduria,Boost,speech,timing: during battle\n";
    let outcomes = testing::play(&format!("{GAME}{ORDERS}{boost}"), 12);
    let game = &outcomes[0].game;
    let effects = game.effects_of(Holder::Nation(game.find("Borduria").unwrap()));
    let effects: Vec<_> = effects
        .map(|effect| (effect.name.as_str(), effect.detail.as_str(), effect.until))
        .collect();
    assert_eq!(
        effects,
        [
            ("morale booster", "speech", Some(2)),
            ("booster wait", "speech", Some(2))
        ]
    );
    let rows = |turn: usize| outcomes[turn].game.all::<EffectId>().len();
    assert_eq!(rows(11), rows(3));
}

#[test]
fn the_sample_runs_twenty_turns() {
    let outcomes = testing::play(DEFINITION.sample, 20);
    assert!(
        outcomes[..3]
            .iter()
            .all(|outcome| outcome.record.battles.len() == 4)
    );
    assert!(
        outcomes
            .iter()
            .all(|outcome| outcome.record.attention.is_empty())
    );
}
