//! Stands in for `gamepads.rs` in a build without gilrs.

use super::Event;

pub(crate) enum Gamepads {}

impl Gamepads {
    pub fn open(_record: impl FnMut(Event)) -> Option<Self> {
        None
    }

    pub fn poll(&mut self, _record: impl FnMut(Event)) {}
}
