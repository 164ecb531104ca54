//! XML as slices of its own text, so that an edit leaves every other byte as it was.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};

use super::guard;
use crate::schema::Problem;

const MOST_ELEMENTS: usize = 1_000_000;

/// An element, in slices of the document.
#[derive(Debug, Clone, Copy, Default)]
pub struct Element<'a> {
    /// Without its prefix.
    pub name: &'a str,
    /// The name of the element that holds this one.
    pub parent: &'a str,
    /// The start tag, with its brackets.
    pub tag: &'a str,
    pub inner: &'a str,
    pub outer: &'a str,
}

/// Every element of a document, in the order of their start tags. The document may be only the start or
/// the end of one, or the loose HTML that Excel keeps comment boxes in.
pub fn elements(xml: &str) -> Result<Vec<Element<'_>>, Problem> {
    let xml = xml.trim_start_matches('\u{feff}');
    let mut reader = quick_xml::Reader::from_str(xml);
    let config = reader.config_mut();
    config.check_end_names = false;
    config.allow_unmatched_ends = true;
    config.allow_dangling_amp = true;
    let mut found = Vec::<Element>::new();
    // For each element that has not ended, its place in `found` and where it starts in the text.
    let mut open = Vec::<(usize, usize)>::new();
    while found.len() <= MOST_ELEMENTS {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(guard::damaged)?;
        let end = reader.buffer_position() as usize;
        let tag = xml.get(start..end).unwrap_or_default();
        match event {
            Event::Start(_) | Event::Empty(_) => {
                let parent = open.last().map_or("", |&(index, _)| found[index].name);
                if matches!(event, Event::Start(_)) && local_name(tag) != "br" {
                    open.push((found.len(), start));
                }
                found.push(Element {
                    parent,
                    ..Element::empty(tag)
                });
            }
            Event::End(_) => {
                if let Some((index, from)) =
                    open.pop_if(|(index, _)| found[*index].name == local_name(tag))
                {
                    let element = &mut found[index];
                    element.inner = &xml[from + element.tag.len()..start];
                    element.outer = &xml[from..end];
                }
            }
            Event::Eof => return Ok(found),
            _ => {}
        }
    }
    Err(guard::too_large(
        "it has over a million formats, names or other settings",
    ))
}

/// The elements directly inside `xml`, without looking into them: the quick way through rows and cells,
/// none of which holds an element of its own name.
pub fn children(mut xml: &str) -> impl Iterator<Item = Result<Element<'_>, Problem>> {
    std::iter::from_fn(move || {
        let rest = std::mem::take(&mut xml);
        let rest = &rest[next_tag(rest, 0)?..];
        let element =
            first_element(rest).ok_or_else(|| guard::damaged("a row or a cell has no end"));
        Some(element.inspect(|element| xml = &rest[element.outer.len()..]))
    })
}

/// The element that `xml` begins with. `None` if it has no end.
fn first_element(xml: &str) -> Option<Element<'_>> {
    let tag = start_tag(xml)?;
    if tag.ends_with("/>") {
        return Some(Element::empty(tag));
    }
    let name = full_name(tag).as_bytes();
    let bytes = xml.as_bytes();
    let mut at = tag.len();
    loop {
        let close = next_tag(xml, at)?;
        at = close + 1;
        if bytes.get(at) == Some(&b'/')
            && bytes
                .get(at + 1 + name.len())
                .is_some_and(|&byte| byte == b'>' || byte.is_ascii_whitespace())
            && bytes[at + 1..].starts_with(name)
        {
            let end = close + xml[close..].find('>')? + 1;
            return Some(Element {
                inner: &xml[tag.len()..close],
                outer: &xml[..end],
                ..Element::empty(tag)
            });
        }
    }
}

/// The text of a start tag that was read from a stream, for [`Element::empty`].
pub fn tag_text(start: &BytesStart) -> String {
    format!("<{}{}>", start.name().into_inner(), start.attributes_raw())
}

