//! Which layers a camera shows. The *HUD* is the layers in front of `actor` that are fixed to the screen.

use crate::{camera::Camera, frame::LayerId, stage::Stage};

impl Camera {
    /// Whether the camera's [`shown_layers`](Self::shown_layers) and [`hidden_layers`](Self::hidden_layers) let it show
    /// a layer.
    pub fn shows(&self, layer: LayerId) -> bool {
        !self.hidden_layers.contains(&layer) && (self.shown_layers.is_empty() || self.shown_layers.contains(&layer))
    }
}

impl Stage {
    fn hud(&self) -> impl Iterator<Item = LayerId> {
        let in_front = self.layers.iter().skip_while(|&(id, _)| id != LayerId::ACTOR);
        in_front.filter(|(_, layer)| layer.screen_anchor.is_some()).map(|(id, _)| id)
    }

    /// The layers of the HUD that later cameras need not show, because this camera does.
    pub(crate) fn hud_shown_by<'a>(&'a self, camera: &'a Camera) -> impl Iterator<Item = LayerId> + 'a {
        self.hud().filter(|&id| camera.draws() && camera.target.is_none() && camera.shows(id))
    }

    /// Whether a camera leaves out a layer because it is of the HUD. Earlier cameras have shown the layers in `shown`.
    pub(crate) fn skips_hud(&self, camera: &Camera, layer: LayerId, shown: &[LayerId]) -> bool {
        // Each half of a screen that has split itself draws its own part of one HUD.
        let asks = camera.repeats_hud || !camera.shown_layers.is_empty() || camera.adjustment.half.is_some();
        !asks && (shown.contains(&layer) || camera.target.is_some() && self.hud().any(|id| id == layer))
    }
}
