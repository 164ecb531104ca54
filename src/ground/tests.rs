//! That each kind of map gives each place its own ground, and says what does not fit.

use geo::Area;

use super::*;

/// Each letter of a sketch is a square of so many pixels.
const BLOCK: usize = 12;

/// A PNG from a sketch. Each letter is a colour, and `~` is the sea. With `lines`, the land is white instead, and
/// different letters have a black line between them unless one is `?`.
fn painted(sketch: &[&str], lines: bool) -> Vec<u8> {
    let width = sketch[0].len() * BLOCK;
    let height = sketch.len() * BLOCK;
    let letter =
        |x: usize, y: usize| sketch[y.min(height - 1) / BLOCK].as_bytes()[x.min(width - 1) / BLOCK];
    let mut pixels = vec![];
    for (x, y) in (0..width * height).map(|at| (at % width, at / width)) {
        let here = letter(x, y);
        let is_edge = [letter(x + 1, y), letter(x, y + 1)]
            .iter()
            .any(|&next| next != here && next != b'?');
        pixels.extend(match here {
            _ if lines && is_edge && here != b'?' => [0, 0, 0],
            b'~' => [150, 190, 240],
            _ if lines => [255, 255, 255],
            _ => [200, here, 90],
        });
    }
    let mut bytes = vec![];
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&pixels)
        .unwrap();
    bytes
}

fn site(name: &str, shape: &str, at: Option<(f64, f64)>) -> Site {
    Site {
        name: name.into(),
        shape: shape.into(),
        at: at.map(Point::from),
        is_sea: false,
    }
}

/// A site in the middle of a sketch's letter.
fn on_block(name: &str, column: usize, row: usize) -> Site {
    let [x, y] = [column, row].map(|block| (block * BLOCK + BLOCK / 2) as f64);
    site(name, "", Some((x, y)))
}

fn fit(file: &[u8], sites: &[Site]) -> (Ground, Vec<String>) {
    let mut misfits = vec![];
    let ground = MapFile::read(file)
        .unwrap()
        .fit(sites, &mut misfits)
        .unwrap();
    (
        ground,
        misfits
            .into_iter()
            .map(|misfit| misfit.problem.message)
            .collect(),
    )
}

/// Each place's share of all the places' land, in hundredths.
fn shares(ground: &Ground) -> Vec<f64> {
    let areas = ground
        .territories
        .iter()
        .map(|territory| territory.outline.unsigned_area());
    let all: f64 = areas.clone().sum();
    areas.map(|area| (100.0 * area / all).round()).collect()
}

fn pieces(ground: &Ground) -> Vec<usize> {
    ground
        .territories
        .iter()
        .map(|territory| territory.outline.0.len())
        .collect()
}

/// The places that a new game would have, and its pairs of neighbours.
fn survey(file: &[u8]) -> (Vec<String>, Vec<(usize, usize)>) {
    let survey = MapFile::read(file).unwrap().survey().unwrap();
    let mut borders: Vec<_> = survey
        .borders
        .iter()
        .map(|&(a, b)| (a.min(b), a.max(b)))
        .collect();
    borders.sort_unstable();
    borders.dedup();
    borders.retain(|(a, b)| a != b);
    (
        survey
            .places
            .iter()
            .map(|place| place.name.to_string())
            .collect(),
        borders,
    )
}

const QUARTERS: [&str; 6] = [
    "~~~~~~~~", "~aabb~~~", "~aabb~a~", "~ccdd~~~", "~ccdd~~~", "~~~~~~~~",
];

fn quarters() -> [Site; 4] {
    [
        on_block("A", 1, 1),
        on_block("B", 3, 1),
        on_block("C", 1, 3),
        on_block("D", 3, 3),
    ]
}

#[test]
fn an_island_goes_by_its_colour_or_by_a_point_in_the_shape_cell() {
    let mut sites = quarters();
    assert_eq!(
        pieces(&fit(&painted(&QUARTERS, false), &sites).0),
        [2, 1, 1, 1]
    );
    assert_eq!(
        pieces(&fit(&painted(&QUARTERS, true), &sites).0),
        [1, 1, 1, 1]
    );
    for shape in ["78 30", "Region 2; (78, 30)"] {
        sites[1].shape = shape.into();
        let (ground, misfits) = fit(&painted(&QUARTERS, true), &sites);
        assert_eq!((pieces(&ground), misfits), (vec![1, 2, 1, 1], vec![]));
    }
}

