//! What can be told of an expression's value without running the script.

use foldhash::HashMap;
use rhai::{AST, ASTNode, Expr, FnCallExpr, Stmt};

use super::words::WordSet;
use crate::schema::{Decimal, Text};
use crate::script::load::syntax::{last_link, map_keys, walk};

/// What a value is sure to be.
#[derive(Debug, Clone, PartialEq)]
pub enum Guess {
    Unknown,
    /// Text in quotes.
    Word(Text),
    /// A list with these texts in it.
    Words(Vec<Text>),
    /// One of these numbers.
    Numbers(Vec<Decimal>),
    /// What a die shows.
    Roll,
    /// Something that equals only the words of this set.
    OneOf(WordSet),
    ListOf(WordSet),
}

/// What each variable of a function holds. One that holds different things at different times is unknown.
#[derive(Debug, Clone)]
pub struct Variables {
    guesses: HashMap<Text, Guess>,
    /// The names in the script's own maps. After a dot, they may be anything.
    map_keys: Vec<Text>,
}

impl Variables {
    /// The constants of a script, which are declared in its `top`.
    pub fn at_top(ast: &AST, top: &AST) -> Self {
        let mut variables = Self {
            guesses: HashMap::default(),
            map_keys: map_keys(ast),
        };
        variables.learn_from(top);
        variables
    }

    /// These constants, and a function's own variables. `subject` is what a hook is given after `me`.
    pub fn within(&self, body: &AST, parameters: &[&str], subject: Option<&str>) -> Self {
        let mut variables = self.clone();
        for (index, name) in parameters.iter().enumerate() {
            let guess = match (index, subject) {
                (1, Some("order")) => Guess::OneOf(WordSet::Order),
                _ => Guess::Unknown,
            };
            variables.learn(name, guess);
        }
        // A later line may unsettle a variable that an earlier one was copied from.
        variables.learn_from(body);
        variables.learn_from(body);
        variables
    }

    pub fn has(&self, name: &str) -> bool {
        self.guesses.contains_key(name)
    }

