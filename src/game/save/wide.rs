//! Writes units back to the cells of wide rosters.

use std::collections::BTreeMap;

use super::Saver;
use crate::game::origin::SheetSpot;
use crate::game::{Game, RowId, TableId, UnitId};
use crate::schema::Problem;
use crate::schema::number::show;
use crate::workbook::Content;

/// What a cell counts before and after the turn, and one of the units that it counts after.
#[derive(Default)]
struct CellCount {
    was: i64,
    now: i64,
    unit: Option<UnitId>,
}

impl Saver<'_> {
    pub(super) fn save_rosters(&mut self) {
        let before = self.before;
        let after = self.after;
        let mut cells: BTreeMap<SheetSpot, CellCount> = BTreeMap::new();
        for unit in before.all::<UnitId>() {
            if let Some(spot) = before.origins.roster_cell(unit) {
                cells.entry(spot).or_default().was += amount(before, unit, spot);
            }
        }
        for (unit, spot) in after
            .all::<UnitId>()
            .filter_map(|unit| Some((unit, after.marks(unit).rostered?)))
        {
            let tally = cells.entry(spot).or_default();
            tally.now = tally.now.saturating_add(amount(after, unit, spot));
            tally.unit = Some(unit);
        }
        let cells: Vec<(SheetSpot, CellCount)> = cells.into_iter().collect();
        for row in cells.chunk_by(|(a, _), (b, _)| (a.part, a.row) == (b.part, b.row)) {
            let (first, _) = row[0];
            if first.row > self.parts[first.part].last_row {
                self.add_roster_row(first.part, row);
            } else {
                row.iter()
                    .filter(|(_, tally)| tally.was != tally.now)
                    .for_each(|(spot, tally)| self.set_tally(*spot, tally.now));
            }
        }
    }

    fn set_tally(&mut self, spot: SheetSpot, now: i64) {
        let part = &self.parts[spot.part];
        let Some(column) = spot.cell else {
            return;
        };
        if part
            .roster()
            .is_some_and(|roster| roster.read_only.contains(&column))
        {
            let note = Problem::warning(format!(
                "this count is read only, and would have been {}",
                show(now)
            ));
            return self.problems.push(note.at(part.address(spot.row, column)));
        }
        self.page(spot.part)
            .set(spot.row, column, Content::Number(now as f64));
    }

    fn add_roster_row(&mut self, index: usize, tallies: &[(SheetSpot, CellCount)]) {
        let part = &self.before.origins.parts[index];
        let Some(unit) = tallies.iter().find_map(|(_, tally)| tally.unit) else {
            return;
        };
        let values = self
            .after
            .table(TableId::Units)
            .row(unit.index())
            .iter()
            .enumerate();
        let shared = values.filter_map(|(slot, value)| {
            Some((
                part.column(slot)?,
                self.content(unit.any(), slot, value, None),
            ))
        });
        let counts = tallies
            .iter()
            .filter_map(|(spot, tally)| Some((spot.cell?, Content::Number(tally.now as f64))));
        let cells = shared.chain(counts).collect();
        let place = self.page(index).add_row(index, part, cells);
        self.totals(index).note_new_row(None, place);
    }
}

/// What a row of units adds to a cell: its men or its units, as that roster counts.
fn amount(game: &Game, unit: UnitId, spot: SheetSpot) -> i64 {
    let counts_men = game.origins.parts[spot.part]
        .roster()
        .is_some_and(|roster| roster.counts_men);
    if counts_men && game.type_of(unit).is_some_and(|kind| game.has_men(kind)) {
        game.men_in_all(&[unit])
    } else {
        game.count(unit)
    }
}
