//! One turn of a game: its phases, the shared orders, money, figures and dice. It does no I/O, and
//! knows no rule set but through [`RuleSet`] and no script but through [`Hooks`].

mod adjust;
mod army_rolls;
pub mod attacks;
mod attempt;
mod battle;
mod calculation;
mod cells;
pub mod conditions;
pub mod conquest;
pub mod dice;
pub mod diplomacy;
mod figure;
mod hooks;
mod losses;
mod lots;
pub mod marches;
mod memory;
mod money;
mod next_from;
mod order;
pub mod pick;
pub mod presence;
mod read_options;
mod read_order;
mod record;
mod remarks;
pub mod retreat;
pub mod routes;
mod rule_set;
mod rulings;
mod schedule;
pub mod seas;
pub mod shared_orders;
mod taken_rows;
#[cfg(test)]
mod tests;
mod unread_cells;
mod when;
pub mod withdrawal;
mod working;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

pub use adjust::{ALLOW, is_allowance};
pub use battle::{Battle, BattleId, Clash, NO_FIGHTING, Role};
pub use calculation::{CalculatedCell, Calculation};
pub use dice::{Dice, Die, StreamId};
pub use figure::{About, Amount, Figure, Line, Op};
pub use hooks::{Hooks, NoHooks, SpecialOrder};
pub use memory::TurnMemory;
pub use money::{Account, Bill, Booking, Cause};
pub use order::{Ending, Order, Status, Verdict};
pub use pick::{PoolSize, UnitPool};
pub use read_options::{listed_options, option_columns};
pub use read_order::SPECIAL;
pub use record::{Appearance, Audience, Change, Closed, Diary, Move, News, Record, Working};
pub use remarks::Remark;
pub use rule_set::{BattleRules, CampaignRules, LOSSES, RuleSet, figures, limits, options, verbs};
pub use when::{When, rows_for, when};

use crate::game::{
    AdjustmentId, AnyRow, Game, NationId, PlaceId, Settings, UnitId, Value, nation, setting, unit,
};
use crate::schema::{Decimal, Problem, Problems, number};

/// Plays the turn that `game` is at. Any mistake that comes to light on the way is returned instead.
pub fn play(
    game: Game,
    rules: &RuleSet,
    hooks: Rc<dyn Hooks>,
    dice: Dice,
    detail: Detail,
) -> Result<Outcome, Problems> {
    let rules = rules.for_new_turn();
    let mut turn = Turn::new(game, rules.clone(), Rc::clone(&hooks), dice, detail);
    let RuleSet { campaign, battle } = rules;
    turn.begin();
    campaign.start(&mut turn);
    battle.start(&mut turn);
    hooks.turn_start(&mut turn);

    battle.before_orders(&mut turn);
    turn.judge_conditions();
    campaign.play_orders(&mut turn);
    turn.are_orders_over = true;
    diplomacy::deliver_offers(&mut turn);
    battle.after_orders(&mut turn);

    if detail != Detail::Battles {
        turn.play_end();
    }

    // An obstacle that no order has taken the blame for is a mistake in the game.
    for obstacle in std::mem::take(&mut turn.obstacles) {
        turn.fail(obstacle);
    }
    if turn.has_failed() {
        Err(turn.faults)
    } else {
        turn.game.close_journal();
        Ok(Outcome {
            game: turn.game,
            record: turn.record,
        })
    }
}

/// A turn that has been played.
#[derive(Debug)]
pub struct Outcome {
    /// The game, ready for its next turn. Its units still have this turn's marks.
    pub game: Game,
    pub record: Record,
}

/// How much of a turn is wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Only who wins and what it costs: no workings or rolls are kept, and the turn stops after its orders.
    Battles,
    /// What the reports need.
    Reports,
    /// Also the figures outside battles that no ability changed.
    Everything,
}

