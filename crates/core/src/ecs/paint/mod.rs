//! Passes a world's sprites, tile maps, floors, particles and lights to the painter of one camera.

mod lights;
mod moving;
mod parts;
mod reflections;

use hecs::{Entity, Or, With, World};

use self::parts::{AncestorQuery, Surroundings};
use super::{
    lookup::with_view,
    parent::Hierarchy,
    poses::Poses,
    still::{Indexed, Stills},
};
use crate::{
    ecs::FillsView,
    extract::{Painter, SpriteRef},
    scene::{Animation, Emitter, Flash, Floor, Mosaic, ReadTransform, Sprite, TileMap, Weather},
    stage::Stage,
};

type StillQuery<T> = With<
    (&'static T, &'static Sprite, Option<&'static Animation>, Option<&'static Mosaic>, Option<&'static Flash>),
    &'static Indexed,
>;

pub(super) fn paint_world<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, stage: &Stage, camera: Entity) {
    let no_poses = Poses::default();
    let poses = stage.system_state.get().unwrap_or(&no_poses);
    let hierarchy = Hierarchy { world, stage: Some(stage), camera: Some(camera) };
    painter.mirrors_each_sprite = false;
    with_view::<AncestorQuery<T>>(world, |ancestors| {
        let around = Surroundings { stage, camera, poses, hierarchy, ancestors };
        moving::paint_moving(painter, world, &around);
        for (entity, map) in &mut world.query::<(Entity, &TileMap)>() {
            if let Some(pose) = hierarchy.pose::<T>(entity) {
                painter.tiles(entity, &pose, map);
            }
        }
        lights::paint_lights(painter, world, &around);
        paint_stills::<T>(painter, world, stage);
        paint_space(painter, world);
        // Reflections come last, because they are needed only where water has been painted.
        if painter.has_water() {
            reflections::paint_reflections(painter, world, &around);
        }
    });
}

/// Paints the sprites that fill the view, the floors, the weather and the emitters.
fn paint_space(painter: &mut Painter<'_>, world: &World) {
    world
        .query::<(Entity, &Sprite)>()
        .with::<&FillsView>()
        .iter()
        .for_each(|(entity, sprite)| painter.fill(entity, sprite));
    world.query::<&Floor>().iter().for_each(|floor| painter.floor(floor));
    world.query::<&Weather>().iter().for_each(|weather| painter.weather(weather));
    world.query::<&Emitter>().iter().for_each(|emitter| painter.emitter(emitter));
}

fn paint_stills<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, stage: &Stage) {
    let Some(Stills { index, .. }) = stage.system_state.get() else { return };
    // Despawning a still sprite changes these counts, which invalidates the painter's cache, so the sprite disappears
    // at once.
    let alive = || world.query::<(&T, &Sprite, &Indexed)>();
    let counts = [alive().iter().len(), alive().without::<Or<&Animation, Or<&Mosaic, &Flash>>>().iter().len()];
    if counts[0] == 0 {
        return;
    }
    with_view::<StillQuery<T>>(world, |indexed| {
        painter.stills_as_of(index, counts, |key| {
            let (transform, sprite, animation, mosaic, flash) = indexed.get(key.entity()?)?;
            Some(SpriteRef::new(key, transform, sprite).with_animation(animation).with_mosaic(mosaic).with_flash(flash))
        });
    });
}
