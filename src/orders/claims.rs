//! Players' claims to the options that are the GM's to judge, such as nuclear weapons, and which of them the GM
//! has allowed.
//!
//! A claim that is not allowed is taken out of its order as the submission is read. So the Orders sheet and the
//! turn's record hold only what counted, and the turn need not know who typed a row.

use super::{SubmittedOrder, form, rows_for};
use crate::game::{AdjustmentId, Game, NationId, Value, adjustment, read};
use crate::report::view::OrderCells;
use crate::schema::{Column, Decimal, Judged, Kind, Problem, Problems, TRUST_PLAYERS, name};
use crate::turn::{self, When, listed_options};

/// All that the GM has allowed for the coming turn.
pub struct Allowances<'a> {
    game: &'a Game,
    /// The rule set has no option that is the GM's to judge, or the house rule trusts the players.
    allows_all: bool,
    allowances: Vec<AllowedOption>,
    /// The standing orders in the sheet, which a player's form sends back with the options that they have.
    standing: Vec<(NationId, OrderCells)>,
}

/// One option that one nation may claim.
struct AllowedOption {
    nation: NationId,
    option: &'static Column,
    /// `None` allows any value. A number allows those between 0 and it too.
    value: Option<Value>,
    is_for_every_turn: bool,
}

impl<'a> Allowances<'a> {
    /// Reads the `Allow` rows of Adjustments, and warns of what in them cannot be understood.
    pub fn read(game: &'a Game, warnings: &mut Problems) -> Self {
        let has_such_options = game.declared.gms_options().next().is_some();
        let option_columns = turn::option_columns(game);
        let standing = rows_for(game, |when| when == When::Every)
            .map(|(row, nation)| (nation, form::as_typed(game, row, &option_columns)));
        let mut allowances = Self {
            game,
            allows_all: !has_such_options || game.rulebook.rule(TRUST_PLAYERS).is_on(),
            allowances: vec![],
            standing: standing.collect(),
        };
        for row in game.all().filter(|&row| turn::is_allowance(game, row)) {
            allowances.read_row(row, warnings);
        }
        allowances
    }

    /// The turn itself reports a Turn or a Who that is wrong.
    fn read_row(&mut self, row: AdjustmentId, warnings: &mut Problems) {
        let game = self.game;
        let is_for_every_turn = match turn::when(game, &game.get(row, adjustment::TURN)) {
            Ok(When::Every) => true,
            Ok(When::Blank) => false,
            Ok(When::Turn(turn)) if turn == game.turn() => false,
            Ok(When::Turn(_)) | Err(_) => return,
        };
        let Some(nation) = game.find(&game.get(row, adjustment::WHO)) else {
            return;
        };
        let listed = game.show(&game.get(row, adjustment::CHANGE));
        for (item, option, value) in listed_options(game, &listed) {
            match read_allowed(game, option, &value) {
                Ok((option, value)) => self.allowances.push(AllowedOption {
                    nation,
                    option,
                    value,
                    is_for_every_turn,
                }),
                Err(Problem { message, help, .. }) => {
                    let warning = Problem {
                        help,
                        ..Problem::warning(format!("\"{item}\" allows nothing: {message}"))
                    };
                    warnings.push(game.point(warning, row, adjustment::CHANGE));
                }
            }
        }
    }

    /// Takes out of an order the claims that are not allowed, and gives them as they were typed.
    pub fn withhold(&self, nation: NationId, order: &mut SubmittedOrder) -> Vec<String> {
        let mut withheld = vec![];
        if self.allows_all || self.is_sent_back(nation, order) {
            return withheld;
        }
        // What is left of a list may split in another way, so it is read again until nothing more comes out.
        loop {
            let [.., listed] = &order.cells;
            let mut kept = vec![];
            let count_before = withheld.len();
            for (item, option, value) in listed_options(self.game, listed) {
                if self.counts(nation, order, option, &value) {
                    kept.push(item);
                } else {
                    withheld.push(item.to_owned());
                }
            }
            if withheld.len() == count_before {
                return withheld;
            }
            let kept = kept.join("; ");
            let [.., listed] = &mut order.cells;
            *listed = kept.into();
        }
    }

