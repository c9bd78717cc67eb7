//! Core's settings in Bevy's types. Core's own types cannot be components, or core would have to follow Bevy's
//! releases.

use bevy_ecs::entity::Entity;
use bevy_math::{Rect, Vec2};
use multiplane_core as engine;

/// A Bevy type that stands for core's `T`.
pub(crate) trait Mirror<T> {
    fn from_core(value: T) -> Self;
    fn to_core(&self) -> T;
}

impl<T: Copy> Mirror<T> for T {
    fn from_core(value: T) -> Self {
        value
    }

    fn to_core(&self) -> T {
        *self
    }
}

impl Mirror<f64> for f32 {
    fn from_core(value: f64) -> Self {
        value as f32
    }

    fn to_core(&self) -> f64 {
        f64::from(*self)
    }
}

impl Mirror<[f64; 2]> for Vec2 {
    fn from_core([x, y]: [f64; 2]) -> Self {
        Self::new(x as f32, y as f32)
    }

    fn to_core(&self) -> [f64; 2] {
        self.as_dvec2().into()
    }
}

impl Mirror<engine::Rect> for Rect {
    fn from_core(rect: engine::Rect) -> Self {
        Self { min: Vec2::from_core(rect.min), max: Vec2::from_core(rect.max) }
    }

    fn to_core(&self) -> engine::Rect {
        engine::Rect::new(self.min.to_core(), self.max.to_core())
    }
}

impl Mirror<Option<f64>> for Option<f32> {
    fn from_core(value: Option<f64>) -> Self {
        value.map(f32::from_core)
    }

    fn to_core(&self) -> Option<f64> {
        self.map(f64::from)
    }
}

/// Copies a setting into a field of core's. A field that equals the setting in f32 is left alone, so core's defaults
/// keep their full precision.
pub(crate) fn write_field<T: Copy, M: Mirror<T> + PartialEq>(setting: &M, field: &mut T) {
    if M::from_core(*field) != *setting {
        *field = setting.to_core();
    }
}

pub(crate) fn key_of(entity: Entity) -> engine::Key {
    engine::Key(entity.to_bits())
}

pub(crate) fn entity_of(key: engine::Key) -> Entity {
    Entity::try_from_bits(key.0).unwrap_or(Entity::PLACEHOLDER)
}

/// A component whose fields mirror those of a value of core's. Core's value also holds state, which a change of
/// settings leaves alone.
pub(crate) trait Setting: Default {
    type Core;

    fn start() -> Self::Core;
    fn of(core: &Self::Core) -> Self;
    fn write_to(&self, core: &mut Self::Core);

    fn to_new(&self) -> Self::Core {
        let mut core = Self::start();
        self.write_to(&mut core);
        core
    }
}

/// Declares each [`Setting`]. The expression makes core's value, and so gives the component's defaults.
macro_rules! settings {
    ($(
        $(#[$meta:meta])*
        $name:ident: $core:ty = $start:expr => { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }
    )+) => {$(
        #[derive(bevy_ecs::component::Component, Clone, Copy, Debug, PartialEq, bevy_reflect::Reflect)]
        #[reflect(Component, Default, Debug, Clone, PartialEq)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $crate::mirror::Setting for $name {
            type Core = $core;

            fn start() -> $core {
                $start
            }

            fn of(core: &$core) -> Self {
                Self { $($field: $crate::mirror::Mirror::from_core(core.$field),)* }
            }

            fn write_to(&self, core: &mut $core) {
                $($crate::mirror::write_field(&self.$field, &mut core.$field);)*
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::mirror::Setting>::of(&$start)
            }
        }
    )+};
}
