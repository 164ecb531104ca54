//! The orders that every rule set has.

use super::{About, Account, Ending, Order, Turn, UnitPool, Verdict, diplomacy, pick};
use crate::game::{
    Game, NationId, RowId, Settings, TypeId, UnitId, leader, nation, order, place, setting, unit,
    unit_type,
};
use crate::schema::number::{self, counted, show};
use crate::schema::{
    Aim, Column, Decimal, Kind, Need, Phase, Problem, Text, Verb, name, order_kinds,
};

/// The decimals that the cost of a share of a unit keeps.
const COST_PLACES: u32 = 6;

/// Where each unit rolls its own dice, a battle of more units than this would not end in a night's run.
pub const MOST_UNITS_THAT_ROLL: i64 = 100_000;

pub const ARMY: Column = Column::new("army", Kind::Text, "The army that the new units join.");

pub const RECRUIT: Verb = Verb::new(
    "Recruit",
    Phase::Prepare,
    "Raises Count units (blank: 1) of the type Target at Place, for their cost.",
)
.place(Need::Optional)
.target(Need::Required, Aim::Type)
.count(Need::Optional)
.count_is(Kind::Whole(1, 1_000_000))
.options(&[ARMY]);

pub const VERBS: &[Verb] = &[
    RECRUIT,
    Verb::new(
        "Disband",
        Phase::Prepare,
        "Ends Units, or Count of them, with no refund.",
    )
    .units(Need::Required)
    .count(Need::Optional),
    Verb::new(
        "Assign",
        Phase::Prepare,
        "Puts Units, or Count of them, in the army Target. From format 2, a leader among them takes command of it.",
    )
    .units(Need::Required)
    .target(Need::Required, Aim::Text)
    .count(Need::Optional),
    Verb::new(
        "Pay",
        Phase::Prepare,
        "Gives Count money to the nation Target.",
    )
    .target(Need::Required, Aim::Nation)
    .count(Need::Required)
    .count_is(Kind::AMOUNT),
    Verb::new(
        "Cede",
        Phase::Prepare,
        "Gives Units, or with no Units the Place, to the nation Target.",
    )
    .units(Need::Optional)
    .place(Need::Optional)
    .target(Need::Required, Aim::Nation)
    .count(Need::Optional),
    Verb::new(
        "Pass",
        Phase::Prepare,
        "Does nothing, on purpose, so that the nation is not listed as silent.",
    ),
    Verb::new(
        "Note",
        Phase::Prepare,
        "Brings the text in Target to the GM's attention.",
    )
    .target(Need::Required, Aim::Text),
];

order_kinds! {
    /// The orders that every rule set has.
    SharedOrder of VERBS: Recruit, Disband, Assign, Pay, Cede, Pass, Note
}

/// Carries out one of [`VERBS`], or an order of diplomacy.
pub fn carry_out(turn: &mut Turn, order: &Order) -> Verdict {
    if let Some(kind) = order.kind() {
        return diplomacy::carry_out(turn, order, kind);
    }
    let Some(kind) = order.kind() else {
        return Err(Ending::rejected(
            "Order",
            format!("{} cannot be given here", order.name),
        ));
    };
    match kind {
        SharedOrder::Recruit => recruit(turn, order),
        SharedOrder::Disband => disband(turn, order),
        SharedOrder::Assign => assign(turn, order),
        SharedOrder::Pay => pay(turn, order),
        SharedOrder::Cede => cede(turn, order),
        SharedOrder::Pass => Ok(Ending::done("")),
        SharedOrder::Note => note(turn, order),
    }
}

/// What a `Recruit` order asks for.
pub struct Recruits {
    pub unit_type: TypeId,
    /// How many units, a weak one included.
    pub count: i64,
    /// The men of one unit at full strength, or 0 if the type has none.
    full_strength: i64,
    /// The men of the last unit, where an order that counts men leaves it under strength.
    odd_men: Option<i64>,
    /// For their figures, before they have a row.
    pub about: About,
}

impl Recruits {
    pub fn of(game: &Game, order: &Order) -> Result<Self, Ending> {
        let unit_type: TypeId = order.needed_target()?;
        let army = order.option(ARMY.name).unwrap_or_default();
        let about = About {
            unit_type: Some(unit_type),
            army,
            ..About::nation(order.nation).at(order.place)
        };
        let full_strength = game.get(unit_type, unit_type::MEN).unwrap_or(0);
        let counts_men = game.get(Settings, setting::ORDERS_COUNT_MEN) && full_strength > 0;
        let (full_units, odd_men) = match order.whole_count() {
            Some(men) if counts_men => (men / full_strength, men % full_strength),
            count => (count.unwrap_or(1), 0),
        };
        Ok(Self {
            unit_type,
            count: full_units + i64::from(odd_men > 0),
            full_strength,
            odd_men: Some(odd_men).filter(|&men| men > 0),
            about,
        })
    }

