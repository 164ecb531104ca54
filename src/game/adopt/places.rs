//! Finds the tab that lists the places.

use super::Planner;
use super::guess::Guess;
use super::nations::{FoundNations, is_called};
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn};
use crate::game::{PlaceId, TableId, place};
use crate::schema::name;

impl<'a> Planner<'a> {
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
            .told(&list.describe(), "Are the places {}?", "The places are {}.");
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
                .sure_if(true)
                .why("It holds the nations' names.")
                .told(&owners.describe(), "", "Owner is {}.");
            let row = SetupRow::field(table, tab, "Owner", owners);
            self.plan.offer(guess, vec![vec![row], vec![]]);
        }
        list.keys()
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
        let is_map = tab.words.has_any("map world cities town land settlement");
        let is_owned = (tab.column_of(&nations.keys)).is_some_and(|it| it.id != list.id);
        let is_headed = self.names_rows_of(TableId::Places, list);
        !tab.is_military() && (is_map && is_owned || is_headed && !self.may_hold_troops(tab))
    }
}
