//! The bounds' part of a saved camera. Read the rules in `camera/save/mod.rs` before you change it.

use std::sync::Arc;

use glam::DVec2;

use super::{
    fit::Gap,
    glide::{Glide, Narrow, Request},
    slide::Slide,
};
use crate::{
    camera::{
        Bounds, ViewBox,
        save::{Damage, Stored, layout},
    },
    math::{Polygon, Rect, checked_points},
};

layout! {
    Bounds {
        slide_time: f64,
        cap_zoom: bool,
        rect: Rect,
        rooms: Option<Arc<[Rect]>>,
        polygon: Option<Polygon>,
        slide: Option<Slide>,
        glide: Option<Glide>,
        substep_time: f64,
    };

    Slide {
        progress: f64,
        from: Rect,
        from_room: Rect,
        to: Rect,
        entrance: Option<[f64; 2]>,
        enough: Rect,
        visited: Option<Rect>,
        ignores_target: bool,
        has_begun: bool,
    };

    Glide {
        shown: DVec2,
        request: Request,
        aim: DVec2,
        goal: DVec2,
        narrow: Option<Narrow>,
        is_tracking: bool,
        waypoint: Option<[DVec2; 2]>,
    };
    Request { view: ViewBox, wanted: DVec2, target: Option<DVec2> };
    Narrow { gaps: [Gap; 2], age: f64 };
    Gap { origin: DVec2, view: ViewBox, free: Rect };
    ViewBox { half: DVec2, rotation: f64, x_axis: DVec2 };
}

/// A polygon is not tested for crossings again: its corners may have been reversed since, and so may round differently.
impl Stored for Polygon {
    fn write(&self, output: &mut Vec<u8>) {
        self.corners.write(output);
    }

    fn read(input: &mut &[u8]) -> Result<Self, Damage> {
        let corners = Arc::<[DVec2]>::read(input)?;
        checked_points(corners.iter().map(DVec2::to_array), 3).map_err(|_| "its polygon is not valid")?;
        Ok(Self::unchecked(corners))
    }
}
