//! The loaded inputs, with the options applied. A reload replaces the whole [`Content`].

use std::path::Path;

use multiplane_core::{
    Bounds, Camera, Color, CommentDisplay, Director, Drift, Filter, Frame, Group, Hands, Rect, Split, Stage, Target,
    Textures, Transform, View, extract,
    hecs::{Entity, Or, World},
    systems,
};
use multiplane_formats::{CameraMove, CommentRecord, FileKind, Map, MapOptions, load_map};
use multiplane_text::Typesetter;

use crate::{
    Error, Input, Loader, Options, Scene, art,
    backdrop::Backdrop,
    comments::{Comments, logical_size},
    demos, load_scene, map_text, tour,
};

/// The background colour behind comments, and behind maps that have no background colour.
const DEFAULT_BACKGROUND: Color = Color::rgb(16, 19, 28);

pub struct Content {
    pub name: String,
    pub world: World,
    pub stage: Stage,
    /// The loaded scene. If the inputs have only a map or comments, this is an empty scene that provides the camera.
    pub scene: Scene,
    /// The map, if an input is a map. A map that a scene includes belongs to `scene`.
    pub map: Option<Map>,
    pub comments: Option<Comments>,
    pub backdrop: Option<Backdrop>,
    /// Whether there is a scene, a map or art, and not only comments.
    pub has_scenery: bool,
    /// The move that was chosen for art, or that replaces a scene's own.
    pub camera_move: Option<CameraMove>,
    /// The typesetter, or `None` if there is no text to draw, which saves the slow search for fonts.
    pub typesetter: Option<Typesetter>,
    /// The warning that some of a map's text is left out, which the first call of `fill` returns.
    lost_text: Option<String>,
    warned_of_truncation: bool,
}

impl Content {
    /// Loads the inputs, or a built-in scene, and plays up to the start time. A sway or a push is made to fit
    /// `loop_seconds`.
    pub fn open(
        options: &Options,
        loader: &Loader<'_>,
        stage: Stage,
        loop_seconds: Option<f64>,
    ) -> Result<Self, Error> {
        let mut content = Self::load(options, loader, stage)?;
        if let Some(map) = &content.map {
            loader.add_warnings(&map.warnings);
        }
        content.show_whole_map(options);
        content.override_view(options);
        content.override_move(options, loop_seconds);
        content.override_appearance(options);
        content.fast_forward(options.time);
        Ok(content)
    }

    fn load(options: &Options, loader: &Loader<'_>, mut stage: Stage) -> Result<Self, Error> {
        // Large atlas pages let a screen full of different glyphs be drawn in few draw calls.
        stage.textures = Textures::with_page_size(4096);
        stage.background = DEFAULT_BACKGROUND;

        let mut world = World::new();
        let mut scene = None;
        let mut map = None;
        let mut camera_move = None;
        let mut comment_files = Vec::new();
        for input in &options.inputs {
            let file = match input {
                Input::File(path) => Some((path, loader.kind(path)?)),
                Input::Piped(..) | Input::Live => None,
            };
            match file {
                None if *input == Input::Live => comment_files.push(None),
                None | Some((_, FileKind::Comments)) => comment_files.push(Some(loader.comments(input)?)),
                _ if scene.is_some() || map.is_some() || options.demo.is_some() => return Err(Error::SeveralScenes),
                Some((path, FileKind::Map)) => {
                    map = Some(load_map(path, loader, MapOptions::default(), &mut world, &mut stage)?)
                }
                Some((path, kind)) if kind == FileKind::Art || options.depth.is_some() => {
                    (scene, camera_move) = Some(art::load(path, options, loader, &mut world, &mut stage)?).unzip();
                }
                Some((path, _)) => {
                    stage.background = Color::BLACK;
                    loader.add_warnings(scene.insert(load_scene(path, loader, &mut world, &mut stage)?).warnings());
                }
            }
        }
        if let Some(color) = map.as_ref().and_then(|map| map.background) {
            stage.background = color;
        }

        let name = name_of(options);
        let has_scenery = scene.is_some() || map.is_some() || options.demo.is_some() || options.inputs.is_empty();
        let mut scene = match scene {
            Some(scene) => scene,
            None if options.demo.is_some() || options.inputs.is_empty() => {
                load_scene(format!("{name}.toml"), &demos::file, &mut world, &mut stage)?
            }
            None => load_scene("", &|_: &Path| Ok(b"version = 1".into()), &mut world, &mut stage)?,
        };
        let has_comments =
            !comment_files.is_empty() || world.query_mut::<&CommentDisplay>().into_iter().next().is_some();
        let mut comments = None;
        let mut typesetter = None;
        let mut lost_text = None;
        if has_comments || map_text::is_in(&mut world) {
            let typesetter = typesetter.insert(options.comments.typesetter(loader)?);
            lost_text = map_text::spawn_labels(&mut world, typesetter);
            if has_comments {
                let options = &options.comments;
                comments =
                    Some(Comments::load(options, comment_files, loader, typesetter, &mut scene, &mut world, &stage)?);
            }
        }
        Ok(Self {
            name,
            world,
            stage,
            scene,
            map,
            comments,
            backdrop: None,
            has_scenery,
            camera_move,
            typesetter,
            lost_text,
            warned_of_truncation: false,
        })
    }

