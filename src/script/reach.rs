//! Whose abilities reach a figure, an order or a battle.

use super::catalogue::Catalogue;
use super::holders::{abilities_cell, all_holders, names_in, precedence_of};
use super::hook::Hook;
use crate::game::{
    Game, Holder, NationId, PlaceId, RowId, TypeId, UnitId, leader, unit, unit_type,
};
use crate::schema::{Need, Phase, Text};
use crate::turn::{About, BattleId, Order, Role, Turn, shared_orders, verbs};

/// One hook of one script, to be called for one of its holders.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct HookCall {
    pub holder: Holder,
    pub breadth: Breadth,
    pub script: usize,
    pub hook: Hook,
    /// The GM gave it for this turn only, so it changes a figure after all the others.
    pub is_one_off: bool,
}

/// How much a holder reaches. Abilities apply in this order, so the narrowest has the last word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    Game,
    Place,
    /// A nation, or a leader with no army.
    Nation,
    Army,
    Unit,
}

impl HookCall {
    /// Whether the holder is still there, and still has the ability: an earlier script may have seen to that.
    pub fn is_still_held(&self, catalogue: &Catalogue, game: &Game) -> bool {
        let script = &catalogue.scripts[self.script];
        let mut effect_hooks = script.effect_hooks.iter();
        is_present(game, self.holder)
            && (holds(catalogue, game, self.holder, script.ability)
                || effect_hooks.any(|asks| game.effect(self.holder, &asks.effect).is_some()))
    }

    /// Whether it is a type's ability, called for a recruit. That has no row, so its nation stands in as the holder.
    pub fn is_for_rowless_unit(&self) -> bool {
        matches!(
            (self.holder, self.breadth),
            (Holder::Nation(_), Breadth::Unit)
        )
    }
}

/// A search for those who have a script for one hook.
pub struct HolderSearch<'a> {
    catalogue: &'a Catalogue,
    game: &'a Game,
    hook: Hook,
    found: Vec<HookCall>,
}

impl<'a> HolderSearch<'a> {
    pub fn new(catalogue: &'a Catalogue, game: &'a Game, hook: Hook) -> Self {
        Self {
            catalogue,
            game,
            hook,
            found: vec![],
        }
    }

    /// Every holder in the game.
    pub fn everyone(mut self) -> Vec<HookCall> {
        for holder in all_holders(self.game) {
            self.add(holder);
        }
        let game = self.game;
        self.found
            .sort_by_key(|call| precedence_of(game, call.holder));
        self.sorted()
    }

    /// A nation, its leaders and its units.
    pub fn of_nation(mut self, nation: NationId) -> Vec<HookCall> {
        self.add_game_for_orders();
        self.add_nation(nation, |_| true);
        self.add_units(self.game.rows_of(nation));
        self.found
    }

    /// Those whose abilities reach a figure. They are not yet in order.
    pub fn of_figure(mut self, turn: &Turn, about: &About) -> Vec<HookCall> {
        self.add_game_and_place(about.place);
        let is_for_whole_side = about.unit.is_none() && about.unit_type.is_none();
        match about.battle.filter(|_| is_for_whole_side) {
            Some((battle, role)) => {
                self.add_nations_of_side(turn, battle, role);
                self.add_order_holder(turn, battle, role);
            }
            None => self.add_nation(about.nation, |army| turn.game.same_name(army, &about.army)),
        }
        match (about.unit, about.unit_type) {
            (None, Some(unit_type)) => self.add_rowless_unit(about.nation, unit_type),
            (unit, _) => self.add_units(unit.as_slice()),
        }
        self.add_affected_nation(about.nation);
        self.found
    }

    /// Those whose abilities reach an order: the game, its two places, its nation, and its leaders and units.
    pub fn of_order(mut self, order: &Order) -> Vec<HookCall> {
        let game = self.game;
        let units = ordered_units(self.game, order);
        let stands_at = units.first().and_then(|&unit| game.place_of(unit));
        let from = order.from.or(stands_at);
        self.add_game_and_place(from.filter(|&from| Some(from) != order.place));
        if let Some(place) = order.place {
            self.add(Holder::Place(place));
        }
        // A recruit's leader is that of the army which it joins.
        let joins: Text = order.option(shared_orders::ARMY.name).unwrap_or_default();
        self.add_nation(order.nation, |army| {
            game.same_name(army, &joins) || has_army(game, &units, army)
        });
        self.add_units(&units);
        self.add_affected_nation(order.nation);
        self.sorted()
    }

