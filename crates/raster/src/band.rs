//! Draws one band of the picture. A band is a run of whole pixel rows that a single thread draws.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use multiplane_core::{
    Blend, Color, Filter, Quad,
    frame::{Command, LightAtlas, Patch},
};

use crate::{
    area_sampler::AreaSampler,
    coverage::{self, Coverage, cut},
    floor_sampler::FloorSampler,
    glyph::GlyphSampler,
    grade::Toner,
    light_sampler::LightSampler,
    mapping::TextureMapping,
    rotated_sampler::RotatedSampler,
    row_sampler::RowSampler,
    simd::{LANES, Pixel, Pixels, blend, fogged, lit, load, multiply, splat, store, whitened},
    sources::Sources,
    texels::Texels,
};

/// The number of pixel rows in a band. A band this small stays in the CPU cache while every layer is drawn over it.
pub(crate) const BAND_ROWS: u32 = 32;

/// Identifies a quad by the index of its command in [`Sources`], the index of its patch among that command's patches,
/// and its own index among that command's quads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct QuadIndex {
    pub command: u32,
    pub patch: u32,
    pub quad: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Band {
    /// The quads that may touch the band, in drawing order.
    pub quads: Vec<QuadIndex>,
    row_sampler: RowSampler,
    glyph_sampler: GlyphSampler,
    area_sampler: AreaSampler,
}

/// The sampler that reads a quad's texels. The variants go from the fastest to the most general.
#[derive(Clone, Copy)]
enum Sampling<'m, 'a> {
    Solid,
    Rows(&'m TextureMapping<'a>),
    WideRows(&'m TextureMapping<'a>),
    Rotated(&'m TextureMapping<'a>),
    Floor(&'m FloorSampler<'a>),
    Toned(&'m Toner<'a>),
}

/// The output pixels of one band, with the band's position in the picture.
struct Target<'a> {
    pixels: &'a mut [Pixel],
    width: usize,
    rows: Range<u32>,
    /// The first column that any quad has touched so far, and the column after the last.
    touched: [u32; 2],
}

impl Target<'_> {
    /// The band's pixels from the picture's pixel (x, y) to the end of the band.
    #[inline(always)]
    fn starting_at(&mut self, x: u32, y: u32) -> &mut [Pixel] {
        &mut self.pixels[(y - self.rows.start) as usize * self.width + x as usize..]
    }
}

/// The state that all quads of one patch share.
struct DrawState<'a> {
    command: &'a Command,
    patch: &'a Patch,
    texture: Option<Texels<'a>>,
    is_bilinear: bool,
    /// The pixels of the mask, in rows of the picture's width, and the bits to flip in them.
    mask: Option<(&'a [Pixel], u32)>,
    light_atlas: &'a LightAtlas,
    floor: Option<FloorSampler<'a>>,
    toner: Option<Toner<'a>>,
}

impl<'a> DrawState<'a> {
    fn new(sources: Sources<'a>, command: &'a Command, patch: u32, texture: Option<Texels<'a>>) -> Self {
        let band = sources.frame.floor_of(&command.draw).filter(|_| command.picture.is_none());
        let toner = command.toning.zip(texture).map(|(toning, picture)| {
            Toner::new(toning, command.viewport, picture, toning.table.and_then(|table| sources.texels(table.texture)))
        });
        Self {
            command,
            patch: &sources.plan.patches_of(command)[patch as usize],
            texture,
            is_bilinear: sources.is_bilinear && command.draw.filter == Filter::Linear,
            mask: command
                .mask
                .map(|mask| (&sources.pictures[mask.picture].pixels[..], if mask.is_inverted { !0 } else { 0 })),
            light_atlas: &sources.frame.light_atlas,
            floor: band.map(|band| FloorSampler::new(band, command, texture)),
            toner,
        }
    }
}

