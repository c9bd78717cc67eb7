use crate::math::{Scalar, to_point};

/// A component that says where an entity is. Implement this trait for your own transform type, and pass that type as
/// each system's type parameter.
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
    /// The transform's number type: `f32` or `f64`.
    type Scalar: Scalar;

    /// Returns the entity's position, in world units.
    fn position(&self) -> [Self::Scalar; 2];

    /// Returns the entity's rotation in radians, from +x toward +y.
    fn rotation(&self) -> Self::Scalar {
        Self::Scalar::from_f64(0.0)
    }

    /// Returns the entity's scale on each axis.
    fn scale(&self) -> [Self::Scalar; 2] {
        [Self::Scalar::from_f64(1.0); 2]
    }
}

/// A transform that world wrapping and `warp` can move. No other system writes to the host's transforms.
pub trait WriteTransform: ReadTransform {
    /// Sets the entity's position, in world units.
    fn set_position(&mut self, position: [Self::Scalar; 2]);
}

/// A ready-made transform, for a host that has none of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
pub struct Transform {
    /// The entity's position, in world units.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub position: [f64; 2],
    /// The entity's rotation in radians, from +x toward +y: clockwise on screen when y points down.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub rotation: f64,
    /// The entity's scale on each axis. A negative scale mirrors the entity.
    #[cfg_attr(feature = "serde", serde(with = "crate::math::float"))]
    pub scale: [f64; 2],
}

impl Transform {
    /// The transform at the origin, with no rotation and a scale of 1. Use it where a constant is needed.
    pub const IDENTITY: Self = Self { position: [0.0; 2], rotation: 0.0, scale: [1.0; 2] };

    /// Creates a transform at a position, with no rotation and a scale of 1.
    pub fn at<S: Scalar>(position: impl Into<[S; 2]>) -> Self {
        let position = to_point(position);
        Self { position, ..Self::IDENTITY }
    }

    /// Copies the position, rotation and scale of any transform type.
    #[inline]
    pub fn read(from: &impl ReadTransform) -> Self {
        let [x, y] = from.position();
        let [scale_x, scale_y] = from.scale();
        let rotation = from.rotation().into();
        Self { position: [x.into(), y.into()], rotation, scale: [scale_x.into(), scale_y.into()] }
    }

    /// Adds an offset to the position.
    pub fn move_by<S: Scalar>(&mut self, offset: impl Into<[S; 2]>) {
        let [x, y] = to_point(offset);
        self.position = [self.position[0] + x, self.position[1] + y];
    }

    converting_builders! {
        with_position => position: point,
    }

    builders! {
        with_rotation => rotation: f64,
        with_scale => scale: [f64; 2],
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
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
