//! What a running hook has in hand: the turn, the event that it is called about, and its holder.

mod event;
mod limits;
mod row_index;
mod shared;
mod side_counts;
mod trace;

use std::rc::Rc;

pub use event::{CallState, HookEvent, UnitInRow};
pub use limits::{ScriptLimits, work};
pub use row_index::RowIndex;
pub use shared::SharedState;
pub use trace::TracedCall;

use super::catalogue::Ability;
use super::holders::{abilities_cell, holder_at, holder_name};
use super::hook::Hook;
use super::value::{Handle, Referent};
use crate::game::{AnyRow, Changed, Game, Holder, NationId, TableId, UnitId, leader, place};
use crate::schema::{Problem, Source, Text};
use crate::turn::dice::Owner;
use crate::turn::{BattleId, Change, Ending, Order, StreamId, Turn};

/// All that a script's functions can reach. The turn is lent to it for the length of one hook.
pub struct HookContext {
    pub turn: Turn,
    pub event: HookEvent,
    pub call: CallState,
    pub shared: Rc<SharedState>,
}

impl HookContext {
    /// The ability whose script is running.
    pub fn ability(&self) -> &Ability {
        self.shared.catalogue.ability_of(self.call.script)
    }

    /// The line that is running.
    pub fn source(&self) -> Source {
        self.shared.catalogue.scripts[self.call.script]
            .origin
            .source(self.call.line)
    }

    /// What a handle stands for now. `me` follows its unit when that is split off.
    pub fn resolve(&self, handle: &Handle) -> Referent {
        if handle.is_me {
            Referent::Row(abilities_cell(self.call.holder).0)
        } else {
            handle.referent
        }
    }

    /// The hook's own order, or a battle's.
    pub fn order(&self, of: Option<BattleId>) -> Option<&Order> {
        of.map_or(self.event.order.as_ref(), |battle| {
            self.turn.battle(battle).order.as_ref()
        })
    }

    /// The nation that something belongs to. A place gives its owner.
    pub fn nation_of(&self, referent: Referent) -> Option<NationId> {
        let game = &self.turn.game;
        match referent {
            Referent::Row(row) => match holder_at(row)? {
                Holder::Game => None,
                Holder::Place(place) => game.get(place, place::OWNER),
                Holder::Nation(nation) => Some(nation),
                Holder::Leader(leader) => Some(game.nation_of_leader(leader)),
                Holder::Unit(unit) => Some(game.nation_of(unit)),
            },
            Referent::RowlessUnit | Referent::Figure => {
                self.event.of_figure(|about| Some(about.nation))
            }
            Referent::Order(of) => self.order(of).map(|order| order.nation),
            Referent::Side(battle, role) => Some(self.turn.battle(battle).side(role).nation()),
            Referent::OwnRow { .. }
            | Referent::Sheet(_)
            | Referent::BareName
            | Referent::Battle(_) => None,
        }
    }

    /// The living rows of whatever can have units.
    pub fn units_of(&self, referent: Referent) -> Option<Vec<UnitId>> {
        let game = &self.turn.game;
        let holder = match referent {
            Referent::Row(row) => holder_at(row)?,
            Referent::Side(battle, role) => return Some(self.turn.survivors_of(battle, role)),
            Referent::RowlessUnit => return Some(vec![]),
            _ => return None,
        };
        Some(match holder {
            Holder::Game => {
                let mut units: Vec<UnitId> =
                    game.all().filter(|&unit| game.is_living(unit)).collect();
                game.sort_units(&mut units);
                units
            }
            Holder::Place(place) => game.units_at(place),
            Holder::Nation(nation) => game.units_of(nation),
            Holder::Leader(leader) => {
                let nation = game.nation_of_leader(leader);
                let army = game.get(leader, leader::ARMY);
                if army.is_empty() {
                    game.units_of(nation)
                } else {
                    game.army(nation, &army)
                }
            }
            Holder::Unit(unit) if game.is_living(unit) => vec![unit],
            Holder::Unit(_) => vec![],
        })
    }

    /// Gives the holder a row to itself, before it is changed.
    pub fn split_off_holder(&mut self) -> Result<(), Problem> {
        if let (Holder::Unit(row), Some(UnitInRow::Sharing { before })) =
            (self.call.holder, self.call.unit_in_row)
        {
            let me = self.turn.game.split(row, before).unwrap_or(row);
            self.call.unit_in_row = Some(UnitInRow::Alone {
                rest: self.turn.game.split(me, 1),
            });
            self.call.holder = Holder::Unit(me);
            self.leave_changes_unlisted()?;
        }
        Ok(())
    }

