//! `turnsheet new --map`: a game with the places of a map.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Serialize;

use super::args;
use crate::ground::{self, MapFile};
use crate::report::map::numbered_png;
use crate::rules::BuiltIn;
use crate::schema::number::counted;
use crate::schema::{Problem, Problems};
use crate::template;

/// What a new game took from its map.
#[derive(Serialize)]
pub struct MapStart {
    /// The map, beside the workbook.
    file: PathBuf,
    places: usize,
    nations: usize,
    /// The picture with a number on each region of a PNG.
    numbered: Option<PathBuf>,
}

/// Writes the workbook, and beside it a copy of the map and any numbered picture. It writes all or nothing.
pub fn start(rules: &BuiltIn, workbook: &Path, map: &Path) -> Result<MapStart, Problems> {
    let at_map = |problem: Problem| problem.at(map.display());
    let bytes = ground::read_file(map).map_err(at_map)?;
    let survey = MapFile::read(&bytes)
        .and_then(MapFile::survey)
        .map_err(at_map)?;
    let name = map.file_name().unwrap_or_default();
    let mut start = MapStart {
        file: workbook.with_file_name(name),
        places: survey.places.len(),
        nations: survey.nations.len(),
        numbered: None,
    };

    let mut files = vec![(
        workbook.to_owned(),
        template::on_map(rules, &name.to_string_lossy(), &survey)?,
    )];
    if let Some(picture) = survey.to_number.as_ref().and_then(numbered_png) {
        let mut name = workbook.file_stem().unwrap_or_default().to_owned();
        name.push("-numbered.png");
        let path = workbook.with_file_name(name);
        start.numbered = Some(path.clone());
        files.push((path, picture));
    }
    files.push((start.file.clone(), bytes));

    // The map may be there already, and so may the picture from an earlier try.
    files.retain(|(path, bytes)| path == workbook || fs::read(path).ok().as_ref() != Some(bytes));
    for (written, (path, bytes)) in files.iter().enumerate() {
        if let Err(problem) = args::create_file(path, bytes) {
            for (path, _) in &files[..written] {
                drop(fs::remove_file(path));
            }
            return Err(problem.into());
        }
    }
    Ok(start)
}

impl fmt::Display for MapStart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = self.file.display();
        if self.places == 0 {
            return write!(
                f,
                "No shape in {file} has a name, so it is taken for a coast. List your places with their X and Y, and \
                 the land is cut among them."
            );
        }
        write!(f, "It has {}", counted(self.places as i64, "place"))?;
        if self.nations > 0 {
            write!(f, " and {}", counted(self.nations as i64, "nation"))?;
        }
        write!(
            f,
            " from {file}, which must stay beside it. Look over their Neighbours, which go by shared borders."
        )?;
        if let Some(numbered) = &self.numbered {
            write!(
                f,
                " {} shows which region has which number. Name them in Places, and put yes under Sea for any that \
                 is water.",
                numbered.display()
            )?;
        }
        Ok(())
    }
}
