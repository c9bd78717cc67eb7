//! What the systems are working with, as shapes that any renderer can draw.

use hecs::{Entity, World};

use crate::{
    Bounds, Camera, Color, Drift, Follow, Grid, LayerId, Painter, ReadTransform, Rect, Sprite, Stage, Target,
    Transform, View, geometry::per_axis,
};

/// What a [`DebugShape`] outlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugKind {
    /// A camera's [`Bounds`].
    Bounds,
    /// A [`Follow`]'s dead zone.
    DeadZone,
    /// The point that a camera follows.
    Target,
    /// The zone that a [`Drift`] moves in.
    MoveZone,
    /// The zone in which the camera moves a [`Drift`].
    CameraZone,
    /// One cell of a [`Grid`].
    GridCell,
    /// A line where the world joins up with itself.
    Seam,
}

impl DebugKind {
    /// The colour that the overlay gives it.
    pub const fn color(self) -> Color {
        match self {
            Self::Bounds => Color::rgb(255, 64, 64),
            Self::DeadZone => Color::rgb(96, 255, 96),
            Self::Target => Color::WHITE,
            Self::MoveZone => Color::rgb(0, 255, 255),
            Self::CameraZone => Color::rgb(255, 255, 0),
            Self::GridCell => Color::rgb(255, 160, 48),
            Self::Seam => Color::rgb(255, 64, 255),
        }
    }
}

/// An outline for the debug overlay.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugShape {
    /// What it outlines.
    pub kind: DebugKind,
    /// Where the camera sees it, in world coordinates. It may be a line or a point, or have infinite sides.
    pub rect: Rect,
}

/// Replaces `shapes` with those of one camera. [`Stage::debug_overlay`] draws the same ones.
pub fn debug_shapes<T: ReadTransform>(world: &World, stage: &Stage, camera: Entity, shapes: &mut Vec<DebugShape>) {
    shapes.clear();
    let mut query = world.query_one::<(&Camera, Option<&Bounds>, Option<&Follow>, Option<&Target>)>(camera);
    let Ok((camera, bounds, follow, target)) = query.get() else { return };
    let view = stage.view(camera);
    let mut add = |kind: DebugKind, rect: Rect| shapes.push(DebugShape { kind, rect });

    for grid in &mut world.query::<&Grid>() {
        grid.cells()
            .for_each(|cell| add(DebugKind::GridCell, Rect::centered(grid.cell_center(cell), grid.cell_size())));
    }
    for axis in (0..2).filter(|&axis| stage.wrap.period(axis).is_some()) {
        let (mut seam, at) = (Rect::EVERYTHING, stage.wrap.nearest([0.0; 2], view.center())[axis]);
        (seam.min[axis], seam.max[axis]) = (at, at);
        add(DebugKind::Seam, seam);
    }
    if let Some(bounds) = bounds {
        add(DebugKind::Bounds, bounds.rect());
    }
    for (prop, transform, drift, sprite) in &mut world.query::<(Entity, &T, &Drift, Option<&Sprite>)>() {
        let Some(layer) = stage.layers.get(sprite.map_or(LayerId::ACTOR, |sprite| sprite.layer)) else { continue };
        let (layer, home) = (view.layer(layer), stage.pose(prop, transform).position);
        let home = layer.layer_to_world(layer.nearest_copy(home).apply(home));
        add(DebugKind::CameraZone, Rect::centered(home, drift.camera_zone_size(&layer)));
        add(DebugKind::MoveZone, Rect::centered(home, drift.move_zone.map(f64::abs)));
    }
    if let Some(follow) = follow.filter(|follow| follow.dead_zone != [0.0; 2]) {
        let center = per_axis(|axis| view.center()[axis] - follow.offset[axis]);
        add(DebugKind::DeadZone, Rect::centered(center, per_axis(|axis| follow.dead_zone[axis] * view.size()[axis])));
    }
    if let Some(&Target(target)) = target
        && let Ok(transform) = world.get::<&T>(target)
    {
        let position = stage.wrap.nearest(stage.pose(target, &*transform).position, view.center());
        add(DebugKind::Target, Rect::new(position, position));
    }
}

const LINE_PIXELS: f64 = 2.0;
/// A zone with no height still has to show where it ends, and a point has to show at all.
const SMALLEST_PIXELS: f64 = 10.0;

pub(crate) fn paint(shapes: &[DebugShape], stage: &Stage, view: &View, painter: &mut Painter<'_>) {
    let pixel = view.scale_factor / view.pixels_per_unit();
    let (line, smallest) = (LINE_PIXELS * pixel, SMALLEST_PIXELS * pixel);
    let layer = view.layer(&stage.layers[LayerId::DEBUG]);
    let visible = view.visible();
    let beyond_view = Rect::centered(visible.center(), visible.size().map(|side| side + 2.0 * smallest));
    for (index, shape) in shapes.iter().enumerate().filter(|(_, shape)| shape.rect.overlaps(&beyond_view)) {
        let clipped = Rect::new(beyond_view.clamp(shape.rect.min), beyond_view.clamp(shape.rect.max));
        let least = if shape.kind == DebugKind::Seam { line } else { smallest };
        let outline =
            Rect::centered(layer.world_to_layer(clipped.center()), clipped.size().map(|side| side.max(least)));
        // The lines lie inside the shape, so that bounds show even though the view never leaves them.
        for side in outline.sides(line) {
            let sprite = Sprite::solid(shape.kind.color(), side.size()).with_layer(LayerId::DEBUG).with_z(f32::MAX);
            painter.sprite(index as u64, &Transform::at(side.center()), &sprite);
        }
    }
}
