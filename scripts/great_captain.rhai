// A general of genius, whose gifts and lifespan the dice decide.
// For a leader, in regiments.
//
// On his first turn he gets the columns Traits and Lifespan, unless you have typed them. Lifespan is the
// number of turns that he has left, and counts down.

const TRAITS = ["attacker", "defender", "gunner", "horseman", "swift"];
const NUMBER_OF_TRAITS = 2;
const SHORTEST_LIFE = 8;    // turns
const LONGEST_LIFE = 40;
const ROLL_BONUS = 1;       // for each trait that fits the unit and its battle
const SPEED = 1.25;         // times the usual, for a swift captain
const DISGRACE_CHANCE = 15; // percent, after each defeat

fn turn_start(me) {
    if me["Traits"] == () {
        let traits = [];
        for n in 0..NUMBER_OF_TRAITS {
            traits += pick(TRAITS - traits, "trait");
        }
        me["Traits"] = traits;
        tell(me.nation, `${me.name} shows his gifts: ${traits}.`);
    }
    if me["Lifespan"] == () {
        me["Lifespan"] = SHORTEST_LIFE - 1 + roll(LONGEST_LIFE - SHORTEST_LIFE + 1, "lifespan");
    }
}

fn on_roll_bonus(me, figure) {
    for gift in split(me["Traits"]) {
        let fits = gift == figure.side
            || gift == "gunner" && "Artillery" in figure.unit["Type"]
            || gift == "horseman" && "Cavalry" in figure.unit["Type"];
        if fits {
            figure.add(ROLL_BONUS, `Great Captain (${gift})`);
        }
    }
}

fn on_speed(me, figure) {
    if "swift" in split(me["Traits"]) {
        figure.times(SPEED, "Great Captain (swift)");
    }
}

fn after_battle(me, battle) {
    if battle.ours.lost && chance(DISGRACE_CHANCE, "disgrace") {
        step_down(me, "out of favour", "is blamed for the defeat, and falls from favour");
    }
}

fn turn_end(me) {
    // One who got this ability during the turn has no Lifespan yet.
    if me["Lifespan"] != () {
        me["Lifespan"] -= 1;
        if me["Lifespan"] <= 0 {
            step_down(me, "dead", "has died");
        }
    }
}

// To bring him back, clear his Status.
fn step_down(me, status, story) {
    if me.kind == "leader" {
        me["Status"] = status;
        news(`${me.name} ${story}.`);
    }
}
