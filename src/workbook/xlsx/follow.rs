//! Makes everything that points at cells follow them: dropdowns, tables, charts, comments and the like.

use std::collections::BTreeSet;

use quick_xml::escape::{escape, partial_escape};

use crate::schema::Problem;
use crate::workbook::Area;
use crate::workbook::change::{Change, SheetMoves, Stretch};
use crate::workbook::formula::{self, Reference};
use crate::workbook::sheet::LAST_ROW;
use crate::workbook::xml::{self, Element, Splices};

/// Edits one document of the package.
pub struct Follower<'a> {
    pub splices: Splices<'a>,
    pub elements: Vec<Element<'a>>,
    change: &'a Change,
    /// The sheet that the document belongs to, if any.
    home: Option<usize>,
}

impl<'a> Follower<'a> {
    /// Starts to edit a document, with all its references already following.
    pub fn new(text: &'a str, change: &'a Change, home: Option<usize>) -> Result<Self, Problem> {
        let elements = xml::elements(text)?;
        let mut follower = Self {
            splices: Splices::new(text),
            elements: Vec::new(),
            change,
            home,
        };
        for element in &elements {
            follower.formulas(element);
        }
        if let Some(moves) = home.map(|sheet| &change.moves.sheets[sheet]) {
            for (index, element) in elements.iter().enumerate() {
                follower.ranges(element, moves);
                follower.drawings(element, &elements[index + 1..], moves);
            }
            follower.dropdowns(&elements, moves);
            follower.merges(&elements, moves);
            follower.table_columns(&elements, moves);
            follower.empty_table(&elements, moves);
        }
        Ok(Self {
            elements,
            ..follower
        })
    }

    fn formulas(&mut self, element: &Element<'a>) {
        match element.name {
            "definedName" if element.raw("name") == Some("_xlnm._FilterDatabase") => {
                self.filter_name(element)
            }
            "f"
            | "formula"
            | "formula1"
            | "formula2"
            | "definedName"
            | "totalsRowFormula"
            | "calculatedColumnFormula"
            | "FmlaLink"
            | "FmlaRange" => {
                self.formula(Some(element.inner).filter(|inner| !inner.contains('<')));
            }

            "cfvo" => self.formula(element.raw("val")),
            "hyperlink" if element.link().is_none() => self.formula(element.raw("location")),
            "sp" => self.formula(element.raw("textlink")),
            "formControlPr" | "controlPr" => {
                for name in ["fmlaLink", "fmlaRange", "linkedCell", "listFillRange"] {
                    self.formula(element.raw(name));
                }
            }
            "worksheetSource" | "dataRef" | "rangeSet" if element.link().is_none() => {
                if let Some(moves) = element
                    .get("sheet")
                    .and_then(|sheet| self.change.moves.of(&sheet))
                {
                    self.range(element.raw("ref"), moves, Stretch::Data);
                }
            }
            _ => {}
        }
    }

    fn formula(&mut self, raw: Option<&'a str>) {
        let Some(raw) = raw else { return };
        let old = xml::unescape(raw);
        let new = self.change.moves.formula(&old, self.home, None);
        if new != old {
            self.splices.replace(
                raw,
                if raw.contains(['"', '\'']) {
                    partial_escape(new)
                } else {
                    escape(new)
                },
            );
        }
    }

    /// The hidden name that repeats a sheet's filter.
    fn filter_name(&mut self, name: &Element<'a>) {
        let old = name.text();
        let new = formula::rewrite(&old, |cells, _| {
            let moves = cells.sheet().and_then(|sheet| self.change.moves.of(&sheet));
            Some(moves.map_or(cells, |moves| {
                cells.with_area(moves.area(cells.area(), Stretch::Table))
            }))
        });
        if new != old {
            self.splices.replace(name.inner, partial_escape(new));
        }
    }

    fn ranges(&mut self, element: &Element<'a>, moves: &SheetMoves) {
        let (list, stretch) = match (element.parent, element.name) {
            (_, "table" | "autoFilter") => (element.raw("ref"), Stretch::Table),
            (_, "sortState" | "sortCondition") => (element.raw("ref"), Stretch::Data),
            (_, "conditionalFormatting" | "ignoredError" | "protectedRange") => {
                (element.raw("sqref"), Stretch::Look)
            }
            ("conditionalFormatting" | "ignoredError" | "protectedRange", "sqref") => {
                (Some(element.inner), Stretch::Look)
            }
            ("sparkline", "sqref") => (Some(element.inner), Stretch::Never),
            (_, "hyperlink" | "comment" | "threadedComment" | "location") => {
                (element.raw("ref"), Stretch::Never)
            }
            (_, "cellWatch" | "inputCells" | "singleXmlCell") => (element.raw("r"), Stretch::Never),
            ("rowBreaks", "brk") => return self.row(element.raw("id"), |row| moves.row(row)),
            _ => return,
        };
        self.range(list, moves, stretch);
    }

    fn range(&mut self, list: Option<&'a str>, moves: &SheetMoves, stretch: Stretch) {
        if let Some(list) = list {
            self.splices.replace(
                list,
                SheetMoves::ranges(list, |area| moves.area(area, stretch)),
            );
        }
    }

    fn row(&mut self, raw: Option<&'a str>, change: impl Fn(u32) -> u32) {
        if let Some((raw, row)) = raw
            .map(str::trim)
            .and_then(|raw| Some((raw, raw.parse().ok()?)))
        {
            self.splices.replace(raw, change(row).to_string());
        }
    }

