//! The battle of `wargames`: a match by day and by night, in which every modifier is points that add.

mod boosters;
mod bout;
mod cells;
mod declared;
mod figures;
mod manpower;

pub use self::declared::PART;
use self::declared::{BattleOrder, Numbers, army};
use crate::game::{BattleField, Game, NationId, PlaceId, UnitId, Value};
use crate::schema::number::{counted, show};
use crate::schema::{Problem, Problems, RuleTable, UsualOrder, name};
use crate::turn::{BattleId, BattleRules, Clash, Ending, Order, Role, Turn, Verdict};

/// The battle, built for one game.
struct WargamesBattle(Numbers);

impl BattleRules for WargamesBattle {
    /// A blank cell means as many men as the nation may have.
    fn has_forces(&self, game: &Game, nation: NationId) -> bool {
        let men = [army::FIELDED, army::RESERVE].map(|field| game.get(nation, field));
        men != [Some(0), Some(0)]
    }

    fn check(&self, game: &Game) -> Problems {
        let mut problems = manpower::check(&self.0, game);
        problems.extend(
            game.all()
                .flat_map(|nation| check_technology(&self.0, game, nation)),
        );
        problems
    }

    fn start(&self, turn: &mut Turn) {
        manpower::muster(&self.0, turn);
    }

    fn carry_out(&self, turn: &mut Turn, order: &Order) -> Option<Verdict> {
        match order.kind()? {
            BattleOrder::Boost => Some(boosters::order(&self.0, turn, order)),
        }
    }

    fn check_attack(&self, turn: &mut Turn, order: &Order, target: NationId) -> Result<(), Ending> {
        check_attack(&self.0, turn, order, target)
    }

    fn is_defended_without_units(&self, _: &Game, _: Option<PlaceId>, _: NationId) -> bool {
        true
    }

    fn fight(
        &self,
        turn: &mut Turn,
        clash: Clash,
        defenders: Vec<UnitId>,
    ) -> Result<BattleId, Ending> {
        bout::fight(&self.0, turn, clash, defenders)
    }

    fn outcome(&self, turn: &Turn, battle: BattleId) -> Ending {
        let battle = turn.battle(battle);
        let result = if battle.winner.is_some() {
            battle.result(Role::Attacker)
        } else {
            "a draw"
        };
        let [own, theirs] = Role::BOTH.map(|role| battle.side(role).losses());
        Ending::done(format!(
            "the match was {result}, with {} lost to the enemy's {}",
            counted(own, "man"),
            show(theirs)
        ))
    }

    fn after_orders(&self, turn: &mut Turn) {
        boosters::stand_down(turn);
    }

    fn inflict(&self, turn: &mut Turn, battle: BattleId, role: Role, losses: i64) {
        manpower::lose(&self.0, turn, battle, role, losses);
    }

    fn end(&self, turn: &mut Turn) {
        if !self.0.refill_after_a_match.is_on() {
            turn.game
                .all()
                .for_each(|nation| manpower::refill(&self.0, turn, nation));
        }
    }
}

/// Rejects an attack that has no terrain, that sends more men than there are, or that is a repeat.
fn check_attack(
    rules: &Numbers,
    turn: &mut Turn,
    order: &Order,
    target: NationId,
) -> Result<(), Ending> {
    let game = &turn.game;
    let clash = Clash::of(order, target, vec![]);
    if bout::terrain(rules, game, &clash).is_none() {
        let lack = if order.site.is_empty() {
            "no Place is given".into()
        } else {
            format!("{} has none", order.site)
        };
        let why = format!(
            "{lack}; name a Place that has a terrain, or add an option such as \"terrain: hills\""
        );
        return Err(Ending::rejected("terrain", why));
    }
    let enemy = game.name(target).to_owned();
    let fielded = manpower::fielded(game, order.nation);
    if let Some(count) = order
        .whole_count()
        .filter(|&count| count > fielded && fielded > 0)
    {
        let why = format!(
            "it asks for {}, and there are only {} in the field",
            counted(count, "man"),
            show(fielded)
        );
        return Err(Ending::rejected("Count", why));
    }
    let is_first = !turn
        .remembered(UsualOrder::Attack)
        .any(|earlier| earlier.nation == order.nation && earlier.target() == Some(target));
    turn.remember(&Order {
        target: Value::Nation(target),
        ..order.clone()
    });
    order.require(
        "one attack",
        is_first || !rules.one_attack_on_a_target.is_on(),
        || format!("{enemy} may be attacked by each nation only once in a turn"),
    )
}

fn check_technology(rules: &Numbers, game: &Game, nation: NationId) -> Problems {
    let levels: [(BattleField<NationId, i64>, &RuleTable); 3] = [
        (army::WEAPONS, &rules.weapons),
        (army::ARMOUR, &rules.armour),
        (army::NIGHT_VISION, &rules.night_vision),
    ];
    let mut problems = vec![];
    for (field, table) in levels {
        let level = game.get(nation, field);
        // A cell that could not be read is 0, and has been reported.
        if level > 0 && figures::level(table, level).is_none() {
            let problem = Problem::error(format!("{} has no level {level}", table.name))
                .help(format!("write {}", name::join(table.names(), "or")));
            problems.push(game.point(problem, nation, field));
        }
    }
    let vision = game.get(nation, army::NIGHT_VISION);
    let weapons = game.get(nation, army::WEAPONS);
    let needed = figures::level(&rules.night_vision, vision)
        .map_or(0, |row| row.cell(cells::NEEDS_WEAPONS).whole());
    if (1..needed).contains(&weapons) {
        let problem = Problem::error(format!(
            "night vision {vision} needs weapons {needed}, not {weapons}"
        ))
        .help("lower the Night vision, or raise the Weapons");
        problems.push(game.point(problem, nation, army::NIGHT_VISION));
    }
    problems
}
