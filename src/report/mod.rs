//! An outcome cut down for one reader, then rendered. Renderers get only a [`View`], never the outcome.

mod atlas;
mod folder;
mod history;
pub mod map;
mod missed;
mod page;
mod post;
mod standing;
mod summary;
#[cfg(test)]
mod tests;
pub mod view;
mod xlsx;

use atlas::Atlas;
pub use atlas::{sites, wants_map};
pub use folder::folder_names;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use standing::{Standing, standings};
pub use summary::Summary;
use view::{ReportReader, TurnFacts, View};

use crate::game::{Game, NationId, OrderId};
use crate::ground::Ground;
use crate::new_book::SharedTable;
use crate::schema::Problem;
use crate::turn::Outcome;

/// A turn that has been played, and what its reports need besides.
pub struct Played<'a> {
    /// The game as it was loaded.
    pub before: &'a Game,
    pub outcome: &'a Outcome,
    /// The GM's own map, if the game has one.
    pub ground: Option<&'a Ground>,
    /// Warnings for the GM that arose outside the turn, such as in reading the game.
    pub warnings: &'a [Problem],
    pub edits: &'a [Edit],
    /// The earlier turns, for the charts.
    pub history: &'a [Standing],
    /// The turn is being run again after an undo.
    pub is_rerun: bool,
    /// It was played with trial dice, and counts for nothing.
    pub is_trial: bool,
    /// The game's `Due` had passed when the turn was run, so it is no deadline for the next.
    pub is_overdue: bool,
    /// An order's row in the updated game's Orders sheet, from 1.
    pub order_rows: &'a (dyn Fn(OrderId) -> Option<u32> + Sync),
}

impl<'a> Played<'a> {
    /// A turn that is only to be looked at, and so has no warnings, edits or history.
    pub fn bare(
        before: &'a Game,
        outcome: &'a Outcome,
        order_rows: &'a (dyn Fn(OrderId) -> Option<u32> + Sync),
    ) -> Self {
        Self {
            before,
            outcome,
            ground: None,
            warnings: &[],
            edits: &[],
            history: &[],
            is_rerun: false,
            is_trial: false,
            is_overdue: false,
            order_rows,
        }
    }
}

/// A cell that the GM changed since the last run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub sheet: String,
    /// From 1.
    pub row: u32,
    pub column: String,
    pub was: String,
    pub now: String,
}

/// Every report of a turn, each under its path in the turn's folder, with `/` between the names.
pub fn files(played: &Played) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    let game = &played.outcome.game;
    let facts = TurnFacts::of(played);
    let atlas = Atlas::of(game, played.ground);
    let public_forces = SharedTable::default();
    let written: Result<Vec<Vec<_>>, Problem> = readers(game)
        .par_iter()
        .with_max_len(1)
        .map(|(reader, folder)| {
            let files = files_of(&facts.view(*reader), atlas.as_ref(), &public_forces)?;
            let in_folder = files
                .into_iter()
                .map(|(name, bytes)| (format!("{folder}{name}"), bytes));
            Ok(in_folder.collect())
        })
        .collect();
    Ok(written?.into_iter().flatten().collect())
}

/// Everybody who gets a report, each with its folder. The GM's takes the longest, so it is begun first.
fn readers(game: &Game) -> Vec<(ReportReader, String)> {
    let mut readers = vec![
        (ReportReader::Gm, String::new()),
        (ReportReader::Public, "public/".into()),
    ];
    for (nation, folder) in game.all::<NationId>().zip(folder_names(game)) {
        if game.is_player(nation) {
            readers.push((ReportReader::Nation(nation), format!("players/{folder}/")));
        }
    }
    readers
}

/// One reader's files, each under its name.
fn files_of(
    view: &View,
    atlas: Option<&Atlas>,
    public_forces: &SharedTable,
) -> Result<Vec<(&'static str, Vec<u8>)>, Problem> {
    let picture = atlas.map(|atlas| atlas.draw(view));
    let page = view
        .wants_page()
        .then(|| page::of(view, picture.as_ref()).into_bytes());
    if view.reader() == ReportReader::Gm {
        let png = picture.map(|picture| picture.png()).transpose()?;
        let mut files = vec![(
            "results.xlsx",
            xlsx::report(view, png.as_deref(), public_forces)?,
        )];
        files.extend(page.map(|page| ("results.html", page)));
        return Ok(files);
    }
    let post = post::of(view);
    let is_public = view.reader() == ReportReader::Public;
    let mut files = vec![
        ("report.xlsx", xlsx::report(view, None, public_forces)?),
        ("post.md", post.discord().into()),
    ];
    files.extend(page.map(|page| ("report.html", page)));
    if is_public {
        files.extend([
            ("post.bbcode", post.bbcode().into()),
            ("post.wiki", post.wiki().into()),
        ]);
    }
    if let Some((atlas, picture)) = atlas.zip(picture) {
        if atlas.wants_svg && (is_public || !atlas.wants_png) {
            files.push(("map.svg", picture.svg().into()));
        }
        if atlas.wants_png {
            files.push(("map.png", picture.png()?));
        }
    }
    Ok(files)
}
