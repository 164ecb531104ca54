//! Writes a change into an xlsx file. Only the parts that must differ are unpacked.

use std::collections::BTreeSet;
use std::io::Write;

use quick_xml::escape::escape;
use rayon::prelude::*;
use zip::write::PreparedZipFile;

use super::cells::{Job, Writer};
use super::follow::Follower;
use super::new_sheet;
use super::parts::{self, CONTENT_TYPES, Parts};
use super::rows::{self, Around};
use super::styles::{Variant, Variants};
use crate::schema::Problem;
use crate::workbook::change::{Change, Put, Stretch, Writes};
use crate::workbook::formula::Reference;
use crate::workbook::package::{Package, unwritable};
use crate::workbook::xml::{self, Element, Splices};
use crate::workbook::{Area, Content, Sheet};

const WORKSHEET_TYPE: &str = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";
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
pub fn write(bytes: &[u8], parts: &Parts, old: &[Sheet], mut change: Change) -> Result<Vec<u8>, Problem> {
    unshare(parts, old, &mut change);
    let package = Package::open(bytes)?;
    let workbook = package.text(&parts.workbook)?;
    let patch =
        Patch { new_paths: new_paths(&package, parts, &change)?, package, parts, change: &change, workbook };
    let mut texts = patch.followers()?;
    let mut changed = patch.sheets(&mut texts)?;
    let stale_chain = parts.link("calcChain").filter(|_| moves_formulas(parts, old, &change));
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
        let (moves, change) = (&change.moves.sheets[index], &mut change.sheets[index]);
        let is_disturbed = |&&(row, column, _): &&(u32, u32, u32)| {
            moves.row(row) != row || change.put(row, column).is_some_and(|put| put.writes == Writes::Formula)
        };
        let broken: BTreeSet<u32> =
            part.frame.shared.iter().filter(is_disturbed).map(|shared| shared.2).collect();
        let mut more = Vec::new();
        for &(row, column, _) in part.frame.shared.iter().filter(|shared| broken.contains(&shared.2)) {
            if let Some(put) = change.put_mut(moves.row(row), column) {
                put.writes = if put.formula.is_some() { Writes::Formula } else { put.writes };
            } else if let Some((cell, text)) =
                sheet.cell(row, column).and_then(|it| Some((it, it.formula.clone()?)))
            {
                more.push(Put::formula(moves.row(row), column, cell.content.clone(), text, Writes::Formula));
            }
        }
        change.add(more);
    }
}

/// Whether Excel's list of the cells that hold formulas is no longer true. It makes a new one if there is none.
fn moves_formulas(parts: &Parts, old: &[Sheet], change: &Change) -> bool {
    parts.sheets.iter().zip(old).enumerate().any(|(index, (part, sheet))| {
        !change.sheets[index].copies.is_empty()
            || (part.frame.has_truth_values && change.touches(index))
            || sheet.formulas().any(|(row, ..)| change.moves.sheets[index].row(row) != row)
    })
}

/// The names of the parts for the added sheets.
fn new_paths(package: &Package, parts: &Parts, change: &Change) -> Result<Vec<String>, Problem> {
    for Sheet { name, .. } in &change.added {
        if new_sheet::sheet_name(name) != *name {
            return Err(Problem::error(format!("a sheet cannot be called \"{name}\""))
                .help("a sheet's name has at most 31 characters, and none of [ ] : * ? / \\"));
        }
        if parts.tabs.iter().any(|tab| tab.to_lowercase() == name.to_lowercase()) {
            return Err(Problem::error(format!(
                "the sheet {name} must be added, but a chart's tab has that name"
            ))
            .help("rename the chart's tab"));
        }
    }
    let folder = parts::split(&parts.workbook).0;
    let paths = (parts.sheets.len() + 1..).map(|number| format!("{folder}worksheets/sheet{number}.xml"));
    let free = paths.filter(|path| !package.has(path) && !package.has(&parts::links_path(path)));
    Ok(free.take(change.added.len()).collect())
}

struct Patch<'a> {
    package: Package<'a>,
    parts: &'a Parts,
    change: &'a Change,
    workbook: String,
    new_paths: Vec<String>,
}

/// A part's name and its new text.
type Texts = Vec<(String, String)>;

