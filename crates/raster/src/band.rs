//! Draws one band of the picture: a run of whole rows, which one thread has to itself.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use multiplane_core::{Blend, Filter, Quad, frame::Command};

use crate::{
    area_sampler::AreaSampler,
    coverage::{self, Coverage, cut},
    glyph::GlyphSampler,
    mapping::TextureMapping,
    row_sampler::RowSampler,
    simd::{LANES, Pixel, Pixels, blend, fogged, load, multiply, splat, store, whitened},
    sources::Sources,
    texels::Texels,
    turned_sampler::TurnedSampler,
};

/// A thread draws this many rows at a time. So few stay in the cache while every layer is drawn over them.
pub(crate) const BAND_ROWS: u32 = 32;

/// Indices into the commands of [`Sources`], and into that command's quads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QuadIndex {
    pub command: u32,
    pub quad: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Band {
    /// The quads that may touch it, in drawing order.
    pub quads: Vec<QuadIndex>,
    row_sampler: RowSampler,
    glyph_sampler: GlyphSampler,
    area_sampler: AreaSampler,
}

/// How a quad's texels are read, from the fastest to the most general.
#[derive(Clone, Copy)]
enum Sampling<'m, 'a> {
    Solid,
    Rows(&'m TextureMapping<'a>),
    WideRows(&'m TextureMapping<'a>),
    Turned(&'m TextureMapping<'a>),
}

/// The pixels of a band.
struct Target<'a> {
    pixels: &'a mut [Pixel],
    width: usize,
    rows: Range<u32>,
}

impl Target<'_> {
    /// The pixels from a point of the picture to the end of the band.
    #[inline(always)]
    fn starting_at(&mut self, x: u32, y: u32) -> &mut [Pixel] {
        &mut self.pixels[(y - self.rows.start) as usize * self.width + x as usize..]
    }
}

/// What the quads of one command share.
struct DrawState<'a> {
    command: &'a Command,
    texture: Option<Texels<'a>>,
    is_bilinear: bool,
}

impl Band {
    /// Lists each quad of the commands, in order, under the bands that it may touch.
    pub fn assign(bands: &mut Vec<Self>, sources: Sources<'_>) {
        bands.resize_with(sources.frame.size[1].div_ceil(BAND_ROWS) as usize, Self::default);
        bands.iter_mut().for_each(|band| band.quads.clear());
        for (command, command_index) in sources.commands.iter().zip(0..) {
            let (quads, texels) = sources.quads_and_texels(command);
            let is_readable = texels.is_some() || command.draw.texture.is_none();
            for (quad, quad_index) in quads.iter().zip(0..) {
                let rows =
                    coverage::bounding_rows(&quad.moved(command.draw.offset), &command.transform, command.viewport);
                if !rows.is_empty() && (is_readable || quad.has(Quad::SOLID)) {
                    for band in &mut bands[(rows.start / BAND_ROWS) as usize..rows.end.div_ceil(BAND_ROWS) as usize] {
                        band.quads.push(QuadIndex { command: command_index, quad: quad_index });
                    }
                }
            }
        }
    }

    /// `pixels` holds whole rows of the picture, from row `top` on.
    pub fn draw(&mut self, sources: Sources<'_>, top: u32, pixels: &mut [Pixel]) {
        dispatch!(Level::new(), simd => self.draw_with(simd, sources, top, pixels));
    }

    #[inline(always)]
    fn draw_with<S: Simd>(&mut self, simd: S, sources: Sources<'_>, top: u32, pixels: &mut [Pixel]) {
        let width = sources.frame.size[0] as usize;
        let mut target = Target { rows: top..top + (pixels.len() / width) as u32, width, pixels };
        let quads = std::mem::take(&mut self.quads);
        let mut turned = TurnedSampler::default();
        for run in quads.chunk_by(|a, b| a.command == b.command) {
            let command = &sources.commands[run[0].command as usize];
            let (quads, texture) = sources.quads_and_texels(command);
            let is_bilinear = sources.is_bilinear && command.draw.filter == Filter::Linear;
            let state = DrawState { command, texture, is_bilinear };
            for index in run {
                let quad = quads[index.quad as usize].moved(command.draw.offset);
                self.draw_quad(simd, &quad, &state, &mut turned, &mut target);
            }
        }
        self.quads = quads;
    }

