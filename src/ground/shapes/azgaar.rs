//! Reading the Full JSON of Azgaar's Fantasy Map Generator, in which a province is a heap of small cells.

use std::collections::BTreeMap;

use foldhash::HashSet;
use geo::LineString;
use geo::bool_ops::FillRule;
use serde::Deserialize;
use serde_json::Value;

use super::{NamedShape, Shapes, tidy_names};
use crate::ground::{FoundNation, outline};
use crate::schema::{Problem, Text, name};

/// A cell of this height or more is land.
const SEA_LEVEL: f64 = 20.0;

#[derive(Deserialize)]
struct Export {
    pack: Option<Pack>,
}

/// The first province and the first state stand for none, and a province that is none may be just a number.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Pack {
    cells: Vec<MapCell>,
    vertices: Vec<Vertex>,
    provinces: Vec<Value>,
    states: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MapCell {
    #[serde(rename = "v")]
    corners: Vec<usize>,
    #[serde(rename = "c")]
    neighbours: Vec<usize>,
    #[serde(rename = "h")]
    height: f64,
    state: usize,
    province: usize,
}

#[derive(Deserialize)]
struct Vertex {
    #[serde(rename = "p")]
    at: [f64; 2],
}

/// What a cell of land is part of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Holding {
    Province(usize),
    /// The land of a state that is in none of its provinces.
    RestOfState(usize),
    Wilds,
}

/// `None` if it is JSON of another kind.
pub fn read(text: &str) -> Result<Option<Shapes>, Problem> {
    let export: Export = serde_json::from_str(text).map_err(|error| {
        Problem::error(format!("the JSON is damaged: {error}")).help("export it again")
    })?;
    let Some(pack) = export.pack else {
        return Ok(None);
    };
    if pack.cells.is_empty() || pack.vertices.is_empty() {
        let help = "in Azgaar's generator, export it as Full JSON";
        return Err(
            Problem::error("this export from Azgaar's generator has no outlines").help(help),
        );
    }
    Ok(Some(pack.shapes()))
}

impl Pack {
    fn shapes(&self) -> Shapes {
        let mut shapes = Shapes::default();
        let nations = self.add_nations(&mut shapes);
        let holdings: Vec<Option<Holding>> =
            self.cells.iter().map(|cell| self.holding(cell)).collect();
        let mut heaps: BTreeMap<Holding, Vec<&MapCell>> = BTreeMap::new();
        for (cell, holding) in self.cells.iter().zip(&holdings) {
            if let Some(holding) = holding {
                heaps.entry(*holding).or_default().push(cell);
            }
        }

        let mut places = BTreeMap::new();
        let mut taken = HashSet::default();
        for (&holding, cells) in &heaps {
            let mut names = self.names(holding);
            if let Some(first) = names.first_mut() {
                *first = unused(first, &mut taken);
                places.insert(holding, shapes.named.len());
                shapes.named.push(NamedShape {
                    names,
                    parts: vec![shapes.parts.len()],
                    is_place: true,
                    owner: nations.get(&self.state_of(holding, cells[0])).copied(),
                });
            }
            let rings = cells.iter().map(|cell| self.ring(cell));
            shapes
                .parts
                .push(outline::enclosed(rings, FillRule::EvenOdd));
        }

        let place_of = |cell: usize| places.get(holdings.get(cell)?.as_ref()?).copied();
        let mut borders = vec![];
        for (index, cell) in self.cells.iter().enumerate() {
            borders.extend(
                cell.neighbours
                    .iter()
                    .filter_map(|&other| place_of(index).zip(place_of(other))),
            );
        }
        shapes.borders = Some(borders);
        shapes
    }

    /// Adds a nation for each state, and gives its index by the state's.
    fn add_nations(&self, shapes: &mut Shapes) -> BTreeMap<usize, usize> {
        let mut nations = BTreeMap::new();
        let mut taken = HashSet::default();
        for index in 0..self.states.len() {
            if let Some(state) = living(&self.states, index)
                && let Some(name) = tidy_names(state["name"].as_str()).pop()
            {
                nations.insert(index, shapes.nations.len());
                // A state may be hatched with a pattern, which is no colour.
                let colour = state["color"]
                    .as_str()
                    .filter(|colour| colour.starts_with('#'));
                shapes.nations.push(FoundNation {
                    name: unused(&name, &mut taken),
                    colour: colour.unwrap_or("").into(),
                });
            }
        }
        nations
    }

    /// `None` for water.
    fn holding(&self, cell: &MapCell) -> Option<Holding> {
        if cell.height < SEA_LEVEL {
            None
        } else if living(&self.provinces, cell.province).is_some() {
            Some(Holding::Province(cell.province))
        } else if living(&self.states, cell.state).is_some() {
            Some(Holding::RestOfState(cell.state))
        } else {
            Some(Holding::Wilds)
        }
    }

    fn names(&self, holding: Holding) -> Vec<Text> {
        match holding {
            Holding::Province(province) => tidy_names(
                ["name", "fullName"]
                    .iter()
                    .filter_map(|key| self.provinces[province][key].as_str()),
            ),
            Holding::RestOfState(state) => {
                let name = self.states[state]["name"].as_str().unwrap_or("");
                tidy_names([format!("{name} lands").as_str(), name])
            }
            Holding::Wilds => vec![],
        }
    }

    fn state_of(&self, holding: Holding, cell: &MapCell) -> usize {
        let given = match holding {
            Holding::Province(province) => self.provinces[province]["state"].as_u64(),
            _ => None,
        };
        given.map_or(cell.state, |state| state as usize)
    }

    fn ring(&self, cell: &MapCell) -> LineString {
        let corners = cell
            .corners
            .iter()
            .filter_map(|&corner| self.vertices.get(corner));
        corners.map(|corner| corner.at).collect()
    }
}

/// A province or a state, unless it stands for none or has been removed.
fn living(list: &[Value], index: usize) -> Option<&Value> {
    list.get(index)
        .filter(|entry| index > 0 && entry.is_object() && entry["removed"] != true)
}

/// The name, with a number after it if it is taken.
fn unused(name: &str, taken: &mut HashSet<Text>) -> Text {
    let mut tried = Text::from(name);
    let mut number = 1;
    while !taken.insert(name::key(&tried)) {
        number += 1;
        tried = format!("{name} {number}").into();
    }
    tried
}
