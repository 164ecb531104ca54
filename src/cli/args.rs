//! Arguments that several commands take.

use std::fs;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::archive::Privacy;
use crate::game::{Settings, setting};
use crate::loaded_game::{self, script_files, scripts_folder};
use crate::rules::{self, BuiltIn};
use crate::schema::{Problem, Problems};
use crate::workbook::Book;

/// Reads the name of a rule set.
pub fn rule_set() -> impl TypedValueParser<Value = &'static BuiltIn> {
    let names = rules::ALL
        .iter()
        .map(|rules| PossibleValue::new(rules.declared.name).help(rules.declared.about));
    PossibleValuesParser::new(names)
        .try_map(|name| rules::named(&name).ok_or("no rule set has that name"))
}

/// Adds the ending to a name that lacks it, since no spreadsheet would open the file otherwise.
pub fn with_ending(mut path: PathBuf, ending: &str) -> PathBuf {
    if !path
        .extension()
        .is_some_and(|given| given.eq_ignore_ascii_case(ending))
    {
        path.as_mut_os_string().push(format!(".{ending}"));
    }
    path
}

/// Writes a new workbook whole, under a name with this ending.
pub fn create_workbook(
    path: PathBuf,
    ending: &str,
    bytes: &[u8],
    privacy: Privacy,
) -> Result<PathBuf, Problem> {
    let path = with_ending(path, ending);
    create(&path, bytes, privacy).map_err(|error| not_written(&path, &error))?;
    Ok(path)
}

/// Puts the scripts that lie beside a workbook beside the game that has been made from it. Warns of each that
/// the game will not play.
pub fn copy_scripts(workbook: &Path, new_game: &Path) -> Result<Problems, Problem> {
    // A game that cannot be loaded is reported by whoever made it.
    let Ok(loaded) = loaded_game::load(&Book::open(new_game)?) else {
        return Ok(vec![]);
    };
    let setting = loaded.game.get(Settings, setting::SCRIPTS);
    let source = scripts_folder(workbook, &setting);
    let is_beside = Path::new(&*setting)
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    let mut warnings = vec![];
    for (name, bytes) in script_files(&source)? {
        let copy = scripts_folder(new_game, &setting).join(&name);
        if is_beside && !copy.exists() {
            create_file(&copy, &bytes)?;
        } else if fs::read(&copy).ok() != Some(bytes) {
            let warning =
                Problem::warning("this script was not copied, so the new game does not play it");
            let help = format!("if it should, copy it to {}", copy.display());
            warnings.push(warning.at(source.join(name).display()).help(help));
        }
    }
    Ok(warnings)
}

/// Writes a new file whole, and never over another.
pub fn create_file(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    create(path, bytes, Privacy::default()).map_err(|error| not_written(path, &error))
}

fn not_written(path: &Path, error: &io::Error) -> Problem {
    let problem = match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Problem::error("it is there already").help("choose another name, or delete it first")
        }
        _ => Problem::error(format!("cannot write it: {error}")),
    };
    problem.at(path.display())
}

fn create(path: &Path, bytes: &[u8], privacy: Privacy) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = privacy.create(path)?.write_all(bytes);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// A rule set, and perhaps another battle for it.
#[derive(clap::Args)]
pub struct RulesAndBattles {
    /// The rule set
    #[arg(value_name = "RULES", value_parser = rule_set(), ignore_case = true)]
    rules: &'static BuiltIn,
    /// Take the battle of another rule set, or your own calculator
    #[arg(long, value_name = "BATTLES", value_parser = PossibleValuesParser::new(rules::battle_names()), ignore_case = true)]
    battles: Option<String>,
}

impl RulesAndBattles {
    pub fn paired(&self) -> Result<&'static BuiltIn, Problem> {
        let campaign = self.rules.declared.name;
        rules::paired(campaign, self.battles.as_deref().unwrap_or(campaign))
    }
}
