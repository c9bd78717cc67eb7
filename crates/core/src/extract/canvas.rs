//! The settings that one layer is painted with, for one camera.

use glam::DVec2;

use crate::{
    camera::View,
    frame::{Color, LayerId, MaterialId},
    math::Rect,
    parallax::LayerView,
    scene::Layer,
};

/// The settings for painting one layer, as the current camera sees that layer.
#[derive(Clone, Copy, Debug)]
pub(super) struct Canvas {
    pub layer: LayerId,
    pub view: LayerView,
    /// The rectangle of the layer to cull against: the visible area, or a single pixel when picking.
    pub window: Rect,
    pub tint: Color,
    pub material: MaterialId,
    pub y_sort: bool,
    pub shown: bool,
    pub picking: bool,
}

impl Canvas {
    pub fn new(view: &View, id: LayerId, layer: &Layer) -> Self {
        let shown = layer.visible && layer.shown_within.contains(view.center());
        let view = view.layer(layer);
        Self {
            layer: id,
            view,
            window: view.visible,
            tint: Color { a: (f64::from(layer.tint.a) * view.opacity()).round() as u8, ..layer.tint },
            material: layer.material,
            y_sort: layer.y_sort,
            shown: shown && view.opacity() > 0.0,
            picking: false,
        }
    }

    /// The canvas of a plane at `depth`, which has the tint, the material and the switches of a layer.
    pub fn at_depth(view: &View, id: LayerId, layer: &Layer, depth: f64) -> Self {
        let mut plane = Layer::new("").with_depth(depth).with_tint(layer.tint).with_material(layer.material);
        plane.fog = layer.fog;
        plane.blur = layer.blur;
        Self::new(view, id, &plane)
    }

    /// Narrows the canvas to one screen pixel, for picking.
    pub fn picking_at(self, pixel: [f64; 2], layer: &Layer) -> Self {
        let size = [1.0 / self.view.projection.pixels_per_unit; 2];
        let window = Rect::centered(self.view.screen_to_layer(pixel), size);
        Self { window, shown: self.shown && layer.pickable, picking: true, ..self }
    }

    /// Whether sprites on this layer can take the fast path: the layer is shown, with no repetition, pixel snapping or
    /// picking.
    pub fn is_direct(&self) -> bool {
        self.shown && !self.picking && !self.view.tiling.repeats() && self.view.grids.is_none()
    }

    /// The corners of the culling window in quad coordinates, which are relative to the view's centre with y down.
    pub fn relative_window(&self) -> [DVec2; 2] {
        let [a, b] = [self.window.min, self.window.max].map(|corner| self.view.projection.relative(corner.into()));
        [a.min(b), a.max(b)]
    }
}
