//! Drawing the map for one reader, layer by layer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use kurbo::{Point, Rect, Size};

use super::arrows::{Arrow, river_svg, route_svg};
use super::cards::{Card, Counter, battle_svg};
use super::colour::{BLOOD, COAST, Colour, INK, NO_MANS_LAND, PAPER, ROAD, SEA, SHALLOWS, WHITE};
use super::geometry::{PointGrid, mean};
use super::legend::{self, MARGIN, Symbol};
use super::{MapContent, MapLayout, MapMove, Picture, Route, land, springs, svg, text};

const TITLE_HEIGHT: f64 = 54.0;
const TITLE_SIZE: f64 = 24.0;

/// What one reader sees, cut down to the window and put in a fixed order.
struct Drawing<'a> {
    layout: &'a MapLayout,
    content: &'a MapContent<'a>,
    window: Rect,
    /// Each nation's letters on its counters.
    initials: Vec<String>,
    /// For each place in the window.
    cards: BTreeMap<usize, Card<'a>>,
    /// The counts by place and nation.
    forces: BTreeMap<(usize, usize), u64>,
    moves: BTreeSet<MapMove>,
    battles: BTreeSet<usize>,
}

impl MapLayout {
    /// Draws what one reader sees. Anything that names an unknown place or nation is left out.
    pub fn draw(&self, content: &MapContent) -> Picture<'_> {
        let drawing = Drawing::new(self, content);
        let window = drawing.window;
        let key = [drawing.key_to_nations(), drawing.key_to_symbols()];
        let (legend, legend_height) =
            legend::svg(&key, Point::new(window.x0, window.y1), window.width());

        // The title's band and the legend's cover whatever reaches out of the window.
        let above = Rect {
            y0: window.y0 - TITLE_HEIGHT,
            y1: window.y0,
            ..window
        };
        let below = Rect {
            y0: window.y1,
            y1: window.y1 + legend_height,
            ..window
        };
        let bands = [above, below].map(|band| svg::rect(band, &format!("fill='{PAPER}'")));
        let page = above.union(below);

        let ground = [
            drawing.provinces(),
            drawing.borders(),
            drawing.sea(),
            drawing.routes(),
            drawing.names(),
        ];
        let marks = [
            drawing.arrows(),
            drawing.counters_and_battles(),
            bands.concat(),
            drawing.title(page),
            legend,
        ];
        Picture {
            page,
            window,
            ground: ground.concat(),
            marks: marks.concat(),
            ground_cache: &self.ground_cache,
            spots: drawing
                .cards
                .keys()
                .map(|&place| (place, self.points[place]))
                .collect(),
        }
    }
}

impl<'a> Drawing<'a> {
    fn new(layout: &'a MapLayout, content: &'a MapContent) -> Self {
        let mut drawing = Self {
            layout,
            content,
            window: layout.window(content),
            initials: text::initials(content.nations),
            cards: BTreeMap::new(),
            forces: BTreeMap::new(),
            moves: BTreeSet::new(),
            battles: BTreeSet::new(),
        };
        drawing.keep_what_shows();
        for place in 0..layout.points.len() {
            if drawing.shows(place) {
                drawing.cards.insert(place, drawing.card(place));
            }
        }
        drawing.name_owners();
        drawing
    }

    /// Takes in the forces, moves and battles that are in the window.
    fn keep_what_shows(&mut self) {
        let content = self.content;
        let places = self.layout.points.len();
        let nations = content.nations.len();
        for force in &content.forces {
            if force.count > 0 && force.nation < nations && self.shows(force.place) {
                let count = self.forces.entry((force.place, force.nation)).or_default();
                *count = count.saturating_add(force.count);
            }
        }
        for &step in &content.moves {
            let is_sound =
                step.from != step.to && step.from.max(step.to) < places && step.nation < nations;
            if is_sound && (self.shows(step.from) || self.shows(step.to)) {
                self.moves.insert(step);
            }
        }
        self.battles = content
            .battles
            .iter()
            .copied()
            .filter(|&place| self.shows(place))
            .collect();
    }

    /// Whether any of a place's card may be in the window.
    fn shows(&self, place: usize) -> bool {
        let at = self.layout.points.get(place);
        at.is_some_and(|&at| self.window.inset(60.0).contains(at))
    }

    /// Names the owner of each stretch of land once, near its middle.
    fn name_owners(&mut self) {
        let MapLayout { land, points, .. } = self.layout;
        let dry_borders = land.borders.iter().filter(|border| border.is_dry);
        let neighbours = dry_borders.map(|border| border.between);
        let of_one_owner = neighbours.filter(|&(a, b)| self.owner(a) == self.owner(b));
        for mut stretch in springs::groups(points.len(), of_one_owner) {
            stretch.retain(|&place| self.window.inset(-40.0).contains(points[place]));
            let middle = mean(&Vec::from_iter(stretch.iter().map(|&place| points[place])));
            let central = stretch
                .into_iter()
                .min_by_key(|&place| points[place].distance(middle) as u64);
            if let Some(place) = central
                && let Some(owner) = self.owner(place)
                && let Some(card) = self.cards.get_mut(&place)
            {
                card.set_heading(&self.content.nations[owner]);
            }
        }
    }

