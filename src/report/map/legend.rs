//! The title and the key, under the map. The key lists only what the map shows.

use kurbo::{Point, QuadBez, Rect, Shape, Size};

use super::arrows::{self, Arrow};
use super::cards::{self, Counter};
use super::colour::{BORDER, Colour, INK};
use super::content::MoveKind;
use super::mark::{Lettering, Mark, Pen};
use super::{svg, text};
use crate::ground::Route;

const MARGIN: f64 = 14.0;
const TITLE_SIZE: f64 = 20.0;
const LABEL_SIZE: f64 = 14.0;
const CREDIT_SIZE: f64 = 12.0;
const ROW_HEIGHT: f64 = 28.0;
const SYMBOL: Size = Size::new(46.0, 24.0);
const WIDEST_LABEL: f64 = 260.0;

/// What is written under a map.
#[derive(Default)]
pub struct Legend {
    pub title: String,
    /// Lists of symbols and their meanings. Each starts a new row.
    pub lists: Vec<Vec<(Symbol, String)>>,
    pub credit: Option<&'static str>,
}

/// Something that the key explains.
pub enum Symbol {
    /// Land of a colour, with its nation's counter on it.
    Land(Colour, Option<Counter>),
    Force(Counter),
    Route {
        river: bool,
        sea: bool,
    },
    Move(MoveKind),
    Siege,
    Battle,
}

impl Legend {
    /// The band that it takes up under a window, and its marks.
    pub fn under(&self, window: Rect) -> (Rect, Vec<Mark>) {
        let left = window.x0 + MARGIN;
        let width = window.width() - 2.0 * MARGIN;
        let mut top = window.y1 + 8.0;
        let mut marks = vec![];
        for line in text::wrap(&self.title, TITLE_SIZE, width) {
            marks.push(Mark::words(Lettering::starting(
                &line,
                Point::new(left, top + ROW_HEIGHT / 2.0),
                TITLE_SIZE,
                INK,
            )));
            top += ROW_HEIGHT;
        }
        for list in &self.lists {
            top += 4.0;
            top += set_list(list, Point::new(left, top), width, &mut marks);
        }
        if let Some(credit) = self.credit {
            marks.push(Mark::words(Lettering::starting(
                credit,
                Point::new(left, top + CREDIT_SIZE),
                CREDIT_SIZE,
                BORDER,
            )));
            top += 1.5 * CREDIT_SIZE;
        }
        (Rect::new(window.x0, window.y1, window.x1, top + 8.0), marks)
    }

    /// Each symbol as an `svg` element, with its meaning. The credit has no symbol.
    pub fn for_page(&self) -> Vec<(String, String)> {
        let frame = SYMBOL.to_rect();
        let mut key = vec![];
        for (symbol, meaning) in self.lists.iter().flatten() {
            key.push((
                svg::file(frame.inset(3.0), &svg::markup(&symbol.marks(frame), "")),
                meaning.clone(),
            ));
        }
        key.extend(self.credit.map(|credit| (String::new(), credit.to_owned())));
        key
    }
}

/// Sets a list out in columns, and gives its height.
fn set_list(list: &[(Symbol, String)], corner: Point, width: f64, marks: &mut Vec<Mark>) -> f64 {
    let labels: Vec<String> = list
        .iter()
        .map(|(_, label)| text::fit(label, LABEL_SIZE, WIDEST_LABEL))
        .collect();
    let column_width = text::widest(&labels, LABEL_SIZE) + SYMBOL.width + 22.0;
    let columns = ((width / column_width) as usize).max(1);
    for (index, ((symbol, _), label)) in list.iter().zip(&labels).enumerate() {
        let offset = (
            (index % columns) as f64 * column_width,
            (index / columns) as f64 * ROW_HEIGHT + 2.0,
        );
        let frame = Rect::from_origin_size(corner + offset, SYMBOL);
        marks.extend(symbol.marks(frame));
        marks.push(Mark::words(Lettering::starting(
            label,
            Point::new(frame.x1 + 7.0, frame.center().y),
            LABEL_SIZE,
            INK,
        )));
    }
    list.len().div_ceil(columns) as f64 * ROW_HEIGHT
}

impl Symbol {
    fn marks(&self, frame: Rect) -> Vec<Mark> {
        let middle = frame.center();
        let from = Point::new(frame.x0, middle.y);
        let to = Point::new(frame.x1, middle.y);
        match self {
            Self::Land(colour, counter) => {
                let land = Mark::drawn(
                    frame.inset(-0.5).path_elements(1.0),
                    Some(*colour),
                    Some(Pen::border(*colour)),
                );
                let counter = counter.iter().flat_map(|counter| centred(counter, middle));
                land.into_iter().chain(counter).collect()
            }
            Self::Force(counter) => centred(counter, middle).collect(),
            &Self::Route { river, sea } => arrows::route(
                from,
                to,
                Route {
                    from: 0,
                    to: 0,
                    river,
                    sea,
                },
            ),
            Self::Move(kind) => Arrow(QuadBez::new(from, middle, to)).marks(INK, *kind),
            Self::Siege => cards::siege(middle, INK),
            Self::Battle => cards::battle(middle),
        }
    }
}

fn centred(counter: &Counter, middle: Point) -> impl Iterator<Item = Mark> + use<> {
    let size = counter.size();
    counter.marks(Rect::from_origin_size(
        (middle - size.to_vec2() / 2.0).round(),
        size,
    ))
}
