//! What stands at a place besides its name: a counter for each nation's force, and the marks of a battle and a siege.

use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape, Size};

use super::colour::{BLOOD, Colour, INK, WHITE};
use super::content::MapNation;
use super::labels::{Label, ROW_HEIGHT};
use super::mark::{Lettering, Mark, Pen};
use super::text;

const COUNTER_SIZE: f64 = 12.0;
const COUNTER_HEIGHT: f64 = 17.0;
const COUNTER_GAP: f64 = 2.0;
const COUNTER_ROWS: usize = 2;
const MOST_COUNTERS: usize = 8;
const ROW_WIDTH: f64 = 108.0;
/// The width of a battle's mark, and a siege's.
const BADGE: f64 = 26.0;

/// A patch of a nation's colour with a few characters on it.
#[derive(Clone)]
pub struct Counter {
    pub text: String,
    pub colour: Colour,
}

/// A place as one reader sees it.
pub struct Card {
    name: Rect,
    counters: Vec<(Rect, Counter)>,
}

impl Counter {
    pub fn of(nation: &MapNation, count: u64) -> Self {
        // A nation that goes by a number needs more than a space before its count.
        let gap = if nation.initials.starts_with('#') {
            ": "
        } else {
            " "
        };
        Self {
            text: format!("{}{gap}{}", nation.initials, text::count(count)),
            colour: nation.colours.counter,
        }
    }

    pub fn size(&self) -> Size {
        Size::new(text::width(&self.text, COUNTER_SIZE) + 8.0, COUNTER_HEIGHT)
    }

    /// Its edge sets it off from land of its own colour.
    pub fn marks(&self, frame: Rect) -> impl Iterator<Item = Mark> + use<> {
        let edge = Pen::solid(self.colour.lettering(), 10);
        let patch = Mark::drawn(
            frame.inset(-0.5).path_elements(1.0),
            Some(self.colour),
            Some(edge),
        );
        let words = Lettering::centred(
            &self.text,
            frame.center(),
            COUNTER_SIZE,
            self.colour.lettering(),
        );
        patch.into_iter().chain([Mark::words(words)])
    }
}

impl Card {
    /// Sets the counters under the name. The first are kept if they do not all fit.
    pub fn new(label: &Label, counters: &[Counter]) -> Self {
        let mut top = (label.frame().y1 + 1.0).round();
        let mut placed = Vec::new();
        for row in fitting_rows(counters) {
            let mut left = (label.at.x - row_width(&row) / 2.0).round();
            for counter in row {
                let frame = Rect::from_origin_size((left, top), counter.size());
                left = frame.x1 + COUNTER_GAP;
                placed.push((frame, counter));
            }
            top += ROW_HEIGHT - 1.0;
        }
        Self {
            name: label.frame(),
            counters: placed,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.name.is_zero_area() && self.counters.is_empty()
    }

    /// The name and the counters, which an arrow must keep off.
    pub fn frames(&self) -> Vec<Rect> {
        let counters = self.counters.iter().map(|(frame, _)| *frame);
        counters.chain([self.name]).collect()
    }

    pub fn counter_marks(&self) -> impl Iterator<Item = Mark> {
        self.counters
            .iter()
            .flat_map(|(frame, counter)| counter.marks(*frame))
    }

    /// Where a battle's mark goes: at the name's left end.
    pub fn battle_frame(&self) -> Rect {
        Rect::from_center_size(
            (self.name.x0 - BADGE / 2.0, self.name.center().y - 4.0),
            (BADGE, BADGE),
        )
    }

    /// Where a siege's mark goes: at the name's right end.
    pub fn siege_frame(&self) -> Rect {
        Rect::from_center_size(
            (self.name.x1 + BADGE / 2.0, self.name.center().y - 4.0),
            (BADGE, BADGE),
        )
    }
}

/// Crossed swords on a burst.
pub fn battle(at: Point) -> Vec<Mark> {
    const BURST: &str = "M0-15 2.9-10.9 7.5-13 8-8 13-7.5 10.9-2.9 15 0 10.9 2.9 13 7.5 8 8 7.5 13 2.9 10.9 \
        0 15-2.9 10.9-7.5 13-8 8-13 7.5-10.9 2.9-15 0-10.9-2.9-13-7.5-8-8-7.5-13-2.9-10.9Z";
    const SWORDS: &str = "M-6.5-6.5 6.5 6.5M6.5-6.5-6.5 6.5M1.5 6.5 6.5 1.5M-1.5 6.5-6.5 1.5";
    let burst = Mark::drawn(emblem(BURST, at), Some(BLOOD), Some(Pen::solid(WHITE, 10)));
    let swords = Mark::drawn(emblem(SWORDS, at), None, Some(Pen::solid(WHITE, 18)));
    burst.into_iter().chain(swords).collect()
}

/// A tower, in a broken ring of the besieger's colour.
pub fn siege(at: Point, besieger: Colour) -> Vec<Mark> {
    const TOWER: &str =
        "M-6-6.5H-3.4V-4H-1.3V-6.5H1.3V-4H3.4V-6.5H6V-1.5H4.5V6H1.5V2H-1.5V6H-4.5V-1.5H-6Z";
    let ring = Pen::solid(besieger, 35).dashed(43);
    let marks = [
        Mark::drawn(
            Circle::new(at, 13.0).path_elements(0.1),
            Some(WHITE),
            Some(Pen::solid(INK, 8)),
        ),
        Mark::drawn(Circle::new(at, 11.0).path_elements(0.1), None, Some(ring)),
        Mark::drawn(emblem(TOWER, at), Some(INK), None),
    ];
    marks.into_iter().flatten().collect()
}

/// A path that is written around the origin, moved to a point.
fn emblem(path: &str, at: Point) -> BezPath {
    Affine::translate(at.to_vec2()) * BezPath::from_svg(path).expect("the emblems are sound paths")
}

/// As many counters as fit, in rows.
fn fitting_rows(counters: &[Counter]) -> Vec<Vec<Counter>> {
    let mut shown = counters.len().min(MOST_COUNTERS);
    loop {
        let rows = in_rows(counters, shown);
        if rows.len() <= COUNTER_ROWS || shown == 0 {
            return rows;
        }
        shown -= 1;
    }
}

/// The first so many counters in rows, and one more that says how many are left out.
fn in_rows(counters: &[Counter], shown: usize) -> Vec<Vec<Counter>> {
    let left_out = counters.len() - shown;
    let more = (left_out > 0).then(|| Counter {
        text: format!("+{left_out}"),
        colour: WHITE,
    });
    let mut rows: Vec<Vec<Counter>> = Vec::new();
    for counter in counters[..shown].iter().cloned().chain(more) {
        match rows.last_mut() {
            Some(row) if row_width(row) + COUNTER_GAP + counter.size().width <= ROW_WIDTH => {
                row.push(counter)
            }
            _ => rows.push(vec![counter]),
        }
    }
    rows
}

fn row_width(row: &[Counter]) -> f64 {
    let with_gaps: f64 = row
        .iter()
        .map(|counter| counter.size().width + COUNTER_GAP)
        .sum();
    with_gaps - COUNTER_GAP
}
