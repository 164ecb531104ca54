//! What the GM means by a name. A hint offers only names that the view itself holds.

use std::collections::BTreeSet;

use super::{Topic, battle, nation, unit};
use crate::report::view::{BattleReport, Reader, View};
use crate::schema::{Problem, Text, name};

/// The battles that a hint lists.
const MOST_LISTED: usize = 8;

/// Everything that goes by this name.
pub fn topics(view: &View, public: Option<&View>, what: &str) -> Result<Vec<Topic>, Problem> {
    let what = what.trim();
    let mut topics: Vec<Topic> = battles(view, what)
        .map(|found| battle::topic(view, &found, true))
        .collect();
    if let Some(public) = public.filter(|_| topics.is_empty()) {
        let found = public.battles().filter(|battle| is_at(view, battle, what));
        topics.extend(found.map(|found| battle::topic(public, &found, false)));
    }
    let nations = nations(view, public);
    let named = nations
        .iter()
        .find(|nation| view.twins().same(nation, what));
    topics.extend(named.map(|nation| nation::topic(view, public, nation)));
    topics.extend(unit::topics(view, what));
    if topics.is_empty() {
        Err(not_found(view, public, &nations, what))
    } else {
        Ok(topics)
    }
}

fn battles<'v>(view: &'v View, what: &'v str) -> impl Iterator<Item = BattleReport> {
    // A bare number may be a unit's ID, and then it is both.
    let number = battle_number(what);
    view.battles()
        .filter(move |battle| Some(battle.number) == number || is_at(view, battle, what))
}

/// `2`, `#2` or `battle 2`.
fn battle_number(what: &str) -> Option<usize> {
    let key = name::key(what);
    key.strip_prefix("battle")
        .unwrap_or(&key)
        .trim_start_matches('#')
        .parse()
        .ok()
}

fn is_at(view: &View, battle: &BattleReport, what: &str) -> bool {
    let place = view.twins().sentence_key(&battle.place);
    let key = view.twins().sentence_key(what);
    let lead = key
        .strip_suffix(place.as_str())
        .filter(|_| !place.is_empty());
    lead.is_some_and(|lead| {
        ["", "battle", "battleof", "battleat"].contains(&lead.strip_prefix("the").unwrap_or(lead))
    })
}

/// The nations that the reader has heard of this turn.
fn nations(view: &View, public: Option<&View>) -> BTreeSet<Text> {
    let battles = [view].into_iter().chain(public).flat_map(View::battles);
    let fighting = battles
        .flat_map(|battle| battle.parties)
        .map(|party| party.nation);
    let on_the_map = view
        .presences(false)
        .into_iter()
        .map(|presence| presence.nation.into());
    view.treasuries()
        .map(|treasury| treasury.nation)
        .chain(fighting)
        .chain(on_the_map)
        .collect()
}

fn not_found(view: &View, public: Option<&View>, nations: &BTreeSet<Text>, what: &str) -> Problem {
    let turn = view.turn();
    let is_a_place = || {
        let places = |holds: Vec<&str>| holds.into_iter().any(|place| name::same(place, what));
        view.presences(false)
            .into_iter()
            .any(|presence| places(presence.holds))
            || view.forces().any(|force| name::same(force.place, what))
    };
    if battle_number(what).is_some() || is_a_place() {
        let which =
            battle_number(what).map_or_else(|| format!("at {what}"), |number| number.to_string());
        let whose = view
            .nation()
            .map_or(String::new(), |nation| format!(" for {nation}"));
        return Problem::error(format!("turn {turn} had no battle {which}{whose}"))
            .help(list_battles(view));
    }
    let message = match view.reader() {
        Reader::Gm => format!("no battle, unit or nation of turn {turn} is called \"{what}\""),
        _ => format!(
            "the reports of turn {turn} tell {} of no battle, unit or nation called \"{what}\"",
            view.nation().unwrap_or("the public")
        ),
    };
    let places = [view]
        .into_iter()
        .chain(public)
        .flat_map(View::battles)
        .map(|battle| battle.place);
    let names: Vec<Text> = places
        .chain(nations.iter().cloned())
        .chain(unit::names(view))
        .collect();
    let typed = what
        .split_at_checked(10)
        .filter(|(lead, _)| name::same(lead, "battle of"))
        .map_or(what, |(_, rest)| rest);
    let hint = name::did_you_mean(
        typed,
        names
            .iter()
            .map(Text::as_str)
            .filter(|name| !name.is_empty()),
    );
    Problem::error(message).help(hint.unwrap_or_else(|| {
        format!(
            "name a nation, a unit, an army, or a battle by its place or number; {}",
            list_battles(view)
        )
    }))
}

fn list_battles(view: &View) -> String {
    let label = |battle: BattleReport| match battle.place.as_str() {
        "" => battle.number.to_string(),
        place => format!("{} ({place})", battle.number),
    };
    let listed = name::join_some(view.battles().map(label), MOST_LISTED);
    let whose = view
        .nation()
        .map_or("the".into(), |nation| format!("{nation}'s"));
    match view.battles().count() {
        0 => format!(
            "{} no battle, and --turn asks about another turn",
            view.nation()
                .map_or("there was".into(), |nation| format!("{nation} fought"))
        ),
        1 => format!("{whose} only battle was {listed}"),
        _ => format!("{whose} battles were {listed}"),
    }
}
