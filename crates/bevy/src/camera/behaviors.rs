//! The settings of a camera's simpler behaviours.

use multiplane_core as engine;

use crate::{
    bevy_prelude::*,
    camera::CameraRig,
    mirror::{Mirror, Setting},
};

/// The entity that a camera follows, or that a [`Grid`](crate::Grid) stays around. The entity may be a child.
///
/// When the target changes, the camera eases to the new target. If the target is despawned, the camera stays where it
/// is.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Debug, Clone, PartialEq)]
pub struct Target(#[entities] pub Entity);

/// Says whether a target is standing, for cameras that have [`Landing`].
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
pub struct Grounded(pub bool);

/// Follows a target up only when the target is [`Grounded`], so that jumps do not bob the view. A fall is followed at
/// once.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Landing;

/// Makes zooming move the camera through the [`Parallax`](crate::Parallax) layers: near layers grow faster, and a layer
/// that the camera is about to pass fades out.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Dolly;

settings! {
    /// Eases a camera toward its [`Target`]. The path is the same at any frame rate.
    #[require(CameraRig)]
    Follow: engine::Follow = engine::Follow::default() => {
        /// Seconds to close half of the gap, on each axis. At 0, the default, the camera sticks to the target.
        half_life: Vec2,
        /// Whether the camera moves as a critically damped spring, which starts gently as well as ending gently.
        spring: bool,
        /// A vector that is added to the target's position.
        offset: Vec2,
        /// Where on screen the target belongs, in fractions of the view from the view's middle. As in viewports, y
        /// points down.
        screen_offset: Vec2,
        /// The width and height in which the target moves without pulling the camera, as fractions of the view.
        dead_zone: Vec2,
        /// The width and height that the target never leaves, as fractions of the view. The default is infinite.
        hard_zone: Vec2,
        /// The camera aims this many seconds ahead of the target.
        look_ahead: Vec2,
        /// The farthest that the camera aims ahead, as fractions of the view.
        look_ahead_limit: Vec2,
        /// The half-life of the smoothing of the target's velocity, for look-ahead.
        look_ahead_half_life: f32,
    }

    /// Shows more of the side that the target is heading for, and swings over only once the target has really turned
    /// back.
    #[require(CameraRig)]
    ForwardFocus: engine::ForwardFocus = engine::ForwardFocus::new(0.15, 0.08) => {
        /// How far ahead of the target the camera aims, as a fraction of the view's width.
        distance: f32,
        /// How far the target must go back before the focus swings over, as a fraction of the view's width.
        threshold: f32,
        /// The half-life of the swing.
        half_life: f32,
    }

    /// Stops a camera from scrolling back.
    #[require(CameraRig)]
    OneWay: engine::OneWay = engine::OneWay::new([1.0, 0.0]) => {
        /// On each axis, the sign of the direction in which the camera may go, or 0 for both directions.
        direction: Vec2,
    }

    /// Scrolls at a steady speed, whatever the target does. An axis with no speed follows as usual.
    #[require(CameraRig)]
    ForcedScroll: engine::ForcedScroll = engine::ForcedScroll::new([0.0; 2]) => {
        /// The camera's velocity, in units a second.
        velocity: Vec2,
        /// Whether a target that runs ahead can pull the camera faster.
        can_hurry: bool,
    }

    /// How a camera shakes, if the defaults do not suit. [`CameraRig::add_trauma`] starts the shaking.
    #[require(CameraRig)]
    Shake: engine::Shake = engine::Shake::default() => {
        /// The trauma that is lost in a second.
        recovery: f32,
        /// The farthest that trauma moves the view, as a fraction of its height.
        amplitude: f32,
        /// The farthest that trauma turns the view. With `None`, the view turns by 1.7 degrees, unless the camera has
        /// [`PixelSnap`].
        roll: Option<f32>,
        /// How many times a second the shaking changes direction.
        frequency: f32,
        /// Whether shaking may show what is outside the camera's bounds.
        free: bool,
        /// The seed of the noise. The same seed shakes the same way.
        seed: u64,
    }

    /// Keeps a camera, and each sprite that the camera sees, on the grid of the art's pixels, with no flicker of the
    /// target.
    ///
    /// Use nearest sampling, and a projection that gives each pixel of the art a whole number of screen pixels.
    #[require(CameraRig)]
    PixelSnap: engine::PixelSnap = engine::PixelSnap::default() => {
        /// The size of one pixel of the art.
        pixel: f32,
        /// Whether the picture scrolls by screen pixels, each layer at its own pace.
        smooth: bool,
    }

    /// Turns a camera with its target, and zooms the camera out with the target's speed.
    #[require(CameraRig)]
    Vehicle: engine::Vehicle = engine::Vehicle::default() => {
        /// What the camera turns with.
        turn: Turn,
        /// Seconds to close half of a turn.
        turn_half_life: f32,
        /// The target's speed at which the zoom is multiplied by all of `top_zoom`.
        top_speed: f32,
        /// The factor on the zoom at top speed. A factor below 1 zooms out.
        top_zoom: f32,
        /// Seconds to close half of a change of zoom.
        zoom_half_life: f32,
    }
}

impl Follow {
    /// Eases with one half-life on both axes.
    pub fn eased(half_life: f32) -> Self {
        Self { half_life: Vec2::splat(half_life), ..Self::default() }
    }

    /// A [`spring`](Self::spring) that, from rest, closes half of a gap in this many seconds.
    pub fn sprung(half_life: f32) -> Self {
        Self { spring: true, ..Self::eased(half_life) }
    }
}

/// What a [`Vehicle`]'s camera turns with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum Turn {
    /// The camera does not turn.
    Never,
    /// The camera turns with the target's rotation, so that the target stays upright on screen.
    WithTarget,
    /// The camera turns so that the target's motion points up the screen.
    WithTravel,
}

