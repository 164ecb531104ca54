//! A painted map with a number on each place, by which the GM can name them.

use kurbo::{Line, Point, Rect, Shape};

use super::cards::Counter;
use super::colour::{BLOOD, WHITE};
use super::labels::TakenRoom;
use super::mark::{Mark, Pen};
use super::tiles::Tiles;
use crate::ground::Ground;

/// The ground's picture as a PNG, with its territories numbered from 1.
pub fn numbered_png(ground: &Ground) -> Option<Vec<u8>> {
    let bounds = ground.size.to_rect();
    let mut marks = Vec::from_iter(Mark::drawn(bounds.path_elements(1.0), Some(WHITE), None));
    marks.push(Mark::picture(bounds));
    let mut numbers = vec![];
    let mut taken = TakenRoom::default();
    for (point, number) in ground
        .territories
        .iter()
        .filter_map(|territory| territory.at)
        .zip(1..)
    {
        let counter = Counter {
            text: format!("{number}"),
            colour: WHITE,
        };
        let room = Rect::from_center_size(Point::ZERO, counter.size()).round();
        let at = taken.take_near(point, room, bounds).unwrap_or(point);
        marks.extend(Mark::drawn(
            Line::new(point, at).path_elements(1.0),
            None,
            Some(Pen::solid(BLOOD, 20)),
        ));
        numbers.extend(counter.marks(room + at.to_vec2()));
    }
    marks.append(&mut numbers);
    Tiles::new(ground.size).png(bounds, &marks, ground.picture.as_deref(), &[])
}