    /// Those who are present at a battle, on these sides or on neither.
    pub fn at_battle(mut self, turn: &Turn, battle: BattleId, roles: &[Role]) -> Vec<HookCall> {
        self.add_game_and_place(turn.battle(battle).place);
        for &role in roles {
            self.add_nations_of_side(turn, battle, role);
            self.add_units(&turn.survivors_of(battle, role));
        }
        self.sorted()
    }

    fn sorted(mut self) -> Vec<HookCall> {
        self.found.sort_by_key(|call| call.breadth);
        self.found
    }

    fn add_game_and_place(&mut self, place: Option<PlaceId>) {
        self.add(Holder::Game);
        if let Some(place) = place {
            self.add(Holder::Place(place));
        }
    }

    /// From format 2, a special order that the game holds is open to every nation.
    fn add_game_for_orders(&mut self) {
        if self.game.format() >= 2 {
            self.add(Holder::Game);
        }
    }

    /// The hooks that ask whether the nation of their figure or order has an effect, if it has, and if they would not
    /// be called anyway.
    fn add_affected_nation(&mut self, nation: NationId) {
        self.add_effect_hooks(Holder::Nation(nation), true, 0);
    }

    fn add_effect_hooks(&mut self, holder: Holder, is_about_nation: bool, first_call: usize) {
        for (script, asks) in &self.catalogue.effect_hooks {
            if (asks.hook, asks.is_about_nation) == (self.hook, is_about_nation)
                && self.game.effect(holder, &asks.effect).is_some()
            {
                self.add_script(holder, *script, false, first_call);
            }
        }
    }

    /// The abilities of a recruit's type.
    fn add_rowless_unit(&mut self, nation: NationId, unit_type: TypeId) {
        let first_call = self.found.len();
        for ability in of_type(self.catalogue, self.game, unit_type) {
            for &script in &self.catalogue.abilities[ability].scripts {
                self.add_script(Holder::Nation(nation), script, false, first_call);
            }
        }
        for call in &mut self.found[first_call..] {
            call.breadth = Breadth::Unit;
        }
    }

    /// The nations of a side, and their leaders who are with it.
    fn add_nations_of_side(&mut self, turn: &Turn, battle: BattleId, role: Role) {
        for party in &turn.battle(battle).side(role).parties {
            self.add_nation(party.nation, |army| {
                has_army(&turn.game, &party.units, army)
            });
        }
    }

    /// The ability of a special order reaches the side that the order sends into battle, whoever holds it.
    fn add_order_holder(&mut self, turn: &Turn, battle: BattleId, role: Role) {
        if let Some(order) = &turn.battle(battle).order
            && order.is_special
            && role == Role::Attacker
            && let Some(call) = order_holder(self.catalogue, self.game, order, self.hook)
            && self.found.iter().all(|found| found.script != call.script)
        {
            self.found.push(call);
        }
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
                .is_some_and(|new| new.breadth == Breadth::Army);
            if leads_army && !is_there(&self.game.get(leader, leader::ARMY)) {
                self.found.truncate(before);
            }
        }
    }

    fn add_units(&mut self, units: &[UnitId]) {
        for &unit in units {
            self.add(Holder::Unit(unit));
        }
    }

    /// Adds a call for each of a holder's scripts that has the hook.
    fn add(&mut self, holder: Holder) {
        let catalogue = self.catalogue;
        let first_call = self.found.len();
        for ability in listed(catalogue, self.game, holder) {
            for &script in &catalogue.abilities[ability].scripts {
                self.add_script(holder, script, false, first_call);
            }
        }
        // A row's Who gives that row, and whatever of its ability is not meant for somebody else.
        for row in granted(catalogue, self.game, holder) {
            let is_one_off = catalogue.scripts[row].turn.is_some();
            for &script in &catalogue.ability_of(row).scripts {
                if script == row || !catalogue.scripts[script].has_who {
                    self.add_script(holder, script, is_one_off, first_call);
                }
            }
        }
        self.add_effect_hooks(holder, false, first_call);
    }

    /// Adds a call of one script, unless the holder has one already. The holder's calls start at `first_call`.
    fn add_script(&mut self, holder: Holder, index: usize, is_one_off: bool, first_call: usize) {
        let script = &self.catalogue.scripts[index];
        let mut earlier = self.found[first_call..].iter();
        if script.position(self.hook).is_some()
            && earlier.all(|call| call.script != index)
            && script.is_due(self.game)
            && is_present(self.game, holder)
        {
            self.found.push(HookCall {
                holder,
                breadth: breadth(self.game, holder),
                script: index,
                hook: self.hook,
                is_one_off: is_one_off || script.turn.is_some(),
            });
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

/// The abilities in a holder's own `Abilities` cell. A unit has those of its type first.
fn listed<'a>(
    catalogue: &'a Catalogue,
    game: &'a Game,
    holder: Holder,
) -> impl Iterator<Item = usize> + 'a {
    let (row, slot) = abilities_cell(holder);
    let own = names_in(game.value(row, slot)).filter_map(|name| catalogue.find(game, name));
    let unit_type = row.to().and_then(|unit| game.type_of(unit));
    let of_its_type = unit_type
        .into_iter()
        .flat_map(|unit_type| of_type(catalogue, game, unit_type));
    of_its_type.chain(own)
}

