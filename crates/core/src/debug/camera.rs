//! The shapes of a camera's behaviours.

use glam::DVec2;
use hecs::{Entity, EntityRef, World};

use super::{DebugFigure, DebugKind};
use crate::{
    Attractors, Bounds, Camera, Director, Follow, ForcedScroll, ForwardFocus, Group, Landing, OneWay, Rail, Rect,
    Shake, Shot, Stage, View, Zoom, bound, geometry::per_axis,
};

pub(super) type Add<'a> = &'a mut dyn FnMut(DebugKind, DebugFigure);

/// A director is shown with the frames of its shots, and the behaviours of the live one.
pub(super) fn shapes(world: &World, stage: &Stage, entity: Entity, view: &View, add: Add<'_>) {
    for (_, camera) in world.query::<(&Shot, &Camera)>().iter().filter(|(shot, _)| shot.director == entity.into()) {
        let shot = stage.view(camera);
        turned_box(DebugKind::Shot, near(view, shot.projection.center), shot.projection.size(), &shot, add);
    }
    let live = world.get::<&Director>(entity).ok().and_then(|director| Entity::from_bits(director.live()?.0));
    for entity in [Some(entity), live].into_iter().flatten().filter_map(|entity| world.entity(entity).ok()) {
        let Some(camera) = entity.get::<&Camera>() else { continue };
        entity.get::<&Bounds>().inspect(|bounds| bounds_shapes(bounds, view, add));
        framing_shapes(entity, &camera, &stage.view(&camera), view, add);
        level_shapes(entity, view, add);
    }
}

fn near(view: &View, point: DVec2) -> DVec2 {
    view.wrap.nearest(point.into(), view.center()).into()
}

fn line(from: DVec2, to: DVec2) -> DebugFigure {
    DebugFigure::Line([from.into(), to.into()])
}

/// An endless line across one axis.
fn across(axis: usize, at: f64) -> DebugFigure {
    let mut rect = Rect::EVERYTHING;
    (rect.min[axis], rect.max[axis]) = (at, at);
    DebugFigure::Rect(rect)
}

fn turned_box(kind: DebugKind, center: DVec2, size: DVec2, view: &View, add: Add<'_>) {
    let corners = bound::QUADRANTS.map(|quadrant| center + view.projection.to_world_axes(quadrant * size * 0.5));
    (0..4).for_each(|side| add(kind, line(corners[side], corners[(side + 1) % 4])));
}

fn bounds_shapes(bounds: &Bounds, view: &View, add: Add<'_>) {
    let (rooms, edges) = bounds.outlines();
    rooms.iter().for_each(|&room| add(DebugKind::Room, DebugFigure::Rect(room)));
    let laps = DVec2::from(view.wrap.laps_toward(bounds.rect().center(), view.center()));
    edges.for_each(|[from, to]| add(DebugKind::Bounds, line(from + laps, to + laps)));
    if !bounds.is_polygon() {
        add(DebugKind::Bounds, DebugFigure::Rect(bounds.rect()));
    }
}

/// `own` is the view of the camera that has the behaviours, and `view` the one that is being drawn.
fn framing_shapes(entity: EntityRef<'_>, camera: &Camera, own: &View, view: &View, add: Add<'_>) {
    let (center, size) = (near(view, camera.position.into()), own.projection.size());
    let dot = |point: DVec2| DebugFigure::Rect(Rect::around(near(view, point), DVec2::ZERO));
    if let Some(follow) = entity.get::<&Follow>() {
        let middle = center - follow.framing(own);
        if follow.dead_zone != [0.0; 2] {
            add(
                DebugKind::DeadZone,
                DebugFigure::Rect(Rect::centered(middle.into(), per_axis(|axis| follow.dead_zone[axis] * size[axis]))),
            );
        }
        if follow.hard_zone != [f64::INFINITY; 2] {
            turned_box(
                DebugKind::HardZone,
                middle,
                DVec2::from(follow.hard_zone).min(DVec2::splat(4.0)) * size,
                own,
                add,
            );
        }
    }
    if let Some((target, pursuit)) = camera.motion.target.zip(camera.motion.pursuit) {
        add(DebugKind::Target, dot(target));
        add(DebugKind::Aim, line(near(view, target), near(view, pursuit.goal)));
    }
    if let Some(x) = entity.get::<&ForwardFocus>().and_then(|focus| focus.turning_point(size.x)) {
        add(DebugKind::Threshold, across(0, near(view, DVec2::splat(x)).x));
    }
    if let Some(y) = entity.get::<&Landing>().and_then(|landing| landing.ground) {
        add(DebugKind::Threshold, across(1, near(view, DVec2::splat(y)).y));
    }
    if let Some(one_way) = entity.get::<&OneWay>() {
        for axis in (0..2).filter(|&axis| one_way.direction[axis] != 0.0) {
            add(DebugKind::Scroll, across(axis, center[axis] - one_way.direction[axis].signum() * size[axis] * 0.49));
        }
    }
    entity
        .get::<&ForcedScroll>()
        .inspect(|scroll| add(DebugKind::Scroll, line(center, center + DVec2::from(scroll.velocity))));
    entity.get::<&Shake>().inspect(|_| add(DebugKind::Shake, line(center, near(view, own.projection.center))));
    let anchor = entity.get::<&Zoom>().and_then(|zoom| zoom.goal().and(zoom.anchor));
    anchor.inspect(|&anchor| add(DebugKind::Aim, dot(anchor.into())));
}

fn level_shapes(entity: EntityRef<'_>, view: &View, add: Add<'_>) {
    let circle = |center: DVec2, radius: f64| DebugFigure::Circle(near(view, center).into(), radius);
    for attractor in entity.get::<&Attractors>().iter().flat_map(|attractors| &attractors.0) {
        [attractor.inner_radius, attractor.radius]
            .into_iter()
            .for_each(|radius| add(DebugKind::Attractor, circle(attractor.position.into(), radius)));
    }
    if let Some(group) = entity.get::<&Group>() {
        group.circles().for_each(|(center, radius)| add(DebugKind::Member, circle(center, radius)));
    }
    if let Some(rail) = entity.get::<&Rail>() {
        rail.points()
            .zip(rail.points().skip(1))
            .for_each(|(from, to)| add(DebugKind::Rail, DebugFigure::Line([from, to])));
    }
}
