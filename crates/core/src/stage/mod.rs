//! The stage: the shared state that a host passes to every system.

mod pace;
mod storage;

use std::collections::VecDeque;

pub use self::pace::{Pace, RealTime};
use self::storage::{AnyPool, TypeMap};
use crate::{
    frame::{Color, Filter, Materials},
    math::{Scalar, clamp, finite_or, safe_step, to_point},
    scene::{ColorTables, Day, Emitter, Layers, Textures, Transition, WorldWrap},
};

/// The state that all systems share and that is not a component: layers, textures, the screen's size and the clock.
///
/// Keep one stage for each ECS world.
///
/// ```
/// use multiplane_core::*;
///
/// let mut stage = Stage::new([1280, 720]);
/// stage.background = Color::rgb(36, 28, 68);
/// let sky = stage.layers.add(Layer::new("sky").with_parallax([0.0, 0.0]))?;
///
/// // When the window is resized:
/// stage.screen_size = [1920, 1080];
/// # Ok::<(), LayerError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// The scene's layers.
    pub layers: Layers,
    /// The images that sprites show.
    pub textures: Textures,
    /// Shaders for the wgpu renderer, by the ids that sprites, tile maps and layers have as their `material`.
    pub materials: Materials,
    /// The colour tables that [grades](crate::Grade) refer to.
    pub color_tables: ColorTables,
    /// A cycle of light and colour, which every camera takes.
    pub day: Option<Day>,
    /// The size of the render target in pixels. Set the size when the window is resized.
    pub screen_size: [u32; 2],
    /// The number of screen pixels per logical pixel: 2 on a typical high-density display.
    pub scale_factor: f64,
    /// The size at which the world wraps around. By default the world does not wrap.
    pub wrap: WorldWrap,
    /// Whether the world's y points up. Art stays upright either way. Set this before spawning sprites.
    pub y_up: bool,
    /// The colour that the screen is cleared to.
    pub background: Color,
    /// The texture filter for sprites that do not choose their own.
    pub filter: Filter,
    /// Whether `extract` draws the debug overlay, which outlines camera zones, bounds and grids.
    pub debug_overlay: bool,
    /// Whether `extract` shows how often each pixel is drawn, with
    /// [`Frame::paint_overdraw`](crate::Frame::paint_overdraw).
    pub debug_overdraw: bool,
    /// Whether cameras play each step in one piece, and not in substeps. Set this while you skip through time that
    /// nobody sees: a long step is then hundreds of times quicker, but a camera's path depends on the length of the
    /// steps.
    pub fast_forward: bool,
    /// A factor for every camera's shake. Let players who need less motion turn the factor down, or to 0 for no shake.
    pub shake_strength: f64,
    /// A reduced-motion setting, from 1 (full motion) down to 0, for players who get motion sick. The setting scales
    /// shake, the rotation that camera behaviours add, and the parallax of repeating layers. Such a layer's factor
    /// moves toward 0 or 1, whichever is nearer.
    pub motion: f64,
    /// The running screen transitions, such as fades and wipes. Later transitions are drawn over earlier ones.
    pub transitions: Vec<Transition>,
    /// The clock of autoscroll and animations, in seconds. You may set the time back to load a saved game: flashes and
    /// transitions that began after that time continue where they were, and do not play again.
    pub time: f64,
    /// Pause, slow motion and hit-stop.
    pub pace: Pace,
    /// The bursts that are playing, from the oldest.
    pub(crate) bursts: VecDeque<Emitter>,
    /// How many bursts there have been, which gives each burst its own random numbers.
    burst_count: u32,
    /// The time that the last [`advance`](Self::advance) reached.
    advanced_to: f64,
    /// The state that the ECS systems keep between frames. Each system stores a value of its own type.
    pub(crate) system_state: TypeMap,
    /// Buffers that extraction reuses, so that a typical frame allocates no memory.
    pub(crate) scratch: AnyPool,
}

