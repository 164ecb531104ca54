//! Finds the tabs that hold troops, whatever their shape, and says whose troops they are.

use super::Adopter;
use super::guess::Guess;
use super::nations::FoundNations;
use super::plan::SetupRow;
use super::survey::{SurveyedColumn, Tab};
use super::words::{self, TroopKind, Words};
use crate::game::{TableId, unit};
use crate::schema::name;

/// How likely a tab is to hold troops that are in play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likelihood {
    /// It speaks of troops, but is plainly something else, such as a list of inventions.
    Unlikely,
    /// It might, and is taken to only if no other tab does.
    Possible,
    Likely,
    Sure,
}

/// How a tab says whose troops it holds.
#[derive(Clone, Copy)]
pub enum Owners<'a> {
    Column(&'a SurveyedColumn<'a>),
    /// The tab is named for their nation.
    TabName,
    /// They are all this nation's.
    Fixed(&'a str),
    /// Each row names a formation, whose own row names the nation.
    Parent,
}

/// A tab that may hold troops.
pub struct TroopTab<'a> {
    pub tab: &'a Tab<'a>,
    pub owners: Option<Owners<'a>>,
    /// Whether a row is a unit. If not, there is a column for each type.
    has_unit_rows: bool,
    likelihood: Likelihood,
    why: &'static str,
}

impl<'a> TroopTab<'a> {
    pub fn owners_column(&self) -> Option<&'a SurveyedColumn<'a>> {
        match self.owners {
            Some(Owners::Column(column)) => Some(column),
            _ => None,
        }
    }

    /// Whether each row has a nation of its own, which may then be blank.
    pub fn may_lack_nations(&self) -> bool {
        matches!(self.owners, Some(Owners::Column(_) | Owners::Parent))
    }

    pub fn names_owners_in(&self, column: &SurveyedColumn) -> bool {
        self.owners_column()
            .is_some_and(|owners| owners.id == column.id)
    }
}

impl<'a> Adopter<'a> {
    pub(super) fn plan_troops(&mut self, nations: &FoundNations) {
        if self.evidence.is_listed(TableId::Units) {
            return;
        }
        let tabs = self.survey.tabs.iter();
        let mut found: Vec<TroopTab> = tabs.filter_map(|tab| self.judge(tab, nations)).collect();
        if found.iter().all(|it| it.likelihood < Likelihood::Likely) {
            let mut possible = found.iter_mut().filter(|it| it.owners.is_some());
            let first = possible.find(|it| it.likelihood == Likelihood::Possible);
            if let Some(first) = first.filter(|it| self.has_troop_words(it.tab)) {
                first.likelihood = Likelihood::Likely;
            }
        }
        let mut rosters = vec![];
        for candidate in found {
            if self.ask_whether_troops(&candidate) {
                rosters.push(candidate);
            } else if !self.is_listed_for_other_table(candidate.tab) {
                self.keep_tab_out(TableId::Units, candidate.tab);
            }
        }
        if rosters.is_empty() {
            let line = "Where are the units? If the game has any, list their sheet in Layout.";
            let guess = Guess::new("Where are the units?".into(), ["there are none"]);
            self.plan.ask(guess.why(line).asked(line, "{}"));
        }
        let mut branches = rosters.iter().map(|roster| roster.tab.branch());
        self.types.has_land_forces = branches.any(|branch| branch != Some(TroopKind::Ships));
        if self.places.is_empty() {
            self.add_places(&rosters);
        }
        let mut counts_men = false;
        for roster in &rosters {
            if roster.has_unit_rows {
                self.plan_unit_rows(roster, nations);
            } else {
                self.list_roster(roster);
                counts_men |= self.plan_wide_roster(roster.tab);
            }
        }
        if counts_men {
            let guess = Guess::yes_or_no("Do orders and upkeep count men?".into(), true)
                .why("Your roster does. A Count of 500 is then 500 men, and not 500 regiments.")
                .asked(
                    "Do orders and upkeep count men, as your roster does? Taken as yes.",
                    "{}",
                );
            self.offer_setting(guess, &["Orders count men", "Upkeep follows men"]);
        }
    }

    pub(super) fn is_listed_for_other_table(&self, tab: &Tab) -> bool {
        let tables = [TableId::Nations, TableId::Places, TableId::Types];
        tables.iter().any(|&it| self.plan.lists(it, tab.name()))
    }

    fn has_troop_words(&self, tab: &Tab) -> bool {
        !tab.is_record()
            && (tab.is_military() || tab.columns.iter().any(|it| it.words.names_troops()))
    }

