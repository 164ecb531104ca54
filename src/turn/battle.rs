//! What every battle has, whatever its rule set: two sides, their losses and a winner.
//!
//! The battle rules open a battle, fight it unless a script does, have the winner decided, let the sides
//! leave the field, and close it.

use std::rc::Rc;

use super::dice::Owner;
use super::retreat::{self, Nerve, Nerves};
use super::{About, Calculation, Order, StreamId, Turn, seas};
use crate::game::{Changed, Game, Moment, NationId, PlaceId, UnitId, unit};
use crate::schema::{Text, UsualOrder, number};

/// A handle on a [`Battle`] of the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BattleId(pub usize);

/// What a battle's story says in place of the fighting, when a side has nobody on the field.
pub const NO_FIGHTING: &str = "Nobody was left to fight.";

/// Which side of a battle. As a number, it is the index of that side.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Role {
    Attacker,
    Defender,
}

/// Who attacks whom, where, and with what.
#[derive(Debug, Clone, PartialEq)]
pub struct Clash {
    /// The first attacker.
    pub nation: NationId,
    pub target: NationId,
    pub place: Option<PlaceId>,
    /// The name of `place`, or else what the reports call the field.
    pub site: Text,
    /// The attacking rows, which may be of several nations.
    pub units: Vec<UnitId>,
    /// The order that brought it about, if one did.
    pub order: Option<Order>,
    /// Each order that sends units, with its rows, where several may attack together.
    pub contingents: Vec<(Order, Vec<UnitId>)>,
}

/// A battle, while it is fought and afterwards.
#[derive(Debug, Clone, PartialEq)]
pub struct Battle {
    pub place: Option<PlaceId>,
    pub site: Text,
    /// The attackers' road, from the place that they left, if they met the enemy on it. `place` is its nearer end.
    pub road: Option<[PlaceId; 2]>,
    /// It is fought by ships.
    pub is_naval: bool,
    pub order: Option<Order>,
    sides: [Side; 2],
    /// `None` is a draw.
    pub winner: Option<Role>,
    /// Its own dice, from the published key.
    pub stream: StreamId,
    /// How it went and what followed, in whole sentences that the public may read. They speak of "the
    /// attackers" and "the defenders", and name no unit and no defending nation, which may be hidden.
    pub story: Vec<String>,
    /// For the GM only, if the GM's own tab fought it.
    pub calculation: Option<Box<Calculation>>,
}

/// One side of a battle.
#[derive(Debug, Clone, PartialEq)]
pub struct Side {
    /// The first is the first attacker, or the target.
    pub parties: Vec<Party>,
    /// Its rows as the fighting began.
    pub units: Vec<UnitId>,
    /// How many rows of units the game had then.
    rows_then: usize,
}

/// One nation of a side.
#[derive(Debug, Clone, PartialEq)]
pub struct Party {
    pub nation: NationId,
    /// In men or in units, as the rule set counts.
    pub losses: i64,
    /// Its rows as the fighting began.
    pub units: Vec<UnitId>,
}

impl Role {
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    pub fn enemy(self) -> Self {
        if self == Self::Attacker {
            Self::Defender
        } else {
            Self::Attacker
        }
    }

    pub fn name(self) -> &'static str {
        if self == Self::Attacker {
            "attacker"
        } else {
            "defender"
        }
    }
}

impl Clash {
    /// The clash that an order starts with these rows.
    pub fn of(order: &Order, target: NationId, units: Vec<UnitId>) -> Self {
        let nation = order.nation;
        let place = order.place;
        let site = order.site.clone();
        Self {
            nation,
            target,
            place,
            site,
            units,
            order: Some(order.clone()),
            contingents: vec![],
        }
    }

    pub fn is_bombardment(&self) -> bool {
        is_bombardment(self.order.as_ref())
    }
}

fn is_bombardment(order: Option<&Order>) -> bool {
    order.is_some_and(|order| order.is(UsualOrder::Bombard) && !order.is_special)
}

impl Battle {
    /// Whether the attackers only fired from afar.
    pub fn is_bombardment(&self) -> bool {
        is_bombardment(self.order.as_ref())
    }

    /// The place whose walls and owner the battle is about. There is none on a road, or between ships.
    pub fn place_at_stake(&self) -> Option<PlaceId> {
        self.place.filter(|_| self.road.is_none() && !self.is_naval)
    }

    pub fn side(&self, role: Role) -> &Side {
        &self.sides[role as usize]
    }

    /// The side on which a nation fights, if it does.
    pub fn role_of(&self, nation: NationId) -> Option<Role> {
        Role::BOTH.into_iter().find(|&role| {
            self.side(role)
                .parties
                .iter()
                .any(|party| party.nation == nation)
        })
    }

