//! Finds the nations: in a list of them, or else on the tabs of their troops.

use super::guess::Guess;
use super::plan::SetupRow;
use super::survey::{NameKeys, SurveyedColumn, Tab};
use super::{Adopter, points, words};
use crate::game::load::{header_key, other_names};
use crate::game::{NationId, TableId};
use crate::schema::{Problem, name};

/// The game's nations, as troops and places are matched with them.
pub struct FoundNations {
    pub keys: NameKeys,
    /// The only nation, in a workbook that never names it.
    pub unnamed: Option<&'static str>,
}

impl<'a> Adopter<'a> {
    /// Lists the nations' tabs, or adds a sheet of nations.
    pub(super) fn plan_nations(&mut self) -> Result<FoundNations, Problem> {
        if self.evidence.is_listed(TableId::Nations) {
            let game = &self.evidence.unaided;
            let names = game.all::<NationId>().map(|nation| game.name(nation));
            return Ok(FoundNations::named(names));
        }
        let mut lists = self.lists_of_nations();
        if lists.is_empty() {
            match (self.add_nations(), self.any_list()) {
                (Err(_), Some(list)) => lists.push(list),
                (added, _) => return added,
            }
        }
        let has_no_rival = lists.len() == 1 && self.survey.tabs.len() > 1;
        let answers = lists.iter().map(|list| list.describe());
        let guess = Guess::new("Which column lists the nations?".into(), answers)
            .sure_if(self.is_headed_as_nations(lists[0]) || has_no_rival)
            .why(format!("It has {} different names.", lists[0].names.len()))
            .asked_or_stated(
                &lists[0].describe(),
                "Are the nations {}?",
                "The nations are {}.",
            );
        let list = lists[self.plan.ask(guess)];
        self.skip_dummies(list);
        self.plan_figures(TableId::Nations, list);
        Ok(FoundNations::named(list.names.iter().map(|it| it.0)))
    }

    /// The first list of names that has several figures beside it, whatever the language of its headers.
    fn any_list(&self) -> Option<&'a SurveyedColumn<'a>> {
        let mut lists = self.survey.columns();
        lists.find(|list| {
            let columns = self.survey.tab_of(list).columns.iter();
            let figures = columns.filter(|column| column.holds_numbers()).count();
            list.is_list() && list.names.len() > 1 && figures > 1
        })
    }

    fn is_headed_as_nations(&self, column: &SurveyedColumn) -> bool {
        self.names_rows_of(TableId::Nations, column)
    }

    /// Whether a column's header says that it names the rows of a table. `Name` alone could be anything.
    pub(super) fn names_rows_of(&self, table: TableId, column: &SurveyedColumn) -> bool {
        self.slot_named_by(table, column) == Some(0) && header_key(&column.title) != "name"
    }

    /// The columns that may list the nations, the likeliest first. No two have the same names.
    fn lists_of_nations(&self) -> Vec<&'a SurveyedColumn<'a>> {
        let headed: Vec<&SurveyedColumn> = (self.survey.columns())
            .filter(|column| column.holds_words() && self.is_headed_as_nations(column))
            .collect();
        let mut scored = vec![];
        for tab in &self.survey.tabs {
            // A row there is a unit, even if no nation has two.
            if self.type_column(tab).is_some() && !is_called(tab, TableId::Nations) {
                continue;
            }
            let lists = tab.columns.iter().filter(|it| it.is_list()).take(3);
            // On a tab that is called Nations, the header decides, even if a name is there twice.
            let named = self
                .headed(TableId::Nations, tab, 0)
                .filter(|it| it.holds_words() && is_called(tab, TableId::Nations));
            for list in named.map_or_else(|| lists.collect(), |named| vec![named]) {
                scored.extend(self.score_as_nations(list, &headed).map(|it| (it, list)));
            }
        }
        scored.sort_by_key(|&(score, list)| std::cmp::Reverse((score, list.names.len())));
        let mut lists: Vec<&SurveyedColumn> = vec![];
        for (_, list) in scored {
            let keys = list.keys();
            if lists.iter().all(|known| known.count_of(&keys) == 0) {
                lists.push(list);
            }
        }
        lists
    }

    /// How likely a list is to be that of the nations. `headed` are all the columns headed as nations.
    fn score_as_nations(&self, list: &SurveyedColumn, headed: &[&SurveyedColumn]) -> Option<i32> {
        let tab = self.survey.tab_of(list);
        let keys = list.keys();
        let is_headed = self.is_headed_as_nations(list);
        let is_named_tab = is_called(tab, TableId::Nations);
        // Corps and provinces are lists too, but the columns that say Nation hold other names.
        let agrees = headed
            .iter()
            .any(|it| it.count_of(&keys) * 2 >= it.texts.len());
        let is_something_else = !headed.is_empty() && !agrees
            || self.names_rows_of(TableId::Places, list)
            || self.plan.lists(TableId::Types, tab.name());
        if is_something_else && !is_named_tab {
            return None;
        }
        let others = self.survey.tabs.iter().filter(|it| it.index != tab.index);
        let repeated_on = others.filter(|other| repeats(other, &keys)).count() as i32;
        let has_money = tab.columns.iter().any(|it| it.words.has_any(&words::MONEY));
        let is_copied = (self.survey.columns())
            .any(|column| column.id != list.id && self.survey.original(column).id == list.id);
        let signs = [
            (is_named_tab, 100),
            (!list.is_worked_out, 2),
            (!list.is_worked_out && is_copied, 4),
            (is_headed, 2),
            (has_money, 1),
            (!tab.is_military(), 2),
            (!tab.is_record(), 2),
        ];

        let is_side = list.words.has_any(&words::SIDE);
        let is_likely = is_headed || is_side || is_named_tab || repeated_on > 0 || has_money;
        is_likely.then_some(points(&signs) + repeated_on)
    }

