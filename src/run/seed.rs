//! The secret from which a game's dice come.

use rand::TryRng;
use rand::rngs::SysRng;

use crate::digest::hex;
use crate::game::{Game, Settings, setting};
use crate::schema::{Problem, Problems, Text};

/// A seed of fewer characters could be found from a published key by trying them all.
const SAFE_LENGTH: usize = 16;

/// The game's seed, or if it has none a new one of 128 bits. `last` is the last turn's.
pub fn of(game: &Game, last: Option<&str>, warnings: &mut Problems) -> Result<Text, Problem> {
    let seed = game.get(Settings, setting::SEED);
    if last.is_some_and(|last| last != seed) {
        let warning = Problem::warning(
            "the Seed has changed, so this turn's dice key is not the one promised",
        )
        .help("tell your players, since `turnsheet dice` will show it");
        warnings.push(game.point(warning, Settings, setting::SEED));
    }
    if seed.is_empty() {
        let mut bytes = [0; 16];
        SysRng.try_fill_bytes(&mut bytes).map_err(|error| {
            let problem = Problem::error(format!(
                "this computer gave no random numbers for a seed: {error}"
            ));
            game.point(
                problem.help("type a long phrase of your own as the Seed"),
                Settings,
                setting::SEED,
            )
        })?;
        // With dashes, no spreadsheet takes it for a number.
        return Ok(bytes
            .chunks(4)
            .map(hex)
            .collect::<Vec<_>>()
            .join("-")
            .into());
    }
    if seed.chars().count() < SAFE_LENGTH {
        let warning = Problem::warning(
            "the Seed is short enough for a player to guess, and so to know the dice",
        )
        .help("clear it, and the next run makes a long one");
        warnings.push(game.point(warning, Settings, setting::SEED));
    }
    Ok(seed)
}
