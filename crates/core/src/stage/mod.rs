//! The one value that a host holds.

mod storage;

use std::collections::BTreeMap;

use self::storage::{AnyPool, AnySlot};
use crate::{
    frame::{Color, Filter, Material},
    math::{clamp, finite_or, safe_step},
    scene::{Layers, Textures, Transition, WorldWrap},
};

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
    /// Shaders for the wgpu renderer, by the numbers that sprites, tile maps and layers have as their `material`.
    pub materials: BTreeMap<u32, Material>,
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
    /// From 1 down to 0, for players who get motion sick. It scales shake, the turning that behaviours add, and the
    /// parallax of layers that repeat: those go toward moving with the world or with the camera, whichever is nearer.
    pub motion: f64,
    /// Fades, wipes and the like. Later ones are drawn over earlier ones.
    pub transitions: Vec<Transition>,
    /// The clock of autoscroll and animations, in seconds.
    pub time: f64,
    /// What the ECS systems remember about entities.
    pub(crate) tracking: AnySlot,
    /// Working memory for extraction, kept so that a steady frame allocates nothing.
    pub(crate) scratch: AnyPool,
}

impl Stage {
    /// A stage with the five standard layers and no images, for a screen of this many pixels.
    pub fn new(screen_size: [u32; 2]) -> Self {
        Self {
            layers: Layers::default(),
            textures: Textures::default(),
            materials: BTreeMap::new(),
            screen_size,
            scale_factor: 1.0,
            wrap: WorldWrap::NONE,
            y_up: false,
            background: Color::BLACK,
            filter: Filter::Linear,
            debug_overlay: false,
            shake_strength: 1.0,
            motion: 1.0,
            transitions: Vec::new(),
            time: 0.0,
            tracking: AnySlot::default(),
            scratch: AnyPool::default(),
        }
    }

    /// Moves the clock on, as `present` does. A negative or non-finite step is ignored.
    pub fn advance(&mut self, dt: f64) {
        self.time += safe_step(dt);
        self.transitions.retain(|transition| self.time <= transition.moments()[2]);
    }

    /// [`motion`](Self::motion), made valid.
    pub(crate) fn motion_scale(&self) -> f64 {
        clamp(finite_or(self.motion, 1.0), 0.0, 1.0)
    }
}
