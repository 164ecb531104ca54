use super::*;
use crate::game::{NationId, OrderId, PlaceId, RowId, UnitId};
use crate::schema::Decimal;
use crate::turn::Detail;
use crate::{rules, testing};

/// Asks each question about the first turn of a case, and gives each answer or error as text and as JSON.
fn answers(case: &str, player: Option<&str>, questions: &[&str]) -> Vec<String> {
    let told = |answer: Result<Explanation, Problem>| match answer {
        Ok(answer) => format!("{answer}\n{}", serde_json::to_string(&answer).unwrap()),
        Err(problem) => problem.to_string(),
    };
    with_turn(case, |played| {
        questions
            .iter()
            .map(|what| told(Explanation::of(played, what, player)))
            .collect()
    })
}

fn with_turn<T>(case: &str, work: impl FnOnce(&Played) -> T) -> T {
    let loaded = testing::load(case).unwrap();
    let outcome = testing::play_turn(&loaded, Detail::Everything).unwrap();
    work(&Played::bare(&loaded.game, &outcome, &|order: OrderId| {
        outcome.game.sheet_row(order.any())
    }))
}

const CALAIS: &str = "[Game]\nSetting,Value\nRules,regiments\nDice,highest\n[House Rules]\nRule,Value\nriver,-3\n\
    [Nations]\nNation,Treasury,Income\nAlbion,10,2\nGaul,777,\nIberia,,\n\
    [Places]\nPlace,Owner\nDover,Albion\nCalais,Gaul\n[Routes]\nFrom,To,Miles,River\nDover,Calais,20,yes\n\
    [Units]\nID,Name,Nation,Type,Count,Place,Quality,Army\nA1,Greys,Albion,Cavalry Regiment,2,Dover,1,Horse\n\
    G1,Chasseurs,Gaul,Light Infantry Regiment,1,Calais,,\n\
    [Orders]\nNation,Order,Units,Place,Target\nAlbion,Attack,A1,Calais,Gaul\n";

#[track_caller]
fn assert_has(answer: &str, phrases: &[&str]) {
    let squeezed = answer.split_whitespace().collect::<Vec<_>>().join(" ");
    phrases
        .iter()
        .for_each(|phrase| assert!(squeezed.contains(phrase), "no \"{phrase}\" in:\n{answer}"));
}

#[test]
fn each_line_of_a_battle_has_its_source_and_each_phase_its_dice() {
    let found = answers(
        CALAIS,
        None,
        &["calais", "1", "Battle #1", "the battle of Calais"],
    );
    assert!(found.iter().all(|answer| *answer == found[0]));
    let lines = [
        "+ 1 quality = 4 [cell Units!G2]",
        "- 3 river [cell House Rules!B2]",
        "3 Cavalry Regiment [unit type]",
        "rule \"break point\" (house",
    ];
    assert_has(&found[0], &lines);
    assert_has(
        &found[0],
        &["Round 1 Albion, A1 (Greys) rolled 10, 10 (d10, set by the GM's Dice setting)"],
    );
}

#[test]
fn a_scripts_line_is_named_to_the_gm_only() {
    let case = format!(
        "{CALAIS}[Leaders]\nLeader,Nation,Abilities\nHarry,Albion,Bold\n\
         [file scripts/bold.rhai]\nfn on_roll_bonus(me, figure) {{\n    figure.add(2, \"boldness\");\n}}\n"
    );
    assert_has(
        &answers(&case, None, &["Calais"])[0],
        &["+ 2 boldness = -2 [script bold.rhai:2]"],
    );
    let told = &answers(&case, Some("Gaul"), &["Calais"])[0];
    assert!(
        told.contains("+ 2 boldness") && !told.contains("rhai"),
        "{told}"
    );
}

#[test]
fn a_unit_is_found_by_its_id_name_or_army() {
    for answer in answers(CALAIS, None, &["a1", "Greys", "horse", "Albion: A1"]) {
        assert_has(
            &answer,
            &[
                "A1 (Greys) is now",
                "Battle 1, at Calais",
                "combat = 4",
                "maintenance = 0.25",
            ],
        );
    }
}

