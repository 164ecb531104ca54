//! Finds the tab that lists the places.

use foldhash::HashSet;

use super::guess::Guess;
use super::nations::{FoundNations, is_called};
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn};
use super::troops::TroopTab;
use super::{Adopter, words};
use crate::game::{PlaceId, TableId, place, unit};
use crate::schema::name;

impl<'a> Adopter<'a> {
    /// Lists the places' tabs, if the game has a map, and gives the places' names.
    pub(super) fn plan_places(&mut self, nations: &FoundNations) -> NameKeys {
        let table = TableId::Places;
        if self.evidence.is_listed(table) {
            let game = &self.evidence.unaided;
            let places = game.all::<PlaceId>();
            return places.map(|place| name::key(game.name(place))).collect();
        }
        let lists = self.survey.tabs.iter().rev().filter_map(|tab| {
            let lists = tab.columns.iter().filter(|column| column.is_list());
            lists.take(3).find(|list| self.lists_places(list, nations))
        });
        let likeliest = lists.max_by_key(|list| {
            let is_named_tab = is_called(self.survey.tab_of(list), table);
            let is_headed = self.names_rows_of(table, list);
            (is_named_tab, is_headed, list.names.len())
        });
        let Some(list) = likeliest else {
            return NameKeys::default();
        };
        let tab = self.survey.tab_of(list);
        let question = format!("Does {} list the places?", list.describe());
        let guess = Guess::yes_or_no(question, true)
            .sure_if(is_called(tab, table) || self.names_rows_of(table, list))
            .why("It is a list of names that are not those of nations or troops.")
            .asked_or_stated(&list.describe(), "Are the places {}?", "The places are {}.");
        if !self.plan.ask_whether(guess) {
            self.keep_tab_out(table, tab);
            return NameKeys::default();
        }
        self.plan_figures(table, list);
        let owners = tab.column_of(&nations.keys).filter(|it| it.id != list.id);
        if let Some(owners) =
            owners.filter(|_| self.headed(table, tab, place::OWNER.slot).is_none())
        {
            let question = format!("Does {} name each place's owner?", owners.describe());
            let guess = Guess::yes_or_no(question, true)
                .why("It holds the nations' names.")
                .stated(&owners.describe(), "Owner is {}.");
            let row = SetupRow::field(table, tab, "Owner", owners);
            self.plan.offer(guess, vec![vec![row], vec![]]);
        }
        self.offer_neighbours(list);
        list.keys()
    }

    /// Asks about a column whose cells show it to be the neighbours, where no header does.
    fn offer_neighbours(&mut self, list: &SurveyedColumn) {
        let tab = self.survey.tab_of(list);
        let Some(column) = tab.columns.iter().find(|it| names_neighbours(it, list)) else {
            return;
        };
        let row = SetupRow::field(TableId::Places, tab, "Neighbours", column);
        if self.plan.has(&row) {
            return;
        }
        let question = format!("Does {} name each place's neighbours?", column.describe());
        let guess = Guess::yes_or_no(question, true)
            .why("It names other places, and most of them name this one.")
            .asked(&column.describe(), "Are the neighbours {}?");
        self.plan.offer(guess, vec![vec![row], vec![]]);
    }

    /// Adds a sheet of the places that the rosters name, in a workbook that has no list of them.
    pub(super) fn add_places(&mut self, rosters: &[TroopTab<'a>]) {
        let headed = rosters
            .iter()
            .map(|it| self.headed(TableId::Units, it.tab, unit::PLACE.slot));
        let columns: Vec<_> = headed.flatten().filter(|it| it.holds_words()).collect();
        let Some(first) = columns.first() else {
            return;
        };
        let names: Vec<_> = columns.iter().flat_map(|column| &column.names).collect();
        let notes = names.iter().filter(|it| !is_place_name(it.0)).count();
        let are_places = notes * 5 <= names.len() && columns.len() == rosters.len();
        let question = format!("Does {} name places on a map?", first.describe());
        let sheet = self.evidence.sheet_for(TableId::Places);
        let guess = Guess::yes_or_no(question, are_places);
        let guess = if are_places {
            guess
                .why(format!(
                    "Its names are listed on {sheet}, where you can add owners and neighbours."
                ))
                .asked(
                    &first.describe(),
                    &format!("Does {{}} name places? The new {sheet} sheet lists them."),
                )
        } else {
            guess
                .why("Many of its cells are notes, or another roster has no places. So there is no map.")
                .asked(&first.describe(), "Does {} name places? Taken as no, so there is no map.")
        };
        if !self.plan.ask_whether(guess) {
            if are_places {
                self.plan.put(SetupRow::ignore(&sheet));
            }
            return;
        }
        for (name, key, _) in names {
            if self.places.insert(key.clone()) {
                self.plan
                    .add_state(&sheet, &["Place", "Owner", "Neighbours"], &[name]);
            }
        }
        // Places with no borders and no positions make a picture of nothing.
        if let Some(settings) = self.evidence.new_settings {
            self.plan
                .put(SetupRow::new(settings, "Setting", "Maps").with("Value", "none"));
        }
    }

    fn lists_places(&self, list: &'a SurveyedColumn<'a>, nations: &FoundNations) -> bool {
        let tab = self.survey.tab_of(list);
        let is_taken = [TableId::Nations, TableId::Types]
            .iter()
            .any(|&table| self.plan.lists(table, tab.name()));
        if is_taken || list.count_of(&nations.keys) == list.texts.len() {
            return false;
        }
        if is_called(tab, TableId::Places) {
            let headed = self.headed(TableId::Places, tab, 0);
            return headed.is_none_or(|headed| headed.id == list.id);
        }
        let is_map = tab.words.has_any(&words::MAP);
        let is_owned = (tab.column_of(&nations.keys)).is_some_and(|it| it.id != list.id);
        let is_headed = self.names_rows_of(TableId::Places, list);
        let has_borders = tab.columns.iter().any(|it| names_neighbours(it, list));
        let is_likely = is_map && is_owned || is_headed && !self.may_hold_troops(tab);
        !tab.is_military() && (is_likely || has_borders)
    }
}

/// Whether a column names other rows of a list, most of which name the row back. Inventions that need
/// one another do not, and partners have one each.
fn names_neighbours(column: &SurveyedColumn, list: &SurveyedColumn) -> bool {
    let mut pairs = HashSet::default();
    for &(row, text) in &column.texts {
        if let Some(own) = list.text_in(row).map(name::key) {
            let others = name::split_list(text).map(name::key);
            pairs.extend(others.filter(|it| *it != own).map(|it| (own.clone(), it)));
        }
    }
    let mutual = pairs
        .iter()
        .filter(|(from, to)| pairs.contains(&(to.clone(), from.clone())));
    let mutual = mutual.count();
    mutual * 2 > pairs.len() && mutual > list.names.len()
}

/// Whether a cell is a short name, and not a note or a doubt.
fn is_place_name(text: &str) -> bool {
    text.split_whitespace().count() <= 4 && !text.contains(['?', ',', ';'])
}
