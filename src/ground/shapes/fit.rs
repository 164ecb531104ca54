//! Finding a game's places on a map of shapes.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;
use geo::MultiPolygon;
use kurbo::{Point, Rect};

use super::Shapes;
use super::crop::{self, Crop};
use crate::ground::file::no_place_fits;
use crate::ground::{Ground, Misfit, Site, Territory, cut, outline, plain};
use crate::schema::{Problem, Text, name};

const HOW_TO_NAME: &str = "write the name or id that the map has for it under Shape";
/// Outlines are kept this far past the picture's edge, so that no border shows along it.
const OVERHANG: f64 = 40.0;

/// The places that have each list of parts. Where there are several, it is cut among them.
type Holders = BTreeMap<Vec<usize>, Vec<usize>>;

impl Shapes {
    /// Gives each site the shape of its name. If few have one, each takes the land under its point.
    pub fn fit(&self, sites: &[Site], misfits: &mut Vec<Misfit>) -> Result<Ground, Problem> {
        let mut holders = self.holders(sites, misfits);
        self.drop_doubtful_sharers(&mut holders, sites, misfits);
        let lands: Vec<(MultiPolygon, &[usize])> = holders
            .iter()
            .map(|(parts, places)| (self.outline(parts), &places[..]))
            .collect();
        let points = points(&lands, sites);
        let wanted = wanted(&lands, &points, sites).ok_or_else(|| {
            no_place_fits(
                "give each place the name that the map has for it, or write that under Shape",
            )
        })?;
        let shown: Vec<Point> = points
            .iter()
            .flatten()
            .copied()
            .filter(|&at| wanted.inset(1e-9).contains(at))
            .collect();
        let Crop { size, to_pixels } = self.crop(wanted, &shown);

        let mut ground = Ground {
            size,
            territories: vec![Territory::nowhere(); sites.len()],
            other_land: MultiPolygon::empty(),
            picture: None,
            has_own_borders: false,
            is_cut: lands.iter().any(|(_, places)| places.len() > 1),
            credit: self.credit,
        };
        for (territory, at) in ground.territories.iter_mut().zip(points) {
            territory.at = at
                .map(|at| to_pixels * at)
                .filter(|&at| size.to_rect().contains(at));
        }
        if ground.is_cut {
            nudge_apart(&mut ground.territories);
        }
        let kept = size.to_rect().inset(OVERHANG);
        for (land, places) in &lands {
            hand_out(
                outline::in_pixels(land, to_pixels, kept),
                places,
                &mut ground,
            );
        }

        let is_land = |places: &[usize]| places.iter().any(|&place| !sites[place].is_sea);
        if let Some(svg) = &self.svg {
            let filled = holders
                .iter()
                .filter(|(_, places)| is_land(places))
                .flat_map(|(parts, _)| parts.clone());
            ground.picture = Some(
                svg.with_holes(&Vec::from_iter(filled), to_pixels, size)?
                    .into(),
            );
        } else {
            let held: BTreeSet<&usize> = holders.keys().flatten().collect();
            for part in (0..self.parts.len()).filter(|part| !held.contains(part)) {
                ground
                    .other_land
                    .0
                    .extend(outline::in_pixels(&self.parts[part], to_pixels, kept));
            }
        }
        Ok(ground)
    }

    /// Whether the file holds or links to pictures, which are left out.
    pub fn has_images(&self) -> bool {
        self.svg.as_ref().is_some_and(|svg| svg.has_images)
    }

    fn holders(&self, sites: &[Site], misfits: &mut Vec<Misfit>) -> Holders {
        let index = self.index();
        let by_name: Vec<Result<Vec<usize>, &str>> =
            sites.iter().map(|site| parts_named(site, &index)).collect();
        let on_land = || (0..sites.len()).filter(|&place| !sites[place].is_sea);
        let is_coast =
            2 * on_land().filter(|&place| by_name[place].is_ok()).count() < on_land().count();
        let land = if is_coast { self.land_frames() } else { vec![] };

        let mut holders = Holders::new();
        for (place, (site, named)) in sites.iter().zip(by_name).enumerate() {
            let goes_by_point = is_coast && site.shape.is_empty();
            let parts = match named {
                Ok(parts) => Ok(parts),
                // A sea needs no shape, only somewhere for its name and its ships.
                Err(_) if site.is_sea && site.shape.is_empty() && site.at.is_some() => continue,
                Err(_) if goes_by_point && site.at.is_some() => {
                    self.part_under(site, &land).map(|part| vec![part])
                }
                Err(missing) => Err(self.no_such_name(site, missing, misfits.len())),
            };
            match parts {
                Ok(parts) => holders.entry(parts).or_default().push(place),
                Err(problem) => misfits.push(Misfit { place, problem }),
            }
        }
        holders
    }

