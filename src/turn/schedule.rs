//! Which orders belong to this turn, and how each is taken from its row to its result.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::army_rolls::ArmyRolls;
use super::conditions::{self, Condition};
use super::read_order::{Departure, HintedNames, OrderReader, SPECIAL};
use super::shared_orders::{self, SharedOrder};
use super::{Closed, Ending, Order, Turn, Verdict, When, verbs, when, withdrawal};
use crate::game::{Game, NationId, OrderId, RowId, UnitId, Value, order};
use crate::schema::name::{Hinter, NameIndex};
use crate::schema::{OrderKind, Phase, Problem, Text, UsualOrder, Verb, name};

/// A result may repeat what a player typed, and must still fit a cell.
const LONGEST_RESULT: usize = 16_000;

/// This turn's orders.
#[derive(Debug, Default)]
pub(super) struct Schedule {
    /// In row order.
    entries: Vec<ScheduledOrder>,
    /// Where each row is among the entries.
    positions: HashMap<OrderId, usize>,
    option_columns: Vec<(usize, &'static str)>,
    /// The limits that House Rules turn off, which every order waives.
    limits_off: Vec<Text>,
    departures: Vec<Departure>,
    hinters: RefCell<HashMap<HintedNames, Hinter>>,
    army_rolls: RefCell<ArmyRolls>,
    /// The orders that the rules have asked to remember, oldest first.
    remembered: Vec<Order>,
    /// Each change to an entry's progress, as its position and what it replaced.
    journal: Vec<(usize, OrderProgress)>,
}

/// A point to which the schedule can be rolled back.
#[derive(Debug, Clone, Copy)]
pub(super) struct ScheduleMark {
    departures: usize,
    remembered: usize,
    journal: usize,
}

/// How far an order has got.
#[derive(Debug)]
enum OrderProgress {
    Waiting,
    /// It is known that the rules will reject it, but scripts have yet to see it.
    RejectedInAdvance(Ending),
    /// Scripts have seen it, and the rules have it in hand.
    Admitted,
    Closed(Ending),
}

/// A row of Orders that this turn must answer.
#[derive(Debug)]
struct ScheduledOrder {
    row: OrderId,
    name: Text,
    /// `None` for a special order, or one that nobody knows.
    verb: Option<&'static Verb>,
    is_standing: bool,
    /// That of its nation.
    precedence: u32,
    /// Or why they cannot be read.
    conditions: Result<Vec<Condition>, Ending>,
    /// Why the order lapses, if a condition failed when they were last judged.
    unmet: Option<Ending>,
    progress: OrderProgress,
}

impl Schedule {
    /// Notes what a row is called, before it goes to another nation.
    pub(super) fn note_departure(&mut self, game: &Game, unit: UnitId, is_captured: bool) {
        self.departures.push(Departure::of(game, unit, is_captured));
    }

    pub(super) fn mark(&self) -> ScheduleMark {
        ScheduleMark {
            departures: self.departures.len(),
            remembered: self.remembered.len(),
            journal: self.journal.len(),
        }
    }

    pub(super) fn roll_back(&mut self, mark: ScheduleMark) {
        self.departures.truncate(mark.departures);
        self.remembered.truncate(mark.remembered);
        for (position, was) in self.journal.drain(mark.journal..).rev() {
            self.entries[position].progress = was;
        }
    }

    fn advance(&mut self, row: OrderId, progress: OrderProgress) {
        if let Some(position) = self.position(row) {
            let was = std::mem::replace(&mut self.entries[position].progress, progress);
            self.journal.push((position, was));
        }
    }

    fn entry(&self, row: OrderId) -> Option<&ScheduledOrder> {
        self.position(row).map(|position| &self.entries[position])
    }

    fn position(&self, row: OrderId) -> Option<usize> {
        self.positions.get(&row).copied()
    }
}

impl Turn {
    /// Takes each open order of a phase to its end, in the order of play.
    pub fn play_phase(&mut self, phase: Phase) {
        if phase == Phase::Fight {
            self.battle_rules().before_attacks(self);
        }
        for row in self.open_orders(phase) {
            self.play_order(row);
        }
        self.judge_conditions();
    }

