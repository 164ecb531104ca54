//! Cells that the GM names in words, and the formulas between them.

use super::formula::Reference;
use super::outline::Spot;
use super::{Book, Content, LiveFormulas, change};
use crate::schema::{Address, Problem, Problems, Text, name};

impl Book {
    /// The cell that `Combat!B2`, `='My tab'!$B$2` or a defined name means.
    pub fn cell_called(&self, typed: &str) -> Result<Address, Problem> {
        let typed = typed.trim_start_matches('=').trim();
        let mut names = self.outline.names.iter();
        let defined = names.find(|defined| defined.name.eq_ignore_ascii_case(typed));
        let written = defined.map_or(typed, |defined| &defined.formula);
        let not_one_cell = || {
            Problem::error(format!("\"{typed}\" does not name one cell"))
                .help("write its tab and its address, as in Combat!B2")
        };
        let (tab, cell) = written.rsplit_once('!').ok_or_else(not_one_cell)?;
        let area = Reference::parse(cell.trim()).map(|cell| cell.area());
        let area = area
            .filter(|area| area.size() == 1)
            .ok_or_else(not_one_cell)?;

        // A spreadsheet program hides a quote that is typed first in a cell, so the two need not match.
        let unquoted = tab.trim().trim_matches('\'').replace("''", "'");
        let Some(sheet) = self.sheet(&unquoted) else {
            let tabs = self.sheets.iter().map(|sheet| sheet.name.as_str());
            let help = name::did_you_mean(&unquoted, tabs)
                .unwrap_or("write the tab's name as it is".into());
            return Err(Problem::error(format!("no tab is called \"{unquoted}\"")).help(help));
        };
        // Only the first of some merged cells holds a value.
        let merged = sheet
            .merged
            .iter()
            .find(|merged| merged.contains(area.top, area.left));
        let first = merged.unwrap_or(&area);
        Ok(sheet.address(first.top, first.left))
    }

    /// What a cell shows, unless it is empty.
    pub fn content(&self, cell: &Address) -> Option<&Content> {
        Some(
            &self
                .sheet(&cell.sheet)?
                .cell(cell.row, cell.column)?
                .content,
        )
    }

    /// Whether a cell shows its number as a percentage, or would if its formula gave one.
    pub fn shows_percent(&self, cell: &Address) -> bool {
        let formulas = &self.outline.percent_formulas;
        matches!(self.content(cell), Some(Content::Percent(_)))
            || self.spot(cell).is_some_and(|it| formulas.contains(&it))
    }

    /// Readies the formulas that lead from some cells to others, of which there must be one. The random numbers of
    /// the sheets in `fixed` keep their stored values.
    pub fn live_formulas(
        &self,
        inputs: &[Address],
        outputs: &[Address],
        fixed: &[Text],
    ) -> Result<LiveFormulas, Problems> {
        let [inputs, outputs]: [Vec<Spot>; 2] = [inputs, outputs]
            .map(|cells| cells.iter().filter_map(|cell| self.spot(cell)).collect());
        LiveFormulas::new(&self.sheets, &self.outline, [&inputs, &outputs], fixed)
    }

    fn spot(&self, cell: &Address) -> Option<Spot> {
        Some(Spot {
            sheet: change::find_sheet(self.sheets.iter(), &cell.sheet)?,
            row: cell.row,
            column: cell.column,
        })
    }
}
