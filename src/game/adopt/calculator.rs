//! Finds the tab on which a GM works battles out, and offers the rows of a Calculator sheet from its labels.

use std::collections::BTreeSet;

use super::guess::Guess;
use super::plan::{AdoptionPlan, SetupRow};
use super::survey::{BookSurvey, SurveyedColumn};
use super::{Evidence, game_on};
use crate::game::load::without_note;
use crate::game::{Game, NationId, Settings, TableId, TypeId, calculator, setting};
use crate::schema::name;
use crate::workbook::formula::{Token, tokens};
use crate::workbook::{Cell, Content, Sheet, label_in};

/// A range of more cells than this is a table to look things up in, and holds no inputs.
const LARGEST_INPUT_RANGE: u32 = 60;
/// A tab with more winners than this is a log of battles.
const MOST_WINNERS: usize = 3;
/// A tab with more rows than this is no calculator.
const MOST_ROWS: usize = 2000;
/// The column of the offered rows that says what each cell is called.
const LABEL: &str = "Label";

const SIDES: [(&str, &str); 2] = [
    ("attacker", "attacker attackers attacking att atk"),
    ("defender", "defender defenders defending def"),
];
const WINNER: &str = "winner victor result outcome wins won";
const LOSSES: &str = "losses loss lost casualties dead killed deaths";
const STORY: &str = "story report summary narrative";
const MEN: &str = "men troops soldiers manpower size army";
const DICE: &str = "roll die dice luck";

/// A tab on which battles are worked out.
pub struct BattleTab<'a> {
    pub sheet: &'a Sheet,
    winner: (u32, u32),
    /// The typed or empty cells that its formulas read, by row and column.
    inputs: BTreeSet<(u32, u32)>,
}

/// What a tab says of one cell.
struct LabelledCell<'a> {
    content: Option<&'a Content>,
    side: Option<&'static str>,
    /// Its labels, the nearest first, without the words for a side.
    subjects: Vec<String>,
}

impl<'a> BattleTab<'a> {
    /// The tab that speaks of both sides and has a formula for the winner.
    pub fn find(mut sheets: impl Iterator<Item = &'a Sheet>) -> Option<Self> {
        sheets.find_map(Self::on)
    }

    fn on(sheet: &'a Sheet) -> Option<Self> {
        let sides: BTreeSet<&str> = cells(sheet)
            .filter_map(|(_, cell)| side_in(label_in(cell)?))
            .collect();
        if sides.len() < SIDES.len() || sheet.rows.len() > MOST_ROWS {
            return None;
        }
        let mut winners: Vec<(u32, &Cell)> = cells(sheet)
            .filter(|&(row, cell)| gives_winner(sheet, row, cell))
            .collect();
        let (row, cell) = winners.pop().filter(|_| winners.len() < MOST_WINNERS)?;
        Some(Self {
            sheet,
            winner: (row, cell.column),
            inputs: inputs(sheet),
        })
    }

    /// Adds the Calculator sheet, and asks whether battles should be fought by it.
    pub(super) fn offer(&self, evidence: &Evidence, plan: &mut AdoptionPlan) {
        let declared = evidence.declared;
        let sheets = evidence.book.sheets;
        let game = game_on(&plan.applied(sheets), declared);
        let can_fight =
            declared.format >= 2 && (declared.with_battles)(declared, calculator::BATTLES).is_ok();
        if !can_fight || calculator::read(&game, sheets).is_some() {
            return;
        }
        let [usual, spare] = calculator::SHEET_NAMES;
        let is_taken = sheets.iter().any(|sheet| name::same(&sheet.name, usual));
        let name = if is_taken { spare } else { usual };

        let mut unknown = vec![];
        for &(row, column) in &self.inputs {
            let cell = self.labelled(row, column);
            let put = cell
                .put(&game)
                .or_else(|| cell.looked_up(&game, &evidence.survey));
            // A number that is neither side's is most likely one of the rules' own.
            if put.is_some() || cell.side.is_some() {
                unknown.extend(
                    put.is_none()
                        .then(|| self.sheet.address(row, column).to_string()),
                );
                self.add_row(plan, name, (row, column), [&put.unwrap_or_default(), ""]);
            }
        }
        for (at, take) in self.takes(&game) {
            self.add_row(plan, name, at, ["", &take]);
        }

        let tab = &self.sheet.name;
        let mut why =
            format!("{name} has rows for it, guessed from its labels. Look them over first.");
        if !unknown.is_empty() {
            why += &format!(
                " With no Put, these stay as they are typed: {}.",
                name::join_some(unknown, 8)
            );
        }
        let guess = Guess::yes_or_no(format!("Are battles fought on your tab {tab}?"), false)
            .why(why)
            .asked(tab, &format!("Are battles fought on your tab {{}}? Taken as no. Its rows are ready on {name}."));
        let settings = evidence.new_settings.unwrap_or(TableId::Settings.name());
        let battles =
            SetupRow::new(settings, "Setting", "Battles").with("Value", calculator::BATTLES);
        plan.offer(guess, vec![vec![], vec![battles]]);
    }

