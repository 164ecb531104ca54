//! Dice that a seed fixes for good, and that players can check.
//!
//! A key is the SHA-256 of length-prefixed names. Each stream is ChaCha8 keyed by the turn's key and the
//! stream's name, and a die is made from its raw words by rejection. None of this may ever change: a seed
//! must give the same dice in every release.

use std::fmt;

use foldhash::HashMap;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};

use super::record::Lengths;
use super::{BattleId, Detail, Order, Record, Turn};
use crate::digest::{hash, hex};
use crate::game::{Game, NationId, RollId, Settings, UnitId, roll, setting};
use crate::schema::{Decimal, Problem, Text, name};

/// The dice of one turn.
#[derive(Debug, Clone)]
pub struct Dice {
    /// For battles. It is published after the turn.
    battle_key: Key,
    /// For all other rolls. It is never published.
    secret_key: Key,
    next_battle_key: Key,
    trial: u64,
    /// Set by the game's `Dice` setting, for trying things out.
    fixed: Option<Fixed>,
    /// One for each of the record's streams.
    generators: Vec<ChaCha8Rng>,
    streams_by_name: HashMap<Text, StreamId>,
    /// How often each stream has rolled for the same thing.
    repeats: HashMap<(StreamId, Text), u32>,
    /// Each entry of `repeats` that a roll raised, after that roll's index in the record.
    repeated: Vec<(usize, (StreamId, Text))>,
    /// This turn's rows of Rolls, by the key of their label.
    thrown: HashMap<Text, RollId>,
    /// Each of those rows that replaced a roll, after that roll's index in the record.
    used: Vec<(usize, RollId)>,
}

/// What a trial's reports have in place of a key and its hash.
pub const NO_KEY: &str = "none, in a trial";

pub type Key = [u8; 32];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fixed {
    Highest,
    Lowest,
}

/// What a public report prints, so that players can check the battles' dice.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Published {
    /// This turn's key, in hexadecimal.
    pub key: String,
    /// The [`hash`] of the next turn's.
    pub next_hash: String,
}

/// A die that shows any whole number from `low` to `high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Die {
    pub low: i64,
    pub high: i64,
}

/// A handle on a [`Stream`] of the record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct StreamId(pub usize);

/// The dice of one battle, order or ability.
#[derive(Debug, Clone, PartialEq)]
pub struct Stream {
    pub name: Text,
    pub owner: Owner,
}

/// Whose rolls a stream holds. Only a battle's come from the published key.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Battle(BattleId),
    Nation(NationId),
    Gm,
}

/// One roll, as it is logged.
#[derive(Debug, Clone, PartialEq)]
pub struct Roll {
    pub stream: StreamId,
    pub what: Text,
    /// The row that rolled, and which of its units, from 1.
    pub unit: Option<(UnitId, i64)>,
    pub die: Die,
    pub result: i64,
    /// How many 64-bit words of the stream came before it.
    pub position: u64,
    /// The result is the GM's, from the Rolls sheet.
    pub is_thrown: bool,
    /// What it needed, in words, where it is tested against a number and the turn is being explained.
    pub need: Text,
}

impl Dice {
    /// The real dice of a turn.
    pub fn seeded(seed: &str, turn: i64) -> Self {
        Self {
            battle_key: turn_key("battle", seed, turn),
            secret_key: turn_key("secret", seed, turn),
            next_battle_key: turn_key("battle", seed, turn + 1),
            ..Self::trial(0)
        }
    }

    /// Dice that have nothing to do with any game's seed, and differ for each `trial`.
    pub fn trial(trial: u64) -> Self {
        Self {
            battle_key: [0; 32],
            secret_key: [1; 32],
            next_battle_key: [0; 32],
            trial,
            fixed: None,
            generators: vec![],
            streams_by_name: HashMap::default(),
            repeats: HashMap::default(),
            repeated: vec![],
            thrown: HashMap::default(),
            used: vec![],
        }
    }

    pub(super) fn prepare(&mut self, game: &Game) {
        self.fixed = match game.get(Settings, setting::DICE).as_str() {
            "highest" => Some(Fixed::Highest),
            "lowest" => Some(Fixed::Lowest),
            _ => None,
        };
        let this_turns = game
            .all::<RollId>()
            .filter(|&row| game.get(row, roll::TURN) == game.turn());
        self.thrown = this_turns
            .map(|row| (label_key(game, &game.get(row, roll::LABEL)), row))
            .collect();
    }

    pub(super) fn published(&self) -> Published {
        Published {
            key: hex(&self.battle_key),
            next_hash: hash(hex(&self.next_battle_key)),
        }
    }

