//! Translates OpenDocument's formulas into Excel's, as LibreOffice does when it saves an xlsx file.

use crate::workbook::formula::{Token, quoted_sheet, tokens};

/// What an xlsx file puts before the name of a function that Excel 2007 lacked.
const NEWER: &str = "_xlfn.";
/// The functions that have one name in both formats, but for that prefix.
const NEWER_FUNCTIONS: &[&str] = &[
    "ACOT",
    "ACOTH",
    "ARABIC",
    "BASE",
    "BITAND",
    "BITLSHIFT",
    "BITOR",
    "BITRSHIFT",
    "BITXOR",
    "COMBINA",
    "COT",
    "COTH",
    "CSC",
    "CSCH",
    "DAYS",
    "DECIMAL",
    "GAMMA",
    "GAUSS",
    "IFNA",
    "IMCOSH",
    "IMCOT",
    "IMCSC",
    "IMCSCH",
    "IMSEC",
    "IMSECH",
    "IMSINH",
    "IMTAN",
    "ISFORMULA",
    "ISOWEEKNUM",
    "MUNIT",
    "NUMBERVALUE",
    "PDURATION",
    "PERMUTATIONA",
    "PHI",
    "RRI",
    "SEC",
    "SECH",
    "SHEET",
    "SHEETS",
    "UNICHAR",
    "UNICODE",
    "XOR",
];
/// The functions that have another name in an xlsx file.
const RENAMED: &[(&str, &str)] = &[
    ("B", "_xlfn.BINOM.DIST.RANGE"),
    ("BINOM.DIST.RANGE", "_xlfn.BINOM.DIST.RANGE"),
    ("CEILING", "_xlfn.CEILING.MATH"),
    ("COM.MICROSOFT.CEILING", "CEILING"),
    ("COM.MICROSOFT.FILTER", "_xlfn._xlws.FILTER"),
    ("COM.MICROSOFT.FLOOR", "FLOOR"),
    ("COM.MICROSOFT.ISO.CEILING", "ISO.CEILING"),
    ("COM.MICROSOFT.NETWORKDAYS.INTL", "NETWORKDAYS.INTL"),
    ("COM.MICROSOFT.SORT", "_xlfn._xlws.SORT"),
    ("COM.MICROSOFT.WORKDAY.INTL", "WORKDAY.INTL"),
    ("FDIST", "_xlfn.F.DIST"),
    ("FINV", "_xlfn.F.INV"),
    ("FLOOR", "_xlfn.FLOOR.MATH"),
    ("FORMULA", "_xlfn.FORMULATEXT"),
    ("SKEWP", "_xlfn.SKEW.P"),
];
/// The functions whose second argument only Excel insists on, with what its absence means.
const SECOND_ARGUMENTS: &[(&str, &str)] = &[
    ("IF", "TRUE()"),
    ("ROUND", "0"),
    ("ROUNDDOWN", "0"),
    ("ROUNDUP", "0"),
];

/// `of:=SUM([.A1:.B2];[$Units.C3])` as Excel writes it: `SUM(A1:B2,'Units'!C3)`.
pub fn translate(formula: &str) -> String {
    with_excels_functions(&with_excels_punctuation(formula))
}

fn with_excels_functions(formula: &str) -> String {
    let mut excel = String::new();
    // For each open bracket, the second argument that its function still lacks.
    let mut lacking = Vec::<Option<&str>>::new();
    let mut function = "";
    for (piece, token) in tokens(formula) {
        match piece {
            "(" | "{" => lacking.push(look_up(SECOND_ARGUMENTS, function)),
            "," => {
                if let Some(argument) = lacking.last_mut() {
                    *argument = None;
                }
            }
            ")" | "}" => {
                if let Some(Some(argument)) = lacking.pop() {
                    excel.extend([",", argument]);
                }
            }
            _ => {}
        }
        if token == Token::Function {
            function = piece;
            excel += &function_name(piece);
        } else {
            function = "";
            excel += piece;
        }
    }
    excel
}