    /// Points the camera at the whole map, since a map has no camera of its own.
    fn show_whole_map(&mut self, options: &Options) {
        let Some(map) = &self.map else { return };
        let zoom = if options.camera.is_some() { 1.0 } else { tour::overview_zoom(map, &self.stage) };
        // Nearest-neighbour sampling keeps pixel art crisp, unless the art is scaled down.
        let is_crisp = is_pixel_art(map) && options.zoom.unwrap_or(zoom) >= 1.0;
        self.stage.filter = if is_crisp { Filter::Nearest } else { Filter::Linear };
        let center = map.extent.center();
        let camera = self.camera_mut();
        camera.position = center;
        camera.zoom = zoom;
    }

    /// Chooses the map's texture filter for the current zoom. Nearest-neighbour sampling is uneven at a scale that is
    /// not a whole number, so such scales get the sharp filter.
    pub fn keep_map_sharp(&mut self) {
        let Some(map) = &self.map else { return };
        let scale = self.view().pixels_per_unit();
        self.stage.filter = match (scale / scale.round() - 1.0).abs() < 1e-9 {
            false => Filter::Sharp,
            true if is_pixel_art(map) => Filter::Nearest,
            true => Filter::Linear,
        };
    }

    fn override_view(&mut self, options: &Options) {
        if let Some(position) = options.camera {
            self.free_camera().position = position;
        }
        if let Some(zoom) = options.zoom {
            for camera in self.world.query_mut::<&mut Camera>() {
                camera.zoom = zoom;
            }
            for group in self.world.query_mut::<&mut Group>() {
                group.zoom_range = [zoom; 2];
            }
        }
        if options.no_parallax {
            let layers: Vec<_> = self.stage.layers.iter().map(|(id, _)| id).collect();
            for id in layers {
                self.stage.layers[id].parallax.factor = [1.0; 2];
                self.stage.layers[id].depth = None;
                self.stage.layers[id].shown_within = Rect::EVERYTHING;
            }
            for drift in self.world.query_mut::<&mut Drift>() {
                drift.move_zone = [0.0; 2];
            }
        }
    }

    fn override_appearance(&mut self, options: &Options) {
        if let Some(background) = options.background {
            self.stage.background = background;
            // A scene may have copied its map's background colour to its cameras, which would override the option.
            if let Some(map) = self.scene.map() {
                for camera in self.world.query_mut::<&mut Camera>() {
                    camera.background.take_if(|color| Some(*color) == map.background);
                }
            }
        }
        self.stage.debug_overlay = options.debug;
        self.stage.debug_overdraw = options.overdraw;
        self.stage.shake_strength = options.shake.unwrap_or(self.stage.shake_strength);
        self.stage.motion = options.motion.unwrap_or(self.stage.motion);
        self.stage.filter = options.filter.unwrap_or(self.stage.filter);
    }

    /// Plays `seconds` in few steps. An eased camera hardly depends on the distant past, so only the last minute gets
    /// short steps, and before the last five minutes cameras take no substeps.
    pub fn fast_forward(&mut self, seconds: f64) {
        const LAST_MINUTE: f64 = 60.0;
        const RECENT: f64 = 300.0;
        let distant = (seconds - RECENT).max(0.0);
        let last = seconds.min(LAST_MINUTE);
        self.advance(0.0);
        self.stage.fast_forward = true;
        self.advance_in_steps(distant, 16.0);
        self.stage.fast_forward = false;
        self.advance_in_steps(seconds - distant - last, 16.0);
        self.advance_in_steps(last, 240.0);
    }

    /// Plays `seconds` in steps of a quarter of a second, or in longer ones if that would take over `most_steps`.
    fn advance_in_steps(&mut self, seconds: f64, most_steps: f64) {
        let steps = (seconds * 4.0).ceil().min(most_steps);
        (0..steps as u32).for_each(|_| self.advance(seconds / steps));
    }

