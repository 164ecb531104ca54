// A match here is settled by duels between picked squads, in place of the day and the night.
// For a place, in wargames.

const DUELS = 5;
const DIE = 10;   // each side rolls one, and adds its level of Weapons
const SQUAD = 50; // the men that the loser of a duel loses

fn resolve_battle(me, battle) {
    let won = 0;
    let lost = 0;
    for duel in 1..=DUELS {
        let thrust = roll(DIE, `duel ${duel}, attacker`) + battle.attacker.nation["Weapons"];
        let parry = roll(DIE, `duel ${duel}, defender`) + battle.defender.nation["Weapons"];
        if thrust > parry {
            won += 1;
        } else if parry > thrust {
            lost += 1;
        }
    }
    battle.attacker.losses = lost * SQUAD;
    battle.defender.losses = won * SQUAD;
    battle.winner = if won > lost { battle.attacker } else if lost > won { battle.defender } else { "draw" };
    battle.narrate(`Of ${DUELS} duels between champions, the attackers won ${won} and the defenders ${lost}.`);
}
