//! The abilities as `turnsheet scripts` lists them.

use serde::Serialize;

use super::catalogue::{Catalogue, ScriptOrigin};
use super::holders::{all_holders, holder_name};
use super::hook::Hook;
use super::library::{self, ScriptFile};
use super::reach::holds;
use crate::game::Game;
use crate::schema::{Problem, Text, name};

/// One ability.
#[derive(Debug, Default, Serialize)]
pub struct ListedAbility {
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
pub fn shipped() -> Vec<ListedAbility> {
    ScriptFile::shipped()
        .map(|file| ListedAbility::of_file(&file))
        .collect()
}

/// The file name and source of a copy of a shipped script, for an ability of the same name or of another.
pub fn copy(typed: &str, new_name: Option<&str>) -> Result<(String, String), Problem> {
    let key = library::key(typed.strip_suffix(".rhai").unwrap_or(typed));
    let Some(file) = ScriptFile::shipped().find(|file| file.key() == key) else {
        let names: Vec<Text> = ScriptFile::shipped().map(|file| file.ability()).collect();
        let help = name::did_you_mean(typed, names.iter().map(Text::as_str))
            .unwrap_or_else(|| format!("they are {}", name::join(&names, "and")));
        return Err(Problem::error(format!("no shipped script is called \"{typed}\"")).help(help));
    };
    let Some(new_name) = new_name else {
        return Ok((file.name.into(), file.source.to_string()));
    };
    // The name goes into the script's own text, and into cells that are lists.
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
pub(super) fn of_game(catalogue: &Catalogue, game: &Game) -> Vec<ListedAbility> {
    let mut listed = vec![];
    for (index, ability) in catalogue.abilities.iter().enumerate() {
        if ability.is_held || !ability.is_for_other_rules && !ability.scripts.is_empty() {
            listed.push(ListedAbility::of_ability(catalogue, game, index));
        }
    }
    listed.sort_by_cached_key(|listed| name::key(&listed.name));
    listed
}

impl ListedAbility {
    fn of_file(file: &ScriptFile) -> Self {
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
        let mut listed = ability
            .file
            .as_ref()
            .map_or_else(Self::default, Self::of_file);
        listed.name = ability.name.clone();
        // Here the hooks are known, so the file's text need not be trusted.
        listed.is_special_order = false;
        for script in ability
            .scripts
            .iter()
            .map(|&script| &catalogue.scripts[script])
        {
            listed.is_special_order |= script.position(Hook::CarryOut).is_some();
            if let ScriptOrigin::Row { change, .. } = &script.origin {
                listed.rows.push(change.source.to_string());
            }
        }
        let holders = all_holders(game).filter(|&holder| holds(catalogue, game, holder, index));
        listed.holders = holders.map(|holder| holder_name(game, holder)).collect();
        listed
    }
}
