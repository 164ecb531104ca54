//! Reads the Aliases sheet.

use super::aliases::{Aliases, Meanings};
use super::locate::Workbook;
use super::records;
use crate::game::TableId;
use crate::schema::{Column, Kind, Problem, Problems, name};

/// The columns of the Aliases sheet.
pub const COLUMNS: &[Column] = &[
    Column::new(
        "Alias",
        Kind::Text,
        "A word of your own for a name, a unit type, an order, a header or a sheet.",
    )
    .required(),
    Column::new(
        "Means",
        Kind::Text,
        "What it stands for. \"ignore\" skips the rows or the sheet of that name, and makes such a \
         column your own.",
    )
    .also(&["Meaning"])
    .required(),
];

const ALIAS: usize = 0;
const MEANS: usize = 1;

pub fn read(book: &Workbook, problems: &mut Problems) -> Aliases {
    let records = records::read(book, &["Aliases", "Alias"], COLUMNS, problems);
    let mut direct = Meanings::default();
    for record in &records {
        let alias = record.text(ALIAS);
        let means = record.text(MEANS);
        if let Err(earlier) = direct.add(&alias, &means) {
            let problem = Problem::error(format!(
                "\"{alias}\" means \"{means}\" here, and \"{earlier}\" in a row above"
            ));
            problems.push(
                problem
                    .at(record.address(ALIAS))
                    .help("keep one of the two rows"),
            );
        }
    }
    let mut aliases = Aliases::default();
    for record in &records {
        let alias = record.text(ALIAS);
        aliases.add(
            &alias,
            &record.text(MEANS),
            &direct,
            names_a_table(book, &alias),
        );
    }
    aliases
}

/// Whether a word is the name of a table, and the workbook has a sheet of that name.
fn names_a_table(book: &Workbook, word: &str) -> bool {
    let mut tables = TableId::ALL.iter();
    tables.any(|table| name::same(table.name(), word)) && !book.called(word).is_empty()
}
