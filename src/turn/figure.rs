//! A number that a rule works out, with the lines that made it.

use super::{BattleId, Role};
use crate::game::{Game, NationId, PlaceId, TypeId, UnitId, unit};
use crate::schema::{Decimal, Rule, Source, Text, number};

/// A sum that starts at 0 and takes its lines in order, from left to right.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Figure {
    pub name: &'static str,
    /// Outside battles, only such figures are reported.
    pub is_changed_by_ability: bool,
    value: Decimal,
    lines: Vec<Line>,
}

/// One step of a figure.
#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub op: Op,
    pub number: Decimal,
    pub label: Text,
    pub source: Source,
    /// The sum that `number` came from, if it is shown in this one's working.
    pub part: Option<Box<Figure>>,
}

/// What a line does to the value so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Times,
    Divide,
    Set,
    AtLeast,
    AtMost,
    /// To a whole number, half up.
    Round,
    RoundDown,
}

/// A number with its name and source, ready to be a line. One made from a blank rule does nothing.
#[derive(Debug, Clone, PartialEq)]
pub struct Amount {
    number: Option<Decimal>,
    label: Text,
    source: Source,
    part: Option<Box<Figure>>,
}

/// Whose figure it is, which decides the abilities that reach it and who may see it.
#[derive(Debug, Clone, PartialEq)]
pub struct About {
    pub nation: NationId,
    pub unit: Option<UnitId>,
    /// The type and army of `unit`, or of a unit that has no row: a recruit, or a city's militia.
    pub unit_type: Option<TypeId>,
    pub army: Text,
    pub place: Option<PlaceId>,
    pub battle: Option<(BattleId, Role)>,
    pub phase: Text,
}

impl Figure {
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// A figure with its first line.
    pub fn of(name: &'static str, base: impl Into<Amount>) -> Self {
        let mut figure = Self::new(name);
        figure.add(base);
        figure
    }

    pub fn value(&self) -> Decimal {
        self.value
    }

    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    pub fn add(&mut self, amount: impl Into<Amount>) -> &mut Self {
        self.apply(Op::Add, amount)
    }

    pub fn subtract(&mut self, amount: impl Into<Amount>) -> &mut Self {
        self.add(amount.into().map(|number| -number))
    }

    pub fn times(&mut self, amount: impl Into<Amount>) -> &mut Self {
        self.apply(Op::Times, amount)
    }

    /// Takes a modifier as rule books print it: -33 is × 0.67.
    pub fn modify(&mut self, percent: impl Into<Amount>) -> &mut Self {
        let factor = percent
            .into()
            .map(|percent| Decimal::ONE.saturating_add(percent / Decimal::ONE_HUNDRED));
        self.times(factor)
    }

    /// Keeps a percentage of the value: 25 is × 0.25.
    pub fn percent(&mut self, percent: impl Into<Amount>) -> &mut Self {
        self.times(percent.into().map(|percent| percent / Decimal::ONE_HUNDRED))
    }

    /// Dividing by 0 gives 0.
    pub fn divide(&mut self, amount: impl Into<Amount>) -> &mut Self {
        self.apply(Op::Divide, amount)
    }

    pub fn set(&mut self, amount: impl Into<Amount>) -> &mut Self {
        self.apply(Op::Set, amount)
    }

    pub fn at_least(&mut self, amount: impl Into<Amount>) -> &mut Self {
        self.apply(Op::AtLeast, amount)
    }

    pub fn at_most(&mut self, amount: impl Into<Amount>) -> &mut Self {
        self.apply(Op::AtMost, amount)
    }

    /// Rounds to a whole number, half up.
    pub fn round(&mut self) -> &mut Self {
        self.apply(Op::Round, 0)
    }

    pub fn round_down(&mut self) -> &mut Self {
        self.apply(Op::RoundDown, 0)
    }

    pub fn apply(&mut self, op: Op, amount: impl Into<Amount>) -> &mut Self {
        if let Amount {
            number: Some(number),
            label,
            source,
            part,
        } = amount.into()
        {
            self.push_line(Line {
                op,
                number,
                label,
                source,
                part,
            });
        }
        self
    }

    pub(super) fn push_line(&mut self, line: Line) {
        self.value = line.op.apply(self.value, line.number);
        self.lines.push(line);
    }

    /// Every line that `which` picks, in its parts too.
    pub fn find_lines(&self, which: &impl Fn(&Line) -> bool) -> Vec<&Line> {
        let mut found = vec![];
        for line in &self.lines {
            if which(line) {
                found.push(line);
            } else if let Some(part) = &line.part {
                found.extend(part.find_lines(which));
            }
        }
        found
    }

    /// Frees its spare memory, since a large turn keeps a great many figures.
    pub(super) fn shrink(&mut self) {
        self.lines.shrink_to_fit();
        self.lines
            .iter_mut()
            .filter_map(|line| line.part.as_mut())
            .for_each(|part| part.shrink());
    }

