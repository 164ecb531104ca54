//! The rows of Adjustments by which the GM decides who wins a battle.

use super::{Battle, BattleId, Op, Role, Turn};
use crate::game::{AdjustmentId, Game, NationId, PlaceId, adjustment};
use crate::schema::{Problem, Text, name};

/// An Adjustment that decides the battles at a place.
#[derive(Debug)]
pub(super) struct Ruling {
    row: AdjustmentId,
    site: Text,
    winner: Winner,
}

/// Whom the GM names as the winner.
#[derive(Debug, Clone, Copy)]
enum Winner {
    Side(Role),
    Nation(NationId),
    Draw,
}

impl Turn {
    /// Sets a battle's winner, or with `None` a draw, unless the GM has ruled otherwise. Gives what stands.
    /// A rule set calls this before it works out anything that depends on who won.
    pub fn decide(&mut self, battle: BattleId, winner: Option<Role>) -> Option<Role> {
        let fight = &mut self.record.battles[battle.0];
        fight.winner = winner;
        if let Some(ruling) = self
            .rulings
            .iter()
            .find(|ruling| ruling.decides(&self.game, fight))
        {
            fight.winner = match ruling.winner {
                Winner::Side(role) => Some(role),
                Winner::Nation(nation) => fight.role_of(nation),
                Winner::Draw => None,
            };
            fight.story.push("The GM decided the result.".into());
            self.used_rulings.push(ruling.row);
        }
        fight.winner
    }

    /// Says what a ruling did. If it decided no battle, it warns the GM instead.
    pub(super) fn report_ruling(&mut self, row: AdjustmentId) -> Option<String> {
        let ruling = self.rulings.iter().find(|ruling| ruling.row == row)?;
        let site = &ruling.site;
        if !self.used_rulings.contains(&row) {
            let warning = Problem::warning(format!(
                "no battle at {site} was there for this row to decide"
            ));
            self.warn(self.game.point(warning, row, adjustment::WHO));
            return None;
        }
        Some(match ruling.winner {
            Winner::Side(role) => format!("the {} won at {site}", role.name()),
            Winner::Nation(nation) => format!("{} won at {site}", self.game.name(nation)),
            Winner::Draw => format!("the battle at {site} was a draw"),
        })
    }
}

impl Ruling {
    pub(super) fn read(game: &Game, row: AdjustmentId) -> Result<Self, Problem> {
        let mut site = game.get(row, adjustment::WHO);
        if game.has_map() {
            let place: PlaceId = game
                .named(&site)
                .map_err(|problem| game.point(problem, row, adjustment::WHO))?;
            site = game.name(place).into();
        }
        let change = game.show(&game.get(row, adjustment::CHANGE));
        let winner = read_winner(game, &change)
            .map_err(|problem| game.point(problem, row, adjustment::CHANGE))?;
        Ok(Self { row, site, winner })
    }

    /// A ruling for a nation leaves alone the battles that others fight at the same place.
    fn decides(&self, game: &Game, battle: &Battle) -> bool {
        let is_in_it = match self.winner {
            Winner::Nation(nation) => battle.role_of(nation).is_some(),
            Winner::Side(_) | Winner::Draw => true,
        };
        is_in_it && game.same_name(&self.site, &battle.site)
    }
}

/// Whether a row of Adjustments decides a battle, in place of changing a cell.
pub(super) fn is_ruling(game: &Game, row: AdjustmentId) -> bool {
    name::same(&game.get(row, adjustment::COLUMN), "Winner")
}

/// Reads `France`, `set France`, `attacker` or `draw`. A nation's name comes before the other words.
fn read_winner(game: &Game, change: &str) -> Result<Winner, Problem> {
    let typed = match Op::split(change) {
        (Op::Set, rest) => rest,
        _ => change,
    };
    let no_such_nation = match game.named(typed) {
        Ok(nation) => return Ok(Winner::Nation(nation)),
        Err(problem) => problem,
    };
    match name::key(typed).as_str() {
        "attacker" | "attackers" => Ok(Winner::Side(Role::Attacker)),
        "defender" | "defenders" => Ok(Winner::Side(Role::Defender)),
        "draw" | "nobody" | "none" => Ok(Winner::Draw),
        _ if no_such_nation.help.is_some() => Err(no_such_nation),
        _ => Err(no_such_nation.help("write a nation, attacker, defender or draw")),
    }
}
