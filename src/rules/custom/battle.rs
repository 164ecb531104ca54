//! The battle of `custom`: each side's strength times its luck, and the higher score wins.

use std::sync::Arc;

use crate::game::{self, AnyField, Game, RowId, TypeId, UnitId};
use crate::rules::part::{BattlePart, Declarations};
use crate::schema::{Column, Columns, Decimal, Kind, Source, Term, number, numbers};
use crate::turn::{Amount, BattleId, BattleRules, Clash, Die, Ending, Figure, LOSSES, Role, Turn};

pub const PART: BattlePart = BattlePart {
    declares: Declarations {
        columns: Columns {
            types: COLUMNS,
            ..Columns::NONE
        },
        figures: &[
            LOSSES.for_sides(),
            Term::new("strength", "What one unit is worth in a battle."),
            Term::new(
                "score",
                "A side's strength times its luck. The higher wins.",
            )
            .for_sides(),
        ],
        ..Declarations::NONE
    },
    attack_options: &[],
    has_bombardments: false,
    is_fought_by_units: true,
    losses_in: None,
    public_workings: false,
    house_procedure: None,
    build: |game, _| Arc::new(PlainBattle(Numbers::read(&game.rulebook))),
};

game::columns! { battle TypeId, after game::unit_type::COLUMNS;
    STRENGTH: Option<Decimal> = Column::new("Strength", Kind::Number(0, 1_000_000_000), "What one unit is worth in battle, with all its men. Blank: 1 for each 100 men, or 1 if it has no men.");
}

numbers! {
    /// The numbers of this part, with the game's house rules.
    Numbers {
        rules: men_for_one_strength, luck, loser_loses, winner_loses;
        tables: ;
    }
}

/// The battle, built for one game.
struct PlainBattle(Numbers);

impl BattleRules for PlainBattle {
    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending> {
        Ok(turn.fight_plainly(clash, defenders, |turn, battle| self.decide(turn, battle)))
    }

    fn inflict(&self, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
        let units = turn.survivors_of(battle, role);
        turn.share_losses(battle, role, &units, losses);
    }
}

impl PlainBattle {
    fn decide(&self, turn: &mut Turn, battle: BattleId) {
        let scores = Role::BOTH.map(|role| self.score(turn, battle, role));
        let [attack, defence] = scores;
        let higher = if attack > defence {
            Role::Attacker
        } else {
            Role::Defender
        };
        let winner = turn.decide(battle, Some(higher));

        // Both sides' losses are worked out before either is taken, since an ability may count the enemy.
        let losses = Role::BOTH.map(|role| {
            let mut losses = Figure::of("losses", turn.heads_of_side(battle, role));
            if winner == Some(role.enemy()) {
                losses.percent(&self.0.loser_loses);
            } else {
                losses.percent(&self.0.winner_loses);
                losses.times(closeness(scores, role));
            }
            turn.work_losses(battle, role, losses)
        });
        for role in Role::BOTH {
            self.inflict(turn, battle, role, losses[role as usize]);
        }
    }

    fn score(&self, turn: &mut Turn, battle: BattleId, role: Role) -> Decimal {
        let mut total = Decimal::ZERO;
        for unit in turn.survivors_of(battle, role) {
            let strength = self.strength(&turn.game, unit);
            let about = turn.about_unit(battle, role, unit);
            let each = turn.work_then(strength, &about, |strength| {
                strength.at_least(0);
            });
            total = total.saturating_add(each.saturating_mul(turn.game.count(unit).into()));
        }
        let luck = self.0.luck.whole();
        let die = Die::between(100 - luck, 100 + luck);
        let stream = turn.battle(battle).stream;
        let roll = turn.roll(stream, die, format!("{}'s luck", role.name()));

        let mut score = Figure::of("score", Amount::new(total, "strength"));
        score.percent(Amount::new(roll, "luck").with_source(Source::Dice));
        turn.work_then(score, &turn.about_side(battle, role), |score| {
            score.at_least(0);
        })
    }

    /// The strength of one unit of a row.
    fn strength(&self, game: &Game, unit: UnitId) -> Figure {
        let men = game.men(unit);
        let mut strength = Figure::new("strength");
        match typed_strength(game, unit) {
            Some(typed) => {
                strength.add(typed);
                let full = game.full_strength(unit);
                if full > 0 && men != full {
                    strength.times(Amount::new(men, "men"));
                    strength.divide(Amount::new(full, "at full strength"));
                }
            }
            None if men > 0 => {
                strength.add(Amount::new(men, "men"));
                strength.divide(&self.0.men_for_one_strength);
            }
            None => {
                strength.add(Amount::new(1, "unit"));
            }
        }
        strength
    }
}

/// The `Strength` of a row's type, if the GM has given one.
fn typed_strength(game: &Game, unit: UnitId) -> Option<Amount> {
    let kind = game.type_of(unit)?;
    let cell = game.address(kind.any(), STRENGTH.under(game.declared).slot);
    Some(Amount::new(game.get(kind, STRENGTH)?, game.name(kind)).with_source(cell))
}

/// The enemy's score as a share of a side's own. It is at most 1, even where the GM has named the weaker as winner.
fn closeness(scores: [Decimal; 2], role: Role) -> Amount {
    let own = scores[role as usize];
    let enemys = scores[role.enemy() as usize];
    let share = number::share(enemys, own.max(enemys));
    Amount::new(number::round(share, 4), "of its score reached by the enemy")
}
