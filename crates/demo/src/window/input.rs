//! What the keys and the mouse do.

use std::collections::HashSet;

use winit::{
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{Key, KeyCode, NamedKey, PhysicalKey},
};

use super::player::Player;

pub const KEY_HELP: &str = "\
Keys:
  arrows, WASD   move and jump, or pan      click   walk there
  Tab, 1 to 9    switch demo scene          drag    pan
  + - wheel      zoom                       Space   pause
  G              debug overlay              R       restart
  J L            seek comments              [ ]     playback rate
  C              hide comments              H       hide help
  Esc            quit";

const ARROWS: [KeyCode; 4] = [KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowUp, KeyCode::ArrowDown];
const WASD: [KeyCode; 4] = [KeyCode::KeyA, KeyCode::KeyD, KeyCode::KeyW, KeyCode::KeyS];
const SEEK_SECONDS: f64 = 5.0;
const ZOOM_STEP: f64 = 1.25;
/// A press that moves farther than this many pixels is a drag.
const CLICK_SLACK: f64 = 6.0;

#[derive(Debug, Default)]
pub struct Input {
    held: HashSet<KeyCode>,
    /// Keys that went down since the last frame, so that a tap between two frames still counts.
    tapped: HashSet<KeyCode>,
    cursor: [f64; 2],
    pressed_at: Option<[f64; 2]>,
    dragging: bool,
    pub wants_to_quit: bool,
}

impl Input {
    pub fn handle(&mut self, event: &WindowEvent, player: &mut Player) {
        match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event, player),
            WindowEvent::Focused(false) => self.held.clear(),
            WindowEvent::CursorMoved { position, .. } => self.move_cursor((*position).into(), player),
            WindowEvent::MouseInput { state: ElementState::Pressed, .. } => self.pressed_at = Some(self.cursor),
            WindowEvent::MouseInput { button, .. } => {
                let clicked = self.pressed_at.take().is_some() & !std::mem::take(&mut self.dragging);
                if clicked && *button == MouseButton::Left {
                    player.click(self.cursor);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => f64::from(*lines),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / 60.0,
                };
                player.zoom_by(ZOOM_STEP.powf(notches), Some(self.cursor));
            }
            _ => {}
        }
    }

    /// The directions of the arrows and of WASD in this frame, with y down.
    pub fn directions(&mut self) -> [[f64; 2]; 2] {
        let directions = [ARROWS, WASD].map(|keys| {
            let [left, right, up, down] =
                keys.map(|key| f64::from(self.held.contains(&key) || self.tapped.contains(&key)));
            [right - left, down - up]
        });
        self.tapped.clear();
        directions
    }

    fn move_cursor(&mut self, to: [f64; 2], player: &mut Player) {
        let from = std::mem::replace(&mut self.cursor, to);
        self.dragging |= self.pressed_at.is_some_and(|[x, y]| (to[0] - x).hypot(to[1] - y) > CLICK_SLACK);
        if self.dragging {
            player.pan([from[0] - to[0], from[1] - to[1]]);
        }
    }

    fn key(&mut self, event: &KeyEvent, player: &mut Player) {
        // Movement goes by where a key is, and commands by what is printed on it.
        let PhysicalKey::Code(code) = event.physical_key else { return };
        if event.state == ElementState::Released {
            self.held.remove(&code);
            return;
        }
        if let Some(direction) = ARROWS[..2].iter().position(|&key| key == code).filter(|_| player.arrows_seek()) {
            return player.seek_by([-SEEK_SECONDS, SEEK_SECONDS][direction]);
        }
        if ARROWS.contains(&code) || WASD.contains(&code) {
            self.held.insert(code);
            self.tapped.insert(code);
            return;
        }
        match event.logical_key.as_ref() {
            Key::Character("+" | "=") => player.zoom_by(ZOOM_STEP, None),
            Key::Character("-" | "_") => player.zoom_by(1.0 / ZOOM_STEP, None),
            Key::Character("j" | "J") => player.seek_by(-SEEK_SECONDS),
            Key::Character("l" | "L") => player.seek_by(SEEK_SECONDS),
            _ if event.repeat => {}
            Key::Character("[") => player.change_rate(-0.25),
            Key::Character("]") => player.change_rate(0.25),
            Key::Character("c" | "C") => player.toggle_comments(),
            Key::Character("h" | "H") => player.shows_help ^= true,
            Key::Named(NamedKey::Escape) => self.wants_to_quit = true,
            Key::Named(NamedKey::Space) => player.paused ^= true,
            Key::Named(NamedKey::Tab) => player.next_demo(),
            Key::Character("g" | "G") => player.show.stage.debug_overlay ^= true,
            Key::Character("r" | "R") => player.restart(),
            Key::Character(digit) => digit.parse().into_iter().for_each(|number| player.choose_demo(number)),
            _ => {}
        }
    }
}
