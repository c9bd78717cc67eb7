//! The [`Player`]: playback, and the viewer's controls.

use std::fmt;

use multiplane_core::{
    Camera, CommentDisplay, Frame, Group, Hands, Sequence, Split, Stage, View,
    hecs::{Ref, World},
};
use multiplane_formats::CameraMove;

use crate::{
    CommentSource, Error, Loader, Options, Scene, backdrop::Backdrop, content::Content, looping::Looping,
    zoom::ViewerZoom,
};

/// The speed at which the arrow keys pan the view, in logical pixels a second.
const PAN_SPEED: f64 = 900.0;

/// Plays a scene, a map or comments.
///
/// For a clip, call [`advance_to`](Self::advance_to) and [`fill`](Self::fill) for each frame. For a viewer, call
/// [`update`](Self::update) in place of `advance_to`, and the other methods as the viewer acts.
pub struct Player {
    /// Whether [`update`](Self::update) holds time still. The viewer can still pan, zoom and seek.
    pub paused: bool,
    pub(crate) options: Options,
    pub(crate) content: Content,
    /// Whether the last update found a sprite that the arrow keys steer.
    steerable: bool,
    zoom: ViewerZoom,
    panned: bool,
    pub(crate) looping: Option<Looping>,
}

impl Player {
    /// Loads the inputs and plays up to [`Options::time`]. The loader then holds any warnings.
    pub fn open(options: Options, loader: &Loader<'_>) -> Result<Self, Error> {
        let content = Content::open(&options, loader, Stage::new(options.size), None)?;
        Ok(Self {
            paused: false,
            options,
            content,
            steerable: false,
            zoom: ViewerZoom::new(),
            panned: false,
            looping: None,
        })
    }

    /// Starts again with these options. The picture's size and the debug overlay are kept. After an error, the player
    /// goes on with the old content.
    pub fn restart(&mut self, options: Options, loader: &Loader<'_>) -> Result<(), Error> {
        self.content = self.load_again(options.clone(), loader, None)?;
        self.options = options;
        self.zoom = ViewerZoom::new();
        self.panned = false;
        self.looping = None;
        self.paused = false;
        Ok(())
    }

    /// Reads the files again, and resumes from the same time and view. After an error, the player goes on with the old
    /// content.
    pub fn reload(&mut self, loader: &Loader<'_>) -> Result<(), Error> {
        let mut options = self.options.clone();
        options.time = self.content.stage.time;
        let is_map = self.content.map.is_some();
        if self.panned || is_map {
            options.camera = Some(self.view().center());
        }
        if is_map {
            options.zoom = Some(self.content.camera_mut().zoom / self.zoom.factor());
        }
        let clock = self.display().map(|display| display.clock);

        let mut content = self.load_again(options, loader, None)?;
        content.scene.resume_from(&self.content.world, &mut content.world, &mut content.stage);
        self.content = content;
        self.looping = None;
        if let (Some(display), Some(clock)) = (self.display_mut(), clock) {
            display.clock = clock;
        }
        self.scale_cameras(self.zoom.factor());
        Ok(())
    }

    pub(crate) fn load_again(
        &self,
        mut options: Options,
        loader: &Loader<'_>,
        loop_seconds: Option<f64>,
    ) -> Result<Content, Error> {
        options.debug = self.content.stage.debug_overlay;
        options.overdraw = self.content.stage.debug_overdraw;
        let mut stage = Stage::new(self.content.stage.screen_size);
        stage.scale_factor = self.content.stage.scale_factor;
        Content::open(&options, loader, stage, loop_seconds)
    }

    /// Sets the picture's size in screen pixels, and the number of screen pixels in one logical pixel.
    pub fn resize(&mut self, size: [u32; 2], scale_factor: f64) {
        self.content.stage.screen_size = size;
        self.content.stage.scale_factor = scale_factor;
    }

    /// Plays `dt` seconds with keyboard input. `arrows` and `wasd` are the held directions, from -1 to 1 with y down.
    ///
    /// WASD steers the scene's second player if it has one, and otherwise acts as the arrows do. The arrows steer the
    /// first player, or pan the view if there is none.
    pub fn update(&mut self, dt: f64, arrows: [f64; 2], wasd: [f64; 2]) {
        let Content { scene, world, stage, .. } = &mut self.content;
        let has_second_player = scene.steer(world, stage, 2, wasd);
        let direction =
            if has_second_player { arrows } else { [0, 1].map(|axis| (arrows[axis] + wasd[axis]).clamp(-1.0, 1.0)) };
        self.steerable = scene.steer(world, stage, 1, direction);
        if !self.steerable && !self.arrows_seek() && direction != [0.0; 2] {
            self.pan(direction.map(|side| side * PAN_SPEED * self.content.stage.scale_factor * dt));
        }
        self.ease_zoom(dt);
        self.content.advance(if self.paused { 0.0 } else { dt });
        if self.options.filter.is_none() {
            self.content.keep_map_sharp();
        }
    }

