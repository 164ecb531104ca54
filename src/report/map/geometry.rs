//! Points and boxes in the picture's pixels, where `y` grows downwards.

use std::fmt;
use std::ops::{Add, Mul, Sub};

use foldhash::HashMap;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    /// The same direction with a length of 1.
    pub fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-9 {
            self * (1.0 / length)
        } else {
            point(1.0, 0.0)
        }
    }

    /// Turned a quarter to the right.
    pub fn across(self) -> Self {
        point(-self.y, self.x)
    }

    /// The point that is this share of the way to `other`.
    pub fn towards(self, other: Self, share: f64) -> Self {
        self + (other - self) * share
    }

    pub fn rounded(self) -> Self {
        point(self.x.round(), self.y.round())
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// As in an SVG path.
impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}",
            (self.x * 10.0).round() / 10.0,
            (self.y * 10.0).round() / 10.0
        )
    }
}

/// An SVG path through the points.
pub fn line(points: impl IntoIterator<Item = Point>) -> String {
    points
        .into_iter()
        .enumerate()
        .map(|(i, at)| format!("{}{at}", if i == 0 { 'M' } else { ' ' }))
        .collect()
}

pub fn mean(points: &[Point]) -> Point {
    points.iter().fold(Point::default(), |sum, &at| sum + at) * (1.0 / points.len().max(1) as f64)
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn centred(centre: Point, size: Point) -> Self {
        Self {
            min: centre - size * 0.5,
            max: centre + size * 0.5,
        }
    }

    /// The smallest box that holds the points.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points
            .into_iter()
            .map(|at| Self { min: at, max: at })
            .reduce(Self::join)
            .unwrap_or_default()
    }

    pub fn join(self, other: Self) -> Self {
        Self {
            min: point(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: point(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    pub fn size(self) -> Point {
        self.max - self.min
    }

    pub fn area(self) -> f64 {
        self.size().x * self.size().y
    }

    pub fn centre(self) -> Point {
        self.min.towards(self.max, 0.5)
    }

    pub fn grown(self, by: f64) -> Self {
        Self {
            min: self.min - point(by, by),
            max: self.max + point(by, by),
        }
    }

    pub fn holds(self, at: Point) -> bool {
        self.meets(Self { min: at, max: at })
    }

    pub fn meets(self, other: Self) -> bool {
        self.min.x < other.max.x
            && other.min.x < self.max.x
            && self.min.y < other.max.y
            && other.min.y < self.max.y
    }

    /// An SVG rectangle with more attributes.
    pub fn svg(self, attributes: &str) -> String {
        let (Point { x, y }, size) = (self.min, self.size());
        format!(
            "<rect x='{x}' y='{y}' width='{}' height='{}' {attributes}/>\n",
            size.x, size.y
        )
    }
}

/// Finds the points near a point without looking at them all.
pub struct Grid {
    reach: Point,
    squares: HashMap<(i32, i32), Vec<usize>>,
}

impl Grid {
    pub fn new(points: &[Point], reach: Point) -> Self {
        let mut grid = Self {
            reach,
            squares: HashMap::default(),
        };
        for (index, &at) in points.iter().enumerate() {
            grid.squares.entry(grid.square(at)).or_default().push(index);
        }
        grid
    }

    /// Every point within reach of `at`, and some that are a little further.
    pub fn near(&self, at: Point) -> impl Iterator<Item = usize> {
        let (x, y) = self.square(at);
        let squares = (0..9).map(move |i| (x.wrapping_add(i % 3 - 1), y.wrapping_add(i / 3 - 1)));
        squares
            .filter_map(|square| self.squares.get(&square))
            .flatten()
            .copied()
    }

    fn square(&self, at: Point) -> (i32, i32) {
        (
            (at.x / self.reach.x).floor() as i32,
            (at.y / self.reach.y).floor() as i32,
        )
    }
}

/// A number from -1 to 1 that looks random, and is the same in every release. (SplitMix64's mixer.)
pub fn scatter(a: i64, b: i64) -> f64 {
    let mut bits = (a as u64)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
        .wrapping_add(b as u64)
        .wrapping_add(1);
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    f64::from((bits >> 32) as u32) / f64::from(1u32 << 31) - 1.0
}
