//! Charts of the nations over the turns so far, and the History sheet that they draw on.

use std::collections::BTreeSet;

use foldhash::HashMap;
use rust_xlsxwriter::{
    Chart, ChartAxis, ChartAxisLabelPosition, ChartFont, ChartFormat, ChartLegendPosition,
    ChartLine, ChartMarker, ChartMarkerType, ChartSolidFill, Color, XlsxError,
};

use crate::new_book::{ColumnLook, NewBook, NewCell, style};
use crate::report::Standing;
use crate::report::map::Colour;
use crate::report::view::Secrets;
use crate::schema::{Decimal, Text};

const SHEET: &str = "History";
/// More lines than this cannot be told apart.
const MOST_NATIONS: usize = 12;
const MOST_TURNS: usize = 200;
/// The turns stand after the measure and the nation.
const FIRST_TURN_COLUMN: u16 = 2;

/// The numbers behind the charts.
#[derive(Default)]
pub struct History {
    turns: Vec<i64>,
    measures: Vec<Measure>,
}

/// One chart.
struct Measure {
    name: &'static str,
    /// Whether smaller nations are left out.
    is_cut: bool,
    lines: Vec<NationLine>,
}

/// One nation's part of a chart.
struct NationLine {
    nation: Text,
    colour: Color,
    /// One for each turn.
    values: Vec<Option<f64>>,
}

/// Takes the number that one chart shows from a standing.
type Reading = fn(&Standing) -> Option<f64>;

impl History {
    pub fn of(secrets: Secrets) -> Self {
        let now = secrets.standings();
        let Some(this_turn) = now.first().map(|standing| standing.turn) else {
            return Self::default();
        };
        let earlier = secrets
            .history()
            .iter()
            .filter(|standing| standing.turn < this_turn);
        let all: Vec<&Standing> = earlier.chain(&now).collect();
        let turns: BTreeSet<i64> = all.iter().map(|standing| standing.turn).collect();
        let too_old = turns.len().saturating_sub(MOST_TURNS);
        let turns: Vec<i64> = turns.into_iter().skip(too_old).collect();

        // Not every rule set counts men.
        let armies: (&str, Reading) = if now.iter().any(|standing| standing.men > 0) {
            ("Men under arms", |standing| Some(standing.men as f64))
        } else {
            ("Units", |standing| Some(standing.units as f64))
        };
        let readings: [(&str, Reading); 3] = [
            ("Treasury", |standing| standing.treasury),
            armies,
            ("Maintenance", |standing| Some(standing.maintenance)),
        ];
        let measures = readings.map(|(name, read)| Measure::of(name, read, &now, &all, &turns));
        let mut measures = Vec::from(measures);
        measures.retain(|measure| measure.largest() > 0.0);
        Self { turns, measures }
    }

    pub fn is_empty(&self) -> bool {
        self.measures.is_empty()
    }

    /// Lines over the turns, or in a game's first turn a bar for each nation.
    pub fn charts(&self) -> Vec<Chart> {
        let mut charts = vec![];
        // The row of the History sheet at which the next measure starts.
        let mut first_row = 1;
        for measure in &self.measures {
            let mut chart = if self.turns.len() > 1 {
                self.lines(measure, first_row)
            } else {
                bars(measure, first_row)
            };
            let title = measure.title();
            chart
                .title()
                .set_name(&title)
                .set_font(&style::chart_title());
            chart
                .chart_area()
                .set_format(ChartLine::new().set_color(style::RULE));
            chart.set_alt_text(title);
            charts.push(chart);
            first_row += measure.lines.len() as u32;
        }
        charts
    }

