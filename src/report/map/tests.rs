//! That any places and routes make a readable map, and that it shows only what it is given.

use kurbo::Rect;

use super::geometry::scatter;
use super::*;

fn site(name: &str, at: Option<(f64, f64)>) -> Site {
    Site {
        name: name.into(),
        at,
    }
}

fn route(from: usize, to: usize) -> Route {
    Route {
        from,
        to,
        river: (from + to).is_multiple_of(7),
    }
}

/// A patchwork of provinces in rows of `columns`, each joined to those around it.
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
fn busy<'a>(nations: &'a [Text], layout: &MapLayout) -> MapContent<'a> {
    let places = layout.points.len();
    let owner = |place: usize| place * nations.len() / places;
    let moves = layout
        .routes
        .iter()
        .step_by(7)
        .map(|&Route { from, to, .. }| MapMove {
            from,
            to,
            nation: owner(from),
            attack: owner(from) != owner(to),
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
            .filter(|go| go.attack)
            .map(|go| go.to)
            .collect(),
        moves,
    }
}

fn nations(count: usize) -> Vec<Text> {
    let names = [
        "Albion",
        "Borland",
        "Free Cities",
        "Dravia",
        "Elmark",
        "Holy League",
        "Norrland",
    ];
    (0..count)
        .map(|i| format!("{} {}", names[i % 7], i / 7 + 1).into())
        .collect()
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
        .points
        .iter()
        .zip(&layout.plates)
        .map(|(&at, plate)| Rect::from_center_size(at, plate.room()).inset(-1.0));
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
    let [lisbon, oslo, athens] = MapLayout::new(&sites, &[]).points[..] else {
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
        let layout = MapLayout::new(&sites, &routes);
        assert_roomy(&layout);
        let length = |route: &Route| (layout.points[route.from] - layout.points[route.to]).length();
        assert!(
            layout
                .routes
                .iter()
                .all(|route| length(route) < 4.0 * layout::SPACING)
        );
        assert_roomy(&MapLayout::new(&sites, &routes[..40]));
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
            let layout = MapLayout::new(sites, routes);
            assert_roomy(&layout);
            assert!(!layout.draw(&busy(&nations, &layout)).svg().contains("NaN"));
        }
    }
}

#[test]
fn a_long_ring_is_folded_to_fit_a_page() {
    let ring: Vec<Route> = (0..120).map(|i| route(i, (i + 1) % 120)).collect();
    let layout = MapLayout::new(&vec![site("Halt", None); 120], &ring);
    assert!(layout.bounds.size().max_side() < 2000.0);
    let is_long =
        |route: &&Route| (layout.points[route.from] - layout.points[route.to]).length() > 150.0;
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
    let layout = MapLayout::new(&names.map(|name| site(name, None)), &[route(0, 1)]);
    let nations = names.map(Text::from);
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
    let layout = MapLayout::new(&sites, &routes);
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
    content.forces.extend([
        MapForce {
            place: 1,
            nation: 2,
            count: 0,
        },
        MapForce {
            place: 99,
            nation: 99,
            count: 1,
        },
    ]);
    for layout in [
        &layout,
        &layout,
        &MapLayout::new(&sites, &Vec::from_iter(routes.into_iter().rev())),
    ] {
        assert!(layout.draw(&content).png().unwrap() == first);
    }
}

#[test]
fn a_png_has_its_lettering() {
    let png = |name| {
        MapLayout::new(&[site(name, None)], &[])
            .draw(&MapContent::default())
            .png()
            .unwrap()
    };
    assert!(png("Fort 1") != png("Fort 2"));
}

#[test]
fn a_crowded_place_shows_the_readers_force_and_counts_the_rest() {
    let nations = nations(9);
    let layout = MapLayout::new(&[site("Ash", None)], &[]);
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
fn a_large_map_is_capped_and_a_player_sees_their_part() {
    let (sites, routes) = patchwork(900, 36, |_| true);
    let nations = nations(200);
    let layout = MapLayout::new(&sites, &routes);
    let content = busy(&nations, &layout);
    let (width, height) = layout.draw(&content).png_size();
    assert!((15_000_000..=16_000_000).contains(&(width * height)));
    let own = layout.draw(&MapContent {
        reader: Some(199),
        ..content
    });
    assert_eq!(own.png_size().0, 1400);
    assert!(texts(&own.svg()).iter().any(|text| text.ends_with("899")));
}

#[test]
fn each_nation_has_its_own_colour_and_initials() {
    let distinct = |marks: Vec<String>| std::collections::BTreeSet::from_iter(marks).len();
    assert_eq!(
        distinct(
            (0..200)
                .map(|nation| colour::Colour::of(nation).to_string())
                .collect()
        ),
        200
    );
    assert_eq!(distinct(text::initials(&nations(200))), 200);
    assert_eq!(
        text::initials(&["Prussia", "Portugal", "Great Britain", "Poland", "明"].map(Text::from)),
        ["PR", "PO", "GB", "PL", "#5"]
    );
}

#[test]
fn large_counts_are_shortened() {
    let counts = [9_999, 12_550, 125_900, 3_000_000, u64::MAX].map(text::count);
    assert_eq!(counts, ["9999", "12.5k", "125k", "3M", ">999G"]);
}
