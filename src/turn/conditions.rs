//! The options `if` and `unless`, which any order may have. A condition is one of a few fixed phrases, and is
//! judged only on what its nation can see.

use super::{Ending, Turn, diplomacy};
use crate::game::{Game, NationId, PlaceId, Value, read};
use crate::schema::{Column, Declared, Kind, Problem, name};

const IF: Column = Column::new(
    "if",
    Kind::Text,
    "On any order: it lapses unless this holds. Write enemy at PLACE, NATION at PLACE, hold PLACE, enemy holds \
     PLACE, NATION holds PLACE, at war with NATION or allied with NATION.",
)
.also(&["only if"])
.since(2);
const UNLESS: Column = Column::new(
    "unless",
    Kind::Text,
    "On any order: it lapses if this holds. It takes the same conditions as if.",
)
.since(2);

pub const OPTIONS: &[Column] = &[IF, UNLESS];

const PHRASES: &str = "enemy at PLACE, NATION at PLACE, hold PLACE, enemy holds PLACE, NATION holds PLACE, \
    at war with NATION or allied with NATION";

/// Each word of a condition is tried as its joint, so its length is bounded.
const MOST_WORDS: usize = 60;

/// Something that must hold, or must not, for an order to be carried out.
#[derive(Debug, Clone, PartialEq)]
pub struct Condition {
    /// All of these must hold together.
    facts: Vec<Fact>,
    is_unless: bool,
}

/// What a condition may ask.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Fact {
    UnitsAt(Whose, PlaceId),
    Holds(Whose, PlaceId),
    AtWarWith(NationId),
    AlliedWith(NationId),
}

/// The nations that a fact is about.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Whose {
    Ours,
    Enemy,
    Nation(NationId),
}

/// The options that give a condition, in a format that has them.
pub fn options(rules: &Declared) -> &'static [Column] {
    if rules.format >= IF.since {
        OPTIONS
    } else {
        &[]
    }
}

/// Whether a word is the name of one of [`OPTIONS`].
pub fn is_option(word: &str) -> bool {
    OPTIONS.iter().any(|option| option.is_called(word))
}

/// Whether some text is one phrase of a condition, whatever commas its names have.
pub(super) fn is_one_phrase(game: &Game, typed: &str) -> bool {
    Condition::read(game, typed).is_ok_and(|condition| condition.facts.len() == 1)
}

/// The condition that an option gives. A dash, in a column of such options, gives none.
pub(super) fn of_option(
    game: &Game,
    option: &str,
    value: &Value,
) -> Result<Option<Condition>, Problem> {
    let typed = match value {
        Value::Text(typed) if read::is_dash(typed) => return Ok(None),
        Value::Text(typed) => typed,
        _ => {
            let problem = Problem::error(format!("\"{option}\" needs a condition"));
            return Err(problem.help(format!("write {PHRASES}")));
        }
    };
    Ok(Some(Condition {
        is_unless: option == UNLESS.name,
        ..Condition::read(game, typed)?
    }))
}

impl Condition {
    /// Reads what follows `if:`. It is one phrase, or several joined by "and".
    pub fn read(game: &Game, typed: &str) -> Result<Self, Problem> {
        if typed.split_whitespace().count() > MOST_WORDS {
            return Err(Problem::error(format!(
                "a condition may have {MOST_WORDS} words"
            )));
        }
        let phrases = name::split_names(typed, &|phrase| Fact::read(game, phrase).is_ok());
        if phrases.is_empty() {
            return Err(no_such_condition(typed));
        }
        let facts: Result<Vec<Fact>, Problem> = phrases
            .iter()
            .map(|phrase| Fact::read(game, phrase))
            .collect();
        Ok(Self {
            facts: facts?,
            is_unless: false,
        })
    }
}

impl Fact {
    fn read(game: &Game, typed: &str) -> Result<Self, Problem> {
        let words: Vec<&str> = typed.trim_end_matches('.').split_whitespace().collect();
        let mut mistake = None;
        // A name may itself have a word such as "at" in it.
        for joint in 0..words.len().saturating_sub(1) {
            let before = words[..joint].join(" ");
            let after = words[joint + 1..].join(" ");
            match Self::of_parts(game, &before, words[joint], &after) {
                Some(Ok(fact)) => return Ok(fact),
                Some(Err(problem)) => mistake = Some(problem),
                None => {}
            }
        }
        // These words would be taken for part of a name, and the mistake would then be hard to follow.
        let has_logic = words
            .iter()
            .any(|word| ["or", "no", "not"].contains(&name::key(word).as_str()));
        Err(match mistake {
            _ if has_logic => no_such_condition(typed)
                .help("for \"no\" or \"not\" write unless, and for \"or\" give two orders"),
            Some(mistake) => mistake,
            None => no_such_condition(typed),
        })
    }

