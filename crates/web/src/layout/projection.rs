//! Converts the comment display's logical pixels to the canvas's device pixels.

use std::array;

use multiplane_core::{CommentDisplay, CommentKind, PlacedComment, Stage, comment::Positioning};

/// Maps comments to the canvas. Comments in lanes map to the display's area. Positioned comments were authored to match
/// the video, so they map to the whole canvas, margins included.
pub struct Projection {
    lanes: Mapping,
    positioned: Mapping,
}

struct Mapping {
    origin: [f64; 2],
    scale: f64,
}

impl Projection {
    pub fn new(display: &CommentDisplay, stage: &Stage) -> Self {
        let viewport = display.viewport(stage);
        let area = viewport.size.map(|side| f64::from(side.max(1)));
        let canvas = stage.screen_size.map(f64::from);
        let fit = |[width, height]: [f64; 2]| (width / Positioning::PLAYER[0]).min(height / Positioning::PLAYER[1]);
        let zoom = fit(canvas) / fit(area);
        let origin = array::from_fn(|axis| (canvas[axis] - area[axis] * zoom) / 2.0);
        Self {
            lanes: Mapping { origin: viewport.origin.map(f64::from), scale: stage.scale_factor },
            positioned: Mapping { origin, scale: stage.scale_factor * zoom },
        }
    }

    /// The number of device pixels per logical pixel for this comment.
    pub fn scale_of(&self, placed: &PlacedComment) -> f64 {
        self.mapping_of(placed).scale
    }

    pub fn to_canvas(&self, placed: &PlacedComment, point: [f64; 2]) -> [f64; 2] {
        let Mapping { origin, scale } = self.mapping_of(placed);
        array::from_fn(|axis| origin[axis] + point[axis] * scale)
    }

    fn mapping_of(&self, placed: &PlacedComment) -> &Mapping {
        if is_positioned(placed) { &self.positioned } else { &self.lanes }
    }
}

pub fn is_positioned(placed: &PlacedComment) -> bool {
    matches!(placed.comment.kind, CommentKind::Positioned(_))
}
