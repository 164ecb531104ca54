//! An order of the Special Orders sheet, as it is once it has been checked.

use crate::schema::{Decimal, Need, Text, Verb, name, number};

/// All the rows that share a name. Each `usize` is the index of the script that was made of a cell or a row.
#[derive(Debug)]
pub struct SheetOrder {
    pub name: Text,
    /// The columns of Orders that it reads.
    pub verb: Verb,
    /// The ability through which it is open to a nation.
    pub ability: usize,
    /// That ability has a script file, whose `carry_out` is called too.
    pub has_script: bool,
    /// Its cells read `count`, which is then no number of units to pick.
    pub reads_count: bool,
    /// The first row's `When`.
    pub condition: Option<usize>,
    pub cost: Option<usize>,
    /// The cost, if it is a plain number.
    pub fixed_cost: Option<Decimal>,
    /// It takes effect at the end of the last of so many turns, or with 0 at once.
    pub turns: i64,
    pub help: Text,
    pub steps: Vec<OrderStep>,
}

/// What one row does when its order takes effect.
#[derive(Debug)]
pub struct OrderStep {
    /// It makes the row's change, and answers nothing. If the row's own `When` does not hold, it answers no.
    pub script: usize,
    /// In percent.
    pub chance: Option<Decimal>,
    pub news: Text,
    /// A word of the `Tell` column.
    pub tell: Text,
}

/// What the roll for an order's `Chance` is called.
pub const CHANCE: &str = "chance";

/// What a row's `News` may have between braces.
pub const NEWS_NAMES: [&str; 4] = ["nation", "place", "target", "count"];

impl SheetOrder {
    /// What a player's form says of it.
    pub fn describe(&self) -> String {
        let mut sentences = vec![self.help.to_string()];
        match (self.fixed_cost, self.cost) {
            (Some(cost), _) => sentences.push(format!("It costs {}.", number::show(cost))),
            (None, Some(_)) => sentences.push("Its cost depends on the order.".into()),
            (None, None) => {}
        }
        if !self.steps.is_empty() {
            sentences.push(match self.turns {
                0 => "It takes effect at once.".into(),
                1 => "It takes effect at the end of the turn.".into(),
                turns => format!("It takes {turns} turns."),
            });
        }
        sentences.join(" ").trim().to_owned()
    }

    /// Which of its cells a script was made of, if any.
    pub fn column_of(&self, script: usize) -> Option<&'static str> {
        if self.condition == Some(script) {
            Some("When")
        } else if self.cost == Some(script) {
            Some("Cost")
        } else {
            self.steps
                .iter()
                .any(|step| step.script == script)
                .then_some("Change")
        }
    }

    pub fn needs_units(&self) -> bool {
        self.verb.units == Need::Required
    }
}

/// A sentence in parts: some plain text, then what stands between the next braces, if any do.
pub fn news_parts(news: &str) -> impl Iterator<Item = (&str, Option<Text>)> {
    news.split_inclusive('}').map(|part| {
        match part
            .strip_suffix('}')
            .and_then(|part| part.rsplit_once('{'))
        {
            Some((plain, blank)) => (plain, Some(name::key(blank))),
            None => (part, None),
        }
    })
}
