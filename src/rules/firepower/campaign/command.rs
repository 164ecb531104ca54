//! One order, which may be several rows, and how its rows share the units.

use foldhash::HashSet;

use super::Firepower;
use super::declared::CampaignOrder;
use crate::game::{Game, NationId, PlaceId, UnitId, Value};
use crate::schema::Text;
use crate::schema::number::{counted, show};
use crate::turn::pick::{self, RowKeeper};
use crate::turn::{Clash, Ending, Order, Role, Status, Turn};

/// Where an order's units stand. A game with no map is all one province, `None`.
pub type Province = Option<PlaceId>;

/// The accepted rows of one faction with the same verb and province.
pub struct JoinedOrder {
    pub nation: NationId,
    pub name: Text,
    pub is_move: bool,
    pub province: Province,
    /// A special order has only one.
    pub rows: Vec<Order>,
}

/// What one row gets of the units that are there when its order begins.
struct Share<'a> {
    order: &'a Order,
    count: i64,
    /// The rows that it named, which the order's other rows leave alone.
    named: Vec<UnitId>,
}

impl JoinedOrder {
    pub fn new(order: Order, province: Province) -> Self {
        Self {
            nation: order.nation,
            name: order.name.clone(),
            is_move: order.is(CampaignOrder::Move),
            province,
            rows: vec![order],
        }
    }

    /// Aims each row that has no target at a faction.
    pub fn aim_at(&mut self, game: &Game, target: NationId) {
        for order in self.rows.iter_mut().filter(|order| order.target.is_blank()) {
            order.target = if order.is_special {
                Value::text(game.name(target))
            } else {
                Value::Nation(target)
            };
        }
    }
}

impl Share<'_> {
    fn ending(&self, count: i64, what: String) -> Ending {
        match self.order.whole_count().filter(|&wanted| wanted > count) {
            Some(wanted) => Ending::partial(format!(
                "only {} of {} were left; {what}",
                show(count),
                show(wanted)
            )),
            None => Ending::done(what),
        }
    }
}

impl Firepower {
    /// Carries out an order and closes its rows. Says whether anything came of it.
    pub(super) fn execute(&self, turn: &mut Turn, command: &JoinedOrder) -> bool {
        self.as_one_order(turn, |turn| match command.rows.as_slice() {
            [order] if order.is_special => special(turn, order),
            _ if command.is_move => self.march(turn, command),
            _ => self.attack(turn, command),
        })
    }

    /// A faction's rows in a province, in the order in which they move and die.
    pub(super) fn ranks(&self, game: &Game, nation: NationId, province: Province) -> Vec<UnitId> {
        let mut units = game.units_of_at(nation, province);
        self.rank(game, &mut units);
        units
    }

    /// Puts rows in the order in which they move and die.
    pub(super) fn rank(&self, game: &Game, units: &mut [UnitId]) {
        if self.rules.open_units_go_first.is_on() {
            units.sort_by_key(|&unit| (game.is_covert(unit), game.is_hidden(unit)));
        }
    }

    fn march(&self, turn: &mut Turn, command: &JoinedOrder) -> bool {
        let (shares, reserved) = share_out(
            turn,
            command,
            command.rows.iter().collect(),
            RowKeeper::Taken,
        );
        for share in &shares {
            let units =
                self.units_of_share(&mut turn.game, command, share, &reserved, RowKeeper::Taken);
            if let Some(to) = share.order.place {
                units.iter().for_each(|&unit| turn.relocate(unit, to));
            }
            let moved = format!(
                "{} moved to {}",
                counted(share.count, "unit"),
                share.order.site
            );
            turn.close(share.order.row, share.ending(share.count, moved));
        }
        !shares.is_empty()
    }

    fn attack(&self, turn: &mut Turn, command: &JoinedOrder) -> bool {
        let (rows, idle): (Vec<&Order>, Vec<&Order>) = command.rows.iter().partition(|order| {
            let defenders = order
                .target()
                .map(|target| self.defenders(&turn.game, target, command.province));
            defenders.is_some_and(|defenders| !defenders.is_empty())
        });
        for order in idle {
            turn.close(order.row, nobody_to_attack(&turn.game, command.province));
        }
        // Attackers mostly die, so the units that stay behind keep the row and its ID.
        let (mut shares, mut reserved) = share_out(turn, command, rows, RowKeeper::LeftBehind);
        let mut has_fought = false;
        while let Some(target) = shares.first().map(|share| share.order.target.clone()) {
            let against: Vec<Share> = shares
                .extract_if(.., |share| share.order.target == target)
                .collect();
            has_fought |= self.assault(turn, command, &against, &mut reserved);
        }
        has_fought
    }