    /// A place's card. The reader's own force comes first on it, then the largest.
    fn card(&self, place: usize) -> Card<'a> {
        let here = self.forces.range((place, 0)..(place + 1, 0));
        let mut forces: Vec<(usize, u64)> =
            here.map(|(&(_, nation), &count)| (nation, count)).collect();
        forces
            .sort_by_key(|&(nation, count)| (Some(nation) != self.content.reader, Reverse(count)));
        let counters: Vec<Counter> = forces
            .into_iter()
            .map(|(nation, count)| self.counter(nation, count))
            .collect();
        Card::new(
            &self.layout.plates[place],
            self.layout.points[place],
            &counters,
        )
    }

    fn counter(&self, nation: usize, count: u64) -> Counter {
        let initials = &self.initials[nation];
        // A nation that goes by a number needs more than a space before its count.
        let gap = if initials.starts_with('#') { ": " } else { " " };
        Counter {
            text: format!("{initials}{gap}{}", text::count(count)),
            colour: Colour::of(nation),
        }
    }

    fn owner(&self, place: usize) -> Option<usize> {
        let owner = *self.content.owners.get(place)?;
        owner.filter(|&nation| nation < self.content.nations.len())
    }

    /// Whether any of a place's province may be in the window.
    fn shows_province(&self, place: usize) -> bool {
        self.window
            .inset(land::REACH)
            .contains(self.layout.points[place])
    }

    fn provinces(&self) -> String {
        let mut out = svg::rect(self.window, &format!("fill='{NO_MANS_LAND}'"));
        // Smoothing the edges would let the ground show through the seams, which the borders cover anyway.
        out += "<g shape-rendering='crispEdges'>\n";
        for (place, outline) in self.layout.land.provinces.iter().enumerate() {
            if let Some(owner) = self.owner(place)
                && self.shows_province(place)
            {
                let tint = Colour::of(owner).tint();
                out += &format!("<path d='{outline}' fill='{tint}'/>\n");
            }
        }
        out + "</g>\n"
    }

    /// A border between two nations is wider than one inside a nation.
    fn borders(&self) -> String {
        let mut out = format!("<g fill='none' stroke='{WHITE}' stroke-linecap='round'>\n");
        for border in &self.layout.land.borders {
            let (one, other) = border.between;
            if self.shows_province(one) && self.shows_province(other) {
                let width = if self.owner(one) == self.owner(other) {
                    ""
                } else {
                    " stroke-width='3'"
                };
                out += &format!("<path d='{}'{width}/>\n", border.path);
            }
        }
        out + "</g>\n"
    }

    /// The sea lies over the provinces, with a hole in it for each land.
    fn sea(&self) -> String {
        let mut coasts = String::new();
        for (extent, path) in &self.layout.land.coasts {
            if extent.overlaps(self.window) {
                coasts += path;
            }
        }
        let Rect { x0, y0, x1, y1 } = self.window.inset(10.0);
        format!(
            "<path d='M{x0} {y0}H{x1}V{y1}H{x0}Z{coasts}' fill='{SEA}' fill-rule='evenodd'/>\n\
             <g fill='none' stroke-linejoin='round'><path d='{coasts}' stroke='{SHALLOWS}' stroke-width='5'/>\
             <path d='{coasts}' stroke='{COAST}'/></g>\n"
        )
    }

    fn shown_routes(&self) -> impl Iterator<Item = &Route> {
        let routes = self.layout.routes.iter();
        routes.filter(|route| {
            self.cards.contains_key(&route.from) || self.cards.contains_key(&route.to)
        })
    }

    /// The roads, and over them the rivers.
    fn routes(&self) -> String {
        let mut roads = String::new();
        let mut rivers = String::new();
        for route in self.shown_routes() {
            let from = self.layout.points[route.from];
            let to = self.layout.points[route.to];
            let stub = self.layout.stub(from, to);
            if let Some(stub) = stub {
                roads += &route_svg(from, from + stub);
                roads += &route_svg(to - stub, to);
            } else {
                roads += &route_svg(from, to);
            }
            if route.river {
                rivers += &river_svg(from, stub.map_or(to, |stub| from + stub * 2.0));
            }
        }
        roads + &*rivers
    }

    fn names(&self) -> String {
        let mut out = String::new();
        for (&place, card) in &self.cards {
            out += &self.plate(place, card);
            out += &card.heading_svg(self.shade(place));
        }
        out
    }

    fn plate(&self, place: usize, card: &Card) -> String {
        let edge = if self.battles.contains(&place) {
            BLOOD
        } else {
            self.shade(place)
        };
        card.plate_svg(edge)
    }

    fn shade(&self, place: usize) -> Colour {
        self.owner(place)
            .map_or(ROAD, |owner| Colour::of(owner).shade())
    }

    /// The arrows, then once more the names that they cross.
    fn arrows(&self) -> String {
        let grid = PointGrid::new(&self.layout.points, Size::new(80.0, 30.0));
        let moves = Vec::from_iter(&self.moves);
        let mut out = String::new();
        let mut crossed = BTreeSet::new();
        for same_way in moves.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
            for (lane, step) in same_way.iter().enumerate() {
                let arrow = self.arrow(step, lane);
                out += &arrow.svg(Colour::of(step.nation), step.attack);
                for at in arrow.trail() {
                    crossed.extend(grid.near(at).filter(|&place| self.is_on_plate(at, place)));
                }
            }
        }
        for place in crossed {
            out += &self.plate(place, &self.cards[&place]);
        }
        out
    }

    fn arrow(&self, step: &MapMove, lane: usize) -> Arrow {
        let from = self.layout.points[step.from];
        let to = self.layout.points[step.to];
        let tail = self
            .layout
            .stub(from, to)
            .map_or(from, |stub| to - stub * 1.5);
        Arrow::between(
            tail,
            to,
            lane,
            [&self.frames(step.from), &self.frames(step.to)],
        )
    }

    /// All that an arrow must keep off at a place.
    fn frames(&self, place: usize) -> Vec<Rect> {
        let Some(card) = self.cards.get(&place) else {
            return vec![];
        };
        let mut frames = card.frames();
        if self.battles.contains(&place) {
            frames.push(card.battle_frame());
        }
        frames
    }

    fn is_on_plate(&self, at: Point, place: usize) -> bool {
        self.cards
            .get(&place)
            .is_some_and(|card| card.frame().contains(at))
    }

    fn counters_and_battles(&self) -> String {
        let mut out: String = self.cards.values().map(Card::counters_svg).collect();
        for card in self
            .battles
            .iter()
            .filter_map(|place| self.cards.get(place))
        {
            out += &battle_svg(card.battle_frame().center());
        }
        out
    }

    fn title(&self, page: Rect) -> String {
        let part = if self.window == self.layout.bounds {
            ""
        } else {
            " (your part of the map)"
        };
        let widest = page.width() - 2.0 * MARGIN - text::width(part, TITLE_SIZE);
        let title = text::fit(&self.content.title, TITLE_SIZE, widest) + part;
        let start = page.origin() + (MARGIN, TITLE_HEIGHT / 2.0);
        text::starting(&title, start, TITLE_SIZE, INK)
    }

    /// The nations that hold, stand or move in the window.
    fn key_to_nations(&self) -> Vec<(Symbol, String)> {
        let owners: Vec<Option<usize>> =
            self.cards.keys().map(|&place| self.owner(place)).collect();
        let mut nations: BTreeSet<usize> = owners.iter().flatten().copied().collect();
        nations.extend(self.forces.keys().map(|&(_, nation)| nation));
        nations.extend(self.moves.iter().map(|step| step.nation));
        let mut key = vec![];
        for nation in nations {
            let counter = Counter {
                text: self.initials[nation].clone(),
                colour: Colour::of(nation),
            };
            key.push((
                Symbol::Nation(counter),
                self.content.nations[nation].to_string(),
            ));
        }
        if owners.contains(&None) {
            key.push((Symbol::NoMansLand, "Not held".to_owned()));
        }
        key
    }

    /// The other symbols that the window has.
    fn key_to_symbols(&self) -> Vec<(Symbol, String)> {
        let mut key = vec![];
        if let Some(&(_, nation)) = self.forces.keys().next() {
            key.push((Symbol::Force(self.counter(nation, 3)), "3 units".to_owned()));
        }
        let symbols = [
            (self.shown_routes().next().is_some(), Symbol::Route, "Route"),
            (
                self.shown_routes().any(|route| route.river),
                Symbol::River,
                "River",
            ),
            (
                self.moves.iter().any(|step| !step.attack),
                Symbol::Move,
                "Move",
            ),
            (
                self.moves.iter().any(|step| step.attack),
                Symbol::Attack,
                "Attack",
            ),
            (!self.battles.is_empty(), Symbol::Battle, "Battle"),
        ];
        for (is_shown, symbol, label) in symbols {
            if is_shown {
                key.push((symbol, label.to_owned()));
            }
        }
        key
    }
}
