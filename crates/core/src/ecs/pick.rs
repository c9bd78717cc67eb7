use hecs::{Entity, World};

use super::{
    components::{Parent, PicksParent},
    extract::cameras_in_order,
    paint::paint_world,
    parent::ancestry,
};
use crate::{camera::Camera, extract::Painter, frame::LayerId, scene::ReadTransform, stage::Stage};

/// Returns the entity of the frontmost sprite under a screen pixel. For a label with a [`Parent`], it is that parent.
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
    let hud_of =
        |&(_, entity): &(i32, Entity)| Some(stage.hud_shown_by(&*world.get::<&Camera>(entity).ok()?).collect());
    let huds: Vec<Vec<LayerId>> = cameras.iter().map(|camera| hud_of(camera).unwrap_or_default()).collect();
    for (index, &(_, entity)) in cameras.iter().enumerate().rev() {
        let Ok(camera) = world.get::<&Camera>(entity) else { continue };
        let paint = |painter: &mut Painter<'_>| paint_world::<T>(painter, world, stage, entity);
        if let Some(hit) = stage.hit(&camera, huds[..index].concat(), pixel, paint) {
            return ancestry(world, hit?.entity()?).find(|&own| !world.satisfies::<(&PicksParent, &Parent)>(own));
        }
    }
    None
}
