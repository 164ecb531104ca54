//! The House Rules sheet, which changes a rule set's numbers and adds rows to its tables.

use foldhash::HashMap;

use super::locate::{HOUSE_RULES, Workbook};
use super::records::{self, SheetRecord};
use crate::game::Value;
use crate::game::read::{self, Numeral};
use crate::schema::{
    Address, Allowed, Column, Decimal, Declared, Entry, Kind, Problem, Problems, Rule, RuleTable,
    RuleValue, Rulebook, Text, name,
};

/// How many ways of dividing a rule's name into table, row and column are tried.
const MOST_SPLITS: usize = 400;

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
    let mut records = records::read(book, &[HOUSE_RULES, "House rule"], COLUMNS, problems);
    records.retain(|record| !record.value(VALUE).is_blank());

    // New rows of tables are added first, so that any rule may name them.
    records.retain(|record| !add_named_rows(&mut rulebook, record));
    let mut names = vec![];
    for record in &records {
        names.push(full_name(&mut rulebook, book, &record.text(RULE)));
    }

    let sheets = book.unlisted(HOUSE_RULES);
    let decimal_comma = sheets
        .first()
        .is_some_and(|sheet| sheet.decimal_comma == Some(true));
    let mut changed: HashMap<Text, Address> = HashMap::default();
    for (record, name) in records.iter().zip(names) {
        let name = match name {
            Ok(name) => name,
            Err(problem) => {
                problems.push(problem.at(record.address(RULE)));
                continue;
            }
        };
        if let Some(first) = changed.insert(name.clone(), record.address(RULE)) {
            let problem = Problem::error(format!("\"{name}\" is already changed, at {first}"));
            problems.push(
                problem
                    .help("keep one of the two rows")
                    .at(record.address(RULE)),
            );
        } else if let Some(problem) = change(&mut rulebook, book, &name, record, decimal_comma) {
            problems.push(problem.at(record.address(VALUE)));
        }
    }
    rulebook
}

/// What two spellings of one rule's name share.
fn key(rule: &str) -> String {
    name::key(rule).replace([':', '-'], "")
}

/// If the record is a rule such as `new terrain`, adds the rows that it lists. Says whether it was one.
fn add_named_rows(rulebook: &mut Rulebook, record: &SheetRecord) -> bool {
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
    // The colons may be left out, so each way of dividing the words into table, row and column is tried.
    let words: Vec<&str> = typed
        .split(|c: char| c == ':' || c.is_whitespace())
        .filter(|word| !word.is_empty())
        .collect();
    let splits =
        (1..words.len()).flat_map(|start| (start + 1..words.len()).map(move |end| (start, end)));
    for (start, end) in splits.take(MOST_SPLITS) {
        let table_key = key(&words[..start].concat());
        let column_key = key(&words[end..].concat());
        let mut tables = rulebook.tables.iter_mut();
        if let Some(table) = tables.find(|table| key(&table.name) == table_key)
            && let Some(column) = table
                .columns
                .iter()
                .position(|(name, _)| key(name) == column_key)
        {
            return cell_name(table, book, &words[start..end].join(" "), column);
        }
    }
    let hint = name::did_you_mean(typed, rulebook.all().map(|rule| rule.name.as_str()));
    let help = hint.unwrap_or("`turnsheet rules` lists every name".into());
    Err(Problem::error(format!("no rule is called \"{typed}\"")).help(help))
}

/// The proper name of a table's cell. Its row is added if it is new, unless it looks like a slip.
fn cell_name(
    table: &mut RuleTable,
    book: &Workbook,
    row: &str,
    column: usize,
) -> Result<Text, Problem> {
    if let Some(entry) = entry_called(table, book, row) {
        return Ok(entry.cells[column].1.name.clone());
    }
    // Level 6 is one slip from every other level, and is meant all the same.
    let is_level = row.parse::<u32>().is_ok();
    if let Some(hint) = name::did_you_mean(row, table.names()).filter(|_| !is_level) {
        let problem = Problem::error(format!("the {} table has no row \"{row}\"", table.name));
        return Err(problem.help(format!(
            "{hint} If it is a new one, add the rule \"new {}\" with the value {row}",
            table.name
        )));
    }
    let entry = table.blank_entry(row);
    let name = entry.cells[column].1.name.clone();
    table.entries.push(entry);
    Ok(name)
}

