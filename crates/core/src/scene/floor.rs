//! Floors, and sprites that stand at a depth of their own.

use crate::{
    frame::{Color, Filter, LayerId},
    scene::{Image, LoopSpan, Water},
};

/// A level plane that recedes: ground, a road or a sea, or a ceiling if it is above the camera. Spawn it as an entity,
/// or pass it to [`Painter::floor`](crate::Painter::floor).
///
/// Each row of a floor scrolls, and takes the fog and the focus, at its own depth. A row is drawn in front of deeper
/// layers and behind nearer ones. So a layer at depth d stands in the floor where the layer's own y is `y / d`.
///
/// ```
/// # use multiplane_core::*;
/// let lake = Floor::new(130.0, [0.5, 8.0]).with_color(Color::rgb(20, 40, 80));
/// let lake = lake.with_water(Water::new(0.6).with_ripple(3.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// The floor's height in the world.
    pub y: f64,
    /// The depths of the near edge and of the far edge. An infinite depth is the horizon.
    pub depth: [f64; 2],
    /// The image, whose top is its far side. Copies start at x = 0 and at depth 0.
    pub image: Option<Image>,
    /// The floor's colour, or the tint of its image.
    pub color: Color,
    /// The width of one copy of the image in world units, and its length in depth.
    pub tile: [f64; 2],
    /// How fast the image moves over the floor, in world units and in depth a second. A road that runs toward the
    /// viewer has a negative second number.
    pub flow: [f64; 2],
    /// How far the image is moved, in the same units. For a speed that varies, add to the offset in each frame.
    pub offset: [f64; 2],
    /// How the image is enlarged, or `None` for the stage's filter. Where the image is shrunk, it is always averaged.
    pub filter: Option<Filter>,
    /// The layer whose visibility, tint, fog and blur settings the floor takes. Its depths alone decide its order.
    pub layer: LayerId,
    /// Makes the floor reflect.
    pub water: Option<Water>,
}

impl Floor {
    /// A white floor at the height `y`, from a near depth to a far one.
    pub const fn new(y: f64, depth: [f64; 2]) -> Self {
        Self {
            y,
            depth,
            image: None,
            color: Color::WHITE,
            tile: [256.0, 0.25],
            flow: [0.0; 2],
            offset: [0.0; 2],
            filter: None,
            layer: LayerId::MAP,
            water: None,
        }
    }

    builders! {
        with_image => image: Image as Some,
        with_color => color: Color,
        with_tile => tile: [f64; 2],
        with_flow => flow: [f64; 2],
        with_offset => offset: [f64; 2],
        with_filter => filter: Filter as Some,
        with_layer => layer: LayerId,
        with_water => water: Water as Some,
        with_y => y: f64,
        with_depth => depth: [f64; 2],
    }

    /// Changes the flow and the ripples slightly, if that makes the floor repeat in a loop, as seen by a camera that
    /// travels this far across in that time.
    pub fn fit_to_loop(&mut self, span: LoopSpan, camera_travel: f64) {
        for (axis, travel) in [camera_travel, 0.0].into_iter().enumerate() {
            self.flow[axis] = span.fit_speed(self.flow[axis], self.tile[axis], travel);
        }
        self.water.iter_mut().for_each(|water| water.fit_to_loop(span, [camera_travel, 0.0]));
    }
}

/// Places a sprite, with its children, by its world position and this depth. The world's plane is at 1.
///
/// The sprite is scaled, fogged, blurred and ordered among the layers as a layer at that depth would be. It takes only
/// the visibility, the tint, the material and the other switches of its own layer. A sprite whose feet are at a
/// [`Floor`]'s y stands on that floor at any depth.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depth(pub f64);
