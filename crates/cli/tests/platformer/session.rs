//! The game with no window, on a copy of its files.

use std::fs;

use multiplane_app::{Headless, KeyCode, Settings};
use multiplane_core::{Frame, Transform};
use tempfile::TempDir;

use crate::platformer::{ASSETS, game::Platformer, hero::Hero};

const KEYS: [(&str, KeyCode); 4] = [
    ("left", KeyCode::ArrowLeft),
    ("right", KeyCode::ArrowRight),
    ("down", KeyCode::ArrowDown),
    ("jump", KeyCode::Space),
];
const STEP: f64 = 1.0 / 60.0;

pub fn copy_assets() -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(ASSETS).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

pub struct Session {
    pub folder: TempDir,
    pub frames_a_step: u32,
    headless: Headless<Platformer>,
}

impl Session {
    pub fn new() -> Self {
        Self::open(copy_assets())
    }

    pub fn restart(self) -> Self {
        Self::open(self.folder)
    }

    fn open(folder: TempDir) -> Self {
        let game = Platformer::open(folder.path(), folder.path().join("save.json")).unwrap();
        let mut headless = Headless::new(Settings::new(""), game).unwrap();
        // A sliver of a step in hand keeps rounding from moving a step into another frame.
        headless.play(1e-6);
        Self { folder, frames_a_step: 1, headless }
    }

    pub fn game(&self) -> &Platformer {
        &self.headless.game
    }

    pub fn game_mut(&mut self) -> &mut Platformer {
        &mut self.headless.game
    }

    pub fn put(&mut self, feet: [f64; 2]) {
        let game = &mut self.headless.game;
        game.hero = Hero::at(feet);
        game.world.insert_one(game.figure, Transform::at(feet)).unwrap();
        game.stage.teleported(game.figure);
        self.headless.play(0.0);
    }

    /// `line` is a number of steps and the keys to hold, such as `20 right jump`.
    pub fn play(&mut self, line: &str) -> &Frame {
        for (name, key) in KEYS {
            if line.contains(name) { self.headless.press(key) } else { self.headless.release(key) }
        }
        for _ in 0..self.frames_a_step * line.split(' ').next().unwrap().parse::<u32>().unwrap() {
            self.headless.play(STEP / f64::from(self.frames_a_step));
        }
        self.headless.play(0.0)
    }
}
