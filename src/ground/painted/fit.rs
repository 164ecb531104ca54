//! Finding a game's places on a painted map.

use foldhash::{HashMap, HashSet};
use geo::{MapCoords, MultiPolygon};
use kurbo::Point;

use super::painting::{Painting, Pixel, on_white};
use super::regions::{Region, Regions};
use crate::ground::file::no_place_fits;
use crate::ground::{Ground, Misfit, Site, Territory, cut};
use crate::schema::{Problem, name};

const HOW_TO_POINT: &str =
    "give the X and Y of a pixel inside it, counted from the picture's top left corner";

/// A place's point, in a region.
#[derive(Clone, Copy)]
struct Claim {
    place: usize,
    at: Point,
}

impl Painting {
    /// Gives each site the regions under its points.
    pub fn fit(mut self, sites: &[Site], misfits: &mut Vec<Misfit>) -> Result<Ground, Problem> {
        let mut regions = Regions::of(&self);
        let mut claims = self.claims(&mut regions, sites, misfits)?;
        if claims.is_empty() {
            return Err(no_place_fits(
                "give each place the X and Y of a pixel inside it",
            ));
        }
        let is_coast = is_coast(&regions, &claims, sites);
        if !is_coast {
            misfits.extend(claims.iter().filter_map(|claims| gap(claims, sites)));
            misfits.extend(leak(&regions.all, &claims, sites));
        }
        claim_by_colour(&mut regions, &mut claims)?;

        let points: Vec<Point> = sites.iter().filter_map(|site| site.at).collect();
        let times = self.enlargement(&points);
        let mut territories = territories(&regions, &claims, times as f64, sites.len());
        for (territory, site) in territories.iter_mut().zip(sites) {
            let at = site.at.filter(|&at| self.pixel_at(at).is_some());
            territory.at = at.map(|at| (at.to_vec2() * times as f64).to_point());
        }
        let places: Vec<Option<usize>> = claims.iter().map(|claims| only_place(claims)).collect();
        let has_own_borders = !places.contains(&None) && !regions.lack_lines(&places);

        // The sea keeps the GM's colour, and the land is cleared for its owners'.
        for (region, claims) in regions.all.into_iter().zip(&claims) {
            if claims.iter().any(|claim| !sites[claim.place].is_sea) {
                for span in region.spans {
                    self.pixels[span].fill([0; 4]);
                }
            }
        }
        Ok(Ground {
            size: self.size() * times as f64,
            territories,
            other_land: MultiPolygon::empty(),
            picture: self.enlarged(times),
            has_own_borders,
            is_cut: is_coast,
            credit: None,
        })
    }

    /// For each region, the points that are in it.
    fn claims(
        &self,
        regions: &mut Regions,
        sites: &[Site],
        misfits: &mut Vec<Misfit>,
    ) -> Result<Vec<Vec<Claim>>, Problem> {
        let mut claims: Vec<Vec<Claim>> = vec![];
        for (place, site) in sites.iter().enumerate() {
            let no_shape = format!("{} has no shape on the map, since", site.name);
            if site.at.is_none() {
                misfits.push(Misfit::new(
                    place,
                    format!("{no_shape} it has no X and Y"),
                    HOW_TO_POINT,
                ));
            }
            let islands = more_points(&site.shape).unwrap_or_else(|| {
                let message = format!("the Shape of {} is not a list of points", site.name);
                misfits.push(Misfit::new(
                    place,
                    message,
                    "write an X and a Y for each island, as 120 340; 135 352",
                ));
                vec![]
            });
            for at in site.at.into_iter().chain(islands) {
                let pixel = self.pixel_at(at);
                if let Some(pixel) = pixel
                    && let Some(region) = regions.at(pixel, |region| !region.is_line())?
                {
                    claims.resize(regions.all.len(), vec![]);
                    claims[region].push(Claim { place, at });
                    continue;
                }
                let fault = match pixel {
                    Some(_) => "is on a line".to_owned(),
                    None => format!(
                        "is outside the picture's {} by {} pixels",
                        self.width, self.height
                    ),
                };
                let message = if Some(at) == site.at {
                    format!("{no_shape} its point {} {} {fault}", at.x, at.y)
                } else {
                    format!(
                        "the point {} {} in the Shape of {} {fault}",
                        at.x, at.y, site.name
                    )
                };
                misfits.push(Misfit::new(place, message, HOW_TO_POINT));
            }
        }
        Ok(claims)
    }

    fn pixel_at(&self, at: Point) -> Option<usize> {
        let is_inside = self.size().to_rect().contains(at);
        is_inside.then(|| at.y as usize * self.width + at.x as usize)
    }
}

/// The points in a `Shape` cell, unless it has half of one. An item that starts with a letter is only a label.
fn more_points(shape: &str) -> Option<Vec<Point>> {
    let items = name::split_list(shape).filter(|item| !item.starts_with(char::is_alphabetic));
    let numerals = items.flat_map(|item| item.split(|c: char| !c.is_ascii_digit() && c != '.'));
    let numbers: Vec<f64> = numerals
        .filter_map(|numeral| numeral.parse().ok())
        .collect();
    let (pairs, odd) = numbers.as_chunks();
    odd.is_empty()
        .then(|| pairs.iter().map(|&[x, y]| Point::new(x, y)).collect())
}