    /// The parts of each name. A shape's own name outranks another's code, and exact letters outrank loose ones.
    fn index(&self) -> PartsByName {
        let mut index = PartsByName::default();
        let most_names = self
            .named
            .iter()
            .map(|shape| shape.names.len())
            .max()
            .unwrap_or(0);
        for rank in 0..most_names {
            let mut found = PartsByName::default();
            for shape in &self.named {
                for form in shape
                    .names
                    .get(rank)
                    .into_iter()
                    .flat_map(|name| forms(name))
                {
                    found.entry(form).or_default().extend(&shape.parts);
                }
            }
            for (form, parts) in found {
                index.entry(form).or_insert(parts);
            }
        }
        index
    }

    fn no_such_name(&self, site: &Site, missing: &str, earlier_misfits: usize) -> Problem {
        let message = format!(
            "{} has no shape on the map, since none is called \"{missing}\"",
            site.name
        );
        // A hint looks through every name, so only the first few places get one.
        let names = self
            .named
            .iter()
            .flat_map(|shape| &shape.names)
            .map(Text::as_str);
        let nearest = name::nearest(missing, names.filter(|_| earlier_misfits < 50));
        Problem::warning(message).help(match nearest {
            Some(nearest) => format!("if it is \"{nearest}\", write that under Shape"),
            None => HOW_TO_NAME.into(),
        })
    }

    /// Each part that may be land, with its frame. What is behind the whole of an SVG is its sea.
    pub(super) fn land_frames(&self) -> Vec<(usize, Rect)> {
        let frames = self
            .parts
            .iter()
            .enumerate()
            .filter_map(|(part, outline)| Some((part, frame_of(outline)?)));
        let mut frames: Vec<(usize, Rect)> = frames.collect();
        if let Some(svg) = self.svg.as_ref().filter(|_| frames.len() > 1) {
            frames.retain(|(_, frame)| frame.intersect(svg.view).area() < 0.97 * svg.view.area());
        }
        frames
    }

    /// The largest part under a site's point. A port may lie a little off a simplified coast.
    fn part_under(&self, site: &Site, land: &[(usize, Rect)]) -> Result<usize, Problem> {
        let at = site.at.unwrap_or(Point::ZERO);
        let mut near = vec![];
        for &(part, frame) in land {
            let slack = frame.size().max_side() / 40.0;
            if frame.inset(slack).contains(at) {
                let distances = self.parts[part]
                    .iter()
                    .map(|polygon| outline::distance(polygon, at));
                let distance = distances.fold(f64::MAX, f64::min);
                near.extend((distance <= slack).then_some((distance, -frame.area(), part)));
            }
        }
        let nearest = near
            .into_iter()
            .min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        nearest.map(|(.., part)| part).ok_or_else(|| {
            let message = format!(
                "{} has no shape on the map, since its point {} {} is not on land",
                site.name, at.x, at.y
            );
            Problem::warning(message).help(format!("mend its X and Y, or {HOW_TO_NAME}"))
        })
    }

    /// A shape can be cut only among places that have points in it. If one that names it has none, the first keeps it.
    fn drop_doubtful_sharers(
        &self,
        holders: &mut Holders,
        sites: &[Site],
        misfits: &mut Vec<Misfit>,
    ) {
        for (parts, places) in holders.iter_mut().filter(|(_, places)| places.len() > 1) {
            let frame = frame_of(&self.outline(parts)).unwrap_or(Rect::ZERO);
            let near = frame.inset(frame.size().max_side() / 40.0);
            if places
                .iter()
                .all(|&place| sites[place].at.is_some_and(|at| near.contains(at)))
            {
                continue;
            }
            let names = name::join_some(places.iter().map(|&place| &sites[place].name), 8);
            let help = "give each its own Shape; or to cut it among them, give each an X and a Y inside it";
            misfits.push(Misfit::new(
                places[1],
                format!("{names} have one shape on the map"),
                help,
            ));
            places.truncate(1);
        }
    }
}

