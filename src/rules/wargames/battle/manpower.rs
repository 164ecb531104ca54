//! A nation's men in the field and in reserve.

use super::cells;
use super::declared::{MOST_MEN, Numbers, army};
use crate::game::{
    BattleField, Effect, Game, Holder, NationId, Settings, TableId, nation, setting,
};
use crate::schema::number::{self, show};
use crate::schema::{Decimal, Problem, Problems, Rule};
use crate::turn::{About, Amount, BattleId, Figure, Role, Turn};

/// Kept only under the house rule that counts losses over the whole war.
const MEN_LOST: &str = "men lost in the war";

/// The field or the reserve.
struct Pool<'r> {
    column: BattleField<NationId, Option<i64>>,
    figure: &'static str,
    most: &'r Rule,
    /// Whether more men than the most are a mistake.
    is_limited: bool,
    whereabouts: &'static str,
}

impl<'r> Pool<'r> {
    fn both(rules: &'r Numbers) -> [Self; 2] {
        [
            Self {
                column: army::FIELDED,
                figure: "manpower limit",
                most: &rules.most_fielded,
                is_limited: rules.manpower_limit.is_on(),
                whereabouts: "the field",
            },
            Self {
                column: army::RESERVE,
                figure: "reserve limit",
                most: &rules.most_reserve,
                is_limited: rules.manpower_limit.is_on(),
                whereabouts: "reserve",
            },
        ]
    }

    fn base_limit(&self, rules: &Numbers, game: &Game, nation: NationId) -> Figure {
        let mut limit = Figure::of(self.figure, Amount::of(self.most, "men"));
        if let Some(doctrine) = rules.doctrines.get(&game.get(nation, army::DOCTRINE)) {
            limit.modify(doctrine.cell(cells::MANPOWER));
        }
        limit
    }

    fn limit(&self, rules: &Numbers, turn: &mut Turn, nation: NationId) -> i64 {
        let limit = self.base_limit(rules, &turn.game, nation);
        number::whole(turn.work_then(limit, &About::nation(nation), |limit| {
            limit.round_down().at_least(0).at_most(MOST_MEN);
        }))
    }

    fn excess(&self, game: &Game, nation: NationId, limit: i64) -> Option<Problem> {
        let men = game
            .get(nation, self.column)
            .filter(|&men| self.is_limited && men > limit)?;
        let name = game.name(nation);
        let whereabouts = self.whereabouts;
        let problem = Problem::error(format!(
            "{name} may not have {} men in {whereabouts}",
            show(men)
        ))
        .help(format!(
            "write at most {}, or change the house rule \"{}\"",
            show(limit),
            self.most.name
        ));
        Some(game.point(problem, nation, self.column))
    }
}

/// Finds nations with too many men. One whose limits an ability may lift is left to [`muster`].
pub fn check(rules: &Numbers, game: &Game) -> Problems {
    if !game.table(TableId::Abilities).is_empty()
        || !game.table(TableId::SpecialOrders).is_empty()
        || !game.table(TableId::Leaders).is_empty()
        || !game.is_blank(Settings, setting::ABILITIES)
    {
        return vec![];
    }
    let nations = game
        .all::<NationId>()
        .filter(|&nation| game.is_blank(nation, nation::ABILITIES));
    let excesses = nations.flat_map(|nation| {
        Pool::both(rules).map(|pool| {
            pool.excess(
                game,
                nation,
                number::whole(pool.base_limit(rules, game, nation).round_down().value()),
            )
        })
    });
    excesses.flatten().collect()
}

/// Fills blank cells with the most that each nation may have, so that scripts and Adjustments find numbers.
pub fn muster(rules: &Numbers, turn: &mut Turn) {
    for nation in turn.game.all::<NationId>() {
        for pool in Pool::both(rules) {
            let limit = pool.limit(rules, turn, nation);
            if turn.game.is_blank(nation, pool.column) {
                turn.game.set(nation, pool.column, Some(limit));
            } else if let Some(problem) = pool.excess(&turn.game, nation, limit) {
                turn.fail(problem);
            }
        }
    }
}

pub fn fielded(game: &Game, nation: NationId) -> i64 {
    game.get(nation, army::FIELDED).unwrap_or_default()
}

fn reserve(game: &Game, nation: NationId) -> i64 {
    game.get(nation, army::RESERVE).unwrap_or_default()
}

/// Takes a side's losses from its men in the field.
pub fn lose(rules: &Numbers, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
    let nation = turn.battle(battle).side(role).nation();
    let men = fielded(&turn.game, nation);
    let lost = losses.clamp(0, men);
    turn.game.set(nation, army::FIELDED, Some(men - lost));
    turn.battle_mut(battle).add_losses(role, nation, lost);
    if rules.counts_the_war() && lost > 0 {
        let value = Some(lost_in_the_war(&turn.game, nation).saturating_add(lost.into()));
        turn.game.set_effect(Effect {
            value,
            ..Effect::new(MEN_LOST, Holder::Nation(nation), turn.number())
        });
    }
}

/// The share of all the men that a nation has had whom it has lost.
pub fn share_lost_in_the_war(game: &Game, nation: NationId) -> Decimal {
    let lost = lost_in_the_war(game, nation);
    number::share(
        lost,
        lost.saturating_add((fielded(game, nation) + reserve(game, nation)).into()),
    )
}

fn lost_in_the_war(game: &Game, nation: NationId) -> Decimal {
    let effect = game.effect(Holder::Nation(nation), MEN_LOST);
    effect
        .and_then(|effect| effect.value)
        .unwrap_or_default()
        .max(Decimal::ZERO)
}

/// Moves men from the reserve until the field is full.
pub fn refill(rules: &Numbers, turn: &mut Turn, nation: NationId) {
    let [field, _] = Pool::both(rules);
    let limit = field.limit(rules, turn, nation);
    let men = fielded(&turn.game, nation);
    let waiting = reserve(&turn.game, nation);
    let sent = (limit - men).clamp(0, waiting);
    turn.game.set(nation, army::FIELDED, Some(men + sent));
    turn.game.set(nation, army::RESERVE, Some(waiting - sent));
    if waiting > 0 && sent == waiting {
        turn.tell(nation, "The last of your reserve has gone to the field.");
    }
}

impl Numbers {
    /// Whether morale counts the losses of the whole war.
    pub fn counts_the_war(&self) -> bool {
        self.morale_counts_losses_in.text() == "the war"
    }
}
