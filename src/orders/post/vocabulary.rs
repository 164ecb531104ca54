//! The words that posts are read by: the game's own, and some English. It has none that a player may not know,
//! so no reading gives a secret away.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::english::{add_order_word, english, marked, peoples_of, plural, singular};
use super::glossary::Glossary;
use super::meaning::{Force, Meaning, OrderWord, Sense, WordRole};
use super::token::{PostToken, tokens};
use crate::game::{
    Game, NationId, PlaceId, RowId, Settings, TableId, UnitId, Value, leader, place, unit,
};
use crate::schema::{Aim, Column, Kind, OrderKind, Text};
use crate::turn::shared_orders::SharedOrder;
use crate::turn::{SpecialOrder, verbs};

const SEASONS: [&str; 4] = ["spring", "summer", "autumn", "winter"];

/// The words that every player shares.
pub fn shared(game: &Game) -> Glossary {
    let mut glossary = Glossary::default();
    add_orders(&mut glossary, game);
    add_grammar(&mut glossary);
    add_seasons(&mut glossary, game);
    for kind in game.types_for_sale() {
        add_type(&mut glossary, game.name(kind));
    }
    for option in verbs(game.declared).flat_map(|verb| verb.options) {
        add_option(&mut glossary, game, option);
    }
    for verb in verbs(game.declared) {
        let Aim::Entry(table) = verb.aim else {
            continue;
        };
        for entry in entries(game, table) {
            glossary.add_name(entry, &Meaning::Entry(entry.into()).sure());
        }
    }
    for place in game.all::<PlaceId>() {
        glossary.add_name(game.name(place), &Meaning::Place(place).sure());
    }
    add_nations(&mut glossary, game);
    for (word, others) in english("like ") {
        let senses = glossary.senses(word).unwrap_or_default().to_vec();
        for other in others {
            senses.iter().for_each(|sense| glossary.add(other, sense));
        }
    }
    glossary
}

/// The words of one nation: its units, armies, leaders and special orders.
pub fn own(
    game: &Game,
    nation: NationId,
    special_orders: &[SpecialOrder],
    shared: &Glossary,
) -> Glossary {
    let mut glossary = Glossary::default();
    for SpecialOrder { name: order, .. } in special_orders {
        let sense = Meaning::Order(OrderWord::of(order)).sure();
        add_order_word(&mut glossary, order, &sense);
        glossary.add(order.trim_end_matches("ing"), &sense);
        // "Build Farm" is posted as "build a farm", or as "build 2 farms".
        if let Some((verb, referent)) = order.split_once(' ') {
            for article in ["a", "an"] {
                add_order_word(
                    &mut glossary,
                    &format!("{verb} {article} {referent}"),
                    &sense,
                );
            }
            let things = [referent.to_owned(), plural(referent)].into_iter();
            for referent in things.filter(|referent| !shared.knows(referent)) {
                glossary.add(&referent, &sense.meaning.clone().guessed());
            }
        }
    }
    for start in [
        "nothing from",
        "nothing for",
        "no orders from",
        "no orders for",
    ] {
        let pass = Meaning::Order(OrderWord::of(SharedOrder::Pass.name())).sure();
        glossary.add(&format!("{start} {}", game.name(nation)), &pass);
    }
    let units = game.units_of(nation);
    let mut armies: BTreeMap<Text, Vec<UnitId>> = BTreeMap::new();
    let mut namesakes: BTreeMap<Text, Vec<UnitId>> = BTreeMap::new();
    for &unit in &units {
        let id = game.get(unit, unit::ID);
        glossary.add_name(&id, &force(id.clone(), vec![unit], None, None).sure());
        armies
            .entry(game.get(unit, unit::ARMY))
            .or_default()
            .push(unit);
        namesakes
            .entry(game.get(unit, unit::NAME))
            .or_default()
            .push(unit);
        if !shared.knows(game.type_name(unit)) && !glossary.knows(game.type_name(unit)) {
            add_type(&mut glossary, game.type_name(unit));
        }
    }
    armies.remove("");
    namesakes.remove("");

    // The longer names go in first, since a part of a name counts only if it is nothing else.
    let mut parts: Vec<(Text, Sense)> = vec![];
    for (name, rows) in namesakes {
        let meaning = force(cell_for(game, &rows), rows, None, None);
        add_force(&mut glossary, &name, &meaning);
        parts.push((name, meaning.guessed()));
    }
    for (name, rows) in &armies {
        let meaning = force(
            army_cell(game, nation, name),
            rows.clone(),
            Some(name),
            None,
        );
        add_force(&mut glossary, name, &meaning);
        for start in ["army of", "army of the"] {
            glossary.add(&format!("{start} {name}"), &meaning.clone().sure());
        }
        for people in peoples_of(name).iter().filter(|_| !name.contains(' ')) {
            if !shared.knows(people) {
                glossary.add(&format!("{people} army"), &meaning.clone().sure());
            }
        }
        parts.push((name.clone(), meaning.sure()));
    }
    for &leader in game.leaders_of(nation) {
        let name = Text::from(game.name(leader));
        let army = game.army_name(nation, &game.get(leader, leader::ARMY));
        let rows = game.army(nation, &army);
        if game.is_active(leader) {
            let meaning = force(
                army_cell(game, nation, &army),
                rows,
                Some(&army),
                Some(&name),
            );
            add_force(&mut glossary, &name, &meaning);
            parts.push((name, meaning.sure()));
        }
    }
    // With "the" before it, a part of a unit's name is not likely to be anything else.
    for (word, sense) in new_words(&glossary, Some(shared), &parts) {
        for article in ["the", "my", "our"] {
            glossary.add(&format!("{article} {word}"), &sense.meaning.clone().sure());
        }
    }
    add_parts(&mut glossary, Some(shared), &parts);
    if let Some(place) = capital(game, nation) {
        for word in ["capital", "capital city", "hq", "headquarters"] {
            glossary.add(word, &Meaning::Place(place).sure());
        }
    }
    glossary
}

