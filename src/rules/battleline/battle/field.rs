//! A battle's phases: each side's strength, its luck, and the men that it costs.

use foldhash::HashMap;

use super::declared::{Numbers, ground, troops};
use super::plan::BattlePlan;
use super::{aftermath, cells};
use crate::game::{Game, PlaceId, UnitId};
use crate::schema::{Decimal, Entry, Rule, Source, number};
use crate::turn::{About, Amount, BattleId, Clash, Die, Figure, NO_FIGHTING, Role, Turn};

/// A phase of a battle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FightingPhase {
    Firing,
    Melee,
    Bombardment,
}

/// A battle while it is fought.
pub struct Battlefield<'r> {
    pub rules: &'r Numbers,
    pub id: BattleId,
    pub place: Option<PlaceId>,

    pub armies: [Army<'r>; 2],
    pub is_fort_battle: bool,
}

/// One side, and what its melee and morale checks need to know of the firing.
pub struct Army<'r> {
    pub fighters: Vec<Fighter<'r>>,
    /// How many of its flanks counted as turned in the melee.
    pub flanks_turned: i64,
    pub plan: BattlePlan,
    pub has_guns_firing: bool,
}

/// A row of units in a battle.
#[derive(Debug, Clone, Copy)]
pub struct Fighter<'r> {
    pub unit: UnitId,
    pub attitude: Option<&'r Entry>,
    pub is_climbing: bool,
    /// The men in each unit, and the units, as the fighting began.
    pub men_before: i64,
    pub count_before: i64,
}

impl FightingPhase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Firing => "firing",
            Self::Melee => "melee",
            Self::Bombardment => "bombardment",
        }
    }
}

/// Fights an attack or a bombardment, with all that follows from it.
pub fn fight(rules: &Numbers, turn: &mut Turn, clash: Clash, defenders: Vec<UnitId>) -> BattleId {
    let attack = BattlePlan::of_attack(&turn.game, &clash);
    let defence = BattlePlan::of_defence(turn, &clash, &defenders);
    let is_bombardment = clash.is_bombardment();
    let place = clash.place;
    let id = turn.open_battle(clash, defenders);
    let armies = [(Role::Attacker, attack), (Role::Defender, defence)].map(|(role, plan)| {
        Army::form(
            rules,
            &turn.game,
            &turn.battle(id).side(role).units,
            role,
            plan,
        )
    });
    let walls = turn.battle(id).place_at_stake();
    let is_fort_battle = walls.is_some_and(|place| turn.game.get(place, ground::FORT) > 0);
    let mut field = Battlefield {
        rules,
        id,
        place,
        armies,
        is_fort_battle,
    };
    let is_resolved = turn.resolve_by_script(id);
    if !is_resolved && turn.battle(id).has_empty_side() {
        turn.battle_mut(id).story.push(NO_FIGHTING.into());
    }
    if is_resolved {
        field
            .armies
            .iter_mut()
            .for_each(|army| army.follow_splits(&turn.game));
    } else if is_bombardment {
        field.exchange_fire(turn, FightingPhase::Bombardment, &rules.bombardment_toll);
    } else {
        field.exchange_fire(turn, FightingPhase::Firing, &rules.firing_toll);
        field.melee(turn);
    }
    let survivors = Role::BOTH.map(|role| aftermath::take_stock(&field, turn, role));
    turn.leave_field(id, &survivors);
    turn.close_battle(id);
    id
}

impl<'r> Army<'r> {
    fn form(
        rules: &'r Numbers,
        game: &Game,
        units: &[UnitId],
        role: Role,
        plan: BattlePlan,
    ) -> Self {
        let usual = if role == Role::Attacker {
            &rules.attacker_attitude
        } else {
            &rules.defender_attitude
        };
        let mut stances = HashMap::default();
        for stance in &plan.stances {
            for &unit in &stance.units {
                stances.entry(unit).or_insert(stance);
            }
        }
        let mut fighters = vec![];
        for &unit in units {
            // A script may have split the row since it was ordered.
            let stance = stances
                .get(&unit)
                .or_else(|| stances.get(&game.marks(unit).row));
            // The unit's own cell counts first, then its order, then what is usual for its side.
            let attitude = (rules.attitudes.get(&game.get(unit, troops::ATTITUDE)))
                .or_else(|| rules.attitudes.get(&stance?.attitude))
                .or_else(|| rules.attitudes.find(usual.text()));
            fighters.push(Fighter {
                unit,
                attitude,
                is_climbing: stance.is_some_and(|stance| stance.is_climbing),
                men_before: game.men(unit),
                count_before: game.count(unit),
            });
        }
        Self {
            fighters,
            flanks_turned: 0,
            plan,
            has_guns_firing: false,
        }
    }