impl Band {
    /// Bins the quads: adds each quad of the commands, in drawing order, to every band that the quad may touch.
    pub fn assign(bands: &mut Vec<Self>, sources: Sources<'_>) {
        bands.resize_with(sources.size[1].div_ceil(BAND_ROWS) as usize, Self::default);
        bands.iter_mut().for_each(|band| band.quads.clear());
        for (command, command_index) in sources.commands.iter().zip(0..) {
            let (quads, texels) = sources.quads_and_texels(command);
            let is_readable = texels.is_some() || command.draw.texture.is_none();
            for (patch, patch_index) in sources.plan.patches_of(command).iter().zip(0..) {
                for (quad_index, quad) in patch.quads.clone().zip(quads.iter().skip(patch.quads.start as usize)) {
                    let placed = quad.moved(command.draw.offset);
                    let rows = coverage::bounding_rows(&placed, &command.transform, patch.scissor);
                    if !rows.is_empty() && (is_readable || quad.has(Quad::SOLID)) {
                        let index = QuadIndex { command: command_index, patch: patch_index, quad: quad_index };
                        let touched = (rows.start / BAND_ROWS) as usize..rows.end.div_ceil(BAND_ROWS) as usize;
                        bands[touched].iter_mut().for_each(|band| band.quads.push(index));
                    }
                }
            }
        }
    }

    /// Draws the band's quads on `pixels`, which holds whole rows of the picture from row `top` on. Returns the
    /// columns that may have changed.
    pub fn draw(&mut self, sources: Sources<'_>, top: u32, pixels: &mut [Pixel]) -> Range<usize> {
        let [first, end] = dispatch!(Level::new(), simd => self.draw_with(simd, sources, top, pixels));
        first.min(end) as usize..end as usize
    }

    #[inline(always)]
    fn draw_with<S: Simd>(&mut self, simd: S, sources: Sources<'_>, top: u32, pixels: &mut [Pixel]) -> [u32; 2] {
        let width = sources.size[0] as usize;
        let mut target =
            Target { rows: top..top + (pixels.len() / width) as u32, width, pixels, touched: [u32::MAX, 0] };
        let quads = std::mem::take(&mut self.quads);
        let mut rotated = RotatedSampler::default();
        let mut lights = LightSampler::default();
        for run in quads.chunk_by(|a, b| (a.command, a.patch) == (b.command, b.patch)) {
            let command = &sources.commands[run[0].command as usize];
            let (quads, texture) = sources.quads_and_texels(command);
            let state = DrawState::new(sources, command, run[0].patch, texture);
            for index in run {
                let quad = quads[index.quad as usize].moved(command.draw.offset);
                self.draw_quad(simd, &quad, &state, &mut lights, &mut rotated, &mut target);
            }
        }
        self.quads = quads;
        target.touched
    }

