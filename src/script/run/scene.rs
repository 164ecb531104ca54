//! What a running script has in hand: the turn, the occasion, and its holder.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::watch::Watch;
use crate::game::{
    AnyRow, Changed, Game, Holder, Moment, NationId, TableId, UnitId, leader, place,
};
use crate::schema::{Problem, Source, Text};
use crate::script::api::{Thing, What};
use crate::script::catalogue::{Ability, Catalogue, Hook, abilities_cell, holder_at};
use crate::turn::dice::Owner;
use crate::turn::{About, Amount, BattleId, Change, Ending, Figure, Op, Order, StreamId, Turn};

/// The most lines that scripts may give a figure.
const MOST_LINES: usize = 5000;

/// The turn, while it is lent to a script.
pub struct Scene {
    pub turn: Turn,
    pub occasion: Occasion,
    pub call: Call,
    pub shared: Rc<Shared>,
}

/// What all the scripts on one thread have in common.
pub struct Shared {
    pub catalogue: Arc<Catalogue>,
    pub watch: Watch,
    /// The hooks of every ability that anybody has held. No other is worth a search.
    awake: RefCell<Vec<Hook>>,
}

/// What a hook is called about, and what has come of it.
#[derive(Default)]
pub struct Occasion {
    pub figure: Figure,
    pub about: About,
    pub order: Option<Order>,
    pub battle: Option<BattleId>,
    /// The losses that each side takes when the hook ends, and the line that set them.
    pub owed: [i64; 2],
    pub losses_line: u32,
    /// A script has set losses or a winner.
    pub is_resolved: bool,
    pub ending: Option<Ending>,
}

/// One call of one hook.
#[derive(Default)]
pub struct Call {
    pub holder: Holder,
    pub script: usize,
    pub hook: Hook,
    /// Which of its row's units the holder is.
    pub single: Option<Single>,
    pub line: u32,
    /// The changes up to here are listed for the GM.
    pub noted: Option<Moment>,
    pub stream: Option<StreamId>,
    /// It has read something of the game, so another call might go otherwise.
    pub has_looked: bool,
    pub has_asked_for_units: bool,
    pub options: Vec<Text>,
}

/// One unit of a row.
#[derive(Debug, Clone, Copy)]
pub enum Single {
    /// It is still in its row, after so many others.
    Among { before: i64 },
    /// It has a row to itself, and so have those that stood after it.
    Apart { rest: Option<UnitId> },
}

impl Shared {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        let shared = Self {
            catalogue,
            watch: Watch::default(),
            awake: RefCell::default(),
        };
        shared
            .catalogue
            .abilities
            .iter()
            .filter(|ability| ability.is_held)
            .for_each(|held| shared.listen_to(held));
        shared
    }

    pub fn is_awake(&self, hook: Hook) -> bool {
        self.awake.borrow().contains(&hook)
    }

    /// Readies an ability that a script gives to somebody.
    pub fn wake(&self, game: &Game, name: &str) -> Result<(), Problem> {
        let ability = &self.catalogue.abilities[self.catalogue.named(game, name)?];
        if let Some(Problem {
            at, message, help, ..
        }) = ability.mistakes.first()
        {
            let at = at.as_deref().unwrap_or_default();
            let problem = Problem::error(format!(
                "{} cannot be given, for a mistake at {at}: {message}",
                ability.name
            ));
            return Err(Problem {
                help: help.clone(),
                ..problem
            });
        }
        self.listen_to(ability);
        Ok(())
    }

    fn listen_to(&self, ability: &Ability) {
        let mut awake = self.awake.borrow_mut();
        for (hook, _) in ability
            .scripts
            .iter()
            .flat_map(|&script| &self.catalogue.scripts[script].hooks)
        {
            if !awake.contains(hook) {
                awake.push(*hook);
            }
        }
    }
}

impl Occasion {
    pub fn add_line(&mut self, op: Op, amount: Amount) -> Result<(), Problem> {
        if self.figure.lines().len() >= MOST_LINES && self.figure.is_changed_by_ability {
            let problem = Problem::error(format!(
                "this has changed one {} thousands of times",
                self.figure.name
            ));
            return Err(problem.help("work the number out first, and change the figure once"));
        }
        self.figure.apply(op, amount).is_changed_by_ability = true;
        Ok(())
    }
}

impl Scene {
    pub fn ability(&self) -> &Ability {
        let catalogue = &self.shared.catalogue;
        &catalogue.abilities[catalogue.scripts[self.call.script].ability]
    }

    /// The line that is running.
    pub fn source(&self) -> Source {
        self.shared.catalogue.scripts[self.call.script]
            .origin
            .source(self.call.line)
    }

    /// What a handle stands for now. `me` follows its unit when that is split off.
    pub fn resolve(&self, thing: &Thing) -> What {
        if thing.is_me {
            What::Row(abilities_cell(self.call.holder).0)
        } else {
            thing.what
        }
    }

    /// The hook's own order, or a battle's.
    pub fn order(&self, of: Option<BattleId>) -> Option<&Order> {
        of.map_or(self.occasion.order.as_ref(), |battle| {
            self.turn.battle(battle).order.as_ref()
        })
    }

