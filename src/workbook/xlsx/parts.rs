//! Finds a workbook's parts through its relationship files.

use super::styles::Styles;
use super::survey::SheetXml;
use crate::schema::{Problem, Text};
use crate::workbook::dates::Epoch;
use crate::workbook::formula::Reference;
use crate::workbook::guard;
use crate::workbook::outline::{DefinedName, ExcelTable, Outline, TableColumn};
use crate::workbook::package::Package;
use crate::workbook::xml::{self, Element};

pub const CONTENT_TYPES: &str = "[Content_Types].xml";

/// Where everything is in an xlsx file.
#[derive(Debug, Default)]
pub struct Parts {
    pub workbook: String,
    pub links: Vec<Link>,
    /// The worksheets, in the order of the book's sheets.
    pub sheets: Vec<SheetPart>,
    /// The names of all the tabs, those of charts too.
    pub tabs: Vec<Text>,
    pub styles: Styles,
    pub has_macros: bool,
    /// Whether the program that wrote the file stores 0 for formulas that it was given no value for.
    pub has_placeholders: bool,
    /// Whether the file was just made from another format, and has all its placeholders replaced.
    pub is_converted: bool,
}

/// A worksheet's part.
#[derive(Debug)]
pub struct SheetPart {
    pub name: Text,
    pub path: String,
    pub links: Vec<Link>,
    pub xml: SheetXml,
}

/// A relationship to another part.
#[derive(Debug, Clone)]
pub struct Link {
    pub id: String,
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    pub path: String,
}

impl Parts {
    /// Reads everything but the sheets themselves.
    pub fn find(package: &Package) -> Result<(Self, Outline), Problem> {
        let main = links(package, "")?
            .into_iter()
            .find(|link| link.kind == "officeDocument");
        let workbook = main.map_or_else(|| "xl/workbook.xml".to_owned(), |link| link.path);
        let text = package.text(&workbook)?;
        let mut parts = Self {
            links: links(package, &workbook)?,
            workbook,
            ..Self::default()
        };
        let mut outline = Outline::default();
        let mut sheet_of_tab = Vec::new();
        for element in xml::elements(&text)? {
            match (element.parent, element.name) {
                ("sheets", "sheet") => sheet_of_tab.push(parts.add_tab(package, &element)?),
                ("workbook", "workbookPr") if element.is_set("date1904") => {
                    outline.epoch = Epoch::From1904
                }
                (_, "calcPr") => {
                    outline.iterates = element.is_set("iterate");
                    // This number is the mark of XlsxWriter, in Python and in Rust.
                    parts.has_placeholders =
                        element.is_set("fullCalcOnLoad") && element.raw("calcId") == Some("124519");
                }
                ("definedNames", "definedName") => {
                    outline.names.extend(defined_name(&element, &sheet_of_tab))
                }
                _ => {}
            }
        }
        for (index, sheet) in parts.sheets.iter().enumerate() {
            for link in sheet.links.iter().filter(|link| link.kind == "table") {
                outline
                    .tables
                    .extend(table(&xml::elements(&package.text(&link.path)?)?, index));
            }
        }
        if let Some(link) = parts.link("styles") {
            parts.styles = Styles::read(package.text(&link.path)?)?;
        }
        parts.has_macros = parts.link("vbaProject").is_some()
            || package.text(CONTENT_TYPES)?.contains("macroEnabled.main");
        Ok((parts, outline))
    }

    /// The workbook's relationship of a kind.
    pub fn link(&self, kind: &str) -> Option<&Link> {
        self.links.iter().find(|link| link.kind == kind)
    }

    /// Notes a tab, and gives its place among the worksheets if it is one.
    fn add_tab(&mut self, package: &Package, tab: &Element) -> Result<Option<usize>, Problem> {
        let name = Text::from(tab.get("name").unwrap_or_default());
        self.tabs.push(name.clone());
        let Some((_, id)) = tab.link().filter(|(_, id)| !id.is_empty()) else {
            return Ok(None);
        };
        let link = self.links.iter().find(|link| link.id == id);
        let link = link.ok_or_else(|| guard::damaged(format!("the sheet {name} is missing")))?;
        if link.kind != "worksheet" {
            return Ok(None);
        }
        if self
            .sheets
            .iter()
            .any(|sheet| sheet.path == link.path || sheet.name == name)
        {
            return Err(guard::damaged(format!("the sheet {name} is listed twice")));
        }
        let path = link.path.clone();
        let xml = SheetXml::default();
        self.sheets.push(SheetPart {
            name,
            links: links(package, &path)?,
            path,
            xml,
        });
        Ok(Some(self.sheets.len() - 1))
    }
}

/// The name of the file that lists a part's relationships.
pub fn links_path(part: &str) -> String {
    let (folder, file) = split(part);
    format!("{folder}_rels/{file}.rels")
}

/// A part's folder, with its `/`, and its file's name.
pub fn split(part: &str) -> (&str, &str) {
    part.split_at(part.rfind('/').map_or(0, |slash| slash + 1))
}

/// `None` for a name that belongs to a chart's tab, or to none that there is.
fn defined_name(element: &Element, sheet_of_tab: &[Option<usize>]) -> Option<DefinedName> {
    let sheet = match element.number("localSheetId") {
        Some(tab) => Some((*sheet_of_tab.get(tab as usize)?)?),
        None => None,
    };
    Some(DefinedName {
        name: element.get("name")?.into(),
        sheet,
        formula: element.text().into_owned(),
    })
}

/// A part's relationships to the parts that are there.
fn links(package: &Package, part: &str) -> Result<Vec<Link>, Problem> {
    let path = links_path(part);
    if !package.has(&path) {
        return Ok(Vec::new());
    }
    let text = package.text(&path)?;
    let elements = xml::elements(&text)?;
    let links = elements.iter().filter_map(|element| link(element, part));
    Ok(links.filter(|link| package.has(&link.path)).collect())
}

fn link(element: &Element, from_part: &str) -> Option<Link> {
    Some(Link {
        id: element.raw("Id")?.to_owned(),
        kind: element.raw("Type")?.rsplit('/').next()?.to_owned(),
        path: resolve(split(from_part).0, &element.get("Target")?),
    })
}

/// The part that a relationship's target names, from a part in this folder.
fn resolve(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in start.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            step => steps.push(step),
        }
    }
    steps.join("/")
}

/// The table that a part describes.
fn table(elements: &[Element], sheet: usize) -> Option<ExcelTable> {
    let root = elements.first()?;
    let mut columns = Vec::<TableColumn>::new();
    for element in elements {
        match element.name {
            "tableColumn" => columns.push(TableColumn {
                name: xml::decode_text(&element.get("name")?).into(),
                formula: None,
            }),
            "calculatedColumnFormula" if !element.is_set("array") && !element.inner.is_empty() => {
                columns.last_mut()?.formula = Some(element.text().into_owned());
            }
            _ => {}
        }
    }
    Some(ExcelTable {
        name: root.get("displayName").or_else(|| root.get("name"))?.into(),
        sheet,
        area: Reference::parse(root.raw("ref")?)?.area(),
        has_header: root.number("headerRowCount") != Some(0),
        has_totals: root.number("totalsRowCount").is_some_and(|count| count > 0),
        columns,
    })
}
