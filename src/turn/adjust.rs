//! The Adjustments sheet: the GM's last word.

use super::rulings::{Ruling, is_ruling};
use super::{Audience, Cause, News, Op, Turn, When, when};
use crate::game::{
    AdjustmentId, AnyRow, Game, NationId, RowId, TableId, Value, adjustment, read, unit,
};
use crate::schema::{Decimal, Kind, Problem, Text, name};

/// The `Column` of an Adjustment that lets a player claim options that are the GM's to judge.
pub const ALLOW: &str = "Allow";

/// Whether a row of Adjustments allows options. It does its work as the submissions are read, before the turn.
pub fn is_allowance(game: &Game, row: AdjustmentId) -> bool {
    let column = game.get(row, adjustment::COLUMN);
    // In a game that has a column of this name, the row changes that column like any other.
    let is_own_column = [
        TableId::Nations,
        TableId::Units,
        TableId::Places,
        TableId::Leaders,
    ]
    .into_iter()
    .any(|table| game.table(table).find_slot(ALLOW).is_some());
    name::same(&column, ALLOW) && !is_own_column
}

/// What an allowance allows, in words.
fn describe_allowance(game: &Game, row: AdjustmentId) -> Result<String, Problem> {
    let nation: NationId = game
        .named(&game.get(row, adjustment::WHO))
        .map_err(|problem| game.point(problem, row, adjustment::WHO))?;
    let options = game.show(&game.get(row, adjustment::CHANGE));
    Ok(format!("{} may claim {options}", game.name(nation)))
}

impl Turn {
    /// Reads the rulings, and notes whom the other rows mean, since the turn may rename a unit or an army.
    pub(super) fn read_adjustments(&mut self) {
        for row in self.adjustments() {
            if is_ruling(&self.game, row) {
                match Ruling::read(&self.game, row) {
                    Ok(ruling) => self.rulings.push(ruling),
                    Err(problem) => self.fail(problem),
                }
            } else {
                let who = self.game.get(row, adjustment::WHO);
                self.adjusted.push((row, self.game.rows_called(&who)));
            }
        }
    }

    /// Applies this turn's rows, and tells of each whoever its `Tell` names.
    pub(super) fn adjust(&mut self) {
        for row in self.adjustments() {
            let is_lost = self.is_lost(row);
            let told = if is_ruling(&self.game, row) {
                Ok(self.report_ruling(row))
            } else if is_allowance(&self.game, row) {
                describe_allowance(&self.game, row).map(Some)
            } else {
                self.apply(row).map(Some)
            };
            match (told, audience(&self.game, row)) {
                // The GM is warned of a change that Next from wipes out, and no player hears of it.
                (Ok(Some(_)), Ok(_)) if is_lost => {}
                (Ok(Some(what)), Ok(to)) => self.announce(row, to, &what),
                (told, audience) => {
                    for problem in [told.err(), audience.err()].into_iter().flatten() {
                        self.fail(problem);
                    }
                }
            }
            // A blank Turn means the next one, so it is filled in to keep the row from running again.
            if self.game.is_blank(row, adjustment::TURN) {
                self.game
                    .set(row, adjustment::TURN, Value::Number(self.number().into()));
            }
        }
    }

    fn announce(&mut self, row: AdjustmentId, to: Audience, what: &str) {
        let reason = self.game.get(row, adjustment::REASON);
        let text = if reason.is_empty() {
            format!("By the GM's decision, {what}.")
        } else {
            format!("By the GM's decision, {what} ({reason}).")
        };
        self.record.news.push(News { to, text });
    }

    /// The rows of Adjustments that are for this turn.
    fn adjustments(&mut self) -> Vec<AdjustmentId> {
        let mut rows = vec![];
        for row in self.game.all::<AdjustmentId>() {
            match when(&self.game, &self.game.get(row, adjustment::TURN)) {
                Ok(When::Turn(turn)) if turn != self.number() => {}
                Ok(_) => rows.push(row),
                Err(problem) => self.fail(self.game.point(problem, row, adjustment::TURN)),
            }
        }
        rows
    }

    /// Whether Layout's `Next from` will overwrite a cell that a row of the sheet changes.
    fn is_lost(&self, row: AdjustmentId) -> bool {
        let cells = self.cells_of(row).into_iter();
        cells
            .flatten()
            .any(|(target, slot)| self.game.is_overwritten(target, slot))
    }

