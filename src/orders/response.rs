//! From one file to the responses in it: each is what one sender ordered for one turn at one time.

use std::collections::BTreeMap;
use std::path::Path;

use foldhash::HashMap;

use super::SubmittedOrder;
use super::columns::{ColumnRole, SubmissionColumns};
use super::inbox::{JOINT, SentFile};
use super::post::Post;
use crate::game::{self, Game, NationId, OwnRow, OwnTable, RowId, Settings, Value, read, setting};
use crate::report::folder_names;
use crate::schema::{Kind, Problem, Problems, Text, name};
use crate::turn::{self, When};
use crate::workbook::{Area, Book, Sheet, text};

/// The sheet of an order form that says whose it is, and the items on it.
pub const COVER: &str = "Form";
pub const COVER_ITEMS: [&str; 4] = ["Game", "Nation", "Turn", "Order key"];
/// More than any order needs, and little enough that a reason can quote it in one cell.
const LONGEST_CELL: usize = 10_000;

/// A file that could be read.
#[derive(Debug, Default)]
pub struct FileResponses {
    pub responses: Vec<Response>,
    /// The only nation that it may order for: the one whose form it is, or whose name it has.
    pub owner: Option<NationId>,
    /// It is an export that gains a row with each response.
    pub is_export: bool,
    pub warnings: Problems,
}

/// What one sender ordered for one turn at one time.
#[derive(Debug, Clone, Default)]
pub struct Response {
    pub sender: Sender,
    /// `None` if it does not say.
    pub turn: Option<i64>,
    /// Its first row, from 1. A post by itself has 0.
    pub row: u32,
    /// Each with its row.
    pub orders: Vec<(u32, SubmittedOrder)>,
    /// The orders that could not be read, each with its row and the reason.
    pub faults: Vec<(u32, String)>,
    /// The rows of the orders that are struck through.
    pub struck: Vec<u32>,
    /// The orders that are in the player's own words. They are read only once the sender is known to be right.
    pub post: Option<Post>,
    /// The answers to a question called `Post`, until they are all in.
    answers: String,
}

/// What the rows of one response share, as it was typed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Sender {
    pub nation: Text,
    pub key: Value,
    pub stamp: Text,
}

/// What a form says of itself. All is blank for any other file.
#[derive(Default)]
struct FormCover {
    game: Text,
    sender: Sender,
    turn: Option<i64>,
}

/// Reads a file, or says why it holds no orders. `first_turn` is the one that was coming when it was first read.
pub fn read(game: &Game, file: &SentFile, first_turn: i64) -> Result<FileResponses, Problem> {
    let (name, bytes) = file.contents();
    if file.is_post() {
        let owner = named_in(game, &file.submission.name, &file.submission.path);
        let mut response = Response::default();
        response.sender.nation = owner.map_or("", |owner| game.name(owner)).into();
        return Ok(FileResponses {
            responses: vec![response.with_post(game, &text::decode(bytes))],
            owner,
            ..FileResponses::default()
        });
    }
    let book = Book::submitted(&name, bytes.to_vec())?;
    book.sheets.iter().try_for_each(check_size)?;
    let (table, columns) = find_orders(game, &book)?;
    let cover = FormCover::of(game, &book);
    let owner = named_in(game, &file.submission.name, &file.submission.path)
        .or_else(|| game.find(&cover.sender.nation));
    let mut warnings = unread_columns(&table, &columns);
    warnings.extend(unread_tabs(game, &book, &table.sheet));
    if !cover.game.is_empty() && !name::same(&cover.game, &game.get(Settings, setting::NAME)) {
        warnings.push(Problem::warning(format!(
            "this form was made for a game called \"{}\"",
            cover.game
        )));
    }
    let sheet = ResponseReader {
        game,
        table: &table,
        columns: &columns,
        cover: &cover,
        first_turn,
    };
    Ok(FileResponses {
        responses: sheet.responses(owner),
        owner,
        is_export: columns.is_export(),
        warnings,
    })
}

