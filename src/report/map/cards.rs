//! What stands at a place: its name on a plate, a counter for each nation's force, and a battle's mark.

use kurbo::{Point, Rect, Size};

use super::colour::{BLOOD, Colour, INK, WHITE};
use super::{svg, text};

const NAME_SIZE: f64 = 14.0;
const NAME_LINE: f64 = 16.0;
const WIDEST_NAME: f64 = 124.0;
const COUNTER_SIZE: f64 = 12.0;
const COUNTER_HEIGHT: f64 = 18.0;
const COUNTER_GAP: f64 = 2.0;
const COUNTER_ROWS: usize = 2;
const MOST_COUNTERS: usize = 8;
/// A row of counters may be as wide as this, or as the plate.
const ROW_WIDTH: f64 = 108.0;
const HEADING_SIZE: f64 = 13.0;
const HEADING_HEIGHT: f64 = 18.0;

/// A place's name, broken into lines.
pub struct Plate {
    lines: Vec<String>,
    size: Size,
}

/// A patch of a nation's colour with a few characters on it.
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
    /// The name of the nation that holds the place, cut to fit above the plate, and its font size.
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
        // An even width keeps the plate's edges on whole pixels.
        let width = (text::widest(&lines, NAME_SIZE) / 2.0).ceil() * 2.0;
        let height = lines.len() as f64 * NAME_LINE;
        Self {
            lines,
            size: Size::new(width + 14.0, height + 6.0),
        }
    }

    /// The space to keep free for any turn's card, with a gap in which arrows show.
    pub fn room(&self) -> Size {
        let counters = COUNTER_ROWS as f64 * (COUNTER_HEIGHT + COUNTER_GAP);
        let width = (self.size.width + 36.0).max(ROW_WIDTH + 8.0);
        Size::new(width, HEADING_HEIGHT + self.size.height + counters + 10.0)
    }

    fn row_width(&self) -> f64 {
        self.room().width - 8.0
    }
}

impl Counter {
    pub fn size(&self) -> Size {
        Size::new(text::width(&self.text, COUNTER_SIZE) + 8.0, COUNTER_HEIGHT)
    }

    pub fn svg(&self, frame: Rect) -> String {
        let patch = svg::rect(frame, &format!("rx='3' fill='{}'", self.colour));
        patch
            + &*text::centred(
                &self.text,
                frame.center(),
                COUNTER_SIZE,
                self.colour.lettering(),
            )
    }
}

impl<'a> Card<'a> {
    /// Sets the counters under the plate. The first are kept if they do not all fit.
    pub fn new(plate: &'a Plate, at: Point, counters: &[Counter]) -> Self {
        let mut top = at.y + plate.size.height / 2.0 + COUNTER_GAP;
        let mut placed = Vec::new();
        for row in fitting_rows(counters, plate.row_width()) {
            let mut left = (at.x - row_width(&row) / 2.0).round();
            for counter in row {
                let frame = Rect::from_origin_size((left, top), counter.size());
                left = frame.x1 + COUNTER_GAP;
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
    pub fn set_heading(&mut self, nation: &str) {
        let widest = self.plate.row_width();
        let name = text::clean(nation).to_uppercase();
        let fitting = HEADING_SIZE * widest / text::width(&name, HEADING_SIZE).max(1.0);
        let size = fitting.floor().clamp(10.0, HEADING_SIZE);
        self.heading = Some((text::fit(&name, size, widest), size));
    }

    /// The plate, the heading and the counters, which an arrow must keep off.
    pub fn frames(&self) -> Vec<Rect> {
        let mut frames = vec![self.frame()];
        if let Some((name, size)) = &self.heading {
            frames.push(Rect::from_center_size(
                self.heading_middle(),
                (text::width(name, *size), *size),
            ));
        }
        frames.extend(self.counters.iter().map(|(frame, _)| *frame));
        frames
    }

    pub fn plate_svg(&self, edge: Colour) -> String {
        let frame = self.frame();
        let mut out = svg::rect(frame, &format!("rx='6' fill='{edge}'"));
        out += &svg::rect(frame.inset(-1.0), &format!("rx='5' fill='{WHITE}'"));
        for (line, row) in self.plate.lines.iter().zip(0..) {
            let y = frame.y0 + 3.0 + (f64::from(row) + 0.5) * NAME_LINE;
            out += &text::centred(line, Point::new(self.at.x, y), NAME_SIZE, INK);
        }
        out
    }

    pub fn heading_svg(&self, colour: Colour) -> String {
        match &self.heading {
            Some((name, size)) => text::centred(name, self.heading_middle(), *size, colour),
            None => String::new(),
        }
    }

    pub fn counters_svg(&self) -> String {
        self.counters
            .iter()
            .map(|(frame, counter)| counter.svg(*frame))
            .collect()
    }

    /// Where a battle's mark goes: on the plate's left end.
    pub fn battle_frame(&self) -> Rect {
        Rect::from_center_size((self.frame().x0 - 10.0, self.at.y), (26.0, 26.0))
    }

    fn heading_middle(&self) -> Point {
        Point::new(self.at.x, self.frame().y0 - HEADING_HEIGHT / 2.0)
    }

    /// The plate's outline.
    pub fn frame(&self) -> Rect {
        Rect::from_center_size(self.at, self.plate.size)
    }
}

/// Crossed swords on a burst.
pub fn battle_svg(at: Point) -> String {
    const BURST: &str = "M0-16 3.1-11.6 8-13.9 8.5-8.5 13.9-8 11.6-3.1 16 0 11.6 3.1 13.9 8 8.5 8.5 8 13.9 3.1 11.6 \
        0 16-3.1 11.6-8 13.9-8.5 8.5-13.9 8-11.6 3.1-16 0-11.6-3.1-13.9-8-8.5-8.5-8-13.9-3.1-11.6Z";
    const SWORDS: &str = "M-6.5-6.5 6.5 6.5M6.5-6.5-6.5 6.5M1.8 6.2 6.2 1.8M-1.8 6.2-6.2 1.8";
    let at = svg::point(at);
    format!(
        "<g transform='translate({at})' stroke='{WHITE}'><path d='{BURST}' fill='{BLOOD}'/>\
         <path d='{SWORDS}' fill='none' stroke-width='1.8' stroke-linecap='round'/></g>\n"
    )
}

/// As many counters as fit, in rows.
fn fitting_rows(counters: &[Counter], width: f64) -> Vec<Vec<Counter>> {
    let mut shown = counters.len().min(MOST_COUNTERS);
    loop {
        let rows = in_rows(counters, shown, width);
        if rows.len() <= COUNTER_ROWS || shown == 0 {
            return rows;
        }
        shown -= 1;
    }
}

/// The first so many counters in rows, and one more that says how many are left out.
fn in_rows(counters: &[Counter], shown: usize, width: f64) -> Vec<Vec<Counter>> {
    let left_out = counters.len() - shown;
    let more = (left_out > 0).then(|| Counter {
        text: format!("+{left_out}"),
        colour: WHITE,
    });
    let mut rows: Vec<Vec<Counter>> = Vec::new();
    for counter in counters[..shown].iter().cloned().chain(more) {
        match rows.last_mut() {
            Some(row) if row_width(row) + COUNTER_GAP + counter.size().width <= width => {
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
