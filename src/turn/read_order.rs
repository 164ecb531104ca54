//! From a row of Orders, as it was typed, to an [`Order`].

use std::cell::RefCell;

use foldhash::{HashMap, HashSet};

use super::army_rolls::ArmyRolls;
use super::order::SharedRows;
use super::shared_orders::SharedOrder;
use super::{Ending, Order};
use crate::game::{
    Field, Game, LeaderId, NationId, OrderId, RowId, Stored, UnitId, Value, order, read, unit,
};
use crate::schema::name::Hinter;
use crate::schema::{Aim, Kind, Need, Phase, Problem, Text, UsualOrder, Verb, name};

/// How a special order's row is read. Its script makes what it will of the target and the options.
pub const SPECIAL: Verb = Verb::new("", Phase::Fight, "")
    .units(Need::Optional)
    .from(Need::Optional)
    .place(Need::Optional)
    .target(Need::Optional, Aim::Text)
    .count(Need::Optional)
    .count_is(Kind::AMOUNT);

/// What `Units` may say for all of a nation's units.
const ALL_UNITS: [&str; 3] = ["all", "all units", "everything"];

/// Reads rows of Orders against the game as it stands.
pub struct OrderReader<'a> {
    pub game: &'a Game,
    /// The GM's own columns of Orders that are named for an option.
    pub option_columns: &'a [(usize, &'static str)],
    pub departures: &'a [Departure],
    pub hinters: &'a RefCell<HashMap<HintedNames, Hinter>>,
    pub army_rolls: &'a RefCell<ArmyRolls>,
}

/// Some names that a player's hints may come from.
#[derive(Debug, PartialEq, Eq, Hash)]
pub enum HintedNames {
    Nations,
    Types,
    UnitsOf(NationId),
}

/// A row of units that went to another nation this turn, and what its old nation called it.
#[derive(Debug)]
pub struct Departure {
    unit: UnitId,
    nation: NationId,
    /// The keys of its ID, its name and its army.
    id: Text,
    name: Text,
    army: Text,
    is_captured: bool,
}

impl Departure {
    pub fn of(game: &Game, unit: UnitId, is_captured: bool) -> Self {
        Self {
            unit,
            nation: game.nation_of(unit),
            id: game.twins().key(&game.get(unit, unit::ID)),
            name: game.twins().key(&game.get(unit, unit::NAME)),
            army: game.twins().key(&game.get(unit, unit::ARMY)),
            is_captured,
        }
    }
}