    /// Rejects recruits that would give their nation more units than can each roll their own dice.
    pub fn check_number(&self, game: &Game) -> Result<(), Ending> {
        let would_have = game.count_of(self.about.nation) + self.count;
        if would_have <= MOST_UNITS_THAT_ROLL {
            return Ok(());
        }
        let most = show(MOST_UNITS_THAT_ROLL);
        let why = format!("it is a number of units, not of men, and a nation may have {most}");
        Err(Ending::rejected("Count", why))
    }

    /// Their men, all together.
    pub fn men(&self) -> i64 {
        let missing = self.odd_men.map_or(0, |men| self.full_strength - men);
        self.full_strength * self.count - missing
    }

    /// What so many of them cost at `each` for a full unit. A weak one costs its share.
    pub fn cost(&self, count: i64, each: Decimal) -> Decimal {
        let Some(men) = self.odd_men else {
            return each.saturating_mul(count.into());
        };
        let weak = number::share(each.saturating_mul(men.into()), self.full_strength);
        let full = each.saturating_mul((count - 1).into());
        full.saturating_add(number::round(weak, COST_PLACES))
    }

    /// Parts a weak last unit from the new row. This comes last, so that it has all that the row was given.
    pub fn part_weak_unit(&self, game: &mut Game, row: UnitId) {
        if let Some(men) = self.odd_men {
            game.weaken_last(row, men);
        }
    }

    /// Pays `cost` for them all, and adds their row. Gives it, and what to tell the player.
    pub fn raise(
        &self,
        turn: &mut Turn,
        order: &Order,
        cost: Decimal,
    ) -> Result<(UnitId, String), Ending> {
        let kind = turn.game.name(self.unit_type);
        let what = if turn.game.get(Settings, setting::ORDERS_COUNT_MEN) && self.men() > 0 {
            format!("{} of {kind}", counted(self.men(), "man"))
        } else {
            format!("{} × {kind}", show(self.count))
        };
        turn.spend(order, cost, &what)?;
        let unit = turn
            .game
            .raise(order.nation, Some(self.unit_type), self.count, order.place);
        let army = turn.game.army_name(order.nation, &self.about.army);
        turn.game.set(unit, unit::ARMY, army);
        Ok((
            unit,
            format!(
                "{what} raised as {}, for {}",
                turn.game.name(unit),
                show(cost)
            ),
        ))
    }
}

fn recruit(turn: &mut Turn, order: &Order) -> Verdict {
    let recruits = Recruits::of(&turn.game, order)?;
    let price = turn.price(recruits.unit_type)?;
    let each = turn.cost(price, &recruits.about);
    let cost = recruits.cost(recruits.count, each);
    let (unit, told) = recruits.raise(turn, order, cost)?;
    recruits.part_weak_unit(&mut turn.game, unit);
    Ok(Ending::done(told))
}

/// `3 units`, or `2,500 men` if the game counts those.
fn how_many(game: &Game, units: &[UnitId]) -> String {
    if game.counts_in_men(units) {
        counted(game.men_in_all(units), "man")
    } else {
        counted(game.count_all(units), "unit")
    }
}

fn disband(turn: &mut Turn, order: &Order) -> Verdict {
    let pool = UnitPool::of(turn, order, &order.units)?;
    if turn.game.counts_in_men(&pool.units)
        && let Some(men) = order.whole_count()
    {
        pool.require_men(&turn.game, men)?;
        turn.game.end_men(&pool.units, men, "disbanded");
        return Ok(Ending::done(format!("{} disbanded", counted(men, "man"))));
    }
    let count = pool.wanted(&turn.game)?;
    // No row is split, so that the units that are left keep their row and its ID.
    for (unit, ended) in pick::portions(&turn.game, &pool.units, count) {
        turn.game.end_units(unit, ended, "disbanded");
    }
    Ok(Ending::done(format!(
        "{} disbanded",
        counted(count, "unit")
    )))
}

fn assign(turn: &mut Turn, order: &Order) -> Verdict {
    let army: Text = order.target().unwrap_or_default();
    let units = turn.pick_units(order, &order.units)?;
    Ok(put_in_army(&mut turn.game, &units, &army))
}

