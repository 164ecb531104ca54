//! The zip file that holds a workbook's parts.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Read};

use rayon::prelude::*;
use zip::result::ZipError;
use zip::write::{PreparedZipFile, SimpleFileOptions, ZipFileBuilder};
use zip::{ZipArchive, ZipWriter};

use super::guard::{self, Limits};
use crate::schema::Problem;

/// Much quicker than the usual level, for a slightly larger file.
pub const COMPRESSION: u8 = 2;
const MOST_PARTS: usize = 20_000;
/// For a part that is read whole, and for the text between two tags of one that is not.
pub const LARGEST_PIECE: usize = 32 << 20;

/// An open zip file. Parts are named without a leading `/`, in any case.
#[derive(Clone)]
pub struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    parts: std::sync::Arc<BTreeMap<String, usize>>,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Problem> {
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| guard::damaged("its list of parts is missing"))?;
        if zip.len() > MOST_PARTS {
            return Err(guard::too_large(format!("it has over {MOST_PARTS} parts")));
        }
        let parts = (0..zip.len())
            .filter_map(|index| Some((key(&zip.name_for_index(index)?.ok()?), index)))
            .collect();
        Ok(Self {
            zip,
            parts: std::sync::Arc::new(parts),
        })
    }

    /// Unpacks everything once and keeps nothing, so that no reader meets more than the limits allow.
    pub fn check(&self, limits: &Limits) -> Result<(), Problem> {
        let sizes = (0..self.zip.len())
            .filter_map(|index| Some(self.zip.by_index_data(index).ok()?.size()));
        limits.check_unpacked(sizes.fold(0, u64::saturating_add))?;
        let tags: Vec<_> = self
            .parts
            .par_iter()
            .map(|(name, &index)| self.count_tags(name, index, limits))
            .collect();
        if tags.into_iter().sum::<Result<u64, _>>()? > limits.cells * 5 {
            Err(limits.too_many_cells())
        } else {
            Ok(())
        }
    }

    /// Unpacks one part, refuses it if it is not what the zip file says, and counts its XML tags.
    fn count_tags(&self, name: &str, index: usize, limits: &Limits) -> Result<u64, Problem> {
        let mut zip = self.zip.clone();
        let part = zip.by_index(index).map_err(refusal)?;
        let stated = part.size();
        let is_xml = name.ends_with(".xml");
        let mut part = BufReader::with_capacity(1 << 16, part.take(stated.saturating_add(1)));
        let mut size = 0;
        let mut tags = 0;
        let mut since_tag = 0;
        while let piece @ [_, ..] = part.fill_buf().map_err(guard::damaged)? {
            let length = piece.len();
            let found = if is_xml { count_brackets(piece) } else { 0 };
            since_tag = if is_xml && found == 0 {
                since_tag + length
            } else {
                0
            };
            if since_tag > LARGEST_PIECE {
                return Err(guard::too_large(
                    "it holds a text far longer than a cell can",
                ));
            }
            size += length as u64;
            tags += found;
            part.consume(length);
        }
        if size != stated {
            return Err(guard::damaged(format!("{name} is not of its stated size")));
        }
        if name.ends_with("sharedstrings.xml") && tags > limits.cells {
            return Err(guard::too_large("it has too many different texts"));
        }
        Ok(tags)
    }

    pub fn has(&self, name: &str) -> bool {
        self.parts.contains_key(&key(name))
    }

    /// Reads a part as a stream.
    pub fn stream<T>(
        &self,
        name: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let index = self
            .parts
            .get(&key(name))
            .ok_or_else(|| guard::damaged(format!("{name} is missing")))?;
        read(&mut self.zip.clone().by_index(*index).map_err(refusal)?)
    }

    /// The whole of a part.
    pub fn bytes(&self, name: &str) -> Result<Vec<u8>, Problem> {
        let mut bytes = Vec::new();
        self.stream(name, |part| {
            part.take(LARGEST_PIECE as u64 + 1)
                .read_to_end(&mut bytes)
                .map_err(guard::damaged)
        })?;
        if bytes.len() > LARGEST_PIECE {
            Err(guard::too_large(format!("{name} is over 32 MB")))
        } else {
            Ok(bytes)
        }
    }

    pub fn text(&self, name: &str) -> Result<String, Problem> {
        String::from_utf8(self.bytes(name)?)
            .map_err(|_| guard::damaged(format!("{name} is not UTF-8")))
    }

    /// Starts a part that is to replace the one of this name, or be added.
    pub fn start(&self, name: &str) -> Result<ZipFileBuilder, Problem> {
        let known = self
            .parts
            .get(&key(name))
            .and_then(|&index| self.zip.name_for_index(index)?.ok());
        new_part(known.as_deref().unwrap_or(name)).map_err(unwritable)
    }

    /// A copy with these changes to its parts. The rest is not even unpacked.
    pub fn with(&self, changed: Vec<(String, NewPart)>) -> Result<Vec<u8>, Problem> {
        // Each part keeps its place in the file, and new ones come last.
        let mut by_place = BTreeMap::new();
        for (index, (name, part)) in changed.into_iter().enumerate() {
            let old_place = self.parts.get(&key(&name)).copied();
            by_place.insert(old_place.unwrap_or(self.zip.len() + index), (name, part));
        }
        let mut old = self.zip.clone();
        let mut new = ZipWriter::new(Cursor::new(Vec::new()));
        for place in 0..old.len() {
            let written = match by_place.remove(&place) {
                Some((name, part)) => part.add_to(&mut new, &name),
                None => old
                    .by_index_raw(place)
                    .and_then(|part| new.raw_copy_file(part)),
            };
            written.map_err(unwritable)?;
        }
        for (name, part) in by_place.into_values() {
            part.add_to(&mut new, &name).map_err(unwritable)?;
        }
        Ok(new.finish().map_err(unwritable)?.into_inner())
    }
}

