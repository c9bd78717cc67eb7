//! Layered art that has been read and sorted into parallax planes.

use multiplane_core::Blend;

use crate::Problem;

/// Layered art, sorted into parallax planes. [`read_art`](crate::read_art) returns this type.
#[derive(Clone, Debug)]
pub struct Art {
    /// Warnings about layers that were left out, and about places where the scene differs from the editor's picture.
    pub warnings: Vec<Problem>,
    /// What gave the order of a folder's layers, such as "the numbers in their names". A layered file has its own
    /// order.
    pub ordered_by: Option<String>,
    pub(super) size: [u32; 2],
    pub(super) is_pixel_art: bool,
    /// Whether the scene needs a white background, because a multiply layer would not show on a dark background.
    pub(super) needs_white_paper: bool,
    /// The planes, back to front.
    pub(super) planes: Vec<Plane>,
}

/// A set of sprites that scroll together.
#[derive(Clone, Debug)]
pub(super) struct Plane {
    pub(super) name: String,
    pub(super) is_visible: bool,
    /// The horizontal distance after which the plane repeats, in pixels.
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
    /// The name of a layer or group in the file, joined with the names of any layers that are painted on that layer.
    Layer(String),
    /// An image file in the art's folder.
    File { name: String, position: [f64; 2], scale: f64 },
}

impl Art {
    /// The width and height of the art's canvas, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }
}
