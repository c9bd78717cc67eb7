//! Caches an image of each visible comment in one texture atlas, and builds the quads that draw those images.

use std::fmt;

use etagere::{Allocation, AtlasAllocator, size2};
use foldhash::HashMap;
use multiplane_core::PlacedComment;
use wasm_bindgen::prelude::*;

use crate::projection::{Projection, is_positioned};

const FIRST_SIDE: i32 = 1024;
/// The longest side, in pixels, of a comment's image. A larger comment is painted at a lower resolution and stretched.
const LONGEST_SIDE: f64 = 4000.0;

#[wasm_bindgen]
extern "C" {
    /// The JavaScript object that paints comments into the atlas and draws the quads.
    #[derive(Debug)]
    pub type Painter;

    /// Replaces the atlas with an empty one of `side` x `side` pixels.
    #[wasm_bindgen(method, js_name = makeAtlas)]
    fn make_atlas(this: &Painter, side: i32);

    /// Paints a comment at `scale` times its measured size into the atlas `area` (x, y, width and height), with a
    /// transparent one-pixel border.
    #[wasm_bindgen(method)]
    fn paint(this: &Painter, tag: u32, area: &[i32], scale: f64, repeats: u32, mark_width: f64);

    #[wasm_bindgen(method)]
    fn draw(this: &Painter, quads: &[f32]);
}

/// A quad to draw: the top left corner and the vectors of the top and left edges in device pixels, then the atlas
/// rectangle, and then the opacity.
type Quad = [f32; 11];

struct Picture {
    allocation: Allocation,
    /// The size in device pixels and the count of duplicates that the image was painted for. A change in either needs a
    /// repaint.
    painted_for: ([f64; 2], u32),
    /// The image's x, y, width and height in the atlas.
    area: [i32; 4],
    /// The image's resolution in atlas pixels per device pixel. Below 1 only for very large comments.
    detail: f64,
    is_shown: bool,
}

pub struct Pictures {
    /// The atlas's space allocator, or `None` until the painter has created an atlas.
    atlas: Option<AtlasAllocator>,
    largest_side: i32,
    by_id: HashMap<u64, Picture>,
    quads: Vec<Quad>,
    /// The tag of the comment that each quad draws.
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
        while !self.paint_new(shown, side, projection, painter) {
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
                picture.is_shown = picture.painted_for == appearance(placed, projection);
            }
        }
        self.by_id.retain(|_, picture| {
            if !picture.is_shown {
                atlas.deallocate(picture.allocation.id);
            }
            std::mem::take(&mut picture.is_shown)
        });
    }

    /// Paints the comments that have no image yet. Returns false if the atlas is full and can still grow. In a full
    /// atlas of the largest size, comments are skipped.
    fn paint_new(&mut self, shown: &[&PlacedComment], side: i32, projection: &Projection, painter: &Painter) -> bool {
        let atlas = self.atlas.get_or_insert_with(|| {
            painter.make_atlas(side);
            AtlasAllocator::new(size2(side, side))
        });
        for placed in shown {
            if self.by_id.len() == shown.len() || self.by_id.contains_key(&placed.id) {
                continue;
            }
            let painted_for @ (size, repeats) = appearance(placed, projection);
            let detail = (LONGEST_SIDE / size[0].max(size[1])).min(1.0);
            let [width, height] = size.map(|side| (side * detail).ceil() as i32);
            let Some(allocation) = atlas.allocate(size2(width + 2, height + 2)) else {
                if side < self.largest_side {
                    return false;
                }
                continue;
            };
            let area = [allocation.rectangle.min.x + 1, allocation.rectangle.min.y + 1, width, height];
            let scale = size[1] * detail / placed.comment.size[1];
            let mark_width = placed.mark_width * projection.scale_of(placed) * detail;
            painter.paint(placed.comment.tag as u32, &area, scale, repeats, mark_width);
            self.by_id.insert(placed.id, Picture { allocation, painted_for, area, detail, is_shown: false });
        }
        true
    }

    pub fn tag_at(&self, [x, y]: [f32; 2]) -> Option<u32> {
        let holds = |&[left, top, ax, ay, bx, by, ..]: &Quad| {
            let x = x - left;
            let y = y - top;
            let area = ax * by - ay * bx;
            [x * by - y * bx, y * ax - x * ay].iter().all(|part| (0.0..1.0).contains(&(part / area)))
        };
        self.quads.iter().rposition(holds).map(|index| self.tags[index])
    }
}

fn appearance(placed: &PlacedComment, projection: &Projection) -> ([f64; 2], u32) {
    (placed.flight.size.map(|side| side * projection.scale_of(placed)), placed.repeats)
}

fn quad(placed: &PlacedComment, picture: &Picture, time: f64, projection: &Projection) -> Quad {
    let (pose, opacity) = placed.pose_at(time);
    let [x, y] = projection.to_canvas(placed, pose.position);
    let [u, v, width, height] = picture.area.map(f64::from);
    let (across, down) = (width * pose.scale[0] / picture.detail, height / picture.detail);
    let (sin, cos) = pose.rotation.sin_cos();
    // The y is rounded to a whole pixel row to keep text sharp. The x is not rounded, so that scrolling stays smooth.
    let y = if is_positioned(placed) { y } else { y.round() };
    [x, y, across * cos, across * sin, -down * sin, down * cos, u, v, width, height, opacity].map(|part| part as f32)
}

impl fmt::Debug for Pictures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pictures").field("count", &self.by_id.len()).finish_non_exhaustive()
    }
}
