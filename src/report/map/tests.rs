//! That any places and routes make a readable map, and that it shows only what it is given.

use std::collections::BTreeSet;

use kurbo::{Point, Rect};
use resvg::tiny_skia::{Pixmap, Transform};

use super::*;
use crate::ground::geometry::scatter;
use crate::ground::{Route, Site, font};

fn site(name: &str, at: Option<(f64, f64)>) -> Site {
    Site {
        name: name.into(),
        at: at.map(Point::from),
        ..Site::default()
    }
}

fn route(from: usize, to: usize) -> Route {
    Route {
        from,
        to,
        river: (from + to).is_multiple_of(7),
        sea: false,
    }
}

fn plain(sites: &[Site], routes: &[Route]) -> MapLayout {
    MapLayout::new(sites, routes, None)
}

fn points(layout: &MapLayout) -> Vec<Point> {
    layout.labels.iter().map(|label| label.at).collect()
}

fn named<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<MapNation> {
    let numbered = names.into_iter().enumerate();
    MapNation::all(
        numbered
            .map(|(nth, name)| (name.into(), NationColours::new(None, nth)))
            .collect(),
    )
}

/// A patchwork of territories in rows of `columns`, each joined to those around it.
fn patchwork(
    places: usize,
    columns: usize,
    given: impl Fn(usize) -> bool,
) -> (Vec<Site>, Vec<Route>) {
    let names = [
        "Ash",
        "Upper Marchland",
        "Eastmarch",
        "Saint Brannock-on-Sea",
        "Holm",
    ];
    let at = |i: usize| {
        (
            (i % columns) as f64 + scatter(i as i64, 0) / 3.0,
            (i / columns) as f64 + scatter(i as i64, 1) / 3.0,
        )
    };
    let sites = (0..places).map(|i| {
        site(
            &format!("{} {i}", names[i * i % 7 % 5]),
            given(i).then(|| at(i)),
        )
    });
    let routes = (0..places).flat_map(|i| {
        let inside = (i + 1) % columns != 0;
        [
            (true, columns),
            (inside, 1),
            (inside && i % 3 == 0, columns + 1),
        ]
        .map(|(is, step)| is.then(|| route(i, i + step)))
    });
    (sites.collect(), routes.flatten().collect())
}

/// A busy turn, in which each nation holds a run of places.
fn busy<'a>(nations: &'a [MapNation], layout: &MapLayout) -> MapContent<'a> {
    let places = layout.labels.len();
    let owner = |place: usize| place * nations.len() / places;
    let moves = layout
        .routes
        .iter()
        .step_by(7)
        .map(|&Route { from, to, .. }| MapMove {
            from,
            to,
            nation: owner(from),
            kind: if owner(from) == owner(to) {
                MoveKind::March
            } else {
                MoveKind::Attack
            },
        });
    let moves: Vec<MapMove> = moves.collect();
    let garrisons = (0..places).step_by(2).map(|place| MapForce {
        place,
        nation: owner(place),
        count: 1 + place as u64 % 13,
    });
    MapContent {
        title: "The Long War, turn 7".into(),
        nations,
        reader: None,
        owners: (0..places)
            .map(|place| (place % 11 != 10).then(|| owner(place)))
            .collect(),
        forces: garrisons
            .chain(moves.iter().map(|go| MapForce {
                place: go.to,
                nation: go.nation,
                count: 4,
            }))
            .collect(),
        battles: moves
            .iter()
            .filter(|go| go.kind == MoveKind::Attack)
            .map(|go| [go.to; 2])
            .collect(),
        sieges: vec![],
        moves,
    }
}

fn nations(count: usize) -> Vec<MapNation> {
    let names = [
        "Albion",
        "Borland",
        "Free Cities",
        "Dravia",
        "Elmark",
        "Holy League",
        "Norrland",
    ];
    let names: Vec<String> = (0..count)
        .map(|i| format!("{} {}", names[i % 7], i / 7 + 1))
        .collect();
    named(names.iter().map(String::as_str))
}

fn texts(svg: &str) -> Vec<String> {
    let document = resvg::usvg::roxmltree::Document::parse(svg).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .map(|node| node.text().unwrap_or_default().to_owned())
        .collect()
}

fn assert_roomy(layout: &MapLayout) {
    let rooms = layout
        .labels
        .iter()
        .map(|label| Rect::from_center_size(label.at, label.ample_room()).inset(-1.0));
    let rooms: Vec<Rect> = rooms.collect();
    for (i, room) in rooms.iter().enumerate() {
        assert!(layout.bounds.contains_rect(*room));
        assert!(
            !rooms[..i].iter().any(|other| other.overlaps(*room)),
            "place {i} is crowded"
        );
    }
    assert!(
        layout.bounds.area() < 1e6 + rooms.len() as f64 * 1.2e5,
        "{:?} is mostly sea",
        layout.bounds
    );
}

