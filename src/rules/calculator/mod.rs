//! The battle that is the GM's own tab of formulas. The Calculator sheet says what is put into that tab for each
//! battle, and what is taken from it. It has no campaign of its own.

mod losses;
mod take;
#[cfg(test)]
mod tests;
mod wiring;

use std::sync::Arc;

use self::losses::LossPart;
use self::take::{LossMeasure, Take};
use self::wiring::Wiring;
use super::part::{BattlePart, Declarations, Lender};
use crate::game::{Game, Settings, UnitId, Value, calculator, setting};
use crate::schema::{Address, Decimal, Problem, Problems, name, number};
use crate::turn::{
    BattleId, BattleRules, CalculatedCell, Calculation, Clash, Die, Ending, LOSSES, Role, Turn,
};
use crate::user_text::one_line;
use crate::workbook::{Book, Content, LiveResults};

pub const LENDER: Lender = Lender {
    name: calculator::BATTLES,
    credit: "the GM's calculator",
    rules: "",
    battle: &BattlePart {
        declares: Declarations {
            figures: &[LOSSES.for_sides()],
            ..Declarations::NONE
        },
        attack_options: &[],
        has_bombardments: false,
        is_fought_by_units: true,
        losses_in: None,
        public_workings: false,
        house_procedure: None,
        build: |game, book| {
            let mut problems = vec![];
            let wiring = Wiring::read(game, book, &mut problems);
            Arc::new(CalculatorBattle { wiring, problems })
        },
    },
};

/// How many inputs a message lists.
const MOST_LISTED: usize = 16;

/// The battle, built for one game.
struct CalculatorBattle {
    /// `None` if it has a mistake.
    wiring: Option<Wiring>,
    problems: Problems,
}

/// Warns of a Calculator sheet that no battle reads.
pub fn idle_sheet(game: &Game, book: &Book) -> Option<Problem> {
    let is_left_open =
        game.declared.battles != calculator::BATTLES && game.is_blank(Settings, setting::BATTLES);
    let (sheet, _) = is_left_open.then(|| calculator::read(game, &book.sheets))??;
    let warning = Problem::warning("no battle reads this sheet yet").at(sheet);
    Some(warning.help(format!(
        "set Battles to calculator on the Game sheet, or to {} to end this warning",
        game.declared.name
    )))
}

impl BattleRules for CalculatorBattle {
    fn check(&self, _: &Game) -> Problems {
        self.problems.clone()
    }

    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending> {
        Ok(turn.fight_plainly(clash, defenders, |turn, battle| self.decide(turn, battle)))
    }

    fn inflict(&self, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
        losses::share(turn, battle, role, &[], losses);
    }
}

impl CalculatorBattle {
    fn decide(&self, turn: &mut Turn, battle: BattleId) {
        let inputs: Vec<Content> = turn.calculator_inputs(battle).iter().map(content).collect();
        let Some(wiring) = self.wiring.as_ref().filter(|_| !turn.has_failed()) else {
            return;
        };
        let fight = CalculatorFight {
            wiring,
            battle,
            inputs,
        };
        if let Err(problem) = fight.play(turn) {
            let problem = fight.in_this_battle(turn, problem);
            turn.fail(problem);
        }
    }
}

/// One battle, with the values that go into the GM's tab for it.
struct CalculatorFight<'a> {
    wiring: &'a Wiring,
    battle: BattleId,
    inputs: Vec<Content>,
}

