//! Finding every place of a painted map, for a new game.

use foldhash::{HashMap, HashSet};
use geo::MultiPolygon;
use kurbo::Point;

use super::painting::{Painting, Pixel, on_white};
use super::regions::{Region, Regions};
use crate::ground::file::check_count;
use crate::ground::{FoundPlace, Ground, Survey, Territory, outline};
use crate::schema::Problem;

/// A region of fewer pixels is a speck.
const LEAST_AREA: usize = 40;
/// No letter, and no hole in one, has more.
const LARGEST_LETTER: usize = 400;

impl Painting {
    /// Numbers the regions from the top down, but for the sea around them.
    pub fn survey(self) -> Result<Survey, Problem> {
        let mut regions = Regions::of(&self);
        for pixel in 0..self.pixels.len() {
            regions.at(pixel, |region| {
                region.area >= LEAST_AREA && !region.is_line()
            })?;
        }
        let mut touching = regions.touching();
        touching.retain(|(a, b)| a != b);
        let groups = self.regions_by_place(&regions.all, &touching);
        check_count(groups.len())?;
        if groups.is_empty() {
            let help =
                "paint each place in one flat colour, with a line round it or a colour of its own";
            return Err(Problem::error("it has no regions").help(help));
        }

        let mut survey = Survey::default();
        let mut places = vec![None; regions.all.len()];
        for (place, group) in groups.iter().enumerate() {
            for &region in group {
                places[region] = Some(place);
            }
            survey.places.push(FoundPlace {
                name: format!("Region {}", place + 1).into(),
                at: self.point_in(group, &regions),
                owner: None,
            });
        }
        survey.borders = touching
            .iter()
            .filter_map(|&(a, b)| places[a].zip(places[b]))
            .collect();
        drop(regions);
        survey.to_number = Some(self.ground_to_number(&survey.places));
        Ok(survey)
    }

    /// The regions of each place: one, or where each place has its own colour, all those of that colour.
    fn regions_by_place(&self, regions: &[Region], touching: &[(usize, usize)]) -> Vec<Vec<usize>> {
        let colours: HashSet<Pixel> = regions.iter().map(|region| region.colour).collect();
        let neighbours_differ = touching
            .iter()
            .all(|&(a, b)| regions[a].colour != regions[b].colour);
        let is_by_colour =
            neighbours_differ && (colours.len() > 12 || colours.len() * 2 > regions.len());

        let sea = self.sea(regions);
        let lakes = sea
            .map(|sea| regions[sea].colour)
            .filter(|&colour| is_blue(colour));
        let lettering = lettering(regions, touching);
        let mut groups: Vec<Vec<usize>> = vec![];
        let mut by_colour: HashMap<Pixel, usize> = HashMap::default();
        for (index, region) in regions.iter().enumerate() {
            if Some(index) == sea || Some(region.colour) == lakes || lettering[index] {
                continue;
            }
            match by_colour.get(&region.colour) {
                Some(&group) if is_by_colour && region.is_coloured() => groups[group].push(index),
                _ => {
                    by_colour.insert(region.colour, groups.len());
                    groups.push(vec![index]);
                }
            }
        }
        groups
    }

    /// The region that lies around the others, or that is blue and much the largest.
    fn sea(&self, regions: &[Region]) -> Option<usize> {
        if regions.len() < 2 {
            return None;
        }
        let mut by_area: Vec<usize> = (0..regions.len()).collect();
        by_area.sort_by_key(|&region| regions[region].area);
        let usual_area = regions[by_area[(regions.len() - 1) / 2]].area;
        let largest = by_area
            .pop()
            .filter(|&region| regions[region].area > 2 * usual_area);
        let rim = 2 * (self.width + self.height);
        let around = regions
            .iter()
            .position(|region| self.length_on_rim(region) * 10 > rim * 8);
        around.or(largest.filter(|&region| is_blue(regions[region].colour)))
    }

    /// How much of the picture's rim a region takes up.
    fn length_on_rim(&self, region: &Region) -> usize {
        let mut length = 0;
        for span in &region.spans {
            length +=
                usize::from(span.start % self.width == 0) + usize::from(span.end % self.width == 0);
            if span.start < self.width || span.start >= self.pixels.len() - self.width {
                length += span.len();
            }
        }
        length
    }

    /// A pixel well inside the largest of some regions.
    fn point_in(&self, group: &[usize], regions: &Regions) -> Point {
        let largest = group
            .iter()
            .copied()
            .max_by_key(|&region| regions.all[region].area)
            .unwrap_or(0);
        let spans = &regions.all[largest].spans;
        let middle = outline::middle(&regions.outline(largest).into());
        let pixel = middle.map(|at| at.y as usize * self.width + at.x as usize);
        let inside = pixel.filter(|pixel| spans.iter().any(|span| span.contains(pixel)));
        let pixel = inside.unwrap_or(spans[0].start);
        Point::new((pixel % self.width) as f64, (pixel / self.width) as f64)
    }

    /// The picture as it is, with a point for each place.
    fn ground_to_number(self, places: &[FoundPlace]) -> Ground {
        // Numbers need half the room that names do.
        let spread_out: Vec<Point> = places
            .iter()
            .map(|place| (place.at.to_vec2() * 2.0).to_point())
            .collect();
        let times = self.enlargement(&spread_out);
        let territories = places.iter().map(|place| Territory {
            at: Some((place.at.to_vec2() * times as f64).to_point()),
            ..Territory::nowhere()
        });
        Ground {
            size: self.size() * times as f64,
            territories: territories.collect(),
            other_land: MultiPolygon::empty(),
            picture: self.enlarged(times),
            has_own_borders: true,
            is_cut: false,
            credit: None,
        }
    }
}

/// For each region, whether it is a small thing within just one other: a dark letter, or the hole in one.
fn lettering(regions: &[Region], touching: &[(usize, usize)]) -> Vec<bool> {
    let mut neighbours = vec![vec![]; regions.len()];
    for &(a, b) in touching {
        neighbours[a].push(&regions[b]);
        neighbours[b].push(&regions[a]);
    }
    let is_lettering = |(region, neighbours): (&Region, Vec<&Region>)| {
        let is_small = |around: &Region| region.area < LARGEST_LETTER.min(around.area / 20);
        matches!(neighbours[..], [around] if is_small(around) && (region.is_dark() || region.colour == around.colour))
    };
    regions.iter().zip(neighbours).map(is_lettering).collect()
}

fn is_blue(pixel: Pixel) -> bool {
    let [red, green, blue] = on_white(pixel).map(u32::from);
    blue > red + 20 && blue + 10 > green
}
