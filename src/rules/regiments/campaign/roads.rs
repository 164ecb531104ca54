//! Distances and the quickest routes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::declared::Numbers;
use crate::game::{Game, PlaceId, RowId};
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
}

/// The places that a search has reached: how far each is, and from where and how it was entered.
type Reached = HashMap<PlaceId, (Length, Option<(PlaceId, RouteStep)>)>;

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

impl Roads {
    pub fn new(game: &Game, rules: &Numbers) -> Self {
        let usual_miles = rules.usual_miles.number();
        let mut steps_out_of = vec![];
        for place in game.all::<PlaceId>() {
            let steps = game.roads(place).iter().map(|road| RouteStep {
                to: road.to,
                length: Length::of(road.miles.unwrap_or(usual_miles)),
                river: road.river,
            });
            steps_out_of.push(steps.collect());
        }
        Self(steps_out_of)
    }

    /// The quickest route. A step that crosses a river counts as `river` longer, and is returned so.
    pub fn route(&self, from: PlaceId, to: PlaceId, river: Length) -> Option<Vec<RouteStep>> {
        let (found, reached) = self.search([from], Length::ENDLESS, river, |place| place == to);
        let way_back = std::iter::successors(reached[&found?].1, |(from, _)| reached[from].1);
        let mut route: Vec<RouteStep> = way_back.map(|(_, step)| step).collect();
        route.reverse();
        Some(route)
    }

    /// Whether the shortest route between two places is no longer than `miles`.
    pub fn is_within(&self, a: PlaceId, b: PlaceId, miles: Decimal) -> bool {
        a == b
            || self
                .search([a], Length::of(miles), Length(0), |place| place == b)
                .0
                .is_some()
    }

    /// Whether a place is within `miles` of any of `sources`.
    pub fn reach(&self, sources: Vec<PlaceId>, miles: Decimal) -> impl Fn(PlaceId) -> bool + use<> {
        let (_, reached) = self.search(sources, Length::of(miles), Length(0), |_| false);
        move |place| reached.contains_key(&place)
    }

    /// The nearest place that `is_wanted`, or of several the first in row order.
    pub fn nearest(&self, from: PlaceId, is_wanted: impl Fn(PlaceId) -> bool) -> Option<PlaceId> {
        self.search([from], Length::ENDLESS, Length(0), is_wanted).0
    }

    /// Dijkstra's search, which breaks ties by row order and stops as soon as it can.
    fn search(
        &self,
        sources: impl IntoIterator<Item = PlaceId>,
        limit: Length,
        river: Length,
        is_goal: impl Fn(PlaceId) -> bool,
    ) -> (Option<PlaceId>, Reached) {
        let mut queue: BinaryHeap<_> = sources
            .into_iter()
            .map(|place| Reverse((Length(0), place)))
            .collect();
        let mut reached: Reached = queue
            .iter()
            .map(|&Reverse((zero, place))| (place, (zero, None)))
            .collect();
        while let Some(Reverse((distance, place))) = queue.pop() {
            if reached[&place].0 < distance {
                continue;
            }
            if is_goal(place) {
                return (Some(place), reached);
            }
            for &road in &self.0[place.index()] {
                let step = RouteStep {
                    length: if road.river {
                        road.length.plus(river)
                    } else {
                        road.length
                    },
                    ..road
                };
                let further = distance.plus(step.length);
                if further <= limit
                    && reached
                        .get(&step.to)
                        .is_none_or(|&(known, _)| further < known)
                {
                    reached.insert(step.to, (further, Some((place, step))));
                    queue.push(Reverse((further, step.to)));
                }
            }
        }
        (None, reached)
    }
}
