//! Takes a game's scripts along to the folder that `--out` names, where the next turn's workbook will look for them.

use std::path::{Component, Path, PathBuf};

use crate::archive;
use crate::game::{Game, Settings, setting};
use crate::loaded_game::{script_files, scripts_folder};
use crate::schema::{Problem, Text};

/// Where the copies go if the game's own setting leads out of the folder.
const USUAL_FOLDER: &str = "scripts";

/// The scripts that go with a turn.
#[derive(Default)]
pub struct ScriptCopies {
    /// Each by its path in the turn's folder.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// What the next turn's `Scripts` setting must be, if it cannot stay as it is.
    pub new_setting: Option<Text>,
}

impl ScriptCopies {
    /// There are none if a workbook in `out` would find the same scripts as the game at `path` does.
    pub fn for_folder(out: &Path, path: &Path, game: &Game) -> Result<Self, Problem> {
        let setting = game.get(Settings, setting::SCRIPTS);
        let source = scripts_folder(path, &setting);
        let scripts = script_files(&source)?;
        if scripts.is_empty() || is_same_folder(&source, &out.join(&*setting)) {
            return Ok(Self::default());
        }
        let parts = Path::new(&*setting).components();
        let folder: PathBuf = parts.filter(|part| *part != Component::CurDir).collect();
        let is_inside = archive::stays_inside(&folder.join("any.rhai"));
        let folder = if is_inside {
            folder
        } else {
            USUAL_FOLDER.into()
        };
        let files = scripts
            .into_iter()
            .map(|(name, bytes)| (folder.join(name), bytes));
        Ok(Self {
            files: files.collect(),
            new_setting: (!is_inside).then(|| USUAL_FOLDER.into()),
        })
    }
}

fn is_same_folder(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}
