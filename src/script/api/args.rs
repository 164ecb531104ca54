//! The arguments of a call, each read as whatever the function needs.

use rhai::Dynamic;

use super::signature::{Notation, Signature};
use crate::game::{NationId, PlaceId, RowId, TableId, UnitId, Value, read};
use crate::schema::name::Twins;
use crate::schema::{Decimal, Problem, Text, number};
use crate::script::context::{HookContext, ScriptLimits, work};
use crate::script::stop::{Answer, Stop};
use crate::script::value::{self, OrderPart, Referent};

/// The arguments of a call. The value before the dot is the first.
pub struct Args<'a, 'b> {
    pub values: &'a mut [&'b mut Dynamic],
    pub signature: &'static Signature,
    /// The game's names for which accents count.
    pub twins: &'a Twins,
    pub limits: &'a ScriptLimits,
}

impl Args<'_, '_> {
    /// An argument that the function's form does not mark as optional.
    pub fn at(&self, index: usize) -> &Dynamic {
        self.values[index]
    }

    /// An optional argument, if it is given. A blank counts as not given, unless a player left it blank.
    pub fn given(&self, index: usize) -> Option<&Dynamic> {
        self.values
            .get(index)
            .map(|value| &**value)
            .filter(|value| !value.is_unit() || OrderPart::of(value).is_some())
    }

    /// Says that an argument is not what the function needs.
    pub fn wrong(&self, index: usize, needed: &str) -> Stop {
        let value = self.at(index);
        // A player knows nothing of the script's functions.
        if self.is_from_player(index) {
            let problem = Problem::error(format!("\"{}\" is not {needed}", value::show(value)));
            return self.blame(index, problem);
        }
        let signature = self.signature;
        let name = signature.name;
        let (need, help) = match signature.notation {
            Notation::Call => {
                let parameter = signature.parameters.get(index).unwrap_or(&"");
                (
                    format!("{name} needs {needed} as its \"{parameter}\""),
                    signature.usage(),
                )
            }
            Notation::Operator if value::is_text(value) => {
                let help = "write a number with no quotes; if the text is from a cell, type a number there";
                (format!("{name} needs {needed}"), help.into())
            }
            Notation::Operator if value::handle_in(value).is_some() => {
                let help =
                    "say which of its numbers you mean, as in figure.value or me[\"Treasury\"]";
                (format!("{name} needs {needed}"), help.into())
            }
            _ => (format!("this needs {needed}"), signature.usage()),
        };
        let problem = Problem::error(format!("{need}, and was given {}", value::describe(value)));
        problem.help(help).into()
    }

    /// Whether an argument comes from a player's special order.
    pub fn is_from_player(&self, index: usize) -> bool {
        OrderPart::of(self.at(index)).is_some()
    }

    /// Stops for a problem with an argument: as the player's mistake if the value is theirs, and else as the GM's.
    pub fn blame(&self, index: usize, problem: Problem) -> Stop {
        Stop::for_value(self.at(index), problem)
    }

    /// An argument as a number. A blank counts as 0, and yes as 1.
    pub fn number(&self, index: usize) -> Answer<Decimal> {
        let value = self.at(index);
        if let Some(number) = value::number_in(value) {
            return Ok(number);
        }
        let is_blank_in_a_sum = value.is_unit() && self.signature.notation == Notation::Operator;
        let number = match (OrderPart::of(value), value.as_bool()) {
            (Some(OrderPart::Option(_)), _) if is_blank_in_a_sum => Some(Decimal::ZERO),
            // Any other blank of a player's is something that they forgot.
            (Some(_), _) => read::number(&Value::text(value::show(value))).ok(),
            (None, Ok(on)) => Some(u8::from(on).into()),
            (None, Err(_)) => value.is_unit().then_some(Decimal::ZERO),
        };
        number.ok_or_else(|| self.wrong(index, "a number"))
    }

    /// A number that is rounded to a whole one, and must then lie within bounds.
    pub fn whole(&self, index: usize, least: i64, most: i64) -> Answer<i64> {
        let whole = number::whole(self.number(index)?);
        if (least..=most).contains(&whole) {
            return Ok(whole);
        }
        let range = format!(
            "a number from {} to {}",
            number::show(least),
            number::show(most)
        );
        Err(self.wrong(index, &range))
    }

    /// Any value, as it is shown.
    pub fn text(&self, index: usize) -> Answer<Text> {
        let value = self.at(index);
        if value.is_unit() && OrderPart::of(value).is_some() {
            return Err(self.wrong(index, "text"));
        }
        let text = value::show(value);
        // Only a text this long can be too long for a cell.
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
    pub fn why(&self, context: &HookContext, index: usize) -> Answer<Text> {
        self.given(index)
            .map_or_else(|| Ok(context.ability().name.clone()), |_| self.text(index))
    }

    /// What an argument stands for, if it is a handle.
    pub fn referent(&self, context: &HookContext, index: usize) -> Option<Referent> {
        value::handle_in(self.at(index)).map(|handle| context.resolve(&handle))
    }

    /// A nation, place, leader or unit type, by its handle or its name.
    pub fn row<Id: RowId>(&self, context: &HookContext, index: usize, needed: &str) -> Answer<Id> {
        let value = self.at(index);
        if let Some(Referent::Row(row)) = self.referent(context, index)
            && let Some(row) = row.to()
        {
            return Ok(row);
        }
        if !matches!(value::kind(value), "text" | "name" | "number")
            && OrderPart::of(value).is_none()
        {
            return Err(self.wrong(index, needed));
        }
        let found = context.turn.game.named(&self.name(index)?);
        found.map_err(|mut problem| {
            // A player does not know every leader, so the nearest name is no hint to give.
            if Id::TABLE == TableId::Leaders && self.is_from_player(index) {
                problem.help = None;
            }
            self.blame(index, problem)
        })
    }

    /// A nation, or that of a unit, leader or side.
    pub fn nation(&self, context: &HookContext, index: usize) -> Answer<NationId> {
        let is_place = value::kind(self.at(index)) == "place";
        match self
            .referent(context, index)
            .and_then(|referent| context.nation_of(referent))
        {
            Some(nation) if !is_place => Ok(nation),
            _ => self.row(context, index, "a nation"),
        }
    }

    /// A place, or none for a blank or in a game with no map.
    pub fn place(&self, context: &HookContext, index: usize) -> Answer<Option<PlaceId>> {
        let given = self.given(index).filter(|_| context.turn.game.has_map());
        given
            .map(|_| self.row(context, index, "a place"))
            .transpose()
    }

    /// The living rows of a unit, a list, a side, a leader, a nation or a place, each once.
    pub fn units(&self, context: &HookContext, index: usize) -> Answer<Vec<UnitId>> {
        let items = value::items(self.at(index));
        let mut units = vec![];
        if items.is_empty() && self.is_from_player(index) {
            return Err(self.blame(index, Problem::error("")));
        }
        for item in &items {
            let referent = value::handle_in(item).map(|handle| context.resolve(&handle));
            let found = referent.and_then(|referent| context.units_of(referent));
            units.extend(found.ok_or_else(|| self.wrong(index, "units"))?);
        }
        self.limits.add_work_for(items.len(), work::CELL);
        self.limits.add_work_for(units.len(), work::LOOK);
        if items.len() > 1 {
            let mut seen = foldhash::HashSet::default();
            units.retain(|&unit| seen.insert(unit));
        }
        Ok(units)
    }
}
