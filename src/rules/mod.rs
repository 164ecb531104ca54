//! The built-in rule sets. Another is one folder here, and one line in [`DEFINITIONS`].

mod battleline;
mod calculator;
mod custom;
mod firepower;
mod mapgame;
mod pair;
mod part;
mod regiments;
#[cfg(test)]
mod tests;
mod wargames;

use std::sync::LazyLock;

pub use self::calculator::idle_sheet as idle_calculator;
use self::part::{BattlePart, CampaignPart, Definition, Lender};
use crate::game::{Game, RowId, Settings, TableId};
use crate::schema::{Declared, Problem, name};
use crate::turn::RuleSet;
use crate::workbook::Book;

/// What each rule set's folder defines, in the order in which they are listed to the GM.
const DEFINITIONS: &[Definition] = &[
    regiments::DEFINITION,
    firepower::DEFINITION,
    battleline::DEFINITION,
    mapgame::DEFINITION,
    wargames::DEFINITION,
    custom::DEFINITION,
];

/// Every rule set: each campaign, paired with its own battle.
pub static ALL: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    DEFINITIONS
        .iter()
        .map(|own| pair::pair(own, own.as_lender()).expect("a campaign suits its own battle"))
        .collect()
});

/// For each campaign, and each of [`lenders`], their pair or why there is none.
static PAIRS: LazyLock<Vec<Vec<Result<BuiltIn, Problem>>>> = LazyLock::new(|| {
    let pairs_of = |home| lenders().map(|lender| pair::pair(home, lender)).collect();
    DEFINITIONS.iter().map(pairs_of).collect()
});

/// A campaign and a battle that have been paired, and so can play a game.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub declared: &'static Declared,
    /// The source of the campaign's sample game: sheets of CSV, each under its `[Name]`.
    pub sample: &'static str,
    campaign: &'static CampaignPart,
    battle: &'static BattlePart,
}

impl BuiltIn {
    /// Makes the rules for a game, from its rulebook and unit types. The game may have mistakes.
    pub fn build(&self, game: &Game, book: &Book) -> RuleSet {
        RuleSet {
            campaign: (self.campaign.build)(game),
            battle: (self.battle.build)(game, book),
        }
    }
}

/// The rule set of this name.
pub fn named(typed: &str) -> Option<&'static BuiltIn> {
    ALL.iter()
        .find(|rules| name::same(rules.declared.name, typed))
}

/// The names that the `Battles` setting takes.
pub fn battle_names() -> impl Iterator<Item = &'static str> + Clone {
    lenders().map(|lender| lender.name)
}

/// Warns of a `Battles` setting that names a battle in a game of format 1, which takes the setting for the GM's own.
pub fn unread_battles(game: &Game) -> Option<Problem> {
    let settings = game.table(TableId::Settings);
    let slot = settings
        .find_slot("Battles")
        .filter(|_| game.format() < 2)?;
    let typed = game.show(game.value(Settings.any(), slot));
    let battle = battle_names().find(|battle| name::same(battle, &typed))?;
    let warning = Problem::warning(format!(
        "a game of format 1 does not read Battles, so its battles are not those of {battle}"
    ))
    .help("to have them, set Format to 2 on the Game sheet");
    (battle != game.declared.battles).then(|| game.point_at(warning, Settings.any(), slot))
}

/// The campaign of one rule set with the battle of this name, or why there is no such pair.
pub fn paired(campaign: &str, battles: &str) -> Result<&'static BuiltIn, Problem> {
    let home = DEFINITIONS.iter().position(|home| home.name == campaign);
    let home = home.ok_or_else(|| Problem::error("the game has no rule set"))?;
    if name::same(campaign, battles) {
        return Ok(&ALL[home]);
    }
    let pairs = &PAIRS[home];
    let possible = battle_names().zip(pairs).filter(|(_, pair)| pair.is_ok());
    let choices = format!("write {}", name::join(possible.map(|(name, _)| name), "or"));
    let Some(lender) = battle_names().position(|known| name::same(known, battles)) else {
        let help = name::did_you_mean(battles, battle_names()).unwrap_or(choices);
        return Err(Problem::error(format!("no battle is called \"{battles}\"")).help(help));
    };
    let pair = pairs[lender].as_ref();
    pair.map_err(|refusal| refusal.clone().help(choices))
}

/// Every battle that a campaign may be paired with.
fn lenders() -> impl Iterator<Item = Lender> + Clone {
    DEFINITIONS
        .iter()
        .map(Definition::as_lender)
        .chain([calculator::LENDER])
}
