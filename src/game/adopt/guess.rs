//! One thing that `adopt` had to guess: how it is told, and its row of the Guesses sheet.

use crate::game::guesses::{self, Correction};
use crate::schema::{Text, name};
use crate::workbook::{Area, Content, Dropdown, NewColumn, NewRows, SheetDesign, SheetEdit};

/// The most answers that one question offers.
pub const MOST_CHOICES: usize = 30;
/// An answer whose changes take more characters than this does not fit a cell, and is not offered.
const LONGEST_CHANGES: usize = 30_000;

/// The headers of the columns that show, and their widths.
const SHOWN_COLUMNS: [(&str, u32); 4] = [
    ("Kind", 10),
    ("Question", 66),
    (guesses::ANSWER, 40),
    ("Why", 100),
];
const ANSWER_COLUMN: u32 = 2;
const FIRST_CHOICE: u32 = 5;
const FIRST_CHANGES: u32 = FIRST_CHOICE + MOST_CHOICES as u32;

/// How much a guess needs the GM's eye, from the most to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GuessKind {
    /// The workbook has a mistake, and something was left out so that the game can be played.
    Error,
    Question,
    Guess,
}

#[derive(Debug, Clone)]
pub struct Guess {
    pub kind: GuessKind,
    /// No two guesses have the same one.
    pub question: String,
    /// The answers that may be picked. The first is the one that was guessed.
    pub choices: Vec<GuessChoice>,
    pub why: String,
    /// The line that tells of it, in which `{}` stands for the items. Like lines fold into one.
    line: String,
    items: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct GuessChoice {
    pub answer: String,
    /// What picking it changes. `None` until that has been worked out, or if it cannot be.
    pub corrections: Option<Vec<Correction>>,
}

impl Guess {
    /// A question with its answers, the guessed one first.
    pub fn new<T: Into<String>>(question: String, answers: impl IntoIterator<Item = T>) -> Self {
        let mut choices: Vec<GuessChoice> = vec![];
        for answer in answers.into_iter().take(MOST_CHOICES) {
            choices.push(GuessChoice {
                answer: answer.into(),
                corrections: None,
            });
        }
        Self {
            kind: GuessKind::Question,
            question,
            choices,
            why: String::new(),
            line: String::new(),
            items: vec![],
        }
    }

    /// A question whose guessed answer is yes, or else no.
    pub fn yes_or_no(question: String, is_yes: bool) -> Self {
        Self::new(question, if is_yes { ["yes", "no"] } else { ["no", "yes"] })
    }

    /// Makes it a statement, if the evidence leaves no real doubt.
    pub fn sure_if(mut self, is_sure: bool) -> Self {
        if is_sure {
            self.kind = GuessKind::Guess;
        }
        self
    }

    pub fn why(mut self, why: impl Into<String>) -> Self {
        self.why = why.into();
        self
    }

    /// Makes it a question, which is put in this line.
    pub fn asked(self, item: &str, line: &str) -> Self {
        self.asked_of_all(vec![item.into()], line)
    }

    pub fn asked_of_all(self, items: Vec<String>, line: &str) -> Self {
        Self {
            kind: GuessKind::Question,
            line: line.into(),
            items,
            ..self
        }
    }

    /// Makes it a statement, which is told in this line.
    pub fn stated(self, item: &str, line: &str) -> Self {
        self.asked(item, line).sure_if(true)
    }

    /// Gives it one line if it is in doubt, and the other if it is sure.
    pub fn asked_or_stated(self, item: &str, asked: &str, stated: &str) -> Self {
        match self.kind {
            GuessKind::Guess => self.stated(item, stated),
            _ => self.asked(item, asked),
        }
    }

    /// It in one sentence, however long.
    pub fn sentence(&self) -> String {
        self.line.replacen("{}", &name::join(&self.items, "and"), 1)
    }

