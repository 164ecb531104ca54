//! Makes everything that points at cells follow them: dropdowns, tables, charts, comments and the like.

use quick_xml::escape::{escape, partial_escape};

use crate::schema::Problem;
use crate::workbook::Area;
use crate::workbook::change::{BookChange, SheetMoves, Stretch};
use crate::workbook::formula::{self, Reference};
use crate::workbook::sheet::LAST_ROW;
use crate::workbook::xml::{self, Element, Splices};

/// Edits one XML document of the package, so that its references follow the rows that move.
pub struct ReferenceMover<'a> {
    pub splices: Splices<'a>,
    pub elements: Vec<Element<'a>>,
    change: &'a BookChange,
    /// The sheet that the document belongs to, if any.
    home: Option<usize>,
}

impl<'a> ReferenceMover<'a> {
    /// Starts to edit a document, with all its references already following.
    pub fn new(
        text: &'a str,
        change: &'a BookChange,
        home: Option<usize>,
    ) -> Result<Self, Problem> {
        let elements = xml::elements(text)?;
        let mut mover = Self {
            splices: Splices::new(text),
            elements: Vec::new(),
            change,
            home,
        };
        for element in &elements {
            mover.formulas(element);
        }
        if let Some(moves) = home.map(|sheet| &change.moves.sheets[sheet]) {
            for (index, element) in elements.iter().enumerate() {
                mover.ranges(element, moves);
                mover.drawings(element, &elements[index + 1..], moves);
            }
            mover.dropdowns(&elements, moves);
            mover.merges(&elements, moves);
            mover.table_columns(&elements, moves);
            mover.empty_table(&elements, moves);
        }
        Ok(Self { elements, ..mover })
    }

    /// The formulas that an element holds, which may name cells of any sheet.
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
        if new == old {
            return;
        }
        // Text that has bare quotation marks is in no attribute, and keeps them bare.
        let escaped = if raw.contains(['"', '\'']) {
            partial_escape(new)
        } else {
            escape(new)
        };
        self.splices.replace(raw, escaped);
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

    /// The ranges of the document's own sheet that an element holds.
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

