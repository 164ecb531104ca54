//! Keeps the GM's own sheets and columns as theirs, where format 2 has one of the same name.

use super::guess::Guess;
use super::plan::{AdoptionPlan, SetupRow};
use super::{Evidence, game_on};
use crate::game::load::cell;
use crate::schema::column_letters;
use crate::schema::format::ADDED_SHEETS;

/// Adds the rows that keep the rules away from them. Answering yes to a guess takes its row away.
pub(super) fn keep(evidence: &Evidence, plan: &mut AdoptionPlan) {
    // A workbook that is a game already means by those names what its format does.
    if evidence.new_settings.is_none() {
        return;
    }
    keep_sheets(evidence, plan);
    keep_columns(evidence, plan);
}

fn keep_sheets(evidence: &Evidence, plan: &mut AdoptionPlan) {
    for sheet in ADDED_SHEETS
        .iter()
        .flat_map(|name| evidence.book.called(name))
    {
        let ignored = SetupRow::ignore(&sheet.name);
        if sheet.rows.is_empty() || plan.has(&ignored) {
            continue;
        }
        let question = format!("Is the sheet {} the game's table of that name?", sheet.name);
        let guess = Guess::yes_or_no(question, false)
            .why("You made it before there was a game.")
            .stated(&sheet.name, "Your own sheets, which no turn reads: {}.");
        plan.offer(guess, vec![vec![ignored], vec![]]);
    }
}

fn keep_columns(evidence: &Evidence, plan: &mut AdoptionPlan) {
    let sheets = evidence.book.sheets;
    let game = game_on(&plan.applied(sheets), evidence.declared);
    for added in game.added_names() {
        let at = &added.at;
        // The plan's own sheets and columns are not among these.
        let sheet = sheets.iter().find(|sheet| sheet.name == at.sheet);
        let header = sheet.and_then(|sheet| sheet.cell(at.row, at.column));
        let Some(title) = header.and_then(cell::text) else {
            continue;
        };
        let column = format!("\"{title}\" on {}", at.sheet);
        let question = format!("Should the rules read {column} as {}?", added.column.name);
        let guess = Guess::yes_or_no(question, false)
            .why(format!("To the rules it would mean: {}", added.column.help))
            .stated(&column, "Your own columns, which no rule reads: {}.");
        // A header follows its column when others are put in before it.
        let cells = sheet.and_then(|sheet| sheet.rows.iter().find(|row| row.number == at.row));
        let namesakes = cells
            .iter()
            .flat_map(|row| &row.cells)
            .filter(|it| cell::text(it) == Some(title));
        let pointer = match namesakes.count() {
            1 => title.to_owned(),
            _ => column_letters(at.column),
        };
        let row = SetupRow::listing(added.table, &at.sheet, at.row)
            .with("Field", &format!("My {}", title.to_lowercase()))
            .with("Column", &pointer);
        plan.unlist(added.table, &at.sheet, Some(added.column.name));
        plan.offer(guess, vec![vec![row], vec![]]);
    }
}
