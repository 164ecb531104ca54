//! Rows of units: their strength, and how they are raised, split, ended and joined again.

use foldhash::HashSet;

use super::origin::SheetSpot;
use super::{
    Game, Holder, LeaderId, NationId, OrderId, PlaceId, RowId, TableId, TypeId, UnitId, Value,
    leader, nation, unit, unit_type,
};
use crate::schema::{Decimal, Text, name};

/// The largest `Count` that a row can be read with.
const MOST_IN_A_ROW: i64 = 1_000_000;

/// What is remembered of a row for one turn. A part that is split off starts with the same.
#[derive(Debug, Clone, PartialEq)]
pub struct Marks {
    /// The row that it was split from this turn, or else itself.
    pub row: UnitId,
    /// In the row that it was split from, this many units came before its own.
    pub offset: i64,
    /// That of the nation which had it when the turn began, or which raised it.
    pub(super) precedence: u32,
    /// The parts that were split from it directly.
    parts: Vec<UnitId>,
    /// It is a part that joined another row at the turn's end, so it is not written.
    pub joined: Option<UnitId>,
    /// The cell of a wide roster that counts it at the turn's end.
    pub(super) rostered: Option<SheetSpot>,
    /// It was living when the turn began, or was raised in it.
    pub lived: bool,
    /// The orders that have taken these units by their `Count`.
    pub counted_off_by: Vec<OrderId>,
    /// It has taken its order to move.
    pub moved: bool,
    /// That order was for the place where it stood, so it has not marched.
    pub stayed: bool,
    /// The place that it last left.
    pub came_from: Option<PlaceId>,
    /// It has left its place for this one, and is not there yet.
    pub on_road_to: Option<PlaceId>,
    /// It is being carried by ships.
    pub aboard: bool,

    /// It has taken its order to attack.
    pub attacked: bool,
    pub fought: bool,
    pub fell_back: bool,
    /// It has been beaten, and fights no more this turn.
    pub routed: bool,

    /// It is covert, but shows in this turn's reports.
    pub revealed: bool,
    /// What each of its units paid.
    pub maintenance: Decimal,
    own: Vec<OwnMark>,
}

/// Something that one rule set notes of a row for one turn, under a name of its own choosing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OwnMark(pub &'static str);

impl Marks {
    pub fn has_marched(&self) -> bool {
        self.moved && !self.stayed
    }

    /// Where the row stands among others: by its nation's precedence, and then in row order.
    pub fn position(&self) -> (u32, UnitId, i64) {
        (self.precedence, self.row, self.offset)
    }

    pub fn has(&self, mark: OwnMark) -> bool {
        self.own.contains(&mark)
    }

    pub fn set(&mut self, mark: OwnMark, is_on: bool) {
        self.own.retain(|&other| other != mark);
        if is_on {
            self.own.push(mark);
        }
    }

    pub(super) fn new(row: UnitId) -> Self {
        Self {
            row,
            offset: 0,
            precedence: 0,
            parts: vec![],
            joined: None,
            rostered: None,
            lived: false,
            counted_off_by: vec![],
            moved: false,
            stayed: false,
            came_from: None,
            on_road_to: None,
            aboard: false,
            routed: false,
            attacked: false,
            fought: false,
            fell_back: false,
            own: vec![],
            revealed: false,
            maintenance: Decimal::ZERO,
        }
    }
}

/// The nation of a unit or leader whose own could not be read. The loader has reported that as a mistake, so
/// the game is never played. The first nation stands in only while the other mistakes are looked for.
pub(super) fn stand_in_nation() -> NationId {
    NationId::at(0)
}

impl Game {
    #[inline]
    pub fn marks(&self, unit: UnitId) -> &Marks {
        &self.marks[unit.index()]
    }

    #[inline]
    pub fn nation_of(&self, unit: UnitId) -> NationId {
        self.get(unit, unit::NATION).unwrap_or_else(stand_in_nation)
    }

    /// The nation that a leader serves.
    pub fn nation_of_leader(&self, leader: LeaderId) -> NationId {
        self.get(leader, leader::NATION)
            .unwrap_or_else(stand_in_nation)
    }

    #[inline]
    pub fn place_of(&self, unit: UnitId) -> Option<PlaceId> {
        self.get(unit, unit::PLACE)
    }

    /// The two ends of the road that a row is on, if it has left its place and not reached the next.
    pub fn road_of(&self, unit: UnitId) -> Option<[PlaceId; 2]> {
        let marks = self.marks(unit);
        let road = [marks.came_from?, marks.on_road_to?];
        // A script may have put it somewhere else since.
        (self.place_of(unit) == Some(road[0])).then_some(road)
    }

    #[inline]
    pub fn type_of(&self, unit: UnitId) -> Option<TypeId> {
        self.get(unit, unit::TYPE)
    }

