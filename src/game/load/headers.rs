//! Which column of a sheet holds which field.

use foldhash::{HashMap, HashSet};

use super::aliases::Aliases;
use super::grid::{Grid, Header};
use crate::game::TableId;
use crate::schema::{Column, Kind, Problem, Problems, Text, column_letters, name};

/// The headers by which some fields are known.
pub struct Vocabulary<'a> {
    pub fields: Vec<&'static Column>,
    words: HashMap<Text, (usize, Fit)>,
    aliases: &'a Aliases,
}

/// How well a header names a field, from the best to the worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Name,
    OtherName,
    /// One of its names, with a note in brackets.
    Noted,
    /// A word that means the field only where nothing else does.
    Loose,
}

impl<'a> Vocabulary<'a> {
    pub fn new(fields: impl IntoIterator<Item = &'static Column>, aliases: &'a Aliases) -> Self {
        let mut vocabulary = Self {
            fields: fields.into_iter().collect(),
            words: HashMap::default(),
            aliases,
        };
        for (index, field) in vocabulary.fields.clone().into_iter().enumerate() {
            vocabulary.learn(field.name, index, Fit::Name);
            for word in field.names() {
                vocabulary.learn(word, index, Fit::OtherName);
                let american = word
                    .replace("our", "or")
                    .replace("ence", "ense")
                    .replace("isation", "ization");
                vocabulary.learn(&american, index, Fit::OtherName);
            }
        }
        vocabulary
    }

    /// The same, with the looser words that people use in this table.
    pub fn of_table(
        table: TableId,
        fields: impl IntoIterator<Item = &'static Column>,
        aliases: &'a Aliases,
    ) -> Self {
        let mut vocabulary = Self::new(fields, aliases);
        for (index, field) in vocabulary.fields.clone().into_iter().enumerate() {
            let is_name = matches!(field.name, "Nation" | "Place" | "Leader" | "Type");
            let loose = loose_words(table, field.name).iter().copied();
            for word in field.names().filter(|_| is_name).chain(loose) {
                let plural = word
                    .strip_suffix('y')
                    .map_or(format!("{word}s"), |stem| format!("{stem}ies"));
                for form in [word, &plural, &format!("{word} name")] {
                    vocabulary.learn(form, index, Fit::Loose);
                }
            }
        }
        vocabulary
    }

    /// Makes a word mean a field, unless it fits another better.
    fn learn(&mut self, word: &str, field: usize, fit: Fit) {
        if self.fields[field].is_absent() {
            return;
        }
        let known = self.words.entry(key(word)).or_insert((field, fit));
        if fit < known.1 {
            *known = (field, fit);
        }
    }

    /// The field that a header names.
    pub fn field(&self, title: &str) -> Option<(usize, Fit)> {
        if self.aliases.ignores(title) {
            return None;
        }
        self.look_up(title, Fit::Name)
            .or_else(|| self.look_up(self.aliases.meaning(title)?, Fit::OtherName))
            .or_else(|| self.look_up(without_note(title)?, Fit::Noted))
    }

    /// The field that a word names, with a fit that is no better than `at_best`.
    fn look_up(&self, word: &str, at_best: Fit) -> Option<(usize, Fit)> {
        let &(field, fit) = self.words.get(&key(word))?;
        Some((field, fit.max(at_best)))
    }

    /// How much a row looks like the header row.
    pub fn score(&self, headers: &[Header]) -> usize {
        let mut points = vec![0; self.fields.len()];
        for (field, fit) in headers
            .iter()
            .filter_map(|header| self.field(&header.title))
        {
            points[field] = points[field].max(if fit == Fit::Loose { 2 } else { 3 });
        }
        points.iter().sum()
    }

    /// Finds a column for each field that `columns` has none for, unless `is_elsewhere` says that another
    /// sheet holds it.
    pub fn claim(
        &self,
        grid: &Grid,
        columns: &mut [Option<u32>],
        is_elsewhere: impl Fn(usize) -> bool,
        problems: &mut Problems,
    ) {
        let taken: HashSet<u32> = columns.iter().flatten().copied().collect();
        let free = grid
            .headers
            .iter()
            .filter(|header| !taken.contains(&header.column));
        let mut claims: Vec<(usize, Fit, u32)> = free
            .filter_map(|header| {
                self.field(&header.title)
                    .map(|(field, fit)| (field, fit, header.column))
            })
            .filter(|&(field, ..)| columns[field].is_none() && !is_elsewhere(field))
            .collect();
        // Each field takes the column that fits best, and the leftmost of those.
        claims.sort_unstable();
        for rivals in claims.chunk_by(|a, b| a.0 == b.0) {
            let (field, best, column) = rivals[0];
            columns[field] = Some(column);
            for &(_, fit, rival) in rivals[1..]
                .iter()
                .filter(|rival| rival.1 < Fit::Loose || best == Fit::Loose)
            {
                problems.push(two_columns(
                    grid,
                    self.fields[field].name,
                    column,
                    rival,
                    fit == best,
                ));
            }
        }
    }

    /// Warns of each header that no field has, if it is nearly the name of a field that has no column.
    pub fn near_misses(&self, grid: &Grid, columns: &[Option<u32>]) -> Problems {
        let fields = self.fields.iter().zip(columns);
        let missing = fields.filter_map(|(field, column)| column.is_none().then_some(*field));
        let mut warnings = vec![];
        for header in &grid.headers {
            if !columns.contains(&Some(header.column))
                && let Some(field) = self.near(&header.title, missing.clone())
            {
                warnings.push(unread_column(grid, header, field));
            }
        }
        warnings
    }

    /// The name of the field that a word is probably a slip for.
    pub fn near(
        &self,
        word: &str,
        fields: impl Iterator<Item = &'static Column>,
    ) -> Option<&'static str> {
        misspelt_field(word, fields).filter(|_| !self.aliases.ignores(word))
    }
}

