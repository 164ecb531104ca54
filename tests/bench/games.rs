//! Seeded games of any size.
//!
//! A game of size 1 has 200 nations, 20 places in a grid, 1,000 unit rows in armies of 10, 200 orders, 10 battles
//! and 2 Warrior Kings. All but the nations grow with the size.

use std::fs;
use std::path::{Path, PathBuf};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rust_xlsxwriter::Workbook;
use serde::{Deserialize, Serialize};

const NATIONS: usize = 200;
const ARMIES_AT_A_PLACE: usize = 5;
const ROWS_AT_A_PLACE: usize = 50;
pub const SEED: &str = "a-seed-that-is-long-enough";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Plan {
    pub rules: String,
    pub format: u8,
    pub places: usize,
    pub unit_rows: usize,
    pub has_maps_and_pages: bool,
    pub has_script: bool,
    pub has_standing_orders: bool,
}

/// A sheet's name, and its rows as lines of cells with `|` between them.
pub type Sheet = (&'static str, Vec<String>);

/// The name of every rule set: each has a sample campaign.
pub fn rule_sets() -> Vec<String> {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("sheets/sources");
    let mut names: Vec<String> = fs::read_dir(sources)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned())
        .collect();
    names.sort();
    names
}

impl Plan {
    pub fn new(rules: &str, size: usize) -> Self {
        let places = 20 * size;
        let unit_rows = 1000 * size;
        Self {
            rules: rules.into(),
            format: 2,
            places,
            unit_rows,
            has_maps_and_pages: false,
            has_script: false,
            has_standing_orders: false,
        }
    }

    fn width(&self) -> usize {
        self.places.isqrt().next_multiple_of(2)
    }

    fn types(&self) -> &'static [&'static str] {
        match self.rules.as_str() {
            "regiments" => &[
                "Infantry Brigade",
                "Light Infantry Brigade",
                "Cavalry Brigade",
                "Cavalry Regiment",
                "Artillery Company",
            ],
            _ => &[
                "infantry",
                "light infantry",
                "dragoons",
                "lancers",
                "medium artillery",
            ],
        }
    }
}

pub fn write(plan: &Plan, path: &Path) {
    let mut dice = ChaCha8Rng::seed_from_u64(1701);
    let mut settings = lines([
        "Setting|Value",
        &format!("Rules|{}", plan.rules),
        &format!("Format|{}", plan.format),
        &format!("Seed|{SEED}"),
    ]);
    if !plan.has_maps_and_pages {
        settings.extend(["Maps|none".into(), "Pages|none".into()]);
    }
    if plan.has_script {
        settings.push("Abilities|Thrift".into());
        fs::create_dir(path.with_file_name("scripts")).unwrap();
        // A hook that reads nothing would be run only once.
        let script = r#"fn on_maintenance(me, figure) { figure.times(1 - figure.unit["Raised"] / 10000, "thrift"); }"#;
        fs::write(path.with_file_name("scripts").join("thrift.rhai"), script).unwrap();
    }
    let nations = (0..NATIONS).map(|index| {
        format!(
            "{}|{}|400|200000000|1000",
            nation(index),
            dice.random_range(5000..9000)
        )
    });
    let mut sheets = vec![
        ("Game", settings),
        table(
            "Nations",
            "Nation|Treasury|Income|Population|Orders per turn",
            nations,
        ),
    ];
    sheets.extend([
        places(plan),
        units(plan, &mut dice),
        orders(plan, &mut dice),
    ]);
    if plan.rules == "regiments" {
        let king = |at: usize| format!("King {at}|{}|{}|Warrior King", nation(at), army(at, 0));
        sheets.push(table(
            "Leaders",
            "Leader|Nation|Army|Abilities",
            (0..plan.places).step_by(10).map(king),
        ));
    } else {
        sheets.push(table(
            "Unit Types",
            "Type|Men|Cost|Maintenance",
            plan.types()
                .iter()
                .map(|name| format!("{name}|1000|3|0.25")),
        ));
    }
    save(&sheets, path);
}

