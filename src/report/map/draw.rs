//! Drawing the map for one reader, layer by layer.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use kurbo::{Point, Rect};

use super::arrows::Arrow;
use super::cards::{self, Card, Counter};
use super::colour::SEA;
use super::content::{MapContent, MapMove, MapSiege, MoveKind};
use super::layout::MapLayout;
use super::legend::{Legend, Symbol};
use super::mark::{Lettering, Mark, Pen};
use super::picture::Picture;
use super::text;
use crate::ground::geometry::{groups, mean};

const HEADING_SIZE: f64 = 12.0;
const WIDEST_HEADING: f64 = 116.0;
/// Nothing of a place's card is further than this from its middle.
const CARD_REACH: f64 = 110.0;

/// What one reader sees, cut down to the window and put in a fixed order.
struct Drawing<'a> {
    layout: &'a MapLayout,
    content: &'a MapContent<'a>,
    window: Rect,
    /// The counts by place and nation.
    forces: BTreeMap<(usize, usize), u64>,
    moves: BTreeSet<MapMove>,
    sieges: BTreeSet<MapSiege>,
    battles: BTreeSet<[usize; 2]>,
    /// For each place that may show, or that a move which shows comes from or goes to.
    cards: BTreeMap<usize, Card>,
}

impl MapLayout {
    /// Draws what one reader sees.
    pub fn draw(&self, content: &MapContent) -> Picture<'_> {
        let home = self.home(content);
        let window = self.window(home);
        let drawing = Drawing::new(self, content, window);
        let routes = self.drawn_routes.iter().flat_map(|(_, marks)| marks);
        let names = drawing
            .cards
            .keys()
            .flat_map(|&place| &self.places[place].name);
        let is_shown = |mark: &&Mark| mark.frame.overlaps(window);

        let mut marks: Vec<Mark> = self.other_land.iter().filter(is_shown).cloned().collect();
        marks.extend(drawing.territories());
        marks.extend(self.picture.as_ref().map(|_| Mark::picture(self.bounds)));
        marks.extend(routes.filter(is_shown).cloned());
        marks.extend(drawing.leaders().cloned());
        marks.extend(drawing.arrows());
        // Where the GM drew the borders, there is seldom room for more than the places' own names.
        if self.is_cut {
            marks.extend(drawing.headings());
        }
        marks.extend(names.cloned());
        marks.extend(drawing.counters_and_badges());
        marks.retain(|mark| is_shown(&mark));
        Picture {
            layout: self,
            window,
            home,
            marks,
            legend: drawing.legend(),
        }
    }
}

impl<'a> Drawing<'a> {
    fn new(layout: &'a MapLayout, content: &'a MapContent, window: Rect) -> Self {
        let around = window.inset(CARD_REACH);
        let at = |place: usize| layout.labels[place].at;
        let crosses = |from: usize, to: usize| match layout.stub(at(from), at(to)) {
            Some(_) => around.contains(at(to)),
            None => around.overlaps(Rect::from_points(at(from), at(to))),
        };
        let moves = content
            .moves
            .iter()
            .filter(|step| step.from != step.to && crosses(step.from, step.to));
        let moves: BTreeSet<MapMove> = moves.copied().collect();
        let mut places: BTreeSet<usize> =
            moves.iter().flat_map(|step| [step.from, step.to]).collect();
        places.extend((0..layout.labels.len()).filter(|&place| around.contains(at(place))));

        let mut has_card = vec![false; layout.labels.len()];
        for &place in &places {
            has_card[place] = true;
        }
        let mut forces: BTreeMap<(usize, usize), u64> = BTreeMap::new();
        for force in content
            .forces
            .iter()
            .filter(|force| force.count > 0 && has_card[force.place])
        {
            let count = forces.entry((force.place, force.nation)).or_default();
            *count = count.saturating_add(force.count);
        }
        let mut drawing = Self {
            layout,
            content,
            window,
            forces,
            moves,
            sieges: content
                .sieges
                .iter()
                .filter(|siege| has_card[siege.place])
                .copied()
                .collect(),
            battles: content
                .battles
                .iter()
                .filter(|&&[from, to]| has_card[to] || crosses(from, to))
                .copied()
                .collect(),
            cards: BTreeMap::new(),
        };
        drawing.cards = places
            .into_iter()
            .map(|place| (place, drawing.card(place)))
            .collect();
        drawing
    }

