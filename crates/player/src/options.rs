use multiplane_core::{Color, Filter};
use multiplane_formats::{CameraMove, DepthMap};

use crate::{CommentOptions, Input};

/// The inputs to play, and the settings to override. `None` and `false` keep the settings from the files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The inputs: at most one scene or map, and any number of comment sources. With no inputs, a demo plays.
    pub inputs: Vec<Input>,
    /// The name of a built-in scene from `multiplane_assets::SCENES`, which takes the place of a scene or a map input.
    /// Without the feature `demos`, opening a demo is an error.
    pub demo: Option<String>,
    /// The depth map by which a picture among the inputs is cut into planes.
    pub depth: Option<DepthMap>,
    /// How the camera moves, in place of what a scene says or what suits the art.
    pub camera_move: Option<CameraMove>,
    /// The picture's size in pixels, until [`Player::resize`](crate::Player::resize). The default is 1280 x 720.
    pub size: [u32; 2],
    /// The time at which playback starts, in seconds.
    pub time: f64,
    /// A fixed world position for the view's centre, which overrides the camera's following and bounds.
    pub camera: Option<[f64; 2]>,
    /// The cameras' zoom. A zoom of 2 makes things twice as large.
    pub zoom: Option<f64>,
    /// Whether to turn off parallax, by giving every layer a factor of 1 and stopping the drift of props.
    pub no_parallax: bool,
    /// The texture filter for sampling images.
    pub filter: Option<Filter>,
    /// The colour behind everything.
    pub background: Option<Color>,
    /// A multiplier for camera shake. 0 turns shake off.
    pub shake: Option<f64>,
    /// The amount of shake, rotation and parallax, from 1 (full) down to 0, for viewers who get motion sick.
    pub motion: Option<f64>,
    /// Whether to draw the debug overlay of zones, bounds and grid cells.
    pub debug: bool,
    /// Whether to tint each pixel by how often it is drawn.
    pub overdraw: bool,
    /// The options for the appearance and filtering of comments.
    pub comments: CommentOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            inputs: Vec::new(),
            demo: None,
            depth: None,
            camera_move: None,
            size: [1280, 720],
            time: 0.0,
            camera: None,
            zoom: None,
            no_parallax: false,
            filter: None,
            background: None,
            shake: None,
            motion: None,
            debug: false,
            overdraw: false,
            comments: CommentOptions::default(),
        }
    }
}
