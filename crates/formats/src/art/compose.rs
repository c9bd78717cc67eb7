//! Stacks a document's layers into pictures, as its editor does.

use image::{RgbaImage, imageops};

use super::{ArtLayer, Content, Document, Mask, Picture};
use crate::{
    blend::{self, BlendMode, Brush},
    fault::Fault,
    problem::quoted,
    texel_budget::TexelBudget,
};

/// A picture is trimmed to multiples of this. That leaves a clear margin, so its edges glide between pixels even when
/// it is shrunk, and it keeps the mipmaps of all the layers in line.
const TRIM_STEP: i32 = 32;

/// A layer and those that are clipped to it, which are drawn as one.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    pub layer: &'a ArtLayer,
    clipped: &'a [ArtLayer],
    /// Its own, times those of the open groups that it is in.
    pub opacity: f32,
}

impl<'a> Part<'a> {
    /// Back to front, the hidden ones too.
    pub fn all_of(layers: &'a [ArtLayer]) -> impl Iterator<Item = Self> {
        let units = layers.chunk_by(|_, next| next.is_clipped);
        units.map(|unit| Self { layer: &unit[0], clipped: &unit[1..], opacity: unit[0].opacity })
    }

    /// Whether it is a group with layers that blend with what is behind it.
    pub fn blends_through(&self) -> bool {
        let blends = |part: Part<'_>| part.layer.is_visible && (!part.layer.mode.is_normal() || part.blends_through());
        matches!(&self.layer.content, Content::Group { layers, is_isolated: false } if Part::all_of(layers).any(blends))
    }

    /// Whether its layers can be drawn one by one, and look the same.
    pub fn can_open(&self) -> bool {
        let ArtLayer { mode, mask, content, .. } = self.layer;
        matches!(content, Content::Group { .. }) && mode.is_normal() && mask.is_none() && self.clipped.is_empty()
    }

    /// Itself, or the visible parts in it if they have to blend one by one.
    pub fn opened(self) -> Vec<Self> {
        if !(self.can_open() && self.blends_through()) {
            return vec![self];
        }
        let members = Self::all_of(self.layer.members()).filter(|part| part.layer.is_visible);
        members.flat_map(|part| Self { opacity: part.opacity * self.opacity, ..part }.opened()).collect()
    }

    /// The part whose layer has this name, at any depth.
    fn find(layers: &'a [ArtLayer], name: &str) -> Option<Self> {
        Self::all_of(layers)
            .find(|part| part.layer.name == name)
            .or_else(|| layers.iter().find_map(|layer| Self::find(layer.members(), name)))
    }
}

impl Document {
    /// The whole picture.
    pub fn flatten(&self, budget: &mut TexelBudget) -> Result<RgbaImage, Fault> {
        budget.spend(self.size)?;
        let mut canvas = Picture { corner: [0; 2], pixels: RgbaImage::new(self.size[0], self.size[1]) };
        self.draw_stack(&mut canvas, &self.layers, budget)?;
        Ok(canvas.pixels)
    }

    /// The picture of the layer or group with this name, without its own opacity or blend mode.
    pub fn picture_named(&self, name: &str, budget: &mut TexelBudget) -> Option<Result<Picture, Fault>> {
        Part::find(&self.layers, name).map(|part| self.picture_of(part, budget).map(trimmed))
    }

    /// The names that [`picture_named`](Self::picture_named) knows.
    pub fn names(&self) -> Vec<&str> {
        fn names_in(layers: &[ArtLayer]) -> Vec<&str> {
            Part::all_of(layers)
                .flat_map(|part| [vec![part.layer.name.as_str()], names_in(part.layer.members())].concat())
                .collect()
        }
        names_in(&self.layers)
    }

    pub(super) fn picture_of(
        &self,
        Part { layer, clipped, .. }: Part<'_>,
        budget: &mut TexelBudget,
    ) -> Result<Picture, Fault> {
        let [left, top, right, bottom] = self.edges_of(layer).unwrap_or([0, 0, 1, 1]);
        let size @ [width, height] = [right - left, bottom - top].map(|side| side as u32);
        budget.spend(size)?;
        let mut picture = Picture { corner: [left, top], pixels: RgbaImage::new(width, height) };
        match &layer.content {
            Content::Pixels(own) => {
                let [x, y] = [0, 1].map(|axis| i64::from(own.corner[axis]) - i64::from(picture.corner[axis]));
                imageops::replace(&mut picture.pixels, &own.pixels, x, y);
            }
            Content::Group { layers, .. } => self.draw_stack(&mut picture, layers, budget)?,
        }
        if let Some(mask) = &layer.mask {
            apply_mask(&mut picture, mask);
        }
        if !clipped.is_empty() {
            // Clipped layers paint on it as if it were opaque, and leave its alpha.
            let alphas: Vec<u8> =
                picture.pixels.pixels_mut().map(|pixel| std::mem::replace(&mut pixel[3], u8::MAX)).collect();
            for layer in clipped.iter().filter(|layer| layer.is_visible) {
                self.draw_part(&mut picture, Part { layer, clipped: &[], opacity: layer.opacity }, budget)?;
            }
            picture.pixels.pixels_mut().zip(alphas).for_each(|(pixel, alpha)| pixel[3] = alpha);
        }
        Ok(picture)
    }

