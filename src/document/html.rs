//! A document as HTML, to stand in a web page under one of the page's own headings.

use super::{Align, Document, DocumentBlock, Prose, TextTable, Tone};
use crate::user_text::one_line;

/// The page keeps `h1` for its title, and `h2` for its parts.
const SECTION_LEVEL: usize = 3;

impl Document {
    pub fn html(&self) -> String {
        marked_up(self, SECTION_LEVEL)
    }
}

/// `level` is that of the document's sections.
fn marked_up(document: &Document, level: usize) -> String {
    let mut out = String::new();
    for block in &document.blocks {
        out += &match block {
            DocumentBlock::Title(title) => format!("<h1>{}</h1>\n", escape(title)),
            DocumentBlock::Section(heading, body) => format!(
                "<section><h{level}>{}</h{level}>\n{}</section>\n",
                escape(heading),
                marked_up(body, level + 1)
            ),
            DocumentBlock::Paragraph(text) => element("p", text),
            DocumentBlock::List(items) => {
                let items: String = items.iter().map(|item| element("li", item)).collect();
                format!("<ul>{items}</ul>\n")
            }
            DocumentBlock::Table(rows) => table(rows),
            DocumentBlock::Folded(summary, detail) => format!(
                "<details>{}{}</details>\n",
                element("summary", summary),
                marked_up(detail, level)
            ),
            DocumentBlock::SmallPrint(text) => format!("<p><small>{}</small></p>\n", escape(text)),
            DocumentBlock::Gap => "<hr>\n".to_owned(),
        };
    }
    out
}

/// Prose in an element that has its tone as a class.
fn element(tag: &str, prose: &Prose) -> String {
    let class = match prose.tone {
        None => "",
        Some(Tone::Good) => " class=good",
        Some(Tone::Mixed) => " class=mixed",
        Some(Tone::Bad) => " class=bad",
    };
    let text = prose.marked_up(("<b>", "</b>"), escape);
    format!("<{tag}{class}>{text}</{tag}>\n")
}

fn table(table: &TextTable) -> String {
    let mut out = String::from("<table>");
    if let Some(header) = &table.header {
        out += &format!("<thead>{}</thead>", row(header, &table.aligns, "th"));
    }
    out += "<tbody>";
    for cells in &table.rows {
        out += &row(cells, &table.aligns, "td");
    }
    out += "</tbody>";
    if let Some(total) = &table.total {
        out += &format!("<tfoot>{}</tfoot>", row(total, &table.aligns, "td"));
    }
    out + "</table>\n"
}

fn row(cells: &[String], aligns: &[Align], tag: &str) -> String {
    let mut out = String::from("<tr>");
    for (cell, align) in cells.iter().zip(aligns) {
        let class = match align {
            Align::Left => "",
            Align::Right => " class=right",
        };
        out.extend(["<", tag, class, ">", &escape(cell), "</", tag, ">"]);
    }
    out + "</tr>\n"
}

/// The text on one line, fit to stand in an element or in an attribute between double quotes.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in one_line(text).chars() {
        match letter {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            _ => escaped.push(letter),
        }
    }
    escaped
}
