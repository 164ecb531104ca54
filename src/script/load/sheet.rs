//! The Abilities sheet. Each row is written out as a small script.

use super::Loader;
use super::compile::Compiler;
use crate::game::{
    AbilityId, AnyRow, Field, Game, Holder, PlaceId, RowId, TableId, Value, ability, read,
};
use crate::schema::{Kind, Problem, Problems, Text, name};
use crate::script::catalogue::{Cell, Hook, Origin, Script, holder_at};
use crate::script::run::syntax_problem;
use crate::turn::{Op, When, figures, when};

/// The names that a row's expressions may use, besides `me` and `figure`.
const NAMES: [&str; 8] = [
    "unit", "nation", "place", "side", "enemy", "phase", "battle", "value",
];

impl Loader<'_> {
    pub(super) fn read_sheet(&mut self, compiler: &Compiler) {
        let game = self.game;
        for row in game
            .all::<AbilityId>()
            .filter(|&row| !game.is_blank(row, ability::NAME))
        {
            let ability = self.ability(&game.get(row, ability::NAME));
            match when(game, &game.get(row, ability::TURN)) {
                // A row that is over may name whoever has since left the game.
                Ok(When::Turn(turn)) if turn < game.turn() => {}
                Ok(When::Turn(turn)) => self.read_row(compiler, row, ability, Some(turn)),
                Ok(_) => self.read_row(compiler, row, ability, None),
                Err(problem) => self.problems.push(game.point(problem, row, ability::TURN)),
            }
        }
    }

    fn read_row(&mut self, compiler: &Compiler, row: AbilityId, ability: usize, turn: Option<i64>) {
        let game = self.game;
        let (code, last_line_of_when) = code(compiler, game, row).unwrap_or_else(|problems| {
            self.problems.extend(problems);
            Default::default()
        });
        let origin = Origin::Row {
            when: cell(game, row, ability::WHEN),
            change: cell(game, row, ability::CHANGE),
            last_line_of_when,
        };
        let (script, mentions, problems) = compiler.compile(ability, origin, &code);
        self.problems.extend(problems);
        let is_for_some = !game.is_blank(row, ability::WHO);
        let script = self.add_script(
            Script {
                is_for_some,
                turn,
                ..script
            },
            mentions,
        );
        self.catalogue.abilities[ability].is_held |= is_for_some;
        match holders(game, &game.get(row, ability::WHO)) {
            Ok(who) => who.into_iter().for_each(|holder| {
                self.catalogue
                    .grants
                    .entry(holder)
                    .or_default()
                    .push(script)
            }),
            Err(problem) => self.problems.push(game.point(problem, row, ability::WHO)),
        }
    }

    /// A one-off modifier with no `Who` is easily typed, and would do nothing.
    pub(super) fn warn_of_idle_rows(&mut self) {
        for script in self
            .catalogue
            .scripts
            .iter()
            .filter(|script| script.turn == Some(self.game.turn()))
        {
            let ability = &self.catalogue.abilities[script.ability];
            if !ability.is_held {
                let warning = Problem::warning(format!(
                    "nobody holds {}, so this row does nothing",
                    ability.name
                ));
                self.problems.push(script.origin.point(
                    warning.help("name somebody in its Who, or write all"),
                    u32::MAX,
                ));
            }
        }
    }
}

fn cell(game: &Game, row: AbilityId, field: Field<AbilityId, Value>) -> Cell {
    let near = || game.address(row.any(), ability::NAME.slot);
    let source = game.address(row.any(), field.slot).or_else(near).into();
    Cell {
        source,
        text: game.show(&game.get(row, field)).as_str().into(),
    }
}

/// A row as a script, and the last of its lines that come from `When`.
fn code(compiler: &Compiler, game: &Game, row: AbilityId) -> Result<(String, u32), Problems> {
    let typed =
        |field| read::value(game, &game.get(row, field), Kind::Text).map(|text| game.show(&text));
    if game.is_blank(row, ability::FIGURE)
        && game.is_blank(row, ability::CHANGE)
        && game.is_blank(row, ability::WHEN)
    {
        return Ok(Default::default());
    }
    let hook = hook(game, &game.get(row, ability::FIGURE))
        .map_err(|problem| game.point(problem, row, ability::FIGURE));
    let condition = typed(ability::WHEN).and_then(|typed| condition(compiler, &typed));
    let condition = condition.map_err(|problem| game.point(problem, row, ability::WHEN));
    let change = typed(ability::CHANGE).and_then(|typed| change(compiler, &typed));
    let change = change.map_err(|problem| game.point(problem, row, ability::CHANGE));
    let (hook, condition, (verb, amount)) = match (hook, condition, change) {
        (Ok(hook), Ok(condition), Ok(change)) => (hook, condition, change),
        (hook, condition, change) => {
            return Err([hook.err(), change.err(), condition.err()]
                .into_iter()
                .flatten()
                .collect());
        }
    };
    let is_used = |name: &&&str| condition.contains(**name) || amount.contains(**name);
    let names: String = NAMES
        .iter()
        .filter(is_used)
        .map(|name| format!("let {name} = figure.{name}; "))
        .collect();
    let start = format!(
        "fn {}(me, figure) {{ {names}if ! ! ({condition}\n) {{",
        hook.name()
    );
    Ok((
        format!("{start}\nfigure.{verb}({amount}\n); }} }}"),
        start.lines().count() as u32,
    ))
}

