//! Paints a world's lights and the occluders that cast their shadows.

use hecs::{Entity, Or, World};

use super::parts::{Extras, Surroundings, with_extras};
use crate::{
    ecs::{Parent, parent::ancestry},
    extract::Painter,
    scene::{Depth, Light, Occluder, ReadTransform, Sprite, Transform},
};

/// Paints the lights, and then the occluders that cast their shadows.
pub(super) fn paint_lights<T: ReadTransform>(painter: &mut Painter<'_>, world: &World, around: &Surroundings<'_, T>) {
    for (entity, light, transform) in
        &mut world.query::<(Entity, &Light, Option<&T>)>().without::<Or<&Parent, &Depth>>()
    {
        painter.light(&transform.map_or(Transform::default(), |own| around.poses.pose(entity, own)), light);
    }
    for (entity, light) in &mut world.query::<(Entity, &Light)>().with::<Or<&Parent, &Depth>>() {
        let root = ancestry(world, entity).last().unwrap_or(entity);
        let depth = world.get::<&Depth>(root).ok().map(|depth| around.poses.depth(root, *depth).0);
        let pose =
            if world.satisfies::<&T>(entity) { around.hierarchy.pose::<T>(entity) } else { Some(Transform::default()) };
        pose.into_iter().for_each(|pose| painter.light(&pose, &Light { depth: depth.or(light.depth), ..*light }));
    }
    if painter.has_shadows() {
        let no_sprite = Sprite::slot([0.0; 2]);
        for (entity, transform, sprite, extras, occluder) in
            &mut world.query::<(Entity, &T, Option<&Sprite>, Extras<'_>, &Occluder)>()
        {
            with_extras(around, (entity, transform, sprite.unwrap_or(&no_sprite), extras), |item| {
                painter.occluder(item, occluder)
            });
        }
    }
}
