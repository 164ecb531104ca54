//! A workbook's cell formats, and the few that a run may have to add.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::strikes::is_strike;
use crate::schema::Problem;
use crate::workbook::dates::Shown;
use crate::workbook::xml::{self, Element, Splices};

/// The styles part of a workbook, which may have none.
#[derive(Debug, Default)]
pub struct Styles {
    xml: String,
    shown: Vec<Shown>,
    /// The styles whose font strikes text through.
    struck: BTreeSet<u32>,
}

/// How a new format differs from the one that it is made from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Variant {
    Bold,
    /// With its text not struck through.
    Unstruck,
    /// Another number format, by its code.
    Format(&'static str),
}

/// The formats that were made from others.
pub type Variants = BTreeMap<(u32, Variant), u32>;

impl Styles {
    pub fn read(xml: String) -> Result<Self, Problem> {
        let elements = xml::elements(&xml)?;
        let custom: HashMap<u32, Shown> = within(&elements, "numFmts")
            .filter_map(|format| {
                Some((
                    format.number("numFmtId")?,
                    Shown::by_code(&format.get("formatCode")?),
                ))
            })
            .collect();
        let ids = within(&elements, "cellXfs").map(|style| style.number("numFmtId").unwrap_or(0));
        let shown = ids
            .map(|id| custom.get(&id).copied().unwrap_or(Shown::built_in(id)))
            .collect();
        let struck_fonts: Vec<bool> = within(&elements, "fonts")
            .map(|font| xml::children(font.inner).flatten().any(|it| is_strike(&it)))
            .collect();
        let fonts = within(&elements, "cellXfs").map(|style| style.number("fontId").unwrap_or(0));
        let struck = (0..)
            .zip(fonts)
            .filter(|&(_, font)| struck_fonts.get(font as usize) == Some(&true))
            .map(|(style, _)| style)
            .collect();
        Ok(Self { xml, shown, struck })
    }

    pub fn has_strikes(&self) -> bool {
        !self.struck.is_empty()
    }

    pub fn is_struck(&self, style: u32) -> bool {
        self.struck.contains(&style)
    }

    /// What a cell of this style makes of a number.
    pub fn shown(&self, style: u32) -> Shown {
        self.shown.get(style as usize).copied().unwrap_or_default()
    }

    /// Finds or makes each variant. Gives the part's new text too, if it changed.
    pub fn with(
        &self,
        wanted: &BTreeSet<(u32, Variant)>,
    ) -> Result<(Variants, Option<String>), Problem> {
        let elements = xml::elements(&self.xml)?;
        let mut formats = StyleList::new(&elements, "numFmts");
        let mut fonts = StyleList::new(&elements, "fonts");
        let mut styles = StyleList::new(&elements, "cellXfs");
        // A variant that cannot be made is its own base.
        let mut variants: Variants = wanted.iter().map(|&key| (key, key.0)).collect();
        let Some(root) = elements.first().filter(|_| !styles.old.is_empty()) else {
            return Ok((variants, None));
        };
        let prefix = root.prefix();
        let mut ids: BTreeMap<_, _> = formats
            .old
            .iter()
            .filter_map(|it| Some((it.raw("formatCode")?, it.number("numFmtId")?)))
            .collect();
        let used = elements
            .iter()
            .filter_map(|element| element.number("numFmtId"));
        // The numbers up to 163 are those of built-in formats.
        let mut last_id = used.fold(163, u32::max);
        for &(base, variant) in wanted {
            let old = *styles.old.get(base as usize).unwrap_or(&styles.old[0]);
            let mut style = Splices::new(old.outer);
            match variant {
                Variant::Bold | Variant::Unstruck => {
                    let Some(font) = fonts.old.get(old.number("fontId").unwrap_or(0) as usize)
                    else {
                        continue;
                    };
                    style.set(&old, "fontId", fonts.place(changed_font(font, variant)));
                    style.set(&old, "applyFont", 1);
                }
                Variant::Format(code) => {
                    let id = *ids.entry(code).or_insert_with(|| {
                        last_id = last_id.saturating_add(1);
                        formats.place(format!(
                            "<{prefix}numFmt numFmtId=\"{last_id}\" formatCode=\"{code}\"/>"
                        ));
                        last_id
                    });
                    style.set(&old, "numFmtId", id);
                    style.set(&old, "applyNumberFormat", 1);
                }
            }
            variants.insert(
                (base, variant),
                styles.place(style.finish().unwrap_or_else(|| old.outer.to_owned())),
            );
        }
        let mut splices = Splices::new(&self.xml);
        for list in [formats, fonts, styles] {
            list.write(root, &mut splices);
        }
        Ok((variants, splices.finish()))
    }
}

/// The items of a list.
fn within<'a, 'b>(
    elements: &'b [Element<'a>],
    list: &'b str,
) -> impl Iterator<Item = &'b Element<'a>> {
    elements
        .iter()
        .filter(move |element| element.parent == list)
}

/// A copy of a font that is bold, or is not struck through.
fn changed_font(font: &Element, variant: Variant) -> String {
    let prefix = font.prefix();
    let (added, dropped) = if variant == Variant::Bold {
        (format!("<{prefix}b/>"), "b")
    } else {
        (String::new(), "strike")
    };
    let rest: String = xml::children(font.inner)
        .flatten()
        .filter(|child| child.name != dropped)
        .map(|child| child.outer)
        .collect();
    format!("<{prefix}font>{added}{rest}</{prefix}font>")
}

/// A list of formats or fonts, whose items are known by their place in it.
struct StyleList<'a> {
    name: &'static str,
    element: Option<Element<'a>>,
    old: Vec<Element<'a>>,
    new: Vec<String>,
}

impl<'a> StyleList<'a> {
    fn new(elements: &[Element<'a>], name: &'static str) -> Self {
        let element = within(elements, "styleSheet")
            .find(|element| element.name == name)
            .copied();
        Self {
            name,
            element,
            old: within(elements, name).copied().collect(),
            new: Vec::new(),
        }
    }

    /// The place of an item, which is added unless the list has it.
    fn place(&mut self, item: String) -> u32 {
        let known = self
            .old
            .iter()
            .map(|old| old.outer)
            .chain(self.new.iter().map(String::as_str))
            .position(|it| it == item);
        known.unwrap_or_else(|| {
            self.new.push(item);
            self.old.len() + self.new.len() - 1
        }) as u32
    }

    /// Adds the new items to the document, and the list itself if it had none.
    fn write(&self, root: &Element<'a>, splices: &mut Splices<'a>) {
        let count = self.old.len() + self.new.len();
        let items = self.new.concat();
        match &self.element {
            _ if items.is_empty() => {}
            Some(element) => {
                splices.set(element, "count", count);
                splices.append(element, &items);
            }
            None => {
                let name = format!("{}{}", root.prefix(), self.name);
                splices.insert_after(
                    root.tag,
                    format!("<{name} count=\"{count}\">{items}</{name}>"),
                );
            }
        }
    }
}
