//! Draws outlines as thin sprites, so that any renderer shows them.

use glam::DVec2;

use crate::{
    extract::Painter,
    frame::LayerId,
    gizmo::{DebugFigure, DebugShape},
    math::Rect,
    scene::{Sprite, Transform},
};

const LINE_PIXELS: f64 = 2.0;
/// A zone with no height still has to show where it ends, and a point has to show at all.
const SMALLEST_PIXELS: f64 = 10.0;

impl Painter<'_> {
    /// Draws outlines on the `debug` layer.
    pub fn debug_shapes(&mut self, shapes: &[DebugShape]) {
        let (stage, view) = (self.stage, self.view);
        let pixel = view.scale_factor / view.pixels_per_unit();
        let (line, smallest) = (LINE_PIXELS * pixel, SMALLEST_PIXELS * pixel);
        let layer = view.layer(&stage.layers[LayerId::DEBUG]);
        let visible = view.visible();
        let beyond_view = Rect::centered(visible.center(), visible.size().map(|side| side + 2.0 * smallest));
        // The keys below are only numbers for ordering, and must not be mistaken for the camera's target.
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
                    let rim = |step: u32| {
                        DVec2::from(center)
                            + DVec2::from_angle(f64::from(step) / 48.0 * std::f64::consts::TAU)
                                * radius.max(smallest / 2.0)
                    };
                    (0..48).for_each(|step| segment(rim(step), rim(step + 1)));
                }
                DebugFigure::Rect(rect) if rect.overlaps(&beyond_view) => {
                    let clipped = Rect::new(beyond_view.clamp(rect.min), beyond_view.clamp(rect.max));
                    let least = if rect.size().contains(&f64::INFINITY) { line } else { smallest };
                    // The lines lie inside the shape, so that bounds show even though the view never leaves them.
                    let outline = Rect::centered(clipped.center(), clipped.size().map(|side| side.max(least)));
                    outline.sides(line).iter().for_each(|side| strip(side.center().into(), side.size(), 0.0));
                }
                DebugFigure::Rect(_) => {}
            }
        }
        self.followed = followed;
    }
}