impl Patch<'_> {
    /// The tables, drawings, comments and charts that change.
    fn followers(&self) -> Result<Texts, Problem> {
        if !self.change.moves.grows() {
            return Ok(Texts::new());
        }
        let mut paths = std::collections::BTreeMap::new();
        let types = self.package.text(CONTENT_TYPES)?;
        for element in xml::elements(&types)? {
            if element.raw("ContentType").is_some_and(|kind| ROAMERS.iter().any(|end| kind.ends_with(end))) {
                paths.extend(
                    element.get("PartName").map(|path| (path.trim_start_matches('/').to_owned(), None)),
                );
            }
        }
        for (index, sheet) in self.parts.sheets.iter().enumerate() {
            let links = sheet.links.iter().filter(|link| FOLLOWERS.contains(&link.kind.as_str()));
            paths.extend(links.map(|link| (link.path.clone(), Some(index))));
        }
        let mut texts = Texts::new();
        for (path, home) in paths.into_iter().filter(|(path, _)| self.package.has(path)) {
            // Old comment boxes may be in a code page. They only place a box, so they may stay.
            let Ok(text) = String::from_utf8(self.package.bytes(&path)?) else { continue };
            texts.extend(Follower::new(&text, self.change, home)?.splices.finish().map(|text| (path, text)));
        }
        Ok(texts)
    }

    /// The sheets that change. One that turns out to need a new cell format is written again once there is one.
    fn sheets(&self, texts: &mut Texts) -> Result<Vec<(String, Option<PreparedZipFile>)>, Problem> {
        let none = Variants::new();
        let first: Vec<_> =
            (0..self.change.sheets.len()).into_par_iter().map(|index| self.sheet(index, &none)).collect();
        let first = first.into_iter().collect::<Result<Vec<_>, _>>()?;
        let wanted: BTreeSet<_> =
            first.iter().flatten().flat_map(|written| &written.missing).copied().collect();
        let (variants, styles) =
            if wanted.is_empty() { (none, None) } else { self.parts.styles.with(&wanted)? };
        texts.extend(self.parts.link("styles").map(|link| link.path.clone()).zip(styles));
        let again = first.into_par_iter().enumerate().map(|(index, written)| match written {
            Some(written) if !written.missing.is_empty() => self.sheet(index, &variants),
            written => Ok(written),
        });
        let sheets = again.collect::<Result<Vec<_>, _>>()?;
        Ok(sheets.into_iter().flatten().map(|written| (written.path, Some(written.part))).collect())
    }

    fn sheet(&self, index: usize, variants: &Variants) -> Result<Option<Written>, Problem> {
        let (old, puts) = (self.parts.sheets.get(index), &self.change.sheets[index].puts);
        let moves = &self.change.moves.sheets[index];
        let is_touched = old.is_none() || self.change.touches(index) || !moves.growths.is_empty();
        if !is_touched && !self.change.moves.grows() {
            return Ok(None);
        }
        let blank;
        let (path, around) = match old {
            Some(old) => (&old.path, &old.frame.around),
            None => {
                blank = new_sheet::blank(self.namespace()?, puts);
                (&self.new_paths[index - self.parts.sheets.len()], &blank)
            }
        };
        let Around { head, tail, prefix } = around;
        let mut top = Follower::new(head, self.change, Some(index))?;
        self.size(&mut top, index, around);
        let column_styles =
            top.elements.iter().filter(|it| it.name == "col").filter_map(column_style).collect();
        let (new_head, new_tail) =
            (top.splices.finish(), Follower::new(tail, self.change, Some(index))?.splices.finish());
        if !is_touched && new_head.is_none() && new_tail.is_none() {
            return Ok(None);
        }
        let (epoch, styles) = (self.change.outline.epoch, &self.parts.styles);
        let job = Job { prefix, moves, epoch, styles, variants, column_styles };
        let (mut writer, mut part) = (Writer::new(&job, puts), self.package.start(path)?);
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
                writer.row(number, &row).and_then(|()| flush(&mut writer.out, 1 << 16))
            };
            self.package.stream(path, |part| rows::each_row(part, &mut each))?;
        }
        while writer.new_row_before(u32::MAX)? {
            flush(&mut writer.out, 1 << 16)?;
        }
        writer.out.extend(["</", prefix, "sheetData>", new_tail.as_ref().unwrap_or(tail)]);
        flush(&mut writer.out, 0)?;
        Ok(Some(Written {
            path: path.clone(),
            part: part.finish().map_err(unwritable)?,
            missing: writer.missing,
        }))
    }

    /// Brings a sheet's stated size up to date, and gives a width to each new column that has none.
    fn size<'a>(&self, top: &mut Follower<'a>, index: usize, around: &'a Around) {
        let (moves, puts) = (&self.change.moves.sheets[index], &self.change.sheets[index].puts);
        let named = |name: &'static str| top.elements.iter().filter(move |element| element.name == name);
        if let Some((raw, old)) =
            named("dimension").find_map(|it| Some((it.raw("ref")?, Reference::parse(it.raw("ref")?)?)))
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
        let (mut last, mut done) = (String::new(), BTreeSet::new());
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
            None => {
                top.splices.insert_after(&around.head, format!("<{0}cols>{last}</{0}cols>", around.prefix))
            }
        }
    }

    /// The namespace of the workbook's elements, which differs in Excel's strict format.
    fn namespace(&self) -> Result<&str, Problem> {
        let root = xml::elements(&self.workbook)?.first().copied().unwrap_or_default();
        let declaration = format!("xmlns:{}", root.prefix());
        root.raw(declaration.trim_end_matches(':')).ok_or_else(|| unwritable("it has no namespace"))
    }

    /// The workbook's own part, its relationships and the list of content types, where they change.
    fn lists(&self, stale_chain: Option<&parts::Link>) -> Result<Texts, Problem> {
        let links_path = parts::links_path(&self.parts.workbook);
        let (links_text, types_text) = (self.package.text(&links_path)?, self.package.text(CONTENT_TYPES)?);
        let mut book = Follower::new(&self.workbook, self.change, None)?;
        let mut links = Follower::new(&links_text, self.change, None)?;
        let mut types = Follower::new(&types_text, self.change, None)?;
        if let Some(chain) = stale_chain {
            for (list, name, end) in
                [(&mut links, "Type", "/calcChain"), (&mut types, "PartName", &chain.path)]
            {
                let entries =
                    list.elements.iter().filter(|it| it.raw(name).is_some_and(|value| value.ends_with(end)));
                entries.for_each(|entry| list.splices.replace(entry.outer, ""));
            }
        }
        if self.change.sheets.iter().flat_map(|sheet| &sheet.puts).any(|put| put.content == Content::Stale) {
            ask_for_calculation(&book.elements, &mut book.splices);
        }
        for settings in book.elements.iter().filter(|it| self.parts.is_converted && it.name == "calcPr") {
            // With the writer's own number here, a true zero would be taken for a placeholder.
            book.splices.set(settings, "calcId", 0);
        }
        if !self.change.added.is_empty() {
            self.list_sheets([&mut book, &mut links, &mut types])
                .ok_or_else(|| unwritable("it has no list of sheets"))?;
        }
        let lists =
            [(self.parts.workbook.clone(), book), (links_path, links), (CONTENT_TYPES.to_owned(), types)];
        Ok(lists.into_iter().filter_map(|(path, list)| Some((path, list.splices.finish()?))).collect())
    }

    fn list_sheets(&self, [book, links, types]: [&mut Follower; 3]) -> Option<()> {
        let tabs = || book.elements.iter().filter(|element| element.parent == "sheets");
        let (model, (link_name, model_id)) =
            tabs().find_map(|tab| Some((tab, tab.link().filter(|it| !it.1.is_empty())?)))?;
        let declared: String =
            model.attributes().filter(|it| it.0.starts_with("xmlns")).map(|it| it.2).collect();
        let kinds = links
            .elements
            .iter()
            .find(|link| link.raw("Id") == Some(model_id))?
            .raw("Type")?
            .rsplit_once('/')?
            .0;
        let numbers =
            tabs().filter_map(|tab| tab.number("sheetId")).max().map_or(1, |last| u64::from(last) + 1)..;
        let taken: BTreeSet<_> = links.elements.iter().filter_map(|link| link.raw("Id")).collect();
        let ids = (1..).map(|number| format!("rId{number}")).filter(|id| !taken.contains(id.as_str()));
        let lists = [
            book.elements.iter().find(|it| it.name == "sheets")?,
            links.elements.first()?,
            types.elements.first()?,
        ];
        let [p, q, r] = lists.map(Element::prefix);
        let mut entries: [String; 3] = Default::default();
        for (((sheet, path), number), id) in
            self.change.added.iter().zip(&self.new_paths).zip(numbers).zip(ids)
        {
            let (name, target) =
                (escape(sheet.name.as_str()), &path[parts::split(&self.parts.workbook).0.len()..]);
            entries[0] +=
                &format!("<{p}sheet{declared} name=\"{name}\" sheetId=\"{number}\" {link_name}=\"{id}\"/>");
            entries[1] +=
                &format!("<{q}Relationship Id=\"{id}\" Type=\"{kinds}/worksheet\" Target=\"{target}\"/>");
            entries[2] += &format!("<{r}Override PartName=\"/{path}\" ContentType=\"{WORKSHEET_TYPE}\"/>");
        }
        book.splices.append(lists[0], &entries[0]);
        links.splices.append(lists[1], &entries[1]);
        types.splices.append(lists[2], &entries[2]);
        Some(())
    }
}

/// A sheet's new part.
struct Written {
    path: String,
    part: PreparedZipFile,
    missing: BTreeSet<(u32, Variant)>,
}

fn column_style(run: &Element) -> Option<(u32, u32, u32)> {
    Some((run.number("min")?.checked_sub(1)?, run.number("max")?.checked_sub(1)?, run.number("style")?))
}

/// Has Excel work out every formula when it next opens the file.
fn ask_for_calculation<'a>(elements: &[Element<'a>], splices: &mut Splices<'a>) {
    let comes_before =
        |it: &&Element| ["sheets", "functionGroups", "externalReferences", "definedNames"].contains(&it.name);
    if let Some(settings) = elements.iter().find(|element| element.name == "calcPr") {
        if !settings.is_set("fullCalcOnLoad") {
            splices.set(settings, "fullCalcOnLoad", 1);
        }
    } else if let Some(last) = elements.iter().filter(|it| it.parent == "workbook").rfind(comes_before) {
        splices.insert_after(last.outer, format!("<{}calcPr fullCalcOnLoad=\"1\"/>", last.prefix()));
    }
}
