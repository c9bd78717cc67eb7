//! Ready-made cameras. Spawn one beside `Camera2d`. Their distances are fractions of the view, so they suit any unit.

use bevy_ecs::entity::Entity;
use multiplane_core::Behaviors;

use super::behaviors::setting_of;
use crate::camera::{Follow, ForwardFocus, Landing, OneWay, Target};

/// Looks the way that the hero is going, and rises only when it lands. Keep the hero's [`Grounded`](crate::Grounded) up to date.
pub fn platformer(hero: Entity) -> (Target, Follow, ForwardFocus, Landing) {
    let preset = Behaviors::platformer();
    (Target(hero), setting_of(preset.follow), setting_of(preset.focus), Landing)
}

/// Lets the hero shift about a little, and leads it in every direction.
pub fn top_down(hero: Entity) -> (Target, Follow) {
    (Target(hero), setting_of(Behaviors::top_down().follow))
}

/// Holds the hero to the left, never scrolls back, and rises only when it lands.
pub fn runner(hero: Entity) -> (Target, Follow, OneWay, Landing) {
    let preset = Behaviors::runner();
    (Target(hero), setting_of(preset.follow), setting_of(preset.one_way), Landing)
}
