//! Laying places out from their routes, so that distance on the map is like distance in steps.
//!
//! This is stress minimisation by gradient descent (Zheng, Pawar and Goodman, 2018). To stay linear, each
//! place is tied only to its nearest places and to a few landmarks.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use petgraph::graph::UnGraph;
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, Walker};

use super::geometry::{Point, Rect, mean, point, scatter};
use super::layout::SPACING;
use super::{Route, spread};

const NEAREST: usize = 30;
const LANDMARKS: usize = 24;
const ROUNDS: usize = 40;
/// A network with no more routes than this is laid out several times, and the least tangled is kept.
const FEW_ROUTES: usize = 150;
const ATTEMPTS: i64 = 6;

/// Each place's neighbours.
pub struct Network(Vec<Vec<usize>>);

/// Pulls or pushes `place` until it is `steps` from `other`.
struct Spring {
    place: usize,
    other: usize,
    steps: f64,
    stiffness: f64,
}

impl Network {
    pub fn new(places: usize, routes: &[Route]) -> Self {
        let mut neighbours = vec![Vec::new(); places];
        for route in routes {
            neighbours[route.from].push(route.to);
            neighbours[route.to].push(route.from);
        }
        Self(neighbours)
    }

    /// The groups of places that routes join, largest first.
    pub fn parts(&self) -> Vec<Vec<usize>> {
        let mut parts = groups(self.0.len(), self.routes());
        parts.sort_by_key(|part| std::cmp::Reverse(part.len()));
        parts
    }

    /// How long one route is in the unit of the pins, as each pin and the nearest other one have it.
    pub fn route_lengths(&self, pins: &[Option<Point>]) -> Vec<f64> {
        let pinned = pins
            .iter()
            .enumerate()
            .filter_map(|(place, pin)| Some((place, (*pin)?)));
        let length = |(place, at): (usize, Point)| {
            let mut others = self.nearest(place, usize::MAX).into_iter().skip(1);
            others.find_map(|(other, steps)| Some((pins[other]? - at).length() / steps))
        };
        pinned.take(LANDMARKS).filter_map(length).collect()
    }

    /// The positions of one of the [`Network::parts`]. Pinned places stay at their pins.
    pub fn settle(&self, part: &[usize], pins: &[Option<Point>]) -> Vec<Point> {
        let pins: Vec<Option<Point>> = part.iter().map(|&place| pins[place]).collect();
        if part.len() == 1 || pins.iter().all(Option::is_some) {
            return pins.into_iter().map(Option::unwrap_or_default).collect();
        }
        let network = self.within(part);
        let mut springs = network.springs();
        springs.retain(|spring| pins[spring.place].is_none());
        let routes: Vec<_> = network.routes().collect();
        let attempts = (0..ATTEMPTS).map(|attempt| relax(&springs, &pins, attempt));
        let best = match routes.len() {
            ..=FEW_ROUTES => attempts.min_by_key(|points| crossings(&routes, points)),
            _ => attempts.take(1).next(),
        };
        let points = best.unwrap_or_default();
        if pins.iter().any(Option::is_some) {
            return points;
        }
        let mut points = laid_flat(&points);
        if Rect::around(points.iter().copied()).size().x
            > 3.0 * (part.len() as f64).sqrt() * SPACING
        {
            return network.folded();
        }
        spread::shrink_if_sparse(&mut points);
        points
    }

    /// A long chain or ring, folded to fit a page.
    fn folded(&self) -> Vec<Point> {
        let end = self
            .nearest(0, usize::MAX)
            .last()
            .map_or(0, |&(place, _)| place);
        let abreast = self
            .nearest(end, usize::MAX)
            .into_iter()
            .map(|(place, _)| place)
            .collect();
        let graph = UnGraph::<(), (), usize>::from_edges(self.routes());
        let in_file = Dfs::new(&graph, end.into())
            .iter(&graph)
            .map(|place| place.index())
            .collect();
        let in_rows = |order: Vec<usize>| {
            let mut points = vec![Point::default(); self.0.len()];
            order
                .into_iter()
                .zip(spread::rows(self.0.len()))
                .for_each(|(place, at)| points[place] = at);
            points
        };
        let length = |points: &Vec<Point>| {
            self.routes()
                .map(|(a, b)| (points[a] - points[b]).length() as u64)
                .sum::<u64>()
        };
        std::cmp::min_by_key(in_rows(abreast), in_rows(in_file), length)
    }

    fn routes(&self) -> impl Iterator<Item = (usize, usize)> {
        let both_ways = self
            .0
            .iter()
            .enumerate()
            .flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
        both_ways.filter(|(from, to)| from < to)
    }

    fn within(&self, part: &[usize]) -> Self {
        let index: HashMap<usize, usize> = part.iter().copied().zip(0..).collect();
        Self(
            part.iter()
                .map(|&place| self.0[place].iter().map(|other| index[other]).collect())
                .collect(),
        )
    }

