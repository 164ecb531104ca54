//! Fits a clause to an order, by what the order declares that it reads. A phrase that is left over means no fit.

mod places;
mod recruits;
mod units;

use super::author::Author;
use super::clause::Clause;
use super::meaning::{
    HOLD,
    WordRole::{self, *},
};
use super::phrase::{Phrase, Referent};
use super::reading::{Duty, Reading};
use crate::game::{NationId, Settings, nation, place, setting};
use crate::schema::{Aim, Decimal, Kind, Need, OrderKind, Phase, Text, UsualOrder, Verb};
use crate::turn::shared_orders::SharedOrder;

/// Standing still, which gives no row.
const HOLDING: Verb = Verb::new(HOLD, Phase::Prepare, "")
    .units(Need::Optional)
    .place(Need::Optional);
/// A smaller number is not likely to be one of men, unless it says so.
const FEWEST_MEN: Decimal = Decimal::ONE_HUNDRED;

/// How plainly a clause says which order it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wording {
    /// By a word that means only this order.
    Plain,
    /// By a word such as "send", or by the word of the clause before.
    Loose,
    /// Not at all.
    Unsaid,
}

/// A clause on its way to being a row.
#[derive(Clone)]
struct Fitting<'a> {
    author: &'a Author<'a>,
    verb: Verb,
    wording: Wording,
    /// The order before it, in its line or the one above, which "it" and "there" point to.
    earlier: Option<&'a Reading>,
    /// Those that have no place in the row yet.
    phrases: Vec<Phrase>,
    reading: Reading,
}

/// The rows that a clause gives as the order of this name. Only `Recruit` may give more than one.
pub fn fit(
    author: &Author,
    clause: &Clause,
    order: &Text,
    wording: Wording,
    earlier: Option<&Reading>,
) -> Option<Vec<Reading>> {
    let verb = if order == HOLD {
        HOLDING
    } else {
        author.verb(order)?
    };
    let mut fitting = Fitting {
        author,
        verb,
        wording,
        earlier,
        phrases: clause.phrases.clone(),
        reading: Reading {
            order: order.clone(),
            is_standing: clause.is_standing,
            doubts: clause.doubts.clone(),
            ..Reading::default()
        },
    };
    if clause.is_noun && verb.place != Need::Unused {
        fitting.reading.doubt("it may only speak of such an order");
    }
    if clause.is_request && (fitting.is(SharedOrder::Pay) || fitting.is(SharedOrder::Cede)) {
        fitting
            .reading
            .doubt("it may be the other nation that is to give it");
    }
    // "Accept peace from Austria".
    if clause.is_request && ["Peace", "Ally"].contains(&verb.name) {
        for phrase in &mut fitting.phrases {
            phrase.lead.take_if(|lead| *lead == From);
        }
    }
    let left_out = fitting.take(|phrase| phrase.lead == Some(Except));
    if left_out.is_some() && !fitting.marches() {
        return None;
    }
    fitting.take_options(clause.order.as_ref().and_then(|word| word.option.as_ref()))?;
    if fitting.is(SharedOrder::Recruit) {
        return fitting.recruits();
    }
    fitting.take_target()?;
    let from = fitting.take_places()?;
    let amount = fitting.take_amount();
    let amount = fitting.take_units(from, amount)?;
    fitting.set_count(amount)?;
    if let Some(left_out) = left_out {
        fitting.leave_out(&left_out.referent)?;
    }
    fitting.find_enemy();
    fitting.finish().map(|reading| vec![reading])
}

