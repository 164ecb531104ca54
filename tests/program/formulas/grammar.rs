//! Makes formulas from `tests/formulas/grammar.txt`, whose head explains its notation.

use std::collections::BTreeMap;
use std::fs;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::data::ROWS;
use crate::folder::project;

/// A longer formula is thrown away, and another made.
const LONGEST: usize = 300;

/// A formula, and one that means the same to LibreOffice.
#[derive(Clone, Default)]
pub struct TestFormula {
    pub excel: String,
    pub libreoffice: String,
}

impl TestFormula {
    pub fn plain(text: &str) -> Self {
        Self {
            excel: text.to_owned(),
            libreoffice: text.to_owned(),
        }
    }

    /// The names of the functions that it calls.
    pub fn functions(&self) -> Vec<String> {
        let is_in_name = |sign: char| sign.is_ascii_alphanumeric() || sign == '.';
        let before_brackets = self.excel.split('(');
        let names = before_brackets.filter_map(|text| text.rsplit(|c| !is_in_name(c)).next());
        names.map(str::to_owned).collect()
    }
}

/// Seeded choices. Only ChaCha's raw words are used, for they are the same in every version.
pub struct Picker(ChaCha8Rng);

impl Picker {
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len())]
    }
}

/// The lines of each section. A line is there as often as its weight says.
pub struct Grammar(BTreeMap<String, Vec<String>>);

impl Grammar {
    pub fn load() -> Self {
        let text = fs::read_to_string(project("tests/formulas/grammar.txt")).unwrap();
        let mut sections = BTreeMap::<String, Vec<String>>::new();
        let mut section = "";
        for line in text
            .lines()
            .filter(|it| !it.is_empty() && !it.starts_with('#'))
        {
            if let Some(name) = line.strip_prefix('[') {
                section = name.trim_end_matches(']');
                continue;
            }
            let lines = sections.entry(section.to_owned()).or_default();
            for choice in line.split(" | ") {
                let weighted = choice.split_once("x ");
                let weighted =
                    weighted.and_then(|(weight, rest)| Some((weight.parse().ok()?, rest)));
                let (weight, choice) = weighted.unwrap_or((1, choice));
                lines.extend(vec![choice.to_owned(); weight]);
            }
        }
        Self(sections)
    }

    pub fn formulas(&self, seed: u64, count: usize) -> Vec<TestFormula> {
        let mut writer = FormulaWriter {
            grammar: self,
            picker: Picker::new(seed),
            rows: None,
        };
        let mut formulas = Vec::new();
        while formulas.len() < count {
            let extents = [Some(ROWS + 1), Some(ROWS + 9), None];
            writer.rows = *writer.picker.pick(&extents);
            let formula = writer.hole("formula");
            if formula.excel.len() <= LONGEST {
                formulas.push(formula);
            }
        }
        formulas
    }
}

struct FormulaWriter<'a> {
    grammar: &'a Grammar,
    picker: Picker,
    /// The last row of this formula's ranges, or `None` for whole columns.
    rows: Option<usize>,
}

impl FormulaWriter<'_> {
    /// What goes in the hole of this name.
    fn hole(&mut self, name: &str) -> TestFormula {
        if name.starts_with(|first: char| first.is_ascii_uppercase()) {
            return self.range(name);
        }
        let section = name.trim_end_matches(|last: char| last.is_ascii_digit());
        let lines = self.grammar.0.get(section).expect(section);
        let line = self.picker.pick(lines);
        let (excel, libreoffice) = line.split_once(" => ").unwrap_or((line, line));
        let mut filled = BTreeMap::new();
        TestFormula {
            excel: self.fill(excel, &mut filled).excel,
            libreoffice: self.fill(libreoffice, &mut filled).libreoffice,
        }
    }

    /// A line with its holes filled. Holes of one name are filled alike.
    fn fill(&mut self, line: &str, filled: &mut BTreeMap<String, TestFormula>) -> TestFormula {
        let mut formula = TestFormula::default();
        for (at, piece) in line.split('`').enumerate() {
            let is_hole = at % 2 == 1;
            let part = match filled.get(piece) {
                _ if !is_hole => TestFormula::plain(piece),
                Some(part) => part.clone(),
                None => self.hole(piece),
            };
            formula.excel += &part.excel;
            formula.libreoffice += &part.libreoffice;
            if is_hole {
                filled.insert(piece.to_owned(), part);
            }
        }
        formula
    }

    /// Columns of the Data sheet, such as `B` or `A:C`. With a `~` after them, they are never whole.
    fn range(&self, columns: &str) -> TestFormula {
        let rows = self.rows.or(columns.ends_with('~').then_some(ROWS + 30));
        let columns = columns.trim_end_matches('~');
        let (left, right) = columns.split_once(':').unwrap_or((columns, columns));
        TestFormula::plain(&match rows {
            Some(last) => format!("Data!${left}$2:${right}${last}"),
            None => format!("Data!{left}:{right}"),
        })
    }
}