    /// Takes out every line that `which` picks, in its parts too, and says whether there was one.
    pub fn drop_lines(&mut self, which: &impl Fn(&Line) -> bool) -> bool {
        let before = self.lines.len();
        self.lines.retain(|line| !which(line));
        let mut dropped = self.lines.len() < before;
        for line in &mut self.lines {
            if let Some(part) = line.part.as_mut() {
                dropped |= part.drop_lines(which);
                line.number = part.value;
            }
        }
        self.value = self.lines.iter().fold(Decimal::ZERO, |value, line| {
            line.op.apply(value, line.number)
        });
        dropped
    }
}

impl Op {
    /// The value after a line of this kind.
    pub fn apply(self, value: Decimal, number: Decimal) -> Decimal {
        match self {
            Self::Add => value.saturating_add(number),
            Self::Times => value.saturating_mul(number),
            Self::Divide => number::share(value, number),
            Self::Set => number,
            Self::AtLeast => value.max(number),
            Self::AtMost => value.min(number),
            // A third of a man times three must not fall short of a half by its 28th digit.
            Self::Round => number::round(number::round(value, 18), 0),
            Self::RoundDown => number::round(value, 18).floor(),
        }
    }

    /// Splits a change as the GM writes it (`+2`, `-2`, `x2`, `set 2`) into what it does and the text of its
    /// number. One with no sign adds, since a spreadsheet turns `+2` into `2`.
    pub fn split(change: &str) -> (Self, &str) {
        let change = change.trim();
        let set = after_word(change, "set to")
            .or_else(|| after_word(change, "set"))
            .or_else(|| change.strip_prefix('='));
        let times = after_word(change, "x").or_else(|| change.strip_prefix(['×', '*']));
        match (set, times) {
            (Some(rest), _) => (Self::Set, rest.trim()),
            (_, Some(rest)) => (Self::Times, rest.trim()),
            _ => (Self::Add, change.strip_prefix('+').unwrap_or(change).trim()),
        }
    }
}

/// The rest of a text that starts with this word, in any case, and not with a longer one.
fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(word.len())?;
    let stands_alone = !rest.starts_with(|c: char| c.is_alphabetic() || c == '_');
    (start.eq_ignore_ascii_case(word) && stands_alone).then_some(rest)
}

impl Amount {
    pub fn new(number: impl Into<Decimal>, label: impl Into<Text>) -> Self {
        Self {
            number: Some(number.into()),
            label: label.into(),
            source: Source::Game,
            part: None,
        }
    }

    /// A rule's number under another name.
    pub fn of(rule: &Rule, label: impl Into<Text>) -> Self {
        Self::from(rule).labelled(label)
    }

    pub fn labelled(self, label: impl Into<Text>) -> Self {
        Self {
            label: label.into(),
            ..self
        }
    }

    pub fn with_source(self, source: impl Into<Source>) -> Self {
        Self {
            source: source.into(),
            ..self
        }
    }

    /// The same name and source for a number worked out from this one.
    pub fn map(self, change: impl FnOnce(Decimal) -> Decimal) -> Self {
        Self {
            number: self.number.map(change),
            part: None,
            ..self
        }
    }

    /// The amount `count` times over.
    pub fn each(self, count: impl Into<Decimal>) -> Self {
        self.map(|number| number.saturating_mul(count.into()))
    }
}

impl From<&Rule> for Amount {
    fn from(rule: &Rule) -> Self {
        let number = (!rule.is_blank()).then(|| rule.number());
        Self {
            number,
            label: rule.label.clone(),
            source: rule.source.clone(),
            part: None,
        }
    }
}

/// A figure as a line of another, whose working shows it in brackets.
impl From<Figure> for Amount {
    fn from(part: Figure) -> Self {
        let amount = Self::new(part.value, part.name);
        Self {
            part: Some(Box::new(part)),
            ..amount
        }
    }
}

/// A bare number, for a bound.
impl From<i64> for Amount {
    fn from(number: i64) -> Self {
        Self::new(number, "")
    }
}

impl About {
    pub fn nation(nation: NationId) -> Self {
        Self {
            nation,
            unit: None,
            unit_type: None,
            army: Text::default(),
            place: None,
            battle: None,
            phase: Text::default(),
        }
    }

    /// A unit's figure, where it stands.
    pub fn unit(game: &Game, unit: UnitId) -> Self {
        Self {
            unit: Some(unit),
            unit_type: game.type_of(unit),
            army: game.get(unit, unit::ARMY),
            place: game.place_of(unit),
            ..Self::nation(game.nation_of(unit))
        }
    }

    pub fn at(self, place: impl Into<Option<PlaceId>>) -> Self {
        Self {
            place: place.into(),
            ..self
        }
    }

    pub fn in_phase(self, phase: impl Into<Text>) -> Self {
        Self {
            phase: phase.into(),
            ..self
        }
    }
}