    /// Judges the conditions of all the orders that are still waiting at once, so that no row's place in the
    /// sheet decides what it sees.
    pub(super) fn judge_conditions(&mut self) {
        for position in 0..self.orders.entries.len() {
            let entry = &self.orders.entries[position];
            if let (OrderProgress::Waiting, Ok(conditions)) = (&entry.progress, &entry.conditions)
                && !conditions.is_empty()
                && let Some(nation) = self.nation_in(entry.row)
            {
                let target = self.game.value(entry.row.any(), order::TARGET.slot);
                let is_attack = entry.verb.is_some_and(|verb| verb.phase == Phase::Fight);
                let target = self
                    .game
                    .find(&self.game.show(target))
                    .filter(|_| is_attack);
                let unmet = conditions::judge(self, conditions, nation, target).err();
                self.orders.entries[position].unmet = unmet;
            }
        }
    }

    /// Takes one order to its end, unless it is admitted already.
    pub fn play_order(&mut self, row: OrderId) {
        if let Some(order) = self.admit(row) {
            let ending = self.carry_out(&order);
            self.close(row, ending);
        }
    }

    /// The rows of a phase that are neither admitted nor closed, in the order of play.
    pub fn open_orders(&self, phase: Phase) -> Vec<OrderId> {
        let mut rows = vec![];
        for entry in &self.orders.entries {
            let is_open = matches!(
                entry.progress,
                OrderProgress::Waiting | OrderProgress::RejectedInAdvance(_)
            );
            if is_open && entry.verb.unwrap_or(&SPECIAL).phase == phase {
                rows.push(entry.row);
            }
        }
        self.sort_orders(&mut rows);
        rows
    }

    /// Puts rows of Orders in the order of play: by their nations' precedence, and then by row.
    pub fn sort_orders(&self, rows: &mut [OrderId]) {
        rows.sort_by_cached_key(|&row| (self.orders.entry(row).map(|entry| entry.precedence), row));
    }

    /// Reads an order against the game as it stands, and neither shows it to scripts nor closes it.
    pub fn peek(&self, row: OrderId) -> Result<Order, Ending> {
        match self.orders.entry(row).map(|entry| &entry.progress) {
            Some(OrderProgress::RejectedInAdvance(rejection)) => Err(rejection.clone()),
            _ => self.read_order(row),
        }
    }

    fn read_order(&self, row: OrderId) -> Result<Order, Ending> {
        let entry = self.orders.entry(row);
        let entry = entry.ok_or_else(|| Ending::rejected("Turn", "it is not this turn"))?;
        let is_special = entry.verb.is_none();
        let is_standing = entry.is_standing;
        let reader = self.order_reader();
        let order = Order {
            row,
            name: entry.name.clone(),
            is_special,
            is_standing,
            waived: self.orders.limits_off.clone(),
            ..Order::blank(reader.nation(row, &entry.name)?)
        };
        let order = reader.read(order, &self.verb_of(entry).unwrap_or(SPECIAL))?;
        if is_special {
            self.hooks.may_order(&self.game, &order)?;
        }
        entry.conditions.as_ref().map_err(Ending::clone)?;
        entry.unmet.clone().map_or(Ok(order), Err)
    }

    fn order_reader(&self) -> OrderReader<'_> {
        OrderReader {
            game: &self.game,
            option_columns: &self.orders.option_columns,
            departures: &self.orders.departures,
            hinters: &self.orders.hinters,
            army_rolls: &self.orders.army_rolls,
        }
    }

    /// The columns that an order reads, unless only its script knows.
    fn verb_of(&self, entry: &ScheduledOrder) -> Option<Verb> {
        let built_in = entry.verb.copied();
        built_in.or_else(|| self.hooks.special_order(&entry.name).verb)
    }

