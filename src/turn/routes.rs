//! Distances and the quickest routes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::game::{Game, PlaceId, Road, RowId};
use crate::schema::{Decimal, number};

/// A length in millionths of a mile, which adds exactly and quickly.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Length(i64);

/// The roads out of each place.
pub struct Roads(Vec<Vec<RouteStep>>);

/// One road of a route.
#[derive(Debug, Clone, Copy)]
pub struct RouteStep {
    pub to: PlaceId,
    pub length: Length,
    pub river: bool,
    pub sea: bool,
}

/// What a route must keep to.
#[derive(Debug, Clone, Copy, Default)]
pub struct Journey {
    pub travel: Travel,
    /// A place that it passes before it comes to its goal.
    pub via: Option<PlaceId>,
    /// How much longer a road counts for crossing a river.
    pub river: Length,
}

/// The roads that may be taken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Travel {
    #[default]
    Anyhow,
    Overland,
    BySea,
    /// By sea and then overland. A mile at sea takes as long as this many on land.
    Convoy(Decimal),
}

/// How far a journey has got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waypoint {
    place: PlaceId,
    is_past_via: bool,
    has_landed: bool,
}

/// The points that a search has reached.
struct Reached {
    /// For each [state](Waypoint::state) of a journey that has come about, and then for each place: the number of
    /// its visit, counted from 1.
    numbers: [Vec<u32>; 4],
    places: usize,
    visits: Vec<Visit>,
}

/// The quickest way to a point that is known so far.
#[derive(Clone, Copy)]
struct Visit {
    distance: Length,
    /// From where it was entered, and by which of the roads out of there.
    entered: Option<(Waypoint, u32)>,
}

impl Waypoint {
    fn state(self) -> usize {
        2 * usize::from(self.is_past_via) + usize::from(self.has_landed)
    }
}

impl Reached {
    fn get(&self, point: Waypoint) -> Option<&Visit> {
        let number = self.numbers[point.state()].get(point.place.index())?;
        self.visits.get(number.checked_sub(1)? as usize)
    }

    /// Notes a visit, unless one as quick is known. Says whether it did.
    fn improve(&mut self, point: Waypoint, visit: Visit) -> bool {
        if self
            .get(point)
            .is_some_and(|known| known.distance <= visit.distance)
        {
            return false;
        }
        self.visits.push(visit);
        let numbers = &mut self.numbers[point.state()];
        numbers.resize(self.places, 0);
        numbers[point.place.index()] = self.visits.len() as u32;
        true
    }
}

impl Length {
    const PLACES: u32 = 6;
    const ENDLESS: Self = Self(i64::MAX);

    pub fn of(miles: Decimal) -> Self {
        Self(number::whole(
            miles.saturating_mul(10_i64.pow(Self::PLACES).into()),
        ))
    }

    pub fn miles(self) -> Decimal {
        Decimal::new(self.0, Self::PLACES)
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    pub fn less(self, other: Self) -> Option<Self> {
        (other <= self).then(|| Self(self.0 - other.0))
    }
}

impl RouteStep {
    /// Its length, where crossing a river counts as `river` more.
    pub fn length_with(self, river: Length) -> Length {
        if self.river {
            self.length.plus(river)
        } else {
            self.length
        }
    }
}

impl Journey {
    fn start(&self, place: PlaceId) -> Waypoint {
        Waypoint {
            place,
            is_past_via: self.via.is_none_or(|via| via == place),
            has_landed: false,
        }
    }

