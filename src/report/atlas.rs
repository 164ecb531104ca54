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
        let site = |place: PlaceId| {
            let [x, y] =
                [place::X, place::Y].map(|axis| game.get(place, axis).map(number::to_float));
            Site {
                name: game.name(place).into(),
                at: x.zip(y),
            }
        };
        let routes = game.all::<PlaceId>().flat_map(|from| {
            let onward = game.roads(from).iter().filter(move |road| from < road.to);
            onward.map(move |road| Route {
                from: from.index(),
                to: road.to.index(),
                river: road.river,
            })
        });
        Some(Self {
            layout: MapLayout::new(
                &game.all().map(site).collect::<Vec<_>>(),
                &routes.collect::<Vec<_>>(),
            ),
            nations: game
                .known_first()
                .into_iter()
                .map(|nation| game.name(nation).into())
                .collect(),
            wants_png: maps != "svg",
            wants_svg: maps != "png",
        })
    }

    pub fn draw(&self, view: &View) -> Picture<'_> {
        self.layout.draw(&view.map_content(&self.nations))
    }
}
