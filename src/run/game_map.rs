//! The map that a game's `Map` setting names: finding it, keeping it with a turn, and what is wrong with it.

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Component, Path, PathBuf};

use crate::archive::{self, Archive, ArchivedTurn};
use crate::game::{Game, NationId, PlaceId, RowId, Settings, nation, place, setting};
use crate::ground::{self, EUROPE, Ground, MapFile};
use crate::report::{self, map::Colour};
use crate::schema::{Problem, Problems, Severity, Text};

/// The copy that a turn is replayed with.
const KEPT: &str = "record/map";

/// A game's own map. Nothing that is wrong with it stops a turn.
#[derive(Default)]
pub struct GameMap {
    /// `None` if the plain map is to be drawn.
    pub ground: Option<Ground>,
    pub warnings: Problems,
    /// Where the file is and what it holds, if it could be read.
    file: Option<(PathBuf, Vec<u8>)>,
}

impl GameMap {
    /// The map that lies beside the game at `path`.
    pub fn beside(path: &Path, game: &Game) -> Self {
        let name = game.get(Settings, setting::MAP);
        // Windows puts quotes round a path that is copied, and a game may have come from there.
        let name = name.trim_matches('"').replace('\\', "/");
        // A folder of CSV files may hold its map itself.
        let inside = Some(path.join(&name)).filter(|inside| inside.is_file());
        Self::at(
            inside.unwrap_or_else(|| Archive::of(path).neighbour(&name)),
            game,
        )
    }

    /// The map that an archived turn was drawn on.
    pub(super) fn kept_with(turn: &ArchivedTurn, game: &Game) -> Self {
        Self::at(turn.folder.join(KEPT), game)
    }

    fn at(file: PathBuf, game: &Game) -> Self {
        let mut map = Self::default();
        if !report::wants_map(game) {
            return map;
        }
        map.warnings
            .extend(game.all().filter_map(|nation| unknown_colour(game, nation)));
        let name = game.get(Settings, setting::MAP);
        if name.is_empty() {
            return map;
        }
        // The file is a stranger's work as often as not, and no fault in reading it may cost the night's turn.
        let read = panic::catch_unwind(AssertUnwindSafe(|| map.read(file, &name, game)));
        if let Err(fault) = read.unwrap_or_else(|_| Err(Problem::error("it could not be drawn"))) {
            let warning = Problem {
                severity: Severity::Warning,
                message: format!(
                    "the plain map is drawn in place of \"{name}\", because {}",
                    fault.message
                ),
                ..fault
            };
            map.warnings
                .push(game.point(warning, Settings, setting::MAP));
        }
        map
    }

    fn read(&mut self, file: PathBuf, name: &str, game: &Game) -> Result<(), Problem> {
        let map = if name.eq_ignore_ascii_case(EUROPE) {
            MapFile::europe()?
        } else {
            let bytes = ground::read_file(&file)?;
            let map = MapFile::read(&bytes)?;
            self.file = Some((file, bytes));
            map
        };
        let caution = map.caution();
        self.warnings
            .extend(caution.map(|caution| game.point(caution, Settings, setting::MAP)));

        let mut misfits = vec![];
        let ground = map.fit(&report::sites(game), &mut misfits);
        misfits.sort_by_key(|misfit| misfit.place);
        for misfit in misfits {
            self.warnings
                .push(game.point(misfit.problem, PlaceId::at(misfit.place), place::NAME));
        }
        self.ground = Some(ground?);
        Ok(())
    }

    /// The copy for a turn's record, by its path in the turn's folder.
    pub(super) fn copy_to_keep(&self) -> Option<(PathBuf, Vec<u8>)> {
        self.file
            .as_ref()
            .map(|(_, bytes)| (KEPT.into(), bytes.clone()))
    }

    /// The copy that a workbook in the folder `out` needs, unless it would find this same file.
    pub(super) fn copy_for_folder(&self, out: &Path, game: &Game) -> Option<MapCopy> {
        let (file, bytes) = self.file.as_ref()?;
        let name = game.get(Settings, setting::MAP);
        let parts = Path::new(name.as_str()).components();
        let path: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
        if fs::canonicalize(out.join(&path)).ok() == fs::canonicalize(file).ok() {
            return None;
        }
        let is_inside = archive::stays_inside(&path) && !name.contains(['\\', '"']);
        let path = if is_inside {
            path
        } else {
            file.file_name()?.into()
        };
        Some(MapCopy {
            new_setting: (!is_inside).then(|| path.to_string_lossy().into()),
            file: (path, bytes.clone()),
        })
    }
}

/// The map that goes with a turn to the folder that `--out` names.
pub(super) struct MapCopy {
    /// By its path in that folder.
    pub file: (PathBuf, Vec<u8>),
    /// What the next turn's `Map` setting must be, if it cannot stay as it is.
    pub new_setting: Option<Text>,
}

fn unknown_colour(game: &Game, nation: NationId) -> Option<Problem> {
    let typed = game.get(nation, nation::COLOUR);
    if typed.is_empty() || Colour::named(&typed).is_some() {
        return None;
    }
    let message = format!(
        "\"{typed}\" is no colour, so the map picks one for {}",
        game.name(nation)
    );
    let warning = Problem::warning(message).help("write one such as #d04040, red or dark green");
    Some(game.point(warning, nation, nation::COLOUR))
}
