use glam::{DAffine2, DMat2, DVec2};

use crate::{
    camera::{Air, Lens},
    frame::{Color, Viewport},
    math::{Matrix, Rect, Scalar, clamp, per_axis, to_point, turned_half},
    scene::WorldWrap,
};

/// What one camera sees at one moment. [`Stage::view`](crate::Stage::view) makes a view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub(crate) projection: Projection,
    /// The centre, counting every lap of a world that wraps.
    pub(crate) unwrapped: DVec2,
    pub(crate) wrap: WorldWrap,
    pub(crate) time: f64,
    pub(crate) scale_factor: f64,
    pub(super) zoom: f64,
    /// Screen pixels to one world unit at zoom 1.
    pub(crate) unzoomed: f64,
    pub(crate) cuts: u32,
    pub(crate) grids: Option<PixelGrids>,
    pub(crate) lens: Lens,
    pub(crate) half: Option<Half>,
    /// Whether this is the second half of a split screen whose halves have merged into one view.
    pub(super) is_joined: bool,
    pub(crate) motion: f64,
    pub(crate) air: Air,
}

/// The spacings of the pixel grids that extraction snaps sprites to, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct PixelGrids {
    pub art: f64,
    /// The grid for layers and for the camera's target, which is finer than the art's grid when scrolling is smooth.
    pub scroll: f64,
}

/// The half of a split screen that one camera draws: one side of a line through the viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Half {
    /// A point of the line, in pixels from the viewport's middle.
    pub through: DVec2,
    /// The line's unit normal, which points into this half.
    pub inward: DVec2,
    /// The width of the dividing line, in screen pixels.
    pub line_width: f64,
    pub line_color: Color,
}

impl Half {
    /// The half-plane as `[a, b, c]`. The pixel (x, y) is inside if `a x + b y + c > 0`.
    pub fn clip(&self, Viewport { origin, size }: Viewport) -> [f32; 3] {
        // A line through the centres of pixels would leave those pixels to neither half.
        const OFF_CENTRE: DVec2 = DVec2::new(1.0 / 61.0, 1.0 / 97.0);
        let point =
            DVec2::from(origin.map(f64::from)) + DVec2::from(size.map(f64::from)) * 0.5 + self.through + OFF_CENTRE;
        self.inward.extend(-self.inward.dot(point)).as_vec3().into()
    }
}

/// How a plane, the world's or a layer's, lies on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Projection {
    pub viewport: Viewport,
    /// The point of the plane that is in the middle of the viewport.
    pub center: DVec2,
    pub pixels_per_unit: f64,
    pub rotation: f64,
    /// -1 where y points up, else 1.
    pub y_sign: f64,
}

impl Projection {
    pub fn size(&self) -> DVec2 {
        DVec2::from(self.viewport.size.map(f64::from)) / self.pixels_per_unit
    }

    pub fn scaled(self, factor: f64) -> Self {
        Self { pixels_per_unit: clamp(self.pixels_per_unit * factor, SCALE_RANGE[0], SCALE_RANGE[1]), ..self }
    }

    pub fn half_extent(&self) -> DVec2 {
        turned_half(self.size() * 0.5, self.rotation)
    }

    /// Converts a vector in world units from the screen's axes (across and down) to the world's axes.
    pub fn to_world_axes(self, vector: DVec2) -> DVec2 {
        let upright = vector * DVec2::new(1.0, self.y_sign);
        if self.rotation == 0.0 { upright } else { DVec2::from_angle(self.rotation).rotate(upright) }
    }

    pub fn to_screen_axes(self, vector: DVec2) -> DVec2 {
        let upright = if self.rotation == 0.0 { vector } else { DVec2::from_angle(-self.rotation).rotate(vector) };
        upright * DVec2::new(1.0, self.y_sign)
    }

    pub fn visible(&self) -> Rect {
        Rect::around(self.center, self.half_extent())
    }

    /// A point relative to the centre, with y down: the space that quads are in.
    #[inline]
    pub fn relative(&self, point: DVec2) -> DVec2 {
        (point - self.center) * DVec2::new(1.0, self.y_sign)
    }

    pub fn relative_to_screen(&self) -> DAffine2 {
        let Viewport { origin, size } = self.viewport;
        let middle = per_axis(|axis| f64::from(origin[axis]) + f64::from(size[axis]) * 0.5);
        let turn = DMat2::from_angle(-self.rotation * self.y_sign) * self.pixels_per_unit;
        DAffine2::from_mat2_translation(turn, middle.into())
    }

    pub fn project(&self, point: [f64; 2]) -> [f64; 2] {
        self.relative_to_screen().transform_point2(self.relative(point.into())).into()
    }

