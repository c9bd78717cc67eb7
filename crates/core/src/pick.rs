use glam::{Affine2, Vec2};
use hecs::{Entity, World};

use crate::{Camera, Draw, Frame, Quad, ReadTransform, Stage, extract::system::cameras_in_order};

/// The frontmost sprite under a screen pixel.
///
/// It sees through whatever is wholly transparent, through layers that are hidden or unpickable, and through a camera
/// with no background to those behind. It visits each moving sprite once a camera, and only the [`Still`](crate::Still) ones at that point.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
/// world.spawn((Camera::default(),));
/// let chest = world.spawn((Transform::at([100.0, 0.0]), Sprite::solid(Color::WHITE, [20.0, 20.0])));
/// assert_eq!(pick::<Transform>(&world, &stage, [505.0, 300.0]), Some(chest));
/// assert_eq!(pick::<Transform>(&world, &stage, [515.0, 300.0]), None);
/// ```
pub fn pick<T: ReadTransform>(world: &World, stage: &Stage, pixel: [f64; 2]) -> Option<Entity> {
    let mut cameras = Vec::new();
    cameras_in_order(world, &mut cameras);
    for &(_, entity) in cameras.iter().rev() {
        let Ok(camera) = world.get::<&Camera>(entity) else { continue };
        if !(camera.enabled && stage.view(&camera).viewport().contains(pixel)) {
            continue;
        }
        // Going through extraction means that what is picked cannot differ from what is drawn.
        let (mut frame, point) = (Frame::default(), Vec2::from(pixel.map(|coordinate| coordinate as f32)));
        frame.paint_at(stage, &camera, Some(pixel), |painter| painter.world::<T>(world, entity, &mut Vec::new()));
        let is_hit = |draw: &&Draw| frame.quads_of(draw).iter().any(|quad| covers(&frame, draw, quad, point));
        if let Some(hit) = frame.draws.iter().rfind(is_hit) {
            return hit.slot?.entity();
        }
    }
    None
}

fn covers(frame: &Frame, draw: &Draw, quad: &Quad, pixel: Vec2) -> bool {
    let point = Affine2::from_cols_array_2d(&draw.transform).inverse().transform_point2(pixel);
    let [corner, right, _, below] = quad.corners().map(Vec2::from);
    let fraction =
        Vec2::from([right, below].map(|end| (point - corner).dot(end - corner) / (end - corner).length_squared()));
    if quad.color[3] == 0 || !fraction.to_array().iter().all(|fraction| (0.0..1.0).contains(fraction)) {
        return false;
    }
    let Some(texture) = draw.texture.and_then(|id| frame.texture(id)).filter(|texture| !texture.is_external()) else {
        return true;
    };
    let [first, _, last, _] = quad.corner_texels().map(Vec2::from);
    let texel = (first + (last - first) * fraction).min(first.max(last) - 0.5);
    texture.row(texel.y as u32).and_then(|row| row.get(texel.x as usize)).is_some_and(|texel| texel[3] > 0)
}
