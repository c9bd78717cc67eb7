use std::sync::Arc;

use multiplane_core::{Animation, Key, Rect};

/// How a sprite moves by itself.
#[derive(Clone, Debug, PartialEq)]
pub enum Movement {
    /// A constant velocity, in world units a second.
    Velocity([f64; 2]),
    /// A walk from the sprite's starting position through waypoints.
    Path(WalkPath),
}

/// The route of a sprite that walks in straight lines from one waypoint to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct WalkPath {
    /// The waypoints, in the order in which the sprite visits them.
    pub waypoints: Arc<[Waypoint]>,
    /// The walking speed, in world units a second.
    pub speed: f64,
    /// Whether the sprite walks back to its starting position after the last waypoint, and then starts again.
    pub loops: bool,
}

/// One point of a [`WalkPath`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Waypoint {
    /// The waypoint's position.
    pub to: [f64; 2],
    /// The height of the parabola along which the sprite jumps to this waypoint. With 0 the sprite walks.
    pub jump: f64,
    /// The seconds for which the sprite rests at this waypoint.
    pub wait: f64,
    /// The sprite's `Depth` at this waypoint, or `None` to keep its depth. One unit of depth takes as long to walk as
    /// [`UNITS_IN_DEPTH`](Self::UNITS_IN_DEPTH) world units.
    pub depth: Option<f64>,
}

impl Waypoint {
    /// The length in world units of one unit of depth, for a walking sprite.
    pub const UNITS_IN_DEPTH: f64 = 500.0;
}

/// The animations and mirroring that a sprite switches between as it moves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionAnimation {
    /// Whether the art faces right or left. When this is set, mirror the sprite while it moves the other way.
    pub faces_right: Option<bool>,
    /// The animation that plays at rest, or all the time if there is no `moving` animation.
    pub standing: Option<Animation>,
    /// The animation that plays while the sprite moves.
    pub moving: Option<Animation>,
}

/// How a player can steer a sprite. The sprite's own [`Movement`] ends when the player takes over.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteControl {
    /// The number of the player who steers the sprite, from 1.
    pub player: u32,
    /// The walking speed, in world units a second.
    pub speed: f64,
    /// The height of a jump. A sprite that can jump is seen from the side, and does not walk up or down.
    pub jump: Option<f64>,
    /// The rectangle that the sprite is kept inside.
    pub area: Rect,
    /// A second sprite, which is shown at the destination of a click.
    pub marker: Option<Key>,
}
