//! The Summary sheet: the turn at a glance, with any charts beside it.

use rust_xlsxwriter::{Chart, Format, FormatAlign, FormatBorder, Worksheet};

use super::XlsxResult;
use super::tables::treasury_row;
use crate::new_book::money_places;
use crate::new_book::style::lines_of;
use crate::new_book::{NewCell, style};
use crate::report::Summary;
use crate::report::view::{ReportReader, Treasury, View};
use crate::schema::number::{counted, show};
use crate::user_text::{clipped, one_line};

/// The widths in characters of the first column, and of each of the others.
const LEAD_WIDTH: usize = 24;
const WIDTH: usize = 13;
const LAST_COLUMN: u16 = 6;
/// In pixels.
const CHART_SIZE: (u32, u32) = (520, 270);
/// The lines of each part. The other sheets have the rest.
const MOST_LINES: usize = 25;

/// A sheet that is filled from the top down.
struct SummarySheet<'s> {
    sheet: &'s mut Worksheet,
    row: u32,
}

pub fn write(sheet: &mut Worksheet, view: &View, charts: Vec<Chart>) -> XlsxResult {
    sheet
        .set_screen_gridlines(false)
        .set_tab_color(style::NAVY)
        .set_column_width(0, LEAD_WIDTH as f64)?;
    sheet
        .set_column_range_width(1, LAST_COLUMN, WIDTH as f64)?
        .set_column_width(LAST_COLUMN + 1, 3)?;
    let mut page = SummarySheet { sheet, row: 0 };
    let summary = Summary::of_view(view);
    page.head(view, &summary)?;
    let concerns = summary.concerns().into_iter();
    page.part("Needs your attention", "Attention", concerns)?;
    page.events(view, &summary)?;
    page.treasuries(&summary.treasuries)?;
    page.row += 1;
    for remark in view.small_print() {
        page.across(0, &remark, &style::remark())?;
    }
    for (mut chart, above) in charts.into_iter().zip(0..) {
        let (width, height) = CHART_SIZE;
        chart.set_width(width).set_height(height);
        page.sheet.insert_chart_with_offset(
            0,
            LAST_COLUMN + 2,
            &chart,
            0,
            8 + above * (height + 10),
        )?;
    }
    Ok(())
}

