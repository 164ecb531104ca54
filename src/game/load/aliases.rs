//! The game's own words, and the names whose rows are skipped.

use crate::schema::name::NameIndex;
use crate::schema::{Text, name};

const IGNORE: &str = "ignore";

/// The GM's own words, as the Aliases sheet gives them.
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
    /// Adds an alias. If one that is spelt the same means something else, that meaning is the error.
    pub fn add(&mut self, alias: &str, means: &Text) -> Result<(), Text> {
        if let Some(other) = self
            .0
            .spelt(alias)
            .filter(|other| !name::same(other, means))
        {
            return Err(other.clone());
        }
        self.0.insert(alias, means.clone());
        Ok(())
    }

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
    /// Adds an alias, with what it means in the end if its meaning is one of the `direct` aliases too.
    /// `is_table` says that it is the name of a table which has a sheet.
    pub fn add(&mut self, alias: &str, means: &Text, direct: &Meanings, is_table: bool) {
        let means = direct.end_of_chain(means).unwrap_or(means);
        if !name::same(means, IGNORE) {
            self.means.0.insert(alias, means.clone());
        } else if is_table {
            self.ignored_tables.insert(alias, ());
        } else {
            self.ignored.insert(alias, ());
        }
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
