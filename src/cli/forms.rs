//! `turnsheet forms`: the players' order forms for the coming turn.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::args;
use super::output::{Exit, Output};
use crate::archive::Privacy;
use crate::document::Document;
use crate::loaded_game::LoadedGame;
use crate::orders;
use crate::run::Failure;
use crate::schema::number::counted;
use crate::turn::SpecialOrder;

/// Write each player's order form for the coming turn. A run writes the next turn's by itself
#[derive(clap::Args)]
#[command(after_help = "Example:\n  turnsheet forms europe.xlsx --out first-turn")]
pub struct FormsArgs {
    /// The game's workbook
    game: PathBuf,
    /// The folder to write them to. No file in it is replaced
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(Serialize)]
struct WrittenForms {
    turn: i64,
    forms: Vec<String>,
}

impl FormsArgs {
    pub fn run(self, output: Output) -> Exit {
        output.finish(self.write())
    }

    fn write(self) -> Result<WrittenForms, Failure> {
        let LoadedGame {
            mut game,
            abilities,
            ..
        } = LoadedGame::open(&self.game)?;
        // The forms must offer the IDs that the run will assign.
        game.muster();
        let special = SpecialOrder::by_nation(&*abilities.hooks(), &game);
        let create = |(path, bytes): (String, Vec<u8>)| {
            args::create_workbook(self.out.join(path), "xlsx", &bytes, Privacy::of(&self.game))
                .map(|path| path.display().to_string())
        };
        let forms = orders::forms(&game, &special, crate::run::has_passed(&game))?
            .into_iter()
            .map(create)
            .collect::<Result<_, _>>()?;
        Ok(WrittenForms {
            turn: game.turn(),
            forms,
        })
    }
}

impl fmt::Display for WrittenForms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let forms = counted(self.forms.len() as i64, "order form");
        let mut document = Document::titled(format!("Wrote {forms} for turn {}", self.turn));
        document.list(&self.forms);
        document.fmt(f)
    }
}
