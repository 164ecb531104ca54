//! The `Put` column of the Calculator sheet. Each cell is written out as a small script that gives one value.

use super::compile::Compiler;
use super::loader::CatalogueLoader;
use super::sheet::expression;
use crate::game::calculator::{self, TypedCell};
use crate::schema::Problem;
use crate::script::catalogue::{Ability, AbilityCell, ScriptOrigin};
use crate::script::hook::Hook;
use crate::workbook::Sheet;

/// The names that a `Put` may use, besides `battle`.
const NAMES: [&str; 3] = ["attacker", "defender", "place"];

impl CatalogueLoader<'_> {
    pub(super) fn read_puts(&mut self, compiler: &Compiler, sheets: &[Sheet]) {
        let is_fought = self.game.declared.battles == calculator::BATTLES;
        let Some((_, rows)) = is_fought
            .then(|| calculator::read(self.game, sheets))
            .flatten()
        else {
            return;
        };
        // Nobody can hold this ability. It is there to give the scripts a name.
        let ability = self.catalogue.abilities.len();
        self.catalogue.abilities.push(Ability {
            name: "Calculator".into(),
            ..Ability::default()
        });
        for put in rows.into_iter().filter_map(|row| row.put) {
            let code = match code(compiler, &put) {
                Ok(code) => code,
                Err(problem) => {
                    self.problems.push(problem.at(&put.at));
                    continue;
                }
            };
            let cell = AbilityCell {
                source: Some(put.at).into(),
                text: put.text.as_str().into(),
            };
            let origin = ScriptOrigin::of_cell(cell);
            let (mut script, mentions, problems) = compiler.compile(ability, origin, &code);
            self.problems.extend(problems);
            // It was checked as `resolve_battle`, and runs as a hook that may change nothing.
            script
                .hooks
                .iter_mut()
                .for_each(|(hook, _)| *hook = Hook::Put);
            let script = self.add_cell_script(script, mentions.needing_every_column());
            self.catalogue.puts.push(script);
        }
    }
}

fn code(compiler: &Compiler, put: &TypedCell) -> Result<String, Problem> {
    if put.text.starts_with('=') {
        return Err(Problem::error("a Put is no formula of the spreadsheet's")
            .help("type it with no = before it, as in attacker.men. Formulas go in your own tab"));
    }
    let expression = expression(compiler, &put.text)?;
    let mut names = String::new();
    for name in NAMES {
        names += &format!("let {name} = battle.{name}; ");
    }
    // A new line after the cell's text ends any comment in it.
    Ok(format!(
        "fn {}(me, battle) {{ {names}({expression}\n) }}",
        Hook::ResolveBattle.name()
    ))
}
