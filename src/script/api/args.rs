//! The arguments of a call, each read as whatever the function needs.

use rhai::Dynamic;

use super::value::{self, blame};
use super::{Answer, Asked, Shape, Signature, Stop, Thing, What};
use crate::game::{NationId, PlaceId, RowId, TableId, UnitId, Value, read};
use crate::schema::name::Twins;
use crate::schema::{Decimal, Problem, Text, number};
use crate::script::run::Scene;

/// The arguments of a call. The value before the dot is the first.
pub struct Args<'a, 'b> {
    pub values: &'a mut [&'b mut Dynamic],
    pub signature: &'static Signature,
    /// The game's names for which accents count.
    pub twins: &'a Twins,
}

impl Args<'_, '_> {
    /// An argument that the function's form does not mark as optional.
    pub fn at(&self, index: usize) -> &Dynamic {
        self.values[index]
    }

    /// An argument, if it is there and is no blank of the script's own.
    pub fn given(&self, index: usize) -> Option<&Dynamic> {
        self.values
            .get(index)
            .map(|value| &**value)
            .filter(|value| !value.is_unit() || Asked::of(value).is_some())
    }

    /// Says that an argument is not what the function needs.
    pub fn wrong(&self, index: usize, needed: &str) -> Stop {
        let (
            value,
            Signature {
                name,
                parameters,
                shape,
                function,
                ..
            },
        ) = (self.at(index), self.signature);
        if Asked::of(value).is_some() {
            return blame(
                value,
                Problem::error(format!("\"{}\" is not {needed}", value::show(value))),
            );
        }
        let found = value::describe(value);
        match shape {
            Shape::Call => {
                let parameter = parameters.get(index).copied().unwrap_or_default();
                Problem::error(format!(
                    "{name} needs {needed} as its \"{parameter}\", and was given {found}"
                ))
                .help(function.usage())
            }
            Shape::Operator if value::is_text(value) => Problem::error(format!(
                "{name} needs {needed}, and was given {found}"
            ))
            .help("write a number with no quotes; if the text is from a cell, type a number there"),
            Shape::Operator if value::thing_in(value).is_some() => Problem::error(format!(
                "{name} needs {needed}, and was given {found}"
            ))
            .help("say which of its numbers you mean, as in figure.value or me[\"Treasury\"]"),
            _ => Problem::error(format!("this needs {needed}, and was given {found}"))
                .help(function.usage()),
        }
        .into()
    }

    /// Says what is wrong with an argument's value.
    pub fn blame(&self, index: usize, problem: Problem) -> Stop {
        blame(self.at(index), problem)
    }

    /// A blank counts as 0, and yes as 1.
    pub fn number(&self, index: usize) -> Answer<Decimal> {
        let value = self.at(index);
        let number =
            value::number_in(value).or_else(|| match (value.as_bool(), Asked::of(value)) {
                (_, Some(Asked::Option(_)))
                    if value.is_unit() && self.signature.shape == Shape::Operator =>
                {
                    Some(Decimal::ZERO)
                }
                (_, Some(_)) => read::number(&Value::text(value::show(value))).ok(),
                (Ok(on), _) => Some(u8::from(on).into()),
                _ => value.is_unit().then_some(Decimal::ZERO),
            });
        number.ok_or_else(|| self.wrong(index, "a number"))
    }

    /// A number that is rounded to a whole one, and must then lie within bounds.
    pub fn whole(&self, index: usize, least: i64, most: i64) -> Answer<i64> {
        let whole = number::whole(self.number(index)?);
        let range = || {
            format!(
                "a number from {} to {}",
                number::show(least),
                number::show(most)
            )
        };
        if (least..=most).contains(&whole) {
            Ok(whole)
        } else {
            Err(self.wrong(index, &range()))
        }
    }

    /// Any value, as it is shown.
    pub fn text(&self, index: usize) -> Answer<Text> {
        let value = self.at(index);
        if value.is_unit() && Asked::of(value).is_some() {
            return Err(self.wrong(index, "text"));
        }
        let text = value::show(value);
        Ok(if text.len() > 30_000 {
            value::show(&value::of_new_text(text.into())?)
        } else {
            text
        })
    }

    /// Text that must say something.
    pub fn name(&self, index: usize) -> Answer<Text> {
        let text = self.text(index)?;
        if text.trim().is_empty() {
            Err(self.wrong(index, "a name"))
        } else {
            Ok(text.trim().into())
        }
    }

    /// An optional reason, which is otherwise the ability's name.
    pub fn why(&self, scene: &Scene, index: usize) -> Answer<Text> {
        self.given(index)
            .map_or_else(|| Ok(scene.ability().name.clone()), |_| self.text(index))
    }

    /// What an argument stands for, if it is a handle.
    pub fn what(&self, scene: &Scene, index: usize) -> Option<What> {
        value::thing_in(self.at(index)).map(|thing| scene.resolve(&thing))
    }

    /// A nation, place, leader or unit type, by its handle or its name.
    pub fn row<Id: RowId>(&self, scene: &Scene, index: usize, needed: &str) -> Answer<Id> {
        let value = self.at(index);
        if let Some(What::Row(row)) = self.what(scene, index)
            && let Some(row) = row.to()
        {
            return Ok(row);
        }
        if !matches!(value::kind(value), "text" | "name" | "number") && Asked::of(value).is_none() {
            return Err(self.wrong(index, needed));
        }
        scene
            .turn
            .game
            .named(&self.name(index)?)
            .map_err(|problem| {
                // A player does not know every leader, so the nearest name is no hint to give.
                let is_secret = Id::TABLE == TableId::Leaders && Asked::of(value).is_some();
                self.blame(
                    index,
                    Problem {
                        help: problem.help.filter(|_| !is_secret),
                        ..Problem::error(problem.message)
                    },
                )
            })
    }

    /// A nation, or that of a unit, leader or side.
    pub fn nation(&self, scene: &Scene, index: usize) -> Answer<NationId> {
        let is_place = value::kind(self.at(index)) == "place";
        match self
            .what(scene, index)
            .and_then(|what| scene.nation_of(what))
        {
            Some(nation) if !is_place => Ok(nation),
            _ => self.row(scene, index, "a nation"),
        }
    }

    /// A place, or none for a blank or in a game with no map.
    pub fn place(&self, scene: &Scene, index: usize) -> Answer<Option<PlaceId>> {
        let given = self.given(index).filter(|_| scene.turn.game.has_map());
        given.map(|_| self.row(scene, index, "a place")).transpose()
    }

    /// The living rows of a unit, a list, a side, a leader, a nation or a place, each once.
    pub fn units(&self, scene: &Scene, index: usize) -> Answer<Vec<UnitId>> {
        let items = value::items(self.at(index));
        let mut units = vec![];
        if items.is_empty() && Asked::of(self.at(index)).is_some() {
            return Err(self.blame(index, Problem::error("")));
        }
        for item in &items {
            let of_thing = |thing: &Thing| scene.units_of(scene.resolve(thing));
            units.extend(
                value::thing_in(item)
                    .and_then(|thing| of_thing(&thing))
                    .ok_or_else(|| self.wrong(index, "units"))?,
            );
        }
        if items.len() > 1 {
            let mut seen = foldhash::HashSet::default();
            units.retain(|&unit| seen.insert(unit));
        }
        Ok(units)
    }
}
