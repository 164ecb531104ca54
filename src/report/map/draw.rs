//! Drawing the map for one reader.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::arrows::{Arrow, river_svg, route_svg};
use super::cards::{Card, Counter, battle_svg};
use super::colour::{BLOOD, COAST, Colour, INK, NO_MANS_LAND, PAPER, ROAD, SEA, SHALLOWS, WHITE};
use super::geometry::{Grid, Point, Rect, mean, point};
use super::legend::{self, MARGIN, Symbol};
use super::{Layout, Move, Picture, Route, Scene, land, springs, text};

const TITLE_HEIGHT: f64 = 54.0;
const TITLE_SIZE: f64 = 24.0;
/// Past this many pixels (about 300 places), a player is shown only a window on the map.
const LARGE: f64 = 1e7;
const WINDOW: Point = point(1400.0, 1000.0);
const LONGEST_LINE: f64 = 900.0;
const STUB: f64 = 85.0;

/// A scene, cut down to the window and put in a fixed order.
struct Drawing<'a> {
    layout: &'a Layout,
    scene: &'a Scene<'a>,
    window: Rect,
    initials: Vec<String>,
    cards: BTreeMap<usize, Card<'a>>,
    /// The counts by place and nation.
    forces: BTreeMap<(usize, usize), u64>,
    moves: BTreeSet<Move>,
    battles: BTreeSet<usize>,
}

impl Layout {
    /// Draws what one reader sees. Anything that names an unknown place or nation is left out.
    pub fn draw(&self, scene: &Scene) -> Picture<'_> {
        let drawing = Drawing::new(self, scene);
        let window = drawing.window;
        let (legend, legend_height) = legend::svg(
            &drawing.key(),
            point(window.min.x, window.max.y),
            window.size().x,
        );
        let page = Rect {
            min: window.min - point(0.0, TITLE_HEIGHT),
            max: window.max + point(0.0, legend_height),
        };
        let bands = [
            Rect {
                max: point(page.max.x, window.min.y),
                ..page
            },
            Rect {
                min: point(page.min.x, window.max.y),
                ..page
            },
        ];
        let marks = [
            drawing.arrows(),
            drawing.counters_and_battles(),
            bands
                .map(|band| band.svg(&format!("fill='{PAPER}'")))
                .concat(),
            drawing.title(page),
            legend,
        ];
        let ground = [
            drawing.provinces(),
            drawing.sea(),
            drawing.routes(),
            drawing.names(),
        ];
        Picture {
            page,
            window,
            ground: ground.concat(),
            marks: marks.concat(),
            backdrop: &self.backdrop,
        }
    }

    fn is_large(&self) -> bool {
        self.bounds.area() > LARGE
    }

    /// Lines right across a large map would bury it, so only their ends are drawn. This is the first end.
    fn stub(&self, from: Point, to: Point) -> Option<Point> {
        (self.is_large() && (to - from).length() > LONGEST_LINE).then(|| (to - from).unit() * STUB)
    }

    /// The whole map, or the part of a very large one where the reader has most.
    fn window(&self, scene: &Scene) -> Rect {
        let Some(reader) = scene.reader.filter(|_| self.is_large()) else {
            return self.bounds;
        };
        let held = scene
            .owners
            .iter()
            .zip(0..)
            .filter(|(owner, _)| **owner == Some(reader))
            .map(|(_, place)| place);
        let manned = scene
            .forces
            .iter()
            .filter(|force| force.nation == reader)
            .map(|force| force.place);
        let places: BTreeSet<usize> = held.chain(manned).collect();
        let points: Vec<Point> = places
            .iter()
            .filter_map(|&place| self.points.get(place).copied())
            .collect();
        let grid = Grid::new(&points, WINDOW * 0.5);
        let around = |&at: &Point| {
            let view = Rect::centred(at, WINDOW).grown(-80.0);
            Vec::from_iter(
                grid.near(at)
                    .map(|i| points[i])
                    .filter(|&other| view.holds(other)),
            )
        };
        let best = points.iter().map(around).max_by_key(Vec::len);
        let centre = best.map_or(self.bounds, Rect::around).centre();
        let size = point(
            WINDOW.x.min(self.bounds.max.x),
            WINDOW.y.min(self.bounds.max.y),
        );
        let corner = centre - size * 0.5;
        let last = self.bounds.max - size;
        let min = point(corner.x.clamp(0.0, last.x), corner.y.clamp(0.0, last.y)).rounded();
        Rect {
            min,
            max: min + size,
        }
    }
}