/// One battle of 20 units against 20.
pub fn write_duel(folder: &Path, has_kings: bool) -> PathBuf {
    let types = Plan::new("regiments", 1).types();
    let unit = |index: usize| {
        format!(
            "U{index}|{}|{}|Heath|Main",
            ["Albion", "Borussia"][index / 20],
            types[index % types.len()]
        )
    };
    let kings = [
        "Alfred|Albion|Main|Warrior King",
        "Fritz|Borussia|Main|Warrior King",
    ]
    .into_iter()
    .filter(|_| has_kings);
    let sheets = [
        (
            "Game",
            lines(["Setting|Value", "Rules|regiments", &format!("Seed|{SEED}")]),
        ),
        ("Nations", lines(["Nation", "Albion", "Borussia"])),
        (
            "Places",
            lines([
                "Place|Owner|Neighbours",
                "York|Albion|Heath",
                "Heath||Halle",
                "Halle|Borussia",
            ]),
        ),
        table("Units", "ID|Nation|Type|Place|Army", (0..40).map(unit)),
        table(
            "Leaders",
            "Leader|Nation|Army|Abilities",
            kings.map(String::from),
        ),
        (
            "Orders",
            lines([
                "Nation|Order|Units|Place|Target",
                "Albion|Attack|Main|Heath|Borussia",
            ]),
        ),
    ];
    let path = folder.join(format!("duel-{has_kings}.xlsx"));
    save(&sheets, &path);
    path
}

/// One battle of `custom`, in a workbook with a battle tab of 200 formulas and a ledger of 30,000 more.
pub fn write_own_duel(folder: &Path, battles: &str) -> PathBuf {
    // A round of the battle. `#` is this side's cell in the row above, and `@` is the enemy's.
    const ROUNDS: [&str; 5] = [
        "=#-@*0.01*RAND()",
        "=MAX(0,#*0.999+1)",
        "=IF(#>@,#+0.5,#-0.5)",
        "=ROUND(SUM(#,1),2)",
        "=#*VLOOKUP(C1,Terrain!A:B,2,FALSE)",
    ];
    let round = |row: usize| {
        let [left, right] = [format!("A{row}"), format!("B{row}")];
        let side = |own: &str, enemy: &str| {
            ROUNDS[row % ROUNDS.len()]
                .replace('#', own)
                .replace('@', enemy)
        };
        format!("{}|{}", side(&left, &right), side(&right, &left))
    };
    let results = r#"=B99/10|=A99/10|=IF(A99>B99,"attacker","defender")"#;
    let ledger = (2..15_002).map(|row| format!("{row}|=A{row}*2|=B{row}+1"));
    let sheets = [
        (
            "Game",
            lines([
                "Setting|Value",
                "Rules|custom",
                &format!("Battles|{battles}"),
                &format!("Seed|{SEED}"),
            ]),
        ),
        ("Nations", lines(["Nation", "Albion", "Borussia"])),
        (
            "Units",
            lines(["Nation|Count|Men", "Albion|8|100", "Borussia|8|100"]),
        ),
        (
            "Orders",
            lines(["Nation|Order|Target", "Albion|Attack|Borussia"]),
        ),
        ("Terrain", lines(["open|1", "hills|1.01"])),
        table(
            "Combat",
            "800|800|hills",
            (1..99).map(round).chain([results.into()]),
        ),
        table("Ledger", "Item|Cost|Total", ledger),
        (
            "Calculator",
            lines([
                "Cell|Put|Take",
                "Combat!A1|attacker.men",
                "Combat!B1|defender.men",
                "Combat!A100||attacker losses",
                "Combat!B100||defender losses",
                "Combat!C100||winner",
            ]),
        ),
    ];
    let path = folder.join(format!("duel-{battles}.xlsx"));
    save(&sheets, &path);
    path
}

fn places(plan: &Plan) -> Sheet {
    let width = plan.width();
    let row = |at: usize| {
        let beside = [(at % width + 1 < width).then_some(at + 1), Some(at + width)];
        let neighbours: Vec<String> = beside
            .into_iter()
            .flatten()
            .filter(|&next| next < plan.places)
            .map(place)
            .collect();
        let kind = if plan.rules == "regiments" {
            ["", "other", "", "large"][at % 4]
        } else {
            "forest"
        };
        format!(
            "{}|{}|{}|{}|{}|{kind}",
            place(at),
            nation(at),
            neighbours.join("; "),
            at % width,
            at / width
        )
    };
    let kind = if plan.rules == "regiments" {
        "City"
    } else {
        "Terrain"
    };
    table(
        "Places",
        &format!("Place|Owner|Neighbours|X|Y|{kind}"),
        (0..plan.places).map(row),
    )
}

