//! Any campaign fights with any battle that suits it, and a pair that cannot work says why.

use crate::game::setting;
use crate::rules::{BuiltIn, DEFINITIONS, battle_names, paired};
use crate::schema::{Kind, records};
use crate::testing::{self, cell};
use crate::turn::{Outcome, Role, Status};

/// Has Albion's nine units attack Borussia's two at Hull from `start`, and reads the game that the turn saves.
fn attack_hull(rules: &BuiltIn, start: &str) -> Outcome {
    let case = format!(
        "[Game]\nSetting,Value\nRules,{}\nBattles,{}\nFormat,2\nSeed,pairs\nDice,highest\n\
         [Nations]\nNation,Troops,Tech,Weapons\nAlbion,90000,12,6\nBorussia,20000,0,1\n\
         [Places]\nPlace,Owner,Neighbours,Terrain\nYork,Albion,Hull,forest\nHull,Borussia,Leeds,forest\nLeeds,Borussia,,forest\n\
         [Unit Types]\nType,Men,Move,Combat,Arm\nGuards,1000,10,3,infantry\n\
         [Units]\nID,Nation,Type,Count,Place\nA1,Albion,Guards,9,{start}\nB1,Borussia,Guards,2,Hull\n\
         [Orders]\nNation,Order,Units,Place,Target\nAlbion,Attack,A1,Hull,Borussia\n",
        rules.declared.name, rules.declared.battles
    );
    testing::play(&case, 2).remove(0)
}

/// The names of the figures that were worked out in the battle.
fn figures(outcome: &Outcome) -> Vec<&'static str> {
    let workings = outcome.record.workings.iter();
    workings.map(|working| working.figure.name).collect()
}

#[test]
fn a_battle_is_fought_the_same_under_every_campaign_that_suits_it() {
    for lender in DEFINITIONS {
        let at_home = attack_hull(paired(lender.name, lender.name).unwrap(), "Hull");
        let expected = &at_home.record.battles[0];
        for home in DEFINITIONS {
            let Ok(rules) = paired(home.name, lender.name) else {
                continue;
            };
            let which = format!("{} with the battle of {}", home.name, lender.name);
            let outcome = attack_hull(rules, "Hull");
            assert_eq!(
                outcome.record.orders[0].ending.status,
                Status::Done,
                "{which}"
            );
            let battle = &outcome.record.battles[0];
            assert_eq!(battle.winner, Some(Role::Attacker), "{which}");
            assert_eq!(figures(&outcome), figures(&at_home), "{which}");
            for role in Role::BOTH {
                assert_eq!(
                    battle.side(role).losses(),
                    expected.side(role).losses(),
                    "{which}"
                );
            }
        }
    }
}

#[test]
fn the_campaign_moves_retreats_and_conquers_around_a_borrowed_battle() {
    for (campaign, battle, figure) in [
        ("battleline", "regiments", "hits"),
        ("regiments", "mapgame", "score"),
    ] {
        let outcome = attack_hull(paired(campaign, battle).unwrap(), "York");
        assert!(figures(&outcome).contains(&figure), "{campaign}");
        let cells = [("A1", "Place"), ("B1", "Place"), ("Hull", "Owner")];
        let after = cells.map(|(who, column)| cell(&outcome.game, who, column));
        assert_eq!(after, ["Hull", "Leeds", "Albion"], "{campaign}");
    }
}

#[test]
fn a_pair_that_cannot_work_says_why() {
    for (campaign, battle, why) in [
        ("mapgame", "regiments", "this campaign's attacks send none"),
        ("firepower", "wargames", "that battle destroys none"),
        (
            "regiments",
            "battleline",
            "each has a column called Quality",
        ),
        (
            "regiments",
            "wargames",
            "each has a house rule called \"manpower limit\"",
        ),
    ] {
        let message = paired(campaign, battle).err().unwrap().message;
        assert!(
            message.contains(why) && message.contains(battle),
            "{message}"
        );
    }
}

#[test]
fn every_rule_says_which_part_reads_it() {
    for rules in DEFINITIONS {
        for rule in records(rules.rules).skip(1) {
            assert!(
                matches!(rule.get(5), Some("campaign" | "battle" | "both")),
                "{rule:?}"
            );
        }
    }
}

#[test]
fn the_battles_setting_offers_every_battle() {
    let Kind::Choice(offered) = setting::COLUMNS[setting::BATTLES.slot].kind else {
        panic!("Battles has no dropdown");
    };
    assert_eq!(offered, Vec::from_iter(battle_names()));
}