    /// The name of the unit's type, or nothing if it has none.
    pub fn type_name(&self, unit: UnitId) -> &str {
        self.type_of(unit)
            .map_or("", |unit_type| self.name(unit_type))
    }

    /// The [spelling](name::spelling) of the row's army, if it is in one. That of an army called `_` is empty.
    pub fn army_spelling(&self, unit: UnitId) -> Option<Text> {
        let army = self.get(unit, unit::ARMY);
        (!army.is_empty()).then(|| name::spelling(&army))
    }

    /// How many units the row holds.
    #[inline]
    pub fn count(&self, unit: UnitId) -> i64 {
        self.get(unit, unit::COUNT)
    }

    #[inline]
    pub fn is_living(&self, unit: UnitId) -> bool {
        self.count(unit) > 0
    }

    /// The men in each unit of the row.
    pub fn men(&self, unit: UnitId) -> i64 {
        self.get(unit, unit::MEN)
            .unwrap_or_else(|| self.full_strength(unit))
    }

    /// The men that each unit of the row would have at full strength, or 0 if its type does not say.
    pub fn full_strength(&self, unit: UnitId) -> i64 {
        self.type_of(unit)
            .and_then(|unit_type| self.get(unit_type, unit_type::MEN))
            .unwrap_or(0)
    }

    /// How many units some rows hold.
    pub fn count_all(&self, units: &[UnitId]) -> i64 {
        units.iter().map(|&unit| self.count(unit)).sum()
    }

    /// How many men some rows hold.
    pub fn men_in_all(&self, units: &[UnitId]) -> i64 {
        units.iter().fold(0, |men, &unit| {
            men.saturating_add(self.men(unit).saturating_mul(self.count(unit)))
        })
    }

    pub fn is_covert(&self, unit: UnitId) -> bool {
        self.get(unit, unit::COVERT)
            .unwrap_or_else(|| self.get(self.nation_of(unit), nation::COVERT))
    }

    /// Whether other nations cannot see the row.
    pub fn is_hidden(&self, unit: UnitId) -> bool {
        self.is_covert(unit) && !self.marks(unit).revealed
    }

    /// Shows a covert row in this turn's reports.
    pub fn reveal(&mut self, unit: UnitId) {
        if self.is_covert(unit) {
            self.mark(unit, |marks| marks.revealed = true);
        }
    }

    /// The row and every part that was split from it this turn, living or not, in row order.
    pub fn parts(&self, unit: UnitId) -> Vec<UnitId> {
        self.parts_since(unit, 0)
    }

