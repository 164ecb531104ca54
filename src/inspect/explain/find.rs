//! What the GM means by a name. A hint offers only names that the view itself holds.

use std::collections::BTreeSet;

use super::{Topic, battle, nation, unit};
use crate::report::view::{BattleReport, ReportReader, View};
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

/// Whether `what` names a battle by its place: `Narva`, or `the battle of Narva`.
fn is_at(view: &View, battle: &BattleReport, what: &str) -> bool {
    let place = view.twins().sentence_key(&battle.place);
    let key = view.twins().sentence_key(what);
    let Some(lead) = key.strip_suffix(place.as_str()) else {
        return false;
    };
    let lead = lead.strip_prefix("the").unwrap_or(lead);
    !place.is_empty() && ["", "battle", "battleof", "battleat"].contains(&lead)
}

/// The nations that the reader has heard of this turn.
fn nations(view: &View, public: Option<&View>) -> BTreeSet<Text> {
    let mut nations: BTreeSet<Text> = view.treasuries().map(|treasury| treasury.nation).collect();
    for battle in known_battles(view, public) {
        nations.extend(battle.parties.into_iter().map(|party| party.nation));
    }
    for presence in view.presences(false) {
        nations.insert(presence.nation.into());
    }
    nations
}

/// The reader's own battles, and those of the public's report.
fn known_battles(view: &View, public: Option<&View>) -> Vec<BattleReport> {
    let mut battles: Vec<BattleReport> = view.battles().collect();
    battles.extend(public.into_iter().flat_map(View::battles));
    battles
}

/// Says that nothing goes by a name, and what may have been meant.
fn not_found(view: &View, public: Option<&View>, nations: &BTreeSet<Text>, what: &str) -> Problem {
    if let Some(number) = battle_number(what) {
        return no_such_battle(view, &number.to_string());
    }
    if is_a_place(view, what) {
        return no_such_battle(view, &format!("at {what}"));
    }
    let turn = view.turn();
    let message = match view.reader() {
        ReportReader::Gm => {
            format!("no battle, unit or nation of turn {turn} is called \"{what}\"")
        }
        _ => format!(
            "the reports of turn {turn} tell {} of no battle, unit or nation called \"{what}\"",
            view.nation().unwrap_or("the public")
        ),
    };
    let battles = known_battles(view, public).into_iter();
    let mut names: Vec<Text> = battles.map(|battle| battle.place).collect();
    names.extend(nations.iter().cloned());
    names.extend(unit::names(view));
    names.retain(|name| !name.is_empty());
    let typed = match what.split_at_checked("battle of ".len()) {
        Some((lead, place)) if name::same(lead, "battle of") => place,
        _ => what,
    };
    let hint = name::did_you_mean(typed, names.iter().map(Text::as_str));
    Problem::error(message).help(hint.unwrap_or_else(|| {
        let battles = list_battles(view);
        format!("name a nation, a unit, an army, or a battle by its place or number; {battles}")
    }))
}

/// Whether the reader sees anybody hold a place of this name, or stand in it.
fn is_a_place(view: &View, what: &str) -> bool {
    let held = view
        .presences(false)
        .into_iter()
        .flat_map(|presence| presence.holds);
    let mut places = held.chain(view.forces().map(|force| force.place));
    places.any(|place| name::same(place, what))
}

fn no_such_battle(view: &View, which: &str) -> Problem {
    let mut message = format!("turn {} had no battle {which}", view.turn());
    if let Some(nation) = view.nation() {
        message += &format!(" for {nation}");
    }
    Problem::error(message).help(list_battles(view))
}

/// The reader's battles, for a hint.
fn list_battles(view: &View) -> String {
    let labels = view.battles().map(|battle| match battle.place.as_str() {
        "" => battle.number.to_string(),
        place => format!("{} ({place})", battle.number),
    });
    let listed = name::join_some(labels, MOST_LISTED);
    match (view.battles().count(), view.nation()) {
        (0, None) => "there was no battle, and --turn asks about another turn".into(),
        (0, Some(nation)) => {
            format!("{nation} fought no battle, and --turn asks about another turn")
        }
        (1, None) => format!("the only battle was {listed}"),
        (1, Some(nation)) => format!("{nation}'s only battle was {listed}"),
        (_, None) => format!("the battles were {listed}"),
        (_, Some(nation)) => format!("{nation}'s battles were {listed}"),
    }
}
