//! Reads an OpenDocument spreadsheet.
//!
//! calamine cannot stand in for this: it fills in every blank cell up to the furthest one, and tells nothing of
//! merges, percentages, array formulas or struck text.

mod formula;
mod strikes;

use std::io::{BufRead, BufReader};

use quick_xml::events::Event;

use super::dates::{self, Epoch, Shown};
use super::formula::truth_value;
use super::guard::{self, LONGEST_TEXT, Limits, SHORT_TEXT};
use super::outline::{Array, DefinedName, FileContents, Gap, Spot};
use super::package::Package;
use super::sheet::{LAST_COLUMN, LAST_ROW};
use super::xml::{self, Element};
use super::{Area, Cell, Content, Row, Sheet};
use crate::schema::Problem;
use formula::{reference, translate};
use strikes::StruckStyles;

pub fn read(package: &Package, limits: &Limits) -> Result<FileContents, Problem> {
    let manifest = "META-INF/manifest.xml";
    if package.has(manifest) && package.text(manifest)?.contains("encryption-data") {
        return Err(guard::encrypted());
    }
    package.stream("content.xml", |part| {
        let mut xml = quick_xml::Reader::from_reader(BufReader::new(part));
        xml.config_mut().expand_empty_elements = true;
        let mut reader = OdsReader {
            xml,
            limits,
            loaded: FileContents::default(),
            cells: Vec::new(),
            row: 0,
            column: 0,
            styles: StruckStyles::default(),
            struck_columns: Vec::new(),
        };
        reader.document().map(|()| reader.loaded)
    })
}

/// Takes in the document's XML from start to end.
struct OdsReader<'a, R> {
    xml: quick_xml::Reader<R>,
    limits: &'a Limits,
    loaded: FileContents,
    /// The cells of the row that is being read.
    cells: Vec<Cell>,
    row: u32,
    column: u32,
    styles: StruckStyles,
    /// The columns of the row's cells that are struck through.
    struck_columns: Vec<u32>,
}

