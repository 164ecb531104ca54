//! A turn that leaves a cell which the next one needs and cannot have says so, with advice that works.

use crate::folder::Folder;

const WARNING: &str = "the next turn will stop";

/// All that a command prints, with single spaces.
fn told(folder: &Folder, command: &str, status: i32) -> String {
    let ran = folder.run(&[command, "game.xlsx"]);
    assert_eq!(ran.status, status, "{ran:?}");
    let both = format!("{} {}", ran.stdout, ran.stderr);
    both.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_circle_is_named_with_the_edit_that_breaks_it_on_both_nights() {
    let folder = Folder::with_copy("tests/faults/guarded-circle.xlsx");
    assert!(told(&folder, "check", 0).contains(WARNING));
    let first = told(&folder, "run", 0);
    assert!(first.contains(WARNING), "{first}");
    for night in [first, told(&folder, "run", 1)] {
        assert!(
            night.contains("Nations!E2 reads Nations!D2, which reads Nations!E2"),
            "{night}"
        );
        assert!(night.contains("change IF(B2<0,B2/D2,0)"), "{night}");
    }
    let files = folder.files();
    let results = files.keys().find(|path| path.ends_with("results.xlsx"));
    let attention = folder.table(results.unwrap(), "Attention");
    assert!(format!("{:?}", attention.rows).contains(WARNING));
    folder.ok(&["verify", "game.xlsx"]);
}

#[test]
fn a_function_of_googles_sends_the_gm_to_google() {
    for (file, cause) in [
        ("google-spill", "Sums!A1"),
        ("google-only-formula", "Nations!C2"),
    ] {
        let folder = Folder::with_copy(&format!("tests/faults/{file}.xlsx"));
        for status in [0, 1] {
            let night = told(&folder, "run", status);
            assert!(
                night.contains("Nations!C2") && night.contains(cause),
                "{night}"
            );
            assert!(
                night.contains("upload the workbook to Google Sheets"),
                "{night}"
            );
        }
    }
}

#[test]
fn an_error_that_the_turn_brings_about_is_traced_to_its_formula() {
    let folder = Folder::with_game(
        "[Game]\nSetting,Value\nRules,regiments\nMaps,none
[Nations]\nNation,Treasury,Income,Share\nAvel,1,=D2-2,=1/B2",
    );
    let night = told(&folder, "run", 0);
    assert!(
        night.contains(WARNING) && night.contains("it comes from Nations!D2"),
        "{night}"
    );
}

#[test]
fn an_array_column_takes_in_each_nights_recruits() {
    let folder = Folder::with_copy("tests/faults/array-column-sum.xlsx");
    for income in ["6", "8", "8"] {
        assert!(!told(&folder, "run", 0).contains(WARNING));
        let nations = folder.table("game.xlsx", "Nations");
        assert_eq!(nations.texts("Nation=France", "Income"), [income]);
    }
}
