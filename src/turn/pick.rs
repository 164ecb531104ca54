//! Picks the units that an order gets, so that orders which share a row of units each get their own.

use super::{Ending, Order, Turn};
use crate::game::{Game, OrderId, RowId, UnitId, order};
use crate::schema::number::{counted, show};
use crate::schema::{Phase, Problem};

/// The rows of units that an order may draw on.
pub struct UnitPool<'a> {
    order: &'a Order,
    pub units: Vec<UnitId>,
    /// Some of the units that the order names went to earlier orders.
    is_shared: bool,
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
        let mut free = vec![];
        let mut rivals: Vec<OrderId> = vec![];
        for &unit in units {
            let earlier = game.marks(unit).counted_off_by.iter().copied();
            let known = rivals.len();
            rivals.extend(earlier.filter(|&row| turn.has_same_verb(row, order)));
            if rivals.len() == known {
                free.push(unit);
            }
        }
        if free.is_empty() {
            if rivals
                .iter()
                .any(|&row| name_the_same_units(game, row, order.row))
            {
                let why = "earlier orders have taken all of these units";
                return Err(Ending::rejected("Units", why));
            }
            // The order calls them by their new army or place, so it means the very same units.
            free = units.to_vec();
        }
        Ok(Self {
            order,
            is_shared: free.len() < units.len(),
            units: free,
        })
    }

    /// For an order to move or to fight, where the rule set says which units are spent for this turn. If all
    /// are, all stay in the pool, for the rule set's own limit to judge.
    pub fn of_unspent(
        turn: &Turn,
        order: &'a Order,
        units: &[UnitId],
        is_spent: impl Fn(UnitId) -> bool,
    ) -> Self {
        let mut free = units.to_vec();
        // An order with no Count means all of its units, but for a part that was sent elsewhere by number.
        free.retain(|&unit| {
            !(is_spent(unit) && (order.count.is_some() || was_sent_by_count(turn, unit)))
        });
        if free.is_empty() {
            free = units.to_vec();
        }
        Self {
            order,
            is_shared: free.len() < units.len(),
            units: free,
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
            room -= fitting * men;
            taken.extend(take(game, &[unit], fitting, RowKeeper::Taken));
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

/// Whether an order to move or to fight has counted a row off.
fn was_sent_by_count(turn: &Turn, unit: UnitId) -> bool {
    let mut orders = turn.game.marks(unit).counted_off_by.iter();
    orders.any(|&row| turn.phase_of(row) != Some(Phase::Prepare))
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
