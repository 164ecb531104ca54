//! `turnsheet new`: a blank game, a game on a map, or a sample campaign.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;

use super::args::{self, RulesAndBattles};
use super::new_map::{self, MapStart};
use super::output::{Exit, Output};
use crate::document::Document;
use crate::run::Failure;
use crate::template;

/// Make a blank game that says how to fill it in, or a sample campaign
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnsheet new regiments europe.xlsx --example   a campaign that is ready to play
  turnsheet new mapgame mine.xlsx                 a blank game of your own
  turnsheet new custom mine.xlsx --map world.png  a game with the places of your map
  turnsheet new custom mine.xlsx --battles calculator   your own tab of formulas fights its battles")]
pub struct NewArgs {
    #[command(flatten)]
    rules: RulesAndBattles,
    /// The workbook to make. It must not be there yet
    file: PathBuf,
    /// Fill it with the rule set's sample campaign
    #[arg(long, conflicts_with = "battles")]
    example: bool,
    /// Take its places from this map: a PNG, an SVG, GeoJSON or Azgaar's Full JSON
    #[arg(long, value_name = "FILE", conflicts_with = "example")]
    map: Option<PathBuf>,
}

#[derive(Serialize)]
struct NewGame {
    file: String,
    rules: &'static str,
    example: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<MapStart>,
}

impl NewArgs {
    pub fn run(self, output: Output) -> Exit {
        output.finish(self.make())
    }

    fn make(self) -> Result<NewGame, Failure> {
        let paired = self.rules.paired()?;
        let file = args::with_ending(self.file, "xlsx");
        let mut map = None;
        match &self.map {
            Some(path) => map = Some(new_map::start(paired, &file, path)?),
            None if self.example => args::create_file(&file, &template::example(paired)?)?,
            None => args::create_file(&file, &template::blank(paired)?)?,
        }
        Ok(NewGame {
            file: file.display().to_string(),
            rules: paired.declared.name,
            example: self.example,
            map,
        })
    }
}

impl fmt::Display for NewGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = &self.file;
        let rules = self.rules;
        let what = if self.example {
            "the sample campaign of"
        } else if self.map.is_some() {
            "a game of"
        } else {
            "a blank game of"
        };
        let quoted = if file.contains(' ') {
            format!("\"{file}\"")
        } else {
            file.clone()
        };
        let title =
            format!("Made {file}, {what} {rules}. Open it: its first sheet says what to do.");
        let mut document = Document::titled(title);
        if let Some(map) = &self.map {
            document.paragraph(map.to_string());
        }
        document.list([
            format!("turnsheet check {quoted}   looks for mistakes"),
            format!("turnsheet run {quoted}     plays the turn"),
        ]);
        document.fmt(f)
    }
}
