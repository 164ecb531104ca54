//! What the calculator does that a case cannot show: its messages, its dice, and who sees what.

use crate::inspect::explain::Explanation;
use crate::report::Played;
use crate::testing;
use crate::turn::{Detail, Outcome, Role};

const USUAL_TAB: &str =
    "Men,0,0\nDead,=C2/10,=B2/10\nWinner,\"=IF(B2>C2,\"\"attacker\"\",\"\"defender\"\")\"";
const USUAL_ROWS: &str = "Combat!B2,attacker.men,\nCombat!C2,defender.men,\n\
    Combat!B3,,attacker losses\nCombat!C3,,defender losses\nCombat!B4,,winner";

/// Avel's 600 Spears and 200 Men at Arms attack Brun's 400 Spears. `tab` is Combat from its second row on.
fn game(tab: &str, rows: &str) -> String {
    format!(
        "[Game]\nSetting,Value\nRules,custom\nBattles,calculator\nSeed,calculator\n\
         [Nations]\nNation,Secret\nAvel,7\nBrun,\"1,5 2\"\n\
         [Places]\nPlace,Owner,Neighbours\nAsh,Avel,Birch\nBirch,Brun,Cedar\nCedar,Brun,\n\
         [Unit Types]\nType,Men\nSpears,100\nMen at Arms,100\n\
         [Units]\nID,Nation,Type,Count,Place,Covert\nA1,Avel,Spears,6,Ash,\nA2,Avel,Men at Arms,2,Ash,\nB1,Brun,Spears,4,Birch,no\n\
         [Orders]\nNation,Order,Units,Place,Target\nAvel,Attack,A1; A2,Birch,Brun\n\
         [Combat]\nWhat,Attacker,Defender\n{tab}\n[Calculator]\nCell,Put,Take\n{rows}\n"
    )
}

/// The usual game, with one thing changed in its tab or its rows.
fn changed(old: &str, new: &str) -> String {
    let usual = game(USUAL_TAB, USUAL_ROWS);
    assert!(usual.contains(old), "{old}");
    usual.replacen(old, new, 1)
}

fn played(case: &str) -> Outcome {
    testing::play(case, 1).remove(0)
}

fn losses(case: &str) -> [i64; 2] {
    let outcome = played(case);
    Role::BOTH.map(|role| outcome.record.battles[0].side(role).losses())
}

#[test]
fn a_mistake_in_the_sheets_is_found_before_any_battle_and_points_at_its_cell() {
    for (old, new, at, words) in [
        (
            "Combat!B2,",
            "Combta!B2,",
            "Calculator!A2",
            "did you mean \"Combat\"",
        ),
        (
            "Combat!B2,",
            "B2,",
            "Calculator!A2",
            "does not name one cell",
        ),
        (
            "Combat!B2,",
            "Combat!B2:C2,",
            "Calculator!A2",
            "does not name one cell",
        ),
        (
            "Combat!C2,",
            "Combat!B2,",
            "Calculator!A3",
            "already filled in",
        ),
        ("Combat!B3,", "Combat!F9,", "Calculator!A4", "is empty"),
        (
            "attacker.men",
            "atacker.men",
            "Calculator!B2",
            "did you mean attacker",
        ),
        (
            "attacker.men",
            "\"attacker.nation[\"\"Zeal\"\"]\"",
            "Calculator!B2",
            "no sheet has a column \"Zeal\"",
        ),
        ("attacker.men", "attacker.men +", "Calculator!B2", ""),
        (
            "attacker losses",
            "attacker losses of Speers",
            "Calculator!C4",
            "did you mean \"Spears\"",
        ),
        (
            "attacker losses",
            "losses",
            "Calculator!C4",
            "nothing that a battle can take",
        ),
        (
            "defender losses",
            "attacker losses: Spears",
            "Calculator!C5",
            "takes this already",
        ),
        (",,winner", ",,story", "Calculator", "takes the winner"),
        (
            "Cell,Put,Take",
            "What,Attacker,Defender",
            "Game!B3",
            "Cell, Put and Take",
        ),
        (
            "=C2/10",
            "\"=GAMMA(C2)\"",
            "Combat!B3",
            "cannot work it out",
        ),
        ("=C2/10", "=C2*NOW()", "Combat!B3", "cannot work it out"),
        (
            "=C2/10",
            "=SUM(RANDARRAY(2))",
            "Combat!B3",
            "cannot work it out",
        ),
        (
            "=C2/10,=B2/10",
            "=C3+C2,=B3+B2",
            "Combat!B3",
            "cannot vouch",
        ),
        (
            "=C2/10,=B2/10",
            "\"=IFERROR(C2*D3,0)\",=B2/10,=GAMMA(3)",
            "Combat!D3",
            "out of date",
        ),
    ] {
        let problems = testing::load(&changed(old, new)).err().expect(new);
        let is_told = problems.iter().any(|problem| {
            problem.is_error()
                && problem.at.as_deref() == Some(at)
                && problem.to_string().contains(words)
        });
        assert!(is_told, "{new}: {}", testing::told(&problems));
    }
}

