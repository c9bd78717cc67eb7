//! Keeps a picture of each comment that shows in one atlas, and lists the quads that draw them.

use std::fmt;

use etagere::{Allocation, AtlasAllocator, size2};
use foldhash::HashMap;
use multiplane_core::PlacedComment;
use wasm_bindgen::prelude::*;

use crate::projection::{Projection, is_positioned};

const FIRST_SIDE: i32 = 1024;
/// A larger picture is painted with fewer pixels, and stretched.
const LONGEST_SIDE: f64 = 4000.0;

#[wasm_bindgen]
extern "C" {
    /// The page's side of drawing.
    #[derive(Debug)]
    pub type Painter;

    /// Makes a new, empty atlas.
    #[wasm_bindgen(method, js_name = makeAtlas)]
    fn make_atlas(this: &Painter, side: i32);

    /// Paints a comment `scale` times its measured size into x, y, width and height, with a clear pixel all round.
    #[wasm_bindgen(method)]
    fn paint(this: &Painter, tag: u32, area: &[i32], scale: f64, repeats: u32, mark_width: f64);

    #[wasm_bindgen(method)]
    fn draw(this: &Painter, quads: &[f32]);
}

/// In device pixels: its top left corner, its top edge and its left edge; its area of the atlas; and its opacity.
type Quad = [f32; 11];

struct Picture {
    allocation: Allocation,
    /// The width and height in device pixels, and the count of repeats, that it was painted for.
    painted_for: ([f64; 2], u32),
    /// Its x, y, width and height in the atlas.
    area: [i32; 4],
    /// Its pixels to one device pixel.
    detail: f64,
    is_shown: bool,
}

pub struct Pictures {
    /// `None` until the painter has an atlas.
    atlas: Option<AtlasAllocator>,
    largest_side: i32,
    by_id: HashMap<u64, Picture>,
    quads: Vec<Quad>,
    /// One for each quad.
    tags: Vec<u32>,
}

impl Pictures {
    pub fn new(largest_side: i32) -> Self {
        Self { atlas: None, largest_side, by_id: HashMap::default(), quads: Vec::new(), tags: Vec::new() }
    }

    pub fn forget(&mut self) {
        self.atlas = None;
        self.by_id.clear();
    }

    pub fn draw(&mut self, shown: &[&PlacedComment], time: f64, projection: &Projection, painter: &Painter) {
        self.free_unused(shown, projection);
        let mut side = self.atlas.as_ref().map_or(FIRST_SIDE, |atlas| atlas.size().width);
        while !self.paint_new(shown, side, projection, painter) && side < self.largest_side {
            side *= 2;
            self.forget();
        }

        self.quads.clear();
        self.tags.clear();
        for under in [true, false] {
            for placed in shown.iter().filter(|placed| is_positioned(placed) == under) {
                let Some(picture) = self.by_id.get(&placed.id) else { continue };
                self.quads.push(quad(placed, picture, time, projection));
                self.tags.push(placed.comment.tag as u32);
            }
        }
        painter.draw(self.quads.as_flattened());
    }

    fn free_unused(&mut self, shown: &[&PlacedComment], projection: &Projection) {
        let Some(atlas) = &mut self.atlas else { return };
        for placed in shown {
            if let Some(picture) = self.by_id.get_mut(&placed.id) {
                picture.is_shown = picture.painted_for == look_of(placed, projection);
            }
        }
        self.by_id.retain(|_, picture| {
            if !picture.is_shown {
                atlas.deallocate(picture.allocation.id);
            }
            std::mem::take(&mut picture.is_shown)
        });
    }

    /// Returns whether all of them fit.
    fn paint_new(&mut self, shown: &[&PlacedComment], side: i32, projection: &Projection, painter: &Painter) -> bool {
        let atlas = self.atlas.get_or_insert_with(|| {
            painter.make_atlas(side);
            AtlasAllocator::new(size2(side, side))
        });
        let mut all_fit = true;
        for placed in shown {
            if self.by_id.len() == shown.len() || self.by_id.contains_key(&placed.id) {
                continue;
            }
            let painted_for @ (size, repeats) = look_of(placed, projection);
            let detail = (LONGEST_SIDE / size[0].max(size[1])).min(1.0);
            let [width, height] = size.map(|side| (side * detail).ceil() as i32);
            let Some(allocation) = atlas.allocate(size2(width + 2, height + 2)) else {
                if side < self.largest_side {
                    return false;
                }
                all_fit = false;
                continue;
            };
            let area = [allocation.rectangle.min.x + 1, allocation.rectangle.min.y + 1, width, height];
            let scale = size[1] * detail / placed.comment.size[1];
            let mark_width = placed.mark_width * projection.scale_of(placed) * detail;
            painter.paint(placed.comment.tag as u32, &area, scale, repeats, mark_width);
            self.by_id.insert(placed.id, Picture { allocation, painted_for, area, detail, is_shown: false });
        }
        all_fit
    }

    pub fn tag_at(&self, [x, y]: [f32; 2]) -> Option<u32> {
        let holds = |&[left, top, ax, ay, bx, by, ..]: &Quad| {
            let (x, y, area) = (x - left, y - top, ax * by - ay * bx);
            [x * by - y * bx, y * ax - x * ay].iter().all(|part| (0.0..1.0).contains(&(part / area)))
        };
        self.quads.iter().rposition(holds).map(|index| self.tags[index])
    }
}

fn look_of(placed: &PlacedComment, projection: &Projection) -> ([f64; 2], u32) {
    (placed.flight.size.map(|side| side * projection.scale_of(placed)), placed.repeats)
}

fn quad(placed: &PlacedComment, picture: &Picture, time: f64, projection: &Projection) -> Quad {
    let (pose, opacity) = placed.pose_at(time);
    let [x, y] = projection.to_canvas(placed, pose.position);
    let [u, v, width, height] = picture.area.map(f64::from);
    let (across, down) = (width * pose.scale[0] / picture.detail, height / picture.detail);
    let (sin, cos) = pose.rotation.sin_cos();
    // Text glides between pixels sideways, but stays on whole rows, where it is sharpest.
    let y = if is_positioned(placed) { y } else { y.round() };
    [x, y, across * cos, across * sin, -down * sin, down * cos, u, v, width, height, opacity].map(|part| part as f32)
}

impl fmt::Debug for Pictures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pictures").field("count", &self.by_id.len()).finish_non_exhaustive()
    }
}