    /// Whether a tab looks like a roster, before anything is known of the nations.
    pub(super) fn may_hold_troops(&self, tab: &'a Tab<'a>) -> bool {
        let is_wide = self
            .judge_as_wide(tab)
            .is_some_and(|it| it.0 >= Likelihood::Likely);
        !self.plan.lists(TableId::Types, tab.name())
            && !tab.is_record()
            && (self.has_unit_rows(tab) || is_wide)
    }

    fn judge(&self, tab: &'a Tab<'a>, nations: &FoundNations) -> Option<TroopTab<'a>> {
        if self.plan.lists(TableId::Types, tab.name()) || words::is_dummy(tab.name()) {
            return None;
        }
        let has_unit_rows = !self.is_listed_for_other_table(tab) && self.has_unit_rows(tab);
        let (mut likelihood, mut why) = if has_unit_rows {
            (
                Likelihood::Sure,
                "Each row has a unit type, or a number of troops.",
            )
        } else {
            self.judge_as_wide(tab)?
        };
        let owners = self.owners_on(tab, nations);
        if tab.is_record() && likelihood > Likelihood::Possible {
            likelihood = Likelihood::Possible;
            why = "Its name suggests a record or a plan, and not the troops themselves.";
        }
        if owners.is_none() {
            if likelihood < Likelihood::Likely {
                return None;
            }
            likelihood = Likelihood::Possible;
            why = "It names no nation. To play it, list it on Layout with a Nation.";
        }
        Some(TroopTab {
            tab,
            owners,
            has_unit_rows,
            likelihood,
            why,
        })
    }

    fn owners_on(&self, tab: &'a Tab<'a>, nations: &FoundNations) -> Option<Owners<'a>> {
        if nations.keys.contains(&name::key(tab.name())) {
            return Some(Owners::TabName);
        }
        if let Some(column) = tab.column_of(&nations.keys).or(self.side_column(tab)) {
            return Some(Owners::Column(column));
        }
        if self.parent_link(tab, None, nations).is_some() {
            return Some(Owners::Parent);
        }
        // A tab such as "Army of France".
        let words = &tab.words;
        let texts = self
            .survey
            .columns()
            .filter(|it| self.used.contains(&it.id));
        let mut names = texts.flat_map(|column| &column.names);
        let named = names.find(|(name, key, _)| {
            let own = Words::of(name);
            nations.keys.contains(key) && own.count() > 0 && own.shared_with(words) == own.count()
        });
        named.map(|it| it.0).or(nations.unnamed).map(Owners::Fixed)
    }

    fn ask_whether_troops(&mut self, candidate: &TroopTab) -> bool {
        let name = candidate.tab.name();
        let is_yes = candidate.likelihood >= Likelihood::Likely;
        let is_sure = matches!(
            candidate.likelihood,
            Likelihood::Sure | Likelihood::Unlikely
        );
        let question = format!("Does {name} hold troops that are in play?");
        let mut guess = Guess::yes_or_no(question, is_yes)
            .sure_if(is_sure)
            .why(candidate.why);
        if candidate.owners.is_none() {
            guess.choices.truncate(1);
        }
        let guess = if is_yes {
            guess.asked_or_stated(
                name,
                "Are there troops on {}? Taken as yes.",
                "The troops are on {}.",
            )
        } else {
            guess.asked_or_stated(
                name,
                "Are there troops on {}? Taken as no.",
                "No troops are on {}.",
            )
        };
        self.plan.ask_whether(guess)
    }

    /// Lists a tab for Units, with the columns that say whose its troops are and where.
    pub(super) fn list_roster(&mut self, roster: &TroopTab<'a>) {
        let table = TableId::Units;
        let tab = roster.tab;
        self.plan.put(SetupRow::tab(table, tab));
        match roster.owners {
            Some(Owners::Column(column)) => self.list_unit_field(unit::NATION.slot, column),
            Some(Owners::Fixed(nation)) => {
                self.plan
                    .put(SetupRow::tab(table, tab).with("Nation", nation));
            }
            _ => {}
        }
        let is_of_nations = self.plan.lists(TableId::Nations, tab.name());
        let found = tab.column_of(&self.places);
        let found = found.filter(|column| !is_of_nations && !roster.names_owners_in(column));
        match (self.headed(table, tab, unit::PLACE.slot), found) {
            (Some(named), _) if self.places.is_empty() => {
                self.keep_own_if_named(table, "Place", named)
            }
            (None, Some(found)) => self.list_unit_field(unit::PLACE.slot, found),
            _ => {}
        }
    }

    pub(super) fn list_unit_field(&mut self, slot: usize, column: &SurveyedColumn) {
        let row = self.field_row(TableId::Units, &unit::COLUMNS[slot], column);
        self.plan.put(row);
        self.used.push(column.id);
    }
}
