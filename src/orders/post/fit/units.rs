//! Which of its nation's units a clause is about.

use std::rc::Rc;

use foldhash::HashSet;

use super::{Fitting, Wording};
use crate::game::{PlaceId, UnitId, place, unit};
use crate::orders::post::author::Author;
use crate::orders::post::meaning::{Force, HOLD, WordRole::*};
use crate::orders::post::phrase::{Phrase, Referent};
use crate::orders::post::reading::{Duty, Reading};
use crate::orders::post::vocabulary::{cell_for, is_of_type};
use crate::schema::{Decimal, Need, Phase, Text, UsualOrder};
use crate::turn::shared_orders::SharedOrder;

impl Fitting<'_> {
    /// Fills in `Units` or `From`. `origin` is where the units are said to be. Gives what is left for `Count`.
    pub(super) fn take_units(
        &mut self,
        origin: Option<PlaceId>,
        mut amount: Option<Phrase>,
    ) -> Option<Option<Phrase>> {
        let reads_units = self.verb.units != Need::Unused;
        if !reads_units && self.reading.place_id.is_some() {
            self.take_word(Rest);
        }
        let is_posted = self.verb.phase == Phase::Prepare && self.verb.place != Need::Unused;
        if !reads_units && !is_posted {
            self.take_word(All)
                .filter(|_| self.verb.phase == Phase::Fight);
            self.find_place()?;
            return origin.is_none().then_some(amount);
        }
        let kind = self.take(|phrase| matches!(phrase.referent, Referent::Type(..)));
        let shares_out = self
            .phrases
            .iter()
            .any(|it| it.lead == Some(Of) && matches!(it.referent, Referent::Forces(_)));
        let is_named = self.take_forces(amount.is_some() || kind.is_some())?;
        let is_counted = |amount: &Phrase| {
            shares_out
                || amount.is_linked && self.reading.rows.len() == 1 && amount.position == 1
                || amount.lead == Some(With)
                || !matches!(amount.referent, Referent::Amount(_, None))
        };
        if is_named
            && kind.is_none()
            && amount.as_ref().is_some_and(|it| !is_counted(it))
            && !self.verb.counts_men
        {
            self.reading.doubt("it is not plain what the number counts");
        }
        if !is_named {
            self.take_unnamed(origin, amount.is_some() || kind.is_some())?;
        }
        // "Flanders attacks with all units".
        let all = self.take_word(All);
        if is_named && all.is_some_and(|it| it.lead == Some(With)) {
            self.take(|it| it.referent == Referent::Word(Unit) && it.lead.is_none());
        }
        if let Some(kind) = kind {
            self.narrow_to_type(&kind, is_named || origin.is_some(), &mut amount)?;
        }
        self.find_place()?;
        self.check_whereabouts(origin)?;
        if !reads_units {
            self.reading.units = Text::default();
        }
        Some(amount)
    }

    /// Takes the units that are named, and says whether any are. `is_part` if only some of them are meant.
    fn take_forces(&mut self, is_part: bool) -> Option<bool> {
        let Some(Phrase {
            referent: Referent::Forces(forces),
            lead,
            article,
            ..
        }) = self.take(|phrase| matches!(phrase.referent, Referent::Forces(_)))
        else {
            return self.take_pronoun();
        };
        match lead {
            None | Some(With) => {}
            Some(From | Of | At) if is_part => {}
            // "Form a new army from A1 and A2".
            Some(From | Of)
                if self.is(SharedOrder::Assign) && forces.iter().all(|it| it.army.is_none()) => {}
            _ => return None,
        }
        let game = self.author.game;
        let mut seen = HashSet::default();
        let mut cells: Vec<&str> = vec![];
        // "Piedmont (SV1, SV2, SV3)" may only spell out the whole army.
        let mut listed: Vec<UnitId> = forces[1..]
            .iter()
            .flat_map(|it| &it.rows)
            .copied()
            .collect();
        listed.sort();
        let count = if listed == forces[0].rows {
            1
        } else {
            forces.len()
        };
        for force in &forces[..count] {
            let is_repeat = forces
                .iter()
                .take_while(|it| !Rc::ptr_eq(it, force))
                .any(|it| it.rows == force.rows);
            if is_repeat || cells.contains(&force.cell.as_str()) {
                continue;
            }
            // "Flanders (F1, F2)" may mean only those two.
            if force.rows.iter().any(|row| seen.contains(row)) {
                self.reading
                    .doubt("some units are named twice, so it may mean only those");
            }
            seen.extend(force.rows.iter().copied());
            self.reading.rows.extend(&force.rows);
            cells.push(self.cell_of(force)?);
        }
        self.reading.units = cells.join("; ").into();
        self.reading.rows.sort();
        if article == Some(Article) && matches!(self.reading.rows[..], [row] if game.count(row) > 1)
        {
            self.reading.doubt("it may mean only one of those units");
        }
        // "F1 from Flanders" only says where F1 belongs, and "Eugene attacks with his army" names it twice.
        let rows = self.reading.rows.clone();
        self.take(|phrase| match &phrase.referent {
            Referent::Forces(owners) if matches!(phrase.lead, Some(From | Of)) => {
                matches!(&owners[..], [owner] if rows.iter().all(|row| owner.rows.contains(row)))
            }
            Referent::Forces(again) => {
                matches!(phrase.lead, None | Some(With))
                    && matches!(&again[..], [again] if again.rows == rows)
            }
            Referent::Word(Army | Unit) => {
                matches!(phrase.lead, None | Some(With))
                    && phrase.article != Some(Article)
                    && forces[0].leader.is_some()
            }
            _ => false,
        });
        Some(true)
    }

    /// A leader's name means his army where it marches, and himself where he is given one.
    fn cell_of<'f>(&mut self, force: &'f Force) -> Option<&'f str> {
        match &force.leader {
            Some(leader) if self.is(SharedOrder::Assign) && self.author.game.format() > 1 => {
                Some(leader)
            }
            _ if force.rows.is_empty() => None,
            Some(leader) if self.verb.place == Need::Unused || self.is(SharedOrder::Cede) => {
                self.reading
                    .doubt(format!("it may mean {leader}, or all of that army"));
                Some(&force.cell)
            }
            _ => Some(&force.cell),
        }
    }

    /// "It" and "them" are the units of the order before.
    fn take_pronoun(&mut self) -> Option<bool> {
        let Some(pronoun) = self.take_word(It) else {
            return Some(false);
        };
        let earlier = self
            .earlier
            .filter(|it| !it.units.is_empty() && pronoun.lead.is_none())?;
        // After an attack, "them" is as likely to be the enemy.
        if !earlier.is_certain() || !earlier.count.is_empty() || earlier.other_nation.is_some() {
            self.reading.doubt("it is not plain which units are meant");
        }
        self.reading.units = earlier.units.clone();
        self.reading.rows = earlier.rows.clone();
        Some(true)
    }

    /// Finds the units of "everything in Dresden", "the army" or "2 from Diyala".
    fn take_unnamed(&mut self, origin: Option<PlaceId>, is_part: bool) -> Option<()> {
        let game = self.author.game;
        let is_all = self
            .phrases
            .iter()
            .any(|phrase| phrase.referent == Referent::Word(All));
        let army = self.take_word(Army);
        let some = self.take_word(Unit);
        if self.reading.order == HOLD && (self.take_word(Rest).is_some() || origin.is_none()) {
            return Some(());
        }
        if some.as_ref().is_some_and(|some| some.article != Some(The)) && !is_all && !is_part {
            self.reading.doubt("it does not say how many units");
        }
        // "2 from Diyala to Wasit and 1 to Saladin" shares out the same units.
        let shares_out = |earlier: &&Reading| {
            earlier.order == self.reading.order && earlier.is_certain() && !earlier.count.is_empty()
        };
        let has_only_count =
            is_part && origin.is_none() && self.phrases.is_empty() && self.is(UsualOrder::Move);
        if let Some(earlier) = self.earlier.filter(shares_out).filter(|_| has_only_count) {
            self.reading.units = earlier.units.clone();
            self.reading.from = earlier.from.clone();
            self.reading.rows = earlier.rows.clone();
            return Some(());
        }
        // An order that does not march is carried out by those who are at its place.
        let at = origin.or(self.reading.place_id.filter(|_| !self.marches()));
        let here = match at {
            Some(place) => game.units_of_at(self.author.nation, place),
            None if army.is_some() || is_part || is_all => self.author.units.clone(),
            None => vec![],
        };
        let mut armies = here
            .iter()
            .map(|&row| game.get(row, unit::ARMY))
            .filter(|name| !name.is_empty());
        match armies.next().filter(|_| army.is_some() && !is_all) {
            Some(name) if armies.all(|other| other == name) => {
                self.reading.rows = game.army(self.author.nation, &name);
                self.reading.units = name;
            }
            Some(_) => return None,
            None if origin.is_some() && self.verb.from != Need::Unused => {
                self.reading.from = game.name(origin?).into();
                self.reading.rows = here;
            }
            None if origin.is_some()
                && self.verb.place != Need::Unused
                && !self.is(SharedOrder::Cede) =>
            {
                return None;
            }
            None if self.marches() && is_all && game.format() > 1 => {
                if !self.is(UsualOrder::Move) || self.earlier.is_some() {
                    self.reading
                        .doubt("it may mean all of the nation's units, or all that are near");
                }
                self.reading.rows = here;
                self.reading.units = "all".into();
            }
            None if is_part && (at.is_some() || self.verb.units != Need::Unused) => {
                self.reading.rows = here
            }
            None if origin.is_some() && is_all => {
                self.reading.units = cell_for(game, &here);
                self.reading.rows = here;
            }
            None if origin.is_some() => return None,
            None => {}
        }
        Some(())
    }

    /// Keeps only the units of a type, as in "the cavalry of the Reserve". `is_placed` if it says among which.
    fn narrow_to_type(
        &mut self,
        kind: &Phrase,
        is_placed: bool,
        amount: &mut Option<Phrase>,
    ) -> Option<()> {
        let game = self.author.game;
        let Referent::Type(words, _) = &kind.referent else {
            return None;
        };
        if !matches!(kind.lead, None | Some(With | Of)) {
            return None;
        }
        let all = std::mem::take(&mut self.reading.rows);
        let mut rows = all.clone();
        rows.retain(|&row| is_of_type(game, row, words));
        let first = *rows.first()?;
        if amount.is_none() && kind.article == Some(Article) {
            *amount = Some(Phrase {
                referent: Referent::Amount(Decimal::ONE, Some(Unit)),
                ..kind.clone()
            });
        }
        // "Both its brigades" needs no Count.
        let is_every_one = |it: &mut Phrase| match it.referent {
            Referent::Amount(number, None | Some(Unit | Times)) => {
                number == game.count_all(&rows).into()
            }
            _ => false,
        };
        amount.take_if(|it| self.verb.counts_men && is_every_one(it));

        let is_one_kind = rows
            .iter()
            .all(|&row| game.type_of(row) == game.type_of(first));
        let is_some = amount.as_mut().is_some_and(|it| !is_every_one(it));
        let is_whole = rows.len() == all.len()
            && (is_placed || self.reading.place_id.is_some() && !self.marches());
        if rows.len() > 1 && (!is_placed && !is_whole || !is_one_kind || is_some && !is_whole) {
            self.reading
                .doubt("more than one of the nation's units fits");
        }
        if self.wording == Wording::Unsaid && !is_placed || kind.is_set_apart && kind.position > 1 {
            self.reading
                .doubt("it does not say whether these are new units");
        }
        if !is_whole || self.verb.units == Need::Required && self.reading.units.is_empty() {
            self.reading.units = cell_for(game, &rows);
            self.reading.from = Text::default();
        }
        self.reading.rows = rows;
        Some(())
    }

    /// Takes the units of "except the Guards" out of those that march.
    pub(super) fn leave_out(&mut self, left_out: &Referent) -> Option<()> {
        let game = self.author.game;
        let rows = &mut self.reading.rows;
        let staying: HashSet<UnitId> = match left_out {
            Referent::Forces(forces) if forces.iter().all(|it| it.leader.is_none()) => {
                forces.iter().flat_map(|it| &it.rows).copied().collect()
            }
            Referent::Type(words, _) => {
                let of_type = rows.iter().filter(|&&row| is_of_type(game, row, words));
                of_type.copied().collect()
            }
            _ => return None,
        };
        let count = rows.len();
        rows.retain(|row| !staying.contains(row));
        let is_part =
            !staying.is_empty() && !rows.is_empty() && rows.len() + staying.len() == count;
        self.reading.units = cell_for(game, rows);
        self.reading.from = Text::default();
        (is_part && self.reading.count.is_empty()).then_some(())
    }

    /// Doubts an order whose units are not named, or are not where it takes them to be.
    fn check_whereabouts(&mut self, origin: Option<PlaceId>) -> Option<()> {
        let game = self.author.game;
        let is_move = self.is(UsualOrder::Move);
        let marches = self.marches();
        let is_cede = self.is(SharedOrder::Cede);
        let reading = &mut self.reading;
        let are_all_at = |place: PlaceId, rows: &[UnitId]| {
            rows.iter().all(|&row| game.place_of(row) == Some(place))
        };
        let is_unsaid = reading.units.is_empty() && reading.from.is_empty();
        if is_unsaid && (self.verb.units == Need::Required || is_move) {
            return None;
        }
        if let Some(origin) =
            origin.filter(|&it| reading.rows.is_empty() || !are_all_at(it, &reading.rows))
        {
            reading.doubt(format!("those units are not at {}", game.name(origin)));
        }
        let Some(place) = reading.place_id else {
            return Some(());
        };
        let name = game.name(place);
        let is_there = !reading.rows.is_empty() && are_all_at(place, &reading.rows);
        let has_gone_there = self.earlier.is_some_and(|it| {
            it.duty == Duty::Go && it.rows == reading.rows && it.place_id == Some(place)
        });
        if is_move && is_there && !reading.is_certain() {
            return None;
        } else if is_move && is_there {
            reading.doubt(format!("those units are at {name} already"));
        } else if marches && is_unsaid && game.has_map() {
            reading.doubt("it does not say which units");
            reading.units = only_army_near(self.author, place).unwrap_or_default();
        } else if is_cede && game.get(place, place::OWNER) != Some(self.author.nation) {
            reading.doubt(format!("{name} is not the nation's to give"));
        } else if has_gone_there && !marches {
            // They are to stay where they have gone, which is no second duty.
            reading.rows.clear();
        } else if !marches
            && !is_unsaid
            && !is_there
            && !self.verb.name.is_empty()
            && !reading.rows.iter().all(|&row| game.place_of(row).is_none())
            && self.verb.phase == Phase::Prepare
        {
            reading.doubt(format!("those units are not at {name}"));
        }
        Some(())
    }
}

/// The nation's army at a place or next to it, if it has just one there.
fn only_army_near(author: &Author, place: PlaceId) -> Option<Text> {
    let game = author.game;
    let near = game.roads(place).iter().map(|road| road.to).chain([place]);
    let rows = near.flat_map(|place| game.units_of_at(author.nation, place));
    let mut armies = rows
        .map(|row| game.get(row, unit::ARMY))
        .filter(|army| !army.is_empty());
    armies
        .next()
        .filter(|first| armies.all(|army| army == *first))
}
