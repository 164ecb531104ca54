//! Calls the right scripts at each moment of a turn.

mod engine;
mod fault;
mod reach;
mod scene;
mod special;
mod stage;
mod watch;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

pub use fault::syntax_problem;
use reach::{Calling, Reach};
pub use reach::{holds, ordered_units, side_of};
use scene::{Occasion, Shared, Single};
pub use scene::{Scene, holder_name};
pub use stage::Stage;

use super::catalogue::{Catalogue, Hook};
use crate::game::{Game, Holder, NationId, UnitId};
use crate::schema::Text;
use crate::turn::{About, BattleId, Ending, Figure, Hooks, Order, Role, Turn, Verdict};

/// A game's hooks, on one thread.
pub struct Runner {
    shared: Rc<Shared>,
    stage: Stage,
    /// Who on a side has a hook for the other side's figures, while no script has changed the game.
    enemies: RefCell<Vec<(SideHook, Vec<Calling>)>>,
}

type SideHook = (BattleId, Role, Hook);

impl Hooks for Runner {
    fn turn_start(&self, turn: &mut Turn) {
        self.shared.watch.begin_turn();
        self.for_everyone(turn, Hook::TurnStart);
    }

    fn figure(&self, turn: &mut Turn, figure: &mut Figure, about: &About) {
        let own = self.reach(turn, Hook::Figure(figure.name));
        let mut callings = own
            .map(|reach| reach.of_figure(turn, about))
            .unwrap_or_default();
        self.add_enemies(turn, figure.name, about, &mut callings);
        if callings.is_empty() {
            return;
        }
        callings.sort_by_key(|calling| (calling.is_one_off, calling.width));
        let mut occasion = Occasion {
            figure: std::mem::take(figure),
            about: about.clone(),
            ..Occasion::default()
        };
        callings
            .into_iter()
            .for_each(|calling| self.call_for_figure(turn, calling, &mut occasion));
        *figure = occasion.figure;
    }

    fn on_order(&self, turn: &mut Turn, order: &mut Order) -> Result<(), Ending> {
        let callings = self
            .reach(turn, Hook::OnOrder)
            .map(|reach| reach.of_order(order))
            .unwrap_or_default();
        if callings.is_empty() {
            return Ok(());
        }
        let mut occasion = Occasion {
            order: Some(order.clone()),
            ..Occasion::default()
        };
        turn.attempt(|turn| self.call_all(turn, &callings, &mut occasion))?;
        order.waived = occasion.order.map(|order| order.waived).unwrap_or_default();
        order.units = units_left(&turn.game, order)?;
        Ok(())
    }

    fn special_orders(&self) -> &[Text] {
        &self.shared.catalogue.special_orders
    }

    fn special_orders_of(&self, game: &Game, nation: NationId) -> Vec<Text> {
        if self.shared.is_awake(Hook::CarryOut) {
            special::open_to(&self.shared.catalogue, game, nation)
        } else {
            vec![]
        }
    }

    fn may_order(&self, game: &Game, order: &Order) -> Result<(), Ending> {
        special::judge(&self.shared.catalogue, game, order)
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let order = Order {
            units: units_left(&turn.game, order)?,
            ..order.clone()
        };
        let bearer = reach::bearer(&self.shared.catalogue, &turn.game, &order, Hook::CarryOut);
        let bearer = bearer
            .ok_or_else(|| Ending::lapsed(format!("{} is no longer open to you", order.name)))?;
        let mut occasion = Occasion {
            order: Some(order),
            ..Occasion::default()
        };
        self.call(turn, bearer, None, &mut occasion)?;
        Ok(occasion.ending.unwrap_or_else(|| Ending::done("")))
    }

    fn before_battle(&self, turn: &mut Turn, battle: BattleId) {
        self.enemies.borrow_mut().clear();
        self.for_battle(turn, Hook::BeforeBattle, battle);
    }

    /// The narrowest holder is asked first. One that sets no losses and no winner leaves it to the next.
    fn resolve_battle(&self, turn: &mut Turn, battle: BattleId) -> bool {
        let reach = self.reach(turn, Hook::ResolveBattle);
        let callings = reach
            .map(|reach| reach.at_battle(turn, battle, &Role::BOTH))
            .unwrap_or_default();
        callings.into_iter().rev().any(|calling| {
            let mut occasion = Occasion {
                battle: Some(battle),
                ..Occasion::default()
            };
            let _ = self.call(turn, calling, None, &mut occasion);
            occasion.is_resolved
        })
    }

    fn after_battle(&self, turn: &mut Turn, battle: BattleId) {
        self.for_battle(turn, Hook::AfterBattle, battle);
    }

    fn turn_end(&self, turn: &mut Turn) {
        self.for_everyone(turn, Hook::TurnEnd);
    }
}

