//! The playground's wasm module, which plays the scene on the page's canvas and serves the page's controls.

mod additions;
mod choice;
mod clip;
mod comments;
mod edits;
mod files;
mod folder;
mod handles;
mod layer_list;
mod layers;
#[path = "../../../cli/src/window/mouse.rs"]
mod mouse;
mod session;
mod sliders;
#[cfg(test)]
mod tests;
mod text;
mod things;

use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use files::FileSet;
use multiplane_app::{App, Context, Game, KeyCode, Settings};
use multiplane_core::Frame;
use multiplane_formats::export;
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
        let player = &mut self.session.borrow_mut().player;
        let input = context.input();
        player.resize(context.screen_size(), context.scale_factor());
        input.events().iter().for_each(|&event| self.mouse.handle(event, player));
        let steer = |[left, right, up, down]: [KeyCode; 4]| [input.axis(left, right), input.axis(up, down)];
        let arrows = steer([KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowUp, KeyCode::ArrowDown]);
        player.update(context.dt(), arrows, steer([KeyCode::KeyA, KeyCode::KeyD, KeyCode::KeyW, KeyCode::KeyS]));
        player.fill(frame).iter().for_each(|warning| log::warn!(target: "multiplane", "{warning}"));
    }
}

/// The page's handle to the running engine. Methods that return JSON use the types in `web/playground/src/engine.ts`.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Playground {
    session: Rc<RefCell<Session>>,
}

#[wasm_bindgen]
impl Playground {
    /// Starts drawing an empty scene. `shakes` says whether camera shake is enabled.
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

    /// Replaces the files that the scene can load. The scene's paths are relative to the folder of `scene_path`.
    pub fn use_files(&self, files: &FileSet, scene_path: &str) {
        let mut session = self.session();
        session.folder = files.0.clone();
        session.scene_path = scene_path.into();
    }

    /// Makes one of the demos' files available until the next [`use_files`](Self::use_files). The visitor's own files
    /// take precedence.
    pub fn borrow_file(&self, path: &str, bytes: Vec<u8>) {
        self.session().folder.borrowed.insert(path.into(), bytes.into());
    }

    /// Supplies the fonts from the `fonts.rs` module. The fonts take effect at the next restart.
    pub fn add_packed_fonts(&self, packed: Vec<u8>) {
        self.session().packed_fonts = Some(packed.into());
    }

