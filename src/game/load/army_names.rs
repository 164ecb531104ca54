//! Warns of two armies whose names differ only in that one was typed with no accents.

use foldhash::HashMap;

use crate::game::{Game, NationId, UnitId, unit};
use crate::schema::{Problem, Problems, Text, name};

/// An army has no row of its own, so a slip in one unit's `Army` would make a second army in silence.
pub fn armies_that_may_be_one(game: &Game) -> Problems {
    // Accents count only where two names differ by nothing else. With no such pair, these are one army.
    if game.twins().is_empty() {
        return vec![];
    }
    let living: Vec<UnitId> = game.all().filter(|&unit| game.is_living(unit)).collect();
    let mut accented: HashMap<(NationId, Text), Text> = HashMap::default();
    for &unit in &living {
        let army = game.get(unit, unit::ARMY);
        if name::spelling(&army) != name::key(&army) {
            accented.insert((game.nation_of(unit), name::key(&army)), army);
        }
    }

    let mut warnings = vec![];
    for &unit in &living {
        let army = game.get(unit, unit::ARMY);
        if army.is_ascii()
            && let Some(other) = accented.remove(&(game.nation_of(unit), name::key(&army)))
        {
            let warning = Problem::warning(format!("\"{army}\" and \"{other}\" are two armies"))
                .help("if they are one, spell them alike; if not, rename one");
            warnings.push(game.point(warning, unit, unit::ARMY));
        }
    }
    warnings
}