    pub fn unproject(&self, pixel: [f64; 2]) -> [f64; 2] {
        let relative = self.relative_to_screen().inverse().transform_point2(pixel.into());
        (self.center + relative * DVec2::new(1.0, self.y_sign)).into()
    }

    /// The matrix that takes points measured from `origin` to the screen.
    pub fn matrix(&self, origin: DVec2) -> DAffine2 {
        self.relative_to_screen()
            * DAffine2::from_scale(DVec2::new(1.0, self.y_sign))
            * DAffine2::from_translation(origin - self.center)
    }
}

/// Limits on pixels per unit, which keep the view's size and the determinant of its matrix finite and above zero.
pub(super) const SCALE_RANGE: [f64; 2] = [1e-18, 1e18];

impl View {
    /// The zoom that is shown. This differs from the camera's own zoom where bounds, zones or a sequence change it.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// The world point in the middle of the viewport.
    pub fn center(&self) -> [f64; 2] {
        self.projection.center.into()
    }

    /// The centre, counting every lap of a world that wraps. Parallax uses this.
    pub fn unwrapped_center(&self) -> [f64; 2] {
        self.unwrapped.into()
    }

    /// The pixels that the camera draws to.
    pub fn viewport(&self) -> Viewport {
        self.projection.viewport
    }

    /// Whether the camera draws a screen pixel: the pixel is in the viewport, and on this side of a
    /// [split](crate::Split).
    pub fn contains(&self, pixel: [f64; 2]) -> bool {
        let is_on_this_side = |half: Half| {
            let [a, b, c] = half.clip(self.viewport()).map(f64::from);
            a * pixel[0] + b * pixel[1] + c > 0.0
        };
        !self.is_joined && self.viewport().contains(pixel) && self.half.is_none_or(is_on_this_side)
    }

    /// Screen pixels to one world unit, zoom included.
    pub fn pixels_per_unit(&self) -> f64 {
        self.projection.pixels_per_unit
    }

    /// The view's angle, shaking included, in radians from +x toward +y.
    pub fn rotation(&self) -> f64 {
        self.projection.rotation
    }

    /// The viewport's width and height in world units.
    pub fn size(&self) -> [f64; 2] {
        self.projection.size().into()
    }

    /// The box around all of the world that shows. The box is larger than [`size`](Self::size) if the camera is turned.
    pub fn visible(&self) -> Rect {
        self.projection.visible()
    }

    /// The screen pixel of a world point. In a world that wraps, the point's nearest copy is used.
    pub fn world_to_screen<S: Scalar>(&self, point: impl Into<[S; 2]>) -> [f64; 2] {
        let point = to_point(point);
        self.projection.project(self.wrap.nearest(point, self.center()))
    }

    /// The world point under a screen pixel, wrapped if the world wraps.
    pub fn screen_to_world<S: Scalar>(&self, pixel: impl Into<[S; 2]>) -> [f64; 2] {
        let pixel = to_point(pixel);
        self.wrap.wrap(self.projection.unproject(pixel))
    }

    /// The view matrix: world units to screen pixels.
    pub fn matrix(&self) -> Matrix {
        Matrix::from_affine(self.projection.matrix(DVec2::ZERO))
    }

    /// A column-major matrix to the viewport's clip space (-1 to 1, y up), for your own shaders. z is left alone.
    ///
    /// The matrix takes points measured from the world point `origin`. Pass `[0.0, 0.0]` in a small world, and a point
    /// near the camera where f32 would be too coarse.
    pub fn clip_matrix(&self, origin: [f64; 2]) -> [[f32; 4]; 4] {
        let Viewport { origin: corner, size } = self.viewport();
        let scale = DVec2::new(2.0, -2.0) / DVec2::from(size.map(|side| f64::from(side.max(1))));
        let to_clip = DAffine2::from_scale_angle_translation(scale, 0.0, DVec2::new(-1.0, 1.0))
            * DAffine2::from_translation(-DVec2::from(corner.map(f64::from)));
        let [x, y, w] = (to_clip * self.projection.matrix(origin.into())).as_affine2().to_cols_array_2d();
        [[x[0], x[1], 0.0, 0.0], [y[0], y[1], 0.0, 0.0], [0.0, 0.0, 1.0, 0.0], [w[0], w[1], 0.0, 1.0]]
    }
}

/// Converts a viewport from fractions of the screen to pixels. Edges are rounded, not sizes, so that viewports which
/// share an edge leave no gap.
pub(crate) fn viewport_in_pixels(fractions: Rect, screen: [u32; 2]) -> Viewport {
    let edges =
        |corner: [f64; 2]| per_axis(|axis| (clamp(corner[axis], 0.0, 1.0) * f64::from(screen[axis])).round() as u32);
    let origin = edges(fractions.min);
    let end = edges(fractions.max);
    Viewport { origin, size: per_axis(|axis| end[axis].saturating_sub(origin[axis])) }
}
