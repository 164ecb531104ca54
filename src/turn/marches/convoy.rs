//! Finds each part of an order its way: troops overland, ships by sea, and troops with ships from a port.

use super::rules::{MarchRules, SEPARATELY};
use super::timetable::MarchingGroup;
use super::under_way::{days_in_hand, via_ahead};
use crate::game::{Game, PlaceId, UnitId};
use crate::schema::{Decimal, number};
use crate::turn::routes::{Journey, Length, RouteStep, Travel};
use crate::turn::{Ending, Order, seas};

/// Plans the march of one order.
pub struct Navigator<'a> {
    pub game: &'a Game,
    pub rules: &'a dyn MarchRules,
    pub order: &'a Order,
    pub goal: PlaceId,
    /// Whether troops cross a sea only with ships.
    pub needs_ships: bool,
}

/// Ships, or troops, that start from one place at one speed.
#[derive(Clone)]
struct Detachment {
    from: PlaceId,
    speed: Decimal,
    units: Vec<UnitId>,
}

impl Navigator<'_> {
    /// The timetables of these rows, each of which has a place and a speed. Ships that go with troops, and can
    /// neither carry them nor follow them, get none.
    pub fn plan(&self, marchers: Vec<(UnitId, Decimal)>) -> Result<Vec<MarchingGroup>, Ending> {
        let (ships, troops): (Vec<_>, Vec<_>) = marchers
            .into_iter()
            .partition(|&(unit, _)| seas::is_ship(self.game, unit));
        let separately = self.order.has(SEPARATELY.name) && ships.is_empty();
        let fleets = detachments(self.game, ships, false);
        let mut armies = detachments(self.game, troops, separately);
        if armies.is_empty() {
            return fleets.iter().map(|fleet| self.sail(fleet)).collect();
        }
        let mut groups = self.embark(&mut armies, &fleets)?;
        if groups.is_empty() {
            groups.extend(fleets.iter().filter_map(|fleet| self.sail(fleet).ok()));
        }
        for army in &armies {
            groups.push(self.march(army)?);
        }
        Ok(groups)
    }

    fn march(&self, army: &Detachment) -> Result<MarchingGroup, Ending> {
        if self.may_leap(army) {
            return Ok(self.leap(army, false));
        }
        if self.needs_ships
            && let Some(group) = self.journey_to_goal(army, Travel::Overland)
        {
            return Ok(group);
        }
        let group = self.journey_to_goal(army, Travel::Anyhow);
        let group = group.ok_or_else(|| self.no_route(army, "route"))?;
        seas::require_room(self.game, &army.units)?;
        Ok(group)
    }

    fn sail(&self, fleet: &Detachment) -> Result<MarchingGroup, Ending> {
        seas::require_coast(self.game, self.goal)?;
        if self.order.waives("distance") {
            return Ok(self.leap(fleet, true));
        }
        let group = self.journey_to_goal(fleet, Travel::BySea);
        group.ok_or_else(|| self.no_route(fleet, "route by sea"))
    }

    /// Takes out of `armies` those that go by ship, and gives the groups that bring them over: first any that go to
    /// the port, and then the one that leaves it.
    fn embark(
        &self,
        armies: &mut Vec<Detachment>,
        fleets: &[Detachment],
    ) -> Result<Vec<MarchingGroup>, Ending> {
        let leaps = armies.iter().all(|army| self.may_leap(army));
        if fleets.is_empty() || leaps || !self.needs_ships {
            return Ok(vec![]);
        }
        let is_cut_off =
            |army: &mut Detachment| self.journey_to_goal(army, Travel::Overland).is_none();
        let passengers: Vec<Detachment> = armies.extract_if(.., is_cut_off).collect();
        if !passengers.is_empty() {
            return self.convoy(&passengers, fleets);
        }
        // Troops that could walk go by ship if that is quicker, and there is room.
        let walks = armies
            .iter()
            .filter_map(|army| self.journey_to_goal(army, Travel::Overland));
        let on_foot = walks.map(|walk| walk.arrives).max();
        let convoy = self.convoy(armies, fleets).unwrap_or_default();
        if convoy
            .last()
            .is_some_and(|voyage| Some(voyage.arrives) < on_foot)
        {
            armies.clear();
            return Ok(convoy);
        }
        Ok(vec![])
    }

    /// The quickest way for these ships to carry these troops, from any port at which they can gather.
    fn convoy(
        &self,
        armies: &[Detachment],
        fleets: &[Detachment],
    ) -> Result<Vec<MarchingGroup>, Ending> {
        let game = self.game;
        let all = || armies.iter().chain(fleets);
        let units: Vec<UnitId> = all().flat_map(|part| part.units.clone()).collect();
        let mut ports: Vec<PlaceId> = all().map(|part| part.from).collect();
        ports.extend(via_ahead(game, self.order, &units));
        for fleet in fleets.iter().filter(|fleet| game.is_sea(fleet.from)) {
            ports.extend(game.roads(fleet.from).iter().map(|road| road.to));
        }
        ports.sort_unstable();
        ports.dedup();
        let plans = ports
            .into_iter()
            .filter_map(|port| self.convoy_from(port, armies, fleets, &units));
        let Some(best) = plans.min_by_key(|groups| groups.last().map(|voyage| voyage.arrives))
        else {
            if self.journey_to_goal(&armies[0], Travel::Anyhow).is_none() {
                return Err(self.no_route(&armies[0], "route"));
            }
            let why = format!(
                "these ships cannot take these troops to {} in one crossing; bring them to one port first",
                self.order.site
            );
            return Err(Ending::rejected("ships", why));
        };
        seas::require_room(game, &units)?;
        Ok(best)
    }

    fn convoy_from(
        &self,
        port: PlaceId,
        armies: &[Detachment],
        fleets: &[Detachment],
        units: &[UnitId],
    ) -> Option<Vec<MarchingGroup>> {
        let mut groups = vec![];
        let mut starts = Decimal::MIN;
        let overland = armies.iter().map(|army| (army, Travel::Overland));
        for (part, travel) in overland.chain(fleets.iter().map(|fleet| (fleet, Travel::BySea))) {
            let mut group = self.journey(part, port, travel, None)?;
            group.goes_to_port = true;
            starts = starts.max(group.arrives);
            if !group.legs.is_empty() {
                groups.push(group);
            }
        }
        // Those who come to a port embark no sooner than they are seen to arrive.
        if !groups.is_empty() {
            starts = starts.max(Decimal::ZERO);
        }

        let on_land = armies[0].speed;
        let at_sea = fleets[0].speed;
        let river_days = self.rules.river_days(self.game, units);
        let journey = Journey {
            travel: Travel::Convoy(number::share(on_land, at_sea)),
            via: via_ahead(self.game, self.order, units),
            river: Length::of(river_days.saturating_mul(on_land)),
        };
        let route = self.rules.roads().route(port, self.goal, journey)?;
        let (crossing, inland) = route.split_at(route.iter().take_while(|step| step.sea).count());
        if crossing.is_empty() {
            return None;
        }
        let mut voyage = MarchingGroup::at(self.game, units.to_vec(), port, starts);
        voyage.follow(crossing, at_sea, Decimal::ZERO, self.rules.pace());
        voyage.follow(inland, on_land, river_days, self.rules.pace());
        groups.push(voyage);
        Some(groups)
    }

    fn journey_to_goal(&self, part: &Detachment, travel: Travel) -> Option<MarchingGroup> {
        // Those who are there already have nowhere to pass.
        let via = via_ahead(self.game, self.order, &part.units).filter(|_| part.from != self.goal);
        self.journey(part, self.goal, travel, via)
    }

    fn journey(
        &self,
        part: &Detachment,
        to: PlaceId,
        travel: Travel,
        via: Option<PlaceId>,
    ) -> Option<MarchingGroup> {
        let river_days = self.rules.river_days(self.game, &part.units);
        let river = Length::of(river_days.saturating_mul(part.speed));
        let route = self
            .rules
            .roads()
            .route(part.from, to, Journey { travel, via, river })?;
        // An order that repeats the march under way does not cost the days in hand.
        let starts = -days_in_hand(self.game, self.order, &part.units);
        let mut group = MarchingGroup::at(self.game, part.units.clone(), part.from, starts);
        group.follow(&route, part.speed, river_days, self.rules.pace());
        Some(group)
    }

    /// Whether troops are free of the limit of distance. To or from open water, they still go by ship.
    fn may_leap(&self, army: &Detachment) -> bool {
        self.order.waives("distance")
            && !self.game.is_sea(self.goal)
            && !self.game.is_sea(army.from)
    }

    /// A march that needs no route and takes no time.
    fn leap(&self, part: &Detachment, sea: bool) -> MarchingGroup {
        let mut group = MarchingGroup::at(self.game, part.units.clone(), part.from, Decimal::ZERO);
        if part.from != self.goal {
            let step = RouteStep {
                to: self.goal,
                length: Length::default(),
                river: false,
                sea,
            };
            group.follow(&[step], part.speed, Decimal::ZERO, self.rules.pace());
        }
        group
    }

    fn no_route(&self, part: &Detachment, route: &str) -> Ending {
        let from = self.game.name(part.from);
        let mut why = format!("no {route} leads from {from} to {}", self.order.site);
        if let Some(via) = via_ahead(self.game, self.order, &part.units) {
            why += &format!(" by way of {}", self.game.name(via));
        }
        Ending::rejected("distance", why)
    }
}

/// One detachment for each starting place, at the speed of the slowest of all. Or else one for each row.
fn detachments(game: &Game, marchers: Vec<(UnitId, Decimal)>, separately: bool) -> Vec<Detachment> {
    let slowest = marchers.iter().map(|&(_, speed)| speed).min();
    let mut parts: Vec<Detachment> = vec![];
    for (unit, own) in marchers {
        let Some(from) = game.place_of(unit) else {
            continue;
        };
        match parts
            .iter_mut()
            .find(|part| !separately && part.from == from)
        {
            Some(part) => part.units.push(unit),
            None => parts.push(Detachment {
                from,
                speed: slowest.filter(|_| !separately).unwrap_or(own),
                units: vec![unit],
            }),
        }
    }
    parts
}
