//! Layered art that has been read and sorted into parallax planes.

use multiplane_core::Blend;

use crate::Problem;

/// Layered art, sorted into planes. See [`read_art`](crate::read_art).
#[derive(Clone, Debug)]
pub struct Art {
    /// Where the scene differs from the editor's picture, and what was left out.
    pub warnings: Vec<Problem>,
    pub(super) size: [u32; 2],
    pub(super) is_pixel_art: bool,
    /// Whether a layer multiplies the background, and would not show on a dark one.
    pub(super) needs_white_paper: bool,
    /// The planes, back to front.
    pub(super) planes: Vec<Plane>,
}

/// A set of sprites that scroll together.
#[derive(Clone, Debug)]
pub(super) struct Plane {
    pub(super) name: String,
    pub(super) is_visible: bool,
    /// The distance after which the plane repeats.
    pub(super) width: f64,
    pub(super) sprites: Vec<PlaneSprite>,
}

#[derive(Clone, Debug)]
pub(super) struct PlaneSprite {
    pub(super) source: Source,
    pub(super) opacity: f32,
    pub(super) blend: Blend,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// A layer or a group of the file, and any layers that are painted on it.
    Layer(String),
    /// An image in the folder.
    File { name: String, position: [f64; 2], scale: f64 },
}

impl Art {
    pub(super) fn new(size: [u32; 2], is_pixel_art: bool) -> Self {
        Self { warnings: Vec::new(), size, is_pixel_art, needs_white_paper: false, planes: Vec::new() }
    }

    /// The width and height of the art's canvas, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }
}
