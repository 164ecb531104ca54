//! Writes a change into an xlsx file. Only the parts that must differ are unpacked.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use rayon::prelude::*;
use zip::write::PreparedZipFile;

use super::cells::{RowWriter, SheetContext};
use super::follow::ReferenceMover;
use super::parts::{CONTENT_TYPES, Parts, SheetPart};
use super::rows::{self, XmlAroundRows};
use super::styles::{Variant, Variants};
use super::{lists, new_sheet};
use crate::schema::Problem;
use crate::workbook::change::{BookChange, Put, SheetChange, SheetMoves, Stretch, Writes};
use crate::workbook::formula::Reference;
use crate::workbook::package::{NewPart, Package, unwritable};
use crate::workbook::xml::{self, Element};
use crate::workbook::{Area, Content, NewColumn, Sheet};

/// The kinds of a sheet's parts that point at its cells.
const SHEET_PARTS: [&str; 8] = [
    "table",
    "drawing",
    "vmlDrawing",
    "comments",
    "threadedComment",
    "ctrlProp",
    "pivotTable",
    "tableSingleCells",
];
/// The content types of the parts that may point at any sheet's cells.
const WORKBOOK_WIDE_PARTS: [&str; 3] = ["chart+xml", "chartex+xml", "pivotCacheDefinition+xml"];

/// How much of a sheet's XML is gathered before it is packed.
const BUFFER_BYTES: usize = 1 << 16;

/// The file `bytes`, whose sheets are `old`, with the change made.
pub fn write(
    bytes: &[u8],
    parts: &Parts,
    old: &[Sheet],
    mut change: BookChange,
) -> Result<Vec<u8>, Problem> {
    for (index, (part, sheet)) in parts.sheets.iter().zip(old).enumerate() {
        unshare(
            part,
            sheet,
            &change.moves.sheets[index],
            &mut change.sheets[index],
        );
    }
    let package = Package::open(bytes)?;
    let workbook = package.text(&parts.workbook)?;
    let patch = Patch {
        new_paths: lists::new_paths(&package, parts, &change)?,
        package,
        parts,
        change: &change,
        workbook,
    };
    let mut texts = patch.moved_parts()?;
    let mut changed = patch.sheets(&mut texts)?;
    let stale_chain = parts
        .link("calcChain")
        .filter(|_| moves_formulas(parts, old, &change));
    texts.extend(patch.lists(stale_chain)?);
    changed.extend(stale_chain.map(|chain| (chain.path.clone(), NewPart::Nothing)));
    for (path, text) in texts {
        let mut part = patch.package.start(&path)?;
        part.write_all(text.as_bytes()).map_err(unwritable)?;
        changed.push((path, NewPart::Packed(part.finish().map_err(unwritable)?)));
    }
    patch.package.with(changed)
}

/// Cells that share one text each get their own, once any of them moves or is rewritten.
fn unshare(part: &SheetPart, old: &Sheet, moves: &SheetMoves, change: &mut SheetChange) {
    let mut broken = BTreeSet::new();
    for &(row, column, group) in &part.xml.shared {
        let is_rewritten = change
            .put(row, column)
            .is_some_and(|put| put.writes == Writes::Formula);
        if is_rewritten || moves.row(row) != row {
            broken.insert(group);
        }
    }
    let mut more = Vec::new();
    for &(row, column, group) in &part.xml.shared {
        if !broken.contains(&group) {
            continue;
        }
        let new_row = moves.row(row);
        if let Some(put) = change.put_mut(new_row, column) {
            if put.formula.is_some() {
                put.writes = Writes::Formula;
            }
        } else if let Some(cell) = old.cell(row, column)
            && let Some(text) = cell.formula.clone()
        {
            more.push(Put::formula(
                new_row,
                column,
                cell.content.clone(),
                text,
                Writes::Formula,
            ));
        }
    }
    change.add(more);
}

/// Whether Excel's list of the cells that hold formulas is no longer true. It makes a new one if there is none.
fn moves_formulas(parts: &Parts, old: &[Sheet], change: &BookChange) -> bool {
    let mut sheets = parts.sheets.iter().zip(old).enumerate();
    sheets.any(|(index, (part, sheet))| {
        let moves = &change.moves.sheets[index];
        let gains_formulas = !change.sheets[index].copies.is_empty();
        // A cell that holds `TRUE()` loses its formula when it is written.
        let may_lose_formulas = part.xml.has_truth_values && change.touches(index);
        gains_formulas
            || may_lose_formulas
            || sheet.formulas().any(|(row, ..)| moves.row(row) != row)
    })
}

