//! Laying places out from their routes, so that distance on the map is like distance in steps.
//!
//! This is stress minimisation by gradient descent (Zheng, Pawar and Goodman, 2018). To stay linear, each
//! place is tied only to its nearest places and to a few landmarks.

use foldhash::{HashMap, HashSet};
use kurbo::{Point, Vec2};
use petgraph::graph::UnGraph;
use petgraph::visit::{Dfs, Walker};

use super::spread::{self, SPACING};
use crate::ground::Route;
use crate::ground::geometry::{direction, extent, groups, mean, scatter};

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

    /// Estimates of how long one route is, in the unit of the pins. Each is the distance from a pin to the
    /// nearest other one, divided by the steps between them.
    pub fn route_lengths(&self, pins: &[Option<Point>]) -> Vec<f64> {
        let pinned = pins
            .iter()
            .enumerate()
            .filter_map(|(place, pin)| Some((place, (*pin)?)));
        let mut lengths = vec![];
        for (place, at) in pinned.take(LANDMARKS) {
            let mut others = self.nearest(place, usize::MAX).into_iter().skip(1);
            lengths
                .extend(others.find_map(|(other, steps)| Some(pins[other]?.distance(at) / steps)));
        }
        lengths
    }

    /// The positions of one of the [`Network::parts`]. Pinned places stay at their pins.
    pub fn settle(&self, part: &[usize], pins: &[Option<Point>]) -> Vec<Point> {
        let pins: Vec<Option<Point>> = part.iter().map(|&place| pins[place]).collect();
        if part.len() == 1 || pins.iter().all(Option::is_some) {
            return pins.iter().map(|pin| pin.unwrap_or(Point::ZERO)).collect();
        }
        let network = self.within(part);
        let points = network.least_tangled(&pins);
        if pins.iter().any(Option::is_some) {
            return points;
        }

        // With no pin to hold it, the part may be turned or folded to suit the page.
        let mut points = laid_flat(&points);
        let widest = 3.0 * (part.len() as f64).sqrt() * SPACING;
        if extent(points.iter().copied()).width() > widest {
            return network.folded();
        }
        spread::shrink_if_sparse(&mut points);
        points
    }

    /// Of a few layouts, the one in which the fewest routes cross.
    fn least_tangled(&self, pins: &[Option<Point>]) -> Vec<Point> {
        let mut springs = self.springs();
        springs.retain(|spring| pins[spring.place].is_none());
        let routes: Vec<_> = self.routes().collect();
        let mut best = relax(&springs, pins, 0);
        if routes.len() <= FEW_ROUTES {
            for attempt in 1..ATTEMPTS {
                let points = relax(&springs, pins, attempt);
                best = std::cmp::min_by_key(best, points, |points| crossings(&routes, points));
            }
        }
        best
    }

    /// A long chain or ring, folded to fit a page.
    fn folded(&self) -> Vec<Point> {
        let from_first = self.nearest(0, usize::MAX);
        let end = from_first.last().map_or(0, |&(place, _)| place);

        // A chain with branches is best taken breadth first, and a ring depth first.
        let breadth_first = self
            .nearest(end, usize::MAX)
            .into_iter()
            .map(|(place, _)| place);
        let graph = UnGraph::<(), (), usize>::from_edges(self.routes());
        let depth_first = Dfs::new(&graph, end.into())
            .iter(&graph)
            .map(|place| place.index());
        std::cmp::min_by_key(
            self.in_rows(breadth_first),
            self.in_rows(depth_first),
            |points| self.total_length(points),
        )
    }

    /// The places in rows, in this order.
    fn in_rows(&self, order: impl Iterator<Item = usize>) -> Vec<Point> {
        let mut points = vec![Point::ZERO; self.0.len()];
        for (place, at) in order.zip(spread::rows(self.0.len())) {
            points[place] = at;
        }
        points
    }

    fn total_length(&self, points: &[Point]) -> u64 {
        self.routes()
            .map(|(from, to)| points[from].distance(points[to]) as u64)
            .sum()
    }

    /// Each route once.
    fn routes(&self) -> impl Iterator<Item = (usize, usize)> {
        let places = self.0.iter().enumerate();
        let both_ways =
            places.flat_map(|(from, neighbours)| neighbours.iter().map(move |&to| (from, to)));
        both_ways.filter(|(from, to)| from < to)
    }

    /// The network of one part, whose places are numbered anew in the part's order.
    fn within(&self, part: &[usize]) -> Self {
        let numbers: HashMap<usize, usize> = part.iter().copied().zip(0..).collect();
        let mut neighbours = vec![];
        for &place in part {
            neighbours.push(self.0[place].iter().map(|other| numbers[other]).collect());
        }
        Self(neighbours)
    }

    /// The `most` places nearest to `start`, itself first, each with its distance in steps.
    fn nearest(&self, start: usize, most: usize) -> Vec<(usize, f64)> {
        let mut seen = HashSet::from_iter([start]);
        let mut found = vec![(start, 0.0)];
        let mut next = 0;
        while next < found.len() && found.len() < most {
            let (place, steps) = found[next];
            let unseen = self.0[place].iter().filter(|&&other| seen.insert(other));
            found.extend(
                unseen
                    .take(most - found.len())
                    .map(|&other| (other, steps + 1.0)),
            );
            next += 1;
        }
        found
    }

    fn springs(&self) -> Vec<Spring> {
        let mut springs = vec![];
        for place in 0..self.0.len() {
            for (other, steps) in self.nearest(place, NEAREST).into_iter().skip(1) {
                springs.push(Spring::new(place, other, steps, 1.0));
            }
        }
        if self.0.len() > NEAREST {
            springs.extend(self.springs_to_landmarks());
        }
        // The descent needs them shuffled.
        springs.sort_by_cached_key(|spring| {
            scatter(spring.place as i64, spring.other as i64).to_bits()
        });
        springs
    }

    /// Each landmark is as far as can be from the others, and stands for its share of the places.
    fn springs_to_landmarks(&self) -> Vec<Spring> {
        let places = self.0.len();
        let share = (places as f64 / LANDMARKS as f64).max(1.0);
        let mut to_landmark = vec![f64::MAX; places];
        let mut springs = vec![];
        for _ in 0..LANDMARKS {
            let furthest = (0..places).max_by(|&a, &b| to_landmark[a].total_cmp(&to_landmark[b]));
            let Some(landmark) = furthest else { break };
            for (rank, (place, steps)) in self.nearest(landmark, usize::MAX).into_iter().enumerate()
            {
                to_landmark[place] = to_landmark[place].min(steps);
                if rank >= NEAREST {
                    springs.push(Spring::new(place, landmark, steps, share.min(steps)));
                }
            }
        }
        springs
    }
}