    pub fn nation_of(&self, what: What) -> Option<NationId> {
        let game = &self.turn.game;
        match what {
            What::Row(row) => match holder_at(row)? {
                Holder::Game => None,
                Holder::Place(place) => game.get(place, place::OWNER),
                Holder::Nation(nation) => Some(nation),
                Holder::Leader(leader) => Some(game.nation_of_leader(leader)),
                Holder::Unit(unit) => Some(game.nation_of(unit)),
            },
            What::Recruit | What::Figure => Some(self.occasion.about.nation),
            What::Order(of) => self.order(of).map(|order| order.nation),
            What::Side(battle, role) => Some(self.turn.battle(battle).side(role).nation()),
            What::OwnRow { .. } | What::Word | What::Battle(_) => None,
        }
    }

    /// The living rows of whatever can have units.
    pub fn units_of(&self, what: What) -> Option<Vec<UnitId>> {
        let game = &self.turn.game;
        let holder = match what {
            What::Row(row) => holder_at(row)?,
            What::Side(battle, role) => return Some(self.turn.survivors_of(battle, role)),
            What::Recruit => return Some(vec![]),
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
                match (
                    game.nation_of_leader(leader),
                    game.get(leader, leader::ARMY),
                ) {
                    (nation, army) if army.is_empty() => game.units_of(nation),
                    (nation, army) => game.army(nation, &army),
                }
            }
            Holder::Unit(unit) => Some(unit)
                .into_iter()
                .filter(|&unit| game.is_living(unit))
                .collect(),
        })
    }

    /// Gives the holder a row to itself, before it is changed.
    pub fn set_me_apart(&mut self) -> Result<(), Problem> {
        if let (Holder::Unit(row), Some(Single::Among { before })) =
            (self.call.holder, self.call.single)
        {
            let me = self.turn.game.split(row, before).unwrap_or(row);
            self.call.single = Some(Single::Apart {
                rest: self.turn.game.split(me, 1),
            });
            self.call.holder = Holder::Unit(me);
            self.overlook_changes()?;
        }
        Ok(())
    }

    /// Lists what the running line has changed.
    pub fn note_changes(&mut self) -> Result<(), Problem> {
        if let Some(moment) = self
            .call
            .noted
            .filter(|&moment| moment != self.turn.game.moment())
        {
            self.turn.note_changes(moment, &self.why(), &self.source());
        }
        self.overlook_changes()
    }

    /// Leaves the latest changes off the GM's list, as the mere splitting of rows is.
    pub fn overlook_changes(&mut self) -> Result<(), Problem> {
        let game = &self.turn.game;
        let since = self.call.noted.replace(game.moment());
        let weight = |change| match change {
            Changed::Cell { .. } => 1,
            Changed::Row(_) => 4 + game.table(TableId::Units).slots().len() / 8,
        };
        self.shared.watch.charge(
            since
                .into_iter()
                .flat_map(|since| game.changes_since(since))
                .map(weight)
                .sum(),
        )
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
        if let (Hook::ResolveBattle, Some(battle)) = (self.call.hook, self.occasion.battle) {
            return self.turn.battle(battle).stream;
        }
        let stream = self.call.stream.unwrap_or_else(|| {
            let name = format!("{}, {}", self.why(), self.moment());
            self.turn.stream(name, Owner::Gm)
        });
        *self.call.stream.insert(stream)
    }

    /// The occasion in words that hold no row's number, since they key the dice.
    pub fn moment(&self) -> String {
        let (
            game,
            Occasion {
                figure,
                about,
                order,
                battle,
                ..
            },
        ) = (&self.turn.game, &self.occasion);
        let when =
            |battle: BattleId| &self.turn.record.streams[self.turn.battle(battle).stream.0].name;
        match (self.call.hook, order, battle) {
            (Hook::TurnStart, ..) => "at turn start".into(),
            (Hook::TurnEnd, ..) => "at turn end".into(),
            (Hook::OnOrder, Some(order), _) => {
                format!(
                    "before {}'s {}",
                    game.name(order.nation),
                    order.describe(game)
                )
            }
            (_, Some(order), _) => {
                format!("in {}'s {}", game.name(order.nation), order.describe(game))
            }
            (Hook::BeforeBattle, _, Some(battle)) => format!("before {}", when(*battle)),
            (Hook::AfterBattle, _, Some(battle)) => format!("after {}", when(*battle)),
            (_, _, Some(battle)) => format!("as {}", when(*battle)),
            _ => {
                let whose = holder_name(
                    game,
                    about
                        .unit
                        .map_or(Holder::Nation(about.nation), Holder::Unit),
                );
                let battle = about
                    .battle
                    .map(|(battle, _)| format!(" as {}", when(battle)));
                format!(
                    "for the {} of {whose}{}",
                    figure.name,
                    battle.unwrap_or_default()
                )
            }
        }
    }
}

/// `Warrior King (Alfred)`.
pub fn why(ability: &Ability, game: &Game, holder: Holder) -> Text {
    match holder {
        Holder::Game => ability.name.clone(),
        _ => smol_str::format_smolstr!("{} ({})", ability.name, holder_name(game, holder)),
    }
}

/// Two nations may each have a unit of one ID, so a unit goes by its nation too.
pub fn holder_name(game: &Game, holder: Holder) -> Text {
    match holder {
        Holder::Game => Text::new_static("the game"),
        Holder::Unit(unit) => {
            smol_str::format_smolstr!("{}'s {}", game.name(game.nation_of(unit)), game.name(unit))
        }
        _ => game.name_of(abilities_cell(holder).0).into(),
    }
}
