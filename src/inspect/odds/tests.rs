use std::collections::BTreeMap;

use super::*;
use crate::testing;
use crate::turn::{Dice, Role};

/// A battle in open country between regiments of 1,000 men, each of which one hit shatters.
fn skirmish(cavalry: usize, infantry: usize) -> String {
    format!(
        "[Game]\nSetting,Value\nRules,regiments\n[Nations]\nNation\nAlbion\nGaul\n\
         [Units]\nNation,Type,Count,Army\nAlbion,Cavalry Regiment,{cavalry},Horse\n\
         Gaul,Light Infantry Regiment,{infantry},\n\
         [Orders]\nNation,Order,Units,Target\nAlbion,Attack,Horse,Gaul\n"
    )
}

fn odds(case: &str, runs: u64) -> Odds {
    let loaded = testing::load(case).unwrap();
    Odds::of(
        &Trials::of(&loaded, loaded.game.clone()).unwrap(),
        Some(runs),
        &|_, _| {},
    )
    .unwrap()
}

/// The chance of each number of hits from so many d10s that each hit with `chance`.
fn hits(dice: usize, chance: f64) -> Vec<f64> {
    (0..dice).fold(vec![1.0], |fewer, _| {
        let of = |hits: usize| fewer.get(hits).copied().unwrap_or_default();
        (0..=fewer.len())
            .map(|hits| of(hits) * (1.0 - chance) + of(hits.wrapping_sub(1)) * chance)
            .collect()
    })
}

/// The chances of a win, a draw and a defeat, and each side's mean losses, worked out from the rules:
/// combat 3 and 2 must make 11 with a d10, a side breaks with half its men shattered, five rounds are a
/// draw, and a shattered regiment loses 250 men, or 400 in a rout.
fn exactly(sizes: [usize; 2]) -> [f64; 5] {
    let mut fighting = BTreeMap::from([([0, 0], 1.0)]);
    let mut sums = [0.0; 5];
    for round in 1..=5 {
        for (lost, chance) in std::mem::take(&mut fighting) {
            for (on_defenders, first) in hits(sizes[0] - lost[0], 0.3).into_iter().enumerate() {
                for (on_attackers, second) in hits(sizes[1] - lost[1], 0.2).into_iter().enumerate()
                {
                    let lost = [
                        (lost[0] + on_attackers).min(sizes[0]),
                        (lost[1] + on_defenders).min(sizes[1]),
                    ];
                    let chance = chance * first * second;
                    let broken = [0, 1].map(|side| {
                        (lost[side] * 2 >= sizes[side]).then(|| lost[side] * sizes[1 - side])
                    });
                    if broken == [None, None] && round < 5 {
                        *fighting.entry(lost).or_default() += chance;
                        continue;
                    }
                    let result = (broken[0].cmp(&broken[1]) as isize + 1) as usize;
                    sums[result] += chance;
                    sums[3] += chance * lost[0] as f64 * if result == 2 { 400.0 } else { 250.0 };
                    sums[4] += chance * lost[1] as f64 * if result == 0 { 400.0 } else { 250.0 };
                }
            }
        }
    }
    sums
}

fn listed(of: &Estimates) -> [f64; 5] {
    [
        of.attacker_wins,
        of.draw,
        of.defender_wins,
        of.attacker_losses,
        of.defender_losses,
    ]
}

#[test]
fn small_battles_agree_with_an_exact_calculation() {
    let mut estimates = 0;
    let mut outside = 0;
    for sizes in [[1, 1], [2, 1], [2, 3], [4, 4]] {
        let battle = odds(&skirmish(sizes[0], sizes[1]), 4_000).battles.remove(0);
        for ((found, margin), truth) in listed(&battle.expected)
            .into_iter()
            .zip(listed(&battle.margins))
            .zip(exactly(sizes))
        {
            assert!(
                (found - truth).abs() <= 1.6 * margin,
                "{sizes:?}: {found} ±{margin} is not {truth}"
            );
            estimates += 1;
            outside += usize::from((found - truth).abs() > margin);
        }
        assert!(battle.margins.attacker_wins < 0.016);
    }
    // A margin is meant to be missed about one time in twenty.
    assert!(
        outside * 10 <= estimates,
        "{outside} of {estimates} are outside their margin"
    );
}

#[test]
fn the_odds_agree_with_real_turns_on_many_seeds() {
    const SEEDS: u64 = 1_500;
    let case = skirmish(3, 4) + "[Unit Types]\nType,Men\nCavalry Regiment,1500\n";
    let loaded = testing::load(&case).unwrap();
    let is_won = |seed: &u64| {
        let outcome = loaded.play(
            loaded.game.clone(),
            Dice::seeded(&format!("seed {seed}"), 1),
            Detail::Reports,
        );
        outcome.unwrap().record.battles[0].winner == Some(Role::Attacker)
    };
    let real = (0..SEEDS).filter(is_won).count() as f64 / SEEDS as f64;
    let battle = odds(&case, 4_000).battles.remove(0);
    let margin = battle
        .margins
        .attacker_wins
        .hypot(spread::margin(real, SEEDS));
    assert!(
        (0.2..0.9).contains(&real) && (real - battle.expected.attacker_wins).abs() <= margin,
        "{real}, {battle:?}"
    );
}