#[test]
fn a_value_that_makes_no_sense_stops_the_turn_at_its_cell() {
    for (old, new, at, words) in [
        (
            "=C2/10,=B2/10",
            "=D3+1,=B2/10,=1/(C2-400)",
            "Combat!B3",
            "mend Combat!D3",
        ),
        ("=C2/10", "=-C2", "Combat!B3", "never below 0"),
        (
            "=C2/10",
            "\"=IF(C2,\"\"many\"\",0)\"",
            "Combat!B3",
            "Combat!C2 = 400",
        ),
        (
            "=C2/10",
            "\"=MOD(C2/400,0.1)\"",
            "Combat!B3",
            "cannot vouch",
        ),
        (
            "attacker losses",
            "attacker share",
            "Combat!B3",
            "at most 1",
        ),
        (
            "\"\"attacker\"\"",
            "\"\"Blue\"\"",
            "Combat!B4",
            "gives \"Blue\" as the winner",
        ),
        (
            "attacker.men",
            "attacker.units",
            "Calculator!B2",
            "a cell holds one value",
        ),
        (
            "attacker.men",
            "attacker.units.destroy()",
            "Calculator!B2",
            "may change nothing",
        ),
        (
            "defender.men",
            "\"defender.nation[\"\"Secret\"\"]\"",
            "Combat!C2",
            "no plain number",
        ),
    ] {
        let problems = testing::try_play(&changed(old, new), 1).expect_err(new);
        let told = testing::told(&problems);
        assert!(
            problems[0].at.as_deref() == Some(at) && told.contains(words),
            "{new}: {told}"
        );
    }
}

#[test]
fn a_likely_slip_gets_a_warning() {
    for (old, new, words) in [
        (
            "Combat!B2,",
            "Combat!B9,",
            "nothing that the battle takes depends on Combat!B9",
        ),
        ("=C2/10", "=C2/0", "will probably stop the turn"),
        ("=C2/10", "=C2+#REF!", "will probably stop the turn"),
        (
            "attacker.men",
            "\"attacker.units.having(\"\"Type\"\", \"\"Spaers\"\").men\"",
            "Spaers",
        ),
        ("Combat!C3,,defender losses\n", "", "the defender's losses"),
        ("Battles,calculator\n", "", "no battle reads this sheet"),
    ] {
        let told = testing::told(&testing::load(&changed(old, new)).unwrap().warnings);
        assert!(told.contains(words), "{new}: {told}");
    }
}

#[test]
fn losses_may_be_worded_in_many_ways() {
    for (take, formula, lost) in [
        ("Attackers' casualties", "=C2/10", 40),
        ("attacker share", "=C2/1600", 200),
        ("attacker losses share", "=C2/1600", 200),
        ("attacker_losses", "=C2/10", 40),
        ("attacker loss rate", "=C2/1600", 200),
        ("attacker.losses[Spears]", "=C2/8", 50),
        ("attacker losses %", "=C2/40", 80),
        ("attacker losses: Men at Arms", "=C2", 200),
        ("attacker Spears losses", "=C2/8", 50),
        ("attacker's share of Spears", "=C2/800", 300),
        ("attacker units lost", "=C2/400", 100),
        ("attacker losses", "=C2*100", 800),
    ] {
        let case = changed("attacker losses", take).replace("=C2/10", formula);
        assert_eq!(losses(&case), [lost, 80], "{take}");
    }
}

#[test]
fn a_cell_is_named_as_the_gm_likes() {
    for name in ["combat!b2", "'Combat'!$B$2", "=Combat!B2"] {
        assert_eq!(losses(&changed("Combat!B2", name)), [40, 80], "{name}");
    }
}

