//! Runs a camera's behaviours together, in a fixed order.

mod checkpoint;
mod finish;
#[cfg(feature = "serde")]
mod layout;
mod nudges;
mod pursue;
mod state;
mod step;
mod target;

pub(crate) use self::state::{Handover, RigState};
use crate::{
    camera::{
        Attractors, Behaviors, Bounds, Camera, CameraStep, Follow, ForcedScroll, ForwardFocus, Group, Hands, Landing,
        OneWay, PixelSnap, Rail, Sequence, Shake, Split, Vehicle, Zones, Zoning, Zoom,
    },
    frame::Key,
    stage::Stage,
};

/// A camera behaviour that a [`CameraRig`] can run. For one of your own, see [`CameraStep`].
pub trait Behavior: sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        fn attach<'a>(&'a mut self, rig: &mut super::CameraRig<'a>);
    }
}

macro_rules! attaches {
    ($field:ident: $behaviour:ident) => {
        impl Behavior for $behaviour {}

        impl sealed::Sealed for $behaviour {
            fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
                rig.$field = Some(self);
            }
        }
    };
}

/// Those before the semicolon are the fields of [`Behaviors`].
macro_rules! rig {
    ($($field:ident: $behaviour:ident),*; $($other:ident: $other_type:ident),*) => {
        /// A camera and its behaviours, borrowed for one step. The `present` system makes one for each camera.
        ///
        /// All their state is in those values, so cloning them saves the camera for a replay or a rollback. A step
        /// allocates nothing.
        ///
        /// ```
        /// use multiplane_core::*;
        ///
        /// let (stage, mut camera) = (Stage::new([800, 600]), Camera::default());
        /// let (mut follow, mut bounds) = (Follow::eased(0.3), Bounds::new([0.0, 0.0], [2000.0, 600.0]));
        /// CameraRig::new(&mut camera).with(&mut follow).with(&mut bounds).step(Some([50.0, 0.0]), &stage, 1.0 / 60.0);
        /// assert_eq!(stage.view(&camera).center(), [400.0, 300.0]);
        /// ```
        #[derive(Debug)]
        pub struct CameraRig<'a> {
            camera: &'a mut Camera,
            zones: &'a [Zones],
            own_step: Option<&'a mut (dyn CameraStep + 'static)>,
            $($field: Option<&'a mut $behaviour>,)*
            $($other: Option<&'a mut $other_type>,)*
        }

        impl<'a> CameraRig<'a> {
            /// With no behaviours, it sticks to the target.
            pub fn new(camera: &'a mut Camera) -> Self {
                Self { camera, zones: &[], own_step: None, $($field: None,)* $($other: None,)* }
            }
        }

        $(attaches!($field: $behaviour);)*
        $(attaches!($other: $other_type);)*

        impl Behavior for Behaviors {}

        impl sealed::Sealed for Behaviors {
            fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
                $(self.$field.attach(rig);)*
            }
        }
    };
}

rig! {
    follow: Follow, group: Group, landing: Landing, focus: ForwardFocus, attractors: Attractors, rail: Rail,
    one_way: OneWay, scroll: ForcedScroll, bounds: Bounds, zoom: Zoom, shake: Shake, snap: PixelSnap,
    vehicle: Vehicle, zoning: Zoning; split: Split, sequence: Sequence, hands: Hands
}

impl<'a> CameraRig<'a> {
    /// Adds a behaviour. The order does not matter.
    #[must_use]
    pub fn with(mut self, behaviour: &'a mut impl Behavior) -> Self {
        behaviour.attach(&mut self);
        self
    }

    /// Gives its [`Zoning`] the zones to heed.
    #[must_use]
    pub fn among(self, zones: &'a [Zones]) -> Self {
        Self { zones, ..self }
    }

    /// Adds a behaviour of your own. It runs after the others have made their [nudges](crate::Nudge).
    #[must_use]
    pub fn with_step(self, step: &'a mut impl CameraStep) -> Self {
        Self { own_step: Some(step), ..self }
    }

    /// Names the target, or says with `None` that there is none. Call it in every step, or in none.
    ///
    /// When the key changes, the camera eases to the new target. With a smooth [`PixelSnap`], the sprite that is
    /// painted with this key holds still on screen.
    #[must_use]
    pub fn following(mut self, key: Option<Key>) -> Self {
        if self.camera.state.followed_is_stale && key.is_some() {
            self.camera.state.followed = key;
        }
        if self.camera.state.followed != key {
            self.camera.state.followed = key;
            self.camera.retarget(self.camera.state.retarget.unwrap_or(0.0));
            // A new target is not in the middle of the old one's jump.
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

    /// Moves the camera through `dt` seconds, in which its target, if it has one, went in a straight line to `target`.
    ///
    /// The time is played in substeps of 1/480 s, so that the path is the same at any frame rate. Of a step that is
    /// longer than 8 s, only the last 4 are. A target that is not finite is ignored.
    pub fn step(&mut self, target: Option<[f64; 2]>, stage: &Stage, dt: f64) {
        self.advance(target, stage, dt);
        self.finish(stage);
    }

    /// Tells its [`Landing`], if it has one, whether the target is standing.
    pub(crate) fn set_grounded(&mut self, grounded: bool) {
        if let Some(landing) = &mut self.landing {
            landing.grounded = grounded;
        }
    }
}

impl<T: Behavior> Behavior for Option<T> {}

impl<T: Behavior> Behavior for &mut T {}

impl<T: Behavior> sealed::Sealed for &mut T {
    fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
        (**self).attach(rig);
    }
}

impl<T: Behavior> sealed::Sealed for Option<T> {
    fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
        if let Some(behaviour) = self {
            behaviour.attach(rig);
        }
    }
}
