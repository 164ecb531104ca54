//! The closed sets of words that scripts compare things with: sides, orders, nations and so on.

use crate::game::{Game, NationId, PlaceId, RowId, TableId, TypeId, Value, read};
use crate::schema::{Kind, Problem, Text, name};
use crate::script::catalogue::Catalogue;
use crate::script::value::KINDS;
use crate::turn::{Role, figures, verbs};

/// The tables whose cells a script reads by the names of their columns.
pub const TABLES: [TableId; 6] = [
    TableId::Units,
    TableId::Nations,
    TableId::Places,
    TableId::Leaders,
    TableId::Types,
    TableId::Settings,
];

/// The words that some value can equal.
#[derive(Debug, Clone, PartialEq)]
pub enum WordSet {
    Side,
    Order,
    Nation,
    Place,
    UnitType,
    /// What `.kind` gives.
    Kind,
    Phase,
    /// An order's `Target`. It may be any text, so only a near miss of a name is doubtful.
    Target,
    /// The names of the house rules.
    Rule,
    /// What a column of this name can hold.
    Column(Text),
}

/// A word that a script expects to find in a set.
#[derive(Debug)]
pub struct Comparison {
    pub set: WordSet,
    pub word: Text,
    /// It is a case of a `switch`, where capitals and spacing count too.
    pub is_exact: bool,
}

impl Comparison {
    /// Says that the value never equals the word, if that is so.
    pub fn warning(&self, game: &Game, catalogue: &Catalogue) -> Option<Problem> {
        // An empty text is how a script asks for a blank.
        if self.word.is_empty() {
            return None;
        }
        match &self.set {
            WordSet::Side => self.of_side(game),
            WordSet::Order => self.of_order(game, catalogue),
            WordSet::Nation => self.of_row::<NationId>(game, "nation"),
            WordSet::Place if game.has_map() => self.of_row::<PlaceId>(game, "place"),
            WordSet::Place => None,
            WordSet::UnitType => self.of_row::<TypeId>(game, "unit type"),
            WordSet::Kind => self.among(game, "kind", KINDS),
            WordSet::Phase => self.of_phase(game),
            WordSet::Target => self.of_target(game),
            WordSet::Rule => self.of_rule(game),
            WordSet::Column(column) => self.of_column(game, column),
        }
    }

    fn equals(&self, game: &Game, known: &str) -> bool {
        if self.is_exact {
            self.word == known
        } else {
            game.same_name(&self.word, known)
        }
    }

    fn never(&self, thing: &str) -> Problem {
        Problem::warning(format!("no {thing} is ever \"{}\"", self.word))
    }

    /// A warning unless the word is one of a few.
    fn among(&self, game: &Game, thing: &str, words: &[&str]) -> Option<Problem> {
        if words.iter().any(|known| self.equals(game, known)) {
            return None;
        }
        let help = match name::nearest(&self.word, words.iter().copied()) {
            Some(near) if name::same(near, &self.word) => as_the_run_does(near),
            Some(near) => format!("did you mean \"{near}\"?"),
            None if words.is_empty() => format!("{} has none", game.declared.name),
            None => format!("write {}", name::join(words, "or")),
        };
        Some(self.never(thing).help(help))
    }

    /// A side equals its nation too, but not in a `switch`.
    fn of_side(&self, game: &Game) -> Option<Problem> {
        if !self.is_exact && game.find::<NationId>(&self.word).is_some() {
            return self.of_row::<NationId>(game, "side");
        }
        let warning = self.among(game, "side", &Role::BOTH.map(Role::name))?;
        let nations = game.all::<NationId>().map(|nation| game.name(nation));
        Some(match name::did_you_mean(&self.word, nations) {
            _ if name::same(&self.word, "draw") => {
                warning.help("in a draw the winner is blank: write !battle.winner")
            }
            Some(hint) if !self.is_exact => warning.help(hint),
            _ => warning,
        })
    }