/// A change on its way into a file.
pub struct Patch<'a> {
    pub package: Package<'a>,
    pub parts: &'a Parts,
    pub change: &'a BookChange,
    /// The text of the workbook's own part.
    pub workbook: String,
    /// The part for each sheet that is added.
    pub new_paths: Vec<String>,
}

/// A part's name and its new text.
pub type Texts = Vec<(String, String)>;

impl Patch<'_> {
    /// The tables, drawings, comments and charts that change.
    fn moved_parts(&self) -> Result<Texts, Problem> {
        let mut texts = Texts::new();
        if !self.change.moves.grows() {
            return Ok(texts);
        }
        for (path, home) in self.pointing_parts()? {
            // Old comment boxes may be in a code page. They only place a box, so they may stay.
            let Ok(text) = String::from_utf8(self.package.bytes(&path)?) else {
                continue;
            };
            if let Some(changed) = ReferenceMover::new(&text, self.change, home)?
                .splices
                .finish()
            {
                texts.push((path, changed));
            }
        }
        Ok(texts)
    }

    /// The parts that point at cells, each with the sheet that it belongs to, if any.
    fn pointing_parts(&self) -> Result<BTreeMap<String, Option<usize>>, Problem> {
        let mut paths = BTreeMap::new();
        let types = self.package.text(CONTENT_TYPES)?;
        for element in xml::elements(&types)? {
            if let Some(kind) = element.raw("ContentType")
                && WORKBOOK_WIDE_PARTS.iter().any(|end| kind.ends_with(end))
                && let Some(path) = element.get("PartName")
            {
                paths.insert(path.trim_start_matches('/').to_owned(), None);
            }
        }
        for (index, sheet) in self.parts.sheets.iter().enumerate() {
            let links = sheet
                .links
                .iter()
                .filter(|link| SHEET_PARTS.contains(&link.kind.as_str()));
            paths.extend(links.map(|link| (link.path.clone(), Some(index))));
        }
        paths.retain(|path, _| self.package.has(path));
        Ok(paths)
    }

    /// The sheets that change. One that turns out to need a new cell format is written again once there is one.
    fn sheets(&self, texts: &mut Texts) -> Result<Vec<(String, NewPart<'static>)>, Problem> {
        let none = Variants::new();
        let first: Vec<_> = (0..self.change.sheets.len())
            .into_par_iter()
            .map(|index| self.sheet(index, &none))
            .collect();
        let first = first.into_iter().collect::<Result<Vec<_>, _>>()?;
        let wanted: BTreeSet<_> = first
            .iter()
            .flatten()
            .flat_map(|written| &written.missing)
            .copied()
            .collect();
        let (variants, styles) = if wanted.is_empty() {
            (none, None)
        } else {
            self.parts.styles.with(&wanted)?
        };
        texts.extend(
            self.parts
                .link("styles")
                .map(|link| link.path.clone())
                .zip(styles),
        );
        let again = first
            .into_par_iter()
            .enumerate()
            .map(|(index, written)| match written {
                Some(written) if !written.missing.is_empty() => self.sheet(index, &variants),
                written => Ok(written),
            });
        let sheets = again.collect::<Result<Vec<_>, _>>()?;
        Ok(sheets
            .into_iter()
            .flatten()
            .map(|written| (written.path, NewPart::Packed(written.part)))
            .collect())
    }

    /// Writes one sheet's part again. `None` if nothing in it changes.
    fn sheet(&self, index: usize, variants: &Variants) -> Result<Option<WrittenSheet>, Problem> {
        let old = self.parts.sheets.get(index);
        let puts = &self.change.sheets[index].puts;
        let moves = &self.change.moves.sheets[index];
        let is_touched = old.is_none() || self.change.touches(index) || !moves.growths.is_empty();
        if !is_touched && !self.change.moves.grows() {
            return Ok(None);
        }
        let blank;
        let (path, around) = match old {
            Some(old) => (&old.path, &old.xml.around),
            None => {
                let added = index - self.parts.sheets.len();
                blank = new_sheet::blank(self.namespace()?, puts, &self.change.designs[added]);
                (&self.new_paths[added], &blank)
            }
        };
        let XmlAroundRows { head, tail, prefix } = around;
        let mut top = ReferenceMover::new(head, self.change, Some(index))?;
        self.restate_size(&mut top, index);
        add_widths(&mut top, &moves.columns, around);
        let column_styles = top
            .elements
            .iter()
            .filter(|it| it.name == "col")
            .filter_map(column_style)
            .collect();
        let new_head = top.splices.finish();
        let new_tail = ReferenceMover::new(tail, self.change, Some(index))?
            .splices
            .finish();
        if !is_touched && new_head.is_none() && new_tail.is_none() {
            return Ok(None);
        }
        let epoch = self.change.outline.epoch;
        let styles = &self.parts.styles;
        let context = SheetContext {
            prefix,
            moves,
            epoch,
            styles,
            variants,
            column_styles,
        };
        let mut writer = RowWriter::new(&context, puts);
        let mut part = self.package.start(path)?;
        writer.out = format!("{}<{prefix}sheetData>", new_head.as_ref().unwrap_or(head));
        if old.is_some() {
            self.package.stream(path, |old_part| {
                rows::each_row(old_part, |number, row| {
                    writer.row(number, &row)?;
                    flush(&mut writer.out, BUFFER_BYTES, &mut part)
                })
            })?;
        }
        while writer.new_row_before(u32::MAX)? {
            flush(&mut writer.out, BUFFER_BYTES, &mut part)?;
        }
        writer.out.extend([
            "</",
            prefix,
            "sheetData>",
            new_tail.as_ref().unwrap_or(tail),
        ]);
        flush(&mut writer.out, 0, &mut part)?;
        Ok(Some(WrittenSheet {
            path: path.clone(),
            part: part.finish().map_err(unwritable)?,
            missing: writer.missing,
        }))
    }

    /// Brings the size that a sheet states for itself up to date.
    fn restate_size(&self, top: &mut ReferenceMover, index: usize) {
        let moves = &self.change.moves.sheets[index];
        let dimension = top.elements.iter().find(|it| it.name == "dimension");
        let raw = dimension.and_then(|dimension| dimension.raw("ref"));
        let (Some(raw), Some(old)) = (raw, raw.and_then(Reference::parse)) else {
            return;
        };
        let puts = self.change.sheets[index].puts.iter();
        let cells = puts.map(|put| Area::cell(put.row, put.column));
        let filled = cells.chain(moves.growths.iter().map(|growth| growth.rows));
        let new = filled.fold(moves.area(old.area(), Stretch::Never), Area::with);
        if new != old.area() {
            top.splices.replace(raw, Reference::to(new).to_string());
        }
    }
}