    fn lines(&self, measure: &Measure, first_row: u32) -> Chart {
        let mut chart = Chart::new_line();
        let last_column = FIRST_TURN_COLUMN + self.turns.len() as u16 - 1;
        for (line, row) in measure.lines.iter().zip(first_row..) {
            let series = chart.add_series().set_name((SHEET, row, 1));
            series.set_categories((SHEET, 0, FIRST_TURN_COLUMN, 0, last_column));
            series.set_values((SHEET, row, FIRST_TURN_COLUMN, row, last_column));
            series.set_format(ChartLine::new().set_color(line.colour).set_width(2));
            if self.turns.len() <= 20 {
                let mut dot = ChartFormat::new();
                dot.set_solid_fill(ChartSolidFill::new().set_color(line.colour))
                    .set_no_border();
                series.set_marker(
                    ChartMarker::new()
                        .set_type(ChartMarkerType::Circle)
                        .set_size(5)
                        .set_format(&mut dot),
                );
            }
        }
        chart
            .x_axis()
            .set_label_position(ChartAxisLabelPosition::Low);
        measure.mark_scale(chart.y_axis());
        chart
            .legend()
            .set_position(ChartLegendPosition::Right)
            .set_font(ChartFont::new().set_size(9));
        chart
    }

    /// Adds the sheet that the charts draw on: a row for each line, and a column for each turn.
    pub fn write(&self, book: &mut NewBook) -> Result<(), XlsxError> {
        let turns: Vec<String> = self
            .turns
            .iter()
            .map(|turn| format!("Turn {turn}"))
            .collect();
        let mut columns = vec![("Measure", ColumnLook::Text), ("Nation", ColumnLook::Text)];
        columns.extend(turns.iter().map(|turn| (turn.as_str(), ColumnLook::Number)));
        let mut rows = vec![];
        for measure in &self.measures {
            for line in &measure.lines {
                let mut row: Vec<NewCell> = vec![measure.name.into(), line.nation.as_str().into()];
                for value in &line.values {
                    row.push(value.and_then(|value| Decimal::try_from(value).ok()).into());
                }
                rows.push(row);
            }
        }
        book.table(SHEET, &columns, rows)
    }
}

fn bars(measure: &Measure, first_row: u32) -> Chart {
    let mut chart = Chart::new_bar();
    let last_row = first_row + measure.lines.len() as u32 - 1;
    let colours: Vec<Color> = measure.lines.iter().map(|line| line.colour).collect();
    let series = chart
        .add_series()
        .set_categories((SHEET, first_row, 1, last_row, 1));
    series.set_values((
        SHEET,
        first_row,
        FIRST_TURN_COLUMN,
        last_row,
        FIRST_TURN_COLUMN,
    ));
    series
        .set_name((SHEET, first_row, 0))
        .set_point_colors(&colours)
        .set_gap(60);
    chart.legend().set_hidden();
    // Bars that start elsewhere make a small difference look large.
    if measure.values().all(|value| value >= 0.0) {
        chart.x_axis().set_min(0);
    }
    chart
        .y_axis()
        .set_reverse()
        .set_label_interval(1)
        .set_label_position(ChartAxisLabelPosition::Low);
    measure.mark_scale(
        chart
            .x_axis()
            .set_label_position(ChartAxisLabelPosition::High),
    );
    chart
}

impl Measure {
    /// A line for each of the nations that are largest `now`, largest first and in their colours on the map.
    fn of(
        name: &'static str,
        read: Reading,
        now: &[Standing],
        all: &[&Standing],
        turns: &[i64],
    ) -> Self {
        let numbered = now.iter().enumerate();
        let mut ranked: Vec<(usize, f64)> = numbered
            .filter_map(|(index, standing)| Some((index, read(standing)?)))
            .collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));

        let mut lines = vec![];
        let mut line_of: HashMap<&Text, usize> = HashMap::default();
        for &(index, _) in ranked.iter().take(MOST_NATIONS) {
            line_of.insert(&now[index].nation, lines.len());
            lines.push(NationLine {
                nation: now[index].nation.clone(),
                colour: Colour::of(index).to_string().as_str().into(),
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

    fn title(&self) -> String {
        if self.is_cut {
            format!("{} (the {MOST_NATIONS} largest)", self.name)
        } else {
            self.name.to_owned()
        }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        self.lines
            .iter()
            .flat_map(|line| line.values.iter().flatten().copied())
    }

    /// How far from 0 any of its values is.
    fn largest(&self) -> f64 {
        self.values().map(f64::abs).fold(0.0, f64::max)
    }

    fn mark_scale(&self, axis: &mut ChartAxis) {
        axis.set_num_format(if self.largest() < 100.0 {
            "General"
        } else {
            "#,##0"
        });
        axis.set_major_gridlines_line(ChartLine::new().set_color(style::RULE));
    }
}
