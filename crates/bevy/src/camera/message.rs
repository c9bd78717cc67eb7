//! What happens to cameras, as messages.

use multiplane_core as engine;

use crate::{
    bevy_prelude::*,
    mirror::{Mirror, entity_of},
};

/// Something happened to a camera or a shot in this frame.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct CameraMessage {
    /// The entity that has the [`CameraRig`](crate::CameraRig).
    pub camera: Entity,
    /// What happened.
    pub event: CameraEvent,
}

/// What a [`CameraMessage`] says.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CameraEvent {
    /// The target entered this [`Zone`](crate::Zone).
    EnteredZone(Entity),
    /// The target left this zone, or the zone was despawned.
    LeftZone(Entity),
    /// The camera's bounds have changed to this room.
    ChangedRoom(Rect),
    /// The camera began to blend, or cut, to this [`Shot`](crate::Shot).
    BlendBegan(Entity),
    /// This shot is now alone in the picture.
    BlendEnded(Entity),
    /// The camera's [`Sequence`](crate::Sequence) began.
    SequenceBegan,
    /// The camera's sequence ended, or was skipped.
    SequenceEnded,
}

impl CameraEvent {
    pub(super) fn of(event: engine::CameraEvent) -> Option<Self> {
        Some(match event {
            engine::CameraEvent::EnteredZone(zone) => Self::EnteredZone(entity_of(zone)),
            engine::CameraEvent::LeftZone(zone) => Self::LeftZone(entity_of(zone)),
            engine::CameraEvent::ChangedRoom(room) => Self::ChangedRoom(Rect::from_core(room)),
            engine::CameraEvent::BlendBegan(shot) => Self::BlendBegan(entity_of(shot)),
            engine::CameraEvent::BlendEnded(shot) => Self::BlendEnded(entity_of(shot)),
            engine::CameraEvent::SequenceBegan => Self::SequenceBegan,
            engine::CameraEvent::SequenceEnded => Self::SequenceEnded,
            _ => return None,
        })
    }
}
