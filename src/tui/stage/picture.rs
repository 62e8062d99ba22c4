//! Decodes picture files within limits, and keeps the recent ones ready to draw.

use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, Limits, RgbaImage};
use indexmap::IndexMap;

use super::scene::Source;
use crate::intake::{FileProblem, read_bytes};

const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_SIDE: u32 = 16_384;
/// Room for an 8K picture with an alpha channel.
const MAX_DECODED_BYTES: u64 = 160 << 20;
/// No terminal is sent more detail than this.
pub const MAX_KEPT_SIDE: u32 = 2560;
const SMALLEST_KEPT_SIDE: u32 = 64;
const CACHE_BYTES: usize = 96 << 20;

/// Why a file cannot be shown.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error(transparent)]
    File(FileProblem),
    #[error("too large a picture: the limits are {MAX_SIDE} pixels a side and {} MB decoded", MAX_DECODED_BYTES >> 20)]
    TooLarge,
    #[error("not a PNG, JPEG, WebP or GIF picture")]
    Format,
    #[error("a damaged picture ({0})")]
    Damaged(ImageError),
}

impl From<ImageError> for PictureError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge,
            ImageError::Unsupported(_) => Self::Format,
            _ => Self::Damaged(error),
        }
    }
}

/// Decodes by content, whatever the file is called, and turns a photograph upright.
pub fn decode(bytes: &[u8], max_side: u32) -> Result<DynamicImage, PictureError> {
    let mut limits = Limits::default();
    limits.max_image_width = Some(max_side);
    limits.max_image_height = Some(max_side);
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let mut reader = reader.map_err(ImageError::from)?;
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let as_rgba = u64::from(width) * u64::from(height) * 4;
    if decoder.total_bytes().max(as_rgba) > MAX_DECODED_BYTES {
        return Err(PictureError::TooLarge);
    }
    let orientation = decoder.orientation();
    let mut image = DynamicImage::from_decoder(decoder)?;
    if let Ok(orientation) = orientation {
        image.apply_orientation(orientation);
    }
    Ok(image)
}

fn decode_file(path: &Path) -> Result<DynamicImage, PictureError> {
    let bytes =
        read_bytes(path, MAX_FILE_BYTES).map_err(|error| PictureError::File(error.problem))?;
    decode(&bytes, MAX_SIDE)
}

/// Whether the stage could show the file at `path`.
pub fn check_picture(path: &Path) -> Result<(), PictureError> {
    decode_file(path).map(drop)
}

/// A picture at several sizes, so that drawing it small reads few pixels.
pub struct Picture {
    /// The size in its file.
    pub size: [f32; 2],
    /// With premultiplied alpha, each half the size of the one before.
    levels: Vec<RgbaImage>,
}

impl Picture {
    fn new(image: DynamicImage) -> Self {
        let size = [image.width() as f32, image.height() as f32];
        let longer_side = |image: &RgbaImage| image.width().max(image.height());
        let mut level = match image {
            // Most large pictures are of this kind, and are spared a copy at full size.
            DynamicImage::ImageRgb8(opaque)
                if opaque.width().max(opaque.height()) > MAX_KEPT_SIDE =>
            {
                halved::<3>(&opaque, opaque.dimensions())
            }
            image => premultiplied(image.into_rgba8()),
        };
        let mut levels = Vec::new();
        while longer_side(&level) > SMALLEST_KEPT_SIDE {
            let half = halved::<4>(&level, level.dimensions());
            let whole = std::mem::replace(&mut level, half);
            levels.extend(Some(whole).filter(|whole| longer_side(whole) <= MAX_KEPT_SIDE));
        }
        levels.push(level);
        Self { size, levels }
    }

    /// The smallest copy with detail to spare at `width` pixels.
    pub fn level_for(&self, width: f32) -> Option<&RgbaImage> {
        let enough = self
            .levels
            .iter()
            .rfind(|level| level.width() as f32 >= 2.0 * width);
        enough.or(self.levels.first())
    }

    fn bytes(&self) -> usize {
        self.levels.iter().map(|level| level.len()).sum()
    }
}

