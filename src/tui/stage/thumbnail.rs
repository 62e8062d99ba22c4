//! The small picture kept in a save.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::blocks::half_blocks;
use super::layout::{HALF_BLOCK_CELL, fit, stretch};
use super::picture::decode;
use crate::player::bindings::Canvas;
use crate::tui::theme::ColorDepth;

const LONGER_SIDE: u32 = 64;
/// A save from another player may hold a larger one.
const MAX_SIDE: u32 = 2048;

pub(super) fn size_for(canvas: Canvas) -> [u32; 2] {
    let longer = canvas.width.max(canvas.height) as f32;
    [canvas.width, canvas.height]
        .map(|side| (side as f32 / longer * LONGER_SIDE as f32).ceil() as u32)
}

pub(super) fn encode(image: RgbImage) -> Option<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    DynamicImage::from(image)
        .write_to(&mut png, ImageFormat::Png)
        .ok()?;
    Some(png.into_inner())
}

/// A save's picture, drawn in half-blocks at the centre of its area.
#[derive(Debug, Clone)]
pub struct Thumbnail {
    image: DynamicImage,
    depth: ColorDepth,
}

impl Thumbnail {
    /// Reads a picture made by [`Stage::capture`](super::Stage::capture).
    pub fn decode(png: &[u8], depth: ColorDepth) -> Option<Self> {
        let image = decode(png, MAX_SIDE)
            .ok()?
            .thumbnail(LONGER_SIDE, LONGER_SIDE);
        Some(Self { image, depth })
    }
}

impl Widget for &Thumbnail {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let shape = Canvas {
            width: self.image.width(),
            height: self.image.height(),
        };
        let area = fit(shape, area, HALF_BLOCK_CELL, [u32::MAX; 2]);
        if !area.is_empty() {
            let image = self
                .image
                .thumbnail_exact(area.width.into(), u32::from(area.height) * 2);
            stretch(&half_blocks(&image.into_rgb8(), self.depth), area, buffer);
        }
    }
}
