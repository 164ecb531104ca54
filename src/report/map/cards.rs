//! What stands at a place: its name on a plate, a counter for each nation's force, and a battle's mark.

use super::colour::{BLOOD, Colour, INK, WHITE};
use super::geometry::{Point, Rect, point};
use super::text;

const NAME_SIZE: f64 = 14.0;
const NAME_LINE: f64 = 16.0;
const WIDEST_NAME: f64 = 124.0;
const COUNTER_SIZE: f64 = 12.0;
const COUNTER_HEIGHT: f64 = 18.0;
const COUNTER_GAP: f64 = 2.0;
const COUNTER_ROWS: usize = 2;
/// A row of counters may be as wide as this, or as the plate.
const ROW_WIDTH: f64 = 108.0;
const HEADING_SIZE: f64 = 13.0;
const HEADING_HEIGHT: f64 = 18.0;

/// A place's name, broken into lines.
pub struct Plate {
    lines: Vec<String>,
    size: Point,
}

/// A nation's colour with a few characters on it.
#[derive(Clone)]
pub struct Counter {
    pub text: String,
    pub colour: Colour,
}

/// A place as one reader sees it.
pub struct Card<'a> {
    plate: &'a Plate,
    at: Point,
    counters: Vec<(Rect, Counter)>,
    /// The name of the land that the place is in, as it fits above the plate, and its size.
    heading: Option<(String, f64)>,
}

impl Plate {
    pub fn new(name: &str, place: usize) -> Self {
        // Where the font lacks the name's letters, its number in the Places sheet still tells it apart.
        let name = if text::is_legible(name) {
            name.to_owned()
        } else {
            format!("{} {name}", place + 1)
        };
        let lines = text::wrap(&name, NAME_SIZE, WIDEST_NAME);
        let width = lines
            .iter()
            .map(|line| text::width(line, NAME_SIZE))
            .fold(0.0, f64::max);
        Self {
            size: point(
                (width / 2.0).ceil() * 2.0 + 14.0,
                lines.len() as f64 * NAME_LINE + 6.0,
            ),
            lines,
        }
    }

    /// The space to keep free for any turn's card, with a gap in which arrows show.
    pub fn room(&self) -> Point {
        let counters = COUNTER_ROWS as f64 * (COUNTER_HEIGHT + COUNTER_GAP);
        point(
            (self.size.x + 36.0).max(ROW_WIDTH + 8.0),
            HEADING_HEIGHT + self.size.y + counters + 10.0,
        )
    }

    fn row_width(&self) -> f64 {
        self.room().x - 8.0
    }
}

impl Counter {
    pub fn size(&self) -> Point {
        point(text::width(&self.text, COUNTER_SIZE) + 8.0, COUNTER_HEIGHT)
    }

    pub fn svg(&self, frame: Rect) -> String {
        frame.svg(&format!("rx='3' fill='{}'", self.colour))
            + &*text::centred(
                &self.text,
                frame.centre(),
                COUNTER_SIZE,
                self.colour.lettering(),
            )
    }
}

impl<'a> Card<'a> {
    /// The first counters are kept if they do not all fit.
    pub fn new(plate: &'a Plate, at: Point, counters: &[Counter]) -> Self {
        let mut top = at.y + plate.size.y / 2.0 + COUNTER_GAP;
        let mut placed = Vec::new();
        for row in fitting_rows(counters, plate.row_width()) {
            let mut left = (at.x - row_width(&row) / 2.0).round();
            for counter in row {
                let frame = Rect {
                    min: point(left, top),
                    max: point(left, top) + counter.size(),
                };
                left = frame.max.x + COUNTER_GAP;
                placed.push((frame, counter));
            }
            top += COUNTER_HEIGHT + COUNTER_GAP;
        }
        Self {
            plate,
            at,
            counters: placed,
            heading: None,
        }
    }

    /// Writes a nation's name above the plate.
    pub fn head(&mut self, nation: &str) {
        let widest = self.plate.row_width();
        let name = text::clean(nation).to_uppercase();
        let fitting = HEADING_SIZE * widest / text::width(&name, HEADING_SIZE).max(1.0);
        let size = fitting.floor().clamp(10.0, HEADING_SIZE);
        self.heading = Some((text::fit(&name, size, widest), size));
    }

