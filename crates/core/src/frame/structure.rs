//! A frame has a view for each camera, a view has a pass for each layer, and a pass has draws.

use std::{
    collections::BTreeMap,
    ops::{Range, RangeBounds},
};

use glam::{Affine2, Vec2};

use crate::{
    frame::{
        Batch, Color, Draw, FloorBand, Grading, LayerId, LightAtlas, LightMap, Material, MaterialId, Particles, Quad,
        Spray, Texture, TextureId, Viewport,
    },
    math::Rect,
};

/// Everything that a renderer needs to draw one picture. Keep one frame and refill it, so that its memory is reused.
///
/// A renderer clears the target to [`background`](Self::background), and then draws the [`views`](Self::views) in
/// order. Views, passes and draws are each stored in one flat list. A view refers to its passes, and a pass to its
/// draws, by a range of indices.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Frame {
    /// The width and height of the target, in pixels.
    pub size: [u32; 2],
    /// The colour to clear the target to.
    pub background: Color,
    /// The cameras' views from back to front, then the comments, then the transitions.
    pub views: Vec<FrameView>,
    /// The groups of passes that effects read as pictures, such as mirror images.
    pub subviews: Vec<Subview>,
    /// The passes of all subviews.
    pub subview_passes: Vec<Pass>,
    /// The passes of all views, in drawing order.
    pub passes: Vec<Pass>,
    /// The draws of all passes, in drawing order.
    pub draws: Vec<Draw>,
    /// The lists of quads that the draws refer to. A retained batch can be listed more than once.
    pub batches: Vec<Batch>,
    /// What each [`Batch::Particles`] holds.
    pub particles: Vec<Particles>,
    /// The sprays of all the particles.
    pub sprays: Vec<Spray>,
    /// What each [`Batch::Floor`] holds.
    pub floors: Vec<FloorBand>,
    /// The light maps that passes refer to.
    pub light_maps: Vec<LightMap>,
    /// The texels of the light maps.
    pub light_atlas: LightAtlas,
    /// The gradings that passes refer to.
    pub gradings: Vec<Grading>,
    /// Every texture that the draws may refer to. A texture shares its pixels with the stage, so listing it is cheap.
    pub textures: Vec<Texture>,
    /// A copy of the stage's [materials](crate::Stage::materials). A draw whose material is missing here is drawn
    /// without a material.
    pub materials: BTreeMap<MaterialId, Material>,
    /// All of the stage's layers from back to front, including those that have no pass.
    pub layers: Vec<LayerId>,
    /// The stage's time in seconds, which animates materials.
    pub time: f64,
    /// Whether tiles, particles or copies of a repeating layer were left out because there were too many.
    pub truncated: bool,
    /// The layers of the HUD that a camera has shown so far.
    pub(crate) shown_hud: Vec<LayerId>,
}

/// The picture of one camera, or of an overlay such as the comments.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameView {
    /// The rectangle of the target that the view draws in.
    pub viewport: Viewport,
    /// The external texture that the view draws into, in place of the frame's target, if its camera has a
    /// [`target`](crate::Camera::target).
    pub target: Option<TextureId>,
    /// A half-plane `[a, b, c]` that clips the view: only pixels whose centres have `a x + b y + c > 0` are drawn. A
    /// camera has a clip while its [`Split`](crate::Split) divides the screen.
    pub clip: Option<[f32; 3]>,
    /// The view's passes from back to front, as indices into [`Frame::passes`]. A camera's background is its first
    /// pass.
    pub passes: Range<usize>,
    /// The effects on the view's whole picture. Extraction sets no effects here, but a host may, for example to blur
    /// the game behind a menu.
    ///
    /// A view with an effect is drawn on a transparent picture, so its blend modes reach only its own passes, and not
    /// the views behind it.
    pub effects: Effects,
}

/// Passes that are drawn only into a picture of their own, which a reflection or a mask then reads. The picture has
/// the viewport of the view that reads it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Subview {
    /// The passes from back to front, as indices into [`Frame::subview_passes`]. They may share draws with a view.
    pub passes: Range<usize>,
    /// The colour to clear the picture to.
    pub background: Color,
}

