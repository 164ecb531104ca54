//! The regions of a painting, as a paint bucket would fill them: their outlines, and which of them touch.

use std::collections::BTreeMap;
use std::ops::Range;

use foldhash::{HashMap, HashSet};
use geo::{Coord, LineString, Polygon};

use super::painting::{Painting, Pixel, on_white};
use crate::schema::Problem;

/// The most pixels' sides that all the regions' edges may have. A real map of 8192 by 4096 has a tenth of it.
const MOST_EDGE: usize = 20_000_000;
const MOST_REGIONS: usize = 200_000;
/// Regions that face each other along fewer pixels than this meet only at a corner.
const SHORTEST_BORDER: usize = 4;

/// In `labels`, a pixel that has not been filled, and one whose region was not kept.
const UNFILLED: u32 = 0;
const DROPPED: u32 = u32::MAX;

/// The regions that have been found so far.
pub struct Regions<'a> {
    painting: &'a Painting,
    /// For each pixel, its region's index plus 1.
    labels: Vec<u32>,
    pub all: Vec<Region>,
    edge: usize,
}

/// Pixels of one colour that join side to side.
pub struct Region {
    pub colour: Pixel,
    pub area: usize,
    /// The length of its edges, with those of its holes.
    edge: usize,
    /// Its runs of pixels within a row, as indices in the painting.
    pub spans: Vec<Range<usize>>,
}

impl Region {
    /// Whether it is a border, a river or a letter, and so cannot be a place.
    pub fn is_line(&self) -> bool {
        let thickness = 2.0 * self.area as f64 / self.edge as f64;
        let is_long = self.edge * self.edge > 60 * self.area;
        if self.is_dark() {
            thickness < if is_long { 10.0 } else { 2.0 }
        } else {
            is_long && thickness < 3.5
        }
    }

    /// Whether it has a colour that may stand for one place. Black and white are those of lines and paper.
    pub fn is_coloured(&self) -> bool {
        self.colour != [0, 0, 0, 255] && on_white(self.colour) != [255; 3]
    }

    pub fn is_dark(&self) -> bool {
        on_white(self.colour).iter().all(|&part| part < 110)
    }
}

impl<'a> Regions<'a> {
    pub fn of(painting: &'a Painting) -> Self {
        Self {
            painting,
            labels: vec![UNFILLED; painting.pixels.len()],
            all: vec![],
            edge: 0,
        }
    }

    /// The index of the region that has this pixel. A new region is kept only if it `is_wanted`.
    pub fn at(
        &mut self,
        pixel: usize,
        is_wanted: impl Fn(&Region) -> bool,
    ) -> Result<Option<usize>, Problem> {
        if self.labels[pixel] == UNFILLED {
            let region = self.fill(pixel);
            if is_wanted(&region) {
                self.edge += region.edge;
                self.all.push(region);
            } else {
                for span in region.spans {
                    self.labels[span].fill(DROPPED);
                }
            }
            if self.edge > MOST_EDGE || self.all.len() > MOST_REGIONS {
                let help = "paint each place in one flat colour, with no texture or dithering";
                return Err(Problem::error("it is too speckled").help(help));
            }
        }
        Ok(self.region_of(pixel))
    }

    /// Finds all the other regions that have one of these colours.
    pub fn find_more<T>(&mut self, colours: &HashMap<Pixel, T>) -> Result<(), Problem> {
        let mut start = 0;
        for run in self.painting.pixels.chunk_by(|a, b| a == b) {
            if colours.contains_key(&run[0]) {
                self.at(start, |_| true)?;
            }
            start += run.len();
        }
        Ok(())
    }

    fn region_of(&self, pixel: usize) -> Option<usize> {
        let label = self.labels[pixel];
        (label != UNFILLED && label != DROPPED).then(|| label as usize - 1)
    }

