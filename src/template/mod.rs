//! New game workbooks: the blank templates and the sample campaigns.

pub mod describe;
mod dropdowns;
mod from_map;
mod guide;
mod plan;
#[cfg(test)]
mod reference;
mod sheet;
pub mod source;

use rust_xlsxwriter::XlsxError;

use self::dropdowns::Dropdowns;
use self::sheet::TemplateSheet;
use crate::ground::Survey;
use crate::new_book::NewBook;
use crate::rules::BuiltIn;
use crate::schema::{Problem, Problems, Rulebook};
use crate::workbook::Book;

/// A game with no nations yet, that says how to fill it in.
pub fn blank(rules: &BuiltIn) -> Result<Vec<u8>, Problems> {
    let bytes = write(
        rules,
        &plan::blank(rules),
        &guide::blank(rules.declared, guide::PLACES_BY_HAND),
    );
    with_values(bytes.map_err(unwritable)?)
}

/// A game that is drawn on the file `map`, with the places and nations that were found on it.
pub fn on_map(rules: &BuiltIn, map: &str, survey: &Survey) -> Result<Vec<u8>, Problems> {
    let mut pages = plan::blank(rules);
    from_map::fill(&mut pages, map, survey);
    let bytes = write(
        rules,
        &pages,
        &guide::blank(rules.declared, guide::PLACES_FROM_MAP),
    );
    with_values(bytes.map_err(unwritable)?)
}

/// The rule set's sample campaign.
pub fn example(rules: &BuiltIn) -> Result<Vec<u8>, Problems> {
    with_values(write(rules, &plan::example(rules), guide::EXAMPLE).map_err(unwritable)?)
}

/// Writing a workbook back stores each formula's value, for programs that do not work them out.
fn with_values(bytes: Vec<u8>) -> Result<Vec<u8>, Problems> {
    Book::from_bytes("new.xlsx", bytes)?.write(&[])
}

/// A House Rules sheet with every rule as it is built in, and the built-in unit types.
pub fn house_rules(rules: &BuiltIn) -> Result<Vec<u8>, Problems> {
    let rulebook = Rulebook::built_in(rules.declared);
    write_house_rules(rules, &rulebook).map_err(unwritable)
}

fn write(
    rules: &BuiltIn,
    pages: &[TemplateSheet],
    steps: &[impl AsRef<str>],
) -> Result<Vec<u8>, XlsxError> {
    let rulebook = Rulebook::built_in(rules.declared);
    let lists = Dropdowns::new(rules.declared, &rulebook, pages);
    let mut book = NewBook::new(&format!("A game of {}", rules.declared.name))?;
    guide::start_here(&mut book, rules.declared, pages, steps)?;
    for page in pages {
        page.write(&mut book, &rulebook, Some(&lists))?;
    }
    guide::orders(&mut book, rules.declared, &rulebook)?;
    lists.write(&mut book)?;
    book.finish()
}

fn unwritable(error: XlsxError) -> Problems {
    Problem::error(format!("the workbook could not be made: {error}")).into()
}

fn write_house_rules(rules: &BuiltIn, rulebook: &Rulebook) -> Result<Vec<u8>, XlsxError> {
    let mut book = NewBook::new(&format!("The numbers of {}", rules.declared.name))?;
    for page in plan::rules(rules, rulebook) {
        page.write(&mut book, rulebook, None)?;
    }
    book.finish()
}
