//! Writes a sheet's rows again: the untouched ones as they were, and the rest cell by cell.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use quick_xml::escape::partial_escape;

use super::rows;
use super::styles::{Styles, Variant, Variants};
use crate::schema::Problem;
use crate::workbook::Content;
use crate::workbook::change::{Growth, Put, SheetMoves, Stretch, StyleSource, Writes};
use crate::workbook::dates::{self, Epoch, Shown};
use crate::workbook::formula::write_cell;
use crate::workbook::xml::{self, Element};

/// What writing any row of one sheet needs to know.
pub struct SheetContext<'a> {
    pub prefix: &'a str,
    pub moves: &'a SheetMoves,
    pub epoch: Epoch,
    pub styles: &'a Styles,
    pub variants: &'a Variants,
    /// The first column, last column and style of each run of formatted columns.
    pub column_styles: Vec<(u32, u32, u32)>,
}

/// Takes a sheet's old rows from the top down, and gives the new ones.
pub struct RowWriter<'a> {
    context: &'a SheetContext<'a>,
    /// The cells that are still to write.
    puts: &'a [Put],
    /// For each table that grows, the row above its new rows, once that has gone by.
    models: Vec<Option<RowLook>>,
    /// The first row that has not been written.
    next: u32,
    pub out: String,
    /// The formats that were needed and are not among the sheet's variants.
    pub missing: BTreeSet<(u32, Variant)>,
}

/// How the row above a table's new rows looks. Its styles and arrays are by column.
#[derive(Default)]
struct RowLook {
    attributes: String,
    styles: BTreeMap<u32, u32>,
    arrays: BTreeMap<u32, ArrayAbove>,
}

/// What is known about one cell of a row.
#[derive(Default)]
struct CellParts<'a> {
    old: Option<Element<'a>>,
    put: Option<&'a Put>,
    /// The style that it takes from the row above.
    style: Option<u32>,
    /// The array formula in the row above, if that has one.
    array: Option<ArrayAbove>,
}

/// An array formula of one cell, which a new row copies.
#[derive(Clone)]
struct ArrayAbove {
    /// What marks it as one that spills.
    spill_mark: Option<String>,
}

impl<'a> RowWriter<'a> {
    pub fn new(context: &'a SheetContext<'a>, puts: &'a [Put]) -> Self {
        let models = context.moves.growths.iter().map(|_| None).collect();
        Self {
            context,
            puts,
            models,
            next: 0,
            out: String::new(),
            missing: BTreeSet::new(),
        }
    }

    /// Writes an old row, after any new ones that come before it.
    pub fn row(&mut self, old_number: u32, row: &Element) -> Result<(), Problem> {
        let number = self.context.moves.row(old_number);
        while self.new_row_before(number)? {}
        if number < self.next {
            // Only blank rows are pushed off the end of the sheet.
            return Ok(());
        }
        let is_untouched = number == old_number && self.first_due().is_none_or(|due| due > number);
        // An array's range must follow the rows that are inserted, and a row must state its number.
        let has_moving_range =
            !self.context.moves.inserts.is_empty() && row.inner.contains(" ref=");
        let start = self.out.len();
        if is_untouched && !has_moving_range && row.raw("r").is_some() {
            self.out.push_str(row.outer);
            self.next = number + 1;
        } else {
            let stays = number == old_number && !has_moving_range;
            self.rebuild(number, Some(row), stays)?;
        }
        for (growth, model) in self.context.moves.growths.iter().zip(&mut self.models) {
            if growth.above == number && growth.above > growth.header_row {
                *model = Some(RowLook::of(&self.out[start..], growth)?);
            }
        }
        Ok(())
    }

    /// Writes the next row that the old sheet lacks, if there is one before `limit`.
    pub fn new_row_before(&mut self, limit: u32) -> Result<bool, Problem> {
        let Some(number) = self.first_due().filter(|&due| due < limit) else {
            return Ok(false);
        };
        self.rebuild(number, None, false).map(|()| true)
    }

