// A special order: given three turns running in a province that the faction controls, it raises covert units.
// For a faction, in firepower.
//
// Place: the province. Another faction's attack there starts the count again.

const TURNS_NEEDED = 3;
const UNITS_RAISED = 3;

fn carry_out(me, order) {
    let faction = order.nation;
    if order.place.owner != faction {
        order.reject(`you do not control ${order.place}`);
    }
    if has_effect(faction, chanting(order.place)) {
        order.reject(`the ritual in ${order.place} has had its step for this turn`);
    }
    break_rituals(faction);
    // For the rest of this turn, it remembers how many battles came before this step.
    set_effect(faction, chanting(order.place), 0, battles().len());

    // The count lasts for one more turn, so a turn that is missed ends it.
    let steps = effect(faction, ritual(order.place)) + 1;
    if steps < TURNS_NEEDED {
        set_effect(faction, ritual(order.place), 1, steps);
        order.done(`step ${steps} of ${TURNS_NEEDED} is done`);
    } else {
        end_effect(faction, ritual(order.place));
        let summoned = raise(faction, "", UNITS_RAISED, order.place);
        summoned["Covert"] = true;
        order.done(`the ritual is complete, and ${UNITS_RAISED} covert units rise in ${order.place}`);
    }
}

fn turn_end(me) {
    break_rituals(me.nation);
}

// Ends each of the faction's rituals whose province has been attacked since its last step.
fn break_rituals(faction) {
    let number = 0;
    for battle in battles() {
        number += 1;
        let is_since = number > effect(faction, chanting(battle.place));
        if is_since && battle.attacker.nation != faction && has_effect(faction, ritual(battle.place)) {
            end_effect(faction, ritual(battle.place));
            tell(faction, `The attack on ${battle.place} has broken your ritual.`);
        }
    }
}

fn ritual(province) {
    `ritual in ${province}`
}

fn chanting(province) {
    `chanting in ${province}`
}
