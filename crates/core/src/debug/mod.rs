//! What the systems are working with, as shapes that any renderer can draw.

mod camera;

use glam::DVec2;
use hecs::{Entity, World};

use crate::{Camera, Color, Drift, Grid, LayerId, Painter, ReadTransform, Rect, Sprite, Stage, Transform, View};

/// What a [`DebugShape`] outlines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugKind {
    /// A camera's bounds.
    Bounds,
    /// A camera's dead zone.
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
    /// A room that a camera may hand over to.
    Room,
    /// A camera's hard zone.
    HardZone,
    /// The way from a target to where its camera aims, or the point that it zooms about.
    Aim,
    /// Where a forward focus would swing over, or the height that a camera holds to until its target lands.
    Threshold,
    /// The edge that a camera never goes back past, or a second of forced scrolling.
    Scroll,
    /// A stretch of a camera's rail.
    Rail,
    /// The reach of an attractor.
    Attractor,
    /// A member of a group.
    Member,
    /// What a virtual camera sees.
    Shot,
    /// How far shaking has moved the view.
    Shake,
    /// A [`DebugOutline`].
    Outline,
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
            Self::Room => Color::rgb(160, 48, 48),
            Self::HardZone => Color::rgb(255, 120, 160),
            Self::Outline => Color::rgb(255, 230, 150),
            Self::Aim | Self::Shake => Color::rgb(200, 200, 200),
            Self::Threshold | Self::Scroll => Color::rgb(96, 160, 255),
            Self::Rail | Self::Attractor => Color::rgb(190, 128, 255),
            Self::Member | Self::Shot => Color::rgb(128, 255, 210),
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
    /// Where the camera sees it, in world coordinates.
    pub figure: DebugFigure,
}

/// The geometry of a [`DebugShape`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum DebugFigure {
    /// It may be as thin as a line or a point, or have infinite sides.
    Rect(Rect),
    /// From one point to another.
    Line([[f64; 2]; 2]),
    /// A centre and a radius.
    Circle([f64; 2], f64),
}

/// A line that only the debug overlay shows, such as the shape of a map's object.
#[derive(Clone, Debug, PartialEq)]
pub struct DebugOutline {
    layer: LayerId,
    points: std::sync::Arc<[[f64; 2]]>,
    closed: bool,
}

impl DebugOutline {
    /// Through points on a layer, and back to the first if it is `closed`.
    pub fn new(layer: LayerId, points: impl Into<std::sync::Arc<[[f64; 2]]>>, closed: bool) -> Self {
        Self { layer, points: points.into(), closed }
    }

    fn add_to(&self, shapes: &mut Vec<DebugShape>, stage: &Stage, view: &View) {
        let Some(layer) = stage.layers.get(self.layer).map(|layer| view.layer(layer)) else { return };
        let points = self.points.iter().map(|&point| layer.layer_to_world(point));
        let lines = points
            .clone()
            .zip(points.cycle().skip(1))
            .take(self.points.len().saturating_sub(usize::from(!self.closed)));
        let figure =
            |(from, to)| if from == to { DebugFigure::Circle(from, 0.0) } else { DebugFigure::Line([from, to]) };
        shapes.extend(lines.map(|line| DebugShape { kind: DebugKind::Outline, figure: figure(line) }));
    }
}

/// Replaces `shapes` with those of one camera. [`Stage::debug_overlay`] draws the same ones.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// let (camera, mut shapes) = (world.spawn((Camera::default(), Bounds::new([0.0, 0.0], [2000.0, 900.0]))), Vec::new());
/// debug_shapes::<Transform>(&world, &stage, camera, &mut shapes);
/// assert!(shapes.iter().any(|shape| shape.kind == DebugKind::Bounds));
/// ```
pub fn debug_shapes<T: ReadTransform>(world: &World, stage: &Stage, camera: Entity, shapes: &mut Vec<DebugShape>) {
    shapes.clear();
    let Ok(view) = world.get::<&Camera>(camera).map(|camera| stage.view(&camera)) else { return };
    world.query::<&DebugOutline>().iter().for_each(|outline| outline.add_to(shapes, stage, &view));
    camera::shapes(world, stage, camera, &view, &mut |kind, figure| shapes.push(DebugShape { kind, figure }));
    let mut add = |kind: DebugKind, rect: Rect| shapes.push(DebugShape { kind, figure: DebugFigure::Rect(rect) });

    for grid in &mut world.query::<&Grid>() {
        grid.cells()
            .for_each(|cell| add(DebugKind::GridCell, Rect::centered(grid.cell_center(cell), grid.cell_size())));
    }
    for axis in (0..2).filter(|&axis| stage.wrap.period(axis).is_some()) {
        let (mut seam, at) = (Rect::EVERYTHING, stage.wrap.nearest([0.0; 2], view.center())[axis]);
        (seam.min[axis], seam.max[axis]) = (at, at);
        add(DebugKind::Seam, seam);
    }
    for (prop, transform, drift, sprite) in &mut world.query::<(Entity, &T, &Drift, Option<&Sprite>)>() {
        let Some(layer) = stage.layers.get(sprite.map_or(LayerId::ACTOR, |sprite| sprite.layer)) else { continue };
        let (layer, home) = (view.layer(layer), stage.pose(prop, transform).position);
        let home = layer.layer_to_world(layer.nearest_copy(home).apply(home));
        add(DebugKind::CameraZone, Rect::centered(home, drift.camera_zone_size(&layer)));
        add(DebugKind::MoveZone, Rect::centered(home, drift.move_zone.map(f64::abs)));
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
    for (shape, key) in shapes.iter().zip(0..) {
        let mut strip = |center: DVec2, size: [f64; 2], rotation: f64| {
            let sprite = Sprite::solid(shape.kind.color(), size).with_layer(LayerId::DEBUG).with_z(f32::MAX);
            painter.sprite(key, &Transform::at(layer.world_to_layer(center.into())).with_rotation(rotation), &sprite);
        };
        let mut segment =
            |from: DVec2, to: DVec2| strip(from.midpoint(to), [from.distance(to), line], (to - from).to_angle());
        match shape.figure {
            DebugFigure::Line([from, to]) => segment(from.into(), to.into()),
            DebugFigure::Circle(center, radius) => {
                let rim = |step: u32| {
                    DVec2::from(center)
                        + DVec2::from_angle(f64::from(step) / 48.0 * std::f64::consts::TAU) * radius.max(smallest / 2.0)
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
}