impl<'a> Drawing<'a> {
    fn new(layout: &'a Layout, scene: &'a Scene) -> Self {
        let window = layout.window(scene);
        let shows = |place: usize| {
            layout
                .points
                .get(place)
                .is_some_and(|&at| window.grown(60.0).holds(at))
        };
        let places = layout.points.len();
        let nations = scene.nations.len();
        let mut forces = BTreeMap::new();
        for force in scene
            .forces
            .iter()
            .filter(|force| force.count > 0 && force.nation < nations && shows(force.place))
        {
            let count: &mut u64 = forces.entry((force.place, force.nation)).or_default();
            *count = count.saturating_add(force.count);
        }
        let is_sound =
            |go: &Move| go.from != go.to && go.from.max(go.to) < places && go.nation < nations;
        let moves = scene
            .moves
            .iter()
            .copied()
            .filter(|go| is_sound(go) && (shows(go.from) || shows(go.to)))
            .collect();
        let battles = scene
            .battles
            .iter()
            .copied()
            .filter(|&place| shows(place))
            .collect();
        let initials = text::initials(scene.nations);
        let mut drawing = Self {
            layout,
            scene,
            window,
            initials,
            cards: BTreeMap::new(),
            forces,
            moves,
            battles,
        };
        drawing.cards = (0..places)
            .filter(|&place| shows(place))
            .map(|place| (place, drawing.card(place)))
            .collect();
        drawing.name_owners();
        drawing
    }

    /// Names each stretch of land's owner once, near its middle.
    fn name_owners(&mut self) {
        let nations = self.scene.nations;
        let Layout { land, points, .. } = self.layout;
        let inland = land
            .borders
            .iter()
            .filter(|border| border.dry)
            .map(|border| border.between);
        for mut stretch in springs::groups(
            points.len(),
            inland.filter(|&(a, b)| self.owner(a) == self.owner(b)),
        ) {
            stretch.retain(|&place| self.window.grown(-40.0).holds(points[place]));
            let middle = mean(&Vec::from_iter(stretch.iter().map(|&place| points[place])));
            let heart = stretch
                .into_iter()
                .min_by_key(|&place| (points[place] - middle).length() as u64);
            if let Some((owner, card)) =
                heart.and_then(|place| self.owner(place).zip(self.cards.get_mut(&place)))
            {
                card.head(&nations[owner]);
            }
        }
    }