    /// Replaces `frame` with the current picture. Returns any warnings about the picture, each only once for each load.
    pub fn fill(&mut self, frame: &mut Frame) -> Vec<String> {
        self.content.fill(frame)
    }

    /// Sends the first player's sprites toward the world point that is shown at a screen pixel.
    pub fn walk_to(&mut self, pixel: [f64; 2]) {
        let Content { scene, world, stage, .. } = &self.content;
        let mut views =
            scene.cameras().iter().take(2).filter_map(|&camera| Some(stage.view(&*world.get::<&Camera>(camera).ok()?)));
        let is_split = world.satisfies::<&Split>(scene.cameras()[0]);
        let point = views.find(|view| !is_split || view.contains(pixel)).unwrap_or(self.view()).screen_to_world(pixel);
        self.content.scene.walk_to(&mut self.content.world, &self.content.stage, 1, point);
    }

    /// Moves the view by screen pixels. The camera then follows nothing, and keeps only its bounds, until
    /// [`return_camera`](Self::return_camera) or a restart.
    pub fn pan(&mut self, pixels: [f64; 2]) {
        let to_world = self.view().matrix().inverse();
        self.hands();
        let camera = self.content.camera_mut();
        for axis in 0..2 {
            camera.position[axis] += to_world.x_axis[axis] * pixels[0] + to_world.y_axis[axis] * pixels[1];
        }
    }

    /// Returns the controls for dragging and pinching the view. As after [`pan`](Self::pan), the camera stops
    /// following.
    pub fn hands(&mut self) -> &mut Hands {
        self.panned = true;
        self.content.hands()
    }

    /// Whether the viewer has taken control of the camera, through [`pan`](Self::pan) or [`hands`](Self::hands).
    pub fn is_panned(&self) -> bool {
        self.panned
    }

    /// As [`reload`](Self::reload), but a camera that the viewer has panned returns to the scene's control.
    pub fn return_camera(&mut self, loader: &Loader<'_>) -> Result<(), Error> {
        let was_panned = std::mem::take(&mut self.panned);
        self.reload(loader).inspect_err(|_| self.panned = was_panned)
    }

    /// Jumps to the end of the sequences that are playing.
    pub fn skip_sequences(&mut self) {
        let sequences = self.content.world.query_mut::<&mut Sequence>().into_iter();
        sequences.filter(|sequence| sequence.is_playing()).for_each(Sequence::skip);
    }

    pub(crate) fn plays_a_sequence(&self) -> bool {
        self.content.camera_move.is_none() && self.content.world.query::<&Sequence>().iter().any(Sequence::is_playing)
    }

    /// Starts an eased zoom, which [`update`](Self::update) plays. The viewer's total zoom is limited to between 1/64
    /// and 256.
    ///
    /// `about` is a screen pixel that stays put, unless the camera follows something.
    pub fn zoom_by(&mut self, factor: f64, about: Option<[f64; 2]>) {
        self.zoom.multiply(factor, about);
    }

    fn ease_zoom(&mut self, dt: f64) {
        let ratio = self.zoom.advance(&self.content.stage, dt);
        if ratio == 1.0 {
            return;
        }
        let view_before = self.view();
        self.scale_cameras(ratio);
        if let Some(pixel) = self.zoom.anchor
            && !self.content.follows_something()
        {
            let moved_to = self.view().world_to_screen(view_before.screen_to_world(pixel));
            self.pan([moved_to[0] - pixel[0], moved_to[1] - pixel[1]]);
        }
    }

    fn scale_cameras(&mut self, factor: f64) {
        for camera in self.content.world.query_mut::<&mut Camera>() {
            camera.zoom *= factor;
        }
        for group in self.content.world.query_mut::<&mut Group>() {
            group.zoom_range = group.zoom_range.map(|limit| limit * factor);
        }
    }

    /// Shows or hides the zones, bounds and grid cells.
    pub fn toggle_debug(&mut self) {
        self.content.stage.debug_overlay = !self.content.stage.debug_overlay;
    }

    /// Shows or hides the tint that says how often each pixel is drawn.
    pub fn toggle_overdraw(&mut self) {
        self.content.stage.debug_overdraw = !self.content.stage.debug_overdraw;
    }

    /// Shows one line of a live stream now. The line is plain text or a JSON record, and is ignored unless the inputs
    /// include comments. `loader` reads any emote that has not been used before.
    pub fn send_comment(&mut self, line: &str, loader: &Loader<'_>) {
        self.content.send_comment(line, loader);
    }

    /// Seeks the inputs' comments forward or back by `seconds`, but not to before 0. The scene's clock is unchanged.
    pub fn seek_comments_by(&mut self, seconds: f64) {
        if let Some(display) = self.display_mut() {
            display.clock.seek((display.clock.time() + seconds).max(0.0));
        }
    }

