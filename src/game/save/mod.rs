//! From two states of a [`Game`] to the edits that bring its workbook up to date.

mod append;
mod content;
mod page;
mod sums;
#[cfg(test)]
mod tests;
mod totals;
mod wide;

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::load::cell::{is_formula, typed};
use super::next::NextValue;
use super::origin::{Heir, PartShape, Router, SheetSpot, TablePart};
use super::{AnyRow, Game, RowId, Settings, TableId, UnitId, Value, unit};
use crate::schema::{Address, Problem, Problems, Written};
use crate::workbook::{Content, Sheet, SheetEdit};
use content::Spellings;
use page::EditedSheet;
use totals::Totals;

/// What a turn does to a workbook.
#[derive(Debug, Default)]
pub struct Saved {
    pub edits: Vec<SheetEdit>,
    /// What the GM should know, such as what a `Read only` field would have been.
    pub notes: Problems,
}

/// The edits that turn `sheets`, from which `before` was loaded, into the workbook of `after`. It fails
/// where a cell that must change is a formula.
pub fn edits(sheets: &[Sheet], before: &Game, after: &Game) -> Result<Saved, Problems> {
    let mut saver = Saver {
        sheets,
        before,
        after,
        parts: before.origins.parts.clone(),
        pages: vec![],
        added: HashMap::default(),
        spellings: Spellings::of(sheets, before, after),
        totals: BTreeMap::new(),
        problems: vec![],
    };
    saver.save_settings();
    let router = Router::new(after);
    for table in TableId::ALL
        .into_iter()
        .filter(|&table| table != TableId::Settings)
    {
        for row in (0..after.table(table).len()).map(|index| AnyRow { table, index }) {
            if after.is_appended(row) {
                saver.append(row, router.part_for(row));
            } else if row.index < before.table(table).len() {
                saver.update(row);
            }
        }
    }
    saver.save_rosters();
    saver.note_totals();
    let Saver {
        pages,
        mut problems,
        ..
    } = saver;
    let edits = pages.into_iter().filter_map(EditedSheet::finish).collect();
    if problems.iter().any(Problem::is_error) {
        problems.retain(Problem::is_error);
        return Err(problems);
    }
    Ok(Saved {
        edits,
        notes: problems,
    })
}

/// Gathers the edits between the game `before` a turn and the game `after` it.
struct Saver<'a> {
    sheets: &'a [Sheet],
    before: &'a Game,
    after: &'a Game,
    /// The parts as they were read, with the columns and the parts that have been added since.
    parts: Vec<TablePart>,
    pages: Vec<EditedSheet<'a>>,
    /// Where a row that a part lacked stands among its new rows.
    added: HashMap<(usize, AnyRow), usize>,
    spellings: Spellings,
    /// The totals over each part that gains rows.
    totals: BTreeMap<usize, Totals>,
    problems: Problems,
}

impl<'a> Saver<'a> {
    fn save_settings(&mut self) {
        let before = self.before;
        let after = self.after;
        let row = Settings.any();
        let Some((index, part)) = before.origins.parts_of(row.table).next() else {
            return;
        };
        let values = after.table(row.table).row(row.index).iter().enumerate();
        for (slot, value) in values.filter(|&(slot, _)| has_changed(before, after, row, slot)) {
            match before.origins.setting_rows.get(slot).copied().flatten() {
                Some(number) => self.write_cell(index, number, part.right, row, slot, value),
                None => {
                    let name = Content::Text(after.table(row.table).slots()[slot].name.clone());
                    let cells = vec![
                        (part.left, name),
                        (part.right, self.content(row, slot, value, None)),
                    ];
                    self.page(index).add_row(index, part, cells);
                }
            }
        }
    }

    /// Writes the cells of a row that have changed.
    fn update(&mut self, row: AnyRow) {
        let after = self.after;
        let next = &after.origins.next;
        let spots = after.origins.spots(row);
        if spots.first().is_some_and(|spot| spot.cell.is_some()) {
            // A wide roster is written as a whole, afterwards.
            return;
        }
        if let Some(spot) = row
            .to::<UnitId>()
            .and_then(|unit| after.marks(unit).rostered)
        {
            let status = Value::text(format!("moved to {}", self.parts[spot.part].sheet));
            self.write(row, unit::COUNT.slot, &Value::Number(0.into()));
            return self.write(row, unit::STATUS.slot, &status);
        }
        let values = after.table(row.table).row(row.index);
        if let Some(heir) = after.origins.heirs.get(&row) {
            self.keep_nation(row, heir);
        }
        if next.is_empty() && values == self.before.table(row.table).row(row.index) {
            return;
        }
        for (slot, value) in values.iter().enumerate() {
            match next.get(&(row, slot)) {
                Some(cells) => cells
                    .iter()
                    .for_each(|next| self.write_next(row, slot, next)),
                None if has_changed(self.before, after, row, slot) => self.write(row, slot, value),
                None => {}
            }
        }
    }

