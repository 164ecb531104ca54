// A special order: every other faction in a province loses a unit, covert ones too. Then a turn's wait.
// For a faction, in firepower.
//
// Place: the province.

const UNITS_LOST = 1; // by each faction
const TURNS_TO_WAIT = 1;

fn carry_out(me, order) {
    if has_effect(order.nation, "rearming") {
        order.reject("the bombers are still rearming after their last raid");
    }
    for faction in order.place.nations - order.nation {
        // As in a battle, open units die before covert ones.
        let units = faction.units_at(order.place);
        let lost = destroy(units.having("Covert", false) + units.having("Covert", true), UNITS_LOST);
        end_effect(faction, `ritual in ${order.place}`); // Like any attack, it breaks a Perform Ritual.
        tell(faction, `Bombs fell on ${order.place}. Units that you lost there: ${lost}.`);
    }
    set_effect(order.nation, "rearming", TURNS_TO_WAIT);
    // Neither of these says who was hit, which would give covert units away.
    news(`${order.place} has been carpet bombed.`);
    order.done(`${order.place} was bombed`);
}
