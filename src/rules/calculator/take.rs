//! What the words under `Take` ask for, and how the value of such a cell is read.

use crate::game::{Game, TypeId};
use crate::schema::{Decimal, Problem, name, number};
use crate::turn::{Battle, Role};
use crate::workbook::Content;

/// What a cell of the GM's tab gives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Take {
    Winner,
    Story,
    Losses(LossKind),
}

/// Whose losses a cell gives, and in what.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LossKind {
    pub role: Role,
    /// `None` for the whole side.
    pub unit_type: Option<TypeId>,
    pub measure: LossMeasure,
}

/// What a number of losses counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LossMeasure {
    Men,
    Units,
    /// From 0 to 1.
    Share,
    /// From 0 to 100.
    Percent,
}

const HELP: &str = "write winner, story, attacker losses, attacker share, or attacker losses of a unit type; \
    and the same for the defender";
/// Words that say no more than that losses are meant.
const LOSS_WORDS: [&str; 7] = [
    "losses",
    "loss",
    "lost",
    "loses",
    "casualties",
    "dead",
    "men",
];
const JOINING_WORDS: [&str; 7] = ["of", "in", "as", "a", "the", "s", "for"];

impl Take {
    /// Reads `winner`, `defender share`, `attacker losses of Spears` or `attacker's Spears lost`.
    pub fn read(game: &Game, typed: &str) -> Result<Self, Problem> {
        let typed = game.unalias(typed);
        match name::key(typed).as_str() {
            "winner" | "result" | "victor" => return Ok(Self::Winner),
            "story" | "sentence" | "news" | "narrative" => return Ok(Self::Story),
            _ => {}
        }
        let spaced = typed.replace('%', " percent ");
        // A type's name may have a dot in it, so dots part words only if nothing else makes sense.
        Self::read_losses(game, &spaced)
            .or_else(|| Self::read_losses(game, &spaced.replace(['.', '_', '-'], " ")))
            .ok_or_else(|| unknown(game, typed, &words_of(&spaced)))
    }

    fn read_losses(game: &Game, text: &str) -> Option<Self> {
        let words = words_of(text);
        // A type's name may hold any of the other words, as Men at Arms does. So the longest name goes first.
        let spans = (1..words.len().min(12))
            .rev()
            .flat_map(|length| (length..=words.len()).map(move |end| end - length..end));
        let mut of_a_type = spans.filter_map(|span| {
            let unit_type = game.find(&words[span.clone()].join(" "))?;
            let others = [&words[..span.start], &words[span.end..]].concat();
            loss_kind(&others, Some(unit_type))
        });
        let found = loss_kind(&words, None).or_else(|| of_a_type.next());
        found.map(Self::Losses)
    }
}

fn words_of(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| c.is_whitespace() || ":,()[]\"'’!".contains(c));
    words
        .filter(|word| !word.is_empty() && *word != "-")
        .collect()
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

fn role_called(word: &str) -> Option<Role> {
    let singular = word.trim_end_matches(['s', 'S']);
    Role::BOTH
        .into_iter()
        .find(|role| role.name().eq_ignore_ascii_case(singular))
}

fn measure_called(word: &str) -> Option<LossMeasure> {
    match word.to_lowercase().as_str() {
        "units" | "unit" => Some(LossMeasure::Units),
        "share" | "shares" | "fraction" | "proportion" | "rate" => Some(LossMeasure::Share),
        "percent" | "percentage" => Some(LossMeasure::Percent),
        _ => None,
    }
}

fn is_filler(word: &str) -> bool {
    is_among(word, &LOSS_WORDS) || is_among(word, &JOINING_WORDS)
}

/// The losses that some words name: one side, at most one measure, and nothing that is not understood.
fn loss_kind(words: &[&str], unit_type: Option<TypeId>) -> Option<LossKind> {
    let roles: Vec<Role> = words.iter().filter_map(|word| role_called(word)).collect();
    let measures: Vec<LossMeasure> = words
        .iter()
        .filter_map(|word| measure_called(word))
        .collect();
    let fillers = words.iter().filter(|word| is_filler(word)).count();
    let says_losses = !measures.is_empty() || words.iter().any(|word| is_among(word, &LOSS_WORDS));
    let is_clear =
        roles.len() == 1 && measures.len() <= 1 && 1 + measures.len() + fillers == words.len();
    (is_clear && (says_losses || unit_type.is_some())).then(|| LossKind {
        role: roles[0],
        unit_type,
        measure: measures.first().copied().unwrap_or(LossMeasure::Men),
    })
}

