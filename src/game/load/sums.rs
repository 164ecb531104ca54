//! Reads a field that Layout adds up from several columns.

use super::grid::DecimalMarks;
use super::loader::GameLoader;
use super::reader::ColumnReader;
use super::source::TableSheet;
use crate::game::sum::{ColumnSum, SumTerm};
use crate::game::{Value, read};
use crate::schema::{Decimal, Problem};

impl<'a> GameLoader<'a> {
    /// Fills a field of a source's rows from its terms. A row whose terms are all blank stays blank.
    pub(super) fn fill_sum(
        &mut self,
        source: &TableSheet<'a>,
        part: usize,
        slot: usize,
        terms: &[SumTerm],
        marks: DecimalMarks,
    ) {
        let table = source.table;
        let field = &self.game.table(table).slots()[slot];
        let kind = field.kind();
        let mut reader = ColumnReader::new(table, field.declared, marks);
        let mut sum = ColumnSum {
            terms: terms.to_vec(),
            ..ColumnSum::default()
        };
        for &(row, index) in &source.rows {
            let mut numbers = vec![];
            let mut is_blank = true;
            let mut unusable = None;
            for term in terms {
                let value = self.read_cell(&mut reader, &source.grid, row, term.column);
                is_blank &= value.is_blank();
                match value {
                    Value::Number(number) => numbers.push(number),
                    Value::Blank => numbers.push(Decimal::ZERO),
                    Value::Unusable(_) => unusable = Some(value),
                    _ => unusable = Some(Value::Unusable("a sum of what is no number".into())),
                }
            }
            let value = match unusable {
                Some(unusable) => unusable,
                None if is_blank => Value::Blank,
                None => {
                    let total = Value::Number(sum.total(&numbers));
                    sum.rows.insert(row.number, numbers);
                    read::value(&self.game, &total, kind).unwrap_or_else(|problem| {
                        let message =
                            format!("in the sum of this row's columns, {}", problem.message);
                        let at = source.grid.address(row.number, terms[0].column);
                        reader.problems.push(Problem { message, ..problem }.at(at));
                        Value::Unusable("a sum that cannot be read".into())
                    })
                }
            };
            self.game.table_mut(table).row_mut(index)[slot] = value;
        }
        reader.finish(&mut self.problems);
        for term in terms {
            self.check_formulas(source, slot, term.column);
        }
        self.origins.sums.insert((part, slot), sum);
    }
}
