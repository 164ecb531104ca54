//! The House Rules sheet, which changes a rule set's numbers and adds rows to its tables.

use foldhash::HashMap;

use super::locate::{Record, Workbook};
use crate::game::Value;
use crate::game::read::{self, Numeral};
use crate::schema::{
    Address, Allowed, Column, Decimal, Declared, Kind, Problem, Problems, Rule, RuleValue,
    Rulebook, Text, name,
};

pub const SHEET: &str = "House Rules";

/// The columns of the House Rules sheet.
pub const COLUMNS: &[Column] = &[
    Column::new(
        "Rule",
        Kind::Text,
        "The name of a number or ruling, as `turnsheet rules` lists it. \
     \"terrain: swamp: attacker cap\" adds a swamp to the terrain table.",
    )
    .required(),
    Column::new(
        "Value",
        Kind::Any,
        "What it is in your game. Blank: as built in.",
    ),
];
const RULE: usize = 0;
const VALUE: usize = 1;

/// The rule set's numbers as the GM has changed them.
pub fn read(book: &Workbook, declared: &Declared, problems: &mut Problems) -> Rulebook {
    let mut rulebook = Rulebook::built_in(declared);
    let mut records = book.records(&[SHEET, "House rule"], COLUMNS, problems);
    records
        .retain(|record| !record.value(VALUE).is_blank() && !add_named_rows(&mut rulebook, record));
    // Rows are added first, so that any rule may name them.
    let names: Vec<_> = records
        .iter()
        .map(|record| full_name(&mut rulebook, book, &record.text(RULE)))
        .collect();
    let decimal_comma = book
        .unlisted(SHEET)
        .first()
        .and_then(|sheet| sheet.decimal_comma)
        == Some(true);
    let mut changed: HashMap<Text, Address> = HashMap::default();
    for (record, name) in records.iter().zip(names) {
        let outcome =
            name.and_then(
                |name| match changed.insert(name.clone(), record.address(RULE)) {
                    Some(first) => Err(Problem::error(format!(
                        "\"{name}\" is already changed, at {first}"
                    ))
                    .help("keep one of the two rows")),
                    None => Ok(name),
                },
            );
        match outcome {
            Ok(name) => problems.extend(
                change(&mut rulebook, book, &name, record, decimal_comma)
                    .map(|problem| problem.at(record.address(VALUE))),
            ),
            Err(problem) => problems.push(problem.at(record.address(RULE))),
        }
    }
    rulebook
}

fn key(rule: &str) -> String {
    name::key(rule).replace([':', '-'], "")
}

/// Carries out a rule such as `new terrain`, if that is what the record is.
fn add_named_rows(rulebook: &mut Rulebook, record: &Record) -> bool {
    let typed = key(&record.text(RULE));
    let Some(table) = rulebook
        .tables
        .iter_mut()
        .find(|table| key(&format!("new {}", table.name)) == typed)
    else {
        return false;
    };
    for row in name::split_list(&record.text(VALUE)) {
        if table.find(row).is_none() {
            table.entries.push(table.blank_entry(row));
        }
    }
    true
}

/// The proper name of the rule that is meant. A new row of a table is added.
fn full_name(rulebook: &mut Rulebook, book: &Workbook, typed: &str) -> Result<Text, Problem> {
    let wanted = key(typed);
    if let Some(rule) = rulebook.all().find(|rule| key(&rule.name) == wanted) {
        return Ok(rule.name.clone());
    }
    let words: Vec<&str> = typed
        .split(|c: char| c == ':' || c.is_whitespace())
        .filter(|word| !word.is_empty())
        .collect();
    let splits =
        (1..words.len()).flat_map(|start| (start + 1..words.len()).map(move |end| (start, end)));
    for (start, end) in splits.take(400) {
        let (row, column) = (words[start..end].join(" "), key(&words[end..].concat()));
        let Some(table) = rulebook
            .tables
            .iter_mut()
            .find(|table| key(&table.name) == key(&words[..start].concat()))
        else {
            continue;
        };
        let Some(column) = table
            .columns
            .iter()
            .position(|(name, _)| key(name) == column)
        else {
            continue;
        };
        if let Some(entry) = table
            .find(&row)
            .or_else(|| table.find(book.aliases.meaning(&row)?))
        {
            return Ok(entry.cells[column].1.name.clone());
        }
        // Level 6 is one slip from every other level, and is meant all the same.
        let is_level = row.parse::<u32>().is_ok();
        if let Some(hint) = name::did_you_mean(&row, table.names()).filter(|_| !is_level) {
            let problem = Problem::error(format!("the {} table has no row \"{row}\"", table.name));
            return Err(problem.help(format!(
                "{hint} If it is a new one, add the rule \"new {}\" with the value {row}",
                table.name
            )));
        }
        let entry = table.blank_entry(&row);
        let name = entry.cells[column].1.name.clone();
        table.entries.push(entry);
        return Ok(name);
    }
    let hint = name::did_you_mean(typed, rulebook.all().map(|rule| rule.name.as_str()));
    Err(Problem::error(format!("no rule is called \"{typed}\""))
        .help(hint.unwrap_or("`turnsheet rules` lists every name".into())))
}