    /// Lists what the running line has changed, for the GM's Changes sheet.
    pub fn note_changes(&mut self) -> Result<(), Problem> {
        if let Some(moment) = self.call.noted
            && moment != self.turn.game.moment()
        {
            self.turn.note_changes(moment, &self.why(), &self.source());
        }
        self.leave_changes_unlisted()
    }

    /// Counts the latest changes against the turn's limit, and keeps them off the GM's list. The mere splitting
    /// of a row is of no interest there.
    pub fn leave_changes_unlisted(&mut self) -> Result<(), Problem> {
        let game = &self.turn.game;
        let mut cost = 0;
        if let Some(since) = self.call.noted.replace(game.moment()) {
            for change in game.changes_since(since) {
                cost += match change {
                    Changed::Cell { .. } => 1,
                    Changed::Row(_) => 4 + game.table(TableId::Units).slots().len() / 8,
                };
            }
        }
        self.shared.limits.charge(cost)
    }

    /// Lists a change that no cell shows.
    pub fn note(&mut self, row: AnyRow, what: &str, was: Text, now: Text) {
        let why = self.why();
        let source = self.source();
        self.turn.record.changes.push(Change {
            row,
            column: what.into(),
            was,
            now,
            why,
            source,
        });
    }

    fn why(&self) -> Text {
        why(self.ability(), &self.turn.game, self.call.holder)
    }

    /// A rejection in the script's own words.
    pub fn rejection(&self, why: &str) -> Ending {
        Ending::rejected(&self.ability().name, why)
    }

    /// The dice of this call: its battle's if it resolves one, and else secret ones of its own.
    pub fn stream(&mut self) -> StreamId {
        if let (Hook::ResolveBattle | Hook::Put, Some(battle)) = (self.call.hook, self.event.battle)
        {
            return self.turn.battle(battle).stream;
        }
        let stream = self.call.stream.unwrap_or_else(|| {
            let name = format!("{}, {}", self.why(), self.when());
            self.turn.stream(name, Owner::Gm)
        });
        *self.call.stream.insert(stream)
    }

    /// When the hook runs, as in `after France attacks Riga`. These words name its dice, so they must never change,
    /// and hold no row's number.
    pub fn when(&self) -> String {
        match (self.call.hook, &self.event.order, self.event.battle) {
            (Hook::TurnStart, ..) => "at turn start".into(),
            (Hook::TurnEnd, ..) => "at turn end".into(),
            (Hook::OnOrder, Some(order), _) => format!("before {}", self.order_in_words(order)),
            (_, Some(order), _) => format!("in {}", self.order_in_words(order)),
            (Hook::BeforeBattle, _, Some(battle)) => format!("before {}", self.battle_name(battle)),
            (Hook::AfterBattle, _, Some(battle)) => format!("after {}", self.battle_name(battle)),
            (_, _, Some(battle)) => format!("as {}", self.battle_name(battle)),
            _ => format!("for {}", self.figure_in_words()),
        }
    }

    fn order_in_words(&self, order: &Order) -> String {
        let game = &self.turn.game;
        format!("{}'s {}", game.name(order.nation), order.describe(game))
    }

    fn battle_name(&self, battle: BattleId) -> &str {
        let stream = self.turn.battle(battle).stream;
        &self.turn.record.streams[stream.0].name
    }

    fn figure_in_words(&self) -> String {
        let Some(about) = &self.event.about else {
            return "a figure".into();
        };
        let holder = about
            .unit
            .map_or(Holder::Nation(about.nation), Holder::Unit);
        let whose = holder_name(&self.turn.game, holder);
        let mut words = format!("the {} of {whose}", self.event.figure.name);
        if let Some((battle, _)) = about.battle {
            words += &format!(" as {}", self.battle_name(battle));
        }
        words
    }

    /// The special order that this hook is carrying out, if it is `carry_out`.
    pub fn special_order(&self) -> Option<&Order> {
        let is_carrying_out = self.call.hook == Hook::CarryOut;
        self.event.order.as_ref().filter(|_| is_carrying_out)
    }
}

/// Why something was changed, as the GM reads it: `Warrior King (Alfred)`.
pub fn why(ability: &Ability, game: &Game, holder: Holder) -> Text {
    match holder {
        Holder::Game => ability.name.clone(),
        _ => smol_str::format_smolstr!("{} ({})", ability.name, holder_name(game, holder)),
    }
}
