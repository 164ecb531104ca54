//! Calls the right scripts at each moment of a turn.

use std::cell::RefCell;
use std::rc::Rc;

use super::context::{HookEvent, SharedState, UnitInRow};
use super::hook::Hook;
use super::interpreter::Interpreter;
use super::reach::{HolderSearch, HookCall, order_holder};
use super::sheet_order_runner::SheetOrderRunner;
use super::value::ScriptSheet;
use super::{context, special};
use crate::game::{Game, Holder, NationId, UnitId, Value};
use crate::schema::Text;
use crate::turn::{
    About, BattleId, Ending, Figure, Hooks, Order, Role, SpecialOrder, Turn, Verdict,
};

/// A game's hooks, on one thread.
pub struct Runner {
    shared: Rc<SharedState>,
    interpreter: Interpreter,
    /// Who on a side has a hook for the other side's figures. It is forgotten whenever a script may have changed
    /// the game.
    enemies: RefCell<Vec<(SideHook, Vec<HookCall>)>>,
}

/// One hook, on one side of one battle.
type SideHook = (BattleId, Role, Hook);

impl Hooks for Runner {
    fn prepare(&self) {
        self.shared.limits.begin_turn();
        self.shared
            .row_indexes
            .borrow_mut()
            .retain(|(sheet, _), _| matches!(sheet, ScriptSheet::Own(_)));
        self.shared.side_counts.take();
    }

    fn turn_start(&self, turn: &mut Turn) {
        self.for_everyone(turn, Hook::TurnStart);
    }

    fn figure(&self, turn: &mut Turn, figure: &mut Figure, about: &About) {
        let hook = Hook::Figure(figure.name);
        let mut calls = self.find_calls(turn, hook, |search| search.of_figure(turn, about));
        self.add_enemies(turn, figure.name, about, &mut calls);
        if calls.is_empty() {
            return;
        }
        calls.sort_by_key(|call| (call.is_one_off, call.breadth));
        let mut event = HookEvent {
            figure: std::mem::take(figure),
            about: Some(about.clone()),
            ..HookEvent::default()
        };
        for call in calls {
            self.call_for_figure(turn, call, &mut event);
        }
        *figure = event.figure;
    }

    fn on_order(&self, turn: &mut Turn, order: &mut Order) -> Result<(), Ending> {
        let calls = self.find_calls(turn, Hook::OnOrder, |search| search.of_order(order));
        if calls.is_empty() {
            return Ok(());
        }
        let mut event = HookEvent::of_order(order.clone());
        turn.attempt(|turn| self.call_all(turn, &calls, &mut event))?;
        if let Some(as_left) = event.order {
            order.waived = as_left.waived;
        }
        order.units = units_left(&turn.game, order)?.into();
        Ok(())
    }

    fn special_orders(&self) -> &[Text] {
        &self.shared.catalogue.special_orders
    }

    fn special_orders_of(&self, game: &Game, nation: NationId) -> Vec<Text> {
        if self.shared.is_in_use(Hook::CarryOut) {
            special::open_to(&self.shared.catalogue, game, nation)
        } else {
            vec![]
        }
    }

    fn special_order(&self, name: &Text) -> SpecialOrder {
        let mut order = SpecialOrder::of_script(name);
        if let Some(rows) = self.shared.catalogue.sheet_order(name) {
            order.verb = Some(rows.verb);
            order.has_script = rows.has_script;
            let is_free = rows.cost.is_none() && !rows.has_script;
            order.cost = rows.fixed_cost.or(is_free.then(Default::default));
            order.help = Some(rows.describe())
                .filter(|help| !help.is_empty())
                .unwrap_or(order.help);
        }
        order
    }

    fn may_order(&self, game: &Game, order: &Order) -> Result<(), Ending> {
        special::judge(&self.shared.catalogue, game, order)
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let order = Order {
            units: units_left(&turn.game, order)?.into(),
            ..order.clone()
        };
        let Some(call) = order_holder(&self.shared.catalogue, &turn.game, &order, Hook::CarryOut)
        else {
            return Err(Ending::lapsed(format!(
                "{} is no longer open to you",
                order.name
            )));
        };
        let mut ending = Ending::done("");
        if let Some(rows) = self.shared.catalogue.sheet_order(&order.name) {
            ending = self.sheet_orders().give(turn, rows, &order)?;
            if !rows.has_script {
                return Ok(ending);
            }
        }
        let mut event = HookEvent::of_order(order);
        self.call_as_found(turn, call, None, &mut event)?;
        Ok(event.ending.unwrap_or(ending))
    }

