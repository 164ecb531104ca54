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
}

/// The roads out of each place.
pub type Roads = Vec<Vec<Road>>;

impl Game {
    /// The roads out of a place, in the row order of their other ends. Two places may have several.
    pub fn roads(&self, from: PlaceId) -> &[Road] {
        &self.roads.get_or_init(|| Arc::new(self.survey()))[from.index()]
    }

    pub fn are_neighbours(&self, a: PlaceId, b: PlaceId) -> bool {
        self.roads(a).iter().any(|road| road.to == b)
    }

    fn survey(&self) -> Roads {
        let mut roads: Roads = self.all::<PlaceId>().map(|_| vec![]).collect();
        let join =
            |roads: &mut Roads, a: PlaceId, b: PlaceId, miles: Option<Decimal>, river: bool| {
                if a != b {
                    roads[a.index()].push(Road {
                        to: b,
                        miles,
                        river,
                    });
                    roads[b.index()].push(Road {
                        to: a,
                        miles,
                        river,
                    });
                }
            };
        for row in self.all::<RouteId>().filter(|_| self.has_map()) {
            let (Some(from), Some(to)) = (self.get(row, route::FROM), self.get(row, route::TO))
            else {
                continue;
            };
            join(
                &mut roads,
                from,
                to,
                self.get(row, route::MILES),
                self.get(row, route::RIVER),
            );
        }
        for place in self.all::<PlaceId>() {
            for neighbour in self.get(place, place::NEIGHBOURS) {
                if roads[place.index()].iter().all(|road| road.to != neighbour) {
                    join(&mut roads, place, neighbour, None, false);
                }
            }
        }
        roads
            .iter_mut()
            .for_each(|out| out.sort_by_key(|road| road.to));
        roads
    }
}
