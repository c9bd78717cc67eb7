//! Lets a host's own camera look at a scene, as a game's camera looks at its backdrop.

use multiplane_core::{Bounds, Camera, LayerId, Parallax, PixelSnap, Rect, Scaling};

use crate::Player;

impl Player {
    /// Hands the scene's first camera over to you, and turns the other cameras off. The camera keeps its fog, focus,
    /// light, grade and pixel snapping, and keeps its bounds if `is_bounded` is true. Nothing else moves the camera.
    /// A side view with no bounds, whose camera follows nothing, is bounded by the top and the bottom of its opening view.
    ///
    /// Move the camera through [`camera_mut`](Self::camera_mut), and then advance the player.
    pub fn take_over_camera(&mut self, is_bounded: bool) {
        let own = self.content.camera();
        let rows = self.painted_rows().filter(|_| is_bounded);
        let own_bounds = self.content.world.remove_one::<Bounds>(own).ok().filter(|_| is_bounded);
        if rows.is_some() && own_bounds.is_none() {
            self.cover_with_rearmost_layer();
        }
        let content = &mut self.content;
        let snap = content.world.remove_one::<PixelSnap>(own).ok();
        let zoom = content.view().zoom();
        content.free_camera();
        content.world.query_mut::<&mut Camera>().into_iter().for_each(|camera| camera.enabled = false);
        let camera = content.camera_mut();
        camera.enabled = true;
        camera.zoom = zoom;
        camera.viewport = Camera::default().viewport;
        if let Some(bounds) = own_bounds.or(rows) {
            let _ = content.world.insert_one(own, bounds);
        }
        if let Some(snap) = snap {
            let _ = content.world.insert_one(own, snap);
        }
    }

    /// The rows of the opening view, if the scene's author has never seen any others. That is so for layered art.
    fn painted_rows(&mut self) -> Option<Bounds> {
        let has_fixed_size = !matches!(self.camera_mut().scaling, Scaling::PixelsPerUnit(_));
        let content = &self.content;
        let repeats_vertically = content.stage.layers.iter().any(|(_, layer)| layer.repeat.period[1] != 0.0);
        let Rect { min: [_, top], max: [_, bottom] } = content.view().visible();
        (has_fixed_size && !repeats_vertically && !content.follows_something())
            .then(|| Bounds::new([f64::NEG_INFINITY, top], [f64::INFINITY, bottom]).with_cap_zoom(true))
    }

    /// Makes the rearmost layer cover a camera that rolls, as in a shake. Zooming in keeps only the nearer layers over the
    /// corners, because a dolly hardly magnifies distant ones.
    fn cover_with_rearmost_layer(&mut self) {
        let view = self.content.view();
        let layers = &mut self.content.stage.layers;
        let Some((id, layer)) = layers.iter().next().filter(|&(id, _)| id != LayerId::MAP) else { return };
        let seen = view.layer(layer);
        let parallax = &mut layers[id].parallax;
        // A covering layer that is blurred would be magnified even at rest.
        if parallax.limits == Parallax::default().limits && parallax.autoscroll[1] == 0.0 && seen.blur() == 0.0 {
            parallax.limits.min[1] = seen.visible().min[1];
            parallax.limits.max[1] = seen.visible().max[1];
            parallax.cover = true;
        }
    }

    /// The scene's first camera.
    pub fn camera_mut(&mut self) -> &mut Camera {
        self.content.camera_mut()
    }
}