/// The place that has a region to itself, if one has.
fn only_place(claims: &[Claim]) -> Option<usize> {
    let first = claims.first()?.place;
    claims
        .iter()
        .all(|claim| claim.place == first)
        .then_some(first)
}

/// Whether the picture has a coast and no borders, so that places are meant to share its regions.
fn is_coast(regions: &Regions, claims: &[Vec<Claim>], sites: &[Site]) -> bool {
    let dwellers: Vec<usize> = claims
        .iter()
        .map(|claims| land_places(claims, sites).len())
        .collect();
    let most = dwellers.iter().copied().max().unwrap_or(0);
    if most < 2 {
        return false;
    }
    let lands = dwellers.iter().filter(|&&count| count > 0).count();
    let is_crowded = dwellers.iter().sum::<usize>() >= 5 * lands;
    // With just two places in a region, a line inside it is taken for the border between them.
    let is_border =
        |&(a, b): &(usize, usize)| dwellers[a] > 0 && dwellers[b] > 0 && (a != b || most == 2);
    is_crowded || !regions.touching().iter().any(is_border)
}

fn land_places(claims: &[Claim], sites: &[Site]) -> Vec<usize> {
    let mut places: Vec<usize> = claims.iter().map(|claim| claim.place).collect();
    places.dedup();
    places.retain(|&place| !sites[place].is_sea);
    places
}

/// Warns of a region that has several places, unless they are all seas.
fn gap(claims: &[Claim], sites: &[Site]) -> Option<Misfit> {
    let place = land_places(claims, sites)
        .pop()
        .filter(|_| only_place(claims).is_none())?;
    let mut names: Vec<&str> = claims
        .iter()
        .map(|claim| sites[claim.place].name.as_str())
        .collect();
    names.dedup();
    let message = format!(
        "{} are in one region of the map, so a border has a gap",
        name::join_some(names, 8)
    );
    Some(Misfit::new(
        place,
        message,
        "close the gap in your paint program, or mend their X and Y",
    ))
}

/// Warns of a place on land whose region is so much the largest that it must be the sea.
fn leak(regions: &[Region], claims: &[Vec<Claim>], sites: &[Site]) -> Option<Misfit> {
    let largest = (0..regions.len()).max_by_key(|&region| regions[region].area)?;
    let place = only_place(&claims[largest]).filter(|&place| !sites[place].is_sea)?;
    let all: usize = regions.iter().map(|region| region.area).sum();
    let others = all - regions[largest].area;
    let is_vast =
        regions.len() > 2 && regions[largest].area > others.max(20 * others / (regions.len() - 1));
    let message = format!(
        "the region of {} is larger than all the others together",
        sites[place].name
    );
    let help = "if its point is in the sea, mend its X and Y; if its coast has a gap, close it; if it is a sea, say so under Sea";
    is_vast.then(|| Misfit::new(place, message, help))
}

/// On a map with a colour for each province, gives each place all the other regions of its colour.
fn claim_by_colour(regions: &mut Regions, claims: &mut Vec<Vec<Claim>>) -> Result<(), Problem> {
    let mut by_colour: HashMap<Pixel, Vec<Claim>> = HashMap::default();
    for (region, claims) in regions.all.iter().zip(&*claims) {
        by_colour.entry(region.colour).or_default().extend(claims);
    }
    let places: HashSet<usize> = claims.iter().flatten().map(|claim| claim.place).collect();
    let plain: HashSet<Pixel> = regions
        .all
        .iter()
        .filter(|region| !region.is_coloured())
        .map(|region| region.colour)
        .collect();
    by_colour.retain(|colour, claims| only_place(claims).is_some() && !plain.contains(colour));
    if by_colour.len() < 2 || by_colour.len() * 3 < places.len() * 2 {
        return Ok(());
    }
    regions.find_more(&by_colour)?;
    for region in &regions.all[claims.len()..] {
        claims.push(by_colour[&region.colour][..1].to_vec());
    }
    Ok(())
}

/// Each place's outline, enlarged so many `times`.
fn territories(
    regions: &Regions,
    claims: &[Vec<Claim>],
    times: f64,
    places: usize,
) -> Vec<Territory> {
    let mut territories = vec![Territory::nowhere(); places];
    for (region, claims) in claims.iter().enumerate() {
        let land = MultiPolygon::from(regions.outline(region).map_coords(|at| at * times));
        let shares = if only_place(claims).is_some() {
            vec![land]
        } else {
            let points: Vec<Point> = claims
                .iter()
                .map(|claim| (claim.at.to_vec2() * times).to_point())
                .collect();
            cut::share_out(&land, &points, &mut MultiPolygon::empty())
        };
        for (claim, share) in claims.iter().zip(shares) {
            let territory = &mut territories[claim.place];
            territory.outline.0.extend(share);
            territory.bare_colour = pale_grey(regions.all[region].colour);
        }
    }
    territories
}

/// A colour, if nobody would take it for a nation's.
fn pale_grey(pixel: Pixel) -> Option<[u8; 3]> {
    let colour = on_white(pixel);
    let least = *colour.iter().min()?;
    colour
        .iter()
        .all(|&part| least > 150 && part - least < 45)
        .then_some(colour)
}
