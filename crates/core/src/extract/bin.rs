//! Culls the rectangles of one layer, and collects their quads as they arrive.

use glam::DVec2;

use super::{
    canvas::Canvas,
    order::SortKey,
    quad_list::{PLACEHOLDER, QuadList, Style},
    quad_shape::QuadShape,
    queue::{Queue, settings},
};
use crate::{
    frame::{Color, Key, Quad, TextureId},
    scene::{Appearance, Mosaic, Shape, Sprite, Transform},
    stage::Stage,
};

/// One layer while it is being painted.
#[derive(Clone, Debug)]
pub(super) struct Bin {
    pub canvas: Canvas,
    pub list: QuadList,
    /// These two come from the canvas, and are kept because every sprite needs them.
    is_direct: bool,
    window: [DVec2; 2],
    /// The texture and the [`settings`] of the last run, if the next sprite that has the same can join it.
    open_run: Option<(TextureId, u64)>,
    /// The newest sprites of that run. They are not in the list until [`settle`](Self::settle) is called.
    queue: Option<Box<Queue>>,
}

impl Bin {
    pub fn new(canvas: Canvas) -> Self {
        let mut list = QuadList::default();
        list.keys.y_sort = canvas.y_sort;
        Self {
            canvas,
            list,
            is_direct: canvas.is_direct(),
            window: canvas.relative_window(),
            open_run: None,
            queue: None,
        }
    }

    /// Makes one empty bin for each canvas, reusing the memory of those that are there.
    pub fn set_up_all(bins: &mut Vec<Self>, canvases: impl Iterator<Item = Canvas>) {
        let mut count = 0;
        for canvas in canvases {
            match bins.get_mut(count) {
                Some(bin) => {
                    bin.canvas = canvas;
                    bin.is_direct = canvas.is_direct();
                    bin.window = canvas.relative_window();
                    bin.open_run = None;
                    bin.list.keys.y_sort = canvas.y_sort;
                    bin.settle();
                    bin.list.clear();
                }
                None => bins.push(Self::new(canvas)),
            }
            count += 1;
        }
        bins.truncate(count);
    }

    /// Queues a sprite that stands just where its pose says. Returns false, having done nothing, if it cannot be.
    #[inline(always)]
    pub fn enqueue(
        &mut self,
        tie_break: u32,
        pose: &Transform,
        sprite: &Sprite,
        texture: TextureId,
        source: [u16; 4],
    ) -> bool {
        let Some(queue) = self.queue.as_mut().filter(|queue| queue.takes(sprite, texture)) else { return false };
        if queue.push(tie_break, pose, sprite, source) {
            queue.drain(&self.canvas, self.window, &mut self.list);
        }
        true
    }

    /// Moves what is queued into the list, and closes the queue. Call it before adding in any other way, and before
    /// reading the list.
    #[inline]
    pub fn settle(&mut self) {
        if let Some(queue) = &mut self.queue {
            if !queue.is_empty() {
                queue.drain(&self.canvas, self.window, &mut self.list);
            }
            queue.close();
        }
    }

    /// Lets sprites that can join the last run be queued, if they are drawn once and unsnapped.
    #[inline]
    pub fn open_queue(&mut self) {
        // A queue does not pay for a few sprites, and a stage can have thousands of layers.
        if let (true, Some(run)) =
            (self.is_direct && (self.queue.is_some() || self.list.quads.len() >= 8), self.open_run)
        {
            self.queue.get_or_insert_default().open(self.canvas.layer, run);
        }
    }

    /// Adds a sprite that covers `shape`, if that shows. `y` is where it stands, for sorting.
    #[inline(always)]
    pub fn add(&mut self, stage: &Stage, key: Key, y: f64, shape: &Shape, appearance: Appearance, sprite: &Sprite) {
        if let Some(shape) = self.cull(shape) {
            let color = self.quad_color(sprite.color);
            let part = Part { shape, appearance, color };
            self.push(stage, key, self.sort_key(key, y, sprite), part, sprite);
        }
    }

    /// As [`add`](Self::add), showing a mosaic in place of the sprite's look.
    pub fn add_mosaic(&mut self, stage: &Stage, key: Key, y: f64, shape: &Shape, sprite: &Sprite, mosaic: &Mosaic) {
        let Some(whole) = self.cull(shape) else { return };
        let (tint, sort_key) = (self.tinted(sprite.color), self.sort_key(key, y, sprite));
        if self.canvas.picking {
            // Text is picked by its box, not by its strokes.
            let part = Part { shape: whole, appearance: Appearance::Solid, color: tint.premultiplied() };
            return self.push(stage, key, sort_key, part, sprite);
        }
        // Neighbouring parts mostly have one colour, so the last result is kept.
        let (mut plain, mut color) = (Color::TRANSPARENT, [0; 4]);
        let shape_of = whole.parts();
        for part in mosaic.parts.iter() {
            if part.color != plain {
                plain = part.color;
                color = plain.tinted(tint).premultiplied();
            }
            let appearance = part.image.map_or(Appearance::Solid, Appearance::Image);
            self.push(stage, key, sort_key, Part { shape: shape_of(part.rect), appearance, color }, sprite);
        }
    }