impl Spring {
    /// A longer spring is weaker, so that near neighbours count for most.
    fn new(place: usize, other: usize, steps: f64, weight: f64) -> Self {
        Self {
            place,
            other,
            steps,
            stiffness: weight / (steps * steps),
        }
    }
}

/// Scatters the places that have no pin, differently for each `attempt`, and lets the springs move them.
fn relax(springs: &[Spring], pins: &[Option<Point>], attempt: i64) -> Vec<Point> {
    let middle = mean(&Vec::from_iter(pins.iter().flatten().copied()));
    let mut points = vec![];
    for (pin, place) in pins.iter().zip(0..) {
        let offset = Vec2::new(scatter(place, attempt), scatter(place, !attempt));
        points.push(pin.unwrap_or(middle + offset * SPACING));
    }

    // At first even the weakest spring moves its place all the way.
    let mut pace = springs
        .iter()
        .map(|spring| 1.0 / spring.stiffness)
        .fold(1.0, f64::max);
    // Five square roots make the 32nd root, so the pace is down to 0.1 after 32 rounds.
    let cooling = (0..5).fold(0.1 / pace, |ratio, _| ratio.sqrt());
    for _ in 0..ROUNDS {
        for spring in springs {
            let here = points[spring.place];
            let other = points[spring.other];
            let at_rest = other + direction(here - other) * (spring.steps * SPACING);
            points[spring.place] = here.lerp(at_rest, (spring.stiffness * pace).min(1.0));
        }
        pace *= cooling;
    }
    points
}

/// How many pairs of routes cross.
fn crossings(routes: &[(usize, usize)], points: &[Point]) -> usize {
    let lines: Vec<[Point; 2]> = routes
        .iter()
        .map(|&(from, to)| [points[from], points[to]])
        .collect();
    let mut crossings = 0;
    for (index, &line) in lines.iter().enumerate() {
        let earlier = lines[..index].iter();
        crossings += earlier
            .filter(|&&other| separates(line, other) && separates(other, line))
            .count();
    }
    crossings
}

/// Whether two points lie clearly on opposite sides of a line. Routes that share a place do not.
fn separates([from, to]: [Point; 2], points: [Point; 2]) -> bool {
    let [one, other] = points.map(|at| (to - from).cross(at - from));
    one * other < -1.0
}

/// The points turned to fit the smallest page, with the long way across it.
fn laid_flat(points: &[Point]) -> Vec<Point> {
    // These directions go round a half circle, and need no sine or cosine.
    let axes = (-12..12)
        .map(|step: i32| direction(Vec2::new(f64::from(12 - step.abs()), f64::from(step))));
    let best = axes.map(|axis| turned(points, axis)).min_by_key(|points| {
        let page = extent(points.iter().copied()).inset(SPACING);
        (page.height() > page.width(), page.area() as u64)
    });
    best.unwrap_or_else(|| points.to_vec())
}

/// The points turned so that `axis` runs to the right.
fn turned(points: &[Point], axis: Vec2) -> Vec<Point> {
    let offsets = points.iter().map(|at| at.to_vec2());
    offsets
        .map(|at| Point::new(at.dot(axis), at.dot(axis.turn_90())))
        .collect()
}