    pub fn advance(&mut self, dt: f64) {
        self.scene.advance(&mut self.world, &mut self.stage, dt);
    }

    /// Draws the current moment into `frame`.
    pub fn draw(&mut self, frame: &mut Frame) {
        if let Some(typesetter) = &mut self.typesetter {
            if let Some(comments) = &self.comments {
                comments.fit(&mut self.world, &self.stage);
                let measure = |comment, settings: &_| typesetter.measured(comment, settings);
                self.scene.deliver_comments(&mut self.world, &self.stage, measure);
                systems::comments(&mut self.world, &mut self.stage, 0.0);
            }
            typesetter.update::<Transform>(&mut self.world, &mut self.stage);
        }
        if let Some(backdrop) = &self.backdrop {
            let whole = Rect::new([0.0; 2], logical_size(&self.stage));
            let room = self.comments.as_ref().map_or(whole, |comments| comments.room_for_video(&self.stage));
            backdrop.fit(&mut self.world, &self.stage, room);
        }
        extract::<Transform>(&self.world, &self.stage, frame);
    }

    /// Draws as [`draw`](Self::draw) does, and returns the warnings that no earlier call has returned.
    pub fn fill(&mut self, frame: &mut Frame) -> Vec<String> {
        self.draw(frame);
        let mut warnings = Vec::from_iter(self.lost_text.take());
        if frame.truncated && !self.warned_of_truncation {
            self.warned_of_truncation = true;
            warnings.push("this view holds too many tiles or copies, so some are left out".into());
        }
        warnings
    }

    pub fn send_comment(&mut self, line: &str, loader: &Loader<'_>) {
        if let (Some(comments), Some(typesetter)) = (&mut self.comments, &mut self.typesetter)
            && let Some(display) = comments.display_in(&mut self.world)
            && let Some(comment) =
                self.scene.comment_intake.comment_for(&CommentRecord::from_line(line), &display.settings)
        {
            loader.add_emotes_of(&comment, &mut comments.emotes, typesetter);
            let comment = comment.with_time(display.clock.time());
            display.send(typesetter.measured(comment, &display.settings), &self.stage);
        }
    }

    /// The camera that options and the viewer's controls act on.
    pub fn camera(&self) -> Entity {
        self.scene.cameras()[0]
    }

    pub fn camera_mut(&mut self) -> &mut Camera {
        self.world.query_one_mut::<&mut Camera>(self.camera()).expect("a scene's cameras are never despawned")
    }

    pub fn view(&self) -> View {
        self.stage.view(&self.world.get::<&Camera>(self.camera()).expect("a scene's cameras are never despawned"))
    }

    pub fn follows_something(&self) -> bool {
        self.world.satisfies::<Or<&Target, Or<&Group, &Director>>>(self.camera())
    }

    /// Removes all behaviours from the camera without moving the view, and returns the camera.
    pub fn free_camera(&mut self) -> &mut Camera {
        let mut camera = self.camera_mut().clone();
        camera.position = self.view().center();
        if let Some(other) = self.world.get::<&Split>(self.camera()).ok().and_then(|split| split.other.entity()) {
            let mut hidden = Camera::default();
            hidden.enabled = false;
            self.world.spawn_at(other, (hidden,));
        }
        self.world.spawn_at(self.camera(), (camera,));
        self.camera_mut()
    }

    /// Returns the camera's drag and pinch controls. The first call removes all the camera's behaviours except its
    /// bounds.
    pub fn hands(&mut self) -> &mut Hands {
        let camera = self.camera();
        if !self.world.satisfies::<&Hands>(camera) {
            let bounds =
                self.world.get::<&Bounds>(camera).map_or(Rect::EVERYTHING.into(), |bounds| Bounds::clone(&bounds));
            self.free_camera();
            let _ = self.world.insert(camera, (bounds, Hands::default().with_zoom_range([1e-4, 1e4])));
        }
        self.world.query_one_mut::<&mut Hands>(camera).expect("it has just been added")
    }
}

/// A map with small tiles is assumed to be pixel art.
fn is_pixel_art(map: &Map) -> bool {
    map.tile_size[1] <= 32.0
}

fn name_of(options: &Options) -> String {
    match (&options.demo, options.inputs.first()) {
        (Some(demo), _) => demo.clone(),
        (None, None) => demos::FIRST.into(),
        (None, Some(Input::File(path))) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        (None, Some(Input::Piped(name, _))) => name.clone(),
        (None, Some(Input::Live)) => "-".into(),
    }
}
