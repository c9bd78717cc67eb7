//! A borrowed sprite with its optional components, as a host passes it to a painter.

use super::{
    order::{ChildOrder, FamilyOrder},
    parent::Root,
};
use crate::{
    camera::Camera,
    extract::ParentPose,
    frame::{Color, Key, LayerId},
    math::per_axis,
    parallax::{Drift, DriftState, LayerView},
    scene::{Animation, Depth, Flash, Layer, Mosaic, ReadTransform, Sprite, Transform},
    stage::Stage,
};

/// A borrowed sprite with its transform and optional components, for [`Painter::add`](crate::Painter::add).
///
/// The `with_` methods take a reference, or an `Option` of a reference.
#[derive(Clone, Copy, Debug)]
pub struct SpriteRef<'a> {
    pub(super) key: Key,
    pub(super) pose: Transform,
    pub(super) sprite: &'a Sprite,
    pub(super) animation: Option<&'a Animation>,
    pub(super) mosaic: Option<&'a Mosaic>,
    pub(super) flash: Option<&'a Flash>,
    pub(super) parent: Option<&'a ParentPose>,
    pub(super) drift: Option<&'a Drift>,
    /// The sprite's current drift offset, if a `DriftState` has eased the offset for this camera.
    pub(super) eased_drift: Option<[f64; 2]>,
    pub(super) depth: Option<f64>,
}

impl<'a> SpriteRef<'a> {
    /// Borrows a sprite with no optional components. `key` identifies the sprite, as in
    /// [`Painter::sprite`](crate::Painter::sprite).
    #[inline]
    pub fn new(key: impl Into<Key>, transform: &impl ReadTransform, sprite: &'a Sprite) -> Self {
        Self {
            key: key.into(),
            pose: Transform::read(transform),
            sprite,
            animation: None,
            mosaic: None,
            flash: None,
            parent: None,
            drift: None,
            eased_drift: None,
            depth: None,
        }
    }

    /// Shows the animation's current frame in place of the sprite's appearance.
    #[inline]
    #[must_use]
    pub fn with_animation(self, animation: impl Into<Option<&'a Animation>>) -> Self {
        Self { animation: animation.into(), ..self }
    }

    /// Shows a mosaic in place of the sprite's appearance.
    #[inline]
    #[must_use]
    pub fn with_mosaic(self, mosaic: impl Into<Option<&'a Mosaic>>) -> Self {
        Self { mosaic: mosaic.into(), ..self }
    }

    /// Covers the sprite with a colour that fades out.
    #[inline]
    #[must_use]
    pub fn with_flash(self, flash: impl Into<Option<&'a Flash>>) -> Self {
        Self { flash: flash.into(), ..self }
    }

    /// Attaches the sprite to a parent, so that the sprite's transform is relative to the parent's. On the layer of its
    /// root ancestor, a child is drawn just in front of its parent, or just behind if the child's z is below 0. A child
    /// drifts with its root, and its own drift is ignored.
    #[inline]
    #[must_use]
    pub fn with_parent(self, parent: impl Into<Option<&'a ParentPose>>) -> Self {
        Self { parent: parent.into(), ..self }
    }

