//! The state of a game: nations, units, places, leaders, orders and effects, as rows of typed slots.

mod added_names;
mod adopt;
mod effects;
mod guesses;
mod headcount;
mod id;
mod index;
mod journal;
mod load;
mod men;
mod names;
mod next;
mod origin;
pub mod read;
mod relations;
mod roads;
mod roster;
mod save;
mod shared;
mod sum;
mod switches;
mod table;
#[cfg(test)]
mod testing;
mod unit_ids;
mod units;
mod value;
mod webhook;
mod webhooks;

use std::sync::{Arc, OnceLock};

pub use adopt::{Guess, GuessKind, adopt, folded};
pub use effects::{Effect, Holder};
pub use guesses::{is_adopted, load};
pub use headcount::Headcount;
pub use id::{
    AbilityId, AdjustmentId, AnyRow, EffectId, LeaderId, NationId, OrderId, PlaceId, PostId,
    RollId, RouteId, RowId, Settings, SpecialOrderId, TableId, TypeId, UnitId,
};
pub use index::ID_MARK;
pub use journal::{Bookmark, Changed, Moment};
#[cfg(test)]
pub use load::{ALIAS_COLUMNS, LAYOUT_COLUMNS};
pub use load::{HOUSE_RULE_COLUMNS, Loaded, OwnRow, OwnTable, calculator, own_table};
pub use relations::Bond;
pub use roads::Road;
pub use save::{Saved, edits};
pub use shared::{
    ability, adjustment, declared_columns, effect, leader, nation, order, place, post, roll, route,
    setting, special_order, unit, unit_type,
};
pub use table::Table;
pub use units::{Marks, OwnMark};
pub(crate) use value::columns;
pub use value::{AnyField, BattleField, Field, Stored, Value};
pub use webhook::Webhook;
pub use webhooks::{Recipient, Webhooks};

use crate::schema::{Address, Blank, Declared, Problem, Rulebook, Text, name};

/// A whole game at one moment.
#[derive(Debug, Clone)]
pub struct Game {
    pub declared: &'static Declared,
    /// The rule set's numbers, with the GM's House Rules applied.
    pub rulebook: Arc<Rulebook>,
    tables: [Table; TableId::ALL.len()],
    /// One for each row of Units.
    marks: Vec<Marks>,
    /// For each nation, how many go before it in this turn. Empty where the game goes by rows.
    precedence: Vec<u32>,
    effects: effects::Effects,
    names: Arc<names::RowNames>,
    origins: Arc<origin::Origins>,
    /// What is typed in the cells of webhooks.
    hidden_webhooks: Arc<Vec<(Recipient, Text)>>,
    index: OnceLock<index::UnitIndex>,
    headcounts: OnceLock<headcount::Headcounts>,
    roads: OnceLock<Arc<roads::RoadsByPlace>>,
    /// For each nation.
    leaders: OnceLock<Arc<Vec<Vec<LeaderId>>>>,
    journal: Vec<journal::JournalEntry>,
    /// Each point to which changes have been taken back.
    roll_backs: Vec<Moment>,
    /// How many attempts have begun and not ended, one within another.
    open_attempts: usize,
}

impl Game {
    /// A game with blank settings and no other rows.
    pub fn new(declared: &'static Declared, rulebook: impl Into<Arc<Rulebook>>) -> Self {
        let mut game = Self {
            declared,
            rulebook: rulebook.into(),
            tables: TableId::ALL.map(|table| Table::new(declared_columns(table, declared))),
            marks: vec![],
            precedence: vec![],
            effects: effects::Effects::default(),
            names: Arc::default(),
            origins: Arc::default(),
            hidden_webhooks: Arc::default(),
            index: OnceLock::new(),
            headcounts: OnceLock::new(),
            roads: OnceLock::new(),
            leaders: OnceLock::new(),
            journal: vec![],
            roll_backs: vec![],
            open_attempts: 0,
        };
        game.table_mut(TableId::Settings).push([]);
        for table in TableId::ALL {
            for (slot, column) in declared_columns(table, declared).enumerate() {
                let typed = match column.blank {
                    Blank::Is(text) => Value::text(text),
                    Blank::Rule(rule) => Value::text(game.rulebook.rule(rule).value.to_string()),
                    Blank::Nothing | Blank::Required => continue,
                };
                let default = read::value(&game, &typed, column.kind).unwrap_or(Value::Blank);
                game.table_mut(table).set_default(slot, default);
            }
        }
        game
    }

