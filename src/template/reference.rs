//! Keeps what is made from the declarations current: the tables in `docs/` and the workbooks in `sheets/`.
//! With `UPDATE=1`, these tests write them anew.

use std::fs;
use std::path::{Path, PathBuf};

use super::describe;
use crate::game::{ALIAS_COLUMNS, HOUSE_RULE_COLUMNS, LAYOUT_COLUMNS, TableId, declared_columns};
use crate::rules;
use crate::schema::{Column, Columns, Declared, Rulebook, Term, Verb};
use crate::turn::{diplomacy, figures, limits, shared_orders};
use crate::workbook::Book;

const START: &str = "<!-- generated: ";
const END: &str = "<!-- end -->";

#[test]
fn the_reference_tables_are_current() {
    for path in fs::read_dir(project("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.extension().is_some_and(|extension| extension == "md") {
            let page = fs::read_to_string(&path).unwrap();
            keep_current(&path, filled(&page) == page, filled(&page).as_bytes());
        }
    }
}

#[test]
fn the_sample_workbooks_are_current() {
    for rules in rules::ALL.iter() {
        let path = project(&format!("sheets/{}.xlsx", rules.declared.name));
        let made = super::example(rules).unwrap();
        let sheets = Book::from_bytes("made.xlsx", made.clone()).unwrap().sheets;
        keep_current(
            &path,
            Book::open(&path).is_ok_and(|kept| kept.sheets == sheets),
            &made,
        );
    }
}

fn keep_current(path: &Path, is_current: bool, bytes: &[u8]) {
    if std::env::var_os("UPDATE").is_some() {
        fs::write(path, bytes).unwrap();
    } else {
        assert!(
            is_current,
            "{} is out of date: run `UPDATE=1 cargo test --lib reference`",
            path.display()
        );
    }
}

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn filled(page: &str) -> String {
    let mut parts = page.split(START);
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |page, part| {
        let what = part.split_once(" -->").unwrap().0;
        let rest = part.split_once(END).unwrap().1;
        format!("{page}{START}{what} -->\n{}{END}{rest}", generated(what))
    })
}

fn generated(what: &str) -> String {
    let (kind, name) = what.split_once(' ').unwrap();
    if kind == "functions" {
        return table(&["Write", "For"], crate::script::reference(name));
    }
    let no_rules = Rulebook::default();
    let Some(rules) = rules::named(name).map(|rules| rules.declared) else {
        return if kind == "orders" {
            orders(
                &[shared_orders::VERBS, diplomacy::VERBS].concat(),
                &no_rules,
            )
        } else {
            shared_sheet(name)
        };
    };
    let rulebook = Rulebook::built_in(rules);
    match kind {
        "columns" => own_columns(rules, &rulebook),
        "orders" => orders(rules.verbs, &rulebook),
        "figures" => format!(
            "{}\n{}",
            terms("Figure", figures(rules)),
            terms("Limit that a script may waive", limits(rules))
        ),
        _ => panic!("nothing is generated for {what}"),
    }
}

fn shared_sheet(name: &str) -> String {
    let no_rules = Declared {
        columns: Columns::NONE,
        ..*rules::ALL[0].declared
    };
    let (purpose, columns): (&str, Vec<&Column>) =
        match TableId::ALL.into_iter().find(|table| table.name() == name) {
            Some(table) => (
                describe::sheet(table),
                declared_columns(table, &no_rules).collect(),
            ),
            None => {
                let sheets = [
                    ("House Rules", HOUSE_RULE_COLUMNS),
                    ("Calculator", crate::game::calculator::COLUMNS),
                    ("Aliases", ALIAS_COLUMNS),
                    ("Layout", LAYOUT_COLUMNS),
                ];
                (
                    "",
                    sheets
                        .into_iter()
                        .find(|(sheet, _)| *sheet == name)
                        .unwrap()
                        .1
                        .iter()
                        .collect(),
                )
            }
        };
    let first = if name == "Game" { "Setting" } else { "Column" };
    let table = table(
        &[first, "Takes", "Meaning"],
        columns
            .into_iter()
            .map(|column| column_row(column, &Rulebook::default())),
    );
    format!("{purpose}\n\n{table}").trim_start().into()
}

fn own_columns(rules: &Declared, rulebook: &Rulebook) -> String {
    let Columns {
        settings,
        nations,
        units,
        places,
        types,
    } = rules.columns;
    let sheets = [
        ("Game", settings),
        ("Nations", nations),
        ("Units", units),
        ("Places", places),
        ("Unit Types", types),
    ];
    let rows = sheets.into_iter().flat_map(|(sheet, columns)| {
        columns
            .iter()
            .map(move |column| [vec![sheet.to_owned()], column_row(column, rulebook)].concat())
    });
    table(&["Sheet", "Column", "Takes", "Meaning"], rows)
}

fn column_row(column: &Column, rulebook: &Rulebook) -> Vec<String> {
    vec![
        names(column.name, column.also),
        describe::takes(column.kind, rulebook),
        describe::meaning(column, rulebook) + since(column.since).as_str(),
    ]
}

/// Marks what older games do not have.
fn since(format: i64) -> String {
    match format {
        1 => String::new(),
        _ => format!(" Needs `Format` {format}."),
    }
}

fn orders(verbs: &[Verb], rulebook: &Rulebook) -> String {
    let row = |verb: &Verb| {
        let options: Vec<String> = verb
            .options
            .iter()
            .map(|option| format!("`{}`", option.name))
            .collect();
        vec![
            names(verb.name, verb.also),
            describe::columns_read(verb),
            options.join(", "),
            verb.help.to_owned() + since(verb.since).as_str(),
        ]
    };
    let mut options: Vec<Vec<String>> = vec![];
    for option in verbs
        .iter()
        .flat_map(|verb| verb.options)
        .map(|option| column_row(option, rulebook))
    {
        if !options.contains(&option) {
            options.push(option);
        }
    }
    let orders = table(
        &["Order", "Reads (optional in brackets)", "Options", "Does"],
        verbs.iter().map(row),
    );
    format!(
        "{orders}\n{}",
        table(&["Option", "Takes", "Meaning"], options.into_iter())
    )
}

fn terms<'a>(title: &str, terms: impl Iterator<Item = &'a Term>) -> String {
    table(
        &[title, "Meaning"],
        terms.map(|term| vec![format!("`{}`", term.name), term.help.into()]),
    )
}

fn names(name: &str, also: &[&str]) -> String {
    if also.is_empty() {
        format!("`{name}`")
    } else {
        format!("`{name}` (or {})", also.join(", "))
    }
}

fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows
        .map(|row| format!("| {} |\n", row.join(" | ")))
        .collect();
    format!(
        "| {} |\n|{}\n{rows}",
        header.join(" | "),
        "---|".repeat(header.len())
    )
}