fn hook(game: &Game, typed: &str) -> Result<Hook, Problem> {
    let names = || figures(game.declared).map(|figure| figure.name);
    let is_it = |hook: &Hook| name::same(&hook.name(), &format!("on {}", game.unalias(typed)));
    names()
        .flat_map(|name| [Hook::Figure(name), Hook::EnemyFigure(name)])
        .find(is_it)
        .ok_or_else(|| {
            let listed = || format!("write {}", name::join(names(), "or"));
            let message = match typed {
                "" => "Figure is blank".into(),
                _ => format!("{} has no figure called \"{typed}\"", game.declared.name),
            };
            Problem::error(message).help(name::did_you_mean(typed, names()).unwrap_or_else(listed))
        })
}

fn condition(compiler: &Compiler, typed: &str) -> Result<String, Problem> {
    match (typed, read::flag(typed)) {
        ("", _) => Ok("true".into()),
        (_, Ok(flag)) => Ok(flag.to_string()),
        _ => expression(compiler, typed),
    }
}

/// The figure's function for a `Change`, and what to give it.
fn change(compiler: &Compiler, typed: &str) -> Result<(&'static str, String), Problem> {
    let (op, rest) = Op::split(typed);
    let verb = match op {
        Op::Set => "set",
        Op::Times => "times",
        _ => "add",
    };
    if rest.is_empty() {
        return Err(Problem::error("Change has no number").help("write +1, -1, x0.5 or set 3"));
    }
    if rest.ends_with('%') && op != Op::Times || rest.starts_with(['/', '÷']) {
        let problem = Problem::error(format!(
            "\"{typed}\" is not a change that the sheet can make"
        ));
        return Err(problem.help("multiply instead: x1.1 is a tenth more, and x0.5 is a half"));
    }
    match read::number(&Value::text(rest)) {
        Ok(number) => Ok((verb, number.to_string())),
        Err(_) => Ok((verb, expression(compiler, rest)?)),
    }
}

/// The text, if it is one whole expression, and so cannot break out of the script that is built around it.
fn expression(compiler: &Compiler, typed: &str) -> Result<String, Problem> {
    // A spreadsheet may curl quotes as they are typed.
    let plain = typed.replace(['“', '”', '„'], "\"");
    match compiler.engine().compile_expression(&plain) {
        Ok(_) => Ok(plain),
        Err(error) => Err(Problem {
            source_line: Some(typed.replace('\n', " ")),
            ..syntax_problem(&error, &plain).0
        }),
    }
}

/// Those whom a `Who` names: one name, or a list.
fn holders(game: &Game, typed: &Text) -> Result<Vec<Holder>, Problem> {
    if typed.is_empty() {
        return Ok(vec![]);
    }
    holders_called(game, typed).or_else(|_| {
        let is_known = |name: &str| holders_called(game, name).is_ok();
        let each: Result<Vec<_>, _> = name::split_names(typed, &is_known)
            .into_iter()
            .map(|name| holders_called(game, name))
            .collect();
        Ok(each?.concat())
    })
}

fn holders_called(game: &Game, typed: &str) -> Result<Vec<Holder>, Problem> {
    if let Some((_, place)) = typed
        .split_once(':')
        .filter(|(word, _)| name::same(word, "place"))
    {
        return Ok(vec![Holder::Place(game.named::<PlaceId>(place.trim())?)]);
    }
    let mut rows = game.rows_called(typed);
    // A nation often shares its name with its homeland, and is then what is meant.
    if rows
        .first()
        .is_some_and(|row| row.table == TableId::Nations)
    {
        rows.truncate(1);
    }
    let owner = |row: &AnyRow| (row.table, row.to().map(|unit| game.nation_of(unit)));
    match rows.first() {
        None if ["all", "everyone", "everybody", "game"].contains(&name::key(typed).as_str()) => Ok(vec![Holder::Game]),
        None => Err(game.nobody_is_called(typed)),
        Some(first) if rows.iter().any(|row| owner(row) != owner(first)) => {
            Err(Problem::error(format!("\"{typed}\" could mean more than one holder"))
                .help(format!("for units, put their nation first, as in \"France: {typed}\"; for a place, write \"place: {typed}\"")))
        }
        Some(_) => Ok(rows.into_iter().filter_map(holder_at).collect()),
    }
}