impl<R: BufRead> OdsReader<'_, R> {
    fn document(&mut self) -> Result<(), Problem> {
        let mut buffer = Vec::new();
        let mut repeats = 1;
        let mut in_sheet = false;
        loop {
            buffer.clear();
            match self
                .xml
                .read_event_into(&mut buffer)
                .map_err(guard::damaged)?
            {
                Event::Start(start) => {
                    let tag = xml::tag_text(&start);
                    let element = Element::empty(&tag);
                    self.styles.note(&element);
                    match element.name {
                        "table" => {
                            self.start_sheet(&element)?;
                            in_sheet = true;
                        }
                        "table-row" => {
                            repeats = count(&element, "table:number-rows-repeated");
                            self.column = 0;
                        }
                        "table-cell" | "covered-table-cell" => self.cell(&element)?,
                        "named-range" | "named-expression" => self.name(&element, in_sheet),
                        "shapes" | "tracked-changes" | "dde-links" => {
                            self.xml
                                .read_to_end_into(start.name(), &mut Vec::new())
                                .map_err(guard::damaged)?;
                        }
                        _ => {}
                    }
                }
                Event::End(end) => match end.local_name().as_ref() {
                    "table-row" => self.end_row(repeats)?,
                    "table" => in_sheet = false,
                    "spreadsheet" => return self.fill_arrays(),
                    _ => {}
                },
                Event::Eof => return Err(guard::damaged("its sheets have no end")),
                _ => {}
            }
        }
    }

    fn start_sheet(&mut self, table: &Element) -> Result<(), Problem> {
        self.loaded.sheets.push(Sheet {
            name: table.get("table:name").unwrap_or_default().into(),
            ..Sheet::default()
        });
        self.row = 0;
        self.limits.check_sheets(self.loaded.sheets.len())
    }

    /// Adds the row that has been read, which stands for `repeats` like rows.
    fn end_row(&mut self, repeats: u32) -> Result<(), Problem> {
        let cells = std::mem::take(&mut self.cells);
        let struck_columns = std::mem::take(&mut self.struck_columns);
        let first = self.row;
        self.row = first.saturating_add(repeats);
        let Some(sheet) = self.loaded.sheets.last_mut().filter(|_| !cells.is_empty()) else {
            return Ok(());
        };
        if self.row - 1 > LAST_ROW {
            return Err(guard::too_large("it has more rows than a sheet can hold"));
        }
        self.limits
            .spend(cells.len() as u64 * u64::from(repeats), 0)?;
        let mut formulas = cells.iter().filter_map(|cell| cell.formula.as_deref());
        formulas
            .try_for_each(|formula| self.limits.spend_formulas(u64::from(repeats) - 1, formula))?;
        for column in struck_columns {
            sheet
                .struck
                .extend((first..self.row).map(|row| (row, column)));
        }
        sheet.rows.extend((first..self.row).map(|number| Row {
            number,
            cells: cells.clone(),
        }));
        Ok(())
    }

    /// Reads a cell, which may stand for many like ones to its right.
    fn cell(&mut self, cell: &Element) -> Result<(), Problem> {
        let (text, has_struck_words) = self.text()?;
        let first = self.column;
        self.column = first.saturating_add(count(cell, "table:number-columns-repeated"));
        let formula = cell
            .get("table:formula")
            .map(|formula| Box::<str>::from(translate(&formula)));
        let truth = formula.as_deref().and_then(truth_value);
        let formula = formula.filter(|_| truth.is_none());
        let mut content =
            truth.map_or_else(|| value(cell, &text, formula.is_some()), Content::Bool);
        let is_inside = self.row <= LAST_ROW && self.column - 1 <= LAST_COLUMN;
        let Some(index) = self.loaded.sheets.len().checked_sub(1) else {
            return Ok(());
        };
        let spot = Spot {
            sheet: index,
            row: self.row,
            column: first,
        };
        if is_inside {
            let merged = span(
                cell,
                spot,
                "table:number-rows-spanned",
                "table:number-columns-spanned",
            );
            if merged.size() > 1 {
                self.loaded.sheets[index].merged.push(merged);
            }
        }
        if content == Content::Blank && formula.is_none() {
            return Ok(());
        }
        if !is_inside {
            return Err(guard::too_large(
                "it has more rows or columns than a sheet can hold",
            ));
        }
        if formula.is_some() && cell.raw("table:number-matrix-rows-spanned").is_some() {
            let area = span(
                cell,
                spot,
                "table:number-matrix-rows-spanned",
                "table:number-matrix-columns-spanned",
            );
            self.loaded.outline.arrays.insert(
                spot,
                Array {
                    area,
                    spills: false,
                },
            );
        }
        if content == Content::Blank {
            content = Content::Number(0.0);
            self.loaded
                .gaps
                .extend((first..self.column).map(|column| (Spot { column, ..spot }, Gap::Missing)));
        }
        self.limits
            .spend(0, text.len().saturating_sub(SHORT_TEXT) as u64)?;
        formula.iter().try_for_each(|formula| {
            self.limits
                .spend_formulas((self.column - first).into(), formula)
        })?;
        for column in first..self.column {
            if has_struck_words || self.styles.strikes_cell(cell, column) {
                self.struck_columns.push(column);
            }
        }
        self.cells.extend((first..self.column).map(|column| Cell {
            column,
            content: content.clone(),
            formula: formula.clone(),
        }));
        Ok(())
    }

    /// The paragraphs of the cell that has just started, without those of its comment or its pictures, and
    /// whether any of their words are struck through.
    fn text(&mut self) -> Result<(String, bool), Problem> {
        let mut has_struck_words = false;
        let mut text = String::new();
        let mut buffer = Vec::new();
        let mut depth = 0;
        let mut paragraphs = 0;
        let mut in_paragraph = false;
        while text.len() <= 4 * LONGEST_TEXT {
            buffer.clear();
            match self
                .xml
                .read_event_into(&mut buffer)
                .map_err(guard::damaged)?
            {
                Event::Start(start) => {
                    match start.local_name().as_ref() {
                        "p" | "h" if depth == 0 => {
                            text.push_str(if paragraphs > 0 { "\n" } else { "" });
                            paragraphs += 1;
                            in_paragraph = true;
                        }
                        _ if !in_paragraph => {}
                        "s" => {
                            let spaces =
                                count(&Element::empty(&xml::tag_text(&start)), "text:c") as usize;
                            text.push_str(&" ".repeat(spaces.min(LONGEST_TEXT)));
                        }
                        "span" => {
                            let tag = xml::tag_text(&start);
                            has_struck_words |= self.styles.strikes_words(&Element::empty(&tag));
                        }
                        "tab" => text.push('\t'),
                        "line-break" => text.push('\n'),
                        _ => {}
                    }
                    depth += 1;
                }
                Event::End(_) if depth == 0 => return Ok((text, has_struck_words)),
                Event::End(_) => {
                    depth -= 1;
                    in_paragraph &= depth > 0;
                }
                Event::Text(piece) if in_paragraph => text.push_str(&piece.xml10_content()),
                Event::CData(piece) if in_paragraph => text.push_str(&piece.xml10_content()),
                Event::GeneralRef(name) if in_paragraph => {
                    text.push_str(&xml::unescape(&format!("&{};", name.xml10_content())))
                }
                Event::Eof => return Err(guard::damaged("a cell has no end")),
                _ => {}
            }
        }
        Err(guard::too_large(
            "it holds a text far longer than a cell can",
        ))
    }

    /// Adds a defined name, which is the sheet's own if it is inside one.
    fn name(&mut self, element: &Element, in_sheet: bool) {
        let range = element
            .get("table:cell-range-address")
            .map(|range| reference(&range));
        let formula = range.or_else(|| Some(translate(&element.get("table:expression")?)));
        if let (Some(name), Some(formula)) = (element.get("table:name"), formula) {
            let sheet = self.loaded.sheets.len().checked_sub(1).filter(|_| in_sheet);
            self.loaded.outline.names.push(DefinedName {
                name: name.into(),
                sheet,
                formula,
            });
        }
    }

    /// Gives an array's formula to all its cells.
    fn fill_arrays(&mut self) -> Result<(), Problem> {
        for (first, array) in &self.loaded.outline.arrays {
            let sheet = &mut self.loaded.sheets[first.sheet];
            let formula = sheet
                .cell(first.row, first.column)
                .and_then(|cell| cell.formula.clone());
            self.limits.spend_formulas(
                array.area.size() - 1,
                formula.as_deref().unwrap_or_default(),
            )?;
            sheet.make_rows(array.area.top..=array.area.bottom);
            array
                .area
                .cells()
                .for_each(|(row, column)| sheet.cell_mut(row, column).formula.clone_from(&formula));
        }
        Ok(())
    }
}