    fn cells_of(&self, row: AdjustmentId) -> Result<Vec<(AnyRow, usize)>, Problem> {
        let meant = self
            .adjusted
            .iter()
            .find(|(known, _)| *known == row)
            .map_or(&[][..], |(_, rows)| rows);
        cells(&self.game, row, meant)
    }

    /// Changes the cells of one row of the sheet, and says what it did.
    fn apply(&mut self, row: AdjustmentId) -> Result<String, Problem> {
        let cells = self.cells_of(row)?;
        let reason = self.game.get(row, adjustment::REASON);
        let moment = self.game.moment();
        let why = if reason.is_empty() {
            Text::new_static("the GM's adjustment")
        } else {
            reason
        };
        // A mistake in Tell is reported by the caller, and stops the turn.
        let told_to = audience(&self.game, row).unwrap_or(Audience::Gm);
        let mut what = String::new();
        for &(target, slot) in &cells {
            let written = self.changed(row, target, slot).and_then(|(value, told)| {
                what = told;
                self.write_cell(target, slot, &value, &why, Cause::Adjustment(told_to))
            });
            written.map_err(|problem| self.game.point(problem, row, adjustment::CHANGE))?;
        }
        let source = self.game.address(row.any(), adjustment::CHANGE.slot);
        self.note_changes(moment, &why, &source.into());
        let column = self.game.get(row, adjustment::COLUMN);
        let who = self.game.get(row, adjustment::WHO);
        Ok(format!("the {column} of {who} {what}"))
    }

    /// A cell's value after a change, and the change in words that do not give the old value away.
    fn changed(
        &mut self,
        adjustment: AdjustmentId,
        row: AnyRow,
        slot: usize,
    ) -> Result<(Value, String), Problem> {
        let change = self.game.get(adjustment, adjustment::CHANGE);
        let typed = self
            .game
            .show(&read::value(&self.game, &change, Kind::Any)?);
        let (op, rest) = Op::split(&typed);
        let number = read::number(&Value::text(rest));
        let kind = self.game.table(row.table).slots()[slot].kind();
        let was = self.read_cell(row, slot);
        let is_sum = match kind {
            Kind::Number(..) | Kind::Whole(..) => true,
            // A level may be given by its name.
            Kind::Level(_) => number.is_ok(),
            // One of the GM's own columns holds numbers if this cell does.
            Kind::Any => number.is_ok() && (was.is_blank() || read::number(&was).is_ok()),
            _ => false,
        };
        if typed.is_empty() {
            return Err(Problem::error("Change is blank")
                .help("write the change, or \"set\" to clear the cell"));
        }
        if op == Op::Set && rest.is_empty() {
            return Ok((Value::Blank, "is cleared".into()));
        }
        if !is_sum {
            let text = if op == Op::Set { rest } else { &typed };
            return Ok((Value::text(text), format!("is now {text}")));
        }
        let mut number = number.map_err(|problem| problem.help("write +5, -5, x2 or set 5"))?;
        // A blank cell counts as 0.
        let old = read::number(&was).unwrap_or(Decimal::ZERO);
        if op != Op::Times && read::is_percent(&Value::text(rest)) {
            if read::counts_percent(kind) {
                number = number.saturating_mul(Decimal::ONE_HUNDRED);
            } else if !holds_a_share(kind, old) {
                let message = format!("\"{typed}\" is a share, and the cell holds an amount");
                let help = "multiply instead: x1.1 is a tenth more, and x0.5 is a half";
                if self.game.format() > 1 {
                    return Err(Problem::error(message).help(help));
                }
                // Archived turns of format 1 may have such a row, and must go on replaying.
                let warning = Problem::warning(format!("{message}; it was taken as {number}"));
                self.warn(
                    self.game
                        .point(warning.help(help), adjustment, adjustment::CHANGE),
                );
            }
        }
        let mut value = op.apply(old, number);
        if matches!(kind, Kind::Whole(..)) && op == Op::Times {
            value = Op::Round.apply(value, Decimal::ZERO);
        }
        if row.table == TableId::Units && [unit::MEN.slot, unit::COUNT.slot].contains(&slot) {
            value = value.max(Decimal::ZERO);
        }
        let told = match op {
            Op::Set => format!("is now {}", number.normalize()),
            Op::Times => format!("is multiplied by {}", number.normalize()),
            _ if number < Decimal::ZERO => format!("falls by {}", -number.normalize()),
            _ => format!("rises by {}", number.normalize()),
        };
        Ok((Value::Number(value), told))
    }
}

