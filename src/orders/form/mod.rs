//! Each player's order form for the coming turn.

mod lists;

use lists::FormLists;
use rayon::prelude::*;
use rust_xlsxwriter::{
    DataValidation, Format, FormatAlign, FormatBorder, Formula, Worksheet, XlsxError,
};

use super::response::{COVER, COVER_ITEMS};
use super::{FIELDS, rows_for};
use crate::game::{Game, NationId, OrderId, RowId, Settings, nation, order, setting};
use crate::new_book::{ColumnLook, NewBook, NewCell, cells, style};
use crate::report::folder_names;
use crate::report::view::OrderCells;
use crate::schema::{
    Column, Judged, Need, Problem, TRUST_PLAYERS, Text, Verb, column_letters, name,
};
use crate::turn::{SpecialOrder, When, conditions, option_columns, verbs};

/// The rows that are ready to be filled in.
const EMPTY_ROWS: u32 = 30;
/// The rows under those that have the dropdowns too.
const SPARE_ROWS: u32 = 500;
const WIDTHS: [u16; 9] = [8, 18, 16, 26, 18, 18, 24, 10, 28];
const LISTS: &str = "Lists";
const STEPS: [(&str, &str); 4] = [
    (
        "How to order",
        "On the Orders sheet, write one order in each row. The Help sheet says what each needs. Then save this file and send it to the GM.",
    ),
    (
        "Standing orders",
        "Set Turn to \"every\", and the order is given each turn. This form replaces the ones that you had, so they are filled in: clear a row to end it.",
    ),
    (
        "Second thoughts",
        "Send the whole form again. Only the newest counts. A form with no orders is a pass.",
    ),
    (
        "Keep it private",
        "This file names your units, and holds your order key if you have one.",
    ),
];

/// One player's form. It holds only what that player may know.
struct Form<'a> {
    game: &'a Game,
    nation: NationId,
    special_orders: &'a [SpecialOrder],
    standing: &'a [OrderCells],
    places: &'a [Text],
    is_overdue: bool,
}

/// Every player's form under its path in a turn's folder. `special_orders` has each nation's. `is_overdue` if the
/// game's `Due` has passed, and so is no deadline to give.
pub fn forms(
    game: &Game,
    special_orders: &[Vec<SpecialOrder>],
    is_overdue: bool,
) -> Result<Vec<(String, Vec<u8>)>, Problem> {
    let folders = folder_names(game);
    let options = option_columns(game);
    let places = lists::places(game);
    let mut standing = vec![vec![]; folders.len()];
    for (row, nation) in rows_for(game, |when| when == When::Every) {
        standing[nation.index()].push(as_typed(game, row, &options));
    }
    let players: Vec<NationId> = game
        .all()
        .filter(|&nation| game.is_player(nation))
        .collect();
    let written = players.into_par_iter().map(|nation| {
        let special_orders = special_orders
            .get(nation.index())
            .map_or(&[][..], Vec::as_slice);
        let form = Form {
            game,
            nation,
            special_orders,
            standing: &standing[nation.index()],
            places: &places,
            is_overdue,
        };
        let bytes = form
            .write()
            .map_err(|error| Problem::error(format!("a form could not be written: {error}")))?;
        Ok((
            format!("players/{}/orders.xlsx", folders[nation.index()]),
            bytes,
        ))
    });
    written.collect()
}

/// An order's cells, with the options that have columns of their own among the others.
pub(super) fn as_typed(game: &Game, row: OrderId, option_columns: &[(usize, &str)]) -> OrderCells {
    let typed = |slot: usize| game.show(game.value(row.any(), slot));
    let mut cells = FIELDS.map(|field| typed(field.slot));
    let [.., listed] = &mut cells;
    let own = option_columns.iter().filter_map(|&(slot, option)| {
        let value = typed(slot);
        (!value.is_empty() && value != "no").then(|| format!("{option}: {value}"))
    });
    let options: Vec<String> = (!listed.is_empty())
        .then(|| listed.to_string())
        .into_iter()
        .chain(own)
        .collect();
    *listed = options.join("; ").into();
    cells
}