fn function_name(name: &str) -> String {
    if let Some(renamed) = look_up(RENAMED, name) {
        renamed.to_owned()
    } else if let Some(name) = name.strip_prefix("COM.MICROSOFT.") {
        format!("{NEWER}{name}")
    } else if NEWER_FUNCTIONS.contains(&name) {
        format!("{NEWER}{name}")
    } else {
        name.trim_start_matches("LEGACY.").to_owned()
    }
}

fn look_up(table: &[(&str, &'static str)], function: &str) -> Option<&'static str> {
    let found = table.iter().find(|(name, _)| *name == function);
    found.map(|&(_, meaning)| meaning)
}

fn with_excels_punctuation(formula: &str) -> String {
    let mut rest = match formula.split_once('=') {
        Some((dialect, rest)) if dialect.is_empty() || dialect.ends_with(':') => rest,
        _ => formula,
    };
    let mut excel = String::new();
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        match first {
            '"' => {
                length = rest[1..].find('"').map_or(rest.len(), |end| end + 2);
                excel.push_str(&rest[..length]);
            }
            '[' => {
                let (inside, after) = split_unquoted(&rest[1..], ']');
                length = rest.len() - after.map_or(0, str::len);
                excel.push_str(&reference(inside));
            }
            ';' | '~' => excel.push(','),
            '|' => excel.push(';'),
            // Unless it ends an error such as `#REF!`, this mark takes the cells that two ranges share.
            '!' if !excel.ends_with(|c: char| c.is_ascii_uppercase() || c == '0') => {
                excel.push(' ')
            }
            other => excel.push(other),
        }
        rest = &rest[length..];
    }
    excel
}

/// `$Units.$A$1:.$B$2` as `'Units'!$A$1:$B$2`.
pub fn reference(address: &str) -> String {
    if address.contains("#REF!") {
        return "#REF!".to_owned();
    }
    let (first, last) = split_unquoted(address, ':');
    let (mut sheets, mut cells) = corner(first);
    if let Some((sheet, cell)) = last.map(corner) {
        if !sheet.is_empty() && sheet != sheets {
            sheets = format!("{sheets}:{sheet}");
        }
        cells = format!("{cells}:{cell}");
    }
    if sheets.is_empty() {
        cells
    } else {
        quoted_sheet(&sheets) + &*cells
    }
}

/// The sheet, which may be empty, and the cell of `$'My tab'.$A$1`.
fn corner(corner: &str) -> (String, String) {
    let (sheet, cell) = split_unquoted(corner.trim_start_matches('$'), '.');
    let quoted = sheet
        .strip_prefix('\'')
        .and_then(|sheet| sheet.strip_suffix('\''));
    let sheet = quoted.map_or_else(|| sheet.to_owned(), |sheet| sheet.replace("''", "'"));
    (sheet, cell.unwrap_or("#REF!").to_owned())
}

/// The text before and after the first `mark` that is not in a sheet's quoted name.
fn split_unquoted(text: &str, mark: char) -> (&str, Option<&str>) {
    let mut is_quoted = false;
    let found = text.split_once(|c| {
        is_quoted ^= c == '\'';
        c == mark && !is_quoted
    });
    found.map_or((text, None), |(before, after)| (before, Some(after)))
}

#[cfg(test)]
mod tests {
    use super::translate;

    #[test]
    fn functions_get_the_names_and_arguments_that_libreoffice_exports() {
        for (ods, xlsx) in [
            ("COM.MICROSOFT.CEILING([.B2]/7;1)", "CEILING(B2/7,1)"),
            ("CEILING([.B2];1)", "_xlfn.CEILING.MATH(B2,1)"),
            ("LEGACY.NORMSDIST([.B2])", "NORMSDIST(B2)"),
            (
                "IFNA(COM.MICROSOFT.IFS([.B2]>1;1);0)",
                "_xlfn.IFNA(_xlfn.IFS(B2>1,1),0)",
            ),
            (
                "ROUND(MAX(1;2))+ROUNDUP(1;2)",
                "ROUND(MAX(1,2),0)+ROUNDUP(1,2)",
            ),
            (
                "FORMULA([.A1])&\"ROUND(x)\"",
                "_xlfn.FORMULATEXT(A1)&\"ROUND(x)\"",
            ),
        ] {
            assert_eq!(translate(&format!("of:={ods}")), xlsx);
        }
    }
}
