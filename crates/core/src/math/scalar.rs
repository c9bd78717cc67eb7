//! Numbers and points of either precision.

/// `f32` or `f64`: the number type of a host's transform.
pub trait Scalar: Copy + Into<f64> + sealed::Sealed {
    /// Converts an `f64` to the nearest value of this type.
    fn from_f64(value: f64) -> Self;
}

impl Scalar for f32 {
    #[inline]
    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Scalar for f64 {
    #[inline]
    fn from_f64(value: f64) -> Self {
        value
    }
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}

/// Converts a point of the engine's into a vector of your own, such as glam's `Vec2`.
///
/// ```
/// use multiplane_core::*;
///
/// let position: glam::Vec2 = Transform::at(glam::Vec2::new(3.0, 4.0)).position.convert();
/// assert_eq!(position.length(), 5.0);
/// ```
pub trait ConvertPoint {
    /// The point as any type that can be made from two `f32` or two `f64`.
    fn convert<S: Scalar, P: From<[S; 2]>>(self) -> P;
}

impl ConvertPoint for [f64; 2] {
    #[inline]
    fn convert<S: Scalar, P: From<[S; 2]>>(self) -> P {
        self.map(S::from_f64).into()
    }
}

/// Converts an array, a tuple or a vector of either precision into a point of the engine's.
#[inline]
pub fn to_point<S: Scalar>(point: impl Into<[S; 2]>) -> [f64; 2] {
    let [x, y] = point.into();
    [x.into(), y.into()]
}
