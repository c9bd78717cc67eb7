use glam::DAffine2;

/// A 2x3 affine matrix, which takes (x, y) to `x * x_axis + y * y_axis + translation`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix {
    /// Where one unit along x goes.
    pub x_axis: [f64; 2],
    /// Where one unit along y goes.
    pub y_axis: [f64; 2],
    /// Where the origin goes.
    pub translation: [f64; 2],
}

impl Matrix {
    /// Transforms a point.
    pub fn apply(&self, point: [f64; 2]) -> [f64; 2] {
        self.affine().transform_point2(point.into()).into()
    }

    /// The matrix that undoes this matrix.
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self::from_affine(self.affine().inverse())
    }

    /// The three columns, in the order of glam's `Affine2::from_cols_array_2d`.
    pub fn columns(&self) -> [[f64; 2]; 3] {
        [self.x_axis, self.y_axis, self.translation]
    }

    pub(crate) fn from_affine(affine: DAffine2) -> Self {
        let [x_axis, y_axis, translation] = affine.to_cols_array_2d();
        Self { x_axis, y_axis, translation }
    }

    fn affine(&self) -> DAffine2 {
        DAffine2::from_cols_array_2d(&self.columns())
    }
}