    /// Pictures, charts, controls and the boxes of comments. `rest` is the elements after this one.
    fn drawings(&mut self, element: &Element<'a>, rest: &[Element<'a>], moves: &SheetMoves) {
        let end = element.outer.as_ptr().addr() + element.outer.len();
        let inside = || {
            rest.iter()
                .take_while(|inner| inner.outer.as_ptr().addr() < end)
        };
        let shift = |row: u32, like: u32| {
            row.saturating_add(moves.row(like).saturating_sub(like))
                .min(LAST_ROW)
        };
        match element.name {
            "twoCellAnchor" | "oneCellAnchor" | "anchor"
                if element.raw("editAs") != Some("absolute") =>
            {
                let corner = |name| {
                    inside()
                        .find(|it| it.name == "row" && it.parent == name)
                        .map(|it| it.inner)
                };
                let Some(top) = corner("from").and_then(|row| row.trim().parse().ok()) else {
                    return;
                };
                let is_sized = element.raw("editAs") != Some("oneCell") && element.name != "anchor";
                self.row(corner("from"), |row| moves.row(row));
                self.row(corner("to"), |row| {
                    shift(
                        row,
                        if is_sized || element.is_set("sizeWithCells") {
                            row
                        } else {
                            top
                        },
                    )
                });
            }
            "ClientData" => {
                let field = |name| inside().find(|it| it.name == name).map(|it| it.inner);
                let edges: Vec<&str> = field("Anchor").unwrap_or_default().split(',').collect();
                let (top, bottom) = (edges.get(2).copied(), edges.get(6).copied());
                let Some(cell) = field("Row").or(top).and_then(|row| row.trim().parse().ok())
                else {
                    return;
                };
                [field("Row"), top, bottom]
                    .into_iter()
                    .for_each(|raw| self.row(raw, |row| shift(row, cell)));
            }
            _ => {}
        }
    }

    /// A cell can have only one dropdown, so one stops short of the next.
    fn dropdowns(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let list = |element: &Element<'a>| match (element.parent, element.name) {
            (_, "dataValidation") => element.raw("sqref"),
            ("dataValidation", "sqref") => Some(element.inner),
            _ => None,
        };
        let lists: Vec<&str> = elements.iter().filter_map(list).collect();
        let ranges = lists
            .iter()
            .flat_map(|list| list.split(' '))
            .filter_map(Reference::parse);
        let taken: Vec<Area> = ranges
            .map(|range| moves.area(range.area(), Stretch::Never))
            .collect();
        for list in lists {
            let new = SheetMoves::ranges(list, |old| {
                let moved = moves.area(old, Stretch::Never);
                let grown = moves.area(old, Stretch::Look);
                if moved == grown {
                    return moved;
                }
                let added = Area {
                    top: moved.bottom + 1,
                    ..grown
                };
                let others = taken.iter().filter(|other| other.overlaps(&added));
                Area {
                    bottom: others
                        .map(|other| other.top.max(added.top) - 1)
                        .fold(grown.bottom, u32::min),
                    ..grown
                }
            });
            self.splices.replace(list, new);
        }
    }

    fn merges(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let Some((list, home)) = elements
            .iter()
            .find(|it| it.name == "mergeCells")
            .zip(self.home)
        else {
            return;
        };
        let unmerged: foldhash::HashSet<_> = self.change.sheets[home].unmerged.iter().collect();
        let is_gone = |merge: &&Element| {
            merge
                .raw("ref")
                .and_then(Reference::parse)
                .is_some_and(|it| unmerged.contains(&it.area()))
        };
        let (gone, kept): (Vec<&Element>, Vec<_>) = elements
            .iter()
            .filter(|it| it.name == "mergeCell")
            .partition(is_gone);
        kept.iter()
            .for_each(|merge| self.range(merge.raw("ref"), moves, Stretch::Never));
        if kept.is_empty() && !gone.is_empty() {
            self.splices.replace(list.outer, "");
        } else if !gone.is_empty() {
            self.splices.set(list, "count", kept.len());
            gone.iter()
                .for_each(|merge| self.splices.replace(merge.outer, ""));
        }
    }

    /// Excel marks a table that has no data, and takes its one row for a blank to type in.
    fn empty_table(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let Some(table) = elements.first().filter(|root| root.name == "table") else {
            return;
        };
        let Some(cells) = table.raw("ref").and_then(Reference::parse) else {
            return;
        };
        let area = moves.area(cells.area(), Stretch::Table);
        if moves.growths.iter().any(|it| it.rows.overlaps(&area)) {
            for (name, _, whole) in table.attributes() {
                if matches!(name, "insertRow" | "insertRowShift") {
                    self.splices.replace(whole, "");
                }
            }
        }
    }

    fn table_columns(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let Some(list) = elements
            .iter()
            .find(|element| element.name == "tableColumns")
        else {
            return;
        };
        let Some(old) = elements
            .first()
            .and_then(|table| Reference::parse(table.raw("ref")?))
        else {
            return;
        };
        let (old, new) = (old.area(), moves.area(old.area(), Stretch::Table));
        let ids: BTreeSet<u32> = elements
            .iter()
            .filter(|it| it.name == "tableColumn")
            .filter_map(|it| it.number("id"))
            .collect();
        let joined = moves.columns.iter().filter(|it| {
            it.column > old.right && new.top == it.header_row && it.column <= new.right
        });
        let added: String = (ids.last().map_or(1, |&last| u64::from(last) + 1)..)
            .zip(joined)
            .map(|(id, it)| {
                format!(
                    "<{}tableColumn id=\"{id}\" name=\"{}\"/>",
                    list.prefix(),
                    xml::escape_text(&it.title, true)
                )
            })
            .collect();
        if !added.is_empty() {
            self.splices.set(list, "count", new.width());
            self.splices.append(list, &added);
        }
    }
}
