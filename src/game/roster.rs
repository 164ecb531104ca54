//! Units that a wide roster counts. A cell has no room for an ID, so each is called after its cell.

use foldhash::{HashMap, HashSet};

use super::origin::{Origins, Part, Roster, Spot};
use super::{Game, Holder, NationId, RowId, Stored, TableId, TypeId, UnitId, Value, unit, unit_type};
use crate::schema::{Text, name};

/// The column that marks a unit which waits in a sheet of rows until a cell of this roster can hold it.
pub const AWAY_FROM: &str = "Away from";

/// The rows of each roster, by the values that their units share.
type Rows = HashMap<(usize, Vec<Value>), Vec<u32>>;

impl Game {
    /// At the turn's end, gives each unit that a wide roster can hold its cell, and the ID that it will
    /// have there. `can_forget` says whether the rules can do without what a unit has in a slot.
    pub fn settle_rosters(&mut self, can_forget: impl Fn(&Self, UnitId, usize) -> bool) {
        let origins = self.origins.clone();
        let rosters: Vec<_> = origins
            .parts_of(TableId::Units)
            .filter_map(|(index, part)| Some((index, part, part.roster()?)))
            .collect();
        if rosters.is_empty() {
            return;
        }
        let away = self.slot_or_new(TableId::Units, AWAY_FROM);
        let mut rows = Rows::default();
        for &(index, part, roster) in &rosters {
            for (row, values) in &roster.rows {
                rows.entry((index, key(part, values))).or_default().push(*row);
            }
        }
        let mut last_rows: HashMap<usize, u32> =
            rosters.iter().map(|&(index, part, _)| (index, part.last_row)).collect();
        let keeps_rows = origins
            .parts_of(TableId::Units)
            .any(|(_, part)| part.roster().is_none() && part.column(away).is_none());
        for unit in self.all::<UnitId>().filter(|&unit| self.is_living(unit)).collect::<Vec<_>>() {
            let source = origins.spots(self.marks(unit).row.any()).first().copied();
            let is_away = !self.value(unit.any(), away).is_blank() && self.has_assigned_id(unit);
            if source.is_some_and(|spot| spot.cell.is_none()) && !is_away {
                continue;
            }
            let mut fitting: Vec<_> =
                rosters.iter().filter(|(_, _, roster)| self.column_in(roster, unit).is_some()).collect();
            fitting.sort_by_key(|(index, ..)| source.is_none_or(|spot| spot.part != *index));
            let spot = fitting
                .iter()
                .filter(|(_, part, roster)| self.fits(unit, part, roster, away, &can_forget))
                .find_map(|&&(index, part, roster)| {
                    let like = rows
                        .entry((index, key(part, self.table(TableId::Units).row(unit.index()))))
                        .or_default();
                    if like.is_empty() && !roster.is_fixed {
                        let last = last_rows.entry(index).or_default();
                        *last += 1;
                        like.push(*last);
                    }
                    let own = source
                        .filter(|spot| spot.part == index && like.contains(&spot.row))
                        .map(|spot| spot.row);
                    Some(Spot {
                        part: index,
                        row: own.or(like.first().copied())?,
                        cell: self.column_in(roster, unit),
                    })
                });
            match spot {
                Some(spot) => self.mark(unit, |marks| marks.rostered = Some(spot)),
                None if source.is_some() || !fitting.is_empty() || !keeps_rows => {
                    let (_, part, _) = fitting.first().copied().unwrap_or(&rosters[0]);
                    self.send_away(unit, away, &part.sheet);
                }
                None => {}
            }
        }
        let spots =
            self.all::<UnitId>().filter_map(|unit| Some((unit, self.marks(unit).rostered?))).collect();
        for (unit, id) in self.cell_ids(spots, &origins) {
            self.set(unit, unit::ID, id);
        }
    }

    /// Gives the units that were read from wide rosters their IDs.
    pub(super) fn name_rostered_units(&mut self, origins: &Origins) {
        let spot = |unit: UnitId| origins.spots(unit.any()).first().filter(|spot| spot.cell.is_some());
        let spots = self.all::<UnitId>().filter_map(|unit| Some((unit, *spot(unit)?))).collect();
        let mut named = HashSet::default();
        for (unit, id) in self.cell_ids(spots, origins) {
            let is_second = !named.insert(spot(unit));
            self.replace(unit.any(), unit::ID.slot, Value::Text(id));
            if is_second {
                self.replace(unit.any(), unit::ID.slot, Value::text(format!("{} (weak)", self.name(unit))));
            }
        }
    }

