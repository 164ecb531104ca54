//! Spells out the unit types of a roster that gives them as numbers, as an export from a database does.

use super::nations::is_called;
use super::survey::{BookSurvey, SurveyedColumn, Tab, number};
use super::words::{self, Words};
use crate::game::TableId;
use crate::workbook::{Content, Sheet};

/// A roster whose types are codes.
pub struct CodedRoster {
    /// Its sheet, with a name in place of each code.
    pub spelt_out: Sheet,
    /// The column of the codes, counting from 0.
    pub column: u32,
    /// Where the names are from, if any tab gives them: `"Name" on Kinds`.
    pub names_from: Option<String>,
}

/// Two columns of a tab that say what each code stands for.
#[derive(Clone, Copy)]
struct CodeTable<'a> {
    codes: &'a SurveyedColumn<'a>,
    names: &'a SurveyedColumn<'a>,
}

impl<'a> CodeTable<'a> {
    fn name_of(&self, code: f64) -> Option<&'a str> {
        let &(row, _) = self.codes.numbers.iter().find(|it| it.1 == code)?;
        self.names.text_in(row)
    }
}

pub fn coded_rosters<'a>(survey: &'a BookSurvey<'a>) -> Vec<CodedRoster> {
    let tabs = survey.tabs.iter();
    tabs.filter_map(|tab| coded_roster(survey, tab)).collect()
}

fn coded_roster<'a>(survey: &'a BookSurvey<'a>, tab: &'a Tab<'a>) -> Option<CodedRoster> {
    let mut headed: Vec<&SurveyedColumn> = tab.columns.iter().collect();
    headed.retain(|column| column.words.is_only_about_type());
    let is_of_types = is_called(tab, TableId::Types) || tab.words.has_any(&words::TYPE);
    if is_of_types || headed.iter().any(|column| column.holds_words()) {
        return None;
    }
    let mut columns = headed.into_iter();
    let codes = columns.find(|column| column.holds_numbers() && column.spread.is_whole)?;
    let is_of_troops = tab.is_military() || codes.words.has_any(&words::UNIT);

    let others = survey.tabs.iter().filter(|other| other.index != tab.index);
    let mut legends = others.filter_map(|other| legend_on(other, codes, is_of_troops));
    let legend = legends.next();
    // With no legend, the numbers may be the very names of the types on the GM's list.
    let has_type_list = survey.tabs.iter().any(|it| is_called(it, TableId::Types));
    if legend.is_none() && (!is_of_troops || has_type_list) {
        return None;
    }
    Some(CodedRoster {
        spelt_out: spelt_out(tab, codes, legend),
        column: codes.at,
        names_from: legend.map(|legend| legend.names.describe()),
    })
}

/// A tab's legend for a column of codes. Any list with IDs has such numbers, so its words must fit too.
fn legend_on<'a>(
    tab: &'a Tab<'a>,
    used: &SurveyedColumn,
    is_of_troops: bool,
) -> Option<CodeTable<'a>> {
    let legend = CodeTable {
        codes: tab.columns.iter().find(|column| column.holds_numbers())?,
        names: tab.columns.iter().find(|column| column.is_list())?,
    };
    let names = &legend.names.names;
    let troops = names.iter().filter(|it| Words::of(it.0).names_troops());
    let has_troop_names = troops.count() * 2 > names.len();
    let is_of_types = tab.words.has_any(&words::TYPE) || legend.codes.words.has_any(&words::TYPE);
    let is_only_legend = tab.columns.len() == 2;
    let do_words_fit =
        is_of_types && (is_of_troops || has_troop_names) || is_only_legend && has_troop_names;

    // A second roster has a column of codes too, but repeats them.
    let mut codes: Vec<u64> = legend
        .codes
        .numbers
        .iter()
        .map(|it| it.1.to_bits())
        .collect();
    codes.sort_unstable();
    let are_different = codes.windows(2).all(|pair| pair[0] != pair[1]);
    let known = used
        .numbers
        .iter()
        .filter(|it| codes.binary_search(&it.1.to_bits()).is_ok());
    let has_most_codes = known.count() * 2 > used.numbers.len();
    (do_words_fit && are_different && has_most_codes).then_some(legend)
}

fn spelt_out(tab: &Tab, codes: &SurveyedColumn, legend: Option<CodeTable>) -> Sheet {
    let mut sheet = tab.sheet.clone();
    let rows = sheet.rows.iter_mut();
    for row in rows.filter(|row| codes.number_in(row.number).is_some()) {
        let found = row.cells.iter_mut().find(|cell| cell.column == codes.at);
        let Some((code, cell)) = found.and_then(|cell| Some((number(cell)?, cell))) else {
            continue;
        };
        let name = legend.and_then(|legend| legend.name_of(code));
        let name = name.map_or_else(|| format!("Type {code}"), str::to_owned);
        cell.content = Content::Text(name.into());
    }
    sheet
}
