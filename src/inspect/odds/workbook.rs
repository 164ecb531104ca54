//! The odds as a workbook with charts.

use rust_xlsxwriter::{
    Chart, ChartLegendPosition, ChartLine, ChartSolidFill, ChartType, Color, Worksheet, XlsxError,
};

use super::spread::{rounded, rounded_mean};
use super::text::range;
use super::{BattleOdds, Odds};
use crate::new_book::{ColumnLook, NewBook, NewCell, cells, style};
use crate::schema::number::show;
use crate::schema::{Decimal, Problem};
use crate::user_text::{clipped, one_line};

const SHEETS: [&str; 3] = ["Charts", "Odds", "Losses"];
/// The battles that get charts. The tables have them all.
const MOST_CHARTED: usize = 24;
/// The bars of a chart of losses.
const MOST_BANDS: i64 = 12;

const ATTACKER: Color = Color::RGB(0xc5_5a11);
const DRAW: Color = Color::RGB(0xbf_c5cd);
const DEFENDER: Color = Color::RGB(0x2e_5f9e);

/// Sizes in pixels, and the rows that a chart of losses covers.
const ROW_HEIGHT: u32 = 20;
const CHART_WIDTH: u32 = 760;
const LOSSES_ROWS: u32 = 14;
/// A printed page has room for so many rows, and must not cut a chart in two.
const PAGE_ROWS: u32 = 45;

const ODDS_COLUMNS: &[(&str, ColumnLook)] = &[
    ("Battle", ColumnLook::Prose),
    ("Attacker wins", ColumnLook::Share),
    ("Draw", ColumnLook::Share),
    ("Defender wins", ColumnLook::Share),
    ("Margin", ColumnLook::Share),
    ("Happens", ColumnLook::Share),
    ("Attacker losses", ColumnLook::Number),
    ("Attacker low", ColumnLook::Number),
    ("Attacker high", ColumnLook::Number),
    ("Defender losses", ColumnLook::Number),
    ("Defender low", ColumnLook::Number),
    ("Defender high", ColumnLook::Number),
    ("Place", ColumnLook::Text),
    ("Attacker", ColumnLook::Text),
    ("Defender", ColumnLook::Text),
];

const LOSSES_COLUMNS: &[(&str, ColumnLook)] = &[
    ("Battle", ColumnLook::Prose),
    ("Losses", ColumnLook::Text),
    ("Attacker", ColumnLook::Share),
    ("Defender", ColumnLook::Share),
];

impl Odds {
    /// The xlsx file.
    pub fn workbook(&self) -> Result<Vec<u8>, Problem> {
        self.write()
            .map_err(|error| Problem::error(format!("the odds could not be written: {error}")))
    }

    /// Whether a workbook with these sheets is one that [`Odds::workbook`] made, and no more.
    pub fn is_workbook<'a>(sheets: impl IntoIterator<Item = &'a str>) -> bool {
        sheets.into_iter().eq(SHEETS)
    }

    fn write(&self) -> Result<Vec<u8>, XlsxError> {
        let mut book = NewBook::new(&self.title())?;
        self.draw(book.sheet(SHEETS[0], false)?)?;
        book.table(SHEETS[1], ODDS_COLUMNS, self.battles.iter().map(odds_row))?;
        book.table(
            SHEETS[2],
            LOSSES_COLUMNS,
            self.battles.iter().flat_map(losses_rows),
        )?;
        book.finish()
    }

    /// Fills the Charts sheet.
    fn draw(&self, sheet: &mut Worksheet) -> Result<(), XlsxError> {
        let charted = &self.battles[..self.battles.len().min(MOST_CHARTED)];
        let remark = match self.battles.len() {
            0 => "The orders for this turn bring about no battle.".to_owned(),
            all if all > charted.len() => {
                format!(
                    "The first {MOST_CHARTED} battles are drawn here. The Odds sheet has all {}.",
                    show(all)
                )
            }
            _ => "The Odds sheet has the numbers: mean losses, and the low and high of nine runs in ten."
                .into(),
        };
        sheet
            .set_screen_gridlines(false)
            .set_column_width_pixels(0, CHART_WIDTH + 10)?
            .set_row_height(0, 30)?;
        NewCell::from(self.title()).write(sheet, 0, 0, Some(&style::title()))?;
        NewCell::from(self.method()).write(sheet, 1, 0, Some(&style::remark()))?;
        NewCell::from(remark).write(sheet, 2, 0, Some(&style::remark()))?;
        if charted.is_empty() {
            return Ok(());
        }
        let rows = 6 + 2 * charted.len() as u32;
        sheet.insert_chart(
            4,
            0,
            chances_chart(charted.len() as u32).set_height(rows * ROW_HEIGHT),
        )?;
        self.draw_losses(sheet, charted, 5 + rows)
    }

    /// From the row `top` down, a chart for each battle whose losses vary.
    fn draw_losses(
        &self,
        sheet: &mut Worksheet,
        charted: &[BattleOdds],
        mut top: u32,
    ) -> Result<(), XlsxError> {
        // Each battle's bands are the rows from `first` to `last` of the Losses sheet.
        let mut first = 1;
        let mut breaks = vec![];
        for battle in charted {
            let last = first + bands(battle).count() as u32 - 1;
            if last > first {
                if top + LOSSES_ROWS - breaks.last().unwrap_or(&0) > PAGE_ROWS {
                    breaks.push(top);
                }
                sheet.insert_chart(top, 0, &self.losses_chart(battle, first, last))?;
                top += LOSSES_ROWS + 1;
            }
            first = last + 1;
        }
        sheet.set_page_breaks(&breaks).map(drop)
    }

    fn losses_chart(&self, battle: &BattleOdds, first: u32, last: u32) -> Chart {
        let mut chart = chart(ChartType::Column, &format!("Losses. {}", battle.title()));
        add_series(
            &mut chart,
            SHEETS[2],
            (first, last),
            1,
            &[ATTACKER, DEFENDER],
        );
        chart
            .x_axis()
            .set_name(&format!("{} lost", self.men_or_units()));
        chart.y_axis().set_name("share of runs");
        chart.set_height(LOSSES_ROWS * ROW_HEIGHT);
        chart
    }
}

