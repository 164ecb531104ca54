//! `Recruit`: national and colonial troops, mercenaries, levies, depots and bases.

use super::Regiments;
use super::declared::{CampaignOrder, SOURCE, nation, place, unit};
use super::limits::{Draft, check_owner};
use super::troops::{Arm, CampaignTroop, Class};
use crate::game::{Game, NationId, UnitId};
use crate::rules::regiments::columns::TAKES_A_BASE;
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, Text, name};
use crate::turn::marches::present;
use crate::turn::shared_orders::Recruits;
use crate::turn::{Amount, Die, Ending, Figure, Order, Turn, Verdict, seas};

impl Regiments {
    pub(super) fn recruit(&self, turn: &mut Turn, order: &Order) -> Verdict {
        let recruits = Recruits::of(&turn.game, order)?;
        let troop = self.troops.of_type(recruits.unit_type);
        let source: Text = order.option(SOURCE.name).unwrap_or_default();
        let men = recruits.men();
        let price = turn.price(recruits.unit_type)?;
        self.check_recruits(turn, order, &recruits, &source, men)?;
        let cost = self.cost_of(turn, order, &recruits, price);
        recruits.check_number(&turn.game)?;
        let (unit, mut told) = recruits.raise(turn, order, cost)?;

        let mut build = Figure::of("build time", troop.own.build.clone());
        if source == "levy" {
            build.times(Amount::new(0, "a levy is ready at once"));
            let stream = turn.order_stream(order);
            let roll = turn.roll(stream, Die::sides(self.rules.levy_die.whole()), "quality");
            let quality = Decimal::from(roll + self.rules.levy_quality.whole());
            turn.game.set(
                unit,
                unit::QUALITY,
                quality.clamp(-Decimal::ONE_THOUSAND, Decimal::ONE_THOUSAND),
            );
            told += &format!(", of quality {quality}");
        }
        let seasons = number::whole(turn.work_then(build, &recruits.about, |build| {
            build.round().at_least(0).at_most(1000);
        }));
        if source == "mercenary" {
            turn.remember(order);
        }
        turn.game.set(unit, unit::HOME, order.place);
        turn.game.set(unit, unit::SOURCE, source);
        let ready = make_ready(&mut turn.game, unit, seasons);
        recruits.part_weak_unit(&mut turn.game, unit);
        Ok(Ending::done(format!("{told}; {ready}")))
    }

    fn check_recruits(
        &self,
        turn: &mut Turn,
        order: &Order,
        recruits: &Recruits,
        source: &Text,
        men: i64,
    ) -> Result<(), Ending> {
        let game = &turn.game;
        let kind = recruits.unit_type;
        let troop = self.troops.of_type(kind);
        if order.place.is_none()
            && game.has_map()
            && game.units_of_at(order.nation, None).is_empty()
        {
            return Err(Ending::rejected(
                "Place",
                "it is blank, and Recruit needs it",
            ));
        }
        self.check_not_besieged(game, order, order.place)?;
        seas::check_shipyard(game, order)?;
        match source.as_str() {
            "mercenary" => self.check_mercenaries(turn, order, troop, men)?,
            "levy" => check_levy(game, order, troop)?,
            _ => check_colonists(game, order, source, men)?,
        }
        let game = &turn.game;
        self.check_tl(game, order, kind)?;
        if troop.class == Class::Professional && !matches!(source.as_str(), "mercenary" | "levy") {
            self.check_depots(game, order, men)?;
        }
        if troop.arm == Arm::Engineers {
            self.check_engineers(game, order, recruits.count)?;
            self.check_army(game, order, &recruits.about.army, recruits.count)?;
        }
        if let Some(place) = order.place.filter(|_| troop.is_base()) {
            let city = self.rules.city.get(&game.get(place, place::CITY));
            let has_site = city.is_some_and(|city| city.cell(TAKES_A_BASE).is_on())
                || self.has_fortress(game, order);
            order.require("base", has_site, || {
                format!(
                    "{} has neither a city nor a ready fortress of yours",
                    order.site
                )
            })?;
        }
        self.check_manpower(
            turn,
            order,
            &[Draft {
                kind,
                men,
                source: source.clone(),
                home: order.place,
            }],
        )
    }

