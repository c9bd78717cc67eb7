//! Draws debug outlines as thin sprites, so that any renderer can show them.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::{
    extract::Painter,
    frame::LayerId,
    gizmo::{DebugFigure, DebugShape},
    math::Rect,
    scene::{Sprite, Transform},
};

const LINE_PIXELS: f64 = 2.0;
/// The smallest size in pixels at which a shape is drawn, so that a point, or a zone with no height, is still visible.
const SMALLEST_PIXELS: f64 = 10.0;

impl Painter<'_> {
    /// Draws outlines on the `debug` layer.
    pub fn debug_shapes(&mut self, shapes: &[DebugShape]) {
        let Self { stage, view, .. } = *self;
        let pixel = view.scale_factor / view.pixels_per_unit();
        let line = LINE_PIXELS * pixel;
        let smallest = SMALLEST_PIXELS * pixel;
        let layer = view.layer(&stage.layers[LayerId::DEBUG]);
        let visible = view.visible();
        let beyond_view = Rect::centered(visible.center(), visible.size().map(|side| side + 2.0 * smallest));
        // The sprite keys below only set the draw order, so none of them may be taken for the key of the camera's
        // target.
        let followed = self.followed.take();
        for (shape, key) in shapes.iter().zip(0..) {
            let mut strip = |center: DVec2, size: [f64; 2], rotation: f64| {
                let sprite = Sprite::solid(shape.kind.color(), size).with_layer(LayerId::DEBUG).with_z(f32::MAX);
                self.sprite(key, &Transform::at(layer.world_to_layer(center.into())).with_rotation(rotation), &sprite);
            };
            let mut segment =
                |from: DVec2, to: DVec2| strip(from.midpoint(to), [from.distance(to), line], (to - from).to_angle());
            match shape.figure {
                DebugFigure::Line([from, to]) => segment(from.into(), to.into()),
                DebugFigure::Circle(center, radius) => {
                    let radius = radius.max(smallest / 2.0);
                    let rim =
                        |step: u32| DVec2::from(center) + DVec2::from_angle(f64::from(step) / 48.0 * TAU) * radius;
                    (0..48).for_each(|step| segment(rim(step), rim(step + 1)));
                }
                DebugFigure::Rect(rect) if rect.overlaps(&beyond_view) => {
                    let clipped = Rect::new(beyond_view.clamp(rect.min), beyond_view.clamp(rect.max));
                    let least = if rect.size().contains(&f64::INFINITY) { line } else { smallest };
                    // The lines are drawn inside the rectangle, so that a camera's bounds are visible although the view
                    // never leaves them.
                    let outline = Rect::centered(clipped.center(), clipped.size().map(|side| side.max(least)));
                    outline.sides(line).iter().for_each(|side| strip(side.center().into(), side.size(), 0.0));
                }
                DebugFigure::Rect(_) => {}
            }
        }
        self.followed = followed;
    }
}
