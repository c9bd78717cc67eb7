//! The playground's engine side: it plays the scene on the page's canvas, and does what the page's controls ask.

mod choice;
mod comments;
mod export;
mod files;
mod folder;
mod layers;
#[path = "../../../cli/src/window/mouse.rs"]
mod mouse;
mod session;
mod sliders;
mod text;

use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use files::FileSet;
use multiplane_app::{App, Context, Game, KeyCode, Settings};
use multiplane_core::Frame;
use multiplane_raster::Rasterizer;
use session::Session;
use wasm_bindgen::prelude::*;

fn main() {}

struct View {
    session: Rc<RefCell<Session>>,
    mouse: mouse::Mouse,
}

impl Game for View {
    fn frame(&mut self, context: &mut Context, frame: &mut Frame) {
        let (player, input) = (&mut self.session.borrow_mut().player, context.input());
        player.resize(context.screen_size(), context.scale_factor());
        input.events().iter().for_each(|&event| self.mouse.handle(event, player));
        let steer = |[left, right, up, down]: [KeyCode; 4]| [input.axis(left, right), input.axis(up, down)];
        let arrows = steer([KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowUp, KeyCode::ArrowDown]);
        player.update(context.dt(), arrows, steer([KeyCode::KeyA, KeyCode::KeyD, KeyCode::KeyW, KeyCode::KeyS]));
        player.fill(frame).iter().for_each(|warning| log::warn!(target: "multiplane", "{warning}"));
    }
}

/// What the page holds. Methods that return JSON give the types in `web/playground/src/engine.ts`.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Playground {
    session: Rc<RefCell<Session>>,
}

#[wasm_bindgen]
impl Playground {
    /// Starts drawing an empty scene.
    #[wasm_bindgen(constructor)]
    pub fn new(shakes: bool) -> Result<Self, JsError> {
        let session = Rc::new(RefCell::new(Session::new(shakes)?));
        let view = View { session: session.clone(), mouse: mouse::Mouse::default() };
        App::new(Settings::new("Multiplane"))?.run(view)?;
        Ok(Self { session })
    }

    fn session(&self) -> RefMut<'_, Session> {
        self.session.borrow_mut()
    }

    /// Makes these the files that the scene can name, from a scene with this path.
    pub fn use_files(&self, files: &FileSet, scene_path: &str) {
        let mut session = self.session();
        session.folder = files.0.clone();
        session.scene_path = scene_path.into();
    }

    /// Adds one of the demos' files, until the next [`use_files`](Self::use_files). The visitor's own come first.
    pub fn borrow_file(&self, path: &str, bytes: Vec<u8>) {
        self.session().folder.borrowed.insert(path.into(), bytes.into());
    }

    /// Gives text the fonts that `fonts.rs` holds, from the next restart on.
    pub fn add_fallback_fonts(&self, packed: Vec<u8>) {
        self.session().fallback_fonts = Some(packed.into());
    }

    /// Plays this text from the start, or from the present moment. It returns a report as JSON.
    pub fn play(&self, text: String, restarts: bool) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.session().play(text, restarts))?)
    }

    /// The sliders of the scene that is playing, as JSON.
    pub fn sliders(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.session().sliders())?)
    }

    /// Moves the slider with this index, and returns the scene's new text.
    pub fn slide(&self, index: usize, value: f64) -> String {
        self.session().slide(index, value)
    }

    /// Whether the visitor has dragged the view away from where the scene's camera would be.
    pub fn is_panned(&self) -> bool {
        self.session().player.is_panned()
    }

    /// Gives the camera back to the last good scene.
    pub fn return_camera(&self) {
        self.session().return_camera();
    }

    /// The scene with this text, and then the files that it needs, each with its path in a folder of its own.
    pub fn export(&self, text: &str) -> Vec<ExportedFile> {
        let file = |(path, bytes): export::File| ExportedFile { path: path.to_string_lossy().into(), bytes };
        self.session().export(text).into_iter().map(file).collect()
    }

    /// Holds time still, or lets it run.
    pub fn set_paused(&self, paused: bool) {
        self.session().player.paused = paused;
    }

    /// Shows or hides the zones, the bounds and the target.
    pub fn set_gizmos(&self, shown: bool) {
        self.session().player.world_and_stage_mut().1.debug_overlay = shown;
    }

    /// The time, the camera's x and y, its target's, which are NaN if it has none, and the world's periods.
    pub fn sample(&self) -> Vec<f64> {
        self.session().sample().to_vec()
    }

    /// The picture's width and height.
    pub fn picture_size(&self) -> Vec<u32> {
        self.session().player.stage().screen_size.to_vec()
    }

    /// The picture as RGBA. A canvas cannot be read back once it has been shown, so this is drawn afresh.
    pub fn picture(&self) -> Result<Vec<u8>, JsError> {
        let (mut frame, mut pixels) = (Frame::default(), Vec::new());
        self.session().player.fill(&mut frame);
        Rasterizer::default().render(&frame, &mut pixels)?;
        Ok(pixels)
    }
}

/// One of the files that Save gives.
#[wasm_bindgen]
#[derive(Debug)]
pub struct ExportedFile {
    path: String,
    bytes: Rc<[u8]>,
}

#[wasm_bindgen]
impl ExportedFile {
    /// The file's path, with `/` between folders.
    pub fn path(&self) -> String {
        self.path.clone()
    }

    /// The file's content. The call frees the file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes.to_vec()
    }
}