/// The start tag that `xml` begins with.
pub fn start_tag(xml: &str) -> Option<&str> {
    let mut quote = None;
    let end = xml.bytes().position(|byte| {
        match quote {
            Some(open) if open == byte => quote = None,
            None if matches!(byte, b'"' | b'\'') => quote = Some(byte),
            _ => {}
        }
        quote.is_none() && byte == b'>'
    })?;
    Some(&xml[..=end])
}

/// Where the next start or end tag begins, past any comment or literal text.
fn next_tag(xml: &str, mut at: usize) -> Option<usize> {
    let bytes = xml.as_bytes();
    loop {
        while *bytes.get(at)? != b'<' {
            at += 1;
        }
        let end = match bytes.get(at + 1) {
            Some(b'!') if bytes.get(at + 2) == Some(&b'[') => "]]>",
            Some(b'!') => "-->",
            Some(b'?') => "?>",
            _ => return Some(at),
        };
        at += xml[at..].find(end)?;
    }
}

/// A tag's name with its prefix.
fn full_name(tag: &str) -> &str {
    let name = tag.trim_start_matches(['<', '/']);
    &name[..name
        .bytes()
        .position(|byte| matches!(byte, b'>' | b'/' | ..=b' '))
        .unwrap_or(name.len())]
}

fn local_name(tag: &str) -> &str {
    without_prefix(full_name(tag))
}

fn without_prefix(name: &str) -> &str {
    let colon = name.bytes().position(|byte| byte == b':');
    colon.map_or(name, |colon| &name[colon + 1..])
}

impl<'a> Element<'a> {
    /// An element of which only the start tag is known.
    pub fn empty(tag: &'a str) -> Self {
        Self {
            name: local_name(tag),
            parent: "",
            tag,
            inner: &tag[tag.len()..],
            outer: tag,
        }
    }

    /// What goes before the name of an element of the same kind: nothing, or `x:` for example.
    pub fn prefix(&self) -> &'a str {
        let name = full_name(self.tag);
        &name[..name.len() - self.name.len()]
    }

    /// Each attribute's name, its value as it is written, and the whole of it with the space before.
    pub fn attributes(&self) -> impl Iterator<Item = (&'a str, &'a str, &'a str)> + use<'a> {
        let mut rest = self
            .tag
            .get(1 + full_name(self.tag).len()..)
            .unwrap_or_default();
        std::iter::from_fn(move || {
            let open = rest.bytes().position(|byte| matches!(byte, b'"' | b'\''))?;
            let quote = rest.as_bytes()[open];
            let close = open + 1 + rest.bytes().skip(open + 1).position(|byte| byte == quote)?;
            let name = rest[..open].trim_ascii().strip_suffix('=')?.trim_ascii();
            let found = (name, &rest[open + 1..close], &rest[..=close]);
            rest = &rest[close + 1..];
            Some(found)
        })
    }

    /// An attribute's value as it is written.
    pub fn raw(&self, name: &str) -> Option<&'a str> {
        self.attributes()
            .find(|found| found.0 == name)
            .map(|found| found.1)
    }

    /// An attribute's value.
    pub fn get(&self, name: &str) -> Option<Cow<'a, str>> {
        self.raw(name).map(unescape)
    }

    pub fn number(&self, name: &str) -> Option<u32> {
        self.raw(name)?.trim_ascii().parse().ok()
    }

    /// Whether an attribute is there, and says yes.
    pub fn is_set(&self, name: &str) -> bool {
        matches!(self.raw(name), Some("1" | "true"))
    }

    /// The name and value of the attribute that points at another part, such as `r:id`.
    pub fn link(&self) -> Option<(&'a str, &'a str)> {
        self.attributes()
            .find(|found| found.0.ends_with(":id"))
            .map(|found| (found.0, found.1))
    }

    pub fn text(&self) -> Cow<'a, str> {
        let literal = self
            .inner
            .strip_prefix("<![CDATA[")
            .and_then(|text| text.strip_suffix("]]>"));
        literal.map_or_else(|| unescape(self.inner), Cow::Borrowed)
    }

    /// Writes the attributes that are not among `left_out`.
    pub fn copy_attributes(&self, left_out: &[&str], out: &mut String) {
        out.extend(
            self.attributes()
                .filter(|found| !left_out.contains(&found.0))
                .map(|found| found.2),
        );
    }
}

