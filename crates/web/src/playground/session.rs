//! The playing scene, together with the TOML text that the scene was loaded from.

use std::{path::PathBuf, sync::Arc};

use multiplane_core::{Target, Transform};
use multiplane_formats::{Problem, export};
use multiplane_player::{Error, Input, Loader, Options, Player};
use serde::Serialize;
use toml_edit::DocumentMut;

use crate::{
    edits::Edit,
    folder,
    handles::{self, Drag, Handle, Movable},
    sliders::{self, Panel},
    things::{self, Thing},
};

#[derive(Debug)]
pub struct Session {
    pub player: Player,
    pub folder: folder::Folder,
    /// The scene file's path. Paths inside the scene are relative to this path's folder.
    pub scene_path: PathBuf,
    /// The packed fonts. The page fetches the fonts the first time that a scene has text.
    pub packed_fonts: Option<Arc<[u8]>>,
    /// The last scene text that loaded without an error.
    document: DocumentMut,
    sliders: Vec<sliders::Slider>,
    movables: Vec<Movable>,
    drag: Option<Drag>,
    /// The files that the most recent scene text asked for. `Err` if that text failed to load, in which case the list
    /// may be incomplete.
    reads: Result<folder::Reads, folder::Reads>,
}

/// The result of loading a scene's text. After an error, the last valid scene keeps playing.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub error: Option<Message>,
    warnings: Vec<Message>,
    pub caption: String,
    /// Whether the scene has text and the fonts have not been supplied yet.
    needs_fonts: bool,
    /// The requested paths that were found among the visitor's files. `borrowed` lists the demos' files, and `missing`
    /// lists paths that were not found.
    own: Vec<PathBuf>,
    borrowed: Vec<PathBuf>,
    missing: Vec<PathBuf>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Message {
    /// The line number in the scene's text, or `None` if the message is not about a line of the scene.
    pub line: Option<usize>,
    text: String,
}

impl Session {
    pub fn new(shakes: bool) -> Result<Self, Error> {
        let folder = folder::Folder::default();
        let scene_path = PathBuf::from("scene.toml");
        let mut options = Options::default();
        options.inputs = vec![Input::File(scene_path.clone())];
        options.shake = (!shakes).then_some(0.0);
        let player = Player::open(options, &Loader::new(&folder.reader(&scene_path, "version = 1")))?;
        let reads = Ok(folder::Reads::default());
        Ok(Self {
            player,
            folder,
            scene_path,
            packed_fonts: None,
            document: DocumentMut::new(),
            sliders: Vec::new(),
            movables: Vec::new(),
            drag: None,
            reads,
        })
    }

    pub fn play(&mut self, text: String, restarts: bool) -> Report {
        let mut options = self.player.options().clone();
        options.inputs = vec![Input::File(self.scene_path.clone())];
        options.comments.packed_fonts = self.packed_fonts.clone();
        let goes_on = !restarts && options.inputs == self.player.options().inputs;

        let reader = self.folder.reader(&self.scene_path, &text);
        let loader = Loader::new(&reader);
        let paused = self.player.paused;
        let document: DocumentMut = text.parse().unwrap_or_default();
        let [old_camera, camera] = [&self.document, &document].map(|own| own.get("camera").map(ToString::to_string));
        let outcome = match goes_on {
            true if camera == old_camera => self.player.reload(&loader),
            // The visitor's panning is undone, since it would hide an edit to the camera's settings.
            true => self.player.return_camera(&loader),
            false => self.player.restart(options, &loader),
        };
        self.player.paused = paused;
        let warnings = loader.take_warnings().iter().map(|warning| self.message(warning)).collect();
        let error = outcome.err().map(|error| match error {
            Error::Invalid(problem) => self.message(&problem),
            error => Message { line: None, text: error.to_string() },
        });

        let reads = reader.into_reads();
        let caption = self.player.scene().caption().unwrap_or_default().into();
        let needs_fonts = self.player.has_text() && self.packed_fonts.is_none();
        let report = Report {
            error,
            warnings,
            caption,
            needs_fonts,
            own: reads.own(),
            borrowed: reads.borrowed(),
            missing: reads.missing(),
        };
        if report.error.is_none() {
            self.document = document;
            self.list_controls();
            self.reads = Ok(reads);
        } else {
            self.reads = Err(reads);
        }
        report
    }

    /// Undoes the visitor's panning by reloading the last valid text, so this works even while the editor's text has an
    /// error.
    pub fn return_camera(&mut self) {
        let text = self.document.to_string();
        if self.player.return_camera(&Loader::new(&self.folder.reader(&self.scene_path, &text))).is_ok() {
            self.list_controls();
        }
    }