    /// Labels the pixels that are joined to `seed`, as those of the next region.
    fn fill(&mut self, seed: usize) -> Region {
        let Painting { width, pixels, .. } = self.painting;
        let colour = pixels[seed];
        let label = self.all.len() as u32 + 1;
        let mut region = Region {
            colour,
            area: 0,
            edge: 0,
            spans: vec![],
        };
        let mut seeds = vec![seed];
        while let Some(seed) = seeds.pop() {
            if self.labels[seed] != UNFILLED {
                continue;
            }
            let row = seed - seed % width;
            let left = pixels[row..seed]
                .iter()
                .rev()
                .take_while(|&&pixel| pixel == colour)
                .count();
            let right = pixels[seed..row + width]
                .iter()
                .take_while(|&&pixel| pixel == colour)
                .count();
            let span = seed - left..seed + right;
            self.labels[span.clone()].fill(label);
            region.area += span.len();
            region.edge += 2 + 2 * span.len();

            // Where the rows above and below go on in the same colour, there is more to fill and no edge.
            let below = Some(span.start + width).filter(|&start| start < pixels.len());
            for mut start in [span.start.checked_sub(*width), below]
                .into_iter()
                .flatten()
            {
                for run in pixels[start..start + span.len()].chunk_by(|a, b| a == b) {
                    if run[0] == colour {
                        seeds.push(start);
                        region.edge -= run.len();
                    }
                    start += run.len();
                }
            }
            region.spans.push(span);
        }
        region.spans.sort_unstable_by_key(|span| span.start);
        region
    }

    /// A region's outline, along the sides of its pixels.
    pub fn outline(&self, region: usize) -> Polygon {
        let mut passed = HashSet::default();
        let mut rings = vec![];
        // Every ring passes the left end of some span, and the outer one passes that of the first.
        for span in &self.all[region].spans {
            let start = (
                (span.start % self.painting.width) as i32,
                (span.start / self.painting.width) as i32,
            );
            if !passed.contains(&start) {
                rings.push(self.trace(region, start, &mut passed));
            }
        }
        let outer = rings.remove(0);
        Polygon::new(outer, rings)
    }

    /// Follows an edge from the top left corner of a pixel, with the region on the right hand. Notes each pixel
    /// whose left side is `passed`.
    fn trace(
        &self,
        region: usize,
        start: (i32, i32),
        passed: &mut HashSet<(i32, i32)>,
    ) -> LineString {
        const UP: (i32, i32) = (0, -1);
        let mut corners = vec![];
        let (mut x, mut y) = start;
        let mut heading = UP;
        loop {
            let right = (-heading.1, heading.0);
            let left = (heading.1, -heading.0);
            let [is_in_left, is_in_right] = [left, right].map(|side| {
                self.has(
                    region,
                    x + (heading.0 + side.0 - 1) / 2,
                    y + (heading.1 + side.1 - 1) / 2,
                )
            });
            if is_in_left || !is_in_right {
                heading = if is_in_right { left } else { right };
                corners.push(Coord::from((f64::from(x), f64::from(y))));
            }
            x += heading.0;
            y += heading.1;
            if heading == UP {
                passed.insert((x, y));
                if (x, y) == start {
                    return corners.into();
                }
            }
        }
    }

    fn has(&self, region: usize, x: i32, y: i32) -> bool {
        let Painting { width, height, .. } = *self.painting;
        let is_inside = (0..width as i32).contains(&x) && (0..height as i32).contains(&y);
        is_inside && self.region_of(y as usize * width + x as usize) == Some(region)
    }

    /// The pairs of regions that touch, or have only a line between them. One with a line in it touches itself.
    pub fn touching(&self) -> Vec<(usize, usize)> {
        let Painting { width, height, .. } = *self.painting;
        let widest_line = (width.max(height) / 600).max(7);
        let mut contacts: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        // The last region that was met in each column, and then in the row; and how far along that was.
        let mut last_met: Vec<Option<(usize, usize)>> = vec![None; width + 1];
        for y in 0..height {
            last_met[width] = None;
            for x in 0..width {
                let Some(region) = self.region_of(y * width + x) else {
                    continue;
                };
                for (line, along) in [(x, y), (width, x)] {
                    if let Some((other, other_along)) = last_met[line].replace((region, along))
                        && along - other_along <= widest_line + 1
                        && (other != region || along - other_along > 1)
                    {
                        *contacts
                            .entry((region.min(other), region.max(other)))
                            .or_default() += 1;
                    }
                }
            }
        }
        contacts.retain(|_, &mut length| length >= SHORTEST_BORDER);
        contacts.into_keys().collect()
    }

    /// Whether two of these regions touch with no line between them. `places` gives each region's place.
    pub fn lack_lines(&self, places: &[Option<usize>]) -> bool {
        let mut spans = self
            .all
            .iter()
            .zip(places)
            .flat_map(|(region, &place)| region.spans.iter().map(move |span| (span, place)));
        let width = self.painting.width;
        spans.any(|(span, place)| {
            let beside = Some(span.end).filter(|end| end % width > 0);
            let mut others = [beside, span.start.checked_sub(width)]
                .into_iter()
                .flatten();
            others.any(|pixel| {
                self.region_of(pixel)
                    .is_some_and(|other| places[other] != place)
            })
        })
    }
}
