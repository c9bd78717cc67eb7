//! Good cameras in one line. Their distances are fractions of the view, so they suit any unit.
//!
//! ```
//! # use multiplane_core::{hecs::World, *};
//! # let mut world = World::new();
//! # let hero = world.spawn((Transform::default(),));
//! let camera = world.spawn(presets::platformer(Camera::default(), hero));
//! world.get::<&mut Shake>(camera).unwrap().add_trauma(0.5);
//! ```

use hecs::{DynamicBundle, Entity};

use crate::{Camera, Follow, ForwardFocus, Landing, OneWay, Shake, Target};

/// Looks the way that the hero is going, and rises only when it lands. Put a [`Grounded`](crate::Grounded) on the hero.
pub fn platformer(camera: Camera, hero: Entity) -> impl DynamicBundle {
    let follow =
        Follow::sprung(0.0).with_half_life([0.14, 0.22]).with_screen_offset([0.0, 0.12]).with_hard_zone([0.8, 0.7]);
    (camera, Target(hero), follow, ForwardFocus::new(0.15, 0.08), Landing::default(), Shake::default())
}

/// Lets the hero shift about a little, and leads it in every direction.
pub fn top_down(camera: Camera, hero: Entity) -> impl DynamicBundle {
    let follow = Follow::sprung(0.2).with_dead_zone([0.06, 0.08]).with_hard_zone([0.7; 2]).with_look_ahead([0.5; 2]);
    (camera, Target(hero), follow.with_look_ahead_limit([0.25; 2]), Shake::default())
}

/// Holds the hero to the left, never scrolls back, and rises only when it lands.
pub fn runner(camera: Camera, hero: Entity) -> impl DynamicBundle {
    let follow =
        Follow::default().with_half_life([0.05, 0.25]).with_screen_offset([-0.27, 0.15]).with_hard_zone([0.4, 0.6]);
    (camera, Target(hero), follow, OneWay::new([1.0, 0.0]), Landing::default(), Shake::default())
}