    /// Writes out a row's blank nation, if the rows that it came from would now give it another.
    fn keep_nation(&mut self, row: AnyRow, heir: &Heir) {
        let before = self.before;
        let after = self.after;
        let mut givers = heir.rests_on.iter();
        if givers.any(|&(giver, slot)| has_changed(before, after, giver, slot))
            && !has_changed(before, after, row, heir.nation_slot)
        {
            self.write(row, heir.nation_slot, after.value(row, heir.nation_slot));
        }
    }

    /// Writes the value with which a cell that has a `Next from` ends the turn.
    fn write_next(&mut self, row: AnyRow, slot: usize, next: &NextValue) {
        let after = self.after;
        let spot = next.spot;
        let next = if after.is_overwritten(row, slot) {
            &next.value
        } else {
            &after.table(row.table).row(row.index)[slot]
        };
        let Some(column) = self.parts[spot.part].column(slot) else {
            return;
        };
        let at = self.parts[spot.part].address(spot.row, column);
        let old = self
            .page(spot.part)
            .sheet
            .and_then(|sheet| sheet.cell(at.row, at.column));
        let is_sum = after.origins.sums.contains_key(&(spot.part, slot));
        if !is_sum
            && old.map_or(&Content::Blank, |old| &old.content)
                == &self.content(row, slot, next, old)
        {
            return;
        }
        if let Some(old) = old.filter(|_| next.is_blank()) {
            let field = self.describe(row, slot);
            let was = after.show(&typed(old));
            let note = Problem::warning(format!(
                "{field} was {was}, and is now blank like its Next from cell"
            ));
            self.problems.push(
                note.at(at)
                    .help("to keep the figure, type it again and fill in that cell"),
            );
        }
        self.write_cell(spot.part, spot.row, column, row, slot, next);
    }

    /// Writes a value for a row that the workbook has, in whichever of its sheets has the column.
    fn write(&mut self, row: AnyRow, slot: usize, value: &Value) {
        let spots = self.after.origins.spots(row);
        let with_column = spots
            .iter()
            .filter_map(|spot| Some((spot, self.parts[spot.part].column(slot)?)));
        // Another sheet may repeat the column by formula.
        let typed = with_column.min_by_key(|&(spot, column)| self.holds_formula(spot, column));
        if let Some((spot, column)) = typed {
            return self.write_cell(spot.part, spot.row, column, row, slot, value);
        }
        if !self.deserves_column(row, slot, value) {
            return;
        }
        let topic_with_column = self.parts.iter().position(|part| {
            part.table == row.table && part.shape == PartShape::Topic && part.column(slot).is_some()
        });
        match (topic_with_column, spots.first()) {
            (
                None,
                Some(&SheetSpot {
                    part, row: number, ..
                }),
            ) => {
                let column = self.column(part, slot);
                self.write_cell(part, number, column, row, slot, value);
            }
            (topic, _) => {
                let first = self.parts.iter().position(|part| part.table == row.table);
                let part = topic.or(first).unwrap_or_else(|| self.new_part(row.table));
                self.write_in_new_row(part, row, slot, value);
            }
        }
    }

    fn holds_formula(&self, spot: &SheetSpot, column: u32) -> bool {
        let at = self.parts[spot.part].address(spot.row, column);
        let sheet = self.sheets.iter().find(|sheet| sheet.name == at.sheet);
        sheet
            .and_then(|sheet| sheet.cell(at.row, at.column))
            .is_some_and(is_formula)
    }

    /// Writes a value in a row that is added for it. A nation may lack a row on a topic tab, and a built-in type
    /// has none at all.
    fn write_in_new_row(&mut self, part: usize, row: AnyRow, slot: usize, value: &Value) {
        let name = (
            self.column(part, 0),
            Content::Text(self.after.name_of(row).into()),
        );
        let cell = (
            self.column(part, slot),
            self.content(row, slot, value, None),
        );
        let shape = self.parts[part].clone();
        let known = self.added.get(&(part, row)).copied();
        let index = known.unwrap_or_else(|| self.page(part).add_row(part, &shape, vec![name]));
        self.added.insert((part, row), index);
        self.page(part).add_to_row(part, index, cell);
    }

