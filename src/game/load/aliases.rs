//! The Aliases sheet: the game's own words, and the names whose rows are skipped.

use foldhash::{HashMap, HashSet};

use super::locate::Workbook;
use crate::game::TableId;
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
    /// The key of each alias, and what it means.
    pub means: HashMap<Text, Text>,
    ignored: HashSet<Text>,
    /// Kept apart, so that ignoring an own sheet called Units leaves the Units column of Orders alone.
    ignored_tables: HashSet<Text>,
}

impl Aliases {
    pub fn read(book: &Workbook, problems: &mut Problems) -> Self {
        let mut aliases = Self::default();
        for record in book.records(&[SHEET, "Alias"], COLUMNS, problems) {
            let alias = record.text(0);
            let means = record.text(1);
            match aliases.means.insert(name::key(&alias), means.clone()) {
                Some(other) if !name::same(&other, &means) => problems.push(
                    Problem::error(format!(
                        "\"{alias}\" means \"{means}\" here, and \"{other}\" in a row above"
                    ))
                    .at(record.address(0))
                    .help("keep one of the two rows"),
                ),
                _ => {}
            }
        }
        aliases.follow_chains();
        let ignored = aliases
            .means
            .extract_if(|_, means| name::same(means, IGNORE));
        let is_table = |alias: &Text| {
            TableId::ALL
                .iter()
                .any(|table| name::key(table.name()) == *alias)
                && !book.called(alias).is_empty()
        };
        (aliases.ignored_tables, aliases.ignored) =
            ignored.map(|(alias, _)| alias).partition(is_table);
        aliases
    }

    /// A nation that is renamed twice has an alias of an alias.
    fn follow_chains(&mut self) {
        const LONGEST: usize = 16;
        let direct = self.means.clone();
        for means in self.means.values_mut() {
            let chain = std::iter::successors(Some(&*means), |word| direct.get(&name::key(word)));
            let chain: Vec<&Text> = chain.take(LONGEST).collect();
            if let Some(end) = chain.last().filter(|_| chain.len() < LONGEST) {
                *means = Text::clone(end);
            }
        }
    }

    pub fn meaning(&self, word: &str) -> Option<&str> {
        self.means.get(&name::key(word)).map(Text::as_str)
    }

    pub fn ignores_sheet(&self, sheet: &str) -> bool {
        self.ignores(sheet) || self.ignored_tables.contains(&name::key(sheet))
    }

    pub fn ignores(&self, word: &str) -> bool {
        !self.ignored.is_empty() && self.ignored.contains(&name::key(word))
    }
}
