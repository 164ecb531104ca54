//! Judges the rows of moves, attacks and special orders against the turn's start, and joins them into orders.

use foldhash::HashMap;

use super::command::{JoinedOrder, Province, in_province};
use super::declared::{ADJACENCY, CampaignOrder, INTERVENTION, ORDER_LIMIT, faction};
use super::{Firepower, intervention};
use crate::game::{Game, NationId, RowId, UnitId, Value, read};
use crate::schema::number::{self, counted, show};
use crate::schema::{Kind, Phase, Text, name};
use crate::turn::{About, Amount, Ending, Figure, Order, Status, Turn};

/// What the rows accepted so far have used up.
#[derive(Default)]
struct AcceptedRows {
    commands: Vec<JoinedOrder>,
    /// Where in `commands` each faction's order with a verb and a province is.
    positions: HashMap<(NationId, Text, Province), usize>,
    interventions: Vec<JoinedOrder>,
    /// Where in `interventions` each faction's intervention for a province is.
    filed: HashMap<(NationId, Province), usize>,
    allowances: HashMap<NationId, OrderAllowance>,
    /// How many of a faction's units in a province earlier rows have asked for.
    assigned: HashMap<(NationId, Province), i64>,
    /// How many units of each row of Units have been asked for by name.
    named: HashMap<UnitId, i64>,
}

/// A faction's orders for the turn.
struct OrderAllowance {
    limit: i64,
    given: i64,
    /// The positions of its special orders, which their scripts may yet reject.
    doubtful: Vec<usize>,
}

impl Firepower {
    /// Closes every row that is rejected. Gives the orders and the interventions, each in the order of play.
    pub(super) fn judge(&self, turn: &mut Turn) -> (Vec<JoinedOrder>, Vec<JoinedOrder>) {
        let mut rows = [Phase::Move, Phase::Fight]
            .map(|phase| turn.open_orders(phase))
            .concat();
        turn.sort_orders(&mut rows);
        let mut judge = AcceptedRows::default();
        for row in rows {
            let Some(order) = turn.admit(row) else {
                continue;
            };
            if let Err(rejection) = judge.accept(self, turn, order) {
                turn.close(row, rejection);
            }
        }
        judge.commands.retain(|command| !command.rows.is_empty());
        (judge.commands, judge.interventions)
    }
}

impl AcceptedRows {
    fn accept(
        &mut self,
        campaign: &Firepower,
        turn: &mut Turn,
        mut order: Order,
    ) -> Result<(), Ending> {
        let province = province(&turn.game, &order)?;
        if is_intervention(&turn.game, &order) {
            return self.file(campaign, &turn.game, order, province);
        }
        if order.is(CampaignOrder::Attack) && order.target.is_blank() {
            return Err(Ending::rejected(
                "Target",
                "it is blank, and Attack needs it",
            ));
        }
        if order.is(CampaignOrder::Attack)
            && let Some(target) = order.target()
        {
            turn.battle_rules().check_attack(turn, &order, target)?;
        }
        let key = (order.nation, order.name.clone(), province);
        let earlier = self
            .positions
            .get(&key)
            .copied()
            .filter(|_| !order.is_special);
        let is_counted = earlier.is_none() && !order.waives(ORDER_LIMIT);
        let wanted = (!order.is_special)
            .then(|| self.wanted(&turn.game, &order, province))
            .transpose();
        if is_counted {
            self.find_room(campaign, turn, &order, wanted.is_ok())?;
        }
        if let Some(wanted) = wanted? {
            self.assign(&turn.game, &order, province, wanted);
            order.count = Some(wanted.into());
        }
        if let Some(allowance) = self
            .allowances
            .get_mut(&order.nation)
            .filter(|_| is_counted)
        {
            allowance.given += 1;
            allowance
                .doubtful
                .extend(order.is_special.then_some(self.commands.len()));
        }
        match earlier {
            Some(position) => self.commands[position].rows.push(order),
            None => {
                self.positions.insert(key, self.commands.len());
                self.commands.push(JoinedOrder::new(order, province));
            }
        }
        Ok(())
    }

