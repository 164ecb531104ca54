//! The abilities as `turnsheet scripts` lists them.

use serde::Serialize;

use super::catalogue::{Ability, Catalogue, Hook, Origin, all_holders};
use super::library::{self, File};
use super::run::{holder_name, holds};
use crate::game::Game;
use crate::schema::{Problem, Text, name};

/// One ability.
#[derive(Debug, Default, Serialize)]
pub struct Listed {
    pub name: Text,
    /// The comment that its script starts with.
    pub about: String,
    pub file: Option<Text>,
    /// The file is a shipped one, or an unchanged copy.
    pub is_shipped: bool,
    /// The `Change` cells of its rows of the Abilities sheet.
    pub rows: Vec<String>,
    pub is_special_order: bool,
    pub holders: Vec<Text>,
}

/// The abilities that ship inside the program.
pub fn shipped() -> Vec<Listed> {
    File::shipped().map(|file| Listed::of_file(&file)).collect()
}

/// The file name and source of a copy of a shipped script, for an ability of the same name or of another.
pub fn copy(typed: &str, new_name: Option<&str>) -> Result<(String, String), Problem> {
    let key = library::key(typed.strip_suffix(".rhai").unwrap_or(typed));
    let file = File::shipped()
        .find(|file| file.key() == key)
        .ok_or_else(|| {
            let names: Vec<Text> = File::shipped().map(|file| file.ability()).collect();
            let help = name::did_you_mean(typed, names.iter().map(Text::as_str));
            Problem::error(format!("no shipped script is called \"{typed}\""))
                .help(help.unwrap_or_else(|| format!("they are {}", name::join(&names, "and"))))
        })?;
    let Some(new_name) = new_name else {
        return Ok((file.name.into(), file.source.to_string()));
    };
    if library::key(new_name).is_empty()
        || new_name.contains(|c: char| c.is_control() || "\"`\\$,;".contains(c))
    {
        return Err(
            Problem::error(format!("\"{new_name}\" cannot be an ability's name"))
                .help("use letters, digits and spaces"),
        );
    }
    Ok((
        library::file_name(new_name),
        file.source
            .replace(file.ability().as_str(), new_name.trim()),
    ))
}

/// A game's own abilities and the shipped ones that work in it, in the order of their names.
pub(super) fn of_game(catalogue: &Catalogue, game: &Game) -> Vec<Listed> {
    let is_usable =
        |(_, ability): &(usize, &Ability)| ability.is_held || !ability.is_for_other_rules;
    let abilities = catalogue.abilities.iter().enumerate().filter(is_usable);
    let mut listed: Vec<Listed> = abilities
        .map(|(index, _)| Listed::of_ability(catalogue, game, index))
        .collect();
    listed.sort_by_cached_key(|listed| name::key(&listed.name));
    listed
}

impl Listed {
    fn of_file(file: &File) -> Self {
        let comment = file
            .source
            .lines()
            .map_while(|line| line.trim().strip_prefix("//"))
            .map(str::trim);
        let about = comment
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join("\n");
        let is_special_order = file.source.contains("fn carry_out");
        Self {
            name: file.ability(),
            about,
            file: Some(file.name.clone()),
            is_shipped: file.is_shipped(),
            is_special_order,
            ..Self::default()
        }
    }

    fn of_ability(catalogue: &Catalogue, game: &Game, index: usize) -> Self {
        let ability = &catalogue.abilities[index];
        let scripts = || {
            ability
                .scripts
                .iter()
                .map(|&script| &catalogue.scripts[script])
        };
        let rows = scripts().filter_map(|script| match &script.origin {
            Origin::Row { change, .. } => Some(change.source.to_string()),
            Origin::File(_) => None,
        });
        let holders = all_holders(game).filter(|&holder| holds(catalogue, game, holder, index));
        Self {
            name: ability.name.clone(),
            rows: rows.collect(),
            is_special_order: scripts().any(|script| script.position(Hook::CarryOut).is_some()),
            holders: holders.map(|holder| holder_name(game, holder)).collect(),
            ..ability.file.as_ref().map(Self::of_file).unwrap_or_default()
        }
    }
}
