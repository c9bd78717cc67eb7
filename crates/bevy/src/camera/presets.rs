//! Ready-made cameras, to spawn beside `Camera2d`. The presets' distances are fractions of the view, so the presets
//! suit any unit.

use bevy_ecs::entity::Entity;
use multiplane_core::Behaviors;

use super::behaviors::setting_of;
use crate::camera::{Follow, ForwardFocus, Landing, OneWay, Target};

/// A camera that looks the way that the hero is going, and rises only when the hero lands. Keep the hero's
/// [`Grounded`](crate::Grounded) up to date.
pub fn platformer(hero: Entity) -> (Target, Follow, ForwardFocus, Landing) {
    let preset = Behaviors::platformer();
    (Target(hero), setting_of(preset.follow), setting_of(preset.focus), Landing)
}

/// A camera that lets the hero move a little without scrolling, and looks ahead in every direction.
pub fn top_down(hero: Entity) -> (Target, Follow) {
    (Target(hero), setting_of(Behaviors::top_down().follow))
}

/// A camera that holds the hero to the left, never scrolls back, and rises only when the hero lands.
pub fn runner(hero: Entity) -> (Target, Follow, OneWay, Landing) {
    let preset = Behaviors::runner();
    (Target(hero), setting_of(preset.follow), setting_of(preset.one_way), Landing)
}
