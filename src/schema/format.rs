//! The formats of a game. A later format adds names, and picks other defaults for some house rules.
//!
//! A column, setting, order or option says `.since(2)`. A sheet is listed in [`ADDED_SHEETS`]. A house rule's
//! value is written `no > yes` for its defaults in formats 1 and 2, or `- > yes` if format 1 has no such rule.

use super::{Column, Declared, Problem, Verb, name};

/// The newest format that this program knows, in which new games are written.
pub const FORMAT: i64 = 2;

/// The sheets that format 2 adds. In an older game a sheet of such a name is the GM's own.
pub const ADDED_SHEETS: [&str; 3] = ["Calculator", "Special Orders", "Posts"];

/// Whether a game of this format reads the program's sheet of this name.
pub fn has_sheet(format: i64, sheet: &str) -> bool {
    let sheet = sheet.trim_start_matches("Other ");
    format >= 2 || !ADDED_SHEETS.iter().any(|added| name::same(added, sheet))
}

/// Adds to a mistake in a cell of an added column that the GM may have meant something else by its name.
pub fn may_be_own(mistake: Problem, column: &Column) -> Problem {
    let hint = format!(
        "if \"{}\" is your own, rename it, since format 2 reads that name",
        column.name
    );
    let help = match &mistake.help {
        Some(help) => format!("{help}; or, {hint}"),
        None => hint,
    };
    mistake.help(help)
}

/// Those of some orders that a format has, each with the options that it has there. They are kept for as long as
/// the program runs.
pub fn verbs_in(format: i64, verbs: &[Verb]) -> &'static [Verb] {
    let mut kept = vec![];
    for verb in verbs.iter().filter(|verb| verb.since <= format) {
        let mut options = verb.options.to_vec();
        options.retain(|option| option.since <= format);
        kept.push(verb.options(options.leak()));
    }
    kept.leak()
}

impl Declared {
    /// The same rule set, able to play games of format 1 too.
    pub fn with_format_1(self) -> Self {
        let older = Self {
            format: 1,
            verbs: verbs_in(1, self.verbs),
            ..self
        };
        Self {
            older: Some(Box::leak(Box::new(older))),
            ..self
        }
    }

    /// Whether a column came with format 2, so that an older workbook may have its own by that name.
    pub fn is_added(&self, column: &Column) -> bool {
        column.since > 1 && !self.always_reads.contains(&column.name)
    }

    /// What it declares to a game whose `Format` setting is this.
    pub fn in_format(&'static self, format: i64) -> &'static Self {
        self.older.filter(|_| format < self.format).unwrap_or(self)
    }
}
