use crate::{frame::Key, math::Rect};

const MOST_EVENTS: usize = 16;

/// Something that happened to a camera. [`Camera::events`](crate::Camera::events) lists the events of the last step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum CameraEvent {
    /// The target entered the zone with this key.
    EnteredZone(Key),
    /// The target left the zone with this key, or the zone was removed.
    LeftZone(Key),
    /// The camera's bounds have changed to this room.
    ChangedRoom(Rect),
    /// The director began to blend, or cut, to this shot.
    BlendBegan(Key),
    /// This shot is now alone in the picture. A blend that is interrupted never ends.
    BlendEnded(Key),
    /// The camera's sequence began.
    SequenceBegan,
    /// The camera's sequence ended, or was skipped.
    SequenceEnded,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Events {
    list: [Option<CameraEvent>; MOST_EVENTS],
    /// Whether a director has begun this step's list already.
    pub is_begun: bool,
}

impl Events {
    pub fn begin_step(&mut self) {
        if !std::mem::take(&mut self.is_begun) {
            self.list = Default::default();
        }
    }

    pub fn push(&mut self, event: CameraEvent) {
        if let Some(free) = self.list.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(event);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = CameraEvent> {
        self.list.iter().map_while(|event| *event)
    }
}
