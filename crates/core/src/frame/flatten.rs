//! A frame as plain quads, for a renderer that knows nothing of batches or effects.

use glam::{Affine2, Vec2};

use super::occlusion::{Cutting, Occlusion};
use crate::{
    frame::{Batch, Draw, Frame, FrameView, Pass, Patch, Quad, TextureId, Viewport},
    math::per_axis,
};

/// A quad of a [flattened](Frame::flatten) frame, with the view, pass and draw that the quad belongs to.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct FlatQuad<'a> {
    /// The quad, with its draw's offsets already added. The pass's transform converts the quad's coordinates to pixels.
    pub quad: Quad,
    /// The view that the quad belongs to, which gives the viewport.
    pub view: &'a FrameView,
    /// The pass that the quad belongs to, which gives the transform and the layer.
    pub pass: &'a Pass,
    /// The draw that the quad belongs to, which gives the filter and the blend mode.
    pub draw: &'a Draw,
}

impl FlatQuad<'_> {
    /// The quad's corners in pixels of the target, in the order of [`Quad::corner_texels`].
    pub fn corners(&self) -> [[f32; 2]; 4] {
        let transform = Affine2::from_cols_array_2d(&self.pass.transform);
        self.quad.corners().map(|corner| transform.transform_point2(corner.into()).into())
    }

    /// The texture to sample, or `None` if the quad is filled with its colour alone.
    pub fn texture(&self) -> Option<TextureId> {
        self.draw.texture.filter(|_| !self.quad.has(Quad::SOLID))
    }

    /// Cuts an upright quad down to a rectangle of pixels. An image is cut at the nearest edges of its texels. Returns
    /// `None` if nothing is left.
    fn cut_to(self, scissor: Viewport) -> Option<Self> {
        let to_quad = Affine2::from_cols_array_2d(&self.pass.transform).as_daffine2().inverse();
        // Rounding a cut at the viewport's edge could uncover that edge, so such a side is moved far away.
        let [inner, outer] = [scissor, self.view.viewport].map(|viewport| viewport.area());
        let edge = |inner: f64, outer: f64, far: f64| if inner == outer { far } else { inner };
        let min = per_axis(|axis| edge(inner.min[axis], outer.min[axis], f32::MIN.into()));
        let max = per_axis(|axis| edge(inner.max[axis], outer.max[axis], f32::MAX.into()));
        let [a, b] = [min, max].map(|corner| to_quad.transform_point2(corner.into()));
        let whole = self.quad;
        let mut quad = whole;
        for (side, wanted) in [a.min(b).x, a.min(b).y, a.max(b).x, a.max(b).y].into_iter().enumerate() {
            let axis = side % 2;
            let [start, end] = [whole.rect[axis], whole.rect[axis + 2]].map(f64::from);
            if whole.has(Quad::SOLID) {
                quad.rect[side] = wanted.max(start).min(end) as f32;
                continue;
            }
            let texels = whole.source[axis + 2].saturating_sub(whole.source[axis]);
            let texel = (((wanted - start) / (end - start) * f64::from(texels)).round() as u16).min(texels);
            let fraction = f64::from(texel) / f64::from(texels);
            quad.rect[side] = (start * (1.0 - fraction) + end * fraction) as f32;
            let is_flipped = whole.has([Quad::FLIP_X, Quad::FLIP_Y][axis]);
            let (source_side, texel) = if is_flipped { ((side + 2) % 4, texels - texel) } else { (side, texel) };
            quad.source[source_side] = whole.source[axis] + texel;
            if quad.source[source_side] != whole.source[source_side] {
                quad.flags |= Quad::CONTINUES[source_side];
            }
        }
        (quad.rect[0] < quad.rect[2] && quad.rect[1] < quad.rect[3]).then_some(Self { quad, ..self })
    }

    fn touches_viewport(&self) -> bool {
        let corners = self.corners().map(Vec2::from);
        let start = Vec2::from(self.view.viewport.origin.map(|edge| edge as f32));
        let end = start + Vec2::from(self.view.viewport.size.map(|side| side as f32));
        corners.into_iter().fold(Vec2::MAX, Vec2::min).cmplt(end).all()
            && corners.into_iter().fold(Vec2::MIN, Vec2::max).cmpgt(start).all()
    }
}

