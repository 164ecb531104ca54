use super::*;
use crate::game::TableId::{Nations, Orders, Places, Settings, Types, Units};
use crate::game::testing::{RULES, clean, columns, loaded, places, sheets, workbook};
use crate::game::{RowId, UnitId, Value, unit};
use crate::workbook::Area;

const MAP: &str = "[Nations]\nNation\nFrance\nAustria\n[Places]\nPlace\nParis\nVienna\n";

fn problems(text: &str) -> Vec<String> {
    places(&loaded(&workbook(text)).problems)
}

fn refusal(text: &str) -> Vec<String> {
    places(&load(&sheets(text), &[&RULES]).unwrap_err())
}

#[test]
fn only_a_workbook_that_is_no_game_is_refused_outright() {
    assert_eq!(refusal("[Nations]\nNation\nFrance"), ["error -"]);
    assert_eq!(
        refusal("[Game]\nSetting|Value\nRules|dril"),
        ["error Game!B2"]
    );
    assert_eq!(
        refusal("[Game]\nSetting|Value\nRules|drill\nFormat|3"),
        ["error Game!B3"]
    );
    assert_eq!(
        refusal("[Game]\nSetting|Value\nRules|drill\n[Nations]\nNation"),
        ["error Nations!A2"]
    );
    assert_eq!(
        refusal("[Game]\nRules|drill\n[Nations]\nNaton|Treasury\nFrance|5"),
        ["error Nations!A1"]
    );
}

#[test]
fn a_loosely_kept_workbook_reads_as_a_clean_one() {
    let mut sheets = workbook(
        "[2. FACTIONS]
        Nations
        kept by the GM

        |Faction|Treasury (points)||income:|Armor
        |France |'2,020||6|IV

        |Austria|£15||'1.5
        |Total|2035||7.5
        [Provinces]
        Name|Owned by
        Paris|FRANCE
        Vienna|-
        [Roster]
        Qty|Location|type|Country
        2|paris|Cavalries|France
        |Vienna|Levies
        Qty|Location|type|Country
        =SUM(A2:A3)→3
        [Aliases]
        Alias|Means
        Levies|Foot
        Foot|Infantry",
    );
    sheets[3].merged.push(Area {
        top: 1,
        left: 3,
        bottom: 2,
        right: 3,
    });
    let game = clean(&sheets);
    assert_eq!(
        columns(&game, Nations, "Nation|Treasury|Income|Armour"),
        "France|2020|6|4; Austria|15|1.5|"
    );
    assert_eq!(
        columns(&game, Places, "Place|Owner"),
        "Paris|France; Vienna|"
    );
    assert_eq!(
        columns(&game, Units, "Nation|Type|Count|Place"),
        "France|Cavalry|2|Paris; France|Infantry|1|Vienna"
    );
    let address = |slot: usize| {
        game.address(UnitId::at(1).any(), slot)
            .map(|at| at.to_string())
    };
    assert_eq!(address(unit::COUNT.slot).as_deref(), Some("Roster!A3"));
    assert_eq!(address(unit::NATION.slot).as_deref(), Some("Roster!D2"));
    assert_eq!(address(unit::MEN.slot), None);
}

#[test]
fn every_mistake_is_listed_once_with_its_cell() {
    let text = "[Nations]
        Nation|Treasury|Income|Notes
        France|plenty|#N/A|#REF!
        Austria|@2026-01-02|=B2→stale
        france|1
        [Units]
        ID|Nation|Type|Count
        1|France|Dragons|1.5
        1|France|Infantry
        1|Austria|Infantry|-1
        [Orders]
        Nation|Order|Count
        Frnace|#N/A|lots";
    let cells = [
        "Nations!A4",
        "Nations!B2",
        "Nations!B3",
        "Nations!C2",
        "Nations!C3",
        "Units!C2",
        "Units!D2",
        "Units!D4",
        "Units!A3",
    ];
    assert_eq!(problems(text), cells.map(|cell| format!("error {cell}")));
    assert_eq!(
        columns(&loaded(&workbook(text)).game, Orders, "Nation|Order|Count"),
        "Frnace|the error #N/A|lots"
    );
}

#[test]
fn a_name_that_cannot_be_read_causes_no_further_mistakes() {
    assert_eq!(
        problems("[Nations]\nNation\nFrance\n#REF!\n[Units]\nNation\nAustria"),
        ["error Nations!A3"]
    );
}