    /// A place's card, with the largest force first. In a crowd, the reader's own comes before that.
    fn card(&self, place: usize) -> Card {
        let here = self.forces.range((place, 0)..(place + 1, 0));
        let mut forces: Vec<(usize, u64)> =
            here.map(|(&(_, nation), &count)| (nation, count)).collect();
        let first = self.content.reader.filter(|_| forces.len() > 2);
        forces.sort_by_key(|&(nation, count)| (Some(nation) != first, Reverse(count)));
        let counters = forces
            .into_iter()
            .map(|(nation, count)| Counter::of(&self.content.nations[nation], count));
        Card::new(&self.layout.labels[place], &Vec::from_iter(counters))
    }

    /// Who is shown to hold a place on land.
    fn owner(&self, place: usize) -> Option<usize> {
        self.content
            .owners
            .get(place)?
            .filter(|_| !self.layout.places[place].is_sea)
    }

    fn shows(&self, place: usize) -> bool {
        self.window.contains(self.layout.labels[place].at)
    }

    /// Each place's land, the largest first so that it covers none that lies within it.
    fn territories(&self) -> Vec<Mark> {
        let mut marks = vec![];
        for (place, look) in self.layout.places.iter().enumerate() {
            let Some(outline) = look
                .outline
                .as_ref()
                .filter(|outline| outline.frame().inset(2.0).overlaps(self.window))
            else {
                continue;
            };
            let fill = match self.owner(place) {
                Some(owner) => self.content.nations[owner].colours.land,
                None if look.is_sea => SEA,
                None => look.bare_colour,
            };
            let border = (!self.layout.has_own_borders).then(|| Pen::border(fill));
            marks.push(Mark::shape(outline, Some(fill), border).of_place(place));
        }
        marks.sort_by_key(|mark| Reverse(mark.frame.area() as u64));
        marks
    }

    /// Names the owner of each stretch of land once, as near its middle as there is room.
    fn headings(&self) -> Vec<Mark> {
        let labels = &self.layout.labels;
        let roads = self.layout.routes.iter().filter(|route| !route.sea);
        let of_one_owner = roads
            .map(|road| (road.from, road.to))
            .filter(|&(a, b)| self.owner(a) == self.owner(b));
        // An arrow or a badge would run into a heading.
        let mut busy: BTreeSet<usize> = self.moves.iter().map(|step| step.to).collect();
        busy.extend(self.battles.iter().map(|&[_, place]| place));
        busy.extend(self.sieges.iter().map(|siege| siege.place));
        let mut marks = vec![];
        for mut stretch in groups(labels.len(), of_one_owner) {
            let Some(owner) = self.owner(stretch[0]) else {
                continue;
            };
            if !stretch.iter().any(|place| self.cards.contains_key(place)) {
                continue;
            }
            let middle = mean(&Vec::from_iter(
                stretch.iter().map(|&place| labels[place].at),
            ));
            stretch.retain(|place| !busy.contains(place));
            stretch.sort_by_key(|&place| labels[place].at.distance(middle) as u64);
            marks.extend(
                stretch
                    .into_iter()
                    .find_map(|place| self.heading(place, owner)),
            );
        }
        marks
    }

    /// A nation's name above a place's, if there is room and it says something more.
    fn heading(&self, place: usize, nation: usize) -> Option<Mark> {
        let label = &self.layout.labels[place];
        let nation = &self.content.nations[nation];
        let name = text::fit(&nation.name.to_uppercase(), HEADING_SIZE, WIDEST_HEADING);
        let middle = Point::new(label.at.x, label.frame().y0 - 8.0);
        let room = Rect::from_center_size(middle, (text::width(&name, HEADING_SIZE), HEADING_SIZE));
        let fits = self.layout.taken.is_free(room) && self.layout.bounds.contains_rect(room);
        let says_more = !label.lines.is_empty() && label.lines.join(" ").to_uppercase() != name;
        let words = Lettering::centred(&name, middle, HEADING_SIZE, nation.colours.counter.shade());
        (fits && says_more).then(|| Mark::words(words.with_halo()).of_place(place))
    }

    /// The lines from places to their names or counters.
    fn leaders(&self) -> impl Iterator<Item = &Mark> {
        let shown = self.cards.iter().filter(|(_, card)| !card.is_empty());
        shown.flat_map(|(&place, _)| &self.layout.places[place].leader)
    }

    fn arrows(&self) -> Vec<Mark> {
        let moves = Vec::from_iter(&self.moves);
        let mut marks = vec![];
        for same_way in moves.chunk_by(|a, b| (a.from, a.to) == (b.from, b.to)) {
            for (lane, step) in same_way.iter().enumerate() {
                let from = self.layout.labels[step.from].at;
                let to = self.layout.labels[step.to].at;
                let tail = self
                    .layout
                    .stub(from, to)
                    .map_or(from, |stub| to - stub * 1.5);
                let arrow = Arrow::between(
                    tail,
                    to,
                    lane,
                    [&self.frames(step.from), &self.frames(step.to)],
                );
                marks.extend(
                    arrow.marks(self.content.nations[step.nation].colours.counter, step.kind),
                );
            }
        }
        marks
    }

