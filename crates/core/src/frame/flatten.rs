//! A frame as plain quads, for a renderer that knows nothing of batches or effects.

use glam::{Affine2, Vec2};

use crate::frame::{Draw, Frame, FrameView, Pass, Quad, TextureId};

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

    fn touches_viewport(&self) -> bool {
        let corners = self.corners().map(Vec2::from);
        let start = Vec2::from(self.view.viewport.origin.map(|edge| edge as f32));
        let end = start + Vec2::from(self.view.viewport.size.map(|side| side as f32));
        corners.into_iter().fold(Vec2::MAX, Vec2::min).cmplt(end).all()
            && corners.into_iter().fold(Vec2::MIN, Vec2::max).cmpgt(start).all()
    }
}

impl Frame {
    /// Iterates over every quad that is in view, from back to front. Fog and blur are left out.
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
        let passes = self.views.iter().flat_map(|view| self.passes_of(view).iter().map(move |pass| (view, pass)));
        let draws = passes.flat_map(|(view, pass)| self.draws_of(pass).iter().map(move |draw| (view, pass, draw)));
        draws.flat_map(|(view, pass, draw)| {
            // Extraction has culled the transient quads already.
            let is_culled = self.batches.get(draw.batch).is_some_and(|batch| batch.revision().is_none());
            let quads = self.quads_of(draw).iter().map(|quad| quad.moved(draw.offset).moved(draw.fine_offset));
            let flat = quads.map(move |quad| FlatQuad { quad, view, pass, draw });
            flat.filter(move |flat| is_culled || flat.touches_viewport())
        })
    }
}
