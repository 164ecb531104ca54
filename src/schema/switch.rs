//! The house rules that turn a whole limit off, for games that were never played with it.

/// A yes-or-no house rule that is on as built in, and whose `no` turns one of a rule set's limits off.
#[derive(Debug, Clone, Copy)]
pub struct Switch {
    /// Its name in House Rules.
    pub rule: &'static str,
    /// The limit that every order waives while it is off. With none, the rule set reads the rule itself.
    pub waives: Option<&'static str>,
    /// Any one of these shows that a workbook was kept with the limit in mind.
    pub signs: &'static [Sign],
    /// Whether the limit binds only in a game that has places.
    pub needs_map: bool,
}

/// Something that a workbook may hold.
#[derive(Debug, Clone, Copy)]
pub enum Sign {
    /// A filled cell in this column of this table, both by their proper names.
    Column(&'static str, &'static str),
    /// A unit of this built-in type.
    Unit(&'static str),
}

impl Switch {
    pub const fn new(rule: &'static str, signs: &'static [Sign]) -> Self {
        Self {
            rule,
            waives: None,
            signs,
            needs_map: false,
        }
    }

    /// The switch of a limit on orders, which scripts may waive too.
    pub const fn waiving(mut self, limit: &'static str) -> Self {
        self.waives = Some(limit);
        self
    }

    /// The switch of a limit that binds only where there are places.
    pub const fn on_a_map(mut self) -> Self {
        self.needs_map = true;
        self
    }
}

/// What shows that a workbook says which places lie next to which.
pub const BORDERS: &[Sign] = &[
    Sign::Column("Places", "Neighbours"),
    Sign::Column("Routes", "From"),
];
