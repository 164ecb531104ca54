use super::*;
use crate::game::testing::{after, clean, columns, places, shown, workbook};
use crate::game::{Effect, Holder, NationId, PlaceId, TypeId, nation, place, setting};
use crate::schema::Decimal;
use crate::workbook::Area;

const MAP: &str = "[Nations]\nNation\nFrance\nAustria\n[Places]\nPlace\nParis\nVienna\n";

fn nation(index: usize) -> NationId {
    NationId::at(index)
}

fn vienna() -> Option<PlaceId> {
    Some(PlaceId::at(1))
}

fn raise(game: &mut Game, owner: usize, kind: usize, count: i64) -> UnitId {
    game.raise(nation(owner), Some(TypeId::at(kind)), count, vienna())
}

fn settle(game: &mut Game) {
    game.join_parts();
    game.settle_rosters(|_, _, _| false);
    game.write_effects();
}

#[test]
fn a_game_that_did_not_change_needs_no_edits() {
    let sheets = workbook(&format!(
        "{MAP}[Units]\nNation|Count|Status\nFrance||destroyed"
    ));
    let game = clean(&sheets);
    assert_eq!(edits(&sheets, &game, &game).unwrap().edits, []);
}

#[test]
fn missing_settings_columns_and_sheets_are_added() {
    let (sheets, _) = after(
        &workbook("[Nations]\nNation|Treasury\nFrance|=5+1→6||a note\nAustria"),
        |game| {
            game.set(Settings, setting::TURN, 2);
            game.set(nation(0), nation::TREASURY, Some(Decimal::new(45, 1)));
            game.set(nation(0), nation::MAINTENANCE, Some(Decimal::ONE));
            game.set(nation(1), nation::COVERT, true);
            game.set(
                nation(1),
                nation::ABILITIES,
                vec!["Rich".into(), "Proud".into()],
            );
            game.raise(nation(1), Some(TypeId::at(1)), 2, None);
        },
    );
    assert_eq!(shown(&sheets, "Game"), "Setting|Value; Rules|drill; Turn|2");
    assert_eq!(
        shown(&sheets, "Nations"),
        "Nation|Treasury|Abilities||Covert; France|=5+1-1.5||a note; Austria||Rich; Proud||yes"
    );
    assert_eq!(
        shown(&sheets, "Units"),
        "ID|Name|Nation|Type|Count|Men|Place; AUS#1||Austria|Cavalry|2"
    );
}

#[test]
fn new_rows_follow_the_gms_words_and_formulas_and_stand_above_the_total() {
    let units = "[Units]\nID|Nation|Type|Count|Place|Flags|Morale\nA|France|Foot|3|Paris|=D2*2→6|40%\nTotal|||=SUM(D2:D2)→3";
    let (sheets, _) = after(
        &workbook(&format!(
            "{MAP}{units}\n[Aliases]\nAlias|Means\nFoot|Infantry"
        )),
        |game| {
            let part = game.split(UnitId::at(0), 2).unwrap();
            game.set(part, unit::PLACE, vienna());
            let rejoins = game.split(UnitId::at(0), 1).unwrap();
            let recruit = raise(game, 1, 0, 4);
            settle(game);
            assert_eq!(
                [part, rejoins, recruit].map(|unit| game.sheet_row(unit.any())),
                [Some(3), Some(2), Some(4)]
            );
        },
    );
    let rows = "A|France|Foot|2|Paris|=D2*2|40%; FRA#1|France|Foot|1|Vienna|=D3*2|40%; AUS#1|Austria|Foot|4|Vienna|=D4*2";
    assert_eq!(
        shown(&sheets, "Units"),
        format!("ID|Nation|Type|Count|Place|Flags|Morale; {rows}; Total|||=SUM(D2:D4)")
    );
}

#[test]
fn a_change_to_one_row_of_a_merged_cell_leaves_the_others() {
    let mut sheets = workbook(&format!(
        "{MAP}[Units]\nID|Nation|Place\nA|France|Paris\nB|France\nC|France"
    ));
    sheets[3].merged.push(Area {
        top: 1,
        left: 2,
        bottom: 3,
        right: 2,
    });
    for (moved, places) in [(0, "Vienna; Paris; Paris"), (1, "Paris; Vienna; Paris")] {
        let (sheets, _) = after(&sheets, |game| {
            game.set(UnitId::at(moved), unit::PLACE, vienna())
        });
        assert_eq!(columns(&clean(&sheets), TableId::Units, "Place"), places);
    }
}