    fn skip_dummies(&mut self, list: &SurveyedColumn) {
        let aliases = &self.evidence.book.aliases;
        let names = list.names.iter().map(|it| it.0);
        for dummy in names.filter(|name| words::is_dummy(name) && !aliases.ignores(name)) {
            let guess = Guess::yes_or_no(format!("Is \"{dummy}\" a real nation?"), false)
                .why("Its name marks it as a row to copy, so its rows are skipped.")
                .stated(&format!("\"{dummy}\""), "Skipped, as no real nation: {}.");
            self.plan
                .offer(guess, vec![vec![SetupRow::ignore(dummy)], vec![]]);
        }
    }

    /// Adds a sheet of the nations that the troops belong to.
    fn add_nations(&mut self) -> Result<FoundNations, Problem> {
        let tabs = self.survey.tabs.iter();
        let rosters: Vec<&Tab> = tabs.filter(|tab| self.may_hold_troops(tab)).collect();
        let sides = rosters.iter().filter_map(|tab| self.side_column(tab));
        let mut columns: Vec<&SurveyedColumn> = sides.collect();
        let headed = self.survey.columns().filter(|column| {
            column.holds_words() && self.is_headed_as_nations(column) && !column.is_worked_out
        });
        columns.extend(headed);

        let mut unnamed = None;
        let (names, why): (Vec<&str>, String) = if let Some(first) = columns.first() {
            let names = columns.iter().flat_map(|it| &it.names).map(|it| it.0);
            let why = format!("They are the names under {}.", first.describe());
            (names.collect(), why)
        } else if rosters.is_empty() {
            return Err(Problem::error("no sheet seems to list the nations")
                .help("head their column Nation, with one nation on each row under it"));
        } else if rosters.len() > 1 && rosters.iter().all(|tab| !tab.is_military()) {
            let names = rosters.iter().map(|tab| tab.name());
            (names.collect(), "Each has a tab of troops.".into())
        } else {
            unnamed = Some(ONLY_NATION);
            let why = "No column names a nation, so all the troops are taken for one nation's.";
            (vec![ONLY_NATION], why.into())
        };

        let sheet = self.evidence.sheet_for(TableId::Nations);
        let mut keys = NameKeys::default();
        let mut added = vec![];
        for name in names {
            if keys.insert(name::key(name)) {
                self.plan
                    .add_state(&sheet, &["Nation", "Treasury", "Income"], &[name]);
                added.push(name.to_owned());
            }
        }

        let guess = Guess::new("Who are the nations?".into(), [format!("those on {sheet}")])
            .why(format!(
                "{why} Add others, and their money, on {sheet}. To rename one, make its old name an alias."
            ))
            .asked_of_all(added, &format!("Are the nations {{}}? They are on the new sheet {sheet}."));
        self.plan.ask(guess);
        Ok(FoundNations { keys, unnamed })
    }

    /// The column of a tab whose header says that it names nations or sides.
    pub(super) fn side_column(&self, tab: &'a Tab<'a>) -> Option<&'a SurveyedColumn<'a>> {
        let mut columns = tab.columns.iter().filter(|column| column.holds_words());
        let headed = columns
            .clone()
            .find(|column| self.is_headed_as_nations(column));
        headed
            .or_else(|| columns.find(|it| it.words.has_any(&words::SIDE) && it.words.count() == 1))
    }
}

/// The name of the nation whose forces a workbook lists without naming it.
const ONLY_NATION: &str = "Our side";

impl FoundNations {
    fn named<'n>(names: impl Iterator<Item = &'n str>) -> Self {
        Self {
            keys: names.map(name::key).collect(),
            unnamed: None,
        }
    }
}

/// Whether the loader would take a tab for a table by its name alone.
pub fn is_called(tab: &Tab, table: TableId) -> bool {
    let bare = tab.name().trim_matches(|c: char| !c.is_alphabetic());
    let mut names = other_names(table).iter().copied().chain([table.name()]);
    names.any(|name| name::same(name, bare))
}

/// Whether a tab has one of some names, or lists most of them.
fn repeats(tab: &Tab, names: &NameKeys) -> bool {
    let column = tab.column_of(names);
    names.contains(&name::key(tab.name()))
        || column.is_some_and(|it| it.names.len() * 2 >= names.len())
}
