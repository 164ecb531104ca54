//! Keeps a workbook's lists of its sheets and parts true.

use std::collections::BTreeSet;

use quick_xml::escape::escape;

use super::follow::Follower;
use super::new_sheet;
use super::parts::{self, CONTENT_TYPES, Parts};
use super::write::{Patch, Texts};
use crate::schema::Problem;
use crate::workbook::change::Change;
use crate::workbook::package::{Package, unwritable};
use crate::workbook::xml::{self, Element, Splices};
use crate::workbook::{Content, Sheet};

const WORKSHEET_TYPE: &str =
    "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml";

impl Patch<'_> {
    /// The workbook's own part, its relationships and the list of content types, where they change.
    pub fn lists(&self, stale_chain: Option<&parts::Link>) -> Result<Texts, Problem> {
        let links_path = parts::links_path(&self.parts.workbook);
        let links_text = self.package.text(&links_path)?;
        let types_text = self.package.text(CONTENT_TYPES)?;
        let mut book = Follower::new(&self.workbook, self.change, None)?;
        let mut links = Follower::new(&links_text, self.change, None)?;
        let mut types = Follower::new(&types_text, self.change, None)?;
        if let Some(chain) = stale_chain {
            for (list, name, end) in [
                (&mut links, "Type", "/calcChain"),
                (&mut types, "PartName", &chain.path),
            ] {
                let entries = list
                    .elements
                    .iter()
                    .filter(|it| it.raw(name).is_some_and(|value| value.ends_with(end)));
                entries.for_each(|entry| list.splices.replace(entry.outer, ""));
            }
        }
        if self
            .change
            .sheets
            .iter()
            .flat_map(|sheet| &sheet.puts)
            .any(|put| put.content == Content::Stale)
        {
            ask_for_calculation(&book.elements, &mut book.splices);
        }
        for settings in book
            .elements
            .iter()
            .filter(|it| self.parts.is_converted && it.name == "calcPr")
        {
            // With the writer's own number here, a true zero would be taken for a placeholder.
            book.splices.set(settings, "calcId", 0);
        }
        if !self.change.added.is_empty() {
            self.list_sheets([&mut book, &mut links, &mut types])
                .ok_or_else(|| unwritable("it has no list of sheets"))?;
        }
        let lists = [
            (self.parts.workbook.clone(), book),
            (links_path, links),
            (CONTENT_TYPES.to_owned(), types),
        ];
        Ok(lists
            .into_iter()
            .filter_map(|(path, list)| Some((path, list.splices.finish()?)))
            .collect())
    }

    fn list_sheets(&self, [book, links, types]: [&mut Follower; 3]) -> Option<()> {
        let tabs = || {
            book.elements
                .iter()
                .filter(|element| element.parent == "sheets")
        };
        let (model, (link_name, model_id)) =
            tabs().find_map(|tab| Some((tab, tab.link().filter(|it| !it.1.is_empty())?)))?;
        let declared: String = model
            .attributes()
            .filter(|it| it.0.starts_with("xmlns"))
            .map(|it| it.2)
            .collect();
        let kinds = links
            .elements
            .iter()
            .find(|link| link.raw("Id") == Some(model_id))?
            .raw("Type")?
            .rsplit_once('/')?
            .0;
        let numbers = tabs()
            .filter_map(|tab| tab.number("sheetId"))
            .max()
            .map_or(1, |last| u64::from(last) + 1)..;
        let taken: BTreeSet<_> = links
            .elements
            .iter()
            .filter_map(|link| link.raw("Id"))
            .collect();
        let ids = (1..)
            .map(|number| format!("rId{number}"))
            .filter(|id| !taken.contains(id.as_str()));
        let lists = [
            book.elements.iter().find(|it| it.name == "sheets")?,
            links.elements.first()?,
            types.elements.first()?,
        ];
        let [p, q, r] = lists.map(Element::prefix);
        let mut entries: [String; 3] = Default::default();
        for (((sheet, path), number), id) in self
            .change
            .added
            .iter()
            .zip(&self.new_paths)
            .zip(numbers)
            .zip(ids)
        {
            let name = escape(sheet.name.as_str());
            let target = &path[parts::split(&self.parts.workbook).0.len()..];
            entries[0] += &format!(
                "<{p}sheet{declared} name=\"{name}\" sheetId=\"{number}\" {link_name}=\"{id}\"/>"
            );
            entries[1] += &format!(
                "<{q}Relationship Id=\"{id}\" Type=\"{kinds}/worksheet\" Target=\"{target}\"/>"
            );
            entries[2] +=
                &format!("<{r}Override PartName=\"/{path}\" ContentType=\"{WORKSHEET_TYPE}\"/>");
        }
        book.splices.append(lists[0], &entries[0]);
        links.splices.append(lists[1], &entries[1]);
        types.splices.append(lists[2], &entries[2]);
        Some(())
    }

    /// The namespace of the workbook's elements, which differs in Excel's strict format.
    pub fn namespace(&self) -> Result<&str, Problem> {
        let root = xml::elements(&self.workbook)?
            .first()
            .copied()
            .unwrap_or_default();
        let declaration = format!("xmlns:{}", root.prefix());
        root.raw(declaration.trim_end_matches(':'))
            .ok_or_else(|| unwritable("it has no namespace"))
    }
}

/// The names of the parts for the added sheets.
pub fn new_paths(
    package: &Package,
    parts: &Parts,
    change: &Change,
) -> Result<Vec<String>, Problem> {
    for Sheet { name, .. } in &change.added {
        if new_sheet::sheet_name(name) != *name {
            return Err(
                Problem::error(format!("a sheet cannot be called \"{name}\""))
                    .help("a sheet's name has at most 31 characters, and none of [ ] : * ? / \\"),
            );
        }
        if parts
            .tabs
            .iter()
            .any(|tab| tab.to_lowercase() == name.to_lowercase())
        {
            return Err(Problem::error(format!(
                "the sheet {name} must be added, but a chart's tab has that name"
            ))
            .help("rename the chart's tab"));
        }
    }
    let folder = parts::split(&parts.workbook).0;
    let paths =
        (parts.sheets.len() + 1..).map(|number| format!("{folder}worksheets/sheet{number}.xml"));
    let free = paths.filter(|path| !package.has(path) && !package.has(&parts::links_path(path)));
    Ok(free.take(change.added.len()).collect())
}

/// Has Excel work out every formula when it next opens the file.
fn ask_for_calculation<'a>(elements: &[Element<'a>], splices: &mut Splices<'a>) {
    let comes_before = |it: &&Element| {
        [
            "sheets",
            "functionGroups",
            "externalReferences",
            "definedNames",
        ]
        .contains(&it.name)
    };
    if let Some(settings) = elements.iter().find(|element| element.name == "calcPr") {
        if !settings.is_set("fullCalcOnLoad") {
            splices.set(settings, "fullCalcOnLoad", 1);
        }
    } else if let Some(last) = elements
        .iter()
        .filter(|it| it.parent == "workbook")
        .rfind(comes_before)
    {
        splices.insert_after(
            last.outer,
            format!("<{}calcPr fullCalcOnLoad=\"1\"/>", last.prefix()),
        );
    }
}