impl CalculatorFight<'_> {
    fn play(&self, turn: &mut Turn) -> Result<(), Problem> {
        let battle = self.battle;
        self.check_inputs()?;
        let stream = turn.battle(battle).stream;
        let dice = self.wiring.formulas.dice.iter();
        let rolls =
            dice.map(|&(low, high)| turn.roll(stream, Die::between(low, high), "Calculator"));
        let rolls: Vec<i64> = rolls.collect();
        let results = self
            .wiring
            .formulas
            .work_out(&self.inputs, &rolls, turn.keeps_workings())?;

        for (output, value) in self.wiring.outputs.iter().zip(&results.outputs) {
            match output.take {
                Take::Winner => {
                    let winner = take::winner(&turn.game, turn.battle(battle), value);
                    turn.decide(battle, winner.map_err(|problem| problem.at(&output.cell))?);
                }
                Take::Story => self.tell_story(turn, value),
                Take::Losses(_) => {}
            }
        }

        // Both sides' losses are worked out before either is taken, since an ability may count the enemy.
        let parts = [
            self.loss_parts(turn, Role::Attacker, &results)?,
            self.loss_parts(turn, Role::Defender, &results)?,
        ];
        let totals =
            Role::BOTH.map(|role| losses::total(turn, battle, role, &parts[role as usize]));
        for role in Role::BOTH {
            losses::share(
                turn,
                battle,
                role,
                &parts[role as usize],
                totals[role as usize],
            );
        }
        if turn.keeps_workings() {
            turn.battle_mut(battle).calculation = Some(Box::new(self.calculation(&results)));
        }
        Ok(())
    }

    /// Refuses a text such as `1,5`, which a formula would read as one number here and another there.
    fn check_inputs(&self) -> Result<(), Problem> {
        for (cell, value) in self.wiring.inputs.iter().zip(&self.inputs) {
            if let Content::Text(text) = value
                && text.contains(|c: char| c.is_ascii_digit())
                && !text.contains(char::is_alphabetic)
                && text.parse::<f64>().is_err()
            {
                let problem = Problem::error(format!(
                    "this cell is given the text \"{text}\", which is no plain number"
                ));
                return Err(problem
                    .at(cell)
                    .help("type it as a number, in the cell that its Put reads"));
            }
        }
        Ok(())
    }

    /// The sentence may count or name hidden units, and is then for the GM alone, through `explain`.
    fn tell_story(&self, turn: &mut Turn, value: &Content) {
        let fight = turn.battle(self.battle);
        let mut units = Role::BOTH
            .into_iter()
            .flat_map(|role| &fight.side(role).units);
        let sentence = one_line(&take::shown(value)).trim().to_owned();
        if !sentence.is_empty() && !units.any(|&unit| turn.game.is_hidden(unit)) {
            turn.battle_mut(self.battle).story.push(sentence);
        }
    }

    fn loss_parts(
        &self,
        turn: &mut Turn,
        role: Role,
        results: &LiveResults,
    ) -> Result<Vec<LossPart>, Problem> {
        let side = turn.survivors_of(self.battle, role);
        let mut parts = vec![];
        for (index, kind) in self.wiring.losses_of(role) {
            let cell = &self.wiring.outputs[index].cell;
            let number =
                take::losses(kind.measure, &results.outputs[index]).map_err(|it| it.at(cell))?;
            let may_be_a_share = kind.measure == LossMeasure::Men
                && kind.unit_type.is_none()
                && turn.game.heads(&side) >= 100;
            if may_be_a_share && Decimal::ZERO < number && number < Decimal::ONE {
                let warning = Problem::warning(format!(
                    "this cell gave {}, which was taken for a number of men",
                    number::plain(number)
                ));
                turn.warn(warning.at(cell).help(format!(
                    "if it is a share, write {} share under Take",
                    role.name()
                )));
            }
            parts.push(LossPart::of(&turn.game, &side, kind, number, cell));
        }
        Ok(parts)
    }

    fn calculation(&self, results: &LiveResults) -> Calculation {
        let inputs = self.wiring.inputs.iter().zip(&self.inputs);
        let between = results
            .between
            .iter()
            .filter(|(cell, _)| self.wiring.labels.contains_key(cell));
        let outputs = self.wiring.outputs.iter().zip(&results.outputs);
        Calculation {
            put: inputs
                .map(|(cell, value)| self.noted(cell, value))
                .collect(),
            between: between
                .map(|(cell, value)| self.noted(cell, value))
                .collect(),
            taken: outputs
                .map(|(output, value)| self.noted(&output.cell, value))
                .collect(),
        }
    }

    fn noted(&self, cell: &Address, value: &Content) -> CalculatedCell {
        CalculatedCell {
            cell: cell.clone(),
            label: self.wiring.labels.get(cell).cloned().unwrap_or_default(),
            value: take::shown(value),
        }
    }

    /// Adds which battle it was, and what went in, so that the GM can try the same in the tab.
    fn in_this_battle(&self, turn: &Turn, mut problem: Problem) -> Problem {
        let stream = turn.battle(self.battle).stream;
        problem.message += &format!(", as {}", turn.record.streams[stream.0].name);
        let inputs = self.wiring.inputs.iter().zip(&self.inputs);
        let inputs: Vec<String> = inputs
            .map(|(cell, value)| format!("{cell} = {}", take::described(value)))
            .collect();
        if let Some(help) = problem.help.as_mut().filter(|_| !inputs.is_empty()) {
            *help += &format!(". What went in: {}", name::join_some(inputs, MOST_LISTED));
        }
        problem
    }
}

fn content(value: &Value) -> Content {
    match value {
        Value::Number(number) => Content::Number(number::to_float(*number)),
        Value::Text(text) => Content::Text(text.clone()),
        Value::Flag(on) => Content::Bool(*on),
        _ => Content::Blank,
    }
}