/// The place that a column of Nations gives as the nation's seat, or its one place that any column calls a capital.
fn capital(game: &Game, nation: NationId) -> Option<PlaceId> {
    let nations = game.table(TableId::Nations);
    if let Some(slot) = ["Capital", "Headquarters"]
        .iter()
        .find_map(|name| nations.find_slot(name))
    {
        return game.find(&game.show(game.value(nation.any(), slot)));
    }
    let is_capital = |&place: &PlaceId| {
        game.get(place, place::OWNER) == Some(nation)
            && game
                .table(TableId::Places)
                .row(place.index())
                .contains(&Value::text("capital"))
    };
    let mut capitals = game.all().filter(is_capital);
    capitals.next().filter(|_| capitals.next().is_none())
}

/// What a `Units` cell calls some rows, one by one.
pub fn cell_for(game: &Game, rows: &[UnitId]) -> Text {
    let names: Vec<&str> = rows.iter().map(|&row| game.name(row)).collect();
    names.join("; ").into()
}

/// The words of a unit type's name, each in the singular.
pub fn type_words(name: &str) -> Vec<Text> {
    let words = tokens(name).into_iter().filter(|word| !word.is_mark());
    words.map(|word| singular(&word.key)).collect()
}

/// Whether the name of a row's type has all of some words.
pub fn is_of_type(game: &Game, row: UnitId, words: &[Text]) -> bool {
    let own = type_words(game.type_name(row));
    words.iter().all(|word| own.contains(word))
}

fn add_grammar(glossary: &mut Glossary) {
    glossary.add(",", &Meaning::Grammar(WordRole::Comma).sure());
    for (heading, phrases) in english("") {
        let Ok(role) = WordRole::deserialize(StrDeserializer::<Error>::new(heading)) else {
            continue;
        };
        for phrase in phrases {
            let (phrase, sense) = marked(phrase, Meaning::Grammar(role));
            glossary.add(phrase, &sense);
        }
    }
}

/// The game's own name for an order comes first, and keeps its word to itself.
fn add_orders(glossary: &mut Glossary, game: &Game) {
    // A note is not carried out, but listed with all else that is said to the GM.
    for verb in verbs(game.declared).filter(|verb| verb.name != SharedOrder::Note.name()) {
        let sense = Meaning::Order(OrderWord::of(verb.name)).sure();
        for name in std::iter::once(&verb.name).chain(verb.also) {
            add_order_word(glossary, name, &sense);
        }
    }
    for (heading, phrases) in english("order ") {
        let (orders, option) = heading.split_once('+').unwrap_or((heading, ""));
        let word = OrderWord {
            orders: orders.split('/').map(Text::from).collect(),
            option: (!option.is_empty()).then(|| option.replace('=', ": ").into()),
        };
        for phrase in phrases {
            let (phrase, sense) = marked(phrase, Meaning::Order(word.clone()));
            if !glossary.knows(phrase) {
                add_order_word(glossary, phrase, &sense);
            }
        }
    }
}

/// The game's own season and year say "now", and any other season says "not now".
fn add_seasons(glossary: &mut Glossary, game: &Game) {
    let setting = |name: &str| {
        let slot = game.table(TableId::Settings).find_slot(name)?;
        Some(game.show(game.value(Settings.any(), slot)))
    };
    let now = Meaning::Grammar(WordRole::Now).sure();
    let season = setting("Season").unwrap_or_default();
    let year = setting("Year").unwrap_or_default();
    // These two months are other words too.
    for month in ["march", "may"].into_iter().filter(|_| !year.is_empty()) {
        glossary.add(&format!("{month} {year}"), &now);
    }
    for word in SEASONS {
        if word == season {
            glossary.add(word, &now);
            glossary.add(&format!("this {word}"), &now);
            glossary.add(&format!("{word} {year}"), &now);
        } else if season.is_empty() {
            glossary.add(
                &format!("in {word}"),
                &Meaning::Grammar(WordRole::Later).sure(),
            );
        } else {
            glossary.add(word, &Meaning::Grammar(WordRole::Later).sure());
        }
    }
}

