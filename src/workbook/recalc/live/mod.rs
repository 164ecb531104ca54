//! Works the same few formulas out over and over, with other values in some cells and other dice. The workbook
//! itself is never changed.

mod arithmetic;
mod cells;
mod dice;
mod model;
mod quick;
#[cfg(test)]
mod tests;
mod trace;
mod vouch;

use std::sync::{Mutex, PoisonError};

use self::model::LiveModel;
use self::trace::Ends;
use self::vouch::{
    MOST_LISTED, address, disagreements, formula_text, reads, stale_cells, unworkable,
};
use super::BookCells;
use super::engine::{ResultValue, on_a_large_stack};
use super::resolve::{ResolvedFormula, Resolver};
use crate::schema::{Address, Problem, Problems, Text};
use crate::workbook::outline::{Outline, Spot};
use crate::workbook::{Content, Sheet};

/// How many formulas may lie between the inputs and the outputs.
const MOST_FORMULAS: usize = 5_000;

/// The formulas between some inputs and some outputs, ready to be worked out.
pub struct LiveFormulas {
    /// The lowest and highest face of each die that `RAND` and `RANDBETWEEN` need.
    pub dice: Vec<(i64, i64)>,
    /// In reading order.
    formulas: Vec<ResolvedFormula>,
    /// Each formula as the GM wrote it.
    written: Vec<Box<str>>,
    outputs: Vec<Spot>,
    sheet_names: Vec<Text>,
    model: Mutex<LiveModel>,
}

/// What the formulas gave for one set of inputs.
pub struct LiveResults {
    /// One for each output. None is an error.
    pub outputs: Vec<Content>,
    /// The other cells that were worked out, in reading order, if they were asked for.
    pub between: Vec<(Address, Content)>,
}

impl LiveFormulas {
    /// Readies the formulas, or lists those that cannot be vouched for. The random numbers of the sheets in
    /// `fixed` keep their stored values, unless an input or an output is there too.
    pub(in crate::workbook) fn new(
        sheets: &[Sheet],
        outline: &Outline,
        [inputs, outputs]: [&[Spot]; 2],
        fixed: &[Text],
    ) -> Result<Self, Problems> {
        let dice_sheet = Sheet {
            name: dice::DICE_SHEET.into(),
            ..Sheet::default()
        };
        let all: Vec<&Sheet> = sheets.iter().chain([&dice_sheet]).collect();
        let grid = BookCells {
            sheets: &all,
            outline,
        };
        let mut keeps_random_values: Vec<bool> =
            all.iter().map(|it| fixed.contains(&it.name)).collect();
        for spot in inputs.iter().chain(outputs) {
            keeps_random_values[spot.sheet] = false;
        }
        let ends = Ends {
            inputs,
            outputs,
            keeps_random_values: &keeps_random_values,
        };
        let traced = trace::trace(grid, &Resolver::new(grid), &ends);
        if traced.live.len() > MOST_FORMULAS {
            let message = format!("the calculator rests on more than {MOST_FORMULAS} formulas");
            let problem = Problem::error(message).help("give a battle a tab of its own");
            return Err(problem.at(address(grid, outputs[0])).into());
        }

        let mut filled = traced
            .live
            .iter()
            .chain(&traced.settled)
            .flat_map(ResolvedFormula::cells);
        if let Some(spot) = filled.find(|spot| inputs.contains(spot)) {
            let problem = Problem::error(
                "nothing can be put into this cell, since an array formula fills it",
            );
            return Err(problem
                .at(address(grid, spot))
                .help("give the value a cell of its own")
                .into());
        }

        let built = on_a_large_stack(|| LiveModel::new(grid, &traced, [inputs, outputs]));
        let model = built.unwrap_or_else(|| Err(outputs.to_vec()));
        let mut problems = stale_cells(grid, &traced, outputs);
        match &model {
            Err(refused) => problems.extend(refused.iter().map(|&spot| unworkable(grid, spot))),
            Ok(_) if problems.is_empty() => problems = disagreements(grid, &traced, inputs),
            Ok(_) => {}
        }
        problems.truncate(MOST_LISTED);
        let Some(model) = model.ok().filter(|_| problems.is_empty()) else {
            return Err(problems);
        };
        Ok(Self {
            dice: traced.dice.iter().map(|&(_, faces)| faces).collect(),
            written: traced
                .live
                .iter()
                .map(|it| formula_text(grid, it.spot).into())
                .collect(),
            formulas: traced.live,
            outputs: outputs.to_vec(),
            sheet_names: all.iter().map(|sheet| sheet.name.clone()).collect(),
            model: Mutex::new(model),
        })
    }

