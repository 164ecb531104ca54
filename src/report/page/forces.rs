//! A player's units and money on a page, or for the GM every nation's.

use super::lists::{MOST_ITEMS, point_to_the_rest};
use crate::document::Align::{Left, Right};
use crate::document::{Document, Prose, TextTable};
use crate::report::post::{forces, tables};
use crate::report::view::{OtherSum, Treasury, UnitRow, View};
use crate::schema::number::{counted, show};

/// The rows of units on a page.
const MOST_ROWS: usize = 500;

pub fn document(view: &View) -> Document {
    let mut part = Document::default();
    part.section_if_any("Units", units(view));
    part.section_if_any("Marches", marches(view));
    part.section_if_any("Money", money(view));
    part
}

/// The armies, which for the GM are folded away by nation.
fn units(view: &View) -> Document {
    let mut roster = view.roster();
    let mut rows = roster.by_ref().take(MOST_ROWS).peekable();
    let mut units = Document::default();
    while let Some(nation) = rows.peek().map(|row| row.nation) {
        let own = std::iter::from_fn(|| rows.next_if(|row| row.nation == nation));
        match view.nation() {
            Some(_) => units = armies(view, own),
            None => units.folded(Prose::with_lead(nation, ""), armies(view, own)),
        }
    }
    point_to_the_rest(&mut units, view, roster.count(), "Roster");
    units
}

/// A line for each army in each place, which unfolds to its rows.
fn armies<'a>(view: &View, rows: impl Iterator<Item = UnitRow<'a>>) -> Document {
    let mut armies = Document::default();
    for (station, rows) in forces::by_station(rows) {
        let mut size = counted(rows.iter().map(|row| row.count).sum(), "unit");
        let men = rows.iter().map(men_of).fold(0, i64::saturating_add);
        let mut columns = vec![("Unit", Left)];
        if men > 0 {
            size += &format!(", {}", counted(men, "man"));
            columns.push(("Men", Right));
        }
        columns.push(("Upkeep", Right));

        let mut table = TextTable::with_header(&columns);
        for row in &rows {
            let men = (men > 0).then(|| show(men_of(row)));
            table.row(
                [Some(describe(view, row)), men, Some(show(row.maintenance))]
                    .into_iter()
                    .flatten(),
            );
        }
        armies.folded(
            Prose::with_lead(station.lead().trim_end_matches(':'), size),
            Document::of_table(table),
        );
    }
    armies
}

fn men_of(row: &UnitRow) -> i64 {
    row.men.saturating_mul(row.count)
}

/// `S1 Guards: 2 × Infantry Brigade (hidden; came from Riga)`.
fn describe(view: &View, row: &UnitRow) -> String {
    let called = format!("{} {}", row.id, row.name);
    let mut text = match called.trim() {
        "" => String::new(),
        called => format!("{called}: "),
    };
    text += &match (row.count, row.unit_type) {
        (count, "") => counted(count, "unit"),
        (1, unit_type) => unit_type.into(),
        (count, unit_type) => format!("{} × {unit_type}", show(count)),
    };
    let training = row.ready_in.map(|turn| format!("ready in turn {turn}"));
    let change = view.change(row);
    let mut notes = vec![row.covert, &change];
    notes.extend(training.as_deref());
    notes.retain(|note| !note.is_empty());
    if !notes.is_empty() {
        text += &format!(" ({})", notes.join("; "));
    }
    text
}

/// Each march, unfolding to what it did on each day.
fn marches(view: &View) -> Document {
    let mut marches = Document::default();
    let mut diaries = view.diaries();
    for (_, diary) in diaries.by_ref().take(MOST_ITEMS) {
        marches.folded(&diary.title, Document::of_list(&diary.lines));
    }
    point_to_the_rest(&mut marches, view, diaries.count(), "Orders");
    marches
}

fn money(view: &View) -> Document {
    let mut money = Document::default();
    let mut treasuries = view.treasuries().filter(Treasury::is_used);
    for treasury in treasuries.by_ref().take(MOST_ITEMS) {
        if view.nation().is_some() {
            money.table(tables::accounts(&treasury, &view.other_sums()));
            add_maintenance(&mut money, view);
        } else {
            add_folded_accounts(&mut money, &treasury);
        }
    }
    point_to_the_rest(&mut money, view, treasuries.count(), "Treasury");
    money
}

fn add_maintenance(money: &mut Document, view: &View) {
    let columns = [
        ("Type", Left),
        ("Units", Right),
        ("Each", Right),
        ("In all", Right),
    ];
    let mut table = TextTable::with_header(&columns);
    for row in view.maintenance().filter(|row| !row.cost.is_zero()) {
        table.row([
            row.unit_type.into(),
            show(row.count),
            show(row.each),
            show(row.cost),
        ]);
    }
    if !table.rows.is_empty() {
        money.folded("Maintenance, type by type", Document::of_table(table));
    }
}

/// For the GM, whose Ledger sheet has the reasons.
fn add_folded_accounts(money: &mut Document, treasury: &Treasury) {
    let other = OtherSum {
        why: "see the Ledger sheet",
        amount: treasury.other,
    };
    let others = Vec::from_iter((!other.amount.is_zero()).then_some(other));
    let in_hand = treasury
        .closing
        .map_or("keeps no treasury".into(), |money| show(money) + " in hand");
    let summary = Prose::with_lead(treasury.nation.as_str(), in_hand);
    money.folded(
        summary,
        Document::of_table(tables::accounts(treasury, &others)),
    );
}
