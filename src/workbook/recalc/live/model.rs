//! Works the live formulas out, each after those that it reads. One that is more than plain arithmetic goes to an
//! IronCalc workbook, which holds only what they read. Its answer is kept, in case the same values come again.

use foldhash::HashMap;
use ironcalc_base::Model;
use ironcalc_base::expressions::token::{Error, get_error_by_english_name};
use ironcalc_base::types::Cell;

use super::cells::CellValues;
use super::quick::QuickFormula;
use super::trace::TracedFormulas;
use crate::schema::Text;
use crate::workbook::outline::Spot;
use crate::workbook::recalc::BookCells;
use crate::workbook::recalc::engine::{LARGEST_READ, result_in};
use crate::workbook::recalc::feed::{EngineBook, NO_STYLE, position};
use crate::workbook::recalc::known::{KnownCells, NewValues};
use crate::workbook::recalc::resolve::ResolvedFormula;
use crate::workbook::recalc::tally::Tallies;
use crate::workbook::recalc::translate::hide_line_breaks;
use crate::workbook::{Content, guard};

/// How many values are kept of all the engine's answers together.
const MOST_REMEMBERED: usize = 300_000;

/// The live formulas, with the values that they last gave.
pub struct LiveModel {
    engine: Model<'static>,
    /// The inputs, the dice, the formulas' cells, and then some that never change.
    values: Vec<Content>,
    places: HashMap<Spot, usize>,
    /// The cell of each value that changes.
    spots: Vec<Spot>,
    /// A step reads only what the steps of earlier rounds give.
    rounds: Vec<Vec<Step>>,
    /// The place of each text that has gone in, in the engine's list of texts.
    text_places: HashMap<Text, i32>,
    remembered: usize,
}

/// One formula, or else all of them where their order is not known.
struct Step {
    quick: Option<QuickFormula>,
    /// The places of the changing values that it reads.
    reads: Vec<usize>,
    fills: Vec<FilledCell>,
    answers: HashMap<Vec<ValueKey>, Vec<Content>>,
}

/// A cell that a formula fills.
struct FilledCell {
    place: usize,
    /// The formula's index among the live ones.
    formula: usize,
    /// What the engine's workbook holds there while the formula is worked out.
    held: Cell,
}

/// A value as part of a key: its kind, the bits of its number, and its text.
type ValueKey = (std::mem::Discriminant<Content>, u64, Text);

impl LiveModel {
    /// `Err` lists the formulas that the engine cannot be given. It is `None` if the engine fails altogether.
    pub fn new(
        grid: BookCells,
        traced: &TracedFormulas,
        [inputs, outputs]: [&[Spot]; 2],
    ) -> Option<Result<Self, Vec<Spot>>> {
        let sheet = grid.sheets.len() - 1;
        let dice = (0..traced.dice.len() as u32).map(|row| Spot {
            sheet,
            row,
            column: 0,
        });
        let filled = traced.live.iter().flat_map(ResolvedFormula::cells);
        let changing: Vec<Spot> = inputs.iter().copied().chain(dice).chain(filled).collect();

        // The usual totals over long tables are answered beforehand.
        let no_new_values = NewValues::default();
        let known = KnownCells::new(grid, &no_new_values, changing.iter().copied());
        let mut tallies = Tallies::new(&known);
        let formulas = traced
            .live
            .iter()
            .map(|it| tallies.shorten(it).unwrap_or_else(|| it.clone()));
        let formulas: Vec<ResolvedFormula> = formulas.collect();
        let mut cells = CellValues::new(grid, changing);
        let mut book = EngineBook::new(grid)?;
        book.add_values(&Vec::from_iter(&formulas), &known, None);

        let mut refused = vec![];
        let mut steps = vec![];
        for formula in &formulas {
            match book
                .translate(formula, None)
                .filter(|it| it.cost <= LARGEST_READ)
            {
                Some(translation) => book.add_formula(formula, translation.text),
                None => refused.push(formula.spot),
            }
            let parsed = book.parse(formula).filter(|_| formula.array.is_none());
            let reads = formula
                .inputs
                .iter()
                .flat_map(|&(sheet, area)| cells.changing_in(sheet, area));
            steps.push(Step {
                reads: reads.collect(),
                quick: parsed
                    .and_then(|parsed| QuickFormula::of(&parsed, formula.spot, &mut cells)),
                fills: vec![],
                answers: HashMap::default(),
            });
        }
        if !refused.is_empty() {
            return Some(Err(refused));
        }

        // A formula stands in the engine's workbook only while its value is wanted, since the engine visits every cell.
        let mut engine = Model::from_workbook(book.finish(), "en").ok()?;
        for (index, formula) in formulas.iter().enumerate() {
            for spot in formula.cells() {
                let (row, column) = position(spot);
                let sheet = &mut engine.workbook.worksheets[spot.sheet];
                steps[index].fills.push(FilledCell {
                    place: cells.places[&spot],
                    formula: index,
                    held: sheet.cell(row, column)?.into_owned(),
                });
                sheet.sheet_data.remove_cell(row, column);
            }
        }
        for &spot in outputs {
            cells.place_of(spot);
        }
        let given = inputs.len() + traced.dice.len();
        Some(Ok(Self {
            engine,
            rounds: in_rounds(steps, &formulas, given, cells.changing.len()),
            values: cells.values,
            places: cells.places,
            spots: cells.changing,
            text_places: HashMap::default(),
            remembered: 0,
        }))
    }