#[test]
fn x_grows_rightwards_and_y_upwards() {
    let sites = [
        site("Lisbon", Some((-9.1, 38.7))),
        site("Oslo", Some((10.7, 59.9))),
        site("Athens", Some((23.7, 38.0))),
    ];
    let [lisbon, oslo, athens] = points(&plain(&sites, &[]))[..] else {
        panic!()
    };
    assert!(lisbon.x < oslo.x && oslo.x < athens.x);
    assert!(oslo.y < lisbon.y && lisbon.y < athens.y);
}

#[test]
fn names_never_overlap_whichever_places_have_coordinates() {
    for given in [
        |_| true,
        |_| false,
        |i| i % 9 == 0,
        |i| i % 9 != 0,
        |i| i == 5,
    ] as [fn(usize) -> bool; 5]
    {
        let (sites, routes) = patchwork(100, 12, given);
        let layout = plain(&sites, &routes);
        assert_roomy(&layout);
        let points = points(&layout);
        let length = |route: &Route| points[route.from].distance(points[route.to]);
        assert!(layout.routes.iter().all(|route| length(route) < 560.0));
        assert_roomy(&plain(&sites, &routes[..40]));
    }
}

#[test]
fn odd_coordinates_and_networks_still_make_a_map() {
    let odd = [
        0.0,
        0.0,
        1e-9,
        f64::NAN,
        f64::INFINITY,
        -1e28,
        7e28,
        f64::MAX,
        1.0,
    ];
    let scattered: Vec<Site> = (0..40)
        .map(|i| site("Odd", Some((odd[i % 9], odd[i / 9]))))
        .collect();
    let loose = vec![site("Loose", None); 40];
    let heaped = vec![site("Heaped", Some((3.0, 3.0))); 40];
    let star: Vec<Route> = (0..50).map(|i| route(0, i)).collect();
    let chain: Vec<Route> = (0..40).map(|i| route(i, i + 1)).collect();
    let tangle: Vec<Route> = (0..1600).map(|i| route(i / 40, i % 40)).collect();
    let nations = nations(3);
    for sites in [&scattered, &loose, &heaped, &loose[..1], &[]] {
        for routes in [&star, &chain, &tangle, &[][..]] {
            let layout = plain(sites, routes);
            assert_roomy(&layout);
            assert!(!layout.draw(&busy(&nations, &layout)).svg().contains("NaN"));
        }
    }
}

#[test]
fn a_long_ring_is_folded_to_fit_a_page() {
    let ring: Vec<Route> = (0..120).map(|i| route(i, (i + 1) % 120)).collect();
    let layout = plain(&vec![site("Halt", None); 120], &ring);
    assert!(layout.bounds.size().max_side() < 2000.0);
    let points = points(&layout);
    let is_long = |route: &&Route| points[route.from].distance(points[route.to]) > 150.0;
    assert_eq!(ring.iter().filter(is_long).count(), 1);
}

