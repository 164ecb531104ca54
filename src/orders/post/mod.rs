//! Reads a player's post as rows of Orders, by the game's own words. Only what is certain becomes a row.
//!
//! | Step | Modules |
//! |---|---|
//! | a post to lines | `markup`, `bullets`, `exact`, `lines` |
//! | a line to terms, each with all that it may mean | `token`, `terms`, `numbers`, `neighbours`, `settled_words`, `new_names`, `trimmings`, `pronouns`, `reasons`, `short_corrections`, `rewording`, by the words of `author`, `vocabulary`, `english` and `glossary` |
//! | some terms to a reading | `choice` tries every sense; `clause` accounts for each word; `fit` goes by the order's declaration |
//! | a sentence to readings | `sentence`, `side_remarks`, `comments`, `small_talk`, `condition`, `statement` |
//! | the post as a whole | `outline` for headings and role-play, `afterthoughts`, `contests`, `corrections` and `remarks` for what one line does to another |

mod afterthoughts;
mod author;
mod bullets;
mod choice;
mod clause;
mod comments;
mod condition;
mod contests;
mod corrections;
mod details;
mod english;
mod exact;
mod fit;
mod glossary;
mod lines;
mod markup;
mod meaning;
mod neighbours;
mod new_names;
mod numbers;
mod outline;
mod phrase;
mod pronouns;
mod reading;
mod reasons;
mod remarks;
mod rewording;
mod sentence;
mod settled_words;
mod short_corrections;
mod side_remarks;
mod small_talk;
mod statement;
mod terms;
#[cfg(test)]
mod tests;
mod token;
mod topic;
mod trimmings;
mod vocabulary;

use std::cell::OnceCell;

use author::Author;
use exact::ExactLine;
use glossary::Glossary;
use markup::PostLine;
use meaning::{HOLD, UNKNOWN};
use statement::{STORY, Statement};

use super::SubmittedOrder;
use crate::game::{Game, NationId, nation};
use crate::schema::Text;
use crate::turn::Hooks;
use crate::user_text::{clipped, one_line};

/// The most of a sentence that is shown beside what was made of it.
const LONGEST_QUOTE: usize = 400;

/// A post whose markup is off, with what it says of itself.
#[derive(Debug, Clone, Default)]
pub struct Post {
    pub key: Option<Text>,
    pub nation: Option<Text>,
    pub turn: Option<i64>,
    /// As it was sent.
    pub typed: Text,
    lines: Vec<PostLine>,
    /// The lines that start with `>`.
    quoted: String,
}

/// What was made of one sentence of a post.
#[derive(Debug, Default)]
pub struct SentenceRead {
    pub text: String,
    pub certain: Vec<SubmittedOrder>,
    /// Why some of it was not carried out, if it might have been meant to be.
    pub why: Option<String>,
    /// The words that that is about.
    pub unread_text: String,
    pub likely: Vec<SubmittedOrder>,
}

/// Reads the posts of one game.
pub struct PostReader<'a> {
    game: &'a Game,
    hooks: &'a dyn Hooks,
    /// The game with the IDs that the turn will give its units, and its words. They are made for the first post.
    prepared: OnceCell<(Game, Glossary)>,
}

impl SentenceRead {
    fn question(text: String, why: &str) -> Self {
        Self {
            unread_text: text.clone(),
            text,
            why: Some(why.into()),
            ..Self::default()
        }
    }
}

impl Post {
    pub fn new(typed: &str) -> Self {
        let is_quoted = |line: &&str| line.trim_start().starts_with('>');
        let mut post = Self {
            quoted: typed
                .lines()
                .filter(is_quoted)
                .collect::<Vec<_>>()
                .join(" "),
            ..Self::default()
        };
        let mut has_orders = false;
        for mut line in markup::lines(typed) {
            match line
                .exact
                .take_if(|exact| !matches!(exact, ExactLine::Order { .. }))
            {
                Some(ExactLine::Key(key)) if post.key.is_none() => post.key = Some(key),
                Some(ExactLine::Nation(name)) if post.nation.is_none() && !has_orders => {
                    post.nation = Some(name)
                }
                Some(ExactLine::Turn(turn)) if post.turn.is_none() && !has_orders => {
                    post.turn = Some(turn)
                }
                _ => {
                    // Further down, "Turn 9:" is only the heading of a plan.
                    has_orders |= line.is_item
                        || line.exact.is_some()
                        || line.text.split_whitespace().count() > 2;
                    post.lines.push(line);
                }
            }
        }
        Self {
            typed: typed.into(),
            ..post
        }
    }
}