    /// Where a road leads and how long it counts as, if it may be taken.
    fn take(&self, from: Waypoint, road: RouteStep) -> Option<(Waypoint, Length)> {
        let length = match (self.travel, road.sea) {
            (Travel::Overland, true) | (Travel::BySea, false) => return None,
            (Travel::Convoy(_), true) if from.has_landed => return None,
            (Travel::Convoy(share), true) => Length::of(road.length.miles().saturating_mul(share)),
            _ => road.length_with(self.river),
        };
        let to = Waypoint {
            place: road.to,
            is_past_via: from.is_past_via || self.via == Some(road.to),
            has_landed: matches!(self.travel, Travel::Convoy(_)) && !road.sea,
        };
        Some((to, length))
    }
}

impl Roads {
    /// The game's roads, each as long as `miles_of` says.
    pub fn new(game: &Game, miles_of: impl Fn(&Road) -> Decimal) -> Self {
        let mut steps_out_of = vec![];
        for place in game.all::<PlaceId>() {
            let steps = game.roads(place).iter().map(|road| RouteStep {
                to: road.to,
                length: Length::of(miles_of(road)),
                river: road.river && !road.sea,
                sea: road.sea,
            });
            steps_out_of.push(steps.collect());
        }
        Self(steps_out_of)
    }

    /// The quickest route. It comes to `to` only at its end.
    pub fn route(&self, from: PlaceId, to: PlaceId, journey: Journey) -> Option<Vec<RouteStep>> {
        let (found, reached) = self.search([from], Length::ENDLESS, journey, |place| place == to);
        let way_back = std::iter::successors(reached.get(found?)?.entered, |&(from, _)| {
            reached.get(from)?.entered
        });
        let steps = way_back.map(|(from, road)| self.0[from.place.index()][road as usize]);
        let mut route: Vec<RouteStep> = steps.collect();
        route.reverse();
        Some(route)
    }

    /// Whether the shortest route between two places is no longer than `miles`.
    pub fn is_within(&self, a: PlaceId, b: PlaceId, miles: Decimal) -> bool {
        let (found, _) = self.search([a], Length::of(miles), Journey::default(), |place| {
            place == b
        });
        found.is_some()
    }

    /// Whether a place is within `miles` of any of `sources`.
    pub fn reach(&self, sources: Vec<PlaceId>, miles: Decimal) -> impl Fn(PlaceId) -> bool + use<> {
        let journey = Journey::default();
        let (_, reached) = self.search(sources, Length::of(miles), journey, |_| false);
        move |place| reached.get(journey.start(place)).is_some()
    }

    /// The nearest place overland that `is_wanted`, or of several the first in row order.
    pub fn nearest(&self, from: PlaceId, is_wanted: impl Fn(PlaceId) -> bool) -> Option<PlaceId> {
        let journey = Journey {
            travel: Travel::Overland,
            ..Journey::default()
        };
        let (found, _) = self.search([from], Length::ENDLESS, journey, is_wanted);
        found.map(|point| point.place)
    }

    /// Dijkstra's search, which breaks ties by row order and stops as soon as it can.
    fn search(
        &self,
        sources: impl IntoIterator<Item = PlaceId>,
        limit: Length,
        journey: Journey,
        is_goal: impl Fn(PlaceId) -> bool,
    ) -> (Option<Waypoint>, Reached) {
        let mut queue = BinaryHeap::new();
        let mut reached = Reached {
            numbers: Default::default(),
            places: self.0.len(),
            visits: vec![],
        };
        for place in sources {
            queue.push(Reverse((Length(0), journey.start(place))));
            let visit = Visit {
                distance: Length(0),
                entered: None,
            };
            reached.improve(journey.start(place), visit);
        }
        while let Some(Reverse((distance, point))) = queue.pop() {
            if reached
                .get(point)
                .is_some_and(|known| known.distance < distance)
            {
                continue;
            }
            match (is_goal(point.place), point.is_past_via) {
                (true, true) => return (Some(point), reached),
                (true, false) => continue,
                (false, _) => {}
            }
            for (number, &road) in (0..).zip(&self.0[point.place.index()]) {
                let Some((next, length)) = journey.take(point, road) else {
                    continue;
                };
                let further = distance.plus(length);
                let visit = Visit {
                    distance: further,
                    entered: Some((point, number)),
                };
                if further <= limit && reached.improve(next, visit) {
                    queue.push(Reverse((further, next)));
                }
            }
        }
        (None, reached)
    }
}
