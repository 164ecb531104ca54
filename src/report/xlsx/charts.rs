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
    lines: Vec<Line>,
}

struct Line {
    nation: Text,
    colour: Color,
    /// One for each turn.
    values: Vec<Option<f64>>,
}

type Reading = fn(&Standing) -> Option<f64>;

impl History {
    pub fn of(secrets: Secrets) -> Self {
        let now = secrets.standings();
        let Some(turn) = now.first().map(|standing| standing.turn) else {
            return Self::default();
        };
        let all = || {
            secrets
                .history()
                .iter()
                .filter(|standing| standing.turn < turn)
                .chain(&now)
        };
        let turns: BTreeSet<i64> = all().map(|standing| standing.turn).collect();
        let turns: Vec<i64> = turns
            .iter()
            .copied()
            .skip(turns.len().saturating_sub(MOST_TURNS))
            .collect();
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
        let mut measures =
            Vec::from(readings.map(|(name, read)| Measure::of(name, read, &now, all(), &turns)));
        measures.retain(|measure| measure.largest() > 0.0);
        Self { turns, measures }
    }

    pub fn is_empty(&self) -> bool {
        self.measures.is_empty()
    }

    /// Lines over the turns, or in a game's first turn a bar for each nation.
    pub fn charts(&self) -> Vec<Chart> {
        let mut first_row = 1;
        let chart = |measure: &Measure| {
            let mut chart = if self.turns.len() > 1 {
                self.lines(measure, first_row)
            } else {
                bars(measure, first_row)
            };
            first_row += measure.lines.len() as u32;
            let cut = if measure.is_cut {
                format!(" (the {MOST_NATIONS} largest)")
            } else {
                String::new()
            };
            let title = format!("{}{cut}", measure.name);
            chart.title().set_name(&title).set_font(
                ChartFont::new()
                    .set_size(12)
                    .set_bold()
                    .set_color(style::NAVY),
            );

            chart
                .chart_area()
                .set_format(ChartLine::new().set_color(style::RULE));
            chart.set_alt_text(title);
            chart
        };
        self.measures.iter().map(chart).collect()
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

    pub fn write(&self, book: &mut NewBook) -> Result<(), XlsxError> {
        let turns: Vec<String> = self
            .turns
            .iter()
            .map(|turn| format!("Turn {turn}"))
            .collect();
        let mut columns = vec![("Measure", ColumnLook::Text), ("Nation", ColumnLook::Text)];
        columns.extend(turns.iter().map(|turn| (turn.as_str(), ColumnLook::Number)));
        let rows = self.measures.iter().flat_map(|measure| {
            measure.lines.iter().map(|line| {
                let values = line
                    .values
                    .iter()
                    .map(|value| value.and_then(|n| Decimal::try_from(n).ok()).into());
                [measure.name.into(), line.nation.as_str().into()]
                    .into_iter()
                    .chain(values)
                    .collect::<Vec<NewCell>>()
            })
        });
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
    if measure
        .lines
        .iter()
        .flat_map(|line| line.values.iter().flatten())
        .all(|&value| value >= 0.0)
    {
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
    /// The nations that are largest `now`, largest first and in their colours on the map.
    fn of<'s>(
        name: &'static str,
        read: Reading,
        now: &[Standing],
        all: impl Iterator<Item = &'s Standing>,
        turns: &[i64],
    ) -> Self {
        let mut ranked: Vec<(usize, f64)> = now
            .iter()
            .enumerate()
            .filter_map(|(index, standing)| Some((index, read(standing)?)))
            .collect();
        ranked.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let line = |&(index, _): &(usize, f64)| Line {
            nation: now[index].nation.clone(),
            colour: Colour::of(index).to_string().as_str().into(),
            values: vec![None; turns.len()],
        };
        let mut lines: Vec<Line> = ranked.iter().take(MOST_NATIONS).map(line).collect();
        let by_nation: HashMap<Text, usize> = lines
            .iter()
            .map(|line| line.nation.clone())
            .zip(0..)
            .collect();
        for standing in all {
            if let (Some(&line), Ok(turn)) = (
                by_nation.get(&standing.nation),
                turns.binary_search(&standing.turn),
            ) {
                lines[line].values[turn] = read(standing);
            }
        }
        Self {
            name,
            is_cut: ranked.len() > MOST_NATIONS,
            lines,
        }
    }

    /// How far from 0 any of its values is.
    fn largest(&self) -> f64 {
        self.lines
            .iter()
            .flat_map(|line| line.values.iter().flatten())
            .fold(0.0, |most, n| n.abs().max(most))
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
