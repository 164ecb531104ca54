//! Writes a change into an xlsx file. Only the parts that must differ are unpacked.

use std::collections::BTreeSet;
use std::io::Write;

use rayon::prelude::*;
use zip::write::PreparedZipFile;

use super::cells::{Job, Writer};
use super::follow::Follower;
use super::parts::{CONTENT_TYPES, Parts};
use super::rows::{self, Around};
use super::styles::{Variant, Variants};
use super::{lists, new_sheet};
use crate::schema::Problem;
use crate::workbook::change::{Change, Put, Stretch, Writes};
use crate::workbook::formula::Reference;
use crate::workbook::package::{Package, unwritable};
use crate::workbook::xml::{self, Element};
use crate::workbook::{Area, Content, Sheet};

/// The kinds of a sheet's parts that point at its cells.
const FOLLOWERS: [&str; 8] = [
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
const ROAMERS: [&str; 3] = ["chart+xml", "chartex+xml", "pivotCacheDefinition+xml"];

/// The file `bytes`, whose sheets are `old`, with the change made.
pub fn write(
    bytes: &[u8],
    parts: &Parts,
    old: &[Sheet],
    mut change: Change,
) -> Result<Vec<u8>, Problem> {
    unshare(parts, old, &mut change);
    let package = Package::open(bytes)?;
    let workbook = package.text(&parts.workbook)?;
    let patch = Patch {
        new_paths: lists::new_paths(&package, parts, &change)?,
        package,
        parts,
        change: &change,
        workbook,
    };
    let mut texts = patch.followers()?;
    let mut changed = patch.sheets(&mut texts)?;
    let stale_chain = parts
        .link("calcChain")
        .filter(|_| moves_formulas(parts, old, &change));
    texts.extend(patch.lists(stale_chain)?);
    changed.extend(stale_chain.map(|chain| (chain.path.clone(), None)));
    for (path, text) in texts {
        let mut part = patch.package.start(&path)?;
        part.write_all(text.as_bytes()).map_err(unwritable)?;
        changed.push((path, Some(part.finish().map_err(unwritable)?)));
    }
    patch.package.with(changed)
}

/// Cells that share one text each get their own, once any of them moves or is rewritten.
fn unshare(parts: &Parts, old: &[Sheet], change: &mut Change) {
    for (index, (part, sheet)) in parts.sheets.iter().zip(old).enumerate() {
        let moves = &change.moves.sheets[index];
        let change = &mut change.sheets[index];
        let is_disturbed = |&&(row, column, _): &&(u32, u32, u32)| {
            moves.row(row) != row
                || change
                    .put(row, column)
                    .is_some_and(|put| put.writes == Writes::Formula)
        };
        let broken: BTreeSet<u32> = part
            .frame
            .shared
            .iter()
            .filter(is_disturbed)
            .map(|shared| shared.2)
            .collect();
        let mut more = Vec::new();
        for &(row, column, _) in part
            .frame
            .shared
            .iter()
            .filter(|shared| broken.contains(&shared.2))
        {
            if let Some(put) = change.put_mut(moves.row(row), column) {
                put.writes = if put.formula.is_some() {
                    Writes::Formula
                } else {
                    put.writes
                };
            } else if let Some((cell, text)) = sheet
                .cell(row, column)
                .and_then(|it| Some((it, it.formula.clone()?)))
            {
                more.push(Put::formula(
                    moves.row(row),
                    column,
                    cell.content.clone(),
                    text,
                    Writes::Formula,
                ));
            }
        }
        change.add(more);
    }
}

/// Whether Excel's list of the cells that hold formulas is no longer true. It makes a new one if there is none.
fn moves_formulas(parts: &Parts, old: &[Sheet], change: &Change) -> bool {
    parts
        .sheets
        .iter()
        .zip(old)
        .enumerate()
        .any(|(index, (part, sheet))| {
            !change.sheets[index].copies.is_empty()
                || (part.frame.has_truth_values && change.touches(index))
                || sheet
                    .formulas()
                    .any(|(row, ..)| change.moves.sheets[index].row(row) != row)
        })
}

/// A change on its way into a file.
pub struct Patch<'a> {
    pub package: Package<'a>,
    pub parts: &'a Parts,
    pub change: &'a Change,
    pub workbook: String,
    pub new_paths: Vec<String>,
}

/// A part's name and its new text.
pub type Texts = Vec<(String, String)>;

