//! A camera in a saved game.
//!
//! A save is a string of bytes, so that no serde format can round or drop any of it. `version_3` writes and reads the
//! bytes, `version_2` reads those of older saves, and `envelope` adds the version and a checksum.
//!
//! Every save that a release has written must still open, and `tests/saves` has files of each version. Version 3 stores
//! fields by name. So a new behaviour, or a new field that has a default, needs no new version. A stored field that is
//! renamed must keep its old name for serde.

mod envelope;
mod version_2;
mod version_3;

use crate::{
    camera::{Adjustment, Behaviors, Camera, Damage, Director, Hooks, Sequence, Shot, with_behaviors},
    frame::Key,
    stage::Stage,
};

/// Calls one of the [`Hooks`] on each behaviour of a save, and on its director and its sequence. After the list of
/// behaviours come `as_ref` or `as_mut`, the save and the call.
macro_rules! call_hook {
    ([$($field:ident: $type:ident),*] $others:tt $borrow:ident $saved:ident $call:tt) => {
        $(call_hook!($saved.behaviors.$field.$borrow(), $call);)*
        call_hook!($saved.director.$borrow(), $call);
        call_hook!($saved.sequence.$borrow(), $call);
    };
    ($part:expr, ($($call:tt)*)) => {
        if let Some(part) = $part {
            part.$($call)*;
        }
    };
}

/// A camera and its behaviours, with all their motion, to store in any serde format. A restored camera goes on exactly
/// as the original does.
///
/// A split, hands and a game's own steps are not saved.
///
/// A save opens in every later release. Deserializing fails on a save that is damaged or has a newer version.
///
/// ```
/// use multiplane_core::*;
///
/// let stage = Stage::new([800, 600]);
/// let mut camera = Camera::default();
/// let mut behaviors = Behaviors::top_down();
/// CameraRig::new(&mut camera).with(&mut behaviors).step(Some([50.0, 0.0]), &stage, 1.0 / 60.0);
///
/// let text = serde_json::to_string(&SavedCamera::new(&camera, &behaviors, &stage))?;
/// let saved: SavedCamera = serde_json::from_str(&text)?;
/// assert_eq!(saved.restore(&stage), (camera, behaviors));
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// # What is not saved
///
/// | Not saved | What to do |
/// |---|---|
/// | How far a layer has scrolled, if you have changed its `autoscroll` | Store [`Layer::autoscrolled_at`](crate::Layer::autoscrolled_at), and restore the distance with `set_autoscrolled` |
/// | Which zones the target is in | Nothing. The target enters the zones again, and the camera reports those events. |
/// | The easing of drifting props | Nothing. Props start at their goals in a new stage, and may ease there in a used stage. |
/// | Interpolation between fixed steps | A target is shown up to one step ahead until two steps have passed. If loading moves an entity that exists, report the teleport to the stage. |
///
/// A restored camera that has no target in its next step stops, and eases to the next target that it gets.
///
/// # The format
///
/// A save is a `version` and a string of `data`: the save's bytes in hexadecimal, with a CRC-32. So no serde format can
/// round a number or lose an infinity. Only the version is yours to read.
///
/// Versions 2 and 3 are read. A save of version 2 holds no sequence and no blend rules, so set [`Director::blends`]
/// again after calling [`restore`](Self::restore) on such a save.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedCamera {
    camera: Camera,
    /// The names of the camera's hidden and shown layers. A layer's id would be valid only in its own stage.
    hidden_layers: Vec<String>,
    shown_layers: Vec<String>,
    behaviors: Behaviors,
    director: Option<Director>,
    /// True for a save that comes from version 2, whose director has no blend rules.
    pub(crate) lacks_blend_rules: bool,
    shot: Option<Shot>,
    sequence: Option<Sequence>,
}

impl SavedCamera {
    /// Copies a camera as it is now. The stage gives the names of the camera's hidden and shown layers.
    pub fn new(camera: &Camera, behaviors: &Behaviors, stage: &Stage) -> Self {
        let [hidden_layers, shown_layers] = [&camera.hidden_layers, &camera.shown_layers]
            .map(|ids| ids.iter().filter_map(|&id| Some(stage.layers.get(id)?.name().to_owned())).collect());
        let mut camera = camera.without_layer_lists();
        camera.state.followed_is_stale = false;
        camera.events = Default::default();
        camera.adjustment = Adjustment { focus: None, half: None, is_joined: false, ..camera.adjustment };
        let behaviors = behaviors.clone();
        Self {
            camera,
            hidden_layers,
            shown_layers,
            behaviors,
            director: None,
            lacks_blend_rules: false,
            shot: None,
            sequence: None,
        }
    }

    /// Saves the camera's [`Director`] too, with its rules and the blends that are under way. Save each of the
    /// director's shots as well.
    #[must_use]
    pub fn with_director(self, director: Director) -> Self {
        Self { director: Some(director), lacks_blend_rules: false, ..self }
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

    /// Replaces each key with the key that the same thing has now. The keys are those of a group's members, a
    /// director's shots and a shot's director.
    #[must_use]
    pub fn map_keys(mut self, mut new_key: impl FnMut(Key) -> Key) -> Self {
        with_behaviors!(call_hook, as_mut, self, (map_keys(&mut new_key)));
        let keys = (self.shot.iter_mut().map(|shot| &mut shot.director))
            .chain(&mut self.camera.state.followed)
            .chain(&mut self.camera.state.picked_shot);
        for key in keys {
            *key = new_key(*key);
        }
        self
    }

    /// The camera and its behaviours. The camera treats the target of its next step as the target that it had, whatever
    /// the key.
    ///
    /// Add the stage's layers first: a hidden or shown layer whose name is not there is left out.
    pub fn restore(&self, stage: &Stage) -> (Camera, Behaviors) {
        let mut camera = self.camera.clone();
        [camera.hidden_layers, camera.shown_layers] = [&self.hidden_layers, &self.shown_layers]
            .map(|names| names.iter().filter_map(|name| stage.layers.find(name).ok()).collect());
        camera.state.followed_is_stale = camera.state.followed.is_some();
        (camera, self.behaviors.clone())
    }

    /// The director that was saved with the camera.
    pub fn director(&self) -> Option<Director> {
        self.director.clone()
    }

    /// The shot that was saved with the camera.
    pub fn shot(&self) -> Option<Shot> {
        self.shot
    }

    /// The sequence that was saved with the camera. Put this sequence in place of any that is playing.
    pub fn sequence(&self) -> Option<Sequence> {
        self.sequence.clone()
    }

    /// Refuses a save whose state no step could have left, even though its checksum matches.
    fn check(&self) -> Result<(), Damage> {
        with_behaviors!(call_hook, as_ref, self, (check()?));
        self.camera.check()
    }
}
