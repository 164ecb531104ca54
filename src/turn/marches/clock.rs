//! The state of a turn's marches while they go on together: where each group is, and what is to happen next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::account::{CROSSED_RIVER, SHIPS_STAYED, arrive};
use super::rules::{MarchOrder, MarchRules};
use super::set_out::{March, has_given_way};
use super::timetable::{Leg, MarchingGroup, Pace};
use crate::game::{Game, NationId, PlaceId, UnitId};
use crate::schema::Decimal;
use crate::schema::number::counted;
use crate::turn::presence::{Theatre, are_friends};
use crate::turn::{Ending, Order, Status, Turn, seas};

/// All the marches of a turn, on one day of it.
pub struct MarchClock<'r> {
    pub rules: &'r dyn MarchRules,
    pub pace: Pace,
    pub today: Decimal,
    pub marches: Vec<MarchSoFar>,
    pub marchers: Vec<Marchers>,
    appointments: BinaryHeap<Reverse<Appointment>>,
    /// For each place, the marchers that start there or have set off for it.
    bound_for: HashMap<PlaceId, PlaceTraffic>,
    /// For each place, the nations whose `Siege` is due there in this turn.
    sieges_due: HashMap<PlaceId, Vec<NationId>>,
}

/// The marchers that have been bound for one place.
#[derive(Default)]
struct PlaceTraffic {
    in_order: Vec<usize>,
    listed: HashSet<usize>,
    nations: BTreeSet<NationId>,
}

impl PlaceTraffic {
    fn add(&mut self, marchers: usize, nation: NationId) {
        if self.listed.insert(marchers) {
            self.in_order.push(marchers);
            self.nations.insert(nation);
        }
    }
}

/// An order's march, with what its player is to be told.
pub struct MarchSoFar {
    pub order: Rc<Order>,
    pub march: March,
    on_the_way: Vec<String>,
    /// How many units reached the goal on each day.
    arrivals: BTreeMap<Decimal, i64>,
    at_the_goal: Vec<String>,
    is_short: bool,
}

/// One group, as far as it has got.
pub struct Marchers {
    /// The position of its march among the clock's.
    pub march: usize,
    pub order: Rc<Order>,
    pub group: MarchingGroup,
    /// The rows with which it set out.
    pub first_units: Vec<UnitId>,
    /// How many legs it has finished.
    pub legs_done: usize,
    pub stage: MarchStage,
    /// Whom it has faced at the place where it is.
    pub faced: Vec<(NationId, Theatre)>,
    pub diary: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarchStage {
    Unstarted,
    OnRoad,
    AtPlace,
    Over,
}

/// Something that is due on a day. Those of one day go by their fields, from the top down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Appointment {
    day: Decimal,
    /// Meetings on a road come first, so that nobody slips past an enemy at its very end.
    is_step: bool,
    precedence: u32,
    pub marchers: usize,
    /// The enemy whom they meet on the road. With none, they start or arrive.
    pub meets: Option<usize>,
}

impl<'r> MarchClock<'r> {
    pub fn new(rules: &'r dyn MarchRules) -> Self {
        Self {
            rules,
            pace: rules.pace(),
            today: Decimal::ZERO,
            marches: vec![],
            marchers: vec![],
            appointments: BinaryHeap::new(),
            bound_for: HashMap::default(),
            sieges_due: HashMap::default(),
        }
    }

    /// Takes in a march that has been planned.
    pub fn add(&mut self, game: &Game, order: Order, mut march: March) {
        let order = Rc::new(order);
        let mut groups = std::mem::take(&mut march.groups);
        if let Some(goal) = order.place.filter(|_| !march.unplaced.is_empty()) {
            groups.push(MarchingGroup::at(
                game,
                march.unplaced.clone(),
                goal,
                Decimal::ZERO,
            ));
        }
        for group in groups {
            let legs = group.whole_legs().len();
            if order.is(MarchOrder::Siege) && group.is_at_goal_after(legs) {
                let nations = self.sieges_due.entry(group.place_after(legs));
                nations.or_default().push(order.nation);
            }
            self.bound_for
                .entry(group.from)
                .or_default()
                .add(self.marchers.len(), order.nation);
            self.marchers.push(Marchers {
                march: self.marches.len(),
                order: Rc::clone(&order),
                first_units: group.units.clone(),
                group,
                legs_done: 0,
                stage: MarchStage::Unstarted,
                faced: vec![],
                diary: vec![],
            });
        }
        self.marches.push(MarchSoFar {
            order,
            is_short: march.leaves_ships,
            march,
            on_the_way: vec![],
            arrivals: BTreeMap::new(),
            at_the_goal: vec![],
        });
    }

