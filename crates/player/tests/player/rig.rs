use multiplane_core::{hecs::World, *};
use multiplane_formats::Problem;
use multiplane_player::{Scene, load_scene};

pub use crate::fixtures::*;

/// A scene in a hecs world.
pub struct Rig {
    pub world: World,
    pub stage: Stage,
    pub scene: Scene,
}

impl Rig {
    pub fn try_bytes(bytes: &[u8]) -> Result<Self, Problem> {
        let (mut world, mut stage) = (World::new(), Stage::new([800, 600]));
        let scene = with_scene_files(bytes, |files| load_scene("level.toml", files, &mut world, &mut stage))?;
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