    #[inline(always)]
    #[allow(clippy::manual_map, reason = "a closure would not be compiled for the caller's instruction set")]
    fn draw_quad<'a, S: Simd>(
        &mut self,
        simd: S,
        quad: &Quad,
        state: &DrawState<'a>,
        lights: &mut LightSampler,
        rotated: &mut RotatedSampler<'a>,
        target: &mut Target<'_>,
    ) {
        let command = state.command;
        let draw = &command.draw;
        let coverage = Coverage::new(quad, &command.transform, state.patch.scissor);
        let mut rows = coverage.rows.start.max(target.rows.start)..coverage.rows.end.min(target.rows.end);
        if rows.is_empty() || coverage.columns.is_empty() {
            return;
        }
        target.touched = [target.touched[0].min(coverage.columns.start), target.touched[1].max(coverage.columns.end)];
        let mapping = match state.texture {
            Some(texture) if !quad.has(Quad::SOLID) => {
                Some(TextureMapping::new(quad, command, texture, state.is_bilinear))
            }
            _ => None,
        };
        let is_silhouette = quad.has(Quad::SILHOUETTE);
        let light_map = command.light_map.as_ref().filter(|_| !is_silhouette);
        let mut color = splat(simd, quad.color);
        let is_dimmed = command.ambient != Color::WHITE && !is_silhouette;
        if is_dimmed {
            color = multiply(color, splat(simd, command.ambient.into()));
        }
        let tint = ((quad.color != [255; 4] || is_dimmed) && state.floor.is_none()).then_some(color);
        let is_plain =
            matches!(draw.blend, Blend::Normal | Blend::Unlit) && state.mask.is_none() && light_map.is_none();

        let sampling = match (&mapping, &state.floor, &state.toner) {
            (_, Some(floor), _) => Sampling::Floor(floor),
            (_, _, Some(toner)) => Sampling::Toned(toner),
            (None, ..) if quad.color[3] == u8::MAX && is_plain => {
                let color = fogged(color, command.fog)[0].to_ne_bytes();
                let spans = rows.map(|y| (y, cut(coverage.span(y), y, command.clip)));
                for (y, span) in spans.filter(|(_, span)| !span.is_empty()) {
                    target.starting_at(span.start, y)[..span.len()].fill(color);
                }
                return;
            }
            (None, ..) => Sampling::Solid,
            (Some(mapping), ..) if !coverage.is_axis_aligned() || !mapping.reads_most_of_a_row() => {
                rotated.begin(mapping);
                Sampling::Rotated(mapping)
            }
            (Some(mapping), ..) if mapping.is_wide() => {
                self.area_sampler.begin(simd, mapping, coverage.columns.clone());
                Sampling::WideRows(mapping)
            }
            (Some(mapping), ..) => {
                if is_plain
                    && !is_silhouette
                    && command.fog.a == 0
                    && command.clip.is_none()
                    && mapping.has_glyph_scale()
                {
                    let columns = coverage.columns.clone();
                    let (stride, corner) = (target.width, target.starting_at(columns.start, rows.start));
                    let tint = tint.map(|tint| tint[0]);
                    rows.start += self.glyph_sampler.draw(mapping, tint, [columns, rows.clone()], corner, stride);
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
            // A sampler counts its groups of eight pixels from the quad's left edge, even if the clip cuts that edge
            // off.
            let kept = cut(span.clone(), y, command.clip);
            if kept.is_empty() {
                continue;
            }
            let row_light = match light_map {
                Some(map) => Some(lights.row(simd, state.light_atlas, map, target.width, [target.rows.start, y])),
                None => None,
            };
            let clipped_groups = (kept.start - span.start) as usize / LANES;
            for (group, x) in (span.start..kept.end).step_by(LANES).enumerate().skip(clipped_groups) {
                let remaining = (kept.end - x) as usize;
                let mut light = match &row_light {
                    Some(row) => Some(row.at(simd, x)),
                    None => None,
                };
                let texels = match sampling {
                    Sampling::Solid => splat(simd, [255; 4]),
                    Sampling::Rows(_) => match self.row_sampler.sample(simd, group) {
                        Some(texels) => texels,
                        None => continue,
                    },
                    Sampling::WideRows(_) => self.area_sampler.sample(simd, group),
                    Sampling::Rotated(mapping) => rotated.sample(simd, mapping, x, y),
                    Sampling::Floor(floor) => floor.sample(simd, x, y, light.take()),
                    Sampling::Toned(toner) => toner.sample(simd, x, y),
                };
                let texels = if is_silhouette { whitened(texels) } else { texels };
                let source = if let Some(tint) = tint { multiply(texels, tint) } else { texels };
                let source = if let Some(light) = light { lit(source, light) } else { source };
                let source = if command.fog.a == 0 { source } else { fogged(source, command.fog) };
                let source = match state.mask {
                    Some((mask, flip)) => {
                        multiply(source, whitened(load(simd, &mask[y as usize * target.width + x as usize..]) ^ flip))
                    }
                    None => source,
                };
                let lanes = kept.start.saturating_sub(x)..remaining as u32;
                if state.patch.is_opaque && lanes.start == 0 && remaining >= LANES {
                    store(source, target.starting_at(x, y));
                } else {
                    blend_into(simd, draw.blend, source, lanes, target.starting_at(x, y));
                }
            }
        }
    }
}

/// Blends the given `lanes` of eight source pixels into `target`. Making the other lanes transparent is faster than
/// skipping them.
#[inline(always)]
fn blend_into<S: Simd>(simd: S, mode: Blend, mut source: Pixels<S>, lanes: Range<u32>, target: &mut [Pixel]) {
    if lanes.start > 0 || lanes.end < LANES as u32 {
        let indices = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let wanted = indices.simd_ge(lanes.start) & indices.simd_lt(lanes.end);
        source = wanted.select(source, splat(simd, [0; 4]));
    }
    store(blend(mode, source, load(simd, target)), target);
}