    fn before_battle(&self, turn: &mut Turn, battle: BattleId) {
        self.enemies.borrow_mut().clear();
        self.for_battle(turn, Hook::BeforeBattle, battle);
    }

    /// The narrowest holder is asked first. One that sets no losses and no winner leaves it to the next.
    fn resolve_battle(&self, turn: &mut Turn, battle: BattleId) -> bool {
        let calls = self.calls_at_battle(turn, Hook::ResolveBattle, battle);
        for call in calls.into_iter().rev() {
            let mut event = HookEvent::of_battle(battle);
            // Only an order can be ended, so there is no `Err` to heed.
            let _ = self.call(turn, call, None, &mut event);
            if event.is_resolved {
                return true;
            }
        }
        false
    }

    fn calculator_inputs(&self, turn: &mut Turn, battle: BattleId) -> Vec<Value> {
        super::puts::values(&self.interpreter, &self.shared.catalogue, turn, battle)
    }

    fn after_battle(&self, turn: &mut Turn, battle: BattleId) {
        self.for_battle(turn, Hook::AfterBattle, battle);
    }

    fn turn_end(&self, turn: &mut Turn) {
        if turn.game.format() >= 2 {
            self.sheet_orders().finish_turn(turn);
        }
        self.for_everyone(turn, Hook::TurnEnd);
    }
}

impl Runner {
    pub fn new(shared: Rc<SharedState>) -> Self {
        Self {
            interpreter: Interpreter::new(Rc::clone(&shared)),
            shared,
            enemies: RefCell::default(),
        }
    }