/// A turn being played.
pub struct Turn {
    pub game: Game,
    pub record: Record,
    detail: Detail,
    dice: Dice,
    rules: RuleSet,
    hooks: Rc<dyn Hooks>,
    orders: schedule::Schedule,
    taken_rows: RefCell<taken_rows::TakenRows>,
    rulings: Vec<rulings::Ruling>,
    /// The rulings that have decided a battle.
    used_rulings: Vec<AdjustmentId>,
    /// For each Adjustment that changes cells, the rows that its `Who` meant at the turn's start.
    adjusted: Vec<(AdjustmentId, Vec<AnyRow>)>,
    /// Each nation's `At war with` as the turn found it.
    opening_enemies: Vec<Value>,
    are_orders_over: bool,
    /// How to take back each change to a [`TurnMemory`], oldest first.
    memories: Vec<memory::Forget>,
    /// What other nations have paid to each in this turn, where that cannot be spent yet.
    gifts: TurnMemory<BTreeMap<NationId, Decimal>>,
    /// The places that nobody owned, and who has taken each in this turn.
    claimed: TurnMemory<BTreeMap<PlaceId, NationId>>,
    faults: Problems,
    /// What stands in the way of the work in hand: see [`Turn::obstruct`].
    obstacles: Problems,
}

impl Turn {
    fn new(game: Game, rules: RuleSet, hooks: Rc<dyn Hooks>, dice: Dice, detail: Detail) -> Self {
        Self {
            opening_enemies: diplomacy::enemies_by_nation(&game),
            game,
            record: Record::default(),
            detail,
            dice,
            rules,
            hooks,
            orders: schedule::Schedule::default(),
            taken_rows: RefCell::default(),
            rulings: vec![],
            adjusted: vec![],
            are_orders_over: false,
            memories: vec![],
            gifts: TurnMemory::default(),
            claimed: TurnMemory::default(),
            faults: vec![],
            obstacles: vec![],
            used_rulings: vec![],
        }
    }

    /// A turn of an empty game. A hook swaps one in while the real turn is lent to a script.
    pub fn stand_in(&self) -> Self {
        let game = Game::new(self.game.declared, Arc::clone(&self.game.rulebook));
        Self::new(
            game,
            self.rules.clone(),
            Rc::new(NoHooks),
            Dice::trial(0),
            self.detail,
        )
    }

    /// Notes the opening treasuries, and reads what the sheets hold for this turn.
    fn begin(&mut self) {
        self.record.turn = self.number();
        self.record.opening = self
            .game
            .all()
            .map(|nation| self.game.get(nation, nation::TREASURY))
            .collect();
        self.game.muster();
        self.dice.prepare(&self.game);
        self.draw_lots();
        self.hooks.prepare();
        self.read_adjustments();
        self.list_orders();
    }

    /// Everything that comes after the orders.
    fn play_end(&mut self) {
        let campaign = self.campaign();
        self.settle_accounts();
        campaign.end(self);
        self.battle_rules().end(self);
        Rc::clone(&self.hooks).turn_end(self);
        self.adjust();

        // Nobody has any more say, so the game is put in the shape in which it will be saved.
        self.game.join_parts();
        self.take_next_values();
        self.game.retire_ids_of_the_fallen();
        self.game
            .settle_rosters(|game, unit, slot| campaign.can_forget(game, unit, slot));
        campaign.finish(self);
        self.finish();
    }

    /// Writes the results of the orders, completes the record and moves the game on to its next turn.
    fn finish(&mut self) {
        self.write_results();
        self.report_debts();
        self.note_unused_rolls();
        self.game.write_effects();
        self.record.keys = self.dice.published();
        self.game.set(Settings, setting::TURN, self.number() + 1);
        self.record.special_orders = SpecialOrder::by_nation(&*self.hooks, &self.game);
    }

    /// The turn's number.
    pub fn number(&self) -> i64 {
        self.game.turn()
    }

    pub fn campaign(&self) -> Arc<dyn CampaignRules> {
        Arc::clone(&self.rules.campaign)
    }

    pub fn battle_rules(&self) -> Arc<dyn BattleRules> {
        Arc::clone(&self.rules.battle)
    }

