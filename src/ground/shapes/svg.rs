//! Reading the shapes of an SVG, and their names.

use foldhash::{HashMap, HashSet};
use geo::MultiPolygon;
use geo::bool_ops::FillRule;
use kurbo::{Affine, BezPath, PathEl, Point, Rect};
use quick_xml::events::Event;
use resvg::tiny_skia::{self, PathSegment};
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{self, Tree};

use super::svg_file::{SvgFile, damaged, edited};
use super::{NamedShape, Shapes, tidy_names};
use crate::ground::{font, outline};
use crate::schema::Problem;

const MOST_ELEMENTS: usize = 200_000;
const LEAST_UNNAMED: usize = 6;
const SHAPE_TAGS: [&str; 7] = [
    "path", "polygon", "polyline", "rect", "circle", "ellipse", "use",
];
/// The attributes that may name a shape, best first. Inkscape's is `inkscape:label`.
const NAME_ATTRIBUTES: [&str; 5] = ["label", "data-name", "name", "title", "aria-label"];
/// With a number after it, such an id is one that a drawing program made up.
const MADE_UP_IDS: [&str; 11] = [
    "path", "polygon", "polyline", "rect", "circle", "ellipse", "use", "g", "layer", "group", "svg",
];
/// What a layer of places is called.
const PLACE_LAYERS: [&str; 6] = [
    "provinces",
    "regions",
    "territories",
    "countries",
    "states",
    "places",
];
/// What other things on a map are called.
const SCENERY: [&str; 14] = [
    "background",
    "bg",
    "sea",
    "ocean",
    "water",
    "frame",
    "border",
    "borders",
    "labels",
    "names",
    "text",
    "legend",
    "rivers",
    "lakes",
];

pub fn read(text: &str) -> Result<Shapes, Problem> {
    check_size(text)?;
    let options = ParsingOptions {
        allow_dtd: true,
        nodes_limit: 10 * MOST_ELEMENTS as u32,
        ..ParsingOptions::default()
    };
    let document = Document::parse_with_options(text, options).map_err(damaged)?;
    let is_shape = |node: &Node| SHAPE_TAGS.contains(&node.tag_name().name());
    let elements: Vec<Node> = document.descendants().filter(is_shape).collect();
    let (ids, with_ids) = give_ids(text, &elements);
    let tree = font::read_svg(&with_ids, None).map_err(damaged)?;
    let to_own_pixels = view_box(document.root_element(), &tree);

    let mut drawn = HashMap::default();
    note_drawn(tree.root(), &mut drawn);
    let page = Rect::new(
        0.0,
        0.0,
        tree.size().width().into(),
        tree.size().height().into(),
    );
    let mut parts = vec![];
    for id in &ids {
        let mut part = MultiPolygon::empty();
        if let Some(node) = drawn.get(id.as_str()) {
            add_outlines(
                node,
                to_own_pixels.inverse(),
                page.size().max_side() / 20_000.0,
                &mut part,
            );
        }
        parts.push(part);
    }
    Ok(Shapes {
        named: named_shapes(&elements, &parts),
        parts,
        svg: Some(SvgFile {
            text: text.to_owned(),
            openings: elements
                .iter()
                .map(|&element| opening(text, element))
                .collect(),
            view: to_own_pixels.inverse().transform_rect_bbox(page),
            to_own_pixels,
            has_images: document
                .descendants()
                .any(|node| node.has_tag_name("image")),
        }),
        ..Shapes::default()
    })
}

/// Refuses a file that is too deep for the parser's stack, or too long for a night's run.
fn check_size(text: &str) -> Result<(), Problem> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut depth = 0;
    for _ in 0..4 * MOST_ELEMENTS {
        match reader.read_event().map_err(damaged)? {
            Event::Start(_) if depth == font::DEEPEST => break,
            Event::Start(_) => depth += 1,
            Event::End(_) => depth -= 1,
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
    let help = format!(
        "keep to 200,000 elements, and to groups that lie less than {} deep",
        font::DEEPEST
    );
    Err(Problem::error("the SVG is too intricate").help(help))
}

/// An id for each element that no other has, and the text with those ids. They find its outline once it is drawn.
fn give_ids(text: &str, elements: &[Node]) -> (Vec<String>, String) {
    let mut taken = HashSet::default();
    let mut ids = vec![];
    let mut edits = vec![];
    for (index, &element) in elements.iter().enumerate() {
        let mut id = format!("turnsheet-{index}");
        let opening = opening(text, element);
        match element.attribute_node("id") {
            Some(own) if !own.value().is_empty() && taken.insert(own.value()) => {
                id = own.value().into()
            }
            Some(own) => edits.push((own.range_value(), id.clone())),
            None => edits.push((opening..opening, format!(" id='{id}'"))),
        }
        ids.push(id);
    }
    (ids, edited(text, edits))
}

/// Where an element's tag name ends.
fn opening(text: &str, element: Node) -> usize {
    let start = element.range().start;
    start
        + text[start..]
            .find([' ', '\t', '\r', '\n', '/', '>'])
            .unwrap_or(0)
}

/// What takes the file's own coordinates to its pixels.
fn view_box(root: Node, tree: &Tree) -> Affine {
    let view: Option<svgtypes::ViewBox> =
        root.attribute("viewBox").and_then(|text| text.parse().ok());
    let Some(view) = view else {
        return Affine::IDENTITY;
    };
    let width = f64::from(tree.size().width());
    let height = f64::from(tree.size().height());
    Affine::translate((-view.x - view.w / 2.0, -view.y - view.h / 2.0))
        .then_scale((width / view.w).min(height / view.h))
        .then_translate((width / 2.0, height / 2.0).into())
}

/// Notes all that is drawn, by its id.
fn note_drawn<'a>(group: &'a usvg::Group, drawn: &mut HashMap<&'a str, &'a usvg::Node>) {
    for node in group.children() {
        drawn.entry(node.id()).or_insert(node);
        if let usvg::Node::Group(inner) = node {
            note_drawn(inner, drawn);
        }
    }
}