    /// Covers the quads from `first` on with their silhouettes in a colour.
    #[cold]
    pub fn add_silhouettes(&mut self, first: usize, color: Color) {
        let color = self.tinted(color);
        for index in first..self.list.quads.len() {
            let (style, _) = self.list.runs[self.list.runs.partition_point(|&(_, start)| start <= index) - 1];
            if style.slot.is_none() {
                let quad = self.list.quads[index];
                let color = color.tinted(Color::rgba(255, 255, 255, quad.color[3])).premultiplied();
                self.list.begin_run(style);
                self.list.quads.push(Quad { color, flags: quad.flags | Quad::SILHOUETTE, ..quad });
                self.list.keys.repeat(index);
            }
        }
    }

    #[inline(always)]
    fn cull(&self, shape: &Shape) -> Option<QuadShape> {
        QuadShape::visible(shape, &self.canvas.view.projection, self.window)
    }

    #[inline(always)]
    fn tinted(&self, color: Color) -> Color {
        if self.canvas.tint == Color::WHITE { color } else { color.tinted(self.canvas.tint) }
    }

    #[inline(always)]
    fn quad_color(&self, color: Color) -> [u8; 4] {
        // Most sprites are opaque and most layers are white, which leaves the four bytes as they are.
        let bytes: [u8; 4] = color.into();
        let is_unchanged = self.canvas.tint == Color::WHITE && u32::from_le_bytes(bytes) >= 0xff00_0000;
        if is_unchanged { bytes } else { self.tinted(color).premultiplied() }
    }

    #[inline(always)]
    fn sort_key(&self, key: Key, y: f64, sprite: &Sprite) -> SortKey {
        SortKey::new(sprite.z, y * self.canvas.view.projection.y_sign, key.0 as u32)
    }

    #[inline(always)]
    fn push(&mut self, stage: &Stage, key: Key, sort_key: SortKey, part: Part, sprite: &Sprite) {
        if let Appearance::Image(image) = part.appearance
            && let Some((texture, source)) = stage.textures.placements().of(&image)
            && self.open_run == Some((texture, settings(sprite)))
            && self.list.has_room()
        {
            self.list.push_if_room(part.shape.quad(source, part.color), sort_key);
        } else {
            self.push_with_style(
                stage,
                key,
                sort_key,
                Part { shape: part.shape.rebuilt(), appearance: part.appearance, color: part.color },
                sprite,
            );
        }
    }

    /// For a quad that may not join the last run. An image that spans several pages gives a quad on each.
    #[inline(never)]
    fn push_with_style(&mut self, stage: &Stage, key: Key, sort_key: SortKey, part: Part, sprite: &Sprite) {
        let Part { shape, appearance, color } = part;
        let (picking, projection) = (self.canvas.picking, &self.canvas.view.projection);
        let style = Style {
            texture: None,
            filter: sprite.filter.unwrap_or(stage.filter),
            blend: sprite.blend,
            material: sprite.material,
            slot: (picking || appearance == Appearance::Slot).then_some(key),
            is_placeholder: appearance == Appearance::Slot && !picking,
        };
        let mut push = |quad: Quad, texture: Option<TextureId>| {
            self.list.begin_run(Style { texture, ..style });
            self.list.quads.push(quad);
            self.list.keys.push(sort_key);
            self.open_run = if picking { None } else { texture.map(|texture| (texture, settings(sprite))) };
        };
        match appearance {
            Appearance::Image(image) => {
                for piece in stage.textures.pieces(image) {
                    if let Some(quad) = shape.piece_quad(image, piece, color, projection) {
                        push(quad, Some(piece.texture));
                    }
                }
            }
            _ if style.is_placeholder => push(Quad { flags: PLACEHOLDER, ..Quad::default() }, None),
            _ => push(shape.solid_quad(color, projection), None),
        }
    }
}

/// A rectangle that is ready to become quads: a whole sprite, or one part of a mosaic.
#[derive(Clone, Copy)]
struct Part {
    shape: QuadShape,
    appearance: Appearance,
    /// Premultiplied.
    color: [u8; 4],
}
