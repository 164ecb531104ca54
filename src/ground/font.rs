//! The one font that the program carries, and reading SVG with that font and nothing else from outside.

use resvg::usvg::{self, Font, FontData, FontKey, FontResolver, ImageHrefResolver};

/// Elements may lie this deep within one another.
pub const DEEPEST: u32 = 100;

/// Everything is bold, which stays readable when a chat program shrinks the picture.
pub fn bytes() -> &'static [u8] {
    dejavu::sans_condensed::bold()
}

/// Reads SVG. No link is followed, and no script is kept. `style` outranks the file's own.
pub fn read_svg(svg: &str, style: Option<String>) -> Result<usvg::Tree, usvg::Error> {
    let options = usvg::Options {
        style_sheet: style,
        max_depth: 2 * DEEPEST,
        ..usvg::Options::default()
    };
    let resolvers = usvg::Resolvers {
        font: &BuiltInFont,
        image_href: ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        },
    };
    usvg::Tree::from_str(svg, &options, &resolvers)
}

/// Letters every text in the same font, so that all computers draw it alike.
struct BuiltInFont;

impl FontResolver for BuiltInFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(bytes(), 0))
    }
}
