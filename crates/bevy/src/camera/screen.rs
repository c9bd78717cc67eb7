//! What a Bevy camera's viewport and projection mean to core.

use bevy_camera::{CameraProjection, OrthographicProjection};
use multiplane_core::{self as engine, Scaling, Stage};

use crate::bevy_prelude::*;

/// A camera's viewport, which core treats as a whole screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Screen {
    pub pixels: UVec2,
    pub scale_factor: f32,
    /// The width and height of the view at zoom 1, in world units.
    pub units: Vec2,
    /// The vector from the camera's position to the view's centre, in fractions of the view.
    pub to_center: Vec2,
}

/// The size of Bevy's default window, which applies until Bevy knows the render target's size, as in an app with no
/// renderer.
impl Default for Screen {
    fn default() -> Self {
        let pixels = UVec2::new(1280, 720);
        Self { pixels, scale_factor: 1.0, units: pixels.as_vec2(), to_center: Vec2::ZERO }
    }
}

impl Screen {
    /// Takes the viewport's size from a camera. A minimised window has no size, so the last size stays.
    pub fn resize(&mut self, camera: &Camera) {
        if let Some(pixels) = camera.physical_viewport_size().filter(|size| size.min_element() > 0) {
            self.pixels = pixels;
            self.scale_factor = camera.target_scaling_factor().unwrap_or(1.0);
        }
    }

    pub fn logical_size(&self) -> Vec2 {
        self.pixels.as_vec2() / self.scale_factor
    }

    /// Measures what a projection shows, with `scale` in place of the projection's own. Bevy computes the area, so
    /// every scaling mode is respected.
    pub fn project(&mut self, projection: Option<&Projection>, scale: Vec2) {
        let Vec2 { x: width, y: height } = self.logical_size();
        let mut unscaled = match projection {
            Some(Projection::Orthographic(projection)) => OrthographicProjection { scale: 1.0, ..projection.clone() },
            _ => OrthographicProjection::default_2d(),
        };
        unscaled.update(width, height);
        let units = unscaled.area.size() * scale.abs();
        if units.is_finite() && units.min_element() > 0.0 {
            self.units = units;
            self.to_center = 0.5 - unscaled.viewport_origin;
        }
    }

    /// Makes core's stage and camera show exactly what this screen shows.
    pub fn apply(&self, stage: &mut Stage, camera: &mut engine::Camera) {
        // Core's pixels are square. For a projection that stretches the world, core is told of a wider or narrower
        // screen.
        let width = (self.pixels.y as f32 * self.units.x / self.units.y).round().max(1.0);
        stage.screen_size = [width as u32, self.pixels.y];
        stage.scale_factor = self.scale_factor.into();
        camera.scaling = Scaling::FixedHeight(self.units.y.into());
    }

    /// The vector from the camera's position to the view's centre, in world units.
    pub fn center_offset(&self, zoom: f32, rotation: f32) -> Vec2 {
        Vec2::from_angle(rotation).rotate(self.to_center * self.units / zoom)
    }

    pub fn scale_of(projection: Option<&Projection>) -> f32 {
        if let Some(Projection::Orthographic(projection)) = projection { projection.scale } else { 1.0 }
    }
}
