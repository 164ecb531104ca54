//! The numbers behind the charts: how the reader's nation, or for the GM every nation, stood over the turns.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Standing;
use super::map::Colour;
use super::view::View;
use crate::schema::Text;

/// More lines than this cannot be told apart.
const MOST_NATIONS: usize = 12;
const MOST_TURNS: usize = 200;
const MAINTENANCE: &str = "Maintenance";

/// Some turns, and what was measured after each.
#[derive(Default)]
pub struct History {
    pub turns: Vec<i64>,
    pub measures: Vec<ChartMeasure>,
}

/// One chart.
pub struct ChartMeasure {
    pub name: &'static str,
    /// Whether smaller nations are left out.
    is_cut: bool,
    pub lines: Vec<NationLine>,
}

/// One nation's part of a chart.
pub struct NationLine {
    pub nation: Text,
    pub colour: Colour,
    /// One for each turn.
    pub values: Vec<Option<f64>>,
}

/// Takes the number that one chart shows from a standing.
type NumberFrom = fn(&Standing) -> Option<f64>;

impl History {
    /// The turns that the archive has kept, and this one.
    pub fn of(view: &View) -> Self {
        Self::after(view.earlier_standings(), view)
    }

    /// This turn from its start to its end. No maintenance had been paid at its start.
    pub fn of_this_turn(view: &View) -> Self {
        let mut history = Self::after(view.first_standings(), view);
        history
            .measures
            .retain(|measure| measure.name != MAINTENANCE);
        history
    }

    fn after(earlier: Vec<&Standing>, view: &View) -> Self {
        let now = view.standings();
        let all = [earlier.as_slice(), &now].concat();
        let turns: BTreeSet<i64> = all.iter().map(|standing| standing.turn).collect();
        let too_old = turns.len().saturating_sub(MOST_TURNS);
        let turns: Vec<i64> = turns.into_iter().skip(too_old).collect();

        // Not every rule set counts men.
        let armies: (&str, NumberFrom) = if now.iter().any(|standing| standing.men > 0) {
            ("Men under arms", |standing| Some(standing.men as f64))
        } else {
            ("Units", |standing| Some(standing.units as f64))
        };
        let readings: [(&str, NumberFrom); 3] = [
            ("Treasury", |standing| standing.treasury),
            armies,
            (MAINTENANCE, |standing| Some(standing.maintenance)),
        ];
        let measures =
            readings.map(|(name, read)| ChartMeasure::of(name, read, view, &all, &turns));
        let mut measures = Vec::from(measures);
        measures.retain(|measure| measure.largest() > 0.0);
        Self { turns, measures }
    }

    pub fn is_empty(&self) -> bool {
        self.measures.is_empty()
    }
}

impl ChartMeasure {
    /// A line for each of the nations that are largest now, largest first and in their colours on the map.
    fn of(
        name: &'static str,
        read: NumberFrom,
        view: &View,
        all: &[&Standing],
        turns: &[i64],
    ) -> Self {
        let now = view.standings().into_iter();
        let mut ranked: Vec<(&Text, f64)> = now
            .filter_map(|standing| Some((&standing.nation, read(standing)?)))
            .collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));

        let mut lines = vec![];
        let mut line_of: HashMap<&Text, usize> = HashMap::default();
        for &(nation, _) in ranked.iter().take(MOST_NATIONS) {
            line_of.insert(nation, lines.len());
            lines.push(NationLine {
                nation: nation.clone(),
                colour: view.colour(nation),
                values: vec![None; turns.len()],
            });
        }
        for &standing in all {
            if let Some(&line) = line_of.get(&standing.nation)
                && let Ok(turn) = turns.binary_search(&standing.turn)
            {
                lines[line].values[turn] = read(standing);
            }
        }
        Self {
            name,
            is_cut: ranked.len() > MOST_NATIONS,
            lines,
        }
    }

    pub fn title(&self) -> String {
        if self.is_cut {
            format!("{} (the {MOST_NATIONS} largest)", self.name)
        } else {
            self.name.to_owned()
        }
    }

    pub fn values(&self) -> impl Iterator<Item = f64> {
        self.lines
            .iter()
            .flat_map(|line| line.values.iter().flatten().copied())
    }

    /// How far from 0 any of its values is.
    pub fn largest(&self) -> f64 {
        self.values().map(f64::abs).fold(0.0, f64::max)
    }
}
