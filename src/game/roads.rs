//! Which places are next to which, from the Neighbours column and the Routes sheet.

use std::sync::Arc;

use super::{Game, PlaceId, RouteId, RowId, place, route};
use crate::schema::Decimal;

/// The way from a place to one of its neighbours.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Road {
    pub to: PlaceId,
    /// `None` where no route gives the length.
    pub miles: Option<Decimal>,
    pub river: bool,
    /// It is a sea crossing, or has a sea at either end.
    pub sea: bool,
}

/// The roads out of each place.
pub type RoadsByPlace = Vec<Vec<Road>>;

impl Game {
    /// The roads out of a place, in the row order of their other ends. Two places may have several.
    pub fn roads(&self, from: PlaceId) -> &[Road] {
        &self.roads.get_or_init(|| Arc::new(self.list_roads()))[from.index()]
    }

    pub fn are_neighbours(&self, a: PlaceId, b: PlaceId) -> bool {
        self.roads(a).iter().any(|road| road.to == b)
    }

    pub fn is_sea(&self, place: PlaceId) -> bool {
        self.get(place, place::SEA)
    }

    fn list_roads(&self) -> RoadsByPlace {
        let mut roads: RoadsByPlace = vec![vec![]; self.all::<PlaceId>().len()];
        for row in self.all::<RouteId>().filter(|_| self.has_map()) {
            let (Some(from), Some(to)) = (self.get(row, route::FROM), self.get(row, route::TO))
            else {
                continue;
            };
            let miles = self.get(row, route::MILES);
            let river = self.get(row, route::RIVER);
            let sea = self.get(row, route::SEA) || self.is_sea(from) || self.is_sea(to);
            add_both_ways(
                &mut roads,
                from,
                Road {
                    to,
                    miles,
                    river,
                    sea,
                },
            );
        }
        // Neighbours that no route joins get a road of no given length.
        for place in self.all::<PlaceId>() {
            for to in self.get(place, place::NEIGHBOURS) {
                if roads[place.index()].iter().all(|road| road.to != to) {
                    add_both_ways(
                        &mut roads,
                        place,
                        Road {
                            to,
                            miles: None,
                            river: false,
                            sea: self.is_sea(place) || self.is_sea(to),
                        },
                    );
                }
            }
        }
        for out in &mut roads {
            out.sort_by_key(|road| road.to);
        }
        roads
    }
}

fn add_both_ways(roads: &mut RoadsByPlace, from: PlaceId, road: Road) {
    if from != road.to {
        roads[from.index()].push(road);
        roads[road.to.index()].push(Road { to: from, ..road });
    }
}
