//! Reduces a picture to the 256 colours of a GIF frame.

use std::{cmp::Reverse, collections::HashMap};

use color_quant::NeuQuant;

type Rgba = [u8; 4];

const CLEAR: Rgba = [0; 4];
const COLORS: usize = 256;
/// The palette entries that NeuQuant chooses. NeuQuant tints small areas such as text, so the remaining entries hold
/// exact colours.
const LEARNED_COLORS: usize = 208;
/// NeuQuant's sampling factor: the quantizer trains on one pixel in this many.
const SAMPLING: i32 = 10;

/// Quantizes straight-alpha RGBA pixels to a GIF frame. Each pixel becomes fully opaque or fully transparent.
pub fn gif_frame(pixels: &[u8], [width, height]: [u16; 2]) -> gif::Frame<'static> {
    let pixels: Vec<Rgba> =
        pixels.as_chunks().0.iter().map(|&[r, g, b, a]| if a < 128 { CLEAR } else { [r, g, b, 255] }).collect();
    let mut counts: HashMap<Rgba, u64> = HashMap::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        *counts.entry(run[0]).or_default() += run.len() as u64;
    }

    let mut palette = Vec::<Rgba>::new();
    let mut indices = HashMap::<Rgba, u8>::new();
    let mut exact: Vec<Rgba> = counts.keys().copied().collect();
    exact.sort_unstable();
    if exact.len() > COLORS {
        let learned = NeuQuant::new(SAMPLING, LEARNED_COLORS, pixels.as_flattened());
        palette.extend(learned.color_map_rgba().as_chunks().0);
        indices.extend(exact.iter().map(|color| (*color, learned.index_of(color) as u8)));
        // The colours with the largest total error get exact entries. Transparency comes first, since it cannot be
        // approximated.
        let loss = |color: &Rgba| counts[color] * squared_distance(*color, palette[usize::from(indices[color])]);
        exact.sort_by_cached_key(|color| (*color != CLEAR, Reverse(loss(color))));
        // One entry stays free, to mark the pixels that have not changed since the last frame.
        exact.truncate(COLORS - 1 - LEARNED_COLORS);
    }
    for color in exact {
        indices.insert(color, palette.len() as u8);
        palette.push(color);
    }

    let mut indexed = Vec::with_capacity(pixels.len());
    for run in pixels.chunk_by(|a, b| a == b) {
        indexed.resize(indexed.len() + run.len(), indices[&run[0]]);
    }
    let palette: Vec<u8> = palette.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect();
    gif::Frame::from_palette_pixels(width, height, indexed, palette, indices.get(&CLEAR).copied())
}

fn squared_distance(a: Rgba, b: Rgba) -> u64 {
    (0..3).map(|channel| u64::from(a[channel].abs_diff(b[channel])).pow(2)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_marks_on_a_gradient_keep_their_colours_and_a_hole_stays_clear() {
        let mut pixels: Vec<Rgba> = (0..200).flat_map(|y| (0..200).map(move |x| [x, y, 90, 255])).collect();
        let marks = [[255, 255, 255, 255], [255, 0, 255, 255], [40, 200, 130, 255]];
        for (row, mark) in pixels.chunks_mut(200).zip(marks) {
            row[..40].fill(mark);
        }
        pixels[999] = [9, 9, 9, 100];

        let frame = gif_frame(pixels.as_flattened(), [200, 200]);
        let palette = frame.palette.as_ref().unwrap().as_chunks::<3>().0;
        for (row, mark) in frame.buffer.chunks(200).zip(marks) {
            assert_eq!(palette[usize::from(row[0])], mark[..3]);
        }
        let holes: Vec<usize> = (0..pixels.len()).filter(|&i| Some(frame.buffer[i]) == frame.transparent).collect();
        assert_eq!(holes, [999]);
    }
}