/// A sheet's new part.
struct WrittenSheet {
    path: String,
    part: PreparedZipFile,
    /// The formats that its cells need, and that the workbook lacks.
    missing: BTreeSet<(u32, Variant)>,
}

/// Packs the XML that has been gathered, if there is at least so much of it.
fn flush(xml: &mut String, least: usize, part: &mut impl Write) -> Result<(), Problem> {
    if xml.len() >= least {
        part.write_all(xml.as_bytes()).map_err(unwritable)?;
        xml.clear();
    }
    Ok(())
}

/// Gives a width to each new column that has none. Excel wants the widths in the order of their columns.
fn add_widths<'a>(top: &mut ReferenceMover<'a>, columns: &[NewColumn], around: &'a XmlAroundRows) {
    let mut at_end = String::new();
    let mut done = BTreeSet::new();
    for new in columns.iter().filter(|new| done.insert(new.column)) {
        let number = new.column + 1;
        let width = new_sheet::width_of(&Content::Text(new.title.clone()));
        let markup = new_sheet::column(&around.prefix, number, width);
        let mut runs = top.elements.iter().filter(|it| it.name == "col");
        match runs.find(|run| run.number("max") >= Some(number)) {
            Some(run) if run.number("min") <= Some(number) => {}
            Some(run) => top.splices.insert_before(run.outer, markup),
            None => at_end += &markup,
        }
    }
    if at_end.is_empty() {
        return;
    }
    match top.elements.iter().rfind(|it| it.name == "cols") {
        Some(list) => top.splices.append(list, &at_end),
        None => {
            let list = format!("<{0}cols>{at_end}</{0}cols>", around.prefix);
            top.splices.insert_after(&around.head, list);
        }
    }
}

/// The first column, last column and style of a run of columns that has a style.
fn column_style(run: &Element) -> Option<(u32, u32, u32)> {
    Some((
        run.number("min")?.checked_sub(1)?,
        run.number("max")?.checked_sub(1)?,
        run.number("style")?,
    ))
}
