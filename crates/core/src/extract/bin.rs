//! Culls the sprites of one layer, and collects their quads in the order of arrival.

use glam::DVec2;

use super::{
    canvas::Canvas,
    order::{ChildOrder, SortKey},
    quad_list::{PLACEHOLDER, QuadList, Style},
    quad_shape::QuadShape,
    queue::{Queue, Variation, settings},
};
use crate::{
    frame::{Color, Key, Quad, TextureId},
    scene::{Appearance, Mosaic, Shape, Sprite, Transform},
    stage::Stage,
};

/// The quads that have been painted on one layer so far, with the layer's settings.
#[derive(Clone, Debug)]
pub(super) struct Bin {
    pub canvas: Canvas,
    pub list: QuadList,
    /// This field and `window` are computed from the canvas, and are cached because every sprite needs them.
    is_direct: bool,
    window: [DVec2; 2],
    /// The texture and the [`settings`] of the last run of quads, if a sprite with the same texture and settings can
    /// join that run.
    open_run: Option<(TextureId, u64)>,
    /// The newest sprites of the last run. The sprites reach the list when the queue is full, or when
    /// [`flush_queue`](Self::flush_queue) is called.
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

    /// Makes the bin paint on another canvas. The quads that it holds stay.
    pub fn set_canvas(&mut self, canvas: Canvas) {
        self.flush_queue();
        self.canvas = canvas;
        self.is_direct = canvas.is_direct();
        self.window = canvas.relative_window();
        self.open_run = None;
        self.list.keys.y_sort = canvas.y_sort;
    }

    /// Makes one empty bin for each canvas, reusing the memory of the existing bins.
    pub fn set_up_all(bins: &mut Vec<Self>, canvases: impl Iterator<Item = Canvas>) {
        let mut count = 0;
        for canvas in canvases {
            match bins.get_mut(count) {
                Some(bin) => {
                    bin.set_canvas(canvas);
                    bin.list.clear();
                }
                None => bins.push(Self::new(canvas)),
            }
            count += 1;
        }
        bins.truncate(count);
    }

    /// Queues a sprite, and over it the `flash` that is showing. Returns false, having done nothing, if the queue is
    /// closed or holds another style.
    #[inline(always)]
    pub fn enqueue(
        &mut self,
        tie_break: u32,
        pose: &Transform,
        sprite: &Sprite,
        (texture, source): (TextureId, [u16; 4]),
        child: Option<ChildOrder>,
        flash: Option<Color>,
    ) -> bool {
        let Some(queue) = self.queue.as_mut().filter(|queue| queue.accepts(sprite, texture)) else { return false };
        if queue.push(tie_break, pose, sprite, source, Variation { silhouette: None, child }) {
            queue.drain(&self.canvas, self.window, &mut self.list);
        }
        if let Some(flash) = flash {
            let silhouette = Some(flash.tinted(Color { a: sprite.color.a, ..Color::WHITE }));
            if queue.push(tie_break, pose, sprite, source, Variation { silhouette, child }) {
                queue.drain(&self.canvas, self.window, &mut self.list);
            }
        }
        true
    }

    /// Moves the queued sprites into the list, and closes the queue. Call this method before adding quads in any other
    /// way, and before reading the list.
    #[inline]
    pub fn flush_queue(&mut self) {
        if let Some(queue) = &mut self.queue {
            if !queue.is_empty() {
                queue.drain(&self.canvas, self.window, &mut self.list);
            }
            queue.close();
        }
    }

    /// Opens the queue for sprites that have the style of the last run, unless the layer repeats or snaps to pixels.
    #[inline]
    pub fn open_queue(&mut self) {
        // A queue is not worth its memory for a few sprites, and a stage can have thousands of layers.
        let is_worthwhile = self.is_direct && (self.queue.is_some() || self.list.quads.len() >= 8);
        if is_worthwhile && let Some(run) = self.open_run {
            self.queue.get_or_insert_default().open(self.canvas.layer, run);
        }
    }

    /// Adds a sprite that covers `shape`, unless the shape is culled. `y` is the sprite's position for y-sorting.
    #[inline(always)]
    pub fn add(&mut self, stage: &Stage, key: Key, y: f64, shape: &Shape, appearance: Appearance, sprite: &Sprite) {
        if let Some(shape) = self.cull(shape) {
            let color = self.quad_color(sprite.color);
            let part = Part { shape, appearance, color };
            self.push(stage, key, self.sort_key(key, y, sprite), part, sprite);
        }
    }

    /// Adds a sprite as [`add`](Self::add) does, but shows a mosaic in place of the sprite's appearance.
    pub fn add_mosaic(&mut self, stage: &Stage, key: Key, y: f64, shape: &Shape, sprite: &Sprite, mosaic: &Mosaic) {
        let Some(whole) = self.cull(shape) else { return };
        let tint = self.tinted(sprite.color);
        let sort_key = self.sort_key(key, y, sprite);
        if self.canvas.picking {
            // A mosaic, such as a line of text, is picked by its whole box and not by its glyphs.
            let part = Part { shape: whole, appearance: Appearance::Solid, color: tint.premultiplied() };
            return self.push(stage, key, sort_key, part, sprite);
        }
        // Neighbouring parts mostly share a colour, so the last tinted colour is cached.
        let mut plain = Color::TRANSPARENT;
        let mut color = [0; 4];
        let shape_of = whole.parts();
        for part in mosaic.parts.iter() {
            if part.color != plain {
                plain = part.color;
                color = plain.tinted(tint).premultiplied();
            }
            let appearance = part.image.map_or(Appearance::Solid, Appearance::Image);
            self.push(
                stage,
                key,
                sort_key,
                Part { shape: shape_of(mosaic.edges_of(part, sprite.size)), appearance, color },
                sprite,
            );
        }
    }

    /// Draws a flash: covers each quad from index `first` on with the quad's silhouette in `color`.
    #[cold]
    pub fn add_silhouettes(&mut self, first: usize, color: Color) {
        // The layer's opacity is already part of each quad's alpha.
        let color = color.tinted(Color { a: u8::MAX, ..self.canvas.tint });
        for index in first..self.list.quads.len() {
            let style = *self.list.style_of(index);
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
        // Most sprites are opaque and most layers have a white tint, so tinting and premultiplying would change
        // nothing.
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
            let part = Part { shape: part.shape.rebuilt(), appearance: part.appearance, color: part.color };
            self.push_with_style(stage, key, sort_key, part, sprite);
        }
    }

    /// The slow path of `push`, for a quad that may need a new style. An image that spans several atlas pages gives one
    /// quad for each page.
    #[inline(never)]
    fn push_with_style(&mut self, stage: &Stage, key: Key, sort_key: SortKey, part: Part, sprite: &Sprite) {
        let Part { shape, appearance, color } = part;
        let picking = self.canvas.picking;
        let projection = &self.canvas.view.projection;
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
    /// The tinted colour, with premultiplied alpha.
    color: [u8; 4],
}