    /// The playback time of the inputs' comments in seconds, or the scene's time if the inputs have no comments.
    pub fn media_time(&self) -> f64 {
        self.display().map_or(self.content.stage.time, |display| display.clock.time())
    }

    /// Shows an image behind everything, scaled to fit: for example, the frame of a video at
    /// [`media_time`](Self::media_time). `rgba` has straight alpha. The image stays until the next call or a reload.
    pub fn set_backdrop(&mut self, size: [u32; 2], rgba: &[u8]) {
        let Content { backdrop, world, stage, .. } = &mut self.content;
        *backdrop = Backdrop::show(backdrop.take(), size, rgba, world, stage);
    }

    /// Adds `by` to the playback rate of the inputs' comments. The rate stays between 0.25 and 4.
    pub fn change_comment_rate(&mut self, by: f64) {
        if let Some(display) = self.display_mut() {
            display.clock.rate = (display.clock.rate + by).clamp(0.25, 4.0);
        }
    }

    /// Hides all comments, or shows them again.
    pub fn toggle_comments(&mut self) {
        for display in self.content.world.query_mut::<&mut CommentDisplay>() {
            display.visible = !display.visible;
        }
    }

    /// Whether the left and right arrows should seek, because there are comments to seek and nothing to steer or pan.
    pub fn arrows_seek(&self) -> bool {
        !self.steerable && self.content.map.is_none() && self.display().is_some()
    }

    /// The name of the demo that is playing, or else the name of the first input.
    pub fn name(&self) -> &str {
        &self.content.name
    }

    /// The options with which the player was last opened or restarted.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The view of the scene's first camera.
    pub fn view(&self) -> View {
        self.content.view()
    }

    /// The scene, with its cameras and named sprites. If the inputs have only a map or comments, the scene has only a
    /// camera.
    pub fn scene(&self) -> &Scene {
        &self.content.scene
    }

    /// The hecs world that holds all the entities.
    pub fn world(&self) -> &World {
        &self.content.world
    }

    /// The stage, which holds the layers, the picture's size and the clock.
    pub fn stage(&self) -> &Stage {
        &self.content.stage
    }

    /// Mutable access to the world and the stage, so that an editor can make changes with no reload. Do not despawn the
    /// scene's cameras.
    pub fn world_and_stage_mut(&mut self) -> (&mut World, &mut Stage) {
        (&mut self.content.world, &mut self.content.stage)
    }

    /// Whether a scene, a map or art is playing, and not only comments.
    pub fn has_scenery(&self) -> bool {
        self.content.has_scenery
    }

    /// Whether the input is a map with no scene around it.
    pub fn is_map(&self) -> bool {
        self.content.map.is_some()
    }

    /// The camera move of art, or the one that [`Options::camera_move`] has given to a scene.
    pub fn camera_move(&self) -> Option<CameraMove> {
        self.content.camera_move
    }

    /// Whether there is any text to draw: comments, or a map's text objects.
    pub fn has_text(&self) -> bool {
        self.content.typesetter.is_some()
    }

    /// Whether the inputs or the scene have a comment file, and not only live comments or a feed.
    pub fn has_comment_file(&self) -> bool {
        self.world().query::<&CommentSource>().iter().any(|source| source.file.is_some())
    }

    /// The time in seconds at which the last comment of any file has left the screen. The call lays out every comment.
    pub fn end_of_comments(&self) -> Option<f64> {
        self.world().query::<&CommentDisplay>().iter().filter_map(CommentDisplay::end_time).reduce(f64::max)
    }

    /// Whether the comments are in a chat box.
    pub fn has_chat_box(&self) -> bool {
        self.world().query::<&CommentDisplay>().iter().any(|display| display.settings.chat_box.is_some())
    }

    /// Whether a chat box has senders with badges, and there is no picture of any badge or emote.
    pub fn lacks_pictures(&self) -> bool {
        let has_badges = |display: &CommentDisplay| display.scheduled().any(|comment| comment.badges.is_some());
        self.has_chat_box()
            && self.content.typesetter.as_ref().is_some_and(|typesetter| !typesetter.has_emotes())
            && self.world().query::<&CommentDisplay>().iter().any(has_badges)
    }

    /// Whether the inputs or the scene have comments of any kind.
    pub fn has_comments(&self) -> bool {
        self.content.comments.is_some()
    }

    /// The display that shows the comments from the inputs, if there are any.
    pub(crate) fn display(&self) -> Option<Ref<'_, CommentDisplay>> {
        self.content.world.get::<&CommentDisplay>(self.content.comments.as_ref()?.input_display?).ok()
    }

    fn display_mut(&mut self) -> Option<&mut CommentDisplay> {
        self.content.comments.as_ref()?.display_in(&mut self.content.world)
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Player").field("name", &self.name()).field("time", &self.stage().time).finish_non_exhaustive()
    }
}