    fn learn_from(&mut self, part: &AST) {
        walk(part, |path| match path.last() {
            Some(ASTNode::Stmt(Stmt::Var(variable, ..))) => {
                self.learn(&variable.0.name, self.guess(&variable.1));
            }
            Some(ASTNode::Stmt(Stmt::For(flow, _))) => {
                let item = match self.guess(&flow.2.expr) {
                    Guess::ListOf(set) => Guess::OneOf(set),
                    _ => Guess::Unknown,
                };
                self.learn(&flow.0.name, item);
            }
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                if let Expr::Variable(variable, ..) = &assignment.1.lhs {
                    self.learn(&variable.1, Guess::Unknown);
                }
            }
            _ => {}
        });
    }

    fn learn(&mut self, name: &str, guess: Guess) {
        let known = self.guesses.entry(name.into()).or_insert(guess.clone());
        if *known != guess {
            *known = Guess::Unknown;
        }
    }

    /// What an expression is sure to give.
    pub fn guess(&self, expr: &Expr) -> Guess {
        match expr {
            Expr::StringConstant(text, _) => Guess::Word(text.as_str().into()),
            Expr::IntegerConstant(number, _) => Guess::Numbers(vec![(*number).into()]),
            Expr::DynamicConstant(value, _) => match value.as_decimal() {
                Ok(number) => Guess::Numbers(vec![number]),
                Err(_) => Guess::Unknown,
            },
            Expr::Array(items, _) => {
                let words = items.iter().filter_map(|item| self.word(item));
                Guess::Words(words.collect())
            }
            Expr::Variable(variable, ..) => {
                let known = self.guesses.get(variable.1.as_str());
                known.cloned().unwrap_or(Guess::Unknown)
            }
            Expr::FnCall(call, _) => self.of_call(call),
            Expr::Dot(..) | Expr::Index(..) => self.of_chain(expr),
            Expr::Stmt(block) => self.of_block(block.statements()),
            _ => Guess::Unknown,
        }
    }

    fn word(&self, expr: &Expr) -> Option<Text> {
        match self.guess(expr) {
            Guess::Word(word) => Some(word),
            _ => None,
        }
    }

    fn of_call(&self, call: &FnCallExpr) -> Guess {
        match (call.name.as_str(), call.args.as_slice()) {
            ("roll", _) => Guess::Roll,
            ("nation", _) => Guess::OneOf(WordSet::Nation),
            ("place", _) => Guess::OneOf(WordSet::Place),
            ("nations", []) => Guess::ListOf(WordSet::Nation),
            ("places", []) => Guess::ListOf(WordSet::Place),
            ("*", [a, b]) => self.of_sum(a, b, Decimal::checked_mul),
            ("/", [a, b]) => self.of_sum(a, b, Decimal::checked_div),
            _ => Guess::Unknown,
        }
    }

    fn of_sum(&self, a: &Expr, b: &Expr, work: fn(Decimal, Decimal) -> Option<Decimal>) -> Guess {
        match (self.guess(a), self.guess(b)) {
            (Guess::Numbers(a), Guess::Numbers(b)) if b.len() == 1 => {
                Guess::Numbers(a.iter().filter_map(|&a| work(a, b[0])).collect())
            }
            _ => Guess::Unknown,
        }
    }

    /// The value of a block is that of its last statement. Of an `if`, only numbers are followed.
    fn of_block(&self, statements: &[Stmt]) -> Guess {
        /// Keeps a script from doubling the list at each line.
        const MOST_NUMBERS: usize = 16;
        match statements {
            [Stmt::Expr(expr)] => self.guess(expr),
            [Stmt::FnCall(call, _)] => self.of_call(call),
            [Stmt::If(flow, _)] => {
                let branches = [&flow.body, &flow.branch];
                match branches.map(|branch| self.of_block(branch.statements())) {
                    [Guess::Numbers(a), Guess::Numbers(b)] if a.len() + b.len() <= MOST_NUMBERS => {
                        Guess::Numbers([a, b].concat())
                    }
                    _ => Guess::Unknown,
                }
            }
            _ => Guess::Unknown,
        }
    }

    /// A chain such as `figure.unit.nation` or `place["Terrain"]` is known by its last link.
    fn of_chain(&self, chain: &Expr) -> Guess {
        match last_link(chain) {
            Expr::Index(links, ..) => match self.word(&links.rhs) {
                Some(key) if !self.map_keys.contains(&key) => Guess::OneOf(WordSet::Column(key)),
                _ => Guess::Unknown,
            },
            Expr::Property(property, _) if property.2 == "name" => self.of_name(chain),
            link => self.of_property(link),
        }
    }

    /// Whatever `.name` follows equals that name too.
    fn of_name(&self, chain: &Expr) -> Guess {
        let Expr::Dot(links, ..) = chain else {
            return Guess::Unknown;
        };
        match (&links.lhs, &links.rhs) {
            (link @ Expr::Property(..), Expr::Property(..)) => self.of_property(link),
            (start, Expr::Property(..)) => match self.guess(start) {
                named @ Guess::OneOf(_) => named,
                _ => Guess::Unknown,
            },
            (_, rest) => self.of_name(rest),
        }
    }

    fn of_property(&self, link: &Expr) -> Guess {
        let Expr::Property(property, _) = link else {
            return Guess::Unknown;
        };
        match property.2.as_str() {
            name if self.map_keys.iter().any(|key| key == name) => Guess::Unknown,
            "side" | "enemy" | "attacker" | "defender" | "ours" | "theirs" | "winner" | "loser" => {
                Guess::OneOf(WordSet::Side)
            }
            "order" => Guess::OneOf(WordSet::Order),
            "nation" | "owner" => Guess::OneOf(WordSet::Nation),
            "place" | "from" => Guess::OneOf(WordSet::Place),
            "type" => Guess::OneOf(WordSet::UnitType),
            "kind" => Guess::OneOf(WordSet::Kind),
            "phase" => Guess::OneOf(WordSet::Phase),
            "target" => Guess::OneOf(WordSet::Target),
            "nations" => Guess::ListOf(WordSet::Nation),
            "places" | "neighbours" => Guess::ListOf(WordSet::Place),
            _ => Guess::Unknown,
        }
    }
}
