//! Culls the rectangles of one layer, and collects their quads as they arrive.

use std::ops::Range;

use glam::DVec2;

use super::{
    canvas::Canvas,
    memo::{self, QuadMemo},
    order::{SortKey, SortKeys, push_if_room},
    quad_shape::QuadShape,
};
use crate::{
    frame::{Blend, Color, Filter, Key, Quad, TextureId},
    scene::{Look, Mosaic, Shape, Sprite, Transform},
    stage::Stage,
};

/// The flags of a quad that only holds a slot's place in the order, until it is taken out of the frame.
pub(super) const PLACEHOLDER: u16 = u16::MAX;

/// The state that a quad is drawn with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Style {
    pub texture: Option<TextureId>,
    pub filter: Filter,
    pub blend: Blend,
    pub material: u32,
    pub slot: Option<Key>,
    pub is_placeholder: bool,
}

/// The quads of one layer, in the order in which they arrived.
#[derive(Clone, Debug, Default)]
pub(super) struct QuadList {
    pub quads: Vec<Quad>,
    pub keys: SortKeys,
    /// Each style with the index of its first quad. Neighbours mostly share a style.
    pub runs: Vec<(Style, usize)>,
}

impl QuadList {
    /// The quads that follow have this style. Returns whether that is a change.
    fn begin_run(&mut self, style: Style) -> bool {
        let is_new = self.runs.last().is_none_or(|(last, _)| *last != style);
        if is_new {
            self.runs.pop_if(|(_, start)| *start == self.quads.len());
            self.runs.push((style, self.quads.len()));
        }
        is_new
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.quads.len() != self.quads.capacity() && self.keys.has_room()
    }

    #[inline(always)]
    fn push_if_room(&mut self, quad: Quad, key: SortKey) {
        push_if_room(&mut self.quads, quad);
        self.keys.push_if_room(key);
    }

    /// Each style, with the quads that have it.
    pub fn runs(&self) -> impl Iterator<Item = (&Style, Range<usize>)> {
        let ends = self.runs.iter().skip(1).map(|&(_, start)| start).chain([self.quads.len()]);
        self.runs.iter().zip(ends).map(|((style, start), end)| (style, *start..end))
    }

    /// Moves all of another list to the end of this one.
    pub fn append(&mut self, other: &mut Self) {
        for (style, range) in other.runs() {
            self.begin_run(*style);
            self.quads.extend_from_slice(&other.quads[range]);
        }
        self.keys.extend(&other.keys);
        other.clear();
    }

    pub fn clear(&mut self) {
        self.quads.clear();
        self.keys.clear();
        self.runs.clear();
    }
}

/// One layer while it is being painted.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub canvas: Canvas,
    pub list: QuadList,
    /// These two come from the canvas, and are kept because every sprite needs them.
    pub is_direct: bool,
    window: [DVec2; 2],
    /// The texture and the [`settings`] of the last run, if the next sprite that has the same can join it.
    open_run: Option<(TextureId, u64)>,
    /// A quad of that run.
    memo: QuadMemo,
    /// How many sprites have not matched the memo.
    misses: u32,
}

/// The rest of a sprite's [`Style`], as one number that is quick to compare.
#[inline(always)]
fn settings(sprite: &Sprite) -> u64 {
    let filter = sprite.filter.map_or(2, |filter| filter as u8);
    u64::from(sprite.material) | (sprite.blend as u64) << 48 | u64::from(filter) << 56
}

impl Batch {
    /// Makes one empty batch for each canvas, reusing the memory of those that are there.
    pub fn set_up_all(batches: &mut Vec<Self>, canvases: impl Iterator<Item = Canvas>) {
        let mut count = 0;
        for canvas in canvases {
            let mut list = batches.get_mut(count).map(|old| std::mem::take(&mut old.list)).unwrap_or_default();
            list.clear();
            list.keys.y_sort = canvas.y_sort;
            let batch = Self {
                canvas,
                list,
                is_direct: canvas.is_direct(),
                window: canvas.relative_window(),
                open_run: None,
                memo: QuadMemo::default(),
                misses: 0,
            };
            match batches.get_mut(count) {
                Some(old) => *old = batch,
                None => batches.push(batch),
            }
            count += 1;
        }
        batches.truncate(count);
    }

    /// Adds a sprite by moving the remembered quad. Returns false, having done nothing, if it is not like that one.
    #[inline(always)]
    pub fn add_from_memo(&mut self, key: Key, pose: &Transform, sprite: &Sprite) -> bool {
        if !(memo::signature(sprite, pose).is_some_and(|signature| self.memo.matches(signature))
            && self.list.has_room())
        {
            return false;
        }
        if let Some((quad, sort_key)) = self.memo.moved_to(pose.position, key.0 as u32) {
            self.list.push_if_room(quad, sort_key);
        }
        true
    }