/// Refuses a sheet that would make a vast table. A small file can do so by being both wide and long, or by
/// merging a cell over many rows.
fn check_size(sheet: &Sheet) -> Result<(), Problem> {
    const MOST_CELLS: usize = 2_000_000;
    const WIDEST: usize = 1_000;
    const MOST_MERGES: usize = 500;
    const MOST_MERGED_ROWS: u32 = 200;
    let widest = sheet
        .rows
        .iter()
        .map(|row| row.cells.len())
        .max()
        .unwrap_or_default()
        + sheet.merged.len();
    let is_tall = |area: &Area| area.bottom.saturating_sub(area.top) > MOST_MERGED_ROWS;
    if sheet.merged.len() > MOST_MERGES || sheet.merged.iter().any(is_tall) {
        return Err(Problem::error("it has too many merged cells"));
    }
    if widest > WIDEST || widest.saturating_mul(sheet.rows.len()) > MOST_CELLS {
        return Err(Problem::error("it has too many rows and columns"));
    }
    Ok(())
}

/// The file's Orders tab, or else its first tab that has a column of orders.
fn find_orders(game: &Game, book: &Book) -> Result<(OwnTable, SubmissionColumns), Problem> {
    if book.sheet("Nations").is_some() || book.sheet("Battles").is_some() {
        return Err(Problem::error(
            "it is a game or a report, and not an order form",
        ));
    }
    let sheets = book
        .sheet("Orders")
        .map_or(&book.sheets[..], std::slice::from_ref);
    let as_orders = |name: &str| {
        let table = game::own_table(sheets, name)?;
        SubmissionColumns::of(game, &table).map(|columns| (table, columns))
    };
    let found = sheets.iter().find_map(|sheet| as_orders(&sheet.name));
    found.ok_or_else(|| {
        Problem::error("it has no column called Order")
            .help("its first row should be Turn, Nation, Order, Units, From, Place, Target, Count, Options")
    })
}

/// The nation of `France/orders.xlsx`, `France.csv`, `France (2).csv` or `France - orders.xlsx`.
/// `name` is what the inbox calls the file at `path`.
pub fn named_in(game: &Game, name: &Path, path: &Path) -> Option<NationId> {
    let stem = name.file_stem()?.to_str()?;
    let stem = stem.strip_suffix(".csv").unwrap_or(stem);
    let folder = path
        .parent()
        .and_then(|folder| folder.file_name()?.to_str());
    let folder = folder.filter(|folder| stem.starts_with(&format!("{folder}{JOINT}")));
    let starts = stem
        .rmatch_indices(JOINT)
        .chain(stem.rmatch_indices(" ("))
        .map(|(end, _)| &stem[..end]);
    let folders = folder_names(game);
    let with_folder = |name: &str| {
        let alike = (0..folders.len()).filter(|&index| name::same(&folders[index], name));
        let meant = name::meant(name, alike.collect(), |&index| &folders[index]);
        meant.first().copied().map(NationId::at)
    };
    folder
        .into_iter()
        .chain([stem])
        .chain(starts)
        .find_map(|name| game.find(name).or_else(|| with_folder(name)))
}

/// Warns of each column that has something in it, and no known meaning.
fn unread_columns(table: &OwnTable, columns: &SubmissionColumns) -> Problems {
    let mut warnings = vec![];
    for (index, header) in table.headers.iter().enumerate() {
        let is_unknown = columns.roles[index] == ColumnRole::Unknown;
        if !is_unknown || table.rows.iter().all(|row| row.values[index].is_blank()) {
            continue;
        }
        let known = game::order::COLUMNS.iter().map(|column| column.name);
        let remedy = "a row of Aliases can say what it means, or that it means ignore";
        let help = match name::did_you_mean(header, known) {
            Some(hint) => format!("{hint} If not, {remedy}"),
            None => remedy.into(),
        };
        warnings.push(Problem::warning(format!("the column \"{header}\" was not read")).help(help));
    }
    warnings
}

