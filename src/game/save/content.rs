//! A value as the GM would have typed it.

use foldhash::{HashMap, HashSet};

use super::Saver;
use crate::game::{AnyRow, Game, RowId, TableId, UnitId, Value, read, unit};
use crate::schema::number::to_float;
use crate::schema::{Decimal, Kind, Text, name};
use crate::workbook::{Cell, Content, Sheet};

/// What each column calls the nations, places and unit types in it, since the GM's formulas look them up by
/// those words.
pub struct Spellings(HashMap<(TableId, usize, Value), Text>);

impl Spellings {
    pub fn of(sheets: &[Sheet], game: &Game, after: &Game) -> Self {
        let mut last: HashMap<(TableId, usize, Value), AnyRow> = HashMap::default();
        for table in [TableId::Places, TableId::Units, TableId::Leaders] {
            for row in (0..game.table(table).len()).map(|index| AnyRow { table, index }) {
                let cells = game.table(table).row(row.index).iter().enumerate();
                let names = cells.filter(|(_, cell)| {
                    matches!(cell, Value::Nation(_) | Value::Place(_) | Value::Type(_))
                });
                last.extend(names.map(|(slot, name)| ((table, slot, name.clone()), row)));
            }
        }
        let mut spellings: HashMap<_, _> = last
            .into_iter()
            .filter_map(|(key, row)| typed_name(sheets, game, row, key.1).map(|text| (key, text)))
            .collect();
        let mut sought = HashSet::default();
        for row in after.all::<UnitId>().map(RowId::any) {
            let unit_type = after.value(row, unit::TYPE.slot);
            let is_written = after.is_appended(row)
                || (row.index < game.table(row.table).len()
                    && game.value(row, unit::TYPE.slot) != unit_type);
            let key = (row.table, unit::TYPE.slot, unit_type.clone());
            if is_written && !spellings.contains_key(&key) && sought.insert(unit_type) {
                let word = gms_word(sheets, game, &after.show(unit_type));
                spellings.extend(word.map(|word| (key, word)));
            }
        }
        Self(spellings)
    }
}

/// The text in a row's own cell for a slot. A name that comes from a header or a tab has none.
fn typed_name(sheets: &[Sheet], game: &Game, row: AnyRow, slot: usize) -> Option<Text> {
    let origins = &game.origins;
    let mut spots = origins.spots(row).iter();
    spots.find_map(|spot| origins.parts[spot.part].column(slot))?;
    let at = game.address(row, slot)?;
    let sheet = sheets.iter().find(|sheet| sheet.name == at.sheet)?;
    match &sheet.cell(at.row, at.column)?.content {
        Content::Text(text) => Some(Text::new(text.trim())),
        _ => None,
    }
}

/// How much it shows that the GM's formulas go by a word, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum WordUse {
    /// In Aliases.
    Listed,
    /// In a cell of another sheet.
    Typed,
    /// In a formula.
    Quoted,
}

/// The alias for a type that no row has yet, unless the rest of the workbook goes by its proper name.
fn gms_word(sheets: &[Sheet], game: &Game, proper: &str) -> Option<Text> {
    let mut aliases = game.names.aliases.values();
    aliases.find(|means| name::same(means, proper))?;
    let mut best = None;
    for sheet in sheets {
        // Players' words are not the GM's.
        let mut orders = game.origins.parts_of(TableId::Orders);
        if orders.any(|(_, part)| part.sheet == sheet.name) {
            continue;
        }
        for (word, usage) in words_in(sheet) {
            if name::same(game.unalias(word), proper) {
                let is_alias = !name::same(word, proper);
                let rank = (usage, is_alias);
                if best.is_none_or(|(known, _)| rank > known) {
                    best = Some((rank, word));
                }
            }
        }
    }
    let ((_, is_alias), word) = best?;
    is_alias.then(|| Text::new(word.trim()))
}

/// The text of each cell of a sheet, and each text that its formulas quote.
fn words_in(sheet: &Sheet) -> Vec<(&str, WordUse)> {
    let is_aliases = name::same(&sheet.name, "Aliases") || name::same(&sheet.name, "Alias");
    let mut words = Vec::new();
    for cell in sheet.rows.iter().flat_map(|row| &row.cells) {
        match (&cell.formula, &cell.content) {
            (Some(formula), _) => {
                let quoted = formula.split('"').skip(1).step_by(2);
                words.extend(quoted.map(|word| (word, WordUse::Quoted)));
            }
            (None, Content::Text(word)) if is_aliases => words.push((word, WordUse::Listed)),
            (None, Content::Text(word)) => words.push((word, WordUse::Typed)),
            _ => {}
        }
    }
    words
}

impl Saver<'_> {
    /// The content for a slot's value, in the manner of the cell that it replaces or follows.
    pub(super) fn content(
        &self,
        row: AnyRow,
        slot: usize,
        value: &Value,
        old: Option<&Cell>,
    ) -> Content {
        let known = &self.after.table(row.table).slots()[slot];
        let was = old.map(|old| &old.content);
        match value {
            // A running sum can only be added to, so it gets the number that a blank would mean.
            Value::Blank if old.is_some_and(|old| old.formula.is_some()) => {
                let men = row
                    .to()
                    .filter(|_| slot == unit::MEN.slot)
                    .map(|unit| self.after.men(unit).into());
                let meant = men.or(read::number(&known.default).ok());
                meant.map_or(Content::Blank, |number| Content::Number(to_float(number)))
            }
            Value::Blank | Value::Unusable(_) => Content::Blank,
            Value::Number(number) if matches!(was, Some(Content::Percent(_))) => {
                let is_scaled = read::counts_percent(known.kind());
                Content::Percent(to_float(if is_scaled {
                    number / Decimal::ONE_HUNDRED
                } else {
                    *number
                }))
            }
            Value::Number(number) => Content::Number(to_float(*number)),
            Value::Flag(on) if matches!(was, Some(Content::Bool(_))) => Content::Bool(*on),
            Value::Text(text)
                if known.kind() == Kind::Date
                    || known.declared.is_none() && matches!(was, Some(Content::Date(_))) =>
            {
                text.parse()
                    .map_or_else(|_| Content::Text(text.clone()), Content::Date)
            }
            Value::Nation(_) | Value::Place(_) | Value::Type(_) => {
                let spelling = self.spellings.0.get(&(row.table, slot, value.clone()));
                spelling.map_or_else(|| self.name(value), |text| Content::Text(text.clone()))
            }
            _ => Content::Text(self.after.show(value)),
        }
    }

    /// A name as content. One that is a number is written as a number, since a lookup tells 12 from "12".
    fn name(&self, value: &Value) -> Content {
        let name = self.after.show(value);
        let number = name
            .parse::<u32>()
            .ok()
            .filter(|number| number.to_string() == name);
        number.map_or(Content::Text(name), |number| Content::Number(number.into()))
    }
}