    #[inline(always)]
    fn draw_quad<'a, S: Simd>(
        &mut self,
        simd: S,
        quad: &Quad,
        state: &DrawState<'a>,
        turned: &mut TurnedSampler<'a>,
        target: &mut Target<'_>,
    ) {
        let command = state.command;
        let draw = &command.draw;
        let coverage = Coverage::new(quad, &command.transform, command.viewport);
        let mut rows = coverage.rows.start.max(target.rows.start)..coverage.rows.end.min(target.rows.end);
        if rows.is_empty() || coverage.columns.is_empty() {
            return;
        }
        let mapping = match state.texture {
            Some(texture) if !quad.has(Quad::SOLID) => {
                Some(TextureMapping::new(quad, command, texture, state.is_bilinear))
            }
            _ => None,
        };
        let tint = (quad.color != [255; 4]).then_some(splat(simd, quad.color));
        let is_silhouette = quad.has(Quad::SILHOUETTE);

        let sampling = match &mapping {
            None if quad.color[3] == u8::MAX && draw.blend == Blend::Normal => {
                let color = fogged(splat(simd, quad.color), command.fog)[0].to_ne_bytes();
                for (y, span) in
                    rows.map(|y| (y, cut(coverage.span(y), y, command.clip))).filter(|(_, span)| !span.is_empty())
                {
                    target.starting_at(span.start, y)[..span.len()].fill(color);
                }
                return;
            }
            None => Sampling::Solid,
            Some(mapping) if !coverage.is_upright() || !mapping.reads_most_of_a_row() => {
                turned.begin(mapping);
                Sampling::Turned(mapping)
            }
            Some(mapping) if mapping.is_wide() => {
                self.area_sampler.begin(simd, mapping, coverage.columns.clone());
                Sampling::WideRows(mapping)
            }
            Some(mapping) => {
                if draw.blend == Blend::Normal
                    && !is_silhouette
                    && command.fog.a == 0
                    && command.clip.is_none()
                    && mapping.has_glyph_scale()
                {
                    rows.start = self.draw_glyph(simd, mapping, tint, coverage.columns.clone(), rows.clone(), target);
                    if rows.is_empty() {
                        return;
                    }
                }
                self.row_sampler.begin(simd, mapping, coverage.columns.clone());
                Sampling::Rows(mapping)
            }
        };

        for y in rows {
            let has_ink = match sampling {
                Sampling::Rows(mapping) => self.row_sampler.load_row(simd, mapping, y),
                Sampling::WideRows(mapping) => self.area_sampler.load_row(simd, mapping, y),
                _ => true,
            };
            if !has_ink {
                continue;
            }
            let span = coverage.span(y);
            // The samplers' groups start where the quad does, whatever is cut off.
            let kept = cut(span.clone(), y, command.clip);
            if kept.is_empty() {
                continue;
            }
            for (group, x) in
                (span.start..kept.end).step_by(LANES).enumerate().skip((kept.start - span.start) as usize / LANES)
            {
                let remaining = (kept.end - x) as usize;
                let texels = match sampling {
                    Sampling::Solid => splat(simd, [255; 4]),
                    Sampling::Rows(_) => self.row_sampler.sample(simd, group),
                    Sampling::WideRows(_) => self.area_sampler.sample(simd, group),
                    Sampling::Turned(mapping) => turned.sample(simd, mapping, x, y),
                };
                let texels = if is_silhouette { whitened(texels) } else { texels };
                let source = if let Some(tint) = tint { multiply(texels, tint) } else { texels };
                let source = if command.fog.a == 0 { source } else { fogged(source, command.fog) };
                blend_into(
                    simd,
                    draw.blend,
                    source,
                    kept.start.saturating_sub(x)..remaining as u32,
                    target.starting_at(x, y),
                );
            }
        }
    }

    /// Draws as many of `rows` as the glyph sampler can, and returns the first row that is still to be drawn.
    #[inline(always)]
    fn draw_glyph<S: Simd>(
        &mut self,
        simd: S,
        mapping: &TextureMapping<'_>,
        tint: Option<Pixels<S>>,
        columns: Range<u32>,
        rows: Range<u32>,
        target: &mut Target<'_>,
    ) -> u32 {
        let Some(first_texture_row) = self.glyph_sampler.begin(simd, mapping, columns.clone(), rows.clone()) else {
            return rows.start;
        };
        for y in rows.clone() {
            let texels = mapping.row(first_texture_row + (y - rows.start));
            if !self.glyph_sampler.draw_row(simd, texels, tint, target.starting_at(columns.start, y)) {
                return y;
            }
        }
        rows.end
    }
}

/// Blends some of the first eight pixels. Making the rest transparent is faster than leaving them out.
#[inline(always)]
fn blend_into<S: Simd>(simd: S, mode: Blend, mut source: Pixels<S>, lanes: Range<u32>, target: &mut [Pixel]) {
    if lanes.start > 0 || lanes.end < LANES as u32 {
        let indices = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let wanted = indices.simd_ge(lanes.start) & indices.simd_lt(lanes.end);
        source = wanted.select(source, splat(simd, [0; 4]));
    }
    store(blend(mode, source, load(simd, target)), target);
}