fn units(plan: &Plan, dice: &mut ChaCha8Rng) -> Sheet {
    let row = |index: usize| {
        let at = index / ROWS_AT_A_PLACE % plan.places;
        let nth = index % ROWS_AT_A_PLACE;
        let army = army(at, nth * ARMIES_AT_A_PLACE / ROWS_AT_A_PLACE);
        let (kind, count, men) = match plan.types()[dice.random_range(0..plan.types().len())] {
            _ if plan.rules == "regiments" && nth == ROWS_AT_A_PLACE - 1 => ("Depot", 4, 0),
            kind if kind.contains("Brigade") => (kind, 1, dice.random_range(2000..=2500)),
            kind if kind.contains("rtillery") => (kind, 1, 200),
            kind => (kind, 1, dice.random_range(800..=1000)),
        };
        // In firepower, only those who share a province fight.
        let owner = nation(if plan.rules == "firepower" && nth < 10 {
            at + 1
        } else {
            at
        });
        let place = place(at);
        let raised = dice.random_range(1650..1701);
        format!(
            "U{index}|Regiment {index}|{owner}|{kind}|{count}|{men}|{place}|{army}|{place}|{raised}|Colonel {}|blue",
            index % 977
        )
    };
    table(
        "Units",
        "ID|Name|Nation|Type|Count|Men|Place|Army|Home|Raised|Colonel|Coat",
        (0..plan.unit_rows).map(row),
    )
}

/// Ten orders for each place, of which one at every other place is an attack.
fn orders(plan: &Plan, dice: &mut ChaCha8Rng) -> Sheet {
    let mut rows = vec![];
    for at in 0..plan.places {
        let here = place(at);
        let next = place(at ^ 1);
        let enemy = nation(at ^ 1);
        let below = place(if at + plan.width() < plan.places {
            at + plan.width()
        } else {
            at - plan.width()
        });
        let unit = |nth: usize| format!("U{}", at * ROWS_AT_A_PLACE + nth);
        let attack = match plan.rules.as_str() {
            _ if at % 2 == 1 => "Pass".into(),
            "firepower" => format!("Attack|||{here}|{}|5", nation(at + 1)),
            "mapgame" => format!("Attack|||{next}"),
            "wargames" => format!("Attack|||{next}|{}", nation(at + 1 + at / NATIONS)),
            _ => format!("Attack|{}; {}||{next}|{enemy}", army(at, 0), army(at, 1)),
        };
        let march = |nth: usize| match plan.rules.as_str() {
            "firepower" => format!("Move||{here}|{below}||3"),
            "regiments" | "battleline" => format!("Move|{}||{below}", army(at, nth)),
            _ => format!("Assign|{}|||Guard {at}", army(at, nth)),
        };
        let refit = if plan.rules == "regiments" {
            format!("Reinforce|{}", unit(45))
        } else {
            "Pass".into()
        };
        let recruits: Vec<String> = (0..3)
            .map(|_| {
                format!(
                    "Recruit|||{here}|{}|1",
                    plan.types()[dice.random_range(0..5)]
                )
            })
            .collect();
        let others = [
            format!("Assign|{}|||Reserve {at}", unit(41)),
            format!("Disband|{}", unit(42)),
            format!("Pay||||{enemy}|2.5"),
        ];
        let turn = if plan.has_standing_orders {
            "every"
        } else {
            "1"
        };
        let orders = [attack, march(2), march(3), refit]
            .into_iter()
            .chain(recruits)
            .chain(others);
        rows.extend(orders.map(|order| format!("{turn}|{}|{order}", nation(at))));
    }
    table(
        "Orders",
        "Turn|Nation|Order|Units|From|Place|Target|Count|Options|Result",
        rows.into_iter(),
    )
}

fn nation(index: usize) -> String {
    format!("Realm {}", index % NATIONS)
}

fn place(index: usize) -> String {
    format!("Town {index}")
}

fn army(place: usize, nth: usize) -> String {
    format!("Army {}", place * ARMIES_AT_A_PLACE + nth)
}

fn lines<const N: usize>(lines: [&str; N]) -> Vec<String> {
    lines.map(String::from).into()
}

pub fn table(name: &'static str, header: &str, rows: impl Iterator<Item = String>) -> Sheet {
    (
        name,
        std::iter::once(header.to_owned()).chain(rows).collect(),
    )
}

/// With shared strings and the usual compression, as a spreadsheet program saves.
pub fn save(sheets: &[Sheet], path: &Path) {
    let mut book = Workbook::new();
    for (name, rows) in sheets {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (row, line) in (0..).zip(rows) {
            for (column, text) in (0..)
                .zip(line.split('|'))
                .filter(|(_, text)| !text.is_empty())
            {
                match text.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) if text.starts_with('=') => sheet.write_formula(row, column, text),
                    Err(_) => sheet.write(row, column, text),
                }
                .unwrap();
            }
        }
    }
    book.save(path).unwrap();
}