impl Mirror<engine::Turn> for Turn {
    fn from_core(turn: engine::Turn) -> Self {
        match turn {
            engine::Turn::WithTarget => Self::WithTarget,
            engine::Turn::WithTravel => Self::WithTravel,
            _ => Self::Never,
        }
    }

    fn to_core(&self) -> engine::Turn {
        match self {
            Self::Never => engine::Turn::Never,
            Self::WithTarget => engine::Turn::WithTarget,
            Self::WithTravel => engine::Turn::WithTravel,
        }
    }
}

/// Zooms a camera, easing to each new level. `Zoom` does nothing beside a [`Group`], which sets the zoom itself.
///
/// The `scale` that you give the projection is the scale at zoom 1.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Zoom {
    /// The magnification: 2 makes things twice as large.
    pub level: f32,
    /// Seconds to close half of the gap to a new level.
    pub half_life: f32,
    /// A world point, such as the one under the cursor, that stays where it is on screen.
    pub about: Option<Vec2>,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { level: 1.0, half_life: 0.15, about: None }
    }
}

/// Follows several entities at once, and zooms to keep them all in view. A group takes the place of a [`Target`].
///
/// Members fade in and out as they are added, removed or despawned, so the picture never jumps.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
#[require(CameraRig)]
pub struct Group {
    /// The entities to frame. The camera aims at their weighted mean.
    #[entities]
    pub members: Vec<Member>,
    /// The least zoom.
    pub min_zoom: f32,
    /// The greatest zoom.
    pub max_zoom: f32,
    /// Seconds to close half of the gap to the zoom that frames the members.
    pub zoom_half_life: f32,
    /// The fraction of the view that is left free round the members, from 0 to 0.9.
    pub margin: f32,
    /// Seconds that a member takes to fade in or out.
    pub fade_time: f32,
}

/// A member of a [`Group`].
#[derive(Clone, Copy, Debug, PartialEq, Reflect, MapEntities)]
pub struct Member {
    /// The entity to keep in view.
    #[entities]
    pub entity: Entity,
    /// The member's weight in the mean that the camera aims at.
    pub weight: f32,
    /// The radius of the space to keep in view round the member.
    pub radius: f32,
}

impl From<Entity> for Member {
    fn from(entity: Entity) -> Self {
        Self { entity, weight: 1.0, radius: 0.0 }
    }
}

impl Group {
    /// A group of entities or of [`Member`]s.
    pub fn new(members: impl IntoIterator<Item = impl Into<Member>>) -> Self {
        Self { members: members.into_iter().map(Into::into).collect(), ..Self::default() }
    }
}

impl Default for Group {
    fn default() -> Self {
        let core = engine::Group::default();
        let [min_zoom, max_zoom] = core.zoom_range.map(f32::from_core);
        let zoom_half_life = core.zoom_half_life as f32;
        let fade_time = core.fade_time as f32;
        Self { members: Vec::new(), min_zoom, max_zoom, zoom_half_life, margin: core.margin as f32, fade_time }
    }
}

/// The component for a behaviour of one of core's presets.
pub(super) fn setting_of<S: Setting>(behavior: Option<S::Core>) -> S {
    behavior.as_ref().map(S::of).unwrap_or_default()
}

pub(crate) fn followed_by(target: Option<&Target>, group: Option<&Group>) -> impl Iterator<Item = Entity> {
    let members = group.into_iter().flat_map(|group| &group.members).map(|member| member.entity);
    target.map(|target| target.0).into_iter().chain(members)
}