#[test]
fn two_columns_never_share_a_name_silently() {
    assert_eq!(
        problems("[Nations]\nNation|Treasury|treasury\nFrance|1|2"),
        ["error Nations!C1"]
    );
    assert_eq!(
        problems("[Nations]\nNation|Revenue|Income\nFrance|1|2"),
        ["warning Nations!B1"]
    );
    assert_eq!(
        problems("[Nations]\nNation|Tresury|Ruler\nFrance|1|Louis"),
        ["warning Nations!B1"]
    );
    assert_eq!(
        problems("[Nations]\nNation\nFrance\n[Ordres]\nNation|Order"),
        ["warning Ordres"]
    );
}

#[test]
fn a_number_with_two_readings_follows_its_sheet_or_is_pointed_out() {
    let treasury = |other: &str| {
        let Loaded { game, problems } = loaded(&workbook(&format!(
            "[Nations]\nNation|Treasury|Income|Population\nFrance|1,234|{other}"
        )));
        (
            columns(&game, Nations, "Treasury"),
            places(&problems).concat(),
        )
    };
    assert_eq!(treasury("'0.5"), ("1234".into(), String::new()));
    assert_eq!(
        treasury("0,5"),
        ("1.234".into(), "warning Nations!B2".into())
    );
    assert_eq!(treasury("5"), ("1234".into(), "warning Nations!B2".into()));
    assert_eq!(treasury("0,5|'1.5").1, "error Nations!B2");
    let men = |typed: &str| format!("{MAP}[Units]\nNation|Men|Morale\nFrance|{typed}|40%");
    assert_eq!(
        columns(&clean(&workbook(&men("2,500"))), Units, "Men|Morale"),
        "2500|40"
    );
    assert_eq!(problems(&men("'2.000")), ["error Units!B2"]);
}

#[test]
fn rows_that_are_no_data_are_passed_over() {
    let Loaded { game, problems } = loaded(&workbook(
        "[Nations]
        Nation|Treasury|Income
        Template|0|0
        France|5|1
        =X9→0||=X9→0
        =X9→|0|=X9→
        |7|2
        Total War Pact|3|1
        World total|15|4

        Last changed by the GM on Friday
        [Aliases]
        Alias|Means
        Template|ignore",
    ));
    assert_eq!(columns(&game, Nations, "Nation"), "France; Total War Pact");
    assert_eq!(
        places(&problems),
        ["warning Nations!A6", "warning Nations!A10"]
    );
}

#[test]
fn a_unit_that_is_said_to_be_gone_does_not_play() {
    let Loaded { game, problems } = loaded(&workbook(&format!(
        "{MAP}[Units]\nNation|Count|Status\nFrance||Destroyed at Ulm\nFrance||resting\nFrance|2|disbanded"
    )));
    assert_eq!(columns(&game, Units, "Count"), "0; 1; 2");
    assert_eq!(places(&problems), ["warning Units!C4"]);
}

#[test]
fn a_game_with_no_map_reads_no_places() {
    let Loaded { game, problems } = loaded(&workbook(
        "[Nations]\nNation\nFrance\n[Units]\nNation|Place\nFrance|Paris\nFrance|Lyon",
    ));
    assert_eq!(columns(&game, Units, "Place"), "; ");
    assert_eq!(places(&problems), ["warning Units!B2"]);
}

#[test]
fn the_gms_own_columns_and_settings_are_kept() {
    let game = clean(&workbook(
        "[Game]\nRules:|Drill\nEra|@1701-01-01\n[Nations]\nNation|Prestige|Code|Tax|Broken\nFrance|'3|'007|25%|#DIV/0!",
    ));
    assert_eq!(columns(&game, Settings, "Era|Turn"), "1701-01-01|1");
    let own = &game.table(Nations).row(0)[game.table(Nations).find_slot("Prestige").unwrap()..];
    let quarter = Value::Number("0.25".parse().unwrap());
    assert_eq!(
        own,
        [
            Value::Number(3.into()),
            Value::text("007"),
            quarter,
            Value::Unusable("the error #DIV/0!".into())
        ]
    );
}

