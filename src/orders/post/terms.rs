//! Finds the longest phrase that is known at each point of a line.

use super::author::{Author, MendedWord};
use super::glossary::LONGEST_PHRASE;
use super::meaning::{Meaning, PostTerm, Sense, WordRole};
use super::numbers;
use super::small_talk::{leading_tone, tone_of};
use super::token::{PostToken, STRUCK, phrase_key, tokens};
use crate::schema::Text;

/// The most tokens that an alias is looked for in.
const LONGEST_ALIAS: usize = 5;

/// The terms of a line.
pub fn terms(author: &Author, line: &str) -> Vec<PostTerm> {
    let tokens = tokens(line);
    let mend = |token: &PostToken| {
        let is_capitalised = line[token.span.clone()].starts_with(char::is_uppercase);
        // "match" is no slip for "march".
        let is_everyday = !is_capitalised && tone_of(&token.key).is_some();
        author.mend(&token.key, is_capitalised).filter(|it| {
            token.is_word() && (!is_everyday || token.key.ends_with("'s") && !it.is_guess)
        })
    };
    let mended: Vec<Option<MendedWord>> = tokens.iter().map(mend).collect();

    let mut terms = vec![];
    let mut start = 0;
    while let Some(first) = tokens.get(start) {
        let rest = &tokens[start..];
        let (mut senses, mut length) = longest_phrase(author, rest, &mended[start..]);
        let is_exact = mended[start..start + length].iter().all(Option::is_none);
        if let Some(alias) = alias(author, line, rest)
            && (alias.1 > length
                || alias.1 == length && !(is_exact && senses.iter().any(is_games_own)))
        {
            (senses, length) = alias;
        }
        if let Some((number, taken)) = numbers::leading(rest).filter(|&(_, taken)| taken >= length)
        {
            if taken > length || mended[start].is_some() {
                senses.clear();
            }
            length = taken;
            senses.push(Sense {
                meaning: Meaning::Number(number),
                is_guess: numbers::has_two_readings(&first.key),
            });
        }
        // "For the Crown Army" is no cheer.
        let hides_force = |taken: usize| {
            let mut inner = (1..taken)
                .flat_map(|at| longest_phrase(author, &rest[at..], &mended[start + at..]).0);
            inner.any(|sense| matches!(sense.meaning, Meaning::Force(_)) && !sense.is_guess)
        };
        let tone = leading_tone(rest)
            .filter(|&(_, taken)| !hides_force(taken))
            .filter(|&(_, taken)| taken > length || taken == length && !senses.iter().any(is_name));
        if let Some((_, taken)) = tone.filter(|&(_, taken)| taken > length) {
            (senses, length) = (vec![], taken);
        }
        let span = first.span.start..rest[length - 1].span.end;
        let typed = Text::from(&line[span.clone()]);
        senses.extend(sounds_like(&typed));
        // An emoji ends some chatter or an order, as a comma would.
        let ends_chatter = terms.last().is_some_and(|last: &PostTerm| {
            last.is_unknown() || last.is(WordRole::Past) || last.is_place()
        });
        if senses.is_empty() && is_decoration(first) && ends_chatter {
            senses.push(Meaning::Grammar(WordRole::Comma).sure());
        }
        if !senses.is_empty() || !is_decoration(first) {
            terms.push(PostTerm {
                senses,
                typed,
                span,
                tone: tone.map(|(tone, _)| tone),
            });
        }
        start += length;
    }
    terms
}

/// The senses of the longest phrase that some tokens start with, and its length. An unknown word has none.
fn longest_phrase(
    author: &Author,
    tokens: &[PostToken],
    mended: &[Option<MendedWord>],
) -> (Vec<Sense>, usize) {
    let mut longest = (vec![], 1);
    let mut key = String::new();
    let mut is_guess = false;
    for (index, token) in tokens.iter().enumerate().take(LONGEST_PHRASE) {
        // The ": D" of "Move: D7" is no smile.
        let is_apart = index > 0 && tokens[index - 1].span.end < token.span.start;
        let starts_id = tokens
            .get(index + 1)
            .is_some_and(|next| next.is_number() && next.span.start == token.span.end);
        if index > 0 && [":", ";", "="].contains(&tokens[0].key.as_str()) && (is_apart || starts_id)
        {
            break;
        }
        let start = key.len();
        key += &token.key;
        if !author.may_start(&key) {
            let Some(word) = &mended[index] else { break };
            key.replace_range(start.., &word.key);
            is_guess |= word.is_guess;
        }
        if !author.may_start(&key) {
            break;
        }
        let mut senses = author.senses(&key);
        if !senses.is_empty() {
            senses
                .iter_mut()
                .for_each(|sense| sense.is_guess |= is_guess);
            longest = (senses, index + 1);
        }
        key.push(' ');
    }
    longest
}

/// The senses of the longest word of the Aliases sheet that some tokens start with, and its length.
fn alias(author: &Author, line: &str, rest: &[PostToken]) -> Option<(Vec<Sense>, usize)> {
    (1..=rest.len().min(LONGEST_ALIAS))
        .rev()
        .find_map(|length| {
            let typed = &line[rest[0].span.start..rest[length - 1].span.end];
            let means = Some(author.game.unalias(typed)).filter(|&means| means != typed)?;
            let mut senses = author.senses(&phrase_key(&tokens(means)));
            senses.retain(is_games_own);
            (!senses.is_empty()).then_some((senses, length))
        })
}

fn is_games_own(sense: &Sense) -> bool {
    match &sense.meaning {
        Meaning::Grammar(_) => false,
        _ => !sense.is_guess,
    }
}

fn is_name(sense: &Sense) -> bool {
    is_games_own(sense) && !matches!(sense.meaning, Meaning::Order(_))
}

/// In chat, `2` may be "to" and `4` may be "for".
fn sounds_like(typed: &str) -> Option<Sense> {
    match typed {
        "2" => Some(Meaning::Grammar(WordRole::To).sure()),
        "4" => Some(Meaning::Grammar(WordRole::For).sure()),
        _ => None,
    }
}

/// Whether a token is an emoji or the like, which says nothing.
fn is_decoration(token: &PostToken) -> bool {
    let says_something = |c: char| c.is_ascii() || c == STRUCK || "←⬅⇐↔≈≤≥½¼¾«".contains(c);
    token.is_mark() && !token.key.starts_with(says_something)
}
