use super::*;
use crate::game::TableId::{Nations, Places, Settings, Types, Units};
use crate::game::testing::{RULES, clean, columns, places, sheets, shown, workbook};
use crate::workbook::Book;

fn problems_in(sheets: &[Sheet]) -> Problems {
    guesses::load(sheets, &[&RULES]).map_or_else(|problems| problems, |loaded| loaded.problems)
}

/// Where the mistakes are for which a workbook is refused.
fn refusal(text: &str) -> Vec<String> {
    places(&adopt(&sheets(text), &RULES, "", &problems_in).unwrap_err())
}

fn adopted(old: &[Sheet]) -> (Vec<Sheet>, Adoption) {
    let adoption = adopt(old, &RULES, "Europe", &problems_in).unwrap();
    let bytes = Book::from_sheets(old.to_vec())
        .write(&adoption.edits)
        .unwrap();
    (
        Book::from_bytes("game.xlsx", bytes).unwrap().sheets,
        adoption,
    )
}

#[test]
fn topic_tabs_and_a_roster_of_men_become_a_game() {
    let (sheets, adoption) = adopted(&sheets(
        "[Notes]
        Current turn|14
        [Overview]
        Name|Ruler|Status|Treasury
        Template Nation|nobody|new|=Economy!C3→0
        France|Louis|at war|=Economy!C4→20
        Austria|Leopold|at peace|=Economy!C5→15
        [Economy]
        Economy
        |Taxes|Pot|Upkeep|Net revenue|Future pot
        =Overview!A2→Template Nation|0|0|=B3/2→0|=B3-D3→0|=C3+E3→0
        =Overview!A3→France|6|20|=B4/2→3|=B4-D4→3|=C4+E4→23
        =Overview!A4→Austria|4|15|=B5/2→2|=B5-D5→2|=C5+E5→17
        [Society]
        Nations|People|Future people|Literacy|Future literacy
        =Overview!A3→France|200|=B2+1→201|5|=D2+1→6
        =Overview!A4→Austria|80|=B3+1→81|7|=D3+1→8
        [Military]
        Country|Infantry|Cavalry|Archers|Total
        France|2500|500||=B2+C2→3000
        Austria|1000||300|=B3+C3→1000
        [Losses]
        Country|Infantry|Cavalry
        France|100|5",
    ));
    let game = clean(&sheets);
    assert_eq!(columns(&game, Settings, "Name|Turn"), "Europe|14");
    assert_eq!(
        columns(&game, Nations, "Nation|Treasury|Population|Literacy"),
        "France|20|200|5; Austria|15|80|7"
    );
    // Each nation's pot, people and literacy are carried forward.
    assert_eq!(game.origins.next.len(), 6);
    assert_eq!(
        columns(&game, Units, "Type|Count|Men"),
        "Infantry|2|; Infantry|1|500; Cavalry|1|; Infantry|1|; Archers|1|300"
    );
    assert!(["Archers", "Losses"].iter().all(|word| {
        adoption
            .guesses
            .iter()
            .any(|it| it.kind == GuessKind::Question && it.sentence().contains(word))
    }));
}

#[test]
fn tabs_for_nations_a_map_and_a_price_list_are_found() {
    let (sheets, _) = adopted(&sheets(
        "[Players]\nCountry|Gold|Maintenance\nFrance|20|=B2/10→2\nAustria|15|=B3/10→1.5
        [Map]\nCity|Held\nParis|France\nLille|France\nVienna|Austria
        [Units]\nUnit|Cost|Upkeep\nGuards|9|1
        [France]\nThe army of France\nKind|Number|Stationed\nInf|2|Paris\nGuards|1|Lille\nCavalry|1|Parris
        [Austria]\nKind|Number|Stationed\nCavalry|3|Vienna
        [Orders]\nPost your orders on the forum",
    ));
    let game = clean(&sheets);
    assert_eq!(
        columns(&game, Nations, "Nation|Treasury"),
        "France|20; Austria|15"
    );
    assert_eq!(
        columns(&game, Places, "Place|Owner"),
        "Paris|France; Lille|France; Vienna|Austria"
    );
    assert!(columns(&game, Types, "Type|Cost").ends_with("Guards|9"));
    let units = "France|Infantry|2|Paris; France|Guards|1|Lille; France|Cavalry|1|Paris; Austria|Cavalry|3|Vienna";
    assert_eq!(columns(&game, Units, "Nation|Type|Count|Place"), units);
    assert!(shown(&sheets, "Other Orders").starts_with("Turn|Nation|Order|Units"));
}

#[test]
fn a_list_whose_rows_name_each_other_is_the_map() {
    let (sheets, adoption) = adopted(&sheets(
        "[Nations]\nNation|Gold\nFrance|5\nAustria|3
        [Ideas]\nKey|Needs\nFire|\nBronze|Fire\nIron|Fire, Bronze\nSteel|Iron, Bronze
        [Europa]\nKey|Voisins\nParis|Lille, Metz\nLille|Paris\nMetz|Paris",
    ));
    assert_eq!(
        columns(&clean(&sheets), Places, "Place|Neighbours"),
        "Paris|Lille; Metz; Lille|Paris; Metz|Paris"
    );
    let mut questions = adoption
        .guesses
        .iter()
        .filter(|it| it.kind == GuessKind::Question);
    assert!(questions.any(|it| it.sentence().contains("Europa")));
}

#[test]
fn adopting_twice_changes_nothing_more() {
    let (once, _) = adopted(&workbook(
        "[Nations]\nNation|Gold\nFrance|5\n[Aliases]\nAlias|Means\nGaul|France",
    ));
    assert_eq!(columns(&clean(&once), Nations, "Treasury"), "5");
    assert_eq!(
        adopt(&once, &RULES, "Europe", &problems_in).unwrap().edits,
        []
    );
}

#[test]
fn a_workbook_with_no_nations_or_other_rules_is_refused() {
    assert_eq!(refusal("[Shopping]\nItem|Price\nTea|2"), ["error -"]);
    assert_eq!(
        refusal("[Game]\nRules|chess\n[Nations]\nNation\nFrance"),
        ["error Game!B1"]
    );
}

#[test]
fn a_gms_own_sheets_and_columns_stay_theirs_where_format_2_has_their_names() {
    let rules = crate::rules::named("battleline").unwrap().declared;
    let check =
        |sheets: &[Sheet]| guesses::load(sheets, &[rules]).map_or_else(|all| all, |it| it.problems);
    let old = sheets(
        "[Nations]
        Nation|Treasury|Allies
        France|20|Austria
        Austria|15|
        [Places]
        Place|Owner|Sea
        Paris|France|yes
        Vienna|Austria|no
        [Special Orders]
        Order|Cost
        ideas for later|5",
    );
    let adoption = adopt(&old, rules, "Europe", &check).unwrap();
    let bytes = Book::from_sheets(old).write(&adoption.edits).unwrap();
    let new = Book::from_bytes("game.xlsx", bytes).unwrap().sheets;
    let loaded = guesses::load(&new, &[rules]).unwrap();
    assert_eq!(loaded.problems, []);
    assert_eq!(loaded.game.format(), 2);
    let mut read = loaded.game.added_names().into_iter();
    assert!(read.all(|it| ![Nations, Places].contains(&it.table)));
    assert!(loaded.game.table(TableId::SpecialOrders).is_empty());
    // A script still finds the column by its header.
    assert_eq!(
        crate::testing::cell(&loaded.game, "France", "Allies"),
        "Austria"
    );
}
