//! Whether a turn is due, and when the next one will be.

use std::path::Path;

use foldhash::HashSet;
use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::Failure;
use super::next_turn::NextTurn;
use crate::game::{Game, NationId, PlaceId, Settings, nation, place, setting};
use crate::loaded_game::LoadedGame;
use crate::orders;
use crate::schema::number::{self, counted};
use crate::schema::{Decimal, Problem, Problems, name};

/// How many of the players who are awaited a message names.
const MOST_NAMED: usize = 12;
const MINUTES_A_DAY: i64 = 24 * 60;

/// The time that `Due` moves on to, by this computer's clock.
pub struct NextDue {
    pub time: DateTime,
    has_passed: bool,
}

/// Refuses a turn that is not due. Otherwise it gives the next `Due`, unless the game has none.
pub fn check(next_turn: &NextTurn, now: DateTime) -> Result<Option<NextDue>, Failure> {
    let game = &next_turn.loaded.game;
    let awaited = awaited(next_turn);
    let have_all_ordered = awaited.is_empty() && game.all().any(|nation| game.is_player(nation));

    let typed = game.get(Settings, setting::DUE);
    let due: Option<DateTime> = typed.parse().ok();
    // After a long break, the turns that were missed must not be run one after another with no orders.
    let is_stale = next_turn
        .last
        .as_ref()
        .is_some_and(|(_, last)| last.is_overdue && last.due.as_ref() == Some(&typed));
    let mut why = match due {
        None if have_all_ordered => return Ok(None),
        Some(due) if have_all_ordered || due <= now && !is_stale => {
            return Ok(Some(moved_on(game, due, now)?));
        }
        None => "the game has no Due".into(),
        Some(due) if is_stale => format!("{} had passed before the last turn was run", shown(due)),
        Some(due) => format!("it is due at {}", shown(due)),
    };
    if !awaited.is_empty() {
        why += &format!(
            ", and no orders have come from {}",
            some_names(game, &awaited)
        );
    }

    let mut problem = Problem::error(format!("turn {} is not due: {why}", game.turn()));
    if is_stale || due.is_none() {
        problem = problem.help("set Due to the time by which this turn's orders must be in");
    } else if !next_turn.received.warnings.is_empty()
        || !next_turn.received.posted.unread.is_empty()
    {
        problem = problem.help("not all that was sent is in order: `turnsheet check` lists it");
    }
    let problem = game.point(problem, Settings, setting::DUE);
    Err(Failure::NotDue(Box::new(problem)))
}

/// The game at `path`, and the players for whose orders its coming turn waits.
pub fn awaited_players(
    path: &Path,
    orders: Option<&Path>,
) -> Result<(Game, Vec<NationId>), Failure> {
    let next_turn = NextTurn::gather(path, LoadedGame::open(path)?, orders)?;
    let awaited = awaited(&next_turn);
    Ok((next_turn.loaded.game, awaited))
}

fn awaited(next_turn: &NextTurn) -> Vec<NationId> {
    let wiped_out = wiped_out(&next_turn.loaded);
    let mut awaited = orders::silent(&next_turn.start());
    awaited.retain(|nation| !wiped_out.contains(nation));
    awaited
}

/// `France, Prussia or 3 others`.
fn some_names(game: &Game, nations: &[NationId]) -> String {
    let (named, others) = nations.split_at(nations.len().min(MOST_NAMED));
    let mut names: Vec<String> = named.iter().map(|&it| game.name(it).into()).collect();
    if !others.is_empty() {
        names.push(counted(others.len() as i64, "other"));
    }
    name::join(names, "or")
}

/// Whether the game has a `Due` that is past, by this computer's clock.
pub fn has_passed(game: &Game) -> bool {
    let due: Option<DateTime> = game.get(Settings, setting::DUE).parse().ok();
    due.is_some_and(|due| due <= jiff::ZonedDateTime::now().datetime())
}

/// Tells the GM of each player who sent nothing, and whom the turn did not wait for.
pub fn not_waited_for(next_turn: &NextTurn) -> Problems {
    let game = &next_turn.loaded.game;
    let silent = orders::silent(&next_turn.start());
    let mut warnings = vec![];
    for nation in wiped_out(&next_turn.loaded) {
        if silent.contains(&nation) {
            let warning = Problem::warning(format!(
                "{} has no forces, places or money, so no turn waits for its orders",
                game.name(nation)
            ))
            .help("if it has left the game, set its Status to gone");
            warnings.push(game.point(warning, nation, nation::STATUS));
        }
    }
    warnings
}

/// The players who have nothing left to give orders with.
fn wiped_out(loaded: &LoadedGame) -> Vec<NationId> {
    let game = &loaded.game;
    let owners: HashSet<NationId> = game
        .all::<PlaceId>()
        .filter_map(|place| game.get(place, place::OWNER))
        .collect();
    let (playing, wiped_out): (Vec<NationId>, Vec<NationId>) = game
        .all()
        .filter(|&nation| game.is_player(nation))
        .partition(|&nation| {
            owners.contains(&nation)
                || has_money(game, nation)
                || loaded.rules.battle.has_forces(game, nation)
        });
    // If nobody has anything, the game keeps no such things, or has not begun.
    if playing.is_empty() {
        vec![]
    } else {
        wiped_out
    }
}

fn has_money(game: &Game, nation: NationId) -> bool {
    let has_treasury = match game.get(nation, nation::TREASURY) {
        Some(treasury) => treasury > Decimal::ZERO,
        // Its money is not limited, and with no map it needs no place to recruit at.
        None => !game.has_map(),
    };
    has_treasury || game.get(nation, nation::INCOME) > Decimal::ZERO
}

/// `Due`, moved on by `Days per turn`.
fn moved_on(game: &Game, due: DateTime, now: DateTime) -> Result<NextDue, Problem> {
    let minutes =
        number::whole(game.get(Settings, setting::DAYS_PER_TURN) * Decimal::from(MINUTES_A_DAY));
    let time = due
        .checked_add(SignedDuration::from_mins(minutes))
        .map_err(|_| {
            game.point(
                Problem::error("Due cannot be moved on past the year 9999"),
                Settings,
                setting::DUE,
            )
        })?;
    Ok(NextDue {
        time,
        has_passed: time <= now,
    })
}

impl NextDue {
    /// Says so if the time has passed already.
    pub fn warning(&self, game: &Game) -> Option<Problem> {
        let warning = Problem::warning(format!(
            "Due moved on to {}, which has passed too",
            shown(self.time)
        ))
        .help("set a new Due; until then, --when-due waits for every player's orders");
        self.has_passed
            .then(|| game.point(warning, Settings, setting::DUE))
    }
}

fn shown(time: DateTime) -> String {
    time.strftime("%Y-%m-%d %H:%M").to_string()
}