impl Frame {
    /// Iterates over the quads that show, from back to front. Particles and floors come as plain quads. Effects and
    /// reflections are left out, and so is what cameras draw into images.
    ///
    /// A quad that is hidden by nearer opaque scenery is left out. A large upright quad comes in parts, which leave out
    /// most of its clear and hidden areas. To draw only some layers, use [`flatten_all`](Self::flatten_all) instead.
    ///
    /// Of a screen that has split itself, only the second camera shows.
    ///
    /// ```
    /// use multiplane_core::*;
    ///
    /// let stage = Stage::new([100, 100]);
    /// let mut frame = Frame::default();
    /// frame.begin(&stage);
    /// frame.paint(&stage, &Camera::default(), |painter| {
    ///     painter.sprite(1, &Transform::default(), &Sprite::solid(Color::WHITE, [20.0, 10.0]));
    /// });
    /// let corners: Vec<_> = frame.flatten().map(|flat| flat.corners()).collect();
    /// assert_eq!(corners, [[[40.0, 45.0], [60.0, 45.0], [60.0, 55.0], [40.0, 55.0]]]);
    /// ```
    pub fn flatten(&self) -> impl Iterator<Item = FlatQuad<'_>> {
        self.views_on_target().flat_map(move |view| {
            self.patches_in(view).flat_map(move |(pass, draw, Patch { quads, scissor, .. })| {
                let quads = self.stored_quads(draw).get(quads.start as usize..quads.end as usize).unwrap_or_default();
                let cut =
                    move |flat| if scissor == view.viewport { Some(flat) } else { FlatQuad::cut_to(flat, scissor) };
                self.in_view(view, pass, draw, quads).filter_map(cut)
            })
        })
    }

    /// Iterates over every quad that is in view, from back to front. Each quad comes whole, even if it is hidden.
    pub fn flatten_all(&self) -> impl Iterator<Item = FlatQuad<'_>> {
        let passes = self.views_on_target().flat_map(|view| self.passes_of(view).iter().map(move |pass| (view, pass)));
        let draws = passes.flat_map(|(view, pass)| self.draws_of(pass).iter().map(move |draw| (view, pass, draw)));
        draws.flat_map(|(view, pass, draw)| self.in_view(view, pass, draw, self.stored_quads(draw)))
    }

    fn stored_quads(&self, draw: &Draw) -> &[Quad] {
        if self.floor_of(draw).is_some() { &[] } else { self.quads_of(draw) }
    }

    /// The patches of a view from back to front, each with its pass and its draw.
    fn patches_in(&self, view: &FrameView) -> impl Iterator<Item = (&Pass, &Draw, Patch)> + use<'_> {
        let mut occlusion = Occlusion::new(self, view.viewport, Cutting::AtTexels);
        let mut front_to_back = Vec::new();
        let mut patches = Vec::new();
        for pass in self.passes_of(view).iter().rev() {
            for (index, draw) in self.draws_of(pass).iter().enumerate().rev() {
                occlusion.add_draw(pass.draws.start + index, pass.transform_of(draw), false, &mut patches);
                // A floor's strips come whole, so one patch is enough.
                if self.floor_of(draw).is_some() {
                    patches.truncate(1);
                    patches.iter_mut().for_each(|patch| patch.scissor = view.viewport);
                }
                front_to_back.extend(patches.drain(..).rev().map(|patch| (pass, draw, patch)));
            }
        }
        front_to_back.into_iter().rev()
    }

    /// Places some stored quads of a draw, or the quads that the draw computes, and keeps those that are in view.
    fn in_view<'a>(
        &'a self,
        view: &'a FrameView,
        pass: &'a Pass,
        draw: &'a Draw,
        stored: &'a [Quad],
    ) -> impl Iterator<Item = FlatQuad<'a>> + use<'a> {
        // Extraction has culled the transient quads already.
        let is_culled = matches!(self.batches.get(draw.batch), Some(Batch::Transient(_)));
        let particles = self.particles_of(draw).into_iter().flat_map(|particles| self.particle_quads(particles));
        let strips = self.floor_of(draw).map(|band| band.strips(Vec2::from(pass.transform[0]).length_recip()));
        let quads = stored.iter().copied().chain(particles).chain(strips.unwrap_or_default());
        let flat =
            quads.map(move |quad| FlatQuad { quad: quad.moved(draw.offset).moved(draw.fine_offset), view, pass, draw });
        flat.filter(move |flat| is_culled || flat.touches_viewport())
    }
}
