//! The pixels of a PNG.

use std::io::Cursor;
use std::sync::Arc;

use kurbo::{Point, Size};
use resvg::tiny_skia::{ColorU8, IntSize, Pixmap};

use crate::ground::geometry::usual_spacing;
use crate::schema::{Problem, number};

const LONGEST_SIDE: u32 = 16_384;
const MOST_PIXELS: u64 = 8192 * 8192;
/// A picture is enlarged until the key fits under it, and its places are far enough apart for their names.
const LEAST_WIDTH: f64 = 400.0;
const LEAST_SPACING: f64 = 60.0;
const LONGEST_ENLARGED: f64 = 2600.0;

/// Red, green, blue and opacity, premultiplied.
pub type Pixel = [u8; 4];

/// A picture, row by row from the top.
pub struct Painting {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<Pixel>,
}

impl Painting {
    pub fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (width, height) = reader.info().size();
        if width.max(height) > LONGEST_SIDE || u64::from(width) * u64::from(height) > MOST_PIXELS {
            let help = format!(
                "make it no longer than {} pixels, with no more of them than 8192 by 8192",
                number::show(LONGEST_SIDE)
            );
            return Err(
                Problem::error(format!("it is too large, at {width} by {height} pixels"))
                    .help(help),
            );
        }
        let mut samples = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut samples).map_err(damaged)?;
        let samples = samples[..frame.buffer_size()].chunks_exact(frame.color_type.samples());
        Ok(Self {
            width: frame.width as usize,
            height: frame.height as usize,
            pixels: samples.map(pixel).collect(),
        })
    }

    pub(super) fn size(&self) -> Size {
        Size::new(self.width as f64, self.height as f64)
    }

    /// How many times to enlarge the picture, for names to be written at these points.
    pub(super) fn enlargement(&self, points: &[Point]) -> usize {
        let for_key = LEAST_WIDTH / self.size().width;
        let for_names = usual_spacing(points).map_or(1.0, |spacing| LEAST_SPACING / spacing);
        let most = (LONGEST_ENLARGED / self.size().max_side()).floor();
        for_key.max(for_names).ceil().min(most).max(1.0) as usize
    }

    /// The picture, with each pixel made so many wide and high.
    pub(super) fn enlarged(mut self, times: usize) -> Option<Arc<Pixmap>> {
        let width = self.width * times;
        let height = self.height * times;
        if times > 1 {
            let sources =
                (0..width * height).map(|at| at / width / times * self.width + at % width / times);
            self.pixels = sources.map(|source| self.pixels[source]).collect();
        }
        Pixmap::from_vec(
            self.pixels.into_flattened(),
            IntSize::from_wh(width as u32, height as u32)?,
        )
        .map(Arc::new)
    }
}

fn pixel(samples: &[u8]) -> Pixel {
    match *samples {
        [grey] => [grey, grey, grey, 255],
        [grey, opacity] => pixel(&[grey, grey, grey, opacity]),
        [red, green, blue] | [red, green, blue, 255] => [red, green, blue, 255],
        [red, green, blue, opacity] => {
            let colour = ColorU8::from_rgba(red, green, blue, opacity).premultiply();
            [colour.red(), colour.green(), colour.blue(), opacity]
        }
        _ => [0; 4],
    }
}

/// The red, green and blue of a pixel on white paper.
pub fn on_white([red, green, blue, opacity]: Pixel) -> [u8; 3] {
    [red, green, blue].map(|part| part.saturating_add(255 - opacity))
}

fn damaged(error: png::DecodingError) -> Problem {
    Problem::error(format!("the PNG is damaged: {error}"))
        .help("save it again from your paint program")
}
