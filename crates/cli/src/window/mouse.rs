//! Mouse and touch controls: a click walks, a drag pans, and the wheel or a pinch zooms.

use multiplane_app::{Event, MouseButton};
use multiplane_player::Player;

/// The zoom factor for one notch of the wheel, or one press of a zoom key.
pub const ZOOM_STEP: f64 = 1.25;
/// A press that moves farther than this many pixels is a drag.
const DRAG_THRESHOLD: f64 = 6.0;
/// The pointer id for the mouse, chosen so that it does not clash with a finger's id.
const MOUSE: u64 = u64::MAX;

#[derive(Debug, Default)]
pub struct Mouse {
    cursor: [f64; 2],
    /// The id and press position of each pointer that is down and has not started to drag.
    pressed: Vec<(u64, [f64; 2])>,
    /// The number of pointers that are dragging.
    dragging: usize,
}

impl Mouse {
    pub fn handle(&mut self, event: Event, player: &mut Player) {
        match event {
            Event::MouseDown(_) => self.press(MOUSE, self.cursor),
            Event::TouchDown(finger, pixel) => self.press(finger, pixel),
            Event::MouseMoved(pixel) => {
                self.cursor = pixel;
                self.drag(MOUSE, pixel, player);
            }
            Event::TouchMoved(finger, pixel) => self.drag(finger, pixel, player),
            Event::MouseUp(button) => self.release(MOUSE, button == MouseButton::Left, player),
            Event::TouchUp(finger) => self.release(finger, true, player),
            Event::Wheel(notches) => player.zoom_by(ZOOM_STEP.powf(notches), Some(self.cursor)),
            Event::Pinch(factor) => player.zoom_by(factor, Some(self.cursor)),
            _ => {}
        }
    }

    fn press(&mut self, pointer: u64, pixel: [f64; 2]) {
        self.pressed.retain(|&(other, _)| other != pointer);
        self.pressed.push((pointer, pixel));
    }

    fn drag(&mut self, pointer: u64, [x, y]: [f64; 2], player: &mut Player) {
        let has_gone_far =
            |&(own, from): &(u64, [f64; 2])| own == pointer && (x - from[0]).hypot(y - from[1]) > DRAG_THRESHOLD;
        if self.dragging > 0 || self.pressed.iter().any(has_gone_far) {
            self.dragging += self.pressed.len();
            self.pressed.drain(..).for_each(|(pointer, from)| player.hands().press(pointer, from));
            player.hands().drag(pointer, [x, y]);
        }
    }

    fn release(&mut self, pointer: u64, walks: bool, player: &mut Player) {
        match self.pressed.iter().position(|&(own, _)| own == pointer) {
            Some(index) => {
                let (_, pixel) = self.pressed.remove(index);
                if walks {
                    player.walk_to(pixel);
                }
            }
            None if self.dragging > 0 => {
                self.dragging -= 1;
                player.hands().release(pointer);
            }
            None => {}
        }
    }
}
