//! References to cells, and the functions that make or measure them.

use ironcalc_base::expressions::parser::Node;
use ironcalc_base::expressions::parser::stringify::to_rc_format;

use super::term::{FormulaTerm, Size, TermShape, ValueKind};
use super::{Context, Invocation, Translator, written_number};
use crate::workbook::Area;
use crate::workbook::outline::Spot;
use crate::workbook::recalc::resolve::{OPEN_HEIGHT, OPEN_WIDTH};

/// How many cells a range of unknown size is taken to have, in reckoning the cost.
const USUAL_CELLS: u64 = 1000;

/// `INDEX` with a row or column of 0 gives many cells, where the translation counts on one.
const IF_ONE_CELL: &str = "IF(OR(AND($2<1,ROWS(@1)>1),AND($3<1,COLUMNS(@1)>1)),GIVE_UP,";
/// `OFFSET` would go on past the edge of the table.
const IF_INSIDE: &str = "IF(OR($2>=ROWS(@1)+1,$3>=COLUMNS(@1)+1),#REF!,";

impl Translator<'_, '_> {
    /// Translates a written reference. IronCalc visits every cell of a range, so whole columns and rows are cut.
    pub(super) fn reference(&mut self, node: &Node) -> Option<FormulaTerm> {
        let (sheet, area) = cells_named(node, self.formula.spot)?;
        let size = Size {
            height: area.height(),
            width: area.width(),
        };
        let whole = as_range(node)?;
        let mut term = FormulaTerm {
            reference: Some(to_rc_format(&whole)),
            size: Some(size),
            ..FormulaTerm::one(to_rc_format(node), ValueKind::Any)
        };
        let cut = self.cut(size);
        let kept = Area {
            bottom: area.top + cut.height - 1,
            right: area.left + cut.width - 1,
            ..area
        };
        term.may_be_odd_text = self.odd_texts.are_in(sheet, kept);
        if size == Size::ONE {
            // A range of one cell, such as the first of a running total's, is as good as that cell.
            if matches!(node, Node::RangeKind { .. }) {
                term.text = format!("@({})", term.text);
            }
            return Some(term);
        }
        term.shape = TermShape::Range;
        if cut != size {
            term.is_cut = true;
            term.text = to_rc_format(&fixed_range(&whole, kept)?);
        }
        Some(term)
    }

    /// The size that IronCalc is given for a range. A cut one ends in a blank row or column.
    pub(super) fn cut(&self, size: Size) -> Size {
        let (blank_row, blank_column) = self.formula.end;
        Size {
            height: self.cut_length(size.height, OPEN_HEIGHT, blank_row),
            width: self.cut_length(size.width, OPEN_WIDTH, blank_column),
        }
    }

    /// A height or a width, which is cut only if it is `open` or more.
    fn cut_length(&self, length: u32, open: u32, first_blank: u32) -> u32 {
        if length < open {
            return length;
        }
        let mut kept = first_blank + 1;
        // Enough more blanks to move even a median.
        if self.is_second_cut {
            kept += kept.min(2000) + 16;
        }
        length.min(kept)
    }

    /// About how many cells IronCalc reads for a term.
    pub(super) fn cells_in(&self, term: &FormulaTerm) -> u64 {
        term.size.map_or(USUAL_CELLS, |size| self.cut(size).cells())
    }

    /// Takes off the formula's cost a range of which the engine will read one cell at most.
    pub(super) fn leaves_unread(&mut self, range: &FormulaTerm) {
        if range.size.is_some() && !self.is_second_cut {
            self.unread += self.cells_in(range);
        }
    }

