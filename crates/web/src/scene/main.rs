//! The wasm module of the `<multiplane-scene>` element, which plays one scene.
//!
//! The module has a budget of 1 MB. So it has no fonts, and draws with WebGPU or on the CPU, since WebGL2 needs a
//! shader compiler that is as large as all the rest.

#[cfg(target_family = "wasm")]
mod gpu;

use std::{
    cell::RefCell,
    collections::HashMap,
    io,
    path::{Path, PathBuf},
};

use multiplane_core::{Camera, Frame, Stage, Transform, extract, hecs::World};
use multiplane_formats::CameraMove;
use multiplane_player::{Scene, load_scene};
use multiplane_raster::{Rasterizer, unpremultiply};
use wasm_bindgen::{Clamped, prelude::*};

fn main() {}

/// The files that have been downloaded, by their paths from the scene's folder.
#[wasm_bindgen]
#[derive(Debug, Default)]
pub struct SceneFiles {
    files: HashMap<PathBuf, Vec<u8>>,
    missing: RefCell<Vec<String>>,
}

#[wasm_bindgen]
impl SceneFiles {
    /// Creates an empty set of files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file.
    pub fn add(&mut self, path: &str, bytes: Vec<u8>) {
        self.files.insert(path.into(), bytes);
    }

    /// Returns and forgets the paths that a scene has asked for in vain.
    pub fn take_missing(&self) -> Vec<String> {
        self.missing.take()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or_else(|| {
            self.missing.borrow_mut().push(path.to_string_lossy().into());
            io::ErrorKind::NotFound.into()
        })
    }
}

/// A scene that plays.
#[wasm_bindgen]
#[expect(missing_debug_implementations, reason = "a hecs world has no `Debug`")]
pub struct ScenePlayer {
    world: World,
    stage: Stage,
    scene: Scene,
    frame: Frame,
    rasterizer: Rasterizer,
    /// The camera as the scene starts it, once the page has taken the camera over.
    rest: Option<Camera>,
}

#[wasm_bindgen]
impl ScenePlayer {
    /// Loads a scene.
    #[wasm_bindgen(constructor)]
    pub fn new(path: &str, files: &SceneFiles) -> Result<Self, JsError> {
        let mut world = World::new();
        let mut stage = Stage::new([1280, 720]);
        let scene = load_scene(path, &|path: &Path| files.read(path), &mut world, &mut stage)?;
        Ok(Self { world, stage, scene, frame: Frame::default(), rasterizer: Rasterizer::default(), rest: None })
    }

    /// Sets the picture's size in pixels, and the number of those in one CSS pixel.
    pub fn resize(&mut self, width: u32, height: u32, scale_factor: f64) {
        self.stage.screen_size = [width, height];
        self.stage.scale_factor = scale_factor;
    }

    /// Plays for some seconds.
    pub fn advance(&mut self, seconds: f64) {
        self.scene.advance(&mut self.world, &mut self.stage, seconds);
    }

    /// Takes the camera over, and moves it from its rest position. At -1 and 1 the camera is at the ends of a sway, and
    /// y points down.
    pub fn lean(&mut self, x: f64, y: f64) {
        let entity = self.scene.cameras()[0];
        if self.rest.is_none() {
            self.advance(0.0);
            self.rest = self.world.get::<&Camera>(entity).ok().map(|camera| Camera::clone(&camera));
        }
        let Some(mut camera) = self.rest.clone() else { return };
        let size = self.stage.view(&camera).size();
        let down = if self.stage.y_up { -y } else { y };
        let ends = size.map(|side| CameraMove::Sway.turning_points(side, CameraMove::SECONDS));
        let [Some([across, _]), Some([along, _])] = ends else { return };
        camera.zoom *= across.zoom;
        camera.position = [camera.position[0] + across.x * x, camera.position[1] + along.x * down];
        self.world.spawn_at(entity, (camera,));
    }

    /// Draws on the CPU, and returns RGBA pixels.
    pub fn pixels(&mut self) -> Result<Clamped<Vec<u8>>, JsError> {
        let mut pixels = Vec::new();
        self.fill();
        self.rasterizer.render(&self.frame, &mut pixels)?;
        if self.frame.background.a < u8::MAX {
            unpremultiply(&mut pixels);
        }
        Ok(Clamped(pixels))
    }

    fn fill(&mut self) {
        extract::<Transform>(&self.world, &self.stage, &mut self.frame);
    }
}