impl Fitting<'_> {
    fn is(&self, kind: impl OrderKind) -> bool {
        self.verb.name == kind.name()
    }

    fn is_special(&self) -> bool {
        self.verb.name.is_empty()
    }

    /// Whether the order takes its units to its place.
    fn marches(&self) -> bool {
        self.verb.from != Need::Unused && !self.is_special()
    }

    /// Takes out the first phrase that passes a test.
    fn take(&mut self, test: impl Fn(&Phrase) -> bool) -> Option<Phrase> {
        let index = self.phrases.iter().position(test)?;
        Some(self.phrases.remove(index))
    }

    fn take_word(&mut self, role: WordRole) -> Option<Phrase> {
        self.take(|phrase| phrase.referent == Referent::Word(role))
    }

    fn has_option(&self, name: &str) -> bool {
        self.verb.options.iter().any(|option| option.name == name)
    }

    /// `implied` is the option that the word for the order gives.
    fn take_options(&mut self, implied: Option<&Text>) -> Option<()> {
        match implied {
            Some(option)
                if option
                    .split(':')
                    .next()
                    .is_some_and(|name| self.has_option(name)) =>
            {
                self.reading.options.push(option.to_string())
            }
            Some(option) => self
                .reading
                .doubt(format!("this game has no option \"{option}\"")),
            None => {}
        }
        while let Some(Phrase {
            referent: Referent::Option(name, value),
            ..
        }) = self.take(|phrase| matches!(phrase.referent, Referent::Option(..)))
        {
            if !self.has_option(name) && !self.is_special() {
                return None;
            }
            let option = value.map_or(name.to_owned(), |value| format!("{name}: {value}"));
            if !self.reading.options.contains(&option) {
                self.reading.options.push(option);
            }
        }
        Some(())
    }

    fn take_target(&mut self) -> Option<()> {
        if self.verb.target == Need::Unused {
            return Some(());
        }
        let game = self.author.game;
        self.reading.target = match self.verb.aim {
            Aim::Type => game.name(self.take_new_type()?).into(),
            Aim::Entry(_) => match self
                .take(|phrase| matches!(phrase.referent, Referent::Entry(_)))?
                .referent
            {
                Referent::Entry(entry) => entry,
                _ => return None,
            },
            Aim::Text if !self.is_special() => self.take_army()?,
            Aim::Nation | Aim::Text => self.take_nation()?.map_or("", |it| game.name(it)).into(),
        };
        Some(())
    }

    /// The other nation, if one is named. `None` if it is named in a way that makes it no target.
    fn take_nation(&mut self) -> Option<Option<NationId>> {
        let Some(phrase) = self.take(|phrase| matches!(phrase.referent, Referent::Nation(_)))
        else {
            // In "ally with Spain and pay them 5", they are Spain.
            let earlier = self
                .earlier
                .filter(|it| it.is_certain() && self.verb.units == Need::Unused);
            let other = earlier
                .and_then(|it| it.other_nation)
                .filter(|_| self.take_word(It).is_some());
            self.reading.other_nation = other;
            return Some(other);
        };
        let Referent::Nation(other) = phrase.referent else {
            return None;
        };
        let is_hostile = self.verb.phase != Phase::Prepare || self.verb.name.ends_with("war");
        let is_treaty = self.verb.count == Need::Unused && self.verb.place == Need::Unused;
        let fits = match phrase.lead {
            None => true,
            Some(To | At | Against) if self.is_special() => true,
            Some(At | Against) => is_hostile,
            Some(With) => is_treaty,
            Some(To) => self.verb.phase == Phase::Prepare,
            _ => false,
        };
        if !fits || other == self.author.nation {
            return None;
        }
        // "Spain attacks Milan" is news, and "Spain: alliance" is an order.
        let is_label = phrase.lead.is_some() || phrase.is_addressed && is_treaty;
        if phrase.is_subject && !is_label && self.wording != Wording::Unsaid {
            let name = self.author.game.name(other);
            self.reading
                .doubt(format!("it may tell what {name} does, or is asked to do"));
            if self.verb.place != Need::Unused {
                return Some(None);
            }
        }
        self.reading.other_nation = Some(other);
        Some(Some(other))
    }

    /// The army that units are put in.
    fn take_army(&mut self) -> Option<Text> {
        let is_army = |phrase: &Phrase| match &phrase.referent {
            Referent::NewName(_) => true,
            Referent::Forces(forces) => {
                let is_led_to = matches!(phrase.lead, Some(To | At | For));
                is_led_to && matches!(&forces[..], [force] if force.army.is_some())
            }
            _ => false,
        };
        // With no "to" or "for", the last army that is named is the one only in a bare `Assign`.
        let is_last_army = |phrase: &Phrase| match &phrase.referent {
            Referent::Forces(forces) => forces.last().is_some_and(|it| it.army.is_some()),
            _ => false,
        };
        if !self.phrases.iter().any(is_army) {
            let index = self.phrases.iter().rposition(is_last_army)?;
            let Referent::Forces(forces) = &mut self.phrases[index].referent else {
                return None;
            };
            let army = forces.pop()?.army.clone();
            let is_listed = forces.iter().all(|it| it.army.is_none())
                && self.verb.target == Need::Required
                && self.verb.aim == Aim::Text
                && self.wording == Wording::Plain;
            self.phrases
                .retain(|phrase| phrase.referent != Referent::Forces(vec![]));
            if !is_listed {
                self.reading
                    .doubt("it is not plain what that army has to do with it");
            }
            return army;
        }
        match self.take(is_army)?.referent {
            Referent::NewName(name) => Some(self.author.game.army_name(self.author.nation, &name)),
            Referent::Forces(forces) => forces[0].army.clone(),
            _ => None,
        }
    }

    fn take_amount(&mut self) -> Option<Phrase> {
        self.take(|phrase| matches!(phrase.referent, Referent::Amount(..)))
    }

    /// Fills in `Count`, which is of money, of men or of units, as the order has it.
    fn set_count(&mut self, amount: Option<Phrase>) -> Option<()> {
        let Some(Phrase {
            referent: Referent::Amount(number, measure),
            lead,
            ..
        }) = amount
        else {
            return (self.verb.count != Need::Required).then_some(());
        };
        let game = self.author.game;
        let is_money = matches!(self.verb.count_kind, Kind::Number(..)) && !self.is_special();
        let leads_elsewhere = matches!(lead, Some(From | At | To | Against));
        if self.verb.count == Need::Unused || leads_elsewhere || number.is_zero() {
            return None;
        }
        let has_no_men = self.marches()
            && !self.reading.rows.is_empty()
            && game.men_in_all(&self.reading.rows) == 0;
        let counts_men =
            self.verb.counts_men && !has_no_men || game.get(Settings, setting::ORDERS_COUNT_MEN);
        match measure {
            _ if self.is_special() => {}
            Some(Men | Unit | Times) if is_money => return None,
            _ if is_money => {
                let treasury = game.get(self.author.nation, nation::TREASURY);
                if number >= Decimal::ONE_THOUSAND && treasury.is_some_and(|held| number > held) {
                    self.reading
                        .doubt("it may count money in other units than the game does");
                }
                if self.wording == Wording::Unsaid && (measure == Some(Cost) || lead.is_some()) {
                    return None;
                }
            }
            Some(Money | Cost) => return None,
            _ if !number.is_integer() => return None,
            Some(Men) if counts_men => {}
            _ if counts_men && number < FEWEST_MEN => {
                self.reading
                    .doubt("this order's Count is of men, and the number may be of units");
                return Some(());
            }
            _ if counts_men => {}
            // "Italy (5 units)" is all of it.
            Some(Unit)
                if !self.reading.units.is_empty()
                    && number == game.count_all(&self.reading.rows).into() =>
            {
                return Some(());
            }
            Some(Men) => {
                self.reading
                    .doubt("this order's Count is of units, and the number is of men");
                return Some(());
            }
            _ if number > game.count_all(&self.reading.rows).into()
                && self.verb.phase != Phase::Fight
                || number >= FEWEST_MEN =>
            {
                self.reading.doubt("there are not so many units");
            }
            _ => {}
        }
        self.reading.count = number.to_string().into();
        Some(())
    }

    /// An attack that names only a place is on its owner, where the order needs to be told so.
    fn find_enemy(&mut self) {
        let Author { game, nation, .. } = *self.author;
        let Some(place) = self.reading.place_id else {
            return;
        };
        let owner = game
            .get(place, place::OWNER)
            .filter(|&owner| game.is_known(owner));
        let is_friendly =
            owner.is_some_and(|owner| owner == nation || game.are_allies(nation, owner));
        let attack = self.author.verb(UsualOrder::Attack.name());
        let may_attack = attack.is_some_and(|attack| attack.from != Need::Unused)
            && owner.is_some()
            && !is_friendly;
        let is_open = match self.wording {
            Wording::Plain => false,
            Wording::Loose => owner.is_some_and(|owner| game.are_at_war(nation, owner)),
            Wording::Unsaid => true,
        };
        if self.is(UsualOrder::Move) && is_open && may_attack {
            self.reading
                .doubt("it does not say whether to move there or to attack");
        }
        let is_needed = self.verb.target == Need::Required || self.marches();
        if self.is_special()
            || self.verb.phase != Phase::Fight
            || self.verb.aim != Aim::Nation
            || !is_needed
            || !self.reading.target.is_empty()
        {
            return;
        }
        let seen = game
            .units_at(place)
            .into_iter()
            .filter(|&unit| !game.is_hidden(unit));
        let mut strangers = seen
            .map(|unit| game.nation_of(unit))
            .filter(|&other| other != nation && Some(other) != owner);
        let stranger =
            strangers.find(|&other| game.is_known(other) && !game.are_allies(nation, other));
        let enemy = owner.filter(|_| !is_friendly);
        if is_friendly
            || stranger.is_some() && !enemy.is_some_and(|enemy| game.are_at_war(nation, enemy))
        {
            self.reading.doubt("it does not say whom to attack there");
        }
        self.reading.other_nation = enemy.or(stranger);
        self.reading.target = enemy.or(stranger).map_or("", |it| game.name(it)).into();
    }

    fn finish(mut self) -> Option<Reading> {
        let reading = &mut self.reading;
        let lacks_target = self.verb.target == Need::Required && reading.target.is_empty();
        if !self.phrases.is_empty() || lacks_target && reading.place.is_empty() {
            return None;
        }
        if lacks_target {
            reading.doubt("it does not say which nation is meant");
        }
        if self.verb.name == SharedOrder::Cede.name()
            && reading.units.is_empty() == reading.place.is_empty()
        {
            return None;
        }
        let stays = self.verb.phase == Phase::Prepare
            && self.verb.place != Need::Unused
            && self.verb.target == Need::Unused;
        reading.duty = match self.verb.phase {
            _ if stays => Duty::Stay,
            Phase::Prepare => Duty::None,
            Phase::Move | Phase::Fight => Duty::Go,
        };
        Some(self.reading)
    }
}
