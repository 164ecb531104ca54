//! Reading GeoJSON.

use std::cmp::Reverse;

use foldhash::HashSet;
use geo::{Coord, LineString, MultiPolygon, Polygon};
use geojson::feature::Id;
use geojson::{Feature, GeoJson, GeometryValue, Position};

use super::{NamedShape, Shapes, tidy_names};
use crate::schema::Problem;

/// A property is a name if its title has one of these words. The likeliest comes first.
const NAME_WORDS: [&str; 10] = [
    "name", "nom", "title", "label", "province", "admin", "region", "iso", "code", "id",
];
/// These group the shapes, and name none of them.
const NOT_NAMES: [&str; 3] = ["region_un", "region_wb", "subregion"];

pub fn read(text: &str) -> Result<Shapes, Problem> {
    let features = match text.parse().map_err(unreadable)? {
        GeoJson::FeatureCollection(all) => all.features,
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![geometry.into()],
    };
    let titles = name_titles(&features);
    let mut shapes = Shapes {
        // All that has no name is one coast, which is the first part.
        parts: vec![MultiPolygon::empty()],
        is_y_up: true,
        ..Shapes::default()
    };
    for feature in &features {
        let Some(geometry) = &feature.geometry else {
            continue;
        };
        let polygons = polygons(&geometry.value);
        let names = names(feature, &titles);
        let names = tidy_names(names.iter().map(String::as_str));
        if names.is_empty() {
            shapes.parts[0].0.extend(polygons);
        } else if !polygons.is_empty() {
            shapes.named.push(NamedShape {
                names,
                parts: vec![shapes.parts.len()],
                is_place: true,
                owner: None,
            });
            shapes.parts.push(polygons.into());
        }
    }
    Ok(shapes)
}

/// The titles of the properties that are names, best first.
fn name_titles(features: &[Feature]) -> Vec<&str> {
    let titles = features
        .iter()
        .flat_map(Feature::properties_iter)
        .map(|(title, _)| title.as_str());
    let mut ranked = vec![];
    for title in HashSet::from_iter(titles) {
        let small = title.to_lowercase();
        if let Some(word) = NAME_WORDS.iter().position(|word| small.contains(word))
            && !NOT_NAMES.contains(&small.as_str())
        {
            // Of NAME_0 for the country and NAME_1 for the province, the one that tells more shapes apart is best.
            let values: HashSet<String> = features
                .iter()
                .filter_map(|feature| property(feature, title))
                .collect();
            ranked.push((
                small != "name",
                word,
                Reverse(values.len()),
                title.len(),
                title,
            ));
        }
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(.., title)| title).collect()
}

fn names(feature: &Feature, titles: &[&str]) -> Vec<String> {
    let mut names: Vec<String> = titles
        .iter()
        .filter_map(|title| property(feature, title))
        .collect();
    names.extend(feature.id.as_ref().map(|id| match id {
        Id::String(text) => text.clone(),
        Id::Number(number) => number.to_string(),
    }));
    names
}

fn property(feature: &Feature, title: &str) -> Option<String> {
    let value = feature.property(title)?;
    let whole_number = value.as_u64().map(|number| number.to_string());
    value.as_str().map(str::to_owned).or(whole_number)
}

/// All that encloses some land. A coast may be a line that closes.
fn polygons(geometry: &GeometryValue) -> Vec<Polygon> {
    let closed = |line: &Vec<Position>| {
        ring(line)
            .filter(LineString::is_closed)
            .map(|ring| Polygon::new(ring, vec![]))
    };
    match geometry {
        GeometryValue::Polygon { coordinates } => Vec::from_iter(polygon(coordinates)),
        GeometryValue::MultiPolygon { coordinates } => coordinates
            .iter()
            .filter_map(|rings| polygon(rings))
            .collect(),
        GeometryValue::LineString { coordinates } => Vec::from_iter(closed(coordinates)),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().filter_map(closed).collect()
        }
        GeometryValue::GeometryCollection { geometries } => geometries
            .iter()
            .flat_map(|one| polygons(&one.value))
            .collect(),
        _ => vec![],
    }
}

fn polygon(rings: &[Vec<Position>]) -> Option<Polygon> {
    let (outer, holes) = rings.split_first()?;
    Some(Polygon::new(
        ring(outer)?,
        holes.iter().filter_map(|hole| ring(hole)).collect(),
    ))
}

/// The library's own conversion panics on a position that has only one number.
fn ring(positions: &[Position]) -> Option<LineString> {
    let pairs = positions.iter().map(|position| {
        position
            .as_slice()
            .first_chunk()
            .map(|&[x, y]| Coord { x, y })
    });
    pairs
        .collect::<Option<LineString>>()
        .filter(|ring| ring.0.len() > 2)
}

fn unreadable(error: geojson::Error) -> Problem {
    let error = error.to_string();
    Problem::error(format!(
        "it is not GeoJSON: {}",
        crate::user_text::clipped(&error, 200)
    ))
    .help("export it again as GeoJSON; from Azgaar's generator, as Full JSON")
}