    /// Whether a side has no units, as when a script has withdrawn them before the fighting.
    pub fn has_empty_side(&self) -> bool {
        self.sides.iter().any(|side| side.units.is_empty())
    }

    /// `won`, `lost` or `draw`.
    pub fn result(&self, role: Role) -> &'static str {
        self.winner
            .map_or("draw", |winner| if winner == role { "won" } else { "lost" })
    }

    /// Counts losses against a nation of a side.
    pub fn add_losses(&mut self, role: Role, nation: NationId, losses: i64) {
        if let Some(party) = self.sides[role as usize]
            .parties
            .iter_mut()
            .find(|party| party.nation == nation)
        {
            party.losses = party.losses.saturating_add(losses);
        }
    }
}

impl Party {
    fn new(nation: NationId) -> Self {
        Self {
            nation,
            losses: 0,
            units: vec![],
        }
    }
}

impl Side {
    fn new(game: &Game, nation: NationId, units: Vec<UnitId>) -> Self {
        let mut parties = vec![Party::new(nation)];
        for &unit in &units {
            let nation = game.nation_of(unit);
            match parties.iter_mut().find(|party| party.nation == nation) {
                Some(party) => party.units.push(unit),
                None => parties.push(Party {
                    units: vec![unit],
                    ..Party::new(nation)
                }),
            }
        }
        Self {
            parties,
            units,
            rows_then: game.unit_rows(),
        }
    }

    /// The first attacker, or the target.
    pub fn nation(&self) -> NationId {
        self.parties[0].nation
    }

    pub fn losses(&self) -> i64 {
        self.parties
            .iter()
            .fold(0, |losses, party| losses.saturating_add(party.losses))
    }
}

fn unit_moved_or_given_away(change: Changed) -> Option<UnitId> {
    match change {
        Changed::Cell { row, slot, .. }
            if slot == unit::PLACE.slot || slot == unit::NATION.slot =>
        {
            row.to()
        }
        _ => None,
    }
}

/// Tells of the rows that left a side before the fighting. Hidden ones are not counted.
fn tell_departure(
    game: &Game,
    role: Role,
    side: &Side,
    departed: &[UnitId],
    is_left_empty: bool,
) -> Option<String> {
    let mut withdrawn = 0;
    let mut turned = 0;
    for party in &side.parties {
        let rows = game.survivors_since(&party.units, side.rows_then);
        for unit in rows.into_iter().filter(|unit| departed.contains(unit)) {
            match (game.is_hidden(unit), game.nation_of(unit) == party.nation) {
                (true, _) => {}
                (false, true) => withdrawn += game.count(unit),
                (false, false) => turned += game.count(unit),
            }
        }
    }
    let [some_withdrawn, some_turned] = [withdrawn, turned].map(|n| number::counted(n, "unit"));
    let what = match (withdrawn, turned) {
        (0, 0) => return None,
        (_, 0) if is_left_empty => "withdrew".to_owned(),
        (_, 0) => format!("withdrew {some_withdrawn}"),
        (0, _) => format!("lost {some_turned} to another nation"),
        _ => format!("withdrew {some_withdrawn}, and lost {some_turned} to another nation"),
    };
    Some(format!("Before any fighting, the {}s {what}.", role.name()))
}

impl Turn {
    pub fn battle(&self, battle: BattleId) -> &Battle {
        &self.record.battles[battle.0]
    }

    pub fn battle_mut(&mut self, battle: BattleId) -> &mut Battle {
        &mut self.record.battles[battle.0]
    }

    /// The living rows of a side, with the parts that have been split from them since the fighting began.
    pub fn survivors_of(&self, battle: BattleId, role: Role) -> Vec<UnitId> {
        let side = self.battle(battle).side(role);
        self.game.survivors_since(&side.units, side.rows_then)
    }

    /// Starts a battle: the attackers are revealed, and scripts have their say. The sides are what is left
    /// after that.
    pub fn open_battle(&mut self, clash: Clash, defenders: Vec<UnitId>) -> BattleId {
        let Clash {
            nation,
            target,
            place,
            site,
            units,
            order,
            ..
        } = clash;
        let battle = BattleId(self.record.battles.len());
        let at = if site.is_empty() {
            String::new()
        } else {
            format!(" at {site}")
        };
        let name = format!(
            "{} attacks {}{at}",
            self.game.name(nation),
            self.game.name(target)
        );
        let stream = self.fresh_stream(&name, Owner::Battle(battle));
        for &unit in &units {
            self.game.reveal(unit);
        }
        let road = units.first().and_then(|&unit| self.game.road_of(unit));
        let is_naval = units
            .first()
            .is_some_and(|&unit| seas::is_ship(&self.game, unit));
        let sides = [
            Side::new(&self.game, nation, units),
            Side::new(&self.game, target, defenders),
        ];
        self.record.battles.push(Battle {
            place,
            site,
            road,
            is_naval,
            order,
            sides,
            winner: None,
            stream,
            story: vec![],
            calculation: None,
        });

        let moment = self.game.moment();
        self.withdraw_the_outnumbered(battle);
        if self.game.moment() != moment {
            self.reform_sides(battle, moment);
        }
        let moment = self.game.moment();
        Rc::clone(&self.hooks).before_battle(self, battle);
        if self.game.moment() != moment {
            self.reform_sides(battle, moment);
        }
        for side in &self.record.battles[battle.0].sides {
            for &unit in &side.units {
                self.game.mark(unit, |marks| marks.fought = true);
            }
        }
        battle
    }