    /// Takes in the rows that a script's losses have split off.
    fn follow_splits(&mut self, game: &Game) {
        let parts = self.fighters.iter().flat_map(|&fighter| {
            let end = game.marks(fighter.unit).offset + fighter.count_before;
            let parts = game
                .parts(fighter.unit)
                .into_iter()
                .filter(move |&part| game.marks(part).offset < end);
            parts.map(move |unit| Fighter { unit, ..fighter })
        });
        self.fighters = parts.collect();
    }

    /// The men that it has now in the rows that `which` picks.
    pub fn men(&self, game: &Game, which: impl Fn(UnitId) -> bool) -> i64 {
        let units = self
            .fighters
            .iter()
            .map(|fighter| fighter.unit)
            .filter(|&unit| which(unit));
        units.fold(0, |men, unit| men.saturating_add(game.men_in_all(&[unit])))
    }
}

impl<'r> Battlefield<'r> {
    pub fn army(&self, role: Role) -> &Army<'r> {
        &self.armies[role as usize]
    }

    /// Adds a sentence about the fighting to the story, unless a side has nobody to fight.
    pub fn tell(&self, turn: &mut Turn, sentence: &str) {
        if !turn.battle(self.id).has_empty_side() {
            turn.battle_mut(self.id).story.push(sentence.into());
        }
    }

    fn exchange_fire(&mut self, turn: &mut Turn, phase: FightingPhase, rate: &Rule) {
        if phase == FightingPhase::Firing {
            for role in Role::BOTH {
                self.armies[role as usize].has_guns_firing = self.guns_fire(turn, role);
            }
        }
        let effects = Role::BOTH.map(|role| self.effect(turn, phase, role));
        let line = match (phase, greater(effects)) {
            (FightingPhase::Bombardment, Some(Role::Attacker)) => {
                "The attackers' guns bombarded the defenders."
            }
            (FightingPhase::Bombardment, Some(Role::Defender)) => {
                "The bombardment drew a heavier fire in reply."
            }
            (FightingPhase::Bombardment, None) => {
                "The bombardment gave neither side the advantage."
            }
            (_, Some(Role::Attacker)) => "The attackers had the better of the firing.",
            (_, Some(Role::Defender)) => "The defenders had the better of the firing.",
            (_, None) => "Neither side had the better of the firing.",
        };
        self.tell(turn, line);
        for role in Role::BOTH {
            self.take_toll(turn, phase, role, effects[role.enemy() as usize], rate);
        }
    }

    fn melee(&mut self, turn: &mut Turn) {
        let rules = self.rules;
        for role in Role::BOTH {
            if !self.is_fort_battle {
                self.armies[role as usize].flanks_turned = self.flanks_turned(turn, role);
            } else if self.army(role).plan.flanks_turned > 0 {
                let about = self.about(turn, FightingPhase::Melee, role);
                turn.remark(&about, || {
                    "the penalty for its turned flanks was cancelled by the fort".into()
                });
            }
        }
        let effects = Role::BOTH.map(|role| self.effect(turn, FightingPhase::Melee, role));
        let on_a_tie = Role::BOTH
            .into_iter()
            .find(|role| role.name() == rules.tie_goes_to.text());
        let winner = turn.decide(self.id, greater(effects).or(on_a_tie));
        let line = match winner {
            Some(Role::Attacker) => "In the melee the attackers broke the defenders' line.",
            Some(Role::Defender) => "In the melee the defenders threw the attack back.",
            None => "The melee decided nothing.",
        };
        self.tell(turn, line);
        for role in Role::BOTH {
            let rate = if winner == Some(role.enemy()) {
                &rules.loser_toll
            } else {
                &rules.winner_toll
            };
            self.take_toll(
                turn,
                FightingPhase::Melee,
                role,
                effects[role.enemy() as usize],
                rate,
            );
        }
    }

    pub fn about(&self, turn: &Turn, phase: FightingPhase, role: Role) -> About {
        turn.about_side(self.id, role).in_phase(phase.name())
    }

    fn flanks_turned(&self, turn: &mut Turn, role: Role) -> i64 {
        let ordered = Amount::new(self.army(role).plan.flanks_turned, "as ordered");
        let about = self.about(turn, FightingPhase::Melee, role);
        let flanks =
            number::whole(
                turn.work_then(Figure::of("flanks turned", ordered), &about, |flanks| {
                    flanks.round_down().at_least(0).at_most(2);
                }),
            );
        if flanks > 0 {
            let which = if flanks == 1 {
                "One flank"
            } else {
                "Both flanks"
            };
            let were = if flanks == 1 { "was" } else { "were" };
            self.tell(
                turn,
                &format!("{which} of the {}s {were} turned.", role.name()),
            );
        }
        flanks
    }

    /// A side's strength times the luck that it rolls.
    fn effect(&self, turn: &mut Turn, phase: FightingPhase, role: Role) -> Decimal {
        let strength = self.side_strength(turn, phase, role);
        let die = Die::between(self.rules.least_luck.whole(), self.rules.most_luck.whole());
        let what = format!("{}'s luck, {}", role.name(), phase.name());
        let luck = turn.roll(turn.battle(self.id).stream, die, what);
        let mut effect = Figure::of("effect", Amount::new(strength, "side strength"));
        effect.percent(Amount::new(luck, "luck").with_source(Source::Dice));
        self.work(turn, effect, phase, role)
    }

    /// Shares a side's toll among its units, by their men and their attitudes.
    fn take_toll(
        &self,
        turn: &mut Turn,
        phase: FightingPhase,
        role: Role,
        enemy_effect: Decimal,
        rate: &Rule,
    ) {
        let mut toll = Figure::of("toll", Amount::new(enemy_effect, "enemy effect"));
        toll.percent(rate);
        let toll = self.work(turn, toll, phase, role);
        let army = self.army(role);
        let all = army.men(&turn.game, |_| true);
        for &Fighter { unit, attitude, .. } in &army.fighters {
            let men = turn.game.men(unit);
            let count = turn.game.count(unit);
            let mut losses = Figure::of("losses", Amount::new(toll, "toll"));
            if men != all {
                losses
                    .times(Amount::new(men, "men"))
                    .divide(Amount::new(all, "men of the side"));
            }
            if let Some(attitude) = attitude {
                losses.modify(attitude.cell(cells::CASUALTIES));
            }
            let about = turn.about_unit(self.id, role, unit).in_phase(phase.name());
            let lost = turn.work_then(losses, &about, |losses| {
                losses
                    .round()
                    .at_least(0)
                    .at_most(Amount::new(men, "men"))
                    .times(Amount::new(count, "units"));
            });
            let lost = turn.wound(unit, number::whole(number::share(lost, count)));
            turn.battle_mut(self.id)
                .add_losses(role, about.nation, lost);
        }
    }

    /// Works out a figure of a side, which is never below 0.
    pub fn work(
        &self,
        turn: &mut Turn,
        figure: Figure,
        phase: FightingPhase,
        role: Role,
    ) -> Decimal {
        let about = self.about(turn, phase, role);
        turn.work_then(figure, &about, |figure| {
            figure.at_least(0);
        })
    }
}

/// The side with the greater effect.
fn greater(effects: [Decimal; 2]) -> Option<Role> {
    Role::BOTH.into_iter().find(|&role| {
        for_comparing(effects[role as usize]) > for_comparing(effects[role.enemy() as usize])
    })
}

/// Rounds off the last digits that a division leaves, so that numbers which are equal on paper compare equal.
pub fn for_comparing(number: Decimal) -> Decimal {
    number::round(number, 12)
}
