//! Gives a type the numbers that it needs to be recruited and to fight, scaled from the built-in type
//! that is most like it.

use super::types::{ListedType, NewType, TypeSize};
use super::words::TroopKind;
use crate::game::guesses::CellsByHeader;

/// The men of a new type of soldiers.
const USUAL_MEN: f64 = 1000.0;
/// What so many men cost, and their upkeep, under rules that give no price to go by.
const USUAL_PRICES: [(&str, f64); 2] = [("Cost", 2.0), ("Maintenance", 0.2)];
/// The guns or tanks that are together worth one unit of soldiers.
const PIECES_TO_A_UNIT: f64 = 6.0;
/// A battery with fewer men than this is counted by its guns.
const FEWEST_GUNNERS: f64 = 50.0;
/// A GM's workbook knows nothing of training or of levels, so a new type takes none of these.
const NOT_COPIED: [&str; 4] = ["Type", "TL", "Trains as", "Becomes"];
/// What keeps a type out of battles, under rules whose types have these columns.
const NON_COMBATANT: [(&str, &str); 4] = [
    ("Class", "logistics"),
    ("Arm", "other"),
    ("Combat", "0"),
    ("Manpower", "none"),
];

/// A type's cells of Unit Types. Ships stay out of the battles of a game that `has_land_forces`.
pub fn guess(new: &NewType, model: Option<&ListedType>, has_land_forces: bool) -> CellsByHeader {
    let mut cells = model.map_or_else(CellsByHeader::new, |model| model.cells.clone());
    cells.retain(|header, _| !NOT_COPIED.contains(&header.as_str()));
    let model_men = number(&cells, "Men").unwrap_or(USUAL_MEN);
    let men = match (new.size, new.branch) {
        (TypeSize::One, _) => 1.0,
        (TypeSize::Men(Some(men)), _) => men,
        (_, Some(TroopKind::Guns | TroopKind::Forts)) => model_men,
        _ => USUAL_MEN,
    };
    // What the type is worth, as a share of its model.
    let share = match (new.size, new.branch) {
        (TypeSize::One, Some(TroopKind::Forts | TroopKind::Ships)) => 1.0,
        (TypeSize::One, _) => 1.0 / PIECES_TO_A_UNIT,
        (_, Some(TroopKind::Guns)) if men < FEWEST_GUNNERS => 1.0,
        _ => men / model_men,
    };

    set(&mut cells, "Men", men);
    for (header, usual) in USUAL_PRICES {
        let price = number(&cells, header).unwrap_or(usual) * share;
        set(&mut cells, header, (price * 100.0).round().max(1.0) / 100.0);
    }
    if let Some(combat) = number(&cells, "Combat") {
        set(
            &mut cells,
            "Combat",
            (combat * share.min(1.0)).round().max(1.0),
        );
    }
    // A unit in training would have to stand apart from the GM's roster.
    if cells.contains_key("Build") {
        set(&mut cells, "Build", 0.0);
    }
    if new.branch == Some(TroopKind::Ships) && has_land_forces && cells.contains_key("Class") {
        cells.extend(NON_COMBATANT.map(|(header, text)| (header.into(), text.into())));
    }
    cells
}

/// More cells, for rules that have no type to go by. A lone gun, fort or ship is not as weak as its one man.
pub fn with_no_model(new: &NewType) -> CellsByHeader {
    let cells: &[(&str, &str)] = match (new.size, new.branch) {
        (TypeSize::One, Some(TroopKind::Ships)) => {
            &[("Strength", "10"), ("Class", "ship"), ("Carries", "500")]
        }
        (TypeSize::One, Some(TroopKind::Forts)) => &[("Strength", "10"), ("Move", "0")],
        (TypeSize::One, _) => &[("Strength", "2")],
        (TypeSize::Men(_), _) => &[],
    };
    cells
        .iter()
        .map(|&(header, text)| (header.into(), text.into()))
        .collect()
}

fn number(cells: &CellsByHeader, header: &str) -> Option<f64> {
    cells.get(header)?.parse().ok()
}

fn set(cells: &mut CellsByHeader, header: &str, number: f64) {
    cells.insert(header.into(), number.to_string().into());
}