    /// `A1:INDEX(...)`: the range between two cells.
    pub(super) fn range_between(
        &mut self,
        first: &Node,
        last: &Node,
        context: Context,
    ) -> Option<FormulaTerm> {
        let first = self.term(first, context)?;
        let last = self.term(last, context)?;
        (first.shape == TermShape::One && last.shape == TermShape::One).then_some(())?;
        let template = "LET(my_down,ROW($2)-ROW($1),my_across,COLUMN($2)-COLUMN($1),
            OFFSET($1,MIN(my_down,0),MIN(my_across,0),ABS(my_down)+1,ABS(my_across)+1))";
        let text = self.fill(template, &[first.range()?, last.range()?]);
        Some(found_cells(text, None))
    }

    /// `OFFSET(from, down, across, height, width)`
    pub(super) fn offset(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(3, 5)?;
        let from = self.term(&call.arguments[0], call.context)?;
        let down = self.place_number(&call.arguments[1], call.context)?;
        let across = self.place_number(&call.arguments[2], call.context)?;
        let height = match call.given(3) {
            Some(node) => self.place_number(node, call.context)?,
            None => format!("ROWS({})", from.reference.as_ref()?),
        };
        let width = match call.given(4) {
            Some(node) => self.place_number(node, call.context)?,
            None => format!("COLUMNS({})", from.reference.as_ref()?),
        };
        // Excel counts a negative height or width backwards, though its manual forbids one.
        let template = "IF(OR($4<0,$5<0),GIVE_UP,OFFSET($1,$2,$3,$4,$5))";
        let parts = [from.reference.as_ref()?, &down, &across, &height, &width];
        let text = self.fill(template, &parts.map(String::as_str));

        let height = written_length(call.given(3), from.size.map(|size| size.height));
        let width = written_length(call.given(4), from.size.map(|size| size.width));
        let size = height
            .zip(width)
            .map(|(height, width)| Size { height, width });
        Some(found_cells(
            text,
            size.filter(|&size| self.cut(size) == size),
        ))
    }

    /// `INDIRECT(address)`
    pub(super) fn indirect(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 2)?;
        (call.setting(1, 1.0)? != 0.0).then_some(())?;
        let address = self.value(&call.arguments[0], call.context)?;
        (address.shape == TermShape::One).then_some(())?;
        // IronCalc knows no names or tables, so only a plain address on a missing sheet is surely an error.
        let template = r#"IF(ISERROR(ROWS(INDIRECT($1))),
            IF(IFERROR(REGEXTEST($1,"^$|^[^\[]*![$]?[A-Za-z]{1,3}[$]?[0-9]+(:[$A-Za-z0-9]+)?$"),TRUE),
                INDIRECT($1),GIVE_UP),
            INDIRECT($1))"#;
        Some(found_cells(self.fill(template, &[&address.text]), None))
    }

    /// `INDEX(table, row, column)`
    pub(super) fn index(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 3)?;
        let table = self.term(&call.arguments[0], Context::Arrays)?;
        let mut places = Vec::new();
        for node in &call.arguments[1..] {
            places.push(match written_number(node) {
                Some(0.0) => None,
                _ => Some(self.place_number(node, call.context)?),
            });
        }
        if table.shape == TermShape::Range && places.iter().all(Option::is_some) {
            self.leaves_unread(&table);
        }
        match places.as_slice() {
            [None] | [None, None] => Some(table),
            [row, column] => self.part_of(&table, row.as_deref(), column.as_deref()),
            [Some(place)] => match table.size {
                Some(size) if size.width == 1 => self.part_of(&table, Some(place), Some("1")),
                Some(size) if size.height == 1 => self.part_of(&table, Some("1"), Some(place)),
                Some(_) => None,
                None => {
                    let is_row = format!("ROWS({})=1", table.text);
                    let row = format!("IF({is_row},1,{place})");
                    let column = format!("IF({is_row},{place},0)");
                    self.part_of(&table, Some(&row), Some(&column))
                }
            },
            _ => None,
        }
    }

    /// One cell, row or column of a table. `None` for the row means all rows, and likewise for the column.
    pub(super) fn part_of(
        &mut self,
        table: &FormulaTerm,
        row: Option<&str>,
        column: Option<&str>,
    ) -> Option<FormulaTerm> {
        let row = row.or(table.size.filter(|size| size.height == 1).map(|_| "1"));
        let column = column.or(table.size.filter(|size| size.width == 1).map(|_| "1"));
        let whole = table.reference.as_deref().unwrap_or(&table.text);
        let parts = [
            whole,
            row.unwrap_or("0"),
            column.unwrap_or("0"),
            &table.text,
        ];

        if row.is_some() && column.is_some() {
            // IronCalc's `INDEX` gives the value of one cell, and never the cell.
            let value = self.fill(&format!("{IF_ONE_CELL}INDEX(@1,$2,$3))"), &parts);
            let cell = format!("{IF_ONE_CELL}{IF_INSIDE}OFFSET(@1,MAX($2-1,0),MAX($3-1,0),1,1)))");
            return Some(FormulaTerm {
                reference: table.reference.as_ref().map(|_| self.fill(&cell, &parts)),
                ..table.picked(value)
            });
        }

        let size = table.size.map(|size| match row {
            Some(_) => Size { height: 1, ..size },
            None => Size { width: 1, ..size },
        });
        let mut part = table.clone();
        if table.reference.is_some() {
            part.text = self.fill(&line_template(row.is_some(), "$4"), &parts);
            part.reference = Some(self.fill(&line_template(row.is_some(), "@1"), &parts));
        } else {
            part.text = self.fill("IF($2+$3<1,GIVE_UP,INDEX($1,$2,$3))", &parts);
        }
        part.size = size;
        part.is_cut = table.is_cut && size.is_none_or(|size| self.cut(size) != size);
        Some(part)
    }

    /// `ROW(cells)` and `COLUMN`
    pub(super) fn row_or_column(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(0, 1)?;
        let name = call.name;
        let Some(node) = call.arguments.first() else {
            let fills_many = self.formula.cells().nth(1).is_some();
            return (!fills_many).then(|| FormulaTerm::one(format!("{name}()"), ValueKind::Number));
        };
        let cells = self.term(node, call.context)?;
        let range = cells.range()?;
        if cells.shape == TermShape::One || call.context == Context::Single {
            let first = format!("{name}(OFFSET({range},0,0,1,1))");
            return Some(FormulaTerm::one(first, ValueKind::Number));
        }
        let size = cells.size.map(|size| match name {
            "ROW" => Size { width: 1, ..size },
            _ => Size { height: 1, ..size },
        });
        (call.context == Context::Arrays).then(|| FormulaTerm {
            shape: TermShape::Array,
            size,
            is_cut: cells.is_cut,
            ..FormulaTerm::one(format!("{name}({range})"), ValueKind::Number)
        })
    }

    /// `ROWS(cells)` and `COLUMNS`
    pub(super) fn height_or_width(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(1, 1)?;
        let cells = self.term(&call.arguments[0], Context::Arrays)?;
        let whole = cells.reference.as_ref().unwrap_or(&cells.text);
        Some(FormulaTerm::one(
            format!("{}({whole})", call.name),
            ValueKind::Number,
        ))
    }

    /// Translates a row's or a column's number. Excel's versions differ on an array of them.
    fn place_number(&mut self, node: &Node, context: Context) -> Option<String> {
        if *node == Node::EmptyArgKind {
            return Some("0".to_owned());
        }
        let number = self.value(node, context)?;
        (number.shape == TermShape::One).then(|| self.number(&number))
    }
}

