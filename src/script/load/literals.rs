//! The names that a script spells out in quotes, checked against the game.

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, Stmt};

use super::slips::Slips;
use super::syntax::{first_link, last_link, line, walk};
use crate::game::{Game, NationId, PlaceId, TableId, TypeId};
use crate::schema::{Problem, Problems, Severity, Text, name};
use crate::script::api::{limit_called, no_such_sheet, table_called};
use crate::script::catalogue::{Catalogue, ScriptOrigin};

/// The names that a script spells out in quotes.
#[derive(Debug, Default)]
pub struct Mentions {
    /// Each name with its line, and what it must be the name of.
    names: Vec<(u32, Mention, Text)>,
    /// The columns that it writes.
    pub written: Vec<Text>,
    /// The abilities that it gives.
    pub granted: Vec<Text>,
    /// The options that it asks an order for.
    pub options: Vec<Text>,
    /// It asks for an option whose name it works out.
    pub reads_any_option: bool,
    /// It asks for a sheet whose name it works out.
    pub reads_any_sheet: bool,
    /// It reads `me.count` or `me["Count"]`.
    pub reads_own_count: bool,
    pub slips: Slips,
    /// It can make no column, so any that the game lacks is a slip.
    needs_every_column: bool,
    /// Its constants that hold text, with that text.
    constants: Vec<(Text, Text)>,
}

/// What a name in quotes must be the name of.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Mention {
    Nation,
    Place,
    Type,
    Sheet,
    Limit,
    Ability,
    Column,
}

impl Mentions {
    pub fn of(ast: &AST) -> Self {
        let mut mentions = Self::default();
        for statement in ast.statements() {
            if let Stmt::Var(variable, ..) = statement
                && let Some(text) = mentions.text(&variable.1)
            {
                mentions
                    .constants
                    .push((variable.0.name.as_str().into(), text));
            }
        }
        walk(ast, |path| match path.last() {
            Some(ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at))) => {
                mentions.call(call, 0, line(*at))
            }
            Some(ASTNode::Expr(Expr::MethodCall(call, at))) => mentions.call(call, 1, line(*at)),
            Some(ASTNode::Expr(chain @ (Expr::Index(..) | Expr::Dot(..)))) => mentions.link(chain),
            Some(ASTNode::Stmt(Stmt::Assignment(assignment))) => mentions
                .written
                .extend(mentions.column_of(&assignment.1.lhs)),
            _ => {}
        });
        // Rhai keeps a script's functions in no set order.
        mentions.names.sort();
        mentions.names.dedup();
        mentions.written.sort();
        mentions.options.sort();
        mentions.options.dedup();
        mentions
    }

    pub fn needing_every_column(self) -> Self {
        Self {
            needs_every_column: true,
            ..self
        }
    }

    /// The sheets that it names.
    fn sheets(&self) -> impl Iterator<Item = &Text> {
        self.names
            .iter()
            .filter(|(_, mention, _)| *mention == Mention::Sheet)
            .map(|(.., name)| name)
    }

    /// Whether the script may read a sheet.
    pub fn may_read(&self, sheet: &str) -> bool {
        self.reads_any_sheet || self.sheets().any(|named| name::same(named, sheet))
    }

    /// What the script names and the game does not have. `written` are the columns that any script writes.
    pub fn check(
        &self,
        game: &Game,
        catalogue: &Catalogue,
        origin: &ScriptOrigin,
        written: &[&Text],
    ) -> Problems {
        let is_shipped = matches!(origin, ScriptOrigin::File(file) if file.is_shipped());
        // Its brackets may then be those of the GM's own table, whose columns the rules do not know.
        let has_own_rows = self.reads_any_sheet || self.sheets().next().is_some();
        let mut problems = vec![];
        for (line, mention, typed) in &self.names {
            let problem = match mention {
                Mention::Column if is_shipped || has_own_rows => None,
                Mention::Column if self.needs_every_column => misspelt_column(game, typed, written)
                    .or_else(|| missing_column(game, typed, written))
                    .map(|problem| as_mistake_unless_written(problem, typed, written)),
                Mention::Column => misspelt_column(game, typed, written),
                _ => unknown_name(game, catalogue, mention, typed),
            };
            problems.extend(problem.map(|problem| origin.point(problem, *line)));
        }
        problems.extend(self.slips.check(game, catalogue, origin, has_own_rows));
        problems
    }

    /// The text in quotes, or in a constant, that an expression is.
    pub fn text(&self, expr: &Expr) -> Option<Text> {
        match expr {
            Expr::StringConstant(text, _) => Some(text.as_str().into()),
            Expr::Variable(variable, ..) => self
                .constants
                .iter()
                .find(|(name, _)| variable.1 == name.as_str())
                .map(|(_, text)| text.clone()),
            _ => None,
        }
    }

    /// The column in the brackets that end a chain.
    fn column_of(&self, chain: &Expr) -> Option<Text> {
        let Expr::Index(links, ..) = last_link(chain) else {
            return None;
        };
        self.text(&links.rhs)
    }

    /// Notes the column that one link of a chain reads, if it reads one.
    fn link(&mut self, chain: &Expr) {
        let (Expr::Index(links, flags, _) | Expr::Dot(links, flags, _)) = chain else {
            return;
        };
        let next = if flags.contains(ASTFlags::BREAK) {
            &links.rhs
        } else {
            first_link(&links.rhs)
        };
        let column = self.text(next).filter(|_| matches!(chain, Expr::Index(..)));
        let is_count = column
            .as_ref()
            .is_some_and(|column| name::same(column, "Count"))
            || matches!(next, Expr::Property(property, _) if property.2 == "count");
        self.reads_own_count |=
            is_count && matches!(&links.lhs, Expr::Variable(variable, ..) if variable.1 == "me");
        self.names
            .extend(column.map(|column| (line(next.position()), Mention::Column, column)));
    }

    /// Notes the name that a call is given, if it takes one. `before` is how many of its arguments stand before its
    /// dot.
    fn call(&mut self, call: &FnCallExpr, before: usize, line: u32) {
        let argument = |index: usize| call.args.get(index.checked_sub(before)?);
        let (mention, index) = match call.name.as_str() {
            "nation" | "tell" | "earn" | "spend" => (Mention::Nation, 0),
            "place" => (Mention::Place, 0),
            "move_to" | "units_at" => (Mention::Place, 1),
            "raise" => (Mention::Type, 1),
            "sheet" => (Mention::Sheet, 0),
            "waive" => (Mention::Limit, 1),
            "grant" | "revoke" | "has_ability" => (Mention::Ability, 1),
            "add_leader" => (Mention::Ability, 3),
            "option" => {
                let option = argument(1).and_then(|option| self.text(option));
                self.reads_any_option |= option.is_none();
                return self.options.extend(option);
            }
            _ => return,
        };
        let text = argument(index).and_then(|argument| self.text(argument));
        self.reads_any_sheet |= mention == Mention::Sheet && text.is_none();
        let Some(text) = text.filter(|text| !text.is_empty()) else {
            return;
        };
        if matches!(call.name.as_str(), "grant" | "add_leader") {
            self.granted.extend(name::split_list(&text).map(Text::from));
        }
        self.names.push((line, mention, text));
    }
}