impl Form<'_> {
    fn write(&self) -> Result<Vec<u8>, XlsxError> {
        let name = self.game.name(self.nation);
        let turn = self.game.turn();
        let mut book = NewBook::new(&format!("Orders of {name} for turn {turn}"))?;
        let lists = FormLists::of(self.game, self.nation, self.special_orders, self.places);
        self.write_orders(book.sheet("Orders", true)?, &lists)?;
        self.write_cover(&mut book)?;
        self.write_help(&mut book)?;
        let columns = lists.by_column();
        let row =
            |index: usize| columns.map(|list| NewCell::from(list.get(index).map(Text::as_str)));
        let longest = columns
            .iter()
            .map(|list| list.len())
            .max()
            .unwrap_or_default();
        book.table(
            LISTS,
            &[("Choices", ColumnLook::Text); 9],
            (0..longest).map(row),
        )?;
        book.hide(LISTS)?;
        book.finish()
    }

    fn write_orders(&self, sheet: &mut Worksheet, lists: &FormLists) -> Result<(), XlsxError> {
        let last = self.standing.len() as u32 + EMPTY_ROWS;
        let ruled = Format::new()
            .set_border(FormatBorder::Thin)
            .set_border_color(style::RULE);
        let ruled = ruled.set_align(FormatAlign::Left);
        // As text, a list such as 1-2 does not become a date.
        let given = ruled.clone().set_background_color(style::PALE);
        let text = ruled.clone().set_num_format("@");
        sheet
            .set_row_height(0, 21)?
            .set_freeze_panes(1, 0)?
            .set_repeat_rows(0, 0)?;
        sheet.set_selection(last - EMPTY_ROWS + 1, 2, last - EMPTY_ROWS + 1, 2)?;
        for (slot, (width, list)) in WIDTHS.into_iter().zip(lists.by_column()).enumerate() {
            let column = slot as u16;
            let field = &order::COLUMNS[slot];
            sheet.set_column_width(column, width)?.write_with_format(
                0,
                column,
                field.name,
                &style::header(),
            )?;
            let is_count = slot == order::COUNT.slot;
            let format = if slot < order::ORDER.slot {
                &given
            } else if is_count {
                &ruled
            } else {
                &text
            };
            (1..=last)
                .try_for_each(|row| self.cell(row, slot).write(sheet, row, column, Some(format)))?;
            if !list.is_empty() {
                sheet.add_data_validation(
                    1,
                    column,
                    last + SPARE_ROWS,
                    column,
                    &dropdown(slot, list.len())?,
                )?;
            }
            if !self.game.has_map() && slot == order::FROM.slot {
                sheet.set_column_hidden(column)?;
            }
        }
        Ok(())
    }

    /// What a cell of the Orders sheet holds when the player gets it.
    fn cell(&self, row: u32, slot: usize) -> NewCell<'_> {
        match (
            self.standing.get(row as usize - 1),
            slot.checked_sub(order::ORDER.slot),
        ) {
            (_, None) if slot == order::NATION.slot => self.game.name(self.nation).into(),
            (Some(_), None) => "every".into(),
            (None, None) => self.game.turn().into(),
            (Some(cells), Some(field)) => NewCell::typed(cells[field].as_str()),
            (None, Some(_)) => NewCell::Blank,
        }
    }

    fn write_cover(&self, book: &mut NewBook) -> Result<(), XlsxError> {
        let game = self.game;
        let title = game.get(Settings, setting::NAME);
        let key = game.get(self.nation, nation::ORDER_KEY);
        let values = cells![title, game.name(self.nation), game.turn().to_string(), key];
        let due = game.get(Settings, setting::DUE).replace('T', " ");
        let due = due
            .strip_suffix(":00")
            .filter(|_| !self.is_overdue)
            .map(|due| ("Due", NewCell::from(format!("{due}, by the GM's clock"))));
        let items = COVER_ITEMS.into_iter().zip(values).chain(due);
        let rows = items.chain(STEPS.map(|(item, text)| (item, text.into())));
        let rows = rows.chain(self.gms_options());
        book.table(
            COVER,
            &[("Item", ColumnLook::Text), ("Value", ColumnLook::Prose)],
            rows.map(|(item, value)| cells![item, value]),
        )
    }

    fn write_help(&self, book: &mut NewBook) -> Result<(), XlsxError> {
        let columns = [
            ("Order", ColumnLook::Text),
            ("What it does", ColumnLook::Prose),
            ("Needs", ColumnLook::Text),
            ("May have", ColumnLook::Text),
            ("Options", ColumnLook::Prose),
        ];
        let special = self.special_orders.iter().map(|order| {
            let [needs, may_have] = [Need::Required, Need::Optional].map(|need| {
                order
                    .verb
                    .map_or(String::new(), |verb| self.columns_with(&verb, need))
            });
            cells![
                order.name.as_str(),
                order.help.as_str(),
                needs,
                may_have,
                ""
            ]
        });
        let conditions = conditions::options(self.game.declared).iter();
        let conditions = conditions.map(|it| cells!["", it.help, "", "", format!("{}:", it.name)]);
        book.table(
            "Help",
            &columns,
            verbs(self.game.declared)
                .map(|verb| self.help_row(verb))
                .chain(special)
                .chain(conditions),
        )
    }

    /// An order's row of the Help sheet.
    fn help_row(&self, verb: &Verb) -> [NewCell<'_>; 5] {
        let options: Vec<String> = (verb.options.iter())
            .map(|option| format!("{}: {}", option.name, self.help_on(option)))
            .collect();
        let needs = self.columns_with(verb, Need::Required);
        let may_have = self.columns_with(verb, Need::Optional);
        cells![verb.name, verb.help, needs, may_have, options.join("\n")]
    }

    fn help_on(&self, option: &Column) -> String {
        let is_gms = option.judged != Judged::Never;
        if is_gms && !self.game.rulebook.rule(TRUST_PLAYERS).is_on() {
            option.explained()
        } else {
            option.help.into()
        }
    }

    /// The line of the cover that names the options that the GM must allow, if there are any.
    fn gms_options(&self) -> Option<(&'static str, NewCell<'static>)> {
        let mut names: Vec<&str> = self.game.declared.gms_options().map(|it| it.name).collect();
        if names.is_empty() || self.game.rulebook.rule(TRUST_PLAYERS).is_on() {
            return None;
        }
        names.sort_unstable();
        names.dedup();
        let text = format!(
            "Ask the GM before you claim {}. Unless the GM allows the option, your order goes ahead without it.",
            name::join(names, "or")
        );
        Some(("The GM's options", text.into()))
    }

    /// The names of the columns that an order needs, or of those that it may have.
    fn columns_with(&self, verb: &Verb, need: Need) -> String {
        let on_map = |need| {
            if self.game.has_map() {
                need
            } else {
                Need::Unused
            }
        };
        let needs = [
            verb.units,
            on_map(verb.from),
            on_map(verb.place),
            verb.target,
            verb.count,
        ];
        let columns = FIELDS[1..]
            .iter()
            .zip(needs)
            .filter(|&(_, known)| known == need);
        columns
            .map(|(field, _)| order::COLUMNS[field.slot].name)
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// A list to pick from. Anything else may be typed too, such as several units.
fn dropdown(slot: usize, length: usize) -> Result<DataValidation, XlsxError> {
    let letter = column_letters(slot as u32);
    let column = &order::COLUMNS[slot];
    DataValidation::new()
        .allow_list_formula(Formula::new(format!(
            "={LISTS}!${letter}$2:${letter}${}",
            length + 1
        )))
        .show_error_message(false)
        .set_input_title(column.name)?
        .set_input_message(column.help)
}
