//! Units that a wide roster counts. A cell has no room for an ID, so each is called after its cell.

use foldhash::{HashMap, HashSet};

use super::origin::{Origins, Part, Roster, Spot};
use super::{
    Game, Holder, NationId, RowId, Settings, Stored, TableId, TypeId, UnitId, Value, setting, unit,
    unit_type,
};
use crate::schema::{Text, name};

/// The column that marks a unit which waits in a sheet of rows until a cell of this roster can hold it.
const AWAY_FROM: &str = "Away from";

/// What follows the ID of a cell to mean its unit that is under strength.
const WEAK: &str = "(weak)";

/// A wide roster, with the rows that it has or is to get.
struct Board<'a> {
    index: usize,
    part: &'a Part,
    roster: &'a Roster,
    /// Its rows, by the values that their units share.
    rows: HashMap<Vec<Value>, Vec<u32>>,
    last_row: u32,
}

impl<'a> Board<'a> {
    fn new((index, part): (usize, &'a Part)) -> Option<Self> {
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
    fn row_for(&mut self, values: &[Value], source: Option<Spot>) -> Option<u32> {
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
        let mut boards: Vec<Board> = origins
            .parts_of(TableId::Units)
            .filter_map(Board::new)
            .collect();
        if boards.is_empty() {
            return;
        }
        let away = self.slot_or_new(TableId::Units, AWAY_FROM);
        let is_gms_list =
            |(_, part): (usize, &Part)| part.roster().is_none() && part.column(away).is_none();
        let has_gms_list = origins.parts_of(TableId::Units).any(is_gms_list);
        for unit in self.all::<UnitId>() {
            let source = origins.spots(self.marks(unit).row.any()).first().copied();
            let is_away = !self.value(unit.any(), away).is_blank() && self.has_assigned_id(unit);
            if !self.is_living(unit) || source.is_some_and(|spot| spot.cell.is_none()) && !is_away {
                continue;
            }
            let fits = |board: &Board| self.fits(unit, board, away, &can_forget);
            if let Some(spot) = self.cell_for(unit, source, &mut boards, fits) {
                self.mark(unit, |marks| marks.rostered = Some(spot));
                continue;
            }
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
        source: Option<Spot>,
        boards: &mut [Board],
        fits: impl Fn(&Board) -> bool,
    ) -> Option<Spot> {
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
            Some(Spot {
                part: board.index,
                row,
                cell: Some(column),
            })
        })
    }

    /// Gives the units that were read from wide rosters their IDs.
    pub(super) fn name_rostered_units(&mut self, origins: &Origins) {
        let spot = |unit: UnitId| {
            origins
                .spots(unit.any())
                .first()
                .filter(|spot| spot.cell.is_some())
        };
        let spots = self
            .all::<UnitId>()
            .filter_map(|unit| Some((unit, *spot(unit)?)))
            .collect();
        let mut named = HashSet::default();
        for (unit, id) in self.cell_ids(spots, origins) {
            let id = if named.insert(spot(unit)) {
                id
            } else {
                format!("{id} {WEAK}").into()
            };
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
        let spots = self.origins.spots(unit.any());
        spots.iter().any(|spot| spot.cell.is_some()) && !self.is_blank(unit, unit::MEN)
    }

    /// Whether a roster of men counts this type's men. It counts units of a type that has none, such as a depot.
    pub(super) fn has_men(&self, kind: TypeId) -> bool {
        self.get(kind, unit_type::MEN) != Some(0)
    }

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
        board: &Board,
        away: usize,
        can_forget: impl Fn(&Self, UnitId, usize) -> bool,
    ) -> bool {
        let (table, Board { part, roster, .. }) = (self.table(TableId::Units), board);
        let counted = [
            unit::ID.slot,
            unit::NATION.slot,
            unit::TYPE.slot,
            unit::COUNT.slot,
            unit::PLACE.slot,
            away,
        ];
        let is_kept = |slot: usize| {
            counted.contains(&slot)
                || part.column(slot).is_some()
                || *self.value(unit.any(), slot) == table.slots()[slot].default
                || slot == unit::MEN.slot
                    && (roster.counts_men || self.men(unit) == self.full_strength(unit))
                || can_forget(self, unit, slot)
        };
        let lasts = |effect: &super::Effect| effect.until.is_none_or(|until| until > self.turn());
        (0..table.slots().len()).all(is_kept)
            && !self.unended_effects(Holder::Unit(unit)).any(lasts)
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
            let (last, number) = cells
                .entry((self.nation_of(unit), name::spelling(&id)))
                .or_insert((spot, 1));
            *number += usize::from(std::mem::replace(last, spot) != spot);
            Text::from(if *number == 1 {
                id
            } else {
                format!("{id} ({number})")
            })
        };
        units
            .into_iter()
            .map(|(unit, spot)| (unit, id(unit, spot)))
            .collect()
    }
}

/// What a row of a roster says of its units.
fn key(part: &Part, values: &[Value]) -> Vec<Value> {
    let is_said =
        |&(slot, _): &(usize, &Value)| slot == unit::NATION.slot || part.column(slot).is_some();
    let loosely = |(_, value): (usize, &Value)| {
        Text::from_value(value)
            .map_or_else(|| value.clone(), |text| Value::Text(name::spelling(&text)))
    };
    values
        .iter()
        .enumerate()
        .filter(is_said)
        .map(loosely)
        .collect()
}
