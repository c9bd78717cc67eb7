//! Finds the sprite under a screen pixel.

use glam::{Affine2, Vec2};

use crate::{
    camera::Camera,
    extract::Painter,
    frame::{FlatQuad, Frame, Key, LayerId},
    stage::Stage,
};

impl Stage {
    /// Returns the key of the frontmost sprite that a camera shows at a screen pixel. The `paint` closure passes the
    /// candidate sprites to the painter.
    ///
    /// Picking ignores fully transparent texels, and layers that are hidden or not pickable.
    ///
    /// ```
    /// use multiplane_core::*;
    ///
    /// let stage = Stage::new([800, 600]);
    /// let chest = Sprite::solid(Color::WHITE, [20.0, 20.0]);
    /// let paint = |painter: &mut Painter| painter.sprite(7, &Transform::at([100.0, 0.0]), &chest);
    /// assert_eq!(stage.pick(&Camera::default(), [505.0, 300.0], paint), Some(Key(7)));
    /// assert_eq!(stage.pick(&Camera::default(), [515.0, 300.0], paint), None);
    /// ```
    pub fn pick(&self, camera: &Camera, pixel: [f64; 2], paint: impl FnOnce(&mut Painter<'_>)) -> Option<Key> {
        self.hit(camera, Vec::new(), pixel, paint)?
    }

    /// Picks as [`pick`](Self::pick) does, but returns `Some(None)` for a hit on the camera's background, which hides
    /// the cameras behind it. `shown_hud` has the layers of the HUD that those cameras show.
    pub(crate) fn hit(
        &self,
        camera: &Camera,
        shown_hud: Vec<LayerId>,
        pixel: [f64; 2],
        paint: impl FnOnce(&mut Painter<'_>),
    ) -> Option<Option<Key>> {
        if camera.target.is_some() || !self.view(camera).contains(pixel) {
            return None;
        }
        // Picking uses the same extraction as drawing, so what is picked cannot differ from what is drawn.
        let mut frame = Frame { shown_hud, ..Frame::default() };
        frame.paint_at(self, camera, Some(pixel), paint);
        let point = Vec2::from(pixel.map(|coordinate| coordinate as f32));
        frame.flatten_all().filter(|flat| covers(&frame, flat, point)).last().map(|flat| flat.draw.slot)
    }
}

fn covers(frame: &Frame, FlatQuad { quad, pass, draw, .. }: &FlatQuad<'_>, pixel: Vec2) -> bool {
    let point = Affine2::from_cols_array_2d(&pass.transform).inverse().transform_point2(pixel);
    let [corner, right, _, below] = quad.corners().map(Vec2::from);
    let fraction =
        Vec2::from([right, below].map(|end| (point - corner).dot(end - corner) / (end - corner).length_squared()));
    if quad.color[3] == 0 || !fraction.to_array().iter().all(|fraction| (0.0..1.0).contains(fraction)) {
        return false;
    }
    let Some(texture) = draw.texture.and_then(|id| frame.texture(id)).filter(|texture| !texture.is_external()) else {
        return true;
    };
    let [first, _, last, _] = quad.corner_texels().map(Vec2::from);
    let texel = (first + (last - first) * fraction).min(first.max(last) - 0.5);
    texture.row(texel.y as u32).and_then(|row| row.get(texel.x as usize)).is_some_and(|texel| texel[3] > 0)
}
