//! A frame has a view for each camera, a view has a pass for each layer, and a pass has draws.

use std::{
    collections::BTreeMap,
    ops::{Range, RangeBounds},
};

use glam::Affine2;

use crate::frame::{Batch, Color, Draw, LayerId, Material, MaterialId, Quad, Texture, TextureId, Viewport};

/// Everything needed to draw one picture. Keep one frame and refill it, so that its memory is reused.
///
/// A renderer clears the target to [`background`](Self::background), and then draws the [`views`](Self::views) in order.
/// Views, passes and draws each lie in one list, and a parent names its children by a range of that list.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Frame {
    /// The width and height of the target, in pixels.
    pub size: [u32; 2],
    /// The colour to clear the target to.
    pub background: Color,
    /// The cameras' views from back to front, then the comments, then the transitions.
    pub views: Vec<FrameView>,
    /// The passes of all views, in drawing order.
    pub passes: Vec<Pass>,
    /// The draws of all passes, in drawing order.
    pub draws: Vec<Draw>,
    /// The quads that the draws name. A retained batch can be listed more than once.
    pub batches: Vec<Batch>,
    /// Every texture that the draws may name. A texture shares its pixels with the stage, so listing it is cheap.
    pub textures: Vec<Texture>,
    /// A copy of the stage's [materials](crate::Stage::materials). A draw may name a material that is not among them.
    pub materials: BTreeMap<MaterialId, Material>,
    /// All of the stage's layers from back to front, including those that have no pass.
    pub layers: Vec<LayerId>,
    /// The stage's clock, for materials.
    pub time: f64,
    /// Whether tiles, or copies of a repeating layer, were left out because there were too many.
    pub truncated: bool,
}

/// The picture of one camera, or of an overlay such as the comments.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameView {
    /// The pixels that the view may touch.
    pub viewport: Viewport,
    /// `[a, b, c]`: the view may touch only the pixels whose centres have `a x + b y + c > 0`. A camera has a clip while
    /// its [`Split`](crate::Split) divides the screen.
    pub clip: Option<[f32; 3]>,
    /// Indices into [`Frame::passes`], from back to front. A camera's background is its first pass.
    pub passes: Range<usize>,
    /// The effects on the view's whole picture. Extraction sets none, and a host may, such as a blur behind a menu.
    ///
    /// With an effect, the view is drawn on a transparent picture, so its lights and shadows reach only its own passes.
    pub effects: Effects,
}

/// One layer, as one view sees it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pass {
    /// The layer that the pass shows.
    pub layer: LayerId,
    /// The columns of a 2x3 matrix from quad coordinates to pixels of the whole target.
    pub transform: [[f32; 2]; 3],
    /// The point of the layer that quad coordinates are measured from, with y down. Only materials need it.
    pub origin: [f32; 2],
    /// Indices into [`Frame::draws`], from back to front.
    pub draws: Range<usize>,
    /// The effects that the camera's lens has on the layer.
    pub effects: Effects,
}

/// What happens to the picture of a pass or a view. A renderer that ignores effects still shows the whole scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effects {
    /// Each pixel takes this colour by the share that `fog.a` gives, and keeps its own alpha.
    pub fog: Color,
    /// The sigma of a Gaussian blur in pixels, or 0.
    pub blur: f32,
}

impl Effects {
    /// Leaves a picture as it is.
    pub const NONE: Self = Self { fog: Color::TRANSPARENT, blur: 0.0 };
}

impl Pass {
    /// The pass's transform, moved by the [`fine_offset`](Draw::fine_offset) of one of its draws.
    pub fn transform_of(&self, draw: &Draw) -> [[f32; 2]; 3] {
        let [x_axis, y_axis, _] = self.transform;
        let translation = Affine2::from_cols_array_2d(&self.transform).transform_point2(draw.fine_offset.into());
        [x_axis, y_axis, translation.into()]
    }
}

impl Frame {
    /// The texture that a draw names.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.id() == id)
    }

    /// The passes of a view.
    pub fn passes_of(&self, view: &FrameView) -> &[Pass] {
        self.passes.get(view.passes.clone()).unwrap_or_default()
    }

    /// The draws of a pass.
    pub fn draws_of(&self, pass: &Pass) -> &[Draw] {
        self.draws.get(pass.draws.clone()).unwrap_or_default()
    }

    /// The quads of a draw, before its offsets are added.
    pub fn quads_of(&self, draw: &Draw) -> &[Quad] {
        let batch = self.batches.get(draw.batch).map_or(&[][..], Batch::quads);
        batch.get(draw.quads.start as usize..draw.quads.end as usize).unwrap_or_default()
    }

    /// How many quads the draws name. Retained batches add some that are out of view.
    pub fn quad_count(&self) -> usize {
        self.draws.iter().map(|draw| draw.quads.len()).sum()
    }

    /// The draws on a back-to-front range of layers, such as `..=LayerId::ACTOR`, with their indices.
    ///
    /// Drawing such ranges one after another gives the same picture as drawing the whole frame. So where one view
    /// covers another, as a minimap does, its passes count as no farther back than the passes that they cover.
    pub fn draws_on(&self, layers: impl RangeBounds<LayerId>) -> impl Iterator<Item = (usize, &Draw)> {
        let rank = |layer: &LayerId| self.layers.iter().position(|other| other == layer).unwrap_or(usize::MAX);
        let wanted = (layers.start_bound().map(rank), layers.end_bound().map(rank));
        // The viewport of each earlier view, with the rank of its frontmost pass.
        let mut earlier: Vec<(Viewport, usize)> = Vec::new();
        let passes = self.views.iter().flat_map(move |view| {
            let covered = earlier.iter().filter(|(viewport, _)| viewport.overlaps(&view.viewport));
            let least = covered.map(|&(_, rank)| rank).max().unwrap_or(0);
            let rank_of = move |pass: &Pass| rank(&pass.layer).max(least);
            earlier.extend(self.passes_of(view).last().map(|pass| (view.viewport, rank_of(pass))));
            self.passes_of(view).iter().filter(move |pass| wanted.contains(&rank_of(pass)))
        });
        passes.flat_map(|pass| pass.draws.clone().zip(self.draws_of(pass)))
    }
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            size: [0; 2],
            background: Color::TRANSPARENT,
            views: Vec::new(),
            passes: Vec::new(),
            draws: Vec::new(),
            batches: Vec::new(),
            textures: Vec::new(),
            materials: BTreeMap::new(),
            layers: Vec::new(),
            time: 0.0,
            truncated: false,
        }
    }
}
