//! The secret from which a game's dice come.

use rand::TryRng;
use rand::rngs::SysRng;

use crate::game::{Game, Settings, setting};
use crate::schema::{Problem, Problems, Text};
use crate::turn::dice::hex;

/// A seed of fewer characters could be found from a published key by trying them all.
const SAFE_LENGTH: usize = 16;

/// The game's seed, or if it has none a new one of 128 bits.
pub fn of(game: &Game, warnings: &mut Problems) -> Result<Text, Problem> {
    let seed = game.get(Settings, setting::SEED);
    if seed.is_empty() {
        let mut bytes = [0; 16];
        SysRng.try_fill_bytes(&mut bytes).map_err(|error| {
            let problem = Problem::error(format!("this computer gave no random numbers for a seed: {error}"));
            game.point(problem.help("type a long phrase of your own as the Seed"), Settings, setting::SEED)
        })?;
        // With dashes, no spreadsheet takes it for a number.
        return Ok(bytes.chunks(4).map(hex).collect::<Vec<_>>().join("-").into());
    }
    if seed.chars().count() < SAFE_LENGTH {
        let warning =
            Problem::warning("the Seed is short enough for a player to guess, and so to know the dice")
                .help("clear it, and the next run makes a long one");
        warnings.push(game.point(warning, Settings, setting::SEED));
    }
    Ok(seed)
}