impl Runner {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let shared = Rc::new(Shared::new(catalogue));
        Self {
            stage: Stage::new(Rc::clone(&shared)),
            shared,
            enemies: RefCell::default(),
        }
    }

    /// A search for the holders of a hook, unless nobody can have it.
    fn reach<'a>(&'a self, turn: &'a Turn, hook: Hook) -> Option<Reach<'a>> {
        (self.shared.is_awake(hook) && !turn.has_failed())
            .then(|| Reach::new(&self.shared.catalogue, &turn.game, hook))
    }

    fn for_everyone(&self, turn: &mut Turn, hook: Hook) {
        if let Some(callings) = self.reach(turn, hook).map(Reach::everyone) {
            // Only an order can be ended.
            let _ = self.call_all(turn, &callings, &mut Occasion::default());
        }
    }

    fn for_battle(&self, turn: &mut Turn, hook: Hook, battle: BattleId) {
        if let Some(callings) = self
            .reach(turn, hook)
            .map(|reach| reach.at_battle(turn, battle, &Role::BOTH))
        {
            let _ = self.call_all(
                turn,
                &callings,
                &mut Occasion {
                    battle: Some(battle),
                    ..Occasion::default()
                },
            );
        }
    }

    /// Calls each script in turn, for as long as its holder still has it. `Err` is an order that one has ended.
    fn call_all(
        &self,
        turn: &mut Turn,
        callings: &[Calling],
        occasion: &mut Occasion,
    ) -> Result<(), Ending> {
        let rows = turn.game.unit_rows();
        for &calling in callings {
            let Holder::Unit(unit) = calling.holder else {
                self.call(turn, calling, None, occasion)?;
                continue;
            };
            for part in turn.game.survivors_since(&[unit], rows) {
                self.call_for_each(turn, calling, part, occasion)?;
            }
        }
        Ok(())
    }

    /// A row of `Count` n plays as n rows, so its script is called for each of its units. One that the script
    /// changes is split off.
    fn call_for_each(
        &self,
        turn: &mut Turn,
        calling: Calling,
        mut row: UnitId,
        occasion: &mut Occasion,
    ) -> Result<(), Ending> {
        let takes_whole_rows = self.shared.catalogue.scripts[calling.script].takes_whole_rows;
        let mut before = 0;
        for _ in 0..turn.game.count(row) {
            let single = (!takes_whole_rows).then_some(Single::Among { before });
            match self.call(
                turn,
                Calling {
                    holder: Holder::Unit(row),
                    ..calling
                },
                single,
                occasion,
            )? {
                Some(Single::Apart { rest: Some(rest) }) => (row, before) = (rest, 0),
                Some(Single::Among { .. }) if before + 1 < turn.game.count(row) => before += 1,
                _ => break,
            }
        }
        Ok(())
    }

    fn call(
        &self,
        turn: &mut Turn,
        calling: Calling,
        single: Option<Single>,
        occasion: &mut Occasion,
    ) -> Result<Option<Single>, Ending> {
        if turn.has_failed() || !calling.stands(&self.shared.catalogue, &turn.game) {
            return Ok(None);
        }
        let called = self.stage.call(turn, calling, single, occasion);
        self.enemies.borrow_mut().clear();
        for (role, losses) in Role::BOTH
            .into_iter()
            .zip(std::mem::take(&mut occasion.owed))
        {
            if let Some(battle) = occasion.battle.filter(|_| losses > 0 && !turn.has_failed()) {
                let moment = turn.game.moment();
                turn.battle_rules().inflict(turn, battle, role, losses);
                self.stage
                    .note_losses(turn, calling, moment, occasion.losses_line);
            }
        }
        called
    }

    /// Each unit of an enemy's row has its say. A row's own figure is already that of one unit.
    fn call_for_figure(&self, turn: &mut Turn, calling: Calling, occasion: &mut Occasion) {
        let (count, is_single) = match calling.holder {
            Holder::Unit(unit) => (
                turn.game.count(unit),
                !self.shared.catalogue.scripts[calling.script].takes_whole_rows,
            ),
            _ => (1, false),
        };
        let times = if is_single && matches!(calling.hook, Hook::EnemyFigure(_)) {
            count
        } else {
            count.min(1)
        };
        for before in 0..times {
            if !turn.has_failed() {
                let _ = self.stage.call(
                    turn,
                    calling,
                    is_single.then_some(Single::Among { before }),
                    occasion,
                );
            }
        }
    }

    /// Adds those on the other side who have a hook for their enemy's figure.
    fn add_enemies(
        &self,
        turn: &Turn,
        figure: &'static str,
        about: &About,
        callings: &mut Vec<Calling>,
    ) {
        let (hook, Some((battle, role))) = (Hook::EnemyFigure(figure), about.battle) else {
            return;
        };
        let Some(reach) = self.reach(turn, hook) else {
            return;
        };
        let key = (battle, role.enemy(), hook);
        let mut known = self.enemies.borrow_mut();
        let index = known
            .iter()
            .position(|(known, _)| *known == key)
            .unwrap_or_else(|| {
                known.push((key, reach.at_battle(turn, battle, &[role.enemy()])));
                known.len() - 1
            });
        callings.extend(&known[index].1);
    }
}

/// What is left of the units that an order names. No units would otherwise pass for a blank `Units`.
fn units_left(game: &Game, order: &Order) -> Result<Vec<UnitId>, Ending> {
    match order.units_now(game) {
        left if left.is_empty() && !order.units.is_empty() => {
            Err(Ending::lapsed("nothing is left of its units"))
        }
        left => Ok(left),
    }
}
