//! The playing scene, together with the TOML text that the scene was loaded from.

use std::{path::PathBuf, sync::Arc};

use multiplane_core::{Target, Transform};
use multiplane_formats::Problem;
use multiplane_player::{Error, Input, Loader, Options, Player};
use serde::Serialize;
use toml_edit::DocumentMut;

use crate::{export, folder, sliders};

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
    /// The files that the most recent scene text asked for. `Err` if that text failed to load, in which case the list
    /// may be incomplete.
    reads: Result<folder::Reads, folder::Reads>,
}

/// The result of loading a scene's text. After an error, the last valid scene keeps playing.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    error: Option<Message>,
    warnings: Vec<Message>,
    caption: String,
    /// Whether the scene has text and the fonts have not been supplied yet.
    needs_fonts: bool,
    /// The requested paths that were found among the visitor's files. `borrowed` lists the demos' files, and `missing`
    /// lists paths that were not found.
    own: Vec<PathBuf>,
    borrowed: Vec<PathBuf>,
    missing: Vec<PathBuf>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Message {
    /// The line number in the scene's text, or `None` if the message is not about a line of the scene.
    line: Option<usize>,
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
        // A reload also undoes the visitor's panning, which would otherwise hide edits to the camera's settings.
        let outcome = if goes_on { self.player.return_camera(&loader) } else { self.player.restart(options, &loader) };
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
            self.document = text.parse().unwrap_or_default();
            self.sliders = self.tuning().sliders();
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
            self.sliders = self.tuning().sliders();
        }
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
        let (world, stage) = self.player.world_and_stage_mut();
        sliders::Tuning { world, stage, camera, document: &mut self.document }
    }

    pub fn sliders(&self) -> &[sliders::Slider] {
        &self.sliders
    }

    /// Sets a slider's value, and returns the scene's updated text.
    pub fn slide(&mut self, index: usize, value: f64) -> String {
        // Panning removes the camera's behaviours, so they must be restored before a camera slider can have any effect.
        if self.player.is_panned() && self.sliders.get(index).is_some_and(|slider| slider.layer.is_none()) {
            self.return_camera();
        }
        if let Some(&sliders::Slider { setting, .. }) = self.sliders.get(index).filter(|_| !value.is_nan()) {
            self.tuning().set(setting, value);
            let mut sliders = self.tuning().sliders();
            if self.player.is_panned() {
                sliders.retain(|slider| slider.layer.is_some());
                sliders.splice(..0, self.sliders.drain(..).filter(|slider| slider.layer.is_none()));
            }
            self.sliders = sliders;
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

#[cfg(test)]
mod tests {
    use multiplane_core::Frame;

    use super::*;

    fn playing(text: &str) -> Session {
        let mut session = Session::new(true).unwrap();
        for path in text.split('"') {
            session.folder.borrowed.extend(multiplane_assets::file(path).map(|bytes| (path.into(), bytes.into())));
        }
        assert_eq!(session.play(text.into(), true).error, None, "{text}");
        session
    }

    fn index_of(session: &Session, layer: Option<&str>, label: &str) -> usize {
        session.sliders().iter().position(|slider| slider.layer.as_deref() == layer && slider.label == label).unwrap()
    }

    /// Plays for 30 s, so that the camera's starting state no longer matters. Returns the layers' parallax and depth,
    /// the view, the fog and the focus.
    fn picture(session: &mut Session) -> Vec<f32> {
        let mut frame = Frame::default();
        (0..900).for_each(|_| session.player.update(1.0 / 30.0, [0.0; 2], [0.0; 2]));
        session.player.fill(&mut frame);
        let camera = session.player.scene().cameras()[0];
        let lens = session.player.world().get::<&multiplane_core::Camera>(camera).unwrap().lens;
        let layers = session
            .player
            .stage()
            .layers
            .iter()
            .flat_map(|(_, layer)| [layer.parallax.factor, [layer.depth.unwrap_or(0.0); 2]]);
        let view = session.player.view();
        let focus = lens.focus.map(|focus| [focus.depth, focus.blur]).unwrap_or_default();
        let rest = [view.center(), [view.pixels_per_unit(), lens.fog.map_or(0.0, |fog| fog.density)], focus];
        layers.chain(rest).flatten().map(|value| value as f32).collect()
    }

    #[test]
    fn sliders_change_each_demo_as_loading_their_text_does() {
        for name in multiplane_assets::SCENES {
            let text = String::from_utf8_lossy(multiplane_assets::file(&format!("{name}.toml")).unwrap());
            let mut slid = playing(&text);
            let mut written = String::new();
            assert!(slid.sliders().len() >= 4, "{name}");
            // Every third slider is left alone, so that some layers get a depth and no parallax.
            for index in (0..slid.sliders().len()).filter(|index| *index < 7 || index % 3 > 0) {
                written = slid.slide(index, 0.3 + index as f64 / 64.0);
            }
            let (direct, loaded) = (picture(&mut slid), picture(&mut playing(&written)));
            assert_eq!(direct.len(), loaded.len());
            assert!(
                direct.iter().zip(&loaded).all(|(a, b)| a == b || (a - b).abs() < 0.5),
                "{name}\n{direct:?}\n{loaded:?}"
            );
        }
    }

    #[test]
    fn a_slider_changes_only_its_own_value_in_the_text() {
        let text = "# Mine\nversion = 1\n\n[camera]\nfollow = 'a'\nlook_ahead = [0.9, 0]  # ahead\nfocus = { blur = 2 }\n\n\
                    [[layer]]\nname = 'hills'\n\n[[sprite]]\nname = 'a'\ncolor = '#fff'\nsize = [1, 1]\n";
        let mut session = playing(text);
        let look_ahead = index_of(&session, None, "Look-ahead");
        session.slide(look_ahead, 0.0);
        session.slide(look_ahead, 1.5);
        session.slide(index_of(&session, None, "Focus depth"), 3.0);
        let written = session.slide(index_of(&session, Some("hills"), "Parallax"), 0.25);
        let wanted = text.replace("[0.9, 0]", "[1.5, 0]").replace("blur = 2 }", "blur = 2, depth = 3 }");
        assert_eq!(written, wanted.replace("'hills'\n", "'hills'\nparallax = 0.25\n"));
    }

    #[test]
    fn sliders_still_work_after_the_view_is_dragged() {
        let hero = "[[sprite]]\nname = 'a'\ncolor = '#fff'\nsize = [1, 1]";
        let mut session = playing(&format!("version = 1\n[camera]\nfollow = 'a'\n[[layer]]\nname = 'hills'\n{hero}"));
        session.player.pan([50.0, 0.0]);
        for (layer, label) in [(Some("hills"), "Parallax"), (None, "Half-life")] {
            let index = index_of(&session, layer, label);
            session.slide(index, 1.25);
            assert_eq!((session.sliders()[index].label, session.sliders()[index].value), (label, 1.25));
        }
    }

    #[test]
    fn a_mistake_gives_its_line_and_the_last_good_scene_plays_on() {
        let mut session = playing("version = 1\ncaption = 'good'");
        let report = session.play("version = 1\n[camera]\nzom = 2".into(), false);
        assert_eq!((report.error.unwrap().line, &*report.caption), (Some(3), "good"));
    }
}
