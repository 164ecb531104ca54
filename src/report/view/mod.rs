//! What one reader may know of a turn. Every decision about secrecy is made in this folder.
//!
//! Whatever a view gives depends only on what its reader witnessed: also its numbering, its order, and
//! whether something is left out.

mod battles;
mod choices;
mod facts;
mod figures;
mod gm;
mod money;
mod orders;
mod places;
mod roster;
mod standings;

pub use battles::BattleReport;
pub use choices::OrderChoices;
pub use facts::TurnFacts;
pub use figures::{FigureRow, RemarkRow, RollRow};
pub use gm::Secrets;
pub use money::{OtherSum, Treasury, as_number};
pub use orders::{OrderCells, OrderRow, describe_order};
pub use places::Presence;
pub use roster::UnitRow;

use jiff::civil::DateTime;

use crate::game::{Game, NationId, RowId, Settings, TableId, read, setting};
use crate::schema::{Declared, Text, name};
use crate::turn::dice::Published;
use crate::turn::{Audience, Diary, Record};

/// Whom a report is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReportReader {
    Gm,
    Public,
    Nation(NationId),
}

/// A turn as one reader may know it. [`TurnFacts::view`] makes one.
pub struct View<'a> {
    facts: &'a TurnFacts<'a>,
    game: &'a Game,
    record: &'a Record,
    reader: ReportReader,
    /// The reader's battles.
    sights: Vec<battles::SeenBattle<'a>>,
}

/// An announcement or a private notice.
pub struct NewsRow<'a> {
    /// A nation, `all` or `GM`.
    pub to: &'a str,
    pub is_public: bool,
    pub is_about_submission: bool,
    pub text: &'a str,
}

impl<'a> View<'a> {
    pub fn reader(&self) -> ReportReader {
        self.reader
    }

