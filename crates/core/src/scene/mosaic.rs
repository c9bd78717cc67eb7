use std::{any::Any, sync::Arc};

use crate::{frame::Color, math::Rect, scene::Image};

/// Many small images that a [`Sprite`](crate::Sprite) shows as one picture, such as the glyphs of some text.
///
/// A mosaic on a sprite's entity replaces the sprite's appearance, and is stretched to the sprite's size. Clones share
/// their parts.
#[derive(Clone, Debug)]
pub struct Mosaic {
    size: [f64; 2],
    pub(crate) parts: Arc<[Part]>,
    /// The left, top, right and bottom borders of a nine-slice, in texels.
    borders: Option<[u16; 4]>,
    _lease: Option<Arc<dyn Any + Send + Sync>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    /// The part's left, top, right and bottom edges, in fractions of the mosaic's size from its centre.
    pub rect: [f32; 4],
    pub image: Option<Image>,
    pub color: Color,
}

impl Mosaic {
    /// Creates a mosaic from parts. A part is a rectangle (from the top left, with y down), an image or `None` for a
    /// solid fill, and a colour. Parts are drawn in order, and should stay within `size`.
    pub fn new(size: [f64; 2], parts: impl IntoIterator<Item = (Rect, Option<Image>, Color)>) -> Self {
        let part = |(Rect { min, max }, image, color)| {
            let rect = [min[0] / size[0], min[1] / size[1], max[0] / size[0], max[1] / size[1]];
            Part { rect: rect.map(|edge: f64| (edge - 0.5) as f32), image, color }
        };
        Self { size, parts: parts.into_iter().map(part).collect(), borders: None, _lease: None }
    }

    /// Creates a nine-slice: at any size of its sprite, the image's left, top, right and bottom `borders` keep one unit
    /// for each texel, and what is between them stretches. On a sprite that is too small, the borders shrink.
    pub fn nine_slice(image: Image, borders: [u16; 4]) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            let side = image.size()[axis];
            let first = u32::from(borders[axis]).min(side - 1);
            [0, first, side.saturating_sub(borders[axis + 2].into()).max(first + 1), side]
        });
        let part = |index: usize| {
            let [min, max] = [0, 1].map(|end| [columns[index % 3 + end], rows[index / 3 + end]]);
            let region = image.region(min, [max[0] - min[0], max[1] - min[1]])?;
            Some((Rect::new(min.map(f64::from), max.map(f64::from)), Some(region), Color::WHITE))
        };
        let borders = [columns[1], rows[1], columns[3] - columns[2], rows[3] - rows[2]].map(|texels| texels as u16);
        Self { borders: Some(borders), ..Self::new(image.size().map(f64::from), (0..9).filter_map(part)) }
    }

    /// A part's edges on a sprite of this size.
    #[inline]
    pub(crate) fn edges_of(&self, part: &Part, size: [f64; 2]) -> [f32; 4] {
        let Some(borders) = self.borders else { return part.rect };
        std::array::from_fn(|side| {
            let axis = side % 2;
            let [first, last] = [axis, axis + 2].map(|end| f64::from(borders[end]));
            let (texels, length) = (self.size[axis], size[axis].abs().max(first + last));
            let at = (f64::from(part.rect[side]) + 0.5) * texels;
            (if at < first + 0.5 { at / length - 0.5 } else { 0.5 - (texels - at) / length }) as f32
        })
    }

    /// Keeps `lease` alive for as long as any clone of the mosaic lives, so that a glyph cache can tell which of its
    /// images are in use.
    #[must_use]
    pub fn with_lease(self, lease: Arc<dyn Any + Send + Sync>) -> Self {
        Self { _lease: Some(lease), ..self }
    }

    /// Returns the width and height that the mosaic was created with.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }
}
