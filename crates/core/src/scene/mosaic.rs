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
        Self { size, parts: parts.into_iter().map(part).collect(), _lease: None }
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
