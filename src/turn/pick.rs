//! Picks the units that an order gets, so that orders which share a row of units each get their own.

use super::{Ending, Order, Turn};
use crate::game::{Game, Headcount, OrderId, RowId, Settings, UnitId, order, setting};
use crate::schema::number::{counted, show};
use crate::schema::{Phase, Problem};

/// The rows of units that an order may draw on.
pub struct UnitPool<'a> {
    order: &'a Order,
    pub units: Vec<UnitId>,
    /// Some units were passed over, since they went to earlier orders.
    is_shared: bool,
}

/// How many rows go into the pool of an order that has a `Count`. The rest of a large army need not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PoolSize {
    /// Enough for [`UnitPool::take_units`].
    ForUnits,
    /// Enough for [`UnitPool::take_men`].
    ForMen,
    /// All that the order may draw on.
    Whole,
}

impl PoolSize {
    fn first_of(
        self,
        game: &Game,
        order: &Order,
        rows: impl Iterator<Item = UnitId>,
    ) -> Vec<UnitId> {
        let Some(wanted) = order.whole_count().map(i128::from) else {
            return rows.collect();
        };
        let counts_men = game.get(Settings, setting::ORDERS_COUNT_MEN);
        first_rows(game, rows, |held| match self {
            Self::ForUnits => held.units >= wanted && (!counts_men || held.men >= wanted.max(1)),
            // Short of an exact fit, a small unit further on may yet go.
            Self::ForMen => held.men == wanted.max(1) || counts_men && held.men > wanted,
            Self::Whole => false,
        })
    }
}

/// Which part keeps the row and its ID, when only some of a row's units are taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKeeper {
    Taken,
    LeftBehind,
}

impl Turn {
    /// The rows that an order gets of `units`: `Count` of them, or else all. It passes over the units that
    /// an earlier order of the same kind has counted off.
    pub fn pick_units(&mut self, order: &Order, units: &[UnitId]) -> Result<Vec<UnitId>, Ending> {
        UnitPool::of(self, order, units)?.take_units(&mut self.game)
    }

    /// As [`Turn::pick_units`], for an order whose `Count` is of whole units even where orders count men.
    pub fn pick_whole_units(
        &mut self,
        order: &Order,
        units: &[UnitId],
    ) -> Result<Vec<UnitId>, Ending> {
        UnitPool::of(self, order, units)?.take_whole_units(&mut self.game)
    }

    /// For rules in which `Units` overrides `From`: tells the GM where the two disagree.
    pub fn warn_of_units_not_at_from(&mut self, order: &Order) {
        let game = &self.game;
        let Some(from) = order.from else { return };
        let mut units = order.units.iter();
        if let Some(&unit) = units.find(|&&unit| game.place_of(unit).is_some_and(|at| at != from)) {
            let message = format!(
                "{} is not at {}, and goes from where it is",
                game.name(unit),
                game.name(from)
            );
            let warning =
                Problem::warning(message).help("an order that names its Units does not read From");
            self.warn(game.point(warning, order.row, order::FROM));
        }
    }
}

impl<'a> UnitPool<'a> {
    /// Those of `units` that no earlier order of the same kind has counted off.
    pub fn of(turn: &Turn, order: &'a Order, units: &[UnitId]) -> Result<Self, Ending> {
        let game = &turn.game;
        let rivals = |unit: UnitId| {
            let earlier = game.marks(unit).counted_off_by.iter().copied();
            earlier.filter(move |&row| turn.has_same_verb(row, order))
        };
        let is_taken = |unit| rivals(unit).next().is_some();
        let is_rivalled = || {
            let mut all = units.iter().flat_map(|&unit| rivals(unit));
            all.any(|row| name_the_same_units(game, row, order.row))
        };
        let pool = Self::without(turn, order, units, PoolSize::ForUnits, |_| true, is_taken);
        // Unless a rival calls them by the same name, the order means the very same units by their new army or place.
        if pool.units.first().is_some_and(|&unit| is_taken(unit)) && is_rivalled() {
            let why = "earlier orders have taken all of these units";
            return Err(Ending::rejected("Units", why));
        }
        Ok(pool)
    }

