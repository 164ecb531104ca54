//! `turnsheet try`.

use serde_json::Value;

use crate::folder::Folder;

const GAME: &str = r#"[Game]
Setting,Value
Name,Vale
Rules,regiments
Seed,the-seed-that-nobody-may-see
Maps,none
Pages,none
[Nations]
Nation,Treasury,Income,Abilities
Avel,20,3,Mint; Lean
Brun,20,3,
[Abilities]
Ability,Figure,Change
Lean,income,x2
[Orders]
Nation,Order,Count
Avel,Mint,2
Avel,Mint,9
[file scripts/mint.rhai]
fn carry_out(me, order) {
    print(order.count);
    me["Coins"] += roll(1000000, "luck");
    if order.count > 5 { order.reject("too many"); }
    news("New coins.");
}
fn after_battle(me, battle) { print(game()["Seed"]); }
fn turn_end(me) { print(game()["Seed"]); }
[file scripts/draft.rhai]
fn turn_start(me) { }
"#;

#[test]
fn it_shows_what_each_hook_did_and_changes_nothing() {
    let folder = Folder::with_game(GAME);
    let before = folder.files();
    let text = folder.ok(&["try", "game.xlsx", "--dice", "lowest"]);
    for line in [
        "with every die at its lowest",
        "mint.rhai:2: 9",
        "To all: New coins.",
        "Mint, carry_out (mint.rhai:1): 2 calls",
        "rolled 1 on a d1000000 for luck",
        "changed Coins of Avel from blank to 1",
        "(all taken back)",
        "ended the order as rejected: Mint: too many",
        "Lean, on_income (Abilities!C2): 1 call",
        "changed it from 3 to 6",
        "Mint, after_battle (mint.rhai:7): no holder was in a battle",
        "Draft, turn_start (draft.rhai:1): nobody holds it",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
    assert!(!text.contains("Warrior King") && !text.contains("nobody-may-see"));
    assert_eq!(folder.files(), before);
}

#[test]
fn its_dice_depend_on_the_trial_and_never_on_the_seed() {
    let hooks = |case: &str, trial: &str| {
        let json = Folder::with_game(case).ok(&["try", "game.xlsx", "--json", "--trial", trial]);
        serde_json::from_str::<Value>(&json).unwrap()["hooks"].clone()
    };
    assert_eq!(
        hooks(GAME, "1"),
        hooks(&GAME.replace("nobody", "anybody"), "1")
    );
    assert_ne!(hooks(GAME, "1"), hooks(GAME, "2"));
}

#[test]
fn it_shows_what_ran_before_a_mistake() {
    let folder = Folder::with_game(&GAME.replace("news(\"New coins.\")", "1 / 0"));
    let ran = folder.run(&["try", "game.xlsx", "--out", "trial"]);
    assert!(
        ran.status == 1 && ran.stderr.contains("mint.rhai:5: this divides by 0"),
        "{ran:?}"
    );
    assert!(
        ran.stdout.contains("mint.rhai:2: 2") && !folder.path("trial").exists(),
        "{ran:?}"
    );
}

#[test]
fn its_reports_are_marked_and_never_replace_a_real_turn() {
    let folder = Folder::with_game(GAME);
    folder.ok(&["try", "game.xlsx", "--out", "trial"]);
    folder.ok(&["try", "game.xlsx", "--out", "trial", "--trial", "2"]);
    let files = folder.files();
    let post = String::from_utf8_lossy(&files["trial/players/Avel/post.md"]);
    assert!(
        post.contains("Vale: TRIAL of Turn 1") && post.contains("dice key: none"),
        "{post}"
    );
    assert!(files.contains_key("trial/results.xlsx"));
    assert!(
        !files
            .keys()
            .any(|path| path.ends_with("/game.xlsx") || path.ends_with("orders.xlsx"))
    );
    assert!(
        folder
            .run(&["dice", "trial/public/report.xlsx"])
            .stderr
            .contains("report of a trial")
    );

    folder.ok(&["run", "game.xlsx", "--out", "real"]);
    let files = folder.files();
    assert_eq!(folder.run(&["try", "game.xlsx", "--out", "real"]).status, 1);
    assert_eq!(folder.files(), files);
}
