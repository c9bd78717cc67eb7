//! Adds the components that an entity needs because another entity names it. Bevy's required components cannot do that.

use crate::{
    bevy_prelude::*,
    camera::{CameraRig, Director, Group, Shot, Target, followed_by},
    motion::{Grid, Interpolated},
    poses::ancestry,
};

/// Gives a rig to each camera that has only a target, a director to each camera that a shot names, and interpolation to
/// every entity that a camera follows.
pub(crate) fn equip_named_entities(
    mut commands: Commands,
    followers: Query<
        (Entity, Option<&Target>, Option<&Group>, Has<CameraRig>),
        (Or<(With<Target>, With<Group>)>, Without<Grid>),
    >,
    shots: Query<&Shot>,
    undirected: Query<(), Without<Director>>,
    uninterpolated: Query<(), Without<Interpolated>>,
    parents: Query<&ChildOf>,
) {
    for (camera, target, group, has_rig) in &followers {
        if !has_rig {
            commands.entity(camera).try_insert_if_new(CameraRig::default());
        }
        let followed = followed_by(target, group).flat_map(|entity| ancestry(entity, &parents));
        for entity in followed.filter(|&entity| uninterpolated.contains(entity)) {
            commands.entity(entity).try_insert_if_new(Interpolated::default());
        }
    }
    for shot in shots.iter().filter(|shot| undirected.contains(shot.director)) {
        commands.entity(shot.director).try_insert_if_new(Director::default());
    }
}
