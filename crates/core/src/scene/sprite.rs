use glam::DVec2;

use crate::{
    frame::{Blend, Color, Filter, LayerId},
    math::{Rect, round_half_up, turned_half},
    scene::{Image, ReadTransform, Transform},
};

/// What a [`Sprite`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// A rectangle of its colour.
    Solid,
    /// An image, or a region of one.
    Image(Image),
    /// Nothing: it holds a place in the draw order for something that the host draws. See [`Draw::slot`](crate::Draw::slot).
    Slot,
}

/// A picture on a layer, at its entity's transform.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
// In this order, extraction can read the material, the blend and the filter as one word.
#[repr(C)]
pub struct Sprite {
    /// Its width and height in world units, before the transform's scale.
    pub size: [f64; 2],
    /// The point that stands at the transform's position, in fractions of the picture from its top left. It flips,
    /// turns and is y-sorted by this point. `[0.5, 1.0]` is the feet.
    pub anchor: [f32; 2],
    /// Its colour, or the tint of its image.
    pub color: Color,
    /// Within a layer, a higher z is drawn in front.
    pub z: f32,
    /// Passed on in [`Draw::material`](crate::Draw::material). It means something only to the host.
    pub material: u32,
    /// Mirrors it left to right, and top to bottom.
    pub flip: [bool; 2],
    /// How it combines with what is behind it.
    pub blend: Blend,
    /// Its sampling, or `None` for the [stage's](crate::Stage::filter).
    pub filter: Option<Filter>,
    /// What it shows. An [`Animation`](crate::Animation) beside it takes the place of this.
    pub look: Look,
    /// The layer that it is on.
    pub layer: LayerId,
    /// A hidden sprite is neither drawn nor picked.
    pub visible: bool,
    /// Under a [smooth](crate::PixelSnap::smooth) snap, it moves by screen pixels instead of the art's. A
    /// camera's target does so anyway; set it on what the target carries, and on a group's members.
    pub sub_pixel: bool,
}

impl Sprite {
    /// An image at one world unit a texel, centred, on the `actor` layer.
    pub fn new(image: Image) -> Self {
        Self { look: Look::Image(image), ..Self::solid(Color::WHITE, image.size().map(f64::from)) }
    }

    /// A rectangle of one colour, centred, on the `actor` layer.
    pub const fn solid(color: Color, size: [f64; 2]) -> Self {
        Self {
            look: Look::Solid,
            size,
            anchor: [0.5; 2],
            flip: [false; 2],
            color,
            layer: LayerId::ACTOR,
            z: 0.0,
            blend: Blend::Normal,
            filter: None,
            material: 0,
            visible: true,
            sub_pixel: false,
        }
    }

    /// A [`Look::Slot`] that is culled and picked as a rectangle of this size.
    pub const fn slot(size: [f64; 2]) -> Self {
        Self { look: Look::Slot, ..Self::solid(Color::WHITE, size) }
    }

    builders! {
        with_size => size: [f64; 2],
        with_anchor => anchor: [f32; 2],
        with_flip => flip: [bool; 2],
        with_color => color: Color,
        with_layer => layer: LayerId,
        with_z => z: f32,
        with_blend => blend: Blend,
        with_material => material: u32,
        with_visible => visible: bool,
        with_sub_pixel => sub_pixel: bool,
    }

    /// Sets [`filter`](Self::filter).
    #[must_use]
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// The box around it on its layer, in a world whose y points up or down.
    pub fn bounds(&self, transform: &impl ReadTransform, y_up: bool) -> Rect {
        self.shape(&Transform::read(transform), if y_up { -1.0 } else { 1.0 }).bounds()
    }

    #[inline(always)]
    pub(crate) fn shape(&self, pose: &Transform, y_sign: f64) -> Shape {
        let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
        let size =
            DVec2::from(self.size) * DVec2::from(pose.scale) * DVec2::new(sign(self.flip[0]), sign(self.flip[1]));
        let anchor = DVec2::new(self.anchor[0].into(), self.anchor[1].into());
        let mut to_center = (0.5 - anchor) * size * DVec2::new(1.0, y_sign);
        if pose.rotation != 0.0 {
            to_center = DVec2::from_angle(pose.rotation).rotate(to_center);
        }
        Shape {
            center: DVec2::from(pose.position) + to_center,
            half: size.abs() * 0.5,
            rotation: pose.rotation,
            flip: [size.x < 0.0, size.y < 0.0],
        }
    }
}

/// A sprite's rectangle on its layer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape {
    pub center: DVec2,
    pub half: DVec2,
    pub rotation: f64,
    pub flip: [bool; 2],
}

impl Shape {
    #[inline]
    pub fn bounds(&self) -> Rect {
        Rect::around(self.center, turned_half(self.half, self.rotation))
    }

    /// Puts its anchor on a grid of `step`, and its corner a whole number of the art's pixels from there.
    pub fn snap(&mut self, anchor: DVec2, step: f64, art: f64) {
        let rounded = |vector: DVec2, step: f64| (vector / step).map(round_half_up) * step;
        self.center = rounded(anchor, step) + rounded(self.center - self.half - anchor, art) + self.half;
    }
}
