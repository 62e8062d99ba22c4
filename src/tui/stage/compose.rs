//! Paints a scene into pixels.

use std::ops::Range;

use image::{DynamicImage, RgbImage, RgbaImage};

use super::effect::within;
use super::picture::Picture;
use super::scene::{Layer, Mask, Place, Pose, Scene, Wash};
use crate::player::bindings::{Canvas, Fit};

/// What shows where there is no picture.
const GROUND: [u8; 3] = [12, 12, 18];
/// A sprite's height as a share of the canvas: never too small to make out, never headless.
const SPRITE_HEIGHT: (f32, f32) = (0.35, 1.0);
/// A dissolve's grains across the width.
const GRAINS: f32 = 120.0;

/// Paints `scene` at `width` by `height`, leaving out layers that `picture_of` cannot supply.
pub fn compose<P: AsRef<Picture>>(
    scene: &Scene,
    canvas: Canvas,
    [width, height]: [u32; 2],
    mut picture_of: impl FnMut(&Layer) -> Option<P>,
) -> RgbImage {
    let mut frame = RgbImage::from_pixel(width, height, GROUND.into());
    for layer in &scene.layers {
        if let Some(picture) = picture_of(layer) {
            draw(&mut frame, picture.as_ref(), layer, canvas);
        }
    }
    if scene.blur > 0.0 {
        frame = DynamicImage::from(frame)
            .fast_blur(scene.blur.mul_add(width as f32, 0.5))
            .into_rgb8();
    }
    if let Some(wash) = scene.wash {
        lay_wash(&mut frame, wash);
    }
    frame
}

/// The upper left and lower right corners of a layer, as fractions of the canvas.
fn corners(layer: &Layer, [width, height]: [f32; 2], canvas: Canvas) -> [[f32; 2]; 2] {
    let (width, height) = (width / canvas.width as f32, height / canvas.height as f32);
    let (fit, scale, above_origin) = match layer.place {
        Place::Fitted(layout) if layout.fit == Fit::Cover => {
            (1.0 / width.min(height), layout.scale, 0.5)
        }
        Place::Fitted(layout) => (1.0 / width.max(height), layout.scale, 0.5),
        Place::Standing(anchor) => (within(height, SPRITE_HEIGHT) / height, anchor.scale, 1.0),
    };
    let scale = fit * scale.unwrap_or(1.0);
    let (width, height) = (width * scale, height * scale);
    let [x, y] = layer.origin();
    let (left, top) = (x - width / 2.0, y - height * above_origin);
    [[left, top], [left + width, top + height]].map(|corner| layer.pose.apply(corner))
}

fn draw(frame: &mut RgbImage, picture: &Picture, layer: &Layer, canvas: Canvas) {
    let [[left, top], [right, bottom]] = corners(layer, picture.size, canvas);
    let (width, height) = frame.dimensions();
    let Some(image) = picture.level_for((right - left) * width as f32) else {
        return;
    };
    let columns = footprints(left..right, width, image.width());
    for row in footprints(top..bottom, height, image.height()) {
        for column in &columns {
            let at = [
                column.pixel as f32 / width as f32,
                row.pixel as f32 / height as f32,
            ];
            if shows(layer.pose.mask, at) {
                let color = average(image, column, &row);
                blend(&mut frame[(column.pixel, row.pixel)].0, color, layer.pose);
            }
        }
    }
}

/// The pixels of a picture that fall on one pixel of the frame, along one axis.
struct Footprint {
    pixel: u32,
    /// Each with its share of the whole.
    parts: Vec<(usize, f32)>,
}

/// Lays `source` pixels over `span` of an axis that is `target` pixels long.
fn footprints(span: Range<f32>, target: u32, source: u32) -> Vec<Footprint> {
    // Whole pixels keep edges sharp, and a sprite's look steady as it moves.
    let start = (span.start * target as f32).round();
    let length = ((span.end - span.start) * target as f32).round().max(1.0);
    let step = source as f32 / length;
    // At least one pixel wide, which blends neighbours when a picture is enlarged.
    let reach = step.max(1.0) / 2.0;
    let visible = start as u32..((start + length) as u32).min(target);
    let footprint = |pixel| {
        let centre = (pixel as f32 + 0.5 - start) * step;
        let (from, to) = (
            (centre - reach).max(0.0),
            (centre + reach).min(source as f32),
        );
        let share = |part: usize| (to.min(part as f32 + 1.0) - from.max(part as f32)) / (to - from);
        let parts = (from as usize..to.ceil() as usize).map(|part| (part, share(part)));
        Footprint {
            pixel,
            parts: parts.collect(),
        }
    };
    visible.map(footprint).collect()
}

fn average(image: &RgbaImage, column: &Footprint, row: &Footprint) -> [f32; 4] {
    let (pixels, width) = (image.as_chunks::<4>().0, image.width() as usize);
    let [mut red, mut green, mut blue, mut alpha] = [0.0; 4];
    for &(y, tall) in &row.parts {
        for &(x, wide) in &column.parts {
            let (pixel, share) = (pixels[y * width + x], tall * wide);
            red += f32::from(pixel[0]) * share;
            green += f32::from(pixel[1]) * share;
            blue += f32::from(pixel[2]) * share;
            alpha += f32::from(pixel[3]) * share;
        }
    }
    [red, green, blue, alpha]
}

fn blend(under: &mut [u8; 3], over: [f32; 4], pose: Pose) {
    let kept = 1.0 - over[3] / 255.0 * pose.alpha;
    for (under, over) in under.iter_mut().zip(over) {
        *under = (f32::from(*under) * kept + over * pose.alpha + 0.5) as u8;
    }
}

fn shows(mask: Mask, [x, y]: [f32; 2]) -> bool {
    match mask {
        Mask::Whole => true,
        Mask::Window([left, top], [right, bottom]) => {
            (left..right).contains(&x) && (top..bottom).contains(&y)
        }
        Mask::Speckle(share) => {
            let grain = ((x * GRAINS) as u64) << 32 | (y * GRAINS / 2.0) as u64;
            fastrand::Rng::with_seed(grain).f32() < share
        }
    }
}

fn lay_wash(frame: &mut RgbImage, Wash { color, strength }: Wash) {
    let [red, green, blue] = color.0.map(f32::from);
    for pixel in frame.pixels_mut() {
        blend(
            &mut pixel.0,
            [red, green, blue, 255.0],
            Pose::faded(strength),
        );
    }
}