/// What replaces a part, or is added as one.
pub enum NewPart<'a> {
    Packed(PreparedZipFile),
    /// The part of this name in another file.
    CopyOf(&'a str, &'a [u8]),
    Nothing,
}

impl NewPart<'_> {
    fn add_to(self, zip: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str) -> Result<(), ZipError> {
        match self {
            Self::Packed(part) => zip.add_prepared_file(part),
            Self::CopyOf(part, file) => {
                let mut file = ZipArchive::new(Cursor::new(file))?;
                let index = file.index_for_name(part).ok_or(ZipError::FileNotFound)?;
                zip.raw_copy_file_rename(file.by_index_raw(index)?, name)
            }
            Self::Nothing => Ok(()),
        }
    }
}

/// Starts a part that has just this name.
pub fn new_part(name: &str) -> Result<ZipFileBuilder, ZipError> {
    let options = SimpleFileOptions::DEFAULT
        .compression_level(Some(COMPRESSION.into()))
        .system(zip::System::Dos);
    ZipFileBuilder::new(
        name,
        options.compression_method(zip::CompressionMethod::Deflated),
    )
}

/// Counts in runs that are short enough for a byte, which the compiler does many at a time.
fn count_brackets(xml: &[u8]) -> u64 {
    let mut count = 0;
    for run in xml.chunks(128) {
        let in_run: u8 = run.iter().map(|&byte| u8::from(byte == b'<')).sum();
        count += u64::from(in_run);
    }
    count
}

/// A part's name in the one form under which it is looked up.
fn key(name: &str) -> String {
    name.replace('\\', "/")
        .trim_start_matches('/')
        .to_lowercase()
}

fn refusal(error: ZipError) -> Problem {
    match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => guard::encrypted(),
        error => guard::damaged(error),
    }
}

pub fn unwritable(why: impl std::fmt::Display) -> Problem {
    Problem::error(format!(
        "the workbook could not be put together again: {why}"
    ))
}