    /// Lists the sliders and the things to drag, for a scene that has just been loaded.
    fn list_controls(&mut self) {
        self.list_sliders();
        self.movables = handles::movables(&mut self.document, &self.player);
        self.drag = None;
    }

    /// Panning removes the camera's behaviours, so a panned camera keeps the sliders that it had.
    fn list_sliders(&mut self) {
        let mut sliders = self.tuning().sliders();
        if self.player.is_panned() {
            sliders.retain(|slider| slider.panel != Panel::Camera);
            sliders.splice(..0, self.sliders.drain(..).filter(|slider| slider.panel == Panel::Camera));
        }
        self.sliders = sliders;
    }

    pub fn things(&mut self) -> Vec<Thing> {
        things::things(&mut self.document)
    }

    /// The text after an edit, or `None` if the edit does not apply.
    pub fn edited(&self, edit: &Edit) -> Option<String> {
        edit.apply(self.document.clone(), &self.player)
    }

    pub fn handles(&self) -> Vec<Handle> {
        handles::handles(&self.movables, &self.player, self.drag.as_ref())
    }

    /// Takes hold of the handle with this key, at a pixel.
    pub fn grab(&mut self, key: &str, pixel: [f64; 2]) {
        let handle = self.handles().into_iter().find(|handle| handle.key == key);
        self.drag = handle.and_then(|handle| Drag::start(handle, pixel, &mut self.player));
    }

    /// Keeps what is held under a pixel.
    pub fn drag_to(&mut self, pixel: [f64; 2]) {
        self.drag.as_mut().and_then(|drag| drag.follow(pixel, &self.player));
    }

    /// Lets go of what is held, and returns the text with its new place.
    pub fn release(&mut self) -> String {
        self.drag.take().and_then(|drag| drag.write(&mut self.document, &self.player));
        self.document.to_string()
    }

    /// Calls `use_files` with a loader for the last valid scene, and the options that play it.
    pub fn with_scene<T>(&self, use_files: impl FnOnce(Options, &Loader<'_>) -> T) -> T {
        let text = self.document.to_string();
        use_files(self.player.options().clone(), &Loader::new(&self.folder.reader(&self.scene_path, &text)))
    }

    /// Collects the scene and the files that its last load read. If that load failed, all known files are included.
    pub fn export(&self, text: &str) -> Vec<export::File> {
        let (Ok(reads) | Err(reads)) = &self.reads;
        let mut files = vec![(self.scene_path.clone(), text.as_bytes().into())];
        files.extend(reads.0.iter().filter_map(|(path, found)| Some((path.clone(), found.bytes()?.clone()))));
        if self.reads.is_err() {
            let scene_folder = self.scene_path.parent().unwrap_or(&self.scene_path);
            let own = self.folder.own.iter().map(|(path, bytes)| (path.clone(), bytes.clone()));
            let borrowed = self.folder.borrowed.iter().map(|(path, bytes)| (scene_folder.join(path), bytes.clone()));
            files.extend(
                own.chain(borrowed).filter(|(path, _)| *path != self.scene_path && !reads.0.contains_key(path)),
            );
        }
        export::lay_out(files)
    }

    fn message(&self, problem: &Problem) -> Message {
        if problem.file == self.scene_path {
            Message { line: problem.line, text: problem.cause.clone() }
        } else {
            Message { line: None, text: problem.to_string() }
        }
    }

    fn tuning(&mut self) -> sliders::Tuning<'_> {
        let camera = self.player.scene().cameras()[0];
        sliders::Tuning { player: &mut self.player, camera, document: &mut self.document }
    }

    pub fn sliders(&self) -> &[sliders::Slider] {
        &self.sliders
    }

    /// Sets a slider's value, and returns the scene's updated text.
    pub fn slide(&mut self, index: usize, value: f64) -> String {
        // Panning removes the camera's behaviours, so they must be restored before a camera slider can have any effect.
        if self.player.is_panned() && self.sliders.get(index).is_some_and(|slider| slider.panel == Panel::Camera) {
            self.return_camera();
        }
        if let Some(&sliders::Slider { setting, .. }) = self.sliders.get(index).filter(|_| !value.is_nan()) {
            self.tuning().set(setting, value);
            self.list_sliders();
        }
        self.document.to_string()
    }

    pub fn sample(&self) -> [f64; 7] {
        let world = self.player.world();
        let stage = self.player.stage();
        let target = world.get::<&Target>(self.player.scene().cameras()[0]).ok();
        let target = target.and_then(|target| Some(world.get::<&Transform>(target.0).ok()?.position));
        let [x, y] = self.player.view().center();
        let [target_x, target_y] = target.unwrap_or([f64::NAN; 2]);
        let [width, height] = stage.wrap.size;
        [stage.time, x, y, target_x, target_y, width, height]
    }
}
