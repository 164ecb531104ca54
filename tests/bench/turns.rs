//! `cargo bench`: how long a turn takes, as ratios that are measured side by side in one run.
//!
//! Words after `--` pick measures: `floor`, `format`, `scale`, `age`, `script`, `odds`, `maps`, `growth`.

mod floor;
mod games;
mod growth;
mod measure;

use std::path::{Path, PathBuf};
use std::{env, fs};

use games::{Plan, rule_sets};
use measure::{Cost, Job, median_of_each};

const SMALL: usize = 1;
const MEDIUM: usize = 10;
const LARGE: usize = 100;

type Measure = fn(&Bench);

fn main() {
    let args: Vec<String> = env::args()
        .skip(1)
        .filter(|arg| !arg.starts_with("--"))
        .collect();
    // A child's peak memory counts its parent's, so whatever needs much of it is done in a child too.
    match args
        .iter()
        .map(String::as_str)
        .collect::<Vec<_>>()
        .as_slice()
    {
        ["make", plan, path] => {
            return games::write(&serde_json::from_str(plan).unwrap(), Path::new(path));
        }
        ["crowd", index, size, path] => {
            let (_, crowd, _) = growth::CROWDS[index.parse::<usize>().unwrap()];
            return crowd.write(size.parse().unwrap(), Path::new(path));
        }
        ["floor-of", game, out] => return floor::print(Path::new(game), Path::new(out)),
        _ => {}
    }
    let bench = Bench(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let measures: [(&str, Measure); 8] = [
        ("floor", floor),
        ("format", format),
        ("scale", scale),
        ("age", age),
        ("script", script),
        ("odds", odds),
        ("maps", maps),
        ("growth", growth),
    ];
    println!("| Measure | Measured | Against | Ratio | Goal |\n|---|---|---|---|---|");
    for (_, measure) in measures
        .iter()
        .filter(|(name, _)| args.is_empty() || args.iter().any(|arg| arg == name))
    {
        measure(&bench);
    }
}

struct Bench(tempfile::TempDir);

impl Bench {
    /// A generated game in a folder of its own.
    fn game(&self, plan: &Plan) -> PathBuf {
        self.made(["make", &serde_json::to_string(plan).unwrap()])
    }

    /// The game that this program makes when it is given these words.
    fn made<const N: usize>(&self, words: [&str; N]) -> PathBuf {
        let path = tempfile::tempdir_in(self.0.path())
            .unwrap()
            .keep()
            .join("game.xlsx");
        Job::new(env::current_exe().unwrap())
            .args(words)
            .args([&path])
            .run();
        path
    }
}

fn turnsheet() -> Job {
    Job::new(env!("CARGO_BIN_EXE_turnsheet"))
}

/// One turn in place, as a night's run is, on a fresh copy of the game's folder.
fn turn(game: &Path) -> Cost {
    let copy = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    copy_folder(game.parent().unwrap(), copy.path());
    turnsheet()
        .args(["run", "--quiet"])
        .args([copy.path().join("game.xlsx")])
        .run()
}

fn copy_folder(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            fs::create_dir(&copy).unwrap();
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

fn row(measure: &str, unit: &str, [measured, against]: [f64; 2], goal: &str) {
    let places = if unit == "s" { 2 } else { 0 };
    println!(
        "| {measure} | {measured:.places$} {unit} | {against:.places$} {unit} | {:.2} | {goal} |",
        measured / against
    );
}

fn floor(bench: &Bench) {
    let game = bench.game(&Plan::new("regiments", LARGE));
    let out = bench.0.path().join("out");
    turnsheet()
        .args(["run", "--quiet", "--out"])
        .args([&out, &game])
        .run();
    let floor = || {
        Job::new(env::current_exe().unwrap())
            .args(["floor-of"])
            .args([&game, &out])
            .reported()
    };
    let [ours, floor] = median_of_each(3, [&|| turn(&game), &floor]);
    row(
        "The large turn, against the floor",
        "s",
        [ours.seconds, floor.seconds],
        "at most 0.45",
    );

    let script = "import sys, openpyxl; openpyxl.load_workbook(sys.argv[1]).save(sys.argv[2])";
    let Some(python) = Job::new("python3")
        .args(["-c", script])
        .args([&game, &out.join("copy.xlsx")])
        .try_run()
    else {
        return println!("| (python3 with openpyxl is not installed) | | | | |");
    };
    row(
        "openpyxl loading and saving, against the large turn",
        "s",
        [python.seconds, ours.seconds],
        "at least 10",
    );
    row(
        "The large turn's memory, against openpyxl's",
        "MB",
        [ours.megabytes, python.megabytes],
        "under 0.5",
    );
}

fn format(bench: &Bench) {
    let plan = Plan::new("regiments", LARGE);
    let [newer, older] = [2, 1].map(|format| {
        bench.game(&Plan {
            format,
            ..plan.clone()
        })
    });
    let [newer, older] = median_of_each(3, [&|| turn(&newer), &|| turn(&older)]);
    row(
        "The large turn at format 2, against format 1",
        "s",
        [newer.seconds, older.seconds],
        "at most 1.2",
    );
}

fn scale(bench: &Bench) {
    for rules in &rule_sets() {
        let [large, medium] = [LARGE, MEDIUM].map(|size| bench.game(&Plan::new(rules, size)));
        let [large, medium] = median_of_each(3, [&|| turn(&large), &|| turn(&medium)]);
        row(
            &format!("Ten times the game, {rules}: time"),
            "s",
            [large.seconds, medium.seconds],
            "at most 12",
        );
        row(
            &format!("Ten times the game, {rules}: memory"),
            "MB",
            [large.megabytes, medium.megabytes],
            "at most 12",
        );
    }
}

fn age(bench: &Bench) {
    let plan = Plan {
        has_standing_orders: true,
        ..Plan::new("regiments", SMALL)
    };
    let old = bench.game(&plan);
    for _ in 1..100 {
        turnsheet().args(["run", "--quiet"]).args([&old]).run();
    }
    let fresh = bench.game(&Plan {
        unit_rows: floor::rows(&old, "Units") - 1,
        ..plan
    });
    // Each plays on in its own folder, since a copy of 99 turns would still be on its way to the disk.
    let next = |game: &Path| turnsheet().args(["run", "--quiet"]).args([game]).run();
    let [old, fresh] = median_of_each(3, [&|| next(&old), &|| turn(&fresh)]);
    row(
        "Turn 100 of the smallest game, against a fresh one",
        "s",
        [old.seconds, fresh.seconds],
        "at most 1.5",
    );
}

fn script(bench: &Bench) {
    let plan = Plan::new("regiments", LARGE);
    let [with, without] = [true, false].map(|has_script| {
        bench.game(&Plan {
            has_script,
            ..plan.clone()
        })
    });
    let [with, without] = median_of_each(3, [&|| turn(&with), &|| turn(&without)]);
    row(
        "A script on every unit's maintenance, against none",
        "s",
        [with.seconds, without.seconds],
        "at most 2",
    );
}

fn odds(bench: &Bench) {
    let [plain, kings] =
        [false, true].map(|has_kings| games::write_duel(bench.0.path(), has_kings));
    let odds = |game: &Path, threads: &str| {
        turnsheet()
            .args(["odds", "--runs", "100000"])
            .args([game])
            .env("RAYON_NUM_THREADS", threads)
            .run()
    };
    let [one, two, kings] = median_of_each(
        3,
        [&|| odds(&plain, "1"), &|| odds(&plain, "2"), &|| {
            odds(&kings, "2")
        }],
    );
    row(
        "`odds` on one thread, against two",
        "s",
        [one.seconds, two.seconds],
        "at least 1.7",
    );
    row(
        "`odds` with two Warrior Kings, against none",
        "s",
        [kings.seconds, two.seconds],
        "at most 3",
    );

    let [calculator, plain] =
        ["calculator", "custom"].map(|battles| games::write_own_duel(bench.0.path(), battles));
    let odds = |game: &Path| {
        turnsheet()
            .args(["odds", "--runs", "10000"])
            .args([game])
            .run()
    };
    let [calculator, plain] = median_of_each(3, [&|| odds(&calculator), &|| odds(&plain)]);
    row(
        "`odds` on a calculator of 200 formulas, against the plain battle",
        "s",
        [calculator.seconds, plain.seconds],
        "at most 5, or 3 s",
    );
}

fn maps(bench: &Bench) {
    for (name, size) in [("smallest", SMALL), ("large", LARGE)] {
        let plan = Plan::new("regiments", size);
        let [with, without] = [true, false].map(|has_maps_and_pages| {
            bench.game(&Plan {
                has_maps_and_pages,
                ..plan.clone()
            })
        });
        let [with, without] = median_of_each(3, [&|| turn(&with), &|| turn(&without)]);
        row(
            &format!("The {name} turn with its maps and pages, against none"),
            "s",
            [with.seconds, without.seconds],
            if size == LARGE { "at most 1.5" } else { "" },
        );
    }
}

fn growth(bench: &Bench) {
    for (index, (name, _, size)) in growth::CROWDS.iter().enumerate() {
        let [large, small] = [10 * size, *size]
            .map(|size| bench.made(["crowd", &index.to_string(), &size.to_string()]));
        let [large, small] = median_of_each(3, [&|| turn(&large), &|| turn(&small)]);
        row(
            &format!("Ten times {size} {name}"),
            "s",
            [large.seconds, small.seconds],
            "at most 12",
        );
    }
}
