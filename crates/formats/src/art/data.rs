//! Layered art that has been read and sorted into parallax planes.

use multiplane_core::Blend;

use super::{CameraMove, Edges};
use crate::Problem;

/// Layered art, sorted into parallax planes. [`read_art`](crate::read_art) returns this type.
#[derive(Clone, Debug)]
pub struct Art {
    /// Warnings about layers that were left out, and about places where the scene differs from the editor's picture.
    pub warnings: Vec<Problem>,
    /// What gave the order of a folder's layers, such as "the numbers in their names". A layered file has its own
    /// order.
    pub ordered_by: Option<String>,
    /// How the scene's camera moves. [`read_art`](crate::read_art) chooses a run if the art tiles, and else a sway.
    pub camera_move: CameraMove,
    /// The name and the PNG file of each plane that was cut from a picture. The scene needs these files in the folder
    /// that [`scene_text`](Self::scene_text) is given.
    pub cut_planes: Vec<(String, Vec<u8>)>,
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
    pub(super) edges: Edges,
    /// The plane's depth, if the art gives one.
    pub(super) depth: Option<f64>,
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
    pub(super) fn new(size: [u32; 2], planes: Vec<Plane>) -> Self {
        // A plane that is narrower than the canvas is mirrored however the camera moves, so its edges do not count.
        let counts = |&(index, plane): &(usize, &Plane)| index == 0 || plane.width >= f64::from(size[0]);
        let shown = planes.iter().filter(|plane| plane.is_visible).enumerate();
        let edges: Vec<Edges> = shown.filter(counts).map(|(_, plane)| plane.edges).collect();
        // Many packs that tile have a sky that does not, and is meant to stand still.
        let in_front = edges.iter().skip(1).max();
        let can_run = !edges.contains(&Edges::Seam) || in_front == Some(&Edges::Joined);
        Self {
            warnings: Vec::new(),
            ordered_by: None,
            camera_move: if can_run { CameraMove::Run } else { CameraMove::Sway },
            cut_planes: Vec::new(),
            size,
            is_pixel_art: false,
            needs_white_paper: false,
            planes,
        }
    }

    /// The width and height of the art's canvas, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }
}
