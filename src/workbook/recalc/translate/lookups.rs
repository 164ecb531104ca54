//! Lookups. Each finds a position in a list, and then takes the value there.
//!
//! The templates tell an array's values apart by Excel's order of kinds: numbers, then text, then truth values.
//! So `list<""` holds for numbers alone, and only a blank equals both `""` and `0`.

use ironcalc_base::expressions::parser::Node;

use super::references::cells_named;
use super::template::Bindings;
use super::term::{FormulaTerm, Size, TermShape, ValueKind};
use super::{Context, Invocation, Translator};
use crate::workbook::recalc::positions::ExactLookup;

/// Searching a list by array arithmetic costs as much as reading each of its cells this many times.
const COST_OF_ARITHMETIC: u64 = 20;

/// IronCalc's `MATCH` is right for an exact lookup. Whether a blank finds a 0 is in doubt.
const EXACT: &str = "IF(ISBLANK($1),IF(ISNA(MATCH(0,@2,0)),NA(),GIVE_UP),MATCH($1,@2,0))";

/// The last value of the sought one's kind that is not past it. Where the list's order would send Excel's halving
/// search elsewhere, the formula is given up. `NOT_PAST` is `<=` for a rising list, and `>=` for a falling one.
const SORTED: &str = r#"LET(
    my_kind,IFERROR(IF(ISTEXT($1),($2>="")*($2<FALSE),($2<"")*1),0),
    my_places,SEQUENCE(ROWS($2),COLUMNS($2)),
    my_before,IFERROR(my_kind*($2 NOT_PAST $1),0),
    my_equal,IFERROR(my_kind*($2=$1),0),
    my_last,MAX(my_before*my_places),
    IF(SUM((my_kind-my_before)*(my_places<my_last),my_equal*(my_places<=my_last-SUM(my_equal))),
        GIVE_UP,
        IF(my_last,my_last,NA())))"#;

/// Marks with 1 the values that `XLOOKUP` takes as equal to the sought one. There, a blank finds a blank.
const EQUAL_VALUES: &str = r#"IFERROR(($2=$1)*(($2="")*($2=0)=ISBLANK($1)*1),0)"#;

/// How a list is searched.
#[derive(Clone, Copy, PartialEq)]
enum ListOrder {
    /// For an equal value, with wildcards.
    Unsorted,
    Rising,
    Falling,
}