/// The row of a table that has this name or alias.
fn entry_called<'t>(table: &'t RuleTable, book: &Workbook, typed: &str) -> Option<&'t Entry> {
    table
        .find(typed)
        .or_else(|| table.find(book.aliases.meaning(typed)?))
}

/// Changes a rule, and returns any mistake or doubt.
fn change(
    rulebook: &mut Rulebook,
    book: &Workbook,
    name: &str,
    record: &SheetRecord,
    decimal_comma: bool,
) -> Option<Problem> {
    let rule = rulebook.all().find(|rule| rule.name == name)?;
    let text = record.text(VALUE);
    let numeral = match record.value(VALUE) {
        Value::Text(text) => Numeral::parse(text),
        _ => None,
    };
    let number = match record.value(VALUE) {
        Value::Number(number) => Some(*number),
        _ => numeral.map(|numeral| number_for(rule, numeral, decimal_comma)),
    };
    let mut value = allowed_value(rulebook, book, &rule.allowed, &text, number);

    // A cell of a table, and a list, may be left with nothing.
    let may_be_blank = name.contains(':') || matches!(rule.allowed, Allowed::Entries(_));
    if value.is_none() && may_be_blank && (read::is_dash(&text) || name::same(&text, "none")) {
        value = Some(RuleValue::Blank);
    }
    let Some(value) = value else {
        let problem = Problem::error(format!("\"{name}\" cannot be \"{text}\""));
        return Some(problem.help(format!("write {}", rule.allowed)));
    };
    let doubt = doubt(rule, &value, numeral, decimal_comma);
    let rule = rulebook.all_mut().find(|rule| rule.name == name)?;
    rule.value = value;
    rule.source = Some(record.address(VALUE)).into();
    doubt
}

/// The number that some text means for a rule.
fn number_for(rule: &Rule, numeral: Numeral, decimal_comma: bool) -> Decimal {
    let number = numeral.read(decimal_comma);
    if numeral.is_percent && counts_percent(rule) {
        number.saturating_mul(Decimal::ONE_HUNDRED).normalize()
    } else {
        number
    }
}

/// What was typed, as a value of the kind that a rule allows. `number` is the same text as a number.
fn allowed_value(
    rulebook: &Rulebook,
    book: &Workbook,
    allowed: &Allowed,
    text: &Text,
    number: Option<Decimal>,
) -> Option<RuleValue> {
    match allowed {
        Allowed::Number(least, most) => {
            let number = number?;
            (*least..=*most)
                .contains(&number)
                .then_some(RuleValue::Number(number))
        }
        Allowed::Whole(least, most) => {
            let number = number.filter(Decimal::is_integer)?;
            let range = Decimal::from(*least)..=Decimal::from(*most);
            range.contains(&number).then_some(RuleValue::Number(number))
        }
        Allowed::Flag => read::flag(text).ok().map(RuleValue::Flag),
        Allowed::Choice(words) => {
            let word = words.iter().find(|word| key(word) == key(text))?;
            Some(RuleValue::Text(word.clone()))
        }
        Allowed::Entry(table) => {
            let entry = entry_called(rulebook.table(table)?, book, text)?;
            Some(RuleValue::Text(entry.name.clone()))
        }
        Allowed::Entries(table) => {
            let mut rows = vec![];
            for row in name::split_list(text) {
                rows.push(
                    entry_called(rulebook.table(table)?, book, row)?
                        .name
                        .as_str(),
                );
            }
            Some(RuleValue::Text(rows.join("; ").into()))
        }
        Allowed::Text => Some(RuleValue::Text(text.clone())),
    }
}

/// Whether a rule is counted in percent, so that `25%` for it is 25, and not a quarter.
fn counts_percent(rule: &Rule) -> bool {
    match rule.allowed {
        Allowed::Whole(..) => true,
        Allowed::Number(_, most) if most <= Decimal::TEN => false,
        Allowed::Number(_, most) if most == Decimal::ONE_HUNDRED => true,
        _ => {
            mentions_percent(&rule.name)
                || rule.number().abs() >= Decimal::TEN
                || mentions_percent(&rule.meaning) && rule.number().is_integer()
        }
    }
}

fn mentions_percent(text: &str) -> bool {
    let text = text.to_lowercase();
    let words = ["percent", "per cent", "chance", "in %", "(%)"];
    words.iter().any(|word| text.contains(word))
}

/// Warns of a number that may have been meant otherwise: `2,500`, or `0.25` for a percentage.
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
