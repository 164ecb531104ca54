//! Whose abilities reach a figure, an order or a battle.

use crate::game::{Game, Holder, NationId, PlaceId, UnitId, leader, unit};
use crate::schema::{Need, Phase, Text};
use crate::script::catalogue::{Catalogue, Hook, abilities_cell, all_holders, names_in};
use crate::turn::{About, BattleId, Order, Role, Turn, shared_orders, verbs};

/// A script that is to be called for one of its holders.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Calling {
    pub holder: Holder,
    pub width: Width,
    pub script: usize,
    pub hook: Hook,
    /// The GM gave it for this turn only, so it has its say on a figure after all the others.
    pub is_one_off: bool,
}

/// How much a holder reaches. Abilities apply in this order, so the narrowest has the last word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Game,
    Place,
    /// A nation, or a leader with no army.
    Nation,
    Army,
    Unit,
}

impl Calling {
    /// Whether the holder is still there, and still has the ability: an earlier script may have seen to that.
    pub fn stands(&self, catalogue: &Catalogue, game: &Game) -> bool {
        is_present(game, self.holder)
            && holds(
                catalogue,
                game,
                self.holder,
                catalogue.scripts[self.script].ability,
            )
    }
}

/// A search for those who have one hook.
pub struct Reach<'a> {
    catalogue: &'a Catalogue,
    game: &'a Game,
    hook: Hook,
    found: Vec<Calling>,
}

impl<'a> Reach<'a> {
    pub fn new(catalogue: &'a Catalogue, game: &'a Game, hook: Hook) -> Self {
        Self {
            catalogue,
            game,
            hook,
            found: vec![],
        }
    }

    pub fn everyone(mut self) -> Vec<Calling> {
        all_holders(self.game).for_each(|holder| self.add(holder));
        self.sorted()
    }

    /// A nation, its leaders and its units.
    pub fn of_nation(mut self, nation: NationId) -> Vec<Calling> {
        self.add_nation(nation, |_| true);
        self.add_units(self.game.rows_of(nation));
        self.found
    }

    pub fn of_figure(mut self, turn: &Turn, about: &About) -> Vec<Calling> {
        self.add_setting(about.place);
        match about
            .battle
            .filter(|_| about.unit.is_none() && about.unit_type.is_none())
        {
            Some((battle, role)) => {
                self.add_commands(turn, battle, role);
                self.add_bearer(turn, battle, role);
            }
            None => self.add_nation(about.nation, |army| turn.game.same_name(army, &about.army)),
        }
        self.add_units(about.unit.as_slice());
        self.found
    }

    pub fn of_order(mut self, order: &Order) -> Vec<Calling> {
        let game = self.game;
        let units = ordered_units(self.game, order);
        let stands_at = units.first().and_then(|&unit| game.place_of(unit));
        self.add_setting(
            order
                .from
                .or(stands_at)
                .filter(|&from| Some(from) != order.place),
        );
        order
            .place
            .into_iter()
            .for_each(|place| self.add(Holder::Place(place)));
        let joins: Text = order.option(shared_orders::ARMY.name).unwrap_or_default();
        self.add_nation(order.nation, |army| {
            game.same_name(army, &joins) || has_army(game, &units, army)
        });
        self.add_units(&units);
        self.sorted()
    }

    /// Those who are present at a battle, on these sides or on neither.
    pub fn at_battle(mut self, turn: &Turn, battle: BattleId, roles: &[Role]) -> Vec<Calling> {
        self.add_setting(turn.battle(battle).place);
        for &role in roles {
            self.add_commands(turn, battle, role);
            self.add_units(&turn.survivors_of(battle, role));
        }
        self.sorted()
    }

    fn sorted(mut self) -> Vec<Calling> {
        self.found.sort_by_key(|calling| calling.width);
        self.found
    }

    fn add_setting(&mut self, place: Option<PlaceId>) {
        self.add(Holder::Game);
        place
            .into_iter()
            .for_each(|place| self.add(Holder::Place(place)));
    }

    /// The nations of a side, and their leaders who are with it.
    fn add_commands(&mut self, turn: &Turn, battle: BattleId, role: Role) {
        for party in &turn.battle(battle).side(role).parties {
            self.add_nation(party.nation, |army| {
                has_army(&turn.game, &party.units, army)
            });
        }
    }

    /// The ability of a special order reaches the side that the order sends into battle, whoever holds it.
    fn add_bearer(&mut self, turn: &Turn, battle: BattleId, role: Role) {
        let order = turn
            .battle(battle)
            .order
            .as_ref()
            .filter(|order| order.is_special && role == Role::Attacker);
        let bearer = order.and_then(|order| bearer(self.catalogue, self.game, order, self.hook));
        self.found.extend(
            bearer.filter(|bearer| self.found.iter().all(|found| found.script != bearer.script)),
        );
    }

    /// A nation, and those of its leaders who have no army or one that `is_there`.
    fn add_nation(&mut self, nation: NationId, is_there: impl Fn(&str) -> bool) {
        self.add(Holder::Nation(nation));
        for &leader in self.game.leaders_of(nation) {
            let before = self.found.len();
            self.add(Holder::Leader(leader));
            let leads_army = self
                .found
                .get(before)
                .is_some_and(|new| new.width == Width::Army);
            if leads_army && !is_there(&self.game.get(leader, leader::ARMY)) {
                self.found.truncate(before);
            }
        }
    }

    fn add_units(&mut self, units: &[UnitId]) {
        units.iter().for_each(|&unit| self.add(Holder::Unit(unit)));
    }

