use hecs::{Entity, World};

use super::{extract::cameras_in_order, paint::paint_world};
use crate::{camera::Camera, scene::ReadTransform, stage::Stage};

/// Returns the entity of the frontmost sprite under a screen pixel.
///
/// Picking ignores whatever is fully transparent, and layers that are hidden or not pickable. Behind a camera with no
/// background, the next camera is tried. The call visits each moving sprite once per camera, but only the
/// [`Still`](crate::Still) sprites at that point.
///
/// ```
/// # use multiplane_core::{hecs::World, *};
/// # let mut world = World::new();
/// # let mut stage = Stage::new([800, 600]);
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
        if let Some(hit) = stage.hit(&camera, pixel, |painter| paint_world::<T>(painter, world, stage, entity)) {
            return hit?.entity();
        }
    }
    None
}
