//! Runs a camera's behaviours together, in a fixed order.

mod finish;
mod nudges;
mod play;
mod pursue;
mod rewind;
mod state;
mod step;
mod target;

pub(crate) use self::state::*;
use crate::{
    camera::{Behaviors, Camera, CameraStep, Hooks, Zones, with_behaviors},
    frame::Key,
};

/// A camera behaviour that a [`CameraRig`] can run. For a behaviour of your own, see [`CameraStep`].
pub trait Behavior: sealed::Sealed {}

impl<T: sealed::Sealed> Behavior for T {}

mod sealed {
    pub trait Sealed {
        fn attach<'a>(&'a mut self, rig: &mut super::CameraRig<'a>);
    }
}

/// Calls one of the [`Hooks`] on each behaviour that a rig has, in the order of the list: `call_hook!(rig.on_cut())`.
macro_rules! call_hook {
    ($rig:ident.$hook:ident $arguments:tt) => {
        crate::camera::with_behaviors!(crate::camera::rig::call_hook, $rig, $hook, $arguments)
    };
    ($([$($field:ident: $type:ident),*])* $rig:ident $hook:ident $arguments:tt) => {
        $($(if let Some(behavior) = &mut $rig.$field {
            behavior.$hook $arguments;
        })*)*
    };
}

use call_hook;

macro_rules! define_rig {
    ($([$($field:ident: $type:ident),*])*) => {
        /// A camera and its behaviours, borrowed for one step. The `present` system makes a rig for each camera.
        ///
        /// All state is in the borrowed values, so cloning those values saves the camera for a replay or a rollback. A
        /// step allocates nothing.
        ///
        /// ```
        /// use multiplane_core::*;
        ///
        /// let stage = Stage::new([800, 600]);
        /// let mut camera = Camera::default();
        /// let mut follow = Follow::eased(0.3);
        /// let mut bounds = Bounds::new([0.0, 0.0], [2000.0, 600.0]);
        /// CameraRig::new(&mut camera).with(&mut follow).with(&mut bounds).step(Some([50.0, 0.0]), &stage, 1.0 / 60.0);
        /// assert_eq!(stage.view(&camera).center(), [400.0, 300.0]);
        /// ```
        ///
        /// # The limits of the guarantees
        ///
        /// `docs/camera.md` states what every camera guarantees. These are the exceptions.
        ///
        /// - [`PixelSnap`](crate::PixelSnap) moves the view by up to 1.25 pixels of the art, at any frame rate.
        /// - A blend goes straight from one shot to the next. If a wall may lie between two shots, give the director
        ///   the bounds too.
        /// - Shake and snapping can push the target out of view. So can rails, scrolling, sequences and an offset that
        ///   is off screen.
        /// - A target that moves more than ten views a second counts as teleported.
        /// - Under plain following, with no bounds or in a rectangle or rooms, the lag is just what the half-life
        ///   gives, even if that is more than half the view. A hard zone of 1 or less limits the lag, as in the
        ///   presets. While a zone, a split, a vehicle or your own step changes the camera, the view's edge limits the
        ///   lag too.
        /// - A group keeps its members in view as far as its least zoom allows.
        /// - A camera enters a room where a substep ends, so the target can be one substep's travel past the edge.
        /// - In a world that wraps, a group or a split changes to the other way round once its targets are 52% of the
        ///   world apart. A group that does so through a zone's room can make a small jump, or lose sight of a member
        ///   for a moment.
        /// - After a stall of more than 8 s, the camera simulates only the last 4 s in substeps.
        ///
        /// Behaviours and targets can come and go at any time. A camera that loses its target stops, and sets out from
        /// there when it gets another target.
        #[derive(Debug)]
        pub struct CameraRig<'a> {
            camera: &'a mut Camera,
            zones: &'a [Zones],
            own_step: Option<&'a mut (dyn CameraStep + 'static)>,
            $($(pub(crate) $field: Option<&'a mut crate::camera::$type>,)*)*
        }

        impl<'a> CameraRig<'a> {
            /// A rig with no behaviours, whose camera sticks to the target.
            pub fn new(camera: &'a mut Camera) -> Self {
                Self { camera, zones: &[], own_step: None, $($($field: None,)*)* }
            }

            /// Whether anything in the rig can change the nudge.
            fn can_nudge(&self) -> bool {
                self.own_step.is_some() $($(|| crate::camera::$type::NUDGES && self.$field.is_some())*)*
            }
        }

        $($(impl sealed::Sealed for crate::camera::$type {
            fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
                rig.$field = Some(self);
            }
        })*)*
    };
}

with_behaviors!(define_rig);

impl<'a> CameraRig<'a> {
    /// Adds a behaviour. The order does not matter.
    #[must_use]
    pub fn with(mut self, behavior: &'a mut impl Behavior) -> Self {
        behavior.attach(&mut self);
        self
    }

    /// Gives the rig's [`Zoning`](crate::Zoning) the zones to obey.
    #[must_use]
    pub fn among(self, zones: &'a [Zones]) -> Self {
        Self { zones, ..self }
    }

    /// Adds a behaviour of your own, which runs after the other behaviours have made their [nudges](crate::Nudge).
    #[must_use]
    pub fn with_step(self, step: &'a mut impl CameraStep) -> Self {
        Self { own_step: Some(step), ..self }
    }

    /// Names the target, or says with `None` that there is no target. Call this in every step, or in none.
    ///
    /// When the key changes, the camera eases to the new target. With a smooth [`PixelSnap`](crate::PixelSnap), the
    /// sprite that is painted with this key holds still on screen.
    #[must_use]
    pub fn following(mut self, key: Option<Key>) -> Self {
        if self.camera.state.followed_is_stale && key.is_some() {
            self.camera.state.followed = key;
        }
        if self.camera.state.followed != key {
            self.camera.state.followed = key;
            self.camera.retarget(self.camera.state.retarget.unwrap_or(0.0));
            // A new target is not in the middle of the old target's jump.
            if let Some(landing) = &mut self.landing
                && self.camera.state.started
            {
                landing.grounded = true;
            }
        }
        self.camera.state.shot_target = None;
        self.camera.state.shot_grids = None;
        self
    }
}

macro_rules! attach_fields {
    ([$($field:ident: $type:ident),*] $others:tt) => {
        fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
            $(self.$field.attach(rig);)*
        }
    };
}

impl sealed::Sealed for Behaviors {
    with_behaviors!(attach_fields);
}

impl<T: Behavior> sealed::Sealed for &mut T {
    fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
        (**self).attach(rig);
    }
}

impl<T: Behavior> sealed::Sealed for Option<T> {
    fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
        if let Some(behavior) = self {
            behavior.attach(rig);
        }
    }
}