    /// Adds a sprite just where it stands, and now and then remembers its quad.
    #[inline(always)]
    pub fn add_direct(&mut self, stage: &Stage, key: Key, pose: &Transform, sprite: &Sprite) {
        let count = self.list.quads.len();
        self.add(stage, key, pose.position[1], &sprite.shape(pose, self.canvas.view.projection.y_sign), sprite);
        if self.list.quads.len() > count {
            // Where no two sprites are alike, remembering each would only cost time.
            self.misses = self.misses.wrapping_add(1);
            if self.misses < 4 || self.misses.is_multiple_of(32) {
                self.remember_last_quad(stage, pose, sprite);
            }
        }
    }

    #[inline(never)]
    fn remember_last_quad(&mut self, stage: &Stage, pose: &Transform, sprite: &Sprite) {
        let projection = &self.canvas.view.projection;
        if let Look::Image(image) = sprite.look
            && stage.textures.in_one_piece(image).is_some()
            && let Some((signature, &quad)) = memo::signature(sprite, pose).zip(self.list.quads.last())
        {
            let shape = sprite.shape(&Transform { position: [0.0; 2], ..*pose }, projection.y_sign);
            self.memo = QuadMemo {
                to_center: shape.center,
                corners: [-shape.half, shape.half],
                view_center: projection.center,
                y_sign: DVec2::new(1.0, projection.y_sign),
                reach: DVec2::from(self.canvas.window.size()) * 0.5 + shape.half,
                quad,
                sort_key: SortKey::new(sprite.z, 0.0, 0),
                signature,
            };
        }
    }

    /// Adds a sprite that covers `shape`, if that shows. `y` is where it stands, for sorting.
    #[inline(always)]
    pub fn add(&mut self, stage: &Stage, key: Key, y: f64, shape: &Shape, sprite: &Sprite) {
        if let Some(shape) = self.cull(shape) {
            let color = self.quad_color(sprite.color);
            let part = Part { shape, look: sprite.look, color };
            self.push(stage, key, self.sort_key(key, y, sprite), part, sprite);
        }
    }

    /// As [`add`](Self::add), showing a mosaic in place of the sprite's look.
    pub fn add_mosaic(&mut self, stage: &Stage, key: Key, y: f64, shape: &Shape, sprite: &Sprite, mosaic: &Mosaic) {
        let Some(whole) = self.cull(shape) else { return };
        let (tint, sort_key) = (self.tinted(sprite.color), self.sort_key(key, y, sprite));
        if self.canvas.picking {
            // Text is picked by its box, not by its strokes.
            let part = Part { shape: whole, look: Look::Solid, color: tint.premultiplied() };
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
            let look = part.image.map_or(Look::Solid, Look::Image);
            self.push(stage, key, sort_key, Part { shape: shape_of(part.rect), look, color }, sprite);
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
        if let Look::Image(image) = part.look
            && let Some((texture, source)) = stage.textures.in_one_piece(image)
            && self.open_run == Some((texture, settings(sprite)))
            && self.list.has_room()
        {
            self.list.push_if_room(part.shape.quad(source, part.color), sort_key);
        } else {
            self.push_with_style(
                stage,
                key,
                sort_key,
                Part { shape: part.shape.rebuilt(), look: part.look, color: part.color },
                sprite,
            );
        }
    }

    /// For a quad that may not join the last run. An image that spans several pages gives a quad on each.
    #[inline(never)]
    fn push_with_style(&mut self, stage: &Stage, key: Key, sort_key: SortKey, part: Part, sprite: &Sprite) {
        let Part { shape, look, color } = part;
        let (picking, projection) = (self.canvas.picking, &self.canvas.view.projection);
        let style = Style {
            texture: None,
            filter: sprite.filter.unwrap_or(stage.filter),
            blend: sprite.blend,
            material: sprite.material,
            slot: (picking || look == Look::Slot).then_some(key),
            is_placeholder: look == Look::Slot && !picking,
        };
        let mut push = |quad: Quad, texture: Option<TextureId>| {
            if self.list.begin_run(Style { texture, ..style }) {
                self.memo.signature = Default::default();
            }
            self.list.quads.push(quad);
            self.list.keys.push(sort_key);
            self.open_run = if picking { None } else { texture.map(|texture| (texture, settings(sprite))) };
        };
        match look {
            Look::Image(image) => {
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
    look: Look,
    /// Premultiplied.
    color: [u8; 4],
}
