//! The columns of rule tables as constants, so that a misspelt one does not compile.

/// A column of a rule table. [`rule_columns`] declares them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RuleColumn(&'static str);

impl RuleColumn {
    /// The column that gives the number for each name, in a table that a cell may name a level from.
    pub const LEVEL: Self = Self("level");

    /// The column of this title. It panics unless each of the `tables`, given as CSV, has it.
    pub const fn of(title: &'static str, tables: &[&str]) -> Self {
        let mut rest = tables;
        while let [table, others @ ..] = rest {
            assert!(has_title(table, title), "the table has no such column");
            rest = others;
        }
        Self(title)
    }

    pub fn title(self) -> &'static str {
        self.0
    }
}

/// Declares a constant for each column, with its title and the files of the tables that must have it.
macro_rules! rule_columns {
    ($($name:ident = $title:literal in $($file:literal),+;)*) => {$(
        pub const $name: $crate::schema::RuleColumn =
            $crate::schema::RuleColumn::of($title, &[$(include_str!($file)),+]);
    )*};
}
pub(crate) use rule_columns;

/// Whether a title is among those after the first, in the first line of a CSV text.
const fn has_title(csv: &str, title: &str) -> bool {
    let mut header = csv.as_bytes();
    while let [first, rest @ ..] = header {
        match (*first, strip_prefix(rest, title.as_bytes())) {
            (b'\n', _) => break,
            (b',', Some([b',' | b'\r' | b'\n', ..] | [b' ', b'[', ..])) => return true,
            _ => header = rest,
        }
    }
    false
}

/// As the method of slices, which cannot yet be called at compile time.
pub(super) const fn strip_prefix<'t>(text: &'t [u8], prefix: &[u8]) -> Option<&'t [u8]> {
    match (text, prefix) {
        (_, []) => Some(text),
        ([first, text @ ..], [wanted, prefix @ ..]) if *first == *wanted => {
            strip_prefix(text, prefix)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::has_title;

    #[test]
    fn only_a_whole_title_of_the_header_is_a_column() {
        let csv = "City,walls [0..],takes a base\nvillage,moat,no\n";
        assert!(has_title(csv, "walls") && has_title(csv, "takes a base"));
        for title in ["wall", "takes", "base", "moat", "City"] {
            assert!(!has_title(csv, title), "{title}");
        }
    }
}
