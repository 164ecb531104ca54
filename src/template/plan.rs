//! Which sheets, columns and rows a new workbook has.

use super::sheet::{HOUSE_RULES, TemplateSheet};
use super::{describe, source};
use crate::game::{self, TableId, calculator, declared_columns};
use crate::rules::BuiltIn;
use crate::schema::{Column, Rule, Rulebook, name};

/// The sheets of every new game, in order. Routes is there only where the sample has one.
const TABLES: [TableId; 13] = [
    TableId::Settings,
    TableId::Nations,
    TableId::Places,
    TableId::Routes,
    TableId::Units,
    TableId::Leaders,
    TableId::Orders,
    TableId::Posts,
    TableId::Types,
    TableId::Abilities,
    TableId::SpecialOrders,
    TableId::Adjustments,
    TableId::Rolls,
];

/// Every declared column and no rows, but for the settings and the built-in unit types.
pub fn blank(rules: &BuiltIn) -> Vec<TemplateSheet> {
    let sample = sample_pages(rules);
    let in_sample = |table: TableId| sample.iter().find(|page| page.table == Some(table));
    let tables = TABLES
        .into_iter()
        .filter(|&table| table != TableId::Routes || in_sample(table).is_some());
    let mut pages: Vec<TemplateSheet> = tables
        .map(|table| empty_page(rules, table, in_sample(table)))
        .collect();
    pages.push(house_rules_page(vec![]));
    if rules.declared.battles == calculator::BATTLES {
        pages.extend(pages_of(rules, include_str!("calculator.txt")));
    }
    let settings = [
        ("Name", "My game"),
        ("Rules", rules.declared.name),
        ("Turn", "1"),
    ];
    pages[0].rows = settings
        .map(|(setting, value)| vec![setting.into(), value.into()])
        .into();
    complete(rules, pages)
}

/// The sample's sheets as they are, since its formulas name their columns, and empty ones for the rest.
pub fn example(rules: &BuiltIn) -> Vec<TemplateSheet> {
    let mut sample = sample_pages(rules);
    let mut pages: Vec<TemplateSheet> = vec![];
    for empty in blank(rules) {
        let filled = sample.iter().position(|page| page.name == empty.name);
        pages.push(filled.map_or(empty, |index| sample.remove(index)));
    }
    pages.splice(1..1, sample);
    complete(rules, pages)
}

/// Every rule with its value, and the built-in unit types.
pub fn rules(rules: &BuiltIn, rulebook: &Rulebook) -> Vec<TemplateSheet> {
    let mut listed = house_rules_page(rulebook.all().map(rule_row).collect());
    listed
        .columns
        .extend(["Basis", "May be", "Meaning"].map(|title| (title.into(), None)));
    complete(rules, vec![listed, empty_page(rules, TableId::Types, None)])
}

/// Adds the settings and the built-in unit types that the pages do not have yet.
fn complete(rules: &BuiltIn, mut pages: Vec<TemplateSheet>) -> Vec<TemplateSheet> {
    for page in &mut pages {
        match page.table {
            Some(TableId::Settings) => add_settings(rules, page),
            Some(TableId::Types) => add_unit_types(rules, page),
            _ => {}
        }
    }
    pages
}

/// Gives the Game sheet a row for every setting, each with what it means.
fn add_settings(rules: &BuiltIn, page: &mut TemplateSheet) {
    let rulebook = Rulebook::built_in(rules.declared);
    page.columns = ["Setting", "Value", "What it means"]
        .map(|title| (title.into(), None))
        .into();
    for setting in declared_columns(TableId::Settings, rules.declared) {
        let value = match setting.name {
            "Format" => rules.declared.format.to_string(),
            "Battles" if rules.declared.battles != rules.declared.name => {
                rules.declared.battles.into()
            }
            _ => String::new(),
        };
        let index = page
            .rows
            .iter()
            .position(|row| row[0] == setting.name)
            .unwrap_or_else(|| {
                page.rows.push(vec![setting.name.into(), value]);
                page.rows.len() - 1
            });
        page.rows[index].resize(2, String::new());
        page.rows[index].push(describe::meaning(setting, &rulebook));
    }
}

/// Adds a row for each built-in unit type that the sheet does not list.
fn add_unit_types(rules: &BuiltIn, page: &mut TemplateSheet) {
    let lines: Vec<&str> = rules.declared.unit_types.lines().collect();
    let records = source::records(&lines);
    let Some((header, built_in)) = records.split_first() else {
        return;
    };
    for unit_type in built_in {
        if page
            .rows
            .iter()
            .any(|listed| name::same(&listed[0], &unit_type[0]))
        {
            continue;
        }
        let cells = page.columns.iter().map(|(title, _)| {
            let found = header
                .iter()
                .zip(unit_type)
                .find(|(known, _)| *known == title);
            found.map_or(String::new(), |(_, cell)| cell.clone())
        });
        page.rows.push(cells.collect());
    }
}

/// A sheet with every declared column and no rows. The columns that the sample uses come first, since a new game
/// will want those first too.
fn empty_page(rules: &BuiltIn, table: TableId, sample: Option<&TemplateSheet>) -> TemplateSheet {
    let mut columns: Vec<&'static Column> = declared_columns(table, rules.declared).collect();
    let rank = |column: &Column| {
        sample?
            .columns
            .iter()
            .position(|(title, _)| title == column.name)
    };
    if table != TableId::Orders {
        columns.sort_by_key(|column| rank(column).unwrap_or(usize::MAX));
    }
    let columns = columns
        .into_iter()
        .map(|column| (column.name.into(), Some(column)))
        .collect();
    TemplateSheet {
        name: table.name().into(),
        table: Some(table),
        columns,
        rows: vec![],
    }
}

fn house_rules_page(rows: Vec<Vec<String>>) -> TemplateSheet {
    let columns = game::HOUSE_RULE_COLUMNS
        .iter()
        .map(|column| (column.name.into(), Some(column)))
        .collect();
    TemplateSheet {
        name: HOUSE_RULES.into(),
        table: None,
        columns,
        rows,
    }
}

/// The sheets of the rule set's sample campaign.
fn sample_pages(rules: &BuiltIn) -> Vec<TemplateSheet> {
    pages_of(rules, rules.sample)
}

fn pages_of(rules: &BuiltIn, source: &str) -> Vec<TemplateSheet> {
    let sections = source::sections(source).into_iter();
    sections
        .map(|(name, lines)| sample_page(rules, name, &lines))
        .collect()
}

fn sample_page(rules: &BuiltIn, name: &str, lines: &[&str]) -> TemplateSheet {
    let mut rows = source::records(lines).into_iter();
    let header = rows.next().unwrap_or_default();
    if name == HOUSE_RULES {
        return house_rules_page(rows.collect());
    }
    let table = TableId::ALL.into_iter().find(|table| table.name() == name);
    let mut columns = vec![];
    for title in header {
        let declared = table.and_then(|table| {
            declared_columns(table, rules.declared).find(|column| column.name == title)
        });
        let of_calculator = calculator::COLUMNS
            .iter()
            .find(|column| column.name == title);
        let declared = declared.or(of_calculator.filter(|_| name == calculator::SHEET_NAMES[0]));
        columns.push((title, declared));
    }
    TemplateSheet {
        name: name.into(),
        table,
        columns,
        rows: rows.collect(),
    }
}

fn rule_row(rule: &Rule) -> Vec<String> {
    vec![
        rule.name.to_string(),
        rule.value.to_string(),
        rule.basis.to_string(),
        rule.allowed.to_string(),
        rule.meaning.to_string(),
    ]
}
