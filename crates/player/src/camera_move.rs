//! Gives any scene one of the camera moves that art has.

use multiplane_core::{Cue, ForcedScroll, Layer, LayerId, Sequence};
use multiplane_formats::CameraMove;

use crate::{Options, content::Content, scene::Replays};

impl Content {
    /// Applies [`Options::camera_move`] to a scene. The scene of art has its move already, but a sway or a push may
    /// have to fit a loop, a zoom or less motion.
    pub fn override_move(&mut self, options: &Options, loop_seconds: Option<f64>) {
        let is_art = self.camera_move.is_some();
        self.camera_move = self.camera_move.or(options.camera_move);
        let is_adjusted = loop_seconds.or(options.zoom).or(options.motion).is_some();
        let is_needed = !is_art || is_adjusted && options.camera.is_none();
        let Some(camera_move) = self.camera_move.filter(|_| is_needed) else { return };

        // The move sets out from the view that the scene starts with.
        self.advance(0.0);
        let rest = self.view();
        let [width, height] = rest.size();
        let [x, y] = rest.center();
        let camera = self.camera();
        let seconds =
            loop_seconds.map_or(CameraMove::SECONDS, |all| all / (all / CameraMove::SECONDS).round().max(1.0));
        let motion = options.motion.unwrap_or(self.stage.motion).clamp(0.0, 1.0);
        if let Some(ends) = camera_move.turning_points(width, seconds.min(CameraMove::SECONDS) * motion) {
            self.free_camera().zoom = rest.zoom();
            let cues = ends.into_iter().flat_map(|end| {
                [Cue::go_to([x + end.x, y], seconds / 2.0), Cue::zoom(rest.zoom() * end.zoom, seconds / 2.0).together()]
            });
            let _ = self.world.insert(camera, (Sequence::new(cues), Replays(seconds)));
        } else if !is_art {
            self.free_camera().zoom = rest.zoom();
            if let Some(speed) = camera_move.speed(height) {
                let _ = self.world.insert_one(camera, ForcedScroll::new([speed, 0.0]));
            }
        }

        let layers: Vec<LayerId> = self.stage.layers.iter().map(|(id, _)| id).collect();
        for id in layers {
            let layer = &mut self.stage.layers[id];
            if camera_move == CameraMove::Run && !is_art {
                mirror_past_its_cover(layer);
            }
            if layer.repeat.period[0] > 0.0 && layer.parallax.autoscroll == [0.0; 2] {
                layer.parallax.autoscroll[0] = camera_move.drift(layer.name(), height).unwrap_or(0.0);
            }
        }
    }
}

/// A layer that must cover the view would stop at its edge. Behind a running camera it goes on as its mirror image.
fn mirror_past_its_cover(Layer { parallax, repeat, .. }: &mut Layer) {
    let [width, _] = parallax.limits.size();
    if parallax.cover && parallax.factor[0] != 0.0 && width.is_finite() {
        repeat.period[0] = width;
        repeat.mirror[0] = true;
        repeat.start[0] = parallax.limits.min[0];
        parallax.limits.min[0] = f64::NEG_INFINITY;
        parallax.limits.max[0] = f64::INFINITY;
    }
}
