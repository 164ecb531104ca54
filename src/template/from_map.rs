//! Filling a new game's sheets with what a map has.

use std::collections::BTreeSet;

use super::sheet::TemplateSheet;
use crate::game::TableId;
use crate::ground::Survey;

/// Names the map in the settings, and adds a row for each of its places and nations.
pub fn fill(pages: &mut [TemplateSheet], map: &str, survey: &Survey) {
    for page in pages {
        match page.table {
            Some(TableId::Settings) => {
                for row in page.rows.iter_mut().filter(|row| row[0] == "Map") {
                    row[1] = text(map);
                }
            }
            Some(TableId::Nations) => {
                let nations = survey.nations.iter();
                set_rows(
                    page,
                    ["Nation", "Colour"],
                    nations.map(|nation| [text(&nation.name), text(&nation.colour)]),
                );
            }
            Some(TableId::Places) => {
                set_rows(
                    page,
                    ["Place", "Owner", "Neighbours", "Shape", "X", "Y"],
                    places(survey),
                );
            }
            _ => {}
        }
    }
}

/// A place's `Shape` keeps the name that the map has for it, so that the GM can give it another.
fn places(survey: &Survey) -> impl Iterator<Item = [String; 6]> {
    let mut neighbours = vec![BTreeSet::new(); survey.places.len()];
    for &(one, other) in survey.borders.iter().filter(|(one, other)| one != other) {
        neighbours[one].insert(other);
        neighbours[other].insert(one);
    }
    survey
        .places
        .iter()
        .zip(neighbours)
        .map(|(place, neighbours)| {
            let names: Vec<&str> = neighbours
                .into_iter()
                .map(|other| survey.places[other].name.as_str())
                .collect();
            let owner = place.owner.map_or("", |owner| &survey.nations[owner].name);
            let name = text(&place.name);
            [
                name.clone(),
                text(owner),
                text(&names.join("; ")),
                name,
                place.at.x.to_string(),
                place.at.y.to_string(),
            ]
        })
}

/// Puts these columns first, and fills them.
fn set_rows<const N: usize>(
    page: &mut TemplateSheet,
    titles: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) {
    page.columns
        .sort_by_key(|(title, _)| titles.iter().position(|first| first == title).unwrap_or(N));
    page.rows = rows.map(Vec::from).collect();
}

/// A name as it would be typed to stay text, whatever it looks like.
fn text(name: &str) -> String {
    if name.is_empty() {
        String::new()
    } else {
        format!("'{name}")
    }
}