fn add_type(glossary: &mut Glossary, name: &str) {
    let words = type_words(name);
    let Some((last, others)) = words.split_last() else {
        return;
    };
    let whole = Meaning::Type(words.clone()).sure();
    glossary.add_name(name, &whole);
    for last in [last.to_string(), plural(last)] {
        glossary.add_name(&format!("{} {last}", others.join(" ")), &whole);
    }
    for word in &words {
        let is_grammar = |sense: &Sense| matches!(sense.meaning, Meaning::Grammar(role) if ![WordRole::Unit, WordRole::Filler].contains(&role));
        let senses = glossary.senses(word).unwrap_or_default();
        if word.len() > 2 && word.starts_with(char::is_alphabetic) && !senses.iter().any(is_grammar)
        {
            let sense = Meaning::Type(vec![word.clone()]).sure();
            glossary.add_name(word, &sense);
            glossary.add_name(&plural(word), &sense);
        }
    }
}

fn add_option(glossary: &mut Glossary, game: &Game, option: &'static Column) {
    for name in option.names() {
        let sense = Meaning::Option(option).sure();
        // An option that takes any text is known by its colon, since its name may be an everyday word.
        match option.kind {
            Kind::Text => glossary.add(&format!("{name}:"), &sense),
            _ => glossary.add_name(name, &sense),
        }
    }
    let values = match option.kind {
        Kind::Choice(words) => words.to_vec(),
        Kind::Entry(table) => entries(game, table),
        _ => vec![],
    };
    for value in values {
        glossary.add_name(value, &Meaning::Choice(option.name, value.into()).sure());
    }
}

fn entries<'g>(game: &'g Game, table: &str) -> Vec<&'g str> {
    let table = game.rulebook.table(table).into_iter();
    table.flat_map(|table| table.names()).collect()
}

fn add_nations(glossary: &mut Glossary, game: &Game) {
    let mut parts = vec![];
    for nation in game.all::<NationId>().filter(|&it| game.is_known(it)) {
        let sense = Meaning::Nation(nation).sure();
        glossary.add_name(game.name(nation), &sense);
        parts.push((Text::from(game.name(nation)), sense));
    }
    let mut peoples = vec![];
    for (name, sense) in &parts {
        peoples.extend(
            peoples_of(name)
                .into_iter()
                .map(|people| (people, sense.clone())),
        );
    }
    add_parts(glossary, None, &parts);
    for (people, sense) in new_words(glossary, None, &peoples) {
        glossary.add(&people, sense);
    }
}

/// Lets one word stand for its whole name, as "Eugene" does for "Prince Eugene".
fn add_parts(glossary: &mut Glossary, shared: Option<&Glossary>, names: &[(Text, Sense)]) {
    for (word, sense) in new_words(glossary, shared, names) {
        glossary.add_name(&word, sense);
    }
}

/// The words of some names that mean nothing yet, each with the sense of its name.
fn new_words<'n>(
    glossary: &Glossary,
    shared: Option<&Glossary>,
    names: &'n [(Text, Sense)],
) -> Vec<(Text, &'n Sense)> {
    let mut words = vec![];
    for (name, sense) in names {
        for word in tokens(name).into_iter().filter(PostToken::is_word) {
            let is_known = |glossary: &Glossary| glossary.knows(&word.key);
            if word.key.len() > 3 && !is_known(glossary) && !shared.is_some_and(is_known) {
                words.push((word.key, sense));
            }
        }
    }
    words
}

fn force(cell: Text, rows: Vec<UnitId>, army: Option<&Text>, leader: Option<&Text>) -> Meaning {
    Meaning::Force(Rc::new(Force {
        cell,
        rows,
        army: army.cloned(),
        leader: leader.cloned(),
    }))
}

/// Adds a name as it is, and without its "The".
fn add_force(glossary: &mut Glossary, name: &str, meaning: &Meaning) {
    let sense = meaning.clone().sure();
    glossary.add_name(name, &sense);
    glossary.add_name(name.trim_start_matches("The "), &sense);
    // Or else "the" and its first word would be the longer phrase.
    if name.contains([' ', '-']) {
        glossary.add(&format!("the {name}"), &sense);
    }
}

/// An army's name, unless an order would take that for a unit's.
fn army_cell(game: &Game, nation: NationId, army: &Text) -> Text {
    let rows = game.army(nation, army);
    let mut called = game.units_called(nation, army);
    called.retain(|&unit| game.is_living(unit));
    if called == rows {
        army.clone()
    } else {
        cell_for(game, &rows)
    }
}