pub fn unescape(raw: &str) -> Cow<'_, str> {
    quick_xml::escape::unescape(raw).unwrap_or(Cow::Borrowed(raw))
}

/// A cell's text or a table's heading as it is written. What XML cannot hold becomes `_x0007_`, and so
/// text that looks like that has its first character written in the same way.
pub fn escape_text(text: &str, in_attribute: bool) -> Cow<'_, str> {
    if !text.contains(|c| c == '_' || needs_code(c, in_attribute)) {
        return if in_attribute {
            quick_xml::escape::escape(text)
        } else {
            quick_xml::escape::partial_escape(text)
        };
    }
    let mut coded = String::new();
    for (at, c) in text.char_indices() {
        if needs_code(c, in_attribute) || code_at(&text[at..]).is_some() {
            let _ = write!(coded, "_x{:04X}_", u32::from(c));
        } else {
            coded.push(c);
        }
    }
    quick_xml::escape::escape(coded)
}

fn needs_code(character: char, in_attribute: bool) -> bool {
    match character {
        '\t' | '\n' => in_attribute,
        _ => character < ' ' || matches!(character, '\u{fffe}' | '\u{ffff}'),
    }
}

/// The reverse of [`escape_text`], for text that is already free of XML's own escapes.
pub fn decode_text(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(first) = text.chars().next() {
        let coded = code_at(text)
            .filter(|_| text.as_bytes().get(6) == Some(&b'_'))
            .and_then(char::from_u32);
        plain.push(coded.unwrap_or(first));
        text = &text[if coded.is_some() { 7 } else { first.len_utf8() }..];
    }
    plain
}

/// The number in a code such as `_x0007_` that the text starts with.
fn code_at(text: &str) -> Option<u32> {
    u32::from_str_radix(text.strip_prefix("_x")?.get(..4)?, 16).ok()
}

/// Changes to a document, each named by the slice of it that it replaces.
pub struct Splices<'a> {
    xml: &'a str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Splices<'a> {
    pub fn new(xml: &'a str) -> Self {
        Self {
            xml,
            changes: Vec::new(),
        }
    }

    /// Puts `markup` in the place of a slice of the document.
    pub fn replace(&mut self, slice: &'a str, markup: impl Into<String>) {
        let start = slice.as_ptr().addr() - self.xml.as_ptr().addr();
        let markup = markup.into();
        if markup != slice {
            self.changes.push((start..start + slice.len(), markup));
        }
    }

    pub fn insert_before(&mut self, slice: &'a str, markup: impl Into<String>) {
        self.replace(&slice[..0], markup);
    }

    pub fn insert_after(&mut self, slice: &'a str, markup: impl Into<String>) {
        self.replace(&slice[slice.len()..], markup);
    }

    /// Sets an attribute, and adds it if the element has none of that name.
    pub fn set(&mut self, element: &Element<'a>, name: &str, value: impl ToString) {
        let value = quick_xml::escape::escape(value.to_string());
        match element.raw(name) {
            Some(old) => self.replace(old, value),
            None => self.insert_after(
                element.tag.trim_end_matches(['>', '/']),
                format!(" {name}=\"{value}\""),
            ),
        }
    }

    /// Adds markup at the end of an element.
    pub fn append(&mut self, element: &Element<'a>, markup: &str) {
        match element.tag.strip_suffix("/>") {
            Some(open) => self.replace(
                &element.tag[open.len()..],
                format!(">{markup}</{}>", full_name(open)),
            ),
            None => self.insert_after(element.inner, markup),
        }
    }

    /// The changed document, or `None` if nothing changed. A change inside another is dropped.
    pub fn finish(mut self) -> Option<String> {
        if self.changes.is_empty() {
            return None;
        }
        self.changes
            .sort_by_key(|(range, _)| (range.start, !range.is_empty()));
        let mut changed = String::with_capacity(self.xml.len());
        let mut copied = 0;
        for (range, markup) in self.changes {
            if let Some(kept) = self.xml.get(copied..range.start) {
                changed.extend([kept, &markup]);
                copied = range.end;
            }
        }
        Some(changed + &self.xml[copied..])
    }
}