/// The draws of one layer in one view, with the transform and the effects that those draws share.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pass {
    /// The layer that the pass shows. Weather, floors and sprites with a depth count as the layer just behind them.
    pub layer: LayerId,
    /// The columns of a 2x3 matrix from quad coordinates to pixels of the whole target.
    pub transform: [[f32; 2]; 3],
    /// The point of the layer that quad coordinates are measured from, with y down. Only materials need this origin.
    pub origin: [f32; 2],
    /// The pass's draws from back to front, as indices into [`Frame::draws`].
    pub draws: Range<usize>,
    /// A half-plane that clips the pass, written as a [view's](FrameView::clip) is. A mirror image ends at its shore.
    pub clip: Option<[f32; 3]>,
    /// The effects that the camera's lens has on the layer.
    pub effects: Effects,
}

/// The effects on a pass or a view, in the order in which they apply. A view has neither light nor a grading. A
/// renderer that ignores effects still shows the whole scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effects {
    /// The light that multiplies each [lit](Draw::is_lit) draw, if there is no light map.
    pub ambient: Color,
    /// The light that does so instead, as an index into [`Frame::light_maps`].
    pub light_map: Option<usize>,
    /// The fog's colour. Each pixel is mixed toward this colour by the fraction `fog.a / 255`, and keeps its own alpha.
    pub fog: Color,
    /// The standard deviation (sigma) of a Gaussian blur in pixels, or 0 for no blur.
    pub blur: f32,
    /// A material for the whole picture.
    pub material: MaterialId,
    /// A picture of [`Frame::subviews`] whose alpha multiplies each pixel.
    pub mask: Option<Mask>,
    /// What finishes the pass together with its neighbours, as an index into [`Frame::gradings`].
    pub grading: Option<usize>,
}

/// A picture whose alpha multiplies each pixel of something else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mask {
    /// The index of the picture: among the subviews for [`Effects`], and among a plan's pictures for a command.
    pub picture: usize,
    /// Whether to multiply by 1 minus the alpha instead, which cuts a hole.
    pub is_inverted: bool,
}

impl FrameView {
    /// A view of the frame's target, with no clip and no effects.
    pub(crate) fn new(viewport: Viewport, passes: Range<usize>) -> Self {
        Self { viewport, target: None, clip: None, passes, effects: Effects::NONE }
    }
}

impl Effects {
    /// No effect at all.
    pub const NONE: Self = Self {
        ambient: Color::WHITE,
        light_map: None,
        fog: Color::TRANSPARENT,
        blur: 0.0,
        material: MaterialId::NONE,
        mask: None,
        grading: None,
    };
}

impl Pass {
    /// A pass with no clip and no effects.
    pub(crate) fn new(layer: LayerId, transform: [[f32; 2]; 3], draws: Range<usize>) -> Self {
        Self { layer, transform, origin: [0.0; 2], draws, clip: None, effects: Effects::NONE }
    }

    /// The pass's transform, moved by the [`fine_offset`](Draw::fine_offset) of one of its draws.
    pub fn transform_of(&self, draw: &Draw) -> [[f32; 2]; 3] {
        let [x_axis, y_axis, _] = self.transform;
        let translation = Affine2::from_cols_array_2d(&self.transform).transform_point2(draw.fine_offset.into());
        [x_axis, y_axis, translation.into()]
    }
}

impl Frame {
    /// Looks up one of the frame's textures by its id.
    pub fn texture(&self, id: TextureId) -> Option<&Texture> {
        self.textures.iter().find(|texture| texture.id() == id)
    }

    /// The views that draw on the frame's own target, and not into an image.
    pub fn views_on_target(&self) -> impl Iterator<Item = &FrameView> {
        self.views.iter().filter(|view| view.target.is_none())
    }

    /// The passes of a view.
    pub fn passes_of(&self, view: &FrameView) -> &[Pass] {
        self.passes.get(view.passes.clone()).unwrap_or_default()
    }

    /// The draws of a pass.
    pub fn draws_of(&self, pass: &Pass) -> &[Draw] {
        self.draws.get(pass.draws.clone()).unwrap_or_default()
    }