    /// The answers that can be offered, each with its changes as the sheet stores them.
    fn offered(&self) -> Vec<(&str, String)> {
        let others = self.choices[1..].iter().filter_map(|choice| {
            let json = serde_json::to_string(choice.corrections.as_ref()?).ok()?;
            (json.len() <= LONGEST_CHANGES).then_some((choice.answer.as_str(), json))
        });
        let first = (self.choices[0].answer.as_str(), "[]".to_owned());
        [first].into_iter().chain(others).collect()
    }
}

/// The guesses in order, with like ones folded into a line that is no wider than `width` if it can be.
pub fn folded<'a>(guesses: impl Iterator<Item = &'a Guess>, width: usize) -> Vec<String> {
    let mut lines: Vec<(&str, Vec<&String>)> = vec![];
    for guess in guesses {
        // A line that is nothing but its item is a sentence of its own.
        let like = lines
            .iter_mut()
            .find(|(line, _)| *line == guess.line && *line != "{}");
        match like {
            Some((_, items)) => items.extend(&guess.items),
            None => lines.push((&guess.line, guess.items.iter().collect())),
        }
    }
    lines
        .iter()
        .map(|(line, items)| fitted(line, items, width))
        .collect()
}

/// A line with as many of its items as fit, and at least one.
fn fitted(line: &str, items: &[&String], width: usize) -> String {
    let mut filled = String::new();
    for most in (1..=items.len().min(width)).rev() {
        filled = line.replacen("{}", &name::join_some(items, most), 1);
        if filled.chars().count() <= width {
            break;
        }
    }
    filled
}

/// The Guesses sheet.
pub fn sheet(name: &str, guesses: &[Guess]) -> SheetEdit {
    let shown = (0..).zip(SHOWN_COLUMNS.map(|(title, _)| title));
    let hidden = [
        (FIRST_CHOICE, guesses::CHOICES),
        (FIRST_CHANGES, guesses::CHANGES),
    ];
    let headers = shown.chain(hidden).map(|(column, title)| NewColumn {
        header_row: 0,
        column,
        title: title.into(),
    });
    let mut rows = vec![];
    let mut dropdowns = vec![];
    for (row, guess) in (1..).zip(guesses) {
        let offered = guess.offered();
        if offered.len() > 1 {
            dropdowns.push(dropdown(row, offered.len()));
        }
        rows.push(cells(guess, &offered));
    }
    SheetEdit {
        sheet: name.into(),
        columns: headers.collect(),
        rows: vec![NewRows {
            header_row: 0,
            after: 0,
            block_top: None,
            left: 0,
            right: FIRST_CHANGES + MOST_CHOICES as u32,
            rows,
        }],
        design: SheetDesign {
            widths: SHOWN_COLUMNS.map(|(_, width)| width).into(),
            hidden_from: Some(FIRST_CHOICE),
            dropdowns,
        },
        ..SheetEdit::default()
    }
}

fn dropdown(row: u32, choices: usize) -> Dropdown {
    Dropdown {
        row,
        column: ANSWER_COLUMN,
        choices: Area {
            top: row,
            left: FIRST_CHOICE,
            bottom: row,
            right: FIRST_CHOICE + choices as u32 - 1,
        },
    }
}

fn cells(guess: &Guess, offered: &[(&str, String)]) -> Vec<(u32, Content)> {
    let kind = match guess.kind {
        GuessKind::Error => "error",
        GuessKind::Question => "question",
        GuessKind::Guess => "guess",
    };
    let shown = (0..).zip([kind, &guess.question, offered[0].0, &guess.why]);
    let answers = (FIRST_CHOICE..).zip(offered.iter().map(|(answer, _)| *answer));
    let changes = (FIRST_CHANGES..).zip(offered.iter().map(|(_, json)| json.as_str()));
    let texts = shown.chain(answers).chain(changes);
    texts
        .filter(|(_, text)| !text.is_empty())
        .map(|(column, text)| (column, Content::Text(Text::from(text))))
        .collect()
}
