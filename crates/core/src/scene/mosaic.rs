use std::{any::Any, sync::Arc};

use crate::{frame::Color, math::Rect, scene::Image};

/// Many small pictures that a [`Sprite`](crate::Sprite) shows as one, such as the glyphs of some text.
///
/// Beside a sprite it takes the place of its look, and is stretched to its size. Clones share their parts.
#[derive(Clone, Debug)]
pub struct Mosaic {
    size: [f64; 2],
    pub(crate) parts: Arc<[Part]>,
    _lease: Option<Arc<dyn Any + Send + Sync>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Part {
    /// Left, top, right and bottom, in fractions of the size from the middle.
    pub rect: [f32; 4],
    pub image: Option<Image>,
    pub color: Color,
}

impl Mosaic {
    /// Each part is a rectangle from the top left with y down, an image or none for a plain fill, and a colour. They
    /// are drawn in order, and should stay within `size`.
    pub fn new(size: [f64; 2], parts: impl IntoIterator<Item = (Rect, Option<Image>, Color)>) -> Self {
        let part = |(Rect { min, max }, image, color)| {
            let rect = [min[0] / size[0], min[1] / size[1], max[0] / size[0], max[1] / size[1]];
            Part { rect: rect.map(|edge: f64| (edge - 0.5) as f32), image, color }
        };
        Self { size, parts: parts.into_iter().map(part).collect(), _lease: None }
    }

    /// Holds a value for as long as any clone lives, so that a cache can tell which of its images are in use.
    #[must_use]
    pub fn with_lease(self, lease: Arc<dyn Any + Send + Sync>) -> Self {
        Self { _lease: Some(lease), ..self }
    }

    /// Its width and height as it was made.
    pub fn size(&self) -> [f64; 2] {
        self.size
    }
}
