//! Lays out a game's map once, and draws it for each reader.

use kurbo::Point;

use super::map::{Colour, MapLayout, MapNation, NationColours, Picture};
use super::view::View;
use crate::game::{Game, PlaceId, RowId, Settings, nation, place, setting};
use crate::ground::{self, Ground, Route, Site};
use crate::schema::number;

/// What everybody knows of the map, and which pictures of it the game asks for.
pub struct Atlas {
    layout: MapLayout,
    nations: Vec<MapNation>,
    pub wants_png: bool,
    pub wants_svg: bool,
}

impl Atlas {
    /// `None` if the game has no places, or wants no pictures. Without the GM's `ground`, the map is the plain one.
    pub fn of(game: &Game, ground: Option<&Ground>) -> Option<Self> {
        if !wants_map(game) {
            return None;
        }
        let mut sites = sites(game);
        if ground::y_runs_down(&game.get(Settings, setting::MAP), &sites) {
            for at in sites.iter_mut().filter_map(|site| site.at.as_mut()) {
                at.y = -at.y;
            }
        }
        let mut nations = vec![];
        for (nth, nation) in game.known_first().into_iter().enumerate() {
            let given = Colour::named(&game.get(nation, nation::COLOUR));
            nations.push((game.name(nation).into(), NationColours::new(given, nth)));
        }
        let maps = game.get(Settings, setting::MAPS);
        Some(Self {
            layout: MapLayout::new(&sites, &routes(game), ground),
            nations: MapNation::all(nations),
            wants_png: maps != "svg",
            wants_svg: maps != "png",
        })
    }

    pub fn draw(&self, view: &View) -> Picture<'_> {
        self.layout.draw(&view.map_content(&self.nations))
    }
}

/// Whether a game's turns draw a map.
pub fn wants_map(game: &Game) -> bool {
    game.has_map() && game.get(Settings, setting::MAPS) != "none"
}

/// A game's places, as the map knows them.
pub fn sites(game: &Game) -> Vec<Site> {
    game.all().map(|place| site(game, place)).collect()
}

fn site(game: &Game, place: PlaceId) -> Site {
    let [x, y] = [place::X, place::Y].map(|axis| game.get(place, axis).map(number::to_float));
    Site {
        name: game.name(place).into(),
        shape: game.get(place, place::SHAPE),
        at: x.zip(y).map(Point::from),
        is_sea: game.is_sea(place),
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
                sea: road.sea,
            });
        }
    }
    routes
}