/// Warns of each tab that holds orders, besides the one that is read.
fn unread_tabs(game: &Game, book: &Book, read: &str) -> Problems {
    let mut warnings = vec![];
    for sheet in &book.sheets {
        if sheet.name == read || name::same(game.unalias(&sheet.name), "ignore") {
            continue;
        }
        let Some(table) = game::own_table(&book.sheets, &sheet.name) else {
            continue;
        };
        let Some(columns) = SubmissionColumns::of(game, &table) else {
            continue;
        };
        // A form's help lists the orders too, but not with their cells or their nation.
        let is_detail =
            |role: &ColumnRole| matches!(role, ColumnRole::Nation | ColumnRole::Field(1..=5));
        let has_details = columns.roles.iter().any(is_detail);
        let order = columns.find(ColumnRole::Field(0));
        let has_order = |row: &OwnRow| order.is_some_and(|index| !row.values[index].is_blank());
        if has_details && table.rows.iter().any(has_order) {
            let warning = Problem::warning(format!(
                "the tab \"{}\" has the columns of Orders, but only \"{read}\" was read",
                sheet.name
            ));
            warnings.push(warning.help("all of a file's orders must be on one tab"));
        }
    }
    warnings
}

impl Response {
    /// The cells of all its orders, and its post.
    pub fn cells(&self) -> impl Iterator<Item = &Text> {
        let cells = self.orders.iter().flat_map(|(_, given)| &given.cells);
        cells.chain(self.post.as_ref().map(|post| &post.typed))
    }

    /// Adds a post, which may give the nation, the turn and the key where nothing else does.
    pub fn with_post(mut self, game: &Game, text: &str) -> Self {
        let post = Post::new(text);
        if let Some(nation) = post
            .nation
            .as_ref()
            .filter(|_| self.sender.nation.is_empty())
        {
            self.sender.nation = game.unalias(nation).into();
        }
        if let Some(key) = post.key.as_ref().filter(|_| self.sender.key.is_blank()) {
            self.sender.key = Value::text(key.clone());
        }
        self.turn = self.turn.or(post.turn);
        self.post = Some(post);
        self
    }
}

impl FormCover {
    fn of(game: &Game, book: &Book) -> Self {
        let Some(table) = game::own_table(&book.sheets, COVER) else {
            return Self::default();
        };
        let [title, nation, turn, key] = COVER_ITEMS.map(|item| {
            let row = table
                .rows
                .iter()
                .find(|row| row.values.first() == Some(&Value::text(item)));
            row.and_then(|row| row.values.get(1))
                .cloned()
                .unwrap_or_default()
        });
        let turn = if let Ok(When::Turn(turn)) = turn::when(game, &turn) {
            Some(turn)
        } else {
            None
        };
        Self {
            game: game.show(&title),
            sender: Sender {
                nation: game.show(&nation),
                key,
                ..Sender::default()
            },
            turn,
        }
    }
}

/// Sorts the rows of a file's table of orders into responses.
struct ResponseReader<'a> {
    game: &'a Game,
    table: &'a OwnTable,
    columns: &'a SubmissionColumns,
    cover: &'a FormCover,
    first_turn: i64,
}