    /// Fights the one battle of all the rows against one target.
    fn assault(
        &self,
        turn: &mut Turn,
        command: &JoinedOrder,
        shares: &[Share],
        reserved: &mut HashSet<UnitId>,
    ) -> bool {
        let mut units = vec![];
        let mut counts = vec![];
        for share in shares {
            let sent = self.units_of_share(
                &mut turn.game,
                command,
                share,
                reserved,
                RowKeeper::LeftBehind,
            );
            counts.push(turn.game.count_all(&sent));
            reserved.extend(&sent);
            units.extend(sent);
        }
        let first = shares[0].order;
        let clash = first
            .target()
            .map(|target| Clash::of(first, target, units.clone()));
        let battle = clash.and_then(|clash| self.fight(turn, clash));
        for unit in units {
            reserved.remove(&unit);
            forget_if_destroyed(&mut turn.game, unit);
        }
        for (share, count) in shares.iter().zip(counts) {
            let ending = match battle.map(|battle| turn.battle(battle)) {
                _ if count == 0 => none_left(&turn.game, command.province),
                None => nobody_to_attack(&turn.game, command.province),
                Some(battle) => {
                    let [lost, destroyed] = Role::BOTH.map(|role| show(battle.side(role).losses()));
                    let sent = counted(count, "unit");
                    share.ending(
                        count,
                        format!(
                            "{sent} attacked; the battle cost you {lost} and the enemy {destroyed}"
                        ),
                    )
                }
            };
            turn.close(share.order.row, ending);
        }
        battle.is_some()
    }

    /// The rows that make up a share. Unnamed ones are picked only now, so that in each of an order's
    /// battles the open units still die first.
    fn units_of_share(
        &self,
        game: &mut Game,
        command: &JoinedOrder,
        share: &Share,
        reserved: &HashSet<UnitId>,
        keeper: RowKeeper,
    ) -> Vec<UnitId> {
        if !share.named.is_empty() {
            return share
                .named
                .iter()
                .copied()
                .filter(|&unit| is_there(game, command, unit))
                .collect();
        }
        let mut free = self.ranks(game, command.nation, command.province);
        free.retain(|unit| !reserved.contains(unit));
        pick::take(game, &free, share.count, keeper)
    }
}

/// Shares out the units that are there, from the top row down, and closes the rows that get none. Also
/// gives all the rows of units that are taken by name.
fn share_out<'a>(
    turn: &mut Turn,
    command: &JoinedOrder,
    rows: Vec<&'a Order>,
    keeper: RowKeeper,
) -> (Vec<Share<'a>>, HashSet<UnitId>) {
    let mut left = turn.game.count_of_at(command.nation, command.province);
    let mut shares = vec![];
    let mut reserved = HashSet::default();
    for order in rows {
        let mut share = Share {
            order,
            count: order.whole_count().unwrap_or(left).min(left),
            named: vec![],
        };
        if !order.units.is_empty() {
            let game = &turn.game;
            let named = order.units_and_parts(game);
            let free = named
                .iter()
                .copied()
                .filter(|&unit| !reserved.contains(&unit) && is_there(game, command, unit));
            let free = pick::first_rows(game, free, |held| held.units >= share.count.into());
            share.named = pick::take(&mut turn.game, &free, share.count, keeper);
            share.count = turn.game.count_all(&share.named);
            reserved.extend(&share.named);
        }
        left -= share.count;
        if share.count > 0 {
            shares.push(share);
        } else {
            turn.close(order.row, none_left(&turn.game, command.province));
        }
    }
    (shares, reserved)
}

fn special(turn: &mut Turn, order: &Order) -> bool {
    let units = order.units_now(&turn.game);
    let ending = if units.is_empty() && !order.units.is_empty() {
        Ending::lapsed("none of its units were left")
    } else {
        turn.carry_out(&Order {
            units: units.into(),
            ..order.clone()
        })
    };
    let has_acted = matches!(ending.status, Status::Done | Status::Partial);
    turn.close(order.row, ending);
    has_acted
}

/// Losses only lower a row's `Count`, so a part that was detached and destroyed gets no row of its own.
fn forget_if_destroyed(game: &mut Game, part: UnitId) {
    let row = game.marks(part).row;
    if row != part && !game.is_living(part) {
        game.mark(part, |marks| marks.joined = Some(row));
    }
}

fn is_there(game: &Game, command: &JoinedOrder, unit: UnitId) -> bool {
    game.is_living(unit)
        && game.nation_of(unit) == command.nation
        && game.place_of(unit) == command.province
}

fn none_left(game: &Game, province: Province) -> Ending {
    Ending::lapsed(format!(
        "no units were left{} for this row",
        in_province(game, province)
    ))
}

fn nobody_to_attack(game: &Game, province: Province) -> Ending {
    Ending::lapsed(format!(
        "no units of its target were found{}",
        in_province(game, province)
    ))
}

/// ` in Anbar`, or nothing in a game with no map.
pub fn in_province(game: &Game, province: Province) -> String {
    province.map_or(String::new(), |place| format!(" in {}", game.name(place)))
}