    /// Moves the sprite by a drift, as far as `state` has eased the drift for this camera. With no state, the sprite is
    /// at the drift's goal.
    #[inline]
    #[must_use]
    pub fn with_drift<'b>(self, drift: impl Into<Option<&'a Drift>>, state: impl Into<Option<&'b DriftState>>) -> Self {
        Self { drift: drift.into(), eased_drift: state.into().and_then(DriftState::eased_offset), ..self }
    }

    /// Places the sprite by its world position and a depth. A child has the depth of its root, and its own is ignored.
    #[inline]
    #[must_use]
    pub fn with_depth<'b>(self, depth: impl Into<Option<&'b Depth>>) -> Self {
        Self { depth: depth.into().map(|depth| depth.0), ..self }
    }

    /// The pose that this sprite's children inherit. Pass the pose to [`with_parent`](Self::with_parent).
    #[inline(always)]
    pub fn as_parent(&self) -> ParentPose {
        let Self { key, sprite, drift, eased_drift, depth, .. } = *self;
        let mut pose = self.pose_in_world();
        for (scale, flipped) in pose.scale.iter_mut().zip(sprite.flip) {
            *scale *= if flipped { -1.0 } else { 1.0 };
        }
        match self.parent {
            Some(above) => ParentPose {
                pose,
                z: above.z + sprite.z,
                ancestors: above.ancestors + 1,
                visible: above.visible && sprite.visible,
                opacity: self.color().a,
                ..*above
            },
            None => {
                let Sprite { layer, z, sub_pixel, .. } = *sprite;
                let drift = drift.copied();
                let feet = self.feet();
                let root = Root { key, position: pose.position, layer, z, sub_pixel, drift, eased_drift, depth, feet };
                ParentPose { root, pose, z: 0.0, ancestors: 0, visible: sprite.visible, opacity: sprite.color.a }
            }
        }
    }

    /// The world position at which a camera sees the sprite's centre, with parallax and drift applied. On a repeating
    /// layer, the copy nearest to the camera is used. Returns `None` if the stage lacks the sprite's layer.
    pub fn seen_at(&self, stage: &Stage, camera: &Camera) -> Option<[f64; 2]> {
        let layer = stage.layers.get(self.sprite.layer)?;
        let view = stage.view(camera);
        Some(match self.anchor().depth {
            Some(depth) => {
                self.scaled(1.0 / depth, |scaled| scaled.seen_on(&view.layer(&Layer::new("").with_depth(depth))))
            }
            None => self.seen_on(&view.layer(layer)),
        })
    }

    fn seen_on(&self, layer: &LayerView) -> [f64; 2] {
        let Anchor { position, drift, eased_drift, .. } = self.anchor();
        let copy = layer.nearest_copy(position);
        let center = copy.apply(self.sprite.shape(&self.pose_in_world(), layer.projection.y_sign).center.into());
        let goal = |drift: &Drift| drift.goal(copy.apply(position), layer);
        let drift = drift.map_or([0.0; 2], |drift| eased_drift.unwrap_or_else(|| goal(drift)));
        layer.layer_to_world(per_axis(|axis| center[axis] + drift[axis]))
    }

    /// Calls `use_it` with this sprite scaled about the world's origin, and with no depth.
    pub(super) fn scaled<R>(&self, factor: f64, use_it: impl FnOnce(SpriteRef<'_>) -> R) -> R {
        let scale = |pair: [f64; 2]| pair.map(|side| side * factor);
        let scaled = |pose: Transform| Transform { position: scale(pose.position), scale: scale(pose.scale), ..pose };
        match self.parent {
            None => use_it(SpriteRef { pose: scaled(self.pose), depth: None, ..*self }),
            Some(parent) => {
                let root = Root { position: scale(parent.root.position), depth: None, ..parent.root };
                use_it(SpriteRef { parent: Some(&ParentPose { root, pose: scaled(parent.pose), ..*parent }), ..*self })
            }
        }
    }

    /// Calls `use_it` with this sprite turned upside down about its feet, or about those of its root.
    #[inline(always)]
    pub(super) fn mirrored(&self, y_sign: f64, use_it: impl FnOnce(SpriteRef<'_>)) {
        let mirrored = |Transform { position: [x, y], rotation, scale }: Transform, root_y: f64, feet: f64| Transform {
            position: [x, 2.0 * (root_y + feet * y_sign) - y],
            rotation: -rotation,
            scale: [scale[0], -scale[1]],
        };
        match self.parent {
            None => use_it(SpriteRef { pose: mirrored(self.pose, self.pose.position[1], self.feet()), ..*self }),
            Some(parent) => {
                let pose = mirrored(parent.pose, parent.root.position[1], parent.root.feet);
                use_it(SpriteRef { parent: Some(&ParentPose { pose, ..*parent }), ..*self });
            }
        }
    }

    /// How far down the screen the sprite's feet are from its position. The feet are at an anchor in the picture's
    /// lower half, and otherwise at the picture's bottom edge.
    #[inline(always)]
    fn feet(&self) -> f64 {
        let Sprite { anchor: [_, anchor], size: [_, height], .. } = *self.sprite;
        if anchor > 0.5 { 0.0 } else { (1.0 - f64::from(anchor)) * (height * self.pose.scale[1]).abs() }
    }

    /// Whether the sprite is visible on this layer and looks the same in every frame, so that its quads can be cached.
    pub(super) fn is_fixed_on(&self, layer: LayerId) -> bool {
        let is_plain = matches!(
            self,
            Self { animation: None, mosaic: None, flash: None, parent: None, drift: None, depth: None, .. }
        );
        is_plain && self.sprite.visible && self.sprite.layer == layer
    }

    /// The sprite's colour, with the opacity that it inherits.
    #[inline(always)]
    pub(super) fn color(&self) -> Color {
        self.parent
            .map_or(self.sprite.color, |parent| self.sprite.color.tinted(Color::WHITE.with_alpha(parent.opacity)))
    }

    #[inline(always)]
    pub(super) fn pose_in_world(&self) -> Transform {
        self.parent.map_or(self.pose, |parent| parent.place(&self.pose))
    }

    /// How the sprite is sorted, if it is a child. A child is always y-sorted by its root. On its root's layer, it also
    /// stays beside its root in the draw order.
    #[inline(always)]
    pub(super) fn child_order(&self) -> Option<ChildOrder> {
        let ParentPose { root, z, ancestors, .. } = self.parent?;
        let (y, tie_break) = (root.position[1], self.key.0 as u32);
        Some(if root.layer == self.sprite.layer {
            let family = FamilyOrder::new(z + self.sprite.z, ancestors + 1, tie_break);
            ChildOrder { z: root.z, y, tie_break: root.key.0 as u32, family }
        } else {
            ChildOrder { z: self.sprite.z, y, tie_break, family: FamilyOrder::ROOT }
        })
    }

    #[inline(always)]
    pub(super) fn anchor(&self) -> Anchor<'a> {
        match self.parent {
            Some(ParentPose { root, .. }) => {
                let Root { key, position, sub_pixel, eased_drift, depth, .. } = *root;
                Anchor { key, position, sub_pixel, drift: root.drift.as_ref(), eased_drift, depth }
            }
            None => {
                let Self { key, pose, sprite, drift, eased_drift, depth, .. } = *self;
                Anchor { key, position: pose.position, sub_pixel: sprite.sub_pixel, drift, eased_drift, depth }
            }
        }
    }
}

/// The point by which a sprite is snapped, y-sorted and drifted: the sprite's own position, or that of its root
/// ancestor.
#[derive(Clone, Copy)]
pub(super) struct Anchor<'a> {
    pub key: Key,
    pub position: [f64; 2],
    pub sub_pixel: bool,
    pub drift: Option<&'a Drift>,
    pub eased_drift: Option<[f64; 2]>,
    pub depth: Option<f64>,
}
