//! What the mouse does: a click walks, a drag pans, and the wheel zooms.

use multiplane_app::{Event, MouseButton};
use multiplane_player::Player;

/// The zoom of one notch of the wheel, or one press of a key.
pub const ZOOM_STEP: f64 = 1.25;
/// A press that moves farther than this many pixels is a drag.
const DRAG_THRESHOLD: f64 = 6.0;

#[derive(Debug, Default)]
pub struct Mouse {
    cursor: [f64; 2],
    pressed_at: Option<[f64; 2]>,
    dragging: bool,
}

impl Mouse {
    pub fn handle(&mut self, event: Event, player: &mut Player) {
        match event {
            Event::MouseDown(_) => self.pressed_at = Some(self.cursor),
            Event::MouseMoved(to) => {
                self.dragging |= self.pressed_at.is_some_and(|[x, y]| (to[0] - x).hypot(to[1] - y) > DRAG_THRESHOLD);
                if self.dragging {
                    player.pan([self.cursor[0] - to[0], self.cursor[1] - to[1]]);
                }
                self.cursor = to;
            }
            Event::MouseUp(button) => {
                if button == MouseButton::Left && self.pressed_at.is_some() && !self.dragging {
                    player.walk_to(self.cursor);
                }
                self.pressed_at = None;
                self.dragging = false;
            }
            Event::Wheel(notches) => player.zoom_by(ZOOM_STEP.powf(notches), Some(self.cursor)),
            _ => {}
        }
    }
}
