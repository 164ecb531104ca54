//! Gathers some terms, each taken in one sense, into the phrases of one order. Every word is accounted for: one that
//! plays no part is a doubt.

mod order_words;

use std::rc::Rc;

use super::author::Author;
use super::meaning::{
    Force, Meaning, OrderWord, PostTerm, Sense, UNKNOWN,
    WordRole::{self, *},
};
use super::phrase::{Phrase, Referent};
use crate::game::NationId;
use crate::schema::{Column, Decimal, Kind, Text};

/// What may be one order, before it is fitted to any.
#[derive(Debug, Clone, Default)]
pub struct Clause {
    pub order: Option<OrderWord>,
    /// Its word for the order follows "the", so it may only be speaking of one.
    pub is_noun: bool,
    /// It asks for something, or accepts it.
    pub is_request: bool,
    /// It has "put them in" or the like.
    pub puts_them: bool,
    pub phrases: Vec<Phrase>,
    pub is_standing: bool,
    pub doubts: Vec<String>,
}

/// Reads a clause from left to right.
struct ClauseReader<'a> {
    author: &'a Author<'a>,
    clause: Clause,
    /// What waits for the next thing.
    lead: Option<(WordRole, &'a PostTerm)>,
    article: Option<WordRole>,
    measure: Option<WordRole>,
    option: Option<&'static Column>,
    helper: Option<&'a PostTerm>,
    order_term: Option<&'a PostTerm>,
    /// The comma, "and" or colon since the last thing.
    gap: Option<WordRole>,
    /// The options that were named, and need a value somewhere.
    named: Vec<&'static str>,
}

impl Clause {
    /// `None` if the terms cannot be one order in these senses.
    pub fn of<'a>(
        author: &'a Author<'a>,
        terms: &[(&'a PostTerm, Option<&'a Sense>)],
    ) -> Option<Self> {
        let mut reader = ClauseReader {
            author,
            clause: Self::default(),
            lead: None,
            article: None,
            measure: None,
            option: None,
            helper: None,
            order_term: None,
            gap: None,
            named: vec![],
        };
        for &(term, sense) in terms {
            match sense {
                Some(sense) => reader.read(term, sense)?,
                None => reader.doubt(term, UNKNOWN),
            }
        }
        reader.finish()
    }
}

impl<'a> ClauseReader<'a> {
    fn read(&mut self, term: &'a PostTerm, sense: &Sense) -> Option<()> {
        if let (Meaning::Order(word), Some(start)) = (&sense.meaning, self.order_term)
            && word.orders[0]
                .to_lowercase()
                .starts_with(&format!("{} ", start.typed.to_lowercase()))
        {
            // It is the rest of the name of an order, which something has come between.
            self.clause.order = Some(word.clone());
            return Some(());
        }
        if matches!(sense.meaning, Meaning::Order(_)) {
            self.order_term = Some(term);
        }
        if sense.is_guess {
            self.doubt(term, "may mean something else");
        }
        match &sense.meaning {
            Meaning::Grammar(role) => self.read_grammar(term, *role),
            Meaning::Order(word) => self.read_order(word)?,
            Meaning::Force(force) => self.read_force(force),
            Meaning::Place(place) => self.push(Referent::Place(*place)),
            Meaning::Nation(nation) => self.read_nation(*nation),
            Meaning::Type(words) => self.read_type(term, words),
            Meaning::Entry(entry) => self.push(Referent::Entry(entry.clone())),
            Meaning::Option(option) => self.read_option(option),
            Meaning::Choice(option, value) => {
                // "Attack and defend" is not an attack in the attitude `defend`.
                if term.is_order() && (self.gap == Some(And) || self.clause.order.is_none()) {
                    return None;
                }
                self.push_option(option, Some(value.clone()));
            }
            Meaning::Number(number) => self.read_number(*number),
            Meaning::NewName(name) => self.push(Referent::NewName(name.clone())),
        }
        Some(())
    }

