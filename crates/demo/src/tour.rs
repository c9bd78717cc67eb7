//! Where to look in a map that has no camera of its own.

use multiplane_core::{Camera, Rect, Stage};
use multiplane_formats::Map;

/// An overview of a huge map shows only this many tiles across, so that it opens at once.
const MOST_TILES_ACROSS: f64 = 320.0;

fn screen(stage: &Stage) -> [f64; 2] {
    stage.screen_size.map(|side| f64::from(side) / stage.scale_factor)
}

/// A whole zoom keeps pixel art even.
fn sensible(zoom: f64, map: &Map, stage: &Stage) -> f64 {
    let zoom = zoom.min(16.0).max(screen(stage)[0] / (map.tile_size[0] * MOST_TILES_ACROSS));
    if zoom >= 1.0 { zoom.floor() } else { zoom }
}

/// A centre and a zoom that show all of it.
pub fn overview(map: &Map, stage: &Stage) -> ([f64; 2], f64) {
    let [across, down] = [0, 1].map(|axis| screen(stage)[axis] / map.extent.size()[axis]);
    (map.extent.center(), sensible(across.min(down), map, stage))
}

/// A flight across a map, or through its levels in turn.
pub struct Tour {
    stops: Vec<[f64; 2]>,
    zoom: f64,
}

impl Tour {
    pub fn new(map: &Map, stage: &Stage, zoom: Option<f64>) -> Self {
        let areas: Vec<Rect> =
            if map.levels.is_empty() { vec![map.extent] } else { map.levels.iter().map(|level| level.rect).collect() };
        // Near enough to fill the picture, with at least a third of the width left to travel.
        let ([width, height], [across, down]) = (areas[0].size(), screen(stage));
        let filling = (down / height).max(across / width * 1.5).max(across / (map.tile_size[0] * 80.0));
        let zoom = zoom.unwrap_or(sensible(if filling > 1.0 { filling.ceil() } else { filling }, map, stage));
        let ends = |area: &Rect| {
            let slack = [0, 1].map(|axis| (area.size()[axis] - screen(stage)[axis] / zoom).max(0.0) / 2.0);
            let [x, y] = area.center();
            if slack[0] >= slack[1] {
                [[x - slack[0], y], [x + slack[0], y]]
            } else {
                [[x, y - slack[1]], [x, y + slack[1]]]
            }
        };
        Self { stops: areas.iter().flat_map(ends).collect(), zoom }
    }

    /// `progress` runs from 0 to 1. The flight starts and ends at rest.
    pub fn point(&self, camera: &mut Camera, progress: f64) {
        let length = |leg: &[[f64; 2]]| (leg[1][0] - leg[0][0]).hypot(leg[1][1] - leg[0][1]);
        let mut left = self.stops.windows(2).map(length).sum::<f64>() * progress * progress * (3.0 - 2.0 * progress);
        (camera.position, camera.zoom) = (self.stops[0], self.zoom);
        for leg in self.stops.windows(2).filter(|leg| length(leg) > 0.0) {
            let part = (left / length(leg)).clamp(0.0, 1.0);
            camera.position = [0, 1].map(|axis| camera.position[axis] + (leg[1][axis] - leg[0][axis]) * part);
            left -= length(leg);
        }
    }
}