    /// For an order to move or to fight, where the rule set says which units can go at all, and which are spent
    /// for this turn. If all are spent, they stay in the pool, for the rule set's own limit to judge.
    pub fn of_unspent(
        turn: &Turn,
        order: &'a Order,
        units: &[UnitId],
        size: PoolSize,
        can_go: impl Fn(UnitId) -> bool,
        is_spent: impl Fn(UnitId) -> bool,
    ) -> Self {
        let is_taken = |unit| is_spent(unit) && is_passed_over(turn, order, unit);
        Self::without(turn, order, units, size, can_go, is_taken)
    }

    /// The units that can go and are not taken, or else those that can go.
    fn without(
        turn: &Turn,
        order: &'a Order,
        units: &[UnitId],
        size: PoolSize,
        can_go: impl Fn(UnitId) -> bool,
        is_taken: impl Fn(UnitId) -> bool,
    ) -> Self {
        let game = &turn.game;
        // Rows that gather for a battle are free again if it is not fought.
        let stay_taken = turn.phase_of(order.row) != Some(Phase::Fight);
        // Only the order's own list is remembered, and not one that a rule set has made from it.
        let is_own_list = std::ptr::eq(units, order.units.as_slice());
        let skipped = if stay_taken && is_own_list {
            turn.taken_rows.borrow_mut().count(game, order, &is_taken)
        } else {
            0
        };
        let (taken, rest) = units.split_at(skipped);
        let mut is_shared = taken.iter().any(|&unit| can_go(unit));
        let free = rest.iter().copied().filter(|&unit| {
            let is_taken = is_taken(unit);
            is_shared = is_shared || is_taken && can_go(unit);
            !is_taken && can_go(unit)
        });
        let free = size.first_of(game, order, free);
        if free.is_empty() {
            let able = units.iter().copied().filter(|&unit| can_go(unit));
            let units = size.first_of(game, order, able);
            return Self {
                order,
                units,
                is_shared: false,
            };
        }
        Self {
            order,
            units: free,
            is_shared,
        }
    }

    /// How many units the order gets, where its `Count` is a number of units.
    pub fn wanted(&self, game: &Game) -> Result<i64, Ending> {
        let there = game.count_all(&self.units);
        let wanted = self.order.whole_count().unwrap_or(there);
        if wanted > there {
            let wanted = counted(wanted, "unit");
            return Err(self.too_few(format!("it asks for {wanted}, of {there}")));
        }
        Ok(wanted)
    }

    /// Rejects an order for more men than there are.
    pub fn require_men(&self, game: &Game, wanted: i64) -> Result<(), Ending> {
        let there = game.men_in_all(&self.units);
        if wanted <= there {
            return Ok(());
        }
        let asked = counted(wanted, "man");
        let there = show(there);
        Err(self.too_few(format!("it asks for {asked}, and there are only {there}")))
    }

    /// Takes the order's units. Its `Count` is a number of units, unless the game's orders count men.
    pub fn take_units(self, game: &mut Game) -> Result<Vec<UnitId>, Ending> {
        if game.counts_in_men(&self.units) {
            self.take_men(game)
        } else {
            self.take_whole_units(game)
        }
    }

    fn take_whole_units(self, game: &mut Game) -> Result<Vec<UnitId>, Ending> {
        if self.order.count.is_none() {
            return Ok(self.units);
        }
        let wanted = self.wanted(game)?;
        let taken = take(game, &self.units, wanted, RowKeeper::Taken);
        self.count_off(game, &taken);
        Ok(taken)
    }

