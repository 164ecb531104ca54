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

/// The format of a file whose name and contents agree.
pub fn of(file_name: &str, bytes: &[u8]) -> Result<Format, Problem> {
    let Some(claimed) = named(Path::new(file_name)) else {
        return Err(Problem::error("this kind of file cannot be read")
            .help("a game is an .xlsx, .xlsm, .xls or .ods file, or a folder of .csv files"));
    };
    let misnamed =
        |what: &str| Problem::error(format!("the file is misnamed: it is really {what}"));
    match found(bytes)? {
        Ok(format) if format == claimed => Ok(format),
        Ok(Format::Csv) if bytes.is_empty() => {
            Err(Problem::error("the file is empty").help("go back to an earlier copy"))
        }
        Ok(Format::Csv) if is_text(bytes) => Err(misnamed("plain text")
            .help(format!("if it is CSV, end its name in .csv; or {SAVE_AS}"))),
        Ok(Format::Csv) => Err(guard::damaged("it does not start as a workbook does")),
        Ok(Format::Xlsx) => Err(misnamed("an Excel workbook").help("end its name in .xlsx")),
        Ok(Format::Xls) => Err(misnamed("an Excel 97-2003 workbook").help("end its name in .xls")),
        Ok(Format::Ods) => {
            Err(misnamed("an OpenDocument spreadsheet").help("end its name in .ods"))
        }
        Err(what) => Err(misnamed(what).help(SAVE_AS)),
    }
}

/// The format that the contents show, or what else they are. Anything unknown counts as CSV.
fn found(bytes: &[u8]) -> Result<Result<Format, &'static str>, Problem> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(64)]).to_ascii_lowercase();
    let start = start.trim_start_matches('\u{feff}').trim_start();
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06") {
        return zipped(&Package::open(bytes)?);
    }
    if bytes.starts_with(COMPOUND_FILE) {
        let file = guard::reading(|| {
            cfb::CompoundFile::open(std::io::Cursor::new(bytes)).map_err(guard::damaged)
        });
        return match file {
            Ok(file) if file.exists("EncryptedPackage") => Err(guard::encrypted()),
            Ok(file) if !file.exists("Workbook") && !file.exists("Book") => {
                Ok(Err("some other Office document"))
            }
            _ => Ok(Ok(Format::Xls)),
        };
    }
    Ok(match start {
        _ if start.starts_with("%pdf") => Err("a PDF document"),
        _ if start.starts_with("<!doctype html") || start.starts_with("<html") => Err("a web page"),
        _ if start.starts_with("<?xml") => Err("an XML document"),
        _ => Ok(Format::Csv),
    })
}

fn zipped(package: &Package) -> Result<Result<Format, &'static str>, Problem> {
    let is_spreadsheet = || {
        package
            .bytes("mimetype")
            .map(|kind| String::from_utf8_lossy(&kind).contains("spreadsheet"))
    };
    Ok(match () {
        () if package.has("xl/workbook.bin") => Err("an Excel binary workbook (.xlsb)"),
        () if package.has("word/document.xml") || package.has("ppt/presentation.xml") => {
            Err("some other Office document")
        }
        () if package.has("[Content_Types].xml") || package.has("xl/workbook.xml") => {
            Ok(Format::Xlsx)
        }
        () if package.has("mimetype") && is_spreadsheet()? => Ok(Format::Ods),
        () => Err("a zip file with no workbook in it"),
    })
}

fn is_text(bytes: &[u8]) -> bool {
    let start = super::text::decode(&bytes[..bytes.len().min(1024)]);
    !start.contains(|c: char| c < ' ' && !c.is_whitespace())
}
