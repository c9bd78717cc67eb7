//! The playground's engine side: it plays the scene on the page's canvas, and does what the page's controls ask.

#[path = "../../../demo/src/window/mouse.rs"]
mod mouse;
mod project;
mod session;
mod sliders;
mod text;

use std::{
    cell::{RefCell, RefMut},
    rc::Rc,
};

use multiplane_app::{App, Context, Game, KeyCode, Settings};
use multiplane_core::Frame;
use multiplane_raster::Rasterizer;
use project::Project;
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
    /// Files that have been added and not yet opened.
    dropped: Project,
}

#[wasm_bindgen]
impl Playground {
    /// Starts drawing an empty scene.
    #[wasm_bindgen(constructor)]
    pub fn new(shakes: bool) -> Result<Self, JsError> {
        let session = Rc::new(RefCell::new(Session::new(shakes)?));
        let view = View { session: session.clone(), mouse: mouse::Mouse::default() };
        App::new(Settings::new("Multiplane").with_batches(true))?.run(view)?;
        Ok(Self { session, dropped: Project::default() })
    }

    fn session(&self) -> RefMut<'_, Session> {
        self.session.borrow_mut()
    }

    /// The names of the demo scenes.
    pub fn demos() -> Vec<String> {
        multiplane_assets::SCENES.iter().map(|&name| name.into()).collect()
    }

    /// A demo's scene file.
    pub fn demo_text(name: &str) -> Option<String> {
        multiplane_assets::file(&format!("{name}.toml")).map(|bytes| String::from_utf8_lossy(bytes).into())
    }

    /// Adds one of the user's files, for the next [`use_files`](Self::use_files).
    pub fn add_file(&mut self, path: &str, bytes: Vec<u8>) {
        self.dropped.add(path, bytes);
    }

    /// Makes the added files those that scenes can name, and returns a scene that shows them, if there are any. After
    /// an error, the old files stay.
    pub fn use_files(&mut self) -> Result<Option<String>, JsError> {
        let mut project = std::mem::take(&mut self.dropped);
        let text = project.choose_scene()?;
        self.session().project = project;
        Ok(text)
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

/// Whether a file with this name, which starts with these bytes, would be read as comments.
#[wasm_bindgen]
pub fn is_comment_file(name: &str, start: &[u8]) -> bool {
    project::is_comment_file(name.as_ref(), start)
}