    /// Whether an order is one of the nation's standing orders in the sheet, unchanged.
    fn is_sent_back(&self, nation: NationId, order: &SubmittedOrder) -> bool {
        self.standing
            .iter()
            .any(|(owner, cells)| *owner == nation && *cells == order.cells)
    }

    /// An option is known by its name alone, since a special order may pass it on to a battle.
    fn counts(
        &self,
        nation: NationId,
        order: &SubmittedOrder,
        option: &str,
        typed: &Value,
    ) -> bool {
        let Some(option) = gms_option(self.game, option) else {
            return true;
        };
        let [_, _, _, place, ..] = &order.cells;
        let is_at_a_place = self.game.has_map() && !place.is_empty();
        if option.judged == Judged::ByGmAtAPlace && !is_at_a_place {
            return true;
        }
        let value = read::value(self.game, typed, option.kind).ok();
        let claims_nothing = match &value {
            Some(Value::Flag(on)) => !on,
            Some(Value::Number(number)) => number.is_zero(),
            _ => false,
        };
        claims_nothing
            || self.allowances.iter().any(|allowance| {
                // A standing order stays in the sheet with its options, where they would count for ever.
                let lasts = allowance.is_for_every_turn || !order.is_standing;
                allowance.nation == nation && lasts && allowance.covers(option, value.as_ref())
            })
    }
}

impl AllowedOption {
    /// `claimed` is `None` for a value that cannot be read.
    fn covers(&self, option: &Column, claimed: Option<&Value>) -> bool {
        let covers_value = match (&self.value, claimed) {
            (None, _) => true,
            (Some(Value::Number(allowed)), Some(Value::Number(claimed))) => {
                // A number below 0 is a penalty, which the player may not soften.
                claimed == allowed || (Decimal::ZERO..=*allowed).contains(claimed)
            }
            (Some(allowed), claimed) => Some(allowed) == claimed,
        };
        self.option.name == option.name && covers_value
    }
}

/// The option that an item of an `Allow` row names, and the value that it gives, if any.
fn read_allowed(
    game: &Game,
    typed: &str,
    value: &Value,
) -> Result<(&'static Column, Option<Value>), Problem> {
    let Some(option) = gms_option(game, typed) else {
        let names = game.declared.gms_options().map(|option| option.name);
        return Err(Problem {
            help: name::did_you_mean(typed, names),
            ..Problem::error("it is not an option that is yours to judge")
        });
    };
    let is_bare = *value == Value::Flag(true) && option.kind != Kind::Flag;
    if is_bare {
        return Ok((option, None));
    }
    Ok((option, Some(read::value(game, value, option.kind)?)))
}

fn gms_option(game: &Game, typed: &str) -> Option<&'static Column> {
    let meant = game.unalias(typed);
    game.declared.gms_options().find(|option| {
        option
            .names()
            .any(|known| name::same(known, typed) || name::same(known, meant))
    })
}

/// Tells the GM of the claims that were taken out of an order, and how to allow them.
pub fn warning(nation: &str, order: &SubmittedOrder, withheld: &str) -> Problem {
    let [verb, ..] = &order.cells;
    let turn = if order.is_standing {
        "Turn every, "
    } else {
        ""
    };
    Problem::warning(format!(
        "{nation}'s {verb} goes ahead without \"{withheld}\", which is yours to allow"
    ))
    .help(format!(
        "to allow it, add a row to Adjustments with {turn}Who {nation}, Column {} and those options as its \
         Change; if the turn has been run, undo it first",
        turn::ALLOW
    ))
}

/// Tells the player of them.
pub fn notice(row: u32, withheld: &str) -> String {
    format!(
        "The order in row {row} of what you sent went ahead without \"{withheld}\", which counts only if the GM \
         allows it."
    )
}