    /// The first row still to come that has a cell to write or a look to take.
    fn first_due(&self) -> Option<u32> {
        let growths = self
            .context
            .moves
            .growths
            .iter()
            .filter(|growth| growth.rows.bottom >= self.next);
        growths
            .map(|growth| growth.rows.top.max(self.next))
            .chain(self.puts.first().map(|put| put.row))
            .min()
    }

    /// Writes a row cell by cell, from its old cells, its new values and the look that it takes. If it
    /// `stays` where it was, the cells that do not change are copied.
    fn rebuild(&mut self, number: u32, old: Option<&Element>, stays: bool) -> Result<(), Problem> {
        let count = self.puts.iter().take_while(|put| put.row == number).count();
        let (puts, rest) = self.puts.split_at(count);
        self.puts = rest;
        self.next = number + 1;
        let mut slots = Vec::<(u32, CellParts)>::with_capacity(16);
        for cell in old.into_iter().flat_map(rows::cells) {
            let (column, cell) = cell?;
            slot(&mut slots, column).old = Some(cell);
        }
        for put in puts {
            slot(&mut slots, put.column).put = Some(put);
        }
        let mut attributes = None;
        for (growth, model) in self.context.moves.growths.iter().zip(&self.models) {
            if let Some(model) = model
                .as_ref()
                .filter(|_| (growth.rows.top..=growth.rows.bottom).contains(&number))
            {
                model.apply_to(&mut slots, growth);
                attributes = Some(&model.attributes);
            }
        }
        let prefix = self.context.prefix;
        let _ = write!(self.out, "<{prefix}row r=\"{}\"", number + 1);
        match (attributes, old) {
            (Some(attributes), _) => self.out.push_str(attributes),
            (None, Some(old)) => old.copy_attributes(&["r", "spans"], &mut self.out),
            (None, None) => {}
        }
        self.out.push('>');
        let row_style = old
            .filter(|row| row.is_set("customFormat"))
            .and_then(|row| row.number("s"));
        let mut left = None;
        // A copied cell's style is read only if the next cell may need it.
        let mut copied_left = None;
        for (column, slot) in &slots {
            if let Some(cell) = slot.unchanged().filter(|_| stays) {
                self.out.push_str(cell.outer);
                copied_left = Some(cell);
                continue;
            }
            left = copied_left.take().map(style_of).or(left);
            let own = slot.style.or_else(|| slot.old.map(style_of));
            let style = match slot.put {
                Some(put) if put.look == StyleSource::Left => left.or(own),
                _ => own,
            };
            let style = style
                .or(row_style)
                .unwrap_or_else(|| self.context.column_style(*column));
            self.cell((number, *column), slot, style);
            left = Some(style);
        }
        self.out.extend(["</", prefix, "row>"]);
        Ok(())
    }

    /// Writes one cell of a row that is rebuilt.
    fn cell(&mut self, (row, column): (u32, u32), slot: &CellParts, style: u32) {
        let style = if slot.style.is_some() && self.context.styles.is_struck(style) {
            // A new row takes the look of the row above, but not a line through it.
            self.variant(style, Variant::Unstruck)
        } else {
            slot.put.map_or(style, |put| self.suited(style, put))
        };
        let prefix = self.context.prefix;
        let old = slot.old.unwrap_or_default();
        self.out.extend(["<", prefix, "c r=\""]);
        write_cell(&mut self.out, row, column);
        self.out.push('"');
        if style != 0 {
            let _ = write!(self.out, " s=\"{style}\"");
        }
        let Some(put) = slot.put else {
            old.copy_attributes(&["r", "s"], &mut self.out);
            return self.kept_contents(&old);
        };
        // `vm` and `cm` point at notes on the old value and on the old formula.
        let left_out: &[&str] = match put.formula {
            Some(_) => &["r", "s", "t", "vm"],
            None => &["r", "s", "t", "vm", "cm"],
        };
        old.copy_attributes(left_out, &mut self.out);
        let old_formula = put.formula.as_ref().and_then(|_| rows::child(&old, "f"));
        let array = slot
            .array
            .as_ref()
            .filter(|_| put.writes == Writes::Formula && old_formula.is_none());
        if let Some(mark) = array.and_then(|array| array.spill_mark.as_ref())
            && old.raw("cm").is_none()
        {
            let _ = write!(self.out, " cm=\"{mark}\"");
        }
        self.out.push_str(match put.content {
            Content::Text(_) if put.formula.is_some() => " t=\"str\">",
            Content::Text(_) => " t=\"inlineStr\">",
            Content::Bool(_) => " t=\"b\">",
            Content::Error(_) => " t=\"e\">",
            _ => ">",
        });
        if old_formula.is_some() || put.writes == Writes::Formula {
            self.formula(old_formula, Some(put), array.is_some());
        }
        self.value(put);
        self.out.extend(["</", prefix, "c>"]);
    }