#[test]
fn unit_types_change_the_built_in_ones() {
    let game = clean(&workbook(&format!(
        "{MAP}[Unit Types]\nType|Cost|Men\ninfantry|4\nGuards|6|800"
    )));
    assert_eq!(
        columns(&game, Types, "Type|Cost|Men"),
        "Infantry|4|1000; Cavalry|3|500; Fort|5|0; Guards|6|800"
    );
}

#[test]
fn house_rules_change_numbers_and_add_rows() {
    let game = clean(&workbook(
        "[Nations]\nNation\nFrance\n[Places]\nPlace|Terrain\nFen|Swamp\n[House Rules]
        Rule|Value
        usual terrain|swamp
        Desertion|25%
        pursuit|25%
        sieges|no
        terrain forest attacker cap|3
        terrain: swamp: attacker cap|2
        terrain: forests: attacker cap|1
        new terrain|forests",
    ));
    let rules = game
        .rulebook
        .all()
        .map(|rule| format!("{}={}", rule.label, rule.value));
    let expected = "desertion=25 pursuit=0.25 sieges=no usual terrain=swamp nations go by lot=no plains=10 forest=3 forests=1 swamp=2";
    assert_eq!(rules.collect::<Vec<_>>().join(" "), expected);
    assert_eq!(
        game.rulebook.rule("desertion").source.to_string(),
        "House Rules!B3"
    );
    assert_eq!(columns(&game, Places, "Terrain"), "swamp");
}

#[test]
fn a_doubtful_house_rule_is_pointed_out() {
    let rules = "Rule|Value\ndesertoin|5\npursuit|2\nterrain: forrest: attacker cap|1\ndesertion|0.25\ndesertion|5";
    let found = problems(&format!("{MAP}[House Rules]\n{rules}"))
        .join(", ")
        .replace("House Rules!", "");
    assert_eq!(found, "error A2, error B3, error A4, warning B5, error A6");
}

#[test]
fn a_formula_is_a_mistake_only_where_the_turn_may_write() {
    let nations = "[Nations]\nNation|Treasury|Income\n=X1→France|=5-2→3|=X1*2→4\nAustria|=X1*2→4\n";
    assert_eq!(problems(nations), ["error Nations!B3"]);
    assert_eq!(
        problems(&format!(
            "{nations}[Layout]\nTable|Sheet|Field|Read only\nNations|Nations|Treasury|yes"
        )),
        [""; 0]
    );
}

#[test]
fn a_change_that_a_spreadsheet_has_made_a_formula_is_questioned() {
    let sheets = "[Nations]\nNation|Treasury\nFrance|5\n[Adjustments]\nWho|Column|Change\n\
        France|Treasury|=3→3\nFrance|Treasury|=+3→3\nFrance|Treasury|=2*3→6\nFrance|Treasury|=Inf→6\nFrance|Treasury|3";
    assert_eq!(problems(sheets), ["warning Adjustments!C2"]);
}

#[test]
fn topic_tabs_are_joined_by_name() {
    let tabs = |name: &str| {
        format!(
            "[Overview]\nCountry name|Population|Treasury\nFrance|=People!B3→20|old\nAustria|=People!B2→8|old
            [Economy]\nEconomy\n|Budget|Taxes\n{name}|15|4\nFrance|20|6
            [People]\nNation|Population\nAustria|8\nFrance|20
            [Layout]\nTable|Sheet|Field|Column|Header row
            Nations|Overview\nNations|Economy|Nation|A|2\nNations|Economy|Treasury|budget\nNations|Economy|Tax|C\nNations|People"
        )
    };
    let game = clean(&workbook(&tabs("Austria")));
    assert_eq!(
        columns(&game, Nations, "Nation|Treasury|Tax|Population"),
        "France|20|6|20; Austria|15|4|8"
    );
    assert_eq!(problems(&tabs("Austira")), ["error Economy!A3"]);
}

#[test]
fn a_table_that_was_pushed_down_by_the_one_above_is_still_found() {
    let game = clean(&workbook(
        "[All]\nNation|Treasury\nFrance|5\nAustria|6\nSpain|7\n\nThe map\nPlace|Owner\nMadrid|Spain
        [Layout]\nTable|Sheet|Header row\nNations|All|1\nPlaces|All|4",
    ));
    assert_eq!(columns(&game, Nations, "Nation"), "France; Austria; Spain");
    assert_eq!(columns(&game, Places, "Place|Owner"), "Madrid|Spain");
}