    /// Leaves out the rows that a script has since ended, moved or given away.
    fn reform_sides(&mut self, battle: BattleId, since: Moment) {
        let gone: Vec<UnitId> = self
            .game
            .changes_since(since)
            .filter_map(unit_moved_or_given_away)
            .collect();
        for role in Role::BOTH {
            let old = self.battle(battle).side(role);
            let mut units = self.survivors_of(battle, role);
            let departed: Vec<UnitId> = units.extract_if(.., |unit| gone.contains(unit)).collect();
            let told = tell_departure(&self.game, role, old, &departed, units.is_empty());
            let mut side = Side::new(&self.game, old.nation(), units);
            // What a script has taken from the side so far still counts as its losses.
            for old in old.parties.iter().filter(|party| party.losses > 0) {
                match side
                    .parties
                    .iter_mut()
                    .find(|party| party.nation == old.nation)
                {
                    Some(party) => party.losses = old.losses,
                    None => side.parties.push(old.clone()),
                }
            }
            self.battle_mut(battle).sides[role as usize] = side;
            self.battle_mut(battle).story.extend(told);
        }
    }

    /// Lets a script fight the battle in place of the rule set, and says whether one did. If so, its losses
    /// have been taken and the winner is decided.
    pub fn resolve_by_script(&mut self, battle: BattleId) -> bool {
        let is_resolved = Rc::clone(&self.hooks).resolve_battle(self, battle);
        if is_resolved {
            self.decide(battle, self.battle(battle).winner);
        }
        is_resolved
    }

    /// Fights a battle from start to end, for rules that shake nobody's nerve. `decide` names the winner and takes
    /// the losses, unless a script has done so or a side has nobody on the field.
    pub fn fight_plainly(
        &mut self,
        clash: Clash,
        defenders: Vec<UnitId>,
        decide: impl FnOnce(&mut Self, BattleId),
    ) -> BattleId {
        let battle = self.open_battle(clash, defenders);
        if !self.resolve_by_script(battle) {
            if self.battle(battle).has_empty_side() {
                let mut roles = Role::BOTH.into_iter();
                let left = roles.find(|&role| !self.battle(battle).side(role).units.is_empty());
                self.battle_mut(battle).story.push(NO_FIGHTING.into());
                self.decide(battle, left);
            } else {
                decide(self, battle);
            }
        }
        self.leave_field(battle, &self.steady_survivors(battle));
        self.close_battle(battle);
        battle
    }

    /// Hands a battle that has been decided back to the campaign, for its retreats and its conquest.
    pub fn leave_field(&mut self, battle: BattleId, survivors: &Nerves) {
        let fleets = retreat::sink_with_their_ships(self, battle);
        self.campaign().after_battle(self, battle, survivors);
        for fleet in fleets {
            fleet.follow_the_ships(self);
        }
    }

    /// The living rows of both sides, for a battle that shakes nobody's nerve.
    pub fn steady_survivors(&self, battle: BattleId) -> Nerves {
        Role::BOTH.map(|role| {
            let units = self.survivors_of(battle, role);
            units
                .into_iter()
                .map(|unit| (unit, Nerve::Stands))
                .collect()
        })
    }

    /// Ends a battle, once all that follows from it is done.
    pub fn close_battle(&mut self, battle: BattleId) {
        Rc::clone(&self.hooks).after_battle(self, battle);
    }

    /// For a figure of a whole side.
    pub fn about_side(&self, battle: BattleId, role: Role) -> About {
        let fight = self.battle(battle);
        let battle = Some((battle, role));
        About {
            battle,
            ..About::nation(fight.side(role).nation()).at(fight.place)
        }
    }

    /// For a figure of one row in a battle.
    pub fn about_unit(&self, battle: BattleId, role: Role, unit: UnitId) -> About {
        About {
            battle: Some((battle, role)),
            ..About::unit(&self.game, unit).at(self.battle(battle).place)
        }
    }
}
