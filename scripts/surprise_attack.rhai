// A special order: covert units attack from hiding, and lose one unit less.
// For a faction, in firepower.
//
// Place: the province. Target: the faction. Count: how many attack (blank: all that are covert there).

const UNITS_SAVED = 1;

fn carry_out(me, order) {
    let ready = if order.units { order.units } else { order.nation };
    let covert = ready.units_at(order.place).having("Covert", true);
    let wanted = order.count ?? covert.count;
    if covert.count == 0 {
        order.reject(`you have no covert units in ${order.place}`);
    }
    if wanted < 1 || wanted != round(wanted) {
        order.reject("Count must be a whole number from 1");
    }

    let attackers = take(covert, wanted);
    let sent = attackers.count;
    let battle = attack(attackers, order.target, order.place);
    if !battle {
        order.lapse(`${order.target} has no units in ${order.place}`);
    }
    let result = `${sent} struck from hiding, destroyed ${battle.defender.losses} and lost ${battle.attacker.losses}`;
    if sent < wanted {
        order.partial(`only ${result}`);
    } else {
        order.done(result);
    }
}

fn on_losses(me, figure) {
    // It counts once, even if both a faction and its leader have this ability.
    if figure.battle.order == "Surprise Attack" && figure.side == "attacker" && !figure.has("surprise") {
        figure.add(-UNITS_SAVED, "surprise");
    }
}
