//! The limits on what a nation may raise. A limit is checked only for an order that counts against it.

use super::Regiments;
use super::declared::{nation, place, unit, unit_type};
use super::troops::{Arm, Class, Manpower};
use crate::game::{Game, NationId, PlaceId, RowId, TypeId, UnitId};
use crate::schema::number::{self, counted, show};
use crate::schema::{Decimal, Text};
use crate::turn::marches::present;
use crate::turn::{About, Amount, Ending, Figure, Order, Turn};

/// Men who join a nation's forces or, below 0, leave them.
#[derive(Debug, Clone)]
pub struct Draft {
    pub kind: TypeId,
    pub men: i64,
    pub source: Text,
    pub home: Option<PlaceId>,
}

/// The people from whom men are drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum People {
    Nation,
    Settlers(PlaceId),
    Natives(PlaceId),
}

/// The men that an order adds to one limit.
struct AddedMen {
    manpower: Manpower,
    people: People,
    men: Decimal,
}

impl Draft {
    /// Men of the same type, source and home as a row's. A row with no type counts against no limit.
    pub fn like(game: &Game, unit: UnitId, men: i64) -> Option<Self> {
        Some(Self {
            kind: game.type_of(unit)?,
            men,
            source: game.get(unit, unit::SOURCE),
            home: game.get(unit, unit::HOME),
        })
    }
}

impl Regiments {
    pub(super) fn check_tl(&self, game: &Game, order: &Order, kind: TypeId) -> Result<(), Ending> {
        let needs = game.get(kind, unit_type::TL);
        let has = game.get(order.nation, nation::TL);
        order.require("TL", has >= needs, || {
            format!(
                "{} needs TL {}, and {} has {}",
                game.name(kind),
                show(needs),
                game.name(order.nation),
                show(has)
            )
        })
    }

    pub(super) fn check_manpower(
        &self,
        turn: &mut Turn,
        order: &Order,
        drafts: &[Draft],
    ) -> Result<(), Ending> {
        for added in self.added_men(&turn.game, order.nation, drafts) {
            let AddedMen {
                manpower,
                people,
                men,
            } = added;
            let Some(limit) = self.manpower_limit(turn, order.nation, manpower, people) else {
                continue;
            };
            let serving = self.serving(&turn.game, order.nation, manpower, people);
            order.require("manpower", serving + men <= limit, || {
                format!(
                    "{} can give {} {}; {} serve already, and this needs {} more",
                    people.describe(&turn.game, order.nation),
                    show(limit),
                    manpower.name(),
                    show(serving),
                    show(men),
                )
            })?;
        }
        Ok(())
    }

    /// Adds the drafts up for each limit, and leaves out the limits that they do not add to.
    fn added_men(&self, game: &Game, nation: NationId, drafts: &[Draft]) -> Vec<AddedMen> {
        let mut totals: Vec<AddedMen> = vec![];
        for draft in drafts {
            let Some(manpower) = self.troops.of_type(draft.kind).own.manpower else {
                continue;
            };
            for (people, share) in self.drawn_from(game, nation, &draft.source, draft.home) {
                let men = share * Decimal::from(draft.men);
                let known = totals
                    .iter_mut()
                    .find(|total| total.manpower == manpower && total.people == people);
                match known {
                    Some(total) => total.men += men,
                    None => totals.push(AddedMen {
                        manpower,
                        people,
                        men,
                    }),
                }
            }
        }
        totals.retain(|total| total.men > Decimal::ZERO);
        totals
    }

    /// The people that a unit's men count against, each with its share of them.
    fn drawn_from(
        &self,
        game: &Game,
        nation: NationId,
        source: &str,
        home: Option<PlaceId>,
    ) -> impl Iterator<Item = (People, Decimal)> + use<> {
        let is_company = game.get(nation, nation::TRADING_COMPANY);
        let shares = match (source, home) {
            ("mercenary" | "levy", _) => [None, None],
            (_, Some(home)) if is_company && game.get(home, place::COLONIAL) => {
                let own = number::percent_of(self.rules.company_home_share.number(), 1);
                [
                    Some((People::Nation, own)),
                    Some((People::Natives(home), Decimal::ONE - own)),
                ]
            }
            ("locals", Some(home)) => [Some((People::Settlers(home), Decimal::ONE)), None],
            _ => [Some((People::Nation, Decimal::ONE)), None],
        };
        shares.into_iter().flatten()
    }

    /// The most men that these people can give, or `None` if their number is blank.
    fn manpower_limit(
        &self,
        turn: &mut Turn,
        nation: NationId,
        manpower: Manpower,
        people: People,
    ) -> Option<Decimal> {
        let game = &turn.game;
        let (place, count, cell) = match people {
            People::Nation => (
                None,
                game.get(nation, nation::POPULATION),
                (nation.any(), nation::POPULATION.slot),
            ),
            People::Settlers(at) => (
                Some(at),
                game.get(at, place::SETTLERS),
                (at.any(), place::SETTLERS.slot),
            ),
            People::Natives(at) => (
                Some(at),
                game.get(at, place::POPULATION),
                (at.any(), place::POPULATION.slot),
            ),
        };
        let mut limit = Figure::of(
            "manpower limit",
            Amount::new(count?, "people").with_source(game.address(cell.0, cell.1)),
        );
        limit.percent(match manpower {
            Manpower::Regulars => &self.rules.regular_manpower,
            Manpower::Reserves => &self.rules.reserve_manpower,
        });
        Some(turn.work(
            limit,
            &About::nation(nation).at(place).in_phase(manpower.name()),
        ))
    }

