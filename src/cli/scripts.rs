//! `turnsheet scripts`: lists abilities, and copies shipped scripts.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::args;
use super::output::{Exit, Output};
use crate::document::Document;
use crate::game::{Game, Settings, setting};
use crate::loaded_game::{self, scripts_folder};
use crate::run::Failure;
use crate::schema::{Problems, name};
use crate::script::listing::{self, ListedAbility};
use crate::script::{Abilities, Library};
use crate::workbook::Book;

/// List the abilities that a game can use, or copy a shipped script to change it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnsheet scripts                                    the shipped abilities
  turnsheet scripts europe.xlsx                        this game's, and who holds them
  turnsheet scripts europe.xlsx --copy \"Warrior King\"  put warrior_king.rhai in its scripts folder
  turnsheet scripts europe.xlsx --copy \"Warrior King\" --as \"Boy King\"")]
pub struct ScriptsArgs {
    /// The game's workbook
    #[arg(value_name = "GAME")]
    game: Option<PathBuf>,
    /// Copy this shipped script into the game's scripts folder, where it takes the shipped one's place
    #[arg(long, value_name = "ABILITY", requires = "game")]
    copy: Option<String>,
    /// Make the copy a new ability of this name
    #[arg(long = "as", value_name = "NAME", requires = "copy")]
    new_name: Option<String>,
}

#[derive(Serialize)]
struct AbilityListing {
    /// Where the game's own scripts go.
    folder: Option<String>,
    abilities: Vec<ListedAbility>,
    problems: Problems,
}

#[derive(Serialize)]
struct CopiedScript {
    file: String,
}

/// The most holders that a line names.
const HOLDERS_SHOWN: usize = 6;

impl ScriptsArgs {
    pub fn run(self, output: Output) -> Exit {
        match (&self.game, &self.copy) {
            (Some(path), Some(ability)) => {
                output.finish(copy(path, ability, self.new_name.as_deref()))
            }
            (Some(path), None) => {
                output.finish(list(path).inspect(|listing| output.problems(&listing.problems)))
            }
            (None, _) => output.finish(Ok(AbilityListing {
                folder: None,
                abilities: listing::shipped(),
                problems: vec![],
            })),
        }
    }
}

/// The game, whatever its mistakes: a misspelt ability is a good reason to ask for the list.
fn open(path: &Path) -> Result<(Book, Game, PathBuf), Problems> {
    let book = Book::open(path)?;
    let game = loaded_game::load(&book)?.game;
    let folder = scripts_folder(path, &game.get(Settings, setting::SCRIPTS));
    Ok((book, game, folder))
}

fn list(path: &Path) -> Result<AbilityListing, Failure> {
    let (book, game, folder) = open(path)?;
    let (abilities, problems) =
        Abilities::load(&game, &book.sheets, &Library::in_folder(folder.clone()));
    Ok(AbilityListing {
        folder: Some(folder.display().to_string()),
        abilities: abilities.list(&game),
        problems,
    })
}

fn copy(path: &Path, ability: &str, new_name: Option<&str>) -> Result<CopiedScript, Failure> {
    let (name, source) = listing::copy(ability, new_name)?;
    let file = open(path)?.2.join(name);
    args::create_file(&file, source.as_bytes())?;
    Ok(CopiedScript {
        file: file.display().to_string(),
    })
}

impl AbilityListing {
    fn document(&self) -> Document {
        let mut document = Document::default();
        for ability in &self.abilities {
            let mut body = Document::of_list(ability.about.lines());
            // Without a game, nobody holds anything.
            if self.folder.is_some() {
                body.paragraph(holders(ability));
            }
            document.section(format!("{} ({})", ability.name, sources(ability)), body);
        }
        document.gap();
        document.paragraph("To use one, write its name in an Abilities cell.");
        if let Some(folder) = &self.folder {
            document.paragraph(format!("Scripts of your own go in the folder {folder}."));
        }
        document.paragraph("To change a shipped one: turnsheet scripts GAME --copy \"ITS NAME\"");
        document
    }
}

/// The script and the rows of the Abilities sheet that make up an ability.
fn sources(ability: &ListedAbility) -> String {
    let shipped = if ability.is_shipped { ", shipped" } else { "" };
    let file = ability.file.iter().map(|file| format!("{file}{shipped}"));
    let sources: Vec<String> = file.chain(ability.rows.iter().cloned()).collect();
    if sources.is_empty() {
        "its turn is past".into()
    } else {
        name::join_some(sources, HOLDERS_SHOWN)
    }
}

fn holders(ability: &ListedAbility) -> String {
    let lead = if ability.is_special_order {
        "An order that is open to"
    } else {
        "Held by"
    };
    if ability.holders.is_empty() {
        format!("{lead} nobody.")
    } else {
        format!(
            "{lead} {}.",
            name::join_some(&ability.holders, HOLDERS_SHOWN)
        )
    }
}

impl fmt::Display for AbilityListing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}

impl fmt::Display for CopiedScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Wrote {}. Open it in a text editor, such as Notepad: its numbers are at the top.",
            self.file
        )
    }
}
