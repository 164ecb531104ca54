//! The rows of one table, each with a slot for every column.

use std::sync::Arc;

use super::Value;
use crate::schema::{Column, Kind, Text, name};

/// The rows of one table. Of its columns the shared ones come first, then the rule set's, then the GM's own.
#[derive(Debug, Clone, Default)]
pub struct Table {
    slots: Arc<Vec<Slot>>,
    /// Row after row. Copies of a game share a table until one of them changes it.
    cells: Arc<Vec<Value>>,
    rows: usize,
}

/// A column of a [`Table`].
#[derive(Debug, Clone)]
pub struct Slot {
    pub name: Text,
    key: Text,
    /// The keys of the GM's own headers for it.
    headers: Vec<Text>,
    /// `None` for a column of the GM's own, or of a script's.
    pub declared: Option<&'static Column>,
    /// What a blank cell means.
    pub default: Value,
}

impl Slot {
    fn also_goes_by(&self, key: &Text) -> bool {
        let mut other_names = self.declared.iter().flat_map(|column| column.also);
        other_names.any(|other| name::key(other) == *key)
    }

    pub fn kind(&self) -> Kind {
        self.declared.map_or(Kind::Any, |column| column.kind)
    }
}

impl Table {
    pub(super) fn new(columns: impl Iterator<Item = &'static Column>) -> Self {
        let slots = columns.map(|column| Slot {
            name: Text::new_static(column.name),
            key: name::key(column.name),
            headers: vec![],
            declared: Some(column),
            default: Value::Blank,
        });
        Self {
            slots: Arc::new(slots.collect()),
            ..Self::default()
        }
    }

    /// A copy with columns, lists and long texts of its own.
    pub(super) fn unshared(&self) -> Self {
        fn unshared(value: &Value) -> Value {
            match value {
                Value::Text(text) => Value::Text(Text::new(text)),
                Value::List(items) => Value::List(items.iter().map(unshared).collect()),
                value => value.clone(),
            }
        }
        Self {
            slots: Arc::new(self.slots.to_vec()),
            cells: Arc::new(self.cells.iter().map(unshared).collect()),
            ..*self
        }
    }

    pub fn len(&self) -> usize {
        self.rows
    }

    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The column under this header of the GM's, or of this name, or else the declared one that also goes by it.
    pub fn find_slot(&self, name: &str) -> Option<usize> {
        let key = name::key(name);
        // A column that the game's format does not have has no name.
        if key.is_empty() {
            return None;
        }
        let slots = &self.slots;
        let by_header = slots.iter().position(|slot| slot.headers.contains(&key));
        by_header
            .or_else(|| slots.iter().position(|slot| slot.key == key))
            .or_else(|| slots.iter().position(|slot| slot.also_goes_by(&key)))
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[Value] {
        &self.cells[index * self.slots.len()..][..self.slots.len()]
    }

    /// A cell, or what a blank means there.
    #[inline]
    pub fn value(&self, index: usize, slot: usize) -> &Value {
        match &self.row(index)[slot] {
            Value::Blank => &self.slots[slot].default,
            value => value,
        }
    }

    pub(super) fn row_mut(&mut self, index: usize) -> &mut [Value] {
        &mut Arc::make_mut(&mut self.cells)[index * self.slots.len()..][..self.slots.len()]
    }

    /// Adds a row, with blanks for any slots that `values` does not reach.
    pub(super) fn push(&mut self, values: impl IntoIterator<Item = Value>) -> usize {
        self.rows += 1;
        let cells = Arc::make_mut(&mut self.cells);
        cells.extend(values);
        cells.resize(self.rows * self.slots.len(), Value::Blank);
        self.rows - 1
    }

    pub(super) fn pop(&mut self) {
        self.rows -= 1;
        Arc::make_mut(&mut self.cells).truncate(self.rows * self.slots.len());
    }

    /// Adds a column that the rules do not know.
    pub(super) fn add_slot(&mut self, name: &str) -> usize {
        let width = self.slots.len();
        let cells = Arc::make_mut(&mut self.cells);
        let mut old = std::mem::take(cells).into_iter();
        cells.reserve(self.rows * (width + 1));
        for _ in 0..self.rows {
            cells.extend(old.by_ref().take(width).chain([Value::Blank]));
        }
        let slot = Slot {
            name: name.into(),
            key: name::key(name),
            headers: vec![],
            declared: None,
            default: Value::Blank,
        };
        Arc::make_mut(&mut self.slots).push(slot);
        width
    }

    /// Lets a column be called by the header that it has in the GM's workbook.
    pub(super) fn add_header(&mut self, title: &str, slot: usize) {
        Arc::make_mut(&mut self.slots)[slot]
            .headers
            .push(name::key(title));
    }

    pub(super) fn set_default(&mut self, slot: usize, default: Value) {
        Arc::make_mut(&mut self.slots)[slot].default = default;
    }
}
