use super::*;
use crate::testing;

const GAME: &str = "[Game]\nSetting,Value\nRules,regiments\n\
    [Nations]\nNation,Treasury,Income,Status\nAlbion,1,0,\nGaul,50,1,\nIberia,3,0,\nRome,,,gone\nThule,,,\n\
    [Places]\nPlace,Owner,Neighbours\nDover,Albion,Calais\nCalais,Gaul,Bilbao\nBilbao,Iberia,\n\
    [Units]\nID,Nation,Type,Count,Place\nA,Albion,Cavalry Regiment,1,Dover\nB,Albion,Cavalry Brigade,4,Dover\n\
    G,Gaul,Cavalry Regiment,1,Calais\nI,Iberia,Cavalry Brigade,4,Bilbao\n\
    [Orders]\nTurn,Nation,Order,Units,Place,Target,Count,Result\n";

fn check(orders: &str) -> Check {
    let loaded = testing::load(&format!("{GAME}{orders}")).unwrap();
    Check::of(
        &Trials::of(&loaded, loaded.game.clone()).unwrap(),
        vec![],
        &|_, _| {},
    )
    .unwrap()
}

fn kinds(findings: &[Finding]) -> Vec<(&str, &str)> {
    findings
        .iter()
        .map(|finding| (finding.at.as_deref().unwrap(), finding.kind))
        .collect()
}

#[test]
fn a_rejection_points_at_the_cell_that_is_wrong() {
    let check = check(",Albion,Move,A,Calas\n,Albion,Pay,,,Gaul,9\n,Gall,Pass\n,Gaul,Pass\n");
    assert_eq!(
        kinds(&check.rejected),
        ["Orders!E2", "Orders!C3", "Orders!B4"].map(|at| (at, "rejected"))
    );
    assert!(
        check.rejected[0]
            .reason
            .contains("did you mean \"Calais\"?")
    );
    assert!(
        check
            .rejected
            .iter()
            .all(|finding| finding.luck == DiceDependence::NONE)
    );
    assert_eq!(
        (check.trials, check.silent),
        (1, vec!["Iberia".into(), "Thule".into()])
    );
}

#[test]
fn orders_that_are_allowed_may_still_be_doubtful() {
    let check = check(
        ",Gaul,Pay,,,Thule,1\n,gaul,pay,,,THULE,1\n1,Iberia,Pass,,,,,done\nevery,Thule,Pass,,,,,done\n,Rome,Pass\n\
         ,Gaul,Attack,G,Bilbao,Iberia\n",
    );
    let doubts = [
        ("Orders!C3", "repeated"),
        ("Orders!H4", "answered"),
        ("Orders!C6", "gone"),
        ("Orders!C7", "hopeless"),
    ];
    assert_eq!(kinds(&check.doubtful), doubts);
}

#[test]
fn what_depends_on_the_dice_is_marked() {
    let check = check(",Albion,Attack,A,Calais,Gaul\n,Gaul,Attack,G,Bilbao,Iberia\n");
    let lapse = check
        .doubtful
        .iter()
        .find(|finding| finding.kind == "lapsed")
        .unwrap();
    assert!(
        lapse.luck.depends_on_dice && (0.2..0.6).contains(&lapse.luck.chance),
        "{lapse:?}"
    );
    assert!(check.to_string().contains("[depends on the dice: about"));
}

#[test]
fn the_bill_is_set_against_each_treasury() {
    let check = check("");
    let left = |bill: &NationBill| {
        (
            bill.treasury.closing.map(crate::schema::number::show),
            bill.turns_left,
        )
    };
    let expected = [("-1.25", Some(0)), ("50.75", None), ("1", Some(0))];
    assert_eq!(
        check.bills.iter().map(left).collect::<Vec<_>>(),
        expected.map(|(sum, turns)| (Some(sum.into()), turns))
    );
    assert_eq!(check.warnings[0].problem.message, "Albion is 1.25 in debt");
}