    /// Writes a field in row `number` of a part, or notes what it would have been if it is read only.
    fn write_cell(
        &mut self,
        part: usize,
        number: u32,
        column: u32,
        row: AnyRow,
        slot: usize,
        value: &Value,
    ) {
        let at = self.parts[part].address(number, column);
        if self.parts[part].read_only.contains(&slot) {
            return self.note_read_only(at, row, slot, value);
        }
        let cells = match self.before.origins.sums.get(&(part, slot)) {
            Some(sum) => self.changed_terms(sum, number, row, slot, value),
            None => vec![(column, value.clone())],
        };
        for (column, value) in cells {
            self.set_cell(part, number, column, row, slot, &value);
        }
    }

    /// Sets one cell of a sheet, unless it is a formula.
    fn set_cell(
        &mut self,
        part: usize,
        number: u32,
        column: u32,
        row: AnyRow,
        slot: usize,
        value: &Value,
    ) {
        let at = self.parts[part].address(number, column);
        let old = self
            .page(part)
            .sheet
            .and_then(|sheet| sheet.cell(at.row, at.column));
        if old.is_some_and(is_formula) {
            let message = format!(
                "the turn must change {}, but this cell is a formula",
                self.describe(row, slot)
            );
            let is_result = row.table == TableId::Orders && slot == super::order::RESULT.slot;
            let problem = if is_result {
                Problem::warning(message)
            } else {
                Problem::error(message)
            };
            return self.problems.push(
                problem
                    .at(at)
                    .help("type the value in its place, or mark the field Read only in Layout"),
            );
        }
        let content = self.content(row, slot, value, old);
        self.page(part).set(number, column, content);
    }

    fn note_read_only(&mut self, at: Address, row: AnyRow, slot: usize, value: &Value) {
        let shown = if value.is_blank() {
            "blank".into()
        } else {
            self.after.show(value)
        };
        let note = format!(
            "{} is read only, and would have been {shown}",
            self.describe(row, slot)
        );
        self.problems.push(Problem::warning(note).at(at));
    }

    /// Whether a value is worth a new column, where the sheet has none for its field.
    fn deserves_column(&self, row: AnyRow, slot: usize, value: &Value) -> bool {
        let known = &self.after.table(row.table).slots()[slot];
        let is_optional = known
            .declared
            .is_some_and(|field| field.written == Written::IfPresent);
        !matches!(value, Value::Blank | Value::Unusable(_)) && !is_optional
    }

    /// The column of a slot, which is added if the part has none.
    fn column(&mut self, part: usize, slot: usize) -> u32 {
        if let Some(column) = self.parts[part].column(slot) {
            return column;
        }
        let title = self.after.table(self.parts[part].table).slots()[slot]
            .name
            .clone();
        let page = self.page_index(part);
        let column = self.pages[page].add_column(&self.parts[part], title);
        let columns = &mut self.parts[part].columns;
        columns.resize(columns.len().max(slot + 1), None);
        columns[slot] = Some(column);
        column
    }

    fn page(&mut self, part: usize) -> &mut EditedSheet<'a> {
        let index = self.page_index(part);
        &mut self.pages[index]
    }

    fn page_index(&mut self, part: usize) -> usize {
        let name = &self.parts[part].sheet;
        self.pages
            .iter()
            .rposition(|page| page.name() == name)
            .unwrap_or_else(|| {
                self.pages.push(EditedSheet::new(
                    name.clone(),
                    self.sheets.iter().find(|sheet| sheet.name == *name),
                ));
                self.pages.len() - 1
            })
    }

    /// A cell in words, such as `the Treasury of France`.
    fn describe(&self, row: AnyRow, slot: usize) -> String {
        let field = &self.after.table(row.table).slots()[slot].name;
        match (row.table, self.after.name_of(row)) {
            (TableId::Settings | TableId::Orders | TableId::Adjustments, _) | (_, "") => {
                field.to_string()
            }
            (_, name) => format!("the {field} of {name}"),
        }
    }
}

fn has_changed(before: &Game, after: &Game, row: AnyRow, slot: usize) -> bool {
    let was = before
        .table(row.table)
        .row(row.index)
        .get(slot)
        .unwrap_or(&Value::Blank);
    *was != after.table(row.table).row(row.index)[slot]
}