#[test]
fn the_numbers_are_the_same_on_any_number_of_threads() {
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| odds(&skirmish(3, 3), 701))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_battle_that_may_not_happen_has_shares_of_the_runs_in_which_it_does() {
    let case = "[Game]\nSetting,Value\nRules,regiments\n[Nations]\nNation\nAlbion\nGaul\nIberia\n\
        [Places]\nPlace,Owner,Neighbours\nDover,Albion,Calais\nCalais,Gaul,Bilbao; Paris\nBilbao,Iberia,\nParis,Gaul,\n\
        [Units]\nID,Nation,Type,Place\nA,Albion,Cavalry Regiment,Dover\nG,Gaul,Cavalry Regiment,Calais\n\
        I,Iberia,Cavalry Regiment,Bilbao\n\
        [Orders]\nNation,Order,Units,Place,Target\nAlbion,Attack,A,Calais,Gaul\nIberia,Attack,I,Calais,Albion\n";
    let [first, second] = <[BattleOdds; 2]>::try_from(odds(case, 600).battles).unwrap();
    assert_eq!(
        (first.expected.happens, second.expected.happens),
        (1.0, first.expected.attacker_wins)
    );
    assert!((listed(&second.expected)[..3].iter().sum::<f64>() - 1.0).abs() < 1e-12);
    assert!(second.margins.attacker_wins > first.margins.attacker_wins);
}

#[test]
fn a_turn_with_no_dice_is_played_once() {
    let case = skirmish(1, 1).replace("Rules,regiments", "Rules,regiments\nDice,highest");
    let loaded = testing::load(&case).unwrap();
    let trials = Trials::of(&loaded, loaded.game.clone()).unwrap();
    let odds = Odds::of(&trials, Some(1_000_000), &|_, all| assert_eq!(all, 1)).unwrap();
    assert_eq!(
        (odds.runs, odds.uses_dice, odds.battles[0].expected.draw),
        (1_000_000, false, 1.0)
    );
    assert_eq!(odds.battles[0].margins, Estimates::default());
    assert!(odds.to_string().contains("sets Dice to highest"));
}

#[test]
fn a_script_brings_dice_into_rules_that_have_none() {
    let case = "[Game]\nSetting,Value\nRules,firepower\n[Nations]\nNation,Abilities\nCrown,\nRebels,Lucky\n\
        [Places]\nPlace\nNorth\n[Units]\nNation,Count,Place\nCrown,3,North\nRebels,1,North\n\
        [Orders]\nNation,Order,Place,Target\nRebels,Attack,North,Crown\n[file scripts/lucky.rhai]\n\
        fn on_losses(me, figure) { if chance(25, \"luck\") { figure.add(-1, \"luck\"); } }\n";
    let battle = odds(case, 10_000).battles.remove(0);
    assert!(
        (battle.expected.attacker_losses - 0.75).abs() < 0.02,
        "{battle:?}"
    );
    assert!(!odds(&case.replace("Rebels,Lucky", "Rebels,"), 1_000).uses_dice);
}

#[test]
fn a_spread_gives_the_losses_that_nine_runs_in_ten_fall_between() {
    let spread = LossSpread::of(BTreeMap::from([(0, 4), (10, 42), (20, 50), (90, 4)]));
    assert_eq!(
        [
            spread.least,
            spread.low,
            spread.median,
            spread.high,
            spread.most
        ],
        [0, 10, 20, 20, 90]
    );
    assert_eq!((spread.mean(), spread.share_within(10, 89)), (17.8, 0.92));
    assert!((spread::margin(0.0, 100) - 0.037).abs() < 0.0005);
}

/// The odds of Albion's attack on Gaul in format 2, where each has these rows of `Type,Count`.
fn field_battle(attackers: &[&str], defenders: &[&str]) -> BattleOdds {
    let mut case = "[Game]\nSetting,Value\nRules,regiments\nFormat,2\n[Nations]\nNation\nAlbion\nGaul\n\
                    [Orders]\nNation,Order,Units,Target\nAlbion,Attack,all,Gaul\n[Units]\nNation,Type,Count\n"
        .to_owned();
    for (nation, rows) in [("Albion", attackers), ("Gaul", defenders)] {
        case.extend(rows.iter().map(|row| format!("{nation},{row}\n")));
    }
    odds(&case, 1500).battles.remove(0)
}

#[test]
fn five_brigades_mostly_beat_four_at_a_cost_near_historys() {
    let battle = field_battle(&["Infantry Brigade,5"], &["Infantry Brigade,4"]);
    assert!(
        (0.6..0.8).contains(&battle.expected.attacker_wins),
        "{battle:?}"
    );
    assert!(
        (875..=1625).contains(&battle.attacker_spread.median),
        "{battle:?}"
    );
    assert!(
        (1700..=2700).contains(&battle.defender_spread.median),
        "{battle:?}"
    );
}

#[test]
fn storming_a_fortress_mostly_fails_and_costs_a_tenth() {
    let battle = field_battle(
        &["Infantry Brigade,3", "Artillery Company,2"],
        &["Fortress,1"],
    );
    assert!(
        (0.1..0.5).contains(&battle.expected.attacker_wins),
        "{battle:?}"
    );
    assert!(battle.expected.attacker_losses >= 790.0, "{battle:?}");
    assert!(battle.attacker_spread.median >= 790, "{battle:?}");
}