    /// The men of these people who are in the nation's forces now.
    fn serving(
        &self,
        game: &Game,
        nation: NationId,
        manpower: Manpower,
        people: People,
    ) -> Decimal {
        let rows = game
            .rows_of(nation)
            .iter()
            .filter(|&&unit| self.troops.of(game, unit).own.manpower == Some(manpower));
        let is_company = game.get(nation, nation::TRADING_COMPANY);
        // Most rows are plain national troops, and adding those up at once is much quicker.
        let (plain, others): (Vec<UnitId>, Vec<UnitId>) =
            rows.partition(|&&unit| !is_company && game.is_blank(unit, unit::SOURCE));
        let plain = if people == People::Nation {
            game.men_in_all(&plain)
        } else {
            0
        };
        let men = others.into_iter().filter_map(|unit| {
            let mut shares = self.drawn_from(
                game,
                nation,
                &game.get(unit, unit::SOURCE),
                game.get(unit, unit::HOME),
            );
            Some(
                shares.find(|share| share.0 == people)?.1 * Decimal::from(game.men_in_all(&[unit])),
            )
        });
        men.sum::<Decimal>() + Decimal::from(plain)
    }

    pub(super) fn check_depots(&self, game: &Game, order: &Order, men: i64) -> Result<(), Ending> {
        let mut room = 0_i64;
        let mut training = 0_i64;
        for unit in present(game, order.nation, order.place) {
            match (self.troops.of(game, unit), self.troops.is_ready(game, unit)) {
                (troop, true) if troop.is_depot() => {
                    room = room.saturating_add(troop.capacity * game.count(unit))
                }
                (troop, false) if troop.class == Class::Professional => {
                    training = training.saturating_add(game.men_in_all(&[unit]));
                }
                _ => {}
            }
        }
        let at = if order.site.is_empty() {
            String::new()
        } else {
            format!(" at {}", order.site)
        };
        order.require("depot", room > 0, || {
            format!("{} has no ready depot{at}", game.name(order.nation))
        })?;
        order.require("depot", training.saturating_add(men) <= room, || {
            format!(
                "the depots{at} train {} at a time; {} are in training, and this needs {} more",
                counted(room, "man"),
                show(training),
                show(men),
            )
        })
    }

    /// The limit on a nation's engineers, for an order that adds `added` of them.
    pub(super) fn check_engineers(
        &self,
        game: &Game,
        order: &Order,
        added: i64,
    ) -> Result<(), Ending> {
        if added <= 0 {
            return Ok(());
        }
        let mut units = game.units_of(order.nation);
        let engineers = self.engineers_in(game, &units);
        units.retain(|&unit| self.troops.of(game, unit).own.manpower == Some(Manpower::Regulars));
        let regulars = game.men_in_all(&units);
        let each = self.rules.men_per_engineer.whole().max(1);
        let allowed = regulars / each;
        order.require("engineers", engineers + added <= allowed, || {
            format!(
                "a brigade needs {} regulars, so the {} of {} allow {allowed}, and it has {engineers}",
                show(each),
                show(regulars),
                game.name(order.nation),
            )
        })
    }

    /// The limit on an army's engineers, for an order that brings it `added` of them.
    pub(super) fn check_army(
        &self,
        game: &Game,
        order: &Order,
        army: &str,
        added: i64,
    ) -> Result<(), Ending> {
        if added <= 0 || army.is_empty() {
            return Ok(());
        }
        let would_have = self.engineers_in(game, &game.army(order.nation, army)) + added;
        let most = self.rules.engineers_per_army.whole();
        order.require("engineers", would_have <= most, || {
            format!(
                "an army may have {}, and {army} would have {would_have}",
                counted(most, "engineer brigade")
            )
        })
    }

    pub(super) fn engineers_in(&self, game: &Game, units: &[UnitId]) -> i64 {
        units
            .iter()
            .filter(|&&unit| self.troops.of(game, unit).arm == Arm::Engineers)
            .map(|&unit| game.count(unit))
            .sum()
    }
}

/// Units are raised and reinforced only in their nation's own places.
pub fn check_owner(game: &Game, order: &Order, place: Option<PlaceId>) -> Result<(), Ending> {
    let Some(place) = place else { return Ok(()) };
    order.require(
        "ownership",
        game.get(place, place::OWNER) == Some(order.nation),
        || {
            format!(
                "{} does not own {}",
                game.name(order.nation),
                game.name(place)
            )
        },
    )
}

impl Manpower {
    fn name(self) -> &'static str {
        if self == Self::Regulars {
            "regulars"
        } else {
            "reserves"
        }
    }
}

impl People {
    fn describe(self, game: &Game, nation: NationId) -> String {
        match self {
            Self::Nation => game.name(nation).to_owned(),
            Self::Settlers(place) => format!("the settlers of {}", game.name(place)),
            Self::Natives(place) => format!("the people of {}", game.name(place)),
        }
    }
}
