//! Puts units back in the cells of wide rosters, which have a column for each type. A cell has no room for an
//! ID, so each unit is called after its cell.

use foldhash::{HashMap, HashSet};

use super::origin::{Origins, Roster, SheetSpot, TablePart};
use super::{
    Game, Holder, NationId, RowId, Settings, TableId, TypeId, UnitId, Value, setting, unit,
    unit_type,
};
use crate::schema::{Text, name};

/// The column that marks a unit which waits in a sheet of rows until a cell of this roster can hold it.
const AWAY_FROM: &str = "Away from";

/// What follows the ID of a cell to mean its unit that is under strength.
const WEAK: &str = "(weak)";

/// A wide roster, with the rows that it has or is to get.
struct RosterRows<'a> {
    /// Its place among the parts.
    index: usize,
    part: &'a TablePart,
    roster: &'a Roster,
    /// Its rows, by the values that their units share.
    rows: HashMap<Vec<Value>, Vec<u32>>,
    last_row: u32,
}

impl<'a> RosterRows<'a> {
    fn new((index, part): (usize, &'a TablePart)) -> Option<Self> {
        let roster = part.roster()?;
        let mut rows: HashMap<_, Vec<u32>> = HashMap::default();
        for (row, values) in &roster.rows {
            rows.entry(key(part, values)).or_default().push(*row);
        }
        Some(Self {
            index,
            part,
            roster,
            rows,
            last_row: part.last_row,
        })
    }

    fn is_read_only(&self) -> bool {
        self.part.read_only.contains(&unit::COUNT.slot)
    }

    /// The row for a unit with these values: the one that it came from if that still fits, or a new one.
    fn row_for(&mut self, values: &[Value], source: Option<SheetSpot>) -> Option<u32> {
        let own = source
            .filter(|spot| spot.part == self.index)
            .map(|spot| spot.row);
        let can_grow = !self.roster.is_fixed && !self.is_read_only();
        let like = self.rows.entry(key(self.part, values)).or_default();
        if like.is_empty() && can_grow {
            self.last_row += 1;
            like.push(self.last_row);
        }
        own.filter(|row| like.contains(row))
            .or(like.first().copied())
    }
}

impl Game {
    /// At the turn's end, gives each unit that a wide roster can hold its cell, and the ID that it will
    /// have there. `can_forget` says whether the rules can do without what a unit has in a slot.
    pub fn settle_rosters(&mut self, can_forget: impl Fn(&Self, UnitId, usize) -> bool) {
        let origins = self.origins.clone();
        let mut boards: Vec<RosterRows> = origins
            .parts_of(TableId::Units)
            .filter_map(RosterRows::new)
            .collect();
        if boards.is_empty() {
            return;
        }
        let away = self.slot_or_new(TableId::Units, AWAY_FROM);
        // A list of units that has no `Away from` is the GM's own, and not one that the run added.
        let mut parts = origins.parts_of(TableId::Units);
        let has_gms_list =
            parts.any(|(_, part)| part.roster().is_none() && part.column(away).is_none());
        for unit in self.all::<UnitId>() {
            let source = origins.spots(self.marks(unit).row.any()).first().copied();
            let is_away = !self.value(unit.any(), away).is_blank() && self.has_assigned_id(unit);
            let is_in_gms_list = source.is_some_and(|spot| spot.cell.is_none()) && !is_away;
            if !self.is_living(unit) || is_in_gms_list {
                continue;
            }
            let cell = self.cell_for(unit, source, &mut boards, |board| {
                self.fits(unit, board, away, &can_forget)
            });
            if let Some(spot) = cell {
                self.mark(unit, |marks| marks.rostered = Some(spot));
                continue;
            }
            // No cell can hold it. Only a recruit of a type that no roster has stays in the GM's list for good.
            let home = boards
                .iter()
                .find(|board| self.column_in(board.roster, unit).is_some());
            if source.is_some() || home.is_some() || !has_gms_list {
                self.send_away(unit, away, &home.unwrap_or(&boards[0]).part.sheet);
            }
        }
        let spots = self
            .all::<UnitId>()
            .filter_map(|unit| Some((unit, self.marks(unit).rostered?)));
        for (unit, id) in self.cell_ids(spots.collect(), &origins) {
            self.retire_id(unit);
            self.set(unit, unit::ID, id);
        }
    }

    /// A cell that can count a unit, on the roster that it came from if there is one there.
    fn cell_for(
        &self,
        unit: UnitId,
        source: Option<SheetSpot>,
        boards: &mut [RosterRows],
        fits: impl Fn(&RosterRows) -> bool,
    ) -> Option<SheetSpot> {
        let own = boards
            .iter()
            .position(|board| source.is_some_and(|spot| spot.part == board.index));
        // Its cell goes on counting it whatever happens, so it must not be counted anywhere else.
        if own
            .zip(source.and_then(|spot| spot.cell))
            .is_some_and(|(own, column)| boards[own].roster.read_only.contains(&column))
        {
            return source;
        }
        own.into_iter().chain(0..boards.len()).find_map(|nth| {
            let board = &mut boards[nth];
            let column = self.column_in(board.roster, unit).filter(|_| fits(board))?;
            let row = board.row_for(self.table(TableId::Units).row(unit.index()), source)?;
            Some(SheetSpot {
                part: board.index,
                row,
                cell: Some(column),
            })
        })
    }