#[test]
fn a_formula_is_never_overwritten() {
    let sheets = workbook(&format!("{MAP}[Units]\nID|Nation\nA|=Nations!A2→France"));
    let before = clean(&sheets);
    let mut game = before.clone();
    game.hand_over(UnitId::at(0), nation(1));
    assert_eq!(
        places(&edits(&sheets, &before, &game).unwrap_err()),
        ["error Units!B2"]
    );
}

#[test]
fn read_only_fields_are_noted_and_next_from_columns_move_on_at_once() {
    let text = "[Nations]\nNation\nFrance\nAustria
        [Economy]\nNation|Budget|People|Future|Last year\nFrance|=C2*2→20|10|=C2+1→11|9
        [Layout]\nTable|Sheet|Field|Column|Read only|Next from\nNations|Nations
        Nations|Economy|Treasury|Budget|yes\nNations|Economy|Population|People||Future\nNations|Economy|Last year|||People";
    let (sheets, notes) = after(&workbook(text), |game| {
        game.set(nation(0), nation::TREASURY, Some(Decimal::ONE));
        let slot = game.slot_or_new(TableId::Nations, "Future");
        game.put(nation(1).any(), slot, Value::Number(7.into()));
    });
    assert_eq!(
        shown(&sheets, "Economy"),
        "Nation|Budget|People|Future|Last year; France|=C2*2|11|=C2+1|10; Austria|=C3*2||7"
    );
    assert_eq!(
        notes[0].message,
        "the Treasury of France is read only, and would have been 1"
    );
}

#[test]
fn each_nations_tab_takes_its_own_units() {
    let tabs = "[France]\nID|Type\nF1|Fort\nF2|Fort\n[Layout]\nTable|Sheet\nUnits|France";
    let (sheets, _) = after(&workbook(&format!("{MAP}{tabs}")), |game| {
        game.hand_over(UnitId::at(1), nation(1));
        game.raise(nation(0), Some(TypeId::at(0)), 2, None);
        raise(game, 1, 1, 1);
    });
    assert_eq!(
        shown(&sheets, "France"),
        "ID|Type|Nation|Count; F1|Fort; F2|Fort|Austria; FRA#1|Infantry|France|2"
    );
    assert_eq!(
        columns(&clean(&sheets), TableId::Units, "ID|Nation"),
        "F1|France; F2|Austria; FRA#1|France; AUS#1|Austria"
    );
}

#[test]
fn a_wide_roster_is_written_back_wide() {
    let roster = "[Armies]\nNation|Place|Infantry|Cavalry|All\nFrance|Paris|=4-1→3|1|=C2+D2→4\nAustria|Vienna|1||=C3+D3→1";
    let (sheets, _) = after(&workbook(&format!("{MAP}{roster}")), |game| {
        let part = game.split(UnitId::at(0), 1).unwrap();
        game.set(part, unit::PLACE, vienna());
        game.end_row(UnitId::at(1), "destroyed");
        raise(game, 1, 0, 2);
        settle(game);
        assert_eq!(
            (game.name(part), game.sheet_row(part.any())),
            ("Infantry at Vienna", Some(4))
        );
    });
    let rows = "France|Paris|=4-1-2|0|=C2+D2; Austria|Vienna|3||=C3+D3; France|Vienna|2||=C4+D4";
    assert_eq!(
        shown(&sheets, "Armies"),
        format!("Nation|Place|Infantry|Cavalry|All; {rows}")
    );
    assert_eq!(sheets.len(), 4);
}

#[test]
fn what_a_cell_cannot_hold_waits_in_a_sheet_of_rows_until_it_can() {
    let (sheets, _) = after(
        &workbook(&format!(
            "{MAP}[Armies]\nNation|Infantry|Cavalry\nFrance|3|1"
        )),
        |game| {
            let hurt = game.split(UnitId::at(0), 2).unwrap();
            game.set(hurt, unit::MEN, Some(600));
            game.add_effect(Effect::new("march", Holder::Unit(UnitId::at(1)), 1));
            settle(game);
        },
    );
    assert_eq!(
        shown(&sheets, "Armies"),
        "Nation|Infantry|Cavalry; France|2|0"
    );
    let rows = "FRA#2||France|Cavalry|1|||Armies; FRA#1||France|Infantry|1|600||Armies";
    assert_eq!(
        shown(&sheets, "Other Units"),
        format!("ID|Name|Nation|Type|Count|Men|Place|Away from; {rows}")
    );
    let (sheets, _) = after(&sheets, |game| {
        game.set(
            game.unit_with_id(nation(0), "FRA#1").unwrap(),
            unit::MEN,
            Some(1000),
        );
        settle(game);
    });
    assert_eq!(
        shown(&sheets, "Armies"),
        "Nation|Infantry|Cavalry; France|3|0"
    );
    let game = clean(&sheets);
    assert_eq!(game.count_all(&game.units_of(nation(0))), 4);
    assert!(
        game.effect(
            Holder::Unit(game.unit_with_id(nation(0), "FRA#2").unwrap()),
            "march"
        )
        .is_some()
    );
}

