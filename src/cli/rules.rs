//! `turnsheet rules`: a rule set's numbers, with their names for House Rules.

use std::fmt;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::{Map, Value};

use super::args::{self, RulesAndBattles};
use super::output::{Exit, Output};
use crate::archive::Privacy;
use crate::document::Document;
use crate::run::Failure;
use crate::schema::{Rule, RuleTable, Rulebook};
use crate::template::{self, source};

/// List every number and ruling of a rule set, with its name for the House Rules sheet
#[derive(clap::Args)]
#[command(after_help = "Examples:
  turnsheet rules battleline
  turnsheet rules battleline --out numbers.xlsx   as a sheet, to paste rows from")]
pub struct RulesArgs {
    #[command(flatten)]
    rules: RulesAndBattles,
    /// Write them to this new workbook, as a House Rules sheet
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Serialize)]
struct RuleListing {
    name: &'static str,
    credit: &'static str,
    rules: Vec<ListedRule>,
    unit_types: Vec<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<String>,
    #[serde(skip)]
    rulebook: Rulebook,
    #[serde(skip)]
    type_rows: Vec<Vec<String>>,
}

#[derive(Serialize)]
struct ListedRule {
    rule: String,
    value: Value,
    basis: String,
    allowed: String,
    meaning: String,
}

impl RulesArgs {
    pub fn run(self, output: Output) -> Exit {
        output.finish(self.list())
    }

    fn list(self) -> Result<RuleListing, Failure> {
        let paired = self.rules.paired()?;
        let declared = paired.declared;
        let rulebook = Rulebook::built_in(paired.declared);
        let file = match self.out {
            Some(path) => Some(
                args::create_workbook(
                    path,
                    "xlsx",
                    &template::house_rules(paired)?,
                    Privacy::default(),
                )?
                .display()
                .to_string(),
            ),
            None => None,
        };
        let type_rows = source::records(&declared.unit_types.lines().collect::<Vec<_>>());
        let rules = rulebook.all().map(listed).collect();
        let unit_types = type_rows
            .iter()
            .skip(1)
            .map(|row| as_object(&type_rows[0], row))
            .collect();
        Ok(RuleListing {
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

/// A cell as JSON: a number, text or null.
fn typed(text: &str) -> Value {
    match source::number(text) {
        Some(number) => text.parse::<i64>().map_or(number.into(), Value::from),
        None if text.is_empty() => Value::Null,
        None => text.into(),
    }
}

impl RuleListing {
    fn document(&self) -> Document {
        let mut document = Document::default();
        if let Some(file) = &self.file {
            let rules = self.rules.len();
            document.paragraph(format!("Wrote {rules} rules to {file}. Paste those that you change into your House Rules sheet."));
            return document;
        }
        document.paragraph(format!(
            "The numbers of {}, from {}.",
            self.name, self.credit
        ));
        document.paragraph("To change one, put its name under Rule in the House Rules sheet, and yours under Value.");
        document.paragraph(
            "Each is from the rule text, a ruling where the text is silent, or house procedure.",
        );
        document.gap();
        for rule in &self.rulebook.rules {
            let value = format!("{} = {}  [{}]", rule.name, rule.value, rule.basis);
            document.folded(value, Document::of_list([rule.meaning.as_str()]));
        }
        for table in &self.rulebook.tables {
            add_table(&mut document, table);
        }
        if let [header, rows @ ..] = self.type_rows.as_slice() {
            let types = Document::of_list(rows.iter().map(|row| unit_type_line(header, row)));
            document.section(
                "Unit types, which the Unit Types sheet changes and adds to",
                types,
            );
        }
        document
    }
}

fn add_table(document: &mut Document, table: &RuleTable) {
    let name = &table.name;
    let column = table.columns.first().map_or("", |(column, _)| column);
    document.gap();
    document.paragraph(format!("The table \"{name}\". {}", table.meaning));
    document.paragraph(format!(
        "To add a row, name one of its cells: \"{name}: NEW NAME: {column}\"."
    ));
    let mut lines = vec![];
    for (_, rule) in table.entries.iter().flat_map(|entry| &entry.cells) {
        let value = if rule.is_blank() {
            "nothing".into()
        } else {
            rule.value.to_string()
        };
        lines.push(format!("{} = {value}  [{}]", rule.name, rule.basis));
    }
    document.list(lines);
}

/// A unit type's name, then each of its other cells that is not blank, after its column's title.
fn unit_type_line(header: &[String], row: &[String]) -> String {
    let mut cells = vec![];
    for (title, cell) in header.iter().zip(row).skip(1) {
        if !cell.is_empty() {
            cells.push(format!("{title} {cell}"));
        }
    }
    format!("{}: {}", row[0], cells.join(", "))
}

impl fmt::Display for RuleListing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.document().fmt(f)
    }
}

fn listed(rule: &Rule) -> ListedRule {
    ListedRule {
        rule: rule.name.to_string(),
        value: typed(&rule.value.to_string()),
        basis: rule.basis.to_string(),
        allowed: rule.allowed.to_string(),
        meaning: rule.meaning.to_string(),
    }
}

/// A row as a JSON object, with its cells under their headers.
fn as_object(headers: &[String], row: &[String]) -> Map<String, Value> {
    let cells = row.iter().map(|cell| typed(cell));
    headers.iter().cloned().zip(cells).collect()
}
