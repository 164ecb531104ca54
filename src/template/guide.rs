//! The two sheets of a new workbook that tell the GM how to use it.

use rust_xlsxwriter::{Format, Worksheet, XlsxError};

use super::describe;
use super::sheet::{HOUSE_RULES, TemplateSheet};
use crate::game::calculator;
use crate::new_book::{ColumnLook, NewBook, cells, style};
use crate::schema::{Declared, Rulebook};
use crate::turn::{conditions, verbs};

const PLAY: &str = "Save and close this workbook, and drop it on the turnsheet program. That checks it, and asks \
    before it plays the turn. In a terminal, \"turnsheet check\" and \"turnsheet run\", each followed by the \
    workbook's name, do the same.";
const READ: &str = "Open results.xlsx, in the new folder beside this workbook whose name ends in -turns. It is for \
    your eyes only. Send each player their own folder under players, and post what is under public.";
const AGAIN: &str = "This workbook is now at the next turn. Add that turn's orders under the old ones, and play \
    again. If a turn went wrong, \"turnsheet undo\" takes it back.";

pub const PLACES_BY_HAND: &str =
    "In Places, type the map: each place, its Owner and its Neighbours.";
pub const PLACES_FROM_MAP: &str = "Places has what was found on your map. Give each its Owner, and any name that you \
    like: leave its Shape as it is, and its Neighbours still find it. Add any neighbours across water.";

/// What to do with a blank game, with this to say of its places.
pub fn blank(rules: &Declared, places: &str) -> Vec<String> {
    let [forces, order] = rules.first_steps;
    let nations = "In Nations, type each nation's name. Only the name is needed: hover over any header to see what \
        its column is for, and leave blank what you do not use.";
    let map = format!("{places} {forces}");
    let orders = format!(
        "In Orders, type this turn's orders, one to a row, and leave Turn and Result blank. Try {order}. The Order \
         guide sheet says which columns each order needs."
    );
    [nations, &map, &orders, PLAY, READ, AGAIN]
        .map(String::from)
        .into()
}

/// What to do with a sample campaign.
pub const EXAMPLE: &[&str] = &[
    "Look through the sheets, and hover over any header to see what its column is for. Orders has three turns \
     ready, and a few of them are wrong on purpose, to show how a player's mistake is answered.",
    "To play it with real players, first clear the Seed in the Game sheet. This one is no secret.",
    PLAY,
    READ,
    AGAIN,
];

const TEXT_WIDTH: usize = 100;

/// Writes the first sheet, which says what to do and what each other sheet is for.
pub fn start_here(
    book: &mut NewBook,
    rules: &Declared,
    pages: &[TemplateSheet],
    steps: &[impl AsRef<str>],
) -> Result<(), XlsxError> {
    let sheet = book
        .sheet("Start here", true)?
        .set_screen_gridlines(false)
        .set_print_fit_to_pages(1, 1);
    sheet
        .set_column_width(0, 15)?
        .set_column_width(1, TEXT_WIDTH as f64)?
        .set_row_height(0, 32)?;
    sheet.write_string_with_format(0, 0, format!("A game of {}", rules.name), &style::title())?;
    let mut guide = GuideWriter { sheet, row: 1 };
    guide.line("The game", rules.about)?;
    guide.line(
        "Its rules",
        &format!(
            "From {}. {}",
            rules.credit,
            rules.house_procedure.unwrap_or_default()
        ),
    )?;
    guide.heading("What to do")?;
    for (number, step) in (1..).zip(steps) {
        guide.line(&format!("Step {number}"), step.as_ref())?;
    }
    guide.heading("The sheets")?;
    for page in pages {
        let purpose = match page.table {
            Some(table) => describe::sheet(table),
            None if page.name == HOUSE_RULES => {
                "Changes any number or ruling. Pick one from the dropdown; \"turnsheet rules\" says what each means."
            }
            None if page.name == calculator::SHEET_NAMES[0] => {
                "Says what each battle puts into your own tab of formulas, and what it takes from there. Combat is a small one to start from."
            }
            None => "A sheet of the GM's own, whose formulas every turn brings up to date.",
        };
        guide.line(&page.name, purpose)?;
    }
    guide.line("Your own", "Add any sheets, columns and formulas that you like: they are kept. Delete the columns and sheets that you do not use, this one too.")
}

/// Writes the sheet that lists every order, with the columns that it reads.
pub fn orders(book: &mut NewBook, rules: &Declared, rulebook: &Rulebook) -> Result<(), XlsxError> {
    let rows = verbs(rules).map(|verb| {
        let options: Vec<String> = verb
            .options
            .iter()
            .map(|option| describe::option(option, rulebook))
            .collect();
        cells![
            verb.name,
            verb.help,
            describe::columns_read(verb),
            options.join("; ")
        ]
    });
    let columns = [
        ("To order", ColumnLook::Text),
        ("What it does", ColumnLook::Prose),
        ("Fill in (optional in brackets)", ColumnLook::Prose),
        ("Its options", ColumnLook::Prose),
    ];
    let conditions = conditions::options(rules).iter();
    let conditions = conditions.map(|it| cells!["", it.help, "", format!("{}:", it.name)]);
    book.table("Order guide", &columns, rows.chain(conditions))
}

/// Writes headings and labelled paragraphs down a sheet.
struct GuideWriter<'a> {
    sheet: &'a mut Worksheet,
    row: u32,
}

impl GuideWriter<'_> {
    fn heading(&mut self, text: &str) -> Result<(), XlsxError> {
        self.row += 1;
        self.write(text, "", &style::heading(), &style::heading(), 22.0)
    }

    fn line(&mut self, label: &str, text: &str) -> Result<(), XlsxError> {
        let height = 4.0 + 15.0 * text.len().div_ceil(TEXT_WIDTH) as f64;
        self.write(
            label,
            text,
            &style::body().set_bold().set_font_color(style::NAVY),
            &style::prose(),
            height,
        )
    }

    fn write(
        &mut self,
        label: &str,
        text: &str,
        left: &Format,
        right: &Format,
        height: f64,
    ) -> Result<(), XlsxError> {
        self.sheet
            .write_string_with_format(self.row, 0, label, left)?
            .write_string_with_format(self.row, 1, text, right)?;
        self.sheet.set_row_height(self.row, height)?;
        self.row += 1;
        Ok(())
    }
}
