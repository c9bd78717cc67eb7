//! What is being played: the loaded inputs, with the flags applied.

use std::path::Path;

use anyhow::{Result, bail};
use multiplane_core::{
    Camera, Color, Director, Drift, Filter, Frame, Group, Rect, Stage, Target, Textures, Transform, View, extract,
    hecs::{Entity, Or, World},
};
use multiplane_formats::{CommentRecord, FileKind, Map, MapOptions, Scene, load_map, load_scene};

use crate::{
    cli::{self, BadUsage, Play},
    comments::{self, Overlay},
    sources::{Sources, embedded, is_stdin},
    terminal, tour,
};

/// What comments and maps are seen against, unless they say otherwise.
const BACKDROP: Color = Color::rgb(16, 19, 28);

pub struct Show {
    pub name: String,
    pub world: World,
    pub stage: Stage,
    pub scene: Scene,
    /// A map that was opened by itself.
    pub map: Option<Map>,
    pub comments: Option<Overlay>,
    warned_of_truncation: bool,
}

impl Show {
    /// Loads the inputs, or a built-in scene, and plays up to `--time`.
    pub fn open(play: &Play, sources: &Sources, stage: Stage) -> Result<Self> {
        let mut show = Self::load(play, sources, stage)?;
        show.scene.warnings().iter().for_each(|warning| terminal::say("warning", warning));
        if let Some(map) = &show.map {
            map.warnings.iter().for_each(|warning| terminal::say("warning", warning));
            let (center, zoom) = tour::overview(map, &show.stage);
            let zoom = if play.view.camera.is_some() { 1.0 } else { zoom };
            // Small tiles are pixel art, which nearest sampling keeps crisp unless it is shrunk.
            let is_crisp = map.tile_size[1] <= 32.0 && play.view.zoom.unwrap_or(zoom) >= 1.0;
            show.stage.filter = if is_crisp { Filter::Nearest } else { Filter::Linear };
            (show.camera_mut().position, show.camera_mut().zoom) = (center, zoom);
        }
        show.apply_view(&play.view);
        show.apply_look(&play.look);
        show.fast_forward(play.view.time);
        Ok(show)
    }

    pub fn load(play: &Play, sources: &Sources, mut stage: Stage) -> Result<Self> {
        // Large pages keep a screen full of different glyphs in few draws.
        stage.textures = Textures::with_page_size(4096);
        stage.background = BACKDROP;
        let (mut world, mut scene, mut records) = (World::new(), None, None::<Vec<CommentRecord>>);
        let (mut map, mut options) = (None, MapOptions::default());
        options.add_parallax_origin = play.view.add_parallax_origin;
        for path in &play.inputs {
            match if is_stdin(path) { FileKind::Comments } else { sources.kind(path)? } {
                FileKind::Comments => records.get_or_insert_default().extend(comments::read(path, sources)?),
                _ if scene.is_some() || map.is_some() || play.demo.is_some() => {
                    bail!(BadUsage("give one scene or map at a time; a scene can include a map".into()))
                }
                FileKind::Map => map = Some(load_map(path, sources, options, &mut world, &mut stage)?),
                _ => {
                    stage.background = Color::BLACK;
                    scene = Some(load_scene(path, sources, &mut world, &mut stage)?);
                }
            }
        }
        if let Some(color) = map.as_ref().and_then(|map| map.background) {
            stage.background = color;
        }
        let demo = play.demo.as_deref().or(play.inputs.is_empty().then_some(multiplane_assets::SCENES[0]));
        let scene = match (scene, demo) {
            (Some(scene), _) => scene,
            (None, Some(name)) => load_scene(format!("{name}.toml"), &embedded, &mut world, &mut stage)?,
            (None, None) => load_scene("", &|_: &Path| Ok(b"version = 1".into()), &mut world, &mut stage)?,
        };
        let file_name = || play.inputs[0].file_name().unwrap_or_default().to_string_lossy().into();
        let comments = Overlay::new(&play.comments, records, sources, &mut world)?;
        Ok(Self {
            name: demo.map_or_else(file_name, String::from),
            world,
            stage,
            scene,
            map,
            comments,
            warned_of_truncation: false,
        })
    }