    /// The fact in some words that turn on `joint`, if any phrase does.
    fn of_parts(
        game: &Game,
        before: &str,
        joint: &str,
        after: &str,
    ) -> Option<Result<Self, Problem>> {
        let fact = match (name::key(before).as_str(), name::key(joint).as_str()) {
            ("atwar" | "weareatwar" | "iamatwar", "with") => {
                public_nation(game, after).map(Self::AtWarWith)
            }
            ("allied" | "weareallied" | "iamallied", "with" | "to") => {
                public_nation(game, after).map(Self::AlliedWith)
            }
            ("" | "weare" | "iam", "at" | "in") => return None,
            (_, "at" | "in") => Whose::read(game, before)
                .and_then(|whose| Ok(Self::UnitsAt(whose, game.named(after)?))),
            (_, "hold" | "holds" | "own" | "owns") => Whose::read(game, before)
                .and_then(|whose| Ok(Self::Holds(whose, game.named(after)?))),
            _ => return None,
        };
        Some(fact)
    }

    /// The phrase, as it would be typed.
    fn show(self, game: &Game) -> String {
        match self {
            Self::UnitsAt(whose, at) => format!("{} at {}", whose.show(game), game.name(at)),
            Self::Holds(Whose::Ours, place) => format!("hold {}", game.name(place)),
            Self::Holds(whose, place) => format!("{} holds {}", whose.show(game), game.name(place)),
            Self::AtWarWith(other) => format!("at war with {}", game.name(other)),
            Self::AlliedWith(other) => format!("allied with {}", game.name(other)),
        }
    }
}

fn no_such_condition(typed: &str) -> Problem {
    Problem::error(format!("\"{typed}\" is not a condition")).help(format!("write {PHRASES}"))
}

impl Whose {
    fn read(game: &Game, typed: &str) -> Result<Self, Problem> {
        let typed = typed.trim_end_matches(" is").trim_end_matches(" are");
        match name::key(typed).as_str() {
            "" | "i" | "we" => Ok(Self::Ours),
            "enemy" | "enemies" | "theenemy" | "anenemy" | "anyenemy" => Ok(Self::Enemy),
            _ => public_nation(game, typed).map(Self::Nation),
        }
    }

    fn show(self, game: &Game) -> &str {
        match self {
            Self::Ours => "we",
            Self::Enemy => "enemy",
            Self::Nation(nation) => game.name(nation),
        }
    }
}

/// The nation of a name. A slip gets a hint only at the nations that every player knows.
fn public_nation(game: &Game, typed: &str) -> Result<NationId, Problem> {
    game.find(typed).ok_or_else(|| {
        let known = game.all().filter(|&nation| game.is_known(nation));
        let hint = name::did_you_mean(typed, known.map(|nation| game.name(nation)));
        Problem::error(format!("no nation is called \"{typed}\""))
            .help(hint.unwrap_or_else(|| format!("write {PHRASES}")))
    })
}

/// Makes an order of a nation lapse, unless all its conditions are met. `target` is whom the order attacks.
pub(super) fn judge(
    turn: &Turn,
    conditions: &[Condition],
    nation: NationId,
    target: Option<NationId>,
) -> Result<(), Ending> {
    let game = &turn.game;
    let observer = Observer {
        turn,
        nation,
        target,
    };
    for Condition { facts, is_unless } in conditions {
        let why = match (facts.iter().find(|&&fact| !observer.sees(fact)), is_unless) {
            (Some(failed), false) => format!("\"{}\" did not hold", failed.show(game)),
            (None, true) => {
                let all = name::join(facts.iter().map(|fact| fact.show(game)), "and");
                format!("\"{all}\" held")
            }
            _ => continue,
        };
        return Err(Ending::lapsed(format!(
            "as far as you could see, the condition {why}"
        )));
    }
    Ok(())
}

/// A nation that looks at the game for one of its orders.
struct Observer<'a> {
    turn: &'a Turn,
    nation: NationId,
    target: Option<NationId>,
}

impl Observer<'_> {
    fn sees(&self, fact: Fact) -> bool {
        let game = &self.turn.game;
        match fact {
            Fact::UnitsAt(whose, place) => game.units_at(place).into_iter().any(|unit| {
                let owner = game.nation_of(unit);
                (owner == self.nation || !game.is_hidden(unit)) && self.is_meant(whose, owner)
            }),
            Fact::Holds(whose, place) => {
                let owner = self.turn.campaign().owner_seen_by(game, place, self.nation);
                owner.is_some_and(|owner| self.is_meant(whose, owner))
            }
            Fact::AtWarWith(other) => game.are_at_war(self.nation, other),
            Fact::AlliedWith(other) => game.are_allies(self.nation, other),
        }
    }

    fn is_meant(&self, whose: Whose, nation: NationId) -> bool {
        match whose {
            Whose::Ours => nation == self.nation,
            Whose::Nation(named) => nation == named,
            Whose::Enemy => nation != self.nation && self.is_enemy(nation),
        }
    }

    fn is_enemy(&self, other: NationId) -> bool {
        let game = &self.turn.game;
        if game.are_at_war(self.nation, other) {
            return true;
        }
        if diplomacy::have_treaty(game, self.nation, other) {
            return false;
        }
        // In many games nobody declares a war before fighting it.
        self.target == Some(other)
            || game.rulebook.rule("strangers are enemies").is_on()
                && !game.all().any(|any| game.are_at_war(self.nation, any))
    }
}
