//! The one value that a host holds.

mod storage;

use self::storage::{AnyPool, AnySlot};
use crate::{
    frame::{Color, Filter, Materials},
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
    /// Shaders for the wgpu renderer, by the ids that sprites, tile maps and layers have as their `material`.
    pub materials: Materials,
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
    /// The clock of autoscroll and animations, in seconds. Set it back to load a saved game: flashes and transitions
    /// that began after that moment carry on as they were, and do not play again.
    pub time: f64,
    /// The time that the last [`advance`](Self::advance) reached.
    advanced_to: f64,
    /// What the ECS systems remember about entities.
    pub(crate) tracking: AnySlot,
    /// Working memory for extraction, kept so that a steady frame allocates nothing.
    pub(crate) scratch: AnyPool,
}

/// A jump back of the stage's clock.
#[derive(Clone, Copy)]
pub(crate) struct Rewind {
    from: f64,
    to: f64,
}

impl Rewind {
    /// Moves an effect's start back with the clock, if the clock would otherwise reach that start a second time.
    pub fn carry(self, start: &mut f64) {
        if self.to < *start && *start <= self.from {
            *start -= self.from - self.to;
        }
    }
}

impl Stage {
    /// A stage with the five standard layers and no images, for a screen of this many pixels.
    pub fn new(screen_size: [u32; 2]) -> Self {
        Self {
            layers: Layers::default(),
            textures: Textures::default(),
            materials: Materials::default(),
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
            advanced_to: 0.0,
            tracking: AnySlot::default(),
            scratch: AnyPool::default(),
        }
    }

    /// Moves the clock on, as `present` does. A negative or non-finite step is ignored.
    pub fn advance(&mut self, dt: f64) {
        if let Some(rewind) = self.rewind() {
            self.transitions.iter_mut().for_each(|transition| rewind.carry(&mut transition.start));
        }
        self.layers.values_mut().for_each(|layer| layer.take_up_autoscroll(self.time));
        self.time += safe_step(dt);
        self.advanced_to = self.time;
        self.transitions.retain(|transition| self.time <= transition.moments()[2]);
    }

    /// How the host has set the clock back since the last [`advance`](Self::advance), if it has.
    pub(crate) fn rewind(&self) -> Option<Rewind> {
        (self.time < self.advanced_to).then_some(Rewind { from: self.advanced_to, to: self.time })
    }

    /// [`motion`](Self::motion), made valid.
    pub(crate) fn motion_scale(&self) -> f64 {
        clamp(finite_or(self.motion, 1.0), 0.0, 1.0)
    }
}