    fn read_grammar(&mut self, term: &'a PostTerm, role: WordRole) {
        match role {
            Filler | Now | Stop | Correction | Gm => {}
            Article | The => self.article = Some(role),
            // "The alliance is over" only speaks of one.
            Helper if self.clause.order.is_some() && tells_a_state(term) => {
                self.doubt(term, "may only say how things are")
            }
            Helper => self.helper = Some(term),
            Request => {
                self.clause.is_request = true;
                self.helper = Some(term);
            }
            Each => self.read_measure(Cost),
            Every => self.clause.is_standing = true,
            Of if self.lead.is_some() => {}
            To | From | At | With | For | Against | Of | Naming | Except => {
                // In "to a new army called", the last word says it all.
                if let Some((earlier, word)) = self.lead.filter(|&(earlier, _)| earlier != role)
                    && role != Naming
                    && earlier != Of
                {
                    self.doubt(word, "leads to nothing");
                }
                self.lead = Some((role, term));
                self.clause.puts_them |= role == For
                    && term
                        .typed
                        .split(' ')
                        .skip(1)
                        .any(|word| ["it", "them", "em"].contains(&word));
                self.measure.take_if(|_| role != Of);
            }
            Link => self.read_link(term),
            Comma if matches!(self.lead, Some((Naming, _))) => {}
            Comma | And => {
                self.drop_lead();
                self.gap = Some(role);
            }
            Men | Money | Cost | Times | Unit => self.read_measure(role),
            Army if self.follows(names_no_army) => {
                self.doubt(term, "follows the name of a unit, and not of an army");
            }
            Army if self.follows(names_forces_or_nation) => {}
            All | Rest | Army | It | There => self.push(Referent::Word(role)),
            Question => self.clause.doubts.push("it is a question".into()),
            Negation | Nothing => self.doubt(term, "may mean that it is not to be done"),
            Condition => self.doubt(term, "makes it hang on something"),
            Limit => self.doubt(term, "narrows it"),
            Withdrawal => self.doubt(term, "may take it back"),
            Past => self.doubt(term, "tells of what has happened"),
            Hedge | Later | Draft | Talk | Reason | Courtesy | Aside => {
                self.doubt(term, "leaves open whether it is an order for this turn")
            }
        }
    }

    fn read_link(&mut self, term: &PostTerm) {
        self.gap = Some(Link);
        if term.typed != ":" {
            return;
        }
        // "Army orders:" and "Troops:" are only labels.
        self.clause.phrases.pop_if(|last| {
            matches!(last.referent, Referent::Word(Army | Unit)) && last.lead.is_none()
        });
        if let Some(last) = self.clause.phrases.last_mut() {
            last.is_addressed = true;
        }
    }

    /// A word such as "men" or "gold" goes with the number before it, or else with the one after it.
    fn read_measure(&mut self, role: WordRole) {
        let is_adjacent = self.gap.is_none() && self.lead.is_none_or(|(lead, _)| lead == Of);
        match self
            .clause
            .phrases
            .last_mut()
            .map(|last| &mut last.referent)
        {
            Some(Referent::Amount(_, measure @ (None | Some(Times)))) if is_adjacent => {
                *measure = Some(role)
            }
            Some(Referent::Forces(_) | Referent::Type(..) | Referent::Nation(_))
                if is_adjacent && role == Unit => {}
            _ if role == Unit && self.article == Some(Article) => {
                self.push(Referent::Amount(Decimal::ONE, Some(role)));
            }
            _ if role == Unit || role == Men => self.push(Referent::Word(Unit)),
            _ => self.measure = Some(role),
        }
    }