/// Under each form of each name, the parts that have it.
type PartsByName = HashMap<(bool, Text), BTreeSet<usize>>;

/// A name as it is spelt, and then without its accents and punctuation.
fn forms(name: &str) -> [(bool, Text); 2] {
    [
        (true, name::spelling(name)),
        (false, name::bare(&name::key(name))),
    ]
}

/// The parts that a site's `Shape` cell lists, or else those of its name. Fails with a name that the map lacks.
fn parts_named<'a>(site: &'a Site, index: &PartsByName) -> Result<Vec<usize>, &'a str> {
    let find = |name: &str| forms(name).iter().find_map(|form| index.get(form));
    let names = match site.shape.as_str() {
        "" => vec![site.name.as_str()],
        whole if find(whole).is_some() => vec![whole],
        list => name::split_names(list, &|name| find(name).is_some()),
    };
    let mut parts: BTreeSet<usize> = BTreeSet::new();
    for name in names {
        parts.extend(find(name).ok_or(name)?);
    }
    Some(Vec::from_iter(parts))
        .filter(|parts| !parts.is_empty())
        .ok_or(&site.shape)
}

/// Where each site's name goes: at its `X` and `Y`, unless it has a shape to itself and they are outside that.
fn points(lands: &[(MultiPolygon, &[usize])], sites: &[Site]) -> Vec<Option<Point>> {
    let mut points: Vec<Option<Point>> = sites.iter().map(|site| site.at).collect();
    for (land, places) in lands {
        if let [only] = **places {
            let slack = frame_of(land).map_or(0.0, |frame| frame.size().min_side() / 40.0);
            let is_on_it = |at: &Point| {
                land.iter()
                    .any(|polygon| outline::distance(polygon, *at) <= slack)
            };
            points[only] = points[only]
                .filter(is_on_it)
                .or_else(|| outline::middle(land));
        }
    }
    points
}

/// The rectangle that shows every place that has a shape, and the seas near them.
fn wanted(
    lands: &[(MultiPolygon, &[usize])],
    points: &[Option<Point>],
    sites: &[Site],
) -> Option<Rect> {
    let is_cut = lands.iter().any(|(_, places)| places.len() > 1);
    let mut wanted = lands
        .iter()
        .filter_map(|(land, _)| {
            if is_cut {
                frame_of(land)
            } else {
                crop::homeland(land)
            }
        })
        .reduce(|all, one| all.union(one))?;
    let held: Vec<Point> = lands
        .iter()
        .flat_map(|(_, places)| *places)
        .filter_map(|&place| points[place])
        .collect();
    if is_cut {
        wanted = crop::surroundings(wanted, &held);
    }
    let near = wanted.inset(wanted.size().max_side());
    let seas = sites
        .iter()
        .filter(|site| site.is_sea)
        .filter_map(|site| site.at);
    let shown = seas.filter(|&at| near.contains(at)).chain(held);
    Some(shown.fold(wanted, |all, at| all.union_pt(at)))
}

/// Borders that are our own can make room for crowded names.
fn nudge_apart(territories: &mut [Territory]) {
    let mut points: Vec<Point> = territories
        .iter()
        .filter_map(|territory| territory.at)
        .collect();
    plain::nudge_apart(&mut points);
    for (at, nudged) in territories
        .iter_mut()
        .filter_map(|territory| territory.at.as_mut())
        .zip(points)
    {
        *at = nudged;
    }
}

/// Gives a land to its one place, or cuts it among several.
fn hand_out(land: MultiPolygon, places: &[usize], ground: &mut Ground) {
    let shares = if places.len() == 1 {
        vec![land]
    } else {
        let points = places
            .iter()
            .map(|&place| ground.territories[place].at.unwrap_or(Point::ZERO));
        cut::share_out(&land, &Vec::from_iter(points), &mut ground.other_land)
    };
    for (&place, share) in places.iter().zip(shares) {
        ground.territories[place].outline = share;
    }
}

fn frame_of(outline: &MultiPolygon) -> Option<Rect> {
    outline
        .iter()
        .map(outline::frame)
        .reduce(|all, one| all.union(one))
}
