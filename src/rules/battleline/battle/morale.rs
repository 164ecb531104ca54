//! The morale check of a unit that has lost men.

use smol_str::format_smolstr;

use super::cells;
use super::declared::troops;
use super::field::{Battlefield, Fighter};
use crate::game::{Game, UnitId};
use crate::schema::{Decimal, Entry, Rule, RuleColumn, RuleTable, Text, number};
use crate::turn::retreat::Nerve;
use crate::turn::{Amount, Die, Figure, Role, Turn};

/// One of the two chances of a check, and where its numbers are.
struct Chance<'r> {
    figure: &'static str,
    column: RuleColumn,
    points_column: RuleColumn,
    for_winner: &'r Rule,
    for_loser: &'r Rule,
}

/// Checks each unit of a row, and splits the row where they differ.
pub fn check(
    field: &Battlefield,
    turn: &mut Turn,
    role: Role,
    fighter: &Fighter,
) -> Vec<(UnitId, Nerve)> {
    let rules = field.rules;
    let unit = fighter.unit;
    let lost = (fighter.men_before - turn.game.men(unit)).saturating_mul(100);
    let losses = band(&rules.losses, number::share(lost, fighter.men_before));
    let Some(losses) = losses.filter(|_| lost > 0 && rules.morale_checks.is_on()) else {
        return vec![(unit, Nerve::Stands)];
    };
    let retreat = Chance {
        figure: "retreat chance",
        column: cells::RETREAT,
        points_column: cells::RETREAT_POINTS,
        for_winner: &rules.winner_retreat,
        for_loser: &rules.loser_retreat,
    };
    let rout = Chance {
        figure: "rout chance",
        column: cells::ROUT,
        points_column: cells::ROUT_POINTS,
        for_winner: &rules.winner_rout,
        for_loser: &rules.loser_rout,
    };
    let [retreat, rout] =
        [retreat, rout].map(|chance| chance.work(field, turn, role, unit, losses));

    let stream = turn.battle(field.id).stream;
    let sides = rules.morale_die.whole();
    // Two nations may each have a unit of one ID.
    let what = format_smolstr!("{}'s morale", role.name());
    let routs_at = number::percent_of(rout, sides);
    let retreats_at = number::percent_of(rout + retreat, sides);
    let mut tally: Vec<(Nerve, i64)> = vec![];
    for nth in 1..=turn.game.count(unit) {
        let nerve = match Decimal::from(turn.roll_for(stream, Die::sides(sides), &what, unit, nth))
        {
            roll if roll <= routs_at => Nerve::Routs,
            roll if roll <= retreats_at => Nerve::Retreats,
            _ => Nerve::Stands,
        };
        match tally.iter_mut().find(|(seen, _)| *seen == nerve) {
            Some((_, count)) => *count += 1,
            None => tally.push((nerve, 1)),
        }
    }
    turn.note_need(turn.game.count(unit), || {
        let [rout, retreat] = [routs_at, retreats_at].map(|highest| highest.floor() + Decimal::ONE);
        format!("needed {retreat} or more to stand, and {rout} or more not to rout")
    });
    split(&mut turn.game, unit, &tally)
}

impl Chance<'_> {
    fn work(
        &self,
        field: &Battlefield,
        turn: &mut Turn,
        role: Role,
        unit: UnitId,
        losses: &Entry,
    ) -> Decimal {
        let rules = field.rules;
        let game = &turn.game;
        let quality = rules.quality.get(&game.get(unit, troops::QUALITY));
        let experience = band(&rules.experience, game.get(unit, troops::EXPERIENCE));
        let fatigue = band(&rules.fatigue, game.get(unit, troops::FATIGUE));
        let flanks = match field.army(role).flanks_turned {
            0 => None,
            1 => Some(Amount::of(&rules.one_flank_check, "one flank turned")),
            _ => Some(Amount::of(&rules.both_flanks_check, "both flanks turned")),
        };
        let rows = [quality, experience, fatigue].into_iter().flatten();
        let factors = rows
            .map(|row| Amount::from(row.cell(self.column)))
            .chain(flanks);
        let melee = turn
            .battle(field.id)
            .winner
            .map(|winner| match winner == role {
                true => Amount::of(self.for_winner, "won the melee"),
                false => Amount::of(self.for_loser, "lost the melee"),
            });
        let points = quality
            .map(|quality| Amount::from(quality.cell(self.points_column)))
            .into_iter()
            .chain(melee);

        let label: Text = format_smolstr!("{} losses", losses.name);
        let mut chance = Figure::of(self.figure, Amount::of(losses.cell(self.column), label));
        if rules.factors_before_points.is_on() {
            points.fold(factors.fold(&mut chance, Figure::times), Figure::add);
        } else {
            factors.fold(points.fold(&mut chance, Figure::add), Figure::times);
        }
        let about = turn
            .about_unit(field.id, role, unit)
            .in_phase("morale check");
        turn.work_then(chance, &about, |chance| {
            chance.at_least(Amount::of(&rules.least_chance, ""));
        })
    }
}

/// The row with the highest `from` that a value reaches.
fn band(table: &RuleTable, value: Decimal) -> Option<&Entry> {
    let reached = table
        .entries
        .iter()
        .filter(|row| row.cell(cells::FROM).number() <= value);
    reached.max_by_key(|row| row.cell(cells::FROM).number())
}

/// Gives each outcome a row. That of the first unit keeps the row that they had.
fn split(game: &mut Game, unit: UnitId, tally: &[(Nerve, i64)]) -> Vec<(UnitId, Nerve)> {
    let mut rest = Some(unit);
    let mut rows = vec![];
    for &(nerve, count) in tally {
        let Some(row) = rest else { break };
        rest = game.split(row, count);
        rows.push((row, nerve));
    }
    rows
}