#[test]
fn a_header_that_may_hide_a_field_or_a_scale_is_pointed_out() {
    let tables = "[Nations]\nNation|Gold|Population (millions)\nFrance|5|20\n[Units]\nNation|Number\nFrance|3";
    assert_eq!(
        problems(tables),
        [
            "warning Nations!C1",
            "warning Nations!B1",
            "warning Units!B1"
        ]
    );
    let game = clean(&workbook(
        "[Nations]\nNation|Gold\nFrance|5\n[Aliases]\nAlias|Means\nGold|ignore",
    ));
    assert_eq!(columns(&game, Nations, "Treasury|Gold"), "|5");
}

#[test]
fn a_column_that_may_be_a_missing_one_is_pointed_out_until_it_is_ignored() {
    for (sheet, headers, title, row) in [
        ("Nations", "Nation", "Income/turn", "Spain|5"),
        ("Nations", "Nation", "Annual revenue", "Spain|5"),
        ("Units", "Nation", "#", "France|3"),
        ("Units", "Nation", "No. of men", "France|300"),
        ("Units", "Nation", "Where", "France|Paris"),
        ("Unit Types", "Type|Cost", "Upkeep/turn", "Guards|5|1"),
        ("Orders", "Nation|Order", "Number", "France|Disband|1"),
        ("Orders", "Nation|Order", "Turn #", "France|Pass|4"),
    ] {
        let map = if sheet == "Nations" { "" } else { MAP };
        let text = format!("{map}[{sheet}]\n{headers}|{title}\n{row}\n");
        let column = ["B", "C"][headers.matches('|').count()];
        assert_eq!(problems(&text), [format!("warning {sheet}!{column}1")]);
        clean(&workbook(&format!(
            "{text}[Aliases]\nAlias|Means\n{title}|ignore"
        )));
    }
    assert_eq!(
        problems(&format!("[Game]\nRules|drill\nCurrent turn|4\n{MAP}")),
        ["warning Game!A2"]
    );
}

#[test]
fn a_column_that_is_only_the_gms_own_is_not_pointed_out() {
    for tables in [
        "[Units]\n#|Nation\n1|France\n2|Austria",
        "[Units]\nNation|Count|Number\nFrance|2|7",
        "[Units]\nNation|Size|Position\nFrance|large|left wing",
        "[Orders]\nNation|Order|Notes|Income tax|Outcome\nFrance|Pass|late|5|fine",
    ] {
        clean(&workbook(&format!("{MAP}{tables}")));
    }
    clean(&workbook(
        "[Nations]\nNation|Income tax rate|Treasury minister\nFrance|5|Necker",
    ));
}

#[test]
fn a_tab_of_orders_that_would_never_run_is_pointed_out() {
    let orders = "Turn|Nation|Order|Result\n";
    let with = |tab: &str| problems(&format!("{MAP}[Orders]\n{orders}[T1]\n{tab}"));
    assert_eq!(with(&format!("{orders}1|France|Pass")), ["warning T1"]);
    assert_eq!(with("Action|Units|To\nMove|A1|Paris"), ["warning T1"]);
    for quiet in [
        format!("{orders}1|France|Pass|done"),
        format!("{orders}0|France|Pass"),
        format!("{orders}1|France|Pass\n[Aliases]\nAlias|Means\nT1|ignore"),
        format!("{orders}1|France|Pass\n[Aliases]\nAlias|Means\nT1|Orders"),
        "Turn|Nation|Action\n1|France|Crowned a king".into(),
    ] {
        assert_eq!(with(&quiet), [""; 0], "{quiet}");
    }
}

#[test]
fn a_mistake_in_layout_points_at_its_cell() {
    let layout =
        "Table|Sheet|Field|Column\nNatoins|Nations\nNations|Nowhere\nNations|Nations|Treasury|Pop";
    assert_eq!(
        problems(&format!("{MAP}[Layout]\n{layout}")),
        ["error Layout!A2", "error Layout!B3", "error Layout!D4"]
    );
}

