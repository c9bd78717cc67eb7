use multiplane_core::{Impulse, Key, Transition};

use super::GroupMember;

/// Actions that a scene applies to one camera at a set time.
///
/// One `[[event]]` table can give several events: for example, one for each half of a split screen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneEvent {
    /// The time at which the event first fires, in seconds on the stage's clock.
    pub time: f64,
    /// The seconds between repeats. With `None` the event fires once.
    pub every: Option<f64>,
    /// The camera or shot that the actions apply to.
    pub camera: Key,
    /// The actions, in the order in which to apply them.
    pub actions: Vec<EventAction>,
}

/// One action of a [`SceneEvent`]. Each variant names the call that applies the action.
#[derive(Clone, Copy, Debug)]
pub enum EventAction {
    /// Shakes the camera by adding this much trauma, with `Shake::add_trauma`.
    Trauma(f64),
    /// Kicks the camera, with `Shake::add_impulse`.
    Impulse(Impulse),
    /// Eases the camera's zoom, with `Zoom::to` or `Zoom::about`.
    Zoom {
        /// The zoom factor to reach.
        level: f64,
        /// A world position that stays in the same place on the screen.
        about: Option<[f64; 2]>,
    },
    /// Changes the shot's priority, by setting `Shot::priority`.
    Priority(i32),
    /// Gives the camera a new target, with `Camera::retarget`.
    Follow {
        /// The sprite or map object to follow.
        sprite: Key,
        /// How long the camera takes to travel to the new target.
        seconds: f64,
    },
    /// Moves the camera's focus, with `Focus::pull_to`.
    Focus {
        /// The depth to bring into focus.
        depth: f64,
        /// How long the change takes.
        seconds: f64,
    },
    /// Makes the camera jump to its goal, with `Camera::cut`.
    Cut,
    /// Teleports a sprite together with the cameras that follow the sprite, as `warp` does.
    Warp {
        /// The sprite or map object to teleport.
        sprite: Key,
        /// The offset to add to the sprite's position.
        shift: [f64; 2],
    },
    /// Adds a member to the camera's group, with `Group::join`.
    Join(GroupMember),
    /// Removes a sprite from the camera's group, with `Group::leave`.
    Leave(Key),
    /// Changes a weather smoothly, with `Weather::thin_to` and `Weather::blow`.
    Weather {
        /// The weather to change.
        weather: Key,
        /// The thickness to reach.
        thickness: Option<f64>,
        /// The velocity to reach, with y down the screen.
        velocity: Option<[f64; 2]>,
        /// How long the change takes.
        seconds: f64,
    },
    /// Starts a screen transition: set `start` to the event's time, and push the transition to `Stage::transitions`.
    Transition(Transition),
}