    fn of_order(&self, game: &Game, catalogue: &Catalogue) -> Option<Problem> {
        let mut names: Vec<&str> = verbs(game.declared).map(|verb| verb.name).collect();
        // A draft that has a mistake in it has no hooks yet, so its text is asked.
        for ability in &catalogue.abilities {
            let file = ability.file.as_ref();
            if file.is_some_and(|file| file.source.contains("carry_out")) {
                names.push(&ability.name);
            }
        }
        names.extend(
            catalogue
                .sheet_orders
                .iter()
                .map(|order| order.name.as_str()),
        );
        let warning = self.among(game, "order", &names)?;
        let meant = game.unalias(&self.word);
        let is_other_word = |words: &[&str]| words.iter().any(|word| name::same(word, meant));
        let verb = verbs(game.declared)
            .find(|verb| is_other_word(&[verb.name]) || is_other_word(verb.also));
        Some(match verb {
            Some(verb) => warning.help(as_the_run_does(verb.name)),
            None => warning,
        })
    }

    fn of_row<Id: RowId>(&self, game: &Game, thing: &str) -> Option<Problem> {
        let help = match game.named::<Id>(&self.word) {
            Ok(row) if self.equals(game, game.name(row)) => return None,
            Ok(row) => Some(as_the_run_does(game.name(row))),
            Err(problem) => problem.help,
        };
        let help = help.unwrap_or_else(|| "write the name as its own sheet has it".into());
        Some(self.never(thing).help(help))
    }

    fn of_phase(&self, game: &Game) -> Option<Problem> {
        // A phase may be named for a row of a rule table, as a booster's is.
        let mut rows = game.rulebook.tables.iter().flat_map(|table| table.names());
        if rows.any(|row| self.equals(game, row)) {
            return None;
        }
        let mut phases: Vec<&str> = vec![];
        for phase in figures(game.declared).flat_map(|figure| figure.phases) {
            if !phases.contains(phase) {
                phases.push(phase);
            }
        }
        // "round 1" stands for every round.
        let unnumbered = self.word.trim_end_matches(|c: char| c.is_ascii_digit());
        let as_first = Self {
            set: WordSet::Phase,
            word: format!("{unnumbered}1").into(),
            is_exact: self.is_exact,
        };
        if unnumbered != self.word && phases.iter().any(|phase| as_first.equals(game, phase)) {
            return None;
        }
        self.among(game, "phase", &phases)
    }

    fn of_target(&self, game: &Game) -> Option<Problem> {
        let nations = game.all::<NationId>().map(|nation| game.name(nation));
        let types = game.all::<TypeId>().map(|kind| game.name(kind));
        let names: Vec<&str> = nations.chain(types).collect();
        let is_other_name = !game.rows_called(&self.word).is_empty() && !self.is_exact;
        name::nearest(&self.word, names.iter().copied()).filter(|_| !is_other_name)?;
        self.among(game, "nation or unit type", &names)
    }

    fn of_rule(&self, game: &Game) -> Option<Problem> {
        let names = || game.rulebook.all().map(|rule| rule.name.as_str());
        if names().any(|known| name::same(known, &self.word)) {
            return None;
        }
        let warning = Problem::warning(format!(
            "no house rule is called \"{}\", so this line would stop the turn",
            self.word
        ));
        let hint = name::did_you_mean(&self.word, names());
        Some(warning.help(hint.unwrap_or_else(|| "`turnsheet rules` lists them".into())))
    }

    /// A warning if no column of this name, in any sheet, can hold the word.
    fn of_column(&self, game: &Game, column: &str) -> Option<Problem> {
        let mut warning = None;
        for table in TABLES.map(|table| game.table(table)) {
            let Some(slot) = table.find_slot(column) else {
                continue;
            };
            let kind = table.slots()[slot].kind();
            if !matches!(
                kind,
                Kind::Choice(_) | Kind::Entry(_) | Kind::Nation | Kind::Place | Kind::Type
            ) {
                // A nation's own name is text, but a unit's Nation is still a closed set.
                if slot == 0 && is_name_column(column) {
                    continue;
                }
                return None;
            }
            let help = match read::value(game, &Value::Text(self.word.clone()), kind) {
                Ok(held) if self.equals(game, &game.show(&held)) => return None,
                Ok(held) => Some(as_the_run_does(&game.show(&held))),
                Err(problem) => problem.help,
            };
            warning = Some(Problem {
                help,
                ..self.never(column)
            });
        }
        warning
    }
}

fn is_name_column(column: &str) -> bool {
    ["Nation", "Place", "Type"]
        .iter()
        .any(|known| name::same(known, column))
}

fn as_the_run_does(word: &str) -> String {
    format!("write it as the run does: \"{word}\"")
}