    /// Reads an order and shows it to scripts, once. One that is malformed, or that a script rejects, is
    /// closed. The caller must close any other.
    pub fn admit(&mut self, row: OrderId) -> Option<Order> {
        let rejection = match &self.orders.entry(row)?.progress {
            OrderProgress::Waiting => None,
            OrderProgress::RejectedInAdvance(rejection) => Some(rejection.clone()),
            OrderProgress::Admitted | OrderProgress::Closed(_) => return None,
        };
        self.orders.advance(row, OrderProgress::Admitted);
        let admitted = self.read_order(row).and_then(|mut order| {
            if let Some(verb) = self.orders.entry(row).and_then(|entry| self.verb_of(entry)) {
                self.warn_of_unread_cells(&order, &verb);
            }
            if !order.lost_names.is_empty() {
                let lost = name::join(&order.lost_names, "and");
                let told = format!(
                    "Nothing is left of {lost}, so your {} is for its other units.",
                    order.name
                );
                self.tell(order.nation, told);
            }
            Rc::clone(&self.hooks).on_order(self, &mut order)?;
            rejection.map_or(Ok(order), Err)
        });
        admitted.map_err(|ending| self.close(row, ending)).ok()
    }

    /// Has the rule set, or for a special order its script, carry out an admitted order.
    pub fn carry_out(&mut self, order: &Order) -> Ending {
        let (Ok(ending) | Err(ending)) = self.attempt_order(|turn| turn.obey(order));
        ending
    }

    /// Hands an order to whoever carries it out: a script, the battle or the campaign.
    fn obey(&mut self, order: &Order) -> Verdict {
        if order.is_special {
            return Rc::clone(&self.hooks).carry_out(self, order);
        }
        if !order.leaders.is_empty() {
            return shared_orders::appoint(self, order);
        }
        if order.is(UsualOrder::Defend) {
            return withdrawal::defend(self, order);
        }
        let battle_rules = self.battle_rules();
        if order.is(SharedOrder::Recruit) {
            battle_rules.check_recruits(self, order)?;
        }
        match battle_rules.carry_out(self, order) {
            Some(verdict) => verdict,
            None => self.campaign().carry_out(self, order),
        }
    }

    /// Says how an order ended. A later call for the same row has the last word.
    pub fn close(&mut self, row: OrderId, ending: Ending) {
        self.orders.advance(row, OrderProgress::Closed(ending));
    }

    /// Settles that an order will be rejected when its time comes, so that nothing makes way for it.
    pub fn reject_in_advance(&mut self, row: OrderId, rejection: Ending) {
        self.orders
            .advance(row, OrderProgress::RejectedInAdvance(rejection));
    }

    /// How an order has ended, if it has.
    pub fn ending_of(&self, row: OrderId) -> Option<&Ending> {
        match &self.orders.entry(row)?.progress {
            OrderProgress::Closed(ending) => Some(ending),
            _ => None,
        }
    }

    /// Keeps an order for the rest of the turn, because later orders or battles depend on it.
    pub fn remember(&mut self, order: &Order) {
        self.orders.remembered.push(order.clone());
    }

    /// The orders of this kind that have been [remembered](Turn::remember), oldest first.
    pub fn remembered(&self, kind: impl OrderKind) -> impl Iterator<Item = &Order> {
        self.orders
            .remembered
            .iter()
            .filter(move |order| order.is(kind))
    }

    /// Whether a row of Orders gives the same kind of order as `order`.
    pub(super) fn has_same_verb(&self, row: OrderId, order: &Order) -> bool {
        self.orders
            .entry(row)
            .is_some_and(|entry| entry.name == order.name)
    }

    /// The phase of a row's built-in order.
    pub(super) fn phase_of(&self, row: OrderId) -> Option<Phase> {
        Some(self.orders.entry(row)?.verb?.phase)
    }

