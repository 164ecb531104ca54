//! An order's options and conditions, from its `Options` cell and from any columns that are named for them.

use super::conditions::{self, Condition};
use super::read_order::OrderReader;
use super::{Ending, Order, options, withdrawal};
use crate::game::{Game, OrderId, RowId, TableId, Value, order, read};
use crate::schema::{Kind, Need, Problem, Text, Verb, name};

/// What may stand between an option and its value.
const VALUE_MARKS: [char; 3] = [':', '=', '：'];

/// The columns of Orders that are named for an option of any order, each as its slot and that option's name.
pub fn option_columns(game: &Game) -> Vec<(usize, &'static str)> {
    let slots = game.table(TableId::Orders).slots();
    let mut columns = vec![];
    for (index, slot) in slots.iter().enumerate().skip(order::COLUMNS.len()) {
        columns.extend(option_called(game, &slot.name).map(|option| (index, option)));
    }
    columns
}

/// The proper name of the option, of any order, that somebody means by `typed`.
fn option_called(game: &Game, typed: &str) -> Option<&'static str> {
    options(game.declared)
        .find(|option| option.is_called(game.unalias(typed)))
        .map(|option| option.name)
}

/// The items of an `Options` cell: each as it was typed, then its name and its value.
pub fn listed_options<'a>(
    game: &Game,
    cell: &'a str,
) -> impl Iterator<Item = (&'a str, &'a str, Value)> + use<'a> {
    let items = name::split_names(cell, &|item| is_one_option(game, item));
    let has_conditions = !conditions::options(game.declared).is_empty();
    items
        .into_iter()
        .map(move |item| match split_option(item, has_conditions) {
            Some((option, value)) => (item, option.trim(), Value::text(value.trim())),
            None => (item, item, Value::Flag(true)),
        })
}

/// An option's name and its value. A condition, `via` and a withdrawal need no colon.
fn split_option(item: &str, has_conditions: bool) -> Option<(&str, &str)> {
    let in_words = item.split_once(' ');
    let needs_no_colon = |word| conditions::is_option(word) || name::same(word, "via");
    let in_words = in_words.filter(|&(word, _)| has_conditions && needs_no_colon(word));
    let withdrawal = withdrawal::split_option(item).filter(|_| has_conditions);
    withdrawal.or(item.split_once(VALUE_MARKS)).or(in_words)
}

/// Whether some text is a single option. An "and" within its value does not start another.
fn is_one_option(game: &Game, text: &str) -> bool {
    let has_conditions = !conditions::options(game.declared).is_empty();
    let parts = split_option(text, has_conditions);
    if name::split_list(text).count() != 1 {
        return parts.is_some_and(|(option, value)| {
            has_conditions
                && conditions::is_option(option)
                && conditions::is_one_phrase(game, value)
        });
    }
    match parts {
        Some((option, _)) => {
            name::split_names(option, &|word| option_called(game, word).is_some()).len() <= 1
        }
        None => option_called(game, text).is_some(),
    }
}

impl OrderReader<'_> {
    /// An order's options, but for its conditions.
    pub(super) fn options(&self, order: &Order, verb: &Verb) -> Result<Vec<(Text, Value)>, Ending> {
        let listed: Text = self
            .cell(order, order::OPTIONS, Kind::Text, Need::Optional)?
            .unwrap_or_default();
        let mut options: Vec<(Text, Value)> = vec![];
        for (typed, value) in self.given_options(order.row, &listed) {
            if self.condition_option(typed).is_some() {
                continue;
            }
            let option = self.option(order, verb, typed, value);
            let Some((option, value)) =
                option.map_err(|problem| Ending::misread("Options", problem))?
            else {
                continue;
            };
            match options.iter().find(|(earlier, _)| *earlier == option) {
                Some((_, earlier)) if *earlier != value => {
                    return Err(Ending::rejected(
                        "Options",
                        format!("\"{option}\" is given twice, with two values"),
                    ));
                }
                Some(_) => {}
                None => options.push((option, value)),
            }
        }
        Ok(options)
    }

    /// One option by its proper name, or `None` for a flag that is off.
    fn option(
        &self,
        order: &Order,
        verb: &Verb,
        typed: &str,
        value: Value,
    ) -> Result<Option<(Text, Value)>, Problem> {
        if order.is_special {
            return Ok(Some((
                typed.into(),
                read::value(self.game, &value, Kind::Any)?,
            )));
        }
        let Some(option) = verb
            .options
            .iter()
            .find(|option| option.is_called(self.game.unalias(typed)))
        else {
            // A column of "no" serves every order, also those that have no such option.
            if read::value(self.game, &value, Kind::Flag) == Ok(Value::Flag(false))
                && self.is_column(typed)
            {
                return Ok(None);
            }
            let names: Vec<&str> = verb.options.iter().map(|option| option.name).collect();
            let known =
                (!verb.options.is_empty()).then(|| format!("it has {}", name::join(&names, "and")));
            let help = name::did_you_mean(typed, names).or(known);
            return Err(Problem {
                help,
                ..Problem::error(format!("{} has no option \"{typed}\"", order.name))
            });
        };
        if value.is_blank() || value == Value::Flag(true) && option.kind != Kind::Flag {
            let problem = Problem::error(format!("\"{}\" needs a value", option.name));
            return Err(problem.help(format!("write \"{}: \" and then the value", option.name)));
        }
        match read::value(self.game, &value, option.kind) {
            Ok(Value::Flag(false) | Value::Blank) => Ok(None),
            Ok(value) => Ok(Some((Text::new_static(option.name), value))),
            Err(problem) => Err(Problem {
                message: format!("for {}, {}", option.name, problem.message),
                ..problem
            }),
        }
    }

    fn is_column(&self, option: &str) -> bool {
        self.option_columns.iter().any(|&(_, name)| name == option)
    }

    /// The conditions of the order in a row.
    pub fn conditions(&self, row: OrderId) -> Result<Vec<Condition>, Ending> {
        let listed = self
            .game
            .show(self.game.value(row.any(), order::OPTIONS.slot));
        let mut all = vec![];
        for (typed, value) in self.given_options(row, &listed) {
            if let Some(option) = self.condition_option(typed) {
                let read = conditions::of_option(self.game, option, &value);
                all.extend(read.map_err(|problem| Ending::misread("Options", problem))?);
            }
        }
        Ok(all)
    }

    /// The proper name of the option that somebody means by `typed`, if it is a condition.
    fn condition_option(&self, typed: &str) -> Option<&'static str> {
        let mut options = conditions::options(self.game.declared).iter();
        let found = options.find(|option| option.is_called(self.game.unalias(typed)));
        found.map(|option| option.name)
    }

    /// The options that are `listed` in a row's `Options` cell, then those in columns of their own.
    fn given_options<'t>(&self, row: OrderId, listed: &'t str) -> Vec<(&'t str, Value)> {
        let listed = listed_options(self.game, listed).map(|(_, option, value)| (option, value));
        let mut given: Vec<(&str, Value)> = listed.collect();
        for &(slot, option) in self.option_columns {
            let value = self.game.value(row.any(), slot);
            if !value.is_blank() {
                given.push((option, value.clone()));
            }
        }
        given
    }
}