#[test]
fn lookups_and_hidden_references_follow_the_inputs() {
    for formula in [
        "=VLOOKUP(C2,{0,1;400,40},2)",
        "=INDIRECT(\"\"C2\"\")/10",
        "=OFFSET(A1,1,2)/10",
        "=IF(C2<0,B3,C2/10)",
        "=SUMIF(Units!B:B,\"\"Avel\"\",Units!D:D)*C2/80",
    ] {
        assert_eq!(
            losses(&changed("=C2/10", &format!("\"{formula}\""))),
            [40, 80],
            "{formula}"
        );
    }
}

#[test]
fn random_functions_roll_the_battles_own_dice() {
    let case = changed(
        "=C2/10,=B2/10",
        "\"=RANDBETWEEN(11,16)+RANDBETWEEN(0,C2/4)\",=INT(RAND()*100)",
    );
    let mut record = played(&case).record;
    record
        .rolls
        .retain(|roll| roll.what.starts_with("Calculator"));
    let results: Vec<i64> = record.rolls.iter().map(|roll| roll.result).collect();
    let [die, bounded, fraction] = results[..] else {
        panic!("{results:?}");
    };
    assert!(
        record
            .rolls
            .iter()
            .all(|roll| roll.stream == record.battles[0].stream)
    );
    assert_eq!(record.rolls[0].die.to_string(), "11 to 16");
    assert_eq!(
        losses(&case),
        [die + bounded * 101 / 1_000_000_000, fraction / 10_000_000]
    );
    assert_eq!(
        losses(&case.replace("Seed,", "Dice,highest\nSeed,")),
        [116, 99]
    );
    assert_eq!(
        losses(&case.replace("Seed,", "Dice,lowest\nSeed,")),
        [11, 0]
    );
}

#[test]
fn only_the_gm_is_shown_the_cells() {
    let tab = format!("{USUAL_TAB}\nZeal,0\nFury,=B5*1111").replace("=C2/10", "=C2/10+0*B6");
    let rows = format!("{USUAL_ROWS}\nCombat!B5,\"attacker.nation[\"\"Secret\"\"]\",");
    let loaded = testing::load(&game(&tab, &rows)).unwrap();
    let outcome = testing::play_turn(&loaded, Detail::Everything).unwrap();
    let played = Played::bare(&loaded.game, &outcome, &|_| None);
    let explained = |reader| {
        Explanation::of(&played, "Birch", reader)
            .unwrap()
            .to_string()
    };
    for line in [
        "Zeal, Attacker = 7",
        "Fury, Attacker = 7777  [cell Combat!B6]",
        "Dead, Defender = 80",
    ] {
        assert!(explained(None).contains(line), "{}", explained(None));
    }
    for secret in ["Zeal", "Fury", "7777", "Combat", "Dead"] {
        assert!(!explained(Some("Brun")).contains(secret), "{secret}");
    }
}

#[test]
fn the_story_is_told_unless_it_could_give_hidden_units_away() {
    let tab = format!("{USUAL_TAB}\nStory,\"=C2&\"\" men held the wood.\"\"\"");
    let case = game(&tab, &format!("{USUAL_ROWS}\nCombat!B5,,story"));
    let is_told = |case: &str| {
        played(case).record.battles[0]
            .story
            .contains(&"400 men held the wood.".into())
    };
    assert!(is_told(&case));
    assert!(!is_told(&case.replace("Birch,no", "Birch,yes")));
}

#[test]
fn a_share_does_not_count_hidden_units_for_the_enemy() {
    let case = changed("defender losses", "defender share").replace("=B2/10", "=B2/8000");
    let working_of = |case: &str| {
        played(case)
            .record
            .workings
            .last()
            .unwrap()
            .figure
            .working()
    };
    assert_eq!(
        working_of(&case),
        "400 in the field × 0.1 by the calculator"
    );
    assert_eq!(
        working_of(&case.replace("Birch,no", "Birch,yes")),
        "40 by the calculator"
    );
}

#[test]
fn the_calculator_of_a_new_game_fights() {
    let usual = game("", "");
    let (armies, _) = usual.split_once("[Combat]").unwrap();
    let case = [armies, include_str!("../../template/calculator.txt")].concat();
    assert_eq!(testing::load(&case).unwrap().warnings, []);
    assert_eq!(
        losses(&case.replace("Seed,", "Dice,highest\nSeed,")),
        [64, 128]
    );
}
