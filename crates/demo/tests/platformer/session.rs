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

//BOT
pub fn bot() {
    let plan = std::env::var("BOT").unwrap();
    let mut jumps: Vec<f64> = plan.split(',').filter_map(|x| x.parse().ok()).rev().collect();
    let (mut s, mut lines, mut hold, mut hearts) = (Session::new(), Vec::<(u32, &str)>::new(), 0, 3);
    for step in 0..2500 {
        let h = &s.game().hero;
        if hold <= -1 && h.is_grounded && step > 5 {
            if jumps.last().is_some_and(|&x| h.feet[0] >= x) {
                jumps.pop();
                hold = 20;
            } else if h.velocity[0] == 0.0 {
                hold = 20;
            }
            if hold > 0 {
                eprintln!("jump {:?}", h.feet);
            }
        }
        let keys = if hold > 0 { "right jump" } else { "right" };
        hold -= 1;
        match lines.last_mut() {
            Some(l) if l.1 == keys => l.0 += 1,
            _ => lines.push((1, keys)),
        }
        let frame = s.play(&format!("1 {keys}")).clone();
        let g = s.game();
        if g.hearts != hearts {
            eprintln!("HEARTS {} at {:?}", g.hearts, g.hero.feet);
            hearts = g.hearts;
        }
        if step % 100 == 20 || g.has_won {
            let mut bytes = Vec::new();
            multiplane_raster::Rasterizer::default().render(&frame, &mut bytes).unwrap();
            image::save_buffer(format!("/tmp/shots/{step:04}.png"), &bytes, 1280, 720, image::ColorType::Rgba8)
                .unwrap();
        }
        if g.has_won {
            break;
        }
    }
    eprintln!("won {} sparks {} at {:?}", s.game().has_won, s.game().progress.sparks, s.game().hero.feet);
    fs::write("/tmp/route.txt", lines.iter().map(|(n, k)| format!("{n} {k}\n")).collect::<String>()).unwrap();
}
