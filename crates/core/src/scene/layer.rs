use crate::{
    frame::{Color, LayerId, MaterialId},
    math::{Rect, finite_or, per_axis},
    scene::{Parallax, Repeat, Water, tiles::IgnoredByEq},
};

/// A plane of sprites that scroll together.
///
/// Within a layer, sprites are drawn in order of z, then of y if [`y_sort`](Self::y_sort) is on, then of entity id.
///
/// ```
/// use multiplane_core::*;
///
/// // The hills scroll at half the camera's speed, and repeat every 400 units.
/// let mut stage = Stage::new([1280, 720]);
/// let hills = stage.layers.add(Layer::new("hills").with_parallax([0.5, 1.0]).with_repeat([400.0, 0.0]))?;
/// let hill = Sprite::solid(Color::rgb(90, 70, 140), [300.0, 200.0]).with_layer(hills);
/// # Ok::<(), LayerError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct Layer {
    pub(super) name: String,
    /// How the layer scrolls as the camera moves.
    #[cfg_attr(feature = "serde", serde(default))]
    pub parallax: Parallax,
    /// How the layer's content repeats endlessly, if at all.
    #[cfg_attr(feature = "serde", serde(default))]
    pub repeat: Repeat,
    /// Fixes the layer to the screen, with its origin at this fraction of the viewport: `[0.0, 0.0]` is the top left.
    /// The layer then has y pointing down, and ignores the camera. Give each corner of a HUD a layer of its own.
    #[cfg_attr(feature = "serde", serde(default, with = "crate::math::float"))]
    pub screen_anchor: Option<[f64; 2]>,
    /// Whether a layer that is fixed to the screen is measured in world units at zoom 1, instead of logical pixels. The
    /// layer's art then has the world's scale and pixel grid.
    #[cfg_attr(feature = "serde", serde(default))]
    pub world_units: bool,
    /// Whether the layer is shown. A hidden layer is neither drawn nor found by picking.
    #[cfg_attr(feature = "serde", serde(default = "defaults::on"))]
    pub visible: bool,
    /// The layer shows only to a camera whose centre is in this part of the world. Use this for one room's backdrop.
    #[cfg_attr(feature = "serde", serde(default = "defaults::everywhere"))]
    pub shown_within: Rect,
    /// Whether a sprite lower on the screen is drawn over a higher sprite, as a top-down or isometric map needs.
    #[cfg_attr(feature = "serde", serde(default))]
    pub y_sort: bool,
    /// Whether picking, which finds the sprite under a screen pixel, considers this layer's sprites.
    #[cfg_attr(feature = "serde", serde(default = "defaults::on"))]
    pub pickable: bool,
    /// A colour that multiplies the colour of every sprite on the layer.
    #[cfg_attr(feature = "serde", serde(default = "defaults::white"))]
    pub tint: Color,
    /// The layer's distance from the camera, for dolly, fog and depth of field. The world is at depth 1. With `None`,
    /// the depth is 1 divided by the parallax factor in x.
    #[cfg_attr(feature = "serde", serde(default, with = "crate::math::float"))]
    pub depth: Option<f64>,
    /// Whether a camera's fog covers the layer. Turn fog off for a sky or a sun.
    #[cfg_attr(feature = "serde", serde(default = "defaults::on"))]
    pub fog: bool,
    /// Whether depth of field blurs the layer when it is out of focus. Blur is off for the `tip` and `debug` layers.
    #[cfg_attr(feature = "serde", serde(default = "defaults::on"))]
    pub blur: bool,
    /// Whether a camera's ambient colour and the lights fall on the layer. Turn this off for a moon or a sky. It is off
    /// for the `tip` and `debug` layers.
    #[cfg_attr(feature = "serde", serde(default = "defaults::on"))]
    pub lit: bool,
    /// Whether this layer and all in front of it are drawn over the comments, as a menu should be.
    #[cfg_attr(feature = "serde", serde(default))]
    pub over_comments: bool,
    /// A material for the layer's whole picture, in which `image(uv)` reads that picture.
    #[cfg_attr(feature = "serde", serde(default))]
    pub effect: MaterialId,
    /// Shows the layer only where the sprites of another layer are, or only where they are not.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub mask: Option<LayerMask>,
    /// Whether water mirrors the layer. This is off for the `tip` and `debug` layers.
    #[cfg_attr(feature = "serde", serde(default = "defaults::on"))]
    pub reflected: bool,
    /// Makes all that is on the layer water, seen from above.
    #[cfg_attr(feature = "serde", serde(default))]
    pub water: Option<Water>,
    /// The default [`material`](crate::Sprite::material) for the layer's sprites and tile maps that have none of their
    /// own.
    #[cfg_attr(feature = "serde", serde(default))]
    pub material: MaterialId,
    /// The autoscroll progress at the last change of speed. `None` until the stage has first advanced with this layer.
    #[cfg_attr(feature = "serde", serde(skip))]
    autoscrolled: IgnoredByEq<Option<Autoscrolled>>,
}

/// The layer whose sprites mask another, by their alpha. A layer that is used as a mask is neither drawn nor picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LayerMask {
    /// The masked layer shows only inside the sprites of this layer.
    Inside(LayerId),
    /// The sprites of this layer cut holes in the masked layer.
    Outside(LayerId),
}

impl LayerMask {
    /// The layer whose sprites are the mask.
    pub const fn layer(self) -> LayerId {
        let (Self::Inside(layer) | Self::Outside(layer)) = self;
        layer
    }
}

