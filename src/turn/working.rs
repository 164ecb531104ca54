//! A figure written out as a person would write the sum.

use super::{Figure, Line, Op};
use crate::schema::{Decimal, number};

/// How tightly a written sum holds together, which decides whether the next line needs brackets.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tightness {
    /// It ends in a bound or a rounding.
    Clause,
    Sum,
    Product,
}

impl Figure {
    /// The lines that make the value, each with the value after it. Those that change nothing, and those
    /// that a later line sets aside, are left out.
    pub fn steps(&self) -> Vec<(&Line, Decimal)> {
        let mut steps: Vec<(&Line, Decimal)> = vec![];
        let mut value = Decimal::ZERO;
        for line in self.lines() {
            let next = line.op.apply(value, line.number);
            if line.op == Op::Set {
                steps.clear();
            }
            if next != value || line.op == Op::Set {
                steps.push((line, next));
            }
            value = next;
        }
        // A figure that stays at 0 still shows what it started from.
        if steps.is_empty()
            && let Some(first) = self.lines().first()
            && first.op == Op::Add
        {
            steps.push((first, value));
        }
        steps
    }

    /// The sum in words: `600 men × 2.5 dragoons × 0.67 hills`.
    pub fn working(&self) -> String {
        self.write_out().0
    }

    /// The sum in words, and how tightly it holds together.
    fn write_out(&self) -> (String, Tightness) {
        let mut text = String::new();
        let mut tightness = Tightness::Product;
        for (line, _) in self.steps() {
            if text.is_empty() && matches!(line.op, Op::Add | Op::Set) {
                (text, tightness) = line.term(line.number, Tightness::Product);
                continue;
            }
            if text.is_empty() {
                text.push('0');
            }
            let (sign, needs, number) = match line.op {
                Op::Add if line.number < Decimal::ZERO && line.part.is_none() => {
                    (" - ", Tightness::Sum, -line.number)
                }
                Op::Add | Op::Set => (" + ", Tightness::Sum, line.number),
                Op::Times => (" × ", Tightness::Product, line.number),
                Op::Divide => (" ÷ ", Tightness::Product, line.number),
                Op::AtLeast => (", at least ", Tightness::Clause, line.number),
                Op::AtMost => (", at most ", Tightness::Clause, line.number),
                Op::Round => (", rounded", Tightness::Clause, line.number),
                Op::RoundDown => (", rounded down", Tightness::Clause, line.number),
            };
            if tightness < needs {
                text = format!("({text})");
            }
            text.push_str(sign);
            if !matches!(line.op, Op::Round | Op::RoundDown) {
                text.push_str(&line.term(number, needs).0);
            }
            tightness = needs;
        }
        if text.is_empty() {
            text.push('0');
        }
        (text, tightness)
    }
}

impl Op {
    /// What a line does with its number, where each line has a row of its own: `× 2.5`.
    pub fn describe(self, number: &str) -> String {
        match self {
            Self::Add => format!("+ {number}"),
            Self::Times => format!("× {number}"),
            Self::Divide => format!("÷ {number}"),
            Self::Set => format!("set to {number}"),
            Self::AtLeast => format!("at least {number}"),
            Self::AtMost => format!("at most {number}"),
            Self::Round => "rounded".into(),
            Self::RoundDown => "rounded down".into(),
        }
    }
}

impl Line {
    /// The line's number and name, or its own sum in brackets.
    fn term(&self, number: Decimal, beside: Tightness) -> (String, Tightness) {
        let Some(part) = &self.part else {
            let number = number::with_places(number, 10);
            let text = if self.label.is_empty() {
                number
            } else {
                [&number, " ", &self.label].concat()
            };
            return (text, Tightness::Product);
        };
        let (text, tightness) = part.write_out();
        let is_one_term =
            part.steps().len() <= 1 && tightness == Tightness::Product && !text.starts_with('-');
        let reads_clearly =
            is_one_term || self.op == Op::Add && beside <= tightness && !text.starts_with('-');
        if reads_clearly {
            (text, tightness)
        } else {
            (format!("({text})"), Tightness::Product)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::turn::Amount;

    fn amount(number: &str, label: &'static str) -> Amount {
        Amount::new(number.parse::<Decimal>().unwrap(), label)
    }

    #[test]
    fn lines_that_change_nothing_are_left_out() {
        let mut figure = Figure::of("strength", amount("600", "men"));
        figure
            .times(amount("2.5", "dragoons"))
            .modify(amount("0", "average"))
            .modify(amount("-33", "hills"));
        figure.at_least(0).round();
        assert_eq!(figure.working(), "600 men × 2.5 dragoons × 0.67 hills");
        assert_eq!(Figure::new("roll bonus").working(), "0");
    }

    #[test]
    fn brackets_keep_the_order_of_the_lines() {
        let mut figure = Figure::of("cap", amount("3", "walls"));
        figure
            .subtract(amount("8", "guns"))
            .times(amount("0.5", "night"))
            .at_least(0)
            .add(amount("1", "king"));
        assert_eq!(
            figure.working(),
            "((3 walls - 8 guns) × 0.5 night, at least 0) + 1 king"
        );
        assert_eq!(figure.value(), Decimal::ONE);
    }

    #[test]
    fn setting_a_figure_sets_its_earlier_lines_aside() {
        let mut figure = Figure::of("maintenance", amount("0.25", "brigade"));
        figure
            .set(amount("5", "flat rate"))
            .times(amount("2", "court"));
        assert_eq!(figure.working(), "5 flat rate × 2 court");
    }

    #[test]
    fn a_dropped_line_is_taken_out_of_a_part_too() {
        let mut part = Figure::of("walls", amount("2", "city"));
        part.add(amount("1", "fort"));
        let mut figure = Figure::of("roll bonus", part);
        figure.times(amount("2", "fog"));
        assert_eq!(figure.working(), "(2 city + 1 fort) × 2 fog");
        assert!(figure.drop_lines(&|line| line.label == "fort"));
        assert_eq!(
            (figure.working().as_str(), figure.value()),
            ("2 city × 2 fog", Decimal::from(4))
        );
    }

    #[test]
    fn a_change_is_split_as_the_gm_writes_it() {
        assert_eq!(Op::split(" x0.5"), (Op::Times, "0.5"));
        assert_eq!(Op::split("Set 3"), (Op::Set, "3"));
        assert_eq!(Op::split("-3"), (Op::Add, "-3"));
        assert_eq!(Op::split("settlers"), (Op::Add, "settlers"));
    }
}