/// The template for one row of a table, or one column. It is as long as that of the range `source`.
fn line_template(is_row: bool, source: &str) -> String {
    let line = match is_row {
        true => format!("OFFSET(@1,$2-1,0,1,COLUMNS({source}))"),
        false => format!("OFFSET(@1,0,$3-1,ROWS({source}),1)"),
    };
    format!("IF($2+$3<1,GIVE_UP,{IF_INSIDE}{line}))")
}

/// The row or column, from 0, of an edge that IronCalc has parsed in a formula whose own is `own`.
fn edge_place(at: i32, is_fixed: bool, own: u32) -> Option<u32> {
    match is_fixed {
        true => u32::try_from(at - 1).ok(),
        false => own.checked_add_signed(at),
    }
}

/// The height or width that `OFFSET` gives, if the formula's text shows it.
fn written_length(argument: Option<&Node>, default: Option<u32>) -> Option<u32> {
    match argument {
        Some(node) => written_number(node).map(|length| (length as u32).max(1)),
        None => default,
    }
}

/// The cells that `text` finds only when it is worked out.
fn found_cells(text: String, size: Option<Size>) -> FormulaTerm {
    let mut cells = FormulaTerm {
        reference: Some(text.clone()),
        shape: TermShape::Range,
        size,
        may_be_odd_text: true,
        ..FormulaTerm::one(text, ValueKind::Any)
    };
    if size == Some(Size::ONE) {
        cells.shape = TermShape::One;
        cells.text = format!("@({})", cells.text);
    }
    cells
}

/// A written reference as a range: `A1` as `A1:A1`.
fn as_range(node: &Node) -> Option<Node> {
    match node.clone() {
        range @ Node::RangeKind { .. } => Some(range),
        Node::ReferenceKind {
            sheet_name,
            sheet_index,
            absolute_row,
            absolute_column,
            row,
            column,
        } => Some(Node::RangeKind {
            sheet_name,
            sheet_index,
            absolute_row1: absolute_row,
            absolute_column1: absolute_column,
            row1: row,
            column1: column,
            absolute_row2: absolute_row,
            absolute_column2: absolute_column,
            row2: row,
            column2: column,
        }),
        _ => None,
    }
}

/// Other cells on the sheet of `range`, with every edge fixed.
fn fixed_range(range: &Node, area: Area) -> Option<Node> {
    let Node::RangeKind {
        sheet_name,
        sheet_index,
        ..
    } = range.clone()
    else {
        return None;
    };
    Some(Node::RangeKind {
        sheet_name,
        sheet_index,
        absolute_row1: true,
        absolute_column1: true,
        row1: area.top as i32 + 1,
        column1: area.left as i32 + 1,
        absolute_row2: true,
        absolute_column2: true,
        row2: area.bottom as i32 + 1,
        column2: area.right as i32 + 1,
    })
}

/// The sheet and the cells that a written reference names, in a formula at `own`.
pub fn cells_named(node: &Node, own: Spot) -> Option<(usize, Area)> {
    let Node::RangeKind {
        sheet_index,
        absolute_row1,
        absolute_column1,
        row1,
        column1,
        absolute_row2,
        absolute_column2,
        row2,
        column2,
        ..
    } = as_range(node)?
    else {
        return None;
    };
    let first = Area::cell(
        edge_place(row1, absolute_row1, own.row)?,
        edge_place(column1, absolute_column1, own.column)?,
    );
    let last = Area::cell(
        edge_place(row2, absolute_row2, own.row)?,
        edge_place(column2, absolute_column2, own.column)?,
    );
    Some((sheet_index as usize, first.with(last)))
}
