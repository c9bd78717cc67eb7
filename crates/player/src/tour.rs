//! Chooses camera positions and zooms for a map, which has no camera of its own.

use multiplane_core::{Camera, Curve, Rect, Stage};
use multiplane_formats::Map;

/// The maximum number of tiles across an overview, so that a huge map opens quickly.
const MOST_TILES_ACROSS: f64 = 320.0;

fn logical_size(stage: &Stage) -> [f64; 2] {
    stage.screen_size.map(|side| f64::from(side) / stage.scale_factor)
}

/// Clamps a zoom, and rounds a zoom of 1 or more down to a whole number, which keeps the pixels of pixel art even.
fn limit_zoom(zoom: f64, map: &Map, stage: &Stage) -> f64 {
    let zoom = zoom.min(16.0).max(logical_size(stage)[0] / (map.tile_size[0] * MOST_TILES_ACROSS));
    if zoom >= 1.0 { zoom.floor() } else { zoom }
}

/// The zoom that shows the whole map.
pub fn overview_zoom(map: &Map, stage: &Stage) -> f64 {
    let [across, down] = [0, 1].map(|axis| logical_size(stage)[axis] / map.extent.size()[axis]);
    limit_zoom(across.min(down), map, stage)
}

/// A camera flight across a map, or through the map's levels in turn.
pub struct Tour {
    stops: Vec<[f64; 2]>,
    zoom: f64,
}

impl Tour {
    pub fn new(map: &Map, stage: &Stage, zoom: Option<f64>) -> Self {
        let areas: Vec<Rect> =
            if map.levels.is_empty() { vec![map.extent] } else { map.levels.iter().map(|level| level.rect).collect() };
        let [width, height] = areas[0].size();
        let screen = logical_size(stage);
        // The zoom must fill the picture, leave a third of the area's width to travel, and show at most 80 tiles
        // across.
        let filling = (screen[1] / height).max(screen[0] / width * 1.5).max(screen[0] / (map.tile_size[0] * 80.0));
        let zoom = zoom.unwrap_or(limit_zoom(if filling > 1.0 { filling.ceil() } else { filling }, map, stage));
        // Each area is crossed along the axis that leaves the view more room to move.
        let ends = |area: &Rect| {
            let room = [0, 1].map(|axis| (area.size()[axis] - screen[axis] / zoom).max(0.0) / 2.0);
            let [x, y] = area.center();
            if room[0] >= room[1] { [[x - room[0], y], [x + room[0], y]] } else { [[x, y - room[1]], [x, y + room[1]]] }
        };
        Self { stops: areas.iter().flat_map(ends).collect(), zoom }
    }

    /// Places the camera on the flight. `progress` runs from 0 to 1, and the flight starts and ends at rest.
    pub fn place(&self, camera: &mut Camera, progress: f64) {
        let length = |leg: &[[f64; 2]]| (leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1]);
        let total: f64 = self.stops.windows(2).map(length).sum();
        let mut distance_left = total * Curve::Smooth.at(progress);
        camera.position = self.stops[0];
        camera.zoom = self.zoom;
        for leg in self.stops.windows(2).filter(|leg| length(leg) > 0.0) {
            let part = (distance_left / length(leg)).clamp(0.0, 1.0);
            camera.position = [0, 1].map(|axis| camera.position[axis] + (leg[1][axis] - leg[0][axis]) * part);
            distance_left -= length(leg);
        }
    }
}