    /// Finds this turn's rows of Orders. One whose `Turn` or `Order` cannot be read is closed at once.
    pub(super) fn list_orders(&mut self) {
        self.orders.option_columns = super::option_columns(&self.game);
        self.orders.limits_off = self.game.limits_turned_off();
        let mut known: NameIndex<(Text, Option<&'static Verb>)> = NameIndex::default();
        for verb in verbs(self.game.declared) {
            for word in std::iter::once(&verb.name).chain(verb.also) {
                known.insert(word, (Text::new_static(verb.name), Some(verb)));
            }
        }
        for name in self.hooks.special_orders() {
            known.insert(name, (name.clone(), None));
        }
        for row in self.game.all::<OrderId>() {
            let Some(timing) = self.timing(row) else {
                continue;
            };
            let typed = self
                .game
                .show(self.game.value(row.any(), order::ORDER.slot));
            let meant = self.game.unalias(&typed);
            let found = known
                .get(meant)
                .or_else(|| known.only_alike(meant))
                .cloned();
            let is_standing = timing == Ok(When::Every);
            let ending = match (timing, &found) {
                (Err(problem), _) => Some(Ending::misread("Turn", problem)),
                (_, None) => Some(self.no_such_order(row, &typed)),
                _ => None,
            };
            let (name, verb) = found.unwrap_or((typed, None));
            let conditions = self.order_reader().conditions(row);
            self.orders.positions.insert(row, self.orders.entries.len());
            self.orders.entries.push(ScheduledOrder {
                conditions,
                unmet: None,
                row,
                name,
                verb,
                is_standing,
                precedence: self
                    .nation_in(row)
                    .map_or(0, |nation| self.game.precedence(nation)),
                progress: ending.map_or(OrderProgress::Waiting, OrderProgress::Closed),
            });
        }
    }

    /// A row's `Turn`, if this turn must answer it.
    fn timing(&mut self, row: OrderId) -> Option<Result<When, Problem>> {
        let game = &self.game;
        let fields = [
            order::NATION,
            order::ORDER,
            order::UNITS,
            order::PLACE,
            order::TARGET,
        ];
        if fields.into_iter().all(|field| game.is_blank(row, field)) {
            return None;
        }
        let is_answered = !game.is_blank(row, order::RESULT);
        match when(game, game.value(row.any(), order::TURN.slot)) {
            Ok(When::Turn(turn)) if turn < game.turn() && !is_answered => {
                let late = Problem::warning(format!(
                    "this order for turn {turn} came too late, and was not run"
                ))
                .help("to run it, clear its Turn; to let it be, type anything in its Result");
                self.warn(self.game.point(late, row, order::TURN));
                None
            }
            Ok(When::Turn(turn)) if turn != game.turn() => None,
            Err(_) if is_answered => None,
            timing => Some(timing),
        }
    }

    fn no_such_order(&self, row: OrderId, typed: &str) -> Ending {
        if typed.is_empty() {
            return Ending::rejected("Order", "it is blank");
        }
        // A player is told only of the special orders that are open to it.
        let special = match self.nation_in(row) {
            Some(nation) => self.hooks.special_orders_of(&self.game, nation),
            None => vec![],
        };
        let mut names: Vec<&str> = verbs(self.game.declared).map(|verb| verb.name).collect();
        names.extend(special.iter().map(Text::as_str));
        let help = name::did_you_mean(typed, names.iter().copied())
            .unwrap_or_else(|| format!("the orders are {}", name::join(&names, "and")));
        Ending::misread(
            "Order",
            Problem::error(format!("no order is called \"{typed}\"")).help(help),
        )
    }

    /// The nation that a row of Orders names, if there is one of that name.
    fn nation_in(&self, row: OrderId) -> Option<NationId> {
        let typed = self.game.value(row.any(), order::NATION.slot);
        self.game.find(&self.game.show(typed))
    }

    /// Writes each order's `Result`, and lists the players who gave none for this turn.
    pub(super) fn write_results(&mut self) {
        self.orders.positions.clear();
        let mut heard_from: HashSet<NationId> = HashSet::default();
        for ScheduledOrder {
            row,
            name,
            is_standing,
            progress,
            ..
        } in std::mem::take(&mut self.orders.entries)
        {
            let ending = if let OrderProgress::Closed(ending) = progress {
                ending
            } else {
                debug_assert!(self.has_failed(), "the rule set left {name} open");
                Ending::lapsed("nothing came of it")
            };
            if self.game.is_blank(row, order::TURN) {
                self.game
                    .set(row, order::TURN, Value::Number(self.number().into()));
            }
            let result: String = ending.to_string().chars().take(LONGEST_RESULT).collect();
            self.game.set(row, order::RESULT, Value::text(result));
            let nation = self.nation_in(row);
            heard_from.extend(nation.filter(|_| !is_standing));
            self.record.orders.push(Closed {
                row,
                nation,
                name,
                ending,
            });
        }
        self.record.silent = self
            .game
            .all()
            .filter(|&nation| self.game.is_player(nation) && !heard_from.contains(&nation))
            .collect();
    }
}
