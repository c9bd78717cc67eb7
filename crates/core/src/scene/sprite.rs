use glam::DVec2;

use crate::{
    frame::{Blend, Color, Filter, LayerId, MaterialId},
    math::{Rect, direction, round_half_up, turned_half},
    scene::{Image, ReadTransform, Transform},
};

/// What a [`Sprite`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Appearance {
    /// A rectangle filled with the sprite's colour.
    Solid,
    /// An image, or a region of an image.
    Image(Image),
    /// A placeholder: the sprite draws nothing, but holds a place in the draw order for something that the host draws
    /// itself. See [`Draw::slot`](crate::Draw::slot).
    Slot,
}

impl Appearance {
    #[inline(always)]
    pub(crate) fn image(&self) -> Option<&Image> {
        if let Self::Image(image) = self { Some(image) } else { None }
    }
}

/// A picture on a layer, drawn at its entity's transform.
///
/// ```
/// use multiplane_core::*;
///
/// let mut stage = Stage::new([1280, 720]);
/// let image = stage.textures.add([16, 32], &[255; 16 * 32 * 4])?; // RGBA, row by row
/// let hero = Sprite::new(image).with_anchor([0.5, 1.0]); // stands on its position
/// let wall = Sprite::solid(Color::rgb(90, 80, 100), [200.0, 40.0]).with_layer(LayerId::MAP);
/// assert_eq!(hero.size, [16.0, 32.0]);
/// # Ok::<(), ImageError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
// The field order is fixed so that extraction can read the material, the blend mode and the filter as one machine word.
#[repr(C)]
pub struct Sprite {
    /// The sprite's width and height in world units, before the transform's scale.
    pub size: [f64; 2],
    /// The sprite's pivot, in fractions of the picture from its top left. The pivot stands at the transform's position,
    /// and the sprite flips, rotates and is y-sorted by it. `[0.5, 1.0]` is a character's feet.
    pub anchor: [f32; 2],
    /// The fill colour of a solid sprite, or the tint of its image.
    pub color: Color,
    /// The sprite's draw order within its layer: a higher z is drawn in front.
    pub z: f32,
    /// The sprite's custom shader: an id in [`Stage::materials`](crate::Stage::materials), or any number for your own
    /// renderer to find in [`Draw::material`](crate::Draw::material). With [`MaterialId::NONE`], the sprite uses its
    /// layer's material.
    pub material: MaterialId,
    /// Whether the sprite is mirrored horizontally, and whether vertically.
    pub flip: [bool; 2],
    /// The blend mode, which says how the sprite combines with what is behind it.
    pub blend: Blend,
    /// The sprite's texture filter, or `None` for the [stage's filter](crate::Stage::filter).
    pub filter: Option<Filter>,
    /// What the sprite shows. An [`Animation`](crate::Animation) on the same entity overrides the appearance.
    pub appearance: Appearance,
    /// The layer that the sprite is on.
    pub layer: LayerId,
    /// Whether the sprite is shown. A hidden sprite is neither drawn nor found by picking.
    pub visible: bool,
    /// Whether the sprite moves in screen pixels instead of whole art pixels, under [smooth](crate::PixelSnap::smooth)
    /// pixel snapping. A camera's target always does. Set this on what the target carries, and on a camera group's
    /// members.
    pub sub_pixel: bool,
}

impl Sprite {
    /// Creates a centred sprite on the `actor` layer that shows an image at one world unit per texel.
    pub fn new(image: Image) -> Self {
        Self { appearance: Appearance::Image(image), ..Self::solid(Color::WHITE, image.size().map(f64::from)) }
    }

    /// Creates a centred sprite on the `actor` layer that is a rectangle of one colour.
    pub const fn solid(color: Color, size: [f64; 2]) -> Self {
        Self {
            appearance: Appearance::Solid,
            size,
            anchor: [0.5; 2],
            flip: [false; 2],
            color,
            layer: LayerId::ACTOR,
            z: 0.0,
            blend: Blend::Normal,
            filter: None,
            material: MaterialId::NONE,
            visible: true,
            sub_pixel: false,
        }
    }

    /// Creates a placeholder sprite, an [`Appearance::Slot`], that is culled and picked as a rectangle of this size.
    pub const fn slot(size: [f64; 2]) -> Self {
        Self { appearance: Appearance::Slot, ..Self::solid(Color::WHITE, size) }
    }

    builders! {
        with_size => size: [f64; 2],
        with_anchor => anchor: [f32; 2],
        with_flip => flip: [bool; 2],
        with_color => color: Color,
        with_layer => layer: LayerId,
        with_z => z: f32,
        with_blend => blend: Blend,
        with_visible => visible: bool,
        with_sub_pixel => sub_pixel: bool,
        with_appearance => appearance: Appearance,
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: impl Into<MaterialId>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Returns the sprite's axis-aligned bounding box on its layer. `y_up` says whether the world's y points up.
    pub fn bounds(&self, transform: &impl ReadTransform, y_up: bool) -> Rect {
        self.shape(&Transform::read(transform), if y_up { -1.0 } else { 1.0 }).bounds()
    }

    #[inline(always)]
    pub(crate) fn shape(&self, pose: &Transform, y_sign: f64) -> Shape {
        let size = DVec2::from(self.size) * DVec2::from(pose.scale);
        let turn = if pose.rotation == 0.0 { DVec2::X } else { direction(pose.rotation) };
        Shape::anchored(pose.position.into(), size, self.flip, self.anchor, (pose.rotation, turn), y_sign)
    }
}

/// A sprite's rotated rectangle, in the coordinates of its layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub center: DVec2,
    pub half: DVec2,
    pub rotation: f64,
    pub flip: [bool; 2],
}

impl Shape {
    /// Builds the rectangle whose `anchor` point is at `position`. `turn` is the unit vector (cos, sin) of `rotation`.
    #[inline(always)]
    pub fn anchored(
        position: DVec2,
        size: DVec2,
        flip: [bool; 2],
        anchor: [f32; 2],
        (rotation, turn): (f64, DVec2),
        y_sign: f64,
    ) -> Self {
        let size = DVec2::new(if flip[0] { -size.x } else { size.x }, if flip[1] { -size.y } else { size.y });
        let to_center = (0.5 - DVec2::new(anchor[0].into(), anchor[1].into())) * size * DVec2::new(1.0, y_sign);
        let center = position + if rotation == 0.0 { to_center } else { turn.rotate(to_center) };
        Self { center, half: size.abs() * 0.5, rotation, flip: [size.x < 0.0, size.y < 0.0] }
    }

    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::around(self.center, turned_half(self.half, self.rotation))
    }

    /// Snaps the rectangle to pixels: `anchor` to a grid of spacing `step`, and the corner to a whole number of art
    /// pixels, each `art` units wide, from the anchor.
    pub fn snap(&mut self, anchor: DVec2, step: f64, art: f64) {
        let rounded = |vector: DVec2, step: f64| (vector / step).map(round_half_up) * step;
        self.center = rounded(anchor, step) + rounded(self.center - self.half - anchor, art) + self.half;
    }
}