    /// Takes the order's units, where its `Count` is a number of men: the first whole units that hold no more.
    /// Where all orders count men, it takes exactly so many.
    pub fn take_men(self, game: &mut Game) -> Result<Vec<UnitId>, Ending> {
        let Some(wanted) = self.order.whole_count() else {
            return Ok(self.units);
        };
        // After this turn's losses, all that are left go.
        if !self.units.iter().any(|&unit| game.marks(unit).fought) {
            self.require_men(game, wanted)?;
        }
        if game.counts_in_men(&self.units) {
            let taken = game.take_men(&untouched_first(game, &self.units), wanted);
            self.count_off(game, &taken);
            return Ok(taken);
        }

        let mut room = wanted;
        let mut taken = vec![];
        for unit in untouched_first(game, &self.units) {
            let men = game.men(unit);
            // Units that have no men are never sent by a number of men.
            let fitting = room.checked_div(men).unwrap_or(0).min(game.count(unit));
            if fitting > 0 {
                room -= fitting * men;
                taken.extend(take(game, &[unit], fitting, RowKeeper::Taken));
            }
        }
        if taken.is_empty() {
            let asked = counted(wanted, "man");
            let why = format!("units go whole, and each has more than {asked}");
            return Err(Ending::rejected("Count", why));
        }
        self.count_off(game, &taken);
        Ok(taken)
    }

    fn count_off(&self, game: &mut Game, taken: &[UnitId]) {
        for &unit in taken {
            game.mark(unit, |marks| marks.counted_off_by.push(self.order.row));
        }
    }

    fn too_few(&self, mut why: String) -> Ending {
        if self.is_shared {
            why.push_str(" that earlier orders have left");
        }
        Ending::rejected("Count", why)
    }
}

/// The first of some rows, up to where they hold enough. The parts of one row stay together.
pub fn first_rows(
    game: &Game,
    rows: impl Iterator<Item = UnitId>,
    is_enough: impl Fn(Headcount) -> bool,
) -> Vec<UnitId> {
    let mut first: Vec<UnitId> = vec![];
    let mut held = Headcount::default();
    for unit in rows {
        let is_new_row = first
            .last()
            .is_some_and(|&last| game.marks(last).row != game.marks(unit).row);
        if is_new_row && is_enough(held) {
            break;
        }
        held.units += i128::from(game.count(unit));
        held.men += i128::from(game.men_in_all(&[unit]));
        first.push(unit);
    }
    first
}

/// The rows that hold the first `count` of these units. The last is split if it holds more.
pub fn take(game: &mut Game, units: &[UnitId], count: i64, keeper: RowKeeper) -> Vec<UnitId> {
    let mut taken = vec![];
    for (unit, wanted) in portions(game, units, count) {
        match keeper {
            RowKeeper::Taken => {
                game.split(unit, wanted);
                taken.push(unit);
            }
            RowKeeper::LeftBehind => {
                let part = game.split(unit, game.count(unit) - wanted);
                taken.push(part.unwrap_or(unit));
            }
        }
    }
    taken
}

/// How many units each row gives, to make up the first `count` of these units.
pub fn portions(game: &Game, units: &[UnitId], count: i64) -> Vec<(UnitId, i64)> {
    let mut portions = vec![];
    let mut wanted = count;
    for unit in untouched_first(game, units) {
        let portion = wanted.min(game.count(unit));
        if portion > 0 {
            portions.push((unit, portion));
            wanted -= portion;
        }
    }
    portions
}

/// Among the parts of one row, puts first those that no order of any kind has counted off.
fn untouched_first(game: &Game, units: &[UnitId]) -> Vec<UnitId> {
    let mut units = units.to_vec();
    for parts in units.chunk_by_mut(|&a, &b| game.marks(a).row == game.marks(b).row) {
        parts.sort_by_key(|&part| !game.marks(part).counted_off_by.is_empty());
    }
    units
}

/// Whether an order to move or to fight goes without a row, if that is spent. One with no `Count` means all of
/// its units, but for a part that was sent elsewhere by number.
pub fn is_passed_over(turn: &Turn, order: &Order, unit: UnitId) -> bool {
    let mut earlier = turn.game.marks(unit).counted_off_by.iter();
    order.count.is_some() || earlier.any(|&row| turn.phase_of(row) != Some(Phase::Prepare))
}

/// Whether two rows of Orders have the same `Units` and the same `From`.
fn name_the_same_units(game: &Game, a: OrderId, b: OrderId) -> bool {
    [order::UNITS.slot, order::FROM.slot]
        .into_iter()
        .all(|slot| {
            let [a, b] = [a, b].map(|row| game.show(game.value(row.any(), slot)));
            game.twins().sentence_key(&a) == game.twins().sentence_key(&b)
        })
}
