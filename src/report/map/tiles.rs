//! A PNG of the map, put together from tiles. Each is painted once for all the readers who see it alike.

use std::borrow::Cow;
use std::io::Write;
use std::sync::OnceLock;

use kurbo::{Rect, Size};
use rayon::prelude::*;
use resvg::tiny_skia::Pixmap;

use super::colour::SEA;
use super::mark::{Mark, hash_of};
use super::paint::paint;

/// The side of a tile, in pixels.
pub const TILE: f64 = 256.0;
/// The tiles of a map with more pixels would fill memory, and are not kept.
const MOST_KEPT: f64 = 8192.0 * 8192.0;
/// A larger picture is shrunk, since it could not be posted, unless it is the GM's own.
const MOST_PIXELS: f64 = 8192.0 * 4096.0;
/// A picture of more pixels is packed with more care, to stay small enough to post.
const MOST_PACKED_QUICKLY: usize = 6_000_000;

/// The tiles of a whole map, row by row, each as its first reader saw it.
pub struct Tiles {
    columns: usize,
    painted: Vec<OnceLock<PaintedTile>>,
}

struct PaintedTile {
    /// Of the marks on it.
    hash: u64,
    pixels: Option<Vec<u8>>,
}

impl Tiles {
    pub fn new(size: Size) -> Self {
        let (columns, rows) = tile_counts(size);
        let kept = if size.area() > MOST_KEPT {
            0
        } else {
            columns * rows
        };
        Self {
            columns,
            painted: std::iter::repeat_with(OnceLock::new).take(kept).collect(),
        }
    }

    /// A PNG of the marks in a window, whose corner is a tile's. Under it come the pixels of `band`.
    pub fn png(
        &self,
        window: Rect,
        marks: &[Mark],
        picture: Option<&Pixmap>,
        band: &[u8],
    ) -> Option<Vec<u8>> {
        let width = window.width() as usize;
        let height = window.height() as usize + band.len() / (3 * width);
        let shrinking = (window.area() / MOST_PIXELS).sqrt().ceil() as usize;
        let step = if picture.is_some() { 1 } else { shrinking };
        let mut bytes = vec![];
        let mut writer = encoder(&mut bytes, width / step, height / step, png::ColorType::Rgb)
            .write_header()
            .ok()?;
        let mut stream = writer.stream_writer_with_size(1 << 16).ok()?;
        let mut gathered = vec![];
        let mut write_row = |row: &[u8]| {
            if step == 1 {
                return stream.write_all(row);
            }
            gathered.extend_from_slice(row);
            if gathered.len() == step * row.len() {
                stream.write_all(&shrunk(&gathered, step))?;
                gathered.clear();
            }
            Ok(())
        };

        let columns = tile_counts(window.size()).0;
        let mut row = Vec::with_capacity(3 * width);
        for strip in marks_by_tile(window, marks).chunks(columns) {
            let tiles: Option<Vec<Cow<[u8]>>> = strip
                .par_iter()
                .map(|(frame, marks)| self.tile(*frame, marks, picture))
                .collect();
            let tiles = tiles?;
            let strip_height = strip[0].0.height() as usize;
            for y in 0..strip_height {
                row.clear();
                for tile in &tiles {
                    row.extend_from_slice(tile.chunks(tile.len() / strip_height).nth(y)?);
                }
                write_row(&row).ok()?;
            }
        }
        band.chunks(3 * width).try_for_each(write_row).ok()?;
        stream.finish().ok()?;
        writer.finish().ok()?;
        Some(bytes)
    }

    fn tile(
        &self,
        frame: Rect,
        marks: &[&Mark],
        picture: Option<&Pixmap>,
    ) -> Option<Cow<'_, [u8]>> {
        let hash = hash_of(&Vec::from_iter(marks.iter().map(|mark| mark.hash)));
        let pixels = || paint(frame, SEA, marks.iter().copied(), picture);
        let index = (frame.y0 / TILE) as usize * self.columns + (frame.x0 / TILE) as usize;
        let first = self.painted.get(index).map(|slot| {
            slot.get_or_init(|| PaintedTile {
                hash,
                pixels: pixels(),
            })
        });
        match first.filter(|first| first.hash == hash) {
            Some(same) => same.pixels.as_deref().map(Cow::Borrowed),
            None => pixels().map(Cow::Owned),
        }
    }
}