    /// Puts back the dice that were drawn since the record had these lengths.
    pub(super) fn roll_back(&mut self, record: &Record, lengths: Lengths) {
        for roll in record.rolls[lengths.rolls..].iter().rev() {
            self.generators[roll.stream.0].set_word_pos(u128::from(roll.position) * 2);
        }
        for stream in &record.streams[lengths.streams..] {
            self.streams_by_name.remove(&stream.name);
        }
        self.generators.truncate(lengths.streams);
        while let Some((_, label)) = self.repeated.pop_if(|(roll, _)| *roll >= lengths.rolls) {
            self.repeats
                .entry(label)
                .and_modify(|repeats| *repeats -= 1);
        }
        self.used.retain(|&(roll, _)| roll < lengths.rolls);
    }
}

impl Turn {
    /// The stream of this name, which goes on from its last roll. The name must not hold a row's number.
    pub fn stream(&mut self, name: impl Into<Text>, owner: Owner) -> StreamId {
        let name = name.into();
        if let Some(&stream) = self.dice.streams_by_name.get(&name) {
            return stream;
        }
        let key = if matches!(owner, Owner::Battle(_)) {
            &self.dice.battle_key
        } else {
            &self.dice.secret_key
        };
        let mut generator = generator(key, &name);
        generator.set_stream(self.dice.trial);
        let stream = StreamId(self.record.streams.len());
        self.dice.generators.push(generator);
        self.dice.streams_by_name.insert(name.clone(), stream);
        self.record.streams.push(Stream { name, owner });
        stream
    }

    /// A stream that nothing has drawn from: a second one of a name is called `name (2)`.
    pub fn fresh_stream(&mut self, name: &str, owner: Owner) -> StreamId {
        let mut free = Text::new(name);
        let mut number = 1;
        while self.dice.streams_by_name.contains_key(&free) {
            number += 1;
            free = smol_str::format_smolstr!("{name} ({number})");
        }
        self.stream(free, owner)
    }

    /// A stream of an order's own.
    pub fn order_stream(&mut self, order: &Order) -> StreamId {
        let name = format!(
            "{}, {}",
            self.game.name(order.nation),
            order.describe(&self.game)
        );
        self.fresh_stream(&name, Owner::Nation(order.nation))
    }

    /// Rolls a die. A second roll for the same `what` is labelled `what (2)`.
    pub fn roll(&mut self, stream: StreamId, die: Die, what: impl Into<Text>) -> i64 {
        let mut what = what.into();
        if self.labels_rolls() {
            let label = (stream, what.clone());
            self.dice
                .repeated
                .push((self.record.rolls.len(), label.clone()));
            let repeats = self.dice.repeats.entry(label).or_default();
            *repeats += 1;
            if *repeats > 1 {
                what = smol_str::format_smolstr!("{what} ({repeats})");
            }
        }
        self.throw(stream, die, what, None)
    }

    /// Rolls a die for the `nth` unit of a row, from 1.
    pub fn roll_for(
        &mut self,
        stream: StreamId,
        die: Die,
        what: &Text,
        unit: UnitId,
        nth: i64,
    ) -> i64 {
        self.throw(stream, die, what.clone(), Some((unit, nth)))
    }

    /// Whether a chance of `percent` comes up.
    pub fn chance(&mut self, stream: StreamId, percent: Decimal, what: impl Into<Text>) -> bool {
        let roll = self.roll(stream, Die::sides(100), what);
        self.note_need(1, || format!("it happens on {} or less", percent.floor()));
        Decimal::from(roll) <= percent
    }

    /// Trials skip the labels, unless a row of Rolls must be matched against them.
    fn labels_rolls(&self) -> bool {
        self.detail != Detail::Battles || !self.dice.thrown.is_empty()
    }

    fn throw(
        &mut self,
        stream: StreamId,
        die: Die,
        what: Text,
        unit: Option<(UnitId, i64)>,
    ) -> i64 {
        let generator = &mut self.dice.generators[stream.0];
        let position = (generator.get_word_pos() / 2) as u64;
        // The die is drawn even if its result is replaced, so that the rolls after it stay the same.
        let drawn = die.draw(generator);
        let result = match self.dice.fixed {
            Some(Fixed::Highest) => die.high,
            Some(Fixed::Lowest) => die.low,
            None => drawn,
        };
        let is_chance = self.dice.fixed.is_none() && die.low < die.high;
        if !self.labels_rolls() {
            self.record.used_dice |= is_chance;
            return result;
        }
        let mut roll = Roll {
            stream,
            what,
            unit,
            die,
            result,
            position,
            is_thrown: false,
            need: Text::default(),
        };
        if let Some(thrown) = self.thrown_for(&roll) {
            (roll.result, roll.is_thrown) = (thrown, true);
        }
        self.record.used_dice |= is_chance && !roll.is_thrown;
        let result = roll.result;
        self.record.rolls.push(roll);
        result
    }