    /// The quads of a draw, before its offsets are added. A floor has its band's one quad. Particles have none: use
    /// [`particle_quads`](Self::particle_quads).
    pub fn quads_of(&self, draw: &Draw) -> &[Quad] {
        if let Some(band) = self.floor_of(draw) {
            return std::slice::from_ref(&band.quad);
        }
        let batch = self.batches.get(draw.batch).map_or(&[][..], Batch::quads);
        batch.get(draw.quads.start as usize..draw.quads.end as usize).unwrap_or_default()
    }

    /// The band that a draw shows, if the draw's batch is a floor.
    #[inline]
    pub fn floor_of(&self, draw: &Draw) -> Option<&FloorBand> {
        if let Batch::Floor(index) = self.batches.get(draw.batch)? { self.floors.get(*index) } else { None }
    }

    /// The particles that a draw shows, if the draw's batch is of particles.
    #[inline]
    pub fn particles_of(&self, draw: &Draw) -> Option<&Particles> {
        if let Batch::Particles(index) = self.batches.get(draw.batch)? { self.particles.get(*index) } else { None }
    }

    /// The sprays of some particles.
    pub fn sprays_of(&self, particles: &Particles) -> &[Spray] {
        self.sprays.get(particles.sprays.clone()).unwrap_or_default()
    }

    /// Computes the quad of each particle that shows, in drawing order. Some of the quads are out of view.
    pub fn particle_quads<'a>(&'a self, particles: &'a Particles) -> impl Iterator<Item = Quad> + 'a {
        let quads_of = |spray: &'a Spray| (0..spray.count).filter_map(|index| particles.formula.quad(spray, index));
        self.sprays_of(particles).iter().flat_map(quads_of)
    }

    /// A box around all that a draw shows, in its pass's quad coordinates. Returns `None` for a draw with no quads.
    pub(crate) fn bounds_of(&self, draw: &Draw) -> Option<Rect> {
        let bounds = match self.batches.get(draw.batch)? {
            Batch::Particles(_) => return Some(Rect::new([-1e12; 2], [1e12; 2])),
            Batch::Retained { outline, .. } => outline.bounds,
            _ => self.quads_of(draw).iter().map(Quad::bounds).reduce(|all, next| all.union(&next))?,
        };
        Some(bounds.moved(Vec2::from(draw.offset).as_dvec2() + Vec2::from(draw.fine_offset).as_dvec2()))
    }

    /// The number of quads in all draws. The count includes particles, and some quads that are out of view.
    pub fn quad_count(&self) -> usize {
        self.draws.iter().map(|draw| draw.quads.len()).sum()
    }

    /// The draws on a back-to-front range of layers, such as `..=LayerId::ACTOR`, each with its index in
    /// [`draws`](Self::draws).
    ///
    /// Drawing consecutive ranges of layers one after another gives the same picture as drawing the whole frame. To
    /// keep that true where one view covers another, as a minimap does, the front view's passes count as no farther
    /// back than the frontmost pass that they cover.
    pub fn draws_on(&self, layers: impl RangeBounds<LayerId>) -> impl Iterator<Item = (usize, &Draw)> {
        let rank = |layer: &LayerId| self.layers.iter().position(|other| other == layer).unwrap_or(usize::MAX);
        let wanted = (layers.start_bound().map(rank), layers.end_bound().map(rank));
        // The viewport of each earlier view, with the back-to-front position of that view's frontmost layer.
        let mut earlier: Vec<(Viewport, usize)> = Vec::new();
        let passes = self.views_on_target().flat_map(move |view| {
            let covered = earlier.iter().filter(|(viewport, _)| viewport.overlaps(&view.viewport));
            let least = covered.map(|&(_, rank)| rank).max().unwrap_or(0);
            let rank_of = move |pass: &Pass| rank(&pass.layer).max(least);
            earlier.extend(self.passes_of(view).last().map(|pass| (view.viewport, rank_of(pass))));
            self.passes_of(view).iter().filter(move |pass| wanted.contains(&rank_of(pass)))
        });
        passes.flat_map(|pass| pass.draws.clone().zip(self.draws_of(pass)))
    }
}
