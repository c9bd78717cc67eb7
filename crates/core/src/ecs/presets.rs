//! Ready-made cameras: the presets of [`Behaviors`] as hecs bundles, to spawn in one line.
//!
//! ```
//! # use multiplane_core::{hecs::World, *};
//! # let mut world = World::new();
//! # let hero = world.spawn((Transform::default(),));
//! let camera = world.spawn(presets::platformer(Camera::default(), hero));
//! world.get::<&mut Shake>(camera).unwrap().add_trauma(0.5);
//! ```

use hecs::{DynamicBundle, Entity};

use crate::{
    camera::{Behaviors, Camera},
    ecs::Target,
};

/// Returns a bundle for a camera that follows `hero` with [`Behaviors::platformer`]. Put a
/// [`Grounded`](crate::Grounded) on the hero.
pub fn platformer(camera: Camera, hero: Entity) -> impl DynamicBundle {
    let Behaviors { follow: Some(follow), focus: Some(focus), landing: Some(landing), shake: Some(shake), .. } =
        Behaviors::platformer()
    else {
        unreachable!("the preset has these")
    };
    (camera, Target(hero), follow, focus, landing, shake)
}

/// Returns a bundle for a camera that follows `hero` with [`Behaviors::top_down`].
pub fn top_down(camera: Camera, hero: Entity) -> impl DynamicBundle {
    let Behaviors { follow: Some(follow), shake: Some(shake), .. } = Behaviors::top_down() else {
        unreachable!("the preset has these")
    };
    (camera, Target(hero), follow, shake)
}

/// Returns a bundle for a camera that follows `hero` with [`Behaviors::runner`]. Put a [`Grounded`](crate::Grounded) on
/// the hero.
pub fn runner(camera: Camera, hero: Entity) -> impl DynamicBundle {
    let Behaviors { follow: Some(follow), one_way: Some(one_way), landing: Some(landing), shake: Some(shake), .. } =
        Behaviors::runner()
    else {
        unreachable!("the preset has these")
    };
    (camera, Target(hero), follow, one_way, landing, shake)
}
