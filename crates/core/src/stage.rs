use crate::{Camera, Color, Filter, Layers, Textures, View, WorldWrap, ease::safe_step};

/// All that the systems share and that is not a component: layers, textures, the screen and the clock.
///
/// Keep one beside each world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The scene's layers.
    pub layers: Layers,
    /// The images that sprites show.
    pub textures: Textures,
    /// The size of the render target in pixels. Set it when the window is resized.
    pub screen_size: [u32; 2],
    /// Screen pixels to one logical pixel: 2 on a typical high-density display.
    pub scale_factor: f64,
    /// Where the world joins up with itself.
    pub wrap: WorldWrap,
    /// Whether y points up. Art stays upright either way. Set it before spawning sprites.
    pub y_up: bool,
    /// What the screen is cleared to.
    pub background: Color,
    /// The sampling of sprites that do not choose their own.
    pub filter: Filter,
    /// Whether extraction draws the debug shapes.
    pub debug_overlay: bool,
    /// Multiplies every camera's shake. Let players who need less motion turn it down, or off with 0.
    pub shake_strength: f64,
    /// The clock of autoscroll and animations, in seconds.
    pub time: f64,
    #[cfg(feature = "hecs")]
    pub(crate) tracking: Tracking,
}

/// What the systems remember about entities.
#[cfg(feature = "hecs")]
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracking {
    pub poses: crate::interpolate::system::Poses,
    pub stills: crate::still::Stills,
    pub drifts: crate::drift::system::Drifts,
    pub comments: crate::comment::system::Entities,
    pub reports: crate::Reports,
    /// What has been moved since the last tick, for the next one to report.
    pub early_reports: crate::Reports,
}

impl Stage {
    /// A stage with the five standard layers and no images, for a screen of this many pixels.
    pub fn new(screen_size: [u32; 2]) -> Self {
        Self {
            layers: Layers::default(),
            textures: Textures::default(),
            screen_size,
            scale_factor: 1.0,
            wrap: WorldWrap::NONE,
            y_up: false,
            background: Color::BLACK,
            filter: Filter::Linear,
            debug_overlay: false,
            shake_strength: 1.0,
            time: 0.0,
            #[cfg(feature = "hecs")]
            tracking: Tracking::default(),
        }
    }

    /// What a camera sees now. It is computed afresh, cheaply, so it is never stale.
    pub fn view(&self, camera: &Camera) -> View {
        View::with_zoom_factor(self, camera, 1.0)
    }

    /// Forgets all that it knows of entities, and keeps its layers and images. Call it after `World::clear`, or when
    /// it moves to another world, since hecs then gives out the same handles again.
    #[cfg(feature = "hecs")]
    pub fn forget_entities(&mut self) {
        self.tracking = Tracking::default();
    }

    /// Moves the clock on, as `present` does. A negative or non-finite step is ignored.
    pub fn advance(&mut self, dt: f64) {
        self.time += safe_step(dt);
    }
}
