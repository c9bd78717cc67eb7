//! The loaded inputs, with the options applied. A reload replaces all of it.

use std::path::Path;

use multiplane_core::{
    Bounds, Camera, Color, CommentDisplay, Director, Drift, Filter, Frame, Group, Hands, Rect, Split, Stage, Target,
    Textures, Transform, View, extract,
    hecs::{Entity, Or, World},
};
use multiplane_formats::{FileKind, Map, MapOptions, load_map};
use multiplane_text::Typesetter;

use crate::{
    Error, Input, Loader, Options, Scene, art, backdrop::Backdrop, comments::Comments, demos, load_scene, map_text,
    tour,
};

/// The background of comments and maps that have none of their own.
const DEFAULT_BACKGROUND: Color = Color::rgb(16, 19, 28);

pub struct Content {
    pub name: String,
    pub world: World,
    pub stage: Stage,
    /// If no input is a scene, an empty one, which gives a camera.
    pub scene: Scene,
    /// A map that was opened by itself.
    pub map: Option<Map>,
    pub comments: Option<Comments>,
    pub backdrop: Option<Backdrop>,
    /// Whether there is a scene, a map or art, and not only comments.
    pub has_scenery: bool,
    /// `None` where there is no text, which saves looking for fonts.
    typesetter: Option<Typesetter>,
    /// A warning that the first frame gives.
    lost_text: Option<String>,
    warned_of_truncation: bool,
}

impl Content {
    /// Loads the inputs, or a built-in scene, and plays up to the start time.
    pub fn open(options: &Options, loader: &Loader<'_>, stage: Stage) -> Result<Self, Error> {
        let mut content = Self::load(options, loader, stage)?;
        if let Some(map) = &content.map {
            loader.add_warnings(&map.warnings);
        }
        content.show_whole_map(options);
        content.override_view(options);
        content.override_appearance(options);
        content.fast_forward(options.time);
        Ok(content)
    }

    fn load(options: &Options, loader: &Loader<'_>, mut stage: Stage) -> Result<Self, Error> {
        // Large pages keep a screen full of different glyphs in few draws.
        stage.textures = Textures::with_page_size(4096);
        stage.background = DEFAULT_BACKGROUND;

        let mut world = World::new();
        let mut scene = None;
        let mut map = None;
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
                Some((path, FileKind::Art)) => scene = Some(art::load(path, loader, &mut world, &mut stage)?),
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
        let (mut comments, mut typesetter, mut lost_text) = (None, None, None);
        if has_comments || map_text::is_in(&mut world) {
            let typesetter = typesetter.insert(options.comments.typesetter(loader)?);
            lost_text = map_text::spawn_labels(&mut world, typesetter);
            if has_comments {
                let comments = comments.insert(Comments::new(&options.comments, comment_files, loader, &mut world)?);
                comments.take_in(loader, typesetter, &mut scene, &mut world, &stage)?;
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
            typesetter,
            lost_text,
            warned_of_truncation: false,
        })
    }

    /// A map has no camera of its own, so it starts as an overview.
    fn show_whole_map(&mut self, options: &Options) {
        let Some(map) = &self.map else { return };
        let zoom = if options.camera.is_some() { 1.0 } else { tour::overview_zoom(map, &self.stage) };
        // Nearest sampling keeps pixel art crisp unless it is shrunk.
        let is_crisp = is_pixel_art(map) && options.zoom.unwrap_or(zoom) >= 1.0;
        self.stage.filter = if is_crisp { Filter::Nearest } else { Filter::Linear };
        let center = map.extent.center();
        let camera = self.camera_mut();
        camera.position = center;
        camera.zoom = zoom;
    }

    /// For a viewer, who zooms through scales that are not whole. Nearest sampling would be uneven at those.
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
            // It also replaces a map's colour where a scene has given that to its cameras.
            if let Some(map) = self.scene.map() {
                for camera in self.world.query_mut::<&mut Camera>() {
                    camera.background.take_if(|color| Some(*color) == map.background);
                }
            }
        }
        self.stage.debug_overlay = options.debug;
        self.stage.shake_strength = options.shake.unwrap_or(self.stage.shake_strength);
        self.stage.motion = options.motion.unwrap_or(self.stage.motion);
        self.stage.filter = options.filter.unwrap_or(self.stage.filter);
    }

    /// Where an eased camera ends up hardly depends on the distant past, so only the last minute needs short steps.
    pub fn fast_forward(&mut self, seconds: f64) {
        const LAST_MINUTE: f64 = 60.0;
        self.advance(0.0);
        for (length, most_steps) in [((seconds - LAST_MINUTE).max(0.0), 16.0), (seconds.min(LAST_MINUTE), 240.0)] {
            let steps = (length * 4.0).ceil().min(most_steps);
            for _ in 0..steps as u32 {
                self.advance(length / steps);
            }
        }
    }

    pub fn advance(&mut self, dt: f64) {
        self.scene.advance(&mut self.world, &mut self.stage, dt);
    }

    /// Returns any warning that has not been given before.
    pub fn fill(&mut self, frame: &mut Frame) -> Vec<String> {
        if let Some(typesetter) = &mut self.typesetter {
            if let Some(comments) = &self.comments {
                comments.prepare_frame(typesetter, &mut self.scene, &mut self.world, &mut self.stage);
            }
            typesetter.update::<Transform>(&mut self.world, &mut self.stage);
        }
        if let Some(backdrop) = &self.backdrop {
            backdrop.fit(&mut self.world, &self.stage);
        }
        extract::<Transform>(&self.world, &self.stage, frame);
        let mut warnings = Vec::from_iter(self.lost_text.take());
        if frame.truncated && !self.warned_of_truncation {
            self.warned_of_truncation = true;
            warnings.push("this view holds too many tiles or copies, so some are left out".into());
        }
        warnings
    }

    pub fn has_text(&self) -> bool {
        self.typesetter.is_some()
    }

    pub fn send_comment(&mut self, line: &str, loader: &Loader<'_>) {
        if let (Some(comments), Some(typesetter)) = (&mut self.comments, &mut self.typesetter) {
            comments.send(line, loader, typesetter, &self.scene, &mut self.world, &self.stage);
        }
    }

    /// The camera that options and the viewer's controls act on.
    fn camera(&self) -> Entity {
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

    /// Takes all behaviours away from the camera, leaving it where it is, and returns it.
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

    /// Frees the camera of all but its bounds, if it has not been, and gives it to the viewer's hands.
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
