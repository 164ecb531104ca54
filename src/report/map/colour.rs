//! The nations' colours, and the map's own.

use std::fmt;

pub const INK: Colour = Colour(0x23272e);
pub const WHITE: Colour = Colour(0xffffff);
pub const PAPER: Colour = Colour(0xfaf7f0);
pub const SEA: Colour = Colour(0xd6e6ee);
pub const SHALLOWS: Colour = Colour(0xe6f1f5);
pub const COAST: Colour = Colour(0x7892a0);
pub const NO_MANS_LAND: Colour = Colour(0xf1ecdf);
pub const ROAD: Colour = Colour(0x84796a);
pub const RIVER: Colour = Colour(0x1673c9);
pub const BLOOD: Colour = Colour(0xc81e1e);

/// The earliest differ most, since most games have few nations.
const NATIONS: [u32; 24] = [
    0x2457c5, 0xd62f2f, 0x23913f, 0xf2b705, 0x8338b8, 0xf07818, 0x0fa3a3, 0xe8559f, 0x7a4a21,
    0x96c11f, 0x3b4452, 0x1f9bff, 0x82123a, 0x0d5c46, 0xb79cf0, 0x85800f, 0xff9c85, 0x161d73,
    0x4fdca4, 0xc716c7, 0xc9a26b, 0x8d99a6, 0xe6e635, 0x2b7391,
];

/// Red, green and blue, as `0xRRGGBB`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colour(u32);

impl Colour {
    /// A nation's colour, which it keeps when others join the game. Once the list runs out, its colours
    /// are used again, each mixed with another.
    pub fn of(nation: usize) -> Self {
        let round = nation / NATIONS.len();
        let index = nation % NATIONS.len();
        let other = Self(NATIONS[(index + round * 5) % NATIONS.len()]);
        Self(NATIONS[index]).mixed(other, 35)
    }

    /// Pale enough to write on.
    pub fn tint(self) -> Self {
        self.mixed(PAPER, 58)
    }

    /// Dark enough to read on its tint.
    pub fn shade(self) -> Self {
        self.mixed(INK, 55)
    }

    /// The colour for writing on this one.
    pub fn lettering(self) -> Self {
        let [_, red, green, blue] = self.0.to_be_bytes().map(u32::from);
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

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}
