//! What has been painted for one view besides the layers' own quads. The `space` module turns it into passes.

use std::ops::Range;

use super::{bin::Bin, light::Lights, order::FamilyOrder};
use crate::{
    frame::{Blend, Filter, Key, LayerId, ParticleFormula, Spray, TextureId},
    scene::{Floor, Water},
};

#[derive(Debug, Default)]
pub(super) struct Contents {
    pub runs: Vec<ParticleRun>,
    pub sprays: Vec<Spray>,
    /// The number of particles in all the runs.
    pub particle_count: f64,
    pub floors: Vec<Floor>,
    pub lights: Lights,
    pub deep: DeepSprites,
    /// The tile maps that are water. Two slots with the map's key enclose the map's draws.
    pub water_maps: Vec<(Key, LayerId, Water)>,
}

impl Contents {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.sprays.clear();
        self.particle_count = 0.0;
        self.floors.clear();
        self.lights.clear();
        self.deep.clear();
        self.water_maps.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.lights.placed.is_empty()
            && self.runs.is_empty()
            && self.floors.is_empty()
            && self.deep.sprites.is_empty()
            && self.water_maps.is_empty()
    }
}

/// Sprays that can share one draw.
#[derive(Clone, Debug)]
pub(super) struct ParticleRun {
    pub look: ParticleLook,
    /// The sprays, as indices into [`Contents::sprays`].
    pub sprays: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ParticleLook {
    pub layer: LayerId,
    /// The depth of particles that are between the layers, or `None` for particles that are on their layer.
    pub depth: Option<f64>,
    pub has_fog: bool,
    /// Whether the particles' image is blurred already, so that their pass needs no blur.
    pub is_blurred: bool,
    pub texture: Option<TextureId>,
    pub filter: Filter,
    pub blend: Blend,
    pub formula: ParticleFormula,
}

/// The sprites that have a depth of their own, in the order of their arrival.
#[derive(Debug, Default)]
pub(super) struct DeepSprites {
    /// The bin that holds the quads of all the sprites. Each sprite is painted with a canvas of its own.
    pub bin: Option<Box<Bin>>,
    pub sprites: Vec<DeepSprite>,
}

#[derive(Clone, Debug)]
pub(super) struct DeepSprite {
    pub layer: LayerId,
    pub depth: f64,
    /// The order among sprites at the same depth.
    pub order: (u64, FamilyOrder),
    /// The scale of the coordinates that the sprite's quads are in.
    pub pixels_per_unit: f64,
    pub quads: Range<usize>,
}

impl DeepSprites {
    pub fn clear(&mut self) {
        self.sprites.clear();
        self.bin.iter_mut().for_each(|bin| bin.list.clear());
    }

    /// Moves another thread's sprites to the end of this list.
    #[cfg(feature = "threads")]
    pub fn append(&mut self, other: &mut Self) {
        let Some(theirs) = other.bin.as_mut().filter(|_| !other.sprites.is_empty()) else { return };
        let list = &mut self.bin.get_or_insert_with(|| Box::new(Bin::new(theirs.canvas))).list;
        let shift = list.quads.len();
        for (style, range) in theirs.list.runs() {
            list.begin_run(*style);
            list.quads.extend_from_slice(&theirs.list.quads[range]);
        }
        list.keys.append(&theirs.list.keys);
        let shifted =
            |sprite: DeepSprite| DeepSprite { quads: sprite.quads.start + shift..sprite.quads.end + shift, ..sprite };
        self.sprites.extend(other.sprites.drain(..).map(shifted));
        other.clear();
    }
}