    /// A row and the parts split from it, leaving out those among the first so many `rows` of the table.
    fn parts_since(&self, unit: UnitId, rows: usize) -> Vec<UnitId> {
        let mut parts = vec![unit];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            parts.extend(
                self.marks(part)
                    .parts
                    .iter()
                    .filter(|part| part.index() >= rows),
            );
            next += 1;
        }
        self.sort_units(&mut parts);
        parts
    }

    /// What is left of some rows that were picked earlier: the living ones among them and their parts, each once.
    /// `rows` is [`Game::unit_rows`] as it was then, since a part that was split off before was not picked.
    pub fn survivors_since(&self, units: &[UnitId], rows: usize) -> Vec<UnitId> {
        let none_was_split = units.iter().all(|&unit| {
            let newest_part = self.marks(unit).parts.last();
            newest_part.is_none_or(|part| part.index() < rows)
        });
        if none_was_split {
            return units
                .iter()
                .copied()
                .filter(|&unit| self.is_living(unit))
                .collect();
        }
        let mut seen: HashSet<UnitId> = HashSet::default();
        let parts = units.iter().flat_map(|&unit| self.parts_since(unit, rows));
        parts
            .filter(|&part| self.is_living(part) && seen.insert(part))
            .collect()
    }

    /// How many rows of units there are, living or not.
    pub fn unit_rows(&self) -> usize {
        self.marks.len()
    }

    /// Adds a row of new units at full strength.
    pub fn raise(
        &mut self,
        nation: NationId,
        kind: Option<TypeId>,
        count: i64,
        place: Option<PlaceId>,
    ) -> UnitId {
        let mut values = vec![Value::Blank; unit::COLUMNS.len()];
        values[unit::ID.slot] = Value::Text(self.next_id(nation));
        values[unit::NATION.slot] = Value::Nation(nation);
        values[unit::TYPE.slot] = kind.map_or(Value::Blank, Value::Type);
        values[unit::COUNT.slot] = Value::Number(count.into());
        values[unit::PLACE.slot] = place.map_or(Value::Blank, Value::Place);
        let unit: UnitId = self.add_row(values);
        self.marks[unit.index()].lived = true;
        self.marks[unit.index()].precedence = self.precedence(nation);
        unit
    }

    /// Leaves the row with its first `keep` units, and returns a new row of the rest, if there are any.
    pub fn split(&mut self, unit: UnitId, keep: i64) -> Option<UnitId> {
        let count = self.count(unit);
        if keep < 1 || keep >= count {
            return None;
        }
        let mut values = self.table(TableId::Units).row(unit.index()).to_vec();
        values[unit::ID.slot] = Value::Text(self.next_id(self.nation_of(unit)));
        values[unit::COUNT.slot] = Value::Number((count - keep).into());
        let rest: UnitId = self.add_row(values);
        let marks = self.marks(unit);
        self.marks[rest.index()] = Marks {
            offset: marks.offset + keep,
            parts: vec![],
            ..marks.clone()
        };
        self.mark(unit, |marks| marks.parts.push(rest));
        self.set(unit, unit::COUNT, keep);
        self.copy_effects(unit, rest);
        Some(rest)
    }

    /// The rows that hold the first `count` of these units. The last is split if it holds more.
    pub fn take(&mut self, units: &[UnitId], count: i64) -> Vec<UnitId> {
        let mut wanted = count;
        let mut taken = vec![];
        for &unit in units {
            if wanted > 0 && self.is_living(unit) {
                self.split(unit, wanted);
                wanted -= self.count(unit);
                taken.push(unit);
            }
        }
        taken
    }

    /// Ends `count` units of a row. If none is left, `why` becomes its status.
    pub fn end_units(&mut self, unit: UnitId, count: i64, why: &str) {
        let left = (self.count(unit) - count.max(0)).max(0);
        self.set(unit, unit::COUNT, left);
        if left == 0 {
            self.set(unit, unit::STATUS, why.into());
            self.end_effects(Holder::Unit(unit), |_| true);
        }
    }

    /// Ends a whole row.
    pub fn end_row(&mut self, unit: UnitId, why: &str) {
        self.end_units(unit, self.count(unit), why);
    }

    /// Gives a row to another nation. It leaves its army and whatever it was doing.
    pub fn hand_over(&mut self, unit: UnitId, to: NationId) {
        let id_is_taken = self
            .unit_with_id(to, self.name(unit))
            .is_some_and(|other| other != unit);
        // An assigned ID would tell its new nation how many rows the old one has.
        let new_id = (id_is_taken || self.has_assigned_id(unit)).then(|| self.next_id(to));
        self.retire_id(unit);
        self.set(unit, unit::NATION, Some(to));
        self.set(unit, unit::ARMY, Text::default());
        self.end_effects(Holder::Unit(unit), |_| true);
        if let Some(id) = new_id {
            self.set(unit, unit::ID, id);
        }
    }

    /// Readies the rows for a turn: each living one gets an ID, if it has none.
    pub fn muster(&mut self) {
        for unit in self.all::<UnitId>() {
            self.marks[unit.index()] = Marks {
                lived: self.is_living(unit),
                ..Marks::new(unit)
            };
            if self.is_living(unit) && self.is_blank(unit, unit::ID) {
                self.set(unit, unit::ID, self.next_id(self.nation_of(unit)));
            }
        }
    }

    /// Notes what each unit of a row paid. That is never rolled back, so the journal does not record it.
    pub fn note_maintenance(&mut self, unit: UnitId, each: Decimal) {
        self.marks[unit.index()].maintenance = each;
    }

    /// Lets each part that was split off this turn join a row just like it whose ID the run assigned, or
    /// the row that it came from, so that the sheet does not grow without need.
    pub fn join_parts(&mut self) {
        for part in self.all::<UnitId>() {
            if self.marks(part).row == part || !self.is_living(part) {
                continue;
            }
            let nearby = self.shorter_list(self.nation_of(part), self.place_of(part));
            if let Some(&row) = nearby.iter().find(|&&row| self.can_join(part, row)) {
                self.set(row, unit::COUNT, self.count(row) + self.count(part));
                self.end_row(part, "");
                self.mark(part, |marks| marks.joined = Some(row));
            }
        }
    }

    fn can_join(&self, part: UnitId, row: UnitId) -> bool {
        row < part
            && self.are_alike(row, part)
            && (self.has_assigned_id(row) || row == self.marks(part).row)
            && self.count(row) + self.count(part) <= MOST_IN_A_ROW
    }

    /// Whether two rows differ in nothing but their IDs and counts, and the first is living.
    fn are_alike(&self, a: UnitId, b: UnitId) -> bool {
        let table = self.table(TableId::Units);
        let cells = table
            .row(a.index())
            .iter()
            .zip(table.row(b.index()))
            .enumerate();
        let mut differing = cells.filter(|(_, (a, b))| a != b).map(|(slot, _)| slot);
        differing.all(|slot| slot == unit::ID.slot || slot == unit::COUNT.slot)
            && self.is_living(a)
            && self.marks(a).revealed == self.marks(b).revealed
            && self.marks(a).maintenance == self.marks(b).maintenance
            && self.have_like_effects(a, b)
    }
}
