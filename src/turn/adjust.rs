//! The Adjustments sheet: the GM's last word.

use super::{Audience, BattleId, Cause, News, Op, Role, Turn, When, when};
use crate::game::{
    AdjustmentId, AnyRow, Game, NationId, PlaceId, RowId, TableId, Value, adjustment, read, unit,
};
use crate::schema::{Decimal, Kind, Problem, Text, name};

/// An Adjustment that decides the battles at a place.
#[derive(Debug)]
pub(super) struct Ruling {
    row: AdjustmentId,
    site: Text,
    winner: Winner,
}

#[derive(Debug, Clone, Copy)]
enum Winner {
    Side(Role),
    Nation(NationId),
    Draw,
}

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
    /// Sets a battle's winner, or with `None` a draw, unless the GM has ruled otherwise. Gives what stands.
    /// A rule set calls this before it works out anything that depends on who won.
    pub fn decide(&mut self, battle: BattleId, winner: Option<Role>) -> Option<Role> {
        let fight = self.battle(battle);
        let mut here = self
            .rulings
            .iter()
            .enumerate()
            .filter(|(_, ruling)| self.game.same_name(&ruling.site, &fight.site));
        let ruled = here.find_map(|(index, ruling)| match ruling.winner {
            Winner::Side(role) => Some((index, Some(role))),
            Winner::Nation(nation) => Some((index, Some(fight.role_of(nation)?))),
            Winner::Draw => Some((index, None)),
        });
        let winner = ruled.map_or(winner, |(_, winner)| winner);
        self.battle_mut(battle).winner = winner;
        if let Some((index, _)) = ruled {
            self.used_rulings.push(self.rulings[index].row);
            self.battle_mut(battle)
                .story
                .push("The GM decided the result.".into());
        }
        winner
    }

    /// Reads the rulings, and notes whom the other rows mean, since the turn may rename a unit or an army.
    pub(super) fn read_adjustments(&mut self) {
        for row in self.adjustments() {
            if is_ruling(&self.game, row) {
                match ruling(&self.game, row) {
                    Ok(ruling) => self.rulings.push(ruling),
                    Err(problem) => self.fail(problem),
                }
            } else {
                self.adjusted.push((
                    row,
                    self.game.rows_called(&self.game.get(row, adjustment::WHO)),
                ));
            }
        }
    }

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
                (Ok(Some(what)), Ok(to)) => {
                    let reason = self.game.get(row, adjustment::REASON);
                    let because = if reason.is_empty() {
                        String::new()
                    } else {
                        format!(" ({reason})")
                    };
                    self.record.news.push(News {
                        to,
                        text: format!("By the GM's decision, {what}{because}."),
                    });
                }
                (told, audience) => told
                    .err()
                    .into_iter()
                    .chain(audience.err())
                    .for_each(|problem| self.fail(problem)),
            }
            if self.game.is_blank(row, adjustment::TURN) {
                self.game
                    .set(row, adjustment::TURN, Value::Number(self.number().into()));
            }
        }
    }

    /// This turn's rows.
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

    fn report_ruling(&mut self, row: AdjustmentId) -> Option<String> {
        let ruling = self.rulings.iter().find(|ruling| ruling.row == row)?;
        let site = &ruling.site;
        if !self.used_rulings.contains(&row) {
            let warning = Problem::warning(format!(
                "no battle at {site} was there for this row to decide"
            ));
            self.warn(self.game.point(warning, row, adjustment::WHO));
            return None;
        }
        Some(match ruling.winner {
            Winner::Side(role) => format!("the {} won at {site}", role.name()),
            Winner::Nation(nation) => format!("{} won at {site}", self.game.name(nation)),
            Winner::Draw => format!("the battle at {site} was a draw"),
        })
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
        let change = self.game.get(row, adjustment::CHANGE);
        // A mistake in Tell is reported by the caller, and stops the turn.
        let told_to = audience(&self.game, row).unwrap_or(Audience::Gm);
        let mut what = String::new();
        for &(target, slot) in &cells {
            let written = self
                .changed(target, slot, &change)
                .and_then(|(value, told)| {
                    what = told;
                    self.write_cell(target, slot, &value, &why, Cause::Adjustment(told_to))
                });
            written.map_err(|problem| self.game.point(problem, row, adjustment::CHANGE))?;
        }
        self.note_changes(
            moment,
            &why,
            &self.game.address(row.any(), adjustment::CHANGE.slot).into(),
        );
        let column = self.game.get(row, adjustment::COLUMN);
        let who = self.game.get(row, adjustment::WHO);
        Ok(format!("the {column} of {who} {what}"))
    }

    /// A cell's value after a change, and the change in words that do not give the old value away.
    fn changed(
        &self,
        row: AnyRow,
        slot: usize,
        change: &Value,
    ) -> Result<(Value, String), Problem> {
        let typed = self.game.show(&read::value(&self.game, change, Kind::Any)?);
        let (op, rest) = Op::split(&typed);
        let number = read::number(&Value::text(rest));
        let kind = self.game.table(row.table).slots()[slot].kind();
        let was = self.read_cell(row, slot);
        let is_sum = matches!(kind, Kind::Number(..) | Kind::Whole(..))
            || matches!(kind, Kind::Level(_)) && number.is_ok()
            || kind == Kind::Any
                && number.is_ok()
                && (was.is_blank() || read::number(&was).is_ok());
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
        let number = number.map_err(|problem| problem.help("write +5, -5, x2 or set 5"))?;
        let mut value = op.apply(read::number(&was).unwrap_or_default(), number);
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

fn is_ruling(game: &Game, row: AdjustmentId) -> bool {
    name::same(&game.get(row, adjustment::COLUMN), "Winner")
}

fn ruling(game: &Game, row: AdjustmentId) -> Result<Ruling, Problem> {
    let mut site = game.get(row, adjustment::WHO);
    if game.has_map() {
        let place: PlaceId = game
            .named(&site)
            .map_err(|problem| game.point(problem, row, adjustment::WHO))?;
        site = game.name(place).into();
    }
    let typed = game.show(&game.get(row, adjustment::CHANGE));
    let typed = if let (Op::Set, rest) = Op::split(&typed) {
        rest
    } else {
        &typed
    };
    let winner = match (game.named(typed), name::key(typed).as_str()) {
        (Ok(nation), _) => Winner::Nation(nation),
        (_, "attacker" | "attackers") => Winner::Side(Role::Attacker),
        (_, "defender" | "defenders") => Winner::Side(Role::Defender),
        (_, "draw" | "nobody" | "none") => Winner::Draw,
        (Err(mut problem), _) => {
            problem
                .help
                .get_or_insert_with(|| "write a nation, attacker, defender or draw".into());
            return Err(game.point(problem, row, adjustment::CHANGE));
        }
    };
    Ok(Ruling { row, site, winner })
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
    let rows = Some(game.rows_called(&who))
        .filter(|rows| !rows.is_empty())
        .unwrap_or_else(|| meant.to_vec());
    let with_column =
        |&row: &AnyRow| Some((row, game.table(row.table).find_slot(game.unalias(&column))?));
    let mut cells: Vec<(AnyRow, usize)> = rows.iter().filter_map(with_column).collect();
    let owner = |(row, _): &(AnyRow, usize)| (row.table, row.to().map(|unit| game.nation_of(unit)));
    let (Some(first_row), first) = (rows.first(), cells.first().copied()) else {
        return Err(game.point(game.nobody_is_called(&who), row, adjustment::WHO));
    };
    let Some(first) = first else {
        let names = game
            .table(first_row.table)
            .slots()
            .iter()
            .map(|slot| slot.name.as_str());
        let problem = Problem::error(format!(
            "{} has no column called \"{column}\"",
            first_row.table.name()
        ));
        return Err(game.point(
            Problem {
                help: name::did_you_mean(&column, names),
                ..problem
            },
            row,
            adjustment::COLUMN,
        ));
    };
    if cells.iter().any(|cell| owner(cell) != owner(&first)) {
        let problem = Problem::error(format!(
            "\"{who}\" could mean more than one row with a {column}"
        ))
        .help(format!(
            "for a unit, put its nation first, as in \"France: {who}\"; else rename one of them"
        ));
        return Err(game.point(problem, row, adjustment::WHO));
    }
    if let Some(unit) = first.0.to() {
        // An army means its living units, and a Count that is added is added to one row, not to each part.
        let is_living =
            |(row, _): &(AnyRow, usize)| row.to().is_some_and(|unit| game.is_living(unit));
        if first.1 == unit::COUNT.slot && game.unit_with_id(game.nation_of(unit), &who).is_some() {
            cells.truncate(1);
        } else if cells.iter().any(is_living) {
            cells.retain(is_living);
        }
    }
    Ok(cells)
}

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
