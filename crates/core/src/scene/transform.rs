/// `f32` or `f64`: the number type of a host's transform.
pub trait Scalar: Copy + Into<f64> + sealed::Sealed {
    /// The nearest value of this type.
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

/// A component that says where an entity is. Implement it for your own type and name that type in each system.
///
/// ```
/// struct Body { x: f32, y: f32 }
///
/// impl multiplane_core::ReadTransform for Body {
///     type Scalar = f32;
///     fn position(&self) -> [f32; 2] { [self.x, self.y] }
/// }
/// ```
pub trait ReadTransform: Send + Sync + 'static {
    /// The type of its numbers.
    type Scalar: Scalar;

    /// Its position, in world units.
    fn position(&self) -> [Self::Scalar; 2];

    /// Its rotation in radians, from +x toward +y.
    fn rotation(&self) -> Self::Scalar {
        Self::Scalar::from_f64(0.0)
    }

    /// Its scale on each axis.
    fn scale(&self) -> [Self::Scalar; 2] {
        [Self::Scalar::from_f64(1.0); 2]
    }
}

/// A transform that wrapping and `warp` can move. Nothing else writes to the host's components.
pub trait WriteTransform: ReadTransform {
    /// Moves it.
    fn set_position(&mut self, position: [Self::Scalar; 2]);
}

/// A ready-made transform, for a host that has none of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Transform {
    /// In world units.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub position: [f64; 2],
    /// In radians, from +x toward +y: clockwise on screen when y points down.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub rotation: f64,
    /// A negative scale mirrors.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub scale: [f64; 2],
}

impl Transform {
    /// Unturned and unscaled, at a position.
    pub const fn at(position: [f64; 2]) -> Self {
        Self { position, rotation: 0.0, scale: [1.0; 2] }
    }

    /// A copy of any host's transform.
    #[inline]
    pub fn read(from: &impl ReadTransform) -> Self {
        let ([x, y], [scale_x, scale_y]) = (from.position(), from.scale());
        Self {
            position: [x.into(), y.into()],
            rotation: from.rotation().into(),
            scale: [scale_x.into(), scale_y.into()],
        }
    }

    builders! {
        with_rotation => rotation: f64,
        with_scale => scale: [f64; 2],
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::at([0.0; 2])
    }
}

impl ReadTransform for Transform {
    type Scalar = f64;

    #[inline]
    fn position(&self) -> [f64; 2] {
        self.position
    }

    #[inline]
    fn rotation(&self) -> f64 {
        self.rotation
    }

    #[inline]
    fn scale(&self) -> [f64; 2] {
        self.scale
    }
}

impl WriteTransform for Transform {
    #[inline]
    fn set_position(&mut self, position: [f64; 2]) {
        self.position = position;
    }
}