    /// The game that a turn has left, as if it had been saved and loaded again.
    #[cfg(test)]
    pub fn carried_over(mut self) -> Self {
        assert_eq!(self.read_effects(), []);
        self
    }

    /// The format that it is played in. Rulings go by house rules, and never by this.
    pub fn format(&self) -> i64 {
        self.declared.format
    }

    /// The turn that is being played, or is to be played next.
    pub fn turn(&self) -> i64 {
        self.get(Settings, setting::TURN)
    }

    /// Whether the rule set has a yes-or-no house rule, and it is on.
    pub fn follows(&self, rule: &str) -> bool {
        self.rulebook.find(rule).is_some_and(|rule| rule.is_on())
    }

    /// How many nations go before this one in this turn. Where the game goes by rows, it is 0 for all.
    pub fn precedence(&self, nation: NationId) -> u32 {
        self.precedence.get(nation.index()).copied().unwrap_or(0)
    }

    /// Sets the order in which all the nations go in this turn, and with them their rows of units.
    pub fn set_precedence(&mut self, nations: &[NationId]) {
        self.precedence = vec![0; nations.len()];
        for (before, nation) in (0..).zip(nations) {
            self.precedence[nation.index()] = before;
        }
        for unit in self.all::<UnitId>() {
            self.marks[unit.index()].precedence = self.precedence(self.nation_of(unit));
        }
    }

    /// Has a row stand among those of a nation in this turn, whoever owns it.
    pub fn sort_among(&mut self, unit: UnitId, nation: NationId) {
        self.marks[unit.index()].precedence = self.precedence(nation);
    }

    /// A cell, or what a blank means there. A cell that names a row reads as an `Option`, since no row is a default.
    #[inline]
    pub fn get<Id: RowId, T: Stored + Default>(&self, row: Id, field: impl AnyField<Id, T>) -> T {
        T::from_value(self.value(row.any(), field.under(self.declared).slot)).unwrap_or_default()
    }

    pub fn set<Id: RowId, T: Stored>(&mut self, row: Id, field: impl AnyField<Id, T>, value: T) {
        self.put(
            row.any(),
            field.under(self.declared).slot,
            value.into_value(),
        );
    }

    /// Whether nothing is typed in a cell.
    pub fn is_blank<Id: RowId, T>(&self, row: Id, field: impl AnyField<Id, T>) -> bool {
        self.table(Id::TABLE).row(row.index())[field.under(self.declared).slot].is_blank()
    }

    /// A cell of any column, or what a blank means there.
    #[inline]
    pub fn value(&self, row: AnyRow, slot: usize) -> &Value {
        self.table(row.table).value(row.index, slot)
    }

    /// Every row of a table, in order.
    pub fn all<Id: RowId>(
        &self,
    ) -> impl DoubleEndedIterator<Item = Id> + ExactSizeIterator + use<Id> {
        (0..self.table(Id::TABLE).len()).map(Id::at)
    }

    #[inline]
    pub fn table(&self, table: TableId) -> &Table {
        &self.tables[table as usize]
    }

    fn table_mut(&mut self, table: TableId) -> &mut Table {
        &mut self.tables[table as usize]
    }

    /// The column of this name, which is added if the table has none.
    pub fn slot_or_new(&mut self, table: TableId, name: &str) -> usize {
        self.table(table)
            .find_slot(name)
            .unwrap_or_else(|| self.table_mut(table).add_slot(name))
    }

    /// The name of a nation, place, leader or unit type, or the ID of a unit.
    pub fn name<Id: RowId>(&self, row: Id) -> &str {
        self.name_of(row.any())
    }

    /// As [`Game::name`], for a row of any table.
    pub fn name_of(&self, row: AnyRow) -> &str {
        match self.value(row, 0) {
            Value::Text(name) => name,
            _ => "",
        }
    }

