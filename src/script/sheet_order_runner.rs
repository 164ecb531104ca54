//! Plays the orders of the Special Orders sheet: each is paid for at once, and takes effect when its time is up.

use rhai::Dynamic;

use super::context::{HookEvent, SharedState};
use super::hook::Hook;
use super::interpreter::Interpreter;
use super::reach::{Breadth, HookCall};
use super::sheet_order::{CHANCE, OrderStep, SheetOrder, news_parts};
use super::under_way::{self, PendingOrder};
use super::value;
use crate::game::{Holder, TableId};
use crate::schema::number::show;
use crate::schema::{Decimal, Need, Problem, number};
use crate::turn::{Audience, Die, Ending, News, Order, Turn, Verdict};

/// Runs the scripts that were made of the sheet's cells.
pub struct SheetOrderRunner<'a> {
    pub shared: &'a SharedState,
    pub interpreter: &'a Interpreter,
}

impl SheetOrderRunner<'_> {
    /// Judges an order, takes its cost and sets it going.
    pub fn give(&self, turn: &mut Turn, rows: &SheetOrder, order: &Order) -> Verdict {
        let order = &with_count_applied(turn, rows, order)?;
        if !self.is_allowed(turn, rows, order)? {
            let why = format!(
                "the conditions for {} are not met. {}",
                rows.name, rows.help
            );
            return Err(Ending::rejected("When", why.trim_end_matches([' ', '.'])));
        }
        let mut remarks = vec![];
        if let Some(script) = rows.cost {
            let cost = value::number_in(&self.ask(turn, script, order)?).unwrap_or(Decimal::ZERO);
            let cost = number::round(cost, 10);
            turn.spend(order, cost, &rows.name)?;
            remarks.push(format!("it cost {}", show(cost)));
        }
        if rows.steps.is_empty() {
            return Ok(Ending::done(remarks.join("; ")));
        }

        if rows.turns == 0 {
            remarks.push(format!("it {}", self.take_effect(turn, rows, order)?));
        } else {
            self.try_in_advance(turn, rows, order)?;
            let last_turn = turn.number() + rows.turns - 1;
            under_way::begin(&mut turn.game, order, last_turn);
            remarks.push(format!("it is under way until the end of turn {last_turn}"));
        }
        Ok(Ending::done(remarks.join("; ")))
    }

    /// Lets the orders whose last turn this is take effect, and tells each nation how its orders stand.
    pub fn finish_turn(&self, turn: &mut Turn) {
        for pending in under_way::pending(&turn.game) {
            let PendingOrder { order, effect } = &pending;
            let state = match effect.until {
                Some(last) if last == turn.number() => self.finish(turn, order),
                Some(_) if effect.from == turn.number() => continue,
                Some(last) => format!("is under way until the end of turn {last}"),
                None => "is under way".into(),
            };
            if effect.until == Some(turn.number()) {
                under_way::end(&mut turn.game, &pending);
            }
            let text = format!("Your order {} {state}.", order.describe(&turn.game));
            turn.tell(order.nation, text);
        }
    }

    /// Ends an order, and says what came of it.
    fn finish(&self, turn: &mut Turn, order: &Order) -> String {
        let whose = format!(
            "{}'s {}",
            turn.game.name(order.nation),
            order.describe(&turn.game)
        );
        let Some(rows) = self.shared.catalogue.sheet_order(&order.name) else {
            let warning = Problem::warning(format!(
                "{whose} was paid for, but the sheet no longer has that order"
            ))
            .help("make its change with a row of Adjustments, or give the money back");
            turn.warn(warning.at(TableId::SpecialOrders.name()));
            return "is left to the GM".into();
        };
        let order = &Order {
            units: order.units_now(&turn.game).into(),
            rows_then: turn.game.unit_rows(),
            ..order.clone()
        };
        if rows.needs_units() && order.units.is_empty() {
            return "has come to nothing, since none of its units are left".into();
        }

        // The order has been paid for, so it stands. But the GM may want to overrule that.
        let is_allowed = self.dry_run(turn, |turn| self.is_allowed(turn, rows, order)) == Ok(true);
        if let Some(script) = rows.condition.filter(|_| !is_allowed) {
            let warning = Problem::warning(format!(
                "{whose} goes ahead, though this no longer holds"
            ))
            .help("it held when the order was given; to overrule that, add a row to Adjustments");
            turn.warn(
                self.shared.catalogue.scripts[script]
                    .origin
                    .point(warning, 1),
            );
        }
        turn.attempt_order(|turn| self.take_effect(turn, rows, order))
            .map_or_else(
                |ending| format!("has come to nothing ({})", ending.reason),
                str::to_owned,
            )
    }

    fn is_allowed(
        &self,
        turn: &mut Turn,
        rows: &SheetOrder,
        order: &Order,
    ) -> Result<bool, Ending> {
        match rows.condition {
            Some(script) => Ok(self.ask(turn, script, order)?.as_bool() == Ok(true)),
            None => Ok(true),
        }
    }

    /// Makes every row's change and takes it back, so that nobody pays for an order that could never take effect.
    fn try_in_advance(
        &self,
        turn: &mut Turn,
        rows: &SheetOrder,
        order: &Order,
    ) -> Result<(), Ending> {
        self.dry_run(turn, |turn| {
            let mut steps = rows.steps.iter();
            steps.try_for_each(|step| self.ask(turn, step.script, order).map(drop))
        })
    }

    fn dry_run<T>(&self, turn: &mut Turn, work: impl FnOnce(&mut Turn) -> T) -> T {
        self.shared.trace.hide(|| turn.dry_run(work))
    }

    /// Makes the changes and tells the news. One roll decides every row that has a chance.
    fn take_effect(
        &self,
        turn: &mut Turn,
        rows: &SheetOrder,
        order: &Order,
    ) -> Result<&'static str, Ending> {
        let mut roll = 0;
        if rows.steps.iter().any(|step| step.chance.is_some()) {
            let stream = turn.order_stream(order);
            roll = turn.roll(stream, Die::sides(100), CHANCE);
        }
        let is_lucky = |step: &OrderStep| {
            step.chance
                .is_none_or(|chance| Decimal::from(roll) <= chance)
        };
        let mut has_acted = false;
        for step in rows.steps.iter().filter(|step| is_lucky(step)) {
            if self.ask(turn, step.script, order)?.is_unit() {
                has_acted = true;
                announce(turn, step, order);
            }
        }
        // The first row is what the order is for. The others may be its price, or its risks.
        let has_worked = has_acted && rows.steps.first().is_some_and(is_lucky);
        Ok(if has_worked {
            "has taken effect"
        } else {
            "has failed"
        })
    }

    /// Runs the script of a cell or a row, and gives its answer.
    fn ask(&self, turn: &mut Turn, script: usize, order: &Order) -> Result<Dynamic, Ending> {
        let call = HookCall {
            holder: Holder::Nation(order.nation),
            breadth: Breadth::Nation,
            script,
            hook: Hook::CarryOut,
            is_one_off: false,
        };
        let mut event = HookEvent::of_order(order.clone());
        if !turn.has_failed() {
            self.interpreter.call(turn, call, None, &mut event)?;
        }
        Ok(event.answer)
    }
}