    /// The rest of a cell that only moves.
    fn kept_contents(&mut self, old: &Element) {
        if old.inner.is_empty() {
            return self.out.push_str("/>");
        }
        self.out.push('>');
        let has_range = !self.context.moves.inserts.is_empty() && old.inner.contains(" ref=");
        match has_range.then(|| rows::child(old, "f")).flatten() {
            Some(formula) => {
                self.formula(Some(formula), None, false);
                self.out.extend(
                    xml::children(old.inner)
                        .flatten()
                        .filter(|it| it.name != "f")
                        .map(|it| it.outer),
                );
            }
            None => self.out.push_str(old.inner),
        }
        self.out.extend(["</", self.context.prefix, "c>"]);
    }

    /// Writes a cell's formula: the put's if it has a new one, or else the old one with its ranges moved.
    fn formula(&mut self, old: Option<Element>, put: Option<&Put>, is_new_array: bool) {
        let prefix = self.context.prefix;
        let old = old.unwrap_or_default();
        let kind = old.raw("t");
        let written = put.filter(|put| put.writes == Writes::Formula && kind != Some("dataTable"));
        let text = written.and_then(|put| put.formula.as_deref());
        // A formula with this mark and no value is left to Excel: later runs know not to work it out.
        let is_left_to_excel = put.is_some_and(|put| put.content == Content::Stale);
        self.out.extend(["<", prefix, "f"]);
        for (name, value, whole) in old.attributes() {
            match name {
                // With a text of its own, it no longer shares that of a group.
                "t" | "si" | "ref" if text.is_some() && kind == Some("shared") => {}
                "ca" if is_left_to_excel => {}
                "ref" if kind == Some("array") => {
                    let moved = SheetMoves::ranges(value, |area| self.context.moves.array(area));
                    self.out.extend([" ref=\"", &moved, "\""]);
                }
                "ref" | "r1" | "r2" => {
                    let moved = SheetMoves::ranges(value, |area| {
                        self.context.moves.area(area, Stretch::Never)
                    });
                    self.out.extend([" ", name, "=\"", &moved, "\""]);
                }
                _ => self.out.push_str(whole),
            }
        }
        if let Some(put) = put.filter(|_| is_new_array) {
            self.out.push_str(" t=\"array\" ref=\"");
            write_cell(&mut self.out, put.row, put.column);
            self.out.push('"');
        }
        self.out
            .push_str(if is_left_to_excel { " ca=\"1\">" } else { ">" });
        self.out.extend([
            &text.map_or(old.inner.into(), partial_escape),
            "</",
            prefix,
            "f>",
        ]);
    }

    fn value(&mut self, put: &Put) {
        let prefix = self.context.prefix;
        let escaped = |text| xml::escape_text(text, false);
        let _ = match &put.content {
            Content::Text(text) if put.formula.is_none() => {
                let is_padded =
                    text.starts_with(char::is_whitespace) || text.ends_with(char::is_whitespace);
                let space = if is_padded || text.contains('\n') {
                    " xml:space=\"preserve\""
                } else {
                    ""
                };
                write!(
                    self.out,
                    "<{prefix}is><{prefix}t{space}>{}</{prefix}t></{prefix}is>",
                    escaped(text)
                )
            }
            Content::Text(text) => write!(self.out, "<{prefix}v>{}</{prefix}v>", escaped(text)),
            Content::Error(error) => write!(self.out, "<{prefix}v>{}</{prefix}v>", escaped(error)),
            Content::Bool(value) => write!(self.out, "<{prefix}v>{}</{prefix}v>", u8::from(*value)),
            content => match self.context.epoch.number(content) {
                Some(number) if number == 0.0 || (1e-9..1e15).contains(&number.abs()) => {
                    // Adding 0 turns -0 into 0.
                    write!(self.out, "<{prefix}v>{}</{prefix}v>", number + 0.0)
                }
                Some(number) => write!(self.out, "<{prefix}v>{number:E}</{prefix}v>"),
                None => Ok(()),
            },
        };
    }