    /// A value as it would be typed.
    pub fn show(&self, value: &Value) -> Text {
        match value {
            Value::Blank => Text::default(),
            Value::Number(number) => number.normalize().to_string().into(),
            Value::Text(text) => text.clone(),
            Value::Flag(on) => Text::new_static(if *on { "yes" } else { "no" }),
            Value::Nation(nation) => self.name(*nation).into(),
            Value::Place(place) => self.name(*place).into(),
            Value::Type(unit_type) => self.name(*unit_type).into(),
            Value::List(items) => items
                .iter()
                .map(|item| self.show(item))
                .collect::<Vec<_>>()
                .join("; ")
                .into(),
            Value::Unusable(what) => Text::new(what),
        }
    }

    /// Where a cell was read. A row or column that the workbook does not have has no address.
    pub fn address(&self, row: AnyRow, slot: usize) -> Option<Address> {
        self.origins.address(row, slot)
    }

    /// The sheets that hold its tables.
    pub fn sheets_read(&self) -> Vec<Text> {
        self.origins
            .parts
            .iter()
            .map(|part| part.sheet.clone())
            .collect()
    }

    /// Points a problem at a cell, or as near to it as the workbook allows.
    pub fn point<Id: RowId, T>(
        &self,
        problem: Problem,
        row: Id,
        field: impl AnyField<Id, T>,
    ) -> Problem {
        self.point_at(problem, row.any(), field.under(self.declared).slot)
    }

    /// As [`Game::point`], for any column.
    pub fn point_at(&self, problem: Problem, row: AnyRow, slot: usize) -> Problem {
        let slots = std::iter::once(slot).chain(0..self.table(row.table).slots().len());
        match slots.into_iter().find_map(|slot| self.address(row, slot)) {
            Some(address) => problem.at(address),
            None => problem.at(row.table.name()),
        }
    }

    /// A copy from which one thread can make many more. Its indexes of units and roads are built already. It
    /// shares almost nothing with the original, since threads that share a reference count slow each other down.
    pub fn for_own_thread(&self) -> Self {
        let game = Self {
            rulebook: Arc::new(Rulebook::clone(&self.rulebook)),
            tables: self.tables.each_ref().map(Table::unshared),
            names: Arc::new(names::RowNames::clone(&self.names)),
            roads: OnceLock::new(),
            ..self.clone()
        };
        game.rows_at(None);
        if game.has_map() {
            game.roads(PlaceId::at(0));
        }
        game
    }

    /// Whether the game has places at all.
    pub fn has_map(&self) -> bool {
        !self.table(TableId::Places).is_empty()
    }

    /// Whether a person plays the nation, and so is waited for and gets a report.
    pub fn is_player(&self, nation: NationId) -> bool {
        self.get(nation, nation::STATUS) == "player"
    }

    /// Whether every player has heard of the nation. A covert one that nobody plays is a secret.
    pub fn is_known(&self, nation: NationId) -> bool {
        self.is_player(nation)
            || self.get(nation, nation::STATUS) == "npc" && !self.get(nation, nation::COVERT)
    }

    /// The nations, with the secret ones last. Colours and initials are handed out in this order, so that they
    /// give no secret nation away.
    pub fn known_first(&self) -> Vec<NationId> {
        let mut nations: Vec<NationId> = self.all().collect();
        nations.sort_by_key(|&nation| self.is_secret(nation));
        nations
    }

    fn is_secret(&self, nation: NationId) -> bool {
        self.get(nation, nation::COVERT) && !self.is_player(nation)
    }

    /// The types that can be recruited. Only these are named to players, since another may belong to a hidden unit.
    pub fn types_for_sale(&self) -> impl Iterator<Item = TypeId> {
        self.all()
            .filter(|&kind| self.get(kind, unit_type::COST).is_some())
    }

    /// A nation's leaders, active or not, in row order.
    pub fn leaders_of(&self, nation: NationId) -> &[LeaderId] {
        let by_nation = self.leaders.get_or_init(|| {
            let mut by_nation = vec![vec![]; self.table(TableId::Nations).len()];
            for leader in self.all::<LeaderId>() {
                if let Some(own) = by_nation.get_mut(self.nation_of_leader(leader).index()) {
                    own.push(leader);
                }
            }
            Arc::new(by_nation)
        });
        by_nation.get(nation.index()).map_or(&[], Vec::as_slice)
    }

    /// Whether a leader's abilities count.
    pub fn is_active(&self, leader: LeaderId) -> bool {
        let status = self.get(leader, leader::STATUS);
        status.is_empty() || name::same(&status, "active")
    }
}