    /// The GM's own result for a roll, from the Rolls sheet.
    fn thrown_for(&mut self, roll: &Roll) -> Option<i64> {
        if self.dice.thrown.is_empty() {
            return None;
        }
        let label = self.record.label(roll, |unit| self.game.name(unit));
        let row = *self.dice.thrown.get(&label_key(&self.game, &label))?;
        self.dice.used.push((self.record.rolls.len(), row));
        let die = roll.die;
        let result = self.game.get(row, roll::RESULT);
        if (die.low..=die.high).contains(&result) {
            return Some(result);
        }
        let problem = Problem::error(format!("the roll \"{label}\" cannot be {result}")).help(
            format!("write a whole number from {} to {}", die.low, die.high),
        );
        self.fail(self.game.point(problem, row, roll::RESULT));
        None
    }

    /// Warns of each of this turn's rows of Rolls that replaced no roll.
    pub(super) fn note_unused_rolls(&mut self) {
        let this_turns = self
            .game
            .all::<RollId>()
            .filter(|&row| self.game.get(row, roll::TURN) == self.number());
        let mut unused: Vec<RollId> = this_turns.collect();
        unused.retain(|&row| self.dice.used.iter().all(|&(_, used)| used != row));
        for row in unused {
            let typed = self.game.get(row, roll::LABEL);
            let rolls = self.record.rolls.iter().filter(|roll| !roll.is_thrown);
            let labels: Vec<String> = rolls
                .map(|roll| self.record.label(roll, |unit| self.game.name(unit)))
                .collect();
            let hint = name::did_you_mean(&typed, labels.iter().map(String::as_str));
            let warning = Problem::warning(format!("this row replaced no roll called \"{typed}\""))
                .help(hint.unwrap_or_else(|| {
                    "give each label once, as the Dice sheet of a trial run has it".into()
                }));
            self.warn(self.game.point(warning, row, roll::LABEL));
        }
    }
}

impl Record {
    /// A roll's label, with `name_of` for the row that rolled.
    pub fn label<T: fmt::Display>(&self, roll: &Roll, name_of: impl FnOnce(UnitId) -> T) -> String {
        let stream = &self.streams[roll.stream.0].name;
        let what = &roll.what;
        match roll.unit {
            None => format!("{stream}: {what}"),
            Some((unit, 1)) => format!("{stream}: {what}, {}", name_of(unit)),
            Some((unit, nth)) => format!("{stream}: {what}, {} ({nth})", name_of(unit)),
        }
    }
}

impl Die {
    /// A die from 1 to `sides`.
    pub fn sides(sides: i64) -> Self {
        Self::between(1, sides)
    }

    pub fn between(low: i64, high: i64) -> Self {
        Self {
            low,
            high: high.max(low),
        }
    }

    /// What a stream gives for this die after `position` words: all that a player needs to check a roll.
    pub fn result(self, key: &Key, stream: &str, position: u64) -> i64 {
        let mut generator = generator(key, stream);
        generator.set_word_pos(u128::from(position) * 2);
        self.draw(&mut generator)
    }

    fn draw(self, generator: &mut ChaCha8Rng) -> i64 {
        let faces = self.high.abs_diff(self.low).saturating_add(1);
        // Words from here up would make the low faces a little likelier, so they are drawn again.
        let fair_below = u64::MAX - u64::MAX % faces;
        loop {
            let word = generator.next_u64();
            if word < fair_below {
                return self.low.saturating_add_unsigned(word % faces);
            }
        }
    }
}

/// `d10`, or `75 to 125`.
impl fmt::Display for Die {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.low == 1 {
            write!(f, "d{}", self.high)
        } else {
            write!(f, "{} to {}", self.low, self.high)
        }
    }
}

/// What a roll's label and a row of Rolls must share.
fn label_key(game: &Game, label: &str) -> Text {
    game.twins().sentence_key(label)
}

/// The key of one kind of dice in one turn.
fn turn_key(kind: &str, seed: &str, turn: i64) -> Key {
    key(&[
        kind.as_bytes(),
        seed.as_bytes(),
        turn.to_string().as_bytes(),
    ])
}

fn generator(turn_key: &Key, stream: &str) -> ChaCha8Rng {
    ChaCha8Rng::from_seed(key(&[turn_key, stream.as_bytes()]))
}

fn key(names: &[&[u8]]) -> Key {
    let mut hasher = Sha256::new();
    for name in names {
        hasher.update((name.len() as u64).to_le_bytes());
        hasher.update(name);
    }
    hasher.finalize().into()
}
