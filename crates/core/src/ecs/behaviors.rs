//! The hecs glue that lets a camera's behaviours be components of its entity.

use hecs::EntityBuilder;

use crate::camera::{self, Behaviors, Camera, CameraRig, CameraSteps, with_behaviors};

/// Nests types or patterns as `(a, (b, (c, ())))`, because a tuple in a hecs query can have only 15 items.
macro_rules! nested {
    () => { () };
    ([$($first:tt)*] $($rest:tt)*) => { ($($first)*, nested!($($rest)*)) };
}

macro_rules! define_query {
    ($([$($field:ident: $type:ident),*])*) => {
        /// The query for a camera and all the behaviours that the camera may have.
        pub(super) type RigQuery<'a> =
            (&'a mut Camera, Option<&'a mut CameraSteps>, nested!($($([Option<&'a mut camera::$type>])*)*));

        pub(super) fn rig((camera, steps, nested!($($([$field])*)*)): RigQuery<'_>) -> CameraRig<'_> {
            let mut rig = CameraRig::new(camera);
            $($(rig.$field = $field;)*)*
            if let Some(steps) = steps { rig.with_step(steps) } else { rig }
        }
    };
}

with_behaviors!(define_query);

macro_rules! define_component_access {
    ([$($field:ident: $type:ident),*] $others:tt) => {
        /// Adds each behaviour of this set to an entity, as a component.
        pub fn add_to(self, entity: &mut EntityBuilder) {
            $(if let Some(behavior) = self.$field {
                entity.add(behavior);
            })*
        }

        #[cfg(feature = "serde")]
        pub(super) fn of(entity: hecs::EntityRef<'_>) -> Self {
            Self { $($field: entity.get::<&camera::$type>().as_deref().cloned(),)* }
        }

        #[cfg(feature = "serde")]
        pub(super) fn remove_from(world: &mut hecs::World, entity: hecs::Entity) {
            $(world.remove_one::<camera::$type>(entity).ok();)*
        }
    };
}

impl Behaviors {
    with_behaviors!(define_component_access);
}