#[test]
fn a_painted_outline_has_just_its_regions_pixels() {
    let sketch = ["aaaaa~", "a~a~aa", "aa~aaa", "abaa~a"];
    let (ground, _) = fit(&painted(&sketch, false), &[on_block("A", 0, 0)]);
    let block = ground.size.area() / 24.0;
    assert_eq!(ground.territories[0].outline.unsigned_area(), 18.0 * block);
}

#[test]
fn a_gap_in_a_border_is_named_and_a_coast_is_cut() {
    let with_gap = ["~~~~~~", "~aabb~", "~a?bb~", "~ccdd~", "~ccdd~", "~~~~~~"];
    let (_, misfits) = fit(&painted(&with_gap, true), &quarters());
    assert!(
        misfits[0].contains("A, B and C are in one region"),
        "{misfits:?}"
    );

    let coast = ["~~~~~", "~aaa~", "~aaa~", "~aaa~", "~~~~~"];
    for places in [2, 4] {
        let (ground, misfits) = fit(&painted(&coast, true), &quarters()[..places]);
        assert_eq!(misfits, [""; 0]);
        assert!(
            shares(&ground)
                .iter()
                .all(|share| (share - 100.0 / places as f64).abs() < 8.0)
        );
    }
}

#[test]
fn a_point_that_is_in_no_region_is_named() {
    let sites = [
        on_block("A", 1, 1),
        site("Lost", "", None),
        site("Far", "", Some((-3.0, 900.0))),
        site("Fence", "", Some((35.0, 20.0))),
        Site {
            shape: "120340".into(),
            ..on_block("D", 3, 3)
        },
    ];
    let (_, misfits) = fit(&painted(&QUARTERS, true), &sites);
    assert_eq!(
        misfits,
        [
            "Lost has no shape on the map, since it has no X and Y",
            "Far has no shape on the map, since its point -3 900 is outside the picture's 96 by 72 pixels",
            "Fence has no shape on the map, since its point 35 20 is on a line",
            "the Shape of D is not a list of points",
        ]
    );
}

#[test]
fn a_painted_map_gives_its_regions_and_their_borders_but_not_the_sea_or_corners() {
    let (places, borders) = survey(&painted(&QUARTERS, false));
    assert_eq!(
        (places.len(), borders),
        (4, vec![(0, 1), (0, 2), (1, 3), (2, 3)])
    );
    let (places, borders) = survey(&painted(&QUARTERS, true));
    assert_eq!(
        (places.len(), borders),
        (5, vec![(0, 1), (0, 3), (1, 4), (3, 4)])
    );
}

#[test]
fn the_hole_in_a_letter_is_no_place() {
    let sketch = ["aaaaabb", "aaaaabb", "aaoaabb", "aaaaabb", "aaaaabb"];
    assert_eq!(survey(&painted(&sketch, true)).0.len(), 2);
    assert_eq!(survey(&painted(&sketch, false)).0.len(), 3);
}

const DRAWING: &str = r##"<?xml version="1.0"?>
<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"
     width="10cm" height="10cm" viewBox="100 200 100 100" id="map">
  <script>alert(1)</script>
  <rect id="rect1" x="100" y="200" width="100" height="100" fill="#00f"/>
  <g inkscape:groupmode="layer" inkscape:label="Layer 1" transform="translate(110 210)" style="fill:#0f0">
    <path id="path7" inkscape:label="St. Ives" d="m0 0h30v30h-30z" style="fill:#f00"/>
    <g id="New_York"><path d="m30 0h30v30h-30z"/><path id="path9" d="m70 0h10v30h-10z"/></g>
    <polygon id="path7" points="0,30 30,30 30,60 0,60"><title>Köln</title></polygon>
    <rect id="far" x="30" y="30" width="30" height="30"/>
  </g>
</svg>"##;