#[test]
fn a_roster_of_men_takes_losses_in_men() {
    let roster = "[Armies]\nNation|Infantry|Fort\nFrance|2300|2\n[Layout]\nTable|Sheet|Cells are\nUnits|Armies|men";
    let (sheets, _) = after(&workbook(&format!("{MAP}{roster}")), |game| {
        game.set(UnitId::at(0), unit::MEN, Some(900));
        settle(game);
    });
    assert_eq!(
        shown(&sheets, "Armies"),
        "Nation|Infantry|Fort; France|2100|2"
    );
}

#[test]
fn a_roster_with_no_places_takes_recruits_and_a_read_only_one_loses_no_unit_to_another_sheet() {
    let roster = format!(
        "{MAP}[Armies]\nNation|Infantry\nFrance|3\n[Layout]\nTable|Sheet|Read only\nUnits|Armies|"
    );
    let (sheets, _) = after(&workbook(&roster), |game| {
        raise(game, 0, 0, 2);
        settle(game);
    });
    assert_eq!(shown(&sheets, "Armies"), "Nation|Infantry; France|5");
    let (sheets, notes) = after(&workbook(&format!("{roster}yes")), |game| {
        game.end_units(UnitId::at(0), 1, "");
        game.set(UnitId::at(0), unit::MEN, Some(600));
        settle(game);
    });
    assert_eq!(columns(&clean(&sheets), TableId::Units, "Count"), "3");
    assert_eq!(places(&notes), ["warning Armies!B2"]);
}

#[test]
fn next_from_keeps_to_its_own_sheet_and_tells_of_a_figure_that_it_clears() {
    let text = "[Nations]\nNation\nFrance\nAustria
        [Mills]\nNation|Level|Future\nFrance|1|2\nAustria|3\n[Schools]\nNation|Level|Future\nFrance|10|20
        [Layout]\nTable|Sheet|Field|Next from\nNations|Nations\nNations|Mills|Level|Future\nNations|Schools|Level|Future";
    let (sheets, notes) = after(&workbook(text), |_| {});
    assert_eq!(
        shown(&sheets, "Mills"),
        "Nation|Level|Future; France|2|2; Austria"
    );
    assert_eq!(
        shown(&sheets, "Schools"),
        "Nation|Level|Future; France|20|20"
    );
    assert_eq!(places(&notes), ["warning Mills!B3"]);
}

#[test]
fn a_name_is_written_as_its_column_spells_it() {
    let text = "[Nations]\nNation|Income\nFrance|=SUBTOTAL(9,Places!C2:C3)→2\nAustria
        [Places]\nPlace|Owner|Tax\nParis|FRA|1\nVienna|Austria|1\n[Aliases]\nAlias|Means\nFRA|France";
    let (sheets, _) = after(&workbook(text), |game| {
        game.set(PlaceId::at(1), place::OWNER, Some(nation(0)))
    });
    assert_eq!(
        shown(&sheets, "Places"),
        "Place|Owner|Tax; Paris|FRA|1; Vienna|FRA|1"
    );
}

#[test]
fn new_rows_go_above_a_template_row_and_the_gm_hears_of_subtotals_and_kept_formulas() {
    let add = |units: &str| {
        after(
            &workbook(&format!(
                "{MAP}[Units]\nNation|Count|Type|Place|ID\n{units}"
            )),
            |game| {
                raise(game, 0, 0, 2);
            },
        )
    };
    let (sheets, _) =
        add("France|1|Fort\nModel|0\nTotal|=SUM(B2:B2)→1\n[Aliases]\nAlias|Means\nModel|ignore");
    assert!(
        shown(&sheets, "Units")
            .ends_with("France|2|Infantry|Vienna|FRA#1; Model|0; Total|=SUM(B2:B3)")
    );
    let (_, notes) = add("Austria|1|Fort\nTotal|=SUM(B2:B2)→1\nAustria|1|Fort");
    assert_eq!(places(&notes), ["warning Units!A5"]);
    let (_, notes) = add(
        "France|1|Fort|=Places!A2→Paris\n[Layout]\nTable|Sheet|Field|Read only\nUnits|Units|Place|yes",
    );
    assert_eq!(
        notes[0].message,
        "the Place of FRA#1 is read only, and would have been Vienna"
    );
}