    /// Loads this scene text, and plays from the start if `restarts` is true, or else from the current time. Returns a
    /// report as JSON.
    pub fn play(&self, text: String, restarts: bool) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.session().play(text, restarts))?)
    }

    /// The sliders of the scene that is playing, as JSON.
    pub fn sliders(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.session().sliders())?)
    }

    /// Sets the slider with this index to `value`, and returns the scene's updated text.
    pub fn slide(&self, index: usize, value: f64) -> String {
        self.session().slide(index, value)
    }

    /// The layers that the editor lists, from the back, as JSON.
    pub fn layers(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&layer_list::entries(&self.session().player))?)
    }

    /// A picture of one layer alone, as RGBA pixels that are [`thumbnail_width`](Self::thumbnail_width) across.
    pub fn thumbnail(&self, layer: &str) -> Option<Vec<u8>> {
        layer_list::thumbnail(&mut self.session().player, layer)
    }

    /// The width of a thumbnail in pixels.
    pub fn thumbnail_width() -> u32 {
        layer_list::THUMBNAIL_SIZE[0]
    }

    /// The scene's weather, floors, lights, day and zones, as JSON.
    pub fn things(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.session().things())?)
    }

    /// Returns the scene's text after an edit that is given as JSON, or `None` if the edit does not apply.
    pub fn edited(&self, edit: &str) -> Result<Option<String>, JsError> {
        Ok(self.session().edited(&serde_json::from_str(edit)?))
    }

    /// The boxes of what can be dragged in the picture, as JSON.
    pub fn handles(&self) -> Result<String, JsError> {
        Ok(serde_json::to_string(&self.session().handles())?)
    }

    /// Takes hold of the handle with this key, at a pixel.
    pub fn grab(&self, key: &str, x: f64, y: f64) {
        self.session().grab(key, [x, y]);
    }

    /// Moves what is held to a pixel. Call this method for every frame, since the camera may move.
    pub fn drag_to(&self, x: f64, y: f64) {
        self.session().drag_to([x, y]);
    }

    /// Lets go of what is held, and returns the scene's updated text.
    pub fn release(&self) -> String {
        self.session().release()
    }

    /// Starts rendering a loop of the last valid scene. With no `seconds`, a length is chosen.
    pub fn clip(&self, is_gif: bool, seconds: Option<f64>) -> Result<clip::Clip, JsError> {
        clip::Clip::new(&self.session(), is_gif, seconds)
    }

    /// Whether the scene has comments or a map's text, which an exported page leaves out.
    pub fn has_text(&self) -> bool {
        self.session().player.has_text()
    }

    /// Returns the files of a web page that plays this scene. `follow` is `"scroll"`, `"pointer"` or empty.
    pub fn export_page(&self, text: &str, title: &str, still: &[u8], player: &[u8], follow: &str) -> Vec<ExportedFile> {
        let choices = [("scroll", export::Follow::Scroll), ("pointer", export::Follow::Pointer)];
        let follow = choices.into_iter().find(|(name, _)| *name == follow).map(|(_, follow)| follow);
        let page = export::Page { title, scene: self.session().export(text), still, player, follow };
        page.into_files().into_iter().map(ExportedFile::new).collect()
    }

    /// Whether the visitor has dragged the view away from where the scene's camera would be.
    pub fn is_panned(&self) -> bool {
        self.session().player.is_panned()
    }

    /// Undoes the visitor's panning, so that the last valid scene controls the camera again.
    pub fn return_camera(&self) {
        self.session().return_camera();
    }

    /// Returns the files to download: first the scene with this text, and then the files that the scene needs. Paths
    /// are relative to the export's folder.
    pub fn export(&self, text: &str) -> Vec<ExportedFile> {
        self.session().export(text).into_iter().map(ExportedFile::new).collect()
    }

    /// Pauses or resumes playback, and returns whether playback was paused before.
    pub fn set_paused(&self, paused: bool) -> bool {
        std::mem::replace(&mut self.session().player.paused, paused)
    }

    /// Shows or hides the debug overlay of camera zones, bounds and the camera's target.
    pub fn set_gizmos(&self, shown: bool) {
        self.session().player.world_and_stage_mut().1.debug_overlay = shown;
    }

    /// Returns seven numbers: the time, the camera's x and y, the target's x and y (NaN without a target), and the
    /// world's wrap width and height.
    pub fn sample(&self) -> Vec<f64> {
        self.session().sample().to_vec()
    }

    /// The picture's width and height in pixels.
    pub fn picture_size(&self) -> Vec<u32> {
        self.session().player.stage().screen_size.to_vec()
    }

    /// Returns a screenshot as RGBA. A canvas cannot be read back after presenting, so the frame is drawn again on the
    /// CPU.
    pub fn picture(&self) -> Result<Vec<u8>, JsError> {
        let mut frame = Frame::default();
        let mut pixels = Vec::new();
        self.session().player.fill(&mut frame);
        Rasterizer::default().render(&frame, &mut pixels)?;
        Ok(pixels)
    }
}

/// One of the files that the playground saves or exports.
#[wasm_bindgen]
#[derive(Debug)]
pub struct ExportedFile {
    path: String,
    bytes: Rc<[u8]>,
}

impl ExportedFile {
    fn new((path, bytes): export::File) -> Self {
        Self { path: path.to_string_lossy().into(), bytes }
    }
}

#[wasm_bindgen]
impl ExportedFile {
    /// The file's path, with `/` between folders.
    pub fn path(&self) -> String {
        self.path.clone()
    }

    /// Returns the file's content, and frees the wasm object.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes.to_vec()
    }
}
