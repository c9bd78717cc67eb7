use glam::DVec2;

use crate::{
    camera::{PixelGrids, Projection, View},
    frame::Color,
    math::{Matrix, Rect, center_range, clamp, finite_or, per_axis, round_half_up},
    parallax::{LayerCopy, Tiling},
    scene::{Layer, Parallax, Shape},
};

/// How far a Gaussian blur reads, in standard deviations.
const BLUR_REACH: f64 = 3.0;

/// A layer as one camera sees it: the parallax offset, the visible copies and coordinate conversions. [`View::layer`]
/// creates a layer view.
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
    /// Computes a layer's parallax offset, scale and lens effects in this view.
    pub fn layer(&self, layer: &Layer) -> LayerView {
        let Parallax { origin, limits, cover, .. } = layer.parallax;
        let factor = layer.factor_under(self.motion);
        let autoscrolled = layer.autoscrolled_at(self.time);
        let tiling = Tiling::of(layer, self.wrap);
        let mut projection = self.projection;
        let mut opacity = 1.0;
        let mut fog = None;
        let mut blur = None;
        if let Some(anchor) = layer.screen_anchor {
            let pixels_per_unit = if layer.world_units { self.unzoomed } else { self.scale_factor };
            projection = Projection { pixels_per_unit, rotation: 0.0, y_sign: 1.0, ..projection };
            projection.center = (0.5 - DVec2::from(anchor)) * projection.size();
        } else {
            let center = |axis: usize| {
                // A layer that repeats only because the world wraps looks the same after each trip round the world. So
                // it uses the wrapped camera position, which keeps its offset small, and zero at a factor of 1.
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
        // A blur reads this many pixels from outside the view, so a covering layer must reach there too.
        let margin = if cover { BLUR_REACH * blur.unwrap_or(0.0) } else { 0.0 };
        let needed = |projection: &Projection| projection.half_extent() + margin / projection.pixels_per_unit;
        if cover {
            let shortfall = 2.0 * needed(&projection) / DVec2::from(limits.size());
            projection = projection.scaled(finite_or(shortfall.max_element(), 1.0).max(1.0));
        }
        let half = needed(&projection);
        let within_limits = |center: DVec2| {
            DVec2::from(per_axis(|axis| {
                let [first, last] = center_range(limits.min[axis], limits.max[axis], half[axis]);
                clamp(finite_or(center[axis], 0.0), first, last)
            }))
        };
        projection.center = within_limits(projection.center - DVec2::from(autoscrolled));
        let grids = match layer.screen_anchor {
            None => self.grids,
            Some(_) => self.grids.filter(|_| layer.world_units).map(|grids| PixelGrids { scroll: grids.art, ..grids }),
        };
        if let Some(PixelGrids { scroll, .. }) = grids {
            let half = projection.size() * 0.5;
            projection.center = ((projection.center - half) / scroll).map(round_half_up) * scroll + half;
            if cover {
                projection.center = within_limits(projection.center);
            }
        }
        let visible = projection.visible();
        let fog = fog.unwrap_or(Color::TRANSPARENT);
        let blur = blur.unwrap_or(0.0);
        LayerView { projection, tiling, grids, visible, cuts: self.cuts, world: self.projection, opacity, fog, blur }
    }
}

impl LayerView {
    /// Returns the layer's parallax offset. Add the offset to a position on the layer to get where in the world it
    /// appears.
    ///
    /// For a layer that is fixed to the screen, or under a [dolly](crate::Lens::dolly), use [`matrix`](Self::matrix)
    /// instead.
    pub fn offset(&self) -> [f64; 2] {
        (self.world.center - self.projection.center).into()
    }

    /// Returns the screen pixels per unit of the layer. Under a camera dolly, the scale differs from layer to layer.
    pub fn pixels_per_unit(&self) -> f64 {
        self.projection.pixels_per_unit
    }

    /// Returns the layer's opacity: 1, unless a dolly is about to move the camera through the layer. At 0 the layer is
    /// neither drawn nor picked.
    pub fn opacity(&self) -> f64 {
        self.opacity
    }

    /// Returns the colour of the camera's fog. The alpha says how strongly the fog covers this layer.
    pub fn fog(&self) -> Color {
        self.fog
    }

    /// Returns the layer's depth-of-field blur, as the Gaussian's standard deviation in screen pixels.
    pub fn blur(&self) -> f64 {
        self.blur
    }

    /// Returns the matrix that maps layer coordinates to screen pixels.
    pub fn matrix(&self) -> Matrix {
        Matrix::from_affine(self.projection.matrix(DVec2::ZERO))
    }

    /// Returns the bounding box of the visible part of the layer, in layer coordinates.
    pub fn visible(&self) -> Rect {
        self.visible
    }

    /// Converts a point on the layer to screen pixels.
    pub fn layer_to_screen(&self, point: [f64; 2]) -> [f64; 2] {
        self.projection.project(point)
    }

    /// Converts a screen pixel to the point of the layer that is drawn there.
    pub fn screen_to_layer(&self, pixel: [f64; 2]) -> [f64; 2] {
        self.projection.unproject(pixel)
    }

    /// Converts a point on the layer to the world position at which it appears, after parallax.
    pub fn layer_to_world(&self, point: [f64; 2]) -> [f64; 2] {
        Self::plane_to_plane(point, &self.projection, &self.world)
    }

    /// Converts a world position to the point of the layer that appears there, after parallax.
    pub fn world_to_layer(&self, point: [f64; 2]) -> [f64; 2] {
        Self::plane_to_plane(point, &self.world, &self.projection)
    }

    /// Returns every copy of the rectangle `content` that touches the view. There is at most one copy, unless the layer
    /// repeats or the world wraps.
    ///
    /// The cost is bounded. Beyond [`LayerCopy::LIMIT`] copies, or enough to cover the view
    /// [`LayerCopy::OVERDRAW_LIMIT`] times, only the copies nearest the view's centre are returned.
    pub fn copies(&self, content: Rect) -> impl Iterator<Item = LayerCopy> + use<> {
        self.tiling.copies(&content, &self.visible, &self.visible).iter()
    }

    /// Returns the copy of a repeating layer that puts `point` nearest the view's centre.
    pub fn nearest_copy(&self, point: [f64; 2]) -> LayerCopy {
        self.tiling.nearest(point, self.projection.center.into())
    }

    /// Returns the offset by which a camera's [`PixelSnap`](crate::PixelSnap) moves a sprite, for a host that draws its
    /// own sprites. `position` is that of the sprite or of its root ancestor, and `bounds` is the sprite's bounding
    /// box. The camera's target can snap to a finer grid than other sprites.
    pub fn snap(&self, position: [f64; 2], bounds: Rect, is_target: bool) -> [f64; 2] {
        let Some(grids) = self.grids else { return [0.0; 2] };
        let center = DVec2::from(bounds.center());
        let mut shape = Shape { center, half: DVec2::from(bounds.size()) * 0.5, rotation: 0.0, flip: [false; 2] };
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
