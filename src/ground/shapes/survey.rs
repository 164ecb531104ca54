//! Finding every place of a map of shapes, for a new game.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use geo::{Area, BooleanOps, Euclidean, Intersects, Length, MultiPolygon};
use kurbo::{Point, Size};

use super::{NamedShape, Shapes};
use crate::ground::file::check_count;
use crate::ground::geometry::{PointGrid, median};
use crate::ground::{FoundPlace, Survey, outline};
use crate::schema::{Problem, Text, name};

/// Borders that are drawn once for both sides. A corner that two shapes share is near for 5 steps.
const TIGHT: Nearness = Nearness {
    gap: 0.015,
    steps: 7,
};
/// Borders that are a strip of paper between two shapes.
const LOOSE: Nearness = Nearness {
    gap: 0.105,
    steps: 3,
};
const MOST_STEPS: f64 = 2e6;

/// When two edges are one border.
#[derive(Clone, Copy)]
struct Nearness {
    /// How far apart they may be, as a share of a usual place's width.
    gap: f64,
    /// For how many steps of half that gap they must be so near.
    steps: usize,
}

impl Shapes {
    /// A place for each named shape. Shapes of one name are one place.
    pub fn survey(&self) -> Result<Survey, Problem> {
        let mut survey = Survey {
            nations: self.nations.clone(),
            ..Survey::default()
        };
        let mut places: HashMap<Text, usize> = HashMap::default();
        let mut outlines: Vec<MultiPolygon> = vec![];
        let land: HashSet<usize> = self
            .land_frames()
            .into_iter()
            .map(|(part, _)| part)
            .collect();
        let is_land = |shape: &&NamedShape| shape.parts.iter().any(|part| land.contains(part));
        for shape in self
            .named
            .iter()
            .filter(|shape| shape.is_place)
            .filter(is_land)
        {
            let place = *places
                .entry(name::spelling(&shape.names[0]))
                .or_insert(outlines.len());
            if place == outlines.len() {
                outlines.push(MultiPolygon::empty());
                survey.places.push(FoundPlace {
                    name: shape.names[0].clone(),
                    at: Point::ZERO,
                    owner: shape.owner,
                });
            }
            outlines[place].0.extend(self.outline(&shape.parts));
        }
        check_count(outlines.len())?;
        for (place, outline) in survey.places.iter_mut().zip(&outlines) {
            place.at = round_point_in(outline);
        }
        survey.borders = self
            .borders
            .clone()
            .unwrap_or_else(|| shared_borders(&outlines, TIGHT));
        let with_neighbours: HashSet<usize> =
            survey.borders.iter().map(|&(place, _)| place).collect();
        if self.svg.is_some() && 3 * with_neighbours.len() < outlines.len() {
            survey.borders = shared_borders(&outlines, LOOSE);
        }
        Ok(survey)
    }
}

/// The middle of an outline, with two decimals if that keeps it inside.
fn round_point_in(outline: &MultiPolygon) -> Point {
    let middle = outline::middle(outline).unwrap_or(Point::ZERO);
    let [x, y] = [middle.x, middle.y].map(|value| (value * 100.0).round() / 100.0);
    let rounded = Point::new(x, y);
    if outline.intersects(&outline::coord(rounded)) {
        rounded
    } else {
        middle
    }
}

/// The pairs of outlines whose edges run together.
fn shared_borders(outlines: &[MultiPolygon], nearness: Nearness) -> Vec<(usize, usize)> {
    let widths = outlines
        .iter()
        .map(|outline| outline.unsigned_area().sqrt());
    let Some(usual_width) = median(widths.collect()) else {
        return vec![];
    };
    let all_edges: f64 = outlines
        .iter()
        .flat_map(|outline| outline.rings())
        .map(|ring| Euclidean.length(ring))
        .sum();
    let step = (usual_width * nearness.gap / 2.0).max(all_edges / MOST_STEPS);
    let gap = 2.0 * step;

    let mut points = vec![];
    let mut places = vec![];
    for (place, outline) in outlines.iter().enumerate() {
        points.extend(steps_along(outline, step));
        places.resize(points.len(), place);
    }
    let grid = PointGrid::new(&points, Size::new(gap, gap));
    let mut contacts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
    for (&at, &place) in points.iter().zip(&places) {
        let near = grid
            .near(at)
            .filter(|&other| places[other] != place && points[other].distance(at) <= gap);
        let mut others: Vec<usize> = near.map(|other| places[other]).collect();
        others.sort_unstable();
        others.dedup();
        for other in others {
            *contacts.entry((place, other)).or_default() += 1;
        }
    }
    contacts.retain(|_, &mut steps| steps >= nearness.steps);
    contacts.into_keys().collect()
}

/// Points along all an outline's edges, a `step` apart.
fn steps_along(outline: &MultiPolygon, step: f64) -> Vec<Point> {
    let mut points = vec![];
    let mut along = 0.0;
    for line in outline.rings().flat_map(|ring| ring.lines()) {
        let [from, to] = [line.start, line.end].map(outline::point);
        let length = from.distance(to);
        while along < length {
            points.push(from.lerp(to, along / length));
            along += step;
        }
        along -= length;
    }
    points
}