    /// The reader's own force comes first, then the largest.
    fn card(&self, place: usize) -> Card<'a> {
        let here = self.forces.range((place, 0)..(place + 1, 0));
        let mut forces: Vec<(usize, u64)> =
            here.map(|(&(_, nation), &count)| (nation, count)).collect();
        forces.sort_by_key(|&(nation, count)| (Some(nation) != self.scene.reader, Reverse(count)));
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
        let gap = if initials.starts_with('#') { ": " } else { " " };
        Counter {
            text: format!("{initials}{gap}{}", text::count(count)),
            colour: Colour::of(nation),
        }
    }

    fn owner(&self, place: usize) -> Option<usize> {
        self.scene
            .owners
            .get(place)
            .copied()
            .flatten()
            .filter(|&nation| nation < self.scene.nations.len())
    }

    fn provinces(&self) -> String {
        let Layout { land, points, .. } = self.layout;
        let is_near = |place: usize| self.window.grown(land::REACH).holds(points[place]);
        let mut svg = self.window.svg(&format!("fill='{NO_MANS_LAND}'"));
        // Smoothing the edges would let the ground show through the seams, which the borders cover anyway.
        svg += "<g shape-rendering='crispEdges'>\n";
        for (place, outline) in land
            .provinces
            .iter()
            .enumerate()
            .filter(|&(place, _)| is_near(place))
        {
            if let Some(owner) = self.owner(place) {
                svg += &format!(
                    "<path d='{outline}' fill='{}'/>\n",
                    Colour::of(owner).tint()
                );
            }
        }
        svg += &format!("</g>\n<g fill='none' stroke='{WHITE}' stroke-linecap='round'>\n");
        for border in land
            .borders
            .iter()
            .filter(|border| is_near(border.between.0) && is_near(border.between.1))
        {
            let is_frontier = self.owner(border.between.0) != self.owner(border.between.1);
            svg += &format!(
                "<path d='{}'{}/>\n",
                border.path,
                if is_frontier { " stroke-width='3'" } else { "" }
            );
        }
        svg + "</g>\n"
    }

    fn sea(&self) -> String {
        let coasts = self
            .layout
            .land
            .coasts
            .iter()
            .filter(|(extent, _)| extent.meets(self.window));
        let coasts: String = coasts.map(|(_, path)| path.as_str()).collect();
        let Rect { min, max } = self.window.grown(10.0);
        format!(
            "<path d='M{min}H{}V{}H{}Z{coasts}' fill='{SEA}' fill-rule='evenodd'/>\n\
             <g fill='none' stroke-linejoin='round'><path d='{coasts}' stroke='{SHALLOWS}' stroke-width='5'/>\
             <path d='{coasts}' stroke='{COAST}'/></g>\n",
            max.x, max.y, min.x
        )
    }

    fn shown_routes(&self) -> impl Iterator<Item = &Route> {
        self.layout.routes.iter().filter(|route| {
            self.cards.contains_key(&route.from) || self.cards.contains_key(&route.to)
        })
    }

    fn routes(&self) -> String {
        let ends = |route: &Route| (self.layout.points[route.from], self.layout.points[route.to]);
        let roads =
            self.shown_routes()
                .map(ends)
                .map(|(from, to)| match self.layout.stub(from, to) {
                    Some(stub) => route_svg(from, from + stub) + &*route_svg(to - stub, to),
                    None => route_svg(from, to),
                });
        let rivers = self
            .shown_routes()
            .filter(|route| route.river)
            .map(ends)
            .map(|(from, to)| {
                river_svg(
                    from,
                    self.layout
                        .stub(from, to)
                        .map_or(to, |stub| from + stub * 2.0),
                )
            });
        roads.chain(rivers).collect()
    }

    fn names(&self) -> String {
        let name = |(&place, card): (&usize, &Card)| {
            self.plate(place, card) + &*card.heading_svg(self.shade(place))
        };
        self.cards.iter().map(name).collect()
    }

    fn plate(&self, place: usize, card: &Card) -> String {
        card.plate_svg(if self.battles.contains(&place) {
            BLOOD
        } else {
            self.shade(place)
        })
    }

    fn shade(&self, place: usize) -> Colour {
        self.owner(place)
            .map_or(ROAD, |owner| Colour::of(owner).shade())
    }

    /// The arrows, then once more the names that they cross.
    fn arrows(&self) -> String {
        let frames = |place: usize| {
            let card = self.cards.get(&place);
            let battle = card
                .filter(|_| self.battles.contains(&place))
                .map(Card::battle_frame);
            Vec::from_iter(card.into_iter().flat_map(Card::frames).chain(battle))
        };
        let moves = Vec::from_iter(&self.moves);
        let grid = Grid::new(&self.layout.points, point(80.0, 30.0));
        let mut svg = String::new();
        let mut crossed = BTreeMap::new();
        for (lane, go) in moves
            .chunk_by(|a, b| (a.from, a.to) == (b.from, b.to))
            .flat_map(|same| same.iter().enumerate())
        {
            let (from, to) = (self.layout.points[go.from], self.layout.points[go.to]);
            let from = self
                .layout
                .stub(from, to)
                .map_or(from, |stub| to - stub * 1.5);
            let arrow = Arrow::between(from, to, lane, [&frames(go.from), &frames(go.to)]);
            svg += &arrow.svg(Colour::of(go.nation), go.attack);
            for at in arrow.trail() {
                let near = grid
                    .near(at)
                    .filter_map(|place| Some((place, self.cards.get(&place)?)));
                crossed.extend(near.filter(|(_, card)| card.frame().holds(at)));
            }
        }
        svg.extend(
            crossed
                .into_iter()
                .map(|(place, card)| self.plate(place, card)),
        );
        svg
    }

    fn counters_and_battles(&self) -> String {
        let fought = self
            .battles
            .iter()
            .filter_map(|place| self.cards.get(place));
        let battles = fought.map(|card| battle_svg(card.battle_frame().centre()));
        self.cards
            .values()
            .map(Card::counters_svg)
            .chain(battles)
            .collect()
    }

    fn title(&self, page: Rect) -> String {
        let part = if self.window == self.layout.bounds {
            ""
        } else {
            " (your part of the map)"
        };
        let widest = page.size().x - 2.0 * MARGIN - text::width(part, TITLE_SIZE);
        let title = text::fit(&self.scene.title, TITLE_SIZE, widest) + part;
        text::starting(
            &title,
            page.min + point(MARGIN, TITLE_HEIGHT / 2.0),
            TITLE_SIZE,
            INK,
        )
    }

    /// The nations that are on the map, then its other symbols.
    fn key(&self) -> [Vec<(Symbol, String)>; 2] {
        let owners = || self.cards.keys().map(|&place| self.owner(place));
        let present = self
            .forces
            .keys()
            .map(|&(_, nation)| nation)
            .chain(self.moves.iter().map(|go| go.nation));
        let nations = BTreeSet::from_iter(owners().flatten().chain(present))
            .into_iter()
            .map(|nation| {
                let mark = Counter {
                    text: self.initials[nation].clone(),
                    colour: Colour::of(nation),
                };
                (Symbol::Nation(mark), self.scene.nations[nation].to_string())
            });
        let unheld = owners()
            .any(|owner| owner.is_none())
            .then(|| (Symbol::NoMansLand, "Not held".to_owned()));
        let example = self
            .forces
            .keys()
            .next()
            .map(|&(_, nation)| self.counter(nation, 3));
        let moving = |attack| {
            self.moves
                .iter()
                .any(|go| go.attack == attack)
                .then_some(Symbol::Move { attack })
        };
        let symbols = [
            (example.map(Symbol::Force), "3 units"),
            (self.shown_routes().next().map(|_| Symbol::Route), "Route"),
            (
                self.shown_routes()
                    .any(|route| route.river)
                    .then_some(Symbol::River),
                "River",
            ),
            (moving(false), "Move"),
            (moving(true), "Attack"),
            (self.battles.first().map(|_| Symbol::Battle), "Battle"),
        ];
        let symbols = symbols
            .into_iter()
            .filter_map(|(symbol, label)| Some((symbol?, label.to_owned())));
        [nations.chain(unheld).collect(), symbols.collect()]
    }
}
