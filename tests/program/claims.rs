//! Options that are the GM's to judge, as players claim them.

use crate::folder::Folder;
use crate::small_game::{RUN, assert_has};

const WAR: &str = "
[Game]
Setting,Value
Rules,mapgame
Seed,a-long-secret-seed-for-the-tests
Maps,none

[Nations]
Nation,Tech,Troops
Tiny,Napoleonic,1000
Russia,Napoleonic,360000

[Places]
Place,Owner
Moscow,Russia
Rock,Tiny

[Aliases]
Alias,Means
bombs,nukes
";
const HEADER: &str = "Turn,Order,Place,Options\n";

/// The game after a turn in which Tiny sent this file.
fn played(more_sheets: &str, sent: &str) -> Folder {
    let game = Folder::with_game(&format!("{WAR}\n{more_sheets}"));
    game.send("Tiny.csv", 0, sent);
    game.ok(RUN);
    game
}

fn options(game: &Folder) -> Vec<String> {
    game.lines("game.xlsx", "Orders", &["Options"])
}

#[test]
fn a_claim_is_taken_out_however_it_is_made_and_both_are_told() {
    for sent in [
        "Turn,Order,Place,Options\n1,Attack,Moscow,NUKES = 50; scouts",
        "Turn,Order,Place,Options\n1,Attack,Moscow,\"scouts, bombs: 50\"",
        "Turn,Order,Place,Options,Nukes,Leader\n1,Attack,Moscow,scouts,50,no",
        "Timestamp,Turn,Order 1,Place 1,Scouts 1,Nukes 1\n2026-01-31 10:00,1,Attack,Moscow,yes,50",
    ] {
        let game = played("", sent);
        assert_eq!(options(&game), ["scouts"], "{sent}");
        assert_has(&game.attention(1), "50\", which is yours to allow");
        assert!(game.mentions("game-turns/0001/players/Tiny/post.md", "only if the GM"));
        assert!(game.mentions("game-turns/0001/players/Tiny/orders.xlsx", "Ask the GM"));
    }
}

#[test]
fn an_allowance_is_for_one_nation_one_turn_and_so_much() {
    let allowed = "[Adjustments]\nTurn,Who,Column,Change\n\
        ,Tiny,Allow,nukes: 2; nuke class; leader; bombed: 1; surounds\n,Russia,Allow,fresh\n";
    let claims = "Attack,Moscow,nukes: 1; nuke class: mini; leader; bombed: 3; fresh";
    let game = played(allowed, &format!("{HEADER}1,{claims}"));
    assert_has(&game.attention(1), "\"surounds\" allows nothing");
    game.send("Tiny.csv", 0, format!("{HEADER}2,{claims}; scouts"));
    game.ok(RUN);
    assert_eq!(
        options(&game),
        ["nukes: 1; nuke class: mini; leader", "scouts"]
    );
    game.ok(&["verify", "game.xlsx"]);
}

#[test]
fn a_standing_order_keeps_only_what_is_allowed_for_every_turn() {
    let sheets = "[Adjustments]\nTurn,Who,Column,Change\nevery,Tiny,Allow,leader\n,Tiny,Allow,fresh\n\
        [Orders]\nTurn,Nation,Order,Place,Options\nevery,Tiny,Defend,Rock,stakes: survival\n";
    let sent = "every,Defend,Rock,stakes: survival\nevery,Attack,Moscow,leader; fresh";
    let game = played(sheets, &format!("{HEADER}{sent}"));
    assert_eq!(options(&game)[1..3], ["stakes: survival", "leader"]);
}

#[test]
fn a_house_rule_trusts_the_players() {
    let trust = "[House Rules]\nRule,Value\ntrust players,yes\n";
    let game = played(trust, &format!("{HEADER}1,Attack,Moscow,surrounds"));
    assert_eq!(options(&game), ["surrounds"]);
    assert!(!game.mentions("game-turns/0001/players/Tiny/orders.xlsx", "Ask the GM"));
}

#[test]
fn a_player_may_pick_the_terrain_of_a_match_but_not_overrule_a_places() {
    let game = Folder::with_game(
        "[Game]\nSetting,Value\nRules,wargames\nMaps,none\n[Nations]\nNation\nTiny\nRussia\nUtopia\n\
         [Places]\nPlace,Terrain\nField,plains\n",
    );
    game.send(
        "Tiny.csv",
        0,
        "Turn,Order,Target,Place,Options\n1,Attack,Russia,,terrain: hills\n1,Attack,Utopia,Field,terrain: hills",
    );
    game.ok(RUN);
    assert_eq!(options(&game), ["terrain: hills", ""]);
}
