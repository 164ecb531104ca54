//! Lays out a game's map once, and draws it for each reader.

use super::map::{MapLayout, Picture, Route, Site};
use super::view::View;
use crate::game::{Game, PlaceId, RowId, Settings, place, setting};
use crate::schema::{Text, number};

/// What everybody knows of the map, and which pictures of it the game asks for.
pub struct Atlas {
    layout: MapLayout,
    nations: Vec<Text>,
    pub wants_png: bool,
    pub wants_svg: bool,
}

impl Atlas {
    /// `None` if the game has no places, or wants no pictures.
    pub fn of(game: &Game) -> Option<Self> {
        let maps = game.get(Settings, setting::MAPS);
        if maps == "none" || !game.has_map() {
            return None;
        }
        let sites: Vec<Site> = game.all().map(|place| site(game, place)).collect();
        let nations = game.known_first().into_iter();
        Some(Self {
            layout: MapLayout::new(&sites, &routes(game)),
            nations: nations.map(|nation| game.name(nation).into()).collect(),
            wants_png: maps != "svg",
            wants_svg: maps != "png",
        })
    }

    pub fn draw(&self, view: &View) -> Picture<'_> {
        self.layout.draw(&view.map_content(&self.nations))
    }
}

fn site(game: &Game, place: PlaceId) -> Site {
    let [x, y] = [place::X, place::Y].map(|axis| game.get(place, axis).map(number::to_float));
    Site {
        name: game.name(place).into(),
        at: x.zip(y),
    }
}

/// Each road of the game, in one of its two directions.
fn routes(game: &Game) -> Vec<Route> {
    let mut routes = vec![];
    for from in game.all::<PlaceId>() {
        for road in game.roads(from).iter().filter(|road| from < road.to) {
            routes.push(Route {
                from: from.index(),
                to: road.to.index(),
                river: road.river,
            });
        }
    }
    routes
}