    fn read_force(&mut self, force: &Rc<Force>) {
        let lead = self.lead.map(|(lead, _)| lead);
        let gap = self.gap;
        let has_order = self.clause.order.is_some();
        let Some(last) = self
            .clause
            .phrases
            .last_mut()
            .filter(|last| last.is_subject != has_order)
        else {
            return self.push(Referent::Forces(vec![force.clone()]));
        };
        match (&mut last.referent, lead) {
            (Referent::Forces(forces), None) if gap != Some(Link) => forces.push(force.clone()),
            // "The army of Italy" is just that army.
            (Referent::Word(Army | Unit), None | Some(Of | At)) if gap.is_none() => {
                last.referent = Referent::Forces(vec![force.clone()]);
            }
            // So is "the army (Italy)".
            (Referent::Word(Army), None) if gap == Some(Comma) && force.army.is_some() => {
                last.referent = Referent::Forces(vec![force.clone()]);
            }
            _ => return self.push(Referent::Forces(vec![force.clone()])),
        }
        (self.lead, self.article, self.gap) = (None, None, None);
    }

    /// A nation that names itself adds nothing, unless something goes to it or against it.
    fn read_nation(&mut self, nation: NationId) {
        let lead = self.lead.map(|(lead, _)| lead);
        if nation != self.author.nation || !matches!(lead, None | Some(For | Of)) {
            return self.push(Referent::Nation(nation));
        }
        self.lead = None;
    }

    /// The words of one type may stand apart, as in "a brigade of mercenary infantry".
    fn read_type(&mut self, term: &PostTerm, words: &[Text]) {
        #[rustfmt::skip]
        const UNCOUNTED: [&str; 8] = [
            "s", "men", "infantry", "cavalry", "artillery", "militia", "inf", "cav",
        ];
        let typed = term.typed.to_lowercase();
        let is_plural = UNCOUNTED.iter().any(|end| typed.ends_with(end)) && !typed.ends_with("ss");
        let is_adjacent = self.gap.is_none() && self.lead.is_none_or(|(lead, _)| lead == Of);
        // "3000 light infantry at Moscow (regiments)".
        let gives_size = matches!(self.gap, Some(Comma | Link))
            && self.lead.is_none()
            && self.article.is_none()
            && is_plural
            && (words == ["regiment"] || words == ["brigade"]);
        let mut before = self
            .clause
            .phrases
            .iter_mut()
            .rev()
            .map(|phrase| &mut phrase.referent);
        let is_between = |referent: &Referent| match referent {
            Referent::Place(_) => gives_size,
            _ => matches!(referent, Referent::Option(..) | Referent::Nation(_)),
        };
        match before.find(|referent| !is_between(referent)) {
            Some(Referent::Type(earlier, was_plural)) if is_adjacent || gives_size => {
                earlier.extend_from_slice(words);
                // "A brigade of infantry" is as many as its first word says.
                if self.lead.take().is_none() {
                    *was_plural = is_plural;
                }
            }
            _ => self.push(Referent::Type(words.to_vec(), is_plural)),
        }
    }

    fn read_option(&mut self, option: &'static Column) {
        match option.kind {
            Kind::Flag => self.push_option(option.name, None),
            Kind::Choice(_) | Kind::Entry(_) => {
                self.lead = None;
                self.named.push(option.name);
            }
            _ => {
                self.named.push(option.name);
                self.option = Some(option);
            }
        }
        // The number may come first, as in "2 nukes".
        if matches!(option.kind, Kind::Number(..) | Kind::Whole(..))
            && self.gap.is_none()
            && let Some(last) = self.clause.phrases.last_mut()
            && let Referent::Amount(number, None) = last.referent
            && number < Decimal::ONE_HUNDRED
        {
            last.referent = Referent::Option(option.name, Some(number.to_string().into()));
            self.option = None;
        }
    }

    fn read_number(&mut self, number: Decimal) {
        let measure = self.measure.take();
        self.push(Referent::Amount(number, measure));
    }

    /// An option leaves the article to the thing after it: "a mercenary brigade".
    fn push_option(&mut self, name: &'static str, value: Option<Text>) {
        let article = self.article;
        self.push(Referent::Option(name, value));
        self.article = article;
    }