    /// Works all the formulas out. `Err` is the index of one whose value is in doubt.
    pub fn evaluate(
        &mut self,
        formulas: &[ResolvedFormula],
        inputs: &[Content],
        rolls: &[i64],
    ) -> Result<(), usize> {
        let rolls = rolls.iter().map(|&roll| Content::Number(roll as f64));
        for (place, value) in inputs.iter().cloned().chain(rolls).enumerate() {
            self.values[place] = value;
        }
        let mut rounds = std::mem::take(&mut self.rounds);
        let played = rounds.iter_mut().try_for_each(|round| {
            let mut hard: Vec<&mut Step> = round
                .iter_mut()
                .filter(|step| !self.take_known_answer(step))
                .collect();
            if hard.is_empty() {
                Ok(())
            } else {
                self.ask_engine(&mut hard, formulas)
            }
        });
        self.rounds = rounds;
        played
    }

    /// The value that a formula's cell or an output had last.
    pub fn value(&self, spot: Spot) -> Content {
        self.values[self.places[&spot]].clone()
    }

    /// Fills a step's cells if that needs no engine, and says whether it did.
    fn take_known_answer(&mut self, step: &Step) -> bool {
        if let Some(value) = step
            .quick
            .as_ref()
            .and_then(|quick| quick.result(&self.values))
        {
            self.values[step.fills[0].place] = value;
            return true;
        }
        let Some(answer) = step.answers.get(&self.key(step)) else {
            return false;
        };
        for (cell, value) in step.fills.iter().zip(answer) {
            self.values[cell.place] = value.clone();
        }
        true
    }

    fn ask_engine(
        &mut self,
        steps: &mut [&mut Step],
        formulas: &[ResolvedFormula],
    ) -> Result<(), usize> {
        for step in steps.iter() {
            for &place in &step.reads {
                let cell = self.value_cell(place);
                self.set(place, cell);
            }
            for cell in &step.fills {
                self.set(cell.place, cell.held.clone());
            }
        }
        let has_run = guard::contained(|| self.engine.evaluate()).is_some();

        let mut in_doubt = None;
        for cell in steps.iter().flat_map(|step| &step.fills) {
            let result = result_in(
                &self.engine.workbook,
                &formulas[cell.formula],
                self.spots[cell.place],
            );
            match result.filter(|_| has_run) {
                Some(value) => self.values[cell.place] = value.into(),
                None => in_doubt = in_doubt.or(Some(cell.formula)),
            }
            let spot = self.spots[cell.place];
            let (row, column) = position(spot);
            self.engine.workbook.worksheets[spot.sheet]
                .sheet_data
                .remove_cell(row, column);
        }
        if let Some(formula) = in_doubt {
            return Err(formula);
        }
        for step in steps {
            if self.remembered < MOST_REMEMBERED {
                self.remembered += step.reads.len() + step.fills.len();
                let answer = step
                    .fills
                    .iter()
                    .map(|cell| self.values[cell.place].clone());
                step.answers.insert(self.key(step), answer.collect());
            }
        }
        Ok(())
    }

