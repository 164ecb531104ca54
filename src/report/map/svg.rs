//! Marks as SVG text. Paths go by steps of tenths of a pixel, which makes the file several times smaller.

use std::fmt::Write;

use kurbo::{Rect, Size};
use resvg::tiny_skia::{self, Path, PathSegment};

use super::mark::{HALO, Lettering, Look, Mark, Pen};
use super::text;

/// For an SVG's viewer, best first. None is much wider than the first, by which text is measured.
const FAMILIES: &str = "DejaVu Sans Condensed,Tahoma,Arial,Helvetica,sans-serif";

/// An `svg` element that shows this part of some markup.
pub fn file(view: Rect, markup: &str) -> String {
    let Size { width, height } = view.size();
    let Rect { x0, y0, .. } = view;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         viewBox='{x0} {y0} {width} {height}'>{markup}</svg>"
    )
}

/// The same part, in its place within another `svg` element. Nothing outside it shows.
pub fn clipped(view: Rect, markup: &str) -> String {
    let Size { width, height } = view.size();
    let Rect { x0, y0, .. } = view;
    format!(
        "<svg x='{x0}' y='{y0}' width='{width}' height='{height}' viewBox='{x0} {y0} {width} {height}'>{markup}</svg>"
    )
}

/// The marks as one group. `picture` is the markup for the GM's picture, if it is among them.
pub fn markup<'a>(marks: impl IntoIterator<Item = &'a Mark>, picture: &str) -> String {
    let mut out = format!(
        "<g font-family='{FAMILIES}' font-weight='bold' text-anchor='middle' fill='none' fill-rule='evenodd' \
         stroke-linejoin='round'>\n"
    );
    for mark in marks {
        // Writing to a string cannot fail.
        let _ = write_mark(&mut out, mark, picture);
    }
    out + "</g>\n"
}

fn write_mark(out: &mut String, mark: &Mark, picture: &str) -> std::fmt::Result {
    let end = match &mark.look {
        Look::Picture => return out.write_str(picture),
        Look::Shape { path, fill, line } => {
            write!(
                out,
                "<path d='{}'",
                path.svg.get_or_init(|| steps(&path.segments))
            )?;
            if let Some(fill) = fill {
                write!(out, " fill='{fill}'")?;
            }
            if let Some(pen) = line {
                write_pen(out, *pen)?;
            }
            "/>".to_owned()
        }
        Look::Lettering(words) => {
            write_words(out, words)?;
            format!(">{}</text>", quick_xml::escape::escape(words.text.as_str()))
        }
    };
    if let Some(place) = mark.place {
        write!(out, " data-place='{place}'")?;
    }
    writeln!(out, "{end}")
}

fn write_pen(out: &mut String, pen: Pen) -> std::fmt::Result {
    write!(out, " stroke='{}' stroke-width='", pen.colour)?;
    push_tenths(out, pen.width.into());
    if pen.dash > 0 {
        out.push_str("' stroke-dasharray='");
        push_tenths(out, pen.dash.into());
    }
    out.write_char('\'')
}

/// Text is set by its middle, since the viewer's font may be narrower than ours.
fn write_words(out: &mut String, words: &Lettering) -> std::fmt::Result {
    let Lettering { size, colour, .. } = words;
    let (left, y) = words.start;
    let x = left + (text::width(&words.text, f64::from(*size)) / 2.0) as i32;
    write!(
        out,
        "<text x='{x}' y='{y}' font-size='{size}' fill='{colour}'"
    )?;
    if words.has_halo {
        write!(
            out,
            " stroke='#fff' stroke-width='{}' paint-order='stroke'",
            2.0 * HALO
        )?;
    }
    Ok(())
}

/// A path's `d` attribute.
fn steps(path: &Path) -> String {
    let mut out = String::new();
    let mut pen = (0, 0);
    let mut last_command = ' ';
    for segment in path.segments() {
        let (command, points): (char, &[tiny_skia::Point]) = match segment {
            PathSegment::MoveTo(at) => ('M', &[at]),
            PathSegment::LineTo(at) if tenths(at).1 == pen.1 => ('h', &[at]),
            PathSegment::LineTo(at) if tenths(at).0 == pen.0 => ('v', &[at]),
            PathSegment::LineTo(at) => ('l', &[at]),
            PathSegment::QuadTo(bend, at) => ('q', &[bend, at]),
            PathSegment::CubicTo(first, second, at) => ('c', &[first, second, at]),
            PathSegment::Close => ('z', &[]),
        };
        if command != std::mem::replace(&mut last_command, command) || command == 'M' {
            out.push(command);
        }
        let from = if command == 'M' { (0, 0) } else { pen };
        for at in points {
            pen = tenths(*at);
            if command != 'v' {
                push_tenths(&mut out, pen.0 - from.0);
            }
            if command != 'h' {
                push_tenths(&mut out, pen.1 - from.1);
            }
        }
    }
    out
}

fn tenths(at: tiny_skia::Point) -> (i32, i32) {
    ((at.x * 10.0).round() as i32, (at.y * 10.0).round() as i32)
}

/// Writes so many tenths as a decimal, after a space if one is needed.
fn push_tenths(out: &mut String, tenths: i32) {
    if tenths < 0 {
        out.push('-');
    } else if out.ends_with(|last: char| last.is_ascii_digit()) {
        out.push(' ');
    }
    out.push_str(itoa::Buffer::new().format(tenths.abs() / 10));
    if tenths % 10 != 0 {
        out.push('.');
        out.push_str(itoa::Buffer::new().format(tenths.abs() % 10));
    }
}