impl OrderReader<'_> {
    /// The nation that gives the order in a row. `name` is the order's.
    pub fn nation(&self, row: OrderId, name: &str) -> Result<NationId, Ending> {
        let typed = self.game.value(row.any(), order::NATION.slot);
        let value = read::value(self.game, typed, Kind::Nation).map_err(|problem| {
            Ending::misread(
                "Nation",
                self.with_public_hint(problem, row, order::NATION, Kind::Nation),
            )
        })?;
        NationId::from_value(&value)
            .ok_or_else(|| Ending::rejected("Nation", format!("it is blank, and {name} needs it")))
    }

    /// Fills in `order`, which has its row, nation and name, from the row's other cells.
    pub fn read(&self, mut order: Order, verb: &Verb) -> Result<Order, Ending> {
        if self.game.has_map() {
            order.from = self.cell(&order, order::FROM, Kind::Place, verb.from)?;
            order.place = self.cell(&order, order::PLACE, Kind::Place, verb.place)?;
            order.site = order.place.map_or("", |place| self.game.name(place)).into();
        } else {
            order.site = self
                .cell(&order, order::PLACE, Kind::Text, Need::Optional)?
                .unwrap_or_default();
        }
        order.target = self.target(&order, verb)?;
        let count = self.game.value(order.row.any(), order::COUNT.slot);
        // As a number, 100% is one unit. Only a special order may want a share.
        if read::is_percent(count) && !order.is_special && verb.count != Need::Unused {
            let why = format!(
                "{} is a share; write the number itself",
                self.game.show(count)
            );
            return Err(Ending::rejected("Count", why));
        }
        order.count = self.cell(&order, order::COUNT, verb.count_kind, verb.count)?;
        order.options = self.options(&order, verb)?;
        let units = self.cell::<Text>(&order, order::UNITS, Kind::Text, verb.units)?;
        if let Some(typed) = units.filter(|_| verb.units != Need::Unused) {
            order.has_all_units = self.means_all(order.nation, &typed);
            order.units = if order.has_all_units {
                self.all_units(&order, verb)?.into()
            } else if let Some(rows) = self.large_army(order.nation, &typed) {
                rows
            } else {
                self.units(&mut order, &typed)?.into()
            };
            order.rows_then = self.game.unit_rows();
            self.read_leader_as_target(&mut order, &typed)?;
        }
        Ok(order)
    }

    /// An `Assign` of an army to a leader puts him at its head. It would otherwise give the army his name.
    fn read_leader_as_target(&self, order: &mut Order, units: &str) -> Result<(), Ending> {
        let game = self.game;
        let nation = order.nation;
        let is_army = |name: &str| !game.army(nation, name).is_empty();
        let target: Text = order.target().unwrap_or_default();
        let Some(leader) = self.leader_called(order, &target) else {
            return Ok(());
        };
        if is_army(&target) || !order.leaders.is_empty() {
            return Ok(());
        }
        if !is_army(units) || order.count.is_some() {
            let why = format!("{target} is a leader; name the leader in Units, and the army here");
            return Err(Ending::rejected("Target", why));
        }
        order.units = SharedRows::default();
        order.leaders.push(leader);
        order.target = Value::text(units);
        Ok(())
    }

    /// One cell of the order's row, read as `kind`. `None` if it is blank and may be.
    pub(super) fn cell<T: Stored>(
        &self,
        order: &Order,
        field: Field<OrderId, Value>,
        kind: Kind,
        need: Need,
    ) -> Result<Option<T>, Ending> {
        let column = order::COLUMNS[field.slot].name;
        let typed = self.game.value(order.row.any(), field.slot);
        match read::value(self.game, typed, kind) {
            Err(problem) => Err(Ending::misread(
                column,
                self.with_public_hint(problem, order.row, field, kind),
            )),
            Ok(Value::Blank) if need == Need::Required => Err(Ending::rejected(
                column,
                format!("it is blank, and {} needs it", order.name),
            )),
            Ok(value) => Ok(T::from_value(&value)),
        }
    }

    /// Replaces a problem's "did you mean" by one that suggests only names that every player knows.
    fn with_public_hint(
        &self,
        problem: Problem,
        row: OrderId,
        field: Field<OrderId, Value>,
        kind: Kind,
    ) -> Problem {
        let game = self.game;
        let typed = game.show(game.value(row.any(), field.slot));
        let known_nations = || {
            let known = game.all().filter(|&nation| game.is_known(nation));
            known.map(|nation| game.name(nation).into()).collect()
        };
        let types = || {
            game.types_for_sale()
                .map(|kind| game.name(kind).into())
                .collect()
        };
        let help = match kind {
            Kind::Nation => self.hint(HintedNames::Nations, known_nations, &typed),
            Kind::Type => self.hint(HintedNames::Types, types, &typed),
            _ => return problem,
        };
        Problem { help, ..problem }
    }

    /// A hint from some names, which are listed only the first time that a turn needs them.
    fn hint(
        &self,
        which: HintedNames,
        names: impl FnOnce() -> Vec<Text>,
        typed: &str,
    ) -> Option<String> {
        let mut hinters = self.hinters.borrow_mut();
        hinters
            .entry(which)
            .or_insert_with(|| Hinter::of(names()))
            .hint(typed)
    }

    fn target(&self, order: &Order, verb: &Verb) -> Result<Value, Ending> {
        let kind = match verb.aim {
            Aim::Nation => Kind::Nation,
            Aim::Type => Kind::Type,
            Aim::Entry(table) => Kind::Entry(table),
            Aim::Text => Kind::Text,
        };
        let need = match verb.needs_target_unless {
            Some(rule) if !self.game.follows(rule) => Need::Required,
            _ => verb.target,
        };
        match self.cell(order, order::TARGET, kind, need)? {
            Some(Value::Nation(target)) if target == order.nation => Err(Ending::rejected(
                "Target",
                format!("{} must name another nation", self.game.name(target)),
            )),
            target => Ok(target.unwrap_or_default()),
        }
    }

    /// Whether a `Units` cell says `all`, in a format that has that word. A unit or army of the name comes first.
    fn means_all(&self, nation: NationId, typed: &str) -> bool {
        let meant = self.game.unalias(typed);
        self.game.format() >= 2
            && ALL_UNITS.iter().any(|word| name::same(word, meant))
            && self.units_called(nation, typed).is_empty()
    }

    /// All of a nation's rows, or those of them at the place that the order is for.
    fn all_units(&self, order: &Order, verb: &Verb) -> Result<Vec<UnitId>, Ending> {
        let game = self.game;
        let at = order
            .from
            .or(order.place.filter(|_| verb.phase == Phase::Prepare));
        let mut units = match at {
            Some(at) => game.units_of_at(order.nation, at),
            None => game.units_of(order.nation),
        };
        if units.is_empty() {
            let there = at.map_or(String::new(), |at| format!(" at {}", game.name(at)));
            return Err(Ending::rejected("Units", format!("you have none{there}")));
        }
        if order.is(UsualOrder::Move) && order.place.is_some() {
            units.retain(|&unit| game.place_of(unit) != order.place);
        }
        if units.is_empty() {
            return Err(Ending::lapsed(format!("all are at {} already", order.site)));
        }
        Ok(units)
    }

    /// The nation's leader whom a word of an `Assign` names, in a format where that order takes leaders.
    fn leader_called(&self, order: &Order, word: &str) -> Option<LeaderId> {
        let game = self.game;
        if game.format() < 2 || !order.is(SharedOrder::Assign) {
            return None;
        }
        let mut own = game.leaders_of(order.nation).iter().copied();
        own.find(|&leader| game.same_name(game.name(leader), game.unalias(word)))
    }

    /// The living rows of a large army, if a `Units` cell names that and nothing else.
    fn large_army(&self, nation: NationId, typed: &str) -> Option<SharedRows> {
        let game = self.game;
        let name = game.unalias(typed);
        // Names match whatever their spacing, but two lines are two names.
        if typed.contains('\n') || game.is_id_or_unit_name(nation, name) {
            return None;
        }
        let rows = self.army_rolls.borrow_mut().rows(game, nation, name)?;
        game.marks(rows[0]).lived.then_some(rows)
    }

    /// The living rows that a `Units` cell names. If this turn has left none of them, the order lapses. Any
    /// leaders that it names are noted in the order.
    fn units(&self, order: &mut Order, typed: &str) -> Result<Vec<UnitId>, Ending> {
        let game = self.game;
        let nation = order.nation;
        let is_known = |word: &str| {
            !self.units_called(nation, word).is_empty()
                || self.was_captured(nation, word)
                || self.leader_called(order, word).is_some()
        };
        let words = name::split_names(typed, &is_known);
        let mut units = vec![];
        let mut seen = HashSet::default();
        let has_lived = |word: &str| {
            let mut rows = self.units_called(nation, word).into_iter();
            rows.any(|row| game.marks(row).lived)
        };
        let goes_without_the_lost =
            game.format() >= 2 && words.len() > 1 && words.iter().any(|word| has_lived(word));
        for word in &words {
            let rows = self.units_called(nation, word);
            if let Some(leader) = self.leader_called(order, word).filter(|_| rows.is_empty()) {
                order.leaders.push(leader);
                continue;
            }
            if !rows.iter().any(|&row| game.marks(row).lived) && !self.was_captured(nation, word) {
                if goes_without_the_lost && !rows.is_empty() {
                    order.lost_names.push(Text::from(*word));
                    continue;
                }
                return Err(Ending::misread(
                    "Units",
                    self.no_such_units(nation, word, &rows),
                ));
            }
            units.extend(
                rows.into_iter()
                    .filter(|&row| game.is_living(row) && seen.insert(row)),
            );
        }
        match (
            words.is_empty(),
            units.is_empty() && order.leaders.is_empty(),
        ) {
            (true, _) => Err(Ending::rejected("Units", "it names no unit")),
            (_, true) => Err(Ending::lapsed(format!("nothing is left of {typed}"))),
            _ => Ok(units),
        }
    }

    /// The rows that a nation means by a word. The ID of a row that it has lost or given away this turn
    /// still means the parts that it has kept.
    fn units_called(&self, nation: NationId, word: &str) -> Vec<UnitId> {
        let mut rows = self.game.units_called(nation, word);
        if rows.is_empty() {
            let id = self.game.twins().key(self.game.unalias(word));
            let mut departures = self.departures.iter();
            if let Some(gone) = departures.find(|gone| gone.nation == nation && gone.id == id) {
                rows = self.game.parts(gone.unit);
                rows.retain(|&part| self.game.nation_of(part) == nation);
            }
        }
        rows
    }

    /// Whether a nation has lost units that it called by this word to a captor this turn.
    fn was_captured(&self, nation: NationId, word: &str) -> bool {
        let key = self.game.twins().key(word);
        self.departures.iter().any(|gone| {
            gone.is_captured
                && gone.nation == nation
                && [&gone.id, &gone.name, &gone.army].contains(&&key)
        })
    }

    fn no_such_units(&self, nation: NationId, word: &str, dead: &[UnitId]) -> Problem {
        let game = self.game;
        if let Some(&row) = dead.first() {
            let status = game.get(row, unit::STATUS);
            return Problem::error(format!(
                "\"{word}\" is {}",
                if status.is_empty() { "gone" } else { &status }
            ));
        }
        let names_of = |unit| [unit::ARMY, unit::NAME, unit::ID].map(|field| game.get(unit, field));
        let names = || {
            game.units_of(nation)
                .into_iter()
                .flat_map(names_of)
                .collect()
        };
        let help = self.hint(HintedNames::UnitsOf(nation), names, word);
        Problem {
            help,
            ..Problem::error(format!(
                "{} has no unit or army called \"{word}\"",
                game.name(nation)
            ))
        }
    }
}