    /// Rejects a row that would be one order more than its faction may give. Only a row that `is_sound` in
    /// every other way may take the place of a special order that would be rejected.
    fn find_room(
        &mut self,
        campaign: &Firepower,
        turn: &mut Turn,
        order: &Order,
        is_sound: bool,
    ) -> Result<(), Ending> {
        let allowance = self
            .allowances
            .entry(order.nation)
            .or_insert_with(|| OrderAllowance {
                limit: order_limit(turn, order.nation),
                given: 0,
                doubtful: vec![],
            });
        // A rejected row uses up nothing, and only its script knows whether a special order is one.
        while is_sound
            && allowance.given >= allowance.limit
            && let Some(position) = allowance.doubtful.pop()
        {
            let rows = &mut self.commands[position].rows;
            let ending = campaign.as_one_order(turn, |turn| dry_run(turn, &rows[0]));
            if ending.status == Status::Rejected {
                turn.close(rows.remove(0).row, ending);
                allowance.given -= 1;
            }
        }
        order.require(ORDER_LIMIT, allowance.given < allowance.limit, || {
            let who = turn.game.name(order.nation);
            let limit = counted(allowance.limit, "order");
            format!("{who} may give {limit} this turn, and this would be one more")
        })
    }

    /// How many units a row asks for, if earlier rows have left so many.
    fn wanted(&self, game: &Game, order: &Order, province: Province) -> Result<i64, Ending> {
        let there = game.count_of_at(order.nation, province);
        let assigned = self
            .assigned
            .get(&(order.nation, province))
            .copied()
            .unwrap_or(0);
        let mut free = there - assigned;
        if !order.units.is_empty() && free > 0 {
            let named =
                self.free_by_name(game, order, province, order.whole_count().unwrap_or(free));
            free = free.min(named.iter().map(|(_, free)| free).sum());
        }
        let wanted = order.whole_count().unwrap_or(free).max(1);
        if wanted > free {
            return Err(too_few(game, order, province, free, assigned > 0));
        }
        Ok(wanted)
    }

    /// Sets aside the units that a row asks for.
    fn assign(&mut self, game: &Game, order: &Order, province: Province, wanted: i64) {
        *self.assigned.entry((order.nation, province)).or_default() += wanted;
        let mut left = wanted;
        for (unit, free) in self.free_by_name(game, order, province, wanted) {
            *self.named.entry(unit).or_default() += left.min(free);
            left -= left.min(free);
        }
    }

    /// The first rows that an order names in a province, enough to give `wanted` units if they can. With each
    /// is how many of its units are still free.
    fn free_by_name(
        &self,
        game: &Game,
        order: &Order,
        province: Province,
        wanted: i64,
    ) -> Vec<(UnitId, i64)> {
        let mut named = vec![];
        let mut found = 0;
        for &unit in order
            .units
            .iter()
            .filter(|&&unit| game.place_of(unit) == province)
        {
            let asked_for = self.named.get(&unit).copied().unwrap_or(0);
            let free = game.count(unit) - asked_for;
            named.extend((free != 0).then_some((unit, free)));
            found += free;
            if found >= wanted.max(1) {
                break;
            }
        }
        named
    }

    /// Adds a row to its faction's intervention for a province.
    fn file(
        &mut self,
        campaign: &Firepower,
        game: &Game,
        order: Order,
        province: Province,
    ) -> Result<(), Ending> {
        let there = in_province(game, province);
        if !campaign.rules.intervention_in_advance.is_on()
            && intervention::right(game, order.nation, province).is_none()
        {
            return reject_intervention(format!(
                "this game allows none in advance, and you were not provoked{there}"
            ));
        }
        let Some(&position) = self.filed.get(&(order.nation, province)) else {
            self.filed
                .insert((order.nation, province), self.interventions.len());
            self.interventions.push(JoinedOrder::new(order, province));
            return Ok(());
        };
        let command = &mut self.interventions[position];
        if command.name != order.name || order.is_special {
            return reject_intervention(format!(
                "it is one order, and yours{there} is already {}",
                command.name
            ));
        }
        command.rows.push(order);
        Ok(())
    }
}