    fn draw_stack(&self, canvas: &mut Picture, layers: &[ArtLayer], budget: &mut TexelBudget) -> Result<(), Fault> {
        let visible = Part::all_of(layers).filter(|part| part.layer.is_visible);
        visible.flat_map(Part::opened).try_for_each(|part| self.draw_part(canvas, part, budget))
    }

    /// A layer whose mode has no formula is left out.
    fn draw_part(&self, canvas: &mut Picture, part: Part<'_>, budget: &mut TexelBudget) -> Result<(), Fault> {
        let Some(mode): Option<BlendMode> = part.layer.mode.formula else { return Ok(()) };
        let picture = self.picture_of(part, budget)?;
        let corner = [0, 1].map(|axis| picture.corner[axis] - canvas.corner[axis]);
        blend::draw(
            &mut canvas.pixels,
            &picture.pixels,
            corner,
            Brush { mode, opacity: part.opacity, is_aseprite: self.is_aseprite },
        );
        Ok(())
    }

    /// The left, top, right and bottom of the part of the canvas that a layer can touch, with its margin.
    fn edges_of(&self, layer: &ArtLayer) -> Option<[i32; 4]> {
        match &layer.content {
            Content::Pixels(Picture { corner: [left, top], pixels }) if !pixels.is_empty() => {
                let edges = [
                    *left,
                    *top,
                    left.saturating_add_unsigned(pixels.width()),
                    top.saturating_add_unsigned(pixels.height()),
                ];
                with_margin(edges, self.size)
            }
            _ => layer.members().iter().filter_map(|member| self.edges_of(member)).reduce(union),
        }
    }
}

fn union(a: [i32; 4], b: [i32; 4]) -> [i32; 4] {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

/// `None` if nothing of it is within `size`.
fn with_margin(edges: [i32; 4], size: [u32; 2]) -> Option<[i32; 4]> {
    let outward = |side: usize| {
        let edge = edges[side].clamp(-TRIM_STEP, size[side % 2] as i32 + TRIM_STEP);
        let steps = if side < 2 { (edge - 1).div_euclid(TRIM_STEP) } else { edge.div_euclid(TRIM_STEP) + 1 };
        (steps * TRIM_STEP).clamp(0, size[side % 2] as i32)
    };
    Some([0, 1, 2, 3].map(outward)).filter(|[left, top, right, bottom]| left < right && top < bottom)
}

/// Without most of its transparent border, which many editors save.
fn trimmed(Picture { corner, pixels }: Picture) -> Picture {
    let inked = pixels.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0);
    let edges = inked.map(|(x, y, _)| [x, y, x + 1, y + 1].map(|edge| edge as i32)).reduce(union);
    let [left, top, right, bottom] =
        edges.and_then(|edges| with_margin(edges, pixels.dimensions().into())).unwrap_or([0, 0, 1, 1]);
    let part = imageops::crop_imm(&pixels, left as u32, top as u32, (right - left) as u32, (bottom - top) as u32);
    Picture { corner: [corner[0] + left, corner[1] + top], pixels: part.to_image() }
}

fn apply_mask(picture: &mut Picture, mask: &Mask) {
    let [shift_x, shift_y] = [0, 1].map(|axis| picture.corner[axis].saturating_sub(mask.corner[axis]));
    for (x, y, pixel) in picture.pixels.enumerate_pixels_mut() {
        let at = x.checked_add_signed(shift_x).zip(y.checked_add_signed(shift_y));
        let level = at.and_then(|(x, y)| mask.levels.get_pixel_checked(x, y)).map_or(mask.outside, |level| level[0]);
        pixel[3] = ((u32::from(pixel[3]) * u32::from(level) + 127) / 255) as u8;
    }
}

/// Says where stacking these layers differs from their editor's picture.
pub(super) fn warn_of_differences(layers: &[ArtLayer], warnings: &mut Vec<String>) {
    for layer in layers.iter().filter(|layer| layer.is_visible) {
        if layer.mode.formula.is_none() {
            let (name, mode) = (quoted(&layer.name), quoted(&layer.mode.name));
            warnings
                .push(format!("the layer {name} has the blend mode {mode}, which cannot be drawn, so it is left out"));
        }
        warn_of_differences(layer.members(), warnings);
    }
    for part in Part::all_of(layers).filter(|part| part.layer.is_visible && part.blends_through()) {
        let name = quoted(&part.layer.name);
        if !part.can_open() {
            warnings.push(format!(
                "the group {name} is masked or clipped, so its layers do not blend with what is behind it"
            ));
        } else if part.opacity < 1.0 {
            warnings.push(format!(
                "the group {name} is pass-through, so its opacity goes to each layer, and they show through each other"
            ));
        }
    }
}
