//! A translated part of a formula, and what is known of it before it is worked out.

/// A translated part of a formula.
#[derive(Clone)]
pub struct FormulaTerm {
    /// Gives its value, range or array. Whole columns and rows are cut down to their filled part.
    pub text: String,
    /// Gives the cells that it refers to, uncut, if it refers to any.
    pub reference: Option<String>,
    pub shape: TermShape,
    pub kind: ValueKind,
    /// Its size in Excel, if the formula's text shows that.
    pub size: Option<Size>,
    /// Whether it comes from a range that was cut.
    pub is_cut: bool,
    /// Whether it may hold text such as `5%` or `3 May`, which Excel can read as a number.
    pub may_be_odd_text: bool,
}

/// Whether a term is one value or many.
#[derive(Clone, Copy, PartialEq)]
pub enum TermShape {
    One,
    /// Cells of a sheet.
    Range,
    /// Values that were worked out or written out.
    Array,
}

/// What a term's values are, when they are not errors.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueKind {
    Number,
    Text,
    Truth,
    /// Any of those, or a blank.
    Any,
}

/// How many rows and columns a range or an array has.
#[derive(Clone, Copy, PartialEq)]
pub struct Size {
    pub height: u32,
    pub width: u32,
}

impl Size {
    pub const ONE: Self = Self {
        height: 1,
        width: 1,
    };

    pub fn cells(self) -> u64 {
        u64::from(self.height) * u64::from(self.width)
    }

    /// Whether it is a single row or a single column.
    pub fn is_line(self) -> bool {
        self.height == 1 || self.width == 1
    }
}

impl FormulaTerm {
    /// One value that refers to no cell.
    pub fn one(text: impl Into<String>, kind: ValueKind) -> Self {
        Self {
            text: text.into(),
            reference: None,
            shape: TermShape::One,
            kind,
            size: Some(Size::ONE),
            is_cut: false,
            may_be_odd_text: kind == ValueKind::Text,
        }
    }

    /// One value, which `text` takes from among this term's.
    pub fn picked(&self, text: String) -> Self {
        Self {
            may_be_odd_text: self.may_be_odd_text,
            ..Self::one(text, self.kind)
        }
    }

    /// A term of the same size and kind, whose values `text` works out.
    pub fn with_values(self, text: String) -> Self {
        let shape = match self.shape {
            TermShape::One => TermShape::One,
            TermShape::Range | TermShape::Array => TermShape::Array,
        };
        Self {
            text,
            reference: None,
            shape,
            ..self
        }
    }

    /// The text that gives it as a range, cut, even if it is one cell.
    pub fn range(&self) -> Option<&str> {
        match self.shape {
            TermShape::One => self.reference.as_deref(),
            TermShape::Range => Some(&self.text),
            TermShape::Array => None,
        }
    }

    /// The text that gives it as a range if it is one, and otherwise its values.
    pub fn range_or_values(&self) -> &str {
        self.range().unwrap_or(&self.text)
    }

    /// The cell of a range that is in the formula's own row or column.
    pub fn in_own_row(&self) -> Option<Self> {
        if self.size.is_some_and(|size| !size.is_line()) {
            return None;
        }
        Some(self.picked(format!("@({})", self.reference.as_ref()?)))
    }
}

/// Whether no two of the terms are known to differ in size.
pub fn are_alike_in_size<'a>(terms: impl IntoIterator<Item = &'a FormulaTerm>) -> bool {
    let mut sizes = terms.into_iter().filter_map(|term| term.size);
    let first = sizes.next();
    sizes.all(|size| Some(size) == first)
}

/// The kind that all the terms have, or else [`ValueKind::Any`].
pub fn common_kind(terms: &[FormulaTerm]) -> ValueKind {
    match terms {
        [first, rest @ ..] if rest.iter().all(|term| term.kind == first.kind) => first.kind,
        _ => ValueKind::Any,
    }
}
