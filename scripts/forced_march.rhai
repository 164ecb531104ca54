// His army may move two places in a turn, and pays for it in fatigue and stragglers.
// For a leader, in battleline.

const FATIGUE = 3;
const STRAGGLERS = 2; // percent of the men

fn on_order(me, order) {
    if order != "Move" || !order.place {
        return;
    }
    let army = me.units;
    let near = order.place.neighbours + order.place;
    let far = [];
    for unit in order.units {
        if unit.place !in near {
            if unit !in army || !shares_any(unit.place.neighbours, near) {
                return; // The rules will reject the order as usual.
            }
            far.push(unit);
        }
    }
    order.waive("adjacency");
    // The order may yet be rejected, so the price waits until they have arrived.
    for unit in far {
        set_effect(unit, "forced march", 0, order.place);
    }
}

fn turn_end(me) {
    let lost = 0;
    for unit in me.units {
        if has_effect(unit, "forced march") && unit.place == effect(unit, "forced march") {
            end_effect(unit, "forced march");
            unit["Fatigue"] += FATIGUE;
            lost += damage(unit, unit["Men"] * STRAGGLERS / 100);
        }
    }
    if lost > 0 {
        tell(me.nation, `The forced march of ${me.name} left ${with_commas(lost)} stragglers by the road.`);
    }
}

fn shares_any(places, others) {
    len(places - others) < len(places)
}