/// An attribute that counts repeats, rows or spaces. It is 1 if it is left out.
fn count(element: &Element, name: &str) -> u32 {
    element
        .raw(name)
        .map_or(1, |count| count.parse().unwrap_or(u32::MAX).max(1))
}

/// The area that starts at a cell, with the height and width that two of its attributes give.
fn span(cell: &Element, first: Spot, rows: &str, columns: &str) -> Area {
    let bottom = first.row.saturating_add(count(cell, rows) - 1);
    let right = first.column.saturating_add(count(cell, columns) - 1);
    Area {
        top: first.row,
        left: first.column,
        bottom: bottom.min(LAST_ROW),
        right: right.min(LAST_COLUMN),
    }
}

/// What a cell holds: the value of its stated type, or else the text that it shows.
fn value(cell: &Element, text: &str, has_formula: bool) -> Content {
    if let Some(typed) = typed_value(cell, text, has_formula) {
        return typed;
    }
    let stated = cell.get("office:string-value").filter(|_| text.is_empty());
    match stated.as_deref().unwrap_or(text) {
        "" => Content::Blank,
        text => Content::Text(text.into()),
    }
}

fn typed_value(cell: &Element, text: &str, has_formula: bool) -> Option<Content> {
    if cell.raw("calcext:value-type") == Some("error") {
        // LibreOffice has errors of its own, such as Err:502.
        let error = if text.starts_with('#') {
            text
        } else {
            "#VALUE!"
        };
        return Some(Content::Error(error.into()));
    }
    match cell.raw("office:value-type")? {
        "float" | "currency" => number(cell, Shown::Number),
        "percentage" => number(cell, Shown::Percent),
        "boolean" => Some(Content::Bool(cell.is_set("office:boolean-value"))),
        "date" => cell.raw("office:date-value").map(dates::parse),
        "time" => {
            let time: jiff::SignedDuration = cell.raw("office:time-value")?.parse().ok()?;
            let days = time.as_secs_f64() / 86_400.0;
            Some(Shown::Date.content(days, Epoch::From1900))
        }
        "string" if has_formula => Some(Content::Text(text.into())),
        _ => None,
    }
}

fn number(cell: &Element, shown: Shown) -> Option<Content> {
    let number = cell.raw("office:value")?.trim().parse().ok()?;
    Some(shown.content(number, Epoch::From1900))
}