    /// Whether a roster of men counts this type's men. It counts units of a type that has none, such as a depot.
    pub(super) fn has_men(&self, kind: TypeId) -> bool {
        self.get(kind, unit_type::MEN) != Some(0)
    }

    fn column_in(&self, roster: &Roster, unit: UnitId) -> Option<u32> {
        let is_theirs = roster.nation.is_none_or(|nation| nation == self.nation_of(unit));
        let column = roster.types.iter().find(|&&(kind, _)| Some(kind) == self.type_of(unit));
        column.map(|&(_, column)| column).filter(|_| is_theirs)
    }

    /// Whether reading the unit back from a cell of this roster would lose nothing.
    fn fits(
        &self,
        unit: UnitId,
        part: &Part,
        roster: &Roster,
        away: usize,
        can_forget: impl Fn(&Self, UnitId, usize) -> bool,
    ) -> bool {
        let table = self.table(TableId::Units);
        let counted = [unit::ID.slot, unit::NATION.slot, unit::TYPE.slot, unit::COUNT.slot, away];
        let is_kept = |slot: usize| {
            counted.contains(&slot)
                || part.column(slot).is_some()
                || *self.value(unit.any(), slot) == table.slots()[slot].default
                || slot == unit::MEN.slot && (roster.counts_men || self.men(unit) == self.full_strength(unit))
                || can_forget(self, unit, slot)
        };
        let lasts = |effect: &super::Effect| effect.until.is_none_or(|until| until > self.turn());
        (0..table.slots().len()).all(is_kept) && !self.unended_effects(Holder::Unit(unit)).any(lasts)
    }

    fn send_away(&mut self, unit: UnitId, away: usize, sheet: &Text) {
        if !self.has_assigned_id(unit) {
            self.set(unit, unit::ID, self.next_id(self.nation_of(unit)));
        }
        if self.value(unit.any(), away).is_blank() {
            self.put(unit.any(), away, Value::Text(sheet.clone()));
        }
    }

    /// The ID of each unit in a cell: `Infantry Brigade of Main Army at Paris`. Where two cells would
    /// give the same, the later is numbered.
    fn cell_ids(&self, mut units: Vec<(UnitId, Spot)>, origins: &Origins) -> Vec<(UnitId, Text)> {
        units.sort_by_key(|&(unit, spot)| (spot, unit));
        let mut cells: HashMap<(NationId, Text), (Spot, usize)> = HashMap::default();
        let mut id = |unit: UnitId, spot: Spot| {
            let word = |before: &str, slot: usize| match origins.parts[spot.part]
                .column(slot)
                .map(|_| self.value(unit.any(), slot))
            {
                None | Some(Value::Blank) => String::new(),
                Some(value) => format!(" {before} {}", self.show(value)),
            };
            let id = format!(
                "{}{}{}",
                self.type_name(unit),
                word("of", unit::ARMY.slot),
                word("at", unit::PLACE.slot)
            );
            let id = id.replace([',', ';', '\n'], "");
            let (last, number) = cells.entry((self.nation_of(unit), name::key(&id))).or_insert((spot, 1));
            *number += usize::from(std::mem::replace(last, spot) != spot);
            Text::from(if *number == 1 { id } else { format!("{id} ({number})") })
        };
        units.into_iter().map(|(unit, spot)| (unit, id(unit, spot))).collect()
    }
}

/// What a row of a roster says of its units.
fn key(part: &Part, values: &[Value]) -> Vec<Value> {
    let is_said = |&(slot, _): &(usize, &Value)| slot == unit::NATION.slot || part.column(slot).is_some();
    let loosely = |(_, value): (usize, &Value)| {
        Text::from_value(value).map_or_else(|| value.clone(), |text| Value::Text(name::key(&text)))
    };
    values.iter().enumerate().filter(is_said).map(loosely).collect()
}
