//! The nations' colours, and the map's own.

use std::fmt;

use crate::schema::name;

pub const INK: Colour = Colour(0x23272e);
pub const WHITE: Colour = Colour(0xffffff);
pub const PAPER: Colour = Colour(0xfaf7f0);
pub const SEA: Colour = Colour(0xd6e6ee);
pub const SEA_INK: Colour = Colour(0x2f6690);
pub const SEA_ROUTE: Colour = Colour(0x6f9cbb);
pub const BORDER: Colour = Colour(0x6b7078);
/// The land of no place.
pub const OTHER_LAND: Colour = Colour(0xdcdcd6);
pub const NO_MANS_LAND: Colour = Colour(0xf7f2e4);
pub const ROAD: Colour = Colour(0x9a8262);
pub const RIVER: Colour = Colour(0x1673c9);
pub const BLOOD: Colour = Colour(0xc81e1e);

/// The earliest differ most, since most games have few nations.
const NATIONS: [u32; 24] = [
    0x2457c5, 0xd62f2f, 0x23913f, 0xf2b705, 0x8338b8, 0xf07818, 0x0fa3a3, 0xe8559f, 0x7a4a21,
    0x96c11f, 0x3b4452, 0x1f9bff, 0x82123a, 0x0d5c46, 0xb79cf0, 0x85800f, 0xff9c85, 0x161d73,
    0x4fdca4, 0xc716c7, 0xc9a26b, 0x8d99a6, 0xe6e635, 0x2b7391,
];

/// Red, green and blue, as `0xRRGGBB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(u32);

/// The colours of a nation's counters and of its land.
#[derive(Debug, Clone, Copy)]
pub struct NationColours {
    pub counter: Colour,
    pub land: Colour,
}

impl NationColours {
    /// The colour that the GM gave, exactly. Without one, the `nth` nation gets ours, which is paler on its land.
    pub fn new(given: Option<Colour>, nth: usize) -> Self {
        Self {
            counter: given.unwrap_or(Colour::of(nth)),
            land: given.unwrap_or(Colour::of(nth).mixed(PAPER, 58)),
        }
    }
}

impl Colour {
    /// Reads a colour such as `#d04040`, `d04040`, `red` or `Dark Green`.
    pub fn named(typed: &str) -> Option<Self> {
        let key = name::key(typed).replace('-', "");
        let colour: svgtypes::Color = key.parse().or_else(|_| format!("#{key}").parse()).ok()?;
        (colour.alpha == 255).then(|| Self::from([colour.red, colour.green, colour.blue]))
    }

    /// Its red, green and blue.
    pub fn parts(self) -> [u8; 3] {
        let [_, parts @ ..] = self.0.to_be_bytes();
        parts
    }

    /// A nation's colour, which it keeps when others join the game. Once the list runs out, its colours
    /// are used again, each mixed with another.
    fn of(nation: usize) -> Self {
        let round = nation / NATIONS.len();
        let index = nation % NATIONS.len();
        let other = Self(NATIONS[(index + round * 5) % NATIONS.len()]);
        Self(NATIONS[index]).mixed(other, 35)
    }

    /// A little darker.
    pub fn deepened(self) -> Self {
        self.mixed(INK, 30)
    }

    /// Dark enough to read on pale land.
    pub fn shade(self) -> Self {
        self.mixed(INK, 55)
    }

    /// The colour for a border round land of this one.
    pub fn edge(self) -> Self {
        if self.lettering() == WHITE {
            self.mixed(WHITE, 60)
        } else {
            BORDER
        }
    }

    /// The colour for writing on this one.
    pub fn lettering(self) -> Self {
        let [red, green, blue] = self.parts().map(u32::from);
        if 299 * red + 587 * green + 114 * blue > 140_000 {
            INK
        } else {
            WHITE
        }
    }

    /// This colour with so many percent of another.
    fn mixed(self, other: Self, percent: u32) -> Self {
        let mut mixed = 0;
        for shift in [16, 8, 0] {
            let [own, others] = [self, other].map(|colour| colour.0 >> shift & 255);
            mixed |= ((own * (100 - percent) + others * percent) / 100) << shift;
        }
        Self(mixed)
    }
}

impl From<[u8; 3]> for Colour {
    fn from([red, green, blue]: [u8; 3]) -> Self {
        Self(u32::from_be_bytes([0, red, green, blue]))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
