//! A well-formed order, and the ways in which it can end.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use crate::game::{Game, LeaderId, NationId, OrderId, PlaceId, Stored, UnitId, Value};
use crate::schema::{Decimal, OrderKind, Problem, Text, name, number};

/// Rows of units. Orders that name the same large army hold one list between them.
pub type SharedRows = Arc<Vec<UnitId>>;

/// A row of Orders whose every name and option has been understood.
#[derive(Debug, Clone, PartialEq)]
pub struct Order {
    pub row: OrderId,
    pub nation: NationId,
    /// The proper name of its verb, or of its ability.
    pub name: Text,
    pub is_special: bool,
    pub is_standing: bool,
    /// It carries on from an earlier turn, as a long march does, and so has no row of its own.
    pub is_under_way: bool,
    /// The living rows that `Units` names, in the order named. Empty only if `Units` is blank.
    pub units: SharedRows,
    /// `Units` says `all`.
    pub has_all_units: bool,
    /// The leaders that the `Units` of an `Assign` names. Its `units` may then be empty.
    pub leaders: Vec<LeaderId>,
    /// The names in `Units` of which earlier turns have left nothing, where it has others too.
    pub lost_names: Vec<Text>,
    /// How many rows of units the game had when those were looked up.
    pub rows_then: usize,
    pub from: Option<PlaceId>,
    pub place: Option<PlaceId>,
    /// The name of `place`, or in a game with no map whatever was typed for it.
    pub site: Text,
    /// A nation, a type or text, as the verb's aim says.
    pub target: Value,
    pub count: Option<Decimal>,
    /// By their proper names. A flag that is off is left out.
    pub options: Vec<(Text, Value)>,
    /// The limits that an ability or a house rule has lifted.
    pub waived: Vec<Text>,
}

/// How an order ended, and why. A player reads the reason, so it names no row, cell or secret.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Ending {
    pub status: Status,
    pub reason: String,
}

/// How an order ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Done,
    Partial,
    /// It was not allowed, and changed nothing.
    Rejected,
    /// It was allowed, but events left nothing to do.
    Lapsed,
}

/// `Err` is an order that stopped short, and whatever it had changed is taken back.
pub type Verdict = Result<Ending, Ending>;

impl Order {
    /// A nation's order that has no row, and as yet says nothing.
    pub fn blank(nation: NationId) -> Self {
        Self {
            row: OrderId::NO_ROW,
            nation,
            name: Text::default(),
            is_special: false,
            is_standing: false,
            is_under_way: false,
            units: SharedRows::default(),
            has_all_units: false,
            leaders: vec![],
            lost_names: vec![],
            rows_then: 0,
            from: None,
            place: None,
            site: Text::default(),
            target: Value::Blank,
            count: None,
            options: vec![],
            waived: vec![],
        }
    }

    /// The target of an order that cannot do without one.
    pub fn needed_target<T: Stored>(&self) -> Result<T, Ending> {
        self.target().ok_or_else(|| {
            Ending::rejected("Target", format!("it is blank, and {} needs it", self.name))
        })
    }

    /// Which of some built-in orders it is, if any.
    pub fn kind<K: OrderKind>(&self) -> Option<K> {
        K::named(&self.name)
    }

    pub fn is(&self, kind: impl OrderKind) -> bool {
        self.name == kind.name()
    }

    /// The target, if it is a `T`: a nation, a type or text.
    pub fn target<T: Stored>(&self) -> Option<T> {
        T::from_value(&self.target)
    }

    /// `Count`, for an order that counts in whole numbers.
    pub fn whole_count(&self) -> Option<i64> {
        self.count.map(number::whole)
    }

    /// The value of an option, by its proper name.
    pub fn option<T: Stored>(&self, name: &str) -> Option<T> {
        self.options
            .iter()
            .find(|(given, _)| given == name)
            .and_then(|(_, value)| T::from_value(value))
    }

    /// Whether an option is given.
    pub fn has(&self, option: &str) -> bool {
        self.options.iter().any(|(given, _)| given == option)
    }

    pub fn waives(&self, limit: &str) -> bool {
        self.waived.iter().any(|waived| name::same(waived, limit))
    }

    /// Rejects the order unless it keeps to a limit, or an ability has lifted that limit.
    pub fn require(
        &self,
        limit: &str,
        holds: bool,
        why: impl FnOnce() -> String,
    ) -> Result<(), Ending> {
        if holds || self.waives(limit) {
            Ok(())
        } else {
            Err(Ending::rejected(limit, why()))
        }
    }

    /// What is left of its units, with their parts, where events have come between judging the order and
    /// carrying it out.
    pub fn units_now(&self, game: &Game) -> Vec<UnitId> {
        let units = game.survivors_since(&self.units, self.rows_then);
        units
            .into_iter()
            .filter(|&unit| game.nation_of(unit) == self.nation)
            .collect()
    }

    /// Its units with their parts, of which some may be dead or another nation's by now. It reads no row unless
    /// one has been added to the game since.
    pub fn units_and_parts(&self, game: &Game) -> Cow<'_, [UnitId]> {
        if game.unit_rows() == self.rows_then {
            Cow::Borrowed(self.units.as_slice())
        } else {
            Cow::Owned(self.units_now(game))
        }
    }

    /// Whether a row is still living, and still its nation's.
    pub fn commands(&self, game: &Game, unit: UnitId) -> bool {
        game.is_living(unit) && game.nation_of(unit) == self.nation
    }

    /// Whether it is an order for this site. One that names none is for any.
    pub fn holds_at(&self, game: &Game, site: &str) -> bool {
        self.site.is_empty() || game.same_name(&self.site, site)
    }

    /// `Recruit Cavalry Regiment at Madras`.
    pub fn describe(&self, game: &Game) -> String {
        let mut text = self.name.to_string();
        for (joint, word) in [(" ", game.show(&self.target)), (" at ", self.site.clone())] {
            if !word.is_empty() {
                text.extend([joint, word.as_str()]);
            }
        }
        text
    }
}

impl Ending {
    pub fn done(reason: impl Into<String>) -> Self {
        Self {
            status: Status::Done,
            reason: reason.into(),
        }
    }

    pub fn partial(reason: impl Into<String>) -> Self {
        Self {
            status: Status::Partial,
            reason: reason.into(),
        }
    }

    pub fn lapsed(reason: impl Into<String>) -> Self {
        Self {
            status: Status::Lapsed,
            reason: reason.into(),
        }
    }

    /// A rejection, whose reason starts with the rule or the column that it breaks.
    pub fn rejected(rule: &str, why: impl fmt::Display) -> Self {
        let mut letters = rule.chars();
        let rule: String = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        Self {
            status: Status::Rejected,
            reason: format!("{rule}: {why}"),
        }
    }

    /// A rejection for something wrong in one of the order's own columns.
    pub fn misread(column: &str, problem: Problem) -> Self {
        match problem.help {
            Some(help) => Self::rejected(column, format_args!("{}; {help}", problem.message)),
            None => Self::rejected(column, problem.message),
        }
    }
}

/// As the `Result` column shows it.
impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.reason.is_empty() {
            self.status.fmt(f)
        } else {
            write!(f, "{}: {}", self.status, self.reason)
        }
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Partial => "partial",
            Self::Rejected => "rejected",
            Self::Lapsed => "lapsed",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
