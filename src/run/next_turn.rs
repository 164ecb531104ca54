//! A game's coming turn, with the submissions that are waiting for it.

use std::path::Path;

use super::record::TurnRecord;
use super::{Failure, replay, seed};
use crate::archive::{Archive, ArchivedTurn};
use crate::game::{Game, Settings, setting};
use crate::loaded_game::LoadedGame;
use crate::orders::{self, Inbox, Received};
use crate::schema::Problems;

/// A game that is ready to play its coming turn, with the submissions that have come in for it.
pub(super) struct NextTurn {
    pub loaded: LoadedGame,
    pub received: Received,
    /// The turn before, if it is kept.
    pub last: Option<(ArchivedTurn, TurnRecord)>,
    /// This same turn, if it has been played and taken back.
    pub undone: Option<ArchivedTurn>,
}

/// For trying the coming turn out. Gives the game as it was loaded, a copy of it with a seed and the waiting
/// submissions, and the warnings about those. It writes and locks nothing.
pub fn preview(
    path: &Path,
    orders: Option<&Path>,
) -> Result<(LoadedGame, Game, Problems), Failure> {
    let (loaded, start, received) = preview_in_full(path, orders)?;
    Ok((loaded, start, received.warnings))
}

/// As [`preview`], with all that was made of the submissions.
pub fn preview_in_full(
    path: &Path,
    orders: Option<&Path>,
) -> Result<(LoadedGame, Game, Received), Failure> {
    let next_turn = NextTurn::gather(path, LoadedGame::open(path)?, orders)?;
    let mut start = next_turn.start();
    let mut received = next_turn.received;
    let last_seed = next_turn
        .last
        .as_ref()
        .map(|(_, record)| record.seed.as_str());
    start.set(
        Settings,
        setting::SEED,
        seed::of(&start, last_seed, &mut received.warnings)?,
    );
    Ok((next_turn.loaded, start, received))
}

impl NextTurn {
    /// Reads the submissions, from `orders` or else the game's own folder, and looks up the archive.
    pub fn gather(path: &Path, loaded: LoadedGame, orders: Option<&Path>) -> Result<Self, Failure> {
        let last = last_turn(path, loaded.game.turn());
        let last_intake = last.as_ref().map(|(_, record)| &record.intake);
        let undone = Archive::of(path).undone(loaded.game.turn() as u32)?;
        let received = orders::receive(
            &loaded.game,
            &*loaded.abilities.hooks(),
            Inbox::read(path, orders, undone.is_some())?,
            last_intake,
        );
        Ok(Self {
            loaded,
            received,
            last,
            undone,
        })
    }

    /// The game with the submitted orders in it.
    pub fn start(&self) -> Game {
        self.received.intake.added_to(&self.loaded.game)
    }
}

/// The format in which the turn before the coming one was played, if that turn was kept.
pub fn last_format(path: &Path, game: &Game) -> Option<i64> {
    last_turn(path, game.turn()).map(|(_, record)| record.format)
}

/// The turn before the coming one, from the game's archive or from the `--out` folder that the game lies in.
fn last_turn(path: &Path, coming_number: i64) -> Option<(ArchivedTurn, TurnRecord)> {
    let number = u32::try_from(coming_number - 1).ok()?;
    let in_place = ArchivedTurn::at(number, Archive::of(path).turn_folder(number));
    let turn =
        in_place.or_else(|| replay::turn_that_wrote(path).filter(|turn| turn.number == number))?;
    let record = TurnRecord::of(&turn).ok()?;
    Some((turn, record))
}