    /// Whether the turn's orders have all been played, so that a battle now is a script's.
    pub fn are_orders_over(&self) -> bool {
        self.are_orders_over
    }

    /// Notes a mistake in the game. The turn runs on without its scripts, and its outcome is thrown away.
    pub fn fail(&mut self, problem: Problem) {
        if !self.faults.contains(&problem) {
            self.faults.push(problem);
        }
    }

    pub fn has_failed(&self) -> bool {
        !self.faults.is_empty()
    }

    /// Lets abilities change a figure, keeps its working, and gives its value.
    pub fn work(&mut self, figure: Figure, about: &About) -> Decimal {
        self.work_then(figure, about, |_| {})
    }

    /// As [`Turn::work`], with last lines that hold even after abilities, such as rounding to whole men.
    pub fn work_then(
        &mut self,
        mut figure: Figure,
        about: &About,
        last: impl FnOnce(&mut Figure),
    ) -> Decimal {
        if !self.has_failed() {
            Rc::clone(&self.hooks).figure(self, &mut figure, about);
        }
        last(&mut figure);
        let value = figure.value();
        if value.abs() > number::LARGEST.into() {
            let whose = self.game.name(about.nation);
            let problem = Problem::error(format!(
                "the {} of {whose} is too large to work with",
                figure.name
            ));
            self.fail(problem.help(format!(
                "look for a slip in its working: {}",
                figure.working()
            )));
            return Decimal::ZERO;
        }
        let is_kept = match self.detail {
            Detail::Battles => false,
            Detail::Reports => about.battle.is_some() || figure.is_changed_by_ability,
            Detail::Everything => true,
        };
        if self.is_explaining() {
            self.remark_on_cancelled_lines(&figure, about);
        }
        if is_kept {
            figure.shrink();
            self.record.workings.push(Working {
                about: about.clone(),
                figure,
            });
        }
        value
    }

    /// Tells everybody.
    pub fn news(&mut self, text: impl Into<String>) {
        self.record.news.push(News {
            to: Audience::All,
            text: text.into(),
        });
    }

    /// Tells one nation.
    pub fn tell(&mut self, nation: NationId, text: impl Into<String>) {
        self.record.news.push(News {
            to: Audience::Nation(nation),
            text: text.into(),
        });
    }

    /// Brings something to the GM's attention.
    pub fn warn(&mut self, warning: Problem) {
        self.record.attention.push(warning);
    }

    /// Puts a row in another place, and notes the step for the map.
    pub fn relocate(&mut self, unit: UnitId, to: PlaceId) {
        self.shift(unit, to, false);
    }

    /// Takes a row out of the fighting, to `refuge` if it has one.
    fn withdraw_to(&mut self, unit: UnitId, refuge: Option<PlaceId>) {
        if let Some(refuge) = refuge {
            self.shift(unit, refuge, true);
        }
        self.game.mark(unit, |marks| {
            marks.fell_back = true;
            marks.on_road_to = None;
            marks.aboard = false;
            marks.set(
                retreat::DRIVEN_OFF,
                refuge.is_some() || marks.has(retreat::DRIVEN_OFF),
            );
        });
    }

    fn shift(&mut self, unit: UnitId, to: PlaceId, is_retreat: bool) {
        let from = self.game.place_of(unit);
        self.game.set(unit, unit::PLACE, Some(to));
        if let Some(from) = from.filter(|&from| from != to) {
            self.record.moves.push(Move {
                unit,
                nation: self.game.nation_of(unit),
                from,
                to,
                is_retreat,
            });
        }
    }

    /// Gives a row to its captor. Its old nation's later orders for it lapse, and are not rejected.
    pub fn capture(&mut self, unit: UnitId, captor: NationId) {
        self.orders.note_departure(&self.game, unit, true);
        self.hand_over(unit, captor);
    }

    /// Gives a row away. Its old ID still names the parts of it that its old nation keeps.
    pub fn cede(&mut self, unit: UnitId, taker: NationId) {
        self.orders.note_departure(&self.game, unit, false);
        self.hand_over(unit, taker);
    }
}