/// The name of the field that a word is one or two keystrokes from.
pub fn misspelt_field(
    word: &str,
    fields: impl Iterator<Item = &'static Column>,
) -> Option<&'static str> {
    let bare = without_note(word).unwrap_or(word);
    let names = fields
        .flat_map(Column::names)
        .filter(|name| name.len() >= 4 && is_slip(bare, name));
    name::nearest(bare, names)
}

/// Says that a column is not read, though it may have been meant for `field`.
pub fn unread_column(grid: &Grid, header: &Header, field: &str) -> Problem {
    let title = &header.title;
    let is_table_name = TableId::ALL
        .iter()
        .any(|table| name::same(table.name(), title));
    // An alias of such a word would be an alias of the sheet too.
    let remedy = if is_table_name {
        format!("If so, rename it. If it is your own, call it \"My {title}\"")
    } else {
        format!(
            "If so, rename it, or say in Aliases that it means {field}. If it is your own, say there \
             that it means ignore"
        )
    };
    Problem::warning(format!(
        "the column \"{title}\" is taken for one of your own, and no rule reads it"
    ))
    .at(grid.header_address(header.column))
    .help(format!("did you mean \"{field}\"? {remedy}"))
}

/// Whether a word is one or two keystrokes from a name.
pub fn is_slip(word: &str, name: &str) -> bool {
    let word = key(word);
    let name = key(name);
    let most = if name.len() >= 8 { 2 } else { 1 };
    word.len().abs_diff(name.len()) <= most && strsim::damerau_levenshtein(&word, &name) <= most
}

/// What two spellings of one header share.
pub fn key(title: &str) -> Text {
    let key = name::key(title);
    key.trim_matches([':', '?', '*', '.'])
        .replace('-', "")
        .into()
}

/// `Treasury` from `Treasury (points)`.
pub fn without_note(title: &str) -> Option<&str> {
    title
        .split_once(['(', '[', '（'])
        .map(|(bare, _)| bare.trim_end())
        .filter(|bare| !bare.is_empty())
}

/// Says that two columns mean one field. That is a mistake if neither header fits better.
fn two_columns(grid: &Grid, field: &str, used: u32, rival: u32, are_equals: bool) -> Problem {
    let both = format!(
        "\"{}\" in column {} and \"{}\" here both mean {field}",
        grid.title(used),
        column_letters(used),
        grid.title(rival)
    );
    let problem = if are_equals {
        Problem::error(both)
    } else {
        Problem::warning(format!(
            "{both}; the turn reads column {}",
            column_letters(used)
        ))
    };
    problem
        .at(grid.header_address(rival))
        .help("rename the one that is your own, or name the right one in a Layout sheet")
}

/// Warns of a header such as `Population (millions)`, since the rules count people one by one.
pub fn scale_warning(grid: &Grid, field: &Column, column: u32) -> Option<Problem> {
    let title = grid.title(column);
    let note = name::key(title.strip_prefix(without_note(title)?)?);
    let note = note.trim_matches(['(', ')', '[', ']']);
    let is_scale = ["thousand", "million", "000"]
        .iter()
        .any(|word| note.contains(word))
        || ["k", "m", "mil", "mn"].contains(&note);
    let warning = Problem::warning(format!(
        "the numbers under \"{title}\" are read as they stand, and not multiplied"
    ));
    let help = format!("add a column {} that works out the full number", field.name);
    (is_scale && [Kind::PEOPLE, Kind::MEN].contains(&field.kind))
        .then(|| warning.at(grid.header_address(column)).help(help))
}

/// Headers that probably mean a field, the likeliest first. They are never taken for it unasked.
pub fn likely_words(field: &str) -> &'static [&'static str] {
    match field {
        "Treasury" => &[
            "Current treasury",
            "Money",
            "Gold",
            "Funds",
            "Cash",
            "Coffers",
            "Balance",
            "Bank",
            "Savings",
            "Budget",
            "Wealth",
            "Credits",
            "Ducats",
        ],
        "Income" => &[
            "Net income",
            "Net revenue",
            "Total income",
            "Total revenue",
            "Income per turn",
            "Gross income",
            "Tax income",
            "Tax revenue",
            "Taxes",
            "Profit",
        ],
        "Population" => &[
            "Total population",
            "Current population",
            "People",
            "Pop",
            "Inhabitants",
        ],
        "TL" | "Tech" => &["Tech level", "Technology", "Technology level", "Tech"],
        "Count" => &["Number", "Amount", "Number of units", "Units", "Num"],
        "Men" => &["Strength", "Size", "Troops", "Manpower"],
        _ => &[],
    }
}

/// Headers that mean a field of this table, where no header fits better.
fn loose_words(table: TableId, field: &str) -> &'static [&'static str] {
    match (table, field) {
        (TableId::Nations, "Nation") => &["Name", "State", "Realm", "Empire", "Kingdom", "Power"],
        (TableId::Places, "Place") => &["Name", "Territory", "Region"],
        (TableId::Places, "Owner") => &[
            "Nation",
            "Faction",
            "Country",
            "Owned by",
            "Controlled by",
            "Held by",
        ],
        (TableId::Places, "Neighbours") => &["Neighbour", "Neighbor", "Border", "Adjacent to"],
        (TableId::Leaders, "Leader") => &["Name", "Commander", "General", "Ruler"],
        (TableId::Types, "Type") => &["Name", "Unit"],
        (TableId::Units | TableId::Leaders, "Nation") => &["Owner"],
        (TableId::Units, "Place") => &["Territory"],
        (TableId::Orders, "Order") => &["Order"],
        _ => &[],
    }
}