    pub fn appoint(&mut self, game: &Game, day: Decimal, marchers: usize, meets: Option<usize>) {
        self.appointments.push(Reverse(Appointment {
            day,
            is_step: meets.is_none(),
            precedence: game.precedence(self.marchers[marchers].order.nation),
            marchers,
            meets,
        }));
    }

    /// Moves the clock on to whatever is due next.
    pub fn next_appointment(&mut self) -> Option<Appointment> {
        let Reverse(appointment) = self.appointments.pop()?;
        self.today = appointment.day.max(self.today);
        Some(appointment)
    }

    /// The marchers that have been bound for a place in this turn. They may be anywhere by now.
    pub fn bound_for(&self, place: PlaceId) -> Vec<usize> {
        let traffic = self.bound_for.get(&place);
        traffic.map_or(vec![], |traffic| traffic.in_order.clone())
    }

    /// Whether any marchers that are at war with a nation have been bound for a place in this turn.
    pub fn is_enemy_bound_for(&self, game: &Game, place: PlaceId, nation: NationId) -> bool {
        let mut nations = self
            .bound_for
            .get(&place)
            .into_iter()
            .flat_map(|it| &it.nations);
        nations.any(|&other| game.are_at_war(nation, other))
    }

    /// Whether a nation or its ally has ordered a siege that is due at a place in this turn.
    pub fn is_siege_due(&self, game: &Game, place: PlaceId, nation: NationId) -> bool {
        let mut besiegers = self.sieges_due.get(&place).into_iter().flatten();
        besiegers.any(|&besieger| are_friends(game, nation, besieger))
    }

    /// Brings a group's list of rows up to date, and says whether it is still marching.
    pub fn call_the_roll(&mut self, turn: &mut Turn, index: usize) -> bool {
        let marchers = &mut self.marchers[index];
        if marchers.stage == MarchStage::Over {
            return false;
        }
        let game = &turn.game;
        let here = marchers.place();
        let is_on_road = marchers.stage == MarchStage::OnRoad;
        marchers
            .group
            .call_the_roll(game, marchers.order.nation, here);
        marchers.group.units.retain(|&unit| {
            !has_given_way(game, unit) && game.road_of(unit).is_some() == is_on_road
        });
        if marchers.group.units.is_empty() {
            self.stop(turn, index, "its units had fallen back, or were no more");
            return false;
        }
        true
    }

    /// Puts a group on its next road.
    pub fn set_off(&mut self, turn: &mut Turn, index: usize, leg: &Leg) {
        let marchers = &mut self.marchers[index];
        marchers.stage = MarchStage::OnRoad;
        marchers.faced.clear();
        let are_carried = leg.step.sea && marchers.has_ships(&turn.game);
        for &unit in &marchers.group.units {
            turn.game.mark(unit, |marks| {
                marks.came_from = Some(leg.from);
                marks.on_road_to = Some(leg.step.to);
                marks.aboard = are_carried;
                marks.set(CROSSED_RIVER, false);
            });
        }
        let traffic = self.bound_for.entry(leg.step.to).or_default();
        traffic.add(index, marchers.order.nation);
    }

    /// Brings a group into the place that it has come to, or has it begin where it stands.
    pub fn enter(&mut self, turn: &mut Turn, index: usize) {
        let marchers = &mut self.marchers[index];
        match (marchers.stage, marchers.road()) {
            (MarchStage::Unstarted, _) => marchers
                .diary
                .push(self.pace.departure(&turn.game, &marchers.group)),
            (_, Some(leg)) => {
                for &unit in &marchers.group.units {
                    arrive(turn, unit, &leg);
                }
                marchers.legs_done += 1;
                marchers.diary.push(self.pace.arrival(&turn.game, &leg));
            }
            _ => return,
        }
        marchers.stage = MarchStage::AtPlace;
        if marchers.is_at_goal() {
            let arrivals = self.marches[marchers.march].arrivals.entry(self.today);
            *arrivals.or_default() += turn.game.count_all(&marchers.group.units);
        }
    }

