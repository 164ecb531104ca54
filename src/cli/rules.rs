//! `turnsheet rules`.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value};

use super::args::{self, rule_set};
use super::output::{Exit, Output};
use crate::rules::BuiltIn;
use crate::run::Failure;
use crate::schema::{Rule, RuleTable, Rulebook};
use crate::template::{self, source};

/// List every number and ruling of a rule set, with its name for the House Rules sheet
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnsheet rules battleline
  turnsheet rules battleline --out numbers.xlsx   as a sheet, to paste rows from")]
pub struct Rules {
    /// The rule set
    #[arg(value_name = "RULES", value_parser = rule_set(), ignore_case = true)]
    rules: &'static BuiltIn,
    /// Write them to this new workbook, as a House Rules sheet
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct Listing {
    name: &'static str,
    credit: &'static str,
    rules: Vec<Listed>,
    unit_types: Vec<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip)]
    rulebook: Rulebook,
    #[serde(skip)]
    type_rows: Vec<Vec<String>>,
}

#[derive(Serialize)]
struct Listed {
    rule: String,
    value: Value,
    basis: String,
    allowed: String,
    meaning: String,
}

impl Rules {
    pub fn run(self, output: Output) -> Exit {
        output.finish(self.list())
    }

    fn list(self) -> Result<Listing, Failure> {
        let declared = self.rules.declared;
        let rulebook = Rulebook::built_in(self.rules.declared);
        let file = match self.out {
            Some(path) => Some(
                args::create_workbook(path, "xlsx", &template::house_rules(self.rules)?)?
                    .display()
                    .to_string(),
            ),
            None => None,
        };
        let listed = |rule: &Rule| Listed {
            rule: rule.name.to_string(),
            value: typed(&rule.value.to_string()),
            basis: rule.basis.to_string(),
            allowed: rule.allowed.to_string(),
            meaning: rule.meaning.to_string(),
        };
        let type_rows = source::records(&declared.unit_types.lines().collect::<Vec<_>>());
        let unit_type = |row: &Vec<String>| {
            type_rows[0]
                .iter()
                .cloned()
                .zip(row.iter().map(|cell| typed(cell)))
                .collect()
        };
        let rules = rulebook.all().map(listed).collect();
        let unit_types = type_rows.iter().skip(1).map(unit_type).collect();
        Ok(Listing {
            name: declared.name,
            credit: declared.credit,
            rules,
            unit_types,
            file,
            rulebook,
            type_rows,
        })
    }
}

fn typed(text: &str) -> Value {
    match source::number(text) {
        Some(number) => text.parse::<i64>().map_or(number.into(), Value::from),
        None if text.is_empty() => Value::Null,
        None => text.into(),
    }
}

impl fmt::Display for Listing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            return write!(
                f,
                "Wrote {} rules to {file}. Paste those that you change into your House Rules sheet.",
                self.rules.len()
            );
        }
        writeln!(f, "The numbers of {}, from {}.", self.name, self.credit)?;
        writeln!(
            f,
            "To change one, put its name under Rule in the House Rules sheet, and yours under Value."
        )?;
        writeln!(
            f,
            "Each is from the rule text, a ruling where the text is silent, or house procedure.\n"
        )?;
        for rule in &self.rulebook.rules {
            writeln!(
                f,
                "{} = {}  [{}]\n    {}",
                rule.name, rule.value, rule.basis, rule.meaning
            )?;
        }
        self.rulebook
            .tables
            .iter()
            .try_for_each(|table| write_table(f, table))?;
        if let [header, rows @ ..] = self.type_rows.as_slice() {
            writeln!(
                f,
                "\nUnit types, which the Unit Types sheet changes and adds to"
            )?;
            for row in rows {
                let cells = header
                    .iter()
                    .zip(row)
                    .skip(1)
                    .filter(|(_, cell)| !cell.is_empty());
                let cells: Vec<String> = cells
                    .map(|(title, cell)| format!("{title} {cell}"))
                    .collect();
                writeln!(f, "  {}: {}", row[0], cells.join(", "))?;
            }
        }
        Ok(())
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, table: &RuleTable) -> fmt::Result {
    let name = &table.name;
    let column = table.columns.first().map_or("", |(column, _)| column);
    writeln!(
        f,
        "\nThe table \"{name}\". {}\nTo add a row, name one of its cells: \"{name}: NEW NAME: {column}\".",
        table.meaning
    )?;
    for (_, rule) in table.entries.iter().flat_map(|entry| &entry.cells) {
        let value = if rule.is_blank() {
            "nothing".into()
        } else {
            rule.value.to_string()
        };
        writeln!(f, "  {} = {value}  [{}]", rule.name, rule.basis)?;
    }
    Ok(())
}
