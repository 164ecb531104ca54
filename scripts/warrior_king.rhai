// A monarch who leads from the front: his army fights better, at the risk of his life.
// For a leader, in regiments.

const ROLL_BONUS = 1;
const DEATH_CHANCE = 5;            // percent, after each battle of his army
const DEATH_CHANCE_IN_DEFEAT = 10; // percent, in place of that, if it lost
const COALITION_CHANCE = 10;       // percent, each turn

fn on_roll_bonus(me, figure) {
    figure.add(ROLL_BONUS, "Warrior King");
}

fn after_battle(me, battle) {
    let risk = if battle.ours.lost { DEATH_CHANCE_IN_DEFEAT } else { DEATH_CHANCE };
    // A nation or a place may be given this ability too, but cannot die.
    if me.kind == "leader" && chance(risk, "stray shot") {
        me["Status"] = "dead";
        let field = if battle.place { `at ${battle.place}` } else { "in battle" };
        news(`${me.name} has fallen ${field}.`);
    }
}

fn turn_end(me) {
    if chance(COALITION_CHANCE, "coalition") {
        news(`The courts take fright at the ambitions of ${me.name}: a coalition is forming against him.`);
    }
}