    fn push(&mut self, referent: Referent) {
        let game = self.author.game;
        let value = match (self.option.map(|option| option.kind), &referent) {
            (
                Some(Kind::Number(..) | Kind::Whole(..) | Kind::Text),
                Referent::Amount(number, None),
            ) => Some(number.to_string().into()),
            (Some(Kind::Place | Kind::Places), Referent::Place(place)) => {
                Some(game.name(*place).into())
            }
            (Some(Kind::Nation), Referent::Nation(nation)) => Some(game.name(*nation).into()),
            (Some(Kind::Text), Referent::NewName(name)) => Some(name.clone()),
            (Some(Kind::Text), Referent::Forces(forces)) => forces[0].army.clone(),
            _ => None,
        };
        let lead = self.lead.take().map(|(lead, _)| lead);
        let referent = match (self.option.take(), value) {
            (Some(option), Some(value)) => Referent::Option(option.name, Some(value)),
            _ => referent,
        };
        let last = self.clause.phrases.last();
        let is_item =
            |referent: &Referent| matches!(referent, Referent::Type(..) | Referent::Amount(..));
        let is_listed = last.is_none_or(|last| is_item(&last.referent) && is_item(&referent));
        let is_detail = matches!(referent, Referent::Option(..))
            || matches!(lead, Some(For | Naming))
            // "Out of Lille and over to Metz".
            || lead == Some(To) && last.is_some_and(|last| last.lead == Some(From))
            // "Eugene and his army".
            || matches!(referent, Referent::Word(Army | Unit)) && last.is_some_and(|last| names_leader(&last.referent));
        if self.gap == Some(And) && !is_listed && !is_detail {
            self.clause
                .doubts
                .push("what follows its \"and\" may be another order".into());
        }
        let follows_count = last.is_some_and(|last| last.is_set_apart && is_item(&last.referent));
        self.clause.phrases.push(Phrase {
            is_linked: self.gap == Some(Link),
            is_set_apart: lead.is_none() && (self.gap == Some(Comma) || follows_count),
            referent,
            lead,
            article: self.article.take(),
            position: self.clause.phrases.len(),
            is_subject: self.clause.order.is_none(),
            is_addressed: self.helper.is_some(),
        });
        self.gap = None;
    }

    /// Whether the last thing passes a test, and nothing has come since.
    fn follows(&self, test: impl Fn(&Referent) -> bool) -> bool {
        let last = self.clause.phrases.last();
        self.gap.is_none() && self.lead.is_none() && last.is_some_and(|last| test(&last.referent))
    }

    fn drop_lead(&mut self) {
        if let Some((_, word)) = self.lead.take() {
            self.doubt(word, "leads to nothing");
        }
    }

    fn doubt(&mut self, term: &PostTerm, why: &str) {
        self.clause.doubts.push(match term.typed.as_str() {
            "\"" | "“" | "”" | "'" | "‘" | "’" => "it is in quotation marks".into(),
            typed => format!("\"{typed}\" {why}"),
        });
    }

    fn finish(mut self) -> Option<Clause> {
        self.drop_lead();
        if let Some(helper) = self.helper.filter(|_| self.clause.order.is_none()) {
            self.doubt(helper, "may only say how things are");
        }
        let has_value = |name: &&str| {
            let mut things = self.clause.phrases.iter().map(|phrase| &phrase.referent);
            things.any(|referent| matches!(referent, Referent::Option(given, _) if given == name))
        };
        self.named.iter().all(has_value).then_some(self.clause)
    }
}

fn tells_a_state(term: &PostTerm) -> bool {
    ["is", "are", "be", "have"].contains(&term.typed.to_lowercase().as_str())
}

/// Whether it is units that were named one by one, and not as an army.
fn names_no_army(referent: &Referent) -> bool {
    matches!(referent, Referent::Forces(forces) if forces.iter().all(|it| it.army.is_none()))
}

fn names_leader(referent: &Referent) -> bool {
    matches!(referent, Referent::Forces(forces) if forces.iter().all(|it| it.leader.is_some()))
}

fn names_forces_or_nation(referent: &Referent) -> bool {
    matches!(referent, Referent::Forces(_) | Referent::Nation(_))
}