impl Translator<'_, '_> {
    /// `MATCH(sought, list, order)`
    pub(super) fn position_of(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 3)?;
        let order = match call.setting(2, 1.0)? {
            0.0 => ListOrder::Unsorted,
            1.0 => ListOrder::Rising,
            -1.0 => ListOrder::Falling,
            _ => return None,
        };
        let sought = self.value(&call.arguments[0], call.context)?;
        let list = self.table(&call.arguments[1], call.context)?;
        list.size.is_none_or(Size::is_line).then_some(())?;
        self.for_each(vec![sought], |this, sought| {
            let position = this.known_position(call, &list, order == ListOrder::Unsorted);
            let position = position.unwrap_or_else(|| this.position(&sought[0], &list, order));
            Some(FormulaTerm::one(position, ValueKind::Number))
        })
    }

    /// `VLOOKUP(sought, table, column, is_sorted)` and `HLOOKUP`
    pub(super) fn table_lookup(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(3, 4)?;
        let order = match call.setting(3, 1.0)? {
            0.0 => ListOrder::Unsorted,
            _ => ListOrder::Rising,
        };
        let sought = self.value(&call.arguments[0], call.context)?;
        let table = self.table(&call.arguments[1], call.context)?;
        let line = self.value(&call.arguments[2], call.context)?;
        // Outside an array formula, Excel's versions differ on a list of sought values.
        if sought.shape != TermShape::One && self.formula.array.is_none() {
            return None;
        }
        let is_vertical = call.name == "VLOOKUP";
        let keys = self.first_line(&table, is_vertical);
        self.for_each(vec![sought, line], |this, values| {
            let position = this.known_position(call, &keys, order == ListOrder::Unsorted);
            let position = position.unwrap_or_else(|| this.position(&values[0], &keys, order));
            // Of the line that it takes from, as long as the keys, one cell is read.
            this.leaves_unread(&keys);
            let line = this.number(&values[1]);
            let template = match is_vertical {
                true => "IF($3<1,#VALUE!,INDEX($1,$2,$3))",
                false => "IF($3<1,#VALUE!,INDEX($1,$3,$2))",
            };
            let found = this.fill(template, &[table.range_or_values(), &position, &line]);
            Some(table.picked(found))
        })
    }

    /// `LOOKUP(sought, keys, results)`, or `LOOKUP(sought, table)`
    pub(super) fn lookup(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 3)?;
        let sought = self.value(&call.arguments[0], call.context)?;
        let table = self.table(&call.arguments[1], Context::Arrays)?;
        let (keys, results) = match call.arguments.get(2) {
            Some(node) => (table, self.table(node, Context::Arrays)?),
            None => {
                let size = table.size?;
                let is_vertical = size.height >= size.width;
                let results = match is_vertical {
                    true => self.part_of(&table, None, Some(&size.width.to_string()))?,
                    false => self.part_of(&table, Some(&size.height.to_string()), None)?,
                };
                (self.first_line(&table, is_vertical), results)
            }
        };
        let lists = [&keys, &results];
        (lists.iter().all(|list| list.size.is_none_or(Size::is_line))).then_some(())?;
        self.for_each(vec![sought], |this, sought| {
            let position = this.position(&sought[0], &keys, ListOrder::Rising);
            // Excel reads on past the end of results that are too few.
            let template = "IF($2>ROWS(@1)*COLUMNS(@1),GIVE_UP,INDEX(@1,$2))";
            let found = this.fill(template, &[results.range_or_values(), &position]);
            Some(results.picked(found))
        })
    }

    /// `XMATCH(sought, list, match_mode, search_mode)`
    pub(super) fn modern_position_of(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(2, 4)?;
        let sought = self.value(&call.arguments[0], call.context)?;
        let list = self.table(&call.arguments[1], Context::Arrays)?;
        list.size.is_none_or(Size::is_line).then_some(())?;
        self.for_each(vec![sought], |this, sought| {
            let position = this.modern_position(&sought[0], &list, call, 2)?;
            Some(FormulaTerm::one(position, ValueKind::Number))
        })
    }

    /// `XLOOKUP(sought, keys, results, if_none, match_mode, search_mode)`
    pub(super) fn modern_lookup(&mut self, call: &Invocation) -> Option<FormulaTerm> {
        call.takes(3, 6)?;
        let sought = self.value(&call.arguments[0], call.context)?;
        let keys = self.table(&call.arguments[1], Context::Arrays)?;
        let results = self.table(&call.arguments[2], Context::Arrays)?;
        let if_none = match call.given(3) {
            Some(node) => self.value(node, call.context)?,
            None => FormulaTerm::one("NA()", ValueKind::Number),
        };
        (if_none.shape == TermShape::One).then_some(())?;
        let key_size = keys.size.filter(|size| size.is_line())?;
        let result_size = results.size?;
        let is_vertical = key_size.width == 1 && key_size.height == result_size.height;
        let is_horizontal = key_size.height == 1 && key_size.width == result_size.width;
        (is_vertical || is_horizontal).then_some(())?;

        self.for_each(vec![sought], |this, sought| {
            let mut bindings = Bindings::default();
            let sought = sought[0].picked(this.bind(&mut bindings, &sought[0].text));
            let position = this.modern_position(&sought, &keys, call, 4)?;
            let position = this.bind(&mut bindings, &position);
            // Of the line that it takes from, as long as the keys, one cell is read.
            this.leaves_unread(&keys);
            let mut found = match is_vertical {
                true => this.part_of(&results, Some(&position), None)?,
                false => this.part_of(&results, None, Some(&position))?,
            };
            let is_missing = format!("AND(ISNA({position}),NOT(ISERROR({})))", sought.text);
            for text in [&mut found.text].into_iter().chain(&mut found.reference) {
                let choice = format!("IF({is_missing},{},{text})", if_none.text);
                *text = bindings.clone().around(choice);
            }
            found.kind = ValueKind::Any;
            found.may_be_odd_text |= if_none.may_be_odd_text;
            Some(found)
        })
    }

    /// Translates the range or array that a lookup searches.
    fn table(&mut self, node: &Node, context: Context) -> Option<FormulaTerm> {
        let context = match context {
            Context::Single => Context::Disputed,
            other => other,
        };
        let mut table = self.term(node, context)?;
        if table.shape == TermShape::Array && table.size.is_none() {
            // It may turn out to be a single value, which IronCalc does not search.
            table.text = format!("HSTACK({})", table.text);
        }
        (table.shape != TermShape::One || table.reference.is_some()).then_some(table)
    }

    /// A table's first column, or its first row.
    fn first_line(&mut self, table: &FormulaTerm, is_vertical: bool) -> FormulaTerm {
        let template = match (table.range(), is_vertical) {
            (Some(_), true) => "OFFSET($1,0,0,ROWS($1),1)",
            (Some(_), false) => "OFFSET($1,0,0,1,COLUMNS($1))",
            (None, true) => "CHOOSECOLS($1,1)",
            (None, false) => "CHOOSEROWS($1,1)",
        };
        let size = table.size.map(|size| match is_vertical {
            true => Size { width: 1, ..size },
            false => Size { height: 1, ..size },
        });
        let text = self.fill(template, &[table.range_or_values()]);
        FormulaTerm {
            size,
            shape: TermShape::Array,
            ..table.picked(text)
        }
    }

    /// The position that an exact lookup finds, if it seeks one cell's value in a column and both are known.
    fn known_position(
        &mut self,
        call: &Invocation,
        list: &FormulaTerm,
        is_exact: bool,
    ) -> Option<String> {
        let is_column = list.size?.width == 1 && call.name != "HLOOKUP";
        if !is_exact || !is_column || self.formula.array.is_some() {
            return None;
        }
        let sought = cells_named(&call.arguments[0], self.formula.spot)?;
        let lookup = ExactLookup {
            sought: (sought.1.size() == 1).then_some(sought)?,
            list: cells_named(&call.arguments[1], self.formula.spot)?,
            finds_blanks: matches!(call.name, "XLOOKUP" | "XMATCH"),
        };
        self.lookups_met += 1;
        let position =
            self.positions
                .as_mut()?
                .find(&lookup, self.formula.spot, self.lookups_met)?;
        self.leaves_unread(list);
        Some(position)
    }

    /// The position that `MATCH` gives.
    fn position(&mut self, sought: &FormulaTerm, list: &FormulaTerm, order: ListOrder) -> String {
        let cells = self.cells_in(list);
        if order == ListOrder::Unsorted {
            self.cost += cells;
            let template = match sought.kind {
                ValueKind::Any => EXACT,
                _ => "MATCH($1,$2,0)",
            };
            return self.fill(template, &[&sought.text, list.range_or_values()]);
        }

        self.cost += cells * COST_OF_ARITHMETIC;
        let mut bindings = Bindings::default();
        let value = self.bind(&mut bindings, &sought.text);
        let values = self.bind(&mut bindings, list.range_or_values());
        let sign = if order == ListOrder::Rising {
            "<="
        } else {
            ">="
        };
        let search = self.fill(&SORTED.replace("NOT_PAST", sign), &[&value, &values]);
        let mut position = self.if_short(&values, &search);
        if sought.kind != ValueKind::Number {
            let check = self.if_all_sortable(&values, "TRUE");
            let check = self.if_sortable(&value, &check);
            let template = "IF(IF(ISTEXT($1),$2,NOT(ISLOGICAL($1))),$3,GIVE_UP)";
            position = self.fill(template, &[&value, &check, &position]);
        }
        let template = "IF(ISERROR($1),$1,IF(ROWS($2),$3))";
        let position = self.fill(template, &[&value, &values, &position]);
        bindings.around(position)
    }

    /// The position that `XMATCH` gives. The call's match mode is its argument `modes_at`, and the search mode next.
    fn modern_position(
        &mut self,
        sought: &FormulaTerm,
        list: &FormulaTerm,
        call: &Invocation,
        modes_at: usize,
    ) -> Option<String> {
        let match_mode = call.setting(modes_at, 0.0)?;
        let is_backwards = match call.setting(modes_at + 1, 1.0)? {
            1.0 => false,
            -1.0 => true,
            _ => return None,
        };
        let pick = match is_backwards {
            false => "MATCH(1,HSTACK($1),0)",
            true => "LET(my_last,MAX($1*SEQUENCE(ROWS($1),COLUMNS($1))),IF(my_last,my_last,NA()))",
        };
        // The last blank of a whole column is not the last of the cut one.
        self.met_cut_array |= is_backwards && list.is_cut;
        let is_quick = !is_backwards && matches!(match_mode, 0.0 | 2.0);
        if let Some(position) = self.known_position(call, list, is_quick) {
            return Some(position);
        }
        self.cost += self.cells_in(list) * if is_quick { 1 } else { COST_OF_ARITHMETIC };

        let mut bindings = Bindings::default();
        let value = self.bind(&mut bindings, &sought.text);
        let list = list.range_or_values();
        let target = match match_mode {
            0.0 => value.clone(),
            2.0 if !is_backwards => value.clone(),
            -1.0 => self.nearest_number(&value, list, "MAX", "<="),
            1.0 => self.nearest_number(&value, list, "MIN", ">="),
            _ => return None,
        };
        let target = self.bind(&mut bindings, &target);
        let equal = self.fill(EQUAL_VALUES, &[&target, list]);
        let mut position = self.fill(pick, &[&equal]);
        if is_quick {
            // `MATCH` is far quicker, and does for all but a blank, or a wildcard that is meant as itself.
            let template = match match_mode {
                0.0 => r#"IF(OR(ISBLANK($1),IFERROR(FIND({"*","?","~"},$1),0)),$3,MATCH($1,$2,0))"#,
                _ => "IF(ISBLANK($1),$3,MATCH($1,$2,0))",
            };
            position = self.fill(template, &[&value, list, &position]);
        }
        let position = self.fill("IF(ISERROR($1),$1,$2)", &[&target, &position]);
        Some(bindings.around(position))
    }

    /// The `best` of a list's numbers that are on one side of a value. Text may count as larger, so it is given up.
    fn nearest_number(&mut self, value: &str, list: &str, best: &str, side: &str) -> String {
        let template = format!(
            r#"IF(ISERROR($1),$1,IF(ISNUMBER($1),
                LET(my_fit,IFERROR(($2<"")*($2{side}$1),0),
                    IF(SUM(my_fit),{best}(IF(my_fit,$2,"")),
                        IF(SUM(IFERROR(($2>"")*($2{side}$1),0)),GIVE_UP,NA()))),
                GIVE_UP))"#
        );
        self.fill(&template, &[value, list])
    }
}
