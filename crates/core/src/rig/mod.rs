//! Runs a camera's behaviours together, in their one right order.

mod checkpoint;
mod finish;
#[cfg(feature = "hecs")]
pub mod presets;
mod step;
#[cfg(feature = "hecs")]
pub(crate) mod system;

use glam::DVec2;

use crate::{
    Attractors, Bounds, Camera, Follow, ForcedScroll, ForwardFocus, Group, Key, Landing, OneWay, PixelSnap, Rail, Rect,
    Shake, Stage, Zoom, ease::smooth, follow::Pursuit, pixel::Grids,
};

/// What a rig keeps in its camera from one step to the next. Positions are unwrapped.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Motion {
    /// False until the first step, and after a cut.
    pub started: bool,
    /// `None` while there is nothing to follow.
    pub pursuit: Option<Pursuit>,
    /// Whether it sets out from where it stands when it next has something to follow, instead of snapping there.
    pub pans: bool,
    /// Where the target was. `None` when the next position will not continue from there.
    pub target: Option<DVec2>,
    /// The seconds that the next change of target is to take.
    pub retarget: Option<f64>,
    /// How far the old target was from the new one, with the part of the change that is done and its length in seconds.
    pub handover: (DVec2, f64, f64),
    /// Warps that the behaviours have not been told of.
    pub warp: DVec2,
    /// Seconds since the last beat.
    pub phase: f64,
    pub unfinished: Option<checkpoint::Unfinished>,
    pub followed: Option<Key>,
    /// Whether it had a group in its last step.
    pub grouped: bool,
    /// For a director's camera: where its live shot's target is, and that shot's grids if it snaps.
    pub of_shot: (Option<DVec2>, Option<Grids>),
    /// For a shot: whether its director's camera snaps to pixels.
    pub director_snaps: bool,
    /// The rectangle of its bounds in the last step, for a director that has to fit it to another view.
    pub bounds: Option<Rect>,
}

impl Motion {
    /// From the target to where the camera takes it to be, while it travels there from another.
    fn behind(&self) -> DVec2 {
        let (offset, done, _) = self.handover;
        offset * (1.0 - smooth(done))
    }
}

/// A camera behaviour that a [`CameraRig`] can run.
pub trait Behavior: sealed::Sealed {}

mod sealed {
    pub trait Sealed {
        fn attach<'a>(&'a mut self, rig: &mut super::CameraRig<'a>);
    }
}

macro_rules! rig {
    ($($field:ident: $behaviour:ident),*) => {
        /// A camera and its behaviours, borrowed for one step. With hecs, `present` makes one for each camera.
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
            $($field: Option<&'a mut $behaviour>,)*
        }

        impl<'a> CameraRig<'a> {
            /// With no behaviours, it sticks to the target.
            pub fn new(camera: &'a mut Camera) -> Self {
                Self { camera, $($field: None,)* }
            }
        }

        $(
            impl Behavior for $behaviour {}

            impl sealed::Sealed for $behaviour {
                fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
                    rig.$field = Some(self);
                }
            }
        )*

        #[cfg(feature = "hecs")]
        type Parts<'a> = (&'a mut Camera, $(Option<&'a mut $behaviour>,)*);

        #[cfg(feature = "hecs")]
        impl<'a> CameraRig<'a> {
            fn of((camera, $($field,)*): Parts<'a>) -> Self {
                Self { camera, $($field,)* }
            }
        }
    };
}

rig! {
    follow: Follow, group: Group, landing: Landing, focus: ForwardFocus, attractors: Attractors, rail: Rail,
    one_way: OneWay, scroll: ForcedScroll, bounds: Bounds, zoom: Zoom, shake: Shake, snap: PixelSnap
}

impl<'a> CameraRig<'a> {
    /// Adds a behaviour. The order does not matter.
    #[must_use]
    pub fn with(mut self, behaviour: &'a mut impl Behavior) -> Self {
        behaviour.attach(&mut self);
        self
    }

    /// Moves the camera through `dt` seconds, in which its target, if it has one, went in a straight line to `target`.
    ///
    /// A target that is not finite is ignored.
    pub fn step(&mut self, target: Option<[f64; 2]>, stage: &Stage, dt: f64) {
        self.advance(target, stage, dt);
        self.finish(stage);
    }
}

impl<T: Behavior> Behavior for Option<T> {}

impl<T: Behavior> sealed::Sealed for Option<T> {
    fn attach<'a>(&'a mut self, rig: &mut CameraRig<'a>) {
        self.iter_mut().for_each(|behaviour| behaviour.attach(rig));
    }
}
