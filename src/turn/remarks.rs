//! What only `explain` needs to settle a dispute: what each roll needed, and sentences on what no sum shows.
//! A turn that is not being explained keeps none of it, and never makes the words.

use super::{About, Detail, Figure, Op, Turn, Working};
use crate::schema::{Source, Text};

/// Something that happened to a unit or a side in a battle.
#[derive(Debug, Clone, PartialEq)]
pub struct Remark {
    pub about: About,
    /// It follows the name of the unit or nation, and has no full stop.
    pub text: String,
    /// The other side may not read it.
    pub is_private: bool,
    /// The ability that did it, and its line. For the GM only.
    pub cause: Option<(Text, Source)>,
}

impl Turn {
    pub fn is_explaining(&self) -> bool {
        self.detail == Detail::Everything
    }

    /// Keeps a working that no ability may change.
    pub fn show_working(&mut self, figure: Figure, about: About) {
        self.record.workings.push(Working { about, figure });
    }

    /// Says what the last so many rolls needed.
    pub fn note_need(&mut self, rolls: i64, need: impl FnOnce() -> String) {
        if self.is_explaining() {
            let need = Text::from(need());
            for roll in self.record.rolls.iter_mut().rev().take(rolls as usize) {
                roll.need = need.clone();
            }
        }
    }

    /// Keeps a remark that both sides of its battle may read. It is given back, to be made more secret.
    pub fn remark(&mut self, about: &About, text: impl FnOnce() -> String) -> Option<&mut Remark> {
        if !self.is_explaining() || about.battle.is_none() {
            return None;
        }
        self.record.remarks.push(Remark {
            about: about.clone(),
            text: text(),
            is_private: false,
            cause: None,
        });
        self.record.remarks.last_mut()
    }

    /// As [`Turn::remark`], for the eyes of its own nation.
    pub fn private_remark(&mut self, about: &About, text: impl FnOnce() -> String) {
        if let Some(remark) = self.remark(about, text) {
            remark.is_private = true;
        }
    }

    /// Remarks on the lines that a figure's working leaves out because others have cancelled them.
    pub(super) fn remark_on_cancelled_lines(&mut self, figure: &Figure, about: &About) {
        let name = figure.name;
        let mut so_far = Figure::new(name);
        for line in figure.lines() {
            if let Some(part) = &line.part
                && line.op == Op::Add
                && part.value().is_zero()
                && part.steps().len() > 1
            {
                self.remark(about, || {
                    format!(
                        "in its {name}, the line for {} was cancelled: {} = 0",
                        line.label,
                        part.working()
                    )
                });
            }
            let is_an_abilitys = matches!(line.source, Source::Cell(_) | Source::Script { .. });
            if line.op == Op::Set && is_an_abilitys && !so_far.value().is_zero() {
                self.private_remark(about, || {
                    format!(
                        "its {name} of {} was cancelled by {}",
                        so_far.working(),
                        line.label
                    )
                });
            }
            so_far.push_line(line.clone());
        }
    }
}
