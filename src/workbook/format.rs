//! Tells a file's format from its name, and makes sure of it from its contents.

use std::path::Path;

use super::guard;
use super::package::Package;
use crate::schema::Problem;

const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";
const SAVE_AS: &str = "save it from your spreadsheet program as an Excel workbook (.xlsx)";

/// The formats that are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Xlsx,
    Xls,
    Ods,
    Csv,
}

/// The format that a file's name claims.
pub fn named(path: &Path) -> Option<Format> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "xlsx" | "xlsm" => Some(Format::Xlsx),
        "xls" => Some(Format::Xls),
        "ods" => Some(Format::Ods),
        "csv" | "tsv" => Some(Format::Csv),
        _ => None,
    }
}

/// What a file's first bytes and its list of parts show it to be.
enum Sniffed {
    /// Anything unknown counts as CSV.
    Readable(Format),
    /// Something that is not read, in words for the GM.
    Foreign(&'static str),
}

/// The format of a file whose name and contents agree.
pub fn of(file_name: &str, bytes: &[u8]) -> Result<Format, Problem> {
    let Some(claimed) = named(Path::new(file_name)) else {
        return Err(Problem::error("this kind of file cannot be read")
            .help("a game is an .xlsx, .xlsm, .xls or .ods file, or a folder of .csv files"));
    };
    let found = match sniff(bytes)? {
        Sniffed::Readable(format) if format == claimed => return Ok(format),
        Sniffed::Readable(format) => format,
        Sniffed::Foreign(what) => return Err(misnamed(what).help(SAVE_AS)),
    };
    Err(match found {
        Format::Csv if bytes.is_empty() => {
            Problem::error("the file is empty").help("go back to an earlier copy")
        }
        Format::Csv if is_text(bytes) => {
            misnamed("plain text").help(format!("if it is CSV, end its name in .csv; or {SAVE_AS}"))
        }
        Format::Csv => guard::damaged("it does not start as a workbook does"),
        Format::Xlsx => misnamed("an Excel workbook").help("end its name in .xlsx"),
        Format::Xls => misnamed("an Excel 97-2003 workbook").help("end its name in .xls"),
        Format::Ods => misnamed("an OpenDocument spreadsheet").help("end its name in .ods"),
    })
}

fn misnamed(what: &str) -> Problem {
    Problem::error(format!("the file is misnamed: it is really {what}"))
}

fn sniff(bytes: &[u8]) -> Result<Sniffed, Problem> {
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        return sniff_zip(&Package::open(bytes)?);
    }
    if bytes.starts_with(COMPOUND_FILE) {
        return sniff_compound_file(bytes);
    }
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(64)]).to_ascii_lowercase();
    let start = start.trim_start_matches('\u{feff}').trim_start();
    Ok(if start.starts_with("%pdf") {
        Sniffed::Foreign("a PDF document")
    } else if start.starts_with("<!doctype html") || start.starts_with("<html") {
        Sniffed::Foreign("a web page")
    } else if start.starts_with("<?xml") {
        Sniffed::Foreign("an XML document")
    } else {
        Sniffed::Readable(Format::Csv)
    })
}

/// Office's old container, which also holds a newer workbook that has a password.
fn sniff_compound_file(bytes: &[u8]) -> Result<Sniffed, Problem> {
    let file = guard::reading(|| {
        cfb::CompoundFile::open(std::io::Cursor::new(bytes)).map_err(guard::damaged)
    });
    match file {
        Ok(file) if file.exists("EncryptedPackage") => Err(guard::encrypted()),
        Ok(file) if !file.exists("Workbook") && !file.exists("Book") => {
            Ok(Sniffed::Foreign("some other Office document"))
        }
        _ => Ok(Sniffed::Readable(Format::Xls)),
    }
}

fn sniff_zip(package: &Package) -> Result<Sniffed, Problem> {
    Ok(if package.has("xl/workbook.bin") {
        Sniffed::Foreign("an Excel binary workbook (.xlsb)")
    } else if package.has("word/document.xml") || package.has("ppt/presentation.xml") {
        Sniffed::Foreign("some other Office document")
    } else if package.has("[Content_Types].xml") || package.has("xl/workbook.xml") {
        Sniffed::Readable(Format::Xlsx)
    } else if package.has("mimetype")
        && String::from_utf8_lossy(&package.bytes("mimetype")?).contains("spreadsheet")
    {
        Sniffed::Readable(Format::Ods)
    } else {
        Sniffed::Foreign("a zip file with no workbook in it")
    })
}

fn is_text(bytes: &[u8]) -> bool {
    let start = super::text::decode(&bytes[..bytes.len().min(1024)]);
    !start.contains(|c: char| c < ' ' && !c.is_whitespace())
}
