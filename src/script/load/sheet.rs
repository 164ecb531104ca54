//! The Abilities sheet. Each row is written out as a small script.

use super::compile::Compiler;
use super::loader::CatalogueLoader;
use crate::game::{
    AbilityId, AnyRow, Field, Game, Holder, PlaceId, RowId, TableId, Value, ability, read,
};
use crate::schema::{Kind, Problem, Problems, Text, name};
use crate::script::catalogue::{AbilityCell, Script, ScriptOrigin};
use crate::script::holders::holder_at;
use crate::script::hook::Hook;
use crate::script::interpreter::syntax_problem;
use crate::turn::{Op, When, figures, when};

/// The names that a row's expressions may use, besides `me` and `figure`.
const NAMES: [&str; 8] = [
    "unit", "nation", "place", "side", "enemy", "phase", "battle", "value",
];

impl CatalogueLoader<'_> {
    /// Makes a script of each row that is not over.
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
            (String::new(), 0)
        });
        let origin = ScriptOrigin::Row {
            when: cell(game, row, ability::WHEN.slot),
            change: cell(game, row, ability::CHANGE.slot),
            last_line_of_when,
        };
        let (script, mentions, problems) = compiler.compile(ability, origin, &code);
        self.problems.extend(problems);
        let has_who = !game.is_blank(row, ability::WHO);
        let script = self.add_script(
            Script {
                has_who,
                turn,
                ..script
            },
            mentions,
        );
        self.catalogue.abilities[ability].is_held |= has_who;
        match holders(game, &game.get(row, ability::WHO)) {
            Ok(holders) => {
                if holders.iter().any(|it| matches!(it, Holder::Unit(_)))
                    && let Err(warning) = self.check_for_units(script)
                {
                    self.problems.push(game.point(warning, row, ability::WHO));
                }
                for holder in holders {
                    self.catalogue
                        .grants
                        .entry(holder)
                        .or_default()
                        .push(script);
                }
            }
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

/// A cell of a row, for messages to point at. If the sheet lacks its column, the row's name stands in.
pub fn cell(game: &Game, row: impl RowId, slot: usize) -> AbilityCell {
    let near = || game.address(row.any(), 0);
    let source = game.address(row.any(), slot).or_else(near).into();
    AbilityCell {
        source,
        text: game.show(game.value(row.any(), slot)).as_str().into(),
    }
}

fn text_of(game: &Game, row: AbilityId, field: Field<AbilityId, Value>) -> Result<Text, Problem> {
    let text = read::value(game, &game.get(row, field), Kind::Text)?;
    Ok(game.show(&text))
}

/// A row as a script, and the last of its lines that come from `When`.
fn code(compiler: &Compiler, game: &Game, row: AbilityId) -> Result<(String, u32), Problems> {
    // A row with only a name and a Who gives an ability that is made elsewhere.
    if game.is_blank(row, ability::FIGURE)
        && game.is_blank(row, ability::CHANGE)
        && game.is_blank(row, ability::WHEN)
    {
        return Ok((String::new(), 0));
    }
    let hook = hook(game, &game.get(row, ability::FIGURE))
        .map_err(|problem| game.point(problem, row, ability::FIGURE));
    let condition = text_of(game, row, ability::WHEN).and_then(|typed| condition(compiler, &typed));
    let condition = condition.map_err(|problem| game.point(problem, row, ability::WHEN));
    let change = text_of(game, row, ability::CHANGE).and_then(|typed| change(compiler, &typed));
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
    let mut names = String::new();
    for name in NAMES {
        // A name that is not used is not read, so that a plain row stays a fixed line.
        if condition.contains(name) || amount.contains(name) {
            names += &format!("let {name} = figure.{name}; ");
        }
    }
    // A new line after each cell's text ends any comment in it.
    let once = if game.get(row, ability::ONCE) {
        " && figure.once()"
    } else {
        ""
    };
    let start = format!(
        "fn {}(me, figure) {{ {names}if ! ! ({condition}\n){once} {{",
        hook.name()
    );
    Ok((
        format!("{start}\nfigure.{verb}({amount}\n); }} }}"),
        start.lines().count() as u32,
    ))
}

/// The hook for what a row has under `Figure`.
fn hook(game: &Game, typed: &str) -> Result<Hook, Problem> {
    let names: Vec<&'static str> = figures(game.declared).map(|figure| figure.name).collect();
    let function = format!("on {}", game.unalias(typed));
    let mut hooks = names
        .iter()
        .flat_map(|name| [Hook::Figure(name), Hook::EnemyFigure(name)]);
    if let Some(hook) = hooks.find(|hook| name::same(&hook.name(), &function)) {
        return Ok(hook);
    }
    let message = match typed {
        "" => "Figure is blank".into(),
        _ => format!("{} has no figure called \"{typed}\"", game.declared.name),
    };
    let help = name::did_you_mean(typed, names.iter().copied())
        .unwrap_or_else(|| format!("write {}", name::join(&names, "or")));
    Err(Problem::error(message).help(help))
}

/// The code for a `When`.
pub fn condition(compiler: &Compiler, typed: &str) -> Result<String, Problem> {
    match (typed, read::flag(typed)) {
        ("", _) => Ok("true".into()),
        (_, Ok(flag)) => Ok(flag.to_string()),
        _ => expression(compiler, typed),
    }
}

/// The figure's function for a `Change`, and what to give it.
pub fn change(compiler: &Compiler, typed: &str) -> Result<(&'static str, String), Problem> {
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
pub fn expression(compiler: &Compiler, typed: &str) -> Result<String, Problem> {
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

/// Those whom one name means. It is a mistake if they are of two kinds, or of two nations.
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