    /// All that an arrow must keep off at a place.
    fn frames(&self, place: usize) -> Vec<Rect> {
        let card = &self.cards[&place];
        let mut frames = card.frames();
        if self.battles.contains(&[place, place]) {
            frames.push(card.battle_frame());
        }
        if self.sieges.iter().any(|siege| siege.place == place) {
            frames.push(card.siege_frame());
        }
        frames
    }

    fn counters_and_badges(&self) -> Vec<Mark> {
        let mut marks = vec![];
        for (&place, card) in &self.cards {
            marks.extend(card.counter_marks().map(|mark| mark.of_place(place)));
        }
        for siege in &self.sieges {
            let colour = self.content.nations[siege.besieger].colours.counter;
            marks.extend(cards::siege(
                self.cards[&siege.place].siege_frame().center(),
                colour,
            ));
        }
        for &[from, to] in &self.battles {
            let at = match self.cards.get(&to) {
                Some(card) if from == to => card.battle_frame().center(),
                _ => self.layout.labels[from]
                    .at
                    .midpoint(self.layout.labels[to].at),
            };
            marks.extend(cards::battle(at));
        }
        marks
    }

    fn legend(&self) -> Legend {
        let part = if self.window == self.layout.bounds {
            ""
        } else {
            ", your part of the map"
        };
        Legend {
            title: format!("{}{part}", self.content.title),
            lists: vec![self.key_to_nations(), self.key_to_symbols()],
            credit: self.layout.credit,
        }
    }

    /// The nations that hold, stand or move in the window.
    fn key_to_nations(&self) -> Vec<(Symbol, String)> {
        let shown = || {
            self.cards
                .keys()
                .copied()
                .filter(|&place| self.shows(place))
        };
        let mut nations: BTreeSet<usize> = shown().filter_map(|place| self.owner(place)).collect();
        nations.extend(
            self.forces
                .keys()
                .filter(|&&(place, _)| self.shows(place))
                .map(|&(_, nation)| nation),
        );
        nations.extend(
            self.moves
                .iter()
                .filter(|step| self.shows(step.to))
                .map(|step| step.nation),
        );
        let mut key = vec![];
        for nation in nations
            .into_iter()
            .map(|nation| &self.content.nations[nation])
        {
            let counter = Counter {
                text: nation.initials.clone(),
                colour: nation.colours.counter,
            };
            key.push((
                Symbol::Land(nation.colours.land, Some(counter)),
                nation.name.to_string(),
            ));
        }
        if let Some(bare) =
            shown().find(|&place| self.owner(place).is_none() && !self.layout.places[place].is_sea)
        {
            key.push((
                Symbol::Land(self.layout.places[bare].bare_colour, None),
                "Not held".to_owned(),
            ));
        }
        key
    }

    /// The other symbols that the window has.
    fn key_to_symbols(&self) -> Vec<(Symbol, String)> {
        let mut key = vec![];
        if let Some(&(_, nation)) = self.forces.keys().find(|&&(place, _)| self.shows(place)) {
            key.push((
                Symbol::Force(Counter::of(&self.content.nations[nation], 3)),
                "3 units",
            ));
        }
        for (river, sea, meaning) in [
            (false, false, "Route"),
            (true, false, "River"),
            (false, true, "By sea"),
        ] {
            let mut routes = self.layout.drawn_routes.iter().map(|(route, _)| route);
            if routes.any(|route| {
                route.sea == sea && (sea || route.river == river) && self.shows(route.from)
            }) {
                key.push((Symbol::Route { river, sea }, meaning));
            }
        }
        for (kind, meaning) in [
            (MoveKind::March, "March"),
            (MoveKind::Attack, "Attack"),
            (MoveKind::Retreat, "Retreat"),
        ] {
            if self.moves.iter().any(|step| step.kind == kind) {
                key.push((Symbol::Move(kind), meaning));
            }
        }
        key.extend(self.sieges.first().map(|_| (Symbol::Siege, "Siege")));
        key.extend(self.battles.first().map(|_| (Symbol::Battle, "Battle")));
        key.into_iter()
            .map(|(symbol, meaning)| (symbol, meaning.to_owned()))
            .collect()
    }
}