    /// A row's number, as it is written in the document.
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
        match element.name {
            "twoCellAnchor" | "oneCellAnchor" | "anchor"
                if element.raw("editAs") != Some("absolute") =>
            {
                self.anchor(element, inside(element, rest), moves)
            }
            "ClientData" => self.comment_box(inside(element, rest), moves),
            _ => {}
        }
    }

    /// A drawing's top follows its row. Its bottom does too if it sizes with its cells, and else moves as far.
    fn anchor(&mut self, anchor: &Element<'a>, inside: &[Element<'a>], moves: &SheetMoves) {
        let from = corner_row(inside, "from");
        let Some(top) = from.and_then(|row| row.trim().parse().ok()) else {
            return;
        };
        let sizes_by_default = anchor.raw("editAs") != Some("oneCell") && anchor.name != "anchor";
        let sizes_with_cells = sizes_by_default || anchor.is_set("sizeWithCells");
        self.row(from, |row| moves.row(row));
        self.row(corner_row(inside, "to"), |row| {
            moved_like(row, if sizes_with_cells { row } else { top }, moves)
        });
    }

    /// A comment's box, or an old control, moves as far as its cell does.
    fn comment_box(&mut self, inside: &[Element<'a>], moves: &SheetMoves) {
        let own_row = text_of(inside, "Row");
        // The anchor lists the box's left, top, right and bottom, each as a column or row and an offset.
        let anchor = text_of(inside, "Anchor");
        let top = anchor.and_then(|edges| edges.split(',').nth(2));
        let bottom = anchor.and_then(|edges| edges.split(',').nth(6));
        let Some(cell) = own_row.or(top).and_then(|row| row.trim().parse().ok()) else {
            return;
        };
        for raw in [own_row, top, bottom] {
            self.row(raw, |row| moved_like(row, cell, moves));
        }
    }

    fn dropdowns(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let lists: Vec<&str> = elements.iter().filter_map(dropdown_ranges).collect();
        let ranges = lists
            .iter()
            .flat_map(|list| list.split(' '))
            .filter_map(Reference::parse);
        let taken: Vec<Area> = ranges
            .map(|range| moves.area(range.area(), Stretch::Never))
            .collect();
        for list in lists {
            let new = SheetMoves::ranges(list, |old| grown_dropdown(old, &taken, moves));
            self.splices.replace(list, new);
        }
    }

    /// Moves the merged areas, and removes those that come apart.
    fn merges(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let list = elements.iter().find(|it| it.name == "mergeCells");
        let (Some(list), Some(home)) = (list, self.home) else {
            return;
        };
        let unmerged: foldhash::HashSet<_> = self.change.sheets[home].unmerged.iter().collect();
        let merges = elements.iter().filter(|it| it.name == "mergeCell");
        let (gone, kept): (Vec<&Element>, Vec<_>) =
            merges.partition(|merge| area_of(merge).is_some_and(|area| unmerged.contains(&area)));
        for merge in &kept {
            self.range(merge.raw("ref"), moves, Stretch::Never);
        }
        if gone.is_empty() {
            return;
        }
        if kept.is_empty() {
            // Excel refuses an empty list.
            return self.splices.replace(list.outer, "");
        }
        self.splices.set(list, "count", kept.len());
        for merge in gone {
            self.splices.replace(merge.outer, "");
        }
    }

    /// Excel marks a table that has no data, and takes its one row for a blank to type in.
    fn empty_table(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let Some(table) = elements.first().filter(|root| root.name == "table") else {
            return;
        };
        let Some(old) = area_of(table) else {
            return;
        };
        let area = moves.area(old, Stretch::Table);
        if moves.growths.iter().any(|it| it.rows.overlaps(&area)) {
            for (name, _, whole) in table.attributes() {
                if matches!(name, "insertRow" | "insertRowShift") {
                    self.splices.replace(whole, "");
                }
            }
        }
    }

    /// Lists the new columns that join a table.
    fn table_columns(&mut self, elements: &[Element<'a>], moves: &SheetMoves) {
        let list = elements.iter().find(|it| it.name == "tableColumns");
        let (Some(list), Some(old)) = (list, elements.first().and_then(area_of)) else {
            return;
        };
        let new = moves.area(old, Stretch::Table);
        let old_columns = elements.iter().filter(|it| it.name == "tableColumn");
        let last_id = old_columns.filter_map(|it| it.number("id")).max();
        let ids = last_id.map_or(1, |last| u64::from(last) + 1)..;
        let joined = moves.columns.iter().filter(|it| {
            it.column > old.right && new.top == it.header_row && it.column <= new.right
        });
        let mut added = String::new();
        for (id, column) in ids.zip(joined) {
            let name = xml::escape_text(&column.title, true);
            added += &format!(
                "<{}tableColumn id=\"{id}\" name=\"{name}\"/>",
                list.prefix()
            );
        }
        if !added.is_empty() {
            self.splices.set(list, "count", new.width());
            self.splices.append(list, &added);
        }
    }
}

/// Those of the elements after `outer` that are inside it.
fn inside<'a, 'b>(outer: &Element, rest: &'b [Element<'a>]) -> &'b [Element<'a>] {
    let end = outer.outer.as_ptr().addr() + outer.outer.len();
    &rest[..rest.partition_point(|inner| inner.outer.as_ptr().addr() < end)]
}

fn text_of<'a>(elements: &[Element<'a>], name: &str) -> Option<&'a str> {
    Some(elements.iter().find(|it| it.name == name)?.inner)
}

/// The row of a drawing's corner, which is called `from` or `to`.
fn corner_row<'a>(elements: &[Element<'a>], corner: &str) -> Option<&'a str> {
    let mut rows = elements.iter().filter(|it| it.name == "row");
    Some(rows.find(|row| row.parent == corner)?.inner)
}

/// Where a row is once it has moved as far as another.
fn moved_like(row: u32, other: u32, moves: &SheetMoves) -> u32 {
    let distance = moves.row(other).saturating_sub(other);
    row.saturating_add(distance).min(LAST_ROW)
}

fn area_of(element: &Element) -> Option<Area> {
    Some(Reference::parse(element.raw("ref")?)?.area())
}

/// The ranges of a dropdown, which newer files keep in an element and older ones in an attribute.
fn dropdown_ranges<'a>(element: &Element<'a>) -> Option<&'a str> {
    match (element.parent, element.name) {
        (_, "dataValidation") => element.raw("sqref"),
        ("dataValidation", "sqref") => Some(element.inner),
        _ => None,
    }
}

/// A cell can have only one dropdown, so one that grows stops short of the areas that are `taken` by others.
fn grown_dropdown(old: Area, taken: &[Area], moves: &SheetMoves) -> Area {
    let moved = moves.area(old, Stretch::Never);
    let mut grown = moves.area(old, Stretch::Look);
    if moved == grown {
        return moved;
    }
    let added = Area {
        top: moved.bottom + 1,
        ..grown
    };
    for other in taken.iter().filter(|other| other.overlaps(&added)) {
        grown.bottom = grown.bottom.min(other.top.max(added.top) - 1);
    }
    grown
}