    /// The style in which a value reads back as what it is.
    fn suited(&mut self, style: u32, put: &Put) -> u32 {
        let variant = match (&put.content, self.context.styles.shown(style)) {
            _ if put.look == StyleSource::Bold => Variant::Bold,
            _ if put.formula.is_some() => return style,
            (&Content::Date(date), Shown::Number | Shown::Percent) => {
                Variant::Format(dates::format(date))
            }
            (Content::Percent(share), Shown::Number | Shown::Date) => {
                Variant::Format(percent_format(*share))
            }
            (Content::Number(_), Shown::Date) => Variant::Format("General"),
            _ => return style,
        };
        self.variant(style, variant)
    }

    /// A style's variant. One that the workbook lacks is noted, for a second pass.
    fn variant(&mut self, style: u32, variant: Variant) -> u32 {
        self.context
            .variants
            .get(&(style, variant))
            .copied()
            .unwrap_or_else(|| {
                self.missing.insert((style, variant));
                style
            })
    }
}

impl<'a> CellParts<'a> {
    /// The old cell, if nothing is put in it and it states its own address.
    fn unchanged(&self) -> Option<Element<'a>> {
        let is_left_alone = self.put.is_none() && self.style.is_none();
        self.old
            .filter(|cell| is_left_alone && cell.raw("r").is_some())
    }
}

fn style_of(cell: Element) -> u32 {
    cell.number("s").unwrap_or(0)
}

/// The number format for a percentage in a cell that has none.
pub fn percent_format(share: f64) -> &'static str {
    if ((share * 100.0).round() - share * 100.0).abs() < 1e-9 {
        "0%"
    } else {
        "0.00%"
    }
}

/// The slot of a column, which is added in its place if there is none.
fn slot<'a, 'b>(slots: &'b mut Vec<(u32, CellParts<'a>)>, column: u32) -> &'b mut CellParts<'a> {
    let at = slots
        .binary_search_by_key(&column, |slot| slot.0)
        .unwrap_or_else(|at| {
            slots.insert(at, (column, CellParts::default()));
            at
        });
    &mut slots[at].1
}

impl SheetContext<'_> {
    fn column_style(&self, column: u32) -> u32 {
        self.column_styles
            .iter()
            .find(|run| (run.0..=run.1).contains(&column))
            .map_or(0, |run| run.2)
    }
}

impl RowLook {
    fn of(row: &str, growth: &Growth) -> Result<Self, Problem> {
        let mut model = Self::default();
        let Some(row) = xml::children(row).next().transpose()? else {
            return Ok(model);
        };
        row.copy_attributes(
            &["r", "spans", "hidden", "collapsed"],
            &mut model.attributes,
        );
        for cell in rows::cells(&row) {
            let (column, cell) = cell?;
            if (growth.rows.left..=growth.rows.right).contains(&column) {
                model.styles.insert(column, style_of(cell));
                if rows::child(&cell, "f").is_some_and(|formula| formula.raw("t") == Some("array"))
                {
                    let spill_mark = cell.raw("cm").map(str::to_owned);
                    model.arrays.insert(column, ArrayAbove { spill_mark });
                }
            }
        }
        Ok(model)
    }

    /// Makes the cells under a table look like this row's.
    fn apply_to(&self, slots: &mut Vec<(u32, CellParts)>, growth: &Growth) {
        for (&column, _) in self.styles.iter().filter(|&(_, &style)| style != 0) {
            slot(slots, column);
        }
        for (column, slot) in slots
            .iter_mut()
            .filter(|slot| (growth.rows.left..=growth.rows.right).contains(&slot.0))
        {
            slot.style = self.styles.get(column).copied();
            slot.array = self.arrays.get(column).cloned();
        }
    }
}