    fn add_row(
        &self,
        plan: &mut AdoptionPlan,
        sheet: &str,
        (row, column): (u32, u32),
        [put, take]: [&str; 2],
    ) {
        let cell = self.sheet.address(row, column).to_string();
        let label = self
            .sheet
            .label_of(row, column, |row, column| self.is_data(row, column));
        let headers = calculator::COLUMNS
            .iter()
            .map(|column| column.name)
            .chain([LABEL]);
        plan.add_state(
            sheet,
            &Vec::from_iter(headers),
            &[&cell, put, take, &label.in_words()],
        );
    }

    /// Each cell to read, with its `Take`. Of several for one thing the last is meant, since it sums the others up.
    fn takes(&self, game: &Game) -> Vec<((u32, u32), String)> {
        let mut takes = vec![(self.winner, "winner".to_owned())];
        for (row, cell) in cells(self.sheet).filter(|(_, cell)| cell.formula.is_some()) {
            let at = (row, cell.column);
            if let Some(take) = self
                .labelled(row, cell.column)
                .take(game)
                .filter(|_| at != self.winner)
            {
                takes.retain(|(_, known)| *known != take);
                takes.push((at, take));
            }
        }
        // A side's losses are taken in one way only: type by type, or else in men, or else as a share.
        for (side, _) in SIDES {
            let ways =
                ["losses of", "losses", "share", "percent"].map(|way| format!("{side} {way}"));
            let best = ways
                .iter()
                .find(|way| takes.iter().any(|(_, take)| take.starts_with(*way)));
            takes.retain(|(_, take)| {
                !take.starts_with(side) || best.is_some_and(|way| take.starts_with(way))
            });
        }
        takes
    }

    /// Whether a cell's text would be a value, and no label.
    fn is_data(&self, row: u32, column: u32) -> bool {
        self.inputs.contains(&(row, column))
    }

    fn labelled(&self, row: u32, column: u32) -> LabelledCell<'a> {
        let label = self
            .sheet
            .label_of(row, column, |row, column| self.is_data(row, column));
        let labels = label.beside.into_iter().chain(label.above);
        // A side may be named further up: over the cell, or else by a heading that has no value beside it.
        let rows_above = self.sheet.rows.iter().rev().filter(|it| it.number < row);
        let over_it = rows_above.clone().filter_map(|row| row.cell(column));
        let headings = rows_above.filter(|row| row.cell(column).is_none());
        let headings = headings.filter_map(|row| row.cell(column.checked_sub(1)?));
        let mut near = label
            .beside
            .into_iter()
            .chain(over_it.chain(headings).filter_map(label_in));
        LabelledCell {
            content: self.sheet.cell(row, column).map(|cell| &cell.content),
            side: near.find_map(side_in),
            subjects: labels
                .map(without_side)
                .filter(|it| !it.is_empty())
                .collect(),
        }
    }
}

impl LabelledCell<'_> {
    fn put(&self, game: &Game) -> Option<String> {
        let is_text = matches!(self.content, Some(Content::Text(_)));
        match (self.subjects.first(), self.side) {
            (Some(subject), _) => self.put_for(game, subject),
            (None, Some(side)) if is_text => Some(format!("{side}.nation.name")),
            (None, _) => None,
        }
    }

    fn put_for(&self, game: &Game, subject: &str) -> Option<String> {
        let bare = without_note(subject).unwrap_or(subject);
        let column_of = |table| {
            let slot = game.table(table).find_slot(bare)?;
            Some(quoted(&game.table(table).slots()[slot].name))
        };
        if let Some(side) = self.side {
            if let Some(kind) = game.find::<TypeId>(bare) {
                let measure = if game.get(Settings, setting::ORDERS_COUNT_MEN) {
                    "men"
                } else {
                    "count"
                };
                let kind = quoted(game.name(kind));
                return Some(format!("{side}.units.having(\"Type\", {kind}).{measure}"));
            }
            if let Some(column) = column_of(TableId::Nations) {
                return Some(format!("{side}.nation[{column}]"));
            }
        }
        if let Some(column) = column_of(TableId::Places) {
            return Some(format!("place[{column}]"));
        }
        let faces =
            words(subject).find_map(|word| word.strip_prefix(['d', 'D'])?.parse::<u32>().ok());
        if faces.is_some() || has_any(subject, DICE) {
            return Some(format!("roll({})", faces.unwrap_or(6)));
        }
        let side = self.side?;
        let is_only = |list: &str| {
            words(bare).all(|word| has_any(word, list) || has_any(word, "of total number"))
        };
        [
            (MEN, "men"),
            ("units regiments", "count"),
            ("name", "nation.name"),
        ]
        .into_iter()
        .find(|(list, _)| has_any(bare, list) && is_only(list))
        .map(|(_, property)| format!("{side}.{property}"))
    }

    /// A number of the side's nation, from a tab that the game does not read as its Nations.
    fn looked_up(&self, game: &Game, survey: &BookSurvey) -> Option<String> {
        let side = self.side?;
        let subject = self.subjects.first()?;
        let mut titled = survey
            .columns()
            .filter(|column| name::same(&column.title, subject));
        titled.find_map(|column| {
            let nations = survey
                .tab_of(column)
                .columns
                .iter()
                .find(|it| lists_nations(game, it))?;
            let [tab, key, title] = [column.sheet, &nations.title, &column.title].map(quoted);
            Some(format!(
                "sheet({tab}).lookup({key}, {side}.nation.name)[{title}]"
            ))
        })
    }

    fn take(&self, game: &Game) -> Option<String> {
        let subject = self.subjects.first()?;
        let is_text = matches!(self.content, Some(Content::Text(_)));
        if has_any(subject, STORY) && (is_text || self.content == Some(&Content::Stale)) {
            return Some("story".into());
        }
        let side = self.side.filter(|_| !is_text)?;
        let label = self
            .subjects
            .iter()
            .find(|subject| has_any(subject, LOSSES))?;
        let others: Vec<&str> = words(label).filter(|word| !has_any(word, LOSSES)).collect();
        let kind = game
            .find::<TypeId>(&others.join(" "))
            .or_else(|| game.find(subject));
        let is_rate = label.contains('%') || has_any(label, "percent percentage rate share");
        match (kind, self.content) {
            (Some(kind), _) if game.get(Settings, setting::ORDERS_COUNT_MEN) => {
                Some(format!("{side} losses of {}", game.name(kind)))
            }
            (Some(kind), _) => Some(format!("{side} losses of {} in units", game.name(kind))),
            // A heading of losses may stand over cells that are something else.
            _ if label != subject => None,
            (None, Some(Content::Percent(_))) => Some(format!("{side} share")),
            (None, Some(Content::Number(number))) if is_rate && *number > 1.0 => {
                Some(format!("{side} percent"))
            }
            (None, _) if is_rate => Some(format!("{side} share")),
            (None, _) => Some(format!("{side} losses")),
        }
    }
}

