//! Keeps a workbook's lists of its sheets and parts true.

use std::collections::BTreeSet;

use quick_xml::escape::escape;

use super::follow::ReferenceMover;
use super::new_sheet;
use super::parts::{self, CONTENT_TYPES, Parts};
use super::write::{Patch, Texts};
use crate::schema::Problem;
use crate::workbook::change::BookChange;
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
        let mut book = ReferenceMover::new(&self.workbook, self.change, None)?;
        let mut links = ReferenceMover::new(&links_text, self.change, None)?;
        let mut types = ReferenceMover::new(&types_text, self.change, None)?;
        if let Some(chain) = stale_chain {
            remove_entries(&mut links, "Type", "/calcChain");
            remove_entries(&mut types, "PartName", &chain.path);
        }
        let mut puts = self.change.sheets.iter().flat_map(|sheet| &sheet.puts);
        if puts.any(|put| put.content == Content::Stale) {
            ask_for_calculation(&book.elements, &mut book.splices);
        }
        if self.parts.is_converted {
            for settings in book.elements.iter().filter(|it| it.name == "calcPr") {
                // With the writer's own number here, a true zero would be taken for a placeholder.
                book.splices.set(settings, "calcId", 0);
            }
        }
        if !self.change.added.is_empty() {
            self.list_sheets(&mut book, &mut links, &mut types)
                .ok_or_else(|| unwritable("it has no list of sheets"))?;
        }
        let lists = [
            (self.parts.workbook.clone(), book),
            (links_path, links),
            (CONTENT_TYPES.to_owned(), types),
        ];
        let changed = lists
            .into_iter()
            .filter_map(|(path, list)| Some((path, list.splices.finish()?)));
        Ok(changed.collect())
    }

    /// Enters the added sheets in all three lists. `None` if one of the lists is not there.
    fn list_sheets(
        &self,
        book: &mut ReferenceMover,
        links: &mut ReferenceMover,
        types: &mut ReferenceMover,
    ) -> Option<()> {
        let tab_list = book.elements.iter().find(|it| it.name == "sheets")?;
        let link_list = links.elements.first()?;
        let type_list = types.elements.first()?;
        let tabs: Vec<&Element> = book
            .elements
            .iter()
            .filter(|it| it.parent == "sheets")
            .collect();

        // The new entries copy an old sheet's, since programs differ in their prefixes and namespaces.
        let model = tabs
            .iter()
            .find(|tab| tab.link().is_some_and(|(_, id)| !id.is_empty()))?;
        let (link_name, model_id) = model.link()?;
        let declarations = model
            .attributes()
            .filter(|(name, ..)| name.starts_with("xmlns"));
        let namespaces: String = declarations.map(|(.., whole)| whole).collect();
        let model_link = links
            .elements
            .iter()
            .find(|link| link.raw("Id") == Some(model_id))?;
        let (link_kinds, _) = model_link.raw("Type")?.rsplit_once('/')?;

        let last_number = tabs.iter().filter_map(|tab| tab.number("sheetId")).max();
        let numbers = last_number.map_or(1, |last| u64::from(last) + 1)..;
        let taken: BTreeSet<_> = links
            .elements
            .iter()
            .filter_map(|link| link.raw("Id"))
            .collect();
        let ids = (1..).map(|number| format!("rId{number}"));
        let mut free_ids = ids.filter(|id| !taken.contains(id.as_str()));

        let mut new_tabs = String::new();
        let mut new_links = String::new();
        let mut new_types = String::new();
        let added = self.change.added.iter().zip(&self.new_paths);
        for ((sheet, path), number) in added.zip(numbers) {
            let id = free_ids.next()?;
            let name = escape(sheet.name.as_str());
            let target = &path[parts::split(&self.parts.workbook).0.len()..];
            new_tabs += &format!(
                "<{}sheet{namespaces} name=\"{name}\" sheetId=\"{number}\" {link_name}=\"{id}\"/>",
                tab_list.prefix()
            );
            new_links += &format!(
                "<{}Relationship Id=\"{id}\" Type=\"{link_kinds}/worksheet\" Target=\"{target}\"/>",
                link_list.prefix()
            );
            new_types += &format!(
                "<{}Override PartName=\"/{path}\" ContentType=\"{WORKSHEET_TYPE}\"/>",
                type_list.prefix()
            );
        }
        book.splices.append(tab_list, &new_tabs);
        links.splices.append(link_list, &new_links);
        types.splices.append(type_list, &new_types);
        Some(())
    }

    /// The namespace of the workbook's elements, which differs in Excel's strict format.
    pub fn namespace(&self) -> Result<&str, Problem> {
        let elements = xml::elements(&self.workbook)?;
        let namespace = elements.first().and_then(|root| {
            let declaration = format!("xmlns:{}", root.prefix());
            root.raw(declaration.trim_end_matches(':'))
        });
        namespace.ok_or_else(|| unwritable("it has no namespace"))
    }
}

/// The names of the parts for the added sheets.
pub fn new_paths(
    package: &Package,
    parts: &Parts,
    change: &BookChange,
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

/// Removes from a list the entries in which an attribute has this ending.
fn remove_entries(list: &mut ReferenceMover, attribute: &str, ending: &str) {
    for entry in &list.elements {
        if entry
            .raw(attribute)
            .is_some_and(|value| value.ends_with(ending))
        {
            list.splices.replace(entry.outer, "");
        }
    }
}

/// Has Excel work out every formula when it next opens the file.
fn ask_for_calculation<'a>(elements: &[Element<'a>], splices: &mut Splices<'a>) {
    /// The elements that Excel insists on finding before the settings for calculation.
    const EARLIER: [&str; 4] = [
        "sheets",
        "functionGroups",
        "externalReferences",
        "definedNames",
    ];
    if let Some(settings) = elements.iter().find(|element| element.name == "calcPr") {
        if !settings.is_set("fullCalcOnLoad") {
            splices.set(settings, "fullCalcOnLoad", 1);
        }
        return;
    }
    let mut sections = elements.iter().filter(|it| it.parent == "workbook");
    if let Some(last) = sections.rfind(|section| EARLIER.contains(&section.name)) {
        let settings = format!("<{}calcPr fullCalcOnLoad=\"1\"/>", last.prefix());
        splices.insert_after(last.outer, settings);
    }
}
