//! The names that a script spells out in quotes, checked against the game.

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, Stmt};

use super::check::{first_link, last_link};
use super::compile::{line, walk};
use super::slips::Slips;
use crate::game::{Game, NationId, PlaceId, TableId, TypeId};
use crate::schema::{Problem, Problems, Text, name};
use crate::script::api::{Asked, no_such_sheet, table_called};
use crate::script::catalogue::{Catalogue, Origin};

/// What a script spells out.
#[derive(Debug, Default)]
pub struct Mentions {
    names: Vec<(u32, Mention, Text)>,
    /// The columns that it writes, and the abilities that it gives.
    pub written: Vec<Text>,
    pub granted: Vec<Text>,
    pub options: Vec<Text>,
    /// It asks for one whose name it works out.
    pub reads_any_option: bool,
    pub reads_any_sheet: bool,
    pub reads_own_count: bool,
    pub slips: Slips,
    constants: Vec<(Text, Text)>,
}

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

    pub fn sheets(&self) -> impl Iterator<Item = &Text> {
        self.names
            .iter()
            .filter(|(_, mention, _)| *mention == Mention::Sheet)
            .map(|(.., name)| name)
    }

    /// What the script names and the game does not have. `written` are the columns that any script writes.
    pub fn check(
        &self,
        game: &Game,
        catalogue: &Catalogue,
        origin: &Origin,
        written: &[&Text],
    ) -> Problems {
        let is_shipped = matches!(origin, Origin::File(file) if file.is_shipped());
        // Its brackets may then be those of the GM's own table, whose columns the rules do not know.
        let has_own_rows = self.reads_any_sheet || self.sheets().next().is_some();
        let problem = |mention: &Mention, typed: &Text| match mention {
            Mention::Nation => game
                .named::<NationId>(typed)
                .err()
                .map(|problem| match name::same(typed, "all") {
                    true => problem.help("to tell everybody, write news(text)"),
                    false => problem,
                }),
            Mention::Place => game
                .named::<PlaceId>(typed)
                .err()
                .filter(|_| game.has_map()),
            Mention::Type => game.named::<TypeId>(typed).err(),
            Mention::Limit => Asked::limit(game.declared, typed).err(),
            Mention::Ability => {
                name::split_list(typed).find_map(|name| catalogue.named(game, name).err())
            }
            Mention::Sheet => {
                let is_there = table_called(typed).is_some()
                    || catalogue
                        .sheet_names
                        .iter()
                        .any(|sheet| name::same(sheet, typed));
                (!is_there).then(|| no_such_sheet(typed, &catalogue.sheet_names))
            }
            _ if is_shipped || has_own_rows => None,
            Mention::Column => misspelt_column(game, typed, written),
        };
        self.names
            .iter()
            .filter_map(|(line, mention, typed)| {
                Some(origin.point(problem(mention, typed)?, *line))
            })
            .chain(self.slips.check(game, catalogue, origin, has_own_rows))
            .collect()
    }

    /// The text in quotes, or in a constant, that an expression is.
    fn text(&self, expr: &Expr) -> Option<Text> {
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

    /// `before` is how many of the call's arguments stand before its dot.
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

const TABLES: [TableId; 7] = [
    TableId::Units,
    TableId::Nations,
    TableId::Places,
    TableId::Leaders,
    TableId::Types,
    TableId::Settings,
    TableId::Orders,
];

/// Any new name makes a new column, so only one that is very near a known one is doubtful.
fn misspelt_column(game: &Game, typed: &str, written: &[&Text]) -> Option<Problem> {
    if TABLES
        .iter()
        .any(|&table| game.table(table).find_slot(game.unalias(typed)).is_some())
    {
        return None;
    }
    let is_written = written.iter().any(|column| name::same(column, typed));
    let in_sheets = TABLES
        .iter()
        .flat_map(|&table| game.table(table).slots())
        .map(|slot| slot.name.as_str());
    let known = in_sheets.chain(
        written
            .iter()
            .filter(|_| !is_written)
            .map(|column| column.as_str()),
    );
    let is_slip = |known: &&str| {
        let known = name::key(known);
        let typed = name::key(typed);
        strsim::damerau_levenshtein(&known, &typed) <= typed.len().saturating_sub(1) / 4
    };
    let near = name::nearest(typed, known.filter(is_slip))?;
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
