//! A frame that a camera shows, and the z of each of its passes.

use multiplane_core::{Frame, LayerId};

use crate::bevy_prelude::*;

/// The z of the layers up to `actor`. The layers in front of `actor` are as far the other way.
const BACK: f32 = -500.0;

/// A Multiplane frame, which a `Camera2d` draws among its own sprites.
///
/// A [`Backdrop`](crate::Backdrop) or [`Weather`](crate::Weather) fills this component for you. Without those, you can
/// fill it from a stage of your own. The frame must have the size of the camera's viewport, in physical pixels.
#[derive(Component, Clone, Debug, Default)]
pub struct CameraFrame {
    /// What to draw.
    pub frame: Frame,
    /// The layers that have a z of their own. See [`Backdrop::with_z`](crate::Backdrop::with_z).
    pub layer_z: Vec<(LayerId, f32)>,
}

impl CameraFrame {
    /// The frame's z values from back to front, each with the index of its first pass. A z may have no passes.
    pub(super) fn levels(&self) -> Vec<(f32, usize)> {
        let frame = &self.frame;
        let mut levels: Vec<(f32, usize)> = Vec::new();
        let mut rise_to = |z: f32, pass: usize| {
            if levels.last().is_none_or(|&(last, _)| z > last) {
                levels.push((z, pass));
            }
        };
        rise_to(self.layer_z.iter().map(|&(_, z)| z).fold(BACK, f32::min), 0);
        for (index, pass) in frame.views_on_target().flat_map(|view| view.passes.clone().zip(frame.passes_of(view))) {
            rise_to(self.z_of(pass.layer), index);
        }
        // A grading has to reach the game's sprites even while no foreground is in view.
        if let Some(view) = frame.views_on_target().next().filter(|_| !frame.gradings.is_empty()) {
            rise_to(-BACK, view.passes.end);
        }
        levels
    }

    fn z_of(&self, layer: LayerId) -> f32 {
        let rank = |layer: LayerId| self.frame.layers.iter().position(|&other| other == layer);
        let own = rank(layer);
        let usual = if own <= rank(LayerId::ACTOR) { BACK } else { -BACK };
        let at_or_in_front = self.layer_z.iter().filter(|&&(other, _)| rank(other) >= own);
        let at_or_behind = self.layer_z.iter().filter(|&&(other, _)| rank(other) <= own);
        let z = at_or_in_front.map(|&(_, z)| z).fold(usual, f32::min);
        at_or_behind.map(|&(_, z)| z).fold(z, f32::max)
    }
}
