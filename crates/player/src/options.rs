use multiplane_core::{Color, Filter};

use crate::{CommentOptions, Input};

/// What to play, and what to override in it. `None` and `false` leave things as the files have them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// At most one scene or map, and any number of comment sources. With none, it plays a demo.
    pub inputs: Vec<Input>,
    /// A built-in scene, by one of the names in `multiplane_assets::SCENES`. It takes the place of a scene or a map.
    /// Without the feature `demos`, opening one is an error.
    pub demo: Option<String>,
    /// The picture's size in pixels, until [`Player::resize`](crate::Player::resize). The default is 1280 x 720.
    pub size: [u32; 2],
    /// The moment to start at, in seconds.
    pub time: f64,
    /// Fixes the view's centre, overriding follow and bounds.
    pub camera: Option<[f64; 2]>,
    /// 2 makes things twice as large.
    pub zoom: Option<f64>,
    /// Puts every layer at parallax factor 1, and stops props drifting.
    pub no_parallax: bool,
    /// Texture sampling.
    pub filter: Option<Filter>,
    /// The colour behind everything.
    pub background: Option<Color>,
    /// Multiplies camera shake; 0 turns it off.
    pub shake: Option<f64>,
    /// From 1 down to 0: less shake, turning and parallax, for those who get motion sick.
    pub motion: Option<f64>,
    /// Draws zones, bounds and grid cells.
    pub debug: bool,
    /// The look of comments, and which to leave out.
    pub comments: CommentOptions,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            inputs: Vec::new(),
            demo: None,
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
            comments: CommentOptions::default(),
        }
    }
}
