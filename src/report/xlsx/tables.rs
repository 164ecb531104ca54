//! The tables of a report, a function for each.

use super::XlsxResult;
use crate::game::Value;
use crate::new_book::ColumnLook::{self, Label, Money, Number, Prose, Text, Verdict};
use crate::new_book::{NewBook, NewCell, SharedTable, cells};
use crate::report::view::{Secrets, Treasury, UnitRow, View};

pub fn orders(book: &mut NewBook, view: &View) -> XlsxResult {
    let columns = [
        ("Row", Label),
        ("Nation", Text),
        ("Order", Text),
        ("Status", Verdict),
        ("Reason", Prose),
        ("Units", Text),
        ("From", Text),
        ("Place", Text),
        ("Target", Text),
        ("Count", Number),
        ("Options", Text),
    ];
    let rows = view.orders().map(|order| {
        cells![
            order.row,
            order.nation,
            order.order,
            order.status.name(),
            order.reason,
            order.units,
            order.from,
            order.place,
            order.target,
            NewCell::typed(order.count),
            order.options
        ]
    });
    book.table("Orders", &columns, rows)
}

pub fn battles(book: &mut NewBook, view: &View) -> XlsxResult {
    let columns = [
        ("Battle", Label),
        ("Place", Text),
        ("Side", Text),
        ("Nation", Text),
        ("Losses", Number),
        ("Result", Verdict),
        ("Story", Prose),
    ];
    let rows = view.battles().flat_map(|battle| {
        // Only a battle's first row has its story.
        let mut story = Some(battle.story.join(" "));
        battle.parties.into_iter().map(move |party| {
            let place = battle.place.clone();
            cells![
                battle.number,
                place,
                party.side,
                party.nation,
                party.losses,
                party.result,
                story.take()
            ]
        })
    });
    book.table("Battles", &columns, rows)
}

pub fn workings(book: &mut NewBook, view: &View) -> XlsxResult {
    let mut columns = vec![
        ("Battle", Label),
        ("Place", Text),
        ("Nation", Text),
        ("Subject", Text),
        ("Unit", Text),
        ("Phase", Text),
        ("Figure", Text),
        ("Value", Number),
        ("Working", Prose),
    ];
    let has_sources = view.secrets().is_some();
    columns.extend(has_sources.then_some(("Sources", Prose)));
    let rows = view.figures().map(|row| {
        let name = row.figure.name;
        let value = row.figure.value();
        let working = row.figure.working();
        let sources = has_sources.then(|| row.sources());
        cells![
            row.battle,
            row.place,
            row.nation,
            row.subject,
            row.unit,
            row.phase,
            name,
            value,
            working,
            sources
        ]
    });
    book.table("Workings", &columns, rows)
}

pub fn roster(book: &mut NewBook, view: &View) -> XlsxResult {
    let mut columns: Vec<(&str, ColumnLook)> = vec![
        ("Nation", Text),
        ("ID", Text),
        ("Name", Text),
        ("Type", Text),
        ("Count", Number),
        ("Men", Number),
        ("Place", Text),
        ("Army", Text),
        ("Maintenance", Money),
        ("Change", Prose),
        ("Covert", Text),
    ];
    columns.extend(
        view.rules()
            .columns
            .units
            .iter()
            .map(|column| (column.name, Label)),
    );
    let rows = view.roster().map(|row| roster_row(view, row));
    book.table("Roster", &columns, rows)
}

fn roster_row<'a>(view: &View, row: UnitRow<'a>) -> Vec<NewCell<'a>> {
    let change = view.change(&row);
    let mut cells = Vec::from(cells![
        row.nation,
        row.id,
        row.name,
        row.unit_type,
        row.count,
        row.men,
        row.place,
        row.army,
        row.maintenance,
        change,
        row.covert
    ]);
    for value in row.own_columns {
        cells.push(match value {
            Value::Number(number) => NewCell::Number(*number),
            value => view.show(value).into(),
        });
    }
    cells
}

pub fn maintenance(book: &mut NewBook, view: &View) -> XlsxResult {
    let columns = [
        ("Nation", Text),
        ("Type", Text),
        ("Count", Number),
        ("Each", Money),
        ("Cost", Money),
    ];
    let rows = view
        .maintenance()
        .map(|row| cells![row.nation, row.unit_type, row.count, row.each, row.cost]);
    book.table("Maintenance", &columns, rows)
}

pub fn treasury(book: &mut NewBook, view: &View) -> XlsxResult {
    let sums = Treasury::SUMS.map(|sum| (sum, Money));
    let rows = view.treasuries().map(|treasury| treasury_row(&treasury));
    book.table("Treasury", &[&[("Nation", Text)], &sums[..]].concat(), rows)
}

