//! A value as the GM would have typed it.

use foldhash::HashMap;

use super::Saver;
use crate::game::{AnyRow, Game, RowId, TypeId, UnitId, Value, read, unit};
use crate::schema::number::to_float;
use crate::schema::{Decimal, Kind, Text};
use crate::workbook::{Cell, Content, Sheet};

/// What the GM's roster calls each unit type, since their own formulas look it up by that word.
pub struct Spellings(HashMap<TypeId, Text>);

impl Spellings {
    pub fn of(sheets: &[Sheet], game: &Game) -> Self {
        let last: HashMap<TypeId, UnitId> =
            game.all().filter_map(|unit| Some((game.type_of(unit)?, unit))).collect();
        let spelling = |unit: UnitId| {
            game.origins.spots(unit.any()).first().filter(|spot| spot.cell.is_none())?;
            let at = game.address(unit.any(), unit::TYPE.slot)?;
            match &sheets.iter().find(|sheet| sheet.name == at.sheet)?.cell(at.row, at.column)?.content {
                Content::Text(text) => Some(Text::new(text.trim())),
                _ => None,
            }
        };
        Self(last.into_iter().filter_map(|(kind, unit)| Some((kind, spelling(unit)?))).collect())
    }
}

impl Saver<'_> {
    /// The content for a slot's value, in the manner of the cell that it replaces or follows.
    pub(super) fn content(&self, row: AnyRow, slot: usize, value: &Value, old: Option<&Cell>) -> Content {
        let known = &self.after.table(row.table).slots()[slot];
        let was = old.map(|old| &old.content);
        match value {
            // A running sum can only be added to, so it gets the number that a blank would mean.
            Value::Blank if old.is_some_and(|old| old.formula.is_some()) => {
                let men = row.to().filter(|_| slot == unit::MEN.slot).map(|unit| self.after.men(unit).into());
                let meant = men.or(read::number(&known.default).ok());
                meant.map_or(Content::Blank, |number| Content::Number(to_float(number)))
            }
            Value::Blank | Value::Unusable(_) => Content::Blank,
            Value::Number(number) if matches!(was, Some(Content::Percent(_))) => {
                let is_scaled = read::counts_percent(known.kind());
                Content::Percent(to_float(if is_scaled { number / Decimal::ONE_HUNDRED } else { *number }))
            }
            Value::Number(number) => Content::Number(to_float(*number)),
            Value::Flag(on) if matches!(was, Some(Content::Bool(_))) => Content::Bool(*on),
            Value::Text(text)
                if known.kind() == Kind::Date
                    || known.declared.is_none() && matches!(was, Some(Content::Date(_))) =>
            {
                text.parse().map_or_else(|_| Content::Text(text.clone()), Content::Date)
            }
            Value::Type(kind) => {
                Content::Text(self.spellings.0.get(kind).cloned().unwrap_or_else(|| self.after.show(value)))
            }
            Value::Nation(_) | Value::Place(_) => self.name(value),
            _ => Content::Text(self.after.show(value)),
        }
    }

    /// Provinces are often numbered, and a lookup tells 12 from "12".
    fn name(&self, value: &Value) -> Content {
        let name = self.after.show(value);
        let number = name.parse::<u32>().ok().filter(|number| number.to_string() == name);
        number.map_or(Content::Text(name), |number| Content::Number(number.into()))
    }
}