#[test]
fn a_nations_treasury_adds_up() {
    let found = answers(CALAIS, None, &["Albion"]);
    assert_has(
        &found[0],
        &["treasury = 11.5 10 at the turn's start + 2 income = 12 - 0.5 maintenance = 11.5"],
    );
}

#[test]
fn a_misspelt_name_gets_a_hint() {
    let found = answers(
        CALAIS,
        None,
        &[
            "Calis",
            "Battle of Calis",
            "Grays",
            "Albian",
            "battle 2",
            "Dover",
            "zzz",
        ],
    );
    let near =
        ["Calais", "Calais", "Greys", "Albion"].map(|name| format!("did you mean \"{name}\"?"));
    found
        .iter()
        .zip(&near)
        .for_each(|(answer, hint)| assert_has(answer, &[hint]));
    found[4..]
        .iter()
        .for_each(|answer| assert_has(answer, &["error:", "the only battle was 1 (Calais)"]));
}

#[test]
fn a_player_is_shown_no_cell_and_nothing_of_anothers_books() {
    let found = answers(
        CALAIS,
        Some("albion"),
        &["Calais", "Gaul", "Chasseurs", "Albion", "A1"],
    );
    assert!(
        found
            .iter()
            .all(|answer| !answer.contains('!') && !answer.contains("777")),
        "{found:#?}"
    );
    assert_has(&found[0], &["As Albion may see it", "+ 1 quality = 4"]);
    assert!(found[2].contains("combat = 2") && !found[2].contains("maintenance"));
    let bystander = answers(CALAIS, Some("Iberia"), &["Calais", "Greys", "Grays"]);
    assert!(bystander[0].contains("Albion attacked Gaul") && !bystander[0].contains("combat"));
    assert!(bystander[1].starts_with("error") && !bystander[2].contains("Greys"));
}

#[test]
fn changing_a_secret_changes_no_answer_error_or_hint() {
    let game = |secret_units: &str, secret_orders: &str, money: i64| {
        format!(
            "[Game]\nSetting,Value\nRules,firepower\nSeed,secret\n\
             [Nations]\nNation,Covert,Treasury\nCrown,no,5\nRebels,yes,{money}\nCult,yes,\n\
             [Places]\nPlace,Neighbours\nNorth,South\nSouth,East\nEast,\n\
             [Units]\nID,Name,Nation,Count,Place\n{secret_units}C1,Guard,Crown,3,North\n,Cell,Rebels,1,North\n\
             [Orders]\nNation,Order,From,Place,Target,Count\n{secret_orders}Rebels,Attack,,North,Crown,1\n"
        )
    };
    let plain = game("", "", 1);
    let secret = game(
        ",Sleepers,Rebels,2,South\nK1,Keepers,Cult,4,South\n",
        "Cult,Move,South,East,,2\n",
        99,
    );
    let questions = [
        "North", "South", "East", "1", "2", "Crown", "Rebels", "Cult", "Cultt", "Guard", "Cell",
        "Sleepers", "Sleeper", "Keepers", "K1", "K2", "REB#1", "REB#2", "Cult: K1", "",
    ];
    for player in ["Crown", "public"] {
        assert_eq!(
            answers(&plain, Some(player), &questions),
            answers(&secret, Some(player), &questions)
        );
    }
    assert_has(
        &answers(&secret, None, &["Keeper"])[0],
        &["did you mean \"Keepers\"?"],
    );
}

fn assert_adds_up(lines: &[sums::ExplainedLine], value: Decimal) {
    assert_eq!(
        lines.iter().fold(Decimal::ZERO, |value, line| line
            .op
            .apply(value, line.number)),
        value,
        "{lines:?}"
    );
    lines
        .iter()
        .filter(|line| !line.lines.is_empty())
        .for_each(|line| assert_adds_up(&line.lines, line.number));
}