fn reject_intervention(why: String) -> Result<(), Ending> {
    Err(Ending::rejected(INTERVENTION.name, why))
}

/// The province whose units a row orders.
fn province(game: &Game, order: &Order) -> Result<Province, Ending> {
    let units_place = order.units.first().and_then(|&unit| game.place_of(unit));
    if !order.is(CampaignOrder::Move) {
        return Ok(order.place.or(order.from).or(units_place));
    }
    let to = order.place.ok_or_else(|| {
        Ending::rejected("Move", "this game has no map, so nothing needs to move")
    })?;
    if order.from.is_none() && order.units.is_empty() {
        return Err(Ending::rejected("From", "it is blank, and Move needs it"));
    }
    if order.from.is_none()
        && order
            .units
            .iter()
            .any(|&unit| game.place_of(unit) != units_place)
    {
        return Err(Ending::rejected(
            "Units",
            "an order is for one province, and these are in several",
        ));
    }
    let Some(from) = order.from.or(units_place) else {
        return Ok(None);
    };
    if from == to {
        return Err(Ending::rejected(
            "Place",
            format!("the units are in {} already", order.site),
        ));
    }
    order.require(ADJACENCY, game.are_neighbours(from, to), || {
        let mut neighbours: Vec<&str> = game
            .roads(from)
            .iter()
            .map(|road| game.name(road.to))
            .collect();
        neighbours.dedup();
        let borders = if neighbours.is_empty() {
            "no province".into()
        } else {
            name::join(neighbours, "and")
        };
        format!(
            "{} is not next to {}, which borders {borders}",
            order.site,
            game.name(from)
        )
    })?;
    Ok(Some(from))
}

/// Whether a row has the option `intervention`. It is read here, since a special order's options stay as typed.
fn is_intervention(game: &Game, order: &Order) -> bool {
    order.options.iter().any(|(option, value)| {
        INTERVENTION.names().any(|known| name::same(known, option))
            && read::value(game, value, Kind::Flag) == Ok(Value::Flag(true))
    })
}

fn order_limit(turn: &mut Turn, nation: NationId) -> i64 {
    let game = &turn.game;
    let source = if game.is_blank(nation, faction::ORDERS_PER_TURN) {
        game.rulebook.rule("orders per turn").source.clone()
    } else {
        game.address(nation.any(), faction::ORDERS_PER_TURN.slot)
            .into()
    };
    let base =
        Amount::new(game.get(nation, faction::ORDERS_PER_TURN), "per turn").with_source(source);
    number::whole(turn.work_then(
        Figure::of(ORDER_LIMIT, base),
        &About::nation(nation),
        |limit| {
            limit.round_down().at_least(0);
        },
    ))
}

/// How a special order would end if it were carried out now.
fn dry_run(turn: &mut Turn, order: &Order) -> Ending {
    let (Ok(ending) | Err(ending)) = turn.attempt(|turn| Err::<Ending, _>(turn.carry_out(order)));
    ending
}

fn too_few(
    game: &Game,
    order: &Order,
    province: Province,
    free: i64,
    some_are_assigned: bool,
) -> Ending {
    let who = game.name(order.nation);
    let there = in_province(game, province);
    let units = match (free, order.units.is_empty()) {
        (..=0, true) => "no units".to_owned(),
        (..=0, false) => "none of those units".to_owned(),
        (_, true) => format!("only {}", counted(free, "unit")),
        (_, false) => format!("only {} of those units", show(free)),
    };
    let unassigned = if some_are_assigned {
        " left by its earlier rows"
    } else {
        " at the turn's start"
    };
    let asked = order.whole_count().map_or(String::new(), |count| {
        format!("it asks for {}, and ", show(count))
    });
    Ending::rejected(
        "Count",
        format!("{asked}{who} had {units}{there}{unassigned}"),
    )
}
