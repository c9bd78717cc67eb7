use glam::DVec2;

use crate::{
    camera::{PixelGrids, Projection, View},
    frame::Color,
    math::{Matrix, Rect, center_range, clamp, finite_or, per_axis, round_half_up},
    parallax::{LayerCopy, Tiling},
    scene::{Layer, Parallax, Shape},
};

/// One layer as one camera sees it: its offset, its visible copies and its conversions. Get it from [`View::layer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LayerView {
    pub(crate) projection: Projection,
    pub(crate) tiling: Tiling,
    pub(crate) visible: Rect,
    pub(crate) cuts: u32,
    pub(crate) grids: Option<PixelGrids>,
    world: Projection,
    opacity: f64,
    fog: Color,
    blur: f64,
}

impl View {
    /// Where a layer lies in this view.
    pub fn layer(&self, layer: &Layer) -> LayerView {
        let Parallax { origin, limits, .. } = layer.parallax;
        let factor = layer.factor_under(self.motion);
        let autoscrolled = layer.autoscrolled_at(self.time);
        let tiling = Tiling::of(layer, self.wrap);
        let mut projection = self.projection;
        let (mut opacity, mut fog, mut blur) = (1.0, None, None);
        if let Some(anchor) = layer.screen_anchor {
            let pixels_per_unit = if layer.world_units { self.unzoomed } else { self.scale_factor };
            projection = Projection { pixels_per_unit, rotation: 0.0, y_sign: 1.0, ..projection };
            projection.center = (0.5 - DVec2::from(anchor)) * projection.size();
        } else {
            let center = |axis: usize| {
                // A lap moves content that recurs with the world by exactly its period. Leaving the laps out keeps
                // the offset small, and at zero for a layer that moves with the world.
                let repeats = layer.repeat.period[axis] > 0.0;
                let camera = if repeats { self.unwrapped[axis] } else { self.projection.center[axis] };
                factor[axis] * camera + (1.0 - factor[axis]) * origin[axis]
            };
            projection.center = per_axis(center).into();

            let growth;
            let nearness = layer.nearness();
            (growth, opacity) = self.lens.growth(nearness, self.zoom());
            projection = projection.scaled(growth);
            fog = self.lens.fog.filter(|_| layer.fog).map(|fog| fog.over(nearness));
            blur = self.lens.focus.filter(|_| layer.blur).map(|focus| focus.sigma_of(nearness) * self.scale_factor);
        }
        let half = projection.half_extent();
        for axis in 0..2 {
            let [first, last] = center_range(limits.min[axis], limits.max[axis], half[axis]);
            let scrolled = finite_or(projection.center[axis] - autoscrolled[axis], 0.0);
            projection.center[axis] = clamp(scrolled, first, last);
        }
        let grids = match layer.screen_anchor {
            None => self.grids,
            Some(_) => self.grids.filter(|_| layer.world_units).map(|grids| PixelGrids { scroll: grids.art, ..grids }),
        };
        if let Some(PixelGrids { scroll, .. }) = grids {
            let half = projection.size() * 0.5;
            projection.center = ((projection.center - half) / scroll).map(round_half_up) * scroll + half;
        }
        let (visible, fog, blur) = (projection.visible(), fog.unwrap_or(Color::TRANSPARENT), blur.unwrap_or(0.0));
        LayerView { projection, tiling, grids, visible, cuts: self.cuts, world: self.projection, opacity, fog, blur }
    }
}

impl LayerView {
    /// Add this to a position on the layer to get where in the world it is seen.
    ///
    /// For a layer that is fixed to the screen, or under a [dolly](crate::Lens::dolly), use [`matrix`](Self::matrix) instead.
    pub fn offset(&self) -> [f64; 2] {
        (self.world.center - self.projection.center).into()
    }

    /// Screen pixels to one of the layer's units. Under a dolly, it differs from layer to layer.
    pub fn pixels_per_unit(&self) -> f64 {
        self.projection.pixels_per_unit
    }

    /// 1, unless a dolly is about to take the camera through the layer. At 0 it is neither drawn nor picked.
    pub fn opacity(&self) -> f64 {
        self.opacity
    }

    /// The colour of the camera's fog, with its share of the layer's colour as alpha.
    pub fn fog(&self) -> Color {
        self.fog
    }

    /// The sigma in screen pixels of the blur that the camera's focus gives it.
    pub fn blur(&self) -> f64 {
        self.blur
    }

    /// Layer coordinates to screen pixels.
    pub fn matrix(&self) -> Matrix {
        Matrix::from_affine(self.projection.matrix(DVec2::ZERO))
    }

    /// The box around the part of the layer that shows, in its own coordinates.
    pub fn visible(&self) -> Rect {
        self.visible
    }

    /// The screen pixel of a point on the layer.
    pub fn layer_to_screen(&self, point: [f64; 2]) -> [f64; 2] {
        self.projection.project(point)
    }

    /// The point of the layer under a screen pixel.
    pub fn screen_to_layer(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.projection.unproject(pixel)
    }

    /// Where in the world a point on the layer is seen.
    pub fn layer_to_world(&self, point: [f64; 2]) -> [f64; 2] {
        Self::plane_to_plane(point, &self.projection, &self.world)
    }

    /// The point of the layer that is seen at a world point.
    pub fn world_to_layer(&self, point: [f64; 2]) -> [f64; 2] {
        Self::plane_to_plane(point, &self.world, &self.projection)
    }

    /// Every copy of some content that touches the view: none or one, unless the layer repeats or the world wraps.
    ///
    /// The cost is bounded. Beyond [`LayerCopy::LIMIT`] copies, or enough to cover the view
    /// [`LayerCopy::OVERDRAW_LIMIT`] times, only those nearest the middle are given.
    pub fn copies(&self, content: Rect) -> impl Iterator<Item = LayerCopy> + use<> {
        self.tiling.copies(&content, &self.visible, &self.visible).iter()
    }

    /// The copy of a point that is nearest the middle of the view.
    pub fn nearest_copy(&self, point: [f64; 2]) -> LayerCopy {
        self.tiling.nearest(point, self.projection.center.into())
    }

    /// How far a camera's [`PixelSnap`](crate::PixelSnap) moves a sprite, for a host that draws its own. `position` is
    /// the sprite's own or its root's, and `bounds` the box around it. The camera's target moves more finely than the rest.
    pub fn snap(&self, position: [f64; 2], bounds: Rect, is_target: bool) -> [f64; 2] {
        let Some(grids) = self.grids else { return [0.0; 2] };
        let (center, half) = (DVec2::from(bounds.center()), DVec2::from(bounds.size()) * 0.5);
        let mut shape = Shape { center, half, rotation: 0.0, flip: [false; 2] };
        shape.snap(position.into(), if is_target { grids.scroll } else { grids.art }, grids.art);
        (shape.center - center).into()
    }

    fn plane_to_plane(point: [f64; 2], from: &Projection, to: &Projection) -> [f64; 2] {
        let parallel = Projection { center: to.center, ..*from } == *to;
        if parallel {
            (DVec2::from(point) + (to.center - from.center)).into()
        } else {
            to.unproject(from.project(point))
        }
    }
}
