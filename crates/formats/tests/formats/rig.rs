use std::{io, path::Path};

use multiplane_core::{hecs::World, *};
use multiplane_formats::{Problem, Scene, load_scene};

pub fn png(width: u32, height: u32) -> Vec<u8> {
    let mut bytes = io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(width, height, |x, y| [x as u8, y as u8, 9, 255].into());
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

pub fn in_memory<'a>(files: &'a [(&str, &[u8])]) -> impl Fn(&Path) -> io::Result<Vec<u8>> + 'a {
    |path| {
        files
            .iter()
            .find(|(name, _)| Path::new(name) == path)
            .map(|(_, bytes)| bytes.to_vec())
            .ok_or(io::ErrorKind::NotFound.into())
    }
}

#[track_caller]
pub fn near(got: [f64; 2], want: [f64; 2]) {
    assert!((0..2).all(|axis| (got[axis] - want[axis]).abs() < 1e-6), "got {got:?}, want {want:?}");
}

pub struct Rig {
    pub world: World,
    pub stage: Stage,
    pub scene: Scene,
}

impl Rig {
    /// Beside the scene are `art/sheet.png`, 64 x 32, and `cut.png`, which is half of it.
    pub fn try_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let (mut world, mut stage, sheet) = (World::new(), Stage::new([800, 600]), png(64, 32));
        let files = [("level.toml", bytes), ("art/sheet.png", &sheet), ("cut.png", &sheet[..sheet.len() / 2])];
        let scene = load_scene("level.toml", &in_memory(&files), &mut world, &mut stage)?;
        let mut rig = Self { world, stage, scene };
        rig.advance(0.0);
        Ok(rig)
    }

    pub fn new(text: &str) -> Self {
        Self::try_bytes(format!("version = 1\n{text}").as_bytes()).unwrap_or_else(|problem| panic!("{problem}"))
    }

    pub fn advance(&mut self, dt: f64) {
        self.scene.advance(&mut self.world, &mut self.stage, dt);
    }

    pub fn get<T: hecs::Component + Clone>(&self, name: &str) -> T {
        (*self.world.get::<&T>(self.scene.find(name).unwrap()).unwrap()).clone()
    }

    pub fn at(&self, name: &str) -> [f64; 2] {
        self.get::<Transform>(name).position
    }

    pub fn view(&self) -> View {
        self.stage.view(&self.world.get::<&Camera>(self.scene.cameras()[0]).unwrap())
    }

    pub fn frame(&self) -> Frame {
        let mut frame = Frame::default();
        extract::<Transform>(&self.world, &self.stage, &mut frame);
        frame
    }
}