    /// Tells a group's player of something that has happened to it today.
    pub fn note(&mut self, index: usize, event: &Ending) {
        let marchers = &mut self.marchers[index];
        let march = &mut self.marches[marchers.march];
        marchers
            .diary
            .push(self.pace.entry(self.today, &event.reason));
        march.is_short |= event.status != Status::Done;
        let (notes, note) = match self.pace.on_day(self.today).trim_start() {
            _ if marchers.is_at_goal() => (&mut march.at_the_goal, event.reason.clone()),
            "" => (&mut march.on_the_way, event.reason.clone()),
            day => (&mut march.on_the_way, format!("{day} {}", event.reason)),
        };
        if !notes.contains(&note) {
            notes.push(note);
        }
    }

    /// Ends a group's march for good, and says why.
    pub fn stop(&mut self, turn: &mut Turn, index: usize, why: &str) {
        self.note(index, &Ending::partial(why));
        self.end(turn, index);
    }

    /// Ends a group's march for good. If it is on a road, it is back at the place that it left.
    pub fn end(&mut self, turn: &mut Turn, index: usize) {
        let marchers = &mut self.marchers[index];
        self.marches[marchers.march].is_short |= !marchers.is_at_goal() && !marchers.is_at_port();
        marchers.stage = MarchStage::Over;
        for unit in marchers.group.rows_now(&turn.game) {
            turn.game.mark(unit, |marks| {
                marks.on_road_to = None;
                marks.aboard = false;
            });
        }
    }

    /// Tells a group's player how far it has got when the turn ends.
    pub fn note_the_turns_end(&mut self, index: usize, what: String) {
        let marchers = &mut self.marchers[index];
        let march = &mut self.marches[marchers.march];
        marchers.diary.push(self.pace.entry(self.pace.days, &what));
        march.is_short = true;
        if !march.at_the_goal.contains(&what) {
            march.at_the_goal.push(what);
        }
    }
}

impl MarchSoFar {
    /// How its order has ended.
    pub fn ending(&self, pace: Pace) -> Ending {
        let mut told = self.on_the_way.clone();
        for (&day, &count) in &self.arrivals {
            let units = counted(count, "unit");
            told.push(format!(
                "{units} reached {}{}",
                self.order.site,
                pace.on_day(day)
            ));
        }
        told.extend(self.at_the_goal.iter().cloned());
        told.extend(self.march.leaves_ships.then(|| SHIPS_STAYED.to_owned()));
        let told = told.join("; ");
        if self.is_short {
            Ending::partial(told)
        } else {
            Ending::done(told)
        }
    }
}

impl Marchers {
    /// The last place that it has reached.
    pub fn place(&self) -> PlaceId {
        self.group.place_after(self.legs_done)
    }

    /// The leg that it is on.
    pub fn road(&self) -> Option<Leg> {
        self.next_leg().filter(|_| self.stage == MarchStage::OnRoad)
    }

    pub fn next_leg(&self) -> Option<Leg> {
        self.group.legs.get(self.legs_done).copied()
    }

    /// How many legs it will have finished when it is next at a place.
    pub fn legs_done_soon(&self) -> usize {
        self.legs_done + usize::from(self.stage == MarchStage::OnRoad)
    }

    pub fn is_at_goal(&self) -> bool {
        self.group.is_at_goal_after(self.legs_done)
    }

    fn is_at_port(&self) -> bool {
        self.group.goes_to_port && self.next_leg().is_none()
    }

    pub fn is_attack(&self) -> bool {
        self.order.is(MarchOrder::Attack)
    }

    pub fn has_ships(&self, game: &Game) -> bool {
        self.group
            .units
            .iter()
            .any(|&unit| seas::is_ship(game, unit))
    }

    /// Its order, with those of its rows that fight in a theatre.
    pub fn contingent(&self, game: &Game, theatre: Theatre) -> (Order, Vec<UnitId>) {
        let mut units = self.group.units.clone();
        units.retain(|&unit| seas::is_ship(game, unit) == (theatre == Theatre::Sea));
        (Order::clone(&self.order), units)
    }
}
