//! What plays differently in a game whose GM has just typed 2 for its `Format`.

use serde::Serialize;

use crate::document::Document;
use crate::game::{self, Game, TableId};
use crate::loaded_game::LoadedGame;
use crate::schema::format::has_sheet;
use crate::schema::{Declared, Rulebook, Source, Text, name};
use crate::turn::{options, verbs};

/// All that differs from format 1, found by comparing what the rule set declares to each.
#[derive(Debug, Serialize)]
pub struct FormatChanges {
    /// The house rules whose defaults differ, but for those that House Rules sets.
    pub rules: Vec<ChangedRule>,
    /// The workbook's sheets, columns and settings that were the GM's own.
    pub now_read: Vec<String>,
    /// The orders and options that players gain.
    pub orders: Vec<&'static str>,
    pub options: Vec<&'static str>,
}

/// A house rule with another default.
#[derive(Debug, Serialize)]
pub struct ChangedRule {
    pub rule: Text,
    pub was: String,
    pub now: String,
    pub meaning: Text,
}

impl FormatChanges {
    /// `last_format` is that of the turn before, if it was kept. `None` unless the game has just moved on.
    pub fn of(loaded: &LoadedGame, last_format: Option<i64>) -> Option<Self> {
        let game = &loaded.game;
        let older = game.declared.older?;
        let has_moved_on = match last_format {
            Some(format) => format < game.format(),
            None => !is_made_by_the_program(loaded),
        };
        has_moved_on.then(|| Self {
            rules: changed_rules(game, older),
            now_read: names_now_read(loaded),
            orders: gained(game.declared, older, |rules| {
                verbs(rules).map(|it| it.name).collect()
            }),
            options: gained(game.declared, older, |rules| {
                options(rules).map(|it| it.name).collect()
            }),
        })
    }

    pub fn document(&self) -> Document {
        let mut document = Document::default();
        for rule in &self.rules {
            let change = format!("{}: {}, and in format 1 {}", rule.rule, rule.now, rule.was);
            document.folded(change, Document::of_list([rule.meaning.to_string()]));
        }
        if !self.rules.is_empty() {
            document.paragraph("To keep one of these as it was, give it a row in House Rules.");
        }
        if !self.now_read.is_empty() {
            let told =
                "The rules read these, which format 1 left to you. Rename any that is your own:";
            document.folded(told, Document::of_list(&self.now_read));
        }
        document.paragraph(format!(
            "Players gain the orders {}, and the options {}.",
            name::join(&self.orders, "and"),
            name::join(&self.options, "and")
        ));
        document
    }
}

/// Whether `adopt` made the game, or `new`, whose Game sheet lists every setting. Both write format 2 themselves.
fn is_made_by_the_program(loaded: &LoadedGame) -> bool {
    let game = &loaded.game;
    let settings = game::declared_columns(TableId::Settings, game.declared);
    let all = settings.filter(|it| game.declared.is_added(it)).count();
    let added = game.added_names().into_iter();
    let listed = added.filter(|it| it.table == TableId::Settings).count();
    listed == all || game::is_adopted(&loaded.book.sheets)
}

fn changed_rules(game: &Game, older: &Declared) -> Vec<ChangedRule> {
    let old_rules = Rulebook::built_in(older).rules;
    let mut changed = vec![];
    for was in old_rules {
        let now = game.rulebook.rule(&was.name);
        if now.value != was.value && !matches!(now.source, Source::Cell(_)) {
            changed.push(ChangedRule {
                rule: was.name,
                was: was.value.to_string(),
                now: now.value.to_string(),
                meaning: now.meaning.clone(),
            });
        }
    }
    changed
}

fn names_now_read(loaded: &LoadedGame) -> Vec<String> {
    let mut names = vec![];
    for added in loaded.game.added_names() {
        names.push(format!("{}: {}", added.at, added.column.name));
    }
    for sheet in &loaded.book.sheets {
        if !has_sheet(1, &sheet.name) {
            names.push(format!("the sheet {}", sheet.name));
        }
    }
    names
}

/// The names that a rule set has in one format and not in an older, each once.
fn gained(
    newer: &Declared,
    older: &Declared,
    names: fn(&Declared) -> Vec<&'static str>,
) -> Vec<&'static str> {
    let old = names(older);
    let mut gained = vec![];
    for name in names(newer) {
        if !old.contains(&name) && !gained.contains(&name) {
            gained.push(name);
        }
    }
    gained
}
