//! Marches that all go on at once, day by day. Who arrives first decides, and those of one day go by precedence.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashSet;

use super::account::span;
use super::assault::defending_nations;
use super::clock::{MarchClock, MarchStage};
use super::in_turn::AttacksInTurn;
use super::meetings::describe_road;
use super::rules::{MarchOrder, MarchRules};
use super::set_out::set_out;
use super::under_way::{close, under_way};
use crate::game::{NationId, OrderId, PlaceId, place};
use crate::schema::number::show;
use crate::schema::{Decimal, Phase};
use crate::turn::attacks::play_attacks;
use crate::turn::presence::{Theatre, are_friends};
use crate::turn::{Ending, Order, Turn, conquest, seas};

/// Plays the moves and the attacks, and after them the special orders.
pub fn play(turn: &mut Turn, rules: &dyn MarchRules) {
    let mut clock = MarchClock::new(rules);
    for row in turn.open_orders(Phase::Move) {
        clock.admit(turn, row);
    }
    turn.battle_rules().before_attacks(turn);
    for row in turn.open_orders(Phase::Fight) {
        let is_no_march = turn
            .peek(row)
            .is_ok_and(|order| order.is_special || order.place.is_none());
        if !is_no_march {
            clock.admit(turn, row);
        }
    }
    // Those that have had no new order go on as they were.
    for order in under_way(&turn.game, &HashSet::default()) {
        clock.plan(turn, order);
    }
    clock.join_attacks(turn);
    clock.run(turn);
    clock.finish(turn);
    play_attacks(turn, &AttacksInTurn(rules), vec![]);
}

