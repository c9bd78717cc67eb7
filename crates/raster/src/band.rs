//! Draws the quads that touch one band of rows.

use fearless_simd::{prelude::*, u32x8};
use multiplane_core::{Blend, Frame, Quad};

use crate::{
    coverage::Coverage,
    glyph::GlyphSampler,
    lanes::{LANES, Pixel, Pixels, blend, load, multiply, splat, store},
    sample::{Mapping, RowSampler},
};

/// Indices into a frame's draws and quads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job {
    pub draw: u32,
    pub quad: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Band {
    pub jobs: Vec<Job>,
    sampler: RowSampler,
    glyphs: GlyphSampler,
}

impl Band {
    /// `strip` holds whole rows of the picture, from row `top` on.
    #[inline(always)]
    pub fn draw<S: Simd>(&mut self, simd: S, frame: &Frame, top: u32, strip: &mut [Pixel]) {
        let width = frame.size[0] as usize;
        let bottom = top + (strip.len() / width) as u32;
        for jobs in self.jobs.chunk_by(|a, b| a.draw == b.draw) {
            let draw = &frame.draws[jobs[0].draw as usize];
            let (texture, viewport) = (draw.texture.and_then(|id| frame.texture(id)), draw.viewport.within(frame.size));
            for job in jobs {
                let quad = &frame.quads[job.quad as usize];
                let coverage = Coverage::new(quad, &draw.transform, viewport);
                let mut rows = coverage.rows.start.max(top)..coverage.rows.end.min(bottom);
                if rows.is_empty() || coverage.columns.is_empty() {
                    continue;
                }
                let mapping = match texture {
                    Some(texture) if !quad.has(Quad::SOLID) => Some(Mapping::new(quad, draw, texture)),
                    _ => None,
                };
                let by_rows = mapping.as_ref().filter(|mapping| coverage.is_upright() && mapping.reads_densely());
                let (color, tinted) = (splat(simd, quad.color), quad.color != [255; 4]);
                if let Some(mapping) =
                    by_rows.filter(|mapping| draw.blend == Blend::Normal && mapping.is_double_density())
                    && let Some(first_row) = self.glyphs.begin(simd, mapping, coverage.columns.clone(), rows.clone())
                {
                    for row in (first_row..).take(rows.len()) {
                        let start = (rows.start - top) as usize * width + coverage.columns.start as usize;
                        if !self.glyphs.draw_row(simd, mapping.row(row), tinted.then_some(color), &mut strip[start..]) {
                            break;
                        }
                        rows.start += 1;
                    }
                    if rows.is_empty() {
                        continue;
                    }
                }
                if let Some(mapping) = by_rows {
                    self.sampler.begin(simd, mapping, coverage.columns.clone());
                }
                for y in rows {
                    let span = coverage.span(y);
                    let start = (y - top) as usize * width + span.start as usize;
                    if let Some(mapping) = by_rows
                        && !self.sampler.next_row(simd, mapping, y)
                    {
                        continue;
                    }
                    for (group, done) in (0..span.len()).step_by(LANES).enumerate() {
                        let left = span.len() - done;
                        let texels = match &mapping {
                            None => splat(simd, [255; 4]),
                            Some(_) if by_rows.is_some() => self.sampler.sample(simd, group),
                            Some(mapping) => mapping.sample(simd, span.start + done as u32, y, left),
                        };
                        let source = if tinted { multiply(texels, color) } else { texels };
                        put(simd, draw.blend, source, left, &mut strip[start + done..]);
                    }
                }
            }
        }
    }
}

/// Blends the first `count` pixels. Making the rest transparent is quicker than leaving them out.
#[inline(always)]
fn put<S: Simd>(simd: S, mode: Blend, mut source: Pixels<S>, count: usize, target: &mut [Pixel]) {
    if count < LANES {
        let wanted = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(count as u32);
        source = wanted.select(source, splat(simd, [0; 4]));
    }
    store(blend(mode, source, load(simd, target)), target);
}