/// Whether a cell seems to hold a share such as 0.25, to which a percentage can be added as it stands.
fn holds_a_share(kind: Kind, number: Decimal) -> bool {
    match kind {
        Kind::Number(_, most) => most <= 10,
        Kind::Any => number.abs() <= Decimal::TWO,
        _ => false,
    }
}

/// The cells that a row of the sheet changes: one, or that column of every unit that `Who` means. If it
/// now means nobody, those that it `meant` at the turn's start stand in.
fn cells(
    game: &Game,
    row: AdjustmentId,
    meant: &[AnyRow],
) -> Result<Vec<(AnyRow, usize)>, Problem> {
    let who = game.get(row, adjustment::WHO);
    let column = game.get(row, adjustment::COLUMN);
    let mut rows = game.rows_called(&who);
    if rows.is_empty() {
        rows = meant.to_vec();
    }
    let Some(&first_row) = rows.first() else {
        return Err(game.point(game.nobody_is_called(&who), row, adjustment::WHO));
    };

    // One name may mean rows of several tables. Only those that have the column count.
    let mut cells = vec![];
    for target in rows {
        let slot = game.table(target.table).find_slot(game.unalias(&column));
        cells.extend(slot.map(|slot| (target, slot)));
    }
    let Some(&(first, slot)) = cells.first() else {
        let problem = no_such_column(game, first_row.table, &column);
        return Err(game.point(problem, row, adjustment::COLUMN));
    };
    if cells
        .iter()
        .any(|&(other, _)| !are_of_one_kind(game, first, other))
    {
        let problem = Problem::error(format!(
            "\"{who}\" could mean more than one row with a {column}"
        ))
        .help(format!(
            "for a unit, put its nation first, as in \"France: {who}\"; else rename one of them"
        ));
        return Err(game.point(problem, row, adjustment::WHO));
    }

    if let Some(unit) = first.to() {
        let is_an_id = game.unit_with_id(game.nation_of(unit), &who).is_some();
        if slot == unit::COUNT.slot && is_an_id {
            // A Count that is added is added to one row, not to each of its parts.
            cells.truncate(1);
        } else if cells
            .iter()
            .any(|&(target, _)| is_living_unit(game, target))
        {
            // An army means its living units.
            cells.retain(|&(target, _)| is_living_unit(game, target));
        }
    }
    Ok(cells)
}

fn no_such_column(game: &Game, table: TableId, column: &str) -> Problem {
    let names = game
        .table(table)
        .slots()
        .iter()
        .map(|slot| slot.name.as_str())
        .filter(|name| !name.is_empty());
    Problem {
        help: name::did_you_mean(column, names),
        ..Problem::error(format!(
            "{} has no column called \"{column}\"",
            table.name()
        ))
    }
}

/// Whether two rows are in one table and, if they are units, of one nation.
fn are_of_one_kind(game: &Game, a: AnyRow, b: AnyRow) -> bool {
    let [a_nation, b_nation] = [a, b].map(|row| row.to().map(|unit| game.nation_of(unit)));
    a.table == b.table && a_nation == b_nation
}

fn is_living_unit(game: &Game, row: AnyRow) -> bool {
    row.to().is_some_and(|unit| game.is_living(unit))
}

/// Whom a row's `Tell` names.
fn audience(game: &Game, row: AdjustmentId) -> Result<Audience, Problem> {
    let typed = game.get(row, adjustment::TELL);
    match name::key(&typed).as_str() {
        "" => Ok(Audience::Gm),
        "all" | "everyone" | "everybody" => Ok(Audience::All),
        _ => game
            .named(&typed)
            .map(Audience::Nation)
            .map_err(|mut problem| {
                problem
                    .help
                    .get_or_insert_with(|| "write a nation, \"all\", or nothing".into());
                game.point(problem, row, adjustment::TELL)
            }),
    }
}