/// One row of pixels from `step` rows, each pixel the mean of a square of them.
fn shrunk(rows: &[u8], step: usize) -> Vec<u8> {
    let length = rows.len() / step;
    let mut sums = vec![0_u32; length];
    for row in rows.chunks(length) {
        for (sum, &part) in sums.iter_mut().zip(row) {
            *sum += u32::from(part);
        }
    }
    let count = (step * step) as u32;
    let mut means = Vec::with_capacity(length / step);
    for square in sums.as_chunks::<3>().0.chunks_exact(step) {
        for part in 0..3 {
            let sum: u32 = square.iter().map(|sums| sums[part]).sum();
            means.push((sum / count) as u8);
        }
    }
    means
}

/// Each tile of a window, row by row, with the marks that touch it.
fn marks_by_tile(window: Rect, marks: &[Mark]) -> Vec<(Rect, Vec<&Mark>)> {
    let (columns, rows) = tile_counts(window.size());
    let mut tiles = vec![];
    for index in 0..columns * rows {
        let corner = window.origin()
            + (
                (index % columns) as f64 * TILE,
                (index / columns) as f64 * TILE,
            );
        tiles.push((
            Rect::from_origin_size(corner, (TILE, TILE)).intersect(window),
            vec![],
        ));
    }
    for mark in marks {
        let touched = (mark.frame.intersect(window) - window.origin().to_vec2())
            .scale_from_origin(1.0 / TILE)
            .expand();
        for row in touched.y0 as usize..rows.min(touched.y1 as usize) {
            for column in touched.x0 as usize..columns.min(touched.x1 as usize) {
                tiles[row * columns + column].1.push(mark);
            }
        }
    }
    tiles
}

fn tile_counts(size: Size) -> (usize, usize) {
    let counts = (size / TILE).ceil();
    (counts.width as usize, counts.height as usize)
}

/// A PNG of a part of the GM's picture, with its holes.
pub fn part_as_png(picture: &Pixmap, part: Rect) -> Option<Vec<u8>> {
    let mut bytes = vec![];
    let mut writer = encoder(
        &mut bytes,
        part.width() as usize,
        part.height() as usize,
        png::ColorType::Rgba,
    )
    .write_header()
    .ok()?;
    let mut stream = writer.stream_writer_with_size(1 << 16).ok()?;
    let rows = picture.pixels().chunks(picture.width() as usize);
    for row in rows.take(part.y1 as usize).skip(part.y0 as usize) {
        let plain = row
            .get(part.x0 as usize..part.x1 as usize)?
            .iter()
            .map(|pixel| {
                let pixel = pixel.demultiply();
                [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]
            });
        stream
            .write_all(Vec::from_iter(plain).as_flattened())
            .ok()?;
    }
    stream.finish().ok()?;
    writer.finish().ok()?;
    Some(bytes)
}

fn encoder(
    bytes: &mut Vec<u8>,
    width: usize,
    height: usize,
    colours: png::ColorType,
) -> png::Encoder<'_, &mut Vec<u8>> {
    let mut encoder = png::Encoder::new(bytes, width as u32, height as u32);
    encoder.set_color(colours);
    if width * height > MOST_PACKED_QUICKLY {
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::NoFilter);
    } else {
        // Most of a map's pixels are like those above them, and the quickest compression does well on that.
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Up);
    }
    encoder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shrunk_pixel_is_the_mean_of_its_square_and_an_odd_column_is_dropped() {
        let rows = [
            [0, 10, 255, 4, 10, 255, 9, 9, 9],
            [8, 30, 255, 12, 30, 255, 9, 9, 9],
        ];
        assert_eq!(shrunk(rows.as_flattened(), 2), [6, 20, 255]);
    }
}
