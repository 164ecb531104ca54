//! Charts over the turns, as SVG that needs no script. Their words are HTML, and so keep their size on a phone.

use crate::document::Align::{Left, Right};
use crate::document::html::escape;
use crate::document::{Document, TextTable};
use crate::report::history::{ChartMeasure, History, NationLine};
use crate::report::view::View;
use crate::schema::Decimal;
use crate::schema::number::show;

/// With more turns than this, the dots would run together.
const MOST_DOTS: usize = 30;
/// The parts into which the grid cuts a chart's height, at most.
const MOST_BANDS: f64 = 4.0;

/// The values at a chart's foot and head, and between one line of its grid and the next.
struct Scale {
    foot: f64,
    head: f64,
    step: f64,
}

pub fn html(view: &View) -> String {
    let mut history = History::of(view);
    let mut turns: Vec<String> = history
        .turns
        .iter()
        .map(|turn| format!("Turn {turn}"))
        .collect();
    if turns.len() == 1 {
        history = History::of_this_turn(view);
        turns.insert(0, "Start".into());
    }
    history
        .measures
        .iter()
        .map(|measure| chart(measure, &turns))
        .collect()
}

fn chart(measure: &ChartMeasure, turns: &[String]) -> String {
    let scale = Scale::of(measure);
    let title = escape(&measure.title());
    // The largest nation is drawn last, and so lies on top.
    let lines: String = measure
        .lines
        .iter()
        .rev()
        .map(|line| drawn_line(line, &scale))
        .collect();
    let marks: String = scale
        .marks()
        .map(|value| format!("<span>{}</span>", shown(value)))
        .collect();
    let grid: String = scale
        .marks()
        .map(|value| format!("M0 {:.1}H100", scale.depth(value)))
        .collect();
    let first = turns.first().map_or("", String::as_str);
    let last = turns.last().map_or("", String::as_str);
    let under = match measure.lines.as_slice() {
        [line] => numbers(measure, line, turns),
        lines => legend(lines),
    };
    format!(
        "<section><h3>{title}</h3>\n<div class=chart role=img aria-label=\"{title}, from {first} to {last}\">\
         <div class=scale>{marks}</div><svg viewBox='0 0 100 100' preserveAspectRatio='none'>\
         <path class='grid' d='{grid}'/>{lines}</svg>\
         <div class=turns><span>{first}</span><span>{last}</span></div></div>\n{under}</section>\n"
    )
}

fn drawn_line(line: &NationLine, scale: &Scale) -> String {
    let across = 100.0 / (line.values.len().max(2) - 1) as f64;
    let mut points = vec![];
    for (index, value) in line.values.iter().enumerate() {
        points.extend(
            value.map(|value| format!("{:.1} {:.1}", index as f64 * across, scale.depth(value))),
        );
    }
    let path = points.join(" ");
    // A stroke of no length with round ends is a dot that stays round when the chart is stretched.
    let too_many = if points.len() > MOST_DOTS {
        points.len() - 1
    } else {
        0
    };
    let dots: String = points[too_many..]
        .iter()
        .map(|point| format!("M{point}h0"))
        .collect();
    let colour = line.colour;
    format!("<g style='--flag:{colour}'><path d='M{path}'/><path class='dots' d='{dots}'/></g>")
}

/// Each nation's colour and latest value.
fn legend(lines: &[NationLine]) -> String {
    let mut items = String::new();
    for line in lines {
        let latest = line
            .values
            .last()
            .copied()
            .flatten()
            .map_or(String::new(), shown);
        let nation = escape(&line.nation);
        let colour = line.colour;
        items += &format!(
            "<li><i class=flag style=\"--flag:{colour}\"></i>{nation} <b>{latest}</b></li>"
        );
    }
    format!("<ul class=legend>{items}</ul>\n")
}

/// One nation's values as a folded table, the latest first.
fn numbers(measure: &ChartMeasure, line: &NationLine, turns: &[String]) -> String {
    let mut table = TextTable::with_header(&[("When", Left), (measure.name, Right)]);
    for (turn, value) in turns.iter().zip(&line.values).rev() {
        table.row([turn.clone(), value.map_or(String::new(), shown)]);
    }
    let mut numbers = Document::default();
    numbers.folded("The numbers", Document::of_table(table));
    numbers.html()
}

fn shown(value: f64) -> String {
    Decimal::try_from(value).map_or(String::new(), show)
}

impl Scale {
    /// It always takes in 0, since a chart that starts elsewhere makes a small change look large.
    fn of(measure: &ChartMeasure) -> Self {
        let least = measure.values().fold(0.0, f64::min);
        let most = measure.values().fold(0.0, f64::max);
        let step = round_step((most - least) / MOST_BANDS);
        Self {
            foot: (least / step).floor() * step,
            head: (most / step).ceil() * step,
            step,
        }
    }

    /// The values at which the grid has a line, from the head down.
    fn marks(&self) -> impl Iterator<Item = f64> {
        let bands = ((self.head - self.foot) / self.step).round() as u32;
        (0..=bands).map(|band| self.head - f64::from(band) * self.step)
    }

    /// How far down a value lies, in percent.
    fn depth(&self, value: f64) -> f64 {
        (self.head - value) / (self.head - self.foot) * 100.0
    }
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `least`.
fn round_step(least: f64) -> f64 {
    let powers = std::iter::successors(Some(1.0), |power| Some(power * 10.0));
    let mut steps = powers.flat_map(|power| [power, power * 2.0, power * 5.0]);
    steps.find(|&step| step >= least).unwrap_or(least)
}
