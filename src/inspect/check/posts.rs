//! The lines of players' posts, each beside what was made of it.

use crate::document::Document;
use crate::orders::{PostedLines, ReadLine, UnreadLine};

/// Adds a section for the lines of each nation's post that were read, and another for those that were not.
pub fn add_sections(document: &mut Document, posted: &PostedLines) {
    for lines in posted.read.chunk_by(|a, b| a.nation == b.nation) {
        document.section(
            format!("Read from {}'s post", lines[0].nation),
            read_lines(lines),
        );
    }
    for lines in posted
        .unread
        .chunk_by(|a, b| a.nation == b.nation && a.at == b.at)
    {
        let heading = format!(
            "Not carried out from {}'s post ({})",
            lines[0].nation, lines[0].at
        );
        document.section(heading, unread_lines(lines));
    }
    if posted.has_more_to_offer() {
        document.gap();
        document.paragraph("`turnsheet offer` puts what they may mean in the Orders sheet, for you to accept or correct.");
    }
}

pub fn read_lines(lines: &[ReadLine]) -> Document {
    Document::of_list(lines.chunk_by(|a, b| a.text == b.text).map(|lines| {
        let orders: Vec<&str> = lines.iter().map(|line| line.order.as_str()).collect();
        format!("\"{}\"  =>  {}", lines[0].text, orders.join("; "))
    }))
}

pub fn unread_lines(lines: &[UnreadLine]) -> Document {
    Document::of_list(lines.iter().map(UnreadLine::told))
}