pub fn treasury_row(treasury: &Treasury) -> Vec<NewCell<'static>> {
    std::iter::once(treasury.nation.clone().into())
        .chain(treasury.sums().map(NewCell::from))
        .collect()
}

/// `public` is the same table for all the readers who see no more than the public does.
pub fn map(book: &mut NewBook, view: &View, public: &SharedTable) -> XlsxResult {
    let columns = [
        ("Place", Text),
        ("Nation", Text),
        ("Count", Number),
        ("Held by", Text),
    ];
    let rows = || {
        view.forces()
            .map(|row| cells![row.place, row.nation, row.count, row.owner])
    };
    if view.sees_only_public_forces() {
        book.shared_table(public, "Map", &columns, rows)
    } else {
        book.table("Map", &columns, rows())
    }
}

pub fn dice(book: &mut NewBook, view: &View) -> XlsxResult {
    let columns = [
        ("Roll", Prose),
        ("Die", Text),
        ("Result", Number),
        ("Set by GM", Text),
        ("Battle", Label),
        ("Stream", Text),
        ("Position", Label),
    ];
    let rows = view.rolls().map(|roll| {
        let (stream, position) = roll.drawn_at.unzip();
        cells![
            roll.label,
            roll.die.to_string(),
            roll.result,
            roll.set_by,
            roll.battle,
            stream,
            position
        ]
    });
    book.table("Dice", &columns, rows)
}

pub fn news(book: &mut NewBook, view: &View) -> XlsxResult {
    book.table(
        "News",
        &[("To", Text), ("Text", Prose)],
        view.news().map(|news| cells![news.to, news.text]),
    )
}

pub fn edits(book: &mut NewBook, secrets: Secrets) -> XlsxResult {
    let columns = [
        ("Sheet", Text),
        ("Row", Label),
        ("Column", Text),
        ("Was", Label),
        ("Now", Label),
    ];
    let rows = secrets.edits().iter().map(|edit| {
        cells![
            &*edit.sheet,
            edit.row,
            &*edit.column,
            NewCell::typed(&*edit.was),
            NewCell::typed(&*edit.now)
        ]
    });
    book.table("Edits", &columns, rows)
}

pub fn changes(book: &mut NewBook, secrets: Secrets) -> XlsxResult {
    let columns = [
        ("Sheet", Text),
        ("Who", Text),
        ("Column", Text),
        ("Was", Label),
        ("Now", Label),
        ("Why", Prose),
        ("Source", Text),
    ];
    let rows = secrets.changes().map(|(who, change)| {
        let was = NewCell::typed(&*change.was);
        let now = NewCell::typed(&*change.now);
        cells![
            change.row.table.name(),
            who,
            &*change.column,
            was,
            now,
            &*change.why,
            change.source.to_string()
        ]
    });
    book.table("Changes", &columns, rows)
}

pub fn ledger(book: &mut NewBook, secrets: Secrets) -> XlsxResult {
    let columns = [
        ("Nation", Text),
        ("Column", Text),
        ("Amount", Money),
        ("For", Prose),
    ];
    book.table(
        "Ledger",
        &columns,
        secrets
            .ledger()
            .map(|row| cells![row.nation, row.column, row.amount, row.why]),
    )
}

pub fn attention(book: &mut NewBook, secrets: Secrets) -> XlsxResult {
    let rows = secrets
        .attention()
        .map(|item| cells![item.at.as_deref(), &*item.message, item.help.as_deref()]);
    book.table(
        "Attention",
        &[("Where", Text), ("What", Prose), ("Help", Prose)],
        rows,
    )
}

pub fn missed_turns(book: &mut NewBook, secrets: Secrets) -> XlsxResult {
    let columns = [
        ("Nation", Text),
        ("Missed turns", Number),
        ("In a row", Number),
    ];
    let players = secrets.missed_turns().into_iter();
    let rows = players.map(|player| cells![player.nation, player.missed, player.in_a_row]);
    book.table("Missed turns", &columns, rows)
}

/// The facts that a program needs to check a report, each under a fixed name.
pub fn about(book: &mut NewBook, view: &View) -> XlsxResult {
    let rules = view.rules();
    let keys = view.keys();
    let rows = [
        cells!["Game", view.game_name()],
        cells!["Turn", view.turn()],
        cells!["Report", view.addressee()],
        cells!["Run again", if view.is_rerun() { "yes" } else { "no" }],
        cells!["Rules", rules.name],
        cells!["Credit", rules.credit],
        cells!["House procedure", rules.house_procedure.unwrap_or("none")],
        cells!["Dice key", &*keys.key],
        cells!["Hash of next dice key", &*keys.next_hash],
    ];
    book.table("About", &[("Item", Text), ("Value", Prose)], rows)
}