/// Says what is wrong with a `Take`. The words that are left over may be a slip for a unit type.
fn unknown(game: &Game, typed: &str, words: &[&str]) -> Problem {
    let mut left_over = words.to_vec();
    left_over.retain(|word| {
        !is_filler(word) && role_called(word).is_none() && measure_called(word).is_none()
    });
    let types = game.all::<TypeId>().map(|kind| game.name(kind));
    let help = name::did_you_mean(&left_over.join(" "), types.chain(["winner", "story"]));
    Problem::error(format!("\"{typed}\" is nothing that a battle can take"))
        .help(help.unwrap_or(HELP.into()))
}

/// The side that a cell names as the winner, or `None` for a draw. `Avel wins!` will do.
pub fn winner(game: &Game, battle: &Battle, value: &Content) -> Result<Option<Role>, Problem> {
    const CHEERS: [&str; 8] = [
        "wins", "win", "won", "victory", "winner", "holds", "the", "is",
    ];
    let text = match value {
        Content::Text(text) => game.unalias(text.trim()),
        _ => "",
    };
    let mut words = words_of(text.trim_end_matches('.'));
    words.retain(|word| !is_among(word, &CHEERS));
    let bare = words.join(" ");
    let nation = game.find(text).or_else(|| game.find(&bare));
    let named = nation
        .and_then(|nation| battle.role_of(nation))
        .or(role_called(&bare));
    if named.is_some() || is_among(&bare, &["draw", "tie", "stalemate", "nobody"]) {
        return Ok(named);
    }
    Err(Problem::error(format!("this cell gives {} as the winner", described(value)))
        .help("make it give attacker, defender, draw or a nation in the battle, or say in Aliases what your word means"))
}

/// The number in a cell of losses. A share or a percentage comes as a share.
pub fn losses(measure: LossMeasure, value: &Content) -> Result<Decimal, Problem> {
    let mistake = |help: &str| {
        Problem::error(format!("this cell gives {} as losses", described(value))).help(help)
    };
    let number = match value {
        Content::Number(number) => {
            decimal(*number).ok_or_else(|| mistake("no side has so many"))?
        }
        _ => return Err(mistake("make it give a number, and 0 for none")),
    };
    match measure {
        _ if number < Decimal::ZERO => Err(mistake(
            "losses are never below 0: put MAX(0, ...) around its formula",
        )),
        LossMeasure::Share if number > Decimal::ONE => Err(mistake(
            "a share is at most 1: put MIN(1, ...) around its formula. If it is out of 100, write percent for share under Take",
        )),
        LossMeasure::Percent => Ok(number / Decimal::ONE_HUNDRED),
        _ => Ok(number),
    }
}

/// A number without the noise of binary fractions, unless it is too large to work with.
fn decimal(number: f64) -> Option<Decimal> {
    let decimal = Decimal::try_from(number)
        .ok()
        .filter(|it| it.abs() <= number::LARGEST.into())?;
    Some(number::round(decimal, 9).normalize())
}

/// A value as `explain` shows it.
pub fn shown(value: &Content) -> String {
    match value {
        Content::Number(number) => {
            decimal(*number).map_or_else(|| format!("{number:e}"), number::plain)
        }
        Content::Text(text) => text.to_string(),
        Content::Error(error) => error.to_string(),
        Content::Bool(truth) => truth.to_string().to_uppercase(),
        _ => String::new(),
    }
}

/// A value as a message shows it.
pub fn described(value: &Content) -> String {
    match (value, shown(value)) {
        (_, shown) if shown.is_empty() => "a blank".into(),
        (Content::Text(_), shown) => format!("\"{}\"", crate::user_text::clipped(&shown, 80)),
        (_, shown) => shown,
    }
}
