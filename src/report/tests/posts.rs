//! What a player reads in its post.

use super::*;

/// Albion attacks Borussia at Heath, and `more` adds to the game.
fn war(rules: &str, more: &str) -> String {
    let (unit_type, columns, cells) = match rules {
        "regiments" => ("Infantry Brigade", "", ""),
        "battleline" => ("infantry", ",Men", ",1000"),
        _ => ("", "", ""),
    };
    let start = if rules == "firepower" {
        "Heath"
    } else {
        "York"
    };
    format!(
        "[Game]\nSetting,Value\nRules,{rules}\nSeed,posts\nMaps,none\nDue,2030-01-31 21:00\n\
         [Nations]\nNation,Treasury,Abilities\nAlbion,50,Sly\nBorussia,50,\n\
         [Places]\nPlace,Owner,Neighbours\nYork,Albion,Heath\nHeath,Borussia,Berlin\nBerlin,Borussia,\n\
         [Units]\nID,Nation,Type,Count,Place{columns}\nA1,Albion,{unit_type},4,{start}{cells}\n\
         B1,Borussia,{unit_type},3,Heath{cells}\nB2,Borussia,{unit_type},1,Heath{cells}\n\
         [Orders]\nNation,Order,Units,Place,Target\nAlbion,Attack,A1,Heath,Borussia\n{more}"
    )
}

fn with_script(rules: &str, script: &str) -> Reports {
    Reports::of(&war(rules, &format!("[file scripts/sly.rhai]\n{script}\n")))
}

#[test]
fn a_withdrawal_is_told_as_one_in_every_rule_set_whose_units_fight() {
    for rules in ["regiments", "battleline", "firepower"] {
        for (whose, side) in [("ours", "attackers"), ("theirs", "defenders")] {
            let script = format!(
                "fn before_battle(me, battle) {{ move_to(battle.{whose}.units, \"Berlin\"); }}"
            );
            let post = with_script(rules, &script).text("public/post.md");
            let told =
                format!("Before any fighting, the {side} withdrew. Nobody was left to fight.");
            assert!(post.contains(&told), "{post}");
            for untruth in [
                "broke",
                "shattered",
                "firing",
                "melee",
                "went in",
                "nobody had seen",
            ] {
                assert!(!post.contains(untruth), "{post}");
            }
        }
    }
}

#[test]
fn a_withdrawal_of_some_units_is_told_before_the_battle_of_the_rest() {
    let script =
        "fn before_battle(me, battle) { move_to(take(battle.theirs.units, 2), \"Berlin\"); }";
    let post = with_script("regiments", script).text("public/post.md");
    assert!(
        post.contains("Before any fighting, the defenders withdrew 2 units."),
        "{post}"
    );
    assert!(!post.contains("Nobody was left"), "{post}");
}

#[test]
fn a_post_says_when_orders_are_due_and_whether_that_has_passed() {
    with_played(
        &war("regiments", "[file scripts/sly.rhai]\nfn turn_end(me) {}\n"),
        |played| {
            let due = "Orders for turn 2 are due by Thursday 2030-01-31 21:00, by the GM's clock.";
            let reports = Reports::written(&played);
            for post in [
                "public/post.md",
                "public/post.bbcode",
                "players/Albion/post.md",
            ] {
                assert!(reports.text(post).replace('\\', "").contains(due), "{post}");
            }
            let late = Reports::written(&Played {
                is_overdue: true,
                ..played
            })
            .text("public/post.md");
            assert!(late.contains("have no deadline yet") && !late.contains("are due"));
        },
    );
}

#[test]
fn a_post_gives_ids_and_marks_units_in_training() {
    let reports = Reports::of(
        "[Game]\nSetting,Value\nRules,regiments\nSeed,posts\n[Nations]\nNation\nAlbion\n\
         [Units]\nID,Nation,Type,Count,Ready\nA1,Albion,Infantry Brigade,3,\n\
         A2,Albion,Infantry Brigade,1,1\nA3,Albion,Infantry Brigade,2,3\n",
    );
    let post = reports.text("players/Albion/post.md");
    let forces = "4 × Infantry Brigade (A1 ×3, A2) and \
                  2 × Infantry Brigade (A3; in training, ready in turn 3). 15,000 men.";
    assert!(post.contains(forces), "{post}");
}

#[test]
fn each_sum_under_other_has_its_reason_unless_that_is_a_secret() {
    let more = "[Adjustments]\nWho,Column,Change,Reason,Tell\n\
        Borussia,Treasury,+7,a legacy,Borussia\nBorussia,Treasury,-1,a plot,\nBorussia,Treasury,-2,a bribe,Albion\n\
        [file scripts/sly.rhai]\nfn turn_end(me) {\nearn(me.nation, 3);\nspend(\"Borussia\", 4);\n\
        spend(\"Borussia\", 5, \"fires\");\npay(\"Borussia\", me.nation, 8, `stolen by ${me.name}`);\n}\n";
    let reports = Reports::of(&war("firepower", more));
    let others = |nation: &str| -> Vec<String> {
        let post = reports.text(&format!("players/{nation}/post.md"));
        let lines = post.lines().filter_map(|line| line.strip_prefix("Other: "));
        lines
            .map(|line| Vec::from_iter(line.split_whitespace()).join(" "))
            .collect()
    };
    assert_eq!(others("Albion"), ["Sly +3", "stolen by Albion +8"]);
    assert_eq!(
        others("Borussia"),
        [
            "fires -5",
            "a legacy +7",
            "for a reason known to the GM -15"
        ]
    );
}
