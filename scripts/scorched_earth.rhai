// The nation burns its own land before an invader: the enemy scores less there, and the land pays less.
// For a nation, in mapgame.

const ENEMY_POINTS = -6;
const INCOME_LOST = 2;      // a turn, for each place that is burnt
const TURNS_TO_RECOVER = 2; // after the turn of the battle

fn before_battle(me, battle) {
    if battle.ours == "defender" && battle.place.owner == me.nation {
        set_effect(battle.place, "scorched", TURNS_TO_RECOVER);
        battle.narrate("The defenders burnt the crops and villages in the invaders' path.");
    }
}

fn on_enemy_score(me, figure) {
    if figure.side == "attacker" && has_effect(figure.place, "scorched") {
        figure.add(ENEMY_POINTS, "scorched earth");
    }
}

fn on_income(me, figure) {
    for place in figure.nation.places {
        if has_effect(place, "scorched") {
            figure.add(-INCOME_LOST, `${place} scorched`);
        }
    }
}