    fn add(&mut self, holder: Holder) {
        let Self {
            catalogue,
            game,
            hook,
            ..
        } = *self;
        let before = self.found.len();
        let mut add = |script: usize, is_lent: bool| {
            let is_due = || {
                catalogue.scripts[script]
                    .turn
                    .is_none_or(|turn| turn == game.turn())
            };
            let is_new = self.found[before..]
                .iter()
                .all(|found| found.script != script);
            if catalogue.scripts[script].position(hook).is_some()
                && is_new
                && is_due()
                && is_present(game, holder)
            {
                let is_one_off = is_lent || catalogue.scripts[script].turn.is_some();
                self.found.push(Calling {
                    holder,
                    width: width(game, holder),
                    script,
                    hook,
                    is_one_off,
                });
            }
        };
        for ability in listed(catalogue, game, holder) {
            catalogue.abilities[ability]
                .scripts
                .iter()
                .for_each(|&script| add(script, false));
        }
        // A row's Who gives that row, and whatever of its ability is not meant for somebody else.
        for row in granted(catalogue, game, holder) {
            let scripts = catalogue.abilities[catalogue.scripts[row].ability]
                .scripts
                .iter()
                .copied();
            scripts
                .filter(|&script| script == row || !catalogue.scripts[script].is_for_some)
                .for_each(|script| add(script, catalogue.scripts[row].turn.is_some()));
        }
    }
}

/// Whether a holder has an ability, by its own cell or by a row of the Abilities sheet.
pub fn holds(catalogue: &Catalogue, game: &Game, holder: Holder, ability: usize) -> bool {
    let granted = granted(catalogue, game, holder).map(|row| catalogue.scripts[row].ability);
    listed(catalogue, game, holder)
        .chain(granted)
        .any(|held| held == ability)
}

fn listed<'a>(
    catalogue: &'a Catalogue,
    game: &'a Game,
    holder: Holder,
) -> impl Iterator<Item = usize> + 'a {
    let (row, slot) = abilities_cell(holder);
    names_in(game.value(row, slot)).filter_map(|name| catalogue.find(game, name))
}

/// The rows of the Abilities sheet whose `Who` is this holder, this turn.
fn granted<'a>(
    catalogue: &'a Catalogue,
    game: &'a Game,
    holder: Holder,
) -> impl Iterator<Item = usize> + 'a {
    let grants = match holder {
        _ if catalogue.grants.is_empty() => None,
        Holder::Unit(part) => catalogue.grants.get(&Holder::Unit(game.marks(part).row)),
        _ => catalogue.grants.get(&holder),
    };
    let is_due = |&row: &usize| {
        catalogue.scripts[row]
            .turn
            .is_none_or(|turn| turn == game.turn())
    };
    grants.into_iter().flatten().copied().filter(is_due)
}

fn is_present(game: &Game, holder: Holder) -> bool {
    match holder {
        Holder::Leader(leader) => game.is_active(leader),
        Holder::Unit(unit) => game.is_living(unit),
        _ => true,
    }
}

fn width(game: &Game, holder: Holder) -> Width {
    match holder {
        Holder::Game => Width::Game,
        Holder::Place(_) => Width::Place,
        Holder::Leader(leader) if !game.is_blank(leader, leader::ARMY) => Width::Army,
        Holder::Nation(_) | Holder::Leader(_) => Width::Nation,
        Holder::Unit(_) => Width::Unit,
    }
}

fn has_army(game: &Game, units: &[UnitId], army: &str) -> bool {
    units
        .iter()
        .any(|&unit| game.same_name(&game.get(unit, unit::ARMY), army))
}

/// The narrowest holder through whom a special order is open to its nation, with its script for a hook.
pub fn bearer(catalogue: &Catalogue, game: &Game, order: &Order, hook: Hook) -> Option<Calling> {
    let ability = catalogue.find(game, &order.name)?;
    let mut reach = Reach::new(catalogue, game, hook);
    let units = ordered_units(game, order);
    reach.add_nation(order.nation, |_| true);
    reach.add_units(&units);
    let nearness = |calling: &Calling| match (calling.holder, calling.width) {
        (Holder::Unit(_), _) => 3,
        (Holder::Leader(leader), Width::Army)
            if has_army(game, &units, &game.get(leader, leader::ARMY)) =>
        {
            2
        }
        (Holder::Leader(_), _) => 1,
        _ => 0,
    };
    let own = reach
        .found
        .into_iter()
        .filter(|calling| catalogue.scripts[calling.script].ability == ability);
    own.rev().max_by_key(nearness)
}

/// The units that an order names, or else those that it would draw on.
pub fn ordered_units(game: &Game, order: &Order) -> Vec<UnitId> {
    if !order.units.is_empty() {
        return order.units_now(game);
    }
    let verb = verbs(game.declared).find(|verb| verb.name == order.name);
    let is_attack =
        verb.is_some_and(|verb| verb.phase == Phase::Fight && verb.units != Need::Unused);
    match order.from.or(order.place.filter(|_| is_attack)) {
        None if !is_attack => vec![],
        place => game.units_of_at(order.nation, place),
    }
}

/// The side of a battle that a holder is on.
pub fn side_of(turn: &Turn, battle: BattleId, holder: Holder) -> Option<Role> {
    let nation = match holder {
        Holder::Game | Holder::Place(_) => return None,
        Holder::Nation(nation) => nation,
        Holder::Leader(leader) => turn.game.nation_of_leader(leader),
        Holder::Unit(unit) => turn.game.nation_of(unit),
    };
    turn.battle(battle).role_of(nation)
}