impl<'a> PostReader<'a> {
    pub fn new(game: &'a Game, hooks: &'a dyn Hooks) -> Self {
        let prepared = OnceCell::new();
        Self {
            game,
            hooks,
            prepared,
        }
    }

    /// The sentences of a nation's post that give an order, or might have.
    pub fn read(&self, nation: NationId, post: &Post) -> Vec<SentenceRead> {
        let (game, shared) = self.prepared.get_or_init(|| {
            let mut game = self.game.clone();
            game.muster();
            (game, vocabulary::shared(self.game))
        });
        let open_to_it = self.hooks.special_orders_of(game, nation);
        let special_orders = open_to_it.iter().map(|name| self.hooks.special_order(name));
        let author = Author::new(game, nation, special_orders.collect(), shared);
        let mut statements = outline::statements(&author, &post.lines);
        afterthoughts::weigh(&author, &mut statements);
        // A stretch of role-play is one question.
        statements.dedup_by(|next, first| {
            let is_story =
                |it: &Statement| it.readings.is_empty() && it.question.as_deref() == Some(STORY);
            let joins = next.line == first.line
                && is_story(first)
                && is_story(next)
                && first.text.len() + next.text.len() < LONGEST_QUOTE;
            if joins {
                first.text.extend([" ", &next.text]);
            }
            joins
        });

        let key = game.get(nation, nation::ORDER_KEY);
        let shown = |text: &str| {
            let text = text.replace(token::STRUCK, "");
            let text = if key.is_empty() {
                text
            } else {
                text.replace(key.as_str(), "(key)")
            };
            clipped(one_line(&text).trim(), LONGEST_QUOTE).into_owned()
        };
        let mut sentences = vec![];
        if let Some(line) = post
            .key
            .as_ref()
            .filter(|line| key.is_empty() && line.contains(' '))
        {
            let why = "the nation has no order key, so it may mean something else";
            sentences.push(SentenceRead::question(shown(&format!("Key: {line}")), why));
        }
        let story = statements
            .iter()
            .find(|it| it.is_story)
            .map(|it| shown(&it.text));
        for statement in statements {
            let mut sentence = SentenceRead::default();
            let doubts = statement.readings.iter().flat_map(|it| &it.doubts);
            let doubt = doubts.min_by_key(|doubt| doubt.ends_with(UNKNOWN));
            sentence.why = doubt.or(statement.question.as_ref()).map(|why| shown(why));
            for reading in statement
                .readings
                .iter()
                .filter(|it| it.is_exact || it.order != HOLD)
            {
                let rows = if reading.is_certain() {
                    &mut sentence.certain
                } else {
                    &mut sentence.likely
                };
                rows.push(reading.row(game.name(nation)));
            }
            if sentence.why.is_some() || !sentence.certain.is_empty() {
                sentence.text = shown(&statement.text);
                sentence.unread_text = shown(statement.unsure_text());
                sentences.push(sentence);
            }
        }
        if let Some(story) = story.filter(|_| sentences.is_empty()) {
            sentences.push(SentenceRead::question(story, STORY));
        }
        // Some people use the mark of a quotation as a bullet.
        if !post.quoted.is_empty() && sentences.iter().all(|it| it.certain.is_empty()) {
            sentences.push(SentenceRead::question(
                shown(&post.quoted),
                "it is marked as quoted, and the post has no other order",
            ));
        }
        sentences
    }
}

/// The start of some text, to point to it by.
fn excerpt(text: &str) -> String {
    clipped(text.trim(), 60).into_owned()
}