/// Adds what a node encloses, with its curves made of lines that are true to within `tolerance` pixels.
fn add_outlines(node: &usvg::Node, from_pixels: Affine, tolerance: f64, part: &mut MultiPolygon) {
    match node {
        usvg::Node::Group(group) => {
            for inner in group.children() {
                add_outlines(inner, from_pixels, tolerance, part);
            }
        }
        usvg::Node::Path(path) => {
            let Some(in_pixels) = path.data().clone().transform(path.abs_transform()) else {
                return;
            };
            let mut rings: Vec<Vec<Point>> = vec![];
            // A stray curve far larger than the page must not be cut so finely.
            let tolerance = tolerance
                .max(f64::from(in_pixels.bounds().width() + in_pixels.bounds().height()) / 1e5);
            kurbo::flatten(curves(&in_pixels), tolerance, |step| {
                match (step, rings.last_mut()) {
                    (PathEl::MoveTo(at), _) => rings.push(vec![from_pixels * at]),
                    (PathEl::LineTo(at), Some(ring)) => ring.push(from_pixels * at),
                    _ => {}
                }
            });
            let rule = match path.fill().map(usvg::Fill::rule) {
                Some(usvg::FillRule::NonZero) => FillRule::NonZero,
                _ => FillRule::EvenOdd,
            };
            part.0.extend(outline::enclosed(
                rings.into_iter().map(outline::ring),
                rule,
            ));
        }
        _ => {}
    }
}

fn curves(path: &tiny_skia::Path) -> BezPath {
    let point = |at: tiny_skia::Point| Point::new(at.x.into(), at.y.into());
    let steps = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(at) => PathEl::MoveTo(point(at)),
        PathSegment::LineTo(at) => PathEl::LineTo(point(at)),
        PathSegment::QuadTo(bend, at) => PathEl::QuadTo(point(bend), point(at)),
        PathSegment::CubicTo(first, second, at) => {
            PathEl::CurveTo(point(first), point(second), point(at))
        }
        PathSegment::Close => PathEl::ClosePath,
    });
    steps.collect()
}

/// Each element or group that has a name and encloses something. The places are the innermost that somebody named,
/// and if the file has a layer of places, only those on it.
fn named_shapes(elements: &[Node], parts: &[MultiPolygon]) -> Vec<NamedShape> {
    let mut shapes: Vec<NamedShape> = vec![];
    let mut indices = HashMap::default();
    let mut no_places = HashSet::default();
    let mut on_place_layer = HashSet::default();
    for (part, element) in elements.iter().enumerate() {
        if parts[part].0.is_empty() {
            continue;
        }
        // From the element outwards. The file itself is not a shape.
        let mut holders = vec![];
        for node in element
            .ancestors()
            .filter(|node| node.parent_element().is_some())
        {
            holders.extend(
                *indices
                    .entry(node.id())
                    .or_insert_with(|| add_named(node, &mut shapes)),
            );
        }
        for &holder in &holders {
            shapes[holder].parts.push(part);
        }
        let innermost = holders
            .iter()
            .copied()
            .find(|&holder| shapes[holder].is_place);
        let is_within = |words: &[&str]| {
            holders
                .iter()
                .any(|&holder| is_among(&shapes[holder].names[0], words))
        };
        let place = innermost.filter(|_| !is_within(&SCENERY));
        on_place_layer.extend(place.filter(|_| is_within(&PLACE_LAYERS)));
        no_places.extend(
            holders
                .iter()
                .copied()
                .filter(|&holder| Some(holder) != place),
        );
    }
    for (index, shape) in shapes.iter_mut().enumerate() {
        shape.is_place &= !no_places.contains(&index)
            && (on_place_layer.is_empty() || on_place_layer.contains(&index));
    }
    // A map that nobody has named still has places, if it has more shapes than a coast would.
    if shapes.len() >= LEAST_UNNAMED && !shapes.iter().any(|shape| shape.is_place) {
        for shape in &mut shapes {
            shape.is_place = shape.parts.len() == 1 && is_made_up(&shape.names[0]);
        }
    }
    shapes
}

/// Adds a shape with no parts yet for a node that has a name, and gives its index.
fn add_named(node: Node, shapes: &mut Vec<NamedShape>) -> Option<usize> {
    let given = NAME_ATTRIBUTES
        .iter()
        .filter_map(|&name| node.attributes().find(|it| it.name() == name));
    let title = node.children().find(|child| child.has_tag_name("title"));
    let names = given
        .map(|it| it.value())
        .chain(title.and_then(|title| title.text()));
    let names = tidy_names(names.chain(node.attribute("id")));
    let name = names.first()?;
    let is_layer =
        node.attributes().any(|it| it.name() == "groupmode") || is_among(name, &PLACE_LAYERS);
    shapes.push(NamedShape {
        is_place: !is_layer && !is_made_up(name),
        names,
        parts: vec![],
        owner: None,
    });
    Some(shapes.len() - 1)
}

fn is_made_up(id: &str) -> bool {
    is_among(
        id.trim_end_matches(|c: char| c.is_ascii_digit() || "-_ ".contains(c)),
        &MADE_UP_IDS,
    )
}

fn is_among(name: &str, words: &[&str]) -> bool {
    words.iter().any(|word| name.eq_ignore_ascii_case(word))
}
