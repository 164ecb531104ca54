//! What can be told of an expression's value without running the script.

use foldhash::HashMap;
use rhai::{AST, ASTNode, Expr, FnCallExpr, Stmt};

use super::words::WordSet;
use crate::schema::{Decimal, Text};
use crate::script::load::syntax::{last_link, map_keys, walk};

/// What a value is sure to be.
#[derive(Debug, Clone, PartialEq)]
pub enum ValueGuess {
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
    guesses: HashMap<Text, ValueGuess>,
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
                (1, Some("order")) => ValueGuess::OneOf(WordSet::Order),
                _ => ValueGuess::Unknown,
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
                    ValueGuess::ListOf(set) => ValueGuess::OneOf(set),
                    _ => ValueGuess::Unknown,
                };
                self.learn(&flow.0.name, item);
            }
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => {
                if let Expr::Variable(variable, ..) = &assignment.1.lhs {
                    self.learn(&variable.1, ValueGuess::Unknown);
                }
            }
            _ => {}
        });
    }

    fn learn(&mut self, name: &str, guess: ValueGuess) {
        let known = self.guesses.entry(name.into()).or_insert(guess.clone());
        if *known != guess {
            *known = ValueGuess::Unknown;
        }
    }

    /// What an expression is sure to give.
    pub fn guess(&self, expr: &Expr) -> ValueGuess {
        match expr {
            Expr::StringConstant(text, _) => ValueGuess::Word(text.as_str().into()),
            Expr::IntegerConstant(number, _) => ValueGuess::Numbers(vec![(*number).into()]),
            Expr::DynamicConstant(value, _) => match value.as_decimal() {
                Ok(number) => ValueGuess::Numbers(vec![number]),
                Err(_) => ValueGuess::Unknown,
            },
            Expr::Array(items, _) => {
                let words = items.iter().filter_map(|item| self.word(item));
                ValueGuess::Words(words.collect())
            }
            Expr::Variable(variable, ..) => {
                let known = self.guesses.get(variable.1.as_str());
                known.cloned().unwrap_or(ValueGuess::Unknown)
            }
            Expr::FnCall(call, _) => self.of_call(call),
            Expr::Dot(..) | Expr::Index(..) => self.of_chain(expr),
            Expr::Stmt(block) => self.of_block(block.statements()),
            _ => ValueGuess::Unknown,
        }
    }

    fn word(&self, expr: &Expr) -> Option<Text> {
        match self.guess(expr) {
            ValueGuess::Word(word) => Some(word),
            _ => None,
        }
    }

    fn of_call(&self, call: &FnCallExpr) -> ValueGuess {
        match (call.name.as_str(), call.args.as_slice()) {
            ("roll", _) => ValueGuess::Roll,
            ("nation", _) => ValueGuess::OneOf(WordSet::Nation),
            ("place", _) => ValueGuess::OneOf(WordSet::Place),
            ("nations", []) => ValueGuess::ListOf(WordSet::Nation),
            ("places", []) => ValueGuess::ListOf(WordSet::Place),
            ("*", [a, b]) => self.of_sum(a, b, Decimal::checked_mul),
            ("/", [a, b]) => self.of_sum(a, b, Decimal::checked_div),
            _ => ValueGuess::Unknown,
        }
    }

    fn of_sum(
        &self,
        a: &Expr,
        b: &Expr,
        work: fn(Decimal, Decimal) -> Option<Decimal>,
    ) -> ValueGuess {
        match (self.guess(a), self.guess(b)) {
            (ValueGuess::Numbers(a), ValueGuess::Numbers(b)) if b.len() == 1 => {
                ValueGuess::Numbers(a.iter().filter_map(|&a| work(a, b[0])).collect())
            }
            _ => ValueGuess::Unknown,
        }
    }

    /// The value of a block is that of its last statement. Of an `if`, only numbers are followed.
    fn of_block(&self, statements: &[Stmt]) -> ValueGuess {
        /// Keeps a script from doubling the list at each line.
        const MOST_NUMBERS: usize = 16;
        match statements {
            [Stmt::Expr(expr)] => self.guess(expr),
            [Stmt::FnCall(call, _)] => self.of_call(call),
            [Stmt::If(flow, _)] => {
                let branches = [&flow.body, &flow.branch];
                match branches.map(|branch| self.of_block(branch.statements())) {
                    [ValueGuess::Numbers(a), ValueGuess::Numbers(b)]
                        if a.len() + b.len() <= MOST_NUMBERS =>
                    {
                        ValueGuess::Numbers([a, b].concat())
                    }
                    _ => ValueGuess::Unknown,
                }
            }
            _ => ValueGuess::Unknown,
        }
    }

    /// A chain such as `figure.unit.nation` or `place["Terrain"]` is known by its last link.
    fn of_chain(&self, chain: &Expr) -> ValueGuess {
        match last_link(chain) {
            Expr::Index(links, ..) => match self.word(&links.rhs) {
                Some(key) if !self.map_keys.contains(&key) => {
                    ValueGuess::OneOf(WordSet::Column(key))
                }
                _ => ValueGuess::Unknown,
            },
            Expr::Property(property, _) if property.2 == "name" => self.of_name(chain),
            link => self.of_property(link),
        }
    }

    /// Whatever `.name` follows equals that name too.
    fn of_name(&self, chain: &Expr) -> ValueGuess {
        let Expr::Dot(links, ..) = chain else {
            return ValueGuess::Unknown;
        };
        match (&links.lhs, &links.rhs) {
            (link @ Expr::Property(..), Expr::Property(..)) => self.of_property(link),
            (start, Expr::Property(..)) => match self.guess(start) {
                named @ ValueGuess::OneOf(_) => named,
                _ => ValueGuess::Unknown,
            },
            (_, rest) => self.of_name(rest),
        }
    }

    fn of_property(&self, link: &Expr) -> ValueGuess {
        let Expr::Property(property, _) = link else {
            return ValueGuess::Unknown;
        };
        match property.2.as_str() {
            name if self.map_keys.iter().any(|key| key == name) => ValueGuess::Unknown,
            "side" | "enemy" | "attacker" | "defender" | "ours" | "theirs" | "winner" | "loser" => {
                ValueGuess::OneOf(WordSet::Side)
            }
            "order" => ValueGuess::OneOf(WordSet::Order),
            "nation" | "owner" => ValueGuess::OneOf(WordSet::Nation),
            "place" | "from" => ValueGuess::OneOf(WordSet::Place),
            "type" => ValueGuess::OneOf(WordSet::UnitType),
            "kind" => ValueGuess::OneOf(WordSet::Kind),
            "phase" => ValueGuess::OneOf(WordSet::Phase),
            "target" => ValueGuess::OneOf(WordSet::Target),
            "nations" | "enemies" | "allies" => ValueGuess::ListOf(WordSet::Nation),
            "places" | "neighbours" => ValueGuess::ListOf(WordSet::Place),
            _ => ValueGuess::Unknown,
        }
    }
}
