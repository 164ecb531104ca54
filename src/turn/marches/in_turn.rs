//! Marches that are each made whole in their turn: first the moves, and then the attacks with their battles.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::account::{SHIPS_STAYED, arrive, days};
use super::assault::{Assault, is_one_battle, storm};
use super::rules::{MarchOrder, MarchRules};
use super::set_out::{March, ordered_units, set_out};
use super::timetable::MarchingGroup;
use super::under_way::{close, is_any_under_way, is_under_way, under_way};
use crate::game::{Game, NationId, OrderId, UnitId};
use crate::schema::Phase;
use crate::schema::number::{counted, show};
use crate::turn::attacks::{Muster, play_attacks};
use crate::turn::presence::Theatre;
use crate::turn::{Ending, Order, Status, Turn, Verdict, conquest, seas};
use crate::user_text::capitalised;

/// A campaign's attacks, each of which is marched when its turn comes.
pub struct AttacksInTurn<'r>(pub &'r dyn MarchRules);

/// An order whose march has been made.
pub struct Marched {
    order: Order,
    arrived: Vec<UnitId>,
    /// How many rows of units there were by then. A part that the order left behind is among them.
    rows: usize,
    /// `done` if all arrived, else `partial`.
    ending: Ending,
}

/// Plays the moves and the attacks.
///
/// A march under way waits for any new order to its units. Whether that order is rejected shows only when
/// its time comes. If it is, the marches are played again, and this time nothing waits for it.
pub fn play(turn: &mut Turn, rules: &dyn MarchRules) {
    while let Err(rejections) = turn.attempt(|turn| try_marches(turn, rules)) {
        for (row, rejection) in rejections {
            turn.reject_in_advance(row, rejection);
        }
    }
}

/// Fails with the rejected orders for which a march has waited.
fn try_marches(turn: &mut Turn, rules: &dyn MarchRules) -> Result<(), Vec<(OrderId, Ending)>> {
    let mut awaited = BTreeSet::new();
    // A march under way is an older order than any of this turn's, so it goes first.
    let (_, moves) = ready_to_go_on(turn, &mut awaited);
    go_on(turn, rules, moves);
    turn.play_phase(Phase::Move);
    // Those that a new order left behind go on: first after the moves, and then after the attacks.
    for _ in 0..2 {
        let (attacks, moves) = ready_to_go_on(turn, &mut awaited);
        go_on(turn, rules, moves);
        play_attacks(turn, &AttacksInTurn(rules), attacks);
    }

    let mut rejections = vec![];
    for row in awaited {
        if let Some(ending) = turn.ending_of(row)
            && ending.status == Status::Rejected
        {
            rejections.push((row, ending.clone()));
        }
    }
    if rejections.is_empty() || turn.has_failed() {
        Ok(())
    } else {
        Err(rejections)
    }
}

/// The attacks and the other marches that go on now. A march waits if its units are about to get a new
/// order, whose row is then added to `awaited`.
fn ready_to_go_on(turn: &Turn, awaited: &mut BTreeSet<OrderId>) -> (Vec<Order>, Vec<Order>) {
    let held = units_with_orders(turn, awaited);
    under_way(&turn.game, &held)
        .into_iter()
        .partition(|march| march.is(MarchOrder::Attack))
}

/// The units under way that this turn's open marching orders name. Those orders are added to `awaited`.
fn units_with_orders(turn: &Turn, awaited: &mut BTreeSet<OrderId>) -> HashSet<UnitId> {
    let game = &turn.game;
    let mut named = HashSet::default();
    if !is_any_under_way(game) {
        return named;
    }
    for row in [Phase::Move, Phase::Fight]
        .map(|phase| turn.open_orders(phase))
        .concat()
    {
        let Some(order) = turn.peek(row).ok().filter(|order| !order.is_special) else {
            continue;
        };
        let mut units = ordered_units(game, &order).into_owned();
        units.retain(|unit| named.contains(unit) || is_under_way(game, *unit));
        awaited.extend((!units.is_empty()).then_some(row));
        named.extend(units);
    }
    named
}

/// Goes on with marches that are under way, and tells each player how his went.
fn go_on(turn: &mut Turn, rules: &dyn MarchRules, marches: Vec<Order>) {
    for order in marches {
        let (Ok(ending) | Err(ending)) = turn.attempt(|turn| move_at_once(turn, rules, &order));
        close(turn, &order, ending);
    }
}

/// Carries out a `Move` or a `Siege` that comes to [`CampaignRules::carry_out`](crate::turn::CampaignRules::carry_out).
pub fn move_at_once(turn: &mut Turn, rules: &dyn MarchRules, order: &Order) -> Verdict {
    let marched = march(turn, rules, order)?;
    if order.is(MarchOrder::Siege) && !marched.arrived.is_empty() {
        rules.lay_siege(turn, order);
    }
    Ok(marched.ending)
}