    fn sheet_orders(&self) -> SheetOrderRunner<'_> {
        SheetOrderRunner {
            shared: &self.shared,
            interpreter: &self.interpreter,
        }
    }

    /// Whether a hook is worth a search: somebody may have it, and scripts are still running.
    fn is_live(&self, turn: &Turn, hook: Hook) -> bool {
        self.shared.is_in_use(hook) && !turn.has_failed()
    }

    /// The calls of a hook that a search finds.
    fn find_calls(
        &self,
        turn: &Turn,
        hook: Hook,
        search: impl FnOnce(HolderSearch) -> Vec<HookCall>,
    ) -> Vec<HookCall> {
        if !self.is_live(turn, hook) {
            return vec![];
        }
        search(HolderSearch::new(&self.shared.catalogue, &turn.game, hook))
    }

    fn calls_at_battle(&self, turn: &Turn, hook: Hook, battle: BattleId) -> Vec<HookCall> {
        self.find_calls(turn, hook, |search| {
            search.at_battle(turn, battle, &Role::BOTH)
        })
    }

    fn for_everyone(&self, turn: &mut Turn, hook: Hook) {
        let calls = self.find_calls(turn, hook, |search| search.everyone());
        // Only an order can be ended, so there is no `Err` to heed.
        let _ = self.call_all(turn, &calls, &mut HookEvent::default());
    }

    fn for_battle(&self, turn: &mut Turn, hook: Hook, battle: BattleId) {
        let calls = self.calls_at_battle(turn, hook, battle);
        let _ = self.call_all(turn, &calls, &mut HookEvent::of_battle(battle));
    }

    /// Calls each script in turn, for as long as its holder still has it. `Err` is an order that one has ended.
    fn call_all(
        &self,
        turn: &mut Turn,
        calls: &[HookCall],
        event: &mut HookEvent,
    ) -> Result<(), Ending> {
        let rows_before = turn.game.unit_rows();
        for &call in calls {
            let Holder::Unit(unit) = call.holder else {
                self.call(turn, call, None, event)?;
                continue;
            };
            // An earlier script may have split the row.
            for part in turn.game.survivors_since(&[unit], rows_before) {
                self.call_for_each_unit(turn, call, part, event)?;
            }
        }
        Ok(())
    }

    /// A row of `Count` n plays as n rows, so its script is called for each of its units. One that the script
    /// changes is split off.
    fn call_for_each_unit(
        &self,
        turn: &mut Turn,
        mut call: HookCall,
        mut row: UnitId,
        event: &mut HookEvent,
    ) -> Result<(), Ending> {
        let takes_whole_rows = self.shared.catalogue.scripts[call.script].takes_whole_rows;
        let mut before = 0;
        for _ in 0..turn.game.count(row) {
            call.holder = Holder::Unit(row);
            let unit_in_row = (!takes_whole_rows).then_some(UnitInRow::Sharing { before });
            match self.call(turn, call, unit_in_row, event)? {
                Some(UnitInRow::Alone { rest: Some(rest) }) => {
                    row = rest;
                    before = 0;
                }
                Some(UnitInRow::Sharing { .. }) if before + 1 < turn.game.count(row) => before += 1,
                _ => break,
            }
        }
        Ok(())
    }

    /// Calls one hook that may change the game, unless its holder has lost the ability meanwhile.
    fn call(
        &self,
        turn: &mut Turn,
        call: HookCall,
        unit_in_row: Option<UnitInRow>,
        event: &mut HookEvent,
    ) -> Result<Option<UnitInRow>, Ending> {
        if !call.is_still_held(&self.shared.catalogue, &turn.game) {
            return Ok(None);
        }
        self.call_as_found(turn, call, unit_in_row, event)
    }

    /// Calls one hook that may change the game, for a holder who is known to have it.
    fn call_as_found(
        &self,
        turn: &mut Turn,
        call: HookCall,
        unit_in_row: Option<UnitInRow>,
        event: &mut HookEvent,
    ) -> Result<Option<UnitInRow>, Ending> {
        if turn.has_failed() {
            return Ok(None);
        }
        let called = self.interpreter.call(turn, call, unit_in_row, event);
        self.enemies.borrow_mut().clear();
        self.take_losses_due(turn, call, event);
        called
    }

    /// Has the rules take the losses that a hook has set, and lists them as that script's changes.
    fn take_losses_due(&self, turn: &mut Turn, call: HookCall, event: &mut HookEvent) {
        let losses_due = std::mem::take(&mut event.losses_due);
        let Some(battle) = event.battle else { return };
        let catalogue = &self.shared.catalogue;
        for (role, losses) in Role::BOTH.into_iter().zip(losses_due) {
            if losses > 0 && !turn.has_failed() {
                let before = turn.game.moment();
                turn.battle_rules().inflict(turn, battle, role, losses);
                let why = context::why(catalogue.ability_of(call.script), &turn.game, call.holder);
                let source = catalogue.scripts[call.script]
                    .origin
                    .source(event.losses_line);
                turn.note_changes(before, &why, &source);
            }
        }
    }

    /// Calls a figure's hook. Each unit of an enemy's row changes the figure, but a row's own figure is already
    /// that of one unit.
    fn call_for_figure(&self, turn: &mut Turn, call: HookCall, event: &mut HookEvent) {
        let mut times = 1;
        let mut is_one_unit = false;
        if let Holder::Unit(unit) = call.holder {
            is_one_unit = !self.shared.catalogue.scripts[call.script].takes_whole_rows;
            times = turn.game.count(unit);
            if !is_one_unit || !matches!(call.hook, Hook::EnemyFigure(_)) {
                times = times.min(1);
            }
        }
        for before in 0..times {
            if !turn.has_failed() {
                let unit_in_row = is_one_unit.then_some(UnitInRow::Sharing { before });
                let _ = self.interpreter.call(turn, call, unit_in_row, event);
            }
        }
    }

    /// Adds those on the other side who have a hook for their enemy's figure.
    fn add_enemies(
        &self,
        turn: &Turn,
        figure: &'static str,
        about: &About,
        calls: &mut Vec<HookCall>,
    ) {
        let hook = Hook::EnemyFigure(figure);
        let Some((battle, role)) = about.battle.filter(|_| self.is_live(turn, hook)) else {
            return;
        };
        let key = (battle, role.enemy(), hook);
        let mut known = self.enemies.borrow_mut();
        if let Some((_, found)) = known.iter().find(|(known, _)| *known == key) {
            calls.extend(found);
            return;
        }
        let found = self.find_calls(turn, hook, |search| {
            search.at_battle(turn, battle, &[role.enemy()])
        });
        calls.extend(&found);
        known.push((key, found));
    }
}

/// What is left of the units that an order names. With none left it lapses, or it would pass for an order with a
/// blank `Units`.
fn units_left(game: &Game, order: &Order) -> Result<Vec<UnitId>, Ending> {
    match order.units_now(game) {
        left if left.is_empty() && !order.units.is_empty() => {
            Err(Ending::lapsed("nothing is left of its units"))
        }
        left => Ok(left),
    }
}