    fn check_mercenaries(
        &self,
        turn: &mut Turn,
        order: &Order,
        troop: &CampaignTroop,
        men: i64,
    ) -> Result<(), Ending> {
        let hired = mercenaries_hired(turn, order.nation);
        let game = &turn.game;
        order.require("source", troop.class == Class::Professional, || {
            "only professionals are for hire".into()
        })?;
        if let Some(place) = order.place {
            order.require("source", game.get(place, place::RECRUITING), || {
                format!("{} hires out no men", order.site)
            })?;
            let owner = game.get(place, place::OWNER);
            let is_open = owner
                .is_none_or(|owner| owner == order.nation || game.are_allies(owner, order.nation));
            order.require("source", is_open, || {
                format!(
                    "{} hires only to its owner and its owner's allies",
                    order.site
                )
            })?;
        }
        let most = self.rules.mercenaries_per_turn.whole();
        order.require("mercenaries", hired.saturating_add(men) <= most, || {
            format!(
                "a nation may hire {} a turn; {} are hired already, and this needs {} more",
                counted(most, "man"),
                show(hired),
                show(men),
            )
        })
    }

    /// What all the recruits cost.
    fn cost_of(
        &self,
        turn: &mut Turn,
        order: &Order,
        recruits: &Recruits,
        mut price: Figure,
    ) -> Decimal {
        let troop = self.troops.of_type(recruits.unit_type);
        let mut cost = Decimal::ZERO;
        let mut count = recruits.count;
        if troop.is_base() && self.has_fortress(&turn.game, order) {
            price.set(&self.rules.base_at_a_fortress);
        }
        // Once the first is rebuilt the place has a living depot, so any more cost as usual.
        if troop.is_depot() && self.has_only_ruins(&turn.game, order) {
            let mut rebuilt = price.clone();
            rebuilt.set(&self.rules.rebuilt_depot);
            cost = turn.cost(rebuilt, &recruits.about);
            count -= 1;
        }
        if count > 0 {
            cost += recruits.cost(count, turn.cost(price, &recruits.about));
        }
        cost
    }

    fn has_fortress(&self, game: &Game, order: &Order) -> bool {
        present(game, order.nation, order.place)
            .into_iter()
            .any(|unit| {
                let troop = self.troops.of(game, unit);
                troop.class == Class::Fortification
                    && troop.own.supplies
                    && self.troops.is_ready(game, unit)
            })
    }

    /// Whether the nation's depot at the order's place was destroyed, and it has no other there.
    fn has_only_ruins(&self, game: &Game, order: &Order) -> bool {
        let mut depots = game.rows_at(order.place).to_vec();
        depots.retain(|&unit| {
            game.nation_of(unit) == order.nation && self.troops.of(game, unit).is_depot()
        });
        depots.iter().all(|&depot| !game.is_living(depot))
            && depots
                .iter()
                .any(|&depot| name::same(&game.get(depot, unit::STATUS), "destroyed"))
    }
}

/// The men that a nation has hired this turn.
fn mercenaries_hired(turn: &Turn, nation: NationId) -> i64 {
    let mut men = 0;
    for order in turn
        .remembered(CampaignOrder::Recruit)
        .filter(|order| order.nation == nation)
    {
        men += Recruits::of(&turn.game, order).map_or(0, |recruits| recruits.men());
    }
    men
}

/// Sets the turn in which a row is ready, and says it.
pub fn make_ready(game: &mut Game, unit: UnitId, seasons: i64) -> String {
    let ready = game.turn() + seasons;
    game.set(unit, unit::READY, Some(ready));
    if seasons == 0 {
        "ready at once".into()
    } else {
        format!("ready in turn {ready}")
    }
}

fn check_levy(game: &Game, order: &Order, troop: &CampaignTroop) -> Result<(), Ending> {
    check_owner(game, order, order.place)?;
    let is_light = troop.class == Class::Professional
        && matches!(troop.arm, Arm::LightInfantry | Arm::Cavalry);
    order.require("source", is_light, || {
        "a levy is professional light infantry or cavalry".into()
    })?;
    let is_colony = order
        .place
        .is_none_or(|place| game.get(place, place::COLONIAL));
    order.require("source", is_colony, || {
        format!("levies come from colonies, and {} is not one", order.site)
    })
}

/// A colony's own troops must say whether they are locals or imported, and only a colony has locals.
fn check_colonists(game: &Game, order: &Order, source: &str, men: i64) -> Result<(), Ending> {
    check_owner(game, order, order.place)?;
    if !order
        .place
        .is_some_and(|place| game.get(place, place::COLONIAL))
    {
        return order.require("source", source != "locals", || {
            "locals are enlisted only in colonies".into()
        });
    }
    let is_stated = matches!(source, "locals" | "imported");
    order.require(
        "source",
        is_stated || men == 0 || game.get(order.nation, nation::TRADING_COMPANY),
        || {
            format!(
                "{} is a colony, so the order needs \"source: locals\" or \"source: imported\"",
                order.site
            )
        },
    )
}