/// The abilities that every unit of a type has.
pub fn of_type<'a>(
    catalogue: &'a Catalogue,
    game: &'a Game,
    unit_type: TypeId,
) -> impl Iterator<Item = usize> + 'a {
    let cell = game.value(unit_type.any(), unit_type::ABILITIES.slot);
    names_in(cell).filter_map(|name| catalogue.find(game, name))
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
    let rows = grants.into_iter().flatten().copied();
    rows.filter(|&row| catalogue.scripts[row].is_due(game))
}

fn is_present(game: &Game, holder: Holder) -> bool {
    match holder {
        Holder::Leader(leader) => game.is_active(leader),
        Holder::Unit(unit) => game.is_living(unit),
        _ => true,
    }
}

fn breadth(game: &Game, holder: Holder) -> Breadth {
    match holder {
        Holder::Game => Breadth::Game,
        Holder::Place(_) => Breadth::Place,
        Holder::Leader(leader) if !game.is_blank(leader, leader::ARMY) => Breadth::Army,
        Holder::Nation(_) | Holder::Leader(_) => Breadth::Nation,
        Holder::Unit(_) => Breadth::Unit,
    }
}

fn has_army(game: &Game, units: &[UnitId], army: &str) -> bool {
    units
        .iter()
        .any(|&unit| game.same_name(&game.get(unit, unit::ARMY), army))
}

/// The narrowest holder through whom a special order is open to its nation, with its script for a hook.
pub fn order_holder(
    catalogue: &Catalogue,
    game: &Game,
    order: &Order,
    hook: Hook,
) -> Option<HookCall> {
    let of_sheet = catalogue.sheet_order(&order.name).map(|rows| rows.ability);
    let ability = of_sheet.or_else(|| catalogue.find(game, &order.name))?;
    let mut search = HolderSearch::new(catalogue, game, hook);
    let units = ordered_units(game, order);
    search.add_nation(order.nation, |_| true);
    search.add_units(&units);
    search.add_game_for_orders();
    let mut calls = search.found;
    calls.retain(|call| catalogue.scripts[call.script].ability == ability);
    // Of equals, `max_by_key` gives the last, and the first is wanted.
    let calls = calls.into_iter().rev();
    let mut call = calls.max_by_key(|call| nearness(game, call, &units))?;
    if call.holder == Holder::Game {
        call.holder = Holder::Nation(order.nation);
    }
    Some(call)
}

/// How near a holder is to the units of an order: one of them, their leader, another leader, or their nation.
fn nearness(game: &Game, call: &HookCall, units: &[UnitId]) -> u8 {
    match (call.holder, call.breadth) {
        (Holder::Unit(_), _) => 3,
        (Holder::Leader(leader), Breadth::Army)
            if has_army(game, units, &game.get(leader, leader::ARMY)) =>
        {
            2
        }
        (Holder::Leader(_), _) => 1,
        _ => 0,
    }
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