#[test]
fn an_svg_names_its_shapes_in_many_ways() {
    let (places, borders) = survey(DRAWING.as_bytes());
    assert_eq!(places, ["St. Ives", "New_York", "Köln", "far"]);
    assert_eq!(borders, [(0, 1), (0, 2), (1, 3), (2, 3)]);

    let sites = [
        site("St Ives", "", None),
        site("New York", "", None),
        site("Cologne", "Koln", None),
        site("Fra", "", None),
    ];
    let (ground, misfits) = fit(DRAWING.as_bytes(), &sites);
    assert_eq!(shares(&ground), [30.0, 40.0, 30.0, 0.0]);
    assert_eq!(
        misfits,
        ["Fra has no shape on the map, since none is called \"Fra\""]
    );

    // The picture is clear where a place is, and as it was drawn elsewhere.
    let picture = ground.picture.unwrap();
    let at = ground.territories[0].at.unwrap();
    assert_eq!(picture.pixel(at.x as u32, at.y as u32).unwrap().alpha(), 0);
    assert_eq!(picture.pixel(2, 2).unwrap().blue(), 255);
    assert!(picture.pixels().iter().any(|pixel| pixel.green() == 255));
}

#[test]
fn shapes_with_a_strip_between_them_are_still_neighbours() {
    let squares = [(0, 0), (107, 0), (0, 107), (107, 107), (260, 0)];
    let squares = squares
        .map(|(x, y)| format!("<rect id='at {x} {y}' x='{x}' y='{y}' width='100' height='100'/>"));
    let svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 400 300'>{}</svg>",
        squares.concat()
    );
    assert_eq!(survey(svg.as_bytes()).1, [(0, 1), (0, 2), (1, 3), (2, 3)]);
}

/// GeoJSON with a square of 10 degrees for each name and south-west corner.
fn squares(squares: &[(&str, i32, i32)]) -> Vec<u8> {
    let features = squares.iter().map(|&(name, x, y)| {
        let ring = [[x, y], [x + 10, y], [x + 10, y + 10], [x, y + 10], [x, y]];
        serde_json::json!({
            "type": "Feature",
            "properties": {"ADMIN": name, "ISO_A2": name.get(..2)},
            "geometry": {"type": "Polygon", "coordinates": [ring]},
        })
    });
    serde_json::json!({"type": "FeatureCollection", "features": Vec::from_iter(features)})
        .to_string()
        .into()
}

#[test]
fn geojson_is_cropped_to_the_games_places_with_north_up() {
    let file = squares(&[
        ("South", 0, 0),
        ("North", 0, 10),
        ("Beside", 10, 10),
        ("Far", 120, 0),
        ("South", -70, 0),
    ]);
    assert_eq!(survey(&file).1, [(0, 1), (1, 2)]);
    let (ground, misfits) = fit(
        &file,
        &[site("Beside", "", None), site("Norway", "no", None)],
    );
    assert_eq!(misfits, [""; 0]);
    assert!(ground.territories[0].outline.unsigned_area() > ground.size.area() / 4.0);
    assert_eq!(ground.other_land.0.len(), 1);

    let (ground, misfits) = fit(
        &file,
        &[
            site("North", "", None),
            site("South", "", None),
            site("Twin", "North", None),
        ],
    );
    assert!(ground.territories[0].at.unwrap().y < ground.territories[1].at.unwrap().y);
    assert_eq!(misfits, ["North and Twin have one shape on the map"]);
}

#[test]
fn a_coast_is_cut_among_its_places_and_each_keeps_to_its_own_island() {
    let sites = [
        site("West", "", Some((2.5, 5.0))),
        site("East", "", Some((7.5, 5.0))),
        site("Isle", "", Some((11.5, 5.0))),
        site("Adrift", "", Some((5.0, 40.0))),
    ];
    let (ground, misfits) = fit(&squares(&[("", 0, 0), ("", 11, 0)]), &sites);
    assert_eq!(pieces(&ground), [1, 1, 1, 0]);
    assert!(
        ground.territories[..3]
            .iter()
            .all(|territory| territory.holds(territory.at.unwrap()))
    );
    assert_eq!(
        misfits,
        ["Adrift has no shape on the map, since its point 5 40 is not on land"]
    );
}

#[test]
fn a_coast_is_cropped_to_the_land_that_its_places_are_on() {
    let sites = [
        site("West", "", Some((2.0, 5.0))),
        site("East", "", Some((8.0, 5.0))),
    ];
    let (ground, _) = fit(&squares(&[("", 0, 0), ("", 150, 0)]), &sites);
    assert!(ground.territories[0].outline.unsigned_area() > ground.size.area() / 4.0);
}