impl MarchClock<'_> {
    fn admit(&mut self, turn: &mut Turn, row: OrderId) {
        match turn.admit(row) {
            Some(order) if order.kind::<MarchOrder>().is_some() => self.plan(turn, order),
            Some(order) => {
                let ending = turn.carry_out(&order);
                turn.close(row, ending);
            }
            None => {}
        }
    }

    fn plan(&mut self, turn: &mut Turn, order: Order) {
        let planned = turn.attempt_order(|turn| {
            let march = set_out(turn, self.rules, &order)?;
            // It is now that the order can be rejected, if the workbook could not take its units' new place.
            for group in march.groups.iter().filter(|group| !group.legs.is_empty()) {
                turn.require_writable_places(&group.units);
            }
            Ok(march)
        });
        match planned {
            Ok(march) => self.add(&turn.game, order, march),
            Err(ending) => close(turn, &order, ending),
        }
    }

    /// Has attacks on a defended place wait for each other: those of one order for as long as the turn allows, and
    /// those of friends for a few days.
    fn join_attacks(&mut self, turn: &Turn) {
        let mut attacks: BTreeMap<(PlaceId, NationId), Vec<usize>> = BTreeMap::new();
        for (index, marchers) in self.marchers.iter().enumerate() {
            let arrives = marchers.group.is_at_goal_after(marchers.group.legs.len());
            if let Some(aim) = marchers.order.place.zip(marchers.order.target())
                && marchers.is_attack()
                && arrives
            {
                attacks.entry(aim).or_default().push(index);
            }
        }
        for ((place, target), members) in
            attacks.into_iter().filter(|(_, members)| members.len() > 1)
        {
            let theatre = if turn.game.is_sea(place) {
                Theatre::Sea
            } else {
                Theatre::Land
            };
            if !defending_nations(turn, Some(place), target, &[], theatre).is_empty() {
                self.wait_for_each_other(turn, &members);
            }
        }
    }

    fn wait_for_each_other(&mut self, turn: &Turn, members: &[usize]) {
        let mut due: Vec<(Decimal, u32, usize)> = vec![];
        for of_one_order in members.chunk_by(|&a, &b| self.keep_together(a, b)) {
            let arrivals = of_one_order
                .iter()
                .map(|&index| self.marchers[index].group.arrives);
            let day = arrivals.fold(Decimal::ZERO, Decimal::max);
            let precedence = turn
                .game
                .precedence(self.marchers[of_one_order[0]].order.nation);
            due.extend(of_one_order.iter().map(|&index| (day, precedence, index)));
        }
        due.sort_unstable();
        while let Some(&(first_day, _, first)) = due.first() {
            let nation = self.marchers[first].order.nation;
            let joining: Vec<(Decimal, u32, usize)> = due
                .extract_if(.., |&mut (day, _, index)| {
                    day - first_day <= self.pace.wait
                        && are_friends(&turn.game, nation, self.marchers[index].order.nation)
                })
                .collect();
            let last_day = joining.last().map_or(first_day, |&(day, ..)| day);
            for (_, _, index) in joining {
                self.marchers[index].group.wait_until(last_day);
            }
        }
    }

    fn keep_together(&self, a: usize, b: usize) -> bool {
        let march = self.marchers[a].march;
        march == self.marchers[b].march && !self.marches[march].march.goes_separately
    }

    fn run(&mut self, turn: &mut Turn) {
        for index in 0..self.marchers.len() {
            let day = self.marchers[index].group.starts.min(self.pace.days);
            self.appoint(&turn.game, day, index, None);
        }
        while let Some(appointment) = self.next_appointment() {
            match appointment.meets {
                Some(other) => self.meet(turn, appointment.marchers, other),
                None => self.step(turn, appointment.marchers),
            }
        }
    }

    /// Has a group start, or come to the end of its road, and go on from there if it can.
    fn step(&mut self, turn: &mut Turn, index: usize) {
        if !self.call_the_roll(turn, index) {
            return;
        }
        let marchers = &self.marchers[index];
        if let Some(leg) = marchers.road().filter(|_| self.is_barred(turn, index)) {
            let [from, to] = [leg.from, leg.step.to].map(|place| turn.game.name(place));
            let why = format!(
                "the march turned back to {from}, since the enemy holds {to} and only an Attack goes against a garrison"
            );
            return self.stop(turn, index, &why);
        }
        // Those who start among enemies just leave, unless they attack the place or are shut in it.
        let is_shut_in = || {
            marchers.group.starts >= Decimal::ZERO && self.rules.is_besieged(turn, marchers.place())
        };
        let may_fight = marchers.stage != MarchStage::Unstarted
            || marchers.is_attack() && marchers.is_at_goal()
            || !marchers.is_at_goal() && is_shut_in();
        self.enter(turn, index);
        if may_fight {
            self.clear_the_way(turn, index);
        }
        if self.call_the_roll(turn, index) {
            self.go_on(turn, index);
        }
    }

    /// Puts a group on its next road, or has it do what it came for.
    fn go_on(&mut self, turn: &mut Turn, index: usize) {
        let marchers = &mut self.marchers[index];
        let Some(leg) = marchers.next_leg() else {
            if marchers.is_at_goal() {
                self.settle(turn, index);
            }
            return self.end(turn, index);
        };
        let game = &turn.game;
        let (ships, troops) = seas::ships_and_troops(game, &marchers.group.units);
        let here = game.name(leg.from);
        let is_whole = marchers.legs_done < marchers.group.whole_legs().len();
        if !is_whole && leg.leaves >= self.pace.days && leg.step.sea {
            // They may be waiting at a port for the rest of their order.
            return;
        } else if leg.step.sea && seas::men_without_room(game, &marchers.group.units) > 0 {
            let why = format!("the march ended at {here}, for want of ships");
            return self.stop(turn, index, &why);
        } else if !leg.step.sea && !ships.is_empty() {
            let landed = Ending::done(format!("the troops landed at {here}, where the ships stay"));
            if troops.is_empty() {
                let why = format!("the ships stopped at {here}, with no troops to land");
                return self.stop(turn, index, &why);
            }
            marchers.group.units = troops;
            self.note(index, &landed);
        }
        if !is_whole && leg.leaves >= self.pace.days {
            return;
        }
        self.set_off(turn, index, &leg);
        self.foresee_meetings(&turn.game, index, &leg);
        if is_whole {
            self.appoint(&turn.game, leg.arrives.min(self.pace.days), index, None);
        }
    }

    /// Has a group at its goal lay its siege, or take the land that nobody owns.
    fn settle(&mut self, turn: &mut Turn, index: usize) {
        let marchers = &self.marchers[index];
        let order = Rc::clone(&marchers.order);
        let units = &marchers.group.units;
        let place = marchers.place();
        let owner = turn.game.get(place, place::OWNER);
        // A Move to an enemy's place that is under siege joins that siege.
        let joins_a_siege = order.is(MarchOrder::Move)
            && owner.is_some_and(|owner| turn.game.are_at_war(order.nation, owner))
            && (self.rules.is_besieged(turn, place)
                || self.is_siege_due(&turn.game, place, order.nation));
        let are_troops = Theatre::of_attack(&turn.game, units) == Theatre::Land;
        if are_troops && (order.is(MarchOrder::Siege) || joins_a_siege) {
            self.rules.lay_siege(turn, &order);
        } else if marchers.is_attack() && order.target.is_blank() {
            // If they have just won it in battle, that has been told.
            if marchers.faced.is_empty() || owner.is_none() {
                let claimed = conquest::claim(turn, order.nation, place, units);
                self.note(index, &claimed);
            }
        }
    }

    /// Keeps the marches that have not ended for the next turn, and closes every order.
    fn finish(mut self, turn: &mut Turn) {
        self.today = self.pace.days;
        for index in 0..self.marchers.len() {
            if self.call_the_roll(turn, index) {
                self.bivouac(turn, index);
            }
        }
        for marchers in self.marchers {
            let march = &self.marches[marchers.march].march;
            march.keep_diary(turn, &marchers.order, marchers.first_units, marchers.diary);
        }
        for march in self.marches {
            close(turn, &march.order, march.ending(self.pace));
        }
    }

    fn bivouac(&mut self, turn: &mut Turn, index: usize) {
        let marchers = &self.marchers[index];
        let Some(leg) = marchers.next_leg() else {
            return;
        };
        let march = &self.marches[marchers.march].march;
        march.bivouac(
            &mut turn.game,
            &marchers.order,
            &marchers.group,
            marchers.legs_done,
        );
        let mut what = match marchers.road() {
            Some(_) => format!("the march is {}", describe_road(&turn.game, &leg)),
            None => format!("the march stands at {}", turn.game.name(leg.from)),
        };
        if self.pace.tells_days && !marchers.group.goes_to_port {
            let more = span(marchers.group.arrives - self.pace.days);
            what += &format!(", needs {more} more at {} miles a day", show(leg.speed));
        }
        self.note_the_turns_end(index, what + ", and goes on next turn");
    }
}
