//! The settings of a camera's backdrop.

use bevy_asset::Handle;

use crate::{bevy_prelude::*, scenes::BackdropScene};

/// Shows a scene around a `Camera2d`'s own sprites, with the scene's fog, focus, weather, floors, water and lights.
///
/// The scene's layers up to `actor` are at z = -500, and its foreground is at z = 500. Use [`with_z`](Self::with_z) to
/// put sprites between other layers.
#[derive(Component, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default, Debug, Clone, PartialEq)]
pub struct Backdrop {
    /// The scene to show. Nothing shows until it has loaded.
    pub scene: Handle<BackdropScene>,
    /// How large the scene is.
    pub fit: BackdropFit,
    /// The point of Bevy's world that the scene is anchored to. [`BackdropFit`] says which point of the scene is there.
    pub origin: Vec2,
    /// The layers that have a z of their own, by name.
    pub layer_z: Vec<(String, f32)>,
}

/// How large a [`Backdrop`] is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[non_exhaustive]
pub enum BackdropFit {
    /// The scene fills the viewport as it fills the window of the `multiplane` command, whatever the camera's
    /// projection. A camera at the backdrop's origin sees the scene's opening view.
    ///
    /// The scene stops scrolling at the `bounds` in its file. Layered art stops at its top and bottom edges.
    #[default]
    Viewport,
    /// One unit of the scene is this many units of Bevy's world, and the scene's point (0, 0) is at the backdrop's
    /// origin. Use this for a map that the game's sprites stand on.
    World(f32),
}

impl Backdrop {
    /// A backdrop that fills the viewport.
    pub fn new(scene: Handle<BackdropScene>) -> Self {
        Self { scene, ..Self::default() }
    }

    /// Sets [`fit`](Self::fit).
    #[must_use]
    pub fn with_fit(self, fit: BackdropFit) -> Self {
        Self { fit, ..self }
    }

    /// Puts one of the scene's layers at a z, so that a sprite with a lower z is behind that layer. The layers keep
    /// their order: no layer behind this one gets a higher z, and no layer in front of it gets a lower z.
    #[must_use]
    pub fn with_z(mut self, layer: impl Into<String>, z: f32) -> Self {
        self.layer_z.push((layer.into(), z));
        self
    }
}
