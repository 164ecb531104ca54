//! Charts of the nations over the turns so far, and the History sheet that they draw on.

use rust_xlsxwriter::{
    Chart, ChartAxis, ChartAxisLabelPosition, ChartFont, ChartFormat, ChartLegendPosition,
    ChartLine, ChartMarker, ChartMarkerType, ChartSolidFill, Color, XlsxError,
};

use crate::new_book::{ColumnLook, NewBook, NewCell, style};
use crate::report::history::{ChartMeasure, History, NationLine};
use crate::schema::Decimal;

const SHEET: &str = "History";
/// The turns stand after the measure and the nation.
const FIRST_TURN_COLUMN: u16 = 2;

impl History {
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

    fn lines(&self, measure: &ChartMeasure, first_row: u32) -> Chart {
        let mut chart = Chart::new_line();
        let last_column = FIRST_TURN_COLUMN + self.turns.len() as u16 - 1;
        for (line, row) in measure.lines.iter().zip(first_row..) {
            let series = chart.add_series().set_name((SHEET, row, 1));
            series.set_categories((SHEET, 0, FIRST_TURN_COLUMN, 0, last_column));
            series.set_values((SHEET, row, FIRST_TURN_COLUMN, row, last_column));
            series.set_format(ChartLine::new().set_color(colour_of(line)).set_width(2));
            if self.turns.len() <= 20 {
                let mut dot = ChartFormat::new();
                dot.set_solid_fill(ChartSolidFill::new().set_color(colour_of(line)))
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

fn colour_of(line: &NationLine) -> Color {
    line.colour.to_string().as_str().into()
}

fn bars(measure: &ChartMeasure, first_row: u32) -> Chart {
    let mut chart = Chart::new_bar();
    let last_row = first_row + measure.lines.len() as u32 - 1;
    let colours: Vec<Color> = measure.lines.iter().map(colour_of).collect();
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

impl ChartMeasure {
    fn mark_scale(&self, axis: &mut ChartAxis) {
        axis.set_num_format(if self.largest() < 100.0 {
            "General"
        } else {
            "#,##0"
        });
        axis.set_major_gridlines_line(ChartLine::new().set_color(style::RULE));
    }
}