    /// All that an arrow must keep off.
    pub fn frames(&self) -> impl Iterator<Item = Rect> {
        let heading = (self.heading.as_ref()).map(|(name, size)| {
            Rect::centred(self.above(), point(text::width(name, *size), *size))
        });
        [self.frame()]
            .into_iter()
            .chain(heading)
            .chain(self.counters.iter().map(|(frame, _)| *frame))
    }

    pub fn plate_svg(&self, edge: Colour) -> String {
        let frame = self.frame();
        let mut svg = frame.svg(&format!("rx='6' fill='{edge}'"));
        svg += &frame.grown(-1.0).svg(&format!("rx='5' fill='{WHITE}'"));
        for (line, row) in self.plate.lines.iter().zip(0..) {
            let middle = point(
                self.at.x,
                frame.min.y + 3.0 + (f64::from(row) + 0.5) * NAME_LINE,
            );
            svg += &text::centred(line, middle, NAME_SIZE, INK);
        }
        svg
    }

    pub fn heading_svg(&self, colour: Colour) -> String {
        self.heading
            .iter()
            .map(|(name, size)| text::centred(name, self.above(), *size, colour))
            .collect()
    }

    pub fn counters_svg(&self) -> String {
        self.counters
            .iter()
            .map(|(frame, counter)| counter.svg(*frame))
            .collect()
    }

    /// Where a battle's mark goes: on the plate's left end.
    pub fn battle_frame(&self) -> Rect {
        Rect::centred(
            point(self.frame().min.x - 10.0, self.at.y),
            point(26.0, 26.0),
        )
    }

    fn above(&self) -> Point {
        point(self.at.x, self.frame().min.y - HEADING_HEIGHT / 2.0)
    }

    /// The plate's outline.
    pub fn frame(&self) -> Rect {
        Rect::centred(self.at, self.plate.size)
    }
}

/// Crossed swords on a burst.
pub fn battle_svg(at: Point) -> String {
    const BURST: &str = "M0-16 3.1-11.6 8-13.9 8.5-8.5 13.9-8 11.6-3.1 16 0 11.6 3.1 13.9 8 8.5 8.5 8 13.9 3.1 11.6 \
        0 16-3.1 11.6-8 13.9-8.5 8.5-13.9 8-11.6 3.1-16 0-11.6-3.1-13.9-8-8.5-8.5-8-13.9-3.1-11.6Z";
    const SWORDS: &str = "M-6.5-6.5 6.5 6.5M6.5-6.5-6.5 6.5M1.8 6.2 6.2 1.8M-1.8 6.2-6.2 1.8";
    format!(
        "<g transform='translate({at})' stroke='{WHITE}'><path d='{BURST}' fill='{BLOOD}'/>\
         <path d='{SWORDS}' fill='none' stroke-width='1.8' stroke-linecap='round'/></g>\n"
    )
}

/// The counters in rows. Those that do not fit become one that says how many they are.
fn fitting_rows(counters: &[Counter], width: f64) -> Vec<Vec<Counter>> {
    let showing = |shown: usize| {
        let rest = counters.len() - shown;
        let more = (rest > 0).then(|| Counter {
            text: format!("+{rest}"),
            colour: WHITE,
        });
        let mut rows: Vec<Vec<Counter>> = Vec::new();
        for counter in counters[..shown].iter().cloned().chain(more) {
            match rows.last_mut() {
                Some(row) if row_width(row) + COUNTER_GAP + counter.size().x <= width => {
                    row.push(counter)
                }
                _ => rows.push(vec![counter]),
            }
        }
        rows
    };
    (0..=counters.len().min(8))
        .rev()
        .map(showing)
        .find(|rows| rows.len() <= COUNTER_ROWS)
        .unwrap_or_default()
}

fn row_width(row: &[Counter]) -> f64 {
    row.iter()
        .map(|counter| counter.size().x + COUNTER_GAP)
        .sum::<f64>()
        - COUNTER_GAP
}
