//! Which of a clause's places is where the order happens, and which is where its units are.

use super::{Fitting, Wording};
use crate::game::{PlaceId, place};
use crate::orders::post::meaning::WordRole;
use crate::orders::post::phrase::{Phrase, Referent};
use crate::orders::post::reading::Duty;
use crate::schema::{Need, Phase, UsualOrder};
use crate::turn::shared_orders::SharedOrder;

/// A place that a clause names.
struct NamedPlace {
    place: PlaceId,
    lead: Option<WordRole>,
    is_subject: bool,
    /// It comes straight after some units, as in "the army in Riga".
    locates_units: bool,
    is_linked: bool,
    /// A colon follows it.
    is_label: bool,
}

impl Fitting<'_> {
    /// Fills in `Place`, and gives the place where the units are said to be.
    pub(super) fn take_places(&mut self) -> Option<Option<PlaceId>> {
        if !self.author.game.has_map() {
            if let Some(Phrase {
                referent: Referent::NewName(site),
                ..
            }) = self.take(|it| it.lead == Some(WordRole::At))
            {
                self.reading.place = site;
            }
            return Some(None);
        }
        let mut named = self.named_places()?;
        let gives_units = self.is(SharedOrder::Cede) && self.phrases.iter().any(is_units);
        let is_move = self.is(UsualOrder::Move);
        let origin = match &named[..] {
            [first, ..] if first.lead == Some(WordRole::From) => Some(0),
            [_, second] if second.lead == Some(WordRole::From) => Some(1),
            [_] if self.verb.place == Need::Unused || gives_units => Some(0),
            [] | [_] => None,
            [first, _] if first.locates_units && first.lead != Some(WordRole::To) => Some(0),
            [_, second] if second.locates_units && second.lead != Some(WordRole::To) => Some(1),
            [first, second]
                if first.lead != Some(WordRole::To)
                    && (second.lead == Some(WordRole::To) || is_move) =>
            {
                Some(0)
            }
            _ => return None,
        };
        let origin = origin.map(|index| named.remove(index));
        if origin.as_ref().is_some_and(|origin| {
            !matches!(
                origin.lead,
                None | Some(WordRole::From | WordRole::At | WordRole::Of)
            )
        }) {
            return None;
        }
        match &named[..] {
            [] => {}
            [goal] if self.verb.place != Need::Unused => {
                self.check_lead(goal, origin.as_ref());
                self.set_place(goal.place);
            }
            _ => return None,
        }
        Some(origin.map(|origin| origin.place))
    }

    pub(super) fn set_place(&mut self, place: PlaceId) {
        self.reading.place_id = Some(place);
        self.reading.place = self.author.game.name(place).into();
    }

    /// Gives an order that names no place that of its units, or of the order before it: "go to Ulm and dig in".
    pub(super) fn find_place(&mut self) -> Option<()> {
        let game = self.author.game;
        let is_needed = self.verb.place == Need::Required || self.marches();
        if !is_needed || !game.has_map() || self.reading.place_id.is_some() {
            return Some(());
        }
        if self.marches() {
            return None;
        }
        let rows = &self.reading.rows;
        let earlier = self
            .earlier
            .filter(|it| it.duty == Duty::Go && (rows.is_empty() || it.rows == *rows));
        let place = match earlier {
            Some(earlier) => earlier.place_id?,
            None => game.place_of(*rows.first()?)?,
        };
        if earlier.is_none() && rows.iter().any(|&row| game.place_of(row) != Some(place)) {
            return None;
        }
        if earlier.is_some_and(|earlier| !earlier.is_certain()) {
            self.reading.doubt("it hangs on the order before it");
        }
        self.set_place(place);
        Some(())
    }

    /// Takes out the places, and "there".
    fn named_places(&mut self) -> Option<Vec<NamedPlace>> {
        // In "Repnin goes to Narva and besieges it", "it" is the place.
        let is_aimed = self.marches() && !self.is(UsualOrder::Move);
        if let [others @ .., last] = &mut self.phrases[..]
            && is_aimed
            && last.referent == Referent::Word(WordRole::It)
            && last.lead.is_none()
            && !last.is_subject
            && others.iter().any(is_units)
        {
            last.referent = Referent::Word(WordRole::There);
        }
        let mut named: Vec<NamedPlace> = vec![];
        while let Some(phrase) = self.take(|it| {
            matches!(
                it.referent,
                Referent::Place(_) | Referent::Word(WordRole::There)
            )
        }) {
            let (place, lead) = match phrase.referent {
                Referent::Place(place) => (place, phrase.lead),
                _ if !named.is_empty() && phrase.lead.is_none() => continue,
                _ => (
                    self.earlier?.place_id?,
                    phrase.lead.or(self.marches().then_some(WordRole::To)),
                ),
            };
            let mut others = self.phrases.iter();
            named.push(NamedPlace {
                place,
                lead,
                is_subject: phrase.is_subject,
                is_linked: phrase.is_linked,
                is_label: phrase.is_addressed,
                locates_units: others
                    .any(|other| other.position + 1 == phrase.position && is_units(other)),
            });
        }
        named.dedup_by_key(|named| named.place);
        Some(named)
    }

    /// Doubts a place that is not brought in as the place of such an order is.
    fn check_lead(&mut self, goal: &NamedPlace, origin: Option<&NamedPlace>) {
        let has_origin = origin.is_some();
        let game = self.author.game;
        let is_plain = self.wording == Wording::Plain;
        let is_own = game.get(goal.place, place::OWNER) == Some(self.author.nation);
        let fits = match goal.lead {
            Some(WordRole::To) if self.is(UsualOrder::Move) => true,
            None if self.is(UsualOrder::Move) => {
                // "Milan, Mantua" is only a list, and "Lille - Brussels" is a move.
                let names_units = self.phrases.iter().any(is_units);
                match self.wording {
                    Wording::Plain => true,
                    Wording::Loose => has_origin,
                    Wording::Unsaid if has_origin => {
                        names_units
                            || goal.is_linked && origin.is_some_and(|origin| !origin.is_label)
                    }
                    Wording::Unsaid => goal.is_linked && goal.locates_units,
                }
            }
            Some(WordRole::For) if self.is(UsualOrder::Move) => is_plain,
            // To "march on" another nation's place may be to attack it.
            Some(WordRole::At) if self.is(UsualOrder::Move) => {
                // The word for the order parts the units from the place in "the Reserve marches on Ulm".
                let mut units = self.phrases.iter().filter(|it| is_units(it));
                let is_parted = !goal.is_subject && units.all(|it| it.is_subject);
                let owner = game.get(goal.place, place::OWNER);
                let is_friendly =
                    is_own || owner.is_some_and(|owner| game.are_allies(self.author.nation, owner));
                is_plain && is_friendly && (is_parted || !goal.locates_units)
            }
            _ if self.is(UsualOrder::Move) => false,
            Some(WordRole::To) => is_plain && (self.marches() || self.is(SharedOrder::Recruit)),
            // In "the army in Riga attacks Russia", the battle is not at Riga.
            None | Some(WordRole::At) => {
                !(self.marches()
                    && !has_origin
                    && is_own
                    && (goal.is_subject || goal.locates_units))
            }
            Some(WordRole::For) => self.is(SharedOrder::Recruit) && is_own,
            Some(WordRole::Against) => self.verb.phase != Phase::Prepare,
            _ => false,
        };
        if !fits {
            let name = game.name(goal.place);
            self.reading
                .doubt(format!("it is not plain what is to happen at {name}"));
        }
    }
}

fn is_units(phrase: &Phrase) -> bool {
    match phrase.referent {
        Referent::Forces(_) | Referent::Type(..) | Referent::Amount(_, Some(WordRole::Unit)) => {
            true
        }
        Referent::Word(role) => role != WordRole::There,
        _ => false,
    }
}