/// Changes a rule, and returns any mistake or doubt.
fn change(
    rulebook: &mut Rulebook,
    book: &Workbook,
    name: &str,
    record: &Record,
    decimal_comma: bool,
) -> Option<Problem> {
    let rule = rulebook.all().find(|rule| rule.name == name)?;
    let text = record.text(VALUE);
    let entry = |table: &str, typed: &str| {
        let table = rulebook.table(table)?;
        Some(
            table
                .find(typed)
                .or_else(|| table.find(book.aliases.meaning(typed)?))?
                .name
                .clone(),
        )
    };
    let numeral = Numeral::parse(&text).filter(|_| matches!(record.value(VALUE), Value::Text(_)));
    let number = match (record.value(VALUE), numeral) {
        (Value::Number(number), _) => Some(*number),
        (_, Some(numeral)) if numeral.is_percent && counts_percent(rule) => Some(
            numeral
                .read(decimal_comma)
                .saturating_mul(Decimal::ONE_HUNDRED)
                .normalize(),
        ),
        (_, numeral) => numeral.map(|numeral| numeral.read(decimal_comma)),
    };
    let is_none = read::is_dash(&text) || name::same(&text, "none");
    let value = match &rule.allowed {
        Allowed::Number(least, most) => number
            .filter(|number| (least..=most).contains(&number))
            .map(RuleValue::Number),
        Allowed::Whole(least, most) => number
            .filter(|number| {
                number.is_integer()
                    && (Decimal::from(*least)..=Decimal::from(*most)).contains(number)
            })
            .map(RuleValue::Number),
        Allowed::Flag => read::flag(&text).ok().map(RuleValue::Flag),
        Allowed::Choice(words) => words
            .iter()
            .find(|word| key(word) == key(&text))
            .cloned()
            .map(RuleValue::Text),
        Allowed::Entry(table) => entry(table, &text).map(RuleValue::Text),
        Allowed::Entries(table) => {
            let rows: Option<Vec<Text>> = name::split_list(&text)
                .map(|row| entry(table, row))
                .collect();
            rows.map(|rows| RuleValue::Text(rows.join("; ").into()))
        }
        Allowed::Text => Some(RuleValue::Text(text.clone())),
    };
    let may_be_blank = name.contains(':') || matches!(rule.allowed, Allowed::Entries(_));
    let Some(value) = value.or((is_none && may_be_blank).then_some(RuleValue::Blank)) else {
        return Some(
            Problem::error(format!("\"{name}\" cannot be \"{text}\""))
                .help(format!("write {}", rule.allowed)),
        );
    };
    let doubt = doubt(rule, &value, numeral, decimal_comma);
    let rule = rulebook.all_mut().find(|rule| rule.name == name)?;
    rule.value = value;
    rule.source = Some(record.address(VALUE)).into();
    doubt
}

/// Whether a rule is counted in percent, so that `25%` for it is 25, and not a quarter.
fn counts_percent(rule: &Rule) -> bool {
    let says_so = |text: &str| {
        let text = text.to_lowercase();
        ["percent", "per cent", "chance", "in %", "(%)"]
            .iter()
            .any(|word| text.contains(word))
    };
    match rule.allowed {
        Allowed::Whole(..) => true,
        Allowed::Number(_, most) if most <= Decimal::TEN => false,
        Allowed::Number(_, most) if most == Decimal::ONE_HUNDRED => true,
        _ => {
            says_so(&rule.name)
                || rule.number().abs() >= Decimal::TEN
                || says_so(&rule.meaning) && rule.number().is_integer()
        }
    }
}

fn doubt(
    rule: &Rule,
    value: &RuleValue,
    numeral: Option<Numeral>,
    decimal_comma: bool,
) -> Option<Problem> {
    let RuleValue::Number(number) = value else {
        return None;
    };
    let is_share = !number.is_zero() && number.abs() < Decimal::ONE;
    let is_percent = matches!(rule.allowed, Allowed::Number(_, most) if most == Decimal::ONE_HUNDRED)
        || rule.name.contains("percent");
    match numeral {
        Some(numeral) if numeral.has_two_readings() => {
            let warning = Problem::warning(format!(
                "this is read as {number}, and not as {}",
                numeral.read(!decimal_comma)
            ));
            Some(warning.help("type it as a number, with no separator between the thousands"))
        }
        Some(numeral) if numeral.is_percent => None,
        _ if is_share && is_percent && rule.number() >= Decimal::TWO => {
            let name = &rule.name;
            let built_in = &rule.value;
            let percent = (number * Decimal::ONE_HUNDRED).normalize();
            let warning = Problem::warning(format!(
                "\"{name}\" is {built_in} as built in, and {number} here"
            ));
            Some(warning.help(format!("if you mean {percent}%, write {percent}")))
        }
        _ => None,
    }
}
