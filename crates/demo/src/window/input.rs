//! What the keys and the mouse do.

use std::collections::HashSet;

use winit::{
    event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
};

use super::{keys::Command, player::Player};

pub const KEY_HELP: &str = "\
Keys:
  arrows, WASD   move and jump, or pan      click   walk there
  Tab, 1 to 9    switch demo scene          drag    pan
  + - wheel      zoom                       Space   pause
  G              debug overlay              R       restart
  J L            seek comments              [ ]     playback rate
  C              hide comments              H       hide help
  Esc            quit
WASD goes by place. Where a layout lacks a letter or has it there, press the key in its place on a US keyboard.";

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
        let pressed = event.state == ElementState::Pressed;
        // Movement goes by where a key is, so that WASD keeps its shape on every layout.
        if let PhysicalKey::Code(code) = event.physical_key
            && (ARROWS.contains(&code) || WASD.contains(&code))
        {
            match code {
                _ if !pressed => _ = self.held.remove(&code),
                KeyCode::ArrowLeft if player.arrows_seek() => self.obey(Command::SeekBack, player),
                KeyCode::ArrowRight if player.arrows_seek() => self.obey(Command::SeekForward, player),
                _ => {
                    self.held.insert(code);
                    self.tapped.insert(code);
                }
            }
        } else if pressed
            && let Some(command) = Command::of(&event.logical_key, event.physical_key)
            && (command.repeats() || !event.repeat)
        {
            self.obey(command, player);
        }
    }

    fn obey(&mut self, command: Command, player: &mut Player) {
        match command {
            Command::ZoomIn => player.zoom_by(ZOOM_STEP, None),
            Command::ZoomOut => player.zoom_by(1.0 / ZOOM_STEP, None),
            Command::SeekBack => player.seek_by(-SEEK_SECONDS),
            Command::SeekForward => player.seek_by(SEEK_SECONDS),
            Command::Slower => player.change_rate(-0.25),
            Command::Faster => player.change_rate(0.25),
            Command::ToggleComments => player.toggle_comments(),
            Command::ToggleHelp => player.shows_help ^= true,
            Command::ToggleDebug => player.show.stage.debug_overlay ^= true,
            Command::Pause => player.paused ^= true,
            Command::Restart => player.restart(),
            Command::NextDemo => player.next_demo(),
            Command::Demo(number) => player.choose_demo(number),
            Command::Quit => self.wants_to_quit = true,
        }
    }
}