impl Patch<'_> {
    /// The tables, drawings, comments and charts that change.
    fn followers(&self) -> Result<Texts, Problem> {
        if !self.change.moves.grows() {
            return Ok(Texts::new());
        }
        let mut paths = std::collections::BTreeMap::new();
        let types = self.package.text(CONTENT_TYPES)?;
        for element in xml::elements(&types)? {
            if element
                .raw("ContentType")
                .is_some_and(|kind| ROAMERS.iter().any(|end| kind.ends_with(end)))
            {
                paths.extend(
                    element
                        .get("PartName")
                        .map(|path| (path.trim_start_matches('/').to_owned(), None)),
                );
            }
        }
        for (index, sheet) in self.parts.sheets.iter().enumerate() {
            let links = sheet
                .links
                .iter()
                .filter(|link| FOLLOWERS.contains(&link.kind.as_str()));
            paths.extend(links.map(|link| (link.path.clone(), Some(index))));
        }
        let mut texts = Texts::new();
        for (path, home) in paths.into_iter().filter(|(path, _)| self.package.has(path)) {
            // Old comment boxes may be in a code page. They only place a box, so they may stay.
            let Ok(text) = String::from_utf8(self.package.bytes(&path)?) else {
                continue;
            };
            texts.extend(
                Follower::new(&text, self.change, home)?
                    .splices
                    .finish()
                    .map(|text| (path, text)),
            );
        }
        Ok(texts)
    }

    /// The sheets that change. One that turns out to need a new cell format is written again once there is one.
    fn sheets(&self, texts: &mut Texts) -> Result<Vec<(String, Option<PreparedZipFile>)>, Problem> {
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
            .map(|written| (written.path, Some(written.part)))
            .collect())
    }

    fn sheet(&self, index: usize, variants: &Variants) -> Result<Option<Written>, Problem> {
        let old = self.parts.sheets.get(index);
        let puts = &self.change.sheets[index].puts;
        let moves = &self.change.moves.sheets[index];
        let is_touched = old.is_none() || self.change.touches(index) || !moves.growths.is_empty();
        if !is_touched && !self.change.moves.grows() {
            return Ok(None);
        }
        let blank;
        let (path, around) = match old {
            Some(old) => (&old.path, &old.frame.around),
            None => {
                let added = index - self.parts.sheets.len();
                blank = new_sheet::blank(self.namespace()?, puts, &self.change.designs[added]);
                (&self.new_paths[added], &blank)
            }
        };
        let Around { head, tail, prefix } = around;
        let mut top = Follower::new(head, self.change, Some(index))?;
        self.size(&mut top, index, around);
        let column_styles = top
            .elements
            .iter()
            .filter(|it| it.name == "col")
            .filter_map(column_style)
            .collect();
        let new_head = top.splices.finish();
        let new_tail = Follower::new(tail, self.change, Some(index))?
            .splices
            .finish();
        if !is_touched && new_head.is_none() && new_tail.is_none() {
            return Ok(None);
        }
        let epoch = self.change.outline.epoch;
        let styles = &self.parts.styles;
        let job = Job {
            prefix,
            moves,
            epoch,
            styles,
            variants,
            column_styles,
        };
        let mut writer = Writer::new(&job, puts);
        let mut part = self.package.start(path)?;
        let mut flush = |out: &mut String, from: usize| {
            if out.len() >= from {
                part.write_all(out.as_bytes()).map_err(unwritable)?;
                out.clear();
            }
            Ok(())
        };
        writer.out = format!("{}<{prefix}sheetData>", new_head.as_ref().unwrap_or(head));
        if old.is_some() {
            let mut each = |number, row: Element| {
                writer
                    .row(number, &row)
                    .and_then(|()| flush(&mut writer.out, 1 << 16))
            };
            self.package
                .stream(path, |part| rows::each_row(part, &mut each))?;
        }
        while writer.new_row_before(u32::MAX)? {
            flush(&mut writer.out, 1 << 16)?;
        }
        writer.out.extend([
            "</",
            prefix,
            "sheetData>",
            new_tail.as_ref().unwrap_or(tail),
        ]);
        flush(&mut writer.out, 0)?;
        Ok(Some(Written {
            path: path.clone(),
            part: part.finish().map_err(unwritable)?,
            missing: writer.missing,
        }))
    }

    /// Brings a sheet's stated size up to date, and gives a width to each new column that has none.
    fn size<'a>(&self, top: &mut Follower<'a>, index: usize, around: &'a Around) {
        let moves = &self.change.moves.sheets[index];
        let puts = &self.change.sheets[index].puts;
        let named = |name: &'static str| {
            top.elements
                .iter()
                .filter(move |element| element.name == name)
        };
        if let Some((raw, old)) = named("dimension")
            .find_map(|it| Some((it.raw("ref")?, Reference::parse(it.raw("ref")?)?)))
        {
            let filled = puts
                .iter()
                .map(|put| Area::cell(put.row, put.column))
                .chain(moves.growths.iter().map(|it| it.rows));
            let new = filled.fold(moves.area(old.area(), Stretch::Never), Area::with);
            if new != old.area() {
                top.splices.replace(raw, Reference::to(new).to_string());
            }
        }
        let mut last = String::new();
        let mut done = BTreeSet::new();
        for new in moves.columns.iter().filter(|new| done.insert(new.column)) {
            let number = new.column + 1;
            let markup = new_sheet::column(
                &around.prefix,
                number,
                new_sheet::width_of(&Content::Text(new.title.clone())),
            );
            match named("col").find(|run| run.number("max") >= Some(number)) {
                Some(run) if run.number("min") <= Some(number) => {}
                Some(run) => top.splices.insert_before(run.outer, markup),
                None => last += &markup,
            }
        }
        match named("cols").next_back() {
            _ if last.is_empty() => {}
            Some(list) => top.splices.append(list, &last),
            None => top.splices.insert_after(
                &around.head,
                format!("<{0}cols>{last}</{0}cols>", around.prefix),
            ),
        }
    }
}

/// A sheet's new part.
struct Written {
    path: String,
    part: PreparedZipFile,
    missing: BTreeSet<(u32, Variant)>,
}

fn column_style(run: &Element) -> Option<(u32, u32, u32)> {
    Some((
        run.number("min")?.checked_sub(1)?,
        run.number("max")?.checked_sub(1)?,
        run.number("style")?,
    ))
}