    /// The reader's nation, if the reader is a player.
    pub fn nation(&self) -> Option<&'a str> {
        self.player().map(|nation| self.game.name(nation))
    }

    /// Says whom the report is for.
    pub fn addressee(&self) -> String {
        match self.reader {
            ReportReader::Gm => "Results, for the GM only".into(),
            ReportReader::Public => "Public report".into(),
            ReportReader::Nation(nation) => {
                format!("Private report for {}", self.game.name(nation))
            }
        }
    }

    /// What every report says of the rules: where they come from, and what part of them is ours.
    pub fn small_print(&self) -> Vec<String> {
        let rules = self.rules();
        let mut remarks = Vec::from_iter(rules.house_procedure.map(str::to_owned));
        remarks.push(format!("Rules: {}.", rules.credit.trim_end_matches('.')));
        remarks
    }

    pub fn rules(&self) -> &'static Declared {
        self.game.declared
    }

    /// The number of the turn that was played.
    pub fn turn(&self) -> i64 {
        self.record.turn
    }

    /// The game's name, which may be blank.
    pub fn game_name(&self) -> Text {
        self.facts.played.before.get(Settings, setting::NAME)
    }

    /// `The Great Northern War: Turn 7, spring 1701`, with as much of that as the game has.
    pub fn title(&self) -> String {
        match self.game_name().as_str() {
            "" => self.turn_and_date(),
            name => format!("{name}: {}", self.turn_and_date()),
        }
    }

    /// `Turn 7, spring 1701`.
    pub fn turn_and_date(&self) -> String {
        let mut title = format!("Turn {}", self.turn());
        let date = ["Season", "Year"].map(|name| self.declared_setting(name));
        let date: Vec<Text> = date.into_iter().flatten().collect();
        if !date.is_empty() {
            title += &format!(", {}", date.join(" "));
        }
        if self.facts.played.is_trial {
            title.insert_str(0, "TRIAL of ");
        }
        title
    }

    /// A setting as it was before the turn, if the rule set has one of that name and it is not blank.
    fn declared_setting(&self, name: &str) -> Option<Text> {
        let before = self.facts.played.before;
        let settings = before.table(TableId::Settings);
        let slot = settings.find_slot(name)?;
        let is_declared = settings.slots()[slot].declared.is_some();
        let value = before.show(before.value(Settings.any(), slot));
        (is_declared && !value.is_empty()).then_some(value)
    }

    /// What the reader must be told before trusting the rest: that the turn was run again, or its dice fixed.
    pub fn cautions(&self) -> Vec<String> {
        let mut cautions = vec![];
        if self.facts.played.is_trial {
            cautions.push(
                "This is a trial, with dice that are not the game's. None of it has happened."
                    .into(),
            );
        }
        if self.is_rerun() {
            cautions.push(
                "The GM undid this turn and ran it again. This report replaces any earlier one."
                    .into(),
            );
        }
        if let Some(end) = self.fixed_dice() {
            cautions.push(format!("The GM has set every die to its {end} this turn."));
        }
        cautions
    }

    /// When the next turn's orders are due, if the game has a `Due`.
    pub fn deadline(&self) -> Option<String> {
        let due: DateTime = self.game.get(Settings, setting::DUE).parse().ok()?;
        let time = due.strftime("%A %Y-%m-%d %H:%M");
        let orders = format!("Orders for turn {}", self.turn() + 1);
        Some(if self.facts.played.is_overdue {
            format!("{orders} have no deadline yet. The last one set, {time}, has passed.")
        } else {
            format!("{orders} are due by {time}, by the GM's clock.")
        })
    }

    /// Whether the setting `Pages` leaves the web pages on. A plain no turns them off too.
    pub fn wants_page(&self) -> bool {
        let pages = self.game.show(&self.game.get(Settings, setting::PAGES));
        !name::same(&pages, "none") && (pages.is_empty() || read::flag(&pages) != Ok(false))
    }

    pub fn is_rerun(&self) -> bool {
        self.facts.played.is_rerun
    }

    /// The dice key of this turn, and the hash of the next one.
    pub fn keys(&self) -> &'a Published {
        &self.record.keys
    }

    /// The news that the reader may read, in the order in which it was told.
    pub fn news(&self) -> impl Iterator<Item = NewsRow<'a>> {
        let numbered = self.record.news.iter().enumerate();
        numbered.filter_map(|(index, news)| {
            let to = match news.to {
                Audience::All => "all",
                Audience::Nation(nation) if self.knows_all_of(nation) => self.game.name(nation),
                Audience::Gm if self.reader == ReportReader::Gm => "GM",
                _ => return None,
            };
            Some(NewsRow {
                to,
                is_public: news.to == Audience::All,
                is_about_submission: index < self.record.submission_notices,
                text: &news.text,
            })
        })
    }

    /// What the reader's own marches did on each day, each with its nation.
    pub fn diaries(&self) -> impl Iterator<Item = (&'a str, &'a Diary)> {
        let diaries = self.record.diaries.iter();
        let own = diaries.filter(|diary| self.knows_all_of(diary.nation));
        own.map(|diary| (self.game.name(diary.nation), diary))
    }

    /// `highest` or `lowest`, if the game sets every die to that.
    fn fixed_dice(&self) -> Option<Text> {
        Some(self.facts.played.before.get(Settings, setting::DICE)).filter(|dice| dice != "random")
    }

    fn player(&self) -> Option<NationId> {
        if let ReportReader::Nation(nation) = self.reader {
            Some(nation)
        } else {
            None
        }
    }

    /// Whether the reader is that nation's player, or the GM.
    fn knows_all_of(&self, nation: NationId) -> bool {
        self.reader == ReportReader::Gm || self.reader == ReportReader::Nation(nation)
    }

    /// The nations whose orders, units and money the reader may see.
    fn known_nations(&self) -> impl Iterator<Item = NationId> + use<> {
        let indices = match self.reader {
            ReportReader::Gm => 0..self.game.table(TableId::Nations).len(),
            ReportReader::Public => 0..0,
            ReportReader::Nation(nation) => nation.index()..nation.index() + 1,
        };
        indices.map(NationId::at)
    }
}