#[test]
fn one_column_of_a_roster_can_be_read_only_or_all_of_them() {
    for (field, row) in [("Cavalry", "France|2|=B2-2"), ("Count", "France|3|=B2-2")] {
        let layout = format!("[Layout]\nTable|Sheet|Field|Read only\nUnits|Armies|{field}|yes");
        let sheets = workbook(&format!(
            "{MAP}[Armies]\nNation|Infantry|Cavalry\nFrance|3|=B2-2→1\n{layout}"
        ));
        let (sheets, notes) = after(&sheets, |game| {
            game.all::<UnitId>()
                .for_each(|unit| game.end_units(unit, 1, ""));
            settle(game);
        });
        assert!(
            shown(&sheets, "Armies").ends_with(row)
                && places(&notes).contains(&"warning Armies!C2".into())
        );
    }
}

#[test]
fn a_recruit_joins_its_nations_block_and_totals_that_miss_it_are_named() {
    let add = |rest: &str| {
        let text = format!("{MAP}[Units]\nNation|Count|Type|Place|ID\n{rest}");
        let (sheets, notes) = after(&workbook(&text), |game| {
            raise(game, 0, 0, 2);
        });
        (shown(&sheets, "Units"), places(&notes))
    };
    let recruit = "France|2|Infantry|Vienna|FRA#";
    for (rows, wanted, warned) in [
        // The last block, however short it is.
        (
            "Austria|1|Fort\nAustria|1|Fort\nTotal|=SUM(B2:B3)→2\nFrance|1|Fort\nTotal|=SUM(B5:B5)→1",
            "Total|=SUM(B5:B6)",
            None,
        ),
        // A subtotal that stands above its block.
        (
            "Total|=SUM(B3:B3)→1\nFrance|1|Fort\nTotal|=SUM(B5:B5)→1\nAustria|1|Fort",
            "Total|=SUM(B3:B4)",
            None,
        ),
        // A block with a row that has changed hands.
        (
            "France|1|Fort\nFrance|1|Fort\nAustria|1|Fort\nTotal|=SUM(B2:B4)→3\nAustria|1|Fort",
            "Total|=SUM(B2:B5)",
            None,
        ),
        (
            "France|1|Fort\nFrance|1|Fort\nTotal|=B2+B3→2\nAustria|1|Fort",
            "Total|=B2+B3",
            Some("Units!B5"),
        ),
        (
            "Austria|1|Fort\nTotal|=SUM(B2:B2)→1\nAustria|1|Fort\nAustria|1|Fort\nAustria|1|Fort\nTotal|=SUM(B4:B6)→3",
            "Total|=SUM(B4:B6)",
            Some("Units!A7"),
        ),
        (
            "France|1|Fort\nAustria|1|Fort\n[Sums]\nMen\n=Units!B2+Units!B3→2",
            recruit,
            Some("Sums!A2"),
        ),
    ] {
        let (units, notes) = add(rows);
        assert!(units.contains(wanted) && units.contains(recruit), "{units}");
        let warned = warned.map(|at| format!("warning {at}"));
        assert_eq!(notes, Vec::from_iter(warned), "{rows}");
    }
}

#[test]
fn a_type_that_no_row_has_is_written_in_the_word_that_the_workbook_goes_by() {
    for (rest, word) in [
        ("", "Foot"),
        ("[Pay]\nKind|Rate\nGrunts|2", "Grunts"),
        ("[Pay]\nKind|Rate\nInfantry|2", "Infantry"),
        (
            "[Pay]\nInfantry\n=COUNTIF(Units!C:C,\"Grunts\")→0",
            "Grunts",
        ),
    ] {
        let aliases = "[Aliases]\nAlias|Means\nFoot|Infantry\nGrunts|Infantry";
        let text = format!("{MAP}[Units]\nNation|Count|Type\nFrance|1|Fort\n{aliases}\n{rest}");
        let (sheets, _) = after(&workbook(&text), |game| {
            raise(game, 0, 0, 2);
        });
        assert!(
            shown(&sheets, "Units").contains(&format!("France|2|{word}")),
            "{rest}"
        );
    }
}
