use super::*;

const NAMES: [&str; 4] = ["=1+1", "../x", "[b]@everyone", "<svg>"];
const FOLDERS: [&str; 4] = ["=1+1", "_x", "[b]@everyone", "_svg_"];

/// Each nation holds a place of its own name, and attacks the next.
fn reports() -> Reports {
    let lines = |line: &dyn Fn(&str, &str) -> String| -> String {
        (0..4)
            .map(|index| line(NAMES[index], NAMES[(index + 1) % 4]) + "\n")
            .collect()
    };
    // A case would take a cell that starts with = for a formula.
    let game = format!(
        "[Game]\nSetting,Value\nName,<svg>\nRules,firepower\nSeed,a seed that nobody could ever guess\n\
         [Nations]\nNation,Treasury\n{}[Places]\nPlace,Owner\n{}[Units]\nNation,Place,Count\n{}\
         [Orders]\nNation,Order,Place,Target,Count\n{}",
        lines(&|nation, _| format!("{nation},5")),
        lines(&|nation, _| format!("{nation},{nation}")),
        lines(&|nation, next| format!("{nation},{nation},5\n{nation},{next},2")),
        lines(&|nation, next| format!("{nation},Attack,{next},{next},1")),
    );
    Reports::of(&game.replace("=1+1", " =1+1"))
}

#[test]
fn each_nation_gets_one_folder_under_players() {
    let reports = reports();
    for (name, folder) in NAMES.into_iter().zip(FOLDERS) {
        assert_eq!(
            reports.columns(
                &format!("players/{folder}/report.xlsx"),
                "Treasury",
                &["Nation"]
            ),
            [name]
        );
    }
    assert!(
        reports
            .paths()
            .iter()
            .all(|path| path.split('/').count() <= 3 && !path.contains(".."))
    );
}

#[test]
fn names_are_text_in_every_sheet() {
    let reports = reports();
    assert_eq!(
        reports.columns("results.xlsx", "Orders", &["Nation"]),
        NAMES
    );
    for path in reports
        .paths()
        .into_iter()
        .filter(|path| path.ends_with(".xlsx"))
    {
        let mut book = reports.book(path);
        let nations = reports.columns(path, "Map", &["Nation"]);
        assert!(
            NAMES
                .iter()
                .all(|name| nations.iter().any(|nation| nation == name)),
            "{path}"
        );
        for sheet in book.sheet_names() {
            assert_eq!(
                book.worksheet_formula(&sheet).unwrap().used_cells().count(),
                0,
                "{path}: {sheet}"
            );
        }
    }
}

#[test]
fn names_are_text_in_every_post_and_picture() {
    let reports = reports();
    let is_text = |path: &&str| !path.ends_with(".xlsx") && !path.ends_with(".png");
    for path in reports.paths().into_iter().filter(is_text) {
        let text = reports.text(path);
        let shown = match path.rsplit('.').next().unwrap() {
            "md" => text.replace(['\\', '\u{200b}'], ""),
            "bbcode" => text.replace('\u{200b}', ""),
            "wiki" => "<>[]=@".chars().fold(text.clone(), |t, c| {
                t.replace(&format!("&#{};", c as u32), &c.to_string())
            }),
            _ => text.replace("&lt;", "<").replace("&gt;", ">"),
        };
        assert!(
            NAMES.iter().all(|name| shown.contains(name)),
            "{path}: {shown}"
        );
        assert!(!text.contains("<svg>"), "{path}");
        assert!(
            path.ends_with(".svg")
                || path.ends_with(".html")
                || !text.contains("@everyone") && !text.contains("[b]@"),
            "{path}"
        );
    }
}