/// Marches an order's units towards its place.
fn march(turn: &mut Turn, rules: &dyn MarchRules, order: &Order) -> Result<Marched, Ending> {
    let march = set_out(turn, rules, order)?;
    let mut arrived = march.unplaced.clone();
    let mut short_marches = vec![];
    for mut group in march.groups.clone() {
        match advance(turn, rules, order, &march, &mut group) {
            Ok(()) if group.goes_to_port => {}
            Ok(()) => arrived.extend(group.units),
            Err(why) => short_marches.push(why),
        }
    }
    short_marches.extend(march.leaves_ships.then(|| SHIPS_STAYED.to_owned()));

    let mut told: Vec<String> = vec![];
    if !arrived.is_empty() {
        let units = counted(turn.game.count_all(&arrived), "unit");
        told.push(match order.site.as_str() {
            "" => format!("{units} took the field"),
            site => format!("{units} reached {site}"),
        });
    }
    short_marches.dedup();
    let ending = if short_marches.is_empty() {
        Ending::done
    } else {
        Ending::partial
    };
    told.extend(short_marches);
    Ok(Marched {
        order: order.clone(),
        arrived,
        rows: turn.game.unit_rows(),
        ending: ending(told.join("; ")),
    })
}

/// Takes a group as far as it gets this turn. `Err` says why that is not all the way.
fn advance(
    turn: &mut Turn,
    rules: &dyn MarchRules,
    order: &Order,
    march: &March,
    group: &mut MarchingGroup,
) -> Result<(), String> {
    let pace = rules.pace();
    group.call_the_roll(&turn.game, order.nation, group.from);
    let units = group.units.clone();
    let (ships, troops) = seas::ships_and_troops(&turn.game, &units);
    let barred_at = group.whole_legs().iter().position(|leg| {
        let theatre = if leg.step.sea && !ships.is_empty() {
            Theatre::Sea
        } else {
            Theatre::Land
        };
        Some(leg.step.to) != order.place
            && !turn
                .enemies_at(leg.step.to, order.nation, theatre)
                .is_empty()
    });
    let legs = barred_at.map_or(group.whole_legs().len(), |index| index + 1);
    let walked = &group.legs[..legs];
    for &unit in &units {
        // Ships go no further than the coast.
        let is_ship = ships.contains(&unit);
        if let Some(last) = walked.iter().rfind(|leg| leg.step.sea || !is_ship) {
            arrive(turn, unit, last);
        }
    }
    let mut diary = vec![pace.departure(&turn.game, group)];
    diary.extend(walked.iter().map(|leg| pace.arrival(&turn.game, leg)));
    if group.legs.last().is_some_and(|leg| !leg.step.sea) {
        group.units = troops;
    }

    let at = turn.game.name(group.place_after(legs)).to_owned();
    let why_short = match group.in_hand {
        _ if barred_at.is_some() => {
            Some(format!("the march ended at {at}, which holds enemy troops"))
        }
        Some(in_hand) => {
            march.bivouac(&mut turn.game, order, group, legs);
            Some(if pace.tells_days {
                format!(
                    "at {} miles a day the march stands at {at}, with {} days in hand, and goes on next turn",
                    show(group.legs[legs].speed),
                    days(in_hand)
                )
            } else {
                format!("the march stands at {at}, and goes on next turn")
            })
        }
        None => None,
    };
    diary.extend(why_short.iter().map(|why| format!("{}.", capitalised(why))));
    march.keep_diary(turn, order, units, diary);
    why_short.map_or(Ok(()), Err)
}

impl Muster for AttacksInTurn<'_> {
    type Attack = Marched;

    /// Marches an attack, and closes it unless some of its units arrive.
    fn set_out(&self, turn: &mut Turn, order: Order) -> Option<Marched> {
        match turn.attempt(|turn| march(turn, self.0, &order)) {
            Ok(marched) if !marched.arrived.is_empty() => Some(marched),
            Ok(Marched { ending, .. }) | Err(ending) => {
                close(turn, &order, ending);
                None
            }
        }
    }

    fn joins(&self, turn: &Turn, arrivals: &[Marched], order: &Order) -> bool {
        let first = &arrivals[0].order;
        let Some((first_target, target)) = first.target().zip(order.target()) else {
            return false;
        };
        let mut attackers: Vec<NationId> = arrivals
            .iter()
            .map(|arrival| arrival.order.nation)
            .collect();
        attackers.dedup();
        is_one_battle(
            turn,
            first.place,
            (&attackers, first_target),
            (order.nation, target),
            Theatre::Land,
        )
    }

    fn give_battle(&self, turn: &mut Turn, arrivals: Vec<Marched>) {
        let first = &arrivals[0];
        let outcomes: Vec<Ending> = match (first.order.target(), first.order.place) {
            (Some(target), place) => {
                let contingents = arrivals
                    .iter()
                    .map(|arrival| arrival.contingent(&turn.game))
                    .collect();
                let assault = Assault::make(turn, contingents, target, place, storm);
                let nations = arrivals.iter().map(|arrival| arrival.order.nation);
                nations
                    .map(|nation| assault.told_to(&turn.game, nation))
                    .collect()
            }
            (None, Some(place)) => vec![conquest::claim(
                turn,
                first.order.nation,
                place,
                &first.arrived,
            )],
            // Such an order does not set out.
            (None, None) => vec![],
        };
        for (
            Marched {
                order, mut ending, ..
            },
            outcome,
        ) in arrivals.into_iter().zip(outcomes)
        {
            ending.reason += &format!("; {}", outcome.reason);
            if outcome.status == Status::Partial {
                ending.status = Status::Partial;
            }
            close(turn, &order, ending);
        }
    }
}

impl Marched {
    /// Its order, with those of its rows that the turn's earlier battles have left.
    fn contingent(&self, game: &Game) -> (Order, Vec<UnitId>) {
        (
            self.order.clone(),
            game.survivors_since(&self.arrived, self.rows),
        )
    }
}
