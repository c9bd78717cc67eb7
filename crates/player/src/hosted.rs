//! Lets a host's own camera look at a scene, as a game's camera looks at its backdrop.

use multiplane_core::{Bounds, Camera, PixelSnap};

use crate::Player;

impl Player {
    /// Hands the scene's first camera over to you, and turns the other cameras off. The camera keeps its fog, focus,
    /// light, grade and pixel snapping, and keeps its bounds if `is_bounded` is true. Nothing else moves the camera.
    ///
    /// Move the camera through [`camera_mut`](Self::camera_mut), and then advance the player.
    pub fn take_over_camera(&mut self, is_bounded: bool) {
        let content = &mut self.content;
        let own = content.camera();
        let bounds = content.world.remove_one::<Bounds>(own).ok().filter(|_| is_bounded);
        let snap = content.world.remove_one::<PixelSnap>(own).ok();
        let zoom = content.view().zoom();
        content.free_camera();
        content.world.query_mut::<&mut Camera>().into_iter().for_each(|camera| camera.enabled = false);
        let camera = content.camera_mut();
        camera.enabled = true;
        camera.zoom = zoom;
        camera.viewport = Camera::default().viewport;
        if let Some(bounds) = bounds {
            let _ = content.world.insert_one(own, bounds);
        }
        if let Some(snap) = snap {
            let _ = content.world.insert_one(own, snap);
        }
    }

    /// The scene's first camera.
    pub fn camera_mut(&mut self) -> &mut Camera {
        self.content.camera_mut()
    }
}
