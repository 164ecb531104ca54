//! A document as HTML, to stand in a web page under one of the page's own headings.

use std::borrow::Cow;

use super::{Align, Document, DocumentBlock, Prose, TextTable, Tone};
use crate::user_text::one_line;

/// The page keeps `h1` for its title, and `h2` for its parts.
const SECTION_LEVEL: usize = 3;

impl Document {
    pub fn html(&self) -> String {
        let mut out = String::new();
        write_document(&mut out, self, SECTION_LEVEL);
        out
    }
}

/// `level` is that of the document's sections.
fn write_document(out: &mut String, document: &Document, level: usize) {
    for block in &document.blocks {
        match block {
            DocumentBlock::Title(title) => out.extend(["<h1>", &escaped(title), "</h1>\n"]),
            DocumentBlock::Section(heading, body) => {
                *out += &format!("<section><h{level}>{}</h{level}>\n", escaped(heading));
                write_document(out, body, level + 1);
                *out += "</section>\n";
            }
            DocumentBlock::Paragraph(text) => write_prose(out, "p", text),
            DocumentBlock::List(items) => {
                *out += "<ul>";
                for item in items {
                    write_prose(out, "li", item);
                }
                *out += "</ul>\n";
            }
            DocumentBlock::Table(table) => write_table(out, table),
            DocumentBlock::Folded(summary, detail) => {
                *out += "<details>";
                write_prose(out, "summary", summary);
                write_document(out, detail, level);
                *out += "</details>\n";
            }
            DocumentBlock::SmallPrint(text) => {
                out.extend(["<p><small>", &escaped(text), "</small></p>\n"])
            }
            DocumentBlock::Gap => *out += "<hr>\n",
        }
    }
}

/// Prose in an element that has its tone as a class.
fn write_prose(out: &mut String, tag: &str, prose: &Prose) {
    let class = match prose.tone {
        None => "",
        Some(Tone::Good) => " class=good",
        Some(Tone::Mixed) => " class=mixed",
        Some(Tone::Bad) => " class=bad",
    };
    let text = prose.marked_up(("<b>", "</b>"), escape);
    out.extend(["<", tag, class, ">", &text, "</", tag, ">\n"]);
}

fn write_table(out: &mut String, table: &TextTable) {
    *out += "<table>";
    if let Some(header) = &table.header {
        *out += "<thead>";
        write_row(out, header, &table.aligns, "th");
        *out += "</thead>";
    }
    *out += "<tbody>";
    for cells in &table.rows {
        write_row(out, cells, &table.aligns, "td");
    }
    *out += "</tbody>";
    if let Some(total) = &table.total {
        *out += "<tfoot>";
        write_row(out, total, &table.aligns, "td");
        *out += "</tfoot>";
    }
    *out += "</table>\n";
}

fn write_row(out: &mut String, cells: &[String], aligns: &[Align], tag: &str) {
    *out += "<tr>";
    for (cell, align) in cells.iter().zip(aligns) {
        let class = match align {
            Align::Left => "",
            Align::Right => " class=right",
        };
        out.extend(["<", tag, class, ">", &escaped(cell), "</", tag, ">"]);
    }
    *out += "</tr>\n";
}

/// The text on one line, fit to stand in an element or in an attribute between double quotes.
pub fn escape(text: &str) -> String {
    escaped(text).into_owned()
}

fn escaped(text: &str) -> Cow<'_, str> {
    let text = one_line(text);
    if !text.contains(['&', '<', '>', '"']) {
        return text;
    }
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;").into()
}
