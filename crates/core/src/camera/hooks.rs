//! The calls that a rig and a save make to every behaviour, without knowing which behaviour it is.
//!
//! # Adding a camera behaviour
//!
//! A behaviour is one public struct. Its public fields are its settings, and its private `state` is what it remembers
//! between steps. `Vehicle` is the model. A behaviour like it touches these files under `crates`:
//!
//! | File | What to add |
//! |---|---|
//! | `core/src/camera/direct/vehicle.rs` | The settings, the state, their serde derives, and the hooks: nudge, cut, warp, rewind and save |
//! | `core/src/camera/direct/mod.rs` | The module |
//! | `core/src/camera/behaviors.rs` | An entry in the list, which makes the fields of `Behaviors` and `CameraRig`, the hooks' calls, the queries and the save |
//! | `core/src/gizmo/direction.rs` | The outline for the debug overlay |
//! | `formats/src/scene/behaviors.rs` | The key in a scene file |
//! | `bevy/src/camera/behaviors.rs` | The component |
//! | `bevy/src/camera/settings.rs` | An entry in Bevy's list, which copies and registers the component |
//! | `core/src/ecs/camera.rs`, `bevy/src/camera/step.rs` | Only what the behaviour reads from its target, such as `Vehicle::heading` |
//!
//! A behaviour that changes following or the walls, and not just the nudge, also needs a call in its phase of
//! `rig/play.rs`. `save/version_2.rs` reads a frozen format, and never gains a behaviour.

use glam::DVec2;

use crate::{
    camera::{Nudge, StepContext},
    frame::Key,
    scene::WorldWrap,
};

/// What is wrong with a save, as the end of the sentence "the saved camera is damaged: ".
pub(crate) type Damage = &'static str;

/// The events that a rig and a save pass to a behaviour. Every hook does nothing by default.
///
/// A behaviour implements the hooks that it needs, in its own file.
#[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only saves call the last four hooks"))]
pub(crate) trait Hooks {
    /// What a save holds beside the behaviour's settings: the state, and any public input. `()` for nothing.
    type Saved;
    /// What following changes in the behaviour during a substep. `()` for nothing.
    type Snapshot;
    /// Whether the behaviour can change the [`Nudge`]. A rig with no such behaviour skips the work of nudging.
    const NUDGES: bool = false;

    /// The camera has been cut or has just started, so the behaviour should forget its motion.
    fn on_cut(&mut self) {}

    /// The target and the camera have been teleported together by `shift`.
    fn on_warp(&mut self, _shift: DVec2) {}

    /// The target's coordinates have changed by `laps`, a whole number of laps of a world that wraps.
    fn on_lap(&mut self, _laps: DVec2) {}

    /// The camera has changed to another target, which is at `target`.
    fn on_retarget(&mut self, _target: DVec2) {}

    /// Moves an input that the host gives once a frame by the fraction `part` of its remaining change.
    fn advance_input(&mut self, _part: f64, _wrap: WorldWrap) {}

    /// Adds the behaviour's offset, zoom and rotation for the next substep.
    fn nudge(&mut self, _nudge: &mut Nudge, _context: &StepContext) {}

    /// Copies what must be put back to replay a substep. The rig replays a substep only if the snapshot is as the last
    /// frame left it.
    fn snapshot(&self) -> Option<Self::Snapshot> {
        None
    }

    /// Goes back to what [`snapshot`](Self::snapshot) returned at the start of the substep.
    fn rewind(&mut self, _snapshot: Option<Self::Snapshot>) {}

    fn save(&self) -> Option<Self::Saved> {
        None
    }

    /// Puts what [`save`](Self::save) returned into a behaviour that has only its settings.
    fn restore(&mut self, _saved: Self::Saved) {}

    /// Refuses a behaviour from a save if its state could make a step panic.
    fn check(&self) -> Result<(), Damage> {
        Ok(())
    }

    /// Replaces each key that the behaviour holds.
    fn map_keys(&mut self, _new_key: &mut dyn FnMut(Key) -> Key) {}
}

/// Implements [`Hooks::save`] and [`Hooks::restore`] for the fields that a behaviour's settings leave out.
///
/// Several fields are stored by position, so a behaviour's list is fixed once it has been released. Whatever is added
/// later belongs inside `state`, whose fields are stored by name.
macro_rules! saved_fields {
    ($($field:ident: $type:ty),+) => {
        #[allow(unused_parens, reason = "a single field is stored as itself")]
        type Saved = ($($type),+);

        fn save(&self) -> Option<Self::Saved> {
            Some(($(Clone::clone(&self.$field)),+))
        }

        fn restore(&mut self, saved: Self::Saved) {
            ($(self.$field),+) = saved;
        }
    };
}

pub(crate) use saved_fields;