/// The order with just the units that its `Count` picks, or with the 1 that a blank `count` stands for.
fn with_count_applied(turn: &mut Turn, rows: &SheetOrder, order: &Order) -> Result<Order, Ending> {
    let mut order = order.clone();
    match order.count {
        None if rows.reads_count => order.count = Some(Decimal::ONE),
        Some(_) if rows.reads_count || rows.has_script => {}
        Some(_) if rows.needs_units() => {
            order.units = turn.pick_units(&order, &order.units)?.into();
            order.rows_then = turn.game.unit_rows();
        }
        Some(count) if count != Decimal::ONE && rows.verb.count == Need::Unused => {
            let why = format!("{} takes none; give the order once for each", rows.name);
            return Err(Ending::rejected("Count", why));
        }
        _ => {}
    }
    Ok(order)
}

fn announce(turn: &mut Turn, step: &OrderStep, order: &Order) {
    if step.news.is_empty() {
        return;
    }
    let game = &turn.game;
    let mut text = String::new();
    for (plain, blank) in news_parts(&step.news) {
        text += plain;
        match blank.as_deref() {
            Some("nation") => text += game.name(order.nation),
            Some("place") => text += &order.site,
            Some("target") => text += &game.show(&order.target),
            Some(_) => text += &show(order.count.unwrap_or(Decimal::ONE)),
            None => {}
        }
    }
    let to = match step.tell.as_str() {
        "all" => Audience::All,
        "nation" => Audience::Nation(order.nation),
        "target" => order.target().map_or(Audience::Gm, Audience::Nation),
        _ => Audience::Gm,
    };
    turn.record.news.push(News { to, text });
}
