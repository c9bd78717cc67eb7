//! A camera in a saved game.
//!
//! A save is a string of bytes, so that no serde format can round or drop any of it. `envelope` adds the version and a
//! checksum. The `layout.rs` files, here and beside the other private state, list the bytes.
//!
//! Every save that a release has written must still open. So a change to a layout raises the version in `envelope`, and
//! goes on reading the older layouts. `tests/saves` has a file of each version.

mod bytes;
mod envelope;
mod layout;
mod version_2;
mod version_3;

pub(super) use self::bytes::{Damage, Stored, layout};
use crate::{
    camera::{Behaviors, Camera, Director, Sequence, Shot},
    frame::Key,
    stage::Stage,
};

/// A camera and its behaviours, with all their motion, to store in any serde format. Restored, it goes on exactly as the
/// original does.
///
/// A split, hands, blend rules and a game's own steps are not saved.
///
/// A save opens in every later release. Deserializing fails on one that is damaged or of a newer version.
///
/// ```
/// use multiplane_core::*;
///
/// let (stage, mut camera, mut behaviors) = (Stage::new([800, 600]), Camera::default(), Behaviors::top_down());
/// CameraRig::new(&mut camera).with(&mut behaviors).step(Some([50.0, 0.0]), &stage, 1.0 / 60.0);
///
/// let text = serde_json::to_string(&SavedCamera::new(&camera, &behaviors, &stage))?;
/// let saved: SavedCamera = serde_json::from_str(&text)?;
/// assert_eq!(saved.restore(&stage), (camera, behaviors));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SavedCamera {
    camera: Camera,
    /// By name, since an id is good only in its own stage.
    hidden_layers: Vec<String>,
    behaviors: Behaviors,
    director: Option<Director>,
    shot: Option<Shot>,
    sequence: Option<Sequence>,
}

impl SavedCamera {
    /// Copies a camera as it is in this moment. The stage gives the names of its hidden layers.
    pub fn new(camera: &Camera, behaviors: &Behaviors, stage: &Stage) -> Self {
        let hidden = camera.hidden_layers.iter().filter_map(|&id| stage.layers.get(id));
        let hidden_layers = hidden.map(|layer| layer.name().to_owned()).collect();
        let mut camera = camera.without_hidden_layers();
        (camera.state.followed_is_stale, camera.events) = Default::default();
        (camera.adjustment.focus, camera.adjustment.half, camera.adjustment.is_joined) = Default::default();
        Self { camera, hidden_layers, behaviors: behaviors.clone(), director: None, shot: None, sequence: None }
    }

    /// Saves the camera's [`Director`] too, with the blends that are under way. Save each of its shots as well.
    #[must_use]
    pub fn with_director(self, director: Director) -> Self {
        Self { director: Some(director), ..self }
    }

    /// Saves the camera's [`Shot`] too.
    #[must_use]
    pub fn with_shot(self, shot: Shot) -> Self {
        Self { shot: Some(shot), ..self }
    }

    /// Saves the camera's [`Sequence`] too, with its cues and its time.
    #[must_use]
    pub fn with_sequence(self, sequence: Sequence) -> Self {
        Self { sequence: Some(sequence), ..self }
    }

    /// Replaces each key with the one that the same thing has now: those of a group's members, of a director's shots and
    /// of a shot's director.
    #[must_use]
    pub fn map_keys(mut self, mut new_key: impl FnMut(Key) -> Key) -> Self {
        let members = self.behaviors.group.iter_mut().flat_map(|group| &mut group.members);
        let shots = self.director.iter_mut().flat_map(|Director { stack, count, overruled }| {
            stack[..*count].iter_mut().map(|entry| &mut entry.shot).chain([overruled])
        });
        let keys = (members.map(|member| &mut member.key))
            .chain(shots.flatten())
            .chain(self.shot.as_mut().map(|shot| &mut shot.director))
            .chain(&mut self.camera.state.followed)
            .chain(&mut self.camera.state.picked_shot);
        for key in keys {
            *key = new_key(*key);
        }
        self
    }

    /// The camera and its behaviours. It takes the target of its next step for the one that it had, whatever the key.
    ///
    /// Add the stage's layers first: a hidden layer whose name is not there is left out.
    pub fn restore(&self, stage: &Stage) -> (Camera, Behaviors) {
        let mut camera = self.camera.clone();
        camera.hidden_layers = self.hidden_layers.iter().filter_map(|name| stage.layers.find(name).ok()).collect();
        camera.state.followed_is_stale = camera.state.followed.is_some();
        (camera, self.behaviors.clone())
    }

    /// The director that was saved with it.
    pub fn director(&self) -> Option<Director> {
        self.director
    }

    /// The shot that was saved with it.
    pub fn shot(&self) -> Option<Shot> {
        self.shot
    }

    /// The sequence that was saved with it. Put it in place of any that is playing.
    pub fn sequence(&self) -> Option<Sequence> {
        self.sequence.clone()
    }
}
