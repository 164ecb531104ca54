//! Rewrites `RAND` and `RANDBETWEEN` to read dice that the caller rolls.

use crate::workbook::formula::{Token, quoted_sheet};
use crate::workbook::guard::LONGEST_FORMULA;
use crate::workbook::recalc::calls::{Piece, calls_any, function_names, pieces_of};

/// The sheet whose first column holds the rolls. Its name is too long for any sheet of a workbook to have.
pub const DICE_SHEET: &str = "the dice that are rolled for the formulas";
/// `RAND()` is a roll from 0 to one less than this, divided by this.
const FACES: i64 = 1_000_000_000;

/// The lowest and the highest face of a die.
pub type Faces = (i64, i64);

/// Whether a formula calls any function that gives random numbers.
pub fn is_random(formula: &str) -> bool {
    let called = function_names(&pieces_of(formula));
    calls_any(&called, &["RAND", "RANDBETWEEN", "RANDARRAY"])
}

/// The formula with a cell of [`DICE_SHEET`] for each call. `dice` gains a die for each, in the order of those
/// cells. `None` if a call is not well formed.
pub fn with_dice(formula: &str, dice: &mut Vec<Faces>) -> Option<String> {
    rewrite(&pieces_of(formula), dice)
}

fn rewrite(mut pieces: &[Piece], dice: &mut Vec<Faces>) -> Option<String> {
    let mut text = String::new();
    while let [(piece, token), rest @ ..] = pieces {
        pieces = rest;
        if *token != Token::Function || !calls_any(&[piece], &["RAND", "RANDBETWEEN"]) {
            text += piece;
            // Two references side by side must stay two, and so be refused.
            if matches!(
                (token, rest),
                (Token::Reference(_), [(_, Token::Reference(_)), ..])
            ) {
                text.push(' ');
            }
            continue;
        }
        let (arguments, after_call) = arguments(rest)?;
        pieces = after_call;
        text += &match (piece.eq_ignore_ascii_case("RAND"), arguments.as_slice()) {
            (true, [[]]) => fraction(dice),
            (false, [low, high]) => {
                let low = rewrite(low, dice)?;
                let high = rewrite(high, dice)?;
                between(&low, &high, dice)
            }
            _ => return None,
        };
    }
    // Bounds are written out more than once, so calls within calls could grow without end.
    (text.len() <= 4 * LONGEST_FORMULA).then_some(text)
}

/// The arguments in the brackets that `pieces` starts with, and what follows those.
fn arguments<'p, 't>(pieces: &'p [Piece<'t>]) -> Option<(Vec<&'p [Piece<'t>]>, &'p [Piece<'t>])> {
    let mut arguments = vec![];
    let mut start = 1;
    let mut depth = 0;
    for (at, (piece, _)) in pieces.iter().enumerate() {
        match (*piece, depth) {
            ("(" | "{", _) => depth += 1,
            (",", 1) => {
                arguments.push(&pieces[start..at]);
                start = at + 1;
            }
            (")", 1) => {
                arguments.push(&pieces[start..at]);
                return Some((arguments, &pieces[at + 1..]));
            }
            (")" | "}", _) => depth -= 1,
            _ => {}
        }
    }
    None
}

fn fraction(dice: &mut Vec<Faces>) -> String {
    format!("({}/{FACES})", roll((0, FACES - 1), dice))
}

/// Bounds that are written out make a die of their own, which a player can read at a glance. Any others are known
/// only once the formulas are worked out, which is after the dice are rolled.
fn between(low: &str, high: &str, dice: &mut Vec<Faces>) -> String {
    match (low.parse::<i32>(), high.parse::<i32>()) {
        (Ok(low), Ok(high)) if low <= high => roll((low.into(), high.into()), dice),
        _ => format!(
            "IF(({low})+0>({high})+0,#NUM!,INT({}*MAX(1,INT({high})+INT(-({low}))+1))-INT(-({low})))",
            fraction(dice)
        ),
    }
}

fn roll(faces: Faces, dice: &mut Vec<Faces>) -> String {
    dice.push(faces);
    format!("{}$A${}", quoted_sheet(DICE_SHEET), dice.len())
}