/// Carries out an `Assign` that names leaders: its units join the army first, and then they take command.
pub(super) fn appoint(turn: &mut Turn, order: &Order) -> Verdict {
    let mut told = vec![];
    if !order.units.is_empty() {
        told.push(turn.campaign().carry_out(turn, order)?.reason);
    }
    let game = &mut turn.game;
    let army = game.army_name(order.nation, &order.target::<Text>().unwrap_or_default());
    if !game
        .army(order.nation, &army)
        .iter()
        .any(|&unit| game.is_living(unit))
    {
        let own = game.units_of(order.nation).into_iter();
        let armies: Vec<Text> = own.map(|unit| game.get(unit, unit::ARMY)).collect();
        let problem = Problem {
            help: name::did_you_mean(&army, armies.iter().map(Text::as_str)),
            ..Problem::error(format!("you have no army called \"{army}\""))
        };
        return Err(Ending::misread("Target", problem));
    }
    for &appointed in &order.leaders {
        if !game.is_active(appointed) {
            let status = game.get(appointed, leader::STATUS);
            let why = format!("{} is {status}", game.name(appointed));
            return Err(Ending::rejected("Units", why));
        }
        game.set(appointed, leader::ARMY, army.clone());
    }
    let mut heads = game.leaders_of(order.nation).to_vec();
    heads.retain(|&head| {
        game.is_active(head) && game.same_name(&game.get(head, leader::ARMY), &army)
    });
    let heads = name::join(heads.iter().map(|&head| game.name(head)), "and");
    told.push(format!("{army} is led by {heads}"));
    Ok(Ending::done(told.join("; ")))
}

/// Carries out an `Assign` whose units have been picked.
pub fn put_in_army(game: &mut Game, units: &[UnitId], army: &Text) -> Ending {
    let army = match units.first() {
        Some(&unit) => game.army_name(game.nation_of(unit), army),
        None => army.clone(),
    };
    for &unit in units {
        game.set(unit, unit::ARMY, army.clone());
    }
    let count = how_many(game, units);
    Ending::done(format!("{count} now in {army}"))
}

fn pay(turn: &mut Turn, order: &Order) -> Verdict {
    let target: NationId = order.needed_target()?;
    let amount = order.count.unwrap_or(Decimal::ZERO);
    if amount.is_zero() {
        return Err(Ending::rejected("Count", "a payment must be more than 0"));
    }
    turn.afford(order, amount, "the payment")?;
    let payer = turn.game.name(order.nation).to_owned();
    let payee = turn.game.name(target).to_owned();
    turn.book(
        order.nation,
        Account::Other,
        -amount,
        format!("paid to {payee}"),
    );
    turn.book(target, Account::Other, amount, format!("paid by {payer}"));
    turn.hold_gift(target, amount);
    let amount = show(amount);
    if is_set_by_the_gm(&turn.game, target) {
        return Ok(Ending::done(format!(
            "{amount} sent, but the GM's own figures set the treasury of {payee}"
        )));
    }
    turn.tell(target, format!("{payer} has paid you {amount}."));
    Ok(Ending::done(format!("{amount} paid to {payee}")))
}

/// Whether Layout's `Next from` will wipe out whatever is paid to a nation.
fn is_set_by_the_gm(game: &Game, nation: NationId) -> bool {
    game.is_overwritten(nation.any(), nation::TREASURY.slot)
}

fn cede(turn: &mut Turn, order: &Order) -> Verdict {
    let target: NationId = order.needed_target()?;
    let giver = turn.game.name(order.nation).to_owned();
    let taker = turn.game.name(target).to_owned();
    if !order.units.is_empty() {
        let units = turn.pick_units(order, &order.units)?;
        for &unit in &units {
            turn.cede(unit, target);
        }
        let given = how_many(&turn.game, &units);
        turn.tell(target, format!("{giver} has given you {given}."));
        return Ok(Ending::done(format!("{given} given to {taker}")));
    }
    let place = order
        .place
        .ok_or_else(|| Ending::rejected("Place", "Cede needs a Place, or Units"))?;
    if turn.game.get(place, place::OWNER) != Some(order.nation) {
        return Err(Ending::rejected(
            "Place",
            format!("{giver} does not own {}", order.site),
        ));
    }
    turn.game.set(place, place::OWNER, Some(target));
    turn.news(format!("{giver} has ceded {} to {taker}.", order.site));
    Ok(Ending::done(format!("{} given to {taker}", order.site)))
}

fn note(turn: &mut Turn, order: &Order) -> Verdict {
    let note = Problem::warning(format!(
        "a note from {}: {}",
        turn.game.name(order.nation),
        turn.game.show(&order.target)
    ));
    turn.warn(turn.game.point(note, order.row, order::TARGET));
    Ok(Ending::done("passed on to the GM"))
}