    /// The `most` places nearest to `start`, itself first, each with its distance in steps.
    fn nearest(&self, start: usize, most: usize) -> Vec<(usize, f64)> {
        let mut seen = HashSet::from_iter([start]);
        let mut found = vec![(start, 0.0)];
        let mut next = 0;
        while let Some(&(place, steps)) = found.get(next).filter(|_| found.len() < most) {
            let new = self.0[place].iter().filter(|&&other| seen.insert(other));
            found.extend(
                new.take(most - found.len())
                    .map(|&other| (other, steps + 1.0)),
            );
            next += 1;
        }
        found
    }

    fn springs(&self) -> Vec<Spring> {
        let places = self.0.len();
        let spring = |place, other, steps: f64, weight: f64| Spring {
            place,
            other,
            steps,
            stiffness: weight / (steps * steps),
        };
        let near = |place| {
            self.nearest(place, NEAREST)
                .into_iter()
                .skip(1)
                .map(move |(other, steps)| spring(place, other, steps, 1.0))
        };
        let mut springs: Vec<Spring> = (0..places).flat_map(near).collect();
        // Each landmark is as far as can be from the others, and stands for its share of the places.
        let share = (places as f64 / LANDMARKS as f64).max(1.0);
        let mut to_landmark = vec![f64::MAX; places];
        for _ in 0..if places > NEAREST { LANDMARKS } else { 0 } {
            let landmark = (0..places)
                .max_by(|&a, &b| to_landmark[a].total_cmp(&to_landmark[b]))
                .unwrap_or(0);
            for (rank, (place, steps)) in self.nearest(landmark, usize::MAX).into_iter().enumerate()
            {
                to_landmark[place] = to_landmark[place].min(steps);
                springs.extend(
                    (rank >= NEAREST).then(|| spring(place, landmark, steps, share.min(steps))),
                );
            }
        }
        springs.sort_by_cached_key(|spring| {
            scatter(spring.place as i64, spring.other as i64).to_bits()
        });
        springs
    }
}

/// The sets of places that the pairs join, each in order.
pub fn groups(places: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut sets = UnionFind::new(places);
    for (a, b) in pairs {
        sets.union(a, b);
    }
    let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..places).for_each(|place| groups.entry(sets.find_mut(place)).or_default().push(place));
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_unstable();
    groups
}

fn relax(springs: &[Spring], pins: &[Option<Point>], attempt: i64) -> Vec<Point> {
    let middle = mean(&Vec::from_iter(pins.iter().flatten().copied()));
    let anywhere =
        |place: i64| middle + point(scatter(place, attempt), scatter(place, !attempt)) * SPACING;
    let mut points: Vec<Point> = pins
        .iter()
        .zip(0..)
        .map(|(pin, place)| pin.unwrap_or(anywhere(place)))
        .collect();
    let mut pace = springs
        .iter()
        .map(|spring| 1.0 / spring.stiffness)
        .fold(1.0, f64::max);
    // Five square roots make the 32nd root, so the pace is down to 0.1 after 32 rounds.
    let cooling = (0..5).fold(0.1 / pace, |ratio, _| ratio.sqrt());
    for _ in 0..ROUNDS {
        for spring in springs {
            let other = points[spring.other];
            let at_rest = other + (points[spring.place] - other).unit() * (spring.steps * SPACING);
            points[spring.place] =
                points[spring.place].towards(at_rest, (spring.stiffness * pace).min(1.0));
        }
        pace *= cooling;
    }
    points
}

fn crossings(routes: &[(usize, usize)], points: &[Point]) -> usize {
    let side = |(a, b): (usize, usize), c: usize| {
        (points[b] - points[a]).across().dot(points[c] - points[a])
    };
    let parts = |line, (c, d)| side(line, c) * side(line, d) < -1.0;
    let pairs = routes
        .iter()
        .enumerate()
        .flat_map(|(i, &one)| routes[..i].iter().map(move |&other| (one, other)));
    pairs
        .filter(|&(one, other)| parts(one, other) && parts(other, one))
        .count()
}

/// Turned to fit the smallest page, with the long way across it.
fn laid_flat(points: &[Point]) -> Vec<Point> {
    let turned = |axis: Point| {
        points
            .iter()
            .map(move |&at| point(at.dot(axis), at.dot(axis.across())))
    };
    let waste = |&axis: &Point| {
        let page = Rect::around(turned(axis)).grown(SPACING);
        (page.size().y > page.size().x, page.area() as u64)
    };
    let axes = (-12..12).map(|i: i32| point(f64::from(12 - i.abs()), f64::from(i)).unit());
    axes.min_by_key(waste)
        .into_iter()
        .flat_map(turned)
        .collect()
}
