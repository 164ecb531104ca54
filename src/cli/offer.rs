//! `turnsheet offer`: the likely readings of players' posts, as rows for the GM to accept.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::output::{Exit, Output};
use crate::document::Document;
use crate::run::{self, OfferedRow};
use crate::schema::number::counted;

/// Put the likely readings of players' posts in the Orders sheet, for you to accept or correct
#[derive(clap::Args)]
#[command(after_help = "No such row is run until you take the ? out of its Turn.

Example:
  turnsheet offer europe.xlsx")]
pub struct OfferArgs {
    /// The game's workbook
    game: PathBuf,
    /// A file or folder of players' orders [default: the folder NAME-orders, if it is there]
    #[arg(long, value_name = "PATH")]
    orders: Option<PathBuf>,
}

#[derive(Serialize)]
struct OfferedRows {
    offered: Vec<OfferedRow>,
}

impl OfferArgs {
    pub fn run(self, output: Output) -> Exit {
        let offered = run::offer(&self.game, self.orders.as_deref());
        output.finish(offered.map(|offered| OfferedRows { offered }))
    }
}

impl fmt::Display for OfferedRows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.offered.is_empty() {
            return Document::titled("There is no likely reading to add. Nothing was changed.")
                .fmt(f);
        }
        let readings = counted(self.offered.len() as i64, "likely reading");
        let mut document = Document::titled(format!("Added {readings} to the Orders sheet"));
        document.list(self.offered.iter().map(|offered| match offered.row {
            Some(row) => format!("Row {row}: {}", offered.order),
            None => offered.order.clone(),
        }));
        document.gap();
        document.paragraph(
            "To accept one, take the ? out of its Turn, and correct any cell that is wrong. The others are never run.",
        );
        document.fmt(f)
    }
}
