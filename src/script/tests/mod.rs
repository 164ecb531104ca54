//! Scripts, played in small games.

mod language;
mod mistakes;
mod order_sheet;
mod orders;
mod reach;
mod sandbox;
mod slips;
mod verbs;
mod work;

use crate::testing;
use crate::turn::Outcome;

/// Sweden holds the ability `Test`. Its two rows at Dresden can attack Saxony's one.
const GAME: &str = "[Game]\nSetting,Value\nName,North\nRules,regiments\nSeed,tests\n\
    [Nations]\nNation,Treasury,Income,Abilities,Prestige,Motto,Drilled\nSweden,20,5,Test,3,Onward,yes\nSaxony,10,2,,1\nTatars\n\
    [Places]\nPlace,Owner,Neighbours,Abilities\nRiga,Sweden,Dresden\nDresden,Saxony\n\
    [Units]\nID,Name,Nation,Type,Count,Place,Army,Abilities\n\
    S1,Guards,Sweden,Infantry Brigade,1,Dresden,Main,\nS2,,Sweden,Cavalry Brigade,3,Dresden,Wing,\nX1,,Saxony,Infantry Brigade,1,Dresden,Main,\n\
    [Leaders]\nLeader,Nation,Army,Abilities\nCharles,Sweden,Main,\n";

const ATTACK: &str =
    "[Orders]\nNation,Order,Units,Place,Target\nSweden,Attack,S1; S2,Dresden,Saxony\n";

/// [`GAME`] with more sheets, and with the script of `Test`.
fn game(sheets: &str, script: &str) -> String {
    format!("{GAME}{sheets}\n[file scripts/test.rhai]\n{script}")
}

/// The same game, in which `Test` has passed to the row whose line ends so.
fn held_by(row_end: &str, case: &str) -> String {
    assert!(case.contains(&format!("{row_end}\n")));
    case.replace("5,Test,", "5,,")
        .replace(&format!("{row_end}\n"), &format!("{row_end}Test\n"))
}

/// Plays a turn on a thread with as much stack as the program's have.
fn try_play(case: &str) -> Result<Outcome, String> {
    let play = || {
        testing::play_in_memory(case, 1)
            .map(|mut turns| turns.remove(0))
            .map_err(|problems| testing::told(&problems))
    };
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(16 << 20)
            .spawn_scoped(scope, play)
            .unwrap()
            .join()
            .unwrap()
    })
}

#[track_caller]
fn play(case: &str) -> Outcome {
    try_play(case).unwrap_or_else(|told| panic!("{told}"))
}

/// Plays some statements as Sweden's `turn_start`, from the script's second line on.
fn start(statements: &str) -> Result<Outcome, String> {
    try_play(&game(
        "",
        &format!("fn turn_start(me) {{\n{statements}\n}}"),
    ))
}

/// All the news but the rules' own notice that Sweden is unsupplied at Dresden.
fn news(outcome: &Outcome) -> Vec<&str> {
    outcome
        .record
        .news
        .iter()
        .map(|news| news.text.as_str())
        .filter(|text| !text.contains("unsupplied"))
        .collect()
}

/// Checks a table of inputs and the text that each result must have, and lists every row that fails.
#[track_caller]
fn all_have(table: &[(&str, &str)], result: impl Fn(&str) -> String) {
    let miss = |(input, wanted): &(&str, &str)| {
        let found = result(input);
        (!found.contains(wanted))
            .then(|| format!("{input}\n  wanted: {wanted}\n  found: {found}\n"))
    };
    let misses: String = table.iter().filter_map(miss).collect();
    assert!(misses.is_empty(), "{misses}");
}

/// What some statements tell, between bars, or else their fault.
fn told(statements: &str) -> String {
    start(statements).map_or_else(
        |fault| fault,
        |outcome| format!("|{}|", news(&outcome).join("|")),
    )
}
