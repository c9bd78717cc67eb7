use multiplane_core::{Behaviors, Camera, Director, Key, Sequence, Shot, Split};

/// A camera of a scene, or a shot: a virtual camera that a director may show.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CameraData {
    /// The key by which grids, shots and events refer to the camera.
    pub key: Key,
    /// The camera's name in the file.
    pub name: Option<String>,
    /// The camera's starting pose and its viewport.
    pub camera: Camera,
    /// The behaviours that move the camera. A group's members are the keys of sprites or map objects.
    pub behaviors: Behaviors,
    /// The sprite or map object that the camera follows.
    pub target: Option<Key>,
    /// The director that chooses among the camera's shots, if the camera has shots.
    pub director: Option<Director>,
    /// The shot's settings, if this camera is a shot. A shot draws nothing itself.
    pub shot: Option<Shot>,
    /// The split-screen settings, if this camera is either half of a split screen.
    pub split: Option<Split>,
    /// The camera's scripted moves. The sequence's time is negative until the sequence starts.
    pub sequence: Option<Sequence>,
    /// The interval at which the sequence repeats, in seconds. With `None` the sequence plays once.
    pub sequence_period: Option<f64>,
    /// The members of the camera's group, for a host that builds the group again with its own keys.
    pub members: Vec<GroupMember>,
    /// The trauma that the camera's shake gains each time the camera's target lands from a jump.
    pub landing_trauma: Option<f64>,
    pub(crate) uses_zones: bool,
}

/// A sprite or map object in a camera's group.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupMember {
    /// The key of the sprite or map object.
    pub sprite: Key,
    /// How strongly the member pulls the view's centre, relative to the other members.
    pub weight: f64,
    /// The radius around the member that is kept in view, in world units.
    pub radius: f64,
}

impl CameraData {
    pub(crate) fn new(key: Key, camera: Camera) -> Self {
        Self {
            key,
            name: None,
            camera,
            behaviors: Behaviors::default(),
            target: None,
            director: None,
            shot: None,
            split: None,
            sequence: None,
            sequence_period: None,
            uses_zones: true,
            members: Vec::new(),
            landing_trauma: None,
        }
    }
}