#[test]
fn names_stay_text() {
    let long = "Llanfair".repeat(5000);
    let names = [
        "<svg>",
        "A & 'B'",
        "a\0\u{1b}\n\u{ffff}b",
        "Київ",
        "بغداد",
        "北京",
        "",
        &long,
    ];
    let layout = plain(&names.map(|name| site(name, None)), &[route(0, 1)]);
    let nations = named(names);
    let picture = layout.draw(&MapContent {
        title: "</text>]]>".into(),
        ..busy(&nations, &layout)
    });
    let texts = texts(&picture.svg());
    for shown in [
        "</text>]]>",
        "<svg>",
        "A & 'B'",
        "a b",
        "Київ",
        "بغداد",
        "6 北京",
    ] {
        assert!(
            texts.iter().any(|text| text == shown),
            "{shown} is not in {texts:?}"
        );
    }
    assert!(texts.iter().all(|text| text.len() < 60));
    assert!(picture.png().unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_picture_depends_only_on_what_its_reader_sees() {
    let (sites, routes) = patchwork(9, 3, |_| false);
    let nations = nations(3);
    let layout = plain(&sites, &routes);
    let mut content = busy(&nations, &layout);
    let first = layout.draw(&content).png().unwrap();
    let changed = layout
        .draw(&MapContent {
            owners: vec![Some(2); 9],
            ..content.clone()
        })
        .png()
        .unwrap();
    assert!(changed != first);
    content.forces.reverse();
    content.moves.reverse();
    content.forces.push(MapForce {
        place: 1,
        nation: 2,
        count: 0,
    });
    for layout in [
        &layout,
        &layout,
        &plain(&sites, &Vec::from_iter(routes.into_iter().rev())),
    ] {
        assert!(layout.draw(&content).png().unwrap() == first);
    }
}

#[test]
fn a_png_has_its_lettering() {
    let png = |name| {
        plain(&[site(name, None)], &[])
            .draw(&MapContent::default())
            .png()
            .unwrap()
    };
    assert!(png("Fort 1") != png("Fort 2"));
}

#[test]
fn a_crowded_place_shows_the_readers_force_and_counts_the_rest() {
    let nations = nations(9);
    let layout = plain(&[site("Ash", None)], &[]);
    let forces = (0..18)
        .map(|i| MapForce {
            place: 0,
            nation: i % 9,
            count: 10 + i as u64 % 9,
        })
        .collect();
    let content = MapContent {
        nations: &nations,
        reader: Some(0),
        forces,
        ..MapContent::default()
    };
    assert_eq!(
        texts(&layout.draw(&content).svg())[..5],
        ["Ash", "AL 20", "BR 36", "AB 34", "+6"]
    );
}

#[test]
fn on_a_large_map_a_player_sees_their_part() {
    let (sites, routes) = patchwork(500, 25, |_| true);
    let nations = nations(200);
    let layout = plain(&sites, &routes);
    let content = busy(&nations, &layout);
    assert_eq!(layout.draw(&content).window, layout.bounds);
    let own = layout.draw(&MapContent {
        reader: Some(199),
        ..content
    });
    assert!(own.window.area() <= 1024.0 * 1024.0);
    assert!(texts(&own.svg()).iter().any(|text| text.ends_with("499")));
}

#[test]
fn each_nation_has_its_own_colour_and_initials() {
    let distinct = |marks: Vec<String>| BTreeSet::from_iter(marks).len();
    assert_eq!(
        distinct(
            (0..200)
                .map(|nation| NationColours::new(None, nation).counter.to_string())
                .collect()
        ),
        200
    );
    assert_eq!(
        distinct(
            nations(200)
                .into_iter()
                .map(|nation| nation.initials)
                .collect()
        ),
        200
    );
    assert_eq!(
        text::initials(["Prussia", "Portugal", "Great Britain", "Poland", "明"].into_iter()),
        ["PR", "PO", "GB", "PL", "#5"]
    );
}

#[test]
fn large_counts_are_shortened() {
    let counts = [9_999, 12_550, 125_900, 3_000_000, u64::MAX].map(text::count);
    assert_eq!(counts, ["9999", "12.5k", "125k", "3M", ">999G"]);
}

#[test]
fn a_colour_is_a_code_or_a_common_name() {
    let read = |typed| Colour::named(typed).map(|colour| colour.to_string());
    for typed in [
        "#006400",
        "006400",
        " Dark Green",
        "dark-green",
        "rgb(0, 100, 0)",
    ] {
        assert_eq!(read(typed).as_deref(), Some("#006400"), "{typed}");
    }
    for typed in ["", "greenish", "#12345", "transparent", "red' onload='x"] {
        assert_eq!(read(typed), None, "{typed}");
    }
}

#[test]
fn each_kind_of_event_has_a_mark_of_its_own_and_a_line_in_the_key() {
    let nations = nations(1);
    let layout = plain(&[site("Ash", None), site("Elm", None)], &[route(0, 1)]);
    let quiet = MapContent {
        nations: &nations,
        ..MapContent::default()
    };
    let mut turns = vec![
        (
            "Siege",
            MapContent {
                sieges: vec![MapSiege {
                    place: 1,
                    besieger: 0,
                }],
                ..quiet.clone()
            },
        ),
        (
            "Battle",
            MapContent {
                battles: vec![[1, 1]],
                ..quiet.clone()
            },
        ),
        (
            "Battle",
            MapContent {
                battles: vec![[0, 1]],
                ..quiet.clone()
            },
        ),
        ("Route", quiet.clone()),
    ];
    for (meaning, kind) in [
        ("March", MoveKind::March),
        ("Attack", MoveKind::Attack),
        ("Retreat", MoveKind::Retreat),
    ] {
        let moves = vec![MapMove {
            from: 0,
            to: 1,
            nation: 0,
            kind,
        }];
        turns.push((
            meaning,
            MapContent {
                moves,
                ..quiet.clone()
            },
        ));
    }
    let mut drawings = BTreeSet::new();
    for (meaning, content) in turns {
        let map = layout.draw(&content).for_page();
        assert_eq!(map.key.last().unwrap().1, meaning);
        assert!(
            drawings.insert(map.svg),
            "{meaning} looks like something else"
        );
    }
}

#[test]
fn the_svg_shows_what_the_png_does() {
    let (sites, routes) = patchwork(6, 3, |_| true);
    let nations = nations(3);
    let layout = plain(&sites, &routes);
    let picture = layout.draw(&busy(&nations, &layout));
    let painted = Pixmap::decode_png(&picture.png().unwrap()).unwrap();
    let mut rendered = Pixmap::new(painted.width(), painted.height()).unwrap();
    let tree = font::read_svg(&picture.svg(), None).unwrap();
    resvg::render(&tree, Transform::identity(), &mut rendered.as_mut());

    // Letters are not kerned in the PNG.
    let pairs = painted.pixels().iter().zip(rendered.pixels());
    let unlike = pairs
        .filter(|(a, b)| a.green().abs_diff(b.green()) > 20)
        .count();
    assert!(
        unlike * 40 < painted.pixels().len(),
        "{unlike} pixels differ"
    );
}