/// A backward jump of the stage's clock, as when a saved game is loaded.
#[derive(Clone, Copy)]
pub(crate) struct Rewind {
    from: f64,
    to: f64,
}

impl Rewind {
    /// Moves an effect's start time back with the clock, if the effect would otherwise play a second time.
    pub fn carry(self, start: &mut f64) {
        if self.to < *start && *start <= self.from {
            *start -= self.from - self.to;
        }
    }
}

impl Stage {
    /// Creates a stage with the five standard layers and no images, for a screen of this many pixels.
    pub fn new(screen_size: [u32; 2]) -> Self {
        Self {
            layers: Layers::default(),
            textures: Textures::default(),
            materials: Materials::default(),
            color_tables: ColorTables::default(),
            day: None,
            screen_size,
            scale_factor: 1.0,
            wrap: WorldWrap::NONE,
            y_up: false,
            background: Color::BLACK,
            filter: Filter::Linear,
            debug_overlay: false,
            debug_overdraw: false,
            fast_forward: false,
            shake_strength: 1.0,
            motion: 1.0,
            transitions: Vec::new(),
            time: 0.0,
            pace: Pace::default(),
            bursts: VecDeque::new(),
            burst_count: 0,
            advanced_to: 0.0,
            system_state: TypeMap::default(),
            scratch: AnyPool::default(),
        }
    }

    /// Fires an emitter's [burst](Emitter::burst) now, at a position on the emitter's layer. Every camera draws the
    /// particles until they have died. An emitter that has only a rate bursts with one second's worth.
    ///
    /// At most 16,384 bursts play at once. Past that limit, the oldest burst ends early.
    pub fn burst<S: Scalar>(&mut self, position: impl Into<[S; 2]>, emitter: Emitter) {
        let position = to_point(position);
        const LIMIT: usize = 16_384;
        if self.bursts.len() == LIMIT {
            self.bursts.pop_front();
        }
        self.burst_count = self.burst_count.wrapping_add(1);
        let count = if emitter.burst > 0 { emitter.burst } else { emitter.rate as u32 };
        let seed = emitter.seed.wrapping_add(self.burst_count);
        self.bursts.push_back(emitter.with_burst(count).with_position(position).with_start(self.time).with_seed(seed));
    }

    /// Lets `dt` real seconds pass at the stage's [`pace`](Self::pace), and removes finished transitions and bursts.
    /// The
    /// `present` system calls this. A negative or non-finite step is ignored.
    pub fn advance(&mut self, dt: f64) {
        if let Some(rewind) = self.rewind() {
            self.transitions.iter_mut().for_each(|transition| rewind.carry(&mut transition.start));
            self.bursts.iter_mut().filter_map(|burst| burst.start.as_mut()).for_each(|start| rewind.carry(start));
        }
        self.layers.values_mut().for_each(|layer| layer.take_up_autoscroll(self.time));
        let dt = safe_step(dt);
        let seconds = self.pace.advance(dt);
        self.time += seconds;
        if self.pace.real_time.transitions {
            self.transitions.iter_mut().for_each(|transition| transition.start -= dt - seconds);
        }
        self.advanced_to = self.time;
        self.transitions.retain(|transition| self.time <= transition.moments()[2]);
        self.bursts.retain(|burst| !burst.has_ended(self.time));
    }

    /// Returns the clock's backward jump, if the host has set `time` back since the last [`advance`](Self::advance).
    pub(crate) fn rewind(&self) -> Option<Rewind> {
        (self.time < self.advanced_to).then_some(Rewind { from: self.advanced_to, to: self.time })
    }

    /// Returns [`motion`](Self::motion) clamped between 0 and 1, or 1 if the value is not finite.
    pub(crate) fn motion_scale(&self) -> f64 {
        clamp(finite_or(self.motion, 1.0), 0.0, 1.0)
    }
}
