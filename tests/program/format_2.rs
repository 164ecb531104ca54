//! Games that were played in format 2, which every later release must open, replay and carry on.

use std::fs;

use crate::folder::{Folder, project};
use crate::small_game::{RUN, assert_has, results};

const CAMPAIGN: &str = "tests/format-2/campaign";
const OWN_RULES: &str = "tests/format-2/own-rules";

#[test]
fn their_turns_replay_to_the_same_results() {
    for stored in [CAMPAIGN, OWN_RULES] {
        let told = Folder::with_stored_game(stored).ok(&["verify", "game.xlsx"]);
        assert_has(&told, "Turns 1 to 2: confirmed (played by another version");
    }
}

#[test]
fn a_post_is_read_as_it_was() {
    let game = Folder::with_stored_game(CAMPAIGN);
    let columns = ["Nation", "Order", "Units", "Place", "Status"];
    let then = game.lines(&results(2), "Orders", &columns);
    game.ok(&["undo", "game.xlsx"]);
    game.ok(RUN);
    assert_eq!(game.lines(&results(2), "Orders", &columns), then);
    assert_has(&then.join("\n"), "Gaul|Move|G2|Vienna");
}

#[test]
fn what_was_under_way_carries_on() {
    let game = Folder::with_stored_game(CAMPAIGN);
    game.send("Albion.txt", 0, "Peace with Gaul");
    let cell = |sheet, row, column| game.table("game.xlsx", sheet).texts(row, column);
    let cells = || {
        [
            cell("Units", "ID=G2", "Place"),
            cell("Places", "Place=Dover", "Farms"),
            cell("Nations", "Nation=Albion", "At war with"),
        ]
        .concat()
    };
    assert_eq!(cells(), ["Paris", "0", "Gaul"]);
    game.ok(RUN);
    assert_eq!(cells(), ["Vienna", "1", ""]);
}

#[test]
fn the_calculator_fights_on() {
    let game = Folder::with_stored_game(OWN_RULES);
    game.ok(RUN);
    let battles = game.table(&results(3), "Battles");
    assert_eq!(battles.texts("Nation=Avel", "Result"), ["won"]);
}

const CAMPAIGN_AT_THE_START: &str = "
[Game]
Setting,Value
Rules,regiments
Format,2
Seed,the seed of a stored game
Maps,none
Pages,none
[Nations]
Nation,Treasury,Income,Order key
Albion,100,20,
Gaul,100,20,teapot
[Places]
Place,Owner,Sea,Farms
Dover,Albion,,0
Heath,,,0
Channel,,yes,0
Calais,Gaul,,0
Paris,Gaul,,0
Vienna,Gaul,,0
[Routes]
From,To,Miles
Dover,Heath,50
Dover,Channel,20
Channel,Calais,20
Calais,Paris,150
Paris,Vienna,1000
[Unit Types]
Type,Men,Class,Combat,Move,Carries
Transport,100,ship,0,60,2500
[Units]
ID,Nation,Type,Count,Place
A1,Albion,Infantry Brigade,4,Dover
A2,Albion,Infantry Brigade,1,Dover
T1,Albion,Transport,4,Dover
G1,Gaul,Infantry Brigade,2,Calais
G2,Gaul,Infantry Brigade,1,Paris
[Special Orders]
Order,Cost,Turns,Who,Column,Change
Build Farm,5,2,place,Farms,+1
[Orders]
Turn,Nation,Order,Units,Place,Target,Options
1,Albion,Attack,A1; T1,Calais,Gaul,
1,Albion,Attack,A2,Heath,,if: hold Dover
2,Albion,Build Farm,,Dover,,
";

const OWN_RULES_AT_THE_START: &str = r#"
[Game]
Setting,Value
Rules,custom
Battles,calculator
Seed,the seed of a stored game
Maps,none
Pages,none
[Nations]
Nation,Treasury,Income
Avel,20,3
Brun,20,3
[Places]
Place,Owner,Neighbours
Ash,Avel,Birch
Birch,Brun,Cedar
Cedar,Brun,Elm
Elm,Brun,
[Unit Types]
Type,Men,Cost,Maintenance
Spears,100,2,0.1
[Units]
ID,Nation,Type,Count,Place,Army
A1,Avel,Spears,30,Ash,Host
B1,Brun,Spears,8,Birch,
[Orders]
Turn,Nation,Order,Units,Place,Target
1,Avel,Attack,Host,Birch,Brun
2,Avel,Attack,Host,Cedar,Brun
3,Avel,Attack,Host,Elm,Brun
[Combat]
What,Attacker,Defender
Units,0,0
Roll,1,1
Dead,"=C2*10+RANDBETWEEN(1,20)",=B2*B3
Winner,"=IF(B2+B3>C2+C3,""attacker"",""defender"")",
[Calculator]
Cell,Put,Take
Combat!B2,attacker.units.count,
Combat!C2,defender.units.count,
Combat!B3,roll(6),
Combat!C3,roll(6),
Combat!B4,,attacker losses
Combat!C4,,defender losses
Combat!B5,,winner
"#;

#[test]
#[ignore = "replaces the stored games"]
fn make() {
    let campaign = Folder::with_game(CAMPAIGN_AT_THE_START);
    campaign.ok(RUN);
    campaign.send(
        "Gaul.txt",
        0,
        "Key: teapot\n- G2 -> Vienna\n- peace with Albion\n",
    );
    campaign.ok(RUN);
    store(&campaign, CAMPAIGN);

    let own_rules = Folder::with_game(OWN_RULES_AT_THE_START);
    own_rules.ok(RUN);
    own_rules.ok(RUN);
    store(&own_rules, OWN_RULES);
}

fn store(game: &Folder, stored: &str) {
    let _ = fs::remove_dir_all(project(stored));
    for (name, bytes) in game.files() {
        let path = project(stored).join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}