    /// Every cell that is worked out.
    pub fn cells(&self) -> impl Iterator<Item = Address> {
        let spots = self.formulas.iter().flat_map(ResolvedFormula::cells);
        spots.map(|spot| self.address(spot))
    }

    /// Whether a value in this cell can make a difference.
    pub fn reads(&self, cell: &Address) -> bool {
        let Some(sheet) = self.sheet_names.iter().position(|name| *name == cell.sheet) else {
            return false;
        };
        let spot = Spot {
            sheet,
            row: cell.row,
            column: cell.column,
        };
        let mut formulas = self.formulas.iter();
        self.outputs.contains(&spot) || formulas.any(|it| it.has_hidden_inputs || reads(it, spot))
    }

    /// Works the formulas out from a value for each input and a roll for each die.
    pub fn work_out(
        &self,
        inputs: &[Content],
        rolls: &[i64],
        wants_between: bool,
    ) -> Result<LiveResults, Problem> {
        let mut model = self.model.lock().unwrap_or_else(PoisonError::into_inner);
        if let Err(formula) = model.evaluate(&self.formulas, inputs, rolls) {
            let problem = Problem::error("turnsheet cannot vouch for this formula's value");
            let help = format!(
                "it reads itself, or meets something on which spreadsheet programs differ: write it more simply. It is ={}",
                self.written[formula]
            );
            return Err(problem
                .at(self.address(self.formulas[formula].spot))
                .help(help));
        }
        let mut results = LiveResults {
            outputs: vec![],
            between: vec![],
        };
        for &spot in &self.outputs {
            match model.value(spot) {
                Content::Error(error) => return Err(self.failure(&model, spot, &error)),
                value => results.outputs.push(value),
            }
        }
        if wants_between {
            let spots = self.formulas.iter().flat_map(ResolvedFormula::cells);
            let between = spots.filter(|spot| !self.outputs.contains(spot));
            results.between = between
                .map(|spot| (self.address(spot), model.value(spot)))
                .collect();
        }
        Ok(results)
    }

    /// Follows an output's error back to the formula that first gave it.
    fn failure(&self, model: &LiveModel, output: Spot, error: &str) -> Problem {
        let mut failed: Vec<usize> = (0..self.formulas.len()).collect();
        failed.retain(|&index| matches!(model.value(self.formulas[index].spot), Content::Error(_)));
        let own = failed
            .iter()
            .position(|&index| self.formulas[index].spot == output);
        let problem =
            Problem::error(format!("this cell gives the error {error}")).at(self.address(output));
        let Some(mut first) = own.map(|own| failed.remove(own)) else {
            return problem.help("mend its formula");
        };
        while let Some(read) = failed
            .iter()
            .position(|&index| reads(&self.formulas[first], self.formulas[index].spot))
        {
            first = failed.remove(read);
        }
        problem.help(format!(
            "mend {}, or say with IFERROR what it should give then. It is ={}",
            self.address(self.formulas[first].spot),
            self.written[first]
        ))
    }

    fn address(&self, spot: Spot) -> Address {
        Address {
            sheet: self.sheet_names[spot.sheet].clone(),
            row: spot.row,
            column: spot.column,
        }
    }
}

impl From<ResultValue> for Content {
    fn from(value: ResultValue) -> Self {
        match value {
            ResultValue::Number(number) => Self::Number(number),
            ResultValue::Text(text) => Self::Text(text.into()),
            ResultValue::Bool(truth) => Self::Bool(truth),
            ResultValue::Error(error) => Self::Error(error.into()),
        }
    }
}
