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
    fn new(mut image: DynamicImage) -> Self {
        let size = [image.width() as f32, image.height() as f32];
        if image.has_alpha() {
            image = premultiplied(image.into_rgba8()).into();
        }
        let mut levels = Vec::new();
        loop {
            let side = image.width().max(image.height());
            let half = image.thumbnail_exact(image.width().div_ceil(2), image.height().div_ceil(2));
            if side <= MAX_KEPT_SIDE {
                levels.push(image.into_rgba8());
            }
            if side <= SMALLEST_KEPT_SIDE {
                return Self { size, levels };
            }
            image = half;
        }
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
    fn a_picture_is_kept_no_larger_than_a_terminal_can_use() {
        let picture = Picture::new(DynamicImage::new_rgb8(7680, 8));
        assert_eq!(picture.size, [7680.0, 8.0]);
        assert_eq!(picture.level_for(9999.0).unwrap().width(), 1920);
        assert_eq!(picture.level_for(120.0).unwrap().width(), 240);
    }
}