/// Whether a column has a header, and names most nations, each once.
fn lists_nations(game: &Game, column: &SurveyedColumn) -> bool {
    let once = column
        .names
        .iter()
        .filter(|&&(name, _, times)| times == 1 && game.find::<NationId>(name).is_some());
    !column.title.is_empty() && 2 * once.count() > game.all::<NationId>().len()
}

/// A text as a `Put` spells it.
fn quoted(text: &str) -> String {
    format!("{text:?}")
}

fn cells(sheet: &Sheet) -> impl Iterator<Item = (u32, &Cell)> {
    let rows = sheet.rows.iter();
    rows.flat_map(|row| row.cells.iter().map(|cell| (row.number, cell)))
}

/// Whether a formula gives a text, and is labelled as the winner or chooses between the two sides.
fn gives_winner(sheet: &Sheet, row: u32, cell: &Cell) -> bool {
    let (Some(formula), Content::Text(_) | Content::Stale) = (&cell.formula, &cell.content) else {
        return false;
    };
    let label = sheet.label_of(row, cell.column, |_, _| false);
    match label.beside.or(label.above) {
        Some(label) if has_any(label, WINNER) => true,
        Some(label) if has_any(label, STORY) => false,
        _ => SIDES.iter().all(|(side, _)| has_any(formula, side)),
    }
}

/// The cells of a tab that its own formulas read, and that hold neither a formula nor a label.
fn inputs(sheet: &Sheet) -> BTreeSet<(u32, u32)> {
    let mut inputs = BTreeSet::new();
    for formula in cells(sheet).filter_map(|(_, cell)| cell.formula.as_deref()) {
        for (_, token) in tokens(formula) {
            let Token::Reference(read) = token else {
                continue;
            };
            let area = read.area();
            let size = (area.bottom - area.top + 1).saturating_mul(area.right - area.left + 1);
            if size <= LARGEST_INPUT_RANGE
                && read.sheet().is_none_or(|name| name == sheet.name.as_str())
            {
                let rows = area.top..=area.bottom;
                inputs.extend(
                    rows.flat_map(|row| (area.left..=area.right).map(move |column| (row, column))),
                );
            }
        }
    }
    inputs.retain(|&(row, column)| {
        let cell = sheet.cell(row, column);
        let is_heading = cell
            .and_then(label_in)
            .is_some_and(|text| side_in(text).is_some());
        let has_label = sheet.label_of(row, column, |_, _| false).beside.is_some();
        let is_number = cell.is_some_and(|cell| label_in(cell).is_none());
        cell.is_none_or(|cell| cell.formula.is_none()) && !is_heading && (has_label || is_number)
    });
    inputs
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// Whether a text has any word of a list.
fn has_any(text: &str, list: &str) -> bool {
    words(text).any(|word| {
        list.split(' ')
            .any(|listed| listed.eq_ignore_ascii_case(word))
    })
}

/// The one side that a label speaks of.
fn side_in(label: &str) -> Option<&'static str> {
    let mut sides = SIDES.iter().filter(|(_, list)| has_any(label, list));
    let (side, _) = sides.next()?;
    sides.next().is_none().then_some(side)
}

fn without_side(label: &str) -> String {
    let kept = label
        .split_whitespace()
        .filter(|word| side_in(word).is_none());
    Vec::from_iter(kept).join(" ")
}