    /// All that a step's answer depends on.
    fn key(&self, step: &Step) -> Vec<ValueKey> {
        let values = step.reads.iter().map(|&place| &self.values[place]);
        values.map(value_key).collect()
    }

    /// A value as the engine's workbook holds it.
    fn value_cell(&mut self, place: usize) -> Cell {
        match &self.values[place] {
            Content::Number(number) => Cell::new_number(*number, NO_STYLE),
            Content::Bool(truth) => Cell::new_boolean(*truth, NO_STYLE),
            Content::Error(error) => Cell::new_error(
                get_error_by_english_name(error).unwrap_or(Error::VALUE),
                NO_STYLE,
            ),
            Content::Text(text) => {
                let list = &mut self.engine.workbook.shared_strings;
                let text_place = self.text_places.entry(text.clone()).or_insert_with(|| {
                    list.push(hide_line_breaks(text));
                    list.len() as i32 - 1
                });
                Cell::new_string(*text_place, NO_STYLE)
            }
            _ => Cell::default(),
        }
    }

    fn set(&mut self, place: usize, cell: Cell) {
        let spot = self.spots[place];
        let (row, column) = position(spot);
        let sheet = &mut self.engine.workbook.worksheets[spot.sheet];
        sheet.sheet_data.set_cell(row, column, cell);
    }
}

fn value_key(value: &Content) -> ValueKey {
    let kind = std::mem::discriminant(value);
    match value {
        Content::Number(number) => (kind, number.to_bits(), Text::default()),
        Content::Bool(truth) => (kind, u64::from(*truth), Text::default()),
        Content::Text(text) => (kind, 0, text.clone()),
        Content::Error(error) => (kind, 0, Text::new(error)),
        _ => (kind, 0, Text::default()),
    }
}

/// Sorts a step for each formula into rounds. Of the `changing` values, the first so many are `given`.
fn in_rounds(
    mut steps: Vec<Step>,
    formulas: &[ResolvedFormula],
    given: usize,
    changing: usize,
) -> Vec<Vec<Step>> {
    // `INDIRECT` and `OFFSET` do not say what they read, and `SUBTOTAL` asks which cells hold its like.
    let needs_all = formulas.iter().any(|formula| {
        let text = formula.text.as_deref().unwrap_or("");
        formula.has_hidden_inputs || text.to_ascii_uppercase().contains("SUBTOTAL(")
    });
    let mut is_known: Vec<bool> = (0..changing).map(|place| place < given).collect();
    let mut rounds: Vec<Vec<Step>> = vec![];
    while !steps.is_empty() {
        let is_ready = |step: &mut Step| step.reads.iter().all(|&place| is_known[place]);
        let round: Vec<Step> = steps.extract_if(.., is_ready).collect();
        // A circle may be only on paper. The engine finds out, from all the formulas together.
        if needs_all || round.is_empty() {
            let all = rounds.into_iter().flatten().chain(round).chain(steps);
            return vec![vec![Step {
                quick: None,
                reads: (0..given).collect(),
                fills: all.flat_map(|step| step.fills).collect(),
                answers: HashMap::default(),
            }]];
        }
        for cell in round.iter().flat_map(|step| &step.fills) {
            is_known[cell.place] = true;
        }
        rounds.push(round);
    }
    rounds
}