/// The mistake of naming something that the game does not have.
fn unknown_name(
    game: &Game,
    catalogue: &Catalogue,
    mention: &Mention,
    typed: &str,
) -> Option<Problem> {
    match mention {
        Mention::Nation if name::same(typed, "all") => {
            let problem = game.named::<NationId>(typed).err()?;
            Some(problem.help("to tell everybody, write news(text)"))
        }
        Mention::Nation => game.named::<NationId>(typed).err(),
        Mention::Place if game.has_map() => game.named::<PlaceId>(typed).err(),
        Mention::Type => game.named::<TypeId>(typed).err(),
        Mention::Limit => limit_called(game.declared, typed).err(),
        Mention::Ability => {
            name::split_list(typed).find_map(|name| catalogue.named(game, name).err())
        }
        Mention::Sheet => {
            let mut sheets = catalogue.sheet_names.iter();
            let is_there =
                table_called(game, typed).is_some() || sheets.any(|sheet| name::same(sheet, typed));
            (!is_there).then(|| no_such_sheet(typed, &catalogue.sheet_names))
        }
        // With no map any name is a place, and any name makes a new column.
        Mention::Place | Mention::Column => None,
    }
}

/// The tables whose cells a script reads by the names of their columns.
const TABLES: [TableId; 7] = [
    TableId::Units,
    TableId::Nations,
    TableId::Places,
    TableId::Leaders,
    TableId::Types,
    TableId::Settings,
    TableId::Orders,
];

fn has_column(game: &Game, typed: &str) -> bool {
    let mut tables = TABLES.iter();
    tables.any(|&table| game.table(table).find_slot(game.unalias(typed)).is_some())
}

fn missing_column(game: &Game, typed: &str, written: &[&Text]) -> Option<Problem> {
    let is_known =
        has_column(game, typed) || written.iter().any(|column| name::same(column, typed));
    let warning = Problem::warning(format!(
        "no sheet has a column \"{typed}\", so it reads as blank"
    ));
    (!is_known).then(|| {
        warning.help(
            "add the column. If it is on a tab that the game does not read, list it in Layout",
        )
    })
}

/// A column that no sheet has and no script makes would put a blank into every battle.
fn as_mistake_unless_written(problem: Problem, typed: &str, written: &[&Text]) -> Problem {
    if written.iter().any(|column| name::same(column, typed)) {
        return problem;
    }
    Problem {
        severity: Severity::Error,
        message: format!("no sheet has a column \"{typed}\""),
        ..problem
    }
}

/// Any new name makes a new column, so only one that is very near a known one is doubtful.
fn misspelt_column(game: &Game, typed: &str, written: &[&Text]) -> Option<Problem> {
    if has_column(game, typed) {
        return None;
    }
    let is_written = written.iter().any(|column| name::same(column, typed));
    let slots = TABLES.iter().flat_map(|&table| game.table(table).slots());
    let mut known: Vec<&str> = slots.map(|slot| slot.name.as_str()).collect();
    if !is_written {
        known.extend(written.iter().map(|column| column.as_str()));
    }
    let key = name::key(typed);
    let most_slips = key.len().saturating_sub(1) / 4;
    known.retain(|column| strsim::damerau_levenshtein(&name::key(column), &key) <= most_slips);
    let near = name::nearest(typed, known)?;
    let fate = if is_written {
        "it would make a new one"
    } else {
        "it reads as blank"
    };
    Some(
        Problem::warning(format!("no sheet has a column \"{typed}\", so {fate}"))
            .help(format!("did you mean \"{near}\"?")),
    )
}
