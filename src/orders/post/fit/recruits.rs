//! The unit types of a clause, and how many of each it raises.

use super::{FEWEST_MEN, Fitting, Wording};
use crate::game::{Settings, TypeId, place, setting, unit_type};
use crate::orders::post::meaning::WordRole::{self, *};
use crate::orders::post::phrase::{Phrase, Referent};
use crate::orders::post::reading::Reading;
use crate::orders::post::vocabulary::type_words;
use crate::schema::{Decimal, Text, name};
use crate::turn::shared_orders::ARMY;

/// The option that says where recruits come from, in a game that has it.
const SOURCE: &str = "source";

impl Fitting<'_> {
    /// A row for each type that a clause lists. They share its place.
    pub(super) fn recruits(mut self) -> Option<Vec<Reading>> {
        // "All at Paris" and "both in the Reserve" say no more than the rest does.
        self.take_word(All);
        self.borrow_type();
        let is_type = |phrase: &&Phrase| matches!(phrase.referent, Referent::Type(..));
        let positions: Vec<usize> = self
            .phrases
            .iter()
            .filter(is_type)
            .map(|it| it.position)
            .collect();
        let (first, last) = (*positions.first()?, *positions.last()?);
        let is_amid = |it: &Phrase| {
            (first..last).contains(&it.position)
                && !matches!(it.referent, Referent::Type(..) | Referent::Amount(..))
        };
        if self.phrases.iter().any(is_amid) {
            return None;
        }
        if first < last && !self.reading.options.is_empty() {
            self.reading
                .doubt("it is not plain which of these units its options are for");
        }
        self.take_recruits_army()?;
        self.take_recruits_place()?;

        // Either each number comes before its type, or each comes after.
        let is_count = |it: &Phrase| match it.referent {
            Referent::Amount(_, measure) => !matches!(measure, Some(Money | Cost)),
            _ => false,
        };
        let leads = |it: &Phrase| {
            it.position < first && is_count(it) || it.position == first && it.article.is_some()
        };
        let counts_lead = self.phrases.iter().any(leads);
        let first_count = self.phrases.iter().find(|it| is_count(it));
        if first < last && first_count.is_some_and(|it| it.position > last) {
            self.reading
                .doubt("it is not plain which of these units its number is for");
        }
        let mut readings = vec![];
        for (index, &position) in positions.iter().enumerate() {
            let end = match positions.get(index + 1) {
                Some(_) if counts_lead => {
                    let is_price = |it: &Phrase| {
                        it.position == position + 1
                            && matches!(it.referent, Referent::Amount(..))
                            && !is_count(it)
                    };
                    position + 1 + usize::from(self.phrases.iter().any(is_price))
                }
                Some(&next) => next,
                None => usize::MAX,
            };
            let mut one = self.clone();
            one.phrases = self
                .phrases
                .extract_if(.., |it| it.position < end)
                .collect();
            readings.push(one.one_type()?);
        }
        Some(readings)
    }

    /// In "2 forts at Lille and 1 at Metz", the 1 is a fort too, and so is "another at Metz".
    fn borrow_type(&mut self) -> Option<()> {
        let earlier = self
            .earlier
            .filter(|it| it.order == self.reading.order && it.is_certain())?;
        let place = self
            .phrases
            .last()
            .filter(|it| it.lead == Some(At) && matches!(it.referent, Referent::Place(_)))?;
        let is_counted = match &self.phrases[..] {
            [count, _] => {
                matches!(count.referent, Referent::Amount(_, None)) && count.lead.is_none()
            }
            [place] => place.article == Some(Article),
            _ => false,
        };
        let kind = Phrase {
            referent: Referent::Type(type_words(&earlier.target), false),
            lead: None,
            ..place.clone()
        };
        if !earlier.options.is_empty() && is_counted {
            self.reading
                .doubt("it is not plain which of these units its options are for");
        }
        is_counted.then(|| self.phrases.insert(self.phrases.len() - 1, kind))
    }

    /// The type that an order such as `Upgrade` makes.
    pub(super) fn take_new_type(&mut self) -> Option<TypeId> {
        let is_type = |phrase: &Phrase| matches!(phrase.referent, Referent::Type(..));
        let phrase = self
            .take(|phrase| is_type(phrase) && phrase.lead == Some(To))
            .or_else(|| self.take(is_type))?;
        self.type_called(&phrase)
    }

    /// The type for sale that has just a phrase's words, or else the only one that has them among others.
    fn type_called(&mut self, phrase: &Phrase) -> Option<TypeId> {
        let game = self.author.game;
        let Referent::Type(words, _) = &phrase.referent else {
            return None;
        };
        let mut fitting: Vec<(usize, TypeId)> = vec![];
        for kind in game.types_for_sale() {
            let own = type_words(game.name(kind));
            if words.iter().all(|word| own.contains(word)) {
                fitting.push((
                    own.iter().filter(|word| !words.contains(word)).count(),
                    kind,
                ));
            }
        }
        fitting.sort();
        let &(unsaid, kind) = fitting.first()?;
        if fitting
            .get(1)
            .is_some_and(|&(others, _)| unsaid > 0 || others == 0)
        {
            let names = fitting.iter().take(4).map(|&(_, kind)| game.name(kind));
            self.reading
                .doubt(format!("it may mean {}", name::join(names, "or")));
        }
        Some(kind)
    }

    fn take_recruits_army(&mut self) -> Option<()> {
        let army = match self
            .phrases
            .iter()
            .any(|it| matches!(it.referent, Referent::Forces(_)) || it.lead == Some(Naming))
        {
            true => self.take_army()?,
            false => return Some(()),
        };
        self.reading.options.push(format!("{}: {army}", ARMY.name));
        self.has_option(ARMY.name).then_some(())
    }

    fn take_recruits_place(&mut self) -> Option<()> {
        let game = self.author.game;
        let has_source = self
            .reading
            .options
            .iter()
            .any(|option| option.starts_with(SOURCE));
        // Mercenaries "from Bern" are hired there.
        match self.take_places()? {
            Some(origin) if has_source && self.reading.place_id.is_none() => self.set_place(origin),
            Some(_) => return None,
            None => {}
        }
        let Some(place) = self.reading.place_id else {
            let has_placed_units = self
                .author
                .units
                .iter()
                .any(|&row| game.place_of(row).is_some());
            if game.has_map() && has_placed_units {
                self.reading.doubt("it does not say where");
                if let Some(place) = self.earlier.and_then(|earlier| earlier.place_id) {
                    self.set_place(place);
                }
            } else if self.wording == Wording::Unsaid {
                self.reading.doubt("it does not say what is to be done");
            }
            return Some(());
        };
        // "Hessian mercenaries at Kassel" are only of that place.
        let owner = game.get(place, place::OWNER);
        self.take(|it| {
            matches!(it.referent, Referent::Nation(nation) if Some(nation) == owner)
                && it.lead.is_none()
                && !it.is_subject
        });
        let needs_own = self.has_option(SOURCE) || self.wording != Wording::Plain;
        if owner != Some(self.author.nation) && needs_own && !has_source {
            self.reading
                .doubt(format!("{} is not the nation's own", game.name(place)));
        }
        Some(())
    }

    /// The row for a type and the numbers that go with it.
    fn one_type(mut self) -> Option<Reading> {
        let game = self.author.game;
        let phrase = self.take(|phrase| matches!(phrase.referent, Referent::Type(..)))?;
        if !matches!(phrase.lead, None | Some(Of)) {
            return None;
        }
        let kind = self.type_called(&phrase)?;
        self.reading.target = game.name(kind).into();
        let men = Decimal::from(game.get(kind, unit_type::MEN).unwrap_or(1).max(1));
        let cost = game.get(kind, unit_type::COST).unwrap_or_default();
        let mut is_other_price = false;
        self.phrases.retain(|it| match it.referent {
            Referent::Amount(price, Some(role @ (Money | Cost))) => {
                is_other_price |= price != cost && role == Cost;
                false
            }
            _ => true,
        });
        let mut amounts = self
            .phrases
            .iter()
            .filter(|it| matches!(it.referent, Referent::Amount(..)));
        if amounts.next().is_some_and(|first| {
            first.position > phrase.position && first.referent == Referent::Amount(cost, None)
        }) && amounts.next().is_none()
            && cost != Decimal::ONE
        {
            self.reading
                .doubt(format!("{cost} may be how many, or what one costs"));
        }
        let is_plural = matches!(phrase.referent, Referent::Type(_, true));
        let units = match self
            .take_amount()
            .map(|amount| (amount.referent, amount.lead))
        {
            Some((Referent::Amount(number, measure), None | Some(Of))) => {
                self.in_units(number, measure, men)?
            }
            Some(_) => return None,
            None if phrase.article == Some(Article) => Decimal::ONE,
            None => {
                // With no word for the order, "Dresden garrison" and "Paris depot" may be those that are there.
                let is_in_part = matches!(&phrase.referent, Referent::Type(words, _) if words.len() < type_words(game.name(kind)).len());
                let follows_place = phrase.position > 0
                    && !phrase.is_linked
                    && !phrase.is_set_apart
                    && self.reading.options.is_empty();
                if is_plural
                    || is_other_price
                    || phrase.article.is_some()
                    || self.wording == Wording::Unsaid && (is_in_part || follows_place)
                {
                    self.reading.doubt("it does not say how many");
                }
                Decimal::ONE
            }
        };
        // A second number may only repeat what the first comes to, in men or in money.
        let totals = [men, cost].map(|each| each.saturating_mul(units));
        self.take(
            |it| matches!(it.referent, Referent::Amount(number, _) if totals.contains(&number)),
        );

        let counts_men = game.get(Settings, setting::ORDERS_COUNT_MEN);
        let count = if counts_men {
            totals[0].round()
        } else {
            units.round().max(Decimal::ONE)
        };
        if !counts_men && !units.is_integer() {
            self.reading
                .doubt(format!("units are raised whole, and one has {men} men"));
        }
        self.reading.count = Text::from(count.normalize().to_string());
        self.phrases.is_empty().then_some(self.reading)
    }

    /// How many units of so many men each a number asks for.
    fn in_units(
        &mut self,
        number: Decimal,
        measure: Option<WordRole>,
        men: Decimal,
    ) -> Option<Decimal> {
        let counts_men = self.author.game.get(Settings, setting::ORDERS_COUNT_MEN);
        let is_men = match measure {
            _ if number.is_zero() => return None,
            Some(Men) => true,
            _ => number >= FEWEST_MEN && men > Decimal::ONE,
        };
        let is_unsure = match measure {
            Some(Men) => men == Decimal::ONE,
            _ if counts_men => !is_men && men > Decimal::ONE,
            _ => is_men && number < Decimal::ONE_THOUSAND,
        };
        if is_unsure {
            self.reading.doubt("the number may be of men or of units");
        }
        Some(if is_men { number / men } else { number })
    }
}
