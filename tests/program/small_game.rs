//! A game that is quick to run and rolls dice, and a GM's or a player's hand on its files.

use std::collections::BTreeMap;
use std::fs::File;
use std::time::{Duration, SystemTime};

use calamine::{Data, Reader};

use crate::folder::{Folder, number};

/// Albion and Borussia can fight at Town, and Castile and Borussia at Port.
pub const GAME: &str = "
[Game]
Setting,Value
Name,Small War
Rules,regiments
Turn,1
Seed,a-long-secret-seed-for-the-tests
Maps,none
Due,
Days per turn,

[Nations]
Nation,Treasury,Income,TL,Status,Order key
Albion,50,10,2.5,,
Borussia,50,10,2.5,,
Castile,50,10,2.5,,
Rebels,5,0,2.5,npc,

[Places]
Place,Owner,Neighbours
Town,Borussia,Camp; Refuge
Port,Borussia,Hills; Refuge
Camp,Albion,
Hills,Castile,
Refuge,Borussia,

[Units]
ID,Nation,Type,Count,Place,Army
A1,Albion,Infantry Brigade,4,Camp,Redcoats
A2,Albion,Cavalry Brigade,2,Camp,Redcoats
B1,Borussia,Infantry Brigade,5,Town,Guards
B2,Borussia,Infantry Brigade,3,Port,Marines
C1,Castile,Infantry Brigade,4,Hills,Tercios

[Orders]
Turn,Nation,Order,Units,Place,Target,Count,Result
";

pub const ATTACKS: &str =
    "1,Albion,Attack,Redcoats,Town,Borussia\n1,Castile,Attack,Tercios,Port,Borussia\n";
pub const RUN: &[&str] = &["run", "game.xlsx"];

/// The game with these rows in its Orders sheet.
pub fn with_orders(orders: &str) -> Folder {
    Folder::with_game(&format!("{GAME}{orders}"))
}

/// A turn's results.
pub fn results(turn: u32) -> String {
    format!("game-turns/{turn:04}/results.xlsx")
}

/// By row and column.
type Cells = BTreeMap<(u32, u16), Data>;

impl Folder {
    /// Leaves a file in the game's folder of orders, as saved in this minute of some day.
    pub fn send(&self, name: &str, minute: u64, bytes: impl AsRef<[u8]>) {
        let name = format!("game-orders/{name}");
        self.write(&name, bytes);
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_700_000_000 + 60 * minute);
        File::options()
            .write(true)
            .open(self.path(&name))
            .unwrap()
            .set_modified(time)
            .unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Each row of a sheet, as the cells of some columns joined by `|`.
    #[track_caller]
    pub fn lines(&self, workbook: &str, sheet: &str, columns: &[&str]) -> Vec<String> {
        let table = self.table(workbook, sheet);
        let columns: Vec<Vec<String>> = columns
            .iter()
            .map(|column| table.texts("", column))
            .collect();
        let line = |row: usize| {
            columns
                .iter()
                .map(|cells| &*cells[row])
                .collect::<Vec<_>>()
                .join("|")
        };
        (0..table.rows.len()).map(line).collect()
    }

    /// Every cell of a workbook by its sheet, row and column.
    pub fn cells(&self, workbook: &str) -> Vec<(String, Cells)> {
        let sheets = calamine::open_workbook_auto(self.path(workbook))
            .unwrap()
            .worksheets();
        let cells = |range: calamine::Range<Data>| {
            let (top, left) = range.start().unwrap_or_default();
            let place =
                |row: usize, column: usize| (top + row as u32, (left as usize + column) as u16);
            range
                .used_cells()
                .map(|(row, column, cell)| (place(row, column), cell.clone()))
                .collect()
        };
        sheets
            .into_iter()
            .map(|(name, range)| (name, cells(range)))
            .collect()
    }

    /// Types in cells such as `B4`, and saves the workbook anew, as another program would.
    pub fn type_in(&self, workbook: &str, sheet: &str, typed: &[(&str, &str)]) {
        let mut book = rust_xlsxwriter::Workbook::new();
        for (name, mut cells) in self.cells(workbook) {
            for (at, text) in typed.iter().filter(|_| name == sheet) {
                let at = (
                    at[1..].parse::<u32>().unwrap() - 1,
                    u16::from(at.as_bytes()[0] - b'A'),
                );
                cells.insert(
                    at,
                    number(text).map_or(Data::String(text.to_string()), Data::Float),
                );
            }
            let sheet = book.add_worksheet().set_name(name).unwrap();
            let date = rust_xlsxwriter::Format::new().set_num_format("yyyy-mm-dd hh:mm");
            for ((row, column), cell) in cells {
                match cell {
                    Data::Float(number) => sheet.write(row, column, number),
                    Data::DateTime(time) => {
                        sheet.write_with_format(row, column, time.as_f64(), &date)
                    }
                    Data::String(text) if text.starts_with('=') => sheet.write_formula(
                        row,
                        column,
                        rust_xlsxwriter::Formula::new(text).set_result("#N/A"),
                    ),
                    other => sheet.write(row, column, other.to_string()),
                }
                .unwrap();
            }
        }
        book.save(self.path(workbook)).unwrap();
    }

    /// Whether any cell or text of a file has these words in it.
    pub fn mentions(&self, file: &str, words: &str) -> bool {
        if !file.ends_with(".xlsx") {
            return String::from_utf8_lossy(&self.read(file)).contains(words);
        }
        self.cells(file)
            .iter()
            .flat_map(|(_, cells)| cells.values())
            .any(|cell| cell.to_string().contains(words))
    }

    /// What needed the GM's attention in a turn, a line for each.
    pub fn attention(&self, turn: u32) -> String {
        self.lines(&results(turn), "Attention", &["Where", "What"])
            .join("\n")
    }

    /// The Game sheet's value for a setting.
    pub fn setting(&self, name: &str) -> String {
        self.table("game.xlsx", "Game")
            .texts(&format!("Setting={name}"), "Value")
            .concat()
    }
}

#[track_caller]
pub fn assert_has(text: &str, words: &str) {
    assert!(text.contains(words), "\"{words}\" is not in:\n{text}");
}