#[test]
fn azgaars_provinces_are_heaps_of_cells_and_come_with_their_states() {
    // A row of six cells: two of one territory, one of its namesake, one of a removed one, wilds and sea.
    let vertices = (0..14).map(|at| serde_json::json!({"p": [at / 2 * 10, at % 2 * 10]}));
    let cells = [
        (1, 1, 30),
        (1, 1, 30),
        (2, 2, 30),
        (3, 2, 30),
        (0, 0, 30),
        (0, 0, 5),
    ]
    .into_iter()
    .zip(0..);
    let cells = cells.map(|((province, state, h), i)| {
        serde_json::json!({"v": [2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1], "c": [i + 1], "h": h, "province": province, "state": state})
    });
    let file = serde_json::json!({"pack": {
        "vertices": Vec::from_iter(vertices),
        "cells": Vec::from_iter(cells),
        "provinces": [0, {"name": "Char", "state": 1}, {"name": "Char", "state": 2}, {"name": "Gone", "removed": true}],
        "states": [{"name": "Neutrals"}, {"name": "Avar", "color": "#66c2a5"}, {"name": "Borr"}, {"name": "Old", "removed": true}],
    }});
    let file = file.to_string().into_bytes();
    let (places, borders) = survey(&file);
    assert_eq!(places, ["Char", "Char 2", "Borr lands"]);
    assert_eq!(borders, [(0, 1), (1, 2)]);
    let found = MapFile::read(&file).unwrap().survey().unwrap();
    let owners = found
        .places
        .iter()
        .map(|place| found.nations[place.owner.unwrap()].name.as_str());
    assert_eq!(Vec::from_iter(owners), ["Avar", "Borr", "Borr"]);
    assert_eq!(
        (found.nations.len(), found.nations[0].colour.as_str()),
        (2, "#66c2a5")
    );
    let (ground, _) = fit(&file, &[site("Char", "", None), site("Char 2", "", None)]);
    assert_eq!(
        (shares(&ground), pieces(&ground)),
        (vec![67.0, 33.0], vec![1, 1])
    );
}

#[test]
fn a_file_that_is_no_map_says_why() {
    let png = painted(&QUARTERS, true);
    let mut vast = vec![];
    let mut writer = png::Encoder::new(&mut vast, 20_000, 20_000)
        .write_header()
        .unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
    drop(writer);
    let deep = format!("<svg>{}", "<g>".repeat(100_000));
    let files: [(&[u8], &str); 10] = [
        (b"", "no PNG, SVG or JSON"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (&png[..png.len() / 2], "damaged"),
        (&vast, "too large, at 20000 by 20000"),
        (&DRAWING.as_bytes()[..400], "damaged"),
        (deep.as_bytes(), "too intricate"),
        (br#"{"type": "Topology"}"#, "not GeoJSON"),
        (
            br#"{"type": "Polygon", "coordinates": [[[1], [2], [3], [4]]]}"#,
            "no shapes",
        ),
        (br#"{"type": "Point", "coordinates": [1, 2]}"#, "no shapes"),
        (br#"{"pack": {"states": []}}"#, "no outlines"),
    ];
    for (file, cause) in files {
        let message = MapFile::read(file).err().unwrap().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_plain_map_has_seas_as_water_and_islands_apart() {
    let mut sites =
        ["Dublin", "Bristol", "London", "Channel", "Lille"].map(|name| site(name, "", None));
    sites[3].is_sea = true;
    let routes = [(0, 1, true), (1, 2, false), (2, 3, true), (3, 4, true)];
    let routes = routes.map(|(from, to, sea)| Route {
        from,
        to,
        river: false,
        sea,
    });
    let ground = Ground::plain(&sites, &routes, &[Size::new(116.0, 90.0); 5]);
    let is_dry = |at: Point| {
        ground
            .territories
            .iter()
            .any(|territory| territory.holds(at))
    };
    let at = |place: usize| ground.territories[place].at.unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|place| is_dry(at(place))),
        [true, true, true, false, true]
    );
    assert!(!is_dry(at(0).midpoint(at(1))));
    assert!(is_dry(at(1).midpoint(at(2))));
}