/// Averages each square of four pixels, of `CHANNELS` bytes each. The `image` crate's general
/// scaling takes longer for this than decoding does.
fn halved<const CHANNELS: usize>(bytes: &[u8], (width, height): (u32, u32)) -> RgbaImage {
    let mut half = RgbaImage::new(width.div_ceil(2), height.div_ceil(2));
    let (across, half_across) = ((width as usize).max(1), (half.width() as usize).max(1));
    let rows = bytes
        .as_chunks::<CHANNELS>()
        .0
        .chunks_exact(across)
        .collect::<Vec<_>>();
    for (row, sources) in half
        .as_chunks_mut::<4>()
        .0
        .chunks_mut(half_across)
        .zip(rows.chunks(2))
    {
        // An odd last row or column is paired with itself.
        let ([upper, .., lower] | [upper @ lower]) = sources else {
            continue;
        };
        for ((pixel, upper), lower) in row.iter_mut().zip(upper.chunks(2)).zip(lower.chunks(2)) {
            let square = [
                upper[0],
                upper[upper.len() - 1],
                lower[0],
                lower[lower.len() - 1],
            ];
            *pixel = [u8::MAX; 4];
            for (channel, mean) in pixel.iter_mut().enumerate().take(CHANNELS) {
                *mean = ((square
                    .iter()
                    .map(|source| u16::from(source[channel]))
                    .sum::<u16>()
                    + 2)
                    / 4) as u8;
            }
        }
    }
    half
}

/// Scaling would otherwise bleed the colour of unseen pixels into a sprite's outline.
fn premultiplied(mut image: RgbaImage) -> RgbaImage {
    for [red, green, blue, alpha] in image.as_chunks_mut().0 {
        if *alpha < u8::MAX {
            for channel in [red, green, blue] {
                *channel = (u16::from(*channel) * u16::from(*alpha) / 255) as u8;
            }
        }
    }
    image
}

/// Decoded pictures, the least recently used first.
pub struct Library {
    pictures: IndexMap<Source, Rc<Picture>>,
    budget: usize,
}

impl Default for Library {
    fn default() -> Self {
        Self {
            pictures: IndexMap::new(),
            budget: CACHE_BYTES,
        }
    }
}

impl Library {
    pub fn get(&mut self, source: &Source) -> Result<Rc<Picture>, PictureError> {
        let picture = match self.pictures.shift_remove(source) {
            Some(picture) => picture,
            None => {
                let picture = Picture::new(decode_file(&source.path)?);
                self.make_room(picture.bytes());
                Rc::new(picture)
            }
        };
        self.pictures.insert(source.clone(), Rc::clone(&picture));
        Ok(picture)
    }

    fn make_room(&mut self, needed: usize) {
        let mut held: usize = self.pictures.values().map(|picture| picture.bytes()).sum();
        while held + needed > self.budget
            && let Some((_, oldest)) = self.pictures.shift_remove_index(0)
        {
            held -= oldest.bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_unused_for_longest_makes_room() {
        let folder = tempfile::tempdir().unwrap();
        let [a, b, c] = ["a.png", "b.png", "c.png"].map(|name| {
            let path = folder.path().join(name);
            RgbaImage::new(10, 10).save(&path).unwrap();
            Source {
                path: path.into(),
                modified: None,
            }
        });
        let mut library = Library {
            budget: 800,
            ..Library::default()
        };
        for source in [&a, &b, &a, &c] {
            library.get(source).unwrap();
        }
        assert!(library.pictures.keys().eq([&a, &c]));
    }

    #[test]
    fn halving_averages_and_keeps_an_odd_edge() {
        let half = halved::<3>(
            &[
                [0; 3],
                [40; 3],
                [200; 3],
                [20; 3],
                [60; 3],
                [100; 3],
                [7; 3],
                [9; 3],
                [1, 2, 3],
            ]
            .concat(),
            (3, 3),
        );
        assert_eq!(
            half.into_raw(),
            [
                [30, 30, 30, 255],
                [150, 150, 150, 255],
                [8, 8, 8, 255],
                [1, 2, 3, 255]
            ]
            .concat()
        );
    }

    #[test]
    fn a_picture_is_kept_no_larger_than_a_terminal_can_use() {
        let picture = Picture::new(DynamicImage::new_rgb8(7680, 8));
        assert_eq!(picture.size, [7680.0, 8.0]);
        assert_eq!(picture.level_for(9999.0).unwrap().width(), 1920);
        assert_eq!(picture.level_for(120.0).unwrap().width(), 240);
    }
}
