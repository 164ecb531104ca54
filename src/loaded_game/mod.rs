//! A game with all that it takes to play it: its workbook, its rule set and its abilities.

mod moving_turns;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::archive::Archive;
use crate::game::{self, AnyRow, Game, Loaded, Settings, setting};
use crate::rules::{self, BuiltIn};
use crate::schema::{Declared, Problem, Problems, Severity};
use crate::script::{Abilities, Library};
use crate::turn::{self, Detail, Dice, Hooks, Outcome, RuleSet};
use crate::workbook::{Book, SavedWorkbook};

/// A game that has been read and has no mistake that shows before its turn is played.
pub struct LoadedGame {
    pub book: Book,
    /// As it was loaded.
    pub game: Game,
    pub rules: RuleSet,
    built_in: BuiltIn,
    pub abilities: Abilities,
    pub warnings: Problems,
    /// The rows that count in the coming turn, and would in each later one unless they were marked.
    rows_to_mark: Vec<AnyRow>,
}

impl LoadedGame {
    /// Reads the game at `path`, with the scripts that lie beside it.
    pub fn open(path: &Path) -> Result<Self, Problems> {
        Self::read(Book::open(path)?, |folder| {
            Library::in_folder(scripts_folder(path, folder))
        })
    }

    /// Reads a game from its workbook. `library` is given the `Scripts` setting. If there is a mistake, every
    /// mistake and warning is returned.
    pub fn read(book: Book, library: impl FnOnce(&str) -> Library) -> Result<Self, Problems> {
        let Loaded {
            mut game,
            mut problems,
        } = load(&book)?;
        problems.extend(book.warnings.iter().cloned());
        let rows_to_mark = moving_turns::set_aside_spent(&book, &mut game, &mut problems);
        let built_in = *rules::paired(game.declared.name, game.declared.battles)?;
        let rules = built_in.build(&game, &book);
        problems.extend(rules.check(&game));
        problems.extend(rules::idle_calculator(&game, &book));
        let library = library(&game.get(Settings, setting::SCRIPTS));
        let (abilities, faults) = Abilities::load(&game, &book.sheets, &library);
        problems.extend(faults);
        if problems.iter().any(Problem::is_error) {
            return Err(book.with_causes(problems));
        }
        Ok(Self {
            book,
            game,
            rules,
            built_in,
            abilities,
            warnings: problems,
            rows_to_mark,
        })
    }

    /// The rule set built afresh, for a thread that will play many turns.
    pub fn own_rules(&self) -> RuleSet {
        self.built_in.build(&self.game, &self.book)
    }

    /// Plays the coming turn from `start`: a copy of the game, with any orders that have come in since.
    pub fn play(&self, start: Game, dice: Dice, detail: Detail) -> Result<Outcome, Problems> {
        self.play_with(self.abilities.hooks(), start, dice, detail)
    }

    /// As [`LoadedGame::play`], with hooks that the caller has made of the game's abilities.
    pub fn play_with(
        &self,
        hooks: Rc<dyn Hooks>,
        mut start: Game,
        dice: Dice,
        detail: Detail,
    ) -> Result<Outcome, Problems> {
        moving_turns::mark_applied(&mut start, &self.rows_to_mark);
        turn::play(start, &self.rules, hooks, dice, detail)
            .map_err(|problems| self.book.with_causes(problems))
    }

    /// Warns of the cells that the next turn will need and cannot have, in the workbook that this turn leaves.
    pub fn next_turn_warnings(&self, saved: &SavedWorkbook) -> Problems {
        if !saved.has_unusable_formulas {
            return Problems::new();
        }
        let as_warning = |mistake: Problem| Problem {
            severity: Severity::Warning,
            message: format!("the next turn will stop, because {}", mistake.message),
            ..mistake
        };
        let mistakes = self.try_next_turn(saved).err().into_iter().flatten();
        mistakes.filter(Problem::is_error).map(as_warning).collect()
    }

    fn try_next_turn(&self, saved: &SavedWorkbook) -> Result<(), Problems> {
        let book = Book::from_bytes("game.xlsx", saved.bytes.clone())?;
        let next = Self::read(book, |_| Library::of_files(self.abilities.sources()))?;
        // Only playing shows which cells the scripts read. Other mistakes may hang on the dice, or on orders.
        let trial = next.play(next.game.clone(), Dice::trial(0), Detail::Reports);
        trial.map(drop).map_err(|mut mistakes| {
            mistakes.retain(|mistake| mistake.message.contains(" holds "));
            mistakes
        })
    }
}

/// The game in a workbook, under whichever rule set it names, and what is wrong with it.
pub fn load(book: &Book) -> Result<Loaded, Problems> {
    let declared: Vec<&'static Declared> = rules::ALL.iter().map(|rules| rules.declared).collect();
    game::load(&book.sheets, &declared)
}

/// Where the game at `path` keeps its scripts, given its `Scripts` setting.
pub fn scripts_folder(path: &Path, setting: &str) -> PathBuf {
    // A folder of CSV files may hold its scripts itself.
    let inside = path.join(setting);
    if inside.is_dir() {
        return inside;
    }
    Archive::of(path).neighbour(setting)
}

/// The name and bytes of each script in a folder, which need not exist.
pub fn script_files(folder: &Path) -> Result<Vec<(OsString, Vec<u8>)>, Problem> {
    let mut files = vec![];
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let path = entry.path();
        let name = entry.file_name();
        let is_hidden = name.to_string_lossy().starts_with(['.', '~']);
        let is_script = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("rhai"));
        if is_script && !is_hidden && path.is_file() {
            let bytes = fs::read(&path).map_err(|error| {
                Problem::error(format!("cannot be read: {error}")).at(path.display())
            })?;
            files.push((name, bytes));
        }
    }
    files.sort();
    Ok(files)
}