fn chances_chart(battles: u32) -> Chart {
    let mut chart = chart(ChartType::BarPercentStacked, "Who wins");
    add_series(
        &mut chart,
        SHEETS[1],
        (1, battles),
        0,
        &[ATTACKER, DRAW, DEFENDER],
    );
    chart.y_axis().set_reverse();
    chart
}

fn chart(kind: ChartType, title: &str) -> Chart {
    let mut chart = Chart::new(kind);
    // A title that looks like `Sheet!A1` would be taken for a reference.
    let title = clipped(&one_line(title), 120).replace('!', "ǃ");
    chart
        .title()
        .set_name(&title)
        .set_font(&style::chart_title());
    chart.legend().set_position(ChartLegendPosition::Bottom);
    let shares = if kind == ChartType::Column {
        chart.y_axis()
    } else {
        chart.x_axis()
    };
    shares
        .set_num_format("0%")
        .set_major_gridlines_line(ChartLine::new().set_color(style::RULE));
    chart.set_width(CHART_WIDTH);
    chart
}

/// A series for each colour, from the columns that follow that of the labels.
fn add_series(
    chart: &mut Chart,
    sheet: &str,
    (first, last): (u32, u32),
    labels: u16,
    colours: &[Color],
) {
    for (column, &colour) in (labels + 1..).zip(colours) {
        let series = chart.add_series().set_name((sheet, 0, column)).set_gap(60);
        series.set_categories((sheet, first, labels, last, labels));
        series.set_values((sheet, first, column, last, column));
        series.set_format(ChartSolidFill::new().set_color(colour));
    }
}

fn odds_row(battle: &BattleOdds) -> [NewCell<'_>; 15] {
    let BattleOdds {
        expected,
        margins,
        attacker_spread,
        defender_spread,
        ..
    } = battle;
    cells![
        battle.title(),
        share(expected.attacker_wins),
        share(expected.draw),
        share(expected.defender_wins),
        share(
            margins
                .attacker_wins
                .max(margins.draw)
                .max(margins.defender_wins)
        ),
        share(expected.happens),
        rounded_mean(expected.attacker_losses),
        attacker_spread.low,
        attacker_spread.high,
        rounded_mean(expected.defender_losses),
        defender_spread.low,
        defender_spread.high,
        battle.place.as_str(),
        battle.attacker.as_str(),
        battle.defender.as_str(),
    ]
}

fn losses_rows(battle: &BattleOdds) -> impl Iterator<Item = [NewCell<'_>; 4]> {
    bands(battle).map(|(from, to)| {
        let [attacker, defender] = [&battle.attacker_spread, &battle.defender_spread]
            .map(|spread| spread.share_within(from, to));
        cells![
            battle.title(),
            range(from, to),
            share(attacker),
            share(defender)
        ]
    })
}

/// Ranges of one round width that together hold both sides' losses.
fn bands(battle: &BattleOdds) -> impl Iterator<Item = (i64, i64)> + use<> {
    let attacker = &battle.attacker_spread;
    let defender = &battle.defender_spread;
    let least = attacker.least.min(defender.least);
    let most = attacker.most.max(defender.most);
    let mut widths = (0..=18).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i64.pow(power)));
    let width = widths
        .find(|width| most / width - least / width < MOST_BANDS)
        .unwrap_or(i64::MAX);
    (least / width..=most / width)
        .map(move |band| (band * width, (band * width).saturating_add(width - 1)))
}

fn share(share: f64) -> Decimal {
    rounded(share, 6)
}
