//! The Aliases sheet: the game's own words, and the names whose rows are skipped.

use super::locate::Workbook;
use crate::game::TableId;
use crate::schema::name::NameIndex;
use crate::schema::{Column, Kind, Problem, Problems, Text, name};

const SHEET: &str = "Aliases";
const IGNORE: &str = "ignore";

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

#[derive(Debug, Default)]
pub struct Aliases {
    pub means: Meanings,
    ignored: NameIndex<()>,
    /// Kept apart, so that ignoring an own sheet called Units leaves the Units column of Orders alone.
    ignored_tables: NameIndex<()>,
}

/// What each alias stands for.
#[derive(Debug, Clone, Default)]
pub struct Meanings(NameIndex<Text>);

impl Meanings {
    pub fn of(&self, word: &str) -> Option<&Text> {
        self.0.get(word)
    }

    /// Every word that has an alias, in no set order.
    pub fn values(&self) -> impl Iterator<Item = &Text> {
        self.0.values()
    }

    /// A nation that is renamed twice has an alias of an alias. `None` if the aliases go round in a circle.
    fn end_of_chain<'a>(&'a self, means: &'a Text) -> Option<&'a Text> {
        const LONGEST: usize = 16;
        let chain = std::iter::successors(Some(means), |word| self.of(word));
        let (steps, end) = chain.take(LONGEST).enumerate().last()?;
        (steps + 1 < LONGEST).then_some(end)
    }
}

impl Aliases {
    pub fn read(book: &Workbook, problems: &mut Problems) -> Self {
        let records = book.records(&[SHEET, "Alias"], COLUMNS, problems);
        let mut direct = Meanings::default();
        for record in &records {
            let alias = record.text(0);
            let means = record.text(1);
            match direct.0.spelt(&alias) {
                Some(other) if !name::same(other, &means) => problems.push(
                    Problem::error(format!(
                        "\"{alias}\" means \"{means}\" here, and \"{other}\" in a row above"
                    ))
                    .at(record.address(0))
                    .help("keep one of the two rows"),
                ),
                _ => direct.0.insert(&alias, means),
            }
        }

        let mut aliases = Self::default();
        for record in &records {
            let alias = record.text(0);
            let means = record.text(1);
            let means = direct.end_of_chain(&means).unwrap_or(&means);
            let mut tables = TableId::ALL.iter();
            let is_table = tables.any(|table| name::same(table.name(), &alias));
            if !name::same(means, IGNORE) {
                aliases.means.0.insert(&alias, means.clone());
            } else if is_table && !book.called(&alias).is_empty() {
                aliases.ignored_tables.insert(&alias, ());
            } else {
                aliases.ignored.insert(&alias, ());
            }
        }
        aliases
    }

    pub fn meaning(&self, word: &str) -> Option<&str> {
        self.means.of(word).map(Text::as_str)
    }

    pub fn ignores_sheet(&self, sheet: &str) -> bool {
        self.ignores(sheet) || self.ignored_tables.get(sheet).is_some()
    }

    pub fn ignores(&self, word: &str) -> bool {
        self.ignored.get(word).is_some()
    }
}
