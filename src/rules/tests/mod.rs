//! What must hold of every rule set.

mod house_rules;
mod pairs;
mod random_orders;
mod row_order;
mod sharing;
mod workings;

use std::fs;
use std::path::Path;

use super::{ALL, BuiltIn};
use crate::game::setting;
use crate::testing;
use crate::turn::Status;

/// A rule set's cases that have no mistake in them, and its sample.
fn games(rules: &BuiltIn) -> Vec<String> {
    let name = rules.declared.name;
    let mut campaigns = testing::cases("campaign");
    campaigns.retain(|(_, case)| case.contains(&format!("\nRules,{name}\n")));
    let cases = testing::cases(name).into_iter().chain(campaigns);
    cases
        .map(|(_, case)| case)
        .filter(|case| !case.contains(",error,"))
        .chain([rules.sample.to_owned()])
        .collect()
}

/// The turns that a case has expectations for, or the three that a sample has orders for.
fn turns_of(case: &str) -> usize {
    let Some((_, expected)) = case.split_once("[Expect]") else {
        return 3;
    };
    expected
        .lines()
        .filter_map(|line| line.split(',').next()?.parse().ok())
        .max()
        .unwrap()
}

#[test]
fn the_shared_turn_names_no_rule_set() {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/turn")).unwrap() {
        let path = entry.unwrap().path();
        if path.is_file() && !path.ends_with("tests.rs") {
            let text = fs::read_to_string(&path).unwrap().to_lowercase();
            // A module's own tests may play any rule set.
            let code = text.split("mod tests {").next().unwrap();
            assert!(
                ALL.iter().all(|rules| !code.contains(rules.declared.name)),
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn the_help_of_the_rules_setting_names_every_rule_set() {
    let help = setting::COLUMNS[setting::RULES.slot].help;
    for rules in ALL.iter() {
        assert!(help.contains(rules.declared.name), "{help}");
    }
}

#[test]
fn each_sample_brings_battles_and_a_few_rejections() {
    for rules in ALL.iter() {
        let name = rules.declared.name;
        assert_eq!(testing::load(rules.sample).unwrap().warnings, [], "{name}");
        let turns = testing::play(rules.sample, 3);
        let orders = || turns.iter().flat_map(|turn| &turn.record.orders);
        let rejected = orders()
            .filter(|order| order.ending.status == Status::Rejected)
            .count();
        assert!(
            turns.iter().all(|turn| !turn.record.battles.is_empty()),
            "{name}"
        );
        assert!(
            (2..orders().count() / 4).contains(&rejected),
            "{name}: {rejected}"
        );
    }
}

#[test]
fn every_rule_set_recruits_and_keeps_treasuries_once_a_type_has_a_cost() {
    for rules in ALL.iter() {
        let name = rules.declared.name;
        // Whichever of these columns a rule set reads, they make a type that can be raised anywhere.
        let columns = "Class,Arm";
        let values = "militia,infantry";
        let case = format!(
            "[Game]\nSetting,Value\nRules,{name}\n[Nations]\nNation,Treasury,Income\nAlbion,10,1\n\
             [Places]\nPlace,Owner\nYork,Albion\n[Unit Types]\nType,Men,Cost,Maintenance,{columns}\nGuards,100,3,0.1,{values}\n\
             [Orders]\nNation,Order,Place,Target,Count\nAlbion,Recruit,York,Guards,3\nAlbion,Recruit,York,Guards,1"
        );
        let turns = testing::play(&case, 2);
        let statuses: Vec<Status> = turns[0]
            .record
            .orders
            .iter()
            .map(|order| order.ending.status)
            .collect();
        assert_eq!(statuses, [Status::Done, Status::Rejected], "{name}");
        assert_eq!(
            testing::cell(&turns[1].game, "Albion", "Treasury"),
            "2.4",
            "{name}"
        );
    }
}