#[test]
fn everything_in_every_sample_is_explained_and_adds_up() {
    for rules in rules::ALL.iter() {
        with_turn(rules.sample, |played| {
            let game = played.before;
            let nations = game
                .all::<NationId>()
                .map(|nation| game.name(nation).to_owned());
            let units = game
                .all::<UnitId>()
                .map(|unit| played.outcome.game.name(unit).to_owned());
            let battles =
                (1..=played.outcome.record.battles.len()).map(|number| format!("battle {number}"));
            for what in nations.chain(units).chain(battles) {
                let answer = Explanation::of(played, &what, None).unwrap();
                let sections = answer.topics.iter().flat_map(|topic| &topic.sections);
                sections
                    .flat_map(|section| &section.figures)
                    .for_each(|sum| assert_adds_up(&sum.lines, sum.value));
            }
            let player = game.name(NationId::at(0));
            let answers = game
                .all::<PlaceId>()
                .filter_map(|place| Explanation::of(played, game.name(place), Some(player)).ok());
            for text in answers.map(|answer| serde_json::to_string(&answer).unwrap()) {
                assert!(
                    !text.contains("\"kind\":\"cell\"") && !text.contains("\"kind\":\"script\""),
                    "{text}"
                );
            }
        });
    }
}

const STORM: &str = "[Game]\nSetting,Value\nRules,regiments\nFormat,2\nDice,highest\n\
    [Nations]\nNation,Abilities\nAlbion,Mole\nGaul,\n[Places]\nPlace,Owner,City\nCalais,Gaul,other\n\
    [Units]\nID,Nation,Type,Count,Place,Covert\nA1,Albion,Infantry Brigade,4,Calais,\n\
    A2,Albion,Artillery Company,3,Calais,\nG1,Gaul,Fortress,1,Calais,\nG2,Gaul,Infantry Brigade,1,Calais,no\n\
    [Orders]\nNation,Order,Units,Place,Target\nAlbion,Attack,all,Calais,Gaul\n\
    [file scripts/mole.rhai]\nfn on_roll_bonus(me, figure) {\n    figure.drop(\"unsupplied\");\n}\n";

#[test]
fn a_battle_says_what_each_roll_needed_whom_the_hits_shattered_and_what_was_cancelled() {
    let for_all = [
        "A1 (Infantry Brigade): roll needed = 2",
        "needed 2 or more to hit",
        "G2 (Infantry Brigade): took hits 1 to 3 of the attackers' 3: 1 unit shattered.",
        "did no harm, since only artillery hits a fortification",
        "was cancelled: 1 city walls + 2 Fortress - 3 guns against walls = 0",
        "unsupplied was cancelled by an ability",
    ];
    let for_gm = &answers(STORM, None, &["Calais"])[0];
    assert_has(for_gm, &for_all);
    assert_has(for_gm, &["by an ability, Mole (mole.rhai:2)"]);
    let for_gaul = &answers(STORM, Some("Gaul"), &["Calais"])[0];
    assert_has(for_gaul, &for_all);
    assert!(!for_gaul.contains("Mole"), "{for_gaul}");
}

#[test]
fn the_hits_on_a_side_with_hidden_units_are_not_counted_out_to_its_enemy() {
    let case = STORM.replace("Calais,no", "Calais,yes");
    let told = &answers(&case, Some("Albion"), &["Calais"])[0];
    assert!(
        !told.contains("took hit") && !told.contains("did no harm"),
        "{told}"
    );
}

#[test]
fn a_march_is_told_day_by_day_and_only_to_its_own_nation() {
    let game = CALAIS.replace("Dice,highest", "Dice,highest\nFormat,2");
    for answer in answers(&game, Some("Albion"), &["Horse", "Albion"]) {
        let arrival =
            "Day 11: reached Calais, 20 miles at 20 a day in 1 day, and 10 days at a river.";
        assert_has(
            &answer,
            &["The march of A1 to Calais", "Day 0: left Dover.", arrival],
        );
    }
    for answer in answers(&game, Some("Gaul"), &["A1", "Albion", "Gaul"]) {
        assert!(!answer.contains("left Dover"), "{answer}");
    }
}