    fn apply_view(&mut self, view: &cli::View) {
        if let Some(position) = view.camera {
            self.free_camera().position = position;
        }
        if let Some(zoom) = view.zoom {
            self.world.query_mut::<&mut Camera>().into_iter().for_each(|camera| camera.zoom = zoom);
            self.world.query_mut::<&mut Group>().into_iter().for_each(|group| group.zoom_range = [zoom; 2]);
        }
        if view.no_parallax {
            let layers: Vec<_> = self.stage.layers.iter().map(|(id, _)| id).collect();
            for id in layers {
                (self.stage.layers[id].parallax.factor, self.stage.layers[id].shown_within) =
                    ([1.0; 2], Rect::EVERYTHING);
            }
            self.world.query_mut::<&mut Drift>().into_iter().for_each(|drift| drift.move_zone = [0.0; 2]);
        }
    }

    fn apply_look(&mut self, look: &cli::Look) {
        self.stage.background = look.background.unwrap_or(self.stage.background);
        // The flag also replaces a map's colour where a scene has given that to its cameras.
        if let (Some(_), Some(map)) = (look.background, self.scene.map()) {
            for camera in self.world.query_mut::<&mut Camera>() {
                camera.background.take_if(|color| Some(*color) == map.background);
            }
        }
        self.stage.debug_overlay = look.debug;
        self.stage.shake_strength = look.shake.unwrap_or(self.stage.shake_strength);
        self.stage.filter = match look.filter {
            Some(cli::Filter::Nearest) => Filter::Nearest,
            Some(cli::Filter::Linear) => Filter::Linear,
            None => self.stage.filter,
        };
    }

    /// Easing forgets the distant past, so only the last stretch needs short steps.
    fn fast_forward(&mut self, seconds: f64) {
        const STRETCH: f64 = 60.0;
        self.advance(0.0);
        for (length, most_steps) in [((seconds - STRETCH).max(0.0), 16.0), (seconds.min(STRETCH), 240.0)] {
            let steps = (length * 4.0).ceil().min(most_steps);
            (0..steps as u32).for_each(|_| self.advance(length / steps));
        }
    }

    pub fn advance(&mut self, dt: f64) {
        self.scene.advance(&mut self.world, &mut self.stage, dt);
    }

    /// Steps to a moment on the clock, so that rounding does not add up over a clip.
    pub fn advance_to(&mut self, time: f64) {
        self.advance(time - self.stage.time);
    }

    pub fn fill(&mut self, frame: &mut Frame) {
        if let Some(comments) = &mut self.comments {
            comments.dress(&mut self.scene, &mut self.world, &mut self.stage);
        }
        extract::<Transform>(&self.world, &self.stage, frame);
        if frame.truncated && !std::mem::replace(&mut self.warned_of_truncation, true) {
            terminal::say("warning", "this view holds too many tiles or copies, so some are left out");
        }
    }

    /// The camera that flags, keys and traces refer to.
    pub fn camera(&self) -> Entity {
        self.scene.cameras()[0]
    }

    pub fn camera_mut(&mut self) -> &mut Camera {
        self.world.query_one_mut::<&mut Camera>(self.camera()).expect("a scene's cameras are never despawned")
    }

    pub fn view(&mut self) -> View {
        let camera = self.camera_mut().clone();
        self.stage.view(&camera)
    }

    pub fn follows_something(&self) -> bool {
        self.world.satisfies::<Or<&Target, Or<&Group, &Director>>>(self.camera())
    }

    /// The camera, with all its behaviours taken away.
    pub fn free_camera(&mut self) -> &mut Camera {
        let (center, mut camera) = (self.view().center(), self.camera_mut().clone());
        camera.position = center;
        self.world.spawn_at(self.camera(), (camera,));
        self.camera_mut()
    }
}