impl ResponseReader<'_> {
    fn responses(&self, owner: Option<NationId>) -> Vec<Response> {
        let mut turns: Vec<BTreeMap<Option<i64>, Response>> = vec![];
        let mut places: HashMap<Sender, usize> = HashMap::default();
        let mut above = self.cover.sender.clone();
        if above.nation.is_empty() {
            above.nation = owner.map_or("", |owner| self.game.name(owner)).into();
        }
        let first = above.clone();
        let mut keys = HashMap::from_iter([(above.nation.clone(), above.key.clone())]);
        for row in self.table.rows.iter().filter(|row| self.has_orders(row)) {
            let sender = self.sender(
                row,
                if self.columns.is_export() {
                    &first
                } else {
                    &above
                },
                &mut keys,
            );
            let place = *places.entry(sender.clone()).or_insert(turns.len());
            turns.resize_with(turns.len().max(place + 1), BTreeMap::new);
            self.read_row(row, &sender, &mut turns[place]);
            above = sender;
        }
        if turns.is_empty() && self.cover.turn.is_some() {
            return vec![Response {
                sender: first,
                turn: self.cover.turn,
                row: 1,
                ..Response::default()
            }];
        }
        turns
            .into_iter()
            .flat_map(|turns| self.dated(turns))
            .map(|mut response| match std::mem::take(&mut response.answers) {
                answers if answers.trim().is_empty() => response,
                answers => response.with_post(self.game, &answers),
            })
            .collect()
    }

    /// Whether a row holds an order or a pass. A form has its turn and nation on many rows that the player leaves
    /// empty, but a row of an export that has only a time is a pass.
    fn has_orders(&self, row: &OwnRow) -> bool {
        let is_typed = |(role, value): (&ColumnRole, &Value)| {
            matches!(
                role,
                ColumnRole::Field(_) | ColumnRole::Post | ColumnRole::Stamp
            ) && !value.is_blank()
        };
        self.columns.roles.iter().zip(&row.values).any(is_typed)
    }

    /// Who sent a row. A blank nation is the one `above`. A blank key is the one that the nation has given, as
    /// `keys` remembers, except in an export, where anybody may add a row.
    fn sender(&self, row: &OwnRow, above: &Sender, keys: &mut HashMap<Text, Value>) -> Sender {
        let typed = self.game.show(self.cell(row, ColumnRole::Nation));
        let known = self
            .game
            .find::<NationId>(&typed)
            .map(|nation| self.game.name(nation).into());
        let nation = if typed.is_empty() {
            above.nation.clone()
        } else {
            known.unwrap_or(typed)
        };
        let stamp = self.game.show(self.cell(row, ColumnRole::Stamp));
        let given = keys.entry(nation.clone()).or_default();
        let key = self.cell(row, ColumnRole::Key);
        if given.is_blank() && !self.columns.is_export() {
            *given = key.clone();
        }
        Sender {
            nation,
            key: if key.is_blank() {
                given.clone()
            } else {
                key.clone()
            },
            stamp,
        }
    }

    /// Adds a row's orders to the sender's response for the turn that it names.
    fn read_row(&self, row: &OwnRow, sender: &Sender, turns: &mut BTreeMap<Option<i64>, Response>) {
        let typed = self
            .game
            .show(self.cell(row, ColumnRole::Turn))
            .to_lowercase();
        let when = turn::when(
            self.game,
            &Value::text(typed.strip_prefix("turn").unwrap_or(&typed).trim()),
        );
        let turn = if let Ok(When::Turn(turn)) = when {
            Some(turn)
        } else {
            None
        };
        let number = row.number + 1;
        let new = || Response {
            sender: sender.clone(),
            turn,
            row: number,
            ..Response::default()
        };
        let response = turns.entry(turn).or_insert_with(new);
        if let Some(why) = &row.fault {
            return response.faults.push((number, why.clone()));
        }
        let mut struck_roles = row.struck.iter().map(|&header| self.columns.roles[header]);
        if struck_roles.any(|role| role != ColumnRole::Unknown) {
            response.struck.push(number);
        }
        let Ok(when) = when else {
            let why =
                format!("its Turn is \"{typed}\", and should be a turn's number or \"every\"");
            return response.faults.push((number, why));
        };
        let answers = self.columns.roles.iter().zip(&row.values);
        for (_, answer) in answers.filter(|&(&role, _)| role == ColumnRole::Post) {
            response.answers.extend([&self.game.show(answer), "\n"]);
        }
        for headers in &self.columns.orders {
            let given = SubmittedOrder {
                nation: sender.nation.clone(),
                is_standing: when == When::Every,
                ..SubmittedOrder::default()
            };
            match self.read_order(row, headers, given) {
                Ok(given) if given.cells.iter().all(Text::is_empty) => {}
                Ok(given) => response.orders.push((number, given)),
                Err(why) => response.faults.push((number, why)),
            }
        }
    }

    /// Fills in an order from the cells under `headers`. Options that have columns of their own join the others.
    fn read_order(
        &self,
        row: &OwnRow,
        headers: &[usize],
        mut given: SubmittedOrder,
    ) -> Result<SubmittedOrder, String> {
        let mut options = vec![];
        for &index in headers {
            let header = &self.table.headers[index];
            // What a percentage means is for the order to say.
            let percentage = row.percentages.iter().find(|it| it.0 == index);
            let value = percentage.map_or(&row.values[index], |it| &it.1);
            if let Value::Unusable(what) = value {
                return Err(format!("its {header} holds {what}"));
            }
            let text = self.game.show(value);
            let flag = read::value(self.game, value, Kind::Flag);
            match self.columns.roles[index] {
                ColumnRole::Field(field) => given.cells[field] = text,
                ColumnRole::Standing => given.is_standing |= flag == Ok(Value::Flag(true)),
                ColumnRole::Option(_)
                    if text.is_empty() || flag == Ok(Value::Flag(false)) && text != "0" => {}
                ColumnRole::Option(option) if option.kind == Kind::Flag && flag.is_ok() => {
                    options.extend((text != "0").then(|| option.name.to_owned()));
                }
                ColumnRole::Option(option) => options.push(format!("{}: {text}", option.name)),
                _ => {}
            }
        }
        let [.., listed] = &mut given.cells;
        if !options.is_empty() {
            options.splice(..0, (!listed.is_empty()).then(|| listed.to_string()));
            *listed = options.join("; ").into();
        }
        if given.cells.iter().any(|cell| cell.len() > LONGEST_CELL) {
            return Err("one of its cells is far too long".into());
        }
        Ok(given)
    }

    /// A sender's responses, with the rows that name no turn added to the one that they belong with.
    fn dated(&self, mut turns: BTreeMap<Option<i64>, Response>) -> Vec<Response> {
        if let Some(undated) = turns.remove(&None) {
            let named: Vec<i64> = turns.keys().flatten().copied().collect();
            let turn = self.turn_of_undated_rows(&named);
            let response = turns.entry(turn).or_insert(Response {
                sender: undated.sender,
                turn,
                row: undated.row,
                ..Response::default()
            });
            response.orders.extend(undated.orders);
            response.orders.sort_by_key(|(row, _)| *row);
            response.faults.extend(undated.faults);
            response.struck.extend(undated.struck);
            response.answers += &undated.answers;
        }
        turns.into_values().collect()
    }

    /// `named` are the turns that the sender's other rows are for, lowest first.
    fn turn_of_undated_rows(&self, named: &[i64]) -> Option<i64> {
        if named.contains(&self.first_turn) {
            return Some(self.first_turn);
        }
        let next_named = named.iter().find(|&&turn| turn > self.first_turn);
        let nearest_named = next_named.or(named.last()).copied();
        // In a file that has waited, they have had their turn.
        let has_waited = self.first_turn < self.game.turn() && !self.columns.is_export();
        (self.cover.turn)
            .or(nearest_named)
            .or(has_waited.then_some(self.first_turn))
    }

    fn cell<'r>(&self, row: &'r OwnRow, role: ColumnRole) -> &'r Value {
        self.columns
            .find(role)
            .map_or(&Value::Blank, |index| &row.values[index])
    }
}