    /// Gives the units that were read from wide rosters their IDs.
    pub(super) fn name_rostered_units(&mut self, origins: &Origins) {
        let spots = self
            .all::<UnitId>()
            .filter_map(|unit| Some((unit, origins.roster_cell(unit)?)));
        let mut named = HashSet::default();
        for (unit, mut id) in self.cell_ids(spots.collect(), origins) {
            // The second row of a cell is its unit under strength.
            if !named.insert(origins.roster_cell(unit)) {
                id = format!("{id} {WEAK}").into();
            }
            self.replace(unit.any(), unit::ID.slot, Value::Text(id));
        }
    }

    /// The rows that a nation means by an ID. In a roster of men, `Pikes (weak)` also means a weak unit that
    /// is alone in its cell, and where orders count men, `Pikes` means the whole cell.
    pub(super) fn units_with_id(&self, nation: NationId, id: &str) -> Vec<UnitId> {
        let mut units = self.with_word(nation, unit::ID.slot, id);
        if units.is_empty() {
            let key = name::spelling(id);
            let cell = key.strip_suffix(name::key(WEAK).as_str());
            let alone = cell.and_then(|cell| self.unit_with_id(nation, cell));
            units.extend(alone.filter(|&unit| self.is_weak_in_cell(unit)));
        } else if self.get(Settings, setting::ORDERS_COUNT_MEN) {
            let weak = self.unit_with_id(nation, &format!("{id} {WEAK}"));
            units.extend(weak.filter(|&unit| self.is_weak_in_cell(unit)));
        }
        units
    }

    fn is_weak_in_cell(&self, unit: UnitId) -> bool {
        self.origins.roster_cell(unit).is_some() && !self.is_blank(unit, unit::MEN)
    }

    /// Whether a roster of men counts this type's men. It counts units of a type that has none, such as a depot.
    pub(super) fn has_men(&self, kind: TypeId) -> bool {
        self.get(kind, unit_type::MEN) != Some(0)
    }

    /// The column of a roster that counts a unit's type, if the roster takes its nation's units.
    fn column_in(&self, roster: &Roster, unit: UnitId) -> Option<u32> {
        let is_theirs = roster
            .nation
            .is_none_or(|nation| nation == self.nation_of(unit));
        let column = roster
            .types
            .iter()
            .find(|&&(kind, _)| Some(kind) == self.type_of(unit));
        column.map(|&(_, column)| column).filter(|_| is_theirs)
    }

    /// Whether reading the unit back from a cell of this roster would lose nothing that matters. A roster
    /// with no Place column keeps no map.
    fn fits(
        &self,
        unit: UnitId,
        board: &RosterRows,
        away: usize,
        can_forget: impl Fn(&Self, UnitId, usize) -> bool,
    ) -> bool {
        let counted = [
            unit::ID.slot,
            unit::NATION.slot,
            unit::TYPE.slot,
            unit::COUNT.slot,
            unit::PLACE.slot,
            away,
        ];
        let keeps_men = board.roster.counts_men || self.men(unit) == self.full_strength(unit);
        for (slot, column) in self.table(TableId::Units).slots().iter().enumerate() {
            let is_kept = counted.contains(&slot)
                || board.part.column(slot).is_some()
                || *self.value(unit.any(), slot) == column.default
                || slot == unit::MEN.slot && keeps_men
                || can_forget(self, unit, slot);
            if !is_kept {
                return false;
            }
        }
        // An effect that outlasts the turn needs an ID to hang on.
        let mut effects = self.unended_effects(Holder::Unit(unit));
        effects.all(|effect| effect.until.is_some_and(|until| until <= self.turn()))
    }

    /// Readies a unit for a row of its own, and notes the roster to which it should go back.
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
    fn cell_ids(
        &self,
        mut units: Vec<(UnitId, SheetSpot)>,
        origins: &Origins,
    ) -> Vec<(UnitId, Text)> {
        units.sort_by_key(|&(unit, spot)| (spot, unit));
        // For each ID, the last cell that gave it and how many have.
        let mut cells: HashMap<(NationId, Text), (SheetSpot, usize)> = HashMap::default();
        let mut ids = vec![];
        for (unit, spot) in units {
            let id = self.cell_name(unit, &origins.parts[spot.part]);
            let key = (self.nation_of(unit), name::spelling(&id));
            let (last, number) = cells.entry(key).or_insert((spot, 1));
            if *last != spot {
                *last = spot;
                *number += 1;
            }
            let id = if *number == 1 {
                id
            } else {
                format!("{id} ({number})")
            };
            ids.push((unit, id.into()));
        }
        ids
    }

    /// A unit's type, with its army and its place where the roster has columns for them.
    fn cell_name(&self, unit: UnitId, part: &TablePart) -> String {
        let mut name = self.type_name(unit).to_owned();
        for (joint, slot) in [("of", unit::ARMY.slot), ("at", unit::PLACE.slot)] {
            let value = self.value(unit.any(), slot);
            if part.column(slot).is_some() && !value.is_blank() {
                name += &format!(" {joint} {}", self.show(value));
            }
        }
        // An order's Units is a list, which these would cut.
        name.replace([',', ';', '\n'], "")
    }
}

/// What a row of a roster says of its units, in a form by which like rows are found.
fn key(part: &TablePart, values: &[Value]) -> Vec<Value> {
    let mut key = vec![];
    for (slot, value) in values.iter().enumerate() {
        if slot == unit::NATION.slot || part.column(slot).is_some() {
            key.push(match value {
                Value::Text(text) => Value::Text(name::spelling(text)),
                other => other.clone(),
            });
        }
    }
    key
}