#[test]
fn a_wide_roster_holds_units_or_men() {
    let roster = "[Armies]\nNation|Place|Infantry|Cavalry|Forts|All\nFrance|Paris|2,300|-|1|=SUM(C2:E2)→2301\nAustria|Vienna||500\n";
    let game = clean(&workbook(&format!(
        "{MAP}{roster}[Layout]\nTable|Sheet|Cells are\nUnits|Armies|men"
    )));
    let expected = "Infantry at Paris|2|; Infantry at Paris (weak)|1|300; Fort at Paris|1|; Cavalry at Vienna|1|";
    assert_eq!(columns(&game, Units, "ID|Count|Men"), expected);
    assert_eq!(
        columns(&clean(&workbook(&format!("{MAP}{roster}"))), Units, "Count"),
        "2300; 1; 500"
    );
    let doubtful = "[Units]\nNation|Infantry|Cavlary\nFrance|=X1→2|3\n|4";
    assert_eq!(
        problems(&format!("{MAP}{doubtful}")),
        ["warning Units!C1", "warning Units!A3", "error Units!B2"]
    );
}

#[test]
fn an_own_table_is_found_under_its_title() {
    let table = own_table(
        &sheets("[Prices]\nPrices of 1701\n\n|Good|Price|Tax\n|Salt|'2|5%\n\n|Tea|4"),
        "prices",
    )
    .unwrap();
    assert_eq!(table.headers, ["Good", "Price", "Tax"]);
    assert_eq!(
        table.rows[1].values,
        [Value::text("Tea"), Value::Number(4.into()), Value::Blank]
    );
    assert_eq!(table.address(&table.rows[0], 1).to_string(), "Prices!C4");
}

#[test]
fn spare_rows_get_one_warning_that_an_alias_ends() {
    let nations = "[Nations]\nNation|Treasury\nFrance|9\n|50\n|50\n|50\n";
    assert_eq!(problems(nations), ["warning Nations!A3"]);
    for alias in ["Spare rows", "spare rows of Nations"] {
        let text = format!("{nations}[Aliases]\nAlias|Means\n{alias}|ignore");
        assert!(problems(&text).is_empty());
    }
}

#[test]
fn a_parent_that_is_unknown_or_in_doubt_is_a_mistake_in_its_cell() {
    let units = "[Units]\nName|Nation|Parent|Type\nGuard|France\nGuard|Austria\nOther|France||Fort
        A||Guard|Fort\nB||Gaurd|Fort\nC||C|Fort
        [Layout]\nTable|Sheet|Blank nation\nUnits|Units|parent";
    assert_eq!(
        problems(&format!("{MAP}{units}")),
        ["error Units!C5", "error Units!C6", "error Units!C7"]
    );
}

#[test]
fn a_nation_comes_down_a_long_line_of_parents() {
    let links: String = (0..3000)
        .map(|n| format!("U{n}||U{}|Fort\n", n + 1))
        .collect();
    let text = format!(
        "{MAP}[Units]\nID|Nation|Parent|Type\n{links}U3000|Austria||Fort
        [Layout]\nTable|Sheet|Blank nation\nUnits|Units|parent"
    );
    let game = clean(&workbook(&text));
    assert_eq!(game.rows_of(game.find("Austria").unwrap()).len(), 3001);
}

#[test]
fn layouts_new_choices_point_at_their_own_cells_when_wrong() {
    let mistakes = |columns: &str, row: &str| {
        let units = "[Units]\nNation|Type|Foot|Horse\nFrance|Infantry|5|9";
        problems(&format!(
            "{MAP}{units}\n[Layout]\nTable|Sheet|{columns}\nUnits|Units|{row}"
        ))
    };
    assert_eq!(mistakes("Nation", "Frace"), ["error Layout!C2"]);
    assert_eq!(mistakes("Blank nation", "below"), ["error Layout!C2"]);
    assert_eq!(mistakes("Blank nation", "parent"), ["error Layout!C2"]);
    assert_eq!(mistakes("Keep changes", "yes"), ["error Layout!C2"]);
    assert_eq!(
        mistakes("Field|Column", "Men|Foot + Hose"),
        ["error Layout!D2"]
    );
    assert_eq!(
        mistakes("Field|Column", "Army|Foot + Horse"),
        ["error Layout!D2"]
    );
    assert_eq!(
        mistakes("Field|Column", "Men|Foot - Horse"),
        ["error Units!C2"]
    );
}

#[test]
fn troops_under_a_dash_are_given_to_no_nation() {
    let roster = "[Units]\nNation|Infantry|Cavalry\nAustria|1|1\n-|3|3";
    assert_eq!(problems(&format!("{MAP}{roster}")), ["error Units!A3"]);
}
