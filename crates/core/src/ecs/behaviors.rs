//! A camera's behaviours as components.

use hecs::EntityBuilder;

use crate::camera::{
    Attractors, Behaviors, Bounds, Camera, CameraRig, CameraSteps, Follow, ForcedScroll, ForwardFocus, Group, Hands,
    Landing, OneWay, PixelSnap, Rail, Sequence, Shake, Split, Vehicle, Zoning, Zoom,
};

/// Those that are not among [`Behaviors`].
type Others<'a> = (Option<&'a mut Split>, Option<&'a mut Sequence>, Option<&'a mut Hands>, Option<&'a mut CameraSteps>);

macro_rules! attach {
    ($rig:ident: $($behavior:ident),*) => {
        $(if let Some(behavior) = $behavior {
            $rig = $rig.with(behavior);
        })*
    };
}

macro_rules! behaviors {
    ($($field:ident: $type:ident),*) => {
        /// The query for a camera and all the behaviours that it may have.
        pub(super) type RigQuery<'a> = (&'a mut Camera, ($(Option<&'a mut $type>,)*), Others<'a>);

        pub(super) fn rig((camera, ($($field,)*), (split, sequence, hands, steps)): RigQuery<'_>) -> CameraRig<'_> {
            let mut rig = CameraRig::new(camera);
            attach!(rig: $($field,)* split, sequence, hands);
            if let Some(steps) = steps { rig.with_step(steps) } else { rig }
        }

        impl Behaviors {
            /// Adds each behaviour that it has as a component.
            pub fn add_to(self, entity: &mut EntityBuilder) {
                $(if let Some(behavior) = self.$field {
                    entity.add(behavior);
                })*
            }

            #[cfg(feature = "serde")]
            pub(super) fn of(entity: hecs::EntityRef<'_>) -> Self {
                Self { $($field: entity.get::<&$type>().as_deref().cloned(),)* }
            }

            #[cfg(feature = "serde")]
            pub(super) fn remove_from(world: &mut hecs::World, entity: hecs::Entity) {
                $(world.remove_one::<$type>(entity).ok();)*
            }
        }
    };
}

behaviors! {
    follow: Follow, group: Group, landing: Landing, focus: ForwardFocus, attractors: Attractors, rail: Rail,
    one_way: OneWay, scroll: ForcedScroll, bounds: Bounds, zoom: Zoom, shake: Shake, snap: PixelSnap,
    vehicle: Vehicle, zoning: Zoning
}