impl SummarySheet<'_> {
    /// The title, whom the report is for, the turn in a line, and any cautions.
    fn head(&mut self, view: &View, summary: &Summary) -> XlsxResult {
        self.across(
            0,
            &clipped(&summary.title, 200),
            &style::title().set_shrink(),
        )?;
        self.sheet.set_row_height(0, 32)?;
        self.across(0, &view.addressee(), &style::remark())?;
        self.row += 1;
        let mut glance = vec![match summary.battles.len() {
            0 => "No battles".into(),
            battles => counted(battles as i64, "battle"),
        }];
        glance.extend((view.reader() != ReportReader::Public).then(|| summary.orders.to_string()));
        if summary.edits > 0 {
            glance.push(format!(
                "{} edited since the last run",
                counted(summary.edits as i64, "cell")
            ));
        }
        self.across(
            0,
            &glance.join("   ·   "),
            &style::prose().set_bold().set_background_color(style::PALE),
        )?;
        let caution = style::caution().set_text_wrap().set_bold();
        view.cautions()
            .iter()
            .try_for_each(|text| self.across(0, text, &caution))
    }

    /// The battles, conquests, rejected orders and news.
    fn events(&mut self, view: &View, summary: &Summary) -> XlsxResult {
        let battles = summary
            .battles
            .iter()
            .map(|battle| (battle.name(), battle.in_brief()));
        self.part("Battles", "Battles", battles)?;
        let conquests = summary.conquests.iter().map(|conquest| {
            (
                conquest.place.to_string(),
                format!("It {}.", conquest.passing()),
            )
        });
        self.part("Places that changed hands", "Map", conquests)?;
        let rejected = summary.rejected.iter().map(|order| {
            let row = order.row.map_or(String::new(), |row| row.to_string());
            let lead = if view.nation().is_some() {
                format!("Order {row}")
            } else {
                format!("Row {row}, {}", order.nation)
            };
            (lead, format!("{}. {}", order.describe(), order.reason))
        });
        self.part("Rejected orders", "Orders", rejected)?;
        let news = view
            .news()
            .map(|news| (format!("To {}", news.to), news.text.to_owned()));
        self.part("News", "News", news)
    }

    /// A heading over lines that each have a lead, unless there are none. `sheet` has all of them.
    fn part(
        &mut self,
        heading: &str,
        sheet: &str,
        lines: impl Iterator<Item = (String, String)>,
    ) -> XlsxResult {
        let mut lines = lines.peekable();
        if lines.peek().is_none() {
            return Ok(());
        }
        self.heading(heading)?;
        let lead_format = ruled(style::prose().set_bold());
        let format = ruled(style::prose());
        for (lead, text) in lines.by_ref().take(MOST_LINES) {
            let row = self.row;
            let lead = one_line(&lead);
            NewCell::from(&*lead).write(self.sheet, row, 0, Some(&lead_format))?;
            self.across(1, &text, &format)?;
            self.fit(
                row,
                lines_of(&lead, LEAD_WIDTH - 3).max(lines_of(&text, width_from(1))),
            )?;
        }
        self.rest(lines.count(), sheet)
    }

    fn treasuries(&mut self, treasuries: &[Treasury]) -> XlsxResult {
        if treasuries.is_empty() {
            return Ok(());
        }
        self.heading("Treasuries")?;
        let header = style::body().set_bold().set_background_color(style::PALE);
        let titles = ["Nation"]
            .into_iter()
            .chain(Treasury::SUMS)
            .map(NewCell::from)
            .collect::<Vec<_>>();
        self.cells(
            &titles,
            &header,
            &header.clone().set_align(FormatAlign::Right),
        )?;
        let shown = &treasuries[..treasuries.len().min(MOST_LINES)];
        let places = money_places(shown.iter().flat_map(Treasury::sums).flatten());
        let name = ruled(style::body().set_bold().set_shrink());
        let money = ruled(style::number(places).set_shrink());
        for treasury in shown {
            self.cells(&treasury_row(treasury), &name, &money)?;
        }
        self.rest(treasuries.len() - shown.len(), "Treasury")
    }

    fn heading(&mut self, heading: &str) -> XlsxResult {
        self.row += 1;
        self.across(0, heading, &style::heading())?;
        self.sheet.set_row_height(self.row - 1, 20).map(drop)
    }

    /// Says which sheet has the lines that were left out, if any were.
    fn rest(&mut self, left_out: usize, sheet: &str) -> XlsxResult {
        if left_out == 0 {
            return Ok(());
        }
        self.across(
            0,
            &format!("And {} more: see the {sheet} sheet.", show(left_out)),
            &style::remark(),
        )
    }

    /// Writes a row of a table, whose first cell has a format of its own.
    fn cells(&mut self, cells: &[NewCell], first: &Format, others: &Format) -> XlsxResult {
        for (cell, column) in cells.iter().zip(0..) {
            cell.write(
                self.sheet,
                self.row,
                column,
                Some(if column == 0 { first } else { others }),
            )?;
        }
        self.row += 1;
        Ok(())
    }

    /// Fills the rest of a row with one text, and goes on to the next.
    fn across(&mut self, column: u16, text: &str, format: &Format) -> XlsxResult {
        let text = one_line(text);
        self.sheet
            .merge_range(self.row, column, self.row, LAST_COLUMN, "", format)?;
        NewCell::from(&*text).write(self.sheet, self.row, column, Some(format))?;
        self.row += 1;
        self.fit(self.row - 1, lines_of(&text, width_from(column)))
    }

    /// Makes a row high enough for so many lines. Spreadsheets do not do that for merged cells themselves.
    fn fit(&mut self, row: u32, lines: usize) -> XlsxResult {
        self.sheet
            .set_row_height(row, style::height_of(lines))
            .map(drop)
    }
}

/// The format with a thin line under it.
fn ruled(format: Format) -> Format {
    format
        .set_border_bottom(FormatBorder::Thin)
        .set_border_bottom_color(style::RULE)
}

/// How many characters fit from the first or the second column to the last.
fn width_from(column: u16) -> usize {
    usize::from(LAST_COLUMN) * WIDTH + if column == 0 { LEAD_WIDTH } else { 0 }
}
