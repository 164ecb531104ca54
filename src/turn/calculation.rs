//! What the GM's own tab of formulas is given for a battle, and what it made of that.

use std::rc::Rc;

use super::{BattleId, Detail, Turn};
use crate::game::Value;
use crate::schema::Address;

/// The cells of the GM's tab, as they stood for one battle.
#[derive(Debug, Clone, PartialEq)]
pub struct Calculation {
    pub put: Vec<CalculatedCell>,
    /// Only those that have a label.
    pub between: Vec<CalculatedCell>,
    pub taken: Vec<CalculatedCell>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct CalculatedCell {
    pub cell: Address,
    /// What the tab calls it, which may be nothing.
    pub label: String,
    pub value: String,
}

impl Turn {
    /// The value of each `Put` of the Calculator sheet.
    pub fn calculator_inputs(&mut self, battle: BattleId) -> Vec<Value> {
        Rc::clone(&self.hooks).calculator_inputs(self, battle)
    }

    /// Whether anybody may ask how a battle's result came about.
    pub fn keeps_workings(&self) -> bool {
        self.detail != Detail::Battles
    }
}
