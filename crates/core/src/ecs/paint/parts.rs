//! The components that make up a moving sprite, and how they are put together.

use hecs::{Entity, Or, PreparedView};

use crate::{
    ecs::{
        FillsView, Parent,
        parent::{Ancestor, Hierarchy},
        poses::Poses,
        still::Indexed,
    },
    extract::SpriteRef,
    parallax::Drift,
    scene::{Animation, Depth, Flash, Mosaic, ReadTransform, Sprite},
    stage::Stage,
};

/// The rarer components of a sprite. A sprite with none of them is *plain*.
pub(super) type AnyExtra<'a> = Or<&'a Mosaic, Or<&'a Drift, Or<&'a Parent, &'a Depth>>>;
/// Marks the sprites that the loops over moving sprites leave to others.
pub(super) type Elsewhere<'a> = Or<&'a Indexed, &'a FillsView>;
pub(super) type Plain<'a, T> = (Entity, &'a T, &'a Sprite, Option<&'a Animation>, Option<&'a Flash>);
pub(super) type Placing<'a> = (Option<&'a Drift>, Option<&'a Parent>, Option<&'a Depth>);
pub(super) type Extras<'a> = (Option<&'a Animation>, Option<&'a Mosaic>, Option<&'a Flash>, Placing<'a>);
pub(super) type WithExtras<'a, T> = (Entity, &'a T, &'a Sprite, Extras<'a>);
pub(super) type AncestorQuery<T> = (&'static T, Option<&'static Sprite>, Placing<'static>);

/// What painting a moving sprite needs besides the sprite's own components.
pub(super) struct Surroundings<'a, T: ReadTransform> {
    pub stage: &'a Stage,
    pub camera: Entity,
    pub poses: &'a Poses,
    pub hierarchy: Hierarchy<'a>,
    pub ancestors: &'a PreparedView<'a, AncestorQuery<T>>,
}

/// Calls `add` with a sprite and all that the sprite has, unless an ancestor of the sprite is missing.
#[inline(never)]
pub(super) fn with_extras<T: ReadTransform>(
    around: &Surroundings<'_, T>,
    parts: WithExtras<'_, T>,
    add: impl FnOnce(SpriteRef<'_>),
) {
    let Surroundings { stage, camera, poses, hierarchy, ancestors } = *around;
    let (entity, transform, sprite, (animation, mosaic, flash, (drift, parent, depth))) = parts;
    let item = SpriteRef::new(entity, &poses.pose(entity, transform), sprite);
    let item = item.with_animation(animation).with_mosaic(mosaic).with_flash(flash);
    let Some(&parent) = parent else {
        let item = item.with_depth(depth.map(|&depth| poses.depth(entity, depth)).as_ref());
        return add(item.with_drift(drift, drift.and_then(|_| stage.drift_state(camera, entity))));
    };
    let look_up = |entity: Entity| {
        let (transform, sprite, (drift, parent, depth)) = ancestors.get(entity)?;
        let pose = poses.pose(entity, transform);
        let depth = depth.map(|&depth| poses.depth(entity, depth));
        Some(Ancestor { pose, sprite: sprite.copied(), drift: drift.copied(), parent: parent.copied(), depth })
    };
    if let Some(inherited) = hierarchy.parent_pose_among(parent, sprite.layer, &look_up) {
        add(item.with_parent(&inherited));
    }
}