/// The distance that a layer's autoscroll had covered at a time, and the speed at which it has scrolled since.
#[derive(Clone, Copy, Debug)]
struct Autoscrolled {
    distance: [f64; 2],
    time: f64,
    speed: [f64; 2],
}

impl Layer {
    /// Creates a visible layer that moves with the world, with no parallax.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            parallax: Parallax::default(),
            repeat: Repeat::default(),
            screen_anchor: None,
            world_units: false,
            visible: true,
            shown_within: Rect::EVERYTHING,
            y_sort: false,
            pickable: true,
            tint: Color::WHITE,
            depth: None,
            fog: true,
            blur: true,
            lit: true,
            over_comments: false,
            effect: MaterialId::NONE,
            mask: None,
            reflected: true,
            water: None,
            material: MaterialId::NONE,
            autoscrolled: IgnoredByEq(None),
        }
    }

    builders! {
        with_world_units => world_units: bool,
        with_y_sort => y_sort: bool,
        with_pickable => pickable: bool,
        with_tint => tint: Color,
        with_fog => fog: bool,
        with_blur => blur: bool,
        with_lit => lit: bool,
        with_over_comments => over_comments: bool,
        with_effect => effect: MaterialId,
        with_mask => mask: LayerMask as Some,
        with_reflected => reflected: bool,
        with_water => water: Water as Some,
        with_visible => visible: bool,
        with_shown_within => shown_within: Rect,
    }

    /// Sets [`material`](Self::material).
    #[must_use]
    pub fn with_material(self, material: impl Into<MaterialId>) -> Self {
        Self { material: material.into(), ..self }
    }

    /// Sets [`depth`](Self::depth), and the parallax factor that goes with it: 1 over the depth, on both axes.
    #[must_use]
    pub fn with_depth(self, depth: f64) -> Self {
        Self { depth: Some(depth), parallax: Parallax { factor: [1.0 / depth; 2], ..self.parallax }, ..self }
    }

    /// Returns how far [`Parallax::autoscroll`] has moved the layer at a time on the stage's clock. If the speed has
    /// never changed, the distance is speed × time.
    pub fn autoscrolled_at(&self, time: f64) -> [f64; 2] {
        let unchanged = Autoscrolled { distance: [0.0; 2], time: 0.0, speed: self.parallax.autoscroll };
        let since = self.autoscrolled.0.unwrap_or(unchanged);
        per_axis(|axis| since.distance[axis] + finite_or(since.speed[axis] * (time - since.time), 0.0))
    }

    /// Makes autoscroll continue from `distance` at `time`, at the current speed. Use this when loading a saved game,
    /// to restore what [`autoscrolled_at`](Self::autoscrolled_at) returned.
    pub fn set_autoscrolled(&mut self, distance: [f64; 2], time: f64) {
        let distance = distance.map(|length| finite_or(length, 0.0));
        let time = finite_or(time, 0.0);
        self.autoscrolled = IgnoredByEq(Some(Autoscrolled { distance, time, speed: self.parallax.autoscroll }));
    }

    /// Applies any change of autoscroll speed from `time` on, continuing from the distance covered at the old speed.
    pub(crate) fn take_up_autoscroll(&mut self, time: f64) {
        match self.autoscrolled.0 {
            None => self.set_autoscrolled([0.0; 2], 0.0),
            Some(since) if since.speed != self.parallax.autoscroll => {
                self.set_autoscrolled(self.autoscrolled_at(time), time);
            }
            Some(_) => {}
        }
    }

    /// Returns 1 divided by the layer's depth. Unlike depth, nearness is finite even for an infinitely distant sky.
    pub(crate) fn nearness(&self) -> f64 {
        finite_or(self.depth.map_or(self.parallax.factor[0], f64::recip).abs(), 1.0).min(1e6)
    }

    /// Returns the layer's parallax factors under a reduced [`Stage::motion`](crate::Stage::motion) setting, which
    /// pulls the factors of a repeating layer toward 0 or 1.
    pub fn factor_under(&self, motion: f64) -> [f64; 2] {
        per_axis(|axis| {
            let factor = self.parallax.factor[axis];
            let calm = if factor < 0.5 { 0.0 } else { 1.0 };
            // Only a layer that repeats can change its speed without leaving a gap.
            if self.repeat.period[axis] > 0.0 && motion < 1.0 {
                calm + (factor - calm) * motion.max(0.0)
            } else {
                factor
            }
        })
    }

    /// Returns the layer's name, which [`Layers::find`](crate::Layers::find) looks up.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the layer with a new name and the same settings.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets [`parallax`](Self::parallax), from a [`Parallax`] or from a pair of factors.
    #[must_use]
    pub fn with_parallax(self, parallax: impl Into<Parallax>) -> Self {
        Self { parallax: parallax.into(), ..self }
    }

    /// Sets [`repeat`](Self::repeat), from a [`Repeat`] or from a pair of periods.
    #[must_use]
    pub fn with_repeat(self, repeat: impl Into<Repeat>) -> Self {
        Self { repeat: repeat.into(), ..self }
    }

    /// Sets [`screen_anchor`](Self::screen_anchor), which fixes the layer to the screen.
    #[must_use]
    pub fn with_screen_anchor(self, anchor: [f64; 2]) -> Self {
        Self { screen_anchor: Some(anchor), ..self }
    }
}

/// The values that `Layer::new` gives, for keys that a config file leaves out. Only the name is required.
#[cfg(feature = "serde")]
mod defaults {
    pub fn on() -> bool {
        true
    }

    pub fn everywhere() -> super::Rect {
        super::Rect::EVERYTHING
    }

    pub fn white() -> super::Color {
        super::Color::WHITE
    }
}
