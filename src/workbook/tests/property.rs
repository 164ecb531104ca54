//! For any edits to any sheet, reading it back gives exactly the old cells plus the edits.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

type Cells = BTreeMap<(u32, u32), Content>;
type ValuesByCell = BTreeMap<u32, Content>;

const WIDTH: u32 = 4;

fn content() -> impl Strategy<Value = Content> {
    let awkward = [
        "=1+1",
        " a ",
        "_x0041_",
        "_x000D\r",
        "<&>\"'",
        "a\r\nb\tc",
        "\u{1}\u{ffff}",
        "007",
        "]]>",
        "\u{a0}",
    ];
    prop_oneof![
        (-999..999).prop_map(number),
        proptest::num::f64::NORMAL.prop_map(number),
        "\\PC{1,30}".prop_map(|typed| text(&typed)),
        proptest::sample::select(awkward.to_vec()).prop_map(text),
        any::<bool>().prop_map(Content::Bool),
        (1..400).prop_map(|share| Content::Percent(f64::from(share) / 200.0)),
        (1900..2100i16, 1..13i8, 0..24i8).prop_map(|(year, month, hour)| Content::Date(
            jiff::civil::date(year, month, 9).at(hour, 0, 0, 0)
        )),
    ]
}

/// The ways in which other programs write the same sheet.
fn restyled(xml: String, style: u8) -> String {
    match style {
        0 => xml,
        1 => xml
            .replace("</", "\0")
            .replace('<', "<x:")
            .replace('\0', "</x:")
            .replace("<x:?", "<?")
            .replace("xmlns=", "xmlns:x="),
        2 => xml
            .replace("<row", "\n  <!-- </c> --><row")
            .replace("<c ", "\n    <c\n")
            .replace("</row>", "\n</row >"),
        _ => without_needless_addresses(&xml),
    }
}

fn without_needless_addresses(xml: &str) -> String {
    let mut splices = xml::Splices::new(xml);
    let (mut row, mut column) = (0, 0);
    for element in xml::elements(xml).unwrap() {
        let Some((_, address, whole)) = element.attributes().find(|found| found.0 == "r") else {
            continue;
        };
        let (next, at) = match element.name {
            "row" => (&mut row, address.parse::<u32>().unwrap() - 1),
            _ => (&mut column, Reference::parse(address).unwrap().area().left),
        };
        if std::mem::replace(next, at + 1) == at {
            splices.replace(whole, "");
        }
        column = if element.name == "row" { 0 } else { column };
    }
    splices.finish().unwrap_or_else(|| xml.to_owned())
}

fn cells_of(book: &Book, name: &str) -> Cells {
    let rows = &book.sheet(name).unwrap().rows;
    rows.iter()
        .flat_map(|row| {
            row.cells
                .iter()
                .map(|cell| ((row.number, cell.column), cell.content.clone()))
        })
        .collect()
}

/// A number in a cell that is formatted as a percentage is the same number.
fn plain(cells: Cells) -> Cells {
    let plain = |content| {
        if let Content::Percent(share) = content {
            number(share)
        } else {
            content
        }
    };
    cells
        .into_iter()
        .filter(|cell| cell.1 != Content::Blank)
        .map(|(at, content)| (at, plain(content)))
        .collect()
}

fn expected(old: &Cells, sets: &Cells, after: u32, rows: &[ValuesByCell]) -> Cells {
    let is_in_the_way = |(&(row, column), content): (&(u32, u32), &Content)| {
        let is_space = matches!(content, Content::Text(text) if text.trim().is_empty());
        (row > after && column < WIDTH && (!is_space || sets.contains_key(&(row, column))))
            .then_some(row)
    };
    let obstacle = old
        .iter()
        .chain(sets)
        .filter_map(is_in_the_way)
        .min()
        .unwrap_or(u32::MAX);
    let inserted = (after + 1 + rows.len() as u32).saturating_sub(obstacle);
    let moved = |(&(row, column), content): (&(u32, u32), &Content)| {
        (
            (if row >= obstacle { row + inserted } else { row }, column),
            content.clone(),
        )
    };
    let added = (after + 1..)
        .zip(rows)
        .flat_map(|(row, values)| values.iter().map(move |(&at, it)| ((row, at), it.clone())));
    old.iter().chain(sets).map(moved).chain(added).collect()
}

fn setting(sheet: &str, cells: &Cells) -> SheetEdit {
    let cells = cells.iter().map(|(&(row, column), content)| CellEdit {
        row,
        column,
        content: content.clone(),
    });
    SheetEdit {
        sheet: sheet.into(),
        cells: cells.collect(),
        ..SheetEdit::default()
    }
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1701), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_patched_sheet_holds_the_old_cells_and_the_edits(
        old in btree_map((0..12u32, 0..6u32), content(), 0..30),
        sets in btree_map((0..14u32, 0..8u32), prop_oneof![5 => content(), 1 => Just(Content::Blank)], 0..8),
        after in 0..12u32,
        rows in vec(btree_map(0..WIDTH, content(), 0..4), 0..5),
        style in 0..4u8,
    ) {
        let mut sheet = Sheet { name: "S".into(), ..Sheet::default() };
        old.iter().for_each(|(&(row, column), content)| sheet.cell_mut(row, column).content = content.clone());
        let made = edited(&Book::from_sheets(vec![sheet]), &[]);
        let before = open(altered(&made, FIRST_SHEET, |xml| restyled(xml, style)));
        let old = cells_of(&before, "S");
        prop_assert_eq!(&old, &cells_of(&made, "S"));

        let new = rows.iter().map(|values| values.clone().into_iter().collect()).collect();
        let new = vec![NewRows { header_row: 0, after, block_top: None, left: 0, right: WIDTH - 1, rows: new }];
        let edits = [SheetEdit { rows: new, ..setting("S", &sets) }, setting("New", &sets)];
        let written = edited(&before, &edits);
        prop_assert_eq!(plain(cells_of(&written, "S")), plain(expected(&old, &sets, after, &rows)));
        let top = sets.keys().next().map(|at| at.0);
        let below_header = |cells: Cells| cells.into_iter().filter(|cell| Some(cell.0.0) > top && cell.1 != Content::Blank);
        prop_assert!(below_header(cells_of(&written, "New")).eq(below_header(sets.clone())));
        prop_assert_eq!(written.bytes().unwrap(), before.write(&edits).unwrap());
    }
}
