//! The seam between core and renderers: plain data, and all that a renderer sees.

mod batch;
mod blur;
mod color;
#[cfg(feature = "serde")]
mod config;
mod draw;
mod id;
mod material;
mod mipmaps;
mod quad;
mod texture;

use std::{
    collections::BTreeMap,
    ops::{Bound, RangeBounds},
};

pub(crate) use self::id::unique_number;
pub use self::{
    batch::QuadBatch,
    blur::Blur,
    color::{Color, ParseColorError},
    draw::{Blend, Draw, Filter, Viewport},
    id::{Key, LayerId},
    material::Material,
    mipmaps::Mipmaps,
    quad::Quad,
    texture::{Texture, TextureId, TextureRegion},
};

/// Everything needed to draw one picture. Keep one and refill it: it reuses its memory.
///
/// A renderer clears to [`background`](Self::background), then does the [`draws`](Self::draws) in order.
#[derive(Clone, Debug)]
pub struct Frame {
    /// The width and height of the target, in pixels.
    pub size: [u32; 2],
    /// What to clear the target to.
    pub background: Color,
    /// The quads of all the draws that name no batch.
    pub quads: Vec<Quad>,
    /// Camera by camera, back to front.
    pub draws: Vec<Draw>,
    /// Every texture that the draws may name. These share their pixels with the stage, so listing them is cheap.
    pub textures: Vec<Texture>,
    /// Whether tiles, or copies of a repeating layer, were left out because there were too many.
    pub truncated: bool,
    /// Set it if the renderer reads [`Draw::batch`] and [`Draw::offset`], as ours do. Tiles and still sprites then come in
    /// batches that it can keep, and crowds are not copied into [`quads`](Self::quads). The default is false.
    ///
    /// Such a frame must be emptied with [`begin`](Self::begin), as `extract` does.
    pub accepts_batches: bool,
    /// Those that the draws name. One can be listed more than once.
    pub batches: Vec<QuadBatch>,
    /// The stage's [materials](crate::Stage::materials). A draw may have a number that is not among them.
    pub materials: BTreeMap<u32, Material>,
    /// The stage's clock, for materials.
    pub time: f64,
    /// Whether `quads` is memory that extraction lent it, and wants back.
    pub(crate) has_lent_quads: bool,
    /// Such memory from the last frame.
    pub(crate) spare_quads: Vec<Vec<Quad>>,
    /// Back to front.
    pub(crate) layer_order: Vec<LayerId>,
    /// How many indexes of still sprites have been painted into it.
    pub(crate) still_calls: usize,
}

impl Frame {
    /// The texture that a draw names.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.id() == id)
    }

    /// The quads of a draw, from its batch if it has one.
    pub fn quads_of(&self, draw: &Draw) -> &[Quad] {
        let quads = match draw.batch {
            None => &self.quads,
            Some(index) => self.batches.get(index as usize).map_or(&[][..], QuadBatch::quads),
        };
        quads.get(draw.quads.start as usize..draw.quads.end as usize).unwrap_or_default()
    }

    /// The draws on a back-to-front range of layers, such as `..=LayerId::ACTOR`, with their indices.
    ///
    /// Drawing such ranges one after another gives the same picture as drawing the whole frame. So where one camera
    /// covers another, as a minimap does, its draws count as no farther back than those that they cover.
    pub fn draws_on(&self, layers: impl RangeBounds<LayerId>) -> impl Iterator<Item = (usize, &Draw)> {
        let depth = |id: &LayerId| self.layer_order.iter().position(|other| other == id).unwrap_or(usize::MAX);
        let depths: (Bound<usize>, Bound<usize>) = (layers.start_bound().map(depth), layers.end_bound().map(depth));
        // Each viewport so far, with the depth of its frontmost draw.
        let mut covered: Vec<(Viewport, usize)> = Vec::new();
        self.draws.iter().enumerate().filter(move |(_, draw)| {
            let beneath = covered.iter().filter(|(viewport, _)| viewport.overlaps(&draw.viewport));
            let depth = beneath.map(|&(_, depth)| depth).fold(depth(&draw.layer), usize::max);
            covered.retain(|(viewport, _)| *viewport != draw.viewport);
            covered.push((draw.viewport, depth));
            depths.contains(&depth)
        })
    }
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            size: [0; 2],
            background: Color::TRANSPARENT,
            quads: Vec::new(),
            draws: Vec::new(),
            textures: Vec::new(),
            truncated: false,
            accepts_batches: false,
            batches: Vec::new(),
            materials: BTreeMap::new(),
            time: 0.0,
            has_lent_quads: false,
            spare_quads: Vec::new(),
            layer_order: Vec::new(),
            still_calls: 0,
        }
    }
}
