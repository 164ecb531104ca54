//! `turnsheet scripts`, scripts as files, and every example of the scripting guide.

use std::fs;

use rayon::prelude::*;

use crate::cases::misses;
use crate::folder::{Folder, project};

const GAME: &str = "[Game]\nSetting,Value\nRules,regiments\nMaps,none\nDice,lowest\n\
    [Nations]\nNation,Treasury,Abilities\nSweden,10,Tithe\n\
    [Leaders]\nLeader,Nation,Abilities\nCharles,Sweden,Warrior King";
const TITHE: &str =
    "// A tenth for the Crown.\nfn on_income(me, figure) {\n    figure.add(2, \"tithe\");\n}\n";

/// Each example is played in the game of `tests/cases/guide` that has its name.
#[test]
fn every_example_of_the_guide_does_what_it_says() {
    let guide = fs::read_to_string(project("docs/scripting.md"))
        .unwrap()
        .replace('\r', "");
    let script = |block: &str| {
        let code = block.split_once("```").unwrap().0;
        let file = code.lines().next().unwrap().strip_prefix("// ").unwrap();
        assert!(
            code.lines().count() <= 25,
            "{file} is too long for a recipe"
        );
        (
            file.strip_suffix(".rhai").unwrap().to_owned(),
            format!("[file scripts/{file}]\n{code}"),
        )
    };
    let mut examples: Vec<(String, String)> =
        guide.split("```rhai\n").skip(1).map(script).collect();
    examples.push(("sheet".into(), abilities_sheet(&guide)));
    assert_eq!(
        examples.len(),
        fs::read_dir(project("tests/cases/guide")).unwrap().count()
    );
    let play = |(name, example): &(String, String)| {
        let case = fs::read_to_string(project(&format!("tests/cases/guide/{name}.case"))).unwrap();
        misses(&format!("{case}\n{example}"))
            .into_iter()
            .map(|miss| format!("{name}: {miss}"))
            .collect::<Vec<_>>()
    };
    let missed: Vec<String> = examples.par_iter().flat_map_iter(play).collect();
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

fn abilities_sheet(guide: &str) -> String {
    let lines = guide
        .lines()
        .skip_while(|line| !line.starts_with("| Ability | Figure"));
    let rows = lines
        .take_while(|line| line.starts_with('|'))
        .filter(|line| !line.starts_with("|-"));
    let quoted = |cell: &str| format!("\"{}\"", cell.trim().replace('"', "\"\""));
    let rows = rows.map(|row| {
        row.trim_matches('|')
            .split('|')
            .map(quoted)
            .collect::<Vec<_>>()
            .join(",")
    });
    format!("[Abilities]\n{}", rows.collect::<Vec<_>>().join("\n"))
}

#[test]
fn the_list_says_what_a_game_can_use_and_who_holds_it() {
    let folder = Folder::with_game(GAME);
    let ran = folder.run(&["scripts", "game.xlsx"]);
    assert!(
        ran.status == 0 && ran.stderr.contains("no ability is called \"Tithe\""),
        "{ran:?}"
    );
    folder.write("scripts/tithe.rhai", TITHE);
    let list = folder.ok(&["scripts", "game.xlsx"]);
    assert!(
        list.contains("Tithe (tithe.rhai)\n  A tenth for the Crown.\n  Held by Sweden."),
        "{list}"
    );
    assert!(
        list.contains("Warrior King (warrior_king.rhai, shipped)")
            && list.contains("Held by Charles.")
    );
    assert!(!list.contains("Scorched Earth") && folder.ok(&["scripts"]).contains("Scorched Earth"));
}

#[test]
fn a_copy_takes_the_shipped_scripts_place_and_is_never_overwritten() {
    let folder = Folder::with_game(&GAME.replace("Tithe", ""));
    folder.ok(&["scripts", "game.xlsx", "--copy", "warrior king"]);
    let source = fs::read_to_string(folder.path("scripts/warrior_king.rhai")).unwrap();
    folder.write(
        "scripts/warrior_king.rhai",
        source.replace("The courts take", "All Europe takes"),
    );
    assert_eq!(
        folder
            .run(&["scripts", "game.xlsx", "--copy", "Warrior King"])
            .status,
        1
    );
    folder.ok(&["run", "game.xlsx"]);
    let news = folder
        .table("game-turns/0001/results.xlsx", "News")
        .texts("", "Text");
    assert!(
        news.iter().any(|text| text.starts_with("All Europe takes")),
        "{news:?}"
    );

    folder.ok(&[
        "scripts",
        "game.xlsx",
        "--copy",
        "Warrior King",
        "--as",
        "../Boy King",
    ]);
    assert!(folder.path("scripts/boy_king.rhai").exists());
    assert!(
        folder
            .run(&["scripts", "game.xlsx", "--copy", "Warior King"])
            .stderr
            .contains("did you mean")
    );
}

#[test]
fn a_script_is_read_however_an_editor_saved_it() {
    let windows = format!("\u{feff}{}", TITHE.replace('\n', "\r\n"));
    let files: [(&str, Vec<u8>); 3] = [
        ("Tithe.RHAI", windows.clone().into()),
        (
            "tithe.rhai",
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        ("tithe.rhai", [b"// \xa3\n", TITHE.as_bytes()].concat()),
    ];
    for (name, bytes) in files {
        let folder = Folder::with_game(GAME);
        folder.write(&format!("scripts/{name}"), bytes);
        folder.write("scripts/._tithe.rhai", [0, 5, 22, 7]);
        folder.ok(&["run", "game.xlsx"]);
        assert_eq!(
            folder
                .table("game.xlsx", "Nations")
                .texts("Nation=Sweden", "Treasury"),
            ["12"]
        );
    }
    let folder = Folder::with_game(GAME);
    folder.write("scripts/tithe.rhai.txt", TITHE);
    assert!(
        folder
            .run(&["check", "game.xlsx"])
            .stderr
            .contains("rename tithe.rhai.txt to tithe.rhai")
    );
}
