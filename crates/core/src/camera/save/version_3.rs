//! Version 3 of a save: each part's settings and state, as CBOR. CBOR names the fields and keeps every bit of a float.

use cbor4ii::{
    core::{
        dec::{self, Read},
        utils::SliceReader,
    },
    serde::{DecodeError, Deserializer},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::SavedCamera;
use crate::{
    camera::{
        Adjustment, Behaviors, Camera, Director, Events, Hooks, Lens, Pose, RigState, Scaling, Sequence, Shot,
        lens::FocusPull, with_behaviors,
    },
    frame::{Color, LayerId, MaterialId},
    math::Rect,
    scene::{IgnoredByEq, Image},
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Contents {
    #[serde(with = "CameraFields")]
    camera: Camera,
    hidden_layers: Vec<String>,
    shown_layers: Vec<String>,
    /// The state of the lens's focus, which the lens's settings leave out.
    focus_pull: Option<FocusPull>,
    behaviors: SavedBehaviors,
    director: Option<Saved<Director>>,
    lacks_blend_rules: bool,
    shot: Option<Shot>,
    sequence: Option<Saved<Sequence>>,
}

/// `Camera` does not implement serde's traits itself, so that a game cannot store a camera without the checks.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Camera", default = "Camera::default")]
struct CameraFields {
    position: [f64; 2],
    zoom: f64,
    rotation: f64,
    scaling: Scaling,
    viewport: Rect,
    order: i32,
    enabled: bool,
    background: Option<Color>,
    #[serde(skip)]
    hidden_layers: Vec<LayerId>,
    #[serde(skip)]
    shown_layers: Vec<LayerId>,
    repeats_hud: bool,
    lens: Lens,
    #[serde(skip)]
    effect: MaterialId,
    #[serde(skip)]
    target: Option<Image>,
    settled: Pose,
    continuous: bool,
    jumps: u32,
    jumps_when_moved: u32,
    state: RigState,
    adjustment: Adjustment,
    #[serde(skip)]
    events: IgnoredByEq<Events>,
}

/// One behaviour: its settings as a config file has them, and what the settings leave out.
#[derive(Serialize, Deserialize)]
struct Saved<T: Hooks<Saved: Serialize + DeserializeOwned>> {
    settings: T,
    state: Option<T::Saved>,
}

impl<T: Clone + Hooks<Saved: Serialize + DeserializeOwned>> Saved<T> {
    fn of(behavior: &T) -> Self {
        Self { settings: behavior.clone(), state: behavior.save() }
    }

    fn restored(mut self) -> T {
        self.state.into_iter().for_each(|state| self.settings.restore(state));
        self.settings
    }
}

macro_rules! define_saved_behaviors {
    ([$($field:ident: $type:ident),*] $others:tt) => {
        /// A save that holds a behaviour from a later release is refused, because the save could not open whole.
        #[derive(Default, Serialize, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct SavedBehaviors {$(
            #[serde(skip_serializing_if = "Option::is_none")]
            $field: Option<Saved<crate::camera::$type>>,
        )*}

        impl SavedBehaviors {
            fn of(behaviors: &Behaviors) -> Self {
                Self { $($field: behaviors.$field.as_ref().map(Saved::of),)* }
            }

            fn restored(self) -> Behaviors {
                Behaviors { $($field: self.$field.map(Saved::restored),)* }
            }
        }
    };
}

with_behaviors!(define_saved_behaviors);

pub(super) fn write(saved: &SavedCamera) -> Result<Vec<u8>, String> {
    let contents = Contents {
        camera: saved.camera.clone(),
        hidden_layers: saved.hidden_layers.clone(),
        shown_layers: saved.shown_layers.clone(),
        focus_pull: saved.camera.lens.focus.and_then(|focus| focus.pull),
        behaviors: SavedBehaviors::of(&saved.behaviors),
        director: saved.director.as_ref().map(Saved::of),
        lacks_blend_rules: saved.lacks_blend_rules,
        shot: saved.shot,
        sequence: saved.sequence.as_ref().map(Saved::of),
    };
    cbor4ii::serde::to_vec(Vec::new(), &contents).map_err(|error| error.to_string())
}

/// Takes one save off the front of `input`. The reader limits nesting, and does not trust the length of a list.
pub(super) fn read(input: &mut &[u8]) -> Result<SavedCamera, String> {
    let mut deserializer = Deserializer::new(SliceReader::new(input));
    let mut contents = Contents::deserialize(&mut deserializer).map_err(|error| match error {
        DecodeError::Core(dec::Error::Eof { .. }) => "it ends too soon".into(),
        DecodeError::Core(_) => "its data is malformed".into(),
        DecodeError::Custom(message) => String::from(message),
    })?;
    let unread = deserializer.into_inner().fill(usize::MAX).map_or(0, |rest| rest.as_ref().len());
    *input = &input[input.len() - unread..];

    contents.camera.lens.focus.iter_mut().for_each(|focus| focus.pull = contents.focus_pull);
    Ok(SavedCamera {
        camera: contents.camera,
        hidden_layers: contents.hidden_layers,
        shown_layers: contents.shown_layers,
        behaviors: contents.behaviors.restored(),
        director: contents.director.map(Saved::restored),
        lacks_blend_rules: contents.lacks_blend_rules,
        shot: contents.shot,
        sequence: contents.sequence.map(Saved::restored),
    })
}
